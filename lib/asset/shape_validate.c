// Checks of shapes that come from outside. Once one passes, no collision routine reads out of bounds or
// loops for ever on it. The caller vouches only that each array is as long as its count says.
// A failure is GR_ERROR_INPUT.
#include "asset/shapes.h"

#include "asset/mesh_layout.h"
#include "base/common.h"

#define require(condition, ...) \
    do { \
        if (!(condition)) { \
            return gr_fail(error, GR_ERROR_INPUT, __VA_ARGS__); \
        } \
    } while (0)

static bool is_size(float size) { return size > 0.0f && size <= GR_MAX_SHAPE_REACH; }
static bool are_sizes(gr_vec3 v) { return is_size(v.x) && is_size(v.y) && is_size(v.z); }
static bool is_place(gr_vec3 p) { return gr_finite3(p) && gr_largest(gr_abs(p)) <= GR_MAX_SHAPE_REACH; }

static bool is_pose(gr_transform t) { return is_place(t.position) && gr_quat_is_unit(t.rotation); }

static bool are_bounds(gr_aabb box) {
    return is_place(box.min) && is_place(box.max) && gr_smallest(gr_aabb_size(box)) >= 0.0f;
}

static bool holds_points(gr_aabb box, const gr_vec3 *points, uint32_t count) {
    box = gr_aabb_grow(box, 1e-5f * gr_largest(gr_max3(gr_abs(box.min), gr_abs(box.max))));
    bool held = true;
    for (uint32_t i = 0; i < count; i++) {
        held &= gr_aabb_contains(box, gr_aabb_between(points[i], points[i]));
    }
    return held;
}

static gr_status check_hull_outline(const gr_hull *hull, gr_error *error) {
    require(hull && hull->vertices && hull->edges && hull->planes && hull->face_edges,
            "a hull lacks its data");
    require(hull->vertex_count >= 4 && hull->vertex_count <= GR_MAX_HULL_VERTICES,
            "a hull has %u vertices; it must have 4 to %d", hull->vertex_count, GR_MAX_HULL_VERTICES);
    require(hull->face_count >= 4 && hull->face_count <= 2 * hull->vertex_count - 4 &&
                hull->edge_count == 2 * (hull->vertex_count + hull->face_count - 2),
            "a hull's counts of vertices, edges and faces are not those of a polyhedron");
    require(are_bounds(hull->bounds) && holds_points(hull->bounds, &hull->centroid, 1) &&
                gr_finite(hull->volume) && hull->volume > 0.0f,
            "a hull's bounds, centroid or volume are impossible");
    require(gr_length_squared(hull->axis) == 0.0f || fabsf(gr_length_squared(hull->axis) - 1.0f) < 1e-3f,
            "a hull's axis is neither zero nor of unit length");
    return GR_OK;
}

// Returns the number of the face's edges, or 0 unless they form a loop.
static uint32_t loop_length(const gr_hull *hull, uint32_t face) {
    uint32_t edge = hull->face_edges[face];
    for (uint32_t length = 1;
         length <= hull->vertex_count && edge < hull->edge_count && hull->edges[edge].face == face;
         length++) {
        edge = hull->edges[edge].next;
        if (edge == hull->face_edges[face]) {
            return length;
        }
    }
    return 0;
}

gr_status gr_validate_hull(const gr_hull *hull, gr_error *error) {
    GR_TRY(check_hull_outline(hull, error));
    require(holds_points(hull->bounds, hull->vertices, hull->vertex_count),
            "a hull's vertex is outside its bounds");
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        gr_half_edge edge = hull->edges[i];
        require(edge.next < hull->edge_count && edge.origin < hull->vertex_count &&
                    edge.face < hull->face_count &&
                    hull->edges[edge.next].origin == hull->edges[i ^ 1].origin,
                "edge %u of a hull does not join its neighbours", i);
    }
    float tolerance =
        0.01f * gr_largest(gr_aabb_size(hull->bounds)) + 1e-5f * gr_largest(gr_abs(hull->centroid));
    uint32_t looped = 0;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        gr_plane plane = hull->planes[face];
        uint32_t length = loop_length(hull, face);
        require(length >= 3, "face %u of a hull is not a polygon", face);
        looped += length;
        float top = -FLT_MAX;
        for (uint32_t i = 0; i < hull->vertex_count; i++) {
            top = gr_max(top, gr_dot(plane.normal, hull->vertices[i]));
        }
        require(fabsf(gr_length_squared(plane.normal) - 1.0f) < 1e-3f &&
                    fabsf(top - plane.offset) <= tolerance,
                "the plane of face %u does not bound its hull", face);
    }
    require(looped == hull->edge_count, "a hull has edges that belong to no face");
    return GR_OK;
}

