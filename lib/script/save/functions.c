// Names each function in a script's source, and makes a new closure of any of them without running the
// script.
//
// Lua's API reaches a nested function only by running the code around it. So the script is compiled and
// dumped, and the dump is cut into its functions, each of which can be loaded alone. The layout is that of
// Lua 5.4's ldump.c. Only bytecode that was compiled here is ever loaded.
#include "script/save/save.h"

_Static_assert(LUA_VERSION_NUM == 504, "the layout of a dump changes with Lua's version");

// The signature, version, format, check bytes and three sizes, then a sample integer and a sample float.
enum { HEADER_SIZE = 15 + sizeof(lua_Integer) + sizeof(lua_Number) };
enum { INSTRUCTION_SIZE = 4, UPVALUE_SIZE = 3, PARAMETERS_AND_STACK_SIZE = 3 };
enum { VARIANT_BITS = 0xf0, FLOAT_CONSTANT = LUA_TNUMBER | 0x10 };

// Seven bits a byte, the highest first. The last byte has its top bit set.
static uint32_t read_size(const uint8_t **at) {
    uint32_t size = 0;
    do {
        size = size << 7 | (**at & 0x7f);
    } while (!(*(*at)++ & 0x80));
    return size;
}

static void skip_array(const uint8_t **at, size_t item_size) {
    uint32_t count = read_size(at);
    *at += count * item_size;
}

static void skip_string(const uint8_t **at) {
    uint32_t size = read_size(at);
    *at += size > 0 ? size - 1 : 0;
}

static void skip_constants(const uint8_t **at) {
    for (uint32_t count = read_size(at); count > 0; count--) {
        int type = *(*at)++;
        if ((type & ~VARIANT_BITS) == LUA_TSTRING) {
            skip_string(at);
        } else if ((type & ~VARIANT_BITS) == LUA_TNUMBER) {
            *at += type == FLOAT_CONSTANT ? sizeof(lua_Number) : sizeof(lua_Integer);
        }
    }
}

static void skip_debug_information(const uint8_t **at) {
    skip_array(at, 1);
    for (uint32_t sizes = 2 * read_size(at); sizes > 0; sizes--) {
        read_size(at);
    }
    for (uint32_t locals = read_size(at); locals > 0; locals--) {
        skip_string(at);
        read_size(at);
        read_size(at);
    }
    for (uint32_t upvalues = read_size(at); upvalues > 0; upvalues--) {
        skip_string(at);
    }
}

// Lists the function and those within it, so in the order of their first lines. A prototype leaves out the
// name of the source, which only the outermost function has. False if memory ran out.
static bool list_prototypes(const gr_allocator *allocator, gr_program *program, const uint8_t **at) {
    skip_string(at);
    gr_prototype prototype = {.offset = (uint32_t)(*at - program->bytecode.output)};
    prototype.first_line = read_size(at);
    prototype.last_line = read_size(at);
    *at += PARAMETERS_AND_STACK_SIZE;
    skip_array(at, INSTRUCTION_SIZE);
    skip_constants(at);
    prototype.upvalue_count = (uint8_t)read_size(at);
    *at += (size_t)prototype.upvalue_count * UPVALUE_SIZE;
    uint32_t number = program->prototypes.count;
    bool listed = gr_array_push(allocator, &program->prototypes, prototype);
    for (uint32_t count = read_size(at); listed && count > 0; count--) {
        listed = list_prototypes(allocator, program, at);
    }
    if (listed) {
        skip_debug_information(at);
        program->prototypes.items[number].size =
            (uint32_t)(*at - program->bytecode.output) - prototype.offset;
    }
    return listed;
}

static int append_bytes(lua_State *lua, const void *bytes, size_t size, void *stream) {
    (void)lua;
    gr_stream_write(stream, bytes, size);
    return 0;
}

// Pops the function, and returns where its dump has the name of its source.
static const uint8_t *dump_function(lua_State *lua, gr_stream *into) {
    into->offset = 0;
    lua_dump(lua, append_bytes, into, false);
    lua_pop(lua, 1);
    gr_need_memory(lua, gr_stream_is_sound(into));
    return into->output + HEADER_SIZE + 1;
}

