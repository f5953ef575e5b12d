// The picture: shadows, solid surfaces, the sky, translucent surfaces from far to near, particles, then
// overlays.
#include <grouser/particles.h>

#include "render/renderer.h"

#include <stdlib.h>

enum { MAX_LAMPS = 8, HIGH_SAMPLES = 4 };

// How bright a light of intensity 1 makes a white surface, beside a sky of about 0.5.
static const float DAYLIGHT = 2.3f;

// The first sun of the scene. A scene with no light at all gets one of ours.
static gr_placed_light find_sun(const gr_draw_list *list) {
    for (uint32_t i = 0; i < list->lights.count; i++) {
        if (list->lights.items[i].light.type == GR_LIGHT_SUN) {
            return list->lights.items[i];
        }
    }
    return (gr_placed_light){
        .light = {.color = {1.0f, 0.94f, 0.84f}, .intensity = list->lights.count ? 0.0f : 1.0f},
        .direction = gr_normalize(gr_v3(-0.7f, -0.68f, -0.12f))};
}

static gr_vec3 radiance(const gr_light *light) { return gr_scale(light->color, DAYLIGHT * light->intensity); }

typedef struct ranked {
    float distance;
    uint32_t index;
} ranked;

static int nearest_first(const void *left, const void *right) {
    const ranked *a = left;
    const ranked *b = right;
    if (a->distance != b->distance) {
        return a->distance < b->distance ? -1 : 1;
    }
    return a->index < b->index ? -1 : 1;
}

// Points and spots, as many of the nearest as the shader takes.
static void set_lamps(const gr_pass *pass, GLuint program) {
    ranked *order = gr_new(pass->arena, ranked, pass->list.lights.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < pass->list.lights.count; i++) {
        const gr_placed_light *lamp = &pass->list.lights.items[i];
        if (lamp->light.type != GR_LIGHT_SUN) {
            order[count++] =
                (ranked){gr_distance(lamp->position, pass->frame.eye.position) - lamp->light.range, i};
        }
    }
    qsort(order, count, sizeof *order, nearest_first);
    count = GR_MIN(count, (uint32_t)MAX_LAMPS);
    gr_set_int(program, "u_lamp_count", (int)count);
    for (uint32_t i = 0; i < count; i++) {
        const float no_cone = -3.0f;
        const gr_placed_light *lamp = &pass->list.lights.items[order[i].index];
        gr_vec3 at = lamp->position;
        gr_vec3 to = lamp->direction;
        float edge = lamp->light.type == GR_LIGHT_SPOT ? gr_cos(lamp->light.angle) : no_cone;
        gr_set_vec4(program, gr_arena_format(pass->arena, "u_lamp_positions[%u]", i),
                    (gr_vec4){at.x, at.y, at.z, lamp->light.range});
        gr_set_vec4(program, gr_arena_format(pass->arena, "u_lamp_directions[%u]", i),
                    (gr_vec4){to.x, to.y, to.z, edge});
        gr_set_vec3(program, gr_arena_format(pass->arena, "u_lamp_colors[%u]", i), radiance(&lamp->light));
    }
}

