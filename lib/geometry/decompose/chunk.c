// Sets of cells, and their hulls.
#include "geometry/decompose/stages.h"

#include "geometry/hull/hull_stages.h"

enum { MOST_VERTICES = 80, MOST_ROUGH_VERTICES = 24, SEED_POINTS = 4 };

// A point this near a hull, in cells, is not worth a vertex. Flat and straight chunks get this thickness.
static const double SLACK = 0.06;

gr_polyhedron gr_wrap_any(gr_arena *arena, const gr_vec3 *points, uint32_t count, uint32_t most) {
    static const gr_dvec3 tetrahedron[SEED_POINTS] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    assert(count > 0);
    gr_dvec3 *wide = gr_arena_allocate_raw(arena, SEED_POINTS + count, sizeof *wide);
    for (uint32_t i = 0; i < count; i++) {
        wide[SEED_POINTS + i] = gr_widen(points[i]);
    }
    for (uint32_t i = 0; i < SEED_POINTS; i++) {
        wide[i] = gr_dadd(wide[SEED_POINTS], gr_dscale(tetrahedron[i], SLACK / 4));
    }
    gr_polyhedron shape;
    return gr_wrap_roughly(arena, wide, SEED_POINTS + count, most, SLACK, &shape)
               ? shape
               : gr_wrap_points(arena, wide, SEED_POINTS + count, 0);
}

// Of a row of cells, only the two end faces can be on the hull.
static void add_inner_corners(gr_arena *arena, const gr_cell_grid *grid, const uint32_t *cells,
                              uint32_t count, gr_chunk_points *points) {
    for (uint32_t i = 0; i < count; i++) {
        if (grid->kinds[cells[i]] != GR_CELL_INSIDE) {
            continue;
        }
        bool ends[2] = {i == 0 || cells[i - 1] != cells[i] - 1,
                        i + 1 == count || cells[i + 1] != cells[i] + 1};
        for (uint32_t corner = 0; (ends[0] || ends[1]) && corner < 8; corner++) {
            if (ends[corner & 1]) {
                gr_push(arena, points, gr_add(gr_cell_corner(grid, cells[i]), gr_corner_offset(corner)));
            }
        }
    }
}

// Faces among the first `settled` points are of a hull that is within the tolerance already.
static float polyhedron_stray(const gr_cell_grid *grid, const gr_polyhedron *shape, uint32_t settled,
                              float known, float enough) {
    for (uint32_t f = 0; f < shape->face_count && known <= enough; f++) {
        const gr_polyhedron_corner *corners = &shape->corners[shape->faces[f].first];
        bool is_new = false;
        for (uint32_t i = 0; i < shape->faces[f].count; i++) {
            is_new |= shape->sources[corners[i].vertex] >= settled + SEED_POINTS;
        }
        for (uint32_t i = 2; is_new && i < shape->faces[f].count; i++) {
            gr_vec3 triangle[] = {gr_narrow(shape->vertices[corners[0].vertex]),
                                  gr_narrow(shape->vertices[corners[i - 1].vertex]),
                                  gr_narrow(shape->vertices[corners[i].vertex])};
            known = gr_triangle_stray(grid, triangle, known, enough);
        }
    }
    return known;
}

static gr_cell_chunk wrap(const gr_chunk_search *search, gr_arena *scratch, const gr_chunk_points *points,
                          uint32_t settled, float enough) {
    gr_polyhedron shape = gr_wrap_any(scratch, points->items, points->count,
                                      search->rough ? MOST_ROUGH_VERTICES : MOST_VERTICES);
    gr_cell_chunk chunk = {.vertices = gr_new(search->arena, gr_vec3, shape.vertex_count),
                           .vertex_count = shape.vertex_count,
                           .bounds = gr_aabb_empty(),
                           .volume = (float)shape.volume};
    for (uint32_t i = 0; i < shape.vertex_count; i++) {
        chunk.vertices[i] = gr_narrow(shape.vertices[i]);
        chunk.bounds = gr_aabb_add(chunk.bounds, chunk.vertices[i]);
    }
    chunk.stray = polyhedron_stray(search->grid, &shape, settled, search->tolerance, enough);
    return chunk;
}

// A cell offers its extreme toward a corner only if the chunk has no cell beyond that corner.
static void add_extremes(const gr_chunk_search *search, gr_arena *arena, uint32_t cell,
                         gr_chunk_points *points) {
    const gr_cell_grid *grid = search->grid;
    const gr_cell_sample *sample = &grid->samples.items[grid->nearest[cell]];
    uint32_t before = points->count;
    for (uint32_t corner = 0; corner < 8; corner++) {
        uint32_t beyond = cell;
        for (uint32_t axis = 0; axis < 3; axis++) {
            beyond = corner >> axis & 1 ? beyond + grid->stride[axis] : beyond - grid->stride[axis];
        }
        gr_vec3 point = sample->extremes[corner];
        bool wanted = !search->marks[beyond];
        for (uint32_t i = before; wanted && i < points->count; i++) {
            wanted = gr_length_squared(gr_sub(points->items[i], point)) > 0.0f;
        }
        if (wanted) {
            gr_push(arena, points, point);
        }
    }
}

static void mark(const gr_chunk_search *search, const uint32_t *cells, uint32_t count, uint8_t value) {
    for (uint32_t i = 0; i < count; i++) {
        search->marks[cells[i]] = value;
    }
}

void gr_add_cell_points(const gr_chunk_search *search, gr_arena *arena, const uint32_t *cells, uint32_t count,
                        gr_chunk_points *points) {
    mark(search, cells, count, 1);
    for (uint32_t i = 0; i < count; i++) {
        if (search->grid->kinds[cells[i]] == GR_CELL_SURFACE) {
            add_extremes(search, arena, cells[i], points);
        }
    }
    mark(search, cells, count, 0);
    add_inner_corners(arena, search->grid, cells, count, points);
}

