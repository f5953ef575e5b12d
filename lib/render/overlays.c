// Lines and points that show what the simulation sees.
#include "render/renderer.h"

#include "asset/chain.h"
#include "base/random.h"
#include "base/sets.h"

static const gr_rgba white = {255, 255, 255, 255};
static const gr_rgba red = {255, 0, 0, 255};
static const gr_rgba green = {40, 255, 90, 255};
static const gr_rgba yellow = {255, 225, 40, 255};
static const gr_rgba cyan = {40, 220, 255, 255};
static const gr_rgba magenta = {255, 60, 255, 255};
static const gr_rgba orange = {255, 140, 0, 255};
static const gr_rgba grey = {150, 150, 150, 255};

typedef struct sketch {
    const gr_pass *pass;
    gr_overlay_vertices lines, points;
    gr_body_contact *contacts;
    uint32_t *islands; // sets of body indices
    uint32_t contact_count, body_count;
} sketch;

static void add_point(sketch *s, gr_vec3 at, gr_rgba color) {
    gr_push(s->pass->arena, &s->points, (gr_overlay_vertex){at, color});
}

static void add_line(sketch *s, gr_vec3 from, gr_vec3 to, gr_rgba color) {
    gr_push(s->pass->arena, &s->lines, (gr_overlay_vertex){from, color});
    gr_push(s->pass->arena, &s->lines, (gr_overlay_vertex){to, color});
}

static gr_scaled_transform rigid(gr_transform transform) {
    return (gr_scaled_transform){gr_mat3_from_quat(transform.rotation), transform.position};
}

static void add_box(sketch *s, gr_scaled_transform place, gr_aabb box, gr_rgba color) {
    for (uint32_t corner = 0; corner < 8; corner++) {
        for (uint32_t axis = 1; axis < 8; axis *= 2) {
            if (!(corner & axis)) {
                add_line(s, gr_place_point(place, gr_aabb_corner(box, corner)),
                         gr_place_point(place, gr_aabb_corner(box, corner | axis)), color);
            }
        }
    }
}

static void add_obb(sketch *s, gr_scaled_transform place, gr_obb box, gr_rgba color) {
    add_box(s, gr_place_within(place, gr_transform_at(box.center, box.rotation)),
            gr_aabb_around(gr_splat(0.0f), box.half_extents), color);
}

// As its three great circles.
static void add_sphere(sketch *s, gr_scaled_transform place, gr_sphere sphere, gr_rgba color) {
    enum { SEGMENTS = 48 };
    gr_vec3 before[3] = {{0}};
    for (int step = 0; step <= SEGMENTS; step++) {
        float angle = 2.0f * GR_PI * (float)step / SEGMENTS;
        float a = sphere.radius * gr_cos(angle);
        float b = sphere.radius * gr_sin(angle);
        const gr_vec3 offsets[3] = {{a, b, 0}, {0, a, b}, {b, 0, a}};
        for (int circle = 0; circle < 3; circle++) {
            gr_vec3 point = gr_place_point(place, gr_add(sphere.center, offsets[circle]));
            if (step > 0) {
                add_line(s, before[circle], point, color);
            }
            before[circle] = point;
        }
    }
}

// Meshes and heightfields are left out: they are what is drawn already.
static void add_shape(sketch *s, gr_scaled_transform place, const gr_shape *shape) {
    if (shape->type == GR_SHAPE_SPHERE) {
        add_sphere(s, place, shape->sphere, green);
    } else if (shape->type == GR_SHAPE_BOX) {
        add_obb(s, place, shape->box, green);
    } else if (shape->type == GR_SHAPE_CAPSULE) {
        add_sphere(s, place, (gr_sphere){shape->capsule.a, shape->capsule.radius}, green);
        add_sphere(s, place, (gr_sphere){shape->capsule.b, shape->capsule.radius}, green);
        add_line(s, gr_place_point(place, shape->capsule.a), gr_place_point(place, shape->capsule.b), green);
    }
    for (uint32_t edge = 0; shape->type == GR_SHAPE_HULL && edge < shape->hull->edge_count; edge += 2) {
        const gr_hull *hull = shape->hull;
        add_line(s, gr_place_point(place, hull->vertices[hull->edges[edge].origin]),
                 gr_place_point(place, hull->vertices[hull->edges[edge + 1].origin]), green);
    }
    for (uint32_t i = 0; shape->type == GR_SHAPE_COMPOUND && i < shape->compound->child_count; i++) {
        const gr_compound_child *child = &shape->compound->children[i];
        add_shape(s, gr_place_within(place, child->transform), &child->shape);
    }
}

