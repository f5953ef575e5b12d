// The smallest enclosing sphere, by pivoting (Gärtner, "Fast and Robust Smallest Enclosing Balls", 1999):
// keep the four points at most that hold the sphere up, and swap in the farthest point until none is outside.
#include "base/common.h"
#include "base/dvec3.h"
#include "geometry/bounds/bounds.h"

enum { MAX_SUPPORTS = 4, MAX_PIVOTS = 200 };

static const double NEAR_ENOUGH = 1e-9; // as a share of the squared radius

typedef struct ball {
    gr_dvec3 supports[MAX_SUPPORTS];
    uint32_t support_count;
    gr_dvec3 center;
    double square; // of the radius
} ball;

static double distance_squared(gr_dvec3 a, gr_dvec3 b) { return gr_ddot(gr_dsub(a, b), gr_dsub(a, b)); }

// The centre of the smallest sphere through all the supports. Not finite if there is none.
static gr_dvec3 circumcenter(const ball *b) {
    gr_dvec3 u = gr_dsub(b->supports[1], b->supports[0]);
    if (b->support_count == 2) {
        return gr_dadd(b->supports[0], gr_dscale(u, 0.5));
    }
    gr_dvec3 v = gr_dsub(b->supports[2], b->supports[0]);
    // With three points, the third condition is to stay in their plane.
    gr_dvec3 w = b->support_count == 3 ? gr_dcross(u, v) : gr_dsub(b->supports[3], b->supports[0]);
    gr_dvec3 sum =
        gr_dadd(gr_dscale(gr_dcross(v, w), gr_ddot(u, u)), gr_dscale(gr_dcross(w, u), gr_ddot(v, v)));
    sum = gr_dadd(sum, gr_dscale(gr_dcross(u, v), b->support_count == 3 ? 0 : gr_ddot(w, w)));
    return gr_dadd(b->supports[0], gr_dscale(sum, 0.5 / gr_ddot(u, gr_dcross(v, w))));
}

// The smallest ball around the old supports and a point outside, which must be one of the new supports.
static ball take_in(const ball *old, gr_dvec3 point) {
    ball best = {.square = DBL_MAX};
    for (uint32_t subset = 1; subset < GR_MIN(1u << old->support_count, 15u); subset++) {
        ball trial = {.supports = {point}, .support_count = 1};
        for (uint32_t i = 0; i < old->support_count; i++) {
            if (subset >> i & 1) {
                trial.supports[trial.support_count++] = old->supports[i];
            }
        }
        trial.center = circumcenter(&trial);
        trial.square = distance_squared(trial.center, point);
        for (uint32_t i = 0; i < old->support_count; i++) {
            trial.square = GR_MAX(distance_squared(trial.center, old->supports[i]), trial.square);
        }
        if (trial.square < best.square) {
            best = trial;
        }
    }
    return best;
}

static gr_dvec3 farthest_from(gr_dvec3 center, const gr_vec3 *points, size_t count) {
    size_t farthest = 0;
    double longest = 0;
    for (size_t i = 0; i < count; i++) {
        double square = distance_squared(center, gr_widen(points[i]));
        if (square > longest) {
            longest = square;
            farthest = i;
        }
    }
    return gr_widen(points[farthest]);
}

gr_sphere gr_bounding_sphere(const gr_vec3 *points, size_t count) {
    ball b = {.supports = {gr_widen(points[0])}, .support_count = 1, .center = gr_widen(points[0])};
    for (int pivot = 0; pivot < MAX_PIVOTS; pivot++) {
        gr_dvec3 farthest = farthest_from(b.center, points, count);
        if (distance_squared(b.center, farthest) <= b.square * (1 + NEAR_ENOUGH)) {
            break;
        }
        b = take_in(&b, farthest);
    }
    gr_dvec3 rounded = gr_widen(gr_narrow(b.center));
    double radius = sqrt(distance_squared(rounded, farthest_from(rounded, points, count)));
    return (gr_sphere){gr_narrow(b.center), gr_round_up(radius)};
}
