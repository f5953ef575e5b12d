// Finds new pairs. Only a body that has outgrown its box searches the trees, and boxes are roomy, so in most
// steps few do. Threads find pairs in no set order, so they are sorted before they get their indices.
#include "physics/contacts/pairs.h"

#include "physics/bodies.h"
#include "physics/constraints/constraints.h"
#include "physics/solver/solver.h"
#include "physics/sort.h"

#include <stdatomic.h>

enum { BODIES_PER_PIECE = 32, NODES_PER_PIECE = 64 };

// Most of this is waiting for memory, so it asks ahead: for so many bodies or pairs, and so many keys at
// once.
enum { AHEAD = 4, KEYS_AT_ONCE = 64 };

typedef struct pair_search {
    gr_physics *physics;
    float sensor_trail; // the longest, on any axis
    bool all_pairs;     // of the moving tree are sought at once
    atomic_uint found;  // may pass the room in `found_pairs`
} pair_search;

typedef struct body_search {
    pair_search *shared;
    uint32_t index;
    uint64_t keys[KEYS_AT_ONCE]; // of boxes that overlap
    uint32_t key_count;
} body_search;

static void keep_new_keys(body_search *search) {
    gr_physics *physics = search->shared->physics;
    uint32_t count = 0;
    for (uint32_t i = 0; i < search->key_count; i++) {
        uint64_t key = search->keys[i];
        if (!gr_pair_exists(physics, key) &&
            gr_bodies_may_meet(&physics->bodies.items[key >> 32], &physics->bodies.items[(uint32_t)key]) &&
            !gr_constraints_keep_apart(physics, (uint32_t)(key >> 32), (uint32_t)key)) {
            search->keys[count++] = key;
        }
    }
    uint32_t first = count ? atomic_fetch_add(&search->shared->found, count) : 0;
    if (count && first + count <= physics->found_pairs.capacity) {
        memcpy(physics->found_pairs.items + first, search->keys, count * sizeof *search->keys);
    }
    search->key_count = 0;
}

static void add_key(body_search *search, uint32_t other) {
    uint64_t key = gr_pair_key(search->index, other);
    gr_prefetch_pair_key(search->shared->physics, key);
    search->keys[search->key_count++] = key;
    if (search->key_count == KEYS_AT_ONCE) {
        keep_new_keys(search);
    }
}

static bool consider(void *context, uint32_t other) {
    body_search *search = context;
    // When both bodies search, only the one with the higher index reports the pair.
    if (other < search->index || !gr_set_has(&search->shared->physics->new_boxes, other)) {
        add_key(search, other);
    }
    return true;
}

static void consider_pair(void *context, uint32_t a, uint32_t b) {
    body_search *search = context;
    const gr_index_set *new_boxes = &search->shared->physics->new_boxes;
    if (gr_set_has(new_boxes, a) || gr_set_has(new_boxes, b)) {
        search->index = a;
        add_key(search, b);
    }
}

static void search_all_pairs(void *context, uint32_t begin, uint32_t end) {
    body_search search;
    search.shared = context;
    search.key_count = 0;
    gr_dynamic_tree_pairs(&search.shared->physics->moving_tree, begin, end, consider_pair, &search);
    keep_new_keys(&search);
}

// The sensors along a fast body's trail, or the bodies along a fast sensor's. Two bodies may both find such a
// pair.
static bool consider_passed(void *context, uint32_t other) {
    body_search *search = context;
    const gr_body *bodies = search->shared->physics->bodies.items;
    if (bodies[search->index].def.sensor != bodies[other].def.sensor) {
        add_key(search, other);
    }
    return true;
}

static void search_trail(body_search *search, const gr_body *body) {
    const gr_physics *physics = search->shared->physics;
    gr_vec3 back = gr_neg(body->trail);
    gr_aabb box = gr_aabb_grow(body->box, body->def.sensor ? 0.0f : search->shared->sensor_trail);
    gr_dynamic_tree_sweep(&physics->moving_tree, box, back, &(float){1.0f}, consider_passed, search);
    if (!body->def.sensor) {
        gr_dynamic_tree_sweep(&physics->static_tree, body->box, back, &(float){1.0f}, consider_passed,
                              search);
    }
}

static float longest_sensor_trail(const gr_physics *physics) {
    float longest = 0.0f;
    for (uint32_t i = 0; physics->may_have_sensors && i < physics->new_box_list.count; i++) {
        const gr_body *body = &physics->bodies.items[physics->new_box_list.items[i]];
        longest = body->def.sensor ? gr_max(longest, gr_largest(gr_abs(body->trail))) : longest;
    }
    return longest;
}

