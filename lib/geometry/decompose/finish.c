// Wraps the model's own triangles in a hull for each chunk.
#include "geometry/decompose/stages.h"

#include "geometry/hull/outer_points.h"

enum {
    FIRST_BUDGET = 32,     // of vertices
    MOST_POINTS = 1 << 18, // that wait for a hull before the inner ones are dropped
};

typedef struct owned_point {
    gr_vec3 point;
    uint32_t owner;
} owned_point;

typedef struct gatherer {
    gr_arena *arena;
    const gr_cell_grid *grid;
    uint16_t *owners;             // one a cell
    gr_chunk_points *points;      // one list a chunk, in metres
    GR_ARRAY(owned_point) pieces; // the corners of the pieces of the triangle in hand
} gatherer;

static void keep_piece(void *context, uint32_t cell, const gr_vec3 *corners, uint32_t count) {
    gatherer *job = context;
    for (uint32_t i = 0; i < count; i++) {
        gr_push(job->arena, &job->pieces, (owned_point){corners[i], job->owners[cell]});
    }
}

static void keep_point(gatherer *job, uint32_t owner, gr_vec3 point) {
    gr_chunk_points *points = &job->points[owner];
    if (points->count >= MOST_POINTS && points->count == points->capacity) {
        gr_arena *scratch = gr_arena_scratch(job->arena);
        gr_outer_points outer = gr_find_outer_points(scratch, points->items, points->count);
        if (outer.count < points->count / 2) {
            memmove(points->items, outer.points, outer.count * sizeof(gr_vec3));
            points->count = (uint32_t)outer.count;
        }
        gr_arena_destroy(scratch);
    }
    gr_push(job->arena, points, point);
}

// A triangle that one chunk owns gives it its corners, and one that is shared gives each its pieces.
static void gather_triangle(gatherer *job, const gr_joined_surface *surface, uint32_t triangle) {
    job->pieces.count = 0;
    gr_clip_to_cells(job->grid, surface, triangle, keep_piece, job);
    const owned_point *pieces = job->pieces.items;
    bool is_shared = false;
    for (uint32_t i = 1; i < job->pieces.count; i++) {
        is_shared |= pieces[i].owner != pieces[0].owner;
    }
    for (uint32_t i = 0; is_shared && i < job->pieces.count; i++) {
        keep_point(job, pieces[i].owner, gr_out_of_grid(job->grid, pieces[i].point));
    }
    for (uint32_t corner = 0; !is_shared && job->pieces.count && corner < 3; corner++) {
        keep_point(job, pieces[0].owner, gr_surface_corner(surface, triangle, corner));
    }
}

static gr_chunk_points *gather_points(const gr_chunk_search *search, const gr_joined_surface *surface,
                                      const gr_chunks *chunks) {
    gatherer job = {.arena = search->arena,
                    .grid = search->grid,
                    .owners = gr_new(search->arena, uint16_t, search->grid->count),
                    .points = gr_new(search->arena, gr_chunk_points, chunks->count)};
    for (uint32_t c = 0; c < chunks->count; c++) {
        const gr_cell_chunk *chunk = &chunks->items[c];
        for (uint32_t i = 0; i < chunk->cell_count; i++) {
            job.owners[chunk->cells[i]] = (uint16_t)c;
        }
        // These hold the chunk's share of the inside. A lone chunk's triangles enclose all of that.
        if (chunks->count > 1) {
            gr_add_cell_points(search, job.arena, chunk->cells, chunk->cell_count, &job.points[c]);
        }
        for (uint32_t i = 0; i < job.points[c].count; i++) {
            job.points[c].items[i] = gr_out_of_grid(job.grid, job.points[c].items[i]);
        }
    }
    for (uint32_t t = 0; t < surface->nodes.count; t++) {
        gather_triangle(&job, surface, t);
    }
    return job.points;
}

static float hull_stray(const gr_chunk_search *search, const gr_hull *hull) {
    const gr_cell_grid *grid = search->grid;
    float stray = search->tolerance;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        uint32_t first = hull->face_edges[face];
        for (uint32_t edge = hull->edges[first].next; hull->edges[edge].next != first;
             edge = hull->edges[edge].next) {
            gr_vec3 triangle[] = {
                gr_into_grid(grid, hull->vertices[hull->edges[first].origin]),
                gr_into_grid(grid, hull->vertices[hull->edges[edge].origin]),
                gr_into_grid(grid, hull->vertices[hull->edges[hull->edges[edge].next].origin])};
            stray = gr_triangle_stray(grid, triangle, stray, FLT_MAX);
        }
    }
    return stray * grid->spacing;
}

// Boyer and Moore's majority vote.
static uint32_t main_node(const gr_cell_grid *grid, const gr_cell_chunk *chunk) {
    uint32_t node = grid->samples.items[0].node;
    for (uint32_t i = 0, votes = 0; i < chunk->cell_count; i++) {
        if (grid->kinds[chunk->cells[i]] == GR_CELL_SURFACE) {
            uint32_t voted = grid->samples.items[grid->nearest[chunk->cells[i]]].node;
            node = votes ? node : voted;
            votes = node == voted ? votes + 1 : votes - 1;
        }
    }
    return node;
}

// A hull gets more vertices only while it strays too far.
static void fit_hull(gr_arena *arena, const gr_chunk_search *search, const gr_chunk_points *points,
                     gr_decomposition_goal goal, gr_cell_chunk *chunk) {
    gr_arena *scratch = gr_arena_scratch(search->arena);
    gr_outer_points outer = gr_find_outer_points(scratch, points->items, points->count);
    for (uint32_t budget = FIRST_BUDGET;; budget *= 2) {
        uint32_t most = GR_MIN(budget, goal.most_vertices);
        chunk->result.hull = gr_hull_of_outstanding(arena, &outer, goal.rough ? 2 * most : 3 * budget, most);
        chunk->result.stray = goal.rough ? 0.0f : hull_stray(search, chunk->result.hull);
        if (chunk->result.stray <= goal.tolerance || budget >= goal.most_vertices) {
            break;
        }
    }
    chunk->result.node = main_node(search->grid, chunk);
    gr_arena_destroy(scratch);
}

void gr_finish_chunks(gr_arena *arena, const gr_chunk_search *search, const gr_joined_surface *surface,
                      gr_decomposition_goal goal, gr_chunks *chunks) {
    gr_chunk_search gathering = *search;
    gathering.arena = gr_arena_scratch(search->arena);
    const gr_chunk_points *points = gather_points(&gathering, surface, chunks);
    for (uint32_t c = 0; c < chunks->count; c++) {
        if (!chunks->items[c].result.hull) {
            fit_hull(arena, search, &points[c], goal, &chunks->items[c]);
        }
    }
    gr_arena_destroy(gathering.arena);
}
