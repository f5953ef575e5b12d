// Reads a saved state into a new simulation, checking all of it, and only then swaps that for the old one.
#include "physics/bodies.h"
#include "physics/constraints/constraints.h"
#include "physics/contacts/pairs.h"
#include "physics/save/snapshot.h"

typedef struct restoring {
    gr_stream stream;
    const gr_physics *old;
    gr_physics *physics;
    gr_shape_source *source;
    void *context;
    gr_error *error;
} restoring;

static gr_status refuse(const restoring *job, const char *part) {
    return gr_fail(job->error, GR_ERROR_INPUT, "the saved state has %s that cannot be; save it again", part);
}

static bool has_sane_motion(const gr_body *body) {
    bool is_still = gr_is_within(body->velocity, 0.0f) && gr_is_within(body->spin, 0.0f);
    gr_vec3 box_size = gr_aabb_size(body->box);
    return gr_is_within(body->position, 2.0f * GR_MAX_CENTER) && gr_is_within(body->center, GR_MAX_CENTER) &&
           gr_quat_is_unit(body->rotation) && gr_is_within(body->velocity, 2.0f * GR_MAX_SPEED) &&
           gr_is_within(body->spin, 2.0f * GR_MAX_SPEED) && (body->awake || is_still) &&
           !(body->awake && body->def.motion == GR_STATIC) && gr_smallest(box_size) >= 0.0f &&
           gr_is_within(body->box.min, 1e3f * GR_MAX_CENTER) &&
           gr_is_within(body->box.max, 1e3f * GR_MAX_CENTER);
}

