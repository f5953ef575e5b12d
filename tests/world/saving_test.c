// Saved states through the C API: refusals, failures, memory, and what an engine adds.
#include <grouser/script.h>

#include "compile/files.h"
#include "tests/support/test.h"
#include "tests/support/world_stage.h"
#include "world/save/save.h"

static const char ball_script[] = "local seen = {}\n"
                                  "return {update = function(self)\n"
                                  "  seen[scene.step() % 4] = self:position()\n"
                                  "  assert(scene.input('fail') == 0, 'told to fail')\n"
                                  "  self.data.height = seen[scene.step() % 4].y + math.random()\n"
                                  "end}";

static gr_assets *scripted_assets(gr_arena *arena) {
    gr_assets *assets = stage_assets(arena);
    assets->scenes->scripts =
        gr_copy(arena, gr_script_source, (&(gr_script_source){"ball.lua", ball_script}), 1);
    assets->scenes->script_count = 1;
    assets->scenes->entities[STAGE_BALL].script = 0;
    return assets;
}

static gr_status start_with(gr_world *world, const gr_assets *assets, gr_allocator allocator) {
#ifdef GROUSER_SCRIPT
    gr_scripts_def def = gr_default_scripts_def();
    def.allocator = allocator;
    GR_TRY(gr_scripts_attach(world, &def, NULL, NULL));
#else
    (void)allocator;
#endif
    GR_TRY(gr_world_start(world, assets, assets->scenes, NULL));
    return gr_entity_drive(world, gr_world_find(world, "tank"), (gr_drive){.left = 1, .right = 0.5f}, NULL);
}

static gr_world_def def_with(gr_allocator allocator) {
    gr_world_def def = gr_default_world_def();
    def.without_scripts = true;
    def.allocator = allocator;
    return def;
}

static gr_world *start(gr_arena *arena, const gr_assets *assets, gr_allocator allocator) {
    gr_world_def def = def_with(allocator);
    gr_world *world = stage_world(arena, &def);
    assert_ok(start_with(world, assets, allocator));
    return world;
}

static void destroy_state(void *state) { gr_world_state_destroy(state); }

static gr_world_state *save(gr_arena *arena, gr_world *world) {
    gr_world_state *saved = NULL;
    assert_ok(gr_world_save(world, &saved, NULL));
    gr_arena_defer(arena, destroy_state, saved);
    return saved;
}

static gr_bytes bytes_of(gr_arena *arena, const gr_world_state *saved) {
    size_t size = gr_world_state_write(saved, NULL, 0);
    gr_bytes bytes = {gr_new(arena, uint8_t, size), size};
    assert_int_equal(gr_world_state_write(saved, bytes.data, size), size);
    return bytes;
}

static uint64_t hash_of(gr_world *world) {
    uint64_t hash;
    assert_ok(gr_world_hash(world, &hash, NULL));
    return hash;
}

static uint64_t hash_after(gr_world *world, uint32_t steps) {
    run_world(world, steps);
    return hash_of(world);
}

static void a_broken_thing_is_whole_again_and_chains_are_as_they_were(void **state) {
    gr_world *world = start(*state, scripted_assets(*state), (gr_allocator){0});
    gr_entity tank = gr_world_find(world, "tank");
    run_world(world, 40);
    gr_world_state *saved = save(*state, world);
    gr_vec2 points[2][512] = {0};
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        hashes[i] = hash_after(world, 20);
        assert_true(gr_vehicle_chain_point_count(view_of(world, tank).vehicle, 0) <= GR_COUNT(points[i]));
        gr_vehicle_chain_points(view_of(world, tank).vehicle, 0, 0.5f, points[i]);
        assert_ok(gr_entity_set_state(world, tank, "wreck", NULL));
        assert_ok(gr_entity_destroy(world, gr_world_find(world, "tower"), NULL));
        assert_ok(gr_world_restore(world, saved, NULL));
        assert_string_equal(view_of(world, tank).state, "whole");
    }
    assert_true(hashes[0] == hashes[1]);
    assert_memory_equal(points[0], points[1], sizeof points[0]);
}

static void a_state_names_its_packs_and_others_are_refused(void **state) {
    gr_assets *assets = scripted_assets(*state);
    gr_assets *extra = stage_assets(*state);
    extra->checksum = 0xabc;
    gr_world *world = start(*state, assets, (gr_allocator){0});
    assert_ok(gr_world_add_pack(world, "desert", extra, NULL));
    run_world(world, 3);
    gr_world_state *saved = save(*state, world);
    gr_state_summary summary = gr_world_state_summary(saved);
    assert_true(summary.steps == 3 && summary.pack_count == 2 && strcmp(summary.scene, "main") == 0);
    assert_string_equal(gr_world_state_pack(saved, 1).name, "desert");
    assert_true(gr_world_state_pack(saved, 1).checksum == 0xabc && !gr_world_state_pack(saved, 2).name);

    gr_world *other = start(*state, assets, (gr_allocator){0});
    uint64_t before = hash_of(other);
    gr_error error;
    assert_int_equal(gr_world_restore(other, saved, &error), GR_ERROR_INPUT);
    assert_contains(error.message, "needs the pack 'desert'");
    assert_ok(gr_world_add_assets(other, stage_assets(*state), NULL));
    assert_int_equal(gr_world_restore(other, saved, &error), GR_ERROR_INPUT);
    assert_contains(error.message, "another pack");
    assert_true(hash_of(other) == before);
}

