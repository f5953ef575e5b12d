// Particles, as an engine's renderer gets them.
#include <grouser/particles.h>
#include <grouser/world_state.h>

#include "tests/support/compiled_scene.h"
#include "tests/support/effects_memory.h"
#include "tests/support/plain_tank.h"
#include "tests/support/test.h"
#include "tests/support/world_stage.h"

static gr_world *start_at(gr_arena *arena, const gr_assets *assets, gr_quality quality) {
    gr_world *world = stage_world(arena, NULL);
    gr_effects_def def = gr_default_effects_def();
    def.quality = quality;
    assert_ok(gr_effects_attach(world, &def, NULL));
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    return world;
}

static gr_world *start(gr_arena *arena, const char *text) {
    return start_at(arena, compile_scene(arena, text), GR_QUALITY_HIGH);
}

typedef struct cloud {
    gr_particle *items;
    uint32_t count;
    gr_aabb bounds;
} cloud;

static cloud cloud_of(gr_arena *arena, const gr_world *world, const char *name) {
    const gr_particle_effect *effect = gr_find_particle_effect(gr_world_scene(world), name);
    uint32_t count = gr_particle_count(world);
    cloud found = {gr_new(arena, gr_particle, count), 0, gr_aabb_empty()};
    assert_int_equal(gr_list_particles(world, 1.0f, found.items, count), count);
    for (uint32_t i = 0; i < count; i++) {
        if (found.items[i].layer == effect->layers) {
            found.bounds = gr_aabb_add(found.bounds, found.items[i].position);
            found.items[found.count++] = found.items[i];
        }
    }
    return found;
}

static void cue(gr_world *world, gr_cue_type type, const char *name, const char *entity) {
    assert_ok(gr_world_cue(world, &(gr_cue){type, name, .entity = gr_world_find(world, entity)}, NULL));
}

static void rates_bursts_and_lives_set_the_count(void **state) {
    gr_world *world = start(*state, "particles:\n"
                                    "  steady: {rate: 100, life: 2}\n"
                                    "  late: {rate: 90, life: 9, delay: 1, duration: 0.5}\n"
                                    "  salvo: {burst: 7, every: 0.5, duration: 1.2, life: 9}\n"
                                    "  blink: {burst: 3, life: 0.01}\n"
                                    "entities: [{particles: [steady, late, salvo, blink]}]");
    assert_near(cloud_of(*state, world, "steady").count, 200, 1);
    run_world(world, 1);
    assert_int_equal(cloud_of(*state, world, "blink").count, 3);
    run_world(world, 44);
    assert_int_equal(cloud_of(*state, world, "blink").count, 0);
    assert_int_equal(cloud_of(*state, world, "late").count, 0);
    assert_int_equal(cloud_of(*state, world, "salvo").count, 14);
    run_world(world, 255);
    assert_near(cloud_of(*state, world, "steady").count, 200, 1);
    assert_int_equal(cloud_of(*state, world, "late").count, 45);
    assert_int_equal(cloud_of(*state, world, "salvo").count, 21);
}

static void they_fall_drift_spread_and_land(void **state) {
    gr_world *world =
        start(*state, "wind: {velocity: [4, 0, 0], gusts: 0}\n"
                      "particles:\n"
                      "  thrown: {burst: 1, life: 9, speed: 10, direction: [0, 0, -1], gravity: 1}\n"
                      "  blown: {burst: 5000, life: 9, speed: 0, drag: 2, wind: 0.5}\n"
                      "  ring: {burst: 300, life: 9, speed: [2, 3], spread: [90, 90]}\n"
                      "  cone: {burst: 300, life: 9, speed: 2, spread: 30}\n"
                      "  dropped: {burst: 9, life: 9, speed: 0, gravity: 1, bounce: 0}\n"
                      "entities:\n"
                      "  - {box: [9, 2, 9], position: [0, -3, 0]}\n"
                      "  - {rotation: [0, 90, 0], particles: [thrown, blown, ring, cone, dropped]}");
    run_world(world, 61);
    assert_near3(cloud_of(*state, world, "thrown").items->position, gr_v3(-10, -4.9f, 0), 0.1);
    cloud blown = cloud_of(*state, world, "blown");
    assert_near3(blown.bounds.min, gr_v3(2 - (1 - expf(-2)), 0, 0), 0.02);
    assert_near3(blown.bounds.max, blown.bounds.min, 1e-6);
    assert_near3(cloud_of(*state, world, "ring").bounds.max, gr_v3(2.9f, 0, 2.9f), 0.2);
    assert_near3(cloud_of(*state, world, "cone").bounds.min, gr_v3(-1, sqrtf(3), -1), 0.1);
    assert_near(cloud_of(*state, world, "dropped").bounds.min.y, -2, 1e-4);
}

