// Geometrical mipmapping. Along an edge that it shares with a coarser chunk, a chunk slides each of its own
// vertices onto one that the neighbour has too, so both draw the same line and no crack can open.
#include <grouser/terrain.h>

#include "base/common.h"

enum { LOW_X, HIGH_X, LOW_Z, HIGH_Z };

gr_chunk gr_terrain_chunks(const gr_heightfield *field) {
    return (gr_chunk){(field->columns + GR_CHUNK_CELLS - 2) / GR_CHUNK_CELLS,
                      (field->rows + GR_CHUNK_CELLS - 2) / GR_CHUNK_CELLS};
}

// Past the field's far edges, the sample at the edge.
static gr_vec3 sample(const gr_heightfield *field, uint32_t column, uint32_t row) {
    column = GR_MIN(column, field->columns - 1);
    row = GR_MIN(row, field->rows - 1);
    return gr_mul(gr_v3((float)column - 0.5f * (float)(field->columns - 1),
                        (float)field->heights[(size_t)row * field->columns + column],
                        (float)row - 0.5f * (float)(field->rows - 1)),
                  field->scale);
}

gr_aabb gr_chunk_bounds(const gr_heightfield *field, gr_chunk chunk) {
    gr_aabb bounds = {sample(field, chunk.column * GR_CHUNK_CELLS, chunk.row * GR_CHUNK_CELLS),
                      sample(field, (chunk.column + 1) * GR_CHUNK_CELLS, (chunk.row + 1) * GR_CHUNK_CELLS)};
    bounds.min.y = field->bounds.min.y;
    bounds.max.y = field->bounds.max.y;
    return bounds;
}

static uint8_t choose_level(const gr_heightfield *field, gr_chunk chunk, gr_vec3 viewer, float reach) {
    gr_aabb bounds = gr_chunk_bounds(field, chunk);
    float distance = gr_distance(viewer, gr_min3(gr_max3(viewer, bounds.min), bounds.max));
    float limit = reach * GR_CHUNK_CELLS * gr_max(field->scale.x, field->scale.z);
    uint8_t level = 0;
    for (; level + 1 < GR_CHUNK_LEVELS && distance > limit; level++) {
        limit *= 2.0f;
    }
    return level;
}

gr_chunk_detail gr_chunk_detail_from(const gr_heightfield *field, gr_chunk chunk, gr_vec3 viewer,
                                     float reach) {
    gr_chunk counts = gr_terrain_chunks(field);
    // Before the first chunk, the count wraps round to past the last.
    const gr_chunk neighbours[4] = {[LOW_X] = {chunk.column - 1, chunk.row},
                                    [HIGH_X] = {chunk.column + 1, chunk.row},
                                    [LOW_Z] = {chunk.column, chunk.row - 1},
                                    [HIGH_Z] = {chunk.column, chunk.row + 1}};
    gr_chunk_detail detail = {.level = choose_level(field, chunk, viewer, reach)};
    for (int side = 0; side < 4; side++) {
        gr_chunk next = neighbours[side];
        bool exists = next.column < counts.column && next.row < counts.row;
        uint8_t level = exists ? choose_level(field, next, viewer, reach) : 0;
        detail.edges[side] = GR_MAX(level, detail.level);
    }
    return detail;
}

static gr_vec3 normal_at(const gr_heightfield *field, uint32_t column, uint32_t row) {
    column = GR_MIN(column, field->columns - 1);
    row = GR_MIN(row, field->rows - 1);
    gr_vec3 along_x = gr_sub(sample(field, column + 1, row), sample(field, column - (column > 0), row));
    gr_vec3 along_z = gr_sub(sample(field, column, row + 1), sample(field, column, row - (row > 0)));
    return gr_normalize(gr_cross(along_z, along_x));
}

void gr_chunk_vertices(const gr_heightfield *field, gr_chunk chunk, gr_vec3 *positions, gr_vec3 *normals) {
    for (uint32_t i = 0; i < GR_CHUNK_VERTICES; i++) {
        uint32_t column = chunk.column * GR_CHUNK_CELLS + i % (GR_CHUNK_CELLS + 1);
        uint32_t row = chunk.row * GR_CHUNK_CELLS + i / (GR_CHUNK_CELLS + 1);
        positions[i] = sample(field, column, row);
        if (normals) {
            normals[i] = normal_at(field, column, row);
        }
    }
}

static uint32_t stride_of(uint8_t level) { return 1u << GR_MIN(level, GR_CHUNK_LEVELS - 1); }

// Vertices slide back along the low edges and on along the high ones. With the cells' diagonals as they are,
// that folds no triangle over at a corner.
static uint32_t slide(uint32_t along, const gr_chunk_detail *detail, int side) {
    uint32_t stride = stride_of(detail->edges[side]);
    return (along + (side == HIGH_X || side == HIGH_Z ? stride - 1 : 0)) / stride * stride;
}

static uint16_t vertex_at(const gr_chunk_detail *detail, uint32_t column, uint32_t row) {
    if (column % GR_CHUNK_CELLS == 0) {
        row = slide(row, detail, column == 0 ? LOW_X : HIGH_X);
    } else if (row % GR_CHUNK_CELLS == 0) {
        column = slide(column, detail, row == 0 ? LOW_Z : HIGH_Z);
    }
    return (uint16_t)(row * (GR_CHUNK_CELLS + 1) + column);
}

// Returns how many indices it wrote: none, if sliding has collapsed the triangle.
static uint32_t add_triangle(uint16_t *indices, uint16_t a, uint16_t b, uint16_t c) {
    if (a == b || b == c || c == a) {
        return 0;
    }
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    return 3;
}

uint32_t gr_chunk_indices(gr_chunk_detail detail, uint16_t *indices) {
    uint32_t stride = stride_of(detail.level);
    uint32_t count = 0;
    for (uint32_t row = 0; row < GR_CHUNK_CELLS; row += stride) {
        for (uint32_t column = 0; column < GR_CHUNK_CELLS; column += stride) {
            uint16_t right = vertex_at(&detail, column + stride, row);
            uint16_t below = vertex_at(&detail, column, row + stride);
            count += add_triangle(indices + count, vertex_at(&detail, column, row), below, right);
            count += add_triangle(indices + count, right, below,
                                  vertex_at(&detail, column + stride, row + stride));
        }
    }
    return count;
}
