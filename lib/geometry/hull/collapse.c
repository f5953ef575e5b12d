// Progressive hulls (Sander, Gu, Gortler, Hoppe and Snyder, "Silhouette Clipping", 2000), kept convex.
//
// An edge collapses to a point that lies on or over every face around its two ends, so the new shape holds
// the old. The volume that this adds is linear in the point, so the best point solves a small linear
// program. Each round collapses the cheapest edges that are not next to each other, and wraps the points
// again. That keeps the shape convex, and leaves no mesh to patch up.
#include "geometry/hull/hull_stages.h"

#include <stdlib.h>

static const double SLACK = 1e-9;      // how far under a face a point may be and count as on it
static const double FARTHEST = 8;      // that a new vertex may be from the origin, on each axis
static const double ROUND_SHARE = 0.3; // of the surplus vertices, the most that one round takes

typedef struct collapse {
    uint32_t corner;
    gr_dvec3 point;
    double cost;
} collapse;

// The faces found so far for the edge in hand.
typedef struct face_set {
    const gr_polyhedron *shape;
    uint32_t *faces, count;
    uint32_t *stamps, stamp;
} face_set;

static void add_face(face_set *set, uint32_t face) {
    if (set->stamps[face] != set->stamp) {
        set->stamps[face] = set->stamp;
        set->faces[set->count++] = face;
    }
}

// The next corner at the same vertex.
static uint32_t around(const gr_polyhedron *shape, uint32_t corner) {
    return shape->corners[shape->corners[corner].twin].next;
}

static void add_faces_around(face_set *set, uint32_t first) {
    uint32_t corner = first;
    do {
        add_face(set, set->shape->corners[corner].face);
        corner = around(set->shape, corner);
    } while (corner != first);
}

static const gr_polyhedron_face *highest_above(const face_set *set, gr_dvec3 point) {
    const gr_polyhedron_face *highest = NULL;
    double lowest = -SLACK;
    for (uint32_t i = 0; i < set->count; i++) {
        const gr_polyhedron_face *face = &set->shape->faces[set->faces[i]];
        double height = gr_height_over(face, point);
        if (height < lowest) {
            lowest = height;
            highest = face;
        }
    }
    return highest;
}

// The point over all the faces that goes least far along `rise`, by the dual simplex method. It starts at
// the best corner of a large box and keeps three edges that lead away from the point. A face that the
// point is under moves it along whichever edge gets there most cheaply.
static bool lowest_point_over(const face_set *set, gr_dvec3 rise, gr_dvec3 *result) {
    enum { MAX_PIVOTS = 40 };
    gr_dvec3 edges[3] = {
        {rise.x < 0 ? -1 : 1, 0, 0}, {0, rise.y < 0 ? -1 : 1, 0}, {0, 0, rise.z < 0 ? -1 : 1}};
    gr_dvec3 point = gr_dscale(gr_dadd(gr_dadd(edges[0], edges[1]), edges[2]), -FARTHEST);
    for (int pivot = 0; pivot < MAX_PIVOTS; pivot++) {
        const gr_polyhedron_face *face = highest_above(set, point);
        if (!face) {
            *result = point;
            return gr_dlength(point) < FARTHEST;
        }
        int best = GR_NONE;
        double climbs[3];
        for (int i = 0; i < 3; i++) {
            climbs[i] = gr_ddot(face->normal, edges[i]);
            if (climbs[i] > SLACK && (best == GR_NONE || gr_ddot(rise, edges[i]) * climbs[best] <
                                                             gr_ddot(rise, edges[best]) * climbs[i])) {
                best = i;
            }
        }
        if (best == GR_NONE) {
            return false;
        }
        edges[best] = gr_dscale(edges[best], 1.0 / climbs[best]);
        point = gr_dsub(point, gr_dscale(edges[best], gr_height_over(face, point)));
        for (int i = 1; i < 3; i++) {
            int other = (best + i) % 3;
            edges[other] = gr_dsub(edges[other], gr_dscale(edges[best], climbs[other]));
        }
    }
    return false;
}

