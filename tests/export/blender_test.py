"""Blender plays our exports as we do, and the add-on's button works. Skipped without Blender."""
import json
import subprocess

import numpy

import harness
import playback
from gltf import Glb

PLAY = """
bpy.ops.import_scene.gltf(filepath="out.glb")
for frame in FRAMES:
    bpy.context.scene.frame_set(frame)
    shown = bpy.data.objects[NAME].evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = numpy.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])
    numpy.save(f"{frame}.npy", points[:, [0, 2, 1]] * [1, 1, -1])
"""

PRESS = f"""
bpy.ops.preferences.addon_install(filepath="{harness.SOURCE}/samples/blender/grouser_rig.py")
bpy.ops.preferences.addon_enable(module="grouser_rig")
MAKE
bpy.ops.object.select_all(action="SELECT")
before = list(bpy.data.objects)
bpy.ops.grouser.rig()
json.dump({{"verdict": bpy.context.scene.grouser_verdict, "hidden": [each.hide_get() for each in before],
           "bones": [bone.name for each in bpy.data.armatures for bone in each.bones],
           "actions": [each.name for each in bpy.data.actions]}}, open("found.json", "w"))
"""


class Blender(harness.Case):
    def setUp(self):
        super().setUp()
        playback.need("blender")
        self.env["BLENDER_USER_RESOURCES"] = str(self.folder / "blender")
        subprocess.check_output([harness.BUILD / "make-tank", self.folder / "tank.obj", "ribbon"])

    def compare(self, name, frames):
        playback.run_blender(self, f"NAME, FRAMES = {name!r}, {frames}" + PLAY)
        glb = Glb(self.folder / "out.glb")
        for frame in frames:
            theirs = numpy.load(self.folder / f"{frame}.npy")
            ours = playback.skinned_points(glb, name, frame / 60)
            self.assertLess(max(playback.farthest(ours, theirs), playback.farthest(theirs, ours)), 0.002)

    def test_the_drive_clip(self):
        self.grouser("export", "tank.obj", "--skinned", "-o", "out.glb")
        self.compare("tank", [0, 14, 150])

    def test_a_baked_run(self):
        self.grouser("export", "tank.obj", "--steps", 500, "-o", "out.glb")
        self.compare("tank_mesh", [0, 333, 500])

    def press(self, make):
        playback.run_blender(self, PRESS.replace("MAKE", make))
        return json.loads((self.folder / "found.json").read_text())

    def test_the_button_brings_back_the_rig(self):
        found = self.press('bpy.ops.wm.obj_import(filepath="tank.obj")')
        self.assertEqual(found["verdict"], "pass")
        self.assertTrue(all(found["hidden"]))
        self.assertLessEqual({"hull", "turret", "gun", "track0_wheel1", "track1_belt0"}, set(found["bones"]))
        self.assertTrue(found["actions"][0].startswith("drive"))

    def test_the_button_says_why_there_is_no_rig(self):
        found = self.press("bpy.ops.mesh.primitive_monkey_add()")
        self.assertRegex(found["verdict"], "^fail\n.*track")
        self.assertEqual((found["hidden"], found["bones"]), ([False], []))


if __name__ == "__main__":
    harness.main()
