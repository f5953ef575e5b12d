"""Particles, wind and blasts in a scene file and a script: what is stored, and what is refused."""
import re
import shutil

import harness
import pack_reader


class Keys(harness.Case):
    def test_each_mistake_is_named_at_its_line(self):
        self.write("crate.obj", harness.box_obj())
        many = ", ".join(f"e{i}: smoke" for i in range(1025))
        for text, message in [
            ("particles: {a: {life: 1}}", "give them a 'rate' or a 'burst'"),
            ("particles: {a: {rate: 1, every: 1}}", "add 'burst'"),
            ("particles: {a: {rate: 1, frames: [2, 2]}}", "add 'texture'"),
            ("particles: {a: {rate: 1, texture: none.png}}", "none.png"),
            ("particles: {a: {rate: 1, size: {0.5: 1, 0.2: 2}}}", "put them in order"),
            ("particles: {a: {rate: 1, size: [1, 2, 3, 4, 5, 6, 7, 8, 9]}}", "from 1 to 8"),
            ("particles: {a: {rate: 1, colour: [1, 0, 0]}}", "did you mean 'color'"),
            ("particles: {a: {rate: 1, direction: [0, 0, 0]}}", "direction is zero"),
            ("particles: {a: {burst: 2000000}}", "burst"),
            ("particles: {a: {like: smok}}", "did you mean 'smoke'"),
            ("particles: {a: [explosion, explosion, explosion]}", "limit of 16"),
            ("particles: {tracks: dust}", "choose another name"),
            (f"particles: {{{many}}}", "limit of 1024"),
            ("wind: 5", "3 numbers"),
            ("entities: [{particles: fier}]", "did you mean 'fire'"),
            ("entities: [{particles: [" + "fire, " * 65 + "]}]", "limit of 64"),
            ("entities: [{model: crate, particles: tracks}]", "has no tracks"),
            ("entities: [{model: crate, particles: {effect: fire, node: lid}}]", "has no node 'lid'"),
            ("entities: [{actions: [{on: timer, every: 1, particles: fire, node: a}]}]", "no nodes"),
            ("entities: [{actions: [{on: timer, every: 1, stop_particles: fier}]}]", "'fire'"),
            ("entities: [{actions: [{on: timer, every: 1, blast: {radius: 2000}}]}]", "radius"),
            ("entities: [{wind: {swirl: 1}}]", "needs 'radius'"),
            ("entities: [" + "{wind: {radius: 1}}, " * 257 + "]", "limit of 256"),
        ]:
            with self.subTest(text[:80]):
                said = self.refused("info", self.write("bad.yaml", "models: {crate: crate.obj}\n" + text))
                self.assertRegex(said, r"bad\.yaml:2:\d+: error")
                self.assertIn(message, said)

    def test_a_reader_that_follows_the_manual_finds_them(self):
        scene = """\
wind: [1, 2, 3]
particles: {puffs: {like: smoke, burst: 5, frame_rate: 3}}
entities: [{particles: {effect: puffs, at: [4, 5, 6]}, wind: {radius: 2, shelter: 0.5}}]
"""
        self.grouser("build", self.write("a.yaml", scene), "-o", "a.gpack")
        stored = pack_reader.read_pack((self.folder / "a.gpack").read_bytes())["scenes"][0]
        layer = stored["effects"]["particles"][0]["layers"][0]
        self.assertEqual((layer["rate"], layer["burst"], layer["frame_rate"]), (0, 5, 3))
        self.assertEqual(list(stored["effects"]["wind"]["velocity"]), [1, 2, 3])
        own = stored["entities"][0]["effects"]
        self.assertEqual((list(own["emitters"][0]["at"]), own["wind"]["shelter"]), ([4, 5, 6], 0.5))
        self.assertIn("puffs", self.grouser("info", "a.gpack").stdout)

    def test_the_examples_in_the_docs_run(self):
        for file in (harness.BUILD / "samples").glob("tank*.*"):
            shutil.copy(file, self.folder)
        page = (harness.SOURCE / "docs/effects.md").read_text()
        for heading, last in [("Particles", "tank"), ("Wind", "rotor")]:
            example = re.search(f"## {heading}\n.*?```yaml\n(.*?)```", page, re.S)[1]
            entities = self.json("sim", self.write("a.yaml", example), "--steps", 130)["entities"]
            self.assertEqual([entity["name"] for entity in entities][1:], [last])

    def test_a_script_hears_of_its_mistakes(self):
        self.write("a.yaml", "entities: [{name: a, script: a.lua}]")
        for call, message in [
            ('self:start_particles("smoke", {node = "tip"})', "no nodes"),
            ('scene.start_particles("smoke", {position = {1, 2, 3}})', "keys may be at"),
            ("scene.blast({0, 0, 0}, {radius = -1})", "a radius above 0"),
            ("scene.blast({0, 0, 0}, {power = 1})", "keys may be the numbers radius"),
        ]:
            with self.subTest(call):
                self.write("a.lua", f"return {{start = function(self) {call} end}}")
                self.assertIn(message, self.refused("sim", "a.yaml", "--steps", 2))

    def test_an_unknown_name_is_told_of_once_and_the_script_cannot_tell(self):
        self.write("a.yaml", "entities: [{name: a, script: a.lua}]")
        self.write("a.lua", '''return {update = function(self)
            assert(pcall(self.start_particles, self, "smok"))
            self:stop_particles("trucks")
            self:start_particles("tracks")
            self:stop_particles()
        end}''')
        self.assertEqual(self.grouser("sim", "a.yaml", "--steps", 3).stderr.splitlines(), [
            "a.lua:2: warning: there is no particle effect 'smok'; did you mean 'smoke'?",
            "a.lua:3: warning: there is no particle effect 'trucks'; did you mean 'tracks'?"])

    def test_slips_in_an_effect_are_named(self):
        for effects, message in [("a: {like: b}, b: {rate: 1}", "move 'b' up"),
                                 ("a: {rate: 1, color: [red, blue]}", "in quotes, not 'red'")]:
            self.assertIn(message, self.refused("sim", self.write("a.yaml", f"particles: {{{effects}}}")))


if __name__ == "__main__":
    harness.main()
