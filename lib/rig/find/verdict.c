// Weighs a loop's evidence. The less there is, the more is asked of the rest: a hollow loop round wheels is a
// track wherever it is lowest; a bare ring must be rounded and stand on the ground; a bare prism must also
// have a track's ramps and proportions, or every sled and sofa would pass.
#include "rig/find/loop.h"

// Shares of the surface nearby:
static const float CLEAR_OVERHANG = 0.01f;
static const float BODY_OVERHANG = 0.05f; // less may be a blade, if the wheels say so
static const float MAX_BELOW = 0.15f;     // a blade or a bucket may dig in
static const float MAX_OF_MODEL = 0.5f;
static const float MUCH_OF_MODEL = 0.2f;
static const float MIN_OF_MODEL = 0.01f; // less is a handle
// In heights of the loop:
static const float GROUND_TOLERANCE = 0.1f;
static const float ROUNDED_CORNER = 0.05f;
static const float RAMP = 0.1f;
static const float HIGHEST_BODY = 2.5f;
static const float CLEAR_OFFSET = 0.2f;
// Length over height:
static const float STUBBIEST_BARE_RING = 1.5f;
static const float STUBBIEST_PRISM = 2.0f;
static const float SLIMMEST_PRISM = 9.0f;
// Width over length:
static const float NARROWEST_BARE_LOOP = 0.04f;

enum { ROW_OF_CLEATS = 16 };

// How many more wheels lie by the lower run than by the upper.
static int lower_wheel_surplus(const gr_loop *loop) {
    int surplus = 0;
    for (uint32_t i = 0; i < loop->wheels.count; i++) {
        gr_disc disc = loop->wheels.items[i].disc;
        gr_vec2 heights = gr_profile_heights(&loop->profile, disc.center.x);
        float offset = (disc.center.y - 0.5f * (heights.x + heights.y)) / (heights.y - heights.x);
        surplus += (offset < -0.1f) - (offset > 0.1f);
    }
    return surplus;
}

static void choose_up(gr_loop *loop) {
    float below = loop->beyond[0].share;
    float above = loop->beyond[1].share;
    int surplus = lower_wheel_surplus(loop);
    float offset = (loop->body_center.y - gr_aabb_center(loop->box).y) / gr_aabb_size(loop->box).y;
    bool row = surplus >= GR_ROW_OF_WHEELS || surplus <= -GR_ROW_OF_WHEELS;
    if (gr_max(above, below) >= (row ? BODY_OVERHANG : CLEAR_OVERHANG) + 2.0f * gr_min(above, below)) {
        loop->up = above > below ? 1 : -1;
        loop->up_reason = "the body stands out on that side of the tracks";
    } else if (row) {
        loop->up = surplus > 0 ? 1 : -1;
        loop->up_reason = "the road wheels lie along the other side";
    } else if (fabsf(offset) >= CLEAR_OFFSET) {
        loop->up = offset > 0.0f ? 1 : -1;
        loop->up_reason = "the body lies towards that side of the tracks";
    } else {
        loop->up = 1;
        loop->up_reason = "assumed, since the tracks could lie either way up";
    }
}

static bool has_rounded_ends(const gr_loop *loop) {
    return gr_max(loop->corners[0][0], loop->corners[1][0]) >= ROUNDED_CORNER &&
           gr_max(loop->corners[0][1], loop->corners[1][1]) >= ROUNDED_CORNER;
}

// A fender over its wheels, seen upside down, is a track with no top run. Only the turret that it would then
// stand on gives it away, so such a loop is not forgiven a blade or a bucket beneath it.
static bool is_no_fender(const gr_loop *loop) {
    bool lowest = gr_beyond(loop, -loop->up)->reach <= GROUND_TOLERANCE;
    return (loop->open_side == loop->up && lowest) || loop->curls || loop->seed == GR_SEED_REPEATS;
}

static bool wheels_prove_it(const gr_loop *loop) {
    uint32_t wheels = loop->wheels.count;
    if (loop->form == GR_LOOP_CLOSED) {
        return wheels >= GR_ROW_OF_WHEELS || (wheels == 2 && has_rounded_ends(loop));
    }
    return loop->form == GR_LOOP_OPEN && wheels >= GR_ROW_OF_WHEELS && is_no_fender(loop) &&
           has_rounded_ends(loop);
}

static const char *object_to_prism(const gr_loop *loop) {
    gr_vec3 size = gr_aabb_size(loop->box);
    const float *lower_corners = loop->corners[loop->up < 0];

    if (gr_min(lower_corners[0], lower_corners[1]) < RAMP) {
        return "it is solid, has no wheels, and does not rise at both ends";
    }
    if (size.z < STUBBIEST_PRISM * size.y || size.z > SLIMMEST_PRISM * size.y) {
        return "it is solid, has no wheels, and lacks a track's proportions";
    }
    return NULL;
}

