// What every stage of a trial needs. A vehicle that fails one is marked down and carried to the next, as
// good as new, so that one run shows every fault and no fault shows as another.
#include "check/driving/trial.h"

#include "check/driving/recording.h"

enum { MOST_CONTACTS = 16 };

static const float UPSET_TILT = 80.0f * GR_DEGREE;
static const float LANE_WIDTH = 2.0f; // track lengths, to either side
static const float SIDE_SLIP = 0.03f; // and on the side slope, until it nears the kerb
static const float SIDE_RUN_UP = 0.8f;
static const float LONGEST_STOP = 20.0f; // seconds
static const float STILL = 0.01f;        // speed units
static const float GROUNDED_LOAD = 0.1f; // of its weight, on its collider

static void read_pose(const gr_trial *trial, gr_entrant *entrant) {
    entrant->pose =
        gr_transform_mul(gr_body_transform(trial->physics, entrant->hull), trial->judge->model->rig->frame);
}

static gr_status simulate(gr_trial *trial, gr_drive controls) {
    gr_entrant *entrants[] = {&trial->driven, &trial->twin};
    int count = trial->twin.hull.generation ? 2 : 1;
    GR_TRY(gr_vehicle_set_controls(trial->driven.vehicle, controls, trial->error));
    for (int i = 0; i < count; i++) {
        GR_TRY(gr_vehicle_push(entrants[i]->vehicle, trial->physics, entrants[i]->hull, GR_CHECK_STEP,
                               trial->error));
    }
    GR_TRY(gr_physics_step(trial->physics, GR_CHECK_STEP, trial->error));
    trial->previous_pose = trial->driven.pose;
    for (int i = 0; i < count; i++) {
        GR_TRY(gr_vehicle_follow(entrants[i]->vehicle, trial->physics, entrants[i]->hull, GR_CHECK_STEP,
                                 trial->error));
        read_pose(trial, entrants[i]);
    }
    return GR_OK;
}

bool gr_step_until(gr_trial *trial, float deadline, gr_drive controls) {
    if (trial->status != GR_OK || gr_trial_time(trial) >= deadline) {
        return false;
    }
    trial->status = simulate(trial, controls);
    trial->steps++;
    gr_read_gauges(trial);
    if (trial->recording) {
        gr_record_step(trial);
    }
    return true;
}

void gr_step_for(gr_trial *trial, float time, gr_drive controls) {
    float deadline = gr_trial_time(trial) + time;
    while (gr_step_until(trial, deadline, controls)) {
    }
}

float gr_trial_speed(const gr_trial *trial) {
    return gr_length(gr_body_velocity(trial->physics, trial->driven.hull));
}

bool gr_stop_within(gr_trial *trial, float lengths) {
    float deadline = gr_trial_time(trial) + LONGEST_STOP;
    gr_vec3 from = trial->driven.pose.position;
    while (!gr_is_upset(trial) &&
           gr_distance(from, trial->driven.pose.position) < lengths * trial->course.length &&
           gr_step_until(trial, deadline, gr_full_brakes)) {
        if (gr_vehicle_track_speed(trial->driven.vehicle, 0) == 0.0f &&
            gr_trial_speed(trial) < STILL * gr_speed_unit(&trial->course)) {
            return true;
        }
    }
    return false;
}

gr_drive gr_hold_lane(const gr_trial *trial, float throttle) {
    return gr_steer_along_lane(&trial->course, trial->driven.pose, throttle);
}

void gr_begin_stage(gr_trial *trial, gr_stage stage) {
    trial->stage = stage;
    trial->stage_times[stage] = gr_trial_time(trial);
    memcpy(trial->before_stage, trial->findings, sizeof trial->findings);
}

// Carrying

static void find_no_ground(void *user, gr_ground_ray *rays, uint32_t count) {
    (void)user;
    (void)rays;
    (void)count;
}

