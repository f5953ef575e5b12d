// How sounds and speakers are stored. Each waveform's samples are a section of their own.
#include <grouser/sound.h>

#include "formats/pack/container.h"
#include "formats/pack/effects/records.h"
#include "formats/pack/effects/samples.h"

static gr_status finish_sound(void *object, gr_error *error) {
    const gr_sound *sound = object;
    bool fits = sound->near_distance < sound->far_distance && (sound->loops || !sound->engine) &&
                (sound->ambient || sound->waveform.channels == 1);
    return fits ? GR_OK : gr_fail(error, GR_ERROR_INPUT, "its settings contradict each other");
}

static const gr_field sound_rows[] = {
    {TEXT(gr_sound, name)},
    {INTEGER(gr_sound, waveform.rate, GR_MIN_SAMPLE_RATE, GR_MAX_SAMPLE_RATE)},
    {INTEGER(gr_sound, waveform.channels, 1, 2)},
    {INTEGER(gr_sound, waveform.frames, 1, GR_MAX_SOUND_SAMPLES)},
    {SHARE(gr_sound, waveform.levels)},
    {FLOATS(gr_sound, volume, 0, GR_MAX_VOLUME)},
    {FLOATS(gr_sound, pitch, 0.125, 4)},
    {FLOATS(gr_sound, variety, 0, 0.5)},
    {FLOATS(gr_sound, near_distance, 1e-3, 1e6)},
    {FLOATS(gr_sound, far_distance, 1e-3, 1e8)},
    {FLAG(gr_sound, loops)},
    {FLAG(gr_sound, ambient)},
    {FLAG(gr_sound, engine)},
    {FLOATS(gr_sound, revs, 1, 4)},
    {SHARE(gr_sound, idle)},
};
const gr_record gr_sound_record = {RECORD_OF(gr_sound, sound_rows), .finish = finish_sound};

static const gr_field speaker_rows[] = {
    {TEXT(gr_speaker, sound)},
    {TEXT(gr_speaker, node)},
    {MODEST(gr_speaker, at)},
};
const gr_record gr_speaker_record = {RECORD_OF(gr_speaker, speaker_rows)};

static void decode_samples(gr_view bytes, int16_t *samples) {
    size_t count = bytes.size / 2;
    for (size_t i = 0; i < count; i++) {
        int32_t code = bytes.data[1 + i] | bytes.data[1 + count + i] << 8;
        samples[i] =
            (int16_t)(gr_predict_sample(samples, i, bytes.data[0]) + (code % 2 ? ~(code / 2) : code / 2));
    }
}

// A trial unpacks them once, and keeps nothing.
static gr_status load_samples(gr_pack *pack, int32_t index, bool keep, gr_waveform *waveform,
                              gr_error *error) {
    GR_TRY(gr_expect_section(pack, index, GR_TAG_SAMPLES, error));
    gr_section *section = &pack->sections[index];
    if (section->row.size != 1 + gr_waveform_size(waveform)) {
        return gr_fail(error, GR_ERROR_INPUT, "section %d is not the size of its sound", index);
    }
    if (keep ? !section->object : !section->verified) {
        void *samples = NULL;
        GR_TRY(keep ? gr_keep_memory(pack, gr_waveform_size(waveform), &samples, error) : GR_OK);
        gr_view bytes;
        gr_status status = gr_borrow_section(pack, index, &bytes, error);
        if (status == GR_OK && bytes.data[0] != 1 && bytes.data[0] != 2) {
            status = gr_fail(error, GR_ERROR_INPUT, "section %d has neither one channel nor two", index);
        } else if (status == GR_OK && samples) {
            decode_samples(bytes, samples);
            section->object = samples;
        }
        gr_return_section(pack, index, bytes);
        GR_TRY(status);
        section->verified = true;
    }
    waveform->samples = keep ? section->object : waveform->samples;
    return GR_OK;
}

gr_status gr_load_sounds(gr_pack *pack, uint32_t scene, uint32_t sections, gr_error *error) {
    const gr_pack_entry *entry = &pack->directory.scenes[scene];
    const gr_scene_effects *effects = pack->assets.scenes[scene].effects;
    uint32_t wanted = sections & ~pack->scene_states[scene].sections & (GR_LOAD_SOUNDS | GR_LOAD_TRIAL);
    if (entry->sound_count != (effects ? effects->sound_count : 0)) {
        return gr_fail(error, GR_ERROR_INPUT, "the directory lists other sounds than it has");
    }
    for (uint32_t i = 0; wanted && effects && i < effects->sound_count; i++) {
        GR_TRY(load_samples(pack, entry->sounds[i].section, wanted & GR_LOAD_SOUNDS,
                            &effects->sounds[i].waveform, error));
    }
    return GR_OK;
}
