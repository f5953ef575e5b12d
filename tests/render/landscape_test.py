"""Pictures of blended terrain, of plants and of foliage."""
import numpy
from PIL import Image

from garden import plant_garden, save
from harness import Case, main

WIDTH, HEIGHT = 160, 120
TREE = """\
wind: {velocity: [%s, 0, 0], gusts: 0}
models: {tree: {source: tree.obj, plant: {flex: 3}}}
entities:
  - {name: land, terrain: {heightmap: flat.png, size: [60, 1, 60]}, color: [0.6, 0.6, 0.6], %s}
  - {light: {type: sun}, position: [0, 9, 9], look_at: [0, 0, 0]}
  - {name: side, camera: {fov: 12}, position: [0, 4, 60], look_at: [0, 4, 0]}
  - {name: corner, camera: {fov: 12}, position: [30, 4, 52], look_at: [0, 4, 0]}
  - {name: top, camera: {fov: 20}, position: [0, 60, -2.9], look_at: [0, 0, -3]}
"""
ALONE = "children: [{model: tree}]"


def green(pixels):
    return pixels[..., 1] > numpy.maximum(pixels[..., 0], pixels[..., 2]) + 12


def middle(mask):
    return numpy.nonzero(mask)[1].mean()


class Landscape(Case):
    def setUp(self):
        super().setUp()
        plant_garden(self.folder)

    def picture(self, scene, *options, quality="low"):
        self.counts = self.json("render", self.write("scene.yaml", scene), "-o", "out.png", "--size",
                                f"{WIDTH}x{HEIGHT}", "--quality", quality, *options)["pictures"][0]
        with Image.open(self.folder / "out.png") as image:
            return numpy.asarray(image.convert("RGB")).astype(int)

    def test_each_channel_shows_its_texture_where_the_map_has_it(self):
        colors = {"base": (1, 1, 1), "r": (1, 0, 0), "g": (0, 1, 0), "b": (0, 0, 1), "a": (1, 1, 0)}
        for name, color in colors.items():
            save(self.folder / f"{name}.png", [[color]])
        weights = numpy.zeros((30, 30, 4))
        weights[:10, :10, 0] = weights[:10, 20:, 1] = weights[20:, :10, 2] = weights[20:, 20:, 3] = 1
        save(self.folder / "splat.png", weights)
        pixels = self.picture("""entities:
          - terrain: {heightmap: flat.png, size: [30, 1, 30], texture: base.png, blend: splat.png,
                      textures: [r.png, g.png, {texture: b.png, tile: 2}, a.png]}
          - {name: top, camera: {fov: 53}, position: [0, 30, 0], rotation: [-90, 0, 0]}
        """, "--camera", "top")
        for name, (down, right) in dict(base=(0, 0), r=(-1, -1), g=(-1, 1), b=(1, -1), a=(1, 1)).items():
            seen = pixels[HEIGHT // 2 + 40 * down, WIDTH // 2 + 40 * right]
            self.assertEqual(tuple(seen > 128), colors[name], seen)

    def test_the_billboard_looks_like_its_tree(self):
        for camera in "side", "corner", "top":
            near, far = (self.picture(TREE % (0, ALONE), "--camera", camera, "--lod", lod, quality="medium")
                         for lod in (0, 1))
            shared = (green(near) & green(far)).sum() / (green(near) | green(far)).sum()
            self.assertGreater(shared, 0.7, camera)
            self.assertNear(far[green(far)].mean(axis=0), near[green(near)].mean(axis=0), 16)

    def test_the_billboard_is_as_bright_as_its_tree_with_no_shadows(self):
        near, far = (self.picture(TREE % (0, ALONE), "--camera", "side", "--lod", lod) for lod in (0, 1))
        self.assertAlmostEqual(far[green(far)].mean() / near[green(near)].mean(), 1, delta=0.07)

    def test_the_billboard_of_a_leaning_tree_has_one_trunk_from_any_side(self):
        section = (-0.2, -0.1), (0.2, -0.1), (0, 0.2)
        corners = "".join(f"v {x + y / 2} {y} {z}\n" for y in (0, 8) for x, z in section)
        self.write("pole.obj", corners + "f 1 4 5 2\nf 2 5 6 3\nf 3 6 4 1\n")
        for turn in 0, 20, 75, 130, 220:
            scene = TREE % (0, f"children: [{{model: tree, color: [0, 1, 0], rotation: [0, {turn}, 0]}}]")
            scene = scene.replace("tree.obj", "pole.obj").replace("flex: 3", "billboard: 9")
            row = green(self.picture(scene, "--camera", "side"))[35]
            self.assertEqual((row[1:] & ~row[:-1]).sum(), 1, turn)

    def test_a_tree_and_its_shadow_lean_with_the_wind_and_its_foot_stays(self):
        for keys in ALONE, "foliage: {model: tree, density: 0.03, map: spot.png, distance: 900}":
            save(self.folder / "spot.png", numpy.pad(numpy.ones((2, 2)), 4))
            calm, windy = (self.picture(TREE % (wind, keys), "--camera", "top", "--lod", 0, quality="medium")
                           for wind in (0, 15))
            self.assertGreater(middle(green(windy)), middle(green(calm)) + 2)
            shadows = [(pixels.max(axis=-1) < 190) & ~green(pixels) for pixels in (calm, windy)]
            self.assertGreater(middle(shadows[1]), middle(shadows[0]) + 2)
        calm, windy = (self.picture(TREE % (wind, ALONE), "--camera", "side", "--lod", 0) for wind in (0, 15))
        feet = [(pixels[..., 0] > pixels[..., 2] + 12)[92:96] for pixels in (calm, windy)]
        self.assertAlmostEqual(middle(feet[0]), middle(feet[1]), delta=0.5)

    def test_a_field_of_grass_is_one_draw_and_quality_scales_it(self):
        scene = """{wind: [4, 0, 0], models: {tuft: {source: tuft.obj, plant: true}}, entities: [
          {terrain: {heightmap: flat.png, size: [900, 1, 900]}, foliage: {model: tuft, density: 4}},
          {name: eye, camera: {}, position: [0, 2, 0], rotation: [-20, 0, 0]}]}"""
        still = self.picture(scene, "--camera", "eye")
        low = self.counts
        self.assertGreater(green(still)[60:].mean(), 0.6)
        later = self.picture(scene, "--camera", "eye", "--steps", 20)
        self.assertGreater((abs(later - still) > 20).mean(), 0.05)
        self.picture(scene, "--camera", "eye", quality="high")
        self.assertEqual([low["draw_calls"], self.counts["draw_calls"]], [2, 2])
        self.assertGreater(self.counts["triangles"], 2.5 * low["triangles"])


if __name__ == "__main__":
    main()
