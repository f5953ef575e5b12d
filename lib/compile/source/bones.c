// Makes a skeleton of the nodes that a source's clips move, and binds each instance that moves to it.
//
// A mesh that merely hangs from a moving node, as a hatch does, gets weights too, all on one bone. So its
// motion goes wherever its triangles do, however the rigger regroups them.
#include "compile/source/drafter.h"

#include "effects/skeleton/matrix.h"

// Baking a pose that does not move leaves about this much difference between keys.
static const double KEY_NOISE = 1e-4;

// Bindings of one bone that differ by less than this share of their size are one.
static const double BINDING_NOISE = 1e-6;

// Metres to a unit. Maya writes 1e-12 for a scale of zero.
static const double LEAST_SCALE = 1e-8;

// Of one bone's bindings, how many a new one is compared with.
enum { RECENT_BINDINGS = 8 };

typedef struct known_binding {
    gr_affine to_bone;
    uint32_t bone, before; // the bone's last, counted from 1
} known_binding;

typedef struct binder {
    gr_drafter *drafter;
    gr_bone_plan *plan;
    GR_ARRAY(known_binding) bindings;
    uint32_t *latest; // for each bone, counted from 1
} binder;

static gr_affine rest_in_parent(const gr_source *source, uint32_t node) {
    const gr_source_node *own = &source->nodes.items[node];
    return own->parent == GR_NONE
               ? own->world
               : gr_affine_mul(gr_affine_inverse(&source->nodes.items[own->parent].world), own->world);
}

// Marks the nodes that the clip takes from their saved pose. Returns whether it changes with time, for
// exporters often write a clip that only holds the pose.
static bool mark_moved(gr_arena *arena, const gr_source *source, const gr_source_clip *clip, bool *moves) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_affine *firsts = gr_new(scratch, gr_affine, clip->nodes.count);
    gr_affine *locals = gr_new(scratch, gr_affine, clip->nodes.count);
    bool varies = false;
    clip->pose(clip, clip->times.items[0], firsts);
    for (uint32_t i = 0; i < clip->nodes.count; i++) {
        gr_affine rest = rest_in_parent(source, clip->nodes.items[i]);
        moves[clip->nodes.items[i]] |= gr_affines_differ(&rest, &firsts[i], KEY_NOISE);
    }
    // Between keys too, as a whole turn looks like none at its ends.
    for (uint32_t t = 2; t < 2 * clip->times.count; t++) {
        clip->pose(clip,
                   gr_lerp(clip->times.items[t / 2 - 1], clip->times.items[t / 2], t % 2 ? 1.0f : 0.37f),
                   locals);
        for (uint32_t i = 0; i < clip->nodes.count; i++) {
            bool changed = gr_affines_differ(&firsts[i], &locals[i], KEY_NOISE);
            moves[clip->nodes.items[i]] |= changed;
            varies |= changed;
        }
    }
    gr_arena_destroy(scratch);
    return varies;
}

// For each node, whether it or an ancestor moves. NULL if no clip does anything.
static bool *find_moving_nodes(const gr_drafter *drafter) {
    const gr_source *source = drafter->source;
    const gr_skeleton *nearest = source->nearest_skeleton;
    bool *moves = gr_new(drafter->scratch, bool, source->nodes.count);
    bool varies = nearest != NULL;
    gr_name_map names = {.arena = drafter->scratch};
    for (uint32_t i = 1; nearest && i < nearest->bone_count; i++) {
        gr_name_map_add(&names, nearest->bones[i].name, i);
    }
    for (uint32_t i = 0; !nearest && i < source->clips.count; i++) {
        varies |= mark_moved(drafter->scratch, source, &source->clips.items[i], moves);
    }
    for (uint32_t n = 0; varies && n < source->nodes.count; n++) {
        const gr_source_node *node = &source->nodes.items[n];
        moves[n] |= (node->parent != GR_NONE && moves[node->parent]) ||
                    gr_name_map_find(&names, node->name) != GR_NONE;
    }
    return varies ? moves : NULL;
}

static uint32_t count_joints(const gr_source_instance *instance) {
    return instance->skin ? instance->skin->bones.count : 0;
}

static bool instance_moves(const gr_source_instance *instance, const bool *moves) {
    bool moving = moves[instance->node];
    for (uint32_t i = 0; i < count_joints(instance); i++) {
        moving |= moves[instance->skin->bones.items[i].node];
    }
    return moving;
}

