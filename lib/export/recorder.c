// Bakes a running world as animation.
//
// An actor is one entity for as long as it looks the same: a fence that breaks is two. Each is a root node,
// with an armature if it has moving parts, and is shrunk to a speck while it is not there, as glTF cannot
// hide one. The actors then make a scene, which is flattened as any other is.
#include "export/armature.h"

#include "asset/chain.h"
#include "base/name_map.h"
#include "compile/flatten.h"
#include "effects/skeleton/system.h"

// Not 0, which would leave some engines a matrix that they cannot invert.
static const float ABSENT = 1e-4f;

typedef struct actor {
    gr_entity entity;
    gr_scene_entity start; // as it first stood
    gr_form form;
    const char *state;
    const gr_armature *armature; // or NULL
    gr_export_channel path;
    gr_export_channel *bones;
    uint32_t last_frame; // that it was there in
} actor;

struct gr_recorder {
    gr_arena *arena;
    const gr_assets *assets;
    const gr_scene *scene;
    gr_armature **armatures; // for each model, once it is needed
    GR_ARRAY(actor) actors;
    GR_ARRAY(uint32_t) playing; // for each entity's index, its latest actor, counted from 1
    uint32_t frames;
    float last_time;
    size_t keys;
};

gr_recorder *gr_start_recorder(gr_arena *arena, const gr_assets *assets, const gr_scene *scene) {
    gr_recorder recorder = {.arena = arena,
                            .assets = assets,
                            .scene = scene,
                            .armatures = gr_new(arena, gr_armature *, assets->model_count)};
    return gr_copy(arena, gr_recorder, &recorder, 1);
}

static gr_form form_of(const gr_recorder *self, const gr_entity_view *view) {
    gr_form form = {"", view->model ? (int32_t)(view->model - self->assets->models) : GR_NONE, GR_NONE};
    for (uint32_t f = 0; view->scene == self->scene && f < view->source->form_count; f++) {
        form.collider = strcmp(view->source->forms[f].name, view->state) ? form.collider
                                                                         : view->source->forms[f].collider;
    }
    return form;
}

static void add_actor(gr_recorder *self, gr_entity entity, const gr_entity_view *view) {
    actor fresh = {
        .entity = entity, .start = *view->source, .form = form_of(self, view), .state = view->state};
    fresh.start.name = gr_arena_string(self->arena, view->name);
    fresh.start.parent = GR_NONE;
    fresh.start.transform = view->transform;
    fresh.start.pose_count = 0;
    if (view->model && view->source->visible &&
        (view->model->rig || view->model->joint_count || view->model->skeleton)) {
        gr_armature **known = &self->armatures[fresh.form.model];
        if (!*known) {
            gr_armature made = gr_make_armature(self->arena, view->model, false);
            *known = gr_copy(self->arena, gr_armature, &made, 1);
        }
        fresh.armature = *known;
        fresh.bones = gr_new(self->arena, gr_export_channel, fresh.armature->skin.bone_count);
    }
    if (self->frames) {
        gr_add_key(self->arena, &fresh.path, self->last_time, view->transform, gr_splat(ABSENT));
    }
    gr_push(self->arena, &self->actors, fresh);
}

static actor *actor_for(gr_recorder *self, gr_entity entity, const gr_entity_view *view) {
    while (self->playing.count <= entity.index) {
        gr_push(self->arena, &self->playing, 0);
    }
    uint32_t *latest = &self->playing.items[entity.index];
    const actor *known = *latest ? &self->actors.items[*latest - 1] : NULL;
    if (!known || known->entity.generation != entity.generation || strcmp(known->state, view->state) != 0) {
        add_actor(self, entity, view);
        *latest = self->actors.count;
    }
    return &self->actors.items[*latest - 1];
}

