// Maya moves a skin with its bones, and then by as much as its own node has moved since it was bound. Such a
// skin is bound here to copies of its bones, which hang from its node.
//
// What a group does to both the mesh and its bones counts once, as it does in engines.
#include "formats/fbx/fbx.h"

static const double BIND_NOISE = 1e-4;

typedef struct bone_copy {
    uint32_t node, original;
    gr_affine offset; // before the original's transform within its parent
} bone_copy;

typedef struct carrier {
    gr_model_reader *reader;
    GR_ARRAY(bone_copy) copies;
    uint32_t *latest;     // for each of the file's nodes, its last copy
    uint32_t mesh, group; // of the skin in hand: its node, and the lowest that is above its bones too
    uint32_t first;       // of its copies
    gr_affine offset;     // from the group to the mesh's node, as they were bound
} carrier;

// A clip, and after its nodes the copies of them.
typedef struct widened_clip {
    gr_source_clip inner;
    GR_ARRAY(bone_copy) copies; // whose originals are places among the inner clip's nodes
} widened_clip;

static uint32_t common_ancestor(const gr_source_node *nodes, uint32_t a, uint32_t b) {
    while (a != b) {
        uint32_t *later = a > b ? &a : &b;
        *later = (uint32_t)nodes[*later].parent;
    }
    return a;
}

// Where a mesh's node was when it was bound. False if the file does not say.
static bool read_bound_place(const gr_fbx *fbx, const gr_fbx_object *model, gr_affine *place) {
    const gr_fbx_object *geometry = gr_fbx_source(model, "Geometry", "Mesh");
    const gr_fbx_object *skin = geometry ? gr_fbx_source(geometry, "Deformer", "Skin") : NULL;
    const gr_fbx_object *cluster = skin ? gr_fbx_source(skin, "Deformer", "Cluster") : NULL;
    if (!cluster) {
        return false;
    }
    gr_arena *arena = fbx->reader->arena;
    uint32_t sizes[2];
    const double *bone = gr_fbx_doubles(&fbx->file, arena, cluster->record, "TransformLink", &sizes[0]);
    const double *to_bone = gr_fbx_doubles(&fbx->file, arena, cluster->record, "Transform", &sizes[1]);
    if (sizes[0] < 16 || sizes[1] < 16) {
        return false;
    }
    *place = gr_affine_mul(gr_affine_from_columns(bone), gr_affine_from_columns(to_bone));
    return gr_affine_determinant(place) != 0.0;
}

static uint32_t copy_bone(carrier *self, uint32_t original) {
    if (original == self->group || self->latest[original] >= self->first) {
        return original == self->group ? self->mesh : self->latest[original];
    }
    const gr_source *source = self->reader->source;
    gr_source_node bone = source->nodes.items[original];
    uint32_t parent = copy_bone(self, (uint32_t)bone.parent);
    const gr_source_node *nodes = source->nodes.items;
    gr_affine offset = parent == self->mesh ? self->offset : gr_affine_identity();
    gr_affine local = gr_affine_mul(gr_affine_inverse(&nodes[bone.parent].world), bone.world);
    int32_t node = gr_add_source_node(
        self->reader,
        (gr_source_node){.name =
                             gr_arena_format(self->reader->arena, "%s_%s", nodes[self->mesh].name, bone.name),
                         .parent = (int32_t)parent,
                         .world = gr_affine_mul(nodes[parent].world, gr_affine_mul(offset, local))});
    if (node == GR_NONE) {
        return self->mesh;
    }
    gr_push(self->reader->arena, &self->copies, (bone_copy){(uint32_t)node, original, offset});
    return self->latest[original] = (uint32_t)node;
}

