// Reads a model file, or one of a scene's models.
#include "formats/model_file/model_file.h"

#include "base/text.h"
#include "check/catalog.h"
#include "compile/path.h"
#include "compile/warnings.h"
#include "formats/image/image.h"
#include "formats/yaml/trail.h"
#include "geometry/collider.h"

enum { DEFAULT_TEXTURE_SIZE = 2048, MAX_EXTENDED_FILES = 256 };

static const char *const axis_names[] = {"", "x", "y", "z", "-x", "-y", "-z", NULL};
static const char *const collider_names[] = {"auto",  "box",       "sphere", "capsule", "hull",
                                             "parts", "decompose", "mesh",   "none",    NULL};
static const char *const alpha_names[] = {"opaque", "mask", "blend", NULL};
static const char *const wrap_names[] = {"repeat", "clamp", "mirror", NULL};
static const char *const filter_names[] = {"linear", "nearest", NULL};

bool gr_is_yaml_path(const char *path) {
    return gr_path_has_extension(path, ".yaml") || gr_path_has_extension(path, ".yml");
}

bool gr_is_pack_path(const char *path) { return gr_path_has_extension(path, ".gpack"); }

gr_model_settings gr_default_model_settings(gr_arena *arena, const char *source) {
    return (gr_model_settings){
        .name = gr_path_stem(arena, source),
        .location = gr_in_file(source),
        .source = source,
        .scale = 1.0f,
        .max_hulls = GR_DEFAULT_MOST_HULLS,
        .textures = {.max_size = DEFAULT_TEXTURE_SIZE, .quality = GR_NONE, .compress = true},
        .fingerprint = "",
    };
}

// A colour with or without its alpha.
static bool read_base_color(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    float channels[4] = {0.0f, 0.0f, 0.0f, 1.0f};
    gr_vec3 color = {0};
    if (node->kind == GR_YAML_LIST && node->count == 4) {
        return gr_read_floats(reader, node, key, channels, 4) && memcpy(field, channels, sizeof channels);
    }
    bool ok = gr_read_color(reader, node, key, &color);
    *(gr_vec4 *)field = (gr_vec4){color.x, color.y, color.z, 1.0f};
    return ok;
}

// In quotes, as JSON has it, "none" is a path only if there is such a file.
static bool read_texture_path(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    const char **path = field;
    bool ok = gr_read_path(reader, node, key, field);
    if (ok && gr_yaml_is(node, "none") && (node->plain || gr_seek_file(reader->files, *path).count == 0)) {
        *path = "";
    }
    return ok;
}

static const gr_material_override keep_material = {
    .base_color = {-1, -1, -1, -1},
    .emission = {-1, -1, -1},
    .metallic = -1,
    .roughness = -1,
    .alpha_cutoff = -1,
    .alpha_mode = GR_NONE,
    .double_sided = GR_NONE,
    .wrap = GR_NONE,
    .nearest = GR_NONE,
};

