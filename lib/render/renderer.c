// A renderer's lifetime, and the frame that every pass runs in.
#include "render/renderer.h"

extern const char gr_track_link_glsl[], gr_mesh_vert[], gr_material_glsl[], gr_sky_glsl[], gr_lights_glsl[],
    gr_surface_frag[], gr_shadow_frag[], gr_pick_frag[], gr_sky_vert[], gr_sky_frag[], gr_marks_vert[],
    gr_marks_frag[], gr_depth_frag[];

typedef struct creation {
    gr_arena *arena;
    gr_quality quality;
    gr_renderer *renderer;
    gr_error *error;
} creation;

static gr_status create(void *argument) {
    creation *c = argument;
    gr_arena *arena = c->arena;
    gr_renderer *renderer = c->renderer = gr_new(arena, gr_renderer, 1);
    renderer->arena = arena;
    renderer->quality = c->quality;
    gr_gpu_reset_state();
    const char *const *mesh = SOURCES(gr_track_link_glsl, gr_mesh_vert);
    GR_TRY(gr_gpu_program(arena, mesh,
                          SOURCES(gr_material_glsl, gr_sky_glsl, gr_lights_glsl, gr_surface_frag),
                          &renderer->surface_program, c->error));
    GR_TRY(gr_gpu_program(arena, mesh, SOURCES(gr_material_glsl, gr_shadow_frag), &renderer->shadow_program,
                          c->error));
    GR_TRY(gr_gpu_program(arena, mesh, SOURCES(gr_material_glsl, gr_pick_frag), &renderer->pick_program,
                          c->error));
    GR_TRY(gr_gpu_program(arena, SOURCES(gr_sky_vert), SOURCES(gr_sky_glsl, gr_sky_frag),
                          &renderer->sky_program, c->error));
    GR_TRY(gr_gpu_program(arena, SOURCES(gr_marks_vert), SOURCES(gr_marks_frag), &renderer->marks_program,
                          c->error));
    GR_TRY(gr_gpu_program(arena, SOURCES(gr_sky_vert), SOURCES(gr_depth_frag), &renderer->depth_program,
                          c->error));
    renderer->chain_texture = gr_gpu_new_texture(arena);
    renderer->skinning_texture = gr_gpu_new_texture(arena);
    renderer->sky_array = gr_gpu_new_vertex_array(arena);
    gr_prepare_shadows(renderer);
    gr_prepare_marks(renderer);
    return GR_OK;
}

gr_status gr_renderer_create(const gr_renderer_def *def, gr_renderer **renderer, gr_error *error) {
    gr_renderer_def full = def ? *def : gr_default_renderer_def();
    *renderer = NULL;
    if ((uint32_t)full.quality > GR_QUALITY_HIGH) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "there is no quality %u", (uint32_t)full.quality);
    }
    creation c = {.arena = gr_arena_create(&full.allocator), .quality = full.quality, .error = error};
    gr_status status = c.arena ? gr_arena_guard(c.arena, create, &c, error) : gr_fail_memory(error);
    if (status == GR_OK) {
        *renderer = c.renderer;
    } else {
        gr_arena_destroy(c.arena);
    }
    return status;
}

void gr_renderer_destroy(gr_renderer *renderer) {
    if (renderer) {
        gr_arena_destroy(renderer->arena);
    }
}

void gr_renderer_forget(gr_renderer *renderer) {
    gr_arena_destroy(renderer->meshes.arena);
    renderer->meshes = renderer->copies = (gr_pointer_map){0};
}

gr_render_counts gr_renderer_counts(const gr_renderer *renderer) { return renderer->counts; }

typedef struct running {
    gr_pass pass;
    gr_status (*work)(const gr_pass *pass, void *argument);
    void *argument;
} running;

static gr_status run(void *argument) {
    running *r = argument;
    gr_pass *pass = &r->pass;
    gr_renderer *renderer = pass->renderer;
    if (!renderer->meshes.arena) {
        renderer->meshes.arena = renderer->copies.arena = gr_arena_scratch(renderer->arena);
    }
    pass->arena = gr_arena_scratch(renderer->arena);
    pass->list = gr_list_draws(pass->arena, &renderer->meshes, pass->world, &pass->frame);
    gr_gpu_reset_state();
    renderer->unread = NULL;
    GR_TRY(r->work(pass, r->argument));
    if (renderer->unread) {
        return gr_fail(
            pass->error, GR_ERROR_UNSUPPORTED,
            "the GL driver cannot read the ASTC texture '%.100s'; build the pack with BC too, and load that",
            renderer->unread->name);
    }
    GLenum fault = glGetError();
    return fault == GL_NO_ERROR
               ? GR_OK
               : gr_fail(pass->error, GR_ERROR_UNSUPPORTED,
                         "the GL driver failed with error 0x%x; try a smaller picture or a lower quality",
                         fault);
}

gr_status gr_run_pass(gr_renderer *renderer, const gr_world *world, const gr_frame_def *frame,
                      gr_status (*work)(const gr_pass *pass, void *argument), void *argument,
                      gr_error *error) {
    running r = {{.renderer = renderer, .world = world, .error = error}, work, argument};
    GR_TRY(gr_read_frame(frame, &r.pass.frame, error));
    gr_status status = gr_arena_guard(renderer->arena, run, &r, error);
    // One that stayed bound would overrule the settings of the host's own textures.
    for (GLuint unit = 0; unit < GR_SLOT_COUNT; unit++) {
        glBindSampler(unit, 0);
    }
    gr_arena_destroy(r.pass.arena);
    return status;
}
