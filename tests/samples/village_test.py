"""The sample village, which the demo shows: its battle happens, and can be seen."""
import math
import re
import wave

import numpy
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

    def check_the_sound(self):
        self.grouser("sim", "village.gpack", "--steps", 330, "--sound", "battle.wav")
        with wave.open(str(self.folder / "battle.wav")) as heard:
            samples = numpy.frombuffer(heard.readframes(heard.getnframes()), "<i2").reshape(11, -1, 2) / 32768
        loudness = numpy.sqrt((samples ** 2).mean(axis=1))  # by half seconds, left and right
        self.assertGreater(loudness[2, 1], 3 * loudness[2, 0], "the engines come in from the right")
        self.assertGreater(loudness[9, 0], 3 * loudness[7, 0], "the depot blows up on the left")
        self.assertLess(abs(samples).max(), 0.99)

    def flames(self, steps):
        self.grouser("render", "village.gpack", "--steps", steps, "--camera", "camera", "--size", "210x90",
                     "--quality", "low", "-o", "frame.png")
        pixels = Image.open(self.folder / "frame.png").convert("RGB").getdata()
        return sum(red > 235 and blue < 130 for red, _, blue in pixels)

    def test_the_battle(self):
        self.assertEqual(self.grouser("build", VILLAGE, "-o", "village.gpack").stderr, "")
        self.check_the_blast_throws_the_depot()
        self.check_the_sound()
        if re.search(r"^  render ", self.grouser("--help").stdout, re.M):
            self.assertLess(self.flames(250), 5)
            self.assertGreater(self.flames(296), 50)


if __name__ == "__main__":
    main()
