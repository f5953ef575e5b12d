// grouser as an engine of the physics benchmark.
#include "physics_bench.h"

#include "cli/os/os.h"
#include "geometry/collider.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct our_world {
    gr_arena *arena;
    const bench_scene *scene;
    size_t live_bytes, peak_bytes;
    gr_tasks tasks;
    gr_physics *physics;
    gr_shape *shapes;
    gr_body_id *bodies;
} our_world;

void require(gr_status status) {
    if (status != GR_OK) {
        fprintf(stderr, "physics_bench: a call failed with status %d\n", status);
        exit(1);
    }
}

gr_physics *physics_of(const void *world) { return ((const our_world *)world)->physics; }
size_t peak_bytes_of(const void *world) { return ((const our_world *)world)->peak_bytes; }

// The default allocator, with a count of what it hands out. No alignment is larger than a line.
static void *counted_allocate(void *user, size_t size, size_t alignment) {
    (void)alignment;
    our_world *world = user;
    world->live_bytes += size;
    world->peak_bytes = GR_MAX(world->peak_bytes, world->live_bytes);
    return gr_allocate_raw(NULL, size / GR_CACHE_LINE + 1, GR_CACHE_LINE);
}

static void counted_release(void *user, void *memory, size_t size) {
    ((our_world *)user)->live_bytes -= size;
    gr_release(NULL, memory, size / GR_CACHE_LINE + 1, GR_CACHE_LINE);
}

static gr_shape make_compound(const our_world *world, const bench_shape *shape) {
    gr_compound_child *children = gr_new(world->arena, gr_compound_child, shape->part_count);
    for (uint32_t i = 0; i < shape->part_count; i++) {
        children[i] =
            (gr_compound_child){world->shapes[shape->parts[i].shape], shape->parts[i].at, GR_NONE, GR_NONE};
    }
    return gr_make_compound(world->arena, children, shape->part_count);
}

static gr_shape make_heightfield(const our_world *world, const bench_shape *shape) {
    const float unit = 0.001f;
    uint16_t *heights = gr_new(world->arena, uint16_t, shape->point_count);
    gr_aabb bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < shape->point_count; i++) {
        gr_vec3 point = shape->points[i];
        heights[i] = (uint16_t)(point.y / unit);
        bounds = gr_aabb_add(bounds, gr_v3(point.x, (float)heights[i] * unit, point.z));
    }
    uint32_t side = (uint32_t)shape->size.y;
    gr_heightfield field = {heights, side, side, {shape->size.x, unit, shape->size.x}, bounds};
    return (gr_shape){shape->type, .heightfield = gr_copy(world->arena, gr_heightfield, &field, 1)};
}

static gr_shape make_shape(const our_world *world, const bench_shape *shape) {
    gr_vec3 size = shape->size;
    switch (shape->type) {
    case GR_SHAPE_SPHERE:
        return (gr_shape){shape->type, .sphere = {.radius = size.x}};
    case GR_SHAPE_CAPSULE:
        return (gr_shape){shape->type, .capsule = {{0.0f, -size.y, 0.0f}, {0.0f, size.y, 0.0f}, size.x}};
    case GR_SHAPE_BOX:
        return (gr_shape){shape->type, .box = {.half_extents = size, .rotation = gr_quat_identity()}};
    case GR_SHAPE_HULL:
        return (gr_shape){shape->type, .hull = gr_make_hull(world->arena, shape->points, shape->point_count,
                                                            GR_DEFAULT_HULL_BUDGET)};
    case GR_SHAPE_COMPOUND:
        return make_compound(world, shape);
    case GR_SHAPE_HEIGHTFIELD:
        return make_heightfield(world, shape);
    default:
        return (gr_shape){shape->type,
                          .mesh = gr_build_mesh_tree(world->arena, shape->points, shape->point_count,
                                                     shape->indices, NULL, shape->triangle_count)};
    }
}

static double thread_seconds(void) { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }

static void *create(const bench_scene *scene) {
    gr_arena *arena = gr_arena_create(NULL);
    our_world *world = gr_new(arena, our_world, 1);
    *world = (our_world){.arena = arena,
                         .scene = scene,
                         .tasks = cli_start_threads(scene->threads),
                         .shapes = gr_new(arena, gr_shape, scene->shape_count),
                         .bodies = gr_new(arena, gr_body_id, scene->body_count)};
    gr_physics_def def = gr_default_physics_def();
    def.gravity.y = -BENCH_GRAVITY;
    def.sleep = scene->sleep;
    def.tasks = world->tasks;
    def.clock = scene->profile ? thread_seconds : NULL;
    if (scene->counted) {
        def.allocator = (gr_allocator){counted_allocate, counted_release, world};
    }
    require(gr_physics_create(&def, &world->physics, NULL));
    for (uint32_t i = 0; i < scene->shape_count; i++) {
        world->shapes[i] = make_shape(world, &scene->shapes[i]);
    }
    return world;
}

static void add_body(void *context, uint32_t index) {
    const our_world *world = context;
    const bench_body *body = &world->scene->bodies[index];
    gr_body_def def = gr_default_body_def();
    def.motion = body->motion;
    def.shape = world->shapes[body->shape];
    def.density = body->density;
    def.friction = body->friction;
    def.restitution = body->restitution;
    def.rolling_resistance = body->rolling_resistance;
    def.sensor = body->sensor;
    def.group = body->aloof;
    require(gr_body_create(world->physics, &def, body->at, &world->bodies[index], NULL));
    if (body->motion != GR_STATIC) {
        require(gr_body_set_velocity(world->physics, world->bodies[index], body->velocity, body->spin));
    }
}

static void add_joint(void *context, uint32_t index) {
    const our_world *world = context;
    const bench_joint *joint = &world->scene->joints[index];
    gr_constraint_def def = gr_default_constraint_def();
    def.type = joint->hinge ? GR_CONSTRAINT_HINGE : GR_CONSTRAINT_BALL;
    def.a = world->bodies[joint->a];
    def.b = world->bodies[joint->b];
    def.frame_a = joint->frame_a;
    def.frame_b = joint->frame_b;
    if (joint->limited) {
        def.lower = joint->lower;
        def.upper = joint->upper;
        def.swing = joint->hinge ? GR_NO_LIMIT : joint->swing;
        def.spring.frequency = joint->frequency;
        def.spring.damping_ratio = joint->damping_ratio;
        def.motor.max_force = joint->friction_torque;
    }
    require(gr_constraint_create(world->physics, &def, &(gr_constraint_id){0}, NULL));
}

// The first query sorts the new bodies, which is part of the cost of adding them.
static void loaded(void *world) {
    gr_physics_ray_is_blocked(physics_of(world), (gr_physics_ray){.translation.y = 1.0f}, NULL);
}

static void set_velocity(void *context, uint32_t body, gr_vec3 velocity) {
    const our_world *world = context;
    require(gr_body_set_velocity(world->physics, world->bodies[body], velocity, gr_splat(0.0f)));
}

static void step(void *world) { require(gr_physics_step(physics_of(world), BENCH_STEP, NULL)); }

static gr_transform transform(void *context, uint32_t body) {
    const our_world *world = context;
    return gr_body_transform(world->physics, world->bodies[body]);
}

static void destroy(void *context) {
    our_world *world = context;
    gr_physics_destroy(world->physics);
    cli_stop_threads(&world->tasks);
    gr_arena_destroy(world->arena);
}

const bench_engine grouser_engine = {"grouser",    create, add_body,  add_joint, loaded,
                                     set_velocity, step,   transform, destroy};
