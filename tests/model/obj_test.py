"""OBJ and MTL files as people really save them."""
import math
import re

import harness
from gltf import Glb

CLEAN = """mtllib paint.mtl
o left part
v 0.5 0 0
v 0 2 0
v 0 0 3
v 0 0 -0.25
vt 0.25 0.5
usemtl Paint #2
f 1/1 2/1 3/1
f 1/1 4/1 2/1
"""
PAINT = "newmtl Paint #2\nKd 0.5 0.5 0.5\nd 0.25\n"

SPELLINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "utf-16": lambda text: text.encode("utf-16"),
    "no final newline": lambda text: text.rstrip(),
    "end of file mark": lambda text: text + "\x1a",
    "ZBrush's last line": lambda text: text + "\0\r\n",
    "indented, with trailing blanks": lambda text: " \t" + text.replace("\n", " \t\n\n  "),
    "tabs": lambda text: text.replace(" 0", "\t0"),
    "leading dots": lambda text: text.replace("0.", "."),
    "decimal commas": lambda text: text.replace("0.", "0,"),
    "exponents and signs": lambda text: text.replace(" 0.5", " +5E-1").replace(" 2 ", " 2. "),
    "comments": lambda text: "# \\\n" + text.replace("5\n", "5 # five\n").replace("/1\n", "/1# face\n"),
    "continued lines": lambda text: text.replace(" 0.5 ", " 0.5 \\\r\n"),
    "upper case": lambda text: text.replace("\nv", "\nV").replace("\nf", "\nF").replace("Kd", "KD"),
    "weights": lambda text: text.replace("v 0 2 0", "v 0 2 0 2").replace("vt 0.25 0.5", "vt 0.25 0.5 0"),
    "one number for grey": lambda text: text.replace("0.5 0.5 0.5", "0.5"),
    "negative indices": lambda text: text.replace("f 1/1 2/1 3/1", "f -4/-1 -3/-1 -2/-1"),
    "repeated lines": lambda text: text.replace("v 0 2 0\n", "v 0.5 0 0\nvt 0.25 0.5\nv 0 2 0\n").replace(
        "f 1/1 2/1 3/1", "f 2/2 3/1 -2/-1").replace("f 1/1 4/1 2/1", "f -5/1 5/2 3/2"),
    "repeated lines after their faces": lambda text: text.replace("v 0 0 -0.25\n", "v 0 0 3\n").replace(
        "f 1/1 4/1 2/1", "f 1/1 6/1 7/2\nv 0 0 3\nv 0 0 -0.25\nv 0 2 0\nvt 0.25 0.5"),
    "library in any case": lambda text: text.replace("paint.mtl", "C:\\Art\\PAINT.MTL"),
    "library last": lambda text: re.sub("(mtllib .*?\n)(.*)", r"\2\1", text, flags=re.S),
    "lines and smoothing": lambda text: text.replace("\nf", "\ns 1\nl 1 2\nf"),
}

FAULTS = {
    "v 1 2\n": "1:1: error: this vertex has the wrong count",
    "v 1,2,3\n": "1:3: error: '1,2,3' is not a finite number",
    "v 1 -1.#IND 3\n": "1:5: error: '-1.#IND' is not a finite number",
    "v 1 \u22122 3\n": "is not a finite number",
    "v\u00a01 2 3\n": "put plain spaces",
    "v 1e39 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n": "not a finite number",
    "v 1e8 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n": "limit of 10,000 km",
    "v 1 0 0\nf 0 1 1\n": "2:3: error: '0' is not the index of a vertex",
    "v 1 0 0\nf 1 1 -2\n": "2:7: error: '-2' is not the index",
    "v 1 0 0\nf 1//1 1//1 1//1\n": "normal index 1 is out of range",
    "v 1 0 0\nf 1 1": "fewer than three corners",
    "v 1 0 0\nv 0 1 0\nl 1 2\n": "no triangles",
    "version https://git-lfs.github.com/spec/v1\n": "git lfs pull",
}


