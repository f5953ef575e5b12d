// What hides and what does not, and how it is baked and stored.
#include <grouser/occlusion.h>
#include <grouser/terrain.h>

#include "cli/os/os.h"
#include "compile/occlusion/stages.h"
#include "formats/pack/effects/records.h"
#include "tests/support/compiled_scene.h"
#include "tests/support/random.h"
#include "tests/support/test.h"
#include "tests/support/town.h"

#define FOLDER GROUSER_BUILD_DIR "/test-towns/scene"
#define WALL "box: [20, 12, 1]"

// Whatever stands at the origin lies between them.
static const gr_vec3 eye = {0, 2, 15};
static const gr_aabb crate = {{-0.5f, 0, -15}, {0.5f, 1, -14}};

static void destroy_world(void *world) { gr_world_destroy(world); }

static gr_world *start(gr_arena *arena, const char *text) {
    const gr_assets *assets = compile_scene(arena, text);
    gr_world *world;
    assert_ok(gr_world_create(NULL, &world, NULL));
    gr_arena_defer(arena, destroy_world, world);
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    return world;
}

static gr_world *start_with(gr_arena *arena, const char *obj, const char *settings, const char *entity) {
    return start(arena, gr_arena_format(arena,
                                        "occlusion: true\n"
                                        "models: {thing: {source: '%s', %s}}\n"
                                        "entities:\n"
                                        "  - {name: ground, box: [200, 2, 200], position: [0, -1, 0]}\n"
                                        "  - {name: barn, box: [8, 12, 20], position: [20, 0, 15]}\n"
                                        "  - {name: thing, %s}\n",
                                        write_asset(arena, FOLDER, "thing.obj", obj), settings, entity));
}

static const char *block(gr_arena *arena, float bottom, uint32_t omitted) {
    return gr_arena_format(arena, "usemtl paint\n%s",
                           box_obj(arena, gr_v3(-8, bottom, -2), gr_v3(8, 6, 2), omitted));
}

static bool hides(const gr_world *world, gr_vec3 from, float clearance, gr_aabb box) {
    gr_sight sight;
    gr_world_look(world, from, clearance, &sight);
    return gr_sight_hides(&sight, box);
}

static bool hides_crate(const gr_world *world) { return hides(world, eye, 0.2f, crate); }

static bool barn_hides(const gr_world *world, gr_vec3 from, float clearance) {
    return hides(world, from, clearance, (gr_aabb){{40, 0, 17}, {41, 1, 18}});
}

static void only_what_is_steady_hides(void **state) {
    static const struct {
        const char *entity;
        bool hides;
    } cases[] = {
        {WALL, true},
        {"box: [20, 12, 4], rotation: [10, 15, 5]", true},
        {"model: thing, scale: [-1, 1, 1]", true},
        {"rotation: [0, 40, 0], children: [{name: c, " WALL ", rotation: [0, -30, 0]}]", true},
        {WALL ", visible: false", false},
        {WALL ", sensor: true, surface: water", false},
        {WALL ", body: {motion: kinematic}", false},
        {"states: {whole: {" WALL "}, broken: null}", false},
        {WALL ", actions: [{on: contact, remove: true}]", false},
        {"sphere: 0.1, body: {}, children: [{name: c, " WALL "}]", false},
    };
    for (size_t i = 0; i < GR_COUNT(cases); i++) {
        if (hides_crate(start_with(*state, block(*state, 0, 0), "", cases[i].entity)) != cases[i].hides) {
            fail_msg("%s", cases[i].entity);
        }
    }
}

static void only_what_is_opaque_and_closed_hides(void **state) {
    gr_arena *arena = *state;
    const char *low =
        write_asset(arena, FOLDER, "low.obj", box_obj(arena, gr_v3(-8, 0, -2), gr_v3(8, 1, 2), 0));
    const struct {
        const char *obj, *settings;
        bool hides;
    } cases[] = {
        {house_obj(arena, gr_v3(10, 4, 7), 3), "lods: auto", true},
        {block(arena, 0, 4), "", true},     // with no floor
        {block(arena, 0, 32), "", false},   // with no side toward the eye
        {block(arena, 1.2f, 0), "", false}, // on stilts
        {block(arena, 0, 0), "materials: {paint: {alpha: blend}}", false},
        {block(arena, 0, 0), "materials: {paint: {alpha: mask}}", false},
        {block(arena, 0, 0), "plant: true", false},
        {block(arena, 0, 0), gr_arena_format(arena, "lods: [{distance: 500, source: '%s'}]", low), false},
    };
    for (size_t i = 0; i < GR_COUNT(cases); i++) {
        if (hides_crate(start_with(arena, cases[i].obj, cases[i].settings, "model: thing")) !=
            cases[i].hides) {
            fail_msg("case %zu", i);
        }
    }
}