static void curves_and_frames_follow_the_age(void **state) {
    gr_world *world =
        start(*state, "particles:\n"
                      "  a: {burst: 1, life: 2, speed: 6, stretch: 0.1, size: [1, 3, 0], opacity: {0.5: 0.4, "
                      "1: 0}, glow: 2,\n"
                      "      color: [[1, 0, 0], '#0000ff'], frames: [3, 3], texture: " GROUSER_SOURCE_DIR
                      "/tests/golden/sources/cloth.png}\n"
                      "  b: {like: a, scale: 2}\n"
                      "entities: [{particles: [a, b]}]");
    run_world(world, 31);
    gr_particle a = *cloud_of(*state, world, "a").items;
    assert_near(a.size, 2, 1e-4);
    assert_near3(gr_v3(a.color.x, a.color.z, a.color.w), gr_v3(0.75f, 0.25f, 0.4f), 1e-4);
    assert_near3(gr_v3(a.glow, a.frame, a.streak.y), gr_v3(2, 2, 0.6f), 1e-4);
    assert_ptr_equal(a.texture, gr_world_scene(world)->textures);
    gr_particle b = *cloud_of(*state, world, "b").items;
    assert_near3(gr_v3(b.size, b.position.y, b.frame), gr_v3(4, 6, 2), 1e-3);
    gr_list_particles(world, 0.5f, &a, 1);
    assert_near(a.position.y, 2.95, 1e-4);
}

static const char switchboard[] = "particles:\n"
                                  "  leak: {rate: 60, life: 0.5, speed: 0}\n"
                                  "  bang: {burst: 10, life: 5, speed: 0}\n"
                                  "  echo: {burst: 10, life: 5, speed: 0, delay: 0.2}\n"
                                  "entities:\n"
                                  "  - {name: pipe, position: [5, 0, 0], particles: leak}\n"
                                  "  - {name: bare, position: [-5, 0, 0]}\n";

static void cues_start_and_stop_them(void **state) {
    gr_world *world = start(*state, switchboard);
    cue(world, GR_CUE_STOP_PARTICLES, NULL, "pipe");
    for (int i = 0; i < 40; i++) {
        cue(world, GR_CUE_PARTICLES, "leak", "bare");
        run_world(world, 1);
    }
    cloud leak = cloud_of(*state, world, "leak");
    assert_near(leak.count, 30, 1);
    assert_near(leak.bounds.max.x, -5, 0);

    cue(world, GR_CUE_PARTICLES, "leak", "pipe");
    cue(world, GR_CUE_PARTICLES, "echo", "bare");
    run_world(world, 1);
    cue(world, GR_CUE_PARTICLES, "bang", "bare");
    assert_ok(gr_entity_destroy(world, gr_world_find(world, "bare"), NULL));
    run_world(world, 40);
    assert_near(cloud_of(*state, world, "leak").bounds.min.x, 5, 0);
    assert_near(cloud_of(*state, world, "bang").bounds.max.x, -5, 0);
    assert_int_equal(cloud_of(*state, world, "echo").count, 10);

    // A server would not fail on it.
    cue(world, GR_CUE_PARTICLES, "smok", "pipe");
    run_world(world, 1);
    assert_int_equal(cloud_of(*state, world, "smoke").count, 0);
}

static void a_rollback_neither_repeats_nor_hurries_them(void **state) {
    gr_world *world = start(*state, switchboard);
    gr_world_state *saved = NULL;
    run_world(world, 5);
    assert_ok(gr_world_save(world, &saved, NULL));
    for (int pass = 0; pass < 3; pass++) {
        assert_ok(gr_world_restore(world, saved, NULL));
        cue(world, GR_CUE_PARTICLES, "bang", "bare");
        cue(world, GR_CUE_PARTICLES, pass == 0 ? "leak" : "echo", "bare");
        run_world(world, 6);
        assert_near(cloud_of(*state, world, "bang").items->age, 5 / 60.0 / 5, 1e-5);
    }
    run_world(world, 90);
    assert_int_equal(cloud_of(*state, world, "bang").count, 10);
    assert_int_equal(cloud_of(*state, world, "echo").count, 10);
    assert_near(cloud_of(*state, world, "leak").bounds.min.x, 5, 0);

    // A longer jump starts afresh, and brings back what was removed since.
    assert_ok(gr_entity_destroy(world, gr_world_find(world, "pipe"), NULL));
    run_world(world, 40);
    assert_ok(gr_world_restore(world, saved, NULL));
    assert_int_equal(cloud_of(*state, world, "bang").count, 0);
    assert_near(cloud_of(*state, world, "leak").count, 30, 1);
    gr_world_state_destroy(saved);
}

