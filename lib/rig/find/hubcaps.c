// A sculpted wheel melts into the belt, the hull and its neighbours, so it would tear if it turned whole.
// What can turn is its hubcap: the outer face, as far out as the last ring on which that is level. The rim
// stays on the hull, where it looks the same at every angle.
#include "rig/find/lane.h"

#include "base/polygon.h"

enum { CELLS = 64, RINGS = 12, SAMPLES = 64, SHIFTS = 4, FEWEST_SPOKES = 5 };

// In the wheel's radii:
static const float WINDOW = 1.3f; // to each side of the axle
static const float SHIFT = 0.05f;
static const float SMALLEST_CAP = 0.65f;
static const float LEVEL = 0.06f; // the mean deviation of a ring
static const float CLIFF = 0.3f;  // a deviation counts for no more

// Of a cap's radius:
static const float HUB = 0.75f;
static const float EDGE = 0.88f;
static const float OVERHANG = 1.12f;

static const float WHOLE_RIM = 0.9f; // of the circle

// How far from the mirror plane the surface stands, about one wheel; 0 where there is none.
typedef struct relief {
    gr_disc wheel;
    float heights[CELLS][CELLS];
    gr_vec2 ways[SAMPLES];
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
    uint32_t spokes; // how often it drops off a cliff
} ring;

static float ring_radius(const relief *r, int index) { return r->wheel.radius * (float)(index + 1) / RINGS; }

static ring measure_ring(const relief *r, gr_vec2 center, int index) {
    float heights[SAMPLES];
    float mean = 0.0f;
    ring found = {.lowest = FLT_MAX};
    for (int i = 0; i < SAMPLES; i++) {
        gr_vec2 place = in_cells(r, gr_add_scaled2(center, r->ways[i], ring_radius(r, index)));
        heights[i] = r->heights[(int)place.y][(int)place.x];
        mean += heights[i] / SAMPLES;
    }
    for (int i = 0; i < SAMPLES; i++) {
        found.deviation += gr_min(fabsf(heights[i] - mean) / r->wheel.radius, CLIFF) / SAMPLES;
        found.spokes += heights[i] - heights[(i + 1) % SAMPLES] > CLIFF * r->wheel.radius;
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

typedef struct hubcap {
    gr_disc disc;
    float floor; // the least height of its faces
} hubcap;

// The faces that lie within it, and are joined to the highest of its hub.
static gr_triangle_list faces_of(gr_arena *arena, const gr_lanes *lanes, gr_triangle_list nearby,
                                 hubcap cap) {
    gr_triangle_list within = {0};
    uint32_t hub = UINT32_MAX;
    float highest = 0.0f;
    uint64_t rimmed = 0;
    for (uint32_t i = 0; i < nearby.count; i++) {
        const gr_lane_face *face = &lanes->faces.items[nearby.items[i]];
        gr_vec3 middle = gr_triangle_middle(face->corners);
        float out = gr_distance2(gr_to_side_view(middle), cap.disc.center) / cap.disc.radius;
        gr_vec2 ways[3];
        float reach = 0.0f;
        for (int k = 0; k < 3; k++) {
            ways[k] = gr_sub2(gr_to_side_view(face->corners[k]), cap.disc.center);
            reach = gr_max(reach, gr_length2(ways[k]) / cap.disc.radius);
        }
        if (fabsf(middle.x) < cap.floor || out > 1.0f || reach > OVERHANG) {
            continue;
        }
        gr_push(arena, &within, face->triangle);
        if (out < HUB && fabsf(middle.x) > highest) {
            hub = face->triangle;
            highest = fabsf(middle.x);
        }
        rimmed |=
            reach > EDGE ? gr_sectors_between(ways[0], ways[1]) | gr_sectors_between(ways[1], ways[2]) : 0;
    }
    // Faces that are too large for it leave it a ragged edge, which could not be made round.
    bool round = cap.floor == 0.0f || (float)__builtin_popcountll(rimmed) >= WHOLE_RIM * GR_SECTORS;
    gr_patches patches =
        round ? gr_find_patches(arena, lanes->pieces, lanes->piece, within) : (gr_patches){0};
    for (uint32_t i = 0; i < patches.count; i++) {
        for (uint32_t k = 0; k < patches.items[i].count; k++) {
            if (patches.items[i].items[k] == hub) {
                return patches.items[i];
            }
        }
    }
    return (gr_triangle_list){0};
}

// One for each ring at which the face could be cut, from the hub outward. Returns how many there are.
static uint32_t list_hubcaps(const relief *r, hubcap caps[RINGS]) {
    gr_vec2 axle = find_axle(r);
    uint32_t count = 0;
    float lowest = FLT_MAX;
    for (int i = 0; i < RINGS - 1; i++) {
        ring each = measure_ring(r, axle, i);
        lowest = gr_min(lowest, each.lowest);
        const hubcap *last = &caps[count - (count > 0)];
        // Spokes start at a hub, as a rough rim does not. They turn with their backs, or they would split.
        bool spoked = each.spokes >= FEWEST_SPOKES && count > 0 &&
                      last->disc.radius >= ring_radius(r, i - 2) &&
                      (last->floor == 0.0f || last->disc.radius < SMALLEST_CAP * r->wheel.radius);
        lowest = spoked ? 0.0f : lowest;
        if (spoked || (each.deviation <= LEVEL && each.lowest > 0.0f)) {
            caps[count++] =
                (hubcap){{axle, ring_radius(r, i), 1.0f}, gr_max(lowest - LEVEL * r->wheel.radius, 0.0f)};
        }
    }
    return count;
}

gr_triangle_list gr_find_hubcap(gr_arena *arena, const gr_lanes *lanes, int side, const bool *taken,
                                gr_disc *wheel) {
    relief r = {.wheel = *wheel};
    for (int i = 0; i < SAMPLES; i++) {
        float angle = 2.0f * GR_PI * (float)i / SAMPLES;
        r.ways[i] = gr_v2(gr_cos(angle), gr_sin(angle));
    }
    float reach = WINDOW * wheel->radius;
    gr_aabb window = gr_aabb_around(gr_from_side_view(wheel->center, 0.0f), gr_v3(1e30f, reach, reach));
    gr_triangle_list nearby = {0};
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        const gr_lane_face *face = &lanes->faces.items[i];
        if (face->side == side && gr_aabb_overlaps(window, face->box) && !taken[face->triangle]) {
            draw_face(&r, face->corners);
            gr_push(arena, &nearby, i);
        }
    }
    hubcap caps[RINGS];
    for (uint32_t i = list_hubcaps(&r, caps);
         i-- > 0 && caps[i].disc.radius >= SMALLEST_CAP * wheel->radius;) {
        gr_triangle_list faces = faces_of(arena, lanes, nearby, caps[i]);
        if (faces.count > 0) {
            gr_disc cap = caps[i].disc;
            float room =
                gr_min(wheel->radius - gr_distance2(wheel->center, cap.center), OVERHANG * cap.radius);
            *wheel = (gr_disc){cap.center, gr_max(room, cap.radius), 1.0f};
            return faces;
        }
    }
    return (gr_triangle_list){0};
}
