// A state's life, and its bytes: a magic number, the version that wrote them, the state's stream and its
// tables, and a checksum of all that.
#include "world/save/save.h"

static const char magic[8] = "GSTATE\r\n";

// Counts the layouts of a state within one version of grouser.
enum { FORMAT = 1 };

gr_status gr_create_state(const gr_allocator *allocator, gr_world_state **created, gr_error *error) {
    gr_world_state *state = *created = gr_allocate(allocator, 1, sizeof *state);
    if (!state) {
        return gr_fail_memory(error);
    }
    state->allocator = allocator ? *allocator : (gr_allocator){0};
    state->stream = (gr_stream){.allocator = &state->allocator, .tables = &state->tables};
    state->tables.scratch.allocator = &state->allocator;
    return GR_OK;
}

void gr_world_state_destroy(gr_world_state *state) {
    if (state) {
        gr_allocator allocator = state->allocator;
        gr_release_stream(&state->stream);
        gr_release_tables(&state->tables);
        gr_release(&allocator, state, 1, sizeof *state);
    }
}

gr_stream gr_open_state(const gr_world_state *state) {
    return (gr_stream){.input = state->stream.output ? state->stream.output : (const uint8_t *)"",
                       .size = state->stream.offset,
                       .tables = state->stream.tables};
}

void gr_seal_state(void *bytes, size_t size) {
    if (size >= sizeof(uint64_t)) {
        uint64_t checksum = gr_checksum(bytes, size - sizeof checksum);
        memcpy((uint8_t *)bytes + size - sizeof checksum, &checksum, sizeof checksum);
    }
}

static size_t write_bytes(const gr_world_state *state, gr_stream out) {
    gr_stream_write(&out, magic, sizeof magic);
    gr_stream_text(&out, &(const char *){GR_VERSION});
    gr_stream_word(&out, &(uint32_t){FORMAT});
    size_t section = gr_begin_section(&out);
    gr_stream_write(&out, state->stream.output, state->stream.offset);
    gr_end_section(&out, section);
    gr_write_tables(&state->tables, &out);
    gr_stream_long(&out, &(uint64_t){0});
    return out.offset;
}

size_t gr_world_state_write(const gr_world_state *state, void *bytes, size_t capacity) {
    size_t size = write_bytes(state, (gr_stream){0});
    if (bytes && size <= capacity) {
        write_bytes(state, (gr_stream){.output = bytes, .size = size});
        gr_seal_state(bytes, size);
    }
    return size;
}

// Leaves the stream at what follows the version, and without the checksum.
static gr_status check_envelope(gr_stream *in, gr_error *error) {
    const uint8_t *start = gr_stream_view(in, sizeof magic);
    if (!start || memcmp(start, magic, sizeof magic) != 0) {
        return gr_fail(error, GR_ERROR_INPUT, "this is not a saved world");
    }
    uint64_t checksum;
    in->size -= sizeof checksum;
    memcpy(&checksum, start + in->size, sizeof checksum);
    if (checksum != gr_checksum(start, in->size)) {
        return gr_fail(error, GR_ERROR_INPUT,
                       "the saved state is damaged or cut short; save or copy it again");
    }
    const char *version;
    gr_stream_text(in, &version);
    if (strcmp(version, GR_VERSION) != 0 || gr_stream_choice(in, 0, UINT32_MAX) != FORMAT) {
        return gr_fail(error, GR_ERROR_UNSUPPORTED,
                       "the state was saved by grouser %.20s, and this is " GR_VERSION
                       "; restore it with the version that saved it",
                       version);
    }
    return GR_OK;
}

static gr_status read_contents(gr_world_state *state, gr_stream *in, gr_error *error) {
    gr_stream section = gr_read_section(in);
    gr_stream_write(&state->stream, section.input, section.size);
    if (!gr_stream_is_sound(&state->stream) || !gr_read_tables(&state->tables, in)) {
        return gr_fail_memory(error);
    }
    return gr_stream_is_spent(in) && section.size > 0 ? GR_OK : gr_refuse_saved(error, "a size");
}

gr_status gr_world_state_read(const void *bytes, size_t size, const gr_allocator *allocator,
                              gr_world_state **state, gr_error *error) {
    *state = NULL;
    gr_stream in = {.input = bytes ? bytes : "", .size = bytes ? size : 0};
    GR_TRY(check_envelope(&in, error));
    GR_TRY(gr_create_state(allocator, state, error));
    gr_status status = read_contents(*state, &in, error);
    if (status != GR_OK) {
        gr_world_state_destroy(*state);
        *state = NULL;
    }
    return status;
}
