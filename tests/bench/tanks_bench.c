// Vehicles at full throttle on a terrain of 131,072 triangles, with every chain simulated, on one thread;
// and the time to check one. To compare, give another engine's milliseconds a step for the 100 tanks.
#include "check/check.h"
#include "cli/os/os.h"
#include "compile/compile.h"
#include "formats/import/import.h"
#include "tests/support/plain_tank.h"
#include "tests/support/rigging.h"
#include "tests/support/shapes.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { STEPS = 600 };

static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static float terrain_height(float x, float z) {
    return 2.0f * gr_sin(0.05f * x) * gr_cos(0.04f * z) + 0.3f * gr_sin(0.4f * x + 0.3f * z);
}

// Returns the milliseconds a step.
static double race(gr_arena *parent, const char *name, const gr_model *model, gr_shape terrain,
                   uint32_t columns, uint32_t rows) {
    gr_arena *arena = gr_arena_scratch(parent);
    yard place = open_yard(arena);
    gr_physics_set_gravity(place.physics, gr_v3(0.0f, -10.0f, 0.0f));
    gr_body_def ground = gr_default_body_def();
    ground.shape = terrain;
    gr_body_create(place.physics, &ground, gr_transform_identity(), &(gr_body_id){0}, NULL);
    uint32_t count = columns * rows;
    gr_vec3 *starts = gr_new(arena, gr_vec3, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / columns;
        float x = 12.0f * ((float)(i % columns) - 0.5f * (float)columns);
        float z = 220.0f - 14.0f * (float)row;
        starts[i] = gr_v3(x, terrain_height(x, z) + 0.6f, z);
        yard_tank tank = add_tank(&place, model, gr_transform_at(starts[i], gr_quat_identity()), 1.0f);
        gr_vehicle_set_controls(tank.vehicle, (gr_drive){.left = 1.0f, .right = 1.0f}, NULL);
    }

    double start = cpu_seconds();
    run_yard(&place, (float)STEPS / 60.0f);
    double milliseconds = 1000.0 * (cpu_seconds() - start) / STEPS;

    float distance = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        distance +=
            gr_distance(gr_body_transform(place.physics, place.tanks.items[i].hull).position, starts[i]);
    }
    printf("%5u %s of %u wheels and %u chain points: %7.3f ms a step, and each went %.0f m\n", count, name,
           2 * model->rig->tracks[0].wheel_count,
           2 * gr_vehicle_chain_point_count(place.tanks.items[0].vehicle, 0), milliseconds,
           (double)distance / count);
    gr_arena_destroy(arena);
    return milliseconds;
}

static bool time_check(gr_arena *arena, gr_model *sample) {
    gr_files files = cli_files(arena);
    gr_diagnostics diagnostics = {.arena = arena};
    gr_model_settings settings = gr_default_model_settings(arena, GROUSER_SAMPLE_TANK);
    double start = cpu_seconds();
    import_in_test(arena, settings.source);
    double importing = cpu_seconds() - start;

    settings.vehicle = gr_new(arena, gr_rig_hints, 1);
    start = cpu_seconds();
    bool ok = gr_compile_model(arena, &files, &gr_all_decoders, &settings, sample, &diagnostics);
    double compiling = cpu_seconds() - start - importing;

    gr_verdict verdict = {.arena = arena, .record = true};
    start = cpu_seconds();
    if (!ok || gr_check_model(&verdict, sample, NULL) != GR_OK) {
        fprintf(stderr, "cannot check %s\n", GROUSER_SAMPLE_TANK);
        return false;
    }
    double checking = cpu_seconds() - start;
    printf("the sample tank after import: %.3f s to compile and %.3f s to check (%s); target: under 0.5 s in "
           "all\n",
           compiling, checking, gr_outcome_name(gr_verdict_outcome(&verdict)));
    return true;
}

int main(int count, char **arguments) {
    gr_arena *arena = gr_arena_create(NULL);
    gr_model sample;
    if (!arena || !time_check(arena, &sample)) {
        gr_arena_destroy(arena);
        return 1;
    }
    gr_shape terrain = grid_shape(arena, make_grid(arena, 256, 2.0f, terrain_height));
    const gr_model *model = plain_tank(arena, 6.4f);
    double hundred = race(arena, "tanks", model, terrain, 10, 10);
    if (count > 1) {
        double peer = strtod(arguments[1], NULL);
        printf("      the peer: %.3f ms a step, so %.2f times its speed; target: 1\n", peer, peer / hundred);
    }
    race(arena, "sample tanks", &sample, terrain, 10, 10);
    double thousand = race(arena, "tanks", model, terrain, 40, 25);
    printf("      ten times the tanks take %.1f times as long; target: about 10\n", thousand / hundred);
    gr_arena_destroy(arena);
    return 0;
}
