"""Runs the manual's commands as they are written."""
import os
import re
import shutil

import harness
from manual import example, examples, fresh_checkout
from toolchain import need, run

LEVEL = """\
models: {tank: {source: tank.obj, vehicle: auto}}
entities:
  - {name: ground, box: [200, 2, 200], position: [0, -1, 0]}
  - {name: tank, model: tank}
"""


class Shell(harness.Case):
    def shell(self, script, folder):
        return run("bash", "-e", "-o", "pipefail", "-c", script, cwd=folder, env=self.env)


class Installing(Shell):
    def test_a_fresh_checkout_builds_installs_and_links(self):
        need("cmake", "cc", "pkg-config")
        checkout = fresh_checkout(self.folder / "grouser")
        # Optimising would take most of the time, and change nothing here.
        self.env.update(HOME=str(self.folder), CMAKE_BUILD_TYPE="None")
        self.shell(example("docs/engines.md", "cmake --install"), checkout)
        self.shell("./bootstrap demo", checkout)
        self.shell(example("docs/vehicles.md", "rough-ground.png"), checkout)

        self.env["PATH"] = f"{self.folder}/.local/bin:{self.env['PATH']}"
        game = shutil.copytree(self.folder / ".local/share/doc/grouser/examples/engine", self.folder / "game")
        (game / "engine.c").rename(game / "game.c")
        self.shell(example("docs/engines.md", "pkg-config --cflags"), game)
        self.write(
            "game/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.22)\nproject(game C)\nadd_executable(game game.c)\n"
            + example("docs/engines.md", "find_package", "cmake")
            + example("docs/engines.md", "grouser_add_pack", "cmake"),
        )
        self.shell("cmake -B out -DCMAKE_PREFIX_PATH=~/.local && cmake --build out", game)
        for program in ["./a.out", "out/game"]:
            self.assertIn("crate", self.shell(f"{program} out/level.gpack", game))

    def test_a_library_that_is_too_old_is_named(self):
        need("cmake", "cc", "pkg-config")
        self.env["PKG_CONFIG_PATH"] = str(self.folder)
        configure = f"cmake -S '{harness.SOURCE}' -B out -DGROUSER_TOOLS=OFF"
        old = self.write("libzstd.pc", "Name: zstd\nDescription: old\nVersion: 1.3.8\n")
        self.assertIn("libzstd 1.4 or later, and found 1.3.8", self.shell(f"! {configure} 2>&1", self.folder))
        old.unlink()
        self.shell(configure, self.folder)
        self.write("meshoptimizer.h", "#define MESHOPTIMIZER_VERSION 170 /* 0.17 */\n")
        said = self.shell(f"! {configure} -DGROUSER_MESHOPTIMIZER_HEADERS=$PWD 2>&1", self.folder)
        self.assertIn("meshoptimizer 0.18 or later, and found 0.17", said)


class Using(Shell):
    """Each example starts from a folder with the tank and the level that the manual speaks of."""

    def setUp(self):
        need("assimp", "jq")
        super().setUp()
        self.env["PATH"] = f"{harness.BUILD}:{self.env['PATH']}"
        self.art = self.write("art/level.yaml", LEVEL).parent
        run(harness.BUILD / "make-tank", self.art / "tank.obj")
        # Assimp writes metres as an FBX's centimetres.
        self.write("art/large.yaml", "source: tank.obj\nscale: 100")
        self.shell(
            "grouser export large.yaml -o large.obj && assimp export large.obj tank.fbx -ffbxa"
            " && mkdir tanks && cp tank.fbx *.png tanks && grouser build level.yaml -o level.gpack",
            self.art,
        )

    def fresh_folder(self):
        shutil.rmtree(self.folder / "work", ignore_errors=True)
        return shutil.copytree(self.art, self.folder / "work")

    def test_every_example_of_the_program(self):
        pages = [
            path.relative_to(harness.SOURCE)
            for pattern in ("README.md", "docs/*.md", "man/*.1.scd")
            for path in sorted(harness.SOURCE.glob(pattern))
        ]
        scripts = [
            (page, script)
            for page in pages
            for script in examples(page) + examples(page, "")
            if re.search("^grouser ", script, re.M)
        ]
        self.assertGreaterEqual(len(scripts), 8)
        for page, script in scripts:
            with self.subTest(f"{page}: {script.splitlines()[0]}"):
                # play waits for a person. render/play drives it.
                self.shell(re.sub(r"^grouser play .*$", "", script, flags=re.M), self.fresh_folder())

    def test_the_rules_for_make_and_ninja(self):
        for tool, name in [("make", "Makefile"), ("ninja", "build.ninja")]:
            need(tool)
            folder = self.fresh_folder()
            (folder / name).write_text(example("docs/building.md", "--depfile", tool))
            built = [" kB" in self.shell(tool, folder) for _ in range(2)]
            os.utime(folder / "tank-paint.png")
            self.assertEqual([*built, " kB" in self.shell(tool, folder)], [True, False, True])


if __name__ == "__main__":
    harness.main()
