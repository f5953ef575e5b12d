// The two stages that follow a model file's `plant`.
#include "compile/plant/plant.h"

#include "asset/rules.h"
#include "geometry/mesh/mesh_edit.h"

// A billboard is made unasked only if the level before it has so many times its triangles.
enum { LEAST_SAVING = 4 };

typedef GR_ARRAY(gr_mesh) mesh_list;

static gr_part whole_part(uint32_t mesh) {
    return (gr_part){.mesh = mesh, .transform = gr_transform_identity(), .track = GR_NONE, .wheel = GR_NONE};
}

// Weights depend on where a vertex is in the plant, so instances of a leaf cannot share them. And a forest is
// drawn with a call for each mesh, so a level should have few.
static void merge_level(gr_arena *arena, const gr_model *model, gr_lod *lod, mesh_list *merged) {
    gr_arena *scratch = gr_arena_scratch(arena);
    GR_ARRAY(mesh_list) groups = {0};
    for (const gr_part *part = lod->parts; part < lod->parts + lod->part_count; part++) {
        gr_mesh mesh = gr_copy_mesh(scratch, &model->meshes[part->mesh]);
        gr_move_mesh(&mesh, part->transform);
        uint32_t group = 0;
        while (group < groups.count && !gr_meshes_are_alike(groups.items[group].items, &mesh)) {
            group++;
        }
        if (group == groups.count) {
            gr_push(scratch, &groups, (mesh_list){0});
        }
        gr_push(scratch, &groups.items[group], mesh);
    }
    lod->parts = gr_new(arena, gr_part, groups.count);
    lod->part_count = groups.count;
    for (uint32_t i = 0; i < groups.count; i++) {
        lod->parts[i] = whole_part(merged->count);
        gr_push(arena, merged, gr_concatenate_meshes(arena, groups.items[i].items, groups.items[i].count));
    }
    gr_arena_destroy(scratch);
}

// In a wind of 10 m/s, grass leans by about 35 degrees and a tree of 10 m by about 3.
static float usual_flex(float height) { return 0.035f / (0.2f + 0.7f * height); }

static gr_aabb measure_plant(const gr_compilation *job) {
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_joined_surface surface = gr_join_parts(scratch, &job->draft.model, GR_ROLES_ALL);
    gr_aabb bounds = gr_surface_bounds(&surface);
    gr_arena_destroy(scratch);
    return bounds;
}

// By what the files say and not by any image, so that a build without textures has the same collider.
static bool *find_cut_outs(const gr_compilation *job) {
    const gr_model *model = &job->draft.model;
    bool *cut_out = gr_new(job->arena, bool, model->material_count);
    for (uint32_t m = 0; m < model->material_count; m++) {
        const gr_material *material = &model->materials[m];
        const gr_material_override *given = gr_find_override(job->settings, material->name);
        int32_t recipe = material->textures[GR_SLOT_BASE_COLOR];
        bool has_map = recipe != GR_NONE && job->draft.recipes.items[recipe].images[GR_INGREDIENT_ALPHA].path;
        cut_out[m] = given && given->alpha_mode >= 0 ? given->alpha_mode != GR_ALPHA_OPAQUE
                                                     : has_map || material->alpha_mode != GR_ALPHA_OPAQUE ||
                                                           (given && given->alpha_cutoff >= 0.0f);
    }
    return cut_out;
}

static bool repeats_texture(const gr_mesh *mesh, const gr_material *material) {
    const float slack = 0.01f;
    const gr_vec2 *uvs = mesh->uvs[material->uv_sets[GR_SLOT_BASE_COLOR]];
    bool repeats = false;
    for (uint32_t v = 0; uvs && v < mesh->vertex_count; v++) {
        repeats |= gr_max(fabsf(uvs[v].x - 0.5f), fabsf(uvs[v].y - 0.5f)) > 0.5f + slack;
    }
    return repeats;
}

// Blended leaves would need sorting, and would cast no shadows. And a texture that wraps for no reason would
// show a line of roots along the top of each card.
static void make_leaves(gr_arena *arena, gr_model *model) {
    bool *leaves = gr_new(arena, bool, model->material_count);
    bool *repeats = gr_new(arena, bool, model->material_count);
    for (const gr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        leaves[mesh->material] |= gr_is_leaves(mesh);
        repeats[mesh->material] |= repeats_texture(mesh, &model->materials[mesh->material]);
    }
    for (uint32_t m = 0; m < model->material_count; m++) {
        gr_material *material = &model->materials[m];
        gr_sampler *sampler = &material->samplers[GR_SLOT_BASE_COLOR];
        material->double_sided |= leaves[m];
        if (leaves[m] && !repeats[m]) {
            sampler->wrap_u = sampler->wrap_v = GR_WRAP_CLAMP;
        }
        if (leaves[m] && material->textures[GR_SLOT_BASE_COLOR] != GR_NONE &&
            material->alpha_mode != GR_ALPHA_MASK) {
            material->alpha_mode = GR_ALPHA_MASK;
            material->alpha_cutoff = 0.5f * material->base_color.w;
        }
    }
}

