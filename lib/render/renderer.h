// What the passes of the renderer share.
#pragma once

#include <grouser/occlusion.h>

#include "render/draw_list.h"
#include "render/gpu.h"
#include "render/view.h"

enum { GR_MAX_CASCADES = 3 };

// Texture units. A material's slots take the first ones.
enum {
    GR_UNIT_CHAIN = GR_SLOT_COUNT,
    GR_UNIT_SKINNING,
    GR_UNIT_SKYBOX,
    GR_UNIT_SHADOWS,
    GR_UNIT_DEPTH,
    GR_UNIT_BLEND, // a terrain's map, and then the textures that it weighs
    GR_UNIT_COUNT = GR_UNIT_BLEND + 1 + GR_MAX_TERRAIN_TEXTURES
};

struct gr_renderer {
    gr_arena *arena;
    gr_quality quality;
    GLuint surface_program, shadow_program, pick_program, sky_program, marks_program, depth_program;
    GLuint chain_texture, skinning_texture, shadow_texture, shadow_framebuffer, sky_array, marks_array,
        marks_buffer;
    // Made for the first frame that needs them.
    GLuint ground_program, wood_program, leaf_program, plant_shadow_program, plant_buffer;
    // By the fields of a gr_sampler, and made on first use.
    GLuint samplers[GR_WRAP_MIRROR + 1][GR_WRAP_MIRROR + 1][2];

    // Both in one arena, which gr_renderer_forget drops.
    gr_pointer_map meshes, copies;

    struct {
        gr_arena *arena;
        GLuint framebuffer;
        GLuint resolved; // of one sample a pixel, or 0 if the canvas can be copied as it is
        GLuint depth_texture, depth_framebuffer; // made on first use
        uint32_t width, height;
    } canvas;

    // Made on first use.
    struct {
        GLuint program, billows, array, buffer;
    } particles;

    gr_render_counts counts;
    const gr_texture *unread; // in the pass that is running, for lack of its format
};

// One frame being drawn.
typedef struct gr_pass {
    gr_renderer *renderer;
    gr_arena *arena;
    const gr_world *world;
    gr_frame_def frame;
    gr_draw_list list;
    gr_error *error;
} gr_pass;

// Lists the draws, and runs `work` under a guard.
gr_status gr_run_pass(gr_renderer *renderer, const gr_world *world, const gr_frame_def *frame,
                      gr_status (*work)(const gr_pass *pass, void *argument), void *argument,
                      gr_error *error);

// Uniforms of the program in use, by name. One that the program lacks is ignored.
static inline void gr_set_int(GLuint program, const char *name, int value) {
    glUniform1i(glGetUniformLocation(program, name), value);
}
static inline void gr_set_float(GLuint program, const char *name, float value) {
    glUniform1f(glGetUniformLocation(program, name), value);
}
static inline void gr_set_vec3(GLuint program, const char *name, gr_vec3 v) {
    glUniform3f(glGetUniformLocation(program, name), v.x, v.y, v.z);
}
static inline void gr_set_vec4(GLuint program, const char *name, gr_vec4 v) {
    glUniform4f(glGetUniformLocation(program, name), v.x, v.y, v.z, v.w);
}
static inline void gr_set_mat3(GLuint program, const char *name, gr_mat3 m) {
    const float columns[9] = {m.x.x, m.x.y, m.x.z, m.y.x, m.y.y, m.y.z, m.z.x, m.z.y, m.z.z};
    glUniformMatrix3fv(glGetUniformLocation(program, name), 1, GL_FALSE, columns);
}

// mesh_pass.c. Starts to use a program, with a view.
void gr_use_program(GLuint program, const gr_mat4 *view);
// One draw call, with the program in use.
void gr_submit_draw(const gr_pass *pass, GLuint program, const gr_draw *draw);

// landscape_pass.c. Blended terrain, plants and foliage.

// Makes those of their programs that this frame needs.
gr_status gr_prepare_landscape(const gr_pass *pass);
// Each chooses the program for any draw, and uses it.
GLuint gr_use_surface_program(const gr_renderer *renderer, const gr_draw *draw);
GLuint gr_use_shadow_program(const gr_renderer *renderer, const gr_draw *draw);
// Steps of gr_submit_draw, once the mesh is bound.
void gr_set_blend(const gr_pass *pass, GLuint program, const gr_draw *draw);
void gr_set_plants(const gr_pass *pass, GLuint program, const gr_draw *draw);

// shadows.c
typedef struct gr_shadows {
    gr_mat4 views[GR_MAX_CASCADES];
    float texels[GR_MAX_CASCADES];
    int count;
} gr_shadows;

void gr_prepare_shadows(gr_renderer *renderer);
gr_shadows gr_draw_shadows(const gr_pass *pass, gr_vec3 sun_direction);

// occluded.c. What is hidden is left out of the picture, but not of the shadows. The sight is NULL
// where nothing is hidden.
const gr_sight *gr_look_from_frame(gr_arena *arena, const gr_world *world, const gr_frame_def *frame);
bool gr_is_occluded(const gr_pass *pass, const gr_sight *sight, const gr_draw *draw);

// depth.c. Copies the canvas's depth to a texture of one sample a pixel, and binds that to GR_UNIT_DEPTH.
void gr_copy_depth(gr_renderer *renderer);
// Writes that copy to the depth buffer of the framebuffer that is bound, if it has one.
void gr_write_depth(const gr_renderer *renderer);

// marks.c. Points, lines and triangles of flat sRGB colour, over whatever has been drawn.
typedef struct gr_overlay_vertex {
    gr_vec3 position;
    gr_rgba color;
} gr_overlay_vertex;

typedef GR_ARRAY(gr_overlay_vertex) gr_overlay_vertices;

void gr_prepare_marks(gr_renderer *renderer);
void gr_draw_marks(const gr_renderer *renderer, const gr_mat4 *view, GLenum mode, gr_overlay_vertices marks);

// particles.c. Drawing needs their program in use and lit, and the depth copied.
gr_status gr_prepare_particles(const gr_pass *pass);
void gr_draw_particles(const gr_pass *pass, const gr_mat4 *view);

// overlays.c

// The frame's overlays, and the outline of its selection.
void gr_draw_overlays(const gr_pass *pass, const gr_mat4 *view);
