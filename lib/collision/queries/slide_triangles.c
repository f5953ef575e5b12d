#include "collision/queries/slides.h"

gr_slider gr_slider_of(const gr_rounded_box *swept, gr_vec3 translation) {
    gr_slider slider = {.frame = swept->frame,
                        .half = gr_add(swept->half, gr_splat(swept->radius)),
                        .radius = swept->radius,
                        .is_ball = gr_largest(swept->half) == 0.0f};
    if (!slider.is_ball) {
        slider.way = gr_local_vector(&slider.frame, translation);
    } else if (gr_length_squared(translation) > FLT_MIN) {
        gr_vec3 forward = gr_normalize(translation);
        gr_vec3 right = gr_perpendicular(forward);
        slider.frame.axes = gr_mat3_columns(right, gr_cross(forward, right), forward);
        slider.way.z = gr_dot(translation, forward);
    }
    return slider;
}

static gr_vec3x4 pick(gr_int4 mask, gr_vec3x4 yes, gr_vec3x4 no) {
    return (gr_vec3x4){gr_pick4(mask, yes.x, no.x), gr_pick4(mask, yes.y, no.y), gr_pick4(mask, yes.z, no.z)};
}

// The lanes whose triangle comes within a radius of the origin.
static gr_int4 are_within(const gr_vec3x4 *p, float radius) {
    gr_vec3x4 normal = gr_cross_x4(gr_sub_x4(p[1], p[0]), gr_sub_x4(p[2], p[0]));
    gr_float4 height = gr_dot_x4(normal, p[0]);
    gr_float4 area = gr_dot_x4(normal, normal);
    gr_int4 near_plane = height * height <= radius * radius * area;
    if (gr_mask_bits(near_plane) == 0) {
        return near_plane;
    }
    gr_int4 over_face = near_plane & (area > 0.0f);
    gr_int4 near_rim = {0};
    for (int k = 0, before = 2; k < 3; before = k++) {
        gr_vec3x4 edge = gr_sub_x4(p[k], p[before]);
        gr_float4 share = gr_clamp4(gr_dot_x4(p[k], edge) / (gr_dot_x4(edge, edge) + FLT_MIN),
                                    gr_splat4(0.0f), gr_splat4(1.0f));
        gr_vec3x4 nearest = gr_sub_x4(p[k], gr_scale_x4(edge, share));
        near_rim |= gr_dot_x4(nearest, nearest) <= radius * radius;
        over_face &= gr_dot_x4(gr_cross_x4(p[k], edge), normal) >= 0.0f;
    }
    return over_face | near_rim;
}

// A ball comes down the Z axis, and meets a point (x, y, z) when its centre is at z - sqrt(r^2 - x^2 - y^2).
// This finds the point of each triangle for which that is least, as a milling machine's drop cutter does. It
// returns where the centre then is, or infinity, and the way from there to the point.
static gr_float4 drop_ball(const gr_vec3x4 *p, float radius, gr_vec3x4 *way) {
    // On the face, the point lies a radius along the normal.
    gr_vec3x4 normal = gr_normalize_x4(gr_cross_x4(gr_sub_x4(p[1], p[0]), gr_sub_x4(p[2], p[0])));
    *way = gr_scale_x4(normal, gr_times_sign4(gr_splat4(radius), normal.z));
    gr_float4 x[3] = {p[0].x - way->x, p[1].x - way->x, p[2].x - way->x};
    gr_float4 y[3] = {p[0].y - way->y, p[1].y - way->y, p[2].y - way->y};
    gr_float4 u = x[1] * y[2] - y[1] * x[2];
    gr_float4 v = x[2] * y[0] - y[2] * x[0];
    gr_float4 w = x[0] * y[1] - y[0] * x[1];
    gr_int4 on_face = (gr_least_of(u, v, w) > 0.0f) | (gr_most_of(u, v, w) < 0.0f);
    gr_float4 best =
        gr_pick4(on_face, (u * p[0].z + v * p[1].z + w * p[2].z) / (u + v + w) - way->z, gr_splat4(INFINITY));

    // The upright plane through an edge cuts a circle from the ball, to which the edge is a tangent.
    for (int k = 0, before = 2; k < 3; before = k++) {
        gr_vec3x4 edge = gr_sub_x4(p[k], p[before]);
        gr_float4 flat = edge.x * edge.x + edge.y * edge.y;
        gr_float4 sideways = p[k].x * edge.y - p[k].y * edge.x;
        gr_float4 circle = gr_max4(radius * radius * flat - sideways * sideways, gr_splat4(0.0f));
        gr_float4 lead = edge.z * gr_sqrt4(circle / (flat + edge.z * edge.z + FLT_MIN));
        gr_float4 share = (p[k].x * edge.x + p[k].y * edge.y + lead) / flat;
        gr_vec3x4 point =
            gr_sub_x4(p[k], gr_scale_x4(edge, gr_clamp4(share, gr_splat4(0.0f), gr_splat4(1.0f))));
        gr_float4 room = radius * radius - (point.x * point.x + point.y * point.y);
        gr_float4 depth = gr_sqrt4(gr_max4(room, gr_splat4(0.0f)));
        gr_int4 sooner = ~on_face & (room >= 0.0f) & (point.z - depth < best);
        best = gr_pick4(sooner, point.z - depth, best);
        *way = pick(sooner, (gr_vec3x4){point.x, point.y, depth}, *way);
    }
    return best;
}

