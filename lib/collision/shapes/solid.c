#include "collision/shapes/solid.h"

#include "base/common.h"
#include "base/float4.h"

// Bits 0, 1 and 2 of a box vertex's index are set on the positive side of X, Y and Z.
static const gr_half_edge box_edges[24] = {
    {2, 4, 0},  {17, 6, 5}, {4, 6, 0},  {20, 2, 3}, {6, 2, 0},  {23, 0, 4}, {0, 0, 0}, {18, 4, 2},
    {10, 1, 1}, {19, 3, 4}, {12, 3, 1}, {22, 7, 3}, {14, 7, 1}, {21, 5, 5}, {8, 5, 1}, {16, 1, 2},
    {7, 5, 2},  {13, 4, 5}, {15, 0, 2}, {5, 1, 4},  {11, 6, 3}, {1, 7, 5},  {3, 3, 3}, {9, 2, 4}};
static const uint16_t box_face_edges[6] = {0, 8, 15, 3, 23, 17};

static void place_box(gr_solid *solid, const gr_obb *box, gr_transform at) {
    gr_vec3 half = box->half_extents;
    for (int i = 0; i < 8; i++) {
        solid->box_vertices[i] =
            gr_v3(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    }
    solid->box_planes[0] = (gr_plane){{-1.0f, 0.0f, 0.0f}, half.x};
    solid->box_planes[1] = (gr_plane){{1.0f, 0.0f, 0.0f}, half.x};
    solid->box_planes[2] = (gr_plane){{0.0f, -1.0f, 0.0f}, half.y};
    solid->box_planes[3] = (gr_plane){{0.0f, 1.0f, 0.0f}, half.y};
    solid->box_planes[4] = (gr_plane){{0.0f, 0.0f, -1.0f}, half.z};
    solid->box_planes[5] = (gr_plane){{0.0f, 0.0f, 1.0f}, half.z};
    solid->box = (gr_hull){.vertices = solid->box_vertices,
                           .edges = box_edges,
                           .planes = solid->box_planes,
                           .face_edges = box_face_edges,
                           .vertex_count = 8,
                           .edge_count = 24,
                           .face_count = 6,
                           .bounds = {gr_neg(half), half}};
    solid->hull = &solid->box;

    // Most boxes sit squarely at their body's origin.
    bool plain = gr_length_squared(box->center) + gr_length_squared(gr_quat_vector(box->rotation)) == 0.0f;
    solid->frame =
        gr_frame_of(plain ? at : gr_transform_mul(at, gr_transform_at(box->center, box->rotation)));
}

void gr_solid_place(gr_solid *solid, const gr_shape *convex, gr_transform at) {
    solid->type = convex->type;
    solid->radius = 0.0f;
    solid->point_count = 0;
    solid->hull = NULL;
    switch (convex->type) {
    case GR_SHAPE_SPHERE:
        solid->radius = convex->sphere.radius;
        solid->point_count = 1;
        solid->points[0] = gr_transform_point(at, convex->sphere.center);
        break;
    case GR_SHAPE_CAPSULE:
        solid->radius = convex->capsule.radius;
        solid->point_count = 2;
        solid->points[0] = gr_transform_point(at, convex->capsule.a);
        solid->points[1] = gr_transform_point(at, convex->capsule.b);
        break;
    case GR_SHAPE_BOX:
        place_box(solid, &convex->box, at);
        break;
    default:
        solid->hull = convex->hull;
        solid->frame = gr_frame_of(at);
    }
}

// A running maximum in four lanes. A hull has at least four vertices and faces, so its last group of four
// overlaps the one before it, and never runs off the end.
typedef struct contest {
    gr_float4 best;
    gr_int4 group;
} contest;

static inline void enter(contest *leaders, gr_float4 values, uint32_t group) {
    leaders->group = gr_select4(values > leaders->best, (gr_int4){0} + (int32_t)group, leaders->group);
    leaders->best = gr_max4(values, leaders->best);
}

static inline uint32_t winner(const contest *leaders) {
    int lane = gr_largest_lane(leaders->best);
    return (uint32_t)(leaders->group[lane] + lane);
}

static gr_vec3 hull_support(const gr_hull *hull, gr_vec3 direction) {
    contest leaders = {.best = gr_dot4(gr_load_vectors(hull->vertices), direction)};
    for (uint32_t i = 4; i < hull->vertex_count; i += 4) {
        uint32_t group = GR_MIN(i, hull->vertex_count - 4);
        enter(&leaders, gr_dot4(gr_load_vectors(hull->vertices + group), direction), group);
    }
    return hull->vertices[winner(&leaders)];
}

uint32_t gr_hull_farthest_face(const gr_hull *hull, gr_vec3 point) {
    contest leaders = {.best = gr_plane_distances(hull->planes, point)};
    for (uint32_t i = 4; i < hull->face_count; i += 4) {
        uint32_t group = GR_MIN(i, hull->face_count - 4);
        enter(&leaders, gr_plane_distances(hull->planes + group, point), group);
    }
    return winner(&leaders);
}

gr_vec3 gr_solid_support(const gr_solid *solid, gr_vec3 direction) {
    if (solid->hull) {
        gr_vec3 local = gr_local_vector(&solid->frame, direction);
        if (solid->type != GR_SHAPE_BOX) {
            return gr_frame_point(&solid->frame, hull_support(solid->hull, local));
        }
        gr_vec3 half = solid->box.bounds.max;
        return gr_frame_point(&solid->frame, gr_v3(copysignf(half.x, local.x), copysignf(half.y, local.y),
                                                   copysignf(half.z, local.z)));
    }
    gr_vec3 best = solid->points[0];
    for (uint32_t i = 1; i < solid->point_count; i++) {
        if (gr_dot(gr_sub(solid->points[i], best), direction) > 0.0f) {
            best = solid->points[i];
        }
    }
    return best;
}

gr_vec3 gr_solid_center(const gr_solid *solid) {
    if (solid->hull) {
        return gr_frame_point(&solid->frame, solid->hull->centroid);
    }
    gr_vec3 sum = solid->points[0];
    for (uint32_t i = 1; i < solid->point_count; i++) {
        sum = gr_add(sum, solid->points[i]);
    }
    return gr_scale(sum, 1.0f / (float)solid->point_count);
}

uint32_t gr_solid_face_toward(const gr_solid *solid, gr_vec3 point, gr_vec3 direction) {
    // After a short step off the surface, that face is the one left farthest behind.
    gr_vec3 size = gr_aabb_size(solid->hull->bounds);
    float step = 0.01f * gr_smallest(size) + 1e-4f * gr_largest(size);
    return gr_hull_farthest_face(solid->hull,
                                 gr_local_point(&solid->frame, gr_add_scaled(point, direction, step)));
}