static void key_bones(gr_recorder *self, const actor *who, const gr_transform *poses,
                      const gr_vehicle *vehicle, float time) {
    const gr_armature *armature = who->armature;
    const gr_rig *rig = armature->source->rig;
    gr_arena *scratch = gr_arena_scratch(self->arena);
    gr_transform *bones = gr_copy(scratch, gr_transform, armature->skin.binds, armature->skin.bone_count);
    for (uint32_t b = 1; b < armature->skin.bone_count; b++) {
        const gr_part *driver = &armature->drivers[b];
        if (driver->role == GR_PART_BODY && poses) {
            bones[b] = gr_transform_mul(poses[driver->node], bones[b]);
        } else if (vehicle) {
            bones[b] = gr_transform_mul(gr_vehicle_part_transform(vehicle, driver, 1.0f), bones[b]);
        }
    }
    for (uint32_t t = 0; vehicle && rig && t < rig->track_count; t++) {
        gr_vec2 *samples = gr_new(scratch, gr_vec2, gr_chain_sample_count(&rig->tracks[t]));
        gr_vehicle_chain_samples(vehicle, t, 1.0f, samples);
        gr_pose_chain(armature, t, samples, bones);
    }
    gr_key_bones(self->arena, armature, bones, time, who->bones);
    gr_arena_destroy(scratch);
}

static size_t count_keys(const actor *who) {
    size_t keys = who->path.times.count;
    for (uint32_t b = 0; who->armature && b < who->armature->skin.bone_count; b++) {
        keys += who->bones[b].times.count;
    }
    return keys;
}

gr_status gr_record_world(gr_recorder *self, const gr_world *world, float time, gr_error *error) {
    gr_entity_view view;
    for (gr_entity entity = gr_no_entity();
         gr_world_next(world, &entity) && gr_entity_inspect(world, entity, &view);) {
        actor *who = actor_for(self, entity, &view);
        size_t before = count_keys(who);
        gr_add_key(self->arena, &who->path, time, view.transform, gr_splat(view.size));
        if (who->armature) {
            key_bones(self, who, gr_entity_poses(world, entity), view.vehicle, time);
            gr_key_own_bones(self->arena, who->armature, gr_entity_bones(world, entity), time, who->bones,
                             NULL);
        }
        who->last_frame = self->frames;
        self->keys += count_keys(who) - before;
    }
    for (uint32_t i = 0; i < self->actors.count; i++) {
        gr_export_channel *path = &self->actors.items[i].path;
        if (self->actors.items[i].last_frame + 1 == self->frames) {
            gr_add_key(self->arena, path, time, path->places.items[path->places.count - 1], gr_splat(ABSENT));
        }
    }
    self->frames++;
    self->last_time = time;
    return self->keys <= GR_MAX_RECORDED_KEYS
               ? GR_OK
               : gr_fail(error, GR_ERROR_LIMIT,
                         "after %u steps its animation is past the limit of %d keys; bake fewer",
                         self->frames - 1, GR_MAX_RECORDED_KEYS);
}

// Actor i is entity i, and each armature stands in for its model.
static gr_export flatten_actors(gr_recorder *self) {
    gr_assets assets = *self->assets;
    assets.models = gr_copy(self->arena, gr_model, assets.models, assets.model_count);
    for (uint32_t m = 0; m < assets.model_count; m++) {
        assets.models[m] = self->armatures[m] ? self->armatures[m]->model : assets.models[m];
    }
    gr_scene scene = *self->scene;
    scene.entity_count = self->actors.count;
    scene.entities = gr_new(self->arena, gr_scene_entity, scene.entity_count);
    for (uint32_t i = 0; i < scene.entity_count; i++) {
        actor *who = &self->actors.items[i];
        scene.entities[i] = who->start;
        scene.entities[i].forms = &who->form;
        scene.entities[i].form_count = who->form.model != GR_NONE || who->form.collider != GR_NONE;
        scene.entities[i].first_form = 0;
    }
    gr_export result = {0};
    result.model = gr_flatten_scene(self->arena, &assets, &scene, false, &result.scales);
    return result;
}

static void add_channel(gr_arena *arena, gr_export_clip *clip, gr_export_channel channel, uint32_t node) {
    channel.node = node;
    gr_push(arena, &clip->channels, channel);
}

