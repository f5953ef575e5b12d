// A solid track is a block, with no hole to see through. It stays closed by overlapping, as a telescope does:
//
//      ___________________
//     /  _______________  \      The sides stay on the body as panels, a little smaller than the block, and
//    |  |     panel     |  |     cut back underneath by as much as the belt can rise.
//    |  |_ _ _ _ _ _ _ _|  |
//    |  :  skirt behind :  |     The link takes the tread and a skirt of each side with it. The skirt reaches
//    |  '---------------'  |     up behind the panel by as much as the belt can drop.
//     \_______skirt_______/
//
// So the lower part of each side flexes with the belt, and an engine needs nothing but links to draw it.
#include "rig/cut/clip.h"

#include "asset/rules.h"

// The chain lies half a belt beneath the tread. A belt's thickness is the lesser of these shares of the
// track's height and length.
static const float BELT_OF_HEIGHT = 0.07f;
static const float BELT_OF_LENGTH = 0.008f;

// A rim or a bevel belongs to the belt if it ends within this share of the height.
static const float DEEPEST_RIM = 0.25f;

// A face is flat with the side if this much of its normal is.
static const float FLAT_SIDE = 0.98f;

// A skirt sinks behind its panel by this share of the track's length at once, and as much again at its edge.
// So neither it and the panel, nor two skirts that overlap in a corner, flicker.
static const float RECESS = 0.0008f;

// A side is a dish if it lies this share of the track's length within its rim.
static const float DISH = 0.02f;

// A wall with less than this share of the other's area has a hole.
static const float WHOLE_WALL = 0.8f;

// No skirt is deeper than this share of the height, or it would come out on the other side.
static const float DEEPEST_SKIRT = 0.7f;

// The default, as a share of the travel upward.
static const float DROOP = 0.6f;

// By default the belt rises only this share of the way to the eaves, so it never vanishes into its guard.
static const float INTO_GUARD = 0.6f;

// To spare painted sides, the default travel may shrink to this share. Paint is plain if it varies by less
// than this, of the way from black to white.
static const float LEAST_TRAVEL = 0.4f;
static const float PLAIN_PAINT = 0.2f;

enum { PAINT_SAMPLES = 8192, PAINT_BANDS = 8 };

// The height above the ground run at which the paint of the sides begins to vary along it, as painted wheels
// do; or `highest`. A skirt can only repeat one place of that paint.
static float plain_height(const gr_cutting *cutting, float highest) {
    const gr_cut_geometry *source = &cutting->input->source;
    const gr_surface_sample *samples =
        gr_sample_surface(cutting->scratch, source->triangles, source->triangle_count, PAINT_SAMPLES);
    gr_aabb colors[PAINT_BANDS];
    for (int band = 0; band < PAINT_BANDS; band++) {
        colors[band] = gr_aabb_empty();
    }
    for (const gr_surface_sample *at = samples; at < samples + PAINT_SAMPLES; at++) {
        const gr_cut_triangle *triangle = &source->triangles[at->triangle];
        float band = (at->point.y - cutting->bounds.min.y) / highest * PAINT_BANDS;
        if (band < PAINT_BANDS && gr_faces_sideways(triangle->corners) &&
            fabsf(at->point.z - gr_aabb_center(cutting->bounds).z) < 0.25f * cutting->length) {
            gr_spot spot = {source->surfaces[triangle->surface].mesh, triangle->triangle, at->weights};
            gr_aabb *range = &colors[(int)gr_max(band, 0.0f)];
            *range = gr_aabb_add(*range, gr_spot_color(spot, cutting->input->paint));
        }
    }
    int band = 0;
    while (band < PAINT_BANDS && gr_largest(gr_sub(colors[band].max, colors[band].min)) < PLAIN_PAINT) {
        band++;
    }
    return highest * (float)band / PAINT_BANDS;
}

gr_solid_plan gr_plan_solid(const gr_cutting *cutting) {
    const gr_rig_hints *hints = cutting->input->hints;
    gr_vec3 size = gr_aabb_size(cutting->bounds);
    gr_track track = {.size = gr_v3(size.z, size.y, size.x)};
    gr_solid_plan plan = {.belt = gr_min(BELT_OF_HEIGHT * size.y, BELT_OF_LENGTH * cutting->length)};
    plan.travel_up = gr_rig_travel_up(&(gr_rig){.tracks = &track, .track_count = 1, .drive = hints->drive});
    if (hints->drive.travel_up == 0.0f) {
        plan.travel_up = gr_max(plain_height(cutting, plan.travel_up), LEAST_TRAVEL * plan.travel_up);
    }
    if (hints->drive.travel_up == 0.0f && cutting->shape.guarded) {
        plan.travel_up = gr_min(plan.travel_up, INTO_GUARD * cutting->shape.headroom);
    }
    plan.travel_down = hints->drive.travel_down > 0.0f ? hints->drive.travel_down : DROOP * plan.travel_up;
    float rise = plan.travel_up;
    float drop = plan.travel_down;
    for (uint32_t i = 0; i < hints->wheels.count; i++) {
        rise = gr_max(rise, hints->wheels.items[i].travel_up);
        drop = gr_max(drop, hints->wheels.items[i].travel_down);
    }
    plan.rise = gr_min(rise, 0.5f * DEEPEST_SKIRT * size.y);
    plan.overlap = gr_min(drop, 0.5f * DEEPEST_SKIRT * size.y) + plan.belt;
    plan.deepest_rim = gr_max(DEEPEST_RIM * size.y, cutting->shape.bevel + plan.belt);
    plan.depth = gr_max(plan.rise, plan.deepest_rim) + plan.overlap;
    if (cutting->ring) {
        plan.rise = 0.0f;
        plan.overlap = 0.25f * plan.belt;
        plan.depth = 0.45f * size.y;
    }
    return plan;
}

