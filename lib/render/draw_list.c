#include "render/draw_list.h"

#include "asset/chain.h"
#include "asset/defaults.h"
#include "effects/skeleton/rest.h"

typedef struct lister {
    gr_arena *arena;
    gr_pointer_map *meshes;
    const gr_world *world;
    const gr_frame_def *frame;
    gr_draw_list list;
} lister;

gr_scaled_transform gr_entity_placement(const gr_world *world, gr_entity entity, const gr_entity_view *view,
                                        float blend) {
    gr_transform transform = gr_entity_transform(world, entity, blend);
    return (gr_scaled_transform){
        gr_mat3_mul(gr_mat3_from_quat(transform.rotation), gr_mat3_diagonal(view->scale)),
        transform.position};
}

gr_scaled_transform gr_place_within(gr_scaled_transform outer, gr_transform inner) {
    return (gr_scaled_transform){gr_mat3_mul(outer.axes, gr_mat3_from_quat(inner.rotation)),
                                 gr_place_point(outer, inner.position)};
}

static gr_vec4 tinted(gr_vec4 color, gr_vec3 tint) {
    return (gr_vec4){color.x * tint.x, color.y * tint.y, color.z * tint.z, color.w};
}

static gr_vec2 *sample_track(const lister *l, const gr_entity_view *view, uint32_t index) {
    const gr_track *track = &view->model->rig->tracks[index];
    gr_vec2 *samples = gr_new(l->arena, gr_vec2, gr_chain_sample_count(track));
    if (view->vehicle) {
        gr_vehicle_chain_samples(view->vehicle, index, l->frame->blend, samples);
    } else {
        gr_sample_rest_chain(track, samples);
    }
    return samples;
}

static gr_plane ground_plane(const gr_model *model, gr_scaled_transform place) {
    gr_vec3 up = gr_scale(place.axes.y, 1.0f / (gr_length_squared(place.axes.y) *
                                                gr_max(gr_aabb_size(model->aabb).y, FLT_EPSILON)));
    return (gr_plane){up, gr_dot(up, gr_place_point(place, model->aabb.min))};
}

// NULL unless a clip is playing.
static const gr_bone_matrix *skin_entity(const lister *l, gr_entity entity, const gr_skeleton *skeleton) {
    gr_bone_matrix *matrices =
        skeleton ? gr_arena_allocate_raw(l->arena, skeleton->binding_count, sizeof *matrices) : NULL;
    return matrices && gr_entity_skinning(l->world, entity, l->frame->blend, matrices) ? matrices : NULL;
}

static const gr_bone_matrix *rest_skinning(const lister *l, const gr_skeleton *skeleton) {
    const gr_bone_matrix **kept = gr_pointer_record(l->meshes, skeleton, 0, sizeof(void *));
    return *kept = *kept ? *kept : gr_rest_skinning(l->meshes->arena, skeleton);
}

static void list_model(lister *l, const gr_entity_view *view, gr_draw draw) {
    // Wheels and links may travel beyond the bounds at rest.
    const float travel_margin = 0.2f;
    const gr_model *model = view->model;
    uint32_t level = l->frame->lod == GR_NONE ? view->lod : (uint32_t)l->frame->lod;
    const gr_lod *lod = &model->lods[GR_MIN(level, model->lod_count - 1)];
    const gr_transform *poses = gr_entity_poses(l->world, draw.entity);
    const gr_vec2 **samples = gr_new(l->arena, const gr_vec2 *, model->rig ? model->rig->track_count : 0);
    gr_scaled_transform whole = gr_entity_placement(l->world, draw.entity, view, l->frame->blend);
    draw.bounds = gr_aabb_grow(draw.bounds,
                               view->vehicle ? travel_margin * gr_smallest(gr_aabb_size(draw.bounds)) : 0.0f);
    draw.ground = ground_plane(model, whole);
    draw.textures = model->textures;
    if (model->mesh_count && model->meshes[0].sway) {
        gr_sway_draw(l->arena, l->world, model, whole, &draw);
    }
    const gr_aabb bounds = draw.bounds;
    const gr_bone_matrix *skinning = skin_entity(l, draw.entity, model->skeleton);
    const gr_aabb skin_bounds = skinning ? gr_skin_bounds(model->skeleton, skinning) : bounds;
    draw.at_rest = skinning ? rest_skinning(l, model->skeleton) : NULL;
    for (uint32_t i = 0; i < lod->part_count; i++) {
        const gr_part *part = &lod->parts[i];
        gr_transform inner = part->transform;
        draw.track = NULL;
        if (part->role == GR_PART_LINK && model->rig) {
            samples[part->track] =
                samples[part->track] ? samples[part->track] : sample_track(l, view, (uint32_t)part->track);
            draw.track = &model->rig->tracks[part->track];
            draw.samples = samples[part->track];
            inner = model->rig->frame;
        } else if (part->role != GR_PART_BODY && view->vehicle) {
            inner = gr_transform_mul(gr_vehicle_part_transform(view->vehicle, part, l->frame->blend), inner);
        } else if (poses) {
            inner = gr_transform_mul(poses[part->node], inner);
        }
        draw.mesh = &model->meshes[part->mesh];
        draw.material = model->materials[draw.mesh->material];
        draw.material.base_color = tinted(draw.material.base_color, view->source->color);
        draw.place = gr_place_within(whole, inner);
        draw.skinning = draw.mesh->weights[0] ? skinning : NULL;
        draw.bounds = draw.skinning
                          ? gr_bone_box(&(gr_bone_matrix){draw.place.axes, draw.place.origin}, skin_bounds)
                          : bounds;
        if (draw.mesh->positions) {
            gr_push(l->arena, &l->list.draws, draw);
        }
    }
}

