"""A scene's layout: the objects of an artist's file as entities."""
import json
import math

import numpy
import yaml

from fbx import Fbx, record
from gltf import Glb, add_accessor, data_uri, png, tetrahedron_gltf
from harness import Case, box_obj, main, validate
from pack_reader import read_pack

QUARTER_TURN = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]
LIGHTS = {"KHR_lights_punctual": {"lights": [
    {"type": "directional", "intensity": 683 * math.pi},
    {"type": "spot", "color": [1, 0.5, 0], "intensity": 6830 * math.pi, "range": 12,
     "spot": {"outerConeAngle": 0.5}}]}}
CAMERAS = [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.5, "zfar": 80}}]


def thing(name, **more):
    return {"name": name, "mesh": 0, **more}


def lamp(name, index, **more):
    return {"name": name, "extensions": {"KHR_lights_punctual": {"light": index}}, **more}


class Layout(Case):
    def level(self, *nodes, path="map.gltf", **more):
        children = {child for node in nodes for child in node.get("children", [])}
        scenes = [{"nodes": [i for i in range(len(nodes)) if i not in children]}]
        self.write(path, json.dumps(tetrahedron_gltf(list(nodes), scenes=scenes, **more)))

    def build(self, rest="", layout="map.gltf"):
        """The entities by name, as the pack has them, with their parents' and their models' names."""
        path = self.write("scene.yaml", f"layout: {layout}\n{rest}")
        validate(yaml.safe_load(path.read_text()), "scene")
        self.said = self.grouser("build", path.name, "-o", "out.gpack").stderr
        pack = read_pack((self.folder / "out.gpack").read_bytes())
        self.models = {model["name"]: model for model in pack["models"]}
        entities = pack["scenes"][0]["entities"]
        for entity in entities:
            index = entity["forms"][0]["model"] if entity["forms"] else -1
            entity["model"] = pack["models"][index]["name"] if index >= 0 else None
            entity["parent"] = entities[entity["parent"]]["name"] if entity["parent"] >= 0 else None
        return {entity["name"]: entity for entity in entities}

    def refusal(self, rest="", layout="map.gltf"):
        return self.refused("build", self.write("scene.yaml", f"layout: {layout}\n{rest}"), "-o", "out.gpack")

    def running(self, steps=0):
        return {each["name"]: each for each in self.json("sim", "out.gpack", "--steps", steps)["entities"]}

    def test_objects_keep_their_names_parents_and_places_and_share_a_model(self):
        self.level(thing("A", translation=[1, 2, 3], rotation=QUARTER_TURN, scale=[2, 2, 2], children=[1]),
                   thing("B.001", translation=[0, 0, 1], scale=[-1, 3, 1]),
                   {"name": "Empty", "scale": [3, 3, 3]})
        found = self.build()
        self.assertEqual((list(found), list(self.models), self.said),
                         (["A", "B.001", "Empty"], ["map/A"], ""))
        child = found["B.001"]
        self.assertEqual((child["parent"], child["model"], found["Empty"]["model"]), ("A", "map/A", None))
        self.assertNear(child["position"] + child["scale"], [0, 0, 2, -2, 6, 2], 1e-5)
        self.assertNear(self.running()["B.001"]["position"], [3, 2, 3], 1e-5)

    def test_it_looks_as_the_file_does_as_one_model(self):
        random = numpy.random.default_rng(3)
        nodes = [thing(f"n{i}", translation=list(random.uniform(-3, 3, 3)),
                       rotation=list(random.normal(size=4)),
                       scale=list(random.uniform(0.5, 2, 3) * random.choice([1, 1, -1], 3)),
                       children=[i + 1] if i % 3 < 2 else []) for i in range(12)]
        self.level(*nodes, thing("flat", scale=[1, 0, 1]))
        self.write("model.yaml", "{source: map.gltf, up: z, scale: 2}")
        self.build(layout="{source: map.gltf, up: z, scale: 2}")
        self.grouser("export", "out.gpack", "-o", "parts.glb")
        self.grouser("export", "model.yaml", "-o", "whole.glb")
        parts, whole = Glb(self.folder / "parts.glb"), Glb(self.folder / "whole.glb")
        ours, theirs = parts.triangles().reshape(-1, 1, 3), whole.triangles().reshape(1, -1, 3)
        distances = numpy.linalg.norm(ours - theirs, axis=2)
        self.assertLess(max(distances.min(0).max(), distances.min(1).max()), 0.005)

    def test_a_lone_object_and_names_that_repeat(self):
        self.level(thing("Only"))
        self.assertEqual(list(self.build()), ["Only"])
        self.level({"name": "L", "children": [1]}, thing("Part"), {"name": "R", "children": [3, 4]},
                   thing("Part"), thing("Part"), thing("x", extras={"name": "007"}))
        self.assertEqual(list(self.build()), ["L", "L/Part", "R", "R/Part", "R/Part-2", "007"])

    def test_lights_and_cameras_come_too_and_a_plain_model_names_them(self):
        self.level(thing("A"), lamp("Sun", 0), lamp("Spot", 1, rotation=QUARTER_TURN),
                   {"name": "Eye", "camera": 0}, extensions=LIGHTS, cameras=CAMERAS)
        found = self.build()
        spot = found["Spot"]["light"]
        self.assertEqual(self.said, "")
        self.assertNear([found["Sun"]["light"]["intensity"], *found["Spot"]["rotation"]], [1, *QUARTER_TURN],
                        1e-5)
        self.assertNear([spot["type"], *spot["color"], spot["intensity"], spot["range"], spot["angle"]],
                        [2, 1, 0.5, 0, 10, 12, 0.5], 1e-5)
        self.assertNear([found["Eye"]["camera"]["fov"], *found["Eye"]["camera"]["planes"]], [0.7, 0.5, 80],
                        1e-5)
        said = self.grouser("build", "map.gltf", "-o", "model.gpack").stderr
        self.assertRegex(said, r"warning: .*light 'Sun', light 'Spot', camera 'Eye'.*\[lights_and_cameras\]")
        accepting = self.write("model.yaml", "{source: map.gltf, accept: lights_and_cameras}")
        self.grouser("build", accepting, "--strict", "-o", "model.gpack")

    def test_properties_are_keys_or_else_data(self):
        self.level(thing("A", extras={"body.mass": 3, "body": "{gravity_scale: 0.5}", "friction": 0.25,
                                      "visible": 0,
                                      "color": "#ff0000", "team": "no", "ammo": {"he": [1, 2.5]}, "big": 1e17,
                                      "data.note": "a: b"}),
                   thing("B", extras={"body": 1, "collider": "box"}),
                   thing("C", extras={"body": "kinematic", "sensor": True}),
                   {"name": "D", "scale": [1, 2, 3], "extras": {"box": 2, "look_at": "[1, 0, 0]"}})
        a, b, c, d = self.build().values()
        self.assertEqual([a["body"]["mass"], a["body"]["gravity"], a["friction"], a["visible"], a["color"]],
                         [3, 0.5, 0.25, False, [1, 0, 0]])
        self.assertEqual(self.running()["A"]["data"],
                         {"team": "no", "ammo": {"he": [1, 2.5]}, "big": 1e17, "note": "a: b"})
        self.assertEqual([b["body"]["motion"], b["model"], c["body"]["motion"], c["model"], c["visible"]],
                         [2, "map/B", 1, "map/A", False])
        self.assertEqual((d["scale"], self.said), ([1, 2, 3], ""))

    def test_a_mesh_stands_in_for_a_prefab_that_has_a_shape(self):
        self.write("crate.obj", box_obj())
        self.level(thing("A", translation=[5, 0, 0], extras={"prefab": "crate"}),
                   thing("B", extras={"prefab": "heavy"}))
        found = self.build("models: {crate: crate.obj}\nprefabs:\n  heavy: {body: {mass: 9}}\n"
                           "  crate: {model: crate, position: [1, 1, 1], children: [{name: lid, box: 1}]}")
        self.assertEqual([found["A"]["model"], found["A"]["position"], found["A/lid"]["parent"]],
                         ["crate", [5, 0, 0], "A"])
        self.assertEqual([found["B"]["model"], found["B"]["body"]["mass"]], ["map/A", 9])

    def test_colliders_and_levels_join_their_owners(self):
        self.level(thing("Rock_LOD0"), thing("Rock_LOD1"), thing("UBX_Rock"),
                   *[thing(name, translation=[9, 0, 0]) for name in ("Rock_LOD0.001", "Rock_LOD1.001",
                                                                     "UBX_Rock.001")],
                   thing("Fence-colonly"))
        found = self.build()
        self.assertEqual({name: [each["model"], each["visible"]] for name, each in found.items()},
                         {"Rock_LOD0": ["map/Rock_LOD0", True], "Rock_LOD0.001": ["map/Rock_LOD0", True],
                          "Fence-colonly": ["map/Fence-colonly", False]})
        self.assertEqual(len(self.models["map/Rock_LOD0"]["lods"]), 2)

    def test_the_scene_overrules_by_name(self):
        self.write("crate.obj", box_obj())
        self.level(thing("A", extras={"friction": 0.1, "hp": 3, "prefab": "gone"}), thing("B", children=[2]),
                   thing("B child"), thing("C", extras={"collider": "hull"}), thing("D"))
        found = self.build("models: {map/A: {mass: 7}, map/C: crate.obj}\nprefabs: {p: {}}\n"
                           "entities: [{name: A, friction: 0.5, restitution: 1}, {name: E, parent: D}]\n"
                           "overrides: {A: {restitution: 0.25, data: {mp: 1}, prefab: p}, B: null,"
                           " D: {box: 1}, Dd: {}}")
        self.assertEqual(list(found), ["A", "C", "D", "E"])
        self.assertEqual([found["A"]["friction"], found["A"]["restitution"], found["D"]["model"]],
                         [0.5, 0.25, None])
        self.assertEqual(self.running()["A"]["data"], {"hp": 3, "mp": 1})
        models = {each["name"]: each for each in self.json("info", "out.gpack")["models"]}
        self.assertEqual([models["map/A"]["collider"]["mass"], models["map/C"]["triangles"]], [7, 12])
        self.assertRegex(self.said,
                         r"\Ascene.yaml:5:\d+: warning: there is no entity 'Dd' to overrule.*'D'\?\n\Z")

    def test_keys_for_a_model_that_has_left_the_level_are_a_warning(self):
        self.level(thing("A"))
        self.assertEqual(self.build("models: {map/Gone: {mass: 7}}")["A"]["model"], "map/A")
        self.assertRegex(self.said, r"warning: .*no model 'map/Gone'.*'map/A'")
        self.assertIn("needs 'source'", self.refusal("models: {mine: {mass: 7}}"))

    def test_a_model_keeps_its_name_when_an_export_puts_a_copy_first(self):
        rest = "models: {map/Rock: {mass: 7}}\nentities: [{name: mine, model: map/Copy}]\n"
        for names in (["Rock", "Copy", "Big"], ["Copy", "Big", "Rock"]):
            self.level(*map(thing, names))
            found = self.build(rest)
            self.assertEqual(({each["model"] for each in found.values()}, self.said), ({"map/Rock"}, ""))
            self.assertEqual([each["collider"]["mass"] for each in self.json("info", "out.gpack")["models"]],
                             [7])
        found = self.build("models: {map/Rock: {mass: 7}, map/Big: {mass: 9}}")
        self.assertEqual([each["model"] for each in found.values()], ["map/Rock", "map/Big", "map/Rock"])

    def test_a_sensor_is_unseen_however_true_is_spelled(self):
        self.level(*[thing(word, extras={"sensor": word}) for word in ("true", "yes", "on", "no")])
        self.assertEqual([each["visible"] for each in self.build().values()], [False, False, False, True])

    def test_a_new_export_rebuilds_and_the_depfile_has_its_files(self):
        def build():
            output = self.json("build", "scene.yaml", "-o", "out.gpack", "--depfile", "out.d")
            return '"reused": true' in json.dumps(output), self.json("info", "out.gpack")["models"][0]["aabb"]

        document = tetrahedron_gltf([thing("A", extras={"script": "a.lua"})], images=[{"uri": "a.png"}],
                                    textures=[{"source": 0}],
                                    materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])
        document["buffers"][0]["uri"] = "map.bin"
        points = numpy.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], "<f4")
        for name, content in [("map.gltf", json.dumps(document)), ("map.bin", points.tobytes()),
                              ("a.lua", ""),
                              ("a.png", png((255, 0, 0))), ("scene.yaml", "layout: map.gltf")]:
            self.write(name, content)
        reused, small = build()
        self.assertEqual([reused, build()], [False, (True, small)])
        for name in ("map.gltf", "map.bin", "a.lua", "a.png"):
            self.assertIn(name, (self.folder / "out.d").read_text())
        self.write("map.bin", (2 * points).tobytes())
        reused, large = build()
        self.assertFalse(reused or large == small)
        self.write("a.png", png((0, 255, 0)))
        self.assertFalse(build()[0])

    def test_many_models_keep_their_own_textures(self):
        document = tetrahedron_gltf([{"name": f"n{i}", "mesh": i} for i in range(20)],
                                    scenes=[{"nodes": list(range(20))}],
                                    images=[{"uri": data_uri(png((255 * i, 0, 0)),
                                                             "image/png")} for i in (0, 1)],
                                    textures=[{"source": 0}, {"source": 1}],
                                    materials=[{"name": f"m{i}", "pbrMetallicRoughness": {
                                        "baseColorTexture": {"index": i % 2}}} for i in range(20)])
        primitive = document["meshes"][0]["primitives"][0]
        document["meshes"] = [{"primitives": [{**primitive, "material": i}]} for i in range(20)]
        self.write("map.gltf", json.dumps(document))
        self.build()
        models = [self.models[f"map/n{i}"] for i in range(20)]
        self.assertEqual([model["materials"][0]["name"] for model in models], [f"m{i}" for i in range(20)])
        textures = [model["textures"][0]["data"] for model in models]
        self.assertEqual(textures, textures[:2] * 10)
        self.assertNotEqual(*textures[:2])

    def test_its_properties_read_only_what_a_model_may(self):
        self.write("private/notes.lua", "secret = 1")
        self.write("private/photo.png", png((1, 2, 3)))
        self.write("game/scene.yaml", "layout: map.gltf")
        (self.folder / "game/link.lua").symlink_to("../private/notes.lua")
        for extras in [{"script": "../private/notes.lua"}, {"script": "link.lua"},
                       {"children": f"[{{script: '{self.folder}/private/notes.lua'}}]"},
                       {"terrain": {"heightmap": "../private/photo.png", "size": [9, 1, 9]}}]:
            with self.subTest(extras):
                self.level({"name": "A", "extras": extras}, path="game/map.gltf")
                arguments = "build", "scene.yaml", "-o", "out.gpack"
                self.assertIn("lies outside",
                              self.grouser(*arguments, status=1, cwd=self.folder / "game").stderr)
                self.grouser(*arguments, "--root", self.folder, cwd=self.folder / "game")

    def test_an_error_names_the_object(self):
        for extras, message in [({"friction": -1}, "friction must be"), ({"prefab": "x"}, "unknown prefab"),
                                ({"body": "{mass: "}, "the property body"), ({"body.mas": 1}, "unknown key"),
                                ({"collider": "cube"}, "collider must be")]:
            self.level(thing("A"), thing("Crate", extras=extras))
            self.assertIn(f"map.gltf: error: object 'Crate': {message}", self.refusal())
        self.assertRegex(self.refusal(layout="lost.glb"), r"scene.yaml:1:9: error: .*lost.glb")
        self.assertIn("include", self.refusal(layout="scene.yaml"))

    def test_fbx_in_centimetres_with_a_hidden_object(self):
        fbx = Fbx(UnitScaleFactor=1.0)
        fbx.cube("wall", {"Lcl Translation": (300.0, 0.0, 0.0), "Lcl Scaling": (2.0, 2.0, 2.0)})
        fbx.cube("sketch", {"Visibility": 0.0})
        self.write("map.fbx", fbx.binary())
        wall, sketch = self.build(layout="map.fbx").values()
        self.assertNear(wall["position"] + wall["scale"], [3, 0, 0, 2, 2, 2], 1e-6)
        self.assertEqual([sketch["visible"], sketch["forms"][0]["collider"], wall["forms"][0]["collider"]],
                         [False, 0, -1])

    def test_in_fbx_a_prefab_stands_upright_among_objects_that_lie_on_their_sides(self):
        fbx = Fbx(UnitScaleFactor=1.0)
        fbx.cube("imported"), fbx.cube("imported.001")
        rows = [record("P", "Lcl Rotation", "", "", "", -90.0, 0.0, 0.0),
                record("P", "Lcl Scaling", "", "", "", 100.0, 100.0, 100.0),
                record("P", "prefab", "KString", "", "U", "p")]
        fbx.add("Model", "start", "Null", None, [record("Properties70", children=rows)], 0)
        self.write("map.fbx", fbx.binary())
        start = self.build("prefabs: {p: {box: 1}}", "map.fbx")["start"]
        self.assertNear(start["rotation"] + start["scale"], [0, 0, 0, 1, 1, 1, 1], 1e-6)

    def test_an_fbx_lod_group_is_one_object(self):
        fbx = Fbx()
        for name in ("tree", "tree.001"):
            group = fbx.model(name, {"Lcl Translation": (float(len(name)), 0.0, 0.0)}, subtype="LodGroup")
            fbx.add("NodeAttribute", "", "LodGroup", {"Thresholds|Level0": 3000.0}, to=group)
            fbx.cube("near", to=group), fbx.cube("far", to=group)
        self.write("map.fbx", fbx.binary())
        found = self.build(layout="map.fbx")
        self.assertEqual({name: each["model"] for name, each in found.items()},
                         {"tree": "map/tree", "tree.001": "map/tree"})
        self.assertEqual([len(level["parts"]) for level in self.models["map/tree"]["lods"]], [1, 1])

    def test_clips_are_dropped_with_a_warning(self):
        document = tetrahedron_gltf([thing("A")])
        sampler = {"input": add_accessor(document, numpy.array([0, 1], "<f4"), "SCALAR"),
                   "output": add_accessor(document, numpy.array([[0, 0, 0], [0, 1, 0]], "<f4"), "VEC3")}
        channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
        self.write("map.gltf",
                   json.dumps({**document, "animations": [{"samplers": [sampler], "channels": [channel]}]}))
        self.build()
        self.assertRegex(self.said, r"drops its clips.*\[animation\]")
        self.build(layout="{source: map.gltf, accept: animation}")
        self.assertEqual(self.said, "")

    def test_edits_become_overrides_and_outlast_an_export(self):
        self.level(thing("Cube.001", translation=[1, 5, 0]), thing("B"))
        self.write("kit/kit.yaml",
                   "entities: [{name: floor, box: [9, 2, 9], position: [0, -1, 0]}, {box: 1}]")
        path = self.write("scene.yaml", "layout: map.gltf  # mine\ninclude: kit/kit.yaml\n")
        for words in ["move Cube.001 1,0,0 -r", "drop Cube.001", "set floor friction=1 data.wet=true",
                      "remove B"]:
            verb, *rest = words.split()
            self.grouser("scene", verb, path, *rest)
        text = ("layout: map.gltf  # mine\ninclude: kit/kit.yaml\noverrides:\n"
                "  Cube.001: {position: [2, 0, 0]}\n"
                "  floor: {friction: 1, data: {wet: true}}\n  B: null\n")
        self.assertEqual(path.read_text(), text)
        for words, message in [("add B", "is taken"), ("add Cube.001", "is taken"),
                               ("rename floor f", "rename it there"),
                               ("set flor friction=0", "did you mean 'floor'"),
                               ("set B mask=1", "no entity 'B'"),
                               ("move #4 0,0,0", "give it a name")]:
            verb, *rest = words.split()
            self.assertIn(message, self.refused("scene", verb, path, *rest))
        self.level(thing("B"), thing("Cube.001", translation=[7, 7, 7], scale=[2, 2, 2]))
        found = self.build(text.split("\n", 1)[1])
        self.assertEqual(found["Cube.001"]["position"] + found["Cube.001"]["scale"], [2, 0, 0, 2, 2, 2])

    def test_removing_an_object_is_refused_while_a_written_entity_hangs_from_it(self):
        self.level(thing("A", children=[1]), thing("B"))
        text = "layout: map.gltf\nentities:\n  - {name: mine, box: 1, parent: B}\n"
        path = self.write("scene.yaml", text)
        for name in "AB":
            self.assertRegex(self.refused("scene", "remove", path, name), f":3:.*would go with '{name}'")
        self.assertEqual(path.read_text(), text)
        self.grouser("scene", "remove", path, "mine", "A")
        self.assertEqual(yaml.safe_load(path.read_text())["overrides"], {"A": None})

    def test_dropping(self):
        text = ("entities:\n  - {name: floor, box: [20, 2, 20], position: [0, -1, 0]}\n"
                "  - {name: roof, box: [4, 0.2, 4], position: [0, 9, 0]}\n"
                "  - {name: post, box: [0.5, 2, 0.5], position: [5, 1, 0]}\n  - ")
        for entity, height in [("sphere: 0.5, position: [0, 5, 0]", 0.5),
                               ("box: 2, position: [0, 0.2, 0]", 1),
                               ("sphere: 0.1, position: [5, 1, 0]", 2.1),
                               ("box: 1, position: [0, -30, 5]", 0.5), ("position: [0, 20, 0]", 9.1),
                               ("box: 2, position: [0, 4, 0], rotation: [0, 0, 45]", math.sqrt(2)),
                               ("box: [4, 0.2, 1], position: [5, 6, 0]", 2.1),
                               ("position: [0, 5, 0], children: [{box: 1, position: [0, -2, 0]}]", 2.5)]:
            with self.subTest(entity):
                path = self.write("scene.yaml", f"{text}{{name: a, {entity}}}\n")
                self.grouser("scene", "drop", path, "a")
                self.assertAlmostEqual(yaml.safe_load(path.read_text())["entities"][3]["position"][1], height,
                                       3)
        self.write("scene.yaml", f"{text}{{name: a, box: 1, position: [50, 0, 0]}}\n")
        self.assertIn("nothing under 'a'", self.refused("scene", "drop", path, "a"))


if __name__ == "__main__":
    main()
