// Edit mode. The scene file's text is the truth: each edit changes the text as `grouser scene` would, and the
// stage is loaded from it again. So undo is a list of texts, and saving writes the last.
#pragma once

#include <grouser/render.h>

#include "base/text.h"
#include "cli/window/stage.h"

typedef enum cli_drag_plane { CLI_PLANE_XZ, CLI_PLANE_XY, CLI_PLANE_YZ, CLI_PLANE_COUNT } cli_drag_plane;

typedef struct cli_editor {
    cli_stage *stage;
    gr_bytes on_disk;         // as last read or saved
    GR_ARRAY(gr_bytes) texts; // the present one last; none unless the input is a scene file
    const char *selected;     // an entity's name, or NULL
    bool locked;
    cli_drag_plane plane;
    uint32_t choice; // of what is added: a box, then each prefab, then each model
    gr_text message; // what the last action came to

    bool dragging, dragged;
    gr_vec3 grabbed, origin; // where the drag began: in the plane, and the entity's own position
} cli_editor;

// Loads the stage from the disk, and on success drops the history and any unsaved edits.
bool cli_editor_revert(cli_editor *editor);

// After files have changed. Unsaved edits stay, and the rest is taken from the disk.
bool cli_editor_refresh(cli_editor *editor);

bool cli_editor_is_dirty(const cli_editor *editor);
gr_entity cli_editor_selection(const cli_editor *editor);

// Shows a line on the screen and prints it.
void cli_editor_say(cli_editor *editor, const char *format, ...) GR_PRINTF(2);

// The mouse. `under` is the entity that the press was on.
void cli_editor_press(cli_editor *editor, gr_entity under, const gr_frame_def *frame, gr_vec2 pixel);
void cli_editor_drag(cli_editor *editor, const gr_frame_def *frame, gr_vec2 pixel);
void cli_editor_release(cli_editor *editor);

// About the axis that the drag plane faces.
void cli_editor_turn(cli_editor *editor, float angle);
void cli_editor_scale(cli_editor *editor, float factor);
void cli_editor_drop(cli_editor *editor);

// Takes the next thing to add, or with a `step` of -1 the one before.
void cli_editor_choose(cli_editor *editor, int step);
void cli_editor_add(cli_editor *editor, gr_vec3 position);
void cli_editor_duplicate(cli_editor *editor);
void cli_editor_delete(cli_editor *editor);
void cli_editor_undo(cli_editor *editor);

// Refuses if the file is no longer what was read.
bool cli_editor_save(cli_editor *editor);
