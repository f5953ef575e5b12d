#include "cli/build/timings.h"

#include "cli/output.h"
#include "formats/json.h"

#include <time.h>

void cli_add_timing(gr_arena *arena, cli_timings *timings, cli_timing timing) {
    for (uint32_t i = 0; i < timings->rows.count; i++) {
        if (strcmp(timings->rows.items[i].stage, timing.stage) == 0) {
            timings->rows.items[i].seconds += timing.seconds;
            return;
        }
    }
    gr_push(arena, &timings->rows, timing);
}

void cli_end_stage(gr_arena *arena, cli_timings *timings, const char *stage) {
    double now = (double)clock() / CLOCKS_PER_SEC;
    cli_add_timing(arena, timings, (cli_timing){stage, now - timings->stage_start});
    timings->stage_start = now;
}

void cli_print_timings(const cli_timings *timings) {
    double total = 0.0;
    for (uint32_t i = 0; i < timings->rows.count; i++) {
        total += timings->rows.items[i].seconds;
    }
    printf("  %s%-12s %10s %6s%s\n", cli_paint(CLI_BOLD), "stage", "ms", "share", cli_paint(CLI_PLAIN));
    for (uint32_t i = 0; i < timings->rows.count; i++) {
        const cli_timing *row = &timings->rows.items[i];
        printf("  %-12s %10.1f %5.1f%%\n", row->stage, 1e3 * row->seconds, 100.0 * row->seconds / total);
    }
    printf("  %-12s %10.1f\n", "in all", 1e3 * total);
}

json_t *cli_json_timings(const cli_timings *timings) {
    json_t *rows = json_array();
    for (uint32_t i = 0; i < timings->rows.count; i++) {
        const cli_timing *row = &timings->rows.items[i];
        json_array_append_new(
            rows, json_pack("{ss so}", "name", row->stage, "ms", gr_json_float((float)(1e3 * row->seconds))));
    }
    return rows;
}
