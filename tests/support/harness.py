"""Runs the grouser program as its users do, each test in a folder of its own."""
import json
import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

import jsonschema

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("GROUSER_BUILD", SOURCE / "build"))
GROUSER = BUILD / "grouser"
SANITIZED = bool(os.environ.get("GROUSER_SANITIZE"))
CTEST_SKIPPED = 77


def shared(relative):
    """A path among the outside models. Skips the test if they are not at hand."""
    folder = os.environ.get("GROUSER_SHARED")
    if not folder:
        raise unittest.SkipTest("GROUSER_SHARED is not set")
    return pathlib.Path(folder).resolve() / relative


def validate(instance, schema_name):
    """Holds a value against schemas/<schema_name>.schema.json."""
    schemas = {path.name: json.loads(path.read_text()) for path in (SOURCE / "schemas").glob("*.schema.json")}
    schema = schemas[f"{schema_name}.schema.json"]
    resolver = jsonschema.RefResolver(f"{schema_name}.schema.json", schema, store=schemas)
    jsonschema.Draft7Validator.check_schema(schema)
    jsonschema.Draft7Validator(schema, resolver=resolver).validate(instance)


def box_obj(x=1, y=1, z=1):
    """The text of an OBJ box of that size, centred on the origin."""
    corners = [f"v {i * x / 2} {j * y / 2} {k * z / 2}\n" for i in (-1, 1) for j in (-1, 1) for k in (-1, 1)]
    return "".join(corners) + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"


def slow_obj(side=300):
    """The text of an OBJ that keeps a worker busy for a while."""
    rows = [f"v {x} {(x * 7 + z * 13) % 11} {z}\n" for x in range(side) for z in range(side)]
    cells = (x * side + z + 1 for x in range(side - 1) for z in range(side - 1))
    return "".join(rows) + "".join(f"f {i} {i + 1} {i + side + 1} {i + side}\n" for i in cells)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name).resolve()
        # A sanitizer's report must not pass for a refusal, whose status is 1.
        self.env = dict(
            os.environ,
            XDG_CACHE_HOME=str(self.folder / ".cache"),
            MESA_SHADER_CACHE_DIR=str(BUILD / "shader-cache"),
            ASAN_OPTIONS="exitcode=99",
            UBSAN_OPTIONS="exitcode=99",
        )

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def grouser(self, *arguments, status=0, **options):
        """Runs the program and asserts its exit status."""
        options = {"cwd": self.folder, "env": self.env, "timeout": 600, **options}
        result = subprocess.run(
            [GROUSER, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
        )
        self.assertEqual(result.returncode, status, f"grouser {arguments}\n{result.stdout}{result.stderr}")
        return result

    def json(self, command, *arguments, status=0):
        """Runs a command with --json, and holds its output against the command's schema."""
        output = json.loads(self.grouser(command, *arguments, "--json", status=status).stdout)
        validate(output, command)
        return output

    def refused(self, *arguments):
        """Runs a command that must refuse its input, and returns what it said."""
        return self.grouser(*arguments, status=1).stderr

    def assertNear(self, values, expected, tolerance):
        self.assertEqual(len(values), len(expected))
        for value, wanted in zip(values, expected):
            self.assertAlmostEqual(value, wanted, delta=tolerance, msg=f"{values} is not near {expected}")


def main():
    """Runs the calling module's tests. CTest shows it as skipped if all of them were."""
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful() or result.testsRun + len(result.skipped) == 0:
        sys.exit(1)
    sys.exit(CTEST_SKIPPED if len(result.skipped) >= result.testsRun else 0)
