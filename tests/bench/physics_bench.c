// Times the rigid body scenes, beside any peers that are linked in.
//
// usage: physics_bench [--alone] [--profile] [SCENE]... [quality] [threads] [scaling] [large]
//
// With no name, it runs every scene. A ratio is the fastest peer's time over grouser's, in thread time on one
// thread. The targets are 1 for each scene and 2 for their geometric mean. --profile runs grouser alone, and
// prints the time of each stage.
#include "physics_bench.h"

#include <stdio.h>

enum { MAX_ENGINES = 8, MAX_STAGES = 16 };

#ifdef BENCH_PEERS
extern const bench_engine BENCH_PEERS;
#endif

// A scene that has gone wrong is no fair race, so each engine's mean height of the dynamic bodies is shown.
static double mean_height(const runner *run) {
    double sum = 0.0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < run->bodies; i++) {
        if (run->scene->bodies[i].motion == GR_DYNAMIC) {
            sum += (double)run->engine->transform(run->world, i).position.y;
            count++;
        }
    }
    return sum / count;
}

static runner start_row(const scene_row *row, const bench_engine *engine, const bench_scene *scene) {
    runner run = start_runner(engine, scene);
    while (run.steps < row->untimed_steps) {
        run_step(&run);
    }
    return run;
}

// Returns the ratio, or 0 if no peer ran.
static double compare(const scene_row *row, const bench_scene *scene, const bench_engine *engines,
                      uint32_t engine_count) {
    runner runners[MAX_ENGINES];
    uint32_t count = 0;
    for (const bench_engine *engine = engines; engine < engines + engine_count; engine++) {
        if (engine->add_joint || scene->joint_count == 0) {
            runners[count++] = start_row(row, engine, scene);
        }
    }
    race(runners, count, row->steps, CLOCK_THREAD_CPUTIME_ID);
    double ratio = 0.0;
    printf("%-16s", row->name);
    for (const runner *each = runners; each < runners + count; each++) {
        printf(" | %s %8.4f ms, height %6.2f m", each->engine->name, 1e3 * each->seconds / row->steps,
               mean_height(each));
        if (each->load_seconds > 0.1) {
            printf(", added in %.2f s", each->load_seconds);
        }
        if (each > runners && (ratio == 0.0 || each->seconds < ratio * runners[0].seconds)) {
            ratio = each->seconds / runners[0].seconds;
        }
        each->engine->destroy(each->world);
    }
    printf(ratio > 0.0 ? " | %.2fx\n" : "\n", ratio);
    return ratio;
}

static void profile(const scene_row *row, bench_scene scene) {
    scene.profile = true;
    runner run = start_row(row, &grouser_engine, &scene);
    double seconds[MAX_STAGES] = {0};
    gr_stage_time stage;
    for (uint32_t step = 0; step < row->steps; step++) {
        run_step(&run);
        for (uint32_t i = 0; i < MAX_STAGES && gr_physics_profile(physics_of(run.world), i, &stage); i++) {
            seconds[i] += stage.seconds;
        }
    }
    printf("%-16s", row->name);
    for (uint32_t i = 0; i < MAX_STAGES && gr_physics_profile(physics_of(run.world), i, &stage); i++) {
        printf(" | %s %.3f", stage.name, 1e3 * seconds[i] / row->steps);
    }
    printf(" ms\n");
    grouser_engine.destroy(run.world);
}

static bool is_given(char **arguments, const char *word) {
    while (*++arguments) {
        if (strcmp(*arguments, word) == 0) {
            return true;
        }
    }
    return false;
}

static void run_scenes(char **arguments, bool all, const bench_engine *engines, uint32_t engine_count) {
    double logarithms = 0.0;
    double worst = INFINITY;
    uint32_t raced = 0;
    for (const scene_row *row = scene_rows; row < scene_rows + scene_row_count; row++) {
        if (!all && !is_given(arguments, row->name)) {
            continue;
        }
        gr_arena *arena = gr_arena_create(NULL);
        scene_builder builder = begin_scene(arena);
        row->build(&builder, row->parameter);
        bench_scene scene = end_scene(&builder);
        double ratio = 0.0;
        if (is_given(arguments, "--profile")) {
            profile(row, scene);
        } else {
            ratio = compare(row, &scene, engines, engine_count);
        }
        if (ratio > 0.0 && row->untimed_steps == 0) {
            logarithms += log(ratio);
            worst = fmin(worst, ratio);
            raced++;
        }
        fflush(stdout);
        gr_arena_destroy(arena);
    }
    if (raced > 1) {
        printf("%u scenes: geometric mean %.2fx, worst %.2fx\n", raced, exp(logarithms / raced), worst);
    }
}

int main(int count, char **arguments) {
#ifdef BENCH_PEERS
    const bench_engine engines[] = {grouser_engine, BENCH_PEERS};
#else
    const bench_engine engines[] = {grouser_engine};
#endif
    _Static_assert(GR_COUNT(engines) <= MAX_ENGINES, "each has a runner");
    bool alone = is_given(arguments, "--alone");
    uint32_t engine_count = alone ? 1 : GR_COUNT(engines);
    run_scenes(arguments, count == 1 + alone + is_given(arguments, "--profile"), engines, engine_count);
    if (is_given(arguments, "quality")) {
        measure_quality(engines, engine_count);
    }
    if (is_given(arguments, "threads")) {
        measure_threads();
    }
    if (is_given(arguments, "scaling")) {
        measure_scaling();
    }
    if (is_given(arguments, "large")) {
        measure_large_scaling();
    }
    return 0;
}
