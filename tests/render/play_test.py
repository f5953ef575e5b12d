"""grouser play under Xvfb, with real key presses and mouse moves."""
import json
import os
import queue
import re
import subprocess
import threading
import time

import numpy
import yaml
from PIL import ImageGrab

from garden import plant_garden
from gltf import tetrahedron_gltf
from harness import BUILD, GROUSER, Case, box_obj, main
from sounds import RATE, strongest_hertz, tone, wav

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

    def see(self, wanted, measure):
        """Waits for a picture whose measure is as wanted, and returns that measure."""
        deadline = time.monotonic() + PATIENCE
        while True:
            found = measure(numpy.asarray(ImageGrab.grab(xdisplay=self.env["DISPLAY"])).astype(int))
            if wanted(found):
                return found
            self.assertLess(time.monotonic(), deadline, found)
            time.sleep(0.05)

    def drag(self, button, right, down):
        self.do("mousemove", 160, 110, "mousedown", button, "mousemove", 160 + right, 110 + down,
                "mouseup", button)

    def drag_crate(self):
        self.do("mousemove", 160, 110, "mousedown", 1)
        self.expect("selected crate")
        self.do("mousemove", 180, 110, "mousemove", 210, 110, "mouseup", 1)
        self.expect("moved crate")

    def play_a_tone(self, settings):
        """OpenAL's file writer stands in for the sound card. It fails to open unless it is given a file."""
        self.env.update(ALSOFT_DRIVERS="wave", ALSOFT_CONF=str(self.write("alsoft.conf", settings)))
        self.write("tone.wav", wav(tone(440, 1)))
        self.write("a.yaml", SCENE + "  - {sound: a}\nsounds: {a: {file: tone.wav, loop: true}}")
        self.play("a.yaml")

    def hear(self, hertz):
        """Waits until the latest quarter of a second has that note, or with 0, is silent."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            time.sleep(0.1)
            card = self.folder / "card.wav"
            data = card.read_bytes() if card.exists() else b""
            latest = numpy.frombuffer(data[: len(data) // 4 * 4], "<i2")[::2][-RATE // 4:].astype(float)
            if len(data) > 2 * RATE and abs((latest.std() > 10) * strongest_hertz(latest) - hertz) < 3:
                return
        self.fail(f"{hertz} Hz was never heard")

    def test_it_is_heard_unless_paused_and_a_changed_sound_is_reloaded(self):
        self.play_a_tone(f"channels=stereo\nsample-type=int16\nfrequency={RATE}\n[wave]\nfile=card.wav\n")
        self.hear(440)
        self.do("key", "p")
        self.hear(0)
        self.do("key", "p")
        self.write("new.wav", wav(tone(700, 1))).replace(self.folder / "tone.wav")
        self.hear(700)

    def test_with_no_sound_card_it_runs_on(self):
        self.play_a_tone("")
        self.expect("no sound card")
        self.write("new.wav", wav(tone(700, 1))).replace(self.folder / "tone.wav")
        self.expect("reloaded")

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

    def test_rewinding_undoes_a_script_and_its_failure(self):
        self.write("clock.lua", "local n = 0 return {update = function() n = n + 1\n"
                                "  assert(n == scene.step()) assert(n < 20, 'at ' .. n) end}")
        self.write("scene.yaml", SCENE + "  - {script: clock.lua}\n")
        self.play("scene.yaml")
        self.expect("the run has ended")
        self.assertLess(float(self.press("BackSpace", r"rewound to (\S+) s")[1]), 20 / 60)
        self.do("keydown", "BackSpace")
        self.expect("rewound to 0.00 s")
        self.do("keyup", "BackSpace")
        self.press("p", "error: at 20")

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

    def test_editing_an_included_entity_and_adding_a_prefab_and_a_model(self):
        self.write("kit.yaml", SCENE)
        self.write("slab.obj", box_obj(0.5, 0.5, 0.5))
        text = "include: kit.yaml\nmodels: {slab: slab.obj}\nprefabs: {ball: {sphere: 0.25}}\n"
        path = self.write("scene.yaml", text)
        self.play("scene.yaml", "--edit")
        self.do("mousemove", 160, 110, "click", 1)
        self.expect("selected crate")
        for key, outcome in [
            ("bracketleft", "turned crate"),
            ("d", "added crate-2"),
            ("Tab", "A adds prefab ball"),
            ("Tab", "A adds model slab"),
            ("a", "added slab"),
            ("End", "dropped slab"),
            ("shift+Tab", "A adds prefab ball"),
            ("a", "added ball"),
            ("ctrl+s", "saved"),
        ]:
            self.press(key, outcome)
        saved = yaml.safe_load(path.read_text())
        copy, slab, ball = saved["entities"]
        self.assertEqual(saved["overrides"], {"crate": {"rotation": [0, 15, 0]}})
        self.assertEqual([copy["box"], copy["rotation"], ball["prefab"]], [2, [0, 15, 0], "ball"])
        self.assertEqual([slab["model"], slab["position"][1]], ["slab", 2.25])

    def test_copying_an_object_of_a_layout(self):
        rock = {"name": "Rock.001", "mesh": 0, "rotation": [0, 1, 0, 0], "extras": {"script": "rock.lua"}}
        self.write("art/map.gltf", json.dumps(tetrahedron_gltf([rock])))
        self.write("art/rock.lua", "")
        path = self.write("scene.yaml", "layout: art/map.gltf\n")
        self.play("scene.yaml", "--edit")
        self.do("mousemove", 110, 140, "click", 1)
        self.expect("selected Rock.001")
        for key, outcome in [("d", "added Rock.001-2"), ("ctrl+s", "saved")]:
            self.press(key, outcome)
        copy, = yaml.safe_load(path.read_text())["entities"]
        self.assertEqual([copy["model"], copy["script"]], ["map/Rock.001", "art/rock.lua"])

    def test_copying_an_included_landscape(self):
        self.write("art/land.yaml", """{models: {tuft: tuft.obj}, entities: [{name: land, terrain: {
            heightmap: flat.png, size: [9, 1, 9], blend: ground.png, textures: [dirt.png, {texture: rock.png}]
          }, foliage: [{model: tuft, density: 0.1, map: turf.png}]}]}""")
        plant_garden(self.folder / "art")
        self.write("scene.yaml", "include: art/land.yaml\n")
        self.play("scene.yaml", "--edit")
        self.do("mousemove", 110, 140, "click", 1)
        self.expect("selected land")
        for key, outcome in [("d", "added land-2"), ("ctrl+s", "saved")]:
            self.press(key, outcome)
        self.assertEqual(len(self.json("info", "scene.yaml")["scenes"][0]["foliage"]), 2)

    def test_dragging_in_the_upright_planes_of_a_utf16_file(self):
        path = self.write("scene.yaml", SCENE.encode("utf-16"))
        self.play("scene.yaml", "--edit")
        for still_axis in (2, 0):
            self.do("key", "g")
            self.drag(1, 30, -40)
            self.expect("moved crate")
            self.press("ctrl+s", "saved")
            position = yaml.safe_load(path.read_text("utf-16"))["entities"][1]["position"]
            self.assertEqual(position[still_axis], 0)
            self.assertTrue(position[1] > 1.5 and position[2 - still_axis] < -0.5, position)
            self.press("ctrl+z", "undone")

    def test_the_camera_and_the_overlays(self):
        def red(pixels):
            rows, columns = numpy.nonzero(pixels[..., 0] > pixels[..., 1:].max(axis=-1) + 70)
            return (len(rows), columns.mean(), rows.mean()) if len(rows) else (0, 0, 0)

        def yellow(pixels):
            return (pixels[..., :2].min(axis=-1) > pixels[..., 2] + 120).sum()

        self.write("scene.yaml",
                   SCENE + "  - {name: ball, sphere: 0.7, position: [-4, 1, 0], color: [1, 0, 0]}\n")
        self.play("scene.yaml", "--edit")
        self.do("key", "h")
        area, x, y = self.see(lambda ball: ball[0] > 0 and ball[1] > 180, red)
        self.drag(2, -20, 10)
        self.see(lambda ball: abs(ball[1] - (x - 20)) < 5 and abs(ball[2] - (y + 10)) < 5, red)
        self.do("click", "--repeat", 4, "--delay", 10, 5)
        self.see(lambda ball: 0.3 * area < ball[0] < 0.5 * area, red)
        for _ in range(4):
            self.drag(3, 150, 0)
        # Half a turn leaves it at 140, across the middle.
        _, x, y = self.see(lambda ball: 0 < ball[1] < 145, red)
        for wanted in (lambda count: count > 100, lambda count: count == 0):
            self.do("key", 1)
            _, x, y = self.see(lambda seen: wanted(seen[0]), lambda shot: (yellow(shot), *red(shot)[1:]))
        self.do("mousemove", round(x), round(y), "click", 1)
        self.expect("selected ball")
        self.do("key", "f")
        self.see(lambda ball: ball[0] > 10 * area and abs(ball[1] - 160) < 10, red)

    def test_pause_and_single_steps(self):
        self.write("count.lua", "n = 0\nreturn {update = function() n = n + 1; print('step ' .. n) end}")
        self.write("scene.yaml", SCENE + "  - {script: count.lua}\n")
        self.play("scene.yaml")
        self.do("key", "p")
        self.press("r", "reset")
        self.do("key", "n", "n", "sleep", 0.3, "key", "r")
        said = [self.expect(r"step \d+|reset")[0] for _ in range(3)]
        self.assertEqual(said, ["step 1", "step 2", "reset"])
        self.press("p", "step 10")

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
