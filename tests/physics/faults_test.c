// The faults that rigid body engines are known for.
#include "tests/support/physics_stage.h"

#include "tests/support/random.h"

static const gr_shape_type surfaces[] = {GR_SHAPE_MESH, GR_SHAPE_HEIGHTFIELD};
static const gr_vec3 zero = {0.0f, 0.0f, 0.0f};

static void nothing_catches_on_inner_edges(void **state) {
    const float speeds[] = {0.5f, 4.0f, 25.0f};
    for (uint32_t i = 0; i < 2 * 5 * GR_COUNT(speeds); i++) {
        gr_physics *physics = new_stage(*state, NULL);
        add_body(physics, terrain_def(*state, surfaces[i % 2], 64, 0.0f), zero);
        uint32_t shape = i / 2 % 5;
        gr_body_def def = shape < 3 ? assorted_def(*state, shape) : cube_def(shape == 3 ? 0.1f : 0.8f);
        def.friction = 0.0f;
        gr_body_id body = add_body(physics, def, gr_v3(-22.0f, 0.4f, -16.0f));
        run_steps(physics, 120);
        float height = gr_body_center(physics, body).y;
        gr_vec3 velocity = gr_scale(gr_v3(0.8f, 0.0f, 0.6f), speeds[i / 10]);
        launch(physics, body, velocity);
        for (int step = 0; step < 120; step++) {
            run_steps(physics, 1);
            assert_near3(gr_body_velocity(physics, body), velocity, 0.02);
            assert_near(gr_body_center(physics, body).y, height, 0.002);
        }
    }
}

static bool is_above_terrain(const gr_physics *physics, gr_body_id body) {
    gr_physics_ray down = {gr_body_center(physics, body), {0.0f, -1000.0f, 0.0f}};
    bool is_outside = fabsf(down.origin.x) > 31.0f || fabsf(down.origin.z) > 31.0f;
    return is_outside || gr_physics_ray_is_blocked(physics, down, &(gr_query_filter){.ignore = body});
}

// How many of sixty small bodies, shot at 200 m/s, end up under the terrain.
static uint32_t count_tunnelling(gr_arena *arena, gr_shape_type surface, bool continuous) {
    gr_physics_def def = stage_def();
    def.continuous = continuous;
    gr_physics *physics = new_stage(arena, &def);
    add_body(physics, terrain_def(arena, surface, 64, 1.5f), zero);
    gr_random random = {4};
    uint32_t lost = 0;
    for (int i = 0; i < 60; i++) {
        gr_vec3 start = gr_add(gr_random_point(&random, 4.0f), gr_v3(0.0f, 7.0f, 0.0f));
        gr_vec3 aim = gr_mul(gr_random_point(&random, 12.0f), gr_v3(1.0f, 0.0f, 1.0f));
        gr_body_id body = add_turned_body(physics, i % 4 ? cube_def(0.2f) : ball_def(0.1f), start,
                                          gr_random_rotation(&random));
        assert_ok(gr_body_set_velocity(physics, body, gr_scale(gr_normalize(gr_sub(aim, start)), 200.0f),
                                       gr_random_point(&random, 20.0f)));
        bool above = true;
        for (int step = 0; step < 40 && above; step++) {
            run_steps(physics, 1);
            above = is_above_terrain(physics, body);
        }
        lost += !above;
        assert_ok(gr_body_destroy(physics, body));
    }
    return lost;
}

static void a_fast_box_stays_above_terrain(void **state) {
    for (size_t i = 0; i < GR_COUNT(surfaces); i++) {
        assert_int_equal(count_tunnelling(*state, surfaces[i], true), 0);
        assert_true(count_tunnelling(*state, surfaces[i], false) > 30);
    }
}

static void a_fast_body_stops_at_a_thin_wall(void **state) {
    for (uint32_t i = 0; i < 5; i++) {
        gr_physics *physics = new_stage(*state, NULL);
        add_body(physics, box_def(GR_STATIC, gr_v3(0.01f, 100.0f, 100.0f)), gr_v3(10.0f, 0.0f, 0.0f));
        gr_body_id body = add_body(physics, assorted_def(*state, i), zero);
        launch(physics, body, gr_v3(400.0f, 0.0f, 0.0f));
        run_steps(physics, 20);
        assert_true(gr_body_center(physics, body).x < 10.0f);
    }
}

enum { DESTROYED, TELEPORTED, KNOCKED, SHRUNK, FILTERED, LOWERED, WAYS_TO_LOSE_SUPPORT };

