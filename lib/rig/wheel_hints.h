// Applies a rig file's `wheels` and `tyres`.
#pragma once

#include "rig/cut/cut.h"
#include "rig/find/layout.h"

typedef struct gr_wheel_edit {
    gr_arena *arena;
    const gr_rig_hints *hints;
    gr_diagnostics *diagnostics;
    uint32_t index, count; // which of the vehicle's tracks this is, from the left
    bool *applied;         // for each hint
} gr_wheel_edit;

// Before the track is cut: adds, removes and changes the wheels that were found.
void gr_edit_found_wheels(gr_wheel_edit *edit, gr_laid_track *track);

// After it: has the last word on which wheels travel, and changes the supports that cutting added. False
// after reporting each hint that matches nothing.
bool gr_edit_cut_wheels(const gr_wheel_edit *edit, const gr_laid_track *laid, gr_cut_track *cut);

// Whether a hint speaks of a track. Where a side has several, its place tells which.
bool gr_wheel_hint_applies(const gr_wheel_hint *hint, const gr_laid_track *track, uint32_t index,
                           uint32_t count);

// False after reporting each hint that matches no tyre.
bool gr_edit_tyres(gr_arena *arena, gr_wheel_hints hints, gr_rig_layout *layout, gr_diagnostics *diagnostics);
