// The particles of each layer: their birth, motion and death.
//
// Drag is integrated implicitly, so any amount is stable:  v' = air + (v + g dt - air) / (1 + drag dt).
// Looking up the wind costs more than all the rest, so in a crowded world each particle does so in its turn.
#include <grouser/wind.h>

#include "effects/particles/system.h"

enum { TILE_QUADS = 16, TILE = 4 * TILE_QUADS };
enum { WIND_LOOKS_A_STEP = 2048, LONGEST_WIND_WAIT = 16 }; // the second, in steps, overrules the first
enum { MOST_CATCH_UP_STEPS = 12 };

static const float EDDIES_A_SECOND = 1.3f;
static const float GROUND_DRAG = 25.0f; // per second of contact
static const float CATCH_UP_STEP = 0.05f;

int32_t gr_swarms_for(gr_particle_system *system, const gr_scene *scene, const gr_particle_effect *effect) {
    uint32_t first = 0;
    while (first < system->swarms.count && system->swarms.items[first].layer != effect->layers) {
        first++;
    }
    if (first == system->swarms.count) {
        if (!gr_array_reserve(system->allocator, &system->swarms, first + effect->layer_count)) {
            return GR_NONE;
        }
        for (uint32_t i = 0; i < effect->layer_count; i++) {
            const gr_particle_layer *layer = &effect->layers[i];
            system->swarms.items[system->swarms.count++] =
                (gr_swarm){.layer = layer,
                           .texture = layer->texture == GR_NONE ? NULL : &scene->textures[layer->texture]};
        }
    }
    return (int32_t)first;
}

static void set_lane(gr_vec3x4 *vectors, uint32_t lane, gr_vec3 v) {
    vectors->x[lane] = v.x;
    vectors->y[lane] = v.y;
    vectors->z[lane] = v.z;
}

// Each particle is in an eddy of its own, and passes into another now and then.
static gr_vec3 air_around(const gr_particle_layer *layer, gr_vec3 wind, uint32_t seed, double time) {
    uint32_t eddy = (uint32_t)(int64_t)(time * (double)EDDIES_A_SECOND + (double)(seed & 255) / 256.0);
    uint32_t bits = (seed + eddy) * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    gr_vec3 swirl = gr_v3(gr_seed_byte(bits, 1), gr_seed_byte(bits, 2), gr_seed_byte(bits, 3));
    return gr_add_scaled(gr_scale(wind, layer->wind), swirl, layer->turbulence);
}

// Birth

static float pick(gr_random *random, gr_random_range range) {
    return gr_random_between(random, range.low, range.high);
}

static gr_vec3 point_in_ball(gr_random *random) {
    for (;;) {
        uint32_t bits = (uint32_t)gr_random_bits(random);
        gr_vec3 point = gr_v3(gr_seed_byte(bits, 0), gr_seed_byte(bits, 1), gr_seed_byte(bits, 2));
        if (gr_length_squared(point) <= 1.0f) {
            return point;
        }
    }
}

// Evenly over the band of a sphere that lies between two cosines from an axis.
typedef struct cone {
    gr_vec3 axis, right, up;
    gr_random_range cosines;
} cone;

static gr_vec3 direction_in(const cone *c, gr_random *random) {
    float cosine = pick(random, c->cosines);
    float sine = sqrtf(gr_max(1.0f - cosine * cosine, 0.0f));
    float around = gr_random_between(random, -GR_PI, GR_PI);
    gr_vec3 across = gr_add_scaled(gr_scale(c->right, gr_cos(around)), c->up, gr_sin(around));
    return gr_add_scaled(gr_scale(c->axis, cosine), across, sine);
}

