// Each piece votes for a mirror plane: half way to its twin if it has one, or else through its own middle if
// its surface is even about that. The plane is where most of the surface agrees. This is the voting of Mitra,
// Guibas and Pauly (2006), with whole pieces in place of sampled points.
#include "rig/find/aspect.h"

#include "base/polygon.h"

static const float SAME_AXLE = 0.1f;        // of a radius
static const float SAME_ROW = 0.3f;         // likewise
static const float OUTER_RIM = 0.8f;        // likewise
static const float WHOLE_ROUND = 0.95f;     // a roundness
static const float SAME_AREA = 1.1f;        // a factor
static const float SAME_PLACE = 0.03f;      // of a piece's longest side
static const float EVEN = 0.05f;            // of a piece's width
static const float SAME_PLANE = 0.004f;     // of the model's size
static const float SMALLEST_WHEEL = 0.015f; // a radius, of the same

static bool is_paired(const gr_aspect *aspect, const gr_axle *axle) {
    float width = gr_aabb_size(axle->box).x;
    return axle->disc.radius >= SMALLEST_WHEEL * aspect->view.pieces->size &&
           width > 2.0f * axle->disc.radius &&
           fabsf(gr_aabb_center(axle->box).x - aspect->mirror) <= EVEN * width;
}

uint32_t gr_count_paired_axles(const gr_aspect *aspect) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < aspect->axles.count; i++) {
        gr_disc first = aspect->axles.items[i].disc;
        uint32_t count = 0;
        for (uint32_t k = 0; is_paired(aspect, &aspect->axles.items[i]) && k < aspect->axles.count; k++) {
            gr_disc other = aspect->axles.items[k].disc;
            count += fabsf(other.center.y - first.center.y) + fabsf(other.radius - first.radius) <=
                         SAME_ROW * first.radius &&
                     is_paired(aspect, &aspect->axles.items[k]);
        }
        most = GR_MAX(most, count);
    }
    return most;
}

gr_aabb gr_box_in_model(const gr_side_view *view, gr_aabb box) {
    return gr_aabb_transform(gr_transform_at(gr_splat(0.0f), gr_quat_from_mat3(view->axes)), box);
}

// A wheel that was cut free is round about its rim, though it may have teeth or a notch on one side.
static bool find_disc(gr_arena *scratch, const gr_side_view *view, uint32_t piece, gr_disc *disc) {
    const gr_piece *shape = &view->pieces->items[piece];
    bool round = gr_piece_is_round(scratch, view, piece, disc);
    if (shape->mark != GR_MARK_FREED || (round && disc->roundness >= WHOLE_ROUND)) {
        return round;
    }
    gr_rims rims = gr_find_rims(scratch, view, piece, view->boxes[piece]);
    for (uint32_t i = 0; i < rims.count; i++) {
        if (rims.items[i].cover >= 0.5f &&
            (!round || rims.items[i].disc.radius >= OUTER_RIM * disc->radius)) {
            *disc = rims.items[i].disc;
            for (uint32_t p = shape->first_point; p < shape->first_point + shape->point_count; p++) {
                disc->radius =
                    gr_max(disc->radius, gr_distance2(gr_to_side_view(view->points[p]), disc->center));
            }
            return true;
        }
    }
    return round;
}

static void find_axles(gr_arena *arena, gr_arena *scratch, gr_aspect *aspect) {
    GR_ARRAY(gr_traits) rounds = {0};
    for (uint32_t i = 0; i < aspect->view.pieces->count; i++) {
        gr_disc disc;
        if (find_disc(scratch, &aspect->view, i, &disc)) {
            aspect->discs[i] = disc;
            gr_push(
                scratch, &rounds,
                (gr_traits){i, .measures = {disc.center.x, disc.center.y}, .slack = SAME_AXLE * disc.radius});
        }
    }
    gr_families families = gr_find_families(scratch, rounds.items, rounds.count, 1.0f);
    for (uint32_t i = 0; i < families.count; i++) {
        gr_axle axle = {.box = gr_aabb_empty()};
        for (uint32_t k = 0; k < families.items[i].count; k++) {
            uint32_t piece = families.items[i].members[k].item;
            axle.disc = aspect->discs[piece].radius > axle.disc.radius ? aspect->discs[piece] : axle.disc;
            axle.box = gr_aabb_union(axle.box, aspect->view.boxes[piece]);
            gr_push(arena, &axle.pieces, piece);
        }
        gr_push(arena, &aspect->axles, axle);
    }
}

