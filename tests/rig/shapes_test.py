"""Things that look a little like tracked vehicles get no tracks, and oddly built vehicles get theirs."""
import re

from harness import Case, main
from modeller import Model, circle, rectangle, stadium

LANES = [(-1.5, -1.0), (1.0, 1.5)]
OUTER, INNER = stadium(2, 0.5, 0.5), stadium(2, 0.5, 0.44)
AXLES = [-2, -1, 0, 1, 2]


def on_both_sides(build, model=None, lanes=LANES):
    model = model or Model()
    for x0, x1 in lanes:
        build(model, x0, x1)
    return model


def hull(model=None):
    model = (model or Model()).node("hull")
    return model.box(-0.98, 0.3, -2.3, 0.98, 1.5, 2.3).box(-0.6, 1.5, -0.8, 0.6, 2.1, 0.9)


def wheels(model, x0, x1, radius=0.44, axles=AXLES):
    for z in axles:
        model.prism(circle(z, 0.5, radius), x0 + 0.05, x1 - 0.05)
    return model


def belt(model, x0, x1):
    return model.ring(OUTER, INNER, x0, x1)


def tank(track=belt, model=None):
    return on_both_sides(lambda m, a, b: wheels(track(m.node(f"track{a}"), a, b).node(f"wheels{a}"), a, b),
                         model or hull())


def car(axles=(-1.3, 1.3)):
    side = [(-2, 0.25), (2, 0.25), (2, 0.8), (1, 1.4), (-0.6, 1.4), (-2, 0.8)]
    model = Model().box(-0.7, 0.25, -2, 0.7, 0.8, 2).box(-0.7, 1.3, -0.6, 0.7, 1.4, 1)
    for x0, x1 in [(-0.9, -0.7), (0.7, 0.9)]:
        model.prism(side, x0 + 0.001, x1 - 0.001)
        model.ring(stadium(0.5, 1.05, 0.22), stadium(0.5, 1.05, 0.19), x0, x1)
        for z in axles:
            model.ring(circle(z, 0.33, 0.33), circle(z, 0.33, 0.2), x0, x1)
            model.prism(circle(z, 0.33, 0.19), x0, x1)
    return model


def lorry():
    """Three axles under one long mudguard."""
    guard = [(1.6, 0.3), (1.55, 0.8), (1.2, 1.08), (-1.2, 1.08), (-1.55, 0.8), (-1.6, 0.3)]
    return on_both_sides(
        lambda m, a, b: wheels(m.ribbon(guard, a, b, closed=False), a, b, 0.5, [-1.02, 0, 1.02]),
        Model().box(-0.98, 0.6, -3, 0.98, 2.5, 2))


def motorcycle():
    model = Model().box(-0.15, 0.35, -0.5, 0.15, 0.9, 0.5)
    model.ring(stadium(0.3, 0.33, 0.1, 0.4), stadium(0.3, 0.33, 0.09, 0.4), 0.16, 0.18)
    for z in (0.1, 0.7):
        model.prism(circle(z, 0.33, 0.09), 0.165, 0.175)
    return model.prism(circle(-0.7, 0.33, 0.33), -0.06, 0.06).prism(circle(0.7, 0.33, 0.33), -0.08, 0.08)


def welded_under_fenders(lanes):
    """The belts are one piece with the hull, so only the fenders go round the wheels."""
    fender = [(2.7, 0.7), (2.2, 1.05), (-2.2, 1.05), (-2.7, 0.7)]
    model = on_both_sides(lambda m, a, b: m.ribbon(fender, a, b, closed=False), lanes=lanes)
    model.prism(stadium(2, 0.25, 0.75), -1.5, 1.5).box(-0.4, 1.06, -0.5, 0.4, 1.6, 0.5)
    return on_both_sides(lambda m, a, b: wheels(m, a, b, 0.3), model)


def drive_belt(model, reach, y, radius):
    model.ring(stadium(reach, y, radius), stadium(reach, y, 0.9 * radius), -0.1, 0.1)
    for z in (-reach, 0, reach):
        model.prism(circle(z, y, 0.89 * radius), -0.09, 0.09)
    return model


