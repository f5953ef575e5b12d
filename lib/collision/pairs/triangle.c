// Taken alone, a triangle has a rim that a sliding box would run into. But it is part of a surface, and knows
// how that folds at each edge. A normal found at the rim stands only if it is a normal of the surface too,
// which is to say that no neighbour rises in its direction. Otherwise the triangle pushes along its own
// normal, on just the part of the solid that is over it, and leaves the rest to its neighbours.
#include "collision/pairs/pairs.h"

#include "asset/mesh_layout.h"
#include "asset/shapes.h"
#include "base/common.h"
#include "collision/shapes/pieces.h"
#include "collision/shapes/solid.h"

// A normal within a degree of the triangle's own is taken for it.
static const float COSINE_OF_SNAP = 0.99985f;
// The sine of the angle by which a neighbour may rise toward a normal.
static const float RISE_TOLERANCE = 0.015f;
// Ridges up to this level, under 5 degrees, are too gentle for their edges to matter.
enum { GENTLE_LEVEL = 3 };

// The side of the triangle that the solid is on.
typedef struct facet {
    gr_solid triangle; // counter-clockwise from that side
    gr_polygon outline;
    float gap;          // from its plane to the solid
    uint32_t ridges[3]; // the level of each edge; 0 if flat or a valley
} facet;

static void read_ridges(facet *f, uint32_t bends, bool back) {
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t bend = bends >> GR_BEND_BITS * (back ? 2 - i : i) & (GR_BEND_VALLEY | GR_BEND_LEVELS);
        bool valley = ((bend & GR_BEND_VALLEY) != 0) != back;
        f->ridges[i] = bend == GR_BEND_OPEN ? GR_BEND_LEVELS : valley ? 0 : bend & GR_BEND_LEVELS;
    }
}

static bool is_surface_normal(const facet *f, gr_vec3 normal) {
    const gr_vec3 *corners = f->triangle.points;
    float top = gr_solid_extent(&f->triangle, normal) - GR_AXIS_BIAS;
    const bool leads[3] = {gr_dot(corners[0], normal) >= top, gr_dot(corners[1], normal) >= top,
                           gr_dot(corners[2], normal) >= top};
    for (uint32_t i = 0; i < 3; i++) {
        // The edges that matter are the one that leads, or the two that meet at the corner that does.
        if (leads[(i + 2) % 3] && !(leads[i] && leads[(i + 1) % 3])) {
            continue;
        }
        gr_vec3 start = corners[i];
        gr_vec3 end = corners[(i + 1) % 3];
        float half_sine = gr_bend_half_sine(f->ridges[i]);
        float cosine = 1.0f - 2.0f * half_sine * half_sine;
        float outward = gr_dot(normal, gr_normalize(gr_cross(gr_sub(end, start), f->outline.plane.normal)));
        float rise =
            outward * cosine - gr_dot(normal, f->outline.plane.normal) * sqrtf(1.0f - cosine * cosine);
        if (outward > 0.0f && rise > RISE_TOLERANCE) {
            return false;
        }
    }
    return true;
}

// What lies under the triangle's plane may have got there around the rim, without touching it.
static void drop_if_much_deeper(gr_manifold *manifold, float separation) {
    if (gr_least_separation(manifold) < 4.0f * gr_min(separation, 0.0f) - GR_LINEAR_SLOP) {
        manifold->point_count = 0;
    }
}

// This and collide_hull return whether the contact is along the triangle's normal.
static bool collide_round(const facet *f, const gr_solid *round, bool one_sided, float margin,
                          gr_manifold *manifold) {
    gr_core_gap gap = gr_gjk(&f->triangle, round);
    float separation = gap.distance - round->radius;
    if (separation > margin) {
        return false;
    }
    float cosine = gr_dot(gap.normal, f->outline.plane.normal);
    bool snapped = cosine > COSINE_OF_SNAP;
    bool at_rim =
        !snapped && gap.distance > 0.0f && !(one_sided && cosine < 0.0f) && is_surface_normal(f, gap.normal);
    gr_vec3 normal = at_rim ? gap.normal : f->outline.plane.normal;
    gr_round_manifold(&f->outline, round, normal, margin, manifold);
    if ((snapped || at_rim) && fabsf(gr_least_separation(manifold) - separation) > GR_LINEAR_SLOP) {
        gr_point_manifold(gap.point_a, normal, separation, margin, manifold);
    } else if (gap.distance > 0.0f) {
        drop_if_much_deeper(manifold, separation);
    }
    return !at_rim;
}