static void a_wall_hides_what_is_not_behind_its_holes(void **state) {
    gr_world *world = start_with(*state, holed_block_obj(*state), "", "model: thing");
    assert_int_equal(gr_world_scene(world)->effects->occlusion->hole_count, 2);
    assert_true(hides(world, gr_v3(-0.5f, 2, 15), 0.2f, crate));
    assert_false(hides(world, gr_v3(2.5f, 2, 15), 0.2f, (gr_aabb){{2.4f, 1.9f, -15}, {2.6f, 2.1f, -14}}));
    assert_false(hides(world, gr_v3(-3.5f, 2, 15), 0.2f, (gr_aabb){{-3.6f, 0, -15}, {-3.4f, 0.2f, -14}}));
    assert_true(hides(world, gr_v3(2.5f, 2, -15), 0.2f, (gr_aabb){{2.4f, 1.9f, 14}, {2.6f, 2.1f, 15}}));
}

static void an_open_mesh_is_ground_from_above(void **state) {
    // A ridge that runs along X, and the same with a gap in its near side.
    static const char ridge[] =
        "v -99 0 120\nv 99 0 120\nv -99 0 60\nv 99 0 60\nv -99 20 20\nv 99 20 20\n"
        "v -99 20 -20\nv 99 20 -20\nv -99 0 -60\nv 99 0 -60\nv -99 0 -120\nv 99 0 -120\n"
        "f 1 2 4 3\nf 5 6 8 7\nf 7 8 10 9\nf 9 10 12 11\n";
    const char *slopes[] = {"f 3 4 6 5\n", "f 3 4 6\n"};
    gr_aabb beyond = {{-60, 0, -100}, {-56, 6, -96}};
    for (size_t i = 0; i < GR_COUNT(slopes); i++) {
        const char *path =
            write_asset(*state, FOLDER, "ridge.obj", gr_arena_format(*state, "%s%s", ridge, slopes[i]));
        gr_world *world = start(
            *state, gr_arena_format(
                        *state, "occlusion: true\nmodels: {m: '%s'}\nentities: [{name: g, model: m}]", path));
        assert_int_equal(hides(world, gr_v3(-58, 2, 100), 0.2f, beyond), i == 0);
        assert_false(hides(world, gr_v3(-58, 2, 40), 0.2f, beyond));
        assert_ok(gr_entity_destroy(world, gr_world_find(world, "g"), NULL));
        assert_false(hides(world, gr_v3(-58, 2, 100), 0.2f, beyond));
    }
}

static void a_hill_hides(void **state) {
    const char *hill = write_asset(*state, FOLDER, "hill.pgm", "P5 2 7 255\n    ~~~~~~    ");
    gr_world *world =
        start(*state,
              gr_arena_format(
                  *state,
                  "occlusion: true\nentities: [{name: g, terrain: {heightmap: '%s', size: [200, 51, 240]}}]",
                  hill));
    gr_aabb beyond = {{0, 6, -100}, {4, 12, -96}};
    assert_true(hides(world, gr_v3(0, 9, 100), 0.2f, beyond));
    assert_false(hides(world, gr_v3(0, 45, 100), 0.2f, (gr_aabb){{0, 6, -100}, {4, 14, -96}}));
    assert_false(hides(world, gr_v3(0, 5, 100), 0.2f, beyond));
}

static void check_chunk(const gr_floors *floors, gr_chunk chunk, gr_vec3 viewer) {
    const gr_heightfield *field = floors->ground.field;
    gr_vec3 positions[GR_CHUNK_VERTICES];
    uint16_t indices[GR_CHUNK_MAX_INDICES];
    gr_chunk_vertices(field, chunk, positions, NULL);
    uint32_t count =
        gr_chunk_indices(gr_chunk_detail_from(field, chunk, viewer, GR_OCCLUSION_LEAST_REACH), indices);
    for (uint32_t i = 0; i < count; i += 3) {
        gr_vec3 point = gr_lerp3(positions[indices[i]],
                                 gr_lerp3(positions[indices[i + 1]], positions[indices[i + 2]], 0.4f), 0.7f);
        gr_map_rectangle spot = {gr_on_map(point), {1, 0}, {0, 0}};
        assert_true(gr_floor_under(floors, spot, gr_distance2(spot.center, gr_on_map(viewer))) <=
                    point.y + 1e-4f);
    }
}

