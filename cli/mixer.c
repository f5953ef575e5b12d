// A voice's gain already has its distance in it, so OpenAL only pans, resamples, sums and limits.
#define AL_ALEXT_PROTOTYPES

#include "cli/mixer.h"

#include "base/name_map.h"
#include "cli/os/os.h"

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <stdio.h>

// A channel that loses its voice is muted for some updates before it is cut, which would click.
enum { CHANNELS = 3 * GR_MAX_VOICES, FADING_UPDATES = 6, BLOCK_FRAMES = 1024 };

// A voice that vanishes this near its end has only run ahead of the sound card, and is left to finish.
static const float FINISHING_SECONDS = 0.3f;
// Metres. What is nearer is heard from all round, so that it does not leap from ear to ear.
static const float SOURCE_RADIUS = 1.0f;
// OpenAL's limiter holds peaks at about full scale, and this leaves them 1 dB below.
static const float HEADROOM = 0.89f;

typedef struct channel {
    ALuint source;
    gr_voice voice;  // as it last was; its sound is NULL if the channel is free
    uint32_t missed; // updates since then
} channel;

struct cli_mixer {
    gr_arena *arena;
    ALCdevice *device;
    ALCcontext *context;
    channel channels[CHANNELS];
    gr_name_map buffer_index; // by the address of their samples, and their rate and channels
    GR_ARRAY(ALuint) buffers;
};

bool cli_has_sounds(const gr_assets *assets) {
    bool any = false;
    for (uint32_t i = 0; i < assets->scene_count; i++) {
        any |= assets->scenes[i].effects && assets->scenes[i].effects->sound_count > 0;
    }
    return any;
}

// Opening and closing

static void free_channel(channel *c) {
    alSourceStop(c->source);
    alSourcei(c->source, AL_BUFFER, 0);
    c->voice.sound = NULL;
}

void cli_forget_sounds(cli_mixer *mixer) {
    for (channel *c = mixer->channels; c < mixer->channels + CHANNELS; c++) {
        free_channel(c);
    }
    alDeleteBuffers((ALsizei)mixer->buffers.count, mixer->buffers.items);
    mixer->buffers.count = 0;
    mixer->buffer_index = (gr_name_map){.arena = mixer->arena};
}

static void close_mixer(void *object) {
    cli_mixer *mixer = object;
    cli_forget_sounds(mixer);
    for (channel *c = mixer->channels; c < mixer->channels + CHANNELS; c++) {
        alDeleteSources(1, &c->source);
    }
    alcMakeContextCurrent(NULL);
    alcDestroyContext(mixer->context);
    alcCloseDevice(mixer->device);
}

static bool open_device(cli_mixer *mixer, cli_mixer_output output) {
    // clang-format off
    static const ALCint to_memory[] = {
        ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
        ALC_FREQUENCY, CLI_MIX_RATE, ALC_HRTF_SOFT, ALC_FALSE, ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE, 0};
    // clang-format on
    static const ALCint to_sound_card[] = {ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE, 0};
    if (output == CLI_TO_MEMORY) {
        // Else OpenAL would call on each of the machine's sound servers as it starts.
        cli_set_environment("ALSOFT_DRIVERS", "null");
    }
    mixer->device = output == CLI_TO_MEMORY ? alcLoopbackOpenDeviceSOFT(NULL) : alcOpenDevice(NULL);
    if (!mixer->device) {
        return false;
    }
    mixer->context = alcCreateContext(mixer->device, output == CLI_TO_MEMORY ? to_memory : to_sound_card);
    if (!mixer->context) {
        alcCloseDevice(mixer->device);
    }
    return mixer->context != NULL;
}

cli_mixer *cli_open_mixer(gr_arena *arena, cli_mixer_output output) {
    cli_mixer *mixer = gr_new(arena, cli_mixer, 1);
    mixer->arena = mixer->buffer_index.arena = arena;
    if (!open_device(mixer, output)) {
        return NULL;
    }
    alcMakeContextCurrent(mixer->context);
    alDistanceModel(AL_NONE);
    for (channel *c = mixer->channels; c < mixer->channels + CHANNELS; c++) {
        alGenSources(1, &c->source);
        alSourcei(c->source, AL_SOURCE_RELATIVE, AL_TRUE);
        alSourcef(c->source, AL_MAX_GAIN, GR_MAX_VOLUME);
    }
    gr_arena_defer(arena, close_mixer, mixer);
    return mixer;
}

// Voices

static ALuint buffer_for(cli_mixer *mixer, const gr_waveform *waveform) {
    char key[64];
    snprintf(key, sizeof key, "%p %u %u", (const void *)waveform->samples, waveform->rate,
             waveform->channels);
    if (gr_name_map_find(&mixer->buffer_index, key) == GR_NONE) {
        ALuint buffer = 0;
        alGenBuffers(1, &buffer);
        alBufferData(buffer, waveform->channels == 1 ? AL_FORMAT_MONO16 : AL_FORMAT_STEREO16,
                     waveform->samples, (ALsizei)gr_waveform_size(waveform), (ALsizei)waveform->rate);
        gr_name_map_add(&mixer->buffer_index, gr_arena_string(mixer->arena, key), mixer->buffers.count);
        gr_push(mixer->arena, &mixer->buffers, buffer);
    }
    return mixer->buffers.items[gr_name_map_find(&mixer->buffer_index, key)];
}

