"""Things that look a little like tracked vehicles get no tracks, and oddly built vehicles get theirs."""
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

    def test_a_track_on_one_side_only_is_refused(self):
        model = on_both_sides(lambda m, a, b: wheels(belt(m, a, b), a, b), hull(), LANES[:1])
        self.assertIn("none on the other side", self.refused("rig", self.write("half.obj", str(model))))


if __name__ == "__main__":
    main()