// Each change is sealed, so that it gets past the checksum to the reader.
static void a_refused_state_leaves_the_world_as_it_was(void **state) {
    const gr_assets *assets = scripted_assets(*state);
    gr_world *source = start(*state, assets, (gr_allocator){0});
    gr_world *world = start(*state, assets, (gr_allocator){0});
    run_world(source, 30);
    uint64_t expected = hash_after(world, 5);
    gr_world_state *home = save(*state, world);
    gr_bytes bytes = bytes_of(*state, save(*state, source));
    uint32_t refusals = 0;
    for (size_t at = 0; at < bytes.size; at += 23) {
        gr_world_state *changed;
        bytes.data[at] ^= 0xc1;
        assert_true(gr_world_state_read(bytes.data, bytes.size, NULL, &changed, NULL) != GR_OK && !changed);
        gr_seal_state(bytes.data, bytes.size);
        if (gr_world_state_read(bytes.data, bytes.size, NULL, &changed, NULL) == GR_OK) {
            bool refused = gr_world_restore(world, changed, NULL) != GR_OK;
            refusals += refused;
            assert_ok(refused ? GR_OK : gr_world_restore(world, home, NULL));
            assert_true(hash_of(world) == expected);
            gr_world_state_destroy(changed);
        }
        bytes.data[at] ^= 0xc1;
        gr_seal_state(bytes.data, bytes.size);
    }
    assert_true(refusals > 50);
    assert_true(hash_after(world, 25) == hash_of(source));
}

static void a_failed_world_is_mended_by_a_restore(void **state) {
#ifndef GROUSER_SCRIPT
    skip();
#endif
    gr_world *world = start(*state, scripted_assets(*state), (gr_allocator){0});
    gr_world_state *first = save(*state, world);
    uint64_t expected = hash_after(world, 10);
    assert_ok(gr_world_set_input(world, "fail", 1, NULL));
    assert_int_equal(gr_world_step(world, 0.01f, NULL), GR_ERROR_SCRIPT);
    assert_int_equal(gr_world_save(world, &first, NULL), GR_ERROR_ARGUMENT);
    assert_ok(gr_world_restore(world, first, NULL));
    assert_true(hash_after(world, 10) == expected);
}

static void churn(gr_world *world) {
    gr_spawn_def def = gr_default_spawn_def();
    def.what = "tank";
    def.transform.position.x = 40;
    assert_ok(gr_world_spawn(world, &def, NULL, NULL));
    assert_ok(gr_entity_set_joint(world, gr_world_find(world, "tower"), "turret", 1, NULL));
    assert_ok(gr_entity_set_state(world, gr_world_find(world, "tank"), "wreck", NULL));
    run_world(world, 20);
    assert_ok(gr_entity_destroy(world, gr_world_find(world, "tower"), NULL));
}

static void only_the_first_save_and_restore_allocate(void **state) {
    test_heap *heap = gr_new(*state, test_heap, 1);
    gr_world *world = start(*state, scripted_assets(*state), test_allocator(heap));
    run_world(world, 5);
    gr_world_state *early = save(*state, world);
    gr_world_state *late = save(*state, world);
    assert_ok(gr_world_restore(world, early, NULL));
    for (int round = 0; round < 3; round++) {
        churn(world);
        size_t before = heap->allocations;
        assert_ok(gr_world_save(world, &late, NULL));
        assert_ok(gr_world_restore(world, early, NULL));
        assert_ok(gr_world_restore(world, late, NULL));
        assert_ok(gr_world_restore(world, early, NULL));
        assert_int_equal(heap->allocations, before);
    }
}

static gr_status copy_and_restore(gr_world *world, gr_allocator allocator, gr_world_state **states) {
    static uint8_t bytes[1 << 16];
    GR_TRY(gr_world_step(world, 0.01f, NULL));
    GR_TRY(gr_world_save(world, &states[0], NULL));
    size_t size = gr_world_state_write(states[0], bytes, sizeof bytes);
    assert_true(size <= sizeof bytes);
    GR_TRY(gr_world_state_read(bytes, size, &allocator, &states[1], NULL));
    assert_ok(gr_entity_destroy(world, gr_world_find(world, "tank"), NULL));
    return gr_world_restore(world, states[1], NULL);
}

