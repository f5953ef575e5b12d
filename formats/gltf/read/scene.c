// Reads a glTF file: the nodes of its scene first, and then what each of them draws.
#include "formats/gltf/read/read.h"

typedef struct drawn_node {
    const json_t *node;
    uint32_t number; // in the source
} drawn_node;

typedef struct walker {
    gr_gltf gltf;
    int32_t *parents, *numbers; // of the document's nodes: among those, and among the source's
    GR_ARRAY(drawn_node) drawn;
} walker;

gr_affine gr_gltf_transform(const double *translation, const double *rotation, const double *scale) {
    gr_affine turn = gr_affine_rotation((gr_dvec3){rotation[0], rotation[1], rotation[2]}, rotation[3]);
    turn.origin = (gr_dvec3){translation[0], translation[1], translation[2]};
    return gr_affine_mul(turn, gr_affine_scaling((gr_dvec3){scale[0], scale[1], scale[2]}));
}

static gr_affine local_transform(const gr_gltf *gltf, const json_t *node) {
    double matrix[16];
    if (gr_gltf_numbers(gltf, node, "matrix", matrix, 16)) {
        return gr_affine_from_columns(matrix);
    }
    double translation[3] = {0.0, 0.0, 0.0};
    double rotation[4] = {0.0, 0.0, 0.0, 1.0};
    double scale[3] = {1.0, 1.0, 1.0};
    gr_gltf_numbers(gltf, node, "translation", translation, 3);
    gr_gltf_numbers(gltf, node, "rotation", rotation, 4);
    gr_gltf_numbers(gltf, node, "scale", scale, 3);
    return gr_gltf_transform(translation, rotation, scale);
}

static void visit(walker *self, uint32_t index, int32_t parent) {
    const gr_gltf *gltf = &self->gltf;
    gr_model_reader *reader = gltf->reader;
    const json_t *node = json_array_get(json_object_get(gltf->root, "nodes"), index);
    const char *name = gr_gltf_text(gltf, node, "name", "");
    gr_affine above = parent == GR_NONE ? gr_affine_identity() : reader->source->nodes.items[parent].world;
    bool hidden = json_is_false(json_object_get(gr_gltf_extension(node, "KHR_node_visibility"), "visible"));
    gr_source_node made = {.name = *name ? name : gr_arena_format(reader->arena, "nodes[%u]", index),
                           .parent = parent,
                           .world = gr_affine_mul(above, local_transform(gltf, node)),
                           .visibility = hidden ? GR_HIDDEN : GR_VISIBLE_WITH_PARENT};
    gr_read_gltf_attachments(gltf, node, &made);
    int32_t number = self->numbers[index] = gr_add_source_node(reader, made);
    if (json_object_get(node, "mesh")) {
        gr_push(reader->arena, &self->drawn, (drawn_node){node, (uint32_t)number});
    }
    const json_t *children = json_object_get(node, "children");
    for (size_t i = 0; gr_gltf_item(gltf, "nodes", json_array_get(children, i)); i++) {
        visit(self, gr_gltf_index(json_array_get(children, i)), number);
    }
}

static void find_parents(walker *self) {
    const gr_gltf *gltf = &self->gltf;
    size_t count = gr_gltf_count(gltf, "nodes");
    self->parents = memset(gr_new(gltf->reader->arena, int32_t, count), 0xff, count * sizeof(int32_t));
    self->numbers = gr_copy(gltf->reader->arena, int32_t, self->parents, count);
    for (size_t n = 0; n < count; n++) {
        const json_t *children =
            json_object_get(json_array_get(json_object_get(gltf->root, "nodes"), n), "children");
        for (size_t i = 0; gr_gltf_item(gltf, "nodes", json_array_get(children, i)); i++) {
            self->parents[gr_gltf_index(json_array_get(children, i))] = (int32_t)n;
        }
    }
}

