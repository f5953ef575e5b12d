// A box that roughly follows a set of points. Seen from it, a needle or a far-off plate is a plump shape
// at the origin. Convexity and ratios of volumes are the same there, and rounding does far less harm.
#pragma once

#include "base/dvec3.h"

typedef struct gr_point_frame {
    gr_dvec3 center;
    gr_dvec3 axes[3]; // right-handed; roughly the longest first
    double half[3];
} gr_point_frame;

gr_point_frame gr_fit_point_frame(const gr_vec3 *points, size_t count);

// Sets the centre and half sizes so that the box just holds the points.
void gr_stretch_point_frame(gr_point_frame *frame, const gr_vec3 *points, size_t count);

// Into the cube from -1 to 1. The box must have a volume.
static inline gr_dvec3 gr_into_frame(const gr_point_frame *frame, gr_vec3 point) {
    gr_dvec3 offset = gr_dsub(gr_widen(point), frame->center);
    return (gr_dvec3){gr_ddot(offset, frame->axes[0]) / frame->half[0],
                      gr_ddot(offset, frame->axes[1]) / frame->half[1],
                      gr_ddot(offset, frame->axes[2]) / frame->half[2]};
}

static inline gr_dvec3 gr_out_of_frame(const gr_point_frame *frame, gr_dvec3 point) {
    gr_dvec3 offset = gr_dadd(gr_dscale(frame->axes[0], point.x * frame->half[0]),
                              gr_dscale(frame->axes[1], point.y * frame->half[1]));
    return gr_dadd(frame->center, gr_dadd(offset, gr_dscale(frame->axes[2], point.z * frame->half[2])));
}

// Volumes inside the frame are this many times smaller.
static inline double gr_frame_volume_scale(const gr_point_frame *frame) {
    return frame->half[0] * frame->half[1] * frame->half[2];
}

// The distance between neighbouring floats, at most, anywhere in the box.
static inline double gr_frame_rounding(const gr_point_frame *frame) {
    double reach = gr_dlength(frame->center) + frame->half[0] + frame->half[1] + frame->half[2];
    return reach * (double)FLT_EPSILON;
}
