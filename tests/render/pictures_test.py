"""What the pictures contain, with room for drivers to differ, and what picking finds in them."""
import math
import subprocess

import numpy
from PIL import Image

from gltf import png
from harness import BUILD, SOURCE, Case, box_obj, main

TANK = BUILD / "samples/tank.obj"
WIDTH, HEIGHT = 160, 120
SIZE = f"{WIDTH}x{HEIGHT}"
BALLS = """\
entities:
  - {name: ground, box: [12, 1, 12], position: [0, -0.5, 0]}
  - {name: red, sphere: 1, position: [-3, 2, 0], color: [0.8, 0, 0]}
  - {name: sign, states: {up: {box: 2}, down: null}, position: [3, 1, 0], color: [0, 0, 0.8]}
  - {name: eye, camera: {fov: 30}, position: [-3, 2, 9]}
"""


def mostly(pixels, channel):
    """Where one channel is far above the other two."""
    return pixels[..., channel] > numpy.delete(pixels, channel, axis=-1).max(axis=-1) + 70


class PictureCase(Case):
    def picture(self, source, *options):
        source = self.write("scene.yaml", source) if isinstance(source, str) else source
        self.counts = self.json(
            "render", source, "-o", "a.png", "--size", SIZE, "--quality", "low", *options
        )["pictures"][0]
        with Image.open(self.folder / "a.png") as image:
            self.assertEqual(image.size, (WIDTH, HEIGHT))
            return numpy.asarray(image.convert("RGB")).astype(int)


