// The stage that fits the imported skeleton to what the other stages have made of the model.
#include "compile/stages.h"

#include "base/name_map.h"
#include "compile/clip/clip.h"
#include "geometry/mesh/mesh_edit.h"

static void drop_weights(gr_mesh *mesh) {
    memset(mesh->weights, 0, sizeof mesh->weights);
    mesh->binding_count = 0;
}

// Each goes to its nearest bone that has a name of ours. The two files may differ in their units.
static gr_binding *rebind(gr_arena *arena, const gr_skeleton *ours, const gr_skeleton *theirs) {
    gr_name_map names = {.arena = arena};
    for (uint32_t i = 0; i < ours->bone_count; i++) {
        gr_name_map_add(&names, ours->bones[i].name, i);
    }
    const gr_bone_matrix *at_rest = gr_rest_skinning(arena, theirs);
    const gr_bone_matrix *our_bones = gr_rest_bones(arena, ours);
    const gr_bone_matrix *their_bones = gr_rest_bones(arena, theirs);
    gr_binding *all = gr_new(arena, gr_binding, (size_t)ours->binding_count + theirs->binding_count);
    memcpy(all, ours->bindings, ours->binding_count * sizeof *all);
    for (uint32_t i = 0; i < theirs->binding_count; i++) {
        int32_t bone = (int32_t)theirs->bindings[i].bone;
        while (gr_name_map_find(&names, theirs->bones[bone].name) == GR_NONE) {
            bone = theirs->bones[bone].parent;
        }
        int32_t same = gr_name_map_find(&names, theirs->bones[bone].name);
        float units =
            gr_length(our_bones[same].axes.z) / gr_max(gr_length(their_bones[bone].axes.z), FLT_MIN);
        gr_bone_matrix frame = {gr_mat3_scale(their_bones[bone].axes, units), their_bones[bone].origin};
        gr_bone_matrix back = gr_bone_inverse(bone ? &frame : our_bones);
        all[ours->binding_count + i] =
            (gr_binding){.bone = (uint32_t)same, .to_bone = gr_bone_mul(&back, &at_rest[i])};
    }
    return all;
}

void gr_adopt_skin(gr_compilation *job, gr_model *level) {
    gr_skeleton *ours = job->draft.model.skeleton;
    const gr_skeleton *theirs = level->skeleton;
    if (!ours || !theirs || ours->binding_count + theirs->binding_count > GR_MAX_BINDINGS) {
        for (uint32_t m = 0; m < level->mesh_count; m++) {
            drop_weights(&level->meshes[m]);
        }
        return;
    }
    uint32_t first = ours->binding_count;
    ours->bindings = rebind(job->arena, ours, theirs);
    ours->binding_count += theirs->binding_count;
    const gr_bone_matrix *their_rest = gr_rest_skinning(job->arena, theirs);
    const gr_bone_matrix *our_rest = gr_rest_skinning(job->arena, ours);
    for (gr_mesh *mesh = level->meshes; mesh < level->meshes + level->mesh_count; mesh++) {
        if (mesh->weights[0]) {
            // Its file may have been saved in another pose.
            gr_bind_mesh(mesh, their_rest, mesh);
            gr_skin_mesh(mesh, our_rest + first, mesh);
        }
        for (int set = 0; set < GR_MAX_WEIGHT_SETS && mesh->weights[set]; set++) {
            for (size_t i = 0; i < 4 * (size_t)mesh->vertex_count; i++) {
                uint16_t *binding = &mesh->weights[set][i / 4].bindings[i % 4];
                *binding = (uint16_t)(*binding + first);
            }
        }
    }
}

