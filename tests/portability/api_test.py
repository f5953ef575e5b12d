"""The public headers still have all that api.txt lists: functions, enumerators and struct members.

That file is the last release's interface. To record a new release, run this with GROUSER_UPDATE=1.
"""
import json
import os
import pathlib
import re

import harness
from toolchain import HEADERS, need, run

RECORD = pathlib.Path(__file__).with_name("api.txt")


def ask_clang(option, code=""):
    return run("clang", "-xc", "-", "-fsyntax-only", f"-I{harness.SOURCE}/lib/include", "-Xclang", option,
               input="".join(f"#include <grouser/{header.name}>\n" for header in HEADERS) + code)


def declarations():
    """Exported functions and function types with their signatures, and enumerators."""
    functions, others = {}, {}
    for node in json.loads(ask_clang("-ast-dump=json"))["inner"]:
        name = node.get("name", "")
        if node["kind"] == "FunctionDecl" and name.startswith("gr_") and node.get("storageClass") != "static":
            functions[name] = node["type"]["qualType"]
        elif node["kind"] == "TypedefDecl" and name.startswith("gr_") and "(" in node["type"]["qualType"]:
            others[name] = node["type"]["qualType"]
        elif node["kind"] == "EnumDecl":
            names = (item.get("name", "") for item in node.get("inner", []))
            others.update((name, "") for name in names if name.startswith("GR_"))
    return functions, others


def members():
    """Each struct's own members, with their types."""
    found = {}
    for block in ask_clang("-fdump-record-layouts-complete").split("*** Dumping AST Record Layout")[1:]:
        name = re.search(r"\| (?:struct|union) (\w+)(::)?", block)
        if name and name[1].startswith("gr_"):
            text = "; ".join(re.findall(r"^ *\d+ \|   (\S.*?) *$", block, re.M))
            title = f"{name[1]} (union within)" if name[2] else name[1]
            found[title] = re.sub(r"\((?:anonymous|unnamed)[^)]*\)", "", text)
    return found


def facts(lines):
    """An array may grow, so its length is left out."""
    parts = (line.partition(": ") for line in lines)
    return {(name, re.sub(r"\[\d+\]", "[]", item)) for name, _, rest in parts for item in rest.split("; ")}


def symbols(*arguments):
    lines = run("nm", "--defined-only", "--extern-only", *arguments).splitlines()
    return {line.split()[2] for line in lines if len(line.split()) == 3}


class Interface(harness.Case):
    maxDiff = None

    def test_nothing_that_was_released_is_gone(self):
        need("clang")
        lines = [f"{name}: {value}" if value else name for group in (*declarations(), members())
                 for name, value in sorted(group.items())]
        if os.environ.get("GROUSER_UPDATE"):
            RECORD.write_text("\n".join(lines) + "\n")
        self.assertEqual(facts(RECORD.read_text().splitlines()) - facts(lines), set())

    def test_shared_libraries_export_just_the_headers_functions(self):
        need("clang", "nm")
        libraries = list(harness.BUILD.glob("libgrouser*.so"))
        if len(libraries) < len(["runtime", "effects", "bake", "script", "render"]):
            self.skipTest("some shared libraries are not built")
        exported = [name for library in libraries for name in symbols("--dynamic", library)]
        self.assertCountEqual(exported, declarations()[0])

    def test_static_libraries_define_only_gr_names(self):
        need("nm")
        archives = [path for part in ("", "-effects", "-bake", "-script", "-render")
                    for path in harness.BUILD.glob(f"libgrouser{part}.a")]
        self.assertEqual([name for name in symbols(*archives) if not name.startswith("gr_")], [])


if __name__ == "__main__":
    harness.main()
