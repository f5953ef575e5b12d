// The words that files and reports use for a rig's enums. Each list ends with NULL.
#pragma once

extern const char *const gr_wheel_role_words[];
extern const char *const gr_track_kind_words[];
extern const char *const gr_pitch_source_words[];
extern const char *const gr_pitch_source_phrases[]; // "from the relief"
