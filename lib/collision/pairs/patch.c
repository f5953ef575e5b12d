#include "collision/pairs/patch.h"

#include "base/common.h"

// A corner this little outside a face is kept as it is, so that boxes stacked flush meet at their corners.
static const float CLIP_TOLERANCE = 0.1f * GR_LINEAR_SLOP;

// The most points that clipping gives: two on each of one polygon's edges, and the other's corners.
enum { MAX_POINTS = 3 * GR_MAX_HULL_VERTICES + 7 };

static const gr_int4 lane_numbers = {0, 1, 2, 3};

static void box_polygon(const gr_solid *box, uint32_t face, gr_polygon *polygon) {
    static const uint8_t after[5] = {0, 1, 2, 0, 1};
    const gr_vec3 *axes[3] = {&box->frame.axes.x, &box->frame.axes.y, &box->frame.axes.z};
    uint32_t u = after[face / 2 + 1];
    uint32_t v = after[face / 2 + 2];
    float sign = face % 2 ? 1.0f : -1.0f;
    gr_vec3 normal = gr_scale(*axes[face / 2], sign);
    gr_vec3 center = gr_add_scaled(box->frame.origin, normal, box->box_planes[face].offset);
    gr_float4 us = (gr_float4){-1.0f, 1.0f, 1.0f, -1.0f} * (sign * box->box_planes[2 * u].offset);
    gr_float4 vs = (gr_float4){-1.0f, -1.0f, 1.0f, 1.0f} * box->box_planes[2 * v].offset;
    polygon->plane = (gr_plane){normal, box->box_planes[face].offset + gr_dot(normal, box->frame.origin)};
    polygon->count = 4;
    polygon->corners[0] = gr_add_x4(
        gr_add_x4(gr_scale_x4(gr_splat_vector(*axes[u]), us), gr_scale_x4(gr_splat_vector(*axes[v]), vs)),
        gr_splat_vector(center));
}

void gr_solid_polygon(const gr_solid *solid, uint32_t face, gr_polygon *polygon) {
    const gr_hull *hull = solid->hull;
    if (solid->type == GR_SHAPE_BOX) {
        box_polygon(solid, face, polygon);
        return;
    }
    if (!hull) {
        const gr_vec3 *p = solid->points;
        polygon->count = solid->point_count;
        polygon->corners[0] = gr_gather_vectors(
            (const gr_vec3 *[]){p, p + (solid->point_count > 1), p + (solid->point_count > 2 ? 2 : 0), p});
        return;
    }
    const gr_vec3 *corners[GR_MAX_HULL_VERTICES + 3];
    uint32_t count = 0;
    uint32_t first = hull->face_edges[face];
    uint32_t edge = first;
    do {
        corners[count++] = &hull->vertices[hull->edges[edge].origin];
        edge = hull->edges[edge].next;
    } while (edge != first);
    corners[count] = corners[count + 1] = corners[count + 2] = corners[0];
    gr_mat3 rows = gr_mat3_transpose(solid->frame.axes);
    for (uint32_t i = 0; i < count; i += 4) {
        gr_vec3x4 local = gr_gather_vectors(corners + i);
        polygon->corners[i / 4] =
            gr_add_x4((gr_vec3x4){gr_dot4(local, rows.x), gr_dot4(local, rows.y), gr_dot4(local, rows.z)},
                      gr_splat_vector(solid->frame.origin));
    }
    polygon->plane = gr_solid_plane(solid, face);
    polygon->count = count;
}

// The corners that follow those of a group.
static inline gr_vec3x4 next_corners(const gr_polygon *polygon, uint32_t group) {
    const gr_vec3x4 *own = &polygon->corners[group];
    const gr_vec3x4 *next = 4 * group + 4 < polygon->count ? own + 1 : polygon->corners;
    return (gr_vec3x4){__builtin_shufflevector(own->x, next->x, 1, 2, 3, 4),
                       __builtin_shufflevector(own->y, next->y, 1, 2, 3, 4),
                       __builtin_shufflevector(own->z, next->z, 1, 2, 3, 4)};
}

// The planes that stand on a polygon's edges, along a normal. They face out if it does.
typedef struct fence {
    uint32_t count;
    gr_plane4 planes[GR_COUNT(((gr_polygon *)0)->corners)];
} fence;

static void build_fence(const gr_polygon *polygon, const gr_vec3x4 *normal, float tolerance, fence *f) {
    f->count = polygon->count;
    for (uint32_t group = 0; 4 * group < polygon->count; group++) {
        gr_vec3x4 out =
            gr_cross_x4(gr_sub_x4(next_corners(polygon, group), polygon->corners[group]), *normal);
        f->planes[group] =
            (gr_plane4){out, gr_dot_x4(out, polygon->corners[group]) +
                                 tolerance * gr_most_of(gr_abs4(out.x), gr_abs4(out.y), gr_abs4(out.z))};
    }
}

