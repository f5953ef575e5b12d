// Another library's way to cast rays at a mesh.
#pragma once

#include <grouser/physics.h>

GR_BEGIN_DECLS

typedef struct ray_peer {
    const char *name;
    void *(*create)(const gr_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                    uint32_t triangle_count);
    // The fraction of the closest hit, or 1.
    float (*cast)(void *scene, const gr_physics_ray *ray);
    void (*destroy)(void *scene);
} ray_peer;

// Called before main() by each peer that is linked.
void add_ray_peer(const ray_peer *peer);

GR_END_DECLS
