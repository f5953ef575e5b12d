// The wind system. The field is a function of place and time, so a step does nothing and nothing is saved.
//
// Gusts are value noise over the ground that drifts with the mean wind (Taylor's frozen turbulence), so a
// gust can be seen to cross a field.
#include <grouser/blast.h>
#include <grouser/wind.h>

#include "base/float4.h"
#include "effects/attach.h"
#include "world/state.h"

static const char name[] = "wind";

// Of a gust along the wind, across it, and upward.
static const float GUST_ACROSS = 0.5f, GUST_UPWARD = 0.15f;

// A blast's wind nears the first speed as its impulse grows, and is half of that at the second.
static const float BLAST_WIND = 60.0f, BLAST_HALF_IMPULSE = 150.0f;
static const float BLAST_RISE = 0.04f, BLAST_PERIOD = 1.1f; // seconds

typedef struct wind_system {
    const gr_allocator *allocator;
    gr_pool volumes; // a set
} wind_system;

// A different value from -1 to 1 in each lane, for each corner of the lattice.
static gr_float4 corner_noise(uint32_t x, uint32_t z) {
    uint32_t bits = x * 0x9e3779b1u ^ z * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 13) * 0x297a2d39u;
    gr_int4 bytes = {(int32_t)(bits >> 24), (int32_t)(bits >> 16 & 255), (int32_t)(bits >> 8 & 255), 0};
    return __builtin_convertvector(bytes, gr_float4) * (2.0f / 255.0f) - 1.0f;
}

static float ease(float t) { return t * t * (3.0f - 2.0f * t); }

static gr_float4 noise(double x, double z) {
    const double bias = 0x1p36; // so that truncating rounds down
    int64_t column = (int64_t)(x + bias);
    int64_t row = (int64_t)(z + bias);
    float u = ease((float)(x - ((double)column - bias)));
    float v = ease((float)(z - ((double)row - bias)));
    uint32_t i = (uint32_t)column;
    uint32_t j = (uint32_t)row;
    gr_float4 near = corner_noise(i, j) * (1.0f - u) + corner_noise(i + 1, j) * u;
    gr_float4 far = corner_noise(i, j + 1) * (1.0f - u) + corner_noise(i + 1, j + 1) * u;
    return near * (1.0f - v) + far * v;
}

static void set_scene_wind(const gr_wind *wind, double time, const gr_vec3 *points, uint32_t count,
                           gr_vec3 *winds) {
    gr_vec3 along = gr_scale(wind->velocity, wind->gusts);
    gr_vec3 across = gr_scale(gr_v3(-along.z, 0.0f, along.x), GUST_ACROSS);
    float upward = GUST_UPWARD * gr_length(along);
    double per_metre = 1.0 / (double)wind->gust_size;
    double drift_x = time * (double)wind->velocity.x;
    double drift_z = time * (double)wind->velocity.z;
    for (uint32_t i = 0; i < count; i++) {
        winds[i] = wind->velocity;
        if (upward > 0.0f && fabsf(points[i].x) + fabsf(points[i].z) <= 2.0f * GR_MAX_COORDINATE) {
            gr_float4 gust = noise(((double)points[i].x - drift_x) * per_metre,
                                   ((double)points[i].z - drift_z) * per_metre);
            winds[i] = gr_add_scaled(gr_add_scaled(winds[i], along, gust[0]), across, gust[1]);
            winds[i].y += upward * gust[2];
        }
    }
}

// The points that are asked about.
typedef struct probes {
    const gr_vec3 *points;
    gr_vec3 *winds;
    uint32_t count;
    gr_aabb bounds;
} probes;

static bool reaches(const probes *p, gr_vec3 center, float radius) {
    return gr_aabb_overlaps(p->bounds, gr_aabb_around(center, gr_splat(radius)));
}

