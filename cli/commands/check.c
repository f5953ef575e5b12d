// grouser check: proves models, rigs and scenes.
#include <grouser/pack.h>

#include "cli/input.h"
#include "cli/options.h"
#include "cli/output.h"
#include "compile/path.h"
#include "formats/report/check_report.h"

#include <stdio.h>

#ifdef GROUSER_SCRIPT
#include <grouser/script.h>

static gr_status attach_scripts(gr_world *world, gr_error *error) {
    gr_scripts_def def = gr_default_scripts_def();
    gr_scripts *scripts = NULL;
    return gr_scripts_attach(world, &def, &scripts, error);
}
#else
static gr_world_preparer *const attach_scripts = NULL;
#endif

static void add_refusal(gr_checked_input *checked, uint32_t errors, const char *message) {
    gr_arena *arena = checked->verdict.arena;
    gr_push(arena, &checked->verdict.results,
            (gr_check_result){.check = GR_CHECK_COMPILES,
                              .outcome = GR_FAIL,
                              .subject = gr_path_stem(arena, checked->path),
                              .value = (float)errors,
                              .message = gr_arena_string(arena, message),
                              .time = -1.0f,
                              .track = GR_NONE});
}

// A result for each error. Its value counts them all.
static void add_errors(cli *context, gr_checked_input *checked, gr_diagnostics *diagnostics) {
    gr_tidy_diagnostics(diagnostics);
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        if (diagnostics->list.items[i].severity == GR_SEVERITY_ERROR) {
            add_refusal(checked, diagnostics->errors, cli_describe(context, &diagnostics->list.items[i]));
        }
    }
    if (checked->verdict.results.count == 0) {
        add_refusal(checked, 1, "it was refused");
    }
}

static void say_what_it_is(const cli *context, const cli_input *input, gr_checked_input *checked) {
    const gr_assets *assets = &input->assets;
    const gr_rig *rig = assets->model_count > 0 ? assets->models[0].rig : NULL;
    if (assets->scene_count > 0) {
        checked->kind = "scene";
    } else if (rig) {
        checked->kind = rig->track_count > 1 ? "vehicle" : "track";
    } else {
        checked->kind = "prop";
    }
    if (input->kind == CLI_BARE_MODEL && !context->build.vehicle) {
        checked->note = rig ? "taken for a vehicle, since it has tracks; build needs --vehicle or a rig file "
                              "to do the same"
                            : "taken for a prop, since no tracks were found; --vehicle says why";
    }
}

static void check_input(cli *context, cli_input *input, gr_checked_input *checked) {
    gr_arena *loaded = gr_arena_scratch(context->arena);
    if (input->ok && cli_open_input(context, input, GR_LOAD_COLLISION | GR_LOAD_GEOMETRY, loaded)) {
        say_what_it_is(context, input, checked);
        const gr_assets *assets = &input->assets;
        gr_error error;
        for (uint32_t i = 0; i < assets->scene_count; i++) {
            if (gr_check_scene(&checked->verdict, assets, &assets->scenes[i], attach_scripts, &error) !=
                GR_OK) {
                add_refusal(checked, 1, error.message);
            }
        }
        for (uint32_t i = 0; i < assets->model_count; i++) {
            if (gr_check_model(&checked->verdict, &assets->models[i], &error) != GR_OK) {
                add_refusal(checked, 1, error.message);
            }
        }
    } else {
        add_errors(context, checked, &input->diagnostics);
    }
    gr_arena_destroy(loaded);
}

static void print_result(cli *context, const gr_check_result *result) {
    static const cli_color colors[] = {CLI_PLAIN, CLI_GREEN, CLI_YELLOW, CLI_RED};
    const gr_check_kind *kind = &gr_check_kinds[result->check];
    printf("  %s%-7s%s %-20s", cli_paint(colors[result->outcome]), gr_outcome_name(result->outcome),
           cli_paint(CLI_PLAIN), kind->name);
    if (result->outcome == GR_SKIPPED) {
        printf("  %s\n", cli_printable(context, result->message));
        return;
    }
    gr_figures figures = gr_format_figures(context->arena, result);
    printf(" %13s  %s %s\n", figures.value, kind->at_least ? ">=" : "<=", figures.limit);
    if (result->outcome != GR_PASS) {
        printf("          %s\n", cli_printable(context, result->message));
    }
}

