// How high the body stands over a track, so that the belt can be kept beneath it.
#include "rig/assemble/share_out.h"

// The first column whose middle lies beyond z.
static int column_beyond(const gr_roof *roof, float z) {
    return (int)(gr_fade(z, roof->front, roof->rear) * GR_ROOF_COLUMNS + 0.5f);
}

// Where a triangle crosses the roof's line, it is a segment in the side view.
static void raise_roof(gr_roof *roof, const gr_vec3 corners[3]) {
    gr_vec2 ends[2];
    int count = 0;
    for (int k = 0; k < 3; k++) {
        gr_vec3 a = corners[k];
        gr_vec3 b = corners[(k + 1) % 3];
        if ((a.x < roof->x) != (b.x < roof->x)) {
            ends[count++] = gr_to_side_view(gr_lerp3(a, b, (roof->x - a.x) / (b.x - a.x)));
        }
    }
    if (count < 2) {
        return;
    }
    int end = column_beyond(roof, gr_max(ends[0].x, ends[1].x));
    for (int i = column_beyond(roof, gr_min(ends[0].x, ends[1].x)); i < end; i++) {
        float y = gr_lerp(ends[0].y, ends[1].y, gr_fade(gr_roof_column_z(roof, i), ends[0].x, ends[1].x));
        roof->heights[i] = gr_max(roof->heights[i], y);
    }
}

void gr_trace_roof(const gr_shares *shares, gr_roof *roof) {
    const gr_rig_layout *layout = shares->layout;
    const gr_side_view *view = layout->view;
    assert(roof->front < roof->rear);
    for (int i = 0; i < GR_ROOF_COLUMNS; i++) {
        roof->heights[i] = -FLT_MAX;
    }
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        const gr_piece *piece = &view->pieces->items[i];
        bool crosses = (gr_in_rig(layout, view->boxes[i].min).x < roof->x) !=
                       (gr_in_rig(layout, view->boxes[i].max).x < roof->x);
        for (uint32_t t = piece->first_triangle; crosses && t < piece->first_triangle + piece->triangle_count;
             t++) {
            if (shares->claims[view->pieces->triangles[t].source].owner == 0) {
                gr_vec3 at[3];
                gr_view_triangle(view, t, at);
                raise_roof(roof, (gr_vec3[]){gr_in_rig(layout, at[0]), gr_in_rig(layout, at[1]),
                                             gr_in_rig(layout, at[2])});
            }
        }
    }
}

static void trace(const void *shares, gr_roof *roof) { gr_trace_roof(shares, roof); }

gr_roof_source gr_roof_of_body(const gr_shares *shares) { return (gr_roof_source){trace, shares}; }
