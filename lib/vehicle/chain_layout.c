// Turns a rig's chain into the nodes and spans that each step shapes. Long edges gain nodes, so that the
// chain can bend round a wheel or a stone anywhere, and what does not change is worked out once.
#include "vehicle/gear.h"

static const float DEFAULT_SAG = 0.03f;
static const float DEFAULT_SAG_OF_HEIGHT = 0.1f; // bounds the default on a long span
static const float DEFAULT_SPEED = 6.0f;
static const float UNDERSIDE = -0.2f; // the most that its outward direction rises
static const float PROUD = 0.05f;     // of a wheel's radius

// Short beside the wheels that move, so that an edge between two nodes barely cuts into one.
static float node_spacing(const gr_gear *gear) {
    float spacing = gear->chain_length / 48.0f;
    for (uint32_t i = 0; i < gear->track->wheel_count; i++) {
        if (gear->wheels[i].up > 0.0f) {
            spacing = gr_min(spacing, 0.6f * gear->wheels[i].chain_radius);
        }
    }
    return gr_max(spacing, gear->chain_length / (float)(GR_CHAIN_STEPS - 1));
}

static const gr_span *span_holding(const gr_track *track, uint32_t point) {
    static const gr_span unlisted = {.sag = -1.0f, .drape = true, .strength = 1.0f, .speed = DEFAULT_SPEED};
    for (uint32_t i = 0; i < track->span_count; i++) {
        const gr_span *span = &track->spans[i];
        if ((point + track->point_count - span->first_point) % track->point_count < span->point_count) {
            return span;
        }
    }
    return &unlisted;
}

static void add_node(gr_gear *gear, gr_vec2 position, int32_t wheel) {
    gr_chain_node node = {.rest = position, .wheel = wheel};
    if (wheel != GR_NONE) {
        gr_vec2 arm = gr_sub2(position, gear->wheels[wheel].center);
        float proud = gr_length2(arm) - gear->wheels[wheel].chain_radius;
        node.outward = gr_normalize2(arm);
        bool corner = node.outward.y < UNDERSIDE && proud > PROUD * gear->wheels[wheel].chain_radius;
        node.give = corner ? proud / -node.outward.y : 0.0f;
    }
    gear->nodes[gear->node_count++] = node;
}

// Adds the span that ends at the last node, if any node lies between that and the anchor at `first`.
static void add_span(gr_gear *gear, uint32_t first, const gr_span *given) {
    uint32_t last = gear->node_count - 1;
    if (last - first < 2) {
        return;
    }
    gr_chain_node *nodes = gear->nodes;
    gr_vec2 chord = gr_sub2(nodes[last].rest, nodes[first].rest);
    gr_vec2 outward = gr_scale2(gr_perp2(gr_normalize2(chord)), -1.0f);
    float sag = given->sag >= 0.0f
                    ? given->sag * fabsf(chord.x)
                    : gr_min(DEFAULT_SAG * fabsf(chord.x), DEFAULT_SAG_OF_HEIGHT * gear->track->size.y);
    float length = FLT_MIN;
    for (uint32_t i = first; i < last; i++) {
        length += gr_distance2(nodes[i].rest, nodes[i + 1].rest);
    }
    float distance = 0.0f;
    for (uint32_t i = first + 1; i < last; i++) {
        distance += gr_distance2(nodes[i - 1].rest, nodes[i].rest);
        float along = distance / length;
        float modelled_sag = nodes[first].rest.y + along * chord.y - nodes[i].rest.y;
        nodes[i].along = along;
        nodes[i].outward = outward;
        nodes[i].rise = outward.y > 0.0f ? gr_max(modelled_sag, 0.0f) : 0.0f;
        nodes[i].fall = sag * 4.0f * along * (1.0f - along);
    }
    gear->spans[gear->span_count++] = (gr_chain_span){
        .first = first,
        .last = last,
        .pull = gr_clamp(given->strength, 0.0f, 1.0f),
        .speed = gr_max(given->speed, 0.0f),
        .drape = given->drape,
        .underside = outward.y < UNDERSIDE,
    };
}

static void walk_loop(gr_gear *gear, uint32_t start) {
    const gr_track *track = gear->track;
    float spacing = node_spacing(gear);
    uint32_t anchor = 0;
    add_node(gear, track->points[start].position, track->points[start].wheel);
    for (uint32_t i = 0; i < track->point_count; i++) {
        uint32_t index = (start + i) % track->point_count;
        gr_chain_point from = track->points[index];
        gr_chain_point to = track->points[(index + 1) % track->point_count];
        bool on_one_wheel = from.wheel == to.wheel && to.wheel != GR_NONE;
        uint32_t added = on_one_wheel ? 0 : (uint32_t)(gr_distance2(from.position, to.position) / spacing);
        for (uint32_t k = 1; k <= added; k++) {
            add_node(gear, gr_lerp2(from.position, to.position, (float)k / (float)(added + 1)), GR_NONE);
        }
        add_node(gear, to.position, to.wheel);
        if (to.wheel != GR_NONE) {
            add_span(gear, anchor, span_holding(track, index));
            anchor = gear->node_count - 1;
        }
    }
    gear->node_count--; // the last is the first again
}

