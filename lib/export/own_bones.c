// Puts a model's own skeleton on its armature.
//
// Each bone has a size of 1 at rest, so the source's units go into the inverse binds. It hangs from the joint
// that carries it, such as the gun, and so follows that as it does in a world. glTF has one inverse bind for
// a bone and no shear: a second binding gets a bone of its own, and a shear within a parent is lost.
#include "export/armature.h"

#include "compile/source/affine.h"
#include "effects/skeleton/rest.h"

// A bone that a clip takes no farther than this from its rest, in metres or in its axes, is not keyed.
static const float UNMOVED = 1e-5f;

typedef struct grafter {
    gr_bone_builder *builder;
    gr_own_bones *own;
    const gr_skeleton *skeleton;
    const gr_bone_matrix *rest, *at_rest;
    uint32_t *firsts,
        *carriers; // for each of the skeleton's bones: the armature's, or 0, and what carries it
} grafter;

static gr_transform split(const gr_bone_matrix *m, gr_vec3 *scale) {
    gr_affine stretch;
    gr_affine whole = {gr_widen(m->axes.x), gr_widen(m->axes.y), gr_widen(m->axes.z), gr_widen(m->origin)};
    gr_transform rigid = gr_affine_split(&whole, &stretch);
    *scale = gr_narrow((gr_dvec3){stretch.x.x, stretch.y.y, stretch.z.z});
    *scale = gr_largest(gr_abs(gr_sub(*scale, gr_splat(1.0f)))) <= UNMOVED ? gr_splat(1.0f) : *scale;
    return rigid;
}

static bool are_near(const gr_bone_matrix *a, const gr_bone_matrix *b) {
    gr_vec3 gaps = {gr_distance(a->axes.x, b->axes.x), gr_distance(a->axes.y, b->axes.y),
                    gr_distance(a->axes.z, b->axes.z)};
    return gr_max(gr_largest(gaps), gr_distance(a->origin, b->origin)) <= UNMOVED;
}

static gr_bone_matrix unsizing(const gr_bone_matrix *rest) {
    return (gr_bone_matrix){gr_mat3_diagonal(gr_splat(1.0f / gr_max(gr_length(rest->axes.z), FLT_EPSILON))),
                            gr_splat(0.0f)};
}

// As in any export, a node's scale is left out of the transforms of those beneath it.
static uint32_t add_own(grafter *self, uint32_t bone, uint32_t parent) {
    gr_own_bones *all = self->own;
    gr_transform above = self->builder->bones.items[parent].rest;
    gr_own_bone own = {bone, .to_bone = unsizing(&self->rest[bone])};
    own.rest = gr_bone_mul(&self->rest[bone], &own.to_bone);
    own.inverse_bind = gr_bone_inverse(&own.rest);
    gr_bone_matrix back = parent < all->first ? gr_bone_matrix_of(gr_transform_inverse(above))
                                              : gr_bone_inverse(&all->bones.items[parent - all->first].rest);
    gr_bone_matrix local = gr_bone_mul(&back, &own.rest);
    gr_transform frame = gr_transform_mul(above, split(&local, &own.scale));
    frame.rotation = gr_quat_normalize(frame.rotation);
    gr_push(self->builder->arena, &all->bones, own);
    const char *name = self->skeleton->bones[bone].name;
    return gr_add_bone(self->builder, *name ? name : "source", (int32_t)parent, frame,
                       (gr_part){.role = GR_PART_BODY});
}

// Those that a clip moves; and but for a vehicle, whose armature has the rest, those above them.
static bool *choose_bones(gr_arena *arena, const gr_model *model) {
    const gr_skeleton *skeleton = model->skeleton;
    bool *chosen = gr_new(arena, bool, skeleton->bone_count);
    for (const gr_clip *clip = skeleton->clips; clip < skeleton->clips + skeleton->clip_count; clip++) {
        for (uint32_t i = 0; i < clip->curve_count; i++) {
            chosen[clip->curves[i].bone] = true;
        }
    }
    for (uint32_t i = 1; i < skeleton->bone_count; i++) {
        chosen[i] |= chosen[GR_MAX(skeleton->bones[i].parent, 0)];
    }
    for (uint32_t i = skeleton->bone_count; !model->rig && i-- > 1;) {
        chosen[GR_MAX(skeleton->bones[i].parent, 0)] |= chosen[i];
    }
    return chosen;
}

static uint32_t bind(grafter *self, uint32_t binding, uint32_t carrier) {
    gr_own_bones *own = self->own;
    uint32_t bone = self->skeleton->bindings[binding].bone;
    uint32_t first = self->carriers[bone] == carrier ? self->firsts[bone] : 0;
    gr_bone_matrix to_bone = unsizing(&self->rest[bone]);
    gr_bone_matrix rest = gr_bone_mul(&self->rest[bone], &to_bone);
    gr_bone_matrix back = gr_bone_inverse(&rest);
    gr_bone_matrix inverse_bind = gr_bone_mul(&back, &self->at_rest[binding]);
    const gr_own_bone *known = first ? &own->bones.items[first - own->first] : NULL;
    bool serves = known && (!known->bound || are_near(&known->inverse_bind, &inverse_bind));
    uint32_t index = serves ? first : add_own(self, bone, first ? first : carrier);
    own->bones.items[index - own->first].inverse_bind = inverse_bind;
    own->bones.items[index - own->first].bound = true;
    self->carriers[bone] = self->firsts[bone] ? self->carriers[bone] : carrier;
    self->firsts[bone] = self->firsts[bone] ? self->firsts[bone] : index;
    return index;
}

