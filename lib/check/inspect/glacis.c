// A hull shows its front without a gun: it slopes down to that end in a long ramp, which the other end lacks,
// and its tracks rise more there. Many hulls slope both ways or neither, and a few the wrong way, so only a
// plain case settles the front. A lesser one is enough to doubt a turret's word.
#include "check/inspect/inspector.h"

#include "geometry/track/contour.h"

enum {
    STEPS = 100,    // along the tracks
    STATIONS = 160, // along them and past their ends
    PROBES = 7,     // across the hull
};

// Of the hull's length.
static const float NOSE = 0.2f;
static const float RAMP = 0.35f;

// Slopes. A steeper one is a wall.
static const float GENTLEST = 0.12f;
static const float STEEPEST = 2.5f;

// By how much the nose must outdo the tail: in the share of it that slopes, and in heights of the deck.
static const float MORE_RAMP = 0.25f;
static const float LOWER = 0.15f;

// Of the tracks' length: how far the ground run lies from their middle.
static const float EVEN_RISE = 0.0025f;
static const float CLEAR_RISE = 0.02f;

// Each of the three clues has one vote, so none is enough alone.
static const float ENOUGH_VOTES = 1.1f;

// The height of the middle of the hull, from end to end.
typedef struct profile {
    float heights[STATIONS];
    uint32_t count;
    float step;
} profile;

// From above, with nothing that a joint turns.
static gr_picture draw_hull(const gr_inspector *inspector) {
    const gr_picture *whole = &inspector->rigged_views[GR_FROM_ABOVE];
    gr_figure hull = inspector->rigged;
    const gr_model *model = hull.model;
    if (model->joint_count == 0) {
        return *whole;
    }
    bool *drawn = gr_new(inspector->scratch, bool, model->lods->part_count);
    for (uint32_t i = 0; i < model->lods->part_count; i++) {
        drawn[i] = model->lods->parts[i].role == GR_PART_BODY;
    }
    for (uint32_t k = 0; k < model->joint_count; k++) {
        const bool *turns = gr_parts_of_joint(inspector->scratch, model, &model->joints[k]);
        for (uint32_t i = 0; i < model->lods->part_count; i++) {
            drawn[i] &= !turns[i];
        }
    }
    hull.drawn = drawn;
    gr_picture views[2];
    gr_draw_figure(inspector->scratch, &hull, whole->framing, 1, false, views);
    return views[1];
}

static profile take_profile(const gr_inspector *inspector, const gr_picture *above) {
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

// Each is positive if it speaks for a front at +Z.
typedef struct clues {
    float ramp; // how much more of that end slopes
    float drop; // how much lower it is, in heights of the deck
    float rise; // how far from it the ground run lies, in lengths of the tracks
} clues;

static clues read_hull(const gr_inspector *inspector) {
    gr_picture above = draw_hull(inspector);
    profile hull = take_profile(inspector, &above);
    if (hull.count <= STEPS / 2) {
        return (clues){0};
    }
    return (clues){share_of_ramp(&hull, 1) - share_of_ramp(&hull, -1),
                   (mean_height(&hull, -1, NOSE) - mean_height(&hull, 1, NOSE)) / mean_height(&hull, 1, 1.0f),
                   -middle_of_ground_run(inspector) / gr_aabb_size(inspector->tracks).z};
}

int gr_see_glacis(const gr_inspector *inspector) {
    clues seen = read_hull(inspector);
    float way = copysignf(1.0f, seen.ramp);
    return way * seen.ramp > MORE_RAMP && way * seen.drop > LOWER && way * seen.rise > -EVEN_RISE ? (int)way
                                                                                                  : 0;
}

static float vote(float clue, float clear) { return gr_clamp(clue / clear, -1.0f, 1.0f); }

int gr_see_lean_of_hull(const gr_inspector *inspector) {
    clues seen = read_hull(inspector);
    float votes = vote(seen.ramp, MORE_RAMP) + vote(seen.drop, LOWER) + vote(seen.rise, CLEAR_RISE);
    return (votes > ENOUGH_VOTES) - (votes < -ENOUGH_VOTES);
}
