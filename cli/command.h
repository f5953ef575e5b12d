// What a command is, and what it is given to work with.
#pragma once

#include "base/diagnostics.h"
#include "cli/build/timings.h"
#include "compile/files.h"
#include "compile/settings.h"
#include "compile/texture/texture.h"

typedef enum cli_exit { CLI_DONE = 0, CLI_REFUSED = 1, CLI_USAGE = 2 } cli_exit;

// One row of a command's options, which serves both the parser and --help. A zeroed row ends the table.
typedef struct cli_option {
    const char *name;  // without its dashes
    char letter;       // or 0
    const char *value; // the value's name in the help; NULL if it takes none
    const char *help;
} cli_option;

typedef struct cli_given_option {
    const char *name, *value;
} cli_given_option;

typedef struct cli_file_identity {
    uint64_t device, inode;
} cli_file_identity;

typedef struct cli cli;

typedef struct cli_command {
    const char *name;
    const char *summary; // one line, for the list of commands
    const char *usage;   // what follows "grouser NAME"; one form a line
    const char *about;   // a paragraph or two for --help; may be NULL
    const cli_option *options;
    bool compiles; // it takes an INPUT, and so --vehicle, --up, --scale, -j, --cache and the like
    bool left_out; // of this build, so it runs, to say that, whatever its arguments
    uint32_t min_operands, max_operands;
    cli_exit (*run)(cli *context);
} cli_command;

// How inputs are compiled, from the options that every such command shares.
typedef struct cli_build_options {
    bool vehicle;
    gr_axis up;
    float scale;
    uint32_t jobs;
    const char *cache; // NULL with --no-cache
    uint64_t cache_limit;
    double time_limit; // seconds for one model
    bool strict;
    gr_texture_targets textures;
    bool textures_given; // so a pack that is linked must suit them
    bool uncompressed;
} cli_build_options;

// The whole command runs under the arena's guard. Diagnostics are printed when it returns.
struct cli {
    gr_arena *arena;
    const cli_command *command;
    gr_diagnostics diagnostics;
    gr_files files;
    GR_ARRAY(cli_file_identity) read_files; // beside the files' uses, as far as they have been needed
    gr_strings operands;
    GR_ARRAY(cli_given_option) given;
    cli_build_options build;
    gr_digest toolchain;       // of the program and its libraries, once the cache has needed it
    struct cli_board *board;   // that the workers share, while they run
    uint32_t encoded_textures; // by this process, and by the workers that have answered it
    cli_timings timings;       // of this process's stages, and of the workers that have answered it
    bool misused;              // an option had a bad value, and that has been said
    bool printed_json;
    uint32_t printed_diagnostics;
};

extern const cli_command cli_build_command, cli_info_command, cli_rig_command, cli_check_command,
    cli_sim_command, cli_query_command, cli_export_command, cli_render_command, cli_pick_command,
    cli_play_command, cli_scene_command;
