// A material is an instance of an effect, whose common profile has one of four shaders. A texture goes
//
//   <texture> -> <sampler2D> -> <surface> (in 1.4) -> <image>
//
// though some exporters name the image at once.
#include "formats/collada/collada.h"

#include "compile/path.h"

#include <ctype.h>
#include <stdlib.h>

static const float DEFAULT_GREY = 0.6f;

typedef struct effect_reader {
    const gr_collada *collada;
    const xmlNode *binding;
    const xmlNode *instance, *effect, *profile, *technique, *shader;
} effect_reader;

// The material's own setting comes first, and then the nearest declaration.
static const xmlNode *find_param(const effect_reader *self, const char *name) {
    const xmlNode *scopes[] = {self->instance, self->technique, self->profile, self->effect};
    for (size_t i = 0; i < GR_COUNT(scopes) && *name; i++) {
        for (const xmlNode *param = gr_xml_child(scopes[i], i ? "newparam" : "setparam"); param;
             param = gr_xml_sibling(param)) {
            if (!strcmp(gr_xml_attribute(param, i ? "sid" : "ref"), name)) {
                return param;
            }
        }
    }
    return NULL;
}

// The colour or the number of one of the shader's inputs. A number fills the first three.
static gr_vec4 read_value(const effect_reader *self, const char *input, float fallback) {
    static const char *const kinds[] = {"color", "float", "float3", "float4"};
    const xmlNode *holder = gr_xml_child(self->shader, input);
    const xmlNode *param = find_param(self, gr_xml_attribute(gr_xml_child(holder, "param"), "ref"));
    double numbers[4] = {(double)fallback, 0.0, 0.0, 1.0};
    uint32_t count = 0;
    for (size_t i = 0; i < GR_COUNT(kinds) && !count; i++) {
        count = gr_xml_doubles(self->collada, gr_xml_child(param ? param : holder, kinds[i]), numbers, 4);
    }
    return (gr_vec4){(float)numbers[0], (float)numbers[count >= 3 ? 1 : 0],
                     (float)numbers[count >= 3 ? 2 : 0], (float)numbers[3]};
}

static gr_vec3 read_color(const effect_reader *self, const char *input, float fallback) {
    gr_vec4 value = read_value(self, input, fallback);
    return gr_v3(value.x, value.y, value.z);
}

static gr_bytes decode_hex(const gr_collada *collada, const xmlNode *element) {
    const char *text = gr_xml_text(collada, element);
    gr_bytes bytes = {gr_new(collada->reader->arena, uint8_t, strlen(text) / 2), 0};
    for (; text[0] && text[1]; text += isxdigit((unsigned char)*text) ? 2 : 1) {
        if (isxdigit((unsigned char)*text)) {
            bytes.data[bytes.size++] = (uint8_t)strtoul((const char[]){text[0], text[1], 0}, NULL, 16);
        }
    }
    return bytes;
}

// `name` stands in for the path of an image that is not declared, so that it is reported as missing.
static gr_source_map read_image(const gr_collada *collada, xmlNode *image, const char *name) {
    gr_arena *arena = collada->reader->arena;
    const xmlNode *from = gr_xml_child(image, "init_from");
    const xmlNode *hex = from ? gr_xml_child(from, "hex") : gr_xml_child(image, "data");
    const char *path = gr_xml_text(collada, gr_xml_child(from, "ref") ? gr_xml_child(from, "ref") : from);
    gr_source_map map = gr_plain_map(collada->reader, hex || !image ? name : path);
    if (image && map.image.path && !image->_private) {
        gr_bytes bytes = hex ? decode_hex(collada, hex) : (gr_bytes){0};
        if (!hex && collada->archive) {
            bytes = gr_read_archived(collada->archive,
                                     gr_path_join(arena, collada->folder, gr_path_from_uri(arena, path)));
        }
        image->_private = gr_copy(arena, gr_bytes, &bytes, 1);
    }
    const gr_bytes *embedded = image ? image->_private : NULL;
    map.image.data = embedded ? embedded->data : NULL;
    map.image.size = embedded ? embedded->size : 0;
    map.image.path =
        map.image.data && map.image.path ? gr_path_from_uri(arena, map.image.path) : map.image.path;
    return map;
}

// Maya and 3ds Max write these into a texture's <extra>.
static float read_extra(const gr_collada *collada, const xmlNode *texture, const char *name, float fallback) {
    const char *text = gr_xml_text(collada, gr_xml_descendant(texture, name));
    double value = (*text | ' ') == 't';
    bool given = (*text | ' ') == 't' || (*text | ' ') == 'f' || gr_parse_decimal(text, true, &value);
    return given ? (float)value : fallback;
}

