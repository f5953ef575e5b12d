// What a state needs of a world, and its references into that world's packs.
#include "world/save/save.h"

#include <inttypes.h>

// Packs are numbered from the one that the world was started with.
static uint32_t count_packs(const gr_world *world) { return 1 + world->packs.count; }

static const gr_assets *pack_at(const gr_world *world, uint32_t index) {
    return index == 0 ? world->origin.assets : world->packs.items[index - 1].assets;
}

static gr_state_pack describe_pack(const gr_world *world, uint32_t index) {
    const gr_assets *assets = pack_at(world, index);
    const char *name = index == 0                           ? world->origin.scene->name
                       : world->packs.items[index - 1].name ? world->packs.items[index - 1].name
                       : assets->scene_count > 0            ? assets->scenes->name
                       : assets->model_count > 0            ? assets->models->name
                                                            : "";
    return (gr_state_pack){name, assets->checksum};
}

static void stream_summary(gr_stream *stream, gr_state_summary *summary) {
    gr_stream_text(stream, &summary->scene);
    gr_stream_long(stream, &summary->steps);
    summary->pack_count = gr_stream_length(stream, summary->pack_count, sizeof(uint64_t));
}

static gr_state_pack stream_pack(gr_stream *stream, gr_state_pack pack) {
    gr_stream_text(stream, &pack.name);
    gr_stream_long(stream, &pack.checksum);
    return pack;
}

// An engine's saved components, and then the systems that restore a part. False past the last.
typedef struct participant {
    const char *name;
    uint32_t item_size; // plus one; 0 for a system
} participant;

static bool next_participant(const gr_world *world, uint32_t *cursor, participant *found) {
    while (*cursor < world->component_count + world->systems.count) {
        uint32_t i = (*cursor)++;
        if (i >= world->component_count) {
            const gr_system_def *system = &world->systems.items[i - world->component_count].def;
            *found = (participant){system->name, 0};
            if (system->restore) {
                return true;
            }
        } else if (i >= GR_COMPONENT_BUILT_IN_COUNT && (world->saved_components & GR_SET(i))) {
            *found = (participant){world->components[i].def.name, world->components[i].def.item_size + 1};
            return true;
        }
    }
    return false;
}

static void stream_participant(gr_stream *stream, participant *one) {
    gr_stream_text(stream, &one->name);
    gr_stream_word(stream, &one->item_size);
}

void gr_write_needs(const gr_world *world, gr_stream *stream) {
    stream_summary(stream, &(gr_state_summary){world->origin.scene->name, world->steps, count_packs(world)});
    for (uint32_t i = 0; i < count_packs(world); i++) {
        stream_pack(stream, describe_pack(world, i));
    }
    participant one;
    for (uint32_t cursor = 0; next_participant(world, &cursor, &one);) {
        stream_participant(stream, &one);
    }
}

static gr_status check_packs(const gr_world *world, gr_stream *needs, uint32_t count, gr_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        gr_state_pack pack = stream_pack(needs, (gr_state_pack){0});
        if (i >= count_packs(world)) {
            return gr_fail(error, GR_ERROR_INPUT,
                           "the state needs the pack '%.200s' (checksum %016" PRIx64 ") too; add it first",
                           pack.name, pack.checksum);
        }
        if (pack.checksum != pack_at(world, i)->checksum) {
            return gr_fail(error, GR_ERROR_INPUT,
                           "the state is for another pack: it needs '%.200s' with the checksum %016" PRIx64
                           ", not %016" PRIx64 "; use the very pack that it was saved with",
                           pack.name, pack.checksum, pack_at(world, i)->checksum);
        }
    }
    return GR_OK;
}

static bool has_participant(const gr_world *world, participant wanted) {
    participant one;
    for (uint32_t cursor = 0; next_participant(world, &cursor, &one);) {
        if (one.item_size == wanted.item_size && strcmp(one.name, wanted.name) == 0) {
            return true;
        }
    }
    return false;
}

static gr_status check_participants(const gr_world *world, gr_stream *needs, gr_error *error) {
    for (uint32_t cursor = 0;;) {
        participant ours = {0};
        participant theirs = {0};
        bool we_have = next_participant(world, &cursor, &ours);
        bool they_have = needs->offset < needs->size;
        if (they_have) {
            stream_participant(needs, &theirs);
        }
        if (!we_have && !they_have) {
            return GR_OK;
        }
        if (they_have && (!we_have || !has_participant(world, theirs))) {
            return gr_fail(error, GR_ERROR_INPUT, "the state has a %s '%.200s' that this world lacks%s",
                           theirs.item_size ? "component" : "system", theirs.name,
                           theirs.item_size ? ", or has with another size" : "");
        }
        if (!they_have || ours.item_size != theirs.item_size || strcmp(ours.name, theirs.name) != 0) {
            return gr_fail(error, GR_ERROR_INPUT,
                           "this world has a %s '%.200s' that the state lacks, or has in another order",
                           ours.item_size ? "component" : "system", ours.name);
        }
    }
}

