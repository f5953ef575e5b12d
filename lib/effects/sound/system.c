// The sound system's descriptor: how sources start and stop, and what a restore does to them.
#include "effects/sound/system.h"

#include "effects/attach.h"
#include "effects/cue_names.h"
#include "world/hash.h"

static const char name[] = "sound";

enum { MAX_CUED_SOURCES = 256, MAX_LOOSE_SOURCES = 4096 };

// A source that has ended is kept this long, for a rollback to bring back, unless room is short.
static const double REMEMBERED_SECONDS = 1.0;

gr_sound_system *gr_sounds_of(const gr_world *world) { return gr_world_system(world, name); }

const gr_sound *gr_find_sound(const gr_scene *scene, const char *wanted) {
    for (uint32_t i = 0; scene && scene->effects && i < scene->effects->sound_count; i++) {
        if (strcmp(scene->effects->sounds[i].name, wanted) == 0) {
            return &scene->effects->sounds[i];
        }
    }
    return NULL;
}

// Starting and stopping

// What another pack brings may use the sounds of the world's own scene. False for an unknown name,
// which is passed over, since a server would not fail.
static bool make_source(const gr_world *world, const gr_scene *scene, gr_speaker def, uint64_t key,
                        gr_sound_source *made) {
    const gr_sound *sound = gr_find_sound(scene, def.sound);
    sound = sound ? sound : gr_find_sound(world->origin.scene, def.sound);
    if (!sound) {
        return false;
    }
    uint64_t id = gr_mix_bits(key);
    float chance = (float)(id & 0xffff) * 0x1p-15f - 1.0f;
    *made = (gr_sound_source){.id = id,
                              .sound = sound,
                              .node = def.node,
                              .at = def.at,
                              .pitch = sound->pitch * (1.0f + sound->variety * chance),
                              .start = world->time,
                              .stop = HUGE_VAL,
                              .orphaned = -1.0};
    return true;
}

static gr_sound_sources *sources_of(gr_sound_system *system, gr_entity entity) {
    return entity.generation == 0                       ? &system->loose
           : gr_pool_has(&system->owners, entity.index) ? gr_pool_item(&system->owners, entity.index)
                                                        : NULL;
}

// Any change to an entity's sources makes it busy. It stops being so once they have settled.
static bool stir(gr_sound_system *system, gr_entity entity) {
    return entity.generation == 0 ||
           (gr_pool_add(system->allocator, &system->owners, entity) &&
            gr_pool_add(system->allocator, &system->busy, entity) && gr_bring_near(system, entity));
}

static uint32_t room_of(gr_entity entity) {
    return entity.generation != 0 ? MAX_CUED_SOURCES : MAX_LOOSE_SOURCES;
}

static bool is_same_loop(const gr_sound_source *a, const gr_sound_source *b) {
    return a->sound == b->sound && a->sound->loops && strcmp(a->node, b->node) == 0 &&
           gr_distance(a->at, b->at) == 0.0f;
}

// A loop that is there already goes on. One past a limit is dropped, since a server would not fail.
static gr_status start(gr_sound_system *system, gr_entity entity, gr_sound_source source, gr_error *error) {
    if (!stir(system, entity)) {
        return gr_fail_memory(error);
    }
    gr_sound_sources *list = sources_of(system, entity);
    bool idle = list->count >= room_of(entity);
    for (uint32_t i = 0; !idle && source.sound->loops && isinf(source.stop) && !source.own && i < list->count;
         i++) {
        idle = isinf(list->items[i].stop) && is_same_loop(&list->items[i], &source);
    }
    return idle || gr_array_push(system->allocator, list, source) ? GR_OK : gr_fail_memory(error);
}

static gr_status stop(gr_sound_system *system, const gr_world *world, const gr_cue *cue, gr_error *error) {
    gr_sound_sources *list = sources_of(system, cue->entity);
    for (uint32_t i = 0; list && i < list->count; i++) {
        gr_sound_source *source = &list->items[i];
        if ((!*cue->name || strcmp(cue->name, source->sound->name) == 0) &&
            (!*cue->node || strcmp(cue->node, source->node) == 0)) {
            source->stop = GR_MIN(source->stop, world->time);
        }
    }
    return !list || stir(system, cue->entity) ? GR_OK : gr_fail_memory(error);
}

