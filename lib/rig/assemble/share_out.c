#include "rig/assemble/share_out.h"

#include "base/polygon.h"
#include "geometry/mesh/mesh_edit.h"

static const float BURIED = 0.02f; // of a track's height

static void claim_pieces(gr_arena *arena, gr_shares *shares, gr_piece_list list, gr_owner owner) {
    const gr_pieces *pieces = shares->layout->view->pieces;
    uint32_t index = shares->owners.count;
    gr_push(arena, &shares->owners, owner);
    for (uint32_t i = 0; i < list.count; i++) {
        const gr_piece *piece = &pieces->items[list.items[i]];
        shares->owners.items[index].freed |= piece->mark == GR_MARK_FREED;
        for (uint32_t t = piece->first_triangle; t < piece->first_triangle + piece->triangle_count; t++) {
            gr_claim *claim = &shares->claims[pieces->triangles[t].source];
            if (claim->owner == 0 ||
                (owner.role == GR_PART_WHEEL && shares->owners.items[claim->owner].role == GR_PART_LINK)) {
                claim->owner = index;
            } else if (owner.role != GR_PART_LINK && shares->owners.items[claim->owner].role == owner.role) {
                claim->other = index;
            }
        }
    }
}

gr_shares gr_share_out(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                       const gr_rig_layout *layout) {
    gr_vec3 origin = gr_add(gr_mat3_apply(layout->view->axes, layout->origin), soup->center);
    gr_shares shares = {.model = model,
                        .soup = soup,
                        .layout = layout,
                        .frame = gr_transform_at(origin, gr_quat_from_mat3(layout->axes)),
                        .claims = gr_new(arena, gr_claim, soup->triangle_count)};
    gr_push(arena, &shares.owners, (gr_owner){GR_PART_BODY, GR_NONE, .wheel = GR_NONE});
    for (int32_t i = 0; i < (int32_t)layout->track_count; i++) {
        claim_pieces(
            arena, &shares, layout->tracks[i].loop->pieces,
            (gr_owner){GR_PART_LINK, i, GR_NONE, .freed = layout->hypothesis->parting == GR_PARTED_BY_LANE});
    }
    for (int32_t i = 0; i < (int32_t)layout->track_count; i++) {
        for (int32_t k = 0; k < (int32_t)layout->tracks[i].wheels.count; k++) {
            const gr_laid_wheel *wheel = &layout->tracks[i].wheels.items[k];
            claim_pieces(arena, &shares, wheel->pieces,
                         (gr_owner){GR_PART_WHEEL, i, k, .x = gr_aabb_center(layout->tracks[i].box).x,
                                    .axle = gr_to_side_view(wheel->wheel.center),
                                    .whole_half = wheel->whole_half});
            claim_pieces(arena, &shares, wheel->arm, (gr_owner){GR_PART_ARM, i, .wheel = k});
        }
    }
    for (int32_t i = 0; i < (int32_t)layout->tyres.count; i++) {
        const gr_laid_tyre *tyre = &layout->tyres.items[i];
        claim_pieces(arena, &shares, tyre->pieces,
                     (gr_owner){GR_PART_TYRE, GR_NONE, i, .x = tyre->tyre.center.x});
    }
    return shares;
}

// Where a box and its drums overlap, each has faces that cross the inside of the track.
static bool is_buried(const gr_loop *loop, uint32_t triangle) {
    gr_vec3 at[3];
    gr_view_triangle(loop->view, triangle, at);
    gr_vec3 area = gr_triangle_area(at);
    return fabsf(area.x) < 0.5f * gr_length(area) &&
           gr_profile_depth(&loop->profile, gr_to_side_view(gr_triangle_middle(at))) >
               BURIED * gr_aabb_size(loop->box).y;
}

gr_cut_geometry gr_track_geometry(gr_arena *arena, const gr_shares *shares, uint32_t track) {
    const gr_lod *level = &shares->model->lods[0];
    gr_cut_surface *surfaces = gr_new(arena, gr_cut_surface, level->part_count);
    for (uint32_t i = 0; i < level->part_count; i++) {
        surfaces[i].mesh = &shares->model->meshes[level->parts[i].mesh];
        surfaces[i].rotation =
            gr_quat_mul(gr_quat_inverse(shares->frame.rotation), level->parts[i].transform.rotation);
    }
    const gr_side_view *view = shares->layout->view;
    const gr_loop *loop = shares->layout->tracks[track].loop;
    gr_piece_list list = loop->pieces;
    gr_aabb first = view->boxes[list.items[0]];
    GR_ARRAY(gr_cut_triangle) triangles = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        const gr_piece *piece = &view->pieces->items[list.items[i]];
        gr_reserve(arena, &triangles, triangles.count + piece->triangle_count);
        for (uint32_t t = piece->first_triangle; t < piece->first_triangle + piece->triangle_count; t++) {
            uint32_t source = view->pieces->triangles[t].source;
            gr_owner owner = shares->owners.items[shares->claims[source].owner];
            if (owner.track != (int32_t)track || (loop->has_drums && is_buried(loop, t))) {
                continue;
            }
            const gr_soup_triangle *from = &shares->soup->triangles[source];
            gr_cut_triangle triangle = {.surface = from->part, .triangle = from->index, .piece = i};
            gr_view_triangle(view, t, triangle.corners);
            for (int k = 0; k < 3; k++) {
                // A drum that turns is wider than the belt round it.
                triangle.corners[k].x = owner.role == GR_PART_WHEEL
                                            ? gr_clamp(triangle.corners[k].x, first.min.x, first.max.x)
                                            : triangle.corners[k].x;
                triangle.corners[k] = gr_in_rig(shares->layout, triangle.corners[k]);
            }
            gr_push(arena, &triangles, triangle);
        }
    }
    return (gr_cut_geometry){surfaces, triangles.items, level->part_count, triangles.count};
}

