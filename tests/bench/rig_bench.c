// Times what `grouser rig` does after import, on generated tanks of growing size: rigging with the judge's
// reviews, finding the turret and gun, and the last inspection.
#include "cli/os/os.h"
#include "compile/compile.h"
#include "formats/import/import.h"
#include "samples/files.h"
#include "tank.h"
#include "tests/bench/bench.h"
#include "tests/support/test.h"

enum { RUNS = 3, TARGET_TRIANGLES = 50000, TARGET_MS = 300 };

// In milliseconds.
typedef struct cost {
    double rigging, joints, inspection;
    double megabytes;
    bool refused;
} cost;

typedef struct stopwatch {
    double last;
    cost spent;
} stopwatch;

static double total_of(cost spent) { return spent.rigging + spent.joints + spent.inspection; }

static void end_stage(void *user, const char *name) {
    stopwatch *watch = user;
    double ms = 1e3 * (now() - watch->last);
    if (strcmp(name, "rig") == 0) {
        watch->spent.rigging += ms;
    } else if (strcmp(name, "inspect") == 0) {
        watch->spent.inspection += ms;
    } else if (strcmp(name, "import") != 0) {
        watch->spent.joints += ms;
    }
    watch->last = now();
}

static cost rig_once(const char *path) {
    test_heap heap = {0};
    gr_allocator allocator = test_allocator(&heap);
    gr_arena *arena = gr_arena_create(&allocator);
    stopwatch watch = {.last = now()};
    gr_files files = cli_files(arena);
    files.host = (gr_build_host){.user = &watch, .end_stage = end_stage};
    gr_model_settings settings = gr_default_model_settings(arena, path);
    settings.vehicle = gr_new(arena, gr_rig_hints, 1);
    gr_diagnostics diagnostics = {.arena = arena};
    gr_prepared_vehicle vehicle;
    if (!gr_prepare_vehicle(arena, &files, &gr_all_decoders, &settings, &vehicle, &diagnostics)) {
        watch.spent.refused = true;
    }
    watch.spent.megabytes = (double)heap.peak_bytes / 1e6;
    gr_arena_destroy(arena);
    return watch.spent;
}

// Returns how many triangles it has.
static uint32_t write_tank(const char *folder, tank_kind kind, uint32_t triangles) {
    gr_arena *arena = gr_arena_create(NULL);
    tank_plan plan = tank_seeded_plan(kind, 1);
    plan.triangles = triangles;
    gr_model model = tank_make(arena, plan).model;
    cli_make_folders(arena, folder);
    if (sample_write_materials((sample_folder){arena, folder}, "tank", &model) != GR_OK ||
        sample_write_obj((sample_folder){arena, folder}, "tank", "tank", &model) != GR_OK) {
        exit(EXIT_FAILURE);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < model.lods->part_count; i++) {
        count += model.meshes[model.lods->parts[i].mesh].triangle_count;
    }
    gr_arena_destroy(arena);
    return count;
}

static cost rig_best(const char *path) {
    cost best = rig_once(path);
    for (int run = 1; run < RUNS; run++) {
        cost next = rig_once(path);
        best = total_of(next) < total_of(best) ? next : best;
    }
    return best;
}

static void measure_files(char **paths, int count) {
    printf("CPU time after import, best of %d.\n%8s %8s %8s %11s  model\n", RUNS, "ms", "rigging", "joints",
           "inspecting");
    for (int i = 0; i < count; i++) {
        cost best = rig_best(paths[i]);
        printf("%8.1f %8.1f %8.1f %11.1f  %s%s\n", total_of(best), best.rigging, best.joints, best.inspection,
               paths[i], best.refused ? "  REFUSED" : "");
    }
}

static void measure(tank_kind kind, uint32_t size) {
    uint32_t triangles = write_tank(WORK_FOLDER, kind, size);
    cost best = rig_best(WORK_FOLDER "tank.obj");
    remove(WORK_FOLDER "tank.obj");
    printf("%-8s %10u %8.1f %8.1f %8.1f %11.1f %8.1f %14.0f%s\n", tank_kind_name(kind), triangles,
           total_of(best), best.rigging, best.joints, best.inspection, best.megabytes,
           1e6 * total_of(best) / triangles, best.refused ? "  REFUSED" : "");
}

int main(int count, char **arguments) {
    // The rigger has the judge review the yawed one and the welded one.
    static const tank_kind kinds[] = {TANK_BELT,  TANK_LINKS,   TANK_YAWED, TANK_DISHED,
                                      TANK_DOZER, TANK_GUARDED, TANK_WELDED};
    static const uint32_t sizes[] = {TARGET_TRIANGLES, 200000, 1000000};
    bool quick = count == 2 && strcmp(arguments[1], "--quick") == 0;
    if (count > 1 && arguments[1][0] != '-') {
        measure_files(arguments + 1, count - 1);
        return EXIT_SUCCESS;
    }
    if (count > 1 && !quick) {
        fprintf(stderr, "usage: rig_bench [--quick | MODEL...]\n");
        return 2;
    }
    printf("CPU time after import, best of %d. Target: under %d ms at %d triangles, and linear growth.\n",
           RUNS, TARGET_MS, TARGET_TRIANGLES);
    printf("%-8s %10s %8s %8s %8s %11s %8s %14s\n", "tank", "triangles", "ms", "rigging", "joints",
           "inspecting", "peak MB", "ns a triangle");
    for (size_t k = 0; k < GR_COUNT(kinds); k++) {
        for (size_t s = 0; s < (quick ? 1 : GR_COUNT(sizes)); s++) {
            measure(kinds[k], sizes[s]);
        }
    }
    return EXIT_SUCCESS;
}
