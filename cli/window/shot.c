#include "cli/window/shot.h"

#include "base/text.h"
#include "cli/input.h"
#include "cli/options.h"
#include "render/view.h"

#include <stdlib.h>

enum { MAX_STEPS = 100000000, MAX_LOD = 255 };

const char *const cli_overlay_names[] = {"boxes", "spheres", "hulls",       "contacts", "islands",
                                         "rays",  "chain",   "constraints", NULL};
const char *const cli_quality_names[] = {"low", "medium", "high", NULL};
const gr_vec3 cli_corner_view = {-0.72f, -0.42f, 0.62f};

static const char *const view_names[] = {"corner", "front", "back", "left", "right", "top", "bottom", NULL};
static const gr_vec3 side_views[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 1, 0}};

// Reads two numbers with a separator between them.
static bool read_pair(cli *context, const char *name, const char *separators, double min, double max,
                      double pair[2]) {
    const char *text = cli_text(context, name);
    if (!text) {
        return false;
    }
    const char *what = gr_arena_format(context->arena, "each number of --%s", name);
    size_t length = strcspn(text, separators);
    if (!text[length]) {
        cli_misuse(context, "--%s must be two numbers with '%c' between them, not '%s'", name, separators[0],
                   text);
        return false;
    }
    pair[0] = cli_parse_number(context, what, gr_arena_substring(context->arena, text, length), min, max);
    pair[1] = cli_parse_number(context, what, text + length + 1, min, max);
    return true;
}

void cli_read_size(cli *context, gr_frame_def *frame) {
    double size[2];
    if (read_pair(context, "size", "xX", 1, GR_MAX_PICTURE_SIDE, size)) {
        frame->width = (uint32_t)size[0];
        frame->height = (uint32_t)size[1];
    }
}

cli_shot *cli_plan_shot(cli *context) {
    cli_shot *shot = gr_new(context->arena, cli_shot, 1);
    *shot = (cli_shot){
        .session = {.context = context, .path = context->operands.items[0]},
        .frame = gr_default_frame_def(),
        .camera = cli_text(context, "camera"),
        .focus = cli_text(context, "focus"),
        .steps = cli_count(context, "steps", 0, 0, MAX_STEPS),
        .view = cli_choice(context, "view", 0, view_names),
    };
    cli_read_size(context, &shot->frame);
    shot->frame.lod = cli_flag(context, "lod") ? (int32_t)cli_count(context, "lod", 0, 0, MAX_LOD) : GR_NONE;
    double throttles[2] = {0};
    shot->drives = read_pair(context, "drive", ",", -1, 1, throttles);
    shot->drive = (gr_drive){.left = (float)throttles[0], .right = (float)throttles[1]};
    if (shot->camera && (shot->focus || cli_flag(context, "view"))) {
        cli_misuse(context, "--camera sets the whole view; leave out --focus and --view");
    }
    return shot;
}

static bool refuse(const cli_shot *shot, const char *message) {
    return gr_report_error(&shot->session.context->diagnostics, gr_in_file(shot->session.path), "%s",
                           message);
}

static bool find_entity(const cli_shot *shot, const char *name, bool with_camera, gr_entity_view *view) {
    const gr_world *world = shot->session.world;
    gr_arena *arena = shot->session.context->arena;
    gr_nearest nearest = {.wanted = name};
    for (gr_entity entity = gr_no_entity();
         gr_world_next(world, &entity) && gr_entity_inspect(world, entity, view);) {
        if (with_camera && !view->source->camera) {
            continue;
        }
        if (strcmp(view->name, name) == 0) {
            return true;
        }
        gr_nearest_offer(&nearest, view->name);
    }
    const char *advice =
        nearest.best ? gr_arena_format(arena, "did you mean '%s'?", nearest.best) : "the scene has none";
    return refuse(
        shot, gr_arena_format(arena, "unknown %s '%s'; %s", with_camera ? "camera" : "entity", name, advice));
}

