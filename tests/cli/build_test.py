"""grouser build: its outputs, its cache and its depfile."""
import os
import pty
import re
import shutil
import subprocess
import time

from PIL import Image

from harness import GROUSER, Case, box_obj, main, slow_obj

TEXTURED = "mtllib {0}.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"


class BuildCase(Case):
    def setUp(self):
        super().setUp()
        self.write("plain.obj", box_obj())
        self.write("art/sign.obj", TEXTURED.format("sign"))
        self.write("art/sign.mtl", "newmtl paint\nmap_Kd paint.png\n")
        self.write("scene.yaml", "models: {plain: plain.obj, sign: art/sign.obj}\n"
                                 "entities: [{model: plain, body: {}}, {model: sign}]")

    def paint(self, color, name="art/paint.png"):
        Image.new("RGB", (8, 8), color).save(self.folder / name, "PNG")

    def read(self, name):
        return (self.folder / name).read_bytes()


class Outputs(BuildCase):
    def test_one_bad_model_does_not_hide_the_others(self):
        self.write("bad.obj", "v 0 0 0\nf 1 2 3\n")
        result = self.json("build", "plain.obj", "bad.obj", "scene.yaml", "-o", "out", status=1)
        self.assertEqual([(i["ok"], i["outputs"]) for i in result["inputs"]],
                         [(True, ["out/plain.gpack"]), (False, []), (True, ["out/scene.gpack"])])
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["plain.gpack", "scene.gpack"])

    def test_two_inputs_cannot_share_an_output(self):
        self.write("art/plain.obj", box_obj())
        self.assertIn("would both write out/plain.gpack", self.refused("build", "plain.obj", "art/plain.obj", "-o", "out"))
        self.assertIn("would both write", self.refused("build", "plain.obj", "scene.yaml", "-o", "one.gpack"))

    def test_an_output_that_is_an_input_is_refused(self):
        self.grouser("build", "plain.obj", "-o", "plain.gpack")
        os.link(self.folder / "art/sign.mtl", self.folder / "link.gpack")
        for arguments in [("plain.obj", "-o", "./plain.obj"), ("plain.gpack", "-o", "."), ("scene.yaml", "-o", "link.gpack"),
                          ("scene.yaml", "-o", "x.gpack", "--depfile", "scene.yaml")]:
            self.assertIn("also an input", self.refused("build", *arguments))
        self.assertEqual(self.read("plain.obj").decode(), box_obj())

    def test_a_depfile_or_stdout_is_no_place_for_a_pack(self):
        self.assertIn("overwrite a pack", self.refused("build", "plain.obj", "-ox.gpack", "--depfile=./x.gpack"))
        self.grouser("build", "plain.obj", "-o", "-", status=2)

    def test_a_scripts_unset_variable_is_wrong_usage(self):
        for option in ["--cache", "--depfile", "--root", "-o"]:
            self.grouser("build", "plain.obj", "-o", "a.gpack", option, "", status=2)

    def test_options_that_a_pack_cannot_follow_are_refused(self):
        self.grouser("build", "plain.obj", "-o", "a.gpack")
        self.assertIn("cannot change a pack", self.refused("build", "a.gpack", "-ob.gpack", "--uncompressed"))
        self.assertIn("built as a prop", self.refused("check", "a.gpack", "--vehicle"))

    def test_the_same_bytes_from_any_folder_jobs_cache_or_prebuilt_packs(self):
        self.paint("red")
        self.grouser("build", "scene.yaml", "-o", "a.gpack", "-j", 1, "--no-cache")
        shutil.copytree(self.folder, self.folder / "far/away", ignore=shutil.ignore_patterns("far"))
        for _ in ("cold", "warm"):
            self.grouser("build", self.folder / "far/away/scene.yaml", "-o", "b.gpack", "-j", 8)
            self.assertEqual(self.read("b.gpack"), self.read("a.gpack"))
        self.grouser("build", "plain.obj", "art/sign.obj", "-o", "farm")
        self.write("linked.yaml", self.read("scene.yaml").replace(b"plain.obj", b"farm/plain.gpack")
                   .replace(b"art/sign.obj", b"farm/sign.gpack"))
        self.grouser("build", "linked.yaml", "-o", "c.gpack")
        self.assertEqual(self.read("c.gpack"), self.read("a.gpack"))

    def test_only_a_static_entity_keeps_a_mesh_tree(self):
        def collision_bytes(entity):
            self.write("s.yaml", f"models: {{plain: plain.obj}}\nentities: [{entity}]")
            return self.json("info", "s.yaml")["bytes"]["collision"]
        self.assertLess(collision_bytes("{model: plain, body: {}}"), collision_bytes("{model: plain}"))

    def test_a_static_model_with_joints_keeps_its_mesh_tree(self):
        self.write("s.yaml", "models: {a: {source: lid.obj, joints: {lid: {}}}}\nentities: [{model: a}]")
        self.write("lid.obj", "o lid\n" + box_obj())
        static = self.json("info", "s.yaml")["bytes"]["collision"]
        self.write("s.yaml", self.read("s.yaml").replace(b"model: a}", b"model: a, body: {}}"))
        self.assertLess(self.json("info", "s.yaml")["bytes"]["collision"], static)

    def test_strict_fails_on_a_warning_even_from_the_cache(self):
        self.assertIn("warning", self.grouser("build", "scene.yaml", "-o", "a.gpack").stderr)
        self.assertIn("paint.png", self.refused("build", "scene.yaml", "-o", "b.gpack", "--strict"))
        self.assertFalse((self.folder / "b.gpack").exists())

    def test_root_confines_reads_through_links_too(self):
        self.grouser("build", "art/sign.obj", "-o", "a.gpack", "--root", "art")
        os.symlink("../plain.obj", self.folder / "art/link.obj")
        self.write("art/up.yaml", "source: ../plain.obj")
        for name in ["plain.obj", "art/link.obj", "art/up.yaml"]:
            self.grouser("build", name, "-o", "a.gpack")
            self.assertIn("outside", self.refused("build", name, "-o", "a.gpack", "--root", "art"))

    def test_progress_shows_only_on_a_terminal(self):
        self.assertEqual(self.grouser("build", "plain.obj", "-o", "a.gpack").stderr, "")
        screen, terminal = pty.openpty()
        subprocess.run([GROUSER, "build", "plain.obj", "-o", "a.gpack", "--no-cache"], cwd=self.folder, env=self.env,
                       stdout=terminal, stderr=terminal, check=True)
        os.close(terminal)
        self.assertIn(b"] 0/1 plain.obj", os.read(screen, 4096))
        os.close(screen)


