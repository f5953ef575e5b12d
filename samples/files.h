// Writes what the generators make. A failure is reported on the standard error.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

#include <stdio.h>

typedef struct sample_folder {
    gr_arena *arena;
    const char *path; // empty, or ending in a slash
} sample_folder;

gr_status sample_write_file(sample_folder folder, const char *name, void (*write)(FILE *, const void *),
                            const void *contents);

// <name>.png
gr_status sample_write_png(sample_folder folder, const char *name, const gr_texture *texture);

// <stem>.mtl, and <stem>-<name>.png for each texture.
gr_status sample_write_materials(sample_folder folder, const char *stem, const gr_model *model);

// <stem>.obj, which takes its materials from <materials>.mtl.
gr_status sample_write_obj(sample_folder folder, const char *stem, const char *materials,
                           const gr_model *model);
