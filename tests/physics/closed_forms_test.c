// Motion against the textbook's formulas.
#include "tests/support/physics_stage.h"

static const float sizes[] = {0.1f, 1.0f, 17.0f};
static const gr_vec3 zero = {0.0f, 0.0f, 0.0f};

static void falls_freely(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_def light = cube_def(1.0f);
    light.gravity_scale = 0.25f;
    gr_body_id stone = add_body(physics, ball_def(0.5f), zero);
    gr_body_id feather = add_body(physics, light, gr_v3(5.0f, 0.0f, 0.0f));
    launch(physics, stone, gr_v3(0.0f, 0.0f, 3.0f));
    run_steps(physics, 120);
    assert_near3(gr_body_velocity(physics, stone), gr_v3(0.0f, -20.0f, 3.0f), 1e-3);
    assert_near3(position_of(physics, stone), gr_v3(0.0f, -20.0f, 6.0f), 0.05);
    assert_near(position_of(physics, feather).y, -5.0, 0.02);
}

static void damping_decays_exponentially(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_def def = ball_def(0.5f);
    def.gravity_scale = 0.0f;
    def.linear_damping = 1.0f;
    def.angular_damping = 0.5f;
    gr_body_id ball = add_body(physics, def, zero);
    assert_ok(gr_body_set_velocity(physics, ball, gr_v3(10.0f, 0.0f, 0.0f), gr_v3(0.0f, 10.0f, 0.0f)));
    run_steps(physics, 60);
    assert_near(gr_body_velocity(physics, ball).x, 10.0 * exp(-1.0), 0.02);
    assert_near(gr_body_angular_velocity(physics, ball).y, 10.0 * exp(-0.5), 0.02);
}

static void forces_and_impulses_follow_newton(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    assert_ok(gr_physics_set_gravity(physics, zero));
    gr_body_id cube = add_body(physics, cube_def(1.0f), zero); // 1000 kg, 1000/6 kg m^2
    assert_ok(gr_body_add_impulse(physics, cube, gr_v3(500.0f, 0.0f, 0.0f), gr_v3(0.0f, 0.0f, 0.5f)));
    assert_near3(gr_body_velocity(physics, cube), gr_v3(0.5f, 0.0f, 0.0f), 1e-5);
    assert_near3(gr_body_angular_velocity(physics, cube), gr_v3(0.0f, 1.5f, 0.0f), 1e-5);
    assert_near3(gr_body_velocity_at(physics, cube, gr_v3(0.0f, 0.0f, 1.0f)), gr_v3(2.0f, 0.0f, 0.0f), 1e-5);
    assert_ok(gr_body_add_angular_impulse(physics, cube, gr_v3(0.0f, -250.0f, 0.0f)));
    for (int i = 0; i < 60; i++) {
        assert_ok(
            gr_body_add_force(physics, cube, gr_v3(0.0f, 2000.0f, 0.0f), gr_body_center(physics, cube)));
        assert_ok(gr_body_add_torque(physics, cube, gr_v3(0.0f, 0.0f, 500.0f)));
        run_steps(physics, 1);
    }
    run_steps(physics, 10);
    assert_near3(gr_body_velocity(physics, cube), gr_v3(0.5f, 2.0f, 0.0f), 1e-3);
    assert_near3(gr_body_angular_velocity(physics, cube), gr_v3(0.0f, 0.0f, 3.0f), 1e-3);
}

static gr_vec3 angular_momentum(const gr_physics *physics, gr_body_id body) {
    gr_body_def def = gr_default_body_def();
    assert_ok(gr_body_definition(physics, body, &def));
    gr_quat rotation = gr_body_transform(physics, body).rotation;
    gr_vec3 spin = gr_unrotate(rotation, gr_body_angular_velocity(physics, body));
    return gr_rotate(rotation, gr_mat3_apply(def.mass.inertia, spin));
}

static void a_tumbling_body_keeps_its_angular_momentum(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_def def = box_def(GR_DYNAMIC, gr_v3(0.1f, 0.4f, 0.9f));
    def.shape.box.rotation = gr_quat_from_euler(gr_v3(0.3f, 0.8f, -0.5f));
    def.gravity_scale = 0.0f;
    gr_body_id plank = add_body(physics, def, zero);
    assert_ok(gr_body_set_velocity(physics, plank, zero, gr_v3(1.0f, 2.0f, 0.5f)));
    gr_vec3 before = angular_momentum(physics, plank);
    run_steps(physics, 300);
    assert_near3(angular_momentum(physics, plank), before, 0.03f * gr_length(before));
    assert_true(gr_distance(gr_body_angular_velocity(physics, plank), gr_v3(1.0f, 2.0f, 0.5f)) > 0.2f);
}

