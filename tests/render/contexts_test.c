// The picture does not depend on the host's context: its state, its extensions, or whether it is OpenGL ES.
#include "asset/texels.h"
#include "cli/input.h"
#include "cli/os/os.h"
#include "cli/session.h"
#include "cli/window/draw.h"
#include "render/gpu.h"
#include "tests/support/meadow.h"
#include "tests/support/test.h"
#include <grouser/particles.h>

#include <epoxy/egl.h>
#include <stdlib.h>

enum { WIDTH = 160, HEIGHT = 90 };

typedef struct host {
    bool es;
    const char *extensions; // for Mesa to leave out
    void (*disturb)(void);
} host;

typedef struct sight {
    gr_rgba pixels[WIDTH * HEIGHT];
    gr_pick pick;
} sight;

typedef struct viewing {
    gr_arena *arena;
    const gr_world *world;
    host host;
} viewing;

static bool make_context(host h) {
    const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", 1);
    setenv("MESA_EXTENSION_OVERRIDE", h.extensions ? h.extensions : "", 1);
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    return eglInitialize(display, NULL, NULL) && eglBindAPI(h.es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) &&
           eglMakeCurrent(
               display, EGL_NO_SURFACE, EGL_NO_SURFACE,
               eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, h.es ? es : desktop)) &&
           epoxy_is_desktop_gl() != h.es &&
           epoxy_has_gl_extension("GL_EXT_texture_compression_s3tc") == !h.extensions;
}

static void disturb(host h) {
    if (h.disturb) {
        h.disturb();
    }
}

// Mesa reads its settings once, so each context has a process of its own.
static int look(void *argument, int pipe) {
    const viewing *v = argument;
    gr_frame_def frame = gr_default_frame_def();
    frame.width = WIDTH;
    frame.height = HEIGHT;
    frame.overlays = GR_OVERLAY_CHAIN;
    frame.eye = gr_transform_at(gr_v3(9, 3, -2), gr_quat_look(gr_v3(-9, -2.2f, 2), gr_v3(0, 1, 0)));
    gr_renderer *renderer;
    gr_image image;
    sight *seen = gr_new(v->arena, sight, 1);
    gr_error error = {GR_ERROR_UNSUPPORTED, "there is no such context"};
    bool ok =
        make_context(v->host) && (disturb(v->host), gr_renderer_create(NULL, &renderer, &error) == GR_OK) &&
        (disturb(v->host), cli_draw_image(v->arena, renderer, v->world, frame, &image, &error) == GR_OK) &&
        (disturb(v->host),
         gr_render_pick(renderer, v->world, &frame, WIDTH / 2, HEIGHT - 1, &seen->pick, &error) == GR_OK);
    if (!ok) {
        return fprintf(stderr, "%s\n", error.message);
    }
    memcpy(seen->pixels, image.pixels, sizeof seen->pixels);
    return cli_write_all(pipe, seen, sizeof *seen);
}

static const sight *see(gr_arena *arena, const gr_world *world, host h) {
    cli_child child;
    gr_text answer = {.arena = arena};
    assert_int_equal(cli_start_child(look, &(viewing){arena, world, h}, &child), 0);
    while (cli_receive_from_child(child, &answer)) {
    }
    cli_finish_child(child, false);
    assert_int_equal(answer.size, sizeof(sight));
    return gr_copy(arena, sight, answer.data, 1);
}

// With an explosion in the middle of it, so that particles are compared too.
static void start_yard(cli_session *session) {
    assert_true(cli_session_start(session, session->assets->scenes));
    assert_ok(gr_world_cue(session->world, &(gr_cue){GR_CUE_PARTICLES, .name = "explosion"}, NULL));
    assert_true(cli_session_run(session, 12) && gr_particle_count(session->world) > 0);
}

