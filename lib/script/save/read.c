// Reads Lua's heap back. Whatever the bytes are, it builds only what a script could have built.
#include "script/save/save.h"

// The list of objects is weak. While a restore runs nothing is collected, so they all stay in it.

typedef struct reader {
    lua_State *lua;
    gr_script_graph *graph;
    gr_stream *stream;
} reader;

static void require(const reader *r, bool condition) {
    if (!gr_stream_require(r->stream, condition)) {
        luaL_error(r->lua, "malformed");
    }
}

static uint32_t read_word(const reader *r, uint32_t most) {
    uint32_t word = gr_stream_choice(r->stream, 0, most);
    require(r, true);
    return word;
}

// Each of these has on top the object that last had its number, and leaves there the one that it reads.

static void read_string(const reader *r) {
    size_t length = read_word(r, GR_MAX_STRING_BYTES + GR_MAX_STRING_BYTES / 8);
    const char *text = (const char *)gr_stream_view(r->stream, length);
    if (!text) {
        require(r, false);
        return;
    }
    bool same = lua_type(r->lua, -1) == LUA_TSTRING && lua_rawlen(r->lua, -1) == length &&
                memcmp(lua_tostring(r->lua, -1), text, length) == 0;
    if (!same) {
        lua_pop(r->lua, 1);
        lua_pushlstring(r->lua, text, length);
    }
}

static void read_function(const reader *r) {
    gr_function_id id;
    gr_function_id old;
    GR_STREAM_WORDS(r->stream, id);
    if (!gr_identify_function(r->lua, r->graph, -1, &old) || old.program != id.program ||
        old.prototype != id.prototype) {
        lua_pop(r->lua, 1);
        require(r, gr_push_function(r->lua, id));
    }
}

static bool is_handle_of(lua_State *lua, gr_entity entity, const char *name) {
    const gr_entity *held = luaL_testudata(lua, -1, GR_ENTITY);
    if (!held || !gr_same_entity(*held, entity)) {
        return false;
    }
    lua_getiuservalue(lua, -1, GR_HANDLE_NAME);
    bool same = strcmp(lua_tostring(lua, -1), name) == 0;
    lua_pop(lua, 1);
    return same;
}

static void read_entity(const reader *r) {
    gr_entity entity;
    const char *name = "";
    GR_STREAM_WORDS(r->stream, entity);
    gr_stream_text(r->stream, &name);
    if (gr_entity_exists(r->graph->scripts->world, entity)) {
        lua_pop(r->lua, 1);
        gr_push_entity(r->lua, entity);
    } else if (!is_handle_of(r->lua, entity, name)) {
        lua_pop(r->lua, 1);
        gr_push_new_handle(r->lua, entity, name);
    }
}

static void read_new_object(const reader *r, gr_value_tag tag) {
    lua_State *lua = r->lua;
    int type = lua_rawgeti(lua, GR_OBJECTS, ++r->graph->count);
    if (tag == GR_TAG_NEW_STRING) {
        read_string(r);
    } else if (tag == GR_TAG_NEW_FUNCTION) {
        read_function(r);
    } else if (tag == GR_TAG_NEW_ENTITY) {
        read_entity(r);
    } else if (tag == GR_TAG_NEW_TABLE && type != LUA_TTABLE) {
        lua_pop(lua, 1);
        lua_newtable(lua);
    } else if (tag == GR_TAG_NEW_DEAD_COROUTINE && type != LUA_TTHREAD) {
        lua_pop(lua, 1);
        lua_newthread(lua);
    } else if (tag == GR_TAG_NEW_DEAD_WRAPPER && !gr_wrapped_thread(lua, -1)) {
        lua_pop(lua, 1);
        lua_getfield(lua, LUA_REGISTRYINDEX, GR_WRAPPER_OF);
        lua_newthread(lua);
        lua_call(lua, 1, 1);
    }
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, GR_OBJECTS, r->graph->count);
}

