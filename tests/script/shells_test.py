"""Runs the recipe for shells and armour in docs/hits.md, and the rest of what scripts ask of rays."""
import shutil

import harness
from manual import example

SCENE = example("docs/hits.md", "prefabs", "yaml")
OPTIONS = """
return {start = function(self)
    local from, to = {0, 9, 0}, {0, -0.5, 0}
    local target = scene.find("target")
    local hit = scene.ray(from, to, {exact = true})
    assert(hit.entity == target and hit.part == "turret" and hit.material == "paint" and hit.entering)
    assert(hit.normal.y > 0.9 and hit.u and hit.v and scene.ray(from, to).material == nil)
    for _, exact in ipairs({false, true}) do
        assert(scene.ray(from, to, {exact = exact, ignore = target}).entity.name == "ground")
        assert(scene.ray(from, to, {exact = exact, mask = 2}) == nil)
    end
    local hits = scene.hits(from, to)
    assert(#hits >= 5 and hits[1].distance == hit.distance and hits[#hits].entity.name == "ground")
    assert(#scene.hits(from, to, target) == 1 and #scene.hits({0, 20, 0}, {90, 20, 0}) == 80)
    for _, wrong in ipairs({{exact = 1}, {mask = 0}, {mask = 1.5}, {colour = true}, {true}}) do
        local ok, message = pcall(scene.ray, from, to, wrong)
        assert(not ok and message:find("options"))
    end
    scene.finish()
end}
"""


class Shells(harness.Case):
    def setUp(self):
        super().setUp()
        for file in (harness.BUILD / "samples").glob("tank*.*"):
            shutil.copy(file, self.folder)
        self.write("shell.lua", example("docs/hits.md", "shell.lua", "lua"))

    def fire(self, scene):
        entities = self.json("sim", self.write("scene.yaml", scene), "--steps", 12)["entities"]
        return {entity["name"]: entity for entity in entities}

    def test_a_shell_holes_the_turret_unless_it_is_too_weak(self):
        ended = self.fire(SCENE)
        self.assertEqual(ended["target"]["data"], {"health": 60, "holed": "turret"})
        self.assertNotIn("shot", ended)
        ended = self.fire(SCENE.replace("penetration: 120", "penetration: 55"))
        self.assertEqual(ended["target"]["data"], {"health": 100})
        self.assertNotIn("shot", ended)

    def test_it_glances_off_slanted_armour(self):
        self.write("armour.mtl", "newmtl paint\n")
        self.write("armour.obj", "mtllib armour.mtl\no roof\nusemtl paint\n"
                                 "v 3 1.5 3\nv 3 1.5 -3\nv -3 2.5 -3\nv -3 2.5 3\nf 1 2 3 4\n")
        ended = self.fire(SCENE.replace("vehicle: auto", "vehicle: auto, armour: armour.obj"))
        self.assertEqual(ended["target"]["data"], {"health": 100})
        self.assertGreater(ended["shot"]["data"]["velocity"][1], 200)

    def test_options(self):
        self.write("options.lua", OPTIONS)
        walls = "".join(f"  - {{box: [0.5, 1, 1], position: [{2 * i + 1}, 20, 0]}}\n" for i in range(40))
        scene = self.write("scene.yaml", SCENE + walls + "  - {name: asker, script: options.lua}\n")
        self.assertTrue(self.json("sim", scene, "--steps", 1)["finished"])


if __name__ == "__main__":
    harness.main()
