// Keeps the awake pairs' contacts up to date.
//
// The exact test is the last resort. Contacts are found out to a margin, and stay true while B strays less
// than that in A's frame; failing that, bounding spheres may show that the bodies are apart. Workers update
// what they can in place. What needs memory, or touches another pair, waits for a serial pass.
#include "physics/contacts/pairs.h"

#include "asset/shapes.h"
#include "physics/bodies.h"
#include "physics/constraints/supports.h"
#include "physics/continuous/continuous.h"
#include "physics/inertia.h"

#include <stdatomic.h>

enum { PAIRS_PER_PIECE = 256, PAIRS_AT_ONCE = 32, PREFETCH_DISTANCE = 8 };

// What the serial pass must do for a pair. It never sees OUTDATED.
enum { UNCHANGED, OUTDATED, PARTED, FRESH_CONTACTS, NO_ROOM, SENSOR_TOGGLED, TOUCHES_SLEEPER };

typedef struct narrow_phase {
    gr_physics *physics;
    atomic_uint fresh_count; // may pass the room in `fresh_contacts`
} narrow_phase;

// Where B stands in A's frame, and how wide a gap contacts must span in this step.
typedef struct relative_pose {
    gr_transform at;
    float margin, travel;
} relative_pose;

static relative_pose find_relative_pose(const gr_physics *physics, const gr_body *a, const gr_body *b) {
    const gr_body *thinner = a->motion == GR_DYNAMIC && gr_body_girth(a) < gr_body_girth(b) ? a : b;
    relative_pose now = {gr_relative_pose(a, b), gr_contact_margin(thinner), 0.0f};
    // Looking ahead can stop a body at a corner that it would have cleared. Against static bodies, continuous
    // collision does that job better, unless there is to be a bounce or a joint must follow.
    if (a->motion != GR_STATIC || a->bounces || b->bounces || b->jointed) {
        float most = a->motion == GR_DYNAMIC ? gr_min(gr_lookahead(a), gr_lookahead(b)) : gr_lookahead(b);
        now.travel = gr_min(gr_distance(a->velocity, b->velocity) * physics->dt, most);
    }
    return now;
}

static bool contacts_still_hold(const gr_pair *pair, const gr_body *a, const gr_body *b,
                                const relative_pose *now) {
    // A normal that was fixed in a ball would roll away with it, as would a point that was fixed in a barrel.
    if ((((gr_is_round(a) || a->rolls) && a->motion != GR_STATIC) || b->rolls) &&
        pair->first_contact != GR_END) {
        return false;
    }
    // A sweep stops only the centre of a body that starts all but touching, so by then it must have contacts.
    float reserve = a->motion == GR_STATIC && pair->first_contact == GR_END ? 0.5f * now->margin : 0.0f;
    return gr_pair_strayed(pair, b, now->at) + gr_max(now->travel, reserve) < pair->slack;
}

// How far B is from A at least.
typedef struct clearance {
    float gap;
    bool however_turned; // it is the gap of B's bounding ball
} clearance;

// A level's ball holds all that is in it, so a body in flight over a mesh asks the mesh's tree. A rider
// hovers on its supports, with its ball in the ground, so it asks about its own shape.
static clearance clearance_from_mesh(const gr_physics *physics, const gr_pair *pair, const relative_pose *now,
                                     float margin) {
    enum { STEPS_AHEAD = 16, RIDER_STEPS_AHEAD = 4 };
    const gr_body *a = &physics->bodies.items[pair->a];
    const gr_body *b = &physics->bodies.items[pair->b];
    float travel = gr_distance(a->velocity, b->velocity) * physics->dt + margin;
    if (gr_is_rider(physics, pair->b)) {
        gr_transform at = {gr_sub(now->at.position, gr_rotate(now->at.rotation, b->def.mass.center)),
                           now->at.rotation};
        return (clearance){
            gr_shape_clearance(&a->def.shape, &b->def.shape, at, travel, RIDER_STEPS_AHEAD * travel), false};
    }
    float least = b->reach + margin;
    return (clearance){
        gr_mesh_clearance(a->def.shape.mesh, now->at.position, least, least + STEPS_AHEAD * travel) -
            b->reach,
        true};
}

