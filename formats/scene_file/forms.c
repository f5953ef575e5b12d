// What an entity is to see and to touch: a model, a shape or a terrain, in each of its states.
#include "asset/defaults.h"
#include "asset/shapes.h"
#include "formats/image/image.h"
#include "formats/scene_file/builder.h"

static const float SMALLEST_SIZE = 1e-4f;
static const float LARGEST_SIZE = 1e6f;

// Equal shapes share a collider.
static int32_t add_collider(gr_reader *reader, gr_shape shape, gr_vec3 size) {
    gr_scene_builder *builder = reader->context;
    gr_scene_draft *draft = builder->draft;
    if (shape.type != GR_SHAPE_HEIGHTFIELD) {
        const char *key = gr_arena_format(reader->arena, "%d %a %a %a", shape.type, (double)size.x,
                                          (double)size.y, (double)size.z);
        int32_t earlier = gr_name_map_add(&builder->collider_index, key, draft->colliders.count);
        if (earlier != GR_NONE) {
            return earlier;
        }
    }
    gr_collider collider = {.shape = shape};
    if (shape.type != GR_SHAPE_NONE) {
        collider.mass = gr_shape_mass(&shape, GR_DEFAULT_DENSITY);
    }
    gr_push(reader->arena, &draft->colliders, collider);
    return (int32_t)draft->colliders.count - 1;
}

static bool is_sane_size(gr_reader *reader, const gr_yaml *node, gr_vec3 size) {
    return (gr_smallest(size) >= SMALLEST_SIZE && gr_largest(size) <= LARGEST_SIZE) ||
           gr_report_error(reader->diagnostics, node->location,
                           "a shape, once scaled, must measure from %g to %g m each way",
                           (double)SMALLEST_SIZE, (double)LARGEST_SIZE);
}

static bool is_round(gr_reader *reader, const gr_yaml *node, gr_vec3 scale) {
    return gr_smallest(scale) == gr_largest(scale) ||
           gr_report_error(reader->diagnostics, node->location,
                           "a sphere or capsule cannot be stretched; give scale as one number");
}

static int32_t read_box(gr_reader *reader, const gr_yaml *node, gr_vec3 scale) {
    gr_vec3 size = {0};
    if (!gr_read_size(reader, node, &(gr_key){.name = "box", .above = true}, &size) ||
        !is_sane_size(reader, node, gr_mul(size, scale))) {
        return GR_NONE;
    }
    gr_obb box = {.half_extents = gr_scale(gr_mul(size, scale), 0.5f), .rotation = gr_quat_identity()};
    return add_collider(reader, (gr_shape){.type = GR_SHAPE_BOX, .box = box}, box.half_extents);
}

static int32_t read_sphere(gr_reader *reader, const gr_yaml *node, gr_vec3 scale) {
    float radius = 0.0f;
    if (!gr_read_float(reader, node, &(gr_key){.name = "sphere", .above = true}, &radius) ||
        !is_round(reader, node, scale) || !is_sane_size(reader, node, gr_scale(scale, 2.0f * radius))) {
        return GR_NONE;
    }
    return add_collider(reader, (gr_shape){.type = GR_SHAPE_SPHERE, .sphere.radius = radius * scale.x},
                        gr_scale(scale, radius));
}

static int32_t read_capsule(gr_reader *reader, const gr_yaml *node, gr_vec3 scale) {
    static const gr_key keys[] = {
        GR_KEY(gr_vec2, "radius", x, gr_read_float, .above = true, .required = true),
        GR_KEY(gr_vec2, "height", y, gr_read_float, .above = true, .required = true),
        {0},
    };
    gr_vec2 given = {0};
    if (!gr_read_keys(reader, node, keys, "a capsule", &given) || !is_round(reader, node, scale)) {
        return GR_NONE;
    }
    gr_vec3 size = gr_scale(gr_v3(2.0f * given.x, given.y, 2.0f * given.x), scale.x);
    if (size.y < size.x) {
        gr_report_error(reader->diagnostics, node->location,
                        "a capsule's height includes its caps; make it at least twice the radius");
        return GR_NONE;
    }
    gr_vec3 end = gr_v3(0.0f, 0.5f * (size.y - size.x), 0.0f);
    gr_shape shape = {.type = GR_SHAPE_CAPSULE, .capsule = {gr_neg(end), end, 0.5f * size.x}};
    return is_sane_size(reader, node, size) ? add_collider(reader, shape, size) : GR_NONE;
}

static gr_heightfield make_heightfield(gr_heightmap map, gr_vec3 size) {
    gr_vec3 scale =
        gr_v3(size.x / (float)(map.width - 1), size.y / UINT16_MAX, size.z / (float)(map.height - 1));
    uint16_t low = UINT16_MAX;
    uint16_t high = 0;
    for (size_t i = 0; i < (size_t)map.width * map.height; i++) {
        low = GR_MIN(low, map.heights[i]);
        high = GR_MAX(high, map.heights[i]);
    }
    gr_vec2 half = gr_v2(0.5f * (float)(map.width - 1) * scale.x, 0.5f * (float)(map.height - 1) * scale.z);
    gr_aabb bounds = {{-half.x, (float)low * scale.y, -half.y}, {half.x, (float)high * scale.y, half.y}};
    return (gr_heightfield){
        .heights = map.heights, .columns = map.width, .rows = map.height, .scale = scale, .bounds = bounds};
}