// How deep the link's rim goes: all that is not yet flat side.
static float rim_depth(const gr_cutting *cutting, gr_link_faces link) {
    float rim = 0.0f;
    for (uint32_t i = 0; i < link.count; i++) {
        gr_cut_triangle triangle = gr_link_triangle(&link.items[i]);
        float depth = gr_largest(gr_v3(triangle.corners[0].y, triangle.corners[1].y, triangle.corners[2].y));
        gr_vec3 area = gr_triangle_area(triangle.corners);
        if (depth < cutting->plan.deepest_rim && fabsf(area.x) < FLAT_SIDE * gr_length(area)) {
            rim = gr_max(rim, depth);
        }
    }
    return gr_max(rim + (cutting->ring ? 0.05f : 0.5f) * cutting->plan.belt, 0.75f * cutting->plan.belt);
}

// The least and greatest x of what lies between two depths.
static gr_vec2 edges_between(gr_link_faces link, float from, float to) {
    gr_vec2 edges = gr_v2(FLT_MAX, -FLT_MAX);
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        gr_vec3 at = link.items[i / 3].corners[i % 3].position;
        edges = at.y >= from && at.y <= to ? gr_v2(gr_min(edges.x, at.x), gr_max(edges.y, at.x)) : edges;
    }
    return edges;
}

// The area of the side view that a triangle covers on the left (x) or on the right (y) of a plane.
static gr_vec2 wall_of(const gr_vec3 corners[3], float middle) {
    float area = fabsf(gr_triangle_area(corners).x);
    return gr_triangle_middle(corners).x < middle ? gr_v2(area, 0.0f) : gr_v2(0.0f, area);
}

static bool is_short_on(gr_vec2 walls, float side) {
    return side < 0.0f ? walls.x < WHOLE_WALL * walls.y : walls.y < WHOLE_WALL * walls.x;
}

// From the link's edge on one side to as deep as the link goes. `side` is -1 or 1.
static void add_flat_skirt(gr_arena *arena, gr_link_faces *link, float side) {
    static const gr_vec2 square[6] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    gr_aabb box = gr_aabb_empty();
    gr_link_face like = link->items[0];
    gr_link_corner edge = like.corners[0];
    for (uint32_t i = 0; i < 3 * link->count; i++) {
        const gr_link_corner *corner = &link->items[i / 3].corners[i % 3];
        box = gr_aabb_add(box, corner->position);
        gr_vec3 beyond = gr_sub(corner->position, edge.position);
        if (side * beyond.x > 0.01f * beyond.y) {
            like = link->items[i / 3];
            edge = *corner;
        }
    }
    for (int i = 0; i < 6; i++) {
        gr_vec2 at = square[side > 0.0f ? i : 5 - i];
        like.corners[i % 3] = edge;
        like.corners[i % 3].position.y = gr_lerp(edge.position.y, box.max.y, at.y);
        like.corners[i % 3].position.z = gr_lerp(box.min.z, box.max.z, at.x);
        like.corners[i % 3].normal = gr_v3(side, 0.0f, 0.0f);
        if (i % 3 == 2) {
            gr_push(arena, link, like);
        }
    }
}

// The inner wall has a hole where the hull joins it. A link that is cut there gets a flat skirt in its place.
static void mend_skirt(const gr_cutting *cutting, gr_link_faces *link) {
    const gr_cut_geometry *source = &cutting->input->source;
    gr_vec2 walls = gr_v2(0.0f, 0.0f);
    gr_vec2 skirts = walls;
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        walls = gr_add2(walls, wall_of(source->triangles[i].corners, gr_aabb_center(cutting->bounds).x));
    }
    float inboard = gr_aabb_center(cutting->bounds).x > 0.0f ? -1.0f : 1.0f;
    gr_vec2 layers = gr_v2(0.0f, 0.0f); // the area on that side that faces out of the loop, and into it
    for (uint32_t i = 0; i < link->count; i++) {
        gr_cut_triangle triangle = gr_link_triangle(&link->items[i]);
        skirts = gr_add2(skirts, wall_of(triangle.corners, 0.0f));
        float area = inboard * gr_triangle_middle(triangle.corners).x > 0.0f
                         ? gr_triangle_area(triangle.corners).y
                         : 0.0f;
        layers = gr_add2(layers, gr_v2(gr_max(-area, 0.0f), gr_max(area, 0.0f)));
    }
    bool has_rim = gr_min(layers.x, layers.y) > 0.5f * gr_max(layers.x, layers.y);
    if (!has_rim && is_short_on(walls, inboard) && is_short_on(skirts, inboard)) {
        add_flat_skirt(cutting->scratch, link, inboard);
    }
}