// `place` has a posed mesh's scale in it.
static void add_triangles(sketch *s, gr_scaled_transform place, const gr_shape *shape) {
    const gr_posed_mesh *posed = shape->type == GR_SHAPE_POSED_MESH ? shape->posed_mesh : NULL;
    const gr_mesh_tree *tree = posed ? posed->mesh : shape->mesh;
    for (uint32_t t = 0; t < tree->triangle_count; t++) {
        uint32_t piece = posed && posed->piece_of_tag ? posed->piece_of_tag[tree->tags[t]] : 0;
        gr_scaled_transform at = posed ? gr_place_within(place, posed->pieces[piece].transform) : place;
        for (int corner = 0; corner < 3; corner++) {
            add_line(s, gr_place_point(at, tree->vertices[gr_mesh_corner(tree->triangles[t], corner)]),
                     gr_place_point(at, tree->vertices[gr_mesh_corner(tree->triangles[t], (corner + 1) % 3)]),
                     green);
        }
    }
}

// A model that collides as what is drawn, or not at all, shows its hull. One with joints, or whose artist
// made its colliders, has a compound; its triangles are then shown, since its hull would say little.
static void add_collider(sketch *s, gr_scaled_transform body, gr_scaled_transform drawn,
                         const gr_entity_view *view) {
    const gr_model *model = view->model;
    const gr_shape *shape = view->shape;
    if (shape && shape->type != GR_SHAPE_MESH && shape->type != GR_SHAPE_POSED_MESH) {
        add_shape(s, body, shape);
    } else if (shape && model && model->collider.shape.type == GR_SHAPE_COMPOUND) {
        add_triangles(s, drawn, shape);
    } else if (model && model->hull) {
        add_shape(s, drawn, &(gr_shape){.type = GR_SHAPE_HULL, .hull = model->hull});
    }
}

// On the outer face of the track, where the wheels do not hide its course.
static void add_chain(sketch *s, gr_scaled_transform place, const gr_entity_view *view, uint32_t index) {
    const gr_track *track = &view->model->rig->tracks[index];
    uint32_t count = view->vehicle ? gr_vehicle_chain_point_count(view->vehicle, index) : track->point_count;
    gr_vec2 *points = gr_new(s->pass->arena, gr_vec2, count);
    if (view->vehicle) {
        gr_vehicle_chain_points(view->vehicle, index, s->pass->frame.blend, points);
    }
    float x = track->x + copysignf(0.5f * track->size.z, track->x);
    for (uint32_t i = 0; i < count && !view->vehicle; i++) {
        points[i] = track->points[i].position;
    }
    for (uint32_t i = 0; i < count; i++) {
        gr_vec3 point = gr_place_point(place, gr_from_side_view(points[i], x));
        int32_t wheel =
            view->vehicle ? gr_vehicle_chain_point_wheel(view->vehicle, index, i) : track->points[i].wheel;
        add_line(s, point, gr_place_point(place, gr_from_side_view(points[(i + 1) % count], x)), grey);
        add_point(s, point, wheel == GR_NONE ? white : red);
    }
}

static void add_rays(sketch *s, const gr_vehicle *vehicle) {
    uint32_t count = 0;
    const gr_ground_ray *rays = gr_vehicle_rays(vehicle, &count);
    for (uint32_t i = 0; i < count; i++) {
        gr_vec3 end = gr_add_scaled(rays[i].origin, rays[i].translation, rays[i].fraction);
        add_line(s, rays[i].origin, end, rays[i].fraction < 1.0f ? yellow : grey);
    }
}

