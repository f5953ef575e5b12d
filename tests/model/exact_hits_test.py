"""Exact rays against a brute-force test of the exported triangles, and the names that ordinary hits give."""
import json
import re
import shutil

import numpy

import harness
from gltf import Glb
from modeller import Model

REAL_TANKS = ["quaternius-tank1/Tank.fbx", "bzflag-tank/tank.obj", "kolos-tank/warfare_tank.glb",
              "stylized-tank/tank.glb"]


def drawn(glb):
    """Every triangle's corners and UVs, and the names of its part and its material."""
    corners, uvs, names = [], [], []
    for node in glb.json["nodes"]:
        matrix = glb.matrix(node)
        for primitive in glb.primitives(node):
            indices = glb.array(primitive["indices"]).reshape(-1, 3)
            points = glb.array(primitive["attributes"]["POSITION"]) @ matrix[:3, :3].T + matrix[:3, 3]
            uv_set = primitive["attributes"].get("TEXCOORD_0")
            corners.append(points[indices])
            uvs.append((numpy.zeros((len(points), 2)) if uv_set is None else glb.array(uv_set))[indices])
            material = glb.json["materials"][primitive["material"]]["name"]
            names += [(re.sub(r"_link\d+$", "", node["name"]), material)] * len(indices)
    return numpy.concatenate(corners), numpy.concatenate(uvs), names


def crossings(corners, start, end):
    """Moeller and Trumbore's test: the fraction, triangle and corners' weights of each hit, in order."""
    first, second, offset = (point - corners[:, 0] for point in (corners[:, 1], corners[:, 2], start))
    across, along = numpy.cross(end - start, second), numpy.cross(offset, first)
    with numpy.errstate(all="ignore"):
        facing = (first * across).sum(1)
        u, v = (offset * across).sum(1) / facing, along @ (end - start) / facing
        t = (second * along).sum(1) / facing
        met = numpy.flatnonzero((u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0) & (t <= 1))
    return sorted((t[i], i, (1 - u[i] - v[i], u[i], v[i])) for i in met)


def shots(corners, count):
    """From all round and a little above, through the bounds."""
    random = numpy.random.default_rng(1)
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    ways = random.normal(size=(count, 3))
    ways[:, 1] = 0.4 * abs(ways[:, 1])
    ways *= 2 * numpy.linalg.norm(high - low) / numpy.linalg.norm(ways, axis=1, keepdims=True)
    aims = random.uniform(low, high, (count, 3))
    return numpy.stack([aims + ways, aims - ways], 1).round(4)


def tank_scene(source):
    return (f"models: {{tank: {{source: '{source}', vehicle: auto, lods: []}}}}\nentities:\n"
            "  - {model: tank, position: [30, 2, -7], rotation: [5, 40, -8], pose: {turret: 65, gun: 5}}\n")


