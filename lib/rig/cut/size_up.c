// Decides what of the source is belt, and whether that is a solid, a ring or only a strip.
#include "rig/cut/stages.h"

// Shares of the track's length.
static const float NARROWEST_TRACK = 1e-4f;
static const float SHORTEST_BRACKET = 0.02f;
static const float THINNEST_PLATE = 0.003f;

static const float THICKEST_STRIP = 0.5f; // of a wheel's radius

static void take_input(gr_cutting *cutting, const gr_cut_input *input) {
    gr_aabb *blocks = gr_new(cutting->scratch, gr_aabb, input->source.triangle_count / GR_BLOCK + 1);
    cutting->input = input;
    cutting->blocks = blocks;
    cutting->bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < input->source.triangle_count; i++) {
        gr_aabb box = gr_triangle_box(input->source.triangles[i].corners);
        blocks[i / GR_BLOCK] = i % GR_BLOCK ? gr_aabb_union(blocks[i / GR_BLOCK], box) : box;
        cutting->bounds = gr_aabb_union(cutting->bounds, box);
    }
}

// From here on the bounds are the belt's.
static void set_guard_aside(gr_cutting *cutting) {
    const gr_solid_shape *shape = &cutting->shape;
    cutting->bounds = gr_aabb_empty();
    for (uint32_t i = 0; i < 2 * shape->outline.count; i++) {
        cutting->bounds = gr_aabb_add(cutting->bounds, gr_from_side_view(shape->outline.points[i / 2],
                                                                         i % 2 ? shape->left : shape->right));
    }
    for (size_t i = 0; i < GR_COUNT(shape->caps); i++) {
        gr_push(cutting->scratch, &cutting->caps, shape->caps[i]);
    }
}

static void take_in_wheels(gr_cutting *cutting) {
    const gr_cut_input *input = cutting->input;
    gr_aabb bounds = cutting->bounds;
    cutting->strip = input->wheel_count > 1 && input->kind != GR_TRACK_SOLID;
    for (const gr_wheel *wheel = input->wheels; cutting->strip && wheel < input->wheels + input->wheel_count;
         wheel++) {
        gr_vec3 center = gr_v3(bounds.min.x, wheel->center.y, wheel->center.z);
        cutting->strip = gr_aabb_size(cutting->bounds).y < THICKEST_STRIP * wheel->radius;
        bounds = gr_aabb_union(bounds, gr_aabb_around(center, gr_v3(0.0f, wheel->radius, wheel->radius)));
    }
    cutting->bounds = cutting->strip ? bounds : cutting->bounds;
}

// Moves the triangles that are marked, if any are, from the source to `spurs`.
static void set_aside(gr_cutting *cutting, const bool *is_spur, gr_link_faces *spurs) {
    if (!is_spur) {
        return;
    }
    gr_cut_input *input = gr_copy(cutting->scratch, gr_cut_input, cutting->input, 1);
    GR_ARRAY(gr_cut_triangle) belt = {0};
    for (uint32_t i = 0; i < input->source.triangle_count; i++) {
        if (is_spur[i]) {
            gr_push(cutting->scratch, spurs, gr_read_link_face(&input->source, i));
        } else {
            gr_push(cutting->scratch, &belt, input->source.triangles[i]);
        }
    }
    input->source.triangles = belt.items;
    input->source.triangle_count = belt.count;
    take_input(cutting, input);
}

// What juts out of a solid beside its tread is a bracket to the hull, or a plate. `side` is -1 or 1.
static void set_brackets_aside(gr_cutting *cutting, float side, float reach, gr_link_faces *spurs) {
    const gr_cut_geometry *source = &cutting->input->source;
    const gr_solid_shape *shape = &cutting->shape;
    float middle = side * 0.5f * (shape->left + shape->right);
    float edge = middle + 0.5f * (shape->right - shape->left) + reach * cutting->length;
    bool *juts = gr_new(cutting->scratch, bool, source->triangle_count);
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        const gr_vec3 *corners = source->triangles[i].corners;
        gr_vec3 out = gr_scale(gr_v3(corners[0].x, corners[1].x, corners[2].x), side);
        juts[i] = gr_largest(out) > edge && gr_smallest(out) > middle;
    }
    set_aside(cutting, juts, spurs);
}

static void size_up_solid(gr_cutting *cutting, gr_link_faces *spurs) {
    cutting->shape = gr_find_solid_shape(cutting);
    if (cutting->input->way == GR_CUT_TRIMMED && cutting->shape.ledged) {
        set_brackets_aside(cutting, -1.0f, THINNEST_PLATE, spurs);
        set_brackets_aside(cutting, 1.0f, THINNEST_PLATE, spurs);
        cutting->shape = gr_find_solid_shape(cutting);
    }
    if (cutting->shape.guarded) {
        float inboard = cutting->shape.left + cutting->shape.right > 0.0f ? -1.0f : 1.0f;
        set_brackets_aside(cutting, inboard, SHORTEST_BRACKET, spurs);
        set_guard_aside(cutting);
    }
    cutting->plan = gr_plan_solid(cutting);
}

bool gr_size_up(gr_cutting *cutting, gr_link_faces *spurs) {
    take_input(cutting, cutting->input);
    if (cutting->input->way == GR_CUT_TRIMMED && cutting->input->kind != GR_TRACK_SOLID &&
        !gr_fills_its_outline(cutting)) {
        set_aside(cutting, gr_find_spurs(cutting), spurs);
    }
    take_in_wheels(cutting);
    gr_vec3 size = gr_aabb_size(cutting->bounds);
    cutting->length = gr_max(size.y, size.z);
    if (cutting->input->source.triangle_count == 0 ||
        !(gr_smallest(size) > NARROWEST_TRACK * cutting->length) || gr_hull_of_source(cutting).count == 0) {
        return false;
    }
    cutting->solid = cutting->input->kind == GR_TRACK_SOLID || gr_fills_its_outline(cutting);
    cutting->ring = !cutting->solid && cutting->input->way == GR_CUT_FILLED;
    cutting->solid |= cutting->ring;
    if (cutting->solid) {
        size_up_solid(cutting, spurs);
    }
    return true;
}
