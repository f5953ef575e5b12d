"""Hierarchies, instances and limits, in glTF files made here."""
import json

import numpy

import harness
from gltf import CLAMP, MIRROR, NEAREST, Glb, add_accessor, data_uri, png, tetrahedron_gltf

QUARTER_TURN_Y = [0, 0.5 ** 0.5, 0, 0.5 ** 0.5]


class Gltf(harness.Case):
    def save(self, document):
        return self.write("model.gltf", json.dumps(document))

    def export(self, document, *options):
        self.grouser("export", self.save(document), "-o", "out.glb", *options)
        return Glb(self.folder / "out.glb")

    def test_the_hierarchy_keeps_empty_nodes_and_uv_sets(self):
        glb = self.export(tetrahedron_gltf([
            {"name": "turret", "mesh": 0, "children": [1], "rotation": QUARTER_TURN_Y, "scale": [2, 2, 2]},
            {"name": "muzzle", "translation": [0, 0, -3]}]))
        self.assertEqual(glb.parent(glb.nodes["muzzle"])["name"], "turret")
        self.assertNear(glb.matrix(glb.nodes["muzzle"])[:3, 3], [-6, 0, 0], 1e-5)
        self.assertNear(glb.bounds(), [0, 0, -2, 2, 2, 0], 1e-4)
        self.assertNear(glb.attribute("turret", "TEXCOORD_1")[0], [0.25, 0.25], 0)

    def test_instances_share_a_mesh_unless_mirrored(self):
        glb = self.export(tetrahedron_gltf([
            {"name": "root", "children": [1, 2, 3]}, {"name": "a", "mesh": 0},
            {"name": "b", "mesh": 0, "translation": [5, 0, 0], "rotation": QUARTER_TURN_Y},
            {"name": "c", "mesh": 0, "scale": [-1, 1, 1]}]))
        self.assertEqual(glb.nodes["a"]["mesh"], glb.nodes["b"]["mesh"])
        self.assertNear(glb.bounds("b"), [5, 0, -1, 6, 1, 0], 1e-5)
        self.assertNear(glb.bounds("c"), [-1, 0, 0, 0, 1, 1], 1e-5)
        self.assertNear([glb.volume(name) for name in "abc"], [1 / 6] * 3, 1e-5)

    def test_up_and_scale(self):
        glb = self.export(tetrahedron_gltf([{"mesh": 0, "scale": [1, 2, 3]}]), "--up", "z", "--scale", 0.5)
        self.assertNear(glb.bounds(), [0, 0, -1, 0.5, 1.5, 0], 1e-5)

    def test_a_material_comes_through(self):
        moved = {"KHR_texture_transform": {"scale": [2, 3], "offset": [0.5, 0.25]}}
        pbr = {"baseColorFactor": [0.5, 0.25, 1, 0.5], "metallicFactor": 0.25, "roughnessFactor": 0.75,
               "baseColorTexture": {"index": 0, "texCoord": 1, "extensions": moved},
               "metallicRoughnessTexture": {"index": 0}}
        glb = self.export(tetrahedron_gltf(
            [{"name": "a", "mesh": 0}], extensionsUsed=list(moved), textures=[{"source": 0}, {"source": 1}],
            images=[{"uri": data_uri(png(pixel), "image/png")}
                    for pixel in [(255, 0, 0, 102), (128, 128, 255)]],
            materials=[{"name": "m", "pbrMetallicRoughness": pbr, "alphaMode": "MASK", "alphaCutoff": 0.25,
                        "doubleSided": True, "emissiveFactor": [0, 1, 0], "normalTexture": {"index": 1},
                        "occlusionTexture": {"index": 0}}]))
        material = glb.materials["m"]
        found = material["pbrMetallicRoughness"]
        for key in ["baseColorFactor", "metallicFactor", "roughnessFactor"]:
            self.assertEqual(found[key], pbr[key])
        keys = ["alphaMode", "alphaCutoff", "doubleSided", "emissiveFactor"]
        self.assertEqual([material[key] for key in keys], ["MASK", 0.25, True, [0, 1, 0]])
        self.assertEqual(glb.image(found["baseColorTexture"]).getpixel((0, 0)), (255, 0, 0, 102))
        self.assertEqual(found["baseColorTexture"]["texCoord"], 1)
        self.assertEqual(found["metallicRoughnessTexture"], material["occlusionTexture"])
        self.assertNear(glb.attribute("a", "TEXCOORD_1")[0], [1, 1], 1e-3)
        self.assertEqual(glb.attribute("a", "TANGENT").shape[1], 4)

    def textured(self, material, **more):
        return tetrahedron_gltf([{"name": "a", "mesh": 0}], materials=[{"name": "m", **material}],
                                images=[{"uri": data_uri(png((128, 128, 255)), "image/png")}],
                                **{"textures": [{"source": 0}], **more})

    def test_each_use_of_an_image_keeps_its_sampler(self):
        samplers = [{"wrapS": CLAMP, "wrapT": MIRROR, "magFilter": NEAREST},
                    {"wrapS": MIRROR, "wrapT": CLAMP, "magFilter": 9729}]
        glb = self.export(self.textured(
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "emissiveTexture": {"index": 1}},
            samplers=samplers, textures=[{"source": 0, "sampler": 0}, {"source": 0, "sampler": 1}]))
        material = glb.materials["m"]
        uses = [material["pbrMetallicRoughness"]["baseColorTexture"], material["emissiveTexture"]]
        self.assertEqual([glb.sampler(use) for use in uses], samplers)
        self.assertEqual(len(glb.json["images"]), 1)

    def test_each_texture_keeps_its_own_transform(self):
        turned = {"KHR_texture_transform": {"scale": [2, 3], "offset": [0.5, 0.25], "rotation": 0.5}}
        glb = self.export(self.textured(
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
             "emissiveTexture": {"index": 0, "extensions": turned}}, extensionsUsed=list(turned)))
        self.assertEqual(glb.materials["m"]["emissiveTexture"]["texCoord"], 2)
        plain, second, moved = (glb.attribute("a", f"TEXCOORD_{n}") for n in range(3))
        turn = numpy.array([[numpy.cos(0.5), -numpy.sin(0.5)], [numpy.sin(0.5), numpy.cos(0.5)]])
        self.assertEqual((set(plain.flat), set(second.flat)), ({0, 1}, {0.25}))
        self.assertNear(moved.flatten(), (plain * [2, 3] @ turn + [0.5, 0.25]).flatten(), 1e-3)

    def test_what_a_material_loses_is_named(self):
        other_set = {"KHR_texture_transform": {"texCoord": 1}}
        for material, loss in [({"normalTexture": {"index": 0, "scale": 2}}, "strength"),
                               ({"occlusionTexture": {"index": 0, "strength": 0.5}}, "strength"),
                               ({"emissiveTexture": {"index": 0, "extensions": other_set}}, "texCoord"),
                               ({"extensions": {"KHR_materials_unlit": {}}}, "KHR_materials_unlit")]:
            self.assertIn(loss, self.grouser("info", self.save(self.textured(material))).stderr)

    def test_a_skin_is_placed_by_its_bones(self):
        document = tetrahedron_gltf([{"name": "root", "children": [1, 2], "translation": [0, 10, 0]},
                                     {"name": "skin", "mesh": 0, "skin": 0, "translation": [7, 0, 0]},
                                     {"name": "bone", "translation": [0, 0, 2]}],
                                    skins=[{"joints": [2], "inverseBindMatrices": 6}])
        unbind = numpy.identity(4, "<f4")
        unbind[3, 2] = -2
        add_accessor(document, numpy.zeros((4, 4), "u1"), "VEC4")
        add_accessor(document, numpy.array([[1, 0, 0, 0]] * 4, "<f4"), "VEC4")
        add_accessor(document, unbind.reshape(1, 16), "MAT4")
        document["meshes"][0]["primitives"][0]["attributes"].update(JOINTS_0=4, WEIGHTS_0=5)
        self.assertNear(self.export(document).bounds(), [0, 10, 0, 1, 11, 1], 1e-4)

    def test_what_assimp_would_misread_is_refused(self):
        nodes = [{"mesh": 0}]
        self.assertIn("out of range", self.refused("info", self.save(tetrahedron_gltf(nodes, last_index=9))))
        quantised = tetrahedron_gltf(nodes, extensionsUsed=["KHR_mesh_quantization"])
        self.assertIn("KHR_mesh_quantization", self.refused("info", self.save(quantised)))
        self.assertIn("model.gltf:2:", self.refused("info", self.write("model.gltf", '{"asset":\n{,}}')))

    def test_limits_are_named(self):
        deep = [{"children": [i + 1]} for i in range(1100)] + [{"mesh": 0}]
        self.assertIn("1000 deep", self.refused("info", self.save(tetrahedron_gltf(deep))))
        crowd = tetrahedron_gltf([{"children": list(range(1, 1002))}] + [{"mesh": 0}] * 1001)
        indices = add_accessor(crowd, numpy.zeros(60000, "u1"), "SCALAR")
        crowd["meshes"][0]["primitives"][0]["indices"] = indices
        self.assertIn("limit of 20000000", self.refused("info", self.save(crowd)))


if __name__ == "__main__":
    harness.main()
