"""Times the commands that users run.

  sample    build and check the sample tank
  fleet     build a fleet of generated tanks, cold and unchanged
  textured  the same with a 2048 x 2048 texture for each, and again after every mesh has changed
  growth    build ten times the usual input of each kind
"""
import argparse
import concurrent.futures
import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

import numpy
from PIL import Image

FLEET, TRIANGLES, TEXTURE_SIDE = 456, 20000, 2048
# Of the generator's kinds, those with no tracks.
LEFT_OUT = {"eight-wheeler", "trailer", "trailer-wheel", "gate"}


class Cost(NamedTuple):
    wall: float
    processor: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.processor:.2f} s of processor time)"


def run(*command: object) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status != 0:
        sys.exit(f"{command[:3]} failed")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3)


def sample(options: argparse.Namespace) -> None:
    tank = options.build / "samples/tank.obj"
    for command in (["build", "--vehicle", "-o", "tank.gpack"], ["check"]):
        costs = sorted(run(options.build / "grouser", *command, tank, "--no-cache") for _ in range(5))
        print(f"grouser {command[0]} of the sample tank, with no cache: {costs[0]} at best, {costs[-1]} at worst")


def make_tanks(options: argparse.Namespace) -> list[str]:
    generator = options.build / "make-tank"
    usage = subprocess.run([generator], capture_output=True, text=True).stderr
    kinds = [kind for kind in re.findall("one of: (.*)", usage)[0].split() if kind not in LEFT_OUT]
    tanks = [f"tank{seed}.obj" for seed in range(options.tanks)]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda i: run(generator, tanks[i], kinds[i % len(kinds)], i, TRIANGLES), range(len(tanks))))
    return tanks


def build_tanks(options: argparse.Namespace, tanks: list[str]) -> Cost:
    return run(options.build / "grouser", "build", "--vehicle", "-j", 2, *tanks, "-o", "packs", "--cache", "cache")


def fleet(options: argparse.Namespace) -> None:
    tanks = make_tanks(options)
    cold, unchanged = build_tanks(options, tanks), build_tanks(options, tanks)
    print(f"{len(tanks)} tanks: {cold}; target {60 * len(tanks) / FLEET:.1f} s")
    print(f"unchanged: {unchanged}, {cold.wall / unchanged.wall:.1f} times faster; target 20")


def repaint(seed: int) -> None:
    """Enlarges a tank's paint, and adds grain of its own, so that no two blocks or tanks are alike."""
    path = f"tank{seed}-paint.png"
    paint = Image.open(path).convert("RGB").resize((TEXTURE_SIDE, TEXTURE_SIDE), Image.BICUBIC)
    grain = numpy.random.default_rng(seed).integers(-4, 5, (TEXTURE_SIDE, TEXTURE_SIDE, 1), "int16")
    Image.fromarray((numpy.asarray(paint) + grain).clip(0, 255).astype("uint8")).save(path, compress_level=1)


def textured(options: argparse.Namespace) -> None:
    tanks = make_tanks(options)
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(repaint, range(len(tanks))))
    print(f"{len(tanks)} tanks with a large texture each: {build_tanks(options, tanks)}")
    print(f"unchanged: {build_tanks(options, tanks)}")
    for tank in tanks:
        with open(tank, "a") as file:
            file.write("# Exported again.\n")
    print(f"with every mesh changed: {build_tanks(options, tanks)}")


def entities(count: int) -> str:
    return "entities:\n" + "".join(f"  - {{name: e{i}, box: 1, position: [{i}, 0, 0]}}\n" for i in range(count))


def aliases(count: int) -> str:
    return "entities:\n  - &e {box: 1, data: {a: [1, 2, 3]}}\n" + "  - {<<: *e}\n" * count


def includes(count: int) -> str:
    for i in range(count):
        pathlib.Path(f"part{i}.yaml").write_text("entities:\n" + "  - {box: 1}\n" * 50)
    return "include:\n" + "".join(f"  - part{i}.yaml\n" for i in range(count))


def layout(count: int, meshes: int) -> str:
    """Objects in families of four, each with a property. A mesh has 128 triangles, and all share a texture."""
    side = 9
    cells = numpy.array([x * side + z for x in range(side - 1) for z in range(side - 1)], "<u4")
    indices = numpy.add.outer(cells, [0, 1, side, side, 1, side + 1]).astype("<u4")
    points = numpy.random.default_rng(1).random((meshes, side * side, 3), "f4")
    points[:, :, 0], points[:, :, 2] = numpy.divmod(numpy.arange(side * side), side)
    uvs = points[0, :, ::2] / side
    pathlib.Path("map.bin").write_bytes(indices.tobytes() + uvs.tobytes() + points.tobytes())
    Image.fromarray(numpy.random.default_rng(2).integers(0, 256, (256, 256, 3), "u1")).save("atlas.png")
    starts = [indices.nbytes + uvs.nbytes + i * points[0].nbytes for i in range(meshes + 1)]
    rows = {"bufferView": 0, "componentType": 5126, "count": side * side}
    pathlib.Path("map.gltf").write_text(json.dumps({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "map.bin", "byteLength": starts[-1]}],
        "bufferViews": [{"buffer": 0, "byteLength": starts[-1]}],
        "accessors": [{"bufferView": 0, "componentType": 5125, "count": indices.size, "type": "SCALAR"},
                      {**rows, "type": "VEC2", "byteOffset": indices.nbytes},
                      *({**rows, "type": "VEC3", "byteOffset": start} for start in starts[:-1])],
        "images": [{"uri": "atlas.png"}],
        "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": i + 2, "TEXCOORD_0": 1}, "indices": 0, "material": 0}]}
                   for i in range(meshes)],
        "nodes": [{"name": f"o{i}", "mesh": i % meshes, "translation": [i % 100, 0, i // 100], "scale": [1 + i % 3] * 3,
                   "extras": {"hp": i}, "children": [i + 1, i + 2, i + 3] if i % 4 == 0 else []} for i in range(count)],
    }))
    return "layout: map.gltf"


def layout_objects(count: int) -> str:
    return layout(count, 10)


def layout_models(count: int) -> str:
    return layout(count, count)


def image(count: int) -> str:
    side = round(count ** 0.5)
    pathlib.Path("sky.ppm").write_bytes(b"P6 %d %d 255\n" % (side, side) + bytes(i * i % 251 for i in range(3 * side)) * side)
    return "skybox: sky.ppm"


def growth(options: argparse.Namespace) -> None:
    for make, usual in [(entities, 20000), (aliases, 20000), (includes, 400), (image, 1000000),
                        (layout_objects, 10000), (layout_models, 1000)]:
        costs = []
        for count in (usual, 10 * usual):
            pathlib.Path("scene.yaml").write_text(make(count))
            costs.append(run(options.build / "grouser", "build", "scene.yaml", "-o", "scene.gpack", "--no-cache"))
        (_, seconds, memory), (_, more_seconds, more_memory) = costs
        print(f"{make.__name__}: ten times {usual} takes {more_seconds / seconds:.1f} times the processor time "
              f"({more_seconds:.2f} s) and {more_memory / memory:.1f} times the memory ({more_memory:.0f} MB)")


def main() -> None:
    parts = {part.__name__: part for part in (sample, fleet, textured, growth)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=lambda path: pathlib.Path(path).resolve(), help="the build folder")
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--tanks", type=int, default=FLEET, help="the size of a fleet")
    options = parser.parse_args()
    for name in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            parts[name](options)
            os.chdir(options.build)


if __name__ == "__main__":
    main()
