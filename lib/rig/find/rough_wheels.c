// A sculpted or voxel wheel has no regular edges to vote with (rims.c), so circles are tried against a grid
// that notes which way the surface faces in each cell. Road wheels rest on the belt in a row, which leaves
// few circles to try.
#include "rig/find/lane.h"

#include "base/polygon.h"

#include <stdlib.h>

enum { WAYS = 32, QUARTER = WAYS / 4, SLANT = 4 }; // a face may look SLANT ways aside from straight out

static const float RIM_TILT = 0.85f; // the sine of the most that a face of a rim leans sideways
// Of the lane's length:
static const float SMALLEST_RADIUS = 0.022f;
static const float LARGEST_RADIUS = 0.2f;
// In belts, between a rim and the outside:
static const float LEAST_GAP = 0.3f;
static const float WIDEST_GAP = 2.2f;
// Of the radius:
static const float ROUGHNESS = 0.2f;
static const float OVERLAP = 0.9f; // of two radii
// Of the circle, and of each side of it:
static const float LEAST_FIT = 0.2f;

// Of a road wheel's radius:
static const float TIGHTEST_BEND = 0.6f;
static const float HIGHEST_BEND = 2.5f;

static const float SMALLEST_ROLLER = 0.7f; // of the smallest road wheel
static const float BEND_FIT = 0.3f;
static const float FELLOW = 0.6f; // of the best fit in a row

typedef struct finder {
    gr_arena *arena;
    const gr_shadow *grid, *gaps;
    float belt;
    float *fits, *far_fits, *scores; // of each column
    uint32_t *facings;               // of each cell: a bit for each way that its surface could be a rim for
    gr_vec2 ways[WAYS];
} finder;

static uint32_t *facing_at(const finder *f, gr_vec2 point) {
    gr_vec2 place = gr_scale2(gr_sub2(point, f->grid->origin), 1.0f / f->grid->cell);
    int32_t column = (int32_t)gr_clamp(place.x, 0.0f, (float)(f->grid->columns - 1));
    int32_t row = (int32_t)gr_clamp(place.y, 0.0f, (float)(f->grid->rows - 1));
    return &f->facings[row * f->grid->columns + column];
}

static void note_face(const finder *f, const gr_lane_face *face) {
    int way = (int)(gr_atan2(face->area.y, face->area.z) * WAYS / (2.0f * GR_PI) + WAYS + 0.5f);
    uint32_t bits = 0;
    for (int i = -SLANT; i <= SLANT; i++) {
        bits |= 1u << (way + i) % WAYS;
    }
    for (int i = 0; i < 3; i++) {
        gr_vec2 from = gr_to_side_view(face->corners[i]);
        gr_vec2 to = gr_to_side_view(face->corners[(i + 1) % 3]);
        int steps =
            (int)gr_min(2.0f * gr_distance2(from, to) / f->grid->cell, 4.0f * (float)f->grid->columns) + 1;
        for (int k = 0; k < steps; k++) {
            *facing_at(f, gr_lerp2(from, to, (float)k / (float)steps)) |= bits;
        }
    }
}

// From 0 to 1: how closely a rim follows the circle in one direction.
static float fit_at(const finder *f, gr_disc disc, int way) {
    float slack = gr_max(ROUGHNESS * disc.radius, 1.5f * f->grid->cell);
    for (int step = 0; (float)step * f->grid->cell < slack; step++) {
        float miss = (float)step * f->grid->cell;
        uint32_t bits = *facing_at(f, gr_add_scaled2(disc.center, f->ways[way], disc.radius - miss));
        bits |= step == 1
                    ? *facing_at(f, gr_add_scaled2(disc.center, f->ways[way], disc.radius + miss)) & 1u << way
                    : 0;
        if (bits >> way & 1) {
            return 1.0f - miss / slack;
        }
        // A face that looks at the axle is a neighbour's or the belt's, so the circle is too large.
        if (step > 0 && (bits >> (way + WAYS / 2) % WAYS & 1)) {
            return 0.0f;
        }
    }
    return 0.0f;
}

// The cells of the row that is so far from another, and how many columns they are shifted by.
static const uint32_t *row_beside(const finder *f, int32_t row, int way, float cells, int32_t *shift) {
    *shift = (int32_t)floorf(0.5f + cells * f->ways[way].x);
    int32_t other = row + (int32_t)floorf(0.5f + cells * f->ways[way].y);
    return &f->facings[(ptrdiff_t)GR_MIN(GR_MAX(other, 0), f->grid->rows - 1) * f->grid->columns];
}

