#include "effects/skeleton/rest.h"

gr_bone_matrix *gr_rest_bones(gr_arena *arena, const gr_skeleton *skeleton) {
    gr_bone_pose *poses = gr_new(arena, gr_bone_pose, skeleton->bone_count);
    gr_bone_matrix *bones = gr_new(arena, gr_bone_matrix, skeleton->bone_count);
    gr_rest_poses(skeleton, poses);
    gr_place_bones(skeleton, poses, bones);
    return bones;
}

gr_bone_matrix *gr_rest_skinning(gr_arena *arena, const gr_skeleton *skeleton) {
    gr_bone_matrix *matrices = gr_new(arena, gr_bone_matrix, skeleton->binding_count);
    gr_skinning_matrices(skeleton, gr_rest_bones(arena, skeleton), matrices);
    return matrices;
}

gr_mesh gr_in_bind_pose(gr_arena *arena, const gr_mesh *mesh, const gr_bone_matrix *at_rest) {
    gr_mesh bound = *mesh;
    bound.positions = gr_new(arena, gr_vec3, mesh->vertex_count);
    bound.normals = mesh->normals ? gr_new(arena, gr_vec3, mesh->vertex_count) : NULL;
    bound.tangents = mesh->tangents ? gr_new(arena, gr_vec4, mesh->vertex_count) : NULL;
    gr_bind_mesh(mesh, at_rest, &bound);
    return bound;
}
