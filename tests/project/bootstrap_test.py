"""The bootstrap script on a system that has no apt."""
import shutil
import subprocess

from harness import SOURCE, Case, main


class Bootstrap(Case):
    def test_it_lists_the_packages_and_says_what_to_do(self):
        for tool in ("dirname", "fold", "getconf"):
            (self.folder / tool).symlink_to(shutil.which(tool))
        script = shutil.copy(SOURCE / "bootstrap", self.folder)
        result = subprocess.run([script, "build"], env={"PATH": self.folder}, capture_output=True, text=True)
        self.assertEqual(result.returncode, 1)
        self.assertIn("libassimp-dev", result.stdout)
        self.assertEqual(result.stderr, "There is no cc; install those, and run this again.\n")


if __name__ == "__main__":
    main()
