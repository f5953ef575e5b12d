// Rigging a model in a test.
#pragma once

#include "check/inspect/inspect.h"
#include "rig/rigger.h"

typedef struct test_rigged {
    gr_model model; // its rig is NULL if it was refused
    gr_rig_findings findings;
    const char *error; // the first, or ""
} test_rigged;

// A model's file as the rigger gets it, with its distant levels and colliders set aside.
gr_model import_in_test(gr_arena *arena, const char *path);

// From the textures of a generated model. Those of an imported one count as missing.
gr_paint_source paint_in_test(gr_arena *arena, const gr_model *model);

gr_inspection inspect_in_test(gr_arena *arena, const gr_model *source, const test_rigged *rigged);

// NULL hints leave everything to the rigger.
test_rigged rig_in_test(gr_arena *arena, gr_model model, const gr_rig_hints *hints);

// Gives a rigged model the joints that are found.
void find_joints_in_test(gr_arena *arena, test_rigged *rigged);

// Whether every disguise of the model gets the same tracks, sizes, wheels and links. Prints those that do
// not.
bool rigs_alike_in_disguise(gr_arena *arena, const gr_model *model, const char *name);
