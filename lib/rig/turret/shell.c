// Each large piece above the tracks is tried as the turret's shell. What reaches below its foot is hull, and
// every other piece goes with what it stands on.
#include "rig/turret/stages.h"

#include "base/sets.h"

enum { MOST_SHELLS = 8 };

static const float LOWEST_FOOT = 0.6f; // of the tracks' height
static const float DROOP = 0.2f;       // of a shell's height: how far its fittings hang below it
static const float RAISED = 0.25f;     // the sine of a gun's elevation
static const float BULKY = 0.2f;       // of what is seen of the shell

typedef struct candidate {
    const gr_upperworks *works;
    const gr_barrel *barrel;
    gr_shell shell;
} candidate;

static bool is_barrel(const candidate *c, uint32_t piece) {
    return gr_is_its_barrel(&c->shell, c->barrel, piece);
}

// It is out along the barrel, clear of the shell.
static bool is_shield(const candidate *c, uint32_t piece) {
    gr_aabb box = c->works->view.boxes[piece];
    gr_aabb own = c->works->view.boxes[c->shell.piece];
    gr_vec3 root = gr_root_of_barrel(c->barrel);
    return c->shell.armed && !gr_aabb_overlaps(gr_aabb_grow(own, 2.0f * c->works->cell), box) &&
           gr_aabb_overlaps(box, gr_aabb_around(root, gr_splat(2.0f * c->works->cell)));
}

// The bore goes through it on its way to the shell, and it is smaller than that. It may rest on the deck too.
static bool is_mantlet(const candidate *c, uint32_t piece) {
    const gr_upperworks *works = c->works;
    gr_aabb box = works->view.boxes[piece];
    gr_aabb own = works->view.boxes[c->shell.piece];
    gr_vec3 root = gr_root_of_barrel(c->barrel);
    float depth = gr_dot(gr_sub(root, gr_aabb_center(box)), c->barrel->direction);
    float deepest = gr_dot(gr_sub(root, gr_aabb_center(own)), c->barrel->direction);
    gr_vec3 bore = gr_add_scaled(root, c->barrel->direction, -gr_min(gr_max(depth, 0.0f), deepest));
    return c->shell.armed && piece != works->hull && gr_aabb_contains(box, gr_aabb_between(bore, bore)) &&
           box.min.y > c->shell.foot - works->cell && gr_aabb_size(box).x < 1.2f * gr_aabb_size(own).x &&
           works->facts[piece].seen < works->facts[c->shell.piece].seen;
}

// A mantlet that stands out of the face is no part of the turret's footprint.
static bool juts(const candidate *c, uint32_t piece) {
    gr_vec3 middle = gr_aabb_center(c->works->view.boxes[piece]);
    return is_mantlet(c, piece) &&
           !gr_aabb_contains(c->works->view.boxes[c->shell.piece], gr_aabb_between(middle, middle));
}

static bool is_bulky(const candidate *c, uint32_t piece) {
    return !is_barrel(c, piece) && !is_shield(c, piece) && !juts(c, piece) &&
           (float)c->works->facts[piece].seen > BULKY * (float)c->works->facts[c->shell.piece].seen;
}

// A box with room round it, in shares of its level size, and with no top or bottom.
static gr_aabb plan_of(gr_aabb box, float room) {
    gr_vec3 size = gr_aabb_size(box);
    float margin = room * gr_max(size.x, size.z);
    return gr_pad_box(box, gr_v3(margin, 1e9f, margin));
}

// The artist kept the turret apart if its node, and those beneath that, hold nothing of the hull's. Returns
// those nodes, or NULL.
static bool *find_own_nodes(const candidate *c) {
    const gr_upperworks *works = c->works;
    const gr_model *model = works->model;
    bool *own = gr_new(works->arena, bool, model->node_count);
    for (uint32_t i = 0; i < model->node_count; i++) {
        int32_t parent = model->nodes[i].parent;
        own[i] = i == works->facts[c->shell.piece].node || (parent != GR_NONE && own[parent]);
    }
    gr_aabb box = works->view.boxes[c->shell.piece];
    bool named = works->facts[c->shell.piece].naming != GR_NAMED_NOTHING;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        const gr_piece_facts *facts = &works->facts[i];
        bool far = !named && !gr_aabb_overlaps(plan_of(box, 0.15f), works->view.boxes[i]) &&
                   facts->naming != GR_NAMED_GUN && !is_barrel(c, i);
        bool low =
            facts->seen > 0 && facts->foot < c->shell.foot - (named ? 1.0f : 0.5f) * gr_aabb_size(box).y;
        if (own[facts->node] && (i == works->hull || far || low)) {
            return NULL;
        }
    }
    return own;
}

// A collar, or the lower half of a turret that is in two.
static bool is_plinth(const gr_upperworks *works, const gr_shell *shell, uint32_t piece) {
    gr_aabb own = works->view.boxes[shell->piece];
    gr_aabb box = works->view.boxes[piece];
    return gr_aabb_contains(plan_of(own, 0.06f), box) && gr_aabb_size(box).x > 0.5f * gr_aabb_size(own).x &&
           gr_aabb_size(box).z > 0.4f * gr_aabb_size(own).z && box.max.y > own.min.y - 2.0f * works->cell &&
           works->facts[piece].foot > LOWEST_FOOT * works->size.y && piece != works->hull;
}

