// Turns sources into the voices that a listener hears.
#include "effects/sound/system.h"

#include "world/systems/systems.h"

#include <stdlib.h>

// A listener that looks less often than each step still gets a sound from its beginning, if it is this fresh.
static const double LATEST_BEGINNING = 0.25;
// The last share of the way to the far distance, over which a sound fades out.
static const float FADING_SHARE = 0.25f;
// A voice gives way only to one that is this much louder, so that two alike do not take turns.
static const float ADVANTAGE_OF_LISTED = 1.25f;
// Metres beyond earshot. An entity that is nearer would fall due ever more often.
static const float LEAST_SLACK = 1.0f;

typedef struct hearing {
    gr_sound_system *system;
    const gr_world *world;
    gr_transform listener;
    gr_voice *voices;
    gr_sound_source *sources[GR_MAX_VOICES];
    float claims[GR_MAX_VOICES];
    uint32_t count;
} hearing;

gr_vec3 gr_place_of_source(const gr_world *world, gr_entity entity, const gr_sound_source *source) {
    gr_transform space;
    if (entity.generation == 0) {
        return source->at;
    }
    if (!*source->node || gr_entity_node(world, entity, source->node, &space, NULL) != GR_OK) {
        space = gr_placement_of(world, entity)->world;
    }
    return gr_transform_point(space, source->at);
}

bool gr_bring_near(gr_sound_system *system, gr_entity owner) {
    if (gr_pool_has(&system->near, owner.index)) {
        return true;
    }
    if (!gr_pool_add(system->allocator, &system->near, owner)) {
        return false;
    }
    gr_agenda_remove(&system->distant, owner.index);
    return true;
}

static float gain_of(const gr_sound_source *source, float distance, double now) {
    const gr_sound *sound = source->sound;
    double rising = sound->loops ? (now - source->start) / GR_FADE_SECONDS : 1.0;
    double falling = 1.0 - (now - source->stop) / GR_FADE_SECONDS;
    float fade = (float)GR_MAX(GR_MIN(GR_MIN(rising, falling), 1.0), 0.0);
    float far_off = (sound->far_distance - distance) /
                    gr_min(FADING_SHARE * sound->far_distance, sound->far_distance - sound->near_distance);
    return sound->volume * fade * gr_lerp(sound->engine ? sound->idle : 1.0f, 1.0f, source->load) *
           sound->near_distance / gr_max(distance, sound->near_distance) * gr_clamp(far_off, 0.0f, 1.0f);
}

// Each loop begins at a point of its own, so that two fires do not sound as one.
static float time_of(const gr_sound_source *source, double now) {
    double length = gr_seconds_of(&source->sound->waveform);
    double played = (now - source->start) * (double)source->pitch;
    double lead = source->sound->ambient ? 0.0 : length * (double)(source->id >> 48) * 0x1p-16;
    return (float)(source->sound->loops ? fmod(lead + played, length) : played);
}

// So the dying tail of an explosion gives way to an engine.
static float level_at(const gr_sound *sound, float time) {
    double part = sound->loops ? 0.0 : GR_WAVEFORM_LEVELS * (double)time / gr_seconds_of(&sound->waveform);
    return sound->waveform.levels[(int)GR_MIN(part, GR_WAVEFORM_LEVELS - 1.0)];
}

// Keeps the list in the order of the claims.
static void offer(hearing *h, gr_sound_source *source, gr_voice voice, float claim) {
    uint32_t most = h->system->most_voices;
    if (h->count == most && claim <= h->claims[most - 1]) {
        return;
    }
    h->count = GR_MIN(h->count + 1, most);
    uint32_t at = h->count - 1;
    for (; at > 0 && h->claims[at - 1] < claim; at--) {
        h->voices[at] = h->voices[at - 1];
        h->sources[at] = h->sources[at - 1];
        h->claims[at] = h->claims[at - 1];
    }
    h->voices[at] = voice;
    h->sources[at] = source;
    h->claims[at] = claim;
}

// Returns how far it is beyond earshot.
static float hear(hearing *h, gr_entity entity, gr_sound_source *source) {
    const gr_sound *sound = source->sound;
    double now = h->world->time;
    gr_vec3 position = sound->ambient ? h->listener.position : gr_place_of_source(h->world, entity, source);
    float distance = gr_distance(position, h->listener.position);
    bool fresh = !sound->loops && !source->heard && now - source->start < LATEST_BEGINNING;
    float advantage = source->listed ? ADVANTAGE_OF_LISTED : 1.0f;
    float gain = gain_of(source, distance, now);
    source->heard = true;
    source->listed = false;
    if (gain > 0.0f && now >= source->start && (fresh || now < gr_end_of_source(source))) {
        gr_voice voice = {.id = source->id,
                          .sound = sound,
                          .entity = entity,
                          .position = position,
                          .direction = gr_normalize(
                              gr_unrotate(h->listener.rotation, gr_sub(position, h->listener.position))),
                          .distance = distance,
                          .gain = gain,
                          .pitch = source->pitch * gr_lerp(1.0f, sound->revs, source->revs),
                          .time = fresh ? 0.0f : time_of(source, now)};
        voice.level = gain * level_at(sound, voice.time);
        offer(h, source, voice, advantage * voice.level);
    }
    return sound->ambient ? 0.0f : distance - sound->far_distance;
}

static float hear_all(hearing *h, gr_entity entity, gr_sound_sources *sources) {
    float slack = FLT_MAX;
    for (uint32_t i = 0; i < sources->count; i++) {
        slack = gr_min(hear(h, entity, &sources->items[i]), slack);
    }
    return slack;
}

static void move_listener(gr_sound_system *system, const gr_world *world, gr_vec3 position) {
    system->travelled += (double)gr_distance(position, system->listener);
    system->listener = position;
    const gr_appointment *next = gr_agenda_next(&system->distant, system->travelled);
    while (next && gr_bring_near(system, gr_entity_with_index(world, (int32_t)next->id))) {
        next = gr_agenda_next(&system->distant, system->travelled);
    }
}

static int loudest_first(const void *first, const void *second) {
    const gr_voice *a = first;
    const gr_voice *b = second;
    return a->level != b->level ? (a->level < b->level ? 1 : -1) : (a->id > b->id) - (a->id < b->id);
}

uint32_t gr_listen(const gr_world *world, gr_transform listener, gr_voice voices[GR_MAX_VOICES]) {
    gr_sound_system *system = gr_sounds_of(world);
    if (!system || !gr_is_in_range(listener.position) || !gr_quat_is_unit(listener.rotation)) {
        return 0;
    }
    gr_rewind_sounds(system, world->steps, world->time);
    move_listener(system, world, listener.position);
    hearing h = {.system = system, .world = world, .listener = listener, .voices = voices};
    hear_all(&h, gr_no_entity(), &system->loose);
    for (uint32_t i = system->near.owners.count; i-- > 0;) {
        gr_entity owner = system->near.owners.items[i];
        float slack = hear_all(&h, owner, gr_pool_item(&system->owners, owner.index));
        if (slack > LEAST_SLACK && gr_agenda_add(system->allocator, &system->distant, owner.index,
                                                 system->travelled + (double)slack)) {
            gr_pool_remove(&system->near, owner.index);
        }
    }
    for (uint32_t i = 0; i < h.count; i++) {
        h.sources[i]->listed = true;
    }
    qsort(voices, h.count, sizeof *voices, loudest_first);
    return h.count;
}
