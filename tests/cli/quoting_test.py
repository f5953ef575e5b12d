"""Names and words mean the same in quotes, and what grouser writes as YAML it can read."""
import json
import os
import shutil

from harness import BUILD, Case, box_obj, main


class Quoting(Case):
    def pack(self, text):
        self.write("s.yaml", text)
        self.grouser("build", "s.yaml", "-o", "s.gpack")
        return (self.folder / "s.gpack").read_bytes()

    def test_a_scene_written_as_json_has_the_same_targets(self):
        for word in ["self", "other", "scene"]:
            scene = json.dumps(
                {
                    "entities": [
                        {
                            "name": "a",
                            "box": 1,
                            "actions": [{"on": "contact", "target": word, "set": {"hit": 1}}],
                        }
                    ]
                }
            )
            self.assertEqual(self.pack(scene), self.pack(scene.replace('"', "")))

    def test_quotes_still_name_an_entity(self):
        scene = "entities: [{name: scene}, {box: 1, actions: [{on: contact, target: %s, set: {hit: 1}}]}]"
        self.assertNotEqual(self.pack(scene % "scene"), self.pack(scene % "'scene'"))

    def test_a_texture_is_removed_by_a_quoted_none(self):
        self.write("m.obj", "mtllib m.mtl\nusemtl paint\n" + box_obj())
        self.write("m.mtl", "newmtl paint\n")
        model = json.dumps({"source": "m.obj", "materials": {"paint": {"base_color_texture": "none"}}})
        self.assertEqual(self.pack(model), self.pack(model.replace('"', "")))

    def test_any_character_survives_a_scene_edit(self):
        self.grouser("scene", "new", "s.yaml")
        name = "a\u009c\u0085\u2028\ufeff\ufffe\x7f.obj"
        self.write(name, box_obj())
        self.write("s.yaml", "entities: []\n")
        self.grouser("scene", "add", "s.yaml", "a", f"model={name}")
        self.assertEqual(
            self.json("build", "s.yaml", "-o", "s.gpack")["inputs"][0]["models"][0]["source"], name
        )

    def test_a_rig_file_names_its_model_or_is_not_written(self):
        shutil.copy(BUILD / "samples/tank.obj", self.folder / "tank\u00c3\u009c.obj")
        self.grouser("rig", "tank\u00c3\u009c.obj", "-o", "a.yaml")
        self.grouser("rig", "a.yaml")
        latin = os.fsdecode(b"tank\xdc.obj")
        os.rename(self.folder / "tank\u00c3\u009c.obj", self.folder / latin)
        self.assertIn("not UTF-8", self.refused("rig", latin, "-o", "b.yaml"))
        self.assertFalse((self.folder / "b.yaml").exists())


if __name__ == "__main__":
    main()
