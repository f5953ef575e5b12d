// How particle effects and emitters are stored.
#include <grouser/particles.h>

#include "formats/pack/effects/records.h"

static gr_status finish_curve(void *object, gr_error *error) {
    const gr_life_curve *curve = object;
    for (uint32_t i = 1; i < curve->count; i++) {
        if (curve->ages[i] <= curve->ages[i - 1]) {
            return gr_fail(error, GR_ERROR_INPUT, "its ages do not rise");
        }
    }
    return GR_OK;
}

static const gr_field curve_rows[] = {
    {INTEGER(gr_life_curve, count, 0, GR_MAX_CURVE_POINTS)},
    {SHARE(gr_life_curve, ages)},
    {FLOATS(gr_life_curve, values, 0, 1e6)},
};
static const gr_record curve_record = {RECORD_OF(gr_life_curve, curve_rows), .finish = finish_curve};

static gr_status finish_layer(void *object, gr_error *error) {
    const gr_particle_layer *layer = object;
    bool fits = (layer->every == 0.0f || layer->every >= 0.01f) && layer->life.low <= layer->life.high;
    return fits ? GR_OK
                : gr_fail(error, GR_ERROR_INPUT, "its bursts are too close, or its lives run backward");
}

static const gr_field layer_rows[] = {
    {FLOATS(gr_particle_layer, rate, 0, 1e6)},
    {INTEGER(gr_particle_layer, burst, 0, GR_MAX_PARTICLES)},
    {FLOATS(gr_particle_layer, every, 0, 1e6)},
    {FLOATS(gr_particle_layer, delay, 0, 1e6)},
    {FLOATS(gr_particle_layer, duration, 0, 1e6)},
    {FLOATS(gr_particle_layer, life, 1e-3, 1e3)},
    {FLOATS(gr_particle_layer, speed, -1e6, 1e6)},
    {FLOATS(gr_particle_layer, spin, -1e3, 1e3)},
    {FLOATS(gr_particle_layer, spread, 0, 4)},
    {MODEST(gr_particle_layer, direction)},
    {FLOATS(gr_particle_layer, radius, 0, 1e6)},
    {SHARE(gr_particle_layer, inherit)},
    {FLOATS(gr_particle_layer, gravity, -100, 100)},
    {FLOATS(gr_particle_layer, drag, 0, 1e3)},
    {SHARE(gr_particle_layer, wind)},
    {FLOATS(gr_particle_layer, turbulence, 0, 1e6)},
    {FLAG(gr_particle_layer, lands)},
    {SHARE(gr_particle_layer, bounce)},
    {RECORD(gr_particle_layer, size, curve_record)},
    {SHARE(gr_particle_layer, variety)},
    {RECORD(gr_particle_layer, color[0], curve_record)},
    {RECORD(gr_particle_layer, color[1], curve_record)},
    {RECORD(gr_particle_layer, color[2], curve_record)},
    {RECORD(gr_particle_layer, opacity, curve_record)},
    {RECORD(gr_particle_layer, glow, curve_record)},
    {FLAG(gr_particle_layer, additive)},
    {FLOATS(gr_particle_layer, stretch, 0, 10)},
    {ENUM(gr_particle_layer, shape, GR_PARTICLE_LUMP)},
    {INDEX_OR_NONE(gr_particle_layer, texture, TEXTURES)},
    {INTEGER(gr_particle_layer, columns, 1, 64)},
    {INTEGER(gr_particle_layer, rows, 1, 64)},
    {FLOATS(gr_particle_layer, frame_rate, 0, 1e3)},
};
static const gr_record layer_record = {RECORD_OF(gr_particle_layer, layer_rows), .finish = finish_layer};

static const gr_field effect_rows[] = {
    {TEXT(gr_particle_effect, name)},
    {SHORT_LIST(gr_particle_effect, layers, layer_count, layer_record, GR_MAX_PARTICLE_LAYERS), .min = 1},
};
const gr_record gr_particle_effect_record = {RECORD_OF(gr_particle_effect, effect_rows)};

static const gr_field emitter_rows[] = {
    {TEXT(gr_emitter, effect)},
    {TEXT(gr_emitter, node)},
    {MODEST(gr_emitter, at)},
    {MODEST(gr_emitter, direction)},
    {INTEGER(gr_emitter, tracks, GR_NONE, GR_SURFACE_WATER)},
};
const gr_record gr_emitter_record = {RECORD_OF(gr_emitter, emitter_rows)};