// A new body and a restored vehicle keep nothing of what went before. The tracks are run up in the air.
static gr_status put_down(gr_trial *trial, gr_entrant *entrant, gr_transform pose, float speed) {
    const gr_model *model = trial->judge->model;
    gr_body_destroy(trial->physics, entrant->hull);
    gr_body_def body = gr_default_body_def();
    body.motion = GR_DYNAMIC;
    body.shape = model->collider.shape;
    body.mass = model->collider.mass;
    gr_transform hull = gr_transform_mul(pose, gr_transform_inverse(model->rig->frame));
    GR_TRY(gr_body_create(trial->physics, &body, hull, &entrant->hull, trial->error));
    gr_body_set_velocity(trial->physics, entrant->hull, gr_rotate(pose.rotation, gr_v3(0.0f, 0.0f, -speed)),
                         gr_splat(0.0f));
    entrant->pose = pose;

    GR_TRY(gr_vehicle_restore(entrant->vehicle, trial->fresh_state,
                              gr_vehicle_save(entrant->vehicle, NULL, 0), trial->error));
    if (speed == 0.0f) {
        return GR_OK;
    }
    float *speeds = gr_new(trial->judge->scratch, float, model->rig->track_count);
    for (uint32_t i = 0; i < model->rig->track_count; i++) {
        speeds[i] = speed;
    }
    hull.position.y += trial->course.length;
    gr_vehicle_motion motion = {.hull = hull, .track_speeds = speeds, .cast = find_no_ground};
    return gr_vehicle_animate(entrant->vehicle, &motion, GR_CHECK_STEP, trial->error);
}

void gr_carry(gr_trial *trial, gr_transform pose, float speed, const char *why) {
    if (trial->recording) {
        gr_record_carrying(trial, why);
    }
    trial->status = trial->status == GR_OK ? put_down(trial, &trial->driven, pose, speed) : trial->status;
}

void gr_add_twin(gr_trial *trial, gr_transform pose, float speed, gr_drive controls) {
    trial->status = trial->status == GR_OK ? put_down(trial, &trial->twin, pose, speed) : trial->status;
    gr_vehicle_set_controls(trial->twin.vehicle, controls, NULL);
}

void gr_remove_twin(gr_trial *trial) {
    gr_body_destroy(trial->physics, trial->twin.hull);
    trial->twin.hull = (gr_body_id){0};
}

// Mishaps

static bool has_left_lane(const gr_trial *trial) {
    gr_vec3 position = trial->driven.pose.position;
    float length = trial->course.length;
    bool on_run_up = trial->stage == GR_STAGE_SIDE_SLOPE &&
                     trial->course.starts[trial->stage].x - position.z < SIDE_RUN_UP * length;
    return fabsf(position.x) > (on_run_up ? SIDE_SLIP : LANE_WIDTH) * length || position.y < -length;
}

bool gr_is_upset(const gr_trial *trial) {
    return gr_tilt_of(trial->driven.pose) > UPSET_TILT || has_left_lane(trial);
}

// The node whose part of the collider bears hardest on the ground, or NULL if it hardly touches.
static const char *grounded_part(const gr_trial *trial) {
    const gr_model *model = trial->judge->model;
    gr_body_contact contacts[MOST_CONTACTS];
    uint32_t count = gr_physics_contacts(trial->physics, trial->driven.hull, contacts, MOST_CONTACTS);
    const gr_body_contact *hardest = contacts;
    float total = 0.0f;
    for (const gr_body_contact *contact = contacts; contact < contacts + GR_MIN(count, MOST_CONTACTS);
         contact++) {
        hardest = contact->force > hardest->force ? contact : hardest;
        total += contact->force;
    }
    if (total <= GROUNDED_LOAD * 9.81f * model->collider.mass.mass) {
        return NULL;
    }
    int32_t child = gr_same_body(hardest->a, trial->driven.hull) ? hardest->child_a : hardest->child_b;
    int32_t node = child == GR_NONE ? GR_NONE : model->collider.shape.compound->children[child].node;
    return node == GR_NONE ? "" : model->nodes[node].name;
}

static gr_mishap diagnose(const gr_trial *trial, const char *grounded) {
    float still = STILL * gr_speed_unit(&trial->course);
    float track_speed = 0.0f;
    for (uint32_t i = 0; i < trial->judge->model->rig->track_count; i++) {
        track_speed = gr_max(track_speed, fabsf(gr_vehicle_track_speed(trial->driven.vehicle, i)));
    }
    if (gr_is_upset(trial)) {
        return has_left_lane(trial) ? GR_MISHAP_LEFT_LANE : GR_MISHAP_OVERTURNED;
    }
    if (grounded) {
        return GR_MISHAP_GROUNDED;
    }
    gr_vec3 velocity = gr_body_velocity(trial->physics, trial->driven.hull);
    float onward = trial->stage == GR_STAGE_REVERSE ? velocity.z : -velocity.z;
    if (track_speed > 2.0f * gr_max(onward, 0.0f) + still) {
        return GR_MISHAP_SLIPS;
    }
    return onward < still && trial->course.top_speed > 2.0f * still ? GR_MISHAP_STALLS : GR_MISHAP_SLOW;
}

