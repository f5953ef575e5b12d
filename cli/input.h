// Turns INPUT operands (models, model files, scenes and packs) into packs, compiling as needed.
#pragma once

#include <grouser/pack.h>

#include "cli/command.h"
#include "formats/scene_file/scene_file.h"

// Besides the GR_LOAD_* bits: what exact rays meet.
enum { CLI_LOAD_EXACT = 1 << 8 };

typedef enum cli_input_kind { CLI_BARE_MODEL, CLI_MODEL_FILE, CLI_SCENE_FILE, CLI_PACK } cli_input_kind;

// What a bare model is taken for when --vehicle is not given.
typedef enum cli_bare_role { CLI_AS_PROP, CLI_AS_VEHICLE, CLI_AS_EITHER } cli_bare_role;

typedef struct cli_input_model {
    const char *name, *source;
    bool reused;
} cli_input_model;

typedef struct cli_input {
    const char *path;
    gr_bytes text; // stands in for the file at `path`, unless it is empty
    GR_ARRAY(cli_input_model) models;
    cli_input_kind kind;
    bool ok;
    bool reused;                // every model came from the cache or was a pack already
    bool verified;              // its pack has passed gr_pack_verify
    gr_diagnostics diagnostics; // this input's own; the context has them too
    gr_bytes bytes;             // the pack
    // Set by cli_open_input:
    gr_pack *pack;
    gr_assets assets;
} cli_input;

// Compiles many inputs at once, on all workers. One that fails does not stop the others.
cli_input *cli_compile_inputs(cli *context, gr_strings paths, cli_bare_role role);

// Compiles YAML as if it were the file at `path`.
cli_input *cli_compile_text(cli *context, const char *path, gr_bytes text);

// Reads what an input asks for, and sets its kind. A lone model is a file with one model and no scenes; a
// pack has neither. Nothing is compiled.
void cli_read_input(cli *context, gr_reader *reader, cli_input *input, cli_bare_role role,
                    gr_scene_file *file);

// Verifies a compiled input's pack and decodes `sections` of it (GR_LOAD_* bits) into `assets`.
// All of it lives as long as `arena`.
bool cli_open_input(cli *context, cli_input *input, uint32_t sections, gr_arena *arena);

// Textures that were built before must be of the kinds that --textures names, if it is given.
gr_status cli_check_textures(const cli *context, const gr_texture *textures, uint32_t count, gr_error *error);

// Both steps for one input, in the context's arena. NULL if it was refused, and the diagnostics say why.
cli_input *cli_load_input(cli *context, const char *path, cli_bare_role role, uint32_t sections);

// The input's scene of that name, or its first if the name is NULL. For a lone model, a scene made up of it:
// alone at the origin, or with `on_ground`, as a dynamic body that stands on a ground box.
const gr_scene *cli_input_scene(cli *context, const cli_input *input, const char *name, bool on_ground);

// The proving ground, with the input's lone vehicle at its start. NULL, and an error, for any other input.
const gr_scene *cli_course_scene(cli *context, const cli_input *input);

// portraits.c

struct gr_check_report;

// Draws the worst of some checked inputs for the report's page.
void cli_add_portraits(cli *context, const cli_input *inputs, struct gr_check_report *report);
