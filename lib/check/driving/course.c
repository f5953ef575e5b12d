#include "check/driving/course.h"

#include <grouser/vehicle.h>

#include "asset/defaults.h"
#include "asset/rules.h"
#include "asset/shapes.h"

const char *const gr_stage_names[GR_STAGE_COUNT] = {
    "rest",     "flat",     "braking",    "reverse", "pivot turn", "bumps",      "one-sided bumps",
    "step",     "trench",   "slope",      "drop",    "kerb",       "fast bumps", "head-on ram",
    "side ram", "rear ram", "side slope",
};

// In track lengths. The open ground is for the stages before the bumps.
static const float OPEN_GROUND = 4.0f;
static const float RUN_UP = 0.8f;
static const float BUMP_SPACING = 0.43f;
static const float BUMP_WIDTH = 0.2f;
static const float SLOPE_LENGTH = 2.2f;
static const float DROP = 0.08f;
static const float KERB_DEPTH = 0.08f;

// In track heights.
static const float KERB_HEIGHT = 0.35f;
static const float FAST_BUMP_HEIGHT = 0.3f;
static const float SIDE_KERB_HEIGHT = 0.2f;

// In time units: how long a vehicle at top speed may take to settle after an obstacle.
static const float RUN_OUT = 3.0f;

// In the wheel travel that a rig of this size gets by default.
static const float BUMP_HEIGHT = 0.6f;
static const float STEP_HEIGHT = 1.2f;

static const float TRENCH_WIDTH = 0.25f; // of the distance between the first and last road wheel

enum { BUMPS = 3 };

// Lays pieces along the lane. `at` is the end of the ground so far.
typedef struct builder {
    gr_arena *arena;
    gr_course course;
    gr_stage stage;
    gr_vec2 at;
    float half_width, bank;
} builder;

// A block whose top runs from `from`, the farther end, back to `to`.
static void add_block(builder *b, gr_vec2 from, gr_vec2 to) {
    gr_vec2 along = gr_normalize2(gr_sub2(to, from));
    gr_vec2 half = gr_v2(0.5f * gr_distance2(from, to), 0.5f * b->course.length);
    gr_vec2 center = gr_add_scaled2(gr_lerp2(from, to, 0.5f), gr_perp2(along), -half.y);
    gr_push(b->arena, &b->course.pieces,
            (gr_course_piece){b->stage, center, half, along, false, -b->half_width, b->half_width, b->bank,
                              b->at.y});
}

static void advance(builder *b, float distance, float rise) {
    gr_vec2 end = gr_add2(b->at, gr_v2(-distance, rise));
    add_block(b, end, b->at);
    b->at = end;
}

// The stage begins `back` before the end of the ground so far.
static void begin_stage(builder *b, gr_stage stage, float back) {
    b->stage = stage;
    b->course.starts[stage] = gr_v2(b->at.x + back, b->at.y);
    b->course.finishes[stage - 1] = b->at.x + back;
}

// Logs sunk into the ground, from `z` on. Returns where the last is.
static float add_logs(builder *b, gr_stage stage, float z, float height, float right) {
    float half_chord = 0.5f * BUMP_WIDTH * b->course.length;
    float radius = gr_max((half_chord * half_chord + height * height) / (2.0f * height), height);
    for (int i = 0; i < BUMPS; i++) {
        gr_vec2 center = gr_v2(z - (float)i * BUMP_SPACING * b->course.length, b->at.y + height - radius);
        gr_push(b->arena, &b->course.pieces,
                (gr_course_piece){
                    stage, center, {radius, radius}, {1.0f, 0.0f}, true, -b->half_width, right, 0.0f, 0.0f});
    }
    return z - (float)(BUMPS - 1) * BUMP_SPACING * b->course.length;
}

