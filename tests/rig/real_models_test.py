"""Every row of the outside models' table holds."""
import csv
import re

from harness import Case, main, shared


def rows(rigs):
    with shared("models/expected.tsv").open() as table:
        found = [row for row in csv.DictReader(table, delimiter="\t") if row["rigs"] == rigs]
    assert found
    return found


class RealModels(Case):
    def assertMatches(self, vehicle, row):
        self.assertEqual(vehicle["up"], row["up"].replace("-", "y"))
        self.assertEqual(len(vehicle["tracks"]), int(row["tracks"]))
        wheels = [int(count) for count in row["wheels"].split("-")]
        for track in vehicle["tracks"]:
            for size, key, share in zip(track["size"], ("length", "height", "width"), (0.05, 0.15, 0.25)):
                if row[key] != "-":
                    self.assertAlmostEqual(size, float(row[key]), delta=share * float(row[key]))
            self.assertIn(track["modelled_wheels"], range(wheels[0], wheels[-1] + 1))
            if row["links"] != "-":
                self.assertEqual(track["links"], int(row["links"]))

    def test_models_that_rig_alone(self):
        alone = rows("alone")
        results = self.json("rig", *[shared("models") / row["file"] for row in alone])["inputs"]
        for row, result in zip(alone, results):
            with self.subTest(row["file"]):
                self.assertMatches(result["vehicle"], row)

    def test_a_kit_rigs_with_a_line_that_its_refusal_offers(self):
        for row in rows("with a rig file"):
            source = shared("models") / row["file"]
            offers = re.findall(r"'(around: \{node: .*?\})'", self.refused("rig", source))
            self.assertEqual(len(offers), 3)
            files = [self.write(f"{i}.yaml", f"source: '{source}'\nvehicle:\n  {line}\n")
                     for i, line in enumerate(offers)]
            vehicles = [result["vehicle"] for result in self.json("rig", *files)["inputs"]]
            self.assertEqual([len(vehicle["tracks"]) for vehicle in vehicles], [2, 2, 2])
            self.assertEqual(sorted(each["tracks"][0]["modelled_wheels"] for each in vehicles), [3, 3, 7])
            for track in (track for each in vehicles for track in each["tracks"]):
                self.assertLess(max(track["quality"]["to_source"], track["quality"]["from_source"]),
                                0.01 * track["size"][0])
            self.assertMatches(min(vehicles, key=lambda each: each["tracks"][0]["modelled_wheels"]), row)

    def test_refusals_say_what_to_write(self):
        for row in rows("refused"):
            with self.subTest(row["file"]):
                said = self.refused("rig", shared("models") / row["file"])
                self.assertRegex(said, "found no tracks.*rig file.*tracks:")

    def test_welded_tracks_rig_with_the_line_that_their_refusal_offers(self):
        source = shared("models/rltanks-tank/Tank.fbx")
        offer = re.search(r"'(vehicle: .*)'", self.refused("rig", source))[1]
        self.write("pods.yaml", f"source: '{source}'\n{offer}\n")
        tracks = self.json("rig", "pods.yaml")["inputs"][0]["vehicle"]["tracks"]
        self.assertEqual(len(tracks), 2)
        self.assertNear(tracks[0]["size"], [6.37, 2.38, 1], 0.05)


if __name__ == "__main__":
    main()
