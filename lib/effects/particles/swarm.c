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
    uint32_t tiles = (swarm->count + births + TILE - 1) / TILE;
    if (!gr_array_reserve(system->allocator, &swarm->quads, tiles * TILE_QUADS) ||
        !gr_array_reserve(system->allocator, &swarm->seeds, tiles * TILE) ||
        !gr_array_reserve(system->allocator, &swarm->deaths, tiles)) {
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
    gr_prefetch(&swarm->seeds.items[first], TILE * sizeof(uint32_t));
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

// Moves a tile, and returns a bit for each of its particles that has died.
static uint64_t move_tile(gr_swarm *swarm, uint32_t tile, uint32_t coming_tile, const stride *s) {
    gr_quad *quads = &swarm->quads.items[tile * TILE_QUADS];
    const gr_quad *coming = &swarm->quads.items[coming_tile * TILE_QUADS];
    uint32_t count = GR_MIN((swarm->count + 3) / 4 - tile * TILE_QUADS, (uint32_t)TILE_QUADS);
    uint64_t dead = 0;
    for (uint32_t i = 0; i < count; i++) {
        gr_prefetch(&coming[i], sizeof(gr_quad));
        dead |= (uint64_t)move_quad(&quads[i], s) << 4 * i;
    }
    return dead;
}

// Steps sweep forward and backward in turn, so that each begins with what is still in the cache.
static uint32_t swept(const gr_particle_system *system, uint32_t i, uint32_t count) {
    return system->turn % 2 ? i : count - 1 - i;
}

static void move_swarm(const gr_particle_system *system, const gr_world *world, gr_swarm *swarm,
                       uint32_t wait) {
    enum { TILES_AHEAD = 2 };
    const gr_particle_layer *layer = swarm->layer;
    float dt = system->dt;
    const stride s = {gr_splat_vector(gr_scale(gravity_on(world, layer), dt)), gr_splat4(dt),
                      gr_splat4(1.0f / (1.0f + layer->drag * dt)), gr_splat4(layer->bounce),
                      gr_splat4(1.0f / (1.0f + GROUND_DRAG * dt))};
    uint32_t tiles = (swarm->count + TILE - 1) / TILE;
    for (uint32_t i = 0; i < tiles; i++) {
        uint32_t tile = swept(system, i, tiles);
        if (layer->drag > 0.0f && (tile + system->turn) % wait == 0) {
            look_up_wind(system, world, swarm, tile * TILE);
        }
        swarm->deaths.items[tile] =
            move_tile(swarm, tile, swept(system, GR_MIN(i + TILES_AHEAD, tiles - 1), tiles), &s);
    }
    // From the last to the first, so that each grave is filled by a particle that lives.
    for (uint32_t tile = tiles; tile-- > 0;) {
        uint32_t sooner = tile > 4 * TILES_AHEAD ? tile - 4 * TILES_AHEAD : 0;
        if (swarm->deaths.items[sooner] != 0) {
            uint32_t index = sooner * TILE + (uint32_t)__builtin_ctzll(swarm->deaths.items[sooner]);
            gr_prefetch(&swarm->quads.items[index / 4], sizeof(gr_quad));
            __builtin_prefetch(&swarm->seeds.items[index]);
        }
        for (uint64_t dead = swarm->deaths.items[tile]; dead != 0;) {
            uint32_t place = TILE - 1 - (uint32_t)__builtin_clzll(dead);
            dead ^= (uint64_t)1 << place;
            bury(swarm, tile * TILE + place);
        }
    }
}

void gr_move_particles(gr_particle_system *system, const gr_world *world) {
    uint32_t wait = GR_MIN(system->count / WIND_LOOKS_A_STEP + 1, (uint32_t)LONGEST_WIND_WAIT);
    system->count = 0;
    for (uint32_t i = 0; i < system->swarms.count; i++) {
        gr_swarm *swarm = &system->swarms.items[swept(system, i, system->swarms.count)];
        if (swarm->count > 0) {
            move_swarm(system, world, swarm, wait);
            system->count += swarm->count;
        }
    }
}
