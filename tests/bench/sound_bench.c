// sound_bench
// What a step and a listen cost among 10,000 looping sounds and among 100,000, on a grid of one spacing, for
// a listener who drives through them. Then what mixing a step's worth of the loudest costs.
#include "cli/mixer.h"
#include "tests/bench/bench.h"
#include "tests/support/compiled_scene.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 600, FRAMES = CLI_MIX_RATE / 60 };

static const float SPACING = 20.0f, STRIDE = 0.25f;

static const char scene[] =
    "sounds: {hum: {file: '" GROUSER_SOURCE_DIR "/tests/fuzz/files/beep.wav', loop: true, far: 100}}\n"
    "prefabs: {fire: {sound: hum}}\n";

static gr_world *light_fires(const gr_assets *assets, uint32_t count) {
    gr_world *world = NULL;
    gr_error error;
    require_ok(gr_world_create(NULL, &world, &error), &error);
    require_ok(gr_effects_attach(world, NULL, &error), &error);
    require_ok(gr_world_start(world, assets, assets->scenes, &error), &error);
    gr_spawn_def def = gr_default_spawn_def();
    def.what = "fire";
    uint32_t side = (uint32_t)ceil(sqrt(count));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / side;
        def.transform.position = gr_v3(SPACING * (float)(i % side), 0.0f, SPACING * (float)row);
        require_ok(gr_world_spawn(world, &def, NULL, &error), &error);
    }
    return world;
}

// The first step, in which every sound is looked at, is not timed.
static void measure(const gr_assets *assets, cli_mixer *mixer, uint32_t count) {
    gr_world *world = light_fires(assets, count);
    double listening = 0.0;
    double mixing = 0.0;
    uint32_t heard = 0;
    for (uint32_t step = 0; step <= STEPS; step++) {
        gr_error error;
        gr_voice voices[GR_MAX_VOICES];
        int16_t samples[FRAMES * CLI_MIX_CHANNELS];
        gr_vec3 place = gr_v3(500.0f + STRIDE * (float)step, 2.0f, 500.0f);
        double start = now();
        require_ok(gr_world_step(world, 1.0f / 60.0f, &error), &error);
        heard = gr_listen(world, gr_transform_at(place, gr_quat_identity()), voices);
        double middle = now();
        cli_mix_voices(mixer, voices, heard);
        cli_mix_frames(mixer, samples, FRAMES);
        listening += step > 0 ? middle - start : 0.0;
        mixing += step > 0 ? now() - middle : 0.0;
    }
    printf("%6u sounds: %.4f ms to step and listen, %.4f ms to mix %u voices\n", count,
           1e3 * listening / STEPS, 1e3 * mixing / STEPS, heard);
    gr_world_destroy(world);
}

int main(void) {
    gr_arena *arena = gr_arena_create(NULL);
    const gr_assets *assets = compile_scene_with(arena, scene, GR_LOAD_ALL);
    cli_mixer *mixer = cli_open_mixer(arena, CLI_TO_MEMORY);
    if (mixer) {
        measure(assets, mixer, 10000);
        measure(assets, mixer, 100000);
    }
    gr_arena_destroy(arena);
    return mixer ? 0 : 2;
}
