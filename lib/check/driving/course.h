// The proving ground: a lane of obstacles along -Z, scaled to one vehicle.
#pragma once

#include <grouser/scene.h>

#include "base/arena.h"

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
} gr_course_piece;

typedef struct gr_course {
    float length, height; // of the vehicle's tracks
    GR_ARRAY(gr_course_piece) pieces;
    // From the bumps on: where each stage begins, in the side view. The last is the finish.
    gr_vec2 starts[GR_STAGE_COUNT + 1];
    gr_vec2 slope_middle;
} gr_course;

gr_course gr_make_course(gr_arena *arena, const gr_model *vehicle);

// In world space.
gr_shape gr_course_shape(const gr_course_piece *piece);

// How deep a point in the side view is in a piece; negative outside.
float gr_depth_in_piece(const gr_course_piece *piece, gr_vec2 point);

// Where the model's origin is when its rig stands at a point of the side view, facing along the lane
// with its nose up by `pitch`.
gr_transform gr_course_placement(const gr_model *vehicle, gr_vec2 point, float pitch);

// The course as a scene, with a model of the assets at its start as entity 0, named as the model is.
gr_scene *gr_make_course_scene(gr_arena *arena, const gr_assets *assets, uint32_t vehicle);
