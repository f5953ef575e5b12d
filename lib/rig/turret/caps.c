// A turret that is cut from the deck would show the hole that it leaves, and its own hollow. So each side of
// a seam gets a fan of triangles, which lies hidden at rest. So does a hole that the artist left in the deck
// because the turret hid it.
#include "rig/turret/turret.h"

#include "base/polygon.h"
#include "base/sets.h"
#include "geometry/mesh/mesh_edit.h"

#include <stdlib.h>

// Of the square of a turret's width.
static const float SMALLEST_HOLE = 0.04f;

// A hole's least radius about the axis, over its greatest.
static const float ROUND_HOLE = 0.9f;

enum { COVER_PROBES = 8 };

typedef struct edge {
    uint64_t ends;
    uint32_t triangle, corner;
    uint32_t loop;
    bool turns;
} edge;

typedef GR_ARRAY(edge) edge_list;

static int by_ends(const void *a, const void *b) {
    const edge *left = a;
    const edge *right = b;
    return left->ends != right->ends ? GR_ORDER(left->ends, right->ends)
                                     : GR_ORDER(left->triangle, right->triangle);
}

static int by_cap(const void *a, const void *b) {
    const edge *left = a;
    const edge *right = b;
    uint64_t keys[2] = {2 * (uint64_t)left->loop + left->turns, 2 * (uint64_t)right->loop + right->turns};
    return keys[0] != keys[1] ? GR_ORDER(keys[0], keys[1]) : by_ends(a, b);
}

// The edges that just one turning triangle and one staying triangle have, once for each.
static edge_list find_seams(gr_arena *arena, const gr_soup *soup, const uint32_t *welded, const bool *turns) {
    uint8_t *sides = gr_new(arena, uint8_t, soup->point_count);
    for (uint32_t i = 0; i < 3 * soup->triangle_count; i++) {
        sides[welded[soup->triangles[i / 3].corners[i % 3]]] |= turns[i / 3] ? 1 : 2;
    }
    edge_list edges = {0};
    for (uint32_t i = 0; i < 3 * soup->triangle_count; i++) {
        uint32_t a = welded[soup->triangles[i / 3].corners[i % 3]];
        uint32_t b = welded[soup->triangles[i / 3].corners[(i + 1) % 3]];
        if (a != b && (sides[a] & sides[b]) == 3) {
            gr_push(arena, &edges,
                    (edge){(uint64_t)GR_MIN(a, b) << 32 | GR_MAX(a, b), i / 3, i % 3, 0, turns[i / 3]});
        }
    }
    if (edges.count == 0) {
        return edges;
    }
    qsort(edges.items, edges.count, sizeof(edge), by_ends);
    uint32_t *loops = gr_make_sets(arena, soup->point_count);
    edge_list seams = {0};
    for (uint32_t first = 0, end = 0; first < edges.count; first = end) {
        while (end < edges.count && edges.items[end].ends == edges.items[first].ends) {
            end++;
        }
        if (end - first == 2 && edges.items[first].turns != edges.items[first + 1].turns) {
            gr_push(arena, &seams, edges.items[first]);
            gr_push(arena, &seams, edges.items[first + 1]);
            gr_join_sets(loops, (uint32_t)edges.items[first].ends, (uint32_t)(edges.items[first].ends >> 32));
        }
    }
    for (uint32_t i = 0; i < seams.count; i++) {
        seams.items[i].loop = gr_set_of(loops, (uint32_t)seams.items[i].ends);
    }
    return seams;
}

// The soup as a turret sees it: from its ring, with Y up.
typedef struct deck {
    const gr_soup *soup;
    const bool *turns;
    gr_vec3 *points;
} deck;

static gr_vec2 plan_of(gr_vec3 point) { return gr_v2(point.x, point.z); }

static bool is_covered(const deck *d, gr_vec3 point) {
    for (uint32_t t = 0; t < d->soup->triangle_count; t++) {
        const uint32_t *at = d->soup->triangles[t].corners;
        int sides = 0;
        for (int i = 0; d->turns[t] && i < 3; i++) {
            gr_vec3 from = d->points[at[i]];
            float side =
                gr_cross2(plan_of(gr_sub(d->points[at[(i + 1) % 3]], from)), plan_of(gr_sub(point, from)));
            sides += from.y > point.y ? (side > 0.0f ? 1 : -1) : 0;
        }
        if (sides == 3 || sides == -3) {
            return true;
        }
    }
    return false;
}

