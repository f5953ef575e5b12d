#include "rig/find/loop.h"

enum { MAX_COLUMNS_PER_ROW = 10 };
static const float FAR_AWAY = 1e6f;
static const float DIAGONAL = 1.41421356f;

gr_shadow gr_make_shadow(gr_arena *arena, gr_aabb box, int32_t rows) {
    gr_vec3 size = gr_aabb_size(box);
    gr_shadow shadow = {.cell = gr_max(size.y, size.z / MAX_COLUMNS_PER_ROW) / (float)rows};
    // Odd counts about the box's centre: the grid is the same for a mirrored model, and the box's edges fall
    // inside cells, not on their walls.
    int32_t margin = rows / 8 + 2;
    shadow.columns = 2 * ((int32_t)(0.5f * size.z / shadow.cell + 0.5f) + margin) + 1;
    shadow.rows = 2 * ((int32_t)(0.5f * size.y / shadow.cell + 0.5f) + margin) + 1;
    shadow.origin = gr_add_scaled2(gr_to_side_view(gr_aabb_center(box)),
                                   gr_v2((float)shadow.columns, (float)shadow.rows), -0.5f * shadow.cell);
    size_t count = (size_t)shadow.columns * (size_t)shadow.rows;
    shadow.distances = gr_new(arena, float, count);
    for (size_t i = 0; i < count; i++) {
        shadow.distances[i] = FAR_AWAY;
    }
    return shadow;
}

static gr_vec2 in_cells(const gr_shadow *shadow, gr_vec2 point) {
    return gr_scale2(gr_sub2(point, shadow->origin), 1.0f / shadow->cell);
}

// The outermost cells stay clear, so that every other has eight neighbours.
static gr_vec2 within_grid(const gr_shadow *shadow, gr_vec2 place) {
    return gr_v2(gr_clamp(place.x, 1.0f, (float)shadow->columns - 1.5f),
                 gr_clamp(place.y, 1.0f, (float)shadow->rows - 1.5f));
}

// Widens a span (from x to y) by the part of an edge that lies in a row.
static gr_vec2 widen_span(gr_vec2 span, gr_vec2 low, gr_vec2 high, float row) {
    if (high.y < row || low.y >= row + 1.0f) {
        return span;
    }
    float from = low.y < row ? gr_lerp(low.x, high.x, (row - low.y) / (high.y - low.y)) : low.x;
    float to = high.y > row + 1.0f ? gr_lerp(low.x, high.x, (row + 1.0f - low.y) / (high.y - low.y)) : high.x;
    return gr_v2(gr_min(span.x, gr_min(from, to)), gr_max(span.y, gr_max(from, to)));
}

static void shade_cells(gr_shadow *shadow, gr_vec2 a, gr_vec2 b, gr_vec2 c) {
    if (a.y > b.y) {
        GR_SWAP(gr_vec2, a, b);
    }
    if (b.y > c.y) {
        GR_SWAP(gr_vec2, b, c);
    }
    if (a.y > b.y) {
        GR_SWAP(gr_vec2, a, b);
    }
    for (int32_t row = (int32_t)a.y; row <= (int32_t)c.y; row++) {
        gr_vec2 span = widen_span(gr_v2(FAR_AWAY, 0.0f), a, c, (float)row);
        span = widen_span(widen_span(span, a, b, (float)row), b, c, (float)row);
        for (int32_t column = (int32_t)span.x; column <= (int32_t)span.y; column++) {
            shadow->distances[row * shadow->columns + column] = 0.0f;
        }
    }
}

void gr_shade_triangle(gr_shadow *shadow, const gr_vec3 corners[3]) {
    gr_vec2 a = within_grid(shadow, in_cells(shadow, gr_to_side_view(corners[0])));
    gr_vec2 b = within_grid(shadow, in_cells(shadow, gr_to_side_view(corners[1])));
    gr_vec2 c = within_grid(shadow, in_cells(shadow, gr_to_side_view(corners[2])));
    // Most triangles of a dense model lie within a few cells, which others have covered already.
    int32_t left = (int32_t)gr_min(a.x, gr_min(b.x, c.x));
    int32_t low = (int32_t)gr_min(a.y, gr_min(b.y, c.y));
    int32_t across = (int32_t)gr_max(a.x, gr_max(b.x, c.x)) - left;
    int32_t up = (int32_t)gr_max(a.y, gr_max(b.y, c.y)) - low;
    const float *below = &shadow->distances[low * shadow->columns + left];
    const float *above = below + (ptrdiff_t)up * shadow->columns;
    if ((across | up) > 1 || below[0] + below[across] + above[0] + above[across] > 0.0f) {
        shade_cells(shadow, a, b, c);
    }
}

void gr_shade_piece(gr_shadow *shadow, const gr_side_view *view, uint32_t piece) {
    const gr_piece *shaded = &view->pieces->items[piece];
    for (uint32_t t = 0; t < shaded->triangle_count; t++) {
        gr_vec3 corners[3];
        gr_view_triangle(view, shaded->first_triangle + t, corners);
        gr_shade_triangle(shadow, corners);
    }
}

// One pass of the chamfer distance transform (Borgefors 1986), forward if `step` is 1 and back if it is -1.
static void sweep(gr_shadow *shadow, int32_t step) {
    int32_t columns = shadow->columns;
    for (int32_t i = 1; i + 1 < shadow->rows; i++) {
        float *row = shadow->distances + (ptrdiff_t)(step > 0 ? i : shadow->rows - 1 - i) * columns;
        const float *before = row - (ptrdiff_t)step * columns;
        int32_t column = step > 0 ? 1 : columns - 2;
        for (int32_t k = 1; k + 1 < columns; k++, column += step) {
            float slanted = gr_min(before[column - 1], before[column + 1]) + DIAGONAL;
            float settled = gr_min(row[column], gr_min(slanted, before[column] + 1.0f));
            row[column] = gr_min(settled, row[column - step] + 1.0f);
        }
    }
}

void gr_spread_shadow(gr_shadow *shadow) {
    sweep(shadow, 1);
    sweep(shadow, -1);
}

float gr_shadow_distance(const gr_shadow *shadow, gr_vec2 point) {
    gr_vec2 place = in_cells(shadow, point);
    gr_vec2 inside = within_grid(shadow, place);
    float cells = shadow->distances[(int32_t)inside.y * shadow->columns + (int32_t)inside.x];
    return (cells + fabsf(place.x - inside.x) + fabsf(place.y - inside.y)) * shadow->cell;
}

bool gr_shadow_encloses(gr_arena *arena, const gr_shadow *shadow, gr_vec2 point, float gap) {
    int32_t columns = shadow->columns;
    size_t count = (size_t)columns * (size_t)shadow->rows;
    bool *seen = gr_new(arena, bool, count);
    int32_t *queue = gr_new(arena, int32_t, count);
    gr_vec2 start = within_grid(shadow, in_cells(shadow, point));
    queue[0] = (int32_t)start.y * columns + (int32_t)start.x;
    seen[queue[0]] = true;
    for (size_t next = 0, end = 1; next < end; next++) {
        int32_t at = queue[next];
        if (at < columns || at / columns + 1 == shadow->rows || at % columns == 0 ||
            at % columns + 1 == columns) {
            return false;
        }
        const int32_t beside[] = {at - 1, at + 1, at - columns, at + columns};
        for (size_t i = 0; i < GR_COUNT(beside); i++) {
            if (!seen[beside[i]] && shadow->distances[beside[i]] * shadow->cell > 0.5f * gap) {
                seen[beside[i]] = true;
                queue[end++] = beside[i];
            }
        }
    }
    return true;
}
