// Parallel views of a figure: where they look from, and what their pixels show.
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

gr_vec2 gr_side_place_of_pixel(const gr_picture *picture, uint32_t pixel) {
    assert(picture->from <= GR_FROM_RIGHT);
    return gr_add_scaled2(gr_v2(picture->corner.x, picture->corner.y), center_of(picture, pixel),
                          picture->framing.pixel);
}

gr_vec3 gr_normal_of_pixel(const gr_figure *figure, const gr_picture *picture, uint32_t pixel) {
    gr_vec3 corners[3];
    gr_figure_corners(figure, (uint32_t)picture->triangles[pixel], corners);
    // The area of a small model's triangle is too small to normalise.
    return gr_normalize(
        gr_cross(gr_normalize(gr_sub(corners[1], corners[0])), gr_normalize(gr_sub(corners[2], corners[0]))));
}

bool gr_shows_back(const gr_figure *figure, const gr_picture *picture, uint32_t pixel) {
    gr_vec3 corners[3];
    gr_figure_corners(figure, (uint32_t)picture->triangles[pixel], corners);
    return (gr_dot(gr_triangle_area(corners), lines_of_sight[picture->from / 2]) < 0.0f) ==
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

// Columns, rows and the line of sight.
static gr_mat3 axes_of_pair(int pair) {
    gr_vec3 sight = gr_normalize(lines_of_sight[pair]);
    if (pair < 2) {
        return gr_mat3_columns(gr_v3(0.0f, 0.0f, 1.0f), gr_v3(sight.y, sight.x, 0.0f), sight);
    }
    gr_vec3 across = gr_normalize(gr_v3(sight.z, 0.0f, -sight.x));
    return gr_mat3_columns(across, gr_cross(sight, across), sight);
}

// The rasteriser takes pixels in fours, and finds the second picture from the first.
static size_t stride_of(const gr_picture *picture) { return ((size_t)gr_picture_size(picture) + 3) / 4 * 4; }

static void allocate_pair(gr_arena *arena, gr_picture first, gr_picture pictures[2]) {
    size_t stride = stride_of(&first);
    first.depths = gr_arena_allocate_raw(arena, 2 * stride, sizeof *first.depths);
    first.triangles = gr_arena_allocate_raw(arena, 2 * stride, sizeof *first.triangles);
    pictures[0] = pictures[1] = first;
    pictures[1].from++;
    pictures[1].depths += stride;
    pictures[1].triangles += stride;
}

void gr_blank_pictures(gr_arena *arena, gr_framing framing, int pair, gr_picture pictures[2]) {
    gr_picture picture = {(gr_viewpoint)(2 * pair), framing, .into = gr_mat3_transpose(axes_of_pair(pair))};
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
    allocate_pair(arena, picture, pictures);
    for (size_t i = 0; i < 2 * stride_of(&picture); i++) {
        pictures->depths[i] = FLT_MAX;
    }
    memset(pictures->triangles, GR_NONE, 2 * stride_of(&picture) * sizeof *pictures->triangles);
}

void gr_copy_pictures(gr_arena *arena, const gr_picture pictures[2], gr_picture copies[2]) {
    allocate_pair(arena, *pictures, copies);
    memcpy(copies->depths, pictures->depths, 2 * stride_of(pictures) * sizeof *copies->depths);
    memcpy(copies->triangles, pictures->triangles, 2 * stride_of(pictures) * sizeof *copies->triangles);
}

uint32_t gr_next_difference(const gr_picture *a, const gr_picture *b, uint32_t pixel, float slack) {
    assert(a->from == b->from && a->width == b->width && a->height == b->height);
    uint32_t count = gr_picture_size(a);
    for (uint32_t at = pixel - pixel % 4, wanted = 0xfu << pixel % 4; at < count; at += 4, wanted = 0xf) {
        uint32_t differ = gr_mask_bits(gr_abs4(gr_load4(&a->depths[at]) - gr_load4(&b->depths[at])) > slack);
        if (differ & wanted) {
            return at + (uint32_t)__builtin_ctz(differ & wanted);
        }
    }
    return count;
}

void gr_draw_figure(gr_arena *arena, const gr_figure *figure, gr_framing framing, int pair, bool cull,
                    gr_picture pictures[2]) {
    gr_blank_pictures(arena, framing, pair, pictures);
    gr_arena *scratch = gr_arena_scratch(arena);
    bool *drawn = gr_new(scratch, bool, figure->triangle_count);
    for (uint32_t t = 0; t < figure->triangle_count; t++) {
        drawn[t] = !figure->drawn || figure->drawn[figure->surface.nodes.items[t]];
    }
    gr_sketch sketch = gr_sketch_triangles(scratch, figure, drawn, cull);
    gr_draw_sketch(scratch, &sketch, pictures);
    gr_arena_destroy(scratch);
}
