// The physics system: keeps a body for each form that collides or moves, and turns what the bodies do into
// entities' transforms and events.
//
// A fixed collider beneath a roaming entity rides on it as a kinematic body, which follows after each step.
// It shares its carrier's group, or else it would push the very body that carries it.
#include "asset/shapes.h"
#include "world/hierarchy.h"
#include "world/systems/systems.h"

// A body with no collider to weigh turns as a ball of this radius does.
static const float STAND_IN_RADIUS = 0.5f;

// An engine may put bodies of its own in the world's physics, with any user value.
static gr_body_link *link_of(const gr_world *world, gr_entity entity, gr_body_id body) {
    gr_body_link *link =
        gr_entity_exists(world, entity) ? gr_find_item(world, entity, GR_COMPONENT_BODY) : NULL;
    return link && gr_same_body(link->id, body) ? link : NULL;
}

gr_entity gr_owner_of_body(const gr_world *world, gr_body_id body, uint64_t user) {
    return link_of(world, gr_unpack_entity(user), body) ? gr_unpack_entity(user) : gr_no_entity();
}

gr_entity gr_world_entity_of(const gr_world *world, gr_body_id body) {
    return gr_owner_of_body(world, body, world->physics ? gr_body_user(world->physics, body) : 0);
}

// Bodies

static gr_mass weigh(const gr_form_state *figure, const gr_scene_body *given, float size, float density) {
    gr_mass mass = figure->collider.mass;
    if (!(mass.mass > 0.0f)) {
        const gr_shape *shape = &figure->collider.shape;
        gr_shape ball = {.type = GR_SHAPE_SPHERE, .sphere.radius = STAND_IN_RADIUS * size};
        mass = gr_shape_mass(shape->type == GR_SHAPE_NONE ? &ball : shape, density);
    }
    // A mass outside the solver's range is clamped to it, not refused.
    float wanted = given && given->mass > 0.0f ? given->mass * size * size * size : mass.mass;
    wanted = gr_clamp(wanted, GR_MIN_MASS, GR_MAX_MASS);
    if (mass.mass > 0.0f) {
        mass.inertia = gr_mat3_scale(mass.inertia, wanted / mass.mass);
        mass.mass = wanted;
    }
    return mass;
}

static gr_entity find_carrier(const gr_world *world, gr_entity entity) {
    return gr_placement_of(world, entity)->roams ? gr_no_entity() : gr_carrier_of(world, entity);
}

static gr_body_def describe_body(const gr_world *world, gr_entity entity, gr_entity carrier) {
    const gr_scene_entity *source = gr_record_of(world, entity)->source;
    const gr_form_state *figure = gr_item(world, entity, GR_COMPONENT_FORM);
    bool rides = carrier.generation != 0;
    gr_body_def def = gr_default_body_def();
    def.motion = rides ? GR_KINEMATIC : figure->motion;
    def.shape = figure->collider.shape;
    def.friction = source->friction;
    def.restitution = source->restitution;
    def.layers = source->layers;
    def.mask = source->mask;
    def.group = def.motion == GR_STATIC ? 0 : (rides ? carrier : entity).index + 1;
    def.sensor = source->sensor;
    def.events = world->def.all_contacts || source->script != GR_NONE || source->action_count > 0;
    def.user = gr_pack_entity(entity);
    gr_weaken_body(world, entity, &def);
    if (def.motion == GR_DYNAMIC) {
        def.mass = weigh(figure, source->body, gr_placement_of(world, entity)->size, def.density);
    }
    if (source->body) {
        def.linear_damping = source->body->linear_damping;
        def.angular_damping = source->body->angular_damping;
        def.rolling_resistance = source->body->rolling_resistance;
        def.gravity_scale = source->body->gravity_scale;
    }
    return def;
}

