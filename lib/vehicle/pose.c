// What a host reads of a vehicle: wheels, chains and links, between the last two steps.
#include "vehicle/gear.h"

#include "asset/chain.h"
#include "base/polygon.h"

static const gr_gear *find_gear(const gr_vehicle *vehicle, uint32_t track) {
    return track < vehicle->rig->track_count ? &vehicle->gears[track] : NULL;
}

// How much of the last step is still to come.
static float remaining(float blend) { return blend >= 0.0f ? gr_max(1.0f - blend, 0.0f) : 1.0f; }

gr_transform gr_vehicle_wheel_transform(const gr_vehicle *vehicle, uint32_t track, uint32_t wheel,
                                        float blend) {
    const gr_gear *gear = find_gear(vehicle, track);
    if (!gear || wheel >= gear->track->wheel_count) {
        return gr_transform_identity();
    }
    gr_wheel_motion now = gear->wheel_motions[wheel];
    float offset = gr_lerp(now.offset, gear->previous_offsets[wheel], remaining(blend));
    float angle = now.angle - remaining(blend) * gear->motion->run / gear->wheels[wheel].chain_radius;

    gr_transform frame = vehicle->rig->frame;
    gr_vec3 center = gr_transform_point(frame, gear->track->wheels[wheel].center);
    gr_vec3 moved = gr_add(center, gr_rotate(frame.rotation, gr_v3(0.0f, offset, 0.0f)));
    gr_quat turn = gr_quat_from_axis_angle(gr_rotate(frame.rotation, gr_v3(-1.0f, 0.0f, 0.0f)), angle);
    return gr_transform_at(gr_sub(moved, gr_rotate(turn, center)), turn);
}

uint32_t gr_vehicle_chain_point_count(const gr_vehicle *vehicle, uint32_t track) {
    const gr_gear *gear = find_gear(vehicle, track);
    return gear ? gear->node_count : 0;
}

void gr_vehicle_chain_points(const gr_vehicle *vehicle, uint32_t track, float blend, gr_vec2 *points) {
    const gr_gear *gear = find_gear(vehicle, track);
    for (uint32_t i = 0; gear && i < gear->node_count; i++) {
        points[i] = gr_lerp2(gear->points[i], gear->previous_points[i], remaining(blend));
    }
}

int32_t gr_vehicle_chain_point_wheel(const gr_vehicle *vehicle, uint32_t track, uint32_t point) {
    const gr_gear *gear = find_gear(vehicle, track);
    return gear && point < gear->node_count ? gear->nodes[point].wheel : GR_NONE;
}

void gr_vehicle_chain_samples(const gr_vehicle *vehicle, uint32_t track, float blend, gr_vec2 *samples) {
    const gr_gear *gear = find_gear(vehicle, track);
    if (!gear) {
        return;
    }
    gr_vec2 points[GR_MAX_CHAIN_POINTS + GR_CHAIN_STEPS];
    gr_vehicle_chain_points(vehicle, track, blend, points);
    float length = gr_loop_length(points, gear->node_count);
    float advance = gear->motion->advance - remaining(blend) * gear->motion->run / gear->chain_length;
    gr_sample_moved_chain(gear->track, points, gear->node_count, (gear->first_link + advance) * length,
                          samples);
}

void gr_vehicle_link_transforms(const gr_vehicle *vehicle, uint32_t track, const gr_vec2 *samples,
                                gr_transform *links) {
    const gr_gear *gear = find_gear(vehicle, track);
    for (uint32_t i = 0; gear && i < gear->track->link_count; i++) {
        links[i] = gr_transform_mul(vehicle->rig->frame, gr_link_transform(gear->track, samples, i));
    }
}

gr_wheel_state gr_vehicle_wheel_state(const gr_vehicle *vehicle, uint32_t track, uint32_t wheel) {
    const gr_gear *gear = find_gear(vehicle, track);
    if (!gear || wheel >= gear->track->wheel_count) {
        return (gr_wheel_state){0};
    }
    gr_wheel_state state = {
        .offset = gear->wheel_motions[wheel].offset,
        .travel_up = gear->wheels[wheel].up,
        .travel_down = gear->wheels[wheel].down,
        .angle = gear->wheel_motions[wheel].angle,
    };
    for (uint32_t i = 0; i < gear->low_count; i++) {
        const gr_gear_contact *contact = &gear->contacts[2 * i];
        bool near = contact->depth >= state.offset - 0.01f * vehicle->settings.travel_up;
        if (gear->low_wheels[i] == wheel && contact->normal.y > 0.0f && near) {
            state.touching = true;
            state.load = contact->load;
            state.body = gear->grounds[2 * i];
        }
    }
    return state;
}

float gr_vehicle_track_speed(const gr_vehicle *vehicle, uint32_t track) {
    const gr_gear *gear = find_gear(vehicle, track);
    return gear ? gear->motion->speed : 0.0f;
}

const gr_ground_ray *gr_vehicle_rays(const gr_vehicle *vehicle, uint32_t *count) {
    *count = vehicle->ray_count;
    return vehicle->rays;
}
