"""What the compiler makes of plants, foliage and blended terrain, and what it refuses."""
import json

import numpy

import pack_reader
from garden import plant_garden, save
from harness import Case, main

MODELS = "models: {tuft: {source: tuft.obj, plant: true}}\n"


def land(terrain="", rest=""):
    return f"{MODELS}entities:\n- terrain: {{heightmap: flat.png, size: [90, 1, 90], {terrain}}}\n  {rest}\n"


class Garden(Case):
    def setUp(self):
        super().setUp()
        plant_garden(self.folder)

    def model(self, text, *options):
        return self.json("info", self.write("model.yaml", text), *options)["models"][0]


class Plants(Garden):
    def test_weights_follow_from_the_shape(self):
        self.grouser("build", self.write("tree.yaml", "{source: tree.obj, plant: true}"), "-o", "tree.gpack")
        tree = pack_reader.read_pack((self.folder / "tree.gpack").read_bytes())["models"][0]
        wood, leaves, billboard = tree["meshes"]
        top = max(y for _, y, _ in leaves["positions"])
        for mesh in wood, leaves, billboard:
            heights = numpy.array(mesh["positions"])[:, 1]
            self.assertNear(numpy.array(mesh["sway"])[:, 0], 255 * heights / top, 1)
        _, branch, leaf, _ = numpy.array(wood["sway"]).T
        self.assertEqual(leaf.max(), 0)
        self.assertLess(branch.max(), 15)
        _, branch, leaf, _ = numpy.array(leaves["sway"]).T
        outward = numpy.hypot(*numpy.array(leaves["positions"])[:, ::2].T)
        self.assertGreater(numpy.corrcoef(branch, outward)[0, 1], 0.9)
        self.assertEqual((leaf == 1).sum(), 90)  # a stalk for each card
        self.assertEqual(leaf.max(), 255)
        bark, cards, _ = tree["materials"]
        self.assertEqual([bark["double_sided"], cards["double_sided"], cards["alpha_mode"]], [False, True, 1])
        self.assertEqual([bark["samplers"][:2], cards["samplers"][:2]], [[0, 0], [1, 1]])  # cards are clamped

    def test_a_tree_gets_a_billboard_and_a_tuft_needs_none(self):
        def levels(text):
            return [(round(lod["distance"]), lod["triangles"]) for lod in self.model(text)["lods"]]

        self.assertEqual(levels("{source: tree.obj, plant: {billboard: 70}}"), [(0, 216), (70, 14)])
        self.assertEqual(levels("{source: tree.obj, plant: true, lods: [{distance: 20}]}")[2:], [(50, 14)])
        self.assertEqual(levels("{source: tree.obj, plant: {billboard: none}}"), [(0, 216)])
        self.assertEqual(levels("{source: tree.obj, plant: true, lods: auto}")[3:], [(68, 14)])
        self.assertEqual(levels("{source: tuft.obj, plant: true}"), [(0, 6)])

    def test_small_plants_bend_more_and_flex_scales_that(self):
        tree, tuft, limp, plain = (self.model("{source: %s.obj, plant: %s}" % pair)["flex"] for pair in [
            ("tree", "true"), ("tuft", "yes"), ("tuft", "{flex: 2}"), ("tree", "false")])
        self.assertTrue(0 < 5 * tree < tuft)
        self.assertNear([limp, plain], [2 * tuft, 0], 1e-4)

    def test_only_wood_collides_even_in_a_build_without_textures(self):
        tree = self.model("{source: tree.obj, plant: true}")["collider"]
        self.assertLess(tree["mass"], 1000 * 6 * 0.2)
        bare = self.model("{source: tree.obj, plant: true}", "--textures", "none")["collider"]
        self.assertEqual(bare, tree)
        self.grouser("check", "model.yaml")
        self.assertNotIn("hull", json.dumps(self.model("{source: tuft.obj, plant: true}")["collider"]))

    def test_what_cannot_be_a_plant_is_refused(self):
        for keys, message in [
            ("plant: true\njoints: {a: {node: root}}", "2:8: error: a plant cannot have joints"),
            ("plant: {billboard: 5}\nlods: [{distance: 9}]", "start it beyond 9 m"),
            ("plant: {flex: 101}", "2:15: error"),
            ("plant: oak", "2:8: error"),
        ]:
            self.write("model.yaml", "source: tree.obj\n" + keys)
            self.assertIn(message, self.refused("info", "model.yaml"))


