// Writes Lua's heap. Keys go in order, so that equal heaps give equal bytes.
#include "script/save/save.h"

typedef struct writer {
    lua_State *lua;
    gr_script_graph *graph;
    gr_stream *stream;
    uint32_t holder; // the object whose contents are being written, or 0 for a root
} writer;

static void write_word(const writer *w, uint32_t word) { gr_stream_word(w->stream, &word); }

static void write_string(const writer *w, int index) {
    size_t length;
    const char *text = lua_tolstring(w->lua, index, &length);
    write_word(w, (uint32_t)length);
    gr_stream_write(w->stream, text, length);
}

static bool is_dead(const writer *w, lua_State *thread) {
    if (!thread || thread == w->graph->scripts->worker || lua_status(thread) == LUA_YIELD) {
        return false;
    }
    return lua_status(thread) != LUA_OK || lua_gettop(thread) == 0;
}

static void write_new_object(const writer *w, int index) {
    lua_State *lua = w->lua;
    gr_function_id function;
    if (lua_istable(lua, index)) {
        write_word(w, GR_TAG_NEW_TABLE);
    } else if (lua_type(lua, index) == LUA_TSTRING) {
        write_word(w, GR_TAG_NEW_STRING);
        write_string(w, index);
    } else if (lua_type(lua, index) == LUA_TUSERDATA) {
        write_word(w, GR_TAG_NEW_ENTITY);
        gr_stream_words(w->stream, luaL_checkudata(lua, index, GR_ENTITY), sizeof(gr_entity));
        lua_getiuservalue(lua, index, GR_HANDLE_NAME);
        gr_stream_text(w->stream, &(const char *){lua_tostring(lua, -1)});
        lua_pop(lua, 1);
    } else if (gr_identify_function(lua, w->graph, index, &function)) {
        write_word(w, GR_TAG_NEW_FUNCTION);
        GR_STREAM_WORDS(w->stream, function);
    } else if (is_dead(w, lua_tothread(lua, index))) {
        write_word(w, GR_TAG_NEW_DEAD_COROUTINE);
    } else if (is_dead(w, gr_wrapped_thread(lua, index))) {
        write_word(w, GR_TAG_NEW_DEAD_WRAPPER);
    } else {
        gr_refuse_object(lua, w->graph, w->graph->count);
    }
}

static void write_object(const writer *w, int index) {
    gr_script_graph *graph = w->graph;
    uint32_t number = gr_number_address(w->lua, graph, lua_topointer(w->lua, index), graph->count + 1);
    if (number != 0) {
        write_word(w, GR_TAG_KNOWN_OBJECT);
        write_word(w, number);
        return;
    }
    gr_need_memory(w->lua,
                   gr_array_reserve(&graph->scripts->def.allocator, &graph->holders, graph->count + 2));
    graph->holders.items[++graph->count] = w->holder;
    lua_pushvalue(w->lua, index);
    lua_rawseti(w->lua, GR_OBJECTS, graph->count);
    write_new_object(w, index);
}

// Pops it.
static void write_value(const writer *w) {
    lua_State *lua = w->lua;
    int type = lua_type(lua, -1);
    if (type == LUA_TNIL || type == LUA_TBOOLEAN) {
        write_word(w, type == LUA_TNIL ? GR_TAG_NIL : lua_toboolean(lua, -1) ? GR_TAG_TRUE : GR_TAG_FALSE);
    } else if (lua_isinteger(lua, -1)) {
        write_word(w, GR_TAG_INTEGER);
        GR_STREAM_WORDS(w->stream, (lua_Integer){lua_tointeger(lua, -1)});
    } else if (type == LUA_TNUMBER) {
        write_word(w, GR_TAG_FLOAT);
        GR_STREAM_WORDS(w->stream, (lua_Number){lua_tonumber(lua, -1)});
    } else if (type == LUA_TSTRING && lua_rawlen(lua, -1) <= GR_LONGEST_SHORT_STRING) {
        write_word(w, GR_TAG_SHORT_STRING);
        write_string(w, -1);
    } else {
        write_object(w, lua_gettop(lua));
    }
    lua_pop(lua, 1);
}

// Tables

// Adds the key on top to those that are to be written, and pops it.
static void list_key(const writer *w) {
    gr_script_graph *graph = w->graph;
    gr_sort_key key = gr_read_key(w->lua, -1);
    key.slot = graph->keys.count + 1;
    gr_need_memory(w->lua, gr_array_push(&graph->scripts->def.allocator, &graph->keys, key));
    lua_rawseti(w->lua, GR_KEYS, key.slot);
}

static void write_listed_keys(const writer *w, int table) {
    gr_script_graph *graph = w->graph;
    gr_sort_keys(graph->keys.items, graph->keys.count);
    write_word(w, graph->keys.count);
    for (uint32_t i = 0; i < graph->keys.count; i++) {
        lua_rawgeti(w->lua, GR_KEYS, graph->keys.items[i].slot);
        lua_pushnil(w->lua);
        lua_rawseti(w->lua, GR_KEYS, graph->keys.items[i].slot);
        lua_pushvalue(w->lua, -1);
        write_value(w);
        lua_rawget(w->lua, table);
        write_value(w);
    }
}

