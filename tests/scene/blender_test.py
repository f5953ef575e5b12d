"""A level goes from Blender to grouser in each format, and a run goes back. Skipped without Blender."""
import json
import subprocess

import numpy

import harness
import playback
from pack_reader import read_pack

LAY_OUT = """
from math import radians
def add(name, data, place, turn=(0, 0, 0), scale=(1, 1, 1), parent=None, **properties):
    made = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(made)
    made.location, made.rotation_euler = place, [radians(angle) for angle in turn]
    made.scale, made.parent = scale, parent
    for key, value in properties.items():
        made[key] = value
    return made
bpy.ops.mesh.primitive_cube_add(size=1)
cube = bpy.context.object.data
bpy.data.objects.remove(bpy.context.object)
add("Ground", cube, (0, 0, -1), scale=(80, 80, 2))
add("Ramp", cube, (-8, 0, -0.1), (0, 8, 0), (5, 8, 0.4))
add("Crate", cube, (-19, 0, 0.5), (0, 0, 20), body="{mass: 50}", loot="fuel")
post = add("Post", cube, (-5, 7, 2), (0, 0, 30), (0.5, 0.5, 4))
add("Sign", cube, (0, 0, 0.5), scale=(4, 0.2, 0.2), parent=post)
add("Player", cube, (0, 0, 0.05), (0, 0, 90), (3, 6, 0.1), prefab="player")
for kind, energy in (("SUN", 3), ("SPOT", 500)):
    light = bpy.data.lights.new(kind, kind)
    light.energy, light.color = energy, (1, 0.5, 0.25) if kind == "SPOT" else (1, 1, 1)
    add(kind, light, (-8, 0, 9), (30, 0, 10))
add("Eye", bpy.data.cameras.new("Eye"), (-8, -30, 12), (70, 0, 0))
bpy.ops.export_scene.gltf(filepath="map.glb", export_extras=True, export_lights=True, export_cameras=True)
bpy.ops.export_scene.fbx(filepath="map.fbx", use_custom_props=True)
bpy.ops.export_scene.fbx(filepath="applied.fbx", use_custom_props=True, bake_space_transform=True)
bpy.ops.export_scene.fbx(filepath="units.fbx", use_custom_props=True, apply_scale_options="FBX_SCALE_UNITS",
                         axis_forward="Y", axis_up="Z")
bpy.ops.wm.collada_export(filepath="map.dae")
"""

WATCH = """
bpy.ops.import_scene.gltf(filepath="run.glb")
seen = {}
for frame in FRAMES:
    bpy.context.scene.frame_set(frame)
    for name in ("Player", "Crate", "Sign"):
        made = bpy.data.objects[name]
        x, y, z = made.matrix_world.translation
        w, i, j, k = made.matrix_world.to_quaternion()
        seen[f"{name} {frame}"] = [x, z, -y], [i, k, -j, w]
json.dump(seen, open("seen.json", "w"))
"""

SCENE = """
models: {tank: {source: tank.obj, vehicle: auto, align: true, lods: none}}
prefabs: {player: {model: tank, drive: {left: 0.6, right: 0.6}}}
"""

# Blender writes no custom properties to Collada.
PROPERTIES = "overrides: {Player: {prefab: player}, Crate: {body: {mass: 50}, data: {loot: fuel}}}"


class Level(harness.Case):
    def build(self, layout):
        self.write("level.yaml", f"layout: {layout}{SCENE}{PROPERTIES if layout == 'map.dae' else ''}")
        self.grouser("build", "level.yaml", "-o", "level.gpack", "--textures", "none", "--strict")
        pack = read_pack((self.folder / "level.gpack").read_bytes())
        self.assertEqual(len(pack["models"]), 2)
        return {entity["name"]: entity for entity in pack["scenes"][0]["entities"]}

    def assertTurnedAlike(self, one, other):
        self.assertNear(one, numpy.multiply(other, numpy.sign(numpy.dot(one, other))), 1e-3)

    def compare(self, ours, theirs):
        self.assertEqual(set(ours), set(theirs))
        for name, entity in ours.items():
            other = theirs[name]
            self.assertNear(entity["position"] + entity["scale"], other["position"] + other["scale"], 1e-4)
            self.assertTurnedAlike(entity["rotation"], other["rotation"])
            self.assertEqual([entity["body"], entity["data"]], [other["body"], other["data"]])
            for part in ("light", "camera"):
                for key, value in (entity[part] or {}).items():
                    numpy.testing.assert_allclose(other[part][key], value, 1e-3, err_msg=f"{name} {key}")

    def test_there_and_back(self):
        playback.run_blender(self, LAY_OUT)
        subprocess.check_output([harness.BUILD / "make-tank", self.folder / "tank.obj", "ribbon"])
        others = {name: self.build(name) for name in ("map.fbx", "applied.fbx", "units.fbx", "map.dae")}
        entities = self.build("map.glb")
        self.assertNear(entities["Post"]["position"] + entities["Post"]["scale"], [-5, 2, -7, 0.5, 4, 0.5],
                        1e-5)
        for name, other in others.items():
            with self.subTest(name):
                self.compare(entities, other)

        frames = [0, 150, 200, 360]
        self.grouser("export", "level.gpack", "--steps", frames[-1], "-o", "run.glb")
        playback.run_blender(self, f"FRAMES = {frames}" + WATCH)
        seen = json.loads((self.folder / "seen.json").read_text())
        for frame in frames:
            ours = {each["name"]: each for each in self.json("sim", "level.gpack", "--steps",
                                                             frame)["entities"]}
            for name in ("Player", "Crate", "Sign"):
                position, rotation = seen[f"{name} {frame}"]
                self.assertNear(position, ours[name]["position"], 0.002)
                self.assertTurnedAlike(rotation, ours[name]["rotation"])
        # The tank went over the ramp, and pushed the crate.
        self.assertGreater(max(seen[f"Player {frame}"][0][1] for frame in frames), 0.2)
        self.assertLess(ours["Crate"]["position"][0], -20)


if __name__ == "__main__":
    harness.main()
