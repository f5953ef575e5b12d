// Keeps the supports that callers hand in.
#include "physics/constraints/supports.h"

#include "physics/bodies.h"

#define UNIT_TOLERANCE 0.01f
#define MAX_FRICTION 1e3f

static bool is_unit(gr_vec3 v) { return fabsf(gr_length_squared(v) - 1.0f) < UNIT_TOLERANCE; }

bool gr_support_is_valid(const gr_support *support) {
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
            gr_in_range(support->forward_friction, 0.0f, MAX_FRICTION) &&
            gr_in_range(support->side_friction, 0.0f, MAX_FRICTION));
}

void gr_survey_supports(gr_body *body) {
    const gr_support *supports = body->supports.items;
    body->grounds = (gr_range){0};
    body->grounded = 0;
    for (uint32_t i = 0; i < body->supports.count; i++) {
        if (!supports[i].ground.generation) {
            continue;
        }
        if (body->grounded++ == 0) {
            body->grounds = (gr_range){i, i + 1};
        } else if (!gr_same_body(supports[i].ground, supports[body->grounds.end - 1].ground)) {
            body->grounds.end = i + 1;
        }
    }
}

static bool store_supports(gr_physics *physics, uint32_t index, const gr_support *supports, uint32_t count) {
    gr_body *body = &physics->bodies.items[index];
    if (!gr_array_reserve(&physics->def.allocator, &body->supports, count)) {
        return false;
    }
    gr_prefetch(body->supports.items, count * sizeof *supports);
    body->driven = false;
    for (uint32_t i = 0; i < count; i++) {
        gr_support *kept = &body->supports.items[i];
        gr_support fresh = {.speed = supports[i].speed};
        gr_body *ground = gr_find_body(physics, supports[i].ground);
        if (ground) {
            bool had_one = i < body->supports.count;
            fresh = supports[i];
            fresh.load = had_one ? kept->load : 0.0f;
            fresh.drive = had_one ? kept->drive : 0.0f;
            fresh.side = had_one ? kept->side : 0.0f;
            ground->carries = true;
        }
        fresh.max_drive = gr_min(fresh.max_drive, GR_MAX_FORCE);
        *kept = fresh;
        body->driven |= fresh.speed != 0.0f;
    }
    body->supports.count = count;
    gr_survey_supports(body);
    (count ? gr_set_add : gr_set_remove)(&physics->supported_bodies, index);
    gr_note_extent(physics, index);
    return true;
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
        if (!gr_support_is_valid(&supports[i]) || gr_same_body(supports[i].ground, body)) {
            return GR_ERROR_ARGUMENT;
        }
    }
    if (!store_supports(physics, body.index, supports, count)) {
        return GR_ERROR_MEMORY;
    }
    if (found->driven) {
        gr_wake_body(physics, body.index);
    }
    return GR_OK;
}

const gr_support *gr_body_supports(const gr_physics *physics, gr_body_id body, uint32_t *count) {
    const gr_body *found = gr_find_body(physics, body);
    *count = found ? found->supports.count : 0;
    return found ? found->supports.items : NULL;
}

uint32_t gr_next_supported(const gr_physics *physics, uint32_t index) {
    return gr_set_next_shared(&physics->supported_bodies, &physics->awake_bodies, index);
}

void gr_wake_grounds(gr_physics *physics) {
    uint32_t awake_before;
    do {
        awake_before = physics->awake_bodies.count;
        for (uint32_t i = gr_next_supported(physics, 0); i != GR_END; i = gr_next_supported(physics, i + 1)) {
            const gr_body *body = &physics->bodies.items[i];
            for (uint32_t j = body->grounds.begin; j < body->grounds.end; j++) {
                const gr_body *ground = gr_find_body(physics, body->supports.items[j].ground);
                if (ground && gr_is_asleep(ground)) {
                    gr_wake_body(physics, body->supports.items[j].ground.index);
                }
            }
        }
    } while (physics->awake_bodies.count != awake_before);
}

