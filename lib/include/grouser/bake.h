// Makes hulls and mesh trees at run time, for engines whose geometry does not come from a pack.
// It is in libgrouser-bake.
#ifndef GROUSER_BAKE_H
#define GROUSER_BAKE_H

#include <grouser/shape.h>

GR_BEGIN_DECLS

// Owns a shape's data. It keeps no pointer to what it was made from.
typedef struct gr_baked gr_baked;

// A hull that holds all the points, with at most `budget` vertices: 8 to 255, or 0 for 64.
// Points in a plane or on a line get a little thickness. A NULL allocator means the C library's heap.
GR_API gr_status gr_bake_hull(const gr_vec3 *points, uint32_t count, uint32_t budget,
                              const gr_allocator *allocator, gr_baked **baked, gr_error *error);

// A tree over triangles of three indices each. Those with no area are dropped and the rest are reordered:
// where a hit names triangle t, it is the caller's triangle shape.mesh->tags[t].
GR_API gr_status gr_bake_mesh(const gr_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                              uint32_t triangle_count, const gr_allocator *allocator, gr_baked **baked,
                              gr_error *error);

// It points into `baked`.
GR_API gr_shape gr_baked_shape(const gr_baked *baked);

// Not while a body has its shape.
GR_API void gr_baked_destroy(gr_baked *baked);

GR_END_DECLS

#endif
