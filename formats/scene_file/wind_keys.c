// The `wind` of a scene, and of an entity.
#include <grouser/wind.h>

#include "formats/scene_file/builder.h"

#define SPEED .min = -(double)GR_MAX_SPEED, .max = (double)GR_MAX_SPEED

static const gr_key wind_keys[] = {
    GR_KEY(gr_wind, "velocity", velocity, gr_read_vec3, SPEED, .required = true),
    GR_KEY(gr_wind, "gusts", gusts, gr_read_float, .max = 1),
    GR_KEY(gr_wind, "gust_size", gust_size, gr_read_float, .min = 1, .max = 1e4),
    {0},
};

static const gr_key volume_keys[] = {
    GR_KEY(gr_wind_volume, "radius", radius, gr_read_float, .max = 1e4, .above = true, .required = true),
    GR_KEY(gr_wind_volume, "velocity", velocity, gr_read_vec3, SPEED),
    GR_KEY(gr_wind_volume, "outward", outward, gr_read_float, SPEED),
    GR_KEY(gr_wind_volume, "swirl", swirl, gr_read_float, SPEED),
    GR_KEY(gr_wind_volume, "shelter", shelter, gr_read_float, .max = 1),
    {0},
};

// A velocity will do for the map.
bool gr_read_scene_wind(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (gr_yaml_is_null(node)) {
        return true;
    }
    gr_wind *wind = gr_effects_of_scene(reader, field)->wind = gr_new(reader->arena, gr_wind, 1);
    *wind = (gr_wind){.gusts = 0.5f, .gust_size = 12.0f};
    return node->kind == GR_YAML_MAP
               ? gr_read_keys(reader, node, wind_keys, "the wind", wind)
               : gr_read_vec3(reader, node, &(gr_key){.name = key->name, SPEED}, &wind->velocity);
}

bool gr_read_wind_volume(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    (void)key;
    gr_scene_builder *builder = reader->context;
    if (gr_yaml_is_null(node)) {
        return true;
    }
    if (!builder->in_prefab && ++builder->wind_volumes == GR_MAX_WIND_VOLUMES + 1) {
        return gr_report_error(reader->diagnostics, node->location,
                               "volumes of wind are past the limit of %d in a scene; use fewer, larger ones",
                               GR_MAX_WIND_VOLUMES);
    }
    gr_wind_volume *volume = gr_effects_of_entity(reader, field)->wind =
        gr_new(reader->arena, gr_wind_volume, 1);
    return gr_read_keys(reader, node, volume_keys, "a volume of wind", volume);
}
