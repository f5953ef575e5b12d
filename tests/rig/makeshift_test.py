"""Vehicles as beginners and thrifty artists build them: of primitives, in one surface, or with hidden parts
left out. Each is rigged with no hints."""
import math

from harness import Case, main
from modeller import Model, circle
from shapes_test import AXLES, OUTER, belt, hull, on_both_sides, tank, wheels


def outward():
    """A mirror turns the faces of prisms outward, which matters to the inspections."""
    return Model(lambda x, y, z: (-x, y, z))


def armed(model, thickness=0.1):
    return model.node("part").box(-thickness, 1.6, 0.85, thickness, 1.6 + 2 * thickness, 3.4)


def extruded(sections):
    """One closed surface through sections across the vehicle: each is an x, then z and y of its corners."""
    return Model().loft(sections).box(-0.6, 1.5, -0.8, 0.6, 2.1, 0.9)


def side_pods(slant=0):
    """The hull lies on the ground, and the tracks are pulled out of its sides."""
    pod = [(-2, 0), (2, 0), (2.5, 0.5), (2, 1), (-2, 1), (-2.5, 0.5)]
    body = [(-2.6, 0), (2.6, 0), (2.6, 0.5), (2.6, 1.5), (-2.6, 1.5), (-2.6, 0.5)]
    outer = [(z - slant * (z > 0), y + slant * (y == 0 and z > 0)) for z, y in pod]
    return extruded([(-1.5, outer), (-1, pod), (-1, body), (1, body), (1, pod), (1.5, outer)])


def keels(inner=1):
    """The tracks are pulled down from a hull that flares out above them."""
    keel = [(-2.1, 0), (2.1, 0), (2.5, 0.5), (-2.5, 0.5)]
    model = outward()
    for x0, x1 in ((-1.5, -inner), (inner, 1.5)):
        model.ribbon(keel[3:] + keel[:3], x0, x1, closed=False)
        model.face(*[(x0, y, z) for z, y in keel[::-1]]).face(*[(x1, y, z) for z, y in keel])
    model.ribbon([(-2.5, 0.5), (2.5, 0.5)], -inner, inner, closed=False)
    edges = (-1.5, -inner, inner, 1.5)
    low = [(x, 0.5, 2.5) for x in edges] + [(x, 0.5, -2.5) for x in edges[::-1]]
    high = [(1.2 * x, 1.5, 1.1 * z) for x, y, z in low]
    for i in range(len(low)):
        model.face(high[i - 1], high[i], low[i], low[i - 1])
    return model.face(*high[::-1]).box(-0.6, 1.5, -0.8, 0.6, 2.1, 0.9)


def box_with_drums(model, x0, x1, inset=0):
    for z in (-2, 2):
        model.prism(circle(z, 0.5, 0.5), x0 + inset + 0.002, x1 - inset - 0.002)
    return model.box(x0, 0, -2, x1, 1, 2)


def under_a_fender(model, x0, x1):
    """The belt has no top run, and a fender of its width lies where that would be."""
    model.ribbon(OUTER[11:] + OUTER[:7], x0, x1, closed=False)
    fender = [(2.75, 0.75), (2.4, 1.02), (-2.3, 1.02), (-2.3, 0.98), (2.38, 0.98), (2.73, 0.72)]
    return wheels(model.prism(fender, x0, x1), x0, x1)


def with_half_a_rim(model, x0, x1):
    """The end wheels have one whole face, and no rim where a guard would hide it."""
    for end in (-1, 1):
        disc = circle(2 * end, 0.5, 0.43)
        lower = disc[7:] + disc[:2]
        model.face(*[(x0 + 0.05, y, z) for z, y in disc[::-1]]).ribbon(lower, x0 + 0.05, x1 - 0.05, False)
    return wheels(belt(model, x0, x1), x0, x1, axles=AXLES[1:-1])


