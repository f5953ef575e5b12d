#include "physics/save/stream.h"

#include "base/common.h"
#include "base/random.h"

void gr_stream_word(gr_stream *stream, uint32_t *word) {
    bool fits = stream->offset + sizeof *word <= stream->size;
    if (stream->input) {
        *word = 0;
        for (size_t i = 0; fits && i < sizeof *word; i++) {
            *word |= (uint32_t)stream->input[stream->offset + i] << 8 * i;
        }
    } else {
        for (size_t i = 0; fits && i < sizeof *word; i++) {
            stream->output[stream->offset + i] = (uint8_t)(*word >> 8 * i);
        }
    }
    stream->offset += sizeof *word;
    stream->hash = gr_mix_bits(stream->hash + *word + 0x9e3779b97f4a7c15u);
}

void gr_stream_long(gr_stream *stream, uint64_t *value) {
    uint32_t low = (uint32_t)*value;
    uint32_t high = (uint32_t)(*value >> 32);
    gr_stream_word(stream, &low);
    gr_stream_word(stream, &high);
    *value = (uint64_t)high << 32 | low;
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

void gr_stream_flag(gr_stream *stream, bool *flag) { *flag = gr_stream_choice(stream, *flag, 1); }

void gr_stream_floats(gr_stream *stream, void *floats, size_t size) {
    for (char *at = floats; at < (char *)floats + size; at += sizeof(float)) {
        uint32_t word;
        float value;
        memcpy(&word, at, sizeof word);
        gr_stream_word(stream, &word);
        memcpy(at, &word, sizeof word);
        memcpy(&value, &word, sizeof value);
        stream->malformed |= !gr_finite(value);
    }
}

void gr_stream_id(gr_stream *stream, gr_body_id *id) {
    gr_stream_word(stream, &id->index);
    gr_stream_word(stream, &id->generation);
}

bool gr_stream_hash(gr_stream *stream) {
    uint64_t expected = stream->hash;
    uint64_t stored = expected;
    gr_stream_long(stream, &stored);
    return stored == expected;
}
