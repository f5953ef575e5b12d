// A vehicle's hulls. They are few and small, because every step tests each of them against the ground.
#include "compile/compound.h"

#include "asset/chain.h"
#include "asset/rules.h"
#include "asset/shapes.h"
#include "geometry/collider.h"
#include "geometry/mesh/mesh.h"

enum { BODY_HULLS = 4, JOINT_HULLS = 3, BODY_BUDGET = 24, TRACK_BUDGET = 32 };

// The underside of a track's hull dips by this share of the track's length, from its ends to its middle. A
// steeper keel would be a ramp for a kerb to throw the vehicle with.
static const float KEEL_DEPTH = 0.03f;

// Pieces are joined if the gap between them is under this share of a track's length.
static const float WIDEST_JOINT = 0.05f;

// The centre of mass is at most this share of the way from the middle of the wheels to their edge, and at
// most this many times as high as the nearest edge is far.
static const float FARTHEST_CENTER = 0.5f;
static const float HIGHEST_CENTER = 0.8f;

// The space in which a piece counts as part of the vehicle at first: within a track's length of the tracks.
static gr_aabb home_box(const gr_rig *rig) {
    gr_aabb box = gr_aabb_empty();
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        for (uint32_t i = 0; i < track->point_count; i++) {
            box = gr_aabb_union(box, gr_aabb_around(gr_from_side_view(track->points[i].position, track->x),
                                                    gr_splat(track->size.x)));
        }
    }
    return box;
}

// A crate that the artist left far off in the file is drawn, but would tip the vehicle over if it had weight.
// A bucket at the end of a long arm is as far off, but is reached through the arm.
static void drop_strays(gr_joined_surface *body, const gr_rig *rig) {
    uint32_t *labels = gr_new(body->arena, uint32_t, body->nodes.count);
    uint32_t count =
        gr_label_surface_pieces(body->arena, body, gr_number_surface_places(body->arena, body), labels);
    gr_aabb *boxes = gr_new(body->arena, gr_aabb, count);
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = gr_aabb_empty();
    }
    for (uint32_t i = 0; i < body->indices.count; i++) {
        boxes[labels[i / 3]] = gr_aabb_add(boxes[labels[i / 3]], gr_surface_corner(body, i / 3, i % 3));
    }
    gr_aabb home = home_box(rig);
    for (gr_aabb before = gr_aabb_empty(); !gr_aabb_contains(before, home);) {
        before = home;
        for (uint32_t i = 0; i < count; i++) {
            if (gr_aabb_overlaps(home, boxes[i])) {
                home = gr_aabb_union(home, gr_aabb_grow(boxes[i], WIDEST_JOINT * rig->tracks[0].size.x));
            }
        }
    }
    size_t kept = 0;
    for (size_t t = 0; t < body->nodes.count; t++) {
        if (gr_aabb_overlaps(home, boxes[labels[t]])) {
            memmove(&body->indices.items[3 * kept], &body->indices.items[3 * t], 3 * sizeof(uint32_t));
            body->nodes.items[kept++] = body->nodes.items[t];
        }
    }
    body->nodes.count = (uint32_t)kept;
    body->indices.count = 3 * (uint32_t)kept;
}

void gr_add_body_hulls(gr_compilation *job, gr_children *children) {
    const gr_model *model = &job->draft.model;
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_joined_surface body = gr_join_parts(scratch, model, GR_ROLES_BODY);
    for (uint32_t i = 0; i < body.positions.count; i++) {
        body.positions.items[i] = gr_untransform_point(model->rig->frame, body.positions.items[i]);
    }
    if (body.nodes.count) {
        drop_strays(&body, model->rig);
    }
    uint32_t budget = GR_MIN(gr_hull_budget(job), (uint32_t)BODY_BUDGET);
    gr_collider_kind kind = job->settings->collider;
    if (body.nodes.count && kind == GR_COLLIDER_PARTS) {
        gr_add_part_hulls(job, &body, budget, children);
    } else if (body.nodes.count) {
        gr_decomposition_goal goal = gr_decomposition_goal_for(job, &body);
        if (kind != GR_COLLIDER_DECOMPOSE) {
            goal.rough = true;
            goal.most_hulls = kind == GR_COLLIDER_HULL ? 1 : GR_MIN(goal.most_hulls, (uint32_t)BODY_HULLS);
            goal.most_vertices = budget;
        }
        gr_add_decomposed_hulls(job, &body, goal,
                                goal.rough ? GR_MIN(goal.most_hulls, (uint32_t)JOINT_HULLS) : goal.most_hulls,
                                children);
    }
    for (uint32_t i = 0; i < children->count; i++) {
        children->items[i].transform = model->rig->frame;
    }
    gr_arena_destroy(scratch);
}