static gr_status create_body(gr_world *world, gr_entity entity, const gr_body_def *def, gr_error *error) {
    gr_body_link *link = gr_attach(world, entity, GR_COMPONENT_BODY);
    if (!link) {
        return gr_fail_memory(error);
    }
    const gr_placement *placement = gr_placement_of(world, entity);
    gr_status status = gr_body_create(world->physics, def, placement->world, &link->id, error);
    const gr_scene_body *given = gr_record_of(world, entity)->source->body;
    if (status == GR_OK && given && placement->roams &&
        gr_body_set_velocity(world->physics, link->id, given->velocity, given->angular_velocity) != GR_OK) {
        status =
            gr_fail(error, GR_ERROR_ARGUMENT, "its velocity is over the limit of %g", (double)GR_MAX_SPEED);
    }
    if (status != GR_OK) {
        gr_detach(world, entity, GR_COMPONENT_BODY);
    }
    return status;
}

static gr_status refresh_body(gr_world *world, gr_entity entity, gr_error *error) {
    const gr_form_state *figure = gr_item(world, entity, GR_COMPONENT_FORM);
    if (figure->collider.shape.type == GR_SHAPE_NONE && figure->motion == GR_STATIC) {
        gr_detach(world, entity, GR_COMPONENT_VEHICLE);
        gr_detach(world, entity, GR_COMPONENT_BODY);
        return GR_OK;
    }
    gr_entity carrier = find_carrier(world, entity);
    gr_body_def def = describe_body(world, entity, carrier);
    const gr_body_link *old = gr_find_item(world, entity, GR_COMPONENT_BODY);
    GR_TRY(old ? gr_body_redefine(world->physics, old->id, &def, error)
               : create_body(world, entity, &def, error));
    ((gr_body_link *)gr_item(world, entity, GR_COMPONENT_BODY))->carrier = carrier;
    return gr_announce(world, entity, GR_COMPONENT_BODY, error);
}

static gr_status follow_transform(gr_world *world, gr_entity entity, gr_error *error) {
    const gr_body_link *link = gr_item(world, entity, GR_COMPONENT_BODY);
    gr_body_id body = link->id;
    gr_entity carrier = find_carrier(world, entity);
    if (!gr_same_entity(carrier, link->carrier)) {
        GR_TRY(refresh_body(world, entity, error));
    }
    gr_status status = gr_body_set_transform(world->physics, body, gr_placement_of(world, entity)->world);
    if (status != GR_OK) {
        return gr_fail(error, status, "the body of '%s' cannot be moved there",
                       gr_entity_name(world, entity));
    }
    const gr_body_link *bearer = carrier.generation ? gr_find_item(world, carrier, GR_COMPONENT_BODY) : NULL;
    if (bearer) {
        // Friction then drags along what stands on it.
        gr_vec3 velocity =
            gr_body_velocity_at(world->physics, bearer->id, gr_body_center(world->physics, body));
        gr_body_set_velocity(world->physics, body, velocity,
                             gr_body_angular_velocity(world->physics, bearer->id));
    }
    return GR_OK;
}

static gr_status changed(void *user, gr_world *world, gr_entity entity, gr_component_id component,
                         gr_error *error) {
    (void)user;
    bool has_body = gr_find_item(world, entity, GR_COMPONENT_BODY) != NULL;
    if (component == GR_COMPONENT_TRANSFORM) {
        return has_body ? follow_transform(world, entity, error) : GR_OK;
    }
    if (component == GR_COMPONENT_FORM) {
        return refresh_body(world, entity, error);
    }
    const gr_form_state *figure = gr_item(world, entity, GR_COMPONENT_FORM);
    const gr_body_link *link = gr_find_item(world, entity, GR_COMPONENT_BODY);
    return link && figure->jointed ? gr_body_repose(world->physics, link->id, error) : GR_OK;
}

static void release_body(gr_world *world, gr_entity owner, void *item) {
    (void)owner;
    if (world->physics && !world->rebuilding) {
        gr_body_destroy(world->physics, ((gr_body_link *)item)->id);
    }
}

