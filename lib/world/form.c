#include "world/form.h"

#include "asset/rules.h"
#include "asset/shapes.h"
#include "world/hierarchy.h"
#include "world/shape_copy.h"

static const float SMALLEST_SIZE = 1e-3f, LARGEST_SIZE = 1e3f;

static void choose_collider(gr_form_state *figure) {
    static const gr_collider none = {0};
    const gr_model *model = figure->model;
    const gr_collider *collider = figure->baked ? figure->baked : model ? &model->collider : &none;
    bool takes_static = model && !figure->baked && gr_takes_static_collider(model, figure->motion);
    figure->rest = takes_static ? &model->static_collider : &collider->shape;
    figure->collider = (gr_collider){*figure->rest, takes_static ? none.mass : collider->mass};
    figure->jointed = model && model->joint_count > 0 &&
                      (figure->rest->type == GR_SHAPE_COMPOUND || figure->rest->type == GR_SHAPE_MESH);
}

// A scene's own collider has the source's scale in it already.
static gr_copy_plan plan_copy(const gr_world *world, gr_entity entity, const gr_form_state *figure) {
    gr_vec3 scale =
        figure->baked ? gr_splat(gr_placement_of(world, entity)->size) : gr_scale_of(world, entity);
    return (gr_copy_plan){figure->rest, scale, figure->jointed ? figure->model : NULL};
}

static gr_aabb measure(const gr_form_state *figure, gr_vec3 scale) {
    if (figure->model) {
        return gr_scale_aabb(figure->model->aabb, scale);
    }
    if (figure->collider.shape.type == GR_SHAPE_NONE) {
        return (gr_aabb){0};
    }
    return gr_shape_aabb(&figure->collider.shape, gr_transform_identity());
}

// Works out the collider and bounds of a figure whose model, baked collider and motion are set.
static gr_status build_figure(const gr_world *world, gr_entity entity, gr_form_state *figure,
                              gr_error *error) {
    choose_collider(figure);
    gr_copy_plan plan = plan_copy(world, entity, figure);
    if (plan.jointed || gr_smallest(plan.scale) != 1.0f || gr_largest(plan.scale) != 1.0f) {
        size_t size = gr_shape_copy_size(&plan);
        if (size > 0 && !gr_allocate_block(world, &figure->copy, size)) {
            return gr_fail_memory(error);
        }
        figure->collider = (gr_collider){gr_copy_shape(&plan, figure->copy.memory),
                                         gr_scale_mass(figure->collider.mass, plan.scale)};
    }
    figure->bounds = measure(figure, gr_scale_of(world, entity));
    return GR_OK;
}

void gr_pose_figure(const gr_world *world, gr_entity entity, const gr_transform *motions) {
    const gr_form_state *figure = gr_item(world, entity, GR_COMPONENT_FORM);
    if (figure->jointed) {
        gr_copy_plan plan = plan_copy(world, entity, figure);
        gr_pose_shape_copy(&plan, figure->copy.memory, motions,
                           figure->baked ? gr_record_of(world, entity)->source->scale : gr_splat(1.0f));
    }
}

// Puts a figure in place of the entity's own. If a system refuses it, the old one comes back.
static gr_status replace_figure(gr_world *world, gr_entity entity, gr_form_state figure, gr_error *error) {
    GR_TRY(build_figure(world, entity, &figure, error));
    GR_SWAP(gr_form_state, figure, *(gr_form_state *)gr_item(world, entity, GR_COMPONENT_FORM));
    gr_status status = gr_announce(world, entity, GR_COMPONENT_FORM, error);
    if (status != GR_OK) {
        GR_SWAP(gr_form_state, figure, *(gr_form_state *)gr_item(world, entity, GR_COMPONENT_FORM));
        if (gr_announce(world, entity, GR_COMPONENT_FORM, NULL) != GR_OK) {
            // The body still points at the shape that is about to be freed, so it must go.
            gr_detach(world, entity, GR_COMPONENT_VEHICLE);
            gr_detach(world, entity, GR_COMPONENT_BODY);
        }
    }
    gr_release_block(world, &figure.copy);
    return status;
}

static gr_status attach_figure(gr_world *world, gr_entity entity, gr_form_state figure, gr_error *error) {
    gr_form_state *attached = gr_attach(world, entity, GR_COMPONENT_FORM);
    if (!attached) {
        return gr_fail_memory(error);
    }
    *attached = figure;
    gr_placement_of(world, entity)->roams = figure.motion != GR_STATIC;
    GR_TRY(build_figure(world, entity, attached, error));
    return gr_announce(world, entity, GR_COMPONENT_FORM, error);
}

