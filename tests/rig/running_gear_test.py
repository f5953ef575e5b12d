"""Cleats, wheels, arms and springs, as earth-movers and rough models have them. There are no hints."""
import math
import re

from harness import Case, main
from makeshift_test import armed, outward
from modeller import along, circle, rectangle, stadium
from shapes_test import OUTER, belt, hull, on_both_sides, tank, wheels


def cleated(wanted, places=80):
    """A tank with a cleat at each of some even places round its belts, chosen by number and by z."""
    outline = stadium(2, 0.56, 0.5)

    def track(model, x0, x1):
        model.ring(outline, stadium(2, 0.56, 0.44), x0, x1)
        for i, ((z, y), (dz, dy)) in enumerate(along(outline, places)):
            if wanted(i, z):
                cleat = rectangle(-0.05, -0.05, 0.05, 0.01)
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


def crawler(beam):
    """It has a gun, three small rollers between its end wheels, and a plate from the axle of one."""
    def track(model, x0, x1):
        wheels(belt(model, x0, x1), x0, x1, axles=(-2, 2)).box(x0, 0.42, 1.3, x0 + 0.04, 0.58, 2.05)
        for z in (-0.9, 0, 0.9):
            model.prism(circle(z, 0.17, 0.11), x0 + 0.1, x1 - 0.1)
        return model.box(x0 + 0.05, 0.2, -1.5, x1 - 0.05, 0.75, 1.5) if beam else model

    return on_both_sides(track, armed(hull(outward())))


def ramped(block):
    """A tank whose belts rise at 35 degrees, with a lone block on one ramp, between two values of x."""
    def outline(inset):
        return [(1.5, inset), (2.5 - inset, 0.7 + inset / 2), (2.3, 1.2 - inset),
                (-2.3, 1.2 - inset), (-2.5 + inset, 0.7 + inset / 2), (-1.5, inset)]

    def track(model, x0, x1):
        return wheels(model.ring(outline(0), outline(0.06), x0, x1), x0, x1, axles=(-1.3, 0, 1.3))

    model = on_both_sides(track, armed(hull(outward())))
    return model.node("block").prism([(1.8, 0.21), (1.85, 0.14), (1.98, 0.23), (1.93, 0.3)], *block)


def askew():
    """An inner row of wheels drifts out of the lane, until the last is nearly clear of it."""
    def track(model, x0, x1):
        side = math.copysign(1, x0)
        wheels(belt(model.node("gear"), x0, x1), *sorted((1.2 * side, 1.5 * side)))
        for z, inner in ((-0.5, 1.02), (0.5, 0.95), (1.5, 0.88)):
            faces = sorted((inner * side, (inner + 0.16) * side))
            model.node(f"inner{z}").prism(circle(z, 0.5, 0.38), *faces)
        return model

    return on_both_sides(track, armed(hull(outward())))