// Shelter is a pass of its own, so that it keeps out no other volume's wind.
static void apply_volume(const gr_world *world, gr_entity entity, const probes *p, bool sheltering) {
    const gr_wind_volume *volume = gr_record_of(world, entity)->source->effects->wind;
    const gr_placement *placement = gr_placement_of(world, entity);
    gr_transform at = placement->world;
    float radius = volume->radius * placement->size;
    if (!reaches(p, at.position, radius) || (sheltering && volume->shelter == 0.0f)) {
        return;
    }
    gr_vec3 steady = gr_rotate(at.rotation, volume->velocity);
    gr_vec3 axis = gr_rotate(at.rotation, gr_v3(0.0f, volume->swirl, 0.0f));
    for (uint32_t i = 0; i < p->count; i++) {
        gr_vec3 away = gr_sub(p->points[i], at.position);
        if (gr_length_squared(away) < radius * radius) {
            float weight = ease(gr_min(2.0f - 2.0f * gr_length(away) / radius, 1.0f));
            away = gr_normalize(away);
            gr_vec3 own = gr_add(gr_add_scaled(steady, away, volume->outward), gr_cross(axis, away));
            p->winds[i] = sheltering ? gr_scale(p->winds[i], 1.0f - weight * volume->shelter)
                                     : gr_add_scaled(p->winds[i], own, weight);
        }
    }
}

static void add_blast(const gr_blast *blast, const probes *p) {
    float radius = gr_min(blast->front, blast->def.radius);
    for (uint32_t i = reaches(p, blast->center, radius) ? 0 : p->count; i < p->count; i++) {
        gr_vec3 away = gr_sub(p->points[i], blast->center);
        float distance = gr_length(away);
        float age = gr_blast_age(blast, distance);
        if (distance < radius && age < GR_BLAST_LINGER) {
            float impulse = gr_blast_impulse(blast, distance);
            float left = 1.0f - age / GR_BLAST_LINGER;
            float swing = gr_min(age / BLAST_RISE, 1.0f) * left * left * left * left *
                          gr_cos(age * (2.0f * GR_PI / BLAST_PERIOD));
            float speed = swing * BLAST_WIND * impulse / (impulse + BLAST_HALF_IMPULSE);
            p->winds[i] = gr_add_scaled(p->winds[i], gr_normalize(away), speed);
        }
    }
}

void gr_wind_at_points(const gr_world *world, const gr_vec3 *points, uint32_t count, gr_vec3 *winds) {
    static const gr_wind calm = {.gust_size = 1.0f};
    const wind_system *system = gr_world_system(world, name);
    const gr_scene *scene = system ? gr_world_scene(world) : NULL;
    const gr_wind *wind = scene && scene->effects ? scene->effects->wind : NULL;
    set_scene_wind(wind ? wind : &calm, world->time, points, count, winds);
    uint32_t blast_count = 0;
    const gr_blast *blasts = system ? gr_world_blasts(world, &blast_count) : NULL;
    if (!system || system->volumes.owners.count + blast_count == 0) {
        return;
    }
    probes p = {points, winds, count, gr_aabb_empty()};
    for (uint32_t i = 0; i < count; i++) {
        p.bounds = gr_aabb_add(p.bounds, points[i]);
    }
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < system->volumes.owners.count; i++) {
            apply_volume(world, system->volumes.owners.items[i], &p, pass == 0);
        }
    }
    for (uint32_t i = 0; i < blast_count; i++) {
        add_blast(&blasts[i], &p);
    }
}

gr_vec3 gr_wind_at(const gr_world *world, gr_vec3 point) {
    gr_vec3 wind;
    gr_wind_at_points(world, &point, 1, &wind);
    return wind;
}

// A volume past the limit is left out, since a server would not fail on it.
static gr_status gained(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    wind_system *system = user;
    const gr_entity_effects *effects = gr_record_of(world, entity)->source->effects;
    bool blows = effects && effects->wind && system->volumes.owners.count < GR_MAX_WIND_VOLUMES;
    return !blows || gr_pool_add(system->allocator, &system->volumes, entity) ? GR_OK : gr_fail_memory(error);
}

static void lost(void *user, gr_world *world, gr_entity entity) {
    (void)world;
    gr_pool_remove(&((wind_system *)user)->volumes, entity.index);
}

static void destroy(void *user) {
    wind_system *system = user;
    gr_pool_release(system->allocator, &system->volumes);
}

gr_status gr_add_wind(gr_world *world, const gr_effects_def *def, gr_error *error) {
    (void)def;
    gr_system_def system = {.name = name,
                            .phase = GR_PHASE_AFTER_PHYSICS,
                            .needs = GR_SET(GR_COMPONENT_TRANSFORM),
                            .user = &(wind_system){.allocator = world->allocator},
                            .state_size = sizeof(wind_system),
                            .gained = gained,
                            .lost = lost,
                            .destroy = destroy};
    return gr_world_add_system(world, &system, error);
}