// A gap of less than `margin` proves nothing.
static clearance find_clearance(const gr_physics *physics, gr_pair *pair, const relative_pose *now,
                                float margin) {
    enum { STEPS_TO_WAIT = 4 };
    const gr_body *a = &physics->bodies.items[pair->a];
    const gr_body *b = &physics->bodies.items[pair->b];
    clearance found = {gr_length(now->at.position) - a->reach - b->reach, true};
    if (a->shape_type != GR_SHAPE_MESH || found.gap > margin) {
        return found;
    }
    // A mesh has no axis to cache. So that counts the steps for which a body too near it does not ask again:
    // from this one in A, and from the next in B. They move on only with the body, or a step that is tried
    // again would give other bits.
    gr_pair_cache *wait = &pair->cache;
    if (wait->separation != found.gap) {
        wait->separation = found.gap;
        wait->index_a = wait->index_b | (pair->first_contact != GR_END);
        wait->index_b = (uint16_t)(wait->index_b - (wait->index_b > 0));
    }
    if (wait->index_a == 0) {
        found = clearance_from_mesh(physics, pair, now, margin);
        wait->index_b = found.gap < 2.0f * margin ? STEPS_TO_WAIT : 0;
    }
    return found;
}

// A body that bounces looks ahead on all sides, but it is mostly leaving a surface or flying along it. If its
// free flight is clear, it needs no contact, and the pair records where it will end. Should anything push it
// off that course, it has strayed, and is swept.
static bool flies_clear(const gr_physics *physics, gr_pair *pair, const relative_pose *now) {
    const gr_body *a = &physics->bodies.items[pair->a];
    const gr_body *b = &physics->bodies.items[pair->b];
    if (!gr_shape_is_surface(&a->def.shape) || a->motion != GR_STATIC || b->jointed ||
        !gr_shape_is_convex(&b->def.shape) || now->travel < 2.0f * now->margin ||
        now->travel >= gr_lookahead(b)) {
        return false;
    }
    float dt = physics->dt;
    gr_vec3 velocity = gr_add_scaled(b->velocity, physics->def.gravity, 0.5f * dt * b->def.gravity_scale);
    gr_vec3 turn = gr_scale(gr_unrotate(a->rotation, b->spin), dt);
    gr_transform end = {gr_add_scaled(now->at.position, gr_unrotate(a->rotation, velocity), dt),
                        gr_quat_mul(gr_rotation_by(turn), now->at.rotation)};
    gr_path path = {b->def.mass.center, now->at.position, end.position, now->at.rotation, end.rotation};
    if (gr_length_squared(turn) > 1.0f ||
        !gr_passes_clear(&b->def.shape, &path, b->turn_reach, now->margin, &a->def.shape)) {
        return false;
    }
    pair->offset = end.position;
    pair->turn = end.rotation;
    pair->slack = now->margin;
    return true;
}

// Returns how many contacts the pair has now, and leaves it to the caller to store them.
static uint32_t collide(const gr_physics *physics, gr_pair *pair, const relative_pose *now,
                        gr_contact *contacts) {
    float margin = now->margin + now->travel;
    clearance clear = find_clearance(physics, pair, now, margin);
    bool apart = clear.gap > margin;
    if (!apart && flies_clear(physics, pair, now)) {
        return 0;
    }
    pair->offset = now->at.position;
    pair->turn = apart && clear.however_turned ? (gr_quat){0} : now->at.rotation;
    pair->slack = gr_max(margin, clear.gap);
    return apart ? 0 : gr_find_contacts(physics, pair, margin, &pair->cache, contacts);
}

static uint8_t note_sleeper(const gr_physics *physics, const gr_pair *pair) {
    bool has_sleeper =
        gr_is_asleep(&physics->bodies.items[pair->a]) || gr_is_asleep(&physics->bodies.items[pair->b]);
    return has_sleeper && pair->first_contact != GR_END ? TOUCHES_SLEEPER : UNCHANGED;
}

static uint8_t refresh_contacts(narrow_phase *phase, gr_pair *pair, const relative_pose *now,
                                gr_pair_update *update) {
    gr_physics *physics = phase->physics;
    gr_pair before = *pair;
    gr_contact fresh[GR_MAX_MANIFOLDS];
    uint32_t count = collide(physics, pair, now, fresh);
    if (gr_overwrite_contacts(physics, pair, fresh, count)) {
        return note_sleeper(physics, pair);
    }
    *update = (gr_pair_update){count ? atomic_fetch_add(&phase->fresh_count, count) : 0, count};
    if (update->first + count > physics->fresh_contacts.capacity) {
        *pair = before;
        return NO_ROOM;
    }
    for (uint32_t i = 0; i < count; i++) {
        physics->fresh_contacts.items[update->first + i] = fresh[i];
    }
    return FRESH_CONTACTS;
}

