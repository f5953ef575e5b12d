// Takes the body into rig space, runs the stages, and has the judge choose among what they find.
#include "rig/turret/stages.h"

// A gun in the hull has no turret to speak for it, so it must be plain by itself.
static const float PLAIN_GUN = 2.5f;

// A turret that scores this far behind the best still gets its turn. So does "no turret", which scores 0.
static const float CLOSE_CALL = 2.5f;

enum { MOST_RIVALS = 2 };

gr_soup gr_soup_of_body(gr_arena *arena, const gr_model *model) {
    gr_soup soup;
    gr_make_soup(arena, model, &(gr_rig_hints){0}, &soup, NULL);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < soup.triangle_count; i++) {
        soup.triangles[kept] = soup.triangles[i];
        kept += model->lods->parts[soup.triangles[i].part].role == GR_PART_BODY;
    }
    soup.triangle_count = kept;
    return soup;
}

static gr_vec3 size_of_gear(const gr_rig *rig) {
    gr_aabb box = gr_aabb_empty();
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        for (uint32_t i = 0; i < track->point_count; i++) {
            gr_vec3 half = gr_v3(0.5f * track->size.z, track->outer, track->outer);
            box = gr_aabb_union(box,
                                gr_aabb_around(gr_from_side_view(track->points[i].position, track->x), half));
        }
    }
    for (uint32_t i = 0; i < rig->tyre_count; i++) {
        box = gr_aabb_add(box, rig->tyres[i].center);
    }
    return gr_aabb_size(box);
}

static void list_bones(gr_upperworks *works) {
    const gr_model *model = works->model;
    bool *meshed = gr_new(works->arena, bool, model->node_count);
    for (uint32_t i = 0; i < model->lods->part_count; i++) {
        meshed[model->lods->parts[i].node] = true;
    }
    for (uint32_t n = model->node_count; n-- > 1;) {
        meshed[model->nodes[n].parent] |= meshed[n];
    }
    for (uint32_t n = 1; n < model->node_count; n++) {
        // Beneath a mesh that has the name too, it is only a marker on that.
        int32_t parent = model->nodes[n].parent;
        if (!meshed[n] && works->namings[n] != GR_NAMED_NOTHING &&
            works->namings[n] != works->namings[parent]) {
            gr_push(works->arena, &works->bones, n);
        }
    }
}

// The piece of each triangle of the soup.
static uint32_t *number_triangles(gr_arena *arena, const gr_pieces *pieces, uint32_t count) {
    uint32_t *numbers = gr_new(arena, uint32_t, count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        for (uint32_t t = 0; t < pieces->items[i].triangle_count; t++) {
            numbers[pieces->triangles[pieces->items[i].first_triangle + t].source] = i;
        }
    }
    return numbers;
}

// What is named apart is never one piece.
static gr_upperworks survey(gr_arena *arena, const gr_model *model, const gr_soup *body) {
    gr_upperworks works = {arena, model, .size = size_of_gear(model->rig)};
    const gr_naming *namings = works.namings = gr_name_upperworks(arena, model);
    list_bones(&works);
    gr_soup soup = {gr_new(arena, gr_vec3, body->point_count),
                    gr_copy(arena, gr_soup_triangle, body->triangles, body->triangle_count),
                    body->point_count, body->triangle_count, .size = works.size.z};
    for (uint32_t i = 0; i < soup.point_count; i++) {
        soup.points[i] = gr_untransform_point(model->rig->frame, body->points[i]);
    }
    for (uint32_t i = 0; i < soup.triangle_count; i++) {
        soup.triangles[i].mark = namings[model->lods->parts[soup.triangles[i].part].node];
    }
    gr_pieces uncut = gr_find_pieces(arena, &soup);
    const uint32_t *surfaces = number_triangles(arena, &uncut, soup.triangle_count);
    works.pieces = gr_unweld_upperworks(arena, uncut, works.size);
    // The view keeps this pointer, and `works` is returned by value.
    works.view =
        gr_view_pieces(arena, gr_copy(arena, gr_pieces, &works.pieces, 1), gr_mat3_diagonal(gr_splat(1.0f)));
    works.facts = gr_new(arena, gr_piece_facts, works.pieces.count);
    const uint8_t *words = gr_words_of_pieces(arena, model, &soup, &works.pieces);
    for (uint32_t i = 0; i < works.pieces.count; i++) {
        works.facts[i].surface =
            surfaces[works.pieces.triangles[works.pieces.items[i].first_triangle].source];
        works.facts[i].node = gr_node_of_piece(model, &soup, &works.pieces, i);
        works.facts[i].naming = namings[works.facts[i].node];
        works.facts[i].plant =
            (words[i] & GR_WORD_PLANT) || gr_is_named_as_implement(model->nodes[works.facts[i].node].name);
    }
    gr_find_touches(&works);
    // A name that covers the hull too, such as "gun carrier", is no evidence.
    gr_naming shared = works.facts[works.hull].naming;
    for (uint32_t i = 0; i < works.pieces.count; i++) {
        works.facts[i].naming = works.facts[i].naming == shared ? GR_NAMED_NOTHING : works.facts[i].naming;
    }
    return works;
}

