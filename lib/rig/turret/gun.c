// What elevates with the barrel, and where its trunnions are.
#include "rig/turret/stages.h"

static const float WIDEST_MANTLET = 0.85f; // of the turret's width
static const float WIDEST_IN_HULL = 0.3f;  // of the vehicle's
static const float BROADEST_GUN = 0.6f;    // likewise
static const float LONGEST_MANTLET = 0.6f; // of the turret's length

typedef struct mount {
    const gr_upperworks *works;
    const gr_barrel *barrel;
    const gr_shell *shell;
    gr_mat3 axes;    // along the barrel
    gr_vec3 root;    // in those axes
    uint32_t holder; // the shell's piece, or the hull's
} mount;

// The barrel's line goes through it, and it is at the wall or ahead of that.
static bool is_mantlet(const mount *m, uint32_t piece) {
    const gr_upperworks *works = m->works;
    gr_vec3 room =
        m->shell->pieces ? gr_aabb_size(gr_box_along(&works->pieces, m->holder, m->axes)) : works->size;
    gr_vec3 most = m->shell->pieces ? gr_v3(WIDEST_MANTLET * gr_max(room.x, gr_aabb_size(m->shell->bulk).x),
                                            1.1f * gr_aabb_size(m->shell->bulk).y, LONGEST_MANTLET * room.z)
                                    : gr_splat(WIDEST_IN_HULL * room.x);
    gr_aabb box = gr_box_along(&works->pieces, piece, m->axes);
    gr_vec3 size = gr_aabb_size(box);
    gr_vec3 offset = gr_abs(gr_sub(gr_aabb_center(box), m->root));
    return size.x < most.x && size.y < most.y && m->root.z - box.min.z < most.z && offset.x < 0.3f * size.x &&
           offset.y < 0.3f * size.y && box.max.z > m->root.z - 0.5f * most.z && works->facts[piece].seen > 0;
}

// A rail, a recoil cylinder or a jacket reaches far out along the barrel.
static bool runs_beside(const mount *m, uint32_t piece) {
    gr_aabb box = gr_box_along(&m->works->pieces, piece, m->axes);
    float room = 2.0f * m->barrel->radius + 2.0f * m->works->cell;
    gr_aabb front_half = gr_aabb_around(gr_add(m->root, gr_v3(0.0f, 0.0f, 0.8f * m->barrel->length)),
                                        gr_v3(room, room, 0.3f * m->barrel->length));
    return m->shell->pieces && gr_aabb_overlaps(front_half, box);
}

// Such a piece may be the breech, a hatch, or a collar on the line of a raised barrel: what it touches will
// tell.
static bool is_behind_wall(const mount *m, uint32_t piece) {
    float depth = m->shell->pieces ? 0.15f * gr_aabb_size(m->shell->bulk).z : FLT_MAX;
    gr_aabb box = gr_box_along(&m->works->pieces, piece, m->axes);
    bool low = m->works->view.boxes[piece].max.y < gr_root_of_barrel(m->barrel).y;
    return (low ? gr_aabb_center(box).z : box.max.z) < m->root.z - depth;
}

static bool is_behind_root(const mount *m, uint32_t piece) {
    return gr_aabb_center(gr_box_along(&m->works->pieces, piece, m->axes)).z < m->root.z;
}

// It is clear of the shell's face, so however wide it is, it is no wall.
static bool is_out_on_barrel(const mount *m, uint32_t piece) {
    const gr_pieces *pieces = &m->works->pieces;
    return m->shell->pieces && gr_box_along(pieces, piece, m->axes).min.z >
                                   gr_box_along(pieces, m->holder, m->axes).max.z + 2.0f * m->works->cell;
}

