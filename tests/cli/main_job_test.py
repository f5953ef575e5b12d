"""The whole path: models and a scene into a pack, and the pack alone into the runtime."""
import json
import shutil

from harness import BUILD, Case, box_obj, main, shared, validate

SCENE = """\
models:
  crate: {source: crate.obj, collider: hull}
  tank: {source: %s, vehicle: auto}
entities:
  - {name: ground, box: [200, 2, 200], position: [0, -1, 0]}
  - {name: tank, model: tank, position: [0, %f, 0]}
  - {name: crate, model: crate, position: [30, 4, 0], rotation: [20, 45, 10], body: {}}
"""


class MainJob(Case):
    def runs_without_its_sources(self, model, links):
        shutil.copytree(
            model.parent,
            self.folder / "art",
            copy_function=shutil.copyfile,
            ignore=lambda folder, names: [name for name in names if not name.lower().startswith("tank")],
        )
        (self.folder / "art").chmod(0o755)
        self.write("art/crate.obj", box_obj())
        tank = self.json("info", f"art/{model.name}", "--vehicle")["models"][0]
        self.assertEqual([track["links"] for track in tank["vehicle"]["tracks"]], [links, links])
        standing = -tank["aabb"]["min"][1]
        self.write("art/scene.yaml", SCENE % (model.name, standing + 0.3))
        self.grouser("build", "art/scene.yaml", "-o", "scene.gpack", "--no-cache")
        shutil.rmtree(self.folder / "art")

        _, stood, crate = self.json("sim", "scene.gpack", "--steps", 600)["entities"]
        self.assertAlmostEqual(stood["position"][1], standing, delta=0.02 * tank["aabb"]["max"][1])
        self.assertNear(stood["rotation"], [0, 0, 0, 1], 0.01)
        self.assertAlmostEqual(crate["position"][1], 0.5, delta=0.01)
        self.assertTrue(crate["asleep"] and stood["asleep"])
        self.grouser("export", "scene.gpack", "-o", "scene.obj")
        self.assertGreater((self.folder / "scene.obj").read_text().count("\nf "), tank["triangles"])

    def test_the_sample_tank(self):
        self.runs_without_its_sources(BUILD / "samples/tank.obj", 72)

    def test_a_real_tank(self):
        self.runs_without_its_sources(shared("models/quaternius-tank1/Tank.fbx"), 22)

    def test_a_lone_belt(self):
        self.grouser(
            "build", shared("models/subt-marv-belt/meshes/belt.dae"), "--vehicle", "-o", "belt.gpack"
        )
        self.assertEqual(len(self.json("info", "belt.gpack")["models"][0]["vehicle"]["tracks"]), 1)
        self.grouser("export", "belt.gpack", "-o", "belt.obj")
        self.assertEqual(self.json("sim", "belt.gpack", "--steps", 600)["awake"], 0)

    def test_the_demo_scene_comes_to_rest(self):
        self.assertEqual(self.json("sim", BUILD / "samples/yard/yard.yaml", "--steps", 600)["awake"], 0)


class Usage(Case):
    def test_wrong_usage_has_status_2_and_says_what_to_do(self):
        for arguments, advice in [
            ((), "name a command"),
            (("--json", "info", "a.obj"), "name a command before '--json'"),
            (("biuld",), "did you mean build?"),
            (("build", "a.obj"), "with -o"),
            (("build", "a.obj", "-o"), "needs a value"),
            (("build", "a.obj", "--vehicel"), "did you mean --vehicle?"),
            (("info", "a.obj", "--up", "w"), "one of x, y, z, -x"),
            (("info", "a.obj", "--scale", "1,5"), "must be a number"),
            (("build", "a.obj", "-o", "--json"), "-o needs a value"),
            (("build", "a.obj", "--depfile", "-o", "a.gpack"), "--depfile needs a value"),
            (("build", "a.obj", "-output", "a.gpack"), "did you mean --output?"),
            (("build", "a.obj", "--output=~/a.gpack"), "put a space after --output"),
            (("sim", "a.obj", "--steps", "1.000"), "must be a whole number"),
            (("query", "a.obj", "ray", "0,1,0", "0,0,0", "--mask", "0110"), "not read as binary"),
            (("scene", "set", "a.yaml", "a", "position=1,0,0", "-r"), "only for grouser scene move"),
            (("scene", "move", "a.yaml", "a", "1,0,0", "--camera", "c"), "only for grouser scene focus"),
            (("info",), "too few arguments"),
        ]:
            result = self.grouser(*arguments, status=2)
            self.assertIn(advice, result.stderr)
            self.assertEqual(result.stdout, "")

    def test_an_axis_is_a_value_in_either_case(self):
        self.write("a.obj", box_obj(1, 2, 4))
        for axis in ["-z", "Z"]:
            model = self.json("info", "a.obj", "--up", axis)["models"][0]
            self.assertNear(model["aabb"]["max"], [0.5, 2, 1], 1e-3)

    def test_an_option_with_nothing_to_act_on_is_refused(self):
        self.write("a.obj", box_obj())
        self.write("a.yaml", "models: {a: a.obj}\nentities: [{model: a}]")
        self.write("keys.yaml", "1: {throttle: 1}")
        self.assertIn("to a model in this file", self.refused("info", "a.yaml", "--vehicle"))
        self.assertIn("only scripts read --input", self.refused("sim", "a.yaml", "--input", "keys.yaml"))

    def test_a_refusal_with_json_is_one_object(self):
        output = json.loads(self.grouser("info", "lost.obj", "--json", status=1).stdout)
        validate(output, "diagnostics")
        self.assertEqual(output["diagnostics"][0]["file"], "lost.obj")


if __name__ == "__main__":
    main()
