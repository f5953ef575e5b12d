// What an entity is to see and to touch: its model and its collider, at its size.
#pragma once

#include "world/state.h"

static inline bool gr_has_form(const gr_scene_entity *source) {
    return source->form_count > 0 || source->body;
}

static inline bool gr_has_switch(const gr_scene_entity *source) {
    return source->form_count > 1 || (source->form_count == 1 && source->forms[0].name[0] != '\0');
}

bool gr_is_possible_size(float size);

// Gives a new entity its source's first form, and its switch if it has one.
gr_status gr_attach_form(gr_world *world, gr_entity entity, gr_error *error);

// Gives a new entity a model that no scene describes.
gr_status gr_attach_model(gr_world *world, gr_entity entity, const gr_model *model, gr_motion motion,
                          gr_error *error);

// Changes to another of the source's forms. On failure the entity keeps the one that it had.
gr_status gr_take_form(gr_world *world, gr_entity entity, uint32_t form, gr_error *error);

// Rebuilds the figure of an entity that is being restored, from a spawned model or else from one of its
// source's forms. It announces nothing.
gr_status gr_restore_form(gr_world *world, gr_entity entity, const gr_model *model, uint32_t form,
                          gr_motion motion);

// Moves the collider with the nodes of the entity's model. It announces nothing.
void gr_pose_figure(const gr_world *world, gr_entity entity, const gr_transform *motions);

gr_release_function gr_release_figure;
