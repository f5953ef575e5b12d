"""The sample workspace, against a cache server on loopback."""
import json
import pathlib
import re
import shutil
import socket
import subprocess
import time

import harness
from toolchain import need, run

NGINX = """\
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
  access_log off; log_not_found off;
  client_body_temp_path body; proxy_temp_path body;
  fastcgi_temp_path body; uwsgi_temp_path body; scgi_temp_path body;
  server {{
    listen 127.0.0.1:{port};
    root cache; dav_methods PUT; create_full_put_path on; client_max_body_size 0;
  }}
}}
"""
EVERY_TARGET = {"//:level", "//models:crate", "//models:plank", "//models:wall"}


class Farm(harness.Case):
    def setUp(self):
        need("bazel", "nginx")
        super().setUp()
        self.env["PATH"] = f"{harness.BUILD}:{self.env['PATH']}"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        server = subprocess.Popen(["nginx", "-p", self.folder, "-e", "stderr", "-c",
                                   self.write("nginx.conf", NGINX.format(port=self.port))])
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        while not (self.folder / "nginx.pid").exists():
            self.assertIsNone(server.poll())
            time.sleep(0.05)

    def bazel(self, checkout, *arguments):
        return run("bazel", "--nohome_rc", "--nosystem_rc", f"--output_user_root={self.folder}/bazel",
                   *arguments, cwd=checkout, env=self.env)

    def check_out(self, name):
        checkout = shutil.copytree(harness.SOURCE / "samples/bazel", self.folder / name,
                                   ignore=shutil.ignore_patterns("bazel-*"))
        self.addCleanup(self.bazel, checkout, "clean", "--expunge")
        return checkout

    def build(self, checkout, *options):
        """Returns the targets whose actions ran, and those that came from the server."""
        log = self.folder / "actions.json"
        # conda-forge's Bazel has a sandbox that needs the libraries beside it.
        libraries = pathlib.Path(shutil.which("bazel")).parents[1] / "lib"
        self.bazel(checkout, "build", "//:level", f"--remote_cache=http://127.0.0.1:{self.port}",
                   "--repository_disable_download", f"--action_env=LD_LIBRARY_PATH={libraries}",
                   f"--execution_log_json_file={log}", *options)
        actions = json.loads("[" + re.sub(r"^}\s*{", "},{", log.read_text(), flags=re.M) + "]")
        return [{action["targetLabel"] for action in actions if action["cacheHit"] == hit}
                for hit in (False, True)]

    def test_only_what_changed_is_built(self):
        first, second = self.check_out("first"), self.check_out("second")
        self.assertEqual(self.build(first), [EVERY_TARGET, set()])
        self.assertEqual(self.build(second), [set(), EVERY_TARGET])
        pack = second / "bazel-bin/level.gpack"

        with self.subTest("the pack is the one that the sources give"):
            scene = first / "whole.yaml"
            scene.write_text((first / "level.yaml").read_text().replace(".gpack", ".obj"))
            self.grouser("build", scene, "-o", self.folder / "whole.gpack", cwd=first)
            self.assertEqual(pack.read_bytes(), (self.folder / "whole.gpack").read_bytes())

        with self.subTest("a changed texture rebuilds its users"):
            shutil.copy(second / "textures/brick.png", second / "textures/wood.png")
            self.assertEqual(self.build(second), [EVERY_TARGET - {"//models:wall"}, set()])

        with self.subTest("one flag builds for phones"):
            self.build(second, "--//grouser:textures=astc")
            self.assertEqual([model["textures"][0]["format"] for model in self.json("info", pack)["models"]],
                             ["astc6x6"] * 3)

        with self.subTest("a file that is not declared is not read"):
            rules = second / "models/BUILD"
            rules.write_text(re.sub(r'.*"//textures:.*\n', "", rules.read_text()))
            with self.assertRaisesRegex(AssertionError, r"(wood|brick)\.png"):
                self.build(second)


if __name__ == "__main__":
    harness.main()
