#include "compile/link.h"

#include "base/text.h"
#include <grouser/foliage.h>
#include <grouser/skeleton.h>

#include "asset/rules.h"
#include "asset/shapes.h"

typedef struct linker {
    gr_arena *arena;
    gr_diagnostics *diagnostics;
    const gr_model *const *models;
    bool *needs_mesh_tree;
} linker;

static const gr_model *model_of(const linker *l, const gr_form *form) {
    return form->model == GR_NONE ? NULL : l->models[form->model];
}

// In any of its states. A model that failed to compile gets the benefit of the doubt.
static bool may_be_vehicle(const linker *l, const gr_scene_entity *entity) {
    for (uint32_t i = 0; i < entity->form_count; i++) {
        const gr_model *model = model_of(l, &entity->forms[i]);
        if (entity->forms[i].model != GR_NONE && (!model || model->rig)) {
            return true;
        }
    }
    return false;
}

static gr_motion motion_of(const linker *l, const gr_scene_entity *entity) {
    if (entity->body) {
        return entity->body->motion;
    }
    return may_be_vehicle(l, entity) ? GR_DYNAMIC : GR_STATIC;
}

static void check_pose(const linker *l, const gr_model_use *use, const gr_model *model) {
    gr_name_map joints = {.arena = l->arena};
    for (uint32_t i = 0; i < model->joint_count; i++) {
        gr_name_map_add(&joints, model->joints[i].name, i);
    }
    for (uint32_t i = 0; i < use->entity->pose_count; i++) {
        int32_t index =
            gr_find_or_report(&joints, use->entity->pose[i].name, "joint", use->pose[i].key, l->diagnostics);
        const gr_joint *joint = index == GR_NONE ? NULL : &model->joints[index];
        float angle = use->entity->pose[i].value;
        if (joint && !gr_joint_is_unlimited(joint) && (angle < joint->min || angle > joint->max)) {
            gr_report_warning(l->diagnostics, use->pose[i].value,
                              "joint '%s' stops short of this angle; give one from %g to %g", joint->name,
                              (double)(joint->min / GR_DEGREE), (double)(joint->max / GR_DEGREE));
        }
    }
}

static void check_clip(const linker *l, const gr_model_use *use, const gr_model *model) {
    if (!model->skeleton) {
        gr_report_error(l->diagnostics, use->animation,
                        "model '%s' has no clips; export it with its animation", model->name);
        return;
    }
    gr_name_map clips = {.arena = l->arena};
    for (uint32_t i = 0; i < model->skeleton->clip_count; i++) {
        gr_name_map_add(&clips, model->skeleton->clips[i].name, i);
    }
    gr_find_or_report(&clips, use->entity->animation->clip, "clip", use->animation, l->diagnostics);
}

static void check_rider(const linker *l, const gr_rider_use *use) {
    const gr_form *form = use->parent->form_count ? &use->parent->forms[use->parent->first_form] : NULL;
    const gr_model *model = form ? model_of(l, form) : NULL;
    if (!form || form->model == GR_NONE) {
        gr_report_error(l->diagnostics, use->bone,
                        "'%s' has no model, and so no bones; choose another parent", use->parent->name);
    } else if (model) {
        gr_arena *scratch = gr_arena_scratch(l->arena);
        gr_name_map names = {.arena = scratch};
        for (uint32_t i = 0; i < model->node_count; i++) {
            gr_name_map_add(&names, model->nodes[i].name, i);
        }
        for (uint32_t i = 1; model->skeleton && i < model->skeleton->bone_count; i++) {
            gr_name_map_add(&names, model->skeleton->bones[i].name, i);
        }
        gr_find_or_report(&names, use->entity->bone, "bone", use->bone, l->diagnostics);
        gr_arena_destroy(scratch);
    }
}

