// The blast system: each front spreads, and pushes or breaks the bodies that it overtakes.
//
// A body is overtaken in the step in which its centre goes from outside the front to inside it, so the fronts
// are all the state there is. The push is shared among eight points within the body's box. Each takes the
// impulse at its own distance, unless something static hides it, so a body that is half in cover spins.
#include <grouser/blast.h>

#include "asset/shapes.h"
#include "base/float4.h"
#include "physics/hosting.h"
#include "world/systems/systems.h"

#include <stdlib.h>

enum { POINTS = 8 };

// Cover is judged from this far above the centre, so that ground which a shell has sunk into hides nothing.
static const float BURST_HEIGHT = 0.5f;
static const float MOST_GAIN = 100.0f; // m/s, however light a body is
// kg/m2. A front strikes at the speed that it would give a board of this weight.
static const float BOARD = 50.0f;
static const float LEAST_SPEED = 1.0f, MOST_SPEED = 1e4f;

typedef struct blast_system {
    const gr_allocator *allocator;
    GR_ARRAY(gr_blast) blasts;
    GR_ARRAY(gr_body_id) reached; // by one front in one step
} blast_system;

// One step of one front.
typedef struct sweep {
    blast_system *system;
    gr_world *world;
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
            "a blast needs a centre within the world, a radius above 0 and up to 1000, an impulse up to 1e9, "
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

// Vectors are in lanes here, which takes far less code.

static float dot(gr_float4 a, gr_float4 b) {
    gr_float4 products = a * b;
    return products[0] + products[1] + products[2];
}

static gr_float4 unit(gr_float4 v) { return v / sqrtf(gr_max(dot(v, v), FLT_MIN)); }

static gr_float4 cross(gr_float4 a, gr_float4 b) {
    return gr_next_lanes(a * gr_next_lanes(b) - gr_next_lanes(a) * b);
}

// By a quaternion.
static gr_float4 turned(gr_float4 q, gr_float4 v) { return v + 2.0f * cross(q, cross(q, v) + v * q[3]); }

// From the blast to a point in a body's space.
static gr_float4 way_to(const sweep *s, const gr_transform *at, gr_float4 point) {
    return turned(gr_load4(&at->rotation), point) + gr_float4_of(at->position) -
           gr_float4_of(s->blast->center);
}

static void note_if_overtaken(void *context, gr_body_id body, const gr_body_def *def,
                              gr_transform transform) {
    sweep *s = context;
    if (def->motion != GR_DYNAMIC && def->strength == 0.0f) {
        return;
    }
    const gr_transform *at = &transform;
    const gr_transform *was = at;
    gr_entity entity = gr_world_entity_of(s->world, body);
    if (entity.generation != 0) {
        const gr_placement *placement = gr_placement_of(s->world, entity);
        at = &placement->world;
        was = placement->moved_in == s->world->steps ? &placement->previous : at;
    }
    gr_float4 center = gr_float4_of(def->mass.center);
    gr_float4 then = way_to(s, was, center);
    gr_float4 now = way_to(s, at, center);
    float front = gr_min(s->blast->front, s->blast->def.radius);
    if (dot(then, then) >= s->before * s->before && dot(now, now) < front * front) {
        s->out_of_memory |= !gr_array_push(s->system->allocator, &s->system->reached, body);
    }
}

// The ray starts at the blast, since it misses a convex shape that it starts in.
static bool is_hidden(const sweep *s, gr_body_id body, gr_float4 away) {
    gr_physics_ray ray = {s->blast->center, gr_vec3_of(away)};
    ray.origin.y += BURST_HEIGHT;
    ray.translation.y -= BURST_HEIGHT;
    gr_body_id first = gr_first_static_on_ray(s->world->physics, ray, &s->filter);
    return first.generation != 0 && first.index != body.index;
}

// As seen along a unit direction.
static float outline_area(const gr_shape *shape, gr_float4 size, gr_float4 direction) {
    return shape->type == GR_SHAPE_SPHERE
               ? 0.25f * GR_PI * size[0] * size[0]
               : dot(gr_abs4(direction), gr_next_lanes(size * gr_next_lanes(size)));
}

static void push(const sweep *s, gr_body_id body, gr_float4 away, float impulse) {
    gr_physics *physics = s->world->physics;
    gr_vec3 along = gr_vec3_of(impulse * unit(unit(away) + (gr_float4){0.0f, s->blast->def.lift}));
    gr_vec3 point = gr_vec3_of(away + gr_float4_of(s->blast->center));
    // A speck would spin faster than the physics allows.
    if (gr_body_add_impulse(physics, body, along, point) != GR_OK) {
        gr_body_add_impulse(physics, body, along, gr_body_center(physics, body));
    }
}

static gr_status strike(const sweep *s, gr_body_id body, gr_error *error) {
    gr_body_def def;
    GR_TRY(gr_body_definition(s->world->physics, body, &def));
    gr_transform at = gr_body_transform(s->world->physics, body);
    gr_float4 undo = gr_load4(&at.rotation) * (gr_float4){1.0f, 1.0f, 1.0f, -1.0f};
    gr_aabb box = gr_shape_aabb(&def.shape, gr_transform_identity());
    gr_float4 size = gr_float4_of(box.max) - gr_float4_of(box.min);
    float blow = 0.0f;
    float speed = 0.0f;
    for (int32_t i = 0; i < POINTS; i++) {
        gr_float4 share = gr_pick4(((gr_int4){1, 2, 4} & i) != 0, gr_splat4(0.75f), gr_splat4(0.25f));
        gr_float4 away = way_to(s, &at, gr_float4_of(box.min) + size * share);
        float each = gr_blast_impulse(s->blast, sqrtf(dot(away, away))) / POINTS;
        if (each > 0.0f && !is_hidden(s, body, away)) {
            float impulse = each * outline_area(&def.shape, size, turned(undo, unit(away)));
            blow += impulse;
            speed += each / BOARD;
            if (def.motion == GR_DYNAMIC) {
                push(s, body, away, gr_min(impulse, def.mass.mass * (MOST_GAIN / POINTS)));
            }
        }
    }
    bool breaks =
        def.strength > 0.0f && blow >= def.strength && speed >= def.yield_speed && def.yields_to == 0;
    return breaks ? gr_hear_blow(s->world, gr_world_entity_of(s->world, body), speed, error) : GR_OK;
}

static int by_index(const void *left, const void *right) {
    return (int)((const gr_body_id *)left)->index - (int)((const gr_body_id *)right)->index;
}

// Bodies wake in the order of their ids, which no restore changes.
static gr_status spread(blast_system *system, gr_world *world, gr_blast *blast, float dt, gr_error *error) {
    sweep s = {.system = system, .world = world, .blast = blast, .before = blast->front};
    blast->front += blast->def.speed * dt;
    if (s.before >= blast->def.radius) {
        return GR_OK;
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
        GR_TRY(strike(&s, system->reached.items[i], error));
    }
    return s.out_of_memory ? gr_fail_memory(error) : GR_OK;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    blast_system *system = user;
    gr_status status = GR_OK;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < system->blasts.count; i++) {
        gr_blast blast = system->blasts.items[i];
        status = status == GR_OK ? spread(system, world, &blast, dt, error) : status;
        if (gr_blast_age(&blast, blast.def.radius) < GR_BLAST_LINGER) {
            system->blasts.items[kept++] = blast;
        }
    }
    system->blasts.count = kept;
    return status;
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
