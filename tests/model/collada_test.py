"""Collada files with each exporter's habits, made here."""
import io
import zipfile

import numpy

import harness
from gltf import CLAMP, MIRROR, Glb, png

RED, BLACK, WHITE = (255, 0, 0, 255), (0, 0, 0, 255), (255, 255, 255, 255)
SQUARE = "0 0 0  1 0 0  1 1 0  0 1 0"
VERTEX = '<input semantic="VERTEX" source="#v" offset="0"/>'
QUAD = f'<polylist material="M">{VERTEX}<vcount>4</vcount><p>0 1 2 3</p></polylist>'
BOUND = (
    '<bind_material><technique_common><instance_material symbol="M" target="#m">{}</instance_material>'
    "</technique_common></bind_material>"
)
PART = f'<node name="part"><instance_geometry url="#g">{BOUND}</instance_geometry></node>'
TEXTURE = '<texture texture="sampler" texcoord="UV"/>'
IDENTITY = "1 0 0 0  0 1 0 0  0 0 1 0  0 0 0 1"


def source(id, numbers, names):
    params = "".join(f'<param name="{name.strip()}" type="float"/>' for name in names)
    return (
        f'<source id="{id}"><float_array id="{id}-array">{numbers}</float_array><technique_common>'
        f'<accessor source="#{id}-array" stride="{len(names)}">{params}</accessor>'
        "</technique_common></source>"
    )


def geometry(id="g", points=SQUARE, lists=QUAD, names="XYZ"):
    return (
        f'<geometry id="{id}"><mesh>{source("p", points, names)}{source("uv", "0 0 1 0 1 1 0 1", "ST")}'
        f'<vertices id="v"><input semantic="POSITION" source="#p"/><input semantic="TEXCOORD" source="#uv"/>'
        f"</vertices>{lists}</mesh></geometry>"
    )


def document(
    nodes=PART.format(""),
    geometries=geometry(),
    shader="<lambert/>",
    sampler="",
    more="",
    asset="",
    image="<init_from>map.png</init_from>",
    version="1.4.1",
):
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="{version}"><asset>{asset}</asset>
<library_images><image id="i">{image}</image></library_images>
<library_effects><effect id="e"><profile_COMMON>
<newparam sid="surface"><surface type="2D"><init_from>i</init_from></surface></newparam>
<newparam sid="sampler"><sampler2D><source>surface</source>{sampler}</sampler2D></newparam>
<newparam sid="tint"><float4>0 1 0 1</float4></newparam>
<technique sid="common">{shader}</technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="paint"><instance_effect url="#e"/></material></library_materials>
<library_geometries>{geometries}</library_geometries>{more}
<library_visual_scenes><visual_scene id="s">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


def area(glb):
    """Signed, as seen from +Z; and unsigned."""
    a, b, c = glb.triangles().transpose(1, 0, 2)
    each = numpy.cross(b - a, c - a)[:, 2] / 2
    return [each.sum(), abs(each).sum()]


