// The source's side view as a drawing of bounded size: its edges, on a grid, each drawn once.
#include "rig/cut/stages.h"

#include "base/random.h"

enum { GRID = 1500, MAX_EDGES = 12000, SLOTS = 1 << 15 };

static const uint64_t LARGE_PRIME = 2654435761u;

// A guard may stand out of the belt's bounds, but not by the track's length.
static uint64_t grid_point(const gr_cutting *cutting, gr_vec3 point) {
    gr_vec3 corner = gr_sub(cutting->bounds.min, gr_splat(cutting->length));
    gr_vec2 cell = gr_scale2(gr_to_side_view(gr_sub(point, corner)), GRID / cutting->length);
    return (uint64_t)(uint32_t)cell.x << 16 | (uint32_t)cell.y;
}

void gr_outline_source(const gr_cutting *cutting, gr_cut_track *cut) {
    const gr_cut_geometry *source = &cutting->input->source;
    uint64_t *drawn = gr_new(cutting->scratch, uint64_t, SLOTS);
    GR_ARRAY(gr_vec2) ends = {0};
    // The triangles are visited in a scattered order, so that a dense track is thinned evenly and not cut
    // short.
    for (uint32_t i = 0; i < source->triangle_count && ends.count < 2 * MAX_EDGES; i++) {
        const gr_vec3 *corners = source->triangles[i * LARGE_PRIME % source->triangle_count].corners;
        // The edges of these are mostly diagonals.
        if (gr_faces_sideways(corners)) {
            continue;
        }
        uint64_t cells[3] = {grid_point(cutting, corners[0]), grid_point(cutting, corners[1]),
                             grid_point(cutting, corners[2])};
        for (int a = 0; a < 3; a++) {
            int b = (a + 1) % 3;
            if (cells[a] == cells[b]) {
                continue;
            }
            uint64_t edge = GR_MIN(cells[a], cells[b]) << 32 | GR_MAX(cells[a], cells[b]);
            uint64_t slot = gr_mix_bits(edge) % SLOTS;
            while (drawn[slot] != 0 && drawn[slot] != edge) {
                slot = (slot + 1) % SLOTS;
            }
            if (drawn[slot] == 0) {
                drawn[slot] = edge;
                gr_push(cutting->arena, &ends, gr_to_side_view(corners[a]));
                gr_push(cutting->arena, &ends, gr_to_side_view(corners[b]));
            }
        }
    }
    cut->source_edges = ends.items;
    cut->source_edge_count = ends.count / 2;
}
