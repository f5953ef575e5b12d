// Tells which vertices are the same.
#pragma once

#include "base/arena.h"

// One attribute of all the vertices, with no gaps.
typedef struct gr_vertex_stream {
    const void *items;
    size_t words; // of 32 bits, in an item
} gr_vertex_stream;

typedef struct gr_vertex_numbers {
    uint32_t *of;   // each vertex; UINT32_MAX for one that no index names
    uint32_t count; // of distinct numbers
} gr_vertex_numbers;

// Vertices with the same bits in every stream get the same number. Numbers go up in the order of first use.
gr_vertex_numbers gr_number_vertices(gr_arena *arena, const gr_vertex_stream *streams, size_t stream_count,
                                     uint32_t vertex_count, const uint32_t *indices, size_t index_count);