static inline gr_float4 heights_over(const fence *f, uint32_t side, gr_vec3x4 points) {
    const gr_plane4 *planes = &f->planes[side / 4];
    return gr_dot4(points, gr_lane_x4(&planes->normal, (int)(side % 4))) - planes->offset[side % 4];
}

typedef struct clipping {
    gr_vec3x4 normal;
    const gr_plane *plane;
    float stretch, radius, margin;
    uint32_t count;
    gr_manifold_point points[MAX_POINTS];
} clipping;

static inline void transpose(gr_float4 *a, gr_float4 *b, gr_float4 *c, gr_float4 *d) {
    gr_float4 low_ab = __builtin_shufflevector(*a, *b, 0, 4, 1, 5);
    gr_float4 low_cd = __builtin_shufflevector(*c, *d, 0, 4, 1, 5);
    gr_float4 high_ab = __builtin_shufflevector(*a, *b, 2, 6, 3, 7);
    gr_float4 high_cd = __builtin_shufflevector(*c, *d, 2, 6, 3, 7);
    *a = __builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5);
    *b = __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7);
    *c = __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5);
    *d = __builtin_shufflevector(high_ab, high_cd, 2, 3, 6, 7);
}

static inline gr_float4 separations_of(const clipping *c, gr_vec3x4 corners) {
    return (gr_dot4(corners, c->plane->normal) - c->plane->offset) * c->stretch - c->radius;
}

// Adds those of the chosen corners that are within the margin.
GR_ALWAYS_INLINE void add_points(clipping *c, gr_vec3x4 corners, gr_float4 separations, gr_int4 chosen) {
    uint32_t lanes = gr_mask_bits(chosen & (separations <= c->margin));
    gr_vec3x4 anchors = gr_sub_x4(corners, gr_scale_x4(c->normal, c->radius + 0.5f * separations));
    gr_float4 points[4] = {anchors.x, anchors.y, anchors.z, separations};
    transpose(&points[0], &points[1], &points[2], &points[3]);
    uint32_t count = c->count;
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; lane++) {
        memcpy(&c->points[count], &points[lane], sizeof points[lane]);
        count += lanes >> lane & 1;
    }
    c->count = count;
}

// Cuts four edges at once to the stretch that is within a fence (after Liang and Barsky, 1984). Each gives
// the point where that starts, and where it ends unless the next edge goes on from there. False if none was
// cut.
static inline bool clip_edges(clipping *c, const gr_polygon *incident, uint32_t group, const fence *f) {
    gr_vec3x4 starts = incident->corners[group];
    gr_vec3x4 ends = next_corners(incident, group);
    gr_float4 enter = gr_splat4(0.0f);
    gr_float4 leave = gr_splat4(1.0f);
    gr_int4 leaves = {0};
    // A segment has one edge, not two.
    gr_int4 kept = lane_numbers < (int32_t)(incident->count == 2 ? 1 : incident->count - 4 * group);
    for (uint32_t side = 0; side < f->count; side++) {
        gr_float4 from = heights_over(f, side, starts);
        gr_float4 to = heights_over(f, side, ends);
        gr_float4 crossing = from / (from - to);
        enter = gr_max4((gr_float4)((from > 0.0f) & (gr_int4)crossing), enter);
        leave = gr_min4(gr_pick4(to > 0.0f, crossing, leave), leave);
        leaves |= to > 0.0f;
        kept &= gr_min4(from, to) <= 0.0f;
    }
    kept &= enter <= leave;
    gr_vec3x4 edges = gr_sub_x4(ends, starts);
    gr_vec3x4 firsts = gr_add_x4(starts, gr_scale_x4(edges, enter));
    add_points(c, firsts, separations_of(c, firsts), kept);
    if (gr_mask_bits(leaves) == 0 && incident->count != 2) {
        return false;
    }
    gr_vec3x4 lasts = gr_add_x4(starts, gr_scale_x4(edges, leave));
    add_points(c, lasts, separations_of(c, lasts), incident->count == 2 ? kept : kept & leaves);
    return true;
}