// The scene that the file names, or else its first. With no scenes, every node that has no parent.
static void visit_scene(walker *self) {
    const gr_gltf *gltf = &self->gltf;
    gr_arena *arena = gltf->reader->arena;
    const json_t *scenes = json_object_get(gltf->root, "scenes");
    const json_t *scene =
        json_array_size(scenes) ? gr_gltf_item(gltf, "scenes", json_object_get(gltf->root, "scene")) : NULL;
    scene = scene ? scene : json_array_get(scenes, 0);
    const json_t *listed = json_object_get(scene, "nodes");
    GR_ARRAY(uint32_t) roots = {0};
    for (size_t i = 0; gr_gltf_item(gltf, "nodes", json_array_get(listed, i)); i++) {
        gr_push(arena, &roots, gr_gltf_index(json_array_get(listed, i)));
    }
    for (uint32_t n = 0; !scene && n < gr_gltf_count(gltf, "nodes"); n++) {
        if (self->parents[n] == GR_NONE) {
            gr_push(arena, &roots, n);
        }
    }
    // A lone node is the root itself.
    gr_source_node root = {.name = "ROOT", .parent = GR_NONE, .world = gr_affine_identity()};
    gltf->reader->source->root_is_object = roots.count == 1;
    int32_t parent = roots.count == 1 ? GR_NONE : gr_add_source_node(gltf->reader, root);
    for (uint32_t i = 0; i < roots.count; i++) {
        visit(self, roots.items[i], parent);
    }
}

// A file of meshes alone is a library of them, and all are drawn.
static void make_up_nodes(const gr_gltf *gltf) {
    json_t *nodes = json_array();
    for (size_t i = 0; i < gr_gltf_count(gltf, "meshes"); i++) {
        json_t *name = json_object_get(json_array_get(json_object_get(gltf->root, "meshes"), i), "name");
        json_array_append_new(nodes, json_pack("{s:f, s:O*}", "mesh", (double)i, "name", name));
    }
    json_object_set_new(gltf->root, "nodes", nodes);
    json_object_del(gltf->root, "scenes");
}

// A joint need not be in the scene. Then it hangs from the root, where its own ancestors put it.
static uint32_t joint_node(walker *self, uint32_t index) {
    const gr_gltf *gltf = &self->gltf;
    const json_t *nodes = json_object_get(gltf->root, "nodes");
    if (self->numbers[index] == GR_NONE) {
        gr_source_node node = {.name = gr_gltf_text(gltf, json_array_get(nodes, index), "name", "joint"),
                               .world = gr_affine_identity()};
        for (int32_t at = (int32_t)index, depth = 0; at != GR_NONE && depth < GR_MAX_NODE_DEPTH; depth++) {
            node.world = gr_affine_mul(local_transform(gltf, json_array_get(nodes, (size_t)at)), node.world);
            at = self->parents[at];
        }
        self->numbers[index] = gr_add_source_node(gltf->reader, node);
    }
    return (uint32_t)self->numbers[index];
}

static void widen_row(const gr_source_attribute *rows, uint32_t row, double *numbers) {
    for (size_t i = 0; row < rows->count && i < rows->width; i++) {
        numbers[i] = (double)rows->values[(size_t)row * rows->width + i];
    }
}

// With bones, and no influences.
static gr_source_skin read_skin(walker *self, const json_t *skin) {
    const gr_gltf *gltf = &self->gltf;
    const json_t *joints = json_object_get(skin, "joints");
    gr_source_attribute binds = gr_gltf_floats(gltf, json_object_get(skin, "inverseBindMatrices"), 16, 16);
    gr_source_skin result = {0};
    for (uint32_t i = 0; gr_gltf_item(gltf, "nodes", json_array_get(joints, i)); i++) {
        double bind[16] = {[0] = 1.0, [5] = 1.0, [10] = 1.0};
        widen_row(&binds, i, bind);
        gr_source_bone bone = {joint_node(self, gr_gltf_index(json_array_get(joints, i))),
                               gr_affine_from_columns(bind)};
        gr_push(gltf->reader->arena, &result.bones, bone);
    }
    return result;
}

