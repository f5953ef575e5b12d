#include "cli/soundtrack.h"

#include "cli/output.h"
#include "formats/audio/audio.h"

enum { FRAMES_IN_A_STEP = CLI_MIX_RATE / 60 };

static const cli_file_kind sound_file = {"a sound", {".wav"}, NULL};

struct cli_soundtrack {
    const cli_session *session;
    const char *path, *camera_name;
    cli_mixer *mixer;
    GR_ARRAY(int16_t) samples;
    gr_entity camera;
    gr_transform listener; // it stays where its camera last was
};

// Gives the nearest name that there is, if it finds none.
static gr_entity find_camera(const gr_world *world, gr_nearest *name) {
    gr_entity_view view;
    for (gr_entity entity = gr_no_entity();
         gr_world_next(world, &entity) && gr_entity_inspect(world, entity, &view);) {
        if (view.source->camera && (!name->wanted || strcmp(view.name, name->wanted) == 0)) {
            return entity;
        }
        if (view.source->camera) {
            gr_nearest_offer(name, view.name);
        }
    }
    return gr_no_entity();
}

cli_soundtrack *cli_start_soundtrack(const cli_session *session, const char *path, const char *camera) {
    cli *context = session->context;
    gr_location input = gr_in_file(session->path);
    gr_nearest name = {.wanted = camera};
    cli_soundtrack *track = gr_new(context->arena, cli_soundtrack, 1);
    *track = (cli_soundtrack){session, path, camera, .camera = find_camera(session->world, &name),
                              .listener = gr_transform_at(gr_splat(0), gr_quat_identity())};
    if (camera && track->camera.generation == 0) {
        gr_report_error(&context->diagnostics, input, "unknown camera '%s'; %s", camera,
                        name.best ? gr_arena_format(context->arena, "did you mean '%s'?", name.best)
                                  : "the scene has none");
        return NULL;
    }
    if (!cli_may_write(context, &sound_file, path)) {
        return NULL;
    }
    if (!cli_has_sounds(session->assets)) {
        gr_report_warning(&context->diagnostics, input, "%s will be silent; define some 'sounds' in a scene",
                          path);
    } else if (track->camera.generation == 0) {
        gr_report_warning(&context->diagnostics, input,
                          "the scene has no camera, so it is heard from the origin; add one");
    }
    track->mixer = cli_open_mixer(context->arena, CLI_TO_MEMORY);
    if (!track->mixer) {
        gr_report_error(&context->diagnostics, gr_in_file(path),
                        "OpenAL cannot mix into memory; install OpenAL Soft");
    }
    return track->mixer ? track : NULL;
}

void cli_record_step(cli_soundtrack *track) {
    const gr_world *world = track->session->world;
    if (gr_world_steps(world) == 0 ||
        (track->camera.generation != 0 && !gr_entity_exists(world, track->camera))) {
        track->camera = find_camera(world, &(gr_nearest){.wanted = track->camera_name});
        track->camera = track->camera.generation != 0 ? track->camera : find_camera(world, &(gr_nearest){0});
    }
    if (track->camera.generation != 0) {
        track->listener = gr_entity_transform(world, track->camera, 1.0f);
    }
    gr_voice voices[GR_MAX_VOICES];
    cli_mix_voices(track->mixer, voices, gr_listen(world, track->listener, voices));
    uint32_t before = track->samples.count;
    gr_reserve(track->session->context->arena, &track->samples, before + FRAMES_IN_A_STEP * CLI_MIX_CHANNELS);
    track->samples.count += FRAMES_IN_A_STEP * CLI_MIX_CHANNELS;
    cli_mix_frames(track->mixer, track->samples.items + before, FRAMES_IN_A_STEP);
}

bool cli_write_soundtrack(const cli_soundtrack *track) {
    cli *context = track->session->context;
    gr_waveform waveform = {CLI_MIX_RATE, CLI_MIX_CHANNELS, track->samples.count / CLI_MIX_CHANNELS,
                            .samples = track->samples.items};
    gr_bytes file = gr_encode_wav(context->arena, &waveform);
    return cli_write_file(context, &sound_file, track->path, file.data, file.size);
}
