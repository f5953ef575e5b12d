#include "render/view.h"

#include "base/common.h"

// Tangents of half the field of view, across and up.
static gr_vec2 half_spread(const gr_frame_def *frame) {
    float half = 0.5f * frame->camera.field_of_view;
    float up = gr_sin(half) / gr_cos(half);
    return gr_v2(up * (float)frame->width / (float)frame->height, up);
}

// One output coordinate: the distance from the eye along one of its axes, scaled and shifted.
static void set_row(gr_mat4 *view, int row, gr_transform eye, gr_vec3 axis, float shift) {
    gr_vec3 direction = gr_rotate(eye.rotation, axis);
    for (int column = 0; column < 3; column++) {
        view->m[column][row] = gr_component(direction, column);
    }
    view->m[3][row] = shift - gr_dot(direction, eye.position);
}

gr_mat4 gr_perspective_view(const gr_frame_def *frame) {
    gr_vec2 spread = half_spread(frame);
    float near = frame->camera.near_plane;
    float far = frame->camera.far_plane;
    gr_mat4 view;
    set_row(&view, 0, frame->eye, gr_v3(1.0f / spread.x, 0, 0), 0.0f);
    set_row(&view, 1, frame->eye, gr_v3(0, 1.0f / spread.y, 0), 0.0f);
    set_row(&view, 2, frame->eye, gr_v3(0, 0, (far + near) / (near - far)), 2.0f * far * near / (near - far));
    set_row(&view, 3, frame->eye, gr_v3(0, 0, -1), 0.0f);
    return view;
}

gr_mat4 gr_parallel_view(gr_transform eye, gr_vec3 half_extents) {
    gr_mat4 view;
    set_row(&view, 0, eye, gr_v3(1.0f / half_extents.x, 0, 0), 0.0f);
    set_row(&view, 1, eye, gr_v3(0, 1.0f / half_extents.y, 0), 0.0f);
    set_row(&view, 2, eye, gr_v3(0, 0, -1.0f / half_extents.z), 0.0f);
    set_row(&view, 3, eye, gr_splat(0.0f), 1.0f);
    return view;
}

// Each side of the frustum is the last row plus or minus another (Gribb and Hartmann, 2001).
// Its normal is of any length.
static gr_plane side_of(const gr_mat4 *view, int side) {
    float row[4];
    for (int i = 0; i < 4; i++) {
        row[i] = view->m[i][3] + (side % 2 ? -1.0f : 1.0f) * view->m[i][side / 2];
    }
    return (gr_plane){{-row[0], -row[1], -row[2]}, row[3]};
}

void gr_view_planes(const gr_mat4 *view, gr_plane planes[GR_VIEW_SIDES]) {
    for (int side = 0; side < GR_VIEW_SIDES; side++) {
        gr_plane plane = side_of(view, side);
        float length = gr_length(plane.normal);
        planes[side] = (gr_plane){gr_scale(plane.normal, 1.0f / length), plane.offset / length};
    }
}

bool gr_view_may_see(const gr_mat4 *view, gr_aabb box) {
    gr_vec3 center = gr_aabb_center(box);
    gr_vec3 half = gr_scale(gr_aabb_size(box), 0.5f);
    for (int side = 0; side < GR_VIEW_SIDES; side++) {
        gr_plane plane = side_of(view, side);
        if (gr_dot(plane.normal, center) - gr_dot(gr_abs(plane.normal), half) > plane.offset) {
            return false;
        }
    }
    return true;
}

gr_vec3 gr_view_ray(const gr_frame_def *frame, float x, float y) {
    gr_vec2 spread = half_spread(frame);
    gr_vec3 local = gr_v3((2.0f * x / (float)frame->width - 1.0f) * spread.x,
                          (1.0f - 2.0f * y / (float)frame->height) * spread.y, -1.0f);
    return gr_rotate(frame->eye.rotation, local);
}

void gr_view_fit_planes(gr_frame_def *frame, float distance, gr_aabb world) {
    const float near_share = 0.02f;
    float far = 2.0f * distance;
    for (uint32_t corner = 0; corner < 8 && world.min.x <= world.max.x; corner++) {
        far = gr_max(far, 1.1f * gr_distance(frame->eye.position, gr_aabb_corner(world, corner)));
    }
    frame->camera.near_plane = near_share * distance;
    frame->camera.far_plane = far;
}

