"""What real programs write: Blender in each format, and gltfpack."""
import json
import pathlib
import shutil
import subprocess
import unittest

import numpy

import harness
from gltf import Glb, data_uri, png, tetrahedron_gltf

ASSIMP_MODELS = pathlib.Path("/usr/share/assimp/models")

PAINTED_PLANE = """
import bpy, numpy
numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.mesh.primitive_plane_add(location=(1, 2, 3))
mesh = bpy.context.object.data
for corner in mesh.color_attributes.new("Col", "BYTE_COLOR", "CORNER").data:
    corner.color = (0.2, 0.05, 0.5, 1)
paint = bpy.data.materials.new("paint")
paint.use_nodes, paint.blend_method = True, "BLEND"
inputs = paint.node_tree.nodes["Principled BSDF"].inputs
inputs["Base Color"].default_value = (0.7, 0.3, 0.1, 1)
inputs.get("Emission Color", inputs.get("Emission")).default_value = (1, 0.5, 0, 1)
for name, value in [("Roughness", 0.3), ("Metallic", 0.6), ("Alpha", 0.4), ("Emission Strength", 5)]:
    inputs[name].default_value = value
mesh.materials.append(paint)
bpy.ops.export_scene.gltf(filepath="plane.glb")
bpy.ops.export_scene.fbx(filepath="plane.fbx")
bpy.ops.geometry.color_attribute_remove()
for point in mesh.color_attributes.new("Col", "FLOAT_COLOR", "POINT").data:
    point.color = (0.2, 0.05, 0.5, 1)
bpy.ops.wm.obj_export(filepath="plane.obj", export_colors=True)
"""


class Exporters(harness.Case):
    def export(self, path):
        self.grouser("export", path, "--strict", "-o", "out.glb")
        return Glb(self.folder / "out.glb")

    @unittest.skipUnless(shutil.which("blender"), "Blender is not installed")
    def test_one_blender_mesh_has_the_same_colours_in_each_format(self):
        subprocess.run(
            ["blender", "-b", "--python-exit-code", "1", "--python", self.write("make.py", PAINTED_PLANE)],
            cwd=self.folder,
            check=True,
            capture_output=True,
        )
        self.grouser("export", "plane.glb", "-o", "ours.obj")
        for name in ["plane.glb", "plane.fbx", "plane.obj", "ours.obj"]:
            with self.subTest(name):
                glb = self.export(name)
                paint = glb.materials["paint"]
                pbr = paint["pbrMetallicRoughness"]
                strength = paint["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"]
                self.assertNear(
                    [
                        *pbr["baseColorFactor"],
                        pbr["metallicFactor"],
                        pbr["roughnessFactor"],
                        *paint["emissiveFactor"],
                        strength,
                    ],
                    [0.7, 0.3, 0.1, 0.4, 0.6, 0.3, 1, 0.5, 0, 5],
                    1e-3,
                )
                self.assertNear(glb.attribute("Plane", "COLOR_0")[0], [51, 13, 128, 255], 1)
                self.assertNear(glb.bounds(), [0, 3, -3, 2, 3, -1], 1e-3)

    @unittest.skipUnless(shutil.which("gltfpack"), "gltfpack is not installed")
    def test_gltfpack_quantises_compresses_and_instances(self):
        copies = [
            {"mesh": 0, "translation": [3 * i, 0, 0], "rotation": [0, 0.6, 0, 0.8], "scale": [1, 1 + i, 1]}
            for i in range(3)
        ]
        self.write(
            "in.gltf",
            json.dumps(
                tetrahedron_gltf(
                    [{"children": [1, 2, 3]}, *copies],
                    textures=[{"source": 0}],
                    images=[{"uri": data_uri(png((9, 9, 9)))}],
                    materials=[{"name": "m", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
                )
            ),
        )
        plain = self.export("in.gltf")
        for options in [[], ["-c"], ["-cc"], ["-cc", "-mi"], ["-cf", "-noq"]]:
            with self.subTest(options):
                subprocess.run(
                    ["gltfpack", "-i", "in.gltf", "-o", "packed.glb", *options], cwd=self.folder, check=True
                )
                glb = self.export("packed.glb")
                self.assertNear([*glb.bounds(), glb.volume()], [*plain.bounds(), plain.volume()], 0.01)
                uvs = glb.array(glb.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"])
                self.assertEqual(set(numpy.round(uvs, 2).flat), {0, 1})

    @unittest.skipUnless(ASSIMP_MODELS.is_dir(), "assimp-testmodels is not installed")
    def test_gltf_1_is_its_twin_in_2(self):
        old, new = (
            self.export(ASSIMP_MODELS / folder / "BoxTextured-glTF/BoxTextured.gltf")
            for folder in ("glTF", "glTF2")
        )
        self.assertNear(
            [*old.bounds(), old.volume(), len(old.json["images"])], [*new.bounds(), new.volume(), 1], 1e-4
        )

    @unittest.skipUnless(ASSIMP_MODELS.is_dir(), "assimp-testmodels is not installed")
    def test_draco_is_its_plain_twin(self):
        def summary(name):
            self.write("m.yaml", f"source: {ASSIMP_MODELS}/glTF2/{name}\ncollider: none")
            return subprocess.run(
                [harness.GROUSER, "info", "m.yaml", "--json"],
                cwd=self.folder,
                env=self.env,
                capture_output=True,
                text=True,
            )

        packed = summary("draco/2CylinderEngine.gltf")
        if "Draco mesh compression not supported" in packed.stderr:
            self.assertIn("KHR_draco_mesh_compression", packed.stderr)
            self.skipTest("this Assimp was built without Draco")
        found, plain = (
            json.loads(result.stdout)["models"][0]
            for result in (packed, summary("2CylinderEngine-glTF-Binary/2CylinderEngine.glb"))
        )
        self.assertNear(
            found["aabb"]["min"] + found["aabb"]["max"], plain["aabb"]["min"] + plain["aabb"]["max"], 0.5
        )
        self.assertAlmostEqual(found["triangles"] / plain["triangles"], 1, delta=0.1)


if __name__ == "__main__":
    harness.main()