class Layers(Garden):
    def test_distances_follow_from_the_model(self):
        scene = self.write("scene.yaml", land(rest="foliage: {model: tuft, density: 4, size: 2}"))
        layer, = self.json("info", scene)["scenes"][0]["foliage"]
        self.assertNear([layer["distance"], layer["thin_from"]], [160 * 1.1, 48 * 1.1], 0.1)
        self.assertIn("foliage    tuft on", self.grouser("info", scene).stdout)

    def test_mistakes_are_refused_in_their_place(self):
        for keys, message in [
            ("{model: tuff, density: 1}", "4:20: error: unknown model 'tuff'; did you mean 'tuft'"),
            ("{model: tuft}", "density"),
            ("{model: tuft, density: 0}", "4:35: error"),
            ("{model: tuft, density: 100, distance: 900}", "or its distance to 112 m"),
            ("{model: tuft, density: 1, distance: 9, thin_from: 10}", "thin_from lies beyond"),
            ("{model: tuft, density: 1, slope: [40, 5]}", "swap them"),
            ("{model: tuft, density: 1, map: gone.png}", "4:43: error"),
            ("{model: tuft, density: 1, channel: red}", "add map"),
            ("[" + "{model: tuft, density: 1}, " * 17 + "]", "limit of 16 layers"),
            ("tuft", "4:12: error"),
        ]:
            self.write("scene.yaml", land(rest="foliage: " + keys))
            self.assertIn(message, self.refused("info", "scene.yaml"))
        for scene, message in [
            (MODELS + "entities: [{box: 1, foliage: {model: tuft, density: 1}}]", "has no terrain"),
            (land("blend: ground.png"), "nothing to weigh"),
            (land("textures: [dirt.png]"), "add blend"),
            (land("blend: ground.png, textures: [null, null, null, dirt.png]"), "has no alpha"),
            (land("blend: ground.png, textures: [a, b, c, d, e]"), "limit of 4"),
        ]:
            self.assertIn(message, self.refused("info", self.write("scene.yaml", scene)))

    def test_a_fine_and_grainy_map_keeps_its_picture_in_under_100_kb(self):
        painted = numpy.zeros((1024, 1024))
        painted[:700, 300:] = 0.6
        save(self.folder / "fine.png", painted * numpy.random.default_rng(1).uniform(0.5, 1.5, painted.shape))
        packs = []
        for rest in "", "foliage: {model: tuft, density: 4, map: fine.png}":
            scene = self.write("scene.yaml", land(rest=rest).replace("90", "1000"))
            self.grouser("build", scene, "-o", "land.gpack")
            packs.append((self.folder / "land.gpack").read_bytes())
        self.assertLess(len(packs[1]) - len(packs[0]), 100e3)
        layer = pack_reader.read_pack(packs[1])["scenes"][0]["entities"][0]["effects"]["foliage"][0]
        kept = numpy.array(list(layer["map"])).reshape(layer["rows"], layer["columns"]) / 15
        self.assertGreater(len(kept), 400)
        self.assertAlmostEqual(kept.mean(), painted.mean(), delta=0.005)
        self.assertAlmostEqual((kept[0] > 0).mean(), 724 / 1024, delta=0.003)
        self.assertAlmostEqual((kept[:, -1] > 0).mean(), 700 / 1024, delta=0.003)

    def test_a_missing_alpha_is_a_warning(self):
        scene = land(rest="foliage: {model: tuft, density: 1, map: ground.png, channel: alpha}")
        self.assertIn("has no alpha", self.grouser("info", self.write("scene.yaml", scene)).stderr)

    def test_an_empty_map_is_a_warning(self):
        scene = land(rest="foliage: {model: tuft, density: 1, map: ground.png, channel: blue}")
        self.assertIn("nothing grows", self.grouser("info", self.write("scene.yaml", scene)).stderr)


if __name__ == "__main__":
    main()
