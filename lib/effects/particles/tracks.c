// What tracks and tyres raise. Each emits along its run on the ground, mostly from the end that lifts off, at
// a rate that follows its own speed. So a tank that turns on the spot raises dust, and one in the air does
// not.
#include <grouser/wind.h>

#include "effects/particles/system.h"

static const float LEAST_SPEED = 0.3f; // m/s
static const float MOST_FORCE = 2.0f;

typedef struct raising {
    gr_particle_system *system;
    const gr_world *world;
    const gr_running_emitter *emitter;
    gr_transform rig; // from rig space, once scaled, to the world
    float scale;
    gr_vec3 velocity;
} raising;

// `front` and `back` are the ends of the run, in rig space. A layer's direction is as for driving forward.
static bool raise_along(const raising *r, gr_vec3 front, gr_vec3 back, float speed) {
    gr_particle_system *system = r->system;
    float pace = fabsf(speed) / GR_TRACK_SPEED_OF_RATE;
    if (fabsf(speed) < LEAST_SPEED) {
        return true;
    }
    gr_vec3 leading = gr_transform_point(r->rig, gr_scale(speed > 0.0f ? front : back, r->scale));
    gr_vec3 trailing = gr_transform_point(r->rig, gr_scale(speed > 0.0f ? back : front, r->scale));
    gr_nozzle nozzle = {.position = trailing,
                        .velocity = r->velocity,
                        .trail = gr_sub(leading, trailing),
                        .force = gr_min(sqrtf(pace), MOST_FORCE),
                        .wind = gr_wind_at(r->world, trailing),
                        .floor = trailing.y};
    bool whole = true;
    for (uint32_t i = 0; i < r->emitter->effect->layer_count; i++) {
        gr_swarm *swarm = &system->swarms.items[r->emitter->first_swarm + i];
        gr_vec3 direction = swarm->layer->direction;
        direction =
            gr_normalize(gr_length_squared(r->emitter->direction) > 0.0f ? r->emitter->direction : direction);
        direction.z = speed > 0.0f ? direction.z : -direction.z;
        nozzle.direction =
            gr_rotate(r->rig.rotation, gr_length_squared(direction) > 0.0f ? direction : gr_v3(0, 1, 0));
        float due = swarm->layer->rate * system->budget.share * pace * system->dt;
        double count = (double)(due + gr_random_between(&system->random, 0.0f, 1.0f));
        whole &= count < 1.0 || gr_bear_particles(system, r->world, swarm, &nozzle, count,
                                                  (gr_random_range){0.0f, system->dt});
    }
    return whole;
}

static gr_vec3 foot_of(gr_vec3 center, float radius, const gr_wheel_state *state) {
    return gr_v3(center.x, center.y + state->offset - radius, center.z + state->shift);
}

static bool raise_track(const raising *r, const gr_driver *driver, uint32_t index) {
    const gr_track *track = &driver->rig->tracks[index];
    gr_vec3 front = {0};
    gr_vec3 back = {0};
    bool touching = false;
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        gr_wheel_state state = gr_vehicle_wheel_state(driver->vehicle, index, i);
        if (state.touching) {
            back = foot_of(track->wheels[i].center, track->wheels[i].chain_radius, &state);
            back.x = track->x;
            front = touching ? front : back;
            touching = true;
        }
    }
    return !touching || raise_along(r, front, back, gr_vehicle_track_speed(driver->vehicle, index));
}

bool gr_emit_from_tracks(gr_particle_system *system, const gr_world *world, gr_entity entity,
                         const gr_running_emitter *emitter) {
    const gr_driver *driver = gr_find_item(world, entity, GR_COMPONENT_VEHICLE);
    const gr_dirt_state *dirt = gr_find_item(world, entity, GR_COMPONENT_DIRT);
    const gr_body_link *hull = gr_find_item(world, entity, GR_COMPONENT_BODY);
    if (!driver || !hull || (int32_t)(dirt ? dirt->surface : GR_SURFACE_PLAIN) != emitter->tracks) {
        return true;
    }
    const gr_rig *rig = driver->rig;
    gr_transform frame = gr_transform_at(gr_scale(rig->frame.position, driver->scale), rig->frame.rotation);
    raising r = {system,        world,
                 emitter,       gr_transform_mul(gr_placement_of(world, entity)->world, frame),
                 driver->scale, gr_body_velocity(world->physics, hull->id)};
    bool whole = true;
    for (uint32_t i = 0; i < rig->track_count; i++) {
        whole &= raise_track(&r, driver, i);
    }
    for (uint32_t i = 0; i < rig->tyre_count; i++) {
        gr_wheel_state state = gr_vehicle_tyre_state(driver->vehicle, i);
        gr_vec3 foot = foot_of(rig->tyres[i].center, rig->tyres[i].radius, &state);
        whole &= !state.touching || raise_along(&r, foot, foot, -gr_unrotate(r.rig.rotation, r.velocity).z);
    }
    return whole;
}
