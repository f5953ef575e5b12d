// Quickhull (Barber, Dobkin and Huhdanpaa, 1996) with no merging. Each point outside the hull waits on one
// face that it is over. The highest of them all goes next: the faces that it sees give way to a cone from it
// to their rim, and the points that waited on them move to the cone or drop out.
#include "geometry/hull/hull_stages.h"

static const double MIN_HEIGHT = 1e-9; // of a point that counts as outside
static const double MIN_VIEW = 1e-12;  // of a point over a face that it sees

// Edge i of face f leaves its point i, and has the number 3 f + i.
typedef struct face {
    gr_dvec3 normal;
    double offset;
    uint32_t points[3], twins[3];
    int32_t waiting; // the head of a list, which is its highest point
    bool gone;
} face;

typedef struct candidate {
    double height;
    uint32_t face;
} candidate;

typedef struct growth {
    gr_arena *arena;
    const gr_dvec3 *points;
    gr_dvec3 inside;
    double slack;
    uint32_t stride;       // among the points that the first tetrahedron is chosen from
    int32_t *next_waiting; // for each point
    uint32_t *cone_faces;  // for each point, the latest face whose base starts at it
    GR_ARRAY(face) faces;
    GR_ARRAY(candidate) candidates; // the faces that points wait on, and some that have gone
    GR_ARRAY(uint32_t) seen;
} growth;

static double height_over(const face *f, gr_dvec3 point) { return gr_ddot(f->normal, point) - f->offset; }

// False if it does not face outward.
static bool add_face(growth *g, uint32_t a, uint32_t b, uint32_t c) {
    gr_dvec3 origin = g->points[a];
    gr_dvec3 normal = gr_dnormalize(gr_dcross(gr_dsub(g->points[b], origin), gr_dsub(g->points[c], origin)));
    face fresh = {normal, gr_ddot(normal, origin), {a, b, c}, {0}, GR_NONE, false};
    gr_push(g->arena, &g->faces, fresh);
    return height_over(&fresh, g->inside) < -MIN_HEIGHT;
}

static void pair(growth *g, uint32_t edge, uint32_t twin) {
    g->faces.items[edge / 3].twins[edge % 3] = twin;
    g->faces.items[twin / 3].twins[twin % 3] = edge;
}

// Has the point wait on the face that it is highest over, of those from `first` on.
static void place(growth *g, int32_t point, uint32_t first) {
    face *best = NULL;
    double highest = g->slack;
    for (face *f = g->faces.items + first; f < g->faces.items + g->faces.count; f++) {
        double height = height_over(f, g->points[point]);
        best = height > highest ? f : best;
        highest = GR_MAX(height, highest);
    }
    if (best) {
        bool leads = best->waiting == GR_NONE || highest > height_over(best, g->points[best->waiting]);
        int32_t *link = leads ? &best->waiting : &g->next_waiting[best->waiting];
        g->next_waiting[point] = *link;
        *link = point;
    }
}

static void nominate(growth *g, uint32_t first) {
    for (uint32_t i = first; i < g->faces.count; i++) {
        const face *f = &g->faces.items[i];
        if (f->waiting != GR_NONE) {
            gr_push(g->arena, &g->candidates, (candidate){height_over(f, g->points[f->waiting]), i});
        }
    }
}

// The face with the highest point, or GR_NONE if no point is outside.
static int32_t elect(growth *g) {
    candidate best = {0.0, (uint32_t)GR_NONE};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < g->candidates.count; i++) {
        candidate each = g->candidates.items[i];
        g->candidates.items[kept] = each;
        if (!g->faces.items[each.face].gone) {
            best = each.height > best.height ? each : best;
            kept++;
        }
    }
    g->candidates.count = kept;
    return (int32_t)best.face;
}

