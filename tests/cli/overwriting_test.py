"""No command loses a user's file, or another command's edit."""
import fcntl
import os
import subprocess

from PIL import Image

from harness import GROUSER, Case, box_obj, main

WRITERS = [
    ("build", "-o"),
    ("build", "-o", "x.gpack", "--depfile"),
    ("check", "--report"),
    ("check", "--junit"),
    ("sim", "--steps", 1, "--trace"),
]


class Kinds(Case):
    def setUp(self):
        super().setUp()
        self.write("box.obj", box_obj())

    def test_no_output_replaces_a_file_of_another_kind(self):
        others = {
            "a.obj": b"v 0 0 0",
            "a.blend": b"BLENDER-v304",
            "a.json": b"{}",
            "Makefile": b"x.gpack: box.obj\n",
        }
        for name, content in others.items():
            for writer in WRITERS:
                path = self.write(name, content)
                self.assertIn("would replace a file that is not", self.refused(*writer, name, "box.obj"))
                self.assertEqual(path.read_bytes(), content)

    def test_an_output_under_any_name_replaces_its_own_kind_alone(self):
        for first in WRITERS:
            self.write("out.tmp", "")  # as mktemp leaves it
            self.grouser(*first, "out.tmp", "box.obj")
            for second in WRITERS:
                self.grouser(*second, "out.tmp", "box.obj", status=0 if second == first else 1)

    def test_a_links_target_is_what_counts(self):
        model = self.write("a.blend", "BLENDER")
        os.symlink(model, self.folder / "a.html")
        self.refused("check", "box.obj", "--report", "a.html")
        self.assertEqual(model.read_text(), "BLENDER")


class Companions(Case):
    def export(self, color, status=0):
        self.write(
            "sign.obj", "mtllib sign.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
        )
        self.write("sign.mtl", "newmtl a\nmap_Kd paint.png\n")
        Image.new("RGB", (4, 4), color).save(self.folder / "paint.png")
        self.grouser("export", "sign.obj", "-o", "out/a.obj", status=status)
        return {path.name: path.read_bytes() for path in (self.folder / "out").iterdir()}

    def test_an_export_replaces_what_an_export_wrote(self):
        self.export("red")
        (self.folder / "out/a.obj").unlink()
        (name,) = (name for name in self.export("blue") if name.endswith(".png"))
        with Image.open(self.folder / "out" / name) as image:
            image.verify()
        with Image.open(self.folder / "out" / name) as image:
            self.assertEqual(image.getpixel((0, 0)), (0, 0, 255, 255))

    def test_it_leaves_what_someone_made_or_edited(self):
        written = self.export("red")
        for name in set(written) - {"a.obj"}:
            for content in [b"mine", b"#" + written[name], written[name] + b"#"]:
                self.write(f"out/{name}", content)
                self.assertEqual(self.export("blue", status=1), {**written, name: content})
            self.write(f"out/{name}", written[name])


class Edits(Case):
    def test_edits_at_the_same_time_all_land(self):
        self.grouser("scene", "new", "levels/s.yaml")
        os.symlink("levels/s.yaml", self.folder / "link.yaml")
        edits = [
            subprocess.Popen(
                [GROUSER, "scene", "add", ["levels/s.yaml", "link.yaml"][i % 2], f"e{i}", "box=1"],
                cwd=self.folder,
                env=self.env,
            )
            for i in range(16)
        ]
        self.assertEqual([edit.wait() for edit in edits], [0] * 16)
        self.assertEqual((self.folder / "levels/s.yaml").read_text().count("name: e"), 16)

    def test_one_that_never_gets_its_turn_says_so(self):
        self.grouser("scene", "new", "s.yaml")
        folder = os.open(self.folder, os.O_RDONLY)
        self.addCleanup(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
        self.assertIn("try again", self.refused("scene", "add", "s.yaml", "a", "--time-limit", 0.05))


if __name__ == "__main__":
    main()
