// Writes one of our own tanks, or a prop that goes with them, as OBJ, with its MTL and PNG files beside it.
#include "files.h"
#include "tank.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_TRIANGLES = 10000000 };

typedef struct job {
    gr_arena *arena;
    tank_plan plan;
    const char *prop; // in place of a tank, or NULL
    const char *path;
} job;

static gr_status run(void *context) {
    const job *wanted = context;
    gr_model model = wanted->prop ? tank_make_prop(wanted->arena, wanted->prop)
                                  : tank_make(wanted->arena, wanted->plan).model;
    const char *slash = strrchr(wanted->path, '/');
    const char *name = slash ? slash + 1 : wanted->path;
    const char *stem = gr_arena_substring(wanted->arena, name, strlen(name) - strlen(".obj"));
    sample_folder folder = {wanted->arena,
                            gr_arena_substring(wanted->arena, wanted->path, (size_t)(name - wanted->path))};
    GR_TRY(sample_write_materials(folder, stem, &model));
    return sample_write_obj(folder, stem, stem, &model);
}

static bool read_number(const char *text, uint64_t most, uint64_t *number) {
    char *end = NULL;
    *number = strtoull(text, &end, 10);
    return text[0] >= '0' && text[0] <= '9' && *end == '\0' && *number <= most;
}

static bool read_arguments(int count, char **arguments, job *wanted) {
    uint64_t seed = 1;
    uint64_t triangles = 0;
    if (count < 2 || count > 5 || (count > 3 && !read_number(arguments[3], UINT32_MAX, &seed)) ||
        (count > 4 && !read_number(arguments[4], MAX_TRIANGLES, &triangles))) {
        return false;
    }
    wanted->path = arguments[1];
    wanted->plan = tank_sample_plan();
    bool known = count == 2 || strcmp(arguments[2], "sample") == 0;
    for (tank_kind kind = 0; !known && kind < TANK_ALL_KINDS; kind++) {
        known = strcmp(arguments[2], tank_kind_name(kind)) == 0;
        wanted->plan = tank_seeded_plan(kind, seed);
    }
    for (size_t i = 0; !known && tank_prop_name(i); i++) {
        known = strcmp(arguments[2], tank_prop_name(i)) == 0;
        wanted->prop = known ? arguments[2] : NULL;
    }
    wanted->plan.triangles = (uint32_t)triangles;
    const char *extension = strrchr(wanted->path, '.');
    return known && extension && strcmp(extension, ".obj") == 0;
}

int main(int count, char **arguments) {
    job wanted = {0};
    if (!read_arguments(count, arguments, &wanted)) {
        fprintf(stderr, "usage: make-tank FILE.obj [KIND [SEED [TRIANGLES]]]\nKIND is one of: sample");
        for (tank_kind kind = 0; kind < TANK_ALL_KINDS; kind++) {
            fprintf(stderr, " %s", tank_kind_name(kind));
        }
        for (size_t i = 0; tank_prop_name(i); i++) {
            fprintf(stderr, " %s", tank_prop_name(i));
        }
        fprintf(stderr, "\nTRIANGLES is at most %d.\n", MAX_TRIANGLES);
        return 2;
    }
    wanted.arena = gr_arena_create(NULL);
    gr_status status = wanted.arena ? gr_arena_guard(wanted.arena, run, &wanted, NULL) : GR_ERROR_MEMORY;
    if (status == GR_ERROR_MEMORY) {
        fprintf(stderr, "error: out of memory; ask for fewer triangles\n");
    }
    gr_arena_destroy(wanted.arena);
    return status == GR_OK ? 0 : 1;
}
