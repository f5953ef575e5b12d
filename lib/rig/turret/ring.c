// A turret turns about its ring, if one is modelled on it or on the hull; else about the origin of its bone
// or node, if the artist put that under it; else about the middle of its neck or footprint.
#include "rig/turret/stages.h"

#include "base/sets.h"

#include <stdlib.h>

// Of the turret's width:
static const float SMALLEST_RING = 0.2f; // in radius
static const float LARGEST_RING = 0.75f;
static const float OFF_MIDDLE = 0.12f; // sideways

static const float ROUND = 0.86f; // between a hexagon and an octagon
static const float SQUARISH = 0.58f;
static const float LEAST_TILT = 0.02f;
static const float MOST_TILT = 0.25f; // sines

typedef GR_ARRAY(gr_vec3) point_list;

static int lower_first(const void *a, const void *b) {
    return GR_ORDER(((const gr_vec3 *)a)->y, ((const gr_vec3 *)b)->y);
}

static gr_disc disc_of(gr_arena *arena, const gr_vec3 *points, uint32_t count) {
    gr_vec2 *plan = gr_new(arena, gr_vec2, count);
    for (uint32_t i = 0; i < count; i++) {
        plan[i] = gr_v2(points[i].x, points[i].z);
    }
    gr_profile profile;
    gr_profile_of_points(plan, count, &profile);
    return gr_profile_disc(&profile);
}

// The pitch of the faces of a side that are near the turret's foot and nearly level, if most of them agree.
static float pitch_of_bearing(const gr_upperworks *works, const gr_shell *shell, bool turning) {
    gr_aabb bearing = shell->bulk;
    bearing.max.y = shell->foot + 0.4f * gr_aabb_size(shell->bulk).y;
    bearing.min.y -= 2.0f * works->cell;
    float sums[3] = {FLT_MIN, 0.0f, 0.0f};
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        const gr_piece *piece = &works->pieces.items[i];
        for (uint32_t t = 0; shell->pieces[i] == turning && gr_aabb_overlaps(bearing, works->view.boxes[i]) &&
                             t < piece->triangle_count;
             t++) {
            gr_vec3 corners[3];
            gr_view_triangle(&works->view, piece->first_triangle + t, corners);
            gr_vec3 area = gr_scale(gr_triangle_area(corners), turning ? -1.0f : 1.0f);
            gr_vec3 normal = gr_normalize(area);
            if (normal.y > 0.95f && gr_aabb_overlaps(bearing, gr_triangle_box(corners))) {
                sums[0] += area.y;
                sums[1] += area.y * normal.z;
                sums[2] += area.y * normal.z * normal.z;
            }
        }
    }
    float mean = sums[1] / sums[0];
    return sums[2] / sums[0] - mean * mean < 0.25f * mean * mean ? mean : 0.0f;
}

// Upright, unless the turret's underside and the deck slope alike.
static gr_vec3 find_axis(const gr_upperworks *works, const gr_shell *shell) {
    float own = pitch_of_bearing(works, shell, true);
    bool tilted = fabsf(own) > LEAST_TILT && fabsf(own) < MOST_TILT &&
                  fabsf(pitch_of_bearing(works, shell, false) - own) < 0.3f * fabsf(own);
    return tilted ? gr_v3(0.0f, sqrtf(1.0f - own * own), own) : gr_v3(0.0f, 1.0f, 0.0f);
}

// Looks at each level that a piece has points on, near the foot. `upright` stands the axis up.
static void find_circles(const gr_upperworks *works, const gr_shell *shell, uint32_t piece, gr_quat upright,
                         gr_ring *ring, float *nearest) {
    gr_vec3 size = gr_aabb_size(shell->bulk);
    float width = gr_min(size.x, size.z);
    gr_aabb room = gr_aabb_grow(shell->bulk, 0.15f * width);
    room.min.y = shell->foot - 0.5f * size.y;
    float lowest = room.min.y;
    if (piece == shell->piece) { // its own collar may go deep into the hull
        room.min.y = gr_min(lowest, works->view.boxes[piece].min.y);
    }
    room.max.y = shell->foot + 0.4f * size.y;
    const gr_piece *own = &works->pieces.items[piece];
    point_list points = {0};
    for (uint32_t i = 0; gr_aabb_overlaps(room, works->view.boxes[piece]) && i < own->point_count; i++) {
        gr_vec3 point = works->pieces.points[own->first_point + i];
        if (gr_aabb_contains(room, gr_aabb_between(point, point))) {
            gr_push(works->arena, &points, gr_rotate(upright, point));
        }
    }
    if (points.count > 0) {
        qsort(points.items, points.count, sizeof(gr_vec3), lower_first);
    }
    for (uint32_t first = 0, end = 0; first < points.count; first = end) {
        while (end < points.count && points.items[end].y - points.items[first].y <= 0.004f * width) {
            end++;
        }
        gr_disc disc =
            end - first >= 7 ? disc_of(works->arena, points.items + first, end - first) : (gr_disc){0};
        gr_vec3 center = gr_unrotate(upright, gr_v3(disc.center.x, points.items[first].y, disc.center.y));
        gr_vec3 offset = gr_abs(gr_sub(center, gr_aabb_center(shell->bulk)));
        float distance = fabsf(center.y - shell->foot) - 0.2f * disc.radius;
        if (disc.roundness > ROUND && disc.radius > SMALLEST_RING * width &&
            disc.radius < LARGEST_RING * width &&
            offset.x < gr_max(OFF_MIDDLE * width, 0.5f * size.x - disc.radius) && offset.z < 0.35f * size.z &&
            distance < *nearest) {
            *nearest = distance;
            ring->center =
                gr_add_scaled(center, ring->axis, center.y < lowest ? shell->foot - center.y : 0.0f);
            ring->round = true;
        }
    }
}

