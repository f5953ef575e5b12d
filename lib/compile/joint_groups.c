// Settles what each joint turns: a node that the model file names, a selection, or what the rigger finds. It
// comes before the levels of detail, so that they are made of parts that move whole. joints.c adds the joints
// that name a node, once the hierarchy is final.
#include "compile/stages.h"

#include "rig/turret/turret.h"

typedef struct claim {
    gr_turning_group group;
    bool *turns;
    gr_joint joint;
    const gr_joint_settings *given; // or NULL
    bool by_node, found, dropped;
} claim;

typedef struct grouper {
    gr_compilation *job;
    gr_arena *scratch;
    gr_model *model;
    gr_soup soup;
    gr_armament armament;
    GR_ARRAY(claim) claims;
} grouper;

static const char *const found_names[] = {"turret", "gun"};

// From the space of a rig file's `forward`, where Y is up, to the model's after `align`.
static gr_transform alignment_of(const gr_compilation *job) {
    if (!job->draft.model.rig) {
        return gr_transform_identity();
    }
    gr_quat standing = job->findings.standing;
    return job->settings->align
               ? gr_transform_mul(job->correction, gr_transform_at(gr_splat(0.0f), gr_quat_inverse(standing)))
               : gr_transform_identity();
}

static void overrule(const grouper *g, const gr_joint_settings *given, claim *c) {
    gr_transform alignment = alignment_of(g->job);
    c->given = given;
    c->joint.name = given->name;
    c->joint.pivot = given->pivot ? gr_transform_point(alignment, *given->pivot) : c->joint.pivot;
    c->joint.axis = given->has_axis || !c->found ? gr_rotate(alignment.rotation, given->axis) : c->joint.axis;
    c->joint.min = given->has_min || !c->found ? given->min : gr_min(c->joint.min, given->max);
    c->joint.max = given->has_max || !c->found ? given->max : gr_max(c->joint.max, given->min);
    c->joint.speed = given->speed;
}

// The turret's or the gun's, even if there is none.
static claim claim_of(const gr_armament *armament, size_t role) {
    const gr_found_joint *found = role == 0 ? &armament->turret : &armament->gun;
    return (claim){.group = {found_names[role], .node = found->bone, .sealed = true, .socket = found->socket,
                             .on_deck = role == 0},
                   .turns = found->turns,
                   .joint = {found_names[role], 0, found->pivot, found->axis, found->min, found->max, 0.0f},
                   .found = true,
                   .dropped = !found->turns};
}

static gr_turning_group group_of(const gr_model *model, const claim *c) {
    gr_turning_group group = c->group;
    group.turns = c->turns;
    group.rest =
        gr_transform_at(c->joint.pivot, model->rig ? model->rig->frame.rotation : gr_quat_identity());
    return group;
}

// Gives a copy of the model the joints, and sweeps them.
static bool is_sound(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                     const gr_armament *armament) {
    gr_turning_group groups[GR_COUNT(found_names)];
    gr_joint joints[GR_COUNT(found_names)];
    gr_model trial = *model;
    trial.joints = joints;
    trial.joint_count = 0;
    for (size_t i = 0; i < GR_COUNT(found_names); i++) {
        claim c = claim_of(armament, i);
        if (!c.dropped) {
            groups[trial.joint_count] = group_of(model, &c);
            joints[trial.joint_count++] = c.joint;
        }
    }
    gr_regroup(arena, &trial, soup, groups, trial.joint_count);
    for (uint32_t i = 0; i < trial.joint_count; i++) {
        joints[i].node = (uint32_t)groups[i].node;
    }
    gr_flaws flaws = gr_inspect_joints(arena, &trial);
    bool sound = true;
    for (uint32_t i = 0; i < flaws.count; i++) {
        sound &= !flaws.items[i].grave;
    }
    return sound;
}

