#include "geometry/track/tread.h"

// Shares of the width. They avoid the middle and each other's mirror images, where a tread is least varied.
static const float line_places[GR_TREAD_LINES] = {-0.29f, -0.08f, 0.2f};

// A surface is part of the tread if it keeps within about 60 degrees of the loop's direction.
static const float ALONG_THE_LOOP = 0.5f;

gr_tread *gr_start_tread(gr_arena *arena, const gr_contour *contour, float x, float width, float reach) {
    gr_tread *tread = gr_new(arena, gr_tread, 1);
    tread->contour = contour;
    tread->reach = reach;
    for (int line = 0; line < GR_TREAD_LINES; line++) {
        tread->lines[line] = x + line_places[line] * width;
    }
    return tread;
}

// Where a line's plane cuts an edge of a triangle.
typedef struct crossing {
    gr_vec2 point;
    gr_vec3 weights;
} crossing;

static crossing cross_edge(const gr_vec3 corners[3], int from, int to, float x) {
    static const gr_vec3 units[3] = {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, {0.0f, 0.0f, 1.0f}};
    float t = (x - corners[from].x) / (corners[to].x - corners[from].x);
    return (crossing){gr_to_side_view(gr_lerp3(corners[from], corners[to], t)),
                      gr_lerp3(units[from], units[to], t)};
}

// A section that runs from `a` to `b` the way that the loop does faces outward.
static void add_section(gr_tread *tread, int line, crossing a, crossing b, gr_spot spot) {
    const gr_contour *loop = tread->contour;
    int32_t home = (int32_t)gr_loop_locate(loop, gr_lerp2(a.point, b.point, 0.5f));
    gr_vec2 direction = gr_normalize2(gr_sub2(b.point, a.point));
    for (int32_t step = -1; step <= 1; step += 2) {
        for (int32_t walked = step > 0; walked < GR_STATIONS / 2; walked++) {
            uint32_t station = gr_station(home + step * walked);
            gr_vec2 along = loop->along[station];
            float from = gr_dot2(gr_sub2(a.point, loop->points[station]), along);
            float to = gr_dot2(gr_sub2(b.point, loop->points[station]), along);
            if (from * to > 0.0f || from == to || fabsf(gr_dot2(direction, along)) < ALONG_THE_LOOP) {
                break;
            }
            float t = from / (from - to);
            float depth = gr_cross2(along, gr_sub2(gr_lerp2(a.point, b.point, t), loop->points[station]));
            float rank = depth + (to > from ? 0.0f : 2.0f * tread->reach);
            if (fabsf(depth) <= tread->reach &&
                (!tread->spots[line][station].mesh || rank < tread->ranks[line][station])) {
                spot.weights = gr_lerp3(a.weights, b.weights, t);
                tread->spots[line][station] = spot;
                tread->ranks[line][station] = rank;
            }
        }
    }
}

void gr_add_to_tread(gr_tread *tread, const gr_vec3 corners[3], const gr_mesh *mesh, uint32_t triangle) {
    gr_vec3 heights = gr_v3(corners[0].y, corners[1].y, corners[2].y);
    if (gr_smallest(heights) > tread->contour->max.y + tread->reach) {
        return;
    }
    for (int line = 0; line < GR_TREAD_LINES; line++) {
        float x = tread->lines[line];
        bool right[3] = {corners[0].x > x, corners[1].x > x, corners[2].x > x};
        if (right[0] == right[1] && right[1] == right[2]) {
            continue;
        }
        int alone = right[0] == right[1] ? 2 : (right[0] == right[2] ? 1 : 0);
        crossing next = cross_edge(corners, alone, (alone + 1) % 3, x);
        crossing last = cross_edge(corners, alone, (alone + 2) % 3, x);
        add_section(tread, line, right[alone] ? last : next, right[alone] ? next : last,
                    (gr_spot){.mesh = mesh, .triangle = triangle});
    }
}

static gr_paint read_paint(gr_paint_source source, const gr_mesh *mesh) {
    return source.read && mesh ? source.read(source.user, mesh->material)
                               : (gr_paint){.tint = gr_splat(1.0f)};
}

// By Boyer and Moore's majority vote.
gr_paint gr_paint_of_tread(const gr_tread *tread, gr_paint_source paint) {
    const gr_mesh *leader = NULL;
    int32_t lead = 0;
    for (uint32_t i = 0; i < GR_TREAD_LINES * GR_STATIONS; i++) {
        const gr_mesh *mesh = tread->spots[i % GR_TREAD_LINES][i / GR_TREAD_LINES].mesh;
        if (mesh) {
            leader = lead == 0 ? mesh : leader;
            lead += mesh->material == leader->material ? 1 : -1;
        }
    }
    return read_paint(paint, leader);
}

gr_vec2 gr_spot_uv(gr_spot spot, uint32_t set) {
    const uint32_t *corners = &spot.mesh->indices[3 * (size_t)spot.triangle];
    const gr_vec2 *uvs = spot.mesh->uvs[set];
    gr_vec2 uv = gr_add_scaled2(uvs[corners[0]], gr_sub2(uvs[corners[1]], uvs[corners[0]]), spot.weights.y);
    return gr_add_scaled2(uv, gr_sub2(uvs[corners[2]], uvs[corners[0]]), spot.weights.z);
}

static gr_vec3 color_of(gr_rgba color) { return gr_scale(gr_v3(color.r, color.g, color.b), 1.0f / 255.0f); }

static uint32_t texel_at(float coordinate, uint32_t size) {
    return (uint32_t)gr_clamp((coordinate - floorf(coordinate)) * (float)size, 0.0f, (float)size - 1.0f);
}

gr_vec3 gr_spot_color(gr_spot spot, gr_paint_source source) {
    const gr_mesh *mesh = spot.mesh;
    gr_paint paint = read_paint(source, mesh);
    gr_vec3 linear = gr_splat(mesh->colors ? 0.0f : 1.0f);
    for (int i = 0; mesh->colors && i < 3; i++) {
        gr_rgba corner = mesh->colors[mesh->indices[3 * (size_t)spot.triangle + (size_t)i]];
        linear = gr_add_scaled(linear, color_of(corner), gr_component(spot.weights, i));
    }
    linear = gr_max3(gr_mul(linear, paint.tint), gr_splat(0.0f));
    gr_vec3 color = gr_v3(sqrtf(linear.x), sqrtf(linear.y), sqrtf(linear.z)); // near enough to sRGB
    if (paint.pixels && mesh->uvs[paint.uv_set]) {
        gr_vec2 uv = gr_spot_uv(spot, paint.uv_set);
        size_t row = texel_at(uv.y, paint.height);
        color = gr_mul(color, color_of(paint.pixels[row * paint.width + texel_at(uv.x, paint.width)]));
    }
    return color;
}
