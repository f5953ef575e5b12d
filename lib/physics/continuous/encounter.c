#include "physics/continuous/encounter.h"

#include "asset/shapes.h"
#include "physics/solver/solver.h"

// The target turns by at most about this many radians in a piece.
#define PIECE_TURN 0.25f
enum { MAX_PIECES = 12 };

gr_path gr_path_of_body(const gr_physics *physics, uint32_t index) {
    const gr_body *body = &physics->bodies.items[index];
    uint32_t slot = gr_slot_of(physics, index);
    const gr_travel *travel = &physics->solver->travels.items[slot];
    return (gr_path){body->def.mass.center, slot ? travel->start_center : body->center, body->center,
                     slot ? travel->start_rotation : body->rotation, body->rotation};
}

static bool makes_better_target(const gr_body *body, const gr_body *other) {
    if (gr_shape_is_surface(&body->def.shape) || gr_shape_is_surface(&other->def.shape)) {
        return gr_shape_is_surface(&body->def.shape);
    }
    return body->reach != other->reach ? body->reach > other->reach : body < other;
}

// Sets when the bounding balls overlap. False if they never do.
static bool find_span(gr_encounter *meeting) {
    gr_vec3 start = gr_sub(meeting->swept_path.start_center, meeting->target_path.start_center);
    gr_vec3 way = gr_sub(gr_sub(meeting->swept_path.end_center, meeting->target_path.end_center), start);
    float reach = meeting->swept->reach + meeting->target->reach + gr_contact_margin(meeting->swept);
    float inverse_square = 1.0f / (gr_length_squared(way) + 1e-12f);
    float nearest = -gr_dot(start, way) * inverse_square;
    float room = reach * reach - gr_length_squared(gr_add_scaled(start, way, nearest));
    float half = sqrtf(gr_max(room, 0.0f) * inverse_square);
    meeting->begin = gr_max(nearest - half, 0.0f);
    meeting->span = gr_min(nearest + half, 1.0f) - meeting->begin;
    return meeting->span > 0.0f;
}

bool gr_begin_encounter(const gr_physics *physics, uint32_t a, uint32_t b, gr_encounter *meeting) {
    const gr_body *bodies = physics->bodies.items;
    if (makes_better_target(&bodies[a], &bodies[b])) {
        GR_SWAP(uint32_t, a, b);
    }
    meeting->swept = &bodies[a];
    meeting->target = &bodies[b];
    meeting->swept_path = gr_path_of_body(physics, a);
    meeting->target_path = gr_path_of_body(physics, b);
    if (!find_span(meeting)) {
        return false;
    }
    gr_path *path = &meeting->target_path;
    path->start_rotation = bodies[b].turn_reach > 0.0f ? path->start_rotation : path->end_rotation;
    float turn = gr_chord_between(path->start_rotation, path->end_rotation) * meeting->span;
    meeting->pieces = (uint32_t)gr_min(turn * (1.0f / PIECE_TURN) + 1.0f, MAX_PIECES);
    return true;
}

// The swept shape's centre and rotation in the target's space, as a piece begins.
static gr_transform knot(const gr_encounter *meeting, uint32_t piece) {
    const gr_path *path = &meeting->swept_path;
    float time = meeting->begin + meeting->span * (float)piece / (float)meeting->pieces;
    return gr_transform_relative(
        gr_path_at(&meeting->target_path, time),
        gr_transform_at(gr_lerp3(path->start_center, path->end_center, time),
                        gr_quat_nlerp(path->start_rotation, path->end_rotation, time)));
}

static gr_path path_between(const gr_encounter *meeting, gr_transform from, gr_transform to) {
    return (gr_path){meeting->swept_path.local_center, from.position, to.position, from.rotation,
                     to.rotation};
}

static gr_impact impact_on(const gr_encounter *meeting, const gr_path *path) {
    const gr_transform origin = gr_transform_identity();
    float gap = gr_min(gr_stopping_gap(meeting->swept), gr_stopping_gap(meeting->target));
    return gr_time_of_impact(&meeting->swept->def.shape, path, gap, &meeting->target->def.shape, &origin);
}

float gr_time_of_encounter(const gr_encounter *meeting, float harmless, bool *by_core) {
    float time = 1.0f;
    float beyond = 0.0f;
    gr_transform from = knot(meeting, 0);
    *by_core = false;
    for (uint32_t piece = 0; piece < meeting->pieces && beyond <= harmless; piece++) {
        gr_transform to = knot(meeting, piece + 1);
        gr_path path = path_between(meeting, from, to);
        gr_impact impact = beyond > 0.0f ? (gr_impact){0} : impact_on(meeting, &path);
        if (impact.shift < 1.0f && beyond == 0.0f) {
            time = meeting->begin + meeting->span * ((float)piece + impact.shift) / (float)meeting->pieces;
            *by_core = impact.by_core;
        }
        float length = gr_distance(from.position, to.position) +
                       gr_chord_between(from.rotation, to.rotation) * meeting->swept->turn_reach;
        beyond += impact.by_core ? INFINITY : (1.0f - impact.shift) * length;
        from = to;
    }
    return beyond > harmless ? time : 1.0f;
}

// Gives the piece that a time falls in, and returns how far into it that is.
static float piece_at(const gr_encounter *meeting, float time, gr_path *path) {
    float place = gr_max(time - meeting->begin, 0.0f) / meeting->span * (float)meeting->pieces;
    uint32_t piece = GR_MIN((uint32_t)place, meeting->pieces - 1);
    *path = path_between(meeting, knot(meeting, piece), knot(meeting, piece + 1));
    return place - (float)piece;
}

__attribute__((cold)) gr_vec3 gr_encounter_normal(const gr_encounter *meeting, float time) {
    gr_path path;
    piece_at(meeting, time, &path);
    return gr_rotate(meeting->target->rotation, impact_on(meeting, &path).toward);
}

gr_transform gr_encounter_pose(const gr_encounter *meeting, float time, bool by_core) {
    gr_path path;
    float share = piece_at(meeting, time, &path);
    if (by_core) {
        path.end_rotation =
            gr_quat_nlerp(path.start_rotation, path.end_rotation, impact_on(meeting, &path).turn);
        path.start_rotation = path.end_rotation;
    }
    return gr_path_at(&path, share);
}
