// The materials, and two tiling textures: camouflage, and one link of tread.
#include "noise.h"
#include "parts.h"

enum { PAINT_SIZE = 256, TREAD_WIDTH = 128, TREAD_HEIGHT = 64 };
enum { PAINT_TEXTURE, TREAD_TEXTURE, TEXTURE_COUNT };

static gr_vec3 camouflage(uint64_t seed, gr_vec2 uv) {
    float sand = noise(seed, uv, 5) + 0.4f * noise(seed, uv, 13);
    float shade = noise(seed + 1, uv, 6) + 0.4f * noise(seed + 1, uv, 15);
    gr_vec3 color =
        gr_lerp3(gr_v3(104.0f, 116.0f, 74.0f), gr_v3(156.0f, 142.0f, 102.0f), edge(sand, 0.3f, 0.08f));
    color = gr_lerp3(color, gr_v3(68.0f, 80.0f, 58.0f), edge(shade, 0.38f, 0.08f));
    return gr_scale(color, 1.0f + 0.03f * noise(seed, uv, 64));
}

// U runs across the track, and V along one link with its grouser in the middle.
static gr_vec3 tread(uint64_t seed, gr_vec2 uv) {
    float across = fabsf(uv.x - 0.5f);
    float along = fabsf(uv.y - 0.5f);
    gr_vec3 color = gr_lerp3(gr_v3(92.0f, 84.0f, 76.0f), gr_v3(116.0f, 88.0f, 62.0f),
                             edge(noise(seed, uv, 8), 0.2f, 1.0f));
    float worn = 1.0f - edge(along, 0.15f, 0.04f);
    color = gr_lerp3(color, gr_v3(150.0f, 148.0f, 144.0f), worn);
    float pad = (1.0f - edge(fabsf(across - 0.22f), 0.16f, 0.015f)) * (1.0f - edge(along, 0.22f, 0.03f));
    color = gr_lerp3(color, gr_v3(52.0f, 52.0f, 54.0f), pad);
    color = gr_lerp3(color, gr_v3(30.0f, 27.0f, 25.0f), edge(along, 0.45f, 0.04f));
    return gr_scale(color, 1.0f + 0.1f * noise(seed, uv, 32));
}

static gr_texture paint_texture(gr_arena *arena, const char *name, uint32_t width, uint32_t height,
                                uint32_t repeats, uint64_t seed,
                                gr_vec3 (*color_at)(uint64_t seed, gr_vec2 uv)) {
    gr_rgba *pixels = gr_new(arena, gr_rgba, (size_t)width * height * repeats);
    for (uint32_t y = 0; y < height * repeats; y++) {
        for (uint32_t x = 0; x < width; x++) {
            gr_vec3 color = color_at(
                seed, gr_v2(((float)x + 0.5f) / (float)width, ((float)(y % height) + 0.5f) / (float)height));
            pixels[y * width + x] = (gr_rgba){(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z, 255};
        }
    }
    return (gr_texture){.name = name,
                        .format = GR_TEXTURE_RGBA8,
                        .srgb = true,
                        .width = width,
                        .height = height * repeats,
                        .mip_count = 1,
                        .data = (const uint8_t *)pixels,
                        .size = (size_t)width * height * repeats * sizeof *pixels};
}

void tank_add_materials(gr_arena *arena, const tank_plan *plan, gr_model *model) {
    static const struct {
        const char *name;
        gr_vec4 color;
        float roughness;
        int32_t texture;
    } recipes[TANK_MATERIAL_COUNT] = {
        [TANK_PAINT] = {"paint", {1.0f, 1.0f, 1.0f, 1.0f}, 0.7f, PAINT_TEXTURE},
        [TANK_STEEL] = {"steel", {0.085f, 0.085f, 0.08f, 1.0f}, 0.5f, GR_NONE},
        [TANK_RUBBER] = {"rubber", {0.025f, 0.025f, 0.027f, 1.0f}, 0.9f, GR_NONE},
        [TANK_TREAD] = {"tread", {1.0f, 1.0f, 1.0f, 1.0f}, 0.6f, TREAD_TEXTURE},
        [TANK_LAMP] = {"glass", {0.6f, 0.75f, 0.8f, 1.0f}, 0.2f, GR_NONE},
        [TANK_CANVAS] = {"canvas", {0.17f, 0.15f, 0.08f, 1.0f}, 0.95f, GR_NONE},
    };
    model->texture_count = TEXTURE_COUNT;
    model->textures = gr_new(arena, gr_texture, TEXTURE_COUNT);
    model->textures[PAINT_TEXTURE] =
        paint_texture(arena, "paint", PAINT_SIZE, PAINT_SIZE, 1, plan->seed, camouflage);
    model->textures[TREAD_TEXTURE] =
        paint_texture(arena, "tread", TREAD_WIDTH, TREAD_HEIGHT,
                      plan->paint == TREAD_UNWRAPPED ? plan->links : 1, plan->seed, tread);

    model->material_count = TANK_MATERIAL_COUNT;
    model->materials = gr_new(arena, gr_material, TANK_MATERIAL_COUNT);
    for (uint32_t i = 0; i < TANK_MATERIAL_COUNT; i++) {
        model->materials[i] = (gr_material){
            .name = recipes[i].name,
            .base_color = recipes[i].color,
            .roughness = recipes[i].roughness,
            .alpha_cutoff = 0.5f,
            .textures = {recipes[i].texture, GR_NONE, GR_NONE, GR_NONE, GR_NONE},
        };
    }
    model->materials[TANK_TREAD].double_sided = plan->track == GR_TRACK_RIBBON;
    model->materials[TANK_TREAD].uv_sets[GR_SLOT_BASE_COLOR] = plan->paint == TREAD_SECOND_SET;
    for (gr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        if (mesh->material == TANK_TREAD && plan->paint == TREAD_SECOND_SET) {
            mesh->uvs[1] = mesh->uvs[0];
            mesh->uvs[0] = gr_new(arena, gr_vec2, mesh->vertex_count);
        }
    }
}
