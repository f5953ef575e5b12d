// Fast bodies against moving ones and sensors.
#include "tests/support/physics_stage.h"

#include "tests/support/random.h"

static const gr_vec3 zero = {0.0f, 0.0f, 0.0f};
static const gr_vec3 x_axis = {1.0f, 0.0f, 0.0f};

// How many events of a type there are in so many steps.
static uint32_t count_events(gr_physics *physics, uint32_t steps, gr_contact_event_type type) {
    uint32_t found = 0;
    for (uint32_t step = 0; step < steps; step++) {
        run_steps(physics, 1);
        uint32_t count;
        const gr_contact_event *events = gr_physics_events(physics, &count);
        for (uint32_t i = 0; i < count; i++) {
            found += events[i].type == type;
        }
    }
    return found;
}

// A ball, a dart or a cube of 10 kg, which reaches x = 0 after two or three steps.
static gr_body_id fire_shell(gr_physics *physics, gr_random *random, float speed) {
    uint32_t shape = gr_random_below(random, 3);
    gr_body_def def =
        shape == 0 ? ball_def(0.06f) : box_def(GR_DYNAMIC, gr_v3(shape == 1 ? 0.3f : 0.05f, 0.05f, 0.05f));
    def.density = shape == 1 ? 1700.0f : 10000.0f;
    def.events = true;
    gr_vec3 start = gr_random_point(random, 0.3f);
    start.x = -0.5f - speed * STAGE_STEP * gr_random_between(random, 2.0f, 3.0f);
    gr_body_id shell = add_body(physics, def, start);
    launch(physics, shell, gr_scale(x_axis, speed));
    return shell;
}

static float side_of(const gr_physics *physics, gr_body_id plate, gr_body_id body) {
    return gr_untransform_point(gr_body_transform(physics, plate), gr_body_center(physics, body)).x;
}

enum { PARKED, ASLEEP, COMING, GOING, CROSSING, TURNING, WAYS_TO_MOVE };

static void a_shell_hits_a_thin_plate_however_that_moves(void **state) {
    const float speeds[] = {30.0f, 120.0f, 800.0f};
    const gr_vec3 velocities[WAYS_TO_MOVE] = {
        [COMING] = {.x = -20.0f}, [GOING] = {.x = 8.0f}, [CROSSING] = {.z = 20.0f}};
    gr_random random = {1};
    for (uint32_t i = 0; i < 8 * GR_COUNT(speeds) * WAYS_TO_MOVE; i++) {
        uint32_t way = i % WAYS_TO_MOVE;
        gr_physics_def settings = stage_def();
        settings.gravity = zero;
        gr_physics *physics = new_stage(*state, &settings);
        gr_body_def def = box_def(i / WAYS_TO_MOVE % 2 ? GR_KINEMATIC : GR_DYNAMIC, gr_v3(0.01f, 5.0f, 5.0f));
        def.density = 7800.0f;
        gr_body_id plate = add_body(physics, def, zero);
        run_steps(physics, way == ASLEEP ? 40 : 0);
        assert_true(gr_body_is_awake(physics, plate) == (way != ASLEEP));
        if (way > ASLEEP) {
            assert_ok(gr_body_set_velocity(physics, plate, velocities[way],
                                           gr_v3(0.0f, way == TURNING ? 3.0f : 0.0f, 0.0f)));
        }
        gr_body_id shell = fire_shell(physics, &random, speeds[i / (8 * WAYS_TO_MOVE)]);
        assert_true(count_events(physics, 8, GR_CONTACT_BEGIN) > 0);
        gr_vec3 end = gr_untransform_point(gr_body_transform(physics, plate), gr_body_center(physics, shell));
        assert_true(end.x < 0.0f || gr_largest(gr_abs(end)) > 5.0f);
    }
}

