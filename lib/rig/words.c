// The words that files and reports use for a rig's enums. Each list ends with NULL.
#include "rig/hints.h"

#include <stddef.h>

const char *const gr_wheel_role_words[] = {"road", "roller", "sprocket", "idler", NULL};
const char *const gr_track_kind_words[] = {"belt", "ribbon", "links", "solid", NULL};
const char *const gr_pitch_source_words[] = {"pieces", "relief", "uvs", "default", "given", NULL};
const char *const gr_pitch_source_phrases[] = {
    "from repeated pieces",           "from the relief", "from UVs that tile",
    "a default for the track's size", "given",           NULL};
