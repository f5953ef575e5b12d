// The pieces from which each format's reader makes its materials.
#include "formats/import/reader.h"

#include "compile/path.h"

gr_source_material gr_plain_material(const gr_model_reader *reader, const char *name, float grey) {
    return (gr_source_material){.values = {.name = gr_utf8_name(reader->arena, name),
                                           .base_color = {grey, grey, grey, 1.0f},
                                           .roughness = 1.0f,
                                           .alpha_cutoff = 0.5f},
                                .maps_replace_colors = true,
                                .emission_strength = 1.0f,
                                .may_be_heights = true};
}

uint32_t gr_add_source_material(gr_model_reader *reader, const gr_source_material *material) {
    const gr_material *values = &material->values;
    gr_vec4 color = values->base_color;
    float sum = color.x + color.y + color.z + color.w + values->metallic + values->roughness +
                values->alpha_cutoff + material->emission_strength;
    for (const gr_source_map *map = material->maps; map < material->maps + GR_MAP_ROLES; map++) {
        sum += map->image.bias + map->image.gain;
    }
    if (!gr_finite(sum) || !gr_finite3(values->emission)) {
        gr_refuse(reader,
                  "the material '%s' has a value that is not a finite number; mend it in the modeller",
                  values->name);
    }
    gr_push(reader->arena, &reader->source->materials, *material);
    return reader->source->materials.count - 1;
}

uint32_t gr_default_material(gr_model_reader *reader, const char *name, float grey) {
    if (reader->default_material == GR_NONE) {
        gr_source_material material = gr_plain_material(reader, name, grey);
        reader->default_material = (int32_t)gr_add_source_material(reader, &material);
    }
    return (uint32_t)reader->default_material;
}

void gr_set_phong_color(gr_source_material *material, gr_vec3 diffuse, float opacity) {
    // Exporters disagree on which way transparency runs, and nobody means a surface to be invisible.
    opacity = opacity > 0.0f && opacity < 1.0f ? opacity : 1.0f;
    diffuse = gr_color_in_range(diffuse);
    material->values.base_color = (gr_vec4){diffuse.x, diffuse.y, diffuse.z, opacity};
    material->values.alpha_mode = opacity < 1.0f ? GR_ALPHA_BLEND : GR_ALPHA_OPAQUE;
}

float gr_blender_roughness(float exponent, float smoothest) {
    return 1.0f - sqrtf(gr_clamp(exponent / smoothest, 0.0f, 1.0f));
}

gr_source_map gr_plain_map(const gr_model_reader *reader, const char *path) {
    const char *name = gr_path_name(gr_path_join(reader->arena, ".", path));
    return (gr_source_map){.image = {.path = *path ? path : NULL,
                                     .name = gr_utf8_name(reader->arena, name),
                                     .model = reader->source->path,
                                     .gain = 1.0f},
                           .mapping = gr_plain_mapping(0)};
}

void gr_scale_and_shift_map(gr_source_map *map, gr_vec2 scale, gr_vec2 offset) {
    map->mapping.u = gr_v3(scale.x, 0.0f, offset.x);
    map->mapping.v = gr_v3(0.0f, scale.y, offset.y);
}

void gr_set_shininess_map(gr_source_material *material, gr_source_map map) {
    float span = material->values.roughness < 1.0f ? material->values.roughness - 1.0f : -1.0f;
    map.image.bias = 1.0f + span * map.image.bias;
    map.image.gain *= span;
    material->maps[GR_MAP_ROUGHNESS] = map;
}

void gr_note_unused_map(const gr_model_reader *reader, gr_source_material *material, gr_location location,
                        const char *kind, const gr_source_map *map) {
    bool used = !map->image.path;
    for (int role = 0; !used && role < GR_MAP_ROLES; role++) {
        const char *path = material->maps[role].image.path;
        used = path && !strcmp(path, map->image.path);
    }
    if (!used) {
        const char *message = gr_arena_format(
            reader->arena,
            "the %s map '%s' of '%s' is left out; bake it into a map of colour, roughness, metal or normals",
            kind, map->image.name, material->values.name);
        gr_push(reader->arena, &material->losses,
                (gr_source_loss){GR_WARNING_UNUSED_MAPS, location, message});
    }
}
