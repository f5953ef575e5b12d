// The keys of a terrain's foliage. The linker fills in the defaults that follow from each layer's model.
#include <grouser/foliage.h>

#include "base/random.h"
#include "compile/texture/texture.h"
#include "formats/scene_file/builder.h"
#include "formats/scene_file/density_map.h"

static const char *const channel_names[] = {"grey", "red", "green", "blue", "alpha", "rest", NULL};

typedef struct layer_fields {
    gr_foliage_layer layer;
    const gr_yaml *model;
    const char *map;
    gr_density_channel channel;
    int32_t shadows;
} layer_fields;

static bool read_range(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    const gr_vec2 *range = field;
    return gr_read_vec2(reader, node, key, field) &&
           (range->x <= range->y ||
            gr_report_error(reader->diagnostics, node->location,
                            "%s goes from the least to the most; swap them", key->name));
}

// One number is the steepest.
static bool read_slope(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_vec2 degrees = {0};
    bool ok = node->kind == GR_YAML_LIST ? read_range(reader, node, key, &degrees)
                                         : gr_read_float(reader, node, key, &degrees.y);
    *(gr_vec2 *)field = gr_scale2(degrees, GR_DEGREE);
    return ok;
}

// One number is for all.
static bool read_size(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_vec2 *size = field;
    if (node->kind == GR_YAML_LIST) {
        return read_range(reader, node, key, size);
    }
    return gr_read_float(reader, node, key, &size->x) && gr_read_float(reader, node, key, &size->y);
}

#define LAYER_KEY(name, field, ...) GR_KEY(layer_fields, name, layer.field, __VA_ARGS__)
static const gr_key layer_keys[] = {
    GR_KEY(layer_fields, "model", model, gr_read_node, .required = true),
    LAYER_KEY("density", density, gr_read_float, .min = 1e-6, .max = 1e3, .required = true),
    GR_KEY(layer_fields, "map", map, gr_read_path),
    GR_KEY(layer_fields, "channel", channel, gr_read_choice, .choices = channel_names),
    LAYER_KEY("slope", slope, read_slope, .max = 90),
    LAYER_KEY("height", height, read_range, .min = -1e6, .max = 1e6),
    LAYER_KEY("size", size, read_size, .min = 1e-3, .max = 1e3),
    LAYER_KEY("clearance", clearance, gr_read_float, .max = (double)GR_MAX_FOLIAGE_CLEARANCE),
    LAYER_KEY("tilt", tilt, gr_read_float, .max = 1),
    LAYER_KEY("color", color, gr_read_color),
    LAYER_KEY("variation", variation, gr_read_float, .max = 1),
    LAYER_KEY("distance", distance, gr_read_float, .min = 1, .max = (double)GR_MAX_FOLIAGE_DISTANCE),
    LAYER_KEY("thin_from", thin_from, gr_read_float, .min = 0.1, .max = (double)GR_MAX_FOLIAGE_DISTANCE),
    GR_KEY(layer_fields, "shadows", shadows, gr_read_flag),
    LAYER_KEY("seed", seed, gr_read_count),
    {0},
};

static const layer_fields default_fields = {.layer = {.slope = {0.0f, 45.0f * GR_DEGREE},
                                                      .height = {-1e6f, 1e6f},
                                                      .size = {0.8f, 1.2f},
                                                      .clearance = -1.0f,
                                                      .tilt = -1.0f,
                                                      .color = {1.0f, 1.0f, 1.0f},
                                                      .variation = 0.25f,
                                                      .thin_from = -1.0f,
                                                      .distance = -1.0f},
                                            .shadows = GR_NONE};

// In square metres. A prefab may have no terrain yet.
static float area_of(const gr_scene_builder *builder, const gr_scene_entity *entity) {
    int32_t collider = entity->form_count ? entity->forms[0].collider : GR_NONE;
    const gr_shape *shape = collider == GR_NONE ? NULL : &builder->draft->colliders.items[collider].shape;
    if (!shape || shape->type != GR_SHAPE_HEIGHTFIELD) {
        return 0.0f;
    }
    gr_vec3 size = gr_aabb_size(shape->heightfield->bounds);
    return size.x * size.z;
}

