"""What `sim --sound` writes, measured."""
import re
import shutil

import numpy

import harness
from sounds import RATE, decibels, during, read_wav, sharpest_bend, strongest_hertz, tone, wav, write_ogg

EYE = "{name: eye, camera: {}}"
TANK = f"models: {{tank: {{source: {harness.BUILD}/samples/tank.obj, vehicle: auto}}}}\n"
# Of a pure tone of 440 Hz, with room for rounding and for fades.
SMOOTH = 2 * (2 * numpy.pi * 440 / RATE) ** 2


class Heard(harness.Case):
    def setUp(self):
        super().setUp()
        self.write("tone.wav", wav(tone(440, 1)))

    def hear(self, sounds, *entities, seconds=1, head="", options=()):
        self.write("a.yaml", f"{head}sounds: {{{sounds}}}\nentities: [{', '.join(entities)}]")
        self.grouser("sim", "a.yaml", "--steps", round(60 * seconds), "--sound", "heard.wav", *options)
        heard = read_wav(self.folder / "heard.wav")
        self.assertEqual(len(heard), round(seconds * RATE))
        return heard

    def test_left_and_right_are_the_cameras_own(self):
        def balance(place, eye=EYE, *options):
            source = f"{{sound: a, position: {place}}}"
            heard = self.hear("a: tone.wav", EYE, eye.replace("eye", "other"), source, options=options)
            return decibels(heard[:, 1]) - decibels(heard[:, 0])

        self.assertGreater(balance([10, 0, 0]), 10)
        self.assertLess(balance([-10, 0, 0]), -10)
        self.assertAlmostEqual(balance([0, 0, -10]), 0, delta=0.1)
        self.assertTrue(1 < balance([3, 0, -10]) < balance([10, 0, 0]))
        turned_left = "{name: eye, camera: {}, rotation: [0, 90, 0]}"
        self.assertGreater(balance([0, 0, -10], turned_left, "--camera", "other"), 10)

    def test_it_loses_6_db_as_the_distance_doubles(self):
        sound = "a: {file: tone.wav, near: 20, far: 400}"
        levels = [decibels(self.hear(sound, EYE, f"{{sound: a, position: [0, 0, -{metres}]}}"))
                  for metres in (20, 10, 40, 80, 350, 401)]
        self.assertNear([level - levels[0] for level in levels[1:5]], [0, -6, -12, -30.9], 0.3)
        self.assertLess(levels[5], -100)

    def test_a_sound_follows_its_entity_past_the_camera(self):
        mover = "{sphere: 1, position: [-40, 0, -5], body: {velocity: [40, 0, 0]}, sound: a}"
        heard = self.hear("a: {file: tone.wav, loop: true, near: 2, far: 30}", EYE, mover, seconds=2,
                          head="gravity: [0, 0, 0]\n")
        early, passing, late = (during(heard, time, time + 0.1) for time in (0.5, 0.95, 1.4))
        self.assertGreater(decibels(early[:, 0]), decibels(early[:, 1]) + 10)
        self.assertGreater(decibels(late[:, 1]), decibels(late[:, 0]) + 10)
        self.assertGreater(decibels(passing), decibels(early) + 6)
        self.assertFalse(during(heard, 0, 0.2).any() or during(heard, 1.9, 2).any())

    def test_an_engine_rises_with_throttle_and_speed(self):
        self.write("driver.lua",
                   "return {update = function(self) self:drive(scene.input('go'), scene.input('go')) end}")
        self.write("go.yaml", "60: {go: 1}\n600: {go: 0}")
        heard = self.hear("e: {file: tone.wav, engine: true, ambient: true, revs: 2, idle: 0.25}",
                          "{box: [900, 2, 900], position: [0, -1, 0]}", EYE,
                          "{model: tank, sound: e, script: driver.lua}",
                          seconds=12, head=TANK, options=["--input", "go.yaml"])
        idle, pulling, cruising, coasting = (during(heard, t, t + 0.25)[:, 0] for t in (0.5, 2, 9.5, 11.5))
        self.assertAlmostEqual(strongest_hertz(idle), 440, delta=2)
        self.assertTrue(600 < strongest_hertz(pulling) < 750, strongest_hertz(pulling))
        self.assertAlmostEqual(strongest_hertz(cruising), 880, delta=15)
        self.assertLess(strongest_hertz(coasting), 720)
        self.assertAlmostEqual(decibels(pulling) - decibels(idle), 11.5, delta=0.7)
        self.assertTrue(decibels(pulling) - 1 > decibels(cruising) > decibels(coasting) + 2)
        self.assertLess(sharpest_bend(heard), 4 * SMOOTH)

    def test_at_one_throttle_an_engine_is_as_loud_as_its_work_is_hard(self):
        def level(slope, *others):
            heard = self.hear("e: {file: tone.wav, engine: true, ambient: true, idle: 0.25}",
                              f"{{box: [90, 2, 200], position: [0, -1, 0], rotation: [{slope}, 0, 0]}}", EYE,
                              f"{{model: tank, sound: e, drive: {{left: 0.4, right: 0.4}}, "
                              f"position: [0, 0.2, 0], rotation: [{slope}, 0, 0]}}",
                              *others, seconds=5, head=TANK)
            return decibels(during(heard, 4.5, 5))

        down, flat, up = level(-15), level(0), level(15)
        stalled = level(0, "{box: [30, 9, 2], position: [0, 4, -7]}")
        self.assertTrue(down - 0.2 < flat < up - 5 and up < stalled, (down, flat, up, stalled))

    def test_a_shot_starts_in_its_step_and_outlives_its_shell(self):
        self.write("shot.wav", wav(tone(440, 0.25)))
        self.write("blip.wav", wav(tone(2000, 0.005)))
        timer = "{on: timer, every: 0.5, %s}"
        shell = f"{{position: [5, 0, 0], actions: [{timer % 'sound: shot'}, {timer % 'remove: true'}]}}"
        clock = "{actions: [{on: timer, every: 0.9, sound: blip}]}"
        heard = self.hear("shot: shot.wav, blip: blip.wav", EYE, shell, clock)
        loud = numpy.flatnonzero(numpy.abs(heard[:, 1]) > 0.01) / RATE
        shot, blip = loud[loud < 0.85], loud[loud > 0.85]
        self.assertNear([shot[0], shot[-1], blip[0], blip[-1]], [0.5, 0.75, 0.9, 0.905], 0.002)
        self.assertGreater(decibels(heard[:, 1]), decibels(heard[:, 0]) + 10)

    def test_a_din_does_not_clip_and_is_the_same_each_run(self):
        self.write("noise.wav", wav(numpy.random.default_rng(1).uniform(-0.99, 0.99, RATE)))
        guns = [f"{{position: [{i % 7 - 3}, 0, -2], "
                f"actions: [{{on: timer, every: {0.1 + i / 97}, sound: {name}}}]}}"
                for i, name in enumerate("ab" * 30)]
        sounds = "a: {file: tone.wav, volume: 10}, b: {file: noise.wav, volume: 10, variety: 0.3}"
        heard = self.hear(sounds, EYE, *guns, seconds=2)
        self.assertTrue(0.5 < numpy.abs(heard).max() < 0.95, numpy.abs(heard).max())
        self.assertLess(numpy.mean(numpy.abs(heard) > 0.999 * numpy.abs(heard).max()), 0.001)
        again = self.hear(sounds, EYE, *guns, seconds=2, options=["-j", "1"])
        self.assertTrue(numpy.array_equal(heard, again))

    def test_a_loop_does_not_click_as_it_starts_repeats_or_stops(self):
        self.write("ragged.wav", wav(tone(440, 0.2 + 1 / 1760)))
        write_ogg(self.folder / "lossy.ogg", tone(440, 0.5))
        ends = ["stop_sound: a", "remove: true", "stop_sound: true"]
        for file, end in zip(["tone.wav", "ragged.wav", "lossy.ogg"], ends):
            with self.subTest(file):
                source = f"{{position: [0, 0, -3], sound: a, actions: [{{on: timer, every: 2.2, {end}}}]}}"
                heard = self.hear(f"a: {{file: {file}, loop: true}}", EYE, source, seconds=2.5)
                self.assertLess(sharpest_bend(heard), 2 * SMOOTH)
                levels = [decibels(during(heard, t, t + 0.1)) for t in numpy.arange(0.2, 2.1, 0.1)]
                self.assertLess(max(levels) - min(levels), 1)
                self.assertFalse(during(heard, 2.35, 2.5).any())

    def test_a_voice_that_gives_way_and_returns_does_not_click(self):
        # The louder ones cancel in pairs, which leaves only the quiet one to measure.
        self.write("up.wav", wav(tone(440, 0.3)))
        self.write("down.wav", wav(-tone(440, 0.3)))
        crowd = [f"{{actions: [{{on: timer, every: 0.5, sound: {name}}}]}}" for name in ["up", "down"] * 16]
        sounds = "a: {file: tone.wav, loop: true, volume: 0.5}, up: up.wav, down: down.wav"
        heard = self.hear(sounds, EYE, "{sound: a}", *crowd)
        self.assertFalse(during(heard, 0.55, 0.8).any())
        self.assertAlmostEqual(decibels(during(heard, 0.9, 1)), decibels(during(heard, 0.3, 0.4)), delta=0.2)
        self.assertLess(sharpest_bend(heard), 2 * SMOOTH)

    def test_dying_tails_do_not_crowd_out_what_is_louder(self):
        self.write("boom.wav", wav(tone(100, 2) * numpy.exp(-numpy.arange(2 * RATE) / 4800)))
        heard = self.hear("a: {file: tone.wav, loop: true, volume: 0.1}, boom: boom.wav", EYE, "{sound: a}",
                          *["{sound: boom}"] * 40)
        self.assertAlmostEqual(strongest_hertz(during(heard, 0.8, 1)[:, 0]), 440, delta=2)

    def test_an_ambient_sound_keeps_its_sides_anywhere(self):
        self.write("two.wav", wav(numpy.stack([tone(300, 1), tone(700, 1)], axis=1)))
        heard = self.hear("a: {file: two.wav, ambient: true, pitch: 1.5}",
                          "{camera: {}, rotation: [0, 180, 0]}", "{sound: a, position: [9000, 0, 0]}")
        self.assertNear([strongest_hertz(heard[:, 0]), strongest_hertz(heard[:, 1])], [450, 1050], 1)

    def test_a_script_starts_and_stops_them(self):
        self.write("a.lua", """local step = 0
            return {update = function(self)
                step = step + 1
                if step == 12 then self:start_sound("a", {at = {-5, 0, 0}}) end
                if step == 24 then self:stop_sound("a") end
                if step == 36 then scene.start_sound("a", {at = {5, 0, 0}}) end
                if step == 48 then scene.stop_sound() end
            end}""")
        heard = self.hear("a: {file: tone.wav, loop: true}", EYE, "{script: a.lua}")
        sides = [[decibels(side) > -25 for side in during(heard, t, t + 0.05).T]
                 for t in (0.1, 0.3, 0.55, 0.7, 0.95)]
        self.assertEqual(sides, [[0, 0], [1, 0], [0, 0], [0, 1], [0, 0]])
        self.write("a.lua", "return {start = function(self) self:start_sound('b') end}")
        self.assertIn("a.lua:1: warning: there is no sound 'b'; did you mean 'a'",
                      self.grouser("sim", "a.yaml").stderr)

    def test_a_restored_run_has_its_loops_and_the_same_hash(self):
        whole = self.hear("a: {file: tone.wav, loop: true}", EYE, "{sound: a}",
                          options=["--save", "a.gstate"])
        rest = self.json("sim", "a.yaml", "--restore", "a.gstate", "--steps", 60, "--sound", "rest.wav")
        self.assertEqual(rest["hash"], self.json("sim", "a.yaml", "--steps", 120)["hash"])
        self.assertAlmostEqual(decibels(during(read_wav(self.folder / "rest.wav"), 0.1, 1)),
                               decibels(during(whole, 0.2, 1)), delta=0.1)

    def test_the_next_scene_is_heard_from_its_own_camera(self):
        self.write("a.lua",
                   "return {update = function() if scene.step() > 30 then scene.change('b') end end}")
        scenes = "scenes: {b: {entities: [{sound: a}, {camera: {}, position: [5, 0, 0]}]}}\n"
        heard = self.hear("a: tone.wav", EYE, "{sound: a, position: [5, 0, 0], script: a.lua}", head=scenes)
        for time, loud in [(0.1, 1), (0.7, 0)]:
            part = during(heard, time, time + 0.3)
            self.assertGreater(decibels(part[:, loud]), decibels(part[:, 1 - loud]) + 10)

    def test_the_command_says_what_is_amiss(self):
        self.write("a.yaml", f"sounds: {{a: tone.wav}}\nentities: [{EYE}]")
        command = ["sim", "a.yaml", "--sound", "b.wav"]
        self.assertIn("did you mean 'eye'", self.refused(*command, "--camera", "ey"))
        self.assertIn("--sound", self.grouser("sim", "a.yaml", "--camera", "eye", status=2).stderr)
        self.assertIn("limit", self.grouser(*command, "--steps", 108001, status=2).stderr)
        self.refused("sim", "a.yaml", "--sound", "tone.wav")
        self.assertEqual((self.folder / "tone.wav").read_bytes(), wav(tone(440, 1)))
        for text, warning in [("sounds: {a: tone.wav}", "no camera"), ("entities: []", "will be silent")]:
            self.write("a.yaml", text)
            self.assertIn(warning, self.grouser(*command, "--steps", 0).stderr)
            self.assertEqual(len(read_wav(self.folder / "b.wav")), 0)

    def test_the_example_in_the_docs_is_heard(self):
        for file in (harness.BUILD / "samples").glob("tank*.*"):
            shutil.copy(file, self.folder)
        self.write("shot.wav", wav(tone(2000, 0.5)))
        write_ogg(self.folder / "engine.ogg", tone(100, 1))
        page = (harness.SOURCE / "docs/effects.md").read_text()
        self.write("level.yaml", re.search("## Sound\n.*?```yaml\n(.*?)```", page, re.S)[1])
        self.grouser("sim", "level.yaml", "--steps", 150, "--sound", "heard.wav")
        heard = read_wav(self.folder / "heard.wav")[:, 0]
        self.assertTrue(130 < strongest_hertz(during(heard, 1.5, 2)) < 200)
        self.assertAlmostEqual(strongest_hertz(during(heard, 2, 2.5)), 2000, delta=100)


if __name__ == "__main__":
    harness.main()