static void check_need(const linker *l, const gr_model_need *need) {
    const gr_scene_entity *entity = need->entity;
    gr_nearest nearest = {.wanted = need->node};
    for (uint32_t i = 0; i < entity->form_count; i++) {
        const gr_model *model = model_of(l, &entity->forms[i]);
        bool met = entity->forms[i].model != GR_NONE && (!model || (!need->node && model->rig));
        for (uint32_t n = 0; model && need->node && n < model->node_count && !met; n++) {
            met = strcmp(model->nodes[n].name, need->node) == 0;
            gr_nearest_offer(&nearest, model->nodes[n].name);
        }
        if (met) {
            return;
        }
    }
    if (!need->node) {
        gr_report_error(l->diagnostics, need->location,
                        "'%s' has no tracks; give it a model that has `vehicle: auto`", entity->name);
    } else if (nearest.best) {
        gr_report_error(l->diagnostics, need->location, "'%s' has no node '%s'; did you mean '%s'?",
                        entity->name, need->node, nearest.best);
    } else {
        gr_report_error(l->diagnostics, need->location, "'%s' has no model, and so no nodes; use 'at' alone",
                        entity->name);
    }
}

static void check_use(const linker *l, const gr_model_use *use, const gr_model *model) {
    gr_diagnostics *diagnostics = l->diagnostics;
    const gr_scene_entity *entity = use->entity;
    bool is_first = use->form == &entity->forms[entity->first_form];
    gr_shape_type type = use->form->collider == GR_NONE ? model->collider.shape.type : GR_SHAPE_NONE;
    if (motion_of(l, entity) == GR_DYNAMIC && type == GR_SHAPE_MESH) {
        gr_report_error(
            diagnostics, use->body,
            "'%s' is dynamic, and a mesh collider cannot be; give model '%s' the collider hull or parts",
            entity->name, model->name);
    }
    if (motion_of(l, entity) == GR_DYNAMIC && type == GR_SHAPE_NONE && entity->form_count == 1) {
        gr_report_error(diagnostics, use->body,
                        "'%s' is dynamic but has no collider; give model '%s' one, or remove the body",
                        entity->name, model->name);
    }
    if (entity->drive && is_first && !may_be_vehicle(l, entity)) {
        gr_report_error(diagnostics, use->drive,
                        "'%s' is not a vehicle, so it cannot drive; give model '%s' `vehicle: auto`",
                        entity->name, model->name);
    }
    if (entity->drive && is_first && model->rig && motion_of(l, entity) != GR_DYNAMIC) {
        gr_report_warning(diagnostics, use->drive,
                          "'%s' is not dynamic, so it will not drive; remove its motion, or this",
                          entity->name);
    }
    if (entity->constraint_count && is_first && entity->constraints[0].to == GR_NONE &&
        entity->parent == GR_NONE && motion_of(l, entity) == GR_STATIC) {
        gr_report_warning(diagnostics, use->body,
                          "'%s' is static, so its constraint to the world does nothing; give it a body",
                          entity->name);
    }
    if (entity->pose_count && is_first) {
        check_pose(l, use, model);
    }
    if (entity->animation && entity->animation->clip && is_first) {
        check_clip(l, use, model);
    }
}

// Instances share their model's collider, and the world scales it for each.
static void check_scale(const linker *l, const gr_model_use *use, const gr_model *model,
                        const gr_shape *shape) {
    gr_vec3 scale = use->entity->scale;
    if (gr_smallest(scale) == 1.0f && gr_largest(scale) == 1.0f) {
        return;
    }
    float reach = shape->type == GR_SHAPE_NONE ? 0.0f : gr_shape_reach(shape, gr_splat(0.0f));
    if (model->rig) {
        gr_report_error(l->diagnostics, use->scale,
                        "a vehicle cannot be scaled by its entity; set scale on model '%s'", model->name);
    } else if (reach * gr_largest(gr_abs(scale)) > GR_MAX_SHAPE_REACH) {
        gr_report_error(l->diagnostics, use->scale,
                        "'%s' reaches past the limit of %g m from its origin; scale it less",
                        use->entity->name, (double)GR_MAX_SHAPE_REACH);
    }
}

