#include "compile/sound.h"

static const float FULL_SCALE = 32768.0f;
// Channels whose mean has less of the loudest one's energy than this, over their count, cancel each other.
static const double CANCELLING = 0.25;
// A seam clicks if it bends the wave this many times more sharply than anything beside it does.
static const float CLICKING = 1.5f;
static const float CROSSFADE_SECONDS = 0.02f;

static float *sample_at(const gr_audio *audio, uint32_t frame, uint32_t channel) {
    return &audio->samples[(size_t)frame * audio->channels + channel];
}

static float mean_at(const gr_audio *audio, uint32_t frame) {
    double sum = 0.0;
    for (uint32_t c = 0; c < audio->channels; c++) {
        sum += (double)*sample_at(audio, frame, c);
    }
    return (float)(sum / audio->channels);
}

// The mean of the channels; or the loudest alone, if they are out of phase.
static void mix_down(gr_audio *audio) {
    double most = 0.0;
    double mixed = 0.0;
    uint32_t loudest = 0;
    for (uint32_t c = 0; c < audio->channels; c++) {
        double energy = 0.0;
        for (uint32_t i = 0; i < audio->frames; i++) {
            energy += (double)*sample_at(audio, i, c) * (double)*sample_at(audio, i, c);
        }
        loudest = energy > most ? c : loudest;
        most = GR_MAX(most, energy);
    }
    for (uint32_t i = 0; i < audio->frames; i++) {
        double mean = (double)mean_at(audio, i);
        mixed += mean * mean;
    }
    bool cancels = mixed < CANCELLING * most / audio->channels;
    for (uint32_t i = 0; i < audio->frames; i++) {
        audio->samples[i] = cancels ? *sample_at(audio, i, loudest) : mean_at(audio, i);
    }
    audio->channels = 1;
}

static void keep_within_full_scale(gr_audio *audio) {
    size_t count = (size_t)audio->frames * audio->channels;
    float peak = 1.0f;
    for (size_t i = 0; i < count; i++) {
        peak = gr_max(peak, fabsf(audio->samples[i]));
    }
    for (size_t i = 0; peak > 1.0f && i < count; i++) {
        audio->samples[i] /= peak;
    }
}

// The second difference at a frame, as the loop goes round.
static float bend_at(const gr_audio *audio, uint32_t frame, uint32_t channel) {
    return fabsf(*sample_at(audio, (frame + audio->frames - 1) % audio->frames, channel) -
                 2.0f * *sample_at(audio, frame, channel) +
                 *sample_at(audio, (frame + 1) % audio->frames, channel));
}

static bool seam_clicks(const gr_audio *audio, uint32_t reach) {
    uint32_t last = audio->frames - 1;
    bool clicks = false;
    for (uint32_t c = 0; c < audio->channels; c++) {
        float usual = 1.0f / FULL_SCALE;
        for (uint32_t i = 1; i <= reach; i++) {
            usual = gr_max(usual, gr_max(bend_at(audio, i, c), bend_at(audio, last - i, c)));
        }
        clicks |= gr_max(bend_at(audio, 0, c), bend_at(audio, last, c)) > CLICKING * usual;
    }
    return clicks;
}

// The end is cut off, and fades out over the start.
static void close_loop(gr_audio *audio) {
    uint32_t overlap = GR_MIN((uint32_t)(CROSSFADE_SECONDS * (float)audio->rate), audio->frames / 4);
    if (overlap == 0 || !seam_clicks(audio, overlap)) {
        return;
    }
    audio->frames -= overlap;
    for (uint32_t i = 0; i < overlap; i++) {
        float t = (float)i / (float)overlap;
        for (uint32_t c = 0; c < audio->channels; c++) {
            float *sample = sample_at(audio, i, c);
            *sample = gr_lerp(*sample_at(audio, audio->frames + i, c), *sample, t * t * (3.0f - 2.0f * t));
        }
    }
}

static void measure_levels(const gr_audio *audio, float levels[GR_WAVEFORM_LEVELS]) {
    size_t count = (size_t)audio->frames * audio->channels;
    float greatest = 0.0f;
    for (size_t part = GR_WAVEFORM_LEVELS; part-- > 0;) {
        size_t first = count * part / GR_WAVEFORM_LEVELS;
        size_t end = count * (part + 1) / GR_WAVEFORM_LEVELS;
        double energy = 0.0;
        for (size_t i = first; i < end; i++) {
            energy += (double)audio->samples[i] * (double)audio->samples[i];
        }
        greatest = gr_max(greatest, (float)sqrt(energy / (double)GR_MAX(end - first, 1)));
        levels[part] = gr_min(greatest, 1.0f);
    }
}

gr_waveform gr_make_waveform(gr_arena *arena, gr_audio audio, const gr_sound *sound) {
    if (audio.channels > (sound->ambient ? 2u : 1u)) {
        mix_down(&audio);
    }
    keep_within_full_scale(&audio);
    if (sound->loops) {
        close_loop(&audio);
    }
    size_t count = (size_t)audio.frames * audio.channels;
    int16_t *samples = gr_arena_allocate_raw(arena, count, sizeof *samples);
    for (size_t i = 0; i < count; i++) {
        samples[i] = (int16_t)lrintf(gr_clamp(audio.samples[i] * FULL_SCALE, INT16_MIN, INT16_MAX));
    }
    gr_waveform waveform = {audio.rate, audio.channels, audio.frames, .samples = samples};
    measure_levels(&audio, waveform.levels);
    return waveform;
}
