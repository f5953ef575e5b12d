// Where one clipped link meets the next. The source is never perfectly periodic, so the link's end is drawn
// onto the outline of its start, and its UVs onto the same spot of the texture.
#include "rig/cut/stages.h"

#include "base/sets.h"
#include "geometry/mesh/vertex_numbers.h"

// Shares of the track's length: the farthest that a corner is moved, and a distance that is only rounding.
static const float SNAP_REACH = 0.004f;
static const float SAME_SPOT = 1e-5f;

// In tiles: how far from a whole number a chart may be and still be stretched to that. UVs that do not tile
// may have a patch of an atlas to keep within.
static const float TILE_REACH = 0.5f;
static const float PATCH_REACH = 0.02f;

// The most that the UVs at the end are then moved.
static const float UV_SNAP_REACH = 0.08f;

// An outline with more edges than this is compared by a sample of them.
enum { MAX_MEASURED_EDGES = 256 };

// Corners are one if they fall in the same cell, of this many to a pitch and to a tile.
enum { CHART_GRID = 1024 };

typedef struct seam_edge {
    const gr_link_corner *from, *to;
} seam_edge;

typedef GR_ARRAY(seam_edge) seam_outline;

static gr_vec2 in_section(const gr_link_corner *corner) {
    return gr_v2(corner->position.x, corner->position.y);
}

static seam_outline outline_at(gr_arena *arena, gr_link_faces link, float z) {
    seam_outline outline = {0};
    for (uint32_t i = 0; i < link.count; i++) {
        const gr_link_face *face = &link.items[i];
        for (int corner = 0; face->clipped && corner < 3; corner++) {
            seam_edge edge = {&face->corners[corner], &face->corners[(corner + 1) % 3]};
            if (edge.from->position.z == z && edge.to->position.z == z &&
                face->corners[(corner + 2) % 3].position.z != z &&
                gr_distance2(in_section(edge.from), in_section(edge.to)) > 0.0f) {
                gr_push(arena, &outline, edge);
            }
        }
    }
    return outline;
}

// Where a point falls along an edge: 0 at its start and 1 at its end.
static float share_along(const seam_edge *edge, gr_vec2 point) {
    gr_vec2 run = gr_sub2(in_section(edge->to), in_section(edge->from));
    return gr_dot2(gr_sub2(point, in_section(edge->from)), run) / gr_max(gr_dot2(run, run), FLT_MIN);
}

static const seam_edge *nearest_edge(seam_outline outline, gr_vec2 point, float *distance) {
    const seam_edge *best = NULL;
    *distance = FLT_MAX;
    for (uint32_t i = 0; i < outline.count; i++) {
        gr_vec2 from = in_section(outline.items[i].from);
        gr_vec2 to = in_section(outline.items[i].to);
        if (point.x < gr_min(from.x, to.x) - *distance || point.x > gr_max(from.x, to.x) + *distance) {
            continue;
        }
        float here = gr_distance_to_segment(point, from, to);
        if (here < *distance) {
            *distance = here;
            best = &outline.items[i];
        }
    }
    return best;
}

// The nearest point of the outline; or a corner of it that is nearly as near, so that corners meet corners.
static gr_vec2 snapped(seam_outline outline, gr_vec2 point, float reach) {
    float distance;
    const seam_edge *edge = nearest_edge(outline, point, &distance);
    if (!edge || distance > reach) {
        return point;
    }
    float share = share_along(edge, point);
    gr_vec2 corner = in_section(share < 0.5f ? edge->from : edge->to);
    if (gr_distance2(point, corner) <= gr_min(4.0f * distance, reach)) {
        return corner;
    }
    return gr_lerp2(in_section(edge->from), in_section(edge->to), gr_clamp(share, 0.0f, 1.0f));
}

