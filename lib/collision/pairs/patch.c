#include "collision/pairs/patch.h"

#include "base/common.h"

// A corner this little outside a face is kept as it is, so that boxes stacked flush meet at their corners.
static const float CLIP_TOLERANCE = 0.1f * GR_LINEAR_SLOP;

void gr_solid_polygon(const gr_solid *solid, uint32_t face, gr_polygon *polygon) {
    const gr_hull *hull = solid->hull;
    if (!hull) {
        polygon->count = solid->point_count;
        memcpy(polygon->corners, solid->points, sizeof solid->points);
        return;
    }
    uint32_t count = 0;
    uint32_t first = hull->face_edges[face];
    uint32_t edge = first;
    do {
        polygon->corners[count++] = gr_frame_point(&solid->frame, hull->vertices[hull->edges[edge].origin]);
        edge = hull->edges[edge].next;
    } while (edge != first);
    polygon->count = count;
}

// Sutherland and Hodgman's step. Corners with a positive height go.
static uint32_t cut(const gr_vec3 *corners, const float *heights, uint32_t count, gr_vec3 *kept) {
    uint32_t total = 0;
    for (uint32_t i = 0, before = count - 1; i < count && total + 2 <= GR_POLYGON_CAPACITY; before = i++) {
        bool inside = heights[i] <= 0.0f;
        // A segment has one side, not two.
        if (inside != (heights[before] <= 0.0f) && (count > 2 || i == 1)) {
            kept[total++] =
                gr_lerp3(corners[before], corners[i], heights[before] / (heights[before] - heights[i]));
        }
        kept[total] = corners[i];
        total += inside;
    }
    return total;
}

void gr_clip_polygon(gr_polygon *incident, const gr_polygon *reference, gr_vec3 normal) {
    gr_vec3 spare[GR_POLYGON_CAPACITY];
    float heights[GR_POLYGON_CAPACITY];
    gr_vec3 *from = incident->corners;
    gr_vec3 *to = spare;
    uint32_t count = incident->count;
    for (uint32_t i = 0, before = reference->count - 1; i < reference->count && count > 0; before = i++) {
        gr_vec3 start = reference->corners[before];
        gr_vec3 outward = gr_cross(gr_sub(reference->corners[i], start), normal);
        float limit = gr_dot(outward, start) + CLIP_TOLERANCE * gr_largest(gr_abs(outward));
        float highest = 0.0f;
        for (uint32_t c = 0; c < count; c++) {
            heights[c] = gr_dot(outward, from[c]) - limit;
            highest = gr_max(highest, heights[c]);
        }
        if (highest > 0.0f) {
            count = cut(from, heights, count, to);
            GR_SWAP(gr_vec3 *, from, to);
        }
    }
    incident->count = count;
    for (uint32_t c = 0; from == spare && c < count; c++) {
        incident->corners[c] = spare[c];
    }
}

void gr_patch_manifold(const gr_polygon *patch, float radius, gr_plane plane, gr_vec3 normal, float margin,
                       gr_manifold *manifold) {
    gr_manifold_point many[GR_POLYGON_CAPACITY];
    gr_manifold_point *points = patch->count > GR_MANIFOLD_POINTS ? many : manifold->points;
    float stretch = 1.0f / gr_dot(plane.normal, normal);
    uint32_t count = 0;
    for (uint32_t i = 0; i < patch->count; i++) {
        gr_vec3 corner = patch->corners[i];
        float separation = gr_plane_distance(plane, corner) * stretch - radius;
        points[count] =
            (gr_manifold_point){gr_add_scaled(corner, normal, -radius - 0.5f * separation), separation};
        count += separation <= margin;
    }
    manifold->normal = normal;
    manifold->point_count = count;
    if (points == many) {
        gr_reduce_points(many, count, manifold);
    }
}

void gr_face_manifold(const gr_polygon *face, gr_plane plane, const gr_solid *incident, gr_vec3 deepest,
                      float margin, gr_manifold *manifold) {
    gr_polygon patch;
    gr_solid_polygon(incident, gr_solid_face_toward(incident, deepest, gr_neg(plane.normal)), &patch);
    gr_clip_polygon(&patch, face, plane.normal);
    gr_patch_manifold(&patch, 0.0f, plane, plane.normal, margin, manifold);
}

// Among points about as deep as each other, a slight tilt makes the same one win from step to step.
static uint32_t deepest_point(const gr_manifold_point *points, uint32_t count) {
    const gr_vec3 tilt = {0.0011f, 0.0007f, 0.0004f};
    uint32_t deepest = 0;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        float score = points[i].separation + gr_dot(gr_sub(points[i].anchor, points[0].anchor), tilt);
        if (score < least) {
            least = score;
            deepest = i;
        }
    }
    return deepest;
}

// A point counts for less the higher it stands above the deepest. By spread alone, points that are only near
// would crowd out those that bear the load, and the body would rock for ever.
static float weight_of(gr_manifold_point point, const gr_manifold *chosen) {
    return GR_LINEAR_SLOP / (GR_LINEAR_SLOP + gr_max(point.separation - chosen->points[0].separation, 0.0f));
}

// The point farthest outside the polygon of those chosen so far, by the area that it would add; or `count`.
static uint32_t widest_point(const gr_manifold_point *points, uint32_t count, const gr_manifold *chosen,
                             uint32_t *side) {
    // A later point must be clearly better, so that ties do not flicker.
    const float lead = 1.02f;
    uint32_t widest = count;
    float most = 0.0f;
    for (uint32_t s = 0; s < chosen->point_count; s++) {
        gr_vec3 start = chosen->points[s].anchor;
        gr_vec3 outward =
            gr_cross(gr_sub(chosen->points[(s + 1) % chosen->point_count].anchor, start), chosen->normal);
        float least = 0.2f * GR_LINEAR_SLOP * gr_largest(gr_abs(outward));
        for (uint32_t i = 0; i < count; i++) {
            float area = gr_dot(gr_sub(points[i].anchor, start), outward);
            float score = area * weight_of(points[i], chosen);
            if (area > least && score > most * lead) {
                most = score;
                widest = i;
                *side = s;
            }
        }
    }
    return widest;
}

void gr_reduce_points(const gr_manifold_point *points, uint32_t count, gr_manifold *manifold) {
    manifold->point_count = 0;
    if (count == 0) {
        return;
    }
    gr_manifold_point *kept = manifold->points;
    kept[manifold->point_count++] = points[deepest_point(points, count)];

    float farthest = 0.04f * GR_LINEAR_SLOP * GR_LINEAR_SLOP;
    for (uint32_t i = 0; i < count; i++) {
        float square =
            gr_length_squared(gr_cross(gr_sub(points[i].anchor, kept[0].anchor), manifold->normal));
        square *= weight_of(points[i], manifold) * weight_of(points[i], manifold);
        if (square > farthest) {
            farthest = square;
            kept[1] = points[i];
            manifold->point_count = 2;
        }
    }

    while (manifold->point_count > 1 && manifold->point_count < GR_MANIFOLD_POINTS) {
        uint32_t side = 0;
        uint32_t widest = widest_point(points, count, manifold, &side);
        if (widest == count) {
            break;
        }
        for (uint32_t i = manifold->point_count++; i > side + 1; i--) {
            kept[i] = kept[i - 1];
        }
        kept[side + 1] = points[widest];
    }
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
