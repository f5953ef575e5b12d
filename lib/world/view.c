// What a host reads of an entity.
#include "world/view.h"

#include "asset/shapes.h"
#include "world/state.h"

// Which geometry a joint carries is not known here, so each joint that has turned takes the whole box along.
static gr_aabb bounds_of(const gr_world *world, gr_entity entity, const gr_form_state *figure) {
    gr_transform transform = gr_placement_of(world, entity)->world;
    gr_aabb bounds = gr_aabb_transform(transform, figure ? figure->bounds : (gr_aabb){0});
    const gr_pose *pose = gr_find_item(world, entity, GR_COMPONENT_POSE);
    for (uint32_t i = 0; figure && pose && i < pose->model->joint_count; i++) {
        if (pose->joints[i].angle != 0.0f) {
            gr_transform turn = pose->nodes[pose->model->joints[i].node];
            gr_aabb turned =
                gr_scale_aabb(gr_aabb_transform(turn, pose->model->aabb), gr_scale_of(world, entity));
            bounds = gr_aabb_union(bounds, gr_aabb_transform(transform, turned));
        }
    }
    return bounds;
}

bool gr_entity_inspect(const gr_world *world, gr_entity entity, gr_entity_view *view) {
    if (!gr_entity_exists(world, entity)) {
        return false;
    }
    const gr_entity_record *record = gr_record_of(world, entity);
    const gr_placement *placement = gr_placement_of(world, entity);
    const gr_form_state *figure = gr_find_item(world, entity, GR_COMPONENT_FORM);
    const gr_switch *lever = gr_find_item(world, entity, GR_COMPONENT_SWITCH);
    const gr_detail *detail = gr_find_item(world, entity, GR_COMPONENT_LOD);
    const gr_dirt_state *state = gr_find_item(world, entity, GR_COMPONENT_DIRT);
    const gr_body_link *body = gr_find_item(world, entity, GR_COMPONENT_BODY);
    const gr_driver *driver = gr_find_item(world, entity, GR_COMPONENT_VEHICLE);
    *view = (gr_entity_view){
        .name = record->name,
        .parent =
            placement->parent == GR_NONE ? gr_no_entity() : gr_entity_with_index(world, placement->parent),
        .source = record->source,
        .assets = record->origin.assets,
        .scene = record->origin.scene,
        .state = lever ? record->source->forms[lever->state].name : "",
        .model = figure ? figure->model : NULL,
        .shape = figure && figure->collider.shape.type != GR_SHAPE_NONE ? &figure->collider.shape : NULL,
        .transform = placement->world,
        .scale = gr_scale_of(world, entity),
        .size = placement->size,
        .bounds = bounds_of(world, entity, figure),
        .lod = detail ? detail->level : 0,
        .dirt = state ? state->dirt : 0.0f,
        .wetness = state ? state->wetness : 0.0f,
        .has_body = body != NULL,
        .body = body ? body->id : (gr_body_id){0},
        .vehicle = driver ? driver->vehicle : NULL,
    };
    return true;
}

bool gr_cast_at_colliders(const gr_world *world, gr_vec3 from, gr_vec3 to, const gr_hit_filter *admitted,
                          gr_entity_hit *hit) {
    gr_entity ignored = admitted->ignored;
    const gr_body_link *own =
        gr_entity_exists(world, ignored) ? gr_find_item(world, ignored, GR_COMPONENT_BODY) : NULL;
    gr_query_filter filter = {admitted->mask, own ? own->id : (gr_body_id){0}, admitted->sensors};
    gr_physics_ray ray = {from, gr_sub(to, from)};
    gr_body_hit found;
    if (!world->physics || !gr_physics_cast_ray(world->physics, ray, &filter, &found)) {
        return false;
    }
    gr_entity entity = gr_world_entity_of(world, found.body);
    *hit = (gr_entity_hit){.entity = entity,
                           .part = gr_entity_part_at(world, entity, found.child, found.point),
                           .point = found.point,
                           .normal = found.normal,
                           .distance = found.fraction * gr_length(ray.translation)};
    return true;
}

bool gr_world_cast_ray(const gr_world *world, gr_vec3 from, gr_vec3 to, gr_entity ignored,
                       gr_entity_hit *hit) {
    return gr_cast_at_colliders(world, from, to, &(gr_hit_filter){.ignored = ignored}, hit);
}
