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
