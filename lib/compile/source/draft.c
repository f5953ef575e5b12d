// Flattens a source's hierarchy. Scale, shear and mirroring go into the vertices, so nodes and parts are left
// with rigid transforms. Instances of a mesh share it as long as they stretch it alike.
#include "compile/source/drafter.h"

#include "compile/stages.h"

// Instances whose stretches differ by less than this share of their size are the same.
static const double STRETCH_TOLERANCE = 2e-6;

// How many of a mesh's versions an instance is compared with.
enum { RECENT_VERSIONS = 8 };

// What has been made of a mesh for one instance: a run of parts, one for each slot that has triangles.
typedef struct mesh_version {
    gr_affine stretch;
    const gr_source_instance *instance;
    uint32_t first_part, part_count;
} mesh_version;

typedef struct mesh_uses {
    uint32_t count;
    GR_ARRAY(mesh_version) versions;
} mesh_uses;

typedef struct node_fate {
    bool hidden, holds_mesh, kept;
    uint32_t number; // in the draft
} node_fate;

typedef struct flattener {
    gr_drafter drafter;
    gr_affine to_model;
    gr_bone_plan bones;
    node_fate *fates;
    mesh_uses *uses;
    GR_ARRAY(gr_part) parts;
    GR_ARRAY(gr_mesh) meshes;
} flattener;

static bool is_mentioned(const flattener *self, const char *name) {
    return name && gr_name_map_find(&self->drafter.settings->mentioned, name) != GR_NONE;
}

// Artists hide colliders and distant levels just to get them out of the way. And whoever names a node in a
// model file means it to be there.
static bool is_hidden(const flattener *self, const gr_source_node *node) {
    bool parent_hidden = node->parent != GR_NONE && self->fates[node->parent].hidden;
    if (node->visibility == GR_VISIBLE || (node->visibility != GR_HIDDEN && !parent_hidden) ||
        gr_is_collider_name(self->drafter.scratch, node->name) || is_mentioned(self, node->name)) {
        return false;
    }
    int32_t level;
    gr_level_of_name(node->name, &level);
    return parent_hidden || (level == GR_NONE && !node->level.in_group);
}

static void hide_nodes(flattener *self) {
    const gr_source *source = self->drafter.source;
    for (uint32_t n = 0; n < source->nodes.count; n++) {
        self->fates[n].hidden = is_hidden(self, &source->nodes.items[n]);
    }
    bool shows = !source->instances.count;
    for (uint32_t i = 0; i < source->instances.count; i++) {
        shows |= !self->fates[source->instances.items[i].node].hidden;
    }
    if (!shows) {
        memset(self->fates, 0, source->nodes.count * sizeof *self->fates);
        gr_warn(self->drafter.diagnostics, GR_WARNING_HIDDEN_MESHES, gr_in_file(source->path),
                "every mesh in it is hidden, so all are drawn; show those that belong, and export it again");
    }
}

// A hidden node goes with its meshes. Bones and locators are often hidden too, and stay.
static void choose_nodes(flattener *self) {
    const gr_source *source = self->drafter.source;
    node_fate *fates = self->fates = gr_new(self->drafter.scratch, node_fate, source->nodes.count);
    hide_nodes(self);
    for (uint32_t i = 0; i < source->instances.count; i++) {
        const gr_source_instance *instance = &source->instances.items[i];
        fates[instance->node].holds_mesh = true;
        self->uses[instance->mesh].count += !fates[instance->node].hidden;
    }
    for (uint32_t n = source->nodes.count; n-- > 1;) {
        node_fate *parent = &fates[source->nodes.items[n].parent];
        fates[n].kept |= !fates[n].hidden || !fates[n].holds_mesh;
        parent->kept |= fates[n].kept;
        parent->holds_mesh |= fates[n].holds_mesh;
    }
    fates[0].kept = true;
}

// A layer is a way to work, and engines draw what is on it. But the artist did not see it.
static void warn_of_hidden_layers(const flattener *self) {
    const gr_source *source = self->drafter.source;
    for (uint32_t n = 0; n < source->nodes.count; n++) {
        gr_source_node node = source->nodes.items[n];
        node.visibility = GR_HIDDEN;
        if (node.hidden_layer && self->fates[n].holds_mesh && !self->fates[n].hidden &&
            is_hidden(self, &node)) {
            gr_warn(
                self->drafter.diagnostics, GR_WARNING_HIDDEN_MESHES, gr_in_file(source->path),
                "'%s' is drawn, though its display layer '%s' is hidden; hide the node itself, or omit it",
                node.name, node.hidden_layer);
        }
    }
}