// Divides the faces that cross a depth.
static void crease(gr_arena *arena, gr_link_faces *link, float depth) {
    gr_link_faces deeper =
        gr_take_faces_ahead(arena, link, gr_knife_across(gr_v2(0.0f, depth), gr_v2(0.0f, 1.0f)));
    gr_add_faces(arena, link, deeper);
}

// Depths from the chain, down a skirt.
typedef struct skirt_levels {
    float rim;     // where it is flat side, and starts to sink
    float seen;    // where the panel covers it, on the ground run
    float exposed; // what lies deeper is never outside a guard, and must be no wider than the rest
    float hem;
    bool tucked; // it is all bevel, up to the eaves of a guard
} skirt_levels;

static skirt_levels plan_skirts(const gr_cutting *cutting, gr_link_faces link) {
    const gr_solid_plan *plan = &cutting->plan;
    const gr_solid_shape *shape = &cutting->shape;
    float eaves = shape->headroom - plan->belt;
    skirt_levels at = {.rim = rim_depth(cutting, link),
                       .tucked = shape->guarded && shape->bevel > gr_max(eaves, 0.0f)};
    if (shape->guarded) {
        at.rim = gr_clamp(at.tucked ? shape->bevel - 0.6f * plan->belt : eaves, 0.75f * plan->belt, at.rim);
    }
    at.seen = gr_max(plan->rise, at.rim);
    at.hem = at.seen + plan->overlap;
    at.exposed =
        shape->guarded ? gr_min(at.seen + plan->belt, gr_max(eaves + 0.25f * plan->belt, at.rim)) : at.hem;
    return at;
}

gr_link_faces gr_shape_skirts(const gr_cutting *cutting, gr_link_faces link, gr_skirts *skirts) {
    skirt_levels at = plan_skirts(cutting, link);
    float knee = at.rim - 0.25f * cutting->plan.belt;
    float slack = 0.01f * cutting->plan.belt;
    gr_keep_faces_ahead(cutting->scratch, &link, gr_knife_across(gr_v2(0.0f, at.hem), gr_v2(0.0f, -1.0f)));
    mend_skirt(cutting, &link);
    crease(cutting->scratch, &link, knee);
    if (at.exposed < at.hem) {
        crease(cutting->scratch, &link, at.exposed);
    }
    gr_vec2 widest = edges_between(link, -FLT_MAX, at.exposed + slack);
    widest = gr_v2(widest.x + cutting->shape.waist.x, widest.y - cutting->shape.waist.y);
    // A dish may be so deep that both skirts are on one side of the track's middle.
    gr_vec2 hems = edges_between(link, at.hem - slack, FLT_MAX);
    float middle = hems.y - hems.x > slack ? 0.5f * (hems.x + hems.y) : 0.0f;
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        gr_vec3 *position = &link.items[i / 3].corners[i % 3].position;
        float past_knee = gr_max(position->y - knee, 0.0f);
        // Inside a guard, even the tread's edge must be behind the side.
        float sunk = cutting->shape.guarded ? 1.0f : gr_clamp(position->y / knee, 0.0f, 1.0f);
        float recess = RECESS * cutting->length * (sunk + past_knee / (at.hem - knee));
        float off = gr_min(gr_max(position->x, widest.x), widest.y) - middle;
        // The skirts of the top run hang down into the ground run's bevel, so they mirror its slope.
        recess += at.tucked ? fabsf(off) * past_knee / cutting->shape.bevel : 0.0f;
        position->x = middle + off - copysignf(gr_min(recess, 0.5f * fabsf(off)), off);
    }
    // The rim of a dish may be thicker at the ends, and what a panel kept of that would hang in the air.
    bool dished = gr_max(hems.x - widest.x, widest.y - hems.y) > DISH * cutting->length && hems.y > hems.x;
    *skirts = (gr_skirts){at.tucked ? at.hem : (dished ? at.seen : at.rim), at.hem};
    return link;
}

void gr_limit_travel(const gr_cutting *cutting, gr_track *track) {
    for (gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
        if (wheel->travels) {
            wheel->travel_up = wheel->travel_up > 0.0f ? wheel->travel_up : cutting->plan.travel_up;
            wheel->travel_down = wheel->travel_down > 0.0f ? wheel->travel_down : cutting->plan.travel_down;
        }
    }
}
