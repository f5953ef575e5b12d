// What an engine adds to a world: components, systems, threads and its allocator.
#include <grouser/script.h>

#include "cli/os/os.h"
#include "tests/support/test.h"
#include "tests/support/world_stage.h"

typedef struct engine {
    gr_component_id fuel, heat, log;
    int members;
    uint32_t waves; // that were handed to the threads
    gr_tasks threads;
} engine;

static gr_status load_number(void *user, const gr_value *value, void *item, gr_error *error) {
    (void)user, (void)error;
    *(float *)item = (float)value->number;
    return GR_OK;
}

static gr_status add_component(gr_world *world, const char *name, gr_component_id *id) {
    gr_component_def def = gr_default_component_def();
    def.name = name;
    def.item_size = sizeof(float);
    def.load = load_number;
    return gr_world_add_component(world, &def, id, NULL);
}

static gr_status count_in(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    (void)error;
    assert_non_null(gr_entity_component(world, entity, ((engine *)user)->fuel));
    ((engine *)user)->members++;
    return GR_OK;
}

static void count_out(void *user, gr_world *world, gr_entity entity) {
    assert_non_null(gr_entity_component(world, entity, ((engine *)user)->fuel));
    ((engine *)user)->members--;
}

static void a_system_is_told_who_gains_and_loses_what_it_needs(void **state) {
    engine *host = gr_new(*state, engine, 1);
    gr_assets *assets = stage_assets(*state);
    gr_world *world = stage_world(*state, NULL);
    assert_ok(add_component(world, "fuel", &host->fuel));
    gr_system_def def = gr_default_system_def();
    def.needs = GR_SET(host->fuel) | GR_SET(GR_COMPONENT_POSE);
    def.gained = count_in;
    def.lost = count_out;
    def.user = host;
    assert_ok(gr_world_add_system(world, &def, NULL));
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    assert_int_equal(gr_world_add_system(world, &def, NULL), GR_ERROR_ARGUMENT);

    gr_entity tower = gr_world_find(world, "tower");
    gr_entity tank = gr_world_find(world, "tank");
    assert_near(*(float *)gr_entity_component(world, tower, host->fuel), 40, 0);
    assert_ok(gr_entity_attach(world, tank, host->fuel, &(float){7}, NULL));
    assert_int_equal(host->members, 1);
    assert_ok(gr_entity_set_state(world, tank, "wreck", NULL)); // whose model has joints
    assert_int_equal(host->members, 2);
    assert_ok(gr_entity_detach(world, tower, host->fuel, NULL));
    assert_int_equal(host->members, 1);

    uint32_t count;
    const gr_entity *owners;
    const float *items = gr_world_components(world, host->fuel, &owners, &count);
    assert_int_equal(count, 2);
    assert_near(items[0], gr_same_entity(owners[0], tank) ? 7 : 3, 0);
    assert_int_equal(gr_entity_detach(world, tank, GR_COMPONENT_BODY, NULL), GR_ERROR_ARGUMENT);
    assert_ok(gr_entity_destroy(world, tank, NULL));
    assert_int_equal(host->members, 0);
}

static float *first_item(const gr_world *world, gr_component_id component) {
    return gr_world_components(world, component, NULL, &(uint32_t){0});
}

static gr_status burn(void *user, gr_world *world, float dt, gr_error *error) {
    (void)dt, (void)error;
    *first_item(world, ((engine *)user)->fuel) -= 1;
    return GR_OK;
}

static gr_status warm(void *user, gr_world *world, float dt, gr_error *error) {
    (void)dt, (void)error;
    *first_item(world, ((engine *)user)->heat) += 2;
    return GR_OK;
}

static gr_status record(void *user, gr_world *world, float dt, gr_error *error) {
    (void)dt, (void)error;
    const engine *host = user;
    *first_item(world, host->log) += *first_item(world, host->fuel) * *first_item(world, host->heat);
    return GR_OK;
}

