// Where foliage grows, what a view gets of it, and how it moves.
#include <grouser/blast.h>
#include <grouser/foliage.h>
#include <grouser/world_state.h>

#include "base/random.h"
#include "tests/support/compiled_scene.h"
#include "tests/support/meadow.h"
#include "tests/support/test.h"

#include <stdlib.h>

#define FOLDER GROUSER_BUILD_DIR "/foliage-test/"

typedef struct plants {
    gr_plant *items;
    uint32_t count;
} plants;

// A terrain of 128 m each way, and as high as that. `layer` has more keys of its layer, and `rest` more of
// the file.
static const gr_assets *meadow(gr_arena *arena, double height, const char *layer, const char *rest) {
    const char *post = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";
    const char *hut =
        "v -4 -1 -4\nv 4 -1 -4\nv 4 -1 4\nv -4 -1 4\nv 0 6 0\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n";
    const char *folder = write_meadow(arena, "foliage-test", 129);
    write_file_in(arena, folder, "post.obj", post, strlen(post));
    write_file_in(arena, folder, "hut.obj", hut, strlen(hut));
    return compile_scene(arena, gr_arena_format(arena,
                                                "models:\n"
                                                "  tuft: {source: '" FOLDER "tuft.obj', plant: true}\n"
                                                "  post: '" FOLDER "post.obj'\n"
                                                "  hut: '" FOLDER "hut.obj'\n"
                                                "  tank: {source: '%s/tank.obj', vehicle: auto}\n"
                                                "entities:\n"
                                                "- name: land\n"
                                                "  terrain: {heightmap: '" FOLDER
                                                "hills.png', size: [128, %g, 128]}\n"
                                                "  foliage: {model: tuft, %s}\n%s",
                                                samples_folder(arena), height, layer, rest));
}

static const double FLAT = 0.001;

static void destroy_world(void *world) { gr_world_destroy(world); }

static gr_world *start(gr_arena *arena, const gr_assets *assets, gr_quality quality) {
    gr_world *world = NULL;
    assert_ok(gr_world_create(NULL, &world, NULL));
    gr_arena_defer(arena, destroy_world, world);
    assert_ok(gr_effects_attach(world, &(gr_effects_def){quality}, NULL));
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    return world;
}

static void run(gr_world *world, int steps) {
    for (int i = 0; i < steps; i++) {
        assert_ok(gr_world_step(world, 1.0f / 60, NULL));
    }
}

static int by_place(const void *a, const void *b) { return memcmp(a, b, sizeof(gr_vec3)); }

static plants view(gr_arena *arena, const gr_world *world, gr_foliage_view how) {
    const gr_plant_batch *batches = NULL;
    uint32_t count = 0;
    assert_ok(gr_world_foliage(world, &how, &batches, &count, NULL));
    assert_true(count <= 1);
    plants all = {gr_new(arena, gr_plant, 1), 0};
    if (count) {
        all = (plants){gr_copy(arena, gr_plant, batches->plants, batches->count), batches->count};
    }
    qsort(all.items, all.count, sizeof(gr_plant), by_place);
    return all;
}

static plants see(gr_arena *arena, const gr_world *world, float x, float z) {
    return view(arena, world, (gr_foliage_view){.viewer = {x, 2, z}});
}

static const gr_plant *find(plants all, const gr_plant *plant) {
    return bsearch(plant, all.items, all.count, sizeof *plant, by_place);
}

// Of those in a rectangle: how many, and their mean lean.
typedef struct patch {
    uint32_t count;
    gr_vec2 lean;
} patch;

static patch within(plants all, float x, float z, float half_x, float half_z) {
    patch found = {0};
    for (const gr_plant *p = all.items; p < all.items + all.count; p++) {
        if (fabsf(p->position.x - x) < half_x && fabsf(p->position.z - z) < half_z) {
            found = (patch){found.count + 1, gr_add2(found.lean, p->motion.lean)};
        }
    }
    found.lean = gr_scale2(found.lean, 1.0f / (float)GR_MAX(found.count, 1));
    return found;
}

static void plants_have_their_density_and_stand_on_the_ground(void **state) {
    gr_world *world =
        start(*state, meadow(*state, 12, "density: 1, distance: 400, thin_from: 200, slope: 90", ""),
              GR_QUALITY_HIGH);
    plants all = see(*state, world, 0, 0);
    assert_near(all.count, 128 * 128, 20);
    for (int i = 0; i < 100; i++) {
        assert_between(within(all, (float)(i % 10 * 11 - 50), (float)(i - i % 10 - 50), 2.5f, 2.5f).count, 14,
                       36);
    }
    for (const gr_plant *p = all.items; p < all.items + all.count; p++) {
        gr_entity_hit hit;
        assert_true(gr_world_cast_ray(world, gr_add(p->position, gr_v3(0, 1, 0)),
                                      gr_sub(p->position, gr_v3(0, 1, 0)), gr_no_entity(), &hit));
        assert_near3(hit.point, p->position, 1e-3);
        assert_between(gr_dot(gr_rotate(p->rotation, gr_v3(0, 1, 0)), hit.normal), 0.99, 1.001);
        assert_between(p->size, 0.8, 1.2001);
    }
}

