#include "render/gpu.h"

#include "asset/vertex_attributes.h"
#include "effects/skeleton/rest.h"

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

// The locations are those of mesh.vert and plant.vert, in the order of the attributes. A set of weights is
// four words.
enum {
    NORMAL = 1,
    TANGENT,
    COLOR,
    FIRST_UV,
    FIRST_WEIGHTS = FIRST_UV + GR_MAX_UV_SETS,
    SWAY = FIRST_WEIGHTS + GR_MAX_WEIGHT_SETS
};

static void add_attribute(gr_arena *arena, const gr_mesh *mesh, const gr_vertex_attribute *attribute) {
    GLuint location = (GLuint)(attribute - gr_vertex_attributes);
    glBindBuffer(GL_ARRAY_BUFFER, gr_gpu_new_buffer(arena));
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * gr_item_size(attribute)),
                 gr_array_of(mesh, attribute), GL_STATIC_DRAW);
    if (location == COLOR || location == SWAY) {
        glVertexAttribPointer(location, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    } else if (location >= FIRST_WEIGHTS) {
        glVertexAttribIPointer(location, 4, GL_UNSIGNED_INT, 0, NULL);
    } else {
        glVertexAttribPointer(location, (GLint)attribute->words, GL_FLOAT, GL_FALSE, 0, NULL);
    }
    glEnableVertexAttribArray(location);
}

static GLuint upload_mesh(gr_arena *arena, const gr_mesh *mesh) {
    GLuint array = gr_gpu_new_vertex_array(arena);
    glBindVertexArray(array);
    GR_FOR_ATTRIBUTES(attribute) {
        if (gr_array_of(mesh, attribute)) {
            add_attribute(arena, mesh, attribute);
        }
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, gr_gpu_new_buffer(arena));
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(3 * sizeof *mesh->indices * mesh->triangle_count),
                 mesh->indices, GL_STATIC_DRAW);
    return array;
}

void gr_gpu_bind_mesh(gr_pointer_map *copies, const gr_mesh *mesh, const gr_bone_matrix *at_rest) {
    GLuint *array = gr_pointer_record(copies, mesh, at_rest != NULL, sizeof *array);
    if (!*array) {
        gr_arena *scratch = gr_arena_scratch(copies->arena);
        gr_mesh given = at_rest ? gr_in_bind_pose(scratch, mesh, at_rest) : *mesh;
        *array = upload_mesh(copies->arena, &given);
        gr_arena_destroy(scratch);
    }
    glBindVertexArray(*array);
    // For attributes that the mesh lacks.
    glVertexAttrib4f(NORMAL, 0, 1, 0, 0);
    glVertexAttrib4f(TANGENT, 0, 0, 0, 1);
    glVertexAttrib4f(COLOR, 1, 1, 1, 1);
    glVertexAttrib4f(SWAY, 0, 0, 0, 0);
    for (GLuint set = 0; set < GR_MAX_UV_SETS; set++) {
        glVertexAttrib2f(FIRST_UV + set, 0, 0);
    }
    for (GLuint set = 0; set < GR_MAX_WEIGHT_SETS; set++) {
        glVertexAttribI4ui(FIRST_WEIGHTS + set, 0, 0, 0, 0);
    }
}
