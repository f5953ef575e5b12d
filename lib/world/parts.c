// Names the part of a model that a hit on its collider stands for.
#include "asset/part_map.h"
#include "world/state.h"

static const gr_form_state *figure_with_model(const gr_world *world, gr_entity entity) {
    const gr_form_state *figure =
        gr_entity_exists(world, entity) ? gr_find_item(world, entity, GR_COMPONENT_FORM) : NULL;
    return figure && figure->model ? figure : NULL;
}

// NULL unless the entity has its model's own convex collider or compound, and that child has a map.
static const gr_part_map *map_of(const gr_form_state *figure, int32_t child) {
    const gr_shape *shape = figure->rest;
    uint32_t index = shape->type == GR_SHAPE_COMPOUND ? (uint32_t)child : 0;
    bool mapped = shape == &figure->model->collider.shape && !gr_shape_is_surface(shape) &&
                  shape->type != GR_SHAPE_NONE &&
                  index < GR_MIN(gr_child_count(shape), figure->model->part_map_count);
    return mapped && figure->model->part_maps[index].name_count > 0 ? &figure->model->part_maps[index] : NULL;
}

const char *gr_entity_part(const gr_world *world, gr_entity entity, int32_t child) {
    const gr_form_state *figure = figure_with_model(world, entity);
    if (!figure) {
        return "";
    }
    const gr_part_map *map = map_of(figure, child);
    if (map) {
        return map->names[0].name;
    }
    const gr_shape *shape = figure->rest;
    uint32_t node = figure->model->node_count;
    if (shape->type == GR_SHAPE_COMPOUND && (uint32_t)child < shape->compound->child_count) {
        node = (uint32_t)shape->compound->children[child].node;
    } else if (shape->type == GR_SHAPE_MESH && (uint32_t)child < shape->mesh->triangle_count) {
        node = shape->mesh->tags ? shape->mesh->tags[child] : shape->mesh->only_tag;
    }
    return node < figure->model->node_count ? figure->model->nodes[node].name : "";
}

const char *gr_entity_part_at(const gr_world *world, gr_entity entity, int32_t child, gr_vec3 point) {
    const gr_form_state *figure = figure_with_model(world, entity);
    const gr_part_map *map = figure ? map_of(figure, child) : NULL;
    if (!map || map->side == 0) {
        return gr_entity_part(world, entity, child);
    }
    const gr_shape *shape = figure->rest;
    point = gr_unscale(gr_untransform_point(gr_placement_of(world, entity)->world, point),
                       gr_scale_of(world, entity));
    if (shape->type == GR_SHAPE_COMPOUND) {
        const gr_compound_child *own = &shape->compound->children[child];
        const gr_transform *poses = gr_entity_poses(world, entity);
        point = poses && own->node != GR_NONE ? gr_untransform_point(poses[own->node], point) : point;
        point = gr_untransform_point(own->transform, point);
        shape = &own->shape;
    }
    gr_aabb bounds = gr_shape_aabb(shape, gr_transform_identity());
    return map->names[map->cells[gr_cell_of_point(map->side, bounds, point)]].name;
}