typedef struct terrain_fields {
    const char *heightmap;
    gr_vec3 size;
    gr_terrain look;
    const gr_yaml *blend, *textures;
} terrain_fields;

static const gr_key terrain_keys[] = {
    GR_KEY(terrain_fields, "heightmap", heightmap, gr_read_path, .required = true),
    GR_KEY(terrain_fields, "size", size, gr_read_vec3, .above = true, .required = true),
    GR_KEY(terrain_fields, "texture", look.texture, gr_read_scene_texture),
    GR_KEY(terrain_fields, "tile", look.tile, gr_read_float, .min = 1e-3, .max = 1e6),
    GR_KEY(terrain_fields, "textures", textures, gr_read_node),
    GR_KEY(terrain_fields, "blend", blend, gr_read_node),
    {0},
};

static int32_t read_terrain(gr_reader *reader, const gr_yaml *node, gr_scene_entity *entity) {
    const float default_tile = 8.0f;
    terrain_fields fields = {.look = {.texture = GR_NONE, .tile = default_tile}};
    if (gr_smallest(entity->scale) < 0.0f) {
        gr_report_error(reader->diagnostics, node->location,
                        "a terrain cannot be mirrored; flip its heightmap");
        return GR_NONE;
    }
    if (!gr_read_keys(reader, node, terrain_keys, "a terrain", &fields) ||
        !is_sane_size(reader, node, gr_mul(fields.size, entity->scale))) {
        return GR_NONE;
    }
    gr_heightmap map;
    gr_error error;
    gr_status status = gr_read_heightmap(reader->arena, reader->files, fields.heightmap, &map, &error);
    if (status == GR_OK && (map.width < 2 || map.height < 2)) {
        status = gr_fail(&error, GR_ERROR_INPUT, "a heightmap needs at least 2 pixels each way");
    }
    if (status != GR_OK) {
        gr_report_unread(reader, gr_yaml_find(node, "heightmap")->location, fields.heightmap, &error);
        return GR_NONE;
    }
    if (entity->body && entity->body->motion != GR_STATIC) {
        gr_report_error(reader->diagnostics, node->location, "a terrain cannot move; remove its body");
    }
    fields.look.blend = gr_read_terrain_blend(reader, fields.blend, fields.textures, fields.look.tile);
    entity->terrain = gr_copy(reader->arena, gr_terrain, &fields.look, 1);
    gr_heightfield field = make_heightfield(map, gr_mul(fields.size, entity->scale));
    gr_shape shape = {.type = GR_SHAPE_HEIGHTFIELD,
                      .heightfield = gr_copy(reader->arena, gr_heightfield, &field, 1)};
    return add_collider(reader, shape, fields.size);
}

int32_t gr_read_model_name(gr_reader *reader, const gr_yaml *name) {
    const gr_scene_builder *builder = reader->context;
    const char *text = NULL;
    if (!gr_read_text(reader, name, &(gr_key){.name = "model"}, &text)) {
        return GR_NONE;
    }
    if (gr_name_map_find(builder->models, text) == GR_NONE && strpbrk(text, "./")) {
        gr_report_error(reader->diagnostics, name->location,
                        "unknown model '%s'; list a file under models, and give its name here", text);
        return GR_NONE;
    }
    return gr_look_up(reader, builder->models, name, "model");
}

// Null takes back what a prefab gave. A key that is left empty is a mistake, which its reader reports.
static bool is_given(const gr_yaml *node) { return node && !(gr_yaml_is_null(node) && node->text[0]); }

static uint32_t count_given(const gr_form_fields *fields, const gr_yaml **last) {
    const gr_yaml *nodes[] = {fields->model, fields->box, fields->sphere, fields->capsule, fields->terrain};
    uint32_t count = 0;
    for (size_t i = 0; i < GR_COUNT(nodes); i++) {
        if (is_given(nodes[i])) {
            *last = count++ && (*last)->start > nodes[i]->start ? *last : nodes[i];
        }
    }
    return count;
}

static gr_location place_of(const gr_yaml *entity, const char *key) {
    const gr_yaml *node = gr_yaml_find(entity, key);
    return (node ? node : entity)->location;
}

