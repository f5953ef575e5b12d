"""The manual, --help, the schemas and the key tables agree with each other."""
import json
import re

import yaml

from garden import plant_garden
from gltf import tetrahedron_gltf
from harness import SOURCE, Case, box_obj, main, validate
from sounds import tone, wav

SCENE_KEY_FILES = [
    "scene_file.c",
    "entity_keys.c",
    "forms.c",
    "terrain_blend.c",
    "foliage_keys.c",
    "actions.c",
    "constraints.c",
    "wind_keys.c",
    "particle_keys.c",
    "sound_keys.c",
]


def page(name):
    return (SOURCE / "man" / f"{name}.scd").read_text().replace("\\_", "_")


def load(text):
    """As grouser reads it: `on` is a key, not true."""
    return yaml.safe_load(re.sub(r"\bon:", '"on":', text))


def schema_keys(node):
    if isinstance(node, dict):
        return set(node.get("properties", {})).union(*map(schema_keys, node.values()))
    return set().union(*map(schema_keys, node)) if isinstance(node, list) else set()


def table_keys(folder, files):
    text = "".join((SOURCE / "formats" / folder / name).read_text() for name in files)
    return set(re.findall(r'_KEY\((?:\w+,\s+)?"(\w+)"', text))


class Manual(Case):
    def test_every_command_has_a_page_with_just_its_options(self):
        commands = re.findall(r"^  (\w+) ", self.grouser("--help").stdout, re.M)
        self.assertEqual(len(commands), 11)
        for command in commands:
            with self.subTest(command):
                own, _, shared = self.grouser(command, "--help").stdout.partition("compiling the input:")
                own, shared = (
                    set(re.findall(r"^ +(?:-\w, )?(--[\w-]+)", part, re.M)) for part in (own, shared)
                )
                described = set(re.findall(r"\*(--[\w-]+)\*", page(f"grouser-{command}.1")))
                self.assertLessEqual(own - {"--help"}, described)
                self.assertLessEqual(described, own | shared)
                self.assertLessEqual(shared, set(re.findall(r"\*(--[\w-]+)\*", page("grouser.1"))))
                self.assertIn(f"*grouser-{command}*(1)", page("grouser.1"))

    def test_every_key_is_in_its_schema_and_its_page(self):
        for name, files in [
            ("scene", SCENE_KEY_FILES),
            ("model", ["model_keys.c"]),
        ]:
            keys = table_keys(f"{name}_file", files)
            self.assertEqual(
                keys, schema_keys(json.loads((SOURCE / f"schemas/{name}.schema.json").read_text()))
            )
            self.assertLessEqual(keys, set(re.findall(r"\*(\w+)\*", page(f"grouser-{name}.5"))))

    def test_the_samples_fit_the_schema(self):
        samples = [
            path
            for path in (SOURCE / "samples").rglob("*.yaml")
            if re.search("^(entities|models):", path.read_text(), re.M)
        ]
        self.assertGreaterEqual(len(samples), 4)
        for path in samples:
            validate(load(path.read_text()), "scene")

    def test_the_examples_of_the_file_formats_work(self):
        self.write("crate.obj", box_obj())
        plant_garden(self.folder)
        for name in ["bell", "fire", "rain"]:
            self.write(f"{name}.wav", wav(tone(440, 0.1)))
        objects = [{"name": "Rock", "mesh": 0, "children": [1, 2]}, {"name": "Gate"}, {"name": "Scaffold"}]
        self.write("map.gltf", json.dumps(tetrahedron_gltf(objects)))
        for name in ["model", "scene"]:
            for example in re.findall(r"```\n(.*?)```", page(f"grouser-{name}.5"), re.S):
                validate(load(example), name)
                ended = self.json("sim", self.write("example.yaml", example), "--steps", 120)
        self.assertEqual(ended["data"], {"alert": True})
        self.assertTrue(any(entity["name"].startswith("debris") for entity in ended["entities"]))

    def test_the_example_edits_work(self):
        for line in re.search(r"```\n(.*?)```", page("grouser-scene.1"), re.S)[1].splitlines():
            self.grouser(*line.split()[1:])
        self.assertEqual(
            [entity["name"] for entity in self.json("info", "yard.yaml")["entities"]],
            ["ground", "football", "camera"],
        )

    def test_links_in_the_docs_lead_somewhere(self):
        for path in [SOURCE / "README.md", *(SOURCE / "docs").glob("*.md")]:
            for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", path.read_text()):
                self.assertTrue((path.parent / target).exists(), f"{path.name}: {target}")


if __name__ == "__main__":
    main()