// Pushes it, and returns its type.
static int read_value(const reader *r) {
    lua_State *lua = r->lua;
    gr_value_tag tag = (gr_value_tag)read_word(r, GR_TAG_NEW_DEAD_WRAPPER);
    if (tag == GR_TAG_NIL) {
        lua_pushnil(lua);
    } else if (tag == GR_TAG_FALSE || tag == GR_TAG_TRUE) {
        lua_pushboolean(lua, tag == GR_TAG_TRUE);
    } else if (tag == GR_TAG_INTEGER) {
        lua_Integer integer;
        GR_STREAM_WORDS(r->stream, integer);
        lua_pushinteger(lua, integer);
    } else if (tag == GR_TAG_FLOAT) {
        lua_Number number;
        GR_STREAM_WORDS(r->stream, number);
        lua_pushnumber(lua, number);
    } else if (tag == GR_TAG_SHORT_STRING) {
        lua_pushnil(lua);
        read_string(r);
    } else if (tag == GR_TAG_KNOWN_OBJECT) {
        lua_rawgeti(lua, GR_OBJECTS, read_word(r, r->graph->count));
    } else {
        read_new_object(r, tag);
    }
    return lua_type(lua, -1);
}

// Tables

static void clear_table(lua_State *lua, int table) {
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_copy(lua, -2, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
}

static void reset_library_table(lua_State *lua, int table) {
    clear_table(lua, table);
    lua_pushvalue(lua, table);
    lua_rawget(lua, GR_ORIGINALS);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, table);
    }
    lua_pop(lua, 1);
}

static void read_entries(const reader *r, int table) {
    lua_State *lua = r->lua;
    for (lua_Integer i = 1; read_value(r) != LUA_TNIL; i++) {
        lua_rawseti(lua, table, i);
    }
    lua_pop(lua, 1);
    for (uint32_t count = read_word(r, UINT32_MAX); count > 0; count--) {
        require(r, read_value(r) != LUA_TNIL && lua_rawequal(lua, -1, -1));
        read_value(r);
        lua_rawset(lua, table);
    }
}

// A script may have given the metatable a `__gc` after it was set. That had no effect, and must have none
// now.
static void restore_metatable(lua_State *lua, int table) {
    int metatable = lua_gettop(lua);
    lua_pushliteral(lua, "__gc");
    lua_pushvalue(lua, -1);
    bool has_finalizer = lua_istable(lua, metatable) && lua_rawget(lua, metatable) != LUA_TNIL;
    if (has_finalizer) {
        lua_pushvalue(lua, -2);
        lua_pushnil(lua);
        lua_rawset(lua, metatable);
    }
    lua_pushvalue(lua, metatable);
    gr_set_metatable(lua, table);
    if (has_finalizer) {
        lua_rawset(lua, metatable);
    }
    lua_settop(lua, metatable - 1);
}

static void read_table(const reader *r, int table, bool is_library) {
    lua_State *lua = r->lua;
    uint32_t flags = read_word(r, GR_TABLE_WAS_LIST | GR_TABLE_IS_VECTOR);
    gr_set_was_list(lua, table, flags & GR_TABLE_WAS_LIST);
    if (flags & GR_TABLE_IS_VECTOR) {
        luaL_setmetatable(lua, GR_VECTOR);
    } else if (read_value(r) == LUA_TNIL) {
        lua_setmetatable(lua, table);
    } else {
        require(r, lua_istable(lua, -1));
        restore_metatable(lua, table);
    }
    (is_library ? reset_library_table : clear_table)(lua, table);
    read_entries(r, table);
}

// Functions

// A function that is used again may share an upvalue with another, which in this state it does not.
static void claim_upvalue(const reader *r, int function, int index) {
    lua_State *lua = r->lua;
    if (gr_number_address(lua, r->graph, lua_upvalueid(lua, function, index), 1) != 0) {
        gr_function_id id;
        require(r, gr_identify_function(lua, r->graph, function, &id) && gr_push_function(lua, id));
        lua_upvaluejoin(lua, function, index, -1, index);
        lua_pop(lua, 1);
    }
}

