// One vehicle's run over the proving ground. trial.c drives, gauges.c measures each step, recording.c keeps
// the picture, and motion_checks.c judges.
#pragma once

#include "check/driving/course.h"
#include "check/judge.h"

enum { GR_CEILING_BINS = 96 };

// What a track is measured against, and how it is now.
typedef struct gr_track_gauge {
    gr_vec2 *points, *previous_points, *rest_points, *samples;
    uint32_t point_count;
    float rest_length;
    float *radii; // of each wheel: as near as the chain may come

    // The underside of the hull above the top run, in equal bins along rig Z, and the node that it is of.
    float front, bins_per_metre;
    float ceilings[GR_CEILING_BINS];
    uint32_t ceiling_nodes[GR_CEILING_BINS];

    uint32_t *bottomed; // steps, for each wheel
    float *last_bottomed;
    float stretch; // now, as a fraction
} gr_track_gauge;

typedef struct gr_trial {
    const gr_judge *judge;
    gr_course course;
    gr_physics *physics;
    gr_body_id hull;
    gr_vehicle *vehicle;
    gr_status status; // once a step fails, the others do nothing
    gr_error *error;

    gr_stage stage;
    float stage_times[GR_STAGE_COUNT];
    uint32_t steps;
    gr_transform pose, previous_pose; // of rig space

    gr_track_gauge *gauges;
    struct gr_recording *recording; // or NULL

    gr_finding findings[GR_CHECK_COUNT];
    gr_finding hull_at_rest; // how deep the links are in the hull as modelled
    gr_stage first_failed;   // of the stages that it did not get through
    uint32_t wheel_steps, touching_steps, rough_steps;
    gr_finding most_lifted;
} gr_trial;

static inline float gr_trial_time(const gr_trial *trial) { return (float)trial->steps * GR_CHECK_STEP; }

// Radians between the hull's up and the world's.
static inline float gr_trial_tilt(const gr_trial *trial) {
    gr_vec3 up = gr_rotate(trial->pose.rotation, gr_v3(0.0f, 1.0f, 0.0f));
    return gr_atan2(gr_length2(gr_v2(up.x, up.z)), up.y);
}

// Fills in the findings. The trial starts zeroed but for its judge and error.
gr_status gr_run_trial(gr_trial *trial);

void gr_start_gauges(gr_trial *trial);
void gr_read_gauges(gr_trial *trial);

// The furthest that the hull or a chain moved in the last step, in metres.
float gr_trial_movement(const gr_trial *trial);