static void a_shell_gives_its_momentum_to_a_light_plate(void **state) {
    gr_random random = {2};
    for (int i = 0; i < 20; i++) {
        gr_physics *physics = new_weightless_stage(*state);
        gr_body_id plate = add_weighed_box(physics, gr_v3(0.005f, 0.5f, 0.5f), 2.0f, zero);
        gr_body_def def = ball_def(0.06f);
        def.density = 10.0f / (4.0f / 3.0f * GR_PI * 0.06f * 0.06f * 0.06f);
        gr_body_id shell =
            add_body(physics, def, gr_scale(x_axis, gr_random_between(&random, -30.0f, -1.0f)));
        launch(physics, shell, gr_scale(x_axis, 800.0f));
        run_steps(physics, 5);
        assert_near(gr_body_velocity(physics, shell).x, 800.0 * 10.0 / 12.0, 5.0);
        assert_near(gr_body_velocity(physics, plate).x, 800.0 * 10.0 / 12.0, 25.0);
    }
}

// Its first hit sets it spinning, and its middle comes on.
static void a_tumbling_dart_does_not_work_its_way_through(void **state) {
    for (uint32_t seed = 0; seed < 300; seed++) {
        gr_random random = {seed};
        gr_physics *physics = new_weightless_stage(*state);
        gr_vec3 far_off = {0.0f, 0.0f, 5000.0f};
        gr_body_id plate = add_weighed_box(physics, gr_v3(0.005f, 2.0f, 2.0f), 160.0f, far_off);
        gr_body_def def = box_def(GR_DYNAMIC, gr_v3(0.02f, 0.3f, 0.02f));
        def.density = 7800.0f;
        gr_body_id dart = add_turned_body(physics, def, gr_sub(far_off, x_axis), gr_random_rotation(&random));
        assert_ok(gr_body_set_velocity(physics, dart, gr_scale(x_axis, seed % 2 ? 800.0f : 35.0f),
                                       gr_random_point(&random, 30.0f)));
        gr_vec3 place = zero;
        for (int step = 0; step < 20 && gr_length(place) < 1.5f; step++) {
            assert_between(place.x, -1.5, 0.0);
            run_steps(physics, 1);
            place = gr_untransform_point(gr_body_transform(physics, plate), gr_body_center(physics, dart));
        }
    }
}

enum { CRUSH_PLATES = 3, CRUSH_BODIES = 8 };

// Large thin plates stand in a row, and shells or darts come at them from both sides. The last may be a wall.
static void make_crush(gr_physics *physics, uint32_t seed, gr_body_id *bodies) {
    gr_random random = {seed};
    float x = 0.0f;
    for (uint32_t i = 0; i < CRUSH_PLATES; i++) {
        gr_body_def def =
            box_def(i + 1 == CRUSH_PLATES && seed & 1 ? GR_STATIC : GR_DYNAMIC, gr_v3(0.005f, 3.0f, 3.0f));
        def.density = gr_random_between(&random, 50.0f, 1000.0f);
        bodies[i] = add_body(physics, def, gr_scale(x_axis, x));
        x += gr_random_between(&random, 0.3f, 2.5f);
    }
    run_steps(physics, seed & 2 ? 40 : 0);
    for (uint32_t i = CRUSH_PLATES; i < CRUSH_BODIES; i++) {
        gr_body_def def = seed & 4 ? box_def(GR_DYNAMIC, gr_v3(0.02f, 0.3f, 0.02f)) : ball_def(0.05f);
        def.density = 7800.0f;
        gr_vec3 start = gr_random_point(&random, 0.6f);
        start.x = i % 2 ? -(float)i : x + (float)i;
        bodies[i] = add_turned_body(physics, def, start, gr_random_rotation(&random));
        float speed = gr_random_between(&random, 200.0f, 800.0f);
        assert_ok(gr_body_set_velocity(physics, bodies[i], gr_scale(x_axis, i % 2 ? speed : -speed),
                                       gr_random_point(&random, 30.0f)));
    }
}

static gr_vec3 seen_from(const gr_physics *physics, gr_body_id plate, gr_body_id body) {
    return gr_untransform_point(gr_body_transform(physics, plate), gr_body_center(physics, body));
}

