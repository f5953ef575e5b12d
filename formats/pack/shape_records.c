// How shapes are stored.
#include "asset/box_tree.h"
#include "asset/shapes.h"
#include "formats/pack/rows.h"

static gr_status finish_hull(void *hull, gr_error *error) { return gr_validate_hull(hull, error); }
static gr_status finish_mesh_tree(void *tree, gr_error *error) { return gr_validate_mesh_tree(tree, error); }
static gr_status finish_heightfield(void *field, gr_error *error) {
    return gr_validate_heightfield(field, error);
}

// A surface is GR_SHAPE_NONE until its section is loaded.
static gr_status finish_shape(void *object, gr_error *error) {
    const gr_shape *shape = object;
    return shape->type == GR_SHAPE_NONE ? GR_OK : gr_validate_shape_outline(shape, error);
}

static const gr_field hull_rows[] = {
    {INTEGER(gr_hull, vertex_count, 4, GR_MAX_HULL_VERTICES)},
    {INTEGER(gr_hull, edge_count, 12, 6 * GR_MAX_HULL_VERTICES)},
    {INTEGER(gr_hull, face_count, 4, 2 * GR_MAX_HULL_VERTICES)},
    {BLOCK(gr_hull, vertices, vertex_count)},
    {BLOCK(gr_hull, edges, edge_count)},
    {BLOCK(gr_hull, planes, face_count)},
    {BLOCK(gr_hull, face_edges, face_count)},
    {MODEST(gr_hull, centroid)},
    {AMOUNT(gr_hull, volume)},
    {MODEST(gr_hull, bounds)},
    {MODEST(gr_hull, axis), .later = true},
};
const gr_record gr_hull_record = {RECORD_OF(gr_hull, hull_rows), .finish = finish_hull};

static const gr_field mesh_tree_rows[] = {
    {INTEGER(gr_mesh_tree, vertex_count, 0, 3 * GR_MAX_MESH_TRIANGLES)},
    {INTEGER(gr_mesh_tree, triangle_count, 0, GR_MAX_MESH_TRIANGLES)},
    {INTEGER(gr_mesh_tree, node_count, 0, GR_MAX_MESH_TRIANGLES)},
    {BLOCK(gr_mesh_tree, vertices, vertex_count)},
    {BLOCK(gr_mesh_tree, triangles, triangle_count)},
    {BLOCK(gr_mesh_tree, bends, triangle_count)},
    {BLOCK(gr_mesh_tree, tags, triangle_count), .optional = true},
    {BLOCK(gr_mesh_tree, nodes, node_count)},
    {MODEST(gr_mesh_tree, bounds)},
    {MODEST_AMOUNT(gr_mesh_tree, cell)},
    {INTEGER(gr_mesh_tree, only_tag, 0, INT32_MAX)},
};
const gr_record gr_mesh_tree_record = {RECORD_OF(gr_mesh_tree, mesh_tree_rows), .finish = finish_mesh_tree};

static const gr_field heightfield_rows[] = {
    {INTEGER(gr_heightfield, columns, 2, GR_MAX_HEIGHTFIELD_SIDE)},
    {INTEGER(gr_heightfield, rows, 2, GR_MAX_HEIGHTFIELD_SIDE)},
    {BLOCK(gr_heightfield, heights, columns), .rows_offset = offsetof(gr_heightfield, rows)},
    {MODEST_AMOUNT(gr_heightfield, scale)},
    {MODEST(gr_heightfield, bounds)},
};
const gr_record gr_heightfield_record = {RECORD_OF(gr_heightfield, heightfield_rows),
                                         .finish = finish_heightfield};

static const gr_record compound_record;

static const gr_field shape_rows[] = {
    {ENUM(gr_shape, type, GR_SHAPE_HEIGHTFIELD)},
    {MODEST(gr_shape, sphere), .when = GR_SHAPE_SPHERE},
    {MODEST(gr_shape, capsule), .when = GR_SHAPE_CAPSULE},
    {MODEST(gr_shape, box.center), .when = GR_SHAPE_BOX},
    {MODEST_AMOUNT(gr_shape, box.half_extents), .when = GR_SHAPE_BOX},
    {ROTATION(gr_shape, box.rotation), .when = GR_SHAPE_BOX},
    {POINTER(gr_shape, hull, gr_hull_record), .when = GR_SHAPE_HULL},
    {POINTER(gr_shape, compound, compound_record), .when = GR_SHAPE_COMPOUND},
    {ROW(gr_shape, mesh, GR_FIELD_SURFACE), .when = GR_SHAPE_MESH},
    {ROW(gr_shape, heightfield, GR_FIELD_SURFACE), .when = GR_SHAPE_HEIGHTFIELD},
};
const gr_record gr_shape_record = {RECORD_OF(gr_shape, shape_rows), .nests = true, .finish = finish_shape};

// The node and the track are checked with the model that uses the compound.
static const gr_field child_rows[] = {
    {RECORD(gr_compound_child, shape, gr_shape_record)},
    {MODEST(gr_compound_child, transform.position)},
    {ROTATION(gr_compound_child, transform.rotation)},
    {INTEGER(gr_compound_child, node, GR_NONE, GR_MAX_PACK_ITEMS)},
    {INTEGER(gr_compound_child, track, GR_NONE, GR_MAX_PACK_ITEMS)},
};
static const gr_record child_record = {RECORD_OF(gr_compound_child, child_rows)};

static const gr_field box_tree_rows[] = {
    {INTEGER(gr_box_tree, node_count, 1, GR_MAX_COMPOUND_CHILDREN)},
    {BLOCK(gr_box_tree, nodes, node_count)},
    {MODEST(gr_box_tree, bounds)},
    {MODEST_AMOUNT(gr_box_tree, cell)},
};
static const gr_record box_tree_record = {RECORD_OF(gr_box_tree, box_tree_rows)};

static gr_status finish_compound(void *object, gr_error *error) {
    const gr_compound *compound = object;
    return !compound->tree || gr_compound_tree_is_whole(compound)
               ? GR_OK
               : gr_fail(error, GR_ERROR_INPUT, "a compound's nodes do not form a tree over its children");
}

static const gr_field compound_rows[] = {
    {SHORT_LIST(gr_compound, children, child_count, child_record, GR_MAX_COMPOUND_CHILDREN), .min = 1},
    {OPTIONAL(gr_compound, tree, box_tree_record), .later = true},
};
static const gr_record compound_record = {RECORD_OF(gr_compound, compound_rows), .finish = finish_compound};

static const gr_field collider_rows[] = {
    {RECORD(gr_collider, shape, gr_shape_record)},
    {AMOUNT(gr_collider, mass.mass)},
    {MODEST(gr_collider, mass.center)},
    {FINITE(gr_collider, mass.inertia)},
};
const gr_record gr_collider_record = {RECORD_OF(gr_collider, collider_rows)};
