// Where one link meets the next. A link that was cut from a belt has an outline of edges at each end; the two
// must fall on each other, and carry the texture on.
#include "check/inspect/inspector.h"

// Of the pitch: how near to an end a corner is on it. A very long link may have finer edges than that, so a
// pitch counts only up to this share of the track's length.
static const float ON_THE_END = 1e-3f;
static const float LONGEST_PITCH = 0.05f;

// A crack or a jump of texture counts if it runs along this share of the outline, and is not just on a tooth.
static const float PLAIN_SHARE = 0.1f;

// In tiles, and of the way from black to white.
static const float FAINTEST_JUMP = 0.02f;
static const float FAINTEST_COLOR = 0.05f;

enum { MOST_PROBES = 128, COLOR_PROBES = 16 };

typedef struct end_edge {
    gr_vec2 points[2]; // in the link's section
    const gr_mesh *mesh;
    uint32_t index; // of the corner that it starts from
} end_edge;

typedef GR_ARRAY(end_edge) outline;

// The edges in the plane of one end: of the faces that run up to it, and of those that lie in it and close
// it.
typedef struct link_end {
    outline edges, caps;
} link_end;

static float slack_of(const gr_track *track) {
    return ON_THE_END * gr_min(track->pitch, LONGEST_PITCH * track->size.x);
}

static link_end end_at(const gr_inspector *inspector, uint32_t track, float z) {
    const gr_model *model = inspector->rigged.model;
    float slack = slack_of(&inspector->rig->tracks[track]);
    link_end found = {0};
    for (const gr_part *part = model->lods->parts; part < model->lods->parts + model->lods->part_count;
         part++) {
        const gr_mesh *mesh = &model->meshes[part->mesh];
        for (uint32_t i = 0;
             part->role == GR_PART_LINK && part->track == (int32_t)track && i < 3 * mesh->triangle_count;
             i++) {
            const uint32_t *corners = &mesh->indices[i - i % 3];
            const uint32_t ends[2] = {corners[i % 3], corners[(i + 1) % 3]};
            end_edge edge = {.mesh = mesh, .index = i};
            bool is_cap = fabsf(mesh->positions[corners[(i + 2) % 3]].z - z) <= slack;
            bool on_end = true;
            for (int k = 0; k < 2; k++) {
                gr_vec3 point = mesh->positions[ends[k]];
                on_end &= fabsf(point.z - z) <= slack;
                edge.points[k] = gr_v2(point.x, point.y);
            }
            if (on_end && gr_distance2(edge.points[0], edge.points[1]) > slack) {
                outline *list = is_cap ? &found.caps : &found.edges;
                gr_push(inspector->scratch, list, edge);
            }
        }
    }
    return found;
}

static float distance_to_edge(const end_edge *edge, gr_vec2 point) {
    return gr_distance_to_segment(point, edge->points[0], edge->points[1]);
}

static float distance_to_outline(outline edges, gr_vec2 point) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < edges.count; i++) {
        least = gr_min(least, distance_to_edge(&edges.items[i], point));
    }
    return least;
}

// Some of the edges that no cap closes, of this link or of the next. A shoe that was modelled whole has none.
static outline sample_open_edges(gr_arena *arena, link_end end, link_end next, float slack) {
    outline open = {0};
    for (uint32_t i = 0; i < end.edges.count; i += end.edges.count / MOST_PROBES + 1) {
        gr_vec2 middle = gr_lerp2(end.edges.items[i].points[0], end.edges.items[i].points[1], 0.5f);
        if (gr_min(distance_to_outline(end.caps, middle), distance_to_outline(next.caps, middle)) > slack) {
            gr_push(arena, &open, end.edges.items[i]);
        }
    }
    return open;
}

// Two faces of the link itself meet there.
static bool is_ridge(outline edges, gr_vec2 point, float slack) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < edges.count; i++) {
        count += distance_to_edge(&edges.items[i], point) <= slack;
    }
    return count > 1;
}

// The largest of the edges' values that a plain share of the outline has, or exceeds.
static float plain_value(outline edges, const float *values) {
    float lengths[MOST_PROBES];
    float total = 0.0f;
    assert(edges.count <= MOST_PROBES);
    for (uint32_t i = 0; i < edges.count; i++) {
        total += lengths[i] = gr_distance2(edges.items[i].points[0], edges.items[i].points[1]);
    }
    float plain = 0.0f;
    for (uint32_t i = 0; i < edges.count; i++) {
        float length = 0.0f;
        for (uint32_t k = 0; k < edges.count; k++) {
            length += values[k] >= values[i] ? lengths[k] : 0.0f;
        }
        plain = length > PLAIN_SHARE * total ? gr_max(plain, values[i]) : plain;
    }
    return plain;
}

static float plain_gap(outline open, link_end end, link_end next, float slack) {
    float gaps[MOST_PROBES];
    for (uint32_t i = 0; i < open.count; i++) {
        gr_vec2 middle = gr_lerp2(open.items[i].points[0], open.items[i].points[1], 0.5f);
        gaps[i] = is_ridge(end.edges, middle, slack) ? 0.0f : distance_to_outline(next.edges, middle);
    }
    return plain_value(open, gaps);
}

static float past_whole_tiles(gr_vec2 jump) {
    return gr_length2(gr_v2(jump.x - floorf(jump.x + 0.5f), jump.y - floorf(jump.y + 0.5f)));
}

