#include "collision/shapes/solid.h"

#include "asset/shapes.h"
#include "base/common.h"

// Bits 0, 1 and 2 of a box vertex's index are set on the positive side of X, Y and Z.
static const gr_half_edge box_edges[24] = {
    {2, 4, 0},  {17, 6, 5}, {4, 6, 0},  {20, 2, 3}, {6, 2, 0},  {23, 0, 4}, {0, 0, 0}, {18, 4, 2},
    {10, 1, 1}, {19, 3, 4}, {12, 3, 1}, {22, 7, 3}, {14, 7, 1}, {21, 5, 5}, {8, 5, 1}, {16, 1, 2},
    {7, 5, 2},  {13, 4, 5}, {15, 0, 2}, {5, 1, 4},  {11, 6, 3}, {1, 7, 5},  {3, 3, 3}, {9, 2, 4}};
static const uint16_t box_face_edges[6] = {0, 8, 15, 3, 23, 17};

static const gr_hull any_box = {
    .edges = box_edges, .face_edges = box_face_edges, .vertex_count = 8, .edge_count = 24, .face_count = 6};

static bool is_identity(gr_vec3 position, gr_quat rotation) {
    gr_float4 turn = {rotation.x, rotation.y, rotation.z, 0.0f};
    return gr_mask_bits((gr_float4_of(position) != 0.0f) | (turn != 0.0f)) == 0;
}

static void place_box(gr_solid *solid, const gr_obb *box, gr_transform at) {
    gr_float4 half = gr_float4_of(box->half_extents);
    gr_float4 xyzx = __builtin_shufflevector(half, half, 0, 1, 2, 0);
    gr_float4 yzxy = __builtin_shufflevector(half, half, 1, 2, 0, 1);
    gr_float4 zxyz = __builtin_shufflevector(half, half, 2, 0, 1, 2);
    const gr_float4 vertices[6] = {xyzx * (gr_float4){-1, -1, -1, 1}, yzxy * (gr_float4){-1, -1, -1, 1},
                                   zxyz * (gr_float4){-1, 1, 1, -1},  xyzx * (gr_float4){-1, -1, 1, 1},
                                   yzxy * (gr_float4){-1, 1, -1, 1},  zxyz};
    memcpy(solid->box_vertices, vertices, sizeof vertices);
    solid->box_planes[0] = (gr_plane){{-1.0f, 0.0f, 0.0f}, half[0]};
    solid->box_planes[1] = (gr_plane){{1.0f, 0.0f, 0.0f}, half[0]};
    solid->box_planes[2] = (gr_plane){{0.0f, -1.0f, 0.0f}, half[1]};
    solid->box_planes[3] = (gr_plane){{0.0f, 1.0f, 0.0f}, half[1]};
    solid->box_planes[4] = (gr_plane){{0.0f, 0.0f, -1.0f}, half[2]};
    solid->box_planes[5] = (gr_plane){{0.0f, 0.0f, 1.0f}, half[2]};
    solid->box = any_box;
    solid->box.vertices = solid->box_vertices;
    solid->box.planes = solid->box_planes;
    solid->box.bounds = (gr_aabb){gr_neg(box->half_extents), box->half_extents};
    solid->hull = &solid->box;

    // Most boxes sit squarely at their body's origin.
    solid->frame = gr_frame_of(is_identity(box->center, box->rotation)
                                   ? at
                                   : gr_transform_mul(at, gr_transform_at(box->center, box->rotation)));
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

void gr_solid_place_child(gr_solid *solid, const gr_shape *shape, uint32_t child, const gr_transform *at) {
    gr_transform place = at ? *at : gr_transform_identity();
    if (shape->type == GR_SHAPE_COMPOUND) {
        const gr_compound_child *part = &shape->compound->children[child];
        bool moved = !is_identity(part->transform.position, part->transform.rotation);
        place = !at ? part->transform : moved ? gr_transform_mul(place, part->transform) : place;
        shape = &part->shape;
    }
    gr_solid_place(solid, shape, place);
}

void gr_solid_bounds(const gr_solid *solid, gr_rounded_box *box, gr_aabb *aabb) {
    box->radius = solid->radius;
    if (solid->hull) {
        const gr_mat3 *axes = &solid->frame.axes;
        box->half = gr_scale(gr_aabb_size(solid->hull->bounds), 0.5f);
        box->frame = (gr_frame){*axes, gr_frame_point(&solid->frame, gr_aabb_center(solid->hull->bounds))};
        if (aabb && solid->type == GR_SHAPE_HULL) {
            *aabb = gr_hull_aabb(solid->hull, axes, solid->frame.origin);
        } else if (aabb) {
            gr_float4 extent = gr_abs4(gr_float4_of(axes->x)) * box->half.x +
                               gr_abs4(gr_float4_of(axes->y)) * box->half.y +
                               gr_abs4(gr_float4_of(axes->z)) * box->half.z;
            *aabb = gr_aabb_around(box->frame.origin, gr_vec3_of(extent));
        }
        return;
    }
    gr_vec3 first = solid->points[0];
    gr_vec3 last = solid->points[solid->point_count - 1];
    gr_vec3 core = gr_sub(last, first);
    box->frame = (gr_frame){gr_mat3_diagonal(gr_splat(1.0f)), gr_add_scaled(first, core, 0.5f)};
    box->half = gr_splat(0.0f);
    if (gr_length_squared(core) > FLT_MIN) {
        gr_vec3 along = gr_normalize(core);
        gr_vec3 across = gr_perpendicular(along);
        box->frame.axes = gr_mat3_columns(across, along, gr_cross(across, along));
        box->half.y = 0.5f * gr_dot(core, along);
    }
    if (aabb) {
        *aabb = gr_aabb_grow(gr_aabb_between(gr_min3(first, last), gr_max3(first, last)), solid->radius);
    }
}

gr_float4 gr_solid_starts(const gr_solid *solid, const gr_vec3x4 *directions) {
    if (!solid->hull) {
        return gr_min4(gr_dot4(*directions, solid->points[0]),
                       gr_dot4(*directions, solid->points[solid->point_count - 1])) -
               solid->radius;
    }
    const gr_hull *hull = solid->hull;
    gr_vec3x4 local = {gr_dot4(*directions, solid->frame.axes.x), gr_dot4(*directions, solid->frame.axes.y),
                       gr_dot4(*directions, solid->frame.axes.z)};
    gr_float4 origin = gr_dot4(*directions, solid->frame.origin);
    if (solid->type == GR_SHAPE_BOX) {
        return origin -
               gr_dot4((gr_vec3x4){gr_abs4(local.x), gr_abs4(local.y), gr_abs4(local.z)}, hull->bounds.max);
    }
    gr_float4 least = gr_dot4(local, hull->vertices[hull->vertex_count - 1]);
    for (uint32_t i = 1; i < hull->vertex_count; i += 2) {
        least =
            gr_min4(least, gr_min4(gr_dot4(local, hull->vertices[i - 1]), gr_dot4(local, hull->vertices[i])));
    }
    return origin + least;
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
    if (solid->type == GR_SHAPE_BOX) {
        return gr_box_face_toward(solid, direction);
    }
    // After a short step off the surface, that face is the one left farthest behind.
    gr_vec3 size = gr_aabb_size(solid->hull->bounds);
    float step = 0.01f * gr_smallest(size) + 1e-4f * gr_largest(size);
    return gr_hull_farthest_face(solid->hull,
                                 gr_local_point(&solid->frame, gr_add_scaled(point, direction, step)));
}