static gr_status check_mesh_outline(const gr_mesh_tree *tree, gr_error *error) {
    require(tree && tree->vertices && tree->triangles && tree->bends && tree->nodes && tree->node_count > 0,
            "a mesh tree lacks its data");
    require(tree->triangle_count > 0 && tree->triangle_count <= GR_MAX_MESH_TRIANGLES,
            "a mesh tree has %u triangles; it must have 1 to %d", tree->triangle_count,
            GR_MAX_MESH_TRIANGLES);
    require(are_bounds(tree->bounds) && are_sizes(tree->cell) && gr_smallest(tree->cell) > 1e-15f,
            "a mesh tree's bounds are impossible");
    return GR_OK;
}

// Nodes and triangles must come in the order of a depth-first walk, so that none is reached twice.
typedef struct tree_walk {
    const gr_mesh_tree *tree;
    uint32_t nodes, triangles;
} tree_walk;

static bool is_subtree(tree_walk *walk, uint32_t index, uint32_t depth) {
    if (index != walk->nodes++ || index >= walk->tree->node_count || depth >= GR_MESH_MAX_DEPTH) {
        return false;
    }
    for (int i = 0; i < 4; i++) {
        uint32_t child = walk->tree->nodes[index].children[i];
        uint32_t count = gr_mesh_child_triangles(child);
        if (count > 0) {
            if (count > GR_MESH_LEAF_SIZE || gr_mesh_child_index(child) != walk->triangles) {
                return false;
            }
            walk->triangles += count;
        } else if (child != 0 && !is_subtree(walk, gr_mesh_child_index(child), depth + 1)) {
            return false;
        }
    }
    return true;
}

gr_status gr_validate_mesh_tree(const gr_mesh_tree *tree, gr_error *error) {
    GR_TRY(check_mesh_outline(tree, error));
    require(holds_points(tree->bounds, tree->vertices, tree->vertex_count),
            "a mesh tree's vertex is outside its bounds");
    for (uint32_t i = 0; i < tree->triangle_count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            require(gr_mesh_corner(tree->triangles[i], corner) < tree->vertex_count,
                    "triangle %u of a mesh tree has no such vertex", i);
        }
    }
    tree_walk walk = {.tree = tree};
    require(is_subtree(&walk, 0, 0) && walk.nodes == tree->node_count &&
                walk.triangles == tree->triangle_count,
            "a mesh tree's nodes do not form a tree over its triangles");
    return GR_OK;
}

static gr_status check_heightfield_outline(const gr_heightfield *field, gr_error *error) {
    require(field && field->heights, "a heightfield lacks its data");
    require(GR_MIN(field->columns, field->rows) >= 2 &&
                GR_MAX(field->columns, field->rows) <= GR_MAX_HEIGHTFIELD_SIDE,
            "a heightfield has %u by %u samples; each side must have 2 to %d", field->columns, field->rows,
            GR_MAX_HEIGHTFIELD_SIDE);
    require(are_sizes(field->scale) && gr_smallest(field->scale) > 1e-15f && are_bounds(field->bounds),
            "a heightfield's scale or bounds are impossible");
    return GR_OK;
}

gr_status gr_validate_heightfield(const gr_heightfield *field, gr_error *error) {
    GR_TRY(check_heightfield_outline(field, error));
    uint16_t lowest = UINT16_MAX;
    uint16_t highest = 0;
    for (uint32_t i = 0; i < field->columns * field->rows; i++) {
        lowest = GR_MIN(lowest, field->heights[i]);
        highest = GR_MAX(highest, field->heights[i]);
    }
    float x = 0.5f * (float)(field->columns - 1);
    float z = 0.5f * (float)(field->rows - 1);
    const gr_vec3 corners[2] = {gr_mul(gr_v3(-x, lowest, -z), field->scale),
                                gr_mul(gr_v3(x, highest, z), field->scale)};
    require(holds_points(field->bounds, corners, 2), "a heightfield's samples are outside its bounds");
    return GR_OK;
}

