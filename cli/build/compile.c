// Compiles inputs as a C toolchain does: read what each one asks for, compile every model alone, then link.
#include <grouser/effects.h>

#include "base/name_map.h"
#include "base/text.h"
#include "cli/build/cache.h"
#include "cli/build/workers.h"
#include "cli/input.h"
#include "cli/os/os.h"
#include "compile/compile.h"
#include "compile/layout.h"
#include "compile/link.h"
#include "compile/path.h"
#include "formats/import/import.h"
#include "formats/model_file/model_file.h"
#include "formats/pack/container.h"
#include "formats/pack/write/write.h"

// A layout's models are compiled in at most so many jobs. Each job costs a copy of the process, which holds
// the whole level, and a digest of its file.
enum { LAYOUT_BATCHES = 8 };

// One input on its way to a pack.
typedef struct plan {
    cli_input *input;
    gr_scene_file file; // a lone model is a file with one model and no scenes
    int32_t *jobs;      // beside the models; GR_NONE for one that needs no compiling
    uint32_t *places;   // beside the models: which each is in its job's pack
} plan;

typedef struct build {
    cli *context;
    gr_arena *arena;                  // for all that the packs outlast
    GR_ARRAY(cli_cache_query) orders; // the models to compile
    cli_job *jobs;                    // beside them
    gr_name_map job_index;
} build;

static gr_reader reader_for(const build *b, cli_input *input) {
    return (gr_reader){.arena = b->arena, .diagnostics = &input->diagnostics, .files = &b->context->files};
}

// Models with the same source and settings are compiled once. A model is named only when it is linked.
static int32_t order_model(build *b, const gr_model_settings *settings) {
    if (!settings->source || gr_is_pack_path(settings->source)) {
        return GR_NONE;
    }
    const char *key = gr_arena_format(b->arena, "%s\n%s", settings->source, settings->fingerprint);
    if (gr_name_map_add(&b->job_index, key, b->orders.count) == GR_NONE) {
        cli_cache_query order = {.settings = *settings};
        order.settings.name = gr_path_stem(b->arena, settings->source);
        gr_push(b->arena, &b->orders, order);
    }
    return gr_name_map_find(&b->job_index, key);
}

// Orders a run of one layout's models that starts at `first`, and returns how many there are. The workers
// inherit the level as it was parsed.
static uint32_t order_pieces(build *b, plan *p, uint32_t first) {
    const gr_model_settings *pieces = &p->file.models.items[first];
    uint32_t count = 0;
    while (first + count < p->file.models.count && pieces[count].piece &&
           pieces[count].piece->source == pieces->piece->source) {
        count++;
    }
    uint32_t size = (count + LAYOUT_BATCHES - 1) / LAYOUT_BATCHES;
    for (uint32_t start = 0; start < count; start += size) {
        cli_cache_query order = {pieces[start], &pieces[start], GR_MIN(size, count - start), NULL};
        gr_text fingerprint = {.arena = b->arena};
        for (uint32_t i = 0; i < order.piece_count; i++) {
            gr_text_format(&fingerprint, "%s\n%s\n", order.pieces[i].name, order.pieces[i].fingerprint);
            p->jobs[first + start + i] = (int32_t)b->orders.count;
            p->places[first + start + i] = i;
        }
        order.settings.fingerprint = fingerprint.data;
        gr_push(b->arena, &b->orders, order);
    }
    return count;
}

static void order_models(build *b, plan *p) {
    p->jobs = gr_new(b->arena, int32_t, p->file.models.count);
    p->places = gr_new(b->arena, uint32_t, p->file.models.count);
    for (uint32_t i = 0; i < p->file.models.count;) {
        if (p->file.models.items[i].piece) {
            i += order_pieces(b, p, i);
        } else {
            p->jobs[i] = order_model(b, &p->file.models.items[i]);
            i++;
        }
    }
}

static gr_status open_verified(gr_arena *arena, gr_bytes bytes, gr_pack **pack, gr_error *error) {
    GR_TRY(gr_open_pack_in(arena, bytes, pack, error));
    return gr_pack_verify(*pack, error);
}

