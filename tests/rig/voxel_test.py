"""Coarse voxel models of one skin, in which only colour tells the belts from the hull. There are no hints."""
import itertools
import math

from harness import Case, main
from modeller import Model

PALETTE = {"olive": "0.2 0.4 0.1", "soot": "0.02 0.02 0.02", "steel": "0.3 0.3 0.3", "rust": "0.4 0.2 0.1"}
AXLES = (-10.5, -3.5, 3.5, 10.5)


def skin(paint, place=lambda x, y, z: (x / 8, y / 8, z / 8), materials=False):
    """`paint` takes the middle of a voxel, with x from the mirror plane, to its colour or None.
    The colours are in the vertices, or else in materials."""
    cells = {cell: paint(abs(cell[0] + 0.5), cell[1] + 0.5, cell[2] + 0.5)
             for cell in itertools.product(range(-11, 11), range(18), range(-20, 22))}
    model = Model(place).node("root")
    model.lines.insert(0, "mtllib palette.mtl")
    for color in PALETTE:
        model.lines += [f"usemtl {color}"] * materials
        first = len(model.lines)
        own = [it for it in cells if cells[it] == color]
        for cell, axis, way in itertools.product(own, range(3), (0, 1)):
            if not cells.get(tuple(c + (2 * way - 1) * (i == axis) for i, c in enumerate(cell))):
                steps = [{axis: way, (axis + 1) % 3: u, (axis + 2) % 3: v}
                         for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))[::2 * way - 1]]
                model.face(*[[cell[i] + step[i] for i in range(3)] for step in steps])
        if not materials:
            model.lines[first:] = [f"{it} {PALETTE[color]}" if it[:2] == "v " else it
                                   for it in model.lines[first:]]
    return model


def depth(y, z, base=0):
    """Within an outline that is 34 long and 9 high, with corners in steps."""
    rise = 4.5 - abs(y - base - 4.5)
    return min(rise, 17 - abs(z), rise + 17 - abs(z) - 2.6)


def vehicle(lane, armed=True):
    def paint(x, y, z):
        if x > 6 and lane(x, y, z):
            return lane(x, y, z)
        if armed and y > 12:
            return "olive" if (x < 4 and abs(z) < 5 and y < 17) or (x < 1 and z > 0 and 14 < y < 16) else None
        return "olive" if abs(z) < 16 and (9 if x > 6 else 3) < y < 12 else None

    return paint


def geared(x, y, z):
    """The wheels touch each other, the belt and the hull."""
    if 0 < depth(y, z) < 1:
        return "soot"
    return "rust" if x < 10 and any(math.hypot(z - axle, y - 4.5) < 3.5 for axle in AXLES) else None


def panelled(x, y, z):
    return None if depth(y, z) < 0 else "soot" if depth(y, z) < 1 else "steel" if x < 10 else None


def block(x, y, z):
    return "soot" if depth(y, z) > 0 else None


class Voxels(Case):
    def setUp(self):
        super().setUp()
        self.write("palette.mtl", "".join(f"newmtl {name}\nKd {color}\n" for name, color in PALETTE.items()))

    def rig(self, model):
        return self.json("rig", self.write("tank.obj", str(model)))["inputs"][0]["vehicle"]

    def assertBelts(self, found, wheel_count, size=(34 / 8, 9 / 8, 5 / 8)):
        self.assertEqual([(it["kind"], it["modelled_wheels"]) for it in found["tracks"]],
                         [("belt", wheel_count)] * 2)
        for track in found["tracks"]:
            self.assertNear(track["size"], size, 0.01 * size[0])
        self.assertNotRegex(str(found["doubts"]), "seen from|the source|frozen|turns with")

    def assertRefused(self, model):
        self.assertIn("found no tracks", self.refused("rig", self.write("thing.obj", str(model))))

    def test_a_belt_is_told_by_its_colour_and_its_round_wheels_turn(self):
        found = self.rig(skin(vehicle(geared)))
        self.assertBelts(found, 4)
        wheels = [it for it in found["tracks"][0]["wheels"] if it["modelled"]]
        self.assertNear([it["at"][0] for it in wheels], [axle / 8 for axle in AXLES], 0.01)
        self.grouser("check", "tank.obj")

    def test_it_may_lie_along_any_axis_and_have_any_size(self):
        for name, size, place in (("along x", 1, lambda x, y, z: (z + 0.3, y - 7, -x)),
                                  ("z up", 0.01, lambda x, y, z: (x / 100, -z / 100, y / 100))):
            with self.subTest(name):
                self.assertBelts(self.rig(skin(vehicle(geared), place)), 4, (34 * size, 9 * size, 5 * size))

    def test_a_belt_with_a_material_of_its_own_is_parted_in_the_same_way(self):
        self.assertBelts(self.rig(skin(vehicle(geared), materials=True)), 4)

    def test_a_link_is_one_repeat_of_the_ground_run(self):
        def striped(x, y, z):
            return "rust" if panelled(x, y, z) == "soot" and math.floor(z) % 3 == 0 else panelled(x, y, z)

        found = self.rig(skin(vehicle(striped, armed=False)))
        self.assertBelts(found, 0)
        self.assertNear([it["pitch"] for it in found["tracks"]], [3 / 8] * 2, 0.01)

    def test_steps_are_forgiven_but_a_bend_that_is_out_of_place_is_not(self):
        self.assertBelts(self.rig(skin(vehicle(panelled))), 0)
        self.write("tank.yaml", "source: tank.obj\nvehicle:\n  places_from: z\n  links: 200\n"
                                "  points: [{at: [2.06, 0.56], add: true, move_to: [2.5, 0.56]}]\n")
        self.assertRegex(self.grouser("rig", "tank.yaml").stdout, "has another section|has more than")

    def test_blocks_of_one_colour_need_a_gun_or_they_are_a_sled(self):
        self.assertBelts(self.rig(skin(vehicle(block))), 0)
        self.assertRefused(skin(vehicle(block, armed=False)))

    def test_a_top_run_that_is_buried_behind_a_skirt_goes_round_too(self):
        def skirted(x, y, z):
            return geared(x, y, z) if x < 10 else "olive" if 5 < y < 9 and abs(z) < 15 else None

        self.assertBelts(self.rig(skin(vehicle(skirted))), 4, (34 / 8, 9 / 8, 4 / 8))

    def test_pods_in_steps_that_have_the_colour_of_the_hull_are_not_carved(self):
        self.assertRefused(skin(vehicle(lambda *at: geared(*at) and "olive")))

    def test_tyres_are_no_belt_even_if_they_touch(self):
        for spacing in (9, 11):
            def tyres(x, y, z):
                out = min(math.hypot(z - 0.5 - i * spacing, y - 4.5) for i in (-1, 0, 1))
                return "steel" if out < 2.5 else "soot" if out < 4.5 else None

            with self.subTest(spacing):
                self.assertRefused(skin(vehicle(tyres)))


if __name__ == "__main__":
    main()
