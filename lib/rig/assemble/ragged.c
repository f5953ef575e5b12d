// What is peeled from a hull of one surface leaves ragged holes, which a cap (seal.c) would stand out of.
// Their edges are drawn out of sight, and the faces about them get backs.
#include "rig/assemble/share_out.h"

#include "geometry/mesh/mesh_edit.h"

static const float LANE = 0.6f;       // of a track's width, to each side
static const float INTO_BELT = 0.8f;  // of the way to its middle
static const float SAME_FACE = 0.4f;  // of a hubcap's radius; farther in are the backs of its spokes
static const float OUTER_EDGE = 0.5f; // of a hubcap's reach; nearer in, it was cut from its axle

typedef struct evening {
    const gr_lot *lots;
    const gr_cut_track *tracks;
    gr_vec3 *points;  // of each vertex, in rig space
    uint32_t *places; // likewise, as gr_number_positions gives them
    uint32_t *lot_of; // of each place: the wheel or the belt on whose edge it lies, plus one
} evening;

static float reach_of(const evening *e, gr_cut_edge side) {
    return gr_distance2(gr_to_side_view(e->points[side.from]), e->lots[side.lot].owner.axle);
}

// Returns, for each lot that is a hubcap, the mean radius (x) of its edge and its mean place across (y).
static gr_vec2 *claim_hubcap_edges(gr_arena *arena, evening *e, gr_cut_edges cut, uint32_t lot_count) {
    float *reaches = gr_new(arena, float, lot_count);
    for (uint32_t i = 0; i < cut.count; i++) {
        reaches[cut.items[i].lot] = gr_max(reaches[cut.items[i].lot], reach_of(e, cut.items[i]));
    }
    gr_vec2 *rims = gr_new(arena, gr_vec2, lot_count);
    uint32_t *counts = gr_new(arena, uint32_t, lot_count);
    for (uint32_t i = 0; i < cut.count; i++) {
        gr_cut_edge side = cut.items[i];
        if (e->lots[side.lot].owner.role == GR_PART_WHEEL &&
            reach_of(e, side) >= OUTER_EDGE * reaches[side.lot]) {
            gr_vec2 rim = gr_v2(reach_of(e, side), e->points[side.from].x);
            rims[side.lot] = gr_lerp2(rims[side.lot], rim, 1.0f / (float)++counts[side.lot]);
            e->lot_of[e->places[side.from]] = side.lot + 1;
        }
    }
    return rims;
}

// A face that leaves the lane is the hull's own, and keeps its shape.
static void claim_belt_edges(evening *e, const gr_mesh *mesh, gr_cut_edges cut) {
    for (uint32_t i = 0; i < cut.count; i++) {
        if (e->lots[cut.items[i].lot].owner.role == GR_PART_LINK) {
            e->lot_of[e->places[cut.items[i].from]] = cut.items[i].lot + 1;
        }
    }
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t *lot = &e->lot_of[e->places[mesh->indices[i]]];
        if (*lot > 0) {
            const gr_track *track = &e->tracks[e->lots[*lot - 1].owner.track].track;
            float next = e->points[mesh->indices[i % 3 == 2 ? i - 2 : i + 1]].x;
            *lot = fabsf(next - track->x) <= LANE * track->size.z ? *lot : 0;
        }
    }
}

static gr_vec3 onto_rim(gr_vec3 point, gr_vec2 axle, gr_vec2 rim) {
    gr_vec2 way = gr_normalize2(gr_sub2(gr_to_side_view(point), axle));
    bool level = fabsf(point.x - rim.y) <= SAME_FACE * rim.x;
    return gr_from_side_view(gr_add_scaled2(axle, way, rim.x), level ? rim.y : point.x);
}

static gr_vec3 into_belt(gr_vec3 point, gr_outline contour) {
    gr_vec2 from = gr_to_side_view(point);
    gr_vec2 nearest = contour.points[0];
    for (uint32_t i = 1; i < contour.count; i++) {
        nearest =
            gr_distance2(contour.points[i], from) < gr_distance2(nearest, from) ? contour.points[i] : nearest;
    }
    return gr_from_side_view(gr_lerp2(from, nearest, INTO_BELT), point.x);
}

void gr_even_cuts(gr_arena *arena, gr_mesh *mesh, gr_transform to_rig, const gr_lot *lots, uint32_t lot_count,
                  const gr_cut_track *tracks) {
    evening e = {lots, tracks, gr_new(arena, gr_vec3, mesh->vertex_count),
                 .places = gr_new(arena, uint32_t, mesh->vertex_count)};
    e.lot_of = gr_new(arena, uint32_t, gr_number_positions(mesh, e.places));
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        e.points[i] = gr_transform_point(to_rig, mesh->positions[i]);
    }
    gr_cut_edges cut = gr_find_cut_edges(arena, lots, lot_count, e.places);
    claim_belt_edges(&e, mesh, cut);
    const gr_vec2 *rims = claim_hubcap_edges(arena, &e, cut, lot_count);
    mesh->positions = gr_copy(arena, gr_vec3, mesh->positions, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (e.lot_of[e.places[i]] == 0) {
            continue;
        }
        uint32_t lot = e.lot_of[e.places[i]] - 1;
        gr_owner owner = lots[lot].owner;
        gr_vec3 to = owner.role == GR_PART_WHEEL ? onto_rim(e.points[i], owner.axle, rims[lot])
                                                 : into_belt(e.points[i], tracks[owner.track].contour);
        mesh->positions[i] = gr_transform_point(gr_transform_inverse(to_rig), to);
    }
}

gr_mesh gr_line_mesh(gr_arena *arena, const gr_mesh *mesh, gr_transform to_rig, const gr_aabb *rooms,
                     uint32_t room_count) {
    GR_ARRAY(uint32_t) reversed = {0};
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = &mesh->indices[3 * (size_t)t];
        gr_aabb box = gr_aabb_empty();
        for (int k = 0; k < 3; k++) {
            box = gr_aabb_add(box, gr_transform_point(to_rig, mesh->positions[corners[k]]));
        }
        bool near = room_count == 0;
        for (uint32_t i = 0; i < room_count; i++) {
            near |= gr_aabb_overlaps(rooms[i], box);
        }
        for (int k = 2; near && k >= 0; k--) {
            gr_push(arena, &reversed, corners[k]);
        }
    }
    gr_mesh layers[2] = {*mesh, gr_mesh_of_triangles(arena, mesh, reversed.items, reversed.count / 3)};
    for (uint32_t i = 0; mesh->normals && i < layers[1].vertex_count; i++) {
        layers[1].normals[i] = gr_neg(layers[1].normals[i]);
    }
    return gr_concatenate_meshes(arena, layers, reversed.count > 0 ? 2 : 1);
}
