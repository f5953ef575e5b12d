"""A second reader of packs, written from grouser-pack(5) alone. It takes its records from that page."""
import ctypes
import math
import pathlib
import re
import struct

PAGE = pathlib.Path(__file__).resolve().parents[2] / "man" / "grouser-pack.5.scd"
NUMBERS = {"u8": "B", "u16": "H", "u32": "I", "i16": "h", "i32": "i", "f32": "f", "f64": "d", "bool": "?"}
# Name, bit, integers and coding.
ATTRIBUTES = [("positions", 0, 3, "grid"), ("normals", 1, 2, "direction"), ("tangents", 2, 3, "direction"),
              ("colors", 4, 1, "bytes")] + [(f"uv{n}", 8 << n, 2, "grid") for n in range(4)]
ATTRIBUTES += [(f"weights{n}", 128 << n, 4, "bytes") for n in range(2)] + [("sway", 512, 1, "bytes")]

ZSTD = ctypes.CDLL("libzstd.so.1")
XXHASH = ctypes.CDLL("libxxhash.so.0")
ZSTD.ZSTD_decompress.restype = ctypes.c_size_t
XXHASH.XXH64.restype = ctypes.c_uint64


def checksum(data):
    return XXHASH.XXH64(data, ctypes.c_size_t(len(data)), ctypes.c_uint64(0))


def read_records():
    """Each record's name, with its fields' names and types."""
    text = PAGE.read_text().split("\n## The directory")[1].split("\n# TEXTURES")[0]
    listings = "".join(text.split("```")[1::2])
    return {name: re.findall(r"^  (\w+) +(\S+)", fields, re.M)
            for name, fields in re.findall(r"^(\w+)\n((?:  .*\n)+)", listings, re.M)}


RECORDS = read_records()


class Cursor:
    def __init__(self, data):
        self.data, self.at = data, 0

    def take(self, size):
        self.at += size
        assert self.at <= len(self.data)
        return self.data[self.at - size:self.at]

    def numbers(self, kind):
        parts = re.findall(r"(\w+)(?:\[(\d+)\])?", kind.replace("quat", "f32[4]"))
        layout = "<" + "".join(count + NUMBERS[name] for name, count in parts)
        values = struct.unpack(layout, self.take(struct.calcsize(layout)))
        return list(values) if len(values) > 1 else values[0]

    def field(self, kind, record):
        if kind[0] == "?":
            return self.field(kind[1:], record) if self.numbers("bool") else None
        if kind == "text":
            return self.take(self.data.index(0, self.at) + 1 - self.at)[:-1].decode()
        if kind.startswith("list:"):
            return [self.record(kind[5:]) for _ in range(self.numbers("u32"))]
        if "*" in kind:
            *counts, item = kind.split("*")
            probe = Cursor(bytes(128))
            probe.numbers(item)
            self.take(-self.at % (64 if probe.at == 64 else 4))
            return [self.numbers(item) for _ in range(math.prod(record[count] for count in counts))]
        return self.record(kind) if kind in RECORDS else self.numbers(kind)

    def record(self, name):
        end = self.numbers("u32") + self.at
        record = {}
        for field, kind in RECORDS[name]:
            when, _, kind = kind.rpartition("=")
            if kind[0] == "~" and self.at == end:
                record[field] = Cursor(bytes(64)).field(kind[1:], record)
            elif not when or int(when) == record["type"]:
                record[field] = self.field(kind.lstrip("~"), record)
        # A reader would skip what is left. Here it means that the page has missed a field.
        assert self.at == end, f"the page's {name} is not the pack's"
        return record


def signed(number):
    return -(number + 1) // 2 if number % 2 else number // 2


class TriangleDecoder:
    def __init__(self, data, count):
        assert data[0] == 0xe1
        self.table, self.extra = data[-16:], iter(data[1 + count:-16])
        self.edges, self.vertices, self.next, self.last = [], [], 0, 0
        self.triangles = [self.triangle(*divmod(code, 16)) for code in data[1:1 + count]]

    def new(self):
        self.next += 1
        return self.next - 1

    def free(self):
        number = shift = 0
        for byte in self.extra:
            number |= (byte & 127) << shift
            shift += 7
            if byte < 128:
                break
        self.last += signed(number)
        return self.last

    def triangle(self, high, low):
        if high < 15:
            a, b = self.edges[-1 - high]
            if 1 <= low <= 12:
                c = self.vertices[-1 - low]
            else:
                self.last += {13: -1, 14: 1}.get(low, 0)
                c = self.new() if low == 0 else self.free() if low == 15 else self.last
                self.vertices.append(c)
        else:
            second = self.table[low] if low < 14 else next(self.extra)
            if low >= 14 and second == 0:
                self.next = 0
            ways = [15 if low == 15 else 0, *divmod(second, 16)]
            a, b, c = [self.new() if k == 0 else self.free() if k == 15 else self.vertices[-k] for k in ways]
            self.vertices += [corner for corner, k in zip((a, b, c), ways) if k in (0, 15)]
            self.edges.append((b, a))
        self.edges += [(c, b), (a, c)]
        return [a, b, c]