typedef struct batch {
    const cli_cache_query *order;
    cli_outcome *outcome;
} batch;

static bool compile_piece(void *user, gr_arena *arena, uint32_t index, gr_model *model) {
    const batch *b = user;
    return gr_compile_model(arena, &b->outcome->files, &gr_all_decoders, &b->order->pieces[index], model,
                            &b->outcome->diagnostics);
}

// The cache finds an entry by its source's bytes. Should they have changed since they were parsed, the
// fingerprint still keeps the entry from being used for them.
static bool write_pack(gr_arena *arena, const cli_cache_query *order, cli_outcome *outcome) {
    gr_model model;
    if (order->pieces) {
        gr_digest_file(&outcome->files, order->settings.source, &(gr_digest){0});
        outcome->files.made_textures = gr_share_made_textures(arena);
        outcome->bytes =
            gr_write_models_pack(arena, order->piece_count, compile_piece, &(batch){order, outcome});
        gr_tidy_diagnostics(&outcome->diagnostics);
        return outcome->diagnostics.errors == 0;
    }
    if (!gr_compile_model(arena, &outcome->files, &gr_all_decoders, &order->settings, &model,
                          &outcome->diagnostics)) {
        return false;
    }
    outcome->bytes = gr_write_model_pack(arena, &model);
    return true;
}

static void compile_model(cli *context, const void *subject, cli_outcome *outcome) {
    const cli_cache_query *order = subject;
    if (cli_cache_fetch(order, outcome) || !write_pack(context->arena, order, outcome)) {
        return;
    }
    gr_pack *pack;
    gr_error error;
    if (open_verified(context->arena, outcome->bytes, &pack, &error) != GR_OK) {
        gr_report_error(&outcome->diagnostics, gr_in_file(order->settings.source), "%s", error.message);
    }
    gr_end_stage(&context->files, "pack");
    if (outcome->diagnostics.errors == 0) {
        cli_cache_store(context, order, outcome);
    }
    gr_end_stage(&context->files, "cache");
}

static void compile_models(build *b) {
    uint32_t count = b->orders.count;
    b->jobs = gr_new(b->arena, cli_job, count);
    for (uint32_t i = 0; i < count; i++) {
        b->jobs[i] = (cli_job){.path = b->orders.items[i].settings.source, .subject = &b->orders.items[i]};
    }
    cli_cache_look_up(b->context, b->orders.items, b->jobs, count);
    gr_end_stage(&b->context->files, "cache");
    cli_run_jobs(b->context, b->jobs, count, compile_model);
    if (count > 0 || b->context->encoded_textures > 0) {
        cli_cache_trim(b->context);
    }
    gr_end_stage(&b->context->files, "cache");
}

// From a pack that was built elsewhere: its model of the wanted name, or its only one.
static gr_status open_prebuilt(gr_reader *reader, const gr_model_settings *settings, gr_linked_model *linked,
                               gr_error *error) {
    gr_bytes bytes;
    GR_TRY(gr_read_file(reader->files, settings->source, reader->arena, &bytes, error));
    GR_TRY(open_verified(reader->arena, bytes, &linked->pack, error));
    uint32_t count = 0;
    for (; gr_pack_model_name(linked->pack, count); count++) {
        if (strcmp(gr_pack_model_name(linked->pack, count), settings->name) == 0) {
            linked->index = count;
            return GR_OK;
        }
    }
    return count == 1 ? GR_OK
                      : gr_fail(error, GR_ERROR_NOT_FOUND,
                                "it holds %u models and none is called '%s'; use one of their names, or a "
                                "model's own pack",
                                count, settings->name);
}

