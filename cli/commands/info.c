// grouser info: says what is inside a pack, or inside the pack that an input compiles to.
#include <grouser/foliage.h>
#include <grouser/occlusion.h>
#include <grouser/particles.h>
#include <grouser/sound.h>

#include "asset/texels.h"
#include "base/text.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/output.h"
#include "formats/report/pack_summary.h"
#include "rig/hints.h"

#include <inttypes.h>
#include <stdio.h>

// Longer lists are for --json.
enum { MAX_NAMES = 12 };

static const char *in_bytes(cli *context, uint64_t size) {
    if (size < 1000) {
        return gr_arena_format(context->arena, "%" PRIu64 " B", size);
    }
    bool small = size < 999950;
    return gr_arena_format(context->arena, "%.1f %s", (double)size / (small ? 1e3 : 1e6),
                           small ? "kB" : "MB");
}

// What is tiny beside `scale` is rounding, and shows as 0.
static const char *triple(cli *context, gr_vec3 v, float scale, const char *between) {
    float noise = 1e-6f * scale;
    double x = fabsf(v.x) > noise ? (double)v.x : 0;
    double y = fabsf(v.y) > noise ? (double)v.y : 0;
    double z = fabsf(v.z) > noise ? (double)v.z : 0;
    return gr_arena_format(context->arena, "%.5g%s%.5g%s%.5g", x, between, y, between, z);
}

static const char *in_size(cli *context, gr_vec3 size) {
    return triple(context, size, gr_largest(size), " x ");
}

static const char *in_place(cli *context, const gr_model *model, gr_vec3 point) {
    return triple(context, point, model->sphere.radius, ", ");
}

static const char *counted(cli *context, uint64_t count, const char *noun) {
    return gr_arena_format(context->arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

// Of structs that start with their name.
static void print_names(cli *context, const char *label, const void *items, uint32_t count,
                        size_t item_size) {
    if (count == 0) {
        return;
    }
    printf("  %-10s ", label);
    for (uint32_t i = 0; i < GR_MIN(count, MAX_NAMES); i++) {
        const char *name;
        memcpy(&name, (const char *)items + i * item_size, sizeof name);
        printf("%s%s", i ? ", " : "", *name ? cli_printable(context, name) : "(unnamed)");
    }
    printf(count > MAX_NAMES ? " and %u more\n" : "\n", count - MAX_NAMES);
}

static void print_textures(cli *context, const gr_texture *textures, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        printf("  texture    %s: %u x %u, %s%s%s, %s\n", cli_printable(context, textures[i].name),
               textures[i].width, textures[i].height, gr_facts_of_format(textures[i].format).name,
               textures[i].twin ? " and " : "",
               textures[i].twin ? gr_facts_of_format(textures[i].twin->format).name : "",
               counted(context, textures[i].mip_count, "mipmap"));
    }
}

static void print_sizes(cli *context, const gr_pack_sizes *sizes) {
    uint64_t sections = sizes->geometry + sizes->lods + sizes->collision + sizes->textures + sizes->models +
                        sizes->scenes + sizes->sounds;
    const struct {
        const char *label;
        uint64_t size;
    } rows[] = {{"geometry", sizes->geometry},   {"distant levels", sizes->lods},
                {"collision", sizes->collision}, {"textures", sizes->textures},
                {"sounds", sizes->sounds},       {"nodes, materials, rigs", sizes->models},
                {"scenes", sizes->scenes},       {"header and directory", sizes->total - sections}};
    for (size_t i = 0; i < GR_COUNT(rows); i++) {
        if (rows[i].size) {
            printf("  %-22s %9s %4.0f%%\n", rows[i].label, in_bytes(context, rows[i].size),
                   100.0 * (double)rows[i].size / (double)sizes->total);
        }
    }
}

static void print_track(cli *context, const gr_track *track, uint32_t index) {
    printf("  track %-4u %u %s links of %.4g m; %s m\n", index, track->link_count,
           track->bends ? "bending" : "rigid", (double)track->pitch, in_size(context, track->size));
    uint32_t roles[GR_WHEEL_IDLER + 1] = {0};
    uint32_t added = 0;
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        roles[track->wheels[i].role]++;
        added += !track->wheels[i].modelled;
    }
    printf("             wheels:");
    for (size_t role = 0; role < GR_COUNT(roles); role++) {
        printf("%s %u %s", role ? "," : "", roles[role], gr_wheel_role_words[role]);
    }
    printf(added ? "; %u not modelled\n" : "\n", added);
}

