#include "collision/trees/walk.h"

// A share of a coordinate that covers all the rounding of a test.
static const float ROUNDING = 1e-6f;

// A stop is a child, under the bits of its key: the fraction at which the probe enters it; or if the probe
// stands still, how far away it is. Keys are not negative, so stops sort as integers, without a branch.
static inline int64_t stop_of(uint32_t child, int32_t key) { return (int64_t)((uint64_t)key << 32 | child); }

GR_ALWAYS_INLINE const gr_mesh_node *open_node(const gr_walk *walk, uint32_t child) {
    const gr_mesh_node *node = &walk->nodes[gr_mesh_child_index(child)];
    gr_fetch_children(node, walk->nodes, walk->items, walk->item_size);
    return node;
}

// Most probes are small beside the tree. Integers take them down for as long as only one child comes near.
static inline void descend(gr_walk *walk, gr_grid_box box) {
    uint32_t child = 0;
    do {
        const gr_mesh_node *node = open_node(walk, child);
        uint32_t near = gr_grid_overlaps(node, &box);
        if (near == 0 || (near & (near - 1)) != 0) {
            walk->pending = near != 0;
            break;
        }
        child = node->children[__builtin_ctz(near)];
    } while (gr_mesh_child_triangles(child) == 0);
    walk->stack[0] = child;
}

GR_ALWAYS_INLINE void start_moving(gr_walk *walk, gr_float4 center, gr_float4 extent, gr_float4 speed) {
    gr_float4 lead = gr_times_sign4(extent, speed);
    gr_float4 slowness = gr_slowness4(speed);
    gr_int4 lows = (gr_int4){0, 1, 2} * (int32_t)sizeof walk->nodes->low[0];
    gr_int4 flips = (gr_int4)speed >> 31 & (int32_t)sizeof walk->nodes->low;
    walk->front = gr_splat_lanes(center + lead);
    walk->back = gr_splat_lanes(center - lead);
    walk->slowness = gr_splat_lanes(slowness);
    walk->entries = lows + flips;
    walk->exits = lows + (int32_t)sizeof walk->nodes->low - flips;
    walk->stack[0] = 0;
    walk->pending = 1;
}

static void take_inner_shape(gr_walk *walk, const gr_box_tree *tree, const gr_probe *probe) {
    const gr_rounded_box *inner = probe->inner;
    gr_float4 origin = gr_float4_of(tree->bounds.min) - gr_float4_of(inner->frame.origin);
    gr_float4 cell = gr_float4_of(tree->cell);
    gr_float4 scale = gr_abs4(origin) + cell * (float)GR_MESH_GRID + gr_abs4(gr_float4_of(tree->bounds.min));
    float radius = inner->radius + ROUNDING * (scale[0] + scale[1] + scale[2]);
    walk->origin = gr_splat_vector(gr_vec3_of(origin));
    walk->cell = gr_splat_vector(tree->cell);
    walk->translation = gr_splat_vector(probe->translation);
    walk->radius = gr_splat4(radius);
    walk->ordered = probe->any;
    walk->has_ball = gr_largest(inner->half) == 0.0f;
    const gr_mat3 *axes = &inner->frame.axes;
    walk->has_box = !walk->has_ball && gr_min(axes->x.x, axes->y.y) < 0.999f;
    if (!walk->has_box) {
        return;
    }
    gr_float4 offsets = gr_local4(&inner->frame, origin);
    gr_float4 slowness = gr_slowness4(gr_local4(&inner->frame, gr_float4_of(probe->translation)));
    gr_float4 half = gr_float4_of(inner->half) + radius;
    const gr_vec3 *columns[3] = {&axes->x, &axes->y, &axes->z};
    for (int i = 0; i < 3; i++) {
        gr_float4 axis = gr_float4_of(*columns[i]) * cell * 0.5f;
        walk->slabs[i] = (struct gr_walk_slab){
            gr_splat_vector(gr_vec3_of(axis)), gr_splat_vector(gr_vec3_of(gr_abs4(axis))),
            gr_splat4(offsets[i]), gr_splat4(half[i]), gr_splat4(slowness[i])};
    }
}