static bool set_state(const cli_shot *shot, const char *request) {
    gr_world *world = shot->session.world;
    gr_arena *arena = shot->session.context->arena;
    const char *equals = strrchr(request, '=');
    gr_error error;
    if (equals) {
        const char *name = gr_arena_substring(arena, request, (size_t)(equals - request));
        gr_entity_view view;
        return find_entity(shot, name, false, &view) &&
               (gr_entity_set_state(world, gr_world_find(world, name), equals + 1, &error) == GR_OK ||
                refuse(shot, error.message));
    }
    bool any = false;
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        any |= gr_entity_set_state(world, entity, request, NULL) == GR_OK;
    }
    return any || refuse(shot, gr_arena_format(arena, "no entity has a state '%s'; name one of its `states`",
                                               request));
}

static bool drive_all(const cli_shot *shot) {
    gr_world *world = shot->session.world;
    bool any = false;
    for (gr_entity entity = gr_no_entity(); gr_world_next(world, &entity);) {
        any |= gr_entity_drive(world, entity, shot->drive, NULL) == GR_OK;
    }
    return any || refuse(shot, "--drive finds no vehicle in it; give a model `vehicle: auto`");
}

bool cli_start_shot(cli_shot *shot, bool on_ground) {
    cli_session *session = &shot->session;
    cli *context = session->context;
    bool on_course = cli_flag(context, "course");
    cli_input *input = cli_load_input(context, session->path,
                                      on_course || shot->drives ? CLI_AS_VEHICLE : CLI_AS_PROP, GR_LOAD_ALL);
    if (!input) {
        return false;
    }
    on_ground |= shot->steps > 0;
    if (input->assets.scene_count == 0 && input->assets.model_count > 0 && !shot->focus && !shot->camera) {
        shot->focus = input->assets.models[0].name;
    }
    const gr_scene *scene = on_course
                                ? cli_course_scene(context, input)
                                : cli_input_scene(context, input, cli_text(context, "scene"), on_ground);
    session->assets = &input->assets;
    gr_arena_defer(context->arena, cli_session_stop, session);
    bool ok = scene && cli_session_start(session, scene);
    gr_strings states = cli_texts(context, "state");
    for (uint32_t i = 0; ok && i < states.count; i++) {
        ok = set_state(shot, states.items[i]);
    }
    return ok && (!shot->drives || drive_all(shot)) && cli_session_run(session, shot->steps);
}

float cli_heading(const gr_entity_view *view) {
    if (!view->model || !view->model->rig) {
        return 0.0f;
    }
    gr_vec3 forward =
        gr_rotate(gr_quat_mul(view->transform.rotation, view->model->rig->frame.rotation), gr_v3(0, 0, -1));
    return gr_atan2(-forward.x, -forward.z);
}

// Front, left and the rest are a focused vehicle's own.
static gr_vec3 view_direction(const cli_shot *shot, const gr_entity_view *focus) {
    gr_vec3 direction = shot->view == 0 ? cli_corner_view : side_views[shot->view - 1];
    return gr_rotate(gr_quat_from_axis_angle(gr_v3(0, 1, 0), focus ? cli_heading(focus) : 0.0f), direction);
}

bool cli_aim_shot(cli_shot *shot) {
    gr_world *world = shot->session.world;
    gr_frame_def *frame = &shot->frame;
    gr_entity_view view;
    if ((shot->camera || shot->focus) &&
        !find_entity(shot, shot->camera ? shot->camera : shot->focus, shot->camera != NULL, &view)) {
        return false;
    }
    if (shot->camera) {
        frame->eye = view.transform;
        frame->camera = *view.source->camera;
    } else {
        gr_vec3 center;
        frame->camera.field_of_view = CLI_FIELD_OF_VIEW;
        gr_view_frame(frame, world, shot->focus ? gr_world_find(world, shot->focus) : gr_no_entity(),
                      view_direction(shot, shot->focus ? &view : NULL), &center);
    }
    // What is framed on its own is there to be looked at closely, whatever the distance.
    if (frame->lod == GR_NONE && gr_world_assets(world)->scene_count == 0) {
        frame->lod = 0;
    }
    gr_error error;
    return gr_world_set_viewer(world, frame->eye.position, &error) == GR_OK || refuse(shot, error.message);
}
