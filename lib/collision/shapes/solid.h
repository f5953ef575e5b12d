// The convex pieces that every shape is made of, placed in a space that a pair of them shares.
#pragma once

#include <grouser/shape.h>

#include "base/float4.h"

enum { GR_MAX_HULL_FACES = 2 * GR_MAX_HULL_VERTICES - 4, GR_MAX_HULL_EDGES = 3 * GR_MAX_HULL_VERTICES - 6 };

static inline bool gr_is_turned(gr_quat q) { return gr_length_squared(gr_quat_vector(q)) > 0.0f; }

// A gr_transform with its rotation as a matrix, which is quicker to apply many times.
typedef struct gr_frame {
    gr_mat3 axes;
    gr_vec3 origin;
} gr_frame;

static inline gr_frame gr_frame_of(gr_transform t) {
    return (gr_frame){gr_mat3_from_quat(t.rotation), t.position};
}
static inline gr_vec3 gr_frame_vector(const gr_frame *frame, gr_vec3 v) {
    return gr_mat3_apply(frame->axes, v);
}

static inline gr_vec3 gr_frame_point(const gr_frame *frame, gr_vec3 p) {
    return gr_add(gr_frame_vector(frame, p), frame->origin);
}

static inline gr_vec3 gr_local_vector(const gr_frame *frame, gr_vec3 v) {
    return gr_v3(gr_dot(frame->axes.x, v), gr_dot(frame->axes.y, v), gr_dot(frame->axes.z, v));
}

static inline gr_vec3 gr_local_point(const gr_frame *frame, gr_vec3 p) {
    return gr_local_vector(frame, gr_sub(p, frame->origin));
}

// The same as gr_local_vector, in lanes.
static inline gr_float4 gr_local4(const gr_frame *frame, gr_float4 v) {
    const gr_mat3 *m = &frame->axes;
    return (gr_float4){m->x.x, m->y.x, m->z.x, 0.0f} * v[0] +
           (gr_float4){m->x.y, m->y.y, m->z.y, 0.0f} * v[1] +
           (gr_float4){m->x.z, m->y.z, m->z.z, 0.0f} * v[2];
}

// All that is within `radius` of a box about a frame's origin. Every solid has one that holds it: a ball's
// has no size, and a capsule's is a segment.
typedef struct gr_rounded_box {
    gr_frame frame;
    gr_vec3 half;
    float radius;
} gr_rounded_box;

static inline float gr_plane_distance(gr_plane plane, gr_vec3 p) {
    return gr_dot(plane.normal, p) - plane.offset;
}

// Either a hull in its frame, or all that is within `radius` of one, two or three points: a sphere, a
// capsule or a triangle. A box is a hull that the solid itself stores, so a solid must not be copied.
typedef struct gr_solid {
    gr_shape_type type; // GR_SHAPE_MESH for a triangle
    float radius;
    uint32_t point_count;
    gr_vec3 points[3];

    const gr_hull *hull;
    gr_frame frame;

    gr_hull box;
    gr_vec3 box_vertices[8];
    gr_plane box_planes[6]; // -X, +X, -Y, +Y, -Z, +Z
} gr_solid;

void gr_solid_place(gr_solid *solid, const gr_shape *convex, gr_transform at);

// Places a compound's child, or a convex shape as the child of itself. NULL stands for the identity.
void gr_solid_place_child(gr_solid *solid, const gr_shape *shape, uint32_t child, const gr_transform *at);

// Not for a triangle.
void gr_solid_bounds(const gr_solid *solid, gr_rounded_box *box, gr_aabb *aabb);

static inline void gr_solid_triangle(gr_solid *solid, gr_vec3 a, gr_vec3 b, gr_vec3 c) {
    solid->type = GR_SHAPE_MESH;
    solid->radius = 0.0f;
    solid->hull = NULL;
    solid->point_count = 3;
    solid->points[0] = a;
    solid->points[1] = b;
    solid->points[2] = c;
}

static inline void gr_solid_shift(gr_solid *solid, gr_vec3 shift) {
    if (solid->hull) {
        solid->frame.origin = gr_add(solid->frame.origin, shift);
    }
    for (uint32_t i = 0; i < solid->point_count; i++) {
        solid->points[i] = gr_add(solid->points[i], shift);
    }
}

static inline gr_vec3 gr_triangle_normal(const gr_vec3 *corners) {
    return gr_normalize(gr_cross(gr_sub(corners[1], corners[0]), gr_sub(corners[2], corners[0])));
}

