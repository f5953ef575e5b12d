// What a scene and an entity are when their file says nothing.
#pragma once

#include <grouser/scene.h>

#define GR_DEFAULT_FIELD_OF_VIEW (50.0f * GR_DEGREE)

// In kg/m^3.
#define GR_DEFAULT_DENSITY 1000.0f

static inline gr_scene_entity gr_blank_entity(const char *name) {
    return (gr_scene_entity){
        .name = name,
        .parent = GR_NONE,
        .transform = gr_transform_identity(),
        .scale = gr_splat(1.0f),
        .color = gr_splat(1.0f),
        .visible = true,
        .friction = 0.6f,
        .layers = 1,
        .mask = UINT32_MAX,
        .script = GR_NONE,
    };
}

static inline gr_scene gr_blank_scene(const char *name) {
    return (gr_scene){.name = name,
                      .gravity = {0.0f, -9.81f, 0.0f},
                      .sleep = true,
                      .ambient = gr_splat(1.0f),
                      .skybox = GR_NONE};
}

// How an entity with no model looks. One that names no colour has white, which would glare on a bare shape.
static inline gr_material gr_shape_material(const gr_scene_entity *source) {
    static const gr_material surfaces[] = {
        [GR_SURFACE_PLAIN] = {.base_color = {0.42f, 0.42f, 0.42f, 1.0f}, .roughness = 0.85f},
        [GR_SURFACE_MUD] = {.base_color = {0.09f, 0.055f, 0.028f, 1.0f}, .roughness = 0.45f},
        [GR_SURFACE_WATER] = {.base_color = {0.03f, 0.14f, 0.22f, 0.7f},
                              .roughness = 0.08f,
                              .alpha_mode = GR_ALPHA_BLEND},
    };
    gr_material material = surfaces[source->surface];
    if (gr_smallest(source->color) < 1.0f) {
        material.base_color =
            (gr_vec4){source->color.x, source->color.y, source->color.z, material.base_color.w};
    }
    for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
        material.textures[slot] = GR_NONE;
    }
    return material;
}
