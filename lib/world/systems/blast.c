// The blast system: each front spreads, and pushes the dynamic bodies that it overtakes.
//
// A body is overtaken in the step in which its centre goes from outside the front to inside it, so the fronts
// are all the state there is. The push is shared among eight points within the body's box. Each takes the
// impulse at its own distance, unless something static hides it, so a body that is half in cover spins.
#include <grouser/blast.h>

#include "asset/shapes.h"
#include "physics/hosting.h"
#include "world/systems/systems.h"

#include <stdlib.h>

enum { POINTS = 8 };

// Cover is judged from this far above the centre, so that ground which a shell has sunk into hides nothing.
static const float BURST_HEIGHT = 0.5f;
static const float MOST_GAIN = 100.0f; // m/s, however light a body is
static const float LEAST_SPEED = 1.0f, MOST_SPEED = 1e4f;

typedef struct blast_system {
    const gr_allocator *allocator;
    GR_ARRAY(gr_blast) blasts;
    GR_ARRAY(gr_body_id) reached; // by one front in one step
} blast_system;

// One step of one front.
typedef struct sweep {
    blast_system *system;
    const gr_world *world;
    const gr_blast *blast;
    float before; // where the front was
    gr_query_filter filter;
    bool out_of_memory;
} sweep;

static bool is_sound(const gr_blast *blast) {
    const gr_blast_def *def = &blast->def;
    return gr_is_in_range(blast->center) && def->radius > 0.0f && def->radius <= GR_MAX_BLAST_RADIUS &&
           def->impulse >= 0.0f && def->impulse <= 1e9f && def->speed >= LEAST_SPEED &&
           def->speed <= MOST_SPEED && def->lift >= 0.0f && def->lift <= 10.0f && blast->front >= 0.0f;
}

gr_status gr_world_blast(gr_world *world, gr_vec3 center, const gr_blast_def *def, gr_entity source,
                         gr_error *error) {
    blast_system *system = gr_world_system(world, gr_blast_system.name);
    gr_blast blast = {def ? *def : gr_default_blast_def(), center, 0.0f, source};
    if (!is_sound(&blast)) {
        return gr_fail(
            error, GR_ERROR_ARGUMENT,
            "a blast needs a finite centre, a radius above 0 and up to 1000, an impulse up to 1e9, "
            "a speed from 1 to 10000 and a lift up to 10");
    }
    if (system->blasts.count == GR_MAX_BLASTS) {
        return gr_fail(error, GR_ERROR_LIMIT, "a world has at most %d blasts at once", GR_MAX_BLASTS);
    }
    return gr_array_push(system->allocator, &system->blasts, blast) ? GR_OK : gr_fail_memory(error);
}

const gr_blast *gr_world_blasts(const gr_world *world, uint32_t *count) {
    const blast_system *system = gr_world_system(world, gr_blast_system.name);
    *count = system->blasts.count;
    return system->blasts.items;
}

static void note_if_overtaken(void *context, gr_body_id body, const gr_body_def *def, gr_transform at) {
    sweep *s = context;
    if (def->motion != GR_DYNAMIC) {
        return;
    }
    gr_transform was = at;
    gr_entity entity = gr_world_entity_of(s->world, body);
    if (entity.generation != 0) {
        const gr_placement *placement = gr_placement_of(s->world, entity);
        at = placement->world;
        was = placement->moved_in == s->world->steps ? placement->previous : at;
    }
    if (gr_distance(gr_transform_point(was, def->mass.center), s->blast->center) >= s->before &&
        gr_distance(gr_transform_point(at, def->mass.center), s->blast->center) <
            gr_min(s->blast->front, s->blast->def.radius)) {
        s->out_of_memory |= !gr_array_push(s->system->allocator, &s->system->reached, body);
    }
}

// The ray starts at the blast, since it misses a convex shape that it starts in.
static bool is_hidden(const sweep *s, gr_vec3 point) {
    gr_vec3 from = s->blast->center;
    from.y += BURST_HEIGHT;
    return gr_is_blocked_by_static(s->world->physics, (gr_physics_ray){from, gr_sub(point, from)},
                                   &s->filter);
}

// As seen along a unit direction.
static float outline_area(const gr_shape *shape, gr_vec3 size, gr_vec3 direction) {
    return shape->type == GR_SHAPE_SPHERE
               ? 0.25f * GR_PI * size.x * size.x
               : gr_dot(gr_abs(direction), gr_v3(size.y * size.z, size.z * size.x, size.x * size.y));
}