def sprockets_on_a_beam(model, x0, x1):
    """One piece: a beam that ends in most of a wheel, with teeth on the outer half."""
    def end(way):
        points = []
        for step in range(-15, 16):
            angle = math.radians(10 * step)
            radii = {1: (0.3, 0.42), 2: (0.42, 0.3)}.get(step % 6, (0.3,)) if abs(step) < 9 else (0.3,)
            points += [(way * (2 + r * math.cos(angle)), 0.5 + way * r * math.sin(angle)) for r in radii]
        return points

    ends = {way: end(way) for way in (1, -1)}
    a, b = x0 + 0.1, x1 - 0.1
    belt(model, x0, x1).ribbon(ends[1] + ends[-1], a, b)
    for x, order in ((a, -1), (b, 1)):
        for way, points in ends.items():
            for edge in zip(points, points[1:] + points[:1]):
                model.face(*[(x, y, z) for z, y in [(2 * way, 0.5), *edge][::order]])
        model.face(*[(x, y, z) for z, y in [ends[1][0], ends[1][-1], ends[-1][0], ends[-1][-1]][::order]])
    return model


def on_bars(model, x0, x1):
    """Each arm is a hub, a bar that starts at its edge, and a square knob that it ends in."""
    a, b = (x1 + 0.001, x1 + 0.019) if x0 < 0 else (x0 - 0.019, x0 - 0.001)
    for z in AXLES[:-1]:
        model.prism(circle(z, 0.5, 0.17), a, b).box(a, 0.45, z + 0.15, b, 0.55, z + 0.45)
        model.box(a, 0.42, z + 0.46, b, 0.58, z + 0.62)
    return wheels(belt(model, x0, x1), x0, x1)


def leaning(roll, pitch, yaw):
    def place(*point):
        point = [-point[0], *point[1:]]
        for (i, k), angle in zip(((0, 1), (1, 2), (2, 0)), map(math.radians, (roll, pitch, yaw))):
            cos, sin = math.cos(angle), math.sin(angle)
            point[i], point[k] = cos * point[i] - sin * point[k], sin * point[i] + cos * point[k]
        return point

    return Model(place)


