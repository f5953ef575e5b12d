// grouser export: what a pack holds, in a format that a modeller opens.
#include "base/text.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/record.h"
#include "compile/flatten.h"
#include "compile/path.h"
#include "formats/gltf/gltf.h"
#include "formats/import/import.h"
#include "formats/obj/write.h"

static const cli_option options[] = {
    {"output", 'o', "FILE", "the .obj or .glb file to write"},
    {"colliders", 0, NULL, "add the colliders, as meshes named UCX_ and the like"},
    {"skinned", 0, NULL, "put a model on an armature, with the looping clip 'drive' for its tracks"},
    {"steps", 0, "N", "bake N steps of 1/60 s as the clip 'run'; a lone vehicle drives the proving ground"},
    {"lods", 0, NULL, "add a model's distant levels, named NAME_LOD1 and so on"},
    {"scene", 0, "NAME", "the scene to export, if not the first"},
    {"model", 0, "NAME", "export just this model of a scene or pack"},
    {0},
};

enum { MOST_STEPS = 60 * 60 * 60 };

static const cli_file_kind obj_file = {"an OBJ file", {".obj"}, NULL};
static const cli_file_kind glb_file = {"a GLB file", {".glb"}, NULL};

static const gr_model *find_model(cli *context, const cli_input *input, const char *name) {
    gr_nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < input->assets.model_count; i++) {
        if (!strcmp(input->assets.models[i].name, name)) {
            return &input->assets.models[i];
        }
        gr_nearest_offer(&nearest, input->assets.models[i].name);
    }
    gr_report_error(&context->diagnostics, gr_in_file(input->path), "it has no model '%s'; %s", name,
                    nearest.best ? gr_arena_format(context->arena, "did you mean '%s'?", nearest.best)
                                 : "it has none at all");
    return NULL;
}

static bool check_bones(cli *context, const cli_input *input, const gr_export *taken) {
    uint32_t most = 0;
    for (uint32_t s = 0; s < taken->skins.count; s++) {
        most = GR_MAX(most, taken->skins.items[s].bone_count);
    }
    if (most > UINT16_MAX) {
        return gr_report_error(&context->diagnostics, gr_in_file(input->path),
                               "it needs %u bones, and a glTF skin can have %d", most, UINT16_MAX);
    }
    if (most > GR_BONE_BUDGET) {
        gr_report_warning(
            &context->diagnostics, gr_in_file(input->path),
            "it needs %u bones, since each rigid link has its own, and some engines allow only %d; "
            "links that bend can share bones",
            most, GR_BONE_BUDGET);
    }
    return true;
}

static bool take_model(cli *context, const cli_input *input, const gr_model *model, gr_export *taken) {
    bool colliders = cli_flag(context, "colliders");
    bool levels = cli_flag(context, "lods");
    if (!cli_flag(context, "skinned")) {
        *taken = (gr_export){.model = levels && model->lod_count > 1
                                          ? gr_flatten_levels(context->arena, model, colliders)
                                          : gr_flatten_model(context->arena, model, colliders)};
        return true;
    }
    *taken = gr_export_skinned(context->arena, model, levels);
    return check_bones(context, input, taken);
}

static bool take(cli *context, const cli_input *input, bool keeps_scales, uint32_t steps, gr_export *taken) {
    const char *model_name = cli_text(context, "model");
    const char *scene_name = cli_text(context, "scene");
    if (steps) {
        return cli_record_run(context, input, scene_name, steps, taken) && check_bones(context, input, taken);
    }
    if (model_name || (!scene_name && !input->assets.scene_count && input->assets.model_count)) {
        const gr_model *model =
            model_name ? find_model(context, input, model_name) : &input->assets.models[0];
        return model && take_model(context, input, model, taken);
    }
    if (cli_flag(context, "skinned") || cli_flag(context, "lods")) {
        return gr_report_error(
            &context->diagnostics, gr_in_file(input->path),
            "--skinned and --lods take one model; name it with --model, or bake the scene with --steps");
    }
    const gr_scene *scene = cli_input_scene(context, input, scene_name, false);
    if (scene) {
        taken->model = gr_flatten_scene(context->arena, &input->assets, scene, cli_flag(context, "colliders"),
                                        keeps_scales ? &taken->scales : NULL);
    }
    return scene != NULL;
}

