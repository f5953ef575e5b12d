// Draws a pack's first scene with and without occlusion, with every effect, and fails if any picture differs.
//
//     occlusion_pictures_bench PACK CAMERAS STREET...
//
// A street is a rectangle of the map, as X0,Z0,X1,Z1. Half of the cameras stand in the streets, 1.5 to 4 m
// above the ground, and look about. The rest are anywhere among the occluders, up to 20 m high, with any lens
// and near plane.
#include <grouser/animation.h>
#include <grouser/occlusion.h>

#include "cli/input.h"
#include "cli/os/os.h"
#include "cli/window/draw.h"
#include "tests/bench/bench.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 128, HEIGHT = 72, SETTLING_STEPS = 30 };

typedef struct bench {
    gr_arena *arena;
    char **arguments;
    gr_world *world;
    gr_renderer *renderer;
    gr_random random;
} bench;

typedef struct tally {
    double draws[2], triangles[2]; // with occlusion, and without
    uint32_t cameras, differ, halved;
} tally;

static gr_error error;

static void require(bool condition, const char *message) {
    require_ok(condition ? GR_OK : gr_fail(&error, GR_ERROR_ARGUMENT, "%s", message), &error);
}

static void destroy_world(void *world) { gr_world_destroy(world); }
static void close_pack(void *pack) { gr_pack_close(pack); }

static const gr_occlusion *start(bench *b) {
    cli *context = gr_new(b->arena, cli, 1);
    *context = (cli){.arena = b->arena, .diagnostics.arena = b->arena, .files = cli_files(b->arena)};
    gr_bytes bytes;
    gr_pack *pack;
    gr_pack_def pack_def = gr_default_pack_def();
    pack_def.effects = gr_effects_records();
    gr_assets *assets = gr_new(b->arena, gr_assets, 1);
    require_ok(gr_read_file(&context->files, b->arguments[0], b->arena, &bytes, &error), &error);
    require_ok(gr_pack_open(bytes.data, bytes.size, &pack_def, &pack, &error), &error);
    gr_arena_defer(b->arena, close_pack, pack);
    require_ok(gr_pack_load(pack, GR_LOAD_ALL, assets, &error), &error);
    require(assets->scene_count && assets->scenes->effects && assets->scenes->effects->occlusion,
            "the pack has no occlusion");
    require_ok(gr_world_create(&(gr_world_def){.without_scripts = true}, &b->world, &error), &error);
    gr_arena_defer(b->arena, destroy_world, b->world);
    require_ok(gr_animation_attach(b->world, &error), &error);
    require_ok(gr_effects_attach(b->world, NULL, &error), &error);
    require_ok(gr_world_start(b->world, assets, assets->scenes, &error), &error);
    for (int i = 0; i < SETTLING_STEPS; i++) {
        require_ok(gr_world_step(b->world, 1.0f / 60, &error), &error);
    }
    b->renderer = cli_start_headless(context, GR_QUALITY_LOW);
    require(b->renderer, "there is no GL");
    return assets->scenes->effects->occlusion;
}

static gr_aabb read_street(const char *text) {
    float numbers[4];
    for (size_t i = 0; i < GR_COUNT(numbers); i++) {
        char *end;
        numbers[i] = strtof(text, &end);
        require(end > text && *end == (i + 1 < GR_COUNT(numbers) ? ',' : '\0'), "a street is X0,Z0,X1,Z1");
        text = end + 1;
    }
    return gr_aabb_between(gr_v3(numbers[0], 0, numbers[1]), gr_v3(numbers[2], 0, numbers[3]));
}

