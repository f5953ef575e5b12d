// Between meshes and the loose faces that a link is while it is being cut.
#include "rig/cut/stages.h"

#include "asset/vertex_attributes.h"

#include <meshoptimizer.h>

enum { CORNER_FLOATS = sizeof(gr_link_corner) / sizeof(float), LEVELS = 64 };

// The belt's inner side is the highest level at which this share of the link is still covered.
static const float BELT_COVER = 0.4f;

// A face runs along the track if no more than this much of its normal does.
static const float LEVEL_FACE = 0.1f;

gr_link_face gr_read_link_face(const gr_cut_geometry *geometry, uint32_t triangle) {
    const gr_cut_triangle *source = &geometry->triangles[triangle];
    const gr_cut_surface *surface = &geometry->surfaces[source->surface];
    const gr_mesh *mesh = surface->mesh;
    gr_link_face face = {.mesh = mesh};
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t vertex = mesh->indices[3 * (size_t)source->triangle + i];
        gr_link_corner *corner = &face.corners[i];
        corner->position = source->corners[i];
        corner->normal = mesh->normals ? gr_rotate(surface->rotation, mesh->normals[vertex])
                                       : gr_normalize(gr_triangle_area(source->corners));
        if (mesh->tangents) {
            gr_vec4 given = mesh->tangents[vertex];
            gr_vec3 tangent = gr_rotate(surface->rotation, gr_v3(given.x, given.y, given.z));
            corner->tangent = (gr_vec4){tangent.x, tangent.y, tangent.z, given.w};
        }
        gr_rgba color = mesh->colors ? mesh->colors[vertex] : (gr_rgba){255, 255, 255, 255};
        corner->color = (gr_vec4){color.r, color.g, color.b, color.a};
        for (int set = 0; set < GR_MAX_UV_SETS; set++) {
            corner->uvs[set] = mesh->uvs[set] ? mesh->uvs[set][vertex] : gr_v2(0.0f, 0.0f);
        }
    }
    return face;
}

gr_link_corner gr_blend_link_corners(const gr_link_corner *a, const gr_link_corner *b, float t) {
    float from[CORNER_FLOATS];
    float to[CORNER_FLOATS];
    memcpy(from, a, sizeof from);
    memcpy(to, b, sizeof to);
    for (uint32_t i = 0; i < CORNER_FLOATS; i++) {
        from[i] = gr_lerp(from[i], to[i], t);
    }
    gr_link_corner blend;
    memcpy(&blend, from, sizeof blend);
    return blend;
}

static gr_vec3 face_area(const gr_link_face *face) {
    gr_cut_triangle triangle = gr_link_triangle(face);
    return gr_triangle_area(triangle.corners);
}

static float face_height(const gr_link_face *face) {
    return (face->corners[0].position.y + face->corners[1].position.y + face->corners[2].position.y) / 3.0f;
}

void gr_measure_belt(const gr_cutting *cutting, gr_link_faces link, gr_track *track) {
    float lowest = 0.0f;
    float highest = FLT_MIN;
    for (uint32_t i = 0; i < 3 * link.count; i++) {
        lowest = gr_min(lowest, link.items[i / 3].corners[i % 3].position.y);
        highest = gr_max(highest, link.items[i / 3].corners[i % 3].position.y);
    }
    track->outer = fabsf(lowest);

    float cover[LEVELS] = {0.0f};
    float moment[LEVELS] = {0.0f};
    for (uint32_t i = 0; i < link.count; i++) {
        float height = face_height(&link.items[i]);
        float area = gr_max(face_area(&link.items[i]).y, 0.0f);
        if (height > 0.0f) {
            uint32_t level = (uint32_t)gr_min(height / highest * LEVELS, LEVELS - 1.0f);
            cover[level] += area;
            moment[level] += area * height;
        }
    }
    float wanted = BELT_COVER * track->pitch * gr_aabb_size(cutting->bounds).x;
    for (uint32_t level = LEVELS; level-- > 0 && wanted > 0.0f;) {
        wanted -= cover[level];
        track->inner = wanted <= 0.0f ? moment[level] / cover[level] : 0.0f;
    }
}

void gr_level_normals(gr_link_faces link) {
    for (uint32_t i = 0; i < link.count; i++) {
        gr_link_face *face = &link.items[i];
        gr_vec3 area = face_area(face);
        for (int corner = 0; fabsf(area.z) <= LEVEL_FACE * gr_length(area) && corner < 3; corner++) {
            face->corners[corner].normal.z = 0.0f;
        }
    }
}