// The point may see faces beyond those in the set, and those add volume too.
static double added_volume(face_set *set, gr_dvec3 point) {
    const gr_polyhedron *shape = set->shape;
    double volume = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        const gr_polyhedron_face *face = &shape->faces[set->faces[i]];
        double height = gr_height_over(face, point);
        if (height > SLACK) {
            volume += height * face->area / 3;
            for (uint32_t corner = face->first; corner < face->first + face->count; corner++) {
                add_face(set, shape->corners[shape->corners[corner].twin].face);
            }
        }
    }
    return volume;
}

static bool price_collapse(face_set *set, uint32_t corner, collapse *priced) {
    set->count = 0;
    set->stamp++;
    add_faces_around(set, corner);
    add_faces_around(set, set->shape->corners[corner].twin);
    gr_dvec3 rise = {0};
    for (uint32_t i = 0; i < set->count; i++) {
        const gr_polyhedron_face *face = &set->shape->faces[set->faces[i]];
        rise = gr_dadd(rise, gr_dscale(face->normal, face->area));
    }
    if (!lowest_point_over(set, rise, &priced->point)) {
        return false;
    }
    priced->corner = corner;
    priced->cost = added_volume(set, priced->point);
    return true;
}

static int by_cost(const void *first, const void *second) {
    const collapse *a = first;
    const collapse *b = second;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
                              : (a->corner > b->corner) - (a->corner < b->corner);
}

static uint32_t price_edges(gr_arena *arena, const gr_polyhedron *shape, collapse *collapses) {
    face_set set = {.shape = shape,
                    .faces = gr_new(arena, uint32_t, shape->face_count),
                    .stamps = gr_new(arena, uint32_t, shape->face_count)};
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < shape->corner_count; corner++) {
        if (corner < shape->corners[corner].twin && price_collapse(&set, corner, &collapses[count])) {
            count++;
        }
    }
    qsort(collapses, count, sizeof *collapses, by_cost);
    return count;
}

typedef enum vertex_fate { FREE, NEEDED, GONE } vertex_fate;

// The vertex stays inside only as long as its neighbours stay.
static void remove_vertex(const gr_polyhedron *shape, uint32_t first, vertex_fate *fates) {
    uint32_t corner = first;
    do {
        vertex_fate *neighbour = &fates[shape->corners[shape->corners[corner].next].vertex];
        *neighbour = GR_MAX(*neighbour, NEEDED);
        corner = around(shape, corner);
    } while (corner != first);
    fates[shape->corners[first].vertex] = GONE;
}

// Writes the points that are left, and returns how many.
static uint32_t collapse_round(gr_arena *arena, const gr_polyhedron *shape, uint32_t wanted,
                               gr_dvec3 *points) {
    collapse *collapses = gr_new(arena, collapse, shape->corner_count / 2);
    vertex_fate *fates = gr_new(arena, vertex_fate, shape->vertex_count);
    uint32_t priced = price_edges(arena, shape, collapses);
    uint32_t count = 0;
    // Going far down the list would take dear edges while cheap ones only wait for their neighbours.
    for (uint32_t i = 0; i < GR_MIN(priced, 3 * wanted) && count < wanted; i++) {
        uint32_t corner = collapses[i].corner;
        uint32_t twin = shape->corners[corner].twin;
        if (fates[shape->corners[corner].vertex] == FREE && fates[shape->corners[twin].vertex] == FREE) {
            remove_vertex(shape, corner, fates);
            remove_vertex(shape, twin, fates);
            points[count++] = collapses[i].point;
        }
    }
    for (uint32_t vertex = 0; vertex < shape->vertex_count; vertex++) {
        if (fates[vertex] != GONE) {
            points[count++] = shape->vertices[vertex];
        }
    }
    return count;
}

gr_polyhedron gr_collapse_outward(gr_arena *arena, gr_polyhedron shape, uint32_t budget) {
    while (shape.vertex_count > budget) {
        gr_arena *scratch = gr_arena_scratch(arena);
        gr_dvec3 *points = gr_new(scratch, gr_dvec3, shape.vertex_count);
        uint32_t wanted = (uint32_t)ceil(ROUND_SHARE * (shape.vertex_count - budget));
        uint32_t count = collapse_round(scratch, &shape, wanted, points);
        bool stuck = count == shape.vertex_count;
        shape = gr_wrap_unmerged(arena, points, count);
        gr_arena_destroy(scratch);
        if (stuck) {
            break;
        }
    }
    return shape;
}
