// Hashes, saves and restores a whole simulation, table by table. gr_physics_restore reads into a new one, and
// only then swaps that for the old.
#include "physics/save/snapshot.h"

const gr_slot_kind *gr_slot_kind_at(uint32_t table) {
    return table == GR_BODY_TABLE   ? &gr_body_slots
           : table == GR_PAIR_TABLE ? &gr_pair_slots
                                    : &gr_constraint_kinds[table - GR_CONSTRAINT_TABLES]->slots;
}

static void write_state(gr_stream *stream, const gr_physics *physics) {
    gr_stream_word(stream, &(uint32_t){GR_SNAPSHOT_MAGIC});
    gr_stream_word(stream, &(uint32_t){GR_SNAPSHOT_VERSION});
    for (uint32_t table = 0; table < GR_PHYSICS_TABLES; table++) {
        const gr_slot_kind *kind = gr_slot_kind_at(table);
        uint32_t count = gr_stream_length(stream, kind->count(physics), sizeof(uint32_t));
        for (uint32_t slot = 0; slot < count; slot++) {
            kind->save(physics, slot, stream);
        }
    }
    gr_write_settings_and_events(physics, stream);
}

uint64_t gr_physics_hash(const gr_physics *physics) {
    gr_stream stream = {.hashed = true};
    write_state(&stream, physics);
    return stream.hash;
}

size_t gr_physics_save(const gr_physics *physics, void *bytes, size_t capacity) {
    gr_stream stream = {.output = bytes, .size = bytes ? capacity : 0, .hashed = true};
    write_state(&stream, physics);
    gr_stream_hash(&stream);
    return stream.offset;
}

static gr_status read_state(gr_restoring *job, gr_stream *stream) {
    if (gr_stream_choice(stream, 0, UINT32_MAX) != GR_SNAPSHOT_MAGIC) {
        return gr_fail(job->error, GR_ERROR_INPUT,
                       "this is not a saved state; pass what gr_physics_save wrote");
    }
    uint32_t version = gr_stream_choice(stream, 0, UINT32_MAX);
    if (version != GR_SNAPSHOT_VERSION) {
        return gr_fail(
            job->error, GR_ERROR_UNSUPPORTED,
            "the state was saved in format %u, and this is %d; restore it with the version that saved it",
            version, GR_SNAPSHOT_VERSION);
    }
    GR_TRY(gr_physics_create(&job->old->def, &job->physics, job->error));
    for (uint32_t table = 0; table < GR_PHYSICS_TABLES; table++) {
        uint32_t count = gr_stream_length(stream, 0, sizeof(uint32_t));
        for (uint32_t slot = 0; slot < count; slot++) {
            GR_TRY(gr_read_physics_slot(job, gr_slot_kind_at(table), slot, stream));
        }
    }
    GR_TRY(gr_read_settings_and_events(job->physics, stream, job->error));
    bool whole = gr_stream_hash(stream) && gr_stream_is_spent(stream);
    return whole ? GR_OK : gr_fail(job->error, GR_ERROR_INPUT, "the saved state is damaged; save it again");
}

gr_status gr_physics_restore(gr_physics *physics, const void *bytes, size_t size, gr_shape_source *source,
                             void *context, gr_error *error) {
    gr_stream stream = {.input = bytes ? bytes : "", .size = bytes ? size : 0, .hashed = true};
    gr_restoring job = {.old = physics, .source = source, .context = context, .error = error};
    gr_status status = read_state(&job, &stream);
    if (status == GR_OK) {
        GR_SWAP(gr_physics, *physics, *job.physics);
    }
    gr_physics_destroy(job.physics);
    return status;
}
