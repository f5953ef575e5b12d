// Keeps what the inspections find, in model space.
#include "check/inspect/inspector.h"

void gr_note_flaw(gr_notebook *notebook, gr_check_id check, gr_flaw flaw, const char *format, ...) {
    flaw.check = gr_check_kinds[check].name;
    flaw.position = gr_transform_point(notebook->frame, flaw.position);
    va_list arguments;
    va_start(arguments, format);
    flaw.message = gr_arena_vformat(notebook->arena, format, arguments);
    va_end(arguments);
    // Of the measures that are within their limit, only the worst is worth storing.
    float limit = gr_limit(&(gr_judge){.model = notebook->model}, check);
    for (uint32_t i = 0; *gr_check_kinds[check].unit && i < notebook->flaws.count; i++) {
        gr_flaw *other = &notebook->flaws.items[i];
        if (other->check == flaw.check && gr_min(other->value, flaw.value) <= limit) {
            *other = flaw.value > other->value ? flaw : *other;
            return;
        }
    }
    gr_push(notebook->arena, &notebook->flaws, flaw);
}

const char *gr_name_place(const gr_notebook *notebook, gr_vec3 point) {
    return gr_name_point(notebook->arena, gr_transform_point(notebook->frame, point));
}
