// Tracks that are one surface with the hull. The belly is the lowest place on the mirror plane, and what
// hangs below it on each side marks a lane. A pod is what is joined to the ground without leaving its lane,
// up to the neck where a fender or the hull's side begins. A hull with no clearance has its lanes outside its
// walls.
#include "rig/find/lane.h"

#include "base/polygon.h"

enum { LEVELS = 48 };

// Of the piece's height:
static const float LEAST_CLEARANCE = 0.03f;
static const float BELOW_BELLY = 0.7999f; // of the clearance; at a round share, rounding would decide
// Of a lane's width:
static const float LANE_SLACK = 0.03f;
static const float LEANING_WALL = 0.2f;
static const float HUB_ROOM = 0.05f;
// Of a pod's length:
static const float NECK_DEPTH = 0.012f;
static const float SHORTEST_POD = 0.15f; // of the model's size

typedef struct carving {
    gr_arena *arena;
    const gr_aspect *aspect;
    gr_carving manner;
    uint32_t piece;
    float up, ground;
    gr_carved carved;
} carving;

// With heights from the ground, and X from the mirror plane.
static gr_vec3 upright_point(const carving *c, gr_vec3 point) {
    return gr_v3(point.x - c->aspect->mirror, c->up * (point.y - c->ground), point.z);
}

static void upright_triangle(const carving *c, uint32_t triangle, gr_vec3 at[3]) {
    gr_view_triangle(&c->aspect->view, triangle, at);
    for (int i = 0; i < 3; i++) {
        at[i] = upright_point(c, at[i]);
    }
}

static float find_belly(const carving *c, const gr_piece *piece) {
    float belly = FLT_MAX;
    for (uint32_t t = 0; t < piece->triangle_count; t++) {
        gr_vec3 at[3];
        upright_triangle(c, piece->first_triangle + t, at);
        for (int i = 0; i < 3; i++) {
            gr_vec3 a = at[i];
            gr_vec3 b = at[(i + 1) % 3];
            if ((a.x <= 0.0f) != (b.x <= 0.0f)) {
                belly = gr_min(belly, gr_lerp(a.y, b.y, a.x / (a.x - b.x)));
            }
        }
    }
    return belly;
}

// The box of what hangs below the belly on one side.
static gr_aabb find_lane(const carving *c, const gr_piece *piece, float side, float belly) {
    gr_aabb lane = gr_aabb_empty();
    for (uint32_t t = 0; t < piece->triangle_count; t++) {
        gr_vec3 at[3];
        upright_triangle(c, piece->first_triangle + t, at);
        for (int i = 0; i < 3; i++) {
            lane = at[i].y < BELOW_BELLY * belly && side * at[i].x > 0.0f ? gr_aabb_add(lane, at[i]) : lane;
        }
    }
    // The walls of a pod may lean, and have no corner before they meet the belly.
    gr_aabb room = gr_pad_box(lane, gr_v3(LEANING_WALL * gr_aabb_size(lane).x, 1e30f, 1e30f));
    room.max.y = belly / BELOW_BELLY;
    for (uint32_t t = 0; c->manner != GR_CARVE_BELTS && t < piece->triangle_count; t++) {
        gr_vec3 at[3];
        upright_triangle(c, piece->first_triangle + t, at);
        gr_aabb box = gr_triangle_box(at);
        if (box.min.y < BELOW_BELLY * belly && gr_aabb_contains(room, box)) {
            lane.min.x = gr_min(lane.min.x, box.min.x);
            lane.max.x = gr_max(lane.max.x, box.max.x);
        }
    }
    return lane;
}

// The box of what stands out from the wall on one side, and is lower than that wall.
static gr_aabb find_side_lane(const carving *c, const gr_piece *piece, float side) {
    gr_aabb whole = c->aspect->view.boxes[c->piece];
    float edge = side * ((side > 0.0f ? whole.max.x : whole.min.x) - c->aspect->mirror);
    float slack = LANE_SLACK * edge;
    gr_aabb lane = gr_aabb_empty();
    float wall = 0.0f;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < piece->point_count; i++) {
            gr_vec3 point = upright_point(c, c->aspect->view.points[piece->first_point + i]);
            if (pass == 0 && side * point.x >= edge - slack) {
                lane = gr_aabb_add(lane, point);
            } else if (pass == 1 && point.y > lane.max.y + slack) {
                wall = gr_max(wall, side * point.x);
            }
        }
    }
    return wall > 0.0f ? gr_aabb_add(lane, gr_v3(side * wall, 0.0f, lane.min.z)) : gr_aabb_empty();
}

