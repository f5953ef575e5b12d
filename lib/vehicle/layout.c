// Works out, once, which wheels meet the ground and where the rays go.
#include "vehicle/gear.h"

#include "asset/chain.h"

// Wheels closer together than this part of the track's length need no probe between them.
static const float NARROW_GAP = 0.05f;
// Of the default travel: how far a wheel with no spring gives under the track, though it is not drawn so.
static const float FIXED_GIVE = 0.1f;
// The sine of the steepest angle that a suspension arm swings to.
static const float STEEPEST_ARM = 0.87f;
// A wheel within this many of its radii of an end of the loop holds that end.
static const float NEAR_END = 2.0f;

// If a wheel is near the front (-1) or the back (1) of the loop, how far the lower half of that end is from
// its centre; else zero.
static float end_radius(const gr_track *track, const gr_wheel *wheel, float direction) {
    float radius = 0.0f;
    for (uint32_t i = 0; i < track->point_count; i++) {
        gr_vec2 arm = gr_sub2(track->points[i].position, gr_to_side_view(wheel->center));
        if (direction * arm.x > NEAR_END * wheel->chain_radius) {
            return 0.0f;
        }
        radius = direction * arm.x > 0.0f && arm.y < 0.0f ? gr_max(radius, gr_length2(arm)) : radius;
    }
    return radius;
}

static float either_end_radius(const gr_track *track, const gr_wheel *wheel) {
    return wheel->role == GR_WHEEL_ROLLER
               ? 0.0f
               : gr_max(end_radius(track, wheel, -1.0f), end_radius(track, wheel, 1.0f));
}

// A wheel at an end of the loop, or with track beneath it. A return roller is neither.
static bool is_low(const gr_track *track, uint32_t index) {
    const gr_wheel *wheel = &track->wheels[index];
    bool low = wheel->travels || wheel->role == GR_WHEEL_ROAD || either_end_radius(track, wheel) > 0.0f;
    for (uint32_t i = 0; i < track->point_count && !low; i++) {
        const gr_chain_point *point = &track->points[i];
        low = point->wheel == (int32_t)index &&
              point->position.y < wheel->center.y - 0.3f * wheel->chain_radius;
    }
    return low;
}

// `up` and `down` are the wheel's own travel, or 0. One that carries comes down to flat ground, and the
// default downward travel counts from there.
static void set_travel(gr_gear_wheel *wheel, const gr_rig *rig, float up, float down) {
    gr_drive_settings settings = gr_rig_drive_settings(rig);
    float gap = rig->drive.travel_down > 0.0f ? 0.0f : gr_max(wheel->center.y - wheel->reach, 0.0f);
    wheel->up = wheel->stop = up > 0.0f ? up : settings.travel_up;
    wheel->down = wheel->droop = !wheel->carries ? 0.0f : (down > 0.0f ? down : settings.travel_down + gap);
}

static void hang_on_arm(gr_gear_wheel *wheel, gr_vec2 pivot) {
    wheel->arm = gr_sub2(wheel->center, pivot);
    float highest = STEEPEST_ARM * gr_length2(wheel->arm);
    wheel->up = wheel->stop = gr_clamp(highest - wheel->arm.y, 0.0f, wheel->up);
    wheel->down = gr_clamp(highest + wheel->arm.y, 0.0f, wheel->down);
}

static gr_gear_wheel lay_out_wheel(const gr_track *track, const gr_wheel *wheel, const gr_rig *rig,
                                   const gr_stance *stance) {
    gr_gear_wheel laid = {.center = gr_to_side_view(wheel->center),
                          .chain_radius = wheel->chain_radius,
                          .carries = gr_stands_on_wheel(stance, track, wheel)};
    // Where an end of the loop is wider than its wheel, the ground meets the track first.
    float radius = gr_max(wheel->chain_radius, wheel->travels ? 0.0f : either_end_radius(track, wheel));
    // Rig space has the ground at zero, so a wheel that seems to reach below that was measured large.
    laid.reach = gr_min(radius + track->outer, gr_max(wheel->center.y, wheel->chain_radius));
    float travel = gr_rig_default_travel(rig);
    if (wheel->travels) {
        set_travel(&laid, rig, wheel->travel_up, wheel->travel_down);
    } else {
        laid.droop = travel;
    }
    if (wheel->travels && wheel->swings) {
        hang_on_arm(&laid, wheel->pivot);
    }
    laid.stop = gr_max(laid.stop, FIXED_GIVE * travel);
    return laid;
}