static void bear(gr_particle_system *system, gr_swarm *swarm, const gr_nozzle *nozzle, const cone *c,
                 gr_vec3 gravity, float age) {
    const gr_particle_layer *layer = swarm->layer;
    gr_random *random = &system->random;
    float life = pick(random, layer->life);
    if (age >= life) {
        return;
    }
    uint32_t seed = (uint32_t)gr_random_bits(random);
    float along = gr_random_between(random, 0.0f, 1.0f);
    gr_vec3 position = gr_add_scaled(nozzle->position, nozzle->velocity, -age);
    position = gr_add_scaled(position, nozzle->trail, along * along * along);
    position = gr_add_scaled(position, point_in_ball(random), layer->radius);
    gr_vec3 velocity = direction_in(c, random);
    velocity = gr_scale(velocity, nozzle->force * pick(random, layer->speed));
    velocity = gr_add_scaled(velocity, nozzle->velocity, layer->inherit);
    uint32_t steps = GR_MIN((uint32_t)(age / CATCH_UP_STEP) + 1, (uint32_t)MOST_CATCH_UP_STEPS);
    float dt = age / (float)steps;
    gr_vec3 air = {0};
    for (uint32_t i = steps; i-- > 0;) {
        air = air_around(layer, nozzle->wind, seed, system->time - (double)((float)i * dt));
        gr_vec3 slip = gr_sub(gr_add_scaled(velocity, gravity, dt), air);
        velocity = gr_add_scaled(air, slip, 1.0f / (1.0f + layer->drag * dt));
        position = gr_add_scaled(position, velocity, dt);
    }
    float floor = layer->lands ? nozzle->floor : -FLT_MAX;
    position.y = gr_max(position.y, floor);

    gr_quad *quad = &swarm->quads.items[swarm->count / 4];
    uint32_t lane = swarm->count % 4;
    set_lane(&quad->position, lane, position);
    set_lane(&quad->velocity, lane, velocity);
    set_lane(&quad->air, lane, air);
    quad->age[lane] = age / life;
    quad->aging[lane] = 1.0f / life;
    quad->floor[lane] = floor;
    swarm->seeds.items[swarm->count++] = seed;
    system->count++;
}

static gr_vec3 gravity_on(const gr_world *world, const gr_particle_layer *layer) {
    return gr_scale(gr_physics_gravity(world->physics), layer->gravity);
}

bool gr_bear_particles(gr_particle_system *system, const gr_world *world, gr_swarm *swarm,
                       const gr_nozzle *nozzle, double count, gr_random_range ages) {
    uint32_t births = (uint32_t)GR_MIN(count, (double)(system->budget.most - system->count));
    if (!gr_array_reserve(system->allocator, &swarm->quads, (swarm->count + births + 3) / 4) ||
        !gr_array_reserve(system->allocator, &swarm->seeds, swarm->count + births)) {
        return false;
    }
    gr_random_range spread = swarm->layer->spread;
    gr_vec3 right = gr_perpendicular(nozzle->direction);
    cone c = {nozzle->direction,
              right,
              gr_cross(nozzle->direction, right),
              {gr_cos(spread.low), gr_cos(spread.high)}};
    gr_vec3 gravity = gravity_on(world, swarm->layer);
    for (uint32_t i = 0; i < births; i++) {
        bear(system, swarm, nozzle, &c, gravity,
             gr_lerp(ages.low, ages.high, ((float)i + 0.5f) / (float)births));
    }
    return true;
}

// Motion

static void look_up_wind(const gr_particle_system *system, const gr_world *world, gr_swarm *swarm,
                         uint32_t first) {
    gr_quad *quads = &swarm->quads.items[first / 4];
    uint32_t count = GR_MIN(swarm->count - first, (uint32_t)TILE);
    gr_vec3 points[TILE] = {0};
    gr_vec3 winds[TILE];
    for (uint32_t i = 0; i < count; i++) {
        points[i] = gr_lane_x4(&quads[i / 4].position, (int)(i % 4));
    }
    gr_wind_at_points(world, points, count, winds);
    for (uint32_t i = 0; i < count; i++) {
        set_lane(&quads[i / 4].air, i % 4,
                 air_around(swarm->layer, winds[i], swarm->seeds.items[first + i], system->time));
    }
}

