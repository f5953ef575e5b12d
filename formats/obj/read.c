// Reads an OBJ file. A skipped vertex would shift every index after it, so each statement is either read,
// left out because it draws no surface, or refused at its line and column.
#include "formats/obj/read.h"

#include <stdlib.h>

enum { POSITIONS, UVS, NORMALS, LISTS };
enum { MAX_NUMBERS = 7, MAX_WARNINGS = 5 };

static const struct {
    const char *name, *form;
    uint32_t width;
    unsigned allowed_counts; // a bit for each
} list_kinds[LISTS] = {{"vertex", "x y z, or x y z r g b", 3, 1 << 3 | 1 << 4 | 1 << 6 | 1 << 7},
                       {"texture coordinate", "u v", 2, 1 << 1 | 1 << 2 | 1 << 3},
                       {"normal", "x y z", 3, 1 << 3}};

static const char *const surfaceless_keywords[] = {
    "s",        "l",    "p",      "vp",     "cstype",     "deg",       "bmat",  "step", "curv",  "curv2",
    "parm",     "trim", "hole",   "scrv",   "sp",         "end",       "con",   "mg",   "bevel", "c_interp",
    "d_interp", "lod",  "usemap", "maplib", "shadow_obj", "trace_obj", "ctech", "stech"};

// One of the lists that faces refer to. They may refer ahead, so the highest index is checked at the end.
typedef struct vertex_list {
    GR_ARRAY(float) values;
    uint32_t count, highest;
    gr_location highest_location;
} vertex_list;

// The faces of one node and one material, wherever in the file they stand.
typedef struct face_group {
    uint32_t node;
    const char *material;
    gr_location location;              // of its usemtl
    GR_ARRAY(uint32_t) indices[LISTS]; // each runs as far as the last corner that has such an index
    GR_ARRAY(uint32_t) sizes;
} face_group;

typedef struct obj_reader {
    gr_model_reader *reader;
    gr_obj_lines lines;
    vertex_list lists[LISTS];
    GR_ARRAY(float)
    colors; // as far as the last vertex that has one; negative for those before it that do not
    const char *object, *group, *material;
    gr_location material_location;
    face_group *current; // NULL after any of those names has changed
    GR_ARRAY(face_group) groups;
    gr_name_map nodes, group_keys;
    gr_obj_libraries libraries;
    uint32_t warnings;
} obj_reader;

static void pad_colors(obj_reader *self, uint32_t count) {
    while (self->colors.count < 3 * (size_t)count) {
        gr_push(self->reader->arena, &self->colors, -1.0f);
    }
}

// A position's weight, a colour's alpha and a third texture coordinate are left out.
static void read_vertex(obj_reader *self, int kind, gr_slice rest) {
    gr_arena *arena = self->reader->arena;
    float numbers[MAX_NUMBERS + 1] = {0};
    int count = 0;
    while (!gr_is_spent(rest) && count <= MAX_NUMBERS) {
        gr_expect_number(&self->lines, &rest, &numbers[count++]);
    }
    if (!(list_kinds[kind].allowed_counts >> count & 1)) {
        gr_refuse_obj(&self->lines, self->lines.line_start,
                      "this %s has the wrong count of numbers; write %s", list_kinds[kind].name,
                      list_kinds[kind].form);
    }
    vertex_list *list = &self->lists[kind];
    for (uint32_t i = 0; i < list_kinds[kind].width; i++) {
        gr_push(arena, &list->values, numbers[i]);
    }
    for (int i = 3; count >= 6 && i < 6; i++) {
        pad_colors(self, list->count);
        gr_push(arena, &self->colors, gr_max(numbers[i], 0.0f));
    }
    list->count++;
}