static void link_use(linker *l, const gr_model_use *use) {
    const gr_model *model = model_of(l, use->form);
    if (!model) {
        return;
    }
    if (model->rig && use->has_stand_ins_scale) {
        use->entity->scale = gr_splat(1.0f);
    }
    check_use(l, use, model);
    if (use->form->collider == GR_NONE) {
        bool is_static = gr_takes_static_collider(model, motion_of(l, use->entity));
        check_scale(l, use, model, is_static ? &model->static_collider : &model->collider.shape);
        l->needs_mesh_tree[use->form->model] |= is_static;
    }
}

static void link_foliage(const linker *l, const gr_foliage_use *use) {
    const float heights_in_distance = 160.0f;
    const float unthinned_share = 0.3f;
    const float tall = 1.2f; // m; what is taller stands upright and casts a shadow
    gr_foliage_layer *layer = use->layer;
    const gr_model *model = l->models[layer->model];
    if (!model) {
        return;
    }
    gr_vec3 size = gr_scale(gr_aabb_size(model->aabb), 0.5f * (layer->size.x + layer->size.y));
    float width = gr_max(size.x, size.z);
    if (layer->distance < 0.0f) {
        float usual = gr_min(heights_in_distance * gr_max(size.y, 0.5f * width),
                             0.99f * gr_foliage_farthest(layer->density));
        layer->distance = gr_clamp(gr_max(usual, layer->thin_from), 1.0f, GR_MAX_FOLIAGE_DISTANCE);
    }
    layer->thin_from = layer->thin_from < 0.0f ? unthinned_share * layer->distance : layer->thin_from;
    layer->clearance =
        layer->clearance < 0.0f ? gr_min(0.35f * width, GR_MAX_FOLIAGE_CLEARANCE) : layer->clearance;
    layer->tilt = layer->tilt < 0.0f ? (float)(size.y < tall) : layer->tilt;
    layer->shadows = use->shadows == GR_NONE ? size.y >= tall : use->shadows;
    if (model->rig) {
        gr_report_error(l->diagnostics, use->location,
                        "model '%s' is a vehicle, and cannot be foliage; choose another", model->name);
    } else if (layer->thin_from > layer->distance) {
        gr_report_error(l->diagnostics, use->location,
                        "thin_from lies beyond the layer's distance; lessen it");
    } else if (layer->distance > gr_foliage_farthest(layer->density)) {
        gr_report_error(l->diagnostics, use->location,
                        "this layer is past the limit of %d plants within its distance; lessen its density, "
                        "or its distance to %.0f m",
                        GR_MAX_PLANTS_IN_RANGE, (double)floorf(gr_foliage_farthest(layer->density)));
    }
}

gr_scene *gr_link_scenes(gr_arena *arena, gr_diagnostics *diagnostics, gr_scene_file *file,
                         const gr_model *const *models, bool *needs_mesh_tree) {
    gr_scene *scenes = gr_new(arena, gr_scene, file->scenes.count);
    for (uint32_t i = 0; i < file->scenes.count; i++) {
        gr_scene_draft *draft = &file->scenes.items[i];
        linker l = {arena, diagnostics, models, needs_mesh_tree};
        for (uint32_t use = 0; use < draft->uses.count; use++) {
            link_use(&l, &draft->uses.items[use]);
        }
        for (uint32_t use = 0; use < draft->riders.count; use++) {
            check_rider(&l, &draft->riders.items[use]);
        }
        for (uint32_t need = 0; need < draft->needs.count; need++) {
            check_need(&l, &draft->needs.items[need]);
        }
        for (uint32_t use = 0; use < draft->foliage.count; use++) {
            link_foliage(&l, &draft->foliage.items[use]);
        }
        scenes[i] = draft->scene;
        scenes[i].colliders = draft->colliders.items;
        scenes[i].collider_count = draft->colliders.count;
    }
    return scenes;
}
