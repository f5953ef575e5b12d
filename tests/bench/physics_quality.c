// What speed must not be bought with: overlap, sag, collapse and tunnelling, for each engine.
#include "physics_bench.h"

#include "tests/support/random.h"

#include <stdio.h>
#include <stdlib.h>

static runner run_scene(const bench_engine *engine, const bench_scene *scene, uint32_t steps) {
    runner run = start_runner(engine, scene);
    race(&run, 1, steps, CLOCK_THREAD_CPUTIME_ID);
    return run;
}

static gr_vec3 position_in(const runner *run, uint32_t body) {
    return run->engine->transform(run->world, body).position;
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// The bodies are put where the engine left them in a simulation of our own, whose shortest step finds their
// contacts. The result is the 99th percentile of the touching pairs' depths, in mm.
static double junkyard_overlap(const bench_engine *engine, scene_builder *builder) {
    enum { STEPS = 500 };
    build_junkyard(builder, 24);
    bench_scene scene = end_scene(builder);
    runner run = run_scene(engine, &scene, STEPS);
    for (uint32_t i = 0; i < scene.body_count; i++) {
        builder->bodies.items[i].at = engine->transform(run.world, i);
    }
    engine->destroy(run.world);
    run = start_runner(&grouser_engine, &scene);
    require(gr_physics_step(physics_of(run.world), GR_MIN_STEP, NULL));
    uint32_t count = gr_physics_contacts(physics_of(run.world), (gr_body_id){0}, NULL, 0);
    gr_body_contact *points = gr_new(builder->arena, gr_body_contact, count);
    gr_physics_contacts(physics_of(run.world), (gr_body_id){0}, points, count);
    grouser_engine.destroy(run.world);

    float *depths = gr_new(builder->arena, float, count);
    uint32_t pairs = 0;
    for (uint32_t i = 0; i < count; i++) {
        pairs += i == 0 || !gr_same_body(points[i].a, points[i - 1].a) ||
                 !gr_same_body(points[i].b, points[i - 1].b);
        depths[pairs - 1] = gr_max(depths[pairs - 1], -points[i].separation);
    }
    qsort(depths, pairs, sizeof *depths, compare_floats);
    return 1e3 * (double)depths[(size_t)pairs * 99 / 100];
}

// How far a cube that is 100 times heavier ends below where it began, in mm.
static double sinking(const bench_engine *engine, scene_builder *builder) {
    uint32_t cube = box_shape(builder, gr_splat(0.5f));
    builder->settings.sleep = false;
    place_ground(builder, 20.0f);
    place_body(builder, cube, GR_DYNAMIC, gr_v3(0.0f, 0.5f, 0.0f));
    place_body(builder, cube, GR_DYNAMIC, gr_v3(0.0f, 1.5f, 0.0f))->density *= 100.0f;
    bench_scene scene = end_scene(builder);
    runner run = run_scene(engine, &scene, 600);
    double sunk = 1e3 * (double)(1.5f - position_in(&run, 2).y);
    engine->destroy(run.world);
    return sunk;
}

// For how many seconds of a minute a column stands, with each cube up to 5 mm out of line.
static double column_life(const bench_engine *engine, scene_builder *builder) {
    enum { CUBES = 50, STEPS = 3600 };
    uint32_t cube = box_shape(builder, gr_splat(0.5f));
    builder->settings.sleep = false;
    place_ground(builder, 100.0f);
    for (int i = 0; i < CUBES; i++) {
        place_body(builder, cube, GR_DYNAMIC, gr_random_point(&builder->random, 0.005f))->at.position.y =
            (float)i + 0.5f;
    }
    bench_scene scene = end_scene(builder);
    runner run = start_runner(engine, &scene);
    while (run.steps < STEPS && position_in(&run, CUBES).y > CUBES - 2) {
        run_step(&run);
    }
    engine->destroy(run.world);
    return run.steps * (double)BENCH_STEP;
}

// The percentage of 5 cm balls that pass through a heavy plate, 4 cm thick, which comes at them at 5 m/s.
static double bullets_through(const bench_engine *engine, scene_builder *builder, float speed) {
    enum { SIDE = 10, BULLETS = SIDE * SIDE };
    bench_body *plate =
        place_body(builder, box_shape(builder, gr_v3(10.0f, 0.02f, 10.0f)), GR_DYNAMIC, gr_splat(0.0f));
    plate->velocity.y = 5.0f;
    uint32_t ball = ball_shape(builder, 0.025f);
    builder->settings.fast = builder->material.bullet = true;
    builder->material.velocity.y = -speed;
    for (uint32_t i = 0; i < BULLETS; i++) {
        float height = gr_random_between(&builder->random, 0.05f, 0.1f) * speed;
        place_body(builder, ball, GR_DYNAMIC, lattice_cell(i, SIDE, SIDE))->at.position.y = height;
    }
    bench_scene scene = end_scene(builder);
    runner run = run_scene(engine, &scene, 20);
    uint32_t through = 0;
    for (uint32_t i = 1; i <= BULLETS; i++) {
        through += gr_untransform_point(engine->transform(run.world, 0), position_in(&run, i)).y < 0.0f;
    }
    engine->destroy(run.world);
    return 100.0 * through / BULLETS;
}

static double slow_bullets(const bench_engine *engine, scene_builder *builder) {
    return bullets_through(engine, builder, 30.0f);
}

static double fast_bullets(const bench_engine *engine, scene_builder *builder) {
    return bullets_through(engine, builder, 300.0f);
}

void measure_quality(const bench_engine *engines, uint32_t count) {
    static const struct {
        const char *title;
        double (*measure)(const bench_engine *engine, scene_builder *builder);
    } figures[] = {
        {"a cube under one 100 times heavier sinks, mm", sinking},
        {"a column of 50 stands, s of 60", column_life},
        {"bullets through a moving plate at 30 m/s, %", slow_bullets},
        {"bullets through a moving plate at 300 m/s, %", fast_bullets},
        {"junkyard's overlap, 99th percentile, mm", junkyard_overlap},
    };
    for (size_t i = 0; i < GR_COUNT(figures); i++) {
        printf("%-46s", figures[i].title);
        for (uint32_t j = 0; j < count; j++) {
            gr_arena *arena = gr_arena_create(NULL);
            scene_builder builder = begin_scene(arena);
            printf("  %s %.1f", engines[j].name, figures[i].measure(&engines[j], &builder));
            gr_arena_destroy(arena);
        }
        printf("\n");
        fflush(stdout);
    }
}
