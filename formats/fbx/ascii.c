// ASCII FBX:
//
//   Geometry: 12, "Geometry::hull", "Mesh" {    ; a record with three values, and its children
//       Vertices: *6 { a: 0,0,0,1,0,0 }         ; one with an array
//   }
#include "formats/fbx/fbx.h"

#include <stdlib.h>

typedef struct scanner {
    gr_fbx_file *file;
    const char *start, *at;
} scanner;

static bool refuse_here(const scanner *self, const char *what) {
    gr_location location = {self->file->reader->source->path, 1, 1};
    for (const char *c = self->start; c < self->at; c++) {
        location.line += *c == '\n';
        location.column = *c == '\n' ? 1 : location.column + 1;
    }
    return gr_refuse_at(self->file->reader, location, "%s; export it again",
                        *self->at ? what : "the file ends too soon");
}

// Skips comments too.
static const char *after_blanks(const char *at) {
    while (*at && (gr_is_blank(*at) || *at == ';')) {
        at += *at == ';' ? strcspn(at, "\r\n") : 1;
    }
    return at;
}

static size_t word_size(const char *at) { return strcspn(at, " \t\r\n:,{}\";"); }

static bool is_key(const char *at) {
    size_t size = word_size(at);
    return size && at[size + strspn(at + size, " \t")] == ':';
}

static gr_fbx_value take_text(scanner *self) {
    const char *end = strchr(self->at + 1, '"');
    if (!end) {
        refuse_here(self, "this quote is never closed");
        return (gr_fbx_value){0};
    }
    size_t size = (size_t)(end - self->at) - 1;
    const char *text = gr_arena_substring(self->file->reader->arena, self->at + 1, size);
    self->at = end + 1;
    return (gr_fbx_value){.kind = GR_FBX_TEXT, .data = text, .size = size};
}

static gr_fbx_value take_array(scanner *self) {
    char *after;
    int64_t count = strtoll(self->at + 1, &after, 10);
    const char *open = after_blanks(after);
    const char *close = *open == '{' ? strchr(open, '}') : NULL;
    if (!close) {
        refuse_here(self, "this array is not closed; is the file cut short? If not");
        return (gr_fbx_value){0};
    }
    const char *first = after_blanks(open + 1);
    first = is_key(first) ? strchr(first, ':') + 1 : first;
    self->at = close + 1;
    first = first < close ? first : close;
    return (gr_fbx_value){
        .kind = GR_FBX_ASCII_ARRAY, .integer = count, .data = first, .size = (size_t)(close - first)};
}

// A word that is not a number, such as T or Y, is text.
static gr_fbx_value take_value(scanner *self) {
    if (*self->at == '"' || *self->at == '*') {
        return *self->at == '"' ? take_text(self) : take_array(self);
    }
    const char *start = self->at;
    self->at += word_size(start);
    gr_fbx_value value = {.kind = GR_FBX_NUMBER, .size = (size_t)(self->at - start)};
    if (gr_parse_printed(start, false, &value.number) == self->at) {
        value.integer = (int64_t)strtoull(start, NULL, 10);
    } else if ((*start | ' ') >= 'a' && (*start | ' ') <= 'z') {
        value.kind = GR_FBX_TEXT;
        value.data = gr_arena_substring(self->file->reader->arena, start, value.size);
    } else {
        self->at = start;
        refuse_here(self, "this is not a number, a word or quoted text");
    }
    return value;
}

static void take_values(scanner *self, gr_fbx_record *record) {
    gr_model_reader *reader = self->file->reader;
    for (bool more = true; more && !reader->failed;) {
        self->at = after_blanks(self->at);
        if (!strchr(",{}", *self->at) && !is_key(self->at)) {
            gr_fbx_value value = take_value(self);
            gr_push(reader->arena, &record->values, value);
            self->at = after_blanks(self->at);
        }
        more = *self->at == ',';
        self->at += more;
    }
}

static void take_children(scanner *self, gr_fbx_record *parent, int depth) {
    gr_model_reader *reader = self->file->reader;
    const gr_fbx_record **link = &parent->child;
    while (!reader->failed) {
        self->at = after_blanks(self->at);
        if (*self->at == (depth ? '}' : '\0')) {
            self->at += depth > 0;
            return;
        }
        if (!is_key(self->at) || depth > GR_FBX_MAX_DEPTH) {
            refuse_here(self, "this is not FBX, whose records start with a name and a colon");
            return;
        }
        gr_fbx_record *record = gr_new(reader->arena, gr_fbx_record, 1);
        record->name = gr_arena_substring(reader->arena, self->at, word_size(self->at));
        self->at = strchr(self->at, ':') + 1;
        take_values(self, record);
        if (*self->at == '{') {
            self->at++;
            take_children(self, record, depth + 1);
        }
        *link = record;
        link = &record->next;
    }
}

// From a first line such as "; FBX 6.1.0 project file".
static uint32_t version_in_comment(const char *text) {
    bool says = !strncmp(text, "; FBX ", 6) && gr_is_digit(text[6]) && text[7] == '.' && gr_is_digit(text[8]);
    return says ? 1000 * (uint32_t)(text[6] - '0') + 100 * (uint32_t)(text[8] - '0') : 0;
}

void gr_parse_ascii_fbx(gr_fbx_file *file, gr_bytes bytes) {
    if (!gr_open_text(file->reader, file->reader->source->path, &bytes)) {
        return;
    }
    scanner self = {file, (const char *)bytes.data, (const char *)bytes.data};
    file->version = version_in_comment(self.at);
    if (!file->version || file->version >= GR_FBX_OLDEST_VERSION) {
        take_children(&self, &file->root, 0);
        const gr_fbx_record *stated =
            gr_fbx_child(gr_fbx_child(&file->root, "FBXHeaderExtension"), "FBXVersion");
        file->version =
            stated && stated->values.count ? (uint32_t)stated->values.items[0].integer : file->version;
    }
}

double *gr_fbx_ascii_array(gr_arena *arena, const gr_fbx_value *array, uint32_t *count) {
    const char *end = array->data + array->size;
    GR_ARRAY(double) numbers = {0};
    gr_reserve(arena, &numbers, GR_MIN((uint64_t)array->integer, (uint64_t)array->size) + 1);
    for (const char *at = after_blanks(array->data); at < end; at = after_blanks(at + (*at == ','))) {
        double number;
        at = gr_parse_printed(at, false, &number);
        if (!at || (*(at = after_blanks(at)) != ',' && at < end)) {
            return NULL;
        }
        gr_push(arena, &numbers, number);
    }
    *count = numbers.count;
    // Decimal commas would double the count.
    return numbers.count <= array->integer ? numbers.items : NULL;
}