static void a_world_without_them_has_the_same_states(void **state) {
    const gr_assets *assets = compile_scene(
        *state,
        "wind: [3, 0, 0]\n"
        "entities:\n"
        "  - {box: 1, body: {}, particles: fire, actions: [{on: timer, every: 0.1, particles: explosion}]}");
    gr_world *worlds[] = {start_at(*state, assets, GR_QUALITY_HIGH), stage_world(*state, NULL)};
    assert_ok(gr_world_start(worlds[1], assets, assets->scenes, NULL));
    gr_world_state *saved = NULL;
    for (int i = 0; i < 2; i++) {
        uint64_t hashes[2];
        for (int w = 0; w < 2; w++) {
            run_world(worlds[w], 20);
            assert_ok(gr_world_hash(worlds[w], &hashes[w], NULL));
        }
        assert_true(hashes[0] == hashes[1]);
        assert_ok(gr_world_save(worlds[i], &saved, NULL));
        assert_ok(gr_world_restore(worlds[1 - i], saved, NULL));
    }
    assert_true(gr_particle_count(worlds[0]) > 500 && gr_particle_count(worlds[1]) == 0);
    gr_world_state_destroy(saved);
}

static void quality_and_distance_thin_them(void **state) {
    const gr_assets *assets =
        compile_scene(*state, "particles: {a: {rate: 400, life: 1}, flood: {burst: 1000000}}\n"
                              "entities: [{name: a, particles: a}]");
    assert_near(gr_particle_count(start_at(*state, assets, GR_QUALITY_MEDIUM)), 200, 1);
    gr_world *world = start_at(*state, assets, GR_QUALITY_LOW);
    assert_near(gr_particle_count(world), 100, 1);
    assert_ok(gr_world_set_viewer(world, gr_v3(150, 0, 0), NULL));
    run_world(world, 70);
    assert_int_equal(gr_particle_count(world), 0);
    assert_ok(gr_world_set_viewer(world, gr_v3(50, 0, 0), NULL));
    run_world(world, 16);
    assert_near(gr_particle_count(world), 100, 1);
    cue(world, GR_CUE_PARTICLES, "flood", "a");
    run_world(world, 1);
    assert_near(gr_particle_count(world), 8192, 1);
}

static gr_world *start_tank(gr_arena *arena, const char *surface, const char *keys) {
    return start(arena, gr_arena_format(arena,
                                        "models: {tank: {source: '%s/tank.obj', vehicle: auto}}\n"
                                        "particles: {dust: {rate: 100, speed: 0}, mud: dust, spray: dust}\n"
                                        "entities:\n"
                                        "  - {box: [400, 2, 400], position: [0, -1, 0], surface: %s}\n"
                                        "  - {name: tank, model: tank, particles: tracks, %s}",
                                        samples_folder(arena), surface, keys));
}

static void tracks_raise_them_by_speed_and_surface(void **state) {
    const char *const surfaces[] = {"plain", "mud", "water"};
    const char *const effects[] = {"dust", "mud", "spray"};
    for (int i = 0; i < 3; i++) {
        gr_world *world = start_tank(
            *state, surfaces[i], gr_arena_format(*state, "drive: {left: 0.%d, right: 0.%d}", i + 2, i + 2));
        run_world(world, 240);
        gr_entity_view tank = view_of(world, gr_world_find(world, "tank"));
        float expected = 2 * 100 * gr_vehicle_track_speed(tank.vehicle, 0) / GR_TRACK_SPEED_OF_RATE;
        cloud raised = cloud_of(*state, world, effects[i]);
        assert_int_equal(raised.count, gr_particle_count(world));
        assert_between(raised.count, gr_max(0.85f * expected, 20), 1.15f * expected);
        assert_near(raised.bounds.min.y, 0, 0.15);
        assert_near(raised.bounds.max.y, 0, 0.15);
        assert_between(gr_aabb_size(raised.bounds).x, 2, 4);
        cue(world, GR_CUE_STOP_PARTICLES, GR_TRACK_PARTICLES, "tank");
        run_world(world, 61);
        assert_int_equal(gr_particle_count(world), 0);
    }
    const char *const idle[] = {"drive: {brake: 1}", "position: [0, 99, 0], drive: {left: 1, right: 1}"};
    for (int i = 0; i < 2; i++) {
        gr_world *world = start_tank(*state, "plain", idle[i]);
        run_world(world, 120);
        assert_int_equal(gr_particle_count(world), 0);
    }
}