static bool check_transform(const flattener *self, const char *name, gr_transform rest) {
    return (gr_transform_is_valid(rest) && gr_largest(gr_abs(rest.position)) <= GR_MAX_MODEL_COORDINATE) ||
           gr_report_error(self->drafter.diagnostics, gr_in_file(self->drafter.source->path),
                           "the transform of '%s' is not finite, or is past the limit of 10,000 km from the "
                           "origin; mend it in the modeller",
                           name);
}

static bool add_nodes(flattener *self) {
    const gr_source *source = self->drafter.source;
    gr_draft *draft = self->drafter.draft;
    gr_arena *arena = self->drafter.arena;
    draft->model.nodes = gr_new(arena, gr_node, source->nodes.count);
    draft->level_marks = gr_new(arena, gr_level_mark, source->nodes.count);
    for (uint32_t n = 0; n < source->nodes.count; n++) {
        const gr_source_node *node = &source->nodes.items[n];
        if (!self->fates[n].kept) {
            continue;
        }
        gr_affine world =
            gr_affine_mul(self->to_model, gr_affine_mul(gr_affine_translation(node->to_pivot), node->world));
        gr_affine stretch;
        uint32_t number = self->fates[n].number = draft->model.node_count++;
        draft->model.nodes[number] = (gr_node){
            .name = gr_arena_string(arena, is_mentioned(self, node->alias) ? node->alias : node->name),
            .parent = n ? (int32_t)self->fates[node->parent].number : GR_NONE,
            .rest = gr_affine_split(&world, &stretch)};
        draft->level_marks[number] = node->level;
        draft->level_marks[number].distance *= (float)gr_dlength(self->to_model.x);
        if (!check_transform(self, node->name, draft->model.nodes[number].rest)) {
            return false;
        }
    }
    return true;
}

static bool same_column(gr_dvec3 a, gr_dvec3 b) {
    return gr_dlength(gr_dsub(a, b)) <= STRETCH_TOLERANCE * gr_dlength(a);
}

static const mesh_version *find_version(const mesh_uses *uses, const mesh_version *wanted) {
    const gr_source_instance *instance = wanted->instance;
    for (uint32_t back = 1; back <= GR_MIN(uses->versions.count, (uint32_t)RECENT_VERSIONS); back++) {
        const mesh_version *known = &uses->versions.items[uses->versions.count - back];
        if (same_column(known->stretch.x, wanted->stretch.x) &&
            same_column(known->stretch.y, wanted->stretch.y) &&
            same_column(known->stretch.z, wanted->stretch.z) &&
            known->instance->slot_count == instance->slot_count &&
            !memcmp(known->instance->materials, instance->materials,
                    instance->slot_count * sizeof(uint32_t))) {
            return known;
        }
    }
    return NULL;
}

static bool report_fault(const flattener *self, const gr_source_instance *instance, const char *fault) {
    const gr_source *source = self->drafter.source;
    return gr_report_error(self->drafter.diagnostics, gr_in_file(source->path), "'%s' has %s",
                           source->nodes.items[instance->node].name, fault);
}

// Makes a mesh and a part like this one for each slot.
static bool make_version(flattener *self, gr_arena *scratch, const gr_source_mesh *source,
                         mesh_version *version, gr_part part) {
    gr_drafter *drafter = &self->drafter;
    const gr_source_instance *instance = version->instance;
    // Faces are cut as they were modelled, since a pose may twist them.
    const gr_corner_list *slots =
        gr_triangulate_slots(scratch, &drafter->source->meshes.items[instance->mesh], instance->slot_count);
    for (uint32_t slot = 0; slot < instance->slot_count; slot++) {
        if (!slots[slot].triangle_count) {
            continue;
        }
        const gr_drafted_material *material = gr_draft_material(drafter, instance->materials[slot]);
        if (!material) {
            return false;
        }
        gr_mesh mesh;
        const char *fault = gr_weld_mesh(drafter, source, slots[slot], material, &version->stretch, &mesh);
        if (fault) {
            return report_fault(self, instance, fault);
        }
        part.mesh = self->meshes.count;
        gr_push(drafter->arena, &self->meshes, mesh);
        gr_push(drafter->arena, &self->parts, part);
        version->part_count++;
    }
    return true;
}

