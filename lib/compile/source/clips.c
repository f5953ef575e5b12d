// Samples each of a source's clips at its keys, and between them until straight lines follow its curves.
#include "compile/source/drafter.h"

#include "compile/clip/clip.h"
#include "geometry/bounds/bounds.h"

// The default precision in metres, and the shares of the model's size that it is kept between.
static const float USUAL_ERROR = 1e-3f, LEAST_ERROR = 1.0f / 16384, GREATEST_ERROR = 1.0f / 4096;

// A bone with no skin is kept as true as if it had some this share of the model's size away.
static const float LEAST_REACH = 0.1f;

// In seconds. A gap is halved until it is within the first, and never once it is within the second.
static const float WIDEST_GAP = 1.0f / 50, NARROWEST_GAP = 1.0f / 500;

typedef struct sampler {
    gr_arena *arena;
    const gr_source *source;
    const gr_bone_plan *plan;
    const gr_source_clip *clip;
    const gr_bone_levers *levers;
    float tolerance;
    gr_affine *locals;
    GR_ARRAY(uint32_t) places; // among the clip's nodes, of the raw clip's bones
    gr_raw_clip raw;
    bool failed; // it is too long, or a number is out of range
} sampler;

static gr_bone_pose *evaluate(sampler *self, float time) {
    gr_bone_pose *poses = gr_new(self->arena, gr_bone_pose, self->places.count);
    self->clip->pose(self->clip, time, self->locals);
    for (uint32_t i = 0; i < self->places.count; i++) {
        uint32_t place = self->places.items[i];
        poses[i] =
            gr_pose_of_node(self->plan, self->source, self->clip->nodes.items[place], self->locals[place]);
    }
    self->failed |= !gr_are_modest(poses, self->places.count * sizeof *poses);
    return poses;
}

static gr_bone_pose facing(gr_bone_pose pose, const gr_bone_pose *other) {
    gr_quat q = pose.rotation;
    pose.rotation = gr_quat_dot(q, other->rotation) < 0.0f ? (gr_quat){-q.x, -q.y, -q.z, -q.w} : q;
    return pose;
}

static void keep(sampler *self, float time, const gr_bone_pose *poses) {
    gr_raw_clip *raw = &self->raw;
    time -= self->clip->times.items[0];
    self->failed |= raw->times.count == GR_MAX_CLIP_FRAMES || raw->poses.count > 2 * GR_MAX_CLIP_POSES;
    if (self->failed || (raw->times.count && time <= raw->times.items[raw->times.count - 1])) {
        return;
    }
    for (uint32_t i = 0; i < raw->bone_count; i++) {
        gr_bone_pose pose = raw->times.count
                                ? facing(poses[i], &raw->poses.items[raw->poses.count - raw->bone_count])
                                : poses[i];
        gr_push(self->arena, &raw->poses, pose);
    }
    gr_push(self->arena, &raw->times, time);
}

static bool lies_between(const sampler *self, const gr_bone_pose *from, const gr_bone_pose *middle,
                         const gr_bone_pose *to) {
    bool between = true;
    for (uint32_t i = 0; between && i < self->raw.bone_count; i++) {
        for (uint32_t kind = 0; kind <= GR_CURVE_SHEAR; kind++) {
            between &= gr_curve_error(facing(from[i], &middle[i]), facing(to[i], &middle[i]), 0.5f, middle[i],
                                      kind, &self->levers[self->raw.bones[i]]) <= self->tolerance;
        }
    }
    return between;
}

// Keeps samples strictly between the two. Halving a gap quarters its error, so the tolerance can be loose.
static void sample_between(sampler *self, float start, const gr_bone_pose *from, float end,
                           const gr_bone_pose *to) {
    float time = 0.5f * (start + end);
    if (self->failed || end - start <= NARROWEST_GAP || time <= start || time >= end) {
        return;
    }
    const gr_bone_pose *middle = evaluate(self, time);
    bool deeper = time - start > WIDEST_GAP || !lies_between(self, from, middle, to);
    if (deeper) {
        sample_between(self, start, from, time, middle);
    }
    keep(self, time, middle);
    if (deeper) {
        sample_between(self, time, middle, end, to);
    }
}

