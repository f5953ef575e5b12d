"""When a build goes wrong, nothing is lost and nothing partial is left."""
import os
import pathlib
import resource
import signal
import subprocess
import time

from harness import GROUSER, SANITIZED, Case, box_obj, main, slow_obj

NOBODY = 65534


def is_running(process):
    try:
        return pathlib.Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Faults(Case):
    def setUp(self):
        super().setUp()
        self.write("box.obj", box_obj())
        self.write("out/a.gpack", "the old pack")

    def assertUntouched(self):
        self.assertEqual(
            {path.name: path.read_bytes() for path in (self.folder / "out").iterdir()},
            {"a.gpack": b"the old pack"},
        )

    def start_stuck_build(self, *options):
        """Returns the build and its worker, which has been stopped as if it hung."""
        self.write("slow.obj", slow_obj())
        build = subprocess.Popen(
            [GROUSER, "build", "slow.obj", "-o", "out/a.gpack", "--no-cache", *options],
            cwd=self.folder,
            env=self.env,
            stderr=subprocess.PIPE,
            text=True,
            # The kernel hangs up on a whole process group that is orphaned while one of it is stopped.
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.addCleanup(build.stderr.close)
        self.addCleanup(build.kill)
        while build.poll() is None:
            for worker in subprocess.run(["pgrep", "-P", str(build.pid)], capture_output=True).stdout.split():
                os.kill(int(worker), signal.SIGSTOP)
                return build, int(worker)
        self.fail("the build ended before its worker was seen")

    def test_a_failed_build_keeps_the_old_output(self):
        self.write("bad.obj", "v 0 0 0\n")
        self.refused("build", "bad.obj", "-o", "out/a.gpack")
        self.assertUntouched()

    def test_a_full_disk(self):
        result = self.grouser(
            "build",
            "box.obj",
            "-o",
            "out/a.gpack",
            status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
        self.assertIn("out/a.gpack: error: cannot write it", result.stderr)
        self.assertUntouched()
        self.assertIn("No space left", self.refused("build", "box.obj", "-o", "/dev/full"))

    def test_an_export_changes_all_its_files_or_none(self):
        def export(color, **options):
            self.write("grid.mtl", f"newmtl paint\nKd {color}\n")
            self.grouser("export", "grid.obj", "-o", "export/a.obj", "--no-cache", **options)
            return {path.name: path.read_bytes() for path in (self.folder / "export").iterdir()}

        self.write("grid.obj", "mtllib grid.mtl\nusemtl paint\n" + slow_obj(20))
        red = export("1 0 0")
        room = len(red["a.obj"]) // 2
        self.assertLess(len(red["a.mtl"]), room)
        after = export(
            "0 0 1", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        )
        self.assertEqual(after, red)
        self.assertNotEqual(export("0 0 1")["a.mtl"], red["a.mtl"])

    def test_a_read_only_folder(self):
        self.folder.chmod(0o755)
        (self.folder / "out").chmod(0o555)
        self.addCleanup((self.folder / "out").chmod, 0o755)
        # Nothing is read-only to root. The program is opened first, since its folder may be closed to others.
        with open(GROUSER, "rb") as program:
            result = self.grouser(
                "build",
                "box.obj",
                "-o",
                "out/a.gpack",
                status=1,
                user=NOBODY if os.geteuid() == 0 else None,
                executable=f"/proc/self/fd/{program.fileno()}",
                pass_fds=[program.fileno()],
            )
        self.assertIn("cannot write it: Permission denied", result.stderr)
        self.assertUntouched()

    def test_a_worker_that_crashes_or_is_killed_is_one_diagnostic(self):
        for number, words in [(signal.SIGKILL, "was killed"), (signal.SIGTRAP, "crashed")]:
            build, worker = self.start_stuck_build()
            os.kill(worker, number)
            if number != signal.SIGKILL:
                os.kill(worker, signal.SIGCONT)
            self.assertRegex(build.stderr.read(), f"^slow.obj: error: its worker {words}[^\n]*\n$")
            self.assertEqual(build.wait(), 1)
            self.assertUntouched()

    def test_a_worker_that_hangs_is_one_diagnostic(self):
        build, worker = self.start_stuck_build("--time-limit", "3" if SANITIZED else "1.5")
        self.assertRegex(build.stderr.read(), "^slow.obj: error: it took longer than the time limit[^\n]*\n$")
        self.assertEqual((build.wait(), is_running(worker)), (1, False))

    def test_a_build_that_is_stopped_leaves_no_worker(self):
        for number in [signal.SIGINT, signal.SIGKILL]:
            build, worker = self.start_stuck_build()
            build.send_signal(number)
            self.assertEqual(build.wait(), -number)
            deadline = time.monotonic() + 30
            while is_running(worker) and time.monotonic() < deadline:
                time.sleep(0.01)
            self.assertFalse(is_running(worker))
            self.assertUntouched()

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        result = subprocess.run(
            [GROUSER, "build", "box.obj", "-o", "b.gpack", "--json"],
            cwd=self.folder,
            env=self.env,
            stdout=writer,
            stderr=subprocess.PIPE,
        )
        os.close(writer)
        self.assertEqual((result.returncode, result.stderr), (1, b""))
        self.assertEqual(self.json("info", "b.gpack")["models"][0]["triangles"], 12)


if __name__ == "__main__":
    main()