// A stage of logs, in ground that is laid later. Returns where it ends.
static float add_bumps(builder *b, gr_stage stage, float z, float height, float right) {
    float run_up = RUN_UP * b->course.length;
    b->course.starts[stage] = gr_v2(z, 0.0f);
    b->course.finishes[stage] = add_logs(b, stage, z - run_up, height, right) - run_up;
    return b->course.finishes[stage];
}

static float wheelbase(const gr_rig *rig) {
    float front = FLT_MAX;
    float back = -FLT_MAX;
    for (uint32_t t = 0; t < rig->track_count; t++) {
        for (uint32_t i = 0; i < rig->tracks[t].wheel_count; i++) {
            const gr_wheel *wheel = &rig->tracks[t].wheels[i];
            if (wheel->travels || wheel->role == GR_WHEEL_ROAD) {
                front = gr_min(front, wheel->center.z);
                back = gr_max(back, wheel->center.z);
            }
        }
    }
    return back > front ? back - front : 0.0f;
}

static void add_obstacles(builder *b, const gr_rig *rig, float travel) {
    float length = b->course.length;
    float run_up = RUN_UP * length;
    begin_stage(b, GR_STAGE_STEP, run_up);
    b->at.y += STEP_HEIGHT * travel;
    advance(b, 2.0f * run_up, 0.0f);

    begin_stage(b, GR_STAGE_TRENCH, run_up);
    b->at.y -= b->course.height;
    advance(b, TRENCH_WIDTH * gr_max(wheelbase(rig), 0.2f * length), 0.0f);
    b->at.y += b->course.height;
    advance(b, 2.0f * run_up, 0.0f);

    begin_stage(b, GR_STAGE_SLOPE, run_up);
    gr_vec2 climb = gr_scale2(gr_v2(gr_cos(GR_SLOPE_ANGLE), gr_sin(GR_SLOPE_ANGLE)), SLOPE_LENGTH * length);
    b->course.slope_middle = gr_v2(b->at.x - 0.5f * climb.x, b->at.y + 0.5f * climb.y);
    advance(b, climb.x, climb.y);
    advance(b, 2.0f * run_up, 0.0f);

    begin_stage(b, GR_STAGE_DROP, run_up);
    b->at.y -= DROP * length;
    b->course.finishes[GR_STAGE_DROP] = b->at.x - 1.5f * length;
    advance(b, OPEN_GROUND * length, 0.0f);
}

// Lays the ground of a stage at full throttle, with room for `obstacle` metres of it. Returns where those
// begin.
static float add_straight(builder *b, gr_stage stage, float obstacle, float height) {
    gr_course *course = &b->course;
    float clear = gr_max(-course->bounds.min.z, course->bounds.max.z) + RUN_UP * course->length;
    float first = b->at.x - 2.0f * clear;
    b->stage = stage;
    course->starts[stage] = gr_v2(b->at.x - clear, b->at.y);
    course->finishes[stage] = first - obstacle - clear;
    course->obstacle_heights[stage] = height;
    advance(b, 4.0f * clear + obstacle + RUN_OUT * gr_time_unit(course) * course->top_speed, 0.0f);
    return first;
}

// A kerb on the ground that was laid last, from the lane's left edge to `right`.
static void add_kerb(builder *b, float z, float height, float right) {
    gr_vec2 half = gr_v2(0.5f * KERB_DEPTH * b->course.length, height);
    gr_push(b->arena, &b->course.pieces,
            (gr_course_piece){b->stage,
                              {z - half.x, b->at.y},
                              half,
                              {1.0f, 0.0f},
                              false,
                              -b->half_width,
                              right,
                              b->bank,
                              b->at.y});
}

