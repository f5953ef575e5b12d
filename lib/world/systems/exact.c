// The exact system: keeps a tree of the entities that have exact surfaces. The physics' own trees would not
// do, since what is drawn reaches past what collides. It simulates nothing, so it has nothing to save.
#include "world/exact.h"
#include "asset/exact_surface.h"
#include "asset/shapes.h"
#include "world/systems/systems.h"

// A box is wider than it need be by this share of its size, so that most steps leave it as it is.
static const float SLACK = 0.05f;

const gr_exact_index *gr_exact_index_of(const gr_world *world) {
    return gr_world_system(world, gr_exact_system.name);
}

static gr_aabb bounds_of(const gr_world *world, gr_entity entity) {
    gr_aabb box = gr_scale_aabb(gr_model_of(world, entity)->exact->tree.bounds, gr_scale_of(world, entity));
    return gr_aabb_transform(gr_placement_of(world, entity)->world, box);
}

static gr_aabb loosen(gr_aabb box) { return gr_aabb_grow(box, SLACK * gr_largest(gr_aabb_size(box))); }

static void follow(gr_exact_index *index, const gr_world *world, gr_entity entity, bool afresh) {
    gr_aabb *box = gr_pool_item(&index->boxes, entity.index);
    gr_aabb bounds = bounds_of(world, entity);
    if (afresh || !gr_aabb_contains(*box, bounds)) {
        *box = loosen(bounds);
        gr_dynamic_tree_move(&index->tree, entity.index, *box);
    }
}

static void lost(void *user, gr_world *world, gr_entity entity) {
    (void)world;
    gr_exact_index *index = user;
    if (gr_pool_has(&index->boxes, entity.index)) {
        gr_pool_remove(&index->boxes, entity.index);
        gr_dynamic_tree_remove(&index->tree, entity.index);
    }
}

static gr_status gained(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    gr_exact_index *index = user;
    const gr_model *model = gr_model_of(world, entity);
    if (!model || !model->exact) {
        lost(index, world, entity);
    } else if (gr_pool_has(&index->boxes, entity.index)) {
        follow(index, world, entity, true);
    } else if (gr_dynamic_tree_reserve(index->allocator, &index->tree, entity.index) &&
               gr_pool_add(index->allocator, &index->boxes, entity)) {
        gr_aabb *box = gr_pool_item(&index->boxes, entity.index);
        *box = loosen(bounds_of(world, entity));
        gr_dynamic_tree_insert(&index->tree, entity.index, *box);
    } else {
        return gr_fail_memory(error);
    }
    return GR_OK;
}

static gr_status changed(void *user, gr_world *world, gr_entity entity, gr_component_id component,
                         gr_error *error) {
    gr_exact_index *index = user;
    bool listed = gr_pool_has(&index->boxes, entity.index);
    const gr_model *model = listed ? gr_model_of(world, entity) : NULL;
    if (component == GR_COMPONENT_TRANSFORM && model && model->exact) {
        follow(index, world, entity, false);
    }
    bool reformed = component == GR_COMPONENT_FORM && gr_record_of(world, entity)->complete;
    return reformed ? gained(index, world, entity, error) : GR_OK;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    (void)dt, (void)error;
    gr_exact_index *index = user;
    for (uint32_t i = 0; index->boxes.owners.count > 0 && i < world->moved.count; i++) {
        gr_entity entity = world->moved.items[i];
        if (gr_pool_has(&index->boxes, entity.index) && gr_entity_exists(world, entity)) {
            follow(index, world, entity, false);
        }
    }
    return GR_OK;
}

static gr_status create(void *user, gr_world *world, gr_error *error) {
    (void)error;
    *(gr_exact_index *)user =
        (gr_exact_index){.allocator = world->allocator, .boxes.item_size = sizeof(gr_aabb)};
    return GR_OK;
}

static void destroy(void *user) {
    gr_exact_index *index = user;
    gr_pool_release(index->allocator, &index->boxes);
    gr_release_dynamic_tree(index->allocator, &index->tree);
}

const gr_system_def gr_exact_system = {
    .name = "exact",
    .phase = GR_PHASE_AFTER_PHYSICS,
    .needs = GR_SET(GR_COMPONENT_FORM),
    .exclusive = true,
    .watches = GR_SET(GR_COMPONENT_TRANSFORM) | GR_SET(GR_COMPONENT_FORM),
    .state_size = sizeof(gr_exact_index),
    .create = create,
    .gained = gained,
    .lost = lost,
    .changed = changed,
    .update = update,
    .destroy = destroy,
};
