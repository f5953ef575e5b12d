// Where a ball or a box that slides first touches a box or a triangle. These need no search, unlike GJK.
// A slide of no length asks whether they overlap.
#pragma once

#include "collision/shapes/pieces.h"

// slide_solids.c

// Exact for a ball against any rounded box, and for two boxes with no radius. Otherwise each is taken for the
// box around it, so the solids within touch no sooner. False if they never do.
bool gr_slide_boxes(const gr_rounded_box *swept, const gr_rounded_box *target, const gr_slide *slide,
                    gr_first_touch *touch);

// slide_triangles.c

// A rounded box that is ready to slide at triangles. It is exact, or a bound, as above.
typedef struct gr_slider {
    gr_frame frame; // a ball's has Z along its way
    gr_vec3 half;   // with the radius
    float radius;
    gr_vec3 way; // in that frame
    bool is_ball;
} gr_slider;

gr_slider gr_slider_of(const gr_rounded_box *swept, gr_vec3 translation);

// The fractions at which four triangles are touched, and along which directions in the slider's frame. These
// are not of unit length, and are zero for an overlap from the start.
typedef struct gr_triangle_touches {
    gr_float4 fractions;
    gr_vec3x4 normals;
} gr_triangle_touches;

// Returns a bit for each triangle that is touched by `max_fraction`.
uint32_t gr_slide_at_triangles(const gr_slider *slider, const gr_triangles *triangles, float max_fraction,
                               gr_triangle_touches *touches);

// Of some lanes, the one that is touched first.
static inline int gr_first_lane(const gr_triangle_touches *touches, uint32_t lanes) {
    gr_int4 chosen = ((gr_int4){1, 2, 4, 8} & (int32_t)lanes) != 0;
    return gr_largest_lane(gr_pick4(chosen, -touches->fractions, gr_splat4(-INFINITY)));
}

// The separating axis test for things that slide (Levine, 2000). Along an axis the target's middle lies at
// `center`, the swept shape gains `speed`, and they overlap while their middles are within `reach`. They
// touch at the latest of the fractions at which they enter, if that is before they leave on any axis. An axis
// of no length gives no number, which gr_max4 and gr_min4 pass over when it is their first argument.
typedef struct gr_axis_passage {
    gr_float4 enter, leave;
} gr_axis_passage;

static inline gr_axis_passage gr_pass_axis(gr_float4 center, gr_float4 reach, gr_float4 speed) {
    gr_float4 ahead = gr_times_sign4(center, speed);
    gr_float4 slowness = 1.0f / gr_abs4(speed);
    return (gr_axis_passage){(ahead - reach) * slowness, (ahead + reach) * slowness};
}