static void the_map_the_slope_and_the_height_choose_where(void **state) {
    const char *layer = "density: 1, distance: 400, thin_from: 200, map: '" FOLDER
                        "turf.png', slope: [3, 8], height: [4, 9], tilt: 1";
    plants all = see(*state, start(*state, meadow(*state, 12, layer, ""), GR_QUALITY_HIGH), 0, 0);
    assert_between(all.count, 500, 8000);
    assert_int_equal(within(all, -64, -64, 31, 31).count, 0);
    for (const gr_plant *p = all.items; p < all.items + all.count; p++) {
        assert_between(p->position.y, 4, 9);
        assert_between(acosf(gr_rotate(p->rotation, gr_v3(0, 1, 0)).y) / GR_DEGREE, 2.99, 8.01);
    }
}

static void plants_keep_clear_of_what_was_static_at_the_start(void **state) {
    const char *things =
        "- {name: slab, box: [8, 0.1, 8], position: [10, 0, 0]}\n"
        "- {position: [-10, 0, 0], rotation: [0, 90, 0], children: [{model: post, scale: [-6, 1, 3]}]}\n"
        "- {box: 8, position: [0, 0, 10], sensor: true, surface: water}\n"
        "- {box: 8, position: [0, 0, -10], sensor: true}\n"
        "- {box: [8, 1, 8], position: [10, 3, 10]}\n"
        "- {box: 8, position: [-10, 4, -15], body: {}}\n";
    gr_world *world = start(*state, meadow(*state, FLAT, "density: 9, thin_from: 40, clearance: 0.5", things),
                            GR_QUALITY_HIGH);
    assert_ok(gr_entity_destroy(world, gr_world_find(world, "slab"), NULL));
    plants all = see(*state, world, 0, 0);
    assert_int_equal(within(all, 10, 0, 4.49f, 4.49f).count, 0);
    assert_true(within(all, 10, 0, 4.7f, 4.7f).count > 20);
    assert_int_equal(within(all, -10, 0, 0.49f, 6.49f).count, 0);
    assert_true(within(all, -10, 0, 0.8f, 6).count > 20);
    assert_int_equal(within(all, 0, 10, 4, 4).count, 0);
    assert_near(within(all, 0, -10, 4, 4).count, 9 * 64, 30);
    assert_near(within(all, 10, 10, 4, 4).count, 9 * 64, 30);
    assert_near(within(all, -10, -15, 4, 4).count, 9 * 64, 30);
}

static void nothing_grows_indoors(void **state) {
    const char *things = "- {model: hut, position: [15, 0, 0], rotation: [0, 90, 0], scale: [-1, 1, 2]}\n"
                         "- {box: [9, 0.2, 9], position: [-15, 3, 0]}\n"
                         "- {box: [0.2, 6, 9], position: [-19, 0, 0]}\n"
                         "- {box: [0.2, 6, 9], position: [-11, 0, 0]}\n"
                         "- {box: [9, 6, 0.2], position: [-15, 0, 4]}\n"
                         "- {box: [7, 6, 0.2], position: [-16, 0, -4]}\n"
                         "- {box: [30, 0.2, 4], position: [0, 3, 20]}\n" // a bridge
                         "- {box: [1, 6, 4], position: [-8, 0, 20]}\n"
                         "- {box: [1, 6, 4], position: [8, 0, 20]}\n";
    gr_world *world =
        start(*state, meadow(*state, FLAT, "density: 9, thin_from: 40", things), GR_QUALITY_HIGH);
    plants all = see(*state, world, 0, 0);
    assert_int_equal(within(all, 15, 0, 6.5f, 3.2f).count, 0);
    assert_int_equal(within(all, -15, 0, 4, 4).count, 0);
    assert_near(within(all, 15, 7, 4, 2).count, 9 * 32, 25);
    assert_near(within(all, 0, 20, 4, 2).count, 9 * 32, 25);
}

