// Where a build's processor time goes, by stage.
#pragma once

#include "base/arena.h"

#include <jansson.h>

typedef struct cli_timing {
    const char *stage;
    double seconds;
} cli_timing;

typedef struct cli_timings {
    GR_ARRAY(cli_timing) rows; // in the order that they first ran
    double stage_start;        // on this process's clock
} cli_timings;

void cli_add_timing(gr_arena *arena, cli_timings *timings, cli_timing timing);

// Charges the stage with the time since the last one ended.
void cli_end_stage(gr_arena *arena, cli_timings *timings, const char *stage);

void cli_print_timings(const cli_timings *timings);
json_t *cli_json_timings(const cli_timings *timings);