def item_of(integers, coding, exponent):
    words = struct.pack(f"<{len(integers)}I", *integers)
    if coding == "bytes":
        return list(words)
    if coding == "grid" and exponent == 127:
        return list(struct.unpack(f"<{len(integers)}f", words))
    if coding == "grid":
        return [math.ldexp(number, exponent) for number in struct.unpack(f"<{len(integers)}i", words)]
    x, y = struct.unpack_from("b3xb", words)
    z = 127 - abs(x) - abs(y)
    if z < 0:
        x, y = (number + z if number >= 0 else number - z for number in (x, y))
    return [number / math.hypot(x, y, z) for number in (x, y, z)] + [-1 if w % 2 else 1 for w in integers[2:]]


def decode_attribute(cursor, vertices, width, coding):
    exponent = struct.unpack("b", cursor.take(1))[0] if coding == "grid" else None
    repeats = cursor.take(vertices)
    fresh = [[] for _ in range(repeats.count(0))]
    for _ in range(width):
        planes = [cursor.take(len(fresh)) for _ in range(cursor.numbers("u8"))]
        integer = 0
        for i, item in enumerate(fresh):
            integer = (integer + signed(sum(plane[i] << 8 * p for p, plane in enumerate(planes)))) % 2 ** 32
            item.append(integer)
    items, waiting = [], iter(fresh)
    for repeat in repeats:
        items.append(items[-repeat] if repeat else item_of(next(waiting), coding, exponent))
    return items


def decode_mesh(data, mesh, attributes):
    cursor = Cursor(data)
    arrays = {"indices": TriangleDecoder(cursor.take(cursor.numbers("u32")), mesh["triangles"]).triangles}
    for name, bit, width, coding in ATTRIBUTES:
        present = attributes & bit == bit
        arrays[name] = decode_attribute(cursor, mesh["vertices"], width, coding) if present else None
    assert cursor.at == len(data)
    return arrays


def derive_mesh(data, mesh, attributes, base):
    cursor = Cursor(data)
    extras = cursor.numbers("u32")
    arrays = {"indices": TriangleDecoder(cursor.take(cursor.numbers("u32")), mesh["triangles"]).triangles}
    sources, places = ([int.from_bytes(bytes(item), "little")
                        for item in decode_attribute(cursor, mesh["vertices"], 1, "bytes")] for _ in range(2))
    positions = base["positions"] + decode_attribute(cursor, extras, 3, "grid")
    arrays["positions"] = [positions[place - 1 if place else at] for at, place in zip(sources, places)]
    for name, bit, width, coding in ATTRIBUTES[1:]:
        if not attributes & bit:
            arrays[name] = None
        elif name == "tangents":
            arrays[name] = decode_attribute(cursor, mesh["vertices"], width, coding)
        else:
            arrays[name] = [base[name][source] for source in sources]
    assert cursor.at == len(data)
    return arrays