def props():
    frame = (rectangle(-1, 0, 1, 1), rectangle(-0.9, 0.1, 0.9, 0.9))
    skid = [(-1.1, 0), (1.1, 0), (1.2, 0.1), (-1.2, 0.1)]
    return {
        "crate": Model().box(-1, 0, -1, 1, 1, 1),
        "framed crate": on_both_sides(lambda m, a, b: m.ring(*frame, a, b),
                                      Model().box(-1, 0.05, -0.95, 1, 0.95, 0.95),
                                      [(-1.1, -0.95), (0.95, 1.1)]),
        "crate on skids": on_both_sides(lambda m, a, b: m.prism(skid, a, b),
                                        Model().box(-1.5, 0.1, -1, 1.5, 2, 1)),
        "crate with handles": on_both_sides(
            lambda m, a, b: m.ring(stadium(0.15, 1.05, 0.06), stadium(0.15, 1.05, 0.04), a, b),
            Model().box(-1, 0, -1, 1, 1, 1), [(-0.2, -0.17), (0.17, 0.2)]),
        "sofa": on_both_sides(lambda m, a, b: m.prism(stadium(0.15, 0.33, 0.33), a, b),
                              Model().box(-1, 0.1, -0.45, 1, 0.45, 0.45).box(-1, 0.45, 0.3, 1, 0.9, 0.45),
                              [(-1.2, -1.001), (1.001, 1.2)]),
        "tyre": Model().ring(circle(0, 1, 1), circle(0, 1, 0.6), 0, 0.4),
        "picture frame": Model().ring(*frame, 0, 0.1),
        "radio": wheels(Model().prism(stadium(1, 0.5, 0.5), 0, 0.6), 0.5, 0.7, 0.4, [-1, 1]),
        "car": car(),
        "six-wheeler": car((-1.3, 0.6, 1.3)),
        "lorry": lorry(),
        "motorcycle": motorcycle(),
        "machine with a belt on top": drive_belt(car(), 0.25, 1.52, 0.1),
        "deck over wheels": welded_under_fenders([(-1.5, 1.5)]),
        "fenders over wheels": welded_under_fenders(LANES),
    }


def double_pin(model, x0, x1):
    """Two pads to a link, with round pins, end connectors and a guide horn."""
    middle = (x0 + x1) / 2
    model.blocks(OUTER, 60, 0.15, 0.05, x0 + 0.04, middle - 0.02)
    model.blocks(OUTER, 60, 0.15, 0.05, middle + 0.02, x1 - 0.04)
    model.blocks(OUTER, 60, 0.1, 0.04, x0, x0 + 0.035, 0.005)
    model.blocks(OUTER, 60, 0.1, 0.04, x1 - 0.035, x1, 0.005)
    return model.blocks(OUTER, 60, 0.06, 0.12, middle - 0.015, middle + 0.015, 0.02)


def studded(model, x0, x1):
    """Plates with a narrow stud, which stands out farthest."""
    model.blocks(OUTER, 60, 0.19, 0.05, x0, x1, 0.01)
    return model.blocks(OUTER, 60, 0.05, 0.01, x0 + 0.2, x0 + 0.29)


def railed(model, x0, x1):
    """Shoes on a deep chain, which small rollers run on."""
    model.blocks(OUTER, 60, 0.18, 0.03, x0, x1).blocks(OUTER, 60, 0.12, 0.15, x0 + 0.2, x1 - 0.2, 0.03)
    for z in AXLES[1:-1]:
        model.prism(circle(z, 0.27, 0.09), x0 + 0.1, x1 - 0.1)
    return wheels(model, x0, x1, 0.32, [-2, 2])


def with_fittings(model, x0, x1):
    """A fender that rests on the belt, with spare links on it, and a skirt."""
    fender = [(2.6, 0.6), (2.3, 1.01), (-2.3, 1.01), (-2.6, 0.6)]
    model.blocks(OUTER, 60, 0.17, 0.06, x0, x1).ribbon(fender, x0, x1, closed=False)
    for i in range(5):
        model.box(x0, 1.02, 0.18 * i, x1, 1.08, 0.18 * i + 0.17)
    outside = x0 - 0.03 if x0 < 0 else x1 + 0.01
    return model.prism(stadium(2, 0.6, 0.38), outside, outside + 0.02)


def on_arms(model, x0, x1):
    """Each wheel is one piece with a stub axle, and that with an arm beside the track."""
    inward = 1 if x0 < 0 else -1
    outside, inside = (x0 + 0.05, x1 - 0.05)[::inward]
    start, end = inside + 0.06 * inward, inside + 0.1 * inward
    for z in AXLES:
        rim, axle = circle(z, 0.5, 0.44), circle(z, 0.5, 0.08)
        arm = [(z + (8 if u > z else 1.5) * (u - z), 0.5 + 1.5 * (v - 0.5)) for u, v in axle]
        sections = [(outside, circle(z, 0.5, 0.1)), (outside, rim), (inside, rim), (inside, axle),
                    (start, axle), (start, arm), (end, arm)]
        model.loft(sections[::inward])
    return model


