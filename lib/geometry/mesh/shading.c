// Each triangle counts at a vertex by its angle there (Thürmer and Wüthrich, 1998), so that the result does
// not depend on how a face was cut into triangles.
#include "geometry/mesh/mesh.h"

#include "base/dvec3.h"
#include "geometry/mesh/mesh_edit.h"

// The cosine of 35 degrees: a twelve-sided cylinder is round, and a 45 degree chamfer is sharp.
static const float CREASE_COSINE = 0.819f;

// That of a quarter of a degree, which leaves room for rounding in a plane.
static const float FLAT_COSINE = 0.99999f;

// Corners at one position are compared in batches of this many, which keeps a huge fan from being quadratic.
enum { BATCH = 128 };

static float corner_angle(const gr_mesh *mesh, uint32_t corner) {
    const uint32_t *triangle = &mesh->indices[corner - corner % 3];
    gr_vec3 at = mesh->positions[mesh->indices[corner]];
    gr_vec3 a = gr_sub(mesh->positions[triangle[(corner + 1) % 3]], at);
    gr_vec3 b = gr_sub(mesh->positions[triangle[(corner + 2) % 3]], at);
    return gr_atan2(gr_length(gr_cross(a, b)), gr_dot(a, b));
}

typedef struct smoothing {
    const gr_mesh *mesh;
    float crease_cosine;
    gr_vec3 *faces; // the normals of the triangles
    uint32_t *indices, *sources;
    gr_vec3 *normals;
    uint32_t vertex_count;
} smoothing;

// Gives each of some corners that share a position a vertex with its normal.
static void smooth_corners(smoothing *job, const uint32_t *corners, uint32_t count) {
    gr_vec3 faces[BATCH];
    float angles[BATCH];
    for (uint32_t i = 0; i < count; i++) {
        faces[i] = job->faces[corners[i] / 3];
        angles[i] = corner_angle(job->mesh, corners[i]);
    }
    uint32_t first_vertex = job->vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t source = job->mesh->indices[corners[i]];
        gr_vec3 normal = job->mesh->normals[source];
        if (gr_length_squared(normal) == 0.0f) {
            bool has_area = gr_length_squared(faces[i]) > 0.0f;
            for (uint32_t j = 0; j < count; j++) {
                if (!has_area || gr_dot(faces[i], faces[j]) > job->crease_cosine) {
                    normal = gr_add_scaled(normal, faces[j], angles[j]);
                }
            }
            normal = gr_length_squared(normal) > FLT_MIN ? gr_normalize(normal) : gr_v3(0.0f, 1.0f, 0.0f);
        }
        uint32_t vertex = first_vertex;
        while (vertex < job->vertex_count &&
               (job->sources[vertex] != source || gr_distance(job->normals[vertex], normal) > 0.0f)) {
            vertex++;
        }
        job->sources[vertex] = source;
        job->normals[vertex] = normal;
        job->vertex_count = GR_MAX(job->vertex_count, vertex + 1);
        job->indices[corners[i]] = vertex;
    }
}

static gr_mesh with_normals(gr_arena *arena, const gr_mesh *mesh, float crease_cosine) {
    gr_arena *scratch = gr_arena_scratch(arena);
    uint32_t corner_count = 3 * mesh->triangle_count;
    uint32_t *places = gr_new(scratch, uint32_t, mesh->vertex_count);
    uint32_t place_count = gr_number_positions(mesh, places);

    // Sort the corners by position. Afterwards those of place p run from starts[p] to starts[p + 1].
    uint32_t *starts = gr_new(scratch, uint32_t, (size_t)place_count + 2);
    uint32_t *corners = gr_new(scratch, uint32_t, corner_count);
    for (uint32_t i = 0; i < corner_count; i++) {
        starts[places[mesh->indices[i]] + 2]++;
    }
    for (uint32_t p = 0; p < place_count; p++) {
        starts[p + 2] += starts[p + 1];
    }
    for (uint32_t i = 0; i < corner_count; i++) {
        corners[starts[places[mesh->indices[i]] + 1]++] = i;
    }

    smoothing job = {.mesh = mesh,
                     .crease_cosine = crease_cosine,
                     .faces = gr_new(scratch, gr_vec3, mesh->triangle_count),
                     .indices = gr_new(arena, uint32_t, corner_count),
                     .sources = gr_new(scratch, uint32_t, corner_count),
                     .normals = gr_new(scratch, gr_vec3, corner_count)};
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        job.faces[t] = gr_narrow(gr_dnormalize(gr_widen(gr_triangle_cross(mesh, t))));
    }
    for (uint32_t p = 0; p < place_count; p++) {
        for (uint32_t first = starts[p]; first < starts[p + 1]; first += BATCH) {
            smooth_corners(&job, &corners[first], GR_MIN(starts[p + 1] - first, (uint32_t)BATCH));
        }
    }
    gr_mesh result = gr_gather_vertices(arena, mesh, job.sources, job.vertex_count);
    memcpy(result.normals, job.normals, job.vertex_count * sizeof(gr_vec3));
    result.indices = job.indices;
    result.triangle_count = mesh->triangle_count;
    gr_arena_destroy(scratch);
    return result;
}

