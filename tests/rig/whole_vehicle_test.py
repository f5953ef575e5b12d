"""The front and the places that are measured from it, tyres, arms, rigid gear, and rig --explain."""
import subprocess

import yaml

from harness import BUILD, Case, main, validate
from modeller import Model, circle
from shapes_test import hull, on_both_sides, props, tank, wheels

SEAL = "# grouser rig replaces this file only while it is unedited: 0\n"


def stubby_tank():
    """Its gun is too short and fat for the front that files without places_from assume: -Z."""
    return tank(model=hull().node("part").box(-0.2, 1.6, 0.9, 0.2, 2, 1.9))


class WholeVehicle(Case):
    def generate(self, kind):
        subprocess.run([BUILD / "make-tank", self.folder / f"{kind}.obj", kind], check=True)
        return f"{kind}.obj"

    def rig_file(self, source, settings):
        validate(yaml.safe_load(settings), "vehicle")
        return self.write("rig.yaml", f"source: {source}\nvehicle: {settings}\n")

    def rig(self, source, settings="auto"):
        return self.json("rig", self.rig_file(source, settings))["inputs"][0]["vehicle"]

    def centres(self, vehicle, wanted):
        return sorted([round(value, 2) for value in wheel["center"]]
                      for track in vehicle["tracks"] for wheel in track["wheels"] if wanted(wheel))

    def recorded_front(self, name):
        return yaml.safe_load((self.folder / name).read_text())["vehicle"]["places_from"]

    def stuck(self, vehicle):
        return self.centres(vehicle, lambda wheel: not wheel["travels"])

    def test_with_nothing_to_go_by_the_front_is_the_format_s(self):
        self.write("along_z.obj", str(tank()))
        self.write("along_x.obj", str(tank(model=hull(Model(lambda x, y, z: (z, y, -x))))))
        for source, heading in (("along_z.obj", "z"), ("along_x.obj", "-x")):
            vehicle = self.rig(source)
            self.assertEqual(vehicle["heading"], heading)
            self.assertIn("assumed", vehicle["forward_reason"])

    def test_a_file_that_records_no_front_keeps_its_wheels_points_and_spans(self):
        self.write("tank.obj", str(stubby_tank()))
        edits = """wheels: [{at: [1, 0.5], side: left, travels: false}],
                   points: [{at: [0.7, 1.2], add: true, side: left}], spans: [{at: [0.5, 1], sag: 0.05}]"""
        vehicle = self.rig("tank.obj", f"{{{edits}}}")
        self.assertEqual(vehicle["heading"], "z")
        self.assertEqual(self.stuck(vehicle), [[-1.25, 0.5, 1]])
        self.assertIn([-0.7, 1.2], [point["at"] for point in vehicle["tracks"][1]["points"]])
        self.assertIn("'places_from: -z'", self.grouser("rig", "rig.yaml", "--strict").stderr)
        self.assertEqual(self.rig("tank.obj", f"{{places_from: -z, {edits}}}"), vehicle)
        self.assertEqual(self.grouser("rig", "rig.yaml").stderr, "")

    def test_a_span_of_such_a_file_is_the_same_span_in_the_pack(self):
        def pack(front, sign, span):
            side = "left" if sign > 0 else "right"
            settings = f"""{{{front}
                            points: [{{at: [{0.1 * sign}, 0.97], add: true, attach: [{2 * sign}, 0.5]}}],
                            spans: [{{at: [{span}, 1], side: {side}, sag: 0.05}}]}}"""
            self.grouser("build", self.rig_file("tank.obj", settings), "-o", "tank.gpack")
            return (self.folder / "tank.gpack").read_bytes()

        self.write("tank.obj", str(stubby_tank()))
        self.assertEqual(pack("", 1, 1), pack("places_from: z,", -1, -1))
        self.assertNotEqual(pack("", 1, 1), pack("places_from: z,", -1, 1))

    def test_such_a_file_keeps_its_front_too_if_the_model_shows_none(self):
        self.write("tank.obj", str(tank()))
        self.assertEqual(self.rig("tank.obj", "{wheels: [{at: [1, 0.5], travels: false}]}")["heading"], "-z")

    def test_such_a_file_may_name_a_support_or_a_point_that_is_no_longer_made(self):
        self.write("tank.obj", str(tank()))
        points = [point["at"] for point in self.rig("tank.obj", "{forward: z}")["tracks"][0]["points"]]
        gap = max(zip(points, points[1:]), key=lambda edge: abs(edge[0][0] - edge[1][0]))
        behind, above = (round((a + b) / 2, 3) for a, b in zip(*gap))
        point = f"points: [{{at: [{behind}, {above}], move_to: [{behind}, 1.2]}}]"
        moved = self.rig("tank.obj", f"{{forward: z, {point}}}")["tracks"][0]["points"]
        self.assertEqual([each["at"] for each in moved if each["at"] not in points], [[behind, 1.2]])
        self.assertEqual(len(moved), len(points) + 1)
        support = "wheels: [{at: [0.5, 0.15], travels: true}]"
        span = "spans: [{at: [2.47, 0.5], sag: 0.1}]"
        for edit in (support, span):
            self.assertIn("is left out", self.grouser("rig", self.rig_file("tank.obj", f"{{{edit}}}")).stderr)
        for edit in (point, support, span):
            recorded = self.rig_file("tank.obj", f"{{places_from: z, {edit}}}")
            self.assertIn("has no", self.refused("rig", recorded))

    def test_a_place_on_the_chain_of_the_first_release_only_warns(self):
        self.write("tank.obj", str(tank()))
        for key, value, inside in (("wheels", "role: idler", [2.45, 0.95]), ("spans", "sag: 0.1", [0, 0.5])):
            for front, at, last, status in (("", inside, SEAL, 0), ("", [4, 0.5], SEAL, 1),
                                            ("", inside, "", 1), ("places_from: z,", inside, SEAL, 1)):
                edit = f"{front} {key}: [{{at: {at}, {value}}}]"
                self.write("rig.yaml", f"source: tank.obj\nvehicle: {{{edit}}}\n{last}")
                said = self.grouser("rig", "rig.yaml", status=status).stderr
                self.assertIn("the nearest are" if status else "is left out", said)

    def test_a_count_that_the_first_release_wrote_only_warns(self):
        self.write("tank.obj", str(tank()))
        for keys, last, status in (("", SEAL, 0), ("places_from: z,", SEAL, 1), ("", "", 1)):
            self.write("rig.yaml", f"source: tank.obj\nvehicle: {{{keys} expect: {{links: 9}}}}\n{last}")
            said = self.grouser("rig", "rig.yaml", status=status).stderr
            self.assertIn("9 are expected" if status else "0.1 found 9", said)

    def test_a_near_miss_is_not_a_prop_in_silence(self):
        for name, warns in (("tracks", True), ("skids", False)):
            model = on_both_sides(lambda m, a, b: m.node(name).box(a, 0, -2.5, b, 0.35, 2.5), hull())
            self.write("prop.obj", str(model))
            self.assertEqual("may have tracks" in self.grouser("check", "prop.obj").stderr, warns)

    def test_more_axles_than_a_lorry_has_are_not_a_prop_in_silence(self):
        for axles, warns in ((4, False), (6, True)):
            model = hull()
            for i in range(axles):
                for lane in ((-1.5, -1), (1, 1.5)):
                    model.node("part").prism(circle(4.2 * i / (axles - 1) - 2.1, 0.35, 0.35), *lane)
                    model.prism(circle(i - 2, 1.2 + 0.2 * (i % 2), 0.15), *lane)
            self.write("prop.obj", str(model))
            self.assertEqual("may have tracks" in self.grouser("check", "prop.obj").stderr, warns)

    def test_places_follow_forward_unless_their_front_is_recorded(self):
        self.write("tank.obj", str(stubby_tank()))
        edit = "wheels: [{at: [1, 0.5], side: left, travels: false}]"
        for keys, centre in (("forward: z", [1.25, 0.5, -1]), ("forward: -z", [-1.25, 0.5, 1]),
                             ("forward: -z, places_from: z", [1.25, 0.5, -1])):
            self.assertEqual(self.stuck(self.rig("tank.obj", f"{{{keys}, {edit}}}")), [centre])
        across = self.rig_file("tank.obj", f"{{places_from: x, {edit}}}")
        self.assertIn("lies across", self.refused("rig", across))

    def test_a_written_file_records_the_front_of_the_places_that_it_extends(self):
        self.write("tank.obj", str(stubby_tank()))
        self.grouser("rig", "tank.obj", "-o", "new.yaml")
        self.assertEqual(self.recorded_front("new.yaml"), "z")
        before = self.rig("tank.obj", "{wheels: [{at: [1, 0.5], travels: false}]}")
        self.grouser("rig", "rig.yaml", "-o", "more.yaml")
        self.assertEqual(self.recorded_front("more.yaml"), "-z")
        self.assertEqual(self.json("rig", "more.yaml")["inputs"][0]["vehicle"], before)

    def test_tyres_are_found_and_can_be_changed(self):
        source = self.generate("half-track")
        left, right = self.rig(source)["tyres"]
        self.assertTrue(left["steers"] and right["steers"] and left["center"][0] < 0 < right["center"][0])
        at = f"places_from: -z, tyres: [{{at: {left['at']}"
        tyres = self.rig(source, f"{{{at}, side: left, steers: false}}]}}")["tyres"]
        self.assertEqual([tyre["steers"] for tyre in tyres], [False, True])
        self.assertEqual(self.rig(source, f"{{{at}, remove: true}}]}}")["tyres"], [])
        nowhere = self.rig_file(source, "{tyres: [{at: [9, 9]}]}")
        self.assertIn("the tyres are at", self.refused("rig", nowhere))

    def test_tyres_of_any_shape_can_be_picked(self):
        model = on_both_sides(lambda m, a, b: m.node(f"ski{a}").box(a, 0, -4.4, b, 0.8, -3.6), tank())
        self.write("tank.obj", str(model))
        self.assertEqual(self.rig("tank.obj")["tyres"], [])
        vehicle = self.rig("tank.obj", "{tyres: [{node: ski*, radius: 0.4}]}")
        self.assertEqual([tyre["radius"] for tyre in vehicle["tyres"]], [0.4, 0.4])
        self.assertEqual(vehicle["heading"], "-z")

    def test_one_piece_may_hold_both_tyres(self):
        self.write("tank.obj", str(tank().prism(circle(3.6, 0.4, 0.4), -1.4, 1.4)))
        self.assertEqual(len(self.rig("tank.obj")["tyres"]), 2)

    def test_a_drum_beside_the_vehicle_is_no_tyre(self):
        self.write("tank.obj", str(wheels(tank(), 1, 1.6, 0.5, [4])))
        self.assertEqual(self.rig("tank.obj")["tyres"], [])

    def test_arms_can_be_picked_refused_and_given_a_pivot(self):
        def pivots(settings):
            track = self.rig(source, settings)["tracks"][0]
            return [wheel["pivot"] for wheel in track["wheels"] if wheel["pivot"]]

        source = self.generate("arms")
        found = pivots("auto")
        self.assertGreaterEqual(len(found), 5)
        self.assertEqual(pivots("{arms: none}"), [])
        self.assertEqual(pivots("{body: suspension}"), [])
        self.assertEqual(len(pivots("{arms: suspension}")), len(found))
        at = next(wheel["at"] for wheel in self.rig(source)["tracks"][0]["wheels"] if wheel["pivot"])
        moved = pivots(f"{{forward: -z, wheels: [{{at: {at}, pivot: [-2.5, 0.75]}}]}}")
        self.assertEqual(moved, [[-2.5, 0.75]] + found[1:])

    def test_rigid_overrules_what_is_found(self):
        def sprung(source, settings):
            return len(self.centres(self.rig(source, settings), lambda wheel: wheel["travels"])) > 0

        self.write("tank.obj", str(tank()))
        dozer = self.generate("dozer")
        self.assertEqual([sprung("tank.obj", "auto"), sprung("tank.obj", "{rigid: true}")], [True, False])
        settings = ("auto", "{rigid: false}", "{drive: {frequency: 2}}")
        self.assertEqual([sprung(dozer, each) for each in settings], [False, True, True])

    def test_each_odd_kind_passes_its_checks(self):
        kinds = "mortar dozer half-track four-tracks rhomboid welded touching-wheels hidden-teeth".split()
        self.grouser("check", "--vehicle", *map(self.generate, kinds))

    def test_explain_gives_each_hypothesis_its_evidence(self):
        self.write("tank.obj", str(stubby_tank()))
        self.write("car.obj", str(props()["car"]))
        results = self.json("rig", "tank.obj", "car.obj", "--explain", status=1)["inputs"]
        rigged, refused = (each["explanation"] for each in results)
        for tally in rigged["hypotheses"] + refused["hypotheses"] + [rigged["front"], rigged["rigid"]]:
            points = [clue["points"] for clue in tally["evidence"]]
            self.assertAlmostEqual(tally["score"], sum(points), delta=0.2)
        self.assertEqual([each["outcome"] == "chosen" for each in rigged["hypotheses"][:2]], [True, False])
        self.assertLess(refused["hypotheses"][0]["score"], 0)
        self.assertRegex(self.grouser("rig", "tank.obj", "--explain").stdout,
                         r"(?s)mirrored about x = 0\n +5 axles.*hypothesis 1: 2 hollow tracks 5 m.*"
                         r"\+5.0 +it is a hollow ring")
        self.assertNotIn("explanation", self.json("rig", "tank.obj")["inputs"][0])

    def test_runners_are_not_offered_as_tracks(self):
        runner = [(-1.1, 0), (0.9, 0), (1.3, 0.25), (1.28, 0.29), (0.9, 0.05), (-1.1, 0.05)]
        sled = on_both_sides(lambda m, a, b: m.prism(runner, a, b).box(a, 0.05, -0.1, b, 0.4, 0),
                             Model().box(-0.5, 0.4, -1, 0.5, 0.5, 0.6), [(-0.5, -0.3), (0.3, 0.5)])
        self.assertNotIn("stands on are", self.refused("rig", self.write("sled.obj", str(sled))))

    def test_a_line_is_offered_only_if_the_model_then_passes(self):
        boxes = on_both_sides(lambda m, a, b: m.box(a, 0, -2.5, b, 1, 2.5), hull())
        self.write("boxes.obj", str(boxes))
        self.assertIn("stands on are", self.refused("rig", "boxes.obj"))
        self.write("strict.yaml", "{source: boxes.obj, vehicle: auto, limits: {pivot: 720}}")
        self.assertNotIn("stands on are", self.refused("rig", "strict.yaml"))


if __name__ == "__main__":
    main()
