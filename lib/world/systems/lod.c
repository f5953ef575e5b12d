// The LOD system: picks each model's level of detail by its distance from the viewer.
//
// The viewer moves in every frame, yet few levels change. An entity that is `slack` metres from its next
// change cannot reach it before the viewer has travelled that far. So each waits on an agenda, which runs on
// the viewer's mileage instead of a clock, and is looked at again only when it falls due or moves.
#include "world/systems/systems.h"

// A level changes this fraction past its distance, either way, so that it does not flicker there.
static const float hysteresis = 0.05f;

static void review(gr_world *world, gr_entity entity) {
    gr_detail *detail = gr_item(world, entity, GR_COMPONENT_LOD);
    const gr_model *model = gr_model_of(world, entity);
    float slack = 0.0f;
    if (world->lod.has_viewer) {
        gr_vec3 scale = gr_scale_of(world, entity);
        gr_vec3 center =
            gr_transform_point(gr_placement_of(world, entity)->world, gr_mul(model->sphere.center, scale));
        float distance = gr_distance(center, world->lod.viewer);
        float outward = gr_largest(gr_abs(scale)) * (1.0f + hysteresis);
        float inward = gr_largest(gr_abs(scale)) * (1.0f - hysteresis);
        uint32_t level = detail->level;
        while (level + 1 < model->lod_count && distance >= model->lods[level + 1].distance * outward) {
            level++;
        }
        while (level > 0 && distance < model->lods[level].distance * inward) {
            level--;
        }
        float farther = level + 1 < model->lod_count ? model->lods[level + 1].distance * outward : FLT_MAX;
        float nearer = level > 0 ? model->lods[level].distance * inward : -FLT_MAX;
        slack = gr_max(gr_min(farther - distance, distance - nearer), 0.0f);
        detail->level = level;
    }
    gr_agenda_move(&world->lod.agenda, entity.index, world->lod.travelled + (double)slack);
}

static void move_viewer(gr_world *world, gr_vec3 position) {
    // Until there is a viewer, everything is due at once.
    world->lod.travelled += world->lod.has_viewer ? (double)gr_distance(position, world->lod.viewer) : 1.0;
    world->lod.viewer = position;
    world->lod.has_viewer = true;
    for (const gr_appointment *next; (next = gr_agenda_next(&world->lod.agenda, world->lod.travelled));) {
        review(world, gr_world_entity_at(world, next->id));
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

static gr_status changed(gr_world *world, gr_entity entity, gr_component_id component, gr_error *error) {
    const gr_model *model = gr_model_of(world, entity);
    if (!model || model->lod_count < 2) {
        gr_detach(world, entity, GR_COMPONENT_LOD);
        return GR_OK;
    }
    gr_detail *detail = gr_find_item(world, entity, GR_COMPONENT_LOD);
    if (!detail) {
        detail = gr_attach(world, entity, GR_COMPONENT_LOD);
        if (!detail || !gr_agenda_add(world->allocator, &world->lod.agenda, entity.index, 0.0)) {
            gr_detach(world, entity, GR_COMPONENT_LOD);
            return gr_fail_memory(error);
        }
    }
    if (component == GR_COMPONENT_FORM) {
        detail->level = 0;
    }
    review(world, entity);
    return GR_OK;
}

void gr_release_detail(gr_world *world, gr_entity owner, void *item) {
    (void)item;
    gr_agenda_remove(&world->lod.agenda, owner.index);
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
    for (uint32_t i = 0; i < world->moved.count && world->lod.has_viewer; i++) {
        gr_entity entity = world->moved.items[i];
        if (gr_entity_exists(world, entity) && gr_find_item(world, entity, GR_COMPONENT_LOD)) {
            review(world, entity);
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
