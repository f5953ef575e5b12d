// When garbage is collected, and how scripts are kept from seeing it.
//
// A weak table would show them, and a metatable can be given a `__mode` after it has passed setmetatable's
// check. So Lua's collector is stopped and run from here, with every such `__mode` hidden while it works.
#include "script/host.h"

// Within a cycle, the collector takes a step for each of these that is allocated. Lua's own pace is the same.
enum { STEP_BYTES = 8 << 10 };

void gr_set_metatable(lua_State *lua, int table) {
    table = lua_absindex(lua, table);
    if (lua_istable(lua, -1)) {
        lua_getfield(lua, LUA_REGISTRYINDEX, GR_METATABLES);
        lua_pushvalue(lua, -2);
        lua_pushboolean(lua, true);
        lua_rawset(lua, -3);
        lua_pop(lua, 1);
    }
    lua_setmetatable(lua, table);
}

// Lua heeds a `__mode` only if it is a string. To hide one, it changes places with the `true` that the set of
// metatables holds. Returns how many did; no key is added, so nothing is allocated.
static uint32_t exchange_modes(lua_State *lua, bool hide) {
    uint32_t count = 0;
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_METATABLES);
    int set = lua_gettop(lua);
    int metatable = set + 1;
    int kept = set + 2;
    int mode = set + 3;
    for (lua_pushnil(lua); lua_istable(lua, set) && lua_next(lua, set); lua_settop(lua, metatable)) {
        gr_host(lua)->overhead++;
        lua_pushliteral(lua, "__mode");
        lua_rawget(lua, metatable);
        if (lua_type(lua, hide ? mode : kept) == LUA_TSTRING) {
            lua_pushliteral(lua, "__mode");
            lua_pushvalue(lua, kept);
            lua_rawset(lua, metatable);
            lua_pushvalue(lua, metatable);
            lua_pushvalue(lua, mode);
            lua_rawset(lua, set);
            count++;
        }
    }
    lua_settop(lua, set - 1);
    return count;
}

void gr_collect(lua_State *lua, bool all) {
    gr_scripts *scripts = gr_host(lua);
    if ((!all && scripts->bytes <= scripts->collect_at) || !lua_checkstack(lua, 8)) {
        return;
    }
    uint32_t hidden = exchange_modes(lua, true);
    bool finished = all && lua_gc(lua, LUA_GCCOLLECT) == 0;
    size_t steps = 1 + (scripts->bytes - GR_MIN(scripts->collect_at, scripts->bytes)) / STEP_BYTES;
    for (; !finished && steps > 0; steps--) {
        finished = lua_gc(lua, LUA_GCSTEP, 0);
    }
    if (hidden > 0) {
        exchange_modes(lua, false);
    }
    scripts->collect_at = scripts->bytes + (finished ? scripts->bytes : STEP_BYTES);
}
