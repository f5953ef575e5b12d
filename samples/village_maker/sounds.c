// Sounds, from sines and filtered noise, as 16-bit WAV files.
#include "village.h"

enum { RATE = 22050 };

// White noise, and the same through low-pass filters at about 1,200, 300 and 70 Hz.
typedef struct hiss {
    float white, high, middle, low;
} hiss;

typedef struct recipe {
    const char *file;
    float seconds;
    bool loops;
    float (*sample)(float time, hiss air);
} recipe;

static float tone(float hertz, float time) { return gr_sin(2.0f * GR_PI * fmodf(hertz * time, 1.0f)); }

// A diesel that fires 40 times a second, a little unevenly.
static float engine(float time, hiss air) {
    float stroke = expf(-5.0f * fmodf(40.0f * time, 1.0f));
    float note =
        tone(40.0f, time) + 0.7f * tone(80.0f, time) + 0.4f * tone(120.0f, time) + 0.2f * tone(200.0f, time);
    return note * (1.0f + 0.2f * tone(10.0f, time)) + 7.0f * stroke * air.middle;
}

static float shot(float time, hiss air) {
    return air.white * expf(-45.0f * time) + 5.0f * air.middle * expf(-6.0f * time) +
           9.0f * air.low * expf(-2.5f * time) + tone(55.0f, time) * expf(-9.0f * time);
}

static float explosion(float time, hiss air) {
    return 1.5f * air.high * expf(-7.0f * time) + 4.0f * air.middle * expf(-2.6f * time) +
           14.0f * air.low * expf(-1.4f * time) + tone(38.0f, time) * expf(-4.0f * time);
}

static float fire(float time, hiss air) {
    return air.low * (2.0f + tone(1.0f, time)) + 0.2f * air.high +
           (fabsf(air.white) > 0.9993f ? 0.6f * air.white : 0.0f);
}

static float breeze(float time, hiss air) {
    return air.middle * (1.0f + 0.5f * tone(0.25f, time)) + 0.1f * air.high;
}

static const recipe recipes[] = {{"engine.wav", 1.0f, true, engine},
                                 {"shot.wav", 2.0f, false, shot},
                                 {"explosion.wav", 3.5f, false, explosion},
                                 {"fire.wav", 3.0f, true, fire},
                                 {"breeze.wav", 4.0f, true, breeze}};

typedef struct wave {
    const float *samples;
    uint32_t count;
    float peak;
} wave;

// A loop is played through twice on the same noise, so that the filters end as they began.
static wave synthesize(gr_arena *arena, const recipe *sound) {
    uint32_t count = (uint32_t)(sound->seconds * RATE);
    float *samples = gr_new(arena, float, count);
    float peak = 0.0f;
    hiss air = {0};
    for (int pass = 0; pass <= sound->loops; pass++) {
        gr_random random = {5};
        for (uint32_t i = 0; i < count; i++) {
            air.white = gr_random_between(&random, -1.0f, 1.0f);
            air.high = gr_lerp(air.high, air.white, 0.3f);
            air.middle = gr_lerp(air.middle, air.high, 0.08f);
            air.low = gr_lerp(air.low, air.middle, 0.02f);
            float fade = sound->loops ? 1.0f : gr_min(4.0f * (float)(count - i) / (float)count, 1.0f);
            samples[i] = fade * sound->sample((float)i / RATE, air);
            peak = gr_max(peak, fabsf(samples[i]));
        }
    }
    return (wave){samples, count, peak};
}

static void put_number(FILE *file, uint32_t number, int bytes) {
    for (int i = 0; i < bytes; i++) {
        fputc((int)(number >> 8 * i & 255), file);
    }
}

static void write_wave(FILE *file, const void *contents) {
    const wave *sound = contents;
    fputs("RIFF", file);
    put_number(file, 36 + 2 * sound->count, 4);
    fputs("WAVEfmt ", file);
    // The chunk's size; PCM and one channel; samples and bytes a second; bytes and bits a sample.
    static const uint32_t format[] = {16, 1 | 1 << 16, RATE, 2 * RATE, 2 | 16 << 16};
    for (size_t i = 0; i < GR_COUNT(format); i++) {
        put_number(file, format[i], 4);
    }
    fputs("data", file);
    put_number(file, 2 * sound->count, 4);
    for (uint32_t i = 0; i < sound->count; i++) {
        put_number(file, (uint32_t)(int32_t)(29000.0f * sound->samples[i] / sound->peak), 2);
    }
}

gr_status village_write_sounds(sample_folder folder) {
    for (const recipe *sound = recipes; sound < recipes + GR_COUNT(recipes); sound++) {
        wave made = synthesize(folder.arena, sound);
        GR_TRY(sample_write_file(folder, sound->file, write_wave, &made));
    }
    return GR_OK;
}
