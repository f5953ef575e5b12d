"""FBX files with each exporter's habits, made here."""
import numpy

import harness
from fbx import Fbx, layer, record, translation
from gltf import CLAMP, REPEAT, Glb, png

RED, BLUE, GREY = (255, 0, 0, 255), (0, 0, 255, 255), (64, 64, 64, 255)
MOVED, TURNED, SCALED = "Lcl Translation", "Lcl Rotation", "Lcl Scaling"
UVS = layer("UV", "ByVertice", "map1", UV=[c / 8 for i in range(8) for c in (i, 0)])
TOP = [2, 3, 6, 7]


class Case(harness.Case):
    def export(self, fbx, settings=""):
        self.write("m.fbx", fbx.text() if isinstance(fbx, Fbx) else fbx)
        self.write("m.yaml", f"source: m.fbx\n{settings}\n")
        self.said = self.grouser("export", "m.yaml", "-o", "out.glb").stderr
        return Glb(self.folder / "out.glb")

    def assertBounds(self, fbx, expected, name=""):
        self.assertNear(self.export(fbx).bounds(name), expected, 1e-3)


class Files(Case):
    def sample(self):
        fbx = Fbx()
        fbx.next_id = -1003
        hull = fbx.cube("art::hull", {MOVED: (1.0, 2.0, 3.0), "Loop": True}, layers=[UVS])
        paint = fbx.add("Material", "paint", to=hull)
        fbx.texture(paint, "DiffuseColor", "red.png", content=[png(RED)[:40], png(RED)[40:]])
        return fbx

    def test_every_encoding_gives_the_same_bytes(self):
        fbx = self.sample()
        text = fbx.text().replace("True", "1")
        glb = self.export(text)
        self.assertNear(glb.bounds("art::hull"), [0.5, 1.5, 2.5, 1.5, 2.5, 3.5], 1e-4)
        self.assertEqual((self.said, len(glb.json["images"])), ("", 1))
        clean = (self.folder / "out.glb").read_bytes()
        for name, data in {
            "binary": fbx.binary(),
            "wide": fbx.binary(7500),
            "big-endian": fbx.binary(order=">"),
            "not deflated": fbx.binary(deflate=False),
            "no ends": fbx.binary(ends_leaves=False),
            "crlf": text.replace("\n", "\r\n"),
            "utf-16": text.encode("utf-16"),
        }.items():
            with self.subTest(name):
                self.export(data)
                self.assertEqual((self.folder / "out.glb").read_bytes(), clean)

    def test_fbx_6_is_refused_by_its_version(self):
        for data in (self.sample().text(6100), self.sample().binary(6100)):
            self.assertRegex(self.refused("info", self.write("m.fbx", data)), "FBX 6.1.*FBX 2011 or later")

    def test_a_file_that_is_cut_short_is_refused(self):
        for data in (self.sample().text().encode(), self.sample().binary()):
            for share in (0.3, 0.6, 0.97):
                said = self.refused("info", self.write("m.fbx", data[: int(len(data) * share)]))
                self.assertRegex(said, "cut short|ends too soon|never closed|is not FBX")

    def test_what_is_left_out_is_named(self):
        fbx = Fbx()
        fbx.cube("crate", layers=[layer("Tangent", "", Tangents=[1.0, 0, 0])])
        fbx.add("Geometry", "", "NurbsCurve", to=fbx.model("guide"))
        self.assertEqual((len(self.export(fbx).triangles()), self.said), (12, ""))
        fbx.add("Geometry", "", "NurbsSurface", to=fbx.model("sail"))
        fbx.cube("sign", layers=[layer("Normal", "ByPolygonVertex", Normals=[0.0, 1, 0])])
        self.assertEqual(len(self.export(fbx).triangles()), 24)
        self.assertRegex(self.said, r"(?s)NURBS.*'sail'.*\[curved_surfaces\].*normals of 'sign'")

    def test_a_take_that_moves_nothing_is_no_warning(self):
        for keys, warns in [([2.0, 2.0], False), ([2.0, 3.0], True)]:
            fbx = Fbx()
            fbx.cube("crate")
            layer = fbx.add("AnimationLayer", "", to=fbx.add("AnimationStack", "take"))
            fbx.add("AnimationCurve", "", children=[record("KeyTime", [0, 9]), record("KeyValueFloat", keys)],
                    to=fbx.add("AnimationCurveNode", "", to=layer), slot="d|DeformPercent")
            self.export(fbx)
            self.assertEqual("[animation]" in self.said, warns)
        self.export(fbx, "accept: animation")
        self.assertEqual(self.said, "")