static void take_away(gr_physics *physics, gr_body_id support, gr_body_def def, int way) {
    if (way == DESTROYED) {
        assert_ok(gr_body_destroy(physics, support));
    } else if (way == TELEPORTED) {
        assert_ok(gr_body_set_transform(physics, support,
                                        gr_transform_at(gr_v3(9.0f, 0.5f, 0.0f), gr_quat_identity())));
    } else if (way == KNOCKED) {
        gr_body_def ram = box_def(GR_DYNAMIC, gr_splat(0.3f));
        ram.density *= 100.0f;
        launch(physics, add_body(physics, ram, gr_v3(-3.0f, 0.5f, 0.0f)), gr_v3(20.0f, 0.0f, 0.0f));
    } else if (way == LOWERED) {
        launch(physics, support, gr_v3(0.0f, -0.8f, 0.0f));
    } else {
        def.shape = way == SHRUNK ? (gr_shape){.type = GR_SHAPE_NONE} : def.shape;
        def.mask = way == FILTERED ? 0 : def.mask;
        def.motion = GR_STATIC;
        assert_ok(gr_body_redefine(physics, support, &def, NULL));
    }
}

static void a_sleeper_falls_when_its_support_goes(void **state) {
    for (int i = 0; i < 3 * WAYS_TO_LOSE_SUPPORT; i++) {
        gr_motion motion = (gr_motion)(i % 3);
        int way = i / 3;
        if ((way == KNOCKED && motion != GR_DYNAMIC) || (way == LOWERED && motion != GR_KINEMATIC)) {
            continue;
        }
        gr_physics *physics = new_stage(*state, NULL);
        add_ground(physics);
        gr_body_def def = box_def(motion, gr_splat(0.5f));
        def.friction = 0.01f;
        gr_body_id support = add_body(physics, def, gr_v3(0.0f, 0.5f, 0.0f));
        add_body(physics, cube_def(1.0f), gr_v3(0.0f, 1.5f, 0.0f));
        gr_body_id top = add_body(physics, cube_def(1.0f), gr_v3(0.0f, 2.5f, 0.0f));
        run_steps(physics, 60);
        assert_int_equal(gr_physics_awake_count(physics), 0);
        take_away(physics, support, def, way);
        run_steps(physics, 300);
        assert_between(position_of(physics, top).y, 0.49, 1.51);
    }
}

static void a_cube_dropped_flat_lands_where_it_fell(void **state) {
    const float sizes[] = {0.1f, 1.0f, 17.0f};
    for (size_t i = 0; i < 8 * GR_COUNT(sizes); i++) {
        float size = sizes[i / 8];
        gr_physics *physics = new_stage(*state, NULL);
        add_ground(physics);
        gr_body_id cube =
            add_body(physics, cube_def(size), gr_v3(0.0f, 0.5f * size + 0.5f * (float)(i % 8 + 1), 0.0f));
        run_steps(physics, 120);
        assert_near3(position_of(physics, cube), gr_v3(0.0f, 0.5f * size, 0.0f), 1e-3);
        assert_near3(gr_quat_vector(gr_body_transform(physics, cube).rotation), zero, 1e-3);
    }
}

static void thin_and_tiny_bodies_come_to_rest(void **state) {
    const gr_vec3 sizes[] = {{1.0f, 2e-4f, 1.0f},
                             {1e-3f, 1e-3f, 3.0f},
                             {10.0f, 0.01f, 10.0f},
                             {0.01f, 0.01f, 0.01f},
                             {0.1f, 1e-3f, 0.05f}};
    gr_random random = {6};
    for (size_t i = 0; i < 12 * GR_COUNT(sizes); i++) {
        gr_vec3 size = sizes[i / 12];
        gr_physics *physics = new_stage(*state, NULL);
        if (i % 2) {
            add_body(physics, terrain_def(*state, GR_SHAPE_MESH, 32, 0.0f), zero);
        } else {
            add_ground(physics);
        }
        gr_quat rotation = i % 12 < 2 ? gr_quat_identity() : gr_random_rotation(&random);
        gr_body_id body = add_turned_body(physics, box_def(GR_DYNAMIC, gr_scale(size, 0.5f)),
                                          gr_v3(0.0f, 0.5f + gr_largest(size), 0.0f), rotation);
        run_steps(physics, 1800);
        assert_false(gr_body_is_awake(physics, body));
        assert_near(position_of(physics, body).y, 0.5f * size.y, 3e-4);
    }
}

