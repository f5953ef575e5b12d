// The depth of solid surfaces, for effects: as a texture, and in the host's own depth buffer.
#include "render/renderer.h"

static void make_depth_texture(gr_renderer *renderer) {
    renderer->canvas.depth_texture = gr_gpu_new_texture(renderer->canvas.arena);
    glBindTexture(GL_TEXTURE_2D, renderer->canvas.depth_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, (GLsizei)renderer->canvas.width,
                 (GLsizei)renderer->canvas.height, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    renderer->canvas.depth_framebuffer = gr_gpu_new_framebuffer(renderer->canvas.arena);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->canvas.depth_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, renderer->canvas.depth_texture,
                           0);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
}

void gr_copy_depth(gr_renderer *renderer) {
    GLint width = (GLint)renderer->canvas.width;
    GLint height = (GLint)renderer->canvas.height;
    glActiveTexture(GL_TEXTURE0 + GR_UNIT_DEPTH);
    if (!renderer->canvas.depth_texture) {
        make_depth_texture(renderer);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->canvas.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, renderer->canvas.depth_framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->canvas.framebuffer);
    glBindTexture(GL_TEXTURE_2D, renderer->canvas.depth_texture);
}

// A blit would need the host's depth buffer to have the very format of ours.
void gr_write_depth(const gr_renderer *renderer) {
    glUseProgram(renderer->depth_program);
    gr_set_int(renderer->depth_program, "u_depth", GR_UNIT_DEPTH);
    glActiveTexture(GL_TEXTURE0 + GR_UNIT_DEPTH);
    glBindTexture(GL_TEXTURE_2D, renderer->canvas.depth_texture);
    glDisable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    glDepthMask(GL_TRUE);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glBindVertexArray(renderer->sky_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthFunc(GL_LEQUAL);
}

uint32_t gr_renderer_depth_texture(const gr_renderer *renderer) { return renderer->canvas.depth_texture; }

gr_frame_matrices gr_matrices_of_frame(const gr_frame_def *frame) {
    gr_frame_def at_origin = *frame;
    at_origin.eye = gr_transform_identity();
    gr_mat4 projection = gr_perspective_view(&at_origin);
    gr_mat4 both = gr_perspective_view(frame);
    gr_frame_matrices matrices;
    memcpy(matrices.projection, &projection, sizeof projection);
    memcpy(matrices.view_projection, &both, sizeof both);
    return matrices;
}
