// Checks an OBJ file and writes it again in the one spelling that every Assimp reads rightly.
#pragma once

#include "base/diagnostics.h"
#include "base/name_map.h"
#include "base/text.h"
#include "compile/files.h"
#include "formats/obj/map.h"

// The one material library that a tidy OBJ names.
#define GR_TIDY_LIBRARY "materials.mtl"

// Assimp lays objects and groups side by side. A tidy group's name is its object's, this mark, and its own.
#define GR_TIDY_GROUP_MARK '\x1f'

// Assimp makes a dozen allocations for each face, which is much of its time and memory. So a tidy face with
// just this many corners is a run of triangles, end to end. A polygon with as many or more has a spare last
// one.
enum { GR_TIDY_RUN_TRIANGLES = 32, GR_TIDY_RUN_CORNERS = 3 * GR_TIDY_RUN_TRIANGLES };

typedef struct gr_tidy_obj {
    gr_text geometry;
    gr_text materials;    // all its libraries, end to end
    gr_strings libraries; // their paths
    gr_name_map defined;  // the names of their materials
    gr_obj_maps maps;     // their images; `materials` has the number of each in place of its path
} gr_tidy_obj;

// `bytes` is the content of `path`, and is overwritten.
bool gr_tidy_obj_file(gr_arena *arena, gr_files *files, const char *path, gr_bytes bytes, gr_tidy_obj *tidy,
                      gr_diagnostics *diagnostics);

// Adds the libraries that an `mtllib` statement names. One that is missing is a warning.
bool gr_tidy_libraries(gr_files *files, gr_location location, const char *names, gr_tidy_obj *tidy,
                       gr_diagnostics *diagnostics);
