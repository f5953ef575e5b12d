// The GPU and the CPU agree: on where links lie, and on what is under a pixel.
#include "asset/chain.h"
#include "cli/input.h"
#include "cli/os/os.h"
#include "cli/session.h"
#include "cli/window/draw.h"
#include "render/gpu.h"
#include "render/view.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

#include <stdlib.h>

extern const char gr_track_link_glsl[];

enum { LINKS = 24, MAX_SEGMENTS = 3 };

static cli *make_context(gr_arena *arena) {
    cli context = {.arena = arena,
                   .diagnostics.arena = arena,
                   .files = cli_files(arena),
                   .build = {.scale = 1.0f, .jobs = 1, .time_limit = 600}};
    return gr_copy(arena, cli, &context, 1);
}

// Draws one point for each link into a row of pixels, coloured with where the shader puts it.
static const char probe_vert[] =
    "uniform gr_track_shape track; uniform vec2 samples[72]; uniform vec3 point; uniform bool as_direction;\n"
    "out vec3 placed;\n"
    "vec2 gr_chain_sample(int index) { return samples[index]; }\n"
    "void main() {\n"
    "    mat3 turn;\n"
    "    placed = gr_place_on_chain(track, gl_InstanceID, point, turn);\n"
    "    placed = as_direction ? turn * point : placed;\n"
    "    gl_Position = vec4(float(2 * gl_InstanceID + 1) / float(track.link_count) - 1.0, 0, 0, 1);\n"
    "}\n";
static const char probe_frag[] = "in vec3 placed; out vec4 color; void main() { color = vec4(placed, 1); }\n";

static void place_on_gpu(GLuint program, const gr_track *track, const gr_vec2 *samples, gr_vec3 point,
                         bool as_direction, gr_vec3 placed[LINKS]) {
    glUniform1i(glGetUniformLocation(program, "track.link_count"), LINKS);
    glUniform1i(glGetUniformLocation(program, "track.segments"), (GLint)track->segments);
    glUniform1i(glGetUniformLocation(program, "track.bends"), track->bends);
    glUniform1f(glGetUniformLocation(program, "track.pitch"), track->pitch);
    glUniform1f(glGetUniformLocation(program, "track.x"), track->x);
    glUniform2fv(glGetUniformLocation(program, "samples"), (GLsizei)gr_chain_sample_count(track),
                 &samples->x);
    glUniform3f(glGetUniformLocation(program, "point"), point.x, point.y, point.z);
    glUniform1i(glGetUniformLocation(program, "as_direction"), as_direction);
    glDrawArraysInstanced(GL_POINTS, 0, 1, LINKS);
    glReadPixels(0, 0, LINKS, 1, GL_RGB, GL_FLOAT, placed);
}

static void the_shader_places_links_as_the_cpu_does(void **state) {
    static const gr_vec2 polygon[] = {{-2, 0},   {2, 0},        {2.6f, 0.5f}, {2.3f, 1.1f},
                                      {0, 0.8f}, {-2.4f, 1.2f}, {-2.7f, 0.6f}};
    const double rounding = 1e-4;
    assert_non_null(cli_start_headless(make_context(*state), GR_QUALITY_LOW));
    gr_arena *arena = gr_arena_scratch(*state);
    GLuint program;
    assert_ok(gr_gpu_program(arena, (const char *[]){gr_track_link_glsl, probe_vert, NULL},
                             (const char *[]){probe_frag, NULL}, &program, NULL));
    glUseProgram(program);
    glBindVertexArray(gr_gpu_new_vertex_array(arena));
    glBindFramebuffer(GL_FRAMEBUFFER, gr_gpu_new_framebuffer(arena));
    gr_gpu_attach(arena, GL_COLOR_ATTACHMENT0, GL_RGBA32F, LINKS, 1, 0);
    glViewport(0, 0, LINKS, 1);
    gr_random random = {3};
    for (int trial = 0; trial < 40; trial++) {
        gr_track track = {
            .link_count = LINKS, .bends = trial % 2, .segments = trial % 2 ? MAX_SEGMENTS : 1, .x = 1.5f};
        gr_vec2 samples[LINKS * MAX_SEGMENTS];
        track.pitch = gr_sample_chain(polygon, GR_COUNT(polygon), (float)trial, samples,
                                      gr_chain_sample_count(&track)) /
                      LINKS;
        gr_vec3 point = gr_random_point(&random, 1.3f * track.pitch);
        gr_vec3 positions[LINKS];
        gr_vec3 directions[LINKS];
        place_on_gpu(program, &track, samples, point, false, positions);
        place_on_gpu(program, &track, samples, point, true, directions);
        for (uint32_t link = 0; link < LINKS; link++) {
            gr_link_place place = gr_place_on_chain(&track, samples, link, point);
            assert_near3(positions[link], place.position, rounding);
            assert_near3(directions[link], gr_turn_with_chain(place.along, point), rounding);
            if (!track.bends) {
                assert_near3(positions[link],
                             gr_transform_point(gr_link_transform(&track, samples, link), point), rounding);
            }
        }
    }
    gr_arena_destroy(arena);
}

static void picking_by_colour_and_by_ray_agree_away_from_edges(void **state) {
    const float same_point = 0.02f;
    gr_arena *arena = *state;
    cli *context = make_context(arena);
    cli_input *input =
        cli_load_input(context, gr_arena_format(arena, "%s/samples/yard/yard.yaml", getenv("GROUSER_BUILD")),
                       CLI_AS_PROP, GR_LOAD_ALL);
    assert_non_null(input);
    cli_session session = {.context = context, .path = input->path, .assets = &input->assets};
    assert_true(cli_session_start(&session, input->assets.scenes) && cli_session_run(&session, 90));
    gr_renderer *renderer = cli_start_headless(context, GR_QUALITY_LOW);
    assert_non_null(renderer);
    gr_frame_def frame = gr_default_frame_def();
    frame.eye = gr_transform_at(gr_v3(9, 3, -5), gr_quat_look(gr_v3(-9, -2.2f, 5), gr_v3(0, 1, 0)));

    uint32_t seen = 0;
    uint32_t compared = 0;
    for (uint32_t i = 0; i < 24 * 12; i++) {
        uint32_t x = 20 + i % 24 * 52;
        uint32_t y = 100 + i / 24 * 50;
        gr_pick drawn;
        gr_pick cast;
        gr_pick beside;
        assert_ok(gr_render_pick(renderer, session.world, &frame, x, y, &drawn, NULL));
        assert_ok(gr_ray_pick(session.world, &frame, x, y, NULL, &cast, NULL));
        assert_ok(gr_ray_pick(session.world, &frame, x + 1, y + 1, NULL, &beside, NULL));
        if (gr_same_entity(cast.entity, beside.entity) &&
            gr_distance(cast.position, beside.position) < 5.0f * same_point) {
            assert_true(gr_same_entity(drawn.entity, cast.entity));
            assert_near3(drawn.position, cast.position, same_point);
            seen |= gr_entity_exists(session.world, cast.entity) ? 1u << cast.entity.index : 0;
            compared++;
        }
    }
    assert_true(compared > 150 && __builtin_popcount(seen) >= 4);
    cli_session_stop(&session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(the_shader_places_links_as_the_cpu_does),
        arena_test(picking_by_colour_and_by_ray_agree_away_from_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
