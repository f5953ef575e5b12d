"""Found joints as a user meets them, and what a model file can say of joints."""
import re

import yaml

from gltf import Glb
from harness import Case, main, validate
from modeller import Model
from pack_reader import read_pack
from shapes_test import LANES, belt

TURRET = (-0.7, 1.5, -0.8, 0.7, 2.1, 1.0)
BARREL = (-0.08, 1.72, -3.5, 0.08, 1.88, -0.7)
HATCH = (0.1, 2.1, 0.2, 0.5, 2.2, 0.6)
HULL = (-0.9, 0.4, -2.4, 0.9, 1.5, 2.4)
ABOVE_DECK = "{region: [[-1, 1.49, -1], [1, 3, 2]]}"


def tank(names=("body",) * 4, **options):
    model = Model(**options)
    for lane in LANES:
        belt(model.node(f"belt{lane[0]}"), *lane)
    for i, (name, box) in enumerate(zip(names, (HULL, TURRET, HATCH, BARREL))):
        if i == 0 or name != names[i - 1]:
            model.node(name)
        model.box(*box)
    return model


class Joints(Case):
    def setUp(self):
        super().setUp()
        self.write("tank.obj", str(tank()))

    def model(self, text="", source="tank.obj"):
        text = f"source: {source}\nvehicle: auto\n{text}\n"
        validate(yaml.safe_load(text), "model")
        return self.json("info", self.write("tank.yaml", text))["models"][0]

    def joints(self, text="", source="tank.obj"):
        return {joint["name"]: joint for joint in self.model(text, source)["joints"]}

    def bounds(self, node):
        self.grouser("export", "tank.yaml", "-o", "out.glb")
        return Glb(self.folder / "out.glb").bounds(node)

    def test_one_mesh_is_split_among_hull_turret_and_gun(self):
        model = self.model()
        turret, gun = model["joints"]
        self.assertEqual((turret["name"], gun["name"]), ("turret", "gun"))
        self.assertNear(turret["pivot"] + turret["axis"], [0, 1.5, 0.1, 0, 1, 0], 0.01)
        self.assertNear(gun["pivot"] + gun["axis"], [0, 1.8, -0.8, 1, 0, 0], 0.06)
        muzzle = next(node for node in model["nodes"] if node["name"] == "muzzle")
        self.assertEqual(muzzle["parent"], gun["node"])
        self.assertEqual(model["nodes"][gun["node"]]["parent"], turret["node"])
        self.assertNear(muzzle["position"], [0, 1.8, -3.5], 0.001)
        self.assertNear(self.bounds("turret"), [-0.7, 1.5, -0.8, 0.7, 2.2, 1.0], 0.002)
        self.assertNear(self.bounds("body"), HULL, 0.002)

    def test_a_magazine_under_the_barrel_rises_with_it_though_it_brushes_the_deck(self):
        self.write("tank.obj", str(tank().box(-0.5, 1.55, -2.0, 0.5, 1.8, -1.6)))
        self.model()
        self.assertNear(self.bounds("gun"), [-0.5, 1.55, -3.5, 0.5, 1.88, -0.7], 0.002)

    def test_none_leaves_out_both_or_either(self):
        self.assertEqual(self.joints("joints: none"), {})
        self.assertEqual(list(self.joints("joints: {gun: none}")), ["turret"])
        self.assertEqual(list(self.joints("joints: {turret: none}")), ["gun"])

    def test_a_given_value_overrules_only_itself(self):
        found = self.joints()
        given = self.joints("joints: {gun: {max: 45}}")
        self.assertAlmostEqual(given["gun"].pop("max"), 45, places=3)
        found["gun"].pop("max")
        self.assertEqual(given, found)

    def test_a_given_node_wins_under_any_name_and_carries_the_found_gun(self):
        self.write("named.obj", str(tank(("hull", "top", "top", "pipe"))))
        for name in ("turret", "traverse"):
            model = self.model(f"joints: {{{name}: {{node: top, pivot: [0, 1.5, 0.3]}}}}", "named.obj")
            turret, gun = model["joints"]
            self.assertEqual((turret["name"], model["nodes"][turret["node"]]["name"]), (name, "top"))
            self.assertNear(turret["pivot"], [0, 1.5, 0.3], 1e-6)
            self.assertEqual(model["nodes"][gun["node"]]["parent"], turret["node"])

    def test_a_selection_is_in_the_space_of_the_rigs_regions(self):
        self.write("far.obj", str(tank(place=lambda x, y, z: (z + 10, y, -x))))
        region = "{region: [[10.1, 2.05, -0.6], [10.7, 2.3, 0]]}"
        hatch = "{select: " + region + ", pivot: [10.6, 2.1, -0.3], axis: z, max: 90}"
        model = self.model(f"align: true\njoints: {{hatch: {hatch}}}", "far.obj")
        joints = {joint["name"]: joint for joint in model["joints"]}
        self.assertNear(joints["hatch"]["pivot"] + joints["hatch"]["axis"], [0.3, 2.1, 0.6, -1, 0, 0], 0.01)
        self.assertEqual(model["nodes"][joints["hatch"]["node"]]["parent"], joints["turret"]["node"])
        self.assertNear(self.bounds("hatch"), HATCH, 0.01)

    def test_a_prop_takes_a_selection_too(self):
        self.write("tank.yaml", f"source: tank.obj\njoints: {{top: {{select: {ABOVE_DECK}}}}}\n")
        self.assertNear(self.bounds("top"), [-0.7, 1.5, -0.8, 0.7, 2.2, 1.0], 0.002)
        self.assertRegex(self.grouser("check", "tank.yaml", status=1).stdout, "fail +joint_sweep")

    def test_the_rig_file_shows_them_and_means_the_same_uncommented(self):
        self.write("lying.obj", str(tank(place=lambda x, y, z: (x + 3, -z, y))))
        self.grouser("rig", "lying.obj", "-o", "rig.yaml")
        text = (self.folder / "rig.yaml").read_text().replace("# align: false", "align: true")
        found = self.json("info", self.write("a.yaml", text))["models"][0]["joints"]
        text, count = re.subn(r"# (turret|gun|up):", r"\1:", text)
        self.assertEqual(count, 3)
        given = self.json("info", self.write("b.yaml", text))["models"][0]["joints"]
        for a, b in zip(found, given, strict=True):
            self.assertNear([*a["pivot"], *a["axis"], a["min"], a["max"]],
                            [*b["pivot"], *b["axis"], b["min"], b["max"]], 0.002)

    def test_an_artists_level_in_one_mesh_is_split_likewise(self):
        model = tank(("body_LOD0",) * 4).node("body_LOD1")
        for box in (HULL, TURRET, BARREL):
            model.box(*box)
        self.write("levels.obj", str(model))
        self.grouser("build", "levels.obj", "--vehicle", "-o", "tank.gpack")
        (packed,) = read_pack((self.folder / "tank.gpack").read_bytes())["models"]
        for joint, box in zip(packed["joints"], (TURRET, BARREL), strict=True):
            points = [point for part in packed["lods"][1]["parts"] if part["node"] == joint["node"]
                      for point in packed["meshes"][part["mesh"]]["positions"]]
            self.assertNear([*map(min, zip(*points)), *map(max, zip(*points))], box, 0.01)

    def test_mistakes_are_named(self):
        for joints, words in (("{lid: {select: auto}}", "no 'lid' was found"),
                              ("{lid: {select: body, node: body}}", "both node and select"),
                              ("{lid: {select: bdy}}", "the nearest is 'body'")):
            self.write("bad.yaml", f"source: tank.obj\nvehicle: auto\njoints: {joints}\n")
            self.assertIn(words, self.refused("info", "bad.yaml"))


if __name__ == "__main__":
    main()
