// Reads the records of a saved simulation, and checks all that they hold.
#include "physics/bodies.h"
#include "physics/contacts/pairs.h"
#include "physics/save/snapshot.h"

// Bodies. A cleared one keeps its shape and its place in a tree, since mostly it comes straight back.

static uint32_t count_bodies(const gr_physics *physics) { return physics->bodies.count; }

static void clear_body(gr_physics *physics, uint32_t index) {
    gr_body *body = &physics->bodies.items[index];
    if (body->exists) {
        assert(body->first_link == GR_END);
        gr_set_awake(physics, index, false);
    }
    body->exists = false;
    gr_set_remove(&physics->new_boxes, index);
    gr_set_remove(&physics->free_bodies, index);
}

static void truncate_bodies(gr_physics *physics, uint32_t count) {
    while (physics->bodies.count > count) {
        gr_body *body = &physics->bodies.items[--physics->bodies.count];
        gr_dynamic_tree *tree = gr_tree_of_body(physics, body);
        if (tree) {
            gr_dynamic_tree_remove(tree, physics->bodies.count);
        }
        gr_drop_shape(physics, &body->def.shape);
        *body = (gr_body){0};
    }
}

static bool has_sane_motion(const gr_body *body) {
    bool is_still = gr_is_within(body->velocity, 0.0f) && gr_is_within(body->spin, 0.0f);
    gr_vec3 box_size = gr_aabb_size(body->box);
    return gr_is_within(body->position, 2.0f * GR_MAX_CENTER) && gr_is_within(body->center, GR_MAX_CENTER) &&
           gr_quat_is_unit(body->rotation) && gr_is_within(body->velocity, 2.0f * GR_MAX_SPEED) &&
           gr_is_within(body->spin, 2.0f * GR_MAX_SPEED) && (body->awake || is_still) &&
           !(body->awake && body->def.motion == GR_STATIC) && gr_smallest(box_size) >= 0.0f &&
           gr_is_within(body->trail, 2.0f * GR_MAX_CENTER) && gr_is_within(body->lean, 1.0f) &&
           gr_is_within(body->box.min, 1e3f * GR_MAX_CENTER) &&
           gr_is_within(body->box.max, 1e3f * GR_MAX_CENTER);
}

static gr_shape find_shape(const gr_restoring *job, const gr_body *body, uint32_t index) {
    gr_body_id id = {index, body->generation};
    gr_shape shape = job->source ? job->source(job->context, id, body->def.user) : (gr_shape){0};
    if (job->old) {
        const gr_body *present = gr_find_body(job->old, id);
        return job->source || !present ? shape : gr_given_shape(present);
    }
    const gr_body *cleared = &job->physics->bodies.items[index];
    bool is_same = cleared->generation == body->generation && cleared->def.user == body->def.user;
    return shape.type == GR_SHAPE_NONE && is_same ? gr_given_shape(cleared) : shape;
}

// Gives a body its host's shape, and works out all that was not saved.
static gr_status shape_body(const gr_restoring *job, gr_body *body, uint32_t index) {
    uint32_t type = body->def.shape.type;
    float reach = body->reach;
    float thickness = body->thickness;
    body->def.shape = type >= GR_SHAPE_HULL ? find_shape(job, body, index) : body->def.shape;
    if (body->def.shape.type == type) {
        if (gr_complete_body_def(&body->def, NULL) != GR_OK) {
            return GR_ERROR_INPUT;
        }
        if (!gr_hold_shape(job->physics, &body->def.shape)) {
            return GR_ERROR_MEMORY;
        }
        gr_derive_body(body);
        body->principal = gr_quat_mul(body->rotation, body->local_principal);
        if (body->reach == reach && body->thickness == thickness) {
            return GR_OK;
        }
        gr_drop_shape(job->physics, &body->def.shape);
    }
    return GR_ERROR_NOT_FOUND;
}

