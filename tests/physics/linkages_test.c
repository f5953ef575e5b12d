// Constraints under the speeds and loads that pull other solvers' apart.
#include "tests/support/physics_stage.h"

#include "tests/support/random.h"

static const gr_body_id world = {0};
static const gr_vec3 zero = {0.0f, 0.0f, 0.0f};
static const gr_vec3 x_axis = {1.0f, 0.0f, 0.0f};
static const gr_vec3 y_axis = {0.0f, 1.0f, 0.0f};
static const gr_vec3 z_axis = {0.0f, 0.0f, 1.0f};

static gr_constraint_id join(gr_physics *physics, gr_constraint_type type, gr_body_id a, gr_body_id b,
                             gr_vec3 point, gr_vec3 axis) {
    return add_constraint(physics, gr_constraint_def_at(physics, type, a, b, point, axis));
}

// The most that any constraint parts by in so many steps.
static float worst_separation(gr_physics *physics, uint32_t steps) {
    float worst = 0.0f;
    for (uint32_t step = 0; step < steps; step++) {
        run_steps(physics, 1);
        for (gr_constraint_id id = {0}; gr_physics_next_constraint(physics, &id);) {
            worst = gr_max(worst, state_of(physics, id).separation);
        }
    }
    return worst;
}

// A door about its edge, and a wheel about its middle.
static void a_fast_hinge_holds_and_keeps_its_speed(void **state) {
    const struct { float radius, spin; } cases[] = {{0.5f, 10.0f}, {0.5f, 50.0f}, {0.0f, 900.0f}};
    for (size_t i = 0; i < GR_COUNT(cases); i++) {
        gr_physics *physics = new_stage(*state, NULL);
        gr_body_id door =
            add_weighed_box(physics, gr_v3(0.5f, 1.0f, 0.03f), 20.0f, gr_scale(x_axis, cases[i].radius));
        join(physics, GR_CONSTRAINT_HINGE, world, door, zero, y_axis);
        assert_ok(gr_body_set_velocity(physics, door, gr_scale(z_axis, -cases[i].radius * cases[i].spin),
                                       gr_scale(y_axis, cases[i].spin)));
        assert_between(worst_separation(physics, 300), 0.0, 0.003);
        assert_between(gr_body_angular_velocity(physics, door).y / cases[i].spin, 0.99, 1.001);
    }
}

enum { BOLTED, SWINGING, SLAMMED, ON_TWO_HINGES, HUNG, ROPED, RESTING, DROPPED, WAYS_TO_CARRY };

// A gate of 20 kg and 3 m carries 2 t at its far end.
static void a_hinge_carries_a_hundred_times_its_door(void **state) {
    const gr_vec3 tip = {3.0f, 0.0f, 0.0f};
    for (int way = 0; way < WAYS_TO_CARRY; way++) {
        gr_physics *physics = new_sleepless_stage(*state);
        gr_body_id gate = add_weighed_box(physics, gr_v3(1.5f, 0.5f, 0.3f), 20.0f, gr_scale(tip, 0.5f));
        gr_constraint_def hinge = gr_constraint_def_at(physics, GR_CONSTRAINT_HINGE, world, gate, zero,
                                                       way == SWINGING ? z_axis : y_axis);
        hinge.upper = way == SLAMMED ? 0.5f : GR_NO_LIMIT;
        add_constraint(physics, hinge);
        if (way == ON_TWO_HINGES) {
            join(physics, GR_CONSTRAINT_HINGE, world, gate, gr_scale(y_axis, 0.4f), y_axis);
        }
        gr_vec3 place = way < HUNG      ? tip
                        : way < RESTING ? gr_sub(tip, y_axis)
                                        : gr_v3(2.5f, way == RESTING ? 0.75f : 0.85f, 0.0f);
        gr_body_id load = add_weighed_box(physics, gr_splat(0.25f), 2000.0f, place);
        if (way < RESTING) {
            gr_constraint_def def =
                gr_constraint_def_at(physics, way < HUNG ? GR_CONSTRAINT_FIXED : GR_CONSTRAINT_DISTANCE, gate,
                                     load, tip, gr_neg(y_axis));
            def.lower = way == ROPED ? 0.0f : def.lower;
            add_constraint(physics, def);
        }
        launch(physics, load, gr_scale(z_axis, way == SLAMMED ? -6.0f : 0.0f));
        float worst = worst_separation(physics, 240);
        assert_between(worst, 0.0, 0.01);
        assert_true(way == SWINGING || position_of(physics, load).y > gr_min(place.y, 0.75f) - 0.03f);
    }
}

