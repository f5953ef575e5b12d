// A saved state is a run of little-endian 32-bit words: a head, each body's slot, each pair's slot with its
// contacts, the events to come, and a 64-bit hash of all that. One function for each record both writes and
// reads it, so the two cannot drift apart.
#pragma once

#include "physics/state.h"

enum { GR_SNAPSHOT_MAGIC = 0x73687067, GR_SNAPSHOT_VERSION = 1 }; // "gphs"

// Reads if `input` is set. Otherwise it writes what fits in `output`, which may be nothing.
typedef struct gr_stream {
    const uint8_t *input;
    uint8_t *output;
    size_t size, offset; // reading past the size gives zeros
    uint64_t hash;
    bool malformed; // a float was not finite, or a flag or a count was out of range
} gr_stream;

typedef struct gr_snapshot_head {
    uint32_t magic, version;
    gr_physics_def def; // but for its hooks and lanes
    float dt;
    uint32_t body_slots, pair_slots, event_count;
} gr_snapshot_head;

void gr_stream_count(gr_stream *stream, uint32_t *count, uint32_t most);
void gr_stream_head(gr_stream *stream, gr_snapshot_head *head);
// All but its supports, which follow it. Of a host's shape, only the type and two measures.
void gr_stream_body(gr_stream *stream, gr_body *body, bool *boxed_anew);
void gr_stream_support(gr_stream *stream, gr_support *support);
void gr_stream_pair(gr_stream *stream, gr_pair *pair);
void gr_stream_contact(gr_stream *stream, gr_contact *contact);
void gr_stream_event(gr_stream *stream, gr_contact_event *event);
// When reading, false if the stored hash differs.
bool gr_stream_hash(gr_stream *stream);

// Rewrites the hash that ends a state of this size, so that tests can get a changed one past it.
void gr_seal_snapshot(void *bytes, size_t size);