static void push(const sweep *s, gr_body_id body) {
    gr_physics *physics = s->world->physics;
    gr_body_def def = gr_default_body_def();
    gr_body_definition(physics, body, &def);
    gr_transform at = gr_body_transform(physics, body);
    gr_aabb box = gr_shape_aabb(&def.shape, gr_transform_identity());
    gr_vec3 size = gr_aabb_size(box);
    for (uint32_t i = 0; i < POINTS; i++) {
        gr_vec3 share = gr_v3(i & 1 ? 0.75f : 0.25f, i & 2 ? 0.75f : 0.25f, i & 4 ? 0.75f : 0.25f);
        gr_vec3 point = gr_transform_point(at, gr_add(box.min, gr_mul(size, share)));
        gr_vec3 away = gr_sub(point, s->blast->center);
        gr_vec3 direction = gr_normalize(away);
        float impulse = gr_blast_impulse(s->blast, gr_length(away)) *
                        outline_area(&def.shape, size, gr_unrotate(at.rotation, direction));
        if (impulse > 0.0f && !is_hidden(s, point)) {
            direction.y += s->blast->def.lift;
            impulse = gr_min(impulse, def.mass.mass * MOST_GAIN) / POINTS;
            direction = gr_scale(gr_normalize(direction), impulse);
            // A speck would spin faster than the physics allows.
            if (gr_body_add_impulse(physics, body, direction, point) != GR_OK) {
                gr_body_add_impulse(physics, body, direction, gr_body_center(physics, body));
            }
        }
    }
}

static int by_index(const void *left, const void *right) {
    return (int)((const gr_body_id *)left)->index - (int)((const gr_body_id *)right)->index;
}

// Bodies wake in the order of their ids, which no restore changes. False if memory ran out.
static bool spread(blast_system *system, const gr_world *world, gr_blast *blast, float dt) {
    sweep s = {.system = system, .world = world, .blast = blast, .before = blast->front};
    blast->front += blast->def.speed * dt;
    if (s.before >= blast->def.radius) {
        return true;
    }
    if (gr_entity_exists(world, blast->source)) {
        const gr_body_link *link = gr_find_item(world, blast->source, GR_COMPONENT_BODY);
        s.filter.ignore = link ? link->id : s.filter.ignore;
    }
    system->reached.count = 0;
    gr_aabb reach = gr_aabb_around(blast->center, gr_splat(gr_min(blast->front, blast->def.radius)));
    gr_visit_bodies_in_box(world->physics, reach, &s.filter, note_if_overtaken, &s);
    if (system->reached.count > 0) {
        qsort(system->reached.items, system->reached.count, sizeof(gr_body_id), by_index);
    }
    for (uint32_t i = 0; i < system->reached.count; i++) {
        push(&s, system->reached.items[i]);
    }
    return !s.out_of_memory;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    blast_system *system = user;
    bool whole = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < system->blasts.count; i++) {
        gr_blast blast = system->blasts.items[i];
        whole &= spread(system, world, &blast, dt);
        if (gr_blast_age(&blast, blast.def.radius) < GR_BLAST_LINGER) {
            system->blasts.items[kept++] = blast;
        }
    }
    system->blasts.count = kept;
    return whole ? GR_OK : gr_fail_memory(error);
}

static gr_status transfer(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)world;
    blast_system *system = user;
    uint32_t count = gr_stream_choice(stream, system->blasts.count, GR_MAX_BLASTS);
    if (!gr_array_reserve(system->allocator, &system->blasts, count)) {
        return gr_fail_memory(error);
    }
    system->blasts.count = count;
    for (uint32_t i = 0; i < count; i++) {
        GR_STREAM_WORDS(stream, system->blasts.items[i]);
        gr_stream_require(stream, is_sound(&system->blasts.items[i]));
    }
    return GR_OK;
}

static uint64_t hash(void *user, const gr_world *world) {
    (void)world;
    const blast_system *system = user;
    uint32_t count = system->blasts.count;
    return count > 0 ? gr_checksum(system->blasts.items, count * sizeof(gr_blast)) : 0;
}

static gr_status create(void *user, gr_world *world, gr_error *error) {
    (void)error;
    ((blast_system *)user)->allocator = world->allocator;
    return GR_OK;
}

static void destroy(void *user) {
    blast_system *system = user;
    gr_array_release(system->allocator, &system->blasts);
    gr_array_release(system->allocator, &system->reached);
}

const gr_system_def gr_blast_system = {
    .name = "blast",
    .phase = GR_PHASE_AFTER_PHYSICS,
    .exclusive = true,
    .state_size = sizeof(blast_system),
    .create = create,
    .update = update,
    .hash = hash,
    .save = transfer,
    .restore = transfer,
    .destroy = destroy,
};
