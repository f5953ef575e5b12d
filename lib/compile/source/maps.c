// Gathers a source material's maps into the recipes of its textures.
//
// A map's transform is baked into the UVs, so that no renderer needs to know of it. Where two textures move
// one set of UVs differently, the second gets a set of its own.
#include "compile/source/drafter.h"

#include "compile/stages.h"

#include <stdlib.h>

// Which maps make up each texture. The first that a material has says how the texture lies.
static const struct {
    gr_texture_slot slot;
    gr_map_role role;
    gr_ingredient ingredient;
    bool for_specular_gloss; // and for no other material
} makings[] = {
    {GR_SLOT_BASE_COLOR, GR_MAP_COLOR, GR_INGREDIENT_WHOLE, false},
    {GR_SLOT_BASE_COLOR, GR_MAP_OPACITY, GR_INGREDIENT_ALPHA, false},
    {GR_SLOT_BASE_COLOR, GR_MAP_SPECULAR_GLOSS, GR_INGREDIENT_SPECULAR_GLOSS, true},
    {GR_SLOT_NORMAL, GR_MAP_NORMAL, GR_INGREDIENT_WHOLE, false},
    {GR_SLOT_METAL_ROUGHNESS, GR_MAP_METAL_ROUGHNESS, GR_INGREDIENT_WHOLE, false},
    {GR_SLOT_METAL_ROUGHNESS, GR_MAP_ROUGHNESS, GR_INGREDIENT_GREEN, false},
    {GR_SLOT_METAL_ROUGHNESS, GR_MAP_METAL, GR_INGREDIENT_BLUE, false},
    {GR_SLOT_METAL_ROUGHNESS, GR_MAP_SPECULAR_GLOSS, GR_INGREDIENT_SPECULAR_GLOSS, true},
    {GR_SLOT_METAL_ROUGHNESS, GR_MAP_COLOR, GR_INGREDIENT_WHOLE, true},
    {GR_SLOT_OCCLUSION, GR_MAP_OCCLUSION, GR_INGREDIENT_WHOLE, false},
    {GR_SLOT_EMISSION, GR_MAP_EMISSION, GR_INGREDIENT_WHOLE, false},
};

typedef struct converter {
    gr_drafter *drafter;
    const gr_source_material *source;
    const gr_source_mesh *mesh;
    gr_material material;
    gr_uv_plan *plan;
} converter;

static int32_t find_named_set(const gr_source_mesh *mesh, const char *name) {
    for (uint32_t set = 0; name && set < mesh->uvs.count; set++) {
        if (mesh->uvs.items[set].name && !strcmp(mesh->uvs.items[set].name, name)) {
            return (int32_t)set;
        }
    }
    return GR_NONE;
}

uint32_t gr_find_uv_set(const gr_source_mesh *mesh, const gr_uv_mapping *mapping) {
    int32_t named = find_named_set(mesh, mapping->set_name);
    return named != GR_NONE ? (uint32_t)named : mapping->set < mesh->uvs.count ? mapping->set : 0;
}

static bool same_mapping(const converter *self, const gr_uv_mapping *a, const gr_uv_mapping *b) {
    return gr_find_uv_set(self->mesh, a) == gr_find_uv_set(self->mesh, b) &&
           gr_distance(a->u, b->u) == 0.0f && gr_distance(a->v, b->v) == 0.0f;
}

// The set that holds the UVs with this mapping, or GR_NONE if all are taken. It is the source's own if that
// is free, or else one that the mesh does not use, or else one that no texture uses.
static int32_t claim_uv_set(const converter *self, const gr_uv_mapping *mapping) {
    gr_uv_plan *plan = self->plan;
    uint32_t own = gr_find_uv_set(self->mesh, mapping);
    int32_t best = GR_NONE;
    for (uint32_t set = 0; set < GR_MAX_UV_SETS; set++) {
        if (plan->claimed[set] && same_mapping(self, &plan->mappings[set], mapping)) {
            return (int32_t)set;
        }
        bool settled = best == (int32_t)own || (best != GR_NONE && (uint32_t)best >= self->mesh->uvs.count);
        best = !plan->claimed[set] && !settled ? (int32_t)set : best;
    }
    if (best != GR_NONE) {
        plan->claimed[best] = true;
        plan->mappings[best] = *mapping;
    }
    return best;
}

