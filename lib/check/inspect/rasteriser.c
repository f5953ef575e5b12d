// A scanline rasteriser with a depth buffer. One pass draws both of two opposite views.
//
// Most triangles cover a pixel or two, or none, and a branch on each would mostly be mispredicted. So the
// work goes in stages, each of which packs a list for the next without branching: the triangles that may
// cover a pixel, then their spans, which are found for four triangles side by side, then the spans' pixels.
#include "check/inspect/sight.h"

#include "base/float4.h"

enum { MOST_ROWS = 128 };

// In pixels: a back gives way to a front that lies on it.
static const float SETBACK = 0.25f * GR_SAME_DEPTH;

static const gr_int4 lanes = {0, 1, 2, 3};

// A row of each of four triangles. Pixels are counted through both pictures.
typedef struct row4 {
    gr_int4 first, end, triangle;
    gr_float4 depth, slope; // at the first pixel, and to the next
} row4;

typedef struct canvas {
    const gr_picture *pictures;
    gr_float4 *points; // of the sketch, in pixels
    row4 rows[MOST_ROWS];
    uint32_t spans[4 * MOST_ROWS]; // the lanes of those rows that are not empty
    uint32_t row_count, span_count;
} canvas;

static inline gr_float4 floats_of(gr_int4 whole) { return __builtin_convertvector(whole, gr_float4); }

// The first pixels whose centres are at or past four coordinates.
static inline gr_int4 first_from(gr_float4 coordinates, gr_float4 sizes) {
    gr_float4 past = gr_clamp4(coordinates - 0.5f, gr_splat4(0.0f), sizes);
    gr_int4 whole = __builtin_convertvector(past, gr_int4);
    return whole - (floats_of(whole) < past);
}

// Fills in the points, and returns the first column and row from each, in 16 bits apiece.
static uint32_t *plot(gr_arena *arena, const gr_sketch *sketch, canvas *on) {
    const gr_picture *picture = on->pictures;
    gr_float4 x = gr_float4_of(picture->into.x);
    gr_float4 y = gr_float4_of(picture->into.y);
    gr_float4 z = gr_float4_of(picture->into.z);
    gr_float4 corner = gr_float4_of(picture->corner);
    gr_float4 sizes = {(float)picture->width, (float)picture->height};
    float scale = 1.0f / picture->framing.pixel;
    gr_float4 *points = gr_arena_allocate_raw(arena, sketch->point_count, sizeof *points);
    uint32_t *cells = gr_arena_allocate_raw(arena, sketch->point_count, sizeof *cells);
    for (uint32_t i = 0; i < sketch->point_count; i++) {
        gr_vec3 point = sketch->points[i];
        points[i] = (x * point.x + y * point.y + z * point.z - corner) * scale;
        gr_int4 first = first_from(points[i], sizes);
        cells[i] = (uint32_t)first[0] | (uint32_t)first[1] << 16;
    }
    on->points = points;
    return cells;
}

// Whole aligned fours are read and written, so that a load can always be served from the store before it.
static void fill_spans(canvas *on) {
    float *depths = on->pictures->depths;
    int32_t *triangles = on->pictures->triangles;
    for (uint32_t i = 0, count = on->span_count; i < count; i++) {
        const row4 *row = &on->rows[on->spans[i] / 4];
        uint32_t lane = on->spans[i] % 4;
        int32_t end = row->end[lane];
        int32_t at = row->first[lane] & ~3;
        gr_int4 triangle = row->triangle[lane] + (gr_int4){0};
        gr_float4 length = gr_splat4((float)(end - row->first[lane]));
        gr_float4 steps = floats_of(at - row->first[lane] + lanes);
        gr_float4 start = gr_splat4(row->depth[lane]);
        gr_float4 slope = gr_splat4(row->slope[lane]);
        do {
            gr_float4 depth = start + slope * steps;
            gr_float4 old = gr_load4(&depths[at]);
            gr_int4 nearer = (depth <= old) & (steps >= 0.0f) & (steps < length);
            gr_int4 shown = gr_select4(nearer, triangle, (gr_int4)gr_load4(&triangles[at]));
            depth = gr_pick4(nearer, depth, old);
            memcpy(&depths[at], &depth, sizeof depth);
            memcpy(&triangles[at], &shown, sizeof shown);
            steps += 4.0f;
            at += 4;
        } while (at < end);
    }
    on->row_count = on->span_count = 0;
}

static inline void add_row(canvas *on, row4 row, gr_int4 wanted) {
    uint32_t bits = gr_mask_bits(wanted);
    uint32_t count = on->span_count;
    uint32_t first = 4 * on->row_count;
    on->rows[on->row_count++] = row;
    for (uint32_t lane = 0; lane < 4; lane++) {
        on->spans[count] = first + lane;
        count += bits >> lane & 1;
    }
    on->span_count = count;
    if (on->row_count == MOST_ROWS) {
        fill_spans(on);
    }
}

static inline gr_vec3x4 corners_of(const canvas *on, const gr_sketch_face *const faces[4], int corner) {
    gr_float4 a = on->points[faces[0]->points[corner]];
    gr_float4 b = on->points[faces[1]->points[corner]];
    gr_float4 c = on->points[faces[2]->points[corner]];
    gr_float4 d = on->points[faces[3]->points[corner]];
    gr_float4 ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    gr_float4 cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
    return (gr_vec3x4){__builtin_shufflevector(ab, cd, 0, 1, 4, 5),
                       __builtin_shufflevector(ab, cd, 2, 3, 6, 7), (gr_float4){a[2], b[2], c[2], d[2]}};
}

