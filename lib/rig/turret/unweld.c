// Many tanks are one surface, with the turret drawn up out of the deck and the barrel out of the turret. Both
// show as a step in the size of a piece's cross-sections.
#include "rig/turret/stages.h"

enum { SECTIONS = 64, MAX_STEPS = 3 };

// Of the running gear's length:
static const float SHORTEST_HULL = 0.55f;
static const float LOWEST_TURRET = 0.04f;
static const float FRONT_LEDGE = 0.1f; // of deck before a turret; with less and more behind, it is a casemate
static const float NARROWEST_LEDGE = 0.03f;
static const float SHORTEST_BARREL = 0.06f;
// Of its width:
static const float NARROWEST_TURRET = 0.15f;
static const float THICKEST_BARREL = 0.38f;

static const float BARREL_IN_TURRET = 0.5f; // of the width of its piece
static const float FLARE = 1.15f;           // from one section to the next but one
static const float DECK_STEP = 1.25f;       // likewise, in length

// A barrel that is one piece with the hull has sections of its own only as far back as the nose.
static const float TAPER = 0.1f;

// A shorter step will do if the deck spreads out at the sides too.
static const float SHORT_DECK_STEP = 1.12f;
static const float SIDE_STEP = 1.4f;

// A piece cut square to the Z of some axes, from the far end of that axis back.
typedef struct sections {
    gr_mat3 into;
    gr_aabb whole;
    float spacing;
    gr_aabb boxes[SECTIONS];
} sections;

static float place_of_section(const sections *s, int index) {
    return s->whole.max.z - ((float)index + 0.5f) * s->spacing;
}

gr_aabb gr_box_along(const gr_pieces *pieces, uint32_t piece, gr_mat3 axes) {
    gr_mat3 into = gr_mat3_transpose(axes);
    gr_aabb box = gr_aabb_empty();
    for (uint32_t i = 0; i < pieces->items[piece].point_count; i++) {
        box = gr_aabb_add(box, gr_mat3_apply(into, pieces->points[pieces->items[piece].first_point + i]));
    }
    return box;
}

static void corners_of(const gr_pieces *pieces, uint32_t triangle, gr_mat3 into, gr_vec3 corners[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = gr_mat3_apply(into, pieces->points[pieces->triangles[triangle].corners[i]]);
    }
}

static sections cut_sections(const gr_pieces *pieces, uint32_t piece, gr_mat3 axes) {
    sections s = {gr_mat3_transpose(axes), .whole = gr_box_along(pieces, piece, axes)};
    s.spacing = gr_max(gr_aabb_size(s.whole).z / SECTIONS, FLT_MIN);
    for (int i = 0; i < SECTIONS; i++) {
        s.boxes[i] = gr_aabb_empty();
    }
    for (uint32_t t = 0; t < pieces->items[piece].triangle_count; t++) {
        gr_vec3 corners[3];
        corners_of(pieces, pieces->items[piece].first_triangle + t, s.into, corners);
        for (int k = 0; k < 3; k++) {
            gr_vec3 a = corners[k];
            gr_vec3 b = corners[(k + 1) % 3];
            int first = (int)((s.whole.max.z - gr_max(a.z, b.z)) / s.spacing + 0.5f);
            for (int i = first; a.z != b.z && i < SECTIONS && place_of_section(&s, i) > gr_min(a.z, b.z);
                 i++) {
                s.boxes[i] =
                    gr_aabb_add(s.boxes[i], gr_lerp3(a, b, (place_of_section(&s, i) - a.z) / (b.z - a.z)));
            }
        }
    }
    return s;
}

static gr_aabb box_of_sections(const sections *s, int count) {
    gr_aabb box = gr_aabb_empty();
    for (int i = 0; i < count; i++) {
        box = gr_aabb_union(box, s->boxes[i]);
    }
    return box;
}

static float girth(gr_aabb box) { return gr_max(gr_aabb_size(box).x, gr_aabb_size(box).y); }

