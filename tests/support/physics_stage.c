#include "tests/support/physics_stage.h"

#include "geometry/collider.h"
#include "tests/support/random.h"

gr_physics_def stage_def(void) {
    gr_physics_def def = gr_default_physics_def();
    def.gravity.y = -STAGE_GRAVITY;
    return def;
}

static void destroy_stage(void *physics) { gr_physics_destroy(physics); }

gr_physics *new_stage(gr_arena *arena, const gr_physics_def *def) {
    gr_physics_def usual = stage_def();
    gr_physics *physics;
    assert_ok(gr_physics_create(def ? def : &usual, &physics, NULL));
    gr_arena_defer(arena, destroy_stage, physics);
    return physics;
}

gr_physics *new_sleepless_stage(gr_arena *arena) {
    gr_physics_def def = stage_def();
    def.sleep = false;
    return new_stage(arena, &def);
}

gr_physics *new_weightless_stage(gr_arena *arena) {
    gr_physics *physics = new_sleepless_stage(arena);
    assert_ok(gr_physics_set_gravity(physics, gr_splat(0.0f)));
    return physics;
}

static gr_body_def def_of(gr_motion motion, gr_shape shape) {
    gr_body_def def = gr_default_body_def();
    def.motion = motion;
    def.shape = shape;
    return def;
}

gr_body_def box_def(gr_motion motion, gr_vec3 half_extents) {
    return def_of(motion, (gr_shape){GR_SHAPE_BOX,
                                     .box = {.half_extents = half_extents, .rotation = gr_quat_identity()}});
}

gr_body_def cube_def(float size) { return box_def(GR_DYNAMIC, gr_splat(0.5f * size)); }

gr_body_def ball_def(float radius) {
    return def_of(GR_DYNAMIC, (gr_shape){GR_SHAPE_SPHERE, .sphere = {.radius = radius}});
}

gr_body_id add_turned_body(gr_physics *physics, gr_body_def def, gr_vec3 position, gr_quat rotation) {
    gr_body_id body;
    assert_ok(gr_body_create(physics, &def, gr_transform_at(position, rotation), &body, NULL));
    return body;
}

gr_body_id add_body(gr_physics *physics, gr_body_def def, gr_vec3 position) {
    return add_turned_body(physics, def, position, gr_quat_identity());
}

gr_body_id add_weighed_box(gr_physics *physics, gr_vec3 half_extents, float mass, gr_vec3 position) {
    gr_body_def def = box_def(GR_DYNAMIC, half_extents);
    def.density = mass / (8.0f * half_extents.x * half_extents.y * half_extents.z);
    return add_body(physics, def, position);
}

gr_constraint_id add_constraint(gr_physics *physics, gr_constraint_def def) {
    gr_constraint_id constraint;
    assert_ok(gr_constraint_create(physics, &def, &constraint, NULL));
    return constraint;
}

gr_constraint_state state_of(const gr_physics *physics, gr_constraint_id constraint) {
    gr_constraint_state state;
    assert_ok(gr_constraint_measure(physics, constraint, &state));
    return state;
}

gr_constraint_def assorted_constraint(const gr_physics *physics, uint32_t number, gr_body_id a,
                                      gr_body_id b) {
    gr_vec3 point = gr_lerp3(position_of(physics, a), position_of(physics, b), 0.5f);
    gr_constraint_def def =
        gr_constraint_def_at(physics, (gr_constraint_type)(number % 5), a, b, point, gr_v3(0.1f, 0.3f, 0.2f));
    if (def.type != GR_CONSTRAINT_FIXED && number % 3) {
        def.lower = number % 3 == 1 ? 0.0f : -0.3f;
        def.upper = 0.5f;
        def.swing = def.type == GR_CONSTRAINT_BALL ? 0.6f : GR_NO_LIMIT;
        def.motor = (gr_constraint_motor){number % 4 ? 0.0f : 0.5f, 20.0f};
        def.spring = (gr_constraint_spring){0.1f, .frequency = (float)(number % 2), .damping_ratio = 0.5f};
    }
    def.break_force = number % 7 ? 0.0f : 3e3f;
    def.collide = number % 11 == 0;
    return def;
}

gr_body_id add_ground(gr_physics *physics) {
    return add_body(physics, box_def(GR_STATIC, gr_v3(200.0f, 1.0f, 200.0f)), gr_v3(0.0f, -1.0f, 0.0f));
}

static const gr_mesh_tree *mesh_of(gr_arena *arena, const gr_heightfield *field) {
    uint32_t side = field->columns;
    gr_vec3 *vertices = gr_new(arena, gr_vec3, side * side);
    GR_ARRAY(uint32_t) indices = {0};
    for (uint32_t i = 0; side > 1 && i < side * side; i++) {
        uint32_t row = i / side;
        gr_vec3 sample = {(float)(i % side), field->heights[i], (float)row};
        vertices[i] =
            gr_add(gr_mul(sample, field->scale), gr_v3(field->bounds.min.x, 0.0f, field->bounds.min.z));
        const uint32_t corners[] = {i, i + side, i + 1, i + 1, i + side, i + side + 1};
        for (size_t j = 0; i % side + 1 < side && row + 1 < side && j < GR_COUNT(corners); j++) {
            gr_push(arena, &indices, corners[j]);
        }
    }
    return gr_build_mesh_tree(arena, vertices, side * side, indices.items, NULL, indices.count / 3);
}

