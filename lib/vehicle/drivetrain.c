// The engine, the brakes and the steering.
//
// A throttle asks for a track speed, and a governor moves toward it at the set acceleration. Friction then
// drags the hull along, as hard as the engine can: no more than its pull, nor than its power over the speed.
//
//     force  pull ----.
//                      `-.__   power / speed
//                           ``--
//            0 ------------------ speed
//
// A track that needs more than that slows to the speed of the ground, so it stalls against a wall, and spins
// only where the grip gives out first. The power that the inner track takes from a turn goes to the outer
// one, as in a regenerative steering gear. Braking does no work, and only the grip limits it.
#include "vehicle/hull.h"

#include "asset/chain.h"

static const float COASTING_DRAG = 0.12f;     // over the weight
static const float STEERING_SLOWS = 1.2f;     // the top speed, for each unit between the throttles
static const float TIPPING_MARGIN = 0.5f;     // default throttle and brakes stay this far from tipping it
static const float REARING_MARGIN = 0.7f;     // and their force this far
static const float LEAST_STEADY_FORCE = 0.5f; // over the weight: enough for a slope of 30 degrees
static const float STEERING_GEAR =
    0.5f;                             // of the pull: what tracks that work against each other may add to it
static const float LABOURING = 0.8f;  // of its force: from here up, a track slows toward the ground's speed
static const float ANY_FORCE = 1e18f; // N

static bool is_coasting(gr_drive controls) {
    return controls.left == 0.0f && controls.right == 0.0f && controls.left_brake == 0.0f &&
           controls.right_brake == 0.0f;
}

static float brake_of(const gr_vehicle *vehicle, const gr_gear *gear) {
    gr_drive controls = vehicle->state->controls;
    return gr_lerp(controls.left_brake, controls.right_brake, gear->side);
}

static float target_speed(const gr_vehicle *vehicle, const gr_gear *gear) {
    gr_drive controls = vehicle->state->controls;
    float throttle = (1.0f - gear->side) * controls.left + gear->side * controls.right;
    float top = vehicle->settings.top_speed / (1.0f + STEERING_SLOWS * fabsf(controls.left - controls.right));
    return throttle * (1.0f - brake_of(vehicle, gear)) * top;
}

// The setting if the rig gives it; else the default, or less if that would tip a tall vehicle over.
static float safe_rate(const gr_vehicle *vehicle, const gr_hull_body *hull, float given, float setting) {
    float half_base = sqrtf(3.0f * vehicle->footprint.variance.y);
    float tipping = GR_STANDARD_GRAVITY * half_base / gr_max(hull->center.y, FLT_EPSILON);
    return given > 0.0f ? setting : gr_clamp(TIPPING_MARGIN * tipping, 0.25f * setting, setting);
}

// How long a track needs to reach its target speed.
static float time_to_target(const gr_vehicle *vehicle, const gr_hull_body *hull, const gr_gear *gear) {
    const gr_drive_settings *settings = &vehicle->settings;
    float change = target_speed(vehicle, gear) - gear->motion->speed;
    float brake = brake_of(vehicle, gear);
    float rate = safe_rate(vehicle, hull, vehicle->rig->drive.acceleration, settings->acceleration);
    if (brake > 0.0f && change * gear->motion->speed < 0.0f) {
        float braking = safe_rate(vehicle, hull, vehicle->rig->drive.braking, settings->braking);
        rate = gr_lerp(COASTING_DRAG * GR_STANDARD_GRAVITY, braking, brake);
    }
    return fabsf(change) / rate;
}

// How fast the ground passes along a track, where it bears the most. False if the track is in the air.
static bool read_ground_speed(const gr_vehicle *vehicle, const gr_hull_body *hull, const gr_gear *gear,
                              float *speed) {
    uint32_t most = 0;
    for (uint32_t i = 1; i < gr_contact_count(gear); i++) {
        most = gear->contacts[i].load > gear->contacts[most].load ? i : most;
    }
    if (gear->low_count == 0 || gear->contacts[most].load <= 0.0f) {
        return false;
    }
    gr_vec3 place = gr_from_side_view(gear->contacts[most].point, gear->x);
    gr_vec3 point = gr_transform_point(hull->pose, gr_scale(place, vehicle->scale));
    *speed = -gr_unrotate(hull->pose.rotation, gr_slip_at(hull, gear->grounds[most], point)).z;
    return true;
}

