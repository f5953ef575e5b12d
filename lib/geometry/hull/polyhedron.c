// The one place that calls qhull.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): for fmemopen

#include "geometry/hull/polyhedron.h"

#include <libqhull_r/qhull_ra.h>

typedef struct qhull_run {
    qhT state;
    FILE *messages; // qhull insists on a stream, and would take stderr
    char discarded[64];
} qhull_run;

static void end_run(void *object) {
    qhull_run *run = object;
    int blocks;
    int bytes;
    qh_freeqhull(&run->state, !qh_ALL);
    qh_memfreeshort(&run->state, &blocks, &bytes);
    fclose(run->messages);
}

// NULL if qhull could not cope. Its memory goes with the arena.
static qhT *run_qhull(gr_arena *arena, const gr_dvec3 *points, size_t count, const char *options) {
    qhull_run *run = gr_new(arena, qhull_run, 1);
    char *command = gr_arena_format(arena, "qhull Pp %s", options);
    coordT *coordinates = gr_arena_copy(arena, points, count, sizeof *points);
    run->messages = fmemopen(run->discarded, sizeof run->discarded, "w");
    if (!run->messages) {
        gr_arena_fail(arena);
    }
    qh_zero(&run->state, run->messages);
    int result = qh_new_qhull(&run->state, 3, (int)count, coordinates, False, command, NULL, run->messages);
    gr_arena_defer(arena, end_run, run);
    if (result == qh_ERRmem) {
        gr_arena_fail(arena);
    }
    return result == qh_ERRnone ? &run->state : NULL;
}

typedef struct face_loops {
    GR_ARRAY(uint32_t) points, ends;
} face_loops;

// qhull reports its own errors by a long jump, which must land somewhere while it orders a facet.
static bool list_loops(gr_arena *arena, qhT *qh, face_loops *loops) {
    if (setjmp(qh->errexit)) {
        qh->NOerrexit = True;
        return false;
    }
    qh->NOerrexit = False;
    for (facetT *facet = qh->facet_list; facet && facet->next; facet = facet->next) {
        setT *ring = qh_facet3vertex(qh, facet);
        // qhull lists them clockwise.
        for (int i = qh_setsize(qh, ring); i-- > 0;) {
            const vertexT *vertex = SETelem_(ring, i);
            gr_push(arena, &loops->points, (uint32_t)qh_pointid(qh, vertex->point));
        }
        gr_push(arena, &loops->ends, loops->points.count);
        qh_settempfree(qh, &ring);
    }
    qh->NOerrexit = True;
    return true;
}

// Merging can leave a vertex in the middle of an edge, where only two faces meet. Those are left out.
static bool gather_faces(gr_arena *arena, gr_arena *scratch, const face_loops *loops, const gr_dvec3 *points,
                         size_t count, gr_polyhedron *shape) {
    uint32_t *degrees = gr_new(scratch, uint32_t, count);
    uint32_t *numbers = gr_new(scratch, uint32_t, count); // from 1
    uint32_t kept = 0;
    for (uint32_t i = 0; i < loops->points.count; i++) {
        kept += ++degrees[loops->points.items[i]] == 3;
    }
    *shape = (gr_polyhedron){.vertices = gr_new(arena, gr_dvec3, kept),
                             .sources = gr_new(arena, uint32_t, kept),
                             .faces = gr_new(arena, gr_polyhedron_face, loops->ends.count),
                             .corners = gr_new(arena, gr_polyhedron_corner, loops->points.count),
                             .face_count = loops->ends.count};
    for (uint32_t face = 0, i = 0; face < shape->face_count; face++) {
        uint32_t first = shape->corner_count;
        for (; i < loops->ends.items[face]; i++) {
            uint32_t point = loops->points.items[i];
            if (degrees[point] < 3) {
                continue;
            }
            if (!numbers[point]) {
                shape->vertices[shape->vertex_count] = points[point];
                shape->sources[shape->vertex_count] = point;
                numbers[point] = ++shape->vertex_count;
            }
            uint32_t corner = shape->corner_count++;
            shape->corners[corner] = (gr_polyhedron_corner){numbers[point] - 1, face, corner + 1, UINT32_MAX};
        }
        if (shape->corner_count - first < 3) {
            return false;
        }
        shape->corners[shape->corner_count - 1].next = first;
        shape->faces[face] = (gr_polyhedron_face){.first = first, .count = shape->corner_count - first};
    }
    return shape->vertex_count + shape->face_count == shape->corner_count / 2 + 2;
}

// Lists each edge at its lower vertex, where its twin then finds it. False unless all find exactly one.
static bool pair_edges(gr_arena *scratch, gr_polyhedron *shape) {
    gr_polyhedron_corner *corners = shape->corners;
    uint32_t *latest = gr_new(scratch, uint32_t, shape->vertex_count); // these two count from 1
    uint32_t *earlier = gr_new(scratch, uint32_t, shape->corner_count);
    uint32_t pairs = 0;
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        uint32_t from = corners[i].vertex;
        uint32_t to = corners[corners[i].next].vertex;
        uint32_t *link = &latest[GR_MIN(from, to)];
        while (*link &&
               (corners[*link - 1].vertex != to || corners[corners[*link - 1].next].vertex != from)) {
            link = &earlier[*link - 1];
        }
        if (*link) {
            corners[i].twin = *link - 1;
            corners[*link - 1].twin = i;
            *link = earlier[*link - 1];
            pairs++;
        } else {
            earlier[i] = latest[GR_MIN(from, to)];
            latest[GR_MIN(from, to)] = i + 1;
        }
    }
    return 2 * pairs == shape->corner_count;
}