// The number holds on every machine: it changes only if plants move in every level that has been made.
static void plants_depend_on_neither_the_way_there_nor_the_machine(void **state) {
    const gr_assets *assets = meadow(*state, 3, "density: 4, distance: 30, map: '" FOLDER "turf.png'", "");
    gr_world *wanderer = start(*state, assets, GR_QUALITY_HIGH);
    gr_random random = {1};
    for (int i = 0; i < 40; i++) {
        float x = gr_random_between(&random, -120, 120);
        see(*state, wanderer, x, gr_random_between(&random, -120, 120));
    }
    plants late = see(*state, wanderer, 20, 5);
    plants fresh = see(*state, start(*state, assets, GR_QUALITY_HIGH), 20, 5);
    assert_int_equal(late.count, fresh.count);
    assert_memory_equal(late.items, fresh.items, late.count * sizeof(gr_plant));
    uint64_t hash = 0;
    for (const gr_plant *p = fresh.items; p < fresh.items + fresh.count; p++) {
        uint32_t words[8];
        memcpy(words, p, sizeof words);
        for (size_t i = 0; i < GR_COUNT(words); i++) {
            hash = gr_mix_bits(hash + words[i]);
        }
    }
    assert_int_equal(hash, 0x21001baaa92275a4);
}

static void plants_thin_out_and_none_pops(void **state) {
    gr_world *world =
        start(*state, meadow(*state, FLAT, "density: 4, distance: 40, thin_from: 10, size: 1", ""),
              GR_QUALITY_HIGH);
    plants before = see(*state, world, 0, 0);
    assert_near(within(before, 0, 0, 5, 5).count, 400, 25);
    assert_near(within(before, 20, 0, 2, 5).count, 160 * 0.2, 12);
    assert_int_equal(within(before, 50, 0, 10, 64).count, 0);
    uint32_t newcomers = 0;
    for (int step = 1; step <= 200; step++) {
        plants after = see(*state, world, 0.1f * (float)step, 0);
        for (int way = 0; way < 2; way++) {
            plants from = way ? before : after;
            for (const gr_plant *p = from.items; p < from.items + from.count; p++) {
                const gr_plant *same = find(way ? after : before, p);
                assert_near(p->size, same ? same->size : 0.0f, 0.051);
                newcomers += !same;
            }
        }
        before = after;
    }
    assert_true(newcomers > 2000);
}

static void a_lower_quality_or_a_narrower_view_gets_a_part_of_the_same(void **state) {
    const gr_assets *assets = meadow(*state, FLAT, "density: 4, distance: 60", "");
    gr_world *world = start(*state, assets, GR_QUALITY_HIGH);
    plants high = see(*state, world, 0, 0);
    plants low = see(*state, start(*state, assets, GR_QUALITY_LOW), 0, 0);
    assert_near(low.count, high.count / 4.0, high.count / 50.0);
    for (uint32_t i = 0; i < low.count; i++) {
        assert_non_null(find(high, &low.items[i]));
    }
    plants half =
        view(*state, world,
             (gr_foliage_view){.viewer.y = 2, .planes = &(gr_plane){{1, 0, 0}, 3}, .plane_count = 1});
    assert_int_equal(within(half, -46.5f, 0, 50, 64).count, within(high, -46.5f, 0, 50, 64).count);
    assert_int_equal(within(half, 55, 0, 50, 64).count, 0);
    assert_int_equal(view(*state, world, (gr_foliage_view){.shadows = true}).count, 0);
    assert_int_equal(see(*state, world, 1e30f, 0).count, 0);
    assert_int_equal(gr_world_foliage(world, &(gr_foliage_view){.viewer.x = NAN},
                                      &(const gr_plant_batch *){0}, &(uint32_t){0}, NULL),
                     GR_ERROR_ARGUMENT);
    assert_ok(gr_entity_destroy(world, gr_world_find(world, "land"), NULL));
    assert_int_equal(see(*state, world, 0, 0).count, 0);
}

static void a_wall_hides_the_grass_behind_it_and_no_other(void **state) {
    const char *wall = "- {box: [4, 12, 20], position: [12, 4, 0]}\nocclusion: true";
    gr_world *world = start(*state, meadow(*state, FLAT, "density: 4", wall), GR_QUALITY_HIGH);
    gr_sight *sight = gr_new(*state, gr_sight, 1);
    assert_true(gr_world_look(world, gr_v3(0, 2, 0), 0.2f, sight));
    plants all = see(*state, world, 0, 0);
    plants seen = view(*state, world, (gr_foliage_view){.viewer.y = 2, .sight = sight});
    assert_true(within(all, 25, 0, 8, 8).count > 500);
    assert_int_equal(within(seen, 25, 0, 8, 8).count, 0);
    for (const gr_plant *p = all.items; p < all.items + all.count; p++) {
        assert_true(find(seen, p) || (p->position.x > 10 && fabsf(p->position.z) < p->position.x));
    }
}

