"""Skins and clips from each format play as their files say, by sums that are worked out here."""
import json
import math
import os
import struct
import subprocess

import numpy

import harness
import pack_reader
import playback
import skinning
from fbx import CUBE_POINTS, Fbx, record, translation
from gltf import Glb, add_accessor, tetrahedron_gltf

ARM = harness.SOURCE / "tests/golden/sources/arm.dae"
CORNERS = numpy.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
TICKS = 46186158000


def about_z(degrees):
    c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return numpy.array([[c, s, 0], [-s, c, 0], [0, 0, 1]])


def quaternion(degrees):
    return [0, 0, math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))]


def bent_arm(degrees):
    ring = numpy.array([[x, 0, z] for x in (-0.1, 0.1) for z in (-0.1, 0.1)])
    up, turn = numpy.array([0, 1, 0]), about_z(degrees)
    return numpy.concatenate([ring, up + (ring + ring @ turn) / 2, up + (ring + up) @ turn])


def floats(rows):
    return numpy.array(rows, "<f4")


def add_clip(document, name, node, path, times, values, interpolation="LINEAR"):
    kind = {"rotation": "VEC4", "weights": "SCALAR"}.get(path, "VEC3")
    sampler = {"input": add_accessor(document, floats(times), "SCALAR"), "interpolation": interpolation,
               "output": add_accessor(document, floats(values), kind)}
    channel = {"sampler": 0, "target": {"node": node, "path": path}}
    document.setdefault("animations", []).append({"name": name, "samplers": [sampler], "channels": [channel]})


def tentacle(rings, count=6):
    """A tube on a chain of bones, all of which pull on every vertex. With its points and weights."""
    nodes = [{"name": "root", "children": [1, 2]}, {"name": "tube", "mesh": 0, "skin": 0}]
    nodes += [{"name": f"bone{i}", "translation": [0, 0.5, 0], "children": [i + 3] * (i + 1 < count)}
              for i in range(count)]
    document = tetrahedron_gltf(nodes)
    points = numpy.array([[math.cos(k * math.pi / 8) / 5, 3 * r / rings, math.sin(k * math.pi / 8) / 5]
                          for r in range(rings + 1) for k in range(16)])
    quads = [(16 * r + k, 16 * r + (k + 1) % 16) for r in range(rings) for k in range(16)]
    weights = numpy.zeros((len(points), 8))
    weights[:, :count] = 1 / (0.3 + (points[:, 1:2] - 0.5 * numpy.arange(1, count + 1)) ** 2)
    weights /= weights.sum(1, keepdims=True)
    attributes = {"POSITION": add_accessor(document, floats(points), "VEC3")}
    for n in (0, 1):
        joints = numpy.tile(numpy.arange(4 * n, 4 * n + 4) % count, (len(points), 1)).astype("u1")
        attributes[f"JOINTS_{n}"] = add_accessor(document, joints, "VEC4")
        attributes[f"WEIGHTS_{n}"] = add_accessor(document, floats(weights[:, 4 * n:4 * n + 4]), "VEC4")
    indices = numpy.array([[a, a + 16, b, b, a + 16, b + 16] for a, b in quads], "<u4").ravel()
    document["meshes"][0]["primitives"] = [
        {"attributes": attributes, "indices": add_accessor(document, indices, "SCALAR")}]
    binds = numpy.tile(numpy.identity(4), (count, 1, 1))
    binds[:, 3, 1] = -0.5 * numpy.arange(1, count + 1)
    document["skins"] = [{"joints": list(range(2, 2 + count)),
                          "inverseBindMatrices": add_accessor(document, floats(binds), "MAT4")}]
    return document, points, weights


def curled(points, weights, degrees):
    """The tentacle with each bone turned by its own angle."""
    total, origin, turn = 0, numpy.zeros(3), numpy.identity(3)
    for i, angle in enumerate(degrees):
        origin, turn = origin + [0, 0.5, 0] @ turn, about_z(angle) @ turn
        total = total + weights[:, i:i + 1] * ((points - [0, 0.5 * (i + 1), 0]) @ turn + origin)
    return total


