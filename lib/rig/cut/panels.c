// What stays on the body of a solid track: its guard, the tips of corners that the belt cuts, and its sides.
#include "rig/cut/clip.h"

// Shares of the track's length: a tip is kept if it stands this far out of the tread, and it begins where it
// stands out by the second.
static const float PLAIN_TIP = 0.006f;
static const float FOOT_OF_TIP = 0.0015f;

// The cosine of the steepest part of a top run that is inside a guard.
static const float HIDDEN_RUN = 0.85f;

// Within this share of the length from each end, the belt may leave the wall of its guard.
static const float TURNING_IN = 0.05f;

// Cuts within this share of the length from one line would get their lids twice, so they are one.
static const float SAME_LINE = 2e-4f;

// The sine of the least turn that makes a top run concave.
static const float REFLEX = 0.005f;

static gr_vec2 chain_point(const gr_track *track, uint32_t index) {
    return track->points[index % track->point_count].position;
}

static gr_vec2 chain_direction(const gr_track *track, uint32_t index) {
    return gr_normalize2(gr_sub2(chain_point(track, index + 1), chain_point(track, index)));
}

void gr_find_tips(gr_cutting *cutting, const gr_contour *outline, const gr_contour *contour,
                  const gr_track *track) {
    float *heights = gr_new(cutting->scratch, float, GR_STATIONS); // above the tread
    int32_t lowest = 0;
    for (int32_t i = 0; i < GR_STATIONS; i++) {
        heights[i] =
            (-gr_offset_from_loop(contour, outline->points[i]).depth - track->outer) / cutting->length;
        lowest = heights[i] < heights[lowest] ? i : lowest;
    }
    float flexing = cutting->bounds.min.y + cutting->plan.rise;
    float highest = 0.0f;
    for (int32_t i = lowest + 1, foot = lowest; i <= lowest + GR_STATIONS; i++) {
        highest = gr_max(highest, heights[gr_station(i)]);
        if (heights[gr_station(i)] > FOOT_OF_TIP) {
            continue;
        }
        gr_vec2 from = outline->points[gr_station(foot)];
        gr_vec2 to = outline->points[gr_station(i)];
        if (highest > PLAIN_TIP && gr_min(from.y, to.y) > flexing) {
            gr_push(cutting->scratch, &cutting->caps,
                    (gr_solid_cap){from, gr_perp2(gr_normalize2(gr_sub2(from, to)))});
        }
        foot = i;
        highest = 0.0f;
    }
}

// A side is cut back by as much as the belt can rise. A flared one would show that as a step, so less of it
// is cut towards the eaves, where the belt stays put.
static gr_vec2 inset_point(const gr_cutting *cutting, gr_vec2 point, gr_vec2 inward, float rim) {
    float height = point.y - cutting->bounds.min.y;
    float share = cutting->shape.flared ? gr_max(1.0f - height / cutting->shape.headroom, 0.0f) : 1.0f;
    return gr_add_scaled2(point, inward, gr_max(rim, share * inward.y * cutting->plan.rise));
}

typedef GR_ARRAY(gr_knife) knives;

static bool is_on_knife(const gr_cutting *cutting, gr_knife knife, gr_vec2 point) {
    return fabsf(gr_ahead_of_knife(knife, gr_from_side_view(point, 0.0f))) < SAME_LINE * cutting->length;
}

// Along the edges of the chain. Of the top run, only what lies between two places along the
// track counts, and it must be convex there.
static knives knives_within_chain(const gr_cutting *cutting, const gr_track *track, float rim,
                                  gr_vec2 between) {
    knives found = {0};
    for (uint32_t i = 0; i < track->point_count; i++) {
        gr_vec2 inward = gr_perp2(chain_direction(track, i));
        bool overhead = chain_point(track, i).x > between.x && chain_point(track, i + 1).x < between.y;
        if (inward.y < 0.0f && (!overhead || (cutting->shape.guarded && inward.y < -HIDDEN_RUN))) {
            continue;
        }
        gr_vec2 from = inset_point(cutting, chain_point(track, i), inward, rim);
        gr_vec2 to = inset_point(cutting, chain_point(track, i + 1), inward, rim);
        if (!cutting->shape.flared) {
            gr_push(cutting->scratch, &found, gr_knife_across(from, inward));
        } else if (found.count == 0 || !is_on_knife(cutting, found.items[found.count - 1], from) ||
                   !is_on_knife(cutting, found.items[found.count - 1], to)) {
            gr_push(cutting->scratch, &found,
                    gr_knife_across(from, gr_perp2(gr_normalize2(gr_sub2(to, from)))));
        }
    }
    return found;
}