def welded_pods():
    """One closed surface: a hull with a foot along each side."""
    section = [(-1.5, 0), (-1, 0), (-1, 0.4), (1, 0.4), (1, 0), (1.5, 0), (1.5, 1), (1, 1), (1, 1.5),
               (-1, 1.5), (-1, 1), (-1.5, 1)]
    model = Model(lambda x, y, z: (z, y, x)).ribbon(section, -2.5, 2.5)
    for corners in ([0, 1, 2, 10, 11], [2, 3, 7, 8, 9, 10], [3, 4, 5, 6, 7]):
        for end, order in ((-2.5, -1), (2.5, 1)):
            model.face(*[(end, section[i][1], section[i][0]) for i in corners[::order]])
    return model


def vehicles():
    """Each has tracks of 5 by 1 by 0.5 m, with five wheels."""
    return {
        "plain": tank(),
        "double-sided ribbon": tank(lambda m, a, b: m.ribbon(OUTER, a, b).ribbon(OUTER[::-1], a, b)),
        "no top run": tank(lambda m, a, b: m.ribbon(OUTER[9:] + OUTER[:9], a, b, closed=False)),
        "no bottom run": tank(lambda m, a, b: m.ribbon(OUTER, a, b, closed=False)),
        "only below the axles": on_both_sides(
            lambda m, a, b: wheels(m.ribbon(OUTER[13:] + OUTER[:5], a, b, False), a, b, 0.499), hull()),
        "belt in strips": tank(lambda m, a, b: belt(belt(m, a, a + 0.24), a + 0.26, b)),
        "double-pin links": tank(double_pin),
        "studded links": tank(studded),
        "rollers on rails": on_both_sides(railed, hull()),
        "fittings": tank(with_fittings),
        "a drive belt under the hull": tank(model=drive_belt(hull(), 1.5, 0.4, 0.25)),
        "wheels welded to their arms": on_both_sides(lambda m, a, b: on_arms(belt(m, a, b), a, b), hull()),
        "wheels welded to the belt": on_both_sides(
            lambda m, a, b: wheels(belt(m, a, b), a - 0.05, b + 0.05), hull()),
        "on a plinth": tank(model=hull().box(-4, -0.8, -5, 4, 0, 5)),
        "on a floor": tank(model=hull().face((-99, 0, -99), (-99, 0, 99), (99, 0, 99), (99, 0, -99))),
        "half-track": tank(model=on_both_sides(lambda m, a, b: wheels(m, a, b, 0.5, [-4]),
                                               hull().box(-1, 0.5, -4.6, 1, 1.3, -2))),
        "digging": tank(model=hull().box(-0.2, 1, -5, 0.2, 1.4, -2).box(-0.2, -1, -5, 0.2, 1, -4.7)
                        .box(-0.5, -1.6, -5, 0.5, -1, -4.2)),
        "wheels that share the belt's faces": on_both_sides(
            lambda m, a, b: wheels(belt(m.node("track"), a, b).node("wheels"), a - 0.05, b + 0.05), hull()),
    }


