// A world that is saved, led astray and restored, over and over, goes on as one that never was.
//
// An engine meddles at random with everything that the API can change. After each step, all that can be seen
// of the world is held against an unbroken run, and so are the bytes of its state.
#include <grouser/script.h>
#include <grouser/world_state.h>

#include "base/random.h"
#include "compile/files.h"
#include "tests/support/compiled_scene.h"
#include "tests/support/test.h"
#include "world/hash.h"
#include "world/state.h"

#include <stdlib.h>

enum { STEPS = 420, RING = 5, SEEDS = 3 };

static const float DT = 1.0f / 60.0f;

#define must(call) \
    do { \
        gr_error error = {0}; \
        if ((call) != GR_OK) { \
            fail_msg("%s", error.message); \
        } \
    } while (0)

// The engine: a saved component, an unsaved one, and a system whose results depend on its own state, on the
// order of pools and on being told of entities.

typedef struct engine {
    gr_world *world;
    gr_component_id fuel, sprite;
    uint64_t ledger; // saved
    int sprites;     // not saved: it follows `gained` and `lost`
} engine;

static gr_status load_fuel(void *user, const gr_value *value, void *item, gr_error *error) {
    (void)user, (void)error;
    *(float *)item = (float)value->number;
    return GR_OK;
}

static gr_status burn(void *user, gr_world *world, float dt, gr_error *error) {
    (void)error;
    engine *host = user;
    uint32_t count;
    float *litres = gr_world_components(world, host->fuel, NULL, &count);
    for (uint32_t i = 0; i < count; i++) {
        litres[i] -= dt * (float)(i + 1);
        host->ledger = gr_fold_number(host->ledger, (double)litres[i]);
    }
    return GR_OK;
}

// It has side effects, which a restore must not repeat.
static gr_status fill_up(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    engine *host = user;
    host->ledger++;
    *(float *)gr_entity_component(world, entity, host->fuel) += 1.0f;
    return gr_world_set_data(world, entity, "filled",
                             &(gr_value){GR_VALUE_NUMBER, .number = gr_world_time(world)}, error);
}

static gr_status save_ledger(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)world, (void)error;
    gr_stream_write(stream, &((engine *)user)->ledger, sizeof(uint64_t));
    return GR_OK;
}

static gr_status restore_ledger(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)world, (void)error;
    return gr_stream_read(stream, &((engine *)user)->ledger, sizeof(uint64_t)) ? GR_OK : GR_ERROR_INPUT;
}

static gr_status add_sprite(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    ((engine *)user)->sprites++;
    return gr_entity_attach(world, entity, ((engine *)user)->sprite, &entity, error);
}

static void drop_sprite(void *user, gr_world *world, gr_entity entity) {
    assert_true(
        gr_same_entity(*(gr_entity *)gr_entity_component(world, entity, ((engine *)user)->sprite), entity));
    ((engine *)user)->sprites--;
}

// With `sprite_first`, its components have other ids, as a client's may.
static engine *start_engine(gr_arena *arena, const gr_assets *assets, bool sprite_first) {
    engine *host = gr_new(arena, engine, 1);
    gr_world_def def = gr_default_world_def();
    def.without_chains = true; // they go by the level of detail, which is not restored
    must(gr_world_create(&def, &host->world, &error));
    must(gr_scripts_attach(host->world, NULL, NULL, &error));
    const gr_component_def fuel = {.name = "fuel", .item_size = sizeof(float), .load = load_fuel};
    const gr_component_def sprite = {.name = "sprite", .item_size = sizeof(gr_entity), .unsaved = true};
    for (int i = 0; i < 2; i++) {
        bool is_fuel = i == sprite_first;
        must(gr_world_add_component(host->world, is_fuel ? &fuel : &sprite,
                                    is_fuel ? &host->fuel : &host->sprite, &error));
    }
    const gr_system_def systems[] = {
        {.name = "fuel",
         .needs = GR_SET(host->fuel),
         .exclusive = true,
         .gained = fill_up,
         .update = burn,
         .save = save_ledger,
         .restore = restore_ledger,
         .user = host},
        {.name = "sprites",
         .needs = GR_SET(GR_COMPONENT_FORM),
         .gained = add_sprite,
         .lost = drop_sprite,
         .user = host},
    };
    for (size_t i = 0; i < GR_COUNT(systems); i++) {
        must(gr_world_add_system(host->world, &systems[i], &error));
    }
    must(gr_world_start(host->world, assets, assets->scenes, &error));
    return host;
}

// Meddling

