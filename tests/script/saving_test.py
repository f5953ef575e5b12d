"""sim --save and --restore: a run that is broken off goes on in a new process with the same bits."""
import random
import shutil
import subprocess

import harness

SAMPLES = harness.BUILD / "samples"


class Saving(harness.Case):
    def ending(self, *arguments):
        result = self.json("sim", *arguments)
        del result["step_ms"]
        return result

    def in_pieces(self, source, cuts, *options):
        """Runs from each cut to the next in a process of its own."""
        self.grouser("sim", source, "--steps", cuts[0], "--save", "run.gstate", *options)
        for start, end in zip(cuts, cuts[1:]):
            last = self.ending(source, "--restore", "run.gstate", "--steps", end - start,
                               "--save", "run.gstate", *options)
        return last

    def script(self, text):
        self.write("hero.lua", text)
        self.write("scene.yaml", "entities: [{name: hero, script: hero.lua}, {name: friend}]")

    def goes_on_the_same(self, text):
        self.script(text)
        self.assertEqual(self.in_pieces("scene.yaml", [0, 1, 2, 5, 9]),
                         self.ending("scene.yaml", "--steps", 9))

    def test_the_sample_level_from_random_steps(self):
        self.grouser("build", SAMPLES / "level/level.yaml", "-o", "level.gpack")
        whole = self.ending("level.gpack", "--steps", 3600, "--save", "whole.gstate")
        self.assertTrue(whole["finished"])
        dice = random.Random(20)
        for _ in range(2):
            cuts = sorted(dice.sample(range(whole["steps"]), 12))
            self.assertEqual(self.in_pieces("level.gpack", cuts + [3600], "-j", dice.randint(1, 3)),
                             whole, cuts)
        self.assertEqual(self.ending("level.gpack", "--restore", "whole.gstate"), whole)
        self.assertEqual(self.ending(SAMPLES / "level/level.yaml", "--restore", "whole.gstate"), whole)

    def test_input_and_steps_keep_their_numbers_across_a_change_of_scene(self):
        options = ("--input", SAMPLES / "level/retreat.yaml")
        whole = self.ending(SAMPLES / "level/level.yaml", "--steps", 400, *options)
        self.assertEqual(self.in_pieces(SAMPLES / "level/level.yaml", [299, 300, 350, 400], *options), whole)
        self.assertEqual((whole["scene"], whole["steps"]), ("depot", 400))

    def test_a_lone_model(self):
        self.write("crate.obj", harness.box_obj())
        self.assertEqual(self.in_pieces("crate.obj", [3, 40]), self.ending("crate.obj", "--steps", 40))

    def test_all_that_a_script_can_hold(self):
        self.goes_on_the_same("""
            local long, ring = ("ab"):rep(500) .. "\\0", {}
            ring.next, ring[ring], ring[print], ring[2.5], ring[true] = ring, 1, 2, 3, 4
            local odd = {0 / 0, -0.0, math.huge, math.mininteger, 1, 1.0, "", long, long, nil, false}
            local chain
            for i = 1, 20000 do chain = {chain} end
            local done = coroutine.create(function() end)
            coroutine.resume(done)
            local spent = coroutine.wrap(function() end)
            spent()
            local late = {}
            local guarded = setmetatable({}, late)
            late.__gc, late.__index = error, function(_, key) return key .. "?" end
            local a, b = (function() local n = 0
                return function() n = n + 1 end, function() return n end end)()
            local sin, dot, hypot <const> = math.sin, vec(0, 0, 0).dot, 5
            math.sin, table.size, _VERSION = nil, rawlen, "mine"
            setmetatable(utf8, {__index = ring})
            return {
                start = function(self)
                    self.friend, self.where, self.ask = scene.find("friend"), vec(1, 2, 3), self.position
                    self.friend.partner, self.data.list = self, {}
                    self.alias, ring[self.friend] = self.data.list, "by entity"
                end,
                update = function(self)
                    a()
                    if scene.step() == 2 then self.friend:remove() end
                    local depth, link = 0, chain
                    while link do depth, link = depth + 1, link[1] end
                    assert(ring.next == ring and ring[ring] + ring[print] + ring[2.5] + utf8[true] == 10)
                    assert(odd[1] ~= odd[1] and 1 / odd[2] < 0 and odd[8] == long)
                    assert(#odd == 11 and depth == 20000)
                    assert(math.type(odd[5]) == "integer" and math.type(odd[6]) == "float" and not math.sin)
                    assert(select(2, pcall(spent)) == "cannot resume dead coroutine")
                    assert(coroutine.status(done) == "dead" and guarded.x == "x?" and _VERSION == "mine")
                    assert(self.friend.partner == self and self.friend.name == "friend" and ring[self.friend])
                    assert(self.friend:exists() == (scene.step() < 2) and self.ask(self) == vec(0, 0, 0))
                    table.insert(self.alias, b() + sin(math.random()) + dot(self.where, self.where) + hypot)
                    assert(table.size(self.data.list) == scene.step())
                end,
            }""")

    def test_a_restored_function_still_names_its_line(self):
        self.script("local t = {}\nreturn {update = function()\nif scene.step() == 3 then t.a.b = 1 end end}")
        self.grouser("sim", "scene.yaml", "--steps", 2, "--save", "s")
        self.assertIn("hero.lua:3:1: error: attempt to index a nil value (field 'a')",
                      self.refused("sim", "scene.yaml", "--restore", "s", "--save", "failed"))
        self.assertFalse((self.folder / "failed").exists())

    def test_what_cannot_be_saved_is_named(self):
        job = "coroutine.wrap(function() coroutine.yield() end)"
        for body, message in [
                (f"kept = {job}", "the local 'kept' cannot be saved: it is a coroutine"),
                ("kept = {jobs = {1, coroutine.create(print)}}", "the local 'kept.jobs[2]'"),
                (f"worker = {job}", "the global 'worker'"),
                ("self.walk = pairs({})",
                 "the field 'walk' of entity 'hero' cannot be saved: it is an iterator"),
                (f"scene.find('friend').ai = {{job = {job}}}", "the field 'ai.job' of entity 'friend'"),
                ("string.words = ('a b'):gmatch('.')", "'string.words'")]:
            self.script(f"local kept\nreturn {{start = function(self) {body} end}}")
            said = self.refused("sim", "scene.yaml", "--steps", 2, "--save", "s.gstate")
            self.assertIn(f"hero.lua: {message}", said)
            self.assertFalse((self.folder / "s.gstate").exists())

    def test_other_states_and_files_are_refused(self):
        self.script("return {}")
        self.grouser("sim", "scene.yaml", "--steps", 2, "--save", "s")
        good = (self.folder / "s").read_bytes()
        for content, message in [(b"", "not a saved world"), (good[:-1], "damaged"), (good[:9], "damaged"),
                                 (good[:99] + bytes([good[99] ^ 1]) + good[100:], "damaged")]:
            self.write("bad", content)
            self.assertIn(message, self.refused("sim", "scene.yaml", "--restore", "bad"))
        self.assertIn("missing", self.refused("sim", "scene.yaml", "--restore", "missing"))
        self.assertIn("system 'script'", self.refused("sim", "scene.yaml", "--restore", "s", "--no-scripts"))
        self.grouser("sim", "scene.yaml", "--restore", "s", "--seed", 1, status=2)
        self.write("notes.txt", "mine")
        self.assertIn("not a saved state", self.refused("sim", "scene.yaml", "--save", "notes.txt"))
        self.script("return {} -- changed")
        self.assertIn("another pack", self.refused("sim", "scene.yaml", "--restore", "s"))

    def test_the_networked_sample_agrees(self):
        shutil.copytree(SAMPLES / "level", self.folder / "level")
        shutil.copytree(harness.SOURCE / "samples/network", self.folder / "network")
        for file in SAMPLES.glob("tank*.*"):
            shutil.copy(file, self.folder)
        self.grouser("build", "network/arena.yaml", "-o", "arena.gpack", "--strict")
        said = subprocess.run([SAMPLES / "sample-network", self.folder / "arena.gpack"], env=self.env,
                              check=True, capture_output=True, text=True).stdout
        self.assertRegex(said, r"rolled back \d\d times")
        self.assertIn("agreed with the server on all 600 steps", said)


if __name__ == "__main__":
    harness.main()