// A rod, a plate and a plank, about an axis that is near a principal one or far from all.
static void angular_momentum_is_kept_at_any_spin(void **state) {
    const gr_vec3 boxes[] = {{0.05f, 0.05f, 1.5f}, {1.0f, 0.01f, 1.0f}, {0.1f, 0.4f, 0.9f}};
    const gr_vec3 axes[] = {{0.05f, 0.05f, 1.0f}, {0.01f, 1.0f, 0.0f}, {1.0f, -1.0f, 1.0f}};
    const float spins[] = {35.0f, 200.0f, GR_MAX_SPEED};
    for (int i = 0; i < 27; i++) {
        gr_physics *physics = new_weightless_stage(*state);
        gr_body_id body = add_body(physics, box_def(GR_DYNAMIC, boxes[i % 3]), zero);
        assert_ok(gr_body_set_velocity(physics, body, zero, gr_scale(axes[i / 3 % 3], spins[i / 9])));
        gr_vec3 before = angular_momentum(physics, body);
        run_steps(physics, 600);
        assert_near3(angular_momentum(physics, body), before, 0.01f * gr_length(before));
    }
}

static void bounces_to_the_square_of_restitution(void **state) {
    const float drop = 5.0f;
    for (size_t i = 0; i < 8 * GR_COUNT(sizes); i++) {
        float size = sizes[i / 8];
        gr_physics *physics = new_stage(*state, NULL);
        gr_body_def def = i % 2 ? cube_def(size) : ball_def(0.5f * size);
        def.restitution = i / 2 % 2 ? 0.9f : 0.5f;
        if (i / 4 % 2) {
            add_body(physics, terrain_def(*state, GR_SHAPE_MESH, 16, 0.0f), gr_v3(0.3f, 0.0f, 0.1f));
        } else {
            add_ground(physics);
        }
        gr_body_id body = add_body(physics, def, gr_v3(0.0f, 0.5f * size + drop, 0.0f));
        run_steps(physics, 65);
        float peak = 0.0f;
        for (int step = 0; step < 60; step++) {
            run_steps(physics, 1);
            peak = gr_max(peak, position_of(physics, body).y - 0.5f * size);
        }
        assert_near(peak / (drop * def.restitution * def.restitution), 1.0, 0.04);
        assert_near(gr_length(gr_body_angular_velocity(physics, body)) * size, 0.0, 0.05);
    }
}

static void slides_as_far_as_friction_allows(void **state) {
    for (size_t i = 0; i < GR_COUNT(sizes); i++) {
        gr_physics *physics = new_stage(*state, NULL);
        gr_body_def def = cube_def(sizes[i]);
        def.friction = 0.15f; // 0.3 against the ground's 0.6
        add_ground(physics);
        gr_vec3 start = {0.0f, 0.5f * sizes[i], 0.0f};
        gr_body_id cube = add_body(physics, def, start);
        launch(physics, cube, gr_v3(3.6f, 0.0f, 4.8f));
        run_steps(physics, 200);
        assert_near3(position_of(physics, cube), gr_add(start, gr_v3(3.6f, 0.0f, 4.8f)), 0.05);
        assert_false(gr_body_is_awake(physics, cube));
    }
}

static void a_ball_rolls_at_five_sevenths(void **state) {
    for (size_t i = 0; i < GR_COUNT(sizes); i++) {
        float radius = 0.5f * sizes[i];
        gr_physics *physics = new_stage(*state, NULL);
        add_ground(physics);
        gr_body_id ball = add_body(physics, ball_def(radius), gr_v3(0.0f, radius, 0.0f));
        launch(physics, ball, gr_v3(7.0f, 0.0f, 0.0f));
        run_steps(physics, 300);
        assert_near3(gr_body_velocity(physics, ball), gr_v3(5.0f, 0.0f, 0.0f), 0.02);
        assert_near(gr_body_angular_velocity(physics, ball).z * radius, -5.0, 0.02);
    }
}

static void rolling_resistance_stops_a_ball(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    gr_body_def def = ball_def(0.5f);
    def.rolling_resistance = 0.07f; // slows a solid ball by 5/7 of this times gravity
    add_ground(physics);
    gr_body_id ball = add_body(physics, def, gr_v3(0.0f, 0.5f, 0.0f));
    assert_ok(gr_body_set_velocity(physics, ball, gr_v3(2.0f, 0.0f, 0.0f), gr_v3(0.0f, 0.0f, -4.0f)));
    run_steps(physics, 300);
    assert_near(position_of(physics, ball).x, 4.0, 0.05);
    assert_false(gr_body_is_awake(physics, ball));
}

