// Defaults from a rig's size. They follow Froude's law, under which a model and the real thing move alike:
// lengths go with size, speeds with its square root, and accelerations stay. Mass drops out, since springs
// and grip are rated by the hull's own weight.
#include "vehicle/gear.h"

static const float SAG_OF_TRAVEL = 0.6f; // how far the hull's weight compresses the springs
static const float RIGID_SAG = 0.12f;    // the same, where it is only the tracks and the soil that give
static const float PULL = 0.9f;          // of the weight
static const float PULL_MARGIN = 1.25f;  // over what a given acceleration takes
static const float FROUDE_NUMBER = 1.2f;

static float given_or(float given, float fallback) { return given > 0.0f ? given : fallback; }

gr_drive_settings gr_rig_drive_settings(const gr_rig *rig) {
    gr_vec3 size = gr_rig_track_size(rig);
    const gr_drive_settings *given = &rig->drive;
    float travel = gr_rig_travel_up(rig);
    float travel_down = given_or(given->travel_down, 0.8f * travel);
    float sag = gr_rig_is_rigid(rig) ? RIGID_SAG * travel : gr_min(SAG_OF_TRAVEL * travel, travel_down);
    float top_speed = given_or(given->top_speed, FROUDE_NUMBER * sqrtf(GR_STANDARD_GRAVITY * size.x));
    float acceleration = given_or(given->acceleration, 3.0f);
    return (gr_drive_settings){
        .top_speed = top_speed,
        .acceleration = acceleration,
        .braking = given_or(given->braking, 5.0f),
        .frequency = given_or(given->frequency, sqrtf(GR_STANDARD_GRAVITY / sag) / (2.0f * GR_PI)),
        .damping = given_or(given->damping, 0.5f),
        .grip_along = given_or(given->grip_along, 1.1f),
        .grip_across = given_or(given->grip_across, 0.7f),
        .travel_up = travel,
        .travel_down = travel_down,
        .pull = given_or(given->pull, gr_max(PULL, PULL_MARGIN * acceleration / GR_STANDARD_GRAVITY)),
        .power = given_or(given->power, acceleration * top_speed),
    };
}
