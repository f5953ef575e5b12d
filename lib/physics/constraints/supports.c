// Keeps the supports that callers hand in, and groups them for the solver.
#include "physics/constraints/supports.h"

#include "physics/bodies.h"

#define UNIT_TOLERANCE 0.01f
#define MAX_FRICTION 1e3f

static bool is_unit(gr_vec3 v) { return fabsf(gr_length_squared(v) - 1.0f) < UNIT_TOLERANCE; }

static bool is_valid(const gr_support *support) {
    if (!gr_in_range(support->speed, -GR_MAX_SPEED, GR_MAX_SPEED)) {
        return false;
    }
    return support->ground.generation == 0 ||
           (gr_is_within(support->point, GR_MAX_CENTER) && is_unit(support->normal) &&
            is_unit(support->forward) && fabsf(gr_dot(support->normal, support->forward)) < UNIT_TOLERANCE &&
            gr_in_range(support->compression, -GR_MAX_COORDINATE, GR_MAX_COORDINATE) &&
            gr_in_range(support->max_compression, 0.0f, GR_MAX_COORDINATE) &&
            gr_in_range(support->stiffness, 0.0f, GR_MAX_FORCE) &&
            gr_in_range(support->damping, 0.0f, GR_MAX_FORCE) && support->max_drive >= 0.0f &&
            support->max_brake >= 0.0f && support->max_load >= 0.0f &&
            gr_in_range(support->forward_friction, 0.0f, MAX_FRICTION) &&
            gr_in_range(support->side_friction, 0.0f, MAX_FRICTION));
}

// NULL for a body that has never had to do with a support.
static gr_support_links *links_of(const gr_physics *physics, uint32_t body) {
    gr_supports *all = gr_supports_of(physics);
    return body < all->links.capacity ? &all->links.items[body] : NULL;
}

static void touch_attached(const gr_physics *physics, uint32_t body) {
    gr_touch_slot(&physics->stamps[GR_CONSTRAINT_TABLES + GR_SUPPORTS], body);
}

// Makes room for a rider's supports, and for the links of their grounds.
static bool reserve_supports(gr_physics *physics, uint32_t rider, uint32_t count) {
    const gr_allocator *allocator = &physics->def.allocator;
    gr_supports *all = gr_supports_of(physics);
    return gr_array_reserve(allocator, &all->links, physics->bodies.count) &&
           gr_set_reserve(allocator, &all->riders, rider) &&
           gr_array_reserve(allocator, &all->links.items[rider].supports, count);
}

// Follows any change to a rider's supports.
static void survey_supports(gr_physics *physics, uint32_t index) {
    gr_support_links *rider = links_of(physics, index);
    const gr_support *supports = rider->supports.items;
    rider->grounds = (gr_range){0};
    rider->grounded = 0;
    rider->driven = false;
    for (uint32_t i = 0; i < rider->supports.count; i++) {
        gr_body_id ground = supports[i].ground;
        rider->driven |= supports[i].speed != 0.0f;
        if (!ground.generation) {
            continue;
        }
        if (rider->grounded++ == 0) {
            rider->grounds.begin = i;
        } else if (gr_same_body(ground, supports[rider->grounds.end - 1].ground)) {
            continue;
        }
        rider->grounds.end = i + 1;
        if (gr_find_body(physics, ground)) {
            links_of(physics, ground.index)->carries = true;
        }
    }
    (rider->supports.count ? gr_set_add : gr_set_remove)(&gr_supports_of(physics)->riders, index);
}

static void store_supports(gr_physics *physics, uint32_t index, const gr_support *supports, uint32_t count) {
    gr_support_links *rider = links_of(physics, index);
    for (uint32_t i = 0; i < count; i++) {
        gr_support *kept = &rider->supports.items[i];
        gr_support fresh = {.speed = supports[i].speed};
        if (gr_find_body(physics, supports[i].ground)) {
            bool had_one = i < rider->supports.count;
            fresh = supports[i];
            fresh.load = had_one ? kept->load : 0.0f;
            fresh.drive = had_one ? kept->drive : 0.0f;
            fresh.side = had_one ? kept->side : 0.0f;
        }
        fresh.max_drive = gr_min(fresh.max_drive, GR_MAX_FORCE);
        fresh.max_brake = gr_min(fresh.max_brake, GR_MAX_FORCE);
        fresh.max_load = gr_min(fresh.max_load, GR_MAX_FORCE);
        *kept = fresh;
    }
    rider->supports.count = count;
    survey_supports(physics, index);
}