// `tolerance` is the mean difference of a channel, in levels of 255.
static void compare_in(gr_arena *arena, const char *path, bool astc, const host *hosts, size_t count,
                       double tolerance) {
    cli context = {.arena = arena,
                   .diagnostics.arena = arena,
                   .files = cli_files(arena),
                   .build = {.scale = 1.0f, .jobs = 1, .time_limit = 600}};
    context.build.textures = (gr_texture_targets){.bc = !astc, .astc = astc, .quality = GR_DEFAULT_QUALITY};
    context.files.host.textures = &context.build.textures;
    cli_input *input = cli_load_input(&context, path, CLI_AS_PROP, GR_LOAD_ALL);
    assert_non_null(input);
    cli_session session = {.context = &context, .path = path, .assets = &input->assets};
    start_yard(&session);
    const sight *usual = see(arena, session.world, (host){0});
    assert_true(gr_entity_exists(session.world, usual->pick.entity));
    cli_session_stop(&session);

    // The program has decoded any ASTC itself. An engine leaves that to the driver.
    gr_pack *pack;
    gr_assets stored;
    gr_pack_def def = gr_default_pack_def();
    def.effects = gr_effects_records();
    assert_int_equal(gr_pack_open(input->bytes.data, input->bytes.size, &def, &pack, NULL), GR_OK);
    assert_int_equal(gr_pack_load(pack, GR_LOAD_ALL, &stored, NULL), GR_OK);
    assert_int_equal(gr_is_astc(stored.models[1].textures[0].format), astc);
    session = (cli_session){.context = &context, .path = path, .assets = &stored};
    start_yard(&session);
    for (size_t i = 0; i < count; i++) {
        const sight *other = see(arena, session.world, hosts[i]);
        double sum = 0;
        for (size_t k = 0; k < sizeof usual->pixels; k++) {
            sum += abs(((const uint8_t *)usual->pixels)[k] - ((const uint8_t *)other->pixels)[k]);
        }
        assert_between(sum / (double)sizeof usual->pixels, 0, tolerance);
        assert_true(gr_same_entity(other->pick.entity, usual->pick.entity));
        assert_near3(other->pick.position, usual->pick.position, 1e-3);
    }
    cli_session_stop(&session);
    gr_pack_close(pack);
}

static void compare(gr_arena *arena, bool astc, const host *hosts, size_t count, double tolerance) {
    const char *path = gr_arena_format(arena, "%s/samples/yard/yard.yaml", getenv("GROUSER_BUILD"));
    compare_in(arena, path, astc, hosts, count, tolerance);
}

static void upset_everything(void) {
    static const GLenum features[] = {
        GL_SCISSOR_TEST,      GL_STENCIL_TEST,   GL_RASTERIZER_DISCARD, GL_POLYGON_OFFSET_FILL,
        GL_SAMPLE_COVERAGE,   GL_COLOR_LOGIC_OP, GL_FRAMEBUFFER_SRGB,   GL_CLIP_DISTANCE0,
        GL_PRIMITIVE_RESTART, GL_BLEND};
    for (size_t i = 0; i < GR_COUNT(features); i++) {
        glEnable(features[i]);
    }
    glDisable(GL_MULTISAMPLE);
    glClearDepth(0.0);
    glDepthRange(1.0, 0.0);
    glDepthFunc(GL_GREATER);
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glScissor(0, 0, 1, 1);
    glSampleCoverage(0.3f, GL_FALSE);
    glLogicOp(GL_XOR);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glBlendEquation(GL_MAX);
    glFrontFace(GL_CW);
    glCullFace(GL_FRONT_AND_BACK);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 3);
    glPixelStorei(GL_UNPACK_SWAP_BYTES, 1);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 1);
    GLuint buffer;
    GLuint sampler;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glGenSamplers(1, &sampler);
    for (GLuint unit = 0; unit < 16; unit++) {
        glBindSampler(unit, sampler);
    }
    glEnable(GL_TEXTURE0); // leaves an error pending
}

static void the_hosts_state_and_errors_change_nothing(void **state) {
    compare(*state, false, &(host){.disturb = upset_everything}, 1, 0.0);
}

static void bare_drivers_and_opengl_es_draw_the_same(void **state) {
    const char *optional =
        "-GL_EXT_texture_compression_s3tc -GL_EXT_texture_compression_rgtc -GL_EXT_color_buffer_float";
    const host hosts[] = {{.extensions = "-GL_EXT_texture_compression_s3tc"},
                          {.es = true},
                          {.es = true, .extensions = optional}};
    compare(*state, false, hosts, GR_COUNT(hosts), 0.5);
}

static void opengl_es_draws_astc(void **state) { compare(*state, true, &(host){.es = true}, 1, 0.5); }

static void a_landscape_is_the_same_for_every_host(void **state) {
    const char *scene =
        "wind: [5, 0, 0]\n"
        "models: {near: {source: tuft.obj, plant: true}, far: {source: tuft.obj, plant: {billboard: 1}}}\n"
        "entities:\n"
        "- terrain: {heightmap: hills.png, size: [40, 1, 40], blend: turf.png, textures: [blades.png]}\n"
        "  foliage: [{model: near, density: 0.5, shadows: true}, {model: far, density: 0.1}]\n"
        "- {model: near, scale: 5}\n";
    const char *folder = write_meadow(*state, "contexts-test", 17);
    write_file_in(*state, folder, "scene.yaml", scene, strlen(scene));
    const host hosts[] = {{.es = true}, {.disturb = upset_everything}};
    compare_in(*state, gr_arena_format(*state, "%s/scene.yaml", folder), false, hosts, GR_COUNT(hosts), 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(the_hosts_state_and_errors_change_nothing),
        arena_test(bare_drivers_and_opengl_es_draw_the_same),
        arena_test(opengl_es_draws_astc),
        arena_test(a_landscape_is_the_same_for_every_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
