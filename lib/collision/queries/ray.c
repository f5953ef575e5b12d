// Rays against each kind of shape, in the shape's own space.
#include "asset/shapes.h"
#include "collision/queries/queries.h"
#include "collision/shapes/pieces.h"

enum { MIN_BUNDLE = 4, NEARBY_BATCHES = 12 };

// Triangles are tested as they look down the ray (after Woop, Benthin and Wald, "Watertight Ray/Triangle
// Intersection", 2013). Two that share an edge compute the very same area for it, with opposite signs, so no
// ray slips between them.
typedef struct caster {
    gr_probe probe;
    // The ray moves most along the last of these axes. Each is where a gr_vec3x4 keeps it.
    size_t axes[3];
    gr_vec3x4 origin; // along those
    gr_vec3x4 shear;  // the first two for each step along the last, and then fractions for each step
    bool any, found;
    gr_shape_hit hit;
} caster;

static void aim(caster *c) {
    static const uint8_t after[6] = {0, 1, 2, 0, 1, 2};
    gr_float4 way = gr_float4_of(c->probe.translation);
    gr_float4 origin = gr_float4_of(c->probe.center);
    int z = gr_largest_lane(gr_abs4(way));
    int x = after[z + 1];
    int y = after[z + 2];
    c->axes[0] = (size_t)x * sizeof(gr_float4);
    c->axes[1] = (size_t)y * sizeof(gr_float4);
    c->axes[2] = (size_t)z * sizeof(gr_float4);
    c->origin = gr_splat_vector(gr_v3(origin[x], origin[y], origin[z]));
    c->shear = gr_splat_lanes((gr_float4){way[x], way[y], 1.0f, 0.0f} / way[z]);
}

static void record(caster *c, float fraction, gr_vec3 normal, int32_t triangle) {
    c->hit = (gr_shape_hit){.fraction = fraction, .normal = normal, .child = GR_NONE, .triangle = triangle};
    c->probe.max_fraction = c->any ? -1.0f : fraction;
    c->found = true;
}

// False if the ray meets none. Otherwise `hit` says which, and `fractions` where.
GR_ALWAYS_INLINE bool meet_triangles(const caster *c, const gr_triangles *triangles, gr_int4 *hit,
                                     gr_float4 *fractions) {
    const gr_vec3x4 *corners = triangles->corners;
    gr_float4 x[3];
    gr_float4 y[3];
    gr_float4 z[3];
#pragma GCC unroll 4
    for (int k = 0; k < 3; k++) {
        const char *corner = (const char *)&corners[k];
        z[k] = gr_load4(corner + c->axes[2]) - c->origin.z;
        x[k] = gr_load4(corner + c->axes[0]) - c->origin.x - z[k] * c->shear.x;
        y[k] = gr_load4(corner + c->axes[1]) - c->origin.y - z[k] * c->shear.y;
    }
    gr_float4 u = x[1] * y[2] - y[1] * x[2];
    gr_float4 v = x[2] * y[0] - y[2] * x[0];
    gr_float4 w = x[0] * y[1] - y[0] * x[1];
    gr_int4 inside = (gr_min4(u, gr_min4(v, w)) >= 0.0f) | (gr_max4(u, gr_max4(v, w)) <= 0.0f);
    if (gr_mask_bits(inside) == 0) {
        return false;
    }
    // A triangle that is seen edge-on gives no number, and fails both comparisons.
    *fractions = (u * z[0] + v * z[1] + w * z[2]) * c->shear.z / (u + v + w);
    *hit = inside & (*fractions >= 0.0f) & (*fractions <= c->probe.max_fraction);
    return gr_mask_bits(*hit) != 0;
}

GR_ALWAYS_INLINE void cast_at_triangles(void *context, const gr_triangles *triangles) {
    caster *c = context;
    const gr_vec3x4 *corners = triangles->corners;
    gr_int4 hit;
    gr_float4 fractions;
    if (!meet_triangles(c, triangles, &hit, &fractions)) {
        return;
    }
    int lane = gr_largest_lane(gr_pick4(hit, -fractions, gr_splat4(-INFINITY)));
    gr_vec3x4 normals = gr_cross_x4(gr_sub_x4(corners[1], corners[0]), gr_sub_x4(corners[2], corners[0]));
    record(c, fractions[lane], gr_lane_x4(&normals, lane), (int32_t)triangles->indices[lane]);
}