// Adds the points of the incident face that lie over corners of the reference.
static inline void add_covered_corners(clipping *c, const gr_polygon *incident, const gr_polygon *reference) {
    // A face that is seen more nearly edge-on than this covers nothing.
    const float least_cosine = 0.01f;
    float cosine = gr_dot(incident->plane.normal, gr_lane_x4(&c->normal, 0));
    fence f;
    build_fence(incident, &c->normal, 0.0f, &f);
    for (uint32_t group = 0; 4 * group < reference->count && fabsf(cosine) > least_cosine; group++) {
        gr_vec3x4 corners = reference->corners[group];
        gr_int4 covered = lane_numbers < (int32_t)(reference->count - 4 * group);
        for (uint32_t side = 0; side < f.count; side++) {
            covered &= heights_over(&f, side, corners) * cosine < 0.0f;
        }
        gr_float4 gaps = (incident->plane.offset - gr_dot4(corners, incident->plane.normal)) / cosine;
        add_points(c, gr_add_x4(corners, gr_scale_x4(c->normal, gaps)), gaps, covered);
    }
}

void gr_clip_manifold(const gr_polygon *incident, float radius, const gr_polygon *reference, gr_vec3 normal,
                      float margin, gr_manifold *manifold) {
    clipping c;
    c.normal = gr_splat_vector(normal);
    c.plane = &reference->plane;
    c.stretch = 1.0f / gr_dot(reference->plane.normal, normal);
    c.radius = radius;
    c.margin = margin;
    c.count = 0;
    fence f;
    build_fence(reference, &c.normal, CLIP_TOLERANCE, &f);
    bool cut = false;
    for (uint32_t group = 0; 4 * group < incident->count; group++) {
        cut |= clip_edges(&c, incident, group, &f);
    }
    if (cut && incident->count > 2) {
        add_covered_corners(&c, incident, reference);
    }
    assert(c.count + 3 < MAX_POINTS);
    manifold->normal = normal;
    manifold->point_count = c.count;
    if (c.count > GR_MANIFOLD_POINTS) {
        gr_reduce_points(c.points, c.count, manifold);
    } else {
        memcpy(manifold->points, c.points, sizeof manifold->points);
    }
}

// Four points as the deepest sees them: along two axes at right angles to the normal, and what they count
// for.
typedef struct spread {
    gr_float4 u, v, weight;
} spread;

// The point with the highest score so far. Later ones count for a little less, so that ties do not flicker.
typedef struct contest {
    gr_float4 best;
    gr_int4 index;
} contest;

static inline void enter(contest *leaders, gr_float4 scores, uint32_t first) {
    leaders->index = gr_select4(scores > leaders->best, lane_numbers + (int32_t)first, leaders->index);
    leaders->best = gr_max4(scores, leaders->best);
}

static inline gr_vec3x4 load_points(const gr_manifold_point *points, gr_float4 *separations) {
    gr_plane4 four = gr_load_planes((const void *)points);
    *separations = four.offset;
    return four.normal;
}

// Among points about as deep as each other, a slight tilt makes the same one win from step to step.
static uint32_t deepest_point(const gr_manifold_point *points, uint32_t count) {
    const gr_vec3 tilt = {0.0011f, 0.0007f, 0.0004f};
    contest leaders = {gr_splat4(-FLT_MAX), {0}};
    for (uint32_t i = 0; i < count; i += 4) {
        gr_float4 separations;
        gr_vec3x4 anchors = load_points(points + i, &separations);
        enter(&leaders, gr_dot4(gr_sub_x4(gr_splat_vector(points[0].anchor), anchors), tilt) - separations,
              i);
    }
    return (uint32_t)leaders.index[gr_largest_lane(leaders.best)];
}

// A point counts for less the higher it stands above the deepest. By spread alone, points that are only near
// would crowd out those that bear the load, and the body would rock for ever. Returns the farthest, or
// GR_NONE.
static int32_t measure_spread(const gr_manifold_point *points, uint32_t count, const gr_manifold *manifold,
                              spread *spreads) {
    const float least_distance = 0.2f * GR_LINEAR_SLOP;
    const gr_manifold_point *deepest = &manifold->points[0];
    gr_vec3 u = gr_perpendicular(manifold->normal);
    gr_vec3 v = gr_cross(manifold->normal, u);
    gr_float4 lateness = {1.0f, 1.004f, 1.008f, 1.012f};
    contest leaders = {gr_splat4(0.0f), {GR_NONE, GR_NONE, GR_NONE, GR_NONE}};
    for (uint32_t i = 0; i < count; i += 4) {
        gr_float4 separations;
        gr_vec3x4 offsets =
            gr_sub_x4(load_points(points + i, &separations), gr_splat_vector(deepest->anchor));
        gr_float4 heights = gr_max4(separations - deepest->separation, gr_splat4(0.0f));
        spread s = {gr_dot4(offsets, u), gr_dot4(offsets, v),
                    GR_LINEAR_SLOP / ((GR_LINEAR_SLOP + heights) * lateness)};
        gr_float4 scores = (s.u * s.u + s.v * s.v) * s.weight * s.weight;
        enter(&leaders, (gr_float4)((scores > least_distance * least_distance) & (gr_int4)scores), i);
        spreads[i / 4] = s;
        lateness += 0.016f;
    }
    return leaders.index[gr_largest_lane(leaders.best)];
}

