// Each large piece above the tracks is tried as the turret's shell. What reaches below its foot is hull, and
// every other piece goes with what it stands on. One table then scores the result.
#include "rig/turret/stages.h"

#include "base/sets.h"

enum { MOST_SHELLS = 8, PROBES = 400, DECK_PROBES = 16 };

static const float LOWEST_FOOT = 0.6f;      // of the tracks' height
static const float NARROWEST_SHELL = 0.12f; // of the running gear's width
static const float DROOP = 0.2f;            // of a shell's height: how far its fittings hang below it
static const float BULKY = 0.2f;            // of what is seen of the shell
static const float FAR_AHEAD = 3.0f;        // the rank that a piece loses by being far ahead of the ring

typedef struct candidate {
    const gr_upperworks *works;
    const gr_barrel *barrel;
    gr_shell shell;
    bool own_node;
    float length;
    const float *heights; // of what stays
} candidate;

static bool is_barrel(const candidate *c, uint32_t piece) {
    return c->shell.armed && c->barrel->pieces[piece];
}

// It is out along the barrel, clear of the shell.
static bool is_shield(const candidate *c, uint32_t piece) {
    gr_aabb box = c->works->view.boxes[piece];
    gr_aabb own = c->works->view.boxes[c->shell.piece];
    gr_vec3 root = gr_root_of_barrel(c->barrel);
    return c->shell.armed && !gr_aabb_overlaps(gr_aabb_grow(own, 2.0f * c->works->cell), box) &&
           gr_aabb_overlaps(box, gr_aabb_around(root, gr_splat(2.0f * c->works->cell)));
}

static bool is_bulky(const candidate *c, uint32_t piece) {
    return !is_barrel(c, piece) && !is_shield(c, piece) &&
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

static void gather(candidate *c) {
    const gr_upperworks *works = c->works;
    gr_shell *shell = &c->shell;
    gr_aabb box = works->view.boxes[shell->piece];
    const bool *own = find_own_nodes(c);
    c->own_node = own != NULL;
    gr_allegiance *sides = gr_new(works->arena, gr_allegiance, works->pieces.count);
    float foot = shell->foot;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        const gr_piece_facts *facts = &works->facts[i];
        bool plinth = is_plinth(works, shell, i) && !(own && facts->node == works->facts[works->hull].node);
        if (i != shell->piece && !is_barrel(c, i) && is_of_hull(c, i)) {
            sides[i] = GR_STAYS;
        } else if (i == shell->piece || is_barrel(c, i) || (own && own[facts->node]) || plinth) {
            sides[i] = GR_TURNS;
            foot = plinth && facts->seen > 0 ? gr_min(foot, facts->waterline) : foot;
        }
    }
    float lowest = foot - DROOP * (box.max.y - foot) - works->cell;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        bool low = works->facts[i].foot < lowest || works->view.boxes[i].max.y < foot + 0.5f * works->cell;
        sides[i] = sides[i] == GR_UNDECIDED && (low || i == works->hull) ? GR_STAYS : sides[i];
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
    shell->bulk = box;
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        if (shell->pieces[i] && is_bulky(c, i)) {
            shell->bulk = gr_aabb_union(shell->bulk, works->view.boxes[i]);
        }
    }
    shell->bulk.min.y = foot;
}

static float always(const candidate *c) { return c ? 1.0f : 0.0f; }
static float is_armed(const candidate *c) {
    return c->shell.armed ? gr_fade(c->barrel->evidence.score, GR_DOUBTFUL_GUN, 2.0f) : 0.0f;
}
// The name is no evidence for a part of what has it, such as a hatch.
static float is_named(const candidate *c) {
    const gr_piece_facts *facts = c->works->facts;
    float seen[2] = {FLT_MIN, 0.0f};
    for (uint32_t i = 0; i < c->works->pieces.count; i++) {
        seen[c->shell.pieces[i]] += facts[i].naming == GR_NAMED_TURRET ? (float)facts[i].seen : 0.0f;
    }
    return facts[c->shell.piece].naming == GR_NAMED_TURRET
               ? gr_fade(seen[1] / (seen[0] + seen[1]), 0.2f, 0.6f)
               : 0.0f;
}
static float is_named_gun(const candidate *c) {
    return c->works->facts[c->shell.piece].naming == GR_NAMED_GUN ? 1.0f : 0.0f;
}
static float has_bone(const candidate *c) { return c->shell.bone != GR_NONE ? 1.0f - is_named(c) : 0.0f; }
static float has_own_node(const candidate *c) { return c->own_node; }
static float has_ring(const candidate *c) { return c->shell.ring.round; }
static float is_welded(const candidate *c) {
    return c->works->pieces.items[c->shell.piece].mark == GR_MARK_FREED ? 1.0f : 0.0f;
}

