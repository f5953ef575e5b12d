// The `particles` of a scene, which defines effects, and of an entity, which emits them.
#include <grouser/particles.h>

#include "formats/scene_file/builder.h"

#include <ctype.h>

static const char *const shape_names[] = {"puff", "soft", "lump", NULL};
static const char *const blend_names[] = {"alpha", "add", NULL};

// Values

// A number, or [low, high] in either order.
static bool read_range(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    float ends[2] = {0};
    bool is_list = node->kind == GR_YAML_LIST;
    bool ok = is_list ? gr_read_floats(reader, node, key, ends, 2) : gr_read_float(reader, node, key, ends);
    *(gr_random_range *)field =
        (gr_random_range){gr_min(ends[0], ends[is_list]), gr_max(ends[0], ends[is_list])};
    return ok;
}

static bool read_angles(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_random_range *range = field;
    bool ok = read_range(reader, node, key, range);
    *range = (gr_random_range){range->low * GR_DEGREE, range->high * GR_DEGREE};
    return ok;
}

// One number fills the cone.
static bool read_spread(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_random_range *range = field;
    bool ok = read_angles(reader, node, key, range);
    range->low = node->kind == GR_YAML_LIST ? range->low : 0.0f;
    return ok;
}

static bool is_one_value(const gr_yaml *node, uint32_t channels) {
    const gr_yaml *first = node->kind == GR_YAML_LIST && node->count > 0 ? node->items[0] : NULL;
    return node->kind == GR_YAML_SCALAR || (channels == 3 && first && first->kind == GR_YAML_SCALAR &&
                                            first->text[0] != '#' && !isalpha((unsigned char)first->text[0]));
}

// One value, a list of them evenly over a life, or a map from ages to them. A colour has three curves.
static bool read_curves(gr_reader *reader, const gr_yaml *node, const gr_key *key, gr_life_curve *curves,
                        uint32_t channels) {
    bool constant = is_one_value(node, channels);
    uint32_t count = constant ? 1 : node->count;
    if (count == 0 || count > GR_MAX_CURVE_POINTS) {
        return gr_report_error(reader->diagnostics, node->location, "%s has %u points; give it from 1 to %d",
                               key->name, count, GR_MAX_CURVE_POINTS);
    }
    memset(curves, 0, channels * sizeof *curves);
    for (uint32_t i = 0; i < count; i++) {
        float age = (float)i / (float)GR_MAX(count - 1, 1);
        bool keyed = node->kind == GR_YAML_MAP;
        if (keyed && !gr_read_float(reader, gr_yaml_key(node, i),
                                    &(gr_key){.name = "a share of the life", .max = 1}, &age)) {
            return false;
        }
        if (i > 0 && age <= curves->ages[i - 1]) {
            return gr_report_error(reader->diagnostics, gr_yaml_key(node, i)->location,
                                   "the ages of %s must rise from 0 to 1; put them in order", key->name);
        }
        const gr_yaml *point = constant ? node : keyed ? gr_yaml_value(node, i) : node->items[i];
        gr_vec3 value = {0};
        if (channels == 3 ? !gr_read_color(reader, point, key, &value)
                          : !gr_read_float(reader, point, key, &value.x)) {
            return false;
        }
        for (uint32_t c = 0; c < channels; c++) {
            curves[c].ages[i] = age;
            curves[c].values[i] = gr_component(value, (int)c);
            curves[c].count = i + 1;
        }
    }
    return true;
}

static bool read_curve(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return read_curves(reader, node, key, field, 1);
}

static bool read_colors(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return read_curves(reader, node, key, field, 3);
}

static bool read_direction(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return gr_read_vec3(reader, node, key, field) &&
           (gr_length_squared(*(gr_vec3 *)field) > FLT_MIN ||
            gr_report_error(reader->diagnostics, node->location,
                            "direction is zero; give one such as [0, 1, 0]"));
}

// Layers

static bool read_blend(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    int32_t choice = 0;
    bool ok = gr_read_choice(reader, node, key, &choice);
    *(bool *)field = choice == 1;
    return ok;
}

// With `null`, they fall through the ground.
static bool read_bounce(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_particle_layer *layer = field;
    layer->lands = !gr_yaml_is_null(node);
    return !layer->lands || gr_read_float(reader, node, key, &layer->bounce);
}

static bool read_frames(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_particle_layer *layer = field;
    if (node->kind != GR_YAML_LIST || node->count != 2) {
        return gr_report_error(reader->diagnostics, node->location,
                               "frames must be the texture's columns and rows, such as [4, 4]");
    }
    return gr_read_count(reader, node->items[0], key, &layer->columns) &&
           gr_read_count(reader, node->items[1], key, &layer->rows);
}