class RunningGear(Case):
    def moving(self, vehicle):
        """How many wheels of one track travel, and how many swing."""
        modelled = [wheel for wheel in vehicle["tracks"][0]["wheels"] if wheel["modelled"]]
        return sum(wheel["travels"] for wheel in modelled), sum(bool(wheel["pivot"]) for wheel in modelled)

    def rig(self, model, settings="auto"):
        self.write("tank.obj", str(model))
        self.write("rig.yaml", f"source: tank.obj\nvehicle: {settings}\n")
        return self.json("rig", "rig.yaml")["inputs"][0]["vehicle"]

    def exported(self):
        """The last rig's vertices, each after the name of its object."""
        self.grouser("export", "rig.yaml", "-o", "out.obj")
        name = ""
        for words in map(str.split, (self.folder / "out.obj").read_text().splitlines()):
            name = words[1] if words[:1] == ["o"] else name
            if words[:1] == ["v"]:
                yield (name, *map(float, words[1:4]))

    def assertWheels(self, vehicle, count):
        self.assertEqual([track["modelled_wheels"] for track in vehicle["tracks"]], [count, count])
        self.assertNotIn("frozen", str(vehicle["doubts"]))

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

    def test_shoes_that_were_placed_by_eye_are_each_a_link(self):
        def chain(model, x0, x1):
            places = along(stadium(2, 0.53, 0.5, steps=24), 1000)
            for i in range(40):
                (z, y), (dz, dy) = places[25 * i + round(9 * math.sin(i))]
                shoe = rectangle(-0.1, -0.03, 0.1, 0.05)
                model.prism([(z + dz * u - dy * v, y + dy * u + dz * v) for u, v in shoe], x0, x1)
            return model

        for track in self.rig(tank(chain, hull(outward())))["tracks"]:
            self.assertEqual((track["kind"], track["links"]), ("links", 40))

    def test_wheels_that_float_in_the_loop_turn(self):
        def track(model, x0, x1):
            return wheels(wheels(belt(model, x0, x1), x0, x1, axles=(-2, 2)), x0, x1, 0.17, (-1, 0, 1))

        vehicle = self.rig(on_both_sides(track, armed(hull(outward()))))
        self.assertEqual([track["modelled_wheels"] for track in vehicle["tracks"]], [5, 5])

    def test_the_toothed_wheel_at_the_top_of_a_triangle_drives(self):
        def outline(radius):
            def arc(z, y, first, last):
                return [circle(z, y, radius, 24)[i % 24] for i in range(first, last + 1)]

            return arc(1.5, 0.5, -6, 4) + arc(0, 0.5 + 1.5 / math.sqrt(3), 4, 8) + arc(-1.5, 0.5, 8, 18)

        def track(model, x0, x1):
            top = 0.5 + 1.5 / math.sqrt(3)
            teeth = [circle(0, top, 0.44 if i % 4 < 2 else 0.36, 48)[i] for i in range(48)]
            model.ring(outline(0.5), outline(0.44), x0, x1).prism(teeth, x0 + 0.1, x1 - 0.1)
            return wheels(model, x0, x1, axles=(-1.5, 1.5))

        for track in self.rig(on_both_sides(track, armed(hull(outward()))))["tracks"]:
            self.assertEqual([wheel["role"] for wheel in track["wheels"] if wheel["modelled"]],
                             ["idler", "sprocket", "idler"])

    def test_tracks_whose_paint_has_two_scales_agree_on_their_links(self):
        def track(model, x0, x1):
            return model.ribbon(OUTER, x0, x1, tiles=40 if x0 < 0 else 44)

        left, right = self.rig(tank(track, hull(outward())))["tracks"]
        self.assertIn(left["links"], (40, 44))
        self.assertEqual(left["links"], right["links"])

    def test_small_squashed_gears_on_the_side_of_a_solid_turn_whole(self):
        def track(model, x0, x1):
            face = x0 - 0.05 if x0 < 0 else x1
            for axle in (-1.8, 0, 1.8):
                shapes = [circle(0, 0, 0.2)] + [circle(z, y, 0.05, 4) for z, y in circle(0, 0, 0.235, 8)]
                for shape in shapes:
                    model.prism([(axle + z, 0.5 + 0.92 * y) for z, y in shape], face, face + 0.05)
            return model.prism(OUTER, x0, x1)

        vehicle = self.rig(on_both_sides(track, armed(hull(outward()))))
        self.assertEqual([track["modelled_wheels"] for track in vehicle["tracks"]], [3, 3])
        self.assertNotIn("frozen", str(vehicle["doubts"]))

    def test_the_boss_of_a_damper_is_no_return_roller(self):
        def track(model, x0, x1):
            inner = x1 - 0.1 if x0 < 0 else x0
            model.prism(circle(1, 0.84, 0.1), x0 + 0.1, x1 - 0.1)
            model.prism(circle(0, 0.82, 0.055), inner, inner + 0.1)
            return wheels(belt(model, x0, x1), x0, x1, axles=(-2, 2))

        vehicle = self.rig(on_both_sides(track, armed(hull(outward()))))
        self.assertEqual([track["modelled_wheels"] for track in vehicle["tracks"]], [3, 3])

    def test_a_card_of_painted_teeth_turns_with_its_sprocket(self):
        def track(model, x0, x1):
            model.node("card").face(*[(x0 + 0.04, y, z) for z, y in rectangle(1.44, -0.06, 2.56, 1.06)])
            return wheels(belt(model.node("gear"), x0, x1), x0, x1)

        vehicle = self.rig(on_both_sides(track, armed(hull(outward()))))
        self.assertNotRegex(str(vehicle["doubts"]), "frozen|turns with")
        owners = {name for name, _, y, _ in self.exported() if y < -0.05}
        self.assertEqual(["wheel" in name for name in owners], [True, True], owners)

    def test_the_flat_face_of_a_wheel_is_no_card_of_guide_teeth(self):
        def track(model, x0, x1):
            x = math.copysign(1.27, x0)
            for z in (-2, 0, 2):
                model.face(*[(x, y, along) for along, y in circle(z, 0.5, 0.43, 12)])
                model.ring(circle(z, 0.5, 0.44), circle(z, 0.5, 0.38), x0 + 0.05, x1 - 0.05)
            teeth = stadium(2, 0.5, 0.45), stadium(2, 0.5, 0.25)
            return belt(model, x0, x1).ring(*teeth, x0 + 0.25, x0 + 0.255)

        self.rig(on_both_sides(track, armed(hull(outward()))))
        self.assertEqual(len({name for name, x, _, _ in self.exported() if abs(abs(x) - 1.27) < 1e-4}), 6)

    def test_a_lone_block_across_a_ramp_joins_the_belt(self):
        self.assertWheels(self.rig(ramped((1, 1.5))), 3)
        self.assertNotIn("block", {name for name, *_ in self.exported()})

    def test_a_block_that_stays_on_a_ramp_is_reported(self):
        self.assertRegex(str(self.rig(ramped((1.1, 1.4)))["doubts"]), "block.* stays frozen")

    def test_a_row_of_wheels_that_drifts_out_of_the_lane_turns(self):
        self.assertWheels(self.rig(askew()), 8)

    def test_a_frozen_wheel_of_such_a_row_is_reported(self):
        self.assertRegex(str(self.rig(askew(), "{body: inner1.5}")["doubts"]), "a wheel of .* stays frozen")

    def test_a_small_wheel_in_a_row_is_no_boss_of_the_idler(self):
        def track(model, x0, x1):
            for z in (-0.6, 0.3, 1.2):
                model.prism(circle(z, 0.5, 0.24), x0 + 0.05, x0 + 0.2)
            return wheels(belt(model, x0, x1), x0, x1, axles=(-2, 2))

        self.assertWheels(self.rig(on_both_sides(track, armed(hull(outward())))), 5)

    def test_a_pod_with_wheels_pulled_out_of_its_sides_is_still_a_solid(self):
        def track(model, x0, x1):
            def border(z, y):
                """Beyond a rim's corner: on the pod's outline, or on the line between two wheels."""
                reach = 0.5 / (0.38 if abs(axle) > 1 and z * axle > 0 else max(abs(z), abs(y)))
                return axle + reach * z, 0.5 + reach * y

            for axle in (-1.5, -0.5, 0.5, 1.5):
                rim = [(axle + z, 0.5 + y) for z, y in circle(0, 0, 0.38)]
                edge = [border(z, y) for z, y in circle(0, 0, 0.38)]
                for i in range(16):
                    a, b = edge[i - 1], edge[i]
                    if abs(a[0] - b[0]) > 1e-6:
                        model.ribbon([a, b], x0, x1, closed=False)
                    side = [a, b, rim[i], rim[i - 1]]
                    model.face(*[(x0, y, z) for z, y in side[::-1]]).face(*[(x1, y, z) for z, y in side])
                model.ribbon(rim, x0 - 0.04, x0).face(*[(x0 - 0.04, y, z) for z, y in rim[::-1]])
                model.ribbon(rim, x1, x1 + 0.04).face(*[(x1 + 0.04, y, z) for z, y in rim])
            return model

        vehicle = self.rig(on_both_sides(track, armed(hull(outward())), [(-1.6, -1.1), (1.1, 1.6)]))
        self.assertWheels(vehicle, 4)
        self.assertEqual([track["kind"] for track in vehicle["tracks"]], ["solid", "solid"])
        self.assertEqual(self.moving(vehicle), (0, 0))

    def test_the_round_nose_of_a_hull_is_no_frozen_wheel(self):
        body = armed(hull(outward())).prism(circle(2.3, 0.6, 0.6), -1.05, 1.05)
        self.assertWheels(self.rig(tank(belt, body)), 5)

    def test_a_panel_on_a_side_plate_is_no_frozen_wheel(self):
        def track(model, x0, x1):
            side = math.copysign(1, x0)
            wheels(belt(model, x0, x1), x0, x1, axles=(-2, 2)).box(x0 + 0.1, 0.07, -1.5, x1 - 0.1, 0.93, 1.5)
            return model.prism(rectangle(-0.4, 0.14, 0.4, 0.8), *sorted((1.39 * side, 1.52 * side)))

        self.assertWheels(self.rig(on_both_sides(track, armed(hull(outward())))), 2)

    def test_rollers_under_a_beam_have_no_springs_whatever_it_carries(self):
        self.assertEqual(self.moving(self.rig(crawler(beam=True))), (0, 0))

    def test_wheels_do_not_lift_the_belt_through_a_fender(self):
        def travel(top, settings="auto"):
            self.rig(on_both_sides(lambda m, a, b: m.box(a, 1.03, -2.7, b, top, 2.7), tank()), settings)
            self.grouser("export", "rig.yaml", "--skinned", "-o", "tank.glb")
            found = re.findall(r'"travel_up": *([0-9.]+)', (self.folder / "tank.glb").read_text("latin-1"))
            return max(map(float, found))

        self.assertTrue(0.07 < travel(1.1) < 0.1)
        self.assertGreater(travel(1.4), 0.17)
        self.assertAlmostEqual(travel(1.1, "{drive: {travel_up: 0.2}}"), 0.2, 3)

    def test_rollers_turn_under_a_top_run_that_was_left_out(self):
        def track(model, x0, x1):
            run = [(-2.3, 0.6), (-1.6, 0), (1.6, 0), (2.3, 0.6)]
            model.ribbon(run, x0, x1, closed=False)
            discs = [(z, 0.3, 0.3) for z in (-1.4, -0.5, 0.5, 1.4)]
            for disc in discs + [(-2.2, 0.9, 0.3), (2.2, 0.9, 0.3), (-0.9, 1.1, 0.09), (0.9, 1.1, 0.09)]:
                model.prism(circle(*disc), x0 + 0.05, x1 - 0.05)
            return model

        for track in self.rig(on_both_sides(track, armed(hull(outward()))))["tracks"]:
            self.assertEqual([wheel["role"] for wheel in track["wheels"]].count("roller"), 2)

    def test_a_top_run_far_above_the_wheels_does_not_rise_with_them(self):
        def track(model, x0, x1):
            outer = [(z, y + 0.4 * (y > 0.5)) for z, y in OUTER]
            return wheels(model.ribbon(outer, x0, x1), x0, x1, 0.5, (-2, 0, 2))

        for track in self.rig(on_both_sides(track, armed(hull(outward()))))["tracks"]:
            holders = {point["wheel"] for point in track["points"] if point["at"][1] > 1.3} - {None}
            self.assertEqual([track["wheels"][i]["travels"] for i in holders], [False])

    def test_the_cover_of_an_idler_s_tensioner_is_no_arm(self):
        self.assertEqual(self.moving(self.rig(crawler(beam=False))), (5, 0))


if __name__ == "__main__":
    main()