static void nothing_passes_or_hangs_where_many_fast_bodies_meet(void **state) {
    for (uint32_t seed = 0; seed < 200; seed++) {
        gr_physics_def settings = stage_def();
        settings.gravity = zero;
        gr_physics *physics = new_stage(*state, &settings);
        gr_body_id bodies[CRUSH_BODIES];
        make_crush(physics, seed, bodies);
        gr_vec3 places[CRUSH_PLATES][CRUSH_BODIES] = {0};
        for (int step = 0; step < 25; step++, run_steps(physics, 1)) {
            for (uint32_t i = CRUSH_PLATES * CRUSH_PLATES; i < CRUSH_PLATES * CRUSH_BODIES; i++) {
                gr_vec3 *before = &places[i % CRUSH_PLATES][i / CRUSH_PLATES];
                gr_vec3 now = seen_from(physics, bodies[i % CRUSH_PLATES], bodies[i / CRUSH_PLATES]);
                bool over_plate =
                    gr_max(gr_length2(gr_v2(now.y, now.z)), gr_length2(gr_v2(before->y, before->z))) < 2.5f;
                assert_false(over_plate && now.x * before->x < 0.0f);
                *before = now;
            }
        }
        for (uint32_t i = 0; i < CRUSH_BODIES; i++) {
            gr_vec3 before = gr_body_center(physics, bodies[i]);
            run_steps(physics, 5);
            assert_true(gr_length(gr_body_velocity(physics, bodies[i])) < 20.0f ||
                        gr_distance(before, gr_body_center(physics, bodies[i])) > 0.01f);
        }
    }
}

static void two_shells_meet_head_on(void **state) {
    gr_random random = {3};
    for (int i = 0; i < 20; i++) {
        gr_physics *physics = new_weightless_stage(*state);
        gr_body_id left = add_body(physics, ball_def(0.05f), zero);
        gr_body_id right =
            add_body(physics, ball_def(0.05f), gr_scale(x_axis, gr_random_between(&random, 1.0f, 60.0f)));
        launch(physics, left, gr_scale(x_axis, 800.0f));
        launch(physics, right, gr_scale(x_axis, -800.0f));
        run_steps(physics, 5);
        assert_near3(gr_body_velocity(physics, left), zero, 0.1);
        assert_true(position_of(physics, left).x < position_of(physics, right).x);
    }
}

static void a_near_miss_and_a_wall_in_between_change_nothing(void **state) {
    for (int walled = 0; walled < 2; walled++) {
        gr_physics *physics = new_weightless_stage(*state);
        gr_body_id crate = add_body(physics, cube_def(1.0f), zero);
        gr_body_id shell = add_body(physics, ball_def(0.05f), gr_v3(-20.0f, walled ? 0.0f : 0.58f, 0.0f));
        if (walled) {
            add_body(physics, box_def(GR_STATIC, gr_v3(0.01f, 5.0f, 5.0f)), gr_scale(x_axis, -1.0f));
        }
        launch(physics, shell, gr_scale(x_axis, 800.0f));
        run_steps(physics, 6);
        assert_near3(position_of(physics, crate), zero, 1e-6);
        assert_near(position_of(physics, shell).x, walled ? -1.06 : 60.0, 0.01);
    }
}

// A thin ram, which is kinematic or heavy, meets a pebble that is awake or asleep.
static void a_fast_plate_takes_a_pebble_along_and_loses_no_ground(void **state) {
    for (int i = 0; i < 16; i++) {
        gr_physics_def settings = stage_def();
        settings.gravity = zero;
        gr_physics *physics = new_stage(*state, &settings);
        gr_body_id pebble = add_body(physics, ball_def(0.02f), gr_scale(x_axis, 2.0f + 0.07f * (float)i));
        run_steps(physics, i & 2 ? 40 : 0);
        gr_body_id ram =
            add_body(physics, box_def(i & 1 ? GR_KINEMATIC : GR_DYNAMIC, gr_v3(0.01f, 2.0f, 2.0f)), zero);
        launch(physics, ram, gr_scale(x_axis, 60.0f));
        gr_vec3 told = position_of(physics, pebble);
        for (int step = 1; step <= 6; step++) {
            run_steps(physics, 1);
            assert_true(side_of(physics, ram, pebble) > 0.0f);
            assert_near(position_of(physics, ram).x, step, 0.002);
            uint32_t count;
            const gr_body_move *moves = gr_physics_moves(physics, &count);
            for (uint32_t j = 0; j < count; j++) {
                told = gr_same_body(moves[j].body, pebble) ? moves[j].transform.position : told;
            }
            assert_near3(told, position_of(physics, pebble), 0.0);
        }
    }
}

