"""Makes small FBX files, as text or binary."""
import base64
import struct
import zlib

CUBE_POINTS = [c / 2 for x in (-1, 1) for y in (-1, 1) for z in (-1, 1) for c in (x, y, z)]
CUBE_FACES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


def record(name, *values, children=()):
    """A list among the values is an array."""
    return name, values, list(children)


def properties(values):
    rows = [
        record("P", name, "", "", "", *(value if isinstance(value, tuple) else [value]))
        for name, value in values.items()
    ]
    return record("Properties70", children=rows)


def layer(element, mapping, name="", **arrays):
    reference = "IndexToDirect" if len(arrays) > 1 else "Direct"
    return record(
        f"LayerElement{element}",
        0,
        children=[
            record("Name", name),
            record("MappingInformationType", mapping),
            record("ReferenceInformationType", reference),
            *(record(key, value) for key, value in arrays.items()),
        ],
    )


def translation(x, y, z):
    return [1.0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]


class Fbx:
    """In metres with Y up, unless the settings say otherwise. Each object is known by its id."""

    def __init__(self, creator="FBX SDK", templates=None, application="", **settings):
        self.application = application
        self.creator, self.templates = creator, templates or {}
        self.settings = {"UnitScaleFactor": 100.0, **settings}
        self.objects, self.links, self.next_id = [], [], 1000

    def add(self, kind, name, subtype="", values=None, children=(), to=None, slot=None):
        self.next_id += 1
        self.objects.append((kind, self.next_id, name, subtype, [properties(values or {}), *children]))
        if to is not None:
            self.link(self.next_id, to, slot)
        return self.next_id

    def link(self, source, to, slot=None):
        self.links.append(record("C", "OP", source, to, slot) if slot else record("C", "OO", source, to))

    def model(self, name, values=None, to=0, subtype="Null"):
        return self.add("Model", name, subtype, values, to=to)

    def mesh(self, model, *layers, points=CUBE_POINTS, faces=CUBE_FACES, values=None):
        corners = [i if n + 1 < len(face) else ~i for face in faces for n, i in enumerate(face)]
        arrays = [record("Vertices", [float(p) for p in points]), record("PolygonVertexIndex", corners)]
        return self.add("Geometry", "", "Mesh", values, [*arrays, *layers], model)

    def cube(self, name, values=None, to=0, layers=()):
        model = self.model(name, values, to, "Mesh")
        self.geometry = self.mesh(model, *layers)
        return model

    def texture(self, material, slot, path, values=None, content=()):
        names = [record("FileName", f"C:\\art\\{path}"), record("RelativeFilename", path)]
        texture = self.add("Texture", "file", "", values, names, material, slot)
        self.add("Video", "file", "Clip", None, [*names, record("Content", *content)], texture)
        return texture

    def records(self, version, label):
        definitions = [
            record(
                "ObjectType", kind, children=[record("PropertyTemplate", "", children=[properties(values)])]
            )
            for kind, values in self.templates.items()
        ]
        header = [record("FBXVersion", version), record("Creator", self.creator)]
        if self.application:
            saved = properties({"LastSaved|ApplicationName": self.application})
            header.append(record("SceneInfo", children=[saved]))
        objects = [
            record(kind, id, label(kind, name), subtype, children=children)
            for kind, id, name, subtype, children in self.objects
        ]
        return [
            record("FBXHeaderExtension", children=header),
            record("GlobalSettings", children=[properties(self.settings)]),
            record("Definitions", children=definitions),
            record("Objects", children=objects),
            record("Connections", children=self.links),
        ]

    def text(self, version=7400):
        def spell(value):
            if isinstance(value, list):
                return f"*{len(value)} {{\na: {','.join(map(str, value))}\n}}"
            value = base64.b64encode(value).decode() if isinstance(value, bytes) else value
            return f'"{value}"' if isinstance(value, str) else str(value)

        def write(name, values, children):
            inner = " {\n" + "".join(write(*child) for child in children) + "}" if children else ""
            return f"{name}: {', '.join(map(spell, values))}{inner}\n"

        records = self.records(version, lambda kind, name: f"{kind}::{name}")
        return f"; FBX {version // 1000}.{version // 100 % 10}.0 project file\n" + "".join(
            write(*each) for each in records
        )

    def binary(self, version=7400, order="<", deflate=True, ends_leaves=True):
        head = order + ("QQQB" if version >= 7500 else "IIIB")
        closer = bytes(struct.calcsize(head))

        def pack(value):
            if isinstance(value, list):
                letter = "d" if any(isinstance(number, float) for number in value) else "i"
                data = struct.pack(f"{order}{len(value)}{letter}", *value)
                data = zlib.compress(data) if deflate else data
                return letter.encode() + struct.pack(order + "III", len(value), deflate, len(data)) + data
            if isinstance(value, (str, bytes)):
                letter, data = (b"S", value.encode()) if isinstance(value, str) else (b"R", value)
                return letter + struct.pack(order + "I", len(data)) + data
            letter, code = {bool: (b"Z", "b"), int: (b"L", "q"), float: (b"D", "d")}[type(value)]
            return letter + struct.pack(order + code, value)

        def write(at, name, values, children):
            data = b"".join(map(pack, values))
            body = name.encode() + data
            for child in children:
                body += write(at + len(closer) + len(body), *child)
            body += closer if children else b""
            end = at + len(closer) + len(body) if children or ends_leaves else 0
            return struct.pack(head, end, len(values), len(data), len(name)) + body

        out = b"Kaydara FBX Binary  \0\x1a" + bytes([order == ">"]) + struct.pack(order + "I", version)
        for each in self.records(version, lambda kind, name: f"{name}\0\1{kind}"):
            out += write(len(out), *each)
        return out + closer
