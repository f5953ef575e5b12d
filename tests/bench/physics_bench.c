// Times the rigid body scenes, beside any peers that are linked in.
//
// usage: physics_bench [--alone] [pyramid] [pile] [sleeping] [threads] [scaling] [large]
//
// Engines take turns of a few steps each, so that a change in the machine's load falls on all alike.
#include <grouser/physics.h>

#include "base/memory.h"
#include "cli/os/os.h"
#include "geometry/collider.h"
#include "physics_engine.h"
#include "tests/support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TIMED_STEPS = 300, STEPS_PER_TURN = 30, RACES = 7, LONG_RACES = 3 };

// grouser

typedef struct our_world {
    gr_arena *arena;
    size_t live_bytes, peak_bytes;
    gr_tasks tasks;
    gr_physics *physics;
    gr_body_id *bodies;
} our_world;

static void require(gr_status status) {
    if (status != GR_OK) {
        fprintf(stderr, "physics_bench: a call failed with status %d\n", status);
        exit(1);
    }
}

// The default allocator, with a count of what it hands out. No alignment is larger than a line.
static void *counted_allocate(void *user, size_t size, size_t alignment) {
    (void)alignment;
    our_world *world = user;
    world->live_bytes += size;
    world->peak_bytes = GR_MAX(world->peak_bytes, world->live_bytes);
    return gr_allocate_raw(NULL, size / GR_CACHE_LINE + 1, GR_CACHE_LINE);
}

static void counted_release(void *user, void *memory, size_t size) {
    ((our_world *)user)->live_bytes -= size;
    gr_release(NULL, memory, size / GR_CACHE_LINE + 1, GR_CACHE_LINE);
}

static gr_shape our_shape(const bench_body *body, const gr_hull *hull) {
    if (body->shape == BENCH_BOX) {
        return (gr_shape){GR_SHAPE_BOX,
                          .box = {.half_extents = body->half_extents, .rotation = gr_quat_identity()}};
    }
    return body->shape == BENCH_SPHERE
               ? (gr_shape){GR_SHAPE_SPHERE, .sphere = {.radius = body->half_extents.x}}
               : (gr_shape){GR_SHAPE_HULL, .hull = hull};
}

static void *create_ours(const bench_scene *scene) {
    gr_arena *arena = gr_arena_create(NULL);
    our_world *world = gr_new(arena, our_world, 1);
    *world = (our_world){.arena = arena,
                         .tasks = cli_start_threads(scene->threads),
                         .bodies = gr_new(arena, gr_body_id, scene->body_count)};
    gr_physics_def def = gr_default_physics_def();
    def.gravity.y = -BENCH_GRAVITY;
    def.sleep = scene->sleep;
    def.tasks = world->tasks;
    def.allocator = (gr_allocator){counted_allocate, counted_release, world};
    require(gr_physics_create(&def, &world->physics, NULL));

    const gr_hull *hull = gr_make_hull(arena, scene->hull, BENCH_HULL_POINTS, GR_DEFAULT_HULL_BUDGET);
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const bench_body *body = &scene->bodies[i];
        gr_body_def body_def = gr_default_body_def();
        body_def.motion = body->dynamic ? GR_DYNAMIC : GR_STATIC;
        body_def.shape = our_shape(body, hull);
        body_def.friction = BENCH_FRICTION;
        gr_transform at = gr_transform_at(body->position, gr_quat_identity());
        require(gr_body_create(world->physics, &body_def, at, &world->bodies[i], NULL));
        require(gr_body_set_velocity(world->physics, world->bodies[i], body->velocity, gr_splat(0.0f)));
    }
    return world;
}

static void step_ours(void *world) {
    require(gr_physics_step(((our_world *)world)->physics, BENCH_STEP, NULL));
}

static gr_vec3 our_position(void *context, uint32_t body) {
    const our_world *world = context;
    return gr_body_transform(world->physics, world->bodies[body]).position;
}

static void destroy_ours(void *context) {
    our_world *world = context;
    gr_physics_destroy(world->physics);
    cli_stop_threads(&world->tasks);
    gr_arena_destroy(world->arena);
}

