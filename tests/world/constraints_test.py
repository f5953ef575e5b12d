"""Constraints from scene files, prefabs and scripts."""
import math

import harness

BALL = "{name: bob, sphere: 0.2, position: [0, 5, 0], body: {mass: 10}, %s}"


class Constraints(harness.Case):
    def scene(self, *entities, head=""):
        self.write("scene.yaml", head + "\nentities:\n" + "".join(f"  - {entity}\n" for entity in entities))
        return "scene.yaml"

    def after(self, steps, *entities, head=""):
        """The final entities by name, and the scene's data under None."""
        result = self.json("sim", self.scene(*entities, head=head), "--steps", steps)
        return {None: result["data"], **{entity["name"]: entity for entity in result["entities"]}}

    def test_each_type_comes_to_rest_where_it_should(self):
        arm = "anchor: [-2, 0, 0]"
        for keys, position, place in [
                (f"type: hinge, axis: z, {arm}, min: -30", -30, [math.sqrt(3) - 2, 4, 0]),
                (f"type: hinge, {arm}, max: 90, motor: {{speed: 45, max_force: 900}}", 90, [-2, 5, -2]),
                (f"type: hinge, {arm}, spring: {{target: -90, stiffness: 900, damping: 400}}", -90,
                 [-2, 5, 2]),
                (f"type: ball, axis: x, {arm}, swing: 30", 0, [math.sqrt(3) - 2, 4, 0]),
                ("type: slider, axis: [3, -4, 0], max: 2.5", 2.5, [1.5, 3, 0]),
                (f"type: fixed, {arm}", 0, [0, 5, 0]),
                ("type: distance, to_anchor: [0, 6, 0]", 1, [0, 5, 0]),
                ("type: distance, to_anchor: [0, 6, 0], max: 3", 3, [0, 3, 0]),
                ("type: distance, to_anchor: [0, 6, 0], spring: {stiffness: 98.1, damping: 60}", 2,
                 [0, 4, 0])]:
            with self.subTest(keys):
                bob = self.after(300, BALL % f"constraints: [{{{keys}}}]")["bob"]
                self.assertNear(bob["position"], place, 0.03)
                self.assertAlmostEqual(bob["constraints"][0]["position"], position,
                                       delta=0.03 + abs(position) / 100)

    def test_the_anchor_is_in_the_entitys_space_wherever_it_is_listed(self):
        hinge = "type: hinge, axis: z, anchor: [-2, 0, 0], min: -30"
        own = self.after(200, BALL % f"rotation: [0, 90, 0], constraints: [{{{hinge}}}]")
        self.write("more.yaml", f"constraints: [{{entity: bob, {hinge}}}]")
        self.assertEqual(self.after(200, BALL % "rotation: [0, 90, 0]", head="include: more.yaml"), own)
        self.assertNear(own["bob"]["position"], [0, 4, 2 - math.sqrt(3)], 0.03)

    def test_each_instance_of_a_prefab_has_its_own(self):
        head = """prefabs:
          lamp:
            box: 0.2
            children:
              - {name: a, sphere: 0.1, position: [0, -1, 0], body: {},
                 constraints: [{type: fixed, to: parent}]}
              - {name: b, sphere: 0.1, position: [0, -2, 0], body: {}, constraints: [{type: distance, to: a}]}
        """
        end = self.after(60, "{name: one, prefab: lamp}", "{name: two, prefab: lamp, position: [3, 0, 0]}",
                         "{position: [6, 0, 0], actions: [{on: timer, every: 0.1, once: true, spawn: lamp}]}",
                         head=head)
        for name, x in [("one", 0), ("two", 3), ("lamp#1", 6)]:
            self.assertNear(end[f"{name}/b"]["position"], [x, -2, 0], 0.01)
            self.assertEqual([end[f"{name}/{part}"]["constraints"][0]["to"] for part in "ab"],
                             [name, f"{name}/a"])

    def test_a_child_is_held_by_its_carrier_and_a_removal_lets_go(self):
        crane = ("{name: crane, position: [0, 7, 0], body: {motion: kinematic, velocity: [0, 1, 0]},"
                 " children: [{name: hook}], actions: [{on: timer, every: 1.5, remove: true, target: %s}]}")
        bob = BALL % "constraints: [{type: distance, to: hook}]"
        self.assertNear(self.after(60, crane % "self", bob)["bob"]["position"], [0, 6, 0], 0.03)
        for removed in ("crane", "hook"):
            fallen = self.after(150, crane % removed, bob)["bob"]
            self.assertLess(fallen["position"][1], 4)
            self.assertNotIn("constraints", fallen)

    def test_both_sides_hear_of_a_break_also_after_a_restore(self):
        self.write("hear.lua", "return {constraint_broken = function(self, other, name)"
                   " self.data.heard = other.name .. ' ' .. name end}")
        entities = ("{name: beam, box: 1, position: [0, 7, 0], script: hear.lua, actions: ["
                    "{on: break, constraint: cord, with: bob, target: other, set: {cut: true}},"
                    "{on: break, constraint: chain, set: {wrong: true}}]}",
                    BALL % "script: hear.lua, constraints: [{name: cord, type: distance, to: beam, max: 2.1,"
                    " break_force: 150}, {name: chain, type: distance, to: beam, max: 2.5}]")
        whole = self.after(30, *entities)
        self.assertEqual(whole["beam"]["data"], {"heard": "bob cord"})
        self.assertEqual(whole["bob"]["data"], {"heard": "beam cord", "cut": True})
        self.assertEqual([each["name"] for each in whole["bob"]["constraints"]], ["chain"])
        self.grouser("sim", "scene.yaml", "--steps", 0, "--save", "s")
        for _ in range(15):
            end = self.json("sim", "scene.yaml", "--restore", "s", "--steps", 1, "--save", "s")
        end = self.json("sim", "scene.yaml", "--restore", "s", "--steps", 15)
        self.assertEqual(end["entities"], [whole["beam"], whole["bob"]])

    def test_mistakes_in_a_scene_are_named(self):
        for keys, message in [("type: hing", "hinge"), ("to: post", "needs 'type'"),
                              ("type: ball, to: psot", "'post'"), ("type: ball, to: bob", "to itself"),
                              ("type: ball, to: parent", "has no parent"),
                              ("type: hinge, min: 5, max: -5", "swap them"),
                              ("type: hinge, axis: [0, 0, 0]", "cannot be zero"),
                              ("type: hinge, swing: 5", "only a ball"),
                              ("type: hinge, motor: {speed: 5}", "max_force"),
                              ("type: hinge, spring: {target: 5}", "frequency or a stiffness"),
                              ("type: fixed, max: 1", "a fixed constraint has no"),
                              ("type: ball, to_anchor: [1, 0, 0]", "only a distance"),
                              (f"type: ball, name: {'x' * 64}", "63 bytes")]:
            said = self.refused("info", self.scene("{name: post, box: 1}",
                                                   BALL % f"constraints: [{{{keys}}}]"))
            self.assertRegex(said, rf"scene\.yaml:4:\d+: error: .*{message}")
        for head, message in [("constraints: [{type: ball}]", "needs 'entity'"), ("constraints: 1", "list"),
                              ("constraints: [{type: ball, entity: post}]", "give the entity a body")]:
            self.assertIn(message, self.refused("info", self.scene("{name: post, box: 1}", head=head)))

    def test_mistakes_in_a_script_are_named(self):
        for call, message in [("add_constraint('hing')", "invalid option 'hing'"),
                              ("add_constraint('hinge', {ancor = {0, 0, 0}})", "did you mean 'anchor'"),
                              ("add_constraint('hinge', {motor = 5})", "make it a table"),
                              ("add_constraint('hinge', {to = 'post'})", "give an entity"),
                              ("add_constraint('hinge', {to = self})", "move as one"),
                              ("add_constraint('hinge', {break_force = 0 / 0})", "breaking force"),
                              ("add_constraint('hinge') self:set_motor('hinge', 5)", "no motor yet"),
                              ("add_constraint('fixed') self:set_motor(nil, 5, 5)", "is fixed"),
                              ("exists() while true do self:add_constraint('ball') end", "at most 256")]:
            self.write("bad.lua", f"return {{start = function(self) self:{call} end}}")
            said = self.refused("sim", self.scene(BALL % "script: bad.lua"))
            self.assertRegex(said, rf"bad\.lua:1:.*{message}")

    def test_a_rename_follows_them(self):
        self.scene("{name: post, box: 1}", BALL % "constraints: [{type: ball, to: post}]",
                   head="constraints: [{type: distance, entity: bob, to: post}]")
        self.grouser("scene", "rename", "scene.yaml", "post", "pole")
        self.grouser("scene", "rename", "scene.yaml", "bob", "weight")
        weight = self.json("sim", "scene.yaml", "--steps", 0)["entities"][1]
        self.assertEqual([each["to"] for each in weight["constraints"]], ["pole", "pole"])


if __name__ == "__main__":
    harness.main()