static uint32_t slide_ball(const gr_slider *ball, const gr_vec3x4 *p, float max_fraction,
                           gr_triangle_touches *touches) {
    float radius = ball->half.x;
    float length = ball->way.z * max_fraction;
    gr_float4 aside_x =
        gr_clamp4(gr_splat4(0.0f), gr_least_of(p[0].x, p[1].x, p[2].x), gr_most_of(p[0].x, p[1].x, p[2].x));
    gr_float4 aside_y =
        gr_clamp4(gr_splat4(0.0f), gr_least_of(p[0].y, p[1].y, p[2].y), gr_most_of(p[0].y, p[1].y, p[2].y));
    gr_float4 ahead = gr_max4(gr_least_of(p[0].z, p[1].z, p[2].z) - length, gr_splat4(0.0f));
    if (gr_mask_bits(aside_x * aside_x + aside_y * aside_y + ahead * ahead <= radius * radius) == 0) {
        return 0;
    }
    gr_int4 ahead_of_start = {0};
    gr_int4 behind = ~ahead_of_start;
    *touches = (gr_triangle_touches){0};
    if (ball->way.z > 0.0f) {
        gr_float4 travel = drop_ball(p, radius, &touches->normals);
        behind = travel <= 0.0f;
        // A ball that starts where an earlier slide left it may, by rounding, neither be within nor touch
        // ahead.
        ahead_of_start = (travel > -0.001f * radius) & (travel <= length);
        touches->fractions = gr_max4(travel, gr_splat4(0.0f)) / ball->way.z;
        touches->normals = pick(behind, gr_splat_vector(gr_splat(0.0f)), touches->normals);
    }
    return gr_mask_bits(gr_mask_bits(behind) ? ahead_of_start | (behind & are_within(p, radius))
                                             : ahead_of_start);
}

// The thirteen axes of a box and a triangle: the box's own, the triangle's normal, and each edge across the
// box's.
typedef struct axis_search {
    gr_float4 enter, leave;
    gr_float4 enters[13];
} axis_search;

// The triangles span from `a` to `b` along the axis, either way round.
GR_ALWAYS_INLINE void try_axis(axis_search *s, int axis, gr_float4 a, gr_float4 b, gr_float4 reach,
                               gr_float4 speed) {
    gr_axis_passage passage = gr_pass_axis(0.5f * (a + b), 0.5f * gr_abs4(b - a) + reach, speed);
    s->enters[axis] = passage.enter;
    s->enter = gr_max4(passage.enter, s->enter);
    s->leave = gr_min4(passage.leave, s->leave);
}

static gr_vec3 axis_in_lane(const gr_vec3x4 *p, int lane, int axis) {
    const gr_vec3 corners[3] = {gr_lane_x4(&p[0], lane), gr_lane_x4(&p[1], lane), gr_lane_x4(&p[2], lane)};
    if (axis == 3) {
        return gr_cross(gr_sub(corners[1], corners[0]), gr_sub(corners[2], corners[0]));
    }
    int own = axis < 3 ? axis : (axis - 4) % 3;
    gr_vec3 unit = {(float)(own == 0), (float)(own == 1), (float)(own == 2)};
    return axis < 3 ? unit
                    : gr_cross(unit, gr_sub(corners[((axis - 4) / 3 + 1) % 3], corners[(axis - 4) / 3]));
}

