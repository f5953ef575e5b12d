// Bullet as a peer in the physics benchmark, with its default solver settings.
#include "physics_engine.h"

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <vector>

namespace {

btVector3 to_bullet(gr_vec3 v) { return {v.x, v.y, v.z}; }

btTransform to_bullet(gr_transform at) {
    return btTransform({at.rotation.x, at.rotation.y, at.rotation.z, at.rotation.w}, to_bullet(at.position));
}

// A body's origin is its centre of mass in Bullet, so a shape that is off centre is only roughly right.
struct World {
    const bench_scene *scene = nullptr;
    std::vector<std::unique_ptr<btTriangleMesh>> meshes;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    std::vector<btRigidBody *> kinematic;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld dynamics{&dispatcher, &broad_phase, &solver, &configuration};
};

std::unique_ptr<btCollisionShape> make_shape(World &world, const bench_shape &shape) {
    if (shape.type == GR_SHAPE_SPHERE) {
        return std::make_unique<btSphereShape>(shape.size.x);
    }
    if (shape.type == GR_SHAPE_CAPSULE) {
        return std::make_unique<btCapsuleShape>(shape.size.x, 2.0f * shape.size.y);
    }
    if (shape.type == GR_SHAPE_BOX) {
        return std::make_unique<btBoxShape>(to_bullet(shape.size));
    }
    if (shape.type == GR_SHAPE_HULL) {
        return std::make_unique<btConvexHullShape>(&shape.points->x, shape.point_count, sizeof(gr_vec3));
    }
    if (shape.type == GR_SHAPE_COMPOUND) {
        auto compound = std::make_unique<btCompoundShape>();
        for (const bench_part *part = shape.parts; part < shape.parts + shape.part_count; part++) {
            compound->addChildShape(to_bullet(part->at), world.shapes[part->shape].get());
        }
        return compound;
    }
    btTriangleMesh &mesh = *world.meshes.emplace_back(std::make_unique<btTriangleMesh>());
    for (const uint32_t *corner = shape.indices; corner < shape.indices + size_t{3} * shape.triangle_count;
         corner += 3) {
        mesh.addTriangle(to_bullet(shape.points[corner[0]]), to_bullet(shape.points[corner[1]]),
                         to_bullet(shape.points[corner[2]]));
    }
    return std::make_unique<btBvhTriangleMeshShape>(&mesh, true);
}

void *create(const bench_scene *scene) {
    auto *world = new World;
    world->scene = scene;
    world->dynamics.setGravity({0.0f, -BENCH_GRAVITY, 0.0f});
    world->dynamics.setForceUpdateAllAabbs(false);
    for (uint32_t i = 0; i < scene->shape_count; i++) {
        world->shapes.push_back(make_shape(*world, scene->shapes[i]));
    }
    return world;
}

void add_body(void *context, uint32_t index) {
    World &world = *static_cast<World *>(context);
    const bench_body &body = world.scene->bodies[index];
    btCollisionShape *shape = world.shapes[body.shape].get();
    float mass = body.motion == GR_DYNAMIC ? 0.5f * body.density : 0.0f;
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape);
    if (body.motion == GR_DYNAMIC) {
        shape->calculateLocalInertia(mass, info.m_localInertia);
    }
    info.m_startWorldTransform = to_bullet(body.at);
    info.m_friction = sqrtf(body.friction); // Bullet multiplies the two
    info.m_restitution = sqrtf(body.restitution);
    btRigidBody *made = world.bodies.emplace_back(std::make_unique<btRigidBody>(info)).get();
    made->setCollisionFlags(made->getCollisionFlags() |
                            (body.sensor ? btCollisionObject::CF_NO_CONTACT_RESPONSE : 0));
    made->setLinearVelocity(to_bullet(body.velocity));
    made->setAngularVelocity(to_bullet(body.spin));
    if (body.motion == GR_KINEMATIC) {
        made->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
        world.kinematic.push_back(made);
    }
    if (body.motion == GR_KINEMATIC || (body.motion == GR_DYNAMIC && !world.scene->sleep)) {
        made->setActivationState(DISABLE_DEACTIVATION);
    }
    if (body.motion == GR_DYNAMIC && world.scene->fast) {
        made->setCcdMotionThreshold(0.1f);
        made->setCcdSweptSphereRadius(0.02f);
    }
    world.dynamics.addRigidBody(made);
}

void set_velocity(void *world, uint32_t body, gr_vec3 velocity) {
    static_cast<World *>(world)->bodies[body]->setLinearVelocity(to_bullet(velocity));
}

// Bullet leaves it to its host to move a kinematic body.
void step(void *context) {
    World &world = *static_cast<World *>(context);
    for (btRigidBody *body : world.kinematic) {
        btTransform next;
        body->predictIntegratedTransform(BENCH_STEP, next);
        body->setWorldTransform(next);
    }
    world.dynamics.stepSimulation(BENCH_STEP, 0);
}

gr_transform transform(void *world, uint32_t body) {
    const btTransform &at = static_cast<World *>(world)->bodies[body]->getWorldTransform();
    btQuaternion turn = at.getRotation();
    return {{at.getOrigin().x(), at.getOrigin().y(), at.getOrigin().z()},
            {turn.x(), turn.y(), turn.z(), turn.w()}};
}

void destroy(void *world) { delete static_cast<World *>(world); }

} // namespace

extern "C" const bench_engine bullet_engine = {"Bullet",     create, add_body,  nullptr, nullptr,
                                               set_velocity, step,   transform, destroy};
