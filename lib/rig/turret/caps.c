// A turret that is cut from the deck would show the hole that it leaves, and its own hollow. So each side of
// a seam gets a fan of triangles, which lies hidden at rest. So does a hole that the artist left in the deck
// because the turret hid it.
#include "rig/turret/turret.h"

#include "base/polygon.h"
#include "base/sets.h"
#include "geometry/mesh/mesh_edit.h"
#include "rig/segment/view.h"

#include <stdlib.h>

// Of the square of a turret's width.
static const float SMALLEST_HOLE = 0.04f;

// A hole's least radius about the axis, over its greatest.
static const float ROUND_HOLE = 0.9f;

// Of a turret's width: how near to the height of its ring its foot is.
static const float FOOT = 0.03f;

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

// The welded point that an edge starts from, or with `end` of 1, goes to.
static uint32_t point_of(const gr_soup *soup, const uint32_t *welded, const edge *e, uint32_t end) {
    return welded[soup->triangles[e->triangle].corners[(e->corner + end) % 3]];
}

// The edges that just one turning triangle and one staying triangle have, once for each. `lone` gets those
// between two points of both sides that only a staying triangle has.
static edge_list find_seams(gr_arena *arena, const gr_soup *soup, const uint32_t *welded, const bool *turns,
                            edge_list *lone) {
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
        } else if (end - first == 1 && !edges.items[first].turns) {
            gr_push(arena, lone, edges.items[first]);
        }
    }
    for (uint32_t i = 0; i < seams.count; i++) {
        seams.items[i].loop = gr_set_of(loops, (uint32_t)seams.items[i].ends);
    }
    return seams;
}

// Between two welded points, the way that the staying side runs.
typedef struct bridge {
    uint32_t from, to;
    bool flush; // what turns comes up to it too
} bridge;

typedef GR_ARRAY(bridge) bridge_list;

// A mantlet that was sliced out of a turret may meet it at a T-junction, or where the turret has no floor.
// The seam breaks off there. This closes it, along the turret's own edges where it can, and numbers its loops
// anew.
static bridge_list bridge_gaps(gr_arena *arena, const gr_soup *soup, const uint32_t *welded, edge_list lone,
                               edge_list seams, uint32_t *loops) {
    int32_t *starts = gr_new(arena, int32_t, soup->point_count); // less the edges that end there
    for (uint32_t i = 0; i < seams.count; i++) {
        uint32_t from = point_of(soup, welded, &seams.items[i], 0);
        uint32_t to = point_of(soup, welded, &seams.items[i], 1);
        starts[from] += !seams.items[i].turns;
        starts[to] -= !seams.items[i].turns;
        gr_join_sets(loops, from, to);
    }
    bridge_list bridges = {0};
    for (uint32_t i = 0; i < lone.count; i++) {
        bridge b = {point_of(soup, welded, &lone.items[i], 0), point_of(soup, welded, &lone.items[i], 1),
                    true};
        if (starts[b.from] < 0 && starts[b.to] > 0) {
            starts[b.from]++;
            starts[b.to]--;
            gr_join_sets(loops, b.from, b.to);
            gr_push(arena, &bridges, b);
        }
    }
    uint32_t *heads = gr_new(arena, uint32_t, soup->point_count); // of each open loop, counted from 1
    for (uint32_t i = 0; i < soup->point_count; i++) {
        if (starts[i] > 0) {
            heads[gr_set_of(loops, i)] = i + 1;
        }
    }
    for (uint32_t i = 0; i < soup->point_count; i++) {
        if (starts[i] < 0 && heads[gr_set_of(loops, i)] > 0) {
            gr_push(arena, &bridges, (bridge){i, heads[gr_set_of(loops, i)] - 1, false});
            heads[gr_set_of(loops, i)] = 0;
        }
    }
    for (uint32_t i = 0; i < seams.count; i++) {
        seams.items[i].loop = gr_set_of(loops, (uint32_t)seams.items[i].ends);
    }
    return bridges;
}

// The soup as a turret sees it: from its ring, with Y up.
typedef struct deck {
    const gr_soup *soup;
    const bool *turns;
    gr_vec3 *points;
    gr_aabb box; // of the turret
    float width;
} deck;

