// The LOD system: picks each model's level of detail by its distance from the viewer.
//
// The viewer moves in every frame, yet few levels change. An entity that is `slack` metres from its next
// change cannot reach it before the viewer has travelled that far. So it waits on an agenda, which runs on
// the viewer's mileage instead of a clock, and is looked at again only when it falls due or moves. What falls
// due is seldom in the cache, so neighbours in the pool share a place on the agenda and are looked at
// together.
#include "world/systems/systems.h"

// A level changes between these two fractions past its distance, either way. The first is the hysteresis that
// keeps it from flickering. The gap to the second is the least slack, or else an entity near a change would
// fall due ever more often.
static const float EARLIEST_CHANGE = 0.04f, LATEST_CHANGE = 0.1f;

enum { PARTY_SIZE = 16 };

static const gr_pool *details_of(const gr_world *world) { return &world->components[GR_COMPONENT_LOD].pool; }

static uint32_t party_of(const gr_world *world, const gr_detail *detail) {
    return (uint32_t)(detail - (const gr_detail *)gr_pool_at(details_of(world), 0)) / PARTY_SIZE;
}

// Sets the level, and returns the slack.
static float review(const gr_world *world, gr_detail *detail) {
    float slack = 0.0f;
    if (world->lod.has_viewer) {
        const gr_lod *lods = detail->model->lods;
        uint32_t last = detail->model->lod_count - 1;
        uint32_t level = detail->level;
        float distance = gr_distance(detail->center, world->lod.viewer) / detail->scale;
        while (level < last && distance >= lods[level + 1].distance * (1.0f + EARLIEST_CHANGE)) {
            level++;
        }
        while (level > 0 && distance < lods[level].distance * (1.0f - EARLIEST_CHANGE)) {
            level--;
        }
        float farther = level < last ? lods[level + 1].distance * (1.0f + LATEST_CHANGE) : FLT_MAX;
        float nearer = level > 0 ? lods[level].distance * (1.0f - LATEST_CHANGE) : -FLT_MAX;
        slack = gr_max(gr_min(farther - distance, distance - nearer) * detail->scale, 0.0f);
        detail->level = level;
    }
    return slack;
}

static void review_party(gr_world *world, uint32_t party) {
    const gr_pool *details = details_of(world);
    float slack = FLT_MAX;
    for (uint32_t i = party * PARTY_SIZE; i < GR_MIN((party + 1) * PARTY_SIZE, details->owners.count); i++) {
        slack = gr_min(review(world, gr_pool_at(details, i)), slack);
    }
    gr_agenda_move(&world->lod.agenda, party, world->lod.travelled + (double)slack);
}

static void follow(gr_world *world, gr_entity entity) {
    gr_detail *detail = gr_item(world, entity, GR_COMPONENT_LOD);
    gr_vec3 scale = gr_scale_of(world, entity);
    detail->center = gr_transform_point(gr_placement_of(world, entity)->world,
                                        gr_mul(detail->model->sphere.center, scale));
    detail->scale = gr_largest(gr_abs(scale));
    gr_agenda_hasten(&world->lod.agenda, party_of(world, detail),
                     world->lod.travelled + (double)review(world, detail));
}

static void move_viewer(gr_world *world, gr_vec3 position) {
    // Until there is a viewer, everything is due at once.
    world->lod.travelled += world->lod.has_viewer ? (double)gr_distance(position, world->lod.viewer) : 1.0;
    world->lod.viewer = position;
    world->lod.has_viewer = true;
    for (const gr_appointment *next; (next = gr_agenda_next(&world->lod.agenda, world->lod.travelled));) {
        review_party(world, next->id);
    }
}

gr_status gr_world_set_viewer(gr_world *world, gr_vec3 position, gr_error *error) {
    if (!(gr_finite3(position) && gr_largest(gr_abs(position)) <= GR_MAX_SHAPE_REACH)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the viewer's position is not finite, or is absurdly far");
    }
    world->lod.camera = gr_no_entity();
    move_viewer(world, position);
    return GR_OK;
}

// A party keeps its place on the agenda even when it has emptied. NULL if memory ran out.
static gr_detail *add_detail(gr_world *world, gr_entity entity) {
    uint32_t party = details_of(world)->owners.count / PARTY_SIZE;
    bool listed = party < world->lod.agenda.heap.count ||
                  gr_agenda_add(world->allocator, &world->lod.agenda, party, (double)FLT_MAX);
    return listed ? gr_attach(world, entity, GR_COMPONENT_LOD) : NULL;
}

static gr_status changed(gr_world *world, gr_entity entity, gr_component_id component, gr_error *error) {
    const gr_model *model = gr_model_of(world, entity);
    if (!model || model->lod_count < 2) {
        gr_detach(world, entity, GR_COMPONENT_LOD);
        return GR_OK;
    }
    gr_detail *detail = gr_find_item(world, entity, GR_COMPONENT_LOD);
    if (!detail) {
        detail = add_detail(world, entity);
        if (!detail) {
            return gr_fail_memory(error);
        }
    }
    if (component == GR_COMPONENT_FORM) {
        detail->level = 0;
    }
    detail->model = model;
    follow(world, entity);
    return GR_OK;
}

// The pool's last item is about to take this one's place, and so to join its party.
void gr_release_detail(gr_world *world, gr_entity owner, void *item) {
    (void)owner;
    gr_agenda_hasten(&world->lod.agenda, party_of(world, item), -1.0);
}

static gr_status gained(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    (void)user, (void)error;
    if (!world->lod.has_viewer && gr_record_of(world, entity)->source->camera) {
        world->lod.camera = entity;
        move_viewer(world, gr_placement_of(world, entity)->world.position);
    }
    return GR_OK;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    (void)user, (void)dt, (void)error;
    if (gr_entity_exists(world, world->lod.camera)) {
        move_viewer(world, gr_placement_of(world, world->lod.camera)->world.position);
    }
    for (uint32_t i = 0; i < world->moved.count; i++) {
        gr_prefetch_moved(world, i, GR_COMPONENT_LOD);
        gr_entity entity = world->moved.items[i];
        if (gr_find_item(world, entity, GR_COMPONENT_LOD) && gr_entity_exists(world, entity)) {
            follow(world, entity);
        }
    }
    return GR_OK;
}

const gr_system gr_lod_system = {
    .def = {.name = "lod",
            .phase = GR_PHASE_AFTER_PHYSICS,
            .needs = GR_SET(GR_COMPONENT_TRANSFORM),
            .reads = GR_SET(GR_COMPONENT_TRANSFORM) | GR_SET(GR_COMPONENT_FORM),
            .writes = GR_SET(GR_COMPONENT_LOD),
            .gained = gained,
            .update = update},
    .watches = GR_SET(GR_COMPONENT_TRANSFORM) | GR_SET(GR_COMPONENT_FORM),
    .changed = changed,
};
