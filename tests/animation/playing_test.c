// The animation system, on an arm whose poses are easy to work out: see tests/golden/sources/arm.dae.
#include <grouser/animation.h>
#include <grouser/world_state.h>

#include "base/random.h"
#include "tests/support/compiled_scene.h"
#include "tests/support/test.h"

#define DT (1.0f / 60)

static void destroy_world(void *world) { gr_world_destroy(world); }

static const gr_assets *compile(gr_arena *arena, const char *entities) {
    return compile_scene(
        arena,
        gr_arena_format(arena, "models: {arm: {source: '%s/tests/golden/sources/arm.dae'}}\nentities: [%s]",
                        GROUSER_SOURCE_DIR, entities));
}

static gr_world *start(gr_arena *arena, const gr_assets *assets) {
    gr_world *world = NULL;
    assert_ok(gr_world_create(NULL, &world, NULL));
    gr_arena_defer(arena, destroy_world, world);
    assert_true(gr_assets_are_animated(assets));
    assert_ok(gr_animation_attach(world, NULL));
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    return world;
}

static void run(gr_world *world, int steps) {
    for (int i = 0; i < steps; i++) {
        assert_ok(gr_world_step(world, DT, NULL));
    }
}

static gr_vec3 hand_of(const gr_world *world, const char *name) {
    gr_transform place;
    assert_ok(gr_entity_bone(world, gr_world_find(world, name), "hand", &place, NULL));
    return place.position;
}

static gr_vec3 hand_at(float degrees, float slid) {
    return gr_v3(slid - gr_sin(degrees * GR_DEGREE), 1.0f + gr_cos(degrees * GR_DEGREE), 0.0f);
}

static gr_vec3 place_of(const gr_world *world, const char *name) {
    return gr_entity_transform(world, gr_world_find(world, name), 1.0f).position;
}

static void play(gr_world *world, const char *name, gr_animation animation) {
    assert_ok(gr_entity_play(world, gr_world_find(world, name), &animation, NULL));
}

static void clips_loop_hold_and_run_backward(void **state) {
    gr_world *world =
        start(*state, compile(*state, "{name: a, model: arm, animation: bend},"
                                      "{name: b, model: arm, animation: {clip: bend, loop: false}},"
                                      "{name: c, model: arm, animation: {clip: bend, speed: -0.5}}"));
    gr_playing playing;
    run(world, 80);
    assert_near3(hand_of(world, "a"), hand_at(30, 0), 1e-3);
    assert_near3(hand_of(world, "b"), hand_at(90, 0), 1e-3);
    assert_near3(hand_of(world, "c"), hand_at(30, 0), 1e-3);
    assert_true(gr_entity_playing(world, gr_world_find(world, "b"), 0, &playing) && playing.finished);
    assert_true(gr_entity_playing(world, gr_world_find(world, "a"), 0, &playing) && !playing.finished);
    assert_false(gr_entity_playing(world, gr_world_find(world, "a"), 1, &playing));
    gr_error error;
    assert_int_equal(
        gr_entity_play(world, gr_world_find(world, "a"), &(gr_animation){.clip = "wafe"}, &error),
        GR_ERROR_NOT_FOUND);
    assert_contains(error.message, "did you mean 'wave'");
    assert_int_equal(
        gr_entity_play(world, gr_world_find(world, "a"), &(gr_animation){"wave", .speed = NAN}, NULL),
        GR_ERROR_ARGUMENT);
}

static void fades_blend_and_layers_add_up(void **state) {
    gr_world *world = start(
        *state,
        compile(*state, "{name: a, model: arm, animation: {clip: bend, time: 1, speed: 0, loop: false}}"));
    gr_bone_matrix matrices[4];
    play(world, "a", (gr_animation){"slide", .speed = 1, .fade = 1});
    run(world, 30);
    assert_near3(hand_of(world, "a"), hand_at(45, 0.25f), 1e-3);
    // A fade that is cut short makes no jump.
    play(world, "a", (gr_animation){"wave", .fade = 0.5f});
    assert_near3(hand_of(world, "a"), hand_at(45, 0.25f), 1e-3);
    play(world, "a", (gr_animation){"bend", .time = 1});
    play(world, "a", (gr_animation){"slide", .time = 2, .layer = 2});
    assert_near3(hand_of(world, "a"), hand_at(90, 2), 1e-3);
    play(world, "a", (gr_animation){.fade = 1, .layer = 2});
    run(world, 30);
    assert_near3(hand_of(world, "a"), hand_at(90, 1), 1e-3);
    play(world, "a", (gr_animation){0});
    run(world, 31);
    assert_false(gr_entity_skinning(world, gr_world_find(world, "a"), 1.0f, matrices));
}

static void skinning_blends_steps_and_coarsens_with_distance(void **state) {
    gr_world *world = start(*state, compile(*state, "{name: a, model: arm, animation: slide}"));
    gr_entity arm = gr_world_find(world, "a");
    gr_bone_matrix matrices[4];
    run(world, 9);
    assert_true(gr_entity_skinning(world, arm, 0.5f, matrices));
    assert_near3(matrices[1].origin, gr_v3(8.5f * DT, 0, 0), 5e-4);
    assert_ok(gr_world_set_viewer(world, gr_v3(1000, 0, 0), NULL));
    for (int again = 0; again < 2; again++) {
        assert_true(gr_entity_skinning(world, arm, 1.0f, matrices));
        assert_near3(matrices[1].origin, gr_v3(8 * DT, 0, 0), 5e-4);
    }
    assert_near3(hand_of(world, "a"), hand_at(0, 9 * DT), 5e-4);
}

