"""Which surface is track and which is wheel, where the model's pieces do not say. There are no hints."""
import itertools
import math
import re

from harness import Case, main
from makeshift_test import armed, box_with_drums, keels, outward
from modeller import Model, along, circle, rectangle, stadium
from shapes_test import AXLES, INNER, OUTER, belt, hull, on_both_sides, tank, wheels

CELL = 0.1


def voxels(is_filled, size, merged=1):
    """One surface round the cells of a vehicle 6 long, 3 wide and 1.6 high.
    Up to `merged` side faces in a row are one."""
    reach = round(3 / size)
    cells = {cell for cell in itertools.product(range(-3, 3), range(round(1.6 / size)), range(-reach, reach))
             if is_filled(abs(cell[0] + 0.5) * 0.5, (cell[1] + 0.5) * size, (cell[2] + 0.5) * size)}
    model = outward()
    faces = {(cell, axis, way) for cell, axis, way in itertools.product(cells, range(3), (0, 1))
             if tuple(c + (2 * way - 1) * (i == axis) for i, c in enumerate(cell)) not in cells}
    for cell, axis, way in sorted(faces):
        length = 0
        while length < (1 if axis else merged) and ((*cell[:2], cell[2] + length), axis, way) in faces:
            faces.remove(((*cell[:2], cell[2] + length), axis, way))
            length += 1
        steps = [{axis: way, (axis + 1) % 3: u, (axis + 2) % 3: v * length}
                 for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))[::1 - 2 * way]]
        if length:
            model.face(*[[(cell[i] + step[i]) * (size if i else 0.5) for i in range(3)] for step in steps])
    return model.box(-0.6, 1.5, -0.8, 0.6, 2.1, 0.9)


def fused(run, axles=(-1.5, -0.5, 0.5, 1.5), merged=1):
    """Wheels that are sunk into the hull above and, if there is a `run`, into a belt with rising ends."""
    def is_filled(x, y, z):
        if y > 0.9 or x < 1:
            return 0.45 < y < 1.5 and abs(z) < 2.8
        depth = min(y, (y - 0.9 * (abs(z) - 1.75)) * 0.74)
        return (run and 0 < depth < CELL) or any(math.hypot(z - axle, y - 0.5) < 0.42 for axle in axles)

    return voxels(is_filled, CELL, merged)


def sculpted(top_run=False, spokes=0):
    """At each end, the belt goes up and over a raised wheel, which melts into it.
    A top run lies on rollers."""
    ends = [(way * 2.45, 0.85) for way in (-1, 1)]
    outline = [(-1.6, 0), (1.6, 0), (2.7, 0.43), (2.7, 1.5), (-2.7, 1.5), (-2.7, 0.43)]

    def is_filled(x, y, z):
        if x < 1:
            return 0.45 < y < 1.5 and abs(z) < 2.4
        out = min(math.dist((z, y), end) for end in ends)
        if 0.12 < out < 0.27 and math.cos(spokes * math.atan2(y - 0.85, abs(z) - 2.45)) < 0:
            return False
        if abs(z) < 2.45 and y > 0.95:
            rollers = any(math.hypot(z - axle, y - 1.08) < 0.18 for axle in (-1, 0, 1))
            return 1.25 < y < 1.35 or rollers or out < 0.34 if top_run else y < 1.5
        depth = min(((y - a[1]) * (b[0] - a[0]) - (z - a[0]) * (b[1] - a[1])) / math.dist(a, b)
                    for a, b in zip(outline, outline[1:] + outline[:1]))
        belt = 0 < depth < 0.1 and y < 0.5 if abs(z) < 2.6 and y < 0.6 else 0.4 < out < 0.5 and abs(z) > 2.45
        spoke = abs(y - 0.85) < 0.05 and out < 0.45
        road = any(math.hypot(z - axle, y - 0.5) < 0.42 for axle in (-1.45, -0.5, 0.5, 1.45))
        return belt or spoke or out < 0.34 or road

    return voxels(is_filled, 0.05)


