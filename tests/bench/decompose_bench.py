"""Convex decomposition of an arch, a torus, a bucket and any models that are named, beside CoACD.

    python3 tests/bench/decompose_bench.py build/grouser [MODEL...]

grouser's time is the whole command's, with the import and the export. CoACD runs on one thread at its default
threshold of 0.05, if this Python has the package `coacd`.
"""
import importlib.util
import json
import os
import pathlib
import resource
import subprocess
import sys
import tempfile
import time

import numpy as np

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "support"))
import hull_fit  # noqa: E402

MOST_STRAY, MOST_HULLS, LEAST_SPEED = 0.025, 1.3, 50


def run_grouser(program: str, source: pathlib.Path, folder: pathlib.Path) -> tuple[np.ndarray, list, float]:
    (folder / "model.yaml").write_text(json.dumps({"source": str(source), "collider": "decompose"}))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([program, "export", folder / "model.yaml", "--colliders", "--no-cache",
                    "-o", folder / f"{source.stem}-hulls.obj", "--textures", "none"],
                   check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    mesh, hulls = hull_fit.read_export(folder / f"{source.stem}-hulls.obj")
    return mesh, hulls, seconds


def run_coacd(mesh: np.ndarray) -> tuple[list, float]:
    os.environ["OMP_NUM_THREADS"] = "1"
    import coacd
    coacd.set_log_level("error")
    points, faces = np.unique(mesh.reshape(-1, 3), axis=0, return_inverse=True)
    start = time.process_time()
    parts = coacd.run_coacd(coacd.Mesh(points, faces.reshape(-1, 3)), threshold=0.05)
    return [corners[triangles] for corners, triangles in parts], time.process_time() - start


def report(name: str, mesh: np.ndarray, hulls: list, seconds: float) -> tuple[int, float, float]:
    stray, worst, outside = hull_fit.measure(mesh, hulls, 6000)
    print(f"{name:32} {len(hulls):4} hulls  stray {stray:6.2%} (worst {worst:6.2%})  outside {outside:6.2%}"
          f"  {seconds:7.2f} s", flush=True)
    return len(hulls), stray, seconds


def main(program: str, *models: str) -> int:
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as temporary:
        folder = pathlib.Path(temporary)
        sources = []
        for shape in (hull_fit.arch, hull_fit.torus, hull_fit.bucket):
            sources.append(folder / f"{shape.__name__}.obj")
            sources[-1].write_text(hull_fit.obj_text(shape()))
        for source in sources + [pathlib.Path(model).resolve() for model in models]:
            mesh, hulls, seconds = run_grouser(program, source, folder)
            ours.append(report(source.name, mesh, hulls, seconds))
            if importlib.util.find_spec("coacd"):
                theirs.append(report("  CoACD", mesh, *run_coacd(mesh)))
    counts, strays, times = np.array(ours).T
    met = strays.max() <= MOST_STRAY
    if theirs:
        peer_counts, _, peer_times = np.array(theirs).T
        most, speed = (counts / peer_counts).max(), peer_times.sum() / times.sum()
        print(f"{counts.sum():.0f} hulls against {peer_counts.sum():.0f}, and at most {most:.2f} times "
              f"as many (target {MOST_HULLS}); {speed:.0f} times the speed (target {LEAST_SPEED})")
        met &= counts.sum() <= peer_counts.sum() and most <= MOST_HULLS and speed >= LEAST_SPEED
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
