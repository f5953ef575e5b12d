"""grouser export, and the outside models that every importer should read."""
import json
import os
import pathlib
import subprocess
import unittest

import harness
from gltf import Glb, png, tetrahedron_gltf

ASSIMP_MODELS = pathlib.Path("/usr/share/assimp/models")
SCENE = """
models: {crate: crate.obj}
entities:
  - {name: ground, box: [20, 2, 20], position: [0, -1, 0]}
  - {name: ball, sphere: 0.5, position: [0, 3, 0], body: {}}
  - {name: plain, model: crate, position: [5, 1, 0]}
  - {name: twin, model: crate, position: [-5, 1, 0]}
  - {name: long, model: crate, position: [0, 1, 20], rotation: [0, 90, 0], scale: [4, 1, 1], body: {}}
"""


class Export(harness.Case):
    def export(self, *arguments, to="out.glb"):
        self.grouser("export", *arguments, "-o", to)
        return Glb(self.folder / to)

    def make_tank(self, kind="sample"):
        subprocess.check_output([harness.BUILD / "make-tank", self.folder / "tank.obj", kind])
        return "tank.obj"

    def make_scene(self):
        self.write("crate.obj", "o crate\n" + harness.box_obj())
        return self.write("level.yaml", SCENE)

    def validate(self, *paths):
        if not os.environ.get("GROUSER_GLTF_VALIDATOR"):
            raise unittest.SkipTest("GROUSER_GLTF_VALIDATOR is not set")
        script = harness.SOURCE / "tests/model/validate_glb.js"
        result = subprocess.run(["node", script, *paths], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stdout), (0, ""), result.stderr)

    def test_a_vehicle_has_every_wheel_and_link_in_place(self):
        model = self.json("info", self.make_tank("links"), "--vehicle")["models"][0]
        glb = self.export("tank.obj", "--vehicle")
        track = model["vehicle"]["tracks"][0]
        self.assertEqual(sum(name.startswith("track0_link") for name in glb.nodes), track["links"])
        self.assertEqual(glb.nodes["track0_link0"]["mesh"], glb.nodes["track0_link9"]["mesh"])
        for index, wheel in enumerate(track["wheels"]):
            self.assertNear(glb.matrix(glb.nodes[f"track0_wheel{index}"])[:3, 3], wheel["center"], 1e-4)
        self.assertEqual(len(glb.triangles()), model["triangles"])
        self.assertNear(glb.bounds(), model["aabb"]["min"] + model["aabb"]["max"], 1e-4)

    def test_a_selected_vehicle_keeps_only_its_own_colliders(self):
        corners = "v {0} 1 0\nv {0} 2 0\nv {0} 1 1\nv {0}.5 1 0\nf -1 -2 -3 -4\n"
        with open(self.folder / self.make_tank(), "a") as obj:
            obj.write("o UCX_near\n" + corners.format(0) + "o UCX_far\n" + corners.format(90))
        self.write("rig.yaml", "source: tank.obj\nvehicle: {select: {region: [[-9, -9, -9], [9, 9, 9]]}}")
        glb = self.export("rig.yaml", "--colliders")
        first = next(name for name, node in glb.nodes.items() if name.startswith("UCX_") and "mesh" in node)
        self.assertNear(glb.bounds(first), [0, 1, 0, 0.5, 2, 1], 1e-3)
        self.assertLess(glb.bounds()[3], 9)

    def test_each_collider_is_named_for_a_mesh_as_unreal_needs(self):
        self.make_tank()
        self.write("scene.yaml", "models: {m: model.yaml}\nentities: [{model: m, body: {}}, {box: 1}]")
        for keys in ["collider: hull", "collider: box", "collider: parts", "vehicle: auto"]:
            self.write("model.yaml", f"source: tank.obj\nlods: none\n{keys}")
            for file in ["model.yaml", "scene.yaml"]:
                glb = self.export(file, "--colliders")
                meshes = {node["name"] for node in glb.json["nodes"] if "mesh" in node}
                subjects = {name[4:].rsplit("_", 1)[0] for name in meshes if name[:4] in ("UCX_", "UBX_")}
                self.assertTrue(subjects, keys)
                self.assertLessEqual(subjects, meshes, keys)

    def test_obj_reads_back_the_same_with_its_textures(self):
        direct = self.export(self.make_tank())
        self.grouser("export", "tank.obj", "-o", "out/my tank.obj")
        again = self.export("out/my tank.obj", "--strict", to="again.glb")
        self.assertEqual(len(again.triangles()), len(direct.triangles()))
        self.assertNear(again.bounds(), direct.bounds(), 1e-6)
        self.assertAlmostEqual(again.volume(), direct.volume(), 3)
        self.assertEqual(list(again.materials), list(direct.materials))
        self.assertEqual(len(again.json["images"]), len(direct.json["images"]))

    def test_a_scene_places_its_entities(self):
        glb = self.export(self.make_scene())
        self.assertNear(glb.bounds("ground"), [-10, -2, -10, 10, 0, 10], 1e-5)
        self.assertNear(glb.bounds("ball"), [-0.5, 2.5, -0.5, 0.5, 3.5, 0.5], 1e-5)
        self.assertNear(glb.bounds("crate"), [-5.5, 0.5, -0.5, 5.5, 1.5, 22], 1e-5)
        self.assertEqual(len(glb.json["meshes"]), 3)
        shapes = self.export("level.yaml", "--colliders")
        self.assertNear(shapes.bounds("UCX_"), [-0.5, 0.5, 18, 0.5, 1.5, 22], 1e-3)
        self.assertEqual(len(self.export("level.yaml", "--model", "crate").triangles()), 12)

    def test_water_looks_as_it_is_drawn(self):
        self.write("pond.yaml", "entities: [{box: 1, surface: water}]")
        water = self.export("pond.yaml").materials["water"]
        red, _, blue, alpha = water["pbrMetallicRoughness"]["baseColorFactor"]
        self.assertTrue(red < blue and alpha < 1 and water["alphaMode"] == "BLEND", water)

    def test_names_stay_text(self):
        name = "../../x\nv 9 9 9\\"
        self.write("x.png", png((1, 2, 3)))
        self.write("odd.gltf", json.dumps(tetrahedron_gltf(
            [{"name": name, "mesh": 0}], textures=[{"source": 0}],
            images=[{"uri": "art/../x.png", "name": name}],
            materials=[{"name": name, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])))
        self.assertIn(name, self.export("odd.gltf").nodes)
        self.grouser("export", "odd.gltf", "-o", "out/odd.obj")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["odd-0-x.png", "odd.mtl", "odd.obj"])
        self.assertNear(self.export("out/odd.obj", "--strict").bounds(), [0, 0, 0, 1, 1, 1], 0)

    def test_no_input_is_overwritten(self):
        self.write("a.obj", "mtllib b.mtl\n" + harness.box_obj())
        library = self.write("b.mtl", "newmtl mine\n")
        self.refused("export", "a.obj", "-o", "a.obj")
        self.refused("export", "a.obj", "-o", "b.obj")
        self.assertEqual(library.read_text(), "newmtl mine\n")
        self.assertFalse((self.folder / "b.obj").exists())
        self.assertIn(".obj or .glb", self.grouser("export", "a.obj", "-o", "a.fbx", status=2).stderr)

    def test_the_khronos_validator_has_no_complaint(self):
        self.export(self.make_tank(), "--vehicle", "--colliders", to="tank.glb")
        self.export(self.make_scene(), "--colliders", to="level.glb")
        self.validate("tank.glb", "level.glb")

    def test_nor_of_real_vehicles(self):
        names = ["quaternius-tank1/Tank.fbx", "subt-marv-belt/meshes/belt.dae", "stylized-tank/tank.glb"]
        for index, name in enumerate(names):
            self.export(harness.shared("models") / name, "--vehicle", "--colliders", to=f"{index}.glb")
        self.validate(*(f"{index}.glb" for index in range(len(names))))

    @unittest.skipUnless(ASSIMP_MODELS.is_dir(), "assimp-testmodels is not installed")
    def test_assimps_own_models_load_or_say_why_not(self):
        paths = [path for folder in ["OBJ", "FBX", "Collada"]
                 for path in sorted((ASSIMP_MODELS / folder).rglob("*"))
                 if path.suffix.lower() in (".obj", ".fbx", ".dae")]
        loaded = 0
        for path in paths:
            command = [harness.GROUSER, "info", path, "--json", "--root", ASSIMP_MODELS]
            result = subprocess.run(command, env=self.env, capture_output=True, text=True)
            if result.returncode == 0:
                self.assertGreater(json.loads(result.stdout)["models"][0]["triangles"], 0, path)
                loaded += 1
            else:
                self.assertEqual(result.returncode, 1, path)
                self.assertRegex(result.stderr, "no triangles|damaged or cut short|not a finite number")
        self.assertGreaterEqual(loaded, len(paths) - 10)


if __name__ == "__main__":
    harness.main()