static gr_image_source copy_image(gr_drafter *drafter, gr_image_source image) {
    gr_arena *arena = drafter->arena;
    image.path = gr_arena_string(arena, image.path);
    image.name = gr_arena_string(arena, image.name);
    image.model = gr_arena_string(arena, image.model);
    gr_strings folders = image.folders;
    image.folders = (gr_strings){0};
    for (uint32_t i = 0; i < folders.count; i++) {
        gr_push(arena, &image.folders, gr_arena_string(arena, folders.items[i]));
    }
    if (image.data) {
        const char *key = gr_arena_format(drafter->scratch, "%p %zu", (const void *)image.data, image.size);
        int32_t known = gr_name_map_add(&drafter->embedded_keys, key, drafter->embedded.count);
        if (known == GR_NONE) {
            known = (int32_t)drafter->embedded.count;
            gr_push(drafter->scratch, &drafter->embedded, gr_copy(arena, uint8_t, image.data, image.size));
        }
        image.data = drafter->embedded.items[known];
    }
    return image;
}

static void note_loss(const converter *self, gr_texture_recipe *recipe, const gr_source_map *map,
                      const char *what) {
    gr_arena *arena = self->drafter->arena;
    gr_push(arena, &recipe->losses,
            gr_arena_format(
                arena, "the texture '%s' of '%s' has its %s dropped; bake that into the image or the UVs",
                map->image.name, self->material.name, what));
}

// Returns the first of the slot's maps, or NULL if it has none.
static const gr_source_map *gather_maps(const converter *self, gr_texture_slot slot,
                                        gr_texture_recipe *recipe) {
    const gr_source_map *first = NULL;
    for (size_t i = 0; i < GR_COUNT(makings); i++) {
        const gr_source_map *map = &self->source->maps[makings[i].role];
        if (makings[i].slot != slot || !map->image.path ||
            (makings[i].for_specular_gloss && !self->source->specular_gloss)) {
            continue;
        }
        recipe->images[makings[i].ingredient] = copy_image(self->drafter, map->image);
        first = first ? first : map;
        if (map->dropped || !same_mapping(self, &map->mapping, &first->mapping)) {
            note_loss(self, recipe, map, map->dropped ? map->dropped : "own scale, offset or UV set");
        }
    }
    return first;
}

// The model file's choice is a number from 0, or a name.
static bool choose_uv_set(const converter *self, const gr_material_override *given, const char *choice,
                          gr_uv_mapping *mapping) {
    char *end;
    unsigned long number = strtoul(choice, &end, 10);
    mapping->set_name = *end ? choice : NULL;
    mapping->set = *end ? 0 : (uint32_t)number;
    if (*end ? find_named_set(self->mesh, choice) != GR_NONE : number < self->mesh->uvs.count) {
        return true;
    }
    return gr_report_error(self->drafter->diagnostics, given->location,
                           "'%s' lies on a mesh with no UV set '%s'; give the name of one of its %u, or its "
                           "number from 0",
                           given->name, choice, self->mesh->uvs.count);
}

