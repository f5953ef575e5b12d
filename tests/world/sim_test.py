"""grouser sim on scenes with no scripts: bodies, hierarchy, switches and actions."""
import shutil

import harness

GROUND = "  - {name: ground, box: [200, 2, 200], position: [0, -1, 0]}\n"
TANK = "models:\n  tank: {source: tank.obj, vehicle: auto}\n"


class Sim(harness.Case):
    def run_scene(self, entities, steps, head=""):
        """Returns the final entities by name, and the scene's data under None."""
        listed = "".join(f"  - {entity}\n" for entity in entities)
        self.write("scene.yaml", f"{head}entities:\n{GROUND}{listed}")
        result = self.json("sim", "scene.yaml", "--steps", steps)
        return {None: result["data"], **{entity["name"]: entity for entity in result["entities"]}}

    def fetch_tank(self):
        for file in (harness.BUILD / "samples").glob("tank*.*"):
            shutil.copy(file, self.folder)

    def test_a_pack_runs_without_its_sources(self):
        self.fetch_tank()
        self.write("crate.obj", harness.box_obj())
        self.run_scene(["{name: tank, model: tank}",
                        "{name: crate, model: crate, position: [6, 4, 0], body: {}}"],
                       0, TANK + "  crate: {source: crate.obj, collider: hull}\n")
        self.grouser("build", "scene.yaml", "-o", "out/scene.gpack")
        for file in self.folder.glob("*.*"):
            shutil.rmtree(file) if file.is_dir() else file.unlink()
        result = self.json("sim", "out/scene.gpack", "--steps", 300)
        _, tank, crate = result["entities"]
        self.assertNear(tank["position"], [0, 0, 0], 0.03)
        self.assertNear(crate["position"], [6, 0.5, 0], 0.02)
        self.assertEqual((crate["asleep"], result["awake"], result["steps"]), (True, 0, 300))
        summary = self.grouser("sim", "out/scene.gpack").stdout
        self.assertRegex(summary, r"crate +[56]\.\d\d +0\.50 +-?0\.0\d +asleep")

    def test_children_follow_and_do_not_push_their_carrier(self):
        end = self.run_scene([
            "{name: lift, position: [0, 1, 0], body: {motion: kinematic, velocity: [1, 0, 0]}, children: ["
            "{name: deck, box: [4, 0.2, 4]}, {name: load, box: 1, position: [0, 0.6, 0], body: {}}]}",
            "{name: cart, box: 1, position: [0, 0.5, 9], body: {}, children: [{name: inner, sphere: 0.4}]}"],
            120)
        self.assertNear(end["deck"]["position"], [2, 1, 0], 1e-3)
        self.assertNear(end["load"]["velocity"], [1, 0, 0], 0.01)
        self.assertNear(end["inner"]["position"], [0, 0.5, 9], 0.01)
        self.assertTrue(end["cart"]["asleep"])

    def test_a_wreck_keeps_its_velocity_and_stops_driving(self):
        self.fetch_tank()
        self.write("hulk.obj", harness.box_obj(3, 0.1, 6))
        tank = ["{name: tank, states: {whole: tank, wreck: hulk}, drive: {left: 1, right: 1},"
                " actions: [{on: timer, every: 2, switch: wreck}]}"]
        head = TANK + "  hulk: {source: hulk.obj}\n"
        before, at, after = (self.run_scene(tank, steps, head)["tank"] for steps in (119, 120, 600))
        self.assertEqual((before["state"], at["state"]), ("whole", "wreck"))
        self.assertLess(before["velocity"][2], -2)
        self.assertNear(at["velocity"], before["velocity"], 0.2)
        self.assertTrue(after["asleep"])
        self.assertNotIn("vehicle", after)

    def test_timers_delays_and_once(self):
        clock = ["{name: clock, position: [0, 5, 0], actions: ["
                 " {on: timer, every: 0.5, spawn: mark, at: [1, 0, 0]},"
                 " {on: timer, every: 0.5, once: true, spawn: flag},"
                 " {on: timer, every: 1, delay: 0.25, target: scene, set: {late: [1, {a: b}]}}]}"]
        head = "prefabs: {mark: {}, flag: {}}\n"
        self.assertEqual(self.run_scene(clock, 74, head)[None], {})
        end = self.run_scene(clock, 90, head)
        self.assertEqual(list(end)[3:], ["mark#1", "flag#2", "mark#3", "mark#4"])
        self.assertEqual((end[None], end["mark#4"]["position"]), ({"late": [1, {"a": "b"}]}, [1, 5, 0]))

    def test_contacts_and_sensors_filter_by_speed_and_name(self):
        end = self.run_scene([
            "{name: pad, box: [9, 1, 2], actions: ["
            "{on: contact, min_speed: 5, target: other, remove: true}]}",
            "{name: fast, sphere: 0.2, position: [-2, 5, 0], body: {}}",
            "{name: slow, sphere: 0.2, position: [2, 1, 0], body: {}}",
            "{name: fan, box: [9, 1, 2], position: [0, 1, 9], sensor: true, actions: ["
            "{on: enter, with: leaf, target: other, impulse: [0, 0, 20]},"
            "{on: leave, target: other, set: {out: 1}}]}",
            "{name: leaf, sphere: 0.2, position: [-2, 2, 9], body: {mass: 2}}",
            "{name: rock, sphere: 0.2, position: [2, 2, 9], body: {mass: 2}}"], 90)
        self.assertEqual(("fast" in end, "slow" in end), (False, True))
        self.assertGreater(end["leaf"]["position"][2], 15)
        self.assertNear(end["rock"]["position"], [2, 0.2, 9], 0.01)
        self.assertEqual(end["rock"]["data"], {"out": 1})

    def test_a_ring_of_switches_takes_a_step_each(self):
        ring = ["{name: lamp, states: {a: {}, b: {}, c: {}}, actions: ["
                " {on: timer, every: 0.001, once: true, switch: b},"
                " {on: switch, state: b, switch: c}, {on: switch, state: c, switch: b}]}"]
        self.assertEqual([self.run_scene(ring, steps)["lamp"]["state"] for steps in range(4)], list("abcb"))

    def test_muddy_ground_dirties_only_what_churns_it(self):
        self.fetch_tank()
        end = self.run_scene([
            "{name: bog, box: [30, 1, 90], position: [0, -0.4, 0], surface: mud}",
            "{name: moving, model: tank, position: [-6, 0.1, 20], drive: {left: 1, right: 1}}",
            "{name: parked, model: tank, position: [6, 0.1, 20], drive: {brake: 1}}",
            "{name: away, model: tank, position: [40, 0, 20], drive: {left: 1, right: 1}}"], 240, TANK)
        self.assertGreater(end["moving"]["vehicle"]["dirt"], 0.3)
        self.assertNear([end[name]["vehicle"]["dirt"] for name in ("parked", "away")], [0, 0], 0.01)

    def test_the_profile_accounts_for_the_step(self):
        self.run_scene([f"{{box: 1, position: [0, {i + 1}, 0], body: {{}}}}" for i in range(30)], 0)
        result = self.json("sim", "scene.yaml", "--steps", 30, "--profile")
        times = {row["name"]: row["ms"] for row in result["profile"]}
        self.assertLessEqual({"pose", "physics", "action", "lod"}, set(times))
        self.assertGreater(times["physics"], 0)
        stages = next(row["stages"] for row in result["profile"] if row["name"] == "physics")
        self.assertIn("solver", [stage["name"] for stage in stages])
        self.assertTrue(0 < sum(stage["ms"] for stage in stages) <= times["physics"])
        self.assertLessEqual(sum(times.values()), result["step_ms"])
        self.assertEqual(result["hash"], self.json("sim", "scene.yaml", "--steps", 30)["hash"])
        table = self.grouser("sim", "scene.yaml", "--profile").stdout
        self.assertRegex(table, r"physics +\d+\.\d+ +\d+\.\d%")

    def test_bad_requests(self):
        self.run_scene([], 1)
        self.grouser("sim", "scene.yaml", "--steps", "many", status=2)
        self.assertIn("did you mean 'main'", self.refused("sim", "scene.yaml", "--scene", "man"))
        before = (self.folder / "scene.yaml").read_bytes()
        self.refused("sim", "scene.yaml", "--trace", "scene.yaml")
        self.assertEqual((self.folder / "scene.yaml").read_bytes(), before)
        self.assertEqual(list(self.json("sim", "missing.yaml", status=1)), ["diagnostics"])


if __name__ == "__main__":
    harness.main()