// A cue with no place takes that of the entity's own loop of its name, so an engine restarts where it was.
static gr_speaker place_cue(const gr_world *world, const gr_cue *cue) {
    const gr_entity_effects *own = gr_record_of(world, cue->entity)->source->effects;
    bool placed = *cue->node || gr_length_squared(cue->at) > 0.0f;
    for (uint32_t i = 0; own && !placed && i < own->speaker_count; i++) {
        if (strcmp(own->speakers[i].sound, cue->name) == 0) {
            return own->speakers[i];
        }
    }
    return (gr_speaker){cue->name, gr_lasting_node(world, cue->entity, cue->node), cue->at};
}

// If its entity has gone, as a shell has, a sound that ends by itself plays where it was cued.
static gr_status obey(gr_sound_system *system, const gr_world *world, const gr_listed_cue *listed,
                      uint32_t number, gr_error *error) {
    const gr_cue *cue = &listed->cue;
    bool follows = gr_entity_exists(world, cue->entity);
    bool gone = !follows && cue->entity.generation != 0;
    if (cue->type != GR_CUE_SOUND) {
        return cue->type == GR_CUE_STOP_SOUND && !gone ? stop(system, world, cue, error) : GR_OK;
    }
    gr_speaker def = follows ? place_cue(world, cue)
                             : (gr_speaker){cue->name, "", gr_transform_point(listed->space, cue->at)};
    gr_sound_source source;
    bool known = make_source(world, cue->scene, def, gr_fold(world->steps, number), &source);
    return !known || (gone && source.sound->loops)
               ? GR_OK
               : start(system, follows ? cue->entity : gr_no_entity(), source, error);
}

// What it had plays on where it was, and its loops fade there.
static void lost(void *user, gr_world *world, gr_entity entity) {
    gr_sound_system *system = user;
    gr_sound_sources *list = sources_of(system, entity);
    if (!list) {
        return;
    }
    for (uint32_t i = 0; i < list->count && world->running && !world->restoring; i++) {
        gr_sound_source source = list->items[i];
        source.at = gr_place_of_source(world, entity, &source);
        source.node = "";
        source.own = false;
        source.orphaned = world->time;
        source.stop = source.sound->loops ? GR_MIN(source.stop, world->time) : source.stop;
        start(system, gr_no_entity(), source, NULL);
    }
    gr_array_release(system->allocator, list);
    gr_pool_remove(&system->owners, entity.index);
    gr_pool_remove(&system->busy, entity.index);
    gr_pool_remove(&system->near, entity.index);
    gr_agenda_remove(&system->distant, entity.index);
}

// The sounds of an entity that a restore brings back began with the world.
static gr_status start_own(gr_sound_system *system, const gr_world *world, gr_entity entity, uint32_t number,
                           gr_error *error) {
    const gr_entity_record *record = gr_record_of(world, entity);
    uint64_t key = gr_fold(gr_fold(entity.generation, entity.index), number);
    gr_sound_source source;
    if (!make_source(world, record->origin.scene, record->source->effects->speakers[number], key, &source)) {
        return GR_OK;
    }
    source.own = true;
    source.start = world->restoring ? 0.0 : source.start;
    return world->restoring && !source.sound->loops ? GR_OK : start(system, entity, source, error);
}

static gr_status gained(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    const gr_entity_effects *effects = gr_record_of(world, entity)->source->effects;
    gr_status status = GR_OK;
    for (uint32_t i = 0; effects && i < effects->speaker_count && status == GR_OK; i++) {
        status = start_own(user, world, entity, i, error);
    }
    if (status != GR_OK) {
        lost(user, world, entity);
    }
    return status;
}

