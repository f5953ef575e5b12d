"""Packs, scenes and rig files from each release still mean what they did. remake.py adds new ones."""
import harness
from remake import FOLDER, PACKS, SOURCES, STEPS, decoded, expected, outcome, outline


def known_keys(found, recorded):
    """What was found, without the keys that a later release has added."""
    if isinstance(found, dict) and isinstance(recorded, dict):
        return {key: known_keys(found[key], recorded[key]) for key in found if key in recorded}
    if isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
        return list(map(known_keys, found, recorded))
    return found


class Golden(harness.Case):
    maxDiff = None

    def test_packs_hold_what_they_did(self):
        for name in PACKS:
            with self.subTest(name):
                info = self.json("info", FOLDER / f"{name}.gpack")
                self.assertEqual(known_keys(info, expected(name)), expected(name))

    def test_their_meshes_and_textures_decode_as_they_did(self):
        for name, recorded in expected("decoded").items():
            with self.subTest(name):
                pack, *options = name.split()
                self.assertEqual(decoded(FOLDER / f"{pack}.gpack", *options), recorded)

    def test_packs_play_out_as_they_did(self):
        """The simulation's bits hold only within a release, so the hash is this release's."""
        for name in PACKS:
            with self.subTest(name):
                recorded = {**expected("runs")[name], "hash": expected("hashes")[name]}
                self.assertEqual(outcome(FOLDER / f"{name}.gpack"), recorded)

    def test_scenes_and_rig_files_compile_to_what_they_did(self):
        for name in SOURCES:
            with self.subTest(name):
                info = self.json("info", FOLDER / "sources" / name)
                self.assertEqual(outline(info), expected("sources")[name])

    def test_rig_files_mean_the_same_places_though_the_front_has_changed(self):
        """0.1.0 wrote these, and guessed the other front. The places that it gave them are in model space."""
        def rounded(point):
            return [round(number, 2) + 0.0 for number in point]

        for name, recorded in expected("rigs").items():
            with self.subTest(name):
                path = FOLDER / "rigs" / name
                self.assertIn("measured as if it faced", self.grouser("rig", path).stderr)
                tracks = self.json("rig", path)["inputs"][0]["vehicle"]["tracks"]
                self.assertEqual(sorted([rounded(wheel["center"]), wheel["role"], wheel["travels"]]
                                        for track in tracks for wheel in track["wheels"]), recorded["wheels"])
                tracks = self.json("info", path)["models"][0]["vehicle"]["tracks"]
                points = [point["position"] for track in tracks for point in track["points"]]
                self.assertEqual(rounded(max(points, key=lambda point: point[1])), recorded["highest_point"])

    def test_a_scene_of_shapes_runs_to_the_same_bits_from_its_source(self):
        run = self.json("sim", FOLDER / "sources" / "shapes.yaml", "--steps", STEPS, "-j", 2)
        self.assertEqual(run["hash"], expected("hashes")["shapes"])


harness.main()
