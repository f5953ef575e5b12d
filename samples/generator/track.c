// A track, modelled in each of the ways that artists model them.
#include "parts.h"

#include "asset/chain.h"
#include "base/polygon.h"

// A belt's outline over one link: where along it, and whether up on the grouser.
static const struct {
    float along;
    bool raised;
} belt_profile[] = {{0.0f, false}, {0.26f, false}, {0.36f, true}, {0.64f, true}, {0.74f, false}};

enum { STEPS_PER_LINK = 50 };

// The path, with each link in equal steps.
typedef struct ruled_path {
    gr_vec2 *points;
    uint32_t count;
    float pitch;
    const float *lengths; // of each link, in pitches
} ruled_path;

static ruled_path rule_path(gr_arena *arena, const tank_plan *plan, const tank_gear *gear, uint32_t links) {
    gr_track track = {.link_count = links,
                      .segments = STEPS_PER_LINK,
                      .link_lengths = gr_new(arena, float, links),
                      .link_length_count = links};
    // The path starts at the idler, so the first half of it is the lower.
    for (uint32_t i = 0; i < links; i++) {
        track.link_lengths[i] = 1.0f + (i < links / 2 ? plan->stretch : -plan->stretch);
    }
    ruled_path path = {gr_new(arena, gr_vec2, (size_t)links * STEPS_PER_LINK), links * STEPS_PER_LINK,
                       gr_loop_length(gear->path.items, gear->path.count) / (float)links, track.link_lengths};
    gr_sample_moved_chain(&track, gear->path.items, gear->path.count, 0.0f, path.points);
    return path;
}

static gr_vec2 step_of(ruled_path path, uint32_t step) { return path.points[step % path.count]; }

// Puts the shop's origin on the middle of a chord of the path, with +Z along it and +Y into the loop.
static void stand_on_chord(tank_shop *shop, const tank_gear *gear, gr_vec2 from, gr_vec2 to) {
    gr_quat turn = gr_quat_from_axis_angle(gr_v3(-1.0f, 0.0f, 0.0f), gr_atan2(to.y - from.y, to.x - from.x));
    shop->frame = gr_transform_at(gr_from_side_view(gr_lerp2(from, to, 0.5f), gear->x), turn);
}

// Joins two lines across the track, each from its first point to its second. V runs along the track.
static void add_strip(tank_shop *shop, const gr_vec3 from[2], const gr_vec3 to[2], gr_vec2 u, gr_vec2 v) {
    tank_add_quad(shop, (gr_vec3[]){from[0], from[1], to[1], to[0]},
                  (gr_vec2[]){{u.x, v.x}, {u.y, v.x}, {u.y, v.y}, {u.x, v.y}});
}

// The belt's cross-section at a corner of its profile, with its first point repeated. Returns V.
static float belt_section(const tank_plan *plan, const tank_gear *gear, ruled_path path, uint32_t corner,
                          gr_vec3 section[5]) {
    uint32_t link = corner / GR_COUNT(belt_profile);
    float along = belt_profile[corner % GR_COUNT(belt_profile)].along;
    uint32_t step = path.count + link * STEPS_PER_LINK + (uint32_t)(along * STEPS_PER_LINK + 0.5f);
    gr_vec2 inward = gr_perp2(gr_normalize2(gr_sub2(step_of(path, step + 5), step_of(path, step - 5))));
    float outer = belt_profile[corner % GR_COUNT(belt_profile)].raised ? gear->outer : gear->inner;
    gr_vec2 outside = gr_add_scaled2(step_of(path, step), inward, -outer);
    gr_vec2 inside = gr_add_scaled2(step_of(path, step), inward, gear->inner);
    float half = 0.5f * plan->track_width;
    section[0] = section[4] = gr_from_side_view(outside, gear->x - half);
    section[1] = gr_from_side_view(outside, gear->x + half);
    section[2] = gr_from_side_view(inside, gear->x + half);
    section[3] = gr_from_side_view(inside, gear->x - half);
    return (float)link + along;
}

