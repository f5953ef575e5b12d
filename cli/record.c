#include "cli/record.h"

#include "check/driving/course.h"
#include "cli/session.h"

// At cruising speed, and to a stop where the stages at full throttle begin. The vehicle is entity 0.
static void drive_course(gr_world *world, const gr_course *course, const gr_rig *rig) {
    gr_entity vehicle = gr_world_entity_at(world, 0);
    gr_transform pose = gr_transform_mul(gr_entity_transform(world, vehicle, 1.0f), rig->frame);
    gr_drive drive = pose.position.z > course->finishes[GR_STAGE_DROP]
                         ? gr_steer_along_lane(course, pose, gr_cruising_throttle(course))
                         : (gr_drive){.left_brake = 1.0f, .right_brake = 1.0f};
    gr_entity_drive(world, vehicle, drive, NULL);
}

bool cli_record_run(cli *context, const cli_input *input, const char *scene_name, uint32_t steps,
                    gr_export *run) {
    const gr_assets *assets = &input->assets;
    const gr_rig *rig =
        !scene_name && !assets->scene_count && assets->model_count ? assets->models[0].rig : NULL;
    bool drives = rig && rig->track_count > 1;
    const gr_scene *scene =
        drives ? cli_course_scene(context, input) : cli_input_scene(context, input, scene_name, true);
    gr_course course = drives ? gr_make_course(context->arena, &assets->models[0]) : (gr_course){0};
    cli_session *session = gr_new(context->arena, cli_session, 1);
    *session = (cli_session){.context = context, .path = input->path, .assets = assets};
    gr_arena_defer(context->arena, cli_session_stop, session);
    if (!scene || !cli_session_start(session, scene)) {
        return false;
    }
    gr_recorder *recorder = gr_start_recorder(context->arena, assets, scene);
    for (uint32_t step = 0; gr_world_scene(session->world) == scene && gr_world_steps(session->world) == step;
         step++) {
        gr_error error;
        if (gr_record_world(recorder, session->world, (float)step / 60.0f, &error) != GR_OK) {
            return gr_report_error(&context->diagnostics, gr_in_file(input->path), "%s", error.message);
        }
        if (step == steps || session->finished) {
            *run = gr_export_recording(recorder);
            return true;
        }
        if (drives) {
            drive_course(session->world, &course, rig);
        }
        if (!cli_session_step(session)) {
            return false;
        }
    }
    gr_report_warning(&context->diagnostics, gr_in_file(input->path),
                      "a script changes the scene at step %u, so the clip ends there",
                      (unsigned)session->steps);
    *run = gr_export_recording(recorder);
    return true;
}