// How far a corner's UV is from continuing into the next link, less any whole tiles. Several surfaces may
// meet at the corner, or lie on each other there. The one that it continues best is taken to be its own.
static gr_vec2 uv_jump(seam_outline start, const gr_link_corner *corner, uint32_t set, float slack,
                       float *tiles) {
    gr_vec2 point = in_section(corner);
    float distance;
    nearest_edge(start, point, &distance);
    gr_vec2 least = gr_v2(start.count > 0 ? 1.0f : 0.0f, 0.0f);
    for (uint32_t i = 0; i < start.count; i++) {
        const seam_edge *edge = &start.items[i];
        if (gr_distance_to_segment(point, in_section(edge->from), in_section(edge->to)) > distance + slack) {
            continue;
        }
        float share = gr_clamp(share_along(edge, point), 0.0f, 1.0f);
        gr_vec2 jump = gr_sub2(corner->uvs[set], gr_lerp2(edge->from->uvs[set], edge->to->uvs[set], share));
        gr_vec2 whole = gr_v2(floorf(jump.x + 0.5f), floorf(jump.y + 0.5f));
        if (gr_distance2(jump, whole) < gr_length2(least)) {
            least = gr_sub2(jump, whole);
            *tiles = gr_length2(whole);
        }
    }
    return least;
}

static float widest_gap(seam_outline from, seam_outline to) {
    float widest = 0.0f;
    for (uint32_t i = 0; i < from.count && to.count > 0; i += from.count / MAX_MEASURED_EDGES + 1) {
        for (int half = 0; half < 2; half++) {
            gr_vec2 point =
                gr_lerp2(in_section(from.items[i].from), in_section(from.items[i].to), 0.5f * (float)half);
            float distance;
            nearest_edge(to, point, &distance);
            widest = gr_max(widest, distance);
        }
    }
    return widest;
}

// Whether a corner is at the link's end, in a face that runs up to there.
static bool ends_link(gr_link_faces link, uint32_t corner, uint32_t set, float pitch) {
    const gr_link_face *face = &link.items[corner / 3];
    gr_vec3 z = gr_v3(face->corners[0].position.z, face->corners[1].position.z, face->corners[2].position.z);
    return face->clipped && face->mesh->uvs[set] && gr_smallest(z) < pitch &&
           face->corners[corner % 3].position.z == pitch;
}

static uint32_t cell_of(float value) {
    return (uint32_t)(int32_t)gr_clamp(floorf(value * CHART_GRID + 0.37f), -1e9f, 1e9f);
}

// For each corner, the number of its chart: the faces over which a UV set runs on unbroken, but for whole
// tiles.
static uint32_t *number_charts(gr_arena *arena, gr_link_faces link, uint32_t set, float pitch) {
    uint32_t count = 3 * link.count;
    struct {
        uint32_t x, y, z, u, v;
    } *cells = gr_arena_allocate(arena, count, sizeof *cells);
    for (uint32_t i = 0; i < count; i++) {
        const gr_link_corner *corner = &link.items[i / 3].corners[i % 3];
        cells[i].x = cell_of(corner->position.x / pitch);
        cells[i].y = cell_of(corner->position.y / pitch);
        cells[i].z = cell_of(corner->position.z / pitch);
        cells[i].u = cell_of(corner->uvs[set].x) % CHART_GRID;
        cells[i].v = cell_of(corner->uvs[set].y) % CHART_GRID;
    }
    gr_vertex_stream stream = {cells, sizeof *cells / sizeof(uint32_t)};
    uint32_t *sets = gr_make_sets(arena, count);
    uint32_t *charts = gr_number_vertices(arena, &stream, 1, count, sets, count).of;
    for (uint32_t i = 0; i < count; i++) {
        gr_join_sets(sets, charts[i], charts[i - i % 3]);
    }
    for (uint32_t i = 0; i < count; i++) {
        charts[i] = gr_set_of(sets, charts[i]);
    }
    return charts;
}

// Stretches each chart that runs through about a whole number of tiles, until it does so exactly. The tread,
// the inner face and the teeth may each have a scale of their own.
static void stretch_to_tiles(const gr_cutting *cutting, seam_outline start, uint32_t set, float reach,
                             gr_link_faces link, float pitch) {
    const uint32_t *charts = NULL;
    gr_vec3 *excesses = NULL; // of each chart: a sum in X and Y, and its count
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        float tiles = 0.0f;
        gr_vec2 jump = ends_link(link, i, set, pitch) ? uv_jump(start, &link.items[i / 3].corners[i % 3], set,
                                                                SAME_SPOT * cutting->length, &tiles)
                                                      : gr_v2(0.0f, 0.0f);
        if (tiles > 0.0f && gr_length2(jump) < reach) {
            excesses = excesses ? excesses : gr_new(cutting->scratch, gr_vec3, 3 * (size_t)link.count);
            charts = charts ? charts : number_charts(cutting->scratch, link, set, pitch);
            excesses[charts[i]] = gr_add(excesses[charts[i]], gr_v3(jump.x, jump.y, 1.0f));
        }
    }
    for (uint32_t i = 0; charts && i < 3 * link.count; i++) {
        gr_link_corner *corner = &link.items[i / 3].corners[i % 3];
        gr_vec3 excess = excesses[charts[i]];
        corner->uvs[set] = gr_add_scaled2(corner->uvs[set], gr_v2(excess.x, excess.y),
                                          -corner->position.z / (pitch * gr_max(excess.z, 1.0f)));
    }
}