static gr_spot spot_on_edge(const end_edge *edge, gr_vec2 point) {
    gr_vec2 run = gr_sub2(edge->points[1], edge->points[0]);
    float weights[3] = {0.0f};
    float share = gr_clamp(gr_dot2(gr_sub2(point, edge->points[0]), run) / gr_dot2(run, run), 0.0f, 1.0f);
    weights[edge->index % 3] = 1.0f - share;
    weights[(edge->index + 1) % 3] = share;
    return (gr_spot){edge->mesh, edge->index / 3, gr_v3(weights[0], weights[1], weights[2])};
}

typedef struct painting {
    gr_paint_source source;
    gr_paint paint; // of the tread
} painting;

// A picture may repeat several times in a tile, and then some jumps cannot be seen.
static bool colors_match(const painting *p, const end_edge *edge, const end_edge *other) {
    float difference = 0.0f;
    for (int i = 0; i < COLOR_PROBES; i++) {
        gr_vec2 point = gr_lerp2(edge->points[0], edge->points[1], ((float)i + 0.5f) / COLOR_PROBES);
        difference += gr_color_difference(gr_spot_color(spot_on_edge(edge, point), p->source),
                                          gr_spot_color(spot_on_edge(other, point), p->source));
    }
    return difference < FAINTEST_COLOR * COLOR_PROBES;
}

// Several surfaces may lie on each other at the middle of an edge. The one that continues it best is its own.
static float jump_across(const painting *p, const end_edge *edge, outline start, float slack) {
    uint32_t set = p->paint.uv_set;
    gr_vec2 point = gr_lerp2(edge->points[0], edge->points[1], 0.5f);
    float reach = distance_to_outline(start, point) + slack;
    float least = edge->mesh->uvs[set] ? 1.0f : 0.0f;
    for (const end_edge *other = start.items; least > 0.0f && other < start.items + start.count; other++) {
        if (other->mesh->uvs[set] && distance_to_edge(other, point) <= reach) {
            gr_vec2 jump = gr_sub2(gr_spot_uv(spot_on_edge(edge, point), set),
                                   gr_spot_uv(spot_on_edge(other, point), set));
            least = gr_min(least, past_whole_tiles(jump));
            least = least > FAINTEST_JUMP && p->paint.pixels && colors_match(p, edge, other) ? 0.0f : least;
        }
    }
    return least;
}

static float plain_jump(const painting *p, outline start, outline end, float slack) {
    float jumps[MOST_PROBES];
    for (uint32_t i = 0; i < end.count; i++) {
        jumps[i] = jump_across(p, &end.items[i], start, slack);
    }
    return plain_value(end, jumps);
}

// The share of a tread's steps at which its UVs break off.
static float share_of_breaks(const gr_tread *tread, uint32_t set) {
    float steps = FLT_MIN;
    float breaks = 0.0f;
    for (int line = 0; line < GR_TREAD_LINES; line++) {
        const gr_spot *spots = tread->spots[line];
        gr_vec2 rate = gr_v2(0.0f, 0.0f);
        for (uint32_t i = 0; i + 1 < GR_STATIONS; i++) {
            if (!spots[i].mesh || !spots[i].mesh->uvs[set]) {
                continue;
            }
            steps += 1.0f;
            bool goes_on = spots[i + 1].mesh && spots[i + 1].mesh->uvs[set];
            gr_vec2 step = goes_on ? gr_sub2(gr_spot_uv(spots[i + 1], set), gr_spot_uv(spots[i], set)) : rate;
            bool same_face = spots[i].mesh == spots[i + 1].mesh && spots[i].triangle == spots[i + 1].triangle;
            rate = same_face ? step : rate;
            breaks +=
                !goes_on || past_whole_tiles(gr_sub2(step, rate)) > FAINTEST_JUMP + 0.5f * gr_length2(rate)
                    ? 1.0f
                    : 0.0f;
        }
    }
    return breaks / steps;
}

// An artist who gave each face the same patch of an atlas has a break at each, and has painted for that.
static bool source_breaks_too(const gr_seen_track *seen, uint32_t set) {
    return share_of_breaks(seen->source, set) * GR_STATIONS > 0.5f * (float)seen->track->link_count;
}

// A loose shoe may happen to have an open edge or two at its end.
static bool spans_belt(outline open, const gr_seen_track *seen) {
    float width = 0.0f;
    for (uint32_t i = 0; i < open.count; i++) {
        width += fabsf(open.items[i].points[1].x - open.items[i].points[0].x);
    }
    return 2 * open.count > MOST_PROBES || width > 0.75f * seen->track->size.z;
}

void gr_measure_seams(const gr_inspector *inspector, uint32_t track, gr_track_quality *quality) {
    const gr_seen_track *seen = &inspector->seen[track];
    painting p = {inspector->comparison->paint,
                  gr_paint_of_tread(seen->rigged, inspector->comparison->paint)};
    float slack = slack_of(seen->track);
    link_end start = end_at(inspector, track, 0.0f);
    link_end end = end_at(inspector, track, seen->track->pitch);
    outline open_start = sample_open_edges(inspector->scratch, start, end, slack);
    outline open_end = sample_open_edges(inspector->scratch, end, start, slack);
    quality->seam = quality->uv_seam = 0.0f;
    if (spans_belt(open_start, seen) && spans_belt(open_end, seen)) {
        quality->seam =
            gr_max(plain_gap(open_start, start, end, slack), plain_gap(open_end, end, start, slack));
        float jump = plain_jump(&p, start.edges, open_end, slack);
        quality->uv_seam = jump > 0.0f && source_breaks_too(seen, p.paint.uv_set) ? 0.0f : jump;
    }
}
