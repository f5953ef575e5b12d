// grouser rig: finds the running gear of models, shows it, and writes rig files and previews.
#include "base/name_map.h"
#include "cli/build/workers.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/rig_report.h"
#include "compile/compile.h"
#include "compile/path.h"
#include "formats/encoding.h"
#include "formats/import/import.h"
#include "formats/json.h"
#include "formats/model_file/model_file.h"
#include "formats/report/svg.h"

static const cli_option options[] = {
    {"output", 'o', "FILE.yaml", "write a rig file; for several models, name a folder"},
    {"preview", 0, "FILE.svg", "draw the source beside its rig; for several models, name a folder"},
    {"explain", 0, NULL, "show the hypotheses, their evidence and their scores"},
    {"force", 'f', NULL, "replace a rig file even if it has been edited"},
    {"json", 0, NULL, "report each model as JSON"},
    {0},
};

typedef struct order {
    const char *input;
    const char *rig_file, *preview; // NULL if not wanted
} order;

// The path from the root, through no links. The end of it need not exist yet.
static const char *real_path(gr_arena *arena, const char *path) {
    const char *real = cli_disk.real_path(arena, path);
    if (real) {
        return real;
    }
    const char *folder = gr_path_folder(arena, path);
    return strcmp(folder, path) == 0 ? path
                                     : gr_path_join(arena, real_path(arena, folder), gr_path_name(path));
}

static const char *path_from_rig_file(gr_arena *arena, const order *o) {
    const char *input =
        gr_path_join(arena, real_path(arena, gr_path_folder(arena, o->input)), gr_path_name(o->input));
    return gr_path_between(arena, real_path(arena, gr_path_folder(arena, o->rig_file)), input);
}

static bool read_settings(cli *context, const char *path, cli_outcome *outcome, gr_model_settings *settings) {
    context->build.vehicle = false; // every input is taken for one, so the option adds nothing
    gr_reader reader = {
        .arena = context->arena, .diagnostics = &outcome->diagnostics, .files = &outcome->files};
    cli_input input = {.path = path};
    gr_scene_file file = {0};
    cli_read_input(context, &reader, &input, CLI_AS_VEHICLE, &file);
    if (input.kind == CLI_SCENE_FILE && file.scenes.count) {
        return gr_report_error(reader.diagnostics, gr_in_file(path),
                               "this is no model file; give rig a model, or a file with a 'source'");
    }
    if (reader.diagnostics->errors) {
        return false;
    }
    if (input.kind == CLI_PACK || gr_is_pack_path(file.models.items[0].source)) {
        return gr_report_error(
            reader.diagnostics, file.models.count ? file.models.items[0].location : gr_in_file(path),
            "a pack is compiled already; give rig its model, or see its rig with grouser info");
    }
    *settings = file.models.items[0];
    if (!settings->vehicle) {
        settings->vehicle = gr_new(context->arena, gr_rig_hints, 1);
        settings->vehicle->location = gr_in_file(path);
    }
    return true;
}

static void append_json(gr_text *text, json_t *value) {
    size_t size = json_dumpb(value, NULL, 0, JSON_COMPACT);
    char *json = gr_new(text->arena, char, size);
    gr_text_append(text, json, json_dumpb(value, json, size, JSON_COMPACT));
    json_decref(value);
}

// Hands back four texts, each with its NUL: the reasoning, the description, the rig file and the preview. Of
// a model that is refused, only the first.
static void rig_in_worker(cli *context, const void *subject, cli_outcome *outcome) {
    const order *o = subject;
    gr_model_settings settings;
    gr_prepared_vehicle made;
    if (!read_settings(context, o->input, outcome, &settings)) {
        return;
    }
    bool rigged = gr_prepare_vehicle(context->arena, &outcome->files, &gr_all_decoders, &settings, &made,
                                     &outcome->diagnostics);
    gr_text all = {.arena = context->arena};
    if (made.findings.reasoning.observations.count > 0) {
        append_json(&all, cli_describe_reasoning(&made.findings.reasoning));
    }
    gr_text_append(&all, "", 1);
    outcome->bytes = (gr_bytes){(uint8_t *)all.data, all.size};
    if (!rigged) {
        return;
    }
    gr_text texts[3] = {{.arena = context->arena}, {.arena = context->arena}, {.arena = context->arena}};
    append_json(&texts[0], cli_describe_rig(context->arena, made.model.rig, &made.findings));
    if (o->rig_file) {
        const char *source = path_from_rig_file(context->arena, o);
        gr_bytes spelled = gr_bytes_of(context->arena, source);
        if (!gr_recode(context->arena, "UTF-8", "UTF-8", &spelled)) {
            gr_report_error(&outcome->diagnostics, gr_in_file(o->input),
                            "its path is not UTF-8, so a rig file cannot name it; rename it");
        }
        gr_write_rig_file(&texts[1], source, &settings, made.model.rig, &made.findings);
    }
    if (o->preview) {
        gr_comparison comparison = {&made.source, &made.model, .correction = made.findings.correction};
        gr_write_preview(&texts[2], gr_path_name(o->input), &comparison, made.findings.cuts,
                         made.model.rig->track_count);
    }
    for (size_t i = 0; i < GR_COUNT(texts); i++) {
        gr_text_append(&all, gr_text_string(&texts[i]), texts[i].size + 1);
    }
    outcome->bytes = (gr_bytes){(uint8_t *)all.data, all.size};
}

static const cli_file_kind rig_file_kind = {"a rig file", {".yaml", ".yml"}, NULL};
static const cli_file_kind preview_kind = {"an SVG image", {".svg"}, NULL};

