// How emitters start and stop: with their entities, and on cues.
#include "effects/cue_names.h"
#include "effects/particles/system.h"
#include "world/hash.h"

enum { SURFACES = GR_SURFACE_WATER + 1 };
enum { MAX_CUED_EMITTERS = 256, MAX_LOOSE_EMITTERS = 4096 };

// What another pack brings may use the effects of the world's own scene. An unknown name leaves `made`
// with no effect, and is no failure, since a server would not fail.
static gr_status make_emitter(gr_particle_system *system, const gr_world *world, const gr_scene *scene,
                              const gr_emitter *def, gr_running_emitter *made, gr_error *error) {
    const gr_particle_effect *effect = gr_find_particle_effect(scene, def->effect);
    if (!effect && gr_find_particle_effect(world->origin.scene, def->effect)) {
        scene = world->origin.scene;
        effect = gr_find_particle_effect(scene, def->effect);
    }
    if (!effect) {
        return GR_OK;
    }
    int32_t first_swarm = gr_swarms_for(system, scene, effect);
    *made = (gr_running_emitter){.effect = effect,
                                 .first_swarm = (uint32_t)first_swarm,
                                 .node = def->node,
                                 .at = def->at,
                                 .direction = def->direction,
                                 .tracks = def->tracks,
                                 .start = system->time,
                                 .done = system->time,
                                 .started_in = world->steps};
    gr_measure_emitter(system, made);
    return first_swarm == GR_NONE ? gr_fail_memory(error) : GR_OK;
}

static gr_emitters *emitters_of(gr_particle_system *system, gr_entity entity) {
    return entity.generation == 0                       ? &system->loose
           : gr_pool_has(&system->owners, entity.index) ? gr_pool_item(&system->owners, entity.index)
                                                        : NULL;
}

static bool is_same_place(const gr_running_emitter *a, const gr_running_emitter *b) {
    return strcmp(a->node, b->node) == 0 && gr_distance(a->at, b->at) == 0.0f && a->tracks == b->tracks;
}

// An endless one that is there already goes on. One past a limit is dropped, since a server would not fail.
static gr_status start(gr_particle_system *system, gr_entity entity, gr_running_emitter emitter,
                       gr_error *error) {
    if (entity.generation != 0 && !(gr_pool_add(system->allocator, &system->owners, entity) &&
                                    gr_pool_add(system->allocator, &system->near, entity))) {
        return gr_fail_memory(error);
    }
    gr_emitters *list = emitters_of(system, entity);
    for (uint32_t i = 0; i < list->count && isinf(emitter.end) && !emitter.own; i++) {
        gr_running_emitter *running = &list->items[i];
        if (running->effect == emitter.effect && is_same_place(running, &emitter)) {
            running->direction = emitter.direction;
            if (running->stopped_in != 0) {
                running->start = running->done = system->time;
                running->stopped_in = 0;
            }
            return GR_OK;
        }
    }
    bool full =
        !emitter.own && list->count >= (entity.generation != 0 ? MAX_CUED_EMITTERS : MAX_LOOSE_EMITTERS);
    return full || gr_array_push(system->allocator, list, emitter) ? GR_OK : gr_fail_memory(error);
}

static bool is_called(const gr_running_emitter *emitter, const char *called) {
    return strcmp(called, emitter->effect->name) == 0 ||
           (emitter->tracks != GR_NONE && strcmp(called, GR_TRACK_PARTICLES) == 0);
}

// The tracks' name stands for an emitter on each surface, and any other name for one emitter.
static int32_t count_parts(const gr_emitter *def) {
    return strcmp(def->effect, GR_TRACK_PARTICLES) == 0 ? SURFACES : 1;
}

static gr_emitter part_of(const gr_emitter *def, int32_t part) {
    static const char *const raised[SURFACES] = {"dust", "mud", "spray"};
    return count_parts(def) == 1
               ? *def
               : (gr_emitter){raised[part], "", .direction = def->direction, .tracks = part};
}

static void stop(gr_particle_system *system, const gr_world *world, const gr_cue *cue) {
    gr_emitters *list = emitters_of(system, cue->entity);
    for (uint32_t i = list ? list->count : 0; i-- > 0;) {
        gr_running_emitter *emitter = &list->items[i];
        if ((*cue->name && !is_called(emitter, cue->name)) ||
            (*cue->node && strcmp(cue->node, emitter->node) != 0) || emitter->stopped_in != 0) {
            continue;
        }
        emitter->stopped_in = world->steps;
        if (!emitter->own) {
            *emitter = list->items[--list->count];
        }
    }
}

