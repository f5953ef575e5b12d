// A vehicle's run, kept small enough to put in a page.
#pragma once

#include "check/driving/trial.h"

typedef struct gr_recorded_track {
    gr_track track; // with its wheels, but no points or spans
    gr_vec2 *rest_points;
    uint32_t point_count;
    gr_wheel_state *wheels; // for their travel
} gr_recorded_track;

// A moment at which the vehicle was put down somewhere else.
typedef struct gr_carrying {
    float time;
    const char *why; // NULL if that is how its stage begins
} gr_carrying;

// A frame's values are: the time; X, Y, Z and a quaternion, of the vehicle's rig space; the twin's Z, Y,
// pitch and heading, where there is one; for each track, how far it has run, its stretch, and each wheel's
// offset; and each tyre's offset. Its shifts are, for each track: each point's X and Y in the side view, from
// rest, in `shift_unit`s.
typedef struct gr_recording {
    const char *subject;
    gr_course course;
    float stage_times[GR_STAGE_COUNT];
    gr_recorded_track *tracks;
    gr_tyre *tyres;
    uint32_t track_count, tyre_count;
    GR_ARRAY(gr_carrying) carryings;

    // The body's silhouette: its lowest and highest point in each of some equal bins along rig Z.
    gr_vec2 *silhouette;
    uint32_t silhouette_count;
    float front, back;

    uint32_t frame_count, stride; // steps a frame
    float frame_time;             // of the last frame
    float shift_unit;
    GR_ARRAY(float) values;
    GR_ARRAY(int8_t) shifts;
    float *runs, *stretches; // of each track: so far, and the most since the last frame
} gr_recording;

void gr_start_recording(gr_trial *trial);
void gr_record_step(gr_trial *trial);
void gr_record_carrying(gr_trial *trial, const char *why);
void gr_finish_recording(gr_trial *trial);
