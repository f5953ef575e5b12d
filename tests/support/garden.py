"""Plants and ground for the tests and the benchmark of foliage, as an artist's ordinary files."""
import math
import random

import numpy
from PIL import Image, ImageDraw

MATERIALS = """\
newmtl bark
Kd 0.3 0.22 0.15
newmtl leaves
map_Kd leaves.png
newmtl blades
map_Kd blades.png
"""


def quad(corner, right, up):
    points = [corner, corner + right, corner + right + up, corner + up]
    return "".join(f"v {x:.4f} {y:.4f} {z:.4f}\n" for x, y, z in points) + "f -4/1 -3/2 -2/3 -1/4\n"


HEAD = "mtllib garden.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"


def tree_obj(cards=90):
    """A trunk 6 m high and 0.5 m thick, in a ball of leaves that is 6 m across, about a height of 5.5 m."""
    rng = random.Random(1)
    text = HEAD + "usemtl bark\n"
    for ring in range(4):
        radius = 0.25 - 0.04 * ring
        text += "".join(f"v {radius * math.cos(i * math.pi / 3):.4f} {2 * ring} "
                        f"{radius * math.sin(i * math.pi / 3):.4f}\n" for i in range(6))
    for first in (1, 7, 13):
        text += "".join(f"f {first + i} {first + i + 6} {first + (i + 1) % 6 + 6} {first + (i + 1) % 6}\n"
                        for i in range(6))
    text += "usemtl leaves\n"
    for _ in range(cards):
        out, right = (numpy.array([rng.gauss(0, 1) for _ in range(3)]) for _ in range(2))
        up = numpy.cross(right, out + [rng.gauss(0, 1), 0, rng.gauss(0, 1)])
        out, right, up = (2 * v / numpy.linalg.norm(v) for v in (out, right, up))
        text += quad([0, 5.5, 0] + out * rng.uniform(0.5, 1) - (right + up) / 2, right, up)
    return text


def tuft_obj():
    """Three crossed cards, 0.9 m wide and 0.55 m high."""
    ways = [0.9 * numpy.array([math.cos(angle), 0, math.sin(angle)]) for angle in (0, 1.05, 2.1)]
    return HEAD + "usemtl blades\n" + "".join(quad(-way / 2, way, numpy.array([0, 0.55, 0])) for way in ways)


def noise(side, cells, seed):
    """Smooth, from 0 to 1."""
    coarse = numpy.random.default_rng(seed).random((cells, cells), dtype=numpy.float32)
    return numpy.asarray(Image.fromarray(coarse).resize((side, side), Image.BICUBIC)).clip(0, 1)


def save(path, levels):
    Image.fromarray((255 * numpy.asarray(levels, dtype=float)).astype(numpy.uint8)).save(path)


def plant_garden(folder):
    """Writes tree.obj and tuft.obj with their textures, and small images for a terrain."""
    rng = random.Random(2)
    leaves, blades = (Image.new("RGBA", (64, 64), (70, 115, 40, 0)) for _ in range(2))
    for _ in range(45):
        angle, far, green = rng.uniform(0, 7), 26 * rng.random() ** 0.5, rng.randint(95, 150)
        x, y = 32 + far * math.cos(angle), 32 + far * math.sin(angle)
        ImageDraw.Draw(leaves).ellipse([x - 4, y - 2, x + 4, y + 2], (green * 3 // 5, green, 40, 255))
    for _ in range(22):
        x, green = rng.uniform(12, 52), rng.randint(115, 160)
        tip = (x + (x - 32) * 0.4 + rng.uniform(-5, 5), rng.uniform(1, 32))
        ImageDraw.Draw(blades).polygon([(x - 1, 64), (x + 1, 64), tip], (green * 3 // 4, green, 55, 255))
    leaves.save(folder / "leaves.png")
    blades.save(folder / "blades.png")
    save(folder / "flat.png", numpy.zeros((2, 2)))
    save(folder / "ground.png", numpy.eye(2)[..., None] * [1, 0, 0])
    for name, color in ("turf", (0.3, 0.4, 0.15)), ("dirt", (0.5, 0.4, 0.3)), ("rock", (0.5, 0.5, 0.5)):
        save(folder / f"{name}.png", [[color]])
    for name, text in ("garden.mtl", MATERIALS), ("tree.obj", tree_obj()), ("tuft.obj", tuft_obj()):
        (folder / name).write_text(text)