// The hull of the chain at the track's width. Its underside is a keel, which is `keel` high in the middle and
// rises to `ends`. Both are at most half of the way up the track.
static const gr_hull *chain_hull(gr_arena *arena, const gr_track *track, float keel, float ends) {
    gr_aabb bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < track->point_count; i++) {
        bounds = gr_aabb_add(bounds, gr_from_side_view(track->points[i].position, track->x));
    }
    gr_vec3 middle = gr_aabb_center(bounds);
    gr_vec3 *points = gr_new(arena, gr_vec3, 2 * ((size_t)track->point_count + 1));
    for (size_t i = 0; i <= track->point_count; i++) {
        bool is_keel = i == track->point_count;
        gr_vec2 side = is_keel ? gr_v2(middle.z, bounds.min.y) : track->points[i].position;
        side.y = gr_max(side.y, gr_min(is_keel ? keel : ends, middle.y));
        points[2 * i] = gr_from_side_view(side, track->x - 0.5f * track->size.z);
        points[2 * i + 1] = gr_from_side_view(side, track->x + 0.5f * track->size.z);
    }
    return gr_make_hull(arena, points, 2 * ((size_t)track->point_count + 1), TRACK_BUDGET);
}

// A lone track does not drive. It is a plain body that lies on its links.
static gr_compound_child lone_track_child(gr_compilation *job) {
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_joined_surface links = gr_join_parts(scratch, &job->draft.model, GR_ROLES_ALL & ~GR_ROLES_BODY);
    const gr_hull *hull =
        gr_make_hull(job->arena, links.positions.items, links.positions.count, gr_hull_budget(job));
    gr_arena_destroy(scratch);
    return (gr_compound_child){.shape = {.type = GR_SHAPE_HULL, .hull = hull},
                               .transform = gr_transform_identity(),
                               .node = GR_NONE,
                               .track = 0};
}

void gr_add_track_hulls(gr_compilation *job, gr_children *children) {
    const gr_rig *rig = job->draft.model.rig;
    if (rig->track_count == 1) {
        gr_push(job->arena, children, lone_track_child(job));
        return;
    }
    for (uint32_t t = 0; t < rig->track_count; t++) {
        gr_shape shape = {.type = GR_SHAPE_HULL, .hull = chain_hull(job->arena, &rig->tracks[t], 0.0f, 0.0f)};
        gr_push(job->arena, children,
                (gr_compound_child){
                    .shape = shape, .transform = rig->frame, .node = GR_NONE, .track = (int32_t)t});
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
    float clearance = gr_rig_ground_clearance(rig);
    for (uint32_t i = 0; rig->track_count > 1 && i < children->count; i++) {
        gr_compound_child *child = &children->items[i];
        if (child->track != GR_NONE) {
            const gr_track *track = &rig->tracks[child->track];
            child->shape.hull =
                chain_hull(job->arena, track,
                           gr_max(clearance - KEEL_DEPTH * track->size.x, gr_rig_travel_up(rig)), clearance);
        } else {
            raise_child(job->arena, rig->frame, clearance, child);
        }
    }
}

void gr_ballast(gr_rig *rig, gr_mass *mass) {
    gr_aabb stance = gr_rig_stance(rig).bounds;
    gr_vec3 half = gr_scale(gr_aabb_size(stance), 0.5f);
    if (half.x > 0.0f && half.z > 0.0f) {
        gr_aabb allowed = gr_aabb_around(gr_aabb_center(stance), gr_scale(half, FARTHEST_CENTER));
        allowed.max.y = HIGHEST_CENTER * gr_min(half.x, half.z);
        gr_vec3 center = gr_untransform_point(rig->frame, mass->center);
        gr_vec3 moved = gr_min3(gr_max3(center, allowed.min), allowed.max);
        rig->ballast = gr_rotate(rig->frame.rotation, gr_sub(moved, center));
        mass->center = gr_add(mass->center, rig->ballast);
    }
}
