// Builds the scripts' standard library. sandbox.lua chooses what they get; this gives it what Lua cannot do.
#include "script/host.h"

#include <lualib.h>

extern const char gr_sandbox_lua[], gr_patterns_lua[], gr_vector_lua[];

static const double PRINT_COST = 1000.0; // in instructions

static int charge(lua_State *lua) {
    gr_charge(lua, luaL_checknumber(lua, 1));
    return 0;
}

// Returns its arguments, unless a budget is spent.
static int pass_on(lua_State *lua) {
    gr_charge(lua, 0.0);
    return lua_gettop(lua);
}

static int is_spent(lua_State *lua) {
    lua_pushboolean(lua, gr_host(lua)->overrun != GR_WITHIN_BUDGET);
    return 1;
}

static int sorted_keys(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    gr_push_sorted_keys(lua, 1);
    return 1;
}

// Sees past __metatable.
static int metafield(lua_State *lua) {
    if (luaL_getmetafield(lua, 1, luaL_checkstring(lua, 2)) == LUA_TNIL) {
        lua_pushnil(lua);
    }
    return 1;
}

// Lua's own, but for the metamethods that would show when garbage is collected.
static int set_metatable(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnil(lua, 2) || lua_istable(lua, 2), 2, "nil or table");
    if (luaL_getmetafield(lua, 1, "__metatable") != LUA_TNIL) {
        return luaL_error(lua, "cannot change a protected metatable");
    }
    static const char *const barred[] = {"__gc", "__mode"};
    for (size_t i = 0; i < GR_COUNT(barred) && lua_istable(lua, 2); i++) {
        lua_pushstring(lua, barred[i]);
        if (lua_rawget(lua, 2) != LUA_TNIL) {
            return luaL_error(
                lua, "__gc and __mode depend on when garbage is collected, so scripts cannot use them");
        }
    }
    lua_settop(lua, 2);
    gr_set_metatable(lua, 1);
    return 1;
}

static int print_line(lua_State *lua) {
    const gr_scripts *scripts = gr_host(lua);
    gr_charge(lua, PRINT_COST + (double)lua_rawlen(lua, 1));
    if (scripts->def.print) {
        scripts->def.print(scripts->def.user, luaL_checkstring(lua, 1));
    }
    return 0;
}

static void load_library(lua_State *lua, const char *text) {
    if (luaL_loadbufferx(lua, text, strlen(text), "=" GR_LIBRARY_CHUNK, "t") != LUA_OK) {
        lua_error(lua);
    }
}

void gr_open_sandbox(lua_State *lua) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
                                         {LUA_MATHLIBNAME, luaopen_math}, {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table}, {LUA_UTF8LIBNAME, luaopen_utf8}};
    static const luaL_Reg natives[] = {{"charge", charge},
                                       {"pass_on", pass_on},
                                       {"is_spent", is_spent},
                                       {"sorted_keys", sorted_keys},
                                       {"next", gr_ordered_next},
                                       {"metafield", metafield},
                                       {"print_line", print_line},
                                       {"rawlen", gr_raw_length},
                                       {"setmetatable", set_metatable},
                                       {NULL, NULL}};
    int globals = lua_gettop(lua);
    for (size_t i = 0; i < GR_COUNT(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }

    gr_open_length(lua);
    load_library(lua, gr_sandbox_lua);
    lua_pushvalue(lua, globals);
    lua_newtable(lua);
    luaL_setfuncs(lua, natives, 0);
    load_library(lua, gr_patterns_lua);
    lua_call(lua, 3, 1);
    lua_setfield(lua, LUA_REGISTRYINDEX, GR_WRAPPER_OF);

    load_library(lua, gr_vector_lua);
    lua_getfield(lua, globals, "tostring");
    lua_call(lua, 1, 3);
    lua_setfield(lua, LUA_REGISTRYINDEX, GR_VECTOR_METHODS);
    lua_setfield(lua, LUA_REGISTRYINDEX, GR_VECTOR);
    lua_setfield(lua, globals, "vec");
}
