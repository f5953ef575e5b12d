"""The sample level tells its story from the pack alone."""
import json
import math
import shutil

import harness


def named(state, name):
    return next((entity for entity in state["entities"] if entity["name"] == name), None)


def heading_of(entity):
    """Degrees to the left of -Z, for an entity that stands level."""
    _, y, _, w = entity["rotation"]
    return math.degrees(2 * math.atan2(y, w))


class Level(harness.Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(harness.SOURCE / "samples/level", self.folder / "source/level")
        for file in (harness.BUILD / "samples").glob("tank*.*"):
            shutil.copy(file, self.folder / "source")
        self.grouser("build", "source/level/level.yaml", "-o", "level.gpack", "--no-cache", "--strict")
        shutil.rmtree(self.folder / "source")

    def test_story(self):
        end = self.json("sim", "level.gpack", "--steps", 3600, "--trace", "trace.jsonl", "-j", 1)
        trace = [json.loads(line) for line in (self.folder / "trace.jsonl").read_text().splitlines()]
        patrol = [named(step, "patrol") for step in trace]
        self.assertTrue(end["finished"])
        self.assertEqual([step["step"] for step in trace], list(range(1, end["steps"] + 1)))

        # It rides over the hills, cakes itself in the mud, and is washed in the ford.
        heights = [state["position"][1] for state in patrol]
        self.assertGreater(max(heights) - min(heights), 1)
        dirt = [state["vehicle"]["dirt"] for state in patrol]
        wetness = [state["vehicle"]["wetness"] for state in patrol]
        self.assertGreater(max(dirt), 0.2)
        self.assertLess(dirt[-1], max(dirt) / 2)
        self.assertTrue(0 < wetness[-1] < max(wetness) == 1)

        # It breaks the gate and no other fence; only then is the alert raised.
        broken = next(i for i, step in enumerate(trace) if named(step, "splinter#1"))
        alerted = next(i for i, step in enumerate(trace) if step["data"]["alert"])
        self.assertLess(broken, alerted)
        self.assertEqual([e["name"] for e in end["entities"] if e.get("state") == "destroyed"], ["gate"])
        self.assertIsNone(named(end, "splinter#1"))

        # The trailer stays hitched and upright on turning wheels, and the barrier is pushed open.
        for step in trace:
            trailer = named(step, "trailer")
            self.assertLess(trailer["constraints"][0]["separation"], 0.01)
            self.assertLess(math.hypot(trailer["rotation"][0], trailer["rotation"][2]), 0.3)
        self.assertLess(named(end, "trailer")["position"][2], -14)
        speed = math.hypot(*named(trace[600], "trailer")["velocity"])
        spin = named(trace[600], "trailer/left wheel")["constraints"][0]["speed"]
        self.assertAlmostEqual(-math.radians(spin) * 0.5, speed, delta=0.2 * speed)
        angles = [named(step, "barrier/leaf")["constraints"][0]["position"] for step in trace]
        self.assertLess(max(map(abs, angles[:broken])), 1)
        self.assertGreater(max(angles), 70)

        for name in ("guard west", "guard east"):
            self.assertEqual(named(trace[alerted], name)["pose"]["turret"], 0)
            guard = named(end, name)
            x, _, z = (p - g for p, g in zip(patrol[-1]["position"], guard["position"]))
            miss = heading_of(guard) + guard["pose"]["turret"] - math.degrees(math.atan2(-x, -z))
            self.assertAlmostEqual(math.remainder(miss, 360), 0, delta=1)
            self.assertGreater(abs(guard["pose"]["turret"]), 20)
            self.assertTrue(guard["data"]["locked"])

        self.assertEqual(self.json("sim", "level.gpack", "--steps", 3600, "-j", 3)["hash"], end["hash"])

    def test_retreat(self):
        end = self.json("sim", "level.gpack", "--input", harness.SOURCE / "samples/level/retreat.yaml")
        self.assertEqual((end["scene"], end["steps"], end["data"]["retreated_at"]), ("depot", 600, 300))
        self.assertEqual([entity["name"] for entity in end["entities"]], ["yard", "patrol"])


if __name__ == "__main__":
    harness.main()
