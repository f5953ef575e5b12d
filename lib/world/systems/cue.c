// The cue system: gathers cues, and lists them once the step's actions have run.
#include <grouser/cues.h>

#include "world/systems/systems.h"

typedef struct cue_list {
    GR_ARRAY(gr_listed_cue) cues;
    GR_ARRAY(char) texts; // each cue's name, then its node
} cue_list;

typedef struct cue_system {
    const gr_allocator *allocator;
    cue_list gathered, listed;
} cue_system;

static bool keep_text(cue_system *system, const char *text) {
    size_t size = strlen(text) + 1;
    cue_list *list = &system->gathered;
    if (!gr_array_reserve(system->allocator, &list->texts, list->texts.count + size)) {
        return false;
    }
    memcpy(list->texts.items + list->texts.count, text, size);
    list->texts.count += (uint32_t)size;
    return true;
}

gr_status gr_world_cue(gr_world *world, const gr_cue *cue, gr_error *error) {
    cue_system *system = gr_world_system(world, gr_cue_system.name);
    const char *node = cue->node ? cue->node : "";
    if (!world->physics || (uint32_t)cue->type > GR_CUE_STOP_SOUND || !gr_is_in_range(cue->at) ||
        !gr_is_in_range(cue->direction)) {
        return gr_fail(error, GR_ERROR_ARGUMENT, "a cue needs a started world, a type and finite vectors");
    }
    gr_listed_cue listed = {*cue, gr_entity_transform(world, cue->entity, 1.0f)};
    const gr_scene *scene = cue->scene;
    if (cue->entity.generation != 0 || *node) {
        GR_TRY(*node ? gr_entity_node(world, cue->entity, node, &listed.space, error)
                     : gr_require_entity(world, cue->entity, error));
        scene = scene ? scene : gr_record_of(world, cue->entity)->origin.scene;
    }
    listed.cue.scene = scene ? scene : world->origin.scene;
    cue_list *list = &system->gathered;
    uint32_t length = list->texts.count;
    if (list->cues.count < GR_MAX_CUES &&
        !(keep_text(system, cue->name ? cue->name : "") && keep_text(system, node) &&
          gr_array_push(system->allocator, &list->cues, listed))) {
        list->texts.count = length;
        return gr_fail_memory(error);
    }
    return GR_OK;
}

const gr_listed_cue *gr_world_cues(const gr_world *world, uint32_t *count) {
    const cue_system *system = gr_world_system(world, gr_cue_system.name);
    *count = system->listed.cues.count;
    return system->listed.cues.items;
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    (void)world, (void)dt, (void)error;
    cue_system *system = user;
    GR_SWAP(cue_list, system->gathered, system->listed);
    system->gathered.cues.count = system->gathered.texts.count = 0;
    const char *text = system->listed.texts.items;
    for (uint32_t i = 0; i < system->listed.cues.count; i++) {
        gr_cue *cue = &system->listed.cues.items[i].cue;
        cue->name = text;
        cue->node = text + strlen(text) + 1;
        text = cue->node + strlen(cue->node) + 1;
    }
    return GR_OK;
}

static gr_status create(void *user, gr_world *world, gr_error *error) {
    (void)error;
    ((cue_system *)user)->allocator = world->allocator;
    return GR_OK;
}

static void release_list(const gr_allocator *allocator, cue_list *list) {
    gr_array_release(allocator, &list->cues);
    gr_array_release(allocator, &list->texts);
}

static void destroy(void *user) {
    cue_system *system = user;
    release_list(system->allocator, &system->gathered);
    release_list(system->allocator, &system->listed);
}

const gr_system_def gr_cue_system = {
    .name = "cue",
    .phase = GR_PHASE_AFTER_PHYSICS,
    .exclusive = true,
    .state_size = sizeof(cue_system),
    .create = create,
    .update = update,
    .destroy = destroy,
};