static gr_transform somewhere(gr_random *dice) {
    gr_vec3 at = {gr_random_between(dice, -15, 15), gr_random_between(dice, 0, 3),
                  gr_random_between(dice, -15, 15)};
    return gr_transform_at(at, gr_quat_from_axis_angle(gr_v3(0, 1, 0), gr_random_between(dice, -3, 3)));
}

// Any but the ground. It may be no entity.
static gr_entity anyone(const gr_world *world, gr_random *dice) {
    return gr_world_entity_at(world, 1 + gr_random_below(dice, world->records.count));
}

static void change_entity(const engine *host, gr_random *dice) {
    gr_world *world = host->world;
    gr_entity entity = anyone(world, dice);
    gr_entity_view view = {0};
    gr_entity_inspect(world, entity, &view);
    gr_transform place = somewhere(dice);
    float amount = gr_random_between(dice, -1, 1);
    gr_value number = {GR_VALUE_NUMBER, .number = (double)amount};
    gr_scene_constraint constraint = gr_default_scene_constraint();
    gr_constraint_view first = {0};
    switch (gr_random_below(dice, 16)) {
    case 0:
        gr_entity_destroy(world, entity, NULL);
        break;
    case 1:
        gr_entity_place(world, entity, place, NULL);
        break;
    case 2:
        gr_entity_set_parent(world, entity, anyone(world, dice), NULL);
        break;
    case 3:
        gr_entity_set_size(world, entity, 1.0f + amount / 2, NULL);
        break;
    case 4:
        gr_entity_set_state(world, entity, amount > 0 ? "whole" : "destroyed", NULL);
        break;
    case 5:
        gr_entity_set_joint(world, entity, "turret", amount, NULL);
        break;
    case 6:
        gr_entity_snap_joint(world, entity, "gun", amount / 4, NULL);
        break;
    case 7:
        gr_entity_drive(world, entity, (gr_drive){.left = amount, .right = 0.5f}, NULL);
        break;
    case 8:
        gr_entity_set_motion(world, entity, (gr_motion)gr_random_below(dice, 3), NULL);
        break;
    case 9:
        gr_entity_steer(world, entity, place, 8.0f, NULL);
        break;
    case 10:
        gr_body_add_force(gr_world_physics(world), view.body, gr_v3(0, 900 * amount, 0),
                          view.transform.position);
        break;
    case 11:
        gr_world_set_data(world, entity, "poked", &number, NULL);
        break;
    case 12:
        gr_entity_attach(world, entity, host->fuel, &amount, NULL);
        break;
    case 13:
        constraint.type = (gr_constraint_type)gr_random_below(dice, GR_CONSTRAINT_DISTANCE + 1);
        constraint.break_force = 5000.0f * fabsf(amount);
        gr_entity_constrain(world, entity, anyone(world, dice), &constraint, NULL, NULL);
        break;
    case 14:
        gr_entity_next_constraint(world, entity, &first);
        gr_constraint_destroy(gr_world_physics(world), first.id);
        break;
    default:
        gr_entity_detach(world, entity, host->fuel, NULL);
    }
}

static void change_world(gr_world *world, gr_random *dice) {
    static const char *const spawned[] = {"tank", "crate", "fence", "cart", "shell", NULL};
    gr_spawn_def spawn = gr_default_spawn_def();
    spawn.what = spawned[gr_random_below(dice, GR_COUNT(spawned))];
    spawn.transform = somewhere(dice);
    gr_body_def body = gr_default_body_def();
    body.motion = GR_DYNAMIC;
    body.shape = (gr_shape){.type = GR_SHAPE_SPHERE, .sphere.radius = 0.4f};
    uint32_t choice = gr_random_below(dice, 12);
    if (choice < 7) {
        gr_world_spawn(world, &spawn, NULL, NULL);
    } else if (choice < 10) {
        gr_world_set_input(world, choice < 9 ? "wind" : "rain", spawn.transform.position.y, NULL);
    } else if (choice < 11) {
        gr_body_create(gr_world_physics(world), &body, spawn.transform, &(gr_body_id){0}, NULL);
    } else {
        gr_physics_set_gravity(gr_world_physics(world), gr_v3(0, -8 - spawn.transform.position.y, 0));
    }
}

// What happens depends on the seed and the step alone. Seed 0 meddles with nothing.
static void meddle(const engine *host, uint64_t seed) {
    gr_random dice = {gr_mix_bits(seed) + gr_world_steps(host->world)};
    gr_random_bits(&dice);
    while (seed != 0 && gr_random_below(&dice, 5) < 2) {
        gr_random_below(&dice, 5) > 0 ? change_entity(host, &dice) : change_world(host->world, &dice);
    }
}

// Looking

