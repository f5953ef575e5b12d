// The same model as another artist or exporter might have left it.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

typedef struct test_disguise {
    const char *name;
    gr_mat3 matrix;
    bool merged;   // into one nameless mesh, of one material
    bool shuffled; // its triangles, and where each of them starts
} test_disguise;

extern const test_disguise test_disguises[];
extern const size_t test_disguise_count;

// A copy of the model's nearest level, with nameless nodes and materials. The first disguise changes no more.
gr_model disguise_model(gr_arena *arena, const gr_model *model, const test_disguise *disguise);
