// Lays a track's wheels on the ground's profile. A wheel is a circle, so it starts to climb a kerb before
// its centre gets there. The track between two wheels is their common tangent, and whatever pushes into
// that is a contact too: this carries the hull over a trench, and ramps it up a step.
#include "vehicle/gear.h"

// The part of a wheel's width, in the side view, that rides on the ground. Past it, the ground is a wall.
static const float TREAD = 0.95f;
// How far track tension lets a wheel hang below its neighbours, over the distance between them.
static const float BRIDGE_SAG = 0.08f;
// Of the travel: how far the ground must push into a stretch of track before that carries load.
static const float STRETCH_SLACK = 0.05f;
// Of the travel: how far a stretch gives way beside a wheel that has no spring.
static const float STRETCH_GIVE = 0.5f;

// A normal in the side view, leant sideways as the ground is.
static inline gr_vec3 leaning_normal(gr_vec2 normal, const gr_ground_point *ground) {
    return gr_normalize(gr_v3(-ground->slope.x * normal.y, normal.y, normal.x));
}

// The last point of the profile that is ahead of all of a wheel. Points that locate edges push it back.
static uint32_t seek_wheel(const gr_gear *gear, const gr_gear_wheel *wheel, float z) {
    uint32_t point = wheel->first_probe;
    while (point + 1 < gear->profile_count && gear->profile[point + 1].position.x <= z - wheel->reach) {
        point++;
    }
    return point;
}

static void move_wheel(gr_gear *gear, uint32_t wheel, float offset) {
    gear->wheel_motions[wheel].offset = offset;
    gear->wheel_motions[wheel].shift = gr_swing_shift(&gear->wheels[wheel], offset);
}

// Finds the lowest that a wheel's circle can sit on the profile, with its centre at `z`.
static void ride_wheel(gr_gear *gear, uint32_t low, float z) {
    const gr_gear_wheel *wheel = &gear->wheels[gear->low_wheels[low]];
    float half_tread = TREAD * wheel->reach;
    const gr_ground_point *under = NULL;
    gr_vec2 arm = {0}; // from the contact to the centre
    float height = -FLT_MAX;
    for (uint32_t i = seek_wheel(gear, wheel, z); i + 1 < gear->profile_count; i++) {
        const gr_ground_point *a = &gear->profile[i];
        const gr_ground_point *b = a + 1;
        float from = gr_max(a->position.x - z, -half_tread);
        float to = gr_min(b->position.x - z, half_tread);
        if (from > half_tread) {
            break;
        }
        if (from > to || !(a->hit || b->hit)) {
            continue;
        }
        float slope = (b->position.y - a->position.y) / (b->position.x - a->position.x);
        float sideways = gr_clamp(wheel->reach * slope / sqrtf(1.0f + slope * slope), from, to);
        float above = sqrtf(wheel->reach * wheel->reach - sideways * sideways);
        float center = a->position.y + slope * (z + sideways - a->position.x) + above;
        if (center > height) {
            height = center;
            arm = gr_v2(-sideways, above);
            under = b->position.y > a->position.y ? b : a;
        }
    }

    gr_gear_contact *contact = &gear->contacts[2 * low];
    *contact = (gr_gear_contact){.depth = gear->probe_bottom - gear->probe_top, .load = contact->load};
    gear->grounds[2 * low] = under ? under->body : (gr_body_id){0};
    if (under) {
        contact->point = gr_sub2(gr_v2(z, height), arm);
        contact->normal = leaning_normal(arm, under);
        contact->depth = height - wheel->center.y;
        contact->room = (wheel->stop - contact->depth) * contact->normal.y;
    }
    move_wheel(gear, gear->low_wheels[low], gr_clamp(contact->depth, -wheel->down, wheel->up));
}