// The list that the table begins with, up to a nil, and then its other keys.
static void write_entries(const writer *w, int table) {
    lua_State *lua = w->lua;
    lua_Integer length = 0;
    for (bool more = true; more; length += more) {
        more = lua_rawgeti(lua, table, length + 1) != LUA_TNIL;
        write_value(w);
    }
    w->graph->keys.count = 0;
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_Integer key = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        if (key >= 1 && key <= length) {
            lua_pop(lua, 1);
        } else {
            lua_copy(lua, -2, -1);
            list_key(w);
        }
    }
    write_listed_keys(w, table);
}

// Lists the keys that `first` holds and `second` holds otherwise, or with `only_missing`, does not hold.
static void list_differences(const writer *w, int first, int second, bool only_missing) {
    lua_State *lua = w->lua;
    for (lua_pushnil(lua); lua_next(lua, first); lua_pop(lua, 2)) {
        lua_pushvalue(lua, -2);
        int type = lua_rawget(lua, second);
        // 1 and 1.0 are equal, and yet a script can tell them apart.
        bool same = lua_rawequal(lua, -1, -2) && lua_isinteger(lua, -1) == lua_isinteger(lua, -2);
        if (only_missing ? type == LUA_TNIL : !same) {
            lua_pushvalue(lua, -3);
            list_key(w);
        }
    }
}

static void write_changes(const writer *w, int table) {
    lua_pushvalue(w->lua, table);
    lua_rawget(w->lua, GR_ORIGINALS);
    write_word(w, GR_TAG_NIL);
    w->graph->keys.count = 0;
    list_differences(w, table, table + 1, false);
    list_differences(w, table + 1, table, true);
    write_listed_keys(w, table);
}

static void write_table(const writer *w, int table) {
    lua_State *lua = w->lua;
    bool was_list = gr_was_list(lua, table);
    if (!lua_getmetatable(lua, table)) {
        lua_pushnil(lua);
    }
    luaL_getmetatable(lua, GR_VECTOR);
    bool is_vector = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 1 + is_vector);
    write_word(w, (was_list ? GR_TABLE_WAS_LIST : 0) | (is_vector ? GR_TABLE_IS_VECTOR : 0));
    if (!is_vector) {
        write_value(w);
    }
    (w->holder <= w->graph->scripts->library_objects ? write_changes : write_entries)(w, table);
}

// Each is the number of one that was met before, or else 0 and its value.
static void write_upvalues(const writer *w, int function) {
    gr_script_graph *graph = w->graph;
    for (int i = 1; lua_getupvalue(w->lua, function, i); i++) {
        uint32_t number =
            gr_number_address(w->lua, graph, lua_upvalueid(w->lua, function, i), graph->upvalue_count + 1);
        write_word(w, number);
        if (number == 0) {
            graph->upvalue_count++;
            write_value(w);
        } else {
            lua_pop(w->lua, 1);
        }
    }
}

// The whole

static void write_roots(const writer *w) {
    lua_State *lua = w->lua;
    const gr_scripts *scripts = w->graph->scripts;
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_CALLBACKS);
    for (uint32_t i = 0; i < scripts->programs_run; i++) {
        lua_rawgetp(lua, -1, scripts->programs.items[i].source);
        write_value(w);
    }
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_HANDOVER);
    write_value(w);
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_WITH_FIELDS);
    write_entries(w, lua_gettop(lua));
}

int gr_write_graph(lua_State *lua) {
    gr_script_graph *graph = lua_touserdata(lua, 1);
    writer w = {lua, graph, graph->stream, 0};
    uint32_t library_objects = graph->scripts->library_objects;
    gr_transfer_host(lua, w.stream);
    if (!graph->scripts->begun) {
        return 0;
    }
    gr_transfer_programs(lua, w.stream);
    gr_begin_graph(lua, graph);
    for (uint32_t number = 1; number <= library_objects; number++) {
        lua_rawgeti(lua, GR_OBJECTS, number);
        gr_number_address(lua, graph, lua_topointer(lua, -1), number);
        graph->holders.items[number] = number > 1;
        lua_pop(lua, 1);
    }
    write_roots(&w);
    for (w.holder = 1; w.holder <= graph->count; w.holder++) {
        lua_settop(lua, GR_KEYS);
        int type = lua_rawgeti(lua, GR_OBJECTS, w.holder);
        if (type == LUA_TTABLE) {
            write_table(&w, GR_KEYS + 1);
        } else if (type == LUA_TFUNCTION && w.holder > library_objects && !gr_wrapped_thread(lua, -1)) {
            write_upvalues(&w, GR_KEYS + 1);
        } else if (type == LUA_TUSERDATA) {
            lua_getiuservalue(lua, -1, GR_HANDLE_FIELDS);
            write_value(&w);
        }
    }
    return 0;
}