static void collide_rim(const facet *f, const gr_solid *hull, gr_parting axis, float margin,
                        gr_manifold *manifold) {
    if (axis.kind == GR_AXIS_EDGES) {
        const gr_vec3 *corners = f->triangle.points;
        gr_hull_edge edge = gr_frame_edge(&hull->frame, gr_hull_edge_at(hull->hull, axis.index_a));
        gr_edge_manifold(edge.start, edge.end, corners[axis.index_b], corners[(axis.index_b + 1) % 3],
                         axis.normal, margin, manifold);
    } else {
        gr_polygon outline;
        gr_polygon patch;
        gr_solid_polygon(hull, axis.index_a, &outline);
        gr_solid_polygon(&f->triangle, 0, &patch);
        patch.plane = f->outline.plane;
        gr_clip_manifold(&patch, 0.0f, &outline, axis.normal, margin, manifold);
    }
    manifold->normal = gr_neg(manifold->normal);
}

static gr_vec3 deepest_vertex(const facet *f, const gr_solid *hull) {
    return gr_solid_support(hull, gr_neg(f->outline.plane.normal));
}

// Neighbouring triangles mostly meet the same face.
static void collide_face(gr_triangle_test *test, const facet *f, gr_manifold *manifold) {
    const gr_solid *hull = test->solid;
    gr_vec3 down = gr_neg(f->outline.plane.normal);
    uint32_t face = hull->type == GR_SHAPE_BOX ? gr_box_face_toward(hull, down)
                                               : gr_solid_face_toward(hull, deepest_vertex(f, hull), down);
    if (face != test->incident_face) {
        test->incident_face = face;
        gr_solid_polygon(hull, face, &test->incident);
    }
    gr_clip_manifold(&test->incident, 0.0f, &f->outline, f->outline.plane.normal, test->margin, manifold);
}

static bool collide_hull(gr_triangle_test *test, const facet *f, bool one_sided, gr_manifold *manifold) {
    const gr_solid *hull = test->solid;
    float margin = test->margin;
    float over_face = f->gap;
    bool gentle = GR_MAX(f->ridges[0], GR_MAX(f->ridges[1], f->ridges[2])) <= GENTLE_LEVEL;
    if (gentle) {
        collide_face(test, f, manifold);
        if (gr_least_separation(manifold) > -GR_LINEAR_SLOP) {
            return true;
        }
    }
    gr_parting axis = gr_part_hull_and_points(hull, &f->triangle, margin);
    if (axis.separation > margin) {
        manifold->point_count = 0;
        return false;
    }
    if (!gentle) {
        collide_face(test, f, manifold);
    }
    gr_vec3 normal = gr_neg(axis.normal);
    float cosine = gr_dot(normal, f->outline.plane.normal);
    bool flush = cosine > (axis.kind == GR_AXIS_EDGES ? GR_COSINE_OF_FLUSH : COSINE_OF_SNAP) &&
                 manifold->point_count > 0;
    if (flush || axis.separation <= over_face + GR_AXIS_BIAS) {
        if (manifold->point_count == 0 && gr_max(over_face, axis.separation) < 0.0f) {
            // A sliver's lowest face may be seen edge-on, and leave no patch.
            gr_point_manifold(gr_add_scaled(deepest_vertex(f, hull), f->outline.plane.normal, -over_face),
                              f->outline.plane.normal, over_face, margin, manifold);
        }
        return true;
    }
    if ((one_sided && cosine < 0.0f) || !is_surface_normal(f, normal)) {
        drop_if_much_deeper(manifold, axis.separation);
        return true;
    }
    collide_rim(f, hull, axis, margin, manifold);
    return false;
}

// A rod or a plate that has run a surface through has its lowest face far behind, where no triangle may push
// on it. The ball inside it then stands for it, or it would slide on through.
__attribute__((cold)) static void hold_center(const facet *f, const gr_solid *hull, float margin,
                                              gr_manifold *manifold) {
    gr_solid ball;
    ball.points[0] = gr_solid_center(hull);
    float height = gr_plane_distance(f->outline.plane, ball.points[0]);
    if (height >= 0.0f && height < -f->gap) {
        ball.type = GR_SHAPE_SPHERE;
        ball.radius = gr_shape_inner_sphere(&(gr_shape){GR_SHAPE_HULL, .hull = hull->hull}).radius;
        ball.point_count = 1;
        ball.hull = NULL;
        gr_round_manifold(&f->outline, &ball, f->outline.plane.normal, margin, manifold);
    }
}

// A bit for each triangle that lies wholly more than `margin` in front of one of a hull's faces.
static uint32_t parted_by_faces(const gr_hull *hull, const gr_vec3x4 *p, gr_vec3 center, float margin) {
    gr_int4 parted = {0};
    for (const gr_plane *plane = hull->planes; plane < hull->planes + hull->face_count; plane++) {
        parted |= gr_least_of(gr_dot4(p[0], plane->normal), gr_dot4(p[1], plane->normal),
                              gr_dot4(p[2], plane->normal)) > margin - gr_plane_distance(*plane, center);
    }
    return gr_mask_bits(parted);
}

