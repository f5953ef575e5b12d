// Pairs of bodies and their contacts, from the broad phase to the events that they give.
#pragma once

#include "physics/state.h"

// pairs.c

static inline uint64_t gr_pair_key(uint32_t a, uint32_t b) {
    return (uint64_t)GR_MIN(a, b) << 32 | GR_MAX(a, b);
}

bool gr_pair_exists(const gr_physics *physics, uint64_t key);
void gr_prefetch_pair_key(const gr_physics *physics, uint64_t key);
bool gr_bodies_may_meet(const gr_body *a, const gr_body *b);

// Makes room for a pair at `index`, and for one more in the table.
bool gr_reserve_pair(gr_physics *physics, uint32_t index);

// Fills a free, reserved index.
void gr_create_pair(gr_physics *physics, uint32_t index, uint32_t a, uint32_t b);
void gr_destroy_pair(gr_physics *physics, uint32_t index);

// Has the next step find a pair's contacts afresh. Until then they serve only to hand on their forces.
void gr_outdate_pair(gr_physics *physics, uint32_t index);

uint32_t gr_count_contacts(const gr_physics *physics, const gr_pair *pair);

// Replaces a pair's contacts. False if memory ran out, and then it has the old ones.
bool gr_set_contacts(gr_physics *physics, gr_pair *pair, const gr_contact *contacts, uint32_t count);

// The same, if it has just as many as before; else false. Threads may do this for different pairs at once.
bool gr_overwrite_contacts(gr_physics *physics, gr_pair *pair, const gr_contact *contacts, uint32_t count);

void gr_remove_contact(gr_physics *physics, gr_pair *pair, uint32_t contact);

// B's centre and rotation as A sees them.
static inline gr_transform gr_relative_pose(const gr_body *a, const gr_body *b) {
    gr_quat to_a = gr_quat_inverse(a->rotation);
    return gr_transform_at(gr_rotate(to_a, gr_sub(b->center, a->center)), gr_quat_mul(to_a, b->rotation));
}

// How far B's surface may have moved in A's frame since the pair's contacts were found.
static inline float gr_pair_strayed(const gr_pair *pair, const gr_body *b, gr_transform pose) {
    float shift = gr_distance(pose.position, pair->offset);
    return gr_quat_dot(pair->turn, pair->turn) > 0.0f
               ? shift + gr_chord_between(pair->turn, pose.rotation) * b->turn_reach
               : shift;
}

static inline void gr_report_on(const gr_physics *physics, const gr_pair *pair, bool fresh,
                                gr_pair_report *report) {
    const gr_body *a = &physics->bodies.items[pair->a];
    const gr_body *b = &physics->bodies.items[pair->b];
    bool solid = pair->exists && !pair->sensor;
    bool lopsided = gr_is_lopsided(a, b) || a->was_braced || b->was_braced;
    report->a = pair->a;
    report->b = pair->b;
    report->first_contact = pair->first_contact;
    report->kind = pair->kind;
    report->traits =
        (uint8_t)((pair->several_contacts ? GR_SEVERAL_CONTACTS : 0) |
                  (pair->reports && solid ? GR_REPORTS_EVENTS : 0) | (fresh ? GR_FRESH_CONTACTS : 0) |
                  (!solid                   ? 0
                   : a->motion == GR_STATIC ? GR_AGAINST_STATIC
                                            : GR_BOTH_MOVABLE) |
                  (lopsided ? GR_LOPSIDED : 0));
}

// broad_phase.c

// Makes the pairs of the bodies in `new_boxes`. False if memory ran out.
bool gr_find_pairs(gr_physics *physics);

// Follows gr_solve: brings the tree up to date with the bodies that left their boxes.
void gr_move_boxes(gr_physics *physics);

// narrow_phase.c: brings the contacts of `pair_list` up to date, wakes what they touch, and leaves `reports`
// describing them. False if memory ran out.
bool gr_update_pairs(gr_physics *physics);

// seams.c: follows that, and takes out the new contacts that are only with the seams of a floor. False if
// memory ran out.
bool gr_drop_seam_contacts(gr_physics *physics);

// contacts.c

// Finds a pair's contacts as its bodies now stand, with the forces of its old ones carried over.
uint32_t gr_find_contacts(const gr_physics *physics, const gr_pair *pair, float margin, gr_pair_cache *cache,
                          gr_contact *contacts);

// Scales the first guesses of a list of contacts. Zero clears even those that are not finite.
void gr_scale_forces(const gr_physics *physics, uint32_t first_contact, float scale);

// One point of a contact, as the bodies now stand.
gr_body_contact gr_describe_point(const gr_physics *physics, const gr_contact *contact, uint32_t point);

// events.c

// Makes room for all the events that the pairs can give until the next step, so that none of them can fail.
bool gr_reserve_events(gr_physics *physics);

void gr_report_end(gr_physics *physics, gr_pair *pair);
void gr_report_sensor_begin(gr_physics *physics, gr_pair *pair);

// Those from `first` on.
void gr_sort_coming_events(gr_physics *physics, uint32_t first);

// Follows gr_solve: reports which pairs have begun or ceased to touch, and hands the events over.
void gr_publish_events(gr_physics *physics);
