// The words that files and reports use for a rig's enums and lengths. Each list ends with NULL.
#include "rig/hints.h"

#include <stddef.h>

const char *const gr_wheel_role_words[] = {"road", "roller", "sprocket", "idler", NULL};
const char *const gr_track_kind_words[] = {"belt", "ribbon", "links", "solid", NULL};
const char *const gr_pitch_source_words[] = {"pieces", "relief", "uvs", "default", "given", NULL};
const char *const gr_pitch_source_phrases[] = {
    "from repeated pieces",           "from the relief", "from UVs that tile",
    "a default for the track's size", "given",           NULL};

const char *gr_round_length(gr_arena *arena, float value, float scale) {
    int decimals = 0;
    double unit = 1.0;
    while (unit > 1e-3 * (double)scale && decimals < 12) {
        unit /= 10.0;
        decimals++;
    }
    double rounded = fabs((double)value) < 0.5 * unit ? 0.0 : (double)value;
    char *text = gr_arena_format(arena, "%.*f", decimals, rounded);
    size_t end = strlen(text);
    while (decimals > 0 && text[end - 1] == '0') {
        end--;
    }
    text[end - (text[end - 1] == '.')] = '\0';
    return text;
}
