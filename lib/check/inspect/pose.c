// Poses a rig with the runtime's own code, so the judge sees what a player would.
#include "check/inspect/sight.h"

#include <grouser/vehicle.h>

// Long enough for the wheels and the slack of the chains to settle.
enum { STEPS = 12 };
static const float STEP = 1.0f / 30.0f;

static void cast_at_level_ground(void *user, gr_ground_ray *rays, uint32_t count) {
    const float *height = user;
    for (gr_ground_ray *ray = rays; ray < rays + count; ray++) {
        ray->fraction = gr_clamp((*height - ray->origin.y) / ray->translation.y, 0.0f, 1.0f);
        ray->normal = gr_v3(0.0f, 1.0f, 0.0f);
    }
}

static void destroy_vehicle(void *vehicle) { gr_vehicle_destroy(vehicle); }

// The hull stands so that the world is rig space. NULL if the runtime refuses the rig.
static const gr_vehicle *drive(gr_arena *arena, const gr_rig *rig, gr_gear_pose pose) {
    gr_vehicle_def def = gr_default_vehicle_def();
    def.rig = rig;
    def.allocator = *gr_arena_allocator(arena);
    gr_vehicle *vehicle;
    gr_status status = gr_vehicle_create(&def, &vehicle, NULL);
    if (status == GR_ERROR_MEMORY) {
        gr_arena_fail(arena);
    }
    if (status != GR_OK) {
        return NULL;
    }
    gr_arena_defer(arena, destroy_vehicle, vehicle);
    float *speeds = gr_new(arena, float, rig->track_count);
    for (uint32_t i = 0; i < rig->track_count; i++) {
        speeds[i] = pose.run / (STEPS * STEP);
    }
    gr_vehicle_motion motion = {gr_transform_inverse(rig->frame), speeds, cast_at_level_ground, &pose.ground};
    for (int i = 0; i < STEPS && status == GR_OK; i++) {
        status = gr_vehicle_animate(vehicle, &motion, STEP, NULL);
    }
    return status == GR_OK ? vehicle : NULL;
}

static void lay_links(gr_arena *arena, const gr_vehicle *vehicle, const gr_model *model, const gr_part *part,
                      gr_vec3 *points) {
    const gr_track *track = &model->rig->tracks[part->track];
    const gr_mesh *mesh = &model->meshes[part->mesh];
    gr_vec2 *samples = gr_new(arena, gr_vec2, gr_chain_sample_count(track));
    gr_vehicle_chain_samples(vehicle, (uint32_t)part->track, 1.0f, samples);
    for (uint32_t link = 0; link < track->link_count; link++) {
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            *points++ = gr_place_on_chain(track, samples, link, mesh->positions[i]).position;
        }
    }
}

bool gr_pose_gear(gr_arena *arena, const gr_figure *rest, gr_gear_pose pose, gr_posed_figure *posed) {
    const gr_model *model = rest->model;
    const gr_rig *rig = model->rig;
    const gr_vehicle *vehicle = drive(arena, rig, pose);
    if (!vehicle) {
        return false;
    }
    *posed = (gr_posed_figure){*rest, gr_new(arena, gr_outline, rig->track_count)};
    gr_vec3 *points = gr_copy(arena, gr_vec3, rest->surface.positions.items, rest->surface.positions.count);
    posed->figure.surface.positions.items = points;
    for (uint32_t i = 0; i < model->lods->part_count; i++) {
        const gr_part *part = &model->lods->parts[i];
        if (part->role == GR_PART_LINK) {
            lay_links(arena, vehicle, model, part, &points[rest->first_points[i]]);
        } else if (part->role != GR_PART_BODY) {
            gr_transform move = gr_transform_mul(
                gr_transform_inverse(rig->frame),
                gr_transform_mul(gr_vehicle_part_transform(vehicle, part, 1.0f), rig->frame));
            for (uint32_t k = rest->first_points[i]; k < rest->first_points[i + 1]; k++) {
                points[k] = gr_transform_point(move, points[k]);
            }
        }
    }
    for (uint32_t i = 0; i < rig->track_count; i++) {
        gr_outline *chain = &posed->chains[i];
        chain->count = gr_vehicle_chain_point_count(vehicle, i);
        chain->points = gr_new(arena, gr_vec2, chain->count);
        gr_vehicle_chain_points(vehicle, i, 1.0f, chain->points);
    }
    return true;
}
