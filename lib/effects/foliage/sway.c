// How the wind moves a whole plant. It is a function of place and time, so no plant has any state.
#include "effects/foliage/foliage.h"

#include <grouser/wind.h>

// Radians. A lean nears this as the wind grows.
static const float MOST_LEAN = 1.3f;

// A plant rocks about its lean by these shares of it, along the wind and across.
static const float ROCK_ALONG = 0.35f, ROCK_ACROSS = 0.2f;

// The wind in m/s that stirs by 1, and the most that any does.
static const float STIRRING_WIND = 10.0f, MOST_STIR = 2.5f;

// Much like a sine, with a period of 1.
static float wave(float turns) {
    float t = 2.0f * (turns - floorf(turns)) - 1.0f;
    return 4.0f * t * (1.0f - fabsf(t));
}

static float fraction(double value) { return (float)(value - floor(value)); }

// Where a model is in its two swings. Tall ones are slow.
static gr_vec2 swings_of(const gr_world *world, const gr_model *model) {
    double turns = gr_world_time(world) / (double)(0.9f + 0.8f * sqrtf(fabsf(gr_aabb_size(model->aabb).y)));
    return gr_v2(fraction(turns), fraction(0.73 * turns));
}

static gr_plant_motion motion_in(gr_vec3 wind, float flex, gr_vec2 swings, gr_vec3 position) {
    // Ripples run through grass, and trees stand too far apart to be in step.
    float phase =
        0.19f * position.x + 0.13f * position.z + 0.3f * wave(0.37f * position.z - 0.23f * position.x);
    gr_vec2 push = gr_v2(flex * wind.x, flex * wind.z);
    gr_vec2 lean = gr_add_scaled2(gr_scale2(push, 1.0f + ROCK_ALONG * wave(swings.x + phase)), gr_perp2(push),
                                  ROCK_ACROSS * wave(swings.y - 2.0f * phase));
    return (gr_plant_motion){
        gr_scale2(lean, 1.0f / sqrtf(1.0f + gr_dot2(lean, lean) / (MOST_LEAN * MOST_LEAN))),
        gr_min(gr_length(wind) / STIRRING_WIND, MOST_STIR)};
}

void gr_blow_on_plants(const gr_world *world, const gr_model *model, gr_plant *plants, uint32_t count) {
    assert(count <= GR_CHUNK_SEEDS);
    if (model->flex == 0.0f || count == 0) {
        return;
    }
    gr_vec3 crowns[GR_CHUNK_SEEDS];
    gr_vec3 winds[GR_CHUNK_SEEDS];
    for (uint32_t i = 0; i < count; i++) {
        crowns[i] = gr_add(plants[i].position, gr_v3(0.0f, 0.5f * model->aabb.max.y * plants[i].size, 0.0f));
    }
    gr_wind_at_points(world, crowns, count, winds);
    gr_vec2 swings = swings_of(world, model);
    for (uint32_t i = 0; i < count; i++) {
        plants[i].motion = motion_in(winds[i], model->flex, swings, plants[i].position);
    }
}

gr_plant_motion gr_plant_motion_at(const gr_world *world, const gr_model *model, gr_vec3 position,
                                   float size) {
    gr_plant plant = {.position = position, .size = size};
    gr_blow_on_plants(world, model, &plant, 1);
    return plant.motion;
}

// The shader's rates are whole numbers of tenths, so all come round together.
float gr_plant_clock(const gr_world *world) {
    const float period = 20.0f * GR_PI;
    return period * fraction(gr_world_time(world) / (double)period);
}