// ZBrush writes its paint in comments after the vertices, as eight hexadecimal digits each: a mask, and a
// colour.
static void read_polypaint(obj_reader *self, gr_slice digits) {
    for (; gr_slice_size(digits) >= 8; digits.start += 8) {
        for (const char *pair = digits.start + 2; pair < digits.start + 8; pair += 2) {
            float level = (float)strtoul((const char[]){pair[0], pair[1], 0}, NULL, 16);
            gr_push(self->reader->arena, &self->colors, gr_min(level / 255.0f, 1.0f));
        }
    }
}

static int32_t find_or_add_node(obj_reader *self, const char *key, const char *name, int32_t parent) {
    int32_t known = gr_name_map_add(&self->nodes, key, self->reader->source->nodes.count);
    gr_source_node node = {.name = name, .parent = parent, .world = gr_affine_identity()};
    return known != GR_NONE ? known : gr_add_source_node(self->reader, node);
}

// A group goes beneath its object, and either may be taken up again later in the file.
static int32_t current_node(obj_reader *self) {
    int32_t object = *self->object ? find_or_add_node(self, self->object, self->object, 0) : 0;
    if (!*self->group || !strcmp(self->group, self->object)) {
        return object;
    }
    return find_or_add_node(self, gr_arena_format(self->reader->arena, "%d\n%s", object, self->group),
                            self->group, object);
}

static face_group *current_group(obj_reader *self) {
    if (!self->current) {
        gr_arena *arena = self->reader->arena;
        face_group fresh = {.node = (uint32_t)current_node(self),
                            .material = self->material,
                            .location = self->material_location};
        const char *key = gr_arena_format(arena, "%u %s", fresh.node, fresh.material);
        int32_t known = gr_name_map_add(&self->group_keys, key, self->groups.count);
        if (known == GR_NONE) {
            gr_push(arena, &self->groups, fresh);
        }
        self->current = &self->groups.items[known == GR_NONE ? self->groups.count - 1 : (uint32_t)known];
    }
    return self->current;
}

static void pad_indices(gr_arena *arena, face_group *group, int kind, uint32_t count) {
    while (group->indices[kind].count < count) {
        gr_push(arena, &group->indices[kind], GR_ABSENT);
    }
}

// Returns where the index ends, or NULL if it is wrong.
static inline const char *read_index(obj_reader *self, face_group *group, int kind, const char *start) {
    bool backward = *start == '-';
    const char *in = start + (backward || *start == '+');
    uint64_t index = 0;
    for (; gr_is_digit(*in); in++) {
        index = GR_MIN(10 * index + (uint64_t)(*in - '0'), (uint64_t)UINT32_MAX);
    }
    vertex_list *list = &self->lists[kind];
    if (index == 0 || (backward && index > list->count)) {
        gr_slice word = gr_take_word(&(gr_slice){start, self->lines.end});
        gr_refuse_obj(&self->lines, start, "'%.*s' is not the index of a %s; count from 1, or back from -1",
                      gr_quoted_size(word), start, list_kinds[kind].name);
        return NULL;
    }
    if (!backward && index > list->highest) {
        list->highest = (uint32_t)index;
        list->highest_location = gr_obj_location(&self->lines, start);
    }
    pad_indices(self->reader->arena, group, kind,
                kind == POSITIONS ? 0 : group->indices[POSITIONS].count - 1);
    gr_push(self->reader->arena, &group->indices[kind],
            (uint32_t)(backward ? list->count - index : index - 1));
    return in;
}

// Reads v, v/t, v//n or v/t/n. Returns a bit for each index that it has.
static unsigned read_corner(obj_reader *self, face_group *group, gr_slice *text) {
    const char *in = read_index(self, group, POSITIONS, text->start);
    unsigned form = 1;
    for (int kind = UVS; in && *in == '/' && kind < LISTS; kind++) {
        in++;
        if (*in != '/' && !gr_is_blank(*in)) {
            in = read_index(self, group, kind, in);
            form |= 1u << kind;
        }
    }
    if (in && !gr_is_blank(*in) && *in != '#') {
        gr_refuse_obj(&self->lines, in,
                      "this is not a face's corner; write v, v/t, v//n or v/t/n, with spaces between");
    }
    text->start = self->reader->failed ? text->end : in;
    gr_skip_blanks(text);
    return form;
}