gr_status gr_entity_steer(gr_world *world, gr_entity entity, gr_transform target, float seconds,
                          gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    GR_TRY(gr_check_transform(target, error));
    const gr_form_state *figure = gr_find_item(world, entity, GR_COMPONENT_FORM);
    const gr_body_link *link = gr_find_item(world, entity, GR_COMPONENT_BODY);
    if (!link || figure->motion != GR_KINEMATIC) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "'%s' is not kinematic; set its motion first",
                       gr_entity_name(world, entity));
    }
    gr_transform from = gr_body_transform(world->physics, link->id);
    gr_quat turn = gr_quat_mul(target.rotation, gr_quat_inverse(from.rotation));
    gr_vec3 axis = gr_scale(gr_v3(turn.x, turn.y, turn.z), turn.w < 0.0f ? -1.0f : 1.0f);
    float sine = gr_length(axis);
    // Rounding alone must not keep it awake.
    float rate = sine > FLT_EPSILON ? 2.0f * gr_atan2(sine, fabsf(turn.w)) / (sine * seconds) : 0.0f;
    gr_vec3 velocity = gr_scale(gr_sub(target.position, from.position), 1.0f / seconds);
    if (!(seconds >= GR_MIN_STEP) ||
        gr_body_set_velocity(world->physics, link->id, velocity, gr_scale(axis, rate)) != GR_OK) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "'%s' cannot get there in %g s; allow longer, or place it",
                       gr_entity_name(world, entity), (double)seconds);
    }
    return GR_OK;
}

// The step

GR_PREFETCHER void prefetch_entities(const gr_world *world, const gr_body_move *next) {
    uint32_t sooner = gr_unpack_entity(next[GR_MOVES_AHEAD].user).index;
    uint32_t later = gr_unpack_entity(next[2 * GR_MOVES_AHEAD].user).index;
    if (sooner < world->records.count) {
        __builtin_prefetch(&world->records.items[sooner]);
    }
    gr_pool_prefetch(&world->components[GR_COMPONENT_BODY].pool, later, sooner);
    gr_pool_prefetch(&world->components[GR_COMPONENT_TRANSFORM].pool, later, sooner);
}

static gr_status gather_moves(gr_world *world, gr_error *error) {
    uint32_t count;
    const gr_body_move *moves = gr_physics_moves(world->physics, &count);
    world->moved.count = 0;
    if (!gr_array_reserve(world->allocator, &world->moved, count)) {
        return gr_fail_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (i + 2 * GR_MOVES_AHEAD < count) {
            prefetch_entities(world, moves + i);
        }
        gr_entity entity = gr_unpack_entity(moves[i].user);
        const gr_body_link *link = link_of(world, entity, moves[i].body);
        if (link && link->carrier.generation == 0) {
            gr_advance_placement(world, entity, moves[i].transform);
            world->moved.items[world->moved.count++] = entity;
        }
    }
    return GR_OK;
}

static gr_status gather_events(gr_world *world, gr_error *error) {
    static const gr_event_type types[] = {[GR_CONTACT_BEGIN] = GR_EVENT_CONTACT,
                                          [GR_CONTACT_END] = GR_EVENT_SEPARATE,
                                          [GR_SENSOR_BEGIN] = GR_EVENT_ENTER,
                                          [GR_SENSOR_END] = GR_EVENT_LEAVE};
    uint32_t count;
    const gr_contact_event *found = gr_physics_events(world->physics, &count);
    world->events.count = 0;
    if (!gr_array_reserve(world->allocator, &world->events, (size_t)world->switches.count + count)) {
        return gr_fail_memory(error);
    }
    for (uint32_t i = 0; i < world->switches.count; i++) {
        world->events.items[world->events.count++] = world->switches.items[i];
    }
    world->switches.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const gr_contact_event *event = &found[i];
        if (event->type == GR_CONTACT_YIELD) {
            continue;
        }
        bool begins = event->type == GR_CONTACT_BEGIN;
        world->events.items[world->events.count++] = (gr_event){
            .type = types[event->type],
            .a = gr_unpack_entity(event->user_a),
            .b = gr_unpack_entity(event->user_b),
            .point = event->point,
            .normal = event->normal,
            .speed = event->approach_speed,
            .state = "",
            .part_a = begins ? gr_entity_part_at(world, gr_unpack_entity(event->user_a), event->child_a,
                                                 event->point)
                             : "",
            .part_b = begins ? gr_entity_part_at(world, gr_unpack_entity(event->user_b), event->child_b,
                                                 event->point)
                             : "",
        };
    }
    return GR_OK;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    (void)user;
    GR_TRY(gr_physics_step(world->physics, dt, error));
    GR_TRY(gather_moves(world, error));
    return gather_events(world, error);
}