gr_status gr_check_needs(const gr_world *world, gr_stream *needs, gr_error *error) {
    gr_state_summary summary = {0};
    stream_summary(needs, &summary);
    GR_TRY(check_packs(world, needs, summary.pack_count, error));
    if (!gr_stream_require(needs, summary.pack_count > 0)) {
        return gr_refuse_saved(error, "a list of packs");
    }
    if (strcmp(summary.scene, world->origin.scene->name) != 0) {
        return gr_fail(error, GR_ERROR_INPUT,
                       "the state is of the scene '%.200s', not '%.200s'; start that one", summary.scene,
                       world->origin.scene->name);
    }
    return check_participants(world, needs, error);
}

static gr_stream open_needs(const gr_world_state *state, gr_state_summary *summary) {
    gr_stream stream = gr_open_state(state);
    gr_stream needs = gr_read_section(&stream);
    *summary = (gr_state_summary){0};
    stream_summary(&needs, summary);
    return needs;
}

gr_state_summary gr_world_state_summary(const gr_world_state *state) {
    gr_state_summary summary;
    open_needs(state, &summary);
    return summary;
}

gr_state_pack gr_world_state_pack(const gr_world_state *state, uint32_t index) {
    gr_state_summary summary;
    gr_stream needs = open_needs(state, &summary);
    gr_state_pack pack = {0};
    for (uint32_t i = 0; i <= index && index < summary.pack_count; i++) {
        pack = stream_pack(&needs, pack);
    }
    return pack;
}

// References

// Other scenes go by name, since a host may load one scene of a pack or all of them.
void gr_stream_origin(const gr_world *world, gr_stream *stream, gr_origin *origin) {
    enum { NO_SCENE, STARTING_SCENE, NAMED_SCENE };
    uint32_t pack = 0;
    while (!stream->input && pack_at(world, pack) != origin->assets) {
        pack++;
    }
    pack = gr_stream_choice(stream, pack, count_packs(world) - 1);
    const gr_assets *assets = pack_at(world, pack);
    const gr_scene *scene = stream->input ? NULL : origin->scene;
    uint32_t kind = !scene                                      ? NO_SCENE
                    : scene == world->origin.scene && pack == 0 ? STARTING_SCENE
                                                                : NAMED_SCENE;
    kind = gr_stream_choice(stream, kind, NAMED_SCENE);
    if (kind == STARTING_SCENE && gr_stream_require(stream, pack == 0)) {
        scene = world->origin.scene;
    } else if (kind == NAMED_SCENE) {
        const char *name = scene ? scene->name : "";
        gr_stream_text(stream, &name);
        for (uint32_t i = 0; !scene && i < assets->scene_count; i++) {
            scene = strcmp(assets->scenes[i].name, name) == 0 ? &assets->scenes[i] : NULL;
        }
        gr_stream_require(stream, scene != NULL);
    }
    *origin = (gr_origin){assets, scene};
}

// List 0 is the scene's own entities, and each prefab's follow.
static gr_prefab list_at(const gr_scene *scene, uint32_t list) {
    return list > 0 ? scene->prefabs[list - 1]
                    : (gr_prefab){.entities = scene->entities, .entity_count = scene->entity_count};
}

static uintptr_t place_in(gr_prefab list, const gr_scene_entity *source) {
    return ((uintptr_t)source - (uintptr_t)list.entities) / sizeof *source;
}

void gr_stream_source(const gr_world *world, gr_stream *stream, gr_origin *origin,
                      const gr_scene_entity **source) {
    gr_stream_origin(world, stream, origin);
    if (!origin->scene) {
        *source = &world->blank_source;
        return;
    }
    uint32_t number = 0;
    gr_prefab list = list_at(origin->scene, 0);
    while (!stream->input && place_in(list, *source) >= list.entity_count) {
        list = list_at(origin->scene, ++number);
    }
    list = list_at(origin->scene, gr_stream_choice(stream, number, origin->scene->prefab_count));
    uint32_t place =
        gr_stream_choice(stream, stream->input ? 0 : (uint32_t)place_in(list, *source), UINT32_MAX);
    *source =
        gr_stream_require(stream, place < list.entity_count) ? &list.entities[place] : &world->blank_source;
}
