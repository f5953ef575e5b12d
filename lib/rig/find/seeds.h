// The sets of pieces that are worth trying as the backbone of a track.
#pragma once

#include "rig/segment/view.h"

typedef enum gr_seed_kind {
    GR_SEED_PIECE,    // a belt, a ribbon or a prism
    GR_SEED_REPEATS,  // like pieces in a row: links or cleats
    GR_SEED_SEGMENTS, // unlike pieces of one width in a row: a belt in several parts
    GR_SEED_PICKED,   // all that the rig file picks on one side
} gr_seed_kind;

typedef struct gr_seed {
    gr_seed_kind kind;
    gr_piece_list pieces;
    gr_aabb box;
} gr_seed;

typedef GR_ARRAY(gr_seed) gr_seeds;

// The surest kinds come first, and among those the longest. Only pieces with the mark are used.
gr_seeds gr_find_seeds(gr_arena *arena, const gr_side_view *view, uint32_t mark);
