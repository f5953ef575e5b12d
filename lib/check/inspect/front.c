// Looks for what shows a vehicle's front, and sees whether the rig agrees. The signs are tried from the
// surest to the least sure. Anything subtler, such as the slope of a glacis, is a guess that an artist should
// see.
#include "check/inspect/inspector.h"

#include "geometry/bounds/bounds.h"

#include <ctype.h>

// Shares of the tracks' length.
static const float SHORTEST_BARREL = 0.07f;
static const float LONG_BARREL = 0.25f;
static const float THINNEST_BARREL = 0.008f;
static const float CLEAR_OVERHANG = 0.15f;
static const float BLADE_OVERHANG = 0.06f;

// Shares of the width over the tracks.
static const float WIDEST_BARREL = 0.3f;
static const float BARREL_OFFSET = 0.25f;
static const float BLADE_WIDTH = 0.85f;

// Ways along rig Z.
enum { AHEAD = -1, UNKNOWN = 0, ASTERN = 1 };

typedef struct sign {
    int way;
    const char *what;
    gr_vec3 position;
} sign;

// What the two side views show at one pixel: how far the vehicle reaches across, in pixels.
static float width_at(const gr_inspector *inspector, uint32_t pixel) {
    float left = inspector->rigged_views[GR_FROM_LEFT].depths[pixel];
    float right = inspector->rigged_views[GR_FROM_RIGHT].depths[pixel];
    return left == FLT_MAX || right == FLT_MAX ? 0.0f : gr_max(-right - left, 0.01f);
}

// A barrel's pixels are narrow across the vehicle and near its middle, and they come in short columns.
static bool *mark_slim_pixels(const gr_inspector *inspector) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    float gauge = gr_aabb_size(inspector->tracks).x / side->framing.pixel;
    gr_vec3 deck = gr_to_picture(side, gr_v3(0.0f, 0.75f * inspector->tracks.max.y, 0.0f));
    bool *slim = gr_new(inspector->scratch, bool, (size_t)side->width * side->height);
    for (uint32_t column = 0; column < side->width; column++) {
        uint32_t run = 0;
        float widest = 0.0f;
        for (uint32_t row = (uint32_t)gr_max(deck.y, 0.0f); row < side->height; row++) {
            uint32_t pixel = row * side->width + column;
            float width = width_at(inspector, pixel);
            if (width > 0.0f && width < WIDEST_BARREL * gauge &&
                fabsf(side->depths[pixel] + 0.5f * width - deck.z) < BARREL_OFFSET * gauge) {
                run++;
                widest = gr_max(widest, width);
                continue;
            }
            bool round = (float)run < 2.5f * widest + 2.0f && widest < 2.0f * (float)run + 2.0f;
            for (uint32_t back = 1; round && back <= run; back++) {
                slim[pixel - back * side->width] = true;
            }
            run = 0;
            widest = 0.0f;
        }
    }
    return slim;
}

// Whether the vehicle goes on past one end of a blot, level with the blot's pixels there.
static bool is_held(const gr_inspector *inspector, const bool *slim, gr_blot blot, int way) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    int32_t end = (int32_t)(way == AHEAD ? blot.min.x : blot.max.x);
    int32_t beyond = end + 3 * way;
    uint32_t rows = 0;
    uint32_t held = 0;
    for (uint32_t row = (uint32_t)blot.min.y; row <= (uint32_t)blot.max.y; row++) {
        if (slim[row * side->width + (uint32_t)end]) {
            rows++;
            held += beyond >= 0 && beyond < (int32_t)side->width &&
                    width_at(inspector, row * side->width + (uint32_t)beyond) > 0.0f;
        }
    }
    return 2 * held > rows;
}