static gr_found_joint to_model(gr_arena *arena, const gr_upperworks *works, const bool *pieces,
                               gr_found_joint joint) {
    gr_transform frame = works->model->rig->frame;
    joint.turns = gr_new(arena, bool, works->pieces.triangle_count);
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        const gr_piece *piece = &works->pieces.items[i];
        for (uint32_t t = piece->first_triangle; t < piece->first_triangle + piece->triangle_count; t++) {
            joint.turns[works->pieces.triangles[t].source] = pieces[i];
        }
    }
    joint.pivot = gr_transform_point(frame, joint.pivot);
    joint.axis = gr_rotate(frame.rotation, joint.axis);
    joint.socket = gr_rotate(frame.rotation, joint.socket);
    return joint;
}

// A bone becomes the joint's node, unless the mesh has a node of that name itself.
static int32_t bone_of(const gr_upperworks *works, int32_t bone, uint32_t piece) {
    return bone != GR_NONE && works->facts[piece].naming != works->namings[bone] ? bone : GR_NONE;
}

static gr_tally copy_tally(gr_arena *arena, gr_tally tally) {
    tally.clues.items = gr_copy(arena, gr_clue, tally.clues.items, tally.clues.count);
    tally.clues.capacity = tally.clues.count;
    return tally;
}

// With a shell that has no pieces, the gun is in the hull if there is one.
static gr_armament arm(gr_arena *arena, const gr_upperworks *works, const gr_barrel *barrel,
                       const gr_shell *shell) {
    gr_armament found = {0};
    if (shell->pieces) {
        gr_vec2 traverse = gr_find_traverse(works, barrel, shell);
        found.turret =
            to_model(arena, works, shell->pieces,
                     (gr_found_joint){NULL, shell->ring.center, shell->ring.axis, traverse.x, traverse.y,
                                      .bone = bone_of(works, shell->bone, shell->piece)});
    }
    if (shell->pieces ? shell->armed : barrel->evidence.score > PLAIN_GUN) {
        gr_mounting gun = gr_mount_gun(works, barrel, shell);
        gr_vec2 elevation = gr_find_elevation(works, barrel, shell, &gun);
        found.gun = to_model(arena, works, gun.pieces,
                             (gr_found_joint){NULL, gun.trunnions, gun.axis, elevation.x, elevation.y,
                                              gr_scale(barrel->direction, -4.0f * barrel->radius),
                                              bone_of(works, barrel->bone, barrel->tube)});
        gr_quat aim = gr_quat_look(barrel->direction, gr_v3(0.0f, 1.0f, 0.0f));
        found.muzzle = gr_transform_mul(works->model->rig->frame, gr_transform_at(barrel->muzzle, aim));
    }
    return found;
}

// The close rivals of a turret that has been found. The last may be "no turret", which has no pieces. That is
// one if the turret has stops, since it may be a gun's fixed cradle.
static gr_ranked_shells list_rivals(gr_arena *arena, gr_ranked_shells ranked, const gr_found_joint *turret) {
    gr_ranked_shells rivals = {0};
    const gr_shell *leader = ranked.items;
    for (const gr_shell *shell = leader + 1; shell < leader + ranked.count && rivals.count < MOST_RIVALS;
         shell++) {
        if (shell->evidence.score > 0.0f && shell->rank > leader->rank - CLOSE_CALL) {
            gr_push(arena, &rivals, *shell);
        }
    }
    if (leader->evidence.score < CLOSE_CALL || turret->max < GR_PI) {
        gr_shell none = {0};
        none.evidence = copy_tally(arena, leader->evidence);
        gr_add_clue(arena, &none.evidence, "the judge faults it as it turns", -leader->evidence.score - 1.0f);
        gr_push(arena, &rivals, none);
    }
    return rivals;
}

gr_armament gr_find_armament(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                             gr_armament_judge *is_sound) {
    if (soup->triangle_count == 0 || model->rig->track_count < 2) {
        return (gr_armament){0};
    }
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_upperworks works = survey(scratch, model, soup);
    gr_barrel barrel = gr_find_barrel(&works);
    gr_ranked_shells ranked = gr_rank_shells(&works, &barrel);
    gr_shell chosen = ranked.count > 0 ? ranked.items[0] : (gr_shell){0};
    chosen.pieces = chosen.evidence.score > 0.0f ? chosen.pieces : NULL;
    gr_armament found = arm(arena, &works, &barrel, &chosen);
    gr_ranked_shells rivals =
        chosen.pieces ? list_rivals(scratch, ranked, &found.turret) : (gr_ranked_shells){0};
    bool sound = rivals.count == 0 || is_sound(scratch, model, soup, &found);
    for (uint32_t i = 0; i < rivals.count && !sound; i++) {
        gr_armament rival = arm(arena, &works, &barrel, &rivals.items[i]);
        sound = is_sound(scratch, model, soup, &rival);
        found = sound ? rival : found;
        chosen = sound ? rivals.items[i] : chosen;
    }
    found.gun_evidence = copy_tally(arena, barrel.evidence);
    found.turret_evidence = copy_tally(arena, chosen.evidence);
    gr_arena_destroy(scratch);
    return found;
}