class Case(harness.Case):
    def build(self, source, settings=""):
        if isinstance(source, dict):
            source = self.write("model.gltf", json.dumps(source))
        self.write("model.yaml", f"source: {source}\n{settings}")
        self.said = self.grouser("build", "model.yaml", "-o", "model.gpack").stderr
        self.model = self.json("info", "model.gpack")["models"][0]
        return [clip["name"] for clip in self.model["clips"]]

    def at(self, clip, time, level=0):
        return skinning.points(self.folder / "model.gpack", clip, [time], level)[0]

    def assertExports(self, clips, time):
        """Played as glTF says, each of its own clips is as it is in the pack."""
        self.grouser("export", "model.gpack", "--skinned", "-o", "out.glb")
        if os.environ.get("GROUSER_GLTF_VALIDATOR"):
            subprocess.check_call(["node", harness.SOURCE / "tests/model/validate_glb.js", "out.glb"],
                                  cwd=self.folder)
        glb = Glb(self.folder / "out.glb")
        exported = glb.json["animations"]
        self.assertEqual([clip["name"] for clip in exported], clips)
        for clip in exported:
            glb.json["animations"] = [clip]
            if clip["name"] != "drive":
                ours = self.at(clip["name"], time)
                moved = ours[(ours != self.at(clip["name"], 0)).any(1)]
                theirs = playback.skinned_points(glb, "model", time)
                self.assertLess(playback.farthest(moved, theirs, 60), 1e-3)
        return glb

    def assertPose(self, clip, time, wanted, tolerance=1e-3):
        self.assertLess(skinning.distance(self.at(clip, time), wanted), tolerance, f"{clip} at {time}")


class Collada(Case):
    def test_angles_ease_and_step(self):
        self.assertEqual(self.build(ARM), ["bend", "slide", "wave"])
        self.assertEqual((self.said, self.model["bones"][1:4]), ("", ["shoulder", "elbow", "hand"]))
        for clip, time, degrees in [("bend", 0.31, 27.9), ("bend", 9, 90), ("wave", 0.25, 9.375),
                                    ("wave", 1.99, 60), ("wave", 2, -30)]:
            self.assertPose(clip, time, bent_arm(degrees))
        self.assertIn("clip       bend: 1 s", self.grouser("info", "model.gpack").stdout)

    def test_hermite_curves_and_those_that_are_not_followed(self):
        text = ARM.read_text().replace("0 0 0.6666667 60 2 -30", "0 0 1 -40 0 0")
        text = text.replace("0.3333333 0 1 60 2 -30", "1 80 0 0 0 0")
        self.build(self.write("hermite.dae", text.replace("BEZIER", "HERMITE")))
        self.assertEqual(self.said, "")
        self.assertPose("wave", 0.5, bent_arm(30 + (80 + 40) / 8))
        self.build(self.write("spline.dae", text.replace("BEZIER", "BSPLINE")))
        self.assertIn("BSPLINE keys are joined by straight lines", self.said)

    def test_curves_go_on_past_their_keys(self):
        text = ARM.read_text().replace('name="bend"', 'name="bend" start="-1" end="2"')
        times = '<source id="bend-times">'
        for kind, early, late in [("CONSTANT", 0, 90), ("LINEAR", -18, 108), ("CYCLE", 72, 18),
                                  ("CYCLE_RELATIVE", -18, 108), ("OSCILLATE", 18, 72)]:
            maya = f'{times}<technique profile="MAYA"><pre_infinity>{kind}</pre_infinity></technique>'
            sampler = f'id="bend-sampler" post_behavior="{kind.replace("LINEAR", "GRADIENT")}"'
            self.build(self.write("on.dae", text.replace(times, maya).replace('id="bend-sampler"', sampler)))
            self.assertPose("bend", 0.8, bent_arm(early))
            self.assertPose("bend", 2.2, bent_arm(late))

    def test_a_saved_pose_that_is_not_the_bind_pose(self):
        self.build(self.write("bent.dae", ARM.read_text().replace("0 0 1 0</rotate>", "0 0 1 -100</rotate>")))
        self.assertNear(self.model["aabb"]["max"], bent_arm(-100).max(0), 1e-3)
        self.assertPose("bend", 1, bent_arm(90))
        self.assertPose("slide", 1, bent_arm(-100) + [1, 0, 0])
        self.assertExports(["bend", "slide", "wave"], 0.6)

    def test_a_run_is_baked_as_it_was_played(self):
        self.grouser("export", ARM.with_name("arms.yaml"), "-o", "out.glb")
        self.assertNear(playback.place(Glb(self.folder / "out.glb"), "glove")[:3, 3], [0, 2, 0], 1e-3)
        self.grouser("export", ARM.with_name("arms.yaml"), "--steps", 40, "-o", "out.glb")
        glb = Glb(self.folder / "out.glb")
        self.assertLess(skinning.distance(playback.skinned_points(glb, "arm_mesh", 0.25), bent_arm(30)), 1e-3)
        self.assertNear(playback.place(glb, "glove", 0.25)[:3, 3], [-0.5, 1 + math.sqrt(0.75), 0], 1e-3)

    def test_blender_leaves_the_armature_out_of_the_bind_shape(self):
        text = ARM.read_text().replace("<library_geometries>", """
            <asset><contributor><authoring_tool>Blender 3.4</authoring_tool></contributor></asset>
            <library_geometries>""")
        text = text.replace('<node id="shoulder">', '<node><translate>5 0 0</translate><node id="shoulder">')
        text = text.replace("</visual_scene>", "</node></visual_scene>")
        text = text.replace(">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 1 0 0 0",
                            ">1 0 0 -5 0 1 0 0 0 0 1 0 0 0 0 1 1 0 0 -5")
        self.build(self.write("moved.dae", text))
        self.assertPose("bend", 1, bent_arm(90) + [5, 0, 0])

    def test_the_manual_describes_what_is_stored(self):
        self.build(ARM)
        model = pack_reader.read_pack((self.folder / "model.gpack").read_bytes())["models"][0]
        self.assertEqual([clip["times"][-1] for clip in model["skeleton"]["clips"]], [1, 2, 2])
        shares = {struct.unpack("<8H", bytes(item))[4:] for item in model["meshes"][0]["weights0"]}
        self.assertEqual(shares, {(65535, 0, 0, 0), (32768, 32767, 0, 0)})


