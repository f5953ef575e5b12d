// Bakes the occlusion of generated towns on two threads, and looks things up from their streets.
//
//     occlusion_bench [TOWNS]
//
// TOWNS is some of the digits 1, 2 and 3. The third has only houses, no two alike.
// The second town is ten times the first, in area and in objects. Hidden is the share of all objects within
// 300 m. The work is counted as pairs of a cell and a prism that is within reach of it. Those grow faster
// than the area, since more of a small town's cells are near its edge, with nothing on one side.
#include "cli/os/os.h"
#include "compile/occlusion/stages.h"
#include "tests/bench/bench.h"
#include "tests/support/compiled_scene.h"
#include "tests/support/town.h"

#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 2, EYES = 300 };

static const struct {
    const char *name;
    town plan;
} towns[] = {
    {"1 km^2", {.columns = 25, .rows = 20, .lot = {40, 50}, .side = 1000}},
    {"10 km^2", {.columns = 78, .rows = 64, .lot = {40.5f, 49.4f}, .side = 3162}},
    {"1 km^2 of houses",
     {.columns = 84, .rows = 60, .lot = {11.9f, 16.6f}, .side = 1000, .houses_only = true}},
};

static gr_error error;

static size_t size_of(const gr_occlusion *o) {
    return sizeof *o->cells * o->columns * o->rows + sizeof *o->uses * o->use_count +
           sizeof *o->crests * o->crest_count + sizeof *o->prisms * o->prism_count +
           sizeof *o->occluders * o->occluder_count + sizeof *o->spans * o->span_count;
}

static double count_pairs(const gr_occlusion *o) {
    double pairs = 0.0;
    for (const gr_prism *prism = o->prisms; prism < o->prisms + o->prism_count; prism++) {
        float reach = gr_reach_of_prism(prism);
        for (uint32_t z = 0; z < o->rows; z++) {
            float y = o->corner.y + GR_OCCLUSION_CELL * ((float)z + 0.5f);
            bool is_near = fabsf(y - prism->footprint.center.y) < reach + gr_length2(prism->footprint.half);
            for (uint32_t x = 0; is_near && x < o->columns; x++) {
                gr_vec2 center = {o->corner.x + GR_OCCLUSION_CELL * ((float)x + 0.5f), y};
                pairs += gr_distance_to_footprint(prism->footprint, center) < reach;
            }
        }
    }
    return pairs;
}

static void print_look_ups(gr_arena *arena, const gr_assets *assets, town plan) {
    const float range = 300.0f;
    gr_world *world;
    require_ok(gr_world_create(NULL, &world, &error), &error);
    require_ok(gr_world_start(world, assets, assets->scenes, &error), &error);
    gr_aabb *boxes = gr_new(arena, gr_aabb, assets->scenes->entity_count);
    gr_random random = {1};
    double looking = 0.0;
    double asking = 0.0;
    double asked = 0.0;
    double hidden = 0.0;
    for (int i = 0; i < EYES; i++) {
        gr_vec3 eye = town_street_eye(plan, &random);
        uint32_t count = 0;
        gr_entity_view view;
        for (gr_entity e = gr_no_entity(); gr_world_next(world, &e) && gr_entity_inspect(world, e, &view);) {
            boxes[count] = view.bounds;
            count += gr_distance(view.transform.position, eye) < range;
        }
        gr_sight sight;
        double start = cpu_seconds();
        gr_world_look(world, eye, 0.2f, &sight);
        double looked = cpu_seconds();
        for (uint32_t k = 0; k < count; k++) {
            hidden += gr_sight_hides(&sight, boxes[k]);
        }
        asking += cpu_seconds() - looked;
        looking += looked - start;
        asked += count;
    }
    printf(" %8.1f %7.0f %6.0f%%\n", 1e6 * looking / EYES, 1e9 * asking / asked, 100.0 * hidden / asked);
    gr_world_destroy(world);
}

static gr_status run(void *argument) {
    gr_arena *arena = ((void **)argument)[0];
    size_t index = *(const size_t *)((void **)argument)[1];
    const char *text = write_town(arena, towns[index].plan, GROUSER_BUILD_DIR "/test-towns/bench");
    const gr_assets *assets = compile_scene_with(arena, text, GR_LOAD_COLLISION | GR_LOAD_GEOMETRY);
    const gr_model **models = gr_new(arena, const gr_model *, assets->model_count);
    for (uint32_t i = 0; i < assets->model_count; i++) {
        models[i] = &assets->models[i];
    }
    gr_tasks threads = cli_start_threads(THREADS);
    double start = cli_clock();
    double cpu = cpu_seconds();
    gr_occluders occluders = gr_find_occluders(arena, assets->scenes, models, assets->model_count);
    gr_occlusion baked;
    require_ok(gr_bake_occlusion(arena, &occluders, threads, &baked, &error), &error);
    printf("%-17s %7u %7.2f %7.2f", towns[index].name, assets->scenes->entity_count - 1, cli_clock() - start,
           cpu_seconds() - cpu);
    cli_stop_threads(&threads);
    printf(" %7u %9.0f %9.2f", baked.columns * baked.rows, count_pairs(&baked),
           (double)size_of(&baked) / 1e6);
    print_look_ups(arena, assets, towns[index].plan);
    return GR_OK;
}

int main(int argc, char **argv) {
    printf("%-17s %7s %7s %7s %7s %9s %9s %8s %7s %7s\n", "town", "objects", "bake s", "CPU s", "cells",
           "pairs", "MB", "look us", "box ns", "hidden");
    for (size_t i = 0; i < GR_COUNT(towns); i++) {
        if (argc < 2 || strchr(argv[1], '1' + (int)i)) {
            gr_arena *arena = gr_arena_create(NULL);
            require_ok(gr_arena_guard(arena, run, (void *[]){arena, &i}, &error), &error);
            gr_arena_destroy(arena);
        }
    }
    return 0;
}