// Puts a body that has its shape in place of the cleared one. False if memory ran out.
static bool replace_body(gr_physics *physics, uint32_t index, const gr_body *fresh) {
    gr_body *body = &physics->bodies.items[index];
    gr_dynamic_tree *old_tree = gr_tree_of_body(physics, body);
    gr_dynamic_tree *tree = gr_tree_of_body(physics, fresh);
    bool moved = memcmp(&body->box, &fresh->box, sizeof body->box) != 0; // NOLINT: -0 may count as a move
    gr_drop_shape(physics, &body->def.shape);
    *body = *fresh;
    physics->may_have_sensors |= body->def.sensor;
    if (old_tree && old_tree != tree) {
        gr_dynamic_tree_remove(old_tree, index);
    }
    if (tree && tree != old_tree) {
        if (!gr_dynamic_tree_reserve(&physics->def.allocator, tree, index)) {
            return false;
        }
        gr_dynamic_tree_insert(tree, index, body->box);
    } else if (tree && moved) {
        gr_dynamic_tree_move(tree, index, body->box);
    }
    return true;
}

// An island's root has the lowest index, so it is already there.
static bool join_island(gr_physics *physics, uint32_t index) {
    gr_body *body = &physics->bodies.items[index];
    if (body->island >= index) {
        return body->island == index;
    }
    gr_body *root = &physics->bodies.items[body->island];
    body->next_in_island = root->next_in_island;
    root->next_in_island = index;
    return gr_is_asleep(root) && root->island == body->island;
}

static gr_status read_body(const gr_restoring *job, uint32_t index, gr_stream *stream) {
    gr_physics *physics = job->physics;
    gr_body body = {
        .first_link = GR_END, .island = index, .next_in_island = GR_END, .def = gr_default_body_def()};
    bool has_new_box = false;
    gr_stream_body(stream, &body, &has_new_box);
    if (!gr_stream_is_sound(stream) || index >= GR_MAX_BODIES || !body.generation ||
        (body.exists && !has_sane_motion(&body)) || (has_new_box && body.def.shape.type == GR_SHAPE_NONE)) {
        return GR_ERROR_INPUT;
    }
    if (!gr_reserve_body(physics, index)) {
        return GR_ERROR_MEMORY;
    }
    physics->bodies.count = GR_MAX(physics->bodies.count, index + 1);
    GR_TRY(body.exists ? shape_body(job, &body, index) : GR_OK);
    bool awake = body.awake;
    body.awake = false;
    if (!replace_body(physics, index, &body)) {
        return GR_ERROR_MEMORY;
    }
    if (!body.exists) {
        gr_set_add(&physics->free_bodies, index);
        return GR_OK;
    }
    if (has_new_box) {
        gr_mark_new_box(physics, index);
    }
    gr_set_awake(physics, index, awake);
    return join_island(physics, index) ? GR_OK : GR_ERROR_INPUT;
}

const gr_slot_kind gr_body_slots = {count_bodies,    gr_write_body, clear_body,
                                    truncate_bodies, read_body,     "a body"};

// Pairs

static uint32_t count_pairs(const gr_physics *physics) { return physics->pairs.count; }

static void clear_pair(gr_physics *physics, uint32_t index) {
    if (physics->pairs.items[index].exists) {
        physics->pairs.items[index].touching = false;
        gr_destroy_pair(physics, index);
    }
    gr_set_remove(&physics->free_pairs, index);
}

static void truncate_pairs(gr_physics *physics, uint32_t count) { physics->pairs.count = count; }

static bool may_pair(const gr_physics *physics, const gr_pair *pair) {
    if (pair->a == pair->b || GR_MAX(pair->a, pair->b) >= physics->bodies.count) {
        return false;
    }
    const gr_body *a = &physics->bodies.items[pair->a];
    const gr_body *b = &physics->bodies.items[pair->b];
    return a->shape_type != GR_SHAPE_NONE && b->shape_type != GR_SHAPE_NONE && gr_bodies_may_meet(a, b) &&
           (b->motion == GR_DYNAMIC || a->def.sensor || b->def.sensor) &&
           !gr_pair_exists(physics, gr_pair_key(pair->a, pair->b));
}

