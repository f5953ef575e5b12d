// What render and pick share: a world brought to some moment, and a camera on it.
#pragma once

#include <grouser/render.h>

#include "cli/session.h"

// clang-format off
#define CLI_SHOT_OPTIONS \
    {"size", 0, "WxH", "the picture's size in pixels (default: 1280x720)"}, \
    {"steps", 0, "N", "run N steps first; a lone model then stands on the ground"}, \
    {"scene", 0, "NAME", "one of the input's scenes (default: its first)"}, \
    {"camera", 0, "NAME", "look through the scene's camera of that name"}, \
    {"view", 0, "VIEW", "look from the corner (default), front, back, left, right, top or bottom"}, \
    {"focus", 0, "ENTITY", "frame one entity, not everything"}, \
    {"state", 0, "[ENTITY=]STATE", "set a switch, or all that have the state; may be repeated"}, \
    {"lod", 0, "N", "draw every model at this level of detail; 0 is the nearest"}, \
    {"drive", 0, "LEFT,RIGHT", "give every vehicle these throttles"}, \
    {"course", 0, NULL, "put a lone vehicle on the proving ground"}
// clang-format on

// In the order of the GR_OVERLAY_* bits, and of gr_quality. Each ends with NULL.
extern const char *const cli_overlay_names[], *const cli_quality_names[];

// Of every view but a scene camera's own.
#define CLI_FIELD_OF_VIEW (30.0f * GR_DEGREE)

// From the eye to what it looks at, in the default view.
extern const gr_vec3 cli_corner_view;

typedef struct cli_shot {
    cli_session session;
    gr_effects_def effects;
    gr_frame_def frame;
    const char *camera, *focus;
    uint32_t steps;
    int view;
    bool drives;
    gr_drive drive;
} cli_shot;

// The turn about Y from -Z to where a vehicle faces; 0 for anything else.
float cli_heading(const gr_entity_view *view);

// Reads --size into a frame.
void cli_read_size(cli *context, gr_frame_def *frame);

// Reads the options. It lives in the context's arena.
cli_shot *cli_plan_shot(cli *context);

// Loads the first operand and runs the steps. False after an error, which is reported.
bool cli_start_shot(cli_shot *shot, bool on_ground);

// Points the frame at the world as it is now.
bool cli_aim_shot(cli_shot *shot);
