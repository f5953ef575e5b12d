"""Cleats, wheels, arms and springs, as earth-movers and rough models have them. There are no hints."""
import math

from harness import Case, main
from makeshift_test import outward
from modeller import along, rectangle, stadium
from shapes_test import hull, on_both_sides, tank


def cleated(wanted, places=80):
    """A tank with a cleat at each of some even places round its belts, chosen by number and by z."""
    outline = stadium(2, 0.56, 0.5)

    def track(model, x0, x1):
        model.ring(outline, stadium(2, 0.56, 0.44), x0, x1)
        for i, ((z, y), (dz, dy)) in enumerate(along(outline, places)):
            if wanted(i, z):
                cleat = rectangle(-0.03, -0.05, 0.03, 0.01)
                model.prism([(z + dz * u - dy * v, y + dy * u + dz * v) for u, v in cleat], x0, x1)
        return model

    return tank(track, hull(outward()))


def notched(model, x0, x1):
    """An oval belt with a groove at each of 36 corners, which are closest round its ends."""
    def oval(step, inset):
        angle = 2 * math.pi * step / 36
        z, y = (math.copysign(abs(c) ** 0.7, c) for c in (math.cos(angle), math.sin(angle)))
        return (2.6 - inset) * math.cos(angle) * 0.7 + (2.6 - inset) * z * 0.3, 0.6 + (0.6 - inset) * y

    steps = [(i + part, depth) for i in range(36) for part, depth in ((0, 0.07), (0.12, 0), (0.88, 0))]
    return model.ring([oval(*step) for step in steps], [oval(step, 0.13) for step, _ in steps], x0, x1)


class RunningGear(Case):
    def rig(self, model, settings="auto"):
        self.write("tank.obj", str(model))
        self.write("rig.yaml", f"source: tank.obj\nvehicle: {settings}\n")
        return self.json("rig", "rig.yaml")["inputs"][0]["vehicle"]

    def assertLinks(self, vehicle, count, slack=0):
        self.assertNear([track["links"] for track in vehicle["tracks"]], [count, count], slack)
        self.assertNotRegex(str(vehicle["doubts"]), "cleats|seen from|teeth|frozen")

    def test_grooves_that_crowd_round_the_ends_keep_their_places(self):
        vehicle = self.rig(on_both_sides(notched, hull(outward())))
        self.assertLinks(vehicle, 36)
        shortest, longest = vehicle["tracks"][0]["spacing"]
        self.assertGreater(longest, 2.5 * shortest)

    def test_separate_cleats_that_crowd_round_the_ends_are_all_kept(self):
        self.assertLinks(self.rig(cleated(lambda i, z: i % 4 == 0 or abs(z) > 1.9)), 40)

    def test_cleats_are_not_thinned_out_in_silence(self):
        vehicle = self.rig(cleated(lambda i, z: i % 4 == 0 or abs(z) > 1.9), "{links: 20}")
        self.assertIn("about 20 links or cleats where the source has about 40", str(vehicle["doubts"]))

    def test_grooves_that_only_the_ends_have_go_all_round(self):
        def track(model, x0, x1):
            outer = []
            for i, (z, y) in enumerate(stadium(2, 0.5, 0.5, steps=48)):
                share = 0.93 if i % 49 % 4 == 2 else 1
                axle = math.copysign(2, z)
                outer.append((axle + share * (z - axle), 0.5 + share * (y - 0.5)))
            return model.ring(outer, stadium(2, 0.5, 0.44, steps=48), x0, x1)

        vehicle = self.rig(tank(track, hull(outward())))
        self.assertLinks(vehicle, 87, 5)
        self.assertEqual(vehicle["tracks"][0]["pitch_source"], "relief")


if __name__ == "__main__":
    main()
