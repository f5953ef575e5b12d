// Two hulls, by separating axes (after Gregorius, "The Separating Axis Test between Convex Polyhedra",
// 2013). The axis is a face's normal, or lies across two edges that are each on their hull's outline as seen
// along the other.
//
// Two things make it quick. The last axis is tried first, and stands if it still parts the hulls or its
// features still touch as they did. And a full search is pruned with the sphere inside each hull: an axis
// that does not even part one hull from the other's sphere by more than the best so far cannot win. That
// leaves a handful of faces and edges on the sides that face each other.
#include "base/common.h"
#include "base/float4.h"
#include "collision/pairs/pairs.h"
#include "collision/shapes/solid.h"

// How far the gap along a cached axis may move before the search is made afresh.
static const float CACHE_DRIFT = 0.5f * GR_LINEAR_SLOP;

// One hull, and where the other's inner sphere lies from it.
typedef struct side {
    const gr_solid *solid, *other;
    float other_radius;
    float heights[GR_MAX_HULL_FACES]; // of the sphere's centre over each face
} side;

static void survey(side *s, const gr_solid *solid, const gr_solid *other) {
    const gr_hull *hull = solid->hull;
    const gr_hull *far = other->hull;
    s->solid = solid;
    s->other = other;
    s->other_radius =
        -gr_plane_distance(far->planes[gr_hull_farthest_face(far, far->centroid)], far->centroid);
    gr_vec3 center = gr_local_point(&solid->frame, gr_solid_center(other));
    for (uint32_t i = 0; i < hull->face_count; i += 4) {
        uint32_t group = GR_MIN(i, hull->face_count - 4);
        gr_float4 heights = gr_plane_distances(hull->planes + group, center);
        memcpy(s->heights + group, &heights, sizeof heights);
    }
}

static float gap_over(gr_plane plane, const gr_solid *other) {
    return gr_plane_distance(plane, gr_solid_support(other, gr_neg(plane.normal)));
}

// Returns the gap over the side's best face, or `to_beat` if none is better.
static float search_faces(const side *s, float to_beat, float enough, uint32_t *best) {
    const gr_solid *solid = s->solid;
    uint32_t first =
        gr_hull_farthest_face(solid->hull, gr_local_point(&solid->frame, gr_solid_center(s->other)));
    for (uint32_t i = 0; i < solid->hull->face_count && to_beat <= enough; i++) {
        // The likeliest face changes places with face 0, since it prunes the most.
        uint32_t face = i == 0 ? first : i == first ? 0 : i;
        if (s->heights[face] - s->other_radius > to_beat) {
            float gap = gap_over(gr_solid_plane(solid, face), s->other);
            if (gap > to_beat) {
                to_beat = gap;
                *best = face;
            }
        }
    }
    return to_beat;
}

static gr_parting part_by_faces(const side *a, const side *b, float bias, float enough) {
    gr_parting best = {.kind = GR_AXIS_FACE_A};
    best.separation = search_faces(a, -FLT_MAX, enough, &best.index_a);
    float gap = search_faces(b, best.separation + bias, enough + bias, &best.index_b);
    if (gap > best.separation + bias) {
        best.kind = GR_AXIS_FACE_B;
        best.separation = gap;
        best.normal = gr_neg(gr_solid_plane(b->solid, best.index_b).normal);
    } else {
        best.normal = gr_solid_plane(a->solid, best.index_a).normal;
    }
    return best;
}

// Lists the edges that have a normal along which the other's sphere is more than `to_beat` away.
static uint32_t list_edges(const side *s, float to_beat, uint16_t *listed) {
    const gr_hull *hull = s->solid->hull;
    float needed = to_beat + s->other_radius;
    uint32_t count = 0;
    for (uint32_t i = 0; i < hull->edge_count; i += 2) {
        const gr_half_edge *pair = &hull->edges[i];
        float height = gr_max(s->heights[pair[0].face], s->heights[pair[1].face]);
        if (height <= gr_min(needed, 0.0f)) {
            continue;
        }
        // Between two faces' normals, a height grows by at most the secant of half the angle between them.
        float cosine = gr_dot(hull->planes[pair[0].face].normal, hull->planes[pair[1].face].normal);
        if (needed <= 0.0f || 2.0f * height * height > needed * needed * (1.0f + cosine)) {
            listed[count++] = (uint16_t)(i / 2);
        }
    }
    return count;
}