static void add_fast_stages(builder *b, const gr_rig *rig) {
    float length = b->course.length;
    float kerb = KERB_HEIGHT * b->course.height;
    float bump = FAST_BUMP_HEIGHT * b->course.height;
    add_kerb(b, add_straight(b, GR_STAGE_KERB, KERB_DEPTH * length, kerb), kerb, b->half_width);
    float z = add_straight(b, GR_STAGE_FAST_BUMPS, BUMPS * BUMP_SPACING * length, bump);
    add_logs(b, GR_STAGE_FAST_BUMPS, z, bump, b->half_width);
    add_straight(b, GR_STAGE_HEAD_ON_RAM, OPEN_GROUND * length, 0.0f);
    b->course.starts[GR_STAGE_SIDE_RAM] = b->course.starts[GR_STAGE_REAR_RAM] =
        b->course.starts[GR_STAGE_HEAD_ON_RAM];
    // The uphill track meets a kerb.
    b->bank = GR_SLOPE_ANGLE;
    kerb = SIDE_KERB_HEIGHT * b->course.height;
    add_kerb(b, add_straight(b, GR_STAGE_SIDE_SLOPE, length, kerb), kerb, 0.5f * rig->tracks[0].x);
}

// Four tracks in two rows, or a half-track's tyres, reach further than any one track.
static float gear_length(const gr_rig *rig) {
    gr_aabb bounds = gr_aabb_empty();
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        for (uint32_t i = 0; i < track->point_count; i++) {
            bounds = gr_aabb_add(bounds, gr_v3(0.0f, 0.0f, track->points[i].position.x));
        }
    }
    for (uint32_t t = 0; t < rig->tyre_count; t++) {
        const gr_tyre *tyre = &rig->tyres[t];
        bounds = gr_aabb_union(bounds, gr_aabb_around(tyre->center, gr_splat(tyre->radius)));
    }
    return gr_max(gr_aabb_size(bounds).z, gr_rig_track_size(rig).x);
}

gr_course gr_make_course(gr_arena *arena, const gr_model *vehicle) {
    const gr_rig *rig = vehicle->rig;
    const gr_shape *collider = &vehicle->collider.shape;
    gr_transform to_rig = gr_transform_inverse(rig->frame);
    float length = gear_length(rig);
    builder b = {
        .arena = arena,
        .course = {.length = length,
                   .height = gr_rig_track_size(rig).y,
                   .bounds = collider->type == GR_SHAPE_NONE ? gr_aabb_transform(to_rig, vehicle->aabb)
                                                             : gr_shape_aabb(collider, to_rig),
                   .top_speed = gr_rig_drive_settings(rig).top_speed},
        .stage = GR_STAGE_FLAT,
    };
    for (uint32_t i = 0; i < rig->track_count; i++) {
        b.half_width = gr_max(b.half_width, fabsf(rig->tracks[i].x));
    }
    b.half_width += OPEN_GROUND * length;
    // The obstacles must not grow or shrink with the settings that they test.
    float travel = gr_rig_default_travel(rig);

    float z = add_bumps(&b, GR_STAGE_BUMPS, -2.0f * OPEN_GROUND * length, BUMP_HEIGHT * travel, b.half_width);
    z = add_bumps(&b, GR_STAGE_ONE_SIDED_BUMPS, z, BUMP_HEIGHT * travel, 0.5f * rig->tracks[0].x);
    b.at.x = OPEN_GROUND * length;
    advance(&b, b.at.x - z + RUN_UP * length, 0.0f);
    add_obstacles(&b, rig, travel);
    add_fast_stages(&b, rig);
    return b.course;
}

gr_shape gr_course_shape(const gr_course_piece *piece) {
    gr_vec3 left = gr_v3(piece->left, piece->center.y, piece->center.x);
    gr_vec3 right = gr_v3(piece->right, piece->center.y, piece->center.x);
    if (piece->round) {
        return (gr_shape){.type = GR_SHAPE_CAPSULE, .capsule = {left, right, piece->half.x}};
    }
    gr_vec3 half = gr_v3(0.5f * (piece->right - piece->left), piece->half.y, piece->half.x);
    gr_quat tilt = gr_quat_between(gr_v3(0.0f, 0.0f, 1.0f), gr_v3(0.0f, piece->along.y, piece->along.x));
    gr_vec3 axis = gr_v3(0.0f, piece->ground, piece->center.x);
    gr_quat bank = gr_course_pose(piece->center, 0.0f, 0.0f, piece->bank).rotation;
    gr_vec3 center = gr_add(axis, gr_rotate(bank, gr_sub(gr_lerp3(left, right, 0.5f), axis)));
    return (gr_shape){.type = GR_SHAPE_BOX, .box = {center, half, gr_quat_mul(bank, tilt)}};
}

