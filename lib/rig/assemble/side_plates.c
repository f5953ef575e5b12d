// No part of the belt rises farther than the wheels do, so the plates are cut by each edge of the outline's
// underside, raised by that much.
#include "rig/assemble/side_plates.h"

#include "geometry/mesh/mesh_edit.h"
#include "rig/assemble/share_out.h"

static const float UNDERSIDE = -0.1f; // the most that an edge's outward normal may rise

static float highest_lift(const gr_track *track, float travel_up) {
    float lift = 0.0f;
    for (uint32_t i = 0; i < track->wheel_count; i++) {
        const gr_wheel *wheel = &track->wheels[i];
        if (wheel->travels) {
            lift = gr_max(lift, wheel->travel_up > 0.0f ? wheel->travel_up : travel_up);
        }
    }
    return lift;
}

gr_mesh gr_trim_side_plates(gr_arena *arena, const gr_side_plates *plates, const gr_track *track,
                            float travel_up) {
    gr_vec3 lift = gr_v3(0.0f, highest_lift(track, travel_up), 0.0f);
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_mesh mesh = gr_copy_mesh(scratch, plates->mesh);
    for (uint32_t i = 0; lift.y > 0.0f && i < plates->outline->count && mesh.triangle_count > 0; i++) {
        gr_vec2 from = plates->outline->points[i];
        gr_vec2 along = gr_normalize2(gr_sub2(gr_profile_point(plates->outline, i + 1), from));
        gr_vec3 outward = gr_mul(gr_v3(0.0f, -along.x, along.y), plates->layout->flips);
        if (outward.y < UNDERSIDE) {
            gr_vec3 raised = gr_add(gr_in_rig(plates->layout, gr_v3(0.0f, from.y, from.x)), lift);
            gr_vec3 normal = gr_rotate(plates->from_rig.rotation, outward);
            gr_plane plane = {normal, gr_dot(normal, gr_transform_point(plates->from_rig, raised))};
            gr_mesh rest = gr_mesh_behind(scratch, &mesh, plane);
            gr_release_mesh(scratch, &mesh);
            mesh = rest;
        }
    }
    mesh = gr_copy_mesh(arena, &mesh);
    gr_arena_destroy(scratch);
    return mesh;
}
