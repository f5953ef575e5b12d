// Draws particles from far to near, with one instanced call for each run that shares a texture.
#include <grouser/particles.h>

#include "base/random.h"
#include "render/renderer.h"

#include <stddef.h>

extern const char gr_sky_glsl[], gr_particle_vert[], gr_particle_frag[];

enum { UNIT_SPRITE, UNIT_BILLOWS };
enum { BILLOWS_SIDE = 128 };

// The shader's attributes, in order.
typedef struct instance {
    gr_vec3 position;
    float size;
    gr_vec3 streak;
    float angle;
    gr_vec4 color;
    float glow, frame, age, seed;
    float shape, additive;
} instance;

// Tiling cellular noise (Worley, 1996), as round heaps: 1 at a cell's point, and about 0 between points.
static float heap_at(float x, float y, uint32_t cells) {
    float nearest = 1.0f;
    x *= (float)cells;
    y *= (float)cells;
    for (uint32_t i = 0; i < 9; i++) {
        uint32_t column = (uint32_t)x + cells + i % 3 - 1;
        uint32_t row = (uint32_t)y + cells + i / 3 - 1;
        gr_random random = {(uint64_t)cells << 32 | column % cells << 16 | row % cells};
        float dx = (float)column + gr_random_between(&random, 0.0f, 1.0f) - (float)cells - x;
        float dy = (float)row + gr_random_between(&random, 0.0f, 1.0f) - (float)cells - y;
        nearest = gr_min(nearest, dx * dx + dy * dy);
    }
    return gr_max(1.0f - 1.6f * nearest, 0.0f);
}

static uint8_t to_byte(float share) { return (uint8_t)(255.0f * gr_clamp(share, 0.0f, 1.0f) + 0.5f); }

static void make_billows(const gr_pass *pass) {
    enum { SIDE = BILLOWS_SIDE };
    const float steepness = 4.0f;
    float *heights = gr_new(pass->arena, float, SIDE *SIDE);
    gr_rgba *texels = gr_new(pass->arena, gr_rgba, SIDE * SIDE);
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            float x = (float)column / SIDE;
            float y = (float)row / SIDE;
            heights[row * SIDE + column] =
                0.6f * heap_at(x, y, 5) + 0.27f * heap_at(x, y, 11) + 0.13f * heap_at(x, y, 23);
        }
    }
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        float across = heights[i] - heights[i - i % SIDE + (i + 1) % SIDE];
        float up = heights[i] - heights[(i + SIDE) % (SIDE * SIDE)];
        texels[i] = (gr_rgba){to_byte(heights[i]), to_byte(0.5f + steepness * across),
                              to_byte(0.5f + steepness * up), 255};
    }
    pass->renderer->particles.billows = gr_gpu_new_texture(pass->renderer->arena);
    glActiveTexture(GL_TEXTURE0 + UNIT_BILLOWS);
    glBindTexture(GL_TEXTURE_2D, pass->renderer->particles.billows);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
}

gr_status gr_prepare_particles(const gr_pass *pass) {
    gr_renderer *renderer = pass->renderer;
    if (renderer->particles.program) {
        return GR_OK;
    }
    GLuint program = 0;
    GR_TRY(gr_gpu_program(renderer->arena, SOURCES(gr_sky_glsl, gr_particle_vert),
                          SOURCES(gr_sky_glsl, gr_particle_frag), &program, pass->error));
    make_billows(pass);
    renderer->particles.array = gr_gpu_new_vertex_array(renderer->arena);
    renderer->particles.buffer = gr_gpu_new_buffer(renderer->arena);
    renderer->particles.program = program;
    return GR_OK;
}

// A depth's bits above an index. The bits of positive floats are in the order of the floats.
typedef uint64_t sort_key;

// A radix sort, a byte of the depth at a time, which ends in the array that it began in.
static void sort_by_depth(gr_arena *arena, sort_key *keys, uint32_t count) {
    sort_key *spare = gr_new(arena, sort_key, count);
    for (uint32_t shift = 32; shift < 64; shift += 8) {
        uint32_t starts[257] = {0};
        for (uint32_t i = 0; i < count; i++) {
            starts[(keys[i] >> shift & 255) + 1]++;
        }
        for (uint32_t byte = 0; byte < 256; byte++) {
            starts[byte + 1] += starts[byte];
        }
        for (uint32_t i = 0; i < count; i++) {
            spare[starts[keys[i] >> shift & 255]++] = keys[i];
        }
        GR_SWAP(sort_key *, keys, spare);
    }
}

