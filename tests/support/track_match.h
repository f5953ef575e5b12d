// Compares rebuilt tracks with their source by brute force, without the rigger's own measurements.
#pragma once

#include "tests/support/rigging.h"

// Shares of each surface that lie within the tolerance of the other.
typedef struct track_match {
    float rebuilt, source;
} track_match;

// The source's tracks are whatever it has that the rigged model no longer does. The tolerance is a share of
// the first track's length.
track_match match_tracks(gr_arena *arena, const gr_model *source, const test_rigged *rigged, float tolerance);
