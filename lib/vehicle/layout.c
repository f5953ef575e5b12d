// Works out, once, which wheels meet the ground and where the rays go.
#include "vehicle/gear.h"

#include "asset/chain.h"

// Wheels closer together than this part of the track's length need no probe between them.
static const float NARROW_GAP = 0.05f;

// A wheel with track beneath it. A raised sprocket or a return roller has none.
static bool is_low(const gr_track *track, uint32_t index) {
    const gr_wheel *wheel = &track->wheels[index];
    bool low = wheel->travels || wheel->role == GR_WHEEL_ROAD;
    for (uint32_t i = 0; i < track->point_count && !low; i++) {
        const gr_chain_point *point = &track->points[i];
        low = point->wheel == (int32_t)index &&
              point->position.y < wheel->center.y - 0.3f * wheel->chain_radius;
    }
    return low;
}

static gr_gear_wheel lay_out_wheel(const gr_track *track, const gr_wheel *wheel,
                                   const gr_drive_settings *settings) {
    gr_gear_wheel laid = {.center = gr_side_view(wheel->center), .chain_radius = wheel->chain_radius};
    // Rig space has the ground at zero, so a wheel that seems to reach below that was measured large.
    laid.reach = gr_min(wheel->chain_radius + track->outer, gr_max(wheel->center.y, wheel->chain_radius));
    if (wheel->travels) {
        float down = wheel->travel_down > 0.0f ? wheel->travel_down : settings->travel_down;
        laid.up = wheel->travel_up > 0.0f ? wheel->travel_up : settings->travel_up;
        // One that the artist left well clear of the ground stays up there.
        laid.carries = laid.center.y - laid.reach <= 0.5f * down;
        laid.down = laid.carries ? down : 0.0f;
    }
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

void gr_lay_out_wheels(gr_gear *gear, const gr_drive_settings *settings) {
    const gr_track *track = gear->track;
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        gear->wheels[i] = lay_out_wheel(track, &track->wheels[i], settings);
        if (is_low(track, i)) {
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
    float length = gr_max(last->center.x - first->center.x + first->reach + last->reach, FLT_MIN);

    add_probe(gear, first->center.x - first->reach);
    add_probe(gear, first->center.x - 0.5f * first->reach);
    for (uint32_t i = 0; i < gear->low_count; i++) {
        const gr_gear_wheel *wheel = &gear->wheels[gear->low_wheels[i]];
        add_probe(gear, wheel->center.x);
        gear->probe_top = gr_max(gear->probe_top, wheel->center.y + wheel->up);
        float lowest = wheel->center.y - wheel->reach - 2.0f * wheel->down - 0.02f * length;
        gear->probe_bottom = gr_min(gear->probe_bottom, lowest);

        float gap = wheel == last ? 0.0f : gear->wheels[gear->low_wheels[i + 1]].center.x - wheel->center.x;
        uint32_t between = (uint32_t)(gap / length * (float)GR_GAP_PROBES);
        between = gap > NARROW_GAP * length ? GR_MAX(between, 1u) : 0;
        for (uint32_t k = 1; k <= between; k++) {
            add_probe(gear, wheel->center.x + gap * (float)k / (float)(between + 1));
        }
    }
    add_probe(gear, last->center.x + 0.5f * last->reach);
    add_probe(gear, last->center.x + last->reach);
}