static gr_bone_pose pose_of_affine(const gr_affine *m) {
    gr_affine stretch;
    gr_transform rigid = gr_affine_split(m, &stretch);
    return (gr_bone_pose){rigid.rotation, rigid.position,
                          gr_narrow((gr_dvec3){stretch.x.x, stretch.y.y, stretch.z.z}),
                          gr_narrow((gr_dvec3){stretch.x.y, stretch.x.z, stretch.y.z})};
}

gr_bone_pose gr_pose_of_node(const gr_bone_plan *plan, const gr_source *source, uint32_t node,
                             gr_affine local) {
    int32_t parent = source->nodes.items[node].parent;
    local.origin = gr_dsub(gr_affine_point(&local, plan->pivots[node]),
                           parent == GR_NONE ? (gr_dvec3){0} : plan->pivots[parent]);
    return pose_of_affine(&local);
}

// The bones are the nodes that move or that a moving instance needs, with their ancestors. False if no
// instance moves.
static bool choose_bones(const gr_drafter *drafter, const bool *moves, gr_bone_plan *plan) {
    const gr_source *source = drafter->source;
    bool *needed = gr_copy(drafter->scratch, bool, moves, source->nodes.count);
    bool any = false;
    for (uint32_t i = 0; i < source->instances.count; i++) {
        const gr_source_instance *instance = &source->instances.items[i];
        bool moving = instance_moves(instance, moves);
        any |= moving;
        needed[instance->node] |= moving;
        for (uint32_t j = 0; moving && j < count_joints(instance); j++) {
            needed[instance->skin->bones.items[j].node] = true;
        }
    }
    for (uint32_t n = source->nodes.count; n-- > 1;) {
        needed[source->nodes.items[n].parent] |= needed[n];
    }
    GR_ARRAY(gr_bone) bones = {0};
    gr_push(drafter->arena, &bones, (gr_bone){"", GR_NONE, GR_NONE, pose_of_affine(&plan->to_model)});
    for (uint32_t n = 0; any && n < source->nodes.count; n++) {
        const gr_source_node *node = &source->nodes.items[n];
        if (needed[n]) {
            gr_affine back = gr_affine_inverse(&node->world);
            plan->pivots[n] = gr_affine_turn(&back, node->to_pivot);
            plan->bones[n] = bones.count;
            gr_push(drafter->arena, &bones,
                    (gr_bone){gr_arena_string(drafter->arena, node->name),
                              n ? (int32_t)plan->bones[node->parent] : 0, GR_NONE,
                              gr_pose_of_node(plan, source, n, rest_in_parent(source, n))});
        }
    }
    *plan->skeleton = (gr_skeleton){.bones = bones.items, .bone_count = bones.count};
    return any;
}

// `to_node` is from the bind pose.
static uint32_t add_binding(binder *self, uint32_t node, gr_affine to_node) {
    uint32_t bone = self->plan->bones[node];
    to_node.origin = gr_dsub(to_node.origin, self->plan->pivots[node]);
    uint32_t known = self->latest[bone];
    for (int tries = 0; known && self->bindings.items && tries < RECENT_BINDINGS;
         tries++, known = self->bindings.items[known - 1].before) {
        if (!gr_affines_differ(&self->bindings.items[known - 1].to_bone, &to_node, BINDING_NOISE)) {
            return known - 1;
        }
    }
    gr_push(self->drafter->scratch, &self->bindings, (known_binding){to_node, bone, self->latest[bone]});
    self->latest[bone] = self->bindings.count;
    return self->bindings.count - 1;
}

static void warn_of_node(const binder *self, uint32_t node, const char *problem) {
    const gr_source *source = self->drafter->source;
    gr_warn(self->drafter->diagnostics, GR_WARNING_ANIMATION, gr_in_file(source->path), "'%s' %s",
            source->nodes.items[node].name, problem);
}

// From model space at rest to the space that `to_node` takes to the node's.
static gr_affine from_model(const binder *self, uint32_t node, gr_affine to_node) {
    gr_affine whole = gr_affine_mul(self->plan->to_model,
                                    gr_affine_mul(self->drafter->source->nodes.items[node].world, to_node));
    double shortest = fmin(gr_dlength(whole.x), fmin(gr_dlength(whole.y), gr_dlength(whole.z)));
    bool flat = gr_affine_determinant(&whole) == 0.0 || shortest < LEAST_SCALE;
    if (flat) {
        warn_of_node(self, node,
                     "is scaled to nothing in the saved pose, so no clip can show it; save it at full size");
    }
    return flat ? (gr_affine){0} : gr_affine_inverse(&whole);
}

