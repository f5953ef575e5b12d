#include "rig/find/search.h"

#include "rig/reorient.h"

enum { STUDIED = 4, MAX_VEHICLES = 64 };

static const float LOST_ENDS = 0.95f;   // of a track's length
static const float DECISIVE = 10.0f;    // a score that no other up axis could beat
static const float WORTH_STUDY = -5.0f; // a gun or freed wheels could still save such a score
static const float STUDY_MARGIN = 5.0f; // behind the leader
static const float WHOLE_MODEL = 2.5f; // a model within this many track lengths has room for one vehicle only
static const float MINOR = 0.35f;      // of the best one's length: such a vehicle is a toy beside it
static const float SAME_HEADING = 0.707f; // a cosine
static const float UNEVEN = 0.02f;        // of the height
static const float SYMMETRIC = 0.3f;      // of the surface

typedef struct searcher {
    gr_arena *arena;
    const gr_search_input *input;
    gr_axes_list sides;
    GR_ARRAY(const gr_aspect *) aspects; // of the pieces as the artist left them
    gr_hypotheses ranked;
} searcher;

static float best_score(const searcher *s) {
    return s->ranked.count ? s->ranked.items[0]->evidence.score : -FLT_MAX;
}

// The best hypothesis, if it has at least this score.
static const gr_hypothesis *leader(const searcher *s, float least) {
    return s->ranked.count > 0 && s->ranked.items[0]->evidence.score >= least ? s->ranked.items[0] : NULL;
}

static float length_of(const gr_hypothesis *h) { return gr_aabb_size(h->tracks.items[0]->box).z; }

static gr_axes_list list_sides(gr_arena *arena, const gr_search_input *input) {
    gr_axes_list guesses = gr_guess_axes(arena, input->pieces, input->upright);
    gr_vec3 forward = gr_normalize(input->hints->forward);
    if (forward.x != 0.0f && forward.z != 0.0f) {
        gr_vec3 along = gr_normalize(gr_v3(forward.x, 0.0f, forward.z));
        gr_push(arena, &guesses, gr_axes_from(gr_v3(0.0f, 1.0f, 0.0f), along));
    }
    gr_axes_list sides = {0};
    for (uint32_t i = 0; i < guesses.count; i++) {
        gr_vec3 along = gr_mat3_apply(gr_turn_up(guesses.items[i].y), guesses.items[i].z);
        if (gr_length_squared(forward) == 0.0f || fabsf(gr_dot(along, forward)) >= SAME_HEADING) {
            gr_push(arena, &sides, guesses.items[i]);
        }
    }
    return sides;
}

static const uint8_t *words_of(const searcher *s, const gr_pieces *pieces) {
    return gr_words_of_pieces(s->arena, s->input->model, s->input->soup, pieces);
}

static const gr_pieces *cut(const searcher *s, const gr_pieces *pieces, gr_patches patches, uint32_t mark) {
    gr_pieces result = gr_cut_pieces(s->arena, pieces, patches, mark);
    return gr_copy(s->arena, gr_pieces, &result, 1);
}

static void sweep(searcher *s, const gr_pieces *pieces, gr_track_parting parting) {
    gr_hypothesis manner = {
        .parting = parting, .picked = s->input->hints->tracks.count > 0, .pods = s->input->voxels.pods};
    const uint8_t *words = words_of(s, pieces);
    for (uint32_t i = 0; i < s->sides.count; i++) {
        const gr_hypothesis *sure = manner.picked ? NULL : leader(s, GR_CONVINCING);
        float known = sure ? length_of(sure) : 0.0f;
        bool new_up = i > 0 && gr_dot(s->sides.items[i].y, s->sides.items[i - 1].y) == 0.0f;
        if (new_up && best_score(s) >= DECISIVE && pieces->size <= WHOLE_MODEL * known) {
            break;
        }
        const gr_aspect *aspect = gr_make_aspect(s->arena, pieces, words, s->sides.items[i]);
        if (pieces == s->input->pieces) {
            gr_push(s->arena, &s->aspects, aspect);
        }
        gr_propose(s->arena, gr_find_loops(s->arena, aspect, manner.picked || s->input->voxels.found, known),
                   &manner, s->input->upright, &s->ranked);
        gr_rank(s->arena, s->ranked);
    }
}

