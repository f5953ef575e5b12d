"""Poses agree with Blender's, for a rig that it writes in all three formats. Skipped without Blender."""
import numpy

import harness
import playback
import skinning

FRAMES = [1, 2, 7, 13, 18, 25, 31]
RATE = 24

# A tentacle whose vertices have up to six weights, in an armature that is turned, scaled and itself animated,
# with a rigid cube on one bone. It is saved at the end of its clip, and so not in its bind pose.
SCRIPT = f"""
import math, random
random.seed(4)
scene = bpy.context.scene
scene.render.fps, scene.frame_start, scene.frame_end = {RATE}, 1, 31
bpy.ops.object.armature_add(enter_editmode=True)
rig = bpy.context.object
bones = rig.data.edit_bones
bones.remove(bones[0])
for i in range(8):
    bone = bones.new(f"bone{{i}}")
    bone.head, bone.tail, bone.roll = (0, 0.02 * i, i / 2), (0, 0.02 * i + 0.02, i / 2 + 0.5), i
    bone.parent = bones.get(f"bone{{i - 1}}")
bpy.ops.object.mode_set(mode="OBJECT")
mesh = bpy.data.meshes.new("skin")
mesh.from_pydata([(math.cos(k * math.pi / 6) / 4, math.sin(k * math.pi / 6) / 4, ring / 10)
                  for ring in range(41) for k in range(12)], [],
                 [(12 * r + k, 12 * r + (k + 1) % 12, 12 * r + 12 + (k + 1) % 12, 12 * r + 12 + k)
                  for r in range(40) for k in range(12)])
skin = bpy.data.objects.new("skin", mesh)
scene.collection.objects.link(skin)
for i in range(8):
    group = skin.vertex_groups.new(name=f"bone{{i}}")
    for vertex in mesh.vertices:
        weight = 1.45 - abs(vertex.co.z - i / 2 - 0.25)
        if weight > 0:
            group.add([vertex.index], weight / 5, "REPLACE")
skin.parent = rig
skin.modifiers.new("armature", "ARMATURE").object = rig
bpy.ops.mesh.primitive_cube_add(size=0.4, location=(0.3, 0, 0))
cube = bpy.context.object
cube.parent, cube.parent_type, cube.parent_bone = rig, "BONE", "bone7"
rig.scale = (0.7, 0.7, 0.7)
for frame in (1, 11, 21, 31):
    rig.location, rig.rotation_euler = (frame / 20, 0, 1), (0.2, 0, frame / 15)
    rig.keyframe_insert("location", frame=frame)
    rig.keyframe_insert("rotation_euler", frame=frame)
    for bone in rig.pose.bones:
        bone.rotation_quaternion = [1] + [random.uniform(-0.25, 0.25) for _ in range(3)]
        bone.location = [random.uniform(-0.05, 0.05) for _ in range(3)]
        bone.scale = [random.uniform(0.9, 1.1) for _ in range(3)]
        for path in ("rotation_quaternion", "location", "scale"):
            bone.keyframe_insert(path, frame=frame)


def save(name, shift=0):
    frames = []
    for frame in {FRAMES}:
        bpy.context.scene.frame_set(frame + shift)
        graph = bpy.context.evaluated_depsgraph_get()
        shown = [each.evaluated_get(graph) for each in bpy.data.objects if each.type == "MESH"]
        frames.append([each.matrix_world @ vertex.co for each in shown for vertex in each.data.vertices])
    numpy.save(name, numpy.array(frames)[:, :, [0, 2, 1]] * [1, 1, -1])


save("made")
scene.frame_set(31)
bpy.ops.export_scene.gltf(filepath="rig.glb", export_all_influences=True)
bpy.ops.export_scene.fbx(filepath="rig.fbx", bake_anim_simplify_factor=0, bake_anim_use_all_actions=False,
                         bake_anim_use_nla_strips=False)
if bpy.app.build_options.collada:
    # Like the glTF exporter, this one misplaces what hangs from a bone. Nor can Blender read its file back.
    bpy.data.objects.remove(cube)
    save("bare")
    bpy.ops.wm.collada_export(filepath="rig.dae")
for name, read in (("glb", bpy.ops.import_scene.gltf), ("fbx", bpy.ops.import_scene.fbx)):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    read(filepath="rig." + name)
    save(name, round(min(action.frame_range[0] for action in bpy.data.actions)) - 1)
"""


class Blender(harness.Case):
    def test_all_three_formats(self):
        self.env["BLENDER_USER_RESOURCES"] = str(self.folder / "blender")
        playback.run_blender(self, SCRIPT)
        for kind, references in (("glb", ["glb"]), ("fbx", ["made", "fbx"]), ("dae", ["bare"])):
            with self.subTest(kind):
                if not (self.folder / f"rig.{kind}").exists():
                    self.skipTest("this Blender was built without Collada")
                self.grouser("build", f"rig.{kind}", "-o", "rig.gpack", "--strict")
                model = self.json("info", "rig.gpack")["models"][0]
                size = max(numpy.subtract(model["aabb"]["max"], model["aabb"]["min"]))
                clip, = model["clips"]
                times = [(frame - 1) / RATE for frame in FRAMES]
                ours = skinning.points(self.folder / "rig.gpack", clip["name"], times)
                for reference in references:
                    worst = max(map(skinning.distance, ours, numpy.load(self.folder / f"{reference}.npy")))
                    print(f"{kind} against {reference}: {100 * worst / size:.4f}% of its size")
                    self.assertLess(worst, size / 1000)


if __name__ == "__main__":
    harness.main()
