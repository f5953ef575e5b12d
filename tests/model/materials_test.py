"""Older materials, the search for their textures, and the model file's say over both."""
import harness
from gltf import CLAMP, MIRROR, REPEAT, Glb, png

QUAD = "mtllib m.mtl\no quad\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n" \
       "usemtl paint\nf 1/1 2/2 3/3 4/4\n"
RED, BLUE, BLACK, WHITE = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 255), (255, 255, 255, 255)


class Materials(harness.Case):
    def model(self, statements, settings=""):
        self.write("art/m.obj", QUAD)
        self.write("art/m.mtl", f"newmtl paint\n{statements}\n")
        return self.write("m.yaml", f"source: art/m.obj\n{settings}\n")

    def export(self, statements, settings=""):
        """The material, with its metallic-roughness values among the rest."""
        self.said = self.grouser("export", self.model(statements, settings), "-o", "out.glb").stderr
        self.glb = Glb(self.folder / "out.glb")
        material = self.glb.materials["paint"]
        return {**material, **material["pbrMetallicRoughness"]}

    def color(self, material, slot="baseColorTexture", x=0):
        return self.glb.image(material[slot]).getpixel((x, 0))

    def glb_sampler(self, material):
        sampler = self.glb.sampler(material["baseColorTexture"])
        return [sampler["wrapS"], sampler["wrapT"]]

    def test_phong_becomes_metallic_roughness(self):
        glossy = self.export("Kd 1 0.5 0\nKs 1 1 1\nNs 30\nKe 0 0 0.5")
        self.assertEqual([glossy[key] for key in ["baseColorFactor", "metallicFactor", "roughnessFactor"]],
                         [[1, 0.5, 0, 1], 0, 0.5])
        self.assertEqual(glossy["emissiveFactor"], [0, 0, 0.5])
        self.assertEqual(self.export("Ks 0 0 0\nNs 30")["roughnessFactor"], 1)
        stated = self.export("Ks 1 1 1\nNs 30\nPr 0.25\nPm 1")
        self.assertEqual([stated["roughnessFactor"], stated["metallicFactor"]], [0.25, 1])

    def test_colours_keep_their_hue(self):
        self.assertNear(self.export("Kd 0 51 255")["baseColorFactor"], [0, 0.2, 1, 1], 1e-6)
        self.assertRegex(self.said, "note: .*runs from 0 to 1")
        bright = self.export("Kd 2 1,0 0 # 255 128 0\nKe 5 2.5 0")
        self.assertEqual([bright["baseColorFactor"], bright["emissiveFactor"], self.said],
                         [[1, 0.5, 0, 1], [1, 0.5, 0], ""])

    def test_the_rarer_statements_of_the_specification(self):
        self.assertNear(self.export("Kd xyz 0.4124 0.2126 0.0193")["baseColorFactor"], [1, 0, 0, 1], 1e-3)
        self.assertEqual(self.export("d -halo 0.5\nKd spectral red.rfl 1")["baseColorFactor"][3], 0.5)
        self.assertRegex(self.said, r"(?s)halo.*spectral.*\[shading\]")
        self.write("art/blue.png", png(BLUE))
        material = self.export("Ks 1\nNs 30\nmap_d -imfchan b -mm 0.2 0.4 blue.png\n"
                               "map_Ns -imfchan b blue.png")
        self.assertAlmostEqual(self.color(material)[3], 153, delta=3)
        self.assertAlmostEqual(self.color(material, "metallicRoughnessTexture")[1], 128, delta=3)

    def test_grey_maps_are_packed(self):
        self.write("art/red.png", png(RED))
        self.write("art/left.png", png(WHITE, BLACK))
        self.write("art/right.png", png(BLACK, WHITE))
        material = self.export("Kd 0 0 0\nmap_Kd red.png\nmap_d left.png\nmap_Pr left.png\nmap_Pm right.png")
        self.assertEqual([material["baseColorFactor"], material["alphaMode"]], [[1, 1, 1, 1], "MASK"])
        self.assertEqual([self.color(material, x=x)[3] for x in (0, 7)], [255, 0])
        self.assertEqual([self.color(material, "metallicRoughnessTexture", x)[1:3] for x in (0, 7)],
                         [(255, 0), (0, 255)])

    def test_a_bump_map_is_kept_if_it_holds_normals(self):
        self.write("art/bump.png", png((128, 128, 255)))
        self.assertIn("normalTexture", self.export("map_Bump -bm 1 bump.png"))
        self.assertNear(self.glb.attribute("quad", "TANGENT")[0], [1, 0, 0, 1], 0.02)
        self.write("art/bump.png", png(WHITE, BLACK))
        self.assertNotIn("normalTexture", self.export("bump bump.png"))
        self.assertIn("holds heights", self.said)

    def test_a_maps_options_are_kept_or_named(self):
        self.write("art/2 red.png", png(RED))
        for statement in ["-s 2 3 -o 0.5 0.25 -clamp on ./2 red.png",
                          '-clamp ON -o 0,5 .25 0 -s 2 3 1 "2 red.png"',
                          "2 red.png -s 2 3 1 -o 0.5 0.25 -clamp on # bricks"]:
            with self.subTest(statement):
                sampler = self.glb_sampler(self.export(f"map_Kd {statement}"))
                self.assertEqual((self.said, sampler), ("", [CLAMP, CLAMP]))
                uvs = self.glb.attribute("quad", "TEXCOORD_0")
                self.assertNear([*uvs.min(axis=0), *uvs.max(axis=0)], [0.5, -2.25, 2.5, 0.75], 1e-3)
        self.grouser("export", "m.yaml", "-o", "out.obj")
        self.assertIn("map_Kd -clamp on out-", (self.folder / "out.mtl").read_text())
        self.assertRegex(self.refused("info", self.model("map_Kd -s x.png")), "m.mtl:2:8: .*-s lacks")
        self.export("map_Kd -t 1 1 1 2 red.png\nmap_d -s 2 ./2 red.png\nmap_Ks a.png\nrefl b.png")
        for loss in ["option -t", "own scale", "specular map 'a.png'", "m.mtl:5:1: warning"]:
            self.assertIn(loss, self.said)

    def test_the_model_file_sets_wrapping_and_obj_says_that_it_cannot(self):
        self.write("art/red.png", png(RED))
        self.assertEqual(self.glb_sampler(self.export("map_Kd red.png")), [REPEAT, REPEAT])
        mirrored = self.export("map_Kd -clamp on red.png", "materials: {paint: {wrap: mirror}}")
        self.assertEqual(self.glb_sampler(mirrored), [MIRROR, MIRROR])
        self.assertIn("mirror wrapping of 'paint'", self.grouser("export", "m.yaml", "-o", "out.obj").stderr)

    def test_a_model_file_accepts_a_warning_by_name(self):
        statements = "map_Ks shine.png\nmap_Kd gone.png"
        said = self.refused("info", "--strict", self.model(statements, "accept: unused_maps"))
        self.assertEqual(("[missing_textures]" in said, "shine.png" in said), (True, False))
        self.grouser("info", "--strict", self.model(statements, "accept: [unused_maps, missing_textures]"))
        self.assertIn("unused_maps", self.refused("info", self.model("", "accept: unused_map")))

    def test_a_texture_with_no_uvs_is_a_warning(self):
        self.write("art/red.png", png(RED))
        path = self.model("map_Kd red.png")
        self.write("art/m.obj", "mtllib m.mtl\nusemtl paint\n" + harness.box_obj())
        self.assertIn("no UVs", self.grouser("info", path).stderr)

    def test_a_bright_emission_is_exported(self):
        material = self.export("", "materials: {paint: {emission: [4, 2, 0]}}")
        self.assertEqual(material["emissiveFactor"], [1, 0.5, 0])
        self.assertEqual(material["extensions"], {"KHR_materials_emissive_strength": {"emissiveStrength": 4}})

    def test_the_artists_path_is_sought_in_any_case(self):
        for place, settings in [("art/my tex.png", ""), ("art/Textures/MY TEX.png", ""),
                                ("lib/my tex.png", "textures: {search: [lib]}")]:
            with self.subTest(place):
                path = self.write(place, png(RED))
                self.assertEqual(self.color(self.export(r"map_Kd D:\work\My Tex.PNG", settings)), RED)
                self.assertEqual(self.said, "")
                path.unlink()

    def test_case_is_ignored_in_any_alphabet(self):
        self.write("art/Текстуры/башня é.png", png(RED))
        self.assertEqual(self.color(self.export(r"map_Kd текстуры\БАШНЯ É.png")), RED)
        self.assertEqual(self.said, "")

    def test_a_missing_texture_says_where_it_was_sought(self):
        material = self.export("Kd 0 1 0\nmap_Kd gone.png", "textures: {search: [.]}")
        self.assertEqual(material["baseColorFactor"], [0, 1, 0, 1])
        self.assertRegex(self.said, r"warning: the texture 'gone.png' is missing \(looked in .*art/textures")

    def test_two_candidates_are_an_error_unless_equal(self):
        self.write("art/tex.png", png(RED))
        self.write("art/TEX.png", png(BLUE))
        self.assertRegex(self.refused("info", self.model("map_Kd Tex.png")), "both .*TEX.png and .*tex.png")
        self.write("art/TEX.png", png(RED))
        self.assertEqual(self.color(self.export("map_Kd Tex.png")), RED)

    def test_a_damaged_texture_is_an_error(self):
        self.write("art/tex.png", png(RED)[:50])
        self.assertRegex(self.refused("info", self.model("map_Kd tex.png")), "tex.png: error: .*damaged")

    def test_the_model_file_overrules(self):
        self.write("blue.png", png(BLUE))
        material = self.export("map_Kd gone.png\nnorm gone.png", """
textures: {max_size: 4}
materials:
  paint: {base_color: [1, 1, 1, 0.5], roughness: 0.125, metallic: 1, double_sided: true,
          base_color_texture: blue.png, normal_texture: none}""")
        self.assertEqual(self.said, "")
        keys = ["roughnessFactor", "metallicFactor", "doubleSided", "alphaMode"]
        self.assertEqual([material[key] for key in keys], [0.125, 1, True, "BLEND"])
        self.assertEqual(self.color(material), BLUE)
        self.assertEqual(self.glb.image(material["baseColorTexture"]).size, (4, 4))
        cut = self.export("", "materials: {paint: {alpha_cutoff: 0.25}}")
        self.assertEqual([cut["alphaMode"], cut["alphaCutoff"]], ["MASK", 0.25])
        mistyped = self.model("", "materials: {pant: {metallic: 1}}")
        self.assertIn("did you mean 'paint'", self.refused("info", mistyped))
        gone = self.model("", "materials: {paint: {normal_texture: gone.png}}")
        self.assertIn("gone.png", self.refused("info", gone))


if __name__ == "__main__":
    harness.main()
