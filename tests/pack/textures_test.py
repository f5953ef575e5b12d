"""Whole packs: their kinds of texture, their cache, their levels and their size."""
import collections
import io
import math
import shutil

import numpy
from PIL import Image

import harness
import pack_reader

CARD = "mtllib card.mtl\nusemtl a\nv 0 0 0\nv {0} 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
SCENE = """\
models: {card: card.obj}
skybox: paint.png
entities: [{model: card}, {terrain: {heightmap: paint.png, size: [4, 1, 4], texture: paint.png}}]
"""


def decibels(first, second):
    one, other = (numpy.asarray(Image.open(path).convert("RGB"), float) for path in (first, second))
    return 10 * math.log10(255**2 / max(numpy.mean((one - other) ** 2), 1e-9))


class TextureCase(harness.Case):
    def setUp(self):
        super().setUp()
        self.write("card.obj", CARD.format(1))
        self.write("card.mtl", "newmtl a\nmap_Kd paint.png\n")
        self.write("scene.yaml", SCENE)
        self.paint(0)

    def paint(self, phase):
        y, x = numpy.mgrid[:128, :128]
        waves = [128 + 100 * numpy.sin(x / 9 + phase) * numpy.cos(y / (7 + k)) for k in range(3)]
        Image.fromarray(numpy.dstack(waves).astype("uint8")).save(self.folder / "paint.png")

    def exported(self, *arguments):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.grouser("export", *arguments, "-o", "out/a.obj")
        return io.BytesIO(
            max((self.folder / "out").glob("*.png"), key=lambda path: path.stat().st_size).read_bytes()
        )


class Kinds(TextureCase):
    def formats(self, *arguments):
        info = self.json("info", *arguments)
        return [
            (texture["format"], texture.get("twin"))
            for owner in info["models"] + info["scenes"]
            for texture in owner["textures"]
        ]

    def test_models_terrain_and_sky_follow_the_option(self):
        self.assertEqual(self.formats("scene.yaml"), [("bc1", None)] * 2)
        self.assertEqual(self.formats("scene.yaml", "--textures", "astc"), [("astc6x6", None)] * 2)
        self.assertEqual(
            self.formats("scene.yaml", "--textures", "astc", "--texture-quality", 100),
            [("astc4x4", None)] * 2,
        )
        self.assertEqual(self.formats("scene.yaml", "--textures", "none"), [])
        self.write("card.yaml", "source: card.obj\ntextures: {quality: 0}")
        self.assertEqual(
            self.formats("card.yaml", "--textures", "astc", "--texture-quality", 100), [("astc8x8", None)]
        )

    def test_a_pack_of_both_gives_each_as_its_own_pack_would(self):
        self.grouser("build", "card.obj", "-o", "card.gpack", "--textures", "bc,astc")
        self.write("link.yaml", "source: card.gpack")
        self.grouser("build", "link.yaml", "-o", "plain.gpack", "--uncompressed")
        for pack in ["card.gpack", "plain.gpack"]:
            self.assertEqual(self.formats(pack), [("bc1", "astc6x6")])
            for kind in ["bc", "astc"]:
                alone = self.exported("card.obj", "--textures", kind)
                self.assertEqual(self.exported(pack, "--textures", kind).getvalue(), alone.getvalue())
                self.assertGreater(decibels(alone, self.folder / "paint.png"), 33)

    def test_a_pack_that_lacks_the_kind_is_refused(self):
        self.grouser("build", "card.obj", "-o", "card.gpack")
        self.write("link.yaml", "models: {card: card.gpack}")
        for source in ["card.gpack", "link.yaml"]:
            self.assertIn(
                "is bc1; build it again", self.refused("build", source, "-o", "a.gpack", "--textures", "astc")
            )

    def test_either_kind_renders_the_same_scene(self):
        if "--quality" not in self.grouser("help", "render").stdout:
            self.skipTest("there is no renderer")
        for kind in ["bc", "astc", "none"]:
            self.grouser(
                "render",
                "scene.yaml",
                "--textures",
                kind,
                "--size",
                "96x96",
                "--quality",
                "low",
                "-o",
                f"{kind}.png",
            )
        self.assertGreater(decibels(self.folder / "bc.png", self.folder / "astc.png"), 33)
        self.assertLess(decibels(self.folder / "bc.png", self.folder / "none.png"), 25)