static bool is_even(const gr_side_view *view, uint32_t piece) {
    const gr_piece *shape = &view->pieces->items[piece];
    float middle = gr_aabb_center(view->boxes[piece]).x;
    float moment = 0.0f;
    for (uint32_t t = 0; t < shape->triangle_count; t++) {
        gr_vec3 at[3];
        gr_view_triangle(view, shape->first_triangle + t, at);
        moment += (gr_triangle_middle(at).x - middle) * gr_length(gr_triangle_area(at));
    }
    return fabsf(moment) <= EVEN * gr_aabb_size(view->boxes[piece]).x * shape->area;
}

static void find_mirror(gr_arena *scratch, gr_aspect *aspect) {
    const gr_side_view *view = &aspect->view;
    uint32_t count = view->pieces->count;
    gr_traits *shapes = gr_new(scratch, gr_traits, count);
    float total = FLT_MIN;
    for (uint32_t i = 0; i < count; i++) {
        gr_vec3 middle = gr_aabb_center(view->boxes[i]);
        shapes[i] = (gr_traits){i,
                                view->pieces->items[i].triangle_count,
                                view->pieces->items[i].area,
                                {middle.y, middle.z},
                                SAME_PLACE * gr_largest(gr_aabb_size(view->boxes[i]))};
        total += shapes[i].area;
    }
    gr_families twins = gr_find_families(scratch, shapes, count, SAME_AREA);
    gr_traits *votes = gr_new(scratch, gr_traits, twins.count);
    float *weights = gr_new(scratch, float, twins.count);
    for (uint32_t i = 0; i < twins.count; i++) {
        gr_piece_family family = twins.items[i];
        gr_aabb box = gr_aabb_empty();
        for (uint32_t k = 0; k < family.count; k++) {
            box = gr_aabb_union(box, view->boxes[family.members[k].item]);
            weights[i] += family.members[k].area;
        }
        weights[i] = family.count > 1 || is_even(view, family.members->item) ? weights[i] : 0.0f;
        votes[i] = (gr_traits){i, .measures = {gr_aabb_center(box).x}};
    }
    // With no slack, this only sorts the votes. The fullest window over them is the plane.
    gr_find_families(scratch, votes, twins.count, 1.0f);
    double weight = 0.0;
    double moment = 0.0;
    for (uint32_t first = 0, last = 0; last < twins.count; last++) {
        weight += (double)weights[votes[last].item];
        moment += (double)weights[votes[last].item] * (double)votes[last].measures[0];
        for (; votes[last].measures[0] - votes[first].measures[0] > SAME_PLANE * view->pieces->size;
             first++) {
            weight -= (double)weights[votes[first].item];
            moment -= (double)weights[votes[first].item] * (double)votes[first].measures[0];
        }
        if (weight > (double)(aspect->symmetry * total)) {
            aspect->symmetry = (float)weight / total;
            aspect->mirror = (float)(moment / weight);
        }
    }
}

gr_aspect *gr_make_aspect(gr_arena *arena, const gr_pieces *pieces, const uint8_t *words, gr_mat3 axes) {
    gr_aspect *aspect = gr_new(arena, gr_aspect, 1);
    *aspect = (gr_aspect){gr_view_pieces(arena, pieces, axes), words,
                          .discs = gr_new(arena, gr_disc, pieces->count)};
    gr_arena *scratch = gr_arena_scratch(arena);
    find_axles(arena, scratch, aspect);
    find_mirror(scratch, aspect);
    gr_arena_destroy(scratch);
    return aspect;
}