// The largest slim thing that lies along the vehicle and is held at just one end.
static sign find_barrel(const gr_inspector *inspector, float shortest) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    float length = gr_aabb_size(inspector->tracks).z / side->framing.pixel;
    const bool *slim = mark_slim_pixels(inspector);
    gr_blots blots = gr_find_blots(inspector->scratch, side, slim, 1);
    for (uint32_t i = 0; i < blots.count; i++) {
        gr_blot blot = blots.items[i];
        gr_vec2 size = gr_sub2(blot.max, blot.min);
        float thickness = (float)blot.area / (size.x + 1.0f);
        int way = is_held(inspector, slim, blot, AHEAD) - is_held(inspector, slim, blot, ASTERN);
        if (size.x > shortest * length && size.x > 1.2f * thickness && size.x > 0.6f * size.y &&
            thickness > THINNEST_BARREL * length && way != UNKNOWN) {
            return (sign){way, "its gun", gr_point_of_pixel(side, blot.middle)};
        }
        if (i == 1)
            break;
    }
    return (sign){0};
}

static sign find_long_barrel(const gr_inspector *inspector) { return find_barrel(inspector, LONG_BARREL); }
static sign find_short_barrel(const gr_inspector *inspector) {
    return find_barrel(inspector, SHORTEST_BARREL);
}

static sign find_tyres(const gr_inspector *inspector) {
    gr_vec3 sum = gr_splat(0.0f);
    for (uint32_t i = 0; i < inspector->rig->tyre_count; i++) {
        sum = gr_add_scaled(sum, inspector->rig->tyres[i].center, 1.0f / (float)inspector->rig->tyre_count);
    }
    return (sign){(sum.z > inspector->tracks.max.z) - (sum.z < inspector->tracks.min.z), "its tyres", sum};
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

// How wide the vehicle is, low down and a little beyond one end of its tracks.
static float width_beyond(const gr_inspector *inspector, int way) {
    const gr_picture *side = &inspector->rigged_views[GR_FROM_LEFT];
    gr_aabb tracks = inspector->tracks;
    float end =
        (way == AHEAD ? tracks.min.z : tracks.max.z) + (float)way * BLADE_OVERHANG * gr_aabb_size(tracks).z;
    gr_vec3 corner = gr_to_picture(side, gr_v3(0.0f, 0.4f * tracks.max.y, end));
    float widest = 0.0f;
    for (uint32_t i = 0; i < side->width * (uint32_t)gr_clamp(corner.y, 0.0f, (float)side->height); i++) {
        if ((float)way * ((float)(i % side->width) - corner.x) > 0.0f) {
            widest = gr_max(widest, width_at(inspector, i));
        }
    }
    return widest * side->framing.pixel;
}

static sign find_blade(const gr_inspector *inspector) {
    float wide = BLADE_WIDTH * gr_aabb_size(inspector->tracks).x;
    int way = (width_beyond(inspector, ASTERN) > wide) - (width_beyond(inspector, AHEAD) > wide);
    return (sign){way, "its blade", farthest_point(inspector, way)};
}

static sign find_arm(const gr_inspector *inspector) {
    gr_vec3 first = farthest_point(inspector, AHEAD);
    gr_vec3 last = farthest_point(inspector, ASTERN);
    float overhang = (last.z - inspector->tracks.max.z) - (inspector->tracks.min.z - first.z);
    if (fabsf(overhang) < CLEAR_OVERHANG * gr_aabb_size(inspector->tracks).z) {
        return (sign){0};
    }
    return overhang > 0.0f ? (sign){ASTERN, "its overhang", last} : (sign){AHEAD, "its overhang", first};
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
    float clear = CLEAR_OVERHANG * gr_aabb_size(inspector->tracks).z;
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
        found = way ? (sign){way, found.what, center} : found;
    }
    return found;
}

void gr_inspect_front(const gr_inspector *inspector) {
    static sign (*const finders[])(const gr_inspector *) = {find_tyres,        find_long_barrel, find_blade,
                                                            find_short_barrel, find_arm,         find_names};
    enum { PLAIN_SIGNS = 2 }; // only these can contradict a rig file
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
