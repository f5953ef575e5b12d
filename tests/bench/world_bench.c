// What idle entities cost in the sample level, and how building, loading and stepping grow with a scene.
// And what saving and restoring a battle among them cost.
// Usage: world_bench [idle | rollback | growth [LARGEST]]
#include <grouser/pack.h>
#include <grouser/script.h>
#include <grouser/world_state.h>

#include "cli/os/os.h"
#include "compile/files.h"
#include "tests/bench/bench.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define SCENE_PATH GROUSER_BUILD_DIR "/world_bench.yaml"
#define PACK_PATH GROUSER_BUILD_DIR "/world_bench.gpack"

enum { PLAIN, DRESSED, PLAIN_AGAIN, WORLDS };
enum { SETTLING_STEPS = 200, STRETCH_STEPS = 20, STRETCHES = 40, ROUNDS = 25 };
enum { IDLE_ENTITIES = 5000, GROWTH_STEPS = 10, FALLING_EVERY = 10 };
enum { FRAMES = 600, RING = 8 };

static const char kit[] = "samples/level/kit.yaml", level[] = "samples/level/level.yaml";
static const char battle[] =
    "[samples/level/kit.yaml, '" GROUSER_SOURCE_DIR "/tests/bench/world_battle.yaml']";

static gr_error error;