class Pictures(PictureCase):
    def test_everything_is_framed_and_views_turn_it(self):
        for view, red_is_left in [("back", True), ("front", False), ("top", True)]:
            pixels = self.picture(BALLS, "--view", view)
            red, blue = (numpy.nonzero(mostly(pixels, channel))[1] for channel in (0, 2))
            self.assertEqual(red.mean() < WIDTH / 2 < blue.mean(), red_is_left)
            self.assertTrue(0 < min(red.min(), blue.min()) and max(red.max(), blue.max()) < WIDTH - 1)

    def test_a_camera_sees_a_sphere_at_its_true_size_and_culls_the_rest(self):
        area = mostly(self.picture(BALLS, "--camera", "eye"), 0).sum()
        radius = HEIGHT / 2 * math.tan(math.asin(1 / 9)) / math.tan(math.radians(15))
        self.assertAlmostEqual(area / (math.pi * radius**2), 1, delta=0.12)
        self.assertEqual(self.counts["culled"], 1)

    def test_the_overlay_shows_the_artists_own_collider(self):
        sign = "o sign-colonly\nv -2 0 0\nv 2 0 0\nv 0 2 0\nf 9 10 11\n"
        self.write("post.obj", "o post\n" + box_obj() + sign)
        scene = ("models: {post: post.obj}\n"
                 "entities: [{model: post}, {name: eye, camera: {}, position: [0, 0, 6]}]")
        columns = numpy.nonzero(mostly(self.picture(scene, "--camera", "eye", "--overlay", "hulls"), 1))[1]
        self.assertAlmostEqual(numpy.ptp(columns), HEIGHT * 2 / 6 / math.tan(math.radians(25)), delta=3)

    def test_an_option_with_nothing_to_act_on_is_refused(self):
        command = ["render", self.write("scene.yaml", "entities: [{box: 1}]"), "-o", "a.png"]
        self.assertIn("finds no vehicle", self.refused(*command, "--drive", "1,1"))
        self.assertIn("with --frames", self.grouser(*command, "--every", 5, status=2).stderr)

    def test_a_state_can_be_chosen(self):
        self.assertGreater(mostly(self.picture(BALLS, "--view", "top"), 2).sum(), 100)
        self.assertEqual(mostly(self.picture(BALLS, "--view", "top", "--state", "sign=down"), 2).sum(), 0)
        self.assertIn(
            "did you mean 'eye'", self.refused("render", "scene.yaml", "-o", "a.png", "--camera", "ey")
        )

    def test_the_sun_casts_a_shadow_unless_quality_is_low(self):
        scene = BALLS + "  - {light: {type: sun}, position: [0, 1, 1], look_at: [0, 0, 0]}\n"
        darker = (
            self.picture(scene, "--view", "top") - self.picture(scene, "--view", "top", "--quality", "high")
        ).min(axis=-1) > 30
        rows, columns = numpy.nonzero(darker[:, : WIDTH // 2 - 5])
        self.assertGreater(len(rows), 60)
        where = self.json(
            "pick",
            "scene.yaml",
            int(numpy.median(columns)),
            int(numpy.median(rows)),
            "--size",
            SIZE,
            "--view",
            "top",
            "--ray",
        )
        self.assertNear(where["position"], [-3, 0, -2], 0.7)

    def test_a_lamp_lights_a_dark_scene_in_its_own_colour(self):
        floor = "ambient: 0\nentities:\n  - {box: [12, 1, 12]}\n"
        spot = "  - {position: [0, 4, 0], rotation: [-90, 0, 0],\n"
        spot += "     light: {type: spot, color: [0, 1, 0], intensity: 9, angle: 20}}\n"
        pixels = self.picture(floor + spot, "--view", "top")
        self.assertTrue(mostly(pixels, 1)[HEIGHT // 2, WIDTH // 2])
        self.assertLess(pixels[HEIGHT // 2, WIDTH // 2 + 35].max(), 10)

    def test_a_skybox_is_seen_and_lights_the_scene(self):
        sky = Image.new("RGB", (64, 32), "red")
        sky.paste("blue", (0, 16, 64, 32))
        sky.save(self.folder / "sky.png")
        pixels = self.picture(
            "skybox: sky.png\nentities: [{sphere: 1}, {light: {intensity: 0}}]", "--view", "front"
        )
        self.assertTrue(mostly(pixels, 0)[2, 2] and mostly(pixels, 2)[-2, 2])
        self.assertTrue(mostly(pixels, 0)[HEIGHT // 5, WIDTH // 2])

    def test_a_texture_is_the_right_way_up(self):
        image = Image.new("RGB", (32, 32), "blue")
        image.paste("red", (0, 0, 16, 16))
        image.save(self.folder / "t.png")
        self.write("q.mtl", "newmtl m\nKd 1 1 1\nmap_Kd t.png\n")
        quad = self.write(
            "q.obj",
            "mtllib q.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
            "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n",
        )
        rows, columns = numpy.nonzero(mostly(self.picture(quad, "--view", "back"), 0))
        self.assertTrue(len(rows) > 1500 and rows.max() <= HEIGHT / 2 + 2 and columns.max() <= WIDTH / 2 + 2)

    def test_terrain_loses_detail_with_distance_and_has_no_cracks(self):
        heights = numpy.random.default_rng(1).integers(0, 256, (513, 513), dtype=numpy.uint8)
        Image.fromarray(heights).save(self.folder / "h.png")
        Image.new("RGB", (8, 4), "red").save(self.folder / "sky.png")
        pixels = self.picture(
            "skybox: sky.png\nambient: 0\nentities:\n"
            "  - {terrain: {heightmap: h.png, size: [512, 0.5, 512]}}\n"
            "  - {name: eye, camera: {fov: 14}, position: [0, 60, 250], look_at: [0, 0, 50]}\n",
            "--camera",
            "eye",
        )
        self.assertEqual(mostly(pixels, 0).sum(), 0)
        self.assertLess(self.counts["triangles"], 0.5 * 2048 * self.counts["draw_calls"])

    def test_frames_show_a_ball_falling(self):
        self.write("scene.yaml", BALLS.replace("name: red,", "name: red, body: {},"))
        self.grouser(
            "render",
            "scene.yaml",
            "-o",
            "f.png",
            "--size",
            SIZE,
            "--view",
            "back",
            "--frames",
            2,
            "--every",
            30,
            "--quality",
            "low",
        )
        first, second = (
            numpy.nonzero(
                mostly(numpy.asarray(Image.open(self.folder / f"f-000{i}.png"))[..., :3].astype(int), 0)
            )[0].mean()
            for i in (1, 2)
        )
        self.assertGreater(second, first + 4)


class Vehicles(PictureCase):
    def test_a_rig_looks_like_its_source_and_a_track_is_a_draw_for_each_material(self):
        source = self.picture(TANK, "--view", "left")
        self.assertEqual(self.counts["track_draw_calls"], 0)
        rigged = self.picture(TANK, "--view", "left", "--vehicle")
        self.assertLess((abs(source - rigged).max(axis=-1) > 60).mean(), 0.02)
        self.assertEqual(self.counts["track_draw_calls"], 4)

    def test_each_level_of_detail_can_be_chosen_and_the_last_has_rigid_tracks(self):
        levels = [level["triangles"] for level in self.json("info", TANK, "--vehicle")["models"][0]["lods"]]
        drawn = []
        for level in range(len(levels) + 1):
            self.picture(TANK, "--vehicle", "--lod", level)
            drawn.append(self.counts["triangles"])
        self.assertEqual(drawn, levels + levels[-1:])
        self.assertTrue(levels[0] > levels[1] > levels[2])
        self.assertLess(levels[-1], levels[0] / 3)
        self.assertEqual(self.counts["track_draw_calls"], 0)

    def test_overlays(self):
        options = ["--vehicle", "--view", "left", "--steps", 5]
        for overlay, color in [
            ("chain", (255, 0, 0)),
            ("chain", (255, 255, 255)),
            ("hulls", (40, 255, 90)),
            ("rays", (255, 225, 40)),
            ("spheres", (40, 220, 255)),
        ]:
            self.assertGreater(
                (self.picture(TANK, *options, "--overlay", overlay) == color).all(axis=-1).sum(), 20, overlay
            )
        resting = ("entities: [{box: [4, 1, 4]},"
                   " {box: 1, position: [0, 1, 0], body: {}, constraints: [{type: hinge}]}]")
        plain = self.picture(resting, "--steps", 5)
        for overlay in ["boxes", "contacts", "islands", "constraints"]:
            self.assertGreater(
                (self.picture(resting, "--steps", 5, "--overlay", overlay) != plain).any(axis=-1).sum(),
                20,
                overlay,
            )

    def test_dirt_climbs_from_the_ground(self):
        def after_driving_through(surface):
            return self.picture(
                f"""\
models: {{tank: {{source: '{TANK}', vehicle: auto}}}}
entities:
  - {{box: [99, 2, 99], position: [0, -1, 0], visible: false, surface: {surface}}}
  - {{name: tank, model: tank, drive: {{left: 0.4, right: 0.4}}}}
""",
                "--steps",
                300,
                "--focus",
                "tank",
                "--view",
                "left",
            )

        clean = after_driving_through("plain")
        rows = numpy.nonzero(abs(after_driving_through("mud") - clean).max(axis=-1) > 12)[0]
        self.assertGreater(len(rows), 200)
        self.assertGreater(rows.min(), HEIGHT / 2 - 12)
        self.assertGreater((abs(after_driving_through("water") - clean).max(axis=-1) > 8).sum(), 500)


class Wrapping(PictureCase):
    """A sign whose texture is red and then blue or clear, and whose U runs from 0 to 2."""

    def sign(self, second, settings):
        self.write("sign.png", png((255, 0, 0), second))
        self.write("sign.mtl", "newmtl paint\nmap_Kd sign.png\n")
        self.write("sign.obj", "mtllib sign.mtl\nusemtl paint\nv -2 -1 0\nv 2 -1 0\nv 2 1 0\nv -2 1 0\n"
                               "vt 0 0\nvt 2 0\nvt 2 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n")
        return self.write("scene.yaml", f"models: {{sign: {{source: sign.obj, {settings}}}}}\nentities:\n"
                                        "  - {name: sign, model: sign}\n"
                                        "  - {name: eye, camera: {fov: 90}, position: [0, 0, 1.5]}\n")

    def test_the_picture_follows_it(self):
        for wrap, stripes in [("repeat", [0, 2, 0, 2]), ("clamp", [0, 2, 2, 2]), ("mirror", [0, 2, 2, 0])]:
            scene = self.sign((0, 0, 255), f"materials: {{paint: {{wrap: {wrap}}}}}")
            self.assertEqual(list(self.picture(scene, "--camera", "eye")[60, 20::40].argmax(axis=1)), stripes)

    def test_both_ways_of_picking_see_through_holes(self):
        for compress, way in [("true", ()), ("true", ("--ray",)), ("false", ("--ray",))]:
            scene = self.sign((0, 0, 0, 0), f"textures: {{compress: {compress}}}, "
                                            "materials: {paint: {wrap: mirror, alpha: mask}}")
            found = [self.json("pick", scene, x, 40, "--size", SIZE, "--camera", "eye", *way)["entity"]
                     for x in range(20, WIDTH, 40)]
            self.assertEqual(found, ["sign", None, None, "sign"])


class Picking(Case):
    def test_both_ways_name_the_entity_or_nothing(self):
        self.write("scene.yaml", BALLS)
        for way in [(), ("--ray",)]:
            hit = self.json("pick", "scene.yaml", 80, 60, "--size", "161x121", "--camera", "eye", *way)
            self.assertEqual(hit["entity"], "red")
            self.assertNear(hit["position"], [-3, 2, 1], 0.01)
            self.assertEqual(self.json("pick", "scene.yaml", 0, 0, *way), {"entity": None, "position": None})
        self.grouser("pick", "scene.yaml", 1280, 0, status=2)

    def test_only_drawing_needs_gl(self):
        self.write("scene.yaml", BALLS)
        self.env["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(self.folder / "no-driver.json")
        self.assertIn("install Mesa", self.refused("render", "scene.yaml", "-o", "a.png"))
        self.assertEqual(
            self.json("pick", "scene.yaml", 640, 360, "--ray", "--camera", "eye")["entity"], "red"
        )


class Shaders(Case):
    def test_they_compile_as_glsl_es(self):
        for names in [
            "track_link.glsl mesh.vert",
            "material.glsl sky.glsl lights.glsl surface.frag",
            "BLENDED material.glsl terrain_blend.glsl sky.glsl lights.glsl surface.frag",
            "plant_sway.glsl plant.vert",
            "LEAVES sky.glsl lights.glsl plant_sway.glsl plant.vert",
            "material.glsl sky.glsl lights.glsl leaf.frag",
            "material.glsl shadow.frag",
            "material.glsl pick.frag",
            "sky.vert",
            "sky.glsl sky.frag",
            "marks.vert",
            "marks.frag",
        ]:
            text = "".join(
                f"#define {name}\n" if name.isupper() else (SOURCE / "lib/render/shaders" / name).read_text()
                for name in names.split()
            )
            path = self.write(
                names.split()[-1], "#version 300 es\nprecision highp float;\nprecision highp int;\n" + text
            )
            result = subprocess.run(["glslangValidator", path], capture_output=True, text=True)
            self.assertEqual(result.returncode, 0, result.stdout)


if __name__ == "__main__":
    main()