static void a_tall_stack_stands_still(void **state) {
    const struct {
        float size;
        uint32_t count;
    } stacks[] = {{0.1f, 10}, {1.0f, 20}, {17.0f, 20}};
    for (size_t i = 0; i < GR_COUNT(stacks); i++) {
        float size = stacks[i].size;
        gr_physics *physics = new_sleepless_stage(*state);
        add_ground(physics);
        gr_random random = {i};
        gr_vec3 start = zero;
        gr_body_id top = {0};
        for (uint32_t level = 0; level < stacks[i].count; level++) {
            start = gr_random_point(&random, 0.01f * size);
            start.y = ((float)level + 0.5f) * size;
            top = add_body(physics, cube_def(size), start);
        }
        run_steps(physics, 1200);
        gr_vec3 settled = position_of(physics, top);
        run_steps(physics, 1200);
        assert_near3(settled, start, 0.02);
        assert_near3(position_of(physics, top), settled, 0.002);
    }
}

static void a_column_of_fifty_stands_until_it_is_pushed(void **state) {
    enum { CUBES = 50 };
    gr_physics *physics = new_sleepless_stage(*state);
    add_ground(physics);
    gr_random random = {1};
    gr_body_id top = {0};
    for (uint32_t level = 0; level < CUBES; level++) {
        gr_vec3 start = gr_random_point(&random, 0.01f);
        top = add_body(physics, cube_def(1.0f), gr_v3(start.x, (float)level + 0.5f, start.z));
    }
    for (int second = 0; second < 120; second++) {
        run_steps(physics, 60);
        assert_near3(position_of(physics, top), gr_v3(0.0f, CUBES - 0.5f, 0.0f), 0.15);
    }
    for (int step = 0; step < 900; step++) {
        assert_ok(gr_body_add_force(physics, top, gr_v3(6000.0f, 0.0f, 0.0f), gr_body_center(physics, top)));
        run_steps(physics, 1);
    }
    assert_between(position_of(physics, top).y, -1e3, 25.0);
}

// The heavy one is dropped on the light one, or both fall together.
static void a_crushed_body_stays_above_the_floor_and_sleeps(void **state) {
    const float ratios[] = {100.0f, 400.0f, 1000.0f, 10000.0f};
    gr_random random = {2};
    for (uint32_t i = 0; i < 36 * GR_COUNT(ratios); i++) {
        gr_physics *physics = new_stage(*state, NULL);
        add_body(physics,
                 i % 3 < 2 ? terrain_def(*state, surfaces[i % 3], 32, 0.0f)
                           : box_def(GR_STATIC, gr_v3(20.0f, 0.01f, 20.0f)),
                 zero);
        float half = (const float[]){0.02f, 0.1f, 0.5f}[i / 3 % 3];
        float fall = i / 9 % 2 ? 1.0f : 0.01f;
        gr_body_id light =
            add_weighed_box(physics, gr_v3(0.5f, half, 0.5f), 20.0f, gr_v3(0.0f, fall + half, 0.0f));
        gr_vec3 start = gr_random_point(&random, 0.1f);
        start.y = fall + 2.0f * half + 0.5f + (i / 18 % 2 ? 5.0f : 1.0f);
        gr_body_id heavy = add_weighed_box(physics, gr_splat(0.5f), 20.0f * ratios[i / 36], start);
        for (int step = 0; step < 400; step++) {
            run_steps(physics, 1);
            assert_true(position_of(physics, light).y > 0.0f);
        }
        assert_int_equal(gr_physics_awake_count(physics), 0);
        assert_true(position_of(physics, heavy).y > 0.49f);
    }
}

// Each lands by itself, on hills whose cells are about its own size.
static void no_body_rocks_for_ever_on_a_ridge(void **state) {
    enum { SIDE = 20 };
    for (uint32_t seed = 0; seed < 6; seed++) {
        gr_physics *physics = new_stage(*state, NULL);
        add_body(physics, terrain_def(*state, surfaces[seed % 2], 64, 0.1f + 0.25f * (float)(seed % 3)),
                 zero);
        gr_random random = {seed};
        for (uint32_t i = 0; i < SIDE * SIDE; i++) {
            uint32_t row = i / SIDE;
            gr_body_def def = i % 4 ? assorted_def(*state, 5 * i + 1 + i % 4)
                                    : box_def(GR_DYNAMIC, gr_v3(0.9f, 0.1f, 0.5f));
            add_turned_body(physics, def,
                            gr_v3(2.5f * (float)(i % SIDE) - 24.0f, 2.0f, 2.5f * (float)row - 24.0f),
                            gr_random_rotation(&random));
        }
        run_steps(physics, 900);
        assert_int_equal(gr_physics_awake_count(physics), 0);
    }
}