class HalfDecoder:
    """A half is its first endpoint, its second and its selectors."""

    def __init__(self, cursor, is_color):
        self.is_color = is_color
        self.codebook, *rest = (cursor.take(size) for size in cursor.numbers("u32[8]"))
        self.modes, first, second, self.tints, self.indices, *self.rows = map(iter, rest)
        self.steps = [first, second]

    def selectors(self, source, left, above):
        size = 4 if self.is_color else 6
        if source < 2:
            return (left, above)[source][2]
        if source > 2:
            start = size * (256 * (source - 3) + next(self.indices))
            return int.from_bytes(self.codebook[start:start + size], "little")
        selectors = row = 0
        for y in range(4):
            stream = self.rows[y > 0]
            row ^= next(stream) if self.is_color else next(stream) % 64 | next(stream) % 64 << 6
            selectors |= row << 2 * size * y
        return selectors

    def color(self, step, references, tinted):
        was = references[step // 64]
        shade = (was >> 5 & 63) + 4
        green = (shade - 4 + step) % 64
        red, blue = (min(max(((part + 2) * (green + 4) + shade // 2) // shade - 2, 0), 31)
                     for part in (was >> 11, was & 31))
        tint = next(self.tints) if tinted else 0x77
        if tint == 255:
            red, blue = next(self.tints), next(self.tints)
        else:
            red, blue = red + tint // 16 - 7, blue + tint % 16 - 7
        return red % 32 << 11 | green << 5 | blue % 32

    def half(self, left, above):
        source, ends = divmod(next(self.modes), 6)
        selectors = self.selectors(source, left, above)
        if ends < 2:
            return (*(left, above)[ends][:2], selectors)
        steps = [next(stream) for stream in self.steps]
        if not self.is_color:
            return (*(((left[i] + above[i] + 1) // 2 + steps[i]) % 256 for i in (0, 1)), selectors)
        first = self.color(steps[0], [left[0], above[0], left[1], above[1]], ends - 2 & 1)
        return first, self.color(steps[1], [left[1], above[1], first, left[0]], ends - 2 & 2), selectors

    def mipmap(self, columns, rows):
        done = []
        for i in range(columns * rows):
            near = [done[i - back] for back, has in [(1, i % columns), (columns, i // columns)] if has]
            done.append(self.half(*(2 * (near or [(0, 0, 0)]))[:2]))
        bits = 16 if self.is_color else 8
        return [(a | b << bits | selectors << 2 * bits).to_bytes(8, "little") for a, b, selectors in done]


def join_blocks(data):
    cursor = Cursor(data)
    kind, width, height, mipmaps = cursor.numbers("u32[4]")
    planes = []
    for is_color in {2: [True], 3: [False, True], 4: [False, False]}[kind]:
        decoder = HalfDecoder(cursor, is_color)
        sizes = [[(max(side >> level, 1) + 3) // 4 for side in (width, height)] for level in range(mipmaps)]
        planes.append([half for size in sizes for half in decoder.mipmap(*size)])
    assert cursor.at == len(data)
    return b"".join(half for block in zip(*planes) for half in block)


def read_sections(data):
    magic, expected, size, version, _, count = struct.unpack_from("<8sQQHHI", data)
    end = 32 + 40 * count
    assert (magic, size, version, expected) == (b"GPACK\r\n\x1a", len(data), 1, checksum(data[16:end]))
    for tag, flags, offset, stored, size, expected in struct.iter_unpack("<4sIQQQQ", data[32:end]):
        assert checksum(data[end:offset + stored]) == expected and offset % (8 if flags & 2 else 64) == 0
        end = offset + stored
        content = data[offset:end]
        if flags & 2:
            room = ctypes.create_string_buffer(size)
            assert ZSTD.ZSTD_decompress(room, ctypes.c_size_t(size), content, ctypes.c_size_t(stored)) == size
            content = room.raw
        yield tag.decode(), content
    assert end == len(data)


def read_pack(data):
    """The directory, with each entry's records and data put in place of its sections' numbers."""
    sections = list(read_sections(data))

    def record(index, name):
        return Cursor(sections[index][1]).record(name)

    def load(entry, kind):
        whole = {"name": entry["name"], **record(entry["record"], kind)}
        whole.update(record(entry["colliders"], kind + "Colliders"))
        for mesh, use in zip(whole.get("meshes", []), entry["meshes"]):
            tag, content = sections[use["section"]]
            if tag == "DERV":
                mesh.update(derive_mesh(content, mesh, use["attributes"], whole["meshes"][use["base"] - 1]))
            elif tag == "MESH":
                mesh.update(decode_mesh(content, mesh, use["attributes"]))
            else:
                mesh.update(record(use["section"], "PlainMesh"))
        for texture, use in zip(whole["textures"], entry["textures"]):
            tag, content = sections[use["section"]]
            texture["data"] = join_blocks(content) if tag == "BLKS" else content
        for sound, use in zip((whole.get("effects") or {}).get("sounds", []), entry["sounds"]):
            sound["samples"] = sections[use["section"]][1]
        names = {"TREE": "MeshTree", "HFLD": "Heightfield"}
        indices = [use["section"] for use in entry["surfaces"]]
        whole["surfaces"] = [record(i, names[sections[i][0]]) if i >= 0 else None for i in indices]
        return whole

    directory = record(0, "Directory")
    return {"models": [load(entry, "Model") for entry in directory["models"]],
            "scenes": [load(entry, "Scene") for entry in directory["scenes"]]}