#define LAYER_KEY(name, field, ...) GR_KEY(gr_particle_layer, name, field, __VA_ARGS__)
static const gr_key layer_keys[] = {
    GR_WHOLE_KEY("like", gr_read_elsewhere),
    GR_WHOLE_KEY("scale", gr_read_elsewhere),
    LAYER_KEY("rate", rate, gr_read_float, .max = 1e6),
    LAYER_KEY("burst", burst, gr_read_count, .max = GR_MAX_PARTICLES),
    LAYER_KEY("every", every, gr_read_float, .min = 0.01, .max = 1e6),
    LAYER_KEY("delay", delay, gr_read_float, .max = 1e6),
    LAYER_KEY("duration", duration, gr_read_float, .min = 1e-3, .max = 1e6),
    LAYER_KEY("life", life, read_range, .min = 0.01, .max = 600),
    LAYER_KEY("speed", speed, read_range, .min = -1e3, .max = 1e3),
    LAYER_KEY("spin", spin, read_angles, .min = -36000, .max = 36000),
    LAYER_KEY("spread", spread, read_spread, .max = 180),
    LAYER_KEY("direction", direction, read_direction, .min = -1e6, .max = 1e6),
    LAYER_KEY("radius", radius, gr_read_float, .max = 1e3),
    LAYER_KEY("inherit", inherit, gr_read_float, .max = 1),
    LAYER_KEY("gravity", gravity, gr_read_float, .min = -100, .max = 100),
    LAYER_KEY("drag", drag, gr_read_float, .max = 1e3),
    LAYER_KEY("wind", wind, gr_read_float, .max = 1),
    LAYER_KEY("turbulence", turbulence, gr_read_float, .max = 1e3),
    GR_WHOLE_KEY("bounce", read_bounce, .max = 1),
    LAYER_KEY("size", size, read_curve, .max = 1e3),
    LAYER_KEY("variety", variety, gr_read_float, .max = 1),
    LAYER_KEY("color", color, read_colors),
    LAYER_KEY("opacity", opacity, read_curve, .max = 1),
    LAYER_KEY("glow", glow, read_curve, .max = 1e3),
    LAYER_KEY("blend", additive, read_blend, .choices = blend_names),
    LAYER_KEY("stretch", stretch, gr_read_float, .max = 10),
    LAYER_KEY("shape", shape, gr_read_choice, .choices = shape_names),
    LAYER_KEY("texture", texture, gr_read_scene_texture),
    GR_WHOLE_KEY("frames", read_frames, .min = 1, .max = 64),
    LAYER_KEY("frame_rate", frame_rate, gr_read_float, .max = 1e3),
    {0},
};

static const gr_particle_layer plain_layer = {
    .life = {1.0f, 1.0f},
    .speed = {1.0f, 1.0f},
    .direction = {0.0f, 1.0f, 0.0f},
    .wind = 1.0f,
    .size = {1, {0}, {0.5f}},
    .color = {{1, {0}, {1}}, {1, {0}, {1}}, {1, {0}, {1}}},
    .opacity = {2, {0, 1}, {1, 0}},
    .texture = GR_NONE,
    .columns = 1,
    .rows = 1,
};

// False if that makes it absurd.
static bool scale_layer(gr_particle_layer *layer, float scale) {
    layer->speed = (gr_random_range){layer->speed.low * scale, layer->speed.high * scale};
    layer->radius *= scale;
    layer->turbulence *= scale;
    float largest =
        gr_max(gr_max(-layer->speed.low, layer->speed.high), gr_max(layer->radius, layer->turbulence));
    for (uint32_t i = 0; i < layer->size.count; i++) {
        largest = gr_max(largest, layer->size.values[i] *= scale);
    }
    return largest <= 1e6f;
}

static bool check_layer(gr_reader *reader, const gr_yaml *node, const gr_particle_layer *layer) {
    const gr_yaml *every = gr_yaml_find(node, "every");
    const gr_yaml *frames = gr_yaml_find(node, "frames");
    const gr_yaml *wind = gr_yaml_find(node, "wind");
    const gr_yaml *air = wind && layer->wind > 0.0f ? wind : gr_yaml_find(node, "turbulence");
    if (layer->rate == 0.0f && layer->burst == 0) {
        return gr_report_error(reader->diagnostics, node->location,
                               "these particles are never born; give them a 'rate' or a 'burst'");
    }
    if (every && layer->burst == 0) {
        return gr_report_error(reader->diagnostics, every->location, "every repeats a burst; add 'burst'");
    }
    if (frames && layer->texture == GR_NONE && !gr_yaml_find(node, "texture") &&
        !gr_yaml_find(node, "like")) {
        return gr_report_error(reader->diagnostics, frames->location,
                               "frames divide a texture; add 'texture'");
    }
    if (air && layer->drag == 0.0f && !gr_yaml_find(node, "like")) {
        gr_report_warning(reader->diagnostics, air->location,
                          "the air moves only particles that have drag; add 'drag', such as 1");
    }
    return true;
}

