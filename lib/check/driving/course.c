#include "check/driving/course.h"

#include <grouser/vehicle.h>

#include "asset/defaults.h"

const char *const gr_stage_names[GR_STAGE_COUNT] = {
    "rest", "flat",   "braking", "reverse", "pivot turn", "bumps", "one-sided bumps",
    "step", "trench", "slope",   "drop",
};

// In track lengths. The open ground is for the stages before the bumps.
static const float OPEN_GROUND = 4.0f;
static const float RUN_UP = 0.8f;
static const float BUMP_SPACING = 0.43f;
static const float BUMP_WIDTH = 0.2f;
static const float SLOPE_LENGTH = 2.2f;
static const float DROP = 0.08f;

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
    float half_width;
} builder;

// A block whose top runs from `from`, the farther end, back to `to`.
static void add_block(builder *b, gr_vec2 from, gr_vec2 to) {
    gr_vec2 along = gr_normalize2(gr_sub2(to, from));
    gr_vec2 half = gr_v2(0.5f * gr_distance2(from, to), 0.5f * b->course.length);
    gr_vec2 center = gr_add_scaled2(gr_lerp2(from, to, 0.5f), gr_perp2(along), -half.y);
    gr_push(b->arena, &b->course.pieces,
            (gr_course_piece){b->stage, center, half, along, false, -b->half_width, b->half_width});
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
}

// Logs sunk into ground that is there already. Returns where they end.
static float add_bumps(builder *b, gr_stage stage, float z, float height, float right) {
    float length = b->course.length;
    float half_chord = 0.5f * BUMP_WIDTH * length;
    float radius = (half_chord * half_chord + height * height) / (2.0f * height);
    b->course.starts[stage] = gr_v2(z, 0.0f);
    z -= RUN_UP * length;
    for (int i = 0; i < BUMPS; i++) {
        gr_push(
            b->arena, &b->course.pieces,
            (gr_course_piece){
                stage, {z, height - radius}, {radius, radius}, {1.0f, 0.0f}, true, -b->half_width, right});
        z -= BUMP_SPACING * length;
    }
    return z - (RUN_UP - BUMP_SPACING) * length;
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
    b->course.starts[GR_STAGE_COUNT] = gr_v2(b->at.x - 1.5f * length, b->at.y);
    advance(b, OPEN_GROUND * length, 0.0f);
}

gr_course gr_make_course(gr_arena *arena, const gr_model *vehicle) {
    const gr_rig *rig = vehicle->rig;
    builder b = {.arena = arena, .stage = GR_STAGE_FLAT};
    for (uint32_t i = 0; i < rig->track_count; i++) {
        b.course.length = gr_max(b.course.length, rig->tracks[i].size.x);
        b.course.height = gr_max(b.course.height, rig->tracks[i].size.y);
        b.half_width = gr_max(b.half_width, fabsf(rig->tracks[i].x));
    }
    float length = b.course.length;
    b.half_width += OPEN_GROUND * length;
    // The course must not grow or shrink with the settings that it tests.
    gr_rig untuned = {.tracks = rig->tracks, .track_count = rig->track_count};
    float travel = gr_rig_drive_settings(&untuned).travel_up;

    float z = add_bumps(&b, GR_STAGE_BUMPS, -2.0f * OPEN_GROUND * length, BUMP_HEIGHT * travel, b.half_width);
    z = add_bumps(&b, GR_STAGE_ONE_SIDED_BUMPS, z, BUMP_HEIGHT * travel, 0.5f * rig->tracks[0].x);
    b.at.x = OPEN_GROUND * length;
    advance(&b, b.at.x - z + RUN_UP * length, 0.0f);
    add_obstacles(&b, rig, travel);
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
    return (gr_shape){.type = GR_SHAPE_BOX, .box = {gr_lerp3(left, right, 0.5f), half, tilt}};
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

gr_transform gr_course_placement(const gr_model *vehicle, gr_vec2 point, float pitch) {
    gr_transform place =
        gr_transform_at(gr_v3(0.0f, point.y, point.x), gr_quat_from_euler(gr_v3(pitch, 0.0f, 0.0f)));
    return gr_transform_mul(place, gr_transform_inverse(vehicle->rig->frame));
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
    scene->entities[0].transform = gr_course_placement(model, gr_v2(0.0f, 0.0f), 0.0f);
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