// Whether the same effect began on the entity in the same step before a rollback.
static bool was_played(gr_particle_system *system, const gr_world *world, const char *effect,
                       gr_entity entity) {
    uint64_t hash = gr_fold(gr_fold(gr_checksum(effect, strlen(effect)), world->steps), entity.index);
    uint32_t known = world->steps <= system->furthest_step
                         ? GR_MIN(system->played_count, (uint32_t)GR_REMEMBERED_CUES)
                         : 0;
    for (uint32_t i = 0; i < known; i++) {
        if (system->played[i] == hash) {
            return true;
        }
    }
    system->played[system->played_count++ % GR_REMEMBERED_CUES] = hash;
    return false;
}

// Restarts those of the entity's own that a cue without a place names, such as its tracks' dust.
static bool resume_own(gr_particle_system *system, const gr_cue *cue) {
    gr_emitters *list =
        *cue->node || gr_length_squared(cue->at) > 0.0f ? NULL : emitters_of(system, cue->entity);
    bool found = false;
    for (uint32_t i = 0; list && i < list->count; i++) {
        gr_running_emitter *emitter = &list->items[i];
        if (emitter->own && isinf(emitter->end) && is_called(emitter, cue->name)) {
            found = true;
            if (emitter->stopped_in != 0) {
                emitter->start = emitter->done = system->time;
                emitter->stopped_in = 0;
            }
        }
    }
    return found;
}

// If its entity has gone, as a shell has, an effect that ends by itself plays where it was cued.
gr_status gr_hear_particle_cue(gr_particle_system *system, const gr_world *world, const gr_listed_cue *listed,
                               gr_error *error) {
    const gr_cue *cue = &listed->cue;
    bool follows = gr_entity_exists(world, cue->entity);
    bool gone = !follows && cue->entity.generation != 0;
    if (cue->type == GR_CUE_STOP_PARTICLES && !gone) {
        stop(system, world, cue);
    }
    if (cue->type != GR_CUE_PARTICLES || (follows && resume_own(system, cue))) {
        return GR_OK;
    }
    gr_emitter def = {cue->name, follows ? gr_lasting_node(world, cue->entity, cue->node) : "", cue->at,
                      cue->direction, GR_NONE};
    for (int32_t i = 0; i < count_parts(&def); i++) {
        gr_emitter part = part_of(&def, i);
        gr_running_emitter emitter = {0};
        GR_TRY(make_emitter(system, world, cue->scene, &part, &emitter, error));
        emitter.space = listed->space;
        bool idle = !emitter.effect || (!follows && emitter.tracks != GR_NONE) ||
                    (isinf(emitter.end) ? gone : was_played(system, world, cue->name, cue->entity));
        GR_TRY(idle ? GR_OK : start(system, follows ? cue->entity : gr_no_entity(), emitter, error));
    }
    return GR_OK;
}

// What would end by itself plays on where the entity was.
void gr_drop_emitters(void *user, gr_world *world, gr_entity entity) {
    gr_particle_system *system = user;
    gr_emitters *list = emitters_of(system, entity);
    if (!list) {
        return;
    }
    for (uint32_t i = 0; i < list->count && !world->restoring; i++) {
        if (!isinf(list->items[i].end)) {
            start(system, gr_no_entity(), list->items[i], NULL);
        }
    }
    gr_array_release(system->allocator, list);
    gr_pool_remove(&system->owners, entity.index);
    gr_pool_remove(&system->near, entity.index);
}

// The plumes of a scene's own entities, and of those that a restore brings back, have always been there.
static gr_status start_own(gr_particle_system *system, const gr_world *world, gr_entity entity,
                           gr_emitter def, gr_error *error) {
    for (int32_t i = 0; i < count_parts(&def); i++) {
        gr_emitter part = part_of(&def, i);
        gr_running_emitter emitter = {0};
        GR_TRY(
            make_emitter(system, world, gr_record_of(world, entity)->origin.scene, &part, &emitter, error));
        emitter.own = true;
        emitter.space = gr_placement_of(world, entity)->world;
        emitter.done = !world->running || world->restoring ? -HUGE_VAL : emitter.done;
        bool over = !isinf(emitter.end) &&
                    (world->restoring || (world->stepping && was_played(system, world, def.effect, entity)));
        GR_TRY(over || !emitter.effect ? GR_OK : start(system, entity, emitter, error));
    }
    return GR_OK;
}

gr_status gr_start_own_emitters(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    const gr_entity_effects *effects = gr_record_of(world, entity)->source->effects;
    gr_status status = GR_OK;
    for (uint32_t i = 0; effects && i < effects->emitter_count && status == GR_OK; i++) {
        status = start_own(user, world, entity, effects->emitters[i], error);
    }
    if (status != GR_OK) {
        gr_drop_emitters(user, world, entity);
    }
    return status;
}