float gr_depth_in_piece(const gr_course_piece *piece, gr_vec2 point) {
    gr_vec2 arm = gr_sub2(point, piece->center);
    if (piece->round) {
        return piece->half.x - gr_length2(arm);
    }
    gr_vec2 out = gr_v2(fabsf(gr_dot2(arm, piece->along)) - piece->half.x,
                        fabsf(gr_cross2(piece->along, arm)) - piece->half.y);
    return out.x > 0.0f && out.y > 0.0f ? -gr_length2(out) : -gr_max(out.x, out.y);
}

gr_transform gr_course_pose(gr_vec2 point, float pitch, float heading, float bank) {
    gr_quat turn = gr_quat_mul(gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), heading),
                               gr_quat_from_axis_angle(gr_v3(1.0f, 0.0f, 0.0f), pitch));
    return gr_transform_at(gr_v3(0.0f, point.y, point.x),
                           gr_quat_mul(gr_quat_from_axis_angle(gr_v3(0.0f, 0.0f, -1.0f), bank), turn));
}

static gr_scene_entity make_entity(gr_arena *arena, const char *name, gr_form form, gr_vec3 color) {
    gr_scene_entity entity = gr_blank_entity(name);
    entity.forms = gr_copy(arena, gr_form, &form, 1);
    entity.form_count = 1;
    entity.color = color;
    return entity;
}

gr_scene *gr_make_course_scene(gr_arena *arena, const gr_assets *assets, uint32_t vehicle) {
    const gr_model *model = &assets->models[vehicle];
    gr_course course = gr_make_course(arena, model);
    uint32_t count = course.pieces.count;
    gr_scene *scene = gr_new(arena, gr_scene, 1);
    *scene = gr_blank_scene("proving ground");
    scene->entities = gr_new(arena, gr_scene_entity, count + 1);
    scene->entity_count = count + 1;
    scene->colliders = gr_new(arena, gr_collider, count);
    scene->collider_count = count;
    scene->entities[0] =
        make_entity(arena, model->name, (gr_form){.name = "", .model = (int32_t)vehicle, .collider = GR_NONE},
                    gr_splat(1.0f));
    scene->entities[0].transform = gr_transform_inverse(model->rig->frame);
    for (uint32_t i = 0; i < count; i++) {
        const gr_course_piece *piece = &course.pieces.items[i];
        const char *name = gr_arena_format(arena, "course/%s %u", gr_stage_names[piece->stage], i + 1);
        gr_vec3 color =
            piece->stage % 2 == 1 && !piece->round ? gr_v3(0.3f, 0.27f, 0.19f) : gr_v3(0.24f, 0.19f, 0.13f);
        scene->colliders[i].shape = gr_course_shape(piece);
        scene->entities[i + 1] =
            make_entity(arena, name, (gr_form){.name = "", .model = GR_NONE, .collider = (int32_t)i}, color);
    }
    return scene;
}

gr_drive gr_steer_along_lane(const gr_course *course, gr_transform pose, float throttle) {
    float wanted = gr_clamp(pose.position.x / course->length, -0.3f, 0.3f);
    float steering = gr_clamp(2.0f * (wanted - gr_heading_of(pose)), -0.5f, 0.5f);
    return (gr_drive){.left = throttle * (1.0f - steering), .right = throttle * (1.0f + steering)};
}