class Gltf(Case):
    def test_each_kind_of_sampler(self):
        document = tetrahedron_gltf([{"name": "root", "children": [1]}, {"name": "lid", "mesh": 0}])
        add_clip(document, "turn", 1, "rotation", [1, 3], [quaternion(0), quaternion(160)])
        add_clip(document, "turn", 1, "scale", [0, 1, 2], [[1, 1, 1], [2, -1, 1], [0, 0, 0]], "STEP")
        add_clip(document, "", 0, "translation", [0, 2], numpy.outer([0, 0, 4, 0, 0, 0], [1, 0, 0]),
                 "CUBICSPLINE")
        self.assertEqual(self.build(document, "scale: 3"), ["turn", "turn_2", "default"])
        self.assertPose("turn", 0.5, 3 * CORNERS @ about_z(40))
        for time, scale in [(0.99, 1), (1, [2, -1, 1]), (2, 0)]:
            self.assertPose("turn_2", time, 3 * CORNERS * scale)
        self.assertPose("default", 1, 3 * (CORNERS + [1, 0, 0]))
        self.assertExports(["turn", "turn_2", "default"], 1.5)

    def curl(self, settings=""):
        document, self.points, self.weights = tentacle(60)
        self.times = numpy.arange(121) / 30
        self.angles = 25 * numpy.sin(numpy.outer(self.times, [1, 2, 3, 2, 4, 5]))
        for i in range(6):
            document["nodes"][2 + i]["rotation"] = quaternion(10)
            add_clip(document, "curl", 2 + i, "rotation", self.times, [*map(quaternion, self.angles[:, i])])
        clips = document["animations"]
        channels = [{**clip["channels"][0], "sampler": i} for i, clip in enumerate(clips)]
        document["animations"] = [{"name": "curl", "samplers": [clip["samplers"][0] for clip in clips],
                                   "channels": channels}]
        self.build(document, settings)

    def test_the_stated_error_holds_at_the_skin(self):
        sizes = []
        for precision in (1e-4, 1e-2):
            self.curl(f"precision: {precision}")
            clip, = self.model["clips"]
            frames = range(0, 121, 10)
            posed = skinning.points(self.folder / "model.gpack", "curl", self.times[frames])
            worst = max(skinning.distance(ours, curled(self.points, self.weights, self.angles[frame]))
                        for ours, frame in zip(posed, frames))
            self.assertLessEqual(clip["error"], precision)
            # The vertices are rounded too.
            self.assertLess(worst, clip["error"] + precision)
            sizes.append(clip["bytes"])
        self.assertLess(sizes[1], sizes[0] * 0.7)
        self.assertLess(sizes[0], 121 * 6 * 16)

    def test_levels_of_detail_keep_their_weights(self):
        far = tentacle(12)[0]
        self.write("far.gltf", json.dumps(far))
        self.curl("lods: [{ratio: 0.3}, {source: far.gltf}]")
        self.assertLess(self.model["lods"][1]["triangles"], 0.4 * self.model["triangles"])
        wanted = curled(self.points, self.weights, self.angles[30])
        for level in (1, 2):
            self.assertLess(skinning.gap(self.at("curl", 1, level), wanted), 2e-3, level)
        self.assertExports(["curl"], 1)

    def test_a_saved_pose_that_is_stretched_exports_whole(self):
        document = tentacle(6)[0]
        document["nodes"][0]["scale"] = [2, 2, -2]
        document["nodes"][3].update(scale=[1, 1.5, 0.7], rotation=quaternion(30))
        add_clip(document, "nod", 4, "rotation", [0, 1], [quaternion(0), quaternion(70)])
        add_clip(document, "shrink", 3, "scale", [0, 1], [[2, 1, 1], [1, 1, 1]])
        self.build(document)
        self.assertExports(["nod", "shrink"], 1)

    def test_a_part_that_is_scaled_away_spoils_no_other(self):
        document = tetrahedron_gltf([{"name": "gun", "mesh": 0, "children": [1]},
                                     {"name": "flash", "mesh": 0, "scale": [1e-12] * 3}])
        add_clip(document, "recoil", 0, "translation", [0, 1], [[0, 0, 0], [0, 0, 1]])
        self.build(document)
        self.assertIn("'flash' is scaled to nothing", self.said)
        self.assertPose("recoil", 1, CORNERS + [0, 0, 1])

    def test_what_is_dropped_is_said(self):
        document = tetrahedron_gltf([{"name": "lid", "mesh": 0}])
        add_clip(document, "still", 0, "translation", [0, 1], [[0, 1, 0]] * 2)
        self.assertEqual((self.build(document), self.said), ([], ""))
        add_clip(document, "smile", 0, "weights", [0, 1], [0, 1])
        add_clip(document, "age", 0, "translation", [0, 1e8], [[0, 0, 0], [1, 0, 0]])
        add_clip(document, "wild", 0, "translation", [0, 1], [[0, 0, 0], [1e30, 0, 0]])
        self.build(document)
        self.assertRegex(self.said, r"(?s)blend shapes.*'age' is dropped.*'wild' is dropped.*\[animation\]")


