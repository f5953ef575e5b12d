"""`export --skinned`, `--steps` and `--lods`, played as glTF defines."""
import os
import subprocess

import numpy

import harness
import playback
from gltf import Glb

LEVEL = harness.BUILD / "samples" / "level"


class Motion(harness.Case):
    def export(self, *arguments):
        self.said = self.grouser("export", *arguments, "-o", "out.glb").stderr
        if os.environ.get("GROUSER_GLTF_VALIDATOR"):
            script = harness.SOURCE / "tests/model/validate_glb.js"
            run = subprocess.run(["node", script, self.folder / "out.glb"], capture_output=True, text=True)
            self.assertEqual((run.returncode, run.stdout), (0, ""), run.stderr)
        return Glb(self.folder / "out.glb")

    def tank(self, kind):
        subprocess.check_output([harness.BUILD / "make-tank", self.folder / "tank.obj", kind])
        return "tank.obj"

    def test_the_rig_rests_as_the_plain_export_and_loops(self):
        for kind, bones in [("links", "track1_link5"), ("ribbon", "track1_belt5"), ("half-track", "tyre1"),
                            ("arms", "track0_arm2"), ("four-tracks", "track3_wheel0")]:
            with self.subTest(kind):
                plain = self.export(self.tank(kind), "--vehicle").triangles().reshape(-1, 3)
                glb = self.export("tank.obj", "--skinned")
                self.assertIn(bones, glb.nodes)
                self.assertLessEqual(len(glb.json["skins"][0]["joints"]), 256)
                self.assertEqual([clip["name"] for clip in glb.json["animations"]], ["drive"])
                rest = playback.skinned_points(glb, "tank")
                self.assertLess(max(playback.farthest(rest, plain), playback.farthest(plain, rest)), 1e-4)
                for time in 0, playback.duration(glb):
                    self.assertLess(abs(playback.skinned_points(glb, "tank", time) - rest).max(), 1e-4)

    def test_bones_stand_at_their_pivots(self):
        model = self.json("info", self.tank("links"), "--vehicle")["models"][0]
        glb = self.export("tank.obj", "--skinned")
        self.assertEqual([joint["name"] for joint in model["joints"]], ["turret", "gun"])
        for joint in model["joints"]:
            self.assertNear(playback.place(glb, joint["name"])[:3, 3], joint["pivot"], 1e-4)
        self.assertEqual([glb.parent(glb.nodes[name])["name"] for name in ("turret", "gun", "muzzle")],
                         ["hull", "turret", "gun"])
        for index, wheel in enumerate(model["vehicle"]["tracks"][1]["wheels"]):
            self.assertNear(playback.place(glb, f"track1_wheel{index}", 0.7)[:3, 3], wheel["center"], 1e-4)

    def test_a_joint_turns_about_its_bones_own_axis(self):
        source = self.tank("belt")
        for name, axis, own in [("gun", [0, 0, 1], 0), ("gun", [-1, 0, 0], 0), ("gun", [0.6, 0.28, 0.75], 0),
                                ("turret", [0, 0.96, 0.28], 1), ("turret", [0, -1, 0], 1)]:
            self.write("tank.yaml", f"source: {source}\nvehicle: auto\njoints: {{{name}: {{axis: {axis}}}}}")
            bone = playback.place(self.export("tank.yaml", "--skinned"), name)
            self.assertNear(bone[:3, own], axis, 2e-3)

    def test_played_at_the_vehicles_speed_the_track_grips_the_ground(self):
        for kind in "links", "ribbon":
            glb = self.export(self.tank(kind), "--skinned")
            extras = glb.json["animations"][0]["extras"]
            run = extras["distance"] * 0.1 / playback.duration(glb)
            before, after = (playback.skinned_points(glb, "tank", time) for time in (1.0, 1.1))
            back = playback.place(glb, "hull")[:3, 2]
            joints = numpy.concatenate([glb.array(each["attributes"]["JOINTS_0"])[:, 0]
                                        for each in glb.primitives(glb.nodes["tank"])])
            on_chain = numpy.array(["wheel" not in node["name"] for node in glb.json["nodes"]])[joints]
            grounded = on_chain & (before[:, 1] < before[:, 1].min() + 0.01) & (abs(before @ back) < 1)
            self.assertLess(abs(after[grounded] - before[grounded] - run * back).max(), 0.05 * run)
            wheel = extras["wheels"]["track0_wheel1"]
            first, second = (playback.place(glb, "track0_wheel1", time)[:3, :3] for time in (1.0, 1.1))
            underside = (second @ first.T - numpy.identity(3)) @ [0, -wheel["radius"], 0]
            rolled = wheel["radius"] * numpy.sin(run / wheel["radius"])
            self.assertAlmostEqual(underside @ back, rolled, delta=0.07 * run)
            self.assertGreater(wheel["travel_up"], 0)

    def test_too_many_links_are_named(self):
        self.write("tank.yaml", f"source: {self.tank('belt')}\nvehicle: {{links: 150, bends: false}}")
        glb = self.export("tank.yaml", "--skinned")
        self.assertIn(f"it needs {len(glb.json['skins'][0]['joints'])} bones", self.said)

    def test_a_vehicle_drives_the_proving_ground(self):
        glb = self.export(self.tank("links"), "--steps", 900)
        self.assertAlmostEqual(playback.duration(glb), 15, places=4)
        times = numpy.arange(0, 15, 0.25)
        poses = [playback.matrices(glb, time) for time in times]
        hull, wheel = (playback.index_of(glb, name) for name in ("hull", "track0_wheel1"))
        self.assertLess(poses[-1][hull][2, 3], -25)
        self.assertGreater(numpy.ptp([(numpy.linalg.inv(at[hull]) @ at[wheel])[1, 3] for at in poses]), 0.04)
        self.assertAlmostEqual(playback.skinned_points(glb, "tank_mesh", 1)[:, 1].min(), 0, delta=0.03)

    def test_one_step_of_pure_spin_is_kept(self):
        self.write("top.yaml", "gravity: [0, 0, 0]\n"
                   "entities: [{name: top, sphere: 1, body: {angular_velocity: [0, 600, 0]}}]")
        turned = playback.place(self.export("top.yaml", "--steps", 1), "top", 1 / 60)
        self.assertAlmostEqual(numpy.degrees(numpy.arccos(turned[0, 0])), 10, delta=0.1)

    def test_a_scene_is_baked_as_it_is_simulated(self):
        self.write("flap.obj", "o lid\n" + harness.box_obj(2, 1, 0.2))
        self.write("scene.yaml", f"""
include: {LEVEL}/kit.yaml
models:
  flap: {{source: flap.obj, joints: {{lid: {{pivot: [1, 0, 0], axis: [0, 1, 0]}}}}}}
entities:
  - {{name: open, model: flap, position: [30, 5, 0], scale: [3, 1, 1], pose: {{lid: 90}}}}
  - {{name: ground, box: [400, 2, 400], position: [0, -1, 0]}}
  - {{name: t, model: tank, drive: {{left: 1, right: 1}}}}
  - {{name: ball, sphere: 0.3, position: [6, 4, 0], body: {{velocity: [1, 0, 0]}}}}
  - name: wall
    box: [12, 2, 0.2]
    position: [0, 1, -9]
    actions: [{{on: contact, spawn: crate, at: [20, 2, 0]}}, {{on: contact, remove: true}}]
""")
        glb = self.export("scene.yaml", "--steps", 200)
        ended = self.json("sim", "scene.yaml", "--steps", 200)["entities"]
        self.assertEqual(len(ended), 5)
        for entity in ended:
            self.assertNear(playback.place(glb, entity["name"], 200 / 60)[:3, 3], entity["position"], 1e-4)
        crate = next(each["name"] for each in ended if each["name"].startswith("crate"))
        sizes = [[round(numpy.linalg.norm(playback.place(glb, name, time)[:3, 0]), 2) for time in (0, 3.3)]
                 for name in ("wall", crate)]
        self.assertEqual(sizes, [[1, 0], [0, 1]])
        lid = playback.skinned_points(glb, "open_mesh", 1)
        self.assertNear([*lid.min(0), *lid.max(0)], [32.7, 4.5, 0, 33.3, 5.5, 2], 0.001)

    def test_levels_are_read_back(self):
        self.write("prop.yaml", f"source: {self.tank('links')}\nlods: [{{ratio: 0.5}}, {{ratio: 0.2}}]")
        self.assertIn("prop_LOD2", self.export("prop.yaml", "--lods").nodes)
        first, second = (self.json("info", name)["models"][0] for name in ("prop.yaml", "out.glb"))
        self.assertEqual(*([lod["triangles"] for lod in model["lods"]] for model in (first, second)))
        glb = self.export("tank.obj", "--skinned", "--lods")
        self.assertEqual([glb.nodes[f"tank_LOD{level}"]["skin"] for level in range(3)], [0, 0, 0])

    def test_what_cannot_be_exported_is_refused(self):
        self.write("scene.yaml", "entities: [{name: a, box: 1}]")
        self.assertIn("with --model", self.refused("export", "scene.yaml", "--skinned", "-o", "a.glb"))
        run = self.grouser("export", "scene.yaml", "--steps", 5, "-o", "a.obj", status=2)
        self.assertIn("OBJ holds no", run.stderr)


if __name__ == "__main__":
    harness.main()