static void sample_clip(sampler *self) {
    const gr_source_clip *clip = self->clip;
    GR_ARRAY(uint32_t) bones = {0};
    for (uint32_t i = 0; i < clip->nodes.count; i++) {
        if (self->plan->bones[clip->nodes.items[i]]) {
            gr_push(self->arena, &self->places, i);
            gr_push(self->arena, &bones, self->plan->bones[clip->nodes.items[i]]);
        }
    }
    self->raw = (gr_raw_clip){.bones = bones.items, .bone_count = bones.count};
    self->locals = gr_new(self->arena, gr_affine, clip->nodes.count);
    const gr_bone_pose *before = NULL;
    for (uint32_t t = 0; t < clip->times.count && !self->failed; t++) {
        const gr_bone_pose *poses = evaluate(self, clip->times.items[t]);
        if (before) {
            sample_between(self, clip->times.items[t - 1], before, clip->times.items[t], poses);
        }
        keep(self, clip->times.items[t], poses);
        before = poses;
    }
}

// Blender names a clip after its object too, as in Armature|Walk.
static const char *short_name(const char *name) {
    const char *bar = strrchr(name, '|');
    return bar && bar[1] ? bar + 1 : *name ? name : "default";
}

// The short name if no other clip has it, or else the whole, and then with a number if need be.
static const char **choose_names(gr_arena *arena, const gr_source *source) {
    const char **names = gr_new(arena, const char *, source->clips.count);
    uint32_t *uses = gr_new(arena, uint32_t, source->clips.count);
    gr_name_map shorts = {.arena = arena};
    for (uint32_t i = 0; i < source->clips.count; i++) {
        int32_t first = gr_name_map_add(&shorts, short_name(source->clips.items[i].name), i);
        uses[first == GR_NONE ? i : (uint32_t)first]++;
    }
    gr_name_map taken = {.arena = arena};
    for (uint32_t i = 0; i < source->clips.count; i++) {
        const char *name = source->clips.items[i].name;
        names[i] = gr_arena_string(arena, !*name || uses[gr_name_map_find(&shorts, short_name(name))] == 1
                                              ? short_name(name)
                                              : name);
        while (gr_name_map_add(&taken, names[i], i) != GR_NONE) {
            names[i] = gr_arena_format(arena, "%s_%u", names[i], i + 1);
        }
    }
    return names;
}

static float size_of(const gr_model *model) {
    gr_aabb box = gr_aabb_empty();
    for (const gr_part *part = model->lods->parts; part < model->lods->parts + model->lods->part_count;
         part++) {
        const gr_mesh *mesh = &model->meshes[part->mesh];
        box = gr_aabb_union(
            box, gr_aabb_transform(part->transform, gr_bounding_aabb(mesh->positions, mesh->vertex_count)));
    }
    return gr_max(gr_largest(gr_aabb_size(box)), FLT_EPSILON);
}

void gr_draft_clips(const gr_drafter *drafter, const gr_bone_plan *plan) {
    const gr_source *source = drafter->source;
    gr_model *model = &drafter->draft->model;
    gr_skeleton *skeleton = model->skeleton = plan->skeleton;
    if (source->nearest_skeleton) {
        return;
    }
    gr_bound_bindings(drafter->arena, model);
    float size = size_of(model);
    float given = drafter->settings->precision;
    float precision = given > 0.0f ? given : gr_clamp(USUAL_ERROR, LEAST_ERROR * size, GREATEST_ERROR * size);
    const gr_bone_levers *levers = gr_measure_levers(drafter->scratch, skeleton, LEAST_REACH * size);
    const char **names = choose_names(drafter->arena, source);
    skeleton->clips = gr_new(drafter->arena, gr_clip, source->clips.count);
    for (uint32_t i = 0; i < source->clips.count; i++) {
        sampler self = {gr_arena_scratch(drafter->scratch), source, plan, &source->clips.items[i], levers,
                        .tolerance = precision / 2};
        sample_clip(&self);
        gr_clip clip = self.failed || !self.raw.bone_count
                           ? (gr_clip){0}
                           : gr_compress_clip(drafter->arena, skeleton, levers, &self.raw, precision);
        clip.name = names[i];
        if (self.failed || !gr_are_modest(&clip.error, sizeof clip.error)) {
            gr_warn(drafter->diagnostics, GR_WARNING_ANIMATION, gr_in_file(source->path),
                    "the clip '%s' is dropped, since it is too long or has numbers out of range; shorten or "
                    "mend it",
                    clip.name);
        } else if (clip.frame_count) {
            skeleton->clips[skeleton->clip_count++] = clip;
        }
        gr_arena_destroy(self.arena);
    }
}
