// The LOD system: picks each model's level of detail by its distance from the viewer.
//
// The viewer moves in every frame, yet few levels change. An entity that is `slack` metres from its next
// change cannot reach it before the viewer has travelled that far. So it waits on an agenda that is keyed by
// the viewer's distance travelled, and is reviewed only when it falls due or moves. To spare cache misses,
// each batch of neighbours in the pool shares one entry on the agenda and is reviewed together.
#include "world/agenda.h"
#include "world/systems/systems.h"

// A level changes between these two fractions past its distance, either way. The first is the hysteresis that
// keeps it from flickering. The gap to the second is the least slack, or else an entity near a change would
// fall due ever more often.
static const float EARLIEST_CHANGE = 0.04f, LATEST_CHANGE = 0.1f;

enum { BATCH_SIZE = 16 };

typedef struct lod_system {
    const gr_allocator *allocator;
    gr_agenda agenda; // of batches
    gr_vec3 viewer;
    double travelled;
    bool has_viewer;
    gr_entity camera; // that is the viewer, until the host sets one
} lod_system;

static lod_system *system_of(const gr_world *world) { return gr_world_system(world, gr_lod_system.name); }

static const gr_pool *details_of(const gr_world *world) { return &world->components[GR_COMPONENT_LOD].pool; }

static uint32_t batch_of(const gr_world *world, const gr_detail *detail) {
    return (uint32_t)(detail - (const gr_detail *)gr_pool_at(details_of(world), 0)) / BATCH_SIZE;
}

// Sets the level, and returns the slack.
static float review(const lod_system *system, gr_detail *detail) {
    float slack = 0.0f;
    if (system->has_viewer) {
        const gr_lod *lods = detail->model->lods;
        uint32_t last = detail->model->lod_count - 1;
        uint32_t level = detail->level;
        float distance = gr_distance(detail->center, system->viewer) / detail->scale;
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

static void review_batch(lod_system *system, gr_world *world, uint32_t batch) {
    const gr_pool *details = details_of(world);
    float slack = FLT_MAX;
    for (uint32_t i = batch * BATCH_SIZE; i < GR_MIN((batch + 1) * BATCH_SIZE, details->owners.count); i++) {
        slack = gr_min(review(system, gr_pool_at(details, i)), slack);
    }
    gr_agenda_move(&system->agenda, batch, system->travelled + (double)slack);
}

static void follow(lod_system *system, gr_world *world, gr_entity entity) {
    gr_detail *detail = gr_item(world, entity, GR_COMPONENT_LOD);
    gr_vec3 scale = gr_scale_of(world, entity);
    detail->center = gr_transform_point(gr_placement_of(world, entity)->world,
                                        gr_mul(detail->model->sphere.center, scale));
    detail->scale = gr_largest(gr_abs(scale));
    gr_agenda_hasten(&system->agenda, batch_of(world, detail),
                     system->travelled + (double)review(system, detail));
}

static void move_viewer(lod_system *system, gr_world *world, gr_vec3 position) {
    // Until there is a viewer, everything is due at once.
    system->travelled += system->has_viewer ? (double)gr_distance(position, system->viewer) : 1.0;
    system->viewer = position;
    system->has_viewer = true;
    for (const gr_appointment *next; (next = gr_agenda_next(&system->agenda, system->travelled));) {
        review_batch(system, world, next->id);
    }
}

const gr_vec3 *gr_viewer_of(const gr_world *world) {
    const lod_system *system = system_of(world);
    return system->has_viewer ? &system->viewer : NULL;
}

gr_status gr_world_set_viewer(gr_world *world, gr_vec3 position, gr_error *error) {
    if (!(gr_finite3(position) && gr_largest(gr_abs(position)) <= GR_MAX_SHAPE_REACH)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the viewer's position is not finite, or is absurdly far");
    }
    lod_system *system = system_of(world);
    system->camera = gr_no_entity();
    move_viewer(system, world, position);
    return GR_OK;
}

// A batch keeps its place on the agenda even when it has emptied. NULL if memory ran out.
static gr_detail *add_detail(lod_system *system, gr_world *world, gr_entity entity) {
    uint32_t batch = details_of(world)->owners.count / BATCH_SIZE;
    bool listed = batch < system->agenda.heap.count ||
                  gr_agenda_add(world->allocator, &system->agenda, batch, (double)FLT_MAX);
    return listed ? gr_attach(world, entity, GR_COMPONENT_LOD) : NULL;
}

static gr_status changed(void *user, gr_world *world, gr_entity entity, gr_component_id component,
                         gr_error *error) {
    lod_system *system = user;
    const gr_model *model = gr_model_of(world, entity);
    if (!model || model->lod_count < 2) {
        gr_detach(world, entity, GR_COMPONENT_LOD);
        return GR_OK;
    }
    gr_detail *detail = gr_find_item(world, entity, GR_COMPONENT_LOD);
    if (!detail) {
        detail = add_detail(system, world, entity);
        if (!detail) {
            return gr_fail_memory(error);
        }
    }
    if (component == GR_COMPONENT_FORM || detail->model != model) {
        detail->level = 0;
    }
    detail->model = model;
    follow(system, world, entity);
    return GR_OK;
}

// The pool's last item is about to take this one's place, and so to join its batch.
static void release_detail(gr_world *world, gr_entity owner, void *item) {
    (void)owner;
    gr_agenda_hasten(&system_of(world)->agenda, batch_of(world, item), -1.0);
}

static gr_status gained(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    (void)error;
    lod_system *system = user;
    if (!system->has_viewer && gr_record_of(world, entity)->source->camera) {
        system->camera = entity;
        move_viewer(system, world, gr_placement_of(world, entity)->world.position);
    }
    return GR_OK;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    (void)dt, (void)error;
    lod_system *system = user;
    if (gr_entity_exists(world, system->camera)) {
        move_viewer(system, world, gr_placement_of(world, system->camera)->world.position);
    }
    for (uint32_t i = 0; i < world->moved.count; i++) {
        gr_prefetch_moved(world, i, GR_COMPONENT_LOD);
        gr_entity entity = world->moved.items[i];
        if (gr_find_item(world, entity, GR_COMPONENT_LOD) && gr_entity_exists(world, entity)) {
            follow(system, world, entity);
        }
    }
    return GR_OK;
}

static gr_status create(void *user, gr_world *world, gr_error *error) {
    (void)error;
    ((lod_system *)user)->allocator = world->allocator;
    gr_define_component(world, GR_COMPONENT_LOD, sizeof(gr_detail), release_detail, NULL);
    return GR_OK;
}

static void destroy(void *user) {
    lod_system *system = user;
    gr_agenda_release(system->allocator, &system->agenda);
}

const gr_system_def gr_lod_system = {
    .name = "lod",
    .phase = GR_PHASE_AFTER_PHYSICS,
    .needs = GR_SET(GR_COMPONENT_TRANSFORM),
    .reads = GR_SET(GR_COMPONENT_TRANSFORM) | GR_SET(GR_COMPONENT_FORM),
    .writes = GR_SET(GR_COMPONENT_LOD),
    .watches = GR_SET(GR_COMPONENT_TRANSFORM) | GR_SET(GR_COMPONENT_FORM),
    .state_size = sizeof(lod_system),
    .create = create,
    .gained = gained,
    .changed = changed,
    .update = update,
    .destroy = destroy,
};