void gr_fail_stage(gr_trial *trial) {
    if (trial->mishaps[trial->stage] != GR_MISHAP_NONE) {
        return;
    }
    const char *grounded = grounded_part(trial);
    trial->mishaps[trial->stage] = diagnose(trial, grounded);
    gr_finding *failed = &trial->findings[GR_CHECK_COURSE];
    if (failed->value == 0.0f) {
        *failed = gr_found_at(*failed, gr_trial_time(trial));
        failed->part = grounded ? grounded : "";
    }
    failed->value++;
    // What the running gear did while the vehicle fell over is no fault of its own.
    static const gr_check_id spoiled[] = {GR_CHECK_CHAIN_STRETCH, GR_CHECK_LINKS_IN_WHEELS,
                                          GR_CHECK_LINKS_IN_HULL, GR_CHECK_LINKS_IN_GROUND};
    for (size_t i = 0; i < GR_COUNT(spoiled) && gr_is_upset(trial); i++) {
        trial->findings[spoiled[i]] = trial->before_stage[spoiled[i]];
    }
    if (trial->mishaps[trial->stage] == GR_MISHAP_LEFT_LANE) {
        trial->findings[GR_CHECK_UPRIGHT] = trial->before_stage[GR_CHECK_UPRIGHT];
    } else if (trial->mishaps[trial->stage] == GR_MISHAP_OVERTURNED) {
        trial->findings[GR_CHECK_STRAIGHT] = trial->before_stage[GR_CHECK_STRAIGHT];
    }
}

const char *gr_why_carried(const gr_trial *trial) {
    switch (trial->mishaps[trial->stage - 1]) {
    case GR_MISHAP_NONE:
        return NULL;
    case GR_MISHAP_OVERTURNED:
        return "it overturned";
    case GR_MISHAP_LEFT_LANE:
        return "it left the lane";
    case GR_MISHAP_SLOW:
        return "it was too slow";
    default:
        return "it was stuck";
    }
}

// Setting up

static void destroy_vehicle(void *vehicle) { gr_vehicle_destroy(vehicle); }

static gr_status create_vehicle(gr_trial *trial, gr_entrant *entrant) {
    gr_arena *arena = trial->judge->scratch;
    gr_vehicle_def def = gr_default_vehicle_def();
    def.rig = trial->judge->model->rig;
    def.allocator = *gr_arena_allocator(arena);
    GR_TRY(gr_vehicle_create(&def, &entrant->vehicle, trial->error));
    gr_arena_defer(arena, destroy_vehicle, entrant->vehicle);
    entrant->pose = gr_transform_identity();
    return GR_OK;
}

gr_status gr_start_trial(gr_trial *trial) {
    gr_arena *arena = trial->judge->scratch;
    GR_TRY(create_vehicle(trial, &trial->driven));
    GR_TRY(create_vehicle(trial, &trial->twin));
    gr_vehicle_enable_chain(trial->twin.vehicle, false);
    size_t size = gr_vehicle_save(trial->driven.vehicle, NULL, 0);
    void *state = gr_new(arena, char, size);
    gr_vehicle_save(trial->driven.vehicle, state, size);
    trial->fresh_state = state;

    // Sleep would hide jitter and creep.
    GR_TRY(gr_create_check_physics(arena, false, &trial->physics, trial->error));
    trial->course = gr_make_course(arena, trial->judge->model);
    gr_body_def body = gr_default_body_def();
    for (uint32_t i = 0; i < trial->course.pieces.count; i++) {
        gr_body_id piece;
        body.shape = gr_course_shape(&trial->course.pieces.items[i]);
        GR_TRY(gr_body_create(trial->physics, &body, gr_transform_identity(), &piece, trial->error));
    }
    for (size_t i = 0; i < GR_COUNT(trial->findings); i++) {
        trial->findings[i] = gr_found(0.0f);
    }
    gr_start_gauges(trial);
    if (trial->judge->verdict->record) {
        gr_start_recording(trial);
    }
    return GR_OK;
}