static bool is_at_rest(const gr_model *model, const gr_transform *poses) {
    bool rests = true;
    for (uint32_t j = 0; poses && j < model->joint_count; j++) {
        rests &= gr_length_squared(gr_quat_vector(poses[model->joints[j].node].rotation)) == 0.0f;
    }
    return rests;
}

// The points of a model's hull, or else the corners of the entity's bounds.
static uint32_t outline_of(const gr_entity_view *view, const gr_transform *poses,
                           gr_vec3 points[GR_MAX_HULL_VERTICES]) {
    const gr_hull *hull = view->model && is_at_rest(view->model, poses) ? view->model->hull : NULL;
    gr_aabb box =
        gr_largest(gr_aabb_size(view->bounds)) > 0.0f ? view->bounds : gr_aabb_grow(view->bounds, 1.0f);
    uint32_t count = hull ? hull->vertex_count : 8;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = hull ? gr_transform_point(view->transform, gr_mul(hull->vertices[i], view->scale))
                         : gr_aabb_corner(box, i);
    }
    return count;
}

static bool is_drawn(const gr_entity_view *view) {
    return view->source->visible && (view->model || view->shape);
}

float gr_view_frame(gr_frame_def *frame, const gr_world *world, gr_entity subject, gr_vec3 forward,
                    gr_vec3 *center) {
    const float margin = 1.08f;
    const float empty_distance = 10.0f;
    gr_aabb all = gr_visible_bounds(world);
    gr_entity_view view;
    bool is_one = gr_entity_inspect(world, subject, &view);
    *center = gr_aabb_center(is_one ? view.bounds : all);
    // Seen from straight above or below, -Z is up in the picture.
    bool vertical = forward.x == 0.0f && forward.z == 0.0f;
    gr_quat rotation = gr_quat_look(forward, vertical ? gr_v3(0, 0, -1) : gr_v3(0, 1, 0));
    gr_vec2 spread = gr_scale2(half_spread(frame), 1.0f / margin);
    float distance = 0.0f;
    for (gr_entity entity = gr_no_entity();
         gr_world_next(world, &entity) && gr_entity_inspect(world, entity, &view);) {
        gr_vec3 points[GR_MAX_HULL_VERTICES];
        uint32_t count = (is_one ? gr_same_entity(entity, subject) : is_drawn(&view))
                             ? outline_of(&view, gr_entity_poses(world, entity), points)
                             : 0;
        for (uint32_t i = 0; i < count; i++) {
            gr_vec3 seen = gr_unrotate(rotation, gr_sub(points[i], *center));
            distance = gr_max(distance,
                              margin * seen.z + gr_max(fabsf(seen.x) / spread.x, fabsf(seen.y) / spread.y));
        }
    }
    distance = distance > 0.0f ? distance : empty_distance;
    frame->eye = gr_transform_at(gr_add_scaled(*center, gr_normalize(forward), -distance), rotation);
    gr_view_fit_planes(frame, distance, all);
    return distance;
}

gr_aabb gr_visible_bounds(const gr_world *world) {
    gr_aabb bounds = gr_aabb_empty();
    gr_entity_view view;
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        if (gr_entity_inspect(world, entity, &view) && is_drawn(&view)) {
            bounds = gr_aabb_union(bounds, view.bounds);
        }
    }
    return bounds;
}

gr_status gr_read_frame(const gr_frame_def *given, gr_frame_def *frame, gr_error *error) {
    *frame = given ? *given : gr_default_frame_def();
    gr_camera camera = frame->camera;
    if (GR_MIN(frame->width, frame->height) == 0 ||
        GR_MAX(frame->width, frame->height) > GR_MAX_PICTURE_SIDE) {
        return gr_fail(error, GR_ERROR_LIMIT, "a picture must be from 1 to %d pixels each way",
                       GR_MAX_PICTURE_SIDE);
    }
    bool sees = camera.field_of_view > 0.0f && camera.field_of_view < GR_PI && camera.near_plane > 0.0f &&
                camera.far_plane > camera.near_plane && gr_finite(camera.far_plane);
    if (!sees || !gr_transform_is_valid(frame->eye) || !(frame->blend >= 0.0f && frame->blend <= 1.0f)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "the frame's eye, camera or blend is out of range");
    }
    return GR_OK;
}
