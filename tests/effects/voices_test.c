// Sound, as an engine's mixer gets it.
#include <grouser/sound.h>
#include <grouser/world_state.h>

#include "asset/defaults.h"
#include "formats/pack/write/write.h"
#include "tests/support/compiled_scene.h"
#include "tests/support/effects_memory.h"
#include "tests/support/sample_assets.h"
#include "tests/support/test.h"
#include "tests/support/world_stage.h"

#define BEEP "'" GROUSER_SOURCE_DIR "/tests/fuzz/files/beep.wav'" // a quarter of a second
#define SOUNDS \
    "sounds: {bang: {file: " BEEP ", pitch: 0.25, variety: 0.1}, hum: {file: " BEEP \
    ", loop: true, far: 100}}\n"

static gr_world *start_at(gr_arena *arena, const gr_assets *assets, gr_quality quality) {
    gr_world *world = stage_world(arena, NULL);
    assert_ok(gr_effects_attach(world, &(gr_effects_def){quality}, NULL));
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    return world;
}

static gr_world *start(gr_arena *arena, const char *text) {
    return start_at(arena, compile_scene(arena, text), GR_QUALITY_HIGH);
}

typedef struct chorus {
    gr_voice voices[GR_MAX_VOICES];
    uint32_t count;
} chorus;

static chorus heard_at(const gr_world *world, float x) {
    chorus heard = {0};
    heard.count = gr_listen(world, gr_transform_at(gr_v3(x, 0, 0), gr_quat_identity()), heard.voices);
    return heard;
}

static void cue(gr_world *world, gr_cue_type type, const char *name, const char *entity) {
    assert_ok(gr_world_cue(world, &(gr_cue){type, name, .entity = gr_world_find(world, entity)}, NULL));
}

static void samples_are_loaded_only_on_request(void **state) {
    const gr_scene *bare = compile_scene_with(*state, SOUNDS, GR_LOAD_ALL & ~GR_LOAD_SOUNDS)->scenes;
    assert_null(gr_find_sound(bare, "bang")->waveform.samples);
    assert_int_equal(gr_find_sound(bare, "bang")->waveform.frames, 2000);
    const gr_scene *whole = compile_scene_with(*state, SOUNDS, GR_LOAD_ALL)->scenes;
    assert_non_null(gr_find_sound(whole, "bang")->waveform.samples);
    assert_ptr_equal(gr_find_sound(whole, "bang")->waveform.samples,
                     gr_find_sound(whole, "hum")->waveform.samples);
    assert_null(gr_find_sound(whole, "hiss"));
}

static void a_pack_that_overstates_its_samples_is_refused(void **state) {
    static const int16_t samples[4] = {1, 2, 3, 4};
    gr_sound sound = {
        "a", {12345, 1, 4, .samples = samples}, .pitch = 1, .near_distance = 1, .far_distance = 2, .revs = 1};
    gr_scene scene = gr_blank_scene("main");
    scene.effects = &(gr_scene_effects){.sounds = &sound, .sound_count = 1};
    gr_bytes bytes;
    assert_ok(gr_link_pack(
        *state, &(gr_pack_contents){.scenes = &scene, .scene_count = 1, .uncompressed = true}, &bytes, NULL));
    gr_pack *pack;
    assert_ok(gr_open_pack_in(*state, bytes, &pack, NULL));
    assert_ok(gr_pack_verify(pack, NULL));

    const uint32_t stated[] = {12345, 1, 4};
    for (size_t at = 0; at + sizeof stated <= bytes.size; at++) {
        if (memcmp(bytes.data + at, stated, sizeof stated) == 0) {
            bytes.data[at + 8]++;
        }
    }
    reseal_pack(bytes.data, bytes.size);
    assert_ok(gr_open_pack_in(*state, bytes, &pack, NULL));
    assert_int_equal(gr_pack_verify(pack, NULL), GR_ERROR_INPUT);
    assert_int_equal(gr_pack_load(pack, GR_LOAD_SOUNDS, &(gr_assets){0}, NULL), GR_ERROR_INPUT);
}