typedef struct assembly {
    gr_arena *arena;
    const gr_shares *shares;
    const gr_cut_track *cuts;
    GR_ARRAY(gr_mesh) meshes;
    GR_ARRAY(gr_part) parts;
    uint32_t *kept_meshes; // for each source mesh, its new index plus one
    uint32_t *link_nodes;  // for each track
} assembly;

static void add_part(assembly *a, const gr_part *source, uint32_t mesh, uint32_t owner_index) {
    gr_owner owner = a->shares->owners.items[owner_index];
    bool of_wheel = owner.role == GR_PART_WHEEL || owner.role == GR_PART_ARM;
    int32_t wheel = of_wheel ? (int32_t)a->cuts[owner.track].wheel_places[owner.wheel] : owner.wheel;
    gr_push(a->arena, &a->parts,
            (gr_part){.mesh = mesh,
                      .node = source->node,
                      .transform = source->transform,
                      .role = owner.role,
                      .track = owner.track,
                      .wheel = wheel});
}

static uint32_t add_mesh(assembly *a, gr_mesh mesh) {
    gr_push(a->arena, &a->meshes, mesh);
    return a->meshes.count - 1;
}

// A wheel that runs through two tracks is cut half way between them.
static void add_halves(assembly *a, const gr_part *source, const gr_mesh *mesh, gr_claim claim) {
    float left = a->shares->owners.items[claim.owner].x;
    float right = a->shares->owners.items[claim.other].x;
    gr_transform to_mesh = gr_transform_relative(source->transform, a->shares->frame);
    gr_vec3 normal = gr_rotate(to_mesh.rotation, gr_v3(1.0f, 0.0f, 0.0f));
    float offset = gr_dot(normal, to_mesh.position) + 0.5f * (left + right);
    const gr_mesh halves[2] = {gr_mesh_behind(a->arena, mesh, (gr_plane){normal, offset}),
                               gr_mesh_behind(a->arena, mesh, (gr_plane){gr_neg(normal), -offset})};
    for (int i = 0; i < 2; i++) {
        if (halves[i].triangle_count > 0) {
            add_part(a, source, add_mesh(a, halves[i]), i == 0 ? claim.owner : claim.other);
        }
    }
}

static gr_mesh complete_wheel(const assembly *a, const gr_part *source, const gr_mesh *mesh, gr_owner owner) {
    gr_transform to_mesh = gr_transform_relative(source->transform, a->shares->frame);
    return gr_mesh_doubled(a->arena, mesh,
                           gr_rotate(to_mesh.rotation, gr_neg(gr_from_side_view(owner.whole_half, 0.0f))),
                           gr_transform_point(to_mesh, gr_from_side_view(owner.axle, 0.0f)),
                           gr_rotate(to_mesh.rotation, gr_v3(1.0f, 0.0f, 0.0f)));
}

static void add_panels(assembly *a, uint32_t track) {
    gr_part like = {.node = a->link_nodes[track], .transform = gr_transform_identity()};
    for (uint32_t i = 0; i < a->cuts[track].panel_mesh_count; i++) {
        gr_mesh mesh = gr_copy_mesh(a->arena, &a->cuts[track].panel_meshes[i]);
        gr_move_mesh(&mesh, a->shares->frame);
        add_part(a, &like, add_mesh(a, mesh), 0);
    }
}

static gr_mesh line_near_tracks(const assembly *a, const gr_part *source, const gr_mesh *mesh) {
    const gr_rig_layout *layout = a->shares->layout;
    gr_aabb *rooms = gr_new(a->arena, gr_aabb, layout->track_count);
    for (uint32_t i = 0; i < layout->track_count; i++) {
        rooms[i] = layout->tracks[i].box;
    }
    return gr_line_mesh(a->arena, mesh, gr_transform_relative(a->shares->frame, source->transform), rooms,
                        layout->track_count);
}

