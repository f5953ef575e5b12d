// A scene to ask about, and a library's way to answer.
#pragma once

#include <grouser/physics.h>

GR_BEGIN_DECLS

// Static bodies, or else one mesh at the origin.
typedef struct query_scene {
    const char *name;
    const gr_compound_child *bodies; // each a shape and where it stands
    uint32_t body_count;
    const gr_vec3 *vertices;
    const uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    gr_aabb bounds;
    bool ground; // it is seen from above
    float size;  // of a typical shape to ask with
} query_scene;

// A function is NULL where the library is not raced. Shapes are centred on their origins, and capsules
// upright.
typedef struct query_peer {
    const char *name;
    // NULL if it is not raced on this scene.
    void *(*create)(const query_scene *scene);
    // The fraction of the closest hit, or 1.
    float (*cast_ray)(void *world, const gr_physics_ray *ray);
    // Sets the shape for the calls that follow.
    void (*hold)(void *world, const gr_shape *shape);
    float (*cast_shape)(void *world, const gr_transform *from, const gr_vec3 *translation);
    // How many bodies.
    uint32_t (*overlap)(void *world, const gr_transform *at);
    void (*destroy)(void *world);
} query_peer;

// Called before main() by each peer that is linked.
void add_query_peer(const query_peer *peer);

// queries_scenes.c

struct gr_arena;

// False past the last.
bool make_query_scene(struct gr_arena *arena, uint32_t index, query_scene *scene);

// The triangles of the first model in a pack.
query_scene load_query_scene(struct gr_arena *arena, const char *path);

GR_END_DECLS
