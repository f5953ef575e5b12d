// Rays against each kind of shape, in the shape's own space.
#include "asset/shapes.h"
#include "base/common.h"
#include "collision/queries/queries.h"
#include "collision/trees/mesh_walk.h"

enum { MIN_BUNDLE = 4, NEARBY_TRIANGLES = 48 };

// Triangles are tested as they look down the ray (after Woop, Benthin and Wald, "Watertight Ray/Triangle
// Intersection", 2013). Two that share an edge compute the very same area for it, with opposite signs, so no
// ray slips between them.
typedef struct caster {
    gr_probe probe;
    gr_vec3 right, up, forward; // `forward` turns an offset into a fraction
    bool any, found;
    gr_shape_hit hit;
} caster;

static void aim(caster *c) {
    gr_vec3 way = c->probe.translation;
    c->forward = gr_scale(way, 1.0f / gr_dot(way, way));
    c->right = fabsf(way.x) > fabsf(way.z) ? gr_v3(-way.y, way.x, 0.0f) : gr_v3(0.0f, -way.z, way.y);
    c->up = gr_cross(c->forward, c->right);
}

static void record(caster *c, float fraction, gr_vec3 normal, int32_t child, int32_t triangle) {
    c->hit = (gr_shape_hit){.fraction = fraction, .normal = normal, .child = child, .triangle = triangle};
    c->probe.max_fraction = c->any ? -1.0f : fraction;
    c->found = true;
}

static inline gr_vec3x4 gather(const gr_vec3 *const p[4]) {
    return (gr_vec3x4){{p[0]->x, p[1]->x, p[2]->x, p[3]->x},
                       {p[0]->y, p[1]->y, p[2]->y, p[3]->y},
                       {p[0]->z, p[1]->z, p[2]->z, p[3]->z}};
}

// Takes the three corners of four triangles. Returns the lane that is hit first, or GR_NONE.
static inline __attribute__((always_inline)) int cast_at_triangles(const caster *c, const gr_vec3x4 *corners,
                                                                   float *fraction) {
    gr_float4 x[3];
    gr_float4 y[3];
    gr_vec3x4 offsets[3];
#pragma GCC unroll 4
    for (int k = 0; k < 3; k++) {
        offsets[k] = (gr_vec3x4){corners[k].x - c->probe.center.x, corners[k].y - c->probe.center.y,
                                 corners[k].z - c->probe.center.z};
        x[k] = gr_dot4(offsets[k], c->right);
        y[k] = gr_dot4(offsets[k], c->up);
    }
    gr_float4 u = x[1] * y[2] - y[1] * x[2];
    gr_float4 v = x[2] * y[0] - y[2] * x[0];
    gr_float4 w = x[0] * y[1] - y[0] * x[1];
    gr_int4 inside = (gr_min4(u, gr_min4(v, w)) >= 0.0f) | (gr_max4(u, gr_max4(v, w)) <= 0.0f);
    if (gr_mask_bits(inside) == 0) {
        return GR_NONE;
    }
    // A triangle that is seen edge-on gives no number, and fails both comparisons.
    gr_float4 fractions = (u * gr_dot4(offsets[0], c->forward) + v * gr_dot4(offsets[1], c->forward) +
                           w * gr_dot4(offsets[2], c->forward)) /
                          (u + v + w);
    gr_int4 hit = inside & (fractions >= 0.0f) & (fractions <= c->probe.max_fraction);
    if (gr_mask_bits(hit) == 0) {
        return GR_NONE;
    }
    int lane =
        gr_largest_lane((gr_float4)gr_select4(hit, (gr_int4)-fractions, (gr_int4)gr_splat4(-INFINITY)));
    *fraction = fractions[lane];
    return lane;
}

static void record_triangle(caster *c, float fraction, gr_vec3 normal, uint32_t triangle) {
    record(c, fraction, gr_dot(normal, c->forward) > 0.0f ? gr_neg(normal) : normal, GR_NONE,
           (int32_t)triangle);
}

