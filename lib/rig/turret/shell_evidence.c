// The table that tells a turret from a casemate, a cab, a hatch or a mantlet.
#include "rig/turret/stages.h"

enum { DECK_PROBES = 16 };

static const float LEDGE = 0.05f;          // of the running gear's length
static const float SQUARE_MOUNTING = 1.5f; // points for the gun
static const float FAR_AHEAD = 3.0f;       // the rank that a piece loses by being far ahead of the ring

typedef struct candidate {
    const gr_upperworks *works;
    const gr_barrel *barrel;
    gr_shell shell;
    float length;
    float armed;          // from 0 to 1
    const float *heights; // of what stays
} candidate;

static float always(const candidate *c) { return c ? 1.0f : 0.0f; }

// A stub is a likelier gun if it comes out of the middle of a shell's face.
static float is_squarely_mounted(const candidate *c) {
    gr_aabb box = gr_box_along(&c->works->pieces, c->shell.piece, c->shell.axes);
    gr_vec3 root = gr_mat3_apply(gr_mat3_transpose(c->shell.axes), gr_root_of_barrel(c->barrel));
    gr_vec3 offset = gr_sub(root, gr_aabb_center(box));
    gr_vec3 size = gr_aabb_size(box);
    return gr_fade(fabsf(offset.x), 0.2f * size.x, 0.1f * size.x) *
           gr_fade(fabsf(offset.y), 0.5f * size.y, 0.35f * size.y) *
           gr_fade(offset.z, 0.15f * size.z, 0.3f * size.z);
}

static float believe_gun(const candidate *c) {
    return c->shell.armed ? gr_fade(c->barrel->evidence.score + SQUARE_MOUNTING * is_squarely_mounted(c),
                                    GR_DOUBTFUL_GUN, 2.0f)
                          : 0.0f;
}

static float is_armed(const candidate *c) { return c->armed; }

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

// Some call the whole turret that.
static float is_named_gun(const candidate *c) {
    float width = gr_aabb_size(c->works->view.boxes[c->shell.piece]).x / c->works->size.x;
    return c->works->facts[c->shell.piece].naming == GR_NAMED_GUN ? gr_fade(width, 0.45f, 0.3f) : 0.0f;
}
static float has_bone(const candidate *c) { return c->shell.bone != GR_NONE ? 1.0f - is_named(c) : 0.0f; }
static float has_own_node(const candidate *c) { return c->shell.own_node; }
static float has_ring(const candidate *c) { return c->shell.ring.round; }
static float is_welded(const candidate *c) {
    return c->works->pieces.items[c->shell.piece].mark == GR_MARK_FREED ? 1.0f : 0.0f;
}

static float spans_gun(const candidate *c) {
    float height = gr_root_of_barrel(c->barrel).y;
    gr_aabb box = c->works->view.boxes[c->shell.piece];
    return height > box.min.y && height < box.max.y ? is_armed(c) : 0.0f;
}

// A step or a ramp that was cut from the hull may lie under the turret, and gather it.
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
        most = c->shell.pieces[i] && beside && !gr_is_its_barrel(&c->shell, c->barrel, i)
                   ? GR_MAX(most, c->works->facts[i].seen)
                   : most;
    }
    return gr_fade((float)c->works->facts[c->shell.piece].seen / (float)most, 0.9f, 0.5f);
}

// Twin pods hang on something between them.
static float is_one_of_a_pair(const candidate *c) { return gr_has_twin_across(c->works, c->shell.piece); }

static float is_small(const candidate *c) {
    gr_vec3 size = c->shell.size;
    return gr_fade(gr_min(size.x, size.z) / c->works->size.x, 0.35f, GR_NARROWEST_SHELL);
}

static float is_flat(const candidate *c) {
    gr_vec3 size = c->shell.size;
    return gr_fade(size.y / gr_max(size.x, size.z), 0.16f, 0.06f);
}

// At its foot, where no mantlet or bustle adds to it.
static float length_of(const candidate *c) {
    float low = gr_lerp(c->shell.foot, c->shell.bulk.max.y, 0.25f) + c->works->cell;
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < c->works->pieces.count; i++) {
        gr_voxel_list cells = c->works->facts[i].cells;
        for (uint32_t k = 0; c->shell.bulky[i] && k < cells.count; k++) {
            gr_vec3 point = gr_voxel_center(&c->works->voxels, cells.items[k]);
            box = point.y < low ? gr_aabb_add(box, gr_mat3_apply(gr_mat3_transpose(c->shell.axes), point))
                                : box;
        }
    }
    return gr_clamp(gr_aabb_size(box).z, 0.85f * c->shell.size.z, c->shell.size.z);
}

