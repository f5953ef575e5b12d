// Andrew's monotone chain (1979).
#include "geometry/hull/silhouette.h"

#include <stdlib.h>

static int by_x_then_y(const void *first, const void *second) {
    const gr_silhouette_point *a = first;
    const gr_silhouette_point *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static bool turns_left(gr_silhouette_point a, gr_silhouette_point b, gr_silhouette_point c) {
    return (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
}

// The first `fixed` points stay.
static void extend_chain(gr_silhouette *chain, uint32_t fixed, gr_silhouette_point point) {
    while (chain->count > fixed &&
           !turns_left(chain->points[chain->count - 2], chain->points[chain->count - 1], point)) {
        chain->count--;
    }
    chain->points[chain->count++] = point;
}

gr_silhouette gr_find_silhouette(gr_arena *arena, const gr_vec3 *points, size_t count, gr_dvec3 origin,
                                 gr_dvec3 x_axis, gr_dvec3 y_axis) {
    gr_silhouette_point *sorted = gr_new(arena, gr_silhouette_point, count);
    for (size_t i = 0; i < count; i++) {
        gr_dvec3 offset = gr_dsub(gr_widen(points[i]), origin);
        sorted[i] = (gr_silhouette_point){gr_ddot(offset, x_axis), gr_ddot(offset, y_axis)};
    }
    qsort(sorted, count, sizeof *sorted, by_x_then_y);

    gr_silhouette chain = {gr_new(arena, gr_silhouette_point, 2 * count), 0};
    for (size_t i = 0; i < count; i++) {
        extend_chain(&chain, 1, sorted[i]);
    }
    uint32_t lower = chain.count;
    for (size_t i = count - 1; i-- > 0;) {
        extend_chain(&chain, lower, sorted[i]);
    }
    chain.count -= chain.count > 1; // it ends where it began
    gr_arena_release(arena, sorted, count, sizeof *sorted);
    return chain;
}
