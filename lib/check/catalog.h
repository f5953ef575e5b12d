// Every check: its name, what it measures, and its default limit.
#pragma once

#include "base/common.h"

typedef enum gr_check_id {
    // A model
    GR_CHECK_MIN_SIZE,
    GR_CHECK_MAX_SIZE,
    GR_CHECK_DEGENERATE_TRIANGLES,
    GR_CHECK_INSIDE_OUT,
    GR_CHECK_MISSING_TEXTURES,
    GR_CHECK_JOINT_SWEEP,
    GR_CHECK_COLLIDER_FIT,
    GR_CHECK_COMES_TO_REST,
    // A rig at rest
    GR_CHECK_CLOSED_CHAIN,
    GR_CHECK_EVEN_LINKS,
    GR_CHECK_SOURCE_DISTANCE,
    GR_CHECK_SEAMS,
    GR_CHECK_TEXTURE_SEAMS,
    GR_CHECK_WHEELS_INSIDE,
    GR_CHECK_LIKENESS,
    GR_CHECK_LEFTOVERS,
    GR_CHECK_WHEEL_FIT,
    GR_CHECK_GEAR_SWEEP,
    GR_CHECK_FRONT,
    GR_CHECK_SYMMETRY,
    GR_CHECK_RIDE_HEIGHT,
    GR_CHECK_LEVEL_STANCE,
    // A rig in motion
    GR_CHECK_COURSE,
    GR_CHECK_UPRIGHT,
    GR_CHECK_STRAIGHT,
    GR_CHECK_ACCELERATION,
    GR_CHECK_PIVOT,
    GR_CHECK_BRAKING,
    GR_CHECK_SLOPE_HOLD,
    GR_CHECK_WHEEL_CONTACT,
    GR_CHECK_BOTTOMING,
    GR_CHECK_CHAIN_STRETCH,
    GR_CHECK_LINKS_IN_WHEELS,
    GR_CHECK_LINKS_IN_HULL,
    GR_CHECK_LINKS_IN_GROUND,
    GR_CHECK_JITTER,
    // A rig at full throttle
    GR_CHECK_KERB_LIFT,
    GR_CHECK_KERB_TILT,
    GR_CHECK_BUMPS_LIFT,
    GR_CHECK_BUMPS_TILT,
    GR_CHECK_RAM_LIFT,
    GR_CHECK_RAM_TILT,
    GR_CHECK_SIDE_SLOPE,
    // A scene
    GR_CHECK_START_OVERLAP,
    GR_CHECK_FALLS_OUT,
    GR_CHECK_SETTLES,
    // Any input
    GR_CHECK_COMPILES,
    GR_CHECK_COUNT,

    GR_FIRST_REST_CHECK = GR_CHECK_CLOSED_CHAIN,
    GR_FIRST_SCENE_CHECK = GR_CHECK_START_OVERLAP,
} gr_check_id;

typedef struct gr_check_kind {
    const char *name;
    const char *unit; // of its value and limit; "" for a count
    float limit;
    bool at_least; // the value must reach the limit, rather than stay within it
    const char *about;
} gr_check_kind;

// A model file's `limits` may name those before GR_FIRST_SCENE_CHECK.
extern const gr_check_kind gr_check_kinds[GR_CHECK_COUNT];