gr_dvec3 gr_face_area_vector(const gr_polyhedron *shape, const gr_dvec3 *vertices, uint32_t face) {
    const gr_polyhedron_corner *corners = &shape->corners[shape->faces[face].first];
    gr_dvec3 apex = vertices[corners[0].vertex];
    gr_dvec3 sum = {0};
    for (uint32_t i = 2; i < shape->faces[face].count; i++) {
        sum = gr_dadd(sum, gr_dcross(gr_dsub(vertices[corners[i - 1].vertex], apex),
                                     gr_dsub(vertices[corners[i].vertex], apex)));
    }
    return sum;
}

void gr_measure_polyhedron(gr_polyhedron *shape) {
    gr_dvec3 moment = {0};
    for (uint32_t f = 0; f < shape->face_count; f++) {
        gr_polyhedron_face *face = &shape->faces[f];
        const gr_polyhedron_corner *corners = &shape->corners[face->first];
        gr_dvec3 area = gr_face_area_vector(shape, shape->vertices, f);
        gr_dvec3 a = shape->vertices[corners[0].vertex];
        face->normal = gr_dnormalize(area);
        face->area = gr_dlength(area) / 2;
        face->offset = gr_ddot(face->normal, a);
        for (uint32_t i = 2; i < face->count; i++) {
            gr_dvec3 b = shape->vertices[corners[i - 1].vertex];
            gr_dvec3 c = shape->vertices[corners[i].vertex];
            double volume = gr_ddot(a, gr_dcross(b, c)) / 6;
            shape->volume += volume;
            moment = gr_dadd(moment, gr_dscale(gr_dadd(gr_dadd(a, b), c), volume / 4));
        }
    }
    shape->centroid = gr_dscale(moment, 1.0 / shape->volume);
}

static bool try_wrap(gr_arena *arena, const gr_dvec3 *points, size_t count, const char *options,
                     gr_polyhedron *shape) {
    gr_arena *scratch = gr_arena_scratch(arena);
    face_loops loops = {0};
    qhT *qh = run_qhull(scratch, points, count, options);
    bool wrapped = qh && list_loops(scratch, qh, &loops) &&
                   gather_faces(arena, scratch, &loops, points, count, shape) && pair_edges(scratch, shape);
    gr_arena_destroy(scratch);
    if (wrapped) {
        gr_measure_polyhedron(shape);
    }
    return wrapped;
}

// On a gentle curve, qhull merges one face after another until the whole is far from flat.
static bool faces_are_flat(const gr_polyhedron *shape, const gr_dvec3 *points, size_t count,
                           double tolerance) {
    bool flat = true;
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        const gr_polyhedron_corner *corner = &shape->corners[i];
        flat &= gr_height_over(&shape->faces[corner->face], shape->vertices[corner->vertex]) >= -tolerance;
    }
    for (uint32_t face = 0; flat && face < shape->face_count; face++) {
        for (size_t i = 0; i < count; i++) {
            flat &= gr_height_over(&shape->faces[face], points[i]) <= tolerance;
        }
    }
    return flat;
}

gr_polyhedron gr_wrap_points(gr_arena *arena, const gr_dvec3 *points, size_t count, double flatness) {
    const double leeway = 5;
    const double shares[] = {1, 0.1, 0.01};
    gr_polyhedron shape;
    for (size_t i = 0; flatness > 0 && i < GR_COUNT(shares); i++) {
        // The distance is written without a decimal point, which qhull would read by the locale.
        const char *merging = gr_arena_format(arena, "C-%.0fe-9", shares[i] * flatness * 1e9);
        if (try_wrap(arena, points, count, merging, &shape) &&
            faces_are_flat(&shape, points, count, leeway * flatness)) {
            return shape;
        }
    }
    // qhull's last resort is to joggle the points until no two faces are in doubt.
    if (!try_wrap(arena, points, count, "", &shape) && !try_wrap(arena, points, count, "QJ", &shape)) {
        gr_arena_fail(arena);
    }
    return shape;
}

uint32_t *gr_outstanding_points(gr_arena *arena, const gr_dvec3 *points, size_t point_count,
                                uint32_t *count) {
    gr_arena *scratch = gr_arena_scratch(arena);
    // Always add the furthest point of all, and stop early.
    const char *options = gr_arena_format(scratch, "Q9 TA%u", *count);
    qhT *qh = point_count > *count ? run_qhull(scratch, points, point_count, options) : NULL;
    *count = qh ? (uint32_t)qh->num_vertices : (uint32_t)point_count;
    uint32_t *chosen = gr_new(arena, uint32_t, *count);
    const vertexT *vertex = qh ? qh->vertex_list : NULL;
    for (uint32_t i = 0; i < *count; i++) {
        chosen[i] = vertex ? (uint32_t)qh_pointid(qh, vertex->point) : i;
        vertex = vertex ? vertex->next : NULL;
    }
    gr_arena_destroy(scratch);
    return chosen;
}