// It is let go level, from its first link. Returns its last body.
static gr_body_id add_chain(gr_physics *physics, uint32_t links, float end_mass) {
    gr_body_id last = world;
    for (uint32_t i = 0; i <= links; i++) {
        gr_vec3 start = gr_scale(x_axis, 0.5f * (float)i);
        float width = i < links ? 0.05f : 0.25f;
        gr_body_def def = box_def(GR_DYNAMIC, gr_v3(0.25f, width, width));
        def.density = (i < links ? 1.0f : end_mass) / (2.0f * width * width);
        def.group = 1;
        gr_body_id next = add_body(physics, def, gr_add_scaled(start, x_axis, 0.25f));
        join(physics, GR_CONSTRAINT_BALL, last, next, start, x_axis);
        last = next;
    }
    return last;
}

// Its end whips at over 60 m/s. Then it is let down gently, and hangs.
static void a_long_chain_holds(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_id end = add_chain(physics, 100, 1.0f);
    assert_between(worst_separation(physics, 600), 0.0, 0.08);
    for (uint32_t i = 0; i <= 100; i++) {
        gr_body_def def;
        assert_ok(gr_body_definition(physics, (gr_body_id){i, 1}, &def));
        def.linear_damping = def.angular_damping = 1.0f;
        assert_ok(gr_body_redefine(physics, (gr_body_id){i, 1}, &def, NULL));
    }
    run_steps(physics, 1500);
    assert_between(position_of(physics, end).y, -50.25 * 1.006, -50.25);
    assert_int_equal(gr_physics_awake_count(physics), 0);
}

static void a_wrecking_ball_swings_on_a_light_chain(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_id ball = add_chain(physics, 20, 1000.0f);
    assert_between(worst_separation(physics, 225), 0.0, 0.002);
    assert_near3(position_of(physics, ball), gr_v3(-10.2f, 0.0f, 0.0f), 0.3);
}

// A tractor of 40 t weaves at 20 m/s over bumps, with a trailer of 1 t on two wheels.
static void a_trailer_follows_at_full_speed(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    add_body(physics, terrain_def(*state, GR_SHAPE_HEIGHTFIELD, 300, 0.15f), gr_v3(130.0f, -0.15f, 0.0f));
    gr_body_def def = box_def(GR_DYNAMIC, gr_v3(3.0f, 0.7f, 1.5f));
    def.friction = 0.0f;
    def.density = 1600.0f;
    gr_body_id tractor = add_body(physics, def, gr_v3(0.0f, 0.7f, 0.0f));
    gr_body_id trailer = add_weighed_box(physics, gr_v3(1.5f, 0.2f, 0.9f), 1000.0f, gr_v3(-5.5f, 0.7f, 0.0f));
    join(physics, GR_CONSTRAINT_BALL, tractor, trailer, gr_v3(-3.1f, 0.7f, 0.0f), x_axis);
    for (int i = 0; i < 2; i++) {
        gr_vec3 hub = {-6.0f, 0.4f, i ? 1.1f : -1.1f};
        def = ball_def(0.4f);
        def.density = 150.0f;
        join(physics, GR_CONSTRAINT_HINGE, trailer, add_body(physics, def, hub), hub, z_axis);
    }
    for (int step = 0; step < 600; step++) {
        gr_vec3 lack = gr_sub(gr_v3(20.0f, 0.0f, 2.0f * gr_sin(0.03f * (float)step)),
                              gr_body_velocity(physics, tractor));
        gr_vec3 force = gr_v3(4e4f * gr_min(lack.x, 4.0f), 0.0f, 4e4f * lack.z);
        assert_ok(gr_body_add_force(
            physics, tractor, force,
            gr_transform_point(gr_body_transform(physics, tractor), gr_scale(x_axis, 3.0f))));
        assert_between(worst_separation(physics, 1), 0.0, 0.01);
    }
    assert_between(position_of(physics, trailer).x, 120.0, 200.0);
}

