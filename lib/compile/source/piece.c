// Cuts one model's share out of a level, so that compiling it costs nothing for the rest of the file.
#include "compile/layout.h"

#include "compile/source/drafter.h"
#include "compile/stages.h"

typedef struct cutter {
    gr_arena *arena;
    const gr_layout_piece *piece;
    gr_source source;
    gr_name_map nodes, meshes, materials; // from their numbers in the level to those in the piece
} cutter;

// Gives `next` to a number that is new.
static uint32_t renumber(gr_name_map *known, uint32_t number, uint32_t next) {
    int32_t earlier = gr_name_map_add(known, gr_arena_format(known->arena, "%u", number), next);
    return earlier == GR_NONE ? next : (uint32_t)earlier;
}

// The object is the root, and its colliders and levels hang from it, since they may stand anywhere in the
// level.
static uint32_t take_node(cutter *self, uint32_t number) {
    const gr_source_node *nodes = self->piece->source->nodes.items;
    uint32_t taken = renumber(&self->nodes, number, self->source.nodes.count);
    if (taken < self->source.nodes.count) {
        return taken;
    }
    gr_source_node node = {.name = nodes[number].name,
                           .parent = taken ? 0 : GR_NONE,
                           .depth = taken > 0,
                           .world = nodes[number].world,
                           .to_pivot = nodes[number].to_pivot};
    for (int32_t n = (int32_t)number; taken && n != GR_NONE && n != (int32_t)self->piece->node;
         n = nodes[n].parent) {
        node.level = nodes[n].level.in_group ? nodes[n].level : node.level;
    }
    // A collider that nothing owns is a model itself.
    node.name = !taken && gr_is_collider_name(self->arena, node.name) ? "collider" : node.name;
    gr_push(self->arena, &self->source.nodes, node);
    return taken;
}

static void take_instance(cutter *self, uint32_t number) {
    const gr_source *level = self->piece->source;
    const gr_source_instance *given = &level->instances.items[number];
    uint32_t *materials = gr_new(self->arena, uint32_t, given->slot_count);
    for (uint32_t slot = 0; slot < given->slot_count; slot++) {
        materials[slot] = renumber(&self->materials, given->materials[slot], self->source.materials.count);
        if (materials[slot] == self->source.materials.count) {
            gr_push(self->arena, &self->source.materials, level->materials.items[given->materials[slot]]);
        }
    }
    gr_source_instance instance = {.node = take_node(self, given->node),
                                   .mesh = self->source.meshes.count,
                                   .world = given->world,
                                   .materials = materials,
                                   .slot_count = given->slot_count};
    gr_source_mesh mesh = level->meshes.items[given->mesh];
    if (gr_is_deformed(level, given) && !gr_check_indices(&mesh)) {
        mesh = gr_pose_mesh(self->arena, level, given, &instance.world);
    } else {
        instance.mesh = renumber(&self->meshes, given->mesh, instance.mesh);
    }
    if (instance.mesh == self->source.meshes.count) {
        gr_push(self->arena, &self->source.meshes, mesh);
    }
    gr_push(self->arena, &self->source.instances, instance);
}

gr_source gr_source_of_piece(gr_arena *arena, const gr_layout_piece *piece) {
    cutter self = {.arena = arena,
                   .piece = piece,
                   .source = {.path = piece->source->path,
                              .to_metres = piece->to_model,
                              .v_runs_down = piece->source->v_runs_down},
                   .nodes.arena = arena,
                   .meshes.arena = arena,
                   .materials.arena = arena};
    take_node(&self, piece->node);
    self.source.nodes.items[0].world = gr_affine_inverse(&piece->to_model);
    self.source.nodes.items[0].to_pivot = (gr_dvec3){0};
    for (uint32_t i = 0; i < piece->instances.count; i++) {
        take_instance(&self, piece->instances.items[i]);
    }
    return self.source;
}
