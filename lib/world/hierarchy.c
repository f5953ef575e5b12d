#include "world/hierarchy.h"

static gr_placement *placement_at(const gr_world *world, int32_t index) {
    return gr_placement_of(world, gr_entity_with_index(world, index));
}

// Repeated products would otherwise drift from unit length.
static gr_transform compose(gr_transform a, gr_transform b) {
    gr_transform product = gr_transform_mul(a, b);
    product.rotation = gr_quat_normalize(product.rotation);
    return product;
}

gr_status gr_check_transform(gr_transform transform, gr_error *error) {
    if (!gr_transform_is_valid(transform) || gr_largest(gr_abs(transform.position)) > GR_MAX_COORDINATE) {
        return gr_fail(
            error, GR_ERROR_ARGUMENT,
            "the position is not within %.0f m of the origin, or the rotation is not a unit quaternion",
            (double)GR_MAX_COORDINATE);
    }
    return GR_OK;
}

// Links

static uint32_t count_generations_below(const gr_world *world, const gr_placement *placement) {
    uint32_t deepest = 0;
    for (int32_t i = placement->first_child; i != GR_NONE; i = placement_at(world, i)->next_sibling) {
        uint32_t depth = 1 + count_generations_below(world, placement_at(world, i));
        deepest = GR_MAX(deepest, depth);
    }
    return deepest;
}

static gr_status check_parent(const gr_world *world, gr_entity entity, gr_entity parent, gr_error *error) {
    GR_TRY(gr_require_entity(world, parent, error));
    const char *name = gr_record_of(world, entity)->name;
    uint32_t depth = count_generations_below(world, gr_placement_of(world, entity));
    for (int32_t i = (int32_t)parent.index; i != GR_NONE; i = placement_at(world, i)->parent) {
        if (i == (int32_t)entity.index) {
            return gr_fail(error, GR_ERROR_ARGUMENT, "'%s' would be its own ancestor", name);
        }
        depth++;
    }
    if (depth > GR_MAX_PARENTS) {
        return gr_fail(error, GR_ERROR_LIMIT, "entities would nest more than %d deep at '%s'", GR_MAX_PARENTS,
                       name);
    }
    return GR_OK;
}

// Whether its siblings, or its parent, link back to it.
static bool is_linked(const gr_world *world, int32_t index) {
    const gr_placement *placement = placement_at(world, index);
    int32_t before = placement->previous_sibling;
    int32_t after = placement->next_sibling;
    if (placement->parent == GR_NONE) {
        return before == GR_NONE && after == GR_NONE;
    }
    return (after == GR_NONE || placement_at(world, after)->previous_sibling == index) &&
           index == (before == GR_NONE ? placement_at(world, placement->parent)->first_child
                                       : placement_at(world, before)->next_sibling);
}

// The entity, and those whose links lead to it.
static void touch_relatives(const gr_world *world, gr_entity entity) {
    const gr_placement *placement = gr_placement_of(world, entity);
    gr_touch_entity(world, entity.index);
    gr_touch_entity(world, (uint32_t)placement->parent);
    gr_touch_entity(world, (uint32_t)placement->previous_sibling);
    gr_touch_entity(world, (uint32_t)placement->next_sibling);
}

static void link_to_parent(const gr_world *world, gr_entity entity, gr_entity parent) {
    gr_placement *placement = gr_placement_of(world, entity);
    assert(placement->parent == GR_NONE && entity.index != parent.index);
    gr_placement *above = gr_placement_of(world, parent);
    placement->parent = (int32_t)parent.index;
    placement->next_sibling = above->first_child;
    if (above->first_child != GR_NONE) {
        placement_at(world, above->first_child)->previous_sibling = (int32_t)entity.index;
    }
    above->first_child = (int32_t)entity.index;
    touch_relatives(world, entity);
    assert(is_linked(world, (int32_t)entity.index));
}

static void unlink_from_parent(const gr_world *world, gr_entity entity) {
    assert(is_linked(world, (int32_t)entity.index));
    touch_relatives(world, entity);
    gr_placement *placement = gr_placement_of(world, entity);
    if (placement->previous_sibling != GR_NONE) {
        placement_at(world, placement->previous_sibling)->next_sibling = placement->next_sibling;
    } else if (placement->parent != GR_NONE) {
        placement_at(world, placement->parent)->first_child = placement->next_sibling;
    }
    if (placement->next_sibling != GR_NONE) {
        placement_at(world, placement->next_sibling)->previous_sibling = placement->previous_sibling;
    }
    placement->parent = placement->next_sibling = placement->previous_sibling = GR_NONE;
}

