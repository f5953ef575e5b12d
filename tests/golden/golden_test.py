"""Packs, scenes and rig files from the first release still mean what they did. remake.py makes them."""
import harness
from remake import FOLDER, PACKS, SOURCES, STEPS, expected, outcome, outline


class Golden(harness.Case):
    def test_packs_hold_what_they_did(self):
        for name in PACKS:
            with self.subTest(name):
                self.assertEqual(self.json("info", FOLDER / f"{name}.gpack"), expected(name))

    def test_packs_run_to_the_same_bits(self):
        for name in PACKS:
            with self.subTest(name):
                self.assertEqual(outcome(FOLDER / f"{name}.gpack"), expected("runs")[name])

    def test_scenes_and_rig_files_compile_to_what_they_did(self):
        for name in SOURCES:
            with self.subTest(name):
                info = self.json("info", FOLDER / "sources" / name)
                self.assertEqual(outline(info), expected("sources")[name])

    def test_a_scene_of_shapes_runs_to_the_same_bits_from_its_source(self):
        run = self.json("sim", FOLDER / "sources" / "shapes.yaml", "--steps", STEPS, "-j", 2)
        self.assertEqual(run["hash"], expected("runs")["shapes"]["hash"])


harness.main()
