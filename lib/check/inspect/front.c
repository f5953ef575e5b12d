// Looks for what shows a vehicle's front, and sees whether the rig agrees. The signs are tried from the
// surest to the least sure. Anything subtler, such as the slope of a glacis, is a guess that an artist should
// see.
#include "check/inspect/inspector.h"

#include "geometry/bounds/bounds.h"

#include <ctype.h>

// Shares of the tracks' length.
static const float SHORTEST_BARREL = 0.07f;
static const float LONG_BARREL = 0.25f;
static const float THIN_BARREL = 0.018f; // and a fifth of its length
static const float THINNEST_BARREL = 0.008f;
static const float MUZZLE = 0.08f; // the most that a brake adds to a barrel
static const float CLEAR_OVERHANG = 0.35f;
static const float NAMED_END = 0.15f;
static const float BLADE_OVERHANG = 0.06f;
static const float LONGEST_BLADE = 0.6f;

// Shares of the width over the tracks.
static const float WIDEST_BARREL = 0.42f;
static const float BARREL_OFFSET = 0.25f;
static const float BLADE_WIDTH = 0.85f;

// A slim thing is not the gun if the largest has more than twice its area.
static const float RIVAL_BARREL = 0.5f;

static const float STEEPEST_DROOP = 0.2f;

// Ways along rig Z.
enum { AHEAD = -1, UNKNOWN = 0, ASTERN = 1 };

typedef struct sign {
    int way;
    const char *what;
    gr_vec3 position;
    bool level; // of a barrel; a raised one may be a boom
} sign;

// What the two side views show at one pixel: how far the vehicle reaches across, in pixels.
static float width_at(const gr_inspector *inspector, uint32_t pixel) {
    float left = inspector->rigged_views[GR_FROM_LEFT].depths[pixel];
    float right = inspector->rigged_views[GR_FROM_RIGHT].depths[pixel];
    return left == FLT_MAX || right == FLT_MAX ? 0.0f : fabsf(right + left) + 0.01f;
}

static float middle_at(const gr_inspector *inspector, uint32_t pixel) {
    return 0.5f * (inspector->rigged_views[GR_FROM_LEFT].depths[pixel] -
                   inspector->rigged_views[GR_FROM_RIGHT].depths[pixel]);
}

// Whether a column of pixels, read downward from `top`, is a section through something round: as high as it
// is wide, and narrower at its top and bottom. One of fewer than `thin` rows may have any shape. Returns how
// many rows it takes, or 0.
static uint32_t round_section(const gr_inspector *inspector, uint32_t column, uint32_t top, uint32_t floor,
                              float thin) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    float gauge = gr_aabb_size(inspector->tracks).x / side->framing.pixel;
    float middle = gr_to_picture(side, gr_splat(0.0f)).z;
    float widest = 0.0f;
    float last = 0.0f;
    float area = 0.0f;
    uint32_t rows = 0;
    for (; top >= floor + rows; rows++) {
        uint32_t pixel = (top - rows) * side->width + column;
        float width = width_at(inspector, pixel);
        // It ends at the air, or at the waist where it meets what is beneath it.
        if (width == 0.0f || width > WIDEST_BARREL * gauge ||
            (last < 0.85f * widest && width > last + 1.0f) ||
            fabsf(middle_at(inspector, pixel) - middle) > BARREL_OFFSET * gauge) {
            break;
        }
        widest = gr_max(widest, width);
        area += width;
        last = width;
    }
    float height = (float)rows;
    bool rounded = area < 0.92f * widest * height && last < 0.9f * widest;
    return height < 2.0f * widest + 2.0f && widest < 1.5f * height + 2.0f && (height < thin || rounded) ? rows
                                                                                                        : 0;
}

// A barrel's pixels are near the middle of the vehicle, above its deck, in round sections.
static bool *mark_slim_pixels(const gr_inspector *inspector, float thin) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    uint32_t deck = gr_pixel_at(side, gr_v3(0.0f, 0.5f * inspector->tracks.max.y, 0.0f)) / side->width + 1;
    bool *slim = gr_new(inspector->scratch, bool, (size_t)side->width * side->height);
    for (uint32_t column = 0; column < side->width; column++) {
        float above = 0.0f;
        for (uint32_t row = side->height - 1; row >= deck; row--) {
            float width = width_at(inspector, row * side->width + column);
            bool begins = width > 0.0f && (above == 0.0f || width < 0.5f * above);
            for (uint32_t i = begins ? round_section(inspector, column, row, deck, thin) : 0; i-- > 0;) {
                slim[(row - i) * side->width + column] = true;
            }
            above = width;
        }
    }
    return slim;
}

typedef struct blot_end {
    float row;
    bool held; // the vehicle goes on past it
} blot_end;

static blot_end end_of(const gr_inspector *inspector, const bool *slim, gr_blot blot, int way) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    int32_t end = (int32_t)(way == AHEAD ? blot.min.x : blot.max.x);
    int32_t beyond = end + way * (int32_t)(MUZZLE * gr_aabb_size(inspector->tracks).z / side->framing.pixel);
    uint32_t rows = 0;
    uint32_t sum = 0;
    uint32_t held = 0;
    for (uint32_t row = (uint32_t)blot.min.y; row <= (uint32_t)blot.max.y; row++) {
        if (slim[row * side->width + (uint32_t)end]) {
            rows++;
            sum += row;
            held += beyond >= 0 && beyond < (int32_t)side->width &&
                    width_at(inspector, row * side->width + (uint32_t)beyond) > 0.0f;
        }
    }
    return (blot_end){(float)sum / (float)rows, 2 * held > rows};
}