// One that is given only a rate or only a burst does not keep the other.
static bool read_layer(gr_reader *reader, const gr_yaml *node, gr_particle_layer *layer) {
    if (gr_yaml_find(node, "rate") || gr_yaml_find(node, "burst")) {
        layer->rate = 0.0f;
        layer->burst = 0;
    }
    const gr_yaml *given = gr_yaml_find(node, "scale");
    float scale = 1.0f;
    if (!gr_read_keys(reader, node, layer_keys, "a layer of particles", layer) ||
        (given &&
         !gr_read_float(reader, given, &(gr_key){.name = "scale", .min = 1e-3, .max = 1e3}, &scale))) {
        return false;
    }
    return scale_layer(layer, scale) ? check_layer(reader, node, layer)
                                     : gr_report_error(reader->diagnostics, node->location,
                                                       "scale makes these particles too large; lower it");
}

// Effects

static gr_name_map *effect_names(gr_reader *reader) {
    gr_scene_builder *builder = reader->context;
    if (!builder->particle_names.arena) {
        builder->particle_names.arena = reader->arena;
        uint32_t count;
        const gr_particle_effect *effects = gr_built_in_particle_effects(&count);
        for (uint32_t i = 0; i < count; i++) {
            gr_name_map_add(&builder->particle_names, effects[i].name, 0);
        }
    }
    return &builder->particle_names;
}

// Of those that are built in, or have been read so far.
static const gr_particle_effect *find_effect(gr_reader *reader, const gr_yaml *name) {
    const gr_scene_builder *builder = reader->context;
    return gr_look_up(reader, effect_names(reader), name, "particle effect") == GR_NONE
               ? NULL
               : gr_find_particle_effect(&builder->draft->scene, name->text);
}

typedef GR_ARRAY(gr_particle_layer) layer_list;

// A name, or a map with `like`, stands for all the layers of that effect.
static bool add_layers(gr_reader *reader, const gr_yaml *all, const gr_yaml *node, layer_list *layers) {
    static const gr_particle_effect plain = {"", &plain_layer, 1};
    bool is_name = node->kind == GR_YAML_SCALAR && !gr_yaml_is_null(node);
    const gr_yaml *like = is_name ? node : gr_yaml_find(node, "like");
    const gr_scene_builder *builder = reader->context;
    if (like && like->kind == GR_YAML_SCALAR && gr_yaml_find(all, like->text) &&
        !gr_find_particle_effect(&builder->draft->scene, like->text)) {
        return gr_report_error(reader->diagnostics, like->location,
                               "an effect can be like only one that is above it; move '%s' up", like->text);
    }
    const gr_particle_effect *base = like ? find_effect(reader, like) : &plain;
    for (uint32_t i = 0; base && i < base->layer_count; i++) {
        gr_particle_layer layer = base->layers[i];
        if (!is_name && !read_layer(reader, node, &layer)) {
            return false;
        }
        if (layers->count == GR_MAX_PARTICLE_LAYERS) {
            return gr_report_error(reader->diagnostics, node->location,
                                   "layers are past the limit of %d in an effect; split it",
                                   GR_MAX_PARTICLE_LAYERS);
        }
        gr_push(reader->arena, layers, layer);
    }
    return base != NULL;
}

static bool read_effect(gr_reader *reader, const gr_yaml *all, uint32_t index, gr_particle_effect *effect) {
    const gr_yaml *name = gr_yaml_key(all, index);
    const gr_yaml *node = gr_yaml_value(all, index);
    bool is_list = node->kind == GR_YAML_LIST;
    bool ok = gr_read_text(reader, name, &(gr_key){.name = "a name"}, (void *)&effect->name);
    if (strcmp(name->text, GR_TRACK_PARTICLES) == 0) {
        ok = gr_report_error(reader->diagnostics, name->location,
                             "'tracks' stands for dust, mud and spray together; choose another name");
    }
    if (is_list && node->count == 0) {
        ok = gr_report_error(reader->diagnostics, node->location, "'%s' has no layers; give it one",
                             name->text);
    }
    layer_list layers = {0};
    for (uint32_t i = 0; ok && i < (is_list ? node->count : 1); i++) {
        ok = add_layers(reader, all, is_list ? node->items[i] : node, &layers);
    }
    // One that was refused still has a name, so that its uses are not reported too.
    *effect = (gr_particle_effect){name->text, ok ? layers.items : &plain_layer, ok ? layers.count : 1};
    return ok;
}