static gr_form_state describe_form(const gr_entity_record *record, uint32_t index, gr_motion motion) {
    gr_form_state figure = {.motion = motion};
    if (index < record->source->form_count) {
        const gr_form *form = &record->source->forms[index];
        figure.model = form->model == GR_NONE ? NULL : &record->origin.assets->models[form->model];
        figure.baked = form->collider == GR_NONE ? NULL : &record->origin.scene->colliders[form->collider];
    }
    return figure;
}

// What is a vehicle in one state is dynamic in all, so that its wreck rolls on.
static gr_motion choose_motion(const gr_entity_record *record) {
    if (record->source->body) {
        return record->source->body->motion;
    }
    for (uint32_t i = 0; i < record->source->form_count; i++) {
        const gr_model *model = describe_form(record, i, GR_STATIC).model;
        if (model && model->rig) {
            return GR_DYNAMIC;
        }
    }
    return GR_STATIC;
}

gr_status gr_attach_form(gr_world *world, gr_entity entity, gr_error *error) {
    const gr_entity_record *record = gr_record_of(world, entity);
    const gr_scene_entity *source = record->source;
    if (gr_has_switch(source)) {
        gr_switch *lever = gr_attach(world, entity, GR_COMPONENT_SWITCH);
        if (!lever) {
            return gr_fail_memory(error);
        }
        lever->state = source->first_form;
    }
    return attach_figure(world, entity, describe_form(record, source->first_form, choose_motion(record)),
                         error);
}

gr_status gr_attach_model(gr_world *world, gr_entity entity, const gr_model *model, gr_motion motion,
                          gr_error *error) {
    return attach_figure(world, entity, (gr_form_state){.model = model, .motion = motion}, error);
}

gr_status gr_take_form(gr_world *world, gr_entity entity, uint32_t form, gr_error *error) {
    const gr_form_state *old = gr_item(world, entity, GR_COMPONENT_FORM);
    return replace_figure(world, entity, describe_form(gr_record_of(world, entity), form, old->motion),
                          error);
}

gr_status gr_restore_form(gr_world *world, gr_entity entity, const gr_model *model, uint32_t form,
                          gr_motion motion) {
    gr_switch *lever = gr_find_item(world, entity, GR_COMPONENT_SWITCH);
    if (lever) {
        lever->state = form;
    }
    gr_placement_of(world, entity)->roams = motion != GR_STATIC;
    gr_form_state *figure = gr_item(world, entity, GR_COMPONENT_FORM);
    gr_release_block(world, &figure->copy);
    *figure = model ? (gr_form_state){.model = model, .motion = motion}
                    : describe_form(gr_record_of(world, entity), form, motion);
    return build_figure(world, entity, figure, NULL);
}

gr_status gr_entity_set_motion(gr_world *world, gr_entity entity, gr_motion motion, gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    const gr_form_state *old = gr_find_item(world, entity, GR_COMPONENT_FORM);
    if (!old || (uint32_t)motion > GR_DYNAMIC) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "'%s' needs a model or a collider, and a motion that is static, kinematic or dynamic",
                       gr_entity_name(world, entity));
    }
    gr_motion before = old->motion;
    if (motion == before) {
        return GR_OK;
    }
    gr_placement_of(world, entity)->roams = motion != GR_STATIC;
    gr_form_state figure = {.model = old->model, .baked = old->baked, .motion = motion};
    gr_status status = replace_figure(world, entity, figure, error);
    if (status != GR_OK) {
        gr_placement_of(world, entity)->roams = before != GR_STATIC;
        gr_announce(world, entity, GR_COMPONENT_FORM, NULL);
        return status;
    }
    return gr_refresh_carriers(world, entity, error);
}

bool gr_is_possible_size(float size) { return size >= SMALLEST_SIZE && size <= LARGEST_SIZE; }

gr_status gr_entity_set_size(gr_world *world, gr_entity entity, float size, gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    if (!gr_is_possible_size(size)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "a size must be from %g to %g", (double)SMALLEST_SIZE,
                       (double)LARGEST_SIZE);
    }
    gr_touch_entity(world, entity.index);
    GR_SWAP(float, size, gr_placement_of(world, entity)->size);
    const gr_form_state *old = gr_find_item(world, entity, GR_COMPONENT_FORM);
    if (!old) {
        return GR_OK;
    }
    gr_form_state figure = {.model = old->model, .baked = old->baked, .motion = old->motion};
    gr_status status = replace_figure(world, entity, figure, error);
    if (status != GR_OK) {
        gr_placement_of(world, entity)->size = size;
        gr_announce(world, entity, GR_COMPONENT_FORM, NULL);
    }
    return status;
}

void gr_release_figure(gr_world *world, gr_entity owner, void *item) {
    (void)owner;
    gr_release_block(world, &((gr_form_state *)item)->copy);
}
