// A barrel is a row of tubes on one line, which comes out of something at one end and is free at the other.
#include "rig/turret/stages.h"

#include "base/sets.h"

#include <stdlib.h>

// A short gun may be outdone by any number of rails and rods on the hull, but they are lower.
enum { LONGEST_TUBES = 40, HIGHEST_TUBES = 12 };

static const float SHORTEST_TUBE = 0.05f; // of the running gear's length
static const float THICKEST_TUBE = 0.42f; // of its width
static const float THICKEST_LONG_TUBE = 0.55f;
static const float FLATTEST_TUBE = 2.0f;
static const float FLATTEST_LONG_TUBE = 3.0f; // such as the rails of a railgun
static const float THICKEST_SLEEVE = 2.6f;    // or muzzle brake, in the tube's thicknesses

// Sines.
static const float LOWEST_AIM = -0.3f;
static const float HIGHEST_AIM = 0.9f;

typedef struct tube {
    uint32_t piece;
    gr_vec3 direction;
    float length, height;
} tube;

typedef GR_ARRAY(tube) tube_list;

static int longer_first(const void *a, const void *b) {
    const tube *left = a;
    const tube *right = b;
    return left->length != right->length ? GR_ORDER(right->length, left->length)
                                         : GR_ORDER(left->piece, right->piece);
}

static int higher_first(const void *a, const void *b) {
    const tube *left = a;
    const tube *right = b;
    return left->height != right->height ? GR_ORDER(right->height, left->height) : longer_first(a, b);
}

static void add_tube(const gr_upperworks *works, uint32_t piece, gr_vec3 direction, tube_list *tubes) {
    if (fabsf(direction.y) > HIGHEST_AIM) {
        return;
    }
    gr_vec3 size = gr_aabb_size(gr_box_along(&works->pieces, piece, gr_axes_along(direction)));
    float thickness = gr_max(size.x, size.y);
    bool fits =
        size.z > SHORTEST_TUBE * works->size.z && size.z > 0.5f * thickness &&
        thickness < (size.z > 2.0f * thickness ? THICKEST_LONG_TUBE : THICKEST_TUBE) * works->size.x &&
        thickness < (size.z > 4.0f * thickness ? FLATTEST_LONG_TUBE : FLATTEST_TUBE) * gr_min(size.x, size.y);
    // A gun with its mantlet or its breech is no tube, but its name will do.
    if (fits || (works->facts[piece].naming == GR_NAMED_GUN && size.z > 2.0f * thickness)) {
        gr_push(works->arena, tubes,
                (tube){piece, direction, size.z, gr_aabb_center(works->view.boxes[piece]).y});
    }
}

// A lug or a slanted end bends the grain, so a level line or one dead ahead wins if it fits as tightly.
static gr_vec3 line_of_piece(const gr_upperworks *works, uint32_t piece) {
    gr_vec3 grain = gr_grain_of_piece(&works->pieces, piece);
    const gr_vec3 lines[] = {{0.0f, 0.0f, 1.0f}, {0.0f, grain.y, grain.z}, {grain.x, 0.0f, grain.z}, grain};
    gr_vec3 best = lines[0];
    float least = FLT_MAX;
    for (size_t i = 0; i < GR_COUNT(lines); i++) {
        gr_vec3 line = gr_normalize(lines[i]);
        if (gr_length2(gr_v2(line.x, line.z)) > 0.1f) {
            gr_vec3 size = gr_aabb_size(gr_box_along(&works->pieces, piece, gr_axes_along(line)));
            if (size.x * size.y < 0.88f * least) {
                best = line;
                least = size.x * size.y;
            }
        }
    }
    return best;
}

static tube_list list_tubes(const gr_upperworks *works) {
    tube_list tubes = {0};
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        gr_aabb box = works->view.boxes[i];
        if (works->facts[i].seen == 0 || gr_length(gr_aabb_size(box)) < SHORTEST_TUBE * works->size.z ||
            gr_aabb_center(box).y < 0.7f * works->size.y) {
            continue;
        }
        gr_vec3 line = line_of_piece(works, i);
        add_tube(works, i, line, &tubes);
        // A stub that is wider than it is long has its grain across it.
        gr_vec3 size = gr_aabb_size(box);
        if (fabsf(line.z) < 0.5f && fabsf(size.x - size.y) < 0.2f * size.x && size.z < 1.2f * size.x) {
            add_tube(works, i, gr_v3(0.0f, 0.0f, 1.0f), &tubes);
        }
    }
    if (tubes.count > 0) {
        qsort(tubes.items, tubes.count, sizeof(tube), longer_first);
    }
    if (tubes.count > LONGEST_TUBES + HIGHEST_TUBES) {
        qsort(tubes.items + LONGEST_TUBES, tubes.count - LONGEST_TUBES, sizeof(tube), higher_first);
        tubes.count = LONGEST_TUBES + HIGHEST_TUBES;
    }
    return tubes;
}