// Going up a pod's end, it first reaches out and then draws back. Where it reaches out again, it is no longer
// the track.
static float find_neck(const carving *c, gr_triangle_list pod, gr_aabb box, float end) {
    float reaches[LEVELS];
    for (int i = 0; i < LEVELS; i++) {
        reaches[i] = -FLT_MAX;
    }
    float step = box.max.y / LEVELS;
    for (uint32_t i = 0; i < 3 * pod.count; i++) {
        gr_vec3 at[3];
        upright_triangle(c, pod.items[i / 3], at);
        gr_vec3 a = at[i % 3];
        gr_vec3 b = at[(i + 1) % 3];
        int first = (int)gr_max(gr_min(a.y, b.y) / step + 0.5f, 0.0f);
        for (int k = first; k < LEVELS && ((float)k + 0.5f) * step < gr_max(a.y, b.y); k++) {
            float share = (((float)k + 0.5f) * step - a.y) / (b.y - a.y);
            reaches[k] = gr_max(reaches[k], end * gr_lerp(a.z, b.z, gr_clamp(share, 0.0f, 1.0f)));
        }
    }
    float depth = NECK_DEPTH * gr_aabb_size(box).z;
    float farthest = -FLT_MAX;
    int neck = 0;
    for (int i = 0; i < LEVELS; i++) {
        if (farthest - reaches[neck] > depth && reaches[i] - reaches[neck] > depth) {
            return ((float)neck + 1.0f) * step;
        }
        neck = reaches[i] >= farthest || reaches[i] < reaches[neck] ? i : neck;
        farthest = gr_max(farthest, reaches[i]);
    }
    return box.max.y;
}

// The box of the faces that lie across the lane. A wall at its edge may be the hull's, so it does not count.
static gr_aabb box_of_tread(const carving *c, gr_triangle_list faces, float slack) {
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < faces.count; i++) {
        gr_vec3 at[3];
        upright_triangle(c, faces.items[i], at);
        box = gr_aabb_size(gr_triangle_box(at)).x > slack ? gr_aabb_union(box, gr_triangle_box(at)) : box;
    }
    return box;
}

static gr_patches patches_within(const carving *c, gr_triangle_list faces, gr_aabb room) {
    gr_triangle_list within = {0};
    for (uint32_t i = 0; i < faces.count; i++) {
        gr_vec3 at[3];
        upright_triangle(c, faces.items[i], at);
        if (gr_aabb_contains(room, gr_triangle_box(at))) {
            gr_push(c->arena, &within, faces.items[i]);
        }
    }
    return gr_find_patches(c->arena, c->aspect->view.pieces, c->piece, within);
}

static gr_triangle_list largest_of(gr_patches patches) {
    gr_triangle_list largest = {0};
    for (uint32_t i = 0; i < patches.count; i++) {
        largest = patches.items[i].count > largest.count ? patches.items[i] : largest;
    }
    return largest;
}

static void carve_lane(carving *c, gr_triangle_list half, gr_aabb lane, float belly) {
    float slack = LANE_SLACK * gr_aabb_size(lane).x;
    gr_aabb room = gr_pad_box(lane, gr_v3(slack, 1e30f, 1e30f));
    room.max.y = c->manner == GR_CARVE_PODS ? room.max.y : belly + slack;
    gr_patches feet = patches_within(c, half, room);
    for (uint32_t i = 0; i < feet.count; i++) {
        gr_aabb box = box_of_tread(c, feet.items[i], slack);
        if (box.min.y > 0.5f * belly || box.max.y <= box.min.y ||
            gr_aabb_size(box).z < SHORTEST_POD * c->aspect->view.pieces->size) {
            continue;
        }
        box.max.y = gr_min(find_neck(c, feet.items[i], box, 1.0f), find_neck(c, feet.items[i], box, -1.0f));
        gr_triangle_list pod = largest_of(patches_within(c, feet.items[i], gr_aabb_grow(box, slack)));
        if (pod.count > 0) {
            gr_push(c->arena, &c->carved.tracks, pod);
        }
    }
}

