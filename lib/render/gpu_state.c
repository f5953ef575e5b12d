// The context is the host's, and may have been left in any state.
#include "render/gpu.h"

#include "render/renderer.h"

// A lost context gives errors without end.
enum { MOST_PENDING_ERRORS = 32 };

static void disable_all(const GLenum *features, size_t count) {
    for (size_t i = 0; i < count; i++) {
        glDisable(features[i]);
    }
}

static void zero_all(const GLenum *pixel_settings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        glPixelStorei(pixel_settings[i], 0);
    }
}

static void reset_transfers(void) {
    static const GLenum settings[] = {GL_UNPACK_ROW_LENGTH,  GL_UNPACK_SKIP_ROWS,    GL_UNPACK_SKIP_PIXELS,
                                      GL_UNPACK_SKIP_IMAGES, GL_UNPACK_IMAGE_HEIGHT, GL_PACK_ROW_LENGTH,
                                      GL_PACK_SKIP_ROWS,     GL_PACK_SKIP_PIXELS};
    zero_all(settings, GR_COUNT(settings));
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    for (GLuint unit = 0; unit < GR_UNIT_COUNT; unit++) {
        glBindSampler(unit, 0);
    }
}

static void reset_desktop_only(void) {
    static const GLenum features[] = {GL_FRAMEBUFFER_SRGB,  GL_COLOR_LOGIC_OP,     GL_DEPTH_CLAMP,
                                      GL_PRIMITIVE_RESTART, GL_LINE_SMOOTH,        GL_POLYGON_SMOOTH,
                                      GL_SAMPLE_MASK,       GL_SAMPLE_ALPHA_TO_ONE};
    static const GLenum swaps[] = {GL_UNPACK_SWAP_BYTES, GL_PACK_SWAP_BYTES};
    disable_all(features, GR_COUNT(features));
    zero_all(swaps, GR_COUNT(swaps));
    glEnable(GL_MULTISAMPLE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glDepthRange(0.0, 1.0);
    glClearDepth(1.0);
}

// What later versions and extensions add.
static void reset_extensions(void) {
    bool desktop = epoxy_is_desktop_gl();
    int version = epoxy_gl_version();
    GLint clip_distances = 0;
    if (desktop || epoxy_has_gl_extension("GL_EXT_clip_cull_distance")) {
        glGetIntegerv(GL_MAX_CLIP_DISTANCES, &clip_distances);
    }
    for (GLint i = 0; i < clip_distances; i++) {
        glDisable(GL_CLIP_DISTANCE0 + (GLenum)i);
    }
    if (desktop && (version >= 45 || epoxy_has_gl_extension("GL_ARB_clip_control"))) {
        glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    }
    if (version >= (desktop ? 40 : 32)) {
        glDisable(GL_SAMPLE_SHADING);
    }
    if (!desktop && version >= 31) {
        glDisable(GL_SAMPLE_MASK);
    }
}

void gr_gpu_reset_state(void) {
    static const GLenum features[] = {GL_BLEND,
                                      GL_DITHER,
                                      GL_SCISSOR_TEST,
                                      GL_STENCIL_TEST,
                                      GL_RASTERIZER_DISCARD,
                                      GL_POLYGON_OFFSET_FILL,
                                      GL_SAMPLE_ALPHA_TO_COVERAGE,
                                      GL_SAMPLE_COVERAGE,
                                      GL_CULL_FACE};
    for (int i = 0; i < MOST_PENDING_ERRORS && glGetError() != GL_NO_ERROR;) {
        i++;
    }
    disable_all(features, GR_COUNT(features));
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glClearColor(0.0f, 0.0f, 0.0f, 0.0f);
    glBlendEquation(GL_FUNC_ADD);
    glFrontFace(GL_CCW);
    glCullFace(GL_BACK);
    glLineWidth(1.0f);
    if (epoxy_is_desktop_gl()) {
        reset_desktop_only();
    } else {
        glDepthRangef(0.0f, 1.0f);
        glClearDepthf(1.0f);
    }
    reset_extensions();
    reset_transfers();
}