class Transforms(Case):
    def brick(self, values, **options):
        """It reaches from the origin to (1, 2, 4)."""
        fbx = Fbx(**options)
        fbx.cube(
            "brick", {"GeometricScaling": (1.0, 2.0, 4.0), "GeometricTranslation": (0.5, 1.0, 2.0), **values}
        )
        return fbx

    def test_3ds_max_is_z_up_in_inches(self):
        axes = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1, "UnitScaleFactor": 254.0}
        self.assertBounds(self.brick({}, **axes), [0, 0, -5.08, 2.54, 10.16, 0])

    def test_order_and_pre_rotation_count_only_in_an_active_rotation_space(self):
        xyz, zyx = [0, -4, -1, 2, 0, 0], [0, 0, 0, 4, 1, 2]
        turned = {TURNED: (90.0, 90.0, 0.0), "RotationOrder": 5}
        self.assertBounds(self.brick({**turned, "RotationActive": 1}), zyx)
        self.assertBounds(self.brick({**turned, "RotationActive": 1, "RotationSpaceForLimitOnly": 1}), xyz)
        inactive = {"Model": {"RotationActive": 0}}
        self.assertBounds(self.brick({**turned, "PreRotation": (0.0, 0.0, 45.0)}, templates=inactive), xyz)
        undone = {"PreRotation": (10.0, 20.0, 30.0), "PostRotation": (10.0, 20.0, 30.0), "RotationActive": 1}
        self.assertBounds(self.brick(undone), [0, 0, 0, 1, 2, 4])

    def test_a_geometric_rotation_is_always_xyz_and_moves_no_child(self):
        fbx = Fbx()
        brick = fbx.cube(
            "brick",
            {
                "GeometricScaling": (1.0, 2.0, 4.0),
                "GeometricRotation": (90.0, 90.0, 0.0),
                "RotationOrder": 5,
                "RotationActive": 1,
            },
        )
        fbx.cube("child", {MOVED: (5.0, 0.0, 0.0)}, brick)
        self.assertBounds(fbx, [-1, -2, -0.5, 1, 2, 0.5], "brick")
        self.assertBounds(fbx, [4.5, -0.5, -0.5, 5.5, 0.5, 0.5], "child")

    def test_maya_pivots_and_offsets(self):
        glb = self.export(
            self.brick(
                {
                    TURNED: (0.0, 0.0, 90.0),
                    SCALED: (2.0, 1.0, 1.0),
                    "RotationPivot": (1.0, 0.0, 0.0),
                    "ScalingPivot": (1.0, 0.0, 0.0),
                    "RotationOffset": (0.0, 0.0, 10.0),
                    "ScalingOffset": (0.0, 1.0, 0.0),
                }
            )
        )
        self.assertNear(glb.bounds(), [-2, -2, 10, 0, 0, 14], 1e-3)
        self.assertNear(glb.matrix(glb.nodes["brick"])[:3, 3], [1, 0, 10], 1e-5)

    def test_each_inherit_type(self):
        for inherit, halves in [(0, [0.5, 1.5, 0.5]), (1, [1.5, 0.5, 0.5]), (2, [0.5, 0.5, 0.5])]:
            fbx = Fbx()
            arm = fbx.model("arm", {SCALED: (3.0, 1.0, 1.0)})
            fbx.cube("hand", {MOVED: (1.0, 0.0, 0.0), TURNED: (0.0, 0.0, 90.0), "InheritType": inherit}, arm)
            self.assertBounds(fbx, [*numpy.subtract([3, 0, 0], halves), *numpy.add([3, 0, 0], halves)])


