"""grouser play under Xvfb, with real key presses and mouse moves."""
import os
import queue
import re
import subprocess
import threading
import time

from harness import BUILD, GROUSER, Case, main

SIZE = "320x240"
PATIENCE = 180
SCENE = """\
# Keep this comment.
entities:
  - {name: ground, box: [10, 1, 10], position: [0, -0.5, 0]}
  - {name: crate, box: 2, position: [0, 1, 0]}  # and this
"""


class Play(Case):
    def setUp(self):
        super().setUp()
        reader, writer = os.pipe()
        # With no window manager, the window fills the screen and gets the keys while the pointer is on it.
        server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-nolisten", "tcp", "-noreset", "-screen", "0", f"{SIZE}x24"],
            pass_fds=[writer],
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        os.close(writer)
        with os.fdopen(reader) as number:
            self.env["DISPLAY"] = ":" + number.readline().strip()
        self.env.pop("WAYLAND_DISPLAY", None)
        # D-Bus and the GLX driver leak, in libraries that SDL has unloaded by then, so none can be named.
        self.env["ASAN_OPTIONS"] += ":detect_leaks=0"

    def play(self, source, *options):
        self.game = subprocess.Popen(
            [GROUSER, "play", source, "--size", SIZE, "--quality", "low", *options],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.addCleanup(self.game.wait)
        self.addCleanup(self.game.kill)
        self.lines = queue.Queue()

        def listen(stream, lines):
            with stream:
                for line in stream:
                    lines.put(line)
            lines.put(None)

        threading.Thread(target=listen, args=(self.game.stdout, self.lines), daemon=True).start()
        self.expect("^(playing|editing) ")
        self.do("mousemove", 160, 120, "search", "--name", "grouser - ", "windowfocus", "--sync")

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True, timeout=PATIENCE)

    def expect(self, pattern):
        said = []
        while line := self.lines.get(timeout=PATIENCE):
            if found := re.search(pattern, line):
                return found
            said.append(line)
        self.fail(f"play ended without saying {pattern}: {said}")

    def press(self, key, pattern):
        self.do("key", key)
        return self.expect(pattern)

    def drag_crate(self):
        self.do("mousemove", 160, 110, "mousedown", 1)
        self.expect("selected crate")
        self.do("mousemove", 180, 110, "mousemove", 210, 110, "mouseup", 1)
        self.expect("moved crate")

    def test_drive_a_tank_then_select_drag_and_save(self):
        # The script tells how far the run has come, however slow the machine is.
        self.write(
            "odometer.lua",
            "return {update = function(self) if scene.input('throttle') > 0 then\n"
            "  self.data.steps = (self.data.steps or 0) + 1\n"
            "  if self.data.steps == 120 then print('driven') end end end}",
        )
        text = (
            SCENE.replace("10, 1, 10", "14, 1, 24").replace("box: 2", "box: 3")
            + f"""\
  - {{name: tank, model: tank, position: [-5, 0, 7]}}
  - {{script: odometer.lua}}
models: {{tank: {{source: '{BUILD}/samples/tank.obj', vehicle: auto}}}}
"""
        )
        path = self.write("scene.yaml", text)
        self.play("scene.yaml")
        self.do("keydown", "Up")
        self.expect("driven")
        self.do("keyup", "Up")
        x, _, z = map(float, self.press("Escape", "tank ended at (.*)")[1].split(","))
        self.assertTrue(z < 5 and abs(x + 5) < 1, (x, z))
        self.assertEqual(self.game.wait(), 0)

        self.play("scene.yaml", "--edit")
        self.drag_crate()
        self.assertEqual(path.read_text(), text)
        self.press("ctrl+s", "saved scene.yaml")
        moved = re.search(r"box: 3, position: (\[(\S+), 1, (\S+)\])", path.read_text())
        self.assertEqual(path.read_text(), text.replace("[0, 1, 0]", moved[1]))
        self.assertTrue(float(moved[2]) < -0.5 and float(moved[3]) < -0.5, moved[1])

    def test_every_edit_and_undo(self):
        path = self.write("scene.yaml", SCENE)
        self.play("scene.yaml", "--edit")
        self.do("mousemove", 160, 110, "click", 1)
        self.expect("selected crate")
        self.press("l", "^locked")
        self.do("mousemove", 5, 5, "click", 1)
        for key, outcome in [
            ("bracketleft", "turned crate"),
            ("equal", "scaled crate"),
            ("d", "added crate-2"),
            ("Delete", "deleted crate-2"),
            ("a", "added box"),
            ("ctrl+z", "undone"),
            ("ctrl+s", "saved"),
        ]:
            self.press(key, outcome)
        self.assertEqual(
            path.read_text(),
            SCENE.replace("[0, 1, 0]}", "[0, 1, 0], rotation: [0, 15, 0], scale: [1.25, 1.25, 1.25]}"),
        )

    def test_work_is_never_lost(self):
        path = self.write("scene.yaml", SCENE)
        self.play("scene.yaml", "--edit")
        self.drag_crate()
        theirs = SCENE + "# Someone else's line.\n"
        path.write_text(theirs)
        self.expect("keeping the unsaved edits")
        self.press("ctrl+s", "changed on disk")
        self.press("Escape", "unsaved edits")
        self.do("key", "n")
        self.press("Escape", "unsaved edits")
        self.do("key", "y")
        self.assertEqual((self.game.wait(), path.read_text()), (0, theirs))

    def test_a_change_on_disk_reloads_and_an_error_keeps_the_last_good_scene(self):
        self.write("scene.yaml", SCENE + "  - {script: hello.lua}\nscenes: {second: {entities: []}}\n")
        script = self.write("hello.lua", "return {}")
        self.play("scene.yaml")
        script.write_text("return {")
        self.expect("hello.lua:1:1: error")
        self.expect("the last good scene stays")
        self.press("r", "reset")
        time.sleep(0.05)
        script.write_text("return {start = function() print('hello again') end}")
        self.expect("hello again")
        self.press("c", "scene second")

    def test_a_bare_tank_is_a_vehicle(self):
        self.play(BUILD / "samples/tank.obj")
        self.press("e", "only a scene file")
        self.press("Escape", "tank ended at")

    def test_no_display(self):
        del self.env["DISPLAY"]
        self.assertIn("no display", self.refused("play", self.write("scene.yaml", SCENE)))


if __name__ == "__main__":
    main()