static bool wants_billboard(const gr_compilation *job) {
    const gr_model *model = &job->draft.model;
    const gr_lod *last = &model->lods[model->lod_count - 1];
    uint32_t triangles = 0;
    for (uint32_t i = 0; i < last->part_count; i++) {
        triangles += model->meshes[last->parts[i].mesh].triangle_count;
    }
    float asked = job->settings->plant->billboard;
    return gr_wants_textures(job->files) &&
           (asked > 0.0f || (asked == 0.0f && triangles >= LEAST_SAVING * GR_BILLBOARD_TRIANGLES &&
                             model->lod_count < GR_MAX_LEVELS));
}

// The items of an array, and one more.
#define APPEND(arena, type, items, count, ...) \
    ((items) = \
         memcpy(gr_new(arena, type, (count) + 1), (count) ? (items) : &(type){0}, (count) * sizeof(type)), \
     (items)[(count)++] = (__VA_ARGS__))

static void append_billboard(gr_compilation *job, gr_aabb bounds, float distance) {
    gr_arena *arena = job->arena;
    gr_model *model = &job->draft.model;
    const gr_texture_settings *settings = &job->settings->textures;
    gr_billboard billboard = gr_make_billboard(arena, model, bounds);
    gr_material material = {.name = "billboard",
                            .base_color = {1.0f, 1.0f, 1.0f, 1.0f},
                            .roughness = 1.0f,
                            .alpha_mode = GR_ALPHA_MASK,
                            .alpha_cutoff = 0.5f};
    for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
        material.textures[slot] = slot == GR_SLOT_BASE_COLOR ? (int32_t)model->texture_count : GR_NONE;
    }
    gr_texture_order order = {.name = material.name,
                              .max_size = settings->max_size,
                              .quality = settings->quality,
                              .compress = settings->compress,
                              .cutoff = material.alpha_cutoff};
    gr_texture texture = gr_make_texture(arena, job->files, billboard.atlas, &order);
    gr_part part = whole_part(model->mesh_count);
    billboard.mesh.material = model->material_count;
    APPEND(arena, gr_texture, model->textures, model->texture_count, texture);
    APPEND(arena, gr_material, model->materials, model->material_count, material);
    APPEND(arena, gr_mesh, model->meshes, model->mesh_count, billboard.mesh);
    APPEND(arena, gr_lod, model->lods, model->lod_count,
           (gr_lod){gr_copy(arena, gr_part, &part, 1), 1, distance});
}

static bool check_plant(const gr_compilation *job) {
    const gr_model *model = &job->draft.model;
    const gr_plant_settings *plant = job->settings->plant;
    const char *other = model->rig            ? "tracks"
                        : model->joint_count  ? "joints"
                        : model->skeleton     ? "clips"
                        : model->armour_count ? "armour"
                                              : NULL;
    float last = model->lods[model->lod_count - 1].distance;
    if (other) {
        return gr_report_error(job->diagnostics, plant->location,
                               "a plant cannot have %s; remove one or the other", other);
    }
    if (plant->billboard > 0.0f && model->lod_count == GR_MAX_LEVELS) {
        return gr_report_error(job->diagnostics, plant->location,
                               "with its billboard it is past the limit of %d levels of detail; remove one",
                               GR_MAX_LEVELS);
    }
    if (plant->billboard > 0.0f && plant->billboard <= last) {
        return gr_report_error(job->diagnostics, plant->location,
                               "the billboard is the last level of detail; start it beyond %g m",
                               (double)last);
    }
    return true;
}

bool gr_make_plant(gr_compilation *job) {
    const gr_plant_settings *plant = job->settings->plant;
    gr_model *model = &job->draft.model;
    if (!plant || !check_plant(job)) {
        return !plant;
    }
    mesh_list merged = {0};
    for (uint32_t level = 0; level < model->lod_count; level++) {
        merge_level(job->arena, model, &model->lods[level], &merged);
    }
    model->meshes = merged.items;
    model->mesh_count = merged.count;

    gr_aabb bounds = measure_plant(job);
    gr_add_sway(job->arena, model, bounds, find_cut_outs(job));
    model->flex = plant->flex * usual_flex(gr_aabb_size(bounds).y);
    make_leaves(job->arena, model);
    return true;
}

bool gr_add_billboard(gr_compilation *job) {
    const gr_plant_settings *plant = job->settings->plant;
    const gr_model *model = &job->draft.model;
    gr_aabb bounds = plant && wants_billboard(job) ? measure_plant(job) : (gr_aabb){0};
    float radius = 0.5f * gr_length(gr_aabb_size(bounds));
    if (plant && radius > 0.0f) {
        float usual = gr_next_level_distance(radius, model->lods[model->lod_count - 1].distance);
        append_billboard(job, bounds, plant->billboard > 0.0f ? plant->billboard : usual);
    }
    return true;
}
