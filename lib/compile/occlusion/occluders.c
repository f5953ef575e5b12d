// Chooses the entities that stay as they are, and takes the surfaces of theirs that nothing shows through.
#include "asset/defaults.h"
#include "base/name_map.h"
#include "base/text.h"
#include "compile/occlusion/stages.h"

// Smaller things hide too little to be worth their cost.
static const float LEAST_WIDTH = 2.0f, LEAST_HEIGHT = 0.8f;

typedef struct surfaces {
    gr_occluder_soup *levels; // NULL until they are needed
    uint32_t level_count;
    gr_digest digest;
} surfaces;

typedef GR_ARRAY(gr_ground) ground_list;

typedef struct finder {
    gr_arena *arena;
    const gr_scene *scene;
    const gr_model *const *models;
    surfaces *of_models, cube;
    gr_name_map shape_index;
    gr_text summary; // for the digest
    ground_list grounds;
    gr_occluders found;
} finder;

static bool is_rigid(const gr_model *model) {
    return !model->rig && !model->skeleton && model->joint_count == 0 && model->flex == 0.0f;
}

static bool moves_by_itself(const finder *f, const gr_scene_entity *entity) {
    bool moves = (entity->body && entity->body->motion != GR_STATIC) || (entity->bone && entity->bone[0]);
    for (uint32_t i = 0; i < entity->form_count; i++) {
        moves |= entity->forms[i].model != GR_NONE && f->models[entity->forms[i].model]->rig;
    }
    return moves;
}

// Those that may move or be removed, with all that they carry.
static bool *find_unsteady(const finder *f) {
    const gr_scene *scene = f->scene;
    bool *unsteady = gr_new(f->arena, bool, scene->entity_count);
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        const gr_scene_entity *entity = &scene->entities[i];
        for (uint32_t k = 0; k < entity->action_count; k++) {
            const gr_action *action = &entity->actions[k];
            int32_t target = action->target == GR_TARGET_SELF ? (int32_t)i : action->target;
            if (action->effect == GR_DO_REMOVE && target >= 0) {
                unsteady[target] = true;
            }
        }
    }
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        const gr_scene_entity *entity = &scene->entities[i];
        unsteady[i] |= moves_by_itself(f, entity) || (entity->parent != GR_NONE && unsteady[entity->parent]);
    }
    return unsteady;
}

static void gather_model(gr_arena *arena, const gr_model *model, surfaces *s) {
    gr_digest *digests = gr_new(arena, gr_digest, model->lod_count);
    s->levels = gr_new(arena, gr_occluder_soup, model->lod_count);
    s->level_count = model->lod_count;
    for (uint32_t level = 0; level < model->lod_count; level++) {
        const gr_lod *lod = &model->lods[level];
        gr_occluder_soup *soup = &s->levels[level];
        for (uint32_t p = 0; p < lod->part_count; p++) {
            const gr_part *part = &lod->parts[p];
            const gr_mesh *mesh = &model->meshes[part->mesh];
            bool opaque = model->materials[mesh->material].alpha_mode == GR_ALPHA_OPAQUE && !mesh->sway;
            for (uint32_t i = 0; opaque && i < 3 * mesh->triangle_count; i++) {
                gr_push(arena, soup, gr_transform_point(part->transform, mesh->positions[mesh->indices[i]]));
            }
        }
        digests[level] = gr_digest_of(soup->items, soup->count * sizeof *soup->items);
    }
    s->digest = gr_digest_of(digests, model->lod_count * sizeof *digests);
}

static void gather_cube(gr_arena *arena, surfaces *s) {
    // Bits 0, 1 and 2 of a corner are its X, Y and Z.
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    static const uint8_t fan[] = {0, 1, 2, 0, 2, 3};
    *s = (surfaces){.levels = gr_new(arena, gr_occluder_soup, 1), .level_count = 1};
    for (size_t i = 0; i < GR_COUNT(faces) * GR_COUNT(fan); i++) {
        uint8_t corner = faces[i / GR_COUNT(fan)][fan[i % GR_COUNT(fan)]];
        gr_push(arena, s->levels, gr_v3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1));
    }
}

