#include "render/gpu.h"

static void delete_program(void *name) { glDeleteProgram(*(GLuint *)name); }
static void delete_buffer(void *name) { glDeleteBuffers(1, name); }
static void delete_vertex_array(void *name) { glDeleteVertexArrays(1, name); }
static void delete_texture(void *name) { glDeleteTextures(1, name); }
static void delete_sampler(void *name) { glDeleteSamplers(1, name); }
static void delete_framebuffer(void *name) { glDeleteFramebuffers(1, name); }
static void delete_renderbuffer(void *name) { glDeleteRenderbuffers(1, name); }

// GL ignores the name 0, so the cleanup can be in place before there is anything to lose.
static GLuint *owned_name(gr_arena *arena, void (*cleanup)(void *name)) {
    GLuint *name = gr_new(arena, GLuint, 1);
    gr_arena_defer(arena, cleanup, name);
    return name;
}

static GLuint generate(gr_arena *arena, PFNGLGENBUFFERSPROC make, void (*cleanup)(void *name)) {
    GLuint *name = owned_name(arena, cleanup);
    make(1, name);
    return *name;
}

GLuint gr_gpu_new_buffer(gr_arena *arena) { return generate(arena, glGenBuffers, delete_buffer); }
GLuint gr_gpu_new_vertex_array(gr_arena *arena) {
    return generate(arena, glGenVertexArrays, delete_vertex_array);
}
GLuint gr_gpu_new_texture(gr_arena *arena) { return generate(arena, glGenTextures, delete_texture); }
GLuint gr_gpu_new_framebuffer(gr_arena *arena) {
    return generate(arena, glGenFramebuffers, delete_framebuffer);
}

GLuint gr_gpu_new_sampler(gr_arena *arena, gr_sampler how) {
    static const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    GLuint sampler = generate(arena, glGenSamplers, delete_sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[how.wrap_u]);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[how.wrap_v]);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, how.nearest ? GL_NEAREST : GL_LINEAR);
    return sampler;
}

void gr_gpu_attach(gr_arena *arena, GLenum attachment, GLenum format, uint32_t width, uint32_t height,
                   int samples) {
    GLuint storage = generate(arena, glGenRenderbuffers, delete_renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, (GLsizei)width, (GLsizei)height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

static gr_status add_shader(GLuint program, GLenum stage, const char *const *sources, gr_error *error) {
    const char *joined[8] = {epoxy_is_desktop_gl()
                                 ? "#version 330 core\n"
                                 : "#version 300 es\nprecision highp float;\nprecision highp int;\n"
                                   "precision highp sampler2D;\n"};
    GLsizei count = 1;
    for (; *sources && count < (GLsizei)GR_COUNT(joined); sources++) {
        joined[count++] = *sources;
    }
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, joined, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    char log[sizeof error->message] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ? GR_OK : gr_fail(error, GR_ERROR_UNSUPPORTED, "the GL driver refused a shader: %s", log);
}

gr_status gr_gpu_program(gr_arena *arena, const char *const *vertex, const char *const *fragment,
                         GLuint *program, gr_error *error) {
    GLuint *name = owned_name(arena, delete_program);
    *program = *name = glCreateProgram();
    GR_TRY(add_shader(*name, GL_VERTEX_SHADER, vertex, error));
    GR_TRY(add_shader(*name, GL_FRAGMENT_SHADER, fragment, error));
    glLinkProgram(*name);
    GLint linked = 0;
    char log[sizeof error->message] = "";
    glGetProgramiv(*name, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(*name, sizeof log, NULL, log);
    return linked ? GR_OK : gr_fail(error, GR_ERROR_UNSUPPORTED, "the GL driver refused a program: %s", log);
}

static void add_attribute(gr_arena *arena, GLuint location, const void *values, uint32_t count, GLint width,
                          GLenum type) {
    if (!values) {
        return;
    }
    size_t size = (size_t)count * (size_t)width * (type == GL_FLOAT ? sizeof(float) : 1);
    glBindBuffer(GL_ARRAY_BUFFER, gr_gpu_new_buffer(arena));
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, values, GL_STATIC_DRAW);
    glVertexAttribPointer(location, width, type, type != GL_FLOAT, 0, NULL);
    glEnableVertexAttribArray(location);
}

// The locations are those of mesh.vert.
enum { POSITION, NORMAL, TANGENT, COLOR, FIRST_UV };

static GLuint upload_mesh(gr_arena *arena, const gr_mesh *mesh) {
    GLuint array = gr_gpu_new_vertex_array(arena);
    glBindVertexArray(array);
    add_attribute(arena, POSITION, mesh->positions, mesh->vertex_count, 3, GL_FLOAT);
    add_attribute(arena, NORMAL, mesh->normals, mesh->vertex_count, 3, GL_FLOAT);
    add_attribute(arena, TANGENT, mesh->tangents, mesh->vertex_count, 4, GL_FLOAT);
    add_attribute(arena, COLOR, mesh->colors, mesh->vertex_count, 4, GL_UNSIGNED_BYTE);
    for (GLuint set = 0; set < GR_MAX_UV_SETS; set++) {
        add_attribute(arena, FIRST_UV + set, mesh->uvs[set], mesh->vertex_count, 2, GL_FLOAT);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gr_gpu_new_buffer(arena));
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(3 * sizeof *mesh->indices * mesh->triangle_count),
                 mesh->indices, GL_STATIC_DRAW);
    return array;
}

void gr_gpu_bind_mesh(gr_pointer_map *copies, const gr_mesh *mesh) {
    GLuint *array = gr_pointer_record(copies, mesh, 0, sizeof *array);
    if (!*array) {
        *array = upload_mesh(copies->arena, mesh);
    }
    glBindVertexArray(*array);
    // For attributes that the mesh lacks.
    glVertexAttrib4f(NORMAL, 0, 1, 0, 0);
    glVertexAttrib4f(TANGENT, 0, 0, 0, 1);
    glVertexAttrib4f(COLOR, 1, 1, 1, 1);
    for (GLuint set = 0; set < GR_MAX_UV_SETS; set++) {
        glVertexAttrib2f(FIRST_UV + set, 0, 0);
    }
}