// It is large, faces up and is hidden at rest. A round one about the axis stays hidden, and may show the
// inside of the hull through a hatch.
static bool would_be_bared(const deck *d, const edge *edges, uint32_t count, float width) {
    gr_vec3 area = gr_splat(0.0f);
    gr_aabb box = gr_aabb_empty();
    gr_vec2 radii = gr_v2(FLT_MAX, 0.0f);
    for (const edge *e = edges; e < edges + count; e++) {
        const uint32_t *at = d->soup->triangles[e->triangle].corners;
        gr_vec3 from = d->points[at[e->corner]];
        gr_vec3 to = d->points[at[(e->corner + 1) % 3]];
        area = gr_add_scaled(area, gr_cross(to, from), 0.5f);
        box = gr_aabb_add(box, from);
        radii = gr_v2(gr_min(radii.x, gr_distance_to_segment(gr_v2(0.0f, 0.0f), plan_of(from), plan_of(to))),
                      gr_max(radii.y, gr_length2(plan_of(from))));
    }
    bool bared = area.y > SMALLEST_HOLE * width * width && area.y > 0.8f * gr_length(area) &&
                 radii.x < ROUND_HOLE * radii.y;
    for (uint32_t i = 0; bared && i < count; i += count / COVER_PROBES + 1) {
        gr_vec3 point = d->points[d->soup->triangles[edges[i].triangle].corners[edges[i].corner]];
        bared = is_covered(
            d, gr_add(gr_lerp3(gr_aabb_center(box), point, 0.7f), gr_v3(1e-3f * width, 0.0f, 0.0f)));
    }
    return bared;
}

// The edges within a box that just one of the triangles that stay has. Those of one rim have the same loop.
static edge_list find_rims(gr_arena *arena, const deck *d, const uint32_t *welded, gr_aabb box) {
    edge_list edges = {0};
    for (uint32_t i = 0; i < 3 * d->soup->triangle_count; i++) {
        uint32_t a = welded[d->soup->triangles[i / 3].corners[i % 3]];
        uint32_t b = welded[d->soup->triangles[i / 3].corners[(i + 1) % 3]];
        if (a != b && !d->turns[i / 3] &&
            gr_aabb_contains(box, gr_aabb_between(gr_min3(d->points[a], d->points[b]),
                                                  gr_max3(d->points[a], d->points[b])))) {
            gr_push(arena, &edges,
                    (edge){(uint64_t)GR_MIN(a, b) << 32 | GR_MAX(a, b), i / 3, i % 3, 0, false});
        }
    }
    if (edges.count > 0) {
        qsort(edges.items, edges.count, sizeof(edge), by_ends);
    }
    uint32_t *loops = gr_make_sets(arena, d->soup->point_count);
    edge_list rims = {0};
    for (uint32_t i = 0; i < edges.count; i++) {
        uint64_t ends = edges.items[i].ends;
        if ((i == 0 || edges.items[i - 1].ends != ends) &&
            (i + 1 == edges.count || edges.items[i + 1].ends != ends)) {
            gr_push(arena, &rims, edges.items[i]);
            gr_join_sets(loops, (uint32_t)ends, (uint32_t)(ends >> 32));
        }
    }
    for (uint32_t i = 0; i < rims.count; i++) {
        rims.items[i].loop = gr_set_of(loops, (uint32_t)rims.items[i].ends);
    }
    return rims;
}

static uint32_t end_of_cap(edge_list edges, uint32_t first) {
    uint32_t end = first;
    while (end < edges.count && edges.items[end].loop == edges.items[first].loop &&
           edges.items[end].turns == edges.items[first].turns) {
        end++;
    }
    return end;
}

// Each point of a closed rim ends as many edges as it starts.
static bool is_closed(const gr_soup *soup, const uint32_t *welded, const edge *edges, uint32_t count) {
    uint64_t balance = 0;
    for (const edge *e = edges; e < edges + count; e++) {
        const uint32_t *at = soup->triangles[e->triangle].corners;
        balance += (uint64_t)welded[at[e->corner]] - welded[at[(e->corner + 1) % 3]];
    }
    return balance == 0;
}

static int by_ends_alone(const void *a, const void *b) {
    return GR_ORDER(((const edge *)a)->ends, ((const edge *)b)->ends);
}

static bool is_all_seam(edge_list seams, const edge *edges, uint32_t count) {
    bool all = seams.count > 0;
    for (uint32_t i = 0; all && i < count; i++) {
        all = bsearch(&edges[i], seams.items, seams.count, sizeof(edge), by_ends_alone) != NULL;
    }
    return all;
}

