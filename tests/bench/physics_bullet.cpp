// Bullet as a peer in the physics benchmark, with its default solver settings.
#include "physics_engine.h"

#include <btBulletDynamicsCommon.h>

#include <map>
#include <memory>
#include <tuple>
#include <vector>

namespace {

btVector3 to_bullet(gr_vec3 v) { return {v.x, v.y, v.z}; }

struct World {
    std::map<std::tuple<bench_shape, float, float, float>, std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broad_phase, &solver, &configuration};
};

std::unique_ptr<btCollisionShape> make_shape(const bench_scene &scene, const bench_body &body) {
    if (body.shape == BENCH_BOX) {
        return std::make_unique<btBoxShape>(to_bullet(body.half_extents));
    }
    if (body.shape == BENCH_SPHERE) {
        return std::make_unique<btSphereShape>(body.half_extents.x);
    }
    return std::make_unique<btConvexHullShape>(&scene.hull[0].x, BENCH_HULL_POINTS, sizeof(gr_vec3));
}

void *create(const bench_scene *scene) {
    auto *world = new World;
    world->dynamics.setGravity({0.0f, -BENCH_GRAVITY, 0.0f});
    world->dynamics.setForceUpdateAllAabbs(false);
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const bench_body &body = scene->bodies[i];
        auto &shape =
            world->shapes[{body.shape, body.half_extents.x, body.half_extents.y, body.half_extents.z}];
        if (!shape) {
            shape = make_shape(*scene, body);
        }
        float mass = body.dynamic ? 500.0f : 0.0f;
        btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape.get());
        shape->calculateLocalInertia(mass, info.m_localInertia);
        info.m_startWorldTransform.setOrigin(to_bullet(body.position));
        info.m_friction = sqrtf(BENCH_FRICTION); // Bullet multiplies the two
        world->bodies.push_back(std::make_unique<btRigidBody>(info));
        btRigidBody *made = world->bodies.back().get();
        made->setLinearVelocity(to_bullet(body.velocity));
        if (body.dynamic && !scene->sleep) {
            made->setActivationState(DISABLE_DEACTIVATION);
        }
        world->dynamics.addRigidBody(made);
    }
    return world;
}

void step(void *world) { static_cast<World *>(world)->dynamics.stepSimulation(BENCH_STEP, 0); }

gr_vec3 position(void *world, uint32_t body) {
    btVector3 origin = static_cast<World *>(world)->bodies[body]->getWorldTransform().getOrigin();
    return gr_v3(origin.x(), origin.y(), origin.z());
}

void destroy(void *world) { delete static_cast<World *>(world); }

} // namespace

extern "C" const bench_engine bullet_engine = {"Bullet", create, step, position, destroy};