static gr_hull_edge placed_edge(const gr_solid *solid, uint32_t index) {
    return gr_frame_edge(&solid->frame, gr_hull_edge_at(solid->hull, index));
}

// The gap across two edges, if it is more than `to_beat` and they can touch at all; else `to_beat`.
static float gap_across(const gr_hull_edge *of_a, const gr_hull_edge *of_b, const gr_solid *b, float to_beat,
                        gr_vec3 *normal) {
    gr_vec3 along_b = gr_sub(of_b->end, of_b->start);
    if (!gr_edge_is_outline(of_a, along_b) || !gr_edge_is_outline(of_b, gr_sub(of_a->end, of_a->start))) {
        return to_beat;
    }
    *normal = gr_outline_normal(of_a, along_b);
    if (gr_dot(*normal, gr_add(of_b->left, of_b->right)) >= 0.0f ||
        gr_dot(*normal, gr_sub(of_b->start, of_a->start)) <= to_beat) {
        return to_beat;
    }
    // Edges that are nearly parallel pass those tests by chance, so ask the hull itself.
    return gr_max(to_beat, gap_over((gr_plane){*normal, gr_dot(*normal, of_a->start)}, b));
}

// Keeps the kind GR_AXIS_UNKNOWN unless a pair of edges parts the hulls by more than `to_beat`.
static gr_parting part_by_edges(const side *a, const side *b, float to_beat) {
    enum { BATCH = 32 };
    uint16_t listed_a[GR_MAX_HULL_EDGES];
    uint16_t listed_b[GR_MAX_HULL_EDGES];
    uint32_t count_a = list_edges(a, to_beat, listed_a);
    uint32_t count_b = count_a ? list_edges(b, to_beat, listed_b) : 0;
    gr_parting best = {.separation = to_beat};
    for (uint32_t first = 0; first < count_b; first += BATCH) {
        gr_hull_edge of_b[BATCH];
        uint32_t batch = GR_MIN(count_b - first, BATCH);
        for (uint32_t j = 0; j < batch; j++) {
            of_b[j] = placed_edge(b->solid, listed_b[first + j]);
        }
        for (uint32_t i = 0; i < count_a; i++) {
            gr_hull_edge of_a = placed_edge(a->solid, listed_a[i]);
            for (uint32_t j = 0; j < batch; j++) {
                gr_vec3 normal = {0};
                float gap = gap_across(&of_a, &of_b[j], b->solid, best.separation, &normal);
                if (gap > best.separation) {
                    best = (gr_parting){GR_AXIS_EDGES, listed_a[i], listed_b[first + j], gap, normal};
                }
            }
        }
    }
    return best;
}

gr_parting gr_part_hulls(const gr_solid *a, const gr_solid *b) {
    side side_a;
    side side_b;
    survey(&side_a, a, b);
    survey(&side_b, b, a);
    gr_parting face = part_by_faces(&side_a, &side_b, 0.0f, 0.0f);
    gr_parting edges = face.separation > 0.0f ? face : part_by_edges(&side_a, &side_b, face.separation);
    return edges.kind == GR_AXIS_EDGES ? edges : face;
}

// Makes the manifold of the face that a cache names, and returns the gap over that face.
static float collide_face(const gr_solid *a, const gr_solid *b, const gr_pair_cache *axis, float margin,
                          gr_manifold *manifold) {
    bool flipped = axis->kind == GR_AXIS_FACE_B;
    const gr_solid *reference = flipped ? b : a;
    const gr_solid *incident = flipped ? a : b;
    uint32_t face = flipped ? axis->index_b : axis->index_a;
    gr_plane plane = gr_solid_plane(reference, face);
    gr_vec3 deepest = gr_solid_support(incident, gr_neg(plane.normal));
    float gap = gr_plane_distance(plane, deepest);
    if (gap <= margin) {
        gr_polygon outline;
        gr_solid_polygon(reference, face, &outline);
        gr_polygon patch;
        gr_solid_polygon(incident, gr_solid_face_toward(incident, deepest, gr_neg(plane.normal)), &patch);
        gr_clip_manifold(&patch, 0.0f, &outline, plane.normal, margin, manifold);
        if (flipped) {
            manifold->normal = gr_neg(manifold->normal);
        }
    }
    return gap;
}

