// Bakes the occlusion that scenes ask for. An entry of the cache is named by the occluders alone, so that
// moving a crate or a tree costs nothing.
#include <grouser/effects.h>

#include "base/text.h"
#include "cli/build/cache.h"
#include "cli/os/os.h"
#include "compile/occlusion/bake.h"

typedef struct array {
    void *pointer; // to the member that points to it
    size_t size;
} array;

enum { ARRAYS = 7 };

static void list_arrays(gr_occlusion *o, array arrays[ARRAYS]) {
    arrays[0] = (array){(void *)&o->cells, sizeof *o->cells * o->columns * o->rows};
    arrays[1] = (array){(void *)&o->uses, sizeof *o->uses * o->use_count};
    arrays[2] = (array){(void *)&o->crests, sizeof *o->crests * o->crest_count};
    arrays[3] = (array){(void *)&o->prisms, sizeof *o->prisms * o->prism_count};
    arrays[4] = (array){(void *)&o->occluders, sizeof *o->occluders * o->occluder_count};
    arrays[5] = (array){(void *)&o->spans, sizeof *o->spans * o->span_count};
    arrays[6] = (array){(void *)&o->holes, sizeof *o->holes * o->hole_count};
}

// An entry is the struct up to its pointers, its arrays, and the digest of all that.
static const size_t HEAD_SIZE = offsetof(gr_occlusion, cells);

static bool recall(gr_arena *arena, gr_arena *scratch, const char *entry, gr_occlusion *baked) {
    gr_files unrecorded = cli_files(scratch);
    gr_bytes stored;
    gr_digest digest;
    if (gr_read_file(&unrecorded, entry, scratch, &stored, NULL) != GR_OK ||
        stored.size < HEAD_SIZE + sizeof digest) {
        return false;
    }
    size_t end = stored.size - sizeof digest;
    memcpy(&digest, stored.data + end, sizeof digest);
    if (!gr_same_digest(digest, gr_digest_of(stored.data, end))) {
        return false;
    }
    array arrays[ARRAYS];
    memcpy(baked, stored.data, HEAD_SIZE);
    list_arrays(baked, arrays);
    size_t at = HEAD_SIZE;
    for (const array *a = arrays; a < arrays + ARRAYS; at += a++->size) {
        if (a->size > end - at) {
            return false;
        }
        void *copy = gr_arena_copy(arena, stored.data + at, a->size, 1);
        memcpy(a->pointer, (void *)&copy, sizeof copy);
    }
    cli_touch(entry);
    return true;
}

static void keep(gr_arena *scratch, const char *entry, gr_occlusion *baked) {
    gr_text stored = {.arena = scratch};
    array arrays[ARRAYS];
    list_arrays(baked, arrays);
    gr_text_append(&stored, baked, HEAD_SIZE);
    for (const array *a = arrays; a < arrays + ARRAYS; a++) {
        const void *items;
        memcpy((void *)&items, a->pointer, sizeof items);
        gr_text_append(&stored, a->size ? items : "", a->size);
    }
    gr_digest digest = gr_digest_of(stored.data, stored.size);
    gr_text_append(&stored, &digest, sizeof digest);
    cli_write_whole_file(scratch, entry, stored.data, stored.size);
}

static void stop_threads(void *tasks) { cli_stop_threads(tasks); }

gr_status cli_bake_occlusion(cli *context, gr_arena *arena, const gr_scene *scene,
                             const gr_model *const *models, uint32_t model_count, gr_error *error) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_occlusion *baked = scene->effects->occlusion;
    gr_occluders occluders = gr_find_occluders(scratch, scene, models, model_count);
    const char *entry = cli_cache_entry(context, scratch, occluders.digest);
    gr_status status = GR_OK;
    if (!entry || !recall(arena, scratch, entry, baked)) {
        gr_tasks *threads = gr_new(scratch, gr_tasks, 1);
        gr_arena_defer(scratch, stop_threads, threads);
        *threads = cli_start_threads(context->build.jobs);
        status = gr_bake_occlusion(arena, &occluders, *threads, baked, error);
        if (entry && status == GR_OK) {
            keep(scratch, entry, baked);
            cli_cache_trim(context);
        }
    }
    gr_arena_destroy(scratch);
    return status;
}
