#include "render/renderer.h"

#include <stddef.h>

void gr_prepare_marks(gr_renderer *renderer) {
    renderer->marks_array = gr_gpu_new_vertex_array(renderer->arena);
    renderer->marks_buffer = gr_gpu_new_buffer(renderer->arena);
    glBindVertexArray(renderer->marks_array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->marks_buffer);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(gr_overlay_vertex), NULL);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
    const void *color_offset = (const void *)offsetof(gr_overlay_vertex, color);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(gr_overlay_vertex), color_offset);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

void gr_draw_marks(const gr_renderer *renderer, const gr_mat4 *view, GLenum mode, gr_overlay_vertices marks) {
    const float point_size = 6.0f;
    if (marks.count == 0) {
        return;
    }
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    if (epoxy_is_desktop_gl()) {
        glEnable(GL_PROGRAM_POINT_SIZE);
    }
    gr_use_program(renderer->marks_program, view);
    gr_set_float(renderer->marks_program, "u_point_size", point_size);
    glBindVertexArray(renderer->marks_array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->marks_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(marks.count * sizeof(gr_overlay_vertex)), marks.items,
                 GL_STREAM_DRAW);
    glDrawArrays(mode, 0, (GLsizei)marks.count);
}
