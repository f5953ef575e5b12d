"""The installed package, used from outside the checkout."""
import json
import os
import re
import shlex
import shutil
import time

import harness
from toolchain import HEADERS, need, run

MAX_ENGINE_BYTES = 600_000
BAKER = """\
#include <grouser/bake.h>
#include <grouser/collision.h>
int main() {
    const gr_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    gr_baked *baked = nullptr;
    gr_overlap overlap = {};
    if (gr_bake_hull(points, 4, 0, nullptr, &baked, nullptr) == GR_OK) {
        gr_shape hull = gr_baked_shape(baked);
        gr_test_shapes(&hull, gr_transform_identity(), &hull, gr_transform_identity(), &overlap, nullptr);
    }
    gr_baked_destroy(baked);
    return !overlap.hit;
}
"""


class Package(harness.Case):
    def setUp(self):
        need("cmake", "cc", "c++", "pkg-config")
        super().setUp()
        # Installing in one place and using it in another shows that no path is baked in.
        run("cmake", "--install", harness.BUILD, "--prefix", self.folder / "staged")
        self.prefix = (self.folder / "staged").rename(self.folder / "prefix")
        self.lib = next(self.prefix.rglob("libgrouser.a")).parent
        self.env.update(PATH=f"{self.prefix / 'bin'}:{os.environ['PATH']}",
                        PKG_CONFIG_PATH=str(self.lib / "pkgconfig"))
        self.engine = shutil.copytree(self.prefix / "share/doc/grouser/examples/engine",
                                      self.folder / "my engine")

    def call(self, *command):
        return run(*command, cwd=self.folder, env=self.env)

    def check_engine(self, program, pack):
        output = self.call(program, pack)
        self.assertRegex(output, r"crate +\S+ +0\.(49|50)")
        self.assertIn(json.loads(self.call("grouser", "sim", pack, "--steps", 300, "--json"))["hash"], output)

    def test_the_program_does_the_main_job(self):
        for source in (harness.BUILD / "samples").glob("tank*.*"):
            shutil.copy(source, self.folder)
        self.write("field.yaml", "models: {tank: {source: tank.obj, vehicle: auto}}\nentities:\n"
                   "  - {name: ground, box: [200, 2, 200], position: [0, -1, 0]}\n"
                   "  - {name: tank, model: tank, drive: {left: 1, right: 1}}\n")
        self.call("grouser", "build", "field.yaml", "-o", "field.gpack")
        (self.folder / "tank.obj").unlink()
        tank = json.loads(self.call("grouser", "sim", "field.gpack", "--steps", 180, "--json"))["entities"][1]
        self.assertLess(tank["position"][2], -3)

    def test_pages_and_schemas_are_there(self):
        for schema in (harness.SOURCE / "schemas").iterdir():
            self.assertEqual((self.prefix / "share/grouser/schemas" / schema.name).read_bytes(),
                             schema.read_bytes())
        need("scdoc")
        for command in re.findall(r"^  ([a-z]+) ", self.call("grouser", "--help"), re.M):
            self.assertIn(".TH", (self.prefix / f"share/man/man1/grouser-{command}.1").read_text())

    def test_each_header_compiles_alone_as_c_and_cpp(self):
        headers = sorted((self.prefix / "include/grouser").glob("*.h"))
        self.assertLessEqual({h.name for h in HEADERS} - {h.name for h in headers}, {"render.h", "script.h"})
        sources = [self.write(f"{header.stem}.c", f"#include <grouser/{header.name}>\n")
                   for header in headers]
        for compiler in (["cc", "-std=c11"], ["c++", "-std=c++11", "-xc++"]):
            self.call(*compiler, "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                      f"-I{self.prefix}/include", *sources)

    def test_find_package_builds_the_engine_and_keeps_its_pack_fresh(self):
        for generator, tool in (("Ninja", "ninja"), ("Unix Makefiles", "make")):
            with self.subTest(generator):
                need(tool)
                build = self.folder / tool
                self.call("cmake", "-S", self.engine, "-B", build, "-G", generator,
                          f"-DCMAKE_PREFIX_PATH={self.prefix}")
                self.assertIn("Building pack", self.call("cmake", "--build", build))
                self.check_engine(build / "engine", build / "level.gpack")
                self.assertNotIn("Building pack", self.call("cmake", "--build", build))
                time.sleep(0.05)
                (self.engine / "crate.obj").touch()
                self.assertIn("Building pack", self.call("cmake", "--build", build))

    def test_every_cmake_target_links(self):
        self.write("all/main.cpp", BAKER)
        self.write("all/CMakeLists.txt", """\
cmake_minimum_required(VERSION 3.22)
project(all CXX)
find_package(grouser REQUIRED COMPONENTS bake program OPTIONAL_COMPONENTS script render)
add_executable(shared main.cpp)
target_link_libraries(shared grouser::bake-shared)
add_executable(static main.cpp)
target_link_libraries(static -Wl,--whole-archive grouser::effects grouser::bake
  $<TARGET_NAME_IF_EXISTS:grouser::script>
  $<TARGET_NAME_IF_EXISTS:grouser::render> -Wl,--no-whole-archive)
""")
        self.call("cmake", "-S", "all", "-B", "out", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.call("cmake", "--build", "out")
        for program in ("shared", "static"):
            self.call(self.folder / "out" / program)

    def test_pkg_config_links_shared_and_static(self):
        self.call("grouser", "build", self.engine / "level.yaml", "-o", "level.gpack")
        shared = shlex.split(self.call("pkg-config", "--cflags", "--libs", "grouser"))
        static = shlex.split(self.call("pkg-config", "--cflags", "--libs", "--static", "grouser")
                             .replace("-lgrouser", "-l:libgrouser.a"))
        self.call("cc", self.engine / "engine.c", "-o", "shared", *shared, f"-Wl,-rpath,{self.lib}")
        self.call("cc", self.engine / "engine.c", "-o", "static", *static, "-s", "-Wl,--gc-sections")
        for program in ("shared", "static"):
            self.check_engine(self.folder / program, "level.gpack")
            self.assertNotRegex(self.call("ldd", program),
                                "assimp|yaml|qhull|lua|GL|epoxy|jansson|openal|sndfile")
        size = (self.folder / "static").stat().st_size
        print(f"the minimal engine, stripped: {size} bytes; target: under {MAX_ENGINE_BYTES}")
        if "CMAKE_BUILD_TYPE:STRING=Release" in (harness.BUILD / "CMakeCache.txt").read_text():
            self.assertLess(size, MAX_ENGINE_BYTES)

    def test_fetch_content_needs_only_the_runtime_libraries(self):
        need("git")
        origin = self.folder / "origin"
        for name in ("cmake", "lib", "formats"):
            shutil.copytree(harness.SOURCE / name, origin / name)
        shutil.copy(harness.SOURCE / "CMakeLists.txt", origin)
        git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        self.env.update(GIT_CONFIG_GLOBAL=os.devnull)
        for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "grouser"]):
            self.call(*git, *arguments)

        only = self.folder / "only"
        only.mkdir()
        for module in ("libzstd", "libxxhash"):
            shutil.copy(f"{self.call('pkg-config', '--variable=pcfiledir', module).strip()}/{module}.pc",
                        only)
        self.env.update(PKG_CONFIG_LIBDIR=str(only), PKG_CONFIG_PATH="")
        self.call("cmake", "-S", self.engine, "-B", "out", f"-DGROUSER_URL={origin.as_uri()}")
        self.call("cmake", "--build", "out", "-j", os.cpu_count())
        self.check_engine(self.folder / "out/engine", "out/level.gpack")

    def test_bash_completes_commands_and_options(self):
        need("bash")
        script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
                  '_grouser grouser "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
        completion = self.prefix / "share/bash-completion/completions/grouser"
        for words, expected in [("bu", "build"), ("build --dep", "--depfile"), ("build a.obj --out",
                                                                                "--output"),
                                ("sim --up -", "-x -y -z"), ("query a.obj s", "sweep"), ("build a", "")]:
            self.assertEqual(self.call("bash", "-c", script, "-", completion, "grouser",
                                       *words.split()).strip(), expected)

    def test_the_deb_holds_the_same_files(self):
        need("cpack", "dpkg-deb", "dpkg-shlibdeps", "file")
        self.call("cpack", "--config", harness.BUILD / "CPackConfig.cmake", "-B", "deb")
        package = next((self.folder / "deb").glob("grouser_*.deb"))
        self.assertIn("libzstd", self.call("dpkg-deb", "--field", package, "Depends"))
        self.call("dpkg-deb", "--extract", package, "root")
        root = self.folder / "root/usr"
        self.assertEqual({path.relative_to(root) for path in root.rglob("*")},
                         {path.relative_to(self.prefix) for path in self.prefix.rglob("*")})
        self.call(root / "bin/grouser", "info", self.engine / "level.yaml")


if __name__ == "__main__":
    harness.main()