void gr_walk_start(gr_walk *walk, const gr_box_tree *tree, const void *items, size_t item_size,
                   const gr_probe *probe) {
    assert(tree->node_count > 0 && gr_smallest(tree->cell) > 0.0f && !(gr_smallest(probe->extent) < 0.0f));
    assert(!probe->start || probe->start->count <= GR_COUNT(probe->start->children));
    gr_float4 steps = 1.0f / (gr_float4){tree->cell.x, tree->cell.y, tree->cell.z, 1.0f};
    gr_float4 origin = gr_float4_of(tree->bounds.min);
    gr_float4 center = (gr_float4_of(probe->center) - origin) * steps;
    gr_float4 extent =
        gr_float4_of(probe->extent) * steps + ROUNDING * (gr_abs4(center) + (float)GR_MESH_GRID);
    gr_float4 speed = gr_float4_of(probe->translation) * steps;
    walk->nodes = tree->nodes;
    walk->items = items;
    walk->item_size = item_size;
    walk->moves = gr_mask_bits(speed != 0.0f) != 0;
    walk->ordered = walk->has_ball = walk->has_box = false;
    assert(!(walk->moves && probe->start));
    if (walk->moves) {
        start_moving(walk, center, extent, speed);
        // Where it is long on one axis at most, its whole way is a thin box.
        gr_float4 way = speed * probe->max_fraction;
        uint32_t long_axes = gr_mask_bits(gr_abs4(way) > GR_MESH_GRID / 64.0f);
        if ((long_axes & (long_axes - 1)) == 0) {
            descend(walk, gr_grid_box_of(gr_min4(center, center + way) - extent,
                                         gr_max4(center, center + way) + extent));
        }
    } else {
        gr_float4 size = (gr_float4_of(tree->bounds.max) - origin) * steps;
        walk->grid_box = gr_grid_box_of(center - extent, center + extent);
        walk->pending = gr_mask_bits((center + extent < 0.0f) | (center - extent > size)) == 0;
        if (probe->start) {
            for (walk->pending = 0; walk->pending < probe->start->count; walk->pending++) {
                walk->stack[walk->pending] = probe->start->children[walk->pending];
            }
        } else if (walk->pending) {
            descend(walk, walk->grid_box);
        }
    }
    if (probe->inner && walk->pending) {
        take_inner_shape(walk, tree, probe);
    }
}

// The fractions between which the probe may be in each of a node's boxes.
typedef struct passage {
    gr_float4 enter, leave;
} passage;

GR_ALWAYS_INLINE passage pass_slabs(const gr_walk *walk, const gr_mesh_node *node, float max_fraction) {
    const char *bytes = (const char *)node;
    gr_vec3x4 entries = {gr_widen4((const void *)(bytes + walk->entries[0])),
                         gr_widen4((const void *)(bytes + walk->entries[1])),
                         gr_widen4((const void *)(bytes + walk->entries[2]))};
    gr_vec3x4 exits = {gr_widen4((const void *)(bytes + walk->exits[0])),
                       gr_widen4((const void *)(bytes + walk->exits[1])),
                       gr_widen4((const void *)(bytes + walk->exits[2]))};
    gr_vec3x4 enter = gr_mul_x4(gr_sub_x4(entries, walk->front), walk->slowness);
    gr_vec3x4 leave = gr_mul_x4(gr_sub_x4(exits, walk->back), walk->slowness);
    return (passage){gr_max4(gr_max4(enter.x, enter.y), gr_max4(enter.z, gr_splat4(0.0f))),
                     gr_min4(gr_min4(leave.x, leave.y), gr_min4(leave.z, gr_splat4(max_fraction)))};
}

// The way from the inner shape's centre, at some fractions, to the nearest point of each box.
GR_ALWAYS_INLINE gr_vec3x4 ways_to_boxes(const gr_walk *walk, gr_vec3x4 low, gr_vec3x4 high,
                                         gr_float4 fractions) {
    gr_vec3x4 origin = gr_sub_x4(walk->origin, gr_scale_x4(walk->translation, fractions));
    gr_float4 zero = gr_splat4(0.0f);
    return (gr_vec3x4){gr_clamp4(zero, low.x * walk->cell.x + origin.x, high.x * walk->cell.x + origin.x),
                       gr_clamp4(zero, low.y * walk->cell.y + origin.y, high.y * walk->cell.y + origin.y),
                       gr_clamp4(zero, low.z * walk->cell.z + origin.z, high.z * walk->cell.z + origin.z)};
}

// The slab test again, along the axes of the inner box.
GR_ALWAYS_INLINE void pass_box(const gr_walk *walk, gr_vec3x4 low, gr_vec3x4 high, passage *p) {
    gr_vec3x4 middle = gr_add_x4(low, high);
    gr_vec3x4 size = gr_sub_x4(high, low);
#pragma GCC unroll 4
    for (int i = 0; i < 3; i++) {
        const struct gr_walk_slab *slab = &walk->slabs[i];
        gr_float4 center = gr_dot_x4(middle, slab->axis) + slab->offset;
        gr_float4 reach = gr_times_sign4(gr_dot_x4(size, slab->spread) + slab->half, slab->slowness);
        p->enter = gr_max4(p->enter, (center - reach) * slab->slowness);
        p->leave = gr_min4(p->leave, (center + reach) * slab->slowness);
    }
}

