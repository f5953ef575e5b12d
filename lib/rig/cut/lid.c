// Closes a cut across a solid track with a strip from the edge of each wall to the track's middle. The belt
// runs through such a lid, or round it, so it shows only where the belt is narrower than the block.
#include "rig/cut/clip.h"

// A corner is on the cut within this share of the track's length.
static const float ON_CUT = 1e-5f;

typedef struct wall_edge {
    const gr_link_face *face;
    int corners[2];
    gr_vec2 ends[2]; // as x from the track's middle, and the distance along the cut
} wall_edge;

typedef GR_ARRAY(wall_edge) wall_edges;

static wall_edges find_edges(const gr_cutting *cutting, gr_link_faces walls, gr_knife knife, float middle) {
    float reach = ON_CUT * cutting->length;
    gr_vec3 along = gr_cross(knife.ahead, gr_v3(1.0f, 0.0f, 0.0f));
    wall_edges edges = {0};
    for (uint32_t k = 0; k < walls.count; k++) {
        const gr_link_face *face = &walls.items[k];
        wall_edge edge = {.face = face};
        int count = 0;
        for (int i = 0; i < 3; i++) {
            gr_vec3 at = face->corners[i].position;
            if (fabsf(gr_ahead_of_knife(knife, at)) < reach && count++ < 2) {
                edge.corners[count - 1] = i;
                edge.ends[count - 1] = gr_v2(at.x - middle, gr_dot(at, along));
            }
        }
        if (count == 2 && fabsf(edge.ends[0].y - edge.ends[1].y) > reach) {
            gr_push(cutting->scratch, &edges, edge);
        }
    }
    return edges;
}

// Whether no other wall stands between one and the track's middle.
static bool is_innermost(wall_edges edges, const wall_edge *edge) {
    gr_vec2 at = gr_lerp2(edge->ends[0], edge->ends[1], 0.5f);
    for (const wall_edge *other = edges.items; other < edges.items + edges.count; other++) {
        gr_vec2 a = other->ends[0];
        gr_vec2 b = other->ends[1];
        if (other != edge && (a.y < at.y) != (b.y < at.y)) {
            float x = gr_lerp(a.x, b.x, (at.y - a.y) / (b.y - a.y));
            if (x * (x - at.x) < 0.0f) {
                return false;
            }
        }
    }
    return true;
}

gr_link_faces gr_make_lid(const gr_cutting *cutting, gr_link_faces walls, gr_knife knife) {
    float middle = gr_aabb_center(cutting->bounds).x;
    wall_edges edges = find_edges(cutting, walls, knife, middle);
    gr_link_faces lid = {0};
    for (uint32_t i = 0; i < edges.count; i++) {
        const wall_edge *edge = &edges.items[i];
        if (!is_innermost(edges, edge)) {
            continue;
        }
        bool reversed = (edge->ends[0].y < edge->ends[1].y) == (edge->ends[0].x + edge->ends[1].x > 0.0f);
        gr_link_corner from = edge->face->corners[edge->corners[reversed]];
        gr_link_corner to = edge->face->corners[edge->corners[!reversed]];
        from.normal = to.normal = gr_neg(knife.ahead);
        gr_cut_polygon strip = {{from, to, to, from}, 4};
        strip.corners[2].position.x = strip.corners[3].position.x = middle;
        gr_add_polygon(cutting->scratch, &lid, &strip, edge->face);
    }
    return lid;
}
