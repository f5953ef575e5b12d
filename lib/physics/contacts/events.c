// Events gather in `coming_events`, between steps too, and are handed over as a step ends.
#include "physics/contacts/pairs.h"

#include "physics/sort.h"

// A pair can begin and yield in this step, and then end when a body is destroyed.
bool gr_reserve_events(gr_physics *physics) {
    size_t room = physics->coming_events.count + 3 * (size_t)physics->reporting_pair_count;
    return gr_array_reserve(&physics->def.allocator, &physics->coming_events, room) &&
           gr_array_reserve(&physics->def.allocator, &physics->events, room);
}

static gr_contact_event *add_event(gr_physics *physics, gr_pair *pair, gr_contact_event_type type) {
    const gr_body *bodies = physics->bodies.items;
    uint32_t a = bodies[pair->b].def.sensor ? pair->b : pair->a;
    uint32_t b = a == pair->a ? pair->b : pair->a;
    pair->touching = type != GR_CONTACT_END && type != GR_SENSOR_END;
    assert(pair->reports && physics->coming_events.count < physics->coming_events.capacity);
    gr_contact_event *event = &physics->coming_events.items[physics->coming_events.count++];
    *event = (gr_contact_event){.type = type,
                                .a = gr_id_of_body(physics, a),
                                .b = gr_id_of_body(physics, b),
                                .user_a = bodies[a].def.user,
                                .user_b = bodies[b].def.user,
                                .child_a = GR_NONE,
                                .child_b = GR_NONE};
    return event;
}

void gr_report_end(gr_physics *physics, gr_pair *pair) {
    add_event(physics, pair, pair->sensor ? GR_SENSOR_END : GR_CONTACT_END);
}

void gr_report_sensor_begin(gr_physics *physics, gr_pair *pair) {
    gr_contact_event *event = add_event(physics, pair, GR_SENSOR_BEGIN);
    const gr_body *sensor = &physics->bodies.items[event->a.index];
    const gr_body *visitor = &physics->bodies.items[event->b.index];
    event->point = visitor->center;
    event->normal = gr_normalize(gr_sub(visitor->center, sensor->center));
    event->approach_speed = gr_max(gr_dot(gr_sub(sensor->velocity, visitor->velocity), event->normal), 0.0f);
}

static void report_impact(gr_physics *physics, gr_pair *pair, gr_contact_event_type type,
                          const gr_body_contact *where, float approach) {
    gr_contact_event *event = add_event(physics, pair, type);
    event->child_a = where->child_a;
    event->child_b = where->child_b;
    event->point = where->point;
    event->normal = where->normal;
    event->approach_speed = gr_max(approach, 0.0f);
}

// Bodies begin to touch when they push or overlap, and cease only when clearly apart, so that one at rest
// does not flicker. The event describes the contact that closed fastest, at its deepest point.
static void watch_pair(gr_physics *physics, gr_pair *pair) {
    gr_body_contact nearest = {.separation = FLT_MAX};
    float approach = -FLT_MAX;
    float least_gap = FLT_MAX;
    bool yielded = false;
    for (uint32_t i = pair->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        gr_contact *contact = &physics->contacts.items[i];
        yielded |= contact->yielded;
        contact->yielded = false;
        if (contact->approach > approach) {
            approach = contact->approach;
            nearest.separation = FLT_MAX;
        }
        for (uint32_t j = 0; j < contact->point_count; j++) {
            gr_body_contact point = gr_describe_point(physics, contact, j);
            least_gap = gr_min(least_gap, point.separation);
            nearest =
                contact->approach == approach && point.separation < nearest.separation ? point : nearest;
        }
    }
    float allowed_gap = pair->touching ? 0.5f * gr_contact_margin(&physics->bodies.items[pair->b]) : 0.0f;
    bool touching = yielded || approach >= 0.0f || least_gap <= allowed_gap;
    if (touching && !pair->touching) {
        report_impact(physics, pair, GR_CONTACT_BEGIN, &nearest, approach);
    } else if (!touching && pair->touching) {
        gr_report_end(physics, pair);
    }
    if (yielded) {
        report_impact(physics, pair, GR_CONTACT_YIELD, &nearest, approach);
    }
}

static uint64_t id_rank(gr_body_id id) { return (uint64_t)id.index << 32 | id.generation; }

// Where one pair has several events in a step, it ended, began and yielded in that order.
static uint64_t type_rank(gr_contact_event_type type) { return type == GR_CONTACT_YIELD ? 2 : type % 2; }

static bool event_is_before(const gr_contact_event *x, const gr_contact_event *y) {
    const uint64_t first[] = {GR_MIN(id_rank(x->a), id_rank(x->b)), GR_MAX(id_rank(x->a), id_rank(x->b)),
                              type_rank(x->type)};
    const uint64_t second[] = {GR_MIN(id_rank(y->a), id_rank(y->b)), GR_MAX(id_rank(y->a), id_rank(y->b)),
                               type_rank(y->type)};
    int i = first[0] != second[0] ? 0 : first[1] != second[1] ? 1 : 2;
    return first[i] < second[i];
}

GR_DEFINE_SORT(sort_events, gr_contact_event, event_is_before)

void gr_sort_coming_events(gr_physics *physics, uint32_t first) {
    if (first < physics->coming_events.count) {
        sort_events(physics->coming_events.items + first, physics->coming_events.count - first);
    }
}

void gr_publish_events(gr_physics *physics) {
    for (uint32_t i = 0; physics->reporting_pair_count && i < physics->reports.count; i++) {
        if (physics->reports.items[i].traits & GR_REPORTS_EVENTS) {
            watch_pair(physics, &physics->pairs.items[physics->pair_list.items[i]]);
        }
    }
    gr_sort_coming_events(physics, 0);
    GR_SWAP(gr_contact_events, physics->events, physics->coming_events);
    physics->coming_events.count = 0;
}

const gr_contact_event *gr_physics_events(const gr_physics *physics, uint32_t *count) {
    *count = physics->events.count;
    return physics->events.items;
}