gr_status gr_body_set_supports(gr_physics *physics, gr_body_id body, const gr_support *supports,
                               uint32_t count) {
    const gr_body *found = gr_find_body(physics, body);
    if (!found || found->motion != GR_DYNAMIC) {
        return GR_ERROR_ARGUMENT;
    }
    if (count > GR_MAX_SUPPORTS) {
        return GR_ERROR_LIMIT;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!is_valid(&supports[i]) || gr_same_body(supports[i].ground, body)) {
            return GR_ERROR_ARGUMENT;
        }
    }
    if (!reserve_supports(physics, body.index, count)) {
        return GR_ERROR_MEMORY;
    }
    touch_attached(physics, body.index);
    store_supports(physics, body.index, supports, count);
    if (links_of(physics, body.index)->driven) {
        gr_wake_body(physics, body.index);
    }
    return GR_OK;
}

const gr_support *gr_body_supports(const gr_physics *physics, gr_body_id body, uint32_t *count) {
    const gr_support_links *rider = gr_find_body(physics, body) ? links_of(physics, body.index) : NULL;
    *count = rider ? rider->supports.count : 0;
    return rider ? rider->supports.items : NULL;
}

bool gr_is_rider(const gr_physics *physics, uint32_t index) {
    const gr_support_links *links = links_of(physics, index);
    return links && links->supports.count > 0;
}

void gr_prefetch_rider(const gr_physics *physics, uint32_t index) {
    if (index < physics->bodies.count) {
        gr_prefetch(&physics->bodies.items[index], sizeof(gr_body));
        __builtin_prefetch(links_of(physics, index));
    }
}

uint32_t gr_next_rider(const gr_physics *physics, uint32_t index) {
    return gr_set_next_shared(&gr_supports_of(physics)->riders, &physics->awake_bodies, index);
}

static void release(gr_physics *physics) {
    const gr_allocator *allocator = &physics->def.allocator;
    gr_supports *all = gr_supports_of(physics);
    for (uint32_t i = 0; i < all->links.capacity; i++) {
        gr_array_release(allocator, &all->links.items[i].supports);
    }
    gr_array_release(allocator, &all->links);
    gr_array_release(allocator, &all->riders.words);
    gr_array_release(allocator, &all->standing);
    gr_array_release(allocator, &all->groups);
    gr_array_release(allocator, &all->rows);
}

static void wake_riders(gr_physics *physics, uint32_t ground) {
    const gr_support_links *links = links_of(physics, ground);
    const gr_index_set *riders = &gr_supports_of(physics)->riders;
    for (uint32_t i = links && links->carries ? gr_set_next(riders, 0) : GR_END; i != GR_END;
         i = gr_set_next(riders, i + 1)) {
        const gr_support_links *rider = links_of(physics, i);
        for (uint32_t j = rider->grounds.begin; j < rider->grounds.end; j++) {
            if (gr_same_body(rider->supports.items[j].ground, gr_id_of_body(physics, ground))) {
                gr_wake_if_asleep(physics, i);
            }
        }
    }
}

// The room is kept, since a rollback may bring them back.
static void clear(gr_physics *physics, uint32_t body) {
    gr_support_links *links = links_of(physics, body);
    if (links && links->supports.count) {
        touch_attached(physics, body);
        links->supports.count = 0;
        survey_supports(physics, body);
    }
}

static void body_changed(gr_physics *physics, uint32_t body, bool destroyed) {
    if (destroyed || physics->bodies.items[body].motion != GR_DYNAMIC) {
        clear(physics, body);
    }
}

// A step

