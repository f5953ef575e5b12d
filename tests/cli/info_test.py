"""grouser info."""
import math

import harness

SOURCES = harness.SOURCE / "tests" / "golden" / "sources"


class Info(harness.Case):
    def test_a_box_has_the_bounds_and_mass_of_a_box(self):
        self.write("box.obj", harness.box_obj(1, 2, 3))
        self.write("box.yaml", "source: box.obj\nmass: 12")
        info = self.json("info", "box.yaml")
        (model,) = info["models"]
        self.assertEqual((model["triangles"], model["vehicle"], info["entities"]), (12, None, []))
        self.assertEqual(model["aabb"], {"min": [-0.5, -1, -1.5], "max": [0.5, 1, 1.5]})
        self.assertAlmostEqual(model["sphere"]["radius"], math.sqrt(14) / 2, 5)
        self.assertEqual(model["obb"],
                         {"center": [0, 0, 0], "half_extents": [0.5, 1, 1.5], "rotation": [0, 0, 0, 1]})
        hull = model["hull"]
        self.assertEqual((len(hull["vertices"]), hull["faces"], hull["volume"]), (8, 6, 6))
        self.assertNear(sum(model["collider"]["inertia"], []), [13, 0, 0, 0, 10, 0, 0, 0, 5], 1e-4)

    def test_flat_thin_tiny_and_far_off_models(self):
        shapes = {"flat": [(0, 0, 0), (2, 0, 0), (0, 0, 1)], "thin": [(0, 0, 0), (9, 9, 9), (9, 9.002, 9)],
                  "tiny": [(0, 0, 0), (1e-6, 0, 0), (0, 1e-6, 1e-6)],
                  "far": [(5e4, 0, 0), (5e4, 1, 1), (50001, 0, 1)]}
        for name, corners in shapes.items():
            with self.subTest(name):
                vertices = "".join("v %.7f %.7f %.7f\n" % corner for corner in corners)
                self.write(f"{name}.obj", vertices + "f 1 2 3\n")
                (model,) = self.json("info", f"{name}.obj")["models"]
                self.assertGreater(model["hull"]["volume"], 0)
                self.assertGreater(model["collider"]["mass"], 0)
                farthest = max(math.dist(model["sphere"]["center"], corner) for corner in corners)
                self.assertAlmostEqual(model["sphere"]["radius"], farthest, delta=farthest / 100)

    def test_a_vehicle_is_told_in_model_space(self):
        vehicle = self.json("info", SOURCES / "tank.obj", "--vehicle")["models"][0]["vehicle"]
        self.assertNear(vehicle["forward"], [0, 0, -1], 1e-6)
        for track, x in zip(vehicle["tracks"], (-1.1, 1.1)):
            self.assertNear(track["size"], [4, 1, 0.4], 0.01)
            self.assertNear(track["wheels"][0]["center"], [x, 0.5, -1.5], 0.01)
            points = [point["position"] for point in track["points"]]
            length = sum(map(math.dist, points, points[1:] + points[:1]))
            self.assertAlmostEqual(track["links"] * track["pitch"], length, 3)

    def test_the_bytes_are_the_files(self):
        self.grouser("build", SOURCES / "yard.yaml", "-o", "yard.gpack")
        sizes = self.json("info", "yard.gpack")["bytes"]
        self.assertEqual(sizes.pop("total"), (self.folder / "yard.gpack").stat().st_size)
        self.assertEqual(sizes.pop("sounds"), 0)
        self.assertGreater(min(sizes.values()), 0)
        self.assertLess(sum(sizes.values()), (self.folder / "yard.gpack").stat().st_size)
        text = self.grouser("info", "yard.gpack").stdout
        for words in ("2 models and 1 scene", "model tank", "road", "count.lua", "geometry"):
            self.assertIn(words, text)

    def test_names_stay_text(self):
        self.write("scene.yaml", 'entities: [{name: "%s \\u202e\\"башня", sphere: 1}]')
        self.write("odd.obj", "o red\x1b[31m\n" + harness.box_obj())
        self.assertEqual(self.json("info", "scene.yaml")["entities"][0]["name"], '%s \u202e"башня')
        self.assertNotIn("\x1b", self.grouser("info", "odd.obj").stdout)

    def test_a_damaged_pack_is_refused(self):
        self.grouser("build", SOURCES / "crate.obj", "-o", "crate.gpack")
        whole = (self.folder / "crate.gpack").read_bytes()
        self.write("cut.gpack", whole[:-1])
        self.write("changed.gpack", whole[:-1] + bytes([whole[-1] ^ 1]))
        self.assertRegex(self.refused("info", "cut.gpack"), r"cut.gpack: error: .* should have \d+; build")
        self.assertIn("checksum", self.refused("info", "changed.gpack"))


harness.main()
