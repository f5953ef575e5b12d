// Finds the turret and the gun of a vehicle whose running gear is rigged, and puts what a joint turns beneath
// its node.
#pragma once

#include "rig/reasoning.h"
#include "rig/segment/segment.h"

// The triangles of the nearest level's body parts, in model space.
gr_soup gr_soup_of_body(gr_arena *arena, const gr_model *model);

// turret.c

typedef struct gr_found_joint {
    bool *turns; // for each triangle of the soup; NULL if there is no such joint
    gr_vec3 pivot, axis;
    float min, max;
    gr_vec3 socket; // where it was cut from its neighbour, the way and the depth that it reaches into that
    int32_t bone;   // the node of a skeleton that stands for it, or GR_NONE
} gr_found_joint;

// In model space. The turret's triangles include the gun's.
typedef struct gr_armament {
    gr_found_joint turret, gun;
    gr_transform muzzle;                    // its -Z is the line of fire
    gr_tally turret_evidence, gun_evidence; // of the best of each, even if that was not good enough
} gr_armament;

// Whether such joints would turn with no grave fault. The arena is scratch.
typedef bool gr_armament_judge(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                               const gr_armament *armament);

// The likeliest; but if the judge faults that, a close rival that it passes.
gr_armament gr_find_armament(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                             gr_armament_judge *is_sound);

// regroup.c

// What one joint turns. Of two that share a triangle, one holds all of the other.
typedef struct gr_turning_group {
    const char *name;
    const bool *turns;
    int32_t node;      // GR_NONE to have one chosen or made
    gr_transform rest; // of a node that is made
    bool sealed;       // where its surface is cut from the rest, both sides are closed
    gr_vec3 socket;
    bool on_deck; // it turns about the Y of `rest`, and a hole that it would bare is closed
} gr_turning_group;

// Here groups are numbered from 1, outer before inner, and 0 is what stays.
typedef struct gr_grouping {
    uint32_t count;   // with the one that stays
    uint32_t *nodes;  // of each group
    int32_t *donors;  // of each group, a node that was split for it, or GR_NONE
    uint32_t *owners; // of each triangle, the innermost group
    uint32_t *homes;  // of each node, the group that it moves with
    bool *split;      // of each node
    uint32_t node_count;
    bool cut; // some surface was
} gr_grouping;

// Gives each group a node that has just its triangles beneath it. A node that turns whole gets a new parent,
// and the parts of any other are split. New nodes come last, so a parent may then follow its child.
gr_grouping gr_regroup(gr_arena *arena, gr_model *model, const gr_soup *soup, gr_turning_group *groups,
                       uint32_t group_count);

// deal.c

typedef struct gr_dealer gr_dealer;

typedef struct gr_dealt_mesh {
    gr_mesh mesh;
    uint32_t node;
} gr_dealt_mesh;

typedef GR_ARRAY(gr_dealt_mesh) gr_dealt_meshes;

gr_dealer *gr_make_dealer(gr_arena *arena, const gr_soup *soup, gr_grouping grouping);

// Shares out a mesh, in model space, that stands for a node. If `whole`, it all goes to one node. With no
// dealer, it stays on its own.
gr_dealt_meshes gr_deal_mesh(gr_arena *arena, const gr_dealer *dealer, gr_mesh mesh, uint32_t node,
                             bool whole);

// caps.c

typedef struct gr_cap {
    gr_mesh mesh;      // in model space
    uint32_t triangle; // of the soup: one that it joins on to
} gr_cap;

typedef GR_ARRAY(gr_cap) gr_caps;

// Closes both sides of each seam round a group, and the holes in a deck beneath it.
gr_caps gr_cap_seams(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                     const gr_turning_group *group);