static void cast_at_mesh(caster *c, const gr_mesh_tree *tree) {
    gr_mesh_walk walk;
    gr_mesh_walk_start(&walk, tree, &c->probe);
    for (uint32_t leaf; (leaf = gr_mesh_walk_next(&walk, c->probe.max_fraction)) != 0;) {
        uint32_t last = gr_mesh_child_index(leaf) + gr_mesh_child_triangles(leaf) - 1;
        for (uint32_t first = gr_mesh_child_index(leaf); first <= last; first += 4) {
            const gr_vec3 *corners[3][4];
#pragma GCC unroll 4
            for (uint32_t lane = 0; lane < 4; lane++) {
                gr_mesh_triangle triangle = tree->triangles[GR_MIN(first + lane, last)];
#pragma GCC unroll 4
                for (int k = 0; k < 3; k++) {
                    corners[k][lane] = &tree->vertices[gr_mesh_corner(triangle, k)];
                }
            }
            const gr_vec3x4 lanes[3] = {gather(corners[0]), gather(corners[1]), gather(corners[2])};
            float fraction = 0.0f;
            int lane = cast_at_triangles(c, lanes, &fraction);
            if (lane != GR_NONE) {
                const gr_vec3 hit[3] = {*corners[0][lane], *corners[1][lane], *corners[2][lane]};
                record_triangle(c, fraction, gr_triangle_normal(hit), GR_MIN(first + (uint32_t)lane, last));
            }
        }
    }
}

static void cast_at_lone_triangle(caster *c, const gr_convex_part *piece) {
    const gr_vec3 *p = piece->solid.points;
    const gr_vec3x4 corners[3] = {gr_splat_vector(p[0]), gr_splat_vector(p[1]), gr_splat_vector(p[2])};
    float fraction = 0.0f;
    if (cast_at_triangles(c, corners, &fraction) != GR_NONE) {
        record_triangle(c, fraction, gr_triangle_normal(p), (uint32_t)piece->triangle);
    }
}

// The fraction at which a ray enters a sphere about the origin, or -1. Working from the point of nearest
// approach keeps the precision of a ray that starts far away.
static float enter_sphere(gr_vec3 start, gr_vec3 way, float radius) {
    float square = gr_dot(way, way);
    if (square == 0.0f) {
        return -1.0f;
    }
    float nearest = -gr_dot(start, way) / square;
    float inside = radius * radius - gr_length_squared(gr_add_scaled(start, way, nearest));
    return inside < 0.0f ? -1.0f : nearest - sqrtf(inside / square);
}

static void cast_at_round(caster *c, const gr_convex_part *piece) {
    const gr_solid *solid = &piece->solid;
    gr_vec3 start = gr_sub(c->probe.center, solid->points[0]);
    gr_vec3 way = c->probe.translation;
    gr_vec3 core = gr_sub(solid->points[solid->point_count - 1], solid->points[0]);
    gr_vec3 axis = gr_normalize(core);
    float length = gr_dot(core, axis);

    // The ray enters the endless cylinder, or starts in it, either beside the core or beyond one end's
    // sphere.
    gr_vec3 across = gr_add_scaled(start, axis, -gr_dot(start, axis));
    float fraction = enter_sphere(across, gr_add_scaled(way, axis, -gr_dot(way, axis)), solid->radius);
    float along = gr_dot(gr_add_scaled(start, way, gr_max(fraction, 0.0f)), axis);
    gr_vec3 center = gr_scale(axis, gr_clamp(along, 0.0f, length));
    if (along < 0.0f || along > length) {
        fraction = enter_sphere(gr_sub(start, center), way, solid->radius);
    }
    if (fraction >= 0.0f && fraction <= c->probe.max_fraction) {
        record(c, fraction, gr_normalize(gr_sub(gr_add_scaled(start, way, fraction), center)), piece->child,
               GR_NONE);
    }
}

static void cast_at_hull(caster *c, const gr_solid *solid, int32_t child) {
    gr_vec3 start = gr_local_point(&solid->frame, c->probe.center);
    gr_vec3 way = gr_local_vector(&solid->frame, c->probe.translation);
    float enter = -FLT_MIN;
    float leave = c->probe.max_fraction;
    uint32_t entry = 0;
    for (uint32_t face = 0; face < solid->hull->face_count && enter <= leave; face++) {
        float height = gr_plane_distance(solid->hull->planes[face], start);
        float descent = -gr_dot(solid->hull->planes[face].normal, way);
        if (descent > 0.0f && height > enter * descent) {
            enter = height / descent;
            entry = face;
        } else if (descent <= 0.0f && height > leave * descent) {
            leave = height > 0.0f ? -1.0f : height / descent;
        }
    }
    if (enter >= 0.0f && enter <= leave) {
        record(c, enter, gr_solid_plane(solid, entry).normal, child, GR_NONE);
    }
}

static void cast_at_piece(void *context, const gr_convex_part *piece) {
    if (piece->triangle != GR_NONE) {
        cast_at_lone_triangle(context, piece);
    } else if (piece->solid.hull) {
        cast_at_hull(context, &piece->solid, piece->child);
    } else {
        cast_at_round(context, piece);
    }
}

