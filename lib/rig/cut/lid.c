// Closes a cut across a solid track with a strip from the edge of each wall to the track's middle. The belt
// runs through such a lid, or round it, so it shows only where the belt is narrower than the block.
#include "rig/cut/clip.h"

#include "base/sets.h"

#include <stdlib.h>

// A corner is on the cut within this share of the track's length.
static const float ON_CUT = 1e-5f;

typedef struct wall_edge {
    const gr_link_face *face;
    int corners[2];
    gr_vec2 ends[2]; // as x from the track's middle, and the distance along the cut
    bool hidden;     // another wall stands between it and the track's middle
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

static gr_vec2 middle_of(const wall_edge *edge) { return gr_lerp2(edge->ends[0], edge->ends[1], 0.5f); }

static int earlier_edge_first(const void *left, const void *right) {
    const wall_edge *a = left;
    const wall_edge *b = right;
    int order = GR_ORDER(middle_of(a).y, middle_of(b).y);
    return order ? order : GR_ORDER(a->face, b->face);
}

static bool is_abreast(const wall_edge *edge, const wall_edge *other) {
    return (edge->ends[0].y < middle_of(other).y) != (edge->ends[1].y < middle_of(other).y);
}

// Whether an edge stands between the track's middle and another that it is abreast of.
static bool hides(const wall_edge *edge, const wall_edge *other) {
    gr_vec2 a = edge->ends[0];
    gr_vec2 b = edge->ends[1];
    gr_vec2 at = middle_of(other);
    float x = gr_lerp(a.x, b.x, (at.y - a.y) / (b.y - a.y));
    return x * (x - at.x) < 0.0f;
}

// In order along the cut, the edges that one is abreast of are next to it.
static void hide_outer_walls(wall_edges edges) {
    if (edges.count > 0) {
        qsort(edges.items, edges.count, sizeof *edges.items, earlier_edge_first);
    }
    for (uint32_t i = 0; i < edges.count; i++) {
        const wall_edge *edge = &edges.items[i];
        uint32_t first = i;
        while (first > 0 && is_abreast(edge, &edges.items[first - 1])) {
            first--;
        }
        for (uint32_t k = first; k < edges.count && is_abreast(edge, &edges.items[k]); k++) {
            edges.items[k].hidden |= k != i && hides(edge, &edges.items[k]);
        }
    }
}

gr_link_faces gr_make_lid(const gr_cutting *cutting, gr_link_faces walls, gr_knife knife) {
    float middle = gr_aabb_center(cutting->bounds).x;
    wall_edges edges = find_edges(cutting, walls, knife, middle);
    hide_outer_walls(edges);
    gr_link_faces lid = {0};
    for (uint32_t i = 0; i < edges.count; i++) {
        const wall_edge *edge = &edges.items[i];
        if (edge->hidden) {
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