// Gives a body its host's shape, and works out all that was not saved.
static gr_status shape_body(const restoring *job, gr_body *body, gr_body_id id) {
    gr_body saved = *body;
    gr_body_def def = body->def;
    if (def.shape.type >= GR_SHAPE_HULL) {
        const gr_body *present = gr_find_body(job->old, id);
        def.shape = job->source ? job->source(job->context, id, def.user)
                    : present   ? gr_given_shape(present)
                                : (gr_shape){0};
    }
    if (def.shape.type == saved.def.shape.type) {
        if (gr_complete_body_def(&def, NULL) != GR_OK) {
            return refuse(job, "a body");
        }
        if (!gr_hold_shape(job->physics, &def.shape)) {
            return gr_fail_memory(job->error);
        }
        body->def = def;
        gr_derive_body(body);
        body->principal = gr_quat_mul(body->rotation, body->local_principal);
        if (body->reach == saved.reach && body->thickness == saved.thickness) {
            return GR_OK;
        }
    }
    return gr_fail(job->error, GR_ERROR_INPUT,
                   "body %u was saved with another shape; supply the one that it had", id.index);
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

static gr_status read_body(restoring *job, uint32_t index) {
    gr_physics *physics = job->physics;
    if (!gr_reserve_body(physics, index)) {
        return gr_fail_memory(job->error);
    }
    gr_body *body = &physics->bodies.items[physics->bodies.count++];
    *body = (gr_body){
        .first_link = GR_END, .island = index, .next_in_island = GR_END, .def = gr_default_body_def()};
    bool has_new_box = false;
    gr_stream_body(&job->stream, body, &has_new_box);
    if (!gr_stream_is_sound(&job->stream) || !body->generation || (body->exists && !has_sane_motion(body)) ||
        (has_new_box && body->def.shape.type == GR_SHAPE_NONE)) {
        return refuse(job, "a body");
    }
    if (!body->exists) {
        gr_set_add(&physics->free_bodies, index);
        return GR_OK;
    }
    GR_TRY(shape_body(job, body, gr_id_of_body(physics, index)));
    if (!join_island(physics, index)) {
        return refuse(job, "an island");
    }
    gr_dynamic_tree *tree = gr_tree_of_body(physics, body);
    if (tree) {
        if (!gr_dynamic_tree_reserve(&physics->def.allocator, tree, index)) {
            return gr_fail_memory(job->error);
        }
        gr_dynamic_tree_insert(tree, index, body->box);
    }
    if (has_new_box) {
        gr_mark_new_box(physics, index);
    }
    if (body->awake) {
        body->awake = false;
        gr_set_awake(physics, index, true);
    }
    return GR_OK;
}

static gr_status read_constraints(restoring *job, const gr_constraint_kind *kind) {
    gr_status status = kind->restore(job->physics, &job->stream);
    if (status == GR_ERROR_MEMORY) {
        return gr_fail_memory(job->error);
    }
    return status == GR_OK && gr_stream_is_sound(&job->stream) ? GR_OK : refuse(job, kind->noun);
}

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

static gr_status read_contacts(restoring *job, gr_pair *pair) {
    const gr_body *bodies = job->physics->bodies.items;
    gr_contact contacts[GR_MAX_MANIFOLDS];
    uint32_t count = 0;
    gr_stream_count(&job->stream, &count, pair->sensor ? 0 : GR_MAX_MANIFOLDS);
    for (gr_contact *contact = contacts; contact < contacts + count; contact++) {
        *contact = (gr_contact){.a = pair->a, .b = pair->b};
        gr_stream_contact(&job->stream, contact);
        if (!is_child_of(&bodies[pair->a], contact->child_a) ||
            !is_child_of(&bodies[pair->b], contact->child_b)) {
            return refuse(job, "a contact");
        }
    }
    if (!gr_stream_is_sound(&job->stream)) {
        return refuse(job, "a contact");
    }
    return gr_set_contacts(job->physics, pair, contacts, count) ? GR_OK : gr_fail_memory(job->error);
}

static gr_status read_pair(restoring *job, uint32_t index) {
    gr_physics *physics = job->physics;
    gr_pair saved = {0};
    gr_stream_pair(&job->stream, &saved);
    if (!gr_stream_is_sound(&job->stream) || (saved.exists && !may_pair(physics, &saved))) {
        return refuse(job, "a pair");
    }
    if (!gr_reserve_pair(physics, index)) {
        return gr_fail_memory(job->error);
    }
    if (!saved.exists) {
        physics->pairs.count++;
        gr_set_add(&physics->free_pairs, index);
        return GR_OK;
    }
    gr_create_pair(physics, index, saved.a, saved.b);
    gr_pair *pair = &physics->pairs.items[index];
    if (saved.touching && !pair->reports) {
        return refuse(job, "a pair");
    }
    saved.first_contact = GR_END;
    saved.sensor = pair->sensor;
    saved.reports = pair->reports;
    *pair = saved;
    return read_contacts(job, pair);
}

static gr_status read_events(restoring *job, uint32_t count) {
    gr_physics *physics = job->physics;
    for (uint32_t i = 0; i < count; i++) {
        gr_contact_event event = {0};
        gr_stream_event(&job->stream, &event);
        if (!gr_stream_is_sound(&job->stream)) {
            return refuse(job, "an event");
        }
        if (!gr_array_push(&physics->def.allocator, &physics->coming_events, event)) {
            return gr_fail_memory(job->error);
        }
    }
    return gr_reserve_events(physics) ? GR_OK : gr_fail_memory(job->error);
}

static gr_status read_state(restoring *job) {
    gr_snapshot_head head = {.def = job->old->def};
    gr_stream_head(&job->stream, &head);
    if (head.magic != GR_SNAPSHOT_MAGIC) {
        return gr_fail(job->error, GR_ERROR_INPUT,
                       "this is not a saved state; pass what gr_physics_save wrote");
    }
    if (head.version != GR_SNAPSHOT_VERSION) {
        return gr_fail(
            job->error, GR_ERROR_UNSUPPORTED,
            "the state was saved in format %u, and this is %d; restore it with the version that saved it",
            head.version, GR_SNAPSHOT_VERSION);
    }
    gr_status status = gr_physics_create(&head.def, &job->physics, job->error);
    if (status == GR_ERROR_ARGUMENT || !gr_stream_is_sound(&job->stream) ||
        !gr_in_range(head.dt, GR_MIN_STEP, GR_MAX_STEP)) {
        return refuse(job, "a setting");
    }
    GR_TRY(status);
    job->physics->dt = head.dt;
    for (uint32_t i = 0; i < head.body_slots; i++) {
        GR_TRY(read_body(job, i));
    }
    for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) {
        GR_TRY(read_constraints(job, gr_constraint_kinds[kind]));
    }
    for (uint32_t i = 0; i < head.pair_slots; i++) {
        GR_TRY(read_pair(job, i));
    }
    GR_TRY(read_events(job, head.event_count));
    bool whole = gr_stream_hash(&job->stream) && job->stream.offset == job->stream.size;
    return whole ? GR_OK : gr_fail(job->error, GR_ERROR_INPUT, "the saved state is damaged; save it again");
}

gr_status gr_physics_restore(gr_physics *physics, const void *bytes, size_t size, gr_shape_source *source,
                             void *context, gr_error *error) {
    restoring job = {.stream = {.input = bytes ? bytes : "", .size = bytes ? size : 0},
                     .old = physics,
                     .source = source,
                     .context = context,
                     .error = error};
    gr_status status = read_state(&job);
    if (status == GR_OK) {
        GR_SWAP(gr_physics, *physics, *job.physics);
    }
    gr_physics_destroy(job.physics);
    return status;
}