// Supports whose ground has gone are now in the air.
static void forget_lost_grounds(gr_physics *physics, uint32_t index) {
    gr_support_links *rider = links_of(physics, index);
    for (uint32_t i = 0; i < rider->supports.count; i++) {
        gr_support *support = &rider->supports.items[i];
        if (!gr_find_body(physics, support->ground)) {
            *support = (gr_support){.speed = support->speed};
        }
    }
    survey_supports(physics, index);
}

static bool tie_to_grounds(gr_physics *physics, uint32_t index) {
    const gr_support_links *rider = links_of(physics, index);
    bool lost_any = false;
    for (uint32_t i = rider->grounds.begin; i < rider->grounds.end; i++) {
        gr_body_id id = rider->supports.items[i].ground;
        const gr_body *ground = gr_find_body(physics, id);
        if (ground && ground->motion != GR_STATIC &&
            !gr_add_tie(physics, (gr_tie){.a = id.index, .b = index})) {
            return false;
        }
        lost_any |= !ground && id.generation;
    }
    if (lost_any) {
        forget_lost_grounds(physics, index);
    }
    return gr_add_tie(physics, (gr_tie){index, index, (uint16_t)rider->grounded, rider->driven});
}

static bool list_ties(gr_physics *physics) {
    for (uint32_t i = gr_next_rider(physics, 0); i != GR_END; i = gr_next_rider(physics, i + 1)) {
        if (!tie_to_grounds(physics, i)) {
            return false;
        }
    }
    return true;
}

// A rider's dynamic grounds lie in its own region and at most one other. Then it is solved in their seam.
static void choose_zone(const gr_physics *physics, uint32_t index, gr_support_links *rider) {
    const gr_body_slot *slots = physics->regions.body_slots.items;
    rider->zone = (uint8_t)gr_zone_between(slots[index], slots[index]);
    rider->on_dynamic = false;
    for (uint32_t i = rider->grounds.begin; i < rider->grounds.end; i++) {
        gr_body_id id = rider->supports.items[i].ground;
        if (id.generation && physics->bodies.items[id.index].motion == GR_DYNAMIC) {
            uint32_t zone = gr_zone_between(slots[id.index], slots[index]);
            assert(zone % 2 == 0 || rider->zone % 2 == 0 || zone == rider->zone);
            rider->zone = zone % 2 ? (uint8_t)zone : rider->zone;
            rider->on_dynamic = true;
        }
    }
}

// A counting sort into `standing`, which leaves in `ends` where each zone's riders end.
static void sort_riders(const gr_physics *physics, uint32_t *ends) {
    gr_supports *all = gr_supports_of(physics);
    memset(ends, 0, physics->regions.zones.count * sizeof *ends);
    for (uint32_t i = gr_next_rider(physics, 0); i != GR_END; i = gr_next_rider(physics, i + 1)) {
        choose_zone(physics, i, &all->links.items[i]);
        ends[all->links.items[i].zone] += all->links.items[i].grounded > 0;
    }
    for (uint32_t zone = 0, next = 0; zone < physics->regions.zones.count; zone++) {
        gr_take_range(&next, &ends[zone]);
    }
    for (uint32_t i = gr_next_rider(physics, 0); i != GR_END; i = gr_next_rider(physics, i + 1)) {
        if (all->links.items[i].grounded) {
            all->standing.items[ends[all->links.items[i].zone]++] = i;
        }
    }
}

static void fill_lanes(const gr_physics *physics, gr_support_group *group, uint32_t first_lane,
                       uint32_t index) {
    uint32_t rows = links_of(physics, index)->grounded;
    for (uint32_t lane = first_lane; lane < GR_SUPPORT_LANES; lane++) {
        group->bodies[lane] = index;
        group->slots[lane] = gr_slot_of(physics, index);
    }
    group->row_count = first_lane ? GR_MAX(group->row_count, rows) : rows;
}

