// The village's materials, its ground and its sky. A wall's texture covers 4.5 m, and all of them tile.
#include "village.h"

enum { SIDE = 512 };

static float fraction(float value) { return value - floorf(value); }

gr_texture village_paint(gr_arena *arena, const char *name, uint32_t width, uint32_t height,
                         village_painter *paint) {
    uint8_t *bytes = gr_new(arena, uint8_t, 4 * (size_t)width * height);
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            gr_vec4 color = paint(gr_v2(((float)x + 0.5f) / (float)width, ((float)y + 0.5f) / (float)height));
            const float channels[4] = {color.x, color.y, color.z, color.w};
            for (size_t c = 0; c < 4; c++) {
                bytes[4 * (y * width + x) + c] = (uint8_t)(255.0f * gr_clamp(channels[c], 0.0f, 1.0f) + 0.5f);
            }
        }
    }
    return (gr_texture){.name = name, .width = width, .height = height, .data = bytes};
}

// One of the blocks in rows that are each shifted against the one before.
typedef struct block {
    gr_vec2 within; // from 0 to 1
    float shade;    // its own, from -1 to 1
} block;

static block block_at(uint64_t seed, gr_vec2 uv, uint32_t columns, uint32_t rows, float shift) {
    uint32_t row = (uint32_t)((uv.y + 1.0f) * (float)rows);
    float along = (uv.x + 1.0f) * (float)columns + shift * (float)(row % rows);
    return (block){{fraction(along), fraction(uv.y * (float)rows)},
                   lattice(seed, (uint32_t)along % columns, row % rows, 1024)};
}

static float from_edge(float within) { return gr_min(within, 1.0f - within); }

static gr_vec4 stone(gr_vec2 uv) {
    gr_vec2 warped = gr_add2(uv, gr_scale2(gr_v2(noise(1, uv, 24), noise(2, uv, 20)), 0.006f));
    block at = block_at(3, warped, 9, 17, 0.37f);
    float face = edge(gr_min(1.9f * from_edge(at.within.x), from_edge(at.within.y)), 0.08f, 0.1f);
    gr_vec3 color = gr_lerp3(gr_v3(0.52f, 0.5f, 0.46f), gr_v3(0.68f, 0.61f, 0.5f), 0.5f + 0.5f * at.shade);
    color = gr_scale(color, 0.9f + 0.14f * at.within.y + 0.13f * village_noise(4, uv, 32, 3));
    return village_opaque(gr_lerp3(gr_v3(0.34f, 0.32f, 0.28f), color, face));
}

// Here and there it has fallen off the stone.
static gr_vec4 plaster(gr_vec2 uv) {
    gr_vec3 color = gr_scale(gr_v3(0.84f, 0.8f, 0.71f), 0.96f + 0.06f * village_noise(5, uv, 4, 5));
    return edge(village_noise(6, uv, 3, 5), 0.68f, 0.01f) > 0.5f ? stone(uv) : village_opaque(color);
}

static gr_vec4 tiles(gr_vec2 uv) {
    block at = block_at(7, uv, 20, 16, 0.5f);
    gr_vec3 color = gr_lerp3(gr_v3(0.47f, 0.26f, 0.2f), gr_v3(0.62f, 0.38f, 0.27f), 0.5f + 0.5f * at.shade);
    color = gr_lerp3(color, gr_v3(0.36f, 0.33f, 0.22f), 0.5f * edge(village_noise(8, uv, 4, 4), 0.35f, 0.7f));
    float curve = 0.78f + 0.27f * gr_sin(GR_PI * at.within.x);
    return village_opaque(
        gr_scale(color, curve * (0.55f + 0.45f * edge(from_edge(at.within.y), 0.08f, 0.16f))));
}

static float grain(uint64_t seed, gr_vec2 uv, float stretch) {
    return village_noise(seed, gr_v2(fraction(stretch * uv.x), uv.y), 8, 3);
}

static gr_vec4 planks(gr_vec2 uv) {
    block at = block_at(9, gr_v2(uv.y, uv.x), 2, 22, 0.31f);
    gr_vec3 color =
        gr_scale(gr_v3(0.52f, 0.43f, 0.32f), 1.0f + 0.14f * at.shade + 0.15f * grain(10, uv, 11.0f));
    return village_opaque(gr_scale(color, 0.45f + 0.55f * edge(from_edge(at.within.y), 0.06f, 0.08f)));
}

static gr_vec4 bark(gr_vec2 uv) {
    return village_opaque(gr_scale(gr_v3(0.33f, 0.28f, 0.22f), 1.0f + 0.4f * grain(11, uv, 7.0f)));
}

