"""One pack must give one hash, however the runtime was compiled and wherever it runs.

Each build takes the sources and flags of the project's own. The pack is uncompressed and its geometry is not
loaded, so the cross builds need only the headers of zstd and meshoptimizer.
"""
import concurrent.futures
import json
import math
import os
import pathlib
import platform
import re
import shlex
import shutil
import struct
import tempfile
import zlib

import harness
from toolchain import HEADERS, need, run

HERE = pathlib.Path(__file__).parent
DECODERS = ["ZSTD_decompress", "ZSTD_getErrorCode", "ZSTD_isError", "meshopt_decodeIndexBuffer"]


def height(x, z):
    return 0.3 + 0.3 * math.sin(0.7 * x) * math.cos(0.5 * z)


def ground_obj(side=21):
    vertices = [f"v {x - 10} {height(x, z):.3f} {z - 10}\n" for z in range(side) for x in range(side)]
    corners = [z * side + x + 1 for z in range(side - 1) for x in range(side - 1)]
    return "".join(vertices + [f"f {i} {i + side} {i + 1}\nf {i + 1} {i + side} {i + side + 1}\n"
                               for i in corners])


def ground_png(side=21):
    rows = b"".join(b"\0" + bytes(int(400 * height(x, z)) for x in range(side)) for z in range(side))
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(rows),
              b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I",
                                                                                           zlib.crc32(c))
                                           for c in chunks)


