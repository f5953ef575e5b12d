#include "geometry/hull/point_frame.h"

// The longest offset of a point from `origin`, leaving out whatever lies along `ignored`, a unit vector or 0.
static gr_dvec3 longest_offset(const gr_vec3 *points, size_t count, gr_dvec3 origin, gr_dvec3 ignored) {
    gr_dvec3 best = {0};
    double longest = 0;
    for (size_t i = 0; i < count; i++) {
        gr_dvec3 offset = gr_dsub(gr_widen(points[i]), origin);
        offset = gr_dsub(offset, gr_dscale(ignored, gr_ddot(offset, ignored)));
        double square = gr_ddot(offset, offset);
        if (square > longest) {
            longest = square;
            best = offset;
        }
    }
    return best;
}

gr_point_frame gr_fit_point_frame(const gr_vec3 *points, size_t count) {
    const gr_dvec3 nothing = {0};
    gr_dvec3 start = gr_widen(points[0]);
    gr_dvec3 end = gr_dadd(start, longest_offset(points, count, start, nothing));
    gr_dvec3 along = gr_dnormalize(longest_offset(points, count, end, nothing));
    if (gr_dlength(along) == 0) {
        along.x = 1;
    }
    gr_dvec3 normal = gr_dnormalize(gr_dcross(along, longest_offset(points, count, end, along)));
    // On a line, what is left across it is zero or noise.
    if (gr_dlength(normal) == 0 || fabs(gr_ddot(normal, along)) > 1e-9) {
        normal = gr_dnormalize(gr_dcross(along, gr_widen(gr_perpendicular(gr_narrow(along)))));
    }
    gr_point_frame frame = {.axes = {along, gr_dcross(normal, along), normal}};
    gr_stretch_point_frame(&frame, points, count);
    return frame;
}

void gr_stretch_point_frame(gr_point_frame *frame, const gr_vec3 *points, size_t count) {
    gr_dvec3 start = gr_widen(points[0]);
    double low[3] = {0};
    double high[3] = {0};
    for (size_t i = 0; i < count; i++) {
        gr_dvec3 offset = gr_dsub(gr_widen(points[i]), start);
        for (int axis = 0; axis < 3; axis++) {
            double distance = gr_ddot(offset, frame->axes[axis]);
            low[axis] = distance < low[axis] ? distance : low[axis];
            high[axis] = distance > high[axis] ? distance : high[axis];
        }
    }
    frame->center = start;
    for (int axis = 0; axis < 3; axis++) {
        frame->center = gr_dadd(frame->center, gr_dscale(frame->axes[axis], (low[axis] + high[axis]) / 2));
        frame->half[axis] = (high[axis] - low[axis]) / 2;
    }
}