// The triangles not yet taken that cross the first so many sections, or lie among them, and are no wider.
// Beyond those sections they may spread by `taper` of the distance.
static gr_triangle_list take_triangles(gr_arena *arena, const gr_pieces *pieces, uint32_t piece,
                                       const sections *s, int count, float taper, bool *taken) {
    gr_aabb room = box_of_sections(s, count);
    room = gr_aabb_grow(room, 0.12f * gr_min(gr_aabb_size(room).x, gr_aabb_size(room).y) + 0.5f * s->spacing);
    room.min.z = -FLT_MAX;
    room.max.z = FLT_MAX;
    gr_triangle_list list = {0};
    for (uint32_t i = 0, t = pieces->items[piece].first_triangle; i < pieces->items[piece].triangle_count;
         i++, t++) {
        gr_vec3 corners[3];
        corners_of(pieces, t, s->into, corners);
        gr_aabb box = gr_triangle_box(corners);
        float last = place_of_section(s, count - 1);
        if (!taken[t] && box.max.z > last &&
            gr_aabb_contains(gr_aabb_grow(room, taper * gr_max(last - box.min.z, 0.0f)), box)) {
            taken[t] = true;
            gr_push(arena, &list, t);
        }
    }
    return list;
}

// Each place where the deck spreads out before and behind what stands on it. Nested steps give a band each.
static void free_turrets(gr_arena *arena, const gr_pieces *pieces, uint32_t piece, gr_vec3 size, bool *taken,
                         gr_patches *patches) {
    const gr_mat3 upward = {{1.0f, 0.0f, 0.0f}, {0.0f, 0.0f, -1.0f}, {0.0f, 1.0f, 0.0f}};
    gr_aabb whole = gr_box_along(pieces, piece, upward);
    if (gr_aabb_size(whole).y < SHORTEST_HULL * size.z || whole.max.z < size.y) {
        return;
    }
    sections s = cut_sections(pieces, piece, upward);
    const int reach = (int)gr_clamp(LOWEST_TURRET * size.z / s.spacing, 2.0f, 0.25f * SECTIONS);
    for (int i = reach, steps = 0; i + 1 < SECTIONS && steps < MAX_STEPS; i++) {
        gr_aabb above = s.boxes[i];
        gr_aabb below = s.boxes[GR_MIN(i + reach, SECTIONS - 1)];
        float next = gr_aabb_size(s.boxes[i + 1]).y;
        bool widens = gr_aabb_size(below).x > SIDE_STEP * gr_aabb_size(above).x;
        bool begins = next > gr_aabb_size(above).y + 3.0f * s.spacing ||
                      gr_aabb_size(s.boxes[i + 1]).x > SIDE_STEP * gr_aabb_size(above).x;
        float front = below.max.y - above.max.y;
        float rear = above.min.y - below.min.y;
        bool ledged = gr_min(front, rear) > NARROWEST_LEDGE * size.z &&
                      front > gr_min(FRONT_LEDGE * size.z, 0.6f * rear);
        if (begins &&
            gr_aabb_size(below).y > (widens ? SHORT_DECK_STEP : DECK_STEP) * gr_aabb_size(above).y &&
            ledged && gr_aabb_size(box_of_sections(&s, i + 1)).x > NARROWEST_TURRET * size.x) {
            gr_patches found = gr_find_patches(arena, pieces, piece,
                                               take_triangles(arena, pieces, piece, &s, i + 1, 0.0f, taken));
            for (uint32_t k = 0; k < found.count; k++) {
                gr_push(arena, patches, found.items[k]);
            }
            steps++;
            i += reach;
        }
    }
}

