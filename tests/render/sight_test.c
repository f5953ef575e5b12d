// What occlusion hides is held against rays at the very triangles that would be drawn.
#include <grouser/world_state.h>

#include "base/text.h"
#include "effects/occlusion/sight.h"
#include "render/draw_list.h"
#include "tests/support/compiled_scene.h"
#include "tests/support/random.h"
#include "tests/support/test.h"
#include "tests/support/town.h"

#define FOLDER GROUSER_BUILD_DIR "/test-towns/sight"

enum { NO_FLOOR = 4, NO_SIDE = 32, EYES = 150, RAYS = 80, THINGS = 60 };

static const float CLEARANCE = 0.15f;

static const char *block(gr_arena *arena, float from_x, float to_x, float from_y, float to_y,
                         uint32_t omitted) {
    return box_obj(arena, gr_v3(from_x, from_y, -2), gr_v3(to_x, to_y, 2), omitted);
}

// Each is about 12 m long, and has some way for a ray to pass that a careless baker would miss.
static void add_models(gr_arena *arena, gr_text *scene) {
    const char *small = write_asset(arena, FOLDER, "small.obj", block(arena, -3, 5, 0, 3, 0));
    const struct {
        const char *parts[3], *settings;
    } models[] = {
        {{house_obj(arena, gr_v3(12, 4, 7), 3)}, ""},
        {{block(arena, -6, -0.005f, -1, 5, 0), block(arena, 0.005f, 6, -1, 5, 0)}, ""},
        {{block(arena, -6, 6, -1, 2, 0), block(arena, -6, 6, 2.005f, 6, 0)}, ""},
        {{block(arena, -6, -1, -1, 4, 0), block(arena, 1, 6, -1, 4, 0), block(arena, -6, 6, 3.5f, 6, 0)}, ""},
        {{block(arena, -6, 6, 0, 5, NO_FLOOR)}, ""},
        {{block(arena, -6, 6, -1, 5, NO_SIDE)}, ""},
        {{block(arena, 6, -6, -1, 5, 0)}, ""},
        {{block(arena, -6, 6, -1, 6, 0)},
         gr_arena_format(arena, "lods: [{distance: 30, source: '%s'}]", small)},
        {{block(arena, -6, 6, -1, 2, 0), "usemtl glass\n", block(arena, -6, 6, 2, 6, 0)},
         "materials: {glass: {alpha: blend}}"},
        {{block(arena, -6, 6, -1, 4, 0), box_obj(arena, gr_v3(2, -1, 0), gr_v3(6, 7, 11), 0)}, ""},
        {{holed_block_obj(arena)}, ""},
        {{hills_obj(arena, 240, 2.5f)}, ""}, // for the ground
    };
    gr_text_add(scene, "models:\n");
    for (size_t i = 0; i < GR_COUNT(models); i++) {
        gr_text obj = {.arena = arena};
        for (size_t k = 0; k < GR_COUNT(models[i].parts) && models[i].parts[k]; k++) {
            gr_text_add(&obj, models[i].parts[k]);
        }
        gr_text_format(scene, "  m%zu: {source: '%s', %s}\n", i,
                       write_asset(arena, FOLDER, gr_arena_format(arena, "m%zu.obj", i), obj.data),
                       models[i].settings);
    }
}

static void destroy_world(void *world) { gr_world_destroy(world); }

static gr_world *make_jumble(gr_arena *arena, const char *ground, float relief) {
    gr_text scene = {.arena = arena};
    gr_random random = {2};
    add_models(arena, &scene);
    gr_text_format(&scene, "occlusion: true\nentities:\n  - {name: ground, %s}\n", ground);
    for (int i = 0; i < THINGS; i++) {
        gr_vec3 at = gr_mul(gr_random_point(&random, 1), gr_v3(60, i % 3 ? relief : 1.5f + relief, 60));
        gr_vec3 turn = gr_mul(gr_random_point(&random, 1),
                              i % 7 < 2 ? gr_v3(i % 7 ? 10 : 180, 180, 10) : gr_v3(0, 180, 0));
        gr_text_format(
            &scene,
            "  - {name: e%d, %s, position: [%g, %g, %g], rotation: [%g, %g, %g], scale: [%g, 1, 1]}\n", i,
            i % 12 < 11 ? gr_arena_format(arena, "model: m%d", i % 12) : "box: [14, 8, 0.2]", (double)at.x,
            (double)at.y, (double)at.z, (double)turn.x, (double)turn.y, (double)turn.z, i % 5 ? 1.0 : -1.3);
    }
    const gr_assets *assets = compile_scene_with(arena, scene.data, GR_LOAD_ALL);
    gr_world *world;
    assert_ok(gr_world_create(NULL, &world, NULL));
    gr_arena_defer(arena, destroy_world, world);
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    return world;
}