static const bench_engine ours = {"grouser", create_ours, step_ours, our_position, destroy_ours};

// Scenes

static bench_scene begin_scene(gr_arena *arena, uint32_t room) {
    bench_scene scene = {.bodies = gr_new(arena, bench_body, room + 5), .body_count = 1, .threads = 1};
    scene.bodies[0] = (bench_body){BENCH_BOX, {200.0f, 1.0f, 200.0f}, .position = {0.0f, -1.0f, 0.0f}};
    // A golden spiral spreads the hull's points evenly over a sphere.
    for (uint32_t i = 0; i < BENCH_HULL_POINTS; i++) {
        float y = 1.0f - (2.0f * (float)i + 1.0f) / BENCH_HULL_POINTS;
        float ring = sqrtf(1.0f - y * y);
        float angle = (float)i * GR_PI * (3.0f - sqrtf(5.0f));
        scene.hull[i] = gr_scale(gr_v3(ring * gr_cos(angle), y, ring * gr_sin(angle)), 0.5f);
    }
    return scene;
}

static void add_dynamic(bench_scene *scene, bench_shape shape, float half_size, gr_vec3 position) {
    scene->bodies[scene->body_count++] = (bench_body){shape, gr_splat(half_size), position, .dynamic = true};
}

static float centered(uint32_t index, uint32_t count) { return (float)index - 0.5f * (float)(count - 1); }

static bench_scene make_pyramid(gr_arena *arena) {
    enum { LAYERS = 15 };
    bench_scene scene = begin_scene(arena, LAYERS * LAYERS * LAYERS);
    for (uint32_t side = LAYERS; side > 0; side--) {
        for (uint32_t i = 0; i < side * side; i++) {
            gr_vec3 position = {centered(i % side, side), (float)(LAYERS - side) + 0.5f,
                                centered(i / side, side)};
            add_dynamic(&scene, BENCH_BOX, 0.5f, position);
        }
    }
    return scene;
}

static bench_scene make_pile(gr_arena *arena, uint32_t columns, uint32_t rows) {
    enum { LAYERS = 10 };
    const float pitch = 1.25f;
    bench_scene scene = begin_scene(arena, columns * rows * LAYERS);
    gr_vec3 pit = {0.5f * pitch * (float)columns + 0.5f, 10.0f, 0.5f * pitch * (float)rows + 0.5f};
    for (int i = 0; i < 2; i++) {
        float side = i ? 1.0f : -1.0f;
        scene.bodies[scene.body_count++] =
            (bench_body){BENCH_BOX, {0.5f, pit.y, pit.z}, .position = {side * (pit.x + 0.5f), pit.y, 0.0f}};
        scene.bodies[scene.body_count++] =
            (bench_body){BENCH_BOX, {pit.x, pit.y, 0.5f}, .position = {0.0f, pit.y, side * (pit.z + 0.5f)}};
    }
    const bench_shape shapes[] = {BENCH_SPHERE, BENCH_BOX, BENCH_HULL};
    gr_random random = {1};
    for (uint32_t i = 0; i < columns * rows * LAYERS; i++) {
        uint32_t layer = i / (columns * rows);
        gr_vec3 cell = {centered(i % columns, columns), (float)layer, centered(i / columns % rows, rows)};
        gr_vec3 position =
            gr_add(gr_add_scaled(gr_v3(0.0f, 1.0f, 0.0f), cell, pitch), gr_random_point(&random, 0.1f));
        add_dynamic(&scene, shapes[i % 3], shapes[i % 3] == BENCH_BOX ? 0.4f : 0.5f, position);
    }
    return scene;
}

static bench_scene make_sleeping(gr_arena *arena) {
    enum { SIDE = 100 };
    bench_scene scene = begin_scene(arena, SIDE * SIDE + 1);
    scene.sleep = true;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        add_dynamic(&scene, BENCH_BOX, 0.5f,
                    gr_v3(2.0f * centered(i % SIDE, SIDE), 0.5f, 2.0f * centered(i / SIDE, SIDE)));
    }
    add_dynamic(&scene, BENCH_SPHERE, 0.5f, gr_v3(-150.0f, 0.5f, 0.0f));
    scene.bodies[scene.body_count - 1].velocity.z = 5.0f;
    return scene;
}