// The found joints are the first two claims.
static void claim_found(grouper *g) {
    const gr_model_settings *settings = g->job->settings;
    if (g->model->rig && !(settings->no_turret && settings->no_gun)) {
        g->armament = gr_find_armament(g->job->arena, g->model, &g->soup, is_sound);
        g->job->joints_were_sought = true;
        g->job->findings.reasoning.turret = g->armament.turret_evidence;
        g->job->findings.reasoning.gun = g->armament.gun_evidence;
    }
    for (size_t i = 0; i < GR_COUNT(found_names); i++) {
        gr_push(g->scratch, &g->claims, claim_of(&g->armament, i));
        g->claims.items[i].dropped |= i == 0 ? settings->no_turret : settings->no_gun;
    }
}

static void claim_node(grouper *g, const gr_joint_settings *given, uint32_t node) {
    const bool *beneath = gr_nodes_beneath(g->scratch, g->job, node);
    claim c = {{given->name, .node = (int32_t)node},
               gr_new(g->scratch, bool, g->soup.triangle_count),
               .given = given,
               .by_node = true,
               .dropped = true};
    for (uint32_t t = 0; t < g->soup.triangle_count; t++) {
        c.turns[t] = beneath[g->model->lods->parts[g->soup.triangles[t].part].node];
        c.dropped &= !c.turns[t];
    }
    gr_push(g->scratch, &g->claims, c);
}

// Regions are where the model was before the rigger moved it.
static bool claim_selection(grouper *g, const gr_joint_settings *given) {
    gr_soup soup = g->soup;
    soup.triangles = gr_copy(g->scratch, gr_soup_triangle, soup.triangles, soup.triangle_count);
    soup.points = gr_copy(g->scratch, gr_vec3, soup.points, soup.point_count);
    for (uint32_t i = 0; g->model->rig && i < soup.point_count; i++) {
        soup.points[i] = gr_untransform_point(g->job->correction, soup.points[i]);
    }
    if (!gr_mark_selection(g->scratch, g->model, &soup, &given->select, GR_MARK_BODY, g->job->diagnostics)) {
        return false;
    }
    claim c = {{given->name, .node = GR_NONE}, .turns = gr_new(g->scratch, bool, soup.triangle_count)};
    gr_aabb box = gr_aabb_empty();
    for (uint32_t t = 0; t < soup.triangle_count; t++) {
        c.turns[t] = soup.triangles[t].mark == GR_MARK_BODY;
        box = c.turns[t] ? gr_aabb_union(box, gr_soup_triangle_box(&g->soup, &soup.triangles[t])) : box;
    }
    c.joint.pivot = gr_aabb_center(box);
    for (size_t i = 0; i < GR_COUNT(found_names); i++) {
        if (strcmp(given->name, found_names[i]) == 0 && g->claims.items[i].turns) {
            c.joint = g->claims.items[i].joint;
            c.found = true;
        }
    }
    overrule(g, given, &c);
    c.found = false;
    gr_push(g->scratch, &g->claims, c);
    return true;
}

static bool claim_given(grouper *g, const gr_joint_settings *given) {
    if (given->select.count > 0) {
        return claim_selection(g, given);
    }
    uint32_t node = 0;
    if (!given->selects_found && gr_match_node_name(g->model, given->node, &node) > 0) {
        for (claim *found = g->claims.items; found < g->claims.items + GR_COUNT(found_names); found++) {
            if (!found->dropped && !found->given && found->group.node == (int32_t)node) {
                overrule(g, given, found);
                return true;
            }
        }
        claim_node(g, given, node);
        return true;
    }
    for (size_t i = 0; i < GR_COUNT(found_names); i++) {
        claim *found = &g->claims.items[i];
        if (strcmp(given->node, found_names[i]) == 0 && !found->dropped && !found->given &&
            (given->selects_found || !gr_model_file_makes_node(g->job, given->node))) {
            overrule(g, given, found);
            return true;
        }
    }
    return !given->selects_found || gr_report_error(g->job->diagnostics, given->location,
                                                    "no '%s' was found, and only a vehicle's 'turret' and "
                                                    "'gun' can be; give its node, or select its geometry",
                                                    given->node);
}

// The share of one claim's triangles that the other has too.
static float share_within(const grouper *g, const claim *inner, const claim *outer) {
    uint32_t both = 0;
    uint32_t own = 0;
    for (uint32_t t = 0; t < g->soup.triangle_count; t++) {
        own += inner->turns[t];
        both += inner->turns[t] && outer->turns[t];
    }
    return (float)both / (float)GR_MAX(own, 1u);
}