static inline gr_vec3x4 pick_points(gr_int4 mask, gr_vec3x4 yes, gr_vec3x4 no) {
    return (gr_vec3x4){gr_pick4(mask, yes.x, no.x), gr_pick4(mask, yes.y, no.y), gr_pick4(mask, yes.z, no.z)};
}

static inline void put_lower_first(gr_vec3x4 *low, gr_vec3x4 *high) {
    gr_int4 swap = high->y < low->y;
    gr_vec3x4 lower = pick_points(swap, *high, *low);
    *high = pick_points(swap, *low, *high);
    *low = lower;
}

// For each row up. An edge is always followed upward, so the two triangles that share it leave no crack.
static inline gr_vec3x4 slope_of(gr_vec3x4 low, gr_vec3x4 high) {
    gr_vec3x4 run = gr_sub_x4(high, low);
    return gr_scale_x4(run, 1.0f / gr_max4(run.y, gr_splat4(1e-9f)));
}

static inline gr_vec3x4 edge_at(gr_vec3x4 low, gr_vec3x4 slope, gr_float4 y) {
    return gr_add_x4(low, gr_scale_x4(slope, y - low.y));
}

// Each triangle goes into the picture that it faces, and into the other if its back shows.
static void scan_triangles(canvas *on, const gr_sketch_face *const faces[4]) {
    const gr_picture *picture = on->pictures;
    gr_vec3x4 a = corners_of(on, faces, 0);
    gr_vec3x4 b = corners_of(on, faces, 1);
    gr_vec3x4 c = corners_of(on, faces, 2);
    gr_float4 area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    // Z and Y are a left-handed pair about X; the others are right-handed.
    gr_int4 second = picture->from == GR_FROM_LEFT ? area <= 0.0f : area > 0.0f;
    gr_float4 sign = gr_pick4(second, gr_splat4(-1.0f), gr_splat4(1.0f));
    put_lower_first(&a, &b);
    put_lower_first(&b, &c);
    put_lower_first(&a, &b);
    gr_vec3x4 ab = slope_of(a, b);
    gr_vec3x4 bc = slope_of(b, c);
    gr_vec3x4 ac = slope_of(a, c);
    gr_float4 width = gr_splat4((float)picture->width);
    gr_float4 height = gr_splat4((float)picture->height);
    gr_int4 row = first_from(a.y, height);
    gr_int4 end = first_from(c.y, height) & (area != 0.0f);
    int32_t stride = (int32_t)(picture[1].depths - picture->depths);
    gr_int4 line = row * (int32_t)picture->width + (second & stride);
    gr_int4 to_other = (~second & stride) - (second & stride);
    gr_int4 triangles = {faces[0]->triangle, faces[1]->triangle, faces[2]->triangle, faces[3]->triangle};
    gr_int4 backs =
        -(gr_int4){faces[0]->shows_back, faces[1]->shows_back, faces[2]->shows_back, faces[3]->shows_back};
    bool any_back = gr_mask_bits(backs);
    for (; gr_mask_bits(row < end); row += 1, line += (int32_t)picture->width) {
        gr_float4 y = floats_of(row) + 0.5f;
        gr_vec3x4 one = edge_at(a, ac, y);
        gr_vec3x4 other = pick_points(y >= b.y, edge_at(b, bc, y), edge_at(a, ab, y));
        gr_int4 first = first_from(gr_min4(one.x, other.x), width);
        gr_int4 past = first_from(gr_max4(one.x, other.x), width);
        gr_int4 wanted = (first < past) & (row < end);
        gr_float4 slope = (other.z - one.z) / gr_pick4(wanted, other.x - one.x, gr_splat4(1.0f));
        gr_float4 depth = one.z + slope * (floats_of(first) + 0.5f - one.x);
        row4 front = {line + first, line + past, triangles, sign * depth, sign * slope};
        add_row(on, front, wanted);
        if (any_back) {
            row4 back = {front.first + to_other, front.end + to_other, triangles, SETBACK - front.depth,
                         -front.slope};
            add_row(on, back, wanted & backs);
        }
    }
}

void gr_draw_sketch(gr_arena *arena, const gr_sketch *sketch, const gr_picture pictures[2]) {
    gr_arena *scratch = gr_arena_scratch(arena);
    canvas *on = gr_new(scratch, canvas, 1);
    on->pictures = pictures;
    const uint32_t *cells = plot(scratch, sketch, on);
    const gr_sketch_face **faces =
        gr_arena_allocate_raw(scratch, (size_t)sketch->face_count + 3, sizeof(void *));
    uint32_t count = 0;
    for (const gr_sketch_face *face = sketch->faces; face < sketch->faces + sketch->face_count; face++) {
        uint32_t first = cells[face->points[0]];
        uint32_t spread = (first ^ cells[face->points[1]]) | (first ^ cells[face->points[2]]);
        faces[count] = face;
        count += ((spread & UINT16_MAX) != 0) & (spread > UINT16_MAX);
    }
    for (; count % 4; count++) {
        faces[count] = faces[count - 1];
    }
    for (uint32_t i = 0; i < count; i += 4) {
        scan_triangles(on, &faces[i]);
    }
    fill_spans(on);
    gr_arena_destroy(scratch);
}