// A scene, or another program's YAML. What does not parse may be a rig file that an edit broke.
static bool is_other_yaml(cli *context, const char *path, gr_bytes text) {
    gr_diagnostics ignored = {.arena = context->arena};
    const gr_yaml *root = gr_parse_yaml(context->arena, path, text, &ignored);
    return root && !gr_is_model_file(root);
}

static bool write_rig_file(cli *context, const char *path, const char *text) {
    gr_files unrecorded = cli_files(context->arena);
    gr_disk_entry entry = cli_inspect(path);
    gr_bytes old = {0};
    bool exists = entry.is_file && entry.size > 0;
    bool was_read = exists && gr_read_file(&unrecorded, path, context->arena, &old, NULL) == GR_OK;
    if (was_read && is_other_yaml(context, path, old)) {
        return gr_report_error(&context->diagnostics, gr_in_file(path),
                               "this is not a rig file, so it was left as it is; name another output");
    }
    if (exists && !cli_flag(context, "force") &&
        !(was_read && gr_rig_file_is_untouched(context->arena, old))) {
        return gr_report_error(
            &context->diagnostics, gr_in_file(path),
            "this file has been edited, so it was left as it is; give --force to replace it");
    }
    return cli_write_file(context, &rig_file_kind, path, text, strlen(text));
}

static json_t *conclude(cli *context, const order *o, const cli_outcome *outcome) {
    cli_append_diagnostics(&context->diagnostics, &outcome->diagnostics);
    bool ok = outcome->diagnostics.errors == 0;
    if (ok && context->build.strict && outcome->diagnostics.warnings > 0) {
        ok = gr_report_error(&context->diagnostics, gr_in_file(o->input),
                             "it has warnings, which --strict refuses; mend them");
    }
    json_t *vehicle = json_null();
    const char *reasoning = outcome->bytes.size > 0 ? (const char *)outcome->bytes.data : "";
    if (ok) {
        const char *description = (const char *)outcome->bytes.data + strlen(reasoning) + 1;
        const char *rig_file = description + strlen(description) + 1;
        const char *preview = rig_file + strlen(rig_file) + 1;
        vehicle = json_loads(description, 0, NULL);
        ok &= !o->rig_file || write_rig_file(context, o->rig_file, rig_file);
        ok &= !o->preview || cli_write_file(context, &preview_kind, o->preview, preview, strlen(preview));
    }
    return json_pack("{so sb so so*}", "input", gr_json_text(o->input), "ok", ok, "vehicle", vehicle,
                     "explanation", cli_flag(context, "explain") ? json_loads(reasoning, 0, NULL) : NULL);
}

// Where an option wants this input's file, or NULL.
static const char *name_output(cli *context, const char *option, const char *extension, const char *input,
                               gr_name_map *taken) {
    const char *path = cli_text(context, option);
    if (!path) {
        return NULL;
    }
    bool named =
        gr_path_has_extension(path, extension) || (gr_is_yaml_path(path) && gr_is_yaml_path(extension));
    if (*path && cli_names_folder(path)) {
        path = gr_path_join(
            context->arena, path,
            gr_arena_format(context->arena, "%s%s", gr_path_stem(context->arena, input), extension));
    } else if (!named) {
        cli_misuse(context, "--%s takes a %s file or a folder", option, extension);
    }
    if (gr_name_map_add(taken, path, 0) != GR_NONE) {
        cli_misuse(context,
                   "two models would both write %s; give --%s a folder, and models of different names",
                   cli_printable(context, path), option);
    }
    return path;
}

static cli_exit run(cli *context) {
    uint32_t count = context->operands.count;
    order *orders = gr_new(context->arena, order, count);
    cli_job *jobs = gr_new(context->arena, cli_job, count);
    gr_name_map taken = {.arena = context->arena};
    for (uint32_t i = 0; i < count && !context->misused; i++) {
        orders[i].input = context->operands.items[i];
        orders[i].rig_file = name_output(context, "output", ".yaml", orders[i].input, &taken);
        orders[i].preview = name_output(context, "preview", ".svg", orders[i].input, &taken);
        jobs[i] = (cli_job){.path = orders[i].input, .subject = &orders[i]};
    }
    if (context->misused) {
        return CLI_USAGE;
    }
    cli_run_jobs(context, jobs, count, rig_in_worker);

    json_t *inputs = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_array_append_new(inputs, conclude(context, &orders[i], &jobs[i].outcome));
    }
    bool ok = context->diagnostics.errors == 0;
    if (cli_flag(context, "json")) {
        cli_print_json(context, json_pack("{sb so so}", "ok", ok, "inputs", inputs, "diagnostics",
                                          cli_json_diagnostics(&context->diagnostics)));
    } else {
        cli_flush_diagnostics(context);
        cli_print_rigs(context, inputs);
        for (uint32_t i = 0; i < count; i++) {
            cli_print_reasoning(context, json_array_get(inputs, i));
        }
        json_decref(inputs);
    }
    return ok ? CLI_DONE : CLI_REFUSED;
}

const cli_command cli_rig_command = {
    .name = "rig",
    .summary = "find a vehicle's tracks and wheels, and write a rig file",
    .usage = "MODEL... [-o FILE.yaml] [--preview FILE.svg] [OPTIONS]",
    .about = "Finds the running gear of each model from its shape, and shows what was found and how sure "
             "that is.\n"
             "A MODEL may be a rig file, to see what your edits do. See grouser-rig(5) for its keys.",
    .options = options,
    .compiles = true,
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .run = run,
};
