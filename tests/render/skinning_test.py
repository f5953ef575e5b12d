"""A skin is drawn, culled and picked where its clip puts it."""
import numpy
from PIL import Image

from harness import SOURCE, Case, main

ARM = (SOURCE / "tests/golden/sources/arm.dae").read_text()
EYE = "{name: eye, camera: {fov: 30}, position: [%s, 1, 6]}"
VIEW = ["--camera", "eye", "--size", "160x120"]


class Skinning(Case):
    def scene(self, saved_angle, animation, x=0):
        self.write("arm.dae", ARM.replace("0 0 1 0</rotate>", f"0 0 1 {saved_angle}</rotate>"))
        self.write("scene.yaml", "models: {arm: {source: arm.dae}}\n"
                   f"entities: [{{name: arm, model: arm, animation: {animation}}}, {EYE % x}]")

    def picture(self, *options):
        self.grouser("render", "scene.yaml", "-o", "a.png", "--quality", "low", *VIEW, *options)
        with Image.open(self.folder / "a.png") as image:
            return numpy.asarray(image.convert("RGB")).astype(int)

    def test_a_clip_looks_like_a_model_that_was_saved_in_its_pose(self):
        self.scene(60, "null")
        saved = self.picture()
        self.scene(-45, "bend")
        for steps, differs in [(0, True), (40, False)]:
            self.assertEqual((abs(self.picture("--steps", steps) - saved).max(-1) > 25).sum() > 30, differs)

    def test_it_is_picked_far_from_where_it_rests(self):
        self.scene(0, "{clip: slide, time: 2, loop: false}", 2)
        for way in ([], ["--ray"]):
            self.assertIn("arm", self.grouser("pick", "scene.yaml", 80, 60, *VIEW, *way).stdout)


if __name__ == "__main__":
    main()
