// Runs the stages, and has the judge choose among what they find.
#include "rig/turret/stages.h"

// A gun in the hull has no turret to speak for it, so it must be plain by itself.
static const float PLAIN_GUN = 2.5f;

// A turret that scores this far behind the best still gets its turn. So does "no turret", which scores 0.
static const float CLOSE_CALL = 2.5f;

// A doubtful turret that turns less than this is a mantlet or a cab.
static const float LEAST_TRAVERSE = 20.0f * GR_DEGREE;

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
        gr_add_clue(arena, &none.evidence, "it does not turn cleanly", -leader->evidence.score - 1.0f);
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
    gr_upperworks works = gr_survey_upperworks(scratch, model, soup);
    gr_barrel barrel = gr_find_barrel(&works);
    gr_ranked_shells ranked = gr_rank_shells(&works, &barrel);
    gr_shell chosen = ranked.count > 0 ? ranked.items[0] : (gr_shell){0};
    chosen.pieces = chosen.evidence.score > 0.0f ? chosen.pieces : NULL;
    gr_armament found = arm(arena, &works, &barrel, &chosen);
    gr_ranked_shells rivals =
        chosen.pieces ? list_rivals(scratch, ranked, &found.turret) : (gr_ranked_shells){0};
    bool jammed = chosen.evidence.score < CLOSE_CALL && found.turret.max - found.turret.min < LEAST_TRAVERSE;
    bool sound = rivals.count == 0 || (!jammed && is_sound(scratch, model, soup, &found));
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