static float spans_gun(const candidate *c) {
    float height = gr_root_of_barrel(c->barrel).y;
    gr_aabb box = c->works->view.boxes[c->shell.piece];
    return height > box.min.y && height < box.max.y ? is_armed(c) : 0.0f;
}

static float is_cut_deck(const candidate *c) { return is_welded(c) * (is_armed(c) - spans_gun(c)); }

static float misses_gun(const candidate *c) {
    return c->shell.armed ? 0.0f : gr_fade(c->barrel->evidence.score, 0.0f, 3.0f);
}

// A mantlet gathers the same turret as its shell does.
static float is_fitting(const candidate *c) {
    uint32_t most = 1;
    for (uint32_t i = 0; i < c->works->pieces.count; i++) {
        bool beside =
            c->works->facts[i].waterline < c->works->facts[c->shell.piece].waterline + c->works->cell;
        most =
            c->shell.pieces[i] && beside && !is_barrel(c, i) ? GR_MAX(most, c->works->facts[i].seen) : most;
    }
    return gr_fade((float)c->works->facts[c->shell.piece].seen / (float)most, 0.9f, 0.5f);
}

// Twin pods hang on something between them.
static float is_one_of_a_pair(const candidate *c) { return gr_has_twin_across(c->works, c->shell.piece); }

static float is_small(const candidate *c) {
    gr_vec3 size = gr_aabb_size(c->shell.bulk);
    return gr_fade(gr_min(size.x, size.z) / c->works->size.x, 0.35f, NARROWEST_SHELL);
}

static float is_flat(const candidate *c) {
    gr_vec3 size = gr_aabb_size(c->shell.bulk);
    return gr_fade(size.y / gr_max(size.x, size.z), 0.16f, 0.06f);
}

// At its foot, where no mantlet or bustle adds to it.
static float length_of(const candidate *c) {
    float low = gr_lerp(c->shell.foot, c->shell.bulk.max.y, 0.25f) + c->works->cell;
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < c->works->pieces.count; i++) {
        gr_voxel_list cells = c->works->facts[i].cells;
        for (uint32_t k = 0; c->shell.pieces[i] && is_bulky(c, i) && k < cells.count; k++) {
            gr_vec3 point = gr_voxel_center(&c->works->voxels, cells.items[k]);
            box = point.y < low ? gr_aabb_add(box, point) : box;
        }
    }
    return gr_clamp(gr_aabb_size(box).z, 0.85f * gr_aabb_size(c->shell.bulk).z,
                    gr_aabb_size(c->shell.bulk).z);
}

// A toy's turret may be, but then it is about as wide.
static float is_long(const candidate *c) {
    float hull = gr_max(c->works->size.z, gr_aabb_size(c->works->view.boxes[c->works->hull]).z);
    return gr_fade(c->length / hull, 0.62f, 0.95f) *
           gr_fade(c->length / gr_aabb_size(c->shell.bulk).x, 0.7f, 1.7f);
}

// A pedestal may have any shape.
static float is_oblong(const candidate *c) {
    return c->shell.ring.round ? 0.0f
                               : gr_fade(c->length / gr_aabb_size(c->shell.bulk).x, 1.6f, 2.1f) *
                                     (1.0f - is_small(c) * is_named(c));
}

static float is_dome(const candidate *c) {
    gr_vec3 size = gr_aabb_size(c->shell.bulk);
    return has_ring(c) * (1.0f - is_fitting(c)) * gr_fade(fabsf(size.z / size.x - 1.0f), 0.15f, 0.05f) *
           gr_fade(size.y / size.x, 0.3f, 0.45f) * gr_fade(size.x / c->works->size.x, 0.35f, 0.5f);
}