static void print_collider(cli *context, const gr_model *model) {
    const gr_collider *collider = &model->collider;
    printf("  collider   %s", gr_shape_word(collider->shape.type));
    if (collider->shape.type == GR_SHAPE_COMPOUND) {
        printf(" of %u", collider->shape.compound->child_count);
    }
    if (collider->mass.mass > 0) {
        printf(", %.6g kg centred at (%s)", (double)collider->mass.mass,
               in_place(context, model, collider->mass.center));
    }
    printf(model->static_collider.type == GR_SHAPE_NONE ? "\n" : "; %s when static\n",
           gr_shape_word(model->static_collider.type));
}

static void print_skeleton(cli *context, const gr_skeleton *skeleton) {
    print_names(context, "bones", skeleton->bones + 1, skeleton->bone_count - 1, sizeof(gr_bone));
    for (const gr_clip *clip = skeleton->clips; clip < skeleton->clips + skeleton->clip_count; clip++) {
        printf("  clip       %s: %.4g s, %s, within %.2g m\n", cli_printable(context, clip->name),
               (double)gr_clip_length(clip), in_bytes(context, gr_clip_size(clip)), (double)clip->error);
    }
}

static void print_model(cli *context, const gr_model *model, const gr_pack_sizes *sizes) {
    printf("\n%smodel %s%s: %s, %s\n", cli_paint(CLI_BOLD), cli_printable(context, model->name),
           cli_paint(CLI_PLAIN), counted(context, model->triangle_count, "triangle"),
           in_bytes(context, sizes->total));
    printf("  size       %s m, from (%s)\n", in_size(context, gr_aabb_size(model->aabb)),
           in_place(context, model, model->aabb.min));
    printf("  sphere     radius %.5g m at (%s)\n", (double)model->sphere.radius,
           in_place(context, model, model->sphere.center));
    printf("  tight box  %s m\n", in_size(context, gr_scale(model->obb.half_extents, 2)));
    printf("  hull       %u vertices, %u faces, %.5g m^3\n", model->hull->vertex_count,
           model->hull->face_count, (double)model->hull->volume);
    print_collider(context, model);
    print_names(context, "nodes", model->nodes, model->node_count, sizeof(gr_node));
    print_names(context, "joints", model->joints, model->joint_count, sizeof(gr_joint));
    if (model->skeleton) {
        print_skeleton(context, model->skeleton);
    }
    print_names(context, "materials", model->materials, model->material_count, sizeof(gr_material));
    print_textures(context, model->textures, model->texture_count);
    for (uint32_t level = 1; level < model->lod_count; level++) {
        printf("  level %-4u %s from %.4g m\n", level,
               counted(context, gr_triangles_drawn(model, level), "triangle"),
               (double)model->lods[level].distance);
    }
    if (model->flex > 0.0f) {
        printf("  plant      leans %.2g degrees for each m/s of wind\n", (double)(model->flex / GR_DEGREE));
    }
    if (model->rig) {
        printf("  vehicle    forward is (%s)\n", triple(context, gr_rig_forward(model->rig), 1, ", "));
        if (gr_length_squared(model->rig->ballast) > 0.0f) {
            printf("  ballast    moves the centre of mass by (%s); center_of_mass overrides it\n",
                   in_place(context, model, model->rig->ballast));
        }
        for (uint32_t i = 0; i < model->rig->track_count; i++) {
            print_track(context, &model->rig->tracks[i], i);
        }
        for (uint32_t i = 0; i < model->rig->tyre_count; i++) {
            const gr_tyre *tyre = &model->rig->tyres[i];
            printf("  tyre %-5u radius %.4g m at (%s)%s\n", i, (double)tyre->radius,
                   in_place(context, model, gr_transform_point(model->rig->frame, tyre->center)),
                   tyre->steers ? "; it steers" : "");
        }
    }
}