// Races

typedef struct runner {
    const bench_engine *engine;
    bench_scene scene;
    void *world;
    double milliseconds; // a step
} runner;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void race(runner *runners, uint32_t count, uint32_t untimed_steps, clockid_t clock) {
    for (runner *each = runners; each < runners + count; each++) {
        each->world = each->engine->create(&each->scene);
        for (uint32_t i = 0; i < untimed_steps; i++) {
            each->engine->step(each->world);
        }
    }
    for (uint32_t turn = 0; turn < TIMED_STEPS / STEPS_PER_TURN; turn++) {
        for (runner *each = runners; each < runners + count; each++) {
            double start = seconds_on(clock);
            for (uint32_t i = 0; i < STEPS_PER_TURN; i++) {
                each->engine->step(each->world);
            }
            each->milliseconds += (seconds_on(clock) - start) * 1e3 / TIMED_STEPS;
        }
    }
}

// Where the last body ended, against where it began.
static void describe_top(const runner *run) {
    uint32_t top = run->scene.body_count - 1;
    gr_vec3 moved = gr_sub(run->engine->position(run->world, top), run->scene.bodies[top].position);
    printf("   top sank %.1f mm, drifted %.1f mm", -1e3 * (double)moved.y,
           1e3 * (double)gr_length2(gr_v2(moved.x, moved.z)));
}

// A pile that is too soft ends lower, and one that is unstable keeps moving.
static void describe_heap(const runner *run) {
    gr_vec3 *before = gr_allocate(NULL, run->scene.body_count, sizeof *before);
    require(before ? GR_OK : GR_ERROR_MEMORY);
    for (uint32_t i = 0; i < run->scene.body_count; i++) {
        before[i] = run->engine->position(run->world, i);
    }
    run->engine->step(run->world);
    gr_vec3 sums = {0};
    for (uint32_t i = 0; i < run->scene.body_count; i++) {
        float speed = gr_distance(before[i], run->engine->position(run->world, i)) / BENCH_STEP;
        sums = run->scene.bodies[i].dynamic ? gr_add(sums, gr_v3(before[i].y, speed, 1.0f)) : sums;
    }
    printf("   mean height %.3f m, speed %.1f mm/s", (double)(sums.x / sums.z),
           1e3 * (double)(sums.y / sums.z));
    gr_release(NULL, before, run->scene.body_count, sizeof *before);
}

#ifdef BENCH_PEERS
extern const bench_engine BENCH_PEERS;
#endif

static void compare(const char *title, bench_scene scene, uint32_t untimed_steps, bool alone,
                    void (*describe)(const runner *run)) {
#ifdef BENCH_PEERS
    const bench_engine engines[] = {ours, BENCH_PEERS};
#else
    const bench_engine engines[] = {ours};
#endif
    runner runners[GR_COUNT(engines)];
    uint32_t count = alone ? 1 : GR_COUNT(engines);
    for (uint32_t i = 0; i < count; i++) {
        runners[i] = (runner){.engine = &engines[i], .scene = scene};
    }
    race(runners, count, untimed_steps, CLOCK_PROCESS_CPUTIME_ID);
    printf("%s\n", title);
    for (runner *each = runners; each < runners + count; each++) {
        printf("  %-8s %8.4f ms a step %7.2fx", each->engine->name, each->milliseconds,
               each->milliseconds / runners[0].milliseconds);
        if (describe) {
            describe(each);
        }
        printf("\n");
        each->engine->destroy(each->world);
    }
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
    void *worlds[2];
} twins;

static void *create_twins(const bench_scene *scene) {
    twins *both = gr_allocate(NULL, 1, sizeof *both);
    require(both ? GR_OK : GR_ERROR_MEMORY);
    *both = (twins){cli_start_threads(2), {create_ours(scene), create_ours(scene)}};
    require(both->tasks.run ? GR_OK : GR_ERROR_LIMIT);
    return both;
}

static void step_twin(void *both, uint32_t worker) { step_ours(((twins *)both)->worlds[worker]); }

