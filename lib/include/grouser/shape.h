// Collision shapes as plain data, ready to use. A shape points to its hull, compound, mesh tree or
// heightfield and does not own it: that memory must outlive every body that uses the shape.
#ifndef GROUSER_SHAPE_H
#define GROUSER_SHAPE_H

#include <grouser/math.h>

#define GR_MAX_HULL_VERTICES 255
#define GR_MAX_COMPOUND_CHILDREN 4096
#define GR_MAX_MESH_TRIANGLES (1 << 27)
#define GR_MAX_HEIGHTFIELD_SIDE 16385
// No part of a shape lies farther than this from its origin along any axis, in metres.
#define GR_MAX_SHAPE_REACH 1e7f

GR_BEGIN_DECLS

// Half-edges come in pairs: the twin of edge i is edge i ^ 1.
typedef struct gr_half_edge {
    uint16_t next;   // around the face, counter-clockwise from outside
    uint16_t origin; // a vertex
    uint16_t face;
} gr_half_edge;

// A convex polyhedron with volume. Coplanar faces are merged.
typedef struct gr_hull {
    const gr_vec3 *vertices;
    const gr_half_edge *edges;
    const gr_plane *planes;     // one a face
    const uint16_t *face_edges; // one half-edge of each face
    uint32_t vertex_count, edge_count, face_count;
    gr_vec3 centroid;
    float volume;
    gr_aabb bounds;
    // If not zero, a unit vector: the hull stands for a solid of revolution about this axis through its
    // centroid, and rolls as that does. It must have 16 or more equal sides, which touch the solid.
    gr_vec3 axis;
} gr_hull;

// Four boxes and what lies in each. A coordinate q stands for the tree's bounds.min + q * cell.
// A child is a node's index times 16, or a leaf: its first triangle times 16 plus its count of triangles,
// from 1 to 8. Child 0 is unused, and has its low at 65535 and its high at 0.
typedef struct gr_mesh_node {
    uint16_t low[3][4], high[3][4]; // by axis, then by child
    uint32_t children[4];
} gr_mesh_node;

// Three vertices, the second and third counted from the first.
typedef struct gr_mesh_triangle {
    uint32_t first;
    int16_t second, third;
} gr_mesh_triangle;

// Triangles under a bounding volume tree. Both of their sides collide.
typedef struct gr_mesh_tree {
    const gr_vec3 *vertices;
    const gr_mesh_triangle *triangles;
    const uint16_t *bends;     // one a triangle: how the surface folds at each of its edges
    const uint32_t *tags;      // one a triangle, or NULL; in a model's tree, the node that it came from
    const gr_mesh_node *nodes; // depth first, from the root
    uint32_t vertex_count, triangle_count, node_count;
    gr_aabb bounds;
    gr_vec3 cell;
    uint32_t only_tag; // of every triangle, if `tags` is NULL
} gr_mesh_tree;

// The index of a triangle's vertex; `corner` is 0, 1 or 2.
static inline uint32_t gr_mesh_corner(gr_mesh_triangle triangle, int corner) {
    const int32_t offsets[3] = {0, triangle.second, triangle.third};
    return triangle.first + (uint32_t)offsets[corner];
}

// The triangles of a posed mesh that move as one.
typedef struct gr_mesh_piece {
    gr_transform transform;
    gr_aabb bounds; // in the mesh's own space
} gr_mesh_piece;

// A use of a shared mesh tree, at any scale and with its pieces moved. A vertex v of a piece lies at
// scale * (transform * v). Triangles keep their numbers, and their fronts if the scale mirrors them.
typedef struct gr_posed_mesh {
    const gr_mesh_tree *mesh;
    gr_vec3 scale;
    const gr_mesh_piece *pieces;
    uint32_t piece_count;
    const uint32_t *piece_of_tag; // by the mesh's tags, which it must have; or NULL for one piece
} gr_posed_mesh;

// A grid of heights, centred on the origin in X and Z. Sample (column, row) lies at
//
//     x = (column - (columns - 1) / 2) * scale.x
//     y = heights[row * columns + column] * scale.y
//     z = (row - (rows - 1) / 2) * scale.z
//
// Each cell is split along the diagonal from (column + 1, row) to (column, row + 1).
typedef struct gr_heightfield {
    const uint16_t *heights;
    uint32_t columns, rows;
    gr_vec3 scale;
    gr_aabb bounds;
} gr_heightfield;

// The points within `radius` of the segment from a to b.
typedef struct gr_capsule {
    gr_vec3 a, b;
    float radius;
} gr_capsule;

typedef enum gr_shape_type {
    GR_SHAPE_NONE,
    GR_SHAPE_SPHERE,
    GR_SHAPE_CAPSULE,
    GR_SHAPE_BOX,
    GR_SHAPE_HULL,
    GR_SHAPE_COMPOUND,
    GR_SHAPE_MESH,
    GR_SHAPE_HEIGHTFIELD,
    GR_SHAPE_POSED_MESH, // a world makes these, and packs hold none
} gr_shape_type;

typedef struct gr_compound gr_compound;

typedef struct gr_shape {
    gr_shape_type type;
    union {
        gr_sphere sphere;
        gr_capsule capsule;
        gr_obb box;
        const gr_hull *hull;
        const gr_compound *compound;
        const gr_mesh_tree *mesh;
        const gr_heightfield *heightfield;
        const gr_posed_mesh *posed_mesh;
    };
} gr_shape;

typedef struct gr_compound_child {
    gr_shape shape; // a sphere, capsule, box or hull
    gr_transform transform;
    int32_t node;  // the model's node that carries it, or GR_NONE
    int32_t track; // the vehicle's track whose volume it fills, or GR_NONE
} gr_compound_child;

// A bounding volume tree over a compound. Its leaves have a count of 1, and the index of a child.
typedef struct gr_box_tree {
    const gr_mesh_node *nodes; // depth first, from the root
    uint32_t node_count;
    gr_aabb bounds;
    gr_vec3 cell;
} gr_box_tree;

struct gr_compound {
    const gr_compound_child *children;
    uint32_t child_count;
    const gr_box_tree *tree; // may be NULL: a body builds its own unless this one fits the children
};

typedef enum gr_motion {
    GR_STATIC,
    GR_KINEMATIC, // moves at the velocity that it is given, whatever it meets
    GR_DYNAMIC,
} gr_motion;

typedef struct gr_mass {
    float mass;
    gr_vec3 center;
    gr_mat3 inertia; // about the centre
} gr_mass;

// A shape and the mass that it has as a moving body.
typedef struct gr_collider {
    gr_shape shape;
    gr_mass mass;
} gr_collider;

GR_END_DECLS

#endif