static void combine(const grouper *g, claim *changed, const claim *other, bool adds) {
    for (uint32_t t = 0; t < g->soup.triangle_count; t++) {
        changed->turns[t] = other->turns[t] ? adds : changed->turns[t];
    }
}

// A given joint replaces the found one that has its name, or turns much the same about the same axis.
// Whichever stands for the turret carries whichever stands for the gun.
static void let_given_win(grouper *g) {
    claim *roles[] = {&g->claims.items[0], &g->claims.items[1]};
    const gr_model_settings *settings = g->job->settings;
    for (size_t i = 0; i < GR_COUNT(roles); i++) {
        claim *found = &g->claims.items[i];
        for (claim *c = g->claims.items + GR_COUNT(roles);
             !found->dropped && !found->given && c < g->claims.items + g->claims.count; c++) {
            gr_vec3 axis = c->by_node ? c->given->axis : c->joint.axis;
            float held = share_within(g, found, c);
            float within = share_within(g, c, found);
            bool alike =
                (held > 0.5f && within > 0.5f) ||
                (within > 0.5f && held > 0.1f && fabsf(gr_dot(axis, found->joint.axis)) > 0.9f && i == 1);
            if (strcmp(c->given->name, found_names[i]) == 0 || alike) {
                found->dropped = true;
                roles[i] = c;
            }
        }
        for (uint32_t k = 0; !found->given && k < settings->joints.count; k++) {
            found->dropped |= strcmp(settings->joints.items[k].name, found_names[i]) == 0;
        }
    }
    if (!roles[0]->dropped && !roles[1]->dropped && roles[0] != roles[1] &&
        !(roles[0]->by_node && roles[1]->by_node)) {
        combine(g, roles[0], roles[1], true);
    }
}

// Of two that overlap, one must hold the other. What the model file gives is changed last.
static void nest_claims(grouper *g) {
    for (claim *a = g->claims.items; a < g->claims.items + g->claims.count; a++) {
        for (claim *b = a + 1; !a->dropped && b < g->claims.items + g->claims.count; b++) {
            if (b->dropped || (a->by_node && b->by_node)) {
                continue;
            }
            float held = share_within(g, b, a);
            float within = share_within(g, a, b);
            if (gr_max(held, within) > 0.5f) {
                combine(g, held >= within ? a : b, held >= within ? b : a, true);
            } else {
                combine(g, a, b, false);
            }
        }
    }
}

// The point that shells leave from, unless the artist has marked it. Then that mark goes with the gun.
static void add_muzzle(const grouper *g, uint32_t gun) {
    gr_model *model = g->model;
    uint32_t own = 0;
    if (gr_match_node_name(model, "muzzle", &own) > 0) {
        bool apart = !gr_nodes_beneath(g->scratch, g->job, gun)[own] &&
                     !gr_nodes_beneath(g->scratch, g->job, own)[gun];
        for (uint32_t i = 0; i < model->lods->part_count; i++) {
            apart &= model->lods->parts[i].node != own;
        }
        model->nodes[own].parent = apart ? (int32_t)gun : model->nodes[own].parent;
    } else if (!gr_model_file_makes_node(g->job, "muzzle")) {
        gr_node *nodes = gr_new(g->job->arena, gr_node, (size_t)model->node_count + 1);
        model->nodes = memcpy(nodes, model->nodes, model->node_count * sizeof *nodes);
        nodes[model->node_count++] = (gr_node){"muzzle", (int32_t)gun, g->armament.muzzle};
    }
}

// Unless a plate is named for a node, or hangs from a joint, each piece of it goes with what it lies on.
static void deal_armour(gr_compilation *job, const gr_grouping *grouping, uint32_t index) {
    gr_proxy plate = job->proxies.items[index];
    uint32_t owner = plate.owner;
    bool is_free = grouping->homes[owner] == 0 && strcmp(job->draft.model.nodes[owner].name, plate.name) != 0;
    gr_dealt_meshes dealt = gr_deal_mesh(job->arena, job->dealer, plate.mesh, is_free ? 0 : owner, false);
    for (uint32_t i = 0; i < dealt.count; i++) {
        plate.mesh = dealt.items[i].mesh;
        plate.owner = dealt.items[i].node ? dealt.items[i].node : owner;
        if (i == 0) {
            job->proxies.items[index] = plate;
        } else {
            gr_push(job->arena, &job->proxies, plate);
        }
    }
}

