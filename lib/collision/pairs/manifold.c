// Chooses the test for a pair of shapes. Compounds and surfaces meet piece by piece, and the many small
// manifolds that result are gathered by their normals, so that a box on fifty triangles of a floor still
// costs the solver four points.
#include "collision/pairs/manifold.h"

#include "asset/shapes.h"
#include "base/common.h"
#include "collision/pairs/pairs.h"
#include "collision/shapes/pieces.h"

// Normals within three degrees share a manifold.
static const float COSINE_OF_MERGE = 0.9986f;

enum { GROUP_POINTS = 32 };

typedef struct group {
    gr_manifold manifold; // its normal and features are those of the deepest contact
    float separation;
    gr_touch touch; // the least doubtful of its contacts'
    uint32_t count;
    bool merged; // its points are from more than one manifold
    gr_manifold_point points[GROUP_POINTS + GR_MANIFOLD_POINTS];
} group;

// One child of B against all of A, in A's space.
typedef struct gathering {
    const gr_shape *a, *b;
    gr_transform b_in_a;
    gr_solid solid;
    gr_rounded_box box; // around it, with the margin
    gr_triangle_test test;
    int32_t child;
    float margin;
    uint32_t count;
    group groups[GR_MAX_MANIFOLDS];
} gathering;

// Any two solids but triangles.
static void collide_solids(const gr_solid *a, const gr_solid *b, float margin, gr_pair_cache *cache,
                           gr_manifold *manifold) {
    if (a->type < b->type) {
        collide_solids(b, a, margin, cache, manifold);
        manifold->normal = gr_neg(manifold->normal);
    } else if (!b->hull) {
        gr_collide_round(a, b, margin, cache, manifold);
    } else if (a->type == GR_SHAPE_BOX) {
        gr_collide_boxes(a, b, margin, manifold);
    } else {
        gr_collide_hulls(a, b, margin, cache, manifold);
    }
}

// The group for a normal. When all are taken, the shallowest gives way; NULL if that is the newcomer.
static group *find_group(gathering *g, gr_vec3 normal, float separation) {
    group *shallowest = g->groups;
    for (group *each = g->groups; each < g->groups + g->count; each++) {
        if (gr_dot(each->manifold.normal, normal) > COSINE_OF_MERGE) {
            return each;
        }
        shallowest = each->separation > shallowest->separation ? each : shallowest;
    }
    if (g->count == GR_MAX_MANIFOLDS && shallowest->separation <= separation) {
        return NULL;
    }
    group *fresh = g->count < GR_MAX_MANIFOLDS ? &g->groups[g->count++] : shallowest;
    fresh->separation = FLT_MAX;
    fresh->touch = GR_TOUCH_BACK;
    fresh->count = 0;
    return fresh;
}

static void gather(gathering *g, const gr_manifold *found, gr_touch touch, int32_t child, int32_t triangle) {
    float separation = gr_least_separation(found);
    group *home = separation < FLT_MAX ? find_group(g, found->normal, separation) : NULL;
    if (!home) {
        return;
    }
    if (separation < home->separation) {
        home->separation = separation;
        home->manifold.normal = found->normal;
        home->manifold.child_a = child;
        home->manifold.child_b = g->child;
        home->manifold.triangle = triangle;
    }
    home->touch = GR_MAX(home->touch, touch);
    if (home->count + found->point_count > GROUP_POINTS) {
        gr_reduce_points(home->points, home->count, &home->manifold);
        home->count = home->manifold.point_count;
        memcpy(home->points, home->manifold.points, sizeof home->manifold.points);
    }

    assert(found->point_count <= GR_MANIFOLD_POINTS && home->count <= GROUP_POINTS);
    home->merged = home->count > 0;
    memcpy(home->points + home->count, found->points, sizeof found->points);
    home->count += found->point_count;
}

static void gather_child(void *context, uint32_t child) {
    gathering *g = context;
    gr_solid piece;
    gr_manifold found;
    gr_solid_place_child(&piece, g->a, child, NULL);
    collide_solids(&piece, &g->solid, g->margin, &(gr_pair_cache){0}, &found);
    gather(g, &found, GR_TOUCH_FRONT, gr_child_name(g->a, child), GR_NONE);
}

static void gather_triangles(void *context, const gr_triangles *triangles) {
    gathering *g = context;
    gr_facing_planes facing;
    for (uint32_t lanes = gr_sieve_triangles(&g->test, triangles, &facing); lanes != 0; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        gr_manifold found;
        gr_touch touch = gr_collide_triangle(&g->test, triangles, &facing, lane, &found);
        gather(g, &found, touch, GR_NONE, (int32_t)triangles->indices[lane]);
    }
}

static void gather_for_child(void *context, uint32_t child, const gr_subtrees *near) {
    gathering *g = context;
    gr_aabb bounds;
    gr_solid_place_child(&g->solid, g->b, child, &g->b_in_a);
    gr_solid_bounds(&g->solid, &g->box, &bounds);
    g->box.radius += g->margin;
    g->child = gr_child_name(g->b, child);
    gr_probe probe = gr_probe_of(bounds, g->margin);
    probe.inner = &g->box;
    probe.start = near;
    if (gr_shape_is_surface(g->a)) {
        g->test.incident_face = UINT32_MAX;
        gr_visit_triangles(g->a, &probe, gather_triangles, g);
    } else {
        gr_visit_children(g->a, &probe, gather_child, g);
    }
}

