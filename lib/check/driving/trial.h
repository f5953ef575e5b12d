// One vehicle's run over the proving ground. Each file calls only those below it:
//
//   motion_checks.c   runs the stages, and judges what they found
//   controls.c        the stages on open ground: rest, sprint, braking, reverse and pivot
//   obstacles.c       those that are crossed at cruising speed
//   full_throttle.c   those that are hit at top speed
//   trial.c           steps the vehicle, carries it, and finds out why it failed a stage
//   gauges.c          measures the running gear at each step
//   recording.c       keeps the picture
//   course.c          the ground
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

// Why a vehicle did not get through a stage.
typedef enum gr_mishap {
    GR_MISHAP_NONE,
    GR_MISHAP_OVERTURNED,
    GR_MISHAP_LEFT_LANE,
    GR_MISHAP_GROUNDED, // its collider is caught on the ground
    GR_MISHAP_SLIPS,    // its tracks run, and it does not
    GR_MISHAP_STALLS,   // its tracks do not run
    GR_MISHAP_SLOW,
} gr_mishap;

typedef struct gr_entrant {
    gr_vehicle *vehicle;
    gr_body_id hull;   // zeroed while a twin is off the course
    gr_transform pose; // of rig space
} gr_entrant;

typedef struct gr_trial {
    const gr_judge *judge;
    gr_course course;
    gr_physics *physics;
    gr_entrant driven, twin;
    gr_transform previous_pose; // of the driven one
    const void *fresh_state;    // of a vehicle that has never moved
    gr_status status;           // once a step fails, the others do nothing
    gr_error *error;

    gr_stage stage;
    float stage_times[GR_STAGE_COUNT];
    gr_mishap mishaps[GR_STAGE_COUNT];
    uint32_t steps;

    gr_track_gauge *gauges;
    struct gr_recording *recording; // or NULL

    gr_finding findings[GR_CHECK_COUNT];
    gr_finding before_stage[GR_CHECK_COUNT]; // the findings as this stage began
    gr_finding hull_at_rest;                 // how deep the links are in the hull as modelled
    uint32_t wheel_steps, touching_steps, rough_steps;
    gr_finding most_lifted;
} gr_trial;

static const gr_drive gr_full_brakes = {.left_brake = 1.0f, .right_brake = 1.0f};

static inline float gr_trial_time(const gr_trial *trial) { return (float)trial->steps * GR_CHECK_STEP; }

// Keeps a finding if it is the worst so far, with the time.
static inline void gr_note(gr_trial *trial, gr_check_id check, gr_finding finding) {
    gr_keep_worst(&trial->findings[check], gr_found_at(finding, gr_trial_time(trial)));
}

// Radians between a pose's up and the world's.
static inline float gr_tilt_of(gr_transform pose) {
    gr_vec3 up = gr_rotate(pose.rotation, gr_v3(0.0f, 1.0f, 0.0f));
    return gr_atan2(gr_length2(gr_v2(up.x, up.z)), up.y);
}

// motion_checks.c
gr_status gr_check_rig_in_motion(const gr_judge *judge, gr_error *error);

// controls.c, obstacles.c and full_throttle.c: these fill in the findings.
void gr_try_controls(gr_trial *trial);
void gr_cross_obstacles(gr_trial *trial);
void gr_drive_flat_out(gr_trial *trial);

// trial.c

// The trial starts zeroed but for its judge and error.
gr_status gr_start_trial(gr_trial *trial);
void gr_begin_stage(gr_trial *trial, gr_stage stage);

// Makes a step, unless the time has reached `deadline`.
bool gr_step_until(gr_trial *trial, float deadline, gr_drive controls);
void gr_step_for(gr_trial *trial, float time, gr_drive controls);

// Brakes until it stands still. False if it has not within so many track lengths.
bool gr_stop_within(gr_trial *trial, float lengths);
float gr_trial_speed(const gr_trial *trial);

// Controls that keep it on the middle of the lane.
gr_drive gr_hold_lane(const gr_trial *trial, float throttle);

// Puts the vehicle down as new, running forward at `speed`. `why` is for the report to show, or NULL if that
// is how the stage always begins.
void gr_carry(gr_trial *trial, gr_transform pose, float speed, const char *why);
void gr_add_twin(gr_trial *trial, gr_transform pose, float speed, gr_drive controls);
void gr_remove_twin(gr_trial *trial);

// It has overturned, or is no longer on the lane. The stage cannot go on.
bool gr_is_upset(const gr_trial *trial);

// Marks the stage as not got through, for whatever reason the vehicle shows now.
void gr_fail_stage(gr_trial *trial);

// What to tell of a vehicle that is carried on from the stage before this.
const char *gr_why_carried(const gr_trial *trial);

// gauges.c

void gr_start_gauges(gr_trial *trial);
void gr_read_gauges(gr_trial *trial);

// The furthest that the hull or a chain moved in the last step, in metres.
float gr_trial_movement(const gr_trial *trial);
