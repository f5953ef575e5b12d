// Where one clipped link meets the next. The source is never perfectly periodic, so the link's end is drawn
// onto the outline of its start, and its UVs onto the same spot of the texture.
#include "rig/cut/stages.h"

// Shares of the track's length: the farthest that a corner is moved, and a distance that is only rounding.
static const float SNAP_REACH = 0.004f;
static const float SAME_SPOT = 1e-5f;

// The most that UVs are stretched to close a tile.
static const float UV_SNAP_REACH = 0.08f;

// An outline with more edges than this is compared by a sample of them.
enum { MAX_MEASURED_EDGES = 256 };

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
static gr_vec2 uv_jump(seam_outline start, const gr_link_corner *corner, float slack, bool *tiles) {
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
        gr_vec2 jump = gr_sub2(corner->uvs[0], gr_lerp2(edge->from->uvs[0], edge->to->uvs[0], share));
        gr_vec2 whole = gr_v2(floorf(jump.x + 0.5f), floorf(jump.y + 0.5f));
        if (gr_distance2(jump, whole) < gr_length2(least)) {
            least = gr_sub2(jump, whole);
            *tiles = whole.x != 0.0f || whole.y != 0.0f;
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

void gr_close_seam(const gr_cutting *cutting, gr_link_faces link, gr_track *track) {
    track->quality.uv_seam = 0.0f;
    seam_outline start = outline_at(cutting->scratch, link, 0.0f);
    seam_outline end = outline_at(cutting->scratch, link, track->pitch);
    for (uint32_t i = 0; i < link.count; i++) {
        gr_link_face *face = &link.items[i];
        gr_vec3 z =
            gr_v3(face->corners[0].position.z, face->corners[1].position.z, face->corners[2].position.z);
        for (int index = 0; face->clipped && index < 3; index++) {
            gr_link_corner *corner = &face->corners[index];
            if (corner->position.z != track->pitch) {
                continue;
            }
            gr_vec2 point = snapped(start, in_section(corner), SNAP_REACH * cutting->length);
            corner->position = gr_v3(point.x, point.y, track->pitch);
            if (!face->mesh->uvs[0] || gr_smallest(z) == track->pitch) {
                continue;
            }
            bool tiles = false;
            gr_vec2 jump = uv_jump(start, corner, SAME_SPOT * cutting->length, &tiles);
            if (gr_length2(jump) < UV_SNAP_REACH && (tiles || track->pitch_source == GR_PITCH_UVS)) {
                corner->uvs[0] = gr_sub2(corner->uvs[0], jump);
            } else {
                track->quality.uv_seam = gr_max(track->quality.uv_seam, gr_length2(jump));
            }
        }
    }
    track->quality.seam = gr_max(widest_gap(start, end), widest_gap(end, start));
}