static const gr_program *open_program(lua_State *lua, uint32_t number) {
    gr_scripts *scripts = gr_host(lua);
    gr_program *program = &scripts->programs.items[number];
    if (program->prototypes.count == 0) {
        gr_push_compiled(lua, program->source);
        program->bytecode.allocator = &scripts->def.allocator;
        const uint8_t *at = dump_function(lua, &program->bytecode);
        bool listed = list_prototypes(&scripts->def.allocator, program, &at);
        program->prototypes.count = listed ? program->prototypes.count : 0;
        gr_need_memory(lua, listed);
        assert(at == program->bytecode.output + program->bytecode.offset);
    }
    return program;
}

// Identifying

static uint32_t first_on_line(const gr_program *program, uint32_t line) {
    uint32_t low = 0;
    for (uint32_t high = program->prototypes.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (program->prototypes.items[middle].first_line < line) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Counts the prototypes with the function's source and lines, and with its bytecode if that is given. `id`
// gets the first.
static uint32_t count_matches(lua_State *lua, const lua_Debug *function, const uint8_t *code,
                              size_t code_size, gr_function_id *id) {
    const gr_scripts *scripts = gr_host(lua);
    uint32_t matches = 0;
    uint32_t line = (uint32_t)function->linedefined;
    for (uint32_t i = 0; i < scripts->programs_run; i++) {
        if (strcmp(scripts->programs.items[i].source->name, function->source + 1) != 0) {
            continue;
        }
        const gr_program *program = open_program(lua, i);
        const gr_prototype *all = program->prototypes.items;
        for (uint32_t j = first_on_line(program, line);
             j < program->prototypes.count && all[j].first_line == line; j++) {
            bool same = all[j].last_line == (uint32_t)function->lastlinedefined &&
                        (!code || (all[j].size == code_size &&
                                   memcmp(program->bytecode.output + all[j].offset, code, code_size) == 0));
            if (same && matches++ == 0) {
                *id = (gr_function_id){i, j};
            }
        }
    }
    return matches;
}

bool gr_identify_function(lua_State *lua, gr_script_graph *graph, int index, gr_function_id *id) {
    if (lua_type(lua, index) != LUA_TFUNCTION) {
        return false;
    }
    lua_Debug function;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &function);
    uint32_t matches = function.source[0] == '@' ? count_matches(lua, &function, NULL, 0, id) : 0;
    if (matches <= 1) {
        return matches == 1;
    }
    // Functions on the same lines differ in their code, or else any of them will do.
    lua_pushvalue(lua, index);
    const uint8_t *code = dump_function(lua, &graph->bytecode);
    skip_string(&code);
    return count_matches(lua, &function, code,
                         (size_t)(graph->bytecode.output + graph->bytecode.offset - code), id) > 0;
}

lua_State *gr_wrapped_thread(lua_State *lua, int index) {
    lua_State *thread = NULL;
    for (int i = 1; !thread && lua_getupvalue(lua, index, i); i++) {
        thread = lua_tothread(lua, -1);
        lua_pop(lua, 1);
    }
    if (!thread) {
        return NULL;
    }
    lua_Debug function;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &function);
    return function.source[0] == '@' ? NULL : thread;
}

// Loading

typedef struct chunk_pieces {
    struct {
        const uint8_t *bytes;
        size_t size;
    } pieces[4];
    uint32_t next;
} chunk_pieces;

static const char *read_piece(lua_State *lua, void *user, size_t *size) {
    (void)lua;
    chunk_pieces *chunk = user;
    if (chunk->next == GR_COUNT(chunk->pieces)) {
        return NULL;
    }
    *size = chunk->pieces[chunk->next].size;
    return (const char *)chunk->pieces[chunk->next++].bytes;
}

bool gr_push_function(lua_State *lua, gr_function_id id) {
    const gr_program *program =
        id.program < gr_host(lua)->programs_run ? open_program(lua, id.program) : NULL;
    if (!program || id.prototype >= program->prototypes.count) {
        return false;
    }
    const uint8_t *bytes = program->bytecode.output;
    const gr_prototype *prototype = &program->prototypes.items[id.prototype];
    chunk_pieces chunk = {
        .pieces = {{bytes, HEADER_SIZE},
                   {&prototype->upvalue_count, 1},
                   {bytes + HEADER_SIZE + 1, program->prototypes.items->offset - HEADER_SIZE - 1},
                   {bytes + prototype->offset, prototype->size}}};
    if (lua_load(lua, read_piece, &chunk, "=saved", "b") != LUA_OK) {
        lua_error(lua);
    }
    return true;
}