class FbxTakes(Case):
    def take(self, name, slot, axis, times, values, flags, data=(0.0, 0.0, 0.0, 0.0), after="C", stack=None):
        stack = stack or self.fbx.add("AnimationStack", name, values={"LocalStop": 3 * TICKS})
        layer = self.fbx.add("AnimationLayer", "", to=stack)
        node = self.fbx.add("AnimationCurveNode", "", to=layer)
        self.fbx.link(node, self.lid, slot)
        self.fbx.add("AnimationCurve", "", to=node, slot=f"d|{axis}", children=[
            record("KeyTime", [float(TICKS * time) for time in times]), record("KeyValueFloat", values),
            record("KeyAttrFlags", [flags]), record("KeyAttrDataFloat", list(data)),
            record("KeyAttrRefCount", [len(times)]),
            record("Post-Extrapolation", children=[record("Type", after)])])
        return stack

    def test_a_dropped_layer_is_said_even_if_it_holds_still(self):
        for values, warnings in [([0.0, 0.0], 0), ([2.0, 2.0], 1), ([0.0, 2.0], 1)]:
            self.fbx = Fbx()
            self.lid = self.fbx.cube("lid")
            stack = self.take("hop", "Lcl Translation", "Y", [0, 1], [0.0, 1.0], 0x4)
            for slot in ("Lcl Translation", "Lcl Rotation"):
                self.take("", slot, "X", [0, 1], values, 0x4, stack=stack)
            self.build(self.write("lid.fbx", self.fbx.binary()))
            self.assertEqual(self.said.count("bake its layers"), warnings)
            self.assertPose("hop", 1, numpy.reshape(CUBE_POINTS, (-1, 3)) + [0, 1, 0])

    def test_pivots_tangents_and_scales_that_are_not_inherited(self):
        self.fbx = Fbx()
        self.lid = self.fbx.cube("lid", {"RotationPivot": (0.5, 0.0, 0.0)})
        self.fbx.cube("knob", {"Lcl Translation": (0.0, 2.0, 0.0), "InheritType": 2}, to=self.lid)
        self.take("rig|spin", "Lcl Rotation", "Z", [0, 1], [0.0, 360.0], 0x4, after="M")
        self.take("hop", "Lcl Translation", "Y", [0, 2], [0.0, 0.0], 0x408, (4.0, -4.0, 0.0, 0.0))
        self.take("grow", "Lcl Scaling", "Y", [0, 1], [1.0, 3.0], 0x4, after="A")
        self.assertEqual(self.build(self.write("lid.fbx", self.fbx.binary())), ["spin", "hop", "grow"])
        cube = numpy.reshape(CUBE_POINTS, (-1, 3))
        both = numpy.concatenate([cube, cube + [0, 2, 0]])
        self.assertPose("spin", 0.7, (both - [0.5, 0, 0]) @ about_z(252) + [0.5, 0, 0])
        self.assertPose("spin", 1.1, (both - [0.5, 0, 0]) @ about_z(324) + [0.5, 0, 0])
        self.assertPose("grow", 2.5, numpy.concatenate([cube * [1, 6, 1], cube + [0, 12, 0]]))
        self.assertPose("hop", 1, both + [0, 2, 0])
        self.assertPose("grow", 0.5, numpy.concatenate([cube * [1, 2, 1], cube + [0, 4, 0]]))

    def test_tcb_and_biased_tangents(self):
        self.fbx = Fbx()
        self.lid = self.fbx.cube("lid")
        # With the slopes out of the first key and into the second, between chords of 1 and 3.
        cases = [("tense", 0x208, (1.0, 0.0, 0.0, 0.0), 0, 0),
                 ("tcb", 0x208, (0.5, 0.5, -0.5, 0.0), 0.375, 1.75),
                 ("auto", 0x108, (0.0, 0.0, 0.0, 0.0), 1, 2),
                 ("biased", 0x108, (50.0, -50.0, 0.0, 0.0), 1, 2.5)]
        for name, flags, data, _, _ in cases:
            self.take(name, "Lcl Translation", "Y", [0, 1, 2], [0.0, 1.0, 4.0], flags, data)
        self.build(self.write("lid.fbx", self.fbx.binary()))
        for name, _, _, out, into in cases:
            self.assertPose(name, 0.5, numpy.reshape(CUBE_POINTS, (-1, 3)) + [0, 0.5 + (out - into) / 8, 0])

    def test_maya_moves_a_skin_with_its_own_node_too(self):
        cube = numpy.reshape(CUBE_POINTS, (-1, 3))
        for application, carried in [("Maya", 1), ("3ds Max", 0)]:
            self.fbx = Fbx(application=application)
            group = self.fbx.model("group")
            mesh = self.fbx.cube("skin", {"Lcl Translation": (4.0, 0.0, 2.0)}, to=group)
            bone = self.fbx.model("bone", {"Lcl Translation": (4.0, 0.0, 0.0)}, to=group)
            skin = self.fbx.add("Deformer", "", "Skin", to=self.fbx.geometry)
            self.fbx.link(bone, self.fbx.add("Deformer", "", "Cluster", to=skin, children=[
                record("Indexes", list(range(8))), record("Weights", [1.0] * 8),
                record("Transform", translation(0, 0, 0)), record("TransformLink", translation(4, 0, 0))]))
            for name, self.lid in [("group", group), ("bone", bone)]:
                self.take(name, "Lcl Translation", "Y", [0, 1], [0.0, 1.0], 0x4)
            self.lid = mesh
            self.take("turn", "Lcl Rotation", "Z", [0, 1], [0.0, 30.0], 0x4)
            self.build(self.write("skin.fbx", self.fbx.binary()))
            place = numpy.array([4, 0, 2 * carried])
            self.assertNear(self.model["aabb"]["max"], place + 0.5, 1e-3)
            self.assertPose("group", 1, cube + place + [0, 1, 0])
            self.assertPose("bone", 1, cube + place + [0, 1, 0])
            self.assertPose("turn", 1, cube @ about_z(30 * carried) + place)
            if carried:
                self.assertExports(["group", "bone", "turn"], 1)


