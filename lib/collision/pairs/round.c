// A sphere or a capsule against another solid. The normal joins the nearest points of their cores, unless
// those meet; then separating axes find the shortest way out.
#include "collision/pairs/pairs.h"
#include "collision/shapes/solid.h"

// Cores nearer than this give no direction to trust.
static const float CORE_TOUCH = 0.002f * GR_LINEAR_SLOP;

static void collide_points(gr_vec3 a, float radius_a, gr_vec3 b, float radius_b, gr_vec3 fallback,
                           float margin, gr_manifold *manifold) {
    float distance = gr_distance(a, b);
    gr_vec3 normal = distance > CORE_TOUCH ? gr_scale(gr_sub(b, a), 1.0f / distance) : fallback;
    gr_point_manifold(gr_add_scaled(a, normal, radius_a), normal, distance - radius_a - radius_b, margin,
                      manifold);
}

// Capsules that lie side by side touch at both ends of the stretch that they share.
static void spread_along(const gr_solid *a, const gr_solid *b, float margin, gr_manifold *manifold) {
    gr_manifold_point points[5] = {manifold->points[0]};
    uint32_t count = 1;
    for (uint32_t end = 0; end < 2; end++) {
        gr_vec3 on_a = gr_nearest_on_segment(a->points[0], a->points[1], b->points[end]);
        gr_vec3 between = gr_sub(gr_nearest_on_segment(b->points[0], b->points[1], on_a), on_a);
        float distance = gr_dot(between, manifold->normal);
        float separation = distance - a->radius - b->radius;
        if (separation <= margin && distance > GR_COSINE_OF_FLUSH * gr_length(between)) {
            gr_vec3 anchor = gr_add_scaled(on_a, manifold->normal, a->radius + 0.5f * separation);
            points[count++] = (gr_manifold_point){anchor, separation};
        }
    }
    bool ends_suffice = count == 3 && gr_min(points[1].separation, points[2].separation) <
                                          points[0].separation + GR_AXIS_BIAS;
    gr_reduce_points(points + ends_suffice, count - ends_suffice, manifold);
}

gr_vec3 gr_across_cores(const gr_solid *a, const gr_solid *b) {
    gr_vec3 along = gr_normalize(gr_sub(a->points[a->point_count - 1], a->points[0]));
    gr_vec3 across = gr_cross(along, gr_normalize(gr_sub(b->points[b->point_count - 1], b->points[0])));
    if (gr_length_squared(across) > FLT_EPSILON) {
        return gr_normalize(across);
    }
    return gr_length_squared(along) > 0.0f ? gr_perpendicular(along) : gr_v3(0.0f, 1.0f, 0.0f);
}

static void collide_capsule(const gr_solid *a, const gr_solid *b, float margin, gr_manifold *manifold) {
    gr_vec3 on_a;
    gr_vec3 on_b;
    gr_nearest_between_segments(a->points[0], a->points[1], b->points[0], b->points[b->point_count - 1],
                                &on_a, &on_b);
    collide_points(on_a, a->radius, on_b, b->radius, gr_across_cores(a, b), margin, manifold);
    if (manifold->point_count > 0 && b->point_count == 2) {
        spread_along(a, b, margin, manifold);
    }
}

static void collide_face_and_sphere(const gr_solid *hull, uint32_t face, const gr_solid *sphere, float margin,
                                    gr_manifold *manifold) {
    gr_plane plane = gr_solid_plane(hull, face);
    float height = gr_plane_distance(plane, sphere->points[0]);
    gr_point_manifold(gr_add_scaled(sphere->points[0], plane.normal, -height), plane.normal,
                      height - sphere->radius, margin, manifold);
}

static void collide_box_and_sphere(const gr_solid *box, const gr_solid *sphere, float margin,
                                   gr_manifold *manifold) {
    gr_vec3 center = gr_local_point(&box->frame, sphere->points[0]);
    gr_vec3 outside = gr_sub(center, gr_min3(gr_max3(center, box->box.bounds.min), box->box.bounds.max));
    float distance = gr_length(outside);
    if (distance <= CORE_TOUCH) {
        collide_face_and_sphere(box, gr_hull_farthest_face(box->hull, center), sphere, margin, manifold);
        return;
    }
    gr_vec3 normal = gr_frame_vector(&box->frame, gr_scale(outside, 1.0f / distance));
    gr_point_manifold(gr_add_scaled(sphere->points[0], normal, -distance), normal, distance - sphere->radius,
                      margin, manifold);
}

// Finds the point of a face's rim that is nearest, unless `point` is over the face. In the hull's own space.
static bool nearest_on_rim(const gr_hull *hull, uint32_t face, gr_vec3 point, gr_vec3 *nearest) {
    float least = FLT_MAX;
    uint32_t edge = hull->face_edges[face];
    do {
        gr_vec3 start = hull->vertices[hull->edges[edge].origin];
        gr_vec3 end = hull->vertices[hull->edges[edge ^ 1].origin];
        if (gr_dot(gr_cross(gr_sub(end, start), hull->planes[face].normal), gr_sub(point, start)) > 0.0f) {
            gr_vec3 candidate = gr_nearest_on_segment(start, end, point);
            float square = gr_length_squared(gr_sub(point, candidate));
            if (square < least) {
                least = square;
                *nearest = candidate;
            }
        }
        edge = hull->edges[edge].next;
    } while (edge != hull->face_edges[face]);
    return least < FLT_MAX;
}

