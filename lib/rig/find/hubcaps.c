// A sculpted wheel melts into the belt, the hull and its neighbours, so it would tear if it turned whole.
// What can turn is its hubcap: the outer face, as far out as the last ring on which that is level. The rim
// stays on the hull, where it looks the same at every angle.
#include "rig/find/lane.h"

#include "base/polygon.h"

enum { CELLS = 64, RINGS = 12, SPOKES = 24, SHIFTS = 4 };

// In the wheel's radii:
static const float WINDOW = 1.3f; // to each side of the axle
static const float SHIFT = 0.05f;
static const float SMALLEST_CAP = 0.65f;
static const float LEVEL = 0.06f; // the mean deviation of a ring
static const float CLIFF = 0.3f;  // a deviation counts for no more

static const float HUB = 0.75f; // of a cap's radius

// How far from the mirror plane the surface stands, about one wheel; 0 where there is none.
typedef struct relief {
    gr_disc wheel;
    float heights[CELLS][CELLS];
    gr_vec2 spokes[SPOKES];
} relief;

static gr_vec2 in_cells(const relief *r, gr_vec2 point) {
    return gr_add_scaled2(gr_v2(0.5f * CELLS, 0.5f * CELLS), gr_sub2(point, r->wheel.center),
                          0.5f * CELLS / (WINDOW * r->wheel.radius));
}

static void draw_face(relief *r, const gr_vec3 corners[3]) {
    gr_aabb box = gr_triangle_box(corners);
    gr_vec2 low = in_cells(r, gr_to_side_view(box.min));
    gr_vec2 high = in_cells(r, gr_to_side_view(box.max));
    for (int row = (int)gr_max(low.y + 0.5f, 0.0f); row < CELLS && (float)row + 0.5f <= high.y; row++) {
        for (int column = (int)gr_max(low.x + 0.5f, 0.0f); column < CELLS && (float)column + 0.5f <= high.x;
             column++) {
            gr_vec2 to[3];
            for (int i = 0; i < 3; i++) {
                to[i] = gr_sub2(in_cells(r, gr_to_side_view(corners[i])),
                                gr_v2((float)column + 0.5f, (float)row + 0.5f));
            }
            gr_vec3 weights =
                gr_v3(gr_cross2(to[1], to[2]), gr_cross2(to[2], to[0]), gr_cross2(to[0], to[1]));
            if ((gr_smallest(weights) >= 0.0f) != (gr_largest(weights) <= 0.0f)) {
                float x = gr_dot(weights, gr_v3(corners[0].x, corners[1].x, corners[2].x)) /
                          (weights.x + weights.y + weights.z);
                r->heights[row][column] = gr_max(r->heights[row][column], fabsf(x));
            }
        }
    }
}

typedef struct ring {
    float deviation; // in the wheel's radii
    float lowest;
} ring;

static float ring_radius(const relief *r, int index) { return r->wheel.radius * (float)(index + 1) / RINGS; }

static ring measure_ring(const relief *r, gr_vec2 center, int index) {
    float heights[SPOKES];
    float mean = 0.0f;
    ring found = {.lowest = FLT_MAX};
    for (int i = 0; i < SPOKES; i++) {
        gr_vec2 place = in_cells(r, gr_add_scaled2(center, r->spokes[i], ring_radius(r, index)));
        heights[i] = r->heights[(int)place.y][(int)place.x];
        mean += heights[i] / SPOKES;
    }
    for (int i = 0; i < SPOKES; i++) {
        found.deviation += gr_min(fabsf(heights[i] - mean) / r->wheel.radius, CLIFF) / SPOKES;
        found.lowest = gr_min(found.lowest, gr_max(heights[i], mean - 2.0f * LEVEL * r->wheel.radius));
    }
    return found;
}

// The place nearby about which the face is most like a surface of revolution.
static gr_vec2 find_axle(const relief *r) {
    gr_vec2 best = r->wheel.center;
    float least = FLT_MAX;
    for (int up = -SHIFTS; up <= SHIFTS; up++) {
        for (int along = -SHIFTS; along <= SHIFTS; along++) {
            gr_vec2 shift = gr_scale2(gr_v2((float)along, (float)up), SHIFT);
            gr_vec2 center = gr_add_scaled2(r->wheel.center, shift, r->wheel.radius);
            float cost = LEVEL * gr_length2(shift); // a flat face keeps its axle
            for (int i = 0; i < RINGS - 1; i++) {
                cost += measure_ring(r, center, i).deviation;
            }
            best = cost < least ? center : best;
            least = gr_min(least, cost);
        }
    }
    return best;
}

// The faces within a circle that stand higher than `lowest`, and are joined to the outermost.
static gr_triangle_list faces_of_cap(gr_arena *arena, const gr_lanes *lanes, int side, const bool *taken,
                                     gr_disc cap, float lowest) {
    gr_triangle_list within = {0};
    uint32_t outermost = 0;
    float highest = 0.0f;
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        const gr_lane_face *face = &lanes->faces.items[i];
        float height = fabsf(gr_triangle_middle(face->corners).x);
        float out = gr_distance2(gr_to_side_view(gr_triangle_middle(face->corners)), cap.center);
        if (face->side == side && !taken[face->triangle] && height >= lowest && out <= cap.radius) {
            gr_push(arena, &within, face->triangle);
            outermost = out < HUB * cap.radius && height > highest ? face->triangle : outermost;
            highest = out < HUB * cap.radius ? gr_max(highest, height) : highest;
        }
    }
    gr_patches patches = gr_find_patches(arena, lanes->pieces, lanes->piece, within);
    for (uint32_t i = 0; i < patches.count; i++) {
        for (uint32_t k = 0; k < patches.items[i].count; k++) {
            if (patches.items[i].items[k] == outermost) {
                return patches.items[i];
            }
        }
    }
    return (gr_triangle_list){0};
}

gr_triangle_list gr_find_hubcap(gr_arena *arena, const gr_lanes *lanes, int side, const bool *taken,
                                gr_disc *wheel) {
    relief r = {.wheel = *wheel};
    for (int i = 0; i < SPOKES; i++) {
        float angle = 2.0f * GR_PI * (float)i / SPOKES;
        r.spokes[i] = gr_v2(gr_cos(angle), gr_sin(angle));
    }
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        if (lanes->faces.items[i].side == side) {
            draw_face(&r, lanes->faces.items[i].corners);
        }
    }
    gr_disc cap = {.center = find_axle(&r)};
    float lowest = FLT_MAX;
    float floor = 0.0f;
    for (int i = 0; i < RINGS - 1; i++) {
        ring each = measure_ring(&r, cap.center, i);
        lowest = gr_min(lowest, each.lowest);
        if (each.deviation <= LEVEL && each.lowest > 0.0f) {
            cap.radius = ring_radius(&r, i);
            floor = lowest - LEVEL * wheel->radius;
        }
    }
    if (cap.radius < SMALLEST_CAP * wheel->radius) {
        return (gr_triangle_list){0};
    }
    wheel->radius -= gr_max(wheel->center.y - cap.center.y, 0.0f); // or it would sink into the belt
    wheel->center = cap.center;
    return faces_of_cap(arena, lanes, side, taken, cap, floor);
}