// The same tracks again, once these patches are pieces of their own. It has none if one no longer is a loop.
static gr_loops regrow(searcher *s, const gr_hypothesis *h, gr_patches patches, uint32_t mark) {
    gr_loops tracks = {0};
    if (patches.count == 0) {
        return tracks;
    }
    const gr_pieces *pieces = cut(s, h->aspect->view.pieces, patches, mark);
    const gr_aspect *aspect = gr_make_aspect(s->arena, pieces, words_of(s, pieces), h->aspect->view.axes);
    for (uint32_t i = 0; i < h->tracks.count; i++) {
        gr_piece_list before = h->tracks.items[i]->seed.pieces;
        gr_seed seed = {.kind = h->tracks.items[i]->seed.kind};
        for (uint32_t k = 0; k < before.count; k++) {
            if (pieces->items[before.items[k]].mark != GR_MARK_BODY) {
                gr_push(s->arena, &seed.pieces, before.items[k]);
            }
        }
        gr_loop *loop = seed.pieces.count > 0 ? gr_grow_seed(s->arena, aspect, seed) : NULL;
        const gr_loop *whole = h->tracks.items[i];
        if (mark == GR_MARK_FREED && seed.pieces.count > 0 &&
            (!loop || gr_aabb_size(loop->box).z < LOST_ENDS * gr_aabb_size(whole->box).z)) {
            gr_loop *strip = gr_grow_strip(s->arena, aspect, seed, whole);
            loop = strip ? strip : loop;
        }
        if (!loop) {
            return (gr_loops){0};
        }
        gr_push(s->arena, &tracks, loop);
    }
    return tracks;
}

static void free_wheels(searcher *s, const gr_hypothesis *h) {
    gr_arena *scratch = gr_arena_scratch(s->arena);
    gr_patches wheels = gr_find_welded_wheels(scratch, h->tracks);
    gr_loops tracks = regrow(s, h, wheels, GR_MARK_FREED);
    gr_arena_destroy(scratch);
    bool gained = false;
    for (uint32_t i = 0; i < tracks.count; i++) {
        gained |= tracks.items[i]->wheels.count > h->tracks.items[i]->wheels.count;
    }
    gr_hypothesis manner = *h;
    manner.freed = wheels.count;
    if (gained) {
        gr_push(s->arena, &s->ranked, gr_suppose(s->arena, &manner, tracks));
    }
}

static void even_out(searcher *s, const gr_hypothesis *h) {
    if (h->picked || h->tracks.count != 2 || gr_unevenness(h->tracks.items[0], h->tracks.items[1]) < UNEVEN) {
        return;
    }
    gr_loops tracks = regrow(s, h, gr_find_one_sided(s->arena, h->tracks.items), GR_MARK_BODY);
    if (tracks.count > 0) {
        gr_push(s->arena, &s->ranked, gr_suppose(s->arena, h, tracks));
    }
}

static void study(searcher *s, gr_hypothesis *h) {
    gr_arena *scratch = gr_arena_scratch(s->arena);
    int32_t floor = gr_beyond(&h->footing, -h->up)->stand;
    if (h->tracks.count > 1) {
        h->features = gr_find_body_features(gr_draw_body(scratch, &h->aspect->view, h->box, h->up, floor));
    }
    h->studied = true;
    gr_arena_destroy(scratch);
    gr_weigh(s->arena, h);
    if (h->parting == GR_PARTED_BY_COLOR) {
        return;
    }
    if (!h->peeled) {
        free_wheels(s, h);
    }
    even_out(s, h);
}

