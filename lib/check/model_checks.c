// The checks that any model gets: its size, its source's flaws, its collider, and a drop.
#include "check/judge.h"

#include "asset/rules.h"
#include "asset/shapes.h"

static const float DROP_HEIGHT = 0.5f;    // of the model's size
static const float LONGEST_DROP = 120.0f; // seconds, whatever the limit
// Real ground is not perfectly hard and still air is not empty; without these a barrel would roll for ever.
static const float DROP_ROLLING_RESISTANCE = 0.05f;
static const float DROP_ANGULAR_DAMPING = 0.2f;

static float longest_side(const gr_model *model) { return gr_largest(gr_aabb_size(model->aabb)); }

static void check_size(const gr_judge *judge) {
    float size = longest_side(judge->model);
    gr_judge_finding(judge, GR_CHECK_MIN_SIZE, gr_found(size),
                     "it is only %.3g m across; check the exporter's units, or set scale", (double)size);
    gr_finding span = gr_found(size);
    // A vehicle of a sound size with something left lying about still works.
    const gr_rig *rig = judge->model->rig;
    span.excused = rig && rig->tracks[0].size.x <= gr_limit(judge, GR_CHECK_MAX_SIZE);
    gr_judge_finding(
        judge, GR_CHECK_MAX_SIZE, span,
        "it is %.4g m across; if the file is in centimetres, set scale: 0.01, and look for stray "
        "objects far from the rest",
        (double)size);
}

static void check_flaw(const gr_judge *judge, gr_check_id check, const char *what, const char *advice) {
    gr_finding worst = gr_found(0.0f);
    float total = 0.0f;
    uint32_t places = 0;
    for (uint32_t i = 0; i < judge->model->flaw_count; i++) {
        const gr_flaw *flaw = &judge->model->flaws[i];
        if (strcmp(flaw->check, gr_check_kinds[check].name) == 0) {
            gr_keep_worst(&worst, (gr_finding){.value = flaw->value, .part = flaw->where});
            total += flaw->value;
            places++;
        }
    }
    gr_finding finding = gr_found(total);
    finding.excused = true;
    const char *others = places > 1 ? gr_arena_format(judge->scratch, " and %u more", places - 1) : "";
    gr_judge_finding(judge, check, finding, "%s \"%s\"%s; %s", what, worst.part, others, advice);
}

// Negative inside. Beyond a hull's or a box's edge it is somewhat short of the true distance.
static float distance_outside(const gr_shape *shape, gr_vec3 point) {
    float distance = -FLT_MAX;
    switch (shape->type) {
    case GR_SHAPE_SPHERE:
        return gr_distance(point, shape->sphere.center) - shape->sphere.radius;
    case GR_SHAPE_CAPSULE: {
        gr_vec3 axis = gr_sub(shape->capsule.b, shape->capsule.a);
        float t = gr_dot(gr_sub(point, shape->capsule.a), axis) / gr_max(gr_length_squared(axis), FLT_MIN);
        gr_vec3 nearest = gr_add_scaled(shape->capsule.a, axis, gr_clamp(t, 0.0f, 1.0f));
        return gr_distance(point, nearest) - shape->capsule.radius;
    }
    case GR_SHAPE_BOX: {
        gr_vec3 local = gr_unrotate(shape->box.rotation, gr_sub(point, shape->box.center));
        return gr_largest(gr_sub(gr_abs(local), shape->box.half_extents));
    }
    case GR_SHAPE_HULL:
        for (uint32_t i = 0; i < shape->hull->face_count; i++) {
            distance = gr_max(distance,
                              gr_dot(shape->hull->planes[i].normal, point) - shape->hull->planes[i].offset);
        }
        return distance;
    default:
        distance = FLT_MAX;
        for (uint32_t i = 0; i < shape->compound->child_count && distance > 0.0f; i++) {
            const gr_compound_child *child = &shape->compound->children[i];
            distance = gr_min(distance,
                              distance_outside(&child->shape, gr_untransform_point(child->transform, point)));
        }
        return distance;
    }
}

static gr_vec3 raise_to(gr_transform frame, float floor, gr_vec3 point) {
    gr_vec3 local = gr_untransform_point(frame, point);
    return local.y < floor ? gr_transform_point(frame, gr_v3(local.x, floor, local.z)) : point;
}

static void check_collider(const gr_judge *judge) {
    const gr_model *model = judge->model;
    bool raised = model->rig && model->rig->track_count > 1;
    float floor = raised ? gr_rig_ground_clearance(model->rig) : 0.0f;
    float worst = 0.0f;
    gr_vec3 where = {0};
    const char *node = "";
    for (uint32_t i = 0; i < model->lods[0].part_count; i++) {
        const gr_part *part = &model->lods[0].parts[i];
        const gr_mesh *mesh = &model->meshes[part->mesh];
        for (uint32_t v = 0; part->role == GR_PART_BODY && !gr_is_leaves(mesh) && v < mesh->vertex_count;
             v++) {
            gr_vec3 point = gr_transform_point(part->transform, mesh->positions[v]);
            point = raised ? raise_to(model->rig->frame, floor, point) : point;
            float distance = distance_outside(&model->collider.shape, point);
            if (distance > worst) {
                worst = distance;
                where = point;
                node = model->nodes[part->node].name;
            }
        }
    }
    gr_finding finding = gr_found(100.0f * worst / longest_side(model));
    finding.excused = raised && worst > model->rig->tracks[0].size.x;
    gr_judge_finding(judge, GR_CHECK_COLLIDER_FIT, finding,
                     "\"%s\" sticks %.3g m out of the collider at %s; %s", node, (double)worst,
                     gr_name_point(judge->scratch, where),
                     finding.excused ? "delete it if it is a stray object"
                                     : "enlarge the authored collider, or set collider: hull or parts");
}

