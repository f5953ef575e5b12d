#include "formats/obj/repeats.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

// The table forgets, so that it stays in the processor's cache however long the file is.
enum { RECENT_LINES = 4096 };

typedef struct gr_recent_line {
    gr_slice text;
    uint32_t hash, index;
} recent_line;

bool gr_keep_obj_line(gr_obj_repeats *repeats, gr_slice text) {
    if (!repeats->recent) {
        repeats->recent = gr_new(repeats->arena, recent_line, RECENT_LINES);
    }
    size_t size = gr_slice_size(text);
    uint64_t hash = XXH3_64bits(text.start, size);
    recent_line *slot = &repeats->recent[hash % RECENT_LINES];
    bool repeated = !repeats->keeps_all && slot->index && slot->hash == hash >> 32 &&
                    gr_slice_size(slot->text) == size && memcmp(slot->text.start, text.start, size) == 0;
    if (!repeated) {
        *slot = (recent_line){text, (uint32_t)(hash >> 32), ++repeats->kept};
    }
    gr_push(repeats->arena, &repeats->indices, slot->index);
    return !repeated;
}