// A deck that was cut free is no part of a turret that was modelled apart from it. Nor is a plate that lies
// hidden in the hull and would swing out of it, whatever node the artist left it in.
static bool is_of_hull(const candidate *c, uint32_t piece) {
    const gr_piece_facts *facts = c->works->facts;
    uint32_t hull = facts[c->works->hull].surface;
    gr_aabb box = c->works->view.boxes[piece];
    if (facts[piece].surface == hull) {
        return facts[c->shell.piece].surface != hull;
    }
    const gr_piece *own = &c->works->pieces.items[piece];
    gr_vec3 middle = gr_aabb_center(c->works->view.boxes[c->shell.piece]);
    bool hidden =
        box.max.y < c->shell.foot + c->works->cell && box.min.y < c->shell.foot - 3.0f * c->works->cell;
    for (uint32_t i = 0; hidden && i < own->point_count; i++) {
        gr_vec3 offset = gr_sub(c->works->pieces.points[own->first_point + i], middle);
        if (gr_length2(gr_v2(offset.x, offset.z)) > 0.5f * c->works->size.x) {
            return true;
        }
    }
    return false;
}

// A shell may be in halves or in plates, each of which touches the deck more than it does the others. But
// only a turret's own pieces meet it well above the deck.
static void join_plates(const candidate *c, float height, gr_allegiance *sides) {
    const gr_upperworks *works = c->works;
    uint32_t *sets = gr_make_sets(works->arena, works->pieces.count);
    for (uint32_t i = 0; i < works->touches.count; i++) {
        const uint32_t *pair = works->touches.items[i].pieces;
        if (works->touches.items[i].top > height && sides[pair[0]] != GR_STAYS &&
            sides[pair[1]] != GR_STAYS && !is_barrel(c, pair[0]) && !is_barrel(c, pair[1])) {
            gr_join_sets(sets, pair[0], pair[1]);
        }
    }
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        sides[i] = gr_set_of(sets, i) == gr_set_of(sets, c->shell.piece) ? GR_TURNS : sides[i];
    }
}

// A drum under the barrel may reach down to the deck. A travel lock does too, but it is more firmly joined to
// that.
static bool *find_slung(const candidate *c) {
    const gr_upperworks *works = c->works;
    bool *slung = gr_new(works->arena, bool, works->pieces.count);
    for (uint32_t i = 2 * works->touches.count; i-- > 0;) { // so the firmest has the last word
        const uint32_t *pair = works->touches.items[i / 2].pieces;
        slung[pair[i % 2]] = is_barrel(c, pair[1 - i % 2]);
    }
    return slung;
}

static void gather(candidate *c) {
    const gr_upperworks *works = c->works;
    gr_shell *shell = &c->shell;
    gr_aabb box = works->view.boxes[shell->piece];
    const bool *own = find_own_nodes(c);
    shell->own_node = own != NULL;
    gr_allegiance *sides = gr_new(works->arena, gr_allegiance, works->pieces.count);
    float foot = shell->foot;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        const gr_piece_facts *facts = &works->facts[i];
        bool plinth = is_plinth(works, shell, i) && !(own && facts->node == works->facts[works->hull].node);
        if (i != shell->piece && !is_barrel(c, i) && is_of_hull(c, i)) {
            sides[i] = GR_STAYS;
        } else if (i == shell->piece || is_barrel(c, i) || is_mantlet(c, i) || (own && own[facts->node]) ||
                   plinth) {
            sides[i] = GR_TURNS;
            foot = plinth && facts->seen > 0 ? gr_min(foot, facts->waterline) : foot;
        }
    }
    const bool *slung = find_slung(c);
    float lowest = foot - DROOP * (box.max.y - foot) - works->cell;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        bool low = works->facts[i].foot < lowest || works->view.boxes[i].max.y < foot + 0.5f * works->cell;
        sides[i] = sides[i] == GR_UNDECIDED && ((low && !slung[i]) || i == works->hull) ? GR_STAYS : sides[i];
    }
    if (!own) {
        join_plates(c, gr_lerp(foot, box.max.y, 0.5f), sides);
    }
    gr_aabb nearby = box;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        nearby =
            sides[i] == GR_TURNS && is_bulky(c, i) ? gr_aabb_union(nearby, works->view.boxes[i]) : nearby;
    }
    nearby = plan_of(nearby, 0.15f);
    nearby.min.y = foot + works->cell;
    shell->pieces = gr_settle_allegiance(works, sides, nearby);
    shell->foot = foot;
}

