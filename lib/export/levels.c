// All of a model's levels of detail in one flat model. The nearest keeps its hierarchy, and each of the
// others is one node.
#include "export/export.h"

#include "compile/flatten.h"

typedef struct gatherer {
    gr_arena *arena;
    GR_ARRAY(gr_node) nodes;
    GR_ARRAY(gr_part) parts;
    GR_ARRAY(gr_mesh) meshes;
    GR_ARRAY(gr_material) materials;
    GR_ARRAY(gr_texture) textures;
} gatherer;

static int32_t add_texture(gatherer *self, const gr_texture *texture) {
    for (uint32_t t = 0; t < self->textures.count; t++) {
        if (self->textures.items[t].data == texture->data) {
            return (int32_t)t;
        }
    }
    gr_push(self->arena, &self->textures, *texture);
    return (int32_t)self->textures.count - 1;
}

// Copies of one material share its name's very characters.
static uint32_t add_material(gatherer *self, const gr_model *flat, gr_material material) {
    for (uint32_t m = 0; m < self->materials.count; m++) {
        if (self->materials.items[m].name == material.name && material.name[0]) {
            return m;
        }
    }
    for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
        int32_t texture = material.textures[slot];
        material.textures[slot] = texture == GR_NONE ? GR_NONE : add_texture(self, &flat->textures[texture]);
    }
    gr_push(self->arena, &self->materials, material);
    return self->materials.count - 1;
}

static void add_level(gatherer *self, const gr_model *flat, uint32_t level) {
    uint32_t holder = self->nodes.count;
    uint32_t first_mesh = self->meshes.count;
    gr_push(self->arena, &self->nodes,
            (gr_node){gr_arena_format(self->arena, "%s_LOD%u", flat->name, level), GR_NONE,
                      gr_transform_identity()});
    for (uint32_t n = 0; level == 0 && n < flat->node_count; n++) {
        gr_node node = flat->nodes[n];
        node.parent++; // the holder is node 0
        gr_push(self->arena, &self->nodes, node);
    }
    uint32_t *materials = gr_new(self->arena, uint32_t, flat->material_count);
    for (uint32_t m = 0; m < flat->material_count; m++) {
        materials[m] = add_material(self, flat, flat->materials[m]);
    }
    for (uint32_t m = 0; m < flat->mesh_count; m++) {
        gr_push(self->arena, &self->meshes, flat->meshes[m]);
        self->meshes.items[first_mesh + m].material = materials[flat->meshes[m].material];
    }
    for (uint32_t p = 0; p < flat->lods[0].part_count; p++) {
        gr_part part = flat->lods[0].parts[p];
        part.mesh += first_mesh;
        part.node = level == 0 ? part.node + 1 : holder;
        gr_push(self->arena, &self->parts, part);
    }
}

gr_export gr_export_levels(gr_arena *arena, const gr_model *model, bool colliders) {
    gatherer self = {.arena = arena};
    uint64_t triangles = 0;
    for (uint32_t level = 0; level < model->lod_count; level++) {
        gr_model alone = *model;
        alone.lods += level;
        alone.lod_count = 1;
        gr_model flat = gr_flatten_model(arena, &alone, colliders && level == 0);
        add_level(&self, &flat, level);
        triangles += flat.triangle_count;
    }
    gr_lod all = {.parts = self.parts.items, .part_count = self.parts.count};
    return (gr_export){.model = {.name = model->name,
                                 .triangle_count = (uint32_t)GR_MIN(triangles, (uint64_t)UINT32_MAX),
                                 .nodes = self.nodes.items,
                                 .node_count = self.nodes.count,
                                 .lods = gr_copy(arena, gr_lod, &all, 1),
                                 .lod_count = 1,
                                 .meshes = self.meshes.items,
                                 .mesh_count = self.meshes.count,
                                 .materials = self.materials.items,
                                 .material_count = self.materials.count,
                                 .textures = self.textures.items,
                                 .texture_count = self.textures.count}};
}