// A free track runs as fast as the ground, and keeps its speed in the air.
static float coasting_speed(const gr_vehicle *vehicle, const gr_hull_body *hull, const gr_gear *gear,
                            float dt) {
    float speed = gear->motion->speed;
    speed = copysignf(gr_max(fabsf(speed) - COASTING_DRAG * GR_STANDARD_GRAVITY * dt, 0.0f), speed);
    read_ground_speed(vehicle, hull, gear, &speed);
    return speed;
}

// Tracks that are not braked reach their targets together, so a vehicle steers while it gains or loses speed.
void gr_govern_tracks(gr_vehicle *vehicle, const gr_hull_body *hull, float dt) {
    const gr_gear *end = vehicle->gears + vehicle->rig->track_count;
    bool coasting = is_coasting(vehicle->state->controls);
    float longest = 0.0f;
    for (const gr_gear *gear = vehicle->gears; gear < end; gear++) {
        longest =
            brake_of(vehicle, gear) > 0.0f ? longest : gr_max(longest, time_to_target(vehicle, hull, gear));
    }
    for (gr_gear *gear = vehicle->gears; gear < end; gear++) {
        float time = brake_of(vehicle, gear) > 0.0f ? time_to_target(vehicle, hull, gear) : longest;
        float speed = target_speed(vehicle, gear);
        if (coasting) {
            speed = coasting_speed(vehicle, hull, gear, dt);
        } else if (time > dt) {
            speed = gr_lerp(gear->motion->speed, speed, dt / time);
        }
        gr_set_track_speed(vehicle, gear, speed, dt);
        gear->motion->effort = coasting ? 0.0f : gear->motion->effort;
    }
}

// What the other tracks give back to one that pushes in a direction: their force against it, and the power
// that they took, as of the last step. Each is shared among the tracks that do not give.
static gr_vec2 given_back(const gr_vehicle *vehicle, const gr_gear *gear, float direction) {
    gr_vec2 sums = {0.0f, 0.0f};
    gr_vec2 takers = {0.0f, 0.0f};
    for (const gr_gear *other = vehicle->gears; other < vehicle->gears + vehicle->rig->track_count; other++) {
        bool opposes = other != gear && other->motion->force * direction < 0.0f;
        bool absorbs = other != gear && other->motion->power < 0.0f;
        sums = gr_add2(sums, gr_v2(opposes ? fabsf(other->motion->force) : 0.0f,
                                   absorbs ? -other->motion->power : 0.0f));
        takers = gr_add2(takers, gr_v2(opposes ? 0.0f : 1.0f, absorbs ? 0.0f : 1.0f));
    }
    return gr_v2(sums.x / takers.x, sums.y / takers.y);
}

// The most that a track may push a tall, short hull with, forward or back, and not stand it on its end. In a
// shoving match the push back comes at the height of the centre of mass. `given` is the rig's own setting for
// what the force is to do, which is honoured instead.
static float steady_force(const gr_vehicle *vehicle, const gr_hull_body *hull, const gr_gear *gear,
                          float direction, float given) {
    float behind = vehicle->footprint.back - hull->center.z;
    float ahead = hull->center.z - vehicle->footprint.front;
    float base = direction == 0.0f ? gr_min(ahead, behind) : (direction > 0.0f ? behind : ahead);
    float share = gr_max(REARING_MARGIN * base / gr_max(hull->center.y, FLT_EPSILON), LEAST_STEADY_FORCE);
    float force = share * GR_STANDARD_GRAVITY * hull->mass / (float)vehicle->rig->track_count;
    return given > 0.0f ? ANY_FORCE : force + given_back(vehicle, gear, direction).x;
}

