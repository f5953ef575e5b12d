// How high the body stands over a track, so that a run which the artist left out can be made up beneath it.
#include "rig/assemble/share_out.h"

// From one end of a line in the side view to the other.
static void raise_roof(gr_roof *roof, gr_vec2 from, gr_vec2 to) {
    float step = (roof->rear - roof->front) / GR_ROOF_COLUMNS;
    for (int i = 0; i < GR_ROOF_COLUMNS; i++) {
        float z = roof->front + ((float)i + 0.5f) * step;
        if ((from.x < z) != (to.x < z)) {
            roof->heights[i] =
                gr_max(roof->heights[i], gr_lerp(from.y, to.y, (z - from.x) / (to.x - from.x)));
        }
    }
}

static void trace(const void *user, gr_roof *roof) {
    const gr_shares *shares = user;
    const gr_side_view *view = shares->layout->view;
    for (int i = 0; i < GR_ROOF_COLUMNS; i++) {
        roof->heights[i] = -FLT_MAX;
    }
    for (uint32_t t = 0; t < view->pieces->triangle_count; t++) {
        if (shares->claims[view->pieces->triangles[t].source].owner != 0) {
            continue;
        }
        gr_vec3 corners[3];
        gr_view_triangle(view, t, corners);
        gr_vec2 ends[2];
        int count = 0;
        for (int k = 0; k < 3; k++) {
            gr_vec3 a = gr_in_rig(shares->layout, corners[k]);
            gr_vec3 b = gr_in_rig(shares->layout, corners[(k + 1) % 3]);
            if ((a.x < roof->x) != (b.x < roof->x)) {
                ends[count++] = gr_to_side_view(gr_lerp3(a, b, (roof->x - a.x) / (b.x - a.x)));
            }
        }
        if (count == 2) {
            raise_roof(roof, ends[0], ends[1]);
        }
    }
}

gr_roof_source gr_roof_of_body(const gr_shares *shares) { return (gr_roof_source){trace, shares}; }
