"""The sample village, which the demo shows: its battle happens, and can be seen."""
import math
import re

from PIL import Image

from harness import BUILD, Case, main

VILLAGE = BUILD / "samples/village/village.yaml"


class Village(Case):
    def entities(self, steps):
        ended = self.json("sim", "village.gpack", "--steps", steps)
        return {each["name"]: each for each in ended["entities"]}

    def check_the_blast_throws_the_depot(self):
        before, after = self.entities(250), self.entities(320)
        depot = [name for name, each in before.items()
                 if name.startswith("#") and math.dist(each["position"], [-12, 0, 31]) < 5]
        self.assertEqual(len(depot), 10)
        thrown = [name for name in depot if math.dist(before[name]["position"], after[name]["position"]) > 2]
        self.assertGreaterEqual(len(thrown), 8)
        self.assertGreater(max(after[name]["position"][1] for name in depot), 5)
        for name in ("leader", "wingman"):
            self.assertNotIn("fired", before[name]["data"])
            self.assertTrue(after[name]["data"]["fired"])

    def flames(self, steps):
        self.grouser("render", "village.gpack", "--steps", steps, "--camera", "camera", "--size", "210x90",
                     "--quality", "low", "-o", "frame.png")
        pixels = Image.open(self.folder / "frame.png").convert("RGB").getdata()
        return sum(red > 235 and blue < 130 for red, _, blue in pixels)

    def test_the_battle(self):
        self.assertEqual(self.grouser("build", VILLAGE, "-o", "village.gpack").stderr, "")
        self.check_the_blast_throws_the_depot()
        if re.search(r"^  render ", self.grouser("--help").stdout, re.M):
            self.assertLess(self.flames(250), 5)
            self.assertGreater(self.flames(296), 50)


if __name__ == "__main__":
    main()
