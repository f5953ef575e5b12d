// Exact rays, which meet what is drawn and not what collides: each model's triangles as they are posed now,
// or its armour mesh. Call gr_pack_load_exact before the world is given the assets.
//
// An entity with no model is met by its shape, and one with a model is met even if it has no collider.
// A track follows its wheels, but its links stay where they lie at rest: the chain is only for show, and an
// answer must be the same on a server that does not run it. Textures cut no holes.
#ifndef GROUSER_HITS_H
#define GROUSER_HITS_H

#include <grouser/world.h>

GR_BEGIN_DECLS

// Zeroed or NULL, it admits every entity but sensors.
typedef struct gr_hit_filter {
    uint32_t mask;     // admits the entities with one of these layers; 0 admits all
    gr_entity ignored; // and all that is fixed to the same moving body
    bool sensors;
} gr_hit_filter;

typedef struct gr_exact_hit {
    gr_entity entity;     // no entity for a body that the engine added to the physics itself
    const char *part;     // a node, or running gear such as "track0" or "track1_wheel3"; "" with no model
    const char *material; // "" with no model
    gr_vec3 point;
    gr_vec3 normal; // of the triangle; it faces the ray
    gr_vec2 uv;     // of the first set, or zero
    float distance;
    bool entering; // it is the front of the triangle, so the ray goes into a solid here and not out of one
    gr_part_role role;
    int32_t track, wheel; // as in gr_part
} gr_exact_hit;

// Writes the hits between two points, nearest first, and stops at `capacity`: 1 finds just the closest, and
// is quickest. It allocates nothing, and any number of threads may cast at once. GR_ERROR_UNSUPPORTED if the
// ray comes near a model that gr_pack_load_exact has not made ready.
GR_API gr_status gr_world_cast_exact(const gr_world *world, gr_vec3 from, gr_vec3 to,
                                     const gr_hit_filter *filter, gr_exact_hit *hits, uint32_t capacity,
                                     uint32_t *count, gr_error *error);

GR_END_DECLS

#endif
