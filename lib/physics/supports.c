// Keeps the supports that callers hand in.
#include "physics/supports.h"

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

static bool store_supports(gr_physics *physics, uint32_t index, const gr_support *supports, uint32_t count) {
    gr_body *body = &physics->bodies.items[index];
    if (!gr_array_reserve(&physics->def.allocator, &body->supports, count)) {
        return false;
    }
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
    (count ? gr_set_add : gr_set_remove)(&physics->supported_bodies, index);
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

// The first awake body with supports from `index` on, or GR_END.
static uint32_t next_supported(const gr_physics *physics, uint32_t index) {
    index = gr_set_next(&physics->supported_bodies, index);
    while (index != GR_END && !gr_set_has(&physics->awake_bodies, index)) {
        index = gr_set_next(&physics->supported_bodies, index + 1);
    }
    return index;
}

void gr_wake_grounds(gr_physics *physics) {
    uint32_t awake_before;
    do {
        awake_before = physics->awake_bodies.count;
        for (uint32_t i = next_supported(physics, 0); i != GR_END; i = next_supported(physics, i + 1)) {
            const gr_body *body = &physics->bodies.items[i];
            for (uint32_t j = 0; j < body->supports.count; j++) {
                const gr_body *ground = gr_find_body(physics, body->supports.items[j].ground);
                if (ground && gr_is_asleep(ground)) {
                    gr_wake_body(physics, body->supports.items[j].ground.index);
                }
            }
        }
    } while (physics->awake_bodies.count != awake_before);
}

// Returns how many of a body's supports are on the ground. Those whose ground has gone are now in the air.
static uint32_t count_grounded(const gr_physics *physics, const gr_body *body, bool *on_dynamic) {
    uint32_t count = 0;
    *on_dynamic = false;
    for (uint32_t i = 0; i < body->supports.count; i++) {
        gr_support *support = &body->supports.items[i];
        const gr_body *ground = gr_find_body(physics, support->ground);
        if (ground) {
            count++;
            *on_dynamic |= ground->motion == GR_DYNAMIC;
        } else if (support->ground.generation) {
            *support = (gr_support){.speed = support->speed};
        }
    }
    return count;
}

bool gr_group_supports(gr_physics *physics) {
    gr_solver *solver = physics->solver;
    const gr_allocator *allocator = &physics->def.allocator;
    if (!gr_array_reserve(allocator, &solver->support_groups, physics->supported_bodies.count)) {
        return false;
    }
    gr_support_group *groups = solver->support_groups.items;
    uint32_t count = 0;
    uint32_t independent = 0;
    uint32_t next_lane = 0; // in the last independent group
    for (uint32_t i = next_supported(physics, 0); i != GR_END; i = next_supported(physics, i + 1)) {
        bool on_dynamic;
        uint32_t rows = count_grounded(physics, &physics->bodies.items[i], &on_dynamic);
        if (rows == 0) {
            continue;
        }
        if (on_dynamic || next_lane == 0) {
            groups[count++] = (gr_support_group){{i, i, i, i}, 0, rows};
        }
        if (on_dynamic) {
            continue;
        }
        if (next_lane == 0) {
            GR_SWAP(gr_support_group, groups[independent], groups[count - 1]);
            independent++;
        }
        gr_support_group *group = &groups[independent - 1];
        for (uint32_t lane = next_lane; lane < GR_SUPPORT_LANES; lane++) {
            group->bodies[lane] = i;
        }
        group->row_count = GR_MAX(group->row_count, rows);
        next_lane = (next_lane + 1) % GR_SUPPORT_LANES;
    }
    solver->support_groups.count = count;
    solver->independent_count = independent;

    size_t row_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        groups[i].first_row = (uint32_t)row_count;
        row_count += groups[i].row_count;
    }
    size_t lines = (row_count * gr_support_row_size + sizeof(gr_cache_line) - 1) / sizeof(gr_cache_line);
    return gr_array_reserve(allocator, &solver->support_rows, lines);
}
