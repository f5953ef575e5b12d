// What plants keep clear of.
#include "effects/foliage/foliage.h"

#include "asset/rules.h"
#include "asset/shapes.h"
#include "collision/queries/queries.h"

typedef struct gr_obstacle {
    const gr_shape *shape;
    gr_transform place;
    gr_vec3 scale;
} obstacle;

gr_transform gr_starting_place(const gr_scene *scene, const gr_scene_entity *entity) {
    gr_transform place = entity->transform;
    while (entity->parent != GR_NONE) {
        entity = &scene->entities[entity->parent];
        place = gr_transform_mul(entity->transform, place);
    }
    return place;
}

// What has no body of its own rides on its parent.
static bool stands_still(const gr_assets *assets, const gr_scene *scene, const gr_scene_entity *entity) {
    for (;; entity = &scene->entities[entity->parent]) {
        bool moves = entity->body && entity->body->motion != GR_STATIC;
        for (uint32_t i = 0; !entity->body && i < entity->form_count; i++) {
            moves |= entity->forms[i].model != GR_NONE && assets->models[entity->forms[i].model].rig;
        }
        if (moves || entity->parent == GR_NONE) {
            return !moves;
        }
    }
}

// A pool of mud or water counts, and a trigger does not.
static obstacle obstacle_of(const gr_assets *assets, const gr_scene *scene, const gr_scene_entity *entity) {
    if (!entity->form_count || (entity->sensor && entity->surface == GR_SURFACE_PLAIN) ||
        !stands_still(assets, scene, entity)) {
        return (obstacle){0};
    }
    const gr_form *form = &entity->forms[entity->first_form];
    obstacle found = {.place = gr_starting_place(scene, entity), .scale = gr_splat(1.0f)};
    if (form->collider != GR_NONE) {
        found.shape = &scene->colliders[form->collider].shape;
    } else if (form->model != GR_NONE) {
        const gr_model *model = &assets->models[form->model];
        found.shape =
            gr_takes_static_collider(model, GR_STATIC) ? &model->static_collider : &model->collider.shape;
        found.scale = entity->scale;
    }
    bool solid =
        found.shape && found.shape->type != GR_SHAPE_NONE && found.shape->type != GR_SHAPE_HEIGHTFIELD;
    return solid ? found : (obstacle){0};
}

bool gr_list_obstacles(const gr_allocator *allocator, const gr_assets *assets, const gr_scene *scene,
                       gr_obstacles *obstacles) {
    bool ok = true;
    for (uint32_t i = 0; ok && scene && i < scene->entity_count; i++) {
        obstacle found = obstacle_of(assets, scene, &scene->entities[i]);
        uint32_t item = obstacles->list.count;
        ok = !found.shape || (gr_dynamic_tree_reserve(allocator, &obstacles->tree, item) &&
                              gr_array_push(allocator, &obstacles->list, found));
        if (ok && found.shape) {
            gr_aabb box = gr_scale_aabb(gr_shape_aabb(found.shape, gr_transform_identity()), found.scale);
            gr_dynamic_tree_insert(&obstacles->tree, item, gr_aabb_transform(found.place, box));
        }
    }
    obstacles->listed = ok;
    if (!obstacles->listed) {
        gr_release_obstacles(allocator, obstacles);
    }
    return obstacles->listed;
}

void gr_release_obstacles(const gr_allocator *allocator, gr_obstacles *obstacles) {
    gr_array_release(allocator, &obstacles->list);
    gr_release_dynamic_tree(allocator, &obstacles->tree);
    *obstacles = (gr_obstacles){0};
}

typedef struct search {
    const gr_obstacles *obstacles;
    gr_obb room;
} search;

// The room is taken into the space of the unscaled shape. A stretch would shear it, so there it grows to a
// box along that space's axes.
static bool leaves_room(void *context, uint32_t item) {
    const search *s = context;
    const obstacle *other = &s->obstacles->list.items[item];
    gr_transform at = gr_transform_relative(other->place, gr_transform_at(s->room.center, s->room.rotation));
    gr_shape room = {.type = GR_SHAPE_BOX,
                     .box = {.half_extents = s->room.half_extents, .rotation = gr_quat_identity()}};
    if (gr_stretches(other->scale)) {
        room.box.half_extents = gr_scale(gr_aabb_size(gr_shape_aabb(&room, at)), 0.5f);
        at.rotation = gr_quat_identity();
    }
    room.box.half_extents = gr_unscale(room.box.half_extents, gr_abs(other->scale));
    at =
        gr_transform_at(gr_unscale(at.position, other->scale), gr_mirror_rotation(at.rotation, other->scale));
    gr_transform origin = gr_transform_identity();
    return !gr_shapes_overlap(&room, &at, other->shape, &origin);
}

bool gr_is_obstructed(const gr_obstacles *obstacles, gr_obb room) {
    gr_aabb box = gr_aabb_transform(gr_transform_at(room.center, room.rotation),
                                    gr_aabb_around(gr_splat(0.0f), room.half_extents));
    return obstacles->list.count &&
           !gr_dynamic_tree_overlap(&obstacles->tree, box, leaves_room, &(search){obstacles, room});
}