// The few triangles of a surface that a bundle of rays could hit, ready for each ray in turn.
typedef struct nearby {
    gr_probe probe;
    uint32_t count;
    gr_vec3x4 corners[NEARBY_TRIANGLES / 4][3];
    gr_vec3 normals[NEARBY_TRIANGLES];
    uint32_t triangles[NEARBY_TRIANGLES];
} nearby;

static void keep_triangle(void *context, const gr_convex_part *piece) {
    nearby *near = context;
    if (near->count == NEARBY_TRIANGLES) {
        near->probe.max_fraction = -1.0f;
        return;
    }
    uint32_t lane = near->count % 4;
    for (int k = 0; k < 3; k++) {
        gr_vec3x4 *corner = &near->corners[near->count / 4][k];
        gr_vec3 point = piece->solid.points[k];
        // Lanes that stay unused repeat the first, which wins the tie.
        if (lane == 0) {
            *corner = gr_splat_vector(point);
        }
        corner->x[lane] = point.x;
        corner->y[lane] = point.y;
        corner->z[lane] = point.z;
    }
    near->normals[near->count] = gr_triangle_normal(piece->solid.points);
    near->triangles[near->count++] = (uint32_t)piece->triangle;
}

// False if there are too many.
static bool find_nearby(nearby *near, const gr_shape *surface, const gr_transform *at,
                        const gr_shape_ray *rays, uint32_t count) {
    gr_aabb box = gr_aabb_empty();
    for (const gr_shape_ray *ray = rays; ray < rays + count; ray++) {
        box = gr_aabb_add(gr_aabb_add(box, ray->origin),
                          gr_add_scaled(ray->origin, ray->translation, ray->max_fraction));
    }
    float rounding =
        1e-6f * gr_largest(gr_add(gr_max3(gr_abs(box.min), gr_abs(box.max)), gr_abs(at->position)));
    near->probe = gr_probe_of(gr_aabb_transform(gr_transform_inverse(*at), box), rounding);
    near->count = 0;
    gr_visit_pieces(surface, &near->probe, keep_triangle, near);
    return near->probe.max_fraction >= 0.0f;
}

static void cast_at_nearby(caster *c, const nearby *near) {
    for (uint32_t first = 0; first < near->count; first += 4) {
        float fraction = 0.0f;
        int lane = cast_at_triangles(c, near->corners[first / 4], &fraction);
        if (lane != GR_NONE) {
            record_triangle(c, fraction, near->normals[first + (uint32_t)lane],
                            near->triangles[first + (uint32_t)lane]);
        }
    }
}

// `near` stands in for the target unless it is NULL.
static bool cast(const gr_shape *target, const nearby *near, const gr_transform *at, const gr_shape_ray *ray,
                 gr_shape_hit *hit) {
    if (!(gr_length_squared(ray->translation) > FLT_MIN)) {
        return false;
    }
    // The ground is seldom turned, and takes most rays.
    bool turned = gr_length_squared(gr_quat_vector(at->rotation)) > 0.0f;
    caster c;
    c.probe = (gr_probe){.center = gr_sub(ray->origin, at->position),
                         .translation = ray->translation,
                         .max_fraction = ray->max_fraction};
    c.any = ray->any;
    c.found = false;
    if (turned) {
        c.probe.center = gr_unrotate(at->rotation, c.probe.center);
        c.probe.translation = gr_unrotate(at->rotation, c.probe.translation);
    }
    aim(&c);

    if (near) {
        cast_at_nearby(&c, near);
    } else if (target->type == GR_SHAPE_MESH) {
        cast_at_mesh(&c, target->mesh);
    } else {
        gr_visit_pieces(target, &c.probe, cast_at_piece, &c);
    }
    if (c.found) {
        *hit = c.hit;
        hit->point = gr_add_scaled(ray->origin, ray->translation, hit->fraction);
        hit->normal = turned ? gr_rotate(at->rotation, hit->normal) : hit->normal;
    }
    return c.found;
}

bool gr_shape_cast_ray(const gr_shape *target, const gr_transform *at, const gr_shape_ray *ray,
                       gr_shape_hit *hit) {
    return cast(target, NULL, at, ray, hit);
}

uint64_t gr_shape_cast_rays(const gr_shape *target, const gr_transform *at, const gr_shape_ray *rays,
                            uint32_t count, gr_shape_hit *hits) {
    nearby near;
    bool shared =
        count >= MIN_BUNDLE && gr_shape_is_surface(target) && find_nearby(&near, target, at, rays, count);
    uint64_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        found |= (uint64_t)cast(target, shared ? &near : NULL, at, &rays[i], &hits[i]) << i;
    }
    return found;
}
