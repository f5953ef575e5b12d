"""How particles are drawn: in order, lit, behind solids and soft against them, and frame by frame."""
import numpy
from PIL import Image

from harness import main
from pictures_test import HEIGHT, WIDTH, PictureCase, mostly

STILL = "burst: 1, life: 1, speed: 0, size: 3, opacity: 1"
MIDDLE = HEIGHT // 2, WIDTH // 2


class Particles(PictureCase):
    def look(self, effects, entities, *options, steps=1):
        scene = f"particles: {{{effects}}}\nentities: [{{name: eye, camera: {{}}, position: [0, 0, 8]}}, "
        return self.picture(f"{scene}{entities}]", "--camera", "eye", "--steps", steps, *options)

    def test_the_nearest_is_drawn_last_and_solids_hide_them(self):
        effects = f"red: {{{STILL}, color: [0.8, 0, 0]}}, blue: {{like: red, color: [0, 0, 0.8]}}"
        for z, channel in [(1, 0), (-1, 2)]:
            pixels = self.look(effects, f"{{particles: red, position: [0, 0, {z}]}}, {{particles: blue}}")
            self.assertTrue(mostly(pixels, channel)[MIDDLE])
        wall = "{box: [9, 9, 0.1], position: [0, 0, 1]}"
        self.assertFalse(mostly(self.look(effects, "{particles: red}, " + wall), 0).any())

    def test_they_fade_as_they_near_a_solid(self):
        effect = f"a: {{{STILL}, shape: soft, color: [0, 0, 0]}}"
        greys = [
            self.look(effect, f"{{particles: a}}, {{box: [9, 9, 0.1], position: [0, 0, {z}]}}")[MIDDLE][1]
            for z in (-0.1, -0.65, -2)
        ]
        self.assertNear([grey / greys[0] for grey in greys], [1, 0.5, 0], 0.08)

    def test_blended_ones_take_light_and_shadow_and_additive_ones_add(self):
        sun = "{light: {}, rotation: [-90, 0, 0]}, {box: [30, 30, 1], position: [0, 0, -5], color: [0, 0, 0]}"
        roof = ", {box: [9, 0.1, 9], position: [0, 6, 0]}"
        lit, shaded, added, added_in_shade, added_twice = (
            self.look(f"a: {{{STILL}, shape: soft, color: [0.2, 0.2, 0.2], blend: {blend}}}",
                      f"{{particles: [{names}]}}, {sun}{cover}", "--quality", "medium")[MIDDLE][0]
            for blend, names, cover in [("alpha", "a", ""), ("alpha", "a", roof), ("add", "a", ""),
                                        ("add", "a", roof), ("add", "a, a", "")]
        )
        self.assertGreater(lit, shaded + 20)
        self.assertEqual(added, added_in_shade)
        self.assertGreater(added_twice, added + 30)

    def test_frames_run_along_the_rows_and_stand_upright(self):
        sheet = numpy.zeros((64, 64, 4), numpy.uint8)
        for channel, part in enumerate([sheet[:16, :32], sheet[:32, 32:], sheet[32:, :32]]):
            part[..., [channel, 3]] = 255
        Image.fromarray(sheet).save(self.folder / "sheet.png")
        effect = f"a: {{{STILL}, texture: sheet.png, frames: [2, 2]}}"
        for steps, channel in [(1, 0), (21, 1), (41, 2)]:
            rows = numpy.nonzero(mostly(self.look(effect, "{particles: a}", steps=steps), channel))[0]
            self.assertGreater(len(rows), 800)
            self.assertAlmostEqual(rows.mean(), HEIGHT / 2 - (12 if channel == 0 else 0), delta=2)


if __name__ == "__main__":
    main()
