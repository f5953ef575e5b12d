// Draws the pictures of `check --report`. A pack does not hold its source, so a worker rigs that again.
#include "cli/build/workers.h"
#include "cli/input.h"
#include "compile/compile.h"
#include "formats/import/import.h"
#include "formats/model_file/model_file.h"
#include "formats/report/check_report.h"
#include "formats/report/svg.h"

// A page holds pictures for as many inputs as it holds runs, and for this many models of each.
enum { MODELS_AN_INPUT = 4 };

static const gr_model_settings *settings_of(const gr_scene_file *file, const gr_model *model) {
    for (uint32_t i = 0; i < file->models.count; i++) {
        const gr_model_settings *settings = &file->models.items[i];
        if (settings->source && !gr_is_pack_path(settings->source) &&
            strcmp(settings->name, model->name) == 0) {
            return settings;
        }
    }
    return NULL;
}

static bool has_fault(const gr_model *model) {
    for (uint32_t i = 0; i < model->flaw_count; i++) {
        if (gr_is_fault(model, &model->flaws[i])) {
            return true;
        }
    }
    return false;
}

// Hands back each model's name and its SVG, each with its NUL.
static void draw_in_worker(cli *context, const void *subject, cli_outcome *outcome) {
    cli_input input = *(const cli_input *)subject;
    gr_arena *arena = context->arena;
    gr_diagnostics heard_already = {.arena = arena};
    gr_reader reader = {.arena = arena, .diagnostics = &heard_already, .files = &outcome->files};
    gr_scene_file file = {0};
    if (input.kind != CLI_PACK) {
        cli_read_input(context, &reader, &(cli_input){.path = input.path}, CLI_AS_EITHER, &file);
    }
    gr_text texts = {.arena = arena};
    bool opened = cli_open_input(context, &input, GR_LOAD_GEOMETRY, arena);
    for (uint32_t i = 0, drawn = 0; opened && i < input.assets.model_count && drawn < MODELS_AN_INPUT; i++) {
        const gr_model *packed = &input.assets.models[i];
        if (!packed->rig && !has_fault(packed)) {
            continue;
        }
        const gr_model_settings *settings = packed->rig ? settings_of(&file, packed) : NULL;
        gr_prepared_vehicle again;
        gr_comparison comparison = {.rigged = packed};
        if (settings &&
            gr_prepare_vehicle(arena, &outcome->files, &gr_all_decoders, settings, &again, &heard_already) &&
            again.model.rig) {
            comparison.source = &again.source;
            comparison.correction = again.findings.correction;
        }
        gr_text_append(&texts, packed->name, strlen(packed->name) + 1);
        gr_write_portraits(&texts, &comparison);
        gr_text_append(&texts, "", 1);
        drawn++;
    }
    outcome->bytes = (gr_bytes){(uint8_t *)texts.data, texts.size};
}

static bool has_inspections(const gr_verdict *verdict) {
    for (uint32_t i = 0; i < verdict->results.count; i++) {
        if (verdict->results.items[i].check == GR_CHECK_JOINT_SWEEP) {
            return true;
        }
    }
    return false;
}

void cli_add_portraits(cli *context, const cli_input *inputs, gr_check_report *report) {
    cli_job jobs[GR_MAX_REPORTED_RUNS];
    uint32_t count = 0;
    for (int outcome = GR_FAIL; outcome >= GR_PASS; outcome--) {
        for (uint32_t i = 0; i < report->count && count < GR_COUNT(jobs); i++) {
            const gr_verdict *verdict = &report->inputs[i].verdict;
            if ((int)gr_verdict_outcome(verdict) == outcome && has_inspections(verdict)) {
                jobs[count++] = (cli_job){.path = inputs[i].path, .subject = &inputs[i]};
            }
        }
    }
    cli_run_jobs(context, jobs, count, draw_in_worker);
    for (const cli_job *job = jobs; job < jobs + count; job++) {
        gr_checked_input *checked = &report->inputs[(const cli_input *)job->subject - inputs];
        const char *texts = (const char *)job->outcome.bytes.data;
        for (size_t at = 0; at < job->outcome.bytes.size; at += strlen(texts + at) + 1) {
            gr_push(context->arena, &checked->portraits, texts + at);
        }
    }
}
