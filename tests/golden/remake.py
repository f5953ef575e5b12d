"""Records the simulation's hashes, and adds any golden pack that is missing, with the program in
GROUSER_BUILD or ./build.

A released pack and what is expected of it are promises, so neither is ever made again. The hashes change
whenever the simulation's arithmetic does.
"""
import hashlib
import json
import os
import pathlib
import subprocess
import tempfile

from PIL import Image

FOLDER = pathlib.Path(__file__).resolve().parent
GROUSER = pathlib.Path(os.environ.get("GROUSER_BUILD", FOLDER.parents[1] / "build")) / "grouser"
STEPS = 180
PACKS: dict[str, list[str]] = {
    "shapes": [], "props": ["--uncompressed"], "yard": [], "camp": ["--textures", "bc,astc"], "tow": [],
    "blaze": [], "grove": [], "hamlet": []}
SOURCES = ["shapes.yaml", "props.yaml", "yard.yaml", "tank.yaml"]


def grouser(*arguments: object) -> dict:
    command = [str(GROUSER), *map(str, arguments), "--json", "--no-cache"]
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


def decoded(path: pathlib.Path, *options: str) -> dict:
    """A summary of a pack's meshes and textures, as it exports them."""
    with tempfile.TemporaryDirectory() as folder:
        obj = pathlib.Path(folder) / "all.obj"
        subprocess.run([GROUSER, "export", path, "-o", obj, *options], check=True, stdout=subprocess.DEVNULL)
        lines = [line.split() for line in obj.read_text().splitlines() if line]
        images = [Image.open(png).convert("RGBA").tobytes() for png in obj.parent.glob("*.png")]
    numbers = {kind: [abs(float(word)) for line in lines if line[0] == kind for word in line[1:4]]
               for kind in ("v", "vt", "vn")}
    return {"faces": sum(line[0] == "f" for line in lines),
            "means": {kind: round(sum(each) / len(each), 3) for kind, each in numbers.items() if each},
            "images": sorted({hashlib.sha256(image).hexdigest()[:16] for image in images})}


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
            write("runs", {**expected("runs"), name: outcome(pack)})
            write("decoded", {**expected("decoded"), name: decoded(pack)})
    write("hashes", {name: outcome(FOLDER / f"{name}.gpack")["hash"] for name in PACKS})


if __name__ == "__main__":
    main()
