// A saved state is a head, each body's slot, each kind of constraint's part, each pair's slot with its
// contacts, the events to come, and a 64-bit hash of all that.
#pragma once

#include "physics/save/stream.h"
#include "physics/state.h"

enum { GR_SNAPSHOT_MAGIC = 0x73687067, GR_SNAPSHOT_VERSION = 2 }; // "gphs"

typedef struct gr_snapshot_head {
    uint32_t magic, version;
    gr_physics_def def; // but for its hooks and lanes
    float dt;
    uint32_t body_slots, pair_slots, event_count;
} gr_snapshot_head;

void gr_stream_head(gr_stream *stream, gr_snapshot_head *head);
// Of a host's shape, only the type and two measures.
void gr_stream_body(gr_stream *stream, gr_body *body, bool *has_new_box);
void gr_stream_pair(gr_stream *stream, gr_pair *pair);
void gr_stream_contact(gr_stream *stream, gr_contact *contact);
void gr_stream_event(gr_stream *stream, gr_contact_event *event);

// Rewrites the hash that ends a state of this size, so that tests can get a changed one past it.
void gr_seal_snapshot(void *bytes, size_t size);
