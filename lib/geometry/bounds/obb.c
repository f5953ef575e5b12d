// A tight oriented box. The smallest box nearly always lies flat on a face of the hull, and given one axis
// the best turn about it is that of the outline's smallest rectangle (Freeman and Shapira, 1975). So this
// tries the normals of the largest faces, and then each axis of the best box in turn until none gains.
#include "geometry/bounds/bounds.h"
#include "geometry/hull/outer_points.h"
#include "geometry/hull/silhouette.h"

#include <stdlib.h>

enum { MAX_POINTS = 200, MAX_FACES = 48, MAX_TURNS = 24 };

// A box must be smaller by this share to count as better, so that rounding does not turn an upright one.
static const double REAL_GAIN = 1e-4;

typedef struct box_search {
    gr_arena *arena;
    gr_vec3 *points;
    uint32_t count;
    gr_point_frame best;
} box_search;

// The direction of one side of the smallest rectangle around the outline.
static gr_silhouette_point best_side(gr_silhouette outline) {
    gr_silhouette_point best = {1, 0};
    double least = DBL_MAX;
    for (uint32_t i = 0; i < outline.count; i++) {
        gr_silhouette_point from = outline.points[i];
        gr_silhouette_point to = outline.points[(i + 1) % outline.count];
        gr_silhouette_point side = {to.x - from.x, to.y - from.y};
        double low = 0;
        double high = 0;
        double height = 0;
        for (uint32_t j = 0; j < outline.count; j++) {
            double x = outline.points[j].x - from.x;
            double y = outline.points[j].y - from.y;
            low = GR_MIN(x * side.x + y * side.y, low);
            high = GR_MAX(x * side.x + y * side.y, high);
            height = GR_MAX(fabs(y * side.x - x * side.y), height);
        }
        double area = (high - low) * height / (side.x * side.x + side.y * side.y);
        if (area < least) {
            least = area;
            best = side;
        }
    }
    return best;
}

static bool try_axis(box_search *search, gr_dvec3 axis) {
    gr_dvec3 x = gr_dnormalize(gr_dcross(axis, gr_widen(gr_perpendicular(gr_narrow(axis)))));
    gr_dvec3 y = gr_dcross(axis, x);
    gr_silhouette_point side = best_side(
        gr_find_silhouette(search->arena, search->points, search->count, search->best.center, x, y));
    gr_dvec3 along = gr_dnormalize(gr_dadd(gr_dscale(x, side.x), gr_dscale(y, side.y)));
    gr_point_frame box = {.axes = {along, gr_dcross(axis, along), axis}};
    gr_stretch_point_frame(&box, search->points, search->count);
    bool better = gr_frame_volume_scale(&box) < gr_frame_volume_scale(&search->best) * (1 - REAL_GAIN);
    if (better) {
        search->best = box;
    }
    return better;
}

static int by_falling_length(const void *first, const void *second) {
    const gr_dvec3 *a = first;
    const gr_dvec3 *b = second;
    double difference = gr_ddot(*b, *b) - gr_ddot(*a, *a);
    return difference != 0 ? (difference > 0) - (difference < 0) : memcmp(first, second, sizeof *a);
}

// Searches among the hull's most telling vertices, and tries the largest faces between them.
static void try_faces(box_search *search, const gr_outer_points *outer) {
    gr_arena *arena = search->arena;
    gr_polyhedron shape = gr_wrap_outstanding(arena, outer, MAX_POINTS, 0);
    search->count = shape.vertex_count;
    search->points = gr_new(arena, gr_vec3, search->count);
    gr_dvec3 *kept = gr_new(arena, gr_dvec3, search->count);
    for (uint32_t i = 0; i < search->count; i++) {
        search->points[i] = outer->points[shape.sources[i]];
        kept[i] = gr_widen(search->points[i]);
    }
    gr_dvec3 *areas = gr_new(arena, gr_dvec3, shape.face_count);
    for (uint32_t face = 0; face < shape.face_count; face++) {
        areas[face] = gr_face_area_vector(&shape, kept, face);
    }
    qsort(areas, shape.face_count, sizeof *areas, by_falling_length);
    for (uint32_t face = 0; face < GR_MIN(shape.face_count, MAX_FACES) && gr_dlength(areas[face]) > 0;
         face++) {
        try_axis(search, gr_dnormalize(areas[face]));
    }
}

static gr_quat best_rotation(gr_arena *arena, const gr_outer_points *outer) {
    box_search search = {.arena = arena, .best = outer->frame};
    try_faces(&search, outer);
    try_axis(&search, (gr_dvec3){1, 0, 0});
    try_axis(&search, (gr_dvec3){0, 1, 0});
    try_axis(&search, (gr_dvec3){0, 0, 1});
    for (int turn = 0; turn < MAX_TURNS; turn++) {
        if (!try_axis(&search, search.best.axes[0]) && !try_axis(&search, search.best.axes[1])) {
            break;
        }
    }
    const gr_dvec3 *axes = search.best.axes;
    return gr_quat_from_mat3(gr_mat3_columns(gr_narrow(axes[0]), gr_narrow(axes[1]), gr_narrow(axes[2])));
}

static gr_obb fit_box(gr_quat rotation, const gr_vec3 *points, size_t count) {
    gr_mat3 turn = gr_mat3_from_quat(rotation);
    gr_point_frame box = {.axes = {gr_widen(turn.x), gr_widen(turn.y), gr_widen(turn.z)}};
    gr_stretch_point_frame(&box, points, count);
    gr_vec3 center = gr_narrow(box.center);
    float half[3];
    for (int axis = 0; axis < 3; axis++) {
        double shift = gr_ddot(gr_dsub(gr_widen(center), box.center), box.axes[axis]);
        half[axis] = gr_round_up(box.half[axis] + fabs(shift));
    }
    return (gr_obb){center, gr_v3(half[0], half[1], half[2]), rotation};
}

static double volume_of(gr_dvec3 half) { return half.x * half.y * half.z; }
static double area_of(gr_dvec3 half) { return half.x * half.y + half.y * half.z + half.z * half.x; }

gr_obb gr_obb_around(gr_arena *arena, const gr_outer_points *outer, const gr_vec3 *points, size_t count) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_obb turned = fit_box(best_rotation(scratch, outer), points, count);
    gr_obb upright = fit_box(gr_quat_identity(), points, count);
    gr_arena_destroy(scratch);
    gr_dvec3 a = gr_widen(turned.half_extents);
    gr_dvec3 b = gr_widen(upright.half_extents);
    bool smaller = volume_of(b) > 0 ? volume_of(a) < volume_of(b) * (1 - REAL_GAIN)
                                    : volume_of(a) == 0 && area_of(a) < area_of(b) * (1 - REAL_GAIN);
    return smaller ? turned : upright;
}
