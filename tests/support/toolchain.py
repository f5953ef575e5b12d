"""What the tests that run compilers and build tools share."""
import shutil
import subprocess
import unittest

import harness

HEADERS = sorted((harness.SOURCE / "lib/include/grouser").glob("*.h"))


def need(*programs):
    """Skips the test unless these programs are installed, and always in a sanitized build."""
    if harness.SANITIZED:
        raise unittest.SkipTest("the build is sanitized")
    for program in programs:
        if not shutil.which(program):
            raise unittest.SkipTest(f"{program} is not installed")


def run(*command, **options):
    """Runs a command that must succeed, and returns its stdout."""
    result = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", timeout=900,
                            **options)
    if result.returncode != 0:
        raise AssertionError(f"{command} gave {result.returncode}\n{result.stdout}{result.stderr}")
    return result.stdout
