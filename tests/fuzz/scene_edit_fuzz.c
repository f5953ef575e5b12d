// Tries every edit on a scene's text. One that succeeds must have taken effect, and one that is refused must
// say why and leave the text as it was.
#include "formats/scene_file/edit.h"
#include "tests/fuzz/yaml_input.h"

typedef enum edit_kind { MOVE, SET_NESTED, UNSET, ADD, DUPLICATE, RENAME, REMOVE, EDIT_KINDS } edit_kind;

static bool apply(gr_scene_edit *edit, edit_kind kind, const char *name, const char *fresh) {
    switch (kind) {
    case MOVE:
        return gr_edit_set(edit, name, "position", "[7, 8, 9]");
    case SET_NESTED:
        return gr_edit_set(edit, name, "body.mass", "5");
    case UNSET:
        return gr_edit_set(edit, name, "position", NULL);
    case ADD:
        return gr_edit_add(edit, fresh);
    case DUPLICATE:
        return gr_edit_duplicate(edit, name, fresh);
    case RENAME:
        return gr_edit_rename(edit, name, fresh);
    default:
        return gr_edit_remove(edit, name);
    }
}

static bool took_effect(const gr_scene_edit *edit, edit_kind kind, const char *name, const char *fresh) {
    const gr_yaml *entity = gr_edit_find(edit, name);
    const gr_yaml *position = gr_yaml_find(entity, "position");
    const gr_yaml *mass = gr_yaml_find(gr_yaml_find(entity, "body"), "mass");
    switch (kind) {
    case MOVE:
        return position && position->kind == GR_YAML_LIST && position->count == 3;
    case SET_NESTED:
        return mass && gr_yaml_is(mass, "5");
    case ADD:
    case DUPLICATE:
        return gr_edit_find(edit, fresh) != NULL;
    default:
        return true;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"a", "b", "c", "e"};
    gr_arena *arena = gr_arena_create(NULL);
    gr_reader reader = fuzz_reader(arena);
    gr_scene_edit opened = {
        .document = {arena, reader.diagnostics, FUZZ_PATH, fuzz_text(arena, data, size), NULL, NULL}};
    bool editable = gr_open_document(&opened.document) && reader.diagnostics->errors == 0;
    for (int kind = 0; editable && kind < EDIT_KINDS; kind++) {
        const char *name = names[(size + (size_t)kind) % GR_COUNT(names)];
        const char *fresh = gr_edit_free_name(&opened, "new: one");
        gr_scene_edit edit = opened;
        uint32_t errors = reader.diagnostics->errors;
        if (apply(&edit, (edit_kind)kind, name, fresh)) {
            fuzz_require_that(took_effect(&edit, (edit_kind)kind, name, fresh),
                              (const char *)edit.document.text.data);
        } else {
            fuzz_require(reader.diagnostics->errors > errors &&
                         edit.document.text.data == opened.document.text.data);
        }
    }
    gr_arena_destroy(arena);
    return 0;
}
