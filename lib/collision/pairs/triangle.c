// Taken alone, a triangle has a rim that a sliding box would run into. But it is part of a surface, and knows
// how that folds at each edge. A normal found at the rim stands only if it is a normal of the surface too,
// which is to say that no neighbour rises in its direction. Otherwise the triangle pushes along its own
// normal, on just the part of the solid that is over it, and leaves the rest to its neighbours.
#include "collision/pairs/pairs.h"

#include "asset/mesh_layout.h"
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
    gr_plane plane;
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
        float outward = gr_dot(normal, gr_normalize(gr_cross(gr_sub(end, start), f->plane.normal)));
        float rise = outward * cosine - gr_dot(normal, f->plane.normal) * sqrtf(1.0f - cosine * cosine);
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
    float cosine = gr_dot(gap.normal, f->plane.normal);
    bool snapped = cosine > COSINE_OF_SNAP;
    bool at_rim =
        !snapped && gap.distance > 0.0f && !(one_sided && cosine < 0.0f) && is_surface_normal(f, gap.normal);
    gr_vec3 normal = at_rim ? gap.normal : f->plane.normal;
    gr_round_manifold(&f->outline, f->plane, round, normal, margin, manifold);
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
        gr_clip_polygon(&patch, &outline, axis.normal);
        gr_patch_manifold(&patch, 0.0f, gr_solid_plane(hull, axis.index_a), axis.normal, margin, manifold);
    }
    manifold->normal = gr_neg(manifold->normal);
}

static bool collide_hull(const facet *f, const gr_solid *hull, gr_vec3 deepest, bool one_sided, float margin,
                         gr_manifold *manifold) {
    gr_face_manifold(&f->outline, f->plane, hull, deepest, margin, manifold);
    bool gentle = GR_MAX(f->ridges[0], GR_MAX(f->ridges[1], f->ridges[2])) <= GENTLE_LEVEL;
    float over_face = gr_plane_distance(f->plane, deepest);
    if (gentle && gr_least_separation(manifold) > -GR_LINEAR_SLOP) {
        return true;
    }

    gr_parting axis = gr_part_hull_and_points(hull, &f->triangle, margin);
    if (axis.separation > margin) {
        manifold->point_count = 0;
        return false;
    }
    gr_vec3 normal = gr_neg(axis.normal);
    float cosine = gr_dot(normal, f->plane.normal);
    bool flush = cosine > (axis.kind == GR_AXIS_EDGES ? GR_COSINE_OF_FLUSH : COSINE_OF_SNAP) &&
                 manifold->point_count > 0;
    if (flush || axis.separation <= over_face + GR_AXIS_BIAS) {
        if (manifold->point_count == 0 && gr_max(over_face, axis.separation) < 0.0f) {
            // A sliver's lowest face may be seen edge-on, and leave no patch.
            gr_point_manifold(gr_add_scaled(deepest, f->plane.normal, -over_face), f->plane.normal, over_face,
                              margin, manifold);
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

// A bit for each triangle that lies wholly more than `margin` in front of one of a hull's faces.
static uint32_t parted_by_faces(const gr_hull *hull, const gr_vec3x4 *p, gr_vec3 center, float margin) {
    gr_int4 parted = {0};
    for (const gr_plane *plane = hull->planes; plane < hull->planes + hull->face_count; plane++) {
        parted |= gr_least_of(gr_dot4(p[0], plane->normal), gr_dot4(p[1], plane->normal),
                              gr_dot4(p[2], plane->normal)) > margin - gr_plane_distance(*plane, center);
    }
    return gr_mask_bits(parted);
}

uint32_t gr_sieve_triangles(const gr_shape *surface, const gr_triangles *triangles, const gr_solid *solid,
                            const gr_rounded_box *box, float margin) {
    // More faces than this are quicker to try on one triangle at a time, for the few that are left.
    enum { FEW_FACES = 16 };
    gr_vec3x4 p[3];
    gr_localize_triangles(&box->frame, triangles, p);
    gr_vec3 half = box->half;
    gr_vec3x4 beyond = {
        gr_max4(gr_least_of(p[0].x, p[1].x, p[2].x), -gr_most_of(p[0].x, p[1].x, p[2].x)) - half.x,
        gr_max4(gr_least_of(p[0].y, p[1].y, p[2].y), -gr_most_of(p[0].y, p[1].y, p[2].y)) - half.y,
        gr_max4(gr_least_of(p[0].z, p[1].z, p[2].z), -gr_most_of(p[0].z, p[1].z, p[2].z)) - half.z};
    gr_float4 zero = gr_splat4(0.0f);
    beyond = (gr_vec3x4){gr_max4(beyond.x, zero), gr_max4(beyond.y, zero), gr_max4(beyond.z, zero)};
    uint32_t lanes =
        gr_triangle_lanes(triangles) & gr_mask_bits(gr_dot_x4(beyond, beyond) <= box->radius * box->radius);
    if (lanes == 0) {
        return 0;
    }

    gr_plane4 planes = gr_triangle_planes(triangles);
    if (surface->type != GR_SHAPE_HEIGHTFIELD) {
        gr_float4 side =
            gr_times_sign4(gr_splat4(1.0f), gr_dot4(planes.normal, gr_solid_center(solid)) - planes.offset);
        planes = (gr_plane4){gr_scale_x4(planes.normal, side), planes.offset * side};
    }
    lanes &= gr_mask_bits(gr_solid_starts(solid, &planes.normal) - planes.offset <= margin);
    if (lanes != 0 && solid->type == GR_SHAPE_HULL && solid->hull->face_count <= FEW_FACES) {
        lanes &= ~parted_by_faces(solid->hull, p, gr_aabb_center(solid->hull->bounds), margin);
    }
    return lanes;
}

gr_touch gr_collide_triangle(const gr_shape *surface, uint32_t index, const gr_solid *triangle,
                             const gr_solid *solid, float margin, gr_manifold *manifold) {
    const gr_vec3 *corners = triangle->points;
    bool one_sided = surface->type == GR_SHAPE_HEIGHTFIELD;
    gr_vec3 normal = gr_triangle_normal(corners);
    bool back = !one_sided && gr_dot(normal, gr_sub(gr_solid_center(solid), corners[0])) < 0.0f;

    facet f;
    f.plane.normal = back ? gr_neg(normal) : normal;
    f.plane.offset = gr_dot(f.plane.normal, corners[0]);
    gr_vec3 deepest = gr_solid_support(solid, gr_neg(f.plane.normal));
    manifold->point_count = 0;
    if (gr_plane_distance(f.plane, deepest) - solid->radius > margin || gr_length_squared(normal) == 0.0f) {
        return GR_TOUCH_FRONT;
    }
    gr_solid_triangle(&f.triangle, corners[0], corners[back ? 2 : 1], corners[back ? 1 : 2]);
    gr_solid_polygon(&f.triangle, 0, &f.outline);
    read_ridges(&f, gr_surface_bends(surface, index), back);
    bool on_face = solid->hull ? collide_hull(&f, solid, deepest, one_sided, margin, manifold)
                               : collide_round(&f, solid, one_sided, margin, manifold);
    return !on_face ? GR_TOUCH_RIM : back ? GR_TOUCH_BACK : GR_TOUCH_FRONT;
}
