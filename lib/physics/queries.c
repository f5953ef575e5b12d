// Rays, sweeps and overlaps against all bodies. Ties go to the lower index, so that no answer depends on the
// shape of a tree.
#include "collision/queries/queries.h"
#include "asset/shapes.h"
#include "physics/hosting.h"
#include "physics/state.h"

// Rays share a search if there are at most this many bodies near them all.
enum { BUNDLE_RAYS = 64, BUNDLE_BODIES = 12 };

typedef struct query {
    const gr_physics *physics;
    gr_query_filter filter;
    uint32_t ignored_group;

    gr_shape_ray ray;      // for a sweep, its translation and fraction
    const gr_shape *shape; // NULL for a ray
    gr_transform at;
    gr_body_hit *hit;
    float touch; // of that hit

    gr_body_id *bodies;
    uint32_t count, capacity;
} query;

static void begin_query(query *search, const gr_physics *physics, const gr_query_filter *filter) {
    const gr_body *ignored = filter ? gr_find_body(physics, filter->ignore) : NULL;
    search->physics = physics;
    search->filter = filter ? *filter : (gr_query_filter){0};
    search->ignored_group = ignored ? ignored->def.group : 0;
    search->ray.any = false;
    search->shape = NULL;
    search->touch = 1.0f;
    search->count = 0;
}

// NULL if the filter does not admit it.
static const gr_body *admit(const query *search, uint32_t index) {
    const gr_body *body = &search->physics->bodies.items[index];
    __builtin_prefetch(&body->rotation);
    __builtin_prefetch(&body->position);
    __builtin_prefetch(&body->def.shape);
    bool ignored = gr_same_body(search->filter.ignore, (gr_body_id){index, body->generation}) ||
                   (search->ignored_group && body->def.group == search->ignored_group);
    bool in_layer = !search->filter.mask || search->filter.mask & body->def.layers;
    return !ignored && in_layer && (search->filter.sensors || !body->def.sensor) ? body : NULL;
}

// Returns whether the hit is the best so far, and keeps it if so. `touch` is that of the best.
static bool offer_hit(gr_body_hit *best, float touch, const gr_shape_hit *hit, gr_body_id body) {
    bool better = !best->body.generation || hit->touch < touch ||
                  (hit->touch == touch && body.index < best->body.index);
    if (better) {
        *best = (gr_body_hit){.body = body,
                              .child = hit->child != GR_NONE ? hit->child : hit->triangle,
                              .fraction = hit->fraction,
                              .point = hit->point,
                              .normal = hit->normal};
    }
    return better;
}

static void cast_at_body(query *search, const gr_body *body, uint32_t index) {
    gr_transform at = gr_transform_of_body(body);
    gr_shape_hit hit;
    bool found = search->shape ? gr_shape_sweep(search->shape, &search->at, search->ray.translation,
                                                search->ray.max_fraction, &body->def.shape, &at, &hit)
                               : gr_shape_cast_ray(&body->def.shape, &at, &search->ray, &hit);
    if (found && offer_hit(search->hit, search->touch, &hit, (gr_body_id){index, body->generation})) {
        // A little past the hit, so that a tie is still seen.
        search->ray.max_fraction = gr_min(hit.touch * (1.0f + 1e-5f) + FLT_MIN, 1.0f);
        search->touch = hit.touch;
    }
}

static bool cast_at(void *context, uint32_t index) {
    query *search = context;
    const gr_body *body = admit(search, index);
    if (body) {
        cast_at_body(search, body, index);
    }
    return !(search->ray.any && search->hit->body.generation);
}

GR_ALWAYS_INLINE bool cast_through_trees(query *search, gr_aabb box, gr_vec3 translation) {
    const gr_physics *physics = search->physics;
    const float *max_fraction = &search->ray.max_fraction;
    if (gr_dynamic_tree_sweep(&physics->static_tree, box, translation, max_fraction, cast_at, search)) {
        gr_dynamic_tree_sweep(&physics->moving_tree, box, translation, max_fraction, cast_at, search);
    }
    return search->hit->body.generation;
}

static inline bool is_sane_ray(gr_physics_ray ray) {
    return gr_mask_bits((gr_abs4(gr_float4_of(ray.origin)) <= GR_MAX_CENTER) &
                        (gr_abs4(gr_float4_of(ray.translation)) <= GR_MAX_CENTER)) == 15;
}