static gr_status open_model(const build *b, gr_reader *reader, const plan *p, uint32_t index,
                            gr_linked_model *linked, const gr_model **model, gr_error *error) {
    const gr_model_settings *settings = &p->file.models.items[index];
    if (p->jobs[index] == GR_NONE) {
        GR_TRY(open_prebuilt(reader, settings, linked, error));
    } else if (p->places[index] > 0 && linked[-1].pack) {
        *linked = (gr_linked_model){.name = linked->name, .pack = linked[-1].pack, .index = p->places[index]};
    } else {
        linked->index = p->places[index];
        GR_TRY(gr_open_pack_in(reader->arena, b->jobs[p->jobs[index]].outcome.bytes, &linked->pack, error));
    }
    const gr_model *loaded = NULL;
    GR_TRY(gr_load_model_at(linked->pack, linked->index, p->file.scenes.count ? GR_LOAD_COLLISION : 0,
                            &loaded, error));
    if (settings->vehicle && !settings->may_be_prop && !loaded->rig) {
        return gr_fail(error, GR_ERROR_INPUT, "it was built as a prop; build it again with --vehicle");
    }
    GR_TRY(cli_check_textures(b->context, loaded->textures, loaded->texture_count, error));
    gr_model *named = gr_copy(reader->arena, gr_model, loaded, 1);
    named->name = settings->name;
    *model = named;
    return GR_OK;
}

// Takes over what the model's worker said. False if there is no model to link.
static bool take_outcome(const build *b, const plan *p, uint32_t index) {
    if (p->jobs[index] == GR_NONE) {
        return p->file.models.items[index].source != NULL;
    }
    const cli_outcome *outcome = &b->jobs[p->jobs[index]].outcome;
    const gr_model_settings *settings = &p->file.models.items[index];
    if (p->places[index] > 0) {
        return outcome->diagnostics.errors == 0;
    }
    // A missing source is the fault of the line that names it.
    if (outcome->diagnostics.errors && settings->location.line && !cli_exists(settings->source)) {
        return gr_report_error(&p->input->diagnostics, settings->location, "%s: %s", settings->source,
                               outcome->diagnostics.list.items[0].message);
    }
    cli_append_diagnostics(&p->input->diagnostics, &outcome->diagnostics);
    p->input->reused &= outcome->reused;
    return outcome->diagnostics.errors == 0;
}

static void list_model(const build *b, const plan *p, uint32_t index) {
    gr_arena *arena = b->context->arena;
    const gr_model_settings *settings = &p->file.models.items[index];
    bool reused = p->jobs[index] == GR_NONE || b->jobs[p->jobs[index]].outcome.reused;
    gr_push(arena, &p->input->models,
            (cli_input_model){gr_arena_string(arena, settings->name),
                              gr_arena_string(arena, settings->source), reused});
}

// Linking a model alone, under the name that it was compiled with, would give the same pack again.
static bool is_linked_already(const build *b, const plan *p) {
    return p->file.scenes.count == 0 && p->file.models.count == 1 && p->jobs[0] != GR_NONE &&
           !b->context->build.uncompressed &&
           strcmp(p->file.models.items[0].name, b->orders.items[p->jobs[0]].settings.name) == 0;
}

static void adopt_model_pack(const build *b, const plan *p) {
    if (take_outcome(b, p, 0)) {
        list_model(b, p, 0);
        p->input->bytes = b->jobs[p->jobs[0]].outcome.bytes;
        p->input->verified = true;
    }
}

static void bake_occlusion(const build *b, gr_reader *reader, const plan *p, const gr_pack_contents *contents,
                           const gr_model *const *models) {
    for (uint32_t i = 0; i < contents->scene_count && reader->diagnostics->errors == 0; i++) {
        const gr_scene *scene = &contents->scenes[i];
        if (!scene->effects || !scene->effects->occlusion) {
            continue;
        }
        gr_end_stage(&b->context->files, "link");
        gr_error error;
        gr_status status = GR_OK;
        for (uint32_t m = 0; m < contents->model_count && status == GR_OK; m++) {
            const gr_model *loaded; // which has the same meshes as `models[m]`
            status = gr_load_model_at(contents->models[m].pack, contents->models[m].index, GR_LOAD_GEOMETRY,
                                      &loaded, &error);
        }
        if (status != GR_OK || cli_bake_occlusion(b->context, reader->arena, scene, models,
                                                  contents->model_count, &error) != GR_OK) {
            gr_report_error(reader->diagnostics, p->file.scenes.items[i].occlusion, "%s", error.message);
        }
        gr_end_stage(&b->context->files, "occlusion");
    }
}