// Over an area, and so far above the lowest surface there.
static gr_frame_def place_camera(bench *b, gr_aabb area, float lowest, float highest) {
    const float far_off = 1000.0f;
    gr_vec3 eye = gr_add(gr_aabb_center(area), gr_mul(gr_random_point(&b->random, 0.5f), gr_aabb_size(area)));
    gr_entity_hit hit = {.point = {eye.x, far_off, eye.z}};
    eye.y = 0.0f;
    for (int i = 0; i < 8 && gr_world_cast_ray(b->world, gr_add(hit.point, gr_v3(0, -0.01f, 0)),
                                               gr_v3(eye.x, -far_off, eye.z), hit.entity, &hit);
         i++) {
        eye.y = hit.point.y;
    }
    eye.y += gr_random_between(&b->random, lowest, highest);
    gr_vec3 angles = {gr_random_between(&b->random, -0.2f, 0.1f), 0, 0};
    angles.y = gr_random_between(&b->random, -GR_PI, GR_PI);
    gr_frame_def frame = gr_default_frame_def();
    frame.width = WIDTH;
    frame.height = HEIGHT;
    frame.camera.field_of_view = 50.0f * GR_DEGREE;
    frame.eye = gr_transform_at(eye, gr_quat_from_euler(angles));
    return frame;
}

static void compare(const bench *b, gr_frame_def frame, tally *t) {
    gr_arena *scratch = gr_arena_scratch(b->arena);
    gr_image images[2];
    gr_render_counts counts[2];
    require_ok(gr_world_set_viewer(b->world, frame.eye.position, &error), &error);
    for (int i = 0; i < 2; i++) {
        frame.without_occlusion = i == 1;
        require_ok(cli_draw_image(scratch, b->renderer, b->world, frame, &images[i], &error), &error);
        counts[i] = gr_renderer_counts(b->renderer);
        t->draws[i] += counts[i].draw_calls;
        t->triangles[i] += (double)counts[i].triangles;
    }
    t->cameras++;
    t->halved += 2 * counts[0].draw_calls <= counts[1].draw_calls;
    t->differ += memcmp(images[0].pixels, images[1].pixels, sizeof(gr_rgba[WIDTH * HEIGHT])) != 0;
    gr_arena_destroy(scratch);
}

static void print_tally(const char *name, tally t) {
    printf("%-8s %u cameras, %u differ; hid %.1f%% of %.0f draws and %.1f%% of %.0f triangles; halved the "
           "draws of %u\n",
           name, t.cameras, t.differ, 100.0 * (1.0 - t.draws[0] / t.draws[1]), t.draws[1] / t.cameras,
           100.0 * (1.0 - t.triangles[0] / t.triangles[1]), t.triangles[1] / t.cameras, t.halved);
    fflush(stdout);
}

static gr_status run(void *argument) {
    bench *b = argument;
    const gr_occlusion *baked = start(b);
    long cameras = strtol(b->arguments[1], NULL, 10);
    require(cameras >= 2, "it needs at least 2 cameras");
    tally streets = {0};
    for (char **next = b->arguments + 2; streets.cameras < cameras / 2;
         next = next[1] ? next + 1 : b->arguments + 2) {
        compare(b, place_camera(b, read_street(*next), 1.5f, 4.0f), &streets);
    }
    print_tally("streets", streets);
    gr_aabb all = gr_aabb_between(gr_splat(0), gr_splat(0));
    for (uint32_t i = 0; i < baked->occluder_count; i++) {
        all = i ? gr_aabb_union(all, baked->occluders[i].bounds) : baked->occluders->bounds;
    }
    tally anywhere = {0};
    while (streets.cameras + anywhere.cameras < cameras) {
        gr_frame_def frame =
            place_camera(b, gr_aabb_grow(all, 30.0f), -1.0f, anywhere.cameras % 4 ? 6.0f : 20.0f);
        frame.camera.field_of_view = gr_random_between(&b->random, 5.0f, 110.0f) * GR_DEGREE;
        frame.camera.near_plane = anywhere.cameras % 5 ? 0.1f : gr_random_between(&b->random, 0.1f, 4.0f);
        compare(b, frame, &anywhere);
    }
    print_tally("anywhere", anywhere);
    return streets.differ + anywhere.differ ? gr_fail(&error, GR_ERROR_INPUT, "occlusion changed a picture")
                                            : GR_OK;
}

int main(int argc, char **argv) {
    require(argc > 3, "usage: occlusion_pictures_bench PACK CAMERAS X0,Z0,X1,Z1...");
    bench b = {.arena = gr_arena_create(NULL), .arguments = argv + 1, .random = {3}};
    require_ok(gr_arena_guard(b.arena, run, &b, &error), &error);
    gr_arena_destroy(b.arena);
    return 0;
}