// How far a cube has gone down a slope in two seconds.
static float slip_on_slope(gr_arena *arena, float size, float angle) {
    gr_physics *physics = new_stage(arena, NULL);
    gr_quat tilt = gr_quat_from_axis_angle(gr_v3(0.0f, 0.0f, 1.0f), angle);
    add_turned_body(physics, box_def(GR_STATIC, gr_v3(50.0f, 1.0f, 50.0f)),
                    gr_rotate(tilt, gr_v3(0.0f, -1.0f, 0.0f)), tilt);
    gr_vec3 start = gr_rotate(tilt, gr_v3(0.0f, 0.5f * size, 0.0f));
    gr_body_id cube = add_turned_body(physics, cube_def(size), start, tilt);
    run_steps(physics, 120);
    return gr_distance(position_of(physics, cube), start);
}

static void slides_just_past_the_angle_of_friction(void **state) {
    float limit = gr_atan2(0.6f, 1.0f);
    for (size_t i = 0; i < GR_COUNT(sizes); i++) {
        float steep = limit + 0.5f * GR_DEGREE;
        float expected = 2.0f * STAGE_GRAVITY * (gr_sin(steep) - 0.6f * gr_cos(steep));
        assert_near(slip_on_slope(*state, sizes[i], limit - 0.5f * GR_DEGREE), 0.0, 0.005);
        assert_near(slip_on_slope(*state, sizes[i], steep), expected, 0.1f * expected);
    }
}

// It takes over two seconds to pass the speed below which bodies sleep.
static void a_ball_on_a_faint_slope_does_not_fall_asleep(void **state) {
    const float slope = 0.003f;
    gr_physics *physics = new_stage(*state, NULL);
    assert_ok(gr_physics_set_gravity(physics, gr_v3(slope * STAGE_GRAVITY, -STAGE_GRAVITY, 0.0f)));
    add_ground(physics);
    gr_body_id ball = add_body(physics, ball_def(0.5f), gr_v3(0.0f, 0.5f, 0.0f));
    run_steps(physics, 300);
    assert_near(position_of(physics, ball).x, 0.5f * (5.0f / 7.0f) * slope * STAGE_GRAVITY * 25.0f, 0.01);
}

static void a_collision_keeps_momentum(void **state) {
    for (int elastic = 0; elastic < 2; elastic++) {
        gr_physics *physics = new_stage(*state, NULL);
        assert_ok(gr_physics_set_gravity(physics, zero));
        gr_body_def def = ball_def(0.5f);
        def.restitution = (float)elastic;
        gr_body_id light = add_body(physics, def, zero);
        def.density *= 3.0f;
        gr_body_id heavy = add_body(physics, def, gr_v3(3.0f, 0.0f, 0.0f));
        launch(physics, light, gr_v3(8.0f, 0.0f, 0.0f));
        run_steps(physics, 60);
        assert_near3(gr_body_velocity(physics, light), gr_v3(elastic ? -4.0f : 2.0f, 0.0f, 0.0f), 0.01);
        assert_near3(gr_body_velocity(physics, heavy), gr_v3(elastic ? 4.0f : 2.0f, 0.0f, 0.0f), 0.01);
    }
}

static void a_glancing_collision_keeps_both_momenta(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    assert_ok(gr_physics_set_gravity(physics, zero));
    gr_body_id cubes[] = {add_body(physics, cube_def(1.0f), zero),
                          add_turned_body(physics, cube_def(1.0f), gr_v3(3.0f, 0.6f, 0.3f),
                                          gr_quat_from_euler(gr_v3(0.4f, 0.5f, 0.6f)))};
    launch(physics, cubes[0], gr_v3(4.0f, 0.0f, 0.0f));
    run_steps(physics, 90);
    gr_vec3 linear = zero;
    gr_vec3 angular = zero;
    for (int i = 0; i < 2; i++) {
        gr_vec3 momentum = gr_scale(gr_body_velocity(physics, cubes[i]), 1000.0f);
        linear = gr_add(linear, momentum);
        angular = gr_add(angular, gr_add(angular_momentum(physics, cubes[i]),
                                         gr_cross(position_of(physics, cubes[i]), momentum)));
    }
    assert_true(gr_length(angular_momentum(physics, cubes[1])) > 100.0f);
    assert_near3(linear, gr_v3(4000.0f, 0.0f, 0.0f), 0.5);
    assert_near3(angular, zero, 0.01 * 4000.0); // the momentum, a centimetre off its line
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(falls_freely),
        arena_test(damping_decays_exponentially),
        arena_test(forces_and_impulses_follow_newton),
        arena_test(a_tumbling_body_keeps_its_angular_momentum),
        arena_test(angular_momentum_is_kept_at_any_spin),
        arena_test(bounces_to_the_square_of_restitution),
        arena_test(slides_as_far_as_friction_allows),
        arena_test(a_ball_rolls_at_five_sevenths),
        arena_test(rolling_resistance_stops_a_ball),
        arena_test(slides_just_past_the_angle_of_friction),
        arena_test(a_ball_on_a_faint_slope_does_not_fall_asleep),
        arena_test(a_collision_keeps_momentum),
        arena_test(a_glancing_collision_keeps_both_momenta),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
