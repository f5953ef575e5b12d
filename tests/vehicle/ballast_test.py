"""The compiler lowers a top-heavy vehicle's centre of mass, and says so."""
import re

from harness import BUILD, Case, box_obj, main


class Ballast(Case):
    def test_ballast_is_shown_and_a_given_center_of_mass_is_not_moved(self):
        faces = re.sub(r"\d", lambda found: str(int(found[0]) - 9), "f" + box_obj().partition("f")[2])
        tower = "".join(f"v {x} {y} {z}\n" for x in (-1, 1) for y in (1.5, 7) for z in (-1, 1)) + faces
        self.write("tower.obj", (BUILD / "samples" / "tank.obj").read_text() + "o tower\n" + tower)
        source = "source: tower.obj\nvehicle: auto\n"
        self.write("tall.yaml", source)
        self.assertLess(self.json("info", "tall.yaml")["models"][0]["vehicle"]["ballast"][1], -0.1)
        self.assertIn("moves the centre of mass", self.grouser("info", "tall.yaml").stdout)
        self.write("given.yaml", source + "center_of_mass: [0, 2, 0.5]\n")
        model = self.json("info", "given.yaml")["models"][0]
        self.assertEqual(model["collider"]["center_of_mass"], [0, 2, 0.5])
        self.assertEqual(model["vehicle"]["ballast"], [0, 0, 0])


if __name__ == "__main__":
    main()