// The point that would add the most area outside the polygon of those chosen so far; or GR_NONE.
static int32_t widest_point(const spread *spreads, uint32_t count, const gr_vec2 *chosen, uint32_t sides,
                            uint32_t *side) {
    contest leaders = {gr_splat4(0.0f), {GR_NONE, GR_NONE, GR_NONE, GR_NONE}};
    for (uint32_t s = 0, before = sides - 1; s < sides; before = s++) {
        gr_vec2 along = gr_sub2(chosen[s], chosen[before]);
        float least = 0.2f * GR_LINEAR_SLOP * gr_max(fabsf(along.x), fabsf(along.y));
        float favour = 1.0f - 0.002f * (float)s;
        for (uint32_t i = 0; i < count; i += 4) {
            const spread *four = &spreads[i / 4];
            gr_float4 areas = (four->u - chosen[s].x) * along.y - (four->v - chosen[s].y) * along.x;
            enter(&leaders, (gr_float4)((areas > least) & (gr_int4)(areas * four->weight * favour)),
                  s << 16 | i);
        }
    }
    int32_t winner = leaders.index[gr_largest_lane(leaders.best)];
    *side = (uint32_t)winner >> 16;
    return winner == GR_NONE ? GR_NONE : winner & UINT16_MAX;
}

void gr_reduce_points(gr_manifold_point *points, uint32_t count, gr_manifold *manifold) {
    assert(count > 0 && count + 3 < MAX_POINTS);
    for (uint32_t i = count; i % 4 != 0; i++) {
        points[i] = points[0];
    }
    spread spreads[MAX_POINTS / 4];
    gr_manifold_point *kept = manifold->points;
    gr_vec2 chosen[GR_MANIFOLD_POINTS] = {{0.0f, 0.0f}};
    uint32_t kept_count = 1;
    kept[0] = points[deepest_point(points, count)];
    uint32_t place = 1;
    for (int32_t next = measure_spread(points, count, manifold, spreads); next != GR_NONE;) {
        for (uint32_t i = kept_count++; i > place; i--) {
            kept[i] = kept[i - 1];
            chosen[i] = chosen[i - 1];
        }
        kept[place] = points[next];
        chosen[place] = gr_v2(spreads[next / 4].u[next % 4], spreads[next / 4].v[next % 4]);
        next = kept_count < GR_MIN(count, GR_MANIFOLD_POINTS)
                   ? widest_point(spreads, count, chosen, kept_count, &place)
                   : GR_NONE;
        place = place == 0 ? kept_count : place;
    }
    manifold->point_count = kept_count;
}

void gr_nearest_between_segments(gr_vec3 a0, gr_vec3 a1, gr_vec3 b0, gr_vec3 b1, gr_vec3 *on_a,
                                 gr_vec3 *on_b) {
    gr_vec3 along_b = gr_sub(b1, b0);
    gr_vec3 across = gr_cross(gr_sub(a1, a0), along_b);
    float fraction = gr_dot(gr_cross(gr_sub(b0, a0), along_b), across) / (gr_dot(across, across) + FLT_MIN);
    *on_b = gr_nearest_on_segment(b0, b1, gr_lerp3(a0, a1, gr_clamp(fraction, 0.0f, 1.0f)));
    *on_a = gr_nearest_on_segment(a0, a1, *on_b);
}

bool gr_edge_manifold(gr_vec3 a0, gr_vec3 a1, gr_vec3 b0, gr_vec3 b1, gr_vec3 normal, float margin,
                      gr_manifold *manifold) {
    gr_vec3 on_a;
    gr_vec3 on_b;
    gr_nearest_between_segments(a0, a1, b0, b1, &on_a, &on_b);
    gr_vec3 between = gr_sub(on_b, on_a);
    float separation = gr_dot(between, normal);
    bool crossing = gr_length_squared(gr_cross(between, normal)) < CLIP_TOLERANCE * CLIP_TOLERANCE;
    if (!crossing && separation > 0.0f) {
        separation = gr_length(between);
    }
    gr_point_manifold(on_a, normal, separation, margin, manifold);
    return crossing;
}
