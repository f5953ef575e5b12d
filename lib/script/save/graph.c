// The script system's part of a saved world, and what writing and reading it share.
#include "script/save/save.h"

#include <stdio.h>

#define OBJECTS "grouser.objects"
#define ORIGINALS "grouser.originals"
#define KEYS "grouser.keys"

// Room from the start, so that a heap which grows a little costs a save no allocation.
enum { AMPLE_OBJECTS = 1024, AMPLE_KEYS = 128 };

// The library

// Numbers the tables and functions in the table on top, in the order of their keys, and pops it.
static void number_members(lua_State *lua, int objects) {
    gr_push_sorted_keys(lua, -1);
    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
        int type = lua_rawget(lua, -3);
        if (type == LUA_TTABLE || type == LUA_TFUNCTION) {
            lua_rawseti(lua, objects, ++gr_host(lua)->library_objects);
        } else {
            lua_pop(lua, 1);
        }
    }
    lua_pop(lua, 3);
}

static void keep_original(lua_State *lua, int originals) {
    lua_pushvalue(lua, -1);
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, -3);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -4);
    }
    lua_rawset(lua, originals);
}

void gr_number_library(lua_State *lua) {
    gr_scripts *scripts = gr_host(lua);
    lua_createtable(lua, AMPLE_OBJECTS, 0);
    gr_make_weak(lua, "v");
    int objects = lua_gettop(lua);
    lua_newtable(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_GLOBALS);
    lua_rawseti(lua, objects, scripts->library_objects = 1);
    for (uint32_t number = 1; number <= scripts->library_objects; number++) {
        if (lua_rawgeti(lua, objects, number) == LUA_TTABLE) {
            keep_original(lua, objects + 1);
            number_members(lua, objects);
        } else {
            lua_pop(lua, 1);
        }
    }
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_ENTITY_METHODS);
    number_members(lua, objects);
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_VECTOR_METHODS);
    number_members(lua, objects);
    lua_setfield(lua, LUA_REGISTRYINDEX, ORIGINALS);
    lua_setfield(lua, LUA_REGISTRYINDEX, OBJECTS);
    lua_createtable(lua, AMPLE_KEYS, 0);
    lua_setfield(lua, LUA_REGISTRYINDEX, KEYS);
}

// Numbering

void gr_begin_graph(lua_State *lua, gr_script_graph *graph) {
    const gr_allocator *allocator = &graph->scripts->def.allocator;
    lua_settop(lua, 0);
    lua_getfield(lua, LUA_REGISTRYINDEX, OBJECTS);
    lua_getfield(lua, LUA_REGISTRYINDEX, ORIGINALS);
    lua_getfield(lua, LUA_REGISTRYINDEX, KEYS);
    gr_need_memory(lua, gr_array_reserve(allocator, &graph->addresses, 2 * AMPLE_OBJECTS) &&
                            gr_array_reserve(allocator, &graph->holders, AMPLE_OBJECTS) &&
                            gr_array_reserve(allocator, &graph->upvalues, AMPLE_OBJECTS) &&
                            gr_array_reserve(allocator, &graph->keys, AMPLE_KEYS));
    memset(graph->addresses.items, 0, graph->addresses.capacity * sizeof *graph->addresses.items);
    graph->addresses.count = graph->upvalue_count = 0;
    graph->count = graph->scripts->library_objects;
}

// Where the address is, or else where it would go.
static gr_numbered_address *find_address(const gr_script_graph *graph, const void *address) {
    uint32_t capacity = graph->addresses.capacity;
    uint32_t at = (uint32_t)((gr_mix_bits((uintptr_t)address) >> 32) * capacity >> 32);
    while (graph->addresses.items[at].address && graph->addresses.items[at].address != address) {
        at = at + 1 < capacity ? at + 1 : 0;
    }
    return &graph->addresses.items[at];
}

static void grow_addresses(lua_State *lua, gr_script_graph *graph) {
    const gr_allocator *allocator = &graph->scripts->def.allocator;
    gr_script_graph grown = {.addresses.count = graph->addresses.count};
    size_t capacity = 2 * (size_t)graph->addresses.capacity;
    gr_need_memory(lua, gr_array_reserve(allocator, &grown.addresses, GR_MAX(capacity, AMPLE_OBJECTS)));
    for (uint32_t i = 0; i < graph->addresses.capacity; i++) {
        if (graph->addresses.items[i].address) {
            *find_address(&grown, graph->addresses.items[i].address) = graph->addresses.items[i];
        }
    }
    gr_array_release(allocator, &graph->addresses);
    graph->addresses = grown.addresses;
}

uint32_t gr_number_address(lua_State *lua, gr_script_graph *graph, const void *address, uint32_t number) {
    if (graph->addresses.count >= graph->addresses.capacity / 3 * 2) {
        grow_addresses(lua, graph);
    }
    gr_numbered_address *found = find_address(graph, address);
    if (found->address) {
        return found->number;
    }
    *found = (gr_numbered_address){address, number};
    graph->addresses.count++;
    return 0;
}

// What is not in Lua's heap

static void transfer_entities(lua_State *lua, gr_stream *stream, gr_entities *list) {
    uint32_t count = gr_stream_length(stream, list->count, sizeof *list->items);
    gr_need_memory(lua, gr_array_reserve(&gr_host(lua)->def.allocator, list, count));
    list->count = count;
    gr_stream_words(stream, list->items, count * sizeof *list->items);
}

