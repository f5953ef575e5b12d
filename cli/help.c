// What --help prints, made from the commands' own tables.
#include "cli/options.h"

#include <stdio.h>

void cli_print_overview(const cli_command *const *commands, size_t count) {
    puts("usage: grouser COMMAND [ARGUMENTS]\n\n"
         "Compiles models and YAML scenes into packs, rigs tracked vehicles, and proves them by driving.\n"
         "An INPUT is a model (OBJ, FBX, Collada, glTF), a model file or scene (YAML), or a pack.\n\n"
         "commands:");
    for (size_t i = 0; i < count; i++) {
        printf("  %-8s%s\n", commands[i]->name, commands[i]->summary);
    }
    puts("\nSee grouser COMMAND --help, or man grouser. grouser --version prints the version.");
}

static void print_options(const cli_option *options) {
    enum { HELP_COLUMN = 30 };
    for (const cli_option *option = options; option && option->name; option++) {
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s%s\n", GR_MAX(HELP_COLUMN - width, 1), "", option->help);
    }
}

void cli_print_help(const cli_command *command) {
    const char *lead = "usage:";
    for (const char *form = command->usage; form && *form; lead = "      ") {
        size_t length = strcspn(form, "\n");
        printf("%s grouser %s %.*s\n", lead, command->name, (int)length, form);
        form += length + (form[length] == '\n');
    }
    const char *about = command->about ? command->about : command->summary;
    printf("\n%s%s\noptions:\n", about, about[strlen(about) - 1] == '\n' ? "" : "\n");
    print_options(command->options);
    print_options(cli_help_options);
    if (command->compiles) {
        puts("\ncompiling the input:");
        print_options(cli_compile_options);
    }
}