class Makeshift(Case):
    def rig(self, model):
        return self.json("rig", self.write("tank.obj", str(model)))["inputs"][0]["vehicle"]

    def sound(self, model, length, wheel_count):
        vehicle = self.rig(model)
        self.assertEqual([doubt for doubt in vehicle["doubts"] if "heading" not in doubt], [])
        self.assertEqual((vehicle["heading"], vehicle["tyres"]), ("z", []))
        self.assertEqual([track["modelled_wheels"] for track in vehicle["tracks"]], [wheel_count] * 2)
        self.assertAlmostEqual(vehicle["tracks"][0]["size"][0], length, delta=0.05)

    def test_tracks_that_are_pulled_out_of_the_hull(self):
        for make in (side_pods, keels):
            with self.subTest(make.__name__):
                self.sound(armed(make(), 0.25), 5, 0)
                self.assertIn("found no tracks", self.refused("rig", self.write("bare.obj", str(make()))))

    def test_a_pod_that_no_belt_would_look_like_is_left_on_the_hull(self):
        said = self.refused("rig", self.write("tank.obj", str(armed(side_pods(0.35), 0.25))))
        self.assertIn("without harm", said)
        self.assertNotIn("stands on are", said)

    def test_a_dome_is_no_gun(self):
        dome = [(x, circle(1.2, 1.9, 1.2 - 1.4 * abs(x))) for x in (-0.7, -0.3, 0.3, 0.7)]
        self.write("dome.obj", str(side_pods().loft(dome)))
        self.assertIn("found no tracks", self.refused("rig", "dome.obj"))

    def test_a_box_and_its_drums_are_one_track(self):
        self.sound(on_both_sides(box_with_drums, armed(hull(outward()))), 5, 0)

    def test_narrow_drums_at_its_ends_are_wheels_and_not_tyres(self):
        vehicle = self.rig(on_both_sides(lambda m, a, b: box_with_drums(m, a, b, 0.15), armed(hull())))
        self.assertEqual((vehicle["tyres"], vehicle["tracks"][0]["modelled_wheels"]), ([], 2))

    def test_a_fender_is_not_the_missing_top_run(self):
        self.sound(on_both_sides(under_a_fender, armed(hull(outward()))), 5, 5)

    def test_a_wheel_may_have_five_sides(self):
        model = on_both_sides(belt, armed(hull(outward())))
        for z in AXLES:
            on_both_sides(lambda m, a, b: m.prism(circle(z, 0.5, 0.44, 5), a + 0.05, b - 0.05), model)
        self.sound(model, 5, 5)

    def test_bare_rhomboids_are_tracks_unless_the_load_is_on_top(self):
        def sides(low, high):
            outline = [(-2.5, 0), (1.2, 0), (2.5, 0.9), (2.5, 1.2), (-1.2, 1.2), (-2.5, 0.3)]
            return on_both_sides(lambda m, a, b: m.prism(outline, a, b),
                                 outward().box(-0.98, low, -1.5, 0.98, high, 1.5))

        self.sound(sides(0.3, 1.3), 5, 0)
        with_exhaust = sides(0.3, 1.3).box(-0.05, 1.2, -2.3, 0.05, 1.3, -1.4)
        self.assertEqual(self.rig(with_exhaust)["heading"], "z")
        self.assertIn("found no tracks", self.refused("rig", self.write("sled.obj", str(sides(1.1, 2)))))

    def test_a_bare_trough_is_a_track_if_a_name_or_a_gun_says_so(self):
        def troughs(model, name):
            outline = [(-2.5, 0.6), (-2, 0), (2, 0), (2.5, 0.6)]
            return on_both_sides(lambda m, a, b: m.node(name).ribbon(outline, a, b, closed=False), model)

        for model, name in ((hull(outward()), "tracks"), (armed(hull(outward())), "sides")):
            self.assertEqual(len(self.rig(troughs(model, name))["tracks"]), 2)
        walled = troughs(armed(hull(outward())), "tracks")
        for x in (-1.45, -1.05, 1.05, 1.45):
            walled.face((x, 0.6, -2.5), (x, 0, -2), (x, 0, 2), (x, 0.6, 2.5))
        self.assertEqual(self.rig(walled)["tracks"][0]["kind"], "solid")
        self.write("sled.obj", str(troughs(hull(outward()), "sides")))
        self.assertIn("does not close", self.refused("rig", "sled.obj"))

    def test_a_mudguard_on_one_side_is_not_part_of_that_track(self):
        def in_strips(model, x0, x1):
            """Each strip is cut into another number of faces, so that no two are alike."""
            for i, (a, b) in enumerate(zip(OUTER, OUTER[1:] + OUTER[:1])):
                steps = [0.99 * k / (i + 1) for k in range(i + 2)]
                strip = [(a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t) for t in steps]
                model.ribbon(strip, x0, x1, closed=False)
            return wheels(model, x0, x1)

        model = on_both_sides(in_strips, armed(hull(outward())))
        model.ribbon([(-2.1, 1.04), (-2.4, 1.15)], 1, 1.5, closed=False)
        self.assertNear([track["size"][1] for track in self.rig(model)["tracks"]], [1, 1], 0.02)

    def test_an_arm_of_three_pieces_swings_about_its_knob(self):
        track = self.rig(on_both_sides(on_bars, armed(hull(outward()))))["tracks"][0]
        arms = [wheel["at"][0] - wheel["pivot"][0] for wheel in track["wheels"] if wheel["pivot"]]
        self.assertNear(arms, [0.54] * 4, 0.01)

    def test_a_vehicle_that_leans_is_set_level(self):
        for angles in ((3, 0, 0), (-2, 6, 25), (12, -4, 110)):
            with self.subTest(angles):
                vehicle = self.rig(tank(model=armed(hull(leaning(*angles)))))
                self.assertIn("set level", vehicle["up_reason"])
                self.assertEqual(vehicle["doubts"], [])
                self.assertNear(vehicle["tracks"][0]["size"], [5, 1, 0.5], 0.005)
                self.assertNear(sorted(wheel["center"][1] for track in vehicle["tracks"]
                                       for wheel in track["wheels"]), [0.5] * 10, 0.005)

    def test_half_a_wheel_is_made_whole(self):
        for build, count, model in ((with_half_a_rim, 5, outward()), (sprockets_on_a_beam, 2, outward()),
                                    (sprockets_on_a_beam, 2, Model())):
            with self.subTest(build.__name__):
                vehicle = self.rig(on_both_sides(build, armed(hull(model))))
                self.assertEqual([track["modelled_wheels"] for track in vehicle["tracks"]], [count] * 2)
                self.assertNotRegex(str(vehicle["doubts"]), "lopsided|frozen")
                radii = [wheel["radius"] for wheel in vehicle["tracks"][0]["wheels"] if wheel["modelled"]]
                self.assertNear([radii[0], radii[-1]], [0.425, 0.425], 0.01)


if __name__ == "__main__":
    main()
