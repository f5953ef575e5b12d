// The keys under a model's `vehicle:`.
#include "formats/model_file/model_file.h"

#include "rig/cut/cut.h"
#include "rig/hints.h"

static const char *const side_names[] = {"both", "left", "right", NULL};
static const char *const axis_names[] = {"x", "-x", "z", "-z", NULL};

static bool read_yes_or_no(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    bool value = false;
    bool ok = gr_read_bool(reader, node, key, &value);
    *(gr_choice *)field = value ? GR_CHOICE_YES : GR_CHOICE_NO;
    return ok;
}

static bool read_new_place(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return gr_read_vec2(reader, node, key, *(gr_vec2 **)field = gr_new(reader->arena, gr_vec2, 1));
}

static bool read_new_float(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    return gr_read_float(reader, node, key, *(float **)field = gr_new(reader->arena, float, 1));
}

static bool read_region(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (node->kind != GR_YAML_LIST || node->count != 2) {
        return gr_report_error(reader->diagnostics, node->location,
                               "a region is two opposite corners; write [[x, y, z], [x, y, z]]");
    }
    gr_vec3 a = {0};
    gr_vec3 b = {0};
    bool ok = gr_read_vec3(reader, node->items[0], key, &a);
    ok &= gr_read_vec3(reader, node->items[1], key, &b);
    gr_aabb region = gr_aabb_between(gr_min3(a, b), gr_max3(a, b));
    *(gr_aabb **)field = gr_copy(reader->arena, gr_aabb, &region, 1);
    return ok;
}

static const gr_key selector_keys[] = {
    GR_KEY(gr_selector, "node", node, gr_read_text),
    GR_KEY(gr_selector, "material", material, gr_read_text),
    GR_KEY(gr_selector, "region", region, read_region),
    {0},
};

// A lone name stands for {node: name}.
static bool read_selector(gr_reader *reader, const gr_yaml *node, const gr_key *key,
                          gr_selection *selection) {
    gr_selector selector = {.location = node->location};
    bool ok = node->kind == GR_YAML_SCALAR ? gr_read_text(reader, node, key, &selector.node)
                                           : gr_read_keys(reader, node, selector_keys, key->name, &selector);
    if (ok && !gr_selector_is_given(&selector)) {
        return gr_report_error(reader->diagnostics, node->location,
                               "%s picks nothing; give a node, a material or a region", key->name);
    }
    gr_push(reader->arena, selection, selector);
    return ok;
}

bool gr_read_selection(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    if (node->kind != GR_YAML_LIST) {
        return gr_yaml_is(node, "auto") || read_selector(reader, node, key, field);
    }
    bool ok = true;
    for (uint32_t i = 0; i < node->count; i++) {
        ok &= read_selector(reader, node->items[i], key, field);
    }
    return ok;
}

static bool read_arms(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *target) {
    gr_rig_hints *hints = target;
    hints->no_arms = gr_yaml_is(node, "none");
    return hints->no_arms || gr_read_selection(reader, node, key, &hints->arms);
}

static bool read_forward(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_vec3 *forward = field;
    if (node->kind == GR_YAML_SCALAR) {
        static const gr_vec3 axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
        int32_t choice = 0;
        bool ok = gr_read_choice(reader, node, key, &choice);
        *forward = axes[choice];
        return ok;
    }
    return gr_read_vec3(reader, node, key, forward) &&
           (gr_length2(gr_v2(forward->x, forward->z)) > fabsf(forward->y) ||
            gr_report_error(reader->diagnostics, node->location,
                            "%s must be a level direction, with Y up; write x, -x, z, -z or [x, 0, z]",
                            key->name));
}

static bool read_role(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *target) {
    gr_wheel_hint *hint = target;
    hint->has_role = true;
    return gr_read_choice(reader, node, key, &hint->role);
}

#define WHEEL_KEY(...) GR_KEY(gr_wheel_hint, __VA_ARGS__)
#define WHEEL_AND_TYRE_KEYS \
    WHEEL_KEY("", location, gr_read_location), WHEEL_KEY("", geometry.location, gr_read_location), \
        WHEEL_KEY("at", at, read_new_place), WHEEL_KEY("side", side, gr_read_choice, .choices = side_names), \
        WHEEL_KEY("node", geometry.node, gr_read_text), \
        WHEEL_KEY("material", geometry.material, gr_read_text), \
        WHEEL_KEY("region", geometry.region, read_region), WHEEL_KEY("remove", remove, gr_read_bool), \
        WHEEL_KEY("radius", radius, gr_read_float, .above = true, .max = 1e4), \
        WHEEL_KEY("travel_up", travel_up, gr_read_float, .above = true, .max = 1e3), \
        WHEEL_KEY("travel_down", travel_down, gr_read_float, .above = true, .max = 1e3)

