// Vehicles part the plants that they drive through, which rise again behind them.
#include "effects/foliage/foliage.h"

// Seconds: between footprints, for which a plant lies flat, and until it stands again.
static const double INTERVAL = 0.2;
static const float FLAT_TIME = 3.0f, RISEN_TIME = 12.0f;

// Metres: beside a vehicle in which plants are brushed, and from the viewer in which that can be seen.
static const float BRUSH = 0.5f, SEEN_WITHIN = 200.0f;

static const float FLAT_LEAN = 1.45f;   // radians
static const float LEAST_SPEED = 0.05f; // m/s or rad/s

static bool find_footprint(const gr_world *world, gr_entity entity, bool moving, gr_vehicle_print *print) {
    gr_entity_view view;
    if (!gr_entity_inspect(world, entity, &view) || !view.model || !view.has_body) {
        return false;
    }
    const gr_physics *physics = gr_world_physics(world);
    gr_vec3 along = gr_rotate(view.transform.rotation, gr_v3(0.0f, 0.0f, 1.0f));
    *print = (gr_vehicle_print){
        gr_transform_point(view.transform, gr_mul(gr_aabb_center(view.model->aabb), view.scale)),
        gr_scale(gr_mul(gr_aabb_size(view.model->aabb), gr_abs(view.scale)), 0.5f),
        gr_normalize2(gr_v2(along.x, along.z)), gr_world_time(world)};
    return !moving || gr_length(gr_body_velocity(physics, view.body)) +
                              gr_length(gr_body_angular_velocity(physics, view.body)) >
                          LEAST_SPEED;
}

bool gr_log_trails(const gr_allocator *allocator, const gr_world *world, gr_trail_log *log) {
    double now = gr_world_time(world);
    bool is_due = floor(now / INTERVAL) != floor(log->time / INTERVAL);
    if (now <= log->time) { // it was restored
        log->past.count = log->oldest = 0;
    }
    log->time = now;
    const gr_entity *vehicles = NULL;
    uint32_t count = 0;
    gr_world_components(world, GR_COMPONENT_VEHICLE, &vehicles, &count);
    for (uint32_t i = 0; is_due && i < count; i++) {
        gr_vehicle_print print;
        if (!find_footprint(world, vehicles[i], true, &print)) {
            continue;
        }
        if (log->past.count == GR_MAX_FOOTPRINTS) {
            log->past.items[log->oldest++ % GR_MAX_FOOTPRINTS] = print;
        } else if (!gr_array_push(allocator, &log->past, print)) {
            return false;
        }
    }
    return true;
}

static bool keep_if_near(const gr_allocator *allocator, gr_vehicle_print print, gr_vec3 viewer, double now,
                         gr_vehicle_prints *near) {
    bool shows = print.time <= now && now - print.time < (double)RISEN_TIME &&
                 gr_distance(print.center, viewer) < SEEN_WITHIN;
    print.time = now - print.time;
    return !shows || gr_array_push(allocator, near, print);
}

bool gr_find_near_trails(const gr_allocator *allocator, const gr_world *world, gr_vec3 viewer,
                         gr_trail_log *log) {
    double now = gr_world_time(world);
    const gr_entity *vehicles = NULL;
    uint32_t count = 0;
    gr_world_components(world, GR_COMPONENT_VEHICLE, &vehicles, &count);
    bool ok = true;
    log->near.count = 0;
    for (uint32_t i = 0; ok && i < count; i++) {
        gr_vehicle_print print;
        ok = !find_footprint(world, vehicles[i], false, &print) ||
             keep_if_near(allocator, print, viewer, now, &log->near);
    }
    for (uint32_t i = 0; ok && i < log->past.count; i++) {
        ok = keep_if_near(allocator, log->past.items[i], viewer, now, &log->near);
    }
    return ok;
}

// Which way a footprint lays a plant, and by its length how nearly flat.
static gr_vec2 press_of(const gr_vehicle_print *print, gr_vec3 position) {
    gr_vec3 half = print->half_extents;
    gr_vec3 offset = gr_sub(position, print->center);
    gr_vec2 side = gr_perp2(print->along);
    float x = gr_dot2(gr_v2(offset.x, offset.z), side);
    float z = gr_dot2(gr_v2(offset.x, offset.z), print->along);
    float outside = gr_max(fabsf(x) - half.x, fabsf(z) - half.z);
    // On a slope, the ground is that much farther above or below its middle.
    if (outside >= BRUSH || fabsf(offset.y) > half.y + BRUSH + 0.5f * (fabsf(x) + fabsf(z))) {
        return gr_v2(0.0f, 0.0f);
    }
    float lying = gr_min((RISEN_TIME - (float)print->time) / (RISEN_TIME - FLAT_TIME), 1.0f);
    gr_vec2 way = gr_normalize2(gr_add_scaled2(gr_scale2(side, x), print->along, -half.x));
    return gr_scale2(way, lying * gr_min(1.0f - outside / BRUSH, 1.0f));
}

void gr_trample_plants(const gr_trail_log *log, const gr_model *model, gr_plant *plants, uint32_t count) {
    assert(count <= GR_CHUNK_SEEDS);
    if (!log->near.count || model->flex == 0.0f) {
        return;
    }
    gr_vec2 presses[GR_CHUNK_SEEDS];
    gr_aabb bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        presses[i] = gr_v2(0.0f, 0.0f);
        bounds = gr_aabb_add(bounds, plants[i].position);
    }
    for (const gr_vehicle_print *print = log->near.items; print < log->near.items + log->near.count;
         print++) {
        gr_aabb reach =
            gr_aabb_around(print->center, gr_splat(gr_length(print->half_extents) + 2.0f * BRUSH));
        for (uint32_t i = gr_aabb_overlaps(reach, bounds) ? 0 : count; i < count; i++) {
            gr_vec2 press = press_of(print, plants[i].position);
            bool is_lower = plants[i].size * model->aabb.max.y < 2.0f * print->half_extents.y;
            presses[i] =
                is_lower && gr_dot2(press, press) > gr_dot2(presses[i], presses[i]) ? press : presses[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        gr_plant_motion *motion = &plants[i].motion;
        float standing = gr_max(1.0f - gr_length2(presses[i]), 0.0f);
        *motion = (gr_plant_motion){gr_add_scaled2(gr_scale2(motion->lean, standing), presses[i], FLAT_LEAN),
                                    motion->stir * standing};
    }
}