static void riders_follow_and_push(void **state) {
    gr_world *world = start(
        *state,
        compile(*state,
                "{name: a, model: arm, scale: 2, animation: {clip: bend, loop: false}, position: [0, 0, 9],"
                " children: [{name: lamp, bone: hand, position: [0, 1, 0]}]},"
                "{name: b, model: arm, animation: {clip: slide, loop: false}, children: [{name: blade, bone: "
                "hand, box: 0.5}]},"
                "{name: ball, sphere: 0.2, position: [1, 2, 0], body: {gravity_scale: 0}},"
                "{name: c, model: arm, animation: bend, position: [0, 0, -9], body: {gravity_scale: 0, "
                "velocity: [0, 0, -1]},"
                " children: [{name: shield, bone: hand, box: 0.5}]}"));
    assert_near3(place_of(world, "lamp"), gr_v3(0, 5, 9), 1e-3);
    run(world, 40);
    assert_near3(place_of(world, "shield"), gr_add(hand_at(60, 0), gr_v3(0, 0, -9 - 40 * DT)), 1e-3);
    assert_near3(place_of(world, "blade"), hand_at(0, 40 * DT), 1e-3);
    run(world, 140);
    assert_near3(place_of(world, "lamp"), gr_v3(-3, 2, 9), 2e-3);
    assert_near3(place_of(world, "blade"), hand_at(0, 2), 1e-3);
    assert_between(place_of(world, "ball").x, 3.2, 5);
    assert_ok(gr_entity_set_parent(world, gr_world_find(world, "lamp"), gr_no_entity(), NULL));
    play(world, "a", (gr_animation){"wave", .speed = 1});
    run(world, 5);
    assert_near3(place_of(world, "lamp"), gr_v3(-3, 2, 9), 2e-3);
}

static uint64_t hash_of(gr_world *world) {
    uint64_t hash = 0;
    assert_ok(gr_world_hash(world, &hash, NULL));
    return hash;
}

// By its step, so that any world does the same. An arm that is gone refuses clips and riders.
static void meddle(gr_world *world) {
    static const char *const clips[] = {"bend", "slide", "wave", NULL};
    uint64_t dice = gr_mix_bits(gr_world_steps(world) + 1);
    gr_entity arm = gr_world_find(world, dice & 1 ? "a" : "b");
    gr_entity glove = gr_world_find(world, "glove");
    gr_entity spare = gr_world_find(world, "spare");
    gr_animation animation = {clips[dice >> 1 & 3], 0,         dice & 8 ? 1 : -2, (float)(dice >> 4 & 3) / 3,
                              dice >> 6 & 3,        dice & 256};
    gr_spawn_def def = gr_default_spawn_def();
    def.name = "spare";
    switch (dice >> 16 & 15) {
    case 0:
        gr_entity_ride(world, glove, arm, "elbow", gr_transform_identity(), NULL);
        break;
    case 1:
        assert_ok(gr_entity_set_parent(world, glove, gr_no_entity(), NULL));
        break;
    case 2:
        assert_ok(spare.generation ? gr_entity_destroy(world, spare, NULL)
                                   : gr_world_spawn(world, &def, &spare, NULL));
        gr_entity_ride(world, spare, arm, "hand", gr_transform_identity(), NULL);
        break;
    case 3:
        assert_ok(gr_entity_set_state(world, gr_world_find(world, "b"), dice & 512 ? "whole" : "gone", NULL));
        break;
    default:
        gr_entity_play(world, arm, &animation, NULL);
    }
}

static void a_restored_world_goes_on_with_the_same_bits(void **state) {
    const gr_assets *assets = compile(
        *state, "{name: a, model: arm, animation: wave, children: [{name: glove, bone: hand, box: 0.3}]},"
                "{name: b, position: [5, 0, 0], states: {whole: {model: arm}, gone: {box: 1}}}");
    gr_world *world = start(*state, assets);
    gr_world *joiner = start(*state, assets);
    uint64_t before = hash_of(world);
    play(world, "a", (gr_animation){"wave", .speed = 2});
    assert_int_not_equal(hash_of(world), before);
    gr_world_state *saved = NULL;
    for (int round = 0; round < 60; round++) {
        uint64_t hashes[7];
        assert_ok(gr_world_save(world, &saved, NULL));
        gr_world *runs[] = {world, joiner, world};
        for (size_t i = 0; i < GR_COUNT(runs); i++) {
            assert_ok(i ? gr_world_restore(runs[i], saved, NULL) : GR_OK);
            for (size_t step = 0; step < GR_COUNT(hashes); step++) {
                run(runs[i], 1);
                meddle(runs[i]);
                hashes[step] = i ? hashes[step] : hash_of(world);
                assert_int_equal(hash_of(runs[i]), hashes[step]);
            }
        }
    }
    gr_world_state_destroy(saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(clips_loop_hold_and_run_backward),
        arena_test(fades_blend_and_layers_add_up),
        arena_test(skinning_blends_steps_and_coarsens_with_distance),
        arena_test(riders_follow_and_push),
        arena_test(a_restored_world_goes_on_with_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
