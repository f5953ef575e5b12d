// When emitters emit, and from where.
#include <grouser/wind.h>

#include "effects/particles/system.h"
#include "world/systems/systems.h"

enum { STEPS_BETWEEN_LOOKS = 16 }; // at an entity that is out of reach

static const float FLOOR_HEADROOM = 0.5f, FLOOR_DEPTH = 100.0f;

static bool is_endless(const gr_particle_layer *layer) {
    return layer->duration == 0.0f && (layer->rate > 0.0f || (layer->burst > 0 && layer->every > 0.0f));
}

void gr_measure_emitter(const gr_particle_system *system, gr_running_emitter *emitter) {
    float largest = 1.0f;
    emitter->end = emitter->tracks == GR_NONE ? emitter->start : HUGE_VAL;
    for (uint32_t i = 0; i < emitter->effect->layer_count; i++) {
        const gr_particle_layer *layer = &emitter->effect->layers[i];
        double end = is_endless(layer) ? HUGE_VAL : emitter->start + (double)(layer->delay + layer->duration);
        emitter->end = GR_MAX(emitter->end, end);
        for (uint32_t point = 0; point < layer->size.count; point++) {
            largest = gr_max(largest, layer->size.values[point]);
        }
    }
    emitter->reach = largest * system->budget.reach;
}

// One emitter in one step.
typedef struct emission {
    gr_particle_system *system;
    const gr_world *world;
    gr_entity entity;
    const gr_running_emitter *emitter;
    gr_nozzle nozzle;
    bool has_wind, has_floor; // these are looked up only once a particle needs them
} emission;

static float floor_below(const emission *e) {
    const gr_body_link *body =
        e->entity.generation != 0 ? gr_find_item(e->world, e->entity, GR_COMPONENT_BODY) : NULL;
    bool moves = body && gr_placement_of(e->world, e->entity)->roams;
    gr_query_filter filter = {.ignore = moves ? body->id : (gr_body_id){0}};
    gr_physics_ray ray = {gr_add(e->nozzle.position, gr_v3(0.0f, FLOOR_HEADROOM, 0.0f)),
                          {0.0f, -FLOOR_DEPTH, 0.0f}};
    gr_body_hit hit;
    return gr_physics_cast_ray(e->world->physics, ray, &filter, &hit) ? hit.point.y : -FLT_MAX;
}

static bool bear(emission *e, gr_swarm *swarm, double count, gr_random_range ages) {
    if (count < 1.0) {
        return true;
    }
    if (!e->has_wind) {
        e->nozzle.wind = gr_wind_at(e->world, e->nozzle.position);
        e->has_wind = true;
    }
    if (swarm->layer->lands && !e->has_floor) {
        e->nozzle.floor = floor_below(e);
        e->has_floor = true;
    }
    const gr_running_emitter *emitter = e->emitter;
    gr_vec3 direction =
        gr_length_squared(emitter->direction) > 0.0f ? emitter->direction : swarm->layer->direction;
    direction = gr_normalize(direction);
    e->nozzle.direction =
        gr_rotate(emitter->space.rotation, gr_length_squared(direction) > 0.0f ? direction : gr_v3(0, 1, 0));
    return gr_bear_particles(e->system, e->world, swarm, &e->nozzle, count, ages);
}

// Bears those that were due from `from` up to but not at `until`, counted from the end of the layer's delay.
static bool emit_layer(emission *e, gr_swarm *swarm) {
    const gr_particle_layer *layer = swarm->layer;
    const gr_particle_system *system = e->system;
    double begins = e->emitter->start + (double)layer->delay;
    double now = system->time - begins;
    double from = GR_MAX(e->emitter->done - begins, now - (double)(layer->life.high + system->dt));
    bool has_always_run = e->emitter->done < e->emitter->start && is_endless(layer) && layer->delay == 0.0f;
    from = has_always_run ? from : GR_MAX(from, 0.0);
    double until = layer->duration > 0.0f ? GR_MIN(now, (double)layer->duration) : now;
    if (from >= until) {
        return true;
    }
    double rate = (double)(layer->rate * system->budget.share);
    gr_random_range ages = {(float)(now - until), (float)(now - from)};
    bool whole = bear(e, swarm, ceil(rate * until) - ceil(rate * from), ages);

    // A burst is seen at its very start, however short its life.
    double burst = ceil((double)((float)layer->burst * system->budget.share));
    double every = layer->every > 0.0f ? (double)layer->every : 0x1p40;
    for (int64_t n = (int64_t)ceil(from / every);
         burst > 0.0 && (double)n * every < until && system->count < system->budget.most; n++) {
        float age = gr_max((float)(now - (double)n * every) - system->dt, 0.0f);
        whole &= bear(e, swarm, burst, (gr_random_range){age, age});
    }
    return whole;
}

