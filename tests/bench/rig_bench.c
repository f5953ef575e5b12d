// Times the rigger and the inspection of its rig, after import, on generated tanks of growing size.
#include "tank.h"
#include "tests/support/rigging.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { RUNS = 3, TARGET_TRIANGLES = 50000, TARGET_MS = 300 };

typedef struct cost {
    uint32_t triangles;
    double ms, inspection_ms, megabytes; // `ms` is for both
} cost;

static cost rig_once(tank_kind kind, uint32_t triangles) {
    tank_plan plan = tank_seeded_plan(kind, 1);
    plan.triangles = triangles;
    test_heap heap = {0};
    gr_allocator allocator = test_allocator(&heap);
    gr_arena *source = gr_arena_create(NULL);
    gr_arena *arena = gr_arena_create(&allocator);
    gr_model model = tank_make(source, plan).model;
    cost result = {0};
    for (uint32_t i = 0; i < model.lods[0].part_count; i++) {
        result.triangles += model.meshes[model.lods[0].parts[i].mesh].triangle_count;
    }
    gr_model draft = model;
    draft.lods = gr_copy(source, gr_lod, model.lods, 1);
    clock_t start = clock();
    test_rigged rigged = rig_in_test(arena, draft, NULL);
    if (!rigged.model.rig) {
        fprintf(stderr, "%s was refused: %s\n", tank_kind_name(kind), rigged.error);
        exit(EXIT_FAILURE);
    }
    find_joints_in_test(arena, &rigged);
    clock_t middle = clock();
    inspect_in_test(arena, &model, &rigged);
    result.inspection_ms = 1e3 * (double)(clock() - middle) / CLOCKS_PER_SEC;
    result.ms = 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC;
    result.megabytes = (double)heap.peak_bytes / 1e6;
    gr_arena_destroy(arena);
    gr_arena_destroy(source);
    return result;
}

static cost best_cost(tank_kind kind, uint32_t triangles) {
    cost best = rig_once(kind, triangles);
    for (int run = 1; run < RUNS; run++) {
        cost next = rig_once(kind, triangles);
        best = next.ms < best.ms ? next : best;
    }
    return best;
}

int main(void) {
    static const tank_kind kinds[] = {TANK_BELT, TANK_LINKS, TANK_YAWED, TANK_DISHED, TANK_DOZER};
    static const uint32_t sizes[] = {TARGET_TRIANGLES, 200000, 1000000};
    printf("Rigging and inspecting, CPU time, best of %d. Target: under %d ms at %d triangles, and linear "
           "growth.\n",
           RUNS, TARGET_MS, TARGET_TRIANGLES);
    printf("%-8s %10s %9s %11s %8s %14s %16s\n", "tank", "triangles", "ms", "inspecting", "peak MB",
           "ns a triangle", "bytes a triangle");
    for (size_t k = 0; k < GR_COUNT(kinds); k++) {
        for (size_t s = 0; s < GR_COUNT(sizes); s++) {
            cost each = best_cost(kinds[k], sizes[s]);
            printf("%-8s %10u %9.1f %11.1f %8.1f %14.0f %16.0f\n", tank_kind_name(kinds[k]), each.triangles,
                   each.ms, each.inspection_ms, each.megabytes, 1e6 * each.ms / each.triangles,
                   1e6 * each.megabytes / each.triangles);
        }
    }
    return EXIT_SUCCESS;
}