bool gr_read_particle_effects(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (gr_yaml_is_null(node) || !gr_expect_kind(reader, node, GR_YAML_MAP, key->name)) {
        return gr_yaml_is_null(node);
    }
    if (node->count > GR_MAX_PARTICLE_EFFECTS) {
        return gr_report_error(reader->diagnostics, node->location,
                               "particle effects are past the limit of %d in a scene; remove some",
                               GR_MAX_PARTICLE_EFFECTS);
    }
    gr_scene_effects *effects = gr_effects_of_scene(reader, field);
    effects->particle_effects = gr_new(reader->arena, gr_particle_effect, node->count);
    bool ok = true;
    for (uint32_t i = 0; i < node->count; i++) {
        ok &= read_effect(reader, node, i, &effects->particle_effects[i]);
        gr_name_map_add(effect_names(reader), effects->particle_effects[i].name, 0);
        effects->particle_effect_count++;
    }
    return ok;
}

// Emitters

bool gr_read_particles_name(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return gr_read_text(reader, node, key, field) &&
           (strcmp(node->text, GR_TRACK_PARTICLES) == 0 || find_effect(reader, node));
}

static const gr_key emitter_keys[] = {
    GR_KEY(gr_emitter, "effect", effect, gr_read_particles_name, .required = true),
    GR_KEY(gr_emitter, "node", node, gr_read_text),
    GR_KEY(gr_emitter, "at", at, gr_read_vec3, .min = -1e6, .max = 1e6),
    GR_KEY(gr_emitter, "direction", direction, read_direction, .min = -1e6, .max = 1e6),
    GR_KEY(gr_emitter, "tracks", tracks, gr_read_choice, .choices = gr_surface_names),
    {0},
};

static bool read_emitter(gr_reader *reader, const gr_yaml *node, gr_emitter *emitter) {
    *emitter = (gr_emitter){.effect = "", .node = "", .tracks = GR_NONE};
    if (node->kind != GR_YAML_MAP) {
        return gr_read_particles_name(reader, node, &(gr_key){.name = "particles"}, (void *)&emitter->effect);
    }
    bool ok = gr_read_keys(reader, node, emitter_keys, "an emitter", emitter);
    const gr_yaml *place = gr_yaml_find(node, "node") ? gr_yaml_find(node, "node") : gr_yaml_find(node, "at");
    if (place && (emitter->tracks != GR_NONE || strcmp(emitter->effect, GR_TRACK_PARTICLES) == 0)) {
        return gr_report_error(reader->diagnostics, place->location,
                               "tracks emit where they meet the ground; remove this");
    }
    return ok;
}

bool gr_read_emitters(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    (void)key;
    bool is_list = node->kind == GR_YAML_LIST;
    uint32_t count = is_list ? node->count : !gr_yaml_is_null(node);
    if (count > GR_MAX_EMITTERS) {
        return gr_report_error(reader->diagnostics, node->location,
                               "emitters are past the limit of %d on an entity; move some to a child",
                               GR_MAX_EMITTERS);
    }
    if (count == 0) {
        return true;
    }
    gr_entity_effects *effects = gr_effects_of_entity(reader, field);
    effects->emitters = gr_new(reader->arena, gr_emitter, count);
    effects->emitter_count = count;
    bool ok = true;
    for (uint32_t i = 0; i < count; i++) {
        ok &= read_emitter(reader, is_list ? node->items[i] : node, &effects->emitters[i]);
    }
    return ok;
}

void gr_note_emitter_needs(gr_reader *reader, const gr_yaml *node, const gr_scene_entity *entity) {
    const gr_yaml *given = gr_yaml_find(node, "particles");
    bool is_list = given && given->kind == GR_YAML_LIST;
    for (uint32_t i = 0; given && i < (is_list ? given->count : 1); i++) {
        const gr_yaml *item = is_list ? given->items[i] : given;
        gr_need_node(reader, entity, gr_yaml_find(item, "node"));
        if (gr_yaml_is(item, GR_TRACK_PARTICLES) || gr_yaml_find(item, "tracks")) {
            gr_need_vehicle(reader, entity, item);
        }
    }
}
