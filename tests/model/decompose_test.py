"""`collider: decompose`, held against a plain measure of the exported hulls."""
import numpy as np

import harness
import hull_fit


def box(low, high):
    (x, y, z), (u, v, w) = low, high
    return hull_fit.skin([[(x, h, z), (x, h, w), (u, h, w), (u, h, z)] for h in (y, v)], False)


def holds(hulls, point):
    return any(hull_fit.height_over(hull, np.array([point], float))[0] <= 1e-5 for hull in hulls)


class Decompose(harness.Case):
    def decompose(self, mesh, keys=""):
        self.write("shape.obj", hull_fit.obj_text(mesh))
        self.write("shape.yaml", "source: shape.obj\ncollider: decompose\n" + keys)
        self.said = self.grouser("export", "shape.yaml", "--colliders", "--no-cache", "-o", "out.obj").stderr
        return hull_fit.read_export(self.folder / "out.obj")[1]

    def fitted(self, mesh, most_hulls, keys="", most_stray=0.025):
        hulls = self.decompose(mesh, keys)
        stray, _, outside = hull_fit.measure(mesh, hulls)
        self.assertLessEqual(len(hulls), most_hulls)
        self.assertLessEqual(stray, most_stray)
        self.assertLess(outside, 5e-4)
        self.assertNotIn("stands", self.said)
        return hulls

    def test_holes_doors_and_hollows_stay_open(self):
        for shape, most, free, solid in [(hull_fit.arch, 9, (0, 1, 0), (0, 2, 0)),
                                         (hull_fit.torus, 13, (0, 0, 0), (1, 0, 0)),
                                         (hull_fit.bucket, 22, (0, 0.2, 0), (0, 0.04, 0))]:
            with self.subTest(shape.__name__):
                hulls = self.fitted(shape(), most)
                self.assertFalse(holds(hulls, free))
                self.assertTrue(holds(hulls, solid))

    def test_a_convex_model_stays_one_hull(self):
        ball = hull_fit.lathe([(np.sin(t), -np.cos(t)) for t in np.linspace(0.1, np.pi - 0.1, 20)], False)
        self.fitted(ball, 1)
        self.fitted(box((0, 0, 0), (30, 0.01, 2)) + 500, 1)

    def test_crossing_boxes_are_solid_throughout(self):
        cross = np.concatenate([box((-2, -.5, -.5), (2, .5, .5)), box((-.5, -2, -.5), (.5, 2, .5))])
        hulls = self.fitted(cross, 3)
        for along in np.linspace(-1.9, 1.9, 77):
            self.assertTrue(holds(hulls, (along, 0.1, 0.2)) and holds(hulls, (0.3, along, -0.1)), along)

    def test_open_and_flat_surfaces(self):
        tray = box((0, 0, 0), (2, 1, 2))[:-2]
        self.assertFalse(holds(self.fitted(tray, 7), (1, 0.5, 1)))
        corner = np.concatenate([box((0, 0, 0), (4, 1, 1))[-2:], box((0, 0, 1), (1, 1, 4))[-2:]])
        self.fitted(corner, 2)

    def test_a_model_far_from_its_origin_keeps_its_door(self):
        hulls = self.decompose(hull_fit.arch() + (20000, 0, 0))
        self.assertFalse(holds(hulls, (20000, 1, 0)))
        self.assertTrue(holds(hulls, (20000, 2, 0)))

    def test_many_pieces(self):
        places = [np.array([x, 0, z]) for x in range(5) for z in range(5)]
        hulls = self.fitted(np.concatenate([box(at, at + 0.4) for at in places]), 25)
        self.assertFalse(holds(hulls, (1.7, 0.2, 1.2)))

    def test_the_tolerance_is_in_metres(self):
        self.fitted(hull_fit.arch(), 6, "hull_tolerance: 0.24\n", 0.1)
        self.fitted(hull_fit.arch(), 14, "hull_tolerance: 0.03\n", 0.0125)

    def test_at_the_cap_it_says_how_far_off_it_is(self):
        mesh = hull_fit.torus()
        hulls = self.decompose(mesh, "max_hulls: 4\n")
        _, worst, outside = hull_fit.measure(mesh, hulls)
        self.assertEqual(len(hulls), 4)
        self.assertLess(outside, 5e-4)
        self.assertLess(worst, 0.13)
        self.assertIn("raise max_hulls", self.said)
        self.assertAlmostEqual(float(self.said.split("stands up to ")[1].split()[0]), 2.6 * worst, delta=0.05)

    def test_the_same_input_gives_the_same_bytes(self):
        self.decompose(hull_fit.arch())
        for name in "ab":
            self.grouser("build", "shape.yaml", "--no-cache", "-o", f"{name}.gpack")
        self.assertEqual((self.folder / "a.gpack").read_bytes(), (self.folder / "b.gpack").read_bytes())

    def test_a_ball_drops_into_a_moving_bucket_and_stays(self):
        self.write("bucket.obj", hull_fit.obj_text(hull_fit.bucket()))
        self.write("scene.yaml", """
models:
  bucket: {source: bucket.obj, collider: decompose}
entities:
  - {name: ice, box: [60, 1, 60], position: [0, -0.5, 0], friction: 0}
  - {name: bucket, model: bucket, friction: 0, body: {velocity: [2, 0, 0]}}
  - {name: ball, sphere: 0.2, position: [0.3, 3, 0], body: {velocity: [1.5, 0, 0]}}
""")
        entities = self.json("sim", "scene.yaml", "--steps", 300)["entities"]
        at = {each["name"]: np.array(each["position"]) for each in entities}
        self.assertGreater(at["bucket"][0], 8)
        offset = at["ball"] - at["bucket"]
        self.assertLess(np.hypot(offset[0], offset[2]), 0.6)
        self.assertAlmostEqual(offset[1], 0.28, delta=0.05)


if __name__ == "__main__":
    harness.main()
