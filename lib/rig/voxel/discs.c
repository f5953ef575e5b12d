// A wheel of voxels is a disc: in one slice of a lane, it fills a square but for the corners, and looks the
// same after a quarter turn or in a mirror. It may touch its neighbours, the belt or the hull.
#include "rig/voxel/voxel.h"

enum { SMALLEST = 5, HUB = 2 }; // in voxels: a diameter, and how far a hub may stand out of the lane

static const float LONGEST_CORNER = 1.06f; // of a wheel's radius, once it is drawn in

// In the side view.
typedef struct square {
    int32_t y, z, size;
} square;

static bool is_free(const gr_voxel_view *s, int32_t x, square box, int32_t up, int32_t along) {
    const gr_voxel *voxel = gr_view_voxel(s, x, box.y + up, box.z + along);
    return voxel->solid && voxel->owner == GR_OF_BODY;
}

// Or empty.
static bool is_balanced(const gr_voxel_view *s, int32_t x, square box) {
    int32_t last = box.size - 1;
    bool balanced = !is_free(s, x, box, 0, 0);
    for (int32_t i = 0; i < box.size * box.size && balanced; i++) {
        int32_t a = i / box.size;
        int32_t b = i % box.size;
        bool filled = is_free(s, x, box, a, b);
        balanced = filled == is_free(s, x, box, b, a) && filled == is_free(s, x, box, last - a, b);
    }
    return balanced;
}

// Its rim is on the square's sides, and on the circle between them; nothing reaches farther.
static bool is_disc(const gr_voxel_view *s, int32_t x, square box) {
    if (!is_free(s, x, box, 0, box.size / 2) || !is_balanced(s, x, box)) {
        return false;
    }
    float radius = 0.5f * (float)box.size;
    float slant = 0.0f;
    for (int32_t i = 0; i < box.size * box.size; i++) {
        int32_t a = i / box.size;
        int32_t b = i % box.size;
        gr_vec2 middle = gr_v2((float)a + 0.5f - radius, (float)b + 0.5f - radius);
        if (is_free(s, x, box, a, b)) {
            if (gr_length2(middle) > radius + 0.25f) {
                return false;
            }
            slant = gr_max(slant, (middle.x + middle.y) * sqrtf(0.5f));
        }
    }
    return slant >= radius - 1.25f;
}

static void take_wheel(gr_arena *arena, const gr_voxel_view *s, gr_voxel_lane lane, int32_t x, square box) {
    int32_t first = x;
    int32_t last = x;
    while (first > GR_MAX(lane.first - HUB, 1) && is_balanced(s, first - 1, box)) {
        first--;
    }
    while (last < GR_MIN(lane.last + HUB, s->width - 2) && is_balanced(s, last + 1, box)) {
        last++;
    }
    uint8_t owner = (uint8_t)(GR_OF_WHEEL + s->lattice->wheels.count);
    float radius = 0.5f * (float)box.size;
    float reach = 0.0f;
    for (x = first; x <= last; x++) {
        for (int32_t i = 0; i < box.size * box.size; i++) {
            int32_t a = i / box.size;
            int32_t b = i % box.size;
            if (is_free(s, x, box, a, b)) {
                gr_view_voxel(s, x, box.y + a, box.z + b)->owner = owner;
                reach = gr_max(reach, gr_length2(gr_v2((float)a - radius, (float)b - radius)));
            }
        }
    }
    float center[3] = {0.0f};
    float scale[3] = {1.0f, 1.0f, 1.0f};
    center[s->axes[1]] = (float)box.y + radius;
    center[s->axes[2]] = (float)box.z + radius;
    scale[s->axes[1]] = scale[s->axes[2]] = gr_min(LONGEST_CORNER * radius / reach, 1.0f);
    gr_push(arena, &s->lattice->wheels,
            (gr_voxel_wheel){gr_v3(center[0], center[1], center[2]), gr_v3(scale[0], scale[1], scale[2])});
}

static bool is_inside(gr_voxel_lane lane, square box) {
    int32_t middle = box.z + box.size / 2;
    return lane.highs[box.z] > 0 && lane.highs[box.z + box.size - 1] > 0 && box.y > lane.lows[middle] &&
           box.y + box.size <= lane.highs[middle];
}

void gr_pick_discs(gr_arena *arena, const gr_voxel_view *s, gr_voxel_lane lane) {
    for (int32_t size = lane.height - 2; size >= SMALLEST; size--) {
        for (int32_t i = 0; i < (lane.height - size) * s->length; i++) {
            square box = {1 + i / s->length, i % s->length, size};
            bool inside = box.z + size < s->length && is_inside(lane, box);
            for (int32_t x = lane.first;
                 inside && x <= lane.last && GR_OF_WHEEL + s->lattice->wheels.count < GR_OWNERS; x++) {
                if (is_disc(s, x, box)) {
                    take_wheel(arena, s, lane, x, box);
                }
            }
        }
    }
}