// A chain of thin links is thrown at the ground, end first. This and the next blow part a joint for a moment.
static void a_chain_comes_through_a_crash(void **state) {
    for (int i = 0; i < 8; i++) {
        gr_physics *physics = new_stage(*state, NULL);
        add_body(physics, terrain_def(*state, GR_SHAPE_MESH, 32, 0.3f), zero);
        gr_body_id last = world;
        for (int link = 0; link < 6; link++) {
            gr_vec3 start = {0.3f * (float)link, 3.0f + 0.05f * (float)i + 0.3f * (float)link, 0.0f};
            gr_body_id next = add_turned_body(physics, box_def(GR_DYNAMIC, gr_v3(0.2f, 0.05f, 0.05f)),
                                              gr_add(start, gr_v3(0.15f, 0.15f, 0.0f)),
                                              gr_quat_from_axis_angle(z_axis, 0.25f * GR_PI));
            if (link > 0) {
                join(physics, GR_CONSTRAINT_BALL, last, next, start, x_axis);
            }
            launch(physics, next, gr_scale(y_axis, -20.0f));
            last = next;
        }
        assert_between(worst_separation(physics, 60), 0.0, 0.03);
        assert_between(worst_separation(physics, 1), 0.0, 0.005);
    }
}

// It is too fast for contacts to see the wall coming. Its last link has no shape.
static void a_linkage_stops_as_one(void **state) {
    gr_physics *physics = new_weightless_stage(*state);
    add_body(physics, box_def(GR_STATIC, gr_v3(0.1f, 5.0f, 5.0f)), gr_scale(x_axis, 2.0f));
    gr_body_def defs[] = {ball_def(0.1f), ball_def(0.1f), ball_def(0.1f)};
    defs[2].shape.type = GR_SHAPE_NONE;
    defs[2].mass = (gr_mass){.mass = 4.0f, .inertia = gr_mat3_diagonal(gr_splat(0.1f))};
    gr_body_id last = world;
    for (int i = 0; i < 3; i++) {
        gr_body_id next = add_body(physics, defs[i], gr_scale(x_axis, -0.5f * (float)i));
        if (i > 0) {
            join(physics, GR_CONSTRAINT_BALL, last, next, position_of(physics, next), x_axis);
        }
        launch(physics, next, gr_scale(x_axis, 200.0f));
        last = next;
    }
    assert_between(worst_separation(physics, 1), 0.0, 0.001);
    assert_near(position_of(physics, last).x, 0.8, 0.02);
}

// A vehicle of 40 t runs into a gate of 120 kg, near its hinge or far from it.
static void a_rammed_gate_stays_on_its_hinge(void **state) {
    for (int i = 0; i < 12; i++) {
        gr_physics *physics = new_weightless_stage(*state);
        gr_body_id gate = add_weighed_box(physics, gr_v3(2.5f, 0.6f, 0.05f), 120.0f, gr_scale(x_axis, 2.5f));
        join(physics, GR_CONSTRAINT_HINGE, world, gate, zero, y_axis);
        gr_body_id ram = add_weighed_box(physics, gr_v3(1.5f, 0.7f, 3.0f), 4e4f,
                                         gr_v3(2.5f + (float)(i % 3), 0.3f, 4.0f + 0.02f * (float)i));
        launch(physics, ram, gr_scale(z_axis, i < 6 ? -5.5f : -15.0f));
        assert_between(worst_separation(physics, 60), 0.0, 0.025);
        assert_between(worst_separation(physics, 1), 0.0, 0.005);
        assert_true(position_of(physics, ram).z < 0.0f);
    }
}