// The same for a pair of edges. Gives -FLT_MAX if they do not cross.
static float collide_edges(const gr_solid *a, const gr_solid *b, const gr_pair_cache *axis, float margin,
                           gr_manifold *manifold) {
    gr_hull_edge of_a = placed_edge(a, axis->index_a);
    gr_hull_edge of_b = placed_edge(b, axis->index_b);
    gr_vec3 normal = {0};
    float gap = gap_across(&of_a, &of_b, b, -FLT_MAX, &normal);
    if (gap > margin || gap == -FLT_MAX) {
        return gap;
    }

    return gr_edge_manifold(of_a.start, of_a.end, of_b.start, of_b.end, normal, margin, manifold) ? gap
                                                                                                  : -FLT_MAX;
}

static bool cached_axis_holds(const gr_solid *a, const gr_solid *b, const gr_pair_cache *cache, float margin,
                              gr_manifold *manifold) {
    float gap = -FLT_MAX;
    if ((cache->kind == GR_AXIS_FACE_A && cache->index_a < a->hull->face_count) ||
        (cache->kind == GR_AXIS_FACE_B && cache->index_b < b->hull->face_count)) {
        gap = collide_face(a, b, cache, margin, manifold);
    } else if (cache->kind == GR_AXIS_EDGES && cache->index_a < a->hull->edge_count / 2 &&
               cache->index_b < b->hull->edge_count / 2) {
        gap = collide_edges(a, b, cache, margin, manifold);
    }
    // Hulls that are apart can be no nearer than the gap. So if the features are that near, they are the
    // nearest.
    bool features_meet = gr_least_separation(manifold) < gap + 2.0f * GR_AXIS_BIAS;
    return gap > margin || (features_meet && gap > gr_min(cache->separation, 0.0f) - CACHE_DRIFT);
}

static gr_pair_cache remember(gr_parting axis) {
    return (gr_pair_cache){(uint16_t)axis.kind, (uint16_t)axis.index_a, (uint16_t)axis.index_b, 0,
                           axis.separation};
}

// A patch misses the nearest points where a corner nears a corner or an edge, and where faces are very small.
static void mend_near_miss(const gr_solid *a, const gr_solid *b, gr_parting axis, float margin,
                           gr_manifold *manifold) {
    float to_beat = gr_least_separation(manifold) - 4.0f * GR_AXIS_BIAS;
    if (axis.separation > margin || to_beat < gr_max(axis.separation, 0.0f)) {
        return;
    }
    gr_core_gap gap = gr_gjk(a, b);
    if (gap.distance < to_beat) {
        bool apart = gap.distance > GR_AXIS_BIAS;
        gr_point_manifold(gap.point_a, apart ? gap.normal : axis.normal,
                          apart ? gap.distance : axis.separation, margin, manifold);
    }
}

void gr_collide_hulls(const gr_solid *a, const gr_solid *b, float margin, gr_pair_cache *cache,
                      gr_manifold *manifold) {
    manifold->point_count = 0;
    if (cached_axis_holds(a, b, cache, margin, manifold)) {
        return;
    }
    manifold->point_count = 0;
    side side_a;
    side side_b;
    survey(&side_a, a, b);
    survey(&side_b, b, a);
    gr_parting face = part_by_faces(&side_a, &side_b, GR_AXIS_BIAS, margin);
    *cache = remember(face);
    if (face.separation > margin) {
        return;
    }

    gr_parting edges = part_by_edges(&side_a, &side_b, face.separation + GR_AXIS_BIAS);
    bool crossed = edges.kind == GR_AXIS_EDGES;
    if (!crossed || (edges.separation <= margin && gr_dot(edges.normal, face.normal) > GR_COSINE_OF_FLUSH)) {
        collide_face(a, b, cache, margin, manifold);
    }
    if (crossed && manifold->point_count == 0) {
        *cache = remember(edges);
        collide_edges(a, b, cache, margin, manifold);
    }
    mend_near_miss(a, b, crossed ? edges : face, margin, manifold);
}

// The heights of up to three points over each of a hull's faces. The last four faces may overlap those
// before.
typedef struct point_survey {
    gr_vec3 points[3]; // in the hull's own space
    gr_float4 heights[(GR_MAX_HULL_FACES + 3) / 4][3];
} point_survey;

