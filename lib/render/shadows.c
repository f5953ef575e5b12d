// The sun's shadows, as cascaded shadow maps: the depth that is in view is cut into slices that grow
// geometrically, and each slice gets a map of its own.
#include "render/renderer.h"

static const struct {
    int cascades;
    GLsizei side;
} presets[] = {
    [GR_QUALITY_LOW] = {0, 1}, [GR_QUALITY_MEDIUM] = {2, 1024}, [GR_QUALITY_HIGH] = {GR_MAX_CASCADES, 2048}};

void gr_prepare_shadows(gr_renderer *renderer) {
    GLsizei side = presets[renderer->quality].side;
    renderer->shadow_framebuffer = gr_gpu_new_framebuffer(renderer->arena);
    renderer->shadow_texture = gr_gpu_new_texture(renderer->arena);
    glBindTexture(GL_TEXTURE_2D_ARRAY, renderer->shadow_texture);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, side, side,
                 GR_MAX(presets[renderer->quality].cascades, 1), 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

static gr_aabb bounds_of(const gr_draw_list *list) {
    gr_aabb bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < list->draws.count; i++) {
        bounds = gr_aabb_union(bounds, list->draws.items[i].bounds);
    }
    return bounds;
}

// The depths from which and to which shadows are drawn.
static gr_vec2 shaded_depths(const gr_frame_def *frame, gr_aabb bounds) {
    // Cameras put their near plane at a small share of the distance to what matters.
    const float nearest = 15.0f;
    const float farthest = 1500.0f;
    gr_aabb seen = gr_aabb_transform(gr_transform_inverse(frame->eye), bounds);
    float from = gr_max(-seen.max.z, nearest * frame->camera.near_plane);
    return gr_v2(
        from, gr_clamp(-seen.min.z, 1.01f * from, gr_max(farthest * frame->camera.near_plane, 2.0f * from)));
}

// A square view from the sun of a slice of the frustum, deep enough to hold all that may shade it.
static gr_mat4 fit_cascade(const gr_frame_def *frame, gr_quat sun, gr_vec2 depths, gr_aabb all, float side,
                           float *texel) {
    gr_aabb slice = gr_aabb_empty();
    for (uint32_t corner = 0; corner < 8; corner++) {
        gr_vec3 ray = gr_view_ray(frame, corner & 1 ? (float)frame->width : 0.0f,
                                  corner & 2 ? (float)frame->height : 0.0f);
        slice = gr_aabb_add(slice, gr_unrotate(sun, gr_add_scaled(frame->eye.position, ray,
                                                                  corner & 4 ? depths.y : depths.x)));
    }
    all = gr_aabb_transform(gr_transform_at(gr_splat(0.0f), gr_quat_inverse(sun)), all);
    slice = gr_aabb_between(gr_max3(slice.min, all.min), gr_min3(slice.max, all.max));
    slice.max.z = all.max.z;
    gr_vec3 half = gr_scale(gr_max3(gr_abs(gr_aabb_size(slice)), gr_splat(frame->camera.near_plane)), 0.52f);
    half.x = half.y = gr_max(half.x, half.y);
    half.z += 0.05f * half.x;
    *texel = 2.0f * half.x / side;
    // On whole texels, so that edges do not crawl as the eye moves.
    gr_vec3 center = gr_aabb_center(slice);
    center = gr_v3(floorf(center.x / *texel) * *texel, floorf(center.y / *texel) * *texel, center.z);
    return gr_parallel_view(gr_transform_at(gr_rotate(sun, center), sun), half);
}

static void draw_casters(const gr_pass *pass, const gr_mat4 *view) {
    const gr_renderer *renderer = pass->renderer;
    gr_use_program(renderer->shadow_program, view);
    if (renderer->plant_shadow_program) {
        gr_use_program(renderer->plant_shadow_program, view);
    }
    for (uint32_t i = 0; i < pass->list.draws.count; i++) {
        const gr_draw *draw = &pass->list.draws.items[i];
        if (draw->material.alpha_mode != GR_ALPHA_BLEND && gr_view_may_see(view, draw->bounds)) {
            gr_submit_draw(pass, gr_use_shadow_program(renderer, draw), draw);
        }
    }
    gr_draws foliage = gr_list_foliage(pass->arena, pass->world, &pass->frame, view, NULL, true);
    for (uint32_t i = 0; i < foliage.count; i++) {
        gr_submit_draw(pass, gr_use_shadow_program(renderer, &foliage.items[i]), &foliage.items[i]);
    }
}

gr_shadows gr_draw_shadows(const gr_pass *pass, gr_vec3 sun_direction) {
    const gr_renderer *renderer = pass->renderer;
    GLsizei side = presets[renderer->quality].side;
    gr_shadows shadows = {.count = pass->list.draws.count ? presets[renderer->quality].cascades : 0};
    gr_aabb bounds = gr_aabb_union(bounds_of(&pass->list), gr_world_foliage_bounds(pass->world));
    gr_vec2 depths = shaded_depths(&pass->frame, bounds);
    gr_quat sun = gr_quat_look(sun_direction, gr_v3(0, 1, 0));
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_framebuffer);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
    glViewport(0, 0, side, side);
    gr_vec2 slice = {pass->frame.camera.near_plane, 0.0f};
    for (int i = 0; i < shadows.count; i++, slice.x = slice.y) {
        slice.y = depths.x * powf(depths.y / depths.x, (float)(i + 1) / (float)shadows.count);
        shadows.views[i] = fit_cascade(&pass->frame, sun, slice, bounds, (float)side, &shadows.texels[i]);
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, renderer->shadow_texture, 0, i);
        glClear(GL_DEPTH_BUFFER_BIT);
        draw_casters(pass, &shadows.views[i]);
    }
    glActiveTexture(GL_TEXTURE0 + GR_UNIT_SHADOWS);
    glBindTexture(GL_TEXTURE_2D_ARRAY, renderer->shadow_texture);
    return shadows;
}
