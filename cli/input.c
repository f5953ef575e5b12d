// Opens compiled inputs. build/compile.c makes them.
#include "cli/input.h"

#include "asset/defaults.h"
#include "asset/shapes.h"
#include "asset/texels.h"
#include "base/text.h"
#include "check/driving/course.h"
#include "formats/pack/write/write.h"

#include <grouser/physics.h>

gr_status cli_check_textures(const cli *context, const gr_texture *textures, uint32_t count,
                             gr_error *error) {
    gr_texture_targets wanted = context->build.textures;
    for (uint32_t i = 0; context->build.textures_given && i < count; i++) {
        gr_texture_format format = textures[i].format;
        bool both = textures[i].twin || format == GR_TEXTURE_RGBA8;
        if ((!wanted.bc && !wanted.astc) || (!both && (gr_is_bc(format) ? wanted.astc : wanted.bc))) {
            return gr_fail(
                error, GR_ERROR_INPUT,
                "its texture '%.100s' is %s; build it again from its source, with the same --textures",
                textures[i].name, gr_facts_of_format(format).name);
        }
    }
    return GR_OK;
}

// Few desktop drivers read ASTC, and picking by a ray does not.
static gr_status admit_textures(const cli *context, gr_arena *arena, gr_texture **textures, uint32_t count,
                                gr_error *error) {
    GR_TRY(cli_check_textures(context, *textures, count, error));
    *textures = gr_copy(arena, gr_texture, *textures, count);
    for (gr_texture *texture = *textures; texture < *textures + count; texture++) {
        if (texture->data && gr_is_astc(texture->format)) {
            *texture = gr_expand_texture(arena, texture);
        }
    }
    return GR_OK;
}

static gr_status open_pack(const cli *context, cli_input *input, uint32_t sections, gr_arena *arena,
                           gr_error *error) {
    gr_assets *assets = &input->assets;
    gr_pack_def def = gr_default_pack_def();
    def.prefer_astc = context->build.textures.astc && !context->build.textures.bc;
    GR_TRY(gr_open_pack_as(arena, input->bytes, def, &input->pack, error));
    GR_TRY(input->verified ? GR_OK : gr_pack_verify(input->pack, error));
    GR_TRY(gr_pack_load(input->pack, sections, assets, error));
    // A scene that is to be run may have scripts that cast exact rays.
    bool exact = sections & CLI_LOAD_EXACT;
    for (uint32_t i = 0; sections & GR_LOAD_COLLISION && i < assets->scene_count; i++) {
        exact |= assets->scenes[i].script_count > 0;
    }
    GR_TRY(exact ? gr_pack_load_exact(input->pack, error) : GR_OK);
    assets->models = gr_copy(arena, gr_model, assets->models, assets->model_count);
    assets->scenes = gr_copy(arena, gr_scene, assets->scenes, assets->scene_count);
    for (gr_model *model = assets->models; model < assets->models + assets->model_count; model++) {
        GR_TRY(admit_textures(context, arena, &model->textures, model->texture_count, error));
    }
    for (gr_scene *scene = assets->scenes; scene < assets->scenes + assets->scene_count; scene++) {
        GR_TRY(admit_textures(context, arena, &scene->textures, scene->texture_count, error));
    }
    return GR_OK;
}

// A pack gets the same verdict from --vehicle as its source would.
static gr_status require_vehicle(const gr_assets *assets, gr_error *error) {
    bool is_prop = assets->scene_count == 0 && assets->model_count > 0 && !assets->models[0].rig;
    return is_prop ? gr_fail(error, GR_ERROR_INPUT, "it was built as a prop; build it again with --vehicle")
                   : GR_OK;
}

bool cli_open_input(cli *context, cli_input *input, uint32_t sections, gr_arena *arena) {
    gr_error error;
    if (input->ok && (open_pack(context, input, sections, arena, &error) != GR_OK ||
                      (context->build.vehicle && require_vehicle(&input->assets, &error) != GR_OK))) {
        gr_report_error(&input->diagnostics, gr_in_file(input->path), "%s", error.message);
        input->ok = gr_report_error(&context->diagnostics, gr_in_file(input->path), "%s", error.message);
    }
    return input->ok;
}