typedef enum primitive { BOX, SPHERE, TUBE } primitive;

static void list_primitive(lister *l, gr_draw draw, primitive kind, gr_transform inner,
                           gr_vec3 half_extents) {
    static gr_mesh (*const makers[])(gr_arena *) = {gr_box_mesh, gr_sphere_mesh, gr_tube_mesh};
    gr_mesh *mesh = gr_pointer_record(l->meshes, NULL, kind, sizeof *mesh);
    if (!mesh->positions) {
        *mesh = makers[kind](l->meshes->arena);
    }
    draw.mesh = mesh;
    draw.place = gr_place_within(draw.place, inner);
    draw.place.axes = gr_mat3_mul(draw.place.axes, gr_mat3_diagonal(half_extents));
    gr_push(l->arena, &l->list.draws, draw);
}

static void list_shape(lister *l, const gr_entity_view *view, gr_draw draw) {
    const gr_shape *shape = view->shape;
    gr_transform transform = gr_entity_transform(l->world, draw.entity, l->frame->blend);
    gr_quat upright = gr_quat_identity();
    draw.place = (gr_scaled_transform){gr_mat3_from_quat(transform.rotation), transform.position};
    draw.material = gr_shape_material(view->source);
    draw.checker = view->source->surface == GR_SURFACE_PLAIN ? 1.0f : 0.0f;
    if (shape->type == GR_SHAPE_BOX) {
        list_primitive(l, draw, BOX, gr_transform_at(shape->box.center, shape->box.rotation),
                       shape->box.half_extents);
    } else if (shape->type == GR_SHAPE_SPHERE) {
        list_primitive(l, draw, SPHERE, gr_transform_at(shape->sphere.center, upright),
                       gr_splat(shape->sphere.radius));
    } else if (shape->type == GR_SHAPE_CAPSULE) {
        gr_capsule capsule = shape->capsule;
        gr_vec3 axis = gr_sub(capsule.b, capsule.a);
        gr_transform middle = {gr_lerp3(capsule.a, capsule.b, 0.5f),
                               gr_quat_between(gr_v3(0, 1, 0), gr_normalize(axis))};
        list_primitive(l, draw, SPHERE, gr_transform_at(capsule.a, upright), gr_splat(capsule.radius));
        list_primitive(l, draw, SPHERE, gr_transform_at(capsule.b, upright), gr_splat(capsule.radius));
        list_primitive(l, draw, TUBE, middle, gr_v3(capsule.radius, 0.5f * gr_length(axis), capsule.radius));
    } else if (shape->type == GR_SHAPE_HEIGHTFIELD) {
        const gr_terrain *terrain = view->source->terrain;
        if (terrain && view->scene &&
            (terrain->texture != GR_NONE || (terrain->blend && terrain->blend->map != GR_NONE))) {
            draw.material.base_color = tinted((gr_vec4){1, 1, 1, 1}, view->source->color);
            draw.material.textures[GR_SLOT_BASE_COLOR] = terrain->texture;
            draw.textures = view->scene->textures;
            draw.tile = terrain->tile;
            draw.blend = terrain->blend;
            draw.field = shape->heightfield;
        }
        draw.checker = 0.0f;
        gr_list_terrain(l->arena, l->meshes, shape->heightfield, transform, l->frame, draw, &l->list);
    }
}

gr_draw_list gr_list_draws(gr_arena *arena, gr_pointer_map *meshes, const gr_world *world,
                           const gr_frame_def *frame) {
    lister l = {.arena = arena, .meshes = meshes, .world = world, .frame = frame};
    gr_entity_view view;
    for (gr_entity entity = gr_no_entity();
         gr_world_next(world, &entity) && gr_entity_inspect(world, entity, &view);) {
        if (!view.source->visible) {
            continue;
        }
        gr_draw draw = {.entity = entity, .bounds = view.bounds, .dirt = view.dirt, .wetness = view.wetness};
        if (view.model) {
            list_model(&l, &view, draw);
        } else if (view.shape) {
            list_shape(&l, &view, draw);
        }
        if (view.source->light) {
            gr_transform at = gr_entity_transform(world, entity, frame->blend);
            gr_push(
                arena, &l.list.lights,
                (gr_placed_light){*view.source->light, at.position, gr_rotate(at.rotation, gr_v3(0, 0, -1))});
        }
    }
    return l.list;
}
