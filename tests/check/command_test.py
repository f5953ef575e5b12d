"""grouser check, from the shell."""
import re
import subprocess
import xml.etree.ElementTree as xml

from harness import BUILD, Case, box_obj, main, shared

SAMPLE = BUILD / "samples" / "tank.obj"
GROUND = "  - {name: ground, box: [40, 2, 40], position: [0, -1, 0]}\n"


def statuses(result):
    return {check["name"]: check["status"] for check in result["checks"]}


def named(result, name):
    return next(check for check in result["checks"] if check["name"] == name)


class Models(Case):
    def test_says_what_it_took_each_bare_model_for(self):
        self.write("crate.obj", box_obj())
        lines = self.grouser("check", SAMPLE, "crate.obj").stdout.splitlines()
        self.assertRegex(lines[0], r"PASS .*\(vehicle\): \d+ passed, 0 warned")
        self.assertIn("build needs --vehicle or a rig file", lines[1])
        self.assertRegex(lines[2], r"PASS  crate.obj \(prop\)")
        self.assertIn("taken for a prop", lines[3])
        self.assertEqual(lines[4], "2 of 2 inputs pass")

    def test_with_vehicle_no_tracks_is_a_failure(self):
        self.write("crate.obj", box_obj())
        output = self.json("check", "crate.obj", SAMPLE, "--vehicle", status=1)
        self.assertEqual([result["passed"] for result in output["inputs"]], [False, True])
        self.assertIn("track", named(output["inputs"][0], "compiles")["message"])

    def test_a_pack_gets_the_verdict_of_its_source(self):
        self.write("slow.yaml", f"source: {SAMPLE}\nvehicle: {{drive: {{acceleration: 0.3}}}}\n"
                   "limits: {pivot: 1}\n")
        self.grouser("build", "slow.yaml", "-o", "slow.gpack")
        source, pack = self.json("check", "slow.yaml", "slow.gpack", status=1)["inputs"]
        self.assertEqual(source["checks"], pack["checks"])
        self.assertEqual(named(pack, "acceleration")["status"], "fail")
        self.assertEqual(named(pack, "pivot")["limit"], 1)

    def test_a_warning_passes_unless_strict(self):
        inside_out = "".join("f " + " ".join(line.split()[:0:-1]) + "\n" if line[0] == "f" else line + "\n"
                             for line in box_obj().splitlines())
        self.write("flawed.mtl", "newmtl paint\nmap_Kd gone.png\n")
        sliver = "v 0 0 0\nv 0.1 0 0\nv 0.2 0 0\nf -1 -2 -3\n"
        self.write("flawed.obj", "mtllib flawed.mtl\nusemtl paint\n" + inside_out + sliver)
        self.grouser("build", "flawed.obj", "-o", "flawed.gpack")
        for path in "flawed.obj", "flawed.gpack":
            result = self.json("check", path)["inputs"][0]
            warned = [name for name, status in statuses(result).items() if status == "warn"]
            self.assertEqual(warned, ["degenerate_triangles", "inside_out", "missing_textures"])
            strict = self.json("check", path, "--strict", status=1)["inputs"][0]
            self.assertEqual(strict["checks"], result["checks"])

    def test_an_authored_collider_that_is_too_small_fails(self):
        collider = "".join("f " + " ".join(str(int(index) + 8) for index in line.split()[1:]) + "\n"
                           if line[0] == "f" else line + "\n" for line in box_obj(1, 1, 1).splitlines())
        self.write("post.obj", "o post\n" + box_obj(1, 3, 1) + "o UCX_post\n" + collider)
        fit = named(self.json("check", "post.obj", status=1)["inputs"][0], "collider_fit")
        self.assertAlmostEqual(fit["value"], 100 / 3, delta=0.1)

    def test_a_bad_input_does_not_hide_the_others(self):
        self.write("crate.obj", box_obj())
        output = self.json("check", "gone.obj", "crate.obj", status=1)
        self.assertEqual([result["kind"] for result in output["inputs"]], ["unknown", "prop"])

    def test_junit_keeps_names_as_text(self):
        name = "a<b>&\"'\x01.obj"
        self.write(name, box_obj(0.001, 0.001, 0.001))
        self.grouser("check", name, SAMPLE, "--junit", "out/results.xml", status=1)
        tiny, tank = xml.parse(self.folder / "out/results.xml").getroot()
        self.assertEqual(tiny.get("name"), name.replace("\x01", "?"))
        self.assertEqual([case.get("name") for case in tiny.findall("testcase[failure]")], ["min_size"])
        failure = tiny.find("testcase/failure")
        self.assertEqual(failure.text, failure.get("message"))
        self.assertEqual((tiny.get("failures"), tank.get("failures")), ("1", "0"))
        self.assertEqual(int(tank.get("tests")), len(tank))

    def test_a_report_never_replaces_an_input(self):
        self.write("crate.obj", box_obj())
        self.refused("check", "crate.obj", "--report", "crate.obj")
        self.assertEqual((self.folder / "crate.obj").read_text(), box_obj())