static void search_trees(void *context, uint32_t begin, uint32_t end) {
    body_search search;
    search.shared = context;
    search.key_count = 0;
    const gr_physics *physics = search.shared->physics;
    for (uint32_t i = begin; i < end; i++) {
        __builtin_prefetch(
            &physics->bodies.items[physics->new_box_list.items[GR_MIN(i + AHEAD, end - 1)]].box);
        search.index = physics->new_box_list.items[i];
        const gr_body *body = &physics->bodies.items[search.index];
        if (body->motion == GR_STATIC || !search.shared->all_pairs) {
            gr_dynamic_tree_overlap(&physics->moving_tree, body->box, consider, &search);
        }
        if (body->motion != GR_STATIC) {
            gr_dynamic_tree_overlap(&physics->static_tree, body->box, consider, &search);
        }
        if (physics->may_have_sensors && !gr_is_within(body->trail, 0.0f)) {
            search_trail(&search, body);
        }
    }
    keep_new_keys(&search);
}

static bool key_is_before(const uint64_t *a, const uint64_t *b) { return *a < *b; }
GR_DEFINE_SORT(sort_keys, uint64_t, key_is_before)

// A is the body whose frame the contacts keep best in: one that does not move, or else does not roll, or else
// the larger.
static bool makes_better_a(const gr_body *body, const gr_body *other) {
    if ((body->motion == GR_DYNAMIC) != (other->motion == GR_DYNAMIC)) {
        return other->motion == GR_DYNAMIC;
    }
    if (gr_is_round(body) != gr_is_round(other)) {
        return gr_is_round(other);
    }
    return body->reach > other->reach;
}

GR_PREFETCHER void prefetch_pair(const gr_physics *physics, uint64_t key) {
    gr_prefetch_pair_key(physics, key);
    gr_prefetch(&physics->bodies.items[key >> 32], sizeof(gr_body));
    gr_prefetch(&physics->bodies.items[(uint32_t)key], sizeof(gr_body));
}

static bool add_pair(gr_physics *physics, uint64_t key) {
    uint32_t index = physics->free_pairs.count ? gr_set_lowest(&physics->free_pairs) : physics->pairs.count;
    if (!gr_reserve_pair(physics, index)) {
        return false;
    }
    uint32_t a = (uint32_t)(key >> 32);
    uint32_t b = (uint32_t)key;
    const gr_body *bodies = physics->bodies.items;
    if (makes_better_a(&bodies[b], &bodies[a])) {
        GR_SWAP(uint32_t, a, b);
    }
    gr_create_pair(physics, index, a, b);
    // A static body that has just been placed may overlap a sleeper.
    if (bodies[a].motion == GR_STATIC && gr_set_has(&physics->new_boxes, a)) {
        gr_wake_body(physics, b);
    } else if (bodies[b].motion == GR_STATIC && gr_set_has(&physics->new_boxes, b)) {
        gr_wake_body(physics, a);
    }
    return true;
}

bool gr_find_pairs(gr_physics *physics) {
    const gr_allocator *allocator = &physics->def.allocator;
    if (!gr_set_list(allocator, &physics->new_boxes, &physics->new_box_list)) {
        return false;
    }
    // The threads would otherwise spin while one of them did this.
    gr_dynamic_tree_settle(&physics->static_tree);
    gr_dynamic_tree_settle(&physics->moving_tree);
    uint32_t found = physics->new_box_list.count;
    do {
        if (!gr_array_reserve(allocator, &physics->found_pairs, found)) {
            return false;
        }
        pair_search search = {.physics = physics,
                              .sensor_trail = longest_sensor_trail(physics),
                              .all_pairs =
                                  gr_prefers_all_pairs(&physics->moving_tree, physics->new_box_list.count)};
        gr_run_range(&physics->def.tasks, search_all_pairs,
                     search.all_pairs ? physics->moving_tree.nodes.count : 0, NODES_PER_PIECE, &search);
        gr_run_range(&physics->def.tasks, search_trees, physics->new_box_list.count, BODIES_PER_PIECE,
                     &search);
        found = atomic_load(&search.found);
    } while (found > physics->found_pairs.capacity);

    sort_keys(physics->found_pairs.items, found);
    for (uint32_t i = 0; i < found; i++) {
        prefetch_pair(physics, physics->found_pairs.items[GR_MIN(i + AHEAD, found - 1)]);
        const uint64_t *key = &physics->found_pairs.items[i];
        if ((i == 0 || key[0] != key[-1]) && !add_pair(physics, *key)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < physics->new_box_list.count; i++) {
        gr_set_remove(&physics->new_boxes, physics->new_box_list.items[i]);
    }
    return true;
}

static gr_aabb noted_box(const void *physics, uint32_t index) {
    return ((const gr_physics *)physics)->regions.extents.items[index].box;
}

void gr_move_boxes(gr_physics *physics) {
    uint32_t *leavers = physics->new_box_list.items;
    uint32_t count = 0;
    for (uint32_t slot = 1; slot < physics->regions.slot_bodies.count; slot++) {
        leavers[count] = physics->regions.slot_bodies.items[slot];
        count += (physics->solver->flags.items[slot] & GR_LEFT_ITS_BOX) != 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t later = leavers[GR_MIN(i + 2 * AHEAD, count - 1)];
        __builtin_prefetch(&physics->bodies.items[later].box);
        __builtin_prefetch(&physics->regions.extents.items[later]);
        gr_mark_new_box(physics, leavers[i]);
    }
    gr_dynamic_tree_move_many(&physics->moving_tree, leavers, count, noted_box, physics);
}
