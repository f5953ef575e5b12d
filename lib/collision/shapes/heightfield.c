// A heightfield needs no tree: a probe crosses it strip by strip, along the axis that it moves most on.
#include "collision/shapes/pieces.h"

// The corners of a cell's two triangles as {column, row}, and then the far corner of each edge's neighbour.
static const int32_t cell_corners[2][6][2] = {
    {{0, 0}, {0, 1}, {1, 0}, {-1, 1}, {1, 1}, {1, -1}},
    {{1, 1}, {1, 0}, {0, 1}, {2, 0}, {0, 0}, {0, 2}},
};

// False if it is off the grid.
static bool corner_of(const gr_heightfield *field, uint32_t column, uint32_t row, const int32_t *offset,
                      gr_vec3 *corner) {
    column += (uint32_t)offset[0];
    row += (uint32_t)offset[1];
    if (column >= field->columns || row >= field->rows) {
        return false;
    }
    *corner = gr_mul(gr_v3((float)column - 0.5f * (float)(field->columns - 1),
                           field->heights[row * field->columns + column],
                           (float)row - 0.5f * (float)(field->rows - 1)),
                     field->scale);
    return true;
}

uint32_t gr_heightfield_bends(const gr_heightfield *field, uint32_t triangle) {
    uint32_t column = triangle / 2 % (field->columns - 1);
    uint32_t row = triangle / 2 / (field->columns - 1);
    gr_vec3 corners[3] = {0};
    for (int i = 0; i < 3; i++) {
        corner_of(field, column, row, cell_corners[triangle % 2][i], &corners[i]);
    }
    uint32_t bends = 0;
    for (int i = 0; i < 3; i++) {
        gr_vec3 far;
        bool joined = corner_of(field, column, row, cell_corners[triangle % 2][3 + i], &far);
        bends |= (joined ? gr_measure_bend(corners[i], corners[(i + 1) % 3], corners[(i + 2) % 3], far)
                         : GR_BEND_OPEN)
                 << GR_BEND_BITS * i;
    }
    return bends;
}

// Narrows a range of fractions to where `start + fraction * speed` is between two bounds.
static void narrow_range(float start, float speed, float low, float high, float *enter, float *leave) {
    if (speed != 0.0f) {
        *enter = gr_max(*enter, ((speed > 0.0f ? low : high) - start) / speed);
        *leave = gr_min(*leave, ((speed > 0.0f ? high : low) - start) / speed);
    } else if (start < low || start > high) {
        *leave = -FLT_MAX;
    }
}

// Whether the probe meets a box, and between which fractions.
static bool probe_meets(const gr_probe *probe, gr_aabb box, float *enter, float *leave) {
    gr_vec3 low = gr_sub(box.min, probe->extent);
    gr_vec3 high = gr_add(box.max, probe->extent);
    *enter = 0.0f;
    *leave = probe->max_fraction;
    narrow_range(probe->center.x, probe->translation.x, low.x, high.x, enter, leave);
    narrow_range(probe->center.y, probe->translation.y, low.y, high.y, enter, leave);
    narrow_range(probe->center.z, probe->translation.z, low.z, high.z, enter, leave);
    return *enter <= *leave;
}

// The probe along one axis, measured in cells from the grid's first sample.
typedef struct course {
    float start, speed, extent;
    int32_t cells;
} course;

static course course_along(const gr_heightfield *field, const gr_probe *probe, int axis, uint32_t samples) {
    const float rounding = 1e-6f;
    float size = gr_component(field->scale, axis);
    float start = gr_component(probe->center, axis) / size + 0.5f * (float)(samples - 1);
    return (course){start, gr_component(probe->translation, axis) / size,
                    gr_component(probe->extent, axis) / size + rounding * (fabsf(start) + (float)samples),
                    (int32_t)samples - 1};
}

// The lowest and highest place that the probe covers between two fractions.
static gr_vec2 span_of(course c, float enter, float leave) {
    float from = c.start + enter * c.speed;
    float to = c.start + leave * c.speed;
    return gr_v2(gr_min(from, to) - c.extent, gr_max(from, to) + c.extent);
}

static int32_t cell_at(course c, float place) { return (int32_t)gr_clamp(place, 0.0f, (float)(c.cells - 1)); }

