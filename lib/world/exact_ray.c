// An exact ray goes from the world into a model's space, and from there into the rest space of each piece
// that it comes near. Every step is an affine map, so a fraction of the ray is the same in all of them.
#include <grouser/hits.h>

#include "asset/chain.h"
#include "asset/exact_surface.h"
#include "asset/shapes.h"
#include "collision/queries/queries.h"
#include "collision/trees/walk.h"
#include "physics/hosting.h"
#include "world/exact.h"
#include "world/hierarchy.h"
#include "world/systems/systems.h"

// Distances that differ by less than this share are the same but for rounding.
static const float ROUNDING = 2e-6f;

// The entity that a ray is in, and the way there.
typedef struct target {
    gr_entity entity;
    gr_quat rotation;
    gr_vec3 scale;
    const gr_exact_surface *surface; // NULL for a shape
    const gr_exact_piece *piece;
    gr_mat3 inward;   // from the model's space to the piece's
    gr_shape_ray ray; // in the piece's or the shape's
} target;

typedef struct search {
    const gr_world *world;
    const gr_exact_index *index;
    gr_hit_filter filter;
    gr_entity ignored_bearer;
    gr_shape_ray ray; // its fraction falls once the list is full
    float length;
    gr_exact_hit *hits;
    uint32_t count, capacity;
    const gr_model *unloaded; // one that the ray came near
    target at;
} search;

// The list

// Where two plates touch, the ray leaves the one before it enters the other.
static bool comes_before(const gr_exact_hit *a, const gr_exact_hit *b) {
    if (a->distance != b->distance) {
        return a->distance < b->distance;
    }
    if (a->entity.index != b->entity.index) {
        return a->entity.index < b->entity.index;
    }
    return a->entering != b->entering && a->entering == (a->part == b->part && a->material == b->material);
}

// A ray through an edge meets both of its triangles.
static bool is_listed(const search *s, const gr_exact_hit *hit) {
    for (const gr_exact_hit *other = s->hits; other < s->hits + s->count; other++) {
        if (fabsf(other->distance - hit->distance) <= ROUNDING * hit->distance &&
            gr_same_entity(other->entity, hit->entity) && other->entering == hit->entering &&
            other->part == hit->part && other->material == hit->material) {
            return true;
        }
    }
    return false;
}

static void list_hit(search *s, gr_exact_hit *hit, float fraction) {
    hit->point = gr_add_scaled(s->ray.origin, s->ray.translation, fraction);
    hit->distance = fraction * s->length;
    uint32_t place = s->count;
    while (place > 0 && comes_before(hit, &s->hits[place - 1])) {
        place--;
    }
    if (place == s->capacity || is_listed(s, hit)) {
        return;
    }
    s->count += s->count < s->capacity;
    memmove(&s->hits[place + 1], &s->hits[place], (s->count - 1 - place) * sizeof *hit);
    s->hits[place] = *hit;
    if (s->count == s->capacity) {
        // A little past the last, so that a tie is still seen.
        s->ray.max_fraction = gr_min(s->hits[s->count - 1].distance / s->length * (1.0f + ROUNDING), 1.0f);
    }
}

static gr_exact_hit bare_hit(const search *s) {
    return (gr_exact_hit){
        .entity = s->at.entity, .part = "", .material = "", .track = GR_NONE, .wheel = GR_NONE};
}

static gr_vec2 uv_at(const target *at, const gr_crossing *crossing, gr_vec3 normal) {
    gr_vec3 point = gr_add_scaled(at->ray.origin, at->ray.translation, crossing->fraction);
    gr_mesh_triangle triangle = at->piece->mesh.triangles[crossing->triangle];
    gr_vec2 sum = {0};
    float total = FLT_MIN;
    for (int k = 0; k < 3; k++) {
        gr_vec3 next = crossing->corners[(k + 1) % 3];
        gr_vec3 area = gr_cross(gr_sub(crossing->corners[(k + 2) % 3], next), gr_sub(point, next));
        float weight = gr_max(gr_dot(area, normal), 0.0f);
        sum = gr_add_scaled2(sum, at->piece->uvs[gr_mesh_corner(triangle, k)], weight);
        total += weight;
    }
    return gr_v2(sum.x / total, sum.y / total);
}