// Drops the model, a little askew, on a floor that is wide for its size.
static gr_status drop_model(const gr_model *model, gr_physics *physics, gr_body_id *body, gr_error *error) {
    float size = gr_min(longest_side(model), 0.001f * GR_MAX_COORDINATE);
    gr_body_def floor = gr_default_body_def();
    gr_vec3 half = gr_scale(gr_v3(50.0f, 1.0f, 50.0f), gr_max(size, 0.2f));
    floor.shape =
        (gr_shape){.type = GR_SHAPE_BOX, .box = {gr_v3(0.0f, -half.y, 0.0f), half, gr_quat_identity()}};
    GR_TRY(gr_body_create(physics, &floor, gr_transform_identity(), body, error));

    gr_body_def def = gr_default_body_def();
    def.motion = GR_DYNAMIC;
    def.shape = model->collider.shape;
    def.mass = model->collider.mass;
    def.rolling_resistance = DROP_ROLLING_RESISTANCE;
    def.angular_damping = DROP_ANGULAR_DAMPING;
    gr_transform start = {.rotation = gr_quat_from_euler(gr_scale(gr_v3(5.0f, 0.0f, 3.0f), GR_DEGREE))};
    gr_aabb bounds = gr_shape_aabb(&def.shape, start);
    gr_vec3 center = gr_aabb_center(bounds);
    start.position = gr_v3(-center.x, DROP_HEIGHT * size - bounds.min.y, -center.z);
    return gr_body_create(physics, &def, start, body, error);
}

static gr_status check_drop(const gr_judge *judge, gr_error *error) {
    gr_physics *physics = NULL;
    gr_body_id body;
    GR_TRY(gr_create_check_physics(judge->scratch, true, &physics, error));
    gr_error refusal;
    if (drop_model(judge->model, physics, &body, &refusal) != GR_OK) {
        gr_judge_finding(judge, GR_CHECK_COMES_TO_REST, gr_found(INFINITY), "it cannot be a moving body: %s",
                         refusal.message);
        return GR_OK;
    }
    float patience = gr_min(1.5f * gr_limit(judge, GR_CHECK_COMES_TO_REST) + 1.0f, LONGEST_DROP);
    uint32_t steps = 0;
    for (; gr_body_is_awake(physics, body) && (float)steps * GR_CHECK_STEP < patience; steps++) {
        GR_TRY(gr_physics_step(physics, GR_CHECK_STEP, error));
    }
    float time = (float)steps * GR_CHECK_STEP;
    gr_judge_finding(
        judge, GR_CHECK_COMES_TO_REST, gr_found(time),
        "dropped on a floor, it %s %.3g s; check its size, or give it a simpler collider such as box",
        gr_body_is_awake(physics, body) ? "still moves after" : "moves for", (double)time);
    return GR_OK;
}

void gr_check_joints(const gr_judge *judge) {
    bool missed = false;
    for (uint32_t i = 0; i < judge->model->flaw_count; i++) {
        missed |= strcmp(judge->model->flaws[i].check, gr_check_kinds[GR_CHECK_JOINT_SWEEP].name) == 0;
    }
    if (judge->model->joint_count > 0 || missed) {
        gr_judge_inspected(judge, GR_CHECK_JOINT_SWEEP);
    } else if (judge->model->rig) {
        gr_skip_checks(judge, GR_CHECK_JOINT_SWEEP, GR_CHECK_JOINT_SWEEP + 1, "it has no joints");
    }
}

gr_status gr_check_geometry(const gr_judge *judge, gr_error *error) {
    const gr_model *model = judge->model;
    check_size(judge);
    check_flaw(judge, GR_CHECK_DEGENERATE_TRIANGLES, "triangles have no area in",
               "dissolve them, or merge vertices by distance");
    check_flaw(judge, GR_CHECK_INSIDE_OUT, "faces point inward in", "flip their normals");
    check_flaw(judge, GR_CHECK_MISSING_TEXTURES, "cannot find",
               "put the file beside the model, or name its folder under textures: search");
    gr_check_joints(judge);
    if (model->collider.shape.type == GR_SHAPE_NONE || gr_shape_is_surface(&model->collider.shape)) {
        gr_skip_checks(judge, GR_CHECK_COLLIDER_FIT, GR_FIRST_REST_CHECK,
                       model->collider.shape.type == GR_SHAPE_NONE
                           ? "it has no collider"
                           : "its collider is the mesh, which cannot move");
        return GR_OK;
    }
    check_collider(judge);
    return model->rig ? GR_OK : check_drop(judge, error);
}