static void set_skybox(const gr_pass *pass, GLuint program) {
    const gr_scene *scene = gr_world_scene(pass->world);
    const gr_texture *skybox = scene && scene->skybox != GR_NONE ? &scene->textures[scene->skybox] : NULL;
    bool bound = skybox && gr_gpu_bind_texture(&pass->renderer->copies, skybox, GR_UNIT_SKYBOX,
                                               &pass->renderer->unread);
    if (bound) {
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    gr_set_float(program, "u_skybox_levels", bound ? (float)skybox->mip_count : 0.0f);
    gr_set_vec3(program, "u_ambient", scene ? scene->ambient : gr_splat(1.0f));
}

static void set_lighting(const gr_pass *pass, GLuint program, const gr_placed_light *sun,
                         const gr_shadows *shadows) {
    set_skybox(pass, program);
    set_lamps(pass, program);
    gr_set_vec3(program, "u_eye", pass->frame.eye.position);
    gr_set_vec3(program, "u_sun_direction", gr_neg(sun->direction));
    gr_set_vec3(program, "u_sun_color", radiance(&sun->light));
    gr_set_int(program, "u_cascade_count", shadows->count);
    glUniformMatrix4fv(glGetUniformLocation(program, "u_cascades"), GR_MAX_CASCADES, GL_FALSE,
                       &shadows->views[0].m[0][0]);
    glUniform1fv(glGetUniformLocation(program, "u_cascade_texels"), GR_MAX_CASCADES, shadows->texels);
}

static void draw_surface(const gr_pass *pass, const gr_draw *draw) {
    GLuint program = gr_use_surface_program(pass->renderer, draw);
    gr_vec3 up = draw->ground.normal;
    gr_set_mat3(program, "u_normal_axes", gr_mat3_transpose(gr_mat3_inverse(draw->place.axes)));
    gr_set_vec3(program, "u_emission", draw->material.emission);
    gr_set_float(program, "u_metallic", draw->material.metallic);
    gr_set_float(program, "u_roughness", draw->material.roughness);
    gr_set_int(program, "u_blends", draw->material.alpha_mode == GR_ALPHA_BLEND);
    gr_set_float(program, "u_checker", draw->checker);
    gr_set_float(program, "u_dirt", draw->dirt);
    gr_set_float(program, "u_wetness", draw->wetness);
    gr_set_vec4(program, "u_ground", (gr_vec4){up.x, up.y, up.z, draw->ground.offset});
    gr_submit_draw(pass, program, draw);

    gr_render_counts *counts = &pass->renderer->counts;
    counts->draw_calls++;
    counts->track_draw_calls += draw->track != NULL;
    counts->triangles += (uint64_t)draw->mesh->triangle_count * gr_instance_count(draw);
}

static void draw_sky(const gr_pass *pass, const gr_mat4 *view) {
    const gr_frame_def *frame = &pass->frame;
    GLuint program = pass->renderer->sky_program;
    float x = 0.5f * (float)frame->width;
    float y = 0.5f * (float)frame->height;
    gr_vec3 ahead = gr_view_ray(frame, x, y);
    gr_use_program(program, view);
    set_skybox(pass, program);
    gr_set_mat3(program, "u_rays",
                gr_mat3_columns(gr_sub(gr_view_ray(frame, 2.0f * x, y), ahead),
                                gr_sub(gr_view_ray(frame, x, 0.0f), ahead), ahead));
    glBindVertexArray(pass->renderer->sky_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw_surfaces(const gr_pass *pass, const gr_mat4 *view) {
    const gr_draw *draws = pass->list.draws.items;
    ranked *order = gr_new(pass->arena, ranked, pass->list.draws.count);
    uint32_t count = 0;
    const gr_sight *sight = gr_look_from_frame(pass->arena, pass->world, &pass->frame);
    gr_render_counts *counts = &pass->renderer->counts;
    *counts = (gr_render_counts){0};
    for (uint32_t i = 0; i < pass->list.draws.count; i++) {
        if (!gr_view_may_see(view, draws[i].bounds)) {
            counts->culled++;
        } else if (gr_is_occluded(pass, sight, &draws[i])) {
            counts->occluded++;
        } else {
            order[count++] =
                (ranked){gr_distance(gr_aabb_center(draws[i].bounds), pass->frame.eye.position), i};
        }
    }
    qsort(order, count, sizeof *order, nearest_first);
    for (uint32_t i = 0; i < count; i++) {
        if (draws[order[i].index].material.alpha_mode != GR_ALPHA_BLEND) {
            draw_surface(pass, &draws[order[i].index]);
        }
    }
    gr_draws foliage = gr_list_foliage(pass->arena, pass->world, &pass->frame, view, sight, false);
    for (uint32_t i = 0; i < foliage.count; i++) {
        draw_surface(pass, &foliage.items[i]);
    }
    draw_sky(pass, view);
    if (pass->frame.depth || gr_particle_count(pass->world) > 0) {
        gr_copy_depth(pass->renderer);
    }
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    for (uint32_t i = count; i-- > 0;) {
        if (draws[order[i].index].material.alpha_mode == GR_ALPHA_BLEND) {
            draw_surface(pass, &draws[order[i].index]);
        }
    }
}

static void bind_canvas(gr_renderer *renderer, uint32_t width, uint32_t height) {
    if (renderer->canvas.width != width || renderer->canvas.height != height) {
        int samples = renderer->quality == GR_QUALITY_HIGH ? HIGH_SAMPLES : 0;
        gr_arena_destroy(renderer->canvas.arena);
        memset(&renderer->canvas, 0, sizeof renderer->canvas);
        gr_arena *arena = renderer->canvas.arena = gr_arena_scratch(renderer->arena);
        renderer->canvas.framebuffer = gr_gpu_new_framebuffer(arena);
        glBindFramebuffer(GL_FRAMEBUFFER, renderer->canvas.framebuffer);
        gr_gpu_attach(arena, GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height, samples);
        gr_gpu_attach(arena, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, width, height, samples);
        // OpenGL ES resolves samples only into the very same format, which the host's need not be.
        if (samples && !epoxy_is_desktop_gl()) {
            renderer->canvas.resolved = gr_gpu_new_framebuffer(arena);
            glBindFramebuffer(GL_FRAMEBUFFER, renderer->canvas.resolved);
            gr_gpu_attach(arena, GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height, 0);
        }
        renderer->canvas.width = width;
        renderer->canvas.height = height;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->canvas.framebuffer);
    glViewport(0, 0, (GLsizei)width, (GLsizei)height);
}

// From the framebuffer that is bound to another, which is bound afterwards.
static void copy_picture_to(GLuint framebuffer, const gr_frame_def *frame) {
    GLint width = (GLint)frame->width;
    GLint height = (GLint)frame->height;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

static gr_status draw_frame(const gr_pass *pass, void *unused) {
    (void)unused;
    gr_renderer *renderer = pass->renderer;
    const gr_frame_def *frame = &pass->frame;
    GR_TRY(gr_prepare_landscape(pass));
    gr_placed_light sun = find_sun(&pass->list);
    gr_shadows shadows = gr_draw_shadows(pass, sun.direction);
    gr_mat4 view = gr_perspective_view(frame);

    bind_canvas(renderer, frame->width, frame->height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    const GLuint lit[] = {renderer->surface_program, renderer->ground_program, renderer->wood_program,
                          renderer->leaf_program};
    for (const GLuint *program = lit; program < lit + GR_COUNT(lit); program++) {
        if (*program) {
            gr_use_program(*program, &view);
            set_lighting(pass, *program, &sun, &shadows);
        }
    }
    draw_surfaces(pass, &view);
    if (gr_particle_count(pass->world) > 0) {
        GR_TRY(gr_prepare_particles(pass));
        gr_use_program(renderer->particles.program, &view);
        set_lighting(pass, renderer->particles.program, &sun, &shadows);
        gr_draw_particles(pass, &view);
    }
    gr_draw_overlays(pass, &view);

    if (renderer->canvas.resolved) {
        copy_picture_to(renderer->canvas.resolved, frame);
    }
    copy_picture_to(frame->framebuffer, frame);
    if (frame->depth) {
        gr_write_depth(renderer);
    }
    return GR_OK;
}

gr_status gr_render_frame(gr_renderer *renderer, const gr_world *world, const gr_frame_def *frame,
                          gr_error *error) {
    return gr_run_pass(renderer, world, frame, draw_frame, NULL, error);
}