cli_input *cli_load_input(cli *context, const char *path, cli_bare_role role, uint32_t sections) {
    cli_input *input = cli_compile_inputs(context, (gr_strings){&path, 1, 1}, role);
    return cli_open_input(context, input, sections, context->arena) ? input : NULL;
}

// A box under the model, ample for it to drive about on.
static gr_scene_entity lay_ground(gr_arena *arena, const gr_model *model, gr_scene *scene) {
    const float radii_across = 400.0f;
    const float widest = 1e5f;
    float reach = gr_min(0.5f * radii_across * model->sphere.radius, widest);
    gr_obb box = {.half_extents = {reach, gr_max(model->sphere.radius, 1.0f), reach},
                  .rotation = gr_quat_identity()};
    gr_collider collider = {.shape = {.type = GR_SHAPE_BOX, .box = box}};
    collider.mass = gr_shape_mass(&collider.shape, GR_DEFAULT_DENSITY);
    scene->colliders = gr_copy(arena, gr_collider, &collider, 1);
    scene->collider_count = 1;

    gr_scene_entity ground = gr_blank_entity(strcmp(model->name, "ground") == 0 ? "floor" : "ground");
    ground.transform.position =
        gr_v3(model->sphere.center.x, model->aabb.min.y - box.half_extents.y, model->sphere.center.z);
    ground.color = gr_v3(0.25f, 0.24f, 0.2f);
    ground.forms = gr_copy(arena, gr_form, (&(gr_form){.name = "", .model = GR_NONE, .collider = 0}), 1);
    ground.form_count = 1;
    return ground;
}

static const gr_scene *make_scene(gr_arena *arena, const gr_model *model, bool on_ground) {
    gr_scene *scene = gr_new(arena, gr_scene, 1);
    *scene = gr_blank_scene("main");
    scene->entities = gr_new(arena, gr_scene_entity, 2);
    gr_scene_entity *entity = &scene->entities[scene->entity_count++];
    *entity = gr_blank_entity(model->name);
    entity->forms = gr_copy(arena, gr_form, (&(gr_form){.name = "", .model = 0, .collider = GR_NONE}), 1);
    entity->form_count = 1;
    bool can_move =
        model->collider.shape.type != GR_SHAPE_NONE && !gr_shape_is_surface(&model->collider.shape);
    if (on_ground && can_move) {
        entity->body =
            gr_copy(arena, gr_scene_body, (&(gr_scene_body){.motion = GR_DYNAMIC, .gravity_scale = 1.0f}), 1);
    }
    if (on_ground) {
        scene->entities[scene->entity_count++] = lay_ground(arena, model, scene);
    }
    return scene;
}

const gr_scene *cli_input_scene(cli *context, const cli_input *input, const char *name, bool on_ground) {
    const gr_assets *assets = &input->assets;
    if (!name && assets->scene_count == 0 && assets->model_count > 0) {
        const gr_model *model = &assets->models[0];
        if (on_ground && gr_length(model->sphere.center) > GR_MAX_COORDINATE) {
            gr_report_error(
                &context->diagnostics, gr_in_file(input->path),
                "it lies past the limit of %g km for simulating; move it to the origin in the modeller",
                (double)GR_MAX_COORDINATE / 1e3);
            return NULL;
        }
        return make_scene(context->arena, model, on_ground);
    }
    gr_nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < assets->scene_count; i++) {
        if (!name || strcmp(assets->scenes[i].name, name) == 0) {
            return &assets->scenes[i];
        }
        gr_nearest_offer(&nearest, assets->scenes[i].name);
    }
    if (nearest.best) {
        gr_report_error(&context->diagnostics, gr_in_file(input->path),
                        "unknown scene '%s'; did you mean '%s'?", name, nearest.best);
    } else {
        gr_report_error(&context->diagnostics, gr_in_file(input->path),
                        "it holds no scene; give a scene file, or a pack built from one");
    }
    return NULL;
}

const gr_scene *cli_course_scene(cli *context, const cli_input *input) {
    const gr_assets *assets = &input->assets;
    if (assets->scene_count == 0 && assets->model_count > 0 && assets->models[0].rig) {
        return gr_make_course_scene(context->arena, assets, 0);
    }
    gr_report_error(&context->diagnostics, gr_in_file(input->path),
                    "the proving ground takes a lone vehicle; give its model or rig file");
    return NULL;
}
