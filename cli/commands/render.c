// grouser render: a picture, or a sequence of them, with no display.
#include "cli/options.h"
#include "cli/output.h"
#include "cli/window/draw.h"
#include "cli/window/shot.h"
#include "compile/path.h"
#include "formats/json.h"

#include <stdio.h>

enum { MAX_FRAMES = 9999, MAX_STEPS_BETWEEN = 100000 };

static const cli_option options[] = {
    {"output", 'o', "FILE", "the PNG to write"},
    CLI_SHOT_OPTIONS,
    {"overlay", 0, "LIST", "draw any of boxes,spheres,hulls,contacts,islands,rays,chain,constraints"},
    {"quality", 0, "PRESET", "low, medium or high (default)"},
    {"frames", 0, "N", "write N pictures, as FILE-0001.png and so on"},
    {"every", 0, "N", "steps from one picture to the next (default: 2)"},
    {"json", 0, NULL, "list the pictures, and what each cost, as JSON"},
    {0},
};

static uint32_t read_overlays(cli *context) {
    uint32_t bits = 0;
    gr_strings lists = cli_texts(context, "overlay");
    for (uint32_t i = 0; i < lists.count; i++) {
        char *rest = NULL;
        for (char *word = strtok_r(gr_arena_string(context->arena, lists.items[i]), ",", &rest); word;
             word = strtok_r(NULL, ",", &rest)) {
            bits |= 1u << cli_parse_choice(context, "--overlay", word, 0, cli_overlay_names);
        }
    }
    return bits;
}

static const char *frame_path(cli *context, const char *out, uint32_t frame) {
    if (!cli_flag(context, "frames")) {
        return out;
    }
    const char *extension = strrchr(out, '.');
    return gr_arena_format(context->arena, "%.*s-%04u%s", (int)(extension - out), out, frame + 1, extension);
}

static bool write_picture(cli_shot *shot, gr_renderer *renderer, const char *path) {
    static const cli_file_kind picture = {"a PNG image", {".png"}, NULL};
    cli *context = shot->session.context;
    gr_arena *scratch = gr_arena_scratch(context->arena);
    gr_image image;
    gr_error error;
    bool ok = cli_draw_image(scratch, renderer, shot->session.world, shot->frame, &image, &error) == GR_OK;
    if (ok) {
        gr_bytes png = gr_encode_png(scratch, image);
        ok = cli_write_file(context, &picture, path, png.data, png.size);
    } else {
        gr_report_error(&context->diagnostics, gr_in_file(shot->session.path), "%s", error.message);
    }
    gr_arena_destroy(scratch);
    return ok;
}

static json_t *describe(const char *path, uint64_t steps, gr_render_counts counts) {
    return json_pack("{so sI si si si si sI}", "output", gr_json_text(path), "steps", (json_int_t)steps,
                     "draw_calls", (int)counts.draw_calls, "track_draw_calls", (int)counts.track_draw_calls,
                     "culled", (int)counts.culled, "occluded", (int)counts.occluded, "triangles",
                     (json_int_t)counts.triangles);
}

static cli_exit run(cli *context) {
    const char *out = cli_text(context, "output");
    cli_shot *shot = cli_plan_shot(context);
    shot->frame.overlays = read_overlays(context);
    gr_quality quality = (gr_quality)cli_choice(context, "quality", GR_QUALITY_HIGH, cli_quality_names);
    shot->effects = gr_default_effects_def();
    shot->effects.quality = quality;
    shot->session.effects = &shot->effects;
    uint32_t frames = cli_count(context, "frames", 1, 1, MAX_FRAMES);
    uint32_t every = cli_count(context, "every", 2, 1, MAX_STEPS_BETWEEN);
    if (!out || !gr_path_has_extension(out, ".png")) {
        return cli_misuse(context, "name a .png file with -o");
    }
    if (cli_flag(context, "every") && !cli_flag(context, "frames")) {
        return cli_misuse(context, "--every spaces several pictures; say how many with --frames");
    }
    if (context->misused) {
        return CLI_USAGE;
    }
    gr_renderer *renderer =
        cli_start_shot(shot, frames > 1) && cli_aim_shot(shot) ? cli_start_headless(context, quality) : NULL;
    bool ok = renderer != NULL;
    json_t *pictures = json_array();
    for (uint32_t frame = 0; ok && frame < frames && (frame == 0 || !shot->session.finished); frame++) {
        const char *path = frame_path(context, out, frame);
        ok = frame == 0 || (cli_session_run(&shot->session, every) &&
                            (!(shot->camera || shot->focus) || cli_aim_shot(shot)));
        ok = ok && write_picture(shot, renderer, path);
        json_array_append_new(pictures, describe(path, shot->session.steps, gr_renderer_counts(renderer)));
    }
    if (ok && cli_flag(context, "json")) {
        cli_print_json(context, json_pack("{sO}", "pictures", pictures));
    }
    json_decref(pictures);
    return ok ? CLI_DONE : CLI_REFUSED;
}

const cli_command cli_render_command = {
    .name = "render",
    .summary = "draw a model or scene to a PNG",
    .usage = "INPUT -o FILE.png [OPTIONS]",
    .about = "Draws the input to a PNG, framed on everything. It needs no display and no GPU.",
    .options = options,
    .compiles = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