static uint8_t read_wrap(const gr_collada *collada, const xmlNode *stated, bool wraps, bool mirrors) {
    const char *mode = gr_xml_text(collada, stated);
    return !strcmp(mode, "CLAMP") || !strcmp(mode, "BORDER") || !wraps ? GR_WRAP_CLAMP
           : !strncmp(mode, "MIRROR", strlen("MIRROR")) || mirrors     ? GR_WRAP_MIRROR
                                                                       : GR_WRAP_REPEAT;
}

// The instance binds the effect's name for its UVs to a set's number. Where it does not, names end in one.
static const char *read_set_name(const effect_reader *self, const char *texcoord) {
    unsigned long number = strtoul(texcoord + strcspn(texcoord, "0123456789"), NULL, 10);
    for (const xmlNode *input = gr_xml_child(self->binding, "bind_vertex_input"); input;
         input = gr_xml_sibling(input)) {
        number = strcmp(gr_xml_attribute(input, "semantic"), texcoord) ? number
                                                                       : gr_xml_count(input, "input_set", 0);
    }
    return gr_collada_set_name(self->collada->reader->arena, (uint32_t)number);
}

static gr_source_map read_map(const effect_reader *self, const xmlNode *input) {
    const gr_collada *collada = self->collada;
    const xmlNode *texture = gr_xml_child(input, "texture");
    const char *name = gr_xml_attribute(texture, "texture");
    const xmlNode *sampler = gr_xml_child(find_param(self, name), "sampler2D");
    if (sampler) {
        const xmlNode *surface = find_param(self, gr_xml_text(collada, gr_xml_child(sampler, "source")));
        name = surface ? gr_xml_text(collada, gr_xml_descendant(surface, "init_from"))
                       : gr_xml_attribute(gr_xml_child(sampler, "instance_image"), "url");
    }
    gr_source_map map = read_image(collada, gr_find_element(collada, "image", name), name + (*name == '#'));
    gr_scale_and_shift_map(
        &map, gr_v2(read_extra(collada, texture, "repeatU", 1), read_extra(collada, texture, "repeatV", 1)),
        gr_v2(read_extra(collada, texture, "offsetU", 0), read_extra(collada, texture, "offsetV", 0)));
    map.mapping.set_name = read_set_name(self, gr_xml_attribute(texture, "texcoord"));
    map.sampler = (gr_sampler){
        read_wrap(collada, gr_xml_child(sampler, "wrap_s"), read_extra(collada, texture, "wrapU", 1) != 0.0f,
                  read_extra(collada, texture, "mirrorU", 0) != 0.0f),
        read_wrap(collada, gr_xml_child(sampler, "wrap_t"), read_extra(collada, texture, "wrapV", 1) != 0.0f,
                  read_extra(collada, texture, "mirrorV", 0) != 0.0f),
        !strcmp(gr_xml_text(collada, gr_xml_child(sampler, "magfilter")), "NEAREST")};
    map.dropped = texture && gr_xml_sibling(texture)                    ? "second layer"
                  : read_extra(collada, texture, "rotateUV", 0) != 0.0f ? "rotation"
                                                                        : NULL;
    return map;
}

// <transparent> is a colour or a map, of which its mode picks the alpha or the luminance, and says whether 0
// or 1 is opaque. <transparency> multiplies it first. Returns the opacity that is left for the material's
// colour.
static float read_opacity(const effect_reader *self, gr_source_map *map) {
    const xmlNode *transparent = gr_xml_child(self->shader, "transparent");
    *map = read_map(self, transparent);
    // Version 1.4.0 has no modes, and its exporters write how clear a colour is.
    bool has_modes = strcmp(gr_xml_attribute(self->collada->root, "version"), "1.4.0") != 0;
    const char *mode = gr_xml_attribute(transparent, "opaque");
    mode = *mode || has_modes || map->image.path ? mode : "RGB_ZERO";
    bool by_luminance = !strncmp(mode, "RGB", strlen("RGB"));
    bool zero_is_opaque = strstr(mode, "ZERO") != NULL;
    float amount = read_value(self, "transparency", 1.0f).x;
    // An amount of 0 would make the map count for nothing, but exporters write it beside one that they mean.
    amount = map->image.path && amount == 0.0f && !zero_is_opaque ? 1.0f : amount;
    map->image.channel = by_luminance ? GR_CHANNEL_LUMINANCE : GR_CHANNEL_ALPHA;
    map->image.bias = zero_is_opaque ? 1.0f : 0.0f;
    map->image.gain = zero_is_opaque ? -amount : amount;
    gr_vec4 color = read_value(self, "transparent", 1.0f);
    float level = by_luminance ? gr_luminance(gr_v3(color.x, color.y, color.z)) : color.w;
    return map->image.path ? 1.0f : map->image.bias + map->image.gain * level;
}