class Shapes(Case):
    def rig_all(self, models, status):
        paths = [self.write(f"{name}.obj", str(model)) for name, model in models.items()]
        return dict(zip(models, self.json("rig", *paths, status=status)["inputs"]))

    def test_props_get_no_tracks(self):
        rigged = [name for name, result in self.rig_all(props(), 1).items() if result["vehicle"]]
        self.assertEqual(rigged, [])

    def test_odd_vehicles_get_their_tracks(self):
        for name, result in self.rig_all(vehicles(), 0).items():
            with self.subTest(name):
                self.assertEqual(result["vehicle"]["up"], "y")
                self.assertEqual(len(result["vehicle"]["tracks"]), 2)
                for track in result["vehicle"]["tracks"]:
                    self.assertNear(track["size"], [5, 1, 0.5], 0.03)
                    self.assertEqual(track["modelled_wheels"], 5)

    def test_four_tracks_are_one_vehicle(self):
        model = Model().box(-0.98, 0.4, -3, 0.98, 2, 3)
        for z in (-2, 2):
            for x0, x1 in LANES:
                model.ring(stadium(1, 0.5, 0.5, z), stadium(1, 0.5, 0.44, z), x0, x1)
                wheels(model, x0, x1, axles=[z - 1, z, z + 1])
        tracks = self.rig_all({"quad": model}, 0)["quad"]["vehicle"]["tracks"]
        self.assertEqual([track["modelled_wheels"] for track in tracks], [3] * 4)

    def test_a_lone_solid_is_a_track_only_with_cleats(self):
        unit = Model().prism(INNER, 0, 0.5)
        self.assertIn("no twin", self.refused("rig", self.write("smooth.obj", str(unit))))
        unit.blocks(OUTER, 40, 0.05, 0.06, 0, 0.5)
        tracks = self.rig_all({"unit": unit}, 0)["unit"]["vehicle"]["tracks"]
        self.assertEqual([track["links"] for track in tracks], [40])

    def left_track(self, model):
        return self.rig_all({"tank": model}, 0)["tank"]["vehicle"]["tracks"][0]

    def test_wheels_may_stand_up_through_the_top_run(self):
        low = stadium(2.4, 0.35, 0.35)
        model = on_both_sides(lambda m, a, b: wheels(m.ribbon(low, a, b), a, b, 0.48), hull())
        self.assertEqual(self.left_track(model)["modelled_wheels"], 5)

    def test_a_small_wheel_in_a_pointed_end_is_no_roller(self):
        outer = [(-2.3, 0), (2.3, 0), (3.3, 1), (-3.3, 1)]
        inner = [(-2.28, 0.04), (2.28, 0.04), (3.2, 0.96), (-3.2, 0.96)]
        model = on_both_sides(lambda m, a, b: wheels(m.ring(outer, inner, a, b), a, b), hull())
        for z in (-2.8, 2.8):
            on_both_sides(lambda m, a, b: m.prism(circle(z, 0.8, 0.15), a + 0.1, b - 0.1), model)
        roles = [wheel["role"] for wheel in self.left_track(model)["wheels"] if wheel["modelled"]]
        self.assertEqual(roles, ["idler"] + ["road"] * 5 + ["sprocket"])

    def test_a_tile_is_the_pitch_if_the_loop_holds_three(self):
        for tiles, source in ((2, "default"), (3, "uvs"), (12, "uvs")):
            model = on_both_sides(lambda m, a, b: wheels(m.ribbon(OUTER, a, b, tiles=tiles), a, b), hull())
            track = self.left_track(model)
            self.assertEqual(track["pitch_source"], source)
            self.assertLess(track["quality"]["from_source"], 0.01 * track["size"][0])

    def test_a_solid_s_sides_end_where_its_belt_can_rise_to(self):
        outline = [(-2, 0), (2, 0), (2.5, 0.5), (2.5, 1), (-2.5, 1), (-2.5, 0.5)]
        self.write("solid.obj", str(on_both_sides(lambda m, a, b: m.prism(outline, a, b), hull())))
        for travel in (0.1, 0.2):
            self.write("rig.yaml", f"source: solid.obj\nvehicle: {{drive: {{travel_up: {travel}}}}}")
            self.grouser("export", "rig.yaml", "-o", "out.obj")
            lines = (self.folder / "out.obj").read_text().splitlines()
            points = [[float(word) for word in line.split()[1:4]] for line in lines if line.startswith("v ")]
            # The link's skirt lies just behind the panel.
            panel = [y for x, y, z in points if abs(x - 1.5) < 0.001 and y > max(abs(z) - 2, 0) + 0.05]
            self.assertAlmostEqual(min(panel), travel + 0.02, 2)

    def test_names_tell_the_front_only_where_shape_does_not(self):
        def forward(name, gun=False):
            model = tank().node(name).box(-0.2, 1, -2.4, 0.2, 1.2, -2.3)
            if gun:
                model.node("gun").box(-0.05, 1.8, 0.9, 0.05, 1.9, 3)
            return round(self.rig_all({"tank": model}, 0)["tank"]["vehicle"]["forward"][2])

        for name in ("front_lamp", "LampFront.001", "LFrontLamp", "HEADLIGHTS"):
            self.assertEqual(forward(name), -1, name)
        for name in ("lamp", "frontier", "confront", "rear_lamp"):
            self.assertEqual(forward(name), 1, name)
        self.assertEqual(forward("front_lamp", gun=True), 1)

    def test_names_tell_the_sprocket_only_where_teeth_do_not(self):
        def first_role(front, rear, teeth=False):
            model = on_both_sides(lambda m, a, b: wheels(belt(m, a, b), a, b, axles=AXLES[1:-1]), hull())
            on_both_sides(lambda m, a, b: wheels(m, a, b, axles=[2]), model.node(front))
            on_both_sides(lambda m, a, b: wheels(m, a, b, 0.38, [-2]), model.node(rear))
            if teeth:
                for a, b in LANES:
                    model.blocks(circle(-2, 0.5, 0.43, 48), 12, 0.06, 0.06, a + 0.1, b - 0.1)
            return self.left_track(model)["wheels"][0]["role"]

        self.assertEqual(first_role("a", "b"), "idler")
        self.assertEqual(first_role("DriveWheel", "b"), "sprocket")
        self.assertEqual(first_role("a", "idler_1"), "sprocket")
        self.assertEqual(first_role("sprocket", "idler", teeth=True), "idler")

    def test_a_welded_wheel_turns_without_its_arm(self):
        self.write("arms.obj", str(on_both_sides(lambda m, a, b: on_arms(belt(m, a, b), a, b), hull())))
        self.grouser("export", "arms.obj", "--vehicle", "-o", "out.obj")
        parts = {}
        for words in map(str.split, (self.folder / "out.obj").read_text().splitlines()):
            if words[:1] == ["o"]:
                points = parts[words[1]] = []
            elif words[:1] == ["v"]:
                points.append([float(word) for word in words[1:4]])
        # The stub axle goes with the wheel. Every corner of every arm goes with that arm.
        sideways = [x for x, y, z in parts["track0_wheel2"]]
        self.assertNear([min(sideways), max(sideways)], [0.99, 1.45], 0.002)
        self.assertLess(max(x for x, y, z in parts["track0_arm2"]), 0.992)
        arms = {(round(y, 2), round(z, 2)) for x, y, z in parts["track0_arm2"] if abs(x - 0.95) < 0.002}
        self.assertEqual(len(arms), 16)

    def rig_as_offered(self, said):
        self.write("rig.yaml", "source: tank.obj\n" + re.search(r"'(vehicle: .*)'", said)[1])
        return self.json("rig", "rig.yaml")["inputs"][0]["vehicle"]

    def test_a_refusal_offers_a_line_that_works(self):
        boxes, lying = (on_both_sides(lambda m, a, b: m.box(a, 0, -2.5, b, 1, 2.5), hull(model))
                        for model in (Model(), Model(lambda x, y, z: (x, -z, y))))
        for name, model, up in (("pods", welded_pods(), "y"), ("boxes", boxes, "y"), ("lying", lying, "z")):
            with self.subTest(name):
                vehicle = self.rig_as_offered(self.refused("rig", self.write("tank.obj", str(model))))
                self.assertEqual((vehicle["up"], len(vehicle["tracks"])), (up, 2))
                self.assertNear(vehicle["tracks"][0]["size"], [5, 1, 0.5], 0.03)

    def test_four_boxes_are_offered_together(self):
        model = hull()
        for z in (-1.5, 1.5):
            on_both_sides(lambda m, a, b: m.box(a, 0, z - 1.2, b, 0.6, z + 1.2), model)
        vehicle = self.rig_as_offered(self.refused("rig", self.write("tank.obj", str(model))))
        self.assertEqual(len(vehicle["tracks"]), 4)

    def test_nothing_is_offered_for_a_car_or_a_crate(self):
        for name in ("car", "lorry", "crate"):
            self.assertNotIn("stands on are", self.refused("rig", self.write("prop.obj", str(props()[name]))))

    def test_a_floor_and_its_scenery_are_left_out_unless_the_rig_file_keeps_them(self):
        model = tank().node("Ground").box(-4, -0.8, -5, 4, 0, 5).node("Rock").box(3, -0.1, 3, 3.5, 0.6, 4)
        self.write("tank.obj", str(model.node("Hatch").box(-0.2, 2.3, -0.2, 0.2, 2.4, 0.2)))
        said = self.json("rig", "tank.obj")
        self.assertIn("in 'Ground', are left out", said["diagnostics"][0]["message"])
        self.assertNotRegex(str(said["inputs"][0]["vehicle"]["doubts"]), "dragged|seen from")
        for keys, low, high in (("auto", [-1.5, 0, -2.5], [1.5, 2.4, 2.5]),
                                ("{body: Ground}", [-4, -0.8, -5], [4, 2.4, 5])):
            self.write("rig.yaml", f"source: tank.obj\nvehicle: {keys}\n")
            box = self.json("info", "rig.yaml")["models"][0]["aabb"]
            self.assertNear(box["min"] + box["max"], low + high, 0.02)

    def test_a_track_on_one_side_only_is_refused(self):
        model = on_both_sides(lambda m, a, b: wheels(belt(m, a, b), a, b), hull(), LANES[:1])
        self.assertIn("none on the other side", self.refused("rig", self.write("half.obj", str(model))))


if __name__ == "__main__":
    main()