// Whether a sensor and a body overlap, or passed through each other in the last step.
static bool senses(const gr_body *a, const gr_body *b) {
    if (gr_shape_is_surface(&a->def.shape)) {
        GR_SWAP(const gr_body *, a, b);
    }
    if (gr_shape_is_surface(&a->def.shape)) {
        return false;
    }
    gr_transform at_a = gr_transform_of_body(a);
    gr_transform at_b = gr_transform_of_body(b);
    if (gr_aabb_overlaps(a->box, b->box) && gr_shapes_overlap(&a->def.shape, &at_a, &b->def.shape, &at_b)) {
        return true;
    }
    gr_vec3 way = gr_sub(a->trail, b->trail);
    gr_shape_hit hit;
    at_a.position = gr_sub(at_a.position, way);
    // A body that set out from the sensor's surface or its inside was leaving.
    return gr_length(way) > GR_FAST_SHARE * (a->thinnest + b->thinnest) &&
           gr_shape_sweep(&a->def.shape, &at_a, way, 1.0f, &b->def.shape, &at_b, &hit) && hit.touch > 0.0f;
}

// The tests that need no geometry, but for a sensor's.
static uint8_t screen_pair(const gr_physics *physics, const gr_pair *pair, relative_pose *now) {
    const gr_body *a = &physics->bodies.items[pair->a];
    const gr_body *b = &physics->bodies.items[pair->b];
    assert(pair->exists && (a->awake || b->awake) && (pair->sensor || b->motion == GR_DYNAMIC));
    bool near = gr_aabb_overlaps(a->box, b->box);
    if (pair->sensor) {
        bool touching = senses(a, b);
        return !near && !touching ? PARTED : touching != pair->touching ? SENSOR_TOGGLED : UNCHANGED;
    }
    if (!near) {
        return PARTED;
    }
    *now = find_relative_pose(physics, a, b);
    return contacts_still_hold(pair, a, b, now) ? note_sleeper(physics, pair) : OUTDATED;
}

// In a large scene, most of this pass is spent waiting for memory. So each pair is asked for well ahead, and
// later what it points to.
GR_PREFETCHER void prefetch_ahead(const gr_physics *physics, uint32_t i, uint32_t end) {
    __builtin_prefetch(
        &physics->pairs.items[physics->pair_list.items[GR_MIN(i + 2 * PREFETCH_DISTANCE, end - 1)]]);
    const gr_pair *pair =
        &physics->pairs.items[physics->pair_list.items[GR_MIN(i + PREFETCH_DISTANCE, end - 1)]];
    const gr_body *a = &physics->bodies.items[pair->a];
    const gr_body *b = &physics->bodies.items[pair->b];
    __builtin_prefetch(&a->center);
    __builtin_prefetch(&a->velocity);
    __builtin_prefetch(&b->center);
    __builtin_prefetch(&b->velocity);
}

GR_PREFETCHER void prefetch_for_refresh(const gr_physics *physics, const gr_pair *pair) {
    const gr_body *bodies[] = {&physics->bodies.items[pair->a], &physics->bodies.items[pair->b]};
    for (int i = 0; i < 2; i++) {
        __builtin_prefetch(&bodies[i]->position);
        __builtin_prefetch(&bodies[i]->def.shape);
        __builtin_prefetch(&bodies[i]->def.mass);
        __builtin_prefetch(&bodies[i]->def.friction);
    }
    if (pair->first_contact != GR_END) {
        gr_prefetch(&physics->contacts.items[pair->first_contact], sizeof(gr_contact));
    }
}

// The first has been asked for, and tells where the second is.
GR_PREFETCHER void prefetch_later_contacts(const gr_physics *physics, const gr_pair_report *report) {
    if (report->traits & GR_SEVERAL_CONTACTS) {
        const gr_contact *contacts = physics->contacts.items;
        gr_prefetch(&contacts[contacts[report->first_contact].next], sizeof *contacts);
    }
}

// Pairs are screened first, so that the memory of those that need the exact test can arrive meanwhile.
static void update_some_pairs(narrow_phase *phase, uint32_t begin, uint32_t end, uint32_t limit) {
    gr_physics *physics = phase->physics;
    relative_pose poses[PAIRS_AT_ONCE];
    uint32_t outdated[PAIRS_AT_ONCE];
    uint32_t count = 0;
    for (uint32_t i = begin; i < end; i++) {
        prefetch_ahead(physics, i, limit);
        const gr_pair *pair = &physics->pairs.items[physics->pair_list.items[i]];
        physics->changes.items[i] = screen_pair(physics, pair, &poses[count]);
        gr_report_on(physics, pair, false, &physics->reports.items[i]);
        if (physics->changes.items[i] == OUTDATED) {
            prefetch_for_refresh(physics, pair);
            outdated[count++] = i;
        }
    }
    for (uint32_t j = 0; j < count; j++) {
        uint32_t i = outdated[j];
        prefetch_later_contacts(physics, &physics->reports.items[outdated[GR_MIN(j + 1, count - 1)]]);
        gr_pair *pair = &physics->pairs.items[physics->pair_list.items[i]];
        physics->changes.items[i] = refresh_contacts(phase, pair, &poses[j], &physics->updates.items[i]);
        gr_report_on(physics, pair, true, &physics->reports.items[i]);
    }
}