static void print_foliage(cli *context, const gr_assets *assets, const gr_scene_entity *entity) {
    for (uint32_t i = 0; entity->effects && i < entity->effects->foliage_count; i++) {
        const gr_foliage_layer *layer = &entity->effects->foliage[i];
        printf("  foliage    %s on %s: %.4g a m^2, thinning from %.4g to %.4g m\n",
               cli_printable(context, assets->models[layer->model].name),
               cli_printable(context, entity->name), (double)layer->density, (double)layer->thin_from,
               (double)layer->distance);
    }
}

static void print_scene(cli *context, const gr_assets *assets, const gr_scene *scene) {
    printf("\n%sscene %s%s: %u %s\n", cli_paint(CLI_BOLD), cli_printable(context, scene->name),
           cli_paint(CLI_PLAIN), scene->entity_count, scene->entity_count == 1 ? "entity" : "entities");
    print_names(context, "entities", scene->entities, scene->entity_count, sizeof(gr_scene_entity));
    print_names(context, "prefabs", scene->prefabs, scene->prefab_count, sizeof(gr_prefab));
    print_names(context, "scripts", scene->scripts, scene->script_count, sizeof(gr_script_source));
    if (scene->effects) {
        print_names(context, "particles", scene->effects->particle_effects,
                    scene->effects->particle_effect_count, sizeof(gr_particle_effect));
        print_names(context, "sounds", scene->effects->sounds, scene->effects->sound_count, sizeof(gr_sound));
    }
    print_textures(context, scene->textures, scene->texture_count);
    const gr_occlusion *occlusion = scene->effects ? scene->effects->occlusion : NULL;
    if (occlusion) {
        printf("  occlusion  %s%s, %s over %.0f x %.0f m\n",
               counted(context, occlusion->occluder_count - (occlusion->sheet != GR_NONE), "occluder"),
               occlusion->ground == GR_NONE ? "" : " and the ground",
               counted(context, (uint64_t)occlusion->columns * occlusion->rows, "cell"),
               (double)((float)occlusion->columns * GR_OCCLUSION_CELL),
               (double)((float)occlusion->rows * GR_OCCLUSION_CELL));
    }
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        print_foliage(context, assets, &scene->entities[i]);
    }
}

static void print_pack(cli *context, const cli_input *input, const gr_pack_sizes *sizes,
                       const gr_pack_sizes *model_sizes) {
    const gr_assets *assets = &input->assets;
    printf("%s%s%s: %s and %s in %s (format %d)\n", cli_paint(CLI_BOLD), cli_printable(context, input->path),
           cli_paint(CLI_PLAIN), counted(context, assets->model_count, "model"),
           counted(context, assets->scene_count, "scene"), in_bytes(context, sizes->total), GR_PACK_VERSION);
    print_sizes(context, sizes);
    for (uint32_t i = 0; i < assets->model_count; i++) {
        print_model(context, &assets->models[i], &model_sizes[i]);
    }
    for (uint32_t i = 0; i < assets->scene_count; i++) {
        print_scene(context, assets, &assets->scenes[i]);
    }
}

static cli_exit run(cli *context) {
    cli_input *input = cli_load_input(context, context->operands.items[0], CLI_AS_PROP, GR_LOAD_COLLISION);
    if (!input) {
        return CLI_REFUSED;
    }
    // The whole pack's, and then each model's. The pack is verified, so only memory can fail.
    gr_pack_sizes *sizes = gr_new(context->arena, gr_pack_sizes, input->assets.model_count + 1);
    for (uint32_t i = 0; i <= input->assets.model_count; i++) {
        if (gr_pack_measure(input->pack, i ? input->assets.models[i - 1].name : NULL, &sizes[i], NULL) !=
            GR_OK) {
            gr_arena_fail(context->arena);
        }
    }
    if (cli_flag(context, "json")) {
        cli_print_json(context, gr_summarize_pack(&input->assets, sizes, sizes + 1));
    } else {
        cli_flush_diagnostics(context);
        print_pack(context, input, sizes, sizes + 1);
    }
    return CLI_DONE;
}

static const cli_option options[] = {{"json", 0, NULL, "print one JSON object, with every list in full"},
                                     {0}};

const cli_command cli_info_command = {
    .name = "info",
    .summary = "say what is inside a model, scene or pack",
    .usage = "INPUT [--json]",
    .about =
        "Shows where the pack's bytes go; each model's bounds, collider, materials and tracks; and each\n"
        "scene's entities. A pack is verified first.",
    .options = options,
    .compiles = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