#define MATERIAL_KEY(...) GR_KEY(gr_material_override, __VA_ARGS__)
static const gr_key material_keys[] = {
    MATERIAL_KEY("", location, gr_read_location),
    MATERIAL_KEY("base_color", base_color, read_base_color, .max = 1),
    MATERIAL_KEY("emission", emission, gr_read_color, .max = 1000),
    MATERIAL_KEY("metallic", metallic, gr_read_float, .max = 1),
    MATERIAL_KEY("roughness", roughness, gr_read_float, .max = 1),
    MATERIAL_KEY("alpha", alpha_mode, gr_read_choice, .choices = alpha_names),
    MATERIAL_KEY("alpha_cutoff", alpha_cutoff, gr_read_float, .max = 1),
    MATERIAL_KEY("double_sided", double_sided, gr_read_flag),
    MATERIAL_KEY("wrap", wrap, gr_read_choice, .choices = wrap_names),
    MATERIAL_KEY("filter", nearest, gr_read_choice, .choices = filter_names),
    MATERIAL_KEY("base_color_texture", textures[GR_SLOT_BASE_COLOR], read_texture_path),
    MATERIAL_KEY("normal_texture", textures[GR_SLOT_NORMAL], read_texture_path),
    MATERIAL_KEY("metal_roughness_texture", textures[GR_SLOT_METAL_ROUGHNESS], read_texture_path),
    MATERIAL_KEY("occlusion_texture", textures[GR_SLOT_OCCLUSION], read_texture_path),
    MATERIAL_KEY("emission_texture", textures[GR_SLOT_EMISSION], read_texture_path),
    MATERIAL_KEY("uv_set", uv_set, gr_read_text),
    MATERIAL_KEY("base_color_uv_set", uv_sets[GR_SLOT_BASE_COLOR], gr_read_text),
    MATERIAL_KEY("normal_uv_set", uv_sets[GR_SLOT_NORMAL], gr_read_text),
    MATERIAL_KEY("metal_roughness_uv_set", uv_sets[GR_SLOT_METAL_ROUGHNESS], gr_read_text),
    MATERIAL_KEY("occlusion_uv_set", uv_sets[GR_SLOT_OCCLUSION], gr_read_text),
    MATERIAL_KEY("emission_uv_set", uv_sets[GR_SLOT_EMISSION], gr_read_text),
    {0},
};

static const gr_key texture_keys[] = {
    GR_KEY(gr_texture_settings, "max_size", max_size, gr_read_count, .min = 4, .max = GR_MAX_IMAGE_SIDE),
    GR_KEY(gr_texture_settings, "quality", quality, gr_read_count, .max = GR_BEST_QUALITY),
    GR_KEY(gr_texture_settings, "compress", compress, gr_read_bool),
    GR_KEY(gr_texture_settings, "search", search, gr_read_paths),
    {0},
};

static const gr_key lod_keys[] = {
    GR_KEY(gr_lod_settings, "", location, gr_read_location),
    GR_KEY(gr_lod_settings, "distance", distance, gr_read_float, .above = true),
    GR_KEY(gr_lod_settings, "source", source, gr_read_path),
    GR_KEY(gr_lod_settings, "ratio", ratio, gr_read_float, .above = true, .max = 1),
    {0},
};

static bool read_lods(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *target) {
    gr_model_settings *settings = target;
    settings->generate_lods = gr_yaml_is(node, "auto");
    if (gr_yaml_is(node, "none")) {
        return true;
    }
    if (node->kind == GR_YAML_SCALAR && !settings->generate_lods && !gr_yaml_is_null(node)) {
        return gr_report_error(reader->diagnostics, node->location,
                               "lods must be auto, none or a list of levels, not '%s'", node->text);
    }
    return settings->generate_lods || gr_read_list(reader, node, key, &settings->lods);
}

static bool read_new_vec3(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_vec3 **vector = field;
    *vector = gr_new(reader->arena, gr_vec3, 1);
    return gr_read_vec3(reader, node, key, *vector);
}

static const gr_key node_keys[] = {
    GR_KEY(gr_node_settings, "", location, gr_read_location),
    GR_KEY(gr_node_settings, "parent", parent, gr_read_text),
    GR_KEY(gr_node_settings, "position", position, read_new_vec3, .min = -1e6, .max = 1e6),
    GR_KEY(gr_node_settings, "rotation", rotation, read_new_vec3, .min = -360, .max = 360),
    {0},
};

