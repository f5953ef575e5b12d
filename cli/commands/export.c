// grouser export: what a pack holds, in a format that a modeller opens.
#include "base/text.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/output.h"
#include "compile/flatten.h"
#include "compile/path.h"
#include "formats/gltf/gltf.h"
#include "formats/import/import.h"
#include "formats/obj/write.h"

static const cli_option options[] = {
    {"output", 'o', "FILE", "the .obj or .glb file to write"},
    {"colliders", 0, NULL, "add the colliders, as meshes named UCX_ and the like"},
    {"scene", 0, "NAME", "the scene to export, if not the first"},
    {"model", 0, "NAME", "export just this model of a scene or pack"},
    {0},
};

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

static bool flatten(cli *context, const cli_input *input, gr_model *flat, const gr_vec3 **scales) {
    bool colliders = cli_flag(context, "colliders");
    const char *model_name = cli_text(context, "model");
    const char *scene_name = cli_text(context, "scene");
    if (model_name || (!scene_name && !input->assets.scene_count && input->assets.model_count)) {
        const gr_model *model =
            model_name ? find_model(context, input, model_name) : &input->assets.models[0];
        if (model) {
            *flat = gr_flatten_model(context->arena, model, colliders);
        }
        return model != NULL;
    }
    const gr_scene *scene = cli_input_scene(context, input, scene_name, false);
    if (scene) {
        *flat = gr_flatten_scene(context->arena, &input->assets, scene, colliders, scales);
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

static bool export_glb(cli *context, const gr_model *flat, const gr_vec3 *scales, const char *path) {
    gr_bytes glb;
    gr_error error;
    if (gr_write_glb(context->arena, flat, scales, &glb, &error) != GR_OK) {
        return gr_report_error(&context->diagnostics, gr_in_file(path), "%s", error.message);
    }
    return cli_write_file(context, &glb_file, path, glb.data, glb.size);
}

static cli_exit run(cli *context) {
    const char *path = cli_text(context, "output");
    bool obj = path && gr_path_has_extension(path, ".obj");
    if (!obj && !(path && gr_path_has_extension(path, ".glb"))) {
        return cli_misuse(context, "the output must end in .obj or .glb; name it with -o");
    }
    if (cli_text(context, "model") && cli_text(context, "scene")) {
        return cli_misuse(context, "--model and --scene exclude each other; give one");
    }
    const cli_input *input =
        cli_load_input(context, context->operands.items[0], CLI_AS_PROP, GR_LOAD_ALL & ~GR_LOAD_EXACT);
    gr_model flat;
    const gr_vec3 *scales = NULL;
    if (!input || !flatten(context, input, &flat, obj ? NULL : &scales)) {
        return CLI_REFUSED;
    }
    if (!flat.triangle_count) {
        gr_report_error(&context->diagnostics, gr_in_file(input->path),
                        "nothing in it is drawn; add a visible entity, or export a model with --model");
        return CLI_REFUSED;
    }
    bool written = obj ? export_obj(context, &flat, path) : export_glb(context, &flat, scales, path);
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