static gr_bytes bytes_of(gr_arena *arena, const gr_world_state *state) {
    size_t size = gr_world_state_write(state, NULL, 0);
    gr_bytes bytes = {gr_new(arena, uint8_t, size), size};
    gr_world_state_write(state, bytes.data, size);
    return bytes;
}

static uint64_t fold_bytes(uint64_t hash, const void *bytes, size_t size) {
    return gr_fold(hash, size ? gr_checksum(bytes, size) : 0);
}

#define END_OF(type, member) (offsetof(type, member) + sizeof((type *)0)->member)

// All of its bytes but the padding, which holds anything.
static uint64_t fold_item(uint64_t hash, gr_component_id id, const uint8_t *item, size_t size) {
    if (id == GR_COMPONENT_TRANSFORM) {
        size_t resumes = offsetof(gr_placement, moved_in);
        return fold_bytes(fold_bytes(hash, item, END_OF(gr_placement, local)), item + resumes,
                          END_OF(gr_placement, roams) - resumes);
    }
    return fold_bytes(hash, item, id == GR_COMPONENT_DIRT ? END_OF(gr_dirt_state, stirred) : size);
}

// The components with no pointers count whole, so a member that is not saved shows at once.
static uint64_t look_at_pools(const engine *host) {
    const gr_component_set plain = GR_SET(GR_COMPONENT_TRANSFORM) | GR_SET(GR_COMPONENT_SWITCH) |
                                   GR_SET(GR_COMPONENT_BODY) | GR_SET(GR_COMPONENT_DIRT) | GR_SET(host->fuel);
    uint64_t hash = 0;
    for (gr_component_id id = 0; id < host->world->component_count; id++) {
        const gr_pool *pool = &host->world->components[id].pool;
        if (id != GR_COMPONENT_LOD && id != host->sprite) {
            hash = fold_bytes(hash, pool->owners.items, pool->owners.count * sizeof(gr_entity));
        }
        for (uint32_t i = 0; (plain & GR_SET(id)) && i < pool->owners.count; i++) {
            hash = fold_item(hash, id, gr_pool_at(pool, i), pool->item_size);
        }
    }
    return hash;
}

static uint64_t look_at_entities(const gr_world *world) {
    uint64_t hash = 0;
    gr_entity_view view;
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        gr_entity_inspect(world, entity, &view);
        assert_true(gr_same_entity(gr_world_find(world, view.name), entity));
        assert_true(view.lod < (view.model ? GR_MAX(view.model->lod_count, 1) : 1));
        gr_entity_hit hit = {.part = ""};
        gr_vec3 middle = gr_aabb_center(view.bounds);
        gr_world_cast_ray(world, gr_add(middle, gr_v3(0.3f, 9, 0.2f)), middle, gr_no_entity(), &hit);
        hash = fold_bytes(gr_fold_number(hash, (double)hit.distance), &view.bounds, sizeof view.bounds);
    }
    return hash;
}

typedef struct sight {
    uint64_t hash, pools, entities, state;
} sight;

// `state` is brought up to date.
static sight look(gr_arena *arena, const engine *host, gr_world_state **state) {
    uint32_t forms;
    gr_world_components(host->world, GR_COMPONENT_FORM, NULL, &forms);
    assert_int_equal(host->sprites, forms);
    sight seen = {.entities = look_at_entities(host->world)};
    must(gr_world_hash(host->world, &seen.hash, &error));
    seen.pools = gr_fold(look_at_pools(host), host->ledger);
    must(gr_world_save(host->world, state, &error));
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_bytes bytes = bytes_of(scratch, *state);
    seen.state = gr_checksum(bytes.data, bytes.size);
    gr_arena_destroy(scratch);
    return seen;
}

static void expect(sight seen, const sight *run, const engine *host, const char *when) {
    sight wanted = run[gr_world_steps(host->world)];
    const char *what = seen.hash != wanted.hash           ? "the hash"
                       : seen.pools != wanted.pools       ? "a pool"
                       : seen.entities != wanted.entities ? "an entity's bounds or collider"
                       : seen.state != wanted.state       ? "the saved state"
                                                          : NULL;
    if (what) {
        fail_msg("%s differs at step %u, %s", what, (unsigned)gr_world_steps(host->world), when);
    }
}

// Meddling comes last, so that states also hold what waits for the next step.
static void advance(const engine *host, uint64_t seed) {
    must(gr_world_step(host->world, DT, &error));
    meddle(host, seed);
}

