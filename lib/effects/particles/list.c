// How particles look. A step only moves them; this is worked out when a renderer asks.
#include "effects/particles/system.h"

static float value_at(const gr_life_curve *curve, float age) {
    uint32_t next = 0;
    while (next < curve->count && curve->ages[next] <= age) {
        next++;
    }
    if (next == 0 || next == curve->count) {
        return curve->values[next == 0 ? 0 : next - 1];
    }
    float share = (age - curve->ages[next - 1]) / (curve->ages[next] - curve->ages[next - 1]);
    return gr_lerp(curve->values[next - 1], curve->values[next], share);
}

static float frame_at(const gr_particle_layer *layer, float age, float seconds, float seed) {
    float frames = (float)(layer->columns * layer->rows);
    return layer->frame_rate > 0.0f ? fmodf(floorf(seed * frames) + seconds * layer->frame_rate, frames)
                                    : age * (frames - 1.0f);
}

// `back` is in seconds. `boost` scales its width and opacity.
static gr_particle describe(const gr_swarm *swarm, uint32_t index, float back, float boost) {
    const gr_particle_layer *layer = swarm->layer;
    const gr_quad *quad = &swarm->quads.items[index / 4];
    int lane = (int)(index % 4);
    uint32_t bits = swarm->seeds.items[index];
    float seed = (float)(bits >> 16) * 0x1p-16f;
    back = gr_min(back, quad->age[lane] / quad->aging[lane]);
    float age = gr_max(quad->age[lane] - back * quad->aging[lane], 0.0f);
    float seconds = age / quad->aging[lane];
    gr_vec3 velocity = gr_lane_x4(&quad->velocity, lane);
    float spin = gr_lerp(layer->spin.low, layer->spin.high, 0.5f + 0.5f * gr_seed_byte(bits, 1));
    bool spins = layer->spin.low != 0.0f || layer->spin.high != 0.0f;
    return (gr_particle){
        .position = gr_add_scaled(gr_lane_x4(&quad->position, lane), velocity, -back),
        .size = boost * value_at(&layer->size, age) * (1.0f + layer->variety * gr_seed_byte(bits, 0)),
        .streak = gr_scale(velocity, gr_min(layer->stretch, seconds)),
        .angle = spins ? GR_PI * gr_seed_byte(bits, 2) + spin * seconds : 0.0f,
        .color = {value_at(&layer->color[0], age), value_at(&layer->color[1], age),
                  value_at(&layer->color[2], age), gr_min(value_at(&layer->opacity, age) * boost, 1.0f)},
        .glow = value_at(&layer->glow, age),
        .frame = frame_at(layer, age, seconds, seed),
        .age = age,
        .seed = seed,
        .layer = layer,
        .texture = swarm->texture};
}

uint32_t gr_particle_count(const gr_world *world) {
    const gr_particle_system *system = gr_particles_of(world);
    return system ? system->count : 0;
}

uint32_t gr_list_particles(const gr_world *world, float blend, gr_particle *particles, uint32_t capacity) {
    const gr_particle_system *system = gr_particles_of(world);
    uint32_t count = 0;
    for (uint32_t s = 0; system && s < system->swarms.count; s++) {
        const gr_swarm *swarm = &system->swarms.items[s];
        float back = blend < 1.0f ? system->dt * (1.0f - gr_max(blend, 0.0f)) : 0.0f;
        // Where fewer are born, each covers more. A lone one, such as a flash, is not thinned.
        bool thinned = swarm->layer->rate > 0.0f || swarm->layer->burst > 1;
        float boost = thinned ? 1.0f / sqrtf(sqrtf(system->budget.share)) : 1.0f;
        for (uint32_t i = 0; i < swarm->count && count < capacity; i++) {
            particles[count++] = describe(swarm, i, back, boost);
        }
    }
    return count;
}