// An artist who gave the gun a node of its own has said what belongs to it. Returns those nodes, or NULL.
static bool *find_own_nodes(const mount *m) {
    const gr_upperworks *works = m->works;
    const gr_model *model = works->model;
    uint32_t node = works->facts[m->barrel->tube].node;
    bool *own = gr_new(works->arena, bool, model->node_count);
    for (uint32_t i = 0; i < model->node_count; i++) {
        own[i] = i == node || (model->nodes[i].parent != GR_NONE && own[model->nodes[i].parent]);
    }
    float reach = 0.35f * works->size.x;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        gr_vec3 offset =
            gr_sub(gr_mat3_apply(gr_mat3_transpose(m->axes), gr_aabb_center(works->view.boxes[i])), m->root);
        bool far = fabsf(offset.x) > reach || fabsf(offset.y) > 0.5f * reach || offset.z < -reach;
        if (own[works->facts[i].node] &&
            (i == m->holder || i == works->hull || (far && works->facts[i].naming != GR_NAMED_GUN))) {
            return NULL;
        }
    }
    return own;
}

// A magazine under the barrel may brush the deck, but that will not hold it once the turret turns.
static bool only_brushes(const mount *m, uint32_t piece, uint32_t other) {
    return m->shell->pieces[piece] && !m->shell->pieces[other] && is_out_on_barrel(m, piece);
}

static gr_upperworks without_brushes(const mount *m) {
    gr_upperworks rest = *m->works;
    rest.touches.items = NULL;
    rest.touches.count = rest.touches.capacity = 0;
    for (uint32_t i = 0; i < m->works->touches.count; i++) {
        gr_piece_touch touch = m->works->touches.items[i];
        if (!only_brushes(m, touch.pieces[0], touch.pieces[1]) &&
            !only_brushes(m, touch.pieces[1], touch.pieces[0])) {
            gr_push(rest.arena, &rest.touches, touch);
        }
    }
    return rest;
}

static bool *gather(const mount *m, const bool *own) {
    const gr_upperworks *works = m->works;
    gr_allegiance *sides = gr_new(works->arena, gr_allegiance, works->pieces.count);
    gr_aabb near = gr_aabb_around(gr_root_of_barrel(m->barrel), gr_splat(0.3f * works->size.x));
    bool told = own && works->facts[m->barrel->tube].naming == GR_NAMED_GUN;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        const gr_piece_facts *facts = &works->facts[i];
        bool broad = gr_aabb_size(gr_box_along(&works->pieces, i, m->axes)).x > BROADEST_GUN * works->size.x;
        // A roof that was cut from the shell is on the line of a sunken barrel.
        bool wall = facts->surface == works->facts[m->holder].surface && !m->barrel->pieces[i] &&
                    is_behind_root(m, i);
        bool stays =
            broad || wall || i == m->holder || i == works->hull || (m->shell->pieces && !m->shell->pieces[i]);
        bool holders = told && facts->node == works->facts[m->holder].node;
        if (!stays && (m->barrel->pieces[i] || (own && own[facts->node] && !is_behind_wall(m, i)) ||
                       runs_beside(m, i) ||
                       (!holders && gr_aabb_overlaps(near, works->view.boxes[i]) && !is_behind_wall(m, i) &&
                        is_mantlet(m, i)))) {
            sides[i] = GR_TURNS;
        } else if (stays || holders ||
                   (gr_aabb_size(works->view.boxes[i]).x > WIDEST_IN_HULL * works->size.x &&
                    !is_out_on_barrel(m, i))) {
            sides[i] = GR_STAYS;
        }
    }
    gr_vec3 root = gr_root_of_barrel(m->barrel);
    gr_aabb along = gr_aabb_between(gr_min3(root, m->barrel->muzzle), gr_max3(root, m->barrel->muzzle));
    gr_upperworks mounted = m->shell->pieces ? without_brushes(m) : *works;
    bool *turns = gr_settle_allegiance(&mounted, sides, gr_aabb_grow(along, 2.0f * m->barrel->radius));
    for (uint32_t i = 0; m->shell->pieces && i < works->pieces.count; i++) {
        turns[i] &= m->shell->pieces[i] && i != m->holder;
    }
    return turns;
}

