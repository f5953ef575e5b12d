#include "tests/bench/query_peer.h"

#include <btBulletCollisionCommon.h>

namespace {

btVector3 convert(gr_vec3 v) { return {v.x, v.y, v.z}; }

struct terrain {
    btTriangleIndexVertexArray mesh;
    btBvhTriangleMeshShape shape{&mesh, true};
    btCollisionObject object;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};

    terrain(const gr_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices, uint32_t triangle_count)
        : mesh(int(triangle_count), reinterpret_cast<int *>(const_cast<uint32_t *>(indices)),
               3 * sizeof *indices, int(vertex_count), const_cast<float *>(&vertices->x), sizeof *vertices) {
        object.setCollisionShape(&shape);
        world.addCollisionObject(&object);
    }
};

void *create(const query_scene *scene) {
    return scene->triangle_count
               ? new terrain(scene->vertices, scene->vertex_count, scene->indices, scene->triangle_count)
               : nullptr;
}

float cast(void *scene, const gr_physics_ray *ray) {
    btVector3 from = convert(ray->origin);
    btVector3 to = convert(gr_add(ray->origin, ray->translation));
    btCollisionWorld::ClosestRayResultCallback closest(from, to);
    static_cast<terrain *>(scene)->world.rayTest(from, to, closest);
    return closest.m_closestHitFraction;
}

void destroy(void *scene) { delete static_cast<terrain *>(scene); }

const query_peer peer = {"Bullet", create, cast, nullptr, nullptr, nullptr, destroy};

__attribute__((constructor)) void enter() { add_query_peer(&peer); }

} // namespace
