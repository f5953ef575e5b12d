// Chooses the plane at which to cut a chunk: the one that leaves the least volume in two hulls.
//
// A sample of the surface stands for the chunk. No one cut takes anything off a ring or a bucket, so where
// the best gains little, each good cut is judged by what a second cut of its halves would gain.
#include "geometry/decompose/stages.h"

#include "base/random.h"
#include "base/sets.h"
#include "geometry/hull/point_frame.h"

#include <stdlib.h>

enum {
    MOST_POINTS = 8 * 44,
    MOST_SAMPLES = 256,
    MOST_DIRECTIONS = 12,
    TRIAL_VERTICES = 28,
    STEPS = 6,
    FINALISTS = 3
};

// Hulls are measured as if grown by this many cells, so that flat ones count and narrow necks are cut first.
static const float SKIN = 0.5f;
// A cut this many cells from the end takes off a thin wall.
static const float WALL = 5.0f;
// A cut that saves less than this share of the volume is judged with a second one.
static const float SMALL_GAIN = 0.1f;
// Among equals, a cut into like halves is best. A cut at the very end costs this share more.
static const float LOPSIDED = 0.15f;

typedef struct cloud {
    gr_vec3 points[MOST_POINTS];
    uint32_t count;
} cloud;

typedef struct trial {
    gr_plane plane;
    float step; // from it to the planes tried beside it
    float cost;
} trial;

static cloud sample_surface(const gr_cell_grid *grid, const gr_cell_chunk *chunk) {
    cloud sample;
    sample.count = 0;
    gr_random random = {chunk->cell_count};
    for (uint32_t i = 0, seen = 0; i < chunk->cell_count; i++) {
        if (grid->kinds[chunk->cells[i]] == GR_CELL_SURFACE) {
            // Reservoir sampling (Vitter, 1985).
            uint32_t slot = ++seen <= MOST_SAMPLES - chunk->vertex_count ? sample.count++
                                                                         : gr_random_below(&random, seen);
            if (slot < sample.count) {
                sample.points[slot] = gr_cell_place(grid, chunk->cells[i]);
            }
        }
    }
    memcpy(sample.points + sample.count, chunk->vertices, chunk->vertex_count * sizeof(gr_vec3));
    sample.count += chunk->vertex_count;
    return sample;
}

static float grown_volume(gr_arena *arena, const cloud *sample) {
    if (!sample->count) {
        return 0.0f;
    }
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_polyhedron shape = gr_wrap_any(scratch, sample->points, sample->count, TRIAL_VERTICES);
    double volume = shape.volume;
    for (uint32_t f = 0; f < shape.face_count; f++) {
        volume += (double)SKIN * shape.faces[f].area;
    }
    gr_arena_destroy(scratch);
    return (float)volume;
}

static void part_cloud(const cloud *whole, gr_plane plane, cloud halves[2]) {
    halves[0].count = halves[1].count = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        cloud *half = &halves[gr_dot(plane.normal, whole->points[i]) > plane.offset];
        half->points[half->count++] = whole->points[i];
    }
}

static float cut_cost(gr_arena *arena, const cloud *sample, gr_plane plane) {
    cloud halves[2];
    part_cloud(sample, plane, halves);
    if (!halves[0].count || !halves[1].count) {
        return FLT_MAX;
    }
    float imbalance = ((float)halves[0].count - (float)halves[1].count) / (float)sample->count;
    return (grown_volume(arena, &halves[0]) + grown_volume(arena, &halves[1])) *
           (1.0f + LOPSIDED * imbalance * imbalance);
}

static void try_offset(gr_arena *arena, const cloud *sample, float offset, trial *best) {
    float cost = cut_cost(arena, sample, (gr_plane){best->plane.normal, offset});
    if (cost < best->cost) {
        best->plane.offset = offset;
        best->cost = cost;
    }
}

static trial scan(gr_arena *arena, const cloud *sample, gr_vec3 normal, uint32_t steps) {
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (uint32_t i = 0; i < sample->count; i++) {
        low = gr_min(low, gr_dot(normal, sample->points[i]));
        high = gr_max(high, gr_dot(normal, sample->points[i]));
    }
    trial best = {{normal, 0.5f * (low + high)}, (high - low) / (float)steps, FLT_MAX};
    for (uint32_t i = 1; i < steps && high - low > 1.0f; i++) {
        try_offset(arena, sample, low + (float)i * best.step, &best);
    }
    // A floor or a wall at either end comes off only with a cut that is close to it.
    for (int end = 0; steps > 2 && end < 2 && best.step > 2.0f * WALL; end++) {
        try_offset(arena, sample, end ? high - WALL : low + WALL, &best);
    }
    return best;
}

static void refine(gr_arena *arena, const cloud *sample, trial *best) {
    while (best->step > 0.7f) {
        best->step *= 0.5f;
        float offset = best->plane.offset;
        try_offset(arena, sample, offset - best->step, best);
        try_offset(arena, sample, offset + best->step, best);
    }
}

