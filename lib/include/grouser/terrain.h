// A heightfield cut into square chunks to draw, whose detail falls with distance and which meet without
// cracks. Nothing here allocates or keeps state: a terrain costs its heights and no more.
//
// Every chunk is the same grid of vertices, so one index buffer serves all chunks that share a
// gr_chunk_detail. Where a chunk overhangs the field, its vertices are drawn in to the field's edge.
#ifndef GROUSER_TERRAIN_H
#define GROUSER_TERRAIN_H

#include <grouser/shape.h>

#define GR_CHUNK_CELLS 32 // along a side
#define GR_CHUNK_LEVELS 6 // level n uses every 2^n-th vertex
#define GR_CHUNK_VERTICES ((GR_CHUNK_CELLS + 1) * (GR_CHUNK_CELLS + 1))
#define GR_CHUNK_MAX_INDICES (6 * GR_CHUNK_CELLS * GR_CHUNK_CELLS)

GR_BEGIN_DECLS

// Counted in chunks, along X and Z.
typedef struct gr_chunk {
    uint32_t column, row;
} gr_chunk;

typedef struct gr_chunk_detail {
    uint8_t level;
    uint8_t edges[4]; // toward -X, +X, -Z and +Z: the coarser of its own level and its neighbour's
} gr_chunk_detail;

// How many chunks there are each way.
GR_API gr_chunk gr_terrain_chunks(const gr_heightfield *field);

// In the field's space, with the whole field's range of heights.
GR_API gr_aabb gr_chunk_bounds(const gr_heightfield *field, gr_chunk chunk);

// `viewer` is in the field's space. Chunks within `reach` chunk widths of it have full detail, and each
// doubling of the distance halves it; 2 to 4 looks well.
GR_API gr_chunk_detail gr_chunk_detail_from(const gr_heightfield *field, gr_chunk chunk, gr_vec3 viewer,
                                            float reach);

// Writes GR_CHUNK_VERTICES of each, row by row, in the field's space. `normals` may be NULL.
GR_API void gr_chunk_vertices(const gr_heightfield *field, gr_chunk chunk, gr_vec3 *positions,
                              gr_vec3 *normals);

// Writes at most GR_CHUNK_MAX_INDICES and returns their count. At level 0 they are the collider's triangles.
GR_API uint32_t gr_chunk_indices(gr_chunk_detail detail, uint16_t *indices);

GR_END_DECLS

#endif
