// A renderer that needs no display and no GPU.
#include "cli/window/draw.h"

#include "render/gpu.h"

#include <epoxy/egl.h>

typedef struct headless {
    EGLDisplay display;
    EGLContext context;
    gr_renderer *renderer;
} headless;

static void stop(void *object) {
    headless *gl = object;
    gr_renderer_destroy(gl->renderer);
    if (gl->context) {
        eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(gl->display, gl->context);
    }
}

// libepoxy aborts on a function that it cannot find, so each step asks before it calls.
static bool make_context(headless *gl) {
    static const EGLint core_profile[] = {EGL_CONTEXT_MAJOR_VERSION,
                                          3,
                                          EGL_CONTEXT_MINOR_VERSION,
                                          3,
                                          EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                          EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                          EGL_NONE};
    if (!epoxy_has_egl() || !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        return false;
    }
    gl->display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(gl->display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) {
        return false;
    }
    gl->context = eglCreateContext(gl->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_profile);
    return gl->context && eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context);
}

gr_renderer *cli_start_headless(cli *context, gr_quality quality) {
    headless *gl = gr_new(context->arena, headless, 1);
    gr_arena_defer(context->arena, stop, gl);
    gr_renderer_def def = gr_default_renderer_def();
    def.quality = quality;
    gr_error error;
    if (!make_context(gl)) {
        gr_report_error(&context->diagnostics, gr_in_file(NULL),
                        "EGL gives no OpenGL 3.3 context; install Mesa (libegl1, libegl-mesa0, libgl1 and "
                        "libgl1-mesa-dri)");
    } else if (gr_renderer_create(&def, &gl->renderer, &error) != GR_OK) {
        gr_report_error(&context->diagnostics, gr_in_file(NULL), "%s", error.message);
    }
    return gl->renderer;
}

gr_status cli_draw_image(gr_arena *arena, gr_renderer *renderer, const gr_world *world, gr_frame_def frame,
                         gr_image *image, gr_error *error) {
    frame.framebuffer = gr_gpu_new_framebuffer(arena);
    glBindFramebuffer(GL_FRAMEBUFFER, frame.framebuffer);
    gr_gpu_attach(arena, GL_COLOR_ATTACHMENT0, GL_RGBA8, frame.width, frame.height, 0);
    GR_TRY(gr_render_frame(renderer, world, &frame, error));
    *image =
        (gr_image){gr_new(arena, gr_rgba, (size_t)frame.width * frame.height), frame.width, frame.height};
    // GL counts rows from the bottom.
    for (uint32_t row = 0; row < frame.height; row++) {
        glReadPixels(0, (GLint)(frame.height - 1 - row), (GLsizei)frame.width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     &image->pixels[(size_t)row * frame.width]);
    }
    return GR_OK;
}
