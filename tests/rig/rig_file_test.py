"""The rig command, and what a rig file can say."""
import re
import subprocess
from xml.etree import ElementTree

import yaml

from gltf import Glb
from harness import BUILD, Case, box_obj, main, validate
from modeller import Model
from shapes_test import LANES, belt, hull, on_both_sides, tank


class RigFile(Case):
    def setUp(self):
        super().setUp()
        self.write("tank.obj", str(tank()))

    def rig(self, settings, source="tank.obj", top=""):
        text = f"source: {source}\n{top}\nvehicle: {settings}\n"
        validate(yaml.safe_load(text)["vehicle"], "vehicle")
        return self.json("rig", self.write("rig.yaml", text))["inputs"][0]["vehicle"]

    def refusal(self, settings):
        return self.refused("rig", self.write("rig.yaml", f"source: tank.obj\nvehicle: {settings}\n"))

    def wheel(self, track, z):
        return next(wheel for wheel in track["wheels"] if abs(wheel["at"][0] - z) < 0.01)

    def test_a_written_file_changes_nothing_whichever_line_is_uncommented(self):
        subprocess.run([BUILD / "make-tank", self.folder / "uneven.obj", "uneven"],
                       check=True, capture_output=True)
        for source in ("tank.obj", "uneven.obj"):
            found = self.json("rig", source, "-o", "rigs/out.yaml")["inputs"][0]["vehicle"]
            lines = (self.folder / "rigs/out.yaml").read_text().splitlines()
            edits = [lines] + [lines[:i] + [line.replace("# ", "", 1)] + lines[i + 1:]
                               for i, line in enumerate(lines) if re.match(r" *# (- \{|\w+: )", line)]
            self.assertGreater(len(edits), 12)
            files = [self.write(f"rigs/{i}.yaml", "\n".join(edit)) for i, edit in enumerate(edits)]
            for edit, result in zip(edits, self.json("rig", *files)["inputs"]):
                validate(yaml.safe_load("\n".join(edit))["vehicle"], "vehicle")
                for mine, theirs in zip(result["vehicle"]["tracks"], found["tracks"]):
                    self.assertEqual(mine["wheels"], theirs["wheels"])

    def test_not_even_force_replaces_a_scene(self):
        scene = self.write("level.yaml", "entities: [{name: a, box: 1}]\n")
        self.assertIn("not a rig file", self.refused("rig", "tank.obj", "-o", "level.yaml", "--force"))
        self.assertIn("entities", scene.read_text())

    def test_an_edited_file_is_kept_unless_forced(self):
        self.grouser("rig", "tank.obj", "-o", "tank.yaml")
        self.grouser("rig", "tank.obj", "-o", "tank.yaml")
        edited = (self.folder / "tank.yaml").read_text().replace("# links:", "links:", 1)
        self.write("tank.yaml", edited)
        self.assertIn("--force", self.refused("rig", "tank.obj", "-o", "tank.yaml"))
        self.assertIn("tank.yaml", self.refused("rig", "tank.yaml", "-o", "tank.yaml", "--force"))
        self.assertEqual((self.folder / "tank.yaml").read_text(), edited)
        self.grouser("rig", "tank.obj", "-o", "tank.yaml", "--force")
        self.assertNotEqual((self.folder / "tank.yaml").read_text(), edited)

    def test_a_file_written_from_a_rig_file_extends_it(self):
        self.rig("{links: 31, wheels: [{at: [0, 0.5], travels: false}]}")
        self.grouser("rig", "rig.yaml", "-o", "more.yaml")
        track = self.json("rig", "more.yaml")["inputs"][0]["vehicle"]["tracks"][0]
        self.assertEqual((track["links"], self.wheel(track, 0)["travels"]), (31, False))

    def test_many_models_and_odd_names(self):
        name = 'T-34 "85": #1 <é>'
        self.write(f"{name}.obj", str(tank()))
        self.write("crate.obj", box_obj())
        table = self.grouser("rig", "tank.obj", "crate.obj", f"{name}.obj",
                             "-o", "out", "--preview", "out", status=1).stdout
        self.assertRegex(table, r" 65% +2 +belt +5 x 1 x 0.5 +5 .* tank.obj\nrefused +crate.obj\n 65%")
        ElementTree.parse(self.folder / f"out/{name}.svg")
        self.grouser("rig", f"out/{name}.yaml")
        self.grouser("rig", "tank.obj", "crate.obj", "-o", "one.yaml", status=2)

    def test_up_and_scale_are_kept(self):
        self.grouser("rig", "tank.obj", "--up", "y", "--scale", "2", "-o", "tank.yaml")
        vehicle = self.json("rig", "tank.yaml")["inputs"][0]["vehicle"]
        self.assertEqual(vehicle["up_reason"], "given")
        self.assertNear(vehicle["tracks"][0]["size"], [10, 2, 1], 0.01)

    def test_forward_and_align(self):
        self.assertNear(self.rig("{forward: z}")["forward"], [0, 0, 1], 1e-6)
        self.write("moved.obj", str(tank(model=hull(Model(lambda x, y, z: (z + 7, x, y + 3))))))
        vehicle = self.rig("{forward: x}", "moved.obj", "align: true")
        self.assertEqual(vehicle["up"], "z")
        self.assertNear(vehicle["forward"], [0, 0, -1], 1e-6)
        self.assertNear(self.wheel(vehicle["tracks"][0], -2)["center"], [-1.25, 0.5, -2], 1e-4)
        bounds = self.json("info", "rig.yaml")["models"][0]["aabb"]
        self.assertNear(bounds["min"] + bounds["max"], [-1.5, 0, -2.5, 1.5, 2.1, 2.5], 0.02)

    def test_a_corrected_up_axis_is_baked_in_as_the_flag_would_be(self):
        poses = {"z": lambda x, y, z: (x, -z, y), "-z": lambda x, y, z: (x, z, -y),
                 "x": lambda x, y, z: (y, -x, z), "-y": lambda x, y, z: (x, -y, -z)}
        for up, pose in poses.items():
            self.write("lying.obj", str(tank(model=hull(Model(pose)).box(0, 2, 0, 0.1, 3, 0.3))))
            self.grouser("build", "lying.obj", "--vehicle", "-o", "found.gpack")
            self.grouser("build", "lying.obj", "--vehicle", "--up", up, "-o", "given.gpack")
            self.assertEqual(*[(self.folder / f"{name}.gpack").read_bytes() for name in ("found", "given")])

    def test_a_region_is_in_the_file_s_space_though_up_is_corrected(self):
        model = tank(model=hull(Model(lambda x, y, z: (x, -z, y + 5))))
        self.write("lying.obj", "mtllib lost.mtl\n" + str(model))
        vehicle = self.rig("{select: {region: [[-2, -3, 4], [2, 3, 8]]}}", "lying.obj")
        self.assertEqual((vehicle["up"], len(vehicle["tracks"])), ("z", 2))
        self.assertEqual(self.grouser("rig", "rig.yaml").stderr.count("warning:"), 1)

    def test_a_wrong_up_or_forward_is_named(self):
        self.assertIn("the 'forward' given", self.refusal("{forward: x}"))
        self.assertIn("the 'up' given", self.refused("rig", "tank.obj", "--up", "z"))

    def test_wheels_are_found_by_place(self):
        left, right = self.rig("""{wheels: [
            {at: [-1.1, 0.4], side: left, remove: true}, {at: [0, 0.5], travels: false},
            {at: [1, 0.5], role: roller, radius: 0.4}, {at: [0.5, 0.2], add: true, radius: 0.14}
            ]}""")["tracks"]
        self.assertEqual((left["modelled_wheels"], right["modelled_wheels"]), (4, 5))
        self.assertFalse(self.wheel(right, 0)["travels"])
        self.assertEqual((self.wheel(right, 1)["role"], self.wheel(right, 1)["radius"]), ("roller", 0.4))
        self.assertFalse(self.wheel(right, 0.5)["modelled"])
        self.assertRegex(self.refusal("{wheels: [{at: [0.5, 3], travels: false}]}"),
                         r"rig.yaml:2:\d+: error: the left track has no wheel at \[0.5, 3\]; "
                         r"the nearest are road at \[[01], 0.5\]")

    def test_wheels_and_body_are_picked_by_node(self):
        model = hull()
        for x0, x1 in LANES:
            belt(model.node("belt"), x0, x1).node(f"bogie{x0}").box(x0 + 0.1, 0.07, -0.3, x1 - 0.1, 0.67, 0.3)
        self.write("square.obj", str(model))
        self.assertEqual(self.rig("auto", "square.obj")["tracks"][0]["modelled_wheels"], 0)
        tracks = self.rig("{wheels: [{node: bogie*}]}", "square.obj")["tracks"]
        self.assertEqual([track["modelled_wheels"] for track in tracks], [1, 1])
        tracks = self.rig("{body: wheels-1.5}")["tracks"]
        self.assertEqual([track["modelled_wheels"] for track in tracks], [5, 0])
        self.assertIn("no node 'whels1.0'; the nearest is 'wheels1.0'", self.refusal("{body: whels1.0}"))

    def test_picked_tracks_are_taken_on_trust(self):
        model = on_both_sides(lambda m, a, b: m.node(f"pod{a}").box(a, 0, -2, b, 1, 2), hull())
        self.write("boxes.obj", str(model))
        self.assertIn("ends are square", self.refused("rig", "boxes.obj"))
        for track in self.rig("{tracks: {node: pod*}}", "boxes.obj")["tracks"]:
            self.assertNear(track["size"], [4, 1, 0.5], 0.01)

    def test_one_vehicle_of_several(self):
        model = tank()
        model.prefix, model.place = "b_", lambda x, y, z: (x + 6, y, z)
        tank(model=hull(model)).node("hull_LOD1").box(-1, 0.3, -2, 1, 2, 2)

        def levels():
            return [level["triangles"] for level in self.json("info", "rig.yaml")["models"][0]["lods"]]

        self.write("two.obj", str(model))
        self.rig("{select: b_*}", "two.obj")
        alone = levels()
        # One distant level, and one collider, now hold both vehicles.
        model.box(-7, 0.3, -2, -5, 2, 2).prefix = ""
        model.node("UCX_both").box(-1, 0.3, -2, 1, 2, 2).box(-7, 0.3, -2, -5, 2, 2)
        self.write("two.obj", str(model))
        self.assertIn("2 tracked vehicles", self.refused("rig", "two.obj"))
        for settings in ("{select: b_*}", "{around: b_hull}", "{select: {region: [[4, -1, -3], [8, 3, 3]]}}"):
            left = self.rig(settings, "two.obj")["tracks"][0]
            self.assertNear(self.wheel(left, 0)["center"], [7.25, 0.5, 0], 1e-3)
            self.assertNear(self.json("info", "rig.yaml")["models"][0]["aabb"]["min"], [4.5, 0, -2.5], 0.02)
            self.grouser("export", "rig.yaml", "--colliders", "-o", "out.glb")
            self.assertGreater(Glb(self.folder / "out.glb").bounds()[0], 4)
            self.assertEqual(levels(), alone)

    def test_points_and_spans_are_found_by_place(self):
        left, right = self.rig("""{spans: [{at: [0.5, 1], sag: 0.05, drape: false}], points: [
            {at: [0.3, 1.02], add: true, side: left}, {at: [0.3, 1.02], attach: [0, 0.5], side: left}
            ]}""")["tracks"]
        self.assertEqual(len(left["points"]), len(right["points"]) + 1)
        added = next(point for point in left["points"] if point["at"] == [0.3, 1.02])
        self.assertEqual(left["wheels"][added["wheel"]], self.wheel(left, 0))
        self.assertIn("no span at [0, 9]", self.refusal("{spans: [{at: [0, 9], sag: 0.1}]}"))

    def test_expect_pins_counts(self):
        self.rig("{links: 40, expect: {tracks: 2, wheels: 5, links: 40}}")
        said = self.refusal("{links: 40, expect: {tracks: 1, wheels: 6, links: 41}}")
        for words in ("has 2 tracks, but 1", "has 5 modelled wheels, but 6", "has 40 links, but 41"):
            self.assertIn(words, said)

    def test_a_link_model_replaces_the_cut_one(self):
        self.write("shoe.obj", str(Model().box(-0.25, 0, 0, 0.25, 0.06, 0.2)))
        track = self.rig("{link: shoe.obj, drive: {top_speed: 9}}")["tracks"][0]
        self.assertAlmostEqual(track["pitch"], 0.2, delta=0.02)
        self.assertEqual((track["quality"]["to_source"], track["quality"]["from_source"]), (None, None))
        self.assertIn("not compared with the source", self.grouser("rig", "rig.yaml").stdout)
        checks = self.json("check", "rig.yaml")["inputs"][0]["checks"]
        self.assertEqual([c["status"] for c in checks if c["name"] == "source_distance"], ["skipped"])

    def test_mistakes_are_all_reported(self):
        said = self.refusal("{link_count: 3, forward: [0, 1, 0], tracks: {region: [1, 2, 3]}, "
                            "wheels: [{at: [0, 0], role: rode}]}")
        for words in ("link_count", "level direction", "two opposite corners", "'road'"):
            self.assertIn(words, said)
        self.assertIn("put it under 'vehicle'",
                      self.refused("rig", self.write("flat.yaml", "{source: tank.obj, links: 40}")))
        self.assertIn("needs a 'radius'", self.refusal("{wheels: [{at: [0, 0], add: true}]}"))


if __name__ == "__main__":
    main()