// Moller and Trumbore's test, from the front only, beyond the near plane.
static bool stops(const gr_vec3 c[3], gr_vec3 from, gr_vec3 along) {
    const float rounding = 1e-5f;
    gr_vec3 first = gr_sub(c[1], c[0]);
    gr_vec3 second = gr_sub(c[2], c[0]);
    gr_vec3 offset = gr_sub(from, c[0]);
    float facing = gr_dot(first, gr_cross(along, second));
    float u = gr_dot(offset, gr_cross(along, second)) / facing;
    float v = gr_dot(along, gr_cross(offset, first)) / facing;
    float t = gr_dot(second, gr_cross(offset, first)) / facing;
    return facing > 0 && u >= -rounding && v >= -rounding && u + v <= 1 + rounding && t < 1 &&
           t * gr_length(along) > CLEARANCE;
}

static bool may_cross(gr_aabb box, gr_vec3 from, gr_vec3 along) {
    gr_vec3 half = gr_scale(gr_aabb_size(box), 0.51f);
    gr_vec3 offset = gr_sub(gr_aabb_center(box), from);
    return gr_aabb_overlaps(box, gr_aabb_add(gr_aabb_between(from, from), gr_add(from, along))) &&
           fabsf(offset.x * along.z - offset.z * along.x) <=
               half.x * fabsf(along.z) + half.z * fabsf(along.x);
}

static bool is_blocked(const gr_draw_list *list, gr_vec3 from, gr_vec3 to) {
    for (const gr_draw *draw = list->draws.items + list->draws.count; draw-- > list->draws.items;) {
        if (draw->material.alpha_mode != GR_ALPHA_OPAQUE ||
            !may_cross(draw->bounds, from, gr_sub(to, from))) {
            continue;
        }
        bool mirrored = gr_mat3_determinant(draw->place.axes) < 0;
        for (uint32_t i = 0; i < 3 * draw->mesh->triangle_count; i += 3) {
            gr_vec3 corners[3];
            for (uint32_t k = 0; k < 3; k++) {
                corners[mirrored ? 2 - k : k] =
                    gr_place_point(draw->place, draw->mesh->positions[draw->mesh->indices[i + k]]);
            }
            if (stops(corners, from, gr_sub(to, from))) {
                return true;
            }
        }
    }
    return false;
}

// A point just behind a screen, most often at one of its edges.
static bool find_hidden_point(const gr_sight *sight, gr_random *random, gr_vec3 *point) {
    uint32_t sector = gr_random_below(random, GR_SIGHT_SECTORS);
    uint32_t step = gr_random_below(random, 2) ? 1 : GR_SIGHT_SECTORS - 1;
    while (sight->counts[sector] == 0 && gr_random_below(random, GR_SIGHT_SECTORS) > 0) {
        sector = (sector + step) % GR_SIGHT_SECTORS;
    }
    if (sight->counts[sector] == 0) {
        return false;
    }
    gr_screen screen = sight->screens[sector][gr_random_below(random, sight->counts[sector])];
    float up = gr_clamp(gr_random_between(random, -1, 2), 0.0005f, 0.9995f);
    float across = gr_clamp(gr_random_between(random, -1, 2), 0.02f, 0.98f);
    gr_vec2 way = gr_normalize2(gr_lerp2(gr_sector_edge(sector), gr_sector_edge(sector + 1), across));
    float slope = gr_lerp(gr_max(screen.low, screen.high - 0.5f), screen.high, up);
    *point = gr_add_scaled(sight->eye, gr_v3(way.x, slope, way.y), 1.001f * screen.distance);
    return gr_sight_hides(sight, gr_aabb_between(*point, *point));
}

