"""What a node's name makes of it, and what `omit` leaves out of a prop."""
import harness
from gltf import Glb


def box(name, x, size=1, material="paint"):
    corners = [
        f"v {x + i * size / 2} {j * size / 2} {k * size / 2}\n"
        for i in (-1, 1)
        for j in (-1, 1)
        for k in (-1, 1)
    ]
    faces = "f -8 -7 -5 -6\nf -4 -2 -1 -3\nf -8 -4 -3 -7\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -3 -1 -5\n"
    return f"o {name}\nusemtl {material}\n" + "".join(corners) + faces


class Nodes(harness.Case):
    def model(self, boxes, settings):
        self.write("m.obj", "".join(boxes))
        return self.write("m.yaml", f"source: m.obj\n{settings}")

    def test_omit_takes_nodes_materials_and_regions_with_their_colliders(self):
        boxes = [
            box("crate", 0),
            box("UBX_crate", 0),
            box("crate", 3, material="label"),
            box("floor", 10, 4),
            box("UBX_floor", 10, 4),
        ]
        for selection, right, mass in [
            ("floor", 3.5, 1000),
            ("[fl*, {material: label}]", 0.5, 1000),
            ("{region: [[2, -1, -1], [4, 1, 1]]}", 12, 65000),
            ("UBX_floor", 12, 1000),
        ]:
            found = self.json("info", self.model(boxes, f"omit: {selection}"))["models"][0]
            self.assertNear([found["aabb"]["max"][0], found["collider"]["mass"] / mass], [right, 1], 0.01)
        self.assertIn("the nearest is 'floor'", self.refused("info", self.model(boxes, "omit: flor")))
        self.assertIn("leaves no triangles", self.refused("info", self.model(boxes, "omit: '*'")))

    def test_a_collider_turns_with_the_longest_name_that_fits(self):
        for owner, other, collider in [
            ("gate_01", "gate", "UCX_gate_01"),
            ("gate", "post", "UCX_gate_01"),
            ("gate_01", "gate", "UCX_gate_01_02"),
            ("gate.001", "gate", "gate-convcolonly.001"),
        ]:
            self.model(
                [box(other, 0), box(owner, 3), box(collider, 3)], f"joints: {{hinge: {{node: {owner}}}}}"
            )
            self.grouser("export", "m.yaml", "--colliders", "-o", "out.glb")
            glb = Glb(self.folder / "out.glb")
            carried = [glb.json["nodes"][i]["name"][:4] for i in glb.nodes[owner].get("children", [])]
            self.assertEqual(carried, ["UCX_"], collider)


if __name__ == "__main__":
    harness.main()
