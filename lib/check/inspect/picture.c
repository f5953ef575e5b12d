// A scanline rasteriser with a depth buffer. One pass draws both of two opposite views.
#include "check/inspect/sight.h"

#include "base/float4.h"

// The way from the first eye of each pair to the second. The slanted ones look in under a hull's belly.
static const gr_vec3 lines_of_sight[GR_VIEWPOINTS / 2] = {
    {1.0f, 0.0f, 0.0f},     {0.0f, 1.0f, 0.0f},     {0.0f, 0.0f, 1.0f},     {0.68f, 0.48f, 0.55f},
    {-0.68f, 0.48f, 0.55f}, {0.68f, 0.48f, -0.55f}, {-0.68f, 0.48f, -0.55f}};

const char *gr_name_viewpoint(gr_viewpoint from) {
    static const char *const names[GR_VIEWPOINTS] = {"the left",
                                                     "the right",
                                                     "below",
                                                     "above",
                                                     "the front",
                                                     "behind",
                                                     "below the front left",
                                                     "above the rear right",
                                                     "below the front right",
                                                     "above the rear left",
                                                     "below the rear left",
                                                     "above the front right",
                                                     "below the rear right",
                                                     "above the front left"};
    return names[from];
}

// A picture takes in this many times the tracks' length beyond them.
static const float SURROUNDINGS = 1.25f;

gr_framing gr_frame_vehicle(gr_aabb tracks, gr_aabb bounds, float resolution) {
    float size = gr_largest(gr_aabb_size(tracks));
    gr_aabb near = gr_aabb_grow(tracks, SURROUNDINGS * size);
    bounds = gr_aabb_union(bounds, tracks);
    gr_aabb box = gr_aabb_between(gr_max3(bounds.min, near.min), gr_min3(bounds.max, near.max));
    // The odd margin keeps the centres of pixels off the model's flat extremes.
    return (gr_framing){gr_aabb_grow(box, 2.3f * size / resolution), size / resolution};
}

gr_vec3 gr_to_picture(const gr_picture *picture, gr_vec3 point) {
    return gr_scale(gr_sub(gr_mat3_apply(picture->into, point), picture->corner),
                    1.0f / picture->framing.pixel);
}

uint32_t gr_pixel_at(const gr_picture *picture, gr_vec3 point) {
    gr_vec3 at = gr_to_picture(picture, point);
    return (uint32_t)gr_clamp(at.y, 0.0f, (float)picture->height - 1.0f) * picture->width +
           (uint32_t)gr_clamp(at.x, 0.0f, (float)picture->width - 1.0f);
}

static gr_vec2 center_of(const gr_picture *picture, uint32_t pixel) {
    uint32_t row = pixel / picture->width;
    return gr_v2((float)(pixel % picture->width) + 0.5f, (float)row + 0.5f);
}

gr_vec3 gr_point_of_pixel(const gr_picture *picture, uint32_t pixel) {
    gr_vec2 center = center_of(picture, pixel);
    gr_vec3 scaled =
        gr_v3(center.x, center.y, picture->from % 2 ? -picture->depths[pixel] : picture->depths[pixel]);
    return gr_mat3_apply(gr_mat3_transpose(picture->into),
                         gr_add_scaled(picture->corner, scaled, picture->framing.pixel));
}

gr_vec3 gr_normal_of_pixel(const gr_figure *figure, const gr_picture *picture, uint32_t pixel) {
    gr_vec3 corners[3];
    gr_figure_corners(figure, (uint32_t)picture->triangles[pixel], corners);
    // The area of a small model's triangle is too small to normalise.
    return gr_normalize(
        gr_cross(gr_normalize(gr_sub(corners[1], corners[0])), gr_normalize(gr_sub(corners[2], corners[0]))));
}

bool gr_shows_back(const gr_figure *figure, const gr_picture *picture, uint32_t pixel) {
    return (gr_dot(gr_normal_of_pixel(figure, picture, pixel), lines_of_sight[picture->from / 2]) < 0.0f) ==
           (picture->from % 2 == 1);
}

gr_spot gr_spot_of_pixel(const gr_figure *figure, const gr_picture *picture, uint32_t pixel) {
    uint32_t triangle = (uint32_t)picture->triangles[pixel];
    gr_vec2 to[3];
    for (uint32_t i = 0; i < 3; i++) {
        gr_vec3 corner = gr_to_picture(picture, gr_surface_corner(&figure->surface, triangle, i));
        to[i] = gr_sub2(gr_v2(corner.x, corner.y), center_of(picture, pixel));
    }
    gr_vec3 areas = gr_abs(gr_v3(gr_cross2(to[1], to[2]), gr_cross2(to[2], to[0]), gr_cross2(to[0], to[1])));
    gr_spot spot = gr_figure_spot(figure, triangle);
    spot.weights = gr_scale(areas, 1.0f / gr_max(areas.x + areas.y + areas.z, FLT_MIN));
    return spot;
}