// The covariance of the normals has its least eigenvalue along a tube. Squaring its complement finds that.
gr_vec3 gr_grain_of_piece(const gr_pieces *pieces, uint32_t piece) {
    const gr_piece *own = &pieces->items[piece];
    gr_mat3 m = gr_mat3_diagonal(gr_splat(1.0f));
    for (uint32_t t = own->first_triangle; t < own->first_triangle + own->triangle_count; t++) {
        const uint32_t *at = pieces->triangles[t].corners;
        gr_vec3 area = gr_triangle_area(
            (gr_vec3[]){pieces->points[at[0]], pieces->points[at[1]], pieces->points[at[2]]});
        gr_vec3 normal = gr_normalize(area);
        gr_vec3 share = gr_scale(area, -1.0f / gr_max(own->area, FLT_MIN));
        m = gr_mat3_add(m, gr_mat3_columns(gr_scale(share, normal.x), gr_scale(share, normal.y),
                                           gr_scale(share, normal.z)));
    }
    for (int i = 0; i < 8; i++) {
        m = gr_mat3_mul(m, m);
        m = gr_mat3_scale(m, 1.0f / (m.x.x + m.y.y + m.z.z));
    }
    return gr_normalize(m.x.x > gr_max(m.y.y, m.z.z) ? m.x : (m.y.y > m.z.z ? m.y : m.z));
}

// How many of the first sections are of a barrel.
static int count_barrel(const sections *s, gr_vec3 size) {
    float thickest = gr_min(BARREL_IN_TURRET * gr_aabb_size(s->whole).x, THICKEST_BARREL * size.x);
    int count = 0;
    while (count < SECTIONS && girth(s->boxes[count]) <= thickest) {
        count++;
    }
    while (count > 2 && girth(s->boxes[count - 1]) > FLARE * girth(s->boxes[count - 3])) {
        count--;
    }
    float length = (float)count * s->spacing;
    bool slender =
        count > 2 && length > SHORTEST_BARREL * size.z && length > 0.5f * girth(s->boxes[count - 1]);
    return slender && count < SECTIONS - 2 ? count : 0;
}

// It is sought toward each end and side, and then again along the line that it takes. Ahead counts double.
static void free_barrel(gr_arena *arena, const gr_pieces *pieces, uint32_t piece, gr_vec3 size, bool *taken,
                        gr_patches *patches) {
    gr_aabb box = gr_box_along(pieces, piece, gr_mat3_diagonal(gr_splat(1.0f)));
    if (gr_min(gr_aabb_size(box).x, gr_aabb_size(box).z) < NARROWEST_TURRET * size.x || box.max.y < size.y) {
        return;
    }
    const gr_vec3 ways[] = {{0.0f, 0.0f, -1.0f}, {1.0f, 0.0f, 0.0f}, {-1.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 1.0f}};
    sections best;
    int best_count = 0;
    float longest = 0.0f;
    for (size_t i = 0; i < GR_COUNT(ways); i++) {
        gr_mat3 axes = gr_axes_along(ways[i]);
        sections s = cut_sections(pieces, piece, axes);
        int count = count_barrel(&s, size);
        gr_vec3 line =
            count > 3
                ? gr_normalize(gr_sub(gr_aabb_center(s.boxes[count / 3]), gr_aabb_center(s.boxes[count - 1])))
                : gr_v3(0.0f, 0.0f, 1.0f);
        if (line.z < 0.998f && line.z > 0.5f) {
            s = cut_sections(pieces, piece, gr_axes_along(gr_mat3_apply(axes, line)));
            count = count_barrel(&s, size);
        }
        float length = (float)count * s.spacing * (i == 0 ? 2.0f : 1.0f);
        if (length > longest) {
            longest = length;
            best = s;
            best_count = count;
        }
    }
    if (best_count > 0) {
        gr_patches found = gr_find_patches(
            arena, pieces, piece, take_triangles(arena, pieces, piece, &best, best_count, TAPER, taken));
        for (uint32_t k = 0; k < found.count; k++) {
            gr_push(arena, patches, found.items[k]);
        }
    }
}

gr_pieces gr_unweld_upperworks(gr_arena *arena, gr_pieces pieces, gr_vec3 size) {
    for (int pass = 0; pass < 2; pass++) {
        bool *taken = gr_new(arena, bool, pieces.triangle_count);
        gr_patches patches = {0};
        for (uint32_t i = 0; i < pieces.count; i++) {
            (pass == 0 ? free_turrets : free_barrel)(arena, &pieces, i, size, taken, &patches);
        }
        pieces = patches.count > 0 ? gr_cut_pieces(arena, &pieces, patches, GR_MARK_FREED) : pieces;
    }
    return pieces;
}