static gr_status check_children(const gr_compound *compound, gr_error *error) {
    require(compound && compound->children, "a compound lacks its data");
    require(compound->child_count > 0 && compound->child_count <= GR_MAX_COMPOUND_CHILDREN,
            "a compound has %u children; it must have 1 to %d", compound->child_count,
            GR_MAX_COMPOUND_CHILDREN);
    for (uint32_t i = 0; i < compound->child_count; i++) {
        const gr_compound_child *child = &compound->children[i];
        require(gr_shape_is_convex(&child->shape),
                "child %u of a compound is not a sphere, capsule, box or hull", i);
        require(is_pose(child->transform), "child %u of a compound has an impossible position or rotation",
                i);
        GR_TRY(gr_validate_shape_outline(&child->shape, error));
    }
    return GR_OK;
}

static gr_status check_posed_mesh(const gr_shape *shape, gr_error *error) {
    const gr_posed_mesh *posed = shape->posed_mesh;
    require(posed && posed->pieces && posed->piece_count > 0, "a posed mesh lacks its data");
    GR_TRY(check_mesh_outline(posed->mesh, error));
    require(posed->piece_of_tag ? posed->mesh->tags != NULL : posed->piece_count == 1,
            "a posed mesh of several pieces needs tags, and a piece for each");
    for (uint32_t i = 0; i < posed->piece_count; i++) {
        require(gr_transform_is_valid(posed->pieces[i].transform) && are_bounds(posed->pieces[i].bounds),
                "piece %u of a posed mesh has impossible bounds or an impossible transform", i);
    }
    require(gr_finite3(posed->scale) && gr_smallest(gr_abs(posed->scale)) > 1e-15f &&
                are_bounds(gr_shape_aabb(shape, gr_transform_identity())),
            "a posed mesh needs a scale that is not zero, and must lie within 10,000 km");
    return GR_OK;
}

gr_status gr_validate_shape_outline(const gr_shape *shape, gr_error *error) {
    switch (shape->type) {
    case GR_SHAPE_SPHERE:
        require(is_place(shape->sphere.center) && is_size(shape->sphere.radius),
                "a sphere needs a centre and a positive radius within 10,000 km");
        return GR_OK;
    case GR_SHAPE_CAPSULE:
        require(is_place(shape->capsule.a) && is_place(shape->capsule.b) && is_size(shape->capsule.radius),
                "a capsule needs two ends and a positive radius within 10,000 km");
        return GR_OK;
    case GR_SHAPE_BOX:
        require(is_place(shape->box.center) && are_sizes(shape->box.half_extents),
                "a box needs a centre and positive extents within 10,000 km");
        require(gr_quat_is_unit(shape->box.rotation),
                "a box's rotation is not a unit quaternion; use gr_quat_identity() for none");
        return GR_OK;
    case GR_SHAPE_HULL:
        return check_hull_outline(shape->hull, error);
    case GR_SHAPE_COMPOUND:
        return check_children(shape->compound, error);
    case GR_SHAPE_MESH:
        return check_mesh_outline(shape->mesh, error);
    case GR_SHAPE_HEIGHTFIELD:
        return check_heightfield_outline(shape->heightfield, error);
    case GR_SHAPE_POSED_MESH:
        return check_posed_mesh(shape, error);
    default:
        return gr_fail(error, GR_ERROR_INPUT, "%d is not a type of shape", (int)shape->type);
    }
}

bool gr_is_possible_pose(const gr_shape *shape) {
    if (shape->type != GR_SHAPE_COMPOUND) {
        return gr_validate_shape_outline(shape, NULL) == GR_OK;
    }
    bool possible = true;
    for (uint32_t i = 0; i < shape->compound->child_count; i++) {
        possible &= is_pose(shape->compound->children[i].transform);
    }
    return possible;
}
