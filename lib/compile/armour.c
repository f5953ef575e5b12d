// Gathers the meshes that exact rays meet in place of the drawn body: those marked -hitonly, and those of the
// model file's `armour`. Each plate keeps its own name, as a node beneath the one that it moves with.
#include "compile/stages.h"

#include "base/name_map.h"
#include "geometry/mesh/mesh_edit.h"

typedef struct armourer {
    gr_compilation *job;
    GR_ARRAY(gr_node) nodes;
    GR_ARRAY(gr_mesh) meshes;
    GR_ARRAY(gr_material) materials;
    GR_ARRAY(gr_part) plates;
} armourer;

static uint32_t node_for(armourer *self, const char *name, uint32_t owner) {
    const gr_node *last = &self->nodes.items[self->nodes.count - 1];
    if (strcmp(self->nodes.items[owner].name, name) == 0) {
        return owner;
    }
    // A plate of several materials comes as several meshes in a row.
    if (last->parent != (int32_t)owner || strcmp(last->name, name) != 0) {
        gr_node node = {name, (int32_t)owner, self->nodes.items[owner].rest};
        gr_push(self->job->arena, &self->nodes, node);
    }
    return self->nodes.count - 1;
}

static gr_material untextured(gr_material material) {
    for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
        material.textures[slot] = GR_NONE;
    }
    return material;
}

// It is never seen, so it keeps only what a hit tells of.
static void add_plate(armourer *self, const gr_mesh *mesh, gr_material material, const char *name,
                      uint32_t owner) {
    gr_arena *arena = self->job->arena;
    uint32_t index = self->job->draft.model.material_count;
    while (index < self->materials.count && strcmp(self->materials.items[index].name, material.name) != 0) {
        index++;
    }
    if (index == self->materials.count) {
        gr_push(arena, &self->materials, untextured(material));
    }
    gr_push(arena, &self->plates,
            (gr_part){self->meshes.count, node_for(self, name, owner), gr_transform_identity(), GR_PART_BODY,
                      GR_NONE, GR_NONE});
    gr_push(arena, &self->meshes,
            (gr_mesh){.positions = mesh->positions,
                      .uvs[0] = mesh->uvs[0],
                      .indices = mesh->indices,
                      .vertex_count = mesh->vertex_count,
                      .triangle_count = mesh->triangle_count,
                      .material = index});
}

static void take_plates(armourer *self) {
    gr_compilation *job = self->job;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < job->proxies.count; i++) {
        gr_proxy proxy = job->proxies.items[i];
        if (proxy.kind == GR_PROXY_ARMOUR) {
            add_plate(self, &proxy.mesh, job->draft.model.materials[proxy.mesh.material], proxy.name,
                      proxy.owner);
        } else {
            job->proxies.items[kept++] = proxy;
        }
    }
    job->proxies.count = kept;
}

static void add_materials(gr_arena *arena, const gr_model *file, gr_model *model) {
    gr_material *materials = gr_new(arena, gr_material, (size_t)model->material_count + file->material_count);
    memcpy(materials, model->materials, model->material_count * sizeof *materials);
    for (uint32_t i = 0; i < file->material_count; i++) {
        materials[model->material_count++] = untextured(file->materials[i]);
    }
    model->materials = materials;
}

// A node moves with the model's node of the same name, or else with its own parent.
bool gr_read_armour(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    gr_draft draft;
    if (!job->settings->armour || !gr_import_like_source(job, job->settings->armour, &draft)) {
        return !job->settings->armour;
    }
    const gr_model *file = &draft.model;
    gr_name_map names = {.arena = job->arena};
    for (uint32_t n = 0; n < model->node_count; n++) {
        gr_name_map_add(&names, model->nodes[n].name, n);
    }
    uint32_t *owners = gr_new(job->arena, uint32_t, file->node_count);
    for (uint32_t n = 1; n < file->node_count; n++) {
        int32_t same = gr_name_map_find(&names, file->nodes[n].name);
        owners[n] = same != GR_NONE ? (uint32_t)same : owners[file->nodes[n].parent];
    }
    for (uint32_t i = 0; i < file->lods[0].part_count; i++) {
        const gr_part *part = &file->lods[0].parts[i];
        gr_proxy plate = {.kind = GR_PROXY_ARMOUR,
                          .mesh = gr_copy_mesh(job->arena, &file->meshes[part->mesh]),
                          .name = file->nodes[part->node].name,
                          .owner = owners[part->node]};
        plate.mesh.material += model->material_count;
        gr_move_mesh(&plate.mesh, gr_transform_mul(job->correction, part->transform));
        gr_push(job->arena, &job->proxies, plate);
    }
    add_materials(job->arena, file, model);
    return true;
}

bool gr_add_armour(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    armourer self = {
        job,
        {gr_copy(job->arena, gr_node, model->nodes, model->node_count), model->node_count, model->node_count},
        {gr_copy(job->arena, gr_mesh, model->meshes, model->mesh_count), model->mesh_count,
         model->mesh_count},
        {gr_copy(job->arena, gr_material, model->materials, model->material_count), model->material_count,
         model->material_count},
        {0}};
    take_plates(&self);
    model->nodes = self.nodes.items;
    model->node_count = self.nodes.count;
    model->meshes = self.meshes.items;
    model->mesh_count = self.meshes.count;
    model->materials = self.materials.items;
    model->material_count = self.materials.count;
    model->armour = self.plates.items;
    model->armour_count = self.plates.count;
    return true;
}
