// The options of an MTL map, and its file's name, which may hold spaces and may come before or after them.
#include "formats/obj/read.h"

enum { MAX_NUMBERS = 3 };

typedef struct option {
    const char *name;
    int most_numbers;         // 0 if a word follows
    float usual[MAX_NUMBERS]; // the numbers that change nothing
} option;

enum { SCALE, OFFSET, TURBULENCE, LEVELS, STRENGTH, CLAMP, CHANNEL };

static const option options[] = {
    [SCALE] = {"-s", 3, {1, 1, 1}},
    [OFFSET] = {"-o", 3, {0}},
    [TURBULENCE] = {"-t", 3, {0}},
    [LEVELS] = {"-mm", 2, {0, 1}},
    [STRENGTH] = {"-bm", 1, {1}},
    [CLAMP] = {.name = "-clamp"},
    [CHANNEL] = {.name = "-imfchan"},
    {"-boost", 1, {0}},
    {"-texres", 1, {0}},
    {.name = "-blendu"},
    {.name = "-blendv"},
    {.name = "-cc"},
    {.name = "-type"},
    {.name = "-colorspace"},
};

typedef struct option_values {
    float numbers[MAX_NUMBERS];
    gr_slice word;
} option_values;

static int32_t find_option(gr_slice word) {
    for (size_t i = 0; i < GR_COUNT(options); i++) {
        if (gr_slice_is(word, options[i].name)) {
            return (int32_t)i;
        }
    }
    return GR_NONE;
}

static bool take_values(int32_t kind, gr_slice *rest, option_values *values) {
    if (!options[kind].most_numbers) {
        values->word = gr_take_word(rest);
        return kind != CLAMP || gr_slice_is(values->word, "on") || gr_slice_is(values->word, "off");
    }
    int count = 0;
    while (count < options[kind].most_numbers && gr_take_number(rest, &values->numbers[count])) {
        count++;
    }
    return count > 0;
}

static gr_slice take_name(gr_slice *rest) {
    gr_slice name = gr_take_word(rest);
    for (gr_slice after = *rest; after.start < after.end; *rest = after) {
        gr_slice word = gr_take_word(&after);
        if (find_option(word) != GR_NONE) {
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

static void apply_options(const option_values *given, bool holds_normals, gr_source_map *map) {
    static const char *const channels[] = {[GR_CHANNEL_RED] = "r",
                                           [GR_CHANNEL_GREEN] = "g",
                                           [GR_CHANNEL_BLUE] = "b",
                                           [GR_CHANNEL_ALPHA] = "m",
                                           [GR_CHANNEL_LUMINANCE] = "l"};
    gr_scale_and_shift_map(map, gr_v2(given[SCALE].numbers[0], given[SCALE].numbers[1]),
                           gr_v2(given[OFFSET].numbers[0], given[OFFSET].numbers[1]));
    map->sampler.wrap_u = map->sampler.wrap_v =
        gr_slice_is(given[CLAMP].word, "on") ? GR_WRAP_CLAMP : GR_WRAP_REPEAT;
    map->image.bias = given[LEVELS].numbers[0];
    map->image.gain = given[LEVELS].numbers[1] * (holds_normals ? given[STRENGTH].numbers[0] : 1.0f);
    for (gr_channel channel = GR_CHANNEL_RED; channel < GR_COUNT(channels); channel++) {
        map->image.channel =
            gr_slice_is(given[CHANNEL].word, channels[channel]) ? channel : map->image.channel;
    }
    if (given[TURBULENCE].numbers[0] != 0.0f || given[TURBULENCE].numbers[1] != 0.0f) {
        map->dropped = "option -t";
    }
}

gr_source_map gr_read_obj_map(const gr_obj_lines *lines, gr_slice rest, bool holds_normals) {
    option_values given[GR_COUNT(options)];
    for (size_t i = 0; i < GR_COUNT(options); i++) {
        given[i].word = (gr_slice){rest.start, rest.start};
        memcpy(given[i].numbers, options[i].usual, sizeof given[i].numbers);
    }
    const char *path = "";
    while (rest.start < rest.end && !(*path && *rest.start == '#') && !lines->reader->failed) {
        gr_slice after = rest;
        int32_t kind = find_option(gr_take_word(&after));
        if (kind == GR_NONE && *path) {
            gr_refuse_obj(lines, rest.start, "this is not an option of a map; remove it");
        } else if (kind == GR_NONE) {
            path = gr_slice_string(lines->reader->arena, take_name(&rest));
        } else if (take_values(kind, &after, &given[kind])) {
            rest = after;
        } else {
            gr_refuse_obj(lines, rest.start, "%s lacks its value; put %s after it", options[kind].name,
                          options[kind].most_numbers ? "a number" : "on or off");
        }
    }
    gr_source_map map = gr_plain_map(lines->reader, path);
    apply_options(given, holds_normals, &map);
    return map;
}