class Visibility(Case):
    def scene(self, **options):
        fbx = Fbx(**options)
        fbx.cube("hull")
        old = fbx.cube("old", {"Visibility": 0.0})
        fbx.add("Material", "rust", to=old)
        fbx.cube("lid", to=old)
        fbx.model("muzzle", {"Visibility": 0.0})
        fbx.cube("UBX_hull", {"Visibility": 0.0, SCALED: (2.0, 2.0, 2.0)})
        return fbx

    def test_hidden_meshes_go_but_locators_and_colliders_stay(self):
        glb = self.export(self.scene(), "materials: {rust: {metallic: 1}}")
        self.assertEqual((list(glb.nodes), self.said), (["RootNode", "hull", "muzzle", "UBX_hull"], ""))
        self.assertEqual(len(glb.triangles()), 12)
        self.assertAlmostEqual(self.json("info", "m.yaml")["models"][0]["collider"]["mass"], 8000, delta=1)

    def test_blender_hides_no_children(self):
        glb = self.export(self.scene(creator="Blender (stable FBX IO)"))
        self.assertEqual([len(glb.triangles()), len(glb.triangles("lid"))], [24, 12])

    def test_a_model_file_that_names_one_brings_it_back(self):
        self.assertEqual(len(self.export(self.scene(), "nodes: {old: {}}").triangles()), 36)
        self.assertEqual(len(self.export(self.scene(), "omit: old").triangles()), 12)

    def test_if_all_are_hidden_all_are_drawn(self):
        fbx = Fbx()
        fbx.cube("hull", {"Visibility": 0.0})
        self.assertEqual(len(self.export(fbx).triangles()), 12)
        self.assertIn("[hidden_meshes]", self.said)

    def test_a_mesh_on_a_hidden_display_layer_is_named(self):
        fbx = Fbx()
        fbx.cube("hull")
        sketches = fbx.add("CollectionExclusive", "sketches", "DisplayLayer", {"Show": 0})
        for name in ("draft", "UCX_hull"):
            fbx.link(fbx.cube(name), sketches)
        self.assertEqual(len(self.export(fbx).triangles()), 24)
        self.assertRegex(self.said, r"\A[^\n]*'draft'.*'sketches'.*\[hidden_meshes\]\n\Z")
        self.assertEqual((len(self.export(fbx, "omit: draft").triangles()), self.said), (12, ""))

    def test_each_lod_group_becomes_levels_at_its_distances(self):
        fbx = Fbx(UnitScaleFactor=1.0)
        fbx.cube("base")
        for name in ("rock", "tree"):
            group = fbx.model(name, subtype="LodGroup")
            fbx.add(
                "NodeAttribute",
                "",
                "LodGroup",
                {"Thresholds|Level0": 2500.0, "Thresholds|Level1": 7000.0},
                to=group,
            )
            fbx.cube("twig", to=fbx.cube("fine", to=fbx.model("LOD_0", to=group)))
            fbx.cube("coarse", {"Visibility": 0.0}, group)
            fbx.mesh(fbx.model("card", to=fbx.model("LOD_2", to=group)), faces=[[0, 1, 3]])
        levels = self.json("info", self.write("m.fbx", fbx.text()))["models"][0]["lods"]
        self.assertEqual([level["triangles"] for level in levels], [60, 36, 14])
        self.assertNear([level["distance"] for level in levels], [0, 25, 70], 1e-3)


