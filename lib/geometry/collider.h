// Makes collision shapes from points and triangles.
#pragma once

#include <grouser/shape.h>

#include "base/arena.h"
#include "geometry/mesh/joined_surface.h"

// hull.c

enum { GR_MIN_HULL_BUDGET = 8, GR_DEFAULT_HULL_BUDGET = 64 };

// A hull of at most `budget` vertices (GR_MIN_HULL_BUDGET to GR_MAX_HULL_VERTICES) that holds all the points.
// Points that lie in a plane, on a line or in one place get a little thickness, so there is always a volume.
const gr_hull *gr_make_hull(gr_arena *arena, const gr_vec3 *points, size_t count, uint32_t budget);

// mesh_tree.c

// Takes finite vertices, three indices a triangle and, unless `tags` is NULL, a tag a triangle. Vertices at
// the same position are joined, triangles with no area are dropped, and the rest are reordered.
// NULL if none is left, or if there are more than GR_MAX_MESH_TRIANGLES.
gr_mesh_tree *gr_build_mesh_tree(gr_arena *arena, const gr_vec3 *vertices, uint32_t vertex_count,
                                 const uint32_t *indices, const uint32_t *tags, uint32_t triangle_count);

// A compound with its tree. It points to the children, of which there are 1 to GR_MAX_COMPOUND_CHILDREN.
gr_shape gr_make_compound(gr_arena *arena, const gr_compound_child *children, uint32_t count);

// solid_fit.c

gr_obb gr_solid_box(gr_obb box);
gr_sphere gr_solid_sphere(gr_sphere sphere);

// Along whichever axis of the points' box gives the least volume.
gr_capsule gr_fit_capsule(gr_obb box, const gr_vec3 *points, size_t count);

// chunks.c

// Splits the triangles labelled `label` into at most `most` chunks. The first keeps the label, and the others
// take new ones from `label_count` on. Returns the new count of labels.
uint32_t gr_split_into_chunks(const gr_joined_surface *surface, uint32_t *labels, uint32_t label,
                              uint32_t label_count, uint32_t most);

// scale_collider.c

// Takes any collider but a heightfield, and positive factors. The density stays. A sphere, a capsule or a
// turned box that is stretched becomes a hull. GR_SHAPE_NONE if the scale leaves a mesh no triangle.
gr_collider gr_scale_collider(gr_arena *arena, const gr_collider *collider, gr_vec3 scale);
