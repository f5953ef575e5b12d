// Restores a saved world with its checksum made right. One that is refused must leave the world as it was.
// One that is accepted is stepped and saved, and then the world must go back to how it began.
#include <grouser/script.h>

#include "tests/fuzz/fuzz.h"
#include "tests/support/world_stage.h"
#include "world/save/save.h"

enum { STEPS = 3, STEPS_BEFORE_SAVING = 14 };

static const char script[] =
    "local Class, gone, count = {}, nil, 0\n"
    "Class.__index = Class\n"
    "function Class:bump() count = count + 1 return function() return count .. ('x'):rep(50) end end\n"
    "return {update = function(self)\n"
    "  self.thing, self.data.at = self.thing or setmetatable({[self] = print}, Class), self:position()\n"
    "  self.told, gone = self.thing:bump()(), gone or scene.spawn('spark')\n"
    "  if count == 3 then gone:remove() scene.change('main', {1}) end\n"
    "  self:add_constraint('distance', {to = scene.find('tank'), break_force = count % 4, max = 21})\n"
    "  scene.data.near = #scene.entities('t')\n"
    "end}";

static const gr_assets *assets(void) {
    static gr_arena *arena;
    static gr_assets *made;
    if (!arena) {
        arena = gr_arena_create(NULL);
        made = stage_assets(arena);
        made->scenes->scripts =
            gr_copy(arena, gr_script_source, (&(gr_script_source){"ball.lua", script}), 1);
        made->scenes->script_count = 1;
        gr_scene_entity *ball = &made->scenes->entities[STAGE_BALL];
        ball->script = 0;
        ball->actions[1].trigger = GR_ON_TIMER;
        ball->actions[1].period = 0.1f;
        ball->actions[1].once = false;
    }
    return made;
}

static void step(gr_world *world, int steps) {
    for (int i = 0; i < steps; i++) {
        gr_world_step(world, 1.0f / 60, NULL);
    }
}

static gr_world *start_world(void) {
    gr_world_def def = gr_default_world_def();
    def.without_scripts = true;
    gr_world *world;
    gr_component_def fuel = {.name = "fuel", .item_size = sizeof(float)};
    fuzz_require(gr_world_create(&def, &world, NULL) == GR_OK &&
                 gr_world_add_component(world, &fuel, &(gr_component_id){0}, NULL) == GR_OK);
#ifdef GROUSER_SCRIPT
    fuzz_require(gr_scripts_attach(world, NULL, NULL, NULL) == GR_OK);
#endif
    fuzz_require(gr_world_start(world, assets(), assets()->scenes, NULL) == GR_OK);
    return world;
}

static gr_bytes make_sample(void) {
    gr_world *world = start_world();
    gr_entity tower = gr_world_find(world, "tower");
    gr_entity_drive(world, gr_world_find(world, "tank"), (gr_drive){.left = 1}, NULL);
    gr_entity_set_size(world, tower, 2, NULL);
    gr_entity_set_joint(world, tower, "turret", 3, NULL);
    gr_world_set_input(world, "throttle", 1, NULL);
    step(world, STEPS_BEFORE_SAVING);
    gr_world_state *state = NULL;
    fuzz_require(gr_world_save(world, &state, NULL) == GR_OK);
    gr_bytes sample = {.size = gr_world_state_write(state, NULL, 0)};
    sample.data = malloc(sample.size);
    gr_world_state_write(state, sample.data, sample.size);
    gr_world_state_destroy(state);
    gr_world_destroy(world);
    return sample;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed) {
    static gr_bytes sample;
    sample = sample.data ? sample : make_sample();
    return fuzz_mutate_in_place(data, size, max_size, seed, sample);
}

static uint64_t hash_of(gr_world *world) {
    uint64_t hash;
    fuzz_require(gr_world_hash(world, &hash, NULL) == GR_OK);
    return hash;
}

static void try_state(const gr_world_state *state) {
    static gr_world *world;
    static gr_world_state *home, *scratch;
    static uint64_t hash;
    if (!world) {
        world = start_world();
        step(world, 1);
        hash = hash_of(world);
        fuzz_require(gr_world_save(world, &home, NULL) == GR_OK);
    }
    if (gr_world_restore(world, state, NULL) == GR_OK) {
        step(world, STEPS);
        gr_world_hash(world, &(uint64_t){0}, NULL);
        gr_world_save(world, &scratch, NULL);
        fuzz_require(gr_world_restore(world, home, NULL) == GR_OK);
    }
    fuzz_require(hash_of(world) == hash);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *sealed = malloc(size + 1);
    memcpy(sealed, data, size);
    gr_seal_state(sealed, size);
    gr_world_state *state;
    if (gr_world_state_read(sealed, size, NULL, &state, NULL) == GR_OK) {
        gr_world_state_pack(state, gr_world_state_summary(state).pack_count - 1);
        try_state(state);
    }
    gr_world_state_destroy(state);
    free(sealed);
    return 0;
}
