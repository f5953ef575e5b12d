// The roomy boxes by which bodies find their pairs.
#include "physics/bodies.h"

#include "asset/shapes.h"
#include "collision/shapes/solid.h"
#include "physics/continuous/continuous.h"

// A new box allows for this many steps at the present velocity, and this many contact margins all round.
#define STEPS_AHEAD 3.0f
#define AMPLE_MARGINS 3.0f

// The fourth lanes mean nothing.
typedef struct lane_box {
    gr_float4 min, max;
} lane_box;

static lane_box lanes_of_box(const gr_aabb *box) {
    gr_float4 last = gr_load4(&box->min.z);
    return (lane_box){gr_load4(box), __builtin_shufflevector(last, last, 1, 2, 3, 3)};
}

static lane_box stretch(lane_box box, gr_float4 travel, float margin) {
    return (lane_box){box.min + gr_min4(travel, gr_splat4(0.0f)) - margin,
                      box.max + gr_max4(travel, gr_splat4(0.0f)) + margin};
}

// How far each side of `inner` lies within `outer`, whichever is less on each axis.
static gr_float4 room_within(lane_box outer, lane_box inner) {
    return gr_min4(inner.min - outer.min, outer.max - inner.max);
}

static bool all_three(gr_int4 mask) { return (gr_mask_bits(mask) & 7) == 7; }

// A plain box is the commonest shape, and every fast one comes here in every step.
static lane_box tight_box(const gr_body *body) {
    const gr_obb *box = &body->def.shape.box;
    if (body->shape_type != GR_SHAPE_BOX || box->rotation.w != 1.0f || gr_is_turned(box->rotation) ||
        !gr_is_within(box->center, 0.0f)) {
        gr_aabb tight = gr_shape_roomy_aabb(&body->def.shape, gr_transform_of_body(body));
        return (lane_box){gr_float4_of(tight.min), gr_float4_of(tight.max)};
    }
    gr_mat3 axes = gr_mat3_from_quat(body->rotation);
    gr_float4 extent = gr_abs4(gr_float4_of(axes.x)) * box->half_extents.x +
                       gr_abs4(gr_float4_of(axes.y)) * box->half_extents.y +
                       gr_abs4(gr_float4_of(axes.z)) * box->half_extents.z;
    return (lane_box){gr_float4_of(body->position) - extent, gr_float4_of(body->position) + extent};
}

gr_box_change gr_renew_box(gr_body *body, float dt) {
    if (body->motion == GR_STATIC) {
        body->box = gr_shape_aabb(&body->def.shape, gr_transform_of_body(body));
        return GR_BOX_RENEWED;
    }
    lane_box old = lanes_of_box(&body->box);
    lane_box tight = tight_box(body);
    float limit = gr_lookahead(body);
    float margin = gr_contact_margin(body);
    gr_float4 way = gr_float4_of(body->velocity) * dt;
    gr_float4 travel = gr_clamp4(way, gr_splat4(-limit), gr_splat4(limit));
    float farthest = gr_top4(gr_abs4(way))[0];
    // A body that would outrun even an ample box in one step gains only pairs by it.
    float steps = farthest > (STEPS_AHEAD - 1.0f) * limit ? 1.0f : STEPS_AHEAD;
    lane_box ample = stretch(tight, travel * steps, AMPLE_MARGINS * margin);
    lane_box needed = stretch(tight, travel, margin);
    float excess = AMPLE_MARGINS * margin + steps * gr_min(farthest, limit);
    bool serves = all_three((room_within(old, needed) >= 0.0f) & (room_within(ample, old) >= -excess));
    if (!serves) {
        body->box = (gr_aabb){gr_vec3_of(ample.min), gr_vec3_of(ample.max)};
    }
    body->box_room =
        farthest <= margin ? gr_smallest(gr_vec3_of(room_within(serves ? old : ample, needed))) : 0.0f;
    bool escaped = !all_three(room_within(old, tight) >= -GR_FAST_SHARE * body->thinnest);
    return escaped ? GR_BOX_ESCAPED : serves ? GR_BOX_KEPT : GR_BOX_RENEWED;
}
