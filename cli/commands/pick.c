// grouser pick: the entity at a pixel of the picture that render would draw.
#include "cli/options.h"
#include "cli/output.h"
#include "cli/window/draw.h"
#include "cli/window/shot.h"
#include "formats/json.h"

#include <stdio.h>

static const cli_option options[] = {
    CLI_SHOT_OPTIONS,
    {"ray", 0, NULL, "cast a ray instead of drawing, so that no GL is needed"},
    {"json", 0, NULL, "print the answer as JSON"},
    {0},
};

static bool pick_pixel(cli_shot *shot, uint32_t x, uint32_t y, gr_pick *pick) {
    cli *context = shot->session.context;
    gr_error error;
    gr_status status;
    if (cli_flag(context, "ray")) {
        status = gr_ray_pick(shot->session.world, &shot->frame, x, y, NULL, pick, &error);
    } else {
        gr_renderer *renderer = cli_start_headless(context, GR_QUALITY_LOW);
        if (!renderer) {
            gr_report_note(&context->diagnostics, gr_in_file(NULL), "pick --ray needs no GL");
            return false;
        }
        status = gr_render_pick(renderer, shot->session.world, &shot->frame, x, y, pick, &error);
    }
    return status == GR_OK ||
           gr_report_error(&context->diagnostics, gr_in_file(shot->session.path), "%s", error.message);
}

static cli_exit run(cli *context) {
    cli_shot *shot = cli_plan_shot(context);
    uint32_t x =
        (uint32_t)cli_parse_number(context, "X", context->operands.items[1], 0, shot->frame.width - 1);
    uint32_t y =
        (uint32_t)cli_parse_number(context, "Y", context->operands.items[2], 0, shot->frame.height - 1);
    if (context->misused) {
        return CLI_USAGE;
    }
    gr_pick pick;
    if (!cli_start_shot(shot, false) || !cli_aim_shot(shot) || !pick_pixel(shot, x, y, &pick)) {
        return CLI_REFUSED;
    }
    const char *name = gr_entity_name(shot->session.world, pick.entity);
    if (cli_flag(context, "json")) {
        cli_print_json(context, json_pack("{so so}", "entity", gr_json_text(name), "position",
                                          name ? gr_json_vec3(pick.position) : json_null()));
    } else if (name) {
        printf("%s at %.4g, %.4g, %.4g\n", cli_printable(context, name), (double)pick.position.x,
               (double)pick.position.y, (double)pick.position.z);
    } else {
        puts("nothing");
    }
    return CLI_DONE;
}

const cli_command cli_pick_command = {
    .name = "pick",
    .summary = "name the entity at a pixel of that picture",
    .usage = "INPUT X Y [OPTIONS]",
    .about = "Names the entity at a pixel of the picture that render draws with the same options.\n"
             "X and Y count from 0 at the top left.",
    .options = options,
    .compiles = true,
    .min_operands = 3,
    .max_operands = 3,
    .run = run,
};
