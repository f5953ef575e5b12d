"""Runs the examples of grouser-script(5), and holds the page against what scripts can really call."""
import re
import shutil

import harness

PAGE = (harness.SOURCE / "man/grouser-script.5.scd").read_text()
SCENE, *EXAMPLES = re.findall(r"^```\n(.*?)^```$", PAGE, re.M | re.S)


def names_in(file, pattern):
    return set(re.findall(pattern, (harness.SOURCE / "lib/script" / file).read_text()))


class Manual(harness.Case):
    def test_each_example_reaches_its_end(self):
        for file in (harness.BUILD / "samples").glob("tank*.*"):
            shutil.copy(file, self.folder)
        shutil.copy(harness.SOURCE / "tests/golden/sources/arm.dae", self.folder)
        shutil.copy(harness.SOURCE / "tests/fuzz/files/beep.wav", self.folder)
        self.write("scene.yaml", SCENE)
        for example in EXAMPLES:
            with self.subTest(example):
                self.write("example.lua", example)
                result = self.json("sim", "scene.yaml", "--steps", 900)
                self.assertTrue(result["finished"] or result["data"].get("came_from") == "main")

    def test_each_function_is_described_and_used(self):
        methods = names_in("entity_api.c", r"METHOD\((\w+)\),")
        methods |= names_in("entity_api.c", r'\{"(\w+)", \w+\}')
        methods |= names_in("vector.lua", r"function methods\.(\w+)")
        functions = names_in("scene_api.c", r'\{"(\w+)", \w+\}')
        self.assertGreater(min(len(methods), len(functions)), 8)
        for name in [":" + method for method in methods] + ["scene." + function for function in functions]:
            self.assertIn(f"*{name}*(", PAGE)
            self.assertIn(f"{name}(", "".join(EXAMPLES))


if __name__ == "__main__":
    harness.main()