class Deformers(Case):
    def shaped(self, percent, full_weights, lifts, **options):
        fbx = Fbx(**options)
        fbx.cube("post")
        blend = fbx.add("Deformer", "", "BlendShape", to=fbx.geometry)
        channel = fbx.add(
            "Deformer",
            "lift",
            "BlendShapeChannel",
            to=blend,
            children=[record("DeformPercent", percent), record("FullWeights", full_weights)],
        )
        for lift in lifts:
            fbx.add(
                "Geometry",
                "",
                "Shape",
                to=channel,
                children=[record("Indexes", TOP), record("Vertices", [0.0, lift, 0.0] * 4)],
            )
        return fbx

    def test_maya_in_betweens(self):
        for percent, top in [(0.0, 0.5), (25.0, 1), (75.0, 3), (150.0, 7.5)]:
            self.assertAlmostEqual(
                self.export(self.shaped(percent, [100.0, 50.0], [4.0, 1.0])).bounds()[4], top, 3
            )

    def test_blender_weights_each_point(self):
        fbx = self.shaped(100.0, [50.0] * 4, [2.0], creator="Blender")
        self.assertAlmostEqual(self.export(fbx).bounds()[4], 1.5, 3)

    def test_fbx_2011_keeps_shapes_in_the_geometry(self):
        fbx = Fbx()
        shape = record(
            "Shape", "lift", children=[record("Indexes", TOP), record("Vertices", [0.0, 2.0, 0.0] * 4)]
        )
        fbx.mesh(fbx.model("post"), shape, values={"lift": 50.0})
        self.assertAlmostEqual(self.export(fbx).bounds()[4], 1.5, 3)

    def skinned(self, kind, bones):
        fbx = Fbx()
        fbx.cube("body", layers=[layer("Normal", "AllSame", Normals=[1.0, 0, 0])])
        skin = fbx.add("Deformer", "", "Skin", None, [record("SkinningType", kind)], fbx.geometry)
        for values, points in bones:
            cluster = fbx.add(
                "Deformer",
                "",
                "Cluster",
                to=skin,
                children=[
                    record("Indexes", points),
                    record("Weights", [0.25] * len(points)),
                    record("Transform", translation(0, -1, 0)),
                ],
            )
            fbx.link(fbx.model("bone", {MOVED: (0.0, 1.0, 0.0), **values}), cluster)
        return fbx

    def test_a_skin_stands_in_its_saved_pose(self):
        self.assertBounds(
            self.skinned("Linear", [({MOVED: (0.0, 3.0, 0.0)}, TOP)]), [-0.5, -0.5, -0.5, 0.5, 2.5, 0.5]
        )
        glb = self.export(self.skinned("Linear", [({SCALED: (-1.0, 1.0, 1.0)}, list(range(8)))]))
        self.assertAlmostEqual(glb.volume(), 1, 3)
        self.assertNear(glb.attribute("body", "NORMAL")[0], [-1, 0, 0], 0.02)

    def test_dual_quaternions_keep_a_twisted_volume(self):
        twist = [({TURNED: (0.0, angle, 0.0)}, list(range(8))) for angle in (60.0, -60.0)]
        self.assertBounds(self.skinned("Linear", twist), [-0.25, -0.5, -0.25, 0.25, 0.5, 0.25])
        self.assertBounds(self.skinned("DualQuaternion", twist), [-0.5, -0.5, -0.5, 0.5, 0.5, 0.5])


