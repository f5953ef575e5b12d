// Hands blended terrain, plants and foliage to GL. All of a layer's plants at one level are one instanced
// call for each mesh.
#include "asset/rules.h"
#include "render/renderer.h"

extern const char gr_track_link_glsl[], gr_mesh_vert[], gr_material_glsl[], gr_sky_glsl[], gr_lights_glsl[],
    gr_surface_frag[], gr_shadow_frag[], gr_terrain_blend_glsl[], gr_plant_sway_glsl[], gr_plant_vert[],
    gr_leaf_frag[];

// As in plant.vert.
enum { FIRST_PLANT_LOCATION = 11, PLANT_LOCATIONS = 3 };
_Static_assert(sizeof(gr_plant) == PLANT_LOCATIONS * sizeof(gr_vec4), "an instance is whole vectors");

// A plant of so many metres shades itself, and leaves its leaves this share of the sun.
static const float LEAST_CROWN = 1.2f, SUN_IN_CROWN = 0.6f;

static gr_status make_once(const gr_pass *pass, const char *const *vertex, const char *const *fragment,
                           GLuint *program) {
    GLuint made = *program;
    GR_TRY(made ? GR_OK : gr_gpu_program(pass->renderer->arena, vertex, fragment, &made, pass->error));
    *program = made;
    return GR_OK;
}

static gr_status prepare_plants(const gr_pass *pass) {
    gr_renderer *renderer = pass->renderer;
    const char *const *plant = SOURCES(gr_plant_sway_glsl, gr_plant_vert);
    renderer->plant_buffer =
        renderer->plant_buffer ? renderer->plant_buffer : gr_gpu_new_buffer(renderer->arena);
    GR_TRY(make_once(pass, plant, SOURCES(gr_material_glsl, gr_sky_glsl, gr_lights_glsl, gr_surface_frag),
                     &renderer->wood_program));
    GR_TRY(
        make_once(pass, plant, SOURCES(gr_material_glsl, gr_shadow_frag), &renderer->plant_shadow_program));
    return make_once(
        pass, SOURCES("#define LEAVES\n", gr_sky_glsl, gr_lights_glsl, gr_plant_sway_glsl, gr_plant_vert),
        SOURCES(gr_material_glsl, gr_sky_glsl, gr_lights_glsl, gr_leaf_frag), &renderer->leaf_program);
}

gr_status gr_prepare_landscape(const gr_pass *pass) {
    bool has_plants = gr_aabb_size(gr_world_foliage_bounds(pass->world)).x >= 0.0f;
    bool has_blend = false;
    for (uint32_t i = 0; i < pass->list.draws.count; i++) {
        has_plants |= pass->list.draws.items[i].plants != NULL;
        has_blend |= pass->list.draws.items[i].blend != NULL;
    }
    if (has_blend) {
        GR_TRY(make_once(pass, SOURCES(gr_track_link_glsl, gr_mesh_vert),
                         SOURCES("#define BLENDED\n", gr_material_glsl, gr_terrain_blend_glsl, gr_sky_glsl,
                                 gr_lights_glsl, gr_surface_frag),
                         &pass->renderer->ground_program));
    }
    return has_plants ? prepare_plants(pass) : GR_OK;
}

GLuint gr_use_surface_program(const gr_renderer *renderer, const gr_draw *draw) {
    GLuint program = draw->blend                ? renderer->ground_program
                     : !draw->plants            ? renderer->surface_program
                     : gr_is_leaves(draw->mesh) ? renderer->leaf_program
                                                : renderer->wood_program;
    glUseProgram(program);
    return program;
}

GLuint gr_use_shadow_program(const gr_renderer *renderer, const gr_draw *draw) {
    GLuint program = draw->plants ? renderer->plant_shadow_program : renderer->shadow_program;
    glUseProgram(program);
    return program;
}

static bool bind_blend_texture(const gr_pass *pass, const gr_draw *draw, int32_t texture, GLint unit) {
    return texture != GR_NONE && gr_gpu_bind_texture(&pass->renderer->copies, &draw->textures[texture],
                                                     (uint32_t)unit, &pass->renderer->unread);
}

// The middles of the map's outer pixels lie on the terrain's edges, as its heights do.
void gr_set_blend(const gr_pass *pass, GLuint program, const gr_draw *draw) {
    const gr_terrain_blend *blend = draw->blend;
    if (!blend || program != pass->renderer->ground_program) {
        return;
    }
    bool has_map = bind_blend_texture(pass, draw, blend->map, GR_UNIT_BLEND);
    if (has_map) {
        const gr_texture *map = &draw->textures[blend->map];
        gr_vec3 size = gr_aabb_size(draw->field->bounds);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glUniform2f(glGetUniformLocation(program, "u_blend_scale"),
                    (1.0f - 1.0f / (float)map->width) / size.x, (1.0f - 1.0f / (float)map->height) / size.z);
    }
    GLint units[GR_MAX_TERRAIN_TEXTURES];
    float used[GR_MAX_TERRAIN_TEXTURES];
    float repeats[GR_MAX_TERRAIN_TEXTURES];
    for (int i = 0; i < GR_MAX_TERRAIN_TEXTURES; i++) {
        units[i] = GR_UNIT_BLEND + 1 + i;
        used[i] = bind_blend_texture(pass, draw, blend->textures[i], units[i]) && has_map ? 1.0f : 0.0f;
        repeats[i] = 1.0f / blend->tiles[i];
    }
    gr_set_int(program, "u_blend_map", GR_UNIT_BLEND);
    glUniform1iv(glGetUniformLocation(program, "u_blend_textures"), GR_MAX_TERRAIN_TEXTURES, units);
    glUniform4fv(glGetUniformLocation(program, "u_blend_used"), 1, used);
    glUniform4fv(glGetUniformLocation(program, "u_blend_repeats"), 1, repeats);
}

void gr_set_plants(const gr_pass *pass, GLuint program, const gr_draw *draw) {
    if (!draw->plants || program == pass->renderer->pick_program) {
        return;
    }
    gr_set_vec3(program, "u_offset", draw->offset);
    gr_set_vec3(program, "u_figure_center", gr_aabb_center(draw->figure));
    gr_set_vec3(program, "u_figure_size", gr_max3(gr_aabb_size(draw->figure), gr_splat(1e-3f)));
    // A billboard, which alone of leaves is one-sided, has its own shade painted on, and its cards would cut
    // each other with straight shadows.
    gr_vec3 size = gr_aabb_size(draw->figure);
    bool is_billboard = !draw->material.double_sided;
    gr_set_int(program, "u_is_billboard", is_billboard);
    gr_set_float(program, "u_shadow_skip", is_billboard ? 0.75f * size.x : 0.0f);
    gr_set_float(program, "u_usual_sun", is_billboard || size.y < LEAST_CROWN ? 1.0f : SUN_IN_CROWN);
    gr_set_float(program, "u_clock", gr_plant_clock(pass->world));
    glBindBuffer(GL_ARRAY_BUFFER, pass->renderer->plant_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(draw->plant_count * sizeof(gr_plant)), draw->plants,
                 GL_STREAM_DRAW);
    for (GLuint i = 0; i < PLANT_LOCATIONS; i++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
        const void *offset = (const void *)(i * sizeof(gr_vec4));
        glVertexAttribPointer(FIRST_PLANT_LOCATION + i, 4, GL_FLOAT, GL_FALSE, sizeof(gr_plant), offset);
        glVertexAttribDivisor(FIRST_PLANT_LOCATION + i, 1);
        glEnableVertexAttribArray(FIRST_PLANT_LOCATION + i);
    }
}