static void a_shell_trips_a_thin_sensor_once_and_flies_on(void **state) {
    gr_random random = {4};
    for (int i = 0; i < 60; i++) {
        gr_physics *physics = new_weightless_stage(*state);
        gr_body_def def = box_def((gr_motion)(i % 3), gr_v3(0.005f, 2.0f, 2.0f));
        def.sensor = true;
        launch(physics, add_body(physics, def, zero), gr_scale(x_axis, i % 2 ? -10.0f : 0.0f));
        float speed = i < 30 ? 800.0f : 40.0f;
        gr_body_id shell = fire_shell(physics, &random, speed);
        float start = position_of(physics, shell).x;
        assert_int_equal(count_events(physics, 10, i / 6 % 2 ? GR_SENSOR_BEGIN : GR_SENSOR_END), 1);
        assert_near(position_of(physics, shell).x, start + 10.0f * STAGE_STEP * speed, 0.01);
    }
}

static void a_fast_sensor_notices_what_it_passes_and_no_more(void **state) {
    gr_physics *physics = new_weightless_stage(*state);
    gr_body_def def = ball_def(0.05f);
    def.sensor = true;
    launch(physics, add_body(physics, def, zero), gr_scale(x_axis, 600.0f));
    add_body(physics, cube_def(0.2f), gr_v3(13.0f, 0.0f, 0.0f));
    add_body(physics, cube_def(0.2f), gr_v3(16.0f, 0.18f, 0.0f));
    launch(physics, add_body(physics, cube_def(0.2f), gr_v3(35.0f, 0.0f, -35.0f)), gr_v3(0.0f, 0.0f, 600.0f));
    assert_int_equal(count_events(physics, 8, GR_SENSOR_BEGIN), 2);
}

// Assorted bodies ricochet on each side of a plate that goes to and fro across a room.
static void nothing_in_a_storm_passes_a_moving_partition(void **state) {
    enum { COUNT = 120 };
    gr_random random = {5};
    gr_physics *physics = new_weightless_stage(*state);
    for (int i = 0; i < 6; i++) {
        gr_vec3 axis = {(float)(i / 2 == 0), (float)(i / 2 == 1), (float)(i / 2 == 2)};
        add_body(physics, box_def(GR_STATIC, gr_add_scaled(gr_splat(12.0f), axis, -11.9f)),
                 gr_scale(axis, i % 2 ? 10.0f : -10.0f));
    }
    gr_body_id partition = add_body(physics, box_def(GR_KINEMATIC, gr_v3(0.01f, 12.0f, 12.0f)), zero);
    gr_body_id bodies[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        gr_body_def def = assorted_def(*state, i);
        def.restitution = 1.0f;
        gr_vec3 start = gr_mul(gr_random_point(&random, 8.0f), gr_v3(0.4f, 1.0f, 1.0f));
        bodies[i] = add_body(physics, def, gr_add_scaled(start, x_axis, i % 2 ? 5.0f : -5.0f));
        launch(physics, bodies[i], gr_scale(gr_random_direction(&random), 250.0f));
    }
    for (int step = 0; step < 200; step++) {
        launch(physics, partition, gr_scale(x_axis, (step + 5) / 10 % 2 ? 20.0f : -20.0f));
        run_steps(physics, 1);
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_true((side_of(physics, partition, bodies[i]) > 0.0f) == i % 2);
            assert_between(gr_largest(gr_abs(gr_body_center(physics, bodies[i]))), 0.0, 10.0);
        }
    }
}

// The ground's top is at y = 0.
static gr_body_id add_floor(gr_arena *arena, gr_physics *physics, bool is_mesh) {
    return is_mesh ? add_body(physics, terrain_def(arena, GR_SHAPE_MESH, 100, 0.0f), zero)
                   : add_ground(physics);
}

