"""Tracks that are not the same all round still look like their source once they are links."""
import math
import re
import subprocess

from harness import BUILD, Case, main
from makeshift_test import armed, outward
from modeller import circle, stadium
from shapes_test import INNER, OUTER, belt, hull, on_both_sides, wheels

TRAPEZIUM = [(-1.8, 0), (1.8, 0), (2.5, 0.7), (2.5, 1), (-2.5, 1), (-2.5, 0.7)]
WEDGE = [(-1.3, 0), (1.3, 0), (2.5, 0.7), (-2.5, 0.7)]


def vehicle(track):
    return on_both_sides(lambda m, a, b: track(m.node(f"side{a}"), a, b), armed(hull(outward())))


def stack(model, rings):
    for low, high in zip(rings, rings[1:]):
        for i in range(4):
            model.face(high[i - 1], high[i], low[i], low[i - 1])
    return model.face(*rings[0]).face(*rings[-1][::-1])


def in_storeys(levels):
    """A block through rectangles: each is a height, half a length, and how much wider it is than the lane."""
    def build(model, x0, x1):
        return stack(model, [[(x0 - out, y, -z), (x0 - out, y, z), (x1 + out, y, z), (x1 + out, y, -z)]
                             for y, z, out in levels])

    return build


def prism(outline):
    return lambda model, x0, x1: model.prism(outline, x0, x1)


def area_beneath(corners):
    """Negative if the triangle faces up."""
    (ax, _, az), (bx, _, bz), (cx, _, cz) = corners
    return ((bx - ax) * (cz - az) - (bz - az) * (cx - ax)) / 2