static void a_light_body_bears_a_heavy_one(void **state) {
    const float sizes[] = {0.1f, 1.0f, 17.0f};
    for (size_t i = 0; i < 2 * GR_COUNT(sizes); i++) {
        float size = sizes[i / 2];
        gr_physics *physics = new_sleepless_stage(*state);
        add_ground(physics);
        gr_body_def heavy = cube_def(i % 2 ? 2.0f * size : size);
        heavy.density *= i % 2 ? 12.5f : 100.0f;
        gr_vec3 start = {0.0f, size + heavy.shape.box.half_extents.y, 0.0f};
        gr_body_id under = add_body(physics, cube_def(size), gr_v3(0.0f, 0.5f * size, 0.0f));
        gr_body_id over = add_body(physics, heavy, start);
        run_steps(physics, 600);
        assert_near3(position_of(physics, under), gr_v3(0.0f, 0.5f * size, 0.0f), 0.003);
        assert_near3(position_of(physics, over), start, 0.007);
        assert_near(gr_length(gr_body_velocity(physics, over)), 0.0, 0.005);
    }
}

static void a_plate_bears_more_bodies_than_there_are_colors(void **state) {
    gr_physics *physics = new_stage(*state, NULL);
    add_ground(physics);
    add_body(physics, box_def(GR_DYNAMIC, gr_v3(8.0f, 0.25f, 8.0f)), gr_v3(0.0f, 0.25f, 0.0f));
    gr_body_id cubes[144];
    for (uint32_t i = 0; i < GR_COUNT(cubes); i++) {
        uint32_t row = i / 12;
        cubes[i] = add_body(physics, cube_def(0.5f), gr_v3((float)(i % 12) - 5.5f, 1.0f, (float)row - 5.5f));
    }
    run_steps(physics, 120);
    assert_int_equal(gr_physics_awake_count(physics), 0);
    for (size_t i = 0; i < GR_COUNT(cubes); i++) {
        assert_near(position_of(physics, cubes[i]).y, 0.75, 0.003);
    }
}

static void every_shape_comes_to_rest_on_every_ground(void **state) {
    for (uint32_t ground = 0; ground < 3; ground++) {
        gr_physics *physics = new_stage(*state, NULL);
        if (ground < 2) {
            add_body(physics, terrain_def(*state, surfaces[ground], 32, 0.6f), zero);
        } else {
            add_ground(physics);
        }
        gr_random random = {ground};
        for (uint32_t i = 0; i < 100; i++) {
            gr_body_def def = assorted_def(*state, i);
            def.rolling_resistance = i % 5 < 2 ? 0.2f : 0.0f;
            uint32_t layer = i / 16;
            uint32_t row = i / 4 % 4;
            gr_vec3 cell = {(float)(i % 4), (float)layer + 1.0f, (float)row};
            add_turned_body(physics, def, gr_scale(cell, 1.3f), gr_random_rotation(&random));
        }
        run_steps(physics, 1200);
        assert_int_equal(gr_physics_awake_count(physics), 0);
        enum { ROOM = 1000 };
        gr_body_contact contacts[ROOM];
        uint32_t count = gr_physics_contacts(physics, (gr_body_id){0}, contacts, ROOM);
        assert_between(count, 100, ROOM);
        for (uint32_t i = 0; i < count; i++) {
            assert_between(contacts[i].separation, -0.005, 0.005);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(nothing_catches_on_inner_edges),
        arena_test(a_fast_box_stays_above_terrain),
        arena_test(a_fast_body_stops_at_a_thin_wall),
        arena_test(a_sleeper_falls_when_its_support_goes),
        arena_test(a_cube_dropped_flat_lands_where_it_fell),
        arena_test(thin_and_tiny_bodies_come_to_rest),
        arena_test(a_tall_stack_stands_still),
        arena_test(a_column_of_fifty_stands_until_it_is_pushed),
        arena_test(a_crushed_body_stays_above_the_floor_and_sleeps),
        arena_test(no_body_rocks_for_ever_on_a_ridge),
        arena_test(a_light_body_bears_a_heavy_one),
        arena_test(a_plate_bears_more_bodies_than_there_are_colors),
        arena_test(every_shape_comes_to_rest_on_every_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