static bool is_on_skirt(gr_link_faces link, uint32_t corner) {
    return gr_faces_sideways(gr_link_triangle(&link.items[corner / 3]).corners);
}

// A solid's sides are seldom mapped to its tread's repeat. Their UVs run to the middle of the link and back,
// so that they meet themselves.
static void fold_skirts(const gr_cutting *cutting, seam_outline start, uint32_t set, gr_link_faces link,
                        float pitch) {
    const uint32_t *charts = number_charts(cutting->scratch, link, set, pitch);
    gr_vec2 *jumps = gr_new(cutting->scratch, gr_vec2, 3 * (size_t)link.count); // the longest of each chart
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        if (ends_link(link, i, set, pitch) && is_on_skirt(link, i)) {
            float tiles = 0.0f;
            gr_vec2 jump =
                uv_jump(start, &link.items[i / 3].corners[i % 3], set, SAME_SPOT * cutting->length, &tiles);
            jumps[charts[i]] = gr_length2(jump) > gr_length2(jumps[charts[i]]) ? jump : jumps[charts[i]];
        }
    }
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        gr_link_corner *corner = &link.items[i / 3].corners[i % 3];
        float back = is_on_skirt(link, i) ? gr_max(2.0f * corner->position.z / pitch - 1.0f, 0.0f) : 0.0f;
        corner->uvs[set] = gr_add_scaled2(corner->uvs[set], jumps[charts[i]], -back);
    }
}

// Returns the largest jump that remains.
static float close_uvs(const gr_cutting *cutting, seam_outline start, uint32_t set, float reach,
                       gr_link_faces link, float pitch) {
    float largest = 0.0f;
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        if (!ends_link(link, i, set, pitch)) {
            continue;
        }
        gr_link_corner *corner = &link.items[i / 3].corners[i % 3];
        float tiles = 0.0f;
        gr_vec2 jump = uv_jump(start, corner, set, SAME_SPOT * cutting->length, &tiles);
        if (gr_length2(jump) < gr_min(reach, UV_SNAP_REACH) && tiles > 0.0f) {
            corner->uvs[set] = gr_sub2(corner->uvs[set], jump);
        } else {
            largest = gr_max(largest, gr_length2(jump));
        }
    }
    return largest;
}

void gr_close_seam(const gr_cutting *cutting, const gr_paint_survey *paint, gr_link_faces link,
                   gr_track *track) {
    seam_outline start = outline_at(cutting->scratch, link, 0.0f);
    seam_outline end = outline_at(cutting->scratch, link, track->pitch);
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        gr_link_corner *corner = &link.items[i / 3].corners[i % 3];
        if (link.items[i / 3].clipped && corner->position.z == track->pitch) {
            gr_vec2 point = snapped(start, in_section(corner), SNAP_REACH * cutting->length);
            corner->position = gr_v3(point.x, point.y, track->pitch);
        }
    }
    track->quality.seam = gr_max(widest_gap(start, end), widest_gap(end, start));
    for (uint32_t set = 0; set < GR_MAX_UV_SETS; set++) {
        float reach = paint->tiles[set] ? TILE_REACH : PATCH_REACH;
        stretch_to_tiles(cutting, start, set, reach, link, track->pitch);
        if (cutting->solid && track->segments > 1) {
            fold_skirts(cutting, start, set, link, track->pitch);
        }
        float jump = close_uvs(cutting, start, set, reach, link, track->pitch);
        if (set == paint->uv_set) {
            track->quality.uv_seam = paint->may_jump ? 0.0f : jump;
        }
    }
}
