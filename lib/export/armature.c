#include "export/armature.h"

#include "asset/chain.h"
#include "effects/skeleton/matrix.h"

// Fewer would turn a belt's ends into corners.
enum { FEWEST_BELT_BONES = 32 };

uint32_t gr_add_bone(gr_bone_builder *self, const char *name, int32_t parent, gr_transform rest,
                     gr_part driver) {
    const char *unique = name;
    for (uint32_t n = 2; gr_name_map_add(&self->names, unique, 0) != GR_NONE; n++) {
        unique = gr_arena_format(self->arena, "%s_%u", name, n);
    }
    gr_push(self->arena, &self->bones, (gr_node){unique, parent, rest});
    gr_push(self->arena, &self->drivers, driver);
    return self->bones.count - 1;
}

// Beneath a joint, a node that holds nothing marks a place, such as the muzzle.
static bool *find_markers(gr_arena *arena, const gr_model *model) {
    bool *markers = gr_new(arena, bool, model->node_count);
    for (uint32_t n = 0; n < model->node_count; n++) {
        markers[n] = true;
        if (model->nodes[n].parent != GR_NONE) {
            markers[model->nodes[n].parent] = false;
        }
    }
    for (const gr_lod *lod = model->lods; lod < model->lods + model->lod_count; lod++) {
        for (uint32_t p = 0; p < lod->part_count; p++) {
            markers[lod->parts[p].node] = false;
        }
    }
    return markers;
}

// An upright joint turns about its bone's Y, and any other about its X, whichever way it was modelled to
// face.
static gr_transform joint_rest(gr_quat frame, const gr_joint *joint) {
    gr_vec3 axis = gr_rotate(gr_quat_inverse(frame), joint->axis);
    bool upright = axis.y * axis.y > 0.5f;
    gr_vec3 own = upright ? gr_v3(0.0f, 1.0f, 0.0f) : gr_v3(1.0f, 0.0f, 0.0f);
    gr_quat heading =
        gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), upright ? 0.0f : gr_atan2(-axis.z, axis.x));
    gr_quat lean = gr_quat_between(gr_rotate(heading, own), axis);
    return gr_transform_at(joint->pivot, gr_quat_mul(frame, gr_quat_mul(lean, heading)));
}

// Returns the bone that carries each node.
static uint32_t *add_joint_bones(gr_bone_builder *self) {
    const gr_model *model = self->model;
    const bool *markers = find_markers(self->arena, model);
    uint32_t *carriers = gr_new(self->arena, uint32_t, model->node_count);
    const gr_joint **joints = gr_new(self->arena, const gr_joint *, model->node_count);
    for (uint32_t j = 0; j < model->joint_count; j++) {
        joints[model->joints[j].node] = &model->joints[j];
    }
    for (uint32_t n = 0; n < model->node_count; n++) {
        const gr_node *node = &model->nodes[n];
        uint32_t parent = carriers[n] = node->parent == GR_NONE ? 0 : carriers[node->parent];
        gr_part driver = {.role = GR_PART_BODY, .node = n};
        if (joints[n]) {
            carriers[n] = gr_add_bone(self, joints[n]->name, (int32_t)parent,
                                      joint_rest(self->frame.rotation, joints[n]), driver);
        } else if (parent && markers[n]) {
            gr_add_bone(self, node->name, (int32_t)parent, node->rest, driver);
        }
    }
    return carriers;
}

static void add_gear_bone(gr_bone_builder *self, const char *name, gr_vec3 center, gr_part driver) {
    gr_add_bone(self, name, 0, gr_transform_mul(self->frame, gr_transform_at(center, gr_quat_identity())),
                driver);
}

static void add_wheel_bones(gr_bone_builder *self, const gr_rig *rig) {
    for (int32_t t = 0; t < (int32_t)rig->track_count; t++) {
        for (int32_t w = 0; w < (int32_t)rig->tracks[t].wheel_count; w++) {
            const gr_wheel *wheel = &rig->tracks[t].wheels[w];
            if (wheel->modelled) {
                add_gear_bone(self, gr_arena_format(self->arena, "track%d_wheel%d", t, w), wheel->center,
                              (gr_part){.role = GR_PART_WHEEL, .track = t, .wheel = w});
            }
            if (wheel->swings) {
                add_gear_bone(self, gr_arena_format(self->arena, "track%d_arm%d", t, w),
                              gr_from_side_view(wheel->pivot, wheel->center.x),
                              (gr_part){.role = GR_PART_ARM, .track = t, .wheel = w});
            }
        }
    }
    for (int32_t i = 0; i < (int32_t)rig->tyre_count; i++) {
        add_gear_bone(self, gr_arena_format(self->arena, "tyre%d", i), rig->tyres[i].center,
                      (gr_part){.role = GR_PART_TYRE, .track = GR_NONE, .wheel = i});
    }
}