static void read_map(gr_reader *reader, const layer_fields *fields, gr_location from, float area,
                     gr_foliage_layer *layer) {
    gr_arena *scratch = gr_arena_scratch(reader->arena);
    gr_image image;
    gr_error error;
    if (gr_read_image(scratch, reader->files, fields->map, &image, &error) != GR_OK) {
        gr_report_unread(reader, from, fields->map, &error);
    } else if (!gr_set_density_map(reader->arena, image, fields->channel, area, layer)) {
        gr_report_warning(
            reader->diagnostics, from,
            "this map's %s is 0 all over, so nothing grows; paint it, or choose another channel",
            channel_names[fields->channel]);
    } else if (fields->channel == GR_DENSITY_IN_ALPHA && !gr_image_has_alpha(image)) {
        gr_report_warning(reader->diagnostics, from,
                          "this map has no alpha, so plants grow all over; choose another channel");
    }
    gr_arena_destroy(scratch);
}

// A layer's places follow from its model's name and not from its place in the list, so that adding a layer
// moves no other. Only those that would then coincide are told apart by their order.
static uint32_t seed_of(const char *model, uint32_t given, const gr_foliage_layer *earlier, uint32_t count) {
    uint32_t seed = (uint32_t)gr_mix_bits(gr_digest_of(model, strlen(model)).low + given);
    for (uint32_t i = 0; i < count; i++) {
        seed += earlier[i].seed == seed;
    }
    return seed;
}

static void read_layer(gr_reader *reader, const gr_yaml *node, float area, gr_entity_effects *effects) {
    gr_scene_builder *builder = reader->context;
    layer_fields fields = default_fields;
    int32_t model = gr_read_keys(reader, node, layer_keys, "a layer of foliage", &fields)
                        ? gr_read_model_name(reader, fields.model)
                        : GR_NONE;
    if (model == GR_NONE) {
        return;
    }
    fields.layer.model = (uint32_t)model;
    fields.layer.seed =
        seed_of(fields.model->text, fields.layer.seed, effects->foliage, effects->foliage_count);
    gr_foliage_layer *layer = &effects->foliage[effects->foliage_count++];
    *layer = fields.layer;
    if (fields.map) {
        read_map(reader, &fields, gr_yaml_find(node, "map")->location, area, layer);
    } else if (gr_yaml_find(node, "channel")) {
        gr_report_error(reader->diagnostics, gr_yaml_find(node, "channel")->location,
                        "channel is of a density map; add map");
    }
    gr_push(reader->arena, &builder->draft->foliage, (gr_foliage_use){layer, node->location, fields.shadows});
}

// One layer will do for the list.
void gr_read_foliage(gr_reader *reader, const gr_yaml *node, gr_scene_entity *entity) {
    const gr_scene_builder *builder = reader->context;
    if (!node || gr_yaml_is_null(node)) {
        return;
    }
    uint32_t count = node->kind == GR_YAML_LIST ? node->count : 1;
    if (count > GR_MAX_FOLIAGE_LAYERS) {
        gr_report_error(reader->diagnostics, node->items[GR_MAX_FOLIAGE_LAYERS]->location,
                        "this is past the limit of %d layers on a terrain; remove some",
                        GR_MAX_FOLIAGE_LAYERS);
        return;
    }
    if (!builder->in_prefab && !gr_yaml_find(builder->slot->node, "terrain")) {
        gr_report_error(reader->diagnostics, node->location,
                        "'%s' has no terrain for foliage to grow on; give it one", entity->name);
        return;
    }
    gr_entity_effects *effects = gr_effects_of_entity(reader, entity);
    effects->foliage = gr_new(reader->arena, gr_foliage_layer, count);
    for (uint32_t i = 0; i < count; i++) {
        read_layer(reader, node->kind == GR_YAML_LIST ? node->items[i] : node, area_of(builder, entity),
                   effects);
    }
}
