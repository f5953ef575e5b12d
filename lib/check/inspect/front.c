// Looks for what shows a vehicle's front, and sees whether the rig agrees. The signs are tried from the
// surest to the least sure. Anything subtler is a guess that an artist should see.
#include "check/inspect/sweep.h"

#include "base/mentions.h"
#include "geometry/bounds/bounds.h"

// Shares of the tracks' length.
static const float CLEAR_OVERHANG = 0.35f;
static const float NAMED_END = 0.15f;
static const float BLADE_OVERHANG = 0.06f;
static const float LONGEST_BLADE = 0.6f;

// Shares of the width over the tracks.
static const float BLADE_WIDTH = 0.85f;

static const float ALONG = 0.7f; // the cosine between a gun and the vehicle

// Ways along rig Z.
enum { AHEAD = -1, UNKNOWN = 0, ASTERN = 1 };

typedef struct sign {
    int way;
    const char *what;
    gr_vec3 position;
    bool is_gun;
} sign;

static sign find_barrel(const gr_inspector *inspector, float shortest) {
    gr_seen_gun gun = gr_see_gun(inspector, shortest);
    return (sign){gun.way, "its gun", gun.middle, true};
}

static sign find_long_barrel(const gr_inspector *inspector) { return find_barrel(inspector, GR_LONG_BARREL); }
static sign find_short_barrel(const gr_inspector *inspector) {
    return find_barrel(inspector, GR_SHORT_BARREL);
}

// The upright joint that carries another, or NULL.
static const gr_joint *turret_of(const gr_inspector *inspector, const gr_joint *joint) {
    const gr_model *model = inspector->rigged.model;
    for (const gr_joint *other = model->joints; other < model->joints + model->joint_count; other++) {
        if (gr_joint_carries(model, other, joint) && gr_joint_is_upright(inspector->rig, other)) {
            return other;
        }
    }
    return NULL;
}

// A barrel of any section, if it elevates: what a level joint turns lies to one side of it, along the
// vehicle. However stubby it is, it will do if it lies that way from the axis of a turret too.
static sign find_elevating_gun(const gr_inspector *inspector) {
    const gr_model *model = inspector->rigged.model;
    gr_transform frame = inspector->rig->frame;
    float shortest = GR_SHORT_BARREL * gr_aabb_size(inspector->tracks).z;
    for (const gr_joint *joint = model->joints; joint && joint < model->joints + model->joint_count;
         joint++) {
        gr_aabb box =
            gr_box_of_parts(&inspector->rigged, gr_parts_of_joint(inspector->scratch, model, joint));
        gr_vec3 size = gr_aabb_size(box);
        float offset = gr_aabb_center(box).z - gr_untransform_point(frame, joint->pivot).z;
        const gr_joint *turret = turret_of(inspector, joint);
        float ahead = turret ? gr_aabb_center(box).z - gr_untransform_point(frame, turret->pivot).z : 0.0f;
        bool stands_out =
            fabsf(ahead) > shortest && copysignf(1.0f, ahead) * offset > -0.2f * size.z && size.z > shortest;
        bool juts = size.z > gr_max(2.0f * shortest, 1.3f * size.x) && fabsf(offset) > 0.2f * size.z;
        if (fabsf(gr_unrotate(frame.rotation, joint->axis).x) > ALONG && (stands_out || juts)) {
            return (sign){(stands_out ? ahead : offset) < 0.0f ? AHEAD : ASTERN, "its gun",
                          gr_aabb_center(box), true};
        }
    }
    return (sign){0};
}

static sign find_tyres(const gr_inspector *inspector) {
    gr_vec3 sum = gr_splat(0.0f);
    for (uint32_t i = 0; i < inspector->rig->tyre_count; i++) {
        sum = gr_add_scaled(sum, inspector->rig->tyres[i].center, 1.0f / (float)inspector->rig->tyre_count);
    }
    return (sign){(sum.z > inspector->tracks.max.z) - (sum.z < inspector->tracks.min.z), "its tyres",
                  .position = sum};
}

// The point farthest along a way, of those that a view from that end shows.
static gr_vec3 farthest_point(const gr_inspector *inspector, int way) {
    const gr_picture *end = &inspector->rigged_views[way == AHEAD ? GR_FROM_FRONT : GR_FROM_BEHIND];
    uint32_t best = 0;
    for (uint32_t i = 1; i < gr_picture_size(end); i++) {
        best = end->depths[i] < end->depths[best] ? i : best;
    }
    return gr_point_of_pixel(end, best);
}

// Whether the view from one end shows a wall from side to side, low down and beyond the tracks.
static bool has_blade(const gr_inspector *inspector, int way) {
    const gr_picture *end = &inspector->rigged_views[way == AHEAD ? GR_FROM_FRONT : GR_FROM_BEHIND];
    gr_aabb tracks = inspector->tracks;
    float beyond = (way == AHEAD ? -tracks.min.z : tracks.max.z) + BLADE_OVERHANG * gr_aabb_size(tracks).z;
    uint32_t rows = gr_pixel_at(end, gr_v3(0.0f, 0.4f * tracks.max.y, 0.0f)) / end->width;
    for (uint32_t row = 0; row < rows; row++) {
        float width = 0.0f;
        for (uint32_t i = row * end->width; i < (row + 1) * end->width; i++) {
            bool wall = end->triangles[i] != GR_NONE && (float)way * gr_point_of_pixel(end, i).z > beyond;
            width += wall ? end->framing.pixel : 0.0f;
        }
        if (width > BLADE_WIDTH * gr_aabb_size(tracks).x) {
            return true;
        }
    }
    return false;
}

