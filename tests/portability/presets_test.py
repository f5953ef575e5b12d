"""The manual's recipes for WebAssembly and Windows give the native hash.

They need the sources of zstd and meshoptimizer, in the folder that GROUSER_SOURCES names.
"""
import os
import pathlib
import subprocess

import harness
import same_bits_test
from manual import example, fresh_checkout
from toolchain import need, run


class Presets(harness.Case):
    def follow(self, preset):
        if not os.environ.get("GROUSER_SOURCES"):
            self.skipTest("GROUSER_SOURCES is not set")
        checkout = fresh_checkout(self.folder / "grouser")
        (checkout / "build-sources").symlink_to(pathlib.Path(os.environ["GROUSER_SOURCES"]).resolve())
        scene = same_bits_test.write_scene(self.folder)
        self.grouser("build", scene, "-o", checkout / "level.gpack")
        native = self.json("sim", checkout / "level.gpack", "--steps", 300)["hash"]
        recipe = example("docs/engines.md", f"--preset {preset}")
        printed = run("bash", "-e", "-c", recipe, cwd=checkout, env=self.env)
        self.assertIn(f"hash {native}", printed)

    def test_webassembly_under_node(self):
        need("emcmake", "node", "ninja")
        self.follow("wasm")

    def test_windows_under_wine(self):
        need("x86_64-w64-mingw32-g++", "wine", "ninja")
        # Wine would otherwise offer to fetch its browser and its .NET.
        self.env.update(WINEPREFIX=str(self.folder / "wine"), WINEDEBUG="-all",
                        WINEDLLOVERRIDES="mscoree,mshtml=")
        self.addCleanup(subprocess.run, ["wineserver", "--wait"], env=self.env)
        self.follow("windows")


if __name__ == "__main__":
    harness.main()