static void update_pairs(void *phase, uint32_t begin, uint32_t end) {
    for (uint32_t first = begin; first < end; first += PAIRS_AT_ONCE) {
        update_some_pairs(phase, first, GR_MIN(first + PAIRS_AT_ONCE, end), end);
    }
}

static bool store_contacts(gr_physics *physics, gr_pair *pair, uint8_t change, gr_pair_update update) {
    bool stored;
    if (change == NO_ROOM) {
        gr_contact fresh[GR_MAX_MANIFOLDS];
        relative_pose now =
            find_relative_pose(physics, &physics->bodies.items[pair->a], &physics->bodies.items[pair->b]);
        uint32_t count = collide(physics, pair, &now, fresh);
        stored = gr_set_contacts(physics, pair, fresh, count);
    } else {
        stored = gr_set_contacts(physics, pair, &physics->fresh_contacts.items[update.first], update.count);
    }
    if (!stored) {
        pair->slack = 0.0f;
    }
    return stored;
}

// Returns false if memory ran out.
static bool apply_change(gr_physics *physics, uint32_t i) {
    uint8_t change = physics->changes.items[i];
    gr_pair *pair = &physics->pairs.items[physics->pair_list.items[i]];
    bool stored = true;
    if (change == PARTED) {
        gr_destroy_pair(physics, physics->pair_list.items[i]);
    } else if (change == SENSOR_TOGGLED) {
        (pair->touching ? gr_report_end : gr_report_sensor_begin)(physics, pair);
    } else if (change != TOUCHES_SLEEPER) {
        stored = store_contacts(physics, pair, change, physics->updates.items[i]);
    }
    if (pair->first_contact != GR_END) {
        gr_wake_if_asleep(physics, pair->a);
        gr_wake_if_asleep(physics, pair->b);
    }
    gr_report_on(physics, pair, physics->reports.items[i].traits & GR_FRESH_CONTACTS,
                 &physics->reports.items[i]);
    return stored;
}

// The first pair from `i` on that has changed, or the count. Few have, so it looks at eight at a time.
static uint32_t next_change(const gr_physics *physics, uint32_t i) {
    for (uint64_t eight = 0; i + sizeof eight <= physics->reports.count; i += sizeof eight) {
        memcpy(&eight, physics->changes.items + i, sizeof eight);
        if (eight) {
            break;
        }
    }
    while (i < physics->reports.count && physics->changes.items[i] == UNCHANGED) {
        i++;
    }
    return i;
}

// What a change touches is likely to be in another core's cache, so a batch of them is asked for at once.
static bool apply_changes(gr_physics *physics) {
    bool stored = true;
    for (uint32_t i = next_change(physics, 0); i < physics->reports.count;) {
        uint32_t batch[PREFETCH_DISTANCE];
        uint32_t count = 0;
        for (; count < GR_COUNT(batch) && i < physics->reports.count; i = next_change(physics, i + 1)) {
            uint32_t index = physics->pair_list.items[i];
            gr_pair_ends ends = physics->pair_ends.items[index];
            __builtin_prefetch(&physics->pairs.items[index]);
            __builtin_prefetch(&physics->links.items[(size_t)2 * index]);
            __builtin_prefetch(&physics->updates.items[i]);
            __builtin_prefetch(&physics->bodies.items[ends.a].motion);
            __builtin_prefetch(&physics->bodies.items[ends.b].motion);
            gr_prefetch_pair_key(physics, gr_pair_key(ends.a, ends.b));
            batch[count++] = i;
        }
        for (uint32_t j = 0; j < count; j++) {
            stored &= apply_change(physics, batch[j]);
        }
    }
    return stored;
}

bool gr_update_pairs(gr_physics *physics) {
    const gr_allocator *allocator = &physics->def.allocator;
    uint32_t count = physics->awake_pairs.count;
    if (!gr_array_reserve(allocator, &physics->changes, count) ||
        !gr_array_reserve(allocator, &physics->reports, count) ||
        !gr_array_reserve(allocator, &physics->updates, count) ||
        !gr_array_reserve(allocator, &physics->fresh_contacts, count / 8 + GR_MAX_MANIFOLDS)) {
        return false;
    }
    physics->reports.count = count;
    narrow_phase phase = {.physics = physics};
    gr_run_range(&physics->def.tasks, update_pairs, count, PAIRS_PER_PIECE, &phase);
    return apply_changes(physics);
}