// The point that is farthest from `origin`, with no regard to distance along the unit `axes`.
static uint32_t farthest_across(const growth *g, uint32_t count, gr_dvec3 origin, const gr_dvec3 axes[2],
                                gr_dvec3 *direction) {
    uint32_t best = 0;
    gr_dvec3 longest = {0};
    for (uint32_t i = 0; i < count; i += i < 4 ? 1 : g->stride) {
        gr_dvec3 offset = gr_dsub(g->points[i], origin);
        offset = gr_dsub(offset, gr_dscale(axes[0], gr_ddot(offset, axes[0])));
        offset = gr_dsub(offset, gr_dscale(axes[1], gr_ddot(offset, axes[1])));
        if (gr_ddot(offset, offset) > gr_ddot(longest, longest)) {
            best = i;
            longest = offset;
        }
    }
    *direction = gr_dnormalize(longest);
    return best;
}

static bool start_with_tetrahedron(growth *g, uint32_t count) {
    static const uint32_t twins[6][2] = {{0, 3}, {1, 6}, {2, 9}, {4, 11}, {5, 7}, {8, 10}};
    gr_dvec3 axes[3] = {{0}};
    uint32_t a = farthest_across(g, count, g->points[0], axes, &axes[2]);
    uint32_t b = farthest_across(g, count, g->points[a], axes, &axes[0]);
    uint32_t c = farthest_across(g, count, g->points[a], axes, &axes[1]);
    uint32_t d = farthest_across(g, count, g->points[a], axes, &axes[2]);
    // Beyond a sharp edge, a point can be far out and yet hardly over either face.
    double length = gr_ddot(axes[0], gr_dsub(g->points[b], g->points[a]));
    double thickness = gr_ddot(axes[2], gr_dsub(g->points[d], g->points[a]));
    g->slack = GR_MAX(length > 0 ? g->slack * GR_MIN(4 * thickness / length, 1) : 0, MIN_HEIGHT);
    if (gr_ddot(gr_dcross(axes[0], axes[1]), axes[2]) > 0) {
        GR_SWAP(uint32_t, b, c);
    }
    g->inside =
        gr_dscale(gr_dadd(gr_dadd(g->points[a], g->points[b]), gr_dadd(g->points[c], g->points[d])), 0.25);
    if (!add_face(g, a, b, c) || !add_face(g, b, a, d) || !add_face(g, c, b, d) || !add_face(g, a, c, d)) {
        return false;
    }
    for (size_t i = 0; i < GR_COUNT(twins); i++) {
        pair(g, twins[i][0], twins[i][1]);
    }
    for (uint32_t point = 0; point < count; point++) {
        place(g, (int32_t)point, 0);
    }
    nominate(g, 0);
    return true;
}

// Spreads from one face to all that the apex sees, and puts a new face on each edge of their rim.
static bool raise_cone(growth *g, uint32_t start, uint32_t apex) {
    g->seen.count = 0;
    gr_push(g->arena, &g->seen, start);
    g->faces.items[start].gone = true;
    for (uint32_t i = 0; i < g->seen.count; i++) {
        face old = g->faces.items[g->seen.items[i]];
        for (int side = 0; side < 3; side++) {
            face *beyond = &g->faces.items[old.twins[side] / 3];
            if (!beyond->gone && height_over(beyond, g->points[apex]) > MIN_VIEW) {
                beyond->gone = true;
                gr_push(g->arena, &g->seen, old.twins[side] / 3);
            } else if (!beyond->gone) {
                uint32_t fresh = g->cone_faces[old.points[side]] = g->faces.count;
                if (!add_face(g, old.points[side], old.points[(side + 1) % 3], apex)) {
                    return false;
                }
                pair(g, 3 * fresh, old.twins[side]);
            }
        }
    }
    return true;
}

// Joins the cone's faces side to side. False unless the rim is one plain loop.
static bool close_cone(growth *g, uint32_t first) {
    uint32_t at = first;
    for (uint32_t left = g->faces.count - first; left > 0; left--) {
        uint32_t next = g->cone_faces[g->faces.items[at].points[1]];
        if (next < first || (next == first) != (left == 1)) {
            return false;
        }
        pair(g, 3 * at + 1, 3 * next + 2);
        at = next;
    }
    return g->faces.count > first;
}

