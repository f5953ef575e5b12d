// The `sounds` of a scene, which defines them, and the `sound` of an entity, which plays them.
#include "compile/path.h"
#include "formats/audio/audio.h"
#include "formats/scene_file/builder.h"

static const float FAR_OVER_NEAR = 100.0f;

enum { MAX_SCENE_MEGABYTES = 1000 };

// Sounds

#define SOUND_KEY(name, field, ...) GR_KEY(gr_sound, name, field, __VA_ARGS__)
static const gr_key sound_keys[] = {
    GR_WHOLE_KEY("file", gr_read_elsewhere, .required = true),
    SOUND_KEY("loop", loops, gr_read_bool),
    SOUND_KEY("ambient", ambient, gr_read_bool),
    SOUND_KEY("volume", volume, gr_read_float, .max = (double)GR_MAX_VOLUME),
    SOUND_KEY("pitch", pitch, gr_read_float, .min = 0.125, .max = 4),
    SOUND_KEY("variety", variety, gr_read_float, .max = 0.5),
    SOUND_KEY("near", near_distance, gr_read_float, .min = 0.01, .max = 1e5),
    SOUND_KEY("far", far_distance, gr_read_float, .min = 0.02, .max = 1e7),
    SOUND_KEY("engine", engine, gr_read_bool),
    SOUND_KEY("revs", revs, gr_read_float, .min = 1, .max = 4),
    SOUND_KEY("idle", idle, gr_read_float, .max = 1),
    {0},
};

static const gr_sound plain_sound = {
    .volume = 1.0f, .pitch = 1.0f, .near_distance = 10.0f, .revs = 2.0f, .idle = 0.5f};

static bool refuse_if(gr_reader *reader, const gr_yaml *node, const char *key, bool wrong, const char *why) {
    const gr_yaml *value = gr_yaml_find(node, key);
    return !value || !wrong || gr_report_error(reader->diagnostics, value->location, "%s %s", key, why);
}

// A `far` that is given alone brings the default `near` in with it.
static bool settle_sound(gr_reader *reader, const gr_yaml *node, gr_sound *sound) {
    if (sound->far_distance == 0.0f) {
        sound->far_distance = FAR_OVER_NEAR * sound->near_distance;
    } else if (!gr_yaml_find(node, "near")) {
        sound->near_distance = gr_min(sound->near_distance, 0.25f * sound->far_distance);
    }
    const char *placeless = "has no effect on an ambient sound; remove one or the other";
    const char *of_engines = "is for an engine; add `engine: true`";
    bool ok = refuse_if(reader, node, "near", sound->ambient, placeless);
    ok &= refuse_if(reader, node, "far", sound->ambient, placeless);
    ok &= refuse_if(reader, node, "far", sound->far_distance <= sound->near_distance,
                    "must be beyond near; raise it");
    ok &= refuse_if(reader, node, "revs", !sound->engine, of_engines);
    ok &= refuse_if(reader, node, "idle", !sound->engine, of_engines);
    ok &= refuse_if(reader, node, "loop", sound->engine && !sound->loops,
                    "cannot be false for an engine; remove it");
    sound->loops |= sound->engine;
    return ok;
}

static gr_status record(gr_reader *reader, const char *path, gr_sound *sound, gr_error *error) {
    gr_arena *scratch = gr_arena_scratch(reader->arena);
    gr_bytes file;
    gr_audio audio;
    gr_status status = gr_read_file(reader->files, path, scratch, &file, error);
    status = status == GR_OK ? gr_decode_audio(scratch, file, &audio, error) : status;
    if (status == GR_OK) {
        sound->waveform = gr_make_waveform(reader->arena, audio, sound);
    }
    gr_arena_destroy(scratch);
    return status;
}

// The sounds of a scene so far.
typedef struct sound_list {
    gr_sound *sounds;
    gr_name_map waveforms; // the first sound that made each
    uint64_t bytes;
} sound_list;

static bool read_waveform(gr_reader *reader, const gr_yaml *file, sound_list *list, uint32_t index) {
    gr_sound *sound = &list->sounds[index];
    const char *path = NULL;
    if (!gr_read_path(reader, file, &(gr_key){.name = "file"}, (void *)&path)) {
        return false;
    }
    const char *use = gr_arena_format(reader->arena, "%d %d %s", sound->loops, sound->ambient, path);
    int32_t earlier = gr_name_map_find(&list->waveforms, use);
    if (earlier != GR_NONE) {
        sound->waveform = list->sounds[earlier].waveform;
        return true;
    }
    gr_error error;
    if (record(reader, path, sound, &error) != GR_OK) {
        return gr_report_unread(reader, file->location, path, &error);
    }
    gr_name_map_add(&list->waveforms, use, index);
    list->bytes += gr_waveform_size(&sound->waveform);
    return list->bytes <= MAX_SCENE_MEGABYTES * UINT64_C(1000000) ||
           gr_report_error(reader->diagnostics, file->location,
                           "sounds are past the limit of %d MB in a scene, once decoded; shorten some",
                           MAX_SCENE_MEGABYTES);
}

