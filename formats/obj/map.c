// Assimp drops these options, and where one has fewer numbers than it may, takes the file's name for the
// rest.
#include "formats/obj/map.h"

#include <stdlib.h>

enum { MAX_NUMBERS = 3 };

typedef struct option {
    const char *name;
    int most_numbers;         // 0 if a word follows
    float usual[MAX_NUMBERS]; // the numbers that change nothing
    bool shows;               // other numbers change how the image looks
} option;

enum { SCALE, OFFSET, CLAMP };

static const option options[] = {
    [SCALE] = {"-s", 3, {1, 1, 1}, false},
    [OFFSET] = {"-o", 3, {0}, false},
    [CLAMP] = {.name = "-clamp"},
    {"-t", 3, {0}, true},
    {"-mm", 2, {0, 1}, true},
    {"-bm", 1, {1}, true},
    {"-boost", 1, {0}, false},
    {"-texres", 1, {0}, false},
    {.name = "-blendu"},
    {.name = "-blendv"},
    {.name = "-cc"},
    {.name = "-imfchan"},
    {.name = "-type"},
    {.name = "-colorspace"},
};

static const option *find_option(gr_slice word) {
    for (size_t i = 0; i < GR_COUNT(options); i++) {
        if (gr_slice_is(word, options[i].name)) {
            return &options[i];
        }
    }
    return NULL;
}

static bool take_number(gr_arena *arena, gr_slice *rest, float *number) {
    gr_slice after = *rest;
    gr_slice word = gr_take_word(&after);
    char *text = gr_arena_substring(arena, word.start, gr_slice_size(word));
    char *comma = strchr(text, ',');
    if (comma) {
        *comma = '.';
    }
    char *end;
    float value = strtof(text, &end);
    if (*end || !gr_finite(value) || end == text) {
        return false;
    }
    *number = value;
    *rest = after;
    return true;
}

static bool take_values(gr_arena *arena, const option *kind, gr_slice *rest, gr_obj_map *map) {
    if (!kind->most_numbers) {
        gr_slice word = gr_take_word(rest);
        if (kind == &options[CLAMP]) {
            map->clamps = gr_slice_is(word, "on");
            return map->clamps || gr_slice_is(word, "off");
        }
        return true;
    }
    float numbers[MAX_NUMBERS] = {kind->usual[0], kind->usual[1], kind->usual[2]};
    int count = 0;
    for (; count < kind->most_numbers && take_number(arena, rest, &numbers[count]); count++) {
        map->dropped = kind->shows && numbers[count] != kind->usual[count] ? kind->name : map->dropped;
    }
    map->scale = kind == &options[SCALE] ? gr_v2(numbers[0], numbers[1]) : map->scale;
    map->offset = kind == &options[OFFSET] ? gr_v2(numbers[0], numbers[1]) : map->offset;
    return count > 0;
}

// Some exporters put the options after the name, which may hold spaces.
static gr_slice take_name(gr_slice *rest) {
    gr_slice name = gr_take_word(rest);
    for (gr_slice after = *rest; after.start < after.end; *rest = after) {
        gr_slice word = gr_take_word(&after);
        if (find_option(word)) {
            break;
        }
        if (gr_slice_is(word, "#")) {
            rest->start = rest->end;
            break;
        }
        name.end = word.end;
    }
    bool quoted = gr_slice_size(name) > 1 && *name.start == '"' && name.end[-1] == '"';
    return (gr_slice){name.start + quoted, name.end - quoted};
}

bool gr_read_obj_map(gr_arena *arena, const gr_obj_lines *lines, gr_slice rest, gr_obj_map *map,
                     gr_diagnostics *diagnostics) {
    *map = (gr_obj_map){.path = "", .scale = {1.0f, 1.0f}};
    while (rest.start < rest.end && !(*map->path && *rest.start == '#')) {
        gr_location location = gr_obj_location(lines, rest.start);
        gr_slice after = rest;
        const option *kind = find_option(gr_take_word(&after));
        if (!kind && *map->path) {
            return gr_report_error(diagnostics, location, "this is not an option of a map; remove it");
        }
        if (!kind) {
            gr_slice name = take_name(&rest);
            map->path = gr_arena_substring(arena, name.start, gr_slice_size(name));
        } else if (take_values(arena, kind, &after, map)) {
            rest = after;
        } else {
            return gr_report_error(diagnostics, location, "%s lacks its value; put %s after it", kind->name,
                                   kind->most_numbers ? "a number" : "on or off");
        }
    }
    return true;
}