// One step of one layer.
typedef struct stride {
    gr_vec3x4 fall;
    gr_float4 dt, kept, rebound, slide;
} stride;

// A speed that only decays would end as a denormal, which is slow. Adding this and taking it away makes it 0.
static gr_float4 flushed(gr_float4 speed) { return (speed + 1e-10f) - 1e-10f; }

// Returns a bit for each lane that has died.
static uint32_t move_quad(gr_quad *quad, const stride *s) {
    gr_vec3x4 slip = gr_sub_x4(gr_add_x4(quad->velocity, s->fall), quad->air);
    gr_vec3x4 velocity = gr_add_x4(quad->air, gr_scale_x4(slip, s->kept));
    quad->position = gr_add_x4(quad->position, gr_scale_x4(velocity, s->dt));
    gr_int4 landed = quad->position.y < quad->floor;
    gr_float4 slide = gr_pick4(landed, s->slide, gr_splat4(1.0f));
    quad->position.y = gr_max4(quad->position.y, quad->floor);
    quad->velocity.x = flushed(velocity.x * slide);
    quad->velocity.y = flushed(gr_pick4(landed, gr_abs4(velocity.y) * s->rebound, velocity.y));
    quad->velocity.z = flushed(velocity.z * slide);
    quad->age += quad->aging * s->dt;
    return gr_mask_bits(quad->age >= 1.0f);
}

// The last particle takes its place.
static void bury(gr_swarm *swarm, uint32_t index) {
    assert(index < swarm->count);
    uint32_t last = --swarm->count;
    gr_float4 *to = (gr_float4 *)&swarm->quads.items[index / 4];
    gr_float4 *from = (gr_float4 *)&swarm->quads.items[last / 4];
    for (size_t member = 0; member < sizeof(gr_quad) / sizeof(gr_float4); member++) {
        to[member][index % 4] = from[member][last % 4];
        from[member][last % 4] = 0.0f;
    }
    swarm->seeds.items[index] = swarm->seeds.items[last];
}

// From the last to the first, so that the one which fills a grave has moved already.
static void move_swarm(const gr_particle_system *system, const gr_world *world, gr_swarm *swarm,
                       uint32_t wait) {
    enum { QUADS_AHEAD = 24 };
    const gr_particle_layer *layer = swarm->layer;
    float dt = system->dt;
    const stride s = {gr_splat_vector(gr_scale(gravity_on(world, layer), dt)), gr_splat4(dt),
                      gr_splat4(1.0f / (1.0f + layer->drag * dt)), gr_splat4(layer->bounce),
                      gr_splat4(1.0f / (1.0f + GROUND_DRAG * dt))};
    for (uint32_t tile = (swarm->count + TILE - 1) / TILE; tile-- > 0;) {
        if (layer->drag > 0.0f && (tile + system->turn) % wait == 0) {
            look_up_wind(system, world, swarm, tile * TILE);
        }
        gr_quad *quads = swarm->quads.items;
        for (uint32_t i = GR_MIN((tile + 1) * TILE_QUADS, (swarm->count + 3) / 4); i-- > tile * TILE_QUADS;) {
            gr_prefetch(&quads[i > QUADS_AHEAD ? i - QUADS_AHEAD : 0], sizeof(gr_quad));
            uint32_t dead = move_quad(&quads[i], &s);
            for (uint32_t lane = 4; dead != 0 && lane-- > 0;) {
                if (dead >> lane & 1) {
                    bury(swarm, 4 * i + lane);
                }
            }
        }
    }
}

void gr_move_particles(gr_particle_system *system, const gr_world *world) {
    uint32_t wait = GR_MIN(system->count / WIND_LOOKS_A_STEP + 1, (uint32_t)LONGEST_WIND_WAIT);
    system->count = 0;
    for (uint32_t i = 0; i < system->swarms.count; i++) {
        gr_swarm *swarm = &system->swarms.items[i];
        if (swarm->count > 0) {
            move_swarm(system, world, swarm, wait);
            system->count += swarm->count;
        }
    }
}
