#include "geometry/track/contour.h"

#include <stdlib.h>

enum { GRID_SIDE = 96, COARSE_STRIDE = 16, LONGEST_WALK = GR_STATIONS / 8 };

gr_contour *gr_make_loop(gr_arena *arena, gr_outline polygon, int32_t reach) {
    gr_contour *loop = gr_new(arena, gr_contour, 1);
    loop->nearest = gr_new(arena, uint16_t, (size_t)GRID_SIDE * GRID_SIDE);
    loop->length = gr_sample_chain(polygon.points, polygon.count, 0.0f, loop->points, GR_STATIONS);
    loop->step = loop->length / GR_STATIONS;
    loop->min = loop->max = loop->points[0];
    for (int32_t i = 0; i < GR_STATIONS; i++) {
        gr_vec2 point = loop->points[i];
        loop->min = gr_v2(gr_min(loop->min.x, point.x), gr_min(loop->min.y, point.y));
        loop->max = gr_v2(gr_max(loop->max.x, point.x), gr_max(loop->max.y, point.y));
        loop->along[i] =
            gr_normalize2(gr_sub2(loop->points[gr_station(i + reach)], loop->points[gr_station(i - reach)]));
    }
    return loop;
}

gr_vec2 gr_loop_point(const gr_contour *loop, float place) {
    float whole = floorf(place);
    int32_t i = (int32_t)whole;
    return gr_lerp2(loop->points[gr_station(i)], loop->points[gr_station(i + 1)], place - whole);
}

gr_vec2 gr_loop_direction(const gr_contour *loop, float place, float reach) {
    return gr_normalize2(gr_sub2(gr_loop_point(loop, place + reach), gr_loop_point(loop, place - reach)));
}

static int32_t nearest_among(const gr_contour *loop, gr_vec2 point, int32_t first, int32_t end,
                             int32_t stride) {
    int32_t best = first;
    float least = FLT_MAX;
    for (int32_t i = first; i < end; i += stride) {
        gr_vec2 offset = gr_sub2(loop->points[gr_station(i)], point);
        if (gr_dot2(offset, offset) < least) {
            least = gr_dot2(offset, offset);
            best = i;
        }
    }
    return best;
}

static int32_t station_near(const gr_contour *loop, gr_vec2 point) {
    gr_vec2 size = gr_scale2(gr_sub2(loop->max, loop->min), 1.0f / GRID_SIDE);
    int32_t column = (int32_t)gr_clamp((point.x - loop->min.x) / size.x, 0.0f, GRID_SIDE - 1.0f);
    int32_t row = (int32_t)gr_clamp((point.y - loop->min.y) / size.y, 0.0f, GRID_SIDE - 1.0f);
    uint16_t *cell = &loop->nearest[row * GRID_SIDE + column];
    if (*cell == 0) {
        gr_vec2 center =
            gr_add2(loop->min, gr_v2(((float)column + 0.5f) * size.x, ((float)row + 0.5f) * size.y));
        int32_t coarse = nearest_among(loop, center, 0, GR_STATIONS, COARSE_STRIDE);
        int32_t fine = nearest_among(loop, center, coarse - COARSE_STRIDE, coarse + COARSE_STRIDE, 2);
        *cell = (uint16_t)(gr_station(fine) + 1);
    }
    return *cell - 1;
}

static float ahead_of(const gr_contour *loop, int32_t station, gr_vec2 point) {
    return gr_dot2(gr_sub2(point, loop->points[gr_station(station)]), loop->along[gr_station(station)]);
}

float gr_loop_locate(const gr_contour *loop, gr_vec2 point) {
    int32_t start = station_near(loop, point);
    int32_t i = start;
    while (ahead_of(loop, i, point) < 0.0f && i > start - LONGEST_WALK) {
        i--;
    }
    while (ahead_of(loop, i + 1, point) >= 0.0f && i < start + LONGEST_WALK) {
        i++;
    }
    float past = ahead_of(loop, i, point);
    float between = past - ahead_of(loop, i + 1, point);
    return (float)gr_station(i) + (between > 0.0f ? gr_clamp(past / between, 0.0f, 0.999f) : 0.0f);
}

gr_loop_offset gr_offset_from_loop(const gr_contour *loop, gr_vec2 point) {
    float place = gr_loop_locate(loop, point);
    gr_vec2 along = loop->along[(uint32_t)place];
    gr_vec2 offset = gr_sub2(point, gr_loop_point(loop, place));
    return (gr_loop_offset){(uint32_t)place, along, copysignf(gr_length2(offset), gr_cross2(along, offset))};
}

void gr_blur_stations(float *values, float width) {
    float source[GR_STATIONS];
    memcpy(source, values, sizeof source);

    // Whole stations within `reach`, and a share of the two beyond them.
    double half = 0.5 * (double)gr_max(width, 1.0f) - 0.5;
    int32_t reach = (int32_t)half;
    double share = half - reach;
    double scale = 1.0 / (2.0 * half + 1.0);
    double sum = 0.0;
    for (int32_t i = -reach; i <= reach; i++) {
        sum += (double)source[gr_station(i)];
    }
    for (int32_t i = 0; i < GR_STATIONS; i++) {
        double next = (double)source[gr_station(i + reach + 1)];
        values[i] = (float)((sum + share * (next + (double)source[gr_station(i - reach - 1)])) * scale);
        sum += next - (double)source[gr_station(i - reach)];
    }
}

static int compare_floats(const void *a, const void *b) {
    float left = *(const float *)a;
    float right = *(const float *)b;
    return (left > right) - (left < right);
}

float gr_median(float *values, uint32_t count) {
    if (count == 0) {
        return 0.0f;
    }
    qsort(values, count, sizeof *values, compare_floats);
    return values[count / 2];
}
