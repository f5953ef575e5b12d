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
#include "rig/cut/stages.h"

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

// No skirt is deeper than this share of the height, or it would come out on the other side.
static const float DEEPEST_SKIRT = 0.7f;

// The default, as a share of the travel upward.
static const float DROOP = 0.6f;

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
    plan.travel_down = hints->drive.travel_down > 0.0f ? hints->drive.travel_down : DROOP * plan.travel_up;
    float rise = plan.travel_up;
    float drop = plan.travel_down;
    for (uint32_t i = 0; i < hints->wheels.count; i++) {
        rise = gr_max(rise, hints->wheels.items[i].travel_up);
        drop = gr_max(drop, hints->wheels.items[i].travel_down);
    }
    plan.rise = gr_min(rise, 0.5f * DEEPEST_SKIRT * size.y);
    plan.overlap = gr_min(drop, 0.5f * DEEPEST_SKIRT * size.y) + plan.belt;
    plan.depth = gr_max(plan.rise, DEEPEST_RIM * size.y) + plan.overlap;
    return plan;
}

// How deep the link's rim goes: all that is not yet flat side.
static float rim_depth(const gr_cutting *cutting, gr_link_faces link) {
    float deepest = DEEPEST_RIM * gr_aabb_size(cutting->bounds).y;
    float rim = 0.0f;
    for (uint32_t i = 0; i < link.count; i++) {
        gr_cut_triangle triangle = gr_link_triangle(&link.items[i]);
        float depth = gr_largest(gr_v3(triangle.corners[0].y, triangle.corners[1].y, triangle.corners[2].y));
        gr_vec3 area = gr_triangle_area(triangle.corners);
        if (depth < deepest && fabsf(area.x) < FLAT_SIDE * gr_length(area)) {
            rim = gr_max(rim, depth);
        }
    }
    return gr_max(rim + 0.5f * cutting->plan.belt, 0.75f * cutting->plan.belt);
}

gr_link_faces gr_shape_skirts(const gr_cutting *cutting, gr_link_faces link, float *rim) {
    *rim = rim_depth(cutting, link);
    float edge = gr_max(cutting->plan.rise, *rim) + cutting->plan.overlap;
    float knee = *rim - 0.25f * cutting->plan.belt;
    const gr_vec2 outward = {0.0f, -1.0f};
    gr_link_faces skirts = {gr_copy(cutting->scratch, gr_link_face, link.items, link.count), link.count,
                            link.count};
    gr_link_faces shaped = link;
    gr_keep_faces_ahead(cutting->scratch, &shaped, gr_v2(0.0f, knee), outward);
    gr_keep_faces_ahead(cutting->scratch, &skirts, gr_v2(0.0f, knee), gr_scale2(outward, -1.0f));
    gr_keep_faces_ahead(cutting->scratch, &skirts, gr_v2(0.0f, edge), outward);
    for (uint32_t i = 0; i < skirts.count; i++) {
        gr_push(cutting->scratch, &shaped, skirts.items[i]);
    }
    for (uint32_t i = 0; i < 3 * shaped.count; i++) {
        gr_vec3 *position = &shaped.items[i / 3].corners[i % 3].position;
        float sunk =
            gr_clamp(position->y / knee, 0.0f, 1.0f) + gr_max(position->y - knee, 0.0f) / (edge - knee);
        position->x -=
            copysignf(gr_min(RECESS * cutting->length * sunk, 0.5f * fabsf(position->x)), position->x);
    }
    return shaped;
}

gr_link_faces gr_cut_panels(const gr_cutting *cutting, const gr_track *track, float rim) {
    const gr_cut_geometry *source = &cutting->input->source;
    gr_link_faces panels = {0};
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        gr_push(cutting->scratch, &panels, gr_read_link_face(source, i));
    }
    for (uint32_t i = 0; i < track->point_count; i++) {
        gr_vec2 from = track->points[i].position;
        gr_vec2 along = gr_normalize2(gr_sub2(track->points[(i + 1) % track->point_count].position, from));
        gr_vec2 inward = gr_perp2(along);
        float inset = gr_max(rim, inward.y * cutting->plan.rise);
        gr_keep_faces_ahead(cutting->scratch, &panels, gr_add_scaled2(from, inward, inset), inward);
    }
    return panels;
}

void gr_limit_travel(const gr_cutting *cutting, gr_track *track) {
    for (gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
        if (wheel->travels) {
            wheel->travel_up = wheel->travel_up > 0.0f ? wheel->travel_up : cutting->plan.travel_up;
            wheel->travel_down = wheel->travel_down > 0.0f ? wheel->travel_down : cutting->plan.travel_down;
        }
    }
}