// The track itself holds up a wheel that is over a hole.
static void bridge_wheel(gr_gear *gear, uint32_t low) {
    const uint32_t *three = &gear->low_wheels[low - 1];
    const gr_gear_wheel *wheel = &gear->wheels[three[1]];
    const gr_gear_wheel *before = &gear->wheels[three[0]];
    const gr_gear_wheel *after = &gear->wheels[three[2]];
    if (!before->carries || !after->carries) {
        return;
    }
    float lower = gr_min(gear->wheel_motions[three[0]].offset, gear->wheel_motions[three[2]].offset);
    float held = gr_min(lower - BRIDGE_SAG * (after->center.x - before->center.x), wheel->up);
    if (held > gear->wheel_motions[three[1]].offset) {
        move_wheel(gear, three[1], held);
    }
}

static float room_above(const gr_vehicle *vehicle, const gr_gear *gear, uint32_t wheel) {
    float up = gear->wheels[wheel].up;
    return up > 0.0f ? up - gear->wheel_motions[wheel].offset : STRETCH_GIVE * vehicle->settings.travel_up;
}

// Finds what pushes furthest into the track behind a low wheel.
static void ride_stretch(const gr_vehicle *vehicle, gr_gear *gear, uint32_t low) {
    gr_gear_contact *contact = &gear->contacts[2 * low + 1];
    *contact = (gr_gear_contact){.load = contact->load};
    gear->grounds[2 * low + 1] = (gr_body_id){0};

    uint32_t front = gear->low_wheels[low];
    uint32_t back = gear->low_wheels[low + 1];
    gr_vec2 between = gr_sub2(gr_wheel_center(gear, back), gr_wheel_center(gear, front));
    float growth = gear->wheels[back].reach - gear->wheels[front].reach;
    float square = gr_dot2(between, between);
    if (square <= growth * growth) {
        return; // one lies within the other
    }
    gr_vec2 inward =
        gr_add_scaled2(gr_scale2(between, growth), gr_perp2(between), sqrtf(square - growth * growth));
    inward = gr_scale2(inward, 1.0f / square);
    gr_vec2 start = gr_add_scaled2(gr_wheel_center(gear, front), inward, -gear->wheels[front].reach);
    gr_vec2 end = gr_add_scaled2(gr_wheel_center(gear, back), inward, -gear->wheels[back].reach);

    float slack = STRETCH_SLACK * vehicle->settings.travel_up;
    const gr_ground_point *deepest = NULL;
    uint32_t first = seek_wheel(gear, &gear->wheels[front], gr_wheel_center(gear, front).x);
    for (uint32_t i = first; i < gear->profile_count && gear->profile[i].position.x < end.x; i++) {
        const gr_ground_point *ground = &gear->profile[i];
        float depth = gr_dot2(gr_sub2(ground->position, start), inward) - slack;
        if (depth > contact->depth && ground->hit && ground->position.x > start.x) {
            contact->depth = depth;
            deepest = ground;
        }
    }
    if (deepest) {
        float along = (deepest->position.x - start.x) / (end.x - start.x);
        float room = gr_lerp(room_above(vehicle, gear, front), room_above(vehicle, gear, back), along);
        contact->point = deepest->position;
        contact->normal = leaning_normal(inward, deepest);
        contact->room = room * inward.y - contact->depth - slack;
        gear->grounds[2 * low + 1] = deepest->body;
    }
}

void gr_ride_ground(const gr_vehicle *vehicle, gr_gear *gear) {
    for (uint32_t i = 0; i < gear->low_count; i++) {
        uint32_t index = gear->low_wheels[i];
        ride_wheel(gear, i, gear->wheels[index].center.x);
        // An arm has now taken its wheel along the track, to where the ground may differ.
        if (gear->wheel_motions[index].shift != 0.0f) {
            ride_wheel(gear, i, gr_wheel_center(gear, index).x);
        }
    }
    for (uint32_t i = 1; i + 1 < gear->low_count; i++) {
        bridge_wheel(gear, i);
    }
    for (uint32_t i = 0; i + 1 < gear->low_count; i++) {
        ride_stretch(vehicle, gear, i);
    }
}