static void trim(const gr_cutting *cutting, knives all, gr_link_faces sides, gr_link_faces *panels) {
    for (uint32_t i = 0; i < all.count; i++) {
        gr_keep_faces_ahead(cutting->scratch, &sides, all.items[i]);
    }
    gr_add_faces(cutting->scratch, panels, sides);
    // A flared side stands off from the skirt, more and more up the ramps.
    for (uint32_t i = 0; cutting->shape.flared && i < all.count; i++) {
        gr_add_faces(cutting->scratch, panels, gr_make_lid(cutting, sides, all.items[i]));
    }
}

// Where the belt fills its guard from wall to wall, a lid can show only at the ends, as the belt turns in.
static void close_guard(const gr_cutting *cutting, gr_link_faces beneath, gr_link_faces *panels) {
    const gr_solid_shape *shape = &cutting->shape;
    gr_link_faces lid =
        gr_make_lid(cutting, beneath, gr_knife_across(shape->caps[0].point, shape->caps[0].outward));
    for (const gr_solid_cap *end = &shape->caps[1]; end <= &shape->caps[2]; end++) {
        gr_vec2 point = gr_add_scaled2(end->point, end->outward, -TURNING_IN * cutting->length);
        gr_add_faces(cutting->scratch, panels,
                     gr_take_faces_ahead(cutting->scratch, &lid, gr_knife_across(point, end->outward)));
    }
    if (shape->flared || shape->bevel > 0.0f) {
        gr_add_faces(cutting->scratch, panels, lid);
    }
}

// The next place ahead of `rear` at which the top run is concave; or -FLT_MAX.
static float next_dip(const gr_track *track, float rear) {
    float dip = -FLT_MAX;
    for (uint32_t i = 1; i <= track->point_count; i++) {
        gr_vec2 along = chain_direction(track, i);
        if (along.x < 0.0f && gr_cross2(chain_direction(track, i - 1), along) < -REFLEX &&
            chain_point(track, i).x < rear) {
            dip = gr_max(dip, chain_point(track, i).x);
        }
    }
    return dip;
}

gr_link_faces gr_cut_panels(const gr_cutting *cutting, const gr_track *track, gr_skirts skirts) {
    gr_arena *scratch = cutting->scratch;
    const gr_cut_geometry *source = &cutting->input->source;
    gr_link_faces rest = {0};
    gr_link_faces panels = {0};
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        gr_push(scratch, &rest, gr_read_link_face(source, i));
    }
    for (uint32_t i = 0; i < cutting->caps.count; i++) {
        gr_solid_cap cap = cutting->caps.items[i];
        gr_add_faces(scratch, &panels,
                     gr_take_faces_ahead(scratch, &rest, gr_knife_across(cap.point, cap.outward)));
    }
    if (cutting->shape.guarded) {
        close_guard(cutting, rest, &panels);
    }
    // The sides are trimmed a slab at a time, from the rear.
    for (float rear = FLT_MAX; rear > -FLT_MAX;) {
        float front = next_dip(track, rear);
        gr_link_faces slab =
            front > -FLT_MAX
                ? gr_take_faces_ahead(scratch, &rest, gr_knife_across(gr_v2(front, 0.0f), gr_v2(1.0f, 0.0f)))
                : rest;
        float rim = gr_max(skirts.rim, track->inner);
        trim(cutting, knives_within_chain(cutting, track, rim, gr_v2(front, rear)), slab, &panels);
        rear = front;
    }
    return panels;
}