static void run_counted(void *user, gr_task_function *function, void *context) {
    engine *host = user;
    host->waves++;
    host->threads.run(host->threads.user, function, context);
}

static void independent_systems_share_threads_and_others_wait(void **state) {
    engine host = {.threads = cli_start_threads(3)};
    gr_assets *assets = stage_assets(*state);
    assets->scenes->entity_count = STAGE_TANK; // so that physics has no work for the threads
    gr_world_def world_def = gr_default_world_def();
    world_def.tasks = (gr_tasks){run_counted, host.threads.workers, &host};
    gr_world *world = stage_world(*state, &world_def);
    assert_ok(add_component(world, "fuel", &host.fuel));
    assert_ok(add_component(world, "heat", &host.heat));
    assert_ok(add_component(world, "log", &host.log));
    const gr_system_def systems[] = {
        {.writes = GR_SET(host.fuel), .update = burn, .user = &host},
        {.writes = GR_SET(host.heat), .update = warm, .user = &host},
        {.reads = GR_SET(host.fuel) | GR_SET(host.heat),
         .writes = GR_SET(host.log),
         .update = record,
         .user = &host},
    };
    for (size_t i = 0; i < GR_COUNT(systems); i++) {
        assert_ok(gr_world_add_system(world, &systems[i], NULL));
    }
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    assert_ok(gr_entity_attach(world, gr_world_find(world, "tower"), host.heat, NULL, NULL));
    assert_ok(gr_entity_attach(world, gr_world_find(world, "tower"), host.log, NULL, NULL));
    run_world(world, 30);
    int expected = 0;
    for (int step = 1; step <= 30; step++) {
        expected += (40 - step) * 2 * step;
    }
    assert_near(*first_item(world, host.log), expected, 0);
    assert_int_equal(host.waves, 30);
    cli_stop_threads(&host.threads);
}

// A system as a library would write it, which counts into state that the world keeps for it.
typedef struct census {
    uint32_t weight, members, reforms;
    bool created;
    bool *destroyed;
} census;

static gr_status create_census(void *user, gr_world *world, gr_error *error) {
    (void)world, (void)error;
    ((census *)user)->created = true;
    return GR_OK;
}

static gr_status count_family(void *user, gr_world *world, const gr_family *family, gr_error *error) {
    (void)error;
    const gr_scene_entity *sources = family->prefab ? family->prefab->entities : family->scene->entities;
    assert_ptr_equal(view_of(world, family->members[family->count - 1]).source, &sources[family->count - 1]);
    ((census *)user)->members += family->count;
    return GR_OK;
}

static gr_status count_form(void *user, gr_world *world, gr_entity entity, gr_component_id component,
                            gr_error *error) {
    (void)world, (void)entity, (void)error;
    assert_int_equal(component, GR_COMPONENT_FORM);
    ((census *)user)->reforms++;
    return GR_OK;
}

static uint64_t hash_census(void *user, const gr_world *world) {
    (void)world;
    return ((census *)user)->weight;
}

static void destroy_census(void *user) { *((census *)user)->destroyed = true; }

static void a_system_is_one_descriptor_with_its_own_state(void **state) {
    gr_assets *assets = stage_assets(*state);
    bool destroyed = false;
    const gr_system_def def = {.name = "census",
                               .user = &(census){.destroyed = &destroyed},
                               .state_size = sizeof(census),
                               .watches = GR_SET(GR_COMPONENT_FORM),
                               .create = create_census,
                               .spawned = count_family,
                               .changed = count_form,
                               .hash = hash_census,
                               .destroy = destroy_census};
    gr_world *world;
    assert_ok(gr_world_create(NULL, &world, NULL));
    assert_ok(gr_world_add_system(world, &def, NULL));
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    census *counts = gr_world_system(world, "census");
    assert_true(counts->created && counts != def.user && !gr_world_system(world, "censor"));
    assert_int_equal(counts->members, STAGE_ENTITIES);
    counts->reforms = 0;
    assert_ok(gr_entity_set_state(world, gr_world_find(world, "tank"), "wreck", NULL));
    assert_int_equal(counts->reforms, 1);
    uint64_t before;
    uint64_t after;
    assert_ok(gr_world_hash(world, &before, NULL));
    counts->weight++;
    assert_ok(gr_world_hash(world, &after, NULL));
    assert_true(before != after);
    gr_world_destroy(world);
    assert_true(destroyed);
}

