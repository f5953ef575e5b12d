#include "base/text.h"
#include "cli/options.h"
#include "cli/output.h"

#include <errno.h>
#include <stdio.h>

static const cli_command *const commands[] = {
    &cli_build_command, &cli_info_command,  &cli_rig_command,    &cli_check_command,
    &cli_sim_command,   &cli_query_command, &cli_export_command, &cli_render_command,
    &cli_pick_command,  &cli_play_command,  &cli_scene_command,
};

typedef struct invocation {
    cli context;
    int count;
    char **arguments;
    cli_exit exit;
} invocation;

static const cli_command *find_command(cli *context, const char *name) {
    gr_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < GR_COUNT(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) {
            return commands[i];
        }
        gr_nearest_offer(&nearest, commands[i]->name);
    }
    if (name[0] == '-' || strchr(name, '.')) {
        cli_misuse(context, "name a command before '%s'", name);
        return NULL;
    }
    cli_misuse(context, "unknown command '%s'; did you mean %s?", name, nearest.best);
    return NULL;
}

static cli_exit run_command(cli *context, int count, char **arguments) {
    const cli_command *command = context->command;
    if (command->left_out) {
        return command->run(context);
    }
    cli_parse_arguments(context, count, arguments);
    if (cli_flag(context, "help")) {
        cli_print_help(command);
        return CLI_DONE;
    }
    if (command->compiles) {
        cli_read_compile_options(context);
    }
    if (context->misused) {
        return CLI_USAGE;
    }
    if (context->operands.count < command->min_operands) {
        return cli_misuse(context, "too few arguments for grouser %s %.*s", command->name,
                          (int)strcspn(command->usage, "\n"), command->usage);
    }
    if (context->operands.count > command->max_operands) {
        return cli_misuse(context, "one argument too many: '%s'",
                          context->operands.items[command->max_operands]);
    }
    return command->run(context);
}

static cli_exit dispatch(cli *context, int count, char **arguments) {
    if (count == 0) {
        return cli_misuse(context, "name a command");
    }
    const char *word = arguments[0];
    bool wants_help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
    if (strcmp(word, "--version") == 0) {
        printf("grouser %s\n", gr_version());
        return CLI_DONE;
    }
    if (wants_help && count == 1) {
        cli_print_overview(commands, GR_COUNT(commands));
        return CLI_DONE;
    }
    context->command = find_command(context, arguments[wants_help]);
    if (!context->command) {
        return CLI_USAGE;
    }
    if (wants_help) {
        cli_print_help(context->command);
        return CLI_DONE;
    }
    return run_command(context, count - 1, arguments + 1);
}

static gr_status run(void *argument) {
    invocation *call = argument;
    cli *context = &call->context;
    call->exit = dispatch(context, call->count, call->arguments);
    if (call->exit == CLI_REFUSED && cli_flag(context, "json") && !context->printed_json) {
        cli_print_json(context,
                       json_pack("{so}", "diagnostics", cli_json_diagnostics(&context->diagnostics)));
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        call->exit = CLI_REFUSED;
        if (errno != EPIPE) {
            gr_report_error(&context->diagnostics, gr_in_file(NULL), "cannot write to stdout: %s",
                            strerror(errno));
        }
    }
    cli_flush_diagnostics(context);
    return GR_OK;
}

int main(int argc, char **argv) {
    cli_set_up_process();
    gr_arena *arena = gr_arena_create(NULL);
    invocation call = {
        .context = {.arena = arena, .diagnostics = {.arena = arena}, .files = cli_files(arena)},
        .count = argc - 1,
        .arguments = argv + 1,
    };
    if (!arena || gr_arena_guard(arena, run, &call, NULL) != GR_OK) {
        fputs("grouser: error: out of memory\n", stderr);
        call.exit = CLI_REFUSED;
    }
    gr_arena_destroy(arena);
    return (int)call.exit;
}