class Materials(Case):
    def painted(self, values, shading="phong", layers=(UVS,), **options):
        self.fbx = Fbx(**options)
        self.paint = self.fbx.add(
            "Material",
            "paint",
            "",
            values,
            [record("ShadingModel", shading)],
            self.fbx.cube("hull", layers=layers),
        )
        return self.fbx

    def material(self, settings=""):
        self.glb = self.export(self.fbx, settings)
        return {**self.glb.materials["paint"], **self.glb.materials["paint"]["pbrMetallicRoughness"]}

    def assertValues(self, expected):
        material = self.material()
        self.assertNear(
            [
                *material["baseColorFactor"],
                material["metallicFactor"],
                material["roughnessFactor"],
                *material["emissiveFactor"],
            ],
            expected,
            1e-3,
        )

    def test_each_exporters_values(self):
        phong = {
            "DiffuseColor": (1.0, 0.5, 0.0),
            "DiffuseFactor": 0.5,
            "SpecularColor": (1.0, 1.0, 1.0),
            "ShininessExponent": 30.0,
            "ReflectionFactor": 0.75,
            "Opacity": 0.5,
        }
        self.painted(phong)
        self.assertValues([0.5, 0.25, 0, 0.5, 0, 0.5, 0, 0, 0])
        self.painted(phong, "lambert")
        self.assertValues([0.5, 0.25, 0, 0.5, 0, 1, 0, 0, 0])
        self.painted(
            {**phong, "ShininessExponent": 49.0, "EmissiveColor": (1.0, 0.5, 0.0), "EmissiveFactor": 5.0},
            creator="Blender",
        )
        self.assertValues([0.5, 0.25, 0, 0.5, 0.75, 0.3, 1, 0.5, 0])
        self.painted(
            {
                "Maya|baseColor": (0.0, 1.0, 0.0),
                "Maya|base": 0.8,
                "Maya|specularRoughness": 0.2,
                "Maya|metalness": 1.0,
                "Maya|emissionColor": (1.0, 1.0, 1.0),
                "Maya|emission": 0.0,
            }
        )
        self.assertValues([0, 0.8, 0, 1, 1, 0.2, 0, 0, 0])
        self.painted(
            {
                "3dsMax|Parameters|base_color": (0.0, 0.0, 1.0, 1.0),
                "3dsMax|Parameters|roughness": 0.9,
                "3dsMax|Parameters|roughness_inv": 1,
            }
        )
        self.assertValues([0, 0, 1, 1, 0, 0.1, 0, 0, 0])

    def test_instances_have_materials_of_their_own_by_face(self):
        fbx = self.painted({}, layers=[layer("Material", "ByPolygon", Materials=[0, 0, 0, 0, 1, 1])])
        other = fbx.model("other")
        fbx.link(fbx.geometry, other)
        for name in ("rust", "moss"):
            fbx.add("Material", name, to=other)
        glb = self.export(fbx)
        faces = [
            (glb.json["materials"][each["material"]]["name"], len(glb.array(each["indices"])) // 6)
            for each in glb.primitives(glb.nodes["other"])
        ]
        self.assertEqual(faces, [("rust", 4), ("moss", 2)])

    def test_vertex_colours_are_srgb(self):
        self.painted(
            {}, layers=[layer("Color", "AllSame", Colors=[0.4845, 0.2478, 0.7353, 0.5], ColorIndex=[0])]
        )
        self.assertEqual(list(self.export(self.fbx).attribute("hull", "COLOR_0")[0]), [51, 13, 127, 128])

    def test_a_texture_has_its_wrapping_and_any_uv_set_by_name(self):
        sets = [layer("UV", "AllSame", f"set{n}", UV=[n / 8, 0]) for n in range(6)]
        self.painted({}, layers=sets).texture(
            self.paint,
            "DiffuseColor",
            "red.png",
            content=[png(RED)],
            values={"WrapModeU": 1, "UVSet": "set5", "Scaling": (2.0, 1.0, 1.0)},
        )
        for settings, u in [
            ("", 1.25),
            ("materials: {paint: {uv_set: set2}}", 0.5),
            ("materials: {paint: {uv_set: 1, base_color_uv_set: 4}}", 1),
        ]:
            use = self.material(settings)["baseColorTexture"]
            self.assertAlmostEqual(self.glb.attribute("hull", f"TEXCOORD_{use['texCoord']}")[0][0], u, 3)
        self.assertEqual([self.glb.sampler(use)[key] for key in ("wrapS", "wrapT")], [CLAMP, REPEAT])
        self.write("m.yaml", "source: m.fbx\nmaterials: {paint: {uv_set: 6}}")
        self.assertIn("no UV set '6'", self.refused("info", "m.yaml"))

    def test_blender_writes_the_inverse_of_a_textures_tiling_from_2_80_on(self):
        for version, u in [("2.79 (sub 0) - 3.7.13", 0.125), ("2.80 (sub 75)", 0.5), ("4.2.7", 0.5)]:
            creator = f"Blender (stable FBX IO) - {version}"
            self.painted({}, creator=creator, layers=[layer("UV", "AllSame", "map", UV=[0.25, 0])]).texture(
                self.paint, "DiffuseColor", "red.png", content=[png(RED)], values={"Scaling": (0.5, 1.0, 1.0)}
            )
            self.material()
            self.assertAlmostEqual(self.glb.attribute("hull", "TEXCOORD_0")[0][0], u, 3)

    def test_an_embedded_image_serves_only_its_own_path(self):
        self.write("track/diffuse.png", png(BLUE))
        self.painted({}).texture(self.paint, "DiffuseColor", "hull\\diffuse.png", content=[png(RED)])
        self.fbx.texture(self.paint, "EmissiveColor", "track\\diffuse.png")
        self.fbx.texture(self.paint, "Maya|TEX_ao_map", "hull\\diffuse.png")
        material = self.material()
        found = [
            self.glb.image(material[key]).getpixel((0, 0))
            for key in ("baseColorTexture", "emissiveTexture", "occlusionTexture")
        ]
        self.assertEqual((found, self.said), ([RED, BLUE, RED], ""))

    def test_blenders_shininess_and_reflection_maps_are_roughness_and_metal(self):
        self.painted({}, creator="Blender").texture(
            self.paint, "ShininessExponent", "r.png", content=[png(GREY)]
        )
        self.fbx.texture(self.paint, "ReflectionFactor", "m.png", content=[png(BLUE)])
        self.fbx.texture(self.paint, "SpecularFactor", "s.png")
        use = self.material()["metallicRoughnessTexture"]
        self.assertNear(self.glb.image(use).getpixel((0, 0))[1:3], [64, 255], 3)
        self.assertRegex(self.said, r"^[^\n]*SpecularFactor map 's.png'[^\n]*\[unused_maps\]\n$")


if __name__ == "__main__":
    harness.main()