static void samples_are_packed_small_and_come_back_exactly(void **state) {
    enum { COUNT = 40000 };
    int16_t *samples = gr_new(*state, int16_t, COUNT);
    for (int i = 0; i < COUNT; i++) {
        float smooth = 20000.0f * gr_sin((i % 2 ? 0.0071f : 0.0113f) * (float)i);
        samples[i] = (int16_t)(i >= 99 ? smooth : i % 3 ? INT16_MAX : INT16_MIN);
    }
    gr_sound sound = {"a",
                      {8000, 2, COUNT / 2, .samples = samples},
                      .pitch = 1,
                      .near_distance = 1,
                      .far_distance = 2,
                      .ambient = true,
                      .revs = 1};
    gr_scene scene = gr_blank_scene("main");
    scene.effects = &(gr_scene_effects){.sounds = &sound, .sound_count = 1};
    gr_bytes bytes;
    gr_pack *pack;
    gr_assets assets;
    assert_ok(gr_link_pack(*state, &(gr_pack_contents){.scenes = &scene, .scene_count = 1}, &bytes, NULL));
    assert_true(bytes.size < gr_waveform_size(&sound.waveform) / 2);
    assert_ok(gr_open_pack_in(*state, bytes, &pack, NULL));
    assert_ok(gr_pack_load(pack, GR_LOAD_SOUNDS, &assets, NULL));
    assert_memory_equal(assets.scenes->effects->sounds->waveform.samples, samples, COUNT * sizeof *samples);
}

static void quality_keeps_the_loudest_few(void **state) {
    char *text = SOUNDS "entities:\n";
    for (int i = 0; i < 50; i++) {
        text = gr_arena_format(*state, "%s  - {sound: hum, position: [%d, 0, 0]}\n", text, 11 + i * 7 % 50);
    }
    const gr_assets *assets = compile_scene(*state, text);
    for (gr_quality quality = GR_QUALITY_LOW; quality <= GR_QUALITY_HIGH; quality++) {
        gr_world *world = start_at(*state, assets, quality);
        run_world(world, 10);
        chorus heard = heard_at(world, 0);
        assert_int_equal(heard.count, 8 << quality);
        for (uint32_t i = 0; i < heard.count; i++) {
            assert_near(heard.voices[i].distance, 11 + i, 1e-4);
            assert_near(heard.voices[i].gain, 10.0 / (11 + i), 1e-5);
            assert_near3(heard.voices[i].direction, gr_v3(1, 0, 0), 1e-6);
        }
        heard = heard_at(world, 45);
        for (uint32_t i = 1; i < heard.count; i++) {
            assert_true(heard.voices[i].level <= heard.voices[i - 1].level);
        }
    }
}

static void what_was_out_of_earshot_is_heard_once_either_moves(void **state) {
    gr_world *world = start(*state, SOUNDS "entities:\n"
                                           "  - {name: cart, position: [500, 0, 0]}\n"
                                           "  - {parent: cart, sound: {name: hum, at: [0, 3, 0]}}\n");
    run_world(world, 10);
    for (int x = 0; x < 1000; x += 7) {
        assert_int_equal(heard_at(world, (float)x).count, x > 400 && x < 600);
    }
    gr_transform beside = gr_transform_at(gr_v3(990, 0, 0), gr_quat_identity());
    assert_ok(gr_entity_place(world, gr_world_find(world, "cart"), beside, NULL));
    chorus heard = heard_at(world, 994);
    assert_int_equal(heard.count, 1);
    assert_near3(heard.voices[0].position, gr_v3(990, 3, 0), 1e-4);
}

static void a_loop_runs_once_and_restarts_in_its_place(void **state) {
    gr_world *world = start(*state, SOUNDS "entities: [{name: pipe, sound: {name: hum, at: [0, 3, 0]}}]");
    cue(world, GR_CUE_SOUND, "hum", "pipe");
    run_world(world, 10);
    assert_int_equal(heard_at(world, 0).count, 1);
    cue(world, GR_CUE_STOP_SOUND, NULL, "pipe");
    run_world(world, 4);
    assert_near(heard_at(world, 0).voices[0].gain, 0.5, 1e-4);
    run_world(world, 100);
    assert_int_equal(heard_at(world, 0).count, 0);
    cue(world, GR_CUE_SOUND, "hum", "pipe");
    run_world(world, 10);
    assert_int_equal(heard_at(world, 0).count, 1);
    assert_near(heard_at(world, 0).voices[0].position.y, 3, 0);
}

static void a_late_listener_gets_a_fresh_sound_from_its_beginning(void **state) {
    gr_world *world = start(*state, SOUNDS "entities: [{name: gun}]");
    cue(world, GR_CUE_SOUND, "bang", "gun");
    run_world(world, 5);
    gr_voice first = heard_at(world, 0).voices[0];
    assert_true(first.time == 0.0f && first.pitch != 0.25f && fabsf(first.pitch - 0.25f) <= 0.025f);
    run_world(world, 26);
    assert_near(heard_at(world, 0).voices[0].time, 0.5f * first.pitch, 1e-5);
    run_world(world, 40);
    assert_int_equal(heard_at(world, 0).count, 0);
}