static void bind_part(grafter *self, const gr_mesh *mesh, uint32_t carrier) {
    uint32_t **joints = &self->own->joints[carrier];
    *joints = *joints ? *joints : gr_new(self->builder->arena, uint32_t, self->skeleton->binding_count);
    for (int set = 0; set < GR_MAX_WEIGHT_SETS && mesh->weights[set]; set++) {
        for (size_t i = 0; i < 4 * (size_t)mesh->vertex_count; i++) {
            const gr_vertex_weights *weights = &mesh->weights[set][i / 4];
            uint32_t *joint = &(*joints)[weights->bindings[i % 4]];
            *joint =
                *joint || !weights->shares[i % 4] ? *joint : bind(self, weights->bindings[i % 4], carrier);
        }
    }
}

gr_own_bones gr_add_own_bones(gr_bone_builder *builder, const uint32_t *carriers, uint32_t level_count) {
    gr_arena *arena = builder->arena;
    const gr_model *model = builder->model;
    const gr_skeleton *skeleton = model->skeleton;
    gr_own_bones own = {.first = builder->bones.count,
                        .joints = gr_new(arena, uint32_t *, builder->bones.count),
                        .at_rest = gr_rest_skinning(arena, skeleton)};
    grafter self = {builder,
                    &own,
                    skeleton,
                    gr_rest_bones(arena, skeleton),
                    own.at_rest,
                    gr_new(arena, uint32_t, skeleton->bone_count),
                    gr_new(arena, uint32_t, skeleton->bone_count)};
    gr_reserve(arena, &own.bones, skeleton->bone_count);
    assert(own.bones.items);
    const bool *chosen = choose_bones(arena, model);
    for (uint32_t i = 1; i < skeleton->bone_count; i++) {
        const gr_bone *bone = &skeleton->bones[i];
        int32_t above = GR_MAX(bone->parent, 0);
        uint32_t carrier = self.carriers[i] = bone->node == GR_NONE ? 0 : carriers[bone->node];
        bool follows = self.firsts[above] && self.carriers[above] == carrier;
        self.firsts[i] = chosen[i] ? add_own(&self, i, follows ? self.firsts[above] : carrier) : 0;
    }
    for (const gr_lod *lod = model->lods; lod < model->lods + level_count; lod++) {
        for (const gr_part *part = lod->parts; part < lod->parts + lod->part_count; part++) {
            bind_part(&self, &model->meshes[part->mesh], carriers[part->node]);
        }
    }
    return own;
}

// In model space, before any joint has turned.
static gr_bone_matrix place_of(const gr_armature *armature, const gr_bone_matrix *bones, uint32_t index) {
    if (index < armature->own.first) {
        return gr_bone_matrix_of(armature->skin.binds[index]);
    }
    const gr_own_bone *own = &armature->own.bones.items[index - armature->own.first];
    return bones ? gr_bone_mul(&bones[own->bone], &own->to_bone) : own->rest;
}

static gr_bone_matrix within_parent(const gr_armature *armature, const gr_bone_matrix *bones,
                                    uint32_t index) {
    gr_bone_matrix parent = place_of(armature, bones, (uint32_t)armature->model.nodes[index].parent);
    gr_bone_matrix back = gr_bone_inverse(&parent);
    gr_bone_matrix place = place_of(armature, bones, index);
    return gr_bone_mul(&back, &place);
}

void gr_key_own_bones(gr_arena *arena, const gr_armature *armature, const gr_bone_matrix *bones, float time,
                      gr_export_channel *channels, bool *moved) {
    for (uint32_t b = armature->own.first; b < armature->own.first + armature->own.bones.count; b++) {
        gr_bone_matrix rest = within_parent(armature, NULL, b);
        gr_bone_matrix local = within_parent(armature, bones, b);
        bool rests = are_near(&local, &rest);
        gr_vec3 scale;
        gr_transform place = split(rests ? &rest : &local, &scale);
        channels[b].node = b;
        gr_add_key(arena, &channels[b], time, place, scale);
        if (moved) {
            moved[b] |= !rests;
        }
    }
}

void gr_scale_own_bones(const gr_armature *armature, gr_vec3 *scales) {
    for (uint32_t i = 0; i < armature->own.bones.count; i++) {
        scales[armature->own.first + i] = armature->own.bones.items[i].scale;
    }
}

gr_export_clip gr_export_own_clip(gr_arena *arena, const gr_armature *armature, const gr_clip *clip) {
    const gr_skeleton *skeleton = armature->source->skeleton;
    gr_export_channel *channels = gr_new(arena, gr_export_channel, armature->skin.bone_count);
    bool *moved = gr_new(arena, bool, armature->skin.bone_count);
    gr_bone_pose *poses = gr_new(arena, gr_bone_pose, skeleton->bone_count);
    gr_bone_matrix *bones = gr_new(arena, gr_bone_matrix, skeleton->bone_count);
    gr_rest_poses(skeleton, poses);
    for (uint32_t frame = 0; frame < clip->frame_count; frame++) {
        gr_sample_clip(clip, clip->times[frame], poses);
        gr_place_bones(skeleton, poses, bones);
        gr_key_own_bones(arena, armature, bones, clip->times[frame], channels, moved);
    }
    gr_export_clip result = {.name = clip->name};
    for (uint32_t b = armature->own.first; b < armature->own.first + armature->own.bones.count; b++) {
        // glTF wants a channel even in a clip that holds the rest pose.
        bool is_last = b + 1 == armature->own.first + armature->own.bones.count;
        if (moved[b] || (is_last && !result.channels.count)) {
            gr_push(arena, &result.channels, channels[b]);
        }
    }
    return result;
}