static gr_status changed(void *user, gr_world *world, gr_entity entity, gr_component_id component,
                         gr_error *error) {
    (void)world, (void)component;
    gr_sound_system *system = user;
    return !gr_pool_has(&system->owners, entity.index) || gr_bring_near(system, entity)
               ? GR_OK
               : gr_fail_memory(error);
}

// Steps

// An entity that has come back has been given its own sounds anew.
static void rewind_list(gr_sound_sources *list, double time) {
    for (uint32_t i = list->count; i-- > 0;) {
        gr_sound_source *source = &list->items[i];
        source->stop = source->stop > time ? HUGE_VAL : source->stop;
        if ((source->start > time && !source->own) || source->orphaned >= time) {
            *source = list->items[--list->count];
        }
    }
}

void gr_rewind_sounds(gr_sound_system *system, uint64_t step, double time) {
    if (step == system->last_step) {
        return;
    }
    system->last_step = step;
    rewind_list(&system->loose, time);
    for (uint32_t i = 0; i < system->owners.owners.count; i++) {
        rewind_list(gr_pool_at(&system->owners, i), time);
    }
}

// Runs its engines, and drops what has long ended. Returns whether any of that is still to do.
static bool tend(const gr_world *world, gr_entity entity, gr_sound_sources *list, float dt) {
    bool busy = false;
    double remembered = list->count > room_of(entity) / 2 ? 0.0 : REMEMBERED_SECONDS;
    for (uint32_t i = list->count; i-- > 0;) {
        gr_sound_source *source = &list->items[i];
        double end = gr_end_of_source(source);
        if (end + remembered < world->time && !source->own) {
            *source = list->items[--list->count];
        } else if (source->sound->engine && entity.generation != 0) {
            gr_run_engine(world, entity, source, dt);
            busy = true;
        } else {
            busy |= !isinf(end) && !source->own;
        }
    }
    return busy;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    gr_sound_system *system = user;
    gr_rewind_sounds(system, world->steps - 1, world->time - 0.5 * (double)dt);
    system->last_step = world->steps;
    uint32_t count;
    const gr_listed_cue *cues = gr_world_cues(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        GR_TRY(obey(system, world, &cues[i], i, error));
    }
    for (uint32_t i = 0; system->distant.heap.count > 0 && i < world->moved.count; i++) {
        gr_entity entity = world->moved.items[i];
        GR_TRY(gr_entity_exists(world, entity) ? changed(system, world, entity, 0, error) : GR_OK);
    }
    tend(world, gr_no_entity(), &system->loose, dt);
    for (uint32_t i = system->busy.owners.count; i-- > 0;) {
        gr_entity owner = system->busy.owners.items[i];
        if (!tend(world, owner, sources_of(system, owner), dt)) {
            gr_pool_remove(&system->busy, owner.index);
        }
    }
    return GR_OK;
}

static void destroy(void *user) {
    gr_sound_system *system = user;
    gr_array_release(system->allocator, &system->loose);
    gr_pool_release(system->allocator, &system->owners);
    gr_pool_release(system->allocator, &system->busy);
    gr_pool_release(system->allocator, &system->near);
    gr_agenda_release(system->allocator, &system->distant);
}

gr_status gr_add_sound(gr_world *world, const gr_effects_def *def, gr_error *error) {
    gr_sound_system state = {.allocator = world->allocator,
                             .most_voices = GR_MAX_VOICES >> (GR_QUALITY_HIGH - def->quality),
                             .owners.item_size = sizeof(gr_sound_sources)};
    gr_system_def system = {.name = name,
                            .phase = GR_PHASE_AFTER_PHYSICS,
                            .exclusive = true,
                            .needs = GR_SET(GR_COMPONENT_TRANSFORM),
                            .watches = GR_SET(GR_COMPONENT_TRANSFORM),
                            .user = &state,
                            .state_size = sizeof state,
                            .gained = gained,
                            .changed = changed,
                            .lost = lost,
                            .update = update,
                            .destroy = destroy};
    return gr_world_add_system(world, &system, error);
}