// Across the barrel's line, which is its own unless there are several barrels.
static gr_vec2 middle_of_barrels(const mount *m) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < m->works->pieces.count; i++) {
        box = m->barrel->pieces[i] ? gr_aabb_union(box, gr_box_along(&m->works->pieces, i, m->axes)) : box;
    }
    gr_vec3 middle = gr_aabb_center(box);
    return gr_v2(fabsf(middle.x - m->root.x) > m->barrel->radius ? middle.x : m->root.x,
                 fabsf(middle.y - m->root.y) > 2.0f * m->barrel->radius ? middle.y : m->root.y);
}

// On the barrel's line: at the origin of its bone or node if the artist put that there, else where the gun is
// mounted.
static gr_vec3 find_trunnions(const mount *m, const bool *pieces, bool own_node) {
    const gr_upperworks *works = m->works;
    gr_mat3 into = gr_mat3_transpose(m->axes);
    if (m->barrel->bone != GR_NONE) {
        return gr_origin_of_node(works, (uint32_t)m->barrel->bone);
    }
    gr_bearing bearing = gr_find_bearing(works, pieces, m->shell->pieces);
    float sum = 0.0f;
    float count = 0.0f;
    gr_aabb mouth = gr_aabb_empty();
    float length = m->shell->pieces ? gr_aabb_size(m->shell->bulk).z : 0.4f * works->size.z;
    for (uint32_t i = 0; i < bearing.count; i++) {
        float along = gr_dot(bearing.items[i], m->barrel->direction) - m->root.z;
        if (along < 0.1f * length && along > -0.6f * length) {
            sum += along;
            mouth = gr_aabb_add(mouth, bearing.items[i]);
            count += 1.0f;
        }
    }
    // One that comes out of no wall lies on its mounting, wherever along it that is.
    for (uint32_t i = count > 0.0f ? bearing.count : 0; i < bearing.count; i++) {
        sum += gr_dot(bearing.items[i], m->barrel->direction) - m->root.z;
    }
    count = count > 0.0f ? count : (float)bearing.count;
    gr_vec2 middle = middle_of_barrels(m);
    gr_vec3 place = gr_v3(middle.x, middle.y, m->root.z + (count > 0.0f ? sum / count : -m->barrel->radius));
    const gr_model *model = works->model;
    float slack = gr_max(m->barrel->radius, works->cell);
    float deepest = gr_clamp(gr_aabb_size(mouth).y, 2.0f * slack,
                             0.2f * length + 2.0f * slack); // or it would slide up the wall
    for (int32_t node = (int32_t)works->facts[m->barrel->tube].node;
         own_node && node > 0 && (uint32_t)node != works->facts[m->holder].node;
         node = model->nodes[node].parent) {
        gr_vec3 origin = gr_mat3_apply(into, gr_origin_of_node(works, (uint32_t)node));
        if (fabsf(origin.y - place.y) < slack && fabsf(origin.x - place.x) < 3.0f * slack &&
            origin.z < place.z + 0.08f * length && origin.z > place.z - deepest) {
            return gr_mat3_apply(m->axes, gr_v3(place.x, origin.y, origin.z));
        }
    }
    return gr_mat3_apply(m->axes, place);
}

gr_mounting gr_mount_gun(const gr_upperworks *works, const gr_barrel *barrel, const gr_shell *shell) {
    mount m = {works, barrel, shell, gr_axes_along(barrel->direction),
               .holder = shell->pieces ? shell->piece : works->hull};
    m.root = gr_mat3_apply(gr_mat3_transpose(m.axes), gr_root_of_barrel(barrel));
    const bool *own = find_own_nodes(&m);
    gr_mounting mounting = {gather(&m, own), .axis = gr_neg(m.axes.x)};
    mounting.trunnions = find_trunnions(&m, mounting.pieces, own != NULL);
    return mounting;
}