static void read_face(obj_reader *self, gr_slice rest) {
    face_group *group = current_group(self);
    unsigned first_form = 0;
    uint32_t count = 0;
    for (; !gr_is_spent(rest); count++) {
        const char *start = rest.start;
        unsigned form = read_corner(self, group, &rest);
        if (count && form != first_form) {
            gr_refuse_obj(
                &self->lines, start,
                "this corner's indices are not of the same kinds as the first's; give all of a face's "
                "corners a texture coordinate or normal, or none");
        }
        first_form = form;
    }
    if (count < 3) {
        gr_refuse_obj(&self->lines, self->lines.line_start,
                      "this face has fewer than three corners; is the file cut short?");
    }
    gr_push(self->reader->arena, &group->sizes, count);
}

// What might be a mistyped vertex or face is an error, since leaving it out would change the model.
static void skip_statement(obj_reader *self, gr_slice keyword) {
    for (size_t i = 0; i < GR_COUNT(surfaceless_keywords); i++) {
        if (gr_slice_is(keyword, surfaceless_keywords[i])) {
            return;
        }
    }
    size_t letters = strspn(keyword.start, "vVtTnNfF");
    char after = keyword.start[letters];
    bool suspect = letters ? strchr("0123456789+-.,;:", after) || (after & 0x80)
                           : self->lists[POSITIONS].count && (after & 0x80);
    gr_location location = gr_obj_location(&self->lines, keyword.start);
    if (suspect || gr_has_false_space(keyword)) {
        gr_refuse_at(self->reader, location,
                     "'%.*s' is not an OBJ statement; put plain spaces between a keyword and what follows",
                     gr_quoted_size(keyword), keyword.start);
    } else if (self->warnings++ >= MAX_WARNINGS) {
        return;
    } else if (gr_slice_is(keyword, "surf")) {
        gr_warn_of_curved_surface(self->reader, location,
                                  *self->group    ? self->group
                                  : *self->object ? self->object
                                                  : "root");
    } else {
        gr_warn(
            self->reader->diagnostics, GR_WARNING_DAMAGED_DATA, location,
            "'%.*s' is not an OBJ statement; the line is ignored, and # at its start would make it a comment",
            gr_quoted_size(keyword), keyword.start);
    }
}

static void read_statement(obj_reader *self, gr_slice rest) {
    gr_arena *arena = self->reader->arena;
    gr_slice keyword = gr_take_word(&rest);
    size_t size = gr_slice_size(keyword);
    int first = keyword.start[0] | ' ';
    int last = keyword.end[-1] | ' ';
    if (first == 'f' && size == 1) {
        read_face(self, rest);
    } else if (first == 'v' && (size == 1 || (size == 2 && (last == 't' || last == 'n')))) {
        read_vertex(self, size == 1 ? POSITIONS : last == 't' ? UVS : NORMALS, rest);
    } else if (gr_slice_is(keyword, "o")) {
        self->object = gr_slice_string(arena, rest);
        self->group = "";
        self->current = NULL;
        current_node(self);
    } else if (gr_slice_is(keyword, "g")) {
        self->group = gr_slice_string(arena, rest);
        self->current = NULL;
    } else if (gr_slice_is(keyword, "usemtl")) {
        self->material = gr_slice_string(arena, rest);
        self->material_location = gr_obj_location(&self->lines, rest.start);
        self->current = NULL;
    } else if (gr_slice_is(keyword, "mtllib")) {
        gr_read_obj_libraries(&self->lines, rest, &self->libraries);
    } else if (gr_slice_is(keyword, "#MRGB")) {
        read_polypaint(self, rest);
    } else if (first != '#') {
        skip_statement(self, keyword);
    }
}

