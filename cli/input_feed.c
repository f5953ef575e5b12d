#include "cli/input_feed.h"

#include "formats/yaml/keys.h"

static void read_changes(gr_reader *reader, uint32_t step, const gr_yaml *inputs, cli_input_feed *feed) {
    if (!gr_expect_kind(reader, inputs, GR_YAML_MAP, "a step's inputs")) {
        return;
    }
    for (uint32_t i = 0; i < inputs->count; i++) {
        const gr_yaml *value = gr_yaml_value(inputs, i);
        cli_input_change change = {.step = step, .value = gr_yaml_is(value, "true") ? 1.0f : 0.0f};
        if (gr_read_text(reader, gr_yaml_key(inputs, i), &(gr_key){.name = "an input's name"},
                         &change.name) &&
            (gr_yaml_is(value, "true") || gr_yaml_is(value, "false") ||
             gr_read_float(reader, value, &(gr_key){.name = change.name}, &change.value))) {
            gr_push(reader->arena, &feed->changes, change);
        }
    }
}

bool cli_read_input_feed(cli *context, const char *path, cli_input_feed *feed) {
    gr_reader reader = {context->arena, &context->diagnostics, &context->files, NULL};
    uint32_t errors = context->diagnostics.errors;
    const gr_yaml *root = gr_load_yaml(&reader, path, gr_in_file(path));
    if (!root) {
        return false;
    }
    if (root->kind != GR_YAML_MAP) {
        return gr_report_error(reader.diagnostics, root->location,
                               "an input file maps steps to inputs; write lines such as `60: {throttle: 1}`");
    }
    uint32_t latest = 0;
    for (uint32_t i = 0; i < root->count; i++) {
        uint32_t step = latest;
        gr_read_count(&reader, gr_yaml_key(root, i), &(gr_key){.name = "a step"}, &step);
        if (step < latest) {
            gr_report_error(reader.diagnostics, gr_yaml_key(root, i)->location,
                            "step %u comes after step %u; list them in order", step, latest);
        }
        latest = step;
        read_changes(&reader, step, gr_yaml_value(root, i), feed);
    }
    return context->diagnostics.errors == errors;
}

bool cli_feed_input(cli_input_feed *feed, const cli_session *session) {
    if (gr_world_steps(session->world) == 0) {
        feed->fed = 0;
    }
    for (; feed->fed < feed->changes.count && feed->changes.items[feed->fed].step <= session->steps + 1;
         feed->fed++) {
        const cli_input_change *change = &feed->changes.items[feed->fed];
        gr_error error;
        if (gr_world_set_input(session->world, change->name, change->value, &error) != GR_OK) {
            return gr_report_error(&session->context->diagnostics, gr_in_file(session->path), "%s",
                                   error.message);
        }
    }
    return true;
}