static gr_vec3 on_surface(gr_manifold_point point, gr_vec3 normal) {
    return gr_add_scaled(point.anchor, normal, -0.5f * point.separation);
}

// Whether a contact with a rim or a back face lies wholly in the floor that the shape rests on. It is then
// a seam between triangles that share no edge, or the wall below a ledge, and no obstacle.
static bool is_sunk(const gathering *g, const group *doubtful) {
    for (const group *floor = g->groups; floor < g->groups + g->count; floor++) {
        bool sunk = floor->touch == GR_TOUCH_FRONT &&
                    (doubtful->touch == GR_TOUCH_BACK ||
                     doubtful->separation > floor->separation + 0.5f * GR_AXIS_BIAS);
        gr_vec3 up = floor->manifold.normal;
        for (uint32_t i = 0; sunk && i < doubtful->count; i++) {
            float height = gr_dot(up, gr_sub(on_surface(doubtful->points[i], doubtful->manifold.normal),
                                             on_surface(floor->points[0], up)));
            sunk =
                height < 0.5f * GR_LINEAR_SLOP && height > gr_min(floor->separation, 0.0f) - GR_LINEAR_SLOP;
        }
        if (sunk) {
            return true;
        }
    }
    return false;
}

// B is convex or a compound. The manifolds are in A's space.
static uint32_t collide_pieces(const gr_shape *a, const gr_shape *b, gr_transform b_in_a, float margin,
                               gr_manifold *manifolds) {
    gathering g;
    g.a = a;
    g.margin = margin;
    g.count = 0;
    g.b = b;
    g.test.surface = a;
    g.test.solid = &g.solid;
    g.test.box = &g.box;
    g.test.margin = margin;
    g.b_in_a = b_in_a;
    gr_visit_near_children(b, b_in_a, a, margin, gather_for_child, &g);
    uint32_t count = 0;
    for (group *each = g.groups; each < g.groups + g.count; each++) {
        if (each->touch == GR_TOUCH_FRONT || !is_sunk(&g, each)) {
            each->manifold.point_count = each->count;
            memcpy(each->manifold.points, each->points, sizeof each->manifold.points);
            if (each->merged) {
                gr_reduce_points(each->points, each->count, &each->manifold);
            }
            manifolds[count++] = each->manifold;
        }
    }
    return count;
}

static uint32_t collide_shapes(const gr_shape *a, const gr_transform *at_a, const gr_shape *b,
                               const gr_transform *at_b, float margin, gr_pair_cache *cache,
                               gr_manifold *manifolds) {
    if (gr_shape_is_convex(a) && gr_shape_is_convex(b)) {
        gr_solid solid_a;
        gr_solid solid_b;
        gr_solid_place(&solid_a, a, gr_transform_at(gr_splat(0.0f), at_a->rotation));
        gr_solid_place(&solid_b, b, gr_transform_at(gr_sub(at_b->position, at_a->position), at_b->rotation));
        collide_solids(&solid_a, &solid_b, margin, cache, manifolds);
        manifolds->child_a = manifolds->child_b = manifolds->triangle = GR_NONE;
        return manifolds->point_count > 0;
    }
    if (gr_shape_is_surface(a) && gr_shape_is_surface(b)) {
        return 0;
    }

    bool swapped = a->type < b->type;
    const gr_transform *space = swapped ? at_b : at_a;
    uint32_t count =
        collide_pieces(swapped ? b : a, swapped ? a : b,
                       gr_transform_relative(*space, swapped ? *at_a : *at_b), margin, manifolds);
    gr_frame frame = gr_frame_of(gr_transform_at(gr_sub(space->position, at_a->position), space->rotation));
    for (gr_manifold *m = manifolds; m < manifolds + count; m++) {
        m->normal = gr_frame_vector(&frame, swapped ? gr_neg(m->normal) : m->normal);
        for (uint32_t i = 0; i < m->point_count; i++) {
            m->points[i].anchor = gr_frame_point(&frame, m->points[i].anchor);
        }
        if (swapped) {
            GR_SWAP(int32_t, m->child_a, m->child_b);
        }
    }
    return count;
}

uint32_t gr_collide(const gr_shape *a, const gr_transform *at_a, const gr_shape *b, const gr_transform *at_b,
                    float margin, gr_pair_cache *cache, gr_manifold *manifolds) {
    uint32_t count = collide_shapes(a, at_a, b, at_b, margin, cache, manifolds);
    assert(count <= GR_MAX_MANIFOLDS);
    if (count > 0 && gr_is_round_hull(a)) {
        gr_round_off_manifolds(a->hull, gr_transform_at(gr_splat(0.0f), at_a->rotation), true, b, manifolds,
                               count);
    }
    if (count > 0 && gr_is_round_hull(b)) {
        gr_round_off_manifolds(b->hull,
                               gr_transform_at(gr_sub(at_b->position, at_a->position), at_b->rotation), false,
                               a, manifolds, count);
    }
    return count;
}