class Obj(harness.Case):
    def export(self, obj, mtl=PAINT):
        self.write("part.OBJ", obj)
        self.write("paint.mtl", mtl)
        self.grouser("export", "part.OBJ", "--strict", "-o", "out.glb")
        return self.folder / "out.glb"

    def test_the_clean_file_gives_its_values(self):
        glb = Glb(self.export(CLEAN))
        self.assertNear(glb.bounds("left part"), [0, 0, -0.25, 0.5, 2, 3], 0)
        self.assertNear(glb.attribute("left part", "TEXCOORD_0")[0], [0.25, 0.5], 0)
        paint = glb.materials["Paint #2"]["pbrMetallicRoughness"]
        self.assertEqual(paint["baseColorFactor"], [0.5, 0.5, 0.5, 0.25])

    def test_every_spelling_gives_the_same_bytes(self):
        clean = self.export(CLEAN).read_bytes()
        for name, respell in SPELLINGS.items():
            with self.subTest(name):
                self.assertNotEqual((respell(CLEAN), respell(PAINT)), (CLEAN, PAINT))
                self.assertEqual(self.export(respell(CLEAN), respell(PAINT)).read_bytes(), clean)

    def test_faults_are_named(self):
        for text, message in FAULTS.items():
            with self.subTest(text):
                self.assertIn(message, self.refused("info", self.write("bad.obj", text)))

    def test_groups_hang_from_objects_and_may_be_taken_up_again(self):
        glb = Glb(self.export("v 1 0 0\nv 0 1 0\nv 0 0 1\no tank\ng hull\nf 1 2 3\ng gun\nf 1 2 3\n"
                              "g hull\nf 3 2 1\no muzzle\n"))
        self.assertEqual(list(glb.nodes), ["root", "tank", "hull", "gun", "muzzle"])
        self.assertEqual(glb.parent(glb.nodes["gun"])["name"], "tank")
        self.assertEqual(len(glb.triangles("hull")), 2)

    def test_a_material_that_is_taken_up_again_is_one_mesh(self):
        faces = "usemtl a\nf 1 2 3\nusemtl b\nf 3 2 1\n" * 50
        glb = Glb(self.export("o part\nv 1 0 0\nv 0 1 0\nv 0 0 1\n" + faces))
        sizes = [len(glb.array(primitive["indices"])) for primitive in glb.primitives(glb.nodes["part"])]
        self.assertEqual(sizes, [150, 150])

    def test_a_polygon_and_its_fan_cover_the_same(self):
        def area(triangles):
            sides = ((b - a, c - a) for a, b, c in triangles)
            return sum(u[0] * v[1] - u[1] * v[0] for u, v in sides) / 2

        rounding = 2 * math.pi * 2 / 16384  # of the positions, all round the rim
        for corners in (60, 192):
            angles = [2 * math.pi * i / corners for i in range(corners)]
            rim = "o disc\nvt 0 0\n" + "".join(f"v {math.cos(a):f} {math.sin(a):f} 0\n" for a in angles)
            polygon = "f " + " ".join(str(i + 1) for i in range(corners))
            fan = "".join(f"f 1/1 {i}/1 {i + 1}/1\n" if i > 50 else f"f 1 {i} {i + 1}\n"
                          for i in range(2, corners))
            for faces in (polygon, fan):
                triangles = Glb(self.export(rim + faces)).triangles("disc")
                self.assertEqual(len(triangles), corners - 2)
                self.assertAlmostEqual(area(triangles), corners * math.sin(angles[1]) / 2, delta=rounding)

    def test_vertices_without_a_colour_are_white(self):
        glb = Glb(self.export("o a\nv 0 0 0\nv 1 0 0 1 0 0\nv 0 1 0\nf 1 2 3\n"))
        for position, color in zip(glb.attribute("a", "POSITION"), glb.attribute("a", "COLOR_0")):
            self.assertEqual(list(color), [255, 0, 0, 255] if position[0] else [255] * 4)

    def test_vertex_colours_are_srgb_in_fractions_bytes_or_polypaint(self):
        for color, paint in [("0.4845 0.2478 0.7353", ""), ("124 63 188", ""),
                             ("", "#MRGB " + "ff7c3fbc" * 3)]:
            points = f"v 0 0 0 {color}\nv 1 0 0 {color}\nv 0 1 0 {color}\n"
            glb = Glb(self.export(f"o a\n{points}{paint}\nf 1 2 3\n"))
            self.assertNear(glb.attribute("a", "COLOR_0")[0], [51, 13, 128, 255], 1)
        self.grouser("export", "out.glb", "-o", "again.obj")
        written = re.search("^v (.*)", (self.folder / "again.obj").read_text(), re.M)[1].split()
        self.assertNear([float(word) for word in written[3:]], [0.4845, 0.2478, 0.7353], 0.003)

    def test_a_free_form_surface_is_named(self):
        self.write("m.obj", harness.box_obj() + "g sail\nsurf 0 1 0 1 1 2 3 4\n")
        said = self.grouser("info", "m.obj").stderr
        self.assertRegex(said, r"16:1: warning: .*'sail'.*\[curved_surfaces\]")

    def test_a_stray_line_does_not_reach_the_library_before_it(self):
        self.write("paint.mtl", PAINT)
        self.write("more.mtl", "Kd 1 0 0\nnewmtl other\n")
        self.write("m.obj", CLEAN.replace("paint.mtl", "paint.mtl more.mtl"))
        result = self.grouser("export", "m.obj", "-o", "out.glb")
        paint = Glb(self.folder / "out.glb").materials["Paint #2"]["pbrMetallicRoughness"]
        self.assertEqual(paint["baseColorFactor"], [0.5, 0.5, 0.5, 0.25])
        self.assertIn("more.mtl:1:1: warning", result.stderr)

    def test_a_statement_is_never_passed_over_in_silence(self):
        self.write("paint.mtl", "map_Kd a.png\n" + PAINT)
        self.assertIn("paint.mtl:1:1: warning", self.grouser("info", self.write("m.obj", CLEAN)).stderr)
        for obj, mtl in [(CLEAN.replace("usemtl ", "usemtl\xa0"), PAINT),
                         (CLEAN, PAINT.replace("Kd ", "Kd\xa0"))]:
            self.write("paint.mtl", mtl)
            self.assertIn("put plain spaces", self.refused("info", self.write("m.obj", obj)))

    def test_a_missing_library_is_a_warning(self):
        self.assertIn("'paint.mtl' is missing", self.grouser("info", self.write("old.obj", CLEAN)).stderr)
        self.write("old.mtl", "")
        self.assertIn("8:8: warning: the material 'Paint #2'", self.grouser("info", "old.obj").stderr)
        self.write("old.mtl", PAINT)
        self.assertIn("old.mtl stands in", self.grouser("export", "old.obj", "-o", "out.glb").stderr)
        self.assertEqual(Glb(self.folder / "out.glb").materials["Paint #2"]["alphaMode"], "BLEND")


if __name__ == "__main__":
    harness.main()