// The point that is farthest in a direction, leaving out the radius.
gr_vec3 gr_solid_support(const gr_solid *solid, gr_vec3 direction);

// Where the solid ends along a unit direction.
static inline float gr_solid_extent(const gr_solid *solid, gr_vec3 direction) {
    return gr_dot(gr_solid_support(solid, direction), direction) + solid->radius;
}

// Where the solid starts along each of four unit directions.
gr_float4 gr_solid_starts(const gr_solid *solid, const gr_vec3x4 *directions);

gr_vec3 gr_solid_center(const gr_solid *solid);

static inline gr_plane gr_solid_plane(const gr_solid *solid, uint32_t face) {
    gr_plane local = solid->hull->planes[face];
    gr_vec3 normal = gr_frame_vector(&solid->frame, local.normal);
    return (gr_plane){normal, local.offset + gr_dot(normal, solid->frame.origin)};
}

// Of the faces that meet at a point of a hull's surface, the one that looks most nearly in a direction.
uint32_t gr_solid_face_toward(const gr_solid *solid, gr_vec3 point, gr_vec3 direction);

static inline uint32_t gr_box_face_toward(const gr_solid *box, gr_vec3 direction) {
    gr_float4 facing = gr_local4(&box->frame, gr_float4_of(direction));
    int axis = gr_largest_lane(gr_abs4(facing)) % 3;
    return 2 * (uint32_t)axis + (gr_mask_bits(facing > 0.0f) >> axis & 1);
}

// The face whose plane a point in the hull's own space is farthest in front of.
uint32_t gr_hull_farthest_face(const gr_hull *hull, gr_vec3 point);

// An edge of a hull, with the normals of the faces that meet there.
typedef struct gr_hull_edge {
    gr_vec3 start, end, left, right;
} gr_hull_edge;

// `index` counts pairs of half-edges.
static inline gr_hull_edge gr_hull_edge_at(const gr_hull *hull, uint32_t index) {
    const gr_half_edge *pair = &hull->edges[2 * index];
    return (gr_hull_edge){hull->vertices[pair[0].origin], hull->vertices[pair[1].origin],
                          hull->planes[pair[0].face].normal, hull->planes[pair[1].face].normal};
}

static inline gr_hull_edge gr_frame_edge(const gr_frame *frame, gr_hull_edge edge) {
    return (gr_hull_edge){gr_frame_point(frame, edge.start), gr_frame_point(frame, edge.end),
                          gr_frame_vector(frame, edge.left), gr_frame_vector(frame, edge.right)};
}

// Whether the edge is on the hull's outline as seen along a direction.
static inline bool gr_edge_is_outline(const gr_hull_edge *edge, gr_vec3 direction) {
    return gr_dot(edge->left, direction) * gr_dot(edge->right, direction) < 0.0f;
}

// For such an edge, the outward normal at right angles to it and the direction. As a blend of the faces'
// normals it stays one of the edge's own, where the cross product of near parallels would be noise.
static inline gr_vec3 gr_outline_normal(const gr_hull_edge *edge, gr_vec3 direction) {
    return gr_normalize(gr_add_scaled(gr_scale(edge->left, fabsf(gr_dot(edge->right, direction))),
                                      edge->right, fabsf(gr_dot(edge->left, direction))));
}

// gjk.c

typedef struct gr_core_gap {
    float distance; // between the cores, which leave out the radii; 0 if they meet
    gr_vec3 point_a, point_b;
    gr_vec3 normal; // from A to B; zero if the cores meet
} gr_core_gap;

gr_core_gap gr_gjk(const gr_solid *a, const gr_solid *b);

// Where a solid that slides first touches another.
typedef struct gr_first_touch {
    float fraction;
    gr_vec3 normal; // from the one that slides; zero if they overlap from the start
    gr_vec3 point;  // on the other, if `has_point`
    bool has_point;
} gr_first_touch;

// How a solid slides. It touches once the gap is under `tolerance`, unless it is moving away.
typedef struct gr_slide {
    gr_vec3 translation;
    float max_fraction, tolerance;
} gr_slide;

// A slides from the fraction in `touch`, at which a plane of that normal still parts them. False if they
// never touch.
bool gr_gjk_slide(const gr_solid *a, const gr_solid *b, const gr_slide *slide, gr_first_touch *touch);