static gr_gear_wheel lay_out_tyre(const gr_tyre *tyre, const gr_rig *rig, const gr_stance *stance) {
    gr_gear_wheel laid = {.center = gr_to_side_view(tyre->center),
                          .chain_radius = tyre->radius,
                          .reach = tyre->radius,
                          .carries = gr_stands_on_tyre(stance, tyre)};
    set_travel(&laid, rig, tyre->travel_up, tyre->travel_down);
    return laid;
}

static void add_low_wheel(gr_gear *gear, uint32_t wheel) {
    uint32_t place = gear->low_count++;
    for (; place > 0 && gear->wheels[gear->low_wheels[place - 1]].center.x > gear->wheels[wheel].center.x;
         place--) {
        gear->low_wheels[place] = gear->low_wheels[place - 1];
    }
    gear->low_wheels[place] = wheel;
}

void gr_lay_out_wheels(gr_gear *gear, const gr_rig *rig, const gr_stance *stance) {
    const gr_track *track = gear->track;
    for (uint32_t i = 0; i < gear->wheel_count; i++) {
        gear->wheels[i] = track ? lay_out_wheel(track, &track->wheels[i], rig, stance)
                                : lay_out_tyre(gear->tyre, rig, stance);
        if (!track || gear->wheels[i].carries || is_low(track, i)) {
            add_low_wheel(gear, i);
        }
    }
}

static void add_probe(gr_gear *gear, float z) {
    if (gear->probe_count == 0 || z > gear->probes[gear->probe_count - 1]) {
        gear->probes[gear->probe_count++] = z;
    }
}

// One probe under each low wheel, one or more between each two, and two at the nose and at the tail.
void gr_lay_out_probes(gr_gear *gear) {
    if (gear->low_count == 0) {
        return;
    }
    const gr_gear_wheel *first = &gear->wheels[gear->low_wheels[0]];
    const gr_gear_wheel *last = &gear->wheels[gear->low_wheels[gear->low_count - 1]];
    float nose = first->center.x;
    float tail = last->center.x;
    for (uint32_t i = 0; i < gear->low_count; i++) {
        const gr_gear_wheel *wheel = &gear->wheels[gear->low_wheels[i]];
        nose = gr_min(nose, wheel->center.x - wheel->reach);
        tail = gr_max(tail, wheel->center.x + wheel->reach);
    }
    float length = gr_max(tail - nose, FLT_MIN);

    add_probe(gear, nose);
    add_probe(gear, 0.5f * (nose + first->center.x));
    for (uint32_t i = 0; i < gear->low_count; i++) {
        const gr_gear_wheel *wheel = &gear->wheels[gear->low_wheels[i]];
        add_probe(gear, wheel->center.x);
        gear->probe_top = gr_max(gear->probe_top, wheel->center.y + wheel->up);
        float lowest = wheel->center.y - wheel->reach - 2.0f * wheel->droop - 0.02f * length;
        gear->probe_bottom = gr_min(gear->probe_bottom, lowest);

        float gap = wheel == last ? 0.0f : gear->wheels[gear->low_wheels[i + 1]].center.x - wheel->center.x;
        uint32_t between = (uint32_t)(gap / length * (float)GR_GAP_PROBES);
        between = gap > NARROW_GAP * length ? GR_MAX(between, 1u) : 0;
        for (uint32_t k = 1; k <= between; k++) {
            add_probe(gear, wheel->center.x + gap * (float)k / (float)(between + 1));
        }
    }
    add_probe(gear, 0.5f * (last->center.x + tail));
    add_probe(gear, tail);

    for (uint32_t i = 0; i < gear->low_count; i++) {
        gr_gear_wheel *wheel = &gear->wheels[gear->low_wheels[i]];
        float front = wheel->center.x - wheel->reach - gr_length2(wheel->arm);
        for (uint32_t k = 0; k < gear->probe_count && gear->probes[k] <= front; k++) {
            wheel->first_probe = k;
        }
    }
}
