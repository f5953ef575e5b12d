// A wheel that reaches the top run lifts it. The belt may then sink into a fender unseen, but must not come
// out on top, so the wheel gets no more travel than the body above it is high.
#include "rig/assemble/share_out.h"

#include "asset/rules.h"

enum { LINES = 3 }; // along which the roof is traced, across the lane

// Of the default travel: the least that leaves a suspension, and the gap that is kept.
static const float LEAST_TRAVEL = 0.3f;
static const float MARGIN = 0.1f;

// How high the chain is at rest.
static float top_of_chain(const gr_track *track, float z) {
    float top = -FLT_MAX;
    for (uint32_t i = 0; i < track->point_count; i++) {
        gr_vec2 a = track->points[i].position;
        gr_vec2 b = track->points[(i + 1) % track->point_count].position;
        top = (a.x < z) != (b.x < z) ? gr_max(top, gr_lerp(a.y, b.y, gr_fade(z, a.x, b.x))) : top;
    }
    return top;
}

static bool holds_top_run(const gr_track *track, const gr_wheel *wheel) {
    bool holds = false;
    for (const gr_chain_point *point = track->points; point < track->points + track->point_count; point++) {
        holds |= point->wheel == wheel - track->wheels &&
                 point->position.y > wheel->center.y + 0.5f * wheel->chain_radius;
    }
    return holds;
}

// How far a wheel can rise before the belt on it shows through a roof that hides the belt at rest.
static float headroom_of(const gr_roof roofs[LINES], const gr_track *track, const gr_wheel *wheel) {
    float reach = wheel->chain_radius + track->outer;
    bool holds = holds_top_run(track, wheel);
    float least = FLT_MAX;
    for (int column = 0; column < GR_ROOF_COLUMNS; column++) {
        float z = gr_roof_column_z(roofs, column);
        if (fabsf(z - wheel->center.z) >= reach) {
            continue;
        }
        float resting = top_of_chain(track, z) + track->outer;
        float belt = holds ? resting : gr_min(wheel->center.y + reach, resting);
        for (int line = 0; line < LINES; line++) {
            float height = roofs[line].heights[column];
            least = resting > 0.0f && height > resting ? gr_min(least, height - belt) : least;
        }
    }
    return least;
}

void gr_keep_under_fenders(const gr_shares *shares, gr_rig *rig) {
    float usual = gr_rig_default_travel(rig);
    for (uint32_t i = 0; i < rig->track_count; i++) {
        const gr_track *track = &rig->tracks[i];
        gr_aabb lane = shares->layout->tracks[i].box;
        gr_roof roofs[LINES];
        for (int line = 0; line < LINES; line++) {
            roofs[line] = (gr_roof){gr_lerp(lane.min.x, lane.max.x, ((float)line + 0.5f) / LINES),
                                    .front = lane.min.z, .rear = lane.max.z};
            gr_trace_roof(shares, &roofs[line]);
        }
        for (gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
            float room = headroom_of(roofs, track, wheel) - MARGIN * usual;
            if (wheel->travels && wheel->travel_up == 0.0f && room < usual) {
                wheel->travel_up = gr_max(room, LEAST_TRAVEL * usual);
            }
        }
    }
}
