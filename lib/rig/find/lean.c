// How a model leans, if it was saved while it stood on a slope. Most of a machine's edges run along its own
// three axes, so their directions pile up there: the fullest direction is one axis, and the fullest that is
// square to it another.
#include "rig/find/aspect.h"

// Directions are counted on the three faces of a cube. An odd count puts each axis in the middle of a bin.
enum { SIDE = 127, BINS = 3 * SIDE * SIDE, SHARPENINGS = 6 };

static const float BIN_WIDTH = 2.0f / SIDE; // about so many radians
static const float LEAST_LEAN = 0.005f;     // a sine
static const float MOST_LEAN = 0.35f;

typedef GR_ARRAY(gr_vec3) edges;

static uint32_t bin_of(gr_vec3 edge) {
    gr_vec3 size = gr_abs(edge);
    int face = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    uint32_t bin = (uint32_t)face;
    for (int i = 1; i < 3; i++) {
        float slope = gr_component(edge, (face + i) % 3) / gr_component(edge, face);
        bin = bin * SIDE + (uint32_t)gr_min((slope + 1.0f) / BIN_WIDTH, SIDE - 1);
    }
    return bin;
}

// Mean shift with a narrowing window. Long edges give the truest directions.
static gr_vec3 sharpen(edges all, gr_vec3 way) {
    float window = 1.5f * BIN_WIDTH;
    for (int round = 0; round < SHARPENINGS; round++, window *= 0.6f) {
        gr_vec3 sum = {0};
        for (uint32_t i = 0; i < all.count; i++) {
            gr_vec3 edge = all.items[i];
            if (gr_length_squared(gr_cross(edge, way)) <= window * window * gr_length_squared(edge)) {
                sum = gr_add_scaled(sum, edge, copysignf(1.0f, gr_dot(edge, way)));
            }
        }
        way = gr_length_squared(sum) > 0.0f ? gr_normalize(sum) : way;
    }
    return way;
}

// Of those that are square to `other`, which may be zero.
static gr_vec3 fullest_direction(gr_arena *arena, edges all, gr_vec3 other) {
    float *weights = gr_new(arena, float, BINS);
    gr_vec3 way = {0};
    float most = 0.0f;
    for (uint32_t i = 0; i < all.count; i++) {
        float length = gr_length(all.items[i]);
        if (fabsf(gr_dot(all.items[i], other)) <= BIN_WIDTH * length) {
            // The root keeps a ground plane's few long edges from outvoting a vehicle's many.
            float weight = weights[bin_of(all.items[i])] += sqrtf(length);
            way = weight > most ? gr_scale(all.items[i], 1.0f / length) : way;
            most = gr_max(most, weight);
        }
    }
    return most > 0.0f ? sharpen(all, way) : way;
}

bool gr_find_lean(gr_arena *arena, const gr_pieces *pieces, gr_vec3 *up) {
    gr_arena *scratch = gr_arena_scratch(arena);
    edges all = {0};
    for (uint32_t i = 0; i < 3 * pieces->triangle_count; i++) {
        const uint32_t *corners = pieces->triangles[i / 3].corners;
        gr_vec3 edge = gr_sub(pieces->points[corners[i % 3]], pieces->points[corners[(i + 1) % 3]]);
        if (gr_length_squared(edge) > 0.0f) {
            gr_push(scratch, &all, edge);
        }
    }
    gr_vec3 first = fullest_direction(scratch, all, gr_splat(0.0f));
    gr_vec3 third = gr_normalize(gr_cross(first, fullest_direction(scratch, all, first)));
    gr_arena_destroy(scratch);
    const gr_vec3 axes[] = {first, gr_cross(third, first), third};
    for (size_t i = 0; i < GR_COUNT(axes); i++) {
        float lean = gr_length2(gr_v2(axes[i].x, axes[i].z));
        if (fabsf(axes[i].y) > 0.5f && lean >= LEAST_LEAN && lean <= MOST_LEAN) {
            *up = gr_scale(axes[i], copysignf(1.0f, axes[i].y));
            return true;
        }
    }
    return false;
}