static void add_tooth(tank_shop *shop, const tank_plan *plan, const tank_gear *gear, float pitch) {
    float height = 0.2f * plan->wheel_radius;
    tank_add_box(shop, gr_v3(0.0f, 0.8f * gear->inner + 0.5f * height, 0.0f),
                 gr_v3(0.09f * plan->track_width, height, 0.5f * pitch), 0.35f);
}

static bool is_hidden(const tank_gear *gear, gr_vec2 point) {
    bool hidden = point.y > 0.5f * gear->top;
    for (uint32_t i = 0; i < gear->wheel_count; i++) {
        hidden |= gr_distance2(point, gear->wheels[i].center) < 1.25f * gear->wheels[i].radius;
    }
    return hidden;
}

static void add_belt(tank_shop *shop, const tank_plan *plan, const tank_gear *gear) {
    static const gr_vec2 faces[4] = {{0.0f, 1.0f}, {1.0f, 0.95f}, {1.0f, 0.0f}, {0.05f, 0.0f}};
    ruled_path path = rule_path(shop->arena, plan, gear, plan->links);
    for (uint32_t corner = 0; corner < plan->links * GR_COUNT(belt_profile); corner++) {
        gr_vec3 from[5];
        gr_vec3 to[5];
        gr_vec2 v = {belt_section(plan, gear, path, corner, from),
                     belt_section(plan, gear, path, corner + 1, to)};
        for (int face = 0; face < 4; face++) {
            add_strip(shop, &from[face], &to[face], faces[face], v);
        }
    }
    shop->material = TANK_STEEL;
    for (uint32_t link = 0; plan->teeth && link < plan->links; link++) {
        uint32_t middle = link * STEPS_PER_LINK + STEPS_PER_LINK / 2;
        stand_on_chord(shop, gear, step_of(path, middle - 10), step_of(path, middle + 10));
        if (!plan->hidden_teeth || !is_hidden(gear, step_of(path, middle))) {
            add_tooth(shop, plan, gear, path.pitch);
        }
    }
}

static void add_shoe(tank_shop *shop, const tank_plan *plan, const tank_gear *gear, float pitch, bool plain) {
    float width = plan->track_width * (plain ? 0.9f : 1.0f);
    float grouser = (gear->outer - gear->inner) * (plain ? 0.6f : 1.0f);
    shop->material = TANK_STEEL;
    tank_add_box(shop, gr_splat(0.0f), gr_v3(width, 2.0f * gear->inner, 0.92f * pitch), 1.0f);
    tank_add_box(shop, gr_v3(0.0f, -gear->inner - 0.45f * grouser, 0.0f),
                 gr_v3(0.7f * width, 1.1f * grouser, 0.3f * pitch), 1.3f);
    tank_add_rod(shop, gr_v3(-0.48f * plan->track_width, 0.0f, 0.5f * pitch),
                 gr_v3(0.48f * plan->track_width, 0.0f, 0.5f * pitch), 0.9f * gear->inner, 5);
    if (plan->teeth && !plain) {
        add_tooth(shop, plan, gear, pitch);
    }
}

static void add_links(tank_shop *shop, const tank_plan *plan, const tank_gear *gear) {
    uint32_t shoes = plan->links * (plan->alternating ? 2 : 1);
    ruled_path path = rule_path(shop->arena, plan, gear, shoes);
    for (uint32_t shoe = 0; shoe < shoes; shoe++) {
        gr_vec2 from = step_of(path, shoe * STEPS_PER_LINK);
        gr_vec2 to = step_of(path, (shoe + 1) * STEPS_PER_LINK);
        stand_on_chord(shop, gear, from, to);
        shop->hidden = plan->bottomless && gr_max(from.y, to.y) < 1.01f * gear->outer;
        add_shoe(shop, plan, gear, path.lengths[shoe] * path.pitch, plan->alternating && shoe % 2 == 1);
    }
    shop->hidden = false;
}