// Saving. The bodies themselves are saved with the physics; this system's own part is the events.

typedef struct physics_system {
    const gr_allocator *allocator;
    GR_ARRAY(uint8_t) restored; // a copy of its part of the last state, which the events' texts point into
} physics_system;

static gr_status transfer_body(gr_world *world, gr_entity owner, void *item, gr_stream *stream) {
    (void)world, (void)owner;
    GR_STREAM_WORDS(stream, *(gr_body_link *)item);
    return GR_OK;
}

static void stream_event(gr_stream *stream, gr_event *event) {
    event->type = (gr_event_type)gr_stream_choice(stream, event->type, GR_EVENT_BREAK);
    GR_STREAM_WORDS(stream, event->a);
    GR_STREAM_WORDS(stream, event->b);
    GR_STREAM_FLOATS(stream, event->point);
    GR_STREAM_FLOATS(stream, event->normal);
    GR_STREAM_FLOATS(stream, event->speed);
    gr_stream_text(stream, &event->state);
    gr_stream_text(stream, &event->part_a);
    gr_stream_text(stream, &event->part_b);
}

static gr_status transfer_events(gr_world *world, gr_stream *stream, gr_error *error) {
    gr_events *lists[] = {&world->events, &world->switches};
    for (size_t i = 0; i < GR_COUNT(lists); i++) {
        uint32_t count = gr_stream_length(stream, lists[i]->count, 2 * sizeof(gr_entity));
        if (!gr_array_reserve(world->allocator, lists[i], count)) {
            return gr_fail_memory(error);
        }
        lists[i]->count = count;
        for (uint32_t j = 0; j < count; j++) {
            stream_event(stream, &lists[i]->items[j]);
        }
    }
    return GR_OK;
}

static gr_status save(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)user;
    return transfer_events(world, stream, error);
}

static gr_status restore(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    enum { AMPLE_BYTES = 16 << 10 };
    physics_system *system = user;
    if (!gr_array_reserve(system->allocator, &system->restored, GR_MAX(stream->size, AMPLE_BYTES))) {
        return gr_fail_memory(error);
    }
    stream->input = memcpy(system->restored.items, stream->input, stream->size);
    return transfer_events(world, stream, error);
}

static gr_status create(void *user, gr_world *world, gr_error *error) {
    (void)error;
    ((physics_system *)user)->allocator = world->allocator;
    gr_define_component(world, GR_COMPONENT_BODY, sizeof(gr_body_link), release_body, transfer_body);
    return GR_OK;
}

static void destroy(void *user) {
    physics_system *system = user;
    gr_array_release(system->allocator, &system->restored);
}

const gr_system_def gr_physics_system = {
    .name = "physics",
    .phase = GR_PHASE_AFTER_PHYSICS,
    .exclusive = true,
    .watches = GR_SET(GR_COMPONENT_TRANSFORM) | GR_SET(GR_COMPONENT_FORM) | GR_SET(GR_COMPONENT_POSE),
    .state_size = sizeof(physics_system),
    .create = create,
    .changed = changed,
    .update = update,
    .save = save,
    .restore = restore,
    .destroy = destroy,
};
