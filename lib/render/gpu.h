// GL objects: programs, and the copies of meshes and textures. Each is deleted with the arena that it is made
// in.
#pragma once

#include <grouser/skeleton.h>

#include "render/pointer_map.h"

#include <epoxy/gl.h>

// Drops the host's pending errors, and gives every setting that bears on drawing the value that the renderer
// counts on.
void gr_gpu_reset_state(void);

#define SOURCES(...) ((const char *const[]){__VA_ARGS__, NULL})

// Each list of sources is joined in order, and ends with NULL.
gr_status gr_gpu_program(gr_arena *arena, const char *const *vertex, const char *const *fragment,
                         GLuint *program, gr_error *error);

GLuint gr_gpu_new_buffer(gr_arena *arena);
GLuint gr_gpu_new_vertex_array(gr_arena *arena);
GLuint gr_gpu_new_texture(gr_arena *arena);
GLuint gr_gpu_new_framebuffer(gr_arena *arena);
GLuint gr_gpu_new_sampler(gr_arena *arena, gr_sampler how);

// Attaches new storage to the framebuffer that is bound.
void gr_gpu_attach(gr_arena *arena, GLenum attachment, GLenum format, uint32_t width, uint32_t height,
                   int samples);

// Each binds its copy, uploading it on first use. With skinning matrices at rest, that is of the bind pose.
void gr_gpu_bind_mesh(gr_pointer_map *copies, const gr_mesh *mesh, const gr_bone_matrix *at_rest);
// False if the texture's pixels were not loaded, or are ASTC and the driver lacks that. The second sets
// `*unread`.
bool gr_gpu_bind_texture(gr_pointer_map *copies, const gr_texture *texture, uint32_t unit,
                         const gr_texture **unread);