static deck see_from_ring(gr_arena *arena, const gr_soup *soup, const gr_turning_group *group) {
    deck d = {soup, group->turns, gr_new(arena, gr_vec3, soup->point_count), .box = gr_aabb_empty()};
    for (uint32_t i = 0; i < soup->point_count; i++) {
        d.points[i] = gr_untransform_point(group->rest, soup->points[i]);
    }
    for (uint32_t i = 0; i < 3 * soup->triangle_count; i++) {
        d.box = d.turns[i / 3] ? gr_aabb_add(d.box, d.points[soup->triangles[i / 3].corners[i % 3]]) : d.box;
    }
    d.width = gr_min(gr_aabb_size(d.box).x, gr_aabb_size(d.box).z);
    return d;
}

static gr_vec2 plan_of(gr_vec3 point) { return gr_v2(point.x, point.z); }

// -1 if a triangle's plan holds a place and it looks up, 1 if it looks down, and else 0.
static int side_over(const deck *d, uint32_t triangle, gr_vec2 place) {
    const uint32_t *at = d->soup->triangles[triangle].corners;
    int sides = 0;
    for (int i = 0; i < 3; i++) {
        gr_vec2 from = plan_of(d->points[at[i]]);
        sides += gr_cross2(gr_sub2(plan_of(d->points[at[(i + 1) % 3]]), from), gr_sub2(place, from)) > 0.0f
                     ? 1
                     : -1;
    }
    const gr_vec3 corners[3] = {d->points[at[0]], d->points[at[1]], d->points[at[2]]};
    return gr_triangle_area(corners).y != 0.0f ? sides / 3 : 0;
}

static bool is_covered(const deck *d, gr_vec3 point) {
    for (uint32_t t = 0; t < d->soup->triangle_count; t++) {
        const uint32_t *at = d->soup->triangles[t].corners;
        if (d->turns[t] &&
            gr_max3(gr_max3(d->points[at[0]], d->points[at[1]]), d->points[at[2]]).y > point.y &&
            side_over(d, t, plan_of(point)) != 0) {
            return true;
        }
    }
    return false;
}