static bool is_upright(gr_quat rotation) { return rotation.x == 0.0f && rotation.z == 0.0f; }

static gr_upright upright_of(gr_transform transform) {
    gr_mat3 turn = gr_mat3_from_quat(transform.rotation);
    gr_vec3 level = fabsf(turn.x.y) < fabsf(turn.z.y) ? turn.x : turn.z;
    return (gr_upright){transform.position,
                        gr_normalize2(gr_on_map(is_upright(transform.rotation) ? turn.x : level))};
}

// What is left of a rotation and a scale after the turn about Y.
static gr_mat3 axes_within(gr_upright place, gr_quat rotation, gr_vec3 scale) {
    if (is_upright(rotation)) {
        return gr_mat3_diagonal(scale);
    }
    gr_mat3 back = gr_mat3_columns(gr_v3(place.axis.x, 0, -place.axis.y), gr_v3(0, 1, 0),
                                   gr_v3(place.axis.y, 0, place.axis.x));
    return gr_mat3_mul(back, gr_mat3_mul(gr_mat3_from_quat(rotation), gr_mat3_diagonal(scale)));
}

static gr_vec3 turned_size(gr_mat3 axes, gr_vec3 size) {
    return gr_mat3_apply(gr_mat3_columns(gr_abs(axes.x), gr_abs(axes.y), gr_abs(axes.z)), size);
}

static bool is_large(gr_vec3 size) { return gr_max(size.x, size.z) >= LEAST_WIDTH && size.y >= LEAST_HEIGHT; }

static void add_instance(finder *f, uint32_t entity, gr_upright place, gr_mat3 axes, const surfaces *s) {
    gr_digest both[] = {s->digest, gr_digest_of(&axes, sizeof axes)};
    gr_digest digest = gr_digest_of(both, sizeof both);
    const char *key = gr_arena_format(f->arena, "%llx %llx %u\n", (unsigned long long)digest.low,
                                      (unsigned long long)digest.high, s->level_count);
    if (gr_name_map_add(&f->shape_index, key, f->found.shapes.count) == GR_NONE) {
        gr_push(f->arena, &f->found.shapes, (gr_occluder_shape){s->levels, s->level_count, axes});
        gr_text_format(&f->summary, "%s", key);
    }
    gr_push(f->arena, &f->found.instances,
            (gr_occluder_instance){entity, (uint32_t)gr_name_map_find(&f->shape_index, key), place});
}

static void add_model(finder *f, uint32_t entity, uint32_t index) {
    const gr_model *model = f->models[index];
    gr_transform transform = gr_starting_transform(f->scene, entity);
    gr_upright place = upright_of(transform);
    gr_mat3 axes = axes_within(place, transform.rotation, f->scene->entities[entity].scale);
    gr_vec3 size = turned_size(axes, gr_aabb_size(model->aabb));
    if (is_rigid(model) && (is_large(size) || gr_is_wide_as_ground(size))) {
        if (!f->of_models[index].levels) {
            gather_model(f->arena, model, &f->of_models[index]);
        }
        add_instance(f, entity, place, axes, &f->of_models[index]);
    }
}

static void add_shape(finder *f, uint32_t entity, const gr_shape *shape) {
    const float flatness = 4.0f;
    gr_transform transform = gr_starting_transform(f->scene, entity);
    if (shape->type == GR_SHAPE_HEIGHTFIELD && is_upright(transform.rotation)) {
        const gr_heightfield *field = shape->heightfield;
        gr_vec2 half = {0.5f * (float)(field->columns - 1) * field->scale.x,
                        0.5f * (float)(field->rows - 1) * field->scale.z};
        gr_push(f->arena, &f->grounds, (gr_ground){(int32_t)entity, upright_of(transform), half, field});
    }
    if (shape->type != GR_SHAPE_BOX) {
        return;
    }
    gr_vec3 half = shape->box.half_extents;
    transform = gr_transform_mul(transform, gr_transform_at(shape->box.center, shape->box.rotation));
    gr_upright place = upright_of(transform);
    gr_mat3 axes = axes_within(place, transform.rotation, half);
    bool upright = is_upright(transform.rotation);
    if (is_large(turned_size(axes, gr_splat(2.0f)))) {
        add_instance(f, entity, place, axes, upright ? &(surfaces){0} : &f->cube);
    }
    if (upright && gr_min(half.x, half.z) > gr_max(flatness * half.y, GR_OCCLUSION_CELL)) {
        place.origin.y += half.y;
        gr_push(f->arena, &f->grounds, (gr_ground){(int32_t)entity, place, gr_on_map(half), NULL});
    }
}