static gr_source_material convert(const effect_reader *self, const char *name) {
    const gr_collada *collada = self->collada;
    gr_source_material material = gr_plain_material(collada->reader, name, DEFAULT_GREY);
    gr_source_map *maps = material.maps;
    maps[GR_MAP_COLOR] = read_map(self, gr_xml_child(self->shader, "diffuse"));
    maps[GR_MAP_EMISSION] = read_map(self, gr_xml_child(self->shader, "emission"));
    maps[GR_MAP_NORMAL] = read_map(self, gr_xml_descendant(self->effect, "bump"));
    // A constant shader shows its emission and nothing else.
    bool unlit = gr_xml_is(self->shader, "constant") && gr_xml_child(self->shader, "emission");
    gr_set_phong_color(&material,
                       read_color(self, "diffuse",
                                  unlit                           ? 0.0f
                                  : maps[GR_MAP_COLOR].image.path ? 1.0f
                                                                  : DEFAULT_GREY),
                       read_opacity(self, &maps[GR_MAP_OPACITY]));
    gr_material *values = &material.values;
    values->emission = gr_max3(read_color(self, "emission", 0.0f), gr_splat(0.0f));
    values->double_sided = read_extra(collada, self->effect, "double_sided", 0.0f) != 0.0f;
    if (gr_xml_is(self->shader, "phong") || gr_xml_is(self->shader, "blinn")) {
        bool mapped = gr_xml_child(gr_xml_child(self->shader, "specular"), "texture");
        values->roughness = gr_phong_roughness(read_color(self, "specular", mapped ? 1.0f : 0.0f),
                                               read_value(self, "shininess", 0.0f).x);
    }
    // Blender writes how much of a metal it is as the reflectivity, with no reflective colour.
    if (collada->by_blender && !gr_xml_child(self->shader, "reflective")) {
        values->metallic = read_value(self, "reflectivity", 0.0f).x;
    }
    static const char *const unused[] = {"specular", "reflective", "specularLevel", "displacement"};
    for (size_t i = 0; i < GR_COUNT(unused); i++) {
        const xmlNode *input = gr_xml_descendant(self->effect, unused[i]);
        gr_source_map map = read_map(self, input);
        gr_note_unused_map(collada->reader, &material, gr_xml_location(collada, input), unused[i], &map);
    }
    return material;
}

static effect_reader open_effect(const gr_collada *collada, const xmlNode *material, const xmlNode *binding) {
    static const char *const shaders[] = {"phong", "blinn", "lambert", "constant"};
    effect_reader self = {
        .collada = collada, .binding = binding, .instance = gr_xml_child(material, "instance_effect")};
    self.effect = gr_find_element(collada, "effect", gr_xml_attribute(self.instance, "url"));
    self.profile = gr_xml_child(self.effect, "profile_COMMON");
    self.technique = gr_xml_child(self.profile, "technique");
    for (size_t i = 0; i < GR_COUNT(shaders) && !self.shader; i++) {
        self.shader = gr_xml_child(self.technique, shaders[i]);
    }
    return self;
}

uint32_t gr_read_collada_material(gr_collada *collada, const xmlNode *binding, const char *symbol) {
    gr_model_reader *reader = collada->reader;
    const char *target = binding ? gr_xml_attribute(binding, "target") : symbol;
    const xmlNode *material = gr_find_element(collada, "material", target);
    if (!material && !binding) {
        return gr_default_material(reader, "DefaultMaterial", DEFAULT_GREY);
    }
    effect_reader self = open_effect(collada, material, binding);
    // One that is bound to other sets of UVs is another material.
    gr_text key = {.arena = reader->arena};
    gr_text_add(&key, target + (*target == '#'));
    for (const xmlNode *input =
             gr_xml_descendant(self.effect, "texture") ? gr_xml_child(binding, "bind_vertex_input") : NULL;
         input; input = gr_xml_sibling(input)) {
        uint32_t set = gr_xml_count(input, "input_set", 0);
        if (set) {
            gr_text_format(&key, "\n%s %u", gr_xml_attribute(input, "semantic"), set);
        }
    }
    int32_t known =
        gr_name_map_add(&collada->materials, gr_text_string(&key), reader->source->materials.count);
    if (known != GR_NONE) {
        return (uint32_t)known;
    }
    const char *name = gr_xml_attribute(material, "name");
    gr_source_material converted = convert(&self, !self.effect ? "DefaultMaterial"
                                                  : *name      ? name
                                                               : target + (*target == '#'));
    if (!self.shader) {
        const char *message = gr_arena_format(reader->arena,
                                              "the material '%s' has no effect with a common profile in this "
                                              "file, so it is plain grey; export it again",
                                              target + (*target == '#'));
        gr_push(reader->arena, &converted.losses,
                (gr_source_loss){GR_WARNING_MISSING_MATERIALS,
                                 gr_xml_location(collada, material ? material : binding), message});
    }
    return gr_add_source_material(reader, &converted);
}