// False if there is no point in looking.
GR_ALWAYS_INLINE bool aim(query *search, gr_physics_ray ray, gr_body_hit *hit) {
    *hit = (gr_body_hit){.child = GR_NONE, .fraction = 1.0f};
    search->hit = hit;
    search->ray = (gr_shape_ray){ray.origin, ray.translation, 1.0f, search->ray.any};
    return is_sane_ray(ray);
}

GR_ALWAYS_INLINE bool cast_ray(query *search, gr_physics_ray ray, gr_body_hit *hit) {
    return aim(search, ray, hit) &&
           cast_through_trees(search, gr_aabb_between(ray.origin, ray.origin), ray.translation);
}

bool gr_physics_cast_ray(const gr_physics *physics, gr_physics_ray ray, const gr_query_filter *filter,
                         gr_body_hit *hit) {
    query search;
    begin_query(&search, physics, filter);
    return cast_ray(&search, ray, hit);
}

bool gr_physics_ray_is_blocked(const gr_physics *physics, gr_physics_ray ray, const gr_query_filter *filter) {
    query search;
    begin_query(&search, physics, filter);
    gr_body_hit hit;
    search.ray.any = true;
    return cast_ray(&search, ray, &hit);
}

gr_body_id gr_first_static_on_ray(const gr_physics *physics, gr_physics_ray ray,
                                  const gr_query_filter *filter) {
    query search;
    begin_query(&search, physics, filter);
    gr_body_hit hit;
    if (aim(&search, ray, &hit)) {
        gr_dynamic_tree_sweep(&physics->static_tree, gr_aabb_between(ray.origin, ray.origin), ray.translation,
                              &search.ray.max_fraction, cast_at, &search);
    }
    return hit.body;
}

typedef struct tour {
    query search;
    gr_body_visitor *visit;
    void *context;
} tour;

static bool show_body(void *context, uint32_t index) {
    const tour *self = context;
    const gr_body *body = admit(&self->search, index);
    if (body) {
        self->visit(self->context, (gr_body_id){index, body->generation}, &body->def,
                    gr_transform_of_body(body));
    }
    return true;
}

void gr_visit_bodies_on_ray(const gr_physics *physics, gr_physics_ray ray, const float *max_fraction,
                            const gr_query_filter *filter, gr_body_visitor *visit, void *context) {
    tour self = {.visit = visit, .context = context};
    begin_query(&self.search, physics, filter);
    gr_aabb start = gr_aabb_between(ray.origin, ray.origin);
    gr_dynamic_tree_sweep(&physics->static_tree, start, ray.translation, max_fraction, show_body, &self);
    gr_dynamic_tree_sweep(&physics->moving_tree, start, ray.translation, max_fraction, show_body, &self);
}

static bool overlap_trees(query *search, gr_aabb box, gr_item_visitor *visit) {
    return gr_dynamic_tree_overlap(&search->physics->static_tree, box, visit, search) &&
           gr_dynamic_tree_overlap(&search->physics->moving_tree, box, visit, search);
}

void gr_visit_bodies_in_box(const gr_physics *physics, gr_aabb box, const gr_query_filter *filter,
                            gr_body_visitor *visit, void *context) {
    tour self = {.visit = visit, .context = context};
    begin_query(&self.search, physics, filter);
    overlap_trees(&self.search, box, show_body);
}

static bool gather_nearby(void *context, uint32_t index) {
    query *search = context;
    if (!admit(search, index)) {
        return true;
    }
    if (search->count == search->capacity) {
        return false;
    }
    search->bodies[search->count++] = gr_id_of_body(search->physics, index);
    return true;
}

static gr_aabb ray_box(gr_physics_ray ray) {
    return gr_aabb_add(gr_aabb_between(ray.origin, ray.origin), gr_add(ray.origin, ray.translation));
}