static void study_leaders(searcher *s) {
    float least = gr_max(best_score(s) - STUDY_MARGIN, WORTH_STUDY);
    uint32_t count = GR_MIN(s->ranked.count, (uint32_t)STUDIED);
    for (uint32_t i = 0; i < count && s->ranked.items[i]->evidence.score >= least; i++) {
        if (!s->ranked.items[i]->studied) {
            study(s, s->ranked.items[i]);
        }
    }
    gr_rank(s->arena, s->ranked);
}

// Tracks that share their edges with the hull may still be meshes of their own, or have a material of their
// own.
static void part_by_mesh(searcher *s) {
    uint32_t mark = s->input->hints->tracks.count > 0 ? GR_MARK_TRACK : GR_MARK_NONE;
    gr_patches patches = gr_patches_by_part(s->arena, s->input->soup, s->input->pieces, mark);
    if (patches.count > 0) {
        sweep(s, cut(s, s->input->pieces, patches, mark), GR_PARTED_BY_MESH);
    }
}

// Or they may only touch it. A hull's own skin can be such a sheet too, so wheels must run in these.
static void part_by_touch(searcher *s) {
    gr_pieces sheets = gr_find_sheets(s->arena, s->input->soup);
    searcher apart = {s->arena, s->input, .sides = s->sides};
    if (sheets.count > s->input->pieces->count) {
        sweep(&apart, gr_copy(s->arena, gr_pieces, &sheets, 1), GR_PARTED_BY_TOUCH);
    }
    for (uint32_t i = 0; i < apart.ranked.count; i++) {
        gr_loops tracks = apart.ranked.items[i]->tracks;
        if (tracks.count > 1 && tracks.items[0]->wheels.count > 1 && tracks.items[1]->wheels.count > 1) {
            gr_push(s->arena, &s->ranked, apart.ranked.items[i]);
        }
    }
}

// The tracks follow the pieces of `whole`, and then the wheels.
static const gr_aspect *cut_carved(const searcher *s, const gr_aspect *whole, gr_carved carved) {
    const gr_pieces *before = whole->view.pieces;
    gr_patches patches = carved.tracks;
    for (uint32_t i = 0; i < carved.wheels.count; i++) {
        gr_push(s->arena, &patches, carved.wheels.items[i]);
    }
    const gr_pieces *pieces = cut(s, before, patches, GR_MARK_NONE);
    uint32_t first_wheel = pieces->count - carved.wheels.count;
    for (uint32_t piece = first_wheel; piece < pieces->count; piece++) {
        pieces->items[piece].mark = GR_MARK_FREED;
    }
    gr_aspect *aspect = gr_make_aspect(s->arena, pieces, words_of(s, pieces), whole->view.axes);
    for (uint32_t piece = first_wheel; piece < pieces->count; piece++) {
        gr_disc *disc = &aspect->discs[piece];
        if (carved.hubcaps ||
            (!gr_is_round(aspect, piece) && !gr_piece_is_cut_wheel(s->arena, &aspect->view, piece, disc))) {
            *disc = carved.discs.items[piece - first_wheel];
        }
    }
    return aspect;
}

static void part_by_lane(searcher *s, const gr_aspect *whole, int up, gr_carving manner) {
    gr_carved carved = gr_find_welded_tracks(s->arena, whole, up, manner);
    if (carved.tracks.count < 2) {
        return;
    }
    const gr_aspect *aspect = cut_carved(s, whole, carved);
    uint32_t first_wheel = aspect->view.pieces->count - carved.wheels.count;
    gr_loops loops = {0};
    for (uint32_t piece = whole->view.pieces->count; piece < first_wheel; piece++) {
        gr_loop *loop =
            gr_grow_seed(s->arena, aspect, (gr_seed){GR_SEED_PIECE, .pieces = {&piece, .count = 1}});
        if (loop) {
            gr_push(s->arena, &loops, loop);
        }
    }
    gr_hypotheses found = {0};
    gr_propose(s->arena, loops,
               &(gr_hypothesis){.parting = GR_PARTED_BY_LANE,
                                .peeled = manner == GR_CARVE_BELTS,
                                .hubcaps = carved.hubcaps,
                                .freed = carved.wheels.count},
               up > 0, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        if (found.items[i]->up == up && found.items[i]->tracks.count > 1) {
            gr_push(s->arena, &s->ranked, found.items[i]);
        }
    }
}