typedef struct footing {
    uint32_t grounded; // how many supports are on the ground
    uint32_t zone;
    bool on_dynamic;
} footing;

// Supports whose ground has gone are now in the air.
static void forget_lost_grounds(const gr_physics *physics, gr_body *body) {
    for (gr_support *support = body->supports.items; support < body->supports.items + body->supports.count;
         support++) {
        if (!gr_find_body(physics, support->ground)) {
            *support = (gr_support){.speed = support->speed};
        }
    }
    gr_survey_supports(body);
}

static footing find_footing(const gr_physics *physics, uint32_t index) {
    gr_body *body = &physics->bodies.items[index];
    const gr_body_slot *body_slots = physics->regions.body_slots.items;
    footing found = {.zone = gr_zone_between(body_slots[index], body_slots[index])};
    bool lost_any = false;
    for (uint32_t i = body->grounds.begin; i < body->grounds.end; i++) {
        gr_body_id id = body->supports.items[i].ground;
        const gr_body *ground = gr_find_body(physics, id);
        if (ground && ground->motion == GR_DYNAMIC) {
            // The body's extent holds its ground's, so the ground is in no lower region.
            uint32_t zone = gr_zone_between(body_slots[id.index], body_slots[index]);
            found.zone = GR_MAX(found.zone, zone);
            found.on_dynamic = true;
        }
        lost_any |= !ground && id.generation;
    }
    if (lost_any) {
        forget_lost_grounds(physics, body);
    }
    found.grounded = body->grounded;
    return found;
}

static void fill_lanes(gr_support_group *group, uint32_t first_lane, uint32_t index, uint32_t slot,
                       uint32_t rows) {
    for (uint32_t lane = first_lane; lane < GR_SUPPORT_LANES; lane++) {
        group->bodies[lane] = index;
        group->slots[lane] = slot;
    }
    group->row_count = first_lane ? GR_MAX(group->row_count, rows) : rows;
}

static void group_zone(gr_physics *physics, uint32_t zone) {
    gr_solver *solver = physics->solver;
    gr_range slots = physics->regions.zones.items[zone - zone % 2].slots;
    gr_support_group *shared = NULL;
    uint32_t next_lane = 0; // in that group
    for (uint32_t slot = slots.begin; physics->supported_bodies.count && slot < slots.end; slot++) {
        uint32_t index = physics->regions.slot_bodies.items[slot];
        footing found =
            gr_set_has(&physics->supported_bodies, index) ? find_footing(physics, index) : (footing){0};
        if (found.grounded == 0 || found.zone != zone) {
            continue;
        }
        if (found.on_dynamic) {
            fill_lanes(&solver->support_groups.items[solver->support_groups.count++], 0, index, slot,
                       found.grounded);
            continue;
        }
        shared = next_lane ? shared : &solver->support_groups.items[solver->support_groups.count++];
        fill_lanes(shared, next_lane, index, slot, found.grounded);
        next_lane = (next_lane + 1) % GR_SUPPORT_LANES;
    }
}

bool gr_group_supports(gr_physics *physics) {
    gr_solver *solver = physics->solver;
    const gr_allocator *allocator = &physics->def.allocator;
    if (!gr_array_reserve(allocator, &solver->support_groups, physics->supported_bodies.count)) {
        return false;
    }
    solver->support_groups.count = 0;
    for (uint32_t zone = 0; zone < physics->regions.zones.count; zone++) {
        uint32_t first = solver->support_groups.count;
        group_zone(physics, zone);
        solver->plans.items[zone].support_groups = (gr_range){first, solver->support_groups.count};
    }

    gr_support_group *groups = solver->support_groups.items;
    size_t row_count = 0;
    for (uint32_t i = 0; i < solver->support_groups.count; i++) {
        groups[i].first_row = (uint32_t)row_count;
        row_count += groups[i].row_count;
    }
    size_t lines = (row_count * gr_support_row_size + sizeof(gr_cache_line) - 1) / sizeof(gr_cache_line);
    return gr_array_reserve(allocator, &solver->support_rows, lines);
}
