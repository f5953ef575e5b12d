"""Plays the clips of an exported GLB as glTF defines them, and runs the programs that must agree."""
import shutil
import subprocess
import unittest

import numpy

from gltf import local_matrix
from harness import BUILD


def sample(glb, sampler, time):
    times, values = glb.array(sampler["input"])[:, 0], glb.array(sampler["output"])
    value = numpy.array([numpy.interp(time, times, column) for column in values.T])
    return value / numpy.linalg.norm(value) if len(value) == 4 else value


def duration(glb):
    return max(glb.array(each["input"])[-1, 0] for each in glb.json["animations"][0]["samplers"])


def index_of(glb, name):
    return [node["name"] for node in glb.json["nodes"]].index(name)


def matrices(glb, time=None):
    """Each node's, to the world, at a time in the first clip or else at rest. Parents come first."""
    nodes = [dict(node) for node in glb.json["nodes"]]
    clip = glb.json["animations"][0] if time is not None else {"channels": []}
    for channel in clip["channels"]:
        target = channel["target"]
        nodes[target["node"]][target["path"]] = sample(glb, clip["samplers"][channel["sampler"]], time)
    found = [local_matrix(node) for node in nodes]
    for index, node in enumerate(nodes):
        for child in node.get("children", []):
            found[child] = found[index] @ found[child]
    return numpy.array(found)


def place(glb, name, time=None):
    return matrices(glb, time)[index_of(glb, name)]


def skinned_points(glb, name, time=None):
    node = glb.nodes[name]
    skin = glb.json["skins"][node["skin"]]
    binds = glb.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
    bones = matrices(glb, time)[skin["joints"]] @ binds
    points = []
    for primitive in glb.primitives(node):
        at, joints, weights = (
            numpy.hstack([glb.array(index) for key, index in primitive["attributes"].items() if kind in key])
            for kind in ("POSITION", "JOINTS", "WEIGHTS"))
        blended = numpy.einsum("vk,vkij->vij", weights, bones[joints])
        points.append(numpy.einsum("vij,vj->vi", blended[:, :3, :3], at) + blended[:, :3, 3])
    return numpy.concatenate(points)


def farthest(points, others, samples=400):
    """The most that some of `points` lie from the nearest of `others`."""
    chosen = points[numpy.random.default_rng(1).choice(len(points), samples)]
    return max(numpy.sqrt(((others - point) ** 2).sum(1).min()) for point in chosen)


def need(program):
    if not shutil.which(program):
        raise unittest.SkipTest(f"there is no {program}")


def run_blender(case, script):
    """Runs a script in an empty scene at 60 frames a second, in the case's folder."""
    need("blender")
    start = ("import bpy, json, numpy\nnumpy.bool = bool\nbpy.ops.wm.read_factory_settings(use_empty=True)\n"
             "bpy.context.scene.render.fps = 60\n")
    path = case.write("script.py", start + script)
    # Blender takes its Python from the first that it finds on the path.
    env = {**case.env, "PATH": f"/usr/bin:{BUILD}:{case.env['PATH']}"}
    run = subprocess.run(["blender", "--background", "--factory-startup", "--python-exit-code", "1",
                          "--python", path], cwd=case.folder, env=env, capture_output=True, text=True)
    case.assertEqual(run.returncode, 0, run.stdout[-3000:] + run.stderr[-3000:])
