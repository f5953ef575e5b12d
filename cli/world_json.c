// A running world's entities as JSON.
#include "cli/session.h"

#include <grouser/animation.h>

#include "asset/constraints.h"
#include "formats/json.h"

bool cli_is_asleep(const gr_world *world, const gr_entity_view *view) {
    return view->has_body && gr_body_island(gr_world_physics(world), view->body) != GR_NONE;
}

bool cli_can_move(const gr_world *world, const gr_entity_view *view) {
    gr_body_def def = gr_default_body_def();
    gr_body_definition(gr_world_physics(world), view->body, &def);
    return def.motion != GR_STATIC || view->source->script != GR_NONE || view->source->animation ||
           (view->source->bone && *view->source->bone);
}

json_t *cli_json_store(gr_world *world, gr_entity owner, gr_error *error) {
    const gr_value *data;
    return gr_world_data(world, owner, &data, error) == GR_OK ? gr_json_value(data) : NULL;
}

static json_t *describe_wheel(gr_wheel_state wheel) {
    return json_pack("{so so sb}", "offset", gr_json_float(wheel.offset), "load", gr_json_float(wheel.load),
                     "touching", wheel.touching);
}

static json_t *describe_vehicle(const gr_entity_view *view) {
    const gr_rig *rig = view->model->rig;
    json_t *tracks = json_array();
    for (uint32_t t = 0; t < rig->track_count; t++) {
        json_t *wheels = json_array();
        for (uint32_t w = 0; w < rig->tracks[t].wheel_count; w++) {
            json_array_append_new(wheels, describe_wheel(gr_vehicle_wheel_state(view->vehicle, t, w)));
        }
        float speed = gr_vehicle_track_speed(view->vehicle, t);
        json_array_append_new(tracks, json_pack("{so so}", "speed", gr_json_float(speed), "wheels", wheels));
    }
    json_t *tyres = json_array();
    for (uint32_t i = 0; i < rig->tyre_count; i++) {
        gr_wheel_state state = gr_vehicle_tyre_state(view->vehicle, i);
        json_t *tyre = describe_wheel(state);
        json_object_set_new(tyre, "steer", gr_json_float(state.steer / GR_DEGREE));
        json_array_append_new(tyres, tyre);
    }
    return json_pack("{so so so so}", "dirt", gr_json_float(view->dirt), "wetness",
                     gr_json_float(view->wetness), "tracks", tracks, "tyres", tyres);
}

static json_t *describe_pose(const gr_world *world, gr_entity entity, const gr_model *model) {
    json_t *pose = json_object();
    for (uint32_t i = 0; i < model->joint_count; i++) {
        float angle = 0.0f;
        gr_entity_joint(world, entity, model->joints[i].name, &angle, NULL);
        json_object_set_new(pose, model->joints[i].name, gr_json_float(angle / GR_DEGREE));
    }
    return pose;
}

static json_t *describe_clips(const gr_world *world, gr_entity entity) {
    json_t *list = json_array();
    gr_playing playing;
    for (uint32_t layer = 0; layer < GR_ANIMATION_LAYERS; layer++) {
        if (gr_entity_playing(world, entity, layer, &playing)) {
            json_array_append_new(list, json_pack("{so si so sb}", "clip", gr_json_text(playing.clip->name),
                                                  "layer", (int)layer, "time", gr_json_float(playing.time),
                                                  "finished", playing.finished));
        }
    }
    return list;
}

static json_t *describe_constraints(const gr_world *world, gr_entity entity) {
    const gr_physics *physics = gr_world_physics(world);
    json_t *list = json_array();
    for (gr_constraint_view view = {0}; gr_entity_next_constraint(world, entity, &view);) {
        gr_constraint_def def = gr_default_constraint_def();
        gr_constraint_state state = {0};
        gr_constraint_definition(physics, view.id, &def);
        gr_constraint_measure(physics, view.id, &state);
        const char *to = gr_entity_name(world, view.to);
        float unit = gr_constraint_unit(def.type);
        json_array_append_new(
            list, json_pack("{so ss so so so so so so}", "name", gr_json_text(view.name), "type",
                            gr_constraint_type_names[def.type], "to", to ? gr_json_text(to) : json_null(),
                            "position", gr_json_float(state.position / unit), "speed",
                            gr_json_float(state.speed / unit), "separation", gr_json_float(state.separation),
                            "force", gr_json_float(state.force), "torque", gr_json_float(state.torque)));
    }
    return list;
}

static json_t *describe_entity(const gr_world *world, gr_entity entity, const gr_entity_view *view) {
    const gr_physics *physics = gr_world_physics(world);
    gr_vec3 spin = gr_scale(gr_body_angular_velocity(physics, view->body), 1.0f / GR_DEGREE);
    json_t *object =
        json_pack("{so so so so so sb}", "name", gr_json_text(view->name), "position",
                  gr_json_vec3(view->transform.position), "rotation", gr_json_quat(view->transform.rotation),
                  "velocity", gr_json_vec3(gr_body_velocity(physics, view->body)), "angular_velocity",
                  gr_json_vec3(spin), "asleep", cli_is_asleep(world, view));
    if (view->state[0]) {
        json_object_set_new(object, "state", gr_json_text(view->state));
    }
    if (view->model && view->model->joint_count > 0) {
        json_object_set_new(object, "pose", describe_pose(world, entity, view->model));
    }
    if (view->model && view->model->skeleton) {
        json_object_set_new(object, "animation", describe_clips(world, entity));
    }
    if (view->model && view->vehicle) {
        json_object_set_new(object, "vehicle", describe_vehicle(view));
    }
    if (gr_entity_next_constraint(world, entity, &(gr_constraint_view){0})) {
        json_object_set_new(object, "constraints", describe_constraints(world, entity));
    }
    return object;
}

json_t *cli_json_entities(gr_world *world, bool moving_only, gr_error *error) {
    json_t *entities = json_array();
    gr_entity_view view;
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        if (!gr_entity_inspect(world, entity, &view) || (moving_only && !cli_can_move(world, &view))) {
            continue;
        }
        json_t *object = describe_entity(world, entity, &view);
        json_array_append_new(entities, object);
        if (!moving_only && json_object_set_new(object, "data", cli_json_store(world, entity, error)) != 0) {
            json_decref(entities);
            return NULL;
        }
    }
    return entities;
}