// A turret may be modelled turned, so it is measured along its gun.
static void measure(candidate *c) {
    const gr_upperworks *works = c->works;
    gr_shell *shell = &c->shell;
    gr_vec3 aim = shell->armed ? c->barrel->direction : gr_v3(0.0f, 0.0f, 1.0f);
    shell->axes = gr_axes_along(gr_normalize(gr_v3(aim.x, 0.0f, aim.z)));
    shell->bulky = gr_new(works->arena, bool, works->pieces.count);
    shell->bulk = gr_aabb_empty();
    gr_aabb along = gr_aabb_empty();
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        shell->bulky[i] = i == shell->piece || (shell->pieces[i] && is_bulky(c, i));
        if (shell->bulky[i]) {
            shell->bulk = gr_aabb_union(shell->bulk, works->view.boxes[i]);
            along = gr_aabb_union(along, gr_box_along(&works->pieces, i, shell->axes));
        }
    }
    shell->bulk.min.y = along.min.y = shell->foot;
    shell->size = gr_aabb_size(along);
}

// The barrel may pass through a shield first, or lie in the open on a pedestal.
static bool holds_barrel(const gr_upperworks *works, const gr_barrel *barrel, uint32_t piece) {
    gr_vec3 middle = gr_add_scaled(barrel->muzzle, barrel->direction, -0.5f * barrel->whole_length);
    bool behind = gr_dot(gr_sub(gr_aabb_center(works->view.boxes[piece]), middle), barrel->direction) < 0.0f;
    for (uint32_t i = 0; behind && i < works->touches.count; i++) {
        const uint32_t *pair = works->touches.items[i].pieces;
        if ((pair[0] == piece && barrel->pieces[pair[1]]) || (pair[1] == piece && barrel->pieces[pair[0]])) {
            return true;
        }
    }
    return false;
}

// A raised launcher lies across its pedestal, on a cradle, with its breech far behind that.
static bool props_barrel(const gr_upperworks *works, const gr_barrel *barrel, uint32_t piece) {
    gr_aabb box = works->view.boxes[piece];
    gr_vec3 middle = gr_add_scaled(barrel->muzzle, barrel->direction, -0.5f * barrel->whole_length);
    return barrel->direction.y > RAISED &&
           gr_aabb_overlaps(box, gr_aabb_around(middle, gr_splat(2.0f * barrel->radius)));
}

static gr_shell try_shell(const gr_upperworks *works, const gr_barrel *barrel, uint32_t piece) {
    candidate c = {works, barrel, .shell = {.piece = piece, .foot = works->facts[piece].waterline}};
    if (barrel->pieces && barrel->evidence.score > GR_DOUBTFUL_GUN) {
        gr_vec3 root = gr_root_of_barrel(barrel);
        c.shell.armed =
            root.y > c.shell.foot &&
            (holds_barrel(works, barrel, piece) || props_barrel(works, barrel, piece) ||
             gr_aabb_overlaps(plan_of(works->view.boxes[piece], 0.45f), gr_aabb_between(root, root)));
    }
    gather(&c);
    measure(&c);
    gr_vec3 size = gr_aabb_size(c.shell.bulk);
    gr_aabb core = gr_aabb_around(gr_aabb_center(c.shell.bulk), gr_mul(size, gr_v3(0.15f, 0.5f, 0.35f)));
    core.min.y -= 0.5f * size.y;
    c.shell.bone = gr_find_bone(works, GR_NAMED_TURRET, core);
    c.shell.ring = gr_find_ring(works, &c.shell);
    gr_weigh_shell(works, barrel, &c.shell);
    return c.shell;
}

// The largest that has not been tried, or GR_NONE. What is near the gun counts for more.
static int32_t next_shell(const gr_upperworks *works, const gr_barrel *barrel, const bool *tried) {
    gr_vec3 root = gr_root_of_barrel(barrel);
    int32_t best = GR_NONE;
    uint32_t most = 0;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        const gr_piece_facts *facts = &works->facts[i];
        gr_vec3 size = gr_aabb_size(works->view.boxes[i]);
        bool near = facts->naming == GR_NAMED_TURRET ||
                    (barrel->pieces &&
                     gr_aabb_overlaps(works->view.boxes[i],
                                      gr_aabb_around(root, gr_v3(0.2f * works->size.x, barrel->radius,
                                                                 0.3f * works->size.z))));
        uint32_t claim = facts->seen * (near ? 8 : 1);
        if (!tried[i] && i != works->hull && claim > most && facts->waterline > LOWEST_FOOT * works->size.y &&
            gr_max(size.x, size.z) > GR_NARROWEST_SHELL * works->size.x &&
            !(barrel->pieces && barrel->pieces[i] && barrel->evidence.score > 0.0f)) {
            best = (int32_t)i;
            most = claim;
        }
    }
    return best;
}

gr_ranked_shells gr_rank_shells(const gr_upperworks *works, const gr_barrel *barrel) {
    bool *tried = gr_new(works->arena, bool, works->pieces.count);
    gr_ranked_shells shells = {0};
    for (int32_t piece = 0;
         shells.count < MOST_SHELLS && (piece = next_shell(works, barrel, tried)) != GR_NONE;) {
        tried[piece] = true;
        gr_push(works->arena, &shells, try_shell(works, barrel, (uint32_t)piece));
        for (uint32_t i = shells.count - 1; i > 0 && shells.items[i].rank > shells.items[i - 1].rank; i--) {
            GR_SWAP(gr_shell, shells.items[i], shells.items[i - 1]);
        }
    }
    return shells;
}