// The most that the engine can pull a track with, in N.
static float engine_force(const gr_vehicle *vehicle, const gr_hull_body *hull, const gr_gear *gear) {
    const gr_drive_settings *given = &vehicle->rig->drive;
    float speed = gear->motion->speed;
    float mass = hull->mass / (float)vehicle->rig->track_count;
    gr_vec2 back = given_back(vehicle, gear, speed);
    float power = vehicle->settings.power * mass + back.y;
    float pull = vehicle->settings.pull * GR_STANDARD_GRAVITY * mass;
    pull = gr_min(pull + gr_min(back.x, STEERING_GEAR * pull),
                  steady_force(vehicle, hull, gear, speed, given->pull + given->acceleration));
    return power < pull * fabsf(speed) ? power / fabsf(speed) : pull;
}

// What a support is expected to bear in the coming step. Even one that bears nothing gets a little.
static float expected_load(const gr_support *support, const gr_gear_contact *contact) {
    float spring = gr_min(support->stiffness * support->compression, support->max_load);
    return support->ground.generation ? gr_max(gr_max(spring, contact->load), 0.001f * support->max_load)
                                      : 0.0f;
}

// A track's force is shared out by load, so that all of its supports reach their limits together.
void gr_power_supports(const gr_vehicle *vehicle, const gr_hull_body *hull, gr_support *supports) {
    bool coasting = is_coasting(vehicle->state->controls);
    for (gr_gear *gear = vehicle->gears; gear < vehicle->gears + vehicle->rig->track_count; gear++) {
        uint32_t count = gr_contact_count(gear);
        float total = FLT_MIN;
        for (uint32_t i = 0; i < count; i++) {
            supports[i].max_drive = expected_load(&supports[i], &gear->contacts[i]);
            total += supports[i].max_drive;
        }
        float drag = COASTING_DRAG * GR_STANDARD_GRAVITY * hull->mass / (float)vehicle->rig->track_count;
        float force = coasting ? drag : engine_force(vehicle, hull, gear);
        float brake =
            coasting ? drag
                     : steady_force(vehicle, hull, gear, -gear->motion->speed, vehicle->rig->drive.braking);
        for (uint32_t i = 0; i < count; i++) {
            float share = supports[i].max_drive / total;
            supports[i].max_drive = force * share;
            supports[i].max_brake = brake * share;
            supports[i].speed = coasting ? 0.0f : gear->motion->speed;
        }
        supports += count;
    }
}

// The tracks are geared together. When one is held back, those that were to run no faster keep their ratio
// to it; otherwise a labouring vehicle would lose its steering.
static void hold_back_others(gr_vehicle *vehicle, const gr_gear *held) {
    float target = target_speed(vehicle, held);
    for (gr_gear *gear = vehicle->gears; gear < vehicle->gears + vehicle->rig->track_count && target != 0.0f;
         gear++) {
        float ratio = target_speed(vehicle, gear) / target;
        float most = ratio * held->motion->speed;
        if (ratio > 0.0f && ratio <= 1.0f && most * target >= 0.0f &&
            (gear->motion->speed - most) * target > 0.0f) {
            gear->motion->speed = most;
        }
    }
}

void gr_load_tracks(gr_vehicle *vehicle, const gr_hull_body *hull, const gr_support *results) {
    for (gr_gear *gear = vehicle->gears; gear < vehicle->gears + vehicle->rig->track_count; gear++) {
        uint32_t count = gr_contact_count(gear);
        float force = 0.0f;
        float most = FLT_MIN;
        for (uint32_t i = 0; i < count; i++) {
            force += results[i].drive;
            most += results[i].max_drive;
        }
        float speed = count ? results->speed : 0.0f;
        gear->motion->force = force;
        gear->motion->power = force * speed;
        float labour = (copysignf(1.0f, speed) * force / most - LABOURING) / (1.0f - LABOURING);
        float ground_speed;
        if (speed != 0.0f && labour > 0.0f && read_ground_speed(vehicle, hull, gear, &ground_speed)) {
            float share = gr_clamp(ground_speed / speed, 0.0f, 1.0f);
            float slowed = speed * gr_lerp(1.0f, share, gr_min(labour, 1.0f));
            gear->motion->speed = fabsf(slowed) < fabsf(gear->motion->speed) ? slowed : gear->motion->speed;
            hold_back_others(vehicle, gear);
        }
        results += count;
    }
}