static void no_level_of_a_rough_terrain_is_drawn_below_its_floor(void **state) {
    enum { COLUMNS = 700, ROWS = 75, VIEWERS = 12 };
    gr_random random = {6};
    uint16_t *heights = gr_new(*state, uint16_t, (size_t)COLUMNS * ROWS);
    for (size_t i = 0; i < (size_t)COLUMNS * ROWS; i++) {
        heights[i] = gr_random_below(&random, 6) ? 5000 : 0;
    }
    gr_vec2 half = {0.5f * (COLUMNS - 1), 0.25f * (ROWS - 1)};
    gr_heightfield field = {
        heights, COLUMNS, ROWS, {1, 0.001f, 0.5f}, {{-half.x, 0, -half.y}, {half.x, 5, half.y}}};
    gr_floors floors = gr_make_floors(*state, (gr_ground){0, {.axis = {1, 0}}, half, &field});
    gr_chunk chunks = gr_terrain_chunks(&field);
    for (int i = 0; i < VIEWERS; i++) {
        gr_vec3 viewer = {gr_random_between(&random, -half.x, half.x), i % 2 ? 5 + GR_OCCLUSION_HEADROOM : 5,
                          0};
        for (uint32_t k = 0; k < chunks.column * chunks.row; k++) {
            check_chunk(&floors, (gr_chunk){k % chunks.column, k / chunks.column}, viewer);
        }
    }
}

static void a_changed_occluder_hides_nothing_and_the_rest_still_do(void **state) {
    gr_world *world = start_with(*state, block(*state, 0, 0), "", "model: thing");
    gr_entity thing = gr_world_find(world, "thing");
    assert_ok(gr_world_step(world, 0.01f, NULL));
    assert_true(hides_crate(world));
    assert_ok(gr_entity_place(world, thing, gr_transform_at(gr_v3(0, 0.01f, 0), gr_quat_identity()), NULL));
    assert_true(!hides_crate(world) && barn_hides(world, eye, 0.2f));
    assert_ok(gr_entity_place(world, thing, gr_transform_identity(), NULL));
    assert_ok(gr_world_step(world, 0.01f, NULL));
    assert_true(hides_crate(world));
    assert_ok(gr_entity_set_size(world, thing, 0.1f, NULL));
    assert_false(hides_crate(world));
    assert_ok(gr_entity_destroy(world, thing, NULL));
    assert_true(!hides_crate(world) && barn_hides(world, eye, 0.2f));
    assert_ok(gr_entity_destroy(world, gr_world_find(world, "ground"), NULL));
    assert_true(barn_hides(world, eye, 0.2f));
    assert_false(hides(world, eye, 0.2f, (gr_aabb){{40, -31, 17}, {41, -30, 18}}));
}

static void an_eye_sees_through_a_solid_that_it_is_in(void **state) {
    gr_world *world = start_with(*state, block(*state, 0, 0), "", "model: thing");
    assert_true(hides(world, gr_v3(0, 2, 2.5f), 0.2f, crate));
    assert_false(hides(world, gr_v3(0, 2, 2.5f), 0.6f, crate));
    assert_false(hides(world, gr_v3(0, 2, 1.9f), 0.0f, crate));
    assert_true(barn_hides(world, gr_v3(0, 2, 1.9f), 0.0f));
    assert_false(hides(world, gr_v3(0, -0.5f, 15), 0.2f, crate));
    assert_false(barn_hides(world, gr_v3(-500, 2, 15), 0.2f));
    assert_false(barn_hides(world, gr_v3(NAN, 2, 15), 0.2f));
    assert_false(hides(world, eye, 0.2f, gr_aabb_empty()));
    assert_false(hides_crate(start(*state, "entities: [{name: wall, " WALL "}]")));
    assert_false(hides_crate(start(*state, "occlusion: true\nentities: [{name: nothing}]")));
}

