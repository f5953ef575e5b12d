// The proving ground: a lane of obstacles along -Z, scaled to one vehicle.
#pragma once

#include <grouser/scene.h>

#include "base/arena.h"

#define GR_CRUISE_SPEED 0.35f // speed units
#define GR_SLOPE_ANGLE (20.0f * GR_DEGREE)

typedef enum gr_stage {
    GR_STAGE_REST,
    GR_STAGE_FLAT,
    GR_STAGE_BRAKING,
    GR_STAGE_REVERSE,
    GR_STAGE_PIVOT,
    GR_STAGE_BUMPS,
    GR_STAGE_ONE_SIDED_BUMPS,
    GR_STAGE_STEP,
    GR_STAGE_TRENCH,
    GR_STAGE_SLOPE,
    GR_STAGE_DROP,
    // These are taken at full throttle, each from a flying start.
    GR_STAGE_KERB,
    GR_STAGE_FAST_BUMPS,
    GR_STAGE_HEAD_ON_RAM,
    GR_STAGE_SIDE_RAM,
    GR_STAGE_REAR_RAM,
    GR_STAGE_SIDE_SLOPE,
    GR_STAGE_COUNT,
} gr_stage;

extern const char *const gr_stage_names[GR_STAGE_COUNT];

// A block or a log that lies across the lane, as the side view shows it.
typedef struct gr_course_piece {
    gr_stage stage;
    gr_vec2 center;
    gr_vec2 half;  // a log's radius is half.x
    gr_vec2 along; // a block's unit X axis
    bool round;
    float left, right; // its ends along X
    float bank,
        ground; // a block's left end is raised by `bank` radians, about the lane's middle at this height
} gr_course_piece;

typedef struct gr_course {
    float length, height; // of the vehicle's running gear
    gr_aabb bounds;       // of its collider, in rig space
    float top_speed;
    GR_ARRAY(gr_course_piece) pieces;
    // From the bumps on: where each stage begins, in the side view, and the Z at which it has been passed.
    gr_vec2 starts[GR_STAGE_COUNT];
    float finishes[GR_STAGE_COUNT];
    float obstacle_heights[GR_STAGE_COUNT]; // of those that are taken at full throttle
    gr_vec2 slope_middle;
} gr_course;

// Like a vehicle's own defaults, the course follows Froude's law. These are its units of time and of speed.
static inline float gr_time_unit(const gr_course *course) { return sqrtf(course->length / 9.81f); }
static inline float gr_speed_unit(const gr_course *course) { return course->length / gr_time_unit(course); }

// Radians to the left of the lane.
static inline float gr_heading_of(gr_transform pose) {
    gr_vec3 right = gr_rotate(pose.rotation, gr_v3(1.0f, 0.0f, 0.0f));
    return gr_atan2(-right.z, right.x);
}

// The share of full throttle at which obstacles are crossed at cruising speed.
static inline float gr_cruising_throttle(const gr_course *course) {
    return gr_min(GR_CRUISE_SPEED * gr_speed_unit(course), course->top_speed) / course->top_speed;
}

// Controls that keep a vehicle whose rig space is at `pose` on the middle of the lane.
gr_drive gr_steer_along_lane(const gr_course *course, gr_transform pose, float throttle);

gr_course gr_make_course(gr_arena *arena, const gr_model *vehicle);

// In world space.
gr_shape gr_course_shape(const gr_course_piece *piece);

// How deep a point in the side view is in a piece; negative outside.
float gr_depth_in_piece(const gr_course_piece *piece, gr_vec2 point);

// Rig space for a vehicle at a point of the side view, with its nose up by `pitch`, turned left by `heading`
// and with its left side up by `bank`.
gr_transform gr_course_pose(gr_vec2 point, float pitch, float heading, float bank);

// The course as a scene, with a model of the assets at its start as entity 0, named as the model is.
gr_scene *gr_make_course_scene(gr_arena *arena, const gr_assets *assets, uint32_t vehicle);
