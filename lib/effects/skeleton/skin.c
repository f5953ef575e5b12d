// Linear blend skinning, and its inverse.
#include "effects/skeleton/matrix.h"

static gr_bone_matrix blend_at(const gr_mesh *mesh, uint32_t vertex, const gr_bone_matrix *matrices) {
    gr_bone_matrix sum = {0};
    for (int set = 0; set < GR_MAX_WEIGHT_SETS && mesh->weights[set]; set++) {
        const gr_vertex_weights *weights = &mesh->weights[set][vertex];
        for (int i = 0; i < 4 && weights->shares[i]; i++) {
            const gr_bone_matrix *matrix = &matrices[weights->bindings[i]];
            float share = (float)weights->shares[i] / UINT16_MAX;
            sum.axes = gr_mat3_add(sum.axes, gr_mat3_scale(matrix->axes, share));
            sum.origin = gr_add_scaled(sum.origin, matrix->origin, share);
        }
    }
    return sum;
}

// Normals go by the matrix itself, as they do in most engines' shaders.
static void move_vertex(const gr_mesh *mesh, uint32_t vertex, const gr_bone_matrix *matrix,
                        const gr_mesh *into) {
    if (mesh->positions && into->positions) {
        into->positions[vertex] = gr_bone_point(matrix, mesh->positions[vertex]);
    }
    if (mesh->normals && into->normals) {
        into->normals[vertex] = gr_normalize(gr_mat3_apply(matrix->axes, mesh->normals[vertex]));
    }
    if (mesh->tangents && into->tangents) {
        gr_vec4 old = mesh->tangents[vertex];
        gr_vec3 turned = gr_normalize(gr_mat3_apply(matrix->axes, gr_v3(old.x, old.y, old.z)));
        into->tangents[vertex] = (gr_vec4){turned.x, turned.y, turned.z, old.w};
    }
}

void gr_bind_mesh(const gr_mesh *mesh, const gr_bone_matrix *at_rest, const gr_mesh *into) {
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        gr_bone_matrix blend = blend_at(mesh, v, at_rest);
        gr_bone_matrix back = gr_bone_inverse(&blend);
        move_vertex(mesh, v, &back, into);
    }
}

void gr_skin_mesh(const gr_mesh *bound, const gr_bone_matrix *matrices, const gr_mesh *into) {
    for (uint32_t v = 0; v < bound->vertex_count; v++) {
        gr_bone_matrix blend = blend_at(bound, v, matrices);
        move_vertex(bound, v, &blend, into);
    }
}

// A skinned vertex lies between the places that its bindings give it, and so within their boxes' bounds.
gr_aabb gr_skin_bounds(const gr_skeleton *skeleton, const gr_bone_matrix *matrices) {
    gr_aabb bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < skeleton->binding_count; i++) {
        bounds = gr_aabb_union(bounds, gr_bone_box(&matrices[i], skeleton->bindings[i].bounds));
    }
    return bounds;
}
