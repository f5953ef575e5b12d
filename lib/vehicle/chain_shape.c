// Shapes a chain, as World of Tanks Blitz does: anchors follow their wheels, and the spans between them
// tighten or sag. No dynamics are solved, so the chain cannot jitter or blow up.
//
// A span then has to clear the wheels within it and the ground beneath. Pushing out only the nodes that cut
// would make the chain cling to each obstacle. A string pulled over obstacles lies on their convex hull, and
// a hanging one does the same once its sag is taken out. So each node is pushed by the least concave function
// that covers all the pushes needed, and the span drapes from one obstacle to the next.
#include "vehicle/gear.h"

// How far a point must move outward to leave its blockers.
static inline float wheel_push(const gr_gear *gear, const gr_chain_node *node, gr_vec2 point) {
    float push = 0.0f;
    for (int k = 0; k < GR_BLOCKERS && node->blockers[k] != GR_NONE; k++) {
        gr_vec2 arm = gr_sub2(point, gr_wheel_center(gear, (uint32_t)node->blockers[k]));
        float sideways = gr_cross2(arm, node->outward);
        float square = node->radii[k] * node->radii[k] - sideways * sideways;
        if (square > 0.0f) {
            push = gr_max(push, sqrtf(square) - gr_dot2(arm, node->outward));
        }
    }
    return push;
}

static inline float height_between(const gr_ground_point *ground, float z) {
    gr_vec2 a = ground[0].position;
    gr_vec2 b = ground[1].position;
    return gr_lerp(a.y, b.y, gr_clamp((z - a.x) / (b.x - a.x), 0.0f, 1.0f));
}

// The wheel rides the ground as a circle, so an angular track's corner would dig in.
static float corner_push(const gr_gear *gear, const gr_chain_node *node, gr_vec2 point) {
    uint32_t k = 0;
    while (k + 2 < gear->profile_count && gear->profile[k + 1].position.x <= point.x) {
        k++;
    }
    return gr_clamp(height_between(&gear->profile[k], point.x) + gear->track->outer - point.y, 0.0f,
                    node->give);
}

static void place_anchors(gr_gear *gear) {
    // A solid track's sides stay on the hull, and would show above a belt that sank with its end wheels.
    float lowest_on_top = gear->track->kind == GR_TRACK_SOLID ? 0.0f : -FLT_MAX;
    for (uint32_t i = 0; i <= gear->node_count; i++) {
        const gr_chain_node *node = &gear->nodes[i];
        if (node->wheel == GR_NONE) {
            continue;
        }
        float offset = gear->wheel_motions[node->wheel].offset;
        gr_vec2 point = node->rest;
        point.x += gear->wheel_motions[node->wheel].shift;
        point.y += node->outward.y > 0.0f ? gr_max(offset, lowest_on_top) : offset;
        if (node->give > 0.0f && gear->profile_count > 1) {
            point.y += corner_push(gear, node, point);
        }
        gear->points[i] = gr_add_scaled2(point, node->outward, wheel_push(gear, node, point));
    }
}

static void hang_span(gr_gear *gear, const gr_chain_span *span, float tension) {
    gr_vec2 first = gr_sub2(gear->points[span->first], gear->nodes[span->first].rest);
    gr_vec2 last = gr_sub2(gear->points[span->last], gear->nodes[span->last].rest);
    float taut = gr_max(tension, 0.0f);
    float slack = gr_max(-tension, 0.0f);
    for (uint32_t i = span->first + 1; i < span->last; i++) {
        const gr_chain_node *node = &gear->nodes[i];
        gr_vec2 shift = gr_lerp2(first, last, node->along);
        shift.y += taut * node->rise - slack * node->fall;
        gear->points[i] = gr_add2(node->rest, shift);
    }
}

// Both of these fill in `pushes` for a span, and say whether any is needed.

static bool find_wheel_pushes(gr_gear *gear, const gr_chain_span *span) {
    float most = 0.0f;
    for (uint32_t i = span->first + 1; i < span->last; i++) {
        gear->pushes[i] = wheel_push(gear, &gear->nodes[i], gear->points[i]);
        most = gr_max(most, gear->pushes[i]);
    }
    return most > 0.0f;
}

