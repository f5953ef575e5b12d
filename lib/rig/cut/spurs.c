// A hollow belt may be one piece with a mudflap, a fender or a strip of the hull. The belt is what lies round
// the hole, about as thick and as wide as it is on the ground. The rest are spurs.
#include "rig/cut/stages.h"

#include "base/sets.h"

#include <stdlib.h>

enum { COLUMNS = 64 };

// Shares of the track's length: the lowest hole, and how much thicker and wider than on the ground the belt
// may be.
static const float LOWEST_HOLE = 0.02f;
static const float THICKER = 0.025f;
static const float WIDER = 0.012f;

// Spurs are thin. With more than this share of the belt's sides, they are its own thick ends.
static const float THINNESS = 0.1f;

// The belt where an upright plane crosses it.
typedef struct column {
    gr_aabb run;   // the lowest, as x and y
    float ceiling; // of the hole above that
} column;

static int lower_edge_first(const void *a, const void *b) {
    const gr_vec2 *left = ((const gr_slice_edge *)a)->ends;
    const gr_vec2 *right = ((const gr_slice_edge *)b)->ends;
    return GR_ORDER(gr_min(left[0].y, left[1].y), gr_min(right[0].y, right[1].y));
}

// False if there is no hole there.
static bool find_hole(gr_slice slice, float lowest, column *at) {
    if (slice.count > 0) {
        qsort(slice.items, slice.count, sizeof *slice.items, lower_edge_first);
    }
    at->run = gr_aabb_empty();
    for (uint32_t i = 0; i < slice.count; i++) {
        gr_vec2 a = slice.items[i].ends[0];
        gr_vec2 b = slice.items[i].ends[1];
        at->ceiling = gr_min(a.y, b.y);
        if (i > 0 && at->ceiling - at->run.max.y > lowest) {
            return true;
        }
        at->run = gr_aabb_add(gr_aabb_add(at->run, gr_v3(a.x, a.y, 0.0f)), gr_v3(b.x, b.y, 0.0f));
    }
    return false;
}

static float distance_from(gr_outline hole, gr_vec3 point) {
    return -gr_depth_in_loop(hole.points, hole.count, gr_to_side_view(point));
}

bool *gr_find_spurs(const gr_cutting *cutting) {
    float length = gr_aabb_size(cutting->bounds).z;
    gr_vec2 rim[2 * COLUMNS];
    float thicknesses[COLUMNS];
    float lefts[COLUMNS];
    float rights[COLUMNS];
    uint32_t count = 0;
    gr_slice slice = {0};
    for (int i = 0; i < COLUMNS; i++) {
        float z = gr_lerp(cutting->bounds.min.z, cutting->bounds.max.z, ((float)i + 0.5f) / COLUMNS);
        slice = gr_slice_source(cutting, gr_v2(z, 0.0f), gr_v2(1.0f, 0.0f), slice);
        column at;
        if (find_hole(slice, LOWEST_HOLE * length, &at)) {
            rim[2 * count] = gr_v2(z, at.run.max.y);
            rim[2 * count + 1] = gr_v2(z, at.ceiling);
            thicknesses[count] = gr_aabb_size(at.run).y;
            lefts[count] = at.run.min.x;
            rights[count++] = at.run.max.x;
        } else if (2 * count < COLUMNS) {
            count = 0; // that was some other hole
        } else {
            break;
        }
    }
    if (2 * count < COLUMNS) {
        return NULL;
    }
    gr_outline hole = gr_hull_of_points(cutting, rim, 2 * count);
    float reach = 2.0f * gr_median(thicknesses, count) + THICKER * length;
    float left = gr_median(lefts, count) - WIDER * length;
    float right = gr_median(rights, count) + WIDER * length;
    const gr_cut_geometry *source = &cutting->input->source;
    bool *spurs = gr_new(cutting->scratch, bool, source->triangle_count);
    uint32_t found = 0;
    float sides[2] = {0.0f, 0.0f}; // the area of the belt's, and of the spurs'
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        const gr_vec3 *corners = source->triangles[i].corners;
        // A face that only ends far out, in a sharp corner, is the belt's.
        bool apart = distance_from(hole, gr_triangle_middle(corners)) > 0.5f * reach;
        for (const gr_vec3 *at = corners; at < corners + 3; at++) {
            spurs[i] =
                spurs[i] || at->x < left || at->x > right || (apart && distance_from(hole, *at) > reach);
        }
        found += spurs[i];
        sides[spurs[i]] += fabsf(gr_triangle_area(corners).x);
    }
    return found > 0 && found < source->triangle_count &&
                   sides[1] <= THINNESS * sides[0] + FLT_EPSILON * length * length
               ? spurs
               : NULL;
}