static gr_occlusion bake_village(gr_arena *arena, uint32_t threads) {
    const town village = {.columns = 4, .rows = 2, .lot = {15, 24}, .side = 200};
    const gr_assets *assets = compile_scene_with(arena, write_town(arena, village, FOLDER), GR_LOAD_ALL);
    const gr_model **models = gr_new(arena, const gr_model *, assets->model_count);
    for (uint32_t i = 0; i < assets->model_count; i++) {
        models[i] = &assets->models[i];
    }
    gr_occluders occluders = gr_find_occluders(arena, assets->scenes, models, assets->model_count);
    gr_tasks tasks = cli_start_threads(threads);
    gr_occlusion baked;
    assert_ok(gr_bake_occlusion(arena, &occluders, tasks, &baked, NULL));
    cli_stop_threads(&tasks);
    return baked;
}

static void threads_change_no_byte(void **state) {
    gr_occlusion one = bake_village(*state, 1);
    gr_occlusion five = bake_village(*state, 5);
    assert_memory_equal(&one, &five, offsetof(gr_occlusion, span_count) + sizeof one.span_count);
    assert_memory_equal(one.cells, five.cells, sizeof *one.cells * one.columns * one.rows);
    assert_memory_equal(one.uses, five.uses, sizeof *one.uses * one.use_count);
    assert_memory_equal(one.crests, five.crests, sizeof *one.crests * one.crest_count);
    assert_memory_equal(one.prisms, five.prisms, sizeof *one.prisms * one.prism_count);
    assert_memory_equal(one.occluders, five.occluders, sizeof *one.occluders * one.occluder_count);
    assert_memory_equal(one.spans, five.spans, sizeof *one.spans * one.span_count);
}

static void a_pack_that_points_past_its_arrays_is_refused(void **state) {
    gr_occlusion baked = bake_village(*state, 1);
    uint32_t *const counts[] = {&baked.crest_count, &baked.prism_count, &baked.use_count,
                                &baked.occluder_count, &baked.span_count};
    assert_ok(gr_occlusion_record.finish(&baked, NULL));
    for (size_t i = 0; i < GR_COUNT(counts); i++) {
        --*counts[i];
        assert_int_equal(gr_occlusion_record.finish(&baked, NULL), GR_ERROR_INPUT);
        ++*counts[i];
    }
}

// Under the sanitizers, this shows that whatever passes validation is safe to look up.
static void damaged_occlusion_is_refused_or_harmless(void **state) {
    gr_world *world = start_with(*state, house_obj(*state, gr_v3(10, 4, 7), 3), "", "model: thing");
    gr_occlusion *baked = gr_world_scene(world)->effects->occlusion;
    const gr_bytes arrays[] = {
        {(uint8_t *)baked->cells, sizeof *baked->cells * baked->columns * baked->rows},
        {(uint8_t *)baked->uses, sizeof *baked->uses * baked->use_count},
        {(uint8_t *)baked->prisms, sizeof *baked->prisms * baked->prism_count},
        {(uint8_t *)baked->occluders, sizeof *baked->occluders * baked->occluder_count}};
    gr_random random = {4};
    uint32_t refused = 0;
    for (uint32_t i = 0; i < 2000; i++) {
        gr_bytes array = arrays[i % GR_COUNT(arrays)];
        uint8_t *byte = array.data + gr_random_below(&random, (uint32_t)array.size);
        uint8_t before = *byte;
        *byte = (uint8_t)gr_random_bits(&random);
        if (gr_occlusion_record.finish(baked, NULL) == GR_OK) {
            hides(world, gr_add(gr_random_point(&random, 6), gr_v3(0, 6, 0)), 0.5f, crate);
        } else {
            refused++;
        }
        *byte = before;
    }
    assert_between(refused, 500, 1800);
    assert_true(hides_crate(world));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(only_what_is_steady_hides),
        arena_test(only_what_is_opaque_and_closed_hides),
        arena_test(a_wall_hides_what_is_not_behind_its_holes),
        arena_test(an_open_mesh_is_ground_from_above),
        arena_test(a_hill_hides),
        arena_test(no_level_of_a_rough_terrain_is_drawn_below_its_floor),
        arena_test(a_changed_occluder_hides_nothing_and_the_rest_still_do),
        arena_test(an_eye_sees_through_a_solid_that_it_is_in),
        arena_test(threads_change_no_byte),
        arena_test(a_pack_that_points_past_its_arrays_is_refused),
        arena_test(damaged_occlusion_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