// The vehicle moves its running gear, whatever the artist did with it. A body's weights apply in model space.
static void settle_parts(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    GR_ARRAY(gr_mesh) meshes = {0};
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        gr_push(job->arena, &meshes, model->meshes[m]);
        drop_weights(&meshes.items[m]);
    }
    uint32_t *copies = gr_new(job->arena, uint32_t, model->mesh_count);
    const gr_transform identity = gr_transform_identity();
    for (const gr_lod *lod = model->lods; model->skeleton && lod < model->lods + model->lod_count; lod++) {
        for (gr_part *part = lod->parts; part < lod->parts + lod->part_count; part++) {
            uint32_t m = part->mesh;
            // NOLINTNEXTLINE: the bits are what matters
            bool in_place = memcmp(&part->transform, &identity, sizeof identity) == 0;
            if (part->role != GR_PART_BODY || !model->meshes[m].weights[0]) {
                continue;
            }
            part->mesh = in_place && copies[m] ? copies[m] : meshes.count;
            if (part->mesh == meshes.count) {
                gr_push(job->arena, &meshes, gr_copy_mesh(job->arena, &model->meshes[m]));
                gr_move_mesh(&meshes.items[part->mesh], part->transform);
            }
            copies[m] = in_place ? part->mesh : copies[m];
            part->transform = identity;
        }
    }
    model->meshes = meshes.items;
    model->mesh_count = meshes.count;
    gr_drop_unused_meshes(job->arena, model);
}

static void follow_correction(gr_compilation *job) {
    gr_skeleton *skeleton = job->draft.model.skeleton;
    gr_bone_pose *root = &skeleton->bones->rest;
    root->position = gr_transform_point(job->correction, root->position);
    root->rotation = gr_quat_mul(job->correction.rotation, root->rotation);
    gr_bone_matrix back = gr_bone_matrix_of(gr_transform_inverse(job->correction));
    gr_binding *bindings = gr_copy(job->arena, gr_binding, skeleton->bindings, skeleton->binding_count);
    for (uint32_t i = 0; i < skeleton->binding_count; i++) {
        bindings[i].to_bone = gr_bone_mul(&bindings[i].to_bone, &back);
    }
    skeleton->bindings = bindings;
}

static void find_nodes(gr_arena *arena, const gr_model *model) {
    gr_name_map nodes = {.arena = arena};
    for (uint32_t n = 0; n < model->node_count; n++) {
        gr_name_map_add(&nodes, model->nodes[n].name, n);
    }
    gr_bone *bones = model->skeleton->bones;
    for (gr_bone *bone = bones + 1; bone < bones + model->skeleton->bone_count; bone++) {
        int32_t node = gr_name_map_find(&nodes, bone->name);
        bone->node = node == GR_NONE ? bones[bone->parent].node : node;
    }
}

// Such as the artist's own clip of a vehicle's wheels turning.
static void drop_idle_clips(gr_arena *arena, const gr_model *model) {
    gr_skeleton *skeleton = model->skeleton;
    bool *shows = gr_new(arena, bool, skeleton->bone_count);
    for (const gr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (size_t i = 0; mesh->weights[0] && i < 4 * (size_t)mesh->vertex_count; i++) {
            const gr_vertex_weights *weights = &mesh->weights[0][i / 4];
            shows[skeleton->bindings[weights->bindings[i % 4]].bone] |= weights->shares[i % 4] > 0;
        }
    }
    for (uint32_t i = skeleton->bone_count; i-- > 1;) {
        shows[skeleton->bones[i].parent] |= shows[i];
    }
    uint32_t kept = 0;
    for (const gr_clip *clip = skeleton->clips; clip < skeleton->clips + skeleton->clip_count; clip++) {
        bool seen = false;
        for (uint32_t i = 0; i < clip->curve_count; i++) {
            seen |= shows[clip->curves[i].bone];
        }
        skeleton->clips[kept] = *clip;
        kept += seen;
    }
    skeleton->clip_count = kept;
}

bool gr_settle_skeleton(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    bool weighted = false;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        weighted |= model->meshes[m].weights[0] != NULL;
    }
    if (weighted) {
        settle_parts(job);
    }
    if (model->skeleton && model->rig) {
        drop_idle_clips(job->arena, model);
        follow_correction(job);
    }
    if (model->skeleton && (!weighted || !model->skeleton->clip_count)) {
        model->skeleton = NULL;
        settle_parts(job);
    }
    return true;
}

bool gr_finish_skeleton(gr_compilation *job) {
    if (job->draft.model.skeleton) {
        find_nodes(job->arena, &job->draft.model);
        gr_bound_bindings(job->arena, &job->draft.model);
    }
    return true;
}
