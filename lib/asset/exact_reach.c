// Where the pieces of an exact surface can move to. The tighter these boxes, the fewer pieces a ray must
// pose.
#include "asset/chain.h"
#include "asset/exact_surface.h"
#include "asset/rules.h"

enum {
    SWEEP_STEPS = 24,
    DEEPEST_SWEEP = 3, // each sweep of a box loosens it, so a piece beneath more joints gets a ball
};

// A wheel on its bump stop goes somewhat past its travel.
static const float OVERTRAVEL = 1.5f;

// A joint, and the chain of those that carry it.
typedef struct mount {
    uint32_t carrier, depth;
    gr_vec3 root;   // the pivot of the first
    float distance; // from there to this one's, through all between
} mount;

static mount *find_mounts(gr_arena *arena, const gr_model *model) {
    uint32_t *carriers = gr_new(arena, uint32_t, model->node_count);
    mount *mounts = gr_new(arena, mount, model->joint_count);
    gr_find_carriers(model, carriers);
    for (uint32_t n = 0; n < model->node_count; n++) {
        if (carriers[n] == 0 || model->joints[carriers[n] - 1].node != n) {
            continue;
        }
        gr_vec3 pivot = model->joints[carriers[n] - 1].pivot;
        uint32_t above = model->nodes[n].parent == GR_NONE ? 0 : carriers[model->nodes[n].parent];
        mount *own = &mounts[carriers[n] - 1];
        *own = above ? mounts[above - 1] : (mount){.root = pivot};
        own->distance += above ? gr_distance(pivot, model->joints[above - 1].pivot) : 0.0f;
        own->carrier = above;
        own->depth++;
    }
    return mounts;
}

static float reach_from(gr_vec3 point, gr_aabb box) {
    return gr_length(gr_max3(gr_sub(box.max, point), gr_sub(point, box.min)));
}

static gr_aabb sweep_box(const gr_joint *joint, gr_aabb box) {
    bool unlimited = gr_joint_is_unlimited(joint);
    float step = (unlimited ? 2.0f * GR_PI : joint->max - joint->min) / SWEEP_STEPS;
    gr_aabb swept = gr_aabb_empty();
    for (int i = 0; i <= SWEEP_STEPS; i++) {
        float angle = (unlimited ? 0.0f : joint->min) + step * (float)i;
        swept = gr_aabb_union(swept, gr_aabb_transform(gr_joint_motion(joint, angle), box));
    }
    // An arc bulges this far past its chord.
    return gr_aabb_grow(swept, 0.125f * step * step * reach_from(joint->pivot, box));
}

static gr_aabb jointed_reach(const gr_model *model, const mount *mounts, const gr_exact_piece *piece) {
    gr_aabb box = piece->mesh.bounds;
    const mount *own = &mounts[piece->carrier - 1];
    float radius = own->distance + reach_from(model->joints[piece->carrier - 1].pivot, box);
    gr_aabb ball = gr_aabb_around(own->root, gr_splat(radius));
    if (own->depth > DEEPEST_SWEEP) {
        return ball;
    }
    for (uint32_t carrier = piece->carrier; carrier != 0; carrier = mounts[carrier - 1].carrier) {
        box = sweep_box(&model->joints[carrier - 1], box);
    }
    gr_vec3 low = gr_max3(box.min, ball.min);
    return gr_aabb_between(low, gr_max3(low, gr_min3(box.max, ball.max)));
}

// How far a wheel's centre can move along each axis of rig space. `usual` is for one with no travel of its
// own.
static gr_vec3 wheel_play(const gr_track *track, int32_t index, float usual) {
    if (index == GR_NONE) {
        return gr_splat(0.0f);
    }
    const gr_wheel *wheel = &track->wheels[index];
    float travel = gr_max(usual, OVERTRAVEL * gr_max(wheel->travel_up, wheel->travel_down));
    float arm = gr_distance2(wheel->pivot, gr_to_side_view(wheel->center));
    return gr_v3(0.0f, travel, wheel->swings ? gr_min(arm, 2.0f * travel) : 0.0f);
}

// What a piece fills, in rig space, as it turns about an axle; or if it `steers`, about any line through
// `hub`.
static gr_aabb revolve(const gr_rig *rig, const gr_mesh_tree *mesh, gr_vec3 hub, bool steers) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        gr_vec3 arm = gr_sub(gr_untransform_point(rig->frame, mesh->vertices[i]), hub);
        float radius = steers ? gr_length(arm) : gr_length2(gr_to_side_view(arm));
        box = gr_aabb_union(
            box, steers ? gr_aabb_around(hub, gr_splat(radius))
                        : gr_aabb_around(gr_v3(hub.x + arm.x, hub.y, hub.z), gr_v3(0.0f, radius, radius)));
    }
    return box;
}

static gr_aabb gear_reach(const gr_rig *rig, const gr_exact_piece *piece, float usual) {
    const gr_part *part = piece->part;
    gr_aabb box = gr_aabb_transform(gr_transform_inverse(rig->frame), piece->mesh.bounds);
    gr_vec3 play = {0};
    if (part->role == GR_PART_TYRE) {
        const gr_tyre *tyre = &rig->tyres[part->wheel];
        box = revolve(rig, &piece->mesh, tyre->center, tyre->steers);
        play.y = gr_max(usual, OVERTRAVEL * gr_max(tyre->travel_up, tyre->travel_down));
    } else if (part->role == GR_PART_LINK) {
        const gr_track *track = &rig->tracks[part->track];
        play = gr_max3(wheel_play(track, piece->stretch.wheels[0], usual),
                       wheel_play(track, piece->stretch.wheels[1], usual));
    } else if (part->role != GR_PART_RIGID_TRACK) {
        const gr_wheel *wheel = &rig->tracks[part->track].wheels[part->wheel];
        play = wheel_play(&rig->tracks[part->track], part->wheel, usual);
        if (part->role == GR_PART_WHEEL) {
            box = revolve(rig, &piece->mesh, wheel->center, false);
        } else if (wheel->swings) {
            box = revolve(rig, &piece->mesh, gr_from_side_view(wheel->pivot, 0.0f), false);
        }
    }
    return gr_aabb_transform(rig->frame, gr_aabb_between(gr_sub(box.min, play), gr_add(box.max, play)));
}

// The farthest that a wheel goes, up or down. One that is modelled in the air first comes down to the ground.
static float usual_travel(const gr_rig *rig) {
    gr_stance stance = gr_rig_stance(rig);
    float travel = gr_rig_travel_up(rig);
    return gr_max(OVERTRAVEL * travel,
                  gr_max(travel, rig->drive.travel_down) + gr_max(stance.gap, stance.tyre_gap));
}

gr_aabb *gr_measure_reaches(gr_arena *arena, const gr_model *model, const gr_exact_piece *pieces,
                            uint32_t count) {
    gr_aabb *reaches = gr_new(arena, gr_aabb, count);
    const mount *mounts = find_mounts(arena, model);
    float usual = model->rig ? usual_travel(model->rig) : 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        const gr_exact_piece *piece = &pieces[i];
        reaches[i] = model->rig && piece->part->role != GR_PART_BODY ? gear_reach(model->rig, piece, usual)
                     : piece->carrier                                ? jointed_reach(model, mounts, piece)
                                                                     : piece->mesh.bounds;
    }
    return reaches;
}