static gr_parting survey_points(const gr_hull *hull, point_survey *s) {
    gr_float4 gaps = gr_splat4(-FLT_MAX);
    gr_int4 groups = {0};
    for (uint32_t i = 0; i < hull->face_count; i += 4) {
        uint32_t group = GR_MIN(i, hull->face_count - 4);
        gr_plane4 planes = gr_load_planes(hull->planes + group);
        gr_float4 *heights = s->heights[i / 4];
#pragma GCC unroll 4
        for (int k = 0; k < 3; k++) {
            heights[k] = gr_dot4(planes.normal, s->points[k]) - planes.offset;
        }
        gr_float4 least = gr_least_of(heights[0], heights[1], heights[2]);
        groups = gr_select4(least > gaps, (gr_int4){0} + (int32_t)group, groups);
        gaps = gr_max4(least, gaps);
    }
    int lane = gr_largest_lane(gaps);
    uint32_t face = (uint32_t)(groups[lane] + lane);
    return (gr_parting){GR_AXIS_FACE_A, face, 0, gaps[lane], hull->planes[face].normal};
}

// An edge's normals are blends of its two faces'. So it can only part the hull from the points by more than a
// `depth` at or below zero if each point is higher than that over one of the two faces.
static uint32_t list_edges_under(const gr_hull *hull, const point_survey *s, float depth, uint16_t *listed) {
    int32_t higher[GR_MAX_HULL_FACES]; // a bit for each point
    for (uint32_t i = 0; i < hull->face_count; i += 4) {
        const gr_float4 *heights = s->heights[i / 4];
        gr_int4 bits = ((heights[0] > depth) & 1) | ((heights[1] > depth) & 2) | ((heights[2] > depth) & 4);
        memcpy(&higher[GR_MIN(i, hull->face_count - 4)], &bits, sizeof bits);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < hull->edge_count / 2; i++) {
        listed[count] = (uint16_t)i;
        count += (higher[hull->edges[2 * i].face] | higher[hull->edges[2 * i + 1].face]) == 7;
    }
    return count;
}

// Tries an edge of the hull against the three sides of a triangle, a lane each, as gr_outline_normal would.
// `corners` has the start of each side.
static void try_edge(const gr_hull *hull, uint32_t index, const gr_vec3x4 *corners, uint32_t sides,
                     gr_parting *best, float *to_beat) {
    gr_hull_edge edge = gr_hull_edge_at(hull, index);
    gr_vec3x4 offsets = gr_sub_x4(*corners, gr_splat_vector(edge.start));
    gr_float4 left = gr_dot4(offsets, edge.left);
    gr_float4 right = gr_dot4(offsets, edge.right);
    gr_float4 left_rise = gr_next_lanes(left) - left;
    gr_float4 right_rise = gr_next_lanes(right) - right;
    gr_float4 a = gr_abs4(right_rise);
    gr_float4 b = gr_abs4(left_rise);
    gr_float4 gaps = a * left + b * right;
    gr_int4 leads = a * gr_next_lanes(gr_next_lanes(left)) + b * gr_next_lanes(gr_next_lanes(right)) >= gaps;
    uint32_t lanes = gr_mask_bits(left_rise * right_rise < 0.0f) & (sides == 3 ? 7 & gr_mask_bits(leads) : 1);
    for (; lanes != 0; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        gr_vec3 normal = gr_normalize(gr_add_scaled(gr_scale(edge.left, a[lane]), edge.right, b[lane]));
        float gap = gr_dot(normal, gr_lane_x4(&offsets, lane));
        if (gap > *to_beat && gr_length_squared(normal) > 0.0f) {
            *best = (gr_parting){GR_AXIS_EDGES, index, (uint32_t)lane, gap, normal};
            *to_beat = gap;
        }
    }
}

gr_parting gr_part_hull_and_points(const gr_solid *a, const gr_solid *b, float enough) {
    point_survey s;
    for (uint32_t i = 0; i < 3; i++) {
        s.points[i] = gr_local_point(&a->frame, b->points[GR_MIN(i, b->point_count - 1)]);
    }
    gr_parting best = survey_points(a->hull, &s);
    if (best.separation <= enough) {
        float to_beat = best.separation + GR_AXIS_BIAS;
        uint16_t listed[GR_MAX_HULL_EDGES + 1];
        uint32_t count = list_edges_under(a->hull, &s, gr_min(to_beat, 0.0f), listed);
        const gr_vec3 *const starts[4] = {&s.points[0], &s.points[1], &s.points[2], &s.points[2]};
        gr_vec3x4 corners = gr_gather_vectors(starts);
        for (uint32_t i = 0; i < count && best.separation <= enough; i++) {
            try_edge(a->hull, listed[i], &corners, b->point_count, &best, &to_beat);
        }
    }
    best.normal = gr_frame_vector(&a->frame, best.normal);
    return best;
}