static void name_axes(const gr_slider *box, const gr_vec3x4 *p, const axis_search *s, uint32_t lanes,
                      gr_vec3x4 *normals) {
    *normals = gr_splat_vector(gr_splat(0.0f));
    for (lanes &= gr_mask_bits(s->enter > 0.0f); lanes != 0; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        int axis = 0;
        while (axis < 12 && s->enters[axis][lane] != s->enter[lane]) {
            axis++;
        }
        gr_vec3 normal = axis_in_lane(p, lane, axis);
        normal = gr_dot(normal, box->way) < 0.0f ? gr_neg(normal) : normal;
        normals->x[lane] = normal.x;
        normals->y[lane] = normal.y;
        normals->z[lane] = normal.z;
    }
}

static uint32_t slide_box(const gr_slider *box, const gr_vec3x4 *p, float max_fraction,
                          gr_triangle_touches *touches) {
    gr_vec3x4 half = gr_splat_vector(box->half);
    gr_vec3x4 way = gr_splat_vector(box->way);
    axis_search s;
    s.enter = gr_splat4(0.0f);
    s.leave = gr_splat4(max_fraction);
    try_axis(&s, 0, gr_least_of(p[0].x, p[1].x, p[2].x), gr_most_of(p[0].x, p[1].x, p[2].x), half.x, way.x);
    try_axis(&s, 1, gr_least_of(p[0].y, p[1].y, p[2].y), gr_most_of(p[0].y, p[1].y, p[2].y), half.y, way.y);
    try_axis(&s, 2, gr_least_of(p[0].z, p[1].z, p[2].z), gr_most_of(p[0].z, p[1].z, p[2].z), half.z, way.z);
    if (gr_mask_bits(s.enter <= s.leave) == 0) {
        return 0;
    }
    half = gr_splat_vector(gr_sub(box->half, gr_splat(box->radius)));
    // A sliver's normal is mostly rounding, but any direction is a fair axis if all the corners are measured.
    gr_vec3x4 n = gr_cross_x4(gr_sub_x4(p[1], p[0]), gr_sub_x4(p[2], p[0]));
    gr_float4 heights[3] = {gr_dot_x4(n, p[0]), gr_dot_x4(n, p[1]), gr_dot_x4(n, p[2])};
    try_axis(&s, 3, gr_least_of(heights[0], heights[1], heights[2]),
             gr_most_of(heights[0], heights[1], heights[2]),
             gr_dot_x4((gr_vec3x4){gr_abs4(n.x), gr_abs4(n.y), gr_abs4(n.z)}, half) +
                 gr_sqrt4(gr_dot_x4(n, n)) * box->radius,
             gr_dot_x4(n, way));
    for (int k = 0; k < 3; k++) {
        if (gr_mask_bits(s.enter <= s.leave) == 0) {
            return 0;
        }
        gr_vec3x4 edge = gr_sub_x4(p[k == 2 ? 0 : k + 1], p[k]);
        gr_vec3x4 size = {gr_abs4(edge.x), gr_abs4(edge.y), gr_abs4(edge.z)};
        gr_vec3x4 on_edge = gr_cross_x4(edge, p[k]);
        gr_vec3x4 opposite = gr_cross_x4(edge, p[k == 0 ? 2 : k - 1]);
        gr_vec3x4 speed = gr_cross_x4(edge, way);
        gr_vec3x4 reach = {size.y * half.z + size.z * half.y, size.z * half.x + size.x * half.z,
                           size.x * half.y + size.y * half.x};
        if (box->radius > 0.0f) {
            gr_vec3x4 square = {edge.x * edge.x, edge.y * edge.y, edge.z * edge.z};
            gr_vec3x4 lengths = {gr_sqrt4(square.y + square.z), gr_sqrt4(square.z + square.x),
                                 gr_sqrt4(square.x + square.y)};
            reach = gr_add_x4(reach, gr_scale_x4(lengths, gr_splat4(box->radius)));
        }
        try_axis(&s, 4 + 3 * k, on_edge.x, opposite.x, reach.x, speed.x);
        try_axis(&s, 5 + 3 * k, on_edge.y, opposite.y, reach.y, speed.y);
        try_axis(&s, 6 + 3 * k, on_edge.z, opposite.z, reach.z, speed.z);
    }
    uint32_t lanes = gr_mask_bits(s.enter <= s.leave);
    touches->fractions = s.enter;
    name_axes(box, p, &s, lanes, &touches->normals);
    return lanes;
}

uint32_t gr_slide_at_triangles(const gr_slider *slider, const gr_triangles *triangles, float max_fraction,
                               gr_triangle_touches *touches) {
    gr_vec3x4 corners[3];
    gr_localize_triangles(&slider->frame, triangles, corners);
    return (slider->is_ball ? slide_ball(slider, corners, max_fraction, touches)
                            : slide_box(slider, corners, max_fraction, touches)) &
           gr_triangle_lanes(triangles);
}