static void check_rays(gr_arena *arena, const gr_world *world, float reach, float height) {
    gr_random random = {9};
    gr_pointer_map meshes = {.arena = arena};
    uint32_t checked = 0;
    for (int i = 0; i < EYES; i++) {
        gr_arena *scratch = gr_arena_scratch(arena);
        gr_frame_def frame = gr_default_frame_def();
        gr_vec3 eye = gr_mul(gr_random_point(&random, 1), gr_v3(reach, height, reach));
        frame.eye.position = eye = gr_add(eye, gr_v3(0, 0.6f * height, 0));
        frame.lod = i % 2;
        gr_draw_list list = gr_list_draws(scratch, &meshes, world, &frame);
        gr_sight sight;
        gr_world_look(world, eye, CLEARANCE, &sight);
        for (int ray = 0; ray < RAYS; ray++) {
            gr_vec3 point;
            if (find_hidden_point(&sight, &random, &point)) {
                checked++;
                if (!is_blocked(&list, eye, point)) {
                    fail_msg("(%g, %g, %g) is seen from (%g, %g, %g)", (double)point.x, (double)point.y,
                             (double)point.z, (double)eye.x, (double)eye.y, (double)eye.z);
                }
            }
        }
        gr_arena_destroy(scratch);
    }
    assert_true(4 * checked > EYES * RAYS);
}

static void on_a_slab(void **state) {
    check_rays(*state,
               make_jumble(*state, "box: [200, 2, 180], position: [0, -1, 0], rotation: [0, 20, 0]", 0), 70,
               4);
}

static void with_no_ground(void **state) { check_rays(*state, make_jumble(*state, "sphere: 1", 1), 70, 4); }

// Its samples are so close that most of it is drawn coarsely.
static void on_steep_hills(void **state) {
    const char *ground = gr_arena_format(
        *state,
        "terrain: {heightmap: '%s', size: [240, 16, 200]}, position: [3, -8, 0], rotation: [0, 30, 0]",
        write_hills(*state, FOLDER, 600, 2.5f));
    check_rays(*state, make_jumble(*state, ground, 4), 80, 7);
}

static void on_an_open_mesh(void **state) {
    const char *ground = "model: m11, scale: [-1, 16, 0.9], position: [3, -8, 0], rotation: [2, 30, 0]";
    gr_world *world = make_jumble(*state, ground, 4);
    assert_true(gr_world_scene(world)->effects->occlusion->crest_count > 0);
    check_rays(*state, world, 80, 7);
}

static void where_occluders_have_changed(void **state) {
    gr_world *world = make_jumble(*state, "box: [200, 2, 200], position: [0, -1, 0]", 0);
    assert_ok(gr_entity_destroy(world, gr_world_find(world, "e0"), NULL));
    assert_ok(gr_entity_move(world, gr_world_find(world, "e12"),
                             gr_transform_at(gr_v3(0, 2, 0), gr_quat_identity()), NULL));
    assert_ok(gr_entity_set_size(world, gr_world_find(world, "e24"), 0.5f, NULL));
    assert_ok(gr_entity_destroy(world, gr_world_find(world, "e9"), NULL));
    assert_ok(gr_world_spawn(world, &(gr_spawn_def){.what = "m6", .transform = gr_transform_identity()}, NULL,
                             NULL));
    check_rays(*state, world, 70, 4);
}

static void after_a_restore(void **state) {
    gr_world *world = make_jumble(*state, "box: [200, 2, 200], position: [0, -1, 0]", 0);
    gr_world_state *whole = NULL;
    gr_world_state *ruined = NULL;
    assert_ok(gr_world_save(world, &whole, NULL));
    assert_ok(gr_entity_destroy(world, gr_world_find(world, "e0"), NULL));
    assert_ok(gr_entity_move(world, gr_world_find(world, "e12"),
                             gr_transform_at(gr_v3(0, 2, 0), gr_quat_identity()), NULL));
    assert_ok(gr_world_save(world, &ruined, NULL));
    assert_ok(gr_world_restore(world, whole, NULL));
    check_rays(*state, world, 70, 4);
    assert_ok(gr_world_restore(world, ruined, NULL));
    check_rays(*state, world, 70, 4);
    gr_world_state_destroy(whole);
    gr_world_state_destroy(ruined);
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(on_a_slab),
                                       arena_test(with_no_ground),
                                       arena_test(on_steep_hills),
                                       arena_test(on_an_open_mesh),
                                       arena_test(where_occluders_have_changed),
                                       arena_test(after_a_restore)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
