// The records of each system of effects.
#pragma once

#include "formats/pack/rows.h"

extern const gr_record gr_wind_record, gr_wind_volume_record;
extern const gr_record gr_particle_effect_record, gr_emitter_record;
extern const gr_record gr_foliage_layer_record;
extern const gr_record gr_occlusion_record;
extern const gr_record gr_sound_record, gr_speaker_record;

gr_bulk_loader gr_load_sounds;
