"""Colliders that follow joints, roll, and are shared at any scale."""
import math

import numpy

import harness
from gltf import Glb
from modeller import Model, circle

KINDS = ["auto", "mesh", "parts", "decompose", "hull", "box", "capsule", "sphere"]


def arch():
    model = Model().node("arch").box(-2, 0, -0.3, -1, 3, 0.3).box(1, 0, -0.3, 2, 3, 0.3)
    model.box(-2, 3, -0.3, 2, 4, 0.3)
    return str(model.node("left").box(-1, 0, -0.05, 0, 3, 0.05).node("right").box(0, 0, -0.05, 1, 3, 0.05))


def wedge():
    """It has no mirror plane."""
    return str(Model().node("wedge").prism([(0, 0), (2, 0), (0.5, 1)], 0.2, 1))


class Instances(harness.Case):
    def rays(self, scene, *rays):
        points = [",".join(map(str, point)) for ray in rays for point in ray]
        return self.json("query", self.write("scene.yaml", scene), "ray", *points)["hits"]

    def test_a_ray_passes_an_arch_whose_doors_are_open(self):
        self.write("arch.obj", arch())
        for kind, more in [("auto", ""), ("auto", "scale: [-1, 2, 3]"), ("mesh", ""),
                           ("mesh", "body: {motion: kinematic}"), ("mesh", "scale: [1, 2, -3]"),
                           ("auto", "body: {}"), ("decompose", "scale: [1, 2, -3]")]:
            scene = (f"models:\n  arch:\n    source: arch.obj\n    collider: {kind}\n"
                     "    joints: {left: {pivot: [-1, 0, 0]}, right: {pivot: [1, 0, 0]}}\n"
                     f"entities: [{{model: arch, pose: {{left: ANGLE, right: -ANGLE}}, {more}}}]\n")
            z = 1.2 if "-3" in more else -1.2 if more.startswith("scale") else -0.7
            rays = ((0.3, 1, 9), (0.3, 1, -9)), ((0, 1, z), (9, 1, z))
            with self.subTest(kind=kind, more=more):
                door = "left" if "-1" in more else "right"
                through, beside = self.rays(scene.replace("ANGLE", "0"), *rays)
                self.assertEqual((through["part"], beside), (door, None))
                through, beside = self.rays(scene.replace("ANGLE", "90"), *rays)
                self.assertEqual((through, beside["part"]), (None, door))
                self.assertAlmostEqual(beside["distance"], 0.95, delta=0.02)

    def test_every_kind_follows_a_joint(self):
        crane = Model().node("base").box(-1, 0, -1, 1, 1, 1).node("arm").box(4, 0, -0.5, 6, 1, 0.5)
        self.write("crane.obj", str(crane))
        for kind in KINDS:
            with self.subTest(kind):
                before, after = self.rays(
                    f"models: {{crane: {{source: crane.obj, collider: {kind}, joints: {{arm: {{}}}}}}}}\n"
                    "entities: [{model: crane, pose: {arm: 90}}]",
                    ((5, 9, 0), (5, -9, 0)), ((0, 9, -5), (0, -9, -5)))
                self.assertIsNone(before)
                self.assertEqual(after["part"], "arm")

    def test_a_door_that_swings_pushes_a_crate(self):
        self.write("arch.obj", arch())
        self.write("open.lua", "return {start = function(self) self:set_joint('left', 90) end}")
        scene = self.write("scene.yaml", (
            "models: {arch: {source: arch.obj, joints: {left: {pivot: [-1, 0, 0], speed: 30}}}}\n"
            "entities:\n  - {box: [20, 1, 20], position: [0, -0.5, 0]}\n  - {model: arch, script: open.lua}\n"
            "  - {name: crate, box: 0.3, position: [-0.4, 0.15, -0.5], body: {}}\n"))
        crate = self.json("sim", scene, "--steps", 240)["entities"][2]["position"]
        self.assertGreater(math.dist(crate, (-0.4, 0.15, -0.5)), 0.4)
        self.assertLess(crate[0], -1)

    def test_export_shows_the_pose_and_the_scale(self):
        self.write("arch.obj", arch())
        scene = self.write("scene.yaml", (
            "models: {arch: {source: arch.obj, joints: {left: {pivot: [-1, 0, 0]}}}}\n"
            "entities: [{model: arch, pose: {left: 90}, scale: [-1, 1, 2], position: [10, 0, 0]}]"))
        self.grouser("export", scene, "--colliders", "-o", "shared.glb")
        self.grouser("export", scene, "-o", "baked.obj")
        self.grouser("export", "baked.obj", "-o", "baked.glb")
        for file, prefix in [("shared.glb", "left"), ("shared.glb", "left-colonly"), ("baked.glb", "left")]:
            self.assertNear(Glb(self.folder / file).bounds(prefix), [10.95, 0, -2, 11.05, 3, 0], 1e-3)

    def test_instances_share_at_any_scale(self):
        side = 30
        self.write("rock.obj", harness.slow_obj(side))

        def sizes(scale):
            rows = "".join(f"  - {{model: rock, scale: {scale(i)}, position: [{i * 99}, 0, 0]"
                           f"{', body: {}' if i % 2 else ''}}}\n" for i in range(50))
            self.write("scene.yaml", "models: {rock: rock.obj}\nentities:\n" + rows)
            self.grouser("build", "scene.yaml", "-o", "s.gpack")
            self.grouser("export", "s.gpack", "--colliders", "-o", "s.glb")
            return numpy.array([(self.folder / name).stat().st_size for name in ("s.gpack", "s.glb")])

        growth = sizes(lambda i: [(-1) ** (i // 2) * (1 + i / 50), 2, 1 + i / 70]) / sizes(lambda i: 1)
        self.assertLess(growth.max(), 1.1)

    def test_a_mirrored_instance_collides_as_a_mirrored_model(self):
        self.write("wedge.obj", wedge())
        mirrored = Model(lambda x, y, z: (2 * x, y, -1.5 * z)).node("wedge")
        self.write("mirrored.obj", str(mirrored.prism([(0.5, 1), (2, 0), (0, 0)], 0.2, 1)))
        for body in ("", ", body: {}"):
            ends = []
            for entity in ("model: wedge, scale: [2, 1, -1.5]", "model: mirrored"):
                scene = self.write("scene.yaml", (
                    "models: {wedge: wedge.obj, mirrored: mirrored.obj}\nentities:\n"
                    f"  - {{box: [50, 1, 50], position: [0, -0.5, 0]}}\n  - {{{entity}{body}}}\n"
                    "  - {box: 0.4, position: [1.2, 1.2, -1.5], body: {}, friction: 0}\n"))
                ends.append(self.json("sim", scene, "--steps", 50)["entities"][2]["position"])
            self.assertNear(*ends, 0.02)
            self.assertLess(ends[0][2], -2)

    def test_scales_that_make_no_sense(self):
        self.write("wedge.obj", wedge())
        self.write("scene.yaml", "models: {wedge: wedge.obj}\nentities: [{model: wedge, scale: [1, 0, 1]}]")
        self.assertIn("from zero", self.refused("build", "scene.yaml", "-o", "s.gpack"))

    def roll(self, sections, more="", collider="auto"):
        self.write("barrel.obj", str(Model().loft(sections)))
        scene = self.write("scene.yaml", (
            f"models: {{barrel: {{source: barrel.obj, collider: {collider}}}}}\nentities:\n"
            "  - {box: [10, 1, 100], position: [0, -0.508, 0], rotation: [10, 0, 0]}\n"
            f"  - {{model: barrel, position: [0, 0.32, 0], body: {{}}, {more}}}\n"))
        return math.hypot(*self.json("sim", scene, "--steps", 300)["entities"][1]["velocity"])

    def test_a_smooth_barrel_rolls_as_a_round_one(self):
        def barrel(sides, *rings):
            return [(x, circle(0, 0, radius, sides)) for x, radius in rings]

        ideal = 2 / 3 * 9.81 * math.sin(math.radians(10)) * 5
        drum = [(-0.45, 0.3), (0.45, 0.3)]
        cask = [(x / 10, 0.3 - 0.05 * (x / 4) ** 2) for x in range(-4, 5)]
        for name, sections, more in [
            ("drum", barrel(128, *drum), ""), ("coarse", barrel(16, *drum), ""),
            ("wheel", barrel(40, (-0.1, 0.3), (0.1, 0.3)), ""), ("cask", barrel(24, *cask), ""),
            ("scaled", barrel(32, *drum), "scale: [-2, 0.9, 0.9]"),
        ]:
            self.assertAlmostEqual(self.roll(sections, more) / ideal, 1, delta=0.03, msg=name)
        self.assertAlmostEqual(self.roll(barrel(48, *drum), collider="decompose") / ideal, 1, delta=0.03)
        self.assertLess(self.roll(barrel(6, *drum)), 0.5 * ideal)


if __name__ == "__main__":
    harness.main()