static float take_crossing(void *context, const gr_crossing *crossing) {
    search *s = context;
    const target *at = &s->at;
    gr_exact_hit hit = bare_hit(s);
    gr_vec3 normal = gr_triangle_normal(crossing->corners);
    hit.entering = gr_dot(normal, at->ray.translation) < 0.0f;
    if (at->surface) {
        const gr_mesh_tree *mesh = &at->piece->mesh;
        const gr_exact_label *label =
            &at->surface->labels[mesh->tags ? mesh->tags[crossing->triangle] : mesh->only_tag];
        hit.part = label->name;
        hit.material = label->material->name;
        hit.role = label->part->role;
        hit.track = label->part->track;
        hit.wheel = label->part->wheel;
        hit.uv = at->piece->uvs ? uv_at(at, crossing, normal) : hit.uv;
        normal = gr_normalize(gr_unscale(gr_mat3_apply(gr_mat3_transpose(at->inward), normal), at->scale));
    }
    hit.normal = gr_rotate(at->rotation, hit.entering ? normal : gr_neg(normal));
    list_hit(s, &hit, crossing->fraction);
    return s->ray.max_fraction;
}

// Models

static gr_frame undo(gr_transform motion) { return gr_frame_of(gr_transform_inverse(motion)); }

static gr_vec3 wheel_move(const gr_rig *rig, const gr_vehicle *vehicle, int32_t track, int32_t wheel) {
    gr_wheel_state state = gr_vehicle_wheel_state(vehicle, (uint32_t)track, (uint32_t)wheel);
    return gr_rotate(rig->frame.rotation, gr_v3(0.0f, state.offset, state.shift));
}

// A stretch of track is sheared: p moves by first + gain * dot(p - start, along). The inverse of such a map
// has the same form (Sherman and Morrison).
static gr_frame undo_stretch(const gr_rig *rig, const gr_vehicle *vehicle, const gr_exact_piece *piece) {
    const float least_length = 0.1f; // as a share of the length at rest
    const gr_exact_span *stretch = &piece->stretch;
    gr_vec3 first = wheel_move(rig, vehicle, piece->part->track, stretch->wheels[0]);
    gr_vec3 gain = gr_sub(wheel_move(rig, vehicle, piece->part->track, stretch->wheels[1]), first);
    gr_vec3 start = gr_transform_point(rig->frame, gr_from_side_view(stretch->start, 0.0f));
    gr_vec3 span = gr_rotate(rig->frame.rotation, gr_from_side_view(stretch->span, 0.0f));
    float square = gr_dot(span, gr_add(span, gain));
    gr_vec3 along =
        square > least_length * gr_dot(span, span) ? gr_scale(span, 1.0f / square) : gr_splat(0.0f);
    gr_mat3 shear =
        gr_mat3_columns(gr_scale(gain, -along.x), gr_scale(gain, -along.y), gr_scale(gain, -along.z));
    return (gr_frame){gr_mat3_add(gr_mat3_diagonal(gr_splat(1.0f)), shear),
                      gr_sub(gr_scale(gain, gr_dot(gr_add(start, first), along)), first)};
}

// From the model's space to the piece's rest space.
static gr_frame undo_motion(const search *s, const gr_exact_piece *piece) {
    const gr_pose *pose = piece->carrier ? gr_find_item(s->world, s->at.entity, GR_COMPONENT_POSE) : NULL;
    if (pose) {
        return undo(pose->nodes[piece->part->node]);
    }
    const gr_driver *driver =
        piece->part->role == GR_PART_BODY ? NULL : gr_find_item(s->world, s->at.entity, GR_COMPONENT_VEHICLE);
    if (!driver) {
        return (gr_frame){gr_mat3_diagonal(gr_splat(1.0f)), gr_splat(0.0f)};
    }
    return piece->part->role == GR_PART_LINK
               ? undo_stretch(driver->rig, driver->vehicle, piece)
               : undo(gr_vehicle_part_transform(driver->vehicle, piece->part, 1.0f));
}

// The moving body that an entity is part of; or itself.
static gr_entity bearer_of(const gr_world *world, gr_entity entity) {
    gr_entity carrier = gr_placement_of(world, entity)->roams ? entity : gr_carrier_of(world, entity);
    return carrier.generation ? carrier : entity;
}

static bool admits(const search *s, gr_entity entity) {
    const gr_scene_entity *source = gr_record_of(s->world, entity)->source;
    return (!s->filter.mask || s->filter.mask & source->layers) && (s->filter.sensors || !source->sensor) &&
           !(s->ignored_bearer.generation && gr_same_entity(s->ignored_bearer, bearer_of(s->world, entity)));
}

