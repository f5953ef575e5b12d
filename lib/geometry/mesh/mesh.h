// Makes and reduces render meshes.
#pragma once

#include <grouser/math.h>
#include <grouser/model.h>

#include "base/arena.h"

// triangulate.c

// Writes count - 2 triangles that wind as the polygon does. `corners` are indices into `positions`, and the
// result's are into `corners`. The polygon may be concave, may reach round a hole and touch itself, and need
// not be quite flat.
void gr_triangulate_polygon(gr_arena *arena, const gr_vec3 *positions, const uint32_t *corners,
                            uint32_t count, uint32_t *triangles);

// The coordinate axes of the view, along the third, in which a polygon is largest and runs counter-clockwise.
typedef struct gr_polygon_view {
    int right, up;
} gr_polygon_view;

gr_polygon_view gr_view_polygon(const gr_vec3 *positions, const uint32_t *corners, uint32_t count);

// holes.c

// `points` are an outline's and then each hole's, three or more to a ring; a hole may wind either way.
// Returns the indices of one polygon that reaches round every hole, which has two more corners for each.
uint32_t *gr_bridge_holes(gr_arena *arena, const gr_vec3 *points, const uint32_t *ring_sizes,
                          uint32_t ring_count);

// shading.c

// A copy of the mesh in which every normal that was zero is smooth across gentle edges and sharp across
// others.
gr_mesh gr_with_normals(gr_arena *arena, const gr_mesh *mesh);

// The same, but sharp across every edge that bends.
gr_mesh gr_with_flat_normals(gr_arena *arena, const gr_mesh *mesh);

// A copy of the mesh with tangents for a normal map on that UV set, whose green points up the image.
gr_mesh gr_with_tangents(gr_arena *arena, const gr_mesh *mesh, int uv_set);

// simplify.c

// Keeps `ratio` of the triangles of meshes that lie in one space, or more if the surface would otherwise move
// by over `max_error` metres. Where they meet, they still meet, and one may be left with no triangles. Each
// new vertex has the position of an old one, and the rest of an old one of its own mesh. False if that saves
// too little to be worth other meshes.
bool gr_simplify_meshes(gr_arena *arena, const gr_mesh *meshes, uint32_t count, float ratio, float max_error,
                        gr_mesh *simpler);

// cluster.c

// Uses the finest grid that leaves at most `target` triangles, but no cell wider than `widest`, as a share of
// the mesh's size. The result has the triangles that are left, and the same vertices, each moved to one of
// its cell's. So a triangle keeps its own UVs and colours, and no texture is smeared.
gr_mesh gr_cluster_mesh(gr_arena *arena, const gr_mesh *mesh, uint32_t target, float widest);

// tessellate.c

// Positions and normals of any shape but a compound, in the shape's own space.
gr_mesh gr_tessellate_shape(gr_arena *arena, const gr_shape *shape);
