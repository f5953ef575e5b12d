// Lays the model file's values over the source's materials, and gives them their textures and tangents.
#include "compile/stages.h"

#include "base/text.h"
#include "compile/path.h"
#include "geometry/mesh/mesh.h"

static void override_textures(gr_compilation *job, const gr_material_override *given, gr_material *material) {
    for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
        const char *path = given->textures[slot];
        if (path) {
            gr_image_source image = {.path = path,
                                     .name = gr_path_name(path),
                                     .model = given->location.file,
                                     .exact = true,
                                     .gain = 1.0f};
            material->textures[slot] = *path ? (int32_t)job->draft.recipes.count : GR_NONE;
            gr_push(job->arena, &job->draft.recipes,
                    (gr_texture_recipe){.image = image,
                                        .strength = 1.0f,
                                        .replaces_color =
                                            slot == GR_SLOT_BASE_COLOR || slot == GR_SLOT_EMISSION});
        }
    }
    if (given->textures[GR_SLOT_METAL_ROUGHNESS] && *given->textures[GR_SLOT_METAL_ROUGHNESS]) {
        material->metallic = material->roughness = 1.0f;
    }
}

static void override_values(const gr_material_override *given, gr_material *material) {
    material->base_color = given->base_color.x >= 0.0f ? given->base_color : material->base_color;
    material->emission = given->emission.x >= 0.0f ? given->emission : material->emission;
    material->metallic = given->metallic >= 0.0f ? given->metallic : material->metallic;
    material->roughness = given->roughness >= 0.0f ? given->roughness : material->roughness;
    material->alpha_cutoff = given->alpha_cutoff >= 0.0f ? given->alpha_cutoff : material->alpha_cutoff;
    material->double_sided = given->double_sided >= 0 ? given->double_sided != 0 : material->double_sided;
    for (gr_sampler *sampler = material->samplers; sampler < material->samplers + GR_SLOT_COUNT; sampler++) {
        sampler->wrap_u = given->wrap >= 0 ? (uint8_t)given->wrap : sampler->wrap_u;
        sampler->wrap_v = given->wrap >= 0 ? (uint8_t)given->wrap : sampler->wrap_v;
        sampler->nearest = given->nearest >= 0 ? given->nearest != 0 : sampler->nearest;
    }
    if (given->alpha_mode >= 0) {
        material->alpha_mode = (gr_alpha_mode)given->alpha_mode;
    } else if (given->alpha_cutoff >= 0.0f) {
        material->alpha_mode = GR_ALPHA_MASK;
    } else if (given->base_color.x >= 0.0f && given->base_color.w < 1.0f) {
        material->alpha_mode = GR_ALPHA_BLEND;
    }
}

const gr_material_override *gr_find_override(const gr_model_settings *settings, const char *name) {
    for (uint32_t i = 0; i < settings->materials.count; i++) {
        if (!strcmp(settings->materials.items[i].name, name)) {
            return &settings->materials.items[i];
        }
    }
    return NULL;
}

static bool check_override_names(const gr_compilation *job) {
    const gr_model *model = &job->draft.model;
    bool ok = true;
    for (uint32_t i = 0; i < job->settings->materials.count; i++) {
        const gr_material_override *given = &job->settings->materials.items[i];
        gr_nearest nearest = {.wanted = given->name};
        bool found = false;
        for (uint32_t m = 0; m < model->material_count; m++) {
            gr_nearest_offer(&nearest, model->materials[m].name);
            found |= !strcmp(model->materials[m].name, given->name);
        }
        if (!found) {
            ok = gr_report_error(job->diagnostics, given->location,
                                 "the model has no material '%s'; did you mean '%s'?", given->name,
                                 nearest.best);
        }
    }
    return ok;
}

// Colliders and the parts that a rig file leaves out have materials whose textures nobody should pay for.
static void drop_unused_materials(gr_arena *arena, gr_model *model) {
    uint32_t *numbers = gr_new(arena, uint32_t, model->material_count); // counted from 1
    gr_material *materials = gr_new(arena, gr_material, model->material_count);
    uint32_t count = 0;
    for (gr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        if (!numbers[mesh->material]) {
            materials[count] = model->materials[mesh->material];
            numbers[mesh->material] = ++count;
        }
        mesh->material = numbers[mesh->material] - 1;
    }
    model->materials = materials;
    model->material_count = count;
}

// Those that the artist's map was baked with, unless the mesh has since been joined to one with none.
static bool has_tangents(const gr_mesh *mesh) {
    bool whole = mesh->tangents;
    for (uint32_t i = 0; whole && i < mesh->vertex_count; i++) {
        whole = fabsf(mesh->tangents[i].w) == 1.0f;
    }
    return whole;
}

static void add_tangents(gr_arena *arena, gr_model *model) {
    for (gr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        const gr_material *material = &model->materials[mesh->material];
        int uv_set = material->uv_sets[GR_SLOT_NORMAL];
        if (material->textures[GR_SLOT_NORMAL] == GR_NONE || !mesh->uvs[uv_set] || !mesh->normals) {
            mesh->tangents = NULL;
        } else if (!has_tangents(mesh)) {
            *mesh = gr_with_tangents(arena, mesh, uv_set);
        }
    }
}

static void warn_of_missing_uvs(const gr_compilation *job) {
    const gr_model *model = &job->draft.model;
    bool *bare = gr_new(job->arena, bool, model->material_count);
    for (const gr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        const gr_material *material = &model->materials[mesh->material];
        for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
            bare[mesh->material] |=
                material->textures[slot] != GR_NONE && !mesh->uvs[material->uv_sets[slot]];
        }
    }
    for (uint32_t m = 0; m < model->material_count; m++) {
        if (bare[m]) {
            gr_warn(job->diagnostics, GR_WARNING_MISSING_UVS, gr_in_file(job->settings->source),
                    "'%s' has a texture but lies on a mesh with no UVs, so one pixel shows; unwrap the mesh",
                    model->materials[m].name);
        }
    }
}

bool gr_finish_materials(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    bool ok = check_override_names(job);
    drop_unused_materials(job->arena, model);
    // Values go on twice: first because the alpha mode decides how a texture is stored, and again because a
    // texture may reset the factor that it replaces.
    for (uint32_t m = 0; m < model->material_count; m++) {
        const gr_material_override *given = gr_find_override(job->settings, model->materials[m].name);
        if (given) {
            override_textures(job, given, &model->materials[m]);
            override_values(given, &model->materials[m]);
        }
    }
    ok = gr_make_textures(job) && ok;
    for (uint32_t m = 0; m < model->material_count; m++) {
        const gr_material_override *given = gr_find_override(job->settings, model->materials[m].name);
        if (given) {
            override_values(given, &model->materials[m]);
        }
    }
    warn_of_missing_uvs(job);
    add_tangents(job->arena, model);
    return ok;
}