static bool export_obj(cli *context, const gr_model *flat, const char *path) {
    if (flat->triangle_count > GR_MAX_TRIANGLES) {
        return gr_report_error(
            &context->diagnostics, gr_in_file(path),
            "it would have more triangles than the limit of %d; export a .glb, which shares meshes",
            GR_MAX_TRIANGLES);
    }
    gr_obj_files files = gr_write_obj(context->arena, flat, gr_path_stem(context->arena, path));
    for (uint32_t i = 0; i < files.losses.count; i++) {
        gr_report_warning(&context->diagnostics, gr_in_file(path),
                          "OBJ cannot hold %s; export a .glb to keep it", files.losses.items[i]);
    }
    int folder_size = (int)(gr_path_name(path) - path);
    GR_ARRAY(cli_whole_file) outputs = {0};
    for (uint32_t i = 0; i < files.companions.count; i++) {
        const char *beside =
            gr_arena_format(context->arena, "%.*s%s", folder_size, path, files.companions.items[i].name);
        gr_bytes bytes = files.companions.items[i].bytes;
        gr_push(context->arena, &outputs, (cli_whole_file){beside, bytes.data, bytes.size});
    }
    return cli_write_with_companions(context, &obj_file,
                                     (cli_whole_file){path, files.obj.data, files.obj.size}, outputs.items,
                                     outputs.count);
}

static bool export_glb(cli *context, const gr_export *taken, const char *path) {
    gr_bytes glb;
    gr_error error;
    if (gr_write_glb(context->arena, taken, &glb, &error) != GR_OK) {
        return gr_report_error(&context->diagnostics, gr_in_file(path), "%s", error.message);
    }
    return cli_write_file(context, &glb_file, path, glb.data, glb.size);
}

static bool options_agree(cli *context, bool obj) {
    static const char *const exclusive[][2] = {{"model", "scene"},
                                               {"steps", "model"},
                                               {"steps", "lods"},
                                               {"steps", "colliders"},
                                               {"skinned", "colliders"}};
    for (size_t i = 0; i < GR_COUNT(exclusive); i++) {
        if (cli_flag(context, exclusive[i][0]) && cli_flag(context, exclusive[i][1])) {
            cli_misuse(context, "--%s and --%s exclude each other; give one", exclusive[i][0],
                       exclusive[i][1]);
            return false;
        }
    }
    if (obj && (cli_flag(context, "skinned") || cli_flag(context, "steps") || cli_flag(context, "lods"))) {
        cli_misuse(context, "OBJ holds no bones, animation or hierarchy of levels; export a .glb");
        return false;
    }
    return true;
}

static cli_exit run(cli *context) {
    const char *path = cli_text(context, "output");
    bool obj = path && gr_path_has_extension(path, ".obj");
    if (!obj && !(path && gr_path_has_extension(path, ".glb"))) {
        return cli_misuse(context, "the output must end in .obj or .glb; name it with -o");
    }
    uint32_t steps = cli_count(context, "steps", 0, 1, MOST_STEPS);
    if (context->misused || !options_agree(context, obj)) {
        return CLI_USAGE;
    }
    cli_bare_role role = steps || cli_flag(context, "skinned") ? CLI_AS_EITHER : CLI_AS_PROP;
    const cli_input *input = cli_load_input(context, context->operands.items[0], role, GR_LOAD_ALL);
    gr_export taken = {0};
    if (!input || !take(context, input, !obj, steps, &taken)) {
        return CLI_REFUSED;
    }
    if (!taken.model.triangle_count) {
        gr_report_error(&context->diagnostics, gr_in_file(input->path),
                        "nothing in it is drawn; add a visible entity, or export a model with --model");
        return CLI_REFUSED;
    }
    bool written = obj ? export_obj(context, &taken.model, path) : export_glb(context, &taken, path);
    return written ? CLI_DONE : CLI_REFUSED;
}

const cli_command cli_export_command = {
    .name = "export",
    .summary = "write a model or a scene as OBJ or GLB",
    .usage = "INPUT -o FILE.obj|FILE.glb [OPTIONS]",
    .about =
        "Writes what the pack holds: the nearest level of detail, as the scene poses it, with every link "
        "in place.\n"
        "An OBJ file gets an MTL file and PNG textures beside it.",
    .options = options,
    .compiles = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