class Finding(Case):
    def rig(self, model):
        return self.json("rig", self.write("tank.obj", str(model)))["inputs"][0]["vehicle"]

    def assertTracks(self, vehicle, size, wheel_count, slack=0.03):
        self.assertEqual([track["modelled_wheels"] for track in vehicle["tracks"]], [wheel_count] * 2)
        for track in vehicle["tracks"]:
            self.assertNear(track["size"], size, slack)

    def test_a_belt_and_its_wheels_are_peeled_from_a_hull_of_one_surface(self):
        for merged, faults in ((1, "frozen|seen from|turns with"), (2, "end wheel|seen from")):
            with self.subTest(merged):
                vehicle = self.rig(armed(fused(run=True, merged=merged)))
                self.assertTracks(vehicle, [5.4, 1, 0.5], 4, 0.25)
                found = [wheel["at"][0] for wheel in vehicle["tracks"][0]["wheels"] if wheel["modelled"]]
                self.assertNear(found, [-1.5, -0.5, 0.5, 1.5], CELL)
                self.assertNotRegex(str(vehicle["doubts"]), faults)

    def test_a_peeled_belt_does_not_depend_on_the_size_or_the_yaw(self):
        def moved(match):
            x, y, z = (scale * float(it) for it in match.groups())
            return f"v {x * math.cos(yaw) + z * math.sin(yaw)} {y} {z * math.cos(yaw) - x * math.sin(yaw)}"

        model = str(armed(fused(run=True)))
        for scale, yaw in ((0.001, 0), (1, 0.6)):
            with self.subTest(scale=scale, yaw=yaw):
                vehicle = self.rig(re.sub(r"^v (\S+) (\S+) (\S+)$", moved, model, flags=re.M))
                self.assertTracks(vehicle, [5.4 * scale, scale, 0.5 * scale], 4, 0.25 * scale)

    def test_a_sculpted_belt_goes_up_round_its_end_wheels_and_only_flat_faces_turn(self):
        vehicle = self.rig(armed(sculpted()))
        self.assertTracks(vehicle, [5.9, 1.2, 0.5], 6, 0.15)
        for wheel in vehicle["tracks"][0]["wheels"]:
            self.assertTrue(wheel["width"] < 0.1 or not wheel["modelled"], wheel)

    def test_a_sculpted_top_run_goes_round_above_its_rollers(self):
        for track in self.rig(armed(sculpted(top_run=True)))["tracks"]:
            self.assertNear(track["size"], [5.9, 1.35, 0.5], 0.06)
            self.assertEqual([it["role"] for it in track["wheels"] if it["modelled"]].count("roller"), 3)

    def test_the_spokes_of_a_sculpted_wheel_turn_with_their_backs(self):
        for track in self.rig(armed(sculpted(top_run=True, spokes=6)))["tracks"]:
            widths = [wheel["width"] for wheel in track["wheels"] if wheel["modelled"]]
            self.assertNear(widths, [0.5] + [0] * 7 + [0.5], 0.05)

    def test_pods_that_all_but_touch_are_not_both_given_the_belly(self):
        self.assertIn("found no tracks", self.refused("rig", self.write("tank.obj", str(armed(keels(0.02))))))

    def test_a_strut_that_hangs_from_the_top_run_is_no_frozen_tooth(self):
        def strutted(model, x0, x1):
            return belt(model, x0, x1).node("frame").box(x0 + 0.1, 0.2, 0.45, x1 - 0.1, 0.945, 0.55)

        self.assertEqual(self.rig(armed(tank(strutted, hull(outward()))))["doubts"], [])

    def test_tracks_that_differ_in_width_by_a_twelfth_are_doubted(self):
        model = armed(tank(lambda m, a, b: belt(m, a, b + 0.04 * (a > 0)), hull(outward())))
        self.assertRegex(str(self.rig(model)["doubts"]), "left and right differ in width")

    def test_drums_that_stand_out_of_a_box_turn(self):
        model = on_both_sides(lambda m, a, b: box_with_drums(m, a, b, inset=-0.04), armed(hull(outward())))
        self.assertTracks(self.rig(model), [5, 1, 0.5], 2)

    def test_pods_whose_walls_lean_are_carved_with_their_ramps(self):
        leaning = re.sub(r"^v (-?)1.000000 0.000000", r"v \g<1>1.06 0", str(armed(keels())), flags=re.M)
        self.assertEqual([round(track["size"][0]) for track in self.rig(leaning)["tracks"]], [5, 5])

    def test_a_ring_that_stands_out_of_the_hull_keeps_its_hollow(self):
        outer, inner = stadium(2, 0.52, 0.5), stadium(2, 0.52, 0.4)
        side = [(1, stadium(2, 0.8, 0.8)), (1, outer), (1.5, outer), (1.5, inner), (0.8, inner)]
        model = Model().loft([(-x, points) for x, points in side[::-1]] + side)
        vehicle = self.rig(armed(model.box(-0.6, 1.5, -0.8, 0.6, 2.1, 0.9)))
        self.assertTracks(vehicle, [5, 1, 0.5], 0)
        self.assertNotIn("seen from", str(vehicle["doubts"]))

    def test_planks_between_wheels_are_a_belt(self):
        def planks(model, x0, x1):
            model.box(x0, 0.94, -2, x1, 1, 2).box(x0, 0, -1.1, x1, 0.06, 1.1)
            for way in (-1, 1):
                ramp = [(1.25, 0.01), (2.15, 0.42), (2.12, 0.47), (1.22, 0.06)]
                model.prism([(way * z, y) for z, y in ramp[::way]], x0, x1)
                model.prism(circle(2 * way, 0.7, 0.235), x0, x1).prism(circle(way, 0.31, 0.25), x0, x1)
            return model.prism(circle(0, 0.31, 0.25), x0, x1)

        self.assertTracks(self.rig(on_both_sides(planks, armed(hull(outward())))), [4.57, 1, 0.5], 5, 0.06)

    def test_links_that_lack_their_hidden_faces_are_one_chain(self):
        def chain(model, x0, x1):
            for (z, y), (dz, dy) in along(OUTER, 36):
                shoe = rectangle(-0.15, 0, 0.15, 0.05)
                shoe = [(z + dz * u - dy * v, y + dy * u + dz * v) for u, v in shoe]
                if abs(z) > 2.1:
                    model.prism(shoe, x0, x1)
                else:
                    model.face(*[(x0, y, z) for z, y in shoe[::-1]]).face(*[(x1, y, z) for z, y in shoe])
                    model.ribbon(shoe[3:] + shoe[:3], x0, x1, closed=False)
            return wheels(model, x0, x1)

        vehicle = self.rig(on_both_sides(chain, armed(hull(outward()))))
        self.assertTracks(vehicle, [5, 1, 0.5], 5, 0.06)
        self.assertNotIn("frozen", str(vehicle["doubts"]))

    def test_wheels_with_no_belt_and_a_runner_with_no_wheels_are_refused(self):
        for model in (fused(run=False), fused(run=True, axles=())):
            self.assertIn("found no tracks", self.refused("rig", self.write("car.obj", str(model))))

    def test_links_of_two_makes_are_one_chain(self):
        def chain(model, x0, x1):
            for (z, y), (dz, dy) in along(stadium(1.2, 0.5, 0.5), 64):
                straight = abs(z) < (0.3 if y > 0.5 else 1)
                shoe = rectangle(-0.055, 0, 0.055, 0.05 + 0.02 * straight) + [(-0.057, 0.025)] * straight
                model.prism([(z + dz * u - dy * v, y + dy * u + dz * v) for u, v in shoe], x0, x1)
            return wheels(model, x0, x1, axles=(-1.2, 0, 1.2))

        self.assertTracks(self.rig(on_both_sides(chain, armed(hull(outward())))), [3.4, 1, 0.5], 3)

    def test_links_that_were_simplified_one_by_one_are_one_chain(self):
        def chain(model, x0, x1):
            for i, ((z, y), (dz, dy)) in enumerate(along(OUTER, 40)):
                shoe = rectangle(-0.13, 0, 0.13, 0.05)
                more = (1 + i % 3) * (y > 0.9)
                shoe += [(-0.131 - 0.0001 * k * (4 - k), 0.04 - 0.01 * k) for k in range(more)]
                model.prism([(z + dz * u - dy * v, y + dy * u + dz * v) for u, v in shoe], x0, x1)
            return wheels(model.box(x0, 1.03, -2.7, x1, 1.06, 2.7), x0, x1)

        vehicle = self.rig(on_both_sides(chain, armed(hull(outward()))))
        self.assertTracks(vehicle, [5, 1, 0.5], 5, 0.05)
        self.assertNotIn("frozen", str(vehicle["doubts"]))

    def test_a_gear_that_bears_only_on_other_wheels_turns(self):
        def geared(model, x0, x1):
            model.prism(circle(0.64, 0.5, 0.19), x0 + 0.05, x1 - 0.05)
            return wheels(belt(model, x0, x1), x0, x1, axles=(-2, -1, 0, 2))

        self.assertTracks(self.rig(on_both_sides(geared, armed(hull(outward())))), [5, 1, 0.5], 5)

    def test_the_cap_of_a_toothed_drum_turns_without_the_teeth(self):
        def outline(teeth):
            """Two drums on a beam. Each has three teeth on its outer side."""
            return [(way * (2 + r * math.cos(angle)), 0.5 + way * r * math.sin(angle)) for way in (1, -1)
                    for step in range(-10, 11) for angle in [math.radians(15 * step)]
                    for r in [teeth if step in (-4, -3, 0, 1, 3, 4) else 0.3]]

        sections = [(-1.4, outline(0.3)), (-1.06, outline(0.3)), (-1.05, outline(0.43))]
        sections += [(-x, points) for x, points in sections[::-1]]
        model = on_both_sides(belt, armed(hull(outward()))).loft(sections)
        vehicle = self.rig(model)
        self.assertTracks(vehicle, [5, 1, 0.5], 2)
        self.assertNotIn("turns with", str(vehicle["doubts"]))

    def test_shadow_meshes_are_left_out_unless_they_are_the_vehicle(self):
        def triangles(model):
            self.write("tank.obj", str(model))
            self.write("rig.yaml", "source: tank.obj\nvehicle: auto\n")
            return self.json("info", "rig.yaml")["models"][0]["triangles"]

        named = outward()
        named.prefix = "Shadow_"
        doubled = tank(model=hull(outward())).node("track_shadow")
        on_both_sides(lambda m, a, b: m.prism(INNER, a + 0.01, b - 0.01), doubled)
        plain = triangles(tank(model=hull(outward())))
        self.assertEqual([triangles(doubled), triangles(tank(model=hull(named)))], [plain] * 2)
        copied = Model(lambda x, y, z: (-0.99 * x, y, z))
        copied.prefix = "Shadow_"
        tank(model=hull(copied)).prefix = ""
        copied.place = outward().place
        self.assertEqual(triangles(tank(model=hull(copied))), plain)

    def test_cleats_along_one_run_go_round(self):
        def cleated(model, x0, x1):
            for i in range(9):
                model.box(x0 + 0.01, 1.001, 0.4 * i - 1.63, x1 - 0.01, 1.05, 0.4 * i - 1.57)
            return wheels(belt(model, x0, x1), x0, x1)

        track = self.rig(on_both_sides(cleated, armed(hull(outward()))))["tracks"][0]
        self.assertAlmostEqual(track["pitch"], 0.4, delta=0.02)

    def test_a_belt_that_shares_an_edge_with_the_hull_is_parted_from_it(self):
        model = tank(model=armed(hull(outward())))
        model.face((1, 1, -2), (1, 1, 2), (0.98, 1.5, 2.3), (0.98, 1.5, -2.3))
        merged = "\n".join(line for line in str(model).splitlines() if not line.startswith("o "))
        self.assertTracks(self.rig(merged), [5, 1, 0.5], 5)

    def test_wheels_that_are_cut_off_under_the_hull_turn(self):
        def keel(model, x0, x1):
            model.prism([(-2, 0), (2, 0), (2.6, 0.5), (-2.6, 0.5)], x0, x1)
            for z in (-1.5, -0.5, 0.5, 1.5):
                model.prism(circle(z, 0.45, 0.39)[8:] + [(z + 0.39, 0.45)], x0 - 0.02, x1 + 0.02)
            return model

        vehicle = self.rig(on_both_sides(keel, armed(hull(outward()).box(-1.6, 0.44, -2.7, 1.6, 1.2, 2.7))))
        self.assertTracks(vehicle, [5.2, 0.5, 0.5], 4)
        self.assertNotRegex(str(vehicle["doubts"]), "frozen|turns with")

    def test_a_wall_behind_the_wheels_is_no_ring_of_the_belt(self):
        def walled(model, x0, x1):
            inside = x0 if x0 > 0 else x1 - 0.02
            model.ring(INNER, stadium(2, 0.5, 0.22), inside + 0.024, inside + 0.026)
            model.prism(stadium(2, 0.5, 0.47), inside + 0.005, inside + 0.015)
            return wheels(belt(model, x0, x1), x0, x1)

        vehicle = self.rig(on_both_sides(walled, armed(hull(outward()))))
        self.assertEqual([track["kind"] for track in vehicle["tracks"]], ["belt"] * 2)

    def test_a_belt_of_few_parts_sheds_what_its_twin_lacks(self):
        def in_parts(model, x0, x1):
            for part in (OUTER[:9], OUTER[8:10], OUTER[9:], OUTER[-1:] + OUTER[:1]):
                model.ribbon([(z * (1 + 0.001 * len(part)), y) for z, y in part], x0, x1, closed=False)
            return wheels(model, x0, x1)

        model = on_both_sides(in_parts, armed(hull(outward())))
        for z in (-1, 1):
            model.ribbon([(z, 1.04), (z + 0.3, 1.15)], 1, 1.5, closed=False)
        self.assertTracks(self.rig(model), [5.04, 1, 0.5], len(AXLES))

    def test_a_triangular_track_stands_on_its_base(self):
        def triangle(model, x0, x1):
            corners = [(2, 0.4, -90, 55), (0, 1.8, 55, 125), (-2, 0.4, 125, 270)]
            outline = [(z + 0.4 * math.cos(a), y + 0.4 * math.sin(a)) for z, y, start, end in corners
                       for i in range(5) for a in [math.radians(start + (end - start) * i / 4)]]
            for z, y, _, _ in corners:
                model.prism(circle(z, y, 0.38), x0, x1)
            return model.ribbon(outline, x0, x1)

        for up, place in (("y", lambda x, y, z: (-x, y, z)), ("-y", lambda x, y, z: (x, -y, z)),
                          ("z", lambda x, y, z: (x, z, y))):
            with self.subTest(up):
                vehicle = self.rig(on_both_sides(triangle, Model(place).box(-0.98, 0.3, -1, 0.98, 1.9, 1)))
                self.assertEqual(vehicle["up"], up)
                self.assertIn("apex", vehicle["up_reason"])

    def test_a_guess_at_up_overrules_the_file_only_with_a_warning(self):
        for place, warns in ((lambda x, y, z: (-x, y, z), False), (lambda x, y, z: (x, z, y), True)):
            self.write("robot.obj", str(tank(model=Model(place).box(-0.98, 0.2, -2, 0.98, 0.8, 2))))
            self.assertEqual("set `up`" in self.grouser("check", "robot.obj").stderr, warns)

    def test_the_skin_of_a_hull_is_no_lone_belt(self):
        model = outward().node("skin").ribbon(OUTER, -1.4, 1.4).node("sides")
        model.face(*[(-1.4, y, z) for z, y in OUTER[::-1]]).face(*[(1.4, y, z) for z, y in OUTER])
        model.box(-0.6, 1, -0.8, 0.6, 1.6, 0.9)
        self.assertIn("found no tracks", self.refused("rig", self.write("hull.obj", str(model))))

    def test_links_may_be_so_deep_that_they_fill_the_track_but_bricks_and_slices_are_none(self):
        def wedges(model, x0, x1):
            places = [place for place, _ in along(OUTER, 48)]
            for a, b in zip(places, places[1:] + places[:1]):
                a, b = [[p + 0.03 * (q - p) for p, q in zip(*ends)] for ends in ((a, b), (b, a))]
                inner = [(z + 0.96 * (min(max(z, -2), 2) - z), y + 0.96 * (0.5 - y)) for z, y in (b, a)]
                model.prism([a, b] + inner, x0, x1)
            return model

        def courses(count):
            def build(model, x0, x1):
                for i, k in itertools.product(range(25), range(count)):
                    z = 0.2 * i - 2.4
                    half = 0.5 if count > 1 else math.sqrt(0.25 - max(abs(z) - 2, 0) ** 2)
                    low, high = [0.5 - half + 2 * half * n / count for n in (k, k + 0.98)]
                    model.box(x0, low, z - 0.098, x1, high, z + 0.098)
                return model
            return build

        vehicle = self.rig(on_both_sides(wedges, armed(hull(outward()))))
        self.assertTracks(vehicle, [5, 1, 0.5], 0, 0.05)
        self.assertNotRegex(str(vehicle["doubts"]), "track")
        for count in (1, 2, 4):
            self.write("wall.obj", str(on_both_sides(courses(count), hull(outward()))))
            self.assertIn("found no tracks", self.refused("rig", "wall.obj"))

    def test_a_refusal_speaks_of_the_side_that_the_wheels_are_on(self):
        def boxed(model, x0, x1):
            for i in range(8):
                model.prism(circle(0.6 * i - 2.1, 0.4, 0.4), x0 - 0.02, x1 + 0.02)
            return model.box(x0, 0.1, -2.4, x1, 0.7, 2.4).box(x0 - 0.03, 0.9, -2.45, x1 + 0.03, 1.02, 2.45)

        self.write("car.obj", str(on_both_sides(boxed, hull(outward()))))
        self.assertIn("but the model stands on wheels", self.refused("rig", "car.obj"))


if __name__ == "__main__":
    main()