// A binding for each joint that has weight, and then one for any points that have none. The bind pose is put
// where the first joint is at rest, so a model that was saved in it has skinning matrices that do nothing
// there.
static const uint32_t *bind_instance(binder *self, const gr_source_instance *instance) {
    gr_arena *scratch = self->drafter->scratch;
    const gr_source_skin *skin = instance->skin;
    uint32_t joint_count = count_joints(instance);
    uint32_t point_count = self->drafter->source->meshes.items[instance->mesh].positions.count;
    uint32_t *bindings = gr_new(scratch, uint32_t, (size_t)joint_count + 1);
    bool *used = gr_new(scratch, bool, joint_count);
    bool *held = gr_new(scratch, bool, joint_count ? point_count : 1);
    for (uint32_t i = 0; joint_count && i < skin->influences.count; i++) {
        gr_influence influence = skin->influences.items[i];
        if (gr_influence_counts(influence, point_count, joint_count)) {
            used[influence.bone] = held[influence.point] = true;
        }
    }
    gr_affine to_mesh =
        joint_count ? from_model(self, skin->bones.items->node, skin->bones.items->bind) : (gr_affine){0};
    for (uint32_t i = 0; i < joint_count; i++) {
        const gr_source_bone *joint = &skin->bones.items[i];
        bindings[i] = used[i] ? add_binding(self, joint->node, gr_affine_mul(joint->bind, to_mesh)) : 0;
    }
    if (memchr(held, false, joint_count ? point_count : 1)) {
        bindings[joint_count] =
            add_binding(self, instance->node, from_model(self, instance->node, gr_affine_identity()));
    }
    if (skin && skin->dual_shares) {
        warn_of_node(self, instance->node,
                     "is skinned by dual quaternions, and its clips will blend linearly; export it with a "
                     "linear skin");
    }
    return bindings;
}

static void bind_instances(gr_drafter *drafter, const bool *moves, gr_bone_plan *plan) {
    const gr_source *source = drafter->source;
    binder self = {drafter, plan, .latest = gr_new(drafter->scratch, uint32_t, plan->skeleton->bone_count)};
    for (uint32_t i = 0; i < source->instances.count && self.bindings.count <= GR_MAX_BINDINGS; i++) {
        const gr_source_instance *instance = &source->instances.items[i];
        plan->bindings[i] = instance_moves(instance, moves) ? bind_instance(&self, instance) : NULL;
    }
    gr_binding *bindings = gr_new(drafter->arena, gr_binding, self.bindings.count);
    for (uint32_t i = 0; i < self.bindings.count; i++) {
        const gr_affine *m = &self.bindings.items[i].to_bone;
        bindings[i] = (gr_binding){
            .bone = self.bindings.items[i].bone,
            .to_bone = {{gr_narrow(m->x), gr_narrow(m->y), gr_narrow(m->z)}, gr_narrow(m->origin)}};
    }
    plan->skeleton->bindings = bindings;
    plan->skeleton->binding_count = self.bindings.count;
}

static bool is_storable(const gr_skeleton *skeleton) {
    bool storable = skeleton->bone_count <= GR_MAX_BONES && skeleton->binding_count <= GR_MAX_BINDINGS;
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        storable &= gr_are_modest(&skeleton->bones[i].rest, sizeof(gr_bone_pose));
    }
    for (uint32_t i = 0; i < skeleton->binding_count; i++) {
        storable &= gr_are_modest(&skeleton->bindings[i].to_bone, sizeof(gr_bone_matrix));
    }
    return storable;
}

gr_bone_plan gr_plan_bones(gr_drafter *drafter, gr_affine to_model) {
    const gr_source *source = drafter->source;
    const bool *moves = source->clips.count || source->nearest_skeleton ? find_moving_nodes(drafter) : NULL;
    if (!moves) {
        return (gr_bone_plan){0};
    }
    gr_bone_plan plan = {gr_new(drafter->arena, gr_skeleton, 1), to_model,
                         gr_new(drafter->scratch, uint32_t, source->nodes.count),
                         gr_new(drafter->scratch, gr_dvec3, source->nodes.count),
                         gr_new(drafter->scratch, const uint32_t *, source->instances.count)};
    if (!choose_bones(drafter, moves, &plan)) {
        return (gr_bone_plan){0};
    }
    bind_instances(drafter, moves, &plan);
    if (!is_storable(plan.skeleton)) {
        gr_warn(drafter->diagnostics, GR_WARNING_ANIMATION, gr_in_file(source->path),
                "its clips are dropped: they move over %d nodes or %d joints of skins, or one is out of all "
                "scale; "
                "split it into several models",
                GR_MAX_BONES, GR_MAX_BINDINGS);
        return (gr_bone_plan){0};
    }
    return plan;
}