static void link_input(const build *b, plan *p) {
    cli_input *input = p->input;
    gr_reader reader = reader_for(b, input);
    gr_arena *arena = reader.arena = gr_arena_scratch(b->arena);
    uint32_t count = p->file.models.count;
    gr_linked_model *linked = gr_new(arena, gr_linked_model, count);
    const gr_model **models = gr_new(arena, const gr_model *, count);
    gr_error error;
    for (uint32_t i = 0; i < count; i++) {
        const gr_model_settings *settings = &p->file.models.items[i];
        linked[i].name = settings->name;
        if (take_outcome(b, p, i) && open_model(b, &reader, p, i, &linked[i], &models[i], &error) != GR_OK) {
            gr_report_unread(&reader, settings->location, settings->source, &error);
        }
        if (models[i]) {
            list_model(b, p, i);
        }
    }
    bool *needs_mesh_tree = gr_new(arena, bool, count);
    gr_pack_contents contents = {
        .models = linked,
        .model_count = count,
        .scenes = gr_link_scenes(b->arena, reader.diagnostics, &p->file, models, needs_mesh_tree),
        .scene_count = p->file.scenes.count,
        .uncompressed = b->context->build.uncompressed,
    };
    for (uint32_t i = 0; i < count; i++) {
        linked[i].drop_mesh_tree = contents.scene_count > 0 && !needs_mesh_tree[i];
    }
    bake_occlusion(b, &reader, p, &contents, models);
    if (input->diagnostics.errors == 0 &&
        gr_link_pack(b->context->arena, &contents, &input->bytes, &error) != GR_OK) {
        gr_report_error(&input->diagnostics, gr_in_file(input->path), "%s", error.message);
    }
    gr_arena_destroy(arena);
}

static void conclude(cli *context, cli_input *input) {
    gr_tidy_diagnostics(&input->diagnostics);
    if (context->build.strict && input->diagnostics.warnings > 0 && input->diagnostics.errors == 0) {
        gr_report_error(&input->diagnostics, gr_in_file(input->path),
                        "it has warnings, which --strict refuses; mend them");
    }
    input->ok = input->diagnostics.errors == 0;
    input->reused &= input->ok;
    cli_append_diagnostics(&context->diagnostics, &input->diagnostics);
}

static void compile_all(cli *context, cli_input *inputs, uint32_t count, cli_bare_role role) {
    gr_arena *arena = gr_arena_scratch(context->arena);
    build b = {.context = context, .arena = arena, .job_index.arena = arena};
    plan *plans = gr_new(arena, plan, count);
    for (uint32_t i = 0; i < count; i++) {
        plan *p = &plans[i];
        p->input = &inputs[i];
        p->input->diagnostics.arena = context->arena;
        p->input->reused = true;
        gr_reader reader = reader_for(&b, p->input);
        cli_read_input(context, &reader, p->input, role, &p->file);
        order_models(&b, p);
    }
    gr_end_stage(&context->files, "read");
    compile_models(&b);
    for (uint32_t i = 0; i < count; i++) {
        if (is_linked_already(&b, &plans[i])) {
            adopt_model_pack(&b, &plans[i]);
        } else if (inputs[i].kind != CLI_PACK) {
            link_input(&b, &plans[i]);
        }
        conclude(context, &inputs[i]);
    }
    gr_end_stage(&context->files, "link");
    gr_arena_destroy(arena);
}

cli_input *cli_compile_inputs(cli *context, gr_strings paths, cli_bare_role role) {
    cli_input *inputs = gr_new(context->arena, cli_input, paths.count);
    for (uint32_t i = 0; i < paths.count; i++) {
        inputs[i].path = paths.items[i];
    }
    compile_all(context, inputs, paths.count, role);
    return inputs;
}

cli_input *cli_compile_text(cli *context, const char *path, gr_bytes text) {
    cli_input *input = gr_new(context->arena, cli_input, 1);
    *input = (cli_input){.path = path, .text = text};
    compile_all(context, input, 1, CLI_AS_PROP);
    return input;
}
