// Blast waves and cues, in a world without effects.
#include <grouser/blast.h>
#include <grouser/cues.h>
#include <grouser/world_state.h>

#include "tests/support/compiled_scene.h"
#include "tests/support/test.h"
#include "tests/support/world_stage.h"

static gr_world *start(gr_arena *arena, const char *text) {
    const gr_assets *assets = compile_scene(arena, text);
    gr_world *world = stage_world(arena, NULL);
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    return world;
}

static gr_vec3 velocity_of(const gr_world *world, const char *name) {
    return gr_body_velocity(gr_world_physics(world), view_of(world, gr_world_find(world, name)).body);
}

static uint64_t hash_of(gr_world *world) {
    uint64_t hash;
    assert_ok(gr_world_hash(world, &hash, NULL));
    return hash;
}

static void a_front_wakes_and_pushes_each_body_as_it_arrives(void **state) {
    gr_world *world =
        start(*state, "gravity: [0, 0, 0]\n"
                      "entities:\n"
                      "  - {name: near, box: 0.2, position: [5.1, 0, 0], body: {mass: 1}}\n"
                      "  - {name: far, box: 0.2, position: [0, 0, -15.1], body: {mass: 1}}\n"
                      "  - {name: wide, box: [0.2, 0.2, 0.6], position: [-5.1, 0, 0], body: {mass: 1}}\n"
                      "  - {name: edgewise, box: [0.2, 0.2, 0.6], position: [0, 0, 5.1], body: {mass: 1}}\n"
                      "  - {name: ball, sphere: 0.1, position: [0, -5.1, 0], body: {mass: 2}}\n"
                      "  - {name: beyond, box: 0.2, position: [0, 20.5, 0], body: {mass: 1}}\n");
    run_world(world, 60);
    assert_int_equal(gr_physics_awake_count(gr_world_physics(world)), 0);
    assert_ok(gr_world_blast(world, gr_splat(0), &(gr_blast_def){20, 100, 60, 0}, gr_no_entity(), NULL));
    run_world(world, 5);
    assert_int_equal(gr_physics_awake_count(gr_world_physics(world)), 0);
    run_world(world, 1);
    float gain = 100 * 0.745f * 0.745f * 0.04f;
    assert_near3(velocity_of(world, "near"), gr_v3(gain, 0, 0), 0.03f * gain);
    assert_near3(velocity_of(world, "wide"), gr_v3(-3 * gain, 0, 0), 0.1f * gain);
    assert_near3(velocity_of(world, "edgewise"), gr_v3(0, 0, gain), 0.07f * gain);
    assert_near3(velocity_of(world, "ball"), gr_v3(0, -gain * GR_PI / 8, 0), 0.01f * gain);
    run_world(world, 9);
    assert_near3(velocity_of(world, "far"), gr_splat(0), 0);
    run_world(world, 30);
    assert_near3(velocity_of(world, "far"), gr_v3(0, 0, -100 * 0.245f * 0.245f * 0.04f), 0.005);
    assert_near(velocity_of(world, "near").x, gain, 0.03f * gain);
    assert_int_equal(gr_physics_awake_count(gr_world_physics(world)), 5);

    uint32_t count;
    assert_near(gr_world_blasts(world, &count)->front, 45, 1e-3);
    run_world(world, 100);
    gr_world_blasts(world, &count);
    assert_int_equal(count, 0);
}

static void bodies_that_rush_inward_are_each_pushed_once(void **state) {
    gr_arena *arena = *state;
    const char *text = "gravity: [0, 0, 0]\nentities:\n";
    for (int i = 0; i < 20; i++) {
        text = gr_arena_format(arena,
                               "%s  - {name: b%d, sphere: 0.1, position: [%g, 0, 0], mask: 0, body: {mass: "
                               "1, velocity: [-50, 0, 0]}}\n",
                               text, i, 20 + 0.13 * i);
    }
    gr_world *world = start(arena, text);
    assert_ok(gr_world_blast(world, gr_splat(0), &(gr_blast_def){1000, 100, 60, 0}, gr_no_entity(), NULL));
    run_world(world, 20);
    for (int i = 0; i < 20; i++) {
        assert_near(velocity_of(world, gr_arena_format(arena, "b%d", i)).x, -50 + 0.98f * GR_PI, 0.05);
    }
}

