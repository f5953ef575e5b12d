// A saved simulation is its tables of slots, then its settings and the events to come. gr_physics_save writes
// all the slots in one run, between a magic number and a 64-bit hash. A world keeps them apart: see slots.c.
#pragma once

#include "physics/constraints/constraints.h"

enum { GR_SNAPSHOT_MAGIC = 0x73687067, GR_SNAPSHOT_VERSION = 3 }; // "gphs"

// snapshot.c: the records, and writing them.

void gr_stream_settings(gr_stream *stream, gr_physics_def *def, float *dt);
// Of a host's shape, only the type and two measures.
void gr_stream_body(gr_stream *stream, gr_body *body, bool *has_new_box);
void gr_stream_pair(gr_stream *stream, gr_pair *pair);
void gr_stream_contact(gr_stream *stream, gr_contact *contact);
void gr_stream_event(gr_stream *stream, gr_contact_event *event);

void gr_write_body(const gr_physics *physics, uint32_t index, gr_stream *stream);
void gr_write_pair(const gr_physics *physics, uint32_t index, gr_stream *stream);
void gr_write_settings_and_events(const gr_physics *physics, gr_stream *stream);

// Rewrites the hash that ends a state of this size, so that tests can get a changed one past it.
void gr_seal_snapshot(void *bytes, size_t size);

// restore.c

extern const gr_slot_kind gr_body_slots, gr_pair_slots;

// The kind's `restore`, with a message for any failure.
gr_status gr_read_physics_slot(const gr_restoring *job, const gr_slot_kind *kind, uint32_t slot,
                               gr_stream *stream);
gr_status gr_read_settings_and_events(gr_physics *physics, gr_stream *stream, gr_error *error);

// whole.c

const gr_slot_kind *gr_slot_kind_at(uint32_t table);
