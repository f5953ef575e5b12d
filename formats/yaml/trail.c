#include "formats/yaml/trail.h"

gr_trail gr_trail_to_file(const gr_reader *reader, const gr_trail *before, const char *path) {
    const char *real = reader->files->disk->real_path(reader->arena, path);
    return (gr_trail){before, path, real ? real : path};
}

static const char *spell_cycle(gr_arena *arena, const gr_trail *first, const gr_trail *last) {
    return last == first
               ? first->name
               : gr_arena_format(arena, "%s -> %s", spell_cycle(arena, first, last->before), last->name);
}

bool gr_trail_is_sound(gr_reader *reader, const gr_trail *step, gr_location location, const char *what) {
    uint32_t length = 0;
    for (const gr_trail *earlier = step->before; earlier; earlier = earlier->before) {
        if (strcmp(earlier->identity, step->identity) == 0) {
            return gr_report_error(reader->diagnostics, location,
                                   "%s makes a cycle: %s; remove one step of it", what,
                                   spell_cycle(reader->arena, earlier, step));
        }
        length++;
    }
    return length <= GR_MAX_TRAIL ||
           gr_report_error(reader->diagnostics, location,
                           "%s is nested past the limit of %d levels; flatten it", what, GR_MAX_TRAIL);
}
