"""The files that a model names: which it may read, and how they are found."""
import base64
import io
import json
import os
import struct

from PIL import Image

from harness import Case, main

CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"


def png(side=4):
    data = io.BytesIO()
    Image.new("RGB", (side, side), "red").save(data, "PNG")
    return data.getvalue()


class NamedFiles(Case):
    def model(self, path, *images, library=None):
        """An OBJ with a material for each image."""
        library = library or "m.mtl"
        faces = "".join(f"usemtl m{i}\nf 1/1 2/2 3/3\n" for i in range(len(images)))
        written = self.write(path, f"mtllib {library}\n{CORNERS}{faces}")
        self.write(
            written.parent / library,
            "".join(f"newmtl m{i}\nmap_Kd {image}\n" for i, image in enumerate(images)),
        )
        return written

    def widths(self, *arguments, **options):
        result = self.grouser("info", *arguments, "--json", "--strict", **options)
        return [texture["width"] for texture in json.loads(result.stdout)["models"][0]["textures"]]


class Bound(NamedFiles):
    def setUp(self):
        super().setUp()
        self.photo = self.write("private/photo.png", png())
        self.project = self.folder / "project"
        self.project.mkdir()

    def assertKeptOut(self, model, name):
        said = self.grouser("info", model, status=1, cwd=self.project).stderr
        self.assertRegex(said, f"{name}.* outside .*--root")

    def test_an_image_elsewhere_is_refused_by_any_spelling(self):
        for spelling in [
            "../../private/photo.png",
            r"..\..\PRIVATE\photo.png",
            self.photo,
            f"file://{self.photo}",
        ]:
            self.assertKeptOut(self.model("project/download/m.obj", spelling), "photo.png")

    def test_a_library_or_a_buffer_elsewhere_is_refused(self):
        self.assertKeptOut(self.model("project/m.obj", "photo.png", library="../private/m.mtl"), "m.mtl")
        corners = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)
        self.write("private/note.bin", corners)

        def gltf(uri):
            return self.write(
                "project/m.gltf",
                json.dumps(
                    {
                        "asset": {"version": "2.0"},
                        "scene": 0,
                        "scenes": [{"nodes": [0]}],
                        "nodes": [{"mesh": 0}],
                        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                        "buffers": [{"uri": uri, "byteLength": 36}],
                        "bufferViews": [{"buffer": 0, "byteLength": 36}],
                        "accessors": [
                            {
                                "bufferView": 0,
                                "componentType": 5126,
                                "count": 3,
                                "type": "VEC3",
                                "min": [0, 0, 0],
                                "max": [1, 1, 0],
                            }
                        ],
                    }
                ),
            )

        self.grouser(
            "info", gltf("data:application/octet-stream;base64," + base64.b64encode(corners).decode())
        )
        self.assertKeptOut(gltf("../private/note.bin"), "note.bin")

    def test_a_link_leads_nowhere_new(self):
        model = self.model("download/meshes/m.obj", "photo.png")
        for link, target in [
            ("meshes/photo.png", self.photo),
            ("meshes/textures", self.photo.parent),
            ("textures", self.photo.parent),
        ]:
            os.symlink(target, self.folder / "download" / link)
            self.assertKeptOut(model, "photo.png")
            os.unlink(self.folder / "download" / link)

    def test_a_folder_whose_name_only_starts_alike_is_outside(self):
        for folder in ["project2", "download2", "textures2"]:
            self.write(f"{folder}/a.png", png())
            self.assertKeptOut(self.model("download/m.obj", f"../{folder}/a.png"), "a.png")

    def test_an_assets_usual_places_are_open(self):
        for place in [
            "download/meshes/deep/a.png",
            "download/Textures/a.png",
            "download/materials/textures/a.png",
            "project/art/a.png",
        ]:
            path = os.path.relpath(self.write(place, png()), self.folder / "download/meshes")
            self.assertEqual(self.widths(self.model("download/meshes/m.obj", path), cwd=self.project), [4])

    def test_a_sandbox_of_links_builds(self):
        self.model("source/m.obj", "a.png")
        self.write("source/a.png", png())
        for name in ["m.obj", "m.mtl", "a.png"]:
            os.symlink(self.folder / "source" / name, self.project / name)
        self.assertEqual(self.widths("m.obj", cwd=self.project), [4])

    def test_the_user_may_widen_it(self):
        model = self.model("project/m.obj", "../private/photo.png")
        self.assertEqual(self.widths(model, "--root", "..", cwd=self.project), [4])
        for settings in [
            "textures: {search: [../private]}",
            "materials: {m0: {base_color_texture: ../private/photo.png}}",
        ]:
            self.write("project/m.yaml", f"source: m.obj\n{settings}")
            for reused in [False, True]:
                built = self.grouser("build", "m.yaml", "-o", "m.gpack", cwd=self.project)
                self.assertEqual("reused" in built.stdout, reused)
            self.assertEqual(self.widths("project/m.gpack"), [4])

    def test_the_cache_does_not_widen_it(self):
        model = self.model("project/m.obj", "../private/photo.png")
        self.assertEqual(self.widths(model), [4])
        self.assertKeptOut(model, "photo.png")


class Search(NamedFiles):
    HULL, TRACK = r"C:\art\hull\diffuse.png", r"C:\art\track\diffuse.png"

    def test_images_of_one_name_are_told_apart_by_their_folders(self):
        self.write("diffuse.png", png(16))
        self.write("textures/Hull/diffuse.png", png(4))
        self.write("track/diffuse.png", png(8))
        self.assertEqual(self.widths(self.model("m.obj", self.HULL, self.TRACK)), [4, 8])

    def test_two_references_do_not_become_one_image_in_silence(self):
        self.write("diffuse.png", png())
        for first in [self.HULL, "diffuse.png", "hull/diffuse.png"]:
            self.assertIn(
                f"both became {self.folder}/diffuse.png",
                self.grouser("info", self.model("m.obj", first, self.TRACK)).stderr,
            )

    def test_two_spellings_of_one_reference_are_no_warning(self):
        self.write("art/diffuse.png", png())
        for pair in [(self.HULL, "c:/ART/hull/diffuse.png"), ("diffuse.png", "../art/diffuse.png")]:
            self.assertEqual(set(self.widths(self.model("art/m.obj", *pair))), {4})

    def test_a_depfile_lists_the_folders_that_were_searched_in_their_own_case(self):
        self.model("art/m.obj", "maps/old/a.png")
        (self.folder / "art/Maps/OLD").mkdir(parents=True)
        for _ in ["compiled", "cached"]:
            self.grouser("build", "art/m.obj", "-o", "out/m.gpack", "--depfile", "out/m.d")
            self.assertLessEqual(
                {"art", "art/Maps", "art/Maps/OLD"}, set((self.folder / "out/m.d").read_text().split())
            )


if __name__ == "__main__":
    main()
