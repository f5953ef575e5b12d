#include "formats/audio/audio.h"

#include <sndfile.h>

enum { MAX_CHANNELS = 16, WAV_HEADER_ROOM = 1024 };

// A file in memory.

typedef struct stream {
    uint8_t *data;
    sf_count_t size, capacity, at;
} stream;

static sf_count_t stream_size(void *user) { return ((stream *)user)->size; }

static sf_count_t stream_tell(void *user) { return ((stream *)user)->at; }

static sf_count_t stream_seek(sf_count_t offset, int whence, void *user) {
    stream *s = user;
    sf_count_t from = whence == SEEK_CUR ? s->at : whence == SEEK_END ? s->size : 0;
    return s->at = from + GR_MAX(GR_MIN(offset, s->capacity - from), -from);
}

static sf_count_t stream_read(void *into, sf_count_t size, void *user) {
    stream *s = user;
    size = GR_MAX(GR_MIN(size, s->size - s->at), 0);
    memcpy(into, s->data + s->at, (size_t)size);
    s->at += size;
    return size;
}

static sf_count_t stream_write(const void *bytes, sf_count_t size, void *user) {
    stream *s = user;
    size = GR_MIN(size, s->capacity - s->at);
    memcpy(s->data + s->at, bytes, (size_t)size);
    s->at += size;
    s->size = GR_MAX(s->size, s->at);
    return size;
}

static SNDFILE *open_stream(stream *s, int mode, SF_INFO *info) {
    SF_VIRTUAL_IO calls = {stream_size, stream_seek, stream_read, stream_write, stream_tell};
    return sf_open_virtual(&calls, mode, info, s);
}

// Reading

static bool starts_with(gr_bytes file, const char *magic) {
    return file.size >= strlen(magic) && memcmp(file.data, magic, strlen(magic)) == 0;
}

// libsndfile gives what there is of a WAV file. A program that wrote to a pipe states a huge size instead of
// the true one, and some count the first chunk's own header.
static bool is_cut_short(gr_bytes file) {
    const uint32_t unknown = 0x7ff00000;
    const size_t header = 8;
    uint32_t stated = 0;
    for (size_t i = 0; starts_with(file, "RIFF") && file.size >= header && i < sizeof stated; i++) {
        stated |= (uint32_t)file.data[4 + i] << 8 * i;
    }
    return stated < unknown && stated > file.size;
}

static gr_status check_extent(const SF_INFO *info, gr_error *error) {
    if (info->frames == SF_COUNT_MAX) {
        return gr_fail(error, GR_ERROR_INPUT, "it is cut short; copy or save it again");
    }
    if (info->frames <= 0) {
        return gr_fail(error, GR_ERROR_INPUT, "it has no samples; save it again with some sound in it");
    }
    if (info->samplerate < GR_MIN_SAMPLE_RATE || info->samplerate > GR_MAX_SAMPLE_RATE) {
        return gr_fail(error, GR_ERROR_LIMIT,
                       "its rate of %d Hz is past the limits of %d and %d; resample it", info->samplerate,
                       GR_MIN_SAMPLE_RATE, GR_MAX_SAMPLE_RATE);
    }
    if (info->channels > MAX_CHANNELS) {
        return gr_fail(error, GR_ERROR_LIMIT, "its %d channels are past the limit of %d; mix it down",
                       info->channels, MAX_CHANNELS);
    }
    if (info->frames > (sf_count_t)info->samplerate * GR_MAX_SOUND_SECONDS) {
        return gr_fail(error, GR_ERROR_LIMIT, "it lasts %.1f s, past the limit of %d s; shorten it",
                       (double)info->frames / info->samplerate, GR_MAX_SOUND_SECONDS);
    }
    if (info->frames * info->channels > GR_MAX_SOUND_SAMPLES) {
        return gr_fail(error, GR_ERROR_LIMIT,
                       "its samples are past the limit of %d million; shorten it, or lower its rate",
                       GR_MAX_SOUND_SAMPLES / 1000000);
    }
    return GR_OK;
}

static void close_file(void *file) { sf_close(file); }

gr_status gr_decode_audio(gr_arena *arena, gr_bytes file, gr_audio *audio, gr_error *error) {
    if (!starts_with(file, "RIFF") && !starts_with(file, "RIFX") && !starts_with(file, "RF64") &&
        !starts_with(file, "OggS")) {
        return gr_fail(error, GR_ERROR_INPUT,
                       file.size == 0 ? "it is empty; save it again"
                       : starts_with(file, "version https://git-lfs")
                           ? "it is a Git LFS pointer; run git lfs pull"
                           : "it is not a WAV or Ogg file; convert it to one");
    }
    if (is_cut_short(file)) {
        return gr_fail(error, GR_ERROR_INPUT, "it is cut short; copy or save it again");
    }
    stream *s = gr_new(arena, stream, 1);
    *s = (stream){file.data, (sf_count_t)file.size, (sf_count_t)file.size, 0};
    SF_INFO info = {0};
    SNDFILE *opened = open_stream(s, SFM_READ, &info);
    if (!opened) {
        return gr_fail(error, GR_ERROR_INPUT, "it is damaged, or in a rare encoding; save it again (%s)",
                       sf_strerror(NULL));
    }
    gr_arena_defer(arena, close_file, opened);
    GR_TRY(check_extent(&info, error));
    *audio = (gr_audio){(uint32_t)info.samplerate, (uint32_t)info.channels, (uint32_t)info.frames, NULL};
    size_t count = (size_t)audio->frames * audio->channels;
    audio->samples = gr_arena_allocate_raw(arena, count, sizeof(float));
    bool whole = sf_readf_float(opened, audio->samples, info.frames) == info.frames;
    for (size_t i = 0; whole && i < count; i++) {
        whole = isfinite(audio->samples[i]);
    }
    return whole ? GR_OK : gr_fail(error, GR_ERROR_INPUT, "its samples are damaged; copy or save it again");
}

// Writing

gr_bytes gr_encode_wav(gr_arena *arena, const gr_waveform *waveform) {
    size_t room = WAV_HEADER_ROOM + gr_waveform_size(waveform);
    stream s = {.data = gr_new(arena, uint8_t, room), .capacity = (sf_count_t)room};
    SF_INFO info = {.samplerate = (int)waveform->rate,
                    .channels = (int)waveform->channels,
                    .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *file = open_stream(&s, SFM_WRITE, &info);
    if (!file) {
        gr_arena_fail(arena);
    }
    sf_writef_short(file, waveform->samples, waveform->frames);
    sf_close(file);
    return (gr_bytes){s.data, (size_t)s.size};
}
