#include "asset/constraints.h"

#include <string.h>

const char *const gr_constraint_type_names[] = {"ball", "hinge", "slider", "fixed", "distance", NULL};

static bool is_given(float value) { return fabsf(value) < GR_NO_LIMIT; }

static void convert(float *value, float unit) { *value *= is_given(*value) ? unit : 1.0f; }

void gr_constraint_from_degrees(gr_scene_constraint *constraint) {
    float unit = gr_constraint_unit(constraint->type);
    convert(&constraint->lower, unit);
    convert(&constraint->upper, unit);
    convert(&constraint->swing, GR_DEGREE);
    convert(&constraint->motor.speed, unit);
    convert(&constraint->spring.target, unit);
}

const char *gr_constraint_fault(const gr_scene_constraint *c) {
    bool limited = is_given(c->lower) || is_given(c->upper);
    bool sprung = c->spring.stiffness > 0.0f || c->spring.damping > 0.0f || c->spring.frequency > 0.0f;
    bool is_distance = c->type == GR_CONSTRAINT_DISTANCE;
    const struct {
        bool found;
        const char *text;
    } faults[] = {
        {(uint32_t)c->type > GR_CONSTRAINT_DISTANCE,
         "its type is unknown; make it a ball, hinge, slider, fixed or distance"},
        {c->name && strlen(c->name) > GR_MAX_CONSTRAINT_NAME, "its name is over 63 bytes; shorten it"},
        {!(gr_length_squared(c->axis) > FLT_MIN), "its axis is zero; give it a direction"},
        {c->lower > c->upper, "its min is above its max; swap them"},
        {is_distance && c->upper < 0.0f, "a distance cannot be negative; raise its max"},
        {c->type == GR_CONSTRAINT_FIXED && (limited || sprung || c->motor.max_force > 0.0f),
         "a fixed constraint has no min, max, motor or spring; use a ball for a springy one"},
        {c->type != GR_CONSTRAINT_BALL && is_given(c->swing), "only a ball has a swing; use min and max"},
        {!is_distance && gr_length_squared(c->to_anchor) > 0.0f,
         "only a distance has a to_anchor; the others join both entities at the anchor"},
        {c->motor.speed != 0.0f && c->motor.max_force == 0.0f,
         "its motor has no strength; give it max_force"},
        {(is_given(c->spring.target) || c->spring.damping_ratio > 0.0f) && !sprung,
         "its spring has no strength; give it a frequency or a stiffness"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        if (faults[i].found) {
            return faults[i].text;
        }
    }
    return NULL;
}
