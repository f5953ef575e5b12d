// foliage_bench
// What grass costs in a pack, in a build and in a frame: on a square kilometre with 500 crates, on ten times
// that, and at ten times the density. Maps have a pixel for every 2 m. Times are of the CPU.
// The three fields take turns frame by frame, so that whatever else the machine does weighs on each alike.
#include <grouser/foliage.h>

#include "tests/bench/bench.h"
#include "tests/support/compiled_scene.h"
#include "tests/support/meadow.h"

#include "base/random.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIELDS = 3, FRAMES = 600, BUILDS = 3, CRATES_A_KM2 = 500 };

typedef struct field {
    const char *name;
    double km2, density;
} field;

typedef struct cost {
    double bytes, build, first_frame, frame, plants;
} cost;

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "%s\n", what);
        exit(2);
    }
}

static double children_time(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static const char *describe(gr_arena *arena, const char *folder, field f, bool grassy) {
    float half = 500.0f * sqrtf((float)f.km2);
    gr_text text = {.arena = arena};
    gr_text_format(&text,
                   "wind: [5, 0, 1]\nentities:\n- terrain: {heightmap: '%s/hills.png', size: [%g, 20, %g]}\n",
                   folder, 2.0 * (double)half, 2.0 * (double)half);
    if (grassy) {
        gr_text_format(&text, "  foliage: {model: tuft, density: %g, map: '%s/turf.png'}\n", f.density,
                       folder);
    }
    gr_random random = {1};
    for (int i = 0; i < (int)(CRATES_A_KM2 * f.km2); i++) {
        double x = (double)gr_random_between(&random, -half, half);
        gr_text_format(&text, "- {box: [6, 40, 6], position: [%g, 0, %g]}\n", x,
                       (double)gr_random_between(&random, -half, half));
    }
    if (grassy) {
        gr_text_format(&text, "models: {tuft: {source: '%s/tuft.obj', plant: true}}\n", folder);
    }
    return text.data;
}

// The quickest of a few, with no cache.
static cost build(gr_arena *arena, const char *folder, const char *text) {
    const char *source = gr_arena_format(arena, "%s/scene.yaml", folder);
    const char *pack = gr_arena_format(arena, "%s/scene.gpack", folder);
    write_file_in(arena, folder, "scene.yaml", text, strlen(text));
    cost least = {.build = HUGE_VAL};
    for (int i = 0; i < BUILDS; i++) {
        double before = children_time();
        fflush(stdout);
        pid_t child = fork();
        if (child == 0) {
            require(freopen("/dev/null", "w", stdout), "there is no /dev/null");
            execl(GROUSER_BUILD_DIR "/grouser", "grouser", "build", source, "-o", pack, "--no-cache",
                  (char *)NULL);
            _exit(1);
        }
        int status = 1;
        require(waitpid(child, &status, 0) == child && status == 0, "the build failed");
        least.build = fmin(least.build, children_time() - before);
    }
    struct stat file;
    require(stat(pack, &file) == 0, "there is no pack");
    least.bytes = (double)file.st_size;
    return least;
}

static gr_world *start(const gr_assets *assets) {
    gr_world *world = NULL;
    gr_error error;
    require(gr_world_create(NULL, &world, &error) == GR_OK &&
                gr_effects_attach(world, NULL, &error) == GR_OK &&
                gr_world_start(world, assets, assets->scenes, &error) == GR_OK,
            error.message);
    return world;
}

// The viewer runs at 20 m/s, 2 m above the ground, and sees all round.
static void time_frame(gr_world *world, int frame, cost *c) {
    gr_error error;
    gr_vec3 above = gr_v3((float)frame / 3.0f, 19.9f, 0.0f);
    gr_entity_hit ground = {.point = above};
    require(gr_world_step(world, 1.0f / 60, &error) == GR_OK, error.message);
    gr_world_cast_ray(world, above, gr_v3(above.x, -1.0f, 0.0f), gr_no_entity(), &ground);
    gr_foliage_view view = {.viewer = gr_add(ground.point, gr_v3(0, 2, 0))};
    const gr_plant_batch *batches = NULL;
    uint32_t count = 0;
    double before = now();
    require(gr_world_foliage(world, &view, &batches, &count, &error) == GR_OK, error.message);
    double spent = now() - before;
    c->first_frame += frame ? 0.0 : spent;
    c->frame += frame ? spent / FRAMES : 0.0;
    c->plants += frame && count ? (double)batches->count / FRAMES : 0.0;
}

static void measure(const field *fields, cost *costs) {
    gr_arena *arena = gr_arena_create(NULL);
    gr_world *worlds[FIELDS];
    for (int i = 0; i < FIELDS; i++) {
        field f = fields[i];
        const char *folder = write_meadow(arena, "foliage-bench", 1 + (uint32_t)(500.0 * sqrt(f.km2)));
        cost bare = build(arena, folder, describe(arena, folder, f, false));
        costs[i] = build(arena, folder, describe(arena, folder, f, true));
        costs[i].bytes -= bare.bytes;
        costs[i].build -= bare.build;
        worlds[i] = start(compile_scene(arena, describe(arena, folder, f, true)));
    }
    for (int turn = 0; turn < FIELDS * (FRAMES + 1); turn++) {
        time_frame(worlds[turn % FIELDS], turn / FIELDS, &costs[turn % FIELDS]);
    }
    for (int i = 0; i < FIELDS; i++) {
        cost c = costs[i];
        printf("%-16s %9.1f %9.0f %9.0f %9.2f %9.3f %9.1f\n", fields[i].name, c.bytes / 1e3, c.build * 1e3,
               c.plants, c.first_frame * 1e3, c.frame * 1e3, c.frame / c.plants * 1e9);
        gr_world_destroy(worlds[i]);
    }
    gr_arena_destroy(arena);
}

static bool meets(const char *what, double value, double most) {
    printf("%-4s %s: %.3g (at most %g)\n", value <= most ? "ok" : "MISS", what, value, most);
    return value <= most;
}

int main(void) {
    printf("%-16s %9s %9s %9s %9s %9s %9s\n", "", "adds kB", "adds ms", "plants", "first ms", "frame ms",
           "ns each");
    const field fields[FIELDS] = {{"1 km^2, 4 a m^2", 1, 4}, {"10 km^2", 10, 4}, {"40 a m^2", 1, 40}};
    cost costs[FIELDS];
    measure(fields, costs);
    cost one = costs[0];
    cost wide = costs[1];
    cost dense = costs[2];
    bool ok = meets("kB that a square kilometre adds", one.bytes / 1e3, 100);
    ok &= meets("size at ten times the area", wide.bytes / one.bytes, 10);
    ok &= meets("build at ten times the area", wide.build / one.build, 10);
    ok &= meets("a plant's frame at ten times the area", wide.frame / wide.plants / (one.frame / one.plants),
                1.1);
    ok &= meets("size at ten times the density", dense.bytes / one.bytes, 1.01);
    ok &= meets("frame at ten times the density", dense.frame / one.frame, 10);
    return !ok;
}
