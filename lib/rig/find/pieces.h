// A model as welded, connected pieces: the things that an artist made one by one, whatever meshes they
// ended up in.
#pragma once

#include "rig/find/soup.h"

typedef struct gr_piece_triangle {
    uint32_t corners[3]; // into the pieces' points
    uint32_t source;     // in the soup
} gr_piece_triangle;

typedef struct gr_piece {
    uint32_t first_point, point_count;
    uint32_t first_triangle, triangle_count;
    uint32_t mark;
    float area;
} gr_piece;

typedef struct gr_pieces {
    gr_piece *items;
    gr_vec3 *points; // relative to the soup's centre
    gr_piece_triangle *triangles;
    uint32_t count, point_count, triangle_count;
    float size; // the soup's
} gr_pieces;

typedef GR_ARRAY(uint32_t) gr_piece_list;

static inline void gr_flag_pieces(gr_piece_list list, bool *flags) {
    for (uint32_t i = 0; i < list.count; i++) {
        flags[list.items[i]] = true;
    }
}

// Triangles with different marks are never one piece; nor, with `part_by_part`, are those of different parts.
gr_pieces gr_find_pieces(gr_arena *arena, const gr_soup *soup, bool part_by_part);