static void tune(channel *c, const gr_voice *voice, float gain) {
    gr_vec3 at = gr_scale(voice->direction, voice->distance);
    alSource3f(c->source, AL_POSITION, at.x, at.y, at.z);
    alSourcef(c->source, AL_GAIN, gain);
    alSourcef(c->source, AL_PITCH, voice->pitch);
    c->voice = *voice;
    c->missed = 0;
}

// One that joins part of the way through starts muted, and the next update brings it up.
static void begin(cli_mixer *mixer, channel *c, const gr_voice *voice) {
    const gr_sound *sound = voice->sound;
    free_channel(c);
    tune(c, voice, voice->time > 0.0f ? 0.0f : voice->gain);
    alSourcei(c->source, AL_BUFFER, (ALint)buffer_for(mixer, &sound->waveform));
    alSourcei(c->source, AL_LOOPING, sound->loops);
    alSourcef(c->source, AL_SOURCE_RADIUS, sound->ambient ? 0.0f : SOURCE_RADIUS);
    uint32_t frame = (uint32_t)((double)voice->time * sound->waveform.rate);
    alSourcei(c->source, AL_SAMPLE_OFFSET, (ALint)GR_MIN(frame, sound->waveform.frames - 1));
    alSourcePlay(c->source);
}

// A sound that is wanted from its beginning again, as when a scene restarts, is another voice.
static channel *find_channel(cli_mixer *mixer, const gr_voice *voice) {
    for (channel *c = mixer->channels; c < mixer->channels + CHANNELS; c++) {
        if (c->voice.sound == voice->sound && c->voice.id == voice->id && c->missed == 1 &&
            (voice->sound->loops || voice->time > 0.0f || c->voice.time == 0.0f)) {
            return c;
        }
    }
    return NULL;
}

// A free one, or else the one that has been without its voice the longest.
static channel *spare_channel(cli_mixer *mixer) {
    channel *spare = mixer->channels;
    for (channel *c = spare; c < mixer->channels + CHANNELS && spare->voice.sound; c++) {
        spare = !c->voice.sound || c->missed > spare->missed ? c : spare;
    }
    assert(!spare->voice.sound || spare->missed > 0);
    return spare;
}

static void let_go(channel *c) {
    const gr_sound *sound = c->voice.sound;
    float left = (float)sound->waveform.frames / (float)sound->waveform.rate - c->voice.time;
    ALint state = AL_STOPPED;
    alGetSourcei(c->source, AL_SOURCE_STATE, &state);
    bool finishes = !sound->loops && left < FINISHING_SECONDS * c->voice.pitch;
    if (state != AL_PLAYING || (!finishes && c->missed > FADING_UPDATES)) {
        free_channel(c);
    } else if (!finishes) {
        alSourcef(c->source, AL_GAIN, 0.0f);
    }
}

void cli_mix_voices(cli_mixer *mixer, const gr_voice *voices, uint32_t count) {
    assert(count <= GR_MAX_VOICES);
    alcSuspendContext(mixer->context);
    for (channel *c = mixer->channels; c < mixer->channels + CHANNELS; c++) {
        c->missed += c->voice.sound != NULL;
    }
    bool known[GR_MAX_VOICES];
    for (uint32_t i = 0; i < count; i++) {
        channel *c = find_channel(mixer, &voices[i]);
        known[i] = c != NULL;
        if (c) {
            tune(c, &voices[i], voices[i].gain);
        }
    }
    for (channel *c = mixer->channels; c < mixer->channels + CHANNELS; c++) {
        if (c->voice.sound && c->missed > 0) {
            let_go(c);
        }
    }
    alcProcessContext(mixer->context);
    for (uint32_t i = 0; i < count; i++) {
        if (!known[i] && voices[i].sound->waveform.samples) {
            begin(mixer, spare_channel(mixer), &voices[i]);
        }
    }
}

void cli_mix_frames(cli_mixer *mixer, int16_t *samples, uint32_t frames) {
    float block[BLOCK_FRAMES * CLI_MIX_CHANNELS];
    for (uint32_t done = 0; done < frames; done += BLOCK_FRAMES) {
        uint32_t count = GR_MIN(frames - done, (uint32_t)BLOCK_FRAMES);
        alcRenderSamplesSOFT(mixer->device, block, (ALCsizei)count);
        for (uint32_t i = 0; i < count * CLI_MIX_CHANNELS; i++) {
            *samples++ = (int16_t)lrintf(INT16_MAX * gr_clamp(HEADROOM * block[i], -1.0f, 1.0f));
        }
    }
}