static void cast_at_batch(void *context, const gr_triangles *triangles) {
    cast_at_triangles(context, triangles);
}

// The same as gr_visit_triangles, with the visitor inlined.
GR_ALWAYS_INLINE void walk_mesh(const gr_mesh_tree *mesh, const gr_probe *probe, gr_triangle_visitor *visit,
                                void *context) {
    gr_box_tree tree = gr_tree_of_mesh(mesh);
    gr_walk walk;
    gr_walk_start(&walk, &tree, mesh->triangles, sizeof *mesh->triangles, probe);
    for (uint32_t leaf; (leaf = gr_walk_ray(&walk, probe->max_fraction)) != 0;) {
        uint32_t end = gr_mesh_child_index(leaf) + gr_mesh_child_triangles(leaf);
        for (uint32_t first = gr_mesh_child_index(leaf); first < end; first += 4) {
            gr_triangles triangles;
            gr_gather_triangles(mesh, first, end, &triangles);
            visit(context, &triangles);
        }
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

static void cast_at_round(caster *c, gr_vec3 first, gr_vec3 last, float radius) {
    gr_vec3 start = gr_sub(c->probe.center, first);
    gr_vec3 way = c->probe.translation;
    gr_vec3 core = gr_sub(last, first);
    gr_vec3 axis = gr_normalize(core);
    float length = gr_dot(core, axis);

    // The ray enters the endless cylinder, or starts in it, either beside the core or beyond one end's
    // sphere.
    gr_vec3 across = gr_add_scaled(start, axis, -gr_dot(start, axis));
    float fraction = enter_sphere(across, gr_add_scaled(way, axis, -gr_dot(way, axis)), radius);
    float along = gr_dot(gr_add_scaled(start, way, gr_max(fraction, 0.0f)), axis);
    gr_vec3 center = gr_scale(axis, gr_clamp(along, 0.0f, length));
    if (along < 0.0f || along > length) {
        fraction = enter_sphere(gr_sub(start, center), way, radius);
    }
    if (fraction >= 0.0f && fraction <= c->probe.max_fraction) {
        record(c, fraction, gr_normalize(gr_sub(gr_add_scaled(start, way, fraction), center)), GR_NONE);
    }
}

static void cast_at_box(caster *c, const gr_obb *box) {
    gr_vec3 offset = gr_sub(c->probe.center, box->center);
    bool turned = gr_is_turned(box->rotation);
    gr_float4 start = gr_float4_of(turned ? gr_unrotate(box->rotation, offset) : offset);
    gr_float4 way =
        gr_float4_of(turned ? gr_unrotate(box->rotation, c->probe.translation) : c->probe.translation);
    gr_float4 ahead = gr_times_sign4(-start, way);
    gr_float4 half = gr_float4_of(box->half_extents);
    // A side that the ray runs along gives no number, and is passed over.
    gr_float4 enter = gr_max4((ahead - half) / gr_abs4(way), gr_splat4(-1.0f));
    gr_float4 leave = gr_min4((ahead + half) / gr_abs4(way), gr_splat4(c->probe.max_fraction));
    gr_float4 fraction = gr_top4(enter);
    if (gr_mask_bits((fraction >= 0.0f) & (fraction <= leave)) == 15) {
        gr_int4 is_entry = (gr_int4){0, 1, 2, 3} == gr_largest_lane(enter);
        gr_vec3 normal = gr_vec3_of((gr_float4)(is_entry & (gr_int4)gr_times_sign4(gr_splat4(-1.0f), way)));
        record(c, fraction[0], turned ? gr_rotate(box->rotation, normal) : normal, GR_NONE);
    }
}

// A hull has at least four faces, so its last group of four overlaps the one before it.
static void cast_at_hull(caster *c, const gr_hull *hull) {
    gr_float4 enter = gr_splat4(-1.0f);
    gr_float4 leave = gr_splat4(c->probe.max_fraction);
    gr_int4 groups = {0};
    for (uint32_t i = 0; i < hull->face_count; i += 4) {
        uint32_t group = GR_MIN(i, hull->face_count - 4);
        gr_plane4 planes = gr_load_planes(hull->planes + group);
        gr_float4 descent = 0.0f - gr_dot4(planes.normal, c->probe.translation);
        gr_float4 crossing = (gr_dot4(planes.normal, c->probe.center) - planes.offset) / descent;
        gr_int4 later = (descent >= 0.0f) & (crossing > enter);
        groups = gr_select4(later, (gr_int4){0} + (int32_t)group, groups);
        enter = gr_pick4(later, crossing, enter);
        leave = gr_pick4(descent < 0.0f, gr_min4(crossing, leave), leave);
    }
    gr_float4 fraction = gr_top4(enter);
    if (gr_mask_bits((fraction >= 0.0f) & (fraction <= leave)) == 15) {
        int lane = gr_largest_lane(enter);
        record(c, fraction[0], hull->planes[groups[lane] + lane].normal, GR_NONE);
    }
}

static void cast_at_compound(caster *c, const gr_compound *compound) {
    gr_walk walk;
    if (compound->tree) {
        gr_walk_start(&walk, compound->tree, compound->children, sizeof *compound->children, &c->probe);
    }
    for (uint32_t i = 0; i < compound->child_count; i++) {
        uint32_t leaf = compound->tree ? gr_walk_ray(&walk, c->probe.max_fraction) : gr_mesh_child(i, 1);
        if (leaf == 0) {
            break;
        }
        const gr_compound_child *child = &compound->children[gr_mesh_child_index(leaf)];
        gr_shape_ray ray = {c->probe.center, c->probe.translation, c->probe.max_fraction, c->any};
        if (gr_shape_cast_ray(&child->shape, &child->transform, &ray, &c->hit)) {
            c->hit.child = (int32_t)gr_mesh_child_index(leaf);
            c->probe.max_fraction = c->any ? -1.0f : c->hit.fraction;
            c->found = true;
        }
    }
}

// The few triangles of a surface that a bundle of rays could hit, ready for each ray in turn.
typedef struct nearby {
    gr_probe probe;
    uint32_t count;
    gr_triangles batches[NEARBY_BATCHES];
} nearby;

static void keep_triangles(void *context, const gr_triangles *triangles) {
    nearby *near = context;
    const gr_vec3x4 *p = triangles->corners;
    gr_vec3 low = gr_sub(near->probe.center, near->probe.extent);
    gr_vec3 high = gr_add(near->probe.center, near->probe.extent);
    gr_int4 apart =
        (gr_least_of(p[0].x, p[1].x, p[2].x) > high.x) | (gr_most_of(p[0].x, p[1].x, p[2].x) < low.x) |
        (gr_least_of(p[0].y, p[1].y, p[2].y) > high.y) | (gr_most_of(p[0].y, p[1].y, p[2].y) < low.y) |
        (gr_least_of(p[0].z, p[1].z, p[2].z) > high.z) | (gr_most_of(p[0].z, p[1].z, p[2].z) < low.z);
    for (uint32_t lanes = ~gr_mask_bits(apart) & gr_triangle_lanes(triangles); lanes != 0;
         lanes &= lanes - 1) {
        if (near->count == 4 * NEARBY_BATCHES) {
            near->probe.max_fraction = -1.0f;
            return;
        }
        gr_triangles *batch = &near->batches[near->count / 4];
        uint32_t to = near->count++ % 4;
        int from = __builtin_ctz(lanes);
        // Lanes that stay unused keep other triangles of the surface, which does no harm.
        *batch = to == 0 ? *triangles : *batch;
        for (int k = 0; k < 3; k++) {
            batch->corners[k].x[to] = p[k].x[from];
            batch->corners[k].y[to] = p[k].y[from];
            batch->corners[k].z[to] = p[k].z[from];
        }
        batch->indices[to] = triangles->indices[from];
    }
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
    gr_visit_triangles(surface, &near->probe, keep_triangles, near);
    return near->probe.max_fraction >= 0.0f;
}

static void cast_at_surface(caster *c, const gr_shape *surface, const nearby *near) {
    aim(c);
    for (uint32_t first = 0; near && first < near->count; first += 4) {
        cast_at_batch(c, &near->batches[first / 4]);
    }
    if (!near && surface->type == GR_SHAPE_MESH) {
        walk_mesh(surface->mesh, &c->probe, cast_at_triangles, c);
    } else if (!near) {
        gr_visit_triangles(surface, &c->probe, cast_at_batch, c);
    }
    if (c->found) {
        gr_vec3 normal = gr_normalize(c->hit.normal);
        c->hit.normal = gr_dot(normal, c->probe.translation) > 0.0f ? gr_neg(normal) : normal;
    }
}

// `near` stands in for the target unless it is NULL.
static bool cast(const gr_shape *target, const nearby *near, const gr_transform *at, const gr_shape_ray *ray,
                 gr_shape_hit *hit) {
    if (!(gr_length_squared(ray->translation) > FLT_MIN)) {
        return false;
    }
    // The ground is seldom turned, and takes most rays.
    bool turned = gr_is_turned(at->rotation);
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
    switch (target->type) {
    case GR_SHAPE_SPHERE:
        cast_at_round(&c, target->sphere.center, target->sphere.center, target->sphere.radius);
        break;
    case GR_SHAPE_CAPSULE:
        cast_at_round(&c, target->capsule.a, target->capsule.b, target->capsule.radius);
        break;
    case GR_SHAPE_BOX:
        cast_at_box(&c, &target->box);
        break;
    case GR_SHAPE_HULL:
        cast_at_hull(&c, target->hull);
        break;
    case GR_SHAPE_COMPOUND:
        cast_at_compound(&c, target->compound);
        break;
    default:
        cast_at_surface(&c, target, near);
    }
    if (c.found) {
        hit->fraction = hit->touch = c.hit.fraction;
        hit->point = gr_add_scaled(ray->origin, ray->translation, c.hit.fraction);
        hit->normal = turned ? gr_rotate(at->rotation, c.hit.normal) : c.hit.normal;
        hit->child = c.hit.child;
        hit->triangle = c.hit.triangle;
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

typedef struct crosser {
    caster caster;
    gr_crossing_visitor *visit;
    void *context;
} crosser;

static void cross_triangles(void *context, const gr_triangles *triangles) {
    crosser *self = context;
    gr_int4 hit;
    gr_float4 fractions;
    if (!meet_triangles(&self->caster, triangles, &hit, &fractions)) {
        return;
    }
    for (uint32_t lanes = gr_mask_bits(hit) & gr_triangle_lanes(triangles); lanes != 0; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        gr_crossing crossing = {.fraction = fractions[lane], .triangle = triangles->indices[lane]};
        for (int k = 0; k < 3; k++) {
            crossing.corners[k] = gr_lane_x4(&triangles->corners[k], lane);
        }
        self->caster.probe.max_fraction = self->visit(self->context, &crossing);
    }
}

void gr_cross_surface(const gr_shape *surface, const gr_shape_ray *ray, gr_crossing_visitor *visit,
                      void *context) {
    if (!(gr_length_squared(ray->translation) > FLT_MIN)) {
        return;
    }
    crosser self;
    self.caster.probe =
        (gr_probe){.center = ray->origin, .translation = ray->translation, .max_fraction = ray->max_fraction};
    self.visit = visit;
    self.context = context;
    aim(&self.caster);
    if (surface->type == GR_SHAPE_MESH) {
        walk_mesh(surface->mesh, &self.caster.probe, cross_triangles, &self);
    } else {
        gr_visit_triangles(surface, &self.caster.probe, cross_triangles, &self);
    }
}
