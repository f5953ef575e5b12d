// The second pass over entities: what its readers share. A gr_reader's context is a gr_scene_builder.
#pragma once

#include <grouser/effects.h>

#include "formats/scene_file/expand.h"
#include "formats/scene_file/scene_file.h"

typedef struct gr_scene_builder {
    const char *folder; // of the scene file
    const gr_name_map *models, *prefabs;

    gr_scene_draft *draft;
    GR_ARRAY(gr_script_source) scripts;
    GR_ARRAY(gr_texture) textures;
    gr_name_map script_index, texture_index, collider_index;
    uint32_t wind_volumes;
    gr_name_map particle_names, sound_names;

    const gr_entity_list *layout; // of the entities being read
    bool in_prefab;               // they may lack what an instance adds
    const gr_slot *slot;          // of the one being read
} gr_scene_builder;

// The keys that say what an entity, or one state of it, is.
typedef struct gr_form_fields {
    const char *name;
    const gr_yaml *model, *box, *sphere, *capsule, *terrain, *collider;
} gr_form_fields;

// assets.c. Each takes a path and gives an int32_t index into the scene's list, where equal paths share an
// item.
gr_read_function gr_read_script, gr_read_scene_texture;

// The same for an image whose channels are weights, which is not compressed.
gr_read_function gr_read_weight_texture;

// terrain_blend.c. Either node may be NULL, and so is the result if both are.
gr_terrain_blend *gr_read_terrain_blend(gr_reader *reader, const gr_yaml *map, const gr_yaml *textures,
                                        float tile);

// foliage_keys.c. It takes the whole entity, once that has its forms. `node` may be NULL.
void gr_read_foliage(gr_reader *reader, const gr_yaml *node, gr_scene_entity *entity);

// forms.c. The index of the model with that name, or GR_NONE.
int32_t gr_read_model_name(gr_reader *reader, const gr_yaml *name);

// Makes the entity's one form, or one for each of its `states`.
void gr_read_forms(gr_reader *reader, const gr_form_fields *own, const gr_yaml *states, const gr_yaml *first,
                   gr_scene_entity *entity);

// actions.c. Both take the whole entity. What actions refer to is checked once all entities have been read.
gr_read_function gr_read_actions;
void gr_check_actions(gr_reader *reader, const gr_scene_entity *entities, uint32_t owner);

// An int32_t index, from a name as the entity that is being read means it.
gr_read_function gr_read_entity_name;

// A model may turn out to be a vehicle, which is dynamic without a body.
bool gr_may_be_dynamic(const gr_scene_entity *entity);

// constraints.c. Both come after all entities have been read. `list` is a scene's own, or NULL.
void gr_read_own_constraints(gr_reader *reader, gr_scene_entity *entities, uint32_t owner);
void gr_read_listed_constraints(gr_reader *reader, const gr_yaml *list, gr_scene_entity *entities);

// Each makes them on first use.
static inline gr_scene_effects *gr_effects_of_scene(gr_reader *reader, gr_scene *scene) {
    return scene->effects = scene->effects ? scene->effects : gr_new(reader->arena, gr_scene_effects, 1);
}

static inline gr_entity_effects *gr_effects_of_entity(gr_reader *reader, gr_scene_entity *entity) {
    return entity->effects = entity->effects ? entity->effects : gr_new(reader->arena, gr_entity_effects, 1);
}

// wind_keys.c. They take the whole scene, and the whole entity.
gr_read_function gr_read_scene_wind, gr_read_wind_volume;

// particle_keys.c. The first two take the whole scene and the whole entity. The third gives a checked name.
gr_read_function gr_read_particle_effects, gr_read_emitters, gr_read_particles_name;
void gr_note_emitter_needs(gr_reader *reader, const gr_yaml *node, const gr_scene_entity *entity);

// sound_keys.c. These are in the manner of the particles' own.
gr_read_function gr_read_sounds, gr_read_speakers, gr_read_sound_name;
void gr_note_speaker_needs(gr_reader *reader, const gr_yaml *node, const gr_scene_entity *entity);

// idle_keys.c. Warns of the keys in the entity's node that can have no effect on it.
void gr_warn_of_idle_keys(gr_reader *reader, const gr_yaml *node, const gr_scene_entity *entity);

// entity_keys.c
extern const char *const gr_light_names[], *const gr_surface_names[];
bool gr_is_entity_key(const char *name);
// Has the linker check that a model of the entity has the node, or is a vehicle. A NULL entity or place is
// let be.
void gr_need_node(gr_reader *reader, const gr_scene_entity *entity, const gr_yaml *name);
void gr_need_vehicle(gr_reader *reader, const gr_scene_entity *entity, const gr_yaml *place);
gr_scene_entity *gr_read_entities(gr_reader *reader, const gr_entity_list *layout);