// How many occluders stand on it, or a little in it.
static uint32_t count_standing(const finder *f, gr_ground ground) {
    const float sunk = 2.0f;
    uint32_t count = 0;
    for (uint32_t i = 0; i < f->found.instances.count; i++) {
        const gr_occluder_instance *instance = &f->found.instances.items[i];
        gr_vec3 offset = gr_sub(instance->place.origin, ground.place.origin);
        gr_vec2 local = gr_turn_from_map(ground.place.axis, gr_on_map(offset));
        count += fabsf(local.x) < ground.half.x && fabsf(local.y) < ground.half.y && offset.y > -sunk;
    }
    return count;
}

// The widest terrain, or else the widest slab. Cells then lie only over it, so it must carry most of the
// scene.
static gr_ground choose_ground(const finder *f) {
    for (int terrains = 1; terrains >= 0; terrains--) {
        gr_ground widest = {.entity = GR_NONE};
        for (uint32_t i = 0; i < f->grounds.count; i++) {
            const gr_ground *next = &f->grounds.items[i];
            if ((next->field != NULL) == terrains &&
                next->half.x * next->half.y > widest.half.x * widest.half.y) {
                widest = *next;
            }
        }
        if (widest.entity != GR_NONE && 2 * count_standing(f, widest) >= f->found.instances.count) {
            return widest;
        }
    }
    return (gr_ground){.entity = GR_NONE};
}

static gr_digest digest_all(const finder *f) {
    const gr_ground *ground = &f->found.ground;
    const gr_heightfield *field = ground->field ? ground->field : &(gr_heightfield){0};
    const gr_digest parts[] = {
        gr_digest_of(f->summary.data, f->summary.size),
        gr_digest_of(f->found.instances.items, f->found.instances.count * sizeof(gr_occluder_instance)),
        gr_digest_of(&ground->place, sizeof ground->place),
        gr_digest_of(&ground->half, sizeof ground->half),
        gr_digest_of(field->heights, sizeof *field->heights * field->columns * field->rows),
        gr_digest_of(&field->scale, sizeof field->scale),
        {(uint64_t)ground->entity, field->columns}};
    return gr_digest_of(parts, sizeof parts);
}

gr_occluders gr_find_occluders(gr_arena *arena, const gr_scene *scene, const gr_model *const *models,
                               uint32_t model_count) {
    finder f = {.arena = arena,
                .scene = scene,
                .models = models,
                .of_models = gr_new(arena, surfaces, model_count),
                .shape_index.arena = arena,
                .summary.arena = arena};
    gather_cube(arena, &f.cube);
    const bool *unsteady = find_unsteady(&f);
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        const gr_scene_entity *entity = &scene->entities[i];
        if (unsteady[i] || !entity->visible || entity->form_count != 1) {
            continue;
        }
        if (entity->forms->model != GR_NONE) {
            add_model(&f, i, (uint32_t)entity->forms->model);
        } else if (entity->forms->collider != GR_NONE &&
                   gr_shape_material(entity).alpha_mode == GR_ALPHA_OPAQUE) {
            add_shape(&f, i, &scene->colliders[entity->forms->collider].shape);
        }
    }
    f.found.ground = choose_ground(&f);
    f.found.digest = digest_all(&f);
    return f.found;
}