// The node's weights stand in for the mesh's.
static const float *read_weights(const gr_gltf *gltf, const json_t *node, uint32_t count) {
    const json_t *given = json_object_get(node, "weights");
    given = given ? given
                  : json_object_get(gr_gltf_item(gltf, "meshes", json_object_get(node, "mesh")), "weights");
    float *weights = gr_new(gltf->reader->arena, float, count);
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = (float)json_number_value(json_array_get(given, i));
    }
    return weights;
}

// Once, or once for each row of EXT_mesh_gpu_instancing.
static void add_copies(const gr_gltf *gltf, const json_t *node, gr_source_instance instance) {
    const json_t *attributes =
        json_object_get(gr_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    gr_source_attribute translations = gr_gltf_floats(gltf, json_object_get(attributes, "TRANSLATION"), 3, 3);
    gr_source_attribute rotations = gr_gltf_floats(gltf, json_object_get(attributes, "ROTATION"), 4, 4);
    gr_source_attribute scales = gr_gltf_floats(gltf, json_object_get(attributes, "SCALE"), 3, 3);
    uint32_t count = GR_MAX(GR_MAX(translations.count, rotations.count), GR_MAX(scales.count, 1u));
    if (count > GR_MAX_NODES) {
        gr_refuse(gltf->reader, "a node has more instances than the limit of %d; place them in a scene",
                  GR_MAX_NODES);
    }
    for (uint32_t i = 0; i < count && !gltf->reader->failed; i++) {
        double translation[3] = {0.0, 0.0, 0.0};
        double rotation[4] = {0.0, 0.0, 0.0, 1.0};
        double scale[3] = {1.0, 1.0, 1.0};
        widen_row(&translations, i, translation);
        widen_row(&rotations, i, rotation);
        widen_row(&scales, i, scale);
        instance.world = gr_affine_mul(gltf->reader->source->nodes.items[instance.node].world,
                                       gr_gltf_transform(translation, rotation, scale));
        gr_add_source_instance(gltf->reader, instance);
    }
}

static void draw_node(walker *self, drawn_node drawn) {
    const gr_gltf *gltf = &self->gltf;
    gr_model_reader *reader = gltf->reader;
    const gr_gltf_mesh *mesh = gr_read_gltf_mesh(gltf, json_object_get(drawn.node, "mesh"));
    gr_source_skin skin = read_skin(self, gr_gltf_item(gltf, "skins", json_object_get(drawn.node, "skin")));
    for (uint32_t i = 0; mesh && i < mesh->count && !reader->failed; i++) {
        uint32_t morph_count = reader->source->meshes.items[mesh->first + i].morphs.count;
        gr_source_instance instance = {.node = drawn.number,
                                       .mesh = mesh->first + i,
                                       .materials = &mesh->materials[i],
                                       .slot_count = 1,
                                       .morph_weights =
                                           morph_count ? read_weights(gltf, drawn.node, morph_count) : NULL};
        if (skin.bones.count && mesh->skins[i].influences.count) {
            skin.influences = mesh->skins[i].influences;
            instance.skin = gr_copy(reader->arena, gr_source_skin, &skin, 1);
        }
        add_copies(gltf, drawn.node, instance);
    }
}

void gr_read_gltf(gr_model_reader *reader, gr_bytes file) {
    walker self = {0};
    if (!gr_open_gltf(reader, file, &self.gltf)) {
        return;
    }
    reader->source->v_runs_down = true;
    if (!gr_gltf_count(&self.gltf, "nodes")) {
        make_up_nodes(&self.gltf);
    }
    find_parents(&self);
    visit_scene(&self);
    for (uint32_t i = 0; i < self.drawn.count && !reader->failed; i++) {
        draw_node(&self, self.drawn.items[i]);
    }
    gr_read_gltf_animations(&self.gltf, self.numbers);
}