// With `all` false, only what did not pass.
static void print_input(cli *context, const gr_check_report *report, const gr_checked_input *input,
                        bool all) {
    const gr_check_result *results = input->verdict.results.items;
    uint32_t count = input->verdict.results.count;
    uint32_t tally[GR_FAIL + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        tally[results[i].outcome]++;
    }
    bool passes = gr_input_passes(report, input);
    printf("%s%s%s  %s (%s): %u passed, %u warned, %u failed, %u skipped%s\n",
           cli_paint(passes ? CLI_GREEN : CLI_RED), passes ? "PASS" : "FAIL", cli_paint(CLI_PLAIN),
           cli_printable(context, input->path), input->kind, tally[GR_PASS], tally[GR_WARN], tally[GR_FAIL],
           tally[GR_SKIPPED], report->strict && tally[GR_WARN] > 0 ? "; with --strict, a warning fails" : "");
    if (input->note) {
        printf("      %s\n", input->note);
    }
    const char *subject = strcmp(input->kind, "scene") == 0 ? "" : NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (all || results[i].outcome >= GR_WARN) {
            if (subject && subject != results[i].subject) {
                subject = results[i].subject;
                printf(" %s\n", cli_printable(context, subject));
            }
            print_result(context, &results[i]);
        }
    }
}

static void print_report(cli *context, const gr_check_report *report) {
    uint32_t passing = 0;
    for (uint32_t i = 0; i < report->count; i++) {
        const gr_checked_input *input = &report->inputs[i];
        bool one_model = report->count == 1 && strcmp(input->kind, "scene") != 0;
        print_input(context, report, input, cli_flag(context, "all") || one_model);
        passing += gr_input_passes(report, input);
    }
    if (report->count > 1) {
        printf("%u of %u inputs pass\n", passing, report->count);
    }
}

static const cli_file_kind page_file = {"a web page", {".html", ".htm"}, "<!DOCTYPE html>"};
static const cli_file_kind junit_file = {
    "an XML file", {".xml"}, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites"};

static bool write_report(cli *context, const cli_file_kind *kind, const char *path,
                         const gr_check_report *report,
                         gr_text (*format)(gr_arena *arena, const gr_check_report *report)) {
    if (!path) {
        return true;
    }
    gr_text text = format(context->arena, report);
    return cli_write_file(context, kind, path, text.data, text.size);
}

static cli_exit run_check(cli *context) {
    const char *page = cli_text(context, "report");
    const char *junit = cli_text(context, "junit");
    if (page && junit && strcmp(page, junit) == 0) {
        return cli_misuse(context, "--report and --junit name the same file; give each its own");
    }
    gr_check_report report = {.count = context->operands.count, .strict = context->build.strict};
    report.inputs = gr_new(context->arena, gr_checked_input, report.count);
    // Here --strict is about the checks. If it refused a source for the compiler's warnings too, the source
    // and its pack would get different verdicts.
    context->build.strict = false;
    cli_input *inputs = cli_compile_inputs(context, context->operands, CLI_AS_EITHER);
    for (uint32_t i = 0; i < report.count; i++) {
        report.inputs[i] = (gr_checked_input){.path = inputs[i].path,
                                              .kind = "unknown",
                                              .verdict = {.arena = context->arena, .record = page != NULL}};
        check_input(context, &inputs[i], &report.inputs[i]);
    }

    if (page) {
        cli_add_portraits(context, inputs, &report);
    }
    bool page_written = write_report(context, &page_file, page, &report, gr_check_page);
    bool junit_written = write_report(context, &junit_file, junit, &report, gr_check_junit);
    cli_flush_diagnostics(context);
    if (cli_flag(context, "json")) {
        cli_print_json(context, gr_check_json(&report));
    } else {
        print_report(context, &report);
        if (page && page_written) {
            printf("The report is in %s\n", cli_printable(context, page));
        }
    }
    return gr_report_passes(&report) && page_written && junit_written ? CLI_DONE : CLI_REFUSED;
}

static const cli_option options[] = {
    {"report", 0, "FILE", "write a page that plays each vehicle's run"},
    {"junit", 0, "FILE", "write the results as JUnit XML"},
    {"json", 0, NULL, "print the results as JSON"},
    {"all", 0, NULL, "list the checks that pass too, as for a single model"},
    {0},
};

const cli_command cli_check_command = {
    .name = "check",
    .summary = "prove models, rigs and scenes",
    .usage = "INPUT... [--report FILE.html] [--junit FILE.xml] [--json] [--strict]",
    .about =
        "Measures each model, drives each vehicle over a course scaled to it, and runs each scene. A bare\n"
        "model is taken for a vehicle if it has tracks. A warning passes unless --strict is given.\n"
        "A model file sets other limits under `limits`.",
    .options = options,
    .compiles = true,
    .min_operands = 1,
    .max_operands = UINT32_MAX,
    .run = run_check,
};