static const gr_int4 lanes = {0, 1, 2, 3};

// The first pixels whose centres are at or past four coordinates.
static inline gr_int4 first_from(gr_float4 coordinates, gr_float4 sizes) {
    gr_float4 past = gr_clamp4(coordinates - 0.5f, gr_splat4(0.0f), sizes);
    gr_int4 whole = __builtin_convertvector(past, gr_int4);
    return whole - (__builtin_convertvector(whole, gr_float4) < past);
}

// An edge is always followed upward, so that the two triangles which share it leave no crack.
static inline gr_float4 edge_at(gr_vec3 low, gr_vec3 high, gr_float4 y) {
    return low.x + (y - low.y) * (high.y > low.y ? (high.x - low.x) / (high.y - low.y) : 0.0f);
}

// A vertex in a picture, with the first column and row from it on.
typedef struct plotted {
    gr_vec3 at;
    uint16_t column, row;
} plotted;

static inline plotted plot(const gr_picture *picture, gr_vec3 position) {
    gr_vec3 at = gr_to_picture(picture, position);
    gr_int4 first =
        first_from((gr_float4){at.x, at.y}, (gr_float4){(float)picture->width, (float)picture->height});
    return (plotted){at, (uint16_t)first[0], (uint16_t)first[1]};
}

// Most triangles of a fine mesh fall between the pixels' centres.
static inline bool may_cover_pixels(const plotted *a, const plotted *b, const plotted *c) {
    int columns = (a->column ^ b->column) | (a->column ^ c->column);
    int rows = (a->row ^ b->row) | (a->row ^ c->row);
    return GR_MIN(columns, rows) != 0;
}

// A triangle's depth along one row: `start` at `x`, and between the two bounds.
typedef struct ramp {
    float start, x, slope, nearest, farthest;
} ramp;

// Four pixels at a time. Those past the end are written back as they were.
static inline void fill_span(const gr_picture *picture, int32_t row, int32_t column, int32_t end, ramp along,
                             int32_t triangle) {
    float *line = &picture->depths[(size_t)row * picture->width];
    int32_t *triangles = &picture->triangles[(size_t)row * picture->width];
    do {
        gr_float4 x = __builtin_convertvector(column + lanes, gr_float4) + 0.5f - along.x;
        gr_float4 depths =
            gr_clamp4(along.start + along.slope * x, gr_splat4(along.nearest), gr_splat4(along.farthest));
        gr_float4 old = gr_load4(&line[column]);
        gr_int4 nearer = (depths < old) & (column + lanes < end);
        gr_int4 shown = (triangle & nearer) | ((gr_int4)gr_load4(&triangles[column]) & ~nearer);
        depths = gr_pick4(nearer, depths, old);
        memcpy(&line[column], &depths, sizeof depths);
        memcpy(&triangles[column], &shown, sizeof shown);
        column += 4;
    } while (column < end);
}

static void fill_triangle(const gr_picture *picture, const plotted *low, const plotted *middle,
                          const plotted *high, int32_t triangle) {
    if (middle->at.y < low->at.y) {
        GR_SWAP(const plotted *, low, middle);
    }
    if (high->at.y < middle->at.y) {
        GR_SWAP(const plotted *, middle, high);
    }
    if (middle->at.y < low->at.y) {
        GR_SWAP(const plotted *, low, middle);
    }
    gr_vec3 a = low->at;
    gr_vec3 b = middle->at;
    gr_vec3 c = high->at;
    float sign = picture->from % 2 ? -1.0f : 1.0f;
    gr_vec3 normal = gr_cross(gr_sub(b, a), gr_sub(c, a));
    if (normal.z == 0.0f) {
        return;
    }
    gr_vec2 slope = gr_scale2(gr_v2(normal.x, normal.y), -sign / normal.z);
    // The slope of a triangle that is seen edge on is mostly rounding.
    gr_vec3 depths = gr_scale(gr_v3(a.z, b.z, c.z), sign);
    ramp along = {0.0f, a.x, slope.x, gr_smallest(depths), gr_largest(depths)};
    gr_float4 width = gr_splat4((float)picture->width);
    for (int32_t row = low->row; row < high->row; row += 4) {
        gr_float4 y = __builtin_convertvector(row + lanes, gr_float4) + 0.5f;
        gr_float4 one = edge_at(a, c, y);
        gr_float4 other = gr_pick4((y >= b.y) & -(b.y != c.y), edge_at(b, c, y), edge_at(a, b, y));
        gr_int4 firsts = first_from(gr_min4(one, other), width);
        gr_int4 ends = first_from(gr_max4(one, other), width);
        gr_float4 starts = depths.x + slope.y * (y - a.y);
        for (uint32_t rows = gr_mask_bits((firsts < ends) & (row + lanes < high->row)); rows;
             rows &= rows - 1) {
            int lane = __builtin_ctz(rows);
            along.start = starts[lane];
            fill_span(picture, row + lane, firsts[lane], ends[lane], along, triangle);
        }
    }
}

