// A hull with no gun may still show its front: it slopes down to that end in a long ramp, which the other end
// lacks. Many hulls slope both ways or neither, and a few the wrong way, so only a plain case counts.
#include "check/inspect/inspector.h"

#include "geometry/track/contour.h"

enum {
    STEPS = 100,
    STATIONS = 160,
    PROBES = 7
}; // along the tracks; along them and past their ends; across the hull

// Of the hull's length.
static const float NOSE = 0.2f;
static const float RAMP = 0.35f;

// Slopes. A steeper one is a wall.
static const float GENTLEST = 0.12f;
static const float STEEPEST = 2.5f;

// By how much the nose must outdo the tail: in the share of it that slopes, and in heights of the deck.
static const float MORE_RAMP = 0.25f;
static const float LOWER = 0.15f;

// The height of the middle of the hull, from end to end.
typedef struct profile {
    float heights[STATIONS];
    uint32_t count;
    float step;
} profile;

static profile take_profile(const gr_inspector *inspector) {
    const gr_picture *above = &inspector->rigged_views[GR_FROM_ABOVE];
    gr_vec3 gear = gr_aabb_size(inspector->tracks);
    profile taken = {.step = gear.z / STEPS};
    for (int i = -STATIONS / 2; i < STATIONS / 2; i++) {
        float z = (float)i * taken.step;
        float across[PROBES];
        for (int k = 0; k < PROBES; k++) {
            uint32_t pixel =
                gr_pixel_at(above, gr_v3(((float)k / (PROBES - 1) - 0.5f) * 0.4f * gear.x, 0.0f, z));
            across[k] = above->triangles[pixel] == GR_NONE ? 0.0f : gr_point_of_pixel(above, pixel).y;
        }
        taken.heights[taken.count] = gr_median(across, PROBES);
        taken.count +=
            taken.heights[taken.count] > 0.0f && z > above->framing.box.min.z && z < above->framing.box.max.z;
    }
    return taken;
}

// Counted in from the end that is at `way` along rig Z.
static float height_at(const profile *hull, int way, uint32_t station) {
    return hull->heights[way < 0 ? station : hull->count - 1 - station];
}

static float mean_height(const profile *hull, int way, float share) {
    uint32_t count = (uint32_t)(share * (float)hull->count);
    float sum = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        sum += height_at(hull, way, i);
    }
    return sum / (float)count;
}

static float share_of_ramp(const profile *hull, int way) {
    uint32_t count = (uint32_t)(RAMP * (float)hull->count);
    uint32_t sloping = 0;
    for (uint32_t i = 0; i < count; i++) {
        float slope = (height_at(hull, way, i + 2) - height_at(hull, way, i)) / (2.0f * hull->step);
        sloping += slope > GENTLEST && slope < STEEPEST;
    }
    return (float)sloping / (float)count;
}

// A track climbs with its front, so its ground run lies toward the rear. This is the middle of that.
static float middle_of_ground_run(const gr_inspector *inspector) {
    const gr_track *track = inspector->rig->tracks;
    gr_aabb run = gr_aabb_empty();
    for (uint32_t i = 0; i < track->point_count; i++) {
        gr_vec3 point = gr_from_side_view(track->points[i].position, 0.0f);
        run = point.y < track->outer + 0.08f * track->size.y ? gr_aabb_add(run, point) : run;
    }
    return run.min.z <= run.max.z ? gr_aabb_center(run).z - gr_aabb_center(gr_box_of_track(track)).z : 0.0f;
}

int gr_see_glacis(const gr_inspector *inspector) {
    profile hull = take_profile(inspector);
    for (int way = -1; way <= 1 && hull.count > STEPS / 2; way += 2) {
        float drop = mean_height(&hull, -way, NOSE) - mean_height(&hull, way, NOSE);
        if (share_of_ramp(&hull, way) - share_of_ramp(&hull, -way) > MORE_RAMP &&
            drop > LOWER * mean_height(&hull, way, 1.0f) &&
            (float)way * middle_of_ground_run(inspector) < 0.25f * hull.step) {
            return way;
        }
    }
    return 0;
}