class Tank(Case):
    def test_it_keeps_its_other_clips(self):
        subprocess.check_output([harness.BUILD / "make-tank", self.folder / "tank.obj"])
        self.grouser("export", "tank.obj", "--vehicle", "-o", "tank.glb")
        data = (self.folder / "tank.glb").read_bytes()
        size, = struct.unpack_from("<I", data, 12)
        document = json.loads(data[20:20 + size])
        document["buffers"][0]["uri"] = self.write("tank.bin", data[28 + size:]).name
        count = len(document["accessors"])
        clips = {"buffers": [{}] * count, "bufferViews": [{}] * count, "accessors": document["accessors"]}
        nodes = {node["name"]: (i, node) for i, node in enumerate(document["nodes"])}
        for name, node in [("recoil", "gun"), ("drive", "track0_wheel2")]:
            place = numpy.array(nodes[node][1]["translation"])
            add_clip(clips, name, nodes[node][0], "translation", [0, 1], [place, place + [0, 0, 0.4]])
        for accessor in document["accessors"][-4:]:
            view = {**clips["bufferViews"][accessor["bufferView"]], "buffer": len(document["buffers"])}
            document["buffers"].append(clips["buffers"][accessor["bufferView"]])
            accessor["bufferView"] = len(document["bufferViews"])
            document["bufferViews"].append(view)
        document["animations"] = clips["animations"]
        # On its side, so that the rigger must stand it up.
        document["nodes"].append({"name": "tipped", "rotation": quaternion(90),
                                  "children": document["scenes"][0]["nodes"]})
        document["scenes"][0]["nodes"] = [len(document["nodes"]) - 1]
        self.assertEqual(self.build(document, "vehicle: auto\nlods: auto"), ["recoil"])
        self.assertEqual([joint["name"] for joint in self.model["joints"]], ["turret", "gun"])
        self.assertEqual(len(self.model["vehicle"]["tracks"]), 2)
        for level in (0, 1):
            before = self.at("recoil", 0, level)
            moves = self.at("recoil", 1, level) - before
            moved = numpy.linalg.norm(moves, axis=1) > 1e-3
            self.assertTrue(0 < moved.mean() < 0.3)
            self.assertLess(abs(moves[moved] - [0, 0, 0.4]).max(), 1e-3)
            self.assertGreater(before[moved, 1].min(), self.model["joints"][0]["pivot"][1])
        glb = self.assertExports(["drive", "recoil"], 0.5)
        recoiling = glb.json["nodes"][glb.json["animations"][0]["channels"][0]["target"]["node"]]
        self.assertEqual(glb.parent(recoiling)["name"], "gun")


