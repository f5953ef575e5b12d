// How the effects of scenes and entities are stored. This folder is part of libgrouser-effects.
#include <grouser/foliage.h>
#include <grouser/particles.h>
#include <grouser/sound.h>

#include "formats/pack/effects/records.h"

static const gr_field scene_rows[] = {
    {OPTIONAL(gr_scene_effects, wind, gr_wind_record)},
    {SHORT_LIST(gr_scene_effects, particle_effects, particle_effect_count, gr_particle_effect_record,
                GR_MAX_PARTICLE_EFFECTS)},
    {OPTIONAL(gr_scene_effects, occlusion, gr_occlusion_record)},
    {SHORT_LIST(gr_scene_effects, sounds, sound_count, gr_sound_record, GR_MAX_SOUNDS)},
};
static const gr_record scene_record = {RECORD_OF(gr_scene_effects, scene_rows)};

static const gr_field entity_rows[] = {
    {OPTIONAL(gr_entity_effects, wind, gr_wind_volume_record)},
    {SHORT_LIST(gr_entity_effects, emitters, emitter_count, gr_emitter_record, GR_MAX_EMITTERS)},
    {SHORT_LIST(gr_entity_effects, foliage, foliage_count, gr_foliage_layer_record, GR_MAX_FOLIAGE_LAYERS)},
    {SHORT_LIST(gr_entity_effects, speakers, speaker_count, gr_speaker_record, GR_MAX_SPEAKERS)},
};
static const gr_record entity_record = {RECORD_OF(gr_entity_effects, entity_rows)};

const gr_effect_records *gr_effects_records(void) {
    static const gr_effect_records records = {
        .of = {[GR_EFFECTS_OF_SCENE] = &scene_record, [GR_EFFECTS_OF_ENTITY] = &entity_record},
        .load_bulk = gr_load_sounds};
    return &records;
}
