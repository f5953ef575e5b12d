#include "base/stream.h"

#include "base/random.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "words are copied as they lie, which needs a little-endian machine"
#endif

enum { LEAST_OUTPUT = 16 << 10 };

static bool advance(gr_stream *stream, size_t size) {
    bool fits = stream->offset <= stream->size && size <= stream->size - stream->offset;
    stream->offset += GR_MIN(size, SIZE_MAX - stream->offset);
    return fits;
}

const uint8_t *gr_stream_view(gr_stream *stream, size_t size) {
    return advance(stream, size) && stream->input ? stream->input + stream->offset - size : NULL;
}

static void grow(gr_stream *stream, size_t needed) {
    size_t size = GR_MAX(2 * needed, LEAST_OUTPUT);
    uint8_t *grown = needed <= INT32_MAX ? gr_allocate_raw(stream->allocator, size, 1) : NULL;
    if (grown) {
        if (stream->output) {
            memcpy(grown, stream->output, stream->offset);
        }
        gr_release_stream(stream);
        stream->output = grown;
        stream->size = size;
    }
}

uint8_t *gr_stream_claim(gr_stream *stream, size_t size) {
    if (stream->allocator && stream->offset <= stream->size && size > stream->size - stream->offset) {
        grow(stream, stream->offset + GR_MIN(size, (size_t)INT32_MAX + 1));
    }
    return advance(stream, size) && stream->output ? stream->output + stream->offset - size : NULL;
}

void gr_release_stream(gr_stream *stream) { gr_release(stream->allocator, stream->output, stream->size, 1); }

void gr_stream_write(gr_stream *stream, const void *bytes, size_t size) {
    uint8_t *room = gr_stream_claim(stream, size);
    if (room && size > 0) {
        memcpy(room, bytes, size);
    }
}

bool gr_stream_read(gr_stream *stream, void *bytes, size_t size) {
    const uint8_t *found = gr_stream_view(stream, size);
    if (size > 0) {
        found ? memcpy(bytes, found, size) : memset(bytes, 0, size);
    }
    return found != NULL;
}

static void hash_word(gr_stream *stream, uint32_t word) {
    stream->hash = gr_mix_bits(stream->hash + word + 0x9e3779b97f4a7c15u);
}

void gr_stream_words(gr_stream *stream, void *words, size_t size) {
    assert(size % sizeof(uint32_t) == 0);
    if (stream->input) {
        gr_stream_read(stream, words, size);
    } else {
        gr_stream_write(stream, words, size);
    }
    for (size_t at = 0; stream->hashed && at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (char *)words + at, sizeof word);
        hash_word(stream, word);
    }
}

// Most of a state goes through here, so the usual case is spelled out.
void gr_stream_word(gr_stream *stream, uint32_t *word) {
    if (stream->hashed || stream->size < sizeof *word || stream->offset > stream->size - sizeof *word) {
        gr_stream_words(stream, word, sizeof *word);
        return;
    }
    if (stream->input) {
        memcpy(word, stream->input + stream->offset, sizeof *word);
    } else {
        memcpy(stream->output + stream->offset, word, sizeof *word);
    }
    stream->offset += sizeof *word;
}

void gr_stream_long(gr_stream *stream, uint64_t *value) { GR_STREAM_WORDS(stream, *value); }

void gr_stream_double(gr_stream *stream, double *number) {
    GR_STREAM_WORDS(stream, *number);
    stream->malformed |= !(fabs(*number) <= DBL_MAX);
}

void gr_stream_count(gr_stream *stream, uint32_t *count, uint32_t most) {
    gr_stream_word(stream, count);
    stream->malformed |= *count > most;
    *count = GR_MIN(*count, most);
}

uint32_t gr_stream_choice(gr_stream *stream, uint32_t value, uint32_t most) {
    gr_stream_count(stream, &value, most);
    return value;
}

uint32_t gr_stream_length(gr_stream *stream, uint32_t length, size_t item_size) {
    gr_stream_word(stream, &length);
    bool fits = !stream->input ||
                (stream->offset <= stream->size && length <= (stream->size - stream->offset) / item_size);
    stream->malformed |= !fits;
    return fits ? length : 0;
}

void gr_stream_flag(gr_stream *stream, bool *flag) { *flag = gr_stream_choice(stream, *flag, 1); }

void gr_stream_floats(gr_stream *stream, void *floats, size_t size) {
    gr_stream_words(stream, floats, size);
    bool finite = true;
    for (size_t at = 0; stream->input && at < size; at += sizeof(float)) {
        float value;
        memcpy(&value, (char *)floats + at, sizeof value);
        finite &= gr_finite(value);
    }
    stream->malformed |= !finite;
}

void gr_stream_text(gr_stream *stream, const char **text) {
    uint32_t length = gr_stream_length(stream, stream->input ? 0 : (uint32_t)strlen(*text), 1);
    if (!stream->input) {
        gr_stream_write(stream, *text, (size_t)length + 1);
        return;
    }
    const char *found = (const char *)gr_stream_view(stream, (size_t)length + 1);
    bool ended = found && memchr(found, '\0', (size_t)length + 1) == found + length;
    *text = ended ? found : "";
    stream->malformed |= !ended;
}

size_t gr_begin_section(gr_stream *stream) {
    gr_stream_word(stream, &(uint32_t){0});
    return stream->offset;
}

void gr_end_section(gr_stream *stream, size_t start) {
    if (stream->output && stream->offset <= stream->size) {
        uint32_t size = (uint32_t)(stream->offset - start);
        memcpy(stream->output + start - sizeof size, &size, sizeof size);
    }
}

gr_stream gr_read_section(gr_stream *stream) {
    uint32_t size = gr_stream_length(stream, 0, 1);
    const uint8_t *bytes = gr_stream_view(stream, size);
    return (gr_stream){.input = bytes ? bytes : stream->input,
                       .size = size,
                       .tables = stream->tables,
                       .malformed = !gr_stream_is_sound(stream)};
}

bool gr_stream_hash(gr_stream *stream) {
    uint64_t expected = stream->hash;
    uint64_t stored = expected;
    gr_stream_long(stream, &stored);
    return stored == expected;
}
