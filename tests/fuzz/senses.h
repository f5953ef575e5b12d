// Uses a world's occlusion and sounds, as a renderer and a mixer would.
#pragma once

#include <grouser/occlusion.h>
#include <grouser/sound.h>

#include "tests/fuzz/fuzz.h"

static inline void fuzz_look_and_listen(const gr_world *world) {
    static const gr_vec3 eyes[] = {{0, 2, 0}, {1, 2, 12}, {-14, 6, -9}};
    for (size_t i = 0; i < GR_COUNT(eyes); i++) {
        static gr_sight sight;
        gr_world_look(world, eyes[i], 0.2f, &sight);
        gr_sight_hides(&sight, gr_aabb_around(gr_v3(0, 1, -15), gr_splat(1)));
        gr_voice voices[GR_MAX_VOICES];
        uint32_t count = gr_listen(world, gr_transform_at(eyes[i], gr_quat_identity()), voices);
        for (const gr_voice *voice = voices; voice < voices + count; voice++) {
            fuzz_require(gr_finite(voice->gain) && voice->pitch > 0.0f && voice->time >= 0.0f);
            gr_digest_of(voice->sound->waveform.samples, gr_waveform_size(&voice->sound->waveform));
        }
    }
}
