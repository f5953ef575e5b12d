// Reads a Collada file: the nodes of its scene first, and then what each of them draws.
#include "formats/collada/collada.h"

#include <strings.h>

typedef struct walker {
    gr_collada collada;
    GR_ARRAY(const xmlNode *) elements; // of the source's nodes
    gr_name_map ids, all_joints;        // into those
    uint32_t unnamed_count;
} walker;

static void warn_of_missing(const gr_collada *collada, const xmlNode *instance) {
    gr_warn(collada->reader->diagnostics, GR_WARNING_DAMAGED_DATA, gr_xml_location(collada, instance),
            "'%s' is not in this file, so it is left out; export the model as one file, with no references",
            gr_xml_attribute(instance, "url"));
}

// A name is optional.
static const char *name_of(const xmlNode *element) {
    static const char *const attributes[] = {"name", "id", "sid"};
    if (!gr_xml_is(element, "node")) {
        return *gr_xml_attribute(element, "name") ? gr_xml_attribute(element, "name") : "Scene";
    }
    for (size_t i = 0; i < GR_COUNT(attributes); i++) {
        if (*gr_xml_attribute(element, attributes[i])) {
            return gr_xml_attribute(element, attributes[i]);
        }
    }
    return "node";
}

// OpenCOLLADA says so in an <extra>.
static bool is_hidden(const gr_collada *collada, const xmlNode *element) {
    const char *visibility =
        gr_xml_text(collada, gr_xml_descendant(gr_xml_child(element, "extra"), "visibility"));
    double value = 1.0;
    return !strcasecmp(visibility, "false") || (gr_parse_decimal(visibility, true, &value) && value == 0.0);
}

static void visit(walker *self, const xmlNode *element, int32_t parent) {
    const gr_collada *collada = &self->collada;
    gr_model_reader *reader = collada->reader;
    gr_source_node node = {
        .name = name_of(element),
        .parent = parent,
        .world = parent == GR_NONE ? gr_affine_identity() : reader->source->nodes.items[parent].world,
        .visibility = parent != GR_NONE && is_hidden(collada, element) ? GR_HIDDEN : GR_VISIBLE_WITH_PARENT};
    for (const xmlNode *child = element->children; child; child = child->next) {
        gr_collada_step step = gr_read_collada_step(collada, child);
        node.world = gr_affine_mul(node.world, gr_collada_transform(&step));
    }
    if (parent != GR_NONE && !*gr_xml_attribute(element, "name")) {
        node.alias = gr_arena_format(reader->arena, "$ColladaAutoName$_%u", self->unnamed_count++);
    }
    gr_read_collada_attachments(collada, element, &node);
    int32_t number = gr_add_source_node(reader, node);
    gr_push(reader->arena, &self->elements, element);
    for (const xmlNode *child = gr_xml_child(element, "node"); child && !reader->failed;
         child = gr_xml_sibling(child)) {
        visit(self, child, number);
    }
    for (const xmlNode *use = gr_xml_child(element, "instance_node"); use && !reader->failed;
         use = gr_xml_sibling(use)) {
        const xmlNode *target = gr_find_element(collada, "node", gr_xml_attribute(use, "url"));
        if (target) {
            visit(self, target, number);
        } else {
            warn_of_missing(collada, use);
        }
    }
}

// A skin names its joints by their sids, but some exporters use their ids or names.
static void list_joints(const walker *self, uint32_t root, gr_name_map *joints) {
    static const char *const attributes[] = {"sid", "id", "name"};
    const gr_source *source = self->collada.reader->source;
    for (size_t i = 0; i < GR_COUNT(attributes); i++) {
        for (uint32_t n = root; n < source->nodes.count &&
                                (n == root || source->nodes.items[n].depth > source->nodes.items[root].depth);
             n++) {
            gr_name_map_add(joints, gr_xml_attribute(self->elements.items[n], attributes[i]), n);
        }
    }
}

// A bind shape is from the mesh to the world. Blender has written just its node's own transform since 2.8,
// which leaves out that of the armature above it.
static gr_affine bind_shape_of(const walker *self, uint32_t node, const xmlNode *skin) {
    const double noise = 1e-4;
    const gr_source_node *nodes = self->collada.reader->source->nodes.items;
    gr_affine stated = gr_read_bind_shape(&self->collada, skin);
    gr_affine whole = gr_affine_mul(nodes[GR_MAX(nodes[node].parent, 0)].world, stated);
    return self->collada.by_blender && !gr_affines_differ(&whole, &nodes[node].world, noise) ? whole : stated;
}

