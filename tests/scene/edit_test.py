"""grouser scene: each edit changes only the bytes that it must."""
import math

from harness import Case, box_obj, main

SCENE = """\
# The yard, größer.
entities:
  - {name: ground, box: [20, 2, 20],   position: [0, -1.0, 0]}  # flat

  # A ball.
  - name: ball
    sphere: 0.5   # radius
    position:
      - 0
      - 3   # up
      - 0
    actions:
      - {on: contact, with: ground, target: ground, set: {hit: true}}
  - {name: flag, parent: ball}
sleep: true
"""


class Edits(Case):
    def edit(self, text, command, *words):
        path = self.write("s.yaml", text)
        self.grouser("scene", command, "s.yaml", *words)
        return path.read_bytes().decode()

    def refusal(self, text, command, *words):
        path = self.write("s.yaml", text)
        before = path.read_bytes()
        said = self.refused("scene", command, "s.yaml", *words)
        self.assertEqual(path.read_bytes(), before)
        return said

    def test_each_edit_in_each_kind_of_file(self):
        cases = [
            (["move", "ground", "5,-1,0"], "[0, -1.0, 0]", "[5, -1.0, 0]"),
            (["move", "ball", "0", "-1.5", "0", "--relative"], "- 3   # up", "- 1.5   # up"),
            (["move", "flag", "1,2,3"], "parent: ball}", "parent: ball, position: [1, 2, 3]}"),
            (["move", "ground", "5000.125,-1,0"], "[0, -1.0, 0]", "[5000.125, -1.0, 0]"),
            (["set", "flag", "data.note=see #3"], "parent: ball}", 'parent: ball, data: {note: "see #3"}}'),
            (["set", "ball", "sphere=2"], "0.5   #", "2   #"),
            (["set", "ball", "body.mass=2"], "true}}\n", "true}}\n    body: {mass: 2}\n"),
            (["set", "ground", "color=#ff0000"], "-1.0, 0]}", '-1.0, 0], color: "#ff0000"}'),
            (["set", "flag", "parent="], ", parent: ball", ""),
            (["set", "sleep=false"], "sleep: true", "sleep: false"),
            (["add", "no", "box=1,2,3"], "ball}\n", 'ball}\n  - {name: "no", box: [1, 2, 3]}\n'),
            (["remove", "flag"], "  - {name: flag, parent: ball}\n", ""),
            (["rename", "ground", "a: b"], "ground", '"a: b"'),
        ]
        saves = [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip(),
                 lambda text: text.replace("\n", "\r")]
        for words, old, new in cases:
            for save in saves:
                with self.subTest(words):
                    self.assertEqual(self.edit(save(SCENE), *words), save(SCENE.replace(old, new)))

    def test_a_decimal_comma_is_not_taken_for_text(self):
        self.assertIn("decimal comma", self.refusal(SCENE, "set", "ball", "data.health=1,5"))

    def test_a_scene_from_nothing(self):
        self.write("art/my crate.obj", box_obj())
        self.grouser("scene", "new", "levels/s.yaml")
        self.assertIn("exists already", self.refused("scene", "new", "levels/s.yaml"))
        self.grouser("scene", "add", "levels/s.yaml", "ground", "box=20,2,20", "position=0,-1,0")
        self.grouser(
            "scene", "add", "levels/s.yaml", "crate", "model=art/my crate.obj", "body={}", "position=0,2,0"
        )
        self.grouser("scene", "rename", "levels/s.yaml", "my crate", "box")
        self.assertIn("model: box", (self.folder / "levels/s.yaml").read_text())
        crate = self.json("sim", "levels/s.yaml", "--steps", 200)["entities"][1]
        self.assertAlmostEqual(crate["position"][1], 0.5, delta=0.01)

    def test_focus_adds_a_camera_and_then_aims_it(self):
        text = self.edit(SCENE, "focus", "ball")
        self.assertIn("look_at: [0, 3, 0]", text)
        camera = self.json("sim", "s.yaml", "--steps", 0)["entities"][-1]
        self.assertLess(math.dist(camera["position"], [0, 3, 0]), 3)
        text = self.edit(text, "focus", "ground")
        self.assertEqual((text.count("camera:"), text.count("look_at: [0, -1, 0]")), (1, 1))

    def test_a_relative_move_counts_from_the_prefab(self):
        text = "prefabs: {p: {position: [1, 1, 1]}}\nentities: [{name: a, prefab: p}]"
        self.assertIn("prefab: p, position: [2, 1, 1]}", self.edit(text, "move", "a", "1,0,0", "-r"))

    def test_what_would_not_compile_is_refused(self):
        self.assertIn("unknown entity 'ball'", self.refusal(SCENE, "remove", "ball"))
        self.assertIn("did you mean 'friction'", self.refusal(SCENE, "set", "ball", "frction=1"))
        self.assertIn("taken", self.refusal(SCENE, "rename", "ball", "flag"))
        self.assertIn("did you mean 'ball'", self.refusal(SCENE, "move", "bal", "0,0,0"))
        self.assertIn("UTF-8", self.refusal(SCENE.encode("utf-16")[:-1], "remove", "flag"))

    def test_an_item_on_the_line_after_its_dash(self):
        self.assertEqual(self.edit("entities:\n  -\n    name: a\n", "add", "b"),
                         "entities:\n  -\n    name: a\n  - {name: b}\n")
        # The mistake is in the first item alone: the new one does not land inside it.
        said = self.refusal("entities:\n  -\n    - name: a\n", "add", "b", "box=1")
        self.assertIn("s.yaml:3:5: error: an entity must be a map", said)

    def test_a_key_that_would_land_in_another_map_is_refused(self):
        self.assertIn("by hand", self.refusal("? data\n:\n  alert: false\n", "add", "post"))

    def test_other_line_breaks_are_refused(self):
        self.assertIn("LF or CRLF", self.refusal(SCENE.replace("# flat\n", "# flat\u2029"), "add", "post"))

    def test_utf16_stays_utf16(self):
        for encoding in ["utf-16-le", "utf-16-be"]:
            path = self.write("s.yaml", f"\ufeff{SCENE}".encode(encoding))
            self.grouser("scene", "rename", "s.yaml", "flag", "флаг🚩")
            self.assertEqual(path.read_bytes().decode(encoding), "\ufeff" + SCENE.replace("flag", "флаг🚩"))

    def test_what_an_alias_shares_is_refused(self):
        text = """\
entities:
  - &a {name: a, box: 1, body: {mass: 1}}
  - {<<: *a, name: b}
  - {name: c, position: &p [1, 2, 3]}
  - {name: d, position: *p}
"""
        for words in [
            ("move", "a", "1,1,1"),
            ("remove", "a"),
            ("set", "b", "body.mass=2"),
            ("move", "c", "1,1,1"),
            ("move", "d", "1,1,1"),
            ("remove", "c"),
        ]:
            with self.subTest(words):
                self.assertIn("alias", self.refusal(text, *words))
        self.assertEqual(self.edit(text, "set", "b", "box=2"), text.replace("name: b}", "name: b, box: 2}"))

    def test_a_script_that_mentions_a_renamed_entity_is_pointed_out(self):
        self.write("guard.lua", 'local quarry = "ball"\nreturn {}')
        self.write("s.yaml", "entities: [{name: ball, script: guard.lua}]")
        self.assertIn(
            "guard.lua still mentions 'ball'", self.grouser("scene", "rename", "s.yaml", "ball", "b").stderr
        )


if __name__ == "__main__":
    main()