bool gr_read_axis(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    static const gr_vec3 axes[] = {{0, 0, 0},  {1, 0, 0},  {0, 1, 0}, {0, 0, 1},
                                   {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    gr_vec3 *axis = field;
    if (node->kind == GR_YAML_SCALAR) {
        gr_axis named = GR_AXIS_Y;
        bool ok = gr_read_choice(reader, node, &(gr_key){.name = key->name, .choices = axis_names}, &named);
        *axis = axes[named];
        return ok;
    }
    if (!gr_read_vec3(reader, node, key, axis)) {
        return false;
    }
    *axis = gr_normalize(*axis);
    return gr_length_squared(*axis) > 0.0f || gr_report_error(reader->diagnostics, node->location,
                                                              "an axis cannot be zero; give it a direction");
}

static const gr_joint_settings free_joint = {.axis = {0, 1, 0}, .min = -GR_PI, .max = GR_PI};

static bool read_joint_selection(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *target) {
    gr_joint_settings *joint = target;
    joint->selects_found = gr_yaml_is(node, "auto");
    return gr_read_selection(reader, node, key, &joint->select);
}

static const gr_key joint_keys[] = {
    GR_KEY(gr_joint_settings, "", location, gr_read_location),
    GR_KEY(gr_joint_settings, "node", node, gr_read_text),
    GR_WHOLE_KEY("select", read_joint_selection),
    GR_KEY(gr_joint_settings, "pivot", pivot, read_new_vec3, .min = -1e6, .max = 1e6),
    GR_KEY(gr_joint_settings, "axis", axis, gr_read_axis),
    GR_KEY(gr_joint_settings, "min", min, gr_read_degrees, .min = -360, .max = 360),
    GR_KEY(gr_joint_settings, "max", max, gr_read_degrees, .min = -360, .max = 360),
    GR_KEY(gr_joint_settings, "speed", speed, gr_read_degrees, .max = 1e5),
    {0},
};

static bool is_none(const gr_yaml *map, const char *key) {
    const gr_yaml *value = gr_yaml_find(map, key);
    return value && gr_yaml_is(value, "none");
}

static bool read_joints(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *target) {
    gr_model_settings *settings = target;
    settings->no_turret = gr_yaml_is(node, "none") || is_none(node, "turret");
    settings->no_gun = gr_yaml_is(node, "none") || is_none(node, "gun");
    if (gr_yaml_is(node, "none") || gr_yaml_is(node, "auto")) {
        return true;
    }
    node = settings->no_turret ? gr_yaml_without(reader->arena, node, "turret") : node;
    node = settings->no_gun ? gr_yaml_without(reader->arena, node, "gun") : node;
    bool ok = gr_read_named(reader, node, key, &settings->joints);
    for (uint32_t i = 0; i < settings->joints.count; i++) {
        gr_joint_settings *joint = &settings->joints.items[i];
        const gr_yaml *own = gr_yaml_value(node, i);
        joint->has_axis = gr_yaml_find(own, "axis") != NULL;
        joint->has_min = gr_yaml_find(own, "min") != NULL;
        joint->has_max = gr_yaml_find(own, "max") != NULL;
        if (joint->node && joint->select.count > 0) {
            ok = gr_report_error(reader->diagnostics, joint->location,
                                 "joint '%s' has both node and select; list the node in the selection",
                                 joint->name);
        }
        joint->node = joint->node ? joint->node : joint->name;
        if (joint->min > joint->max) {
            ok = gr_report_error(reader->diagnostics, joint->location,
                                 "joint '%s' has its min above its max; swap them", joint->name);
        }
    }
    return ok;
}

// Each check of a model is a key. The limits that were given are kept in the catalog's order.
static bool read_limits(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *target) {
    gr_model_settings *settings = target;
    gr_key keys[GR_FIRST_SCENE_CHECK + 1] = {0};
    float values[GR_FIRST_SCENE_CHECK];
    for (size_t i = 0; i < GR_COUNT(values); i++) {
        keys[i] = (gr_key){.name = gr_check_kinds[i].name,
                           .offset = i * sizeof(float),
                           .read = gr_read_float,
                           .max = GR_LARGEST_NUMBER};
        values[i] = -1.0f;
    }
    bool ok = gr_read_keys(reader, node, keys, key->name, values);
    for (size_t i = 0; i < GR_COUNT(values); i++) {
        if (values[i] >= 0.0f) {
            gr_push(reader->arena, &settings->limits, (gr_named_number){keys[i].name, values[i]});
        }
    }
    return ok;
}

// One name, or a list of them.
static bool read_accepted(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    bool ok = true;
    for (uint32_t i = 0; i < (node->kind == GR_YAML_LIST ? node->count : 1); i++) {
        int32_t warning = 0;
        ok &= gr_read_choice(reader, node->kind == GR_YAML_LIST ? node->items[i] : node, key, &warning);
        *(uint32_t *)field |= 1u << warning;
    }
    return ok;
}

static bool read_billboard(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    bool none = gr_yaml_is(node, "none") || gr_yaml_is(node, "false");
    *(float *)field = none ? -1.0f : 0.0f;
    return none || gr_yaml_is(node, "auto") || gr_yaml_is(node, "true") ||
           gr_read_float(reader, node, key, field);
}

static const gr_key plant_keys[] = {
    GR_KEY(gr_plant_settings, "flex", flex, gr_read_float, .max = 100),
    GR_KEY(gr_plant_settings, "billboard", billboard, read_billboard, .above = true, .max = 1e6),
    {0},
};

// True, false or a map.
static bool read_plant(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_plant_settings plant = {.location = node->location, .flex = 1.0f};
    bool wanted = true;
    bool ok = node->kind == GR_YAML_MAP ? gr_read_keys(reader, node, key->keys, "a plant", &plant)
                                        : gr_read_bool(reader, node, key, &wanted);
    *(gr_plant_settings **)field = wanted ? gr_copy(reader->arena, gr_plant_settings, &plant, 1) : NULL;
    return ok;
}

#define MODEL_KEY(...) GR_KEY(gr_model_settings, __VA_ARGS__)
static const gr_key model_keys[] = {
    MODEL_KEY("source", source, gr_read_path, .required = true),
    GR_WHOLE_KEY("extends", gr_read_elsewhere),
    MODEL_KEY("up", up, gr_read_choice, .choices = axis_names),
    MODEL_KEY("scale", scale, gr_read_float, .min = 1e-6, .max = 1e6),
    MODEL_KEY("omit", omit, gr_read_selection),
    MODEL_KEY("align", align, gr_read_bool),
    MODEL_KEY("vehicle", vehicle, gr_read_vehicle, .keys = gr_vehicle_keys),
    MODEL_KEY("plant", plant, read_plant, .keys = plant_keys),
    MODEL_KEY("collider", collider, gr_read_choice, .choices = collider_names),
    MODEL_KEY("hull_vertices", hull_vertices, gr_read_count, .min = GR_MIN_HULL_BUDGET,
              .max = GR_MAX_HULL_VERTICES),
    MODEL_KEY("max_hulls", max_hulls, gr_read_count, .min = 1, .max = GR_MAX_DECOMPOSED_HULLS),
    MODEL_KEY("hull_tolerance", hull_tolerance, gr_read_float, .above = true, .max = 1e6),
    MODEL_KEY("armour", armour, gr_read_path),
    MODEL_KEY("density", density, gr_read_float, .above = true, .max = 1e6),
    MODEL_KEY("mass", mass, gr_read_float, .min = 1e-6),
    MODEL_KEY("center_of_mass", center_of_mass, read_new_vec3, .min = -1e6, .max = 1e6),
    MODEL_KEY("precision", precision, gr_read_float, .above = true, .max = 1000),
    MODEL_KEY("textures", textures, gr_read_struct, .keys = texture_keys),
    MODEL_KEY("materials", materials, gr_read_named, .keys = material_keys, .item_size = sizeof keep_material,
              .defaults = &keep_material),
    GR_WHOLE_KEY("lods", read_lods, .keys = lod_keys, .item_size = sizeof(gr_lod_settings)),
    MODEL_KEY("nodes", nodes, gr_read_named, .keys = node_keys, .item_size = sizeof(gr_node_settings)),
    GR_WHOLE_KEY("joints", read_joints, .keys = joint_keys, .item_size = sizeof free_joint,
                 .defaults = &free_joint),
    GR_WHOLE_KEY("limits", read_limits),
    MODEL_KEY("accept", accepted, read_accepted, .choices = gr_warning_names),
    {0},
};

bool gr_is_model_file(const gr_yaml *root) {
    bool has_model_key = false;
    for (const gr_key *key = model_keys; key->name; key++) {
        has_model_key |= gr_yaml_find(root, key->name) != NULL;
    }
    return has_model_key && !gr_yaml_find(root, "entities") && !gr_yaml_find(root, "models") &&
           !gr_yaml_find(root, "scenes") && !gr_yaml_find(root, "layout");
}

// `vehicle: auto` asks for a rig. It does not undo what an extended file says about that rig.
static const gr_yaml *extend(gr_arena *arena, const gr_yaml *base, const gr_yaml *over) {
    const gr_yaml *hints = gr_yaml_find(base, "vehicle");
    const gr_yaml *request = gr_yaml_find(over, "vehicle");
    if (hints && hints->kind == GR_YAML_MAP && request &&
        (gr_yaml_is(request, "auto") || gr_yaml_is(request, "true"))) {
        over = gr_yaml_without(arena, over, "vehicle");
    }
    return gr_yaml_overlay(arena, base, over);
}

static const gr_yaml *merge_files(gr_reader *reader, const gr_yaml *node, const gr_trail *trail,
                                  uint32_t *files);

static const gr_yaml *load_base(gr_reader *reader, const gr_yaml *name, const gr_trail *trail,
                                uint32_t *files) {
    const char *path = NULL;
    if (!gr_read_path(reader, name, &(gr_key){.name = "extends"}, &path)) {
        return NULL;
    }
    if (++*files > MAX_EXTENDED_FILES) {
        gr_report_error(reader->diagnostics, name->location,
                        "this model extends past the limit of %d files; merge some", MAX_EXTENDED_FILES);
        return NULL;
    }
    gr_trail step = gr_trail_to_file(reader, trail, path);
    const gr_yaml *root = gr_trail_is_sound(reader, &step, name->location, "extends")
                              ? gr_load_yaml(reader, path, name->location)
                              : NULL;
    if (gr_yaml_find(root, "entities")) {
        gr_report_error(reader->diagnostics, name->location,
                        "%s is a scene, not a model file; take it in with include", path);
        return NULL;
    }
    return root ? merge_files(reader, root, &step, files) : NULL;
}

// One map of all the settings: extended files first, then a source that is a model file, then the node's own.
static const gr_yaml *merge_files(gr_reader *reader, const gr_yaml *node, const gr_trail *trail,
                                  uint32_t *files) {
    if (!gr_expect_kind(reader, node, GR_YAML_MAP, "a model")) {
        return NULL;
    }
    GR_ARRAY(const gr_yaml *) names = {0};
    const gr_yaml *extends = gr_yaml_find(node, "extends");
    for (uint32_t i = 0; extends && i < (extends->kind == GR_YAML_LIST ? extends->count : 1); i++) {
        gr_push(reader->arena, &names, extends->kind == GR_YAML_LIST ? extends->items[i] : extends);
    }
    const gr_yaml *source = gr_yaml_find(node, "source");
    if (source && source->kind == GR_YAML_SCALAR && gr_is_yaml_path(source->text)) {
        gr_push(reader->arena, &names, source);
        node = gr_yaml_without(reader->arena, node, "source");
    }
    const gr_yaml *merged = NULL;
    for (uint32_t i = 0; i < names.count; i++) {
        const gr_yaml *base = load_base(reader, names.items[i], trail, files);
        if (!base) {
            return NULL;
        }
        merged = extend(reader->arena, merged, base);
    }
    return extend(reader->arena, merged, gr_yaml_without(reader->arena, node, "extends"));
}

// Any text may be a path, so each comes with the folder that it would be relative to.
static void add_fingerprint(gr_text *text, const gr_yaml *node) {
    if (node->kind == GR_YAML_SCALAR) {
        const char *file = node->location.file;
        gr_text_format(text, "%.*s%c%zu:%s", (int)(gr_path_name(file) - file), file, node->plain ? ' ' : '"',
                       strlen(node->text), node->text);
        return;
    }
    gr_text_format(text, "%c%u", node->kind == GR_YAML_MAP ? '{' : '[', node->count);
    for (uint32_t i = 0; i < (node->kind == GR_YAML_MAP ? 2 : 1) * node->count; i++) {
        add_fingerprint(text, node->items[i]);
    }
}

static void add_mentions(gr_name_map *mentioned, const gr_yaml *node) {
    if (node->kind == GR_YAML_SCALAR) {
        gr_name_map_add(mentioned, node->text, 0);
        return;
    }
    for (uint32_t i = 0; i < (node->kind == GR_YAML_MAP ? 2 : 1) * node->count; i++) {
        add_mentions(mentioned, node->items[i]);
    }
}

static bool refuse_settings_of_pack(gr_reader *reader, const gr_yaml *merged,
                                    const gr_model_settings *settings) {
    bool ok = true;
    for (uint32_t i = 0; gr_is_pack_path(settings->source) && i < merged->count; i++) {
        const gr_yaml *key = gr_yaml_key(merged, i);
        if (!gr_yaml_is(key, "source") && !gr_yaml_is(key, "vehicle")) {
            ok = gr_report_error(
                reader->diagnostics, key->location,
                "%s cannot change %s, which is compiled already; set it where that pack is built", key->text,
                settings->source);
        } else if (gr_yaml_value(merged, i)->kind == GR_YAML_MAP) {
            ok = gr_report_error(reader->diagnostics, key->location,
                                 "%s is rigged already; set this where that pack is built", settings->source);
        }
    }
    return ok;
}

const gr_yaml *gr_model_as_map(gr_arena *arena, const gr_yaml *node) {
    if (node->kind != GR_YAML_SCALAR) {
        return node;
    }
    return gr_yaml_with(arena, gr_yaml_collection(arena, node->location, GR_YAML_MAP, NULL, 0), "source",
                        node);
}

bool gr_read_model_settings(gr_reader *reader, const gr_yaml *node, const char *name,
                            gr_model_settings *settings) {
    *settings = gr_default_model_settings(reader->arena, "");
    settings->name = name;
    gr_trail start = gr_trail_to_file(reader, NULL, node->location.file);
    uint32_t files = 0;
    const gr_yaml *merged = merge_files(reader, gr_model_as_map(reader->arena, node), &start, &files);
    const char *what = gr_arena_format(reader->arena, "model '%s'", name);
    if (!merged || !gr_read_keys(reader, merged, model_keys, what, settings) ||
        !refuse_settings_of_pack(reader, merged, settings)) {
        return false;
    }
    if (settings->align && !gr_yaml_find(merged, "vehicle")) {
        gr_report_warning(reader->diagnostics, gr_yaml_find(merged, "align")->location,
                          "align turns only a vehicle; add `vehicle: auto`, or remove it");
    }
    settings->generate_lods |= settings->vehicle && !gr_yaml_find(merged, "lods");
    settings->mentioned.arena = reader->arena;
    add_mentions(&settings->mentioned, merged);
    gr_text fingerprint = {.arena = reader->arena};
    add_fingerprint(&fingerprint, merged);
    settings->fingerprint = fingerprint.data;
    settings->location = gr_yaml_find(merged, "source")->location;
    return true;
}
