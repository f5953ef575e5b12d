"""A Blender add-on with one button: it has grouser rig the selected vehicle, and shows the verdict.

Install this file from Edit > Preferences > Add-ons. The button is in the 3D view's sidebar, under "grouser".
"""
import json
import pathlib
import subprocess
import tempfile
import textwrap
from typing import Any

import bpy
import numpy

bl_info = {"name": "grouser: rig tracks", "blender": (3, 4, 0), "category": "Rigging",
           "location": "3D View > Sidebar > grouser", "description": "Rigs a tracked vehicle, and checks it"}

ICONS = {"pass": "CHECKMARK", "warn": "ERROR", "fail": "CANCEL"}


def find_program(context: Any) -> str:
    addon = context.preferences.addons.get(__name__)
    return bpy.path.abspath(addon.preferences.program) if addon else "grouser"


def check(program: str, model: pathlib.Path) -> tuple[str, list[str]]:
    """The outcome, and a line for each thing to mend."""
    run = subprocess.run([program, "check", model, "--vehicle", "--json", "--no-cache"], capture_output=True)
    checked = json.loads(run.stdout)["inputs"][0]
    lines = [f"{each['name']}: {each['message']}" for each in checked["checks"]
             if each["status"] in ("warn", "fail")]
    return ("warn" if lines else "pass") if checked["passed"] else "fail", lines


def bring_back(program: str, model: pathlib.Path) -> bool:
    rigged = model.with_name("rigged.glb")
    run = subprocess.run([program, "export", model, "--vehicle", "--skinned", "--textures", "none",
                          "--no-cache", "-o", rigged], capture_output=True)
    if run.returncode == 0:
        if "bool" not in vars(numpy):  # which the importer of Blender 3.4 asks for
            setattr(numpy, "bool", bool)
        bpy.ops.import_scene.gltf(filepath=str(rigged))
    return run.returncode == 0


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __name__
    __annotations__ = {
        "program": bpy.props.StringProperty(name="Program", subtype="FILE_PATH", default="grouser")}

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "program")


class RigTracks(bpy.types.Operator):
    """Rig the selected vehicle with grouser. The original is hidden, and is not changed"""
    bl_idname = "grouser.rig"
    bl_label = "Rig and Check"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.mode == "OBJECT" and bool(context.selected_objects)

    def execute(self, context: Any) -> set[str]:
        program = find_program(context)
        originals = {each for chosen in context.selected_objects
                     for each in [chosen, *chosen.children_recursive]}
        for each in originals:
            each.select_set(True)
        with tempfile.TemporaryDirectory() as folder:
            model = pathlib.Path(folder, "vehicle.glb")
            bpy.ops.export_scene.gltf(filepath=str(model), use_selection=True, export_apply=True)
            try:
                outcome, lines = check(program, model)
            except (OSError, ValueError) as error:
                self.report({"ERROR"}, f"Cannot run {program}: {error}. Set it in the add-on's preferences.")
                return {"CANCELLED"}
            if bring_back(program, model):
                for each in originals:
                    each.hide_set(True)
        context.scene.grouser_verdict = "\n".join([outcome, *lines])
        self.report({"INFO" if outcome == "pass" else "WARNING"}, f"grouser: {outcome}")
        return {"FINISHED"}


class Panel(bpy.types.Panel):
    bl_idname = "GROUSER_PT_rig"
    bl_label = "Tracks"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "grouser"

    def draw(self, context: Any) -> None:
        self.layout.operator(RigTracks.bl_idname)
        outcome, *lines = context.scene.grouser_verdict.split("\n")
        if outcome:
            self.layout.label(text=f"Verdict: {outcome}", icon=ICONS.get(outcome, "NONE"))
        for line in lines:
            column = self.layout.box().column(align=True)
            for row in textwrap.wrap(line, 40):
                column.label(text=row)


CLASSES = (Preferences, RigTracks, Panel)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.grouser_verdict = bpy.props.StringProperty()


def unregister() -> None:
    del bpy.types.Scene.grouser_verdict
    for each in CLASSES:
        bpy.utils.unregister_class(each)