// The largest slim thing that lies along the vehicle and is held at just one end.
static sign find_barrel(const gr_inspector *inspector, float shortest) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    float length = gr_aabb_size(inspector->tracks).z / side->framing.pixel;
    const bool *slim = mark_slim_pixels(inspector, (THIN_BARREL + 0.2f * shortest) * length);
    gr_blots blots = gr_find_blots(inspector->scratch, side, slim, 2);
    for (uint32_t i = 0;
         i < blots.count && RIVAL_BARREL * (float)blots.items[0].area < (float)blots.items[i].area; i++) {
        gr_blot blot = blots.items[i];
        gr_vec2 size = gr_sub2(blot.max, blot.min);
        float thickness = (float)blot.area / (size.x + 1.0f);
        blot_end first = end_of(inspector, slim, blot, AHEAD);
        blot_end last = end_of(inspector, slim, blot, ASTERN);
        int way = first.held - last.held;
        // A gun may be raised, but it does not hang down.
        way =
            (float)way * (first.row - last.row) > STEEPEST_DROOP * size.x + 0.5f * thickness ? UNKNOWN : way;
        if (size.x > shortest * length && size.x > 0.4f * size.y && thickness > THINNEST_BARREL * length &&
            way != UNKNOWN) {
            return (sign){way, "its gun", gr_point_of_pixel(side, blot.middle),
                          size.y < 2.0f * thickness + 0.15f * size.x};
        }
    }
    return (sign){0};
}

static sign find_long_barrel(const gr_inspector *inspector) { return find_barrel(inspector, LONG_BARREL); }
static sign find_short_barrel(const gr_inspector *inspector) {
    return find_barrel(inspector, SHORTEST_BARREL);
}

// A barrel of any section, if it elevates: all that a level joint turns lies on one side of it, along the
// vehicle.
static sign find_elevating_gun(const gr_inspector *inspector) {
    const gr_figure *figure = &inspector->rigged;
    const gr_model *model = figure->model;
    for (uint32_t j = 0; j < model->joint_count; j++) {
        const gr_joint *joint = &model->joints[j];
        gr_aabb box = gr_aabb_empty();
        const bool *turns = gr_parts_of_joint(inspector->scratch, model, joint);
        for (uint32_t i = 0; i < model->lods->part_count; i++) {
            uint32_t first = figure->first_points[i];
            if (turns[i] && figure->first_points[i + 1] > first) {
                box = gr_aabb_union(box, gr_bounding_aabb(&figure->surface.positions.items[first],
                                                          figure->first_points[i + 1] - first));
            }
        }
        gr_vec3 size = gr_aabb_size(box);
        float offset = gr_aabb_center(box).z - gr_untransform_point(inspector->rig->frame, joint->pivot).z;
        if (fabsf(gr_unrotate(inspector->rig->frame.rotation, joint->axis).x) > 0.9f &&
            size.z > gr_max(2.0f * SHORTEST_BARREL * gr_aabb_size(inspector->tracks).z, 1.3f * size.x) &&
            fabsf(offset) > 0.2f * size.z) {
            return (sign){offset < 0.0f ? AHEAD : ASTERN, "its gun", .position = gr_aabb_center(box)};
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
    for (uint32_t i = 1; i < end->width * end->height; i++) {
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

static bool mentions(const char *name, const char *word) {
    for (; *name; name++) {
        size_t same = 0;
        while (word[same] && tolower((unsigned char)name[same]) == word[same]) {
            same++;
        }
        if (!word[same]) {
            return true;
        }
    }
    return false;
}

// Every part that is named for an end must lie at that end.
static sign find_names(const gr_inspector *inspector) {
    const gr_figure *source = &inspector->source;
    const gr_lod *level = &source->model->lods[0];
    float clear = NAMED_END * gr_aabb_size(inspector->tracks).z;
    sign found = {.what = "the names of its parts"};
    for (uint32_t i = 0; i < level->part_count; i++) {
        const char *name = source->model->nodes[level->parts[i].node].name;
        int end = (mentions(name, "front") || mentions(name, "headlight")) - mentions(name, "rear");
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

void gr_inspect_front(const gr_inspector *inspector) {
    static sign (*const finders[])(const gr_inspector *) = {find_tyres, find_long_barrel,  find_elevating_gun,
                                                            find_blade, find_short_barrel, find_arm,
                                                            find_names};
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
    if (found.way == ASTERN) {
        flaw.position = found.position;
        gr_note_flaw(
            inspector->notebook, GR_CHECK_FRONT, flaw,
            "to judge by %s, it drives backwards; turn `forward` round in a rig file, or if it is meant "
            "to, set `limits: {front: 1}`",
            found.what);
    } else if (found.way == UNKNOWN && !given && inspector->rig->track_count > 1) {
        gr_note_flaw(inspector->notebook, GR_CHECK_FRONT, flaw,
                     "its heading is a guess, since no gun, blade or name shows the front; look at it with "
                     "grouser rig --preview, and set `forward` in a rig file");
    }
}

void gr_inspect_fixed_gun(const gr_inspector *inspector) {
    bool jointless = inspector->comparison->joints_were_sought && inspector->rigged.model->joint_count == 0;
    sign gun = jointless ? find_long_barrel(inspector) : (sign){0};
    if (gun.level) {
        gr_flaw flaw = {.where = "",
                        .value = 1.0f,
                        .position = gun.position,
                        .radius = 0.25f * gr_aabb_size(inspector->tracks).y};
        gr_note_flaw(inspector->notebook, GR_CHECK_JOINT_SWEEP, flaw,
                     "what looks like a gun at %s has no joint; `select` it and its turret under `joints` in "
                     "a rig file, or set `joints: none`",
                     gr_name_place(inspector->notebook, flaw.position));
    }
}