static void step_twins(void *context) {
    twins *both = context;
    both->tasks.run(both->tasks.user, step_twin, both);
}

static void destroy_twins(void *context) {
    twins *both = context;
    destroy_ours(both->worlds[0]);
    destroy_ours(both->worlds[1]);
    cli_stop_threads(&both->tasks);
    gr_release(NULL, both, 1, sizeof *both);
}

static void measure_threads(bench_scene scene) {
    static const bench_engine side_by_side = {"twins", create_twins, step_twins, NULL, destroy_twins};
    double gains[RACES];
    double ceilings[RACES];
    printf("pile on two threads (target: 1.6x)\n");
    for (uint32_t i = 0; i < RACES; i++) {
        runner runners[] = {
            {&ours, scene, NULL, 0.0}, {&ours, scene, NULL, 0.0}, {&side_by_side, scene, NULL, 0.0}};
        runners[1].scene.threads = 2;
        race(runners, GR_COUNT(runners), 0, CLOCK_MONOTONIC);
        gains[i] = runners[0].milliseconds / runners[1].milliseconds;
        ceilings[i] = 2.0 * runners[0].milliseconds / runners[2].milliseconds;
        const our_world *worlds[] = {runners[0].world, runners[1].world};
        if (gr_physics_hash(worlds[0]->physics) != gr_physics_hash(worlds[1]->physics)) {
            printf("  the threads gave DIFFERENT bits\n");
        }
        for (size_t j = 0; j < GR_COUNT(runners); j++) {
            runners[j].engine->destroy(runners[j].world);
        }
    }
    print_ratios("over one thread", gains, RACES);
    print_ratios("two separate piles at once", ceilings, RACES);
}

static void measure_scaling(const char *title, bench_scene fewer, bench_scene more, uint32_t races) {
    double ratios[RACES];
    printf("%s (targets: 13x the time, 11x the memory)\n", title);
    for (uint32_t i = 0; i < races; i++) {
        runner runners[] = {{&ours, fewer, NULL, 0.0}, {&ours, more, NULL, 0.0}};
        race(runners, 2, 0, CLOCK_PROCESS_CPUTIME_ID);
        ratios[i] = runners[1].milliseconds / runners[0].milliseconds;
        if (i == 0) {
            double small = 1e-6 * (double)((const our_world *)runners[0].world)->peak_bytes;
            double large = 1e-6 * (double)((const our_world *)runners[1].world)->peak_bytes;
            printf("  memory: %.1fx, from %.1f to %.1f MB at the peak\n", large / small, small, large);
        }
        destroy_ours(runners[0].world);
        destroy_ours(runners[1].world);
    }
    print_ratios("time", ratios, races);
}

static bool is_given(char **arguments, const char *word) {
    while (*++arguments) {
        if (strcmp(*arguments, word) == 0) {
            return true;
        }
    }
    return false;
}

int main(int count, char **arguments) {
    bool alone = is_given(arguments, "--alone");
    bool all = count == 1 + alone;
    gr_arena *arena = gr_arena_create(NULL);
    if (all || is_given(arguments, "pyramid")) {
        compare("pyramid (targets: Box3D takes 1.25x, the top stays within 10 mm)", make_pyramid(arena), 0,
                alone, describe_top);
    }
    if (all || is_given(arguments, "pile")) {
        compare("pile (target: Box3D takes 1.25x)", make_pile(arena, 20, 20), 0, alone, describe_heap);
    }
    if (all || is_given(arguments, "sleeping")) {
        compare("sleeping (target: Box3D takes 1x)", make_sleeping(arena), 180, alone, NULL);
    }
    if (all || is_given(arguments, "threads")) {
        measure_threads(make_pile(arena, 20, 20));
    }
    if (all || is_given(arguments, "scaling")) {
        measure_scaling("pile of 400, then of 4,000", make_pile(arena, 8, 5), make_pile(arena, 20, 20),
                        RACES);
    }
    if (all || is_given(arguments, "large")) {
        measure_scaling("pile of 4,000, then of 40,000", make_pile(arena, 20, 20), make_pile(arena, 80, 50),
                        LONG_RACES);
    }
    gr_arena_destroy(arena);
    return 0;
}