// The walls of a casemate come down to the deck all round.
static float overhangs(const candidate *c) {
    const gr_upperworks *works = c->works;
    gr_voxel_list cells = works->facts[c->shell.piece].cells;
    float rear =
        gr_lerp(works->view.boxes[c->shell.piece].min.z, works->view.boxes[c->shell.piece].max.z, 0.85f);
    float gap = FLT_MAX;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < cells.count; i++) {
        gr_vec3 point = gr_voxel_center(&works->voxels, cells.items[i]);
        float above = point.y - gr_height_at(works, c->heights, point);
        gap = point.z > rear ? gr_min(gap, above) : gap;
        least = gr_min(least, above);
    }
    return gap < FLT_MAX && least < 3.0f * works->cell
               ? is_armed(c) * (1.0f - is_fitting(c)) * gr_fade(gap / works->cell, 0.5f, 2.0f)
               : 0.0f;
}

static float is_wide(const candidate *c) {
    return gr_fade(gr_aabb_size(c->shell.bulk).x / c->works->size.x, 0.8f, 1.0f);
}
static float is_aside(const candidate *c) {
    return gr_fade(fabsf(c->shell.ring.center.x) / c->works->size.x, 0.1f, 0.3f);
}

// A turret meets the hull underneath. A mantlet or a cab meets its neighbour with its side.
static float leans_on_hull(const candidate *c) {
    gr_bearing bearing = gr_find_bearing(c->works, c->shell.pieces, NULL);
    float middle = gr_lerp(c->shell.foot, c->shell.bulk.max.y, 0.45f) + c->works->cell;
    float high = 0.0f;
    for (uint32_t i = 0; i < bearing.count; i++) {
        high += bearing.items[i].y > middle ? 1.0f / (float)bearing.count : 0.0f;
    }
    return gr_fade(high, 0.08f, 0.35f);
}

float gr_buried_share(const gr_upperworks *works, const gr_shell *shell, const float *heights, float angle) {
    gr_voxel_list cells = works->facts[shell->piece].cells;
    gr_quat turn = gr_quat_from_axis_angle(shell->ring.axis, angle);
    float buried = 0.0f;
    float count = 0.0f;
    for (uint32_t i = 0; i < cells.count; i += cells.count / PROBES + 1) {
        gr_vec3 point = gr_voxel_center(&works->voxels, cells.items[i]);
        gr_vec3 turned = gr_add(shell->ring.center, gr_rotate(turn, gr_sub(point, shell->ring.center)));
        if (point.y > gr_height_at(works, heights, point)) {
            buried += turned.y < gr_height_at(works, heights, turned) - 2.0f * works->cell ? 1.0f : 0.0f;
            count += 1.0f;
        }
    }
    return count > 0.0f ? buried / count : 1.0f;
}

static float strikes_hull(const candidate *c) {
    float worst = 0.0f;
    for (int eighth = 1; eighth <= 4; eighth++) {
        worst =
            gr_max(worst, gr_buried_share(c->works, &c->shell, c->heights, 0.25f * GR_PI * (float)eighth));
    }
    return gr_fade(worst, 0.06f, 0.3f);
}

// Whether there is a deck at about its foot, just outside it.
static float stands_on_deck(const candidate *c) {
    gr_vec3 half = gr_scale(gr_aabb_size(c->shell.bulk), 0.55f);
    float share = 0.0f;
    for (int i = 0; i < DECK_PROBES; i++) {
        float angle = 2.0f * GR_PI * (float)i / DECK_PROBES;
        gr_vec3 point = gr_add(gr_aabb_center(c->shell.bulk),
                               gr_v3(half.x * gr_cos(angle), 0.0f, half.z * gr_sin(angle)));
        share +=
            fabsf(gr_height_at(c->works, c->heights, point) - c->shell.foot) < 0.8f * half.y + c->works->cell
                ? 1.0f / DECK_PROBES
                : 0.0f;
    }
    return gr_fade(share, 0.2f, 0.8f);
}

typedef struct clue {
    float points;
    const char *name;
    float (*holds)(const candidate *c);
} clue;