static double children_seconds(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

// Idle entities are what a level is dressed with: models with levels of detail and colliders, switches with
// actions, shapes, sleeping bodies, parked tanks, and markers with data. They stand on a floor of their own,
// out of the way.
static void write_entity(FILE *file, uint32_t i, uint32_t side, bool in_level) {
    bool falling = !in_level && i % FALLING_EVERY == 0;
    static const char *const kinds[] = {"model: tank, body: {motion: static}",
                                        "prefab: fence",
                                        "box: 1",
                                        "data: {loot: 1}",
                                        "box: 1, body: {}",
                                        "model: tank, drive: {brake: 1}"};
    uint32_t kind = i % 20 == 3 ? 4 : i % 100 == 7 && in_level ? 5 : i % 4;
    fprintf(file, "  - {name: e%u, position: [%d, %s, %d], %s}\n", i, 12 * (int)(i % side) - 6 * (int)side,
            falling ? "-90" : "-99.5", 12 * (int)(i / side) - 6 * (int)side, kinds[falling ? 4 : kind]);
}

// Returns the CPU time that the build took.
static double build(uint32_t count, const char *base) {
    bool in_level = strcmp(base, kit) != 0;
    FILE *file = fopen(SCENE_PATH, "w");
    require_ok(file ? GR_OK : gr_fail(&error, GR_ERROR_IO, "cannot write " SCENE_PATH), &error);
    fprintf(file, "include: %s\nentities:\n", base);
    fprintf(file, "  - {name: floor, box: [9000, 2, 9000], position: [0, -101, 0]}\n");
    for (uint32_t i = 0; i < count; i++) {
        write_entity(file, i, (uint32_t)sqrt(count) + 1, in_level);
    }
    fclose(file);
    double before = children_seconds();
    if (fork() == 0) {
        freopen("/dev/null", "w", stdout);
        execl(GROUSER_BUILD_DIR "/grouser", "grouser", "build", SCENE_PATH, "-o", PACK_PATH, (char *)NULL);
        _exit(1);
    }
    int status = 1;
    wait(&status);
    require_ok(status == 0 ? GR_OK : gr_fail(&error, GR_ERROR_IO, "the build failed"), &error);
    return children_seconds() - before;
}

static void close_pack(void *pack) { gr_pack_close(pack); }

static const gr_assets *load(gr_arena *arena) {
    gr_bytes bytes;
    gr_pack *pack;
    gr_assets *assets = gr_new(arena, gr_assets, 1);
    require_ok(gr_read_file(&(gr_files){.arena = arena, .disk = &cli_disk}, PACK_PATH, arena, &bytes, &error),
               &error);
    require_ok(gr_pack_open(bytes.data, bytes.size, NULL, &pack, &error), &error);
    gr_arena_defer(arena, close_pack, pack);
    require_ok(gr_pack_load(pack, GR_LOAD_COLLISION, assets, &error), &error);
    return assets;
}

static gr_world *start(const gr_assets *assets, gr_allocator allocator) {
    gr_world_def def = gr_default_world_def();
    gr_scripts_def scripts = gr_default_scripts_def();
    def.allocator = scripts.allocator = allocator;
    gr_world *world;
    require_ok(gr_world_create(&def, &world, &error), &error);
    require_ok(gr_scripts_attach(world, &scripts, NULL, &error), &error);
    require_ok(gr_world_start(world, assets, assets->scenes, &error), &error);
    return world;
}

static double time_steps(gr_world *world, uint32_t steps) {
    double before = now();
    for (uint32_t i = 0; i < steps; i++) {
        require_ok(gr_world_step(world, 1.0f / 60.0f, &error), &error);
    }
    return now() - before;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
    qsort(values, ROUNDS, sizeof *values, compare_doubles);
    return values[ROUNDS / 2];
}

// The worlds take turns, a short stretch of steps at a time, and in every order.
static void time_round(const gr_assets *const *levels, int round, double seconds[WORLDS][STRETCHES][ROUNDS]) {
    gr_world *worlds[WORLDS];
    for (int i = 0; i < WORLDS; i++) {
        int which = (i + round) % WORLDS;
        worlds[which] = start(levels[which], (gr_allocator){0});
        time_steps(worlds[which], SETTLING_STEPS);
    }
    for (int stretch = 0; stretch < STRETCHES; stretch++) {
        for (int i = 0; i < WORLDS; i++) {
            int which = ((round % 2 ? i : WORLDS - i) + round + stretch) % WORLDS;
            seconds[which][stretch][round] = time_steps(worlds[which], STRETCH_STEPS);
        }
    }
    for (int i = 0; i < WORLDS; i++) {
        gr_world_destroy(worlds[i]);
    }
}

// A machine's speed drifts by far more than 1%, so a stretch is only compared with the same stretch of the
// plain level, a moment apart, and counts at its median over the rounds. A second plain level shows the
// noise.
static void measure_idle(gr_arena *arena) {
    static double seconds[WORLDS][STRETCHES][ROUNDS];
    const gr_assets *levels[WORLDS];
    for (int i = 0; i < WORLDS; i++) {
        build(i == DRESSED ? IDLE_ENTITIES : 0, level);
        levels[i] = load(arena);
    }
    for (int round = 0; round < ROUNDS; round++) {
        time_round(levels, round, seconds);
    }
    double plain = 0.0;
    double extra[WORLDS] = {0};
    for (int stretch = 0; stretch < STRETCHES; stretch++) {
        for (int i = DRESSED; i < WORLDS; i++) {
            for (int round = 0; round < ROUNDS; round++) {
                seconds[i][stretch][round] -= seconds[PLAIN][stretch][round];
            }
            extra[i] += median(seconds[i][stretch]);
        }
        plain += median(seconds[PLAIN][stretch]);
    }
    printf("sample level: %.2f us a step\n", 1e6 * plain / (STRETCHES * STRETCH_STEPS));
    printf("  with %d idle entities  %+.2f%% (target: under 1%%)\n", IDLE_ENTITIES,
           100.0 * extra[DRESSED] / plain);
    printf("  the same level again     %+.2f%% (the noise)\n", 100.0 * extra[PLAIN_AGAIN] / plain);
}

typedef struct cost {
    double seconds[FRAMES];
    uint32_t count;
    size_t allocations;
} cost;

static void print_cost(const char *name, cost *spent, double step) {
    double sum = 0.0;
    for (uint32_t i = 0; i < spent->count; i++) {
        sum += spent->seconds[i];
    }
    qsort(spent->seconds, spent->count, sizeof *spent->seconds, compare_doubles);
    printf("  %-8s %6.1f us, %.2f steps (99th percentile %.2f); %zu allocations in %u\n", name,
           1e6 * sum / spent->count, sum / spent->count / step,
           spent->seconds[spent->count * 99 / 100] / step, spent->allocations, spent->count);
}

// In each frame it goes back by the whole ring and plays forward again, saving before each step, as a client
// does when every guess is wrong. The ring's first lap and the first restore are not counted.
static void measure_rollback(gr_arena *arena) {
    static cost saving, restoring;
    test_heap heap = {0};
    build(IDLE_ENTITIES, battle);
    gr_world *world = start(load(arena), test_allocator(&heap));
    time_steps(world, SETTLING_STEPS);
    gr_world_state *ring[RING] = {0};
    double stepping = 0.0;
    for (uint32_t frame = 0; frame <= FRAMES; frame++) {
        double saves = 0.0;
        for (uint32_t i = 0; i < RING; i++) {
            size_t allocations = heap.allocations;
            double before = now();
            require_ok(gr_world_save(world, &ring[gr_world_steps(world) % RING], &error), &error);
            saves += now() - before;
            saving.allocations += frame > 0 ? heap.allocations - allocations : 0;
            stepping += time_steps(world, 1) * (frame > 0);
        }
        size_t allocations = heap.allocations;
        double before = now();
        require_ok(gr_world_restore(world, ring[(gr_world_steps(world) + 1) % RING], &error), &error);
        if (frame > 0) {
            restoring.seconds[restoring.count++] = now() - before;
            restoring.allocations += heap.allocations - allocations;
            saving.seconds[saving.count++] = saves / RING;
        }
    }
    double step = stepping / (FRAMES * RING);
    printf("7 v 7 among %d idle entities: %.1f us a step, %u bodies awake, a state of %.2f MB\n",
           IDLE_ENTITIES, 1e6 * step, gr_physics_awake_count(gr_world_physics(world)),
           1e-6 * (double)gr_world_state_write(ring[0], NULL, 0));
    printf("  (targets: under 2 steps, and no allocation)\n");
    print_cost("save", &saving, step);
    print_cost("restore", &restoring, step);
    for (int i = 0; i < RING; i++) {
        gr_world_state_destroy(ring[i]);
    }
    gr_world_destroy(world);
}

static void measure_growth(uint32_t largest) {
    printf("microseconds for each entity, one in %d of them falling (target: level)\n", FALLING_EVERY);
    printf("%10s %8s %8s %8s\n", "entities", "build", "load", "step");
    build(0, kit); // so that the models are in the cache
    double fixed = build(0, kit);
    for (uint32_t count = GR_MAX(largest / 100, 1); count <= largest; count *= 10) {
        double building = build(count, kit) - fixed;
        gr_arena *arena = gr_arena_create(NULL);
        double before = now();
        gr_world *world = start(load(arena), (gr_allocator){0});
        time_steps(world, 1);
        double loading = now() - before;
        double stepping = time_steps(world, GROWTH_STEPS) / GROWTH_STEPS;
        printf("%10u %8.2f %8.2f %8.4f\n", count, 1e6 * building / count, 1e6 * loading / count,
               1e6 * stepping / count);
        gr_world_destroy(world);
        gr_arena_destroy(arena);
    }
}

int main(int count, char **arguments) {
    setvbuf(stdout, NULL, _IONBF, 0);
    if (count < 2 || strcmp(arguments[1], "idle") == 0) {
        gr_arena *arena = gr_arena_create(NULL);
        measure_idle(arena);
        gr_arena_destroy(arena);
    }
    if (count < 2 || strcmp(arguments[1], "rollback") == 0) {
        gr_arena *arena = gr_arena_create(NULL);
        measure_rollback(arena);
        gr_arena_destroy(arena);
    }
    if (count < 2 || strcmp(arguments[1], "growth") == 0) {
        measure_growth(count > 2 ? (uint32_t)strtoul(arguments[2], NULL, 10) : 500000);
    }
    remove(SCENE_PATH);
    remove(PACK_PATH);
    return 0;
}