// One quad for each edge of the path: across the track, or standing up from its middle.
static void add_ribbon(tank_shop *shop, const tank_plan *plan, const tank_gear *gear, bool upright) {
    uint32_t count = gear->path.count;
    float pitch = rule_path(shop->arena, plan, gear, plan->links).pitch;
    pitch *= plan->paint == TREAD_UNWRAPPED ? (float)plan->links : 1.0f;
    pitch *= plan->paint == TREAD_IN_STRIPS && upright ? 1.2f : 1.0f;
    float v = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        v = plan->paint == TREAD_IN_STRIPS && v > 2.4f ? -0.2f : v;
        gr_vec3 lines[2][2];
        for (uint32_t end = 0; end < 2; end++) {
            gr_vec2 point = gear->path.items[(i + end) % count];
            gr_vec2 before = gr_normalize2(gr_sub2(point, gear->path.items[(i + end + count - 1) % count]));
            gr_vec2 after = gr_normalize2(gr_sub2(gear->path.items[(i + end + 1) % count], point));
            gr_vec2 inward = gr_perp2(gr_normalize2(gr_add2(before, after)));
            float half = upright ? 0.0f : 0.5f * plan->track_width;
            lines[end][0] = gr_from_side_view(point, gear->x - half);
            lines[end][1] = gr_from_side_view(
                gr_add_scaled2(point, inward, upright ? 0.2f * plan->wheel_radius : 0.0f), gear->x + half);
        }
        float next = v + gr_distance(lines[0][0], lines[1][0]) / pitch;
        add_strip(shop, lines[0], lines[1], gr_v2(0.0f, upright ? 0.12f : 1.0f), gr_v2(v, next));
        v = next;
    }
}

// The path at one X, drawn in toward its middle by about `inset`.
static void lay_ring(const tank_gear *gear, float x, float inset, gr_vec3 *ring) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < gear->path.count; i++) {
        ring[i] = gr_from_side_view(gear->path.items[i], x);
        box = gr_aabb_add(box, ring[i]);
    }
    gr_vec3 size = gr_aabb_size(box);
    gr_vec3 shrink = gr_v3(0.0f, 2.0f * inset / size.y, 2.0f * inset / size.z);
    for (uint32_t i = 0; i < gear->path.count; i++) {
        ring[i] = gr_sub(ring[i], gr_mul(shrink, gr_sub(ring[i], gr_aabb_center(box))));
    }
}

// Its top quarter leans out, to half as wide again.
static void flare_guard(const tank_gear *gear, gr_vec3 *points, uint32_t count) {
    float top = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        top = gr_max(top, points[i].y);
    }
    for (uint32_t i = 0; i < count; i++) {
        points[i].x += (points[i].x - gear->x) * gr_max(2.0f * points[i].y / top - 1.5f, 0.0f);
    }
}

static void add_prism(tank_shop *shop, const tank_plan *plan, const tank_gear *gear) {
    // Across the track in half widths, and whether it is inside the rim.
    static const gr_vec2 dish[] = {{0.7f, 1.0f},  {1.0f, 1.0f},  {1.0f, 0.0f},
                                   {-1.0f, 0.0f}, {-1.0f, 1.0f}, {-0.7f, 1.0f}};
    const gr_vec2 *profile = plan->dished ? dish : &dish[2];
    uint32_t ring_count = plan->dished ? GR_COUNT(dish) : 2;
    uint32_t count = gear->path.count;
    gr_vec3 *rings = gr_new(shop->arena, gr_vec3, (size_t)ring_count * count);
    for (uint32_t i = 0; i < ring_count; i++) {
        lay_ring(gear, gear->x + 0.5f * plan->track_width * profile[i].x,
                 0.3f * plan->wheel_radius * profile[i].y, &rings[i * count]);
    }
    if (plan->guarded) {
        flare_guard(gear, rings, ring_count * count);
    }
    shop->material = TANK_RUBBER;
    tank_add_loft(shop, rings, ring_count, count);
}

void tank_add_track(tank_shop *shop, const tank_plan *plan, const tank_gear *gear) {
    shop->material = TANK_TREAD;
    if (plan->track == GR_TRACK_BELT) {
        add_belt(shop, plan, gear);
    } else if (plan->track == GR_TRACK_LINKS) {
        add_links(shop, plan, gear);
    } else if (plan->track == GR_TRACK_SOLID) {
        add_prism(shop, plan, gear);
    } else {
        add_ribbon(shop, plan, gear, false);
        if (plan->teeth) {
            add_ribbon(shop, plan, gear, true);
        }
    }
    shop->frame = gr_transform_identity();
}