static void add_holes(gr_arena *arena, const gr_soup *soup, const uint32_t *welded,
                      const gr_turning_group *group, edge_list *seams) {
    deck d = {soup, group->turns, gr_new(arena, gr_vec3, soup->point_count)};
    for (uint32_t i = 0; i < soup->point_count; i++) {
        d.points[i] = gr_untransform_point(group->rest, soup->points[i]);
    }
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < 3 * soup->triangle_count; i++) {
        box = d.turns[i / 3] ? gr_aabb_add(box, d.points[soup->triangles[i / 3].corners[i % 3]]) : box;
    }
    float width = gr_min(gr_aabb_size(box).x, gr_aabb_size(box).z);
    edge_list rims = find_rims(arena, &d, welded, gr_aabb_grow(box, 0.15f * width));
    if (rims.count > 0) {
        qsort(rims.items, rims.count, sizeof(edge), by_cap);
    }
    uint32_t seam_count = seams->count;
    for (uint32_t first = 0, end = 0; first < rims.count; first = end) {
        end = end_of_cap(rims, first);
        bool bared = !is_all_seam((edge_list){seams->items, seam_count, seam_count}, &rims.items[first],
                                  end - first) &&
                     is_closed(soup, welded, &rims.items[first], end - first) &&
                     would_be_bared(&d, &rims.items[first], end - first, width);
        for (uint32_t i = first; bared && i < end; i++) {
            rims.items[i].loop += soup->point_count; // apart from any seam's
            gr_push(arena, seams, rims.items[i]);
        }
    }
}

// It is all of the colour at one corner of the seam.
static gr_mesh make_fan(gr_arena *arena, const gr_model *model, const gr_soup *soup, const edge *edges,
                        uint32_t count, gr_vec3 socket) {
    const gr_soup_triangle *first = &soup->triangles[edges->triangle];
    const gr_mesh *pattern = &model->meshes[model->lods->parts[first->part].mesh];
    uint32_t *sources = gr_new(arena, uint32_t, 3 * (size_t)count);
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < 3 * count; i++) {
        sources[i] = pattern->indices[3 * (size_t)first->index + edges->corner];
        box = gr_aabb_add(box,
                          soup->points[soup->triangles[edges[i / 3].triangle].corners[edges[i / 3].corner]]);
    }
    gr_mesh fan = gr_gather_vertices(arena, pattern, sources, 3 * count);
    fan.indices = sources;
    fan.triangle_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *corners = soup->triangles[edges[i].triangle].corners;
        gr_vec3 *own = &fan.positions[3 * (size_t)i];
        own[0] = soup->points[corners[(edges[i].corner + 1) % 3]];
        own[1] = soup->points[corners[edges[i].corner]];
        own[2] = gr_add(gr_aabb_center(box), socket);
        gr_vec3 area = gr_triangle_area(own);
        gr_vec3 normal = gr_length_squared(area) > FLT_MIN ? gr_normalize(area) : gr_v3(0.0f, 1.0f, 0.0f);
        gr_vec3 tangent = gr_perpendicular(normal);
        for (uint32_t k = 3 * i; k < 3 * i + 3; k++) {
            fan.indices[k] = k;
            if (fan.normals) {
                fan.normals[k] = normal;
            }
            if (fan.tangents) {
                fan.tangents[k] = (gr_vec4){tangent.x, tangent.y, tangent.z, 1.0f};
            }
        }
    }
    return fan;
}

gr_caps gr_cap_seams(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                     const gr_turning_group *group) {
    gr_arena *scratch = gr_arena_scratch(arena);
    const uint32_t *welded = gr_weld_soup(scratch, soup);
    edge_list seams = find_seams(scratch, soup, welded, group->turns);
    if (group->on_deck) {
        add_holes(scratch, soup, welded, group, &seams);
    }
    if (seams.count > 0) {
        qsort(seams.items, seams.count, sizeof(edge), by_cap);
    }
    gr_caps caps = {0};
    for (uint32_t first = 0, end = 0; first < seams.count; first = end) {
        const edge *own = &seams.items[first];
        end = end_of_cap(seams, first);
        if (end - first >= 3) {
            gr_vec3 socket = own->turns ? group->socket : gr_splat(0.0f);
            gr_push(arena, &caps,
                    (gr_cap){make_fan(arena, model, soup, own, end - first, socket), own->triangle});
        }
    }
    gr_arena_destroy(scratch);
    return caps;
}
