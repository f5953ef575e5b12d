// Chooses the prisms that matter to a cell: those that raise the horizon of any of a grid of eyes in it. A
// prism is solid from wherever it is seen, so one that these eyes miss only leaves more in sight.
#include "base/sets.h"
#include "compile/occlusion/stages.h"

#include <stdlib.h>

enum { EYES_IN_ROW = 4, MOST_CANDIDATES = 400 };

// A prism must raise a horizon by this slope, summed over the sectors.
static const float LEAST_GAIN = 0.15f;

static const float REACH_IN_WIDTHS = 16.0f, MOST_REACH = 400.0f;

// Every fourth eye is so much higher, as a camera that follows a tank is.
static const float RAISED = 3.0f;

typedef struct candidate {
    uint32_t prism;
    float distance;
    bool chosen;
} candidate;

float gr_reach_of_prism(const gr_prism *prism) {
    return gr_min(REACH_IN_WIDTHS * 2.0f * gr_length2(prism->footprint.half), MOST_REACH);
}

static int nearest_first(const void *left, const void *right) {
    const candidate *a = left;
    const candidate *b = right;
    return a->distance != b->distance ? GR_ORDER(a->distance, b->distance) : GR_ORDER(a->prism, b->prism);
}

// The height of the ground, or where there is none, the median bottom of the nearest prisms.
static float standing_height(const gr_floors *floors, const gr_prism *prisms, gr_vec2 place,
                             const candidate *candidates, uint32_t count) {
    const uint32_t most = 8;
    float height = gr_floor_under(floors, (gr_map_rectangle){place, {1, 0}, {0, 0}}, 0.0f);
    count = height > -FLT_MAX ? 0 : GR_MIN(count, most);
    for (uint32_t i = 0; i < count; i++) {
        float bottom = prisms[candidates[i].prism].bottom;
        uint32_t lower = 0;
        for (uint32_t k = 0; k < count; k++) {
            lower += prisms[candidates[k].prism].bottom < bottom;
        }
        height = 2 * lower <= count ? gr_max(height, bottom) : height;
    }
    return height;
}

void gr_choose_prisms(gr_arena *arena, const gr_floors *floors, const gr_occlusion *baked,
                      gr_prism_list nearby, gr_vec2 center, gr_prism_list *chosen) {
    const gr_prism *prisms = baked->prisms;
    gr_arena *scratch = gr_arena_scratch(arena);
    candidate *candidates = gr_new(scratch, candidate, nearby.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < nearby.count; i++) {
        const gr_prism *prism = &prisms[nearby.items[i]];
        float distance = gr_distance_to_footprint(prism->footprint, center);
        // An eye of the cell may stand right against one that is this near, or inside its solid.
        candidates[count] = (candidate){nearby.items[i], distance, distance < GR_OCCLUSION_CELL};
        count += distance < gr_reach_of_prism(prism);
    }
    qsort(candidates, count, sizeof *candidates, nearest_first);
    count = GR_MIN(count, MOST_CANDIDATES);
    gr_sight *sight = gr_arena_allocate_raw(scratch, 1, sizeof *sight);
    for (uint32_t eye = 0; count > 0 && eye < EYES_IN_ROW * EYES_IN_ROW; eye++) {
        uint32_t x = eye % EYES_IN_ROW;
        uint32_t z = eye / EYES_IN_ROW;
        gr_vec2 offset = {(float)x - 0.5f * (EYES_IN_ROW - 1), (float)z - 0.5f * (EYES_IN_ROW - 1)};
        gr_vec2 place = gr_add_scaled2(center, offset, GR_OCCLUSION_CELL / EYES_IN_ROW);
        float height = standing_height(floors, prisms, place, candidates, count) + GR_USUAL_EYE_HEIGHT;
        sight->eye = gr_v3(place.x, height + (x % 2 && z % 2 ? RAISED : 0.0f), place.y);
        memset(sight->counts, 0, sizeof sight->counts);
        for (candidate *next = candidates; next < candidates + count; next++) {
            next->chosen |= gr_add_prism(sight, &prisms[next->prism], baked->holes) >= LEAST_GAIN;
        }
    }
    for (const candidate *next = candidates; next < candidates + count; next++) {
        if (next->chosen) {
            gr_push(arena, chosen, next->prism);
        }
    }
    gr_arena_destroy(scratch);
}