// Puts what fit_at gives into `f->scores`, for each column of a row. Working from the inside out, the step
// that is nearest the rim has the last word. Cells beyond the grid's ends are empty.
static void fit_along(const finder *f, int32_t row, int32_t radius, int way) {
    int32_t columns = f->grid->columns;
    float *scores = memset(f->scores, 0, (size_t)columns * sizeof *scores);
    float slack = gr_max(ROUGHNESS * (float)radius, 1.5f);
    uint32_t outward = 1u << way;
    for (int32_t step = (int32_t)ceilf(slack) - 1; step >= 0; step--) {
        float score = 1.0f - (float)step / slack;
        for (int outside = 0; outside <= (step == 1); outside++) {
            uint32_t inward = step > 0 && !outside ? 1u << (way + WAYS / 2) % WAYS : 0;
            int32_t shift = 0;
            const uint32_t *cells =
                row_beside(f, row, way, (float)(radius + (outside ? step : -step)), &shift);
            for (int32_t i = GR_MAX(-shift, 0); i < columns - GR_MAX(shift, 0); i++) {
                float kept = cells[i + shift] & inward ? 0.0f : scores[i];
                scores[i] = cells[i + shift] & outward ? score : kept;
            }
        }
    }
}

// Fills in `f->fits`. The hull may hide a wheel's top and the belt its foot, but it must show toward both
// ends.
static void fit_row(const finder *f, int32_t row, int32_t radius) {
    int32_t columns = f->grid->columns;
    float *sides[2] = {f->fits, f->far_fits};
    for (int side = 0; side < 2; side++) {
        float *sums = memset(sides[side], 0, (size_t)columns * sizeof *sums);
        for (int i = 1 - QUARTER; i < QUARTER; i++) {
            fit_along(f, row, radius, (i + WAYS + 2 * QUARTER * side) % WAYS);
            for (int32_t column = 0; column < columns; column++) {
                sums[column] += f->scores[column] * (1.0f / (2 * QUARTER - 1));
            }
        }
    }
    for (int32_t i = 0; i < columns; i++) {
        f->fits[i] = gr_min(sides[0][i], sides[1][i]) < LEAST_FIT ? 0.0f : 0.5f * (sides[0][i] + sides[1][i]);
    }
}

static gr_disc disc_at(const finder *f, int32_t column, int32_t row, int32_t radius) {
    gr_vec2 cell = gr_v2((float)column + 0.5f, (float)row + 0.5f);
    return (gr_disc){gr_add_scaled2(f->grid->origin, cell, f->grid->cell), (float)radius * f->grid->cell,
                     .roundness = 1.0f};
}

// The best circles of one size along one row of cells, and their merit. Chance makes a few circles fit
// roughly, but not a row of them.
static float try_row(const finder *f, int32_t row, int32_t radius, gr_discs *wheels) {
    fit_row(f, row, radius);
    for (int32_t column = 0; column < f->grid->columns; column++) {
        gr_disc disc = disc_at(f, column, row, radius);
        bool inside =
            gr_shadow_distance(f->grid, disc.center) >= disc.radius + LEAST_GAP * f->belt &&
            gr_shadow_distance(f->gaps, disc.center) >= (1.0f - ROUGHNESS) * disc.radius - f->grid->cell;
        f->fits[column] = inside ? f->fits[column] : 0.0f;
    }
    float merit = 0.0f;
    for (float first = 0.0f;;) {
        int32_t best = 0;
        for (int32_t column = 1; column < f->grid->columns; column++) {
            best = f->fits[column] > f->fits[best] ? column : best;
        }
        float fit = f->fits[best];
        first = gr_max(first, fit);
        if (fit <= FELLOW * first) {
            return wheels->count >= GR_ROW_OF_WHEELS ? merit : 0.0f;
        }
        merit += (float)radius * fit * fit * fit;
        gr_push(f->arena, wheels, disc_at(f, best, row, radius));
        for (int32_t column = 0; column < f->grid->columns; column++) {
            bool clear = (float)abs(column - best) >= 2.0f * OVERLAP * (float)radius;
            f->fits[column] = clear ? f->fits[column] : 0.0f;
        }
    }
}

// Of those whose radii lie within `radii`, and whose feet (-1) or tops (1) lie within `heights`.
static gr_discs find_row(const finder *f, gr_vec2 radii, float way, gr_vec2 heights) {
    gr_discs best = {0};
    float most = 0.0f;
    for (int32_t radius = (int32_t)(radii.x / f->grid->cell) + 1; (float)radius * f->grid->cell <= radii.y;
         radius++) {
        for (int32_t row = 0; row < f->grid->rows; row++) {
            gr_disc disc = disc_at(f, 0, row, radius);
            float height = disc.center.y + way * disc.radius;
            gr_discs wheels = {0};
            float merit =
                height >= heights.x && height <= heights.y ? try_row(f, row, radius, &wheels) : 0.0f;
            best = merit > most ? wheels : best;
            most = gr_max(most, merit);
        }
    }
    return best;
}