// A half-track's tyres are ahead of its tracks, and each adds a track's share.
static void tyres_raise_them_too(void **state) {
    const gr_assets *compiled = compile_scene(
        *state,
        gr_arena_format(*state,
                        "models: {tank: {source: '%s/tank.obj', vehicle: auto}}\n"
                        "particles: {dust: {rate: 1000, life: 0.1, speed: 0}}\n"
                        "entities:\n"
                        "  - {box: [400, 2, 400], position: [0, -1, 0]}\n"
                        "  - {name: tank, model: tank, particles: tracks, drive: {left: 0.4, right: 0.4}}",
                        samples_folder(*state)));
    gr_assets assets = *compiled;
    assets.models = plain_tank(*state, 6.0f);
    give_tyres(*state, assets.models);
    gr_world *world = start_at(*state, &assets, GR_QUALITY_HIGH);
    run_world(world, 240);
    gr_entity tank = gr_world_find(world, "tank");
    gr_transform hull = gr_entity_transform(world, tank, 1.0f);
    cloud dust = cloud_of(*state, world, "dust");
    uint32_t at_tyres = 0;
    for (uint32_t i = 0; i < dust.count; i++) {
        gr_vec3 place = gr_untransform_point(hull, dust.items[i].position);
        if (place.z < -3.0f) {
            assert_near3(gr_v3(fabsf(place.x), dust.items[i].position.y, 0), gr_v3(1.2f, 0, 0), 0.1);
            at_tyres++;
        }
    }
    float expected =
        2 * 100 * gr_vehicle_track_speed(view_of(world, tank).vehicle, 0) / GR_TRACK_SPEED_OF_RATE;
    assert_between(at_tyres, gr_max(0.85f * expected, 20), 1.15f * expected);
}

static void an_emitter_follows_its_node(void **state) {
    gr_world *world = start(*state, gr_arena_format(*state,
                                                    "models: {tank: {source: '%s/tank.obj', vehicle: auto}}\n"
                                                    "particles: {dot: {rate: 600, life: 0.02, speed: 0}}\n"
                                                    "entities:\n"
                                                    "  - {name: tank, model: tank, body: {motion: static}, "
                                                    "particles: {effect: dot, node: muzzle, at: [0, 0, -1]}}",
                                                    samples_folder(*state)));
    gr_entity tank = gr_world_find(world, "tank");
    assert_ok(gr_entity_snap_joint(world, tank, "turret", 1.0f, NULL));
    run_world(world, 5);
    gr_transform muzzle;
    assert_ok(gr_entity_node(world, tank, "muzzle", &muzzle, NULL));
    assert_near3(cloud_of(*state, world, "dot").bounds.max, gr_transform_point(muzzle, gr_v3(0, 0, -1)),
                 1e-4);
}

static void memory_may_run_out_anywhere(void **state) {
    const gr_assets *assets = compile_scene(
        *state,
        "entities:\n"
        "  - {box: 1, body: {}, particles: fire, wind: {radius: 3}}\n"
        "  - actions: [{on: timer, every: 0.02, blast: {}}, {on: timer, every: 0.02, particles: explosion},\n"
        "              {on: timer, every: 0.04, remove: true}]");
    starve_effects(assets, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(rates_bursts_and_lives_set_the_count),
        arena_test(they_fall_drift_spread_and_land),
        arena_test(curves_and_frames_follow_the_age),
        arena_test(cues_start_and_stop_them),
        arena_test(a_rollback_neither_repeats_nor_hurries_them),
        arena_test(a_world_without_them_has_the_same_states),
        arena_test(quality_and_distance_thin_them),
        arena_test(tracks_raise_them_by_speed_and_surface),
        arena_test(tyres_raise_them_too),
        arena_test(an_emitter_follows_its_node),
        arena_test(memory_may_run_out_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
