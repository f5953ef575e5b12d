"""Records the simulation's hashes, and adds any golden pack that is missing, with the program in
GROUSER_BUILD or ./build.

A released pack and what is expected of it are promises, so neither is ever made again. The hashes change
whenever the simulation's arithmetic does.
"""
import json
import os
import pathlib
import subprocess

FOLDER = pathlib.Path(__file__).resolve().parent
GROUSER = pathlib.Path(os.environ.get("GROUSER_BUILD", FOLDER.parents[1] / "build")) / "grouser"
STEPS = 180
PACKS = {"shapes": [], "props": ["--uncompressed"], "yard": []}
SOURCES = ["shapes.yaml", "props.yaml", "yard.yaml", "tank.yaml"]


def grouser(*arguments: object) -> dict:
    command = [GROUSER, *map(str, arguments), "--json", "--no-cache"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def outline(info: dict) -> dict:
    """What any version of the libraries must make of a source."""
    def track(found: dict) -> dict:
        return {"links": found["links"], "wheels": [wheel["role"] for wheel in found["wheels"]]}

    def model(found: dict) -> dict:
        return {"name": found["name"], "collider": found["collider"]["shape"],
                "aabb": [round(number, 2) + 0.0 for number in found["aabb"]["min"] + found["aabb"]["max"]],
                "tracks": [track(each) for each in found["vehicle"]["tracks"]] if found["vehicle"] else None}

    return {"entities": [entity["name"] for entity in info["entities"]],
            "models": [model(each) for each in info["models"]]}


def outcome(path: pathlib.Path) -> dict:
    run = grouser("sim", path, "--steps", STEPS)
    names = [entity["name"] for entity in run["entities"]]
    return {"hash": run["hash"], "data": run["data"], "entities": names}


def write(name: str, content: dict) -> None:
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in content.items())
    (FOLDER / "expected" / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def expected(name: str) -> dict:
    return json.loads((FOLDER / "expected" / f"{name}.json").read_text(encoding="utf-8"))


def main() -> None:
    for name, options in PACKS.items():
        pack = FOLDER / f"{name}.gpack"
        if not pack.exists():
            grouser("build", FOLDER / "sources" / f"{name}.yaml", "-o", pack, *options)
            write(name, grouser("info", pack))
    write("hashes", {name: outcome(FOLDER / f"{name}.gpack")["hash"] for name in PACKS})


if __name__ == "__main__":
    main()
