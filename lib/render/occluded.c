// Holds draws against the scene's static occlusion.
#include "effects/skeleton/rest.h"
#include "render/renderer.h"

const gr_sight *gr_look_from_frame(gr_arena *arena, const gr_world *world, const gr_frame_def *frame) {
    gr_sight *sight = gr_arena_allocate_raw(arena, 1, sizeof *sight);
    float to_corner = frame->camera.near_plane * gr_length(gr_view_ray(frame, 0.0f, 0.0f));
    return !frame->without_occlusion && gr_world_look(world, frame->eye.position, to_corner, sight) ? sight
                                                                                                    : NULL;
}

static gr_aabb bounds_of_mesh(gr_pointer_map *kept, const gr_mesh *mesh) {
    struct {
        bool known;
        gr_aabb bounds;
    } *record = gr_pointer_record(kept, &mesh->indices, 0, sizeof *record);
    if (!record->known) {
        record->known = true;
        record->bounds = gr_aabb_empty();
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            record->bounds = gr_aabb_add(record->bounds, mesh->positions[i]);
        }
    }
    return record->bounds;
}

// A draw's own bounds are its whole entity's at the nearest level, which a part or a distant level need not
// fill or keep within. They serve only where the shader moves the vertices.
bool gr_is_occluded(const gr_pass *pass, const gr_sight *sight, const gr_draw *draw) {
    if (!sight) {
        return false;
    }
    if (draw->track || draw->skinning || draw->plants) {
        return gr_sight_hides(sight, draw->bounds);
    }
    gr_bone_matrix place = {draw->place.axes, draw->place.origin};
    return gr_sight_hides(sight, gr_bone_box(&place, bounds_of_mesh(&pass->renderer->meshes, draw->mesh)));
}