// Returns how many may be seen, and lists them with the furthest first.
static uint32_t order_visible(const gr_pass *pass, const gr_mat4 *view, const gr_particle *particles,
                              uint32_t count, sort_key *keys) {
    gr_vec3 ahead = gr_rotate(pass->frame.eye.rotation, gr_v3(0.0f, 0.0f, -1.0f));
    uint32_t seen = 0;
    for (uint32_t i = 0; i < count; i++) {
        const gr_particle *particle = &particles[i];
        float depth = gr_dot(gr_sub(particle->position, pass->frame.eye.position), ahead);
        gr_vec3 reach = gr_add(gr_splat(0.75f * particle->size), gr_abs(particle->streak));
        if (depth > 0.0f && particle->color.w > 0.0f && particle->size > 0.0f &&
            gr_view_may_see(view, gr_aabb_around(particle->position, reach))) {
            uint32_t bits;
            memcpy(&bits, &depth, sizeof bits);
            keys[seen++] = (sort_key)~bits << 32 | i;
        }
    }
    sort_by_depth(pass->arena, keys, seen);
    return seen;
}

static void set_state(const gr_pass *pass) {
    const gr_frame_def *frame = &pass->frame;
    const gr_renderer *renderer = pass->renderer;
    GLuint program = renderer->particles.program;
    gr_frame_matrices matrices = gr_matrices_of_frame(frame);
    float projection[4][4];
    memcpy(projection, matrices.projection, sizeof projection);
    gr_set_vec4(program, "u_planes", (gr_vec4){projection[2][2], projection[3][2], 0.0f, 0.0f});
    gr_set_float(program, "u_pixel", 2.0f / (projection[1][1] * (float)frame->height));
    gr_set_mat3(program, "u_eye_axes", gr_mat3_from_quat(frame->eye.rotation));
    gr_set_int(program, "u_sprite", UNIT_SPRITE);
    gr_set_int(program, "u_billows", UNIT_BILLOWS);
    gr_set_int(program, "u_depth", GR_UNIT_DEPTH);
    glBindSampler(UNIT_SPRITE, 0);
    glBindSampler(UNIT_BILLOWS, 0);
    glActiveTexture(GL_TEXTURE0 + UNIT_BILLOWS);
    glBindTexture(GL_TEXTURE_2D, renderer->particles.billows);
    glDisable(GL_CULL_FACE);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glBindVertexArray(renderer->particles.array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->particles.buffer);
}

// OpenGL ES 3.0 cannot start a draw at an instance, so the attributes start there instead.
static void draw_run(const gr_pass *pass, const gr_particle *sample, uint32_t first, uint32_t count) {
    enum { ATTRIBUTES = 5 };
    gr_renderer *renderer = pass->renderer;
    bool bound = sample->texture &&
                 gr_gpu_bind_texture(&renderer->copies, sample->texture, UNIT_SPRITE, &renderer->unread);
    gr_set_vec4(
        renderer->particles.program, "u_sheet",
        (gr_vec4){(float)sample->layer->columns, (float)sample->layer->rows, bound ? 1.0f : 0.0f, 0.0f});
    for (GLuint i = 0; i < ATTRIBUTES; i++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
        const void *offset = (const void *)(first * sizeof(instance) + i * sizeof(gr_vec4));
        glVertexAttribPointer(i, i + 1 < ATTRIBUTES ? 4 : 2, GL_FLOAT, GL_FALSE, sizeof(instance), offset);
        glVertexAttribDivisor(i, 1);
        glEnableVertexAttribArray(i);
    }
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    renderer->counts.draw_calls++;
    renderer->counts.triangles += 2 * (uint64_t)count;
}

static bool draw_together(const gr_particle *a, const gr_particle *b) {
    return a->texture == b->texture &&
           (!a->texture || (a->layer->columns == b->layer->columns && a->layer->rows == b->layer->rows));
}

void gr_draw_particles(const gr_pass *pass, const gr_mat4 *view) {
    uint32_t count = gr_particle_count(pass->world);
    gr_particle *particles = gr_new(pass->arena, gr_particle, count);
    sort_key *order = gr_new(pass->arena, sort_key, count);
    count = gr_list_particles(pass->world, pass->frame.blend, particles, count);
    count = order_visible(pass, view, particles, count, order);
    instance *instances = gr_new(pass->arena, instance, count);
    for (uint32_t i = 0; i < count; i++) {
        const gr_particle *p = &particles[(uint32_t)order[i]];
        instances[i] = (instance){p->position,
                                  p->size,
                                  p->streak,
                                  p->angle,
                                  p->color,
                                  p->glow,
                                  p->frame,
                                  p->age,
                                  p->seed,
                                  (float)p->layer->shape,
                                  p->layer->additive ? 1.0f : 0.0f};
    }
    set_state(pass);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *instances), instances, GL_STREAM_DRAW);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const gr_particle *sample = &particles[(uint32_t)order[first]];
        while (end < count && draw_together(sample, &particles[(uint32_t)order[end]])) {
            end++;
        }
        draw_run(pass, sample, first, end - first);
    }
    glDepthMask(GL_TRUE);
}
