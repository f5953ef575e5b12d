// The first step of a build: what each input asks for.
#include "cli/input.h"

#include "compile/path.h"
#include "formats/model_file/model_file.h"
#include "formats/scene_file/scene_file.h"
#include "rig/hints.h"

#ifdef GROUSER_SCRIPT
#include <grouser/script.h>
#endif

static gr_model_settings bare_settings(cli *context, const char *path, cli_bare_role role) {
    const cli_build_options *options = &context->build;
    gr_model_settings settings = gr_default_model_settings(context->arena, path);
    settings.up = options->up;
    settings.scale = options->scale;
    if (options->vehicle || role != CLI_AS_PROP) {
        settings.vehicle = gr_new(context->arena, gr_rig_hints, 1);
        settings.vehicle->location = settings.location;
        settings.may_be_prop = !options->vehicle && role == CLI_AS_EITHER;
        settings.generate_lods = true;
    }
    settings.fingerprint =
        gr_arena_format(context->arena, "up %d scale %a vehicle %d %d", settings.up, (double)settings.scale,
                        settings.vehicle != NULL, settings.may_be_prop);
    return settings;
}

static void check_scripts(gr_diagnostics *diagnostics, const gr_scene_draft *draft) {
    for (uint32_t i = 0; i < draft->scene.script_count; i++) {
        gr_location location = gr_in_file(draft->script_paths.items[i]);
#ifdef GROUSER_SCRIPT
        gr_error error;
        if (gr_script_check(draft->scene.scripts[i].text, &location.line, &error) != GR_OK) {
            gr_report_error(diagnostics, location, "%s", error.message);
        }
#else
        gr_report_warning(diagnostics, location,
                          "its syntax was not checked; build grouser with GROUSER_SCRIPT on");
#endif
    }
}

static void read_yaml(gr_reader *reader, cli_input *input, gr_scene_file *file) {
    const char *path = input->path;
    const gr_yaml *root = input->text.data
                              ? gr_parse_yaml(reader->arena, path, input->text, reader->diagnostics)
                              : gr_load_yaml(reader, path, gr_in_file(NULL));
    input->kind = gr_is_model_file(root) ? CLI_MODEL_FILE : CLI_SCENE_FILE;
    gr_model_settings settings;
    if (root && input->kind == CLI_SCENE_FILE) {
        gr_read_scene_file(reader, root, file);
    } else if (root && gr_read_model_settings(reader, root, gr_path_stem(reader->arena, path), &settings)) {
        gr_push(reader->arena, &file->models, settings);
    }
    for (uint32_t i = 0; i < file->scenes.count; i++) {
        check_scripts(reader->diagnostics, &file->scenes.items[i]);
    }
}

void cli_read_input(cli *context, gr_reader *reader, cli_input *input, cli_bare_role role,
                    gr_scene_file *file) {
    const cli_build_options *options = &context->build;
    gr_error error;
    if (gr_is_yaml_path(input->path)) {
        read_yaml(reader, input, file);
    } else if (gr_is_pack_path(input->path)) {
        input->kind = CLI_PACK;
        if (gr_read_file(reader->files, input->path, context->arena, &input->bytes, &error) != GR_OK) {
            gr_report_error(reader->diagnostics, gr_in_file(input->path), "%s", error.message);
        }
    } else {
        gr_push(reader->arena, &file->models, bare_settings(context, input->path, role));
        return;
    }
    if (options->up != GR_AXIS_UNSET || options->scale != 1.0f) {
        gr_report_error(reader->diagnostics, gr_in_file(input->path),
                        "--up and --scale are for a bare model; set up and scale in its model file");
    }
    if (options->uncompressed && input->kind == CLI_PACK) {
        gr_report_error(reader->diagnostics, gr_in_file(input->path),
                        "--uncompressed cannot change a pack; build it from its source");
    }
    bool has_vehicle = false;
    for (uint32_t i = 0; i < file->models.count; i++) {
        has_vehicle |= file->models.items[i].vehicle != NULL;
    }
    if (options->vehicle && file->models.count && !has_vehicle) {
        gr_report_error(reader->diagnostics, gr_in_file(input->path),
                        "--vehicle is for a bare model; add `vehicle: auto` to %s",
                        input->kind == CLI_MODEL_FILE ? "this file" : "a model in this file");
    }
}