gr_status gr_attach_placement(gr_world *world, gr_entity entity, gr_entity parent, gr_transform local,
                              gr_error *error) {
    gr_placement *placement = gr_attach(world, entity, GR_COMPONENT_TRANSFORM);
    if (!placement) {
        return gr_fail_memory(error);
    }
    *placement = (gr_placement){.world = local, .local = local, .size = 1.0f};
    placement->parent = placement->first_child = GR_NONE;
    placement->next_sibling = placement->previous_sibling = GR_NONE;
    if (parent.generation != 0) {
        GR_TRY(check_parent(world, entity, parent, error));
        link_to_parent(world, entity, parent);
        placement->world = compose(gr_placement_of(world, parent)->world, local);
    }
    placement->previous = placement->world;
    return gr_check_transform(placement->world, error);
}

gr_entity gr_carrier_of(const gr_world *world, gr_entity entity) {
    for (int32_t i = gr_placement_of(world, entity)->parent; i != GR_NONE;
         i = placement_at(world, i)->parent) {
        if (placement_at(world, i)->roams) {
            return gr_entity_with_index(world, i);
        }
    }
    return gr_no_entity();
}

gr_status gr_entity_destroy(gr_world *world, gr_entity entity, gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    // Destroying a child moves other placements about in their pool.
    if (gr_find_item(world, entity, GR_COMPONENT_TRANSFORM)) {
        for (int32_t child; (child = gr_placement_of(world, entity)->first_child) != GR_NONE;) {
            GR_TRY(gr_entity_destroy(world, gr_entity_with_index(world, child), error));
        }
        gr_leave_systems(world, entity, 0);
        unlink_from_parent(world, entity);
    }
    gr_forget_entity(world, entity);
    return GR_OK;
}

// Moves

gr_status gr_carry_children(gr_world *world, gr_entity entity, gr_error *error) {
    const gr_placement *placement = gr_placement_of(world, entity);
    for (int32_t i = placement->first_child; i != GR_NONE; i = placement_at(world, i)->next_sibling) {
        gr_placement *child = placement_at(world, i);
        assert(child->parent == (int32_t)entity.index);
        if (!child->roams) {
            gr_advance_placement(world, gr_entity_with_index(world, i),
                                 compose(placement->world, child->local));
            GR_TRY(gr_announce(world, gr_entity_with_index(world, i), GR_COMPONENT_TRANSFORM, error));
            GR_TRY(gr_carry_children(world, gr_entity_with_index(world, i), error));
        }
    }
    return GR_OK;
}

// Moves an entity and all its descendants as one. A jump is not blended.
static gr_status relocate(gr_world *world, gr_entity entity, gr_transform to, bool jump, gr_error *error) {
    gr_placement *placement = gr_placement_of(world, entity);
    gr_transform from = placement->world;
    gr_advance_placement(world, entity, to);
    if (jump) {
        placement->previous = to;
    }
    GR_TRY(gr_announce(world, entity, GR_COMPONENT_TRANSFORM, error));
    for (int32_t i = placement->first_child; i != GR_NONE; i = placement_at(world, i)->next_sibling) {
        const gr_placement *child = placement_at(world, i);
        gr_transform local = child->roams ? gr_transform_relative(from, child->world) : child->local;
        GR_TRY(relocate(world, gr_entity_with_index(world, i), compose(to, local), jump, error));
    }
    return GR_OK;
}

static void set_local(const gr_world *world, gr_placement *placement, gr_transform in_world) {
    placement->local = placement->parent == GR_NONE
                           ? in_world
                           : gr_transform_relative(placement_at(world, placement->parent)->world, in_world);
}

static gr_status send_to(gr_world *world, gr_entity entity, gr_transform to, bool jump, gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    GR_TRY(gr_check_transform(to, error));
    set_local(world, gr_placement_of(world, entity), to);
    return relocate(world, entity, to, jump, error);
}

gr_status gr_entity_place(gr_world *world, gr_entity entity, gr_transform transform, gr_error *error) {
    return send_to(world, entity, transform, true, error);
}

