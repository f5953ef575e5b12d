// Meshes for the shapes that an entity with no model is drawn as. Each reaches from -1 to 1 on every axis.
#include "render/draw_list.h"

enum { MERIDIANS = 40, PARALLELS = 20 };

static gr_mesh empty_mesh(gr_arena *arena, uint32_t vertices, uint32_t quads) {
    return (gr_mesh){.positions = gr_new(arena, gr_vec3, vertices),
                     .normals = gr_new(arena, gr_vec3, vertices),
                     .indices = gr_new(arena, uint32_t, 6 * (size_t)quads)};
}

static void add_vertex(gr_mesh *mesh, gr_vec3 position, gr_vec3 normal) {
    mesh->positions[mesh->vertex_count] = position;
    mesh->normals[mesh->vertex_count++] = normal;
}

static void add_quad(gr_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t corners[6] = {a, b, c, a, c, d};
    memcpy(&mesh->indices[3 * mesh->triangle_count], corners, sizeof corners);
    mesh->triangle_count += 2;
}

gr_mesh gr_box_mesh(gr_arena *arena) {
    static const gr_vec3 normals[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    gr_mesh mesh = empty_mesh(arena, 24, 6);
    for (uint32_t face = 0; face < GR_COUNT(normals); face++) {
        gr_vec3 normal = normals[face];
        gr_vec3 across = gr_perpendicular(normal);
        gr_vec3 corner = gr_add(across, gr_cross(normal, across));
        for (int i = 0; i < 4; i++) {
            add_vertex(&mesh, gr_add(normal, corner), normal);
            corner = gr_cross(normal, corner);
        }
        add_quad(&mesh, 4 * face, 4 * face + 1, 4 * face + 2, 4 * face + 3);
    }
    return mesh;
}

static gr_mesh revolve(gr_arena *arena, uint32_t bands, bool round) {
    gr_mesh mesh = empty_mesh(arena, (bands + 1) * MERIDIANS, bands * MERIDIANS);
    for (uint32_t ring = 0; ring <= bands; ring++) {
        float latitude = GR_PI * ((float)ring / (float)bands - 0.5f);
        float radius = round ? gr_cos(latitude) : 1.0f;
        for (uint32_t i = 0; i < MERIDIANS; i++) {
            float longitude = 2.0f * GR_PI * (float)i / MERIDIANS;
            gr_vec3 position =
                gr_v3(radius * gr_sin(longitude), gr_sin(latitude), radius * gr_cos(longitude));
            add_vertex(&mesh, position, round ? position : gr_v3(position.x, 0.0f, position.z));
            uint32_t here = ring * MERIDIANS + i;
            uint32_t next = ring * MERIDIANS + (i + 1) % MERIDIANS;
            if (ring < bands) {
                add_quad(&mesh, here, next, next + MERIDIANS, here + MERIDIANS);
            }
        }
    }
    return mesh;
}

gr_mesh gr_sphere_mesh(gr_arena *arena) { return revolve(arena, PARALLELS, true); }

gr_mesh gr_tube_mesh(gr_arena *arena) { return revolve(arena, 1, false); }
