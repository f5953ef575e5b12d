"""grouser query."""
import harness

SCENE = """\
models:
  hut: {source: hut.obj}
entities:
  - {name: ground, box: [40, 2, 40], position: [0, -1, 0]}
  - {name: ball, sphere: 0.5, position: [5, 3, 0], layers: 2, body: {}}
  - {name: hut, model: hut, position: [-5, 0, 0]}
  - {name: zone, box: [2, 2, 2], position: [0, 1, 5], sensor: true}
"""
HUT = "o floor\nv -1 1 -1\nv -1 1 1\nv 1 1 0\nf 1 2 3\no roof\nv -1 2 -1\nv -1 2 1\nv 1 2 0\nf 4 5 6\n"


class Query(harness.Case):
    def setUp(self):
        super().setUp()
        self.write("scene.yaml", SCENE)
        self.write("hut.obj", HUT)

    def ask(self, words):
        return self.json("query", "scene.yaml", *words.split())

    def test_a_mesh_of_one_part_still_names_it(self):
        self.write("hut.obj", HUT.replace("o floor", "o roof").replace("f 1 2 3\no roof\n", ""))
        for scene in (SCENE, SCENE.replace("model: hut,", "model: hut, scale: [2, 1, 3],")):
            self.write("scene.yaml", scene)
            self.assertEqual(self.ask("ray -5,10,0 -5,0,0")["hits"][0]["part"], "roof")

    def test_rays_name_the_entity_and_part(self):
        rays = "5,10,0 5,-10,0  -5,10,0 -5,0,0  -5,0.5,0 -5,9,0  0,5,0 0,9,0"
        ball, roof, floor, miss = self.ask(f"ray {rays}")["hits"]
        self.assertEqual([(hit["entity"], hit["part"]) for hit in (ball, roof, floor)],
                         [("ball", None), ("hut", "roof"), ("hut", "floor")])
        self.assertNear([ball["distance"], ball["fraction"], *ball["position"]], [6.5, 0.325, 5, 3.5, 0],
                        1e-5)
        self.assertNear(floor["normal"], [0, -1, 0], 1e-5)
        self.assertIsNone(miss)

    def test_text_has_a_line_for_each_ray(self):
        lines = self.grouser("query", "hut.obj", "ray", "0,5,0", "0,0,0", "9,5,0",
                             "9,0,0").stdout.splitlines()
        self.assertEqual(lines,
                         ["hut (roof) after 3.0000 m, at 0.0000,2.0000,0.0000, normal 0.000,1.000,0.000",
                          "no hit"])

    def test_any_mask_sensors_and_steps(self):
        self.assertEqual(self.ask("ray 0,3,0 9,3,0 0,5,0 9,5,0 --any"), {"blocked": [True, False]})
        self.assertEqual(self.ask("ray 5,10,0 5,-10,0 --mask 1")["hits"][0]["entity"], "ground")
        self.assertEqual(self.ask("ray 0,10,5 0,-10,5")["hits"][0]["entity"], "ground")
        self.assertEqual(self.ask("ray 0,10,5 0,-10,5 --sensors")["hits"][0]["entity"], "zone")
        self.assertAlmostEqual(self.ask("ray 5,10,0 5,-10,0 --steps 120")["hits"][0]["distance"], 9,
                               delta=0.01)

    def test_sweeps(self):
        for shape, distance in [("--sphere 1", 9), ("--box 2,4,2", 8), ("--box 2,4,2 --rotation 90,0,0", 9),
                                ("--capsule 0.5 --height 3", 8.5)]:
            hit = self.ask(f"sweep 0,10,0 0,-10,0 {shape}")["hits"][0]
            self.assertNear([hit["distance"], hit["position"][1], *hit["normal"]], [distance, 0, 0, 1, 0],
                            1e-3)

    def test_overlaps(self):
        self.assertEqual(self.ask("overlap 5,1.5,0 --sphere 1.6"), {"entities": ["ground", "ball"]})
        self.assertEqual(self.ask("overlap 5,1.5,0 --sphere 0.9"), {"entities": []})

    def test_wrong_usage_says_what_to_do(self):
        for words, hint in [("beam 0,0,0 1,1,1", "ray, sweep or overlap"), ("ray 0,0,0", "pairs"),
                            ("ray 0,0 1,1,1", "X,Y,Z"), ("ray nan,0,0 1,1,1", "nan"), ("ray 1e7,0,0 1,1,1",
                                                                                       "1e7"),
                            ("ray 0,0,0 1,1,1 --sphere 1", "sweep"), ("sweep 0,0,0 1,1,1", "one shape"),
                            ("overlap 0,0,0 --box 1,0,1", "--box"), ("overlap 0,0,0 --capsule 1", "--height"),
                            ("overlap 0,0,0 --capsule 1 --height 1", "twice the radius")]:
            self.assertIn(hint, self.grouser("query", "scene.yaml", *words.split(), status=2).stderr)


if __name__ == "__main__":
    harness.main()
