#include "effects/cue_names.h"

#include <grouser/particles.h>
#include <grouser/sound.h>

#include "base/text.h"
#include "world/state.h"

const char *gr_lasting_node(const gr_world *world, gr_entity entity, const char *node) {
    const gr_model *model = gr_model_of(world, entity);
    for (uint32_t i = 0; model && *node && i < model->node_count; i++) {
        if (strcmp(model->nodes[i].name, node) == 0) {
            return model->nodes[i].name;
        }
    }
    return "";
}

static bool has_name(const gr_scene *scene, const char *name, bool is_sound) {
    return is_sound ? gr_find_sound(scene, name) != NULL
                    : gr_find_particle_effect(scene, name) || strcmp(name, GR_TRACK_PARTICLES) == 0;
}

static const char *nearest_name(const gr_scene *scene, const char *wanted, bool is_sound) {
    gr_nearest nearest = {.wanted = wanted};
    gr_scene_effects own = scene && scene->effects ? *scene->effects : (gr_scene_effects){0};
    for (uint32_t i = 0; i < (is_sound ? own.sound_count : own.particle_effect_count); i++) {
        gr_nearest_offer(&nearest, is_sound ? own.sounds[i].name : own.particle_effects[i].name);
    }
    if (!is_sound) {
        uint32_t count;
        const gr_particle_effect *effects = gr_built_in_particle_effects(&count);
        for (uint32_t i = 0; i < count; i++) {
            gr_nearest_offer(&nearest, effects[i].name);
        }
        gr_nearest_offer(&nearest, GR_TRACK_PARTICLES);
    }
    return nearest.best;
}

gr_status gr_check_cue_name(const gr_world *world, const gr_cue *cue, gr_error *error) {
    bool is_sound = cue->type == GR_CUE_SOUND || cue->type == GR_CUE_STOP_SOUND;
    bool stops = cue->type == GR_CUE_STOP_PARTICLES || cue->type == GR_CUE_STOP_SOUND;
    if (!gr_world_system(world, is_sound ? "sound" : "particles") || (stops && !*cue->name) ||
        has_name(cue->scene, cue->name, is_sound) || has_name(world->origin.scene, cue->name, is_sound)) {
        return GR_OK;
    }
    const char *nearest = nearest_name(cue->scene, cue->name, is_sound);
    return nearest ? gr_fail(error, GR_ERROR_NOT_FOUND, "there is no %s '%.200s'; did you mean '%.200s'?",
                             is_sound ? "sound" : "particle effect", cue->name, nearest)
                   : gr_fail(error, GR_ERROR_NOT_FOUND,
                             "there is no sound '%.200s'; define it under the scene's 'sounds'", cue->name);
}
