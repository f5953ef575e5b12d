"""Occlusion as the program builds it: its cache, its threads, its limit and its place in a pack."""
import re

import pack_reader
from harness import SOURCE, Case, box_obj, main


def example():
    page = (SOURCE / "man" / "grouser-scene.5.scd").read_text()
    return re.search(r"^# OCCLUSION$.*?```\n(.*?)```", page, re.M | re.S)[1]


class Occlusion(Case):
    def build(self, text, *options):
        self.write("scene.yaml", text)
        self.grouser("build", "scene.yaml", "-o", "scene.gpack", *options)
        return (self.folder / "scene.gpack").read_bytes()

    def entries(self):
        return {path: path.stat().st_ino for path in (self.folder / ".cache/grouser").iterdir()}

    def test_the_manuals_example_hides_its_crate(self):
        baked = pack_reader.read_pack(self.build(example()))["scenes"][0]["effects"]["occlusion"]
        self.assertEqual((baked["ground"], len(baked["prisms"])), (0, 1))
        self.assertIn("1 occluder and the ground", self.grouser("info", "scene.gpack").stdout)
        if re.search(r"^  render ", self.grouser("--help").stdout, re.M):
            options = ["-o", "a.png", "--size", "64x48", "--camera", "eye", "--quality", "low"]
            picture = self.json("render", "scene.gpack", *options)["pictures"][0]
            self.assertEqual((picture["draw_calls"], picture["occluded"]), (2, 1))

    def test_it_is_baked_again_only_when_an_occluder_changes(self):
        first = self.build(example(), "--jobs", "1")
        kept = self.entries()
        self.assertEqual(len(kept), 1)
        self.assertEqual(self.build(example()), first)
        self.build(example().replace("-12]", "-15]"))
        self.assertEqual(self.entries(), kept)
        self.assertEqual(self.build(example(), "--no-cache", "--jobs", "3"), first)
        for path in kept:
            path.write_bytes(path.read_bytes()[:-40] + bytes(40))
        self.assertEqual(self.build(example()), first)
        self.build(example().replace("[12, 6, 8]", "[12, 5, 8]"))
        self.assertEqual(len(self.entries()), 2)

    def test_a_changed_mesh_is_baked_again(self):
        scene = "occlusion: true\nmodels: {barn: barn.obj}\nentities: [{name: barn, model: barn}]"
        for height in (8, 4):
            self.write("barn.obj", box_obj(10, height, 6))
            baked = pack_reader.read_pack(self.build(scene))["scenes"][0]["effects"]["occlusion"]
            self.assertAlmostEqual(baked["prisms"][0][7], height / 2, delta=0.01)

    def test_too_wide_a_scene_is_refused_at_the_key(self):
        self.write(
            "wide.yaml",
            "entities:\n- {name: a, box: [9, 9, 9]}\n- {name: b, box: [9, 9, 9], position: [9000, 0, 9000]}\n"
            "occlusion: true\n",
        )
        said = self.refused("build", "wide.yaml", "-o", "wide.gpack")
        self.assertRegex(said, r"wide.yaml:4:12: .*limit is 64 square")


if __name__ == "__main__":
    main()
