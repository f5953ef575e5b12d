// A host draws its own effects before and behind a wall, against the depth that the renderer hands it.
#include <grouser/render.h>

#include "render/gpu.h"
#include "tests/support/compiled_scene.h"
#include "tests/support/test.h"

#include <epoxy/egl.h>

enum { SIDE = 64 };

// The wall's face is 13 m from the eye, and fills the left half of the picture.
static const char scene[] = "entities:\n"
                            "  - {name: wall, box: [20, 40, 2], position: [-10, 0, -11]}\n";

static const char sheet_vert[] =
    "uniform mat4 view; uniform float distance;\n"
    "void main() {\n"
    "    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);\n"
    "    gl_Position = view * vec4(20.0 * corner, 3.0 - distance, 1.0);\n"
    "}\n";
static const char flat_frag[] = "out vec4 color; void main() { color = vec4(1, 0, 1, 1); }\n";

// Red is the distance to the scene, in tenths of a metre.
static const char distance_frag[] =
    "uniform highp sampler2D depth; uniform mat4 projection; out vec4 color;\n"
    "void main() {\n"
    "    float z = 2.0 * texelFetch(depth, ivec2(gl_FragCoord.xy), 0).r - 1.0;\n"
    "    color = vec4(projection[3][2] / (z + projection[2][2]) / 25.5, 0, 0, 1);\n"
    "}\n";

static gr_rgba pixel_at(int x) {
    gr_rgba color;
    glReadPixels(x, SIDE / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &color);
    return color;
}

static bool is_sheet(gr_rgba color) { return color.r == 255 && color.g == 0 && color.b == 255; }

static void draw_sheet(gr_arena *arena, const gr_frame_def *frame, const char *shader, float distance) {
    GLuint program;
    gr_frame_matrices matrices = gr_matrices_of_frame(frame);
    assert_ok(gr_gpu_program(arena, (const char *[]){sheet_vert, NULL}, (const char *[]){shader, NULL},
                             &program, NULL));
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, matrices.view_projection);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, matrices.projection);
    glUniform1f(glGetUniformLocation(program, "distance"), distance);
    glBindVertexArray(gr_gpu_new_vertex_array(arena));
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw_into_scene(gr_arena *arena, gr_renderer *renderer, const gr_world *world, GLenum format) {
    gr_frame_def frame = gr_default_frame_def();
    frame.width = frame.height = SIDE;
    frame.eye.position.z = 3.0f;
    frame.depth = true;
    frame.framebuffer = gr_gpu_new_framebuffer(arena);
    glBindFramebuffer(GL_FRAMEBUFFER, frame.framebuffer);
    gr_gpu_attach(arena, GL_COLOR_ATTACHMENT0, GL_RGBA8, SIDE, SIDE, 0);
    gr_gpu_attach(arena, GL_DEPTH_ATTACHMENT, format, SIDE, SIDE, 0);
    assert_ok(gr_render_frame(renderer, world, &frame, NULL));

    draw_sheet(arena, &frame, flat_frag, 13.1f);
    assert_false(is_sheet(pixel_at(SIDE / 4)));
    assert_true(is_sheet(pixel_at(3 * SIDE / 4)));
    draw_sheet(arena, &frame, flat_frag, 12.9f);
    assert_true(is_sheet(pixel_at(SIDE / 4)));

    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, gr_renderer_depth_texture(renderer));
    draw_sheet(arena, &frame, distance_frag, 1.0f);
    gr_rgba wall = pixel_at(SIDE / 4);
    assert_near(wall.r, 130, 1);
    assert_int_equal(pixel_at(3 * SIDE / 4).r, 255);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void draw_with(gr_arena *arena, EGLenum api) {
    static const GLenum formats[] = {GL_DEPTH_COMPONENT16, GL_DEPTH24_STENCIL8, GL_DEPTH_COMPONENT32F};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                              api == EGL_OPENGL_API ? 3 : 0, EGL_NONE};
    const gr_assets *assets = compile_scene_with(arena, scene, GR_LOAD_ALL);
    gr_world *world;
    assert_ok(gr_world_create(NULL, &world, NULL));
    assert_ok(gr_world_start(world, assets, assets->scenes, NULL));
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(api));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    assert_int_equal(epoxy_is_desktop_gl(), api == EGL_OPENGL_API);
    for (int quality = GR_QUALITY_LOW; quality <= GR_QUALITY_HIGH; quality++) {
        gr_renderer *renderer;
        gr_arena *scratch = gr_arena_scratch(arena);
        assert_ok(gr_renderer_create(&(gr_renderer_def){.quality = (gr_quality)quality}, &renderer, NULL));
        for (size_t i = 0; i < GR_COUNT(formats); i++) {
            draw_into_scene(scratch, renderer, world, formats[i]);
        }
        gr_arena_destroy(scratch);
        gr_renderer_destroy(renderer);
    }
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
    gr_world_destroy(world);
}

static void with_opengl(void **state) { draw_with(*state, EGL_OPENGL_API); }
static void with_opengl_es(void **state) { draw_with(*state, EGL_OPENGL_ES_API); }

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(with_opengl), arena_test(with_opengl_es)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