class Cache(TextureCase):
    def encoded(self, *arguments):
        return self.json("build", *arguments, "-o", "packs", "-j", 4)["encoded_textures"]

    def test_a_texture_is_encoded_once_for_all_its_users(self):
        cards = [self.write(f"card{i}.obj", CARD.format(i + 1)) for i in range(6)]
        self.assertEqual(self.encoded(*cards, "--no-cache"), 1)
        fresh = (self.folder / "packs/card5.gpack").read_bytes()
        self.assertEqual(self.encoded("scene.yaml", *cards), 1)
        self.assertEqual((self.folder / "packs/card5.gpack").read_bytes(), fresh)

    def test_only_its_own_change_encodes_it_again(self):
        self.assertEqual(self.encoded("card.obj"), 1)
        self.write("card.obj", CARD.format(2))
        self.assertEqual(self.encoded("card.obj"), 0)
        self.assertEqual(self.encoded("card.obj", "--textures", "bc,astc"), 1)
        self.assertEqual(self.encoded("card.obj", "--texture-quality", 10), 1)
        self.paint(1)
        self.assertEqual(self.encoded("card.obj"), 1)

    def test_a_damaged_entry_is_encoded_again(self):
        self.encoded("card.obj")
        good = (self.folder / "packs/card.gpack").read_bytes()
        for entry in (self.folder / ".cache/grouser").iterdir():
            data = bytearray(entry.read_bytes())
            data[len(data) // 2] ^= 1
            entry.write_bytes(data)
        self.assertEqual(
            (self.encoded("card.obj"), (self.folder / "packs/card.gpack").read_bytes()), (1, good)
        )


class Levels(harness.Case):
    def ball(self, statement):
        """A closed, lumpy ball, in two wavy halves and a cap."""
        rings, around = 40, 64
        text = "mtllib ball.mtl\nv 0 1 0\nv 0 -1 0\n"
        for ring in range(1, rings):
            for step in range(around):
                down, turn = math.pi * ring / rings, 2 * math.pi * step / around
                radius = math.sin(down) * (1 + 0.03 * math.sin(5 * turn))
                text += (
                    f"v {radius * math.cos(turn):.5f} {math.cos(down):.5f} {radius * math.sin(turn):.5f}\n"
                )

        def vertex(ring, step):
            return 1 if ring == 0 else 2 if ring == rings else 3 + (ring - 1) * around + step % around

        faces = collections.defaultdict(str)
        for ring in range(rings):
            for step in range(around):
                corners = dict.fromkeys(
                    vertex(ring + i, step + k) for i, k in [(0, 0), (0, 1), (1, 1), (1, 0)]
                )
                faces[
                    "cap" if ring < 6 else "ab"[(step + ring // 5) % around < 30]
                ] += f"f {' '.join(map(str, corners))}\n"
        self.write("ball.mtl", "".join(f"newmtl {name}\nKd {i / 3} 0 0\n" for i, name in enumerate(faces)))
        self.write(
            "ball.obj", text + "".join(f"{statement} {name}\n{lines}" for name, lines in faces.items())
        )

    def test_a_closed_surface_stays_closed_across_materials_and_objects(self):
        for statement, lods in [("usemtl", "auto"), ("o", "auto"), ("usemtl", "[{ratio: 0.03}]")]:
            self.ball(statement)
            self.write("ball.yaml", f"source: ball.obj\nlods: {lods}")
            self.grouser("build", "ball.yaml", "-o", "ball.gpack")
            (model,) = pack_reader.read_pack((self.folder / "ball.gpack").read_bytes())["models"]
            counts, places = [], []
            for level in model["lods"]:
                meshes = [model["meshes"][part["mesh"]] for part in level["parts"]]
                edges = collections.Counter(
                    (tuple(mesh["positions"][corners[i - 1]]), tuple(mesh["positions"][corners[i]]))
                    for mesh in meshes
                    for corners in mesh["indices"]
                    for i in range(3)
                )
                self.assertEqual([edge for edge in edges if edge[::-1] not in edges], [])
                counts.append(len(edges))
                places.append({start for start, _ in edges})
            self.assertLess(counts[-1], 0.4 * counts[0])
            self.assertLessEqual(places[-1], places[0])
            sizes = self.json("info", "ball.gpack")["bytes"]
            self.assertLess(sizes["lods"], sizes["geometry"])


class RealModels(TextureCase):
    # The pack's kB and its texture's dB with a plain encoder, and Basis Universal's ETC1S.
    MODELS = [
        ("opera-d37-bulldozer/d37pxi24-body.dae", "d37pxi24_v1.png", 1493, 40.1, 550, 30.7),
        ("subt-hd2-robot/meshes/hd2.dae", "../materials/textures/HD2_Albedo.jpg", 1665, 39.6, 599, 35.7),
    ]

    def test_they_are_compact(self):
        if harness.SANITIZED:
            self.skipTest("the build is sanitized")
        for model, image, plain_size, plain, basis_size, basis in self.MODELS:
            source = harness.shared(f"models/{model}")
            self.grouser("build", source, "--vehicle", "-o", "a.gpack")
            sizes = self.json("info", "a.gpack")["bytes"]
            self.assertLess(sizes["total"], 0.7e3 * plain_size)
            self.assertLess(sizes["lods"], sizes["geometry"])
            self.assertGreater(decibels(self.exported("a.gpack"), source.parent / image), plain - 0.2)
            self.grouser("build", source, "--texture-quality", 0, "-o", "a.gpack")
            self.assertLess(self.json("info", "a.gpack")["bytes"]["textures"], 1e3 * basis_size)
            self.assertGreater(decibels(self.exported("a.gpack"), source.parent / image), basis)


if __name__ == "__main__":
    harness.main()
