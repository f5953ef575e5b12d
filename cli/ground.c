// Rays go down from an entity's corners and from a grid on its underside. Unlike a sweep, that works for a
// mesh, and for a thing that starts half buried.
#include "cli/ground.h"

#include "collision/queries/queries.h"

// An odd number, so that one ray meets the lowest point of a ball.
enum { GRID = 17 };

static const float REACH = 1e4f, HAIR = 1e-3f; // metres

typedef struct underside {
    gr_arena *arena;
    GR_ARRAY(gr_vec3) points;
    float top;
} underside;

static void add_point(underside *self, gr_vec3 point) {
    self->top = self->points.count ? gr_max(self->top, point.y) : point.y;
    gr_push(self->arena, &self->points, point);
}

static void add_grid(underside *self, const gr_entity_view *view) {
    gr_vec3 size = gr_aabb_size(view->bounds);
    for (int i = 0; i < GRID * GRID; i++) {
        int row = i / GRID;
        gr_vec3 share = gr_v3(((float)(i % GRID) + 0.5f) / GRID, 0.0f, ((float)row + 0.5f) / GRID);
        gr_shape_ray up = {.origin = gr_add(view->bounds.min, gr_sub(gr_mul(size, share), gr_v3(0, 1, 0))),
                           .translation = gr_v3(0.0f, size.y + 2.0f, 0.0f),
                           .max_fraction = 1.0f};
        gr_shape_hit hit;
        if (gr_shape_cast_ray(view->shape, &view->transform, &up, &hit)) {
            add_point(self, hit.point);
        }
    }
}

static void add_entity(underside *self, const gr_entity_view *view) {
    const gr_hull *hull = view->model ? view->model->hull : NULL;
    for (uint32_t i = 0; hull && i < hull->vertex_count; i++) {
        add_point(self, gr_transform_point(view->transform, gr_mul(hull->vertices[i], view->scale)));
    }
    for (int i = 0; !hull && view->shape && view->shape->type == GR_SHAPE_BOX && i < 8; i++) {
        const gr_obb *box = &view->shape->box;
        gr_vec3 corner = gr_mul(box->half_extents, gr_v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
        corner = gr_transform_point(gr_transform_at(box->center, box->rotation), corner);
        add_point(self, gr_transform_point(view->transform, corner));
    }
    if (view->shape && view->shape->type != GR_SHAPE_NONE) {
        add_grid(self, view);
        self->top = gr_max(self->top, view->bounds.max.y);
    }
}

static bool is_within(const gr_world *world, gr_entity entity, gr_entity ancestor) {
    gr_entity_view view;
    while (entity.index != ancestor.index && gr_entity_inspect(world, entity, &view)) {
        entity = view.parent;
    }
    return gr_entity_exists(world, entity);
}

// The least that any point must fall to meet what a ray from `height` finds, or FLT_MAX.
static float least_fall(const gr_world *world, const underside *self, float height) {
    float fall = FLT_MAX;
    for (uint32_t i = 0; i < self->points.count; i++) {
        gr_vec3 point = self->points.items[i];
        gr_vec3 from = gr_v3(point.x, height, point.z);
        gr_entity_hit hit;
        // A second, short ray is exact to a hair where the long one is to a millimetre.
        if (gr_world_cast_ray(world, from, gr_v3(point.x, point.y - REACH, point.z), gr_no_entity(), &hit)) {
            from.y = gr_min(height, hit.point.y + 0.1f);
            gr_world_cast_ray(world, from, gr_sub(from, gr_v3(0, 1, 0)), gr_no_entity(), &hit);
            fall = gr_min(fall, point.y - hit.point.y);
        }
    }
    return fall;
}

// A ray misses the solid that it starts in, so it must start above any that holds the whole entity.
static float clear_height(const gr_world *world, gr_vec3 top) {
    const gr_shape dot = {.type = GR_SHAPE_SPHERE, .sphere.radius = HAIR};
    gr_body_id body;
    gr_entity_view solid;
    bool buried = gr_physics_overlap(gr_world_physics(world), &dot, gr_transform_at(top, gr_quat_identity()),
                                     NULL, &body, 1) &&
                  gr_entity_inspect(world, gr_world_entity_of(world, body), &solid);
    return (buried ? gr_max(solid.bounds.max.y, top.y) : top.y) + HAIR;
}

bool cli_find_rest(gr_arena *arena, gr_world *world, gr_entity entity, gr_vec3 *position) {
    const float steps_per_metre = 1e4f;
    underside self = {.arena = arena};
    gr_entity_view view;
    for (gr_entity each = gr_no_entity(); gr_world_next(world, &each);) {
        if (is_within(world, each, entity) && gr_entity_inspect(world, each, &view) &&
            (each.index == entity.index || !view.source->sensor)) {
            add_entity(&self, &view);
        }
    }
    if (!gr_entity_inspect(world, entity, &view)) {
        return false;
    }
    if (self.points.count == 0) {
        add_point(&self, view.transform.position);
    }
    gr_transform away = view.transform;
    away.position.y += 3.0f * REACH;
    gr_entity_place(world, entity, away, NULL);
    // From its own top, so that it stays under a roof; failing that, it is below the ground.
    gr_vec3 middle = gr_aabb_center(view.bounds);
    float fall = least_fall(world, &self, clear_height(world, gr_v3(middle.x, self.top, middle.z)));
    fall = fall < FLT_MAX ? fall : least_fall(world, &self, self.top + REACH);
    if (fall == FLT_MAX) {
        return false;
    }
    view.transform.position.y =
        roundf((view.transform.position.y - fall) * steps_per_metre) / steps_per_metre;
    *position = gr_untransform_point(gr_entity_transform(world, view.parent, 1.0f), view.transform.position);
    return true;
}