// A bit for each child that the probe meets, and their keys.
GR_ALWAYS_INLINE uint32_t test_node(const gr_walk *walk, const gr_mesh_node *node, float limit, bool is_ray,
                                    gr_float4 *keys) {
    passage p = {gr_splat4(0.0f), gr_splat4(0.0f)};
    uint32_t met;
    if (is_ray || walk->moves) {
        p = pass_slabs(walk, node, limit);
        met = gr_mask_bits((p.enter <= p.leave) & ((gr_int4)gr_load4(node->children) != 0));
    } else {
        met = gr_grid_overlaps(node, &walk->grid_box);
    }
    *keys = p.enter;
    if (is_ray || met == 0 || !(walk->has_ball || walk->has_box || walk->ordered)) {
        return met;
    }
    gr_vec3x4 low = {gr_widen4(node->low[0]), gr_widen4(node->low[1]), gr_widen4(node->low[2])};
    gr_vec3x4 high = {gr_widen4(node->high[0]), gr_widen4(node->high[1]), gr_widen4(node->high[2])};
    if (walk->has_box) {
        pass_box(walk, low, high, &p);
        met &= gr_mask_bits(p.enter <= p.leave);
        *keys = p.enter;
    }
    if (walk->has_ball || (walk->ordered && !walk->moves)) {
        gr_vec3x4 way = ways_to_boxes(walk, low, high, p.enter);
        gr_float4 square = gr_dot_x4(way, way);
        gr_int4 apart = square > walk->radius * walk->radius;
        if (!walk->moves) {
            *keys = square;
            return walk->has_ball ? met & ~gr_mask_bits(apart) : met;
        }
        // The distance is convex in the fraction, so one of Newton's steps cannot go past the first touch.
        gr_float4 closing = gr_max4(gr_dot_x4(way, walk->translation), gr_splat4(1e-30f));
        *keys =
            p.enter + (gr_float4)(apart & (gr_int4)((square - walk->radius * gr_sqrt4(square)) / closing));
        met &= gr_mask_bits(*keys <= p.leave);
    }
    return met;
}

// Returns the nearest of the children that were met, and leaves the others on the stack, the farthest lowest.
GR_ALWAYS_INLINE int64_t take_nearest(const gr_mesh_node *node, uint32_t met, gr_int4 keys, int64_t **top) {
    assert(met != 0 && met < 16);
    int lane = __builtin_ctz(met);
    int64_t nearest = stop_of(node->children[lane], keys[lane]);
    for (int64_t *first = *top; (met &= met - 1) != 0; ++*top) {
        lane = __builtin_ctz(met);
        int64_t other = stop_of(node->children[lane], keys[lane]);
        for (int64_t *stop = first; stop < *top; stop++) {
            int64_t held = *stop;
            *stop = GR_MAX(held, other);
            other = GR_MIN(held, other);
        }
        **top = GR_MAX(nearest, other);
        nearest = GR_MIN(nearest, other);
    }
    return nearest;
}

GR_ALWAYS_INLINE uint32_t next_leaf(gr_walk *walk, float limit, bool is_ray) {
    int64_t last = stop_of(UINT32_MAX, ((gr_int4)gr_splat4(limit))[0]);
    int64_t *top = walk->stack + walk->pending;
    while (top > walk->stack) {
        int64_t stop = *--top;
        if (stop > last) {
            continue;
        }
        for (;;) {
            if (gr_mesh_child_triangles((uint32_t)stop) > 0) {
                walk->pending = (uint32_t)(top - walk->stack);
                return (uint32_t)stop;
            }
            const gr_mesh_node *node = open_node(walk, (uint32_t)stop);
            gr_float4 keys;
            uint32_t met = test_node(walk, node, limit, is_ray, &keys);
            if (met == 0) {
                break;
            }
            assert(top + 3 <= walk->stack + GR_COUNT(walk->stack));
            stop = take_nearest(node, met, (gr_int4)keys, &top);
        }
    }
    walk->pending = 0;
    return 0;
}

uint32_t gr_walk_next(gr_walk *walk, float max_fraction) {
    return max_fraction < 0.0f ? 0 : next_leaf(walk, walk->moves ? max_fraction : INFINITY, false);
}

uint32_t gr_walk_ray(gr_walk *walk, float max_fraction) {
    assert(!walk->has_ball && !walk->has_box);
    return walk->moves ? next_leaf(walk, max_fraction, true) : 0;
}