static void part_by_lanes(searcher *s, const gr_aspect *whole) {
    for (int up = 1; whole->symmetry >= SYMMETRIC && up >= (s->input->upright ? 1 : -1); up -= 2) {
        for (gr_carving manner = 0; manner < GR_CARVING_COUNT; manner++) {
            part_by_lane(s, whole, up, manner);
            gr_rank(s->arena, s->ranked);
        }
        if (best_score(s) >= GR_CONVINCING) {
            return;
        }
    }
}

static void seek_welded_tracks(searcher *s) {
    part_by_mesh(s);
    if (s->input->hints->tracks.count > 0) {
        return;
    }
    if (best_score(s) < 0.0f) {
        part_by_touch(s);
        gr_rank(s->arena, s->ranked);
    }
    for (uint32_t i = 0; i < s->aspects.count && (i == 0 || best_score(s) < GR_CONVINCING); i++) {
        part_by_lanes(s, s->aspects.items[i]);
    }
}

static void count_vehicles(searcher *s, gr_search *search) {
    for (uint32_t i = 0; i < s->ranked.count && search->vehicles.count < MAX_VEHICLES; i++) {
        gr_hypothesis *h = s->ranked.items[i];
        const gr_hypothesis *best = s->ranked.items[0];
        bool apart = h->evidence.score >= 0.0f;
        for (uint32_t k = 0; k < search->vehicles.count; k++) {
            apart = apart && !gr_lies_on(h, search->vehicles.items[k]) &&
                    !gr_lies_on(search->vehicles.items[k], h);
        }
        bool rival = !h->picked && length_of(h) >= MINOR * length_of(best) &&
                     h->evidence.score >= gr_min(MINOR * best->evidence.score, GR_CONVINCING);
        if (apart && (i == 0 || (rival && h->tracks.count > 1 && h->bridged))) {
            gr_push(s->arena, &search->vehicles, h);
        } else {
            search->has_spare |= apart && rival;
        }
    }
}

// Where there are no tracks, it is the view with the most paired axles, or else the most symmetric.
static const gr_aspect *likeliest_side(const searcher *s) {
    const gr_aspect *side = NULL;
    float best = -1.0f;
    for (uint32_t i = 0; i < s->aspects.count; i++) {
        const gr_aspect *aspect = s->aspects.items[i];
        float merit = aspect->symmetry + (float)gr_count_paired_axles(aspect);
        side = merit > best ? aspect : side;
        best = gr_max(best, merit);
    }
    const gr_hypothesis *found = leader(s, 0.0f);
    return found ? found->aspect : side;
}

gr_search gr_search_for_tracks(gr_arena *arena, const gr_search_input *input) {
    if (input->pieces->count == 0) {
        return (gr_search){0};
    }
    searcher s = {arena, input, .sides = list_sides(arena, input)};
    sweep(&s, input->pieces, input->voxels.found ? GR_PARTED_BY_COLOR : GR_PARTED_BY_ARTIST);
    study_leaders(&s);
    if (best_score(&s) < 0.0f && !input->voxels.found) {
        seek_welded_tracks(&s);
        study_leaders(&s);
    }
    for (const gr_hypothesis *h = leader(&s, 0.0f); h && !h->studied; h = leader(&s, 0.0f)) {
        study_leaders(&s);
    }
    gr_search search = {s.ranked, .side = likeliest_side(&s)};
    count_vehicles(&s, &search);
    return search;
}