static const gr_key wheel_keys[] = {
    WHEEL_AND_TYRE_KEYS,
    WHEEL_KEY("add", add, gr_read_bool),
    GR_WHOLE_KEY("role", read_role, .choices = gr_wheel_role_words),
    WHEEL_KEY("travels", travels, read_yes_or_no),
    WHEEL_KEY("pivot", pivot, read_new_place),
    {0},
};

static const gr_key tyre_keys[] = {WHEEL_AND_TYRE_KEYS, WHEEL_KEY("steers", steers, read_yes_or_no), {0}};

#define POINT_KEY(...) GR_KEY(gr_point_hint, __VA_ARGS__)
static const gr_key point_keys[] = {
    POINT_KEY("", location, gr_read_location),
    POINT_KEY("at", at, gr_read_vec2, .required = true),
    POINT_KEY("side", side, gr_read_choice, .choices = side_names),
    POINT_KEY("add", add, gr_read_bool),
    POINT_KEY("move_to", move_to, read_new_place),
    POINT_KEY("attach", attach, read_new_place),
    POINT_KEY("free", free, gr_read_bool),
    {0},
};

#define SPAN_KEY(...) GR_KEY(gr_span_hint, __VA_ARGS__)
static const gr_key span_keys[] = {
    SPAN_KEY("", location, gr_read_location),
    SPAN_KEY("at", at, gr_read_vec2, .required = true),
    SPAN_KEY("side", side, gr_read_choice, .choices = side_names),
    SPAN_KEY("sag", sag, read_new_float, .max = 0.5),
    SPAN_KEY("drape", drape, read_yes_or_no),
    SPAN_KEY("strength", strength, read_new_float, .max = 1),
    SPAN_KEY("speed", speed, read_new_float, .above = true, .max = 1e3),
    {0},
};

static bool is_in_written_file(const gr_reader *reader, const gr_yaml *node) {
    gr_bytes text;
    gr_error error;
    return gr_read_file(reader->files, node->location.file, reader->arena, &text, &error) == GR_OK &&
           gr_rig_file_was_written((const char *)text.data);
}

static bool read_expectation(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_expectation *expectation = field;
    *expectation =
        (gr_expectation){node->location, .given = true, .written = is_in_written_file(reader, node)};
    return gr_read_count(reader, node, key, &expectation->count);
}

#define VEHICLE_KEY(...) GR_KEY(gr_rig_hints, __VA_ARGS__)
static const gr_key expect_keys[] = {
    VEHICLE_KEY("tracks", expect.tracks, read_expectation, .min = 1, .max = GR_LARGEST_NUMBER),
    VEHICLE_KEY("wheels", expect.wheels, read_expectation, .max = GR_LARGEST_NUMBER),
    VEHICLE_KEY("links", expect.links, read_expectation, .min = GR_MIN_LINKS, .max = GR_MAX_LINKS),
    {0},
};

