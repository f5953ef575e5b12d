// Puts a mesh in the pose that its file was saved in: morphs first, and then the skin.
#include "compile/source/drafter.h"

typedef struct dual_quat {
    gr_quat real, dual;
} dual_quat;

// Where a bone takes the mesh: as one matrix, and as a stretch and then a rigid motion.
typedef struct bone_pose {
    gr_affine matrix, stretch;
    dual_quat rigid;
} bone_pose;

// The weighted sum of the poses of a point's bones.
typedef struct blend {
    bone_pose sum;
    double weight;
} blend;

// A mesh on its way: its points, and a normal for each corner if it has normals.
typedef struct poser {
    gr_arena *arena;
    const gr_source_mesh *mesh;
    gr_vec3 *points, *normals;
} poser;

static bool is_morphed(const gr_source_mesh *mesh, const float *weights) {
    bool morphed = false;
    for (uint32_t i = 0; weights && i < mesh->morphs.count; i++) {
        morphed |= weights[i] != 0.0f;
    }
    return morphed;
}

bool gr_is_deformed(const gr_source *source, const gr_source_instance *instance) {
    return (instance->skin && instance->skin->bones.count) ||
           is_morphed(&source->meshes.items[instance->mesh], instance->morph_weights);
}

static void add_offsets(const gr_source_morph *morph, const float *offsets, float weight, gr_vec3 *sums,
                        uint32_t point_count) {
    for (size_t i = 0; offsets && i < morph->count; i++) {
        size_t point = morph->points ? morph->points[i] : i;
        if (point < point_count) {
            gr_vec3 offset = gr_v3(offsets[3 * i], offsets[3 * i + 1], offsets[3 * i + 2]);
            sums[point] = gr_add_scaled(sums[point], offset, weight);
        }
    }
}

// At each point, the sum of the normals of the faces there, by their areas.
static gr_vec3 *surface_directions(const poser *self) {
    const gr_source_mesh *mesh = self->mesh;
    gr_vec3 *sums = gr_new(self->arena, gr_vec3, mesh->positions.count);
    const uint32_t *corners = mesh->positions.indices;
    for (uint32_t face = 0; face < mesh->face_count; corners += gr_face_size(mesh, face++)) {
        uint32_t size = gr_face_size(mesh, face);
        gr_vec3 area = {0};
        for (uint32_t i = 2; i < size; i++) {
            gr_vec3 first = self->points[corners[0]];
            area = gr_add(area, gr_cross(gr_sub(self->points[corners[i - 1]], first),
                                         gr_sub(self->points[corners[i]], first)));
        }
        for (uint32_t i = 0; i < size; i++) {
            sums[corners[i]] = gr_add(sums[corners[i]], area);
        }
    }
    return sums;
}

// Most exporters write no offsets for normals, or zeros. Then each normal turns as the surface does there.
static void apply_morphs(const poser *self, const float *weights) {
    const gr_source_mesh *mesh = self->mesh;
    const gr_vec3 *before = surface_directions(self);
    gr_vec3 *normal_offsets = gr_new(self->arena, gr_vec3, mesh->positions.count);
    for (uint32_t i = 0; i < mesh->morphs.count; i++) {
        const gr_source_morph *morph = &mesh->morphs.items[i];
        if (weights[i] != 0.0f) {
            add_offsets(morph, morph->offsets, weights[i], self->points, mesh->positions.count);
            add_offsets(morph, morph->normal_offsets, weights[i], normal_offsets, mesh->positions.count);
        }
    }
    bool given = false;
    for (uint32_t point = 0; point < mesh->positions.count; point++) {
        given |= gr_length_squared(normal_offsets[point]) > 0.0f;
    }
    const gr_vec3 *after = surface_directions(self);
    for (uint32_t corner = 0; self->normals && corner < mesh->corner_count; corner++) {
        uint32_t point = mesh->positions.indices[corner];
        gr_dvec3 from = gr_dnormalize(gr_widen(before[point]));
        gr_dvec3 to = gr_dnormalize(gr_widen(after[point]));
        gr_affine turn = gr_affine_rotation(gr_dcross(from, to), 1.0 + gr_ddot(from, to));
        gr_vec3 *normal = &self->normals[corner];
        *normal = given ? gr_add(*normal, normal_offsets[point])
                        : gr_narrow(gr_affine_turn(&turn, gr_widen(*normal)));
    }
}

static gr_affine add_affine(gr_affine sum, const gr_affine *m, double weight) {
    return (gr_affine){gr_dadd(sum.x, gr_dscale(m->x, weight)), gr_dadd(sum.y, gr_dscale(m->y, weight)),
                       gr_dadd(sum.z, gr_dscale(m->z, weight)),
                       gr_dadd(sum.origin, gr_dscale(m->origin, weight))};
}

static gr_quat add_quat(gr_quat sum, gr_quat q, float weight) {
    return (gr_quat){sum.x + q.x * weight, sum.y + q.y * weight, sum.z + q.z * weight, sum.w + q.w * weight};
}