static bool add_instance(flattener *self, gr_arena *scratch, const gr_source_instance *instance) {
    const gr_source *source = self->drafter.source;
    gr_source_mesh mesh = source->meshes.items[instance->mesh];
    mesh_uses *uses = &self->uses[instance->mesh];
    const char *fault = uses->versions.count ? NULL : gr_check_indices(&mesh);
    if (fault) {
        return report_fault(self, instance, fault);
    }
    gr_affine world = instance->world;
    bool deformed = gr_is_deformed(source, instance);
    if (deformed) {
        mesh = gr_pose_mesh(scratch, source, instance, &world);
    }
    const uint32_t *bindings =
        self->bones.skeleton ? self->bones.bindings[instance - source->instances.items] : NULL;
    if (bindings) {
        mesh.weights = gr_weigh_points(scratch, &self->drafter, instance, bindings);
    }
    world = gr_affine_mul(self->to_model, world);
    bool shared = uses->count > 1 && !deformed && !bindings;
    mesh_version version = {world, instance, self->parts.count, 0};
    gr_part part = {.node = self->fates[instance->node].number,
                    .transform = shared ? gr_affine_split(&world, &version.stretch) : gr_transform_identity(),
                    .track = GR_NONE,
                    .wheel = GR_NONE};
    if (!check_transform(self, source->nodes.items[instance->node].name, part.transform)) {
        return false;
    }
    const mesh_version *known = shared ? find_version(uses, &version) : NULL;
    for (uint32_t i = 0; known && i < known->part_count; i++) {
        part.mesh = self->parts.items[known->first_part + i].mesh;
        gr_push(self->drafter.arena, &self->parts, part);
    }
    if (!known && !make_version(self, scratch, &mesh, &version, part)) {
        return false;
    }
    if (!known && shared) {
        gr_push(self->drafter.scratch, &uses->versions, version);
    }
    return true;
}

// A model file may overrule a material that only hidden meshes have.
static bool keep_mentioned_materials(flattener *self, const gr_source_instance *instance) {
    const gr_source *source = self->drafter.source;
    bool ok = true;
    for (const uint32_t *index = instance->materials;
         ok && index < instance->materials + instance->slot_count; index++) {
        ok = !is_mentioned(self, source->materials.items[*index].values.name) ||
             gr_draft_material(&self->drafter, *index);
    }
    return ok;
}

static bool flatten(flattener *self) {
    gr_drafter *drafter = &self->drafter;
    const gr_source *source = drafter->source;
    choose_nodes(self);
    warn_of_hidden_layers(self);
    bool ok = add_nodes(self);
    self->bones = ok ? gr_plan_bones(drafter, self->to_model) : self->bones;
    for (uint32_t i = 0; ok && i < source->instances.count; i++) {
        gr_arena *scratch = gr_arena_scratch(drafter->scratch);
        const gr_source_instance *instance = &source->instances.items[i];
        ok = self->fates[instance->node].hidden ? keep_mentioned_materials(self, instance)
                                                : add_instance(self, scratch, instance);
        gr_arena_destroy(scratch);
    }
    if (ok && !self->parts.count) {
        return gr_report_error(drafter->diagnostics, gr_in_file(source->path),
                               "it has no triangles; export its surfaces as polygon meshes");
    }
    gr_model *model = &drafter->draft->model;
    model->lods = gr_new(drafter->arena, gr_lod, 1);
    model->lods[model->lod_count++] = (gr_lod){.parts = self->parts.items, .part_count = self->parts.count};
    model->meshes = self->meshes.items;
    model->mesh_count = self->meshes.count;
    model->materials = drafter->materials.items;
    model->material_count = drafter->materials.count;
    for (uint32_t p = 0; p < self->parts.count; p++) {
        model->triangle_count += model->meshes[self->parts.items[p].mesh].triangle_count;
    }
    if (ok && self->bones.skeleton) {
        gr_draft_clips(drafter, &self->bones);
    }
    return ok;
}

bool gr_draft_source(gr_arena *arena, const gr_source *source, gr_mat3 adjust,
                     const gr_model_settings *settings, gr_draft *draft, gr_diagnostics *diagnostics) {
    *draft = (gr_draft){.model.name = ""};
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_affine turn = {.x = gr_widen(adjust.x), .y = gr_widen(adjust.y), .z = gr_widen(adjust.z)};
    flattener self = {.drafter = {.arena = arena,
                                  .scratch = scratch,
                                  .diagnostics = diagnostics,
                                  .source = source,
                                  .settings = settings,
                                  .draft = draft,
                                  .drafted = gr_list_materials(scratch, source),
                                  .embedded_keys = {.arena = scratch}},
                      .to_model = gr_affine_mul(turn, source->to_metres),
                      .uses = gr_new(scratch, mesh_uses, source->meshes.count)};
    bool ok = flatten(&self);
    gr_arena_destroy(scratch);
    return ok;
}
