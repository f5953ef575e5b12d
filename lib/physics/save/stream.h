// A run of little-endian 32-bit words. One function for each record both writes and reads it, so the two
// cannot drift apart.
#pragma once

#include <grouser/physics.h>

// Reads if `input` is set. Otherwise it writes what fits in `output`, which may be nothing.
typedef struct gr_stream {
    const uint8_t *input;
    uint8_t *output;
    size_t size, offset; // reading past the size gives zeros
    uint64_t hash;
    bool malformed; // a float was not finite, or a flag or a count was out of range
} gr_stream;

static inline bool gr_stream_is_sound(const gr_stream *stream) {
    return !stream->malformed && stream->offset <= stream->size;
}

void gr_stream_word(gr_stream *stream, uint32_t *word);
void gr_stream_long(gr_stream *stream, uint64_t *value);
void gr_stream_flag(gr_stream *stream, bool *flag);
void gr_stream_id(gr_stream *stream, gr_body_id *id);

// A word from 0 to `most`, in place or by value.
void gr_stream_count(gr_stream *stream, uint32_t *count, uint32_t most);
uint32_t gr_stream_choice(gr_stream *stream, uint32_t value, uint32_t most);

// `size` is in bytes. The macro takes any object that is made of floats alone.
void gr_stream_floats(gr_stream *stream, void *floats, size_t size);
#define GR_STREAM_FLOATS(stream, object) gr_stream_floats(stream, &(object), sizeof(object))

// The hash of all before it. When reading, false if the stored one differs.
bool gr_stream_hash(gr_stream *stream);