gr_body_def terrain_def(gr_arena *arena, gr_shape_type type, uint32_t cells, float height) {
    const float unit = 0.001f;
    uint32_t side = cells + 1;
    uint16_t *heights = gr_new(arena, uint16_t, side * side);
    uint16_t highest = 0;
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t row = i / side;
        float wave = gr_sin(0.7f * (float)(i % side)) * gr_sin(0.5f * (float)row);
        heights[i] = (uint16_t)(0.5f * (1.0f + wave) * height / unit);
        highest = GR_MAX(highest, heights[i]);
    }
    float half = 0.5f * (float)cells;
    gr_heightfield *field = gr_new(arena, gr_heightfield, 1);
    *field = (gr_heightfield){.heights = heights,
                              .columns = side,
                              .rows = side,
                              .scale = {1.0f, unit, 1.0f},
                              .bounds = {{-half, 0.0f, -half}, {half, (float)highest * unit, half}}};
    return def_of(GR_STATIC, type == GR_SHAPE_MESH ? (gr_shape){type, .mesh = mesh_of(arena, field)}
                                                   : (gr_shape){type, .heightfield = field});
}

static gr_shape random_hull(gr_arena *arena, uint32_t seed) {
    gr_random random = {seed};
    gr_vec3 points[14];
    for (size_t i = 0; i < GR_COUNT(points); i++) {
        points[i] = gr_add(gr_scale(gr_random_direction(&random), 0.5f), gr_v3(0.1f, 0.0f, 0.0f));
    }
    return (gr_shape){GR_SHAPE_HULL,
                      .hull = gr_make_hull(arena, points, GR_COUNT(points), GR_DEFAULT_HULL_BUDGET)};
}

static gr_shape hammer(gr_arena *arena) {
    const gr_compound_child parts[] = {
        {.shape = box_def(GR_DYNAMIC, gr_v3(0.4f, 0.1f, 0.1f)).shape,
         .transform = gr_transform_identity(),
         .node = GR_NONE,
         .track = GR_NONE},
        {.shape = box_def(GR_DYNAMIC, gr_v3(0.15f, 0.15f, 0.3f)).shape,
         .transform = gr_transform_at(gr_v3(0.4f, 0.0f, 0.0f), gr_quat_identity()),
         .node = GR_NONE,
         .track = GR_NONE}};
    gr_compound *compound = gr_new(arena, gr_compound, 1);
    *compound = (gr_compound){.children = gr_copy(arena, gr_compound_child, parts, 2), .child_count = 2};
    return (gr_shape){GR_SHAPE_COMPOUND, .compound = compound};
}

gr_body_def assorted_def(gr_arena *arena, uint32_t number) {
    switch (number % 5) {
    case 0:
        return ball_def(0.4f);
    case 1:
        return def_of(GR_DYNAMIC, (gr_shape){GR_SHAPE_CAPSULE,
                                             .capsule = {{-0.3f, 0.0f, 0.0f}, {0.3f, 0.0f, 0.0f}, 0.2f}});
    case 2:
        return box_def(GR_DYNAMIC, gr_v3(0.4f, 0.2f, 0.3f));
    case 3:
        return def_of(GR_DYNAMIC, random_hull(arena, number));
    default:
        return def_of(GR_DYNAMIC, hammer(arena));
    }
}

void add_jumble(gr_arena *arena, gr_physics *physics, uint32_t count, gr_shape *shapes) {
    gr_body_def fixtures[JUMBLE_FIXTURES] = {terrain_def(arena, GR_SHAPE_MESH, 24, 0.5f),
                                             box_def(GR_STATIC, gr_splat(1.5f)),
                                             box_def(GR_KINEMATIC, gr_v3(2.0f, 0.9f, 0.1f))};
    fixtures[1].sensor = true;
    gr_random random = {count};
    gr_body_id last = {0};
    uint32_t side = (uint32_t)sqrtf((float)count / 4.0f) + 1;
    for (uint32_t i = 0; i < JUMBLE_FIXTURES + count; i++) {
        gr_body_def def = i < JUMBLE_FIXTURES ? fixtures[i] : assorted_def(arena, i);
        def.user = i;
        def.restitution = i % 7 == 6 ? 0.5f : 0.0f;
        def.rolling_resistance = i % 4 == 3 ? 0.1f : 0.0f;
        def.events = i % 6 == 5;
        if (shapes) {
            shapes[i] = def.shape;
        }
        if (i >= JUMBLE_FIXTURES) {
            uint32_t layer = i / (side * side);
            gr_vec3 cell = {(float)(i % side) - 0.5f * (float)side, (float)layer + 1.5f,
                            (float)(i / side % side) - 0.5f * (float)side};
            def.density *= i % 24 == 4 ? 100.0f : 1.0f;
            gr_body_id body =
                add_turned_body(physics, def, gr_scale(cell, 1.1f), gr_random_rotation(&random));
            if (i % 8 > 4 && i % side > 0) {
                add_constraint(physics, assorted_constraint(physics, i, last, body));
            }
            last = body;
        } else {
            gr_body_id body = add_body(physics, def, gr_splat(0.0f));
            assert_ok(gr_body_set_velocity(physics, body, gr_splat(0.0f), gr_v3(0.0f, 0.5f, 0.0f)));
        }
    }
}

void run_steps(gr_physics *physics, uint32_t steps) {
    for (uint32_t i = 0; i < steps; i++) {
        assert_ok(gr_physics_step(physics, STAGE_STEP, NULL));
    }
}

void launch(gr_physics *physics, gr_body_id body, gr_vec3 velocity) {
    assert_ok(gr_body_set_velocity(physics, body, velocity, gr_splat(0.0f)));
}

gr_vec3 position_of(const gr_physics *physics, gr_body_id body) {
    return gr_body_transform(physics, body).position;
}