static gr_vec3 middle_of_footprint(const gr_upperworks *works, const gr_shell *shell) {
    point_list points = {0};
    float top = shell->foot + gr_max(0.15f * gr_aabb_size(shell->bulk).y, works->cell);
    gr_aabb low = works->view.boxes[shell->piece]; // without what stands on the roof
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        const gr_piece *piece = &works->pieces.items[i];
        gr_aabb box = works->view.boxes[i];
        low = shell->bulky[i] && box.min.y < gr_lerp(shell->foot, shell->bulk.max.y, 0.3f)
                  ? gr_aabb_union(low, box)
                  : low;
        for (uint32_t k = piece->first_point; shell->bulky[i] && k < piece->first_point + piece->point_count;
             k++) {
            if (works->pieces.points[k].y < top) {
                gr_push(works->arena, &points, works->pieces.points[k]);
            }
        }
    }
    gr_vec3 middle = gr_aabb_center(low);
    gr_disc disc = points.count > 2 ? disc_of(works->arena, points.items, points.count) : (gr_disc){0};
    // A sloping underside has only its lowest edge there.
    gr_vec3 size = gr_aabb_size(shell->bulk);
    bool whole =
        disc.roundness > 0.4f && fabsf(disc.center.y - middle.z) < gr_min(0.5f * disc.radius, 0.25f * size.z);
    return whole ? gr_v3(disc.center.x, shell->foot, disc.center.y) : gr_v3(middle.x, shell->foot, middle.z);
}

// Where it stands on a neck of any shape, that is all that touches the hull. The radius is 0 otherwise.
static gr_disc find_neck(const gr_upperworks *works, const gr_shell *shell) {
    gr_bearing bearing = gr_find_bearing(works, shell->pieces, NULL);
    uint32_t count = 0;
    for (uint32_t i = 0; i < bearing.count; i++) {
        bearing.items[count] = bearing.items[i];
        count += gr_aabb_overlaps(gr_pad_box(shell->bulk, gr_v3(works->cell, works->size.y, works->cell)),
                                  gr_aabb_between(bearing.items[i], bearing.items[i]));
    }
    gr_disc disc = count > 2 ? disc_of(works->arena, bearing.items, count) : (gr_disc){0};
    gr_vec3 size = gr_aabb_size(shell->bulk);
    bool neck =
        disc.roundness > SQUARISH && disc.radius > SMALLEST_RING * gr_min(size.x, size.z) &&
        gr_distance2(disc.center, gr_v2(gr_aabb_center(shell->bulk).x, gr_aabb_center(shell->bulk).z)) <
            0.25f * gr_max(size.x, size.z);
    return neck ? disc : (gr_disc){0};
}

gr_ring gr_find_ring(const gr_upperworks *works, const gr_shell *shell) {
    gr_ring ring = {middle_of_footprint(works, shell), find_axis(works, shell), false};
    gr_vec3 size = gr_aabb_size(shell->bulk);
    gr_disc neck = find_neck(works, shell);
    // It is measured in cells, so within a cell the footprint is the more exact.
    ring.center.x = neck.radius > 0.0f && fabsf(neck.center.x - ring.center.x) > works->cell ? neck.center.x
                                                                                             : ring.center.x;
    ring.center.z = neck.radius > 0.0f && fabsf(neck.center.y - ring.center.z) > works->cell ? neck.center.y
                                                                                             : ring.center.z;
    uint32_t node = works->facts[shell->piece].node;
    gr_vec3 origin = gr_origin_of_node(works, node);
    gr_vec3 offset = gr_abs(gr_sub(origin, ring.center));
    if (node != works->facts[works->hull].node &&
        gr_distance(origin, gr_origin_of_node(works, works->facts[works->hull].node)) > works->cell &&
        offset.x < OFF_MIDDLE * size.x &&
        offset.z < (neck.radius > 0.0f ? 0.3f * neck.radius : 0.2f * size.z) && offset.y < size.y) {
        ring.center = gr_v3(origin.x, ring.center.y, origin.z);
    }
    if (shell->bone != GR_NONE) {
        origin = gr_origin_of_node(works, (uint32_t)shell->bone);
        ring.center = gr_v3(origin.x, ring.center.y, origin.z);
    }
    gr_quat upright = gr_quat_between(ring.axis, gr_v3(0.0f, 1.0f, 0.0f));
    float nearest = FLT_MAX;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        if (gr_aabb_size(works->view.boxes[i]).x > 2.0f * SMALLEST_RING * gr_min(size.x, size.z)) {
            find_circles(works, shell, i, upright, &ring, &nearest);
        }
    }
    return ring;
}