static sign find_blade(const gr_inspector *inspector) {
    int way = has_blade(inspector, ASTERN) - has_blade(inspector, AHEAD);
    // What is as long as this is the rest of the hull.
    gr_vec3 tip = farthest_point(inspector, way);
    return (sign){fabsf(tip.z) < gr_aabb_size(inspector->tracks).z * (0.5f + LONGEST_BLADE) ? way : UNKNOWN,
                  "its blade", .position = tip};
}

static sign find_arm(const gr_inspector *inspector) {
    gr_vec3 first = farthest_point(inspector, AHEAD);
    gr_vec3 last = farthest_point(inspector, ASTERN);
    float overhang = (last.z - inspector->tracks.max.z) - (inspector->tracks.min.z - first.z);
    if (fabsf(overhang) < CLEAR_OVERHANG * gr_aabb_size(inspector->tracks).z) {
        return (sign){0};
    }
    return overhang > 0.0f ? (sign){ASTERN, "its overhang", .position = last}
                           : (sign){AHEAD, "its overhang", .position = first};
}

bool gr_sees_ground_tool(const gr_inspector *inspector) {
    sign arm = find_arm(inspector);
    return find_blade(inspector).way != UNKNOWN ||
           (arm.way != UNKNOWN && arm.position.y < inspector->tracks.max.y);
}

bool gr_sees_arm(const gr_inspector *inspector) { return find_arm(inspector).way != UNKNOWN; }

// Every part that is named for an end must lie at that end.
static sign find_names(const gr_inspector *inspector) {
    const gr_figure *source = &inspector->source;
    const gr_lod *level = &source->model->lods[0];
    float clear = NAMED_END * gr_aabb_size(inspector->tracks).z;
    sign found = {.what = "the names of its parts"};
    for (uint32_t i = 0; i < level->part_count; i++) {
        const char *name = source->model->nodes[level->parts[i].node].name;
        int end = (gr_name_mentions(name, "front") || gr_name_mentions(name, "headlight")) -
                  gr_name_mentions(name, "rear");
        if (end == 0) {
            continue;
        }
        gr_vec3 center =
            gr_aabb_center(gr_bounding_aabb(&source->surface.positions.items[source->first_points[i]],
                                            source->first_points[i + 1] - source->first_points[i]));
        int way = end * ((center.z > clear) - (center.z < -clear));
        if (way * found.way < 0) {
            return (sign){0};
        }
        found = way ? (sign){way, found.what, .position = center} : found;
    }
    return found;
}

static sign find_glacis(const gr_inspector *inspector) {
    int way = gr_see_glacis(inspector);
    return (sign){way, "its glacis", .position = farthest_point(inspector, way)};
}

static bool has_turret_that_goes_round(const gr_inspector *inspector) {
    const gr_model *model = inspector->rigged.model;
    bool found = false;
    for (uint32_t i = 0; i < model->joint_count; i++) {
        const gr_joint *turret = turret_of(inspector, &model->joints[i]);
        found |= turret && turret->max - turret->min >= GR_GOES_ROUND;
    }
    return found;
}

// A turret may be modelled facing astern. Returns what puts the front at the other end from its gun, or NULL.
static const char *dispute_gun(const gr_inspector *inspector, sign found) {
    if (!found.is_gun || found.way == UNKNOWN || !has_turret_that_goes_round(inspector)) {
        return NULL;
    }
    sign names = find_names(inspector);
    if (names.way == -found.way) {
        return names.what;
    }
    return gr_see_lean_of_hull(inspector) == -found.way ? "the shape of its hull" : NULL;
}

void gr_inspect_front(const gr_inspector *inspector) {
    static sign (*const finders[])(const gr_inspector *) = {find_tyres, find_long_barrel, find_elevating_gun,
                                                            find_blade, find_arm,         find_short_barrel,
                                                            find_names, find_glacis};
    enum { PLAIN_SIGNS = 3 }; // only these can contradict a rig file
    bool given = inspector->comparison->front_is_given;
    sign found = {0};
    for (size_t i = 0; i < (given ? PLAIN_SIGNS : GR_COUNT(finders)) && found.way == UNKNOWN; i++) {
        found = finders[i](inspector);
    }
    gr_aabb tracks = inspector->tracks;
    gr_flaw flaw = {.where = "",
                    .value = 1.0f,
                    .position = gr_v3(0.0f, tracks.max.y, tracks.min.z),
                    .radius = 0.25f * gr_aabb_size(tracks).y};
    const char *dispute = dispute_gun(inspector, found);
    if (dispute) {
        if (!given) {
            gr_note_flaw(
                inspector->notebook, GR_CHECK_FRONT, flaw,
                "its turret faces astern, to judge by %s, so its heading is in doubt; look at it with "
                "grouser rig --preview, and set `forward` in a rig file",
                dispute);
        }
    } else if (found.way == ASTERN) {
        flaw.position = found.position;
        gr_note_flaw(
            inspector->notebook, GR_CHECK_FRONT, flaw,
            "to judge by %s, it drives backwards; turn `forward` round in a rig file, or if it is meant "
            "to, set `limits: {front: 1}`",
            found.what);
    } else if (found.way == UNKNOWN && !given && inspector->rig->track_count > 1) {
        gr_note_flaw(
            inspector->notebook, GR_CHECK_FRONT, flaw,
            "its heading is a guess, since no gun, blade, name or glacis shows the front; look at it with "
            "grouser rig --preview, and set `forward` in a rig file");
    }
}