// The model's axes, the cloud's own, and then the diagonals, less those that are nearly the same.
static uint32_t list_directions(const cloud *sample, bool diagonals, gr_vec3 *directions) {
    gr_point_frame frame = gr_fit_point_frame(sample->points, sample->count);
    gr_vec3 offered[MOST_DIRECTIONS] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (uint32_t axis = 0; axis < 3; axis++) {
        offered[3 + axis] = gr_narrow(frame.axes[axis]);
        offered[6 + 2 * axis] = gr_normalize(gr_add(offered[axis], offered[(axis + 1) % 3]));
        offered[7 + 2 * axis] = gr_normalize(gr_sub(offered[axis], offered[(axis + 1) % 3]));
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < (diagonals ? MOST_DIRECTIONS : 6); i++) {
        bool is_new = true;
        for (uint32_t j = 0; j < count; j++) {
            is_new &= fabsf(gr_dot(offered[i], directions[j])) < 0.98f;
        }
        directions[count] = offered[i];
        count += is_new;
    }
    return count;
}

static float cost_after_second_cuts(gr_arena *arena, const cloud *sample, gr_plane plane) {
    cloud halves[2];
    part_cloud(sample, plane, halves);
    float total = 0.0f;
    for (const cloud *half = halves; half < halves + 2; half++) {
        float least = grown_volume(arena, half);
        gr_vec3 directions[MOST_DIRECTIONS];
        uint32_t count = half->count ? list_directions(half, false, directions) : 0;
        for (uint32_t i = 0; i < count; i++) {
            least = gr_min(least, scan(arena, half, directions[i], 2).cost);
        }
        total += least;
    }
    return total;
}

static int by_cost(const void *first, const void *second) {
    const trial *a = first;
    const trial *b = second;
    return a->cost != b->cost ? GR_ORDER(a->cost, b->cost) : GR_ORDER(a->plane.offset, b->plane.offset);
}

// Each layer of cells across an axis, as its farthest points in eight directions. Few as they are, no cut
// between layers loses anything in the gaps between them, as it would in a random sample.
static cloud sample_layers(const gr_cell_grid *grid, const gr_cell_chunk *chunk, int axis) {
    static const gr_vec2 around[8] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    float reaches[MOST_POINTS];
    cloud sample = {.count = 0};
    for (uint32_t i = 0; i < MOST_POINTS; i++) {
        reaches[i] = -FLT_MAX;
    }
    for (uint32_t i = 0; i < chunk->cell_count; i++) {
        gr_vec3 point = gr_cell_place(grid, chunk->cells[i]);
        gr_vec2 across = gr_v2(gr_component(point, (axis + 1) % 3), gr_component(point, (axis + 2) % 3));
        uint32_t first = 8 * GR_MIN((uint32_t)gr_component(point, axis), MOST_POINTS / 8 - 1u);
        for (uint32_t j = 0; j < 8; j++) {
            if (gr_dot2(around[j], across) > reaches[first + j]) {
                reaches[first + j] = gr_dot2(around[j], across);
                sample.points[first + j] = point;
            }
        }
    }
    for (uint32_t i = 0; i < MOST_POINTS; i++) {
        sample.points[sample.count] = sample.points[i];
        sample.count += reaches[i] > -FLT_MAX;
    }
    return sample;
}

// A rough cut is across one of the grid's axes.
static gr_plane choose_rough_cut(const gr_chunk_search *search, const gr_cell_chunk *chunk) {
    trial best = {.cost = FLT_MAX};
    for (int axis = 0; axis < 3; axis++) {
        cloud sample = sample_layers(search->grid, chunk, axis);
        trial found = scan(search->arena, &sample, gr_corner_offset(1u << axis), STEPS);
        refine(search->arena, &sample, &found);
        best = found.cost < best.cost ? found : best;
    }
    return best.plane;
}

gr_plane gr_choose_cut(const gr_chunk_search *search, const gr_cell_chunk *chunk) {
    if (search->rough) {
        return choose_rough_cut(search, chunk);
    }
    gr_arena *arena = search->arena;
    cloud sample = sample_surface(search->grid, chunk);
    gr_vec3 directions[MOST_DIRECTIONS];
    trial trials[MOST_DIRECTIONS];
    uint32_t count = list_directions(&sample, true, directions);
    for (uint32_t i = 0; i < count; i++) {
        trials[i] = scan(arena, &sample, directions[i], STEPS);
    }
    qsort(trials, count, sizeof *trials, by_cost);
    for (uint32_t i = 0; i < FINALISTS; i++) {
        refine(arena, &sample, &trials[i]);
    }
    qsort(trials, count, sizeof *trials, by_cost);
    if (trials[0].cost > (1.0f - SMALL_GAIN) * grown_volume(arena, &sample)) {
        for (uint32_t i = 0; i < count && trials[i].cost < FLT_MAX; i++) {
            trials[i].cost += cost_after_second_cuts(arena, &sample, trials[i].plane);
        }
        qsort(trials, count, sizeof *trials, by_cost);
    }
    return trials[0].plane;
}
