// How grouser's step goes with the number of threads and of bodies.
#include "physics_bench.h"

#include "cli/os/os.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 300, RACES = 7, LONG_RACES = 3 };

static bench_scene make_pile(gr_arena *arena, uint32_t columns, uint32_t rows) {
    scene_builder scene = begin_scene(arena);
    build_pile_of(&scene, columns, rows);
    return end_scene(&scene);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_ratios(const char *title, double *ratios, uint32_t count) {
    qsort(ratios, count, sizeof *ratios, compare_doubles);
    printf("  %s: %.2fx, the median of %u races from %.2f to %.2f\n", title, ratios[count / 2], count,
           ratios[0], ratios[count - 1]);
}

// Two worlds that share nothing, with a thread each, show the most that this machine's two cores can give.
typedef struct twins {
    gr_tasks tasks;
    runner runners[2];
} twins;

static void step_twin(void *both, uint32_t worker) { run_step(&((twins *)both)->runners[worker]); }

static void step_twins(void *context) {
    twins *both = context;
    both->tasks.run(both->tasks.user, step_twin, both);
}

void measure_threads(void) {
    static const bench_engine side_by_side = {"twins", .step = step_twins};
    gr_arena *arena = gr_arena_create(NULL);
    bench_scene pile = make_pile(arena, 20, 20);
    bench_scene shared = pile;
    shared.threads = 2;
    double gains[RACES];
    double ceilings[RACES];
    printf("pile on two threads (target: 1.6x)\n");
    for (uint32_t i = 0; i < RACES; i++) {
        twins both = {cli_start_threads(2),
                      {start_runner(&grouser_engine, &pile), start_runner(&grouser_engine, &pile)}};
        require(both.tasks.run ? GR_OK : GR_ERROR_LIMIT);
        runner runners[] = {start_runner(&grouser_engine, &pile),
                            start_runner(&grouser_engine, &shared),
                            {&side_by_side, &(bench_scene){0}, .world = &both}};
        race(runners, GR_COUNT(runners), STEPS, CLOCK_MONOTONIC);
        gains[i] = runners[0].seconds / runners[1].seconds;
        ceilings[i] = 2.0 * runners[0].seconds / runners[2].seconds;
        if (gr_physics_hash(physics_of(runners[0].world)) != gr_physics_hash(physics_of(runners[1].world))) {
            printf("  the threads gave DIFFERENT bits\n");
        }
        for (int j = 0; j < 2; j++) {
            grouser_engine.destroy(runners[j].world);
            grouser_engine.destroy(both.runners[j].world);
        }
        cli_stop_threads(&both.tasks);
    }
    print_ratios("over one thread", gains, RACES);
    print_ratios("two separate piles at once", ceilings, RACES);
    gr_arena_destroy(arena);
}

static void compare_piles(const uint32_t sides[4], uint32_t races) {
    gr_arena *arena = gr_arena_create(NULL);
    bench_scene fewer = make_pile(arena, sides[0], sides[1]);
    bench_scene more = make_pile(arena, sides[2], sides[3]);
    fewer.counted = more.counted = true;
    double ratios[RACES];
    printf("pile of %u, then of %u (targets: 13x the time, 11x the memory)\n", 10 * sides[0] * sides[1],
           10 * sides[2] * sides[3]);
    for (uint32_t i = 0; i < races; i++) {
        runner runners[] = {start_runner(&grouser_engine, &fewer), start_runner(&grouser_engine, &more)};
        race(runners, 2, STEPS, CLOCK_PROCESS_CPUTIME_ID);
        ratios[i] = runners[1].seconds / runners[0].seconds;
        if (i == 0) {
            double small = 1e-6 * (double)peak_bytes_of(runners[0].world);
            double large = 1e-6 * (double)peak_bytes_of(runners[1].world);
            printf("  memory: %.1fx, from %.1f to %.1f MB at the peak\n", large / small, small, large);
        }
        grouser_engine.destroy(runners[0].world);
        grouser_engine.destroy(runners[1].world);
    }
    print_ratios("time", ratios, races);
    gr_arena_destroy(arena);
}

void measure_scaling(void) { compare_piles((const uint32_t[]){8, 5, 20, 20}, RACES); }
void measure_large_scaling(void) { compare_piles((const uint32_t[]){20, 20, 80, 50}, LONG_RACES); }
