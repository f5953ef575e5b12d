"""Times whole builds: a fleet of tanks cold and unchanged, and ten times the usual input of each kind.

usage: build_bench.py BUILD_FOLDER [fleet] [growth]
"""
import concurrent.futures
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import time

FLEET, TRIANGLES = 456, 20000


def run(*command):
    """Returns wall seconds, processor seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status != 0:
        sys.exit(f"{command[:3]} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def fleet(build, folder):
    usage = subprocess.run([build / "make-tank"], capture_output=True, text=True).stderr
    kinds = re.search("one of: (.*)", usage)[1].split()
    tanks = [folder / f"tank{seed}.obj" for seed in range(FLEET)]
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda i: run(build / "make-tank", tanks[i], kinds[i % len(kinds)], i, TRIANGLES), range(FLEET)))
    command = [build / "grouser", "build", "--vehicle", "-j", 2, *tanks, "-o", folder / "packs", "--cache", folder / "cache"]
    cold, unchanged = run(*command), run(*command)
    print(f"{FLEET} tanks of {len(kinds)} kinds: cold {cold[0]:.1f} s (target 60), {cold[1]:.1f} s of processor time")
    print(f"unchanged: {unchanged[0]:.2f} s, {cold[0] / unchanged[0]:.1f} times faster (target 20)")


def entities(count):
    return "entities:\n" + "".join(f"  - {{name: e{i}, box: 1, position: [{i}, 0, 0]}}\n" for i in range(count))


def aliases(count):
    return "entities:\n  - &e {box: 1, data: {a: [1, 2, 3]}}\n" + "  - {<<: *e}\n" * count


def includes(count):
    for i in range(count):
        pathlib.Path(f"part{i}.yaml").write_text("entities:\n" + "  - {box: 1}\n" * 50)
    return "include:\n" + "".join(f"  - part{i}.yaml\n" for i in range(count))


def image(pixels):
    side = round(pixels ** 0.5)
    pathlib.Path("sky.ppm").write_bytes(b"P6 %d %d 255\n" % (side, side) + bytes(i * i % 251 for i in range(3 * side)) * side)
    return "skybox: sky.ppm"


def growth(build, folder):
    os.chdir(folder)
    for make, usual in [(entities, 20000), (aliases, 20000), (includes, 400), (image, 1000000)]:
        costs = []
        for count in (usual, 10 * usual):
            pathlib.Path("scene.yaml").write_text(make(count))
            costs.append(run(build / "grouser", "build", "scene.yaml", "-o", "scene.gpack"))
        (_, seconds, memory), (_, more_seconds, more_memory) = costs
        print(f"{make.__name__}: ten times {usual} takes {more_seconds / seconds:.1f} times the processor time "
              f"({more_seconds:.2f} s) and {more_memory / memory:.1f} times the memory ({more_memory:.0f} MB)")


if __name__ == "__main__":
    build_folder = pathlib.Path(sys.argv[1]).resolve()
    for part in sys.argv[2:] or ["fleet", "growth"]:
        with tempfile.TemporaryDirectory() as temporary:
            {"fleet": fleet, "growth": growth}[part](build_folder, pathlib.Path(temporary))
            os.chdir(build_folder)