static gr_model_use note_use(gr_reader *reader, const gr_yaml *node, gr_scene_entity *entity, gr_form *form) {
    const gr_placed_object *object = ((const gr_scene_builder *)reader->context)->slot->object;
    const gr_yaml *pose = gr_yaml_find(node, "pose");
    gr_pair_location *pairs = NULL;
    if (pose && pose->kind == GR_YAML_MAP) {
        pairs = gr_new(reader->arena, gr_pair_location, pose->count);
        for (uint32_t i = 0; i < pose->count; i++) {
            pairs[i] = (gr_pair_location){gr_yaml_key(pose, i)->location, gr_yaml_value(pose, i)->location};
        }
    }
    return (gr_model_use){entity,
                          form,
                          place_of(node, "body"),
                          place_of(node, "drive"),
                          place_of(node, "scale"),
                          place_of(node, "animation"),
                          pairs,
                          object && object->scale == gr_yaml_find(node, "scale")};
}

static void read_form(gr_reader *reader, const gr_form_fields *fields, gr_scene_entity *entity,
                      gr_form *form) {
    gr_scene_builder *builder = reader->context;
    *form = (gr_form){.name = fields->name, .model = GR_NONE, .collider = GR_NONE};
    const gr_yaml *last = NULL;
    if (count_given(fields, &last) > 1) {
        gr_report_error(reader->diagnostics, last->location,
                        "'%s' has more than one of model, box, sphere, capsule and terrain; keep one, "
                        "and take back a prefab's with null, as in `box: null`",
                        entity->name);
    } else if (is_given(fields->model)) {
        form->model = gr_read_model_name(reader, fields->model);
    } else if (is_given(fields->box)) {
        form->collider = read_box(reader, fields->box, gr_abs(entity->scale));
    } else if (is_given(fields->sphere)) {
        form->collider = read_sphere(reader, fields->sphere, gr_abs(entity->scale));
    } else if (is_given(fields->capsule)) {
        form->collider = read_capsule(reader, fields->capsule, gr_abs(entity->scale));
    } else if (is_given(fields->terrain)) {
        form->collider = read_terrain(reader, fields->terrain, entity);
    }
    if (is_given(fields->collider) && !(gr_yaml_is(fields->collider, "none") && is_given(fields->model))) {
        gr_report_error(
            reader->diagnostics, fields->collider->location,
            "here collider can only be none, beside a model; choose a model's collider under models");
    } else if (is_given(fields->collider) || !last) {
        form->collider = add_collider(reader, (gr_shape){.type = GR_SHAPE_NONE}, gr_splat(0.0f));
    }
    if (form->model != GR_NONE) {
        gr_push(reader->arena, &builder->draft->uses, note_use(reader, builder->slot->node, entity, form));
    }
}

static const gr_key state_keys[] = {
    GR_KEY(gr_form_fields, "model", model, gr_read_node),
    GR_KEY(gr_form_fields, "box", box, gr_read_node),
    GR_KEY(gr_form_fields, "sphere", sphere, gr_read_node),
    GR_KEY(gr_form_fields, "capsule", capsule, gr_read_node),
    GR_KEY(gr_form_fields, "collider", collider, gr_read_node),
    {0},
};

// A state is a model's name, a map of the same keys as an entity's form, or nothing at all.
static void read_states(gr_reader *reader, const gr_yaml *states, const gr_yaml *first,
                        gr_scene_entity *entity) {
    entity->forms = gr_new(reader->arena, gr_form, states->count);
    entity->form_count = states->count;
    gr_name_map names = {.arena = reader->arena};
    for (uint32_t i = 0; i < states->count; i++) {
        const gr_yaml *state = gr_yaml_value(states, i);
        gr_form_fields fields = {.name = gr_yaml_key(states, i)->text};
        if (state->kind == GR_YAML_SCALAR) {
            fields.model = gr_yaml_is_null(state) ? NULL : state;
        } else {
            gr_read_keys(reader, state, state_keys, "a state", &fields);
        }
        read_form(reader, &fields, entity, &entity->forms[i]);
        gr_name_map_add(&names, fields.name, i);
    }
    int32_t start = first ? gr_look_up(reader, &names, first, "state") : 0;
    entity->first_form = (uint32_t)GR_MAX(start, 0);
}

void gr_read_forms(gr_reader *reader, const gr_form_fields *own, const gr_yaml *states, const gr_yaml *first,
                   gr_scene_entity *entity) {
    const gr_yaml *last = NULL;
    bool has_own = count_given(own, &last) > 0 || is_given(own->collider);
    if (is_given(states) && has_own) {
        gr_report_error(reader->diagnostics, (last ? last : own->collider)->location,
                        "'%s' has states; move this into one of them", entity->name);
    }
    if (is_given(states)) {
        if (gr_expect_kind(reader, states, GR_YAML_MAP, "states")) {
            read_states(reader, states, first, entity);
        }
        return;
    }
    if (first) {
        gr_report_error(reader->diagnostics, first->location,
                        "'%s' has no states to choose from; add states, or remove state", entity->name);
    }
    if (has_own) {
        entity->forms = gr_new(reader->arena, gr_form, 1);
        entity->form_count = 1;
        read_form(reader, own, entity, entity->forms);
    }
}