static void a_ball_that_is_stopped_at_a_mesh_does_not_sink_in(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    add_floor(*state, physics, true);
    for (int i = 0; i < 100; i++) {
        gr_body_id ball = add_body(physics, ball_def(0.3f), gr_v3(0.2f, 5.0f + 0.013f * (float)i, 0.3f));
        launch(physics, ball, gr_v3(0.0f, -15.0f, 0.0f));
        for (int step = 0; step < 30; step++) {
            run_steps(physics, 1);
            assert_between(position_of(physics, ball).y, 0.29, 7.0);
        }
        assert_near(gr_body_velocity(physics, ball).y, 0.0, 0.1);
        assert_ok(gr_body_destroy(physics, ball));
    }
}

// It has one impact in a step, so it may lose ground while it tumbles, but it must not hang.
static void a_shell_that_glances_off_keeps_its_speed(void **state) {
    for (int ground = 0; ground < 3; ground++) {
        gr_physics *physics = new_weightless_stage(*state);
        if (ground < 2) {
            add_floor(*state, physics, ground);
        } else {
            add_body(physics, box_def(GR_KINEMATIC, gr_v3(50.0f, 1.0f, 50.0f)), gr_v3(0.0f, -1.0f, 0.0f));
        }
        gr_random random = {1};
        for (int i = 0; i < 200; i++) {
            gr_body_def def =
                box_def(GR_DYNAMIC, i % 2 ? gr_v3(0.3f, 0.05f, 0.05f) : gr_v3(0.5f, 0.01f, 0.5f));
            def.friction = 0.06f;
            gr_body_id shell =
                add_turned_body(physics, def, gr_v3(-45.0f, 1.0f, 0.3f), gr_random_rotation(&random));
            launch(physics, shell, gr_v3(250.0f, gr_random_between(&random, -100.0f, -25.0f), 0.0f));
            run_steps(physics, 18);
            assert_between(gr_body_velocity(physics, shell).x, 210.0, 251.0);
            float reached = position_of(physics, shell).x;
            run_steps(physics, 6);
            assert_true(position_of(physics, shell).x > reached + 1.0f);
            assert_ok(gr_body_destroy(physics, shell));
        }
    }
}

// As a blow into a corner can leave it.
static void a_rod_that_has_pierced_a_mesh_does_not_slide_through(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    add_floor(*state, physics, true);
    gr_random random = {1};
    for (int i = 0; i < 100; i++) {
        gr_body_def def = box_def(GR_DYNAMIC, i % 2 ? gr_v3(0.6f, 0.03f, 0.03f) : gr_v3(0.4f, 0.02f, 0.4f));
        gr_vec3 place = gr_random_point(&random, 5.0f);
        place.y = 0.008f;
        gr_body_id rod = add_turned_body(physics, def, place, gr_random_rotation(&random));
        run_steps(physics, 60);
        assert_between(position_of(physics, rod).y, 0.0, 1.0);
        assert_ok(gr_body_destroy(physics, rod));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_shell_hits_a_thin_plate_however_that_moves),
        arena_test(a_shell_gives_its_momentum_to_a_light_plate),
        arena_test(a_tumbling_dart_does_not_work_its_way_through),
        arena_test(nothing_passes_or_hangs_where_many_fast_bodies_meet),
        arena_test(two_shells_meet_head_on),
        arena_test(a_near_miss_and_a_wall_in_between_change_nothing),
        arena_test(a_fast_plate_takes_a_pebble_along_and_loses_no_ground),
        arena_test(a_shell_trips_a_thin_sensor_once_and_flies_on),
        arena_test(a_fast_sensor_notices_what_it_passes_and_no_more),
        arena_test(nothing_in_a_storm_passes_a_moving_partition),
        arena_test(a_ball_that_is_stopped_at_a_mesh_does_not_sink_in),
        arena_test(a_shell_that_glances_off_keeps_its_speed),
        arena_test(a_rod_that_has_pierced_a_mesh_does_not_slide_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