static void a_rollback_repeats_nothing_and_brings_loops_back(void **state) {
    gr_world *world = start(*state, SOUNDS "entities:\n"
                                           "  - {name: gun}\n"
                                           "  - {name: pipe, sound: hum, position: [20, 0, 0]}\n"
                                           "  - {name: vent, sound: hum, position: [30, 0, 0]}\n");
    gr_world_state *saved = NULL;
    run_world(world, 10);
    assert_ok(gr_world_save(world, &saved, NULL));
    chorus before = heard_at(world, 0);
    uint64_t bang = 0;
    for (int pass = 0; pass < 3; pass++) {
        cue(world, GR_CUE_SOUND, "bang", "gun");
        cue(world, GR_CUE_STOP_SOUND, "hum", "vent");
        assert_ok(gr_entity_destroy(world, gr_world_find(world, "pipe"), NULL));
        run_world(world, 20);
        chorus heard = heard_at(world, 0);
        assert_int_equal(heard.count, 1);
        assert_true(pass == 0 || heard.voices[0].id == bang);
        bang = heard.voices[0].id;
        assert_ok(gr_world_restore(world, saved, NULL));
        assert_int_equal(heard_at(world, 0).count, 2);
    }
    run_world(world, 200);
    chorus after = heard_at(world, 0);
    assert_int_equal(after.count, 2);
    assert_true(after.voices[0].id == before.voices[0].id && after.voices[1].id == before.voices[1].id);
    gr_world_state_destroy(saved);
}

static void a_rollback_undoes_a_loop_that_was_cued_since(void **state) {
    gr_world *world = start(*state, SOUNDS "entities: [{name: pipe}]");
    gr_world_state *saved = NULL;
    assert_ok(gr_world_save(world, &saved, NULL));
    for (uint32_t steps = 1; steps < 3; steps++) {
        cue(world, GR_CUE_SOUND, "hum", "pipe");
        run_world(world, steps);
        assert_ok(gr_world_restore(world, saved, NULL));
        run_world(world, 20);
        assert_int_equal(heard_at(world, 0).count, 0);
        assert_ok(gr_world_restore(world, saved, NULL));
    }
    gr_world_state_destroy(saved);
}

static void a_flood_of_cues_leaves_room_for_the_next(void **state) {
    gr_world *world = start(*state, SOUNDS "entities: [{name: gun}]");
    for (int i = 0; i < 1000; i++) {
        cue(world, GR_CUE_SOUND, "bang", "gun");
    }
    run_world(world, 80);
    cue(world, GR_CUE_SOUND, "bang", "gun");
    run_world(world, 1);
    assert_int_equal(heard_at(world, 0).count, 1);
}

static void a_sound_follows_its_node(void **state) {
    gr_world *world =
        start(*state, gr_arena_format(*state,
                                      SOUNDS "models: {tank: {source: '%s/tank.obj', vehicle: auto}}\n"
                                             "entities: [{name: tank, model: tank, pose: {turret: 70}, "
                                             "sound: {name: hum, node: muzzle, at: [0, 0, -1]}}]",
                                      samples_folder(*state)));
    run_world(world, 10);
    gr_transform muzzle;
    assert_ok(gr_entity_node(world, gr_world_find(world, "tank"), "muzzle", &muzzle, NULL));
    assert_near3(heard_at(world, 0).voices[0].position, gr_transform_point(muzzle, gr_v3(0, 0, -1)), 1e-4);
}

static void listen_at_origin(const gr_world *world) { heard_at(world, 0); }

static void memory_may_run_out_anywhere(void **state) {
    const gr_assets *assets = compile_scene(
        *state, SOUNDS
        "entities:\n"
        "  - {box: 1, body: {}, sound: hum, position: [900, 0, 0]}\n"
        "  - sound: hum\n"
        "    actions: [{on: timer, every: 0.02, sound: bang}, {on: timer, every: 0.04, remove: true}]");
    starve_effects(assets, listen_at_origin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(samples_are_loaded_only_on_request),
        arena_test(a_pack_that_overstates_its_samples_is_refused),
        arena_test(samples_are_packed_small_and_come_back_exactly),
        arena_test(quality_keeps_the_loudest_few),
        arena_test(what_was_out_of_earshot_is_heard_once_either_moves),
        arena_test(a_loop_runs_once_and_restarts_in_its_place),
        arena_test(a_late_listener_gets_a_fresh_sound_from_its_beginning),
        arena_test(a_rollback_repeats_nothing_and_brings_loops_back),
        arena_test(a_rollback_undoes_a_loop_that_was_cued_since),
        arena_test(a_flood_of_cues_leaves_room_for_the_next),
        arena_test(a_sound_follows_its_node),
        arena_test(memory_may_run_out_anywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