bool gr_read_sounds(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_scene_builder *builder = reader->context;
    if (gr_yaml_is_null(node) || !gr_expect_kind(reader, node, GR_YAML_MAP, key->name)) {
        return gr_yaml_is_null(node);
    }
    if (node->count > GR_MAX_SOUNDS) {
        return gr_report_error(reader->diagnostics, node->location,
                               "sounds are past the limit of %d in a scene; remove some", GR_MAX_SOUNDS);
    }
    gr_scene_effects *effects = gr_effects_of_scene(reader, field);
    sound_list list = {gr_new(reader->arena, gr_sound, node->count), {.arena = reader->arena}, 0};
    effects->sounds = list.sounds;
    effects->sound_count = node->count;
    bool ok = true;
    for (uint32_t i = 0; i < node->count; i++) {
        const gr_yaml *name = gr_yaml_key(node, i);
        const gr_yaml *given = gr_yaml_value(node, i);
        gr_sound *sound = &list.sounds[i];
        *sound = plain_sound;
        // One that is refused still has a name, so that its uses are not reported too.
        gr_name_map_add(&builder->sound_names, name->text, i);
        bool is_path = given->kind == GR_YAML_SCALAR;
        ok &= list.bytes <= MAX_SCENE_MEGABYTES * UINT64_C(1000000) &&
              gr_read_text(reader, name, &(gr_key){.name = "a name"}, (void *)&sound->name) &&
              (is_path || gr_read_keys(reader, given, sound_keys, "a sound", sound)) &&
              settle_sound(reader, given, sound) &&
              read_waveform(reader, is_path ? given : gr_yaml_find(given, "file"), &list, i);
    }
    return ok;
}

// Speakers

bool gr_read_sound_name(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    const gr_scene_builder *builder = reader->context;
    if (!gr_read_text(reader, node, key, field)) {
        return false;
    }
    if (gr_name_map_find(&builder->sound_names, node->text) == GR_NONE &&
        (gr_path_has_extension(node->text, ".wav") || gr_path_has_extension(node->text, ".ogg"))) {
        return gr_report_error(reader->diagnostics, node->location,
                               "%s is a file; give it a name under the scene's 'sounds', and use that here",
                               node->text);
    }
    return gr_look_up(reader, &builder->sound_names, node, "sound") != GR_NONE;
}

static const gr_key speaker_keys[] = {
    GR_KEY(gr_speaker, "name", sound, gr_read_sound_name, .required = true),
    GR_KEY(gr_speaker, "node", node, gr_read_text),
    GR_KEY(gr_speaker, "at", at, gr_read_vec3, .min = -1e6, .max = 1e6),
    {0},
};

bool gr_read_speakers(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    bool is_list = node->kind == GR_YAML_LIST;
    uint32_t count = is_list ? node->count : !gr_yaml_is_null(node);
    if (count > GR_MAX_SPEAKERS) {
        return gr_report_error(reader->diagnostics, node->location,
                               "sounds are past the limit of %d on an entity; move some to a child",
                               GR_MAX_SPEAKERS);
    }
    if (count == 0) {
        return true;
    }
    gr_entity_effects *effects = gr_effects_of_entity(reader, field);
    effects->speakers = gr_new(reader->arena, gr_speaker, count);
    effects->speaker_count = count;
    bool ok = true;
    for (uint32_t i = 0; i < count; i++) {
        const gr_yaml *item = is_list ? node->items[i] : node;
        gr_speaker *speaker = &effects->speakers[i];
        *speaker = (gr_speaker){.sound = "", .node = ""};
        ok &= item->kind == GR_YAML_MAP
                  ? gr_read_keys(reader, item, speaker_keys, "an entity's sound", speaker)
                  : gr_read_sound_name(reader, item, key, (void *)&speaker->sound);
    }
    return ok;
}

// An engine on a child follows whatever vehicle comes to be above it.
void gr_note_speaker_needs(gr_reader *reader, const gr_yaml *node, const gr_scene_entity *entity) {
    const gr_scene_builder *builder = reader->context;
    const gr_yaml *given = gr_yaml_find(node, "sound");
    for (uint32_t i = 0; given && entity->effects && i < entity->effects->speaker_count; i++) {
        const gr_yaml *item = given->kind == GR_YAML_LIST ? given->items[i] : given;
        int32_t sound = gr_name_map_find(&builder->sound_names, entity->effects->speakers[i].sound);
        gr_need_node(reader, entity, gr_yaml_find(item, "node"));
        if (sound != GR_NONE && builder->draft->scene.effects->sounds[sound].engine &&
            entity->parent == GR_NONE) {
            gr_need_vehicle(reader, entity, item);
        }
    }
}
