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

// revolution.c

// If the points' outline is that of a solid of revolution, a hull that holds them and rolls as that would; or
// NULL. `box` is their tight box.
const gr_hull *gr_make_round_hull(gr_arena *arena, const gr_vec3 *points, size_t count, gr_obb box,
                                  uint32_t budget);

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

// decompose/decompose.c

enum { GR_DEFAULT_MOST_HULLS = 64, GR_MAX_DECOMPOSED_HULLS = 256 };

typedef struct gr_decomposition_goal {
    float tolerance; // how far the hulls may stand off the surface; positive
    uint32_t most_hulls, most_vertices;
    bool rough; // for a handful of hulls: a quick search, and hollows that open only one way count as solid
} gr_decomposition_goal;

typedef struct gr_decomposed_hull {
    const gr_hull *hull;
    uint32_t node; // that most of its surface is from
    float stray;   // the farthest that it stands off, or nearly the tolerance if that is more; 0 if rough
} gr_decomposed_hull;

typedef struct gr_decomposition {
    gr_decomposed_hull *hulls;
    uint32_t count;
    float stray; // the most of any hull
} gr_decomposition;

// A few hulls that hold all of a surface and what it encloses. It needs a triangle, and may be open, flat,
// self-crossing or in many pieces.
gr_decomposition gr_decompose(gr_arena *arena, const gr_joined_surface *surface, gr_decomposition_goal goal);
