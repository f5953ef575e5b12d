// particles_bench
// What a step of a world costs with 100,000 particles and with a million, and what listing them for a
// renderer costs. Each fire sheds smoke and bouncing sparks in a gusty wind, so all the time some are born
// and some die. A volume of wind and a blast each second are part of it.
#include <grouser/particles.h>

#include "tests/bench/bench.h"
#include "tests/support/compiled_scene.h"

#include <stdio.h>
#include <stdlib.h>

enum { PARTICLES_A_FIRE = 1000, SETTLING_STEPS = 60, ROUNDS = 5, STEPS_A_ROUND = 60, LISTINGS = 3 };

static const char scene[] = "wind: [4, 0, 1]\n"
                            "particles:\n"
                            "  blaze: [{like: smoke, rate: 170}, {like: sparks, rate: 200}]\n"
                            "prefabs: {fire: {particles: blaze}}\n"
                            "entities:\n"
                            "  - {box: [1000, 2, 1000], position: [0, -1, 0]}\n"
                            "  - {position: [20, 0, 20], wind: {radius: 15, swirl: 8}, actions: [{on: timer, "
                            "every: 1, blast: {radius: 20}}]}\n";

// Seconds for each.
static double run(gr_world *world, uint32_t steps) {
    gr_error error;
    double start = now();
    for (uint32_t i = 0; i < steps; i++) {
        require_ok(gr_world_step(world, 1.0f / 60.0f, &error), &error);
    }
    return (now() - start) / steps;
}

static gr_world *light_fires(const gr_assets *assets, uint32_t count) {
    enum { STEPS_OF_LONGEST_LIFE = 360 };
    gr_world *world = NULL;
    gr_error error;
    require_ok(gr_world_create(NULL, &world, &error), &error);
    require_ok(gr_effects_attach(world, NULL, &error), &error);
    require_ok(gr_world_start(world, assets, assets->scenes, &error), &error);
    gr_spawn_def def = gr_default_spawn_def();
    def.what = "fire";
    uint32_t side = (uint32_t)ceil(sqrt(count));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / side;
        def.transform.position = gr_v3(8.0f * (float)(i % side), 0.5f, 8.0f * (float)row);
        require_ok(gr_world_spawn(world, &def, NULL, &error), &error);
    }
    run(world, STEPS_OF_LONGEST_LIFE + SETTLING_STEPS);
    return world;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
    static const uint32_t sizes[] = {100000, 1000000};
    gr_arena *arena = gr_arena_create(NULL);
    const gr_assets *assets = compile_scene(arena, scene);
    gr_particle *list = gr_new(arena, gr_particle, GR_MAX_PARTICLES);
    double medians[GR_COUNT(sizes)];
    printf("%10s %10s %12s %12s\n", "particles", "step, ms", "worst round", "listing, ms");
    for (size_t i = 0; i < GR_COUNT(sizes); i++) {
        gr_world *world = light_fires(assets, sizes[i] / PARTICLES_A_FIRE);
        double rounds[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            rounds[round] = run(world, STEPS_A_ROUND);
        }
        qsort(rounds, ROUNDS, sizeof *rounds, ascending);
        medians[i] = rounds[ROUNDS / 2];
        uint32_t count = gr_list_particles(world, 1.0f, list, GR_MAX_PARTICLES);
        double start = now();
        for (int listing = 0; listing < LISTINGS; listing++) {
            gr_list_particles(world, 0.5f, list, GR_MAX_PARTICLES);
        }
        printf("%10u %10.3f %12.3f %12.3f\n", count, 1e3 * medians[i], 1e3 * rounds[ROUNDS - 1],
               1e3 * (now() - start) / LISTINGS);
        gr_world_destroy(world);
    }
    printf("ten times as many cost %.1f times as much (targets: 1 ms, and 10 times)\n",
           medians[1] / medians[0]);
    gr_arena_destroy(arena);
    return medians[0] < 1e-3 && medians[1] <= 10.0 * medians[0] ? 0 : 1;
}