static void each_allocation_may_fail(void **state) {
    const gr_assets *assets = scripted_assets(*state);
    for (size_t fail_at = 1;; fail_at++) {
        test_heap heap = {0};
        gr_world_def def = def_with(test_allocator(&heap));
        gr_world *world;
        assert_ok(gr_world_create(&def, &world, NULL));
        assert_ok(start_with(world, assets, def.allocator));
        run_world(world, 1);
        heap.fail_at = heap.allocations + fail_at;
        gr_world_state *states[2] = {NULL, NULL};
        gr_status status = copy_and_restore(world, def.allocator, states);
        bool refused = heap.allocations >= heap.fail_at;
        gr_world_destroy(world);
        gr_world_state_destroy(states[0]);
        gr_world_state_destroy(states[1]);
        assert_int_equal(heap.live_bytes, 0);
        assert_true(status == GR_OK || (refused && status == GR_ERROR_MEMORY));
        if (!refused) {
            break;
        }
    }
}

// An engine's parts: a component that points into a table, and a system that checks its version.

static const char *const crews[] = {"green", "veteran"};

static gr_status save_crew(void *user, const void *item, gr_stream *stream, gr_error *error) {
    (void)user, (void)error;
    gr_stream_write(stream, &(uint8_t){*(const char *const *)item == crews[1]}, 1);
    return GR_OK;
}

static gr_status restore_crew(void *user, void *item, gr_stream *stream, gr_error *error) {
    (void)user, (void)error;
    uint8_t rank;
    gr_stream_read(stream, &rank, 1);
    *(const char **)item = crews[rank % 2];
    return GR_OK;
}

static gr_status save_version(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)world, (void)error;
    gr_stream_write(stream, user, 1);
    return GR_OK;
}

static gr_status check_version(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)world;
    char version;
    bool same = gr_stream_read(stream, &version, 1) && version == *(char *)user;
    return same ? GR_OK : gr_fail(error, GR_ERROR_UNSUPPORTED, "another version of the game");
}

static gr_shape lend_shape(void *context, gr_body_id body, uint64_t user) {
    (void)body;
    return user == 7 ? ((const gr_assets *)context)->models->collider.shape : (gr_shape){0};
}

static gr_world *start_engine(gr_arena *arena, gr_assets *assets, char version, bool lends) {
    gr_world_def def = gr_default_world_def();
    def.shapes = lends ? lend_shape : NULL;
    def.shapes_context = assets;
    gr_world *world = stage_world(arena, &def);
    gr_component_def crew = {
        .name = "crew", .item_size = sizeof(char *), .save = save_crew, .restore = restore_crew};
    gr_system_def rules = {.name = "rules",
                           .user = &version,
                           .state_size = 1,
                           .save = save_version,
                           .restore = check_version,
                           .check = check_version};
    assert_ok(gr_world_add_component(world, &crew, &(gr_component_id){0}, NULL));
    assert_ok(gr_world_add_system(world, &rules, NULL));
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    return world;
}

static void an_engines_items_systems_and_bodies_come_back(void **state) {
    gr_assets *assets = stage_assets(*state);
    gr_world *world = start_engine(*state, assets, 'a', false);
    gr_entity tank = gr_world_find(world, "tank");
    assert_ok(gr_entity_attach(world, tank, GR_COMPONENT_BUILT_IN_COUNT, (const void *)&crews[1], NULL));
    gr_body_def def = gr_default_body_def();
    def.motion = GR_DYNAMIC;
    def.shape = assets->models->collider.shape;
    def.user = 7;
    assert_ok(gr_body_create(gr_world_physics(world), &def,
                             gr_transform_at(gr_v3(0, 3, 20), gr_quat_identity()), &(gr_body_id){0}, NULL));
    gr_world_state *saved = save(*state, world);
    uint64_t expected = hash_after(world, 60);
    assert_ok(gr_world_restore(world, saved, NULL));
    assert_true(hash_after(world, 60) == expected);

    gr_error error;
    assert_int_equal(gr_world_restore(start_engine(*state, assets, 'a', false), saved, &error),
                     GR_ERROR_INPUT);
    assert_contains(error.message, "shape");
    gr_world *newer = start_engine(*state, assets, 'b', true);
    assert_int_equal(gr_world_restore(newer, saved, &error), GR_ERROR_UNSUPPORTED);
    assert_null(gr_entity_component(newer, tank, GR_COMPONENT_BUILT_IN_COUNT));
    assert_int_equal(gr_world_restore(start(*state, assets, (gr_allocator){0}), saved, &error),
                     GR_ERROR_INPUT);
    assert_contains(error.message, "component 'crew'");

    gr_world *late = start_engine(*state, assets, 'a', true);
    assert_ok(gr_world_restore(late, saved, NULL));
    assert_ptr_equal(*(const char **)gr_entity_component(late, tank, GR_COMPONENT_BUILT_IN_COUNT), crews[1]);
    assert_true(hash_after(late, 60) == expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_broken_thing_is_whole_again_and_chains_are_as_they_were),
        arena_test(a_state_names_its_packs_and_others_are_refused),
        arena_test(a_refused_state_leaves_the_world_as_it_was),
        arena_test(a_failed_world_is_mended_by_a_restore),
        arena_test(only_the_first_save_and_restore_allocate),
        arena_test(each_allocation_may_fail),
        arena_test(an_engines_items_systems_and_bodies_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
