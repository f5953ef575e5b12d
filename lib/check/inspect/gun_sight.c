// Looks for a gun in the side views, whatever its joints are.
#include "check/inspect/inspector.h"

// Shares of the tracks' length.
static const float THIN_BARREL = 0.018f; // and a fifth of its length
static const float THINNEST_BARREL = 0.008f;
static const float MUZZLE = 0.08f; // the most that a brake adds to a barrel

// Shares of the width over the tracks.
static const float WIDEST_BARREL = 0.42f;
static const float BARREL_OFFSET = 0.25f;

// A slim thing is not the gun if the largest has more than twice its area.
static const float RIVAL_BARREL = 0.5f;

static const float STEEPEST_DROOP = 0.2f;

// What the two side views show at one pixel: how far the vehicle reaches across, in pixels.
static float width_at(const gr_inspector *inspector, uint32_t pixel) {
    float left = inspector->rigged_views[GR_FROM_LEFT].depths[pixel];
    float right = inspector->rigged_views[GR_FROM_RIGHT].depths[pixel];
    return left == FLT_MAX || right == FLT_MAX ? 0.0f : fabsf(right + left) + 0.01f;
}

static float middle_at(const gr_inspector *inspector, uint32_t pixel) {
    return 0.5f * (inspector->rigged_views[GR_FROM_LEFT].depths[pixel] -
                   inspector->rigged_views[GR_FROM_RIGHT].depths[pixel]);
}

// Whether a column of pixels, read downward from `top`, is a section through something round: as high as it
// is wide, and narrower at its top and bottom. One of fewer than `thin` rows may have any shape. Returns how
// many rows it takes, or 0.
static uint32_t round_section(const gr_inspector *inspector, uint32_t column, uint32_t top, uint32_t floor,
                              float thin) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    float gauge = gr_aabb_size(inspector->tracks).x / side->framing.pixel;
    float middle = gr_to_picture(side, gr_splat(0.0f)).z;
    float widest = 0.0f;
    float last = 0.0f;
    float area = 0.0f;
    uint32_t rows = 0;
    for (; top >= floor + rows; rows++) {
        uint32_t pixel = (top - rows) * side->width + column;
        float width = width_at(inspector, pixel);
        // It ends at the air, or at the waist where it meets what is beneath it.
        if (width == 0.0f || width > WIDEST_BARREL * gauge ||
            (last < 0.85f * widest && width > last + 1.0f) ||
            fabsf(middle_at(inspector, pixel) - middle) > BARREL_OFFSET * gauge) {
            break;
        }
        widest = gr_max(widest, width);
        area += width;
        last = width;
    }
    float height = (float)rows;
    bool rounded = area < 0.92f * widest * height && last < 0.9f * widest;
    return height < 2.0f * widest + 2.0f && widest < 1.5f * height + 2.0f && (height < thin || rounded) ? rows
                                                                                                        : 0;
}

// A barrel's pixels are near the middle of the vehicle, above its deck, in round sections.
static bool *mark_slim_pixels(const gr_inspector *inspector, float thin) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    uint32_t deck = gr_pixel_at(side, gr_v3(0.0f, 0.5f * inspector->tracks.max.y, 0.0f)) / side->width + 1;
    bool *slim = gr_new(inspector->scratch, bool, gr_picture_size(side));
    for (uint32_t column = 0; column < side->width; column++) {
        float above = 0.0f;
        for (uint32_t row = side->height - 1; row >= deck; row--) {
            float width = width_at(inspector, row * side->width + column);
            bool begins = width > 0.0f && (above == 0.0f || width < 0.5f * above);
            for (uint32_t i = begins ? round_section(inspector, column, row, deck, thin) : 0; i-- > 0;) {
                slim[(row - i) * side->width + column] = true;
            }
            above = width;
        }
    }
    return slim;
}

typedef struct blot_end {
    float row;
    bool held; // the vehicle goes on past it
} blot_end;

static blot_end end_of(const gr_inspector *inspector, const bool *slim, gr_blot blot, int way) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    int32_t end = (int32_t)(way < 0 ? blot.min.x : blot.max.x);
    int32_t beyond = end + way * (int32_t)(MUZZLE * gr_aabb_size(inspector->tracks).z / side->framing.pixel);
    uint32_t rows = 0;
    uint32_t sum = 0;
    uint32_t held = 0;
    for (uint32_t row = (uint32_t)blot.min.y; row <= (uint32_t)blot.max.y; row++) {
        if (slim[row * side->width + (uint32_t)end]) {
            rows++;
            sum += row;
            held += beyond >= 0 && beyond < (int32_t)side->width &&
                    width_at(inspector, row * side->width + (uint32_t)beyond) > 0.0f;
        }
    }
    return (blot_end){(float)sum / (float)rows, 2 * held > rows};
}

// The largest slim thing that lies along the vehicle and is held at just one end.
gr_seen_gun gr_see_gun(const gr_inspector *inspector, float shortest) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    float length = gr_aabb_size(inspector->tracks).z / side->framing.pixel;
    const bool *slim = mark_slim_pixels(inspector, (THIN_BARREL + 0.2f * shortest) * length);
    gr_blots blots = gr_find_blots(inspector->scratch, side, slim, 2);
    for (uint32_t i = 0;
         i < blots.count && RIVAL_BARREL * (float)blots.items[0].area < (float)blots.items[i].area; i++) {
        gr_blot blot = blots.items[i];
        gr_vec2 size = gr_sub2(blot.max, blot.min);
        float thickness = (float)blot.area / (size.x + 1.0f);
        blot_end first = end_of(inspector, slim, blot, -1);
        blot_end last = end_of(inspector, slim, blot, 1);
        int way = first.held - last.held;
        // A gun may be raised, but it does not hang down.
        way = (float)way * (first.row - last.row) > STEEPEST_DROOP * size.x + 0.5f * thickness ? 0 : way;
        if (size.x > shortest * length && size.x > 0.4f * size.y && thickness > THINNEST_BARREL * length &&
            way != 0) {
            gr_vec3 middle = gr_point_of_pixel(side, blot.middle);
            gr_vec2 root = way < 0 ? gr_v2(blot.max.x, last.row) : gr_v2(blot.min.x, first.row);
            gr_vec2 place = gr_add_scaled2(gr_to_side_view(side->framing.box.min), root, side->framing.pixel);
            return (gr_seen_gun){way, middle, gr_from_side_view(place, middle.x),
                                 inspector->rigged.surface.nodes.items[side->triangles[blot.middle]],
                                 size.y < 2.0f * thickness + 0.15f * size.x};
        }
    }
    return (gr_seen_gun){0};
}
