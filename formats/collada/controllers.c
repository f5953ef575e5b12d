// Skins and morphs. A skin's source is a morph or a geometry, and a morph's is a geometry.
#include "formats/collada/collada.h"

static gr_strings read_names(const gr_collada *collada, const xmlNode *source) {
    static const char *const kinds[] = {"Name_array", "IDREF_array", "SIDREF_array"};
    const xmlNode *array = NULL;
    for (size_t i = 0; i < GR_COUNT(kinds) && !array; i++) {
        array = gr_xml_child(source, kinds[i]);
    }
    return gr_xml_words(collada, array);
}

// A target is a whole shape, unless the morph's method says that it holds offsets.
static gr_collada_meshes read_morph(const gr_collada *collada, const xmlNode *morph,
                                    const xmlNode *geometry) {
    gr_arena *arena = collada->reader->arena;
    gr_collada_meshes meshes = gr_read_geometry(collada, geometry);
    gr_source_attribute base = gr_read_positions(collada, geometry);
    const xmlNode *targets = gr_xml_child(morph, "targets");
    gr_strings names = read_names(collada, gr_find_input(collada, targets, "MORPH_TARGET"));
    gr_source_attribute weights = gr_read_source(collada, gr_find_input(collada, targets, "MORPH_WEIGHT"), 1);
    bool relative = !strcmp(gr_xml_attribute(morph, "method"), "RELATIVE");
    for (uint32_t t = 0; t < GR_MIN(names.count, weights.count); t++) {
        gr_source_attribute target =
            gr_read_positions(collada, gr_find_element(collada, "geometry", names.items[t]));
        uint32_t count = GR_MIN(base.count, target.count);
        float *offsets = gr_new(arena, float, 3 * (size_t)count);
        for (size_t i = 0; i < 3 * (size_t)count; i++) {
            offsets[i] = relative ? target.values[i] : target.values[i] - base.values[i];
        }
        for (uint32_t m = 0; m < meshes.symbols.count; m++) {
            gr_push(arena, &collada->reader->source->meshes.items[meshes.first + m].morphs,
                    (gr_source_morph){names.items[t], count, NULL, offsets, NULL});
        }
    }
    meshes.morph_weights = weights.values;
    return meshes;
}

const gr_collada_meshes *gr_read_controlled(const gr_collada *collada, xmlNode *element) {
    const xmlNode *skin = gr_xml_child(element, "skin");
    if (skin) {
        element = gr_find_element(collada, "geometry", gr_xml_attribute(skin, "source"));
        element =
            element ? element : gr_find_element(collada, "controller", gr_xml_attribute(skin, "source"));
    }
    const xmlNode *morph = gr_xml_child(element, "morph");
    const xmlNode *geometry =
        morph ? gr_find_element(collada, "geometry", gr_xml_attribute(morph, "source")) : element;
    if (!element || !gr_xml_is(geometry, "geometry")) {
        return NULL;
    }
    if (!element->_private) {
        gr_collada_meshes meshes =
            morph ? read_morph(collada, morph, geometry) : gr_read_geometry(collada, geometry);
        element->_private = gr_copy(collada->reader->arena, gr_collada_meshes, &meshes, 1);
    }
    return element->_private;
}

gr_affine gr_read_bind_shape(const gr_collada *collada, const xmlNode *skin) {
    double rows[16] = {[0] = 1.0, [5] = 1.0, [10] = 1.0};
    gr_xml_doubles(collada, gr_xml_child(skin, "bind_shape_matrix"), rows, 16);
    return gr_affine_from_rows(rows);
}

// Each point has a count of influences, and each of those a row with the indices of its joint and its weight.
static void read_influences(const gr_collada *collada, const xmlNode *list, gr_source_skin *skin) {
    size_t stride = 1;
    size_t joint_at = 0;
    size_t weight_at = 0;
    for (const xmlNode *input = gr_xml_child(list, "input"); input; input = gr_xml_sibling(input)) {
        size_t offset = gr_xml_count(input, "offset", 0);
        stride = GR_MAX(stride, offset + 1);
        joint_at = strcmp(gr_xml_attribute(input, "semantic"), "JOINT") ? joint_at : offset;
        weight_at = strcmp(gr_xml_attribute(input, "semantic"), "WEIGHT") ? weight_at : offset;
    }
    gr_source_attribute weights = gr_read_source(collada, gr_find_input(collada, list, "WEIGHT"), 1);
    uint32_t point_count;
    uint32_t size;
    const uint32_t *counts = gr_xml_integers(collada, gr_xml_child(list, "vcount"), &point_count);
    const uint32_t *rows = gr_xml_integers(collada, gr_xml_child(list, "v"), &size);
    size_t at = 0;
    for (uint32_t point = 0; point < point_count; point++) {
        for (uint32_t i = 0; i < counts[point]; i++, at += stride) {
            if (at + stride > size || rows[at + weight_at] >= weights.count) {
                gr_refuse_xml(collada, list,
                              "the indices of these weights are out of range; export it again");
                return;
            }
            gr_push(collada->reader->arena, &skin->influences,
                    (gr_influence){point, rows[at + joint_at], weights.values[rows[at + weight_at]]});
        }
    }
}

const gr_source_skin *gr_read_collada_skin(const gr_collada *collada, const xmlNode *skin,
                                           gr_affine bind_shape, const gr_name_map *nodes, size_t map_count) {
    gr_arena *arena = collada->reader->arena;
    const xmlNode *joints = gr_xml_child(skin, "joints");
    gr_strings names = read_names(collada, gr_find_input(collada, joints, "JOINT"));
    gr_source_attribute binds =
        gr_read_source(collada, gr_find_input(collada, joints, "INV_BIND_MATRIX"), 16);
    gr_source_skin *result = gr_new(arena, gr_source_skin, 1);
    for (uint32_t joint = 0; joint < names.count; joint++) {
        int32_t node = GR_NONE;
        for (size_t i = 0; i < map_count && node == GR_NONE; i++) {
            node = gr_name_map_find(&nodes[i], names.items[joint]);
        }
        if (node == GR_NONE || joint >= binds.count) {
            gr_warn(
                collada->reader->diagnostics, GR_WARNING_DAMAGED_DATA, gr_xml_location(collada, skin),
                "the joint '%s' is missing, so this skin keeps its bind pose; export it with its skeleton",
                names.items[joint]);
            return NULL;
        }
        double rows[16];
        for (size_t i = 0; i < 16; i++) {
            rows[i] = (double)binds.values[16 * (size_t)joint + i];
        }
        gr_push(arena, &result->bones,
                (gr_source_bone){(uint32_t)node, gr_affine_mul(gr_affine_from_rows(rows), bind_shape)});
    }
    read_influences(collada, gr_xml_child(skin, "vertex_weights"), result);
    return result;
}
