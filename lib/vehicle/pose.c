// What a host reads of a vehicle: wheels, chains and links, between the last two steps.
#include "vehicle/gear.h"

#include "asset/chain.h"
#include "base/polygon.h"

static const gr_gear *find_gear(const gr_vehicle *vehicle, uint32_t track) {
    return track < vehicle->rig->track_count ? &vehicle->gears[track] : NULL;
}

// How much of the last step is still to come.
static float remaining(float blend) { return blend >= 0.0f ? gr_max(1.0f - blend, 0.0f) : 1.0f; }

static const gr_gear *find_tyre(const gr_vehicle *vehicle, uint32_t tyre) {
    return tyre < vehicle->rig->tyre_count ? &vehicle->gears[vehicle->rig->track_count + tyre] : NULL;
}

// How far a wheel's centre has moved from rest, in the side view.
static gr_vec2 wheel_travel(const gr_gear *gear, uint32_t wheel, float blend) {
    float offset =
        gr_lerp(gear->wheel_motions[wheel].offset, gear->previous_offsets[wheel], remaining(blend));
    return gr_v2(gr_swing_shift(&gear->wheels[wheel], offset), offset);
}

// A turn about `center` and then a move, both given in rig space, as a transform in model space.
static gr_transform in_model(const gr_vehicle *vehicle, gr_vec3 center, gr_quat turn, gr_vec2 move) {
    gr_transform frame = vehicle->rig->frame;
    gr_vec3 position = gr_sub(gr_add(center, gr_from_side_view(move, 0.0f)), gr_rotate(turn, center));
    return gr_transform_mul(gr_transform_mul(frame, gr_transform_at(position, turn)),
                            gr_transform_inverse(frame));
}

// Forward roll, which is counter-clockwise in the side view.
static gr_quat rolled_by(float angle) { return gr_quat_from_axis_angle(gr_v3(-1.0f, 0.0f, 0.0f), angle); }

static gr_transform wheel_transform(const gr_vehicle *vehicle, const gr_gear *gear, uint32_t wheel,
                                    float blend) {
    if (!gear || wheel >= gear->wheel_count) {
        return gr_transform_identity();
    }
    const gr_track_motion *motion = gear->motion;
    gr_quat turn = rolled_by(gear->wheel_motions[wheel].angle -
                             remaining(blend) * motion->run / gear->wheels[wheel].chain_radius);
    if (gear->tyre) {
        float steer = motion->steer - remaining(blend) * motion->steered;
        turn = gr_quat_mul(gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), steer), turn);
    }
    return in_model(vehicle, gr_from_side_view(gear->wheels[wheel].center, gear->x), turn,
                    wheel_travel(gear, wheel, blend));
}

static gr_transform arm_transform(const gr_vehicle *vehicle, const gr_gear *gear, uint32_t wheel,
                                  float blend) {
    if (!gear || wheel >= gear->wheel_count) {
        return gr_transform_identity();
    }
    gr_vec2 arm = gear->wheels[wheel].arm;
    gr_vec2 travel = wheel_travel(gear, wheel, blend);
    if (arm.x == 0.0f) { // it has nothing to swing about, and slides with its wheel
        return in_model(vehicle, gr_splat(0.0f), gr_quat_identity(), travel);
    }
    gr_vec2 swung = gr_add2(arm, travel);
    gr_vec3 pivot = gr_from_side_view(gr_sub2(gear->wheels[wheel].center, arm), gear->x);
    return in_model(vehicle, pivot, rolled_by(gr_atan2(gr_cross2(arm, swung), gr_dot2(arm, swung))),
                    gr_v2(0.0f, 0.0f));
}

gr_transform gr_vehicle_wheel_transform(const gr_vehicle *vehicle, uint32_t track, uint32_t wheel,
                                        float blend) {
    return wheel_transform(vehicle, find_gear(vehicle, track), wheel, blend);
}

gr_transform gr_vehicle_part_transform(const gr_vehicle *vehicle, const gr_part *part, float blend) {
    switch (part->role) {
    case GR_PART_WHEEL:
        return gr_vehicle_wheel_transform(vehicle, (uint32_t)part->track, (uint32_t)part->wheel, blend);
    case GR_PART_ARM:
        return arm_transform(vehicle, find_gear(vehicle, (uint32_t)part->track), (uint32_t)part->wheel,
                             blend);
    case GR_PART_TYRE:
        return wheel_transform(vehicle, find_tyre(vehicle, (uint32_t)part->wheel), 0, blend);
    default:
        return gr_transform_identity();
    }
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

static gr_wheel_state wheel_state(const gr_vehicle *vehicle, const gr_gear *gear, uint32_t wheel) {
    if (!gear || wheel >= gear->wheel_count) {
        return (gr_wheel_state){0};
    }
    gr_wheel_state state = {
        .offset = gear->wheel_motions[wheel].offset,
        .travel_up = gear->wheels[wheel].up,
        .travel_down = gear->wheels[wheel].down,
        .angle = gear->wheel_motions[wheel].angle,
        .shift = gear->wheel_motions[wheel].shift,
        .steer = gear->motion->steer,
    };
    for (uint32_t i = 0; i < gear->low_count; i++) {
        const gr_gear_contact *contact = &gear->contacts[2 * i];
        bool near =
            contact->depth >= state.offset - 0.01f * vehicle->settings.travel_up || contact->load > 0.0f;
        if (gear->low_wheels[i] == wheel && contact->normal.y > 0.0f && near) {
            state.touching = true;
            state.load = contact->load;
            state.body = gear->grounds[2 * i];
        }
    }
    return state;
}

gr_wheel_state gr_vehicle_wheel_state(const gr_vehicle *vehicle, uint32_t track, uint32_t wheel) {
    return wheel_state(vehicle, find_gear(vehicle, track), wheel);
}

gr_wheel_state gr_vehicle_tyre_state(const gr_vehicle *vehicle, uint32_t tyre) {
    return wheel_state(vehicle, find_tyre(vehicle, tyre), 0);
}

float gr_vehicle_track_speed(const gr_vehicle *vehicle, uint32_t track) {
    const gr_gear *gear = find_gear(vehicle, track);
    return gear ? gear->motion->speed : 0.0f;
}

float gr_vehicle_track_force(const gr_vehicle *vehicle, uint32_t track) {
    const gr_gear *gear = find_gear(vehicle, track);
    return gear ? gear->motion->force : 0.0f;
}

const gr_ground_ray *gr_vehicle_rays(const gr_vehicle *vehicle, uint32_t *count) {
    *count = vehicle->ray_count;
    return vehicle->rays;
}