static const char *object_to_unproven(const gr_loop *loop) {
    gr_vec3 size = gr_aabb_size(loop->box);
    uint32_t wheels = loop->wheels.count;
    if (loop->beyond[0].wheeled || loop->beyond[1].wheeled) {
        return "the model stands on wheels";
    }
    const gr_overhang *below = gr_beyond(loop, -loop->up);
    bool cleated = loop->cleats >= ROW_OF_CLEATS;
    if (cleated && loop->form == GR_LOOP_CLOSED ? below->share > MAX_BELOW
                                                : below->reach > GROUND_TOLERANCE) {
        return "other parts reach below it";
    }
    if (size.x < NARROWEST_BARE_LOOP * size.z) {
        return "it is too narrow";
    }
    if (loop->form == GR_LOOP_SOLID && loop->alongside < MAX_OF_MODEL) {
        return "it is solid, and much shorter than the model";
    }
    if (loop->form == GR_LOOP_SOLID && wheels >= GR_ROW_OF_WHEELS) {
        return NULL;
    }
    float body_height = (loop->body_center.y - gr_aabb_center(loop->box).y) * (float)loop->up;
    if (body_height > HIGHEST_BODY * size.y || loop->own_share < MIN_OF_MODEL) {
        return "it is too small for what it would carry";
    }
    if (!has_rounded_ends(loop)) {
        return "its ends are square";
    }

    if (loop->form == GR_LOOP_OPEN && !(loop->curls && (wheels >= 2 || loop->seed == GR_SEED_REPEATS))) {
        return "it does not close, and has too few wheels";
    }
    if (loop->form == GR_LOOP_SOLID) {
        return wheels == 2 || cleated ? NULL : object_to_prism(loop);
    }
    return size.z < STUBBIEST_BARE_RING * size.y && loop->seed != GR_SEED_REPEATS && !cleated
               ? "it is nearly round, and has no wheels"
               : NULL;
}

// A belt or a track unit that is the model, with no vehicle to it.
static bool is_track_unit(const gr_loop *loop) {
    if (loop->on_stand || loop->form == GR_LOOP_OPEN) {
        return false;
    }
    if (loop->seed == GR_SEED_REPEATS) {
        return loop->own_share >= MAX_OF_MODEL;
    }
    if (loop->cleats >= ROW_OF_CLEATS) {
        return loop->own_share >= (loop->form == GR_LOOP_SOLID ? MAX_OF_MODEL : MUCH_OF_MODEL);
    }
    return loop->form == GR_LOOP_CLOSED && loop->smooth && loop->own_share >= MAX_OF_MODEL;
}

// Where loops compete for one place, a hollow one beats a solid one, and a whole one a broken one.
static float score(const gr_loop *loop) {
    static const float form_weights[] = {
        [GR_LOOP_CLOSED] = 3.0f, [GR_LOOP_OPEN] = 1.8f, [GR_LOOP_SOLID] = 1.0f};
    float wheels = 1.0f + 0.25f * (float)GR_MIN(loop->wheels.count, 4u);
    float pieced = loop->seed >= GR_SEED_SEGMENTS ? 0.8f : 1.0f;
    return form_weights[loop->form] * wheels * pieced * loop->squareness * gr_aabb_size(loop->box).z;
}

bool gr_may_be_grounded(const gr_loop *loop) {
    // Twice the tolerance, since cleats may yet join it.
    return gr_min(loop->beyond[0].reach, loop->beyond[1].reach) <= 2.0f * GROUND_TOLERANCE;
}

void gr_judge_loop(gr_loop *loop, bool upright, bool picked) {
    choose_up(loop);
    if (upright) {
        loop->up = 1;
        loop->up_reason = "given";
    }
    loop->score = score(loop);
    const gr_overhang *below = gr_beyond(loop, -loop->up);
    if (picked) {
        loop->sure = true;
        loop->score *= gr_min(loop->tread, 1.0f) * (1.0f - below->share);
    } else if (!wheels_prove_it(loop)) {
        loop->objection = object_to_unproven(loop);
        loop->sure = !loop->objection && is_track_unit(loop);
    } else if (below->share > MAX_BELOW) {
        loop->objection = "much of the model lies below it";
    } else if (below->wheeled && loop->form == GR_LOOP_CLOSED) {
        loop->objection = "the model stands on wheels";
    } else {
        loop->sure = true;
    }
}
