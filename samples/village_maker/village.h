// Makes every asset of the sample village: models, textures, land, streets and sounds.
#pragma once

#include "noise.h"
#include "parts.h"
#include "samples/files.h"

enum {
    VILLAGE_PLASTER,
    VILLAGE_STONE,
    VILLAGE_TILES,
    VILLAGE_PLANKS,
    VILLAGE_BARK,
    VILLAGE_LEAVES,
    VILLAGE_BLADES,
    VILLAGE_FLOWERS,
    VILLAGE_TEXTURED_COUNT,
    VILLAGE_TIMBER = VILLAGE_TEXTURED_COUNT,
    VILLAGE_SHUTTERS,
    VILLAGE_GLASS,
    VILLAGE_IRON,
    VILLAGE_MATERIAL_COUNT
};

// A model's origin is at its foot, and a building's front faces +X.
typedef struct village_model {
    const char *name;
    void (*add)(tank_shop *shop);
} village_model;

// buildings.c and plants.c. Each list ends with a NULL name.
extern const village_model village_buildings[], village_plants[];

// Gives sRGB and alpha from 0 to 1, for a place in the unit square with its origin at the top left.
typedef gr_vec4 village_painter(gr_vec2 uv);

// textures.c
gr_texture village_paint(gr_arena *arena, const char *name, uint32_t width, uint32_t height,
                         village_painter *paint);
gr_model village_materials(gr_arena *arena);
gr_status village_write_ground_and_sky(sample_folder folder);

// plant_textures.c
gr_texture village_leaves(gr_arena *arena);
gr_texture village_blades(gr_arena *arena, bool flowers);

// land.c
gr_status village_write_land(sample_folder folder);

// streets.c
float village_distance_to_road(gr_vec2 place);
gr_status village_write_streets(sample_folder folder);

// sounds.c
gr_status village_write_sounds(sample_folder folder);

// Several octaves of noise, from about -1 to 1.
static inline float village_noise(uint64_t seed, gr_vec2 uv, uint32_t cells, int octaves) {
    float sum = 0.0f;
    float weight = 0.8f;
    for (int octave = 0; octave < octaves; octave++) {
        sum += noise(seed, uv, cells << octave) * weight;
        weight *= 0.55f;
    }
    return sum;
}

static inline gr_vec4 village_opaque(gr_vec3 color) { return (gr_vec4){color.x, color.y, color.z, 1.0f}; }