static void add_lot(assembly *a, const gr_part *source, const gr_mesh *mesh, const gr_lot *share) {
    gr_owner owner = share->owner;
    uint32_t count = share->indices.count / 3;
    bool partial = gr_length2(owner.whole_half) > 0.0f;
    if (owner.role == GR_PART_LINK) {
        a->link_nodes[owner.track] = source->node;
    } else if (share->whole && !share->claim.other && !partial) {
        // A mesh that stays whole stays shared among its instances.
        if (!a->kept_meshes[source->mesh]) {
            a->kept_meshes[source->mesh] = add_mesh(a, *mesh) + 1;
        }
        add_part(a, source, a->kept_meshes[source->mesh] - 1, share->claim.owner);
    } else {
        gr_mesh piece = gr_mesh_of_triangles(a->arena, mesh, share->indices.items, count);
        piece = partial ? complete_wheel(a, source, &piece, owner) : piece;
        piece = a->shares->layout->hypothesis->peeled ? line_near_tracks(a, source, &piece) : piece;
        if (share->claim.other) {
            add_halves(a, source, &piece, share->claim);
        } else if (piece.triangle_count > 0) {
            add_part(a, source, add_mesh(a, piece), share->claim.owner);
        }
    }
}

// Splits the part whose triangles start at `first` in the soup. Returns where the next one's start.
static uint32_t split_part(assembly *a, uint32_t first) {
    const gr_soup *soup = a->shares->soup;
    const gr_part *source = &a->shares->model->lods[0].parts[soup->triangles[first].part];
    const uint32_t *indices = a->shares->model->meshes[source->mesh].indices;
    gr_arena *scratch = gr_arena_scratch(a->arena);
    GR_ARRAY(gr_lot) lots = {0};
    bool has_cuts = false;
    uint32_t at = 0;
    uint32_t t = first;
    for (; t < soup->triangle_count && soup->triangles[t].part == soup->triangles[first].part; t++) {
        gr_claim claim = a->shares->claims[t];
        if (at == lots.count || memcmp(&lots.items[at].claim, &claim, sizeof claim) != 0) {
            for (at = 0; at < lots.count && memcmp(&lots.items[at].claim, &claim, sizeof claim) != 0;) {
                at++;
            }
        }
        if (at == lots.count) {
            gr_push(scratch, &lots, (gr_lot){claim, .owner = a->shares->owners.items[claim.owner]});
            has_cuts |= lots.items[at].owner.freed;
        }
        for (uint32_t k = 0; k < 3; k++) {
            gr_push(scratch, &lots.items[at].indices, indices[3 * soup->triangles[t].index + k]);
        }
    }
    gr_mesh mesh = a->shares->model->meshes[source->mesh];
    const gr_hypothesis *hypothesis = a->shares->layout->hypothesis;
    lots.items[0].whole = lots.items[0].indices.count == 3 * mesh.triangle_count;
    if (has_cuts && !hypothesis->peeled) {
        gr_seal_cuts(scratch, &mesh, lots.items, lots.count);
    } else if (lots.count > 1 && hypothesis->hubcaps) {
        gr_even_cuts(scratch, &mesh, gr_transform_relative(a->shares->frame, source->transform), lots.items,
                     lots.count, a->cuts);
    }
    for (uint32_t i = 0; i < lots.count; i++) {
        add_lot(a, source, &mesh, &lots.items[i]);
    }
    gr_arena_destroy(scratch);
    return t;
}

void gr_make_parts(gr_arena *arena, const gr_shares *shares, const gr_cut_track *cuts, gr_model *model) {
    assembly a = {.arena = arena,
                  .shares = shares,
                  .cuts = cuts,
                  .kept_meshes = gr_new(arena, uint32_t, model->mesh_count),
                  .link_nodes = gr_new(arena, uint32_t, shares->layout->track_count)};
    for (uint32_t first = 0; first < shares->soup->triangle_count;) {
        first = split_part(&a, first);
    }
    for (uint32_t i = 0; i < shares->layout->track_count; i++) {
        add_panels(&a, i);
        for (uint32_t k = 0; k < cuts[i].link_mesh_count; k++) {
            gr_mesh link = cuts[i].link_meshes[k];
            uint32_t mesh = add_mesh(&a, shares->layout->hypothesis->peeled
                                             ? gr_line_mesh(arena, &link, gr_transform_identity(), NULL, 0)
                                             : link);
            gr_push(arena, &a.parts,
                    (gr_part){.mesh = mesh,
                              .node = a.link_nodes[i],
                              .transform = gr_transform_identity(),
                              .role = GR_PART_LINK,
                              .track = (int32_t)i,
                              .wheel = GR_NONE});
        }
    }
    model->meshes = a.meshes.items;
    model->mesh_count = a.meshes.count;
    model->lods = gr_copy(arena, gr_lod, model->lods, 1);
    model->lods[0].parts = a.parts.items;
    model->lods[0].part_count = a.parts.count;
}