gr_model village_materials(gr_arena *arena) {
    static const struct {
        const char *name;
        village_painter *paint;
        gr_vec3 color;
        float roughness;
    } recipes[VILLAGE_MATERIAL_COUNT] = {
        [VILLAGE_PLASTER] = {"plaster", plaster, {1, 1, 1}, 0.95f},
        [VILLAGE_STONE] = {"stone", stone, {1, 1, 1}, 0.95f},
        [VILLAGE_TILES] = {"tiles", tiles, {1, 1, 1}, 0.8f},
        [VILLAGE_PLANKS] = {"planks", planks, {1, 1, 1}, 0.9f},
        [VILLAGE_BARK] = {"bark", bark, {1, 1, 1}, 1.0f},
        [VILLAGE_LEAVES] = {"leaves", NULL, {1, 1, 1}, 0.9f},
        [VILLAGE_BLADES] = {"blades", NULL, {1, 1, 1}, 1.0f},
        [VILLAGE_FLOWERS] = {"flowers", NULL, {1, 1, 1}, 1.0f},
        [VILLAGE_TIMBER] = {"timber", NULL, {0.07f, 0.04f, 0.022f}, 0.9f},
        [VILLAGE_SHUTTERS] = {"shutters", NULL, {0.06f, 0.15f, 0.17f}, 0.7f},
        [VILLAGE_GLASS] = {"glass", NULL, {0.01f, 0.014f, 0.02f}, 0.15f},
        [VILLAGE_IRON] = {"iron", NULL, {0.05f, 0.055f, 0.065f}, 0.6f},
    };
    gr_model model = {.materials = gr_new(arena, gr_material, VILLAGE_MATERIAL_COUNT),
                      .textures = gr_new(arena, gr_texture, VILLAGE_TEXTURED_COUNT),
                      .material_count = VILLAGE_MATERIAL_COUNT,
                      .texture_count = VILLAGE_TEXTURED_COUNT};
    for (int32_t i = 0; i < VILLAGE_MATERIAL_COUNT; i++) {
        model.materials[i] = (gr_material){.name = recipes[i].name,
                                           .base_color = village_opaque(recipes[i].color),
                                           .roughness = recipes[i].roughness,
                                           .textures = {i < VILLAGE_TEXTURED_COUNT ? i : GR_NONE}};
        if (recipes[i].paint) {
            model.textures[i] = village_paint(arena, recipes[i].name, SIDE, SIDE, recipes[i].paint);
        }
    }
    model.textures[VILLAGE_LEAVES] = village_leaves(arena);
    model.textures[VILLAGE_BLADES] = village_blades(arena, false);
    model.textures[VILLAGE_FLOWERS] = village_blades(arena, true);
    return model;
}

static gr_vec4 meadow(gr_vec2 uv) {
    gr_vec3 color = gr_lerp3(gr_v3(0.36f, 0.41f, 0.19f), gr_v3(0.46f, 0.47f, 0.24f),
                             edge(village_noise(12, uv, 6, 4), 0.0f, 1.6f));
    return village_opaque(gr_scale(color, 1.0f + 0.16f * village_noise(13, uv, 128, 2)));
}

static gr_vec4 earth(gr_vec2 uv) {
    gr_vec3 color = gr_scale(gr_v3(0.56f, 0.48f, 0.37f), 1.0f + 0.12f * village_noise(14, uv, 5, 6));
    return village_opaque(gr_scale(color, 1.0f + 0.2f * edge(noise(15, uv, 110), 0.72f, 0.1f)));
}

static gr_vec4 stubble(gr_vec2 uv) {
    float furrows = gr_sin(2.0f * GR_PI * 12.0f * uv.x);
    return village_opaque(
        gr_scale(gr_v3(0.58f, 0.52f, 0.32f), 1.0f + 0.06f * furrows + 0.1f * village_noise(16, uv, 16, 5)));
}

// Equirectangular. The clouds lie on a plane overhead, and are shaded where they are thick.
static gr_vec4 sky(gr_vec2 uv) {
    float up = gr_cos(GR_PI * uv.y);
    gr_vec3 haze = {0.92f, 0.94f, 0.97f};
    if (up <= 0.0f) {
        return village_opaque(gr_lerp3(haze, gr_v3(0.45f, 0.46f, 0.36f), gr_min(-8.0f * up, 1.0f)));
    }
    gr_vec3 color = gr_lerp3(haze, gr_v3(0.36f, 0.55f, 0.88f), sqrtf(gr_min(1.9f * up, 1.0f)));
    float reach = 0.085f * gr_sin(GR_PI * uv.y) / (up + 0.16f);
    float bearing = 2.0f * GR_PI * uv.x;
    gr_vec2 overhead = {fraction(reach * gr_cos(bearing)), fraction(reach * gr_sin(bearing))};
    float depth = village_noise(21, overhead, 24, 5) - 0.16f;
    gr_vec3 cloud = gr_lerp3(gr_splat(1.0f), gr_v3(0.86f, 0.88f, 0.93f), edge(depth, 0.5f, 0.6f));
    return village_opaque(gr_lerp3(color, cloud, edge(depth, 0.14f, 0.34f) * gr_min(14.0f * up, 1.0f)));
}

gr_status village_write_ground_and_sky(sample_folder folder) {
    const gr_texture textures[] = {village_paint(folder.arena, "meadow", SIDE, SIDE, meadow),
                                   village_paint(folder.arena, "earth", SIDE, SIDE, earth),
                                   village_paint(folder.arena, "stubble", SIDE / 2, SIDE / 2, stubble),
                                   village_paint(folder.arena, "sky", 4 * SIDE, 2 * SIDE, sky)};
    for (size_t i = 0; i < GR_COUNT(textures); i++) {
        GR_TRY(sample_write_png(folder, textures[i].name, &textures[i]));
    }
    return GR_OK;
}
