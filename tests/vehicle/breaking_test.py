"""Things that a tank breaks through, or runs over."""
import json
import re

from harness import BUILD, Case, box_obj, main

LEVEL = BUILD / "samples" / "level"
WALL = "name: it, box: [12, 2, 0.2], position: [0, 1, -24]"
BREAKS = "actions: [{on: contact, remove: true}]"


class Breaking(Case):
    def drive(self, thing, throttle=1.0, steps=330):
        """The tank's speed at each step, and the entities at the last."""
        self.write("scene.yaml", f"""
include: {LEVEL}/kit.yaml
entities:
  - {{name: ground, box: [400, 2, 400], position: [0, -1, 0]}}
  - {{name: post, box: 1, position: [50, 0, 0]}}
  - {{name: t, model: tank, body: {{mass: 40000}}, drive: {{left: {throttle}, right: {throttle}}}}}
  - {{{thing}}}
""")
        last = self.json("sim", "scene.yaml", "--steps", steps, "--trace", "trace.jsonl")
        trace = map(json.loads, (self.folder / "trace.jsonl").read_text().splitlines())
        speeds = [-each["velocity"][2] for step in trace for each in step["entities"] if each["name"] == "t"]
        return speeds, {each["name"]: each for each in last["entities"]}

    def worst_loss(self, speeds):
        return max(max(speeds[:i + 1]) - speed for i, speed in enumerate(speeds))

    def test_the_tank_keeps_its_speed_through_the_samples_fence(self):
        for throttle, z in (1, -24), (0.25, -9):
            speeds, entities = self.drive(f"name: it, prefab: fence, position: [0, 0, {z}]", throttle)
            self.assertEqual(entities["it"]["state"], "destroyed")
            self.assertLess(self.worst_loss(speeds), 0.05 * max(speeds))

    def test_it_holds_against_what_would_not_set_its_action_off(self):
        for thing, throttle in [("name: it, prefab: fence, position: [0, 0, -7]", 0.1),
                                (WALL + ", actions: [{on: contact, with: post, remove: true}]", 1),
                                (WALL + ", strength: 500000, " + BREAKS, 1)]:
            speeds, entities = self.drive(thing, throttle)
            self.assertEqual(entities["it"].get("state", "whole"), "whole")
            self.assertLess(abs(speeds[-1]), 0.1)

    def test_it_gives_way_to_the_one_that_it_names(self):
        speeds, entities = self.drive(WALL + ", actions: [{on: contact, with: t, remove: true}]")
        self.assertNotIn("it", entities)
        self.assertLess(self.worst_loss(speeds), 0.05 * max(speeds))

    def test_a_strength_takes_that_much_momentum(self):
        speeds, entities = self.drive(WALL + ", strength: 80000, " + BREAKS)
        self.assertNotIn("it", entities)
        self.assertAlmostEqual(self.worst_loss(speeds), 2, delta=0.3)

    def test_a_strength_is_paid_once_by_a_body_of_many_pieces(self):
        corners = [(i, j, k) for i in (-0.2, 0.2) for j in (-0.5, 0.5) for k in (-1, 1)]
        faces = re.sub(r"\d", lambda found: str(int(found[0]) - 9), "f" + box_obj().partition("f")[2])
        self.write("fork.obj", "".join(
            f"o prong{n}\n" + "".join(f"v {x + n - 2} {y} {z}\n" for x, y, z in corners) + faces
            for n in range(5)))
        self.write("scene.yaml", f"""
gravity: [0, 0, 0]
models: {{fork: {{source: fork.obj, collider: parts}}}}
entities:
  - {{name: t, model: fork, position: [0, 0.5, -20], body: {{mass: 1000, velocity: [0, 0, -10]}}}}
  - {{{WALL}, strength: 2000, {BREAKS}}}
""")
        (fork,) = self.json("sim", "scene.yaml", "--steps", 60)["entities"]
        self.assertAlmostEqual(fork["velocity"][2], -8, delta=0.1)

    def test_tracks_set_off_a_mine_once(self):
        actions = "actions: [{on: contact, spawn: crate, at: [20, 2, 0]}]"
        _, entities = self.drive(f"name: it, box: [6, 0.1, 0.5], position: [0, 0.05, -12], {actions}")
        self.assertEqual(sum("crate" in name for name in entities), 1)


if __name__ == "__main__":
    main()
