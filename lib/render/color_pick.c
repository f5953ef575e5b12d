// Picking by colour. The view is narrowed to the one pixel, so nearly everything is culled.
#include "render/renderer.h"

typedef struct request {
    uint32_t x, y;
    gr_pick *pick;
} request;

static gr_mat4 view_of_pixel(const gr_frame_def *frame, uint32_t x, uint32_t y) {
    gr_mat4 view = gr_perspective_view(frame);
    float width = (float)frame->width;
    float height = (float)frame->height;
    for (int column = 0; column < 4; column++) {
        float *rows = view.m[column];
        rows[0] = rows[0] * width - (2.0f * (float)x + 1.0f - width) * rows[3];
        rows[1] = rows[1] * height + (2.0f * (float)y + 1.0f - height) * rows[3];
    }
    return view;
}

static gr_status pick_pixel(const gr_pass *pass, void *argument) {
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    const request *wanted = argument;
    GLuint program = pass->renderer->pick_program;
    glBindFramebuffer(GL_FRAMEBUFFER, gr_gpu_new_framebuffer(pass->arena));
    gr_gpu_attach(pass->arena, attachments[0], GL_RGBA8, 1, 1, 0);
    gr_gpu_attach(pass->arena, attachments[1], GL_RGBA32UI, 1, 1, 0); // OpenGL ES cannot draw to floats
    gr_gpu_attach(pass->arena, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 1, 1, 0);
    glDrawBuffers(GR_COUNT(attachments), attachments);
    glViewport(0, 0, 1, 1);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});
    glClear(GL_DEPTH_BUFFER_BIT);

    gr_mat4 view = view_of_pixel(&pass->frame, wanted->x, wanted->y);
    gr_use_program(program, &view);
    for (uint32_t i = 0; i < pass->list.draws.count; i++) {
        const gr_draw *draw = &pass->list.draws.items[i];
        uint32_t id = draw->entity.index + 1; // black is nothing
        if (gr_view_may_see(&view, draw->bounds)) {
            gr_set_vec3(program, "u_id",
                        gr_scale(gr_v3((float)(id & 0xff), (float)(id >> 8 & 0xff), (float)(id >> 16)),
                                 1.0f / 255.0f));
            gr_submit_draw(pass, program, draw);
        }
    }

    gr_rgba color;
    gr_vec4 position;
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &color);
    glReadBuffer(attachments[1]);
    glReadPixels(0, 0, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, &position);
    uint32_t id = color.r | (uint32_t)color.g << 8 | (uint32_t)color.b << 16;
    if (id > 0) {
        *wanted->pick = (gr_pick){.entity = gr_world_entity_at(pass->world, id - 1),
                                  .position = {position.x, position.y, position.z}};
    }
    return GR_OK;
}

gr_status gr_render_pick(gr_renderer *renderer, const gr_world *world, const gr_frame_def *frame, uint32_t x,
                         uint32_t y, gr_pick *pick, gr_error *error) {
    *pick = (gr_pick){0};
    return gr_run_pass(renderer, world, frame, pick_pixel, &(request){x, y, pick}, error);
}