// The armature's nodes begin at `first`. The node that draws it goes to the root, where glTF wants it.
static void attach_skin(gr_arena *arena, const actor *who, uint32_t first, gr_export *result,
                        gr_export_clip *clip) {
    gr_export_skin skin = who->armature->skin;
    skin.first_bone = first;
    gr_push(arena, &result->skins, skin);
    for (uint32_t b = 0; b < skin.bone_count; b++) {
        add_channel(arena, clip, who->bones[b], first + b);
    }
    result->model.nodes[first + skin.bone_count] =
        (gr_node){gr_arena_format(arena, "%s_mesh", who->start.name), GR_NONE, gr_transform_identity()};
}

static const char *key_of(gr_arena *arena, const gr_mesh *mesh) {
    return gr_arena_format(arena, "%p", (const void *)mesh->positions);
}

// Flattening shares each mesh's arrays, by which its weights are found again.
static void find_weights(const gr_recorder *self, gr_export *result) {
    const gr_export_weights **weights =
        gr_new(self->arena, const gr_export_weights *, result->model.mesh_count);
    gr_name_map places = {.arena = self->arena};
    GR_ARRAY(const gr_export_weights *) known = {0};
    for (uint32_t m = 0; m < self->assets->model_count; m++) {
        const gr_armature *armature = self->armatures[m];
        for (uint32_t own = 0; armature && own < armature->model.mesh_count; own++) {
            gr_name_map_add(&places, key_of(self->arena, &armature->model.meshes[own]), known.count);
            gr_push(self->arena, &known, armature->weights[own]);
        }
    }
    for (uint32_t flat = 0; known.count && flat < result->model.mesh_count; flat++) {
        int32_t place = gr_name_map_find(&places, key_of(self->arena, &result->model.meshes[flat]));
        weights[flat] = place == GR_NONE ? NULL : known.items[place];
    }
    for (uint32_t p = 0; p < result->model.lods[0].part_count; p++) {
        gr_part *part = &result->model.lods[0].parts[p];
        part->transform = weights[part->mesh] ? gr_transform_identity() : part->transform;
    }
    result->weights = weights;
}

static bool moves(const gr_export_channel *path) {
    gr_transform first = path->places.items[0];
    gr_transform last = path->places.items[path->places.count - 1];
    gr_vec3 turn = gr_quat_vector(gr_quat_mul(gr_quat_inverse(first.rotation), last.rotation));
    return path->times.count > 2 || path->scales.items[0].x != 1.0f ||
           path->scales.items[path->scales.count - 1].x != 1.0f ||
           gr_distance(first.position, last.position) > 0.0f || gr_length(turn) > FLT_EPSILON;
}

gr_export gr_export_recording(gr_recorder *self) {
    gr_export result = flatten_actors(self);
    gr_export_clip clip = {.name = "run"};
    for (uint32_t i = 0; i < self->actors.count; i++) {
        if (moves(&self->actors.items[i].path)) {
            add_channel(self->arena, &clip, self->actors.items[i].path, i);
        }
    }
    const gr_node *nodes = result.model.nodes;
    gr_vec3 *scales = gr_copy(self->arena, gr_vec3, result.scales, result.model.node_count);
    result.scales = scales;
    for (uint32_t n = self->actors.count; n < result.model.node_count; n++) {
        // An entity's model is beneath its node, or beneath one between them that has its scale.
        int32_t owner = nodes[n].parent;
        owner = owner >= (int32_t)self->actors.count ? nodes[owner].parent : owner;
        const actor *who =
            owner != GR_NONE && owner < (int32_t)self->actors.count ? &self->actors.items[owner] : NULL;
        if (who && who->armature && nodes[n].name == who->armature->model.nodes[0].name) {
            attach_skin(self->arena, who, n, &result, &clip);
            gr_scale_own_bones(who->armature, scales + n);
        }
    }
    find_weights(self, &result);
    if (clip.channels.count) {
        gr_push(self->arena, &result.clips, clip);
    }
    return result;
}