// What was split off a node comes and goes with that node's levels of detail, and its colliders follow it.
static void follow_with_proxies(const grouper *g, gr_grouping grouping) {
    gr_compilation *job = g->job;
    int32_t *families = gr_new(job->arena, int32_t, g->model->node_count);
    for (uint32_t n = 0; n < g->model->node_count; n++) {
        families[n] = n < job->family_count ? job->families[n] : GR_NONE;
    }
    for (uint32_t i = 1; i < grouping.count; i++) {
        int32_t *family = &families[grouping.nodes[i]];
        *family =
            *family == GR_NONE && grouping.donors[i] != GR_NONE ? families[grouping.donors[i]] : *family;
    }
    job->families = families;
    job->family_count = g->model->node_count;
    if (job->proxies.count > 0 || job->settings->lods.count > 0) {
        job->dealer = gr_make_dealer(job->arena, &g->soup, grouping);
    }
    for (uint32_t i = job->proxies.count; i-- > 0;) {
        gr_proxy *proxy = &job->proxies.items[i];
        if (proxy->kind == GR_PROXY_ARMOUR && proxy->mesh.triangle_count > 0) {
            deal_armour(job, &grouping, i);
        } else if (proxy->kind != GR_PROXY_LEVEL && proxy->mesh.triangle_count > 0) {
            proxy->owner = gr_deal_mesh(g->scratch, job->dealer, proxy->mesh, proxy->owner, true).items->node;
        }
    }
}

static void make_joints(grouper *g) {
    gr_compilation *job = g->job;
    gr_model *model = g->model;
    GR_ARRAY(gr_turning_group) groups = {0};
    bool needed = false;
    for (claim *c = g->claims.items; c < g->claims.items + g->claims.count; c++) {
        needed |= !c->dropped && !c->by_node;
        if (!c->dropped) {
            gr_push(g->scratch, &groups, group_of(model, c));
        }
    }
    if (!needed) {
        return;
    }
    gr_grouping grouping = gr_regroup(job->arena, model, &g->soup, groups.items, groups.count);
    gr_drop_unused_meshes(job->arena, model);
    follow_with_proxies(g, grouping);
    model->joints = gr_new(job->arena, gr_joint, groups.count);
    gr_transform back = gr_transform_inverse(alignment_of(job));
    for (uint32_t i = 0, group = 0; i < g->claims.count; group += !g->claims.items[i++].dropped) {
        claim *c = &g->claims.items[i];
        if (c->dropped || c->by_node) {
            continue;
        }
        c->joint.node = (uint32_t)groups.items[group].node;
        model->joints[model->joint_count++] = c->joint;
        if (c->found) {
            gr_joint told = c->joint;
            told.pivot = gr_transform_point(back, told.pivot);
            told.axis = gr_rotate(back.rotation, told.axis);
            gr_push(job->arena, &job->findings.joints, told);
        }
        if (c->found && i == 1) {
            add_muzzle(g, c->joint.node);
        }
    }
}

bool gr_group_joints(gr_compilation *job) {
    const gr_model_settings *settings = job->settings;
    gr_model *model = &job->draft.model;
    bool selects = false;
    for (uint32_t i = 0; i < settings->joints.count; i++) {
        selects |= settings->joints.items[i].select.count > 0 || settings->joints.items[i].selects_found;
    }
    if (!model->rig && !selects) {
        return true;
    }
    grouper g = {job, gr_arena_scratch(job->arena), .model = model};
    g.soup = gr_soup_of_body(g.scratch, model);
    claim_found(&g);
    bool ok = true;
    for (uint32_t i = 0; i < settings->joints.count; i++) {
        ok &= claim_given(&g, &settings->joints.items[i]);
    }
    if (ok) {
        let_given_win(&g);
        nest_claims(&g);
        make_joints(&g);
    }
    gr_arena_destroy(g.scratch);
    return ok;
}
