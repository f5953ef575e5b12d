"""Godot 3 imports our exports, and its bones move as ours do. Skipped without Godot's headless editor."""
import json
import subprocess

import numpy

import harness
import playback
from gltf import Glb

SCRIPT = """extends SceneTree

func find(node, kind):
    if node.is_class(kind):
        return node
    for child in node.get_children():
        var found = find(child, kind)
        if found:
            return found

func _idle(_delta):
    var scene = load("res://out.glb").instance()
    root.add_child(scene)
    var skeleton = find(scene, "Skeleton")
    var player = find(scene, "AnimationPlayer")
    player.play("CLIP")
    player.seek(TIME, true)
    var points = {}
    for bone in skeleton.get_bone_count():
        var at = (skeleton.global_transform * skeleton.get_bone_global_pose(bone)).xform(Vector3(0, 0.2, 0.1))
        points[skeleton.get_bone_name(bone)] = [at.x, at.y, at.z]
    var file = File.new()
    file.open("res://found.json", File.WRITE)
    file.store_string(to_json(points))
    file.close()
    quit()
"""

# By default Godot drops keys while the error stays under 5 cm.
SETTINGS = '[remap]\nimporter="scene"\n[params]\nanimation/fps=60\nanimation/optimizer/enabled=false\n'


class Godot(harness.Case):
    def compare(self, clip, time, *options):
        playback.need("godot3-server")
        subprocess.check_output([harness.BUILD / "make-tank", self.folder / "tank.obj", "links"])
        self.write("game/project.godot", "config_version=4\n")
        self.write("game/out.glb.import", SETTINGS)
        self.write("game/play.gd", SCRIPT.replace("CLIP", clip).replace("TIME", str(time)))
        self.grouser("export", "tank.obj", *options, "-o", "game/out.glb")
        game = self.folder / "game"
        env = {**self.env, "HOME": str(self.folder)}
        self.write("game/export_presets.cfg", '[preset.0]\nname="all"\nplatform="Linux/X11"\nrunnable=true\n'
                   'export_filter="all_resources"\ninclude_filter=""\nexclude_filter=""\n'
                   '[preset.0.options]\n')
        # Exporting is the one way to have the editor import everything and then quit.
        for arguments in ["--export-pack", "all", self.folder / "game.pck"], ["--script", "play.gd"]:
            run = subprocess.run(["godot3-server", "--path", game, *arguments], env=env,
                                 capture_output=True, text=True, timeout=100)
        self.assertTrue((game / "found.json").exists(), run.stdout + run.stderr)
        # It writes track0_link1 as track_0_link_1.
        found = json.loads((game / "found.json").read_text())
        theirs = {name.replace("_", ""): point for name, point in found.items()}
        glb = Glb(game / "out.glb")
        ours = playback.matrices(glb, time) @ [0, 0.2, 0.1, 1]
        for bone in glb.json["skins"][0]["joints"]:
            name = glb.json["nodes"][bone]["name"]
            self.assertLess(numpy.linalg.norm(ours[bone][:3] - theirs[name.replace("_", "")]), 0.002, name)

    def test_the_drive_clip(self):
        self.compare("drive", 1.5, "--skinned")

    def test_a_baked_run(self):
        self.compare("run", 4, "--steps", 300)


if __name__ == "__main__":
    harness.main()