// Each body's origin is joined to its anchor. A red line between the anchors shows that they have parted.
static void add_constraint(sketch *s, gr_constraint_id id) {
    const float axis_share = 0.04f; // of the distance to the eye
    const gr_physics *physics = gr_world_physics(s->pass->world);
    gr_constraint_def def = gr_default_constraint_def();
    gr_constraint_definition(physics, id, &def);
    gr_transform frames[2] = {def.frame_a, def.frame_b};
    for (int side = 0; side < 2; side++) {
        gr_body_id body = side ? def.b : def.a;
        gr_entity entity = gr_world_entity_of(s->pass->world, body);
        gr_transform place = entity.generation
                                 ? gr_entity_transform(s->pass->world, entity, s->pass->frame.blend)
                                 : gr_body_transform(physics, body);
        frames[side] = gr_transform_mul(place, frames[side]);
        if (gr_body_is_awake(physics, body) || gr_body_island(physics, body) != GR_NONE) {
            add_line(s, place.position, frames[side].position, grey);
        }
        add_point(s, frames[side].position, orange);
    }
    gr_vec3 at = frames[1].position;
    bool spans = def.type == GR_CONSTRAINT_DISTANCE || def.type == GR_CONSTRAINT_SLIDER;
    add_line(s, frames[0].position, at, spans ? orange : red);
    float length = axis_share * gr_distance(at, s->pass->frame.eye.position);
    if (def.type == GR_CONSTRAINT_HINGE || def.type == GR_CONSTRAINT_SLIDER) {
        gr_vec3 half = gr_rotate(frames[0].rotation, gr_v3(length, 0.0f, 0.0f));
        add_line(s, gr_sub(at, half), gr_add(at, half), cyan);
    } else if (def.type == GR_CONSTRAINT_BALL) {
        add_sphere(s, rigid(frames[1]), (gr_sphere){.radius = 0.3f * length}, cyan);
    } else if (def.type == GR_CONSTRAINT_FIXED) {
        add_box(s, rigid(frames[1]), gr_aabb_around(gr_splat(0.0f), gr_splat(0.2f * length)), cyan);
    }
}

static void list_contacts(sketch *s) {
    const gr_physics *physics = gr_world_physics(s->pass->world);
    s->contact_count = gr_physics_contacts(physics, (gr_body_id){0}, NULL, 0);
    s->contacts = gr_new(s->pass->arena, gr_body_contact, s->contact_count);
    gr_physics_contacts(physics, (gr_body_id){0}, s->contacts, s->contact_count);
}

static void add_contacts(sketch *s) {
    const float normal_share = 0.02f; // of the distance to the eye
    for (const gr_body_contact *contact = s->contacts; contact < s->contacts + s->contact_count; contact++) {
        float length = normal_share * gr_distance(contact->point, s->pass->frame.eye.position);
        add_point(s, contact->point, magenta);
        add_line(s, contact->point, gr_add_scaled(contact->point, contact->normal, length), magenta);
    }
}

// The physics numbers only the islands that sleep. Those that are awake are found from their contacts and
// constraints.
static void find_islands(sketch *s) {
    const gr_physics *physics = gr_world_physics(s->pass->world);
    for (uint32_t i = 0; i < s->contact_count; i++) {
        s->body_count = GR_MAX(s->body_count, GR_MAX(s->contacts[i].a.index, s->contacts[i].b.index) + 1);
    }
    gr_constraint_def def = gr_default_constraint_def();
    for (gr_constraint_id id = {0}; gr_physics_next_constraint(physics, &id);) {
        gr_constraint_definition(physics, id, &def);
        s->body_count = GR_MAX(s->body_count, GR_MAX(def.a.index, def.b.index) + 1);
    }
    s->islands = gr_make_sets(s->pass->arena, s->body_count);
    for (gr_constraint_id id = {0}; gr_physics_next_constraint(physics, &id);) {
        gr_constraint_definition(physics, id, &def);
        if (gr_body_is_awake(physics, def.a) && gr_body_is_awake(physics, def.b)) {
            gr_join_sets(s->islands, def.a.index, def.b.index);
        }
    }
    for (const gr_body_contact *contact = s->contacts; contact < s->contacts + s->contact_count; contact++) {
        if (gr_body_is_awake(physics, contact->a) && gr_body_is_awake(physics, contact->b)) {
            gr_join_sets(s->islands, contact->a.index, contact->b.index);
        }
    }
}

