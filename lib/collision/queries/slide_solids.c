#include "collision/queries/slides.h"

enum { MAX_STEPS = 32 };

static float dot(gr_float4 a, gr_float4 b) {
    gr_float4 products = a * b;
    return products[0] + products[1] + products[2];
}

// Newton's method on the distance to the box. That is convex in the fraction, so no step goes past the touch.
// The normal is from the ball, and the point is the nearest of the box without its radius.
static bool slide_ball(gr_vec3 center, float radius, gr_vec3 translation, const gr_rounded_box *box,
                       const gr_slide *slide, gr_first_touch *touch) {
    gr_float4 start = gr_local4(&box->frame, gr_float4_of(center) - gr_float4_of(box->frame.origin));
    gr_float4 way = gr_local4(&box->frame, gr_float4_of(translation));
    gr_float4 half = gr_float4_of(box->half);
    gr_float4 normal = {0};
    gr_float4 nearest = {0};
    float fraction = 0.0f;
    for (int step = 0; step < MAX_STEPS; step++) {
        gr_float4 place = start + way * fraction;
        nearest = gr_clamp4(place, -half, half);
        gr_float4 between = nearest - place;
        float distance = sqrtf(dot(between, between));
        float gap = distance - radius;
        if (gap <= 0.0f) {
            // Rounding may have closed the gap, or even put a very small ball's centre inside.
            normal = step > 0 && distance > 0.5f * radius ? between : normal;
            break;
        }
        float closing = dot(between, way);
        if (gap * distance > closing * (slide->max_fraction - fraction)) {
            return false;
        }
        normal = between;
        if (gap < slide->tolerance) {
            break;
        }
        fraction += gap * distance / closing;
    }
    touch->fraction = fraction;
    touch->normal = gr_normalize(gr_frame_vector(&box->frame, gr_vec3_of(normal)));
    touch->point = gr_frame_point(&box->frame, gr_vec3_of(nearest));
    touch->has_point = gr_length_squared(touch->normal) > 0.0f;
    return true;
}

static const gr_vec3 *axis_of(const gr_rounded_box *box, int axis) {
    return axis == 0 ? &box->frame.axes.x : axis == 1 ? &box->frame.axes.y : &box->frame.axes.z;
}

// All fifteen axes, in five sets of three: the target's own, the swept shape's, and each of those across the
// target's.
static bool slide_box(const gr_rounded_box *swept, const gr_rounded_box *target, const gr_slide *slide,
                      gr_first_touch *touch) {
    // Edges nearer to parallel than this sine give no axis of their own.
    const float least_sine = 1e-3f;
    gr_float4 offset =
        gr_local4(&target->frame, gr_float4_of(target->frame.origin) - gr_float4_of(swept->frame.origin));
    gr_float4 way = gr_local4(&target->frame, gr_float4_of(slide->translation));
    gr_float4 own_half = gr_float4_of(swept->half) + swept->radius;
    gr_float4 half = gr_float4_of(target->half) + target->radius;
    gr_float4 axes[3];
    gr_float4 spreads[3];
    gr_float4 centers[3] = {offset};
    gr_float4 speeds[2] = {way};
    gr_float4 reaches[2] = {half, own_half};
#pragma GCC unroll 4
    for (int i = 0; i < 3; i++) {
        axes[i] = gr_local4(&target->frame, gr_float4_of(*axis_of(swept, i)));
        spreads[i] = gr_abs4(axes[i]);
        reaches[0] += spreads[i] * own_half[i];
        reaches[1][i] += dot(spreads[i], half);
        centers[1][i] = dot(axes[i], offset);
        speeds[1][i] = dot(axes[i], way);
    }
    gr_axis_passage sets[5] = {gr_pass_axis(centers[0], reaches[0], speeds[0]),
                               gr_pass_axis(centers[1], reaches[1], speeds[1])};
#pragma GCC unroll 4
    for (int i = 0; i < 3; i++) {
        // Lane j is about the target's axis j across the swept shape's axis i.
        gr_float4 next = gr_next_lanes(axes[i]);
        gr_float4 last = gr_next_lanes(next);
        gr_float4 reach =
            gr_abs4(last) * gr_next_lanes(half) + gr_abs4(next) * gr_next_lanes(gr_next_lanes(half)) +
            spreads[(i + 2) % 3] * own_half[(i + 1) % 3] + spreads[(i + 1) % 3] * own_half[(i + 2) % 3];
        reach = gr_pick4(gr_abs4(next) + gr_abs4(last) > least_sine, reach, gr_splat4(INFINITY));
        sets[2 + i] =
            gr_pass_axis(next * gr_next_lanes(gr_next_lanes(offset)) - last * gr_next_lanes(offset), reach,
                         next * gr_next_lanes(gr_next_lanes(way)) - last * gr_next_lanes(way));
    }
    gr_float4 enter = gr_splat4(0.0f);
    gr_float4 leave = gr_splat4(slide->max_fraction);
#pragma GCC unroll 5
    for (int i = 0; i < 5; i++) {
        enter = gr_max4(sets[i].enter, enter);
        leave = gr_min4(sets[i].leave, leave);
    }
    enter = gr_top4(enter);
    if (gr_mask_bits(enter <= leave) != 15) {
        return false;
    }
    *touch = (gr_first_touch){.fraction = enter[0]};
    for (int i = 0; i < 5 && enter[0] > 0.0f; i++) {
        uint32_t lanes = gr_mask_bits(sets[i].enter == enter);
        if (lanes != 0) {
            gr_vec3 axis = *axis_of(i == 1 ? swept : target, __builtin_ctz(lanes));
            axis = i < 2 ? axis : gr_normalize(gr_cross(axis, *axis_of(swept, i - 2)));
            touch->normal = gr_dot(axis, slide->translation) < 0.0f ? gr_neg(axis) : axis;
            break;
        }
    }
    return true;
}

bool gr_slide_boxes(const gr_rounded_box *swept, const gr_rounded_box *target, const gr_slide *slide,
                    gr_first_touch *touch) {
    float radius = swept->radius + target->radius;
    if (gr_largest(swept->half) == 0.0f) {
        if (!slide_ball(swept->frame.origin, radius, slide->translation, target, slide, touch)) {
            return false;
        }
    } else if (gr_largest(target->half) == 0.0f) {
        if (!slide_ball(target->frame.origin, radius, gr_neg(slide->translation), swept, slide, touch)) {
            return false;
        }
        touch->normal = gr_neg(touch->normal);
        touch->point = target->frame.origin;
    } else {
        return slide_box(swept, target, slide, touch);
    }
    touch->point = gr_add_scaled(touch->point, touch->normal, -target->radius);
    return true;
}