static const clue table[] = {
    {-5.0f, "most things on a hull are not turrets", always},
    {5.0f, "it carries the gun", is_armed},
    {2.0f, "the gun comes out of its shell", spans_gun},
    {-3.0f, "the gun is elsewhere", misses_gun},
    {5.5f, "it is named as a turret", is_named},
    {4.5f, "a bone that is named as a turret is under it", has_bone},
    {-2.0f, "it is named as a gun", is_named_gun},
    {1.0f, "it has a node of its own", has_own_node},
    {2.0f, "it has a round ring", has_ring},
    {1.5f, "it stands on a deck", stands_on_deck},
    {-1.0f, "it is one surface with the hull", is_welded},
    {-2.5f, "it is cut from the hull, and the gun is above it", is_cut_deck},
    {-4.0f, "it is one of a pair", is_one_of_a_pair},
    {-3.0f, "it hangs on something larger", is_fitting},
    {-4.0f, "it is small", is_small},
    {-4.0f, "it is flat", is_flat},
    {-6.0f, "it is nearly as long as the hull", is_long},
    {-2.5f, "it is oblong, with no ring", is_oblong},
    {-2.0f, "it is as wide as the vehicle", is_wide},
    {-3.0f, "it is off to one side", is_aside},
    {-5.0f, "it leans on the hull", leans_on_hull},
    {-5.0f, "it would strike the hull", strikes_hull},
};

// These tell a turret from a casemate or a cab, but not which of its pieces is its shell.
static const clue makeweights[] = {
    {2.5f, "it is a large dome or drum", is_dome},
    {2.5f, "its rear overhangs the deck", overhangs},
};

static void add_clues(candidate *c, const clue *clues, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gr_add_clue(c->works->arena, &c->shell.evidence, clues[i].name, clues[i].points * clues[i].holds(c));
    }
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

// A magazine out on the barrel gathers the same turret as the shell does, and may hang lower than that.
static bool is_far_ahead(const candidate *c) {
    gr_aabb box = c->works->view.boxes[c->shell.piece];
    gr_vec3 offset = gr_sub(gr_aabb_center(box), c->shell.ring.center);
    return c->shell.armed && gr_dot(offset, c->barrel->direction) > gr_largest(gr_aabb_size(box));
}

static gr_shell try_shell(const gr_upperworks *works, const gr_barrel *barrel, uint32_t piece) {
    candidate c = {works, barrel, .shell = {.piece = piece, .foot = works->facts[piece].waterline}};
    if (barrel->pieces && barrel->evidence.score > GR_DOUBTFUL_GUN) {
        gr_vec3 root = gr_root_of_barrel(barrel);
        c.shell.armed = root.y > c.shell.foot && (holds_barrel(works, barrel, piece) ||
                                                  gr_aabb_overlaps(plan_of(works->view.boxes[piece], 0.45f),
                                                                   gr_aabb_between(root, root)));
    }
    gather(&c);
    gr_vec3 size = gr_aabb_size(c.shell.bulk);
    gr_aabb core = gr_aabb_around(gr_aabb_center(c.shell.bulk), gr_mul(size, gr_v3(0.15f, 0.5f, 0.35f)));
    core.min.y -= 0.5f * size.y;
    c.shell.bone = gr_find_bone(works, GR_NAMED_TURRET, core);
    c.shell.ring = gr_find_ring(works, &c.shell);
    c.length = length_of(&c);
    c.heights = gr_map_heights(works, c.shell.pieces);
    add_clues(&c, table, GR_COUNT(table));
    c.shell.rank = c.shell.evidence.score - (is_far_ahead(&c) ? FAR_AHEAD : 0.0f);
    add_clues(&c, makeweights, GR_COUNT(makeweights));
    c.shell.rank = c.shell.evidence.score > 0.0f ? gr_max(c.shell.rank, 0.0f) : c.shell.evidence.score;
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
            gr_max(size.x, size.z) > NARROWEST_SHELL * works->size.x &&
            !(barrel->pieces && barrel->pieces[i] && barrel->evidence.score > 0.0f)) {
            best = (int32_t)i;
            most = claim;
        }
    }
    return best;
}

gr_shell gr_find_shell(const gr_upperworks *works, const gr_barrel *barrel) {
    bool *tried = gr_new(works->arena, bool, works->pieces.count);
    gr_shell best = {0};
    for (int32_t i = 0, piece = 0; i < MOST_SHELLS && (piece = next_shell(works, barrel, tried)) != GR_NONE;
         i++) {
        tried[piece] = true;
        gr_shell shell = try_shell(works, barrel, (uint32_t)piece);
        best = !best.pieces || shell.rank > best.rank ? shell : best;
    }
    return best;
}