static gr_vec3 unit_or(gr_vec3 direction, gr_vec3 fallback) {
    return gr_length_squared(direction) > 1e-12f ? gr_normalize(direction) : fallback;
}

static void store_vertex(gr_mesh *mesh, uint32_t vertex, const gr_link_corner *corner) {
    gr_vec3 normal = unit_or(corner->normal, gr_v3(0.0f, 1.0f, 0.0f));
    mesh->positions[vertex] = corner->position;
    mesh->normals[vertex] = normal;
    if (mesh->tangents) {
        gr_vec4 given = corner->tangent;
        gr_vec3 tangent = unit_or(gr_v3(given.x, given.y, given.z), gr_perpendicular(normal));
        mesh->tangents[vertex] = (gr_vec4){tangent.x, tangent.y, tangent.z, given.w < 0.0f ? -1.0f : 1.0f};
    }
    if (mesh->colors) {
        gr_vec4 color = corner->color;
        mesh->colors[vertex] = (gr_rgba){(uint8_t)(color.x + 0.5f), (uint8_t)(color.y + 0.5f),
                                         (uint8_t)(color.z + 0.5f), (uint8_t)(color.w + 0.5f)};
    }
    for (int set = 0; set < GR_MAX_UV_SETS; set++) {
        if (mesh->uvs[set]) {
            mesh->uvs[set][vertex] = corner->uvs[set];
        }
    }
}

// Gives the mesh room for every attribute that `like` has, but for weights: the chain moves a link.
static void add_attributes(gr_arena *arena, gr_mesh *mesh, const gr_mesh *like) {
    GR_FOR_ATTRIBUTES(attribute) {
        if (attribute->bit < GR_MESH_WEIGHTS0 && gr_array_of(like, attribute) &&
            !gr_array_of(mesh, attribute)) {
            gr_set_array(mesh, attribute,
                         gr_arena_allocate(arena, mesh->vertex_count, gr_item_size(attribute)));
        }
    }
}

static gr_mesh weld_material(const gr_cutting *cutting, gr_link_faces link, uint32_t material) {
    GR_ARRAY(gr_link_corner) corners = {0};
    for (uint32_t i = 0; i < link.count; i++) {
        const gr_link_face *face = &link.items[i];
        if (face->mesh->material == material && gr_length_squared(face_area(face)) > 0.0f) {
            for (int corner = 0; corner < 3; corner++) {
                gr_push(cutting->scratch, &corners, face->corners[corner]);
            }
        }
    }
    gr_mesh mesh = {.triangle_count = corners.count / 3, .material = material};
    if (corners.count == 0) {
        return mesh;
    }
    mesh.indices = gr_new(cutting->arena, uint32_t, corners.count);
    mesh.vertex_count = (uint32_t)meshopt_generateVertexRemap(
        mesh.indices, NULL, corners.count, corners.items, corners.count, sizeof *corners.items);
    mesh.positions = gr_new(cutting->arena, gr_vec3, mesh.vertex_count);
    mesh.normals = gr_new(cutting->arena, gr_vec3, mesh.vertex_count);
    for (uint32_t i = 0; i < link.count; i++) {
        if (link.items[i].mesh->material == material) {
            add_attributes(cutting->arena, &mesh, link.items[i].mesh);
        }
    }
    for (uint32_t i = 0; i < corners.count; i++) {
        store_vertex(&mesh, mesh.indices[i], &corners.items[i]);
    }
    return mesh;
}

gr_mesh *gr_weld_faces(const gr_cutting *cutting, gr_link_faces faces, uint32_t *count) {
    GR_ARRAY(gr_mesh) meshes = {0};
    for (uint32_t from = 0;;) {
        uint32_t material = UINT32_MAX;
        for (uint32_t i = 0; i < faces.count; i++) {
            uint32_t own = faces.items[i].mesh->material;
            material = own >= from ? GR_MIN(material, own) : material;
        }
        if (material == UINT32_MAX) {
            break;
        }
        gr_mesh mesh = weld_material(cutting, faces, material);
        if (mesh.triangle_count > 0) {
            gr_push(cutting->arena, &meshes, mesh);
        }
        from = material + 1;
    }
    *count = meshes.count;
    return meshes.items;
}