class Collada(harness.Case):
    def export(self, data, settings="", name="m.dae"):
        self.write(name, data)
        self.said = self.grouser(
            "export", self.write("m.yaml", f"source: {name}\n{settings}"), "-o", "o.glb"
        ).stderr
        self.glb = Glb(self.folder / "o.glb")
        return self.glb

    def material(self, shader, **more):
        material = self.export(document(shader=shader, **more)).materials["paint"]
        return {**material, **material["pbrMetallicRoughness"]}

    def test_every_spelling_gives_the_same_bytes(self):
        clean = document(shader="<lambert><diffuse><color>0.5 0 0 1</color></diffuse></lambert>").replace(
            "part", "pièce"
        )
        self.export(clean)
        expected = (self.folder / "o.glb").read_bytes()
        for name, data in {
            "utf-16": clean.replace("utf-8", "utf-16").encode("utf-16"),
            "utf-16 that says utf-8": clean.encode("utf-16"),
            "utf-8 that says utf-16": clean.replace("utf-8", "utf-16"),
            "latin-1": clean.replace("utf-8", "ISO-8859-1").encode("latin-1"),
            "a mark and a blank line": "\ufeff\r\n" + clean,
            "padded": clean.replace(">0", ">\n\t 0").replace("<color>", "<color><!-- red -->"),
            "decimal commas": clean.replace("0.5", "0,5"),
            "a bare ampersand": clean.replace("<asset>", "<asset><title>R & D</title>"),
            "a skipped column": clean.replace(
                geometry(), geometry(points="0 9 0 0  1 9 0 0  1 9 1 0  0 9 1 0", names="X YZ")
            ),
        }.items():
            with self.subTest(name):
                self.export(data)
                self.assertEqual(((self.folder / "o.glb").read_bytes(), self.said), (expected, ""))

    def test_faults_are_named_with_their_lines(self):
        for data, message in [
            (document()[:-200], "not well-formed XML"),
            (document().replace("1 1 0", "1 x 0"), "m.dae:10:1: error: 'x' in this"),
            (document().replace(">4<", ">5<"), "do not fit their count"),
            (document().replace("2 3<", "2 4<"), "out of range"),
            (document('<node id="n"><instance_node url="#n"/></node>'), "1000 deep"),
        ]:
            self.assertIn(message, self.refused("info", self.write("m.dae", data)))

    def test_no_entity_is_expanded(self):
        self.write("secret.txt", "0 0 0  7 0 0  7 7 0  0 7 0")
        for entity in ('SYSTEM "secret.txt"', f'"{SQUARE}"'):
            data = document(geometries=geometry(points="&e;")).replace(
                "<COLLADA", f"<!DOCTYPE COLLADA [<!ENTITY e {entity}>]><COLLADA"
            )
            self.assertIn("Entity 'e' not defined", self.refused("info", self.write("m.dae", data)))

    def test_a_node_with_no_name_goes_by_its_id(self):
        data = document(PART.format("").replace('name="part"', 'id="hull"'))
        self.assertEqual(list(self.export(data).nodes), ["Scene", "hull"])
        self.assertIn("$ColladaAutoName$_0", self.export(data, "joints: {$ColladaAutoName$_0: {}}").nodes)

    def test_every_kind_of_primitive(self):
        for kind, body in [
            ("triangles", "<p>0 1 2 0 2 3</p>"),
            ("polygons", "<p>0 1 2</p><p>0 2 3</p>"),
            ("tristrips", "<p>0 1 3 2</p>"),
            ("tristrips", "<p>0 1 2</p><p>0 2 3</p>"),
            ("trifans", "<p>0 1 2 3</p>"),
        ]:
            lists = f"<lines>{VERTEX}<p>0 1</p></lines><{kind}>{VERTEX}{body}</{kind}>"
            self.assertNear(area(self.export(document(geometries=geometry(lists=lists)))), [1, 1], 1e-4)

    def test_sketchup_cuts_windows_as_holes(self):
        points = "0 0 0 9 0 0 9 4 0 0 4 0  1 1 0 1 3 0 3 3 0 3 1 0  5 1 0 7 1 0 7 3 0 5 3 0"
        lists = f"<polygons>{VERTEX}<ph><p>0 1 2 3</p><h>4 5 6 7</h><h>8 9 10 11</h></ph></polygons>"
        wall = geometry(points=points, lists=lists).replace("0 0 1 0 1 1 0 1", "0 0 " * 12)
        self.assertNear(area(self.export(document(geometries=wall))), [28, 28], 0.01)

    def test_transforms_units_and_instanced_nodes(self):
        library = f'<library_nodes>{PART.format("").replace("name", "id")}</library_nodes>'
        for steps, asset, bounds in [
            (
                "<translate>5 0 0</translate><rotate>0 0 1 90</rotate><scale>2 1 1</scale>",
                "",
                [4, 0, 0, 5, 2, 0],
            ),
            ("<matrix>1 0 0 3 0 1 0 0 0 0 1 0 0 0 0 1</matrix>", "", [3, 0, 0, 4, 1, 0]),
            ("<skew>45 0 1 0 1 0 0</skew>", "", [0, 0, 0, 2, 1, 0]),
            ("<lookat>0 0 0 -1 0 0 0 1 0</lookat>", "", [0, 0, -1, 0, 1, 0]),
            ("", '<unit meter="0,5"/><up_axis> Z_UP </up_axis>', [0, 0, -0.5, 0.5, 0, 0]),
        ]:
            nodes = f'<node name="a">{steps}<instance_node url="#part"/></node>'
            self.assertNear(self.export(document(nodes, more=library, asset=asset)).bounds(), bounds, 1e-3)
        self.export(document(PART.format("") + '<node><instance_node url="other.dae#door"/></node>'))
        self.assertIn("'other.dae#door' is not in this file", self.said)

    def test_a_morph_and_a_skin_stand_in_the_saved_pose(self):
        controllers = f"""<library_controllers><controller id="morph"><morph source="#g">
<source id="t"><IDREF_array>tall</IDREF_array></source>{source("mw", "0.5", "W")}<targets>
<input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#mw"/></targets></morph>
</controller><controller id="skin"><skin source="#morph">
<bind_shape_matrix>1 0 0 0  0 1 0 0  0 0 1 1  0 0 0 1</bind_shape_matrix>
<source id="j"><Name_array>bone</Name_array></source>{source("w", "1", "W")}
<source id="b"><float_array>{IDENTITY}</float_array><technique_common><accessor stride="16">
<param name="TRANSFORM"/></accessor></technique_common></source>
<joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
<vertex_weights><input semantic="JOINT" source="#j" offset="0"/>
<input semantic="WEIGHT" source="#w" offset="1"/>
<vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 0 0</v></vertex_weights></skin></controller></library_controllers>"""
        nodes = (
            '<node id="other" sid="bone"/><node id="own" sid="bone"><translate>7 0 0</translate></node>'
            '<node><instance_controller url="#skin"><skeleton>#own</skeleton></instance_controller></node>'
        )
        shapes = geometry() + geometry("tall", "0 0 0  1 0 0  1 3 0  0 3 0")
        self.assertNear(
            self.export(document(nodes, shapes, more=controllers)).bounds(), [7, 0, 1, 8, 2, 1], 1e-3
        )

    def test_each_shader(self):
        shiny = "<specular><color>1 1 1 1</color></specular><shininess><float>30</float></shininess>"
        self.assertEqual(self.material("<lambert/>")["roughnessFactor"], 1)
        self.assertEqual(self.material("<phong/>")["roughnessFactor"], 1)
        self.assertEqual(self.material(f"<blinn>{shiny}</blinn>")["roughnessFactor"], 0.5)
        unlit = self.material('<constant><emission><param ref="tint"/></emission></constant>')
        self.assertEqual([unlit["baseColorFactor"], unlit["emissiveFactor"]], [[0, 0, 0, 1], [0, 1, 0]])

    def test_each_mode_of_transparency(self):
        def material(mode, value, amount=1, **more):
            return self.material(
                f"<lambert><transparent {mode}>{value}</transparent>"
                f"<transparency><float>{amount}</float></transparency></lambert>",
                **more,
            )

        color = "<color>0.2 0.2 0.2 0.6</color>"
        for mode, opacity in [("A_ONE", 0.3), ("A_ZERO", 0.7), ("RGB_ONE", 0.1), ("RGB_ZERO", 0.9)]:
            self.assertAlmostEqual(material(f'opaque="{mode}"', color, 0.5)["baseColorFactor"][3], opacity, 4)
        self.assertAlmostEqual(material("", color, 0.5, version="1.4.0")["baseColorFactor"][3], 0.9, 4)
        self.write("map.png", png(BLACK, WHITE))
        for mode, alphas in [("RGB_ZERO", [255, 0]), ("RGB_ONE", [0, 255]), ("A_ONE", [255, 255])]:
            image = (lambda found: self.glb.image(found["baseColorTexture"]))(
                material(f'opaque="{mode}"', TEXTURE)
            )
            self.assertEqual([image.getpixel((x, 0))[3] for x in (0, 7)], alphas)

    def test_a_texture_has_its_sampler_and_its_bound_uv_set(self):
        self.write("map.png", png(RED))
        second = '<input semantic="TEXCOORD" source="#p" offset="0" set="7"/>'
        material = self.material(
            f"<lambert><diffuse>{TEXTURE}</diffuse></lambert>",
            sampler="<wrap_s>CLAMP</wrap_s><wrap_t>MIRROR</wrap_t>",
            nodes=PART.format('<bind_vertex_input semantic="UV" input_semantic="TEXCOORD" input_set="1"/>'),
            geometries=geometry(lists=QUAD.replace(VERTEX, VERTEX + second)),
        )
        use = material["baseColorTexture"]
        self.assertEqual(
            [use["texCoord"], *map(self.glb.sampler(use).get, ["wrapS", "wrapT"])], [1, CLAMP, MIRROR]
        )

    def test_images_may_be_zipped_or_hexadecimal(self):
        shader = f"<lambert><diffuse>{TEXTURE}</diffuse></lambert>"
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("manifest.xml", "<dae_root>./models/my%20part.dae#s</dae_root>")
            archive.writestr(
                "models/my part.dae", document(shader=shader, image="<init_from>../a/map.png</init_from>")
            )
            archive.writestr("b/map.png", png(WHITE))
            archive.writestr("a/map.png", png(RED))
        hexadecimal = document(shader=shader, image=f"<init_from><hex>{png(RED).hex(' ')}</hex></init_from>")
        for content, name in [(data.getvalue(), "m.zae"), (hexadecimal, "m.dae")]:
            use = self.export(content, name=name).materials["paint"]["pbrMetallicRoughness"][
                "baseColorTexture"
            ]
            self.assertEqual((self.glb.image(use).getpixel((0, 0)), self.said), (RED, ""))

    def test_an_archive_cannot_unpack_without_bound(self):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("part.dae", document())
            archive.filelist[0].file_size = 1 << 30
        self.assertIn("past the limit", self.refused("info", self.write("m.zae", data.getvalue())))


if __name__ == "__main__":
    harness.main()