// It is large, faces up and is hidden at rest. A round one about the axis stays hidden, and may show the
// inside of the hull through a hatch.
static bool would_be_bared(const deck *d, const edge *edges, uint32_t count) {
    float width = d->width;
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

static void add_holes(gr_arena *arena, const deck *d, const uint32_t *welded, edge_list *seams) {
    const gr_soup *soup = d->soup;
    edge_list rims = find_rims(arena, d, welded, gr_aabb_grow(d->box, 0.15f * d->width));
    if (rims.count > 0) {
        qsort(rims.items, rims.count, sizeof(edge), by_cap);
    }
    uint32_t seam_count = seams->count;
    for (uint32_t first = 0, end = 0; first < rims.count; first = end) {
        end = end_of_cap(rims, first);
        bool bared = !is_all_seam((edge_list){seams->items, seam_count, seam_count}, &rims.items[first],
                                  end - first) &&
                     is_closed(soup, welded, &rims.items[first], end - first) &&
                     would_be_bared(d, &rims.items[first], end - first);
        for (uint32_t i = first; bared && i < end; i++) {
            rims.items[i].loop += soup->point_count; // apart from any seam's
            gr_push(arena, seams, rims.items[i]);
        }
    }
}

// Each pair of `ends` is an edge of the surface to close. The fan is all of the colour at the start of
// `joined`.
static gr_cap make_fan(gr_arena *arena, const gr_model *model, const gr_soup *soup, const edge *joined,
                       const gr_vec3 *ends, uint32_t count, gr_vec3 socket) {
    const gr_soup_triangle *first = &soup->triangles[joined->triangle];
    const gr_mesh *pattern = &model->meshes[model->lods->parts[first->part].mesh];
    uint32_t *sources = gr_new(arena, uint32_t, 3 * (size_t)count);
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < 3 * count; i++) {
        sources[i] = pattern->indices[3 * (size_t)first->index + joined->corner];
        box = gr_aabb_add(box, ends[2 * (size_t)(i / 3)]);
    }
    gr_mesh fan = gr_gather_vertices(arena, pattern, sources, 3 * count);
    fan.indices = sources;
    fan.triangle_count = count;
    for (uint32_t i = 0; i < count; i++) {
        gr_vec3 *own = &fan.positions[3 * (size_t)i];
        own[0] = ends[2 * (size_t)i + 1];
        own[1] = ends[2 * (size_t)i];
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
    return (gr_cap){fan, joined->triangle};
}

// Whether a face that stays and looks up lies under a place.
static bool has_floor(const deck *d, gr_vec2 place) {
    for (uint32_t t = 0; t < d->soup->triangle_count; t++) {
        if (!d->turns[t] && side_over(d, t, place) < 0) {
            return true;
        }
    }
    return false;
}

// Where the hull's walls went into the tracks, or are loose plates, the hole under a turret has no rim to
// follow. It gets a floor with the outline of the turret's foot.
static void add_floor(gr_arena *arena, const gr_model *model, const deck *d, const gr_turning_group *group,
                      gr_caps *caps) {
    gr_arena *scratch = gr_arena_scratch(arena);
    GR_ARRAY(gr_vec2) foot = {0};
    int32_t joined = GR_NONE; // the nearest triangle that stays
    float nearest = FLT_MAX;
    for (uint32_t i = 0; i < 3 * d->soup->triangle_count; i++) {
        gr_vec3 point = d->points[d->soup->triangles[i / 3].corners[i % 3]];
        if (d->turns[i / 3] && fabsf(point.y) < FOOT * d->width) {
            gr_push(scratch, &foot, plan_of(point));
        } else if (!d->turns[i / 3] && gr_length(point) < nearest) {
            nearest = gr_length(point);
            joined = (int32_t)(i / 3);
        }
    }
    gr_profile outline;
    gr_profile_of_points(foot.items, foot.count, &outline);
    bool open = outline.count >= 3 && joined != GR_NONE && gr_profile_disc(&outline).roundness < ROUND_HOLE;
    for (uint32_t i = 0; open && i < outline.count; i += outline.count / COVER_PROBES + 1) {
        open = !has_floor(d, gr_scale2(outline.points[i], 0.7f));
    }
    if (open) {
        gr_vec3 *spokes = gr_new(scratch, gr_vec3, 2 * (size_t)outline.count);
        for (uint32_t i = 0; i < 2 * outline.count; i++) {
            gr_vec2 corner = gr_profile_point(&outline, (i + 1) / 2);
            spokes[i] = gr_transform_point(group->rest, gr_v3(corner.x, -0.1f * FOOT * d->width, corner.y));
        }
        gr_push(arena, caps,
                make_fan(arena, model, d->soup, &(edge){.triangle = (uint32_t)joined}, spokes, outline.count,
                         gr_splat(0.0f)));
    }
    gr_arena_destroy(scratch);
}

gr_caps gr_cap_seams(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                     const gr_turning_group *group) {
    gr_arena *scratch = gr_arena_scratch(arena);
    const uint32_t *welded = gr_weld_soup(scratch, soup);
    edge_list lone = {0};
    edge_list seams = find_seams(scratch, soup, welded, group->turns, &lone);
    uint32_t *loops = gr_make_sets(scratch, soup->point_count);
    bridge_list bridges = {0};
    deck d = {0};
    if (group->on_deck) {
        d = see_from_ring(scratch, soup, group);
        add_holes(scratch, &d, welded, &seams);
    } else if (seams.count > 0) {
        bridges = bridge_gaps(scratch, soup, welded, lone, seams, loops);
    }
    if (seams.count > 0) {
        qsort(seams.items, seams.count, sizeof(edge), by_cap);
    }
    gr_caps caps = {0};
    for (uint32_t first = 0, end = 0; first < seams.count; first = end) {
        const edge *own = &seams.items[first];
        end = end_of_cap(seams, first);
        gr_vec3 *ends = gr_new(scratch, gr_vec3, 2 * ((size_t)(end - first) + bridges.count));
        for (uint32_t i = 0; i < 2 * (end - first); i++) {
            ends[i] =
                soup->points[soup->triangles[own[i / 2].triangle].corners[(own[i / 2].corner + i % 2) % 3]];
        }
        uint32_t count = end - first;
        for (uint32_t i = 0; i < bridges.count; i++) {
            if (gr_set_of(loops, bridges.items[i].from) == own->loop &&
                (bridges.items[i].flush || !own->turns)) {
                ends[2 * (size_t)count + own->turns] = soup->points[bridges.items[i].from];
                ends[2 * (size_t)count++ + !own->turns] = soup->points[bridges.items[i].to];
            }
        }
        if (end - first >= 3) {
            gr_push(
                arena, &caps,
                make_fan(arena, model, soup, own, ends, count, own->turns ? group->socket : gr_splat(0.0f)));
        }
    }
    if (group->on_deck && caps.count == 0) {
        add_floor(arena, model, &d, group, &caps);
    }
    gr_arena_destroy(scratch);
    return caps;
}
