"""Scene files: as people save them, with mistakes, and past the limits."""
import os
import re
import resource
import subprocess

from harness import SANITIZED, SOURCE, Case, box_obj, main

CLEAN = """\
models:
  crate: {source: art/crate.obj}
entities:
  - {name: ground, box: [20, 2, 20], position: [0, -1, 0]}
  - {name: a, model: crate, position: [0, 0.5, 0], body: {mass: 2}}
  - {name: b, model: crate, position: [3, 0.5, 0], body: {mass: 2}}
"""


class SceneCase(Case):
    def setUp(self):
        super().setUp()
        self.write("art/crate.obj", box_obj())

    def pack(self, text, name="scene.yaml"):
        self.grouser("build", self.write(name, text), "-o", "out.gpack")
        return (self.folder / "out.gpack").read_bytes()

    def errors(self, text, **options):
        self.write("scene.yaml", text)
        return self.grouser("build", "scene.yaml", "-o", "out.gpack", status=1, **options).stderr

    def entities(self, text, *arguments):
        output = self.json("sim", self.write("scene.yaml", text), "--steps", 0, *arguments)
        return {entity["name"]: entity for entity in output["entities"]}


class AsSaved(SceneCase):
    def test_every_way_to_save_it_gives_the_same_pack(self):
        clean = self.pack(CLEAN)
        merged = CLEAN.replace("- {name: a,", "- &a {name: a,").replace(
            "{name: b, model: crate, position: [3, 0.5, 0], body: {mass: 2}}",
            "{<<: *a, name: b, position: [3, .5, 0]}",
        )
        for label, text in {
            "CRLF": CLEAN.replace("\n", "\r\n"),
            "BOM": "\ufeff" + CLEAN,
            "UTF-16": CLEAN.encode("utf-16"),
            "UTF-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
            "no final newline": CLEAN.rstrip(),
            "trailing spaces": CLEAN.replace("\n", "  \n"),
            "document marks": "---\n" + CLEAN + "...\n---\n",
            "merge key": merged,
            "exponent": CLEAN.replace("0.5", "5e-1"),
            "tight list": CLEAN.replace("[20, 2, 20]", "[20,2,20]"),
            "backslash": CLEAN.replace("art/", ".\\art\\"),
        }.items():
            with self.subTest(label):
                self.assertEqual(self.pack(text), clean)
        self.assertEqual(self.pack(CLEAN, "СЦЕНА 1.YML"), clean)

    def test_a_locale_with_a_decimal_comma_changes_nothing(self):
        if not os.path.exists("/usr/share/i18n/locales/de_DE"):
            self.skipTest("the locales' sources are not installed")

        def results():
            self.grouser("export", self.write("scene.yaml", CLEAN), "-o", "out.obj", "--no-cache")
            hit = self.grouser("query", "scene.yaml", "ray", "0.25,9,0", "0.25,0,0", "--no-cache").stdout
            return self.pack(CLEAN), (self.folder / "out.obj").read_bytes(), hit

        clean = results()
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", self.folder / "comma"], check=True)
        self.env.update(LOCPATH=str(self.folder), LC_ALL="comma", XDG_CACHE_HOME=str(self.folder / "fresh"))
        # glibc's newlocale does not free its copy of LOCPATH.
        leaks = self.write("leaks.txt", "leak:argz_add_sep\n")
        self.env["LSAN_OPTIONS"] = f"suppressions={leaks}:print_suppressions=0"
        self.assertEqual(subprocess.check_output(["locale", "decimal_point"], env=self.env), b",\n")
        self.assertEqual(results(), clean)

    def test_names_are_kept_as_written(self):
        names = ["no", "007", "1e3", "null", "戦車 one", "true"]
        text = "entities:\n" + "".join(f"  - name: {name}\n" for name in names)
        self.assertEqual(list(self.entities(text)), names)

    def test_data_keeps_its_types(self):
        entity = self.entities("entities: [{name: a, data: {n: 5e-1, t: true, s: '7', l: [1, {x: ~}]}}]")["a"]
        self.assertEqual(entity["data"], {"n": 0.5, "t": True, "s": "7", "l": [1, {"x": None}]})

    def test_what_is_ambiguous_names_its_cause(self):
        for text, cause in [
            ("entities:\n\t- name: a\n", "scene.yaml:2:1: error: YAML does not allow a tab"),
            ("gravity: [0, -9,81, 0]\n", "decimal comma"),
            ("entities: [{position: [1,5, 2]}]\n", "1,5 may have a decimal comma"),
            ("entities: [{sphere: 0,5}]\n", "decimal comma"),
            ("entities:\n  - sphere: 0,5\n", "decimal point"),
            ("data:\n  health: 1,5\n", "decimal comma"),
            ("entities: [{name:a}]\n", "space after the colon"),
            ('models: {a: "art\\crate.obj"}\n', "backslash"),
            ("entities: []\n---\nentities: []\n", "second document"),
            ("entities: [{name: caf\xe9}]\n".encode("latin-1"), "UTF-8"),
            ("entities: [{position:[0, 1, 0]}]\n", "space after the colon"),
            ("entities: [{name: a,\u00a0box: 1}]\n", "no-break space"),
            ("data:\n  a:\u00a01\n  b: 2\n", "no-break space"),
            ("seed: 1\nsleep:\u00a0true\ndata: {}\n", "no-break space"),
            ("data: {id: 9007199254740993}\n", "quote it to keep them"),
            ("entities: [{box: 1, layers: 0110}]\n", "binary or octal"),
            ("entities:\n  - box:\n    name: a\n", "box must be a finite number, not nothing"),
            ("entities:\n  - model:\n    name: a\n", "model is empty"),
            ("", "empty"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.errors(text))


class Mistakes(SceneCase):
    def test_one_run_reports_every_error_in_order(self):
        lines = self.errors(
            """\
gravty: [0, 1, 0]
models:
  crate: {source: art/crate.obj, collider: mesh}
  lost: {source: art/lost.obj}
entities:
  - {name: a, model: crat}
  - {name: a, sphere: -1, friction: high}
  - {name: c, box: [1, 1, 1], box: 2, restitution: 2}
  - {name: d, model: crate, body: {}, drive: {left: 2}}
"""
        ).splitlines()
        expected = [
            "1:1: .*'gravty'.*did you mean 'gravity'", "4:18: error: art/lost.obj: cannot read it",
            "6:22: .*did you mean 'crate'", "7:12: .*duplicate name 'a'", "7:23: .*sphere must be above 0",
            "7:37: .*friction must be a finite number", "8:31: .*duplicate key 'box'", "8:52: .*from 0 to 1",
            "9:35: .*mesh collider", "9:46: .*not a vehicle", "9:53: .*from -1 to 1",
        ]
        self.assertEqual(len(lines), len(expected), lines)
        for line, pattern in zip(lines, expected):
            self.assertRegex(line, "^scene.yaml:" + pattern)

    def test_impossible_entities(self):
        for entity, cause in [
            ("{box: 1, sphere: 1}", "more than one"),
            ("{body: {}}", "no shape"),
            ("{sphere: 1, scale: [1, 2, 1]}", "cannot be stretched"),
            ("{sphere: .inf}", "finite"),
            ("{sphere: '1'}", "remove the quotes"),
            ("{capsule: {radius: 1, height: 1}}", "twice the radius"),
            ("{model: crate, pose: {lid: 5}}", "unknown joint 'lid'"),
            ("{states: {whole: crate}, state: hole}", "did you mean 'whole'"),
            ("{box: 1, actions: [{on: contact, switch: broken}]}", "unknown state 'broken'"),
            ("{actions: [{on: timer, remove: true}]}", "needs 'every'"),
            ("{actions: [{on: timer, every: 1}]}", "exactly one"),
            ("{script: lost.lua}", "lost.lua: cannot read it"),
            ("{camera: {near: 5, far: 1}}", "near plane"),
            ("{box: 1, mass: 3}", "put it under 'body'"),
            ("{box: 1, body: {friction: 1}}", "not of its body"),
            ("{box: 1, body: {mass: 1e-30}}", "mass must be from 1e-06"),
            ("{box: 1, body: {motion: static, velocity: [1, 0, 0]}}", "make its motion kinematic"),
            ("{model: art/crate.obj}", "list a file under models"),
        ]:
            with self.subTest(entity):
                self.assertIn(cause, self.errors(f"models: {{crate: art/crate.obj}}\nentities: [{entity}]"))

    def test_what_would_do_nothing_gets_a_warning(self):
        self.write("tank.obj", (SOURCE / "tests/golden/sources/tank.obj").read_bytes())
        for text, cause in [
            ("entities: [{box: 1, sensor: true, actions: [{on: contact, remove: true}]}]", "on: enter"),
            ("entities: [{box: 1, actions: [{on: contact, impulse: [0, 1, 0]}]}]", "cannot move '#1'"),
            ("entities: [{box: 1, actions: [{on: enter, remove: true}]}]", "is solid"),
            ("entities: [{actions: [{on: contact, remove: true}]}]", "no shape"),
            ("models: {c: {source: art/crate.obj, joints: {root: {min: -10, max: 30}}}}\n"
             "entities: [{model: c, pose: {root: 80}}]", "from -10 to 30"),
            ("{source: art/crate.obj, align: true}", "align turns only a vehicle"),
            ("models: {t: {source: tank.obj, vehicle: auto}}\n"
             "entities: [{model: t, body: {motion: static}, drive: {left: 1}}]", "will not drive"),
            ("data: {code: -007}", "kept as text"),
            ("prefabs: {p: {children: [{box: 1}]}}\nentities: [{prefab: p, scale: 2}]", "do not inherit it"),
            ("entities: [{visible: false, children: [{box: 1}]}]", "visible does nothing"),
            ("entities: [{light: {}, color: [1, 0, 0]}]", "put it under 'light'"),
            ("entities: [{light: {range: 5}}]", "range does nothing for a sun"),
            ("entities: [{light: {type: point, angle: 5}}]", "type: spot"),
            ("entities: [{box: 1, body: {motion: kinematic, mass: 5}}]", "unless the body is dynamic"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.grouser("info", self.write("scene.yaml", text)).stderr)

    def test_a_joint_that_turns_all_round_takes_any_pose(self):
        text = ("models: {c: {source: art/crate.obj, joints: {root: {min: -30, max: 330}}}}\n"
                "entities: [{model: c, pose: {root: -90}}]")
        self.grouser("info", "--strict", self.write("scene.yaml", text))

    def test_what_an_instance_cannot_take_back_gets_no_warning(self):
        text = """\
prefabs: {p: {box: 1, friction: 1, body: {mass: 5}}}
entities:
  - {prefab: p, body: {motion: static}}
  - {prefab: p, box: null, body: null}
  - {scale: 2, components: {smoke: 1}}
  - {states: {whole: {box: 1}, gone: }}
"""
        self.grouser("info", self.write("scene.yaml", text), "--strict")

    def test_a_file_or_key_in_the_wrong_place(self):
        self.write("model.yaml", "source: art/crate.obj")
        self.write("other.yaml", "entities: []")
        self.assertIn("list it under models", self.errors("include: model.yaml"))
        self.assertIn("take it in with include", self.errors("models: {a: other.yaml}"))
        self.assertIn("beside source", self.errors("{source: art/crate.obj, vehicle: {up: z}}"))
        self.assertIn("beside 'scenes'", self.errors("scenes: {a: {start: b}, b: {}}"))

    def test_a_model_too_far_out_to_simulate(self):
        self.write("far.obj", "v 0 0 4e6\nv 9 0 4e6\nv 0 9 4e6\nf 1 2 3\n")
        self.grouser("info", "far.obj")
        self.assertIn("move it to the origin", self.refused("sim", "far.obj"))

    def test_a_script_is_checked_when_it_is_built(self):
        self.write("bad.lua", "local a = 1\nreturn {{\n  update = function( end\n")
        self.assertRegex(self.errors("entities: [{script: bad.lua}]"), r"^bad.lua:3:\d+: error")

    def test_cycles_are_shown(self):
        self.write("other.yaml", "include: scene.yaml")
        self.assertIn("scene.yaml -> other.yaml -> scene.yaml", self.errors("include: other.yaml"))
        self.assertIn("a -> b -> a", self.errors("prefabs: {a: {prefab: b}, b: {children: [{prefab: a}]}}"))
        self.assertIn("a -> b -> a", self.errors("entities: [{name: a, parent: b}, {name: b, parent: a}]"))
        self.write("other.yaml", "extends: scene.yaml")
        self.assertIn("scene.yaml -> other.yaml -> scene.yaml", self.errors("extends: other.yaml"))
        self.assertIn("cycle", self.errors("data: &a {b: *a}"))

    def test_control_characters_reach_the_terminal_as_text(self):
        said = self.errors('entities: [{model: "\\e[2J\\x9b"}]')
        self.assertIn("\\x1b[2J", said)
        self.assertIsNone(re.search("[\x1b\x9b]", said))


class Composition(SceneCase):
    def test_prefabs_take_overrides_and_name_their_children(self):
        found = self.entities(
            """\
prefabs:
  post: {box: 1, position: [0, 5, 0], data: {a: 1, b: 2}, children: [{name: lamp, position: [0, 1, 0]}]}
  tall: {prefab: post, position: [0, 9, 0]}
entities:
  - {name: flag, parent: two/lamp, position: [1, 0, 0]}
  - {name: one, prefab: post, data: {b: 3}}
  - {name: two, prefab: tall, box: null, sphere: 1, rotation: [0, 90, 0]}
"""
        )
        self.assertEqual(set(found), {"one", "one/lamp", "two", "two/lamp", "flag"})
        self.assertEqual(found["one"]["data"], {"a": 1, "b": 3})
        self.assertNear(found["one/lamp"]["position"], [0, 6, 0], 1e-5)
        self.assertNear(found["flag"]["position"], [0, 10, -1], 1e-5)

    def test_includes_count_once_and_keep_their_own_folder(self):
        self.write("art/kit.yaml", "models: {crate: crate.obj}\nentities: [{name: kit, model: crate}]")
        self.write("art/more.yaml", "include: kit.yaml\nentities: [{name: more}]")
        text = "include: [art/kit.yaml, art/more.yaml]\nentities: [{name: own}]"
        self.assertEqual(list(self.entities(text)), ["kit", "more", "own"])

    def test_named_scenes_share_models(self):
        self.write("second.yaml", "entities: [{name: two, model: crate}]")
        text = (
            "models: {crate: art/crate.obj}\nscenes: {a: {entities: [{name: one}]}, b: second.yaml}\nstart: b"
        )
        self.assertEqual(list(self.entities(text)), ["two"])
        self.assertEqual(list(self.entities(text, "--scene", "a")), ["one"])

    def test_a_grain_of_sand_falls_and_rests(self):
        self.write("scene.yaml", "entities: [{box: 2, position: [0, -1, 0]},\n"
                                 "  {sphere: 0.0002, position: [0, 0.1, 0], body: {}}]")
        grain = self.json("sim", "scene.yaml", "--steps", 120)["entities"][1]
        self.assertTrue(grain["asleep"])
        self.assertNear(grain["position"], [0, 0.0002, 0], 1e-4)

    def test_the_order_of_brakes_does_not_matter(self):
        scene = "prefabs: {p: {drive: {%s}}}\nentities: []"
        spelled_out = self.pack(scene % "left_brake: 0.25, right_brake: 1")
        self.assertEqual(self.pack(scene % "left_brake: 0.25, brake: 1"), spelled_out)
        self.assertEqual(self.pack(scene % "brake: 1, left_brake: 0.25"), spelled_out)
        self.assertNotEqual(self.pack(scene % "brake: 1"), spelled_out)

    def test_a_model_file_extends_another(self):
        self.write("art/fleet.yaml", "scale: 3\ncollider: box")
        self.write("art/crate.yaml", "source: crate.obj\nextends: fleet.yaml")
        self.write("scene.yaml", "models: {a: art/crate.yaml, b: {source: art/crate.yaml, scale: 2}}")
        sizes = [model["aabb"]["max"][0] for model in self.json("info", "scene.yaml")["models"]]
        self.assertNear(sizes, [1.5, 1], 1e-3)

    def test_scale_is_baked_into_every_kind_of_collider(self):
        for collider in ["auto", "box", "sphere", "capsule", "parts"]:
            with self.subTest(collider):
                scene = f"""\
models: {{crate: {{source: art/crate.obj, collider: {collider}}}}}
entities:
  - {{name: plain, model: crate}}
  - {{name: tall, model: crate, position: [9, 0, 0], scale: [1, 3, 1]}}
"""
                hits = self.grouser(
                    "query", self.write("scene.yaml", scene), "ray", "0,9,0", "0,0,0", "9,9,0", "9,0,0"
                )
                plain, tall = (9 - float(d) for d in re.findall(r"([\d.]+) m", hits.stdout))
                self.assertAlmostEqual(tall / plain, 3, delta=0.15)


class Limits(SceneCase):
    def refusal(self, text):
        """Under a cap on memory and on processor time."""

        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
            if not SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

        return self.errors(text, preexec_fn=cap)

    def test_aliases(self):
        levels = "".join(f"  l{i}: &l{i} [{', '.join([f'*l{i - 1}'] * 9)}]\n" for i in range(1, 20))
        self.assertIn("aliases expand past the limit", self.refusal("data:\n  l0: &l0 [x]\n" + levels))

    def test_nesting(self):
        self.assertIn("limit of 64 levels", self.refusal("data: " + "[" * 100000))
        self.assertIn("limit of 32 levels", self.refusal("data: " + "{a: " * 40 + "1" + "}" * 40))

    def test_entities(self):
        levels = "".join(
            f"  p{i}: {{children: [{', '.join([f'{{prefab: p{i - 1}}}'] * 9)}]}}\n" for i in range(1, 12)
        )
        self.assertIn(
            "limit of 2000000", self.refusal("entities: [{prefab: p11}]\nprefabs:\n  p0: {}\n" + levels)
        )

    def test_includes(self):
        for i in range(40):
            self.write(f"{i}.yaml", f"include: {i + 1}.yaml")
        self.assertIn("include is nested past the limit of 32", self.refusal("include: 0.yaml"))

    def test_file_size(self):
        for name, size, limit in [("huge.yaml", 300 << 20, "256 MiB"), ("huge.obj", 3 << 30, "2 GiB")]:
            os.truncate(self.write(name, ""), size)
            self.assertIn(f"limit of {limit}", self.refused("info", name))


if __name__ == "__main__":
    main()