// A belt has one, unlike the corner of a hull.
static bool has_inner_face(const finder *f, gr_disc bend, int way) {
    uint32_t bits = 0;
    for (int step = 1; (float)step * f->grid->cell <= WIDEST_GAP * f->belt; step++) {
        bits |= *facing_at(
            f, gr_add_scaled2(bend.center, f->ways[way], bend.radius - (float)step * f->grid->cell));
    }
    return bits >> (way + WAYS / 2) % WAYS & 1;
}

// The circle that fits inside one end (-1 or 1) of the silhouette, and that the tread follows up and over.
static gr_disc find_bend(const finder *f, gr_discs wheels, int end) {
    gr_disc last = wheels.items[0];
    for (uint32_t i = 1; i < wheels.count; i++) {
        last = (float)end * (wheels.items[i].center.x - last.center.x) > 0.0f ? wheels.items[i] : last;
    }
    gr_disc best = {0};
    float most = BEND_FIT;
    for (int32_t cell = 0; cell < f->grid->rows * f->grid->columns; cell++) {
        gr_disc disc = disc_at(f, cell % f->grid->columns, cell / f->grid->columns, 0);
        disc.radius = f->grid->distances[cell] * f->grid->cell;
        gr_vec2 beyond = gr_sub2(disc.center, last.center);
        if ((float)end * beyond.x < last.radius || beyond.y < 0.0f || beyond.y > HIGHEST_BEND * last.radius ||
            disc.radius < TIGHTEST_BEND * last.radius || disc.radius > last.radius / TIGHTEST_BEND) {
            continue;
        }
        float quarters[2] = {0.0f, 0.0f}; // below the end, and above it
        for (int i = -QUARTER; i < QUARTER; i++) {
            int way = end > 0 ? (WAYS + i) % WAYS : WAYS / 2 - i;
            quarters[i >= 0] += has_inner_face(f, disc, way) ? fit_at(f, disc, way) / QUARTER : 0.0f;
        }
        float fit = sqrtf(quarters[0] * quarters[1]);
        best = fit > most ? disc : best;
        most = gr_max(most, fit);
    }
    return best;
}

gr_rough_gear gr_find_rough_gear(gr_arena *arena, const gr_lanes *lanes) {
    const gr_shadow *grid = &lanes->outside;
    finder f = {arena,
                grid,
                &lanes->gaps,
                lanes->belt,
                gr_new(arena, float, (size_t)grid->columns),
                gr_new(arena, float, (size_t)grid->columns),
                gr_new(arena, float, (size_t)grid->columns),
                .facings = gr_new(arena, uint32_t, (size_t)grid->columns * (size_t)grid->rows)};
    for (int i = 0; i < WAYS; i++) {
        float angle = 2.0f * GR_PI * (float)i / WAYS;
        f.ways[i] = gr_v2(gr_cos(angle), gr_sin(angle));
    }
    for (uint32_t i = 0; i < lanes->faces.count; i++) {
        const gr_lane_face *face = &lanes->faces.items[i];
        if (fabsf(face->area.x) < RIM_TILT * gr_length(face->area)) {
            note_face(&f, face);
        }
    }
    gr_vec2 radii = gr_scale2(gr_v2(SMALLEST_RADIUS, LARGEST_RADIUS), gr_aabb_size(lanes->box).z);
    gr_rough_gear gear = {
        .wheels = find_row(&f, radii, -1.0f, gr_v2(LEAST_GAP * f.belt, WIDEST_GAP * f.belt + grid->cell))};
    if (gear.wheels.count == 0) {
        return gear;
    }
    for (int i = 0; i < 2; i++) {
        gear.bends[i] = find_bend(&f, gear.wheels, 2 * i - 1);
    }
    gr_vec2 tops = gr_v2(gr_top_of(gear.bends[0]), gr_top_of(gear.bends[1]));
    gr_vec2 heights = gr_v2(gr_min(tops.x, tops.y) - WIDEST_GAP * f.belt, gr_max(tops.x, tops.y));
    float room = 0.5f * (heights.x - gr_top_of(gear.wheels.items[0])) + f.belt;
    gear.rollers = find_row(&f, gr_v2(SMALLEST_ROLLER * radii.x, gr_min(room, gear.wheels.items[0].radius)),
                            1.0f, heights);
    return gear;
}
