// A simulation as tables of slots: its bodies, each kind of constraint, and its pairs. Saving and restoring
// only the slots that have changed is what makes a rollback cheap; see base/slot_table.h.
//
// Only bodies are touched as they change: when they wake, when a step finds them awake, and by each call that
// changes one. That a body's pairs, constraints and island may have changed with it is worked out here.
#include "physics/bodies.h"
#include "physics/hosting.h"
#include "physics/save/snapshot.h"

void gr_touch_body_id(const gr_physics *physics, gr_body_id body) {
    if (gr_find_body(physics, body)) {
        gr_touch_body(physics, body.index);
    }
}

void gr_touch_stepped_bodies(gr_physics *physics) {
    const gr_index_set *sets[] = {&physics->awake_bodies, &physics->new_boxes};
    for (size_t set = 0; physics->stamped && set < GR_COUNT(sets); set++) {
        for (uint32_t i = gr_set_next(sets[set], 0); i != GR_END; i = gr_set_next(sets[set], i + 1)) {
            gr_touch_body(physics, i);
        }
    }
    physics->stamped = false;
}

static void spread_changes(gr_physics *physics, const gr_slot_table *saved) {
    const gr_stamps *stamps = &physics->stamps[GR_BODY_TABLE];
    const gr_body *bodies = physics->bodies.items;
    // An island is threaded from its root, which has its lowest index.
    GR_FOR_CHANGES(i, stamps, saved, physics->bodies.count) {
        gr_touch_body(physics, gr_is_asleep(&bodies[i]) ? bodies[i].island : i);
    }
    GR_FOR_CHANGES(i, stamps, saved, physics->bodies.count) {
        if (!bodies[i].exists) {
            continue;
        }
        bool is_root = gr_is_asleep(&bodies[i]) && bodies[i].island == i;
        for (uint32_t member = i; is_root && member != GR_END; member = bodies[member].next_in_island) {
            gr_touch_body(physics, member);
        }
        for (uint32_t link = bodies[i].first_link; link != GR_END; link = physics->links.items[link].next) {
            gr_touch_slot(&physics->stamps[GR_PAIR_TABLE], link / 2);
        }
        for (int kind = 0; kind < GR_CONSTRAINT_KINDS; kind++) {
            gr_constraint_kinds[kind]->touch_attached(physics, i);
        }
    }
}

typedef struct saving {
    const gr_physics *physics;
    const gr_slot_kind *kind;
} saving;

static void write_slot(void *context, uint32_t slot, gr_stream *stream) {
    const saving *job = context;
    job->kind->save(job->physics, slot, stream);
}

bool gr_save_physics_changes(gr_physics *physics, gr_stream *stream) {
    physics->stamped = true;
    for (uint32_t i = 0; i < GR_PHYSICS_TABLES; i++) {
        gr_slot_table *table = gr_stream_table(stream);
        if (i == GR_BODY_TABLE) {
            spread_changes(physics, table);
        }
        saving job = {physics, gr_slot_kind_at(i)};
        gr_live_slots live = {
            &physics->def.allocator, &physics->stamps[i], job.kind->count(physics), write_slot, &job,
            GR_USUAL_SPARE_BYTES};
        if (!gr_save_slots(stream->tables, table, live)) {
            return false;
        }
    }
    gr_write_settings_and_events(physics, stream);
    return true;
}

void gr_clear_physics_changes(gr_physics *physics, gr_stream stream) {
    const gr_slot_table *tables[GR_PHYSICS_TABLES];
    for (uint32_t i = 0; i < GR_PHYSICS_TABLES; i++) {
        tables[i] = gr_stream_table(&stream);
    }
    spread_changes(physics, tables[GR_BODY_TABLE]);
    for (uint32_t i = GR_PHYSICS_TABLES; i-- > 0;) {
        const gr_slot_kind *kind = gr_slot_kind_at(i);
        uint32_t count = kind->count(physics);
        GR_FOR_CHANGES(slot, &physics->stamps[i], tables[i], count) {
            gr_touch_slot(&physics->stamps[i], slot);
            kind->clear(physics, slot);
        }
        if (kind->truncate && tables[i]->stamps.count < count) {
            kind->truncate(physics, tables[i]->stamps.count);
        }
    }
}

gr_status gr_restore_physics_changes(gr_physics *physics, gr_stream stream, gr_shape_source *source,
                                     void *context, gr_error *error) {
    gr_restoring job = {.physics = physics, .source = source, .context = context, .error = error};
    const gr_slot_table *tables[GR_PHYSICS_TABLES];
    for (uint32_t i = 0; i < GR_PHYSICS_TABLES; i++) {
        const gr_slot_kind *kind = gr_slot_kind_at(i);
        tables[i] = gr_stream_table(&stream);
        GR_FOR_CHANGES(slot, &physics->stamps[i], tables[i], tables[i]->stamps.count) {
            gr_stream record = gr_read_slot(tables[i], slot);
            GR_TRY(gr_read_physics_slot(&job, kind, slot, &record));
            if (!gr_stream_is_spent(&record)) {
                return gr_refuse_saved(error, kind->noun);
            }
        }
        if (kind->count(physics) != tables[i]->stamps.count) {
            return gr_refuse_saved(error, kind->noun);
        }
    }
    GR_TRY(gr_read_settings_and_events(physics, &stream, error));
    physics->stamped = true;
    for (uint32_t i = 0; i < GR_PHYSICS_TABLES; i++) {
        if (!gr_adopt_stamps(&physics->def.allocator, &physics->stamps[i], tables[i])) {
            return gr_fail_memory(error);
        }
    }
    return GR_OK;
}