static void cast_bundle_at(const gr_physics *physics, gr_body_id id, const gr_physics_ray *rays,
                           const gr_aabb *boxes, uint32_t count, gr_body_hit *hits) {
    const gr_body *body = &physics->bodies.items[id.index];
    gr_shape_ray near[BUNDLE_RAYS];
    uint32_t numbers[BUNDLE_RAYS];
    uint32_t near_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        near[near_count] = (gr_shape_ray){rays[i].origin, rays[i].translation, 1.0f, false};
        numbers[near_count] = i;
        near_count += gr_aabb_overlaps(body->box, boxes[i]);
    }
    gr_transform at = gr_transform_of_body(body);
    gr_shape_hit found[BUNDLE_RAYS];
    uint64_t bits = near_count > 0 ? gr_shape_cast_rays(&body->def.shape, &at, near, near_count, found) : 0;
    for (uint32_t i = 0; i < near_count; i++) {
        if (bits >> i & 1) {
            offer_hit(&hits[numbers[i]], hits[numbers[i]].fraction, &found[i], id);
        }
    }
}

static uint32_t cast_bundle(query *search, const gr_physics_ray *rays, uint32_t count, gr_body_hit *hits) {
    gr_aabb boxes[BUNDLE_RAYS];
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = aim(search, rays[i], &hits[i]) ? ray_box(rays[i]) : gr_aabb_empty();
        box = gr_aabb_union(box, boxes[i]);
    }
    search->count = 0;
    bool few_nearby = overlap_trees(search, box, gather_nearby);
    for (uint32_t i = 0; few_nearby && i < search->count; i++) {
        cast_bundle_at(search->physics, search->bodies[i], rays, boxes, count, hits);
    }

    uint32_t hit_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        hit_count += few_nearby ? hits[i].body.generation != 0 : cast_ray(search, rays[i], &hits[i]);
    }
    return hit_count;
}

uint32_t gr_physics_cast_rays(const gr_physics *physics, const gr_physics_ray *rays, uint32_t count,
                              const gr_query_filter *filter, gr_body_hit *hits) {
    gr_body_id nearby[BUNDLE_BODIES];
    query search;
    begin_query(&search, physics, filter);
    search.bodies = nearby;
    search.capacity = BUNDLE_BODIES;
    uint32_t hit_count = 0;
    for (size_t first = 0; first < count; first += BUNDLE_RAYS) {
        hit_count +=
            cast_bundle(&search, rays + first, (uint32_t)GR_MIN(count - first, BUNDLE_RAYS), hits + first);
    }
    return hit_count;
}

// False if the shape cannot be used to ask.
static bool hold_shape(query *search, const gr_shape *shape, gr_transform at) {
    search->shape = shape;
    search->at = gr_transform_at(at.position, gr_quat_normalize(at.rotation));
    return gr_is_sane_transform(at) && !gr_shape_is_surface(shape) &&
           gr_validate_shape_outline(shape, NULL) == GR_OK;
}

bool gr_physics_sweep(const gr_physics *physics, const gr_shape *shape, gr_transform start,
                      gr_vec3 translation, const gr_query_filter *filter, gr_body_hit *hit) {
    query search;
    begin_query(&search, physics, filter);
    return aim(&search, (gr_physics_ray){start.position, translation}, hit) &&
           hold_shape(&search, shape, start) &&
           cast_through_trees(&search, gr_aabb_grow(gr_shape_aabb(shape, search.at), GR_LINEAR_SLOP),
                              translation);
}

static bool gather_overlapping(void *context, uint32_t index) {
    query *search = context;
    const gr_body *body = admit(search, index);
    if (!body) {
        return true;
    }
    gr_transform at = gr_transform_of_body(body);
    if (gr_shapes_overlap(search->shape, &search->at, &body->def.shape, &at)) {
        uint32_t place = GR_MIN(search->count, search->capacity);
        for (; place > 0 && search->bodies[place - 1].index > index; place--) {
            if (place < search->capacity) {
                search->bodies[place] = search->bodies[place - 1];
            }
        }
        if (place < search->capacity) {
            search->bodies[place] = gr_id_of_body(search->physics, index);
        }
        search->count++;
    }
    return true;
}

uint32_t gr_physics_overlap(const gr_physics *physics, const gr_shape *shape, gr_transform transform,
                            const gr_query_filter *filter, gr_body_id *bodies, uint32_t capacity) {
    query search;
    begin_query(&search, physics, filter);
    search.bodies = bodies;
    search.capacity = capacity;
    if (hold_shape(&search, shape, transform)) {
        overlap_trees(&search, gr_shape_aabb(shape, search.at), gather_overlapping);
    }
    return search.count;
}