// The box of the half of a tube that is toward the muzzle, where no breech or mantlet can hide its line.
static gr_aabb box_of_front_half(const gr_upperworks *works, uint32_t piece, gr_mat3 axes) {
    gr_aabb whole = gr_box_along(&works->pieces, piece, axes);
    gr_aabb box = gr_aabb_empty();
    const gr_piece *own = &works->pieces.items[piece];
    for (uint32_t i = own->first_point; i < own->first_point + own->point_count; i++) {
        gr_vec3 point = gr_mat3_apply(gr_mat3_transpose(axes), works->pieces.points[i]);
        box = point.z > gr_aabb_center(whole).z ? gr_aabb_add(box, point) : box;
    }
    box.min.z = whole.min.z;
    return box;
}

// Takes in the sleeves, the further lengths and the muzzle brake. Returns the box of them all.
static gr_aabb join_row(const gr_upperworks *works, gr_barrel *barrel, gr_mat3 axes, gr_aabb own) {
    float thickness = gr_max(gr_aabb_size(own).x, gr_aabb_size(own).y);
    gr_vec3 middle = gr_aabb_center(own);
    GR_ARRAY(uint32_t) on_line = {0};
    GR_ARRAY(gr_aabb) boxes = {0};
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        gr_vec3 offset =
            gr_sub(gr_mat3_apply(gr_mat3_transpose(axes), gr_aabb_center(works->view.boxes[i])), middle);
        if (gr_length2(gr_v2(offset.x, offset.y)) < 0.5f * thickness) {
            gr_aabb box = gr_box_along(&works->pieces, i, axes);
            float girth = gr_max(gr_aabb_size(box).x, gr_aabb_size(box).y);
            bool brake = box.min.z > middle.z && gr_aabb_size(box).z < 0.5f * gr_aabb_size(own).z;
            bool coaxial = gr_length2(gr_v2(offset.x, offset.y)) < 0.05f * thickness &&
                           gr_aabb_size(box).z > girth &&
                           girth < 1.1f * gr_min(gr_aabb_size(box).x, gr_aabb_size(box).y);
            float stoutest = gr_min((brake     ? THICKEST_SLEEVE
                                     : coaxial ? 2.0f
                                               : 1.3f) *
                                        thickness,
                                    THICKEST_TUBE * works->size.x);
            if (girth < gr_max(stoutest, gr_min(THICKEST_SLEEVE * thickness, 0.2f * works->size.x))) {
                gr_push(works->arena, &on_line, i);
                gr_push(works->arena, &boxes, box);
            }
        }
    }
    gr_aabb row = own;
    for (float before = 0.0f; gr_aabb_size(row).z > before;) {
        before = gr_aabb_size(row).z;
        for (uint32_t i = 0; i < on_line.count; i++) {
            if (gr_aabb_overlaps(gr_aabb_grow(row, works->cell), boxes.items[i])) {
                barrel->pieces[on_line.items[i]] = true;
                row = gr_aabb_union(row, boxes.items[i]);
            }
        }
    }
    return row;
}

static gr_barrel try_tube(const gr_upperworks *works, uint32_t piece, gr_vec3 direction) {
    gr_barrel barrel = {gr_new(works->arena, bool, works->pieces.count), piece, .direction = direction};
    gr_mat3 axes = gr_axes_along(direction);
    gr_aabb own = box_of_front_half(works, piece, axes);
    barrel.pieces[piece] = true;
    gr_aabb row = join_row(works, &barrel, axes, own);
    barrel.muzzle = gr_mat3_apply(axes, gr_v3(gr_aabb_center(own).x, gr_aabb_center(own).y, row.max.z));
    barrel.radius = 0.25f * (gr_aabb_size(own).x + gr_aabb_size(own).y);
    barrel.whole_length = gr_aabb_size(row).z;
    gr_weigh_barrel(works, &barrel);
    return barrel;
}

// Twin guns are side by side, and elevate together.
static void join_twin(const gr_upperworks *works, gr_barrel *best, const gr_barrel *other) {
    gr_vec3 apart =
        gr_mat3_apply(gr_mat3_transpose(gr_axes_along(best->direction)), gr_sub(other->muzzle, best->muzzle));
    bool twin = gr_dot(best->direction, other->direction) > 0.999f && fabsf(apart.z) < 0.1f * best->length &&
                fabsf(other->radius - best->radius) < 0.1f * best->radius &&
                fabsf(apart.y) < 0.3f * best->length;
    for (uint32_t i = 0; twin && i < works->pieces.count; i++) {
        best->pieces[i] |= other->pieces[i];
    }
}

gr_barrel gr_find_barrel(const gr_upperworks *works) {
    tube_list tubes = list_tubes(works);
    GR_ARRAY(gr_barrel) tried = {0};
    gr_barrel best = {0};
    for (uint32_t i = 0; i < 2 * tubes.count; i++) {
        gr_vec3 direction = gr_scale(tubes.items[i / 2].direction, i % 2 ? -1.0f : 1.0f);
        if (direction.y > LOWEST_AIM) {
            gr_barrel barrel = try_tube(works, tubes.items[i / 2].piece, direction);
            best = !best.pieces || barrel.evidence.score > best.evidence.score ? barrel : best;
            gr_push(works->arena, &tried, barrel);
        }
    }
    for (uint32_t i = 0; i < tried.count; i++) {
        join_twin(works, &best, &tried.items[i]);
    }
    return best;
}
