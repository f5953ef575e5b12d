// Cameras: matrices, frustums, the ray through a pixel, and framing. No GL.
#pragma once

#include <grouser/render.h>

// Columns, as GL takes them.
typedef struct gr_mat4 {
    float m[4][4];
} gr_mat4;

// From world space to clip space.
gr_mat4 gr_perspective_view(const gr_frame_def *frame);

// The same for a parallel view along the eye's -Z of the box within `half_extents` of the eye.
gr_mat4 gr_parallel_view(gr_transform eye, gr_vec3 half_extents);

enum { GR_VIEW_SIDES = 6 };

void gr_view_planes(const gr_mat4 *view, gr_plane planes[GR_VIEW_SIDES]);

// False only if no part of the box can be seen.
bool gr_view_may_see(const gr_mat4 *view, gr_aabb box);

// The direction from the eye through a point of the picture, scaled to a depth of 1.
gr_vec3 gr_view_ray(const gr_frame_def *frame, float x, float y);

// Looks along `forward` at the centre of an entity, or with no entity of all that is drawn, from just far
// enough to see all of it. Returns that distance.
float gr_view_frame(gr_frame_def *frame, const gr_world *world, gr_entity subject, gr_vec3 forward,
                    gr_vec3 *center);

// Sets the near and far planes for an eye that looks at something `distance` away, in a world of those
// bounds.
void gr_view_fit_planes(gr_frame_def *frame, float distance, gr_aabb world);

// The bounds of all that is drawn; empty if nothing is.
gr_aabb gr_visible_bounds(const gr_world *world);

// Lays a caller's frame over the defaults, and refuses one that makes no picture.
gr_status gr_read_frame(const gr_frame_def *given, gr_frame_def *frame, gr_error *error);

static inline gr_vec3 gr_aabb_corner(gr_aabb box, uint32_t corner) {
    return gr_v3(corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                 corner & 4 ? box.max.z : box.min.z);
}
