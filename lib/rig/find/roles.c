// The wheel that the belt wraps at each end is an idler or a sprocket, unless the sprocket is at the top of a
// triangle. Of the rest, a small one under the top run is a return roller, and any other is a road wheel.
#include "rig/find/layout.h"

// Of a wheel's radius:
static const float END_GAP = 0.7f; // a wheel no farther than this from the loop's end is wrapped by it
static const float SAME_LEVEL = 0.2f;
static const float LARGEST_ROLLER = 0.22f; // a radius, of the loop's height there
static const float ON_GROUND = 0.2f;       // of the track's height, where no road wheel shows the level
static const float SMALLEST_DRIVE = 0.15f; // a radius, of the track's height
// Of the loop's height, how much farther than END_GAP an end may reach:
static const float BLUNT_END = 0.15f;
static const float POINTED_END = 0.4f;
static const float ABREAST = 0.2f; // of its length

static bool is_roller(const gr_loop *loop, gr_disc disc) {
    gr_vec2 heights = gr_profile_heights(&loop->profile, disc.center.x);
    float above_middle = disc.center.y - 0.5f * (heights.x + heights.y);
    return above_middle > 0.0f &&
           disc.radius <= gr_max(LARGEST_ROLLER * (heights.y - heights.x), above_middle);
}

// The wheel at the view's near (-1) or far (1) end of the loop, or GR_NONE. A pointed end keeps its wheel,
// a raised one, farther off.
static int32_t wheel_at_end(const gr_loop *loop, float end) {
    int32_t best = GR_NONE;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < loop->wheels.count; i++) {
        gr_disc disc = loop->wheels.items[i].disc;
        float gap =
            (end > 0.0f ? loop->box.max.z - disc.center.x : disc.center.x - loop->box.min.z) - disc.radius;
        bool raised = (disc.center.y - gr_aabb_center(loop->box).y) > disc.radius;
        float tip = raised ? POINTED_END : BLUNT_END;
        if (gap < least && gap <= END_GAP * disc.radius + tip * gr_aabb_size(loop->box).y) {
            least = gap;
            best = (int32_t)i;
        }
    }
    return best;
}

static float bottom_of(const gr_wheel *wheel) { return wheel->center.y - wheel->radius; }

// An end wheel that stands as low as the road wheels carries the hull as they do.
static void let_grounded_ends_travel(gr_laid_track *track) {
    float level = FLT_MAX;
    for (uint32_t i = 0; i < track->wheels.count; i++) {
        const gr_wheel *wheel = &track->wheels.items[i].wheel;
        level = wheel->role == GR_WHEEL_ROAD ? gr_min(level, bottom_of(wheel)) : level;
    }
    level = level == FLT_MAX ? track->box.min.y + ON_GROUND * gr_aabb_size(track->box).y : level;
    for (uint32_t i = 0; i < track->wheels.count; i++) {
        gr_wheel *wheel = &track->wheels.items[i].wheel;
        wheel->travels =
            wheel->role == GR_WHEEL_ROAD ||
            (wheel->role != GR_WHEEL_ROLLER && bottom_of(wheel) <= level + SAME_LEVEL * wheel->radius);
    }
}

// How much speaks for an end wheel being the sprocket. Its teeth outweigh any name.
static int signs_of_drive(const gr_loop *loop, int32_t end) {
    if (end == GR_NONE) {
        return 0;
    }
    const gr_found_wheel *wheel = &loop->wheels.items[end];
    uint8_t words = loop->aspect->words[wheel->pieces.items[0]];
    return 3 * wheel->toothed + ((words & GR_WORD_SPROCKET) != 0) - ((words & GR_WORD_IDLER) != 0);
}

static void give_role(gr_laid_track *track, int32_t wheel, gr_wheel_role role) {
    if (wheel != GR_NONE) {
        track->wheels.items[wheel].wheel.role = role;
    }
}

// The wheel at the top of a triangular track, if it has more than `most` signs of drive; or GR_NONE.
static int32_t high_drive(const gr_loop *loop, int most) {
    int32_t best = GR_NONE;
    for (int32_t i = 0; i < (int32_t)loop->wheels.count; i++) {
        gr_disc disc = loop->wheels.items[i].disc;
        bool at_top = loop->box.max.y - disc.center.y <= (1.0f + END_GAP) * disc.radius;
        bool raised = disc.center.y - gr_aabb_center(loop->box).y >= 0.5f * disc.radius;
        if (at_top && raised && disc.radius >= SMALLEST_DRIVE * gr_aabb_size(loop->box).y &&
            signs_of_drive(loop, i) > most) {
            most = signs_of_drive(loop, i);
            best = i;
        }
    }
    return best;
}

void gr_cast_wheels(const gr_rig_layout *layout, gr_laid_track *track) {
    const gr_loop *loop = track->loop;
    const gr_found_wheel *found = loop->wheels.items;
    for (uint32_t i = 0; i < loop->wheels.count; i++) {
        track->wheels.items[i].wheel.role = is_roller(loop, found[i].disc) ? GR_WHEEL_ROLLER : GR_WHEEL_ROAD;
    }
    int32_t front = wheel_at_end(loop, -layout->flips.z);
    int32_t rear = wheel_at_end(loop, layout->flips.z);
    // Where nothing tells, most vehicles are driven from the rear. Tracks that are abreast agree.
    int lead = 0;
    for (uint32_t i = 0; i < layout->track_count; i++) {
        const gr_loop *each = layout->hypothesis->tracks.items[i];
        if (fabsf(gr_aabb_center(each->box).z - gr_aabb_center(loop->box).z) <=
            ABREAST * gr_aabb_size(loop->box).z) {
            lead += signs_of_drive(each, wheel_at_end(each, -layout->flips.z)) -
                    signs_of_drive(each, wheel_at_end(each, layout->flips.z));
        }
    }
    int32_t top =
        high_drive(loop, GR_MAX(GR_MAX(signs_of_drive(loop, front), signs_of_drive(loop, rear)), 0));
    give_role(track, front, GR_WHEEL_IDLER);
    give_role(track, rear, GR_WHEEL_IDLER);
    give_role(track, top != GR_NONE ? top : (lead > 0 ? front : rear), GR_WHEEL_SPROCKET);
    let_grounded_ends_travel(track);
}