static bool cast_at_model(void *context, uint32_t index) {
    search *s = context;
    gr_entity entity = gr_entity_with_index(s->world, (int32_t)index);
    const gr_exact_surface *surface = gr_model_of(s->world, entity)->exact;
    if (surface->piece_count == 0 || !admits(s, entity)) {
        return true;
    }
    gr_transform place = gr_placement_of(s->world, entity)->world;
    target *at = &s->at;
    at->entity = entity;
    at->rotation = place.rotation;
    at->scale = gr_scale_of(s->world, entity);
    at->surface = surface;
    gr_probe probe = {.center = gr_unscale(gr_untransform_point(place, s->ray.origin), at->scale),
                      .translation = gr_unscale(gr_unrotate(place.rotation, s->ray.translation), at->scale),
                      .max_fraction = s->ray.max_fraction};
    gr_walk walk;
    gr_walk_start(&walk, &surface->tree, surface->pieces, sizeof *surface->pieces, &probe);
    for (uint32_t leaf; (leaf = gr_walk_ray(&walk, s->ray.max_fraction)) != 0;) {
        assert(gr_mesh_child_index(leaf) < surface->piece_count);
        at->piece = &surface->pieces[gr_mesh_child_index(leaf)];
        gr_frame inward = undo_motion(s, at->piece);
        at->inward = inward.axes;
        at->ray = (gr_shape_ray){gr_frame_point(&inward, probe.center),
                                 gr_frame_vector(&inward, probe.translation), s->ray.max_fraction, false};
        gr_cross_surface(&(gr_shape){.type = GR_SHAPE_MESH, .mesh = &at->piece->mesh}, &at->ray,
                         take_crossing, s);
    }
    return true;
}

// Shapes

// The way out is where a ray from the far end goes in.
static void cross_convex(search *s, const gr_shape *shape, gr_transform place) {
    gr_shape_ray back = {gr_add(s->ray.origin, s->ray.translation), gr_neg(s->ray.translation), 1.0f, false};
    for (int leaving = 0; leaving < 2; leaving++) {
        gr_shape_hit found;
        if (gr_shape_cast_ray(shape, &place, leaving ? &back : &s->ray, &found)) {
            gr_exact_hit hit = bare_hit(s);
            hit.entering = !leaving;
            hit.normal = leaving ? gr_neg(found.normal) : found.normal;
            list_hit(s, &hit, leaving ? 1.0f - found.fraction : found.fraction);
        }
    }
}

static void cast_at_body(void *context, gr_body_id body, const gr_body_def *def, gr_transform place) {
    search *s = context;
    gr_entity entity = gr_owner_of_body(s->world, body, def->user);
    const gr_model *model = entity.generation ? gr_model_of(s->world, entity) : NULL;
    if (model) {
        s->unloaded = gr_pool_has(&s->index->boxes, entity.index) ? s->unloaded : model;
        return;
    }
    if (entity.generation && !admits(s, entity)) {
        return;
    }
    const gr_shape *shape = &def->shape;
    s->at = (target){.entity = entity, .rotation = place.rotation};
    if (gr_shape_is_surface(shape)) {
        s->at.ray =
            (gr_shape_ray){gr_untransform_point(place, s->ray.origin),
                           gr_unrotate(place.rotation, s->ray.translation), s->ray.max_fraction, false};
        gr_cross_surface(shape, &s->at.ray, take_crossing, s);
    } else if (shape->type != GR_SHAPE_COMPOUND) {
        cross_convex(s, shape, place);
    }
    for (uint32_t i = 0; shape->type == GR_SHAPE_COMPOUND && i < shape->compound->child_count; i++) {
        const gr_compound_child *child = &shape->compound->children[i];
        cross_convex(s, &child->shape, gr_transform_mul(place, child->transform));
    }
}

static bool is_sane_point(gr_vec3 point) {
    return gr_finite3(point) && gr_largest(gr_abs(point)) <= GR_MAX_SHAPE_REACH;
}

gr_status gr_world_cast_exact(const gr_world *world, gr_vec3 from, gr_vec3 to, const gr_hit_filter *filter,
                              gr_exact_hit *hits, uint32_t capacity, uint32_t *count, gr_error *error) {
    *count = 0;
    if (!world->physics || !is_sane_point(from) || !is_sane_point(to)) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "an exact ray needs a world that has been started, and two points within 10,000 km");
    }
    search s = {.world = world,
                .index = gr_exact_index_of(world),
                .filter = filter ? *filter : (gr_hit_filter){0},
                .ray = {from, gr_sub(to, from), 1.0f, false},
                .length = gr_distance(from, to),
                .hits = hits,
                .capacity = capacity};
    if (capacity == 0 || s.length == 0.0f) {
        return GR_OK;
    }
    if (gr_entity_exists(world, s.filter.ignored)) {
        s.ignored_bearer = bearer_of(world, s.filter.ignored);
    }
    gr_dynamic_tree_sweep(&s.index->tree, gr_aabb_between(from, from), s.ray.translation, &s.ray.max_fraction,
                          cast_at_model, &s);
    gr_visit_bodies_on_ray(world->physics, (gr_physics_ray){from, s.ray.translation}, &s.ray.max_fraction,
                           &(gr_query_filter){.mask = s.filter.mask, .sensors = s.filter.sensors},
                           cast_at_body, &s);
    if (s.unloaded) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED,
                       "model '%s' is not ready for exact rays; call gr_pack_load_exact on its pack",
                       s.unloaded->name);
    }
    *count = s.count;
    return GR_OK;
}
