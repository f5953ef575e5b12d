// Hands one draw to GL. A whole track is one instanced call, with its chain in a small texture.
#include "asset/chain.h"
#include "render/renderer.h"

void gr_use_program(GLuint program, const gr_mat4 *view) {
    // By texture unit.
    static const char *const samplers[] = {
        "u_base_color_texture", "u_normal_texture",   "u_metal_roughness_texture",
        "u_occlusion_texture",  "u_emission_texture", "u_chain",
        "u_skinning",           "u_skybox",           "u_shadows"};
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "u_view"), 1, GL_FALSE, &view->m[0][0]);
    for (int unit = 0; unit < (int)GR_COUNT(samplers); unit++) {
        gr_set_int(program, samplers[unit], unit);
    }
}

static void bind_sampler(gr_renderer *renderer, gr_sampler how, uint32_t unit) {
    GLuint *sampler = &renderer->samplers[how.wrap_u][how.wrap_v][how.nearest];
    if (!*sampler) {
        *sampler = gr_gpu_new_sampler(renderer->arena, how);
    }
    glBindSampler(unit, *sampler);
}

static void set_material(const gr_pass *pass, GLuint program, const gr_draw *draw) {
    const gr_material *material = &draw->material;
    GLint uv_sets[GR_SLOT_COUNT];
    for (uint32_t slot = 0; slot < GR_SLOT_COUNT; slot++) {
        int32_t texture = material->textures[slot];
        bool bound =
            texture != GR_NONE && gr_gpu_bind_texture(&pass->renderer->copies, &draw->textures[texture], slot,
                                                      &pass->renderer->unread);
        uv_sets[slot] = bound ? material->uv_sets[slot] : GR_NONE;
        bind_sampler(pass->renderer, material->samplers[slot], slot);
    }
    glUniform1iv(glGetUniformLocation(program, "u_uv_sets"), GR_SLOT_COUNT, uv_sets);
    gr_set_vec4(program, "u_base_color", material->base_color);
    gr_set_float(program, "u_alpha_cutoff",
                 material->alpha_mode == GR_ALPHA_MASK ? material->alpha_cutoff : 0.0f);
    gr_set_float(program, "u_tile", draw->tile);
    (material->double_sided ? glDisable : glEnable)(GL_CULL_FACE);
}

// A row for each link keeps the texture within the 2048 texels that every driver allows.
static void set_track(const gr_pass *pass, GLuint program, const gr_draw *draw) {
    const gr_track *track = draw->track;
    gr_set_int(program, "u_track.link_count", track ? (int)track->link_count : 0);
    if (!track) {
        return;
    }
    gr_set_int(program, "u_track.segments", (int)track->segments);
    gr_set_int(program, "u_track.bends", track->bends);
    gr_set_float(program, "u_track.pitch", track->pitch);
    gr_set_float(program, "u_track.x", track->x);
    glActiveTexture(GL_TEXTURE0 + GR_UNIT_CHAIN);
    glBindTexture(GL_TEXTURE_2D, pass->renderer->chain_texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, (GLsizei)track->segments, (GLsizei)track->link_count, 0, GL_RG,
                 GL_FLOAT, draw->samples);
}

// A matrix is four texels, and a row is as many of them as fit in 2048.
static void set_skinning(const gr_pass *pass, GLuint program, const gr_draw *draw) {
    enum { ROW = 512 };
    gr_set_int(program, "u_skinned", draw->skinning != NULL);
    if (!draw->skinning) {
        return;
    }
    GLsizei count = (GLsizei)draw->mesh->binding_count;
    glActiveTexture(GL_TEXTURE0 + GR_UNIT_SKINNING);
    glBindTexture(GL_TEXTURE_2D, pass->renderer->skinning_texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB32F, 4 * GR_MIN(count, ROW), (count + ROW - 1) / ROW, 0, GL_RGB,
                 GL_FLOAT, NULL);
    for (GLsizei first = 0; first < count; first += ROW) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, first / ROW, 4 * GR_MIN(count - first, ROW), 1, GL_RGB, GL_FLOAT,
                        draw->skinning + first);
    }
}

void gr_submit_draw(const gr_pass *pass, GLuint program, const gr_draw *draw) {
    gr_set_mat3(program, "u_axes", draw->place.axes);
    gr_set_vec3(program, "u_origin", draw->place.origin);
    glFrontFace(gr_mat3_determinant(draw->place.axes) < 0.0f ? GL_CW : GL_CCW);
    set_material(pass, program, draw);
    set_track(pass, program, draw);
    set_skinning(pass, program, draw);
    gr_gpu_bind_mesh(&pass->renderer->copies, draw->mesh, draw->skinning ? draw->at_rest : NULL);
    gr_set_blend(pass, program, draw);
    gr_set_plants(pass, program, draw);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * draw->mesh->triangle_count), GL_UNSIGNED_INT, NULL,
                            (GLsizei)gr_instance_count(draw));
    glFrontFace(GL_CCW);
}
