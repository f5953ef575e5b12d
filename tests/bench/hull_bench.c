// The hull of many points, beside qhull when it is handed all of them.
#include "geometry/bounds/bounds.h"
#include "tests/bench/bench.h"
#include "tests/support/exact_hull.h"
#include "tests/support/random.h"

#include <libqhull_r/qhull_ra.h>

enum { RUNS = 3 };

static double milliseconds(void) { return 1e3 * cpu_seconds(); }

static gr_vec3 point_in_ball(gr_random *random) {
    gr_vec3 point;
    do {
        point = gr_random_point(random, 1);
    } while (gr_length_squared(point) > 1);
    return point;
}

static gr_vec3 point_in_cube(gr_random *random) { return gr_random_point(random, 1); }

static gr_vec3 point_on_torus(gr_random *random) {
    float around = gr_random_between(random, -GR_PI, GR_PI);
    float across = gr_random_between(random, -GR_PI, GR_PI);
    float radius = 1 + 0.3f * gr_cos(across);
    return gr_v3(radius * gr_cos(around), 0.3f * gr_sin(across), radius * gr_sin(around));
}

static double time_qhull(gr_arena *arena, const gr_vec3 *points, uint32_t count) {
    coordT *coordinates = gr_new(arena, coordT, 3 * count);
    for (uint32_t i = 0; i < 3 * count; i++) {
        coordinates[i] = (coordT)gr_component(points[i / 3], (int)(i % 3));
    }
    qhT *qh = gr_new(arena, qhT, 1);
    char command[] = "qhull Qt";
    int unused;
    double start = milliseconds();
    qh_zero(qh, stderr);
    qh_new_qhull(qh, 3, (int)count, coordinates, False, command, NULL, stderr);
    double time = milliseconds() - start;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &unused, &unused);
    return time;
}

static void compare(const char *name, gr_vec3 (*next_point)(gr_random *random), uint32_t count) {
    gr_arena *arena = gr_arena_create(NULL);
    gr_random random = {1};
    gr_vec3 *points = gr_new(arena, gr_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = next_point(&random);
    }
    double peer = DBL_MAX;
    double exact = DBL_MAX;
    double budgeted = DBL_MAX;
    double excess = 0;
    for (int run = 0; run < RUNS; run++) {
        peer = fmin(peer, time_qhull(arena, points, count));
        double start = milliseconds();
        polytope whole = exact_hull(arena, points, count);
        exact = fmin(exact, milliseconds() - start);
        start = milliseconds();
        excess =
            (double)gr_make_hull(arena, points, count, GR_DEFAULT_HULL_BUDGET)->volume / whole.volume - 1;
        budgeted = fmin(budgeted, milliseconds() - start);
    }
    printf("%-22s %8.0f %8.0f %5.1fx %11.0f %5.1fx %+7.1f%%\n", name, peer, exact, peer / exact, budgeted,
           peer / budgeted, 100 * excess);
    gr_arena_destroy(arena);
}

int main(void) {
    printf("ms, best of %d             qhull    exact        64 vertices          volume\n", RUNS);
    compare("1M points in a ball", point_in_ball, 1000000);
    compare("1M points in a cube", point_in_cube, 1000000);
    compare("100k points on a torus", point_on_torus, 100000);
    printf("target: 5 times faster than qhull for the ball, and at most 10%% more volume\n");
    return 0;
}
