// grouser build: compiles inputs and writes their packs.
#include "base/name_map.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/output.h"
#include "compile/path.h"
#include "formats/json.h"
#include "formats/pack/layout.h"

#include <stdio.h>

static const cli_option options[] = {
    {"output", 'o', "OUT", "a .gpack file, or a folder for a pack for each input"},
    {"depfile", 0, "FILE", "list every file that was read, for Make or Ninja"},
    {"uncompressed", 0, NULL, "store the pack so that it can be used in place, from a mapped file"},
    {"profile", 0, NULL, "say where the processor time went, by stage"},
    {"quiet", 'q', NULL, "print only diagnostics"},
    {"json", 0, NULL, "report each input as JSON"},
    {0},
};

static const cli_file_kind pack_file = {"a pack", {".gpack"}, GR_PACK_MAGIC};

static bool name_outputs(cli *context, const char *out, gr_strings *outputs) {
    gr_arena *arena = context->arena;
    gr_name_map taken = {.arena = arena};
    bool is_folder =
        cli_names_folder(out) || (context->operands.count > 1 && !gr_path_has_extension(out, ".gpack"));
    const char *slash = out[strlen(out) - 1] == '/' ? "" : "/";
    bool ok = true;
    for (uint32_t i = 0; i < context->operands.count; i++) {
        const char *input = context->operands.items[i];
        const char *path =
            is_folder ? gr_arena_format(arena, "%s%s%s.gpack", out, slash, gr_path_stem(arena, input)) : out;
        int32_t rival = gr_name_map_add(&taken, path, i);
        if (rival != GR_NONE) {
            ok = gr_report_error(&context->diagnostics, gr_in_file(input),
                                 "it and %s would both write %s; %s", context->operands.items[rival], path,
                                 is_folder ? "rename one, or build them into different folders"
                                           : "give -o a folder, or list both in a scene");
        }
        gr_push(arena, outputs, path);
    }
    const char *depfile = cli_text(context, "depfile");
    if (depfile &&
        (gr_name_map_find(&taken, depfile) != GR_NONE || gr_path_has_extension(depfile, ".gpack"))) {
        ok = gr_report_error(&context->diagnostics, gr_in_file(depfile),
                             "the depfile would overwrite a pack; choose another name");
    }
    return ok;
}

// An output that has these very bytes was verified when it was written, and needs only a new time.
static bool refresh_if_same(gr_arena *scratch, gr_bytes pack, const char *path) {
    gr_files own = cli_files(scratch);
    gr_bytes old;
    return gr_read_file(&own, path, scratch, &old, NULL) == GR_OK && old.size == pack.size &&
           memcmp(old.data, pack.data, pack.size) == 0 && cli_touch(path);
}

static bool write_pack(cli *context, cli_input *input, const char *path) {
    gr_arena *scratch = gr_arena_scratch(context->arena);
    input->ok = input->ok && cli_may_write(context, &pack_file, path);
    if (input->ok && (input->kind == CLI_PACK || !refresh_if_same(scratch, input->bytes, path))) {
        input->ok = (input->verified || cli_open_input(context, input, 0, scratch)) &&
                    cli_replace_file(context, path, input->bytes.data, input->bytes.size);
    }
    gr_arena_destroy(scratch);
    if (input->ok && strchr(gr_path_name(path), '.') && !gr_path_has_extension(path, ".gpack")) {
        gr_report_warning(&context->diagnostics, gr_in_file(path),
                          "grouser knows a pack by its name; end it with .gpack");
    }
    return input->ok;
}

static json_t *describe(const cli_input *input, const char *output) {
    json_t *models = json_array();
    for (uint32_t i = 0; i < input->models.count; i++) {
        const cli_input_model *model = &input->models.items[i];
        json_array_append_new(models, json_pack("{so so sb}", "name", gr_json_text(model->name), "source",
                                                gr_json_text(model->source), "reused", model->reused));
    }
    return json_pack("{so sb so sI sb so}", "input", gr_json_text(input->path), "ok", input->ok, "outputs",
                     input->ok ? json_pack("[o]", gr_json_text(output)) : json_array(), "bytes",
                     (json_int_t)(input->ok ? input->bytes.size : 0), "reused", input->ok && input->reused,
                     "models", models);
}

static void report(cli *context, const cli_input *inputs, gr_strings outputs) {
    if (cli_flag(context, "json")) {
        json_t *list = json_array();
        for (uint32_t i = 0; i < outputs.count; i++) {
            json_array_append_new(list, describe(&inputs[i], outputs.items[i]));
        }
        json_t *object = json_pack("{sb si so so}", "ok", context->diagnostics.errors == 0,
                                   "encoded_textures", (int)context->encoded_textures, "inputs", list,
                                   "diagnostics", cli_json_diagnostics(&context->diagnostics));
        if (cli_flag(context, "profile")) {
            json_object_set_new(object, "profile", cli_json_timings(&context->timings));
        }
        cli_print_json(context, object);
        return;
    }
    cli_flush_diagnostics(context);
    for (uint32_t i = 0; i < outputs.count && !cli_flag(context, "quiet"); i++) {
        if (inputs[i].ok) {
            printf("%s  %.1f kB%s\n", cli_printable(context, outputs.items[i]),
                   (double)inputs[i].bytes.size / 1e3,
                   inputs[i].reused && inputs[i].models.count ? "  (reused)" : "");
        }
    }
    if (cli_flag(context, "profile")) {
        cli_print_timings(&context->timings);
    }
}

static cli_exit run(cli *context) {
    const char *out = cli_text(context, "output");
    const char *depfile = cli_text(context, "depfile");
    if (!out || !*out) {
        return cli_misuse(context, "name the output with -o");
    }
    if (strcmp(out, "-") == 0) {
        return cli_misuse(context, "a pack goes to a file, not to stdout; name one with -o");
    }
    if (depfile && !*depfile) {
        return cli_misuse(context, "--depfile is empty; name a file");
    }
    gr_strings outputs = {0};
    if (!name_outputs(context, out, &outputs)) {
        return CLI_REFUSED;
    }
    context->build.uncompressed = cli_flag(context, "uncompressed");
    cli_input *inputs = cli_compile_inputs(context, context->operands, CLI_AS_PROP);
    if (depfile && !cli_may_write_depfile(context, depfile, outputs)) {
        return CLI_REFUSED;
    }
    bool ok = true;
    for (uint32_t i = 0; i < outputs.count; i++) {
        ok &= write_pack(context, &inputs[i], outputs.items[i]);
    }
    ok = ok && (!depfile || cli_write_depfile(context, depfile, outputs));
    gr_end_stage(&context->files, "write");
    report(context, inputs, outputs);
    return ok ? CLI_DONE : CLI_REFUSED;
}

const cli_command cli_build_command = {
    .name = "build",
    .summary = "compile models and scenes into packs",
    .usage = "INPUT... -o OUT [OPTIONS]",
    .about = "Compiles each input into a pack. Models compile in parallel, and unchanged ones come from the "
             "cache.\n"
             "A bare model is a prop unless --vehicle is given.",
    .options = options,
    .compiles = true,
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .run = run,
};