static void group_riders(const gr_physics *physics, gr_range standing) {
    gr_supports *all = gr_supports_of(physics);
    gr_support_group *shared = NULL;
    uint32_t next_lane = 0; // in that group
    for (uint32_t i = standing.begin; i < standing.end; i++) {
        uint32_t index = all->standing.items[i];
        if (all->links.items[index].on_dynamic) {
            fill_lanes(physics, &all->groups.items[all->groups.count++], 0, index);
            continue;
        }
        shared = next_lane ? shared : &all->groups.items[all->groups.count++];
        fill_lanes(physics, shared, next_lane, index);
        next_lane = (next_lane + 1) % GR_SUPPORT_LANES;
    }
}

static bool plan(gr_physics *physics) {
    const gr_allocator *allocator = &physics->def.allocator;
    gr_supports *all = gr_supports_of(physics);
    if (!gr_array_reserve(allocator, &all->standing, all->riders.count) ||
        !gr_array_reserve(allocator, &all->groups, all->riders.count)) {
        return false;
    }
    uint32_t ends[GR_MAX_ZONES];
    sort_riders(physics, ends);
    all->groups.count = 0;
    for (uint32_t zone = 0; zone < physics->regions.zones.count; zone++) {
        uint32_t first = all->groups.count;
        group_riders(physics, (gr_range){zone ? ends[zone - 1] : 0, ends[zone]});
        all->zone_groups[zone] = (gr_range){first, all->groups.count};
    }

    size_t row_count = 0;
    for (uint32_t i = 0; i < all->groups.count; i++) {
        all->groups.items[i].first_row = (uint32_t)row_count;
        row_count += all->groups.items[i].row_count;
    }
    size_t lines = (row_count * gr_support_row_size + sizeof(gr_cache_line) - 1) / sizeof(gr_cache_line);
    return gr_array_reserve(allocator, &all->rows, lines);
}

// Saving: a slot for each body, with its supports.

static void stream_support(gr_stream *stream, gr_support *support) {
    gr_stream_id(stream, &support->ground);
    size_t first = offsetof(gr_support, point);
    gr_stream_floats(stream, (char *)support + first, sizeof *support - first);
}

static uint32_t count_slots(const gr_physics *physics) { return physics->bodies.count; }

static void save(const gr_physics *physics, uint32_t index, gr_stream *stream) {
    const gr_support_links *rider = links_of(physics, index);
    uint32_t count = gr_stream_choice(stream, rider ? rider->supports.count : 0, GR_MAX_SUPPORTS);
    for (uint32_t i = 0; rider && i < count; i++) {
        gr_support support = rider->supports.items[i];
        stream_support(stream, &support);
    }
}

static gr_status restore(const gr_restoring *job, uint32_t index, gr_stream *stream) {
    gr_physics *physics = job->physics;
    uint32_t count = gr_stream_choice(stream, 0, GR_MAX_SUPPORTS);
    if (index >= physics->bodies.count || (count && physics->bodies.items[index].motion != GR_DYNAMIC)) {
        return GR_ERROR_INPUT;
    }
    if (count == 0) {
        return GR_OK;
    }
    if (!reserve_supports(physics, index, count)) {
        return GR_ERROR_MEMORY;
    }
    gr_support_links *rider = links_of(physics, index);
    for (rider->supports.count = 0; rider->supports.count < count; rider->supports.count++) {
        gr_support *support = &rider->supports.items[rider->supports.count];
        stream_support(stream, support);
        if (!is_valid(support) || (support->ground.generation && support->ground.index == index)) {
            return GR_ERROR_INPUT;
        }
    }
    survey_supports(physics, index);
    return GR_OK;
}

const gr_constraint_kind gr_support_kind = {
    .state_size = sizeof(gr_supports),
    .release = release,
    .wake_attached = wake_riders,
    .body_changed = body_changed,
    .list_ties = list_ties,
    .plan = plan,
    .prepare = gr_prepare_supports,
    .push = gr_push_supports,
    .relax = gr_relax_supports,
    .store = gr_store_supports,
    .touch_attached = touch_attached,
    .slots = {.count = count_slots, .save = save, .clear = clear, .restore = restore, .noun = "a support"},
};
