// Exact rays at 14 tanks of 50,000 triangles, which are driving with their turrets turned.
//
//     exact_bench [MODEL TURRET-NODE]
//
// Each ray comes from 100 m, through a point within the bounds of a tank that is chosen at random.
#include <grouser/hits.h>

#include "base/text.h"
#include "tests/bench/bench.h"
#include "tests/support/compiled_scene.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TANKS = 14, RAYS = 50000, ROUNDS = 5, MOST_HITS = 64 };

#define TANK_PATH GROUSER_BUILD_DIR "/exact-bench.obj"

static gr_error error;

static void make_tank(void) {
    if (fork() == 0) {
        execl(GROUSER_BUILD_DIR "/make-tank", "make-tank", TANK_PATH, "sample", "0", "50000", (char *)NULL);
        _exit(1);
    }
    int status = 1;
    wait(&status);
    require_ok(status == 0 ? GR_OK : gr_fail(&error, GR_ERROR_IO, "make-tank failed"), &error);
}

static const gr_assets *compile_battle(gr_arena *arena, const char *source, const char *turret,
                                       uint32_t sections) {
    gr_text text = {.arena = arena};
    gr_text_format(
        &text, "models: {tank: {source: '%s', vehicle: auto, joints: {turret: {node: '%s'}}}}\nentities:\n",
        source, turret);
    for (int i = 0; i < TANKS; i++) {
        gr_text_format(&text,
                       "  - {model: tank, position: [%d, 0, %d], rotation: [0, %d, 0], pose: {turret: %d}, "
                       "drive: {left: 0.7, right: 0.5}}\n",
                       i % 7 * 40, i / 7 * 150, i * 50, i * 25 - 170);
    }
    gr_text_add(&text, "  - {box: [2000, 2, 2000], position: [0, -1, 0]}\n");
    return compile_scene_with(arena, text.data, sections);
}

// A capacity of 0 stands for an ordinary ray.
static void time_rays(const gr_world *world, const gr_physics_ray *rays, uint32_t capacity,
                      const char *name) {
    double seconds = INFINITY;
    uint32_t total = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_seconds();
        total = 0;
        for (const gr_physics_ray *ray = rays; ray < rays + RAYS; ray++) {
            gr_vec3 end = gr_add(ray->origin, ray->translation);
            gr_exact_hit hits[MOST_HITS];
            uint32_t count;
            if (capacity == 0) {
                count = gr_world_cast_ray(world, ray->origin, end, gr_no_entity(), &(gr_entity_hit){0});
            } else {
                require_ok(gr_world_cast_exact(world, ray->origin, end, NULL, hits, capacity, &count, &error),
                           &error);
            }
            total += count;
        }
        seconds = fmin(seconds, cpu_seconds() - start);
    }
    printf("  %-22s %5.2f us a ray, %4.1f hits\n", name, 1e6 * seconds / RAYS, (double)total / RAYS);
}

int main(int argc, char **argv) {
    static gr_physics_ray rays[RAYS];
    gr_arena *arena = gr_arena_create(NULL);
    if (argc < 3) {
        make_tank();
    }
    const char *source = argc < 3 ? TANK_PATH : argv[1];
    double start = cpu_seconds();
    const gr_assets *assets =
        compile_battle(arena, source, argc < 3 ? "turret" : argv[2], GR_LOAD_COLLISION | WITH_EXACT);
    printf("%u triangles a tank, loaded in %.0f ms\n", assets->models->triangle_count,
           1e3 * (cpu_seconds() - start));
    gr_world *world;
    require_ok(gr_world_create(NULL, &world, &error), &error);
    require_ok(gr_world_start(world, assets, assets->scenes, &error), &error);
    for (int step = 0; step < 90; step++) {
        require_ok(gr_world_step(world, 1.0f / 60.0f, &error), &error);
    }

    gr_random random = {1};
    gr_aabb bounds = assets->models->aabb;
    for (gr_physics_ray *ray = rays; ray < rays + RAYS; ray++) {
        gr_entity tank = gr_world_entity_at(world, (uint32_t)gr_random_between(&random, 0.0f, TANKS - 0.01f));
        gr_vec3 aim =
            gr_add(gr_aabb_center(bounds), gr_mul(gr_random_point(&random, 0.5f), gr_aabb_size(bounds)));
        gr_vec3 away = gr_random_direction(&random);
        away = gr_scale(gr_normalize(gr_v3(away.x, 0.2f * fabsf(away.y), away.z)), 100.0f);
        *ray = (gr_physics_ray){gr_add(gr_transform_point(gr_entity_transform(world, tank, 1.0f), aim), away),
                                gr_scale(away, -1.1f)};
    }
    time_rays(world, rays, 0, "colliders");
    time_rays(world, rays, 1, "exact, the first hit");
    time_rays(world, rays, MOST_HITS, "exact, every hit");
    puts("target: the first hit in under 2 us");
    gr_world_destroy(world);
    gr_arena_destroy(arena);
    return 0;
}