#define DRIVE_KEY(field, most) \
    GR_KEY(gr_drive_settings, #field, field, gr_read_float, .above = true, .max = (most))
static const gr_key drive_keys[] = {
    DRIVE_KEY(top_speed, 200),  DRIVE_KEY(acceleration, 100), DRIVE_KEY(braking, 100),
    DRIVE_KEY(frequency, 20),   DRIVE_KEY(damping, 10),       DRIVE_KEY(grip_along, 10),
    DRIVE_KEY(grip_across, 10), DRIVE_KEY(travel_up, 1e3),    DRIVE_KEY(travel_down, 1e3),
    DRIVE_KEY(pull, 10),        DRIVE_KEY(power, 1e5),        {0},
};

const gr_key gr_vehicle_keys[] = {
    VEHICLE_KEY("", location, gr_read_location),
    VEHICLE_KEY("select", select, gr_read_selection),
    VEHICLE_KEY("around", around, gr_read_selection),
    VEHICLE_KEY("omit", omit, gr_read_selection),
    VEHICLE_KEY("tracks", tracks, gr_read_selection),
    VEHICLE_KEY("body", body, gr_read_selection),
    VEHICLE_KEY("forward", forward, read_forward, .choices = axis_names),
    VEHICLE_KEY("places_from", places_from, read_forward, .choices = axis_names),
    VEHICLE_KEY("links", links, gr_read_count, .min = GR_MIN_LINKS, .max = GR_MAX_LINKS),
    VEHICLE_KEY("bends", bends, read_yes_or_no),
    VEHICLE_KEY("link", link_source, gr_read_path),
    VEHICLE_KEY("wheels", wheels, gr_read_list, .keys = wheel_keys, .item_size = sizeof(gr_wheel_hint)),
    VEHICLE_KEY("tyres", tyres, gr_read_list, .keys = tyre_keys, .item_size = sizeof(gr_wheel_hint)),
    GR_WHOLE_KEY("arms", read_arms, .required = false),
    VEHICLE_KEY("rigid", rigid, read_yes_or_no),
    VEHICLE_KEY("points", points, gr_read_list, .keys = point_keys, .item_size = sizeof(gr_point_hint)),
    VEHICLE_KEY("spans", spans, gr_read_list, .keys = span_keys, .item_size = sizeof(gr_span_hint)),
    GR_WHOLE_KEY("expect", gr_read_struct, .keys = expect_keys),
    VEHICLE_KEY("drive", drive, gr_read_struct, .keys = drive_keys),
    {0},
};

static const char *fault_of_wheel(const gr_wheel_hint *hint) {
    bool picks = gr_selector_is_given(&hint->geometry);
    if (picks == (hint->at != NULL)) {
        return "a wheel is found either by 'at' or by a node, material or region; give one of the two";
    }
    if (picks && (hint->add || hint->remove)) {
        return "'add' and 'remove' go with 'at'; to keep geometry from turning, list it under 'body'";
    }
    if (hint->add && (hint->remove || hint->radius == 0.0f)) {
        return "a wheel to add needs a 'radius', and no 'remove'";
    }
    return NULL;
}

static bool check_wheels(gr_reader *reader, gr_wheel_hints wheels) {
    bool ok = true;
    for (uint32_t i = 0; i < wheels.count; i++) {
        const char *fault = fault_of_wheel(&wheels.items[i]);
        if (fault) {
            ok = gr_report_error(reader->diagnostics, wheels.items[i].location, "%s", fault);
        }
    }
    return ok;
}

static bool check_hints(gr_reader *reader, const gr_rig_hints *hints) {
    bool ok = check_wheels(reader, hints->wheels);
    ok &= check_wheels(reader, hints->tyres);
    for (uint32_t i = 0; i < hints->points.count; i++) {
        const gr_point_hint *hint = &hints->points.items[i];
        if (hint->free && hint->attach) {
            ok = gr_report_error(reader->diagnostics, hint->location,
                                 "a point cannot be both free and attached; keep one of the two");
        }
    }
    return ok;
}

// A rig file's lines are easily indented one level too far.
static bool refuse_keys_of_model(gr_reader *reader, const gr_yaml *vehicle) {
    static const char *const names[] = {"up",      "scale",    "align", "mass",
                                        "density", "collider", "lods",  "limits"};
    bool ok = true;
    for (size_t i = 0; i < GR_COUNT(names); i++) {
        const gr_yaml *value = gr_yaml_find(vehicle, names[i]);
        if (value) {
            ok = gr_report_error(reader->diagnostics, value->location,
                                 "%s is a key of the model, not of its vehicle; move it out, beside source",
                                 names[i]);
        }
    }
    return ok;
}

bool gr_read_vehicle(gr_reader *reader, const gr_yaml *node, const gr_key *key, void *field) {
    gr_rig_hints **hints = field;
    if (gr_yaml_is(node, "none") || gr_yaml_is(node, "false")) {
        *hints = NULL;
        return true;
    }
    *hints = gr_new(reader->arena, gr_rig_hints, 1);
    if (gr_yaml_is(node, "auto") || gr_yaml_is(node, "true")) {
        return true;
    }
    if (node->kind != GR_YAML_MAP && !gr_yaml_is_null(node)) {
        return gr_report_error(reader->diagnostics, node->location,
                               "vehicle must be auto, none or a map of settings; see grouser-rig(5)");
    }
    (*hints)->written = is_in_written_file(reader, node);
    return refuse_keys_of_model(reader, node) &&
           gr_read_keys(reader, node, gr_vehicle_keys, key->name, *hints) && check_hints(reader, *hints);
}
