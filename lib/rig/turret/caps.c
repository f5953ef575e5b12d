// A turret that is cut from the deck would show the hole that it leaves, and its own hollow. So each side of
// a seam gets a fan of triangles, which lies hidden at rest.
#include "rig/turret/turret.h"

#include "base/polygon.h"
#include "base/sets.h"
#include "geometry/mesh/mesh_edit.h"

#include <stdlib.h>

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
static edge_list find_seams(gr_arena *arena, const gr_soup *soup, const bool *turns) {
    const uint32_t *welded = gr_weld_soup(arena, soup);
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
    edge_list seams = find_seams(scratch, soup, group->turns);
    if (seams.count > 0) {
        qsort(seams.items, seams.count, sizeof(edge), by_cap);
    }
    gr_caps caps = {0};
    for (uint32_t first = 0, end = 0; first < seams.count; first = end) {
        const edge *own = &seams.items[first];
        while (end < seams.count && seams.items[end].loop == own->loop &&
               seams.items[end].turns == own->turns) {
            end++;
        }
        if (end - first >= 3) {
            gr_vec3 socket = own->turns ? group->socket : gr_splat(0.0f);
            gr_push(arena, &caps,
                    (gr_cap){make_fan(arena, model, soup, own, end - first, socket), own->triangle});
        }
    }
    gr_arena_destroy(scratch);
    return caps;
}