static float dot_quat(gr_quat a, gr_quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

static bone_pose pose_bone(gr_affine matrix) {
    bone_pose pose = {.matrix = matrix};
    gr_transform rigid = gr_affine_split(&matrix, &pose.stretch);
    gr_vec3 half = gr_scale(rigid.position, 0.5f);
    pose.rigid =
        (dual_quat){rigid.rotation, gr_quat_mul((gr_quat){half.x, half.y, half.z, 0.0f}, rigid.rotation)};
    return pose;
}

static void add_bone(blend *point, const bone_pose *bone, float weight) {
    bone_pose *sum = &point->sum;
    // q and -q are the same turn, and only the nearer blends the short way round.
    float signed_weight = dot_quat(sum->rigid.real, bone->rigid.real) < 0.0f ? -weight : weight;
    sum->matrix = add_affine(sum->matrix, &bone->matrix, (double)weight);
    sum->stretch = add_affine(sum->stretch, &bone->stretch, (double)weight);
    sum->rigid.real = add_quat(sum->rigid.real, bone->rigid.real, signed_weight);
    sum->rigid.dual = add_quat(sum->rigid.dual, bone->rigid.dual, signed_weight);
    point->weight += (double)weight;
}

// Linear blending, mixed with that of dual quaternions (Kavan and others, 2008).
static gr_affine finish_blend(const blend *point, double dual_share) {
    gr_affine linear = add_affine((gr_affine){0}, &point->sum.matrix, (1.0 - dual_share) / point->weight);
    if (dual_share == 0.0) {
        return linear;
    }
    gr_quat real = point->sum.rigid.real;
    gr_quat moved = gr_quat_mul(point->sum.rigid.dual, gr_quat_inverse(real));
    gr_affine rigid = gr_affine_rotation(gr_widen(gr_v3(real.x, real.y, real.z)), (double)real.w);
    rigid.origin = gr_dscale(gr_widen(gr_v3(moved.x, moved.y, moved.z)), 2.0 / (double)dot_quat(real, real));
    gr_affine dual =
        gr_affine_mul(rigid, add_affine((gr_affine){0}, &point->sum.stretch, 1.0 / point->weight));
    return add_affine(linear, &dual, dual_share);
}

// Returns the transform that is left to apply: a mirror if the bones turn the mesh inside out, so that its
// faces are rewound as those of any mirrored mesh are.
static gr_affine apply_skin(const poser *self, const gr_source *source, const gr_source_instance *instance) {
    const gr_source_skin *skin = instance->skin;
    uint32_t point_count = self->mesh->positions.count;
    bone_pose *bones = gr_new(self->arena, bone_pose, skin->bones.count);
    for (uint32_t i = 0; i < skin->bones.count; i++) {
        const gr_source_bone *bone = &skin->bones.items[i];
        bones[i] = pose_bone(gr_affine_mul(source->nodes.items[bone->node].world, bone->bind));
    }
    blend *blends = gr_new(self->arena, blend, point_count);
    double mirrored_weight = 0.0;
    for (uint32_t i = 0; i < skin->influences.count; i++) {
        gr_influence influence = skin->influences.items[i];
        if (gr_influence_counts(influence, point_count, skin->bones.count)) {
            add_bone(&blends[influence.point], &bones[influence.bone], influence.weight);
            bool mirrors = gr_affine_mirrors(&bones[influence.bone].matrix);
            mirrored_weight += (double)(mirrors ? influence.weight : -influence.weight);
        }
    }
    gr_affine mirror = gr_affine_scaling((gr_dvec3){mirrored_weight > 0.0 ? -1.0 : 1.0, 1.0, 1.0});
    gr_affine *turns = gr_new(self->arena, gr_affine, point_count);
    for (uint32_t point = 0; point < point_count; point++) {
        double dual_share = skin->dual_shares ? (double)skin->dual_shares[point] : 0.0;
        gr_affine matrix = gr_affine_mul(
            mirror, blends[point].weight > 0.0 ? finish_blend(&blends[point], dual_share) : instance->world);
        self->points[point] = gr_narrow(gr_affine_point(&matrix, gr_widen(self->points[point])));
        turns[point] = gr_affine_for_normals(&matrix);
    }
    for (uint32_t corner = 0; self->normals && corner < self->mesh->corner_count; corner++) {
        const gr_affine *turn = &turns[self->mesh->positions.indices[corner]];
        self->normals[corner] =
            gr_narrow(gr_dnormalize(gr_affine_turn(turn, gr_widen(self->normals[corner]))));
    }
    return mirror;
}

gr_source_mesh gr_pose_mesh(gr_arena *arena, const gr_source *source, const gr_source_instance *instance,
                            gr_affine *world) {
    const gr_source_mesh *mesh = &source->meshes.items[instance->mesh];
    gr_source_mesh posed = *mesh;
    poser self = {arena, mesh, gr_copy(arena, gr_vec3, mesh->positions.values, mesh->positions.count), NULL};
    posed.positions.values = (const float *)self.points;
    posed.tangents.values = NULL;
    if (mesh->normals.values) {
        self.normals = gr_new(arena, gr_vec3, mesh->corner_count);
        uint32_t *own_rows = gr_new(arena, uint32_t, mesh->corner_count);
        for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
            uint32_t row = gr_corner_row(mesh, &mesh->normals, corner);
            self.normals[corner] =
                row == GR_ABSENT ? gr_splat(0.0f) : ((const gr_vec3 *)mesh->normals.values)[row];
            own_rows[corner] = corner;
        }
        posed.normals =
            (gr_source_attribute){(const float *)self.normals, mesh->corner_count, 3, own_rows, NULL};
    }
    if (is_morphed(mesh, instance->morph_weights)) {
        apply_morphs(&self, instance->morph_weights);
    }
    *world =
        instance->skin && instance->skin->bones.count ? apply_skin(&self, source, instance) : instance->world;
    return posed;
}