class Scenes(Case):
    def test_mistakes_are_named(self):
        for entity, said in [("{model: arm, animation: bned}", "did you mean 'bend'"),
                             ("{box: 1, animation: bend}", "no model to animate"),
                             ("{model: arm, children: [{box: 1, bone: hnad}]}", "did you mean 'hand'"),
                             ("{model: arm, children: [{box: 1, bone: hand, body: {}}]}", "is dynamic"),
                             ("{box: 1, children: [{box: 1, bone: hand}]}", "no bones"),
                             ("{box: 1, bone: hand}", "no parent")]:
            self.write("scene.yaml", f"models: {{arm: {{source: {ARM}}}}}\nentities: [{entity}]")
            self.assertIn(said, self.refused("sim", "scene.yaml"))

    def test_a_clip_runs_backward_at_once_from_past_its_end(self):
        entity = "{model: arm, animation: {clip: bend, loop: false, speed: -1, time: 5}}"
        self.write("scene.yaml", f"models: {{arm: {{source: {ARM}}}}}\nentities: [{entity}]")
        arm, = self.json("sim", "scene.yaml", "--steps", 15)["entities"]
        self.assertAlmostEqual(arm["animation"][0]["time"], 0.75, 4)

    def test_a_pack_that_was_stored(self):
        arm, glove = self.json("sim", harness.SOURCE / "tests/golden/arms.gpack", "--steps", 45)["entities"]
        self.assertEqual((arm["animation"][0]["clip"], round(arm["animation"][0]["time"], 4)), ("wave", 1.5))
        self.assertNear(glove["position"], [-math.sqrt(0.75), 1.5, 0], 1e-3)


if __name__ == "__main__":
    harness.main()