static void carry_skin(carrier *self, gr_source_instance *instance, const gr_affine *bound,
                       const bool *moves) {
    const gr_source_node *nodes = self->reader->source->nodes.items;
    gr_source_skin skin = *instance->skin;
    self->mesh = self->group = instance->node;
    for (uint32_t i = 0; i < skin.bones.count; i++) {
        self->group = common_ancestor(nodes, self->group, skin.bones.items[i].node);
    }
    // A file does not say where a group was at binding, so only beneath one that does nothing is it plain
    // that the mesh was moved by itself.
    const gr_affine identity = gr_affine_identity();
    bool carried = !gr_affines_differ(&nodes[self->group].world, &identity, BIND_NOISE) &&
                   gr_affines_differ(&nodes[self->mesh].world, bound, BIND_NOISE);
    for (uint32_t node = self->mesh; node != self->group; node = (uint32_t)nodes[node].parent) {
        carried |= moves[node];
    }
    for (uint32_t i = 0; i < skin.bones.count; i++) {
        carried &= skin.bones.items[i].node != self->group;
    }
    if (!carried || self->group == self->mesh) {
        return;
    }
    self->first = self->reader->source->nodes.count;
    self->offset = gr_affine_mul(gr_affine_inverse(bound), nodes[self->group].world);
    skin.bones.items = gr_copy(self->reader->arena, gr_source_bone, skin.bones.items, skin.bones.count);
    for (uint32_t i = 0; i < skin.bones.count; i++) {
        skin.bones.items[i].node = copy_bone(self, skin.bones.items[i].node);
    }
    instance->skin = gr_copy(self->reader->arena, gr_source_skin, &skin, 1);
}

static void pose_widened(const gr_source_clip *clip, float time, gr_affine *locals) {
    const widened_clip *widened = clip->context;
    widened->inner.pose(&widened->inner, time, locals);
    for (uint32_t i = 0; i < widened->copies.count; i++) {
        const bone_copy *copy = &widened->copies.items[i];
        locals[widened->inner.nodes.count + i] = gr_affine_mul(copy->offset, locals[copy->original]);
    }
}

// `places` is all zeros, and is left so.
static gr_source_clip widen_clip(const carrier *self, gr_source_clip clip, uint32_t *places) {
    gr_arena *arena = self->reader->arena;
    widened_clip *widened = gr_new(arena, widened_clip, 1);
    widened->inner = clip;
    for (uint32_t i = 0; i < clip.nodes.count; i++) {
        places[clip.nodes.items[i]] = i + 1;
    }
    for (uint32_t i = 0; i < self->copies.count; i++) {
        bone_copy copy = self->copies.items[i];
        if (places[copy.original]) {
            gr_push(arena, &clip.nodes, copy.node);
            gr_push(arena, &widened->copies, (bone_copy){copy.node, places[copy.original] - 1, copy.offset});
        }
    }
    for (uint32_t i = 0; i < clip.nodes.count; i++) {
        places[clip.nodes.items[i]] = 0;
    }
    clip.pose = pose_widened;
    clip.context = widened;
    return clip;
}

static bool is_by_maya(const gr_fbx *fbx) {
    const gr_fbx_record *info =
        gr_fbx_child(gr_fbx_child(&fbx->file.root, "FBXHeaderExtension"), "SceneInfo");
    for (const gr_fbx_record *row = gr_fbx_child(gr_fbx_child(info, "Properties70"), "P"); row;
         row = gr_fbx_sibling(row)) {
        if (!strcmp(gr_fbx_text(row, 0), "LastSaved|ApplicationName")) {
            return !strncmp(gr_fbx_text(row, 4), "Maya", strlen("Maya"));
        }
    }
    return false;
}

void gr_carry_fbx_skins(const gr_fbx *fbx, const gr_fbx_object *const *models, const bool *moves) {
    if (!is_by_maya(fbx)) {
        return;
    }
    gr_model_reader *reader = fbx->reader;
    gr_source *source = reader->source;
    carrier self = {reader, .latest = gr_new(reader->arena, uint32_t, source->nodes.count)};
    for (uint32_t i = 0; i < source->instances.count && !reader->failed; i++) {
        gr_source_instance *instance = &source->instances.items[i];
        gr_affine bound;
        if (instance->skin && read_bound_place(fbx, models[instance->node], &bound)) {
            carry_skin(&self, instance, &bound, moves);
        }
    }
    uint32_t *places = gr_new(reader->arena, uint32_t, source->nodes.count);
    uint32_t count = self.copies.count ? source->clips.count : 0;
    // Each is added anew, since the limits count its nodes.
    source->clips.count -= count;
    reader->pose_count = count ? 0.0 : reader->pose_count;
    for (uint32_t i = 0; i < count; i++) {
        gr_source_clip clip = widen_clip(&self, source->clips.items[i], places);
        gr_add_source_clip(reader, clip, 0.0f, 0.0f);
    }
}
