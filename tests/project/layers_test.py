"""Includes run one way between the layers, and lib neither opens files nor prints."""
import re
import unittest

from harness import SOURCE, main

# What each layer stands directly on.
BELOW = {
    "base": [],
    "asset": ["base"],
    "collision": ["asset"],
    "physics": ["collision"],
    "vehicle": ["physics"],
    "world": ["vehicle"],
    "effects": ["world"],
    "script": ["effects"],
    "render": ["effects"],
    "geometry": ["asset"],
    "rig": ["geometry"],
    "check": ["effects", "geometry"],
    "pack": ["asset"],
    "compile": ["rig", "check"],
    "export": ["compile"],
    "formats": ["pack", "export"],
    "cli": ["formats", "script", "render"],
}

PUBLIC = {
    "math": "base",
    "shape": "asset",
    "rig": "asset",
    "model": "asset",
    "scene": "asset",
    "constraint": "asset",
    "skeleton": "asset",
    "terrain": "world",
    "hits": "world",
    "blast": "world",
    "cues": "world",
    "world_state": "world",
    "bake": "geometry",
    "animation": "effects",
    "foliage": "effects",
    "occlusion": "effects",
    "particles": "effects",
    "sound": "effects",
    "wind": "effects",
}

# The layers that may use each outside library.
LIBRARIES = {
    "assimp": {"formats", "cli"},
    "yaml": {"formats"},
    "libxml": {"formats"},
    "unzip": {"formats"},
    "webp": {"formats"},
    "zlib": {"formats"},
    "libqhull": {"geometry", "cli"},
    "lua": {"script"},
    "epoxy": {"render", "cli"},
    "SDL": {"cli"},
    "AL/": {"cli"},
    "sndfile": {"formats"},
    "jansson": {"formats", "cli"},
}


def layer_of(path):
    path = path.removeprefix("lib/").removeprefix("include/")
    folder, _, rest = path.partition("/")
    if folder == "grouser":
        return PUBLIC.get(rest[:-2], rest[:-2])
    return "pack" if re.fullmatch(r"formats/pack/[^/]+", path) else folder


def reach(layer):
    return {layer}.union(*map(reach, BELOW[layer]))


def sources(*folders):
    for folder in folders:
        for path in sorted((SOURCE / folder).rglob("*.[ch]")):
            yield str(path.relative_to(SOURCE)), path.read_text()


class Layers(unittest.TestCase):
    def test_includes_run_one_way(self):
        checked = 0
        for path, text in sources("lib", "formats", "cli"):
            for header in re.findall(r'#include ["<](.+)[">]', text):
                if layer_of(header) in BELOW and "/" in header:
                    self.assertIn(layer_of(header), reach(layer_of(path)), f"{path} includes {header}")
                    checked += 1
                for library, users in LIBRARIES.items():
                    if header.startswith(library):
                        self.assertIn(layer_of(path), users, f"{path} includes {header}")
        self.assertGreater(checked, 500)

    def test_lib_opens_no_file_and_prints_nothing(self):
        for path, text in sources("lib"):
            self.assertIsNone(re.search(r"(?<![\w.>])(fopen|open|printf|fprintf|puts|fputs)\(", text), path)

    def test_only_cli_os_calls_the_system(self):
        for path, text in sources("lib", "formats", "cli"):
            if not path.startswith("cli/os/"):
                posix = r"#include <(unistd|fcntl|dirent|poll|pthread|sched|glob|signal|sys/(stat|wait))\.h>"
                self.assertIsNone(re.search(posix, text), path)


if __name__ == "__main__":
    main()
