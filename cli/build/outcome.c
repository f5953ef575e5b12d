// The encoding is private to one build of the program, whose digest is part of every cache key.
#include "cli/build/outcome.h"

#include "base/text.h"
#include "cli/os/os.h"

static void put_number(gr_text *out, uint64_t number) { gr_text_append(out, &number, sizeof number); }

static void put_string(gr_text *out, const char *text) {
    put_number(out, text ? strlen(text) + 1 : 0);
    gr_text_append(out, text, text ? strlen(text) + 1 : 0);
}

gr_bytes cli_encode_outcome(gr_arena *arena, const cli_outcome *outcome) {
    gr_text head = {.arena = arena};
    put_number(&head, outcome->reused);
    put_number(&head, outcome->encoded_textures);
    put_number(&head, outcome->diagnostics.list.count);
    for (uint32_t i = 0; i < outcome->diagnostics.list.count; i++) {
        const gr_diagnostic *item = &outcome->diagnostics.list.items[i];
        put_number(&head, item->severity);
        put_string(&head, item->location.file);
        put_number(&head, item->location.line);
        put_number(&head, item->location.column);
        put_string(&head, item->message);
    }
    put_number(&head, outcome->files.uses.count);
    for (uint32_t i = 0; i < outcome->files.uses.count; i++) {
        const gr_file_use *use = &outcome->files.uses.items[i];
        put_number(&head, use->kind);
        put_string(&head, use->path);
        put_string(&head, use->model);
        put_number(&head, use->digest.low);
        put_number(&head, use->digest.high);
    }
    put_number(&head, outcome->timings.rows.count);
    for (uint32_t i = 0; i < outcome->timings.rows.count; i++) {
        put_string(&head, outcome->timings.rows.items[i].stage);
        put_number(&head, (uint64_t)(1e9 * outcome->timings.rows.items[i].seconds));
    }
    put_number(&head, outcome->bytes.size);

    size_t size = head.size + outcome->bytes.size;
    uint8_t *data = gr_new(arena, uint8_t, size + sizeof(gr_digest));
    memcpy(data, head.data, head.size);
    if (outcome->bytes.size) {
        memcpy(data + head.size, outcome->bytes.data, outcome->bytes.size);
    }
    gr_digest digest = gr_digest_of(data, size);
    memcpy(data + size, &digest, sizeof digest);
    return (gr_bytes){data, size + sizeof digest};
}

typedef struct cursor {
    gr_bytes rest;
    bool overrun;
} cursor;

static gr_bytes take(cursor *in, uint64_t size) {
    in->overrun |= size > in->rest.size;
    gr_bytes taken = {in->rest.data, in->overrun ? 0 : (size_t)size};
    in->rest = (gr_bytes){in->rest.data + taken.size, in->rest.size - taken.size};
    return taken;
}

static uint64_t take_number(cursor *in) {
    uint64_t number = 0;
    gr_bytes taken = take(in, sizeof number);
    memcpy(&number, taken.data, taken.size);
    return number;
}

static const char *take_string(cursor *in) {
    gr_bytes taken = take(in, take_number(in));
    return taken.size && taken.data[taken.size - 1] == '\0' ? (const char *)taken.data : NULL;
}

bool cli_decode_outcome(gr_arena *arena, gr_bytes encoded, cli_outcome *outcome) {
    *outcome = (cli_outcome){.diagnostics.arena = arena, .files = cli_files(arena)};
    if (encoded.size < sizeof(gr_digest)) {
        return false;
    }
    cursor in = {.rest = {encoded.data, encoded.size - sizeof(gr_digest)}};
    gr_digest digest = gr_digest_of(in.rest.data, in.rest.size);
    if (memcmp(&digest, in.rest.data + in.rest.size, sizeof digest) != 0) {
        return false;
    }
    outcome->reused = take_number(&in);
    outcome->encoded_textures = (uint32_t)take_number(&in);
    for (uint64_t left = take_number(&in); left > 0 && !in.overrun; left--) {
        uint64_t severity = take_number(&in);
        gr_location location = {.file = take_string(&in)};
        location.line = (uint32_t)take_number(&in);
        location.column = (uint32_t)take_number(&in);
        const char *message = take_string(&in);
        gr_report(&outcome->diagnostics, (gr_severity)GR_MIN(severity, GR_SEVERITY_ERROR), location, "%s",
                  message ? message : "");
    }
    for (uint64_t left = take_number(&in); left > 0 && !in.overrun; left--) {
        gr_file_use use = {.kind = (gr_use_kind)take_number(&in)};
        use.path = take_string(&in);
        use.model = take_string(&in);
        use.digest.low = take_number(&in);
        use.digest.high = take_number(&in);
        in.overrun |= !use.path;
        gr_push(arena, &outcome->files.uses, use);
    }
    for (uint64_t left = take_number(&in); left > 0 && !in.overrun; left--) {
        cli_timing timing = {.stage = take_string(&in)};
        timing.seconds = 1e-9 * (double)take_number(&in);
        in.overrun |= !timing.stage;
        gr_push(arena, &outcome->timings.rows, timing);
    }
    outcome->bytes = take(&in, take_number(&in));
    return !in.overrun;
}

void cli_append_diagnostics(gr_diagnostics *to, const gr_diagnostics *from) {
    for (uint32_t i = 0; i < from->list.count; i++) {
        const gr_diagnostic *item = &from->list.items[i];
        gr_report(to, item->severity, item->location, "%s", item->message);
    }
}
