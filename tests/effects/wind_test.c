// The wind's field.
#include <grouser/blast.h>
#include <grouser/wind.h>

#include "tests/support/compiled_scene.h"
#include "tests/support/test.h"
#include "tests/support/world_stage.h"

static gr_world *start(gr_arena *arena, const char *text) {
    const gr_assets *assets = compile_scene(arena, text);
    gr_world *world = stage_world(arena, NULL);
    assert_ok(gr_effects_attach(world, NULL, NULL));
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    return world;
}

static void gusts_vary_about_the_mean_and_drift_downwind(void **state) {
    enum { POINTS = 4000 };
    gr_world *world = start(*state, "wind: {velocity: [6, 0, 0], gusts: 0.5, gust_size: 10}\nentities: []");
    static gr_vec3 points[POINTS], winds[POINTS];
    for (int i = 0; i < POINTS; i++) {
        points[i] = gr_v3(3.7f * (float)(i % 64) - 120, 0, 5.3f * floorf((float)i / 64) - 160);
    }
    gr_wind_at_points(world, points, POINTS, winds);
    gr_aabb range = gr_aabb_empty();
    gr_vec3 mean = {0};
    for (int i = 0; i < POINTS; i++) {
        range = gr_aabb_add(range, winds[i]);
        mean = gr_add_scaled(mean, winds[i], 1.0f / POINTS);
        assert_near3(gr_wind_at(world, gr_add(points[i], gr_splat(0.1f))), winds[i], 0.2);
    }
    assert_near3(mean, gr_v3(6, 0, 0), 0.2);
    assert_between(range.min.x, 3, 3.5);
    assert_between(range.max.x, 8.5, 9);
    run_world(world, 60);
    for (int i = 0; i < POINTS; i++) {
        assert_near3(gr_wind_at(world, gr_add(points[i], gr_v3(6, 0, 0))), winds[i], 1e-3);
    }
}

static void volumes_go_with_their_entities(void **state) {
    gr_world *world =
        start(*state, "wind: {velocity: [0, 0, 2], gusts: 0}\n"
                      "entities:\n"
                      "  - {name: fan, rotation: [0, 90, 0], wind: {radius: 4, velocity: [0, 0, -8]}}\n"
                      "  - {name: devil, position: [50, 0, 0], wind: {radius: 4, swirl: 5, outward: -1}}\n"
                      "  - {name: barn, position: [50, 0, 0], wind: {radius: 9, shelter: 1}}\n");
    assert_near3(gr_wind_at(world, gr_v3(0, 2, 0)), gr_v3(-8, 0, 2), 1e-5);
    assert_near3(gr_wind_at(world, gr_v3(0, 3, 0)), gr_v3(-4, 0, 2), 1e-5);
    assert_near3(gr_wind_at(world, gr_v3(0, 4, 0)), gr_v3(0, 0, 2), 0);
    assert_near3(gr_wind_at(world, gr_v3(51, 0, 0)), gr_v3(-1, 0, -5), 1e-5);
    gr_entity fan = gr_world_find(world, "fan");
    assert_ok(gr_entity_place(world, fan, gr_transform_at(gr_v3(0, 20, 0), gr_quat_identity()), NULL));
    assert_near3(gr_wind_at(world, gr_v3(0, 20, 0)), gr_v3(0, 0, -6), 1e-5);
    assert_ok(gr_entity_destroy(world, fan, NULL));
    assert_near3(gr_wind_at(world, gr_v3(0, 20, 0)), gr_v3(0, 0, 2), 0);
}

static void a_blast_blows_as_it_arrives_swings_back_and_dies(void **state) {
    gr_world *world = start(*state, "entities: []");
    assert_ok(gr_world_blast(world, gr_splat(0), &(gr_blast_def){20, 400, 60, 0}, gr_no_entity(), NULL));
    gr_vec3 point = gr_v3(10.5f, 0, 0);
    run_world(world, 10);
    assert_near3(gr_wind_at(world, point), gr_splat(0), 0);
    run_world(world, 4);
    assert_between(gr_wind_at(world, point).x, 15, 25);
    run_world(world, 26);
    assert_between(gr_wind_at(world, point).x, -10, -3);
    run_world(world, 92);
    assert_near3(gr_wind_at(world, point), gr_splat(0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(gusts_vary_about_the_mean_and_drift_downwind),
        arena_test(volumes_go_with_their_entities),
        arena_test(a_blast_blows_as_it_arrives_swings_back_and_dies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