class Cache(BuildCase):
    def compiled(self, *options):
        models = self.json("build", "scene.yaml", "-o", "a.gpack", "--cache", "cache", *options)["inputs"][0]["models"]
        return [model["name"] for model in models if not model["reused"]]

    def test_only_the_users_of_a_change_are_rebuilt(self):
        self.assertEqual(self.compiled(), ["plain", "sign"])
        os.utime(self.folder / "plain.obj")
        self.write("scene.yaml", b"# moved down a line\n" + self.read("scene.yaml"))
        self.assertEqual(self.compiled(), [])
        self.paint("red", "art/PAINT.PNG")
        self.assertEqual(self.compiled(), ["sign"])
        self.paint("blue", "art/PAINT.PNG")
        self.assertEqual(self.compiled(), ["sign"])
        self.write("art/sign.mtl", "newmtl paint\nKd 1 0 0\n")
        self.assertEqual(self.compiled(), ["sign"])
        self.write("scene.yaml", self.read("scene.yaml").replace(b"plain.obj", b"{source: plain.obj, scale: 2}"))
        self.assertEqual(self.compiled(), ["plain"])
        self.assertEqual(self.compiled("--no-cache"), ["plain", "sign"])

    def test_another_build_of_a_library_rebuilds_everything(self):
        loaded = subprocess.run(["ldd", GROUSER], capture_output=True, text=True, check=True).stdout
        library = re.search(r"(libmeshoptimizer\S*) => (\S+)", loaded)
        if not library:
            self.skipTest("meshoptimizer is part of the program")
        self.compiled()
        self.env["LD_PRELOAD"] = str(self.folder / "lib" / library[1])
        self.env["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
        for added, rebuilt in [(b"", []), (b"patched", ["plain", "sign"])]:
            self.write(self.env["LD_PRELOAD"], self.read(library[2]) + added)
            self.assertEqual(self.compiled(), rebuilt)

    def test_an_unchanged_output_gets_a_new_time_and_a_damaged_one_is_written_again(self):
        self.compiled()
        good = self.read("a.gpack")
        os.utime(self.folder / "a.gpack", (0, 0))
        self.compiled()
        self.assertGreater((self.folder / "a.gpack").stat().st_mtime, 0)
        self.write("a.gpack", good[:-1] + bytes([good[-1] ^ 1]))
        self.assertEqual((self.compiled(), self.read("a.gpack")), ([], good))

    def test_a_damaged_entry_is_rebuilt(self):
        self.compiled()
        good = self.read("a.gpack")
        cut, flipped = (self.folder / "cache").iterdir()
        cut.write_bytes(cut.read_bytes()[:40])
        data = bytearray(flipped.read_bytes())
        data[len(data) // 2] ^= 1
        flipped.write_bytes(data)
        self.assertEqual(self.compiled(), ["plain", "sign"])
        self.assertEqual((self.compiled(), self.read("a.gpack")), ([], good))

    def test_a_source_that_changes_during_the_build_is_stored_as_what_was_compiled(self):
        self.write("slow.obj", slow_obj())
        build = subprocess.Popen([GROUSER, "build", "slow.obj", "plain.obj", "-o", "out", "-j1", "-q", "--cache", "cache"],
                                 cwd=self.folder, env=self.env)
        # Both have been looked up by the time that the first has a worker.
        while build.poll() is None and subprocess.run(["pgrep", "-P", str(build.pid)], capture_output=True).returncode:
            pass
        self.write("plain.obj", box_obj(5))
        self.assertEqual(build.wait(), 0)
        for width in (5, 1):
            self.write("plain.obj", box_obj(width))
            self.assertEqual(self.json("info", "plain.obj", "--cache", "cache")["models"][0]["aabb"]["max"][0], width / 2)

    def test_a_profile_charges_only_the_stages_that_ran(self):
        self.write("slow.obj", slow_obj(100))
        cold, warm = ({row["name"]: row["ms"] for row in self.json("build", "slow.obj", "-o", "out", "--profile")["profile"]}
                      for _ in range(2))
        self.assertGreater(cold["import"], cold["joints"])
        self.assertEqual(list(warm), ["read", "cache", "link", "write"])
        self.assertRegex(self.grouser("build", "plain.obj", "-o", "out", "--profile").stdout, r"colliders +[\d.]+ +[\d.]+%")

    def test_its_size_is_capped(self):
        other = self.write("cache/not ours.txt", "kept")
        for i in range(12):
            self.write(f"m{i}.obj", box_obj(i + 1))
        self.grouser("build", *(f"m{i}.obj" for i in range(12)), "-o", "out", "--cache", "cache", "--cache-size", 0.006)
        sizes = [path.stat().st_size for path in (self.folder / "cache").glob("*.gcache")]
        self.assertTrue(0 < len(sizes) < 12 and sum(sizes) <= 6000, sizes)
        self.assertTrue(other.exists())

    def test_builds_share_it_at_the_same_time(self):
        builds = [subprocess.Popen([GROUSER, "build", "scene.yaml", "-o", f"{i}.gpack", "--cache", "cache"], cwd=self.folder,
                                   env=self.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for i in range(6)]
        self.assertEqual([build.wait() for build in builds], [0] * 6)
        self.assertEqual(len({self.read(f"{i}.gpack") for i in range(6)}), 1)
        self.assertEqual(self.compiled(), [])


class Depfile(BuildCase):
    ODD = "mod èles $1 #2 (3)/戦車 [x]"

    def follows_changes(self, tool):
        model = self.write(f"{self.ODD}.obj", TEXTURED.format("skin"))
        materials = self.write(model.parent / "skin.mtl", "newmtl paint\nmap_Kd paint.png\n")
        self.write("scene.yaml", f'models: {{a: "{self.ODD}.obj"}}')
        self.grouser("info", "scene.yaml")  # so that the first depfile comes from a cache hit

        def rebuilds():
            result = subprocess.run(tool, cwd=self.folder, env=self.env, capture_output=True, text=True)
            self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
            time.sleep(0.02)
            return " kB" in result.stdout

        self.assertEqual([rebuilds(), rebuilds()], [True, False])
        for change in [lambda: self.paint("red", model.parent / "paint.png"), lambda: self.paint("blue", model.parent / "paint.png"),
                       model.touch, materials.unlink]:
            change()
            self.assertEqual([rebuilds(), rebuilds()], [True, False])

    def test_make(self):
        self.write("Makefile", f"out/a\\ b.gpack:\n\t@{GROUSER} build scene.yaml -o '$@' --depfile out/a.d\n-include out/a.d\n")
        self.follows_changes(["make"])

    def test_ninja(self):
        self.write("build.ninja", f"builddir = out\nrule pack\n  command = {GROUSER} build $in -o $out --depfile out/a.d\n"
                                  "  depfile = out/a.d\n  deps = gcc\nbuild out/a$ b.gpack: pack scene.yaml\n")
        self.follows_changes(["ninja"])

    def test_a_name_that_would_be_code_is_refused(self):
        self.write("a;b.obj", box_obj())
        self.assertIn("a depfile cannot hold", self.refused("build", "a;b.obj", "-o", "a.gpack", "--depfile", "a.d"))

    def test_a_name_that_make_would_misread_is_refused(self):
        self.assertIn("has a %", self.refused("build", "plain.obj", "-o", "100%.gpack", "--depfile", "a.d"))
        self.write("a[1].obj", box_obj())
        self.grouser("build", "a[1].obj", "-o", "a.gpack", "--depfile", "a.d")
        self.write("a1.obj", box_obj())
        self.assertIn("brackets match", self.refused("build", "a[1].obj", "-o", "a.gpack", "--depfile", "a.d"))


if __name__ == "__main__":
    main()