class Scenes(Case):
    def check(self, entities, status, header=""):
        self.write("scene.yaml", f"{header}entities:\n{GROUND}{entities}")
        return self.json("check", "scene.yaml", status=status)["inputs"][0]

    def test_a_sound_scene_passes_with_or_without_sleep(self):
        stack = "".join(f"  - {{name: b{i}, box: [1, 1, 1], position: [0, {i + 0.5}, 0], body: {{}}}}\n"
                        for i in range(3))
        for header in "", "sleep: false\n":
            result = self.check(stack, 0, header)
            self.assertEqual(list(statuses(result).values()), ["pass"] * 3)

    def test_bodies_that_start_inside_each_other(self):
        result = self.check("  - {name: sunk, box: [1, 1, 1], position: [0, 0.2, 0], body: {}}\n", 1)
        self.assertIn('"sunk" starts 0.3 m inside "ground"', named(result, "start_overlap")["message"])

    def test_a_body_that_falls_out_of_the_world(self):
        result = self.check("  - {name: lost, sphere: 0.5, position: [30, 1, 0], body: {}}\n", 1)
        self.assertEqual(statuses(result), {"start_overlap": "pass", "falls_out": "fail", "settles": "pass"})
        self.assertIn('"lost"', named(result, "falls_out")["message"])

    def test_a_body_that_never_settles(self):
        ball = "  - {name: ball, sphere: 0.5, position: [0, 0.5, 0], body: {velocity: [0.5, 0, 0]}}\n"
        result = self.check(ball, 1)
        self.assertEqual(statuses(result), {"start_overlap": "pass", "falls_out": "pass", "settles": "fail"})

    def test_a_tank_that_is_driven_off_the_edge_is_a_warning(self):
        header = f"models: {{tank: {{source: {SAMPLE}, vehicle: auto}}}}\n"
        result = self.check("  - {name: t, model: tank, drive: {left: 1, right: 1}}\n", 0, header)
        self.assertEqual((statuses(result)["falls_out"], statuses(result)["course"]), ("warn", "pass"))

    def test_a_script_that_fails_is_reported(self):
        self.write("bad.lua", "return {update = function(self) error('jammed') end}")
        result = self.check("  - {name: e, script: bad.lua}\n", 1)
        self.assertIn("jammed", named(result, "compiles")["message"])


class Fleets(Case):
    def passes_untuned(self, paths, kinds):
        table = self.grouser("check", *paths).stdout
        self.assertEqual(re.findall(r"^PASS .* \((\w+)\):", table, re.MULTILINE), kinds)

    def test_every_kind_of_generated_tank(self):
        kinds = ("belt relief ribbon toothed-ribbon links alternating-links bottomless interleaved egg "
                 "sagging uneven paired-wheels skirts stray square yawed solid").split()
        for kind in kinds:
            subprocess.run([BUILD / "make-tank", self.folder / f"{kind}.obj", kind, "1"], check=True)
        self.passes_untuned([f"{kind}.obj" for kind in kinds], ["vehicle"] * len(kinds))

    def test_the_real_models(self):
        rows = [line.split("\t") for line in shared("models/expected.tsv").read_text().splitlines()]
        alone = [row for row in rows if row[8] == "alone"]
        self.passes_untuned([shared("models") / row[0] for row in alone],
                            ["vehicle" if row[2] == "2" else "track" for row in alone])


if __name__ == "__main__":
    main()