// Columns, rows and the line of sight.
static gr_mat3 axes_of_pair(int pair) {
    gr_vec3 sight = gr_normalize(lines_of_sight[pair]);
    if (pair < 2) {
        return gr_mat3_columns(gr_v3(0.0f, 0.0f, 1.0f), gr_v3(sight.y, sight.x, 0.0f), sight);
    }
    gr_vec3 across = gr_normalize(gr_v3(sight.z, 0.0f, -sight.x));
    return gr_mat3_columns(across, gr_cross(sight, across), sight);
}

static gr_picture blank_picture(gr_arena *arena, gr_framing framing, gr_viewpoint from) {
    gr_picture picture = {from, framing, .into = gr_mat3_transpose(axes_of_pair((int)from / 2))};
    gr_aabb box = gr_aabb_empty();
    for (int i = 0; i < 8; i++) {
        gr_vec3 corner = {i & 1 ? framing.box.max.x : framing.box.min.x,
                          i & 2 ? framing.box.max.y : framing.box.min.y,
                          i & 4 ? framing.box.max.z : framing.box.min.z};
        box = gr_aabb_add(box, gr_mat3_apply(picture.into, corner));
    }
    picture.corner = box.min;
    gr_vec3 size = gr_scale(gr_aabb_size(box), 1.0f / framing.pixel);
    picture.width = (uint32_t)size.x + 1;
    picture.height = (uint32_t)size.y + 1;
    assert(picture.width <= UINT16_MAX && picture.height <= UINT16_MAX);
    size_t count = (size_t)picture.width * picture.height + 3; // for fill_span
    picture.depths = gr_arena_allocate_raw(arena, count, sizeof(float));
    picture.triangles = gr_arena_allocate_raw(arena, count, sizeof(int32_t));
    for (size_t i = 0; i < count; i++) {
        picture.depths[i] = FLT_MAX;
        picture.triangles[i] = GR_NONE;
    }
    return picture;
}

void gr_draw_figure(gr_arena *arena, const gr_figure *figure, gr_framing framing, int pair, bool cull,
                    gr_picture pictures[2]) {
    pictures[0] = blank_picture(arena, framing, (gr_viewpoint)(2 * pair));
    pictures[1] = blank_picture(arena, framing, (gr_viewpoint)(2 * pair + 1));
    const gr_joined_surface *surface = &figure->surface;
    plotted *points = gr_arena_allocate_raw(arena, surface->positions.count, sizeof *points);
    const gr_model *model = figure->model;
    for (uint32_t part = 0; part < model->lods[0].part_count; part++) {
        if (figure->drawn && !figure->drawn[part]) {
            continue;
        }
        for (uint32_t i = figure->first_points[part]; i < figure->first_points[part + 1]; i++) {
            points[i] = plot(pictures, surface->positions.items[i]);
        }
        bool both =
            !cull || model->materials[model->meshes[model->lods[0].parts[part].mesh].material].double_sided;
        for (uint32_t t = figure->first_triangles[part]; t < figure->first_triangles[part + 1]; t++) {
            const uint32_t *corners = &surface->indices.items[3 * (size_t)t];
            const plotted *a = &points[corners[0]];
            const plotted *b = &points[corners[1]];
            const plotted *c = &points[corners[2]];
            if (!may_cover_pixels(a, b, c)) {
                continue;
            }
            float area =
                (b->at.x - a->at.x) * (c->at.y - a->at.y) - (b->at.y - a->at.y) * (c->at.x - a->at.x);
            // Z and Y are a left-handed pair about X; the others are right-handed.
            int faced = (area > 0.0f) != (pair == 0);
            fill_triangle(&pictures[faced], a, b, c, (int32_t)t);
            if (both) {
                fill_triangle(&pictures[!faced], a, b, c, (int32_t)t);
            }
        }
    }
    gr_arena_release(arena, points, surface->positions.count, sizeof *points);
}

void gr_merge_pictures(gr_picture *picture, const gr_picture *other) {
    assert(picture->from == other->from && picture->width == other->width &&
           picture->height == other->height);
    for (uint32_t i = 0; i < picture->width * picture->height; i++) {
        picture->triangles[i] =
            other->depths[i] < picture->depths[i] ? other->triangles[i] : picture->triangles[i];
        picture->depths[i] = gr_min(picture->depths[i], other->depths[i]);
    }
}
