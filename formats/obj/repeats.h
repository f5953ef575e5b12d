// Many exporters write a position, a texture coordinate or a normal again for each face that has it, and
// Assimp's time goes by the line. So a line that was seen lately is left out, and the indices follow.
#pragma once

#include "formats/obj/lines.h"

// For one of an OBJ's lists. Start with `gr_obj_repeats repeats = {.arena = arena};`.
typedef struct gr_obj_repeats {
    gr_arena *arena;
    struct gr_recent_line *recent;
    GR_ARRAY(uint32_t) indices; // for each line, the one among those kept, from 1
    uint32_t kept;
    bool keeps_all; // from now on, since a face has referred ahead
} gr_obj_repeats;

// Adds the list's next line. False if it repeats an earlier one. The text must last.
bool gr_keep_obj_line(gr_obj_repeats *repeats, gr_slice text);

// What an index, from 1, has become.
static inline uint32_t gr_kept_obj_index(gr_obj_repeats *repeats, uint32_t index) {
    uint32_t dropped = repeats->indices.count - repeats->kept;
    bool ahead = index > repeats->indices.count;
    repeats->keeps_all |= ahead;
    return ahead || !dropped ? index - dropped : repeats->indices.items[index - 1];
}