static void walls_shelter_but_crates_and_the_source_do_not(void **state) {
    gr_world *world =
        start(*state, "gravity: [0, 0, 0]\n"
                      "entities:\n"
                      "  - {box: [60, 2, 60], position: [0, -1.1, 0]}\n"
                      "  - {name: barrel, box: [1, 0.2, 1], position: [0, 0.2, 0], actions: [{on: timer, "
                      "every: 0.01, once: true, blast: {lift: 1}, at: [0, -0.4, 0]}]}\n"
                      "  - {box: [0.2, 4, 4], position: [2, 2, 0]}\n"
                      "  - {name: hidden, box: 1, position: [4, 0.5, 0], body: {mass: 100}}\n"
                      "  - {box: [0.2, 4, 4], position: [-2, 2, 2]}\n"
                      "  - {name: half, box: 1, position: [-4, 0.5, 0], body: {mass: 100}}\n"
                      "  - {box: 1, position: [0, 0.5, -2], body: {mass: 1e6}}\n"
                      "  - {name: open, box: 1, position: [0, 0.5, -4], body: {mass: 100}}\n"
                      "  - {name: speck, sphere: 0.01, position: [0, 1, 1], body: {mass: 1e-6}}\n");
    run_world(world, 1);
    gr_vec3 open = velocity_of(world, "open");
    assert_near3(velocity_of(world, "hidden"), gr_splat(0), 0);
    assert_near(gr_length(velocity_of(world, "half")), 0.5f * gr_length(open), 0.02);
    assert_between(gr_length(open), 1.4, 1.9);
    assert_between(open.y / -open.z, 1, 1.3);
    assert_between(gr_length(velocity_of(world, "speck")), 99, 100.01);
}

static void a_front_in_flight_is_hashed_saved_and_restored(void **state) {
    const char *text = "entities:\n"
                       "  - {box: [60, 2, 60], position: [0, -1, 0]}\n"
                       "  - {name: low, box: 1, position: [8, 0.5, 0], body: {mass: 5}}\n"
                       "  - {name: high, box: 1, position: [8, 1.5, 0], body: {mass: 5}}\n";
    gr_world *world = start(*state, text);
    gr_world *other = start(*state, text);
    uint64_t calm = hash_of(world);
    assert_ok(gr_world_blast(world, gr_splat(0), &(gr_blast_def){12, 400, 20, 0.5f}, gr_no_entity(), NULL));
    assert_true(hash_of(world) != calm);
    run_world(world, 10);
    gr_world_state *saved = NULL;
    assert_ok(gr_world_save(world, &saved, NULL));
    run_world(world, 40);
    assert_between(velocity_of(world, "high").x, 1, 20);
    uint64_t expected = hash_of(world);
    gr_world *worlds[] = {world, other};
    for (size_t i = 0; i < GR_COUNT(worlds); i++) {
        assert_ok(gr_world_restore(worlds[i], saved, NULL));
        run_world(worlds[i], 40);
        assert_true(hash_of(worlds[i]) == expected);
    }
    gr_world_state_destroy(saved);
}

// Each thing is alone, at the same distance from a blast of its own. There, 100 N s are left for each m2.
static void it_breaks_what_a_contact_as_hard_would(void **state) {
    static const struct {
        const char *keys, *trigger;
        bool breaks;
    } things[] = {
        {"", "", true},
        {"", "min_speed: 1.9,", true},
        {"", "min_speed: 2.1,", false},
        {"", "with: other_thing,", false},
        {"strength: 95,", "", true},
        {"strength: 107,", "", false},
        {"strength: 95, body: {mass: 1e4},", "", true},
        {"strength: 107, body: {mass: 1e4},", "", false},
        {"body: {mass: 1e4},", "", false},
        {"children: [{box: [0.2, 9, 9], position: [-2, 0, 0]}],", "", false},
    };
    const char *text = "gravity: [0, 0, 0]\nentities:\n  - {name: other_thing}\n";
    for (int i = 0; i < (int)GR_COUNT(things); i++) {
        text = gr_arena_format(*state,
                               "%s  - {name: t%d, box: [0.1, 1, 1], position: [5, 0, %d], %s actions: "
                               "[{on: contact, %s remove: true}]}\n",
                               text, i, 30 * i, things[i].keys, things[i].trigger);
    }
    gr_world *world = start(*state, text);
    for (size_t i = 0; i < GR_COUNT(things); i++) {
        assert_ok(gr_world_blast(world, gr_v3(0, 0, 30.0f * (float)i), NULL, gr_no_entity(), NULL));
    }
    run_world(world, 3);
    for (int i = 0; i < (int)GR_COUNT(things); i++) {
        bool gone = !gr_entity_exists(world, gr_world_find(world, gr_arena_format(*state, "t%d", i)));
        assert_int_equal(10 * i + gone, 10 * i + things[i].breaks);
    }
}