static void peel_lanes(carving *c, const gr_triangle_list halves[2], const gr_aabb boxes[2], float belly) {
    gr_lanes lanes = {c->aspect->view.pieces, c->piece, .box = gr_aabb_union(boxes[0], boxes[1])};
    lanes.box.max.y = belly;
    float outward = c->up * gr_facing_of(&c->aspect->view, c->piece);
    for (int side = 0; side < 2; side++) {
        gr_vec3 size = gr_aabb_size(boxes[side]);
        gr_aabb room = gr_pad_box(boxes[side], gr_v3(HUB_ROOM * size.x, 1e30f, 1e30f));
        lanes.footprint += size.x * size.z;
        for (uint32_t i = 0; i < halves[side].count; i++) {
            gr_lane_face face = {.triangle = halves[side].items[i], .side = side};
            upright_triangle(c, face.triangle, face.corners);
            face.area = gr_scale(gr_triangle_area(face.corners), outward);
            gr_aabb box = face.box = gr_triangle_box(face.corners);
            face.on_wall = side ? box.max.x <= boxes[1].min.x + HUB_ROOM * size.x
                                : box.min.x >= boxes[0].max.x - HUB_ROOM * size.x;
            if (gr_aabb_contains(room, box)) {
                gr_push(c->arena, &lanes.faces, face);
            }
        }
    }
    c->carved = gr_peel_lanes(c->arena, &lanes);
    for (uint32_t i = 0; i < c->carved.tracks.count; i++) {
        gr_triangle_list *belt = &c->carved.tracks.items[i];
        *belt = largest_of(gr_find_patches(c->arena, c->aspect->view.pieces, c->piece, *belt));
    }
    for (uint32_t i = 0; i < c->carved.discs.count; i++) {
        c->carved.discs.items[i].center.y = c->ground + c->up * c->carved.discs.items[i].center.y;
    }
}

static void carve_piece(carving *c) {
    const gr_piece *piece = &c->aspect->view.pieces->items[c->piece];
    gr_aabb box = c->aspect->view.boxes[c->piece];
    c->ground = c->up > 0.0f ? box.min.y : box.max.y;
    float belly = find_belly(c, piece);
    bool grounded = belly < LEAST_CLEARANCE * gr_aabb_size(box).y;
    if (belly == FLT_MAX || grounded != (c->manner == GR_CARVE_SIDES)) {
        return;
    }
    gr_aabb lanes[2];
    for (int i = 0; i < 2; i++) {
        float side = i ? 1.0f : -1.0f;
        lanes[i] = grounded ? find_side_lane(c, piece, side) : find_lane(c, piece, side, belly);
    }
    if (gr_aabb_size(lanes[0]).x <= 0.0f || gr_aabb_size(lanes[1]).x <= 0.0f) {
        return;
    }
    // Lanes may overlap, and what is cut from them must not.
    gr_triangle_list halves[2] = {{0}};
    for (uint32_t t = piece->first_triangle; t < piece->first_triangle + piece->triangle_count; t++) {
        gr_vec3 at[3];
        upright_triangle(c, t, at);
        gr_triangle_list *half = &halves[gr_triangle_middle(at).x > 0.0f];
        gr_push(c->arena, half, t);
    }
    if (c->manner == GR_CARVE_BELTS) {
        peel_lanes(c, halves, lanes, belly);
        return;
    }
    for (int i = 0; i < 2; i++) {
        carve_lane(c, halves[i], lanes[i], grounded ? lanes[i].max.y : belly);
    }
}

gr_carved gr_find_welded_tracks(gr_arena *arena, const gr_aspect *aspect, int up, gr_carving manner) {
    const gr_side_view *view = &aspect->view;
    carving c = {arena, aspect, manner, .up = (float)up};
    // The hull is the lowest of the long pieces that cross the mirror plane. A floor has no belly.
    float lowest = FLT_MAX;
    for (uint32_t i = 0; i < view->pieces->count; i++) {
        gr_aabb box = view->boxes[i];
        gr_vec3 size = gr_aabb_size(box);
        float bottom = up > 0 ? box.min.y : -box.max.y;
        if (view->pieces->items[i].mark == GR_MARK_NONE && box.min.x < aspect->mirror &&
            box.max.x > aspect->mirror && size.z >= SHORTEST_POD * view->pieces->size &&
            size.y > LEAST_CLEARANCE * size.z && bottom < lowest) {
            lowest = bottom;
            c.piece = i;
        }
    }
    if (lowest < FLT_MAX) {
        carve_piece(&c);
    }
    return c.carved;
}
