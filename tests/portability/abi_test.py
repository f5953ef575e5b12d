"""Holds the public interface against abi.txt: every function, enumerator and struct layout.

After a deliberate change, run this with GROUSER_UPDATE=1 and review the difference. Lines may be added, a
definition may grow at its end, and new members may take a struct's reserved words. Anything else breaks
programs that were built earlier.
"""
import json
import os
import pathlib
import re

import harness
from toolchain import HEADERS, need, run

RECORD = pathlib.Path(__file__).with_name("abi.txt")

# Besides those of math.h and collision.h, the structs that will never gain a member.
FINAL = """error allocator tasks entity body_id rgba sampler named_number value drive data_keeper
    shape capsule hull half_edge compound mesh_tree mesh_node mesh_triangle mass collider
    chain_point track_quality chunk chunk_detail support body_move physics_ray ground_ray""".split()


def ask_clang(option, code=""):
    return run("clang", "-xc", "-", "-fsyntax-only", f"-I{harness.SOURCE}/lib/include", "-Xclang", option,
               input="".join(f"#include <grouser/{header.name}>\n" for header in HEADERS) + code)


def declarations():
    """Exported functions and function types with their signatures, and enumerators with their values."""
    functions, others = {}, {}
    for node in json.loads(ask_clang("-ast-dump=json"))["inner"]:
        name = node.get("name", "")
        if node["kind"] == "FunctionDecl" and name.startswith("gr_") and node.get("storageClass") != "static":
            functions[name] = node["type"]["qualType"]
        elif node["kind"] == "TypedefDecl" and name.startswith("gr_") and "(" in node["type"]["qualType"]:
            others[name] = node["type"]["qualType"]
        elif node["kind"] == "EnumDecl":
            value = -1
            for item in node.get("inner", []):
                given = re.search(r"'value': '(-?\d+)'", str(item.get("inner")))
                value = int(given[1]) if given else value + 1
                if item.get("name", "").startswith("GR_"):
                    others[item["name"]] = value
    return functions, others


def layouts():
    """Each struct's size and its own fields' offsets, types and names."""
    found = {}
    for block in ask_clang("-fdump-record-layouts-complete").split("*** Dumping AST Record Layout")[1:]:
        name = re.search(r"\| (?:struct|union) (\w+)(::)?", block)
        if name and name[1].startswith("gr_"):
            fields = [f"{offset} {field}" for offset, field in re.findall(r"^ *(\d+) \|   (\S.*?) *$", block,
                                                                          re.M)]
            text = "; ".join([re.search(r"sizeof=\d+", block)[0], *fields])
            title = f"{name[1]} (union within)" if name[2] else name[1]
            found[title] = re.sub(r"\((?:anonymous|unnamed)[^)]*\)", "", text)
    return found


def symbols(*arguments):
    lines = run("nm", "--defined-only", "--extern-only", *arguments).splitlines()
    return {line.split()[2] for line in lines if len(line.split()) == 3}


class Interface(harness.Case):
    maxDiff = None

    def test_it_is_as_recorded(self):
        need("clang")
        lines = [f"{name}: {value}\n" for group in (*declarations(), layouts()) for name,
                 value in sorted(group.items())]
        if os.environ.get("GROUSER_UPDATE"):
            RECORD.write_text("".join(lines))
        self.assertEqual(set(lines), set(RECORD.read_text().splitlines(keepends=True)), __doc__)

    def test_definitions_start_with_their_size(self):
        need("clang")
        definitions = [layout for name, layout in layouts().items() if name.endswith("_def")]
        self.assertTrue(definitions)
        for layout in definitions:
            self.assertRegex(layout, r"^sizeof=\d+; 0 uint32_t size;")

    def test_definitions_end_with_no_padding(self):
        """A later member would lie in it, where an earlier program leaves any bytes."""
        need("clang")
        last = {name: layout.split()[-1] for name, layout in layouts().items() if name.endswith("_def")}
        ask_clang("-w", "".join(f'_Static_assert(offsetof({name}, {member}) + sizeof(({name} *)0)->{member} '
                                f'== sizeof({name}), "");' for name, member in last.items()))

    def test_every_other_struct_has_room_or_is_final(self):
        need("clang")
        values = "".join(header.read_text() for header in HEADERS if header.stem in ("math", "collision"))
        cramped = [name[3:] for name, layout in layouts().items() if " " not in name
                   and not (name.endswith("_def") or layout.endswith(" reserved") or f"}} {name};" in values)]
        self.assertCountEqual(cramped, FINAL)

    def test_shared_libraries_export_just_the_headers_functions(self):
        need("clang", "nm")
        libraries = list(harness.BUILD.glob("libgrouser*.so"))
        if len(libraries) < len(["runtime", "bake", "script", "render"]):
            self.skipTest("some shared libraries are not built")
        exported = [name for library in libraries for name in symbols("--dynamic", library)]
        self.assertCountEqual(exported, declarations()[0])

    def test_static_libraries_define_only_gr_names(self):
        need("nm")
        archives = [path for part in ("", "-bake", "-script", "-render")
                    for path in harness.BUILD.glob(f"libgrouser{part}.a")]
        self.assertEqual([name for name in symbols(*archives) if not name.startswith("gr_")], [])


if __name__ == "__main__":
    harness.main()
