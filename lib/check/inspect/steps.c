// A belt of voxels goes round its bends in steps, which stand for a slope. No chain follows them.
#include "check/inspect/inspector.h"

// In voxels:
static const float LOWEST = 3.5f;
static const float OFF_LATTICE = 0.1f;

static const float FLAT = 1e-4f; // of the track's length
static const float LEVEL = 0.1f; // a sine

static bool box_within(const gr_figure *source, uint32_t triangle, gr_aabb room, gr_aabb *box) {
    gr_vec3 corners[3];
    gr_figure_corners(source, triangle, corners);
    *box = gr_triangle_box(corners);
    return gr_aabb_contains(room, *box);
}

float gr_see_grain(const gr_figure *source, gr_aabb track) {
    float flat = FLAT * gr_aabb_size(track).z;
    gr_aabb room = gr_aabb_grow(track, gr_aabb_size(track).y / LOWEST);
    gr_aabb box;
    float grain = FLT_MAX;
    for (uint32_t t = 0; t < source->triangle_count; t++) {
        if (!box_within(source, t, room, &box)) {
            continue;
        }
        gr_vec3 size = gr_aabb_size(box);
        if (gr_smallest(size) > flat) {
            return 0.0f;
        }
        grain = gr_min(grain, gr_min(size.y > flat ? size.y : FLT_MAX, size.z > flat ? size.z : FLT_MAX));
    }
    bool even = LOWEST * grain <= gr_aabb_size(track).y;
    for (uint32_t t = 0; t < source->triangle_count && even; t++) {
        if (box_within(source, t, room, &box)) {
            gr_vec3 count = gr_scale(gr_aabb_size(box), 1.0f / grain);
            even = gr_max(fabsf(count.y - roundf(count.y)), fabsf(count.z - roundf(count.z))) <= OFF_LATTICE;
        }
    }
    return even ? grain : 0.0f;
}

bool gr_is_on_step(const gr_seen_track *seen, gr_vec3 point) {
    if (seen->grain == 0.0f) {
        return false;
    }
    gr_loop_offset offset = gr_offset_from_loop(seen->chain, gr_to_side_view(point));
    int32_t reach = (int32_t)(seen->grain / seen->chain->step);
    bool slopes = false;
    for (int32_t side = -1; side <= 1; side++) {
        slopes |= fabsf(seen->chain->along[gr_station((int32_t)offset.station + side * reach)].y) > LEVEL;
    }
    return slopes && offset.depth >= seen->link.min.y - GR_STEP * seen->grain &&
           offset.depth <= seen->link.max.y + GR_STEP * seen->grain;
}