class Cutting(Case):
    def rig(self, model):
        return self.json("rig", self.write("tank.obj", str(model)))["inputs"][0]["vehicle"]

    def sound(self, model):
        """Rigs it, and returns its left track."""
        found = self.rig(model)
        self.assertEqual(found["doubts"], [])
        return found["tracks"][0]

    def exported(self, beyond=0.7):
        """The triangles in the right-hand lane: of the links, and of the rest."""
        self.grouser("export", "tank.obj", "--vehicle", "-o", "rigged.obj")
        points, name, triangles = [], "", {True: [], False: []}
        lines = (self.folder / "rigged.obj").read_text().splitlines()
        for kind, *words in map(str.split, filter(None, lines)):
            if kind in ("o", "g"):
                name = words[0]
            elif kind == "v":
                points.append(tuple(map(float, words[:3])))
            elif kind == "f":
                corners = [points[int(word.split("/")[0]) - 1] for word in words]
                if min(x for x, _, _ in corners) > beyond:
                    triangles[name.startswith("track")].append(corners)
        self.assertTrue(triangles[True])
        return triangles[True], triangles[False]

    def test_a_guard_that_is_one_piece_with_a_solid_track_stays_on_the_hull(self):
        guards = {"wider": [(0, 2, 0), (0.6, 2.5, 0), (0.6, 2.7, 0.15), (1, 2.3, 0.15)],
                  "with lips": [(0, 1.8, 0), (0.5, 2.3, 0), (0.8, 2.3, 0), (0.8, 2.7, 0), (1, 2.5, 0)],
                  "short lips": [(0, 1.8, 0), (0.5, 2.3, 0), (0.8, 2.3, 0), (0.8, 2.45, 0), (1, 2.4, 0)],
                  "hanging": [(0, 1.8, 0), (0.5, 2.3, 0), (0.8, 2.3, 0), (0.7, 2.7, 0), (1, 2.5, 0)],
                  "tapering": [(0, 2, 0), (0.5, 2.5, 0), (1, 2.3, -0.15)]}
        for name, levels in guards.items():
            with self.subTest(name):
                self.assertAlmostEqual(self.sound(vehicle(in_storeys(levels)))["size"][2], 0.5, delta=0.01)
                links, body = self.exported()
                self.assertLess(max(y for corners in links for _, y, _ in corners), 0.99)
                self.assertTrue(any(all(abs(y - 1) < 1e-4 for _, y, _ in corners) for corners in body))

    def test_the_ramps_of_a_block_that_widens_upward_go_round(self):
        blocks = {"bevelled": ([(0, 2.1, -0.2), (0.25, 2.5, 0.1), (0.4, 2.5, 0.1)], 0.22),
                  "bevelled up to its guard": ([(0, 2.1, -0.2), (0.25, 2.5, 0.1)], 0.2),
                  "flared": ([(0, 1.9, 0), (0.55, 2.5, 0.1)], 0.45)}
        for name, (levels, reach) in blocks.items():
            with self.subTest(name):
                guard = [(levels[-1][0], 2.6, 0.2), (1, 2.4, 0.2)]
                self.rig(vehicle(in_storeys(levels + guard)))
                links, body = self.exported()
                self.assertGreater(max(y for _, y, z in sum(links, []) if z > 2.35), reach)
                # No part of the ramp is left standing before the tread.
                (_, foot, _), (height, top, _) = levels[:2]
                self.assertEqual([(y, z) for x, y, z in sum(body, []) if x > 1 and y < reach
                                  and z > foot + (top - foot) * y / height - 0.005], [])

    def test_a_belt_does_not_rise_into_its_guard_which_has_a_lid(self):
        self.sound(vehicle(in_storeys([(0, 2.2, 0), (0.2, 2.4, 0), (0.2, 2.6, 0.15), (1, 2.3, 0.15)])))
        self.grouser("check", "tank.obj", "--report", "tank.html")
        rises = re.findall(r'"up": ?([0-9.]+)', (self.folder / "tank.html").read_text())
        self.assertTrue(0.1 < max(map(float, rises)) < 0.13, rises)
        _, body = self.exported()
        self.assertTrue(any(area_beneath(corners) > 5e-4 and any(abs(x - 1.25) < 1e-3 for x, _, _ in corners)
                            for corners in body))

    def test_a_belt_does_not_show_through_a_side_that_leans_in(self):
        self.sound(vehicle(in_storeys([(0, 2, 0), (0.35, 2.4, -0.03), (0.6, 2.5, 0), (0.6, 2.7, 0.15),
                                       (1, 2.3, 0.15)])))
        across = [x for x, _, _ in sum(self.exported()[0], [])]
        self.assertNear([min(across), max(across)], [1.035, 1.465], 0.005)

    def test_a_flared_side_has_one_lid_however_many_points_the_ground_run_has(self):
        self.rig(vehicle(in_storeys([(0, 1.9, 0), (0.55, 2.5, 0.1), (0.55, 2.6, 0.2), (1, 2.4, 0.2)])))
        low = [corners for corners in self.exported()[1] if max(y for _, y, _ in corners) < 0.25]
        area = sum(max(area_beneath(corners), 0) for corners in low)
        self.assertAlmostEqual(area, 0.55 * 4.05, delta=0.05)

    def test_the_ends_of_a_guarded_belt_do_not_travel(self):
        levels = [(0, 2.3, 0), (0.4, 2.5, 0), (0.4, 2.5, 0.15), (1.2, 2.5, 0.15)]
        found = self.sound(vehicle(in_storeys(levels)))["wheels"]
        self.assertEqual([wheel["travels"] for wheel in found if wheel["role"] != "road"], [False] * 2)

    def test_a_bracket_inboard_of_a_guarded_belt_stays_on_the_hull(self):
        def bracketed(model, x0, x1):
            levels = [(0, 2, 0, 0), (0.15, 2.12, 0, 0), (0.15, 2.12, 0.3, 0), (0.3, 2.25, 0.3, 0),
                      (0.3, 2.25, 0, 0), (0.6, 2.5, 0, 0), (0.6, 2.7, 0.1, 0.1), (1, 2.7, 0.1, 0.1)]
            rings = []
            for y, z, *reach in levels:
                left, right = reach[::1 if x0 > 0 else -1]
                rings.append([(x0 - left, y, -z), (x0 - left, y, z), (x1 + right, y, z), (x1 + right, y, -z)])
            return stack(model, rings)

        self.rig(vehicle(bracketed))
        self.assertGreater(min(x for x, _, _ in sum(self.exported(0.5)[0], [])), 0.99)

    def test_steps_up_the_ends_of_a_solid_are_no_lip(self):
        flight = [(0.16 * (i + up), 1.7 + 0.16 * i, 0) for i in range(6) for up in (0, 1)]
        self.rig(vehicle(in_storeys(flight)))
        self.assertGreater(max(z for _, _, z in sum(self.exported()[0], [])), 2.3)

    def test_a_top_run_that_was_left_out_is_made_up_beneath_the_fender(self):
        def topless(model, x0, x1, top=0.99):
            wheels(model.ribbon(OUTER[12:] + OUTER[:6], x0, x1, closed=False), x0, x1, 0.48)
            return model.node("fender").box(x0 - 0.1, 0.6, -2.6, x1 + 0.1, top, 2.6)

        self.sound(vehicle(lambda m, a, b: topless(m, a, b, top=1.1)))
        # Here the wheels reach the fender's top, so any bump lifts the belt through that.
        doubt, = self.rig(vehicle(topless))["doubts"]
        self.assertIn('the track comes up through "fender"', doubt)
        self.assertLess(max(y for _, y, _ in sum(self.exported()[0], [])), 0.98)

    def test_a_tiled_solid_has_no_seam_though_its_sides_have_another_scale(self):
        def tiled(model, x0, x1):
            for x, side in ((x0, OUTER[::-1]), (x1, OUTER)):
                model.face(*[(x, y, z) for z, y in side], uvs=[(0.2 * z, y) for z, y in side])
            return model.ribbon(OUTER, x0, x1, tiles=5)

        self.assertEqual(self.sound(vehicle(tiled))["links"], 5)

    def test_a_link_is_not_moved_round_a_corner_to_avoid_a_break_in_its_tiles(self):
        def tiled(model, x0, x1):
            """Its tiles start afresh in the middle of each run."""
            for x, side in ((x0, TRAPEZIUM[::-1]), (x1, TRAPEZIUM)):
                model.face(*[(x, y, z) for z, y in side])
            for half in ([(0, 0), *TRAPEZIUM[1:4], (0, 1)], [(0, 1), *TRAPEZIUM[4:], TRAPEZIUM[0], (0, 0)]):
                model.ribbon(half, x0, x1, closed=False, tiles=2.3)
            return model

        # A stretch from a corner is out of true, even when it is straightened.
        for track in self.rig(vehicle(tiled))["tracks"]:
            self.assertEqual((track["links"], track["quality"]["uv_seam"]), (5, 0))
            self.assertLess(track["quality"]["from_source"], 0.014)

    def test_a_solid_is_not_cut_round_its_corners_for_a_repeat_of_its_camouflage(self):
        subprocess.run([BUILD / "make-tank", self.folder / "welded.obj", "welded", "402", "20000"],
                       check=True)
        for track in self.json("rig", "welded.obj")["inputs"][0]["vehicle"]["tracks"]:
            self.assertLess(track["quality"]["seam"], 0.005 * track["size"][0])

    def test_a_flush_fender_is_known_by_its_colour(self):
        def two_tone(painted):
            def build(model, x0, x1):
                model.lines += ["mtllib tank.mtl", "usemtl green"]
                for x, order in ((x0, -1), (x1, 1)):
                    model.face(*[(x, y, z) for z, y in TRAPEZIUM[::order]])
                for run in range(6):
                    model.lines.append("usemtl " + ("black" if run in painted else "green"))
                    model.ribbon([TRAPEZIUM[run - 1], TRAPEZIUM[run]], x0, x1, closed=False)
                return model

            return vehicle(build)

        self.write("tank.mtl", "newmtl green\nKd 0.2 0.6 0.2\nnewmtl black\nKd 0.02 0.02 0.02\n")
        for painted, guarded in (({0, 1, 2}, True), ({0, 2, 3, 4, 5}, False)):
            with self.subTest(painted):
                self.rig(two_tone(painted))
                self.assertEqual(max(y for _, y, _ in sum(self.exported()[0], [])) < 0.99, guarded)

    def test_a_solid_that_is_alike_all_round_has_no_guard(self):
        self.assertNear(self.sound(vehicle(prism(TRAPEZIUM)))["size"], [5, 1, 0.5], 0.01)
        self.assertAlmostEqual(max(y for corners in self.exported()[0] for _, y, _ in corners), 1, delta=0.01)

    def test_the_top_run_of_a_solid_may_sag(self):
        sag = [(1.8, 1), (0.8, 0.8), (-0.8, 0.8), (-1.8, 1)]
        self.sound(vehicle(prism(TRAPEZIUM[:4] + sag + TRAPEZIUM[4:])))
        links, body = self.exported()
        self.assertAlmostEqual(max(y for corners in links for _, y, z in corners if abs(z) < 0.7), 0.8,
                               delta=0.015)
        self.assertGreater(max(y for corners in body for x, y, _ in corners if x > 1.4), 0.9)

    def test_nothing_pokes_out_of_an_acute_corner_and_its_tip_stays(self):
        self.sound(vehicle(prism(WEDGE)))
        links, body = self.exported()
        for _, y, z in sum(links, []):
            self.assertLess(max(y - 0.7, (abs(z) - 1.3) * 0.7 / 1.2 - y), 0.02)
        self.assertAlmostEqual(max(z for corners in body for x, _, z in corners if x > 1.4), 2.5, delta=1e-3)

    def test_a_wall_with_a_hole_for_the_hull_gives_links_with_both_skirts(self):
        def holed(model, x0, x1):
            inner, outer = sorted((x0, x1), key=abs)
            walls = [(outer, TRAPEZIUM), (inner, [(1.2, 0), *TRAPEZIUM[1:4], (1.2, 1)]),
                     (inner, [(-1.2, 1), *TRAPEZIUM[4:], TRAPEZIUM[0], (-1.2, 0)])]
            for x, wall in walls:
                model.face(*[(x, y, z) for z, y in wall[::1 if x == x1 else -1]])
            return model.ribbon(TRAPEZIUM, x0, x1)

        self.sound(vehicle(holed).node("belly").box(-1, 0, -1.2, 1, 1, 1.2))
        links, _ = self.exported()
        for wall in (1, 1.5):
            skirt = [y for corners in links if all(abs(x - wall) < 0.02 and abs(z) < 1 for x, _, z in corners)
                     for _, y, _ in corners if y < 0.5]
            self.assertGreater(max(skirt, default=0), 0.25)

    def test_a_belt_is_cut_where_it_has_both_its_sides(self):
        def shared(model, x0, x1):
            """It has no faces where it would lie against the hull, or on the end wheels."""
            for i in range(len(OUTER)):
                corners = [OUTER[i - 1], OUTER[i], INNER[i], INNER[i - 1]]
                model.face(*[(x0, y, z) for z, y in corners[::-1]]).face(*[(x1, y, z) for z, y in corners])
            model.ribbon(OUTER[9:] + OUTER[:9], x0, x1, closed=False)
            for run in ([INNER[9], INNER[8]], [INNER[0], INNER[-1]]):
                model.ribbon(run, x0, x1, closed=False)
            return wheels(model, x0, x1, 0.43)

        self.sound(vehicle(shared).node("deck").box(-1.6, 1, -2.3, 1.6, 1.2, 2.3))
        heights = [{round(y, 2) for _, y, _ in corners} for corners in self.exported()[0]]
        self.assertIn({0}, heights)
        self.assertIn({0.06}, heights)

    def test_a_strip_that_is_welded_to_its_wheels_goes_round_them(self):
        def welded(model, x0, x1):
            axles = [-1.53, -0.51, 0.51, 1.53]
            for z in axles:
                model.prism(circle(z, 0.5, 0.5, 24), x0, x1)
            model.ribbon([(z, 0) for z in axles], x0, x1, closed=False)
            return model.node("fender").box(x0 - 0.1, 1.1, -2.3, x1 + 0.1, 1.2, 2.3)

        track = self.sound(vehicle(welded))
        self.assertEqual((track["kind"], track["modelled_wheels"]), ("ribbon", 4))
        self.assertNear(track["size"], [4.06, 1, 0.5], 0.02)

    def test_two_strips_that_end_on_six_sided_wheels_go_round_them(self):
        def strung(model, x0, x1):
            for z in (-2, 2):
                model.prism([(z - y, 0.5 + x) for x, y in circle(0, 0, 0.5, 6)], x0, x1)
            for run in ([(-2, 0), (2, 0)], [(2, 1), (-2, 1)]):
                model.ribbon(run, x0, x1, closed=False)
            return wheels(model, x0, x1, 0.48, [-1, 0, 1])

        self.assertEqual([track["modelled_wheels"] for track in self.rig(vehicle(strung))["tracks"]], [5, 5])

    def test_flaps_that_are_one_piece_with_a_belt_stay_on_the_hull(self):
        def flapped(model, x0, x1):
            for end in (1, -1):
                model.ribbon([(2.5 * end, 0.5), (2.7 * end, 1.2)][::end], x0, x1, closed=False)
            return wheels(belt(model, x0, x1), x0, x1)

        self.assertNear(self.sound(vehicle(flapped))["size"], [5, 1, 0.5], 0.02)
        self.assertLess(min(math.dist(at, (1.5, 1.2, 2.7)) for at in sum(self.exported()[1], [])), 0.01)

    def test_a_belt_with_acute_corners_is_all_belt_and_does_not_cross_itself(self):
        outer = [(-1.6, 0), (1.6, 0), (2.6, 0.9), (-2.6, 0.9)]
        inner = [(-1.55, 0.12), (1.55, 0.12), (2.28, 0.78), (-2.28, 0.78)]
        self.assertEqual(self.sound(vehicle(lambda m, a, b: m.ring(outer, inner, a, b)))["kind"], "belt")

    def test_a_stretched_ring_keeps_its_outline_and_its_thick_ends(self):
        outer = [(4 * z, y) for z, y in stadium(0.125, 0.5, 0.5)]
        inner = [(4 * z, y) for z, y in stadium(0.125, 0.5, 0.35)]
        self.rig(vehicle(lambda m, a, b: m.ring(outer, inner, a, b)))
        links, body = self.exported()
        self.assertAlmostEqual(max(z for _, _, z in sum(links, [])), 2.5, delta=0.06)
        self.assertLess(min(math.dist(at, (1.5, 0.5, 1.9)) for at in sum(body, [])), 0.01)

    def test_a_hollow_in_the_ground_run_of_a_solid_is_bridged_with_a_warning(self):
        arch = [(-1, 0), (-0.7, 0.15), (0.7, 0.15), (1, 0)]
        doubt, = self.rig(vehicle(prism(TRAPEZIUM[:1] + arch + TRAPEZIUM[1:])))["doubts"]
        self.assertIn("has more than the source has", doubt)

    def test_the_print_of_the_wheels_is_no_cleat(self):
        def dented(model, x0, x1):
            axles = [0.6 * i for i in range(-3, 4)]
            prints = [(z + dz, y) for z in axles for dz, y in ((-0.1, 0.06), (0, 0.03), (0.1, 0.06))]
            model.prism(OUTER[9:] + OUTER[:9] + (INNER[9:] + prints + INNER[:9])[::-1], x0, x1)
            for z in axles:
                model.prism(circle(z, 0.33, 0.28), x0 + 0.05, x1 - 0.05)
            return model

        self.assertEqual([track["pitch_source"] for track in self.rig(vehicle(dented))["tracks"]],
                         ["default"] * 2)

    def test_like_tracks_round_their_links_alike(self):
        def tiled(model, x0, x1):
            return wheels(model.ribbon(OUTER, x0, x1, tiles=8.45 if x0 < 0 else 8.55), x0, x1, 0.48)

        left, right = self.rig(vehicle(tiled))["tracks"]
        self.assertEqual((left["pitch_source"], left["links"]), ("uvs", right["links"]))

    def test_a_belt_in_an_atlas_keeps_a_long_stretch_though_no_image_is_named(self):
        track = self.sound(vehicle(lambda m, a, b: wheels(m.ribbon(OUTER, a, b, tiles=0.8), a, b, 0.48)))
        self.assertEqual(track["pitch_source"], "default")
        self.assertGreater(track["pitch"], 1)

    def test_a_stretch_of_an_atlas_lies_within_one_patch(self):
        def patched(model, x0, x1):
            outline = OUTER[9:] + [(-0.2, 0), (0.2, 0)] + OUTER[:9]
            for (za, ya), (zb, yb) in zip(outline, outline[1:] + outline[:1]):
                start, rate = (0.5, 0.19) if ya + yb > 0.01 else (0.35 if abs(za + zb) < 0.5 else 0.5, 0.02)
                ua, ub = start + rate * za, start + rate * zb
                model.face((x0, ya, za), (x0, yb, zb), (x1, yb, zb), (x1, ya, za),
                           uvs=[(ua, 0.3 * ya), (ub, 0.3 * yb), (ub, 0.1 + 0.3 * yb), (ua, 0.1 + 0.3 * ya)])
            return wheels(model, x0, x1, 0.48)

        self.rig(vehicle(patched))
        self.exported()
        text = (self.folder / "rigged.obj").read_text()
        us = [float(line.split()[1]) for line in text.splitlines() if line.startswith("vt ")]
        us = [u for u in us if u > 0]
        self.assertLess(max(us) - min(us), 0.1)

    def test_stripes_that_only_the_ends_have_go_all_round(self):
        def striped(model, x0, x1):
            model.lines.append("mtllib tank.mtl")
            for i in range(len(OUTER)):
                model.lines.append("usemtl " + ("white" if i % 9 % 2 else "black"))
                model.ribbon([OUTER[i - 1], OUTER[i]], x0, x1, closed=False)
            return wheels(model, x0, x1, 0.48)

        self.write("tank.mtl", "newmtl white\nKd 0.9 0.9 0.9\nnewmtl black\nKd 0.02 0.02 0.02\n")
        self.assertAlmostEqual(self.rig(vehicle(striped))["tracks"][0]["pitch"], 0.39, delta=0.03)

    def test_a_plate_beside_a_solid_track_stays_on_the_hull(self):
        def plated(model, x0, x1):
            inner, outer = (x0, x1) if x0 > 0 else (x1, x0)
            smaller = [(0.9 * z, 0.15 + 0.7 * y) for z, y in TRAPEZIUM]
            sections = [(inner, TRAPEZIUM), (outer, TRAPEZIUM), (outer, smaller), (1.15 * outer, smaller),
                        (1.15 * outer, [(1.04 * z, 0.12 + y) for z, y in TRAPEZIUM]),
                        (1.2 * outer, [(1.04 * z, 0.12 + y) for z, y in TRAPEZIUM])]
            return model.loft(sections[::1 if x0 > 0 else -1])

        self.rig(vehicle(plated))
        self.assertLess(max(x for x, _, _ in sum(self.exported()[0], [])), 1.51)

    def test_cleats_that_are_as_long_as_the_faces_they_were_pulled_from(self):
        def cleated(model, x0, x1):
            outer, inner = [], []
            for run, count in enumerate((8, 9, 3, 5, 4, 11)):
                for step in range(count):
                    for share, height in ((0, 0), (0.15, 0.05), (0.85, 0.05)):
                        (za, ya), (zb, yb) = TRAPEZIUM[run], TRAPEZIUM[(run + 1) % 6]
                        t, scale = (step + share) / count, height / math.dist((za, ya), (zb, yb))
                        z, y = za + (zb - za) * t, ya + (yb - ya) * t
                        outer.append((z + (yb - ya) * scale, y - (zb - za) * scale))
                        inner.append((0.975 * z, 0.5 + 0.88 * (y - 0.5)))
            return model.ring(outer, inner, x0, x1)

        track = self.rig(vehicle(cleated))["tracks"][0]
        self.assertEqual(track["pitch_source"], "relief")
        self.assertAlmostEqual(track["pitch"], 3.6 / 8, delta=0.02)


if __name__ == "__main__":
    main()
