"""Reads the GLB files that grouser exports, and makes small glTF files for it to import."""
import base64
import io
import json
import struct

import numpy
from PIL import Image

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
REPEAT, CLAMP, MIRROR, NEAREST = 10497, 33071, 33648, 9728
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def local_matrix(node):
    x, y, z, w = node["rotation"]
    cross = numpy.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = numpy.identity(4)
    matrix[:3, :3] += 2 * w * cross + 2 * cross @ cross
    matrix[:3, :3] *= node.get("scale", 1)
    matrix[:3, 3] = node["translation"]
    return matrix


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        size, = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20:20 + size])
        self.buffer = data[28 + size:]
        self.nodes = {node["name"]: node for node in self.json["nodes"]}
        self.materials = {material["name"]: material for material in self.json["materials"]}

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.buffer[view["byteOffset"]:view["byteOffset"] + view["byteLength"]]

    def array(self, index):
        accessor = self.json["accessors"][index]
        values = numpy.frombuffer(self.view(accessor["bufferView"]), COMPONENTS[accessor["componentType"]])
        return values.reshape(-1, WIDTHS[accessor["type"]])

    def image(self, texture):
        source = self.json["textures"][texture["index"]]["source"]
        return Image.open(io.BytesIO(self.view(self.json["images"][source]["bufferView"])))

    def sampler(self, texture):
        return self.json["samplers"][self.json["textures"][texture["index"]]["sampler"]]

    def parent(self, node):
        index = next(i for i, other in enumerate(self.json["nodes"]) if other is node)
        return next((other for other in self.json["nodes"] if index in other.get("children", [])), None)

    def matrix(self, node):
        return self.matrix(self.parent(node)) @ local_matrix(node) if node else numpy.identity(4)

    def primitives(self, node):
        return self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []

    def attribute(self, node_name, name):
        return self.array(self.primitives(self.nodes[node_name])[0]["attributes"][name])

    def triangles(self, prefix=""):
        """Corners, in world space, of what the nodes whose names start so draw."""
        found = []
        for node in self.json["nodes"]:
            for primitive in self.primitives(node) if node["name"].startswith(prefix) else []:
                matrix = self.matrix(node)
                points = self.array(primitive["attributes"]["POSITION"]) @ matrix[:3, :3].T + matrix[:3, 3]
                found.append(points[self.array(primitive["indices"]).reshape(-1, 3)])
        return numpy.concatenate(found)

    def bounds(self, prefix=""):
        corners = self.triangles(prefix)
        return [*corners.min(axis=(0, 1)), *corners.max(axis=(0, 1))]

    def volume(self, prefix=""):
        return numpy.linalg.det(self.triangles(prefix)).sum() / 6


def png(*pixels):
    """An 8 x 8 image whose columns take these colours, from the left."""
    image = Image.new("RGBA", (len(pixels), 1))
    image.putdata([(*pixel, 255)[:4] for pixel in pixels])
    data = io.BytesIO()
    image.resize((8, 8), Image.NEAREST).save(data, "PNG")
    return data.getvalue()


def data_uri(data, kind="application/octet-stream"):
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def add_accessor(document, rows, kind, **more):
    """Adds an array in a buffer of its own, and returns its index."""
    index = len(document["accessors"])
    component = next(code for code, name in COMPONENTS.items() if rows.dtype == name)
    document["buffers"].append({"byteLength": rows.nbytes, "uri": data_uri(rows.tobytes())})
    document["bufferViews"].append({"buffer": index, "byteLength": rows.nbytes})
    document["accessors"].append({"bufferView": index, "type": kind,
                                  "componentType": component, "count": len(rows), **more})
    return index


def tetrahedron_gltf(nodes, last_index=3, **more):
    """A document whose mesh 0 is the corner of a unit cube, with two UV sets. Node 0 is the root."""
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}, "indices": 3}
    document = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": nodes,
                "meshes": [{"primitives": [primitive]}], "buffers": [], "bufferViews": [], "accessors": [],
                **more}
    if "materials" in more:
        primitive["material"] = 0
    add_accessor(document, numpy.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], "<f4"), "VEC3")
    add_accessor(document, numpy.array([[0, 0], [1, 0], [0, 1], [1, 1]], "<f4"), "VEC2")
    add_accessor(document, numpy.full((4, 2), 0.25, "<f4"), "VEC2")
    add_accessor(document, numpy.array([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, last_index], "<u4"), "SCALAR")
    return document
