// A heightfield needs no tree: a probe crosses it strip by strip, along the axis that it moves most on.
#include "asset/mesh_layout.h"
#include "base/common.h"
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

static void visit_cell(const gr_heightfield *field, uint32_t column, uint32_t row, gr_vec2 heights,
                       gr_piece_visitor *visit, void *context) {
    const uint16_t *near = &field->heights[row * field->columns + column];
    const uint16_t *far = near + field->columns;
    if ((float)GR_MAX(GR_MAX(near[0], near[1]), GR_MAX(far[0], far[1])) < heights.x ||
        (float)GR_MIN(GR_MIN(near[0], near[1]), GR_MIN(far[0], far[1])) > heights.y) {
        return;
    }
    for (uint32_t half = 0; half < 2; half++) {
        gr_vec3 corners[3] = {0};
        for (int i = 0; i < 3; i++) {
            corner_of(field, column, row, cell_corners[half][i], &corners[i]);
        }
        gr_convex_part piece;
        gr_solid_triangle(&piece.solid, corners[0], corners[1], corners[2]);
        piece.child = GR_NONE;
        piece.triangle = (int32_t)(2 * (row * (field->columns - 1) + column) + half);
        visit(context, &piece);
    }
}

void gr_visit_heightfield(const gr_heightfield *field, const gr_probe *probe, gr_piece_visitor *visit,
                          void *context) {
    float enter;
    float leave;
    float slack = 1e-6f * gr_largest(gr_add(gr_abs(probe->center), field->bounds.max));
    if (!gr_probe_meets(probe, gr_aabb_grow(field->bounds, slack), &enter, &leave)) {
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
    for (int32_t step = 0; step <= last - first; step++) {
        int32_t strip = major.speed < 0.0f ? last - step : first + step;
        float from = enter;
        float to = gr_min(leave, probe->max_fraction);
        gr_narrow_range(major.start, major.speed, (float)strip - major.extent,
                        (float)(strip + 1) + major.extent, &from, &to);
        if (from > probe->max_fraction) {
            return;
        }
        gr_vec2 cells = span_of(minor, from, gr_max(from, to));
        gr_vec2 heights = span_of(rise, from, gr_max(from, to));
        for (int32_t cell = cell_at(minor, cells.x); cell <= cell_at(minor, cells.y); cell++) {
            visit_cell(field, (uint32_t)(by_columns ? strip : cell), (uint32_t)(by_columns ? cell : strip),
                       heights, visit, context);
        }
    }
}