// Belts share what is left of the budget.
static gr_bone_run *add_chain_bones(gr_bone_builder *self, const gr_rig *rig) {
    uint32_t taken = self->bones.count;
    uint32_t belts = 0;
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        taken += track->bends ? 0 : track->link_count;
        belts += track->bends;
    }
    uint32_t share = (GR_BONE_BUDGET - GR_MIN(taken, (uint32_t)GR_BONE_BUDGET)) / GR_MAX(belts, 1u);
    gr_bone_run *chains = gr_new(self->arena, gr_bone_run, rig->track_count);
    for (uint32_t t = 0; t < rig->track_count; t++) {
        const gr_track *track = &rig->tracks[t];
        uint32_t most = track->bends ? GR_MAX(share, (uint32_t)FEWEST_BELT_BONES) : UINT32_MAX;
        chains[t] = (gr_bone_run){self->bones.count, GR_MIN(gr_chain_sample_count(track), most)};
        for (uint32_t i = 0; i < chains[t].count; i++) {
            gr_add_bone(self,
                        gr_arena_format(self->arena, "track%u_%s%u", t, track->bends ? "belt" : "link", i), 0,
                        self->frame, (gr_part){.role = GR_PART_LINK, .track = (int32_t)t});
        }
    }
    return chains;
}

void gr_pose_chain(const gr_armature *armature, uint32_t index, const gr_vec2 *samples, gr_transform *bones) {
    const gr_rig *rig = armature->source->rig;
    const gr_track *track = &rig->tracks[index];
    gr_bone_run run = armature->chains[index];
    for (uint32_t i = 0; i < run.count; i++) {
        gr_transform place;
        if (track->bends) {
            float along = track->pitch * (float)track->link_count * (float)i / (float)run.count;
            gr_link_place on = gr_place_on_chain(track, samples, 0, gr_v3(0.0f, 0.0f, along));
            place = gr_transform_at(on.position, gr_quat_from_axis_angle(gr_v3(-1.0f, 0.0f, 0.0f),
                                                                         gr_atan2(on.along.y, on.along.x)));
        } else {
            place = gr_link_transform(track, samples, i);
        }
        bones[run.first + i] = gr_transform_mul(rig->frame, place);
    }
}

void gr_key_bones(gr_arena *arena, const gr_armature *armature, const gr_transform *bones, float time,
                  gr_export_channel *channels) {
    for (uint32_t b = 0; b < armature->skin.bone_count; b++) {
        int32_t parent = armature->model.nodes[b].parent;
        if (b - armature->own.first < armature->own.bones.count) {
            continue;
        }
        channels[b].node = b;
        gr_add_key(arena, &channels[b], time,
                   parent == GR_NONE ? bones[b] : gr_transform_relative(bones[parent], bones[b]),
                   gr_splat(1.0f));
    }
}

gr_armature gr_make_armature(gr_arena *arena, const gr_model *model, bool with_levels) {
    const gr_rig *rig = model->rig;
    gr_bone_builder self = {.arena = arena,
                            .model = model,
                            .frame = rig ? rig->frame : gr_transform_identity(),
                            .names = {.arena = arena}};
    gr_add_bone(&self, rig ? "hull" : "root", GR_NONE, self.frame, (gr_part){.role = GR_PART_RIGID_TRACK});
    const uint32_t *carriers = add_joint_bones(&self);
    uint32_t levels = with_levels ? model->lod_count : 1;
    gr_armature armature = {.source = model};
    if (model->skeleton) {
        armature.own = gr_add_own_bones(&self, carriers, levels);
    }
    if (rig) {
        add_wheel_bones(&self, rig);
        armature.chains = add_chain_bones(&self, rig);
    }

    gr_transform *binds = gr_new(arena, gr_transform, self.bones.count);
    for (uint32_t b = 0; b < self.bones.count; b++) {
        binds[b] = self.bones.items[b].rest;
    }
    for (uint32_t t = 0; rig && t < rig->track_count; t++) {
        gr_vec2 *samples = gr_new(arena, gr_vec2, gr_chain_sample_count(&rig->tracks[t]));
        gr_sample_rest_chain(&rig->tracks[t], samples);
        gr_pose_chain(&armature, t, samples, binds);
    }
    gr_bone_matrix *inverse_binds = gr_new(arena, gr_bone_matrix, self.bones.count);
    for (uint32_t b = 0; b < self.bones.count; b++) {
        uint32_t own = b - armature.own.first;
        self.bones.items[b].rest = binds[b];
        inverse_binds[b] = own < armature.own.bones.count ? armature.own.bones.items[own].inverse_bind
                                                          : gr_bone_matrix_of(gr_transform_inverse(binds[b]));
    }
    armature.skin = (gr_export_skin){.bone_count = self.bones.count,
                                     .level_count = levels,
                                     .binds = binds,
                                     .inverse_binds = inverse_binds};
    for (uint32_t level = 0; level < levels; level++) {
        const char *name = levels > 1 ? gr_arena_format(arena, "%s_LOD%u", model->name, level) : model->name;
        gr_add_bone(&self, name, GR_NONE, gr_transform_identity(), (gr_part){0});
    }
    armature.drivers = self.drivers.items;
    armature.model = (gr_model){.name = model->name,
                                .triangle_count = model->triangle_count,
                                .nodes = self.bones.items,
                                .node_count = self.bones.count,
                                .materials = model->materials,
                                .material_count = model->material_count,
                                .textures = model->textures,
                                .texture_count = model->texture_count};
    gr_skin_armature(arena, &armature, carriers);
    return armature;
}
