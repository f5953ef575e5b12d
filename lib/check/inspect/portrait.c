// Pictures for people: each part in the colour of its role, lit from over the shoulder, and outlined.
#include "check/inspect/inspector.h"

const gr_role_color gr_role_colors[GR_ROLE_COLORS] = {
    {"body", {158, 166, 175, 255}},      {"link", {255, 210, 63, 255}},
    {"road wheel", {90, 169, 255, 255}}, {"roller", {111, 220, 140, 255}},
    {"sprocket", {255, 140, 60, 255}},   {"idler", {199, 146, 234, 255}},
    {"arm", {64, 201, 192, 255}},        {"tyre", {240, 140, 190, 255}},
    {"joint", {172, 190, 110, 255}},     {"joint on a joint", {226, 232, 190, 255}},
};

enum { BODY, LINK, FIRST_WHEEL, ARM = FIRST_WHEEL + GR_WHEEL_IDLER + 1, TYRE, JOINT, SECOND_JOINT };

// In pixels: a step in depth that is outlined.
static const float EDGE_DEPTH = 4.0f;

// Few shades make a small file.
static const float SHADES = 12.0f;

static uint32_t joints_above(const gr_model *model, uint32_t node) {
    uint32_t count = 0;
    for (int32_t at = (int32_t)node; at != GR_NONE; at = model->nodes[at].parent) {
        for (uint32_t i = 0; i < model->joint_count; i++) {
            count += model->joints[i].node == (uint32_t)at;
        }
    }
    return count;
}

static gr_rgba color_of_part(const gr_model *model, const gr_part *part) {
    switch (part->role) {
    case GR_PART_BODY: {
        uint32_t joints = joints_above(model, part->node);
        return gr_role_colors[joints == 0 ? BODY : (joints == 1 ? JOINT : SECOND_JOINT)].color;
    }
    case GR_PART_WHEEL:
        return gr_role_colors[FIRST_WHEEL + model->rig->tracks[part->track].wheels[part->wheel].role].color;
    case GR_PART_ARM:
        return gr_role_colors[ARM].color;
    case GR_PART_TYRE:
        return gr_role_colors[TYRE].color;
    default:
        return gr_role_colors[LINK].color;
    }
}

// Between a picture's pixels, and a portrait's: its top row is first, and it is never a mirror image.
static gr_vec2 to_portrait(const gr_picture *picture, gr_vec2 place) {
    bool turned = picture->from == GR_FROM_RIGHT || picture->from == GR_FROM_FRONT;
    return gr_v2(turned ? (float)picture->width - place.x : place.x,
                 picture->from == GR_FROM_BELOW ? place.y : (float)picture->height - place.y);
}

// Whether a neighbour is well in front of a pixel, or is of something that moves apart from it.
static bool is_outlined(const gr_figure *figure, const gr_picture *picture, uint32_t pixel) {
    const gr_part *own = gr_figure_part(figure, (uint32_t)picture->triangles[pixel]);
    const uint32_t neighbours[] = {pixel - 1, pixel + 1, pixel - picture->width, pixel + picture->width};
    for (size_t i = 0; i < GR_COUNT(neighbours); i++) {
        uint32_t next = neighbours[i];
        if (next >= gr_picture_size(picture) || picture->triangles[next] == GR_NONE ||
            picture->triangles[next] == picture->triangles[pixel]) {
            continue;
        }
        const gr_part *other = gr_figure_part(figure, (uint32_t)picture->triangles[next]);
        if (picture->depths[next] < picture->depths[pixel] - EDGE_DEPTH ||
            (i % 2 && (other->role != own->role || other->wheel != own->wheel))) {
            return true;
        }
    }
    return false;
}

static float light_at(const gr_figure *figure, const gr_picture *picture, uint32_t pixel) {
    gr_vec3 corners[3];
    gr_figure_corners(figure, (uint32_t)picture->triangles[pixel], corners);
    for (int i = 0; i < 3; i++) {
        corners[i] = gr_to_picture(picture, corners[i]);
    }
    gr_vec3 normal = gr_normalize(gr_triangle_area(corners));
    normal = (normal.z > 0.0f) == (picture->from % 2 == 1) ? normal : gr_neg(normal);
    float light = 0.45f + 0.45f * fabsf(normal.z) + 0.3f * normal.y - 0.15f * normal.x;
    light *= is_outlined(figure, picture, pixel) ? 0.45f : 1.0f;
    return floorf(gr_clamp(light, 0.0f, 1.0f) * SHADES + 0.5f) / SHADES;
}