gr_status gr_entity_move(gr_world *world, gr_entity entity, gr_transform by, gr_error *error) {
    GR_TRY(gr_check_transform(by, error));
    return send_to(world, entity, compose(gr_entity_transform(world, entity, 1.0f), by), false, error);
}

gr_status gr_refresh_carriers(gr_world *world, gr_entity entity, gr_error *error) {
    return send_to(world, entity, gr_placement_of(world, entity)->world, false, error);
}

gr_status gr_entity_set_parent(gr_world *world, gr_entity entity, gr_entity parent, gr_error *error) {
    GR_TRY(gr_require_entity(world, entity, error));
    if (parent.generation != 0) {
        GR_TRY(check_parent(world, entity, parent, error));
    }
    unlink_from_parent(world, entity);
    if (parent.generation != 0) {
        link_to_parent(world, entity, parent);
    }
    return gr_refresh_carriers(world, entity, error);
}

gr_transform gr_entity_transform(const gr_world *world, gr_entity entity, float blend) {
    if (!gr_entity_exists(world, entity)) {
        return gr_transform_identity();
    }
    const gr_placement *placement = gr_placement_of(world, entity);
    if (placement->moved_in != world->steps || !(blend < 1.0f)) {
        return placement->world;
    }
    return gr_transform_at(gr_lerp3(placement->previous.position, placement->world.position, blend),
                           gr_quat_nlerp(placement->previous.rotation, placement->world.rotation, blend));
}

// Saving

// Most entities have never moved and have no parent, so their three transforms are one.
static void stream_unless_same(gr_stream *stream, gr_transform *transform, const gr_transform *usual) {
    // NOLINTNEXTLINE: the bits are what matters
    if (gr_stream_choice(stream, memcmp(transform, usual, sizeof *usual) != 0, 1)) {
        GR_STREAM_FLOATS(stream, *transform);
    } else {
        *transform = *usual;
    }
}

// Its size and whether it roams come with its form.
gr_status gr_transfer_placement(gr_world *world, gr_entity owner, void *item, gr_stream *stream) {
    (void)world, (void)owner;
    gr_placement *placement = item;
    GR_STREAM_FLOATS(stream, placement->world);
    stream_unless_same(stream, &placement->previous, &placement->world);
    stream_unless_same(stream, &placement->local, &placement->world);
    gr_stream_long(stream, &placement->moved_in);
    GR_STREAM_WORDS(stream, placement->parent);
    GR_STREAM_WORDS(stream, placement->first_child);
    GR_STREAM_WORDS(stream, placement->next_sibling);
    GR_STREAM_WORDS(stream, placement->previous_sibling);
    return GR_OK;
}

static bool is_link(const gr_world *world, int32_t index) {
    return index == GR_NONE || gr_world_entity_at(world, (uint32_t)index).generation != 0;
}

// Counts down the entities that it reaches. False if a link is wrong.
static bool visit_tree(const gr_world *world, int32_t root, uint32_t depth, uint32_t *left) {
    const gr_placement *placement = placement_at(world, root);
    bool whole = depth <= GR_MAX_PARENTS && (*left)-- > 0 && is_linked(world, root);
    int32_t before = GR_NONE;
    for (int32_t i = placement->first_child; whole && i != GR_NONE;
         i = placement_at(world, i)->next_sibling) {
        const gr_placement *child = placement_at(world, i);
        whole = child->parent == root && child->previous_sibling == before &&
                visit_tree(world, i, depth + 1, left);
        before = i;
    }
    return whole;
}

bool gr_hierarchy_is_whole(const gr_world *world) {
    const gr_pool *pool = &world->components[GR_COMPONENT_TRANSFORM].pool;
    for (uint32_t i = 0; i < pool->owners.count; i++) {
        const gr_placement *placement = gr_pool_at(pool, i);
        if (!is_link(world, placement->parent) || !is_link(world, placement->first_child) ||
            !is_link(world, placement->next_sibling) || !is_link(world, placement->previous_sibling)) {
            return false;
        }
    }
    uint32_t left = pool->owners.count;
    for (uint32_t i = 0; i < pool->owners.count; i++) {
        bool is_root = ((const gr_placement *)gr_pool_at(pool, i))->parent == GR_NONE;
        if (is_root && !visit_tree(world, (int32_t)pool->owners.items[i].index, 0, &left)) {
            return false;
        }
    }
    return left == 0;
}