static bool is_child_of(const gr_body *body, int32_t child) {
    return child == GR_NONE ||
           (body->shape_type == GR_SHAPE_COMPOUND && (uint32_t)child < body->def.shape.compound->child_count);
}

static gr_status read_contacts(gr_physics *physics, gr_pair *pair, gr_stream *stream) {
    const gr_body *bodies = physics->bodies.items;
    gr_contact contacts[GR_MAX_MANIFOLDS];
    uint32_t count = gr_stream_choice(stream, 0, pair->sensor ? 0 : GR_MAX_MANIFOLDS);
    for (gr_contact *contact = contacts; contact < contacts + count; contact++) {
        *contact = (gr_contact){.a = pair->a, .b = pair->b};
        gr_stream_contact(stream, contact);
        if (!gr_stream_is_sound(stream) || !is_child_of(&bodies[pair->a], contact->child_a) ||
            !is_child_of(&bodies[pair->b], contact->child_b)) {
            return GR_ERROR_INPUT;
        }
    }
    return gr_set_contacts(physics, pair, contacts, count) ? GR_OK : GR_ERROR_MEMORY;
}

static gr_status read_pair(const gr_restoring *job, uint32_t index, gr_stream *stream) {
    gr_physics *physics = job->physics;
    gr_pair saved = {0};
    gr_stream_pair(stream, &saved);
    if (!gr_stream_is_sound(stream) || (saved.exists && !may_pair(physics, &saved))) {
        return GR_ERROR_INPUT;
    }
    if (!gr_reserve_pair(physics, index)) {
        return GR_ERROR_MEMORY;
    }
    if (!saved.exists) {
        physics->pairs.count = GR_MAX(physics->pairs.count, index + 1);
        gr_set_add(&physics->free_pairs, index);
        return GR_OK;
    }
    gr_create_pair(physics, index, saved.a, saved.b);
    gr_pair *pair = &physics->pairs.items[index];
    if (saved.touching && !pair->reports) {
        return GR_ERROR_INPUT;
    }
    saved.first_contact = GR_END;
    saved.sensor = pair->sensor;
    saved.reports = pair->reports;
    *pair = saved;
    return read_contacts(physics, pair, stream);
}

const gr_slot_kind gr_pair_slots = {count_pairs,    gr_write_pair, clear_pair,
                                    truncate_pairs, read_pair,     "a pair"};

// Any kind of slot, and what follows the slots

gr_status gr_read_physics_slot(const gr_restoring *job, const gr_slot_kind *kind, uint32_t slot,
                               gr_stream *stream) {
    gr_status status = kind->restore(job, slot, stream);
    if (status == GR_ERROR_MEMORY) {
        return gr_fail_memory(job->error);
    }
    if (status == GR_ERROR_NOT_FOUND) {
        return gr_fail(job->error, GR_ERROR_INPUT,
                       "body %u was saved with another shape; supply the one that it had", slot);
    }
    return status == GR_OK && gr_stream_is_sound(stream) ? GR_OK : gr_refuse_saved(job->error, kind->noun);
}

gr_status gr_read_settings_and_events(gr_physics *physics, gr_stream *stream, gr_error *error) {
    gr_stream_settings(stream, &physics->def, &physics->dt);
    if (gr_check_physics_def(&physics->def, NULL) != GR_OK ||
        !gr_in_range(physics->dt, GR_MIN_STEP, GR_MAX_STEP)) {
        return gr_refuse_saved(error, "a setting");
    }
    physics->events.count = physics->moves.count = physics->coming_events.count = 0;
    for (uint32_t count = gr_stream_length(stream, 0, sizeof(gr_body_id)); count > 0; count--) {
        gr_contact_event event = {0};
        gr_stream_event(stream, &event);
        if (!gr_array_push(&physics->def.allocator, &physics->coming_events, event)) {
            return gr_fail_memory(error);
        }
    }
    if (!gr_stream_is_sound(stream)) {
        return gr_refuse_saved(error, "an event");
    }
    return gr_reserve_events(physics) ? GR_OK : gr_fail_memory(error);
}