// A model that lacks the node, as a wreck may, emits from its own origin.
static void follow(const gr_world *world, gr_entity entity, gr_running_emitter *emitter) {
    if (!*emitter->node || gr_entity_node(world, entity, emitter->node, &emitter->space, NULL) != GR_OK) {
        emitter->space = gr_placement_of(world, entity)->world;
    }
}

static gr_nozzle nozzle_of(const emission *e) {
    gr_nozzle nozzle = {.position = gr_transform_point(e->emitter->space, e->emitter->at), .force = 1.0f};
    const gr_placement *placement = e->entity.generation != 0 ? gr_placement_of(e->world, e->entity) : NULL;
    if (placement && placement->moved_in == e->world->steps && e->system->dt > 0.0f) {
        gr_vec3 was =
            gr_transform_point(placement->previous, gr_untransform_point(placement->world, nozzle.position));
        gr_vec3 velocity = gr_scale(gr_sub(nozzle.position, was), 1.0f / e->system->dt);
        nozzle.velocity = gr_length(velocity) <= GR_MAX_SPEED ? velocity : nozzle.velocity;
    }
    return nozzle;
}

static bool emit(gr_particle_system *system, const gr_world *world, gr_entity entity,
                 const gr_running_emitter *emitter) {
    if (emitter->tracks != GR_NONE) {
        return gr_emit_from_tracks(system, world, entity, emitter);
    }
    emission e = {.system = system, .world = world, .entity = entity, .emitter = emitter};
    e.nozzle = nozzle_of(&e);
    bool whole = true;
    for (uint32_t i = 0; i < emitter->effect->layer_count; i++) {
        whole &= emit_layer(&e, &system->swarms.items[emitter->first_swarm + i]);
    }
    return whole;
}

// Sets `*near` if any of them is running within reach. False if memory ran out.
static bool run_list(gr_particle_system *system, const gr_world *world, gr_entity entity, gr_emitters *list,
                     bool *near) {
    const gr_vec3 *viewer = gr_viewer_of(world);
    bool whole = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        gr_running_emitter *emitter = &list->items[i];
        if (entity.generation != 0) {
            follow(world, entity, emitter);
        }
        gr_vec3 position = gr_transform_point(emitter->space, emitter->at);
        if (emitter->stopped_in == 0 && (!viewer || gr_distance(*viewer, position) <= emitter->reach)) {
            whole &= emit(system, world, entity, emitter);
            emitter->done = system->time;
            *near = true;
        }
        if (emitter->end >= system->time) {
            list->items[kept++] = *emitter;
        }
    }
    list->count = kept;
    return whole;
}

bool gr_run_emitters(gr_particle_system *system, const gr_world *world) {
    bool near = false;
    bool whole = run_list(system, world, gr_no_entity(), &system->loose, &near);
    for (uint32_t i = system->turn % STEPS_BETWEEN_LOOKS; i < system->owners.owners.count;
         i += STEPS_BETWEEN_LOOKS) {
        whole &= gr_pool_add(system->allocator, &system->near, system->owners.owners.items[i]);
    }
    for (uint32_t i = system->near.owners.count; i-- > 0;) {
        gr_entity entity = system->near.owners.items[i];
        near = false;
        whole &= run_list(system, world, entity, gr_pool_item(&system->owners, entity.index), &near);
        if (!near) {
            gr_pool_remove(&system->near, entity.index);
        }
    }
    return whole;
}