static bool add_highest_point(growth *g, uint32_t over) {
    int32_t apex = g->faces.items[over].waiting;
    g->faces.items[over].waiting = g->next_waiting[apex];
    uint32_t first = g->faces.count;
    if (!raise_cone(g, over, (uint32_t)apex) || !close_cone(g, first)) {
        return false;
    }
    for (uint32_t i = 0; i < g->seen.count; i++) {
        for (int32_t next, point = g->faces.items[g->seen.items[i]].waiting; point != GR_NONE; point = next) {
            next = g->next_waiting[point];
            place(g, point, first);
        }
    }
    nominate(g, first);
    return true;
}

static gr_polyhedron gather_shape(gr_arena *arena, const growth *g, uint32_t point_count) {
    uint32_t *face_numbers = gr_new(g->arena, uint32_t, g->faces.count);
    uint32_t *vertex_numbers = gr_new(g->arena, uint32_t, point_count); // from 1
    gr_polyhedron shape = {0};
    for (uint32_t i = 0; i < g->faces.count; i++) {
        face_numbers[i] = shape.face_count;
        shape.face_count += !g->faces.items[i].gone;
    }
    shape.faces = gr_new(arena, gr_polyhedron_face, shape.face_count);
    shape.corners = gr_new(arena, gr_polyhedron_corner, 3 * (size_t)shape.face_count);
    shape.vertices = gr_new(arena, gr_dvec3, shape.face_count / 2 + 2); // by Euler's formula
    shape.sources = gr_new(arena, uint32_t, shape.face_count / 2 + 2);
    for (const face *f = g->faces.items; f < g->faces.items + g->faces.count; f++) {
        uint32_t first = shape.corner_count;
        for (uint32_t side = 0; !f->gone && side < 3; side++) {
            uint32_t point = f->points[side];
            if (!vertex_numbers[point]) {
                shape.vertices[shape.vertex_count] = g->points[point];
                shape.sources[shape.vertex_count] = point;
                vertex_numbers[point] = ++shape.vertex_count;
            }
            shape.faces[first / 3] = (gr_polyhedron_face){.first = first, .count = 3};
            shape.corners[shape.corner_count++] =
                (gr_polyhedron_corner){vertex_numbers[point] - 1, first / 3, first + (side + 1) % 3,
                                       3 * face_numbers[f->twins[side] / 3] + f->twins[side] % 3};
        }
    }
    gr_measure_polyhedron(&shape);
    return shape;
}

bool gr_wrap_roughly(gr_arena *arena, const gr_dvec3 *points, uint32_t count, uint32_t most, double slack,
                     gr_polyhedron *shape) {
    gr_arena *scratch = gr_arena_scratch(arena);
    growth g = {.arena = scratch,
                .points = points,
                .slack = slack,
                .stride = slack > 0 ? 1 + count / 24 : 1,
                .next_waiting = gr_new(scratch, int32_t, count),
                .cone_faces = gr_new(scratch, uint32_t, count)};
    bool sound = start_with_tetrahedron(&g, count);
    for (uint32_t added = 4; sound && added < most; added++) {
        int32_t over = elect(&g);
        if (over == GR_NONE) {
            break;
        }
        sound = add_highest_point(&g, (uint32_t)over);
    }
    if (sound) {
        *shape = gather_shape(arena, &g, count);
    }
    gr_arena_destroy(scratch);
    return sound;
}

gr_polyhedron gr_wrap_unmerged(gr_arena *arena, const gr_dvec3 *points, uint32_t count) {
    gr_polyhedron shape;
    return gr_wrap_roughly(arena, points, count, count, 0, &shape) ? shape
                                                                   : gr_wrap_points(arena, points, count, 0);
}
