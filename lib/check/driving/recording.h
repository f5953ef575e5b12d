// A vehicle's run, kept small enough to put in a page.
#pragma once

#include "check/driving/trial.h"

typedef struct gr_recorded_track {
    gr_track track; // with its wheels, but no points or spans
    gr_vec2 *rest_points;
    uint32_t point_count;
    gr_wheel_state *wheels; // for their travel
} gr_recorded_track;

// A frame's values are, for the hull: time, X, Y, Z, and a quaternion, of rig space; then for each track:
// how far it has run, its stretch, and each wheel's offset.
// Its shifts are, for each track: each point's X and Y in the side view, from rest, in `shift_unit`s.
typedef struct gr_recording {
    const char *subject;
    gr_course course;
    float stage_times[GR_STAGE_COUNT];
    gr_recorded_track *tracks;
    uint32_t track_count;

    // The body's silhouette: its lowest and highest point in each of some equal bins along rig Z.
    gr_vec2 *silhouette;
    uint32_t silhouette_count;
    float front, back;

    uint32_t frame_count, stride; // steps a frame
    float shift_unit;
    GR_ARRAY(float) values;
    GR_ARRAY(int8_t) shifts;
    float *runs, *stretches; // of each track: so far, and the most since the last frame
} gr_recording;

void gr_start_recording(gr_trial *trial);
void gr_record_step(gr_trial *trial);
void gr_finish_recording(gr_trial *trial);
