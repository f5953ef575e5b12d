"""Small OBJ models made of extrusions. X is sideways; an outline is a list of (z, y), counter-clockwise."""
import math


def circle(z, y, radius, sides=16):
    return [(z + radius * math.cos(2 * math.pi * i / sides), y + radius * math.sin(2 * math.pi * i / sides))
            for i in range(sides)]


def rectangle(z0, y0, z1, y1):
    return [(z0, y0), (z1, y0), (z1, y1), (z0, y1)]


def stadium(reach, y, radius, z=0, steps=8):
    """Two half circles, `reach` to either side of z."""
    angles = [math.pi * (i / steps - 0.5) for i in range(steps + 1)]
    return [(z + end * (reach + radius * math.cos(a)), y + end * radius * math.sin(a))
            for end in (1, -1) for a in angles]


def along(outline, count):
    """Evenly spaced places round an outline, each with its direction."""
    edges = list(zip(outline, outline[1:] + outline[:1]))
    pitch = sum(math.dist(a, b) for a, b in edges) / count
    places, ahead = [], pitch / 2
    for a, b in edges:
        length = math.dist(a, b)
        way = ((b[0] - a[0]) / length, (b[1] - a[1]) / length)
        while ahead < length:
            places.append(((a[0] + way[0] * ahead, a[1] + way[1] * ahead), way))
            ahead += pitch
        ahead -= length
    return places


class Model:
    def __init__(self, place=lambda x, y, z: (x, y, z)):
        """`place` moves every vertex that is added."""
        self.place = place
        self.prefix = ""  # of the nodes that are added
        self.lines = []
        self.vertices = 0

    def __str__(self):
        return "\n".join(self.lines) + "\n"

    def node(self, name):
        self.lines.append(f"o {self.prefix}{name}")
        return self

    def face(self, *corners, uvs=()):
        uvs = uvs or [(0, 0)] * len(corners)
        self.lines += ["v {:.6f} {:.6f} {:.6f}".format(*self.place(*corner)) for corner in corners]
        self.lines += ["vt {:.6f} {:.6f}".format(*uv) for uv in uvs]
        numbers = range(self.vertices + 1, self.vertices + len(corners) + 1)
        self.lines.append("f " + " ".join(f"{i}/{i}" for i in numbers))
        self.vertices += len(corners)
        return self

    def ribbon(self, outline, x0, x1, closed=True, tiles=0):
        """Its texture repeats `tiles` times along it."""
        edges = list(zip(outline, outline[1:] + outline[:closed]))
        rate, u = tiles / sum(math.dist(*edge) for edge in edges), 0
        for (za, ya), (zb, yb) in edges:
            start, u = u, u + rate * math.dist((za, ya), (zb, yb))
            self.face((x0, ya, za), (x0, yb, zb), (x1, yb, zb), (x1, ya, za),
                      uvs=[(start, 0), (u, 0), (u, 1), (start, 1)] if tiles else ())
        return self

    def prism(self, outline, x0, x1):
        self.face(*[(x0, y, z) for z, y in outline[::-1]]).face(*[(x1, y, z) for z, y in outline])
        return self.ribbon(outline, x0, x1)

    def ring(self, outer, inner, x0, x1):
        """Both outlines have the same number of points."""
        for i in range(len(outer)):
            corners = [outer[i - 1], outer[i], inner[i], inner[i - 1]]
            self.face(*[(x0, y, z) for z, y in corners[::-1]]).face(*[(x1, y, z) for z, y in corners])
        return self.ribbon(outer, x0, x1).ribbon(inner[::-1], x0, x1)

    def loft(self, sections):
        """Joins outlines of as many points, each given after its x, and caps both ends."""
        for (xa, a), (xb, b) in zip(sections, sections[1:]):
            for i in range(len(a)):
                corners = [(xa, a[i - 1]), (xb, b[i - 1]), (xb, b[i]), (xa, a[i])]
                self.face(*[(x, y, z) for x, (z, y) in corners])
        (xa, a), (xb, b) = sections[0], sections[-1]
        return self.face(*[(xa, y, z) for z, y in a]).face(*[(xb, y, z) for z, y in b[::-1]])

    def box(self, x0, y0, z0, x1, y1, z1):
        return self.prism(rectangle(z0, y0, z1, y1), x0, x1)

    def blocks(self, outline, count, length, depth, x0, x1, inset=0):
        """Like blocks round an outline, from `inset` inside it to `depth` farther in."""
        for (z, y), (dz, dy) in along(outline, count):
            corners = rectangle(-length / 2, inset, length / 2, inset + depth)
            self.prism([(z + dz * u - dy * v, y + dy * u + dz * v) for u, v in corners], x0, x1)
        return self