// Each state is a new one, which takes nothing on trust.
static const sight *run_unbroken(gr_arena *arena, const gr_assets *assets, uint64_t seed, uint32_t steps) {
    sight *run = gr_new(arena, sight, steps + 1);
    engine *host = start_engine(arena, assets, false);
    for (uint32_t step = 0; step <= steps; step++) {
        gr_world_state *fresh = NULL;
        run[step] = look(arena, host, &fresh);
        gr_world_state_destroy(fresh);
        advance(host, seed);
    }
    gr_world_destroy(host->world);
    return run;
}

static void join_late(gr_arena *arena, const gr_assets *assets, const gr_world_state *state, const sight *run,
                      uint64_t seed, uint64_t until) {
    gr_bytes bytes = bytes_of(arena, state);
    gr_world_state *copy;
    must(gr_world_state_read(bytes.data, bytes.size, NULL, &copy, &error));
    engine *late = start_engine(arena, assets, true);
    for (uint64_t astray = until % 3 * 9; astray > 0; astray--) {
        advance(late, seed ? seed + 1000 : 0);
    }
    must(gr_world_restore(late->world, copy, &error));
    expect(look(arena, late, &copy), run, late, "on joining");
    while (gr_world_steps(late->world) < until) {
        advance(late, seed);
        expect(look(arena, late, &copy), run, late, "after joining");
    }
    gr_world_state_destroy(copy);
    gr_world_destroy(late->world);
}

static void hold_against_unbroken_run(gr_arena *arena, const gr_assets *assets, uint64_t seed,
                                      uint32_t steps) {
    const sight *run = run_unbroken(arena, assets, seed, steps);
    engine *host = start_engine(arena, assets, false);
    gr_world_state *ring[RING] = {0};
    gr_world_state *latest = NULL;
    gr_random dice = {seed};
    for (uint32_t turn = 0; gr_world_steps(host->world) < steps; turn++) {
        expect(look(arena, host, &latest), run, host, "on the way");
        if (turn < RING || gr_random_below(&dice, 3) == 0) {
            must(
                gr_world_save(host->world, &ring[turn < RING ? turn : gr_random_below(&dice, RING)], &error));
        }
        if (turn >= RING && gr_random_below(&dice, 12) == 0) {
            for (uint32_t astray = gr_random_below(&dice, 25); astray > 0; astray--) {
                advance(host, seed ? seed + turn : 0);
                must(astray % 7 == 0 ? gr_world_save(host->world, &latest, &error) : GR_OK);
            }
            const gr_world_state *chosen = ring[gr_random_below(&dice, RING)];
            must(gr_world_restore(host->world, chosen, &error));
            if (gr_random_below(&dice, 2) == 0) {
                expect(look(arena, host, &latest), run, host, "on restoring");
            }
            if (gr_random_below(&dice, 4) == 0) {
                join_late(arena, assets, chosen, run, seed,
                          GR_MIN(gr_world_steps(host->world) + 20 + turn % 3, steps));
            }
        }
        advance(host, seed);
    }
    for (int i = 0; i < RING; i++) {
        gr_world_state_destroy(ring[i]);
    }
    gr_world_state_destroy(latest);
    gr_world_destroy(host->world);
}

static void a_busy_scene_goes_on_the_same(void **state) {
    const gr_assets *assets = compile_busy_scene(*state);
    const char *asked = getenv("GROUSER_SEEDS");
    uint64_t seeds = asked ? strtoull(asked, NULL, 10) : SEEDS;
    for (uint64_t seed = 0; seed <= seeds; seed++) {
        print_message("seed %u\n", (unsigned)seed);
        hold_against_unbroken_run(*state, assets, seed, STEPS);
    }
}

static void the_sample_level_goes_on_the_same(void **state) {
    const char *text = gr_arena_format(*state, "include: '%s/level/level.yaml'", samples_folder(*state));
    hold_against_unbroken_run(*state, compile_scene(*state, text), 0, 1500);
}

static void each_system_with_state_saves_it(void **state) {
    (void)state;
    gr_world *world;
    assert_ok(gr_world_create(NULL, &world, NULL));
    for (uint32_t i = 0; i < world->systems.count; i++) {
        const gr_system_def *system = &world->systems.items[i].def;
        // Levels of detail are each host's own. The names of broken constraints are saved in their events.
        // The bounds that exact rays search follow from the entities. Cues are no part of the simulation.
        bool exempt = strcmp(system->name, "lod") == 0 || strcmp(system->name, "constraint") == 0 ||
                      strcmp(system->name, "exact") == 0 || strcmp(system->name, "cue") == 0;
        if (system->state_size > 0 && !system->restore && !exempt) {
            fail_msg("the system '%s' has state, and no `restore`", system->name);
        }
    }
    gr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_busy_scene_goes_on_the_same),
        arena_test(the_sample_level_goes_on_the_same),
        arena_test(each_system_with_state_saves_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
