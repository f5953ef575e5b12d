// Takes the vehicles of some packs through what a player does, and prints the worst of each figure.
#include "cli/os/os.h"
#include "tests/support/drills.h"

#include <grouser/pack.h>
#include <stdio.h>

static const float SHORTEST_TRACK = 0.1f; // m; the debris would be lighter than a body may be

static void print_result(drill_result result) {
    printf("  %5.2f %4.0f%s", (double)result.rise, (double)result.tilt, result.ended_well ? " " : "!");
}

static bool drill_vehicle(gr_arena *arena, const gr_model *model) {
    if (model->rig->tracks[0].size.x < SHORTEST_TRACK) {
        printf("%-24.24s is too small to drill; set its scale\n", model->name);
        return false;
    }
    drill_sheet sheet = run_every_drill(arena, model);
    printf("%-24.24s %5.2f", model->name, (double)model->rig->tracks[0].size.x);
    print_result(sheet.kerb);
    print_result(sheet.wall);
    print_result(sheet.twin);
    bool passes = passes_drills(&sheet);
    printf("  %6.2f %6.3f  %s\n", (double)sheet.debris, (double)sheet.plate, passes ? "pass" : "FAIL");
    return passes;
}

static bool drill_pack(gr_arena *arena, const char *path) {
    gr_files files = cli_files(arena);
    gr_bytes bytes;
    gr_pack *pack = NULL;
    gr_assets assets;
    gr_error error;
    if (gr_read_file(&files, path, arena, &bytes, &error) != GR_OK ||
        gr_pack_open(bytes.data, bytes.size, NULL, &pack, &error) != GR_OK ||
        gr_pack_load(pack, GR_LOAD_ALL, &assets, &error) != GR_OK) {
        fprintf(stderr, "%s: %s\n", path, error.message);
        gr_pack_close(pack);
        return false;
    }
    bool passes = true;
    for (const gr_model *model = assets.models; model < assets.models + assets.model_count; model++) {
        passes &= !model->rig || model->rig->track_count < 2 || drill_vehicle(arena, model);
    }
    gr_pack_close(pack);
    return passes;
}

int main(int count, char **arguments) {
    if (count < 2) {
        fprintf(stderr, "usage: driving_bench PACK...\n");
        return 2;
    }
    printf("Rise in track heights, and tilt in degrees. A ! marks a drill that did not end as it should.\n"
           "%-24s %5s  %10s   %10s   %10s   %6s %6s\n",
           "", "L, m", "kerb", "wall", "twin", "debris", "plate");
    bool passes = true;
    for (int i = 1; i < count; i++) {
        gr_arena *arena = gr_arena_create(NULL);
        passes &= arena && drill_pack(arena, arguments[i]);
        gr_arena_destroy(arena);
    }
    return !passes;
}
