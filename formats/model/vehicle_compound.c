// A vehicle's hulls. They are few and small, because every step tests each of them against the ground.
#include "formats/model/compound.h"

#include <grouser/vehicle.h>

#include "asset/chain.h"
#include "asset/shape_measure.h"
#include "geometry/hull.h"
#include "geometry/tessellate.h"

enum { BODY_CHUNKS = 4, BODY_BUDGET = 24, TRACK_BUDGET = 32 };

// The belly clears the ground by this many times the wheels' upward travel.
static const float belly_clearance = 1.5f;

void gr_add_body_hulls(gr_compilation *job, gr_children *children) {
    const gr_model *model = &job->draft.model;
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_joined_surface body = gr_join_parts(scratch, model, GR_ROLES_BODY);
    for (uint32_t i = 0; i < body.positions.count; i++) {
        body.positions.items[i] = gr_untransform_point(model->rig->frame, body.positions.items[i]);
    }
    uint32_t budget = GR_MIN(job->settings->hull_vertices, (uint32_t)BODY_BUDGET);
    gr_collider_kind kind = job->settings->collider;
    if (body.nodes.count && kind == GR_COLLIDER_PARTS) {
        gr_add_part_hulls(job, &body, budget, children);
    } else if (body.nodes.count) {
        gr_add_jointed_hulls(job, &body, budget, kind == GR_COLLIDER_HULL ? 1 : BODY_CHUNKS, children);
    }
    for (uint32_t i = 0; i < children->count; i++) {
        children->items[i].transform = model->rig->frame;
    }
    gr_arena_destroy(scratch);
}

// The hull of the chain at the track's width, with the points of its lower half raised by `lift`.
static const gr_hull *chain_hull(gr_arena *arena, const gr_track *track, float lift) {
    gr_vec3 *points = gr_new(arena, gr_vec3, 2 * (size_t)track->point_count);
    float lowest = FLT_MAX;
    for (uint32_t i = 0; i < track->point_count; i++) {
        lowest = gr_min(lowest, track->points[i].position.y);
    }
    float middle = lowest + 0.5f * track->size.y;
    for (size_t i = 0; i < track->point_count; i++) {
        gr_vec2 side = track->points[i].position;
        side.y = gr_max(side.y, gr_min(side.y + lift, middle));
        points[2 * i] = gr_from_side_view(side, track->x - 0.5f * track->size.z);
        points[2 * i + 1] = gr_from_side_view(side, track->x + 0.5f * track->size.z);
    }
    return gr_make_hull(arena, points, 2 * (size_t)track->point_count, TRACK_BUDGET);
}

// A lone track does not drive. It is a plain body that lies on its links.
static gr_compound_child lone_track_child(gr_compilation *job) {
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_joined_surface links = gr_join_parts(scratch, &job->draft.model, GR_ROLES_ALL & ~GR_ROLES_BODY);
    const gr_hull *hull =
        gr_make_hull(job->arena, links.positions.items, links.positions.count, job->settings->hull_vertices);
    gr_arena_destroy(scratch);
    return (gr_compound_child){{.type = GR_SHAPE_HULL, .hull = hull}, gr_transform_identity(), GR_NONE, 0};
}

void gr_add_track_hulls(gr_compilation *job, gr_children *children) {
    const gr_rig *rig = job->draft.model.rig;
    if (rig->track_count == 1) {
        gr_push(job->arena, children, lone_track_child(job));
        return;
    }
    for (uint32_t t = 0; t < rig->track_count; t++) {
        gr_shape shape = {.type = GR_SHAPE_HULL, .hull = chain_hull(job->arena, &rig->tracks[t], 0.0f)};
        gr_push(job->arena, children, (gr_compound_child){shape, rig->frame, GR_NONE, (int32_t)t});
    }
}

// Only what dips below the floor changes. A box becomes a hull, and a round shape is moved up.
static void raise_child(gr_arena *arena, gr_transform frame, float floor, gr_compound_child *child) {
    gr_transform to_rig = gr_transform_relative(frame, child->transform);
    float depth = floor - gr_shape_aabb(&child->shape, to_rig).min.y;
    if (depth <= 0.0f) {
        return;
    }
    if (child->shape.type != GR_SHAPE_HULL && child->shape.type != GR_SHAPE_BOX) {
        child->transform.position =
            gr_add(child->transform.position, gr_rotate(frame.rotation, gr_v3(0.0f, depth, 0.0f)));
        return;
    }
    gr_mesh mesh = gr_tessellate_shape(arena, &child->shape);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        mesh.positions[i] = gr_transform_point(to_rig, mesh.positions[i]);
        mesh.positions[i].y = gr_max(mesh.positions[i].y, floor);
    }
    child->shape =
        (gr_shape){.type = GR_SHAPE_HULL,
                   .hull = gr_make_hull(arena, mesh.positions, mesh.vertex_count, GR_MAX_HULL_VERTICES)};
    child->transform = frame;
}

void gr_raise_off_ground(gr_compilation *job, gr_children *children) {
    const gr_rig *rig = job->draft.model.rig;
    float travel = gr_rig_drive_settings(rig).travel_up;
    for (uint32_t i = 0; rig->track_count > 1 && i < children->count; i++) {
        gr_compound_child *child = &children->items[i];
        if (child->track != GR_NONE) {
            child->shape.hull = chain_hull(job->arena, &rig->tracks[child->track], travel);
        } else {
            raise_child(job->arena, rig->frame, belly_clearance * travel, child);
        }
    }
}