// Joints are sought beneath the instance's skeletons, and failing that anywhere.
static const gr_source_skin *read_skin(const walker *self, uint32_t node, const xmlNode *instance,
                                       const xmlNode *skin) {
    gr_name_map joints[2] = {{.arena = self->collada.reader->arena}, self->all_joints};
    for (const xmlNode *skeleton = gr_xml_child(instance, "skeleton"); skeleton;
         skeleton = gr_xml_sibling(skeleton)) {
        const char *url = gr_xml_text(&self->collada, skeleton);
        int32_t root = gr_name_map_find(&self->ids, url + (*url == '#'));
        if (root != GR_NONE) {
            list_joints(self, (uint32_t)root, &joints[0]);
        }
    }
    return gr_read_collada_skin(&self->collada, skin, bind_shape_of(self, node, skin), joints,
                                GR_COUNT(joints));
}

static void draw_instance(walker *self, uint32_t node, const xmlNode *instance, const char *kind) {
    gr_collada *collada = &self->collada;
    gr_model_reader *reader = collada->reader;
    xmlNode *target = gr_find_element(collada, kind, gr_xml_attribute(instance, "url"));
    const gr_collada_meshes *meshes = gr_read_controlled(collada, target);
    if (!meshes) {
        warn_of_missing(collada, instance);
        return;
    }
    gr_name_map symbols = {.arena = reader->arena};
    GR_ARRAY(const xmlNode *) bindings = {0};
    for (const xmlNode *binding = gr_xml_descendant(instance, "instance_material"); binding;
         binding = gr_xml_sibling(binding)) {
        gr_name_map_add(&symbols, gr_xml_attribute(binding, "symbol"), bindings.count);
        gr_push(reader->arena, &bindings, binding);
    }
    const xmlNode *skin = gr_xml_child(target, "skin");
    gr_source_instance drawn = {
        .node = node,
        .world = gr_affine_mul(reader->source->nodes.items[node].world, gr_read_bind_shape(collada, skin)),
        .slot_count = 1,
        .morph_weights = meshes->morph_weights,
        .skin = skin ? read_skin(self, node, instance, skin) : NULL};
    for (uint32_t i = 0; i < meshes->symbols.count; i++) {
        int32_t bound = bindings.count ? gr_name_map_find(&symbols, meshes->symbols.items[i]) : GR_NONE;
        // A lone binding is meant, whatever its symbol.
        bound = bound == GR_NONE && bindings.count == 1 ? 0 : bound;
        uint32_t material = gr_read_collada_material(collada, bound == GR_NONE ? NULL : bindings.items[bound],
                                                     meshes->symbols.items[i]);
        drawn.mesh = meshes->first + i;
        drawn.materials = gr_copy(reader->arena, uint32_t, &material, 1);
        gr_add_source_instance(reader, drawn);
    }
}

static gr_affine to_metres(const gr_collada *collada) {
    const xmlNode *asset = gr_xml_child(collada->root, "asset");
    const xmlNode *stated = gr_xml_child(asset, "unit");
    const char *meter = gr_xml_attribute(stated, "meter");
    const char *up = gr_xml_text(collada, gr_xml_child(asset, "up_axis"));
    double unit = 1.0;
    if (*meter && (!gr_parse_decimal(meter + strspn(meter, " "), true, &unit) || unit <= 0.0)) {
        gr_refuse_xml(collada, stated, "a unit of '%s' metres is no length; export it again", meter);
    }
    return !strcasecmp(up, "Z_UP")   ? (gr_affine){.x.x = unit, .y.z = -unit, .z.y = unit}
           : !strcasecmp(up, "X_UP") ? (gr_affine){.x.y = unit, .y.x = -unit, .z.z = unit}
                                     : gr_affine_scaling((gr_dvec3){unit, unit, unit});
}

void gr_read_collada(gr_model_reader *reader, gr_bytes file) {
    walker self = {.ids.arena = reader->arena, .all_joints.arena = reader->arena};
    gr_collada *collada = &self.collada;
    if (!gr_open_collada(reader, file, collada)) {
        return;
    }
    reader->source->to_metres = to_metres(collada);
    const xmlNode *chosen = gr_xml_child(gr_xml_child(collada->root, "scene"), "instance_visual_scene");
    const xmlNode *scene = gr_find_element(collada, "visual_scene", gr_xml_attribute(chosen, "url"));
    scene =
        scene ? scene : gr_xml_child(gr_xml_child(collada->root, "library_visual_scenes"), "visual_scene");
    if (!scene) {
        gr_refuse(reader, "it has no scene, so it has no triangles; export it again");
        return;
    }
    visit(&self, scene, GR_NONE);
    if (reader->failed) {
        return;
    }
    list_joints(&self, 0, &self.all_joints);
    for (uint32_t n = 0; n < self.elements.count; n++) {
        gr_name_map_add(&self.ids, gr_xml_attribute(self.elements.items[n], "id"), n);
    }
    for (uint32_t n = 0; n < self.elements.count; n++) {
        for (const xmlNode *child = self.elements.items[n]->children; child && !reader->failed;
             child = child->next) {
            if (gr_xml_is(child, "instance_geometry") || gr_xml_is(child, "instance_controller")) {
                draw_instance(&self, n, child, (const char *)child->name + strlen("instance_"));
            }
        }
    }
    gr_read_collada_animations(collada, self.elements.items);
}
