// Occlusion changes no picture of a town, and saves half of the draws in its streets.
#include "cli/input.h"
#include "cli/window/draw.h"
#include "tests/support/compiled_scene.h"
#include "tests/support/random.h"
#include "tests/support/test.h"
#include "tests/support/town.h"

enum { WIDTH = 96, HEIGHT = 54, CAMERAS = 1000 };

static const town village = {.columns = 8, .rows = 4, .lot = {15, 24}, .side = 256};

typedef struct stage {
    gr_arena *arena;
    gr_world *world;
    gr_renderer *renderer;
    gr_random random;
    uint64_t drawn, hidden;
} stage;

static void destroy_world(void *world) { gr_world_destroy(world); }

static stage set_stage(gr_arena *arena, gr_quality quality) {
    stage s = {.arena = arena, .random = {11}};
    const gr_assets *assets = compile_scene_with(
        arena, write_town(arena, village, GROUSER_BUILD_DIR "/test-towns/pictures"), GR_LOAD_ALL);
    assert_ok(gr_world_create(NULL, &s.world, NULL));
    gr_arena_defer(arena, destroy_world, s.world);
    assert_ok(gr_world_start(s.world, assets, assets->scenes, NULL));
    cli *context = gr_new(arena, cli, 1);
    *context = (cli){.arena = arena, .diagnostics.arena = arena};
    s.renderer = cli_start_headless(context, quality);
    assert_non_null(s.renderer);
    return s;
}

static gr_frame_def look_about(stage *s, gr_vec3 eye) {
    gr_frame_def frame = gr_default_frame_def();
    frame.width = WIDTH;
    frame.height = HEIGHT;
    frame.camera.field_of_view = 50.0f * GR_DEGREE;
    gr_vec3 angles = {gr_random_between(&s->random, -0.2f, 0.1f), 0, 0};
    angles.y = gr_random_between(&s->random, -GR_PI, GR_PI);
    frame.eye = gr_transform_at(eye, gr_quat_from_euler(angles));
    return frame;
}

static void compare(stage *s, gr_frame_def frame) {
    gr_arena *scratch = gr_arena_scratch(s->arena);
    gr_image with;
    gr_image without;
    assert_ok(cli_draw_image(scratch, s->renderer, s->world, frame, &with, NULL));
    gr_render_counts counts = gr_renderer_counts(s->renderer);
    s->drawn += counts.draw_calls;
    s->hidden += counts.occluded;
    frame.without_occlusion = true;
    assert_ok(cli_draw_image(scratch, s->renderer, s->world, frame, &without, NULL));
    assert_int_equal(gr_renderer_counts(s->renderer).draw_calls, counts.draw_calls + counts.occluded);
    assert_memory_equal(with.pixels, without.pixels, sizeof(gr_rgba[WIDTH * HEIGHT]));
    gr_arena_destroy(scratch);
}

static double share_hidden(const stage *s) { return (double)s->hidden / (double)(s->hidden + s->drawn); }

// Half stand in the streets. The rest are anywhere: in walls, under the ground and over the roofs.
static void a_thousand_cameras_see_the_same(void **state) {
    stage s = set_stage(*state, GR_QUALITY_LOW);
    for (int i = 0; i < CAMERAS / 2; i++) {
        compare(&s, look_about(&s, town_street_eye(village, &s.random)));
    }
    print_message("In the streets, occlusion hid %.1f%% of the draws in view.\n", 100.0 * share_hidden(&s));
    assert_between(share_hidden(&s), 0.5, 1.0);
    for (int i = 0; i < CAMERAS / 2; i++) {
        gr_vec3 eye =
            gr_mul(gr_random_point(&s.random, 1.0f), i % 4 ? gr_v3(65, 5, 50) : gr_v3(140, 12, 140));
        gr_frame_def frame = look_about(&s, gr_add(eye, gr_v3(0, 7, 0)));
        frame.camera.field_of_view = gr_random_between(&s.random, 5.0f, 110.0f) * GR_DEGREE;
        frame.camera.near_plane = i % 5 ? 0.1f : gr_random_between(&s.random, 0.1f, 4.0f);
        compare(&s, frame);
    }
}

static void hidden_things_still_cast_shadows(void **state) {
    stage s = set_stage(*state, GR_QUALITY_MEDIUM);
    for (int i = 0; i < 8; i++) {
        compare(&s, look_about(&s, town_street_eye(village, &s.random)));
    }
    assert_true(s.hidden > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(a_thousand_cameras_see_the_same),
                                       arena_test(hidden_things_still_cast_shadows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