class ExactHits(harness.Case):
    def ask(self, rays, *options):
        points = [",".join(map(str, point)) for ray in rays for point in ray]
        if len(rays) > 10:  # holding so many against the schema is slow
            result = self.grouser("query", "scene.gpack", "ray", *points, *options, "--json")
            return json.loads(result.stdout)["hits"]
        return self.json("query", "scene.gpack", "ray", *points, *options)["hits"]

    def build(self, scene):
        self.grouser("build", self.write("scene.yaml", scene), "-o", "scene.gpack", "--textures", "none")

    def copy_sample(self):
        for file in (harness.BUILD / "samples").glob("tank*.*"):
            shutil.copy(file, self.folder)

    def agreement(self, scene, count):
        """The shares of rays whose first hits, and whose whole lists, agree; and of ordinary hits that are
        near the drawn surface, the share that name a part there."""
        self.build(scene)
        self.grouser("export", "scene.gpack", "-o", "scene.glb")
        corners, uvs, names = drawn(Glb(self.folder / "scene.glb"))
        rays = shots(corners, count)
        size = numpy.linalg.norm(rays[0][1] - rays[0][0]) / 4
        firsts, lists, named = [], [], []
        answers = self.ask(rays, "--exact"), self.ask(rays, "--exact", "--all"), self.ask(rays)
        for ray, hit, hits, ordinary in zip(rays, *answers):
            met = crossings(corners, *ray)

            def matches(hit, fraction, triangle, weights):
                normal = numpy.cross(*(corners[triangle, 1:] - corners[triangle, 0]))
                return (abs(hit["fraction"] - fraction) < 1e-5
                        and (hit["part"], hit["material"]) == names[triangle]
                        and abs(normal @ hit["normal"]) > 0.999 * numpy.linalg.norm(normal)
                        and (ray[0] - ray[1]) @ hit["normal"] > 0
                        and numpy.allclose(hit["uv"], weights @ uvs[triangle], atol=0.01))

            # Of triangles that lie in each other, any may come first.
            firsts.append(bool(hit) and any(matches(hit, *each) for each in met if each[0] < met[0][0] + 1e-5)
                          if met else hit is None)
            lists.append(all(any(matches(listed, *each) for each in met) for listed in hits)
                         and all(any(abs(listed["fraction"] - t) < 1e-5 for listed in hits) for t, *_ in met)
                         and hits == sorted(hits, key=lambda listed: listed["distance"]))
            near = [each["part"] for each in hits
                    if ordinary and abs(each["distance"] - ordinary["distance"]) < 0.03 * size]
            named += [ordinary["part"] in near] if near else []
        self.assertGreater(len(named), count / 10)
        shares = numpy.mean(firsts), numpy.mean(lists), numpy.mean(named)
        print("first hits {:.1%}, lists {:.1%}, ordinary names {:.1%}".format(*shares))
        return shares

    def test_the_sample_tank(self):
        self.copy_sample()
        firsts, lists, named = self.agreement(tank_scene("tank.obj"), 200)
        self.assertGreaterEqual(min(firsts, lists), 0.99)
        self.assertGreater(named, 0.85)

    def test_real_tanks(self):
        for source in REAL_TANKS:
            path = shutil.copy(harness.shared("models") / source, self.folder)
            with self.subTest(source):
                firsts, lists, named = self.agreement(tank_scene(path), 300)
                self.assertGreaterEqual(min(firsts, lists), 0.99)
                self.assertGreater(named, 0.85)

    def test_a_posed_model_that_is_stretched_and_mirrored(self):
        model = Model().node("base").box(-1, 0, -1, 1, 1, 1).node("arm").box(-0.2, 1, -3, 0.4, 1.5, 0)
        self.write("crane.obj", str(model))
        shares = self.agreement("models: {crane: {source: crane.obj, joints: {arm: {}}}}\nentities:\n"
                                "  - {model: crane, scale: [-2, 1, 0.5], pose: {arm: 50}, body: {}}\n", 200)
        self.assertGreaterEqual(min(shares), 0.99)

    def test_one_hull_names_each_part_behind_it(self):
        model = Model().node("glacis").box(-1, 0, -2, 1, 1, -1).node("engine").box(-1, 0, -1, 1, 1, 2)
        self.write("body.obj", str(model))
        self.build("models: {body: body.obj}\nentities: [{model: body, body: {}}]")
        hits = self.ask([((0, 5, z), (0, 0, z)) for z in (-1.3, -0.7)] + [((0, 0.5, -9), (0, 0.5, 0))])
        self.assertEqual([hit["part"] for hit in hits], ["glacis", "engine", "glacis"])

    def test_armour_stands_in_for_the_drawn_body(self):
        def body():
            return Model().node("hull").box(-1, 0, -1, 1, 1, 1).node("turret").box(-0.5, 1, -2, 0.5, 2, 0.5)

        def plates(model, mark):
            model.lines.append("mtllib plates.mtl")
            model.node("side" + mark).lines.append("usemtl 40mm")
            model.box(0.74, 0, -1, 0.7, 1, 1).node("turret" + mark).lines.append("usemtl 90mm")
            return str(model.box(0.4, 1, -1.9, -0.4, 2, -1.81))

        self.write("plates.mtl", "newmtl 40mm\nnewmtl 90mm\n")
        self.write("marked.obj", plates(body(), "-hitonly"))
        self.write("plain.obj", str(body()))
        self.write("plates.obj", plates(Model(), ""))
        for source in ("marked.obj", "plain.obj, armour: plates.obj"):
            self.build(f"models: {{tank: {{source: {source}, joints: {{turret: {{}}}}}}}}\n"
                       "entities: [{model: tank, pose: {turret: -90}}]")
            rays = [((5, y, 0), (-5, y, 0)) for y in (0.5, 1.5)]
            found = [[(hit["part"], hit["material"], hit["entering"], round(hit["position"][0], 2))
                      for hit in hits] for hits in self.ask(rays, "--exact", "--all")]
            self.assertEqual(found, [[("side", "40mm", True, 0.74), ("side", "40mm", False, 0.7)],
                                     [("turret", "90mm", True, 1.9), ("turret", "90mm", False, 1.81)]])
            self.assertNear([hit["position"][0] for hit in self.ask(rays)], [1, 2], 0.01)
            self.grouser("export", "scene.gpack", "-o", "scene.glb")
            self.assertEqual(len(Glb(self.folder / "scene.glb").triangles()), 24)

    def test_plates_turn_with_the_turret_that_is_found(self):
        self.copy_sample()
        scene = ("models: {tank: {source: tank.obj, vehicle: auto%s}}\n"
                 "entities: [{model: tank, pose: {turret: %d}}]")
        down = [((x, 9, z), (x, 0, z)) for x, z in [(0.5, 0), (-0.5, 0), (0.5, 2.5)]]
        self.build(scene % ("", 0))
        plates = Model().node("plates")
        for x, y, z in (hit["position"] for hit in self.ask(down[::2], "--exact")):
            plates.box(x + 0.2, y - 0.03, z - 0.2, x - 0.2, y, z + 0.2)
        self.write("plates.obj", str(plates))
        self.build(scene % (", armour: plates.obj", 180))
        hits = self.ask(down, "--exact")
        self.assertEqual([hit and hit["part"] for hit in hits], [None, "plates", "plates"])

    def test_shapes_masks_and_sensors(self):
        self.write("bush.obj", harness.box_obj())
        self.build("models: {bush: {source: bush.obj, collider: none}}\nentities:\n"
                   "  - {name: bush, model: bush, position: [0, 6, 0], layers: 2}\n"
                   "  - {name: zone, model: bush, position: [0, 4, 0], sensor: true}\n"
                   "  - {name: ball, sphere: 0.5, position: [0, 2, 0]}\n")
        ray = [((0, 9, 0), (0, 0, 0))]
        for options, names in [((), "bush ball"), (("--mask", 1), "ball"),
                               (("--sensors",), "bush zone ball")]:
            hits, = self.ask(ray, "--exact", "--all", *options)
            self.assertEqual([(hit["entity"], hit["entering"]) for hit in hits],
                             [(name, entering) for name in names.split() for entering in (True, False)])
        self.assertEqual(self.json("query", "scene.gpack", "ray", "0,9,0", "0,5,0", "--exact", "--any"),
                         {"blocked": [True]})
        for words in ("ray 0,0,0 1,1,1 --all", "sweep 0,0,0 1,1,1 --sphere 1 --exact"):
            self.assertIn("--exact", self.grouser("query", "scene.gpack", *words.split(), status=2).stderr)


if __name__ == "__main__":
    harness.main()