static void wind_bends_them_and_a_blast_as_its_front_arrives(void **state) {
    gr_world *windy = start(
        *state, meadow(*state, FLAT, "density: 4", "wind: {velocity: [8, 0, 0], gusts: 0}"), GR_QUALITY_HIGH);
    gr_vec2 lean = within(see(*state, windy, 0, 0), 0, 0, 15, 15).lean;
    assert_between(lean.x, 0.3, 0.7);
    assert_near(lean.y, 0, 0.02);

    gr_world *world = start(*state, meadow(*state, FLAT, "density: 4", ""), GR_QUALITY_HIGH);
    assert_ok(gr_world_blast(world, gr_splat(0), &(gr_blast_def){.radius = 40, .impulse = 500, .speed = 60},
                             gr_no_entity(), NULL));
    run(world, 10);
    plants all = see(*state, world, 0, 0);
    assert_between(within(all, 5, 0, 1, 1).lean.x, 0.7, 1.3);
    assert_between(within(all, 0, -5, 1, 1).lean.y, -1.3, -0.7);
    assert_near(within(all, 15, 0, 1, 1).lean.x, 0, 0);
    run(world, 200);
    assert_near(within(see(*state, world, 0, 0), 5, 0, 1, 1).lean.x, 0, 0);
}

static float lean_at(gr_arena *arena, const gr_world *world, gr_vec3 at) {
    return gr_length2(within(see(arena, world, at.x, at.z), at.x, at.z, 0.6f, 1).lean);
}

static void a_tank_leaves_a_trail_that_rises_again_and_that_a_restore_undoes(void **state) {
    gr_world *world =
        start(*state,
              meadow(*state, FLAT, "density: 4", "- {name: t, model: tank, drive: {left: 0.5, right: 0.5}}"),
              GR_QUALITY_HIGH);
    gr_entity tank = gr_world_find(world, "t");
    gr_world_state *saved = NULL;
    run(world, 1);
    assert_ok(gr_world_save(world, &saved, NULL));
    run(world, 300);
    gr_vec3 passed = gr_scale(gr_entity_transform(world, tank, 1).position, 0.5f);
    assert_true(gr_length(passed) > 7);
    assert_between(lean_at(*state, world, passed), 1.2, 1.5);
    assert_near(lean_at(*state, world, gr_add(passed, gr_v3(4, 0, 0))), 0, 0);

    assert_ok(gr_world_restore(world, saved, NULL));
    gr_world_state_destroy(saved);
    assert_near(lean_at(*state, world, passed), 0, 0);
    assert_ok(gr_entity_drive(world, tank, (gr_drive){.left_brake = 1, .right_brake = 1}, NULL));
    run(world, 300);
    assert_near(lean_at(*state, world, passed), 0, 0);

    assert_ok(gr_entity_drive(world, tank, (gr_drive){0.5f, 0.5f, 0, 0}, NULL));
    run(world, 300);
    assert_ok(gr_entity_destroy(world, tank, NULL));
    run(world, 360);
    assert_between(lean_at(*state, world, passed), 0.3, 1.0);
    run(world, 400);
    assert_near(lean_at(*state, world, passed), 0, 0);
}

static void running_out_of_memory_loses_nothing(void **state) {
    const gr_assets *assets = meadow(*state, FLAT, "density: 2, distance: 12", "- {box: 3}");
    plants whole = see(*state, start(*state, assets, GR_QUALITY_HIGH), 0, 0);
    gr_status status = GR_ERROR_MEMORY;
    for (size_t fail_at = 1; status != GR_OK; fail_at++) {
        test_heap heap = {0};
        gr_world *world = NULL;
        assert_ok(gr_world_create(&(gr_world_def){.allocator = test_allocator(&heap)}, &world, NULL));
        assert_ok(gr_effects_attach(world, NULL, NULL));
        assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
        heap.fail_at = heap.allocations + fail_at;
        status = gr_world_foliage(world, &(gr_foliage_view){.viewer.y = 2}, &(const gr_plant_batch *){0},
                                  &(uint32_t){0}, NULL);
        assert_true(status == GR_ERROR_MEMORY || (status == GR_OK && fail_at > 5));
        heap.fail_at = 0;
        assert_int_equal(see(*state, world, 0, 0).count, whole.count);
        gr_world_destroy(world);
        assert_int_equal(heap.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(plants_have_their_density_and_stand_on_the_ground),
        arena_test(the_map_the_slope_and_the_height_choose_where),
        arena_test(plants_keep_clear_of_what_was_static_at_the_start),
        arena_test(nothing_grows_indoors),
        arena_test(plants_depend_on_neither_the_way_there_nor_the_machine),
        arena_test(plants_thin_out_and_none_pops),
        arena_test(a_lower_quality_or_a_narrower_view_gets_a_part_of_the_same),
        arena_test(a_wall_hides_the_grass_behind_it_and_no_other),
        arena_test(wind_bends_them_and_a_blast_as_its_front_arrives),
        arena_test(a_tank_leaves_a_trail_that_rises_again_and_that_a_restore_undoes),
        arena_test(running_out_of_memory_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