static void transfer_text(gr_stream *stream, char *buffer, size_t size) {
    const char *text = buffer;
    gr_stream_text(stream, &text);
    if (stream->input) {
        snprintf(buffer, size, "%s", text);
    }
}

void gr_transfer_host(lua_State *lua, gr_stream *stream) {
    gr_scripts *scripts = gr_host(lua);
    gr_script_requests *requests = &scripts->requests;
    gr_stream_flag(stream, &scripts->begun);
    gr_stream_word(stream, &scripts->def.seed);
    gr_stream_long(stream, &scripts->random.state);
    transfer_entities(lua, stream, &scripts->starting);
    transfer_entities(lua, stream, &scripts->updating);
    gr_stream_flag(stream, &requests->finish);
    gr_stream_flag(stream, &requests->failed);
    gr_stream_word(stream, &requests->line);
    transfer_text(stream, scripts->message, sizeof scripts->message);
    transfer_text(stream, scripts->script, sizeof scripts->script);
    gr_origin next = {gr_world_assets(scripts->world), requests->scene};
    gr_stream_origin(scripts->world, stream, &next);
    gr_stream_require(stream, next.assets == gr_world_assets(scripts->world));
    requests->scene = next.scene;
}

void gr_transfer_programs(lua_State *lua, gr_stream *stream) {
    gr_scripts *scripts = gr_host(lua);
    uint32_t count = gr_stream_length(stream, scripts->programs_run, sizeof(uint32_t));
    scripts->programs_run = stream->input ? 0 : count;
    for (uint32_t i = 0; i < count; i++) {
        gr_program program = stream->input ? (gr_program){0} : scripts->programs.items[i];
        gr_stream_origin(scripts->world, stream, &program.origin);
        const gr_scene *scene = program.origin.scene;
        uint32_t number = gr_stream_choice(
            stream, program.source ? (uint32_t)(program.source - scene->scripts) : 0, UINT32_MAX);
        if (stream->input && gr_stream_require(stream, scene && number < scene->script_count)) {
            gr_stream_require(stream, gr_note_program(lua, program.origin, &scene->scripts[number]));
        }
    }
}

// The system's callbacks

// No object may be listed twice, so those that were not numbered this time are struck off.
static void strike_off(lua_State *lua, gr_script_graph *graph, bool finished) {
    uint32_t kept = finished ? graph->count : graph->scripts->library_objects;
    if (lua_getfield(lua, LUA_REGISTRYINDEX, OBJECTS) == LUA_TTABLE) {
        for (uint32_t number = GR_MAX(graph->listed, graph->count); number > kept; number--) {
            if (lua_rawgeti(lua, -1, number) != LUA_TNIL) {
                lua_pushnil(lua);
                lua_rawseti(lua, -3, number);
            }
            lua_pop(lua, 1);
        }
    }
    lua_pop(lua, 1);
    graph->listed = kept;
}

static gr_status walk_graph(gr_scripts *scripts, lua_CFunction walk, gr_stream *stream, gr_error *error) {
    if (!scripts->graph) {
        scripts->graph = gr_allocate(&scripts->def.allocator, 1, sizeof *scripts->graph);
        if (!scripts->graph) {
            return gr_fail_memory(error);
        }
        *scripts->graph =
            (gr_script_graph){.scripts = scripts, .bytecode.allocator = &scripts->def.allocator};
    }
    scripts->graph->stream = stream;
    scripts->graph->count = scripts->graph->listed;
    gr_status status = gr_call_on_main(scripts, walk, scripts->graph, error);
    strike_off(scripts->main, scripts->graph, status == GR_OK);
    return status;
}

gr_status gr_save_scripts(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)world;
    gr_scripts *scripts = user;
    // Saving must not change how the scripts go on, so its memory is not theirs, and nor is a failure.
    size_t bytes = scripts->bytes;
    gr_overrun overrun = scripts->overrun;
    gr_status status = walk_graph(scripts, gr_write_graph, stream, error);
    scripts->bytes_for_saving += scripts->bytes - GR_MIN(bytes, scripts->bytes);
    scripts->overrun = overrun;
    return status;
}

gr_status gr_restore_scripts(void *user, gr_world *world, gr_stream *stream, gr_error *error) {
    (void)world;
    gr_scripts *scripts = user;
    scripts->overrun = GR_WITHIN_BUDGET;
    scripts->work = scripts->overhead = 0;
    scripts->located = false;
    gr_status status = walk_graph(scripts, gr_read_graph, stream, error);
    if (!gr_stream_is_sound(stream) || (status == GR_OK && !gr_stream_is_spent(stream))) {
        return gr_refuse_saved(error, "scripts' data");
    }
    return status;
}

gr_status gr_check_scripts(void *user, gr_world *trial, gr_stream *stream, gr_error *error) {
    gr_scripts *understudy;
    GR_TRY(gr_create_scripts(trial, ((const gr_scripts *)user)->def, &understudy, error));
    gr_status status = gr_restore_scripts(understudy, trial, stream, error);
    gr_destroy_scripts(understudy);
    return status;
}

void gr_destroy_graph(const gr_allocator *allocator, gr_script_graph *graph) {
    if (graph) {
        gr_array_release(allocator, &graph->addresses);
        gr_array_release(allocator, &graph->holders);
        gr_array_release(allocator, &graph->upvalues);
        gr_array_release(allocator, &graph->keys);
        gr_release_stream(&graph->bytecode);
        gr_release(allocator, graph, 1, sizeof *graph);
    }
}