static void read_upvalues(const reader *r, int function, uint32_t number) {
    lua_State *lua = r->lua;
    gr_script_graph *graph = r->graph;
    for (int i = 1; lua_upvalueid(lua, function, i); i++) {
        uint32_t shared = read_word(r, graph->upvalue_count);
        if (shared != 0) {
            gr_upvalue_place place = graph->upvalues.items[shared - 1];
            lua_rawgeti(lua, GR_OBJECTS, place.function);
            lua_upvaluejoin(lua, function, i, -1, (int)place.index);
            lua_pop(lua, 1);
            continue;
        }
        gr_need_memory(lua, gr_array_reserve(&graph->scripts->def.allocator, &graph->upvalues,
                                             graph->upvalue_count + 1));
        graph->upvalues.items[graph->upvalue_count++] = (gr_upvalue_place){number, (uint32_t)i};
        claim_upvalue(r, function, i);
        read_value(r);
        lua_setupvalue(lua, function, i);
    }
}

// The whole

static void forget_roots(lua_State *lua) {
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_CALLBACKS);
    clear_table(lua, lua_gettop(lua));
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_WITH_FIELDS);
    int with_fields = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, with_fields); lua_pop(lua, 1)) {
        lua_pushnil(lua);
        lua_setiuservalue(lua, -3, GR_HANDLE_FIELDS);
    }
    clear_table(lua, with_fields);
    lua_pushnil(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, GR_HANDOVER);
}

static void read_roots(const reader *r) {
    lua_State *lua = r->lua;
    const gr_scripts *scripts = r->graph->scripts;
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_CALLBACKS);
    for (uint32_t i = 0; i < scripts->programs_run; i++) {
        require(r, read_value(r) == LUA_TTABLE);
        lua_rawsetp(lua, -2, scripts->programs.items[i].source);
    }
    int type = read_value(r);
    require(r, type == LUA_TNIL || type == LUA_TTABLE);
    lua_setfield(lua, LUA_REGISTRYINDEX, GR_HANDOVER);
    // The entities with fields are only mentioned here. Each joins their set as it gets its fields.
    read_word(r, GR_TAG_NIL);
    for (uint32_t count = read_word(r, UINT32_MAX); count > 0; count--) {
        read_value(r);
        read_value(r);
        lua_pop(lua, 2);
    }
}

static void read_contents(const reader *r) {
    lua_State *lua = r->lua;
    uint32_t library_objects = r->graph->scripts->library_objects;
    for (uint32_t number = 1; number <= r->graph->count; number++) {
        lua_settop(lua, GR_KEYS);
        int type = lua_rawgeti(lua, GR_OBJECTS, number);
        if (type == LUA_TTABLE) {
            read_table(r, GR_KEYS + 1, number <= library_objects);
        } else if (type == LUA_TFUNCTION && number > library_objects && !gr_wrapped_thread(lua, -1)) {
            read_upvalues(r, GR_KEYS + 1, number);
        } else if (type == LUA_TUSERDATA) {
            type = read_value(r);
            require(r, type == LUA_TNIL || type == LUA_TTABLE);
            gr_set_fields(lua, GR_KEYS + 1);
        }
    }
}

// For a state from before any script ran.
static void reset_library(lua_State *lua, gr_script_graph *graph) {
    gr_begin_graph(lua, graph);
    for (uint32_t number = 1; number <= graph->count; number++) {
        if (lua_rawgeti(lua, GR_OBJECTS, number) == LUA_TTABLE) {
            gr_set_was_list(lua, GR_KEYS + 1, false);
            lua_pushnil(lua);
            lua_setmetatable(lua, -2);
            reset_library_table(lua, GR_KEYS + 1);
        }
        lua_pop(lua, 1);
    }
}

int gr_read_graph(lua_State *lua) {
    gr_script_graph *graph = lua_touserdata(lua, 1);
    gr_scripts *scripts = graph->scripts;
    reader r = {lua, graph, graph->stream};
    gr_collect(lua, false);
    // A thread on which a script failed is dead.
    if (lua_status(scripts->worker) != LUA_OK) {
        gr_replace_worker(lua);
    }
    gr_transfer_host(lua, r.stream);
    forget_roots(lua);
    scripts->requests.data = (gr_value){0};
    if (!scripts->begun) {
        scripts->programs_run = 0;
        reset_library(lua, graph);
        return 0;
    }
    gr_open_library(lua);
    gr_transfer_programs(lua, r.stream);
    gr_begin_graph(lua, graph);
    read_roots(&r);
    read_contents(&r);
    gr_read_handover(lua);
    return 0;
}