static gr_status attach_scripts(gr_world *world, gr_allocator allocator) {
#ifdef GROUSER_SCRIPT
    gr_scripts_def def = gr_default_scripts_def();
    def.allocator = allocator;
    return gr_scripts_attach(world, &def, NULL, NULL);
#else
    (void)world, (void)allocator;
    return GR_OK;
#endif
}

static gr_status live(gr_world *world, const gr_assets *assets, gr_allocator allocator) {
    GR_TRY(add_component(world, "fuel", &(gr_component_id){0}));
    GR_TRY(attach_scripts(world, allocator));
    GR_TRY(gr_world_start(world, assets, assets->scenes, NULL));
    GR_TRY(gr_world_set_input(world, "throttle", 1, NULL));
    GR_TRY(gr_entity_set_joint(world, gr_world_find(world, "tower"), "turret", 1, NULL));
    GR_TRY(gr_entity_set_size(world, gr_world_find(world, "tank"), 2, NULL));
    for (int step = 0; step < 10; step++) {
        GR_TRY(gr_world_step(world, 1.0f / 60.0f, NULL));
    }
    GR_TRY(gr_entity_set_state(world, gr_world_find(world, "tank"), "wreck", NULL));
    const gr_value *data;
    GR_TRY(gr_world_data(world, gr_world_find(world, "ball"), &data, NULL));
    assert_non_null(gr_value_find(data, "landed"));
    return gr_world_hash(world, &(uint64_t){0}, NULL);
}

static void each_allocation_may_fail(void **state) {
    gr_assets *assets = stage_assets(*state);
    assets->scenes->scripts = &(gr_script_source){
        .name = "ball.lua",
        .text =
            "return {start = function(self) pcall(scene.spawn, 'spark') self.data.at = self:position() end}"};
    assets->scenes->script_count = 1;
    assets->scenes->entities[STAGE_BALL].script = 0;
    for (size_t fail_at = 1;; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        gr_world_def def = gr_default_world_def();
        def.allocator = test_allocator(&heap);
        def.without_scripts = true;
        gr_world *world;
        gr_status status = gr_world_create(&def, &world, NULL);
        status = status == GR_OK ? live(world, assets, def.allocator) : status;
        bool refused = heap.allocations >= fail_at;
        gr_world_destroy(world);
        assert_int_equal(heap.live_bytes, 0);
        assert_int_equal(status, refused ? GR_ERROR_MEMORY : GR_OK);
        if (!refused) {
            break;
        }
    }
}

static void a_warm_step_allocates_nothing(void **state) {
    test_heap *heap = gr_new(*state, test_heap, 1);
    gr_assets *assets = stage_assets(*state);
    gr_world_def def = gr_default_world_def();
    def.allocator = test_allocator(heap);
    gr_world *world = stage_world(*state, &def);
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    assert_ok(gr_entity_drive(world, gr_world_find(world, "tank"), (gr_drive){.left = 1, .right = 1}, NULL));
    run_world(world, 120);
    size_t warm_count = heap->allocations;
    run_world(world, 120);
    assert_int_equal(heap->allocations, warm_count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_system_is_told_who_gains_and_loses_what_it_needs),
        arena_test(independent_systems_share_threads_and_others_wait),
        arena_test(a_system_is_one_descriptor_with_its_own_state),
        arena_test(each_allocation_may_fail),
        arena_test(a_warm_step_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