// Whether any of a cell lies between two heights.
static bool cell_is_near(const gr_heightfield *field, uint32_t column, uint32_t row, gr_vec2 heights) {
    const uint16_t *near = &field->heights[row * field->columns + column];
    const uint16_t *far = near + field->columns;
    return (float)GR_MAX(GR_MAX(near[0], near[1]), GR_MAX(far[0], far[1])) >= heights.x &&
           (float)GR_MIN(GR_MIN(near[0], near[1]), GR_MIN(far[0], far[1])) <= heights.y;
}

// One or two cells that wait to be visited.
typedef struct cells {
    uint32_t columns[2], rows[2];
    uint32_t count;
} cells;

static void visit_cells(const gr_heightfield *field, cells *waiting, gr_triangle_visitor *visit,
                        void *context) {
    uint32_t last = waiting->count - 1;
    int32_t c[2] = {(int32_t)waiting->columns[0], (int32_t)waiting->columns[last]};
    int32_t r[2] = {(int32_t)waiting->rows[0], (int32_t)waiting->rows[last]};
    int32_t width = (int32_t)field->columns;
    gr_triangles triangles;
#pragma GCC unroll 4
    for (int k = 0; k < 3; k++) {
        const int32_t *even = cell_corners[0][k];
        const int32_t *odd = cell_corners[1][k];
        gr_int4 column = {c[0] + even[0], c[0] + odd[0], c[1] + even[0], c[1] + odd[0]};
        gr_int4 row = {r[0] + even[1], r[0] + odd[1], r[1] + even[1], r[1] + odd[1]};
        gr_int4 heights = {
            field->heights[row[0] * width + column[0]], field->heights[row[1] * width + column[1]],
            field->heights[row[2] * width + column[2]], field->heights[row[3] * width + column[3]]};
        triangles.corners[k] = (gr_vec3x4){
            (__builtin_convertvector(column, gr_float4) - 0.5f * (float)(field->columns - 1)) *
                field->scale.x,
            __builtin_convertvector(heights, gr_float4) * field->scale.y,
            (__builtin_convertvector(row, gr_float4) - 0.5f * (float)(field->rows - 1)) * field->scale.z};
    }
    for (uint32_t lane = 0; lane < 4; lane++) {
        triangles.indices[lane] = 2 * (uint32_t)(r[lane / 2] * (width - 1) + c[lane / 2]) + lane % 2;
    }
    triangles.count = 2 * waiting->count;
    waiting->count = 0;
    visit(context, &triangles);
}

void gr_visit_heightfield(const gr_heightfield *field, const gr_probe *probe, gr_triangle_visitor *visit,
                          void *context) {
    float enter;
    float leave;
    float slack = 1e-6f * gr_largest(gr_add(gr_abs(probe->center), field->bounds.max));
    if (!probe_meets(probe, gr_aabb_grow(field->bounds, slack), &enter, &leave)) {
        return;
    }
    course major = course_along(field, probe, 2, field->rows);
    course minor = course_along(field, probe, 0, field->columns);
    course rise = course_along(field, probe, 1, 1);
    rise.extent += 1.0f;
    bool by_columns = fabsf(minor.speed) > fabsf(major.speed);
    if (by_columns) {
        GR_SWAP(course, major, minor);
    }

    gr_vec2 strips = span_of(major, enter, leave);
    int32_t first = cell_at(major, strips.x);
    int32_t last = cell_at(major, strips.y);
    cells waiting = {0};
    for (int32_t step = 0; step <= last - first; step++) {
        int32_t strip = major.speed < 0.0f ? last - step : first + step;
        float from = enter;
        float to = gr_min(leave, probe->max_fraction);
        narrow_range(major.start, major.speed, (float)strip - major.extent, (float)(strip + 1) + major.extent,
                     &from, &to);
        if (from > probe->max_fraction) {
            break;
        }
        gr_vec2 across = span_of(minor, from, gr_max(from, to));
        gr_vec2 heights = span_of(rise, from, gr_max(from, to));
        for (int32_t cell = cell_at(minor, across.x); cell <= cell_at(minor, across.y); cell++) {
            uint32_t column = waiting.columns[waiting.count] = (uint32_t)(by_columns ? strip : cell);
            uint32_t row = waiting.rows[waiting.count] = (uint32_t)(by_columns ? cell : strip);
            waiting.count += cell_is_near(field, column, row, heights);
            if (waiting.count == 2 && probe->max_fraction >= 0.0f) {
                visit_cells(field, &waiting, visit, context);
            }
            waiting.count %= 2;
        }
    }
    if (waiting.count > 0 && probe->max_fraction >= 0.0f) {
        visit_cells(field, &waiting, visit, context);
    }
}
