// An MTL statement that names an image, such as `map_Kd -s 2 2 -clamp on bricks.png`.
#pragma once

#include <grouser/math.h>

#include "formats/obj/lines.h"

typedef struct gr_obj_map {
    const char *path;
    gr_vec2 scale, offset; // of the UVs
    bool clamps;
    const char *dropped; // an option that changes how it looks and is not kept, or NULL
} gr_obj_map;

typedef GR_ARRAY(gr_obj_map) gr_obj_maps;

// `rest` follows the keyword.
bool gr_read_obj_map(gr_arena *arena, const gr_obj_lines *lines, gr_slice rest, gr_obj_map *map,
                     gr_diagnostics *diagnostics);