// A bit for each triangle that is parted from a hull along the line from its middle to the hull's
// centre. That is a good axis for a hull of many faces, which is likely to be rounded.
static uint32_t parted_toward_center(const gr_triangle_test *test, const gr_triangles *triangles,
                                     gr_vec3 center) {
    const gr_vec3x4 *p = triangles->corners;
    gr_vec3x4 middle = gr_scale_x4(gr_add_x4(gr_add_x4(p[0], p[1]), p[2]), gr_splat4(1.0f / 3.0f));
    gr_vec3x4 axes = gr_normalize_x4(gr_sub_x4(gr_splat_vector(center), middle));
    gr_float4 ends = gr_most_of(gr_dot_x4(axes, p[0]), gr_dot_x4(axes, p[1]), gr_dot_x4(axes, p[2]));
    return gr_mask_bits(gr_solid_starts(test->solid, &axes) - ends > test->margin);
}

uint32_t gr_sieve_triangles(const gr_triangle_test *test, const gr_triangles *triangles,
                            gr_facing_planes *facing) {
    const gr_solid *solid = test->solid;
    const gr_rounded_box *box = test->box;
    // More faces than this are quicker to try on one triangle at a time, for the few that are left.
    enum { FEW_FACES = 16 };
    gr_vec3x4 p[3];
    gr_localize_triangles(&box->frame, triangles, p);
    uint32_t lanes = gr_triangle_lanes(triangles) &
                     gr_mask_bits(gr_squares_beyond(p, box->half) <= box->radius * box->radius);
    if (lanes == 0) {
        return 0;
    }

    gr_vec3 center = gr_solid_center(solid);
    bool is_rounded = solid->type == GR_SHAPE_HULL && solid->hull->face_count > FEW_FACES;
    if (is_rounded && (lanes &= ~parted_toward_center(test, triangles, center)) == 0) {
        return 0;
    }
    gr_plane4 planes = gr_triangle_planes(triangles);
    facing->turned = 0;
    if (test->surface->type != GR_SHAPE_HEIGHTFIELD) {
        gr_int4 behind =
            gr_dot_x4(gr_sub_x4(gr_splat_vector(center), triangles->corners[0]), planes.normal) < 0.0f;
        gr_float4 side = gr_pick4(behind, gr_splat4(-1.0f), gr_splat4(1.0f));
        planes = (gr_plane4){gr_scale_x4(planes.normal, side), planes.offset * side};
        facing->turned = gr_mask_bits(behind);
    }
    facing->planes = planes;
    facing->gaps = gr_solid_starts(solid, &planes.normal) - planes.offset;
    lanes &= gr_mask_bits((facing->gaps <= test->margin) & (gr_dot_x4(planes.normal, planes.normal) > 0.5f));
    if (lanes != 0 && solid->type == GR_SHAPE_HULL && !is_rounded) {
        lanes &= ~parted_by_faces(solid->hull, p, gr_aabb_center(solid->hull->bounds), test->margin);
    }
    return lanes;
}

gr_touch gr_collide_triangle(gr_triangle_test *test, const gr_triangles *triangles,
                             const gr_facing_planes *facing, int lane, gr_manifold *manifold) {
    bool one_sided = test->surface->type == GR_SHAPE_HEIGHTFIELD;
    bool back = facing->turned >> lane & 1;
    const gr_vec3x4 *a = &triangles->corners[0];
    const gr_vec3x4 *b = &triangles->corners[back ? 2 : 1];
    const gr_vec3x4 *c = &triangles->corners[back ? 1 : 2];
    facet f;
    gr_solid_triangle(&f.triangle, gr_lane_x4(a, lane), gr_lane_x4(b, lane), gr_lane_x4(c, lane));
    f.outline.plane = (gr_plane){gr_lane_x4(&facing->planes.normal, lane), facing->planes.offset[lane]};
    f.outline.count = 3;
    f.outline.corners[0] = (gr_vec3x4){{a->x[lane], b->x[lane], c->x[lane], a->x[lane]},
                                       {a->y[lane], b->y[lane], c->y[lane], a->y[lane]},
                                       {a->z[lane], b->z[lane], c->z[lane], a->z[lane]}};
    f.gap = facing->gaps[lane];
    read_ridges(&f, gr_surface_bends(test->surface, triangles->indices[lane]), back);
    manifold->point_count = 0;
    bool on_face = test->solid->hull ? collide_hull(test, &f, one_sided, manifold)
                                     : collide_round(&f, test->solid, one_sided, test->margin, manifold);
    if (manifold->point_count == 0 && test->solid->hull && f.gap < 0.0f) {
        hold_center(&f, test->solid, test->margin, manifold);
        on_face = true;
    }
    return !on_face ? GR_TOUCH_RIM : back ? GR_TOUCH_BACK : GR_TOUCH_FRONT;
}
