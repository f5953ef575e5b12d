"""Hierarchies, instances and limits, in glTF files made here."""
import io
import json

import numpy
from PIL import Image

import harness
from gltf import CLAMP, MIRROR, NEAREST, Glb, add_accessor, data_uri, png, tetrahedron_gltf

QUARTER_TURN_Y = [0, 0.5**0.5, 0, 0.5**0.5]


class Gltf(harness.Case):
    def save(self, document):
        return self.write("model.gltf", json.dumps(document))

    def export(self, document, *options):
        self.grouser("export", self.save(document), "-o", "out.glb", *options)
        return Glb(self.folder / "out.glb")

    def test_the_hierarchy_keeps_empty_nodes_and_uv_sets(self):
        glb = self.export(
            tetrahedron_gltf(
                [
                    {
                        "name": "turret",
                        "mesh": 0,
                        "children": [1],
                        "rotation": QUARTER_TURN_Y,
                        "scale": [2, 2, 2],
                    },
                    {"name": "muzzle", "translation": [0, 0, -3]},
                ]
            )
        )
        self.assertEqual(glb.parent(glb.nodes["muzzle"])["name"], "turret")
        self.assertNear(glb.matrix(glb.nodes["muzzle"])[:3, 3], [-6, 0, 0], 1e-5)
        self.assertNear(glb.bounds(), [0, 0, -2, 2, 2, 0], 1e-4)
        self.assertNear(glb.attribute("turret", "TEXCOORD_1")[0], [0.25, 0.25], 0)

    def test_instances_share_a_mesh_unless_mirrored(self):
        glb = self.export(
            tetrahedron_gltf(
                [
                    {"name": "root", "children": [1, 2, 3]},
                    {"name": "a", "mesh": 0},
                    {"name": "b", "mesh": 0, "translation": [5, 0, 0], "rotation": QUARTER_TURN_Y},
                    {"name": "c", "mesh": 0, "scale": [-1, 1, 1]},
                ]
            )
        )
        self.assertEqual(glb.nodes["a"]["mesh"], glb.nodes["b"]["mesh"])
        self.assertNear(glb.bounds("b"), [5, 0, -1, 6, 1, 0], 1e-5)
        self.assertNear(glb.bounds("c"), [-1, 0, 0, 0, 1, 1], 1e-5)
        self.assertNear([glb.volume(name) for name in "abc"], [1 / 6] * 3, 1e-5)

    def test_up_and_scale(self):
        glb = self.export(tetrahedron_gltf([{"mesh": 0, "scale": [1, 2, 3]}]), "--up", "z", "--scale", 0.5)
        self.assertNear(glb.bounds(), [0, 0, -1, 0.5, 1.5, 0], 1e-5)

    def test_a_material_comes_through(self):
        moved = {"KHR_texture_transform": {"scale": [2, 3], "offset": [0.5, 0.25]}}
        pbr = {
            "baseColorFactor": [0.5, 0.25, 1, 0.5],
            "metallicFactor": 0.25,
            "roughnessFactor": 0.75,
            "baseColorTexture": {"index": 0, "texCoord": 1, "extensions": moved},
            "metallicRoughnessTexture": {"index": 0},
        }
        glb = self.export(
            tetrahedron_gltf(
                [{"name": "a", "mesh": 0}],
                extensionsUsed=list(moved),
                textures=[{"source": 0}, {"source": 1}],
                images=[
                    {"uri": data_uri(png(pixel), "image/png")}
                    for pixel in [(255, 0, 0, 102), (128, 128, 255)]
                ],
                materials=[
                    {
                        "name": "m",
                        "pbrMetallicRoughness": pbr,
                        "alphaMode": "MASK",
                        "alphaCutoff": 0.25,
                        "doubleSided": True,
                        "emissiveFactor": [0, 1, 0],
                        "normalTexture": {"index": 1},
                        "occlusionTexture": {"index": 0},
                    }
                ],
            )
        )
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
        return tetrahedron_gltf(
            [{"name": "a", "mesh": 0}],
            materials=[{"name": "m", **material}],
            images=[{"uri": data_uri(png((128, 128, 255)), "image/png")}],
            **{"textures": [{"source": 0}], **more},
        )

    def test_a_required_webp_image_is_read(self):
        data = io.BytesIO()
        Image.new("RGB", (4, 4), "red").save(data, "WEBP", lossless=True)
        document = self.textured(
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
            textures=[{"extensions": {"EXT_texture_webp": {"source": 0}}}],
            extensionsRequired=["EXT_texture_webp"],
        )
        document["images"] = [{"uri": data_uri(data.getvalue(), "image/webp")}]
        glb = self.export(document, "--strict")
        use = glb.materials["m"]["pbrMetallicRoughness"]["baseColorTexture"]
        self.assertEqual(glb.image(use).getpixel((0, 0)), (255, 0, 0, 255))

    def test_a_required_basis_image_costs_only_its_texture(self):
        document = self.textured(
            {"emissiveTexture": {"index": 0}},
            textures=[{"extensions": {"KHR_texture_basisu": {"source": 0}}}],
            extensionsRequired=["KHR_texture_basisu"],
        )
        said = self.grouser("info", self.save(document)).stderr
        self.assertRegex(said, r"KHR_texture_basisu.*\[missing_textures\]")

    def test_each_use_of_an_image_keeps_its_sampler(self):
        samplers = [
            {"wrapS": CLAMP, "wrapT": MIRROR, "magFilter": NEAREST},
            {"wrapS": MIRROR, "wrapT": CLAMP, "magFilter": 9729},
        ]
        glb = self.export(
            self.textured(
                {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "emissiveTexture": {"index": 1}},
                samplers=samplers,
                textures=[{"source": 0, "sampler": 0}, {"source": 0, "sampler": 1}],
            )
        )
        material = glb.materials["m"]
        uses = [material["pbrMetallicRoughness"]["baseColorTexture"], material["emissiveTexture"]]
        self.assertEqual([glb.sampler(use) for use in uses], samplers)
        self.assertEqual(len(glb.json["images"]), 1)

    def test_each_texture_keeps_its_own_transform(self):
        turned = {"KHR_texture_transform": {"scale": [2, 3], "offset": [0.5, 0.25], "rotation": 0.5}}
        glb = self.export(
            self.textured(
                {
                    "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
                    "emissiveTexture": {"index": 0, "extensions": turned},
                },
                extensionsUsed=list(turned),
            )
        )
        self.assertEqual(glb.materials["m"]["emissiveTexture"]["texCoord"], 2)
        plain, second, moved = (glb.attribute("a", f"TEXCOORD_{n}") for n in range(3))
        turn = numpy.array([[numpy.cos(0.5), -numpy.sin(0.5)], [numpy.sin(0.5), numpy.cos(0.5)]])
        self.assertEqual((set(plain.flat), set(second.flat)), ({0, 1}, {0.25}))
        self.assertNear(moved.flatten(), (plain * [2, 3] @ turn + [0.5, 0.25]).flatten(), 1e-3)

    def test_only_an_extension_that_shows_is_a_warning(self):
        for name, values, warns in [
            ("unlit", {}, True),
            ("clearcoat", {"clearcoatFactor": 1}, True),
            ("clearcoat", {}, False),
            ("ior", {"ior": 1.45}, False),
            ("specular", {"specularColorFactor": [0.47] * 3}, False),
        ]:
            document = self.textured({"extensions": {f"KHR_materials_{name}": values}})
            self.assertEqual(
                f"KHR_materials_{name}" in self.grouser("info", self.save(document)).stderr, warns
            )

    def test_strengths_are_baked_into_their_images(self):
        document = self.textured(
            {"normalTexture": {"index": 0, "scale": 0}, "occlusionTexture": {"index": 0, "strength": 0.5}}
        )
        document["images"] = [{"uri": data_uri(png((55, 200, 220)))}]
        glb = self.export(document, "--strict")
        normal, occlusion = (
            glb.image(glb.materials["m"][key]).getpixel((0, 0))
            for key in ("normalTexture", "occlusionTexture")
        )
        self.assertNear([*normal[:3], occlusion[0]], [128, 128, 255, 155], 3)

    def test_a_texture_may_lie_on_any_uv_set(self):
        fifth = {"KHR_texture_transform": {"texCoord": 5}}
        document = self.textured({"emissiveTexture": {"index": 0, "extensions": fifth}})
        for n in range(2, 6):
            self.attributes(document)[f"TEXCOORD_{n}"] = add_accessor(
                document, numpy.full((4, 2), n, "<f4"), "VEC2"
            )
        glb = self.export(document, "--strict")
        self.assertNear(
            glb.attribute("a", f"TEXCOORD_{glb.materials['m']['emissiveTexture']['texCoord']}")[0], [5, 5], 0
        )

    def test_a_mesh_that_lacks_a_uv_set_does_not_take_it_from_the_others(self):
        document = self.textured(
            {"emissiveTexture": {"index": 0}, "occlusionTexture": {"index": 0, "texCoord": 1}}
        )
        bare = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 3, "material": 0}
        document["meshes"].append({"primitives": [bare]})
        document["nodes"] = [{"name": "bare", "mesh": 1, "children": [1]}, {"name": "a", "mesh": 0}]
        glb = self.export(document)
        lightmap = glb.materials["m"]["occlusionTexture"]["texCoord"]
        self.assertNear(glb.attribute("a", f"TEXCOORD_{lightmap}")[0], [0.25, 0.25], 0)

    def test_specular_gloss_gold_is_metal(self):
        gold = {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25], "glossinessFactor": 0.75}
        name = "KHR_materials_pbrSpecularGlossiness"
        found = self.export(self.textured({"extensions": {name: gold}})).materials["m"][
            "pbrMetallicRoughness"
        ]
        self.assertNear(
            [*found["baseColorFactor"], found["metallicFactor"], found["roughnessFactor"]],
            [1, 0.75, 0.25, 1, 1, 0.25],
            1e-3,
        )
        maps = {"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}}
        document = self.textured({"extensions": {name: maps}}, textures=[{"source": 0}, {"source": 1}])
        document["images"] = [
            {"uri": data_uri(png(*pixels))}
            for pixels in [[(0, 0, 0), (0, 0, 255)], [(255, 195, 86, 191), (56, 56, 56, 0)]]
        ]
        glb = self.export(document, "--strict")
        found = glb.materials["m"]["pbrMetallicRoughness"]
        for x, expected in [(0, [255, 195, 86, 64, 255]), (7, [0, 0, 255, 255, 0])]:
            color, packed = (
                glb.image(found[key]).getpixel((x, 0))
                for key in ("baseColorTexture", "metallicRoughnessTexture")
            )
            self.assertNear([*color[:3], *packed[1:3]], expected, 5)

    def attributes(self, document):
        return document["meshes"][0]["primitives"][0]["attributes"]

    def test_integers_normalised_or_not_and_colours_without_alpha(self):
        for kind, one in [("u1", 255), ("<u2", 65535), ("i1", 127), ("<i2", 32767)]:
            document = tetrahedron_gltf([{"name": "a", "mesh": 0}])
            self.attributes(document).update(
                POSITION=add_accessor(document, (numpy.eye(4, 3, -1) * 100).astype(kind), "VEC3"),
                TEXCOORD_0=add_accessor(document, numpy.array([[one, 0]] * 4, kind), "VEC2", normalized=True),
                COLOR_0=add_accessor(
                    document, numpy.array([[one, 0, one]] * 4, kind), "VEC3", normalized=True
                ),
            )
            glb = self.export(document)
            self.assertNear(
                [*glb.bounds(), *glb.attribute("a", "TEXCOORD_0")[0], *glb.attribute("a", "COLOR_0")[0]],
                [0, 0, 0, 100, 100, 100, 1, 0, 255, 0, 255, 255],
                1e-3,
            )

    def test_a_sparse_morph_has_the_meshs_weight_or_its_nodes(self):
        document = tetrahedron_gltf(
            [{"children": [1, 2]}, {"name": "a", "mesh": 0}, {"name": "b", "mesh": 0, "weights": [1]}]
        )
        rows = add_accessor(document, numpy.array([2], "u1"), "SCALAR")
        values = add_accessor(document, numpy.array([[0, 2, 0]], "<f4"), "VEC3")
        document["accessors"].append(
            {
                "type": "VEC3",
                "componentType": 5126,
                "count": 4,
                "sparse": {
                    "count": 1,
                    "indices": {"bufferView": rows, "componentType": 5121},
                    "values": {"bufferView": values},
                },
            }
        )
        document["meshes"][0]["weights"] = [0.5]
        document["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": values + 1}]
        glb = self.export(document)
        self.assertNear([glb.bounds(name)[4] for name in "ab"], [2, 3], 1e-3)

    def test_strips_and_fans_face_one_way_and_are_flat_without_normals(self):
        for mode, indices in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])]:
            document = tetrahedron_gltf([{"name": "a", "mesh": 0}])
            points = numpy.array([[0, 0, 0], [1, 0, 0], [1, 1, 0.2], [0, 1, 0]], "<f4")
            document["meshes"][0]["primitives"] = [
                {
                    "mode": mode,
                    "attributes": {"POSITION": add_accessor(document, points, "VEC3")},
                    "indices": add_accessor(document, numpy.array(indices, "u1"), "SCALAR"),
                }
            ]
            normals = self.export(document).attribute("a", "NORMAL")
            self.assertEqual((len(normals), normals[:, 2].min() > 0.9), (6, True))

    def test_the_files_own_tangents_are_kept(self):
        document = self.textured({"normalTexture": {"index": 0}})
        self.attributes(document).update(
            NORMAL=add_accessor(document, numpy.array([[0, 1, 0]] * 4, "<f4"), "VEC3"),
            TANGENT=add_accessor(document, numpy.array([[0.6, 0, 0.8, -1]] * 4, "<f4"), "VEC4"),
        )
        self.assertNear(self.export(document).attribute("a", "TANGENT").mean(axis=0), [0.6, 0, 0.8, -1], 0.02)

    def test_scenes_and_nodes_are_optional_and_uris_are_encoded(self):
        document = tetrahedron_gltf([{"mesh": 0}, {"mesh": 0}])
        self.write("my points.bin", numpy.eye(4, 3, -1, "<f4").tobytes())
        document["buffers"][0]["uri"] = "my%20points.bin"
        for key, triangles in [("scene", 4), ("scenes", 8), ("nodes", 4)]:
            del document[key]
            self.assertEqual(len(self.export(document).triangles()), triangles)

    def test_a_skin_is_placed_by_its_bones(self):
        document = tetrahedron_gltf(
            [
                {"name": "root", "children": [1, 2], "translation": [0, 10, 0]},
                {"name": "skin", "mesh": 0, "skin": 0, "translation": [7, 0, 0]},
                {"name": "bone", "translation": [0, 0, 2]},
            ],
            skins=[{"joints": [2], "inverseBindMatrices": 6}],
        )
        unbind = numpy.identity(4, "<f4")
        unbind[3, 2] = -2
        add_accessor(document, numpy.zeros((4, 4), "u1"), "VEC4")
        add_accessor(document, numpy.array([[1, 0, 0, 0]] * 4, "<f4"), "VEC4")
        add_accessor(document, unbind.reshape(1, 16), "MAT4")
        document["meshes"][0]["primitives"][0]["attributes"].update(JOINTS_0=4, WEIGHTS_0=5)
        self.assertNear(self.export(document).bounds(), [0, 10, 0, 1, 11, 1], 1e-4)

    def test_primitives_that_share_a_skins_accessors_take_their_own_rows(self):
        count = 30
        points = numpy.array([[[i, 0, 0], [i + 0.5, 0, 0], [i, 1, 0]] for i in range(count)], "<f4")
        document = tetrahedron_gltf(
            [{"mesh": 0, "skin": 0}, {"translation": [0, 0, 2]}], skins=[{"joints": [1]}]
        )
        positions = add_accessor(document, points.reshape(-1, 3), "VEC3")
        attributes = {
            "POSITION": positions,
            "JOINTS_0": add_accessor(document, numpy.zeros((3 * count, 4), "u1"), "VEC4"),
            "WEIGHTS_0": add_accessor(document, numpy.array([[1, 0, 0, 0]] * 3 * count, "<f4"), "VEC4"),
        }
        corners = numpy.arange(3, 3 * count, dtype="<u2").reshape(-1, 3)
        document["meshes"][0]["primitives"] = [
            {"attributes": attributes, "indices": add_accessor(document, triangle, "SCALAR")}
            for triangle in corners
        ]
        self.assertNear(self.export(document).bounds(), [1, 0, 2, count - 0.5, 1, 2], 0.1)
        document["accessors"][positions]["count"] -= 1
        self.assertIn("out of range", self.refused("info", self.save(document)))

    def test_faults_are_named(self):
        nodes = [{"mesh": 0}]
        self.assertIn("out of range", self.refused("info", self.save(tetrahedron_gltf(nodes, last_index=9))))
        self.grouser(
            "info", self.save(tetrahedron_gltf(nodes, extensionsUsed=["EXT_mesh_manifold"])), "--strict"
        )
        needy = tetrahedron_gltf(nodes, extensionsRequired=["EXT_mesh_manifold"])
        self.assertIn("requires the extension EXT_mesh_manifold", self.refused("info", self.save(needy)))
        shaded = tetrahedron_gltf(nodes, extensionsRequired=["KHR_techniques_webgl"])
        shaded["materials"] = [{"extensions": {"KHR_techniques_webgl": {}}}]
        shaded["meshes"][0]["primitives"][0]["material"] = 0
        self.assertIn("KHR_techniques_webgl of", self.refused("info", self.save(shaded), "--strict"))
        self.grouser("info", self.save(shaded))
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
