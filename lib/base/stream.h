// The bytes of a saved state, mostly as little-endian 32-bit words. One function for each record both writes
// and reads it, so the two cannot drift apart.
#pragma once

#include "base/memory.h"

// Reads if `input` is set. Otherwise it writes what fits in `output`, which may be nothing.
struct gr_stream {
    const uint8_t *input;
    uint8_t *output;
    size_t size, offset;           // reading past the size gives zeros
    const gr_allocator *allocator; // if set, `output` grows to fit, unless memory runs out
    struct gr_slot_tables *tables; // that go with it, or NULL
    uint64_t hash;                 // of the words so far, if `hashed`
    bool hashed;
    bool malformed; // a float was not finite, or a flag or a count was out of range
};

// False after reading what cannot be, or after writing more than there was room for.
static inline bool gr_stream_is_sound(const gr_stream *stream) {
    return !stream->malformed && stream->offset <= stream->size;
}

static inline bool gr_stream_is_spent(const gr_stream *stream) {
    return !stream->malformed && stream->offset == stream->size;
}

// Marks the stream as malformed unless the condition holds. Returns whether the stream is sound.
static inline bool gr_stream_require(gr_stream *stream, bool condition) {
    stream->malformed |= !condition;
    return gr_stream_is_sound(stream);
}

// Moves past the next bytes and returns them, to be read or written where they lie. NULL if there are not so
// many, or if there is no room.
const uint8_t *gr_stream_view(gr_stream *stream, size_t size);
uint8_t *gr_stream_claim(gr_stream *stream, size_t size);

// Whole words.
void gr_stream_words(gr_stream *stream, void *words, size_t size);
#define GR_STREAM_WORDS(stream, object) gr_stream_words(stream, &(object), sizeof(object))

void gr_stream_word(gr_stream *stream, uint32_t *word);
void gr_stream_long(gr_stream *stream, uint64_t *value);
void gr_stream_flag(gr_stream *stream, bool *flag);
void gr_stream_double(gr_stream *stream, double *number);

// A word from 0 to `most`, in place or by value.
void gr_stream_count(gr_stream *stream, uint32_t *count, uint32_t most);
uint32_t gr_stream_choice(gr_stream *stream, uint32_t value, uint32_t most);

// The length of a list whose items each take at least `item_size` bytes of what is left.
uint32_t gr_stream_length(gr_stream *stream, uint32_t length, size_t item_size);

// `size` is in bytes. The macro takes any object that is made of floats alone.
void gr_stream_floats(gr_stream *stream, void *floats, size_t size);
#define GR_STREAM_FLOATS(stream, object) gr_stream_floats(stream, &(object), sizeof(object))

// Text that is read lies in the input. It is "" if it is malformed.
void gr_stream_text(gr_stream *stream, const char **text);

// A section is bytes with their size before them. Writing, end it with what beginning it returned.
size_t gr_begin_section(gr_stream *stream);
void gr_end_section(gr_stream *stream, size_t start);
gr_stream gr_read_section(gr_stream *stream);

// The hash of all before it. When reading, false if the stored one differs.
bool gr_stream_hash(gr_stream *stream);

// `what` is such as "a body".
#define gr_refuse_saved(error, what) \
    gr_fail(error, GR_ERROR_INPUT, "the saved state has %s that cannot be; save it again", what)

// Of a stream that has an allocator.
void gr_release_stream(gr_stream *stream);
