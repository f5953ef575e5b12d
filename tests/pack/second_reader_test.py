"""grouser-pack(5) is enough to read packs: a reader that follows it agrees with the program."""
import math
import random

from PIL import Image

import harness
import pack_reader

GOLDEN = harness.SOURCE / "tests" / "golden"
ARRAYS = ["positions", "normals", "tangents", "colors", "uv0", "uv1", "uv2", "uv3"]


def names(items):
    return [item["name"] for item in items]


class SecondReader(harness.Case):
    def assert_reads(self, path):
        pack = pack_reader.read_pack(path.read_bytes())
        info = self.json("info", path)
        entities = pack["scenes"][0]["entities"] if pack["scenes"] else []
        self.assertEqual(names(entities), names(info["entities"]))
        self.assertEqual(names(pack["models"]), names(info["models"]))
        for model, told in zip(pack["models"], info["models"]):
            self.assertEqual(model["triangles"], told["triangles"])
            self.assertNear(model["aabb"], told["aabb"]["min"] + told["aabb"]["max"], 1e-6)
            self.assertNear(sum(model["hull"]["positions"], []), sum(told["hull"]["vertices"], []), 1e-6)
            self.assertEqual(
                [track["links"] for track in (model["rig"] or {}).get("tracks", [])],
                [track["links"] for track in (told["vehicle"] or {}).get("tracks", [])],
            )
        return pack

    def assert_decodes_as_the_program_does(self, path):
        """Linking a pack without compression makes the program decode its meshes and textures."""
        self.write("link.yaml", f"source: {path}")
        self.grouser("build", "link.yaml", "-o", "plain.gpack", "--uncompressed")
        coded, plain = (self.assert_reads(each)["models"][0] for each in (path, self.folder / "plain.gpack"))
        self.assertTrue(coded["meshes"])
        self.assertTrue(coded["textures"] == plain["textures"])
        for ours, theirs in zip(coded["meshes"], plain["meshes"]):
            self.assertEqual(ours["indices"], theirs["indices"])
            for name in ARRAYS:
                self.assertEqual(ours[name] is None, theirs[name] is None)
                for item, wanted in zip(ours[name] or [], theirs[name] or []):
                    self.assertLess(math.dist(item, wanted), 1e-6)

    def test_golden_packs(self):
        for name in ("shapes", "props"):
            self.assert_reads(GOLDEN / f"{name}.gpack")
        self.assert_decodes_as_the_program_does(GOLDEN / "camp.gpack")
        scene = self.assert_reads(GOLDEN / "yard.gpack")["scenes"][0]
        self.assertEqual(scene["data"]["entries"][1]["items"][1], {"type": 2, "number": 2.5})
        self.assertEqual(scene["scripts"][0]["source"], (GOLDEN / "sources" / "count.lua").read_text())
        self.assertEqual(len(scene["surfaces"][0]["heights"]), 25)

    def test_what_the_program_writes_today(self):
        self.grouser("build", GOLDEN / "sources" / "yard.yaml", "-o", "yard.gpack")
        self.assert_reads(self.folder / "yard.gpack")
        noise = random.Random(1)
        pixels = bytes(
            (i // 4 % 40 * 6 + noise.randrange(i // 160 * 4 + 1)) % 256 for i in range(4 * 40 * 24)
        )
        Image.frombytes("RGBA", (40, 24), pixels).save(self.folder / "noise.png")
        self.write(
            "tank.yaml",
            f"""
extends: {GOLDEN}/sources/tank.yaml
materials:
  tread: {{alpha: blend, base_color_texture: noise.png,
          normal_texture: noise.png, emission_texture: noise.png}}""",
        )
        self.grouser("build", "tank.yaml", "-o", "tank.gpack")
        self.assert_decodes_as_the_program_does(self.folder / "tank.gpack")

    def test_constraints(self):
        self.write("door.yaml", "entities: [{box: 1, body: {}, constraints: [{type: slider, max: 2,"
                                " motor: {speed: 3, max_force: 4}, break_torque: 5, collide: true}]}]")
        self.grouser("build", "door.yaml", "-o", "door.gpack")
        found = self.assert_reads(self.folder / "door.gpack")["scenes"][0]["entities"][0]["constraints"][0]
        self.assertEqual([found[key] for key in ("type", "to", "limits", "motor", "breaks", "collide")],
                         [2, -1, [-1e9, 2], [3, 4], [0, 5], True])

    def test_a_real_model(self):
        source = harness.shared("models/opera-d37-bulldozer/d37pxi24-body.dae")
        self.grouser("build", source, "-o", "real.gpack")
        self.assert_decodes_as_the_program_does(self.folder / "real.gpack")


harness.main()
