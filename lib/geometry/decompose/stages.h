// Approximate convex decomposition.
//
// The model is sorted into the cells of a grid, and a chunk is any set of cells. Its stray is the farthest
// that its hull stands off the model, read from a distance field. Chunks are cut in two until none strays
// beyond the tolerance; then those that fit together are merged, and those that their neighbours can share
// out are dissolved. Cutting by planes and merging follow V-HACD (Mamou, 2016), and measuring by distance
// follows CoACD (Wei, Liu, Ling and Su, 2022). Unlike either, the grid only decides who owns what: the hulls
// wrap the model's own triangles, clipped to their cells, so they are as tight as the model is, and no mesh
// has to be repaired, cut or closed.
//
// All lengths here are in cells, from the grid's corner.
#pragma once

#include "geometry/collider.h"
#include "geometry/hull/polyhedron.h"

// grid.c

typedef enum gr_cell_kind {
    GR_CELL_INSIDE,
    GR_CELL_SURFACE,
    GR_CELL_OUTSIDE,
    GR_CELL_HOLLOW, // outside, but a hull may cover it at no cost
} gr_cell_kind;

// What a surface cell holds of the model.
typedef struct gr_cell_sample {
    gr_vec3 site;        // a point of the surface, near the cell's centre
    gr_vec3 extremes[8]; // the farthest point toward each corner
    uint32_t node;
} gr_cell_sample;

// The outermost cells are all outside.
typedef struct gr_cell_grid {
    gr_vec3 origin; // in metres
    float spacing;  // the same
    uint32_t size[3], stride[3], count;
    uint8_t *kinds;
    uint32_t *nearest; // for each cell, the sample nearest to it; a surface cell's own
    GR_ARRAY(gr_cell_sample) samples;
} gr_cell_grid;

// The spacing grows if the grid would be too large.
gr_cell_grid gr_make_cell_grid(gr_arena *arena, const gr_joined_surface *surface, float spacing);

static inline gr_vec3 gr_into_grid(const gr_cell_grid *grid, gr_vec3 point) {
    return gr_scale(gr_sub(point, grid->origin), 1.0f / grid->spacing);
}

static inline gr_vec3 gr_out_of_grid(const gr_cell_grid *grid, gr_vec3 point) {
    return gr_add_scaled(grid->origin, point, grid->spacing);
}

// The lowest corner.
static inline gr_vec3 gr_cell_corner(const gr_cell_grid *grid, uint32_t cell) {
    uint32_t row = cell / grid->size[0];
    uint32_t layer = row / grid->size[1];
    return gr_v3((float)(cell - row * grid->size[0]), (float)(row - layer * grid->size[1]), (float)layer);
}

// The offset of a cell's corner, from 0 to 7.
static inline gr_vec3 gr_corner_offset(uint32_t corner) {
    return gr_v3((float)(corner & 1), (float)(corner >> 1 & 1), (float)(corner >> 2));
}

// The point by which a cell of the model falls on one side of a plane.
static inline gr_vec3 gr_cell_place(const gr_cell_grid *grid, uint32_t cell) {
    return grid->kinds[cell] == GR_CELL_SURFACE ? grid->samples.items[grid->nearest[cell]].site
                                                : gr_add(gr_cell_corner(grid, cell), gr_splat(0.5f));
}

// Calls `take` with the piece of a triangle that lies in each cell.
typedef void gr_piece_taker(void *context, uint32_t cell, const gr_vec3 *corners, uint32_t count);
void gr_clip_to_cells(const gr_cell_grid *grid, const gr_joined_surface *surface, uint32_t triangle,
                      gr_piece_taker *take, void *context);

// field.c

// Tells the outside from the inside, and finds each cell's nearest sample.
void gr_fill_cell_grid(gr_arena *arena, gr_cell_grid *grid);

// Marks the outside cells that the model hems in on five sides of six.
void gr_mark_hollows(gr_arena *arena, gr_cell_grid *grid);

// The farthest that a point of the triangle lies outside the model, or `known` if that is more. It gives up
// as soon as it has found more than `enough`.
float gr_triangle_stray(const gr_cell_grid *grid, const gr_vec3 corners[3], float known, float enough);

// chunk.c

typedef struct gr_cell_chunk {
    uint32_t *cells;
    uint32_t cell_count;
    gr_vec3 *vertices; // of its hull
    uint32_t vertex_count;
    gr_aabb bounds;
    float volume;
    float stray;               // or the search's floor, if that is more
    gr_decomposed_hull result; // once it is finished
} gr_cell_chunk;

typedef GR_ARRAY(gr_cell_chunk) gr_chunks;

typedef struct gr_chunk_search {
    gr_arena *arena;
    const gr_cell_grid *grid;
    float tolerance;
    bool rough;
    uint8_t *marks; // one a cell; all zero between uses
} gr_chunk_search;

typedef GR_ARRAY(gr_vec3) gr_chunk_points;

// The hull of the `most` points that stand out farthest. They need no volume.
gr_polyhedron gr_wrap_any(gr_arena *arena, const gr_vec3 *points, uint32_t count, uint32_t most);

// Adds points whose hull is nearly that of the cells.
void gr_add_cell_points(const gr_chunk_search *search, gr_arena *arena, const uint32_t *cells, uint32_t count,
                        gr_chunk_points *points);

// Keeps the cells, of which there is at least one.
gr_cell_chunk gr_make_chunk(const gr_chunk_search *search, uint32_t *cells, uint32_t count);

// The hull of two chunks, with no cells. Its stray is measured only until it passes `enough`.
gr_cell_chunk gr_wrap_chunks(const gr_chunk_search *search, const gr_cell_chunk *a, const gr_cell_chunk *b,
                             float enough);

// Gives that hull the cells of both.
void gr_pool_cells(const gr_chunk_search *search, const gr_cell_chunk *a, const gr_cell_chunk *b,
                   gr_cell_chunk *both);

// Parts the chunk's cells at a plane. False if one side is empty.
bool gr_part_chunk(const gr_chunk_search *search, const gr_cell_chunk *chunk, gr_plane plane,
                   gr_cell_chunk halves[2]);

// Adds a chunk for each connected piece of this one; or, if there are more than `most`, itself.
void gr_add_connected_chunks(const gr_chunk_search *search, const gr_cell_chunk *chunk, uint32_t most,
                             gr_chunks *chunks);

// cut.c

gr_plane gr_choose_cut(const gr_chunk_search *search, const gr_cell_chunk *chunk);

// merge.c

// Merges all that can within the tolerance, and then whatever costs least until at most `most` are left.
void gr_merge_chunks(const gr_chunk_search *search, gr_chunks *chunks, uint32_t most);

// Removes each chunk whose cells its neighbours can take within the tolerance.
void gr_dissolve_chunks(const gr_chunk_search *search, gr_chunks *chunks);

// finish.c

// Gives each chunk that has none its result, in `arena`.
void gr_finish_chunks(gr_arena *arena, const gr_chunk_search *search, const gr_joined_surface *surface,
                      gr_decomposition_goal goal, gr_chunks *chunks);