static void barrels_set_each_other_off_across_a_restore(void **state) {
    const char *text =
        "prefabs:\n"
        "  barrel: {box: 1, strength: 50, actions: [{on: contact, blast: {}}, {on: contact, remove: true}]}\n"
        "entities:\n"
        "  - {name: a, prefab: barrel, position: [5, 0, 0]}\n"
        "  - {name: b, prefab: barrel, position: [11, 0, 0]}\n"
        "  - {name: c, prefab: barrel, position: [17, 0, 0]}\n"
        "  - {name: far, prefab: barrel, position: [25, 0, 0]}\n";
    gr_world *worlds[] = {start(*state, text), start(*state, text)};
    assert_ok(gr_world_blast(worlds[0], gr_splat(0), NULL, gr_no_entity(), NULL));
    gr_world_state *saved = NULL;
    for (int step = 0; step < 12; step++) {
        assert_ok(gr_world_save(worlds[0], &saved, NULL));
        assert_ok(gr_world_restore(worlds[1], saved, NULL));
        run_world(worlds[0], 1);
        run_world(worlds[1], 1);
        assert_true(hash_of(worlds[0]) == hash_of(worlds[1]));
    }
    gr_world_state_destroy(saved);
    uint32_t count;
    gr_world_blasts(worlds[1], &count);
    assert_int_equal(count, 4);
    assert_false(gr_entity_exists(worlds[1], gr_world_find(worlds[1], "c")));
    assert_true(gr_entity_exists(worlds[1], gr_world_find(worlds[1], "far")));
}

static void absurd_blasts_are_refused(void **state) {
    gr_world *world = start(*state, "entities: [{name: a}]");
    const gr_blast_def defs[] = {{0, 1, 1, 0}, {1001, 1, 1, 0}, {1, -1, 1, 0}, {1, 1, 0, 0}, {1, 1, 1, NAN}};
    for (size_t i = 0; i < GR_COUNT(defs); i++) {
        assert_int_equal(gr_world_blast(world, gr_splat(0), &defs[i], gr_no_entity(), NULL),
                         GR_ERROR_ARGUMENT);
    }
    assert_int_equal(gr_world_blast(world, gr_v3(0, NAN, 0), NULL, gr_no_entity(), NULL), GR_ERROR_ARGUMENT);
    for (int i = 0; i <= GR_MAX_BLASTS; i++) {
        assert_int_equal(gr_world_blast(world, gr_splat(0), NULL, gr_no_entity(), NULL),
                         i < GR_MAX_BLASTS ? GR_OK : GR_ERROR_LIMIT);
    }
}

static void cues_are_listed_for_one_step_and_change_no_hash(void **state) {
    gr_world *world = start(*state, "entities:\n"
                                    "  - name: shell\n"
                                    "    position: [1, 2, 3]\n"
                                    "    actions:\n"
                                    "      - {on: timer, every: 0.01, particles: sparks, at: [0, 1, 0]}\n"
                                    "      - {on: timer, every: 0.01, remove: true}\n");
    char name[] = "fire";
    gr_entity shell = gr_world_find(world, "shell");
    uint64_t before = hash_of(world);
    assert_ok(gr_world_cue(world, &(gr_cue){GR_CUE_SOUND, .name = name}, NULL));
    assert_int_equal(gr_world_cue(world, &(gr_cue){.name = name, .entity = shell, .node = "tip"}, NULL),
                     GR_ERROR_NOT_FOUND);
    assert_true(hash_of(world) == before);
    name[0] = 'w';
    run_world(world, 1);
    uint32_t count;
    const gr_listed_cue *cues = gr_world_cues(world, &count);
    assert_int_equal(count, 2);
    assert_string_equal(cues[0].cue.name, "fire");
    assert_string_equal(cues[1].cue.name, "sparks");
    assert_near3(gr_transform_point(cues[1].space, cues[1].cue.at), gr_v3(1, 3, 3), 0);
    assert_int_equal(gr_world_cue(world, &(gr_cue){.name = name, .entity = shell}, NULL), GR_ERROR_ARGUMENT);
    run_world(world, 1);
    gr_world_cues(world, &count);
    assert_int_equal(count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_front_wakes_and_pushes_each_body_as_it_arrives),
        arena_test(bodies_that_rush_inward_are_each_pushed_once),
        arena_test(walls_shelter_but_crates_and_the_source_do_not),
        arena_test(a_front_in_flight_is_hashed_saved_and_restored),
        arena_test(it_breaks_what_a_contact_as_hard_would),
        arena_test(barrels_set_each_other_off_across_a_restore),
        arena_test(absurd_blasts_are_refused),
        arena_test(cues_are_listed_for_one_step_and_change_no_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