// A toy's turret may be, but then it is about as wide, or tall.
static float is_long(const candidate *c) {
    float hull = gr_max(c->works->size.z, gr_aabb_size(c->works->view.boxes[c->works->hull]).z);
    return gr_fade(c->length / hull, 0.62f, 0.95f) *
           gr_fade(c->length / gr_max(c->shell.size.x, 2.0f * c->shell.size.y), 0.7f, 1.7f) *
           (1.0f - 0.5f * is_named(c));
}

// A pedestal may have any shape.
static float is_oblong(const candidate *c) {
    return c->shell.ring.round
               ? 0.0f
               : gr_fade(c->length / c->shell.size.x, 1.6f, 2.1f) * (1.0f - is_small(c) * is_named(c));
}

static float is_dome(const candidate *c) {
    gr_vec3 size = c->shell.size;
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

// A casemate's gun is too low to pass over the engine deck, or else its roof reaches back to the tail.
static float clears_deck(const candidate *c) {
    const gr_upperworks *works = c->works;
    gr_vec3 root = gr_root_of_barrel(c->barrel);
    float clear = 0.0f;
    for (int end = -1; end <= 1; end += 2) {
        float edge = end < 0 ? c->shell.bulk.min.z : c->shell.bulk.max.z;
        gr_vec3 ledge = gr_v3(c->shell.ring.center.x, 0.0f, edge + (float)end * LEDGE * works->size.z);
        float deck = gr_height_at(works, c->heights, ledge);
        clear += deck > 0.0f ? gr_fade((root.y - deck) / works->size.z, 0.02f, 0.05f) : 0.0f;
    }
    return is_armed(c) * spans_gun(c) * gr_max(clear - 1.0f, 0.0f);
}

// No casemate's gun points off to one side, straight out from its middle.
static float is_turned(const candidate *c) {
    gr_vec3 offset = gr_sub(gr_root_of_barrel(c->barrel), c->shell.ring.center);
    return spans_gun(c) * gr_fade(fabsf(c->shell.axes.z.x), 0.1f, 0.25f) *
           gr_fade(fabsf(gr_dot(offset, c->shell.axes.x)) / c->shell.size.x, 0.25f, 0.1f);
}

static float is_cab(const candidate *c) { return (1.0f - is_armed(c)) * gr_has_implement(c->works); }

// A launcher's rail touches its barrel, and has no width to hold it.
static float lies_along_gun(const candidate *c) {
    if (!c->shell.armed) {
        return 0.0f;
    }
    gr_vec3 size =
        gr_aabb_size(gr_box_along(&c->works->pieces, c->shell.piece, gr_axes_along(c->barrel->direction)));
    return gr_fade(size.z / gr_max(size.x, size.y), 3.0f, 4.5f);
}

static float is_wide(const candidate *c) { return gr_fade(c->shell.size.x / c->works->size.x, 0.8f, 1.0f); }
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
    {-6.0f, "it is a rail along the gun", lies_along_gun},
    {-2.5f, "it has no gun, and the vehicle has a bucket or a blade", is_cab},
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
    {1.5f, "its gun would pass over the deck before it and behind it", clears_deck},
    {2.0f, "it is modelled turned", is_turned},
};

static void add_clues(candidate *c, const clue *clues, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gr_add_clue(c->works->arena, &c->shell.evidence, clues[i].name, clues[i].points * clues[i].holds(c));
    }
}

// A magazine out on the barrel gathers the same turret as the shell does, and may hang lower than that.
static bool is_far_ahead(const candidate *c) {
    gr_aabb box = c->works->view.boxes[c->shell.piece];
    gr_vec3 offset = gr_sub(gr_aabb_center(box), c->shell.ring.center);
    return c->shell.armed && gr_dot(offset, c->barrel->direction) > gr_largest(gr_aabb_size(box));
}

void gr_weigh_shell(const gr_upperworks *works, const gr_barrel *barrel, gr_shell *shell) {
    candidate c = {works, barrel, *shell, .heights = gr_map_heights(works, shell->pieces)};
    c.length = length_of(&c);
    c.armed = believe_gun(&c);
    add_clues(&c, table, GR_COUNT(table));
    float rank = c.shell.evidence.score - (is_far_ahead(&c) ? FAR_AHEAD : 0.0f);
    add_clues(&c, makeweights, GR_COUNT(makeweights));
    shell->evidence = c.shell.evidence;
    shell->rank = shell->evidence.score > 0.0f ? gr_max(rank, 0.0f) : shell->evidence.score;
}