gr_mesh gr_with_normals(gr_arena *arena, const gr_mesh *mesh) {
    return with_normals(arena, mesh, CREASE_COSINE);
}

gr_mesh gr_with_flat_normals(gr_arena *arena, const gr_mesh *mesh) {
    return with_normals(arena, mesh, FLAT_COSINE);
}

// The direction in which U grows across a triangle, and whether the image lies mirrored on it.
static gr_vec3 triangle_tangent(const gr_mesh *mesh, const gr_vec2 *uvs, uint32_t triangle, bool *mirrored) {
    const uint32_t *corners = &mesh->indices[3 * (size_t)triangle];
    gr_vec3 edge1 = gr_sub(mesh->positions[corners[1]], mesh->positions[corners[0]]);
    gr_vec3 edge2 = gr_sub(mesh->positions[corners[2]], mesh->positions[corners[0]]);
    gr_vec2 step1 = gr_sub2(uvs[corners[1]], uvs[corners[0]]);
    gr_vec2 step2 = gr_sub2(uvs[corners[2]], uvs[corners[0]]);
    // V grows down the image, so a triangle that shows it the right way round is clockwise in UV.
    *mirrored = gr_cross2(step1, step2) > 0.0f;
    gr_vec3 tangent = gr_normalize(gr_sub(gr_scale(edge1, step2.y), gr_scale(edge2, step1.y)));
    return *mirrored ? tangent : gr_neg(tangent);
}

gr_mesh gr_with_tangents(gr_arena *arena, const gr_mesh *mesh, int uv_set) {
    gr_arena *scratch = gr_arena_scratch(arena);
    // Each vertex has two sides, for plain and mirrored triangles. Their new numbers count from 1.
    size_t side_count = 2 * (size_t)mesh->vertex_count;
    uint32_t *numbers = gr_new(scratch, uint32_t, side_count);
    uint32_t *sources = gr_new(scratch, uint32_t, side_count);
    gr_vec3 *sums = gr_new(scratch, gr_vec3, side_count);
    uint32_t *indices = gr_new(arena, uint32_t, 3 * (size_t)mesh->triangle_count);
    uint32_t count = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        bool mirrored;
        gr_vec3 tangent = triangle_tangent(mesh, mesh->uvs[uv_set], t, &mirrored);
        for (uint32_t corner = 3 * t; corner < 3 * t + 3; corner++) {
            size_t side = 2 * (size_t)mesh->indices[corner] + mirrored;
            if (!numbers[side]) {
                sources[count] = mesh->indices[corner];
                numbers[side] = ++count;
            }
            indices[corner] = numbers[side] - 1;
            sums[side] = gr_add_scaled(sums[side], tangent, corner_angle(mesh, corner));
        }
    }
    gr_mesh result = gr_gather_vertices(arena, mesh, sources, count);
    result.tangents = gr_new(arena, gr_vec4, count);
    for (size_t side = 0; side < side_count; side++) {
        if (numbers[side]) {
            gr_vec3 normal = mesh->normals[side / 2];
            gr_vec3 tangent = gr_normalize(gr_add_scaled(sums[side], normal, -gr_dot(sums[side], normal)));
            tangent = gr_length_squared(tangent) > 0.5f ? tangent : gr_perpendicular(normal);
            result.tangents[numbers[side] - 1] =
                (gr_vec4){tangent.x, tangent.y, tangent.z, side % 2 ? -1.0f : 1.0f};
        }
    }
    result.indices = indices;
    result.triangle_count = mesh->triangle_count;
    gr_arena_destroy(scratch);
    return result;
}