// `cursor` is a place in the profile, which successive spans move along.
static bool find_ground_pushes(gr_gear *gear, const gr_chain_span *span, uint32_t *cursor) {
    const gr_ground_point *ground = gear->profile;
    const gr_vec2 *points = gear->points;
    float outer = gear->track->outer;
    uint32_t k = ground[*cursor].position.x <= points[span->first].x ? *cursor : 0;
    float most = 0.0f;
    gear->pushes[span->first] = 0.0f;
    for (uint32_t i = span->first + 1; i <= span->last; i++) {
        float push = 0.0f;
        for (; k + 2 < gear->profile_count && ground[k + 1].position.x <= points[i].x; k++) {
            // A corner between two nodes lifts them both.
            gr_vec2 corner = ground[k + 1].position;
            if (ground[k + 1].at_edge && corner.x > points[i - 1].x) {
                float t = (corner.x - points[i - 1].x) / (points[i].x - points[i - 1].x);
                push = gr_max(push, corner.y + outer - gr_lerp(points[i - 1].y, points[i].y, t));
                gear->pushes[i - 1] = gr_max(gear->pushes[i - 1], push);
            }
        }
        float height = height_between(&ground[k], points[i].x);
        gear->pushes[i] = gr_max(push, i < span->last ? height + outer - points[i].y : 0.0f);
        most = gr_max(most, gear->pushes[i]);
    }
    *cursor = k;
    return most > 0.0f;
}

static gr_vec2 push_at(const gr_gear *gear, const gr_chain_span *span, uint32_t node) {
    bool inner = node > span->first && node < span->last;
    return inner ? gr_v2(gear->nodes[node].along, gear->pushes[node])
                 : gr_v2(node == span->last ? 1.0f : 0.0f, 0.0f);
}

// Raises `pushes` to their upper convex hull (Andrew's monotone chain), and moves the nodes by them.
static void drape_span(gr_gear *gear, const gr_chain_span *span, gr_vec2 direction) {
    uint32_t *corners = gear->corners;
    uint32_t count = 0;
    for (uint32_t i = span->first; i <= span->last; i++) {
        gr_vec2 next = push_at(gear, span, i);
        for (; count >= 2; count--) {
            gr_vec2 base = push_at(gear, span, corners[count - 2]);
            if (gr_cross2(gr_sub2(push_at(gear, span, corners[count - 1]), base), gr_sub2(next, base)) <
                0.0f) {
                break;
            }
        }
        corners[count++] = i;
    }
    for (uint32_t c = 0; c + 1 < count; c++) {
        gr_vec2 from = push_at(gear, span, corners[c]);
        gr_vec2 to = push_at(gear, span, corners[c + 1]);
        float slope = (to.y - from.y) / gr_max(to.x - from.x, FLT_EPSILON);
        for (uint32_t i = corners[c] + 1; i <= corners[c + 1] && i < span->last; i++) {
            float push = from.y + slope * (gear->nodes[i].along - from.x);
            gear->points[i] = gr_add_scaled2(gear->points[i], direction, push);
        }
    }
}

// A span that the ground has lifted goes round the wheels beside the obstacle, not through them.
static void wrap_wheels(gr_gear *gear, const gr_chain_span *span) {
    for (uint32_t i = span->first + 1; i < span->last; i++) {
        const gr_chain_node *node = &gear->nodes[i];
        gear->points[i] =
            gr_add_scaled2(gear->points[i], node->outward, wheel_push(gear, node, gear->points[i]));
    }
}

// The tension at which a slack span would just clear the wheels that it has sunk into.
static float clearing_tension(const gr_gear *gear, const gr_chain_span *span, float tension) {
    float spared = 0.0f;
    for (uint32_t i = span->first + 1; i < span->last; i++) {
        spared = gr_max(spared, gear->pushes[i] / gr_max(gear->nodes[i].fall, FLT_EPSILON));
    }
    return gr_min(tension + spared, 0.0f);
}

void gr_shape_chain(gr_gear *gear, float dt) {
    place_anchors(gear);
    uint32_t cursor = 0;
    for (uint32_t i = 0; i < gear->span_count; i++) {
        const gr_chain_span *span = &gear->spans[i];
        float *tension = &gear->tensions[i];
        *tension = gr_lerp(*tension, span->pull * gear->motion->effort, gr_min(span->speed * dt, 1.0f));
        // Left to decay for ever, it would become a denormal number, and those are slow.
        *tension = fabsf(*tension) < FLT_EPSILON ? 0.0f : *tension;

        hang_span(gear, span, *tension);
        bool cuts = find_wheel_pushes(gear, span);
        if (cuts && !span->drape && !span->underside && *tension < 0.0f) {
            hang_span(gear, span, clearing_tension(gear, span, *tension));
            cuts = find_wheel_pushes(gear, span);
        }
        if (cuts) {
            drape_span(gear, span, gear->nodes[span->first + 1].outward);
        }
        if (span->underside && gear->profile_count > 1 && find_ground_pushes(gear, span, &cursor)) {
            drape_span(gear, span, gr_v2(0.0f, 1.0f));
            wrap_wheels(gear, span);
        }
    }
}