// Makes the manifold and returns true if this face settles the matter: its plane keeps the sphere away, or
// it holds the hull's nearest point.
static bool try_face(const gr_solid *hull, uint32_t face, const gr_solid *sphere, gr_vec3 center,
                     float margin, gr_manifold *manifold) {
    float height = gr_plane_distance(hull->hull->planes[face], center);
    manifold->point_count = 0;
    if (height <= CORE_TOUCH || height - sphere->radius > margin) {
        return height > CORE_TOUCH;
    }
    gr_vec3 nearest = {0};
    if (!nearest_on_rim(hull->hull, face, center, &nearest)) {
        collide_face_and_sphere(hull, face, sphere, margin, manifold);
        return true;
    }
    nearest = gr_frame_point(&hull->frame, nearest);
    collide_points(nearest, 0.0f, sphere->points[0], sphere->radius, gr_v3(0.0f, 1.0f, 0.0f), margin,
                   manifold);
    float beyond = gr_dot(gr_sub(gr_solid_support(hull, manifold->normal), nearest), manifold->normal);
    return beyond < CORE_TOUCH || manifold->points[0].separation - beyond > margin;
}

static void collide_hull_and_sphere(const gr_solid *hull, const gr_solid *sphere, float margin,
                                    gr_pair_cache *cache, gr_manifold *manifold) {
    gr_vec3 center = gr_local_point(&hull->frame, sphere->points[0]);
    if (cache->kind == GR_AXIS_FACE_A && cache->index_a < hull->hull->face_count &&
        try_face(hull, cache->index_a, sphere, center, margin, manifold)) {
        return;
    }
    uint32_t face = gr_hull_farthest_face(hull->hull, center);
    if (gr_plane_distance(hull->hull->planes[face], center) <= CORE_TOUCH) {
        collide_face_and_sphere(hull, face, sphere, margin, manifold);
    } else if (!try_face(hull, face, sphere, center, margin, manifold)) {
        gr_vec3 nearest = gr_gjk(hull, sphere).point_a;
        collide_points(nearest, 0.0f, sphere->points[0], sphere->radius, gr_solid_plane(hull, face).normal,
                       margin, manifold);
        face = gr_solid_face_toward(hull, nearest, manifold->normal);
    }
    *cache = (gr_pair_cache){.kind = GR_AXIS_FACE_A, .index_a = (uint16_t)face};
}

void gr_round_manifold(const gr_polygon *face, const gr_solid *round, gr_vec3 normal, float margin,
                       gr_manifold *manifold) {
    // A face that is seen edge-on has no patch.
    const float least_cosine = 0.1f;
    manifold->normal = normal;
    manifold->point_count = 0;
    if (gr_dot(normal, face->plane.normal) > least_cosine) {
        gr_polygon patch;
        gr_solid_polygon(round, 0, &patch);
        gr_clip_manifold(&patch, round->radius, face, normal, margin, manifold);
    }
}

static void collide_hull_and_capsule(const gr_solid *hull, const gr_solid *capsule, float margin,
                                     gr_manifold *manifold) {
    gr_core_gap gap = gr_gjk(hull, capsule);
    manifold->point_count = 0;
    if (gap.distance - capsule->radius > margin) {
        return;
    }
    gr_parting axis = {.normal = gap.normal, .separation = gap.distance};
    if (gap.distance <= CORE_TOUCH) {
        axis = gr_part_hull_and_points(hull, capsule, FLT_MAX);
        gap.point_a =
            gr_add_scaled(gr_solid_support(capsule, gr_neg(axis.normal)), axis.normal, -axis.separation);
    }
    if (axis.kind == GR_AXIS_EDGES) {
        gr_hull_edge edge = gr_frame_edge(&hull->frame, gr_hull_edge_at(hull->hull, axis.index_a));
        gr_nearest_between_segments(edge.start, edge.end, capsule->points[0], capsule->points[1],
                                    &gap.point_a, &gap.point_b);
    }

    uint32_t face =
        axis.kind == GR_AXIS_FACE_A ? axis.index_a : gr_solid_face_toward(hull, gap.point_a, axis.normal);
    gr_polygon outline;
    gr_solid_polygon(hull, face, &outline);
    gr_round_manifold(&outline, capsule, axis.normal, margin, manifold);
    float separation = axis.separation - capsule->radius;
    if (fabsf(gr_least_separation(manifold) - separation) > 4.0f * GR_AXIS_BIAS) {
        gr_point_manifold(gap.point_a, axis.normal, separation, margin, manifold);
    }
}

void gr_collide_round(const gr_solid *a, const gr_solid *b, float margin, gr_pair_cache *cache,
                      gr_manifold *manifold) {
    if (a->type == GR_SHAPE_SPHERE) {
        collide_points(a->points[0], a->radius, b->points[0], b->radius, gr_v3(0.0f, 1.0f, 0.0f), margin,
                       manifold);
    } else if (a->type == GR_SHAPE_CAPSULE) {
        collide_capsule(a, b, margin, manifold);
    } else if (b->type == GR_SHAPE_CAPSULE) {
        collide_hull_and_capsule(a, b, margin, manifold);
    } else if (a->type == GR_SHAPE_BOX) {
        collide_box_and_sphere(a, b, margin, manifold);
    } else {
        collide_hull_and_sphere(a, b, margin, cache, manifold);
    }
}
