// What plants keep clear of.
#include "effects/foliage/foliage.h"

#include "asset/rules.h"
#include "asset/shapes.h"
#include "collision/queries/queries.h"

// Indoors there is a roof within so many metres, and a wall in all but a few of eight ways, which are doors.
static const float ROOM_REACH = 50.0f;
enum { MOST_OPEN_WAYS = 2 };

typedef struct gr_obstacle {
    const gr_shape *shape;
    gr_transform place;
    gr_vec3 scale;
    bool is_plant;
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
        found.is_plant = model->flex > 0.0f;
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

typedef struct sightline {
    const gr_obstacles *obstacles;
    gr_vec3 from, to;
} sightline;

static bool lets_by(void *context, uint32_t item) {
    const sightline *line = context;
    const obstacle *other = &line->obstacles->list.items[item];
    gr_vec3 from = gr_unscale(gr_untransform_point(other->place, line->from), other->scale);
    gr_vec3 to = gr_unscale(gr_untransform_point(other->place, line->to), other->scale);
    gr_transform origin = gr_transform_identity();
    gr_shape_ray ray = {from, gr_sub(to, from), .max_fraction = 1.0f, .any = true};
    return other->is_plant || !gr_shape_cast_ray(other->shape, &origin, &ray, &(gr_shape_hit){0});
}

static bool meets_building(const gr_obstacles *obstacles, gr_vec3 from, gr_vec3 direction) {
    sightline line = {obstacles, from, gr_add_scaled(from, direction, ROOM_REACH)};
    return !gr_dynamic_tree_overlap(&obstacles->tree,
                                    gr_aabb_add(gr_aabb_add(gr_aabb_empty(), from), line.to), lets_by, &line);
}

bool gr_is_indoors(const gr_obstacles *obstacles, gr_vec3 point) {
    static const gr_vec3 ways[] = {{1, 0, 0},       {-1, 0, 0},        {0, 0, 1},        {0, 0, -1},
                                   {0.7f, 0, 0.7f}, {-0.7f, 0, -0.7f}, {-0.7f, 0, 0.7f}, {0.7f, 0, -0.7f}};
    if (!obstacles->list.count || !meets_building(obstacles, point, gr_v3(0.0f, 1.0f, 0.0f))) {
        return false;
    }
    uint32_t open = 0;
    for (size_t i = 0; i < GR_COUNT(ways) && open <= MOST_OPEN_WAYS; i++) {
        open += !meets_building(obstacles, point, ways[i]);
    }
    return open <= MOST_OPEN_WAYS;
}