// Bodies of one island share a colour, which is dark while they sleep.
static void add_island(sketch *s, const gr_entity_view *view) {
    const gr_physics *physics = gr_world_physics(s->pass->world);
    int32_t sleeping = gr_body_island(physics, view->body);
    bool awake = gr_body_is_awake(physics, view->body);
    if (awake || sleeping != GR_NONE) {
        uint32_t body = view->body.index;
        uint32_t island = !awake                 ? (uint32_t)sleeping
                          : body < s->body_count ? gr_set_of(s->islands, body)
                                                 : body;
        uint64_t bits = gr_mix_bits((uint64_t)island + 1);
        bits = awake ? bits | 0x404040 : bits & 0x5f5f5f;
        add_box(s, rigid(gr_transform_identity()), view->bounds,
                (gr_rgba){(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16), 255});
    }
}

static void add_entity(sketch *s, gr_entity entity, const gr_entity_view *view) {
    const gr_frame_def *frame = &s->pass->frame;
    const gr_model *model = view->model;
    gr_scaled_transform world = rigid(gr_transform_identity());
    gr_scaled_transform place = gr_entity_placement(s->pass->world, entity, view, frame->blend);
    if (frame->overlays & GR_OVERLAY_BOXES && (model || view->shape)) {
        add_box(s, world, view->bounds, yellow);
    }
    if (frame->overlays & GR_OVERLAY_BOXES && model) {
        add_obb(s, place, model->obb, cyan);
    }
    if (frame->overlays & GR_OVERLAY_SPHERES && model) {
        add_sphere(s, place, model->sphere, cyan);
    }
    if (frame->overlays & GR_OVERLAY_HULLS) {
        add_collider(s, rigid(gr_entity_transform(s->pass->world, entity, frame->blend)), place, view);
    }
    if (frame->overlays & GR_OVERLAY_ISLANDS && view->has_body) {
        add_island(s, view);
    }
    if (frame->overlays & GR_OVERLAY_RAYS && view->vehicle) {
        add_rays(s, view->vehicle);
    }
    for (uint32_t i = 0;
         frame->overlays & GR_OVERLAY_CHAIN && model && model->rig && i < model->rig->track_count; i++) {
        add_chain(s, gr_place_within(place, model->rig->frame), view, i);
    }
}

void gr_draw_overlays(const gr_pass *pass, const gr_mat4 *view) {
    sketch s = {.pass = pass};
    if (pass->frame.overlays & (GR_OVERLAY_CONTACTS | GR_OVERLAY_ISLANDS)) {
        list_contacts(&s);
        find_islands(&s);
    }
    gr_entity_view seen;
    for (gr_entity entity = gr_no_entity(); pass->frame.overlays && gr_world_next(pass->world, &entity);) {
        if (gr_entity_inspect(pass->world, entity, &seen) && gr_view_may_see(view, seen.bounds)) {
            add_entity(&s, entity, &seen);
        }
    }
    if (pass->frame.overlays & GR_OVERLAY_CONTACTS) {
        add_contacts(&s);
    }
    for (gr_constraint_id id = {0}; pass->frame.overlays & GR_OVERLAY_CONSTRAINTS &&
                                    gr_physics_next_constraint(gr_world_physics(pass->world), &id);) {
        add_constraint(&s, id);
    }
    if (gr_entity_inspect(pass->world, pass->frame.selected, &seen)) {
        add_box(&s, rigid(gr_transform_identity()), seen.bounds, orange);
        add_point(&s, seen.transform.position, orange);
    }
    gr_draw_marks(pass->renderer, view, GL_LINES, s.lines);
    gr_draw_marks(pass->renderer, view, GL_POINTS, s.points);
}