static gr_rgba *paint_picture(gr_arena *arena, const gr_figure *figure, const gr_picture *picture,
                              const gr_rgba *colors) {
    gr_rgba *pixels = gr_new(arena, gr_rgba, gr_picture_size(picture));
    for (uint32_t row = 0, i = 0; row < picture->height; row++) {
        for (uint32_t column = 0; column < picture->width; column++, i++) {
            if (picture->triangles[i] == GR_NONE) {
                continue;
            }
            gr_rgba color = colors[figure->surface.nodes.items[picture->triangles[i]]];
            float light = light_at(figure, picture, i);
            gr_vec2 place = to_portrait(picture, gr_v2((float)column + 0.5f, (float)row + 0.5f));
            pixels[(size_t)place.y * picture->width + (size_t)place.x] =
                (gr_rgba){(uint8_t)((float)color.r * light), (uint8_t)((float)color.g * light),
                          (uint8_t)((float)color.b * light), 255};
        }
    }
    return pixels;
}

static gr_rgba *colors_of_parts(gr_arena *arena, const gr_model *model) {
    gr_rgba *colors = gr_new(arena, gr_rgba, model->lods[0].part_count);
    for (uint32_t i = 0; i < model->lods[0].part_count; i++) {
        colors[i] = color_of_part(model, &model->lods[0].parts[i]);
    }
    return colors;
}

// A fault is marked in the views of the sides that it is near. Its radius is mostly that of a wheel, seen
// from the side.
static void place_marks(gr_arena *arena, const gr_model *model, gr_transform to_figure,
                        const gr_picture *picture, gr_aabb bulk, gr_portrait *portrait) {
    int axis = (int)picture->from / 2;
    for (uint32_t i = 0; i < model->flaw_count; i++) {
        const gr_flaw *flaw = &model->flaws[i];
        gr_vec3 position = gr_transform_point(to_figure, flaw->position);
        float offset =
            gr_component(gr_sub(position, gr_aabb_center(bulk)), axis) * (picture->from % 2 ? 1.0f : -1.0f);
        if (gr_is_fault(model, flaw) && offset > -0.1f * gr_component(gr_aabb_size(bulk), axis)) {
            gr_vec3 at = gr_to_picture(picture, position);
            float largest = (axis == 0 ? 0.5f : 0.1f) * (float)picture->height;
            gr_push(arena, &portrait->marks,
                    (gr_fault_mark){i, to_portrait(picture, gr_v2(at.x, at.y)),
                                    gr_min(flaw->radius / picture->framing.pixel, largest)});
        }
    }
}

void gr_draw_portraits(gr_arena *arena, const gr_comparison *comparison, float size,
                       gr_portrait portraits[GR_PORTRAITS]) {
    static const char *const names[GR_VIEWPOINTS] = {"left", "right", "below", "above", "front", "behind"};
    gr_arena *scratch = gr_arena_scratch(arena);
    const gr_model *model = comparison->rigged;
    gr_transform to_figure = model->rig ? gr_transform_inverse(model->rig->frame) : gr_transform_identity();
    gr_figure figures[2];
    figures[0] = gr_make_figure(scratch, model, to_figure);
    figures[1] = comparison->source ? gr_make_figure(scratch, comparison->source,
                                                     gr_transform_mul(to_figure, comparison->correction))
                                    : figures[0];
    int count = comparison->source ? 2 : 1;
    gr_aabb bounds = gr_aabb_union(figures[0].bounds, figures[1].bounds);
    gr_framing framing = gr_frame_vehicle(model->rig ? gr_box_of_tracks(model->rig) : bounds, bounds, size);
    framing.pixel = gr_largest(gr_aabb_size(framing.box)) / (size - 1.0f);
    memset(portraits, 0, GR_PORTRAITS * sizeof *portraits);
    for (int i = 0; i < 3 * count; i++) {
        const gr_figure *figure = &figures[i / 3];
        const gr_rgba *colors = colors_of_parts(scratch, figure->model);
        gr_picture pictures[2];
        gr_draw_figure(scratch, figure, framing, i % 3, true, pictures);
        for (const gr_picture *picture = pictures; picture < pictures + 2; picture++) {
            gr_portrait *portrait = &portraits[picture->from];
            *(i < 3 ? &portrait->rigged : &portrait->source) = paint_picture(arena, figure, picture, colors);
            if (i < 3) {
                portrait->from = names[picture->from];
                portrait->width = picture->width;
                portrait->height = picture->height;
                place_marks(arena, model, to_figure, picture, framing.box, portrait);
            }
        }
    }
    gr_arena_destroy(scratch);
}
