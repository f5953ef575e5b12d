// A generated town on rolling terrain, with occlusion. Rows of houses face each other across streets along X.
#pragma once

#include <grouser/math.h>

#include "base/arena.h"
#include "base/random.h"

// Each lot has a house, a wall, two fences that break, two trees, two crates and two posts.
enum { TOWN_LOT_OBJECTS = 10 };

typedef struct town {
    uint32_t columns, rows; // of lots
    gr_vec2 lot;            // its size
    float side;             // of the terrain
    bool houses_only;       // and no two of the same height
} town;

// Writes the models and the heightmap to a folder, and returns the scene's text.
const char *write_town(gr_arena *arena, town plan, const char *folder);

// A place in a street, from 1.5 to 4 m above the ground.
gr_vec3 town_street_eye(town plan, gr_random *random);

// OBJ faces of a house with a pitched roof and eaves, in two materials. It stands on the origin, and goes a
// metre down.
const char *house_obj(gr_arena *arena, gr_vec3 size, float roof);

// OBJ faces of a box. Bits 0 to 5 of `omitted` leave out its faces toward -X, +X, -Y, +Y, -Z and +Z.
const char *box_obj(gr_arena *arena, gr_vec3 low, gr_vec3 high, uint32_t omitted);

// OBJ faces of a block 12 m long, with no floor. Its side toward +Z has a doorway at X = -3.5 and a window
// at 2.5.
const char *holed_block_obj(gr_arena *arena);

// OBJ faces of a square of hills from 0 to 1 high, with a pit near one corner that has no bottom.
const char *hills_obj(gr_arena *arena, float side, float hills);

// Returns the path.
const char *write_asset(gr_arena *arena, const char *folder, const char *name, const char *text);

// An 8-bit heightmap of rolling hills, of which so many lie along a side.
const char *write_hills(gr_arena *arena, const char *folder, uint32_t samples, float hills);
