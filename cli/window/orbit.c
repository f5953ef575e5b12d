#include "cli/window/orbit.h"

#include "cli/window/shot.h"
#include "render/view.h"

static gr_quat rotation_of(const cli_orbit *orbit) {
    return gr_quat_from_euler(gr_v3(-orbit->pitch, orbit->heading + orbit->yaw, 0.0f));
}

void cli_orbit_frame(cli_orbit *orbit, const gr_world *world, gr_entity subject, gr_frame_def frame) {
    orbit->distance =
        gr_view_frame(&frame, world, subject, gr_rotate(rotation_of(orbit), gr_v3(0, 0, -1)), &orbit->target);
}

void cli_orbit_reset(cli_orbit *orbit, const gr_world *world, gr_frame_def frame) {
    gr_vec3 forward = cli_corner_view;
    *orbit = (cli_orbit){.yaw = gr_atan2(-forward.x, -forward.z),
                         .pitch = gr_atan2(-forward.y, gr_length2(gr_v2(forward.x, forward.z)))};
    cli_orbit_frame(orbit, world, gr_no_entity(), frame);
}

void cli_orbit_behind(cli_orbit *orbit, const gr_entity_view *vehicle) {
    const float lengths_away = 2.2f;
    *orbit = (cli_orbit){gr_aabb_center(vehicle->bounds), 25.0f * GR_DEGREE, 17.0f * GR_DEGREE,
                         lengths_away * gr_length(gr_aabb_size(vehicle->bounds)), cli_heading(vehicle)};
}

void cli_orbit_follow(cli_orbit *orbit, const gr_world *world, gr_entity vehicle, float blend,
                      float seconds) {
    const float swing_per_second = 3.0f;
    gr_entity_view view;
    if (gr_entity_inspect(world, vehicle, &view) && view.model) {
        orbit->target = gr_transform_point(gr_entity_transform(world, vehicle, blend),
                                           gr_mul(view.model->sphere.center, view.scale));
        orbit->heading += remainderf(cli_heading(&view) - orbit->heading, 2.0f * GR_PI) *
                          gr_min(swing_per_second * seconds, 1.0f);
    }
}

void cli_orbit_turn(cli_orbit *orbit, float right, float down) {
    const float per_pixel = 0.3f * GR_DEGREE;
    const float steepest = 89.0f * GR_DEGREE;
    orbit->yaw -= right * per_pixel;
    orbit->pitch = gr_clamp(orbit->pitch + down * per_pixel, -steepest, steepest);
}

void cli_orbit_pan(cli_orbit *orbit, const gr_frame_def *frame, float right, float down) {
    orbit->target =
        gr_add_scaled(orbit->target, gr_sub(gr_view_ray(frame, 0.0f, 0.0f), gr_view_ray(frame, right, down)),
                      orbit->distance);
}

void cli_orbit_zoom(cli_orbit *orbit, float notches) {
    const float per_notch = 0.88f;
    orbit->distance = gr_clamp(orbit->distance * powf(per_notch, notches), 1e-3f, 1e5f);
}

void cli_orbit_aim(const cli_orbit *orbit, const gr_world *world, gr_frame_def *frame) {
    gr_quat rotation = rotation_of(orbit);
    frame->eye = gr_transform_at(
        gr_add(orbit->target, gr_rotate(rotation, gr_v3(0.0f, 0.0f, orbit->distance))), rotation);
    gr_view_fit_planes(frame, orbit->distance, gr_visible_bounds(world));
}