// It precesses at m g l / (I w), which is 1.25 rad/s. Its gyroscopic torque acts once a step, and it is 10%
// slow.
static void a_top_stays_up_on_a_ball_joint(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_quat tilt = gr_quat_from_axis_angle(z_axis, 0.4f);
    gr_vec3 start = gr_rotate(tilt, gr_scale(y_axis, 0.3f));
    gr_body_id top = add_turned_body(physics, box_def(GR_DYNAMIC, gr_v3(0.3f, 0.03f, 0.3f)), start, tilt);
    join(physics, GR_CONSTRAINT_BALL, world, top, zero, y_axis);
    assert_ok(gr_body_set_velocity(physics, top, zero, gr_rotate(tilt, gr_scale(y_axis, 40.0f))));
    run_steps(physics, 144);
    assert_near3(position_of(physics, top), gr_v3(-start.x, start.y, 0.0f), 0.07);
}

static float energy_of(const gr_physics *physics, gr_body_id body) {
    gr_body_def def;
    assert_ok(gr_body_definition(physics, body, &def));
    gr_vec3 spin =
        gr_unrotate(gr_body_transform(physics, body).rotation, gr_body_angular_velocity(physics, body));
    return def.mass.mass * (0.5f * gr_length_squared(gr_body_velocity(physics, body)) +
                            STAGE_GRAVITY * gr_body_center(physics, body).y) +
           0.5f * gr_dot(spin, gr_mat3_apply(def.mass.inertia, spin));
}

// Trees of every type with limits and brakes, whose anchors lie well outside their bodies, fall from rest. In
// half of them, two bodies are 200 times denser.
static void no_linkage_gains_energy(void **state) {
    enum { BODIES = 6 };
    for (uint32_t seed = 0; seed < 60; seed++) {
        gr_random random = {seed};
        gr_physics *physics = new_sleepless_stage(*state);
        gr_body_id bodies[BODIES + 1] = {0};
        float start = 0.0f;
        for (uint32_t i = 1; i <= BODIES; i++) {
            gr_body_def body = assorted_def(*state, i + seed);
            body.density *= seed % 2 && i % 3 == 0 ? 200.0f : 1.0f;
            body.group = 1;
            bodies[i] =
                add_turned_body(physics, body, gr_random_point(&random, 1.0f), gr_random_rotation(&random));
            gr_constraint_def def = assorted_constraint(physics, gr_random_below(&random, 1000), bodies[i],
                                                        bodies[gr_random_below(&random, i)]);
            def.upper = def.type == GR_CONSTRAINT_SLIDER ? 0.5f : def.upper;
            def.lower = def.type == GR_CONSTRAINT_SLIDER ? -0.5f : def.lower;
            def.motor.speed = def.spring.frequency = def.break_force = 0.0f;
            add_constraint(physics, def);
            start += energy_of(physics, bodies[i]);
        }
        for (int step = 0; step < 150; step++) {
            run_steps(physics, 1);
            float energy = 0.0f;
            for (uint32_t i = 1; i <= BODIES; i++) {
                energy += energy_of(physics, bodies[i]);
            }
            // What would lift them by about 5 cm.
            assert_between(energy - start, -1e9, seed % 2 ? 4e4 : 600.0);
        }
    }
}

// More than there are colours.
static void a_hub_holds_fifty_spokes(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_id hub = add_body(physics, cube_def(1.0f), zero);
    join(physics, GR_CONSTRAINT_FIXED, world, hub, zero, x_axis);
    for (int i = 0; i < 50; i++) {
        gr_vec3 out = gr_rotate(gr_quat_from_axis_angle(y_axis, 0.125f * (float)i), x_axis);
        join(physics, GR_CONSTRAINT_FIXED, hub, add_body(physics, ball_def(0.1f), gr_scale(out, 2.0f)), out,
             out);
    }
    assert_between(worst_separation(physics, 120), 0.0, 0.005);
    assert_int_equal(gr_physics_awake_count(physics), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_fast_hinge_holds_and_keeps_its_speed),
        arena_test(a_hinge_carries_a_hundred_times_its_door),
        arena_test(a_long_chain_holds),
        arena_test(a_wrecking_ball_swings_on_a_light_chain),
        arena_test(a_trailer_follows_at_full_speed),
        arena_test(a_chain_comes_through_a_crash),
        arena_test(a_linkage_stops_as_one),
        arena_test(a_rammed_gate_stays_on_its_hinge),
        arena_test(a_top_stays_up_on_a_ball_joint),
        arena_test(no_linkage_gains_energy),
        arena_test(a_hub_holds_fifty_spokes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