def scene():
    """Every shape falls on a mesh and a heightfield, a tank drives between them, a bullet lands, a
    blast crosses the heap, and chains of every kind of constraint swing."""
    shapes = [{"box": [0.6, 0.4, 0.5]}, {"sphere": 0.3}, {"capsule": {"radius": 0.2, "height": 0.9}},
              {"model": "rock"}]
    entities = [{"name": "mesh", "model": "ground"},
                {"name": "field", "terrain": {"heightmap": "ground.png", "size": [20, 0.6, 20]},
                 "position": [0, 0, -20]},
                {"name": "tank", "model": "tank", "position": [0, 0.7, -4], "drive": {"left": 1,
                                                                                      "right": 0.8}},
                {"name": "bullet", "box": [0.2, 0.2, 0.2], "position": [6, 30, 5],
                 "body": {"velocity": [0, -200, 0]}},
                {"name": "bomb", "position": [4, 1, -10],
                 "actions": [{"on": "timer", "every": 1, "blast": {"impulse": 300, "speed": 20}}]}]
    for i in range(200):
        entities.append({"name": f"body{i}", **shapes[i % 4], "body": {}, "restitution": i % 3 / 4,
                         "position": [i % 5 - 2 + i / 500, 1.5 + i // 25, i // 5 % 5 - 12.5],
                         "rotation": [i, 2 * i, 3 * i]})
    joints = [{"type": "ball"}, {"type": "hinge", "axis": "z", "min": -40, "max": 40}, {"type": "fixed"},
              {"type": "slider", "axis": "x", "min": -0.1, "max": 0.1}, {"type": "distance", "max": 0.6}]
    for chain in range(6):
        for i, joint in enumerate(joints):
            held = {"anchor": [-0.25, 0, 0], **({"to": f"link{chain}-{i - 1}"} if i else {})}
            entities.append({"name": f"link{chain}-{i}", "box": [0.4, 0.1, 0.1],
                             "body": {"mass": 1 + chain * i}, "position": [30 + i / 2, 5, chain],
                             "constraints": [{**joint, **held}]})
    # Hail never lands, but makes bodies enough for two regions, whose seam runs through the heap.
    entities += [{"name": f"hail{i}", "sphere": 0.1, "body": {}, "position": [0.3 * (i - 425), 60, 0]}
                 for i in range(850)]
    models = {"ground": {"source": "ground.obj"}, "rock": {"source": "rock.obj"},
              "tank": {"source": str(harness.BUILD / "samples/tank.obj"), "vehicle": "auto"}}
    return json.dumps({"models": models, "entities": entities})


def write_scene(folder):
    points = [(math.sin(i) * math.cos(7 * i), math.cos(i), math.sin(i) * math.sin(7 * i))
              for i in range(15)]
    rock = "".join(f"v {0.4 * x:.3f} {0.4 * y:.3f} {0.4 * z:.3f}\n" for x, y, z in points)
    (folder / "rock.obj").write_text(rock + "".join(f"f {i} {i + 1} {i + 2}\n" for i in range(1, 14)))
    (folder / "ground.obj").write_text(ground_obj())
    (folder / "ground.png").write_bytes(ground_png())
    (folder / "scene.yaml").write_text(scene())
    return folder / "scene.yaml"


def runtime_sources():
    """Each source of libgrouser with its flags, but for those that choose warnings and optimisation."""
    for entry in json.loads((harness.BUILD / "compile_commands.json").read_text()):
        if "CMakeFiles/grouser.dir/" in entry["command"]:
            words = shlex.split(entry["command"])
            flags = [word for word in words if word.startswith(("-I", "-D", "-f", "-m", "-std"))]
            yield pathlib.Path(entry["directory"], entry["file"]), flags


class SameBits(harness.Case):
    @classmethod
    def setUpClass(cls):
        need("pkg-config")
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.inputs = pathlib.Path(folder.name)
        write_scene(cls.inputs)
        cls.pack = cls.inputs / "scene.gpack"
        run(harness.GROUSER, "build", cls.inputs / "scene.yaml", "-o", cls.pack, "--uncompressed",
            "--no-cache")
        cls.hash = json.loads(run(harness.GROUSER, "sim", cls.pack, "--steps", 150, "-j", 1,
                                  "--json"))["hash"]

        includes = pathlib.Path(run("pkg-config", "--variable=includedir", "libzstd").strip())
        for header in ("zstd.h", "zstd_errors.h", "xxhash.h", "meshoptimizer.h"):
            shutil.copy(includes / header, cls.inputs)
        (cls.inputs / "decoders.c").write_text("#include <stdlib.h>\n" + "".join(
            f"void {name}(void) {{ abort(); }}\n" for name in DECODERS))

    def build(self, compiler, *options):
        need(compiler)

        def compile_one(number, source_and_flags):
            source, flags = source_and_flags
            flags = [flag for flag in flags if not (flag.startswith("-m") and compiler.startswith("aarch64"))]
            run(compiler, "-c", source, "-o", self.folder / f"{number}.o", *flags, *options, "-isystem",
                self.inputs,
                cwd=harness.BUILD)
            return self.folder / f"{number}.o"

        sources = list(runtime_sources())
        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(compile_one, range(len(sources)), sources))
        program = self.folder / "program"
        mains = [HERE / "hash_pack.c", harness.SOURCE / "cli/os/threads.c"]
        run(compiler, *mains, self.inputs / "decoders.c", *objects, *options, f"-I{harness.SOURCE}",
            f"-I{harness.SOURCE}/lib",
            f"-I{harness.SOURCE}/lib/include", "-pthread", "-lm", "-o", program)
        return program

    def check(self, *command):
        with open(self.pack, "rb") as pack:
            self.assertEqual(run(*command, stdin=pack).strip(), self.hash)

    def test_gcc_unoptimised(self):
        self.check(self.build("gcc", "-O0"))

    def test_gcc_optimised_for_this_very_processor(self):
        self.check(self.build("gcc", "-O3", "-march=native"))

    def test_clang_optimised(self):
        self.check(self.build("clang", "-O3"))

    def test_clang_unoptimised_has_no_data_race(self):
        # Thread sanitizers cannot cope with the address randomisation of recent kernels.
        need("setarch")
        self.check("setarch", "--addr-no-randomize", self.build("clang", "-O0", "-fsanitize=thread"))

    def test_aarch64(self):
        need("qemu-aarch64")
        self.check("qemu-aarch64", self.build("aarch64-linux-gnu-gcc", "-O2", "-static"))

    def test_a_processor_without_avx(self):
        need("qemu-x86_64")
        if platform.machine() != "x86_64":
            self.skipTest("the program is not for x86")
        output = run("qemu-x86_64", "-cpu", "Nehalem", harness.GROUSER, "sim", self.pack, "--steps", 150,
                     "--json")
        self.assertEqual(json.loads(output)["hash"], self.hash)

    def test_an_engine_links_for_windows_with_the_archive_or_the_dll(self):
        tool = "x86_64-w64-mingw32-"
        need(f"{tool}gcc", "cmake", "ninja")
        run(f"{tool}gcc", "-c", self.inputs / "decoders.c", "-o", self.folder / "decoders.o")
        run(f"{tool}ar", "rc", self.folder / "libdecoders.a", self.folder / "decoders.o")
        for module in ("libzstd", "libxxhash"):
            self.write(f"{module}.pc", f"Name: {module}\nDescription: stubs\nVersion: 9\n"
                                       f"Cflags: -I{self.inputs}\nLibs: -L{self.folder} -ldecoders\n")
        build = self.folder / "build"
        run("cmake", "-S", harness.SOURCE, "-B", build, "-GNinja", "-DCMAKE_SYSTEM_NAME=Windows",
            "-DCMAKE_SYSTEM_PROCESSOR=AMD64", f"-DCMAKE_C_COMPILER={tool}gcc", "-DCMAKE_BUILD_TYPE=Debug",
            "-DGROUSER_TOOLS=OFF", f"-DGROUSER_MESHOPTIMIZER={self.folder}/libdecoders.a",
            f"-DGROUSER_MESHOPTIMIZER_HEADERS={self.inputs}",
            env={**os.environ, "PKG_CONFIG_LIBDIR": str(self.folder)})
        run("cmake", "--build", build, "--parallel", os.cpu_count())

        def exports(path):
            return set(re.findall(r"^\t\[ *\d+\] (\w+)$", run(f"{tool}objdump", "-p", path), re.M))

        for library in ("libgrouser.a", "libgrouser.dll.a"):
            run(f"{tool}gcc", harness.SOURCE / "samples/engine/engine.c", f"-I{harness.SOURCE}/lib/include",
                build / library, self.folder / "libdecoders.a", "-o", self.folder / "engine.exe")
            self.assertEqual(exports(self.folder / "engine.exe"), set())
        others = ("animation", "bake", "effects", "foliage", "occlusion", "particles", "render", "script",
                  "sound", "wind")
        headers = "".join(h.read_text() for h in HEADERS if h.stem not in others)
        declared = set(re.findall(r"^GR_API .*?(\w+)\(", headers, re.M))
        self.assertEqual(exports(build / "libgrouser.dll"), declared)


if __name__ == "__main__":
    harness.main()
