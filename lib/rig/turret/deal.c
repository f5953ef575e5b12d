// An artist's distant level or collider is of the same shape as the nearest level, so each of its pieces goes
// with the group whose surface it lies on.
#include "rig/turret/turret.h"

#include "base/polygon.h"
#include "geometry/mesh/joined_surface.h"
#include "geometry/mesh/mesh_edit.h"
#include "geometry/mesh/voxels.h"

static const float RESOLUTION = 96.0f;

// A piece is parted if no group has this share of it, and the nearest level had to be cut too.
static const float CLEAR_MAJORITY = 0.95f;

enum { MARKS = 8 };

struct gr_dealer {
    gr_grouping grouping;
    gr_voxels voxels; // a bit for each group
};

gr_dealer *gr_make_dealer(gr_arena *arena, const gr_soup *soup, gr_grouping grouping) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t t = 0; t < soup->triangle_count; t++) {
        box = grouping.owners[t] ? gr_aabb_union(box, gr_soup_triangle_box(soup, &soup->triangles[t])) : box;
    }
    float size = gr_largest(gr_aabb_size(box));
    if (!(size > 0.0f)) {
        return NULL;
    }
    gr_dealer dealer = {
        grouping, gr_make_voxels(arena, (gr_framing){gr_aabb_grow(box, 0.1f * size), size / RESOLUTION})};
    for (uint32_t t = 0; t < soup->triangle_count; t++) {
        const uint32_t *at = soup->triangles[t].corners;
        gr_vec3 corners[3] = {soup->points[at[0]], soup->points[at[1]], soup->points[at[2]]};
        gr_fill_voxels(arena, &dealer.voxels, corners, (uint8_t)(1u << grouping.owners[t] % MARKS));
    }
    return gr_copy(arena, gr_dealer, &dealer, 1);
}

static uint32_t group_at(const gr_dealer *dealer, gr_vec3 point) {
    int32_t cell = gr_voxel_at(&dealer->voxels, point);
    for (int32_t reach = 0; reach <= GR_VOXEL_REACH; reach++) {
        for (uint32_t group = GR_MIN(dealer->grouping.count, (uint32_t)MARKS); group-- > 0;) {
            if (gr_voxel_is_near(&dealer->voxels, cell, reach, (uint8_t)(1u << group))) {
                return group;
            }
        }
    }
    return 0;
}

static uint32_t *group_triangles(gr_arena *arena, const gr_dealer *dealer, const gr_mesh *mesh, bool whole) {
    gr_joined_surface surface = {.arena = arena};
    gr_add_to_surface(&surface, mesh, gr_transform_identity(), 0);
    uint32_t *pieces = gr_new(arena, uint32_t, mesh->triangle_count);
    uint32_t count =
        whole ? 1
              : gr_label_surface_pieces(arena, &surface, gr_number_surface_places(arena, &surface), pieces);
    float *votes = gr_new(arena, float, (size_t)count *MARKS);
    uint32_t *groups = gr_new(arena, uint32_t, mesh->triangle_count);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        gr_vec3 corners[3] = {gr_surface_corner(&surface, t, 0), gr_surface_corner(&surface, t, 1),
                              gr_surface_corner(&surface, t, 2)};
        groups[t] = group_at(dealer, gr_triangle_middle(corners));
        votes[(size_t)pieces[t] * MARKS + groups[t]] += gr_length(gr_triangle_area(corners));
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const float *own = &votes[(size_t)pieces[t] * MARKS];
        uint32_t best = 0;
        float sum = 0.0f;
        for (uint32_t group = 0; group < MARKS; group++) {
            best = own[group] > own[best] ? group : best;
            sum += own[group];
        }
        groups[t] = whole || !dealer->grouping.cut || own[best] > CLEAR_MAJORITY * sum ? best : groups[t];
    }
    return groups;
}

gr_dealt_meshes gr_deal_mesh(gr_arena *arena, const gr_dealer *dealer, gr_mesh mesh, uint32_t node,
                             bool whole) {
    const gr_grouping *grouping = dealer ? &dealer->grouping : NULL;
    gr_dealt_meshes dealt = {0};
    if (!grouping || (node > 0 && (node >= grouping->node_count || !grouping->split[node]))) {
        gr_push(arena, &dealt, (gr_dealt_mesh){mesh, node});
        return dealt;
    }
    gr_arena *scratch = gr_arena_scratch(arena);
    const uint32_t *groups = group_triangles(scratch, dealer, &mesh, whole);
    for (uint32_t group = 0; group < grouping->count; group++) {
        GR_ARRAY(uint32_t) indices = {0};
        for (uint32_t i = 0; i < 3 * mesh.triangle_count; i++) {
            if (GR_MAX(groups[i / 3], grouping->homes[node]) == group) {
                gr_push(scratch, &indices, mesh.indices[i]);
            }
        }
        if (indices.count > 0) {
            gr_push(arena, &dealt,
                    (gr_dealt_mesh){gr_mesh_of_triangles(arena, &mesh, indices.items, indices.count / 3),
                                    group == grouping->homes[node] ? node : grouping->nodes[group]});
        }
    }
    gr_arena_destroy(scratch);
    return dealt;
}