static uint32_t nodes_between(const gr_gear *gear, uint32_t from, uint32_t to) {
    return to >= from ? to - from : to + gear->node_count - from;
}

// Driving forward, the chain runs from the ground to the sprocket, which pulls it taut, and from there
// back to the ground, slack. The ground run itself is neither.
static void direct_spans(gr_gear *gear) {
    const gr_track *track = gear->track;
    uint32_t lift_off = 0;
    uint32_t sprocket = UINT32_MAX;
    float rearmost = -FLT_MAX;
    for (uint32_t i = 0; i < gear->node_count; i++) {
        const gr_chain_node *node = &gear->nodes[i];
        if (node->wheel == GR_NONE) {
            continue;
        }
        if (gear->wheels[node->wheel].carries && node->outward.y < -0.7f && node->rest.x > rearmost) {
            rearmost = node->rest.x;
            lift_off = i;
        }
        if (track->wheels[node->wheel].role == GR_WHEEL_SPROCKET &&
            (sprocket == UINT32_MAX || node->rest.y > gear->nodes[sprocket].rest.y)) {
            sprocket = i;
        }
    }
    uint32_t pulled = sprocket == UINT32_MAX ? 0 : nodes_between(gear, lift_off, sprocket);
    for (uint32_t i = 0; i < gear->span_count; i++) {
        gr_chain_span *span = &gear->spans[i];
        bool on_ground = span->underside && gear->wheels[gear->nodes[span->first].wheel].carries &&
                         gear->wheels[gear->nodes[span->last].wheel].carries;
        bool taut = nodes_between(gear, lift_off, span->first) < pulled;
        span->pull *= on_ground ? 0.0f : (taut ? 1.0f : -1.0f);
    }
}

static float widest_swing(const gr_gear_wheel *wheel) {
    return gr_max(fabsf(gr_swing_shift(wheel, wheel->up)), fabsf(gr_swing_shift(wheel, -wheel->down)));
}

// Picks the wheels that come nearest to a node over their travel, if they come near enough to matter.
static void find_blockers(const gr_gear *gear, gr_chain_node *node, float travel) {
    float nearest[GR_BLOCKERS];
    for (int k = 0; k < GR_BLOCKERS; k++) {
        node->blockers[k] = GR_NONE;
        nearest[k] = node->fall + travel;
    }
    for (uint32_t i = 0; i < gear->track->wheel_count; i++) {
        const gr_gear_wheel *wheel = &gear->wheels[i];
        gr_vec2 arm = gr_sub2(node->rest, wheel->center);
        // A wheel on the far side of the chain must not drag it across.
        bool faces = gr_dot2(arm, node->outward) > 0.0f;
        bool in_line =
            fabsf(gr_cross2(arm, node->outward)) <
            wheel->chain_radius + widest_swing(wheel) + fabsf(node->outward.x) * (node->fall + travel);
        if ((int32_t)i == node->wheel || !faces || !in_line) {
            continue;
        }
        arm.y -= gr_clamp(arm.y, -wheel->down, wheel->up);
        float distance = gr_length2(arm) - wheel->chain_radius;
        int32_t blocker = (int32_t)i;
        for (int k = 0; k < GR_BLOCKERS; k++) {
            if (distance < nearest[k]) {
                GR_SWAP(float, distance, nearest[k]);
                GR_SWAP(int32_t, blocker, node->blockers[k]);
            }
        }
    }
    for (int k = 0; k < GR_BLOCKERS && node->blockers[k] != GR_NONE; k++) {
        const gr_wheel *wheel = &gear->track->wheels[node->blockers[k]];
        // The gap that the artist left beneath a road wheel is not above it too.
        bool bare = wheel->travels && node->outward.y > 0.0f;
        float radius =
            bare ? gr_min(wheel->radius + gear->track->inner, wheel->chain_radius) : wheel->chain_radius;
        node->radii[k] = gr_min(radius, gr_distance2(node->rest, gear->wheels[node->blockers[k]].center));
    }
}

void gr_lay_out_chain(gr_gear *gear) {
    const gr_track *track = gear->track;
    uint32_t start = 0;
    while (track->points[start].wheel == GR_NONE) {
        start++;
    }
    float to_start = 0.0f;
    for (uint32_t i = 0; i < track->point_count; i++) {
        to_start = i == start ? gear->chain_length : to_start;
        gear->chain_length +=
            gr_distance2(track->points[i].position, track->points[(i + 1) % track->point_count].position);
    }
    gear->chain_length = gr_max(gear->chain_length, FLT_EPSILON);
    gear->first_link = (track->phase - to_start) / gear->chain_length;

    walk_loop(gear, start);
    direct_spans(gear);

    float travel = 0.0f;
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        travel = gr_max(travel, gr_max(gear->wheels[i].up, gear->wheels[i].down));
    }
    for (uint32_t i = 0; i <= gear->node_count; i++) {
        find_blockers(gear, &gear->nodes[i], travel);
    }
}
