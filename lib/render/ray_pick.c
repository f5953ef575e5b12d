// Picking with no GL: the ray through a pixel, against each draw's bounds and then its triangles.
#include "asset/chain.h"
#include "asset/texels.h"
#include "effects/skeleton/rest.h"
#include "render/draw_list.h"
#include "render/view.h"

// Depths count in lengths of `direction`, so they hold in any space.
typedef struct sight {
    gr_vec3 origin, direction;
    float near, far;
} sight;

static bool meets_box(sight ray, gr_aabb box) {
    for (int axis = 0; axis < 3; axis++) {
        float inverse = 1.0f / gr_component(ray.direction, axis);
        float a = (gr_component(box.min, axis) - gr_component(ray.origin, axis)) * inverse;
        float b = (gr_component(box.max, axis) - gr_component(ray.origin, axis)) * inverse;
        ray.near = fmaxf(ray.near, fminf(a, b));
        ray.far = fminf(ray.far, fmaxf(a, b));
    }
    return ray.near <= ray.far;
}

static uint32_t pixel_at(float coordinate, uint8_t wrap, uint32_t side) {
    float place = wrap == GR_WRAP_REPEAT   ? coordinate - floorf(coordinate)
                  : wrap == GR_WRAP_MIRROR ? fabsf(coordinate - 2.0f * floorf(0.5f * coordinate + 0.5f))
                                           : coordinate;
    return (uint32_t)fminf(fmaxf(place * (float)side, 0.0f), (float)(side - 1));
}

// Of the nearest pixel of the largest mipmap, from 0 to 255.
static uint8_t texture_alpha(const gr_texture *texture, gr_sampler sampler, gr_vec2 uv) {
    uint32_t x = pixel_at(uv.x, sampler.wrap_u, texture->width);
    uint32_t y = pixel_at(uv.y, sampler.wrap_v, texture->height);
    return texture->data && !gr_is_astc(texture->format)
               ? gr_texel_at(texture->format, texture->data, texture->width, x, y).a
               : UINT8_MAX;
}

// What material.glsl discards, at the point with these weights of a triangle's corners.
static bool is_cut_out(const gr_draw *draw, const uint32_t indices[3], gr_vec3 weights) {
    const gr_material *material = &draw->material;
    if (material->alpha_mode != GR_ALPHA_MASK) {
        return false;
    }
    const gr_vec2 *uvs = draw->mesh->uvs[material->uv_sets[GR_SLOT_BASE_COLOR]];
    const gr_rgba *colors = draw->mesh->colors;
    gr_vec2 uv = {0};
    float alpha = 0.0f;
    for (int i = 0; i < 3; i++) {
        float weight = gr_component(weights, i);
        uv = uvs ? gr_add2(uv, gr_scale2(uvs[indices[i]], weight)) : uv;
        alpha += weight * (colors ? (float)colors[indices[i]].a / 255.0f : 1.0f);
    }
    int32_t texture = material->textures[GR_SLOT_BASE_COLOR];
    if (texture != GR_NONE) {
        alpha *= (float)texture_alpha(&draw->textures[texture], material->samplers[GR_SLOT_BASE_COLOR], uv) /
                 255.0f;
    }
    return alpha * material->base_color.w < material->alpha_cutoff;
}

// Moeller and Trumbore (1997). Shortens the ray to a hit.
static void meet_triangle(sight *ray, const gr_draw *draw, const uint32_t indices[3],
                          const gr_vec3 corners[3]) {
    // So that a ray along an edge does not slip between its two triangles.
    const float overlap = 1e-5f;
    gr_vec3 first = gr_sub(corners[1], corners[0]);
    gr_vec3 second = gr_sub(corners[2], corners[0]);
    gr_vec3 across = gr_cross(ray->direction, second);
    float facing = gr_dot(first, across);
    if (facing == 0.0f || (facing < 0.0f && !draw->material.double_sided)) {
        return;
    }
    gr_vec3 offset = gr_sub(ray->origin, corners[0]);
    gr_vec3 along = gr_cross(offset, first);
    float u = gr_dot(offset, across) / facing;
    float v = gr_dot(ray->direction, along) / facing;
    float depth = gr_dot(second, along) / facing;
    if (u >= -overlap && v >= -overlap && u + v <= 1.0f + overlap && depth >= ray->near && depth < ray->far &&
        !is_cut_out(draw, indices, gr_v3(1.0f - u - v, u, v))) {
        ray->far = depth;
    }
}

static float meet_draw(sight ray, const gr_draw *draw) {
    gr_mat3 inverse = gr_mat3_inverse(draw->place.axes);
    ray.origin = gr_mat3_apply(inverse, gr_sub(ray.origin, draw->place.origin));
    ray.direction = gr_mat3_apply(inverse, ray.direction);
    const gr_mesh *mesh = draw->mesh;
    for (uint32_t link = 0; link < (draw->track ? draw->track->link_count : 1); link++) {
        for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            const uint32_t *indices = &mesh->indices[3 * (size_t)triangle];
            gr_vec3 corners[3];
            for (uint32_t i = 0; i < 3; i++) {
                gr_vec3 corner = mesh->positions[indices[i]];
                corners[i] = draw->track
                                 ? gr_place_on_chain(draw->track, draw->samples, link, corner).position
                                 : corner;
            }
            meet_triangle(&ray, draw, indices, corners);
        }
    }
    return ray.far;
}

typedef struct picking {
    gr_arena *arena;
    const gr_world *world;
    gr_frame_def frame;
    gr_vec2 point;
    gr_pick *pick;
} picking;

// A skinned mesh is posed here, as the shader would.
static float meet_posed_draw(gr_arena *arena, sight ray, gr_draw draw) {
    gr_mesh posed = draw.skinning ? gr_in_bind_pose(arena, draw.mesh, draw.at_rest) : *draw.mesh;
    if (draw.skinning) {
        gr_skin_mesh(&posed, draw.skinning, &posed);
    }
    draw.mesh = &posed;
    return meet_draw(ray, &draw);
}

static gr_status cast(void *argument) {
    const picking *p = argument;
    gr_pointer_map meshes = {.arena = p->arena};
    gr_draw_list list = gr_list_draws(p->arena, &meshes, p->world, &p->frame);
    sight ray = {p->frame.eye.position, gr_view_ray(&p->frame, p->point.x, p->point.y),
                 p->frame.camera.near_plane, p->frame.camera.far_plane};
    for (uint32_t i = 0; i < list.draws.count; i++) {
        const gr_draw *draw = &list.draws.items[i];
        float depth = meets_box(ray, draw->bounds) ? meet_posed_draw(p->arena, ray, *draw) : ray.far;
        if (depth < ray.far) {
            ray.far = depth;
            *p->pick = (gr_pick){.entity = draw->entity,
                                 .position = gr_add_scaled(ray.origin, ray.direction, depth)};
        }
    }
    return GR_OK;
}

gr_status gr_ray_pick(const gr_world *world, const gr_frame_def *frame, uint32_t x, uint32_t y,
                      const gr_allocator *allocator, gr_pick *pick, gr_error *error) {
    picking p = {.world = world, .point = {(float)x + 0.5f, (float)y + 0.5f}, .pick = pick};
    *pick = (gr_pick){0};
    GR_TRY(gr_read_frame(frame, &p.frame, error));
    p.arena = gr_arena_create(allocator);
    gr_status status = p.arena ? gr_arena_guard(p.arena, cast, &p, error) : gr_fail_memory(error);
    gr_arena_destroy(p.arena);
    return status;
}