static bool convert_slot(converter *self, gr_texture_slot slot) {
    gr_drafter *drafter = self->drafter;
    const gr_source_material *source = self->source;
    bool colored = slot == GR_SLOT_BASE_COLOR || slot == GR_SLOT_EMISSION;
    gr_texture_recipe recipe = {.replaces_color = colored && source->maps_replace_colors,
                                .strength = slot == GR_SLOT_EMISSION ? source->emission_strength : 1.0f,
                                .may_be_heights = slot == GR_SLOT_NORMAL && source->may_be_heights,
                                .model = gr_arena_string(drafter->arena, drafter->source->path)};
    if (source->specular_gloss && (slot == GR_SLOT_BASE_COLOR || slot == GR_SLOT_METAL_ROUGHNESS)) {
        recipe.specular_gloss = gr_copy(drafter->arena, gr_specular_gloss, source->specular_gloss, 1);
    }
    const gr_source_map *first = gather_maps(self, slot, &recipe);
    gr_uv_mapping mapping = first ? first->mapping : gr_plain_mapping(0);
    const gr_material_override *given = gr_find_override(drafter->settings, self->material.name);
    const char *choice = !given ? NULL : given->uv_sets[slot] ? given->uv_sets[slot] : given->uv_set;
    bool textured = first || (given && given->textures[slot]);
    if (choice && !choose_uv_set(self, given, choice, &mapping)) {
        return false;
    }
    int32_t set = first || (textured && choice) ? claim_uv_set(self, &mapping) : 0;
    if (set == GR_NONE && first) {
        note_loss(self, &recipe, first, "own scale and offset, for which no UV set is left,");
    }
    self->material.uv_sets[slot] = (uint8_t)GR_MAX(set, 0);
    self->material.textures[slot] = first ? (int32_t)drafter->draft->recipes.count : GR_NONE;
    if (first) {
        self->material.samplers[slot] = first->sampler;
        gr_push(drafter->arena, &drafter->draft->recipes, recipe);
    }
    return true;
}

// On a mesh that lacks a set of UVs, two textures seem to lie alike that on another mesh do not.
gr_drafted_material *gr_list_materials(gr_arena *arena, const gr_source *source) {
    gr_drafted_material *all = gr_new(arena, gr_drafted_material, source->materials.count);
    for (uint32_t i = 0; i < source->instances.count; i++) {
        const gr_source_instance *instance = &source->instances.items[i];
        const gr_source_mesh *mesh = &source->meshes.items[instance->mesh];
        for (uint32_t slot = 0; slot < instance->slot_count; slot++) {
            const gr_source_mesh **best = &all[instance->materials[slot]].mesh;
            *best = !*best || mesh->uvs.count > (*best)->uvs.count ? mesh : *best;
        }
    }
    return all;
}

const gr_drafted_material *gr_draft_material(gr_drafter *drafter, uint32_t index) {
    gr_drafted_material *drafted = &drafter->drafted[index];
    if (drafted->converted) {
        return drafted;
    }
    drafted->converted = true;
    drafted->index = drafter->materials.count;
    const gr_source_material *source = &drafter->source->materials.items[index];
    converter self = {drafter, source, drafted->mesh, source->values, &drafted->uv_plan};
    self.material.name = gr_arena_string(drafter->arena, source->values.name);
    self.material.metallic = gr_clamp(source->values.metallic, 0.0f, 1.0f);
    self.material.roughness = gr_clamp(source->values.roughness, 0.0f, 1.0f);
    for (gr_texture_slot slot = 0; slot < GR_SLOT_COUNT; slot++) {
        if (!convert_slot(&self, slot)) {
            return NULL;
        }
    }
    const gr_source_map *normals = &source->maps[GR_MAP_NORMAL];
    const gr_uv_mapping *used = &drafted->uv_plan.mappings[self.material.uv_sets[GR_SLOT_NORMAL]];
    drafted->keeps_tangents = normals->image.path && same_mapping(&self, used, &normals->mapping) &&
                              used->u.x > 0.0f && used->v.y > 0.0f && used->u.y == 0.0f;
    for (uint32_t i = 0; i < source->losses.count; i++) {
        const gr_source_loss *loss = &source->losses.items[i];
        gr_warn(drafter->diagnostics, loss->warning, loss->location, "%s", loss->message);
    }
    gr_push(drafter->arena, &drafter->materials, self.material);
    return drafted;
}
