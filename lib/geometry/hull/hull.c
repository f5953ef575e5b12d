// A hull that fits a budget: keep the vertices that matter most, collapse edges outward,
// merge coplanar faces, and at last swell the result by whatever those steps and rounding left outside.
#include "geometry/collider.h"

#include "geometry/hull/hull_stages.h"
#include "geometry/hull/outer_points.h"

// Beyond this many vertices, the rest change a sphere's volume by about 2%.
enum { MAX_COLLAPSED = 600 };

// As a share of half the size. It is a little more than a pack's rounding of positions.
static const double COPLANAR = 1.5e-4;
// What a vertex may stick out by and count as on the surface, in the same measure.
static const double TOUCHING = 1e-9;

static gr_polyhedron simplify(gr_arena *arena, gr_polyhedron shape, uint32_t budget) {
    static const gr_dvec3 cube[] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                    {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
    const double cube_volume = 8;
    shape = gr_collapse_outward(arena, shape, budget);
    if (shape.vertex_count > budget || shape.volume > cube_volume) {
        return gr_wrap_points(arena, cube, GR_COUNT(cube), COPLANAR);
    }
    return gr_wrap_points(arena, shape.vertices, shape.vertex_count, COPLANAR);
}

// How far a rounding of floats can move a point along a normal, inside the frame.
static double rounding_along(const gr_point_frame *frame, gr_dvec3 normal) {
    gr_dvec3 stretched = {normal.x / frame->half[0], normal.y / frame->half[1], normal.z / frame->half[2]};
    return gr_dlength(stretched) * gr_frame_rounding(frame) / 2;
}

// For each face, of any point over it. The points may be far too many for the cache, so they are read once.
static double *greatest_heights(gr_arena *arena, const gr_polyhedron *shape, const gr_outer_points *all) {
    double *heights = gr_new(arena, double, shape->face_count);
    for (uint32_t f = 0; f < shape->face_count; f++) {
        heights[f] = -DBL_MAX;
    }
    for (size_t i = 0; i < all->count; i++) {
        gr_dvec3 point = all->framed[i];
        for (uint32_t f = 0; f < shape->face_count; f++) {
            double height = gr_height_over(&shape->faces[f], point);
            heights[f] = GR_MAX(height, heights[f]);
        }
    }
    return heights;
}

// The factor by which the shape must grow about its centroid to hold all the points, even after its
// vertices are rounded. Exactly 1 if its vertices are already floats and it holds them as it is.
static double needed_growth(gr_arena *arena, const gr_polyhedron *shape, const gr_outer_points *all,
                            bool moved) {
    // Merged faces are not quite flat, so it is the hull of the vertices that counts.
    gr_polyhedron unmerged = gr_wrap_unmerged(arena, shape->vertices, shape->vertex_count);
    const double *heights = greatest_heights(arena, &unmerged, all);
    double growth = 1;
    for (uint32_t f = 0; f < unmerged.face_count; f++) {
        const gr_polyhedron_face *face = &unmerged.faces[f];
        moved |= heights[f] > TOUCHING;
        double highest = heights[f] + rounding_along(&all->frame, face->normal);
        growth = GR_MAX(growth, 1 - highest / gr_height_over(face, shape->centroid));
    }
    return moved ? growth : 1;
}

static void pair_half_edges(gr_arena *arena, const gr_polyhedron *shape, gr_hull *hull) {
    uint16_t numbers[6 * GR_MAX_HULL_VERTICES] = {0};
    gr_half_edge *edges = gr_new(arena, gr_half_edge, shape->corner_count);
    uint16_t *face_edges = gr_new(arena, uint16_t, shape->face_count);
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        if (i < shape->corners[i].twin) {
            numbers[i] = (uint16_t)hull->edge_count++;
            numbers[shape->corners[i].twin] = (uint16_t)hull->edge_count++;
        }
    }
    for (uint32_t i = 0; i < shape->corner_count; i++) {
        const gr_polyhedron_corner *corner = &shape->corners[i];
        edges[numbers[i]] =
            (gr_half_edge){numbers[corner->next], (uint16_t)corner->vertex, (uint16_t)corner->face};
        face_edges[corner->face] = numbers[i];
    }
    hull->edges = edges;
    hull->face_edges = face_edges;
}

// The normals come from before rounding, which could turn a sliver of a face any way at all.
static void fit_planes(gr_arena *arena, const gr_polyhedron *shape, const gr_dvec3 *unrounded,
                       gr_hull *hull) {
    gr_plane *planes = gr_new(arena, gr_plane, shape->face_count);
    for (uint32_t face = 0; face < shape->face_count; face++) {
        planes[face] =
            (gr_plane){gr_narrow(gr_dnormalize(gr_face_area_vector(shape, unrounded, face))), -FLT_MAX};
        for (uint32_t i = 0; i < hull->vertex_count; i++) {
            planes[face].offset = gr_max(planes[face].offset, gr_dot(planes[face].normal, hull->vertices[i]));
        }
    }
    hull->planes = planes;
    hull->face_count = shape->face_count;
}

const gr_hull *gr_hull_around(gr_arena *arena, const gr_outer_points *outer, uint32_t budget) {
    return gr_hull_of_outstanding(arena, outer, MAX_COLLAPSED, budget);
}

const gr_hull *gr_hull_of_outstanding(gr_arena *arena, const gr_outer_points *outer, uint32_t most,
                                      uint32_t budget) {
    gr_arena *scratch = gr_arena_scratch(arena);
    budget = GR_MIN(GR_MAX(budget, GR_MIN_HULL_BUDGET), GR_MAX_HULL_VERTICES);
    gr_polyhedron shape = gr_wrap_outstanding(scratch, outer, most, COPLANAR);
    bool simplified = shape.vertex_count > budget;
    if (simplified) {
        shape = simplify(scratch, shape, budget);
    }
    double growth = needed_growth(scratch, &shape, outer, simplified);

    gr_hull *hull = gr_new(arena, gr_hull, 1);
    gr_vec3 *vertices = gr_new(arena, gr_vec3, shape.vertex_count);
    gr_dvec3 *unrounded = gr_new(scratch, gr_dvec3, shape.vertex_count);
    *hull = (gr_hull){
        .vertices = vertices,
        .vertex_count = shape.vertex_count,
        .centroid = gr_narrow(gr_out_of_frame(&outer->frame, shape.centroid)),
        .volume = (float)(shape.volume * growth * growth * growth * gr_frame_volume_scale(&outer->frame)),
        .bounds = gr_aabb_empty()};
    for (uint32_t i = 0; i < shape.vertex_count; i++) {
        gr_dvec3 grown =
            gr_dadd(shape.centroid, gr_dscale(gr_dsub(shape.vertices[i], shape.centroid), growth));
        unrounded[i] = simplified || growth > 1 ? gr_out_of_frame(&outer->frame, grown)
                                                : gr_widen(outer->points[shape.sources[i]]);
        vertices[i] = gr_narrow(unrounded[i]);
        hull->bounds = gr_aabb_add(hull->bounds, vertices[i]);
    }
    pair_half_edges(arena, &shape, hull);
    fit_planes(arena, &shape, unrounded, hull);
    gr_arena_destroy(scratch);
    return hull;
}

const gr_hull *gr_make_hull(gr_arena *arena, const gr_vec3 *points, size_t count, uint32_t budget) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_outer_points outer = gr_find_outer_points(scratch, points, count);
    const gr_hull *hull = gr_hull_around(arena, &outer, budget);
    gr_arena_destroy(scratch);
    return hull;
}