gr_cell_chunk gr_make_chunk(const gr_chunk_search *search, uint32_t *cells, uint32_t count) {
    gr_arena *scratch = gr_arena_scratch(search->arena);
    gr_chunk_points points = {0};
    gr_add_cell_points(search, scratch, cells, count, &points);
    gr_cell_chunk chunk = wrap(search, scratch, &points, 0, FLT_MAX);
    chunk.cells = cells;
    chunk.cell_count = count;
    gr_arena_destroy(scratch);
    return chunk;
}

gr_cell_chunk gr_wrap_chunks(const gr_chunk_search *search, const gr_cell_chunk *a, const gr_cell_chunk *b,
                             float enough) {
    gr_arena *scratch = gr_arena_scratch(search->arena);
    gr_chunk_points points = {.count = a->vertex_count + b->vertex_count};
    points.items = gr_new(scratch, gr_vec3, points.count);
    memcpy(points.items, a->vertices, a->vertex_count * sizeof(gr_vec3));
    memcpy(points.items + a->vertex_count, b->vertices, b->vertex_count * sizeof(gr_vec3));
    gr_cell_chunk both =
        wrap(search, scratch, &points, a->stray <= search->tolerance ? a->vertex_count : 0, enough);
    gr_arena_destroy(scratch);
    return both;
}

// Cells stay in order, so that rows stay whole.
void gr_pool_cells(const gr_chunk_search *search, const gr_cell_chunk *a, const gr_cell_chunk *b,
                   gr_cell_chunk *both) {
    both->cell_count = a->cell_count + b->cell_count;
    both->cells = gr_arena_allocate_raw(search->arena, both->cell_count, sizeof(uint32_t));
    for (uint32_t i = 0, j = 0; i + j < both->cell_count;) {
        bool from_a = j == b->cell_count || (i < a->cell_count && a->cells[i] < b->cells[j]);
        both->cells[i + j] = from_a ? a->cells[i] : b->cells[j];
        i += from_a;
        j += !from_a;
    }
}

// Makes a chunk of the cells with each mark from 1 to `count`, and clears the marks.
static void sort_by_marks(const gr_chunk_search *search, const gr_cell_chunk *chunk, uint32_t count,
                          gr_cell_chunk *parts) {
    uint32_t starts[UINT8_MAX + 1] = {0};
    for (uint32_t i = 0; i < chunk->cell_count; i++) {
        starts[search->marks[chunk->cells[i]]]++;
    }
    for (uint32_t part = 1; part < count; part++) {
        starts[part] += starts[part - 1];
    }
    uint32_t *sorted = gr_arena_allocate_raw(search->arena, chunk->cell_count, sizeof *sorted);
    for (uint32_t i = 0; i < chunk->cell_count; i++) {
        sorted[starts[search->marks[chunk->cells[i]] - 1]++] = chunk->cells[i];
    }
    mark(search, chunk->cells, chunk->cell_count, 0);
    for (uint32_t part = 0, first = 0; part < count; first = starts[part++]) {
        parts[part] = gr_make_chunk(search, sorted + first, starts[part] - first);
    }
}

bool gr_part_chunk(const gr_chunk_search *search, const gr_cell_chunk *chunk, gr_plane plane,
                   gr_cell_chunk halves[2]) {
    uint32_t above = 0;
    for (uint32_t i = 0; i < chunk->cell_count; i++) {
        bool is_above = gr_dot(plane.normal, gr_cell_place(search->grid, chunk->cells[i])) > plane.offset;
        search->marks[chunk->cells[i]] = 1 + is_above;
        above += is_above;
    }
    if (above == 0 || above == chunk->cell_count) {
        mark(search, chunk->cells, chunk->cell_count, 0);
        return false;
    }
    sort_by_marks(search, chunk, 2, halves);
    return true;
}

enum { UNREACHED = UINT8_MAX };

static void flood(const gr_chunk_search *search, uint32_t start, uint8_t label, uint32_t *waiting) {
    uint32_t count = 0;
    waiting[count++] = start;
    search->marks[start] = label;
    while (count) {
        uint32_t cell = waiting[--count];
        for (uint32_t side = 0; side < 6; side++) {
            uint32_t stride = search->grid->stride[side / 2];
            uint32_t next = side & 1 ? cell + stride : cell - stride;
            if (search->marks[next] == UNREACHED) {
                search->marks[next] = label;
                waiting[count++] = next;
            }
        }
    }
}

void gr_add_connected_chunks(const gr_chunk_search *search, const gr_cell_chunk *chunk, uint32_t most,
                             gr_chunks *chunks) {
    assert(most + 1 < UNREACHED);
    uint32_t *waiting = gr_arena_allocate_raw(search->arena, chunk->cell_count, sizeof *waiting);
    uint32_t count = 0;
    mark(search, chunk->cells, chunk->cell_count, UNREACHED);
    for (uint32_t i = 0; i < chunk->cell_count && count <= most; i++) {
        if (search->marks[chunk->cells[i]] == UNREACHED) {
            flood(search, chunk->cells[i], (uint8_t)++count, waiting);
        }
    }
    gr_arena_release(search->arena, waiting, chunk->cell_count, sizeof *waiting);
    if (count == 1 || count > most) {
        mark(search, chunk->cells, chunk->cell_count, 0);
        gr_push(search->arena, chunks, *chunk);
        return;
    }
    gr_reserve(search->arena, chunks, chunks->count + count);
    sort_by_marks(search, chunk, count, chunks->items + chunks->count);
    chunks->count += count;
}