// Without any library, materials are mere names, which a model file may fill in.
static uint32_t material_of(obj_reader *self, const face_group *group) {
    bool named = *group->material ||
                 (group->location.line && gr_name_map_find(&self->libraries.materials, "") != GR_NONE);
    const char *name = named ? group->material : GR_OBJ_DEFAULT_NAME;
    int32_t known = gr_name_map_add(&self->libraries.materials, name, self->reader->source->materials.count);
    if (known != GR_NONE) {
        return (uint32_t)known;
    }
    // "(null)" is Blender's word for none.
    if (self->libraries.paths.count && *group->material && strcmp(name, "(null)") != 0) {
        gr_warn(self->reader->diagnostics, GR_WARNING_MISSING_MATERIALS, group->location,
                "the material '%s' is not in %s, so it is plain grey; export both files again", name,
                self->libraries.paths.items[0]);
    }
    gr_source_material material = gr_plain_material(self->reader, name, GR_OBJ_DEFAULT_GREY);
    return gr_add_source_material(self->reader, &material);
}

static void add_mesh(obj_reader *self, face_group *group) {
    gr_model_reader *reader = self->reader;
    uint32_t corner_count = group->indices[POSITIONS].count;
    gr_source_attribute attributes[LISTS] = {0};
    for (int kind = 0; kind < LISTS; kind++) {
        if (group->indices[kind].count) {
            pad_indices(reader->arena, group, kind, corner_count);
            attributes[kind] =
                (gr_source_attribute){self->lists[kind].values.items, self->lists[kind].count,
                                      list_kinds[kind].width, group->indices[kind].items, NULL};
        }
    }
    gr_source_mesh mesh = {
        .positions = attributes[POSITIONS],
        .normals = attributes[NORMALS],
        .colors = {.values = self->colors.items, .count = self->colors.count / 3, .width = 3},
        .face_count = group->sizes.count,
        .corner_count = corner_count,
        .face_sizes = group->sizes.items};
    if (attributes[UVS].values) {
        gr_push(reader->arena, &mesh.uvs, attributes[UVS]);
    }
    uint32_t material = material_of(self, group);
    gr_add_source_instance(reader,
                           (gr_source_instance){.node = group->node,
                                                .mesh = gr_add_source_mesh(reader, mesh),
                                                .world = gr_affine_identity(),
                                                .materials = gr_copy(reader->arena, uint32_t, &material, 1),
                                                .slot_count = 1});
}

static void finish_lists(obj_reader *self) {
    for (int kind = 0; kind < LISTS; kind++) {
        const vertex_list *list = &self->lists[kind];
        if (list->highest > list->count) {
            gr_refuse_at(self->reader, list->highest_location,
                         "%s index %u is out of range, since the file has %u; export it again",
                         list_kinds[kind].name, list->highest, list->count);
        }
    }
    pad_colors(self, self->colors.count ? self->lists[POSITIONS].count : 0);
    gr_make_colors_linear(self->colors.items, self->colors.count / 3, 3);
    for (uint32_t i = 0; i < self->colors.count; i++) {
        self->colors.items[i] = self->colors.items[i] < 0.0f ? 1.0f : self->colors.items[i];
    }
}

void gr_read_obj(gr_model_reader *reader, gr_bytes file) {
    gr_arena *arena = reader->arena;
    obj_reader self = {.reader = reader,
                       .object = "",
                       .group = "",
                       .material = "",
                       .nodes = {.arena = arena},
                       .group_keys = {.arena = arena},
                       .libraries.materials = {.arena = arena}};
    gr_open_obj_lines(reader, reader->source->path, file, &self.lines);
    gr_add_source_node(reader,
                       (gr_source_node){.name = "root", .parent = GR_NONE, .world = gr_affine_identity()});
    for (gr_slice statement; gr_next_obj_statement(&self.lines, &statement);) {
        read_statement(&self, statement);
    }
    gr_arena_release(arena, file.data, file.size + 1, 1);
    finish_lists(&self);
    for (uint32_t i = 0; i < self.groups.count && !reader->failed; i++) {
        add_mesh(&self, &self.groups.items[i]);
    }
}
