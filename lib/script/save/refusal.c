// Says which variable of which script holds what cannot be saved.
#include "script/save/save.h"

#include <stdio.h>

typedef struct whereabouts {
    const char *script; // or NULL
    char owner[320];    // such as " of entity 't1'"
    const char *kind;   // such as "the local "
    char path[320];     // such as "jobs[2].thread"
} whereabouts;

// The path is found from its end. If it grows too long, its middle is left out.
static void prepend(whereabouts *found, const char *step) {
    enum { LONGEST_TAIL = 200 };
    char joined[sizeof found->path];
    bool fits = strlen(found->path) < LONGEST_TAIL;
    if (fits || (step[0] != '.' && step[0] != '[')) {
        snprintf(joined, sizeof joined, "%.60s%s%.250s", step, fits ? "" : "..", found->path);
        memcpy(found->path, joined, sizeof joined);
    }
}

// Prepends the way from a table to the object.
static void add_key(lua_State *lua, int table, int object, whereabouts *found) {
    char step[64] = "[a key or the metatable]";
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        if (!lua_rawequal(lua, -1, object)) {
            continue;
        }
        if (lua_type(lua, -2) == LUA_TSTRING) {
            snprintf(step, sizeof step, ".%.50s", lua_tostring(lua, -2));
        } else if (lua_type(lua, -2) == LUA_TNUMBER) {
            snprintf(step, sizeof step, "[%.14g]", (double)lua_tonumber(lua, -2));
        } else {
            snprintf(step, sizeof step, "[%s]", lua_isuserdata(lua, -2) ? "entity" : luaL_typename(lua, -2));
        }
    }
    prepend(found, step);
}

static const char *script_of_function(lua_State *lua, int index) {
    lua_Debug function;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &function);
    return function.source[0] == '@' ? function.source + 1 : NULL;
}

static void add_upvalue(lua_State *lua, int function, int object, whereabouts *found) {
    const char *name;
    for (int i = 1; (name = lua_getupvalue(lua, function, i)) != NULL && !lua_rawequal(lua, -1, object);
         i++) {
        lua_pop(lua, 1);
    }
    bool is_global = !name || strcmp(name, "_ENV") == 0;
    found->kind = is_global ? "the global " : "the local ";
    prepend(found, is_global ? "" : name);
    found->script = script_of_function(lua, function);
}

static void add_entity(lua_State *lua, int handle, whereabouts *found) {
    gr_entity_view view;
    if (gr_entity_inspect(gr_host(lua)->world, *(gr_entity *)lua_touserdata(lua, handle), &view) &&
        view.source->script != GR_NONE && !found->script) {
        found->script = view.scene->scripts[view.source->script].name;
    }
    lua_getiuservalue(lua, handle, GR_HANDLE_NAME);
    snprintf(found->owner, sizeof found->owner, " of entity '%.200s'", lua_tostring(lua, -1));
    found->kind = "the field ";
}

static void add_root(lua_State *lua, int root, whereabouts *found) {
    const gr_scripts *scripts = gr_host(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_CALLBACKS);
    for (uint32_t i = 0; i < scripts->programs_run; i++, lua_pop(lua, 1)) {
        lua_rawgetp(lua, -1, scripts->programs.items[i].source);
        if (lua_rawequal(lua, -1, root)) {
            found->script = scripts->programs.items[i].source->name;
            found->kind = "the field ";
            snprintf(found->owner, sizeof found->owner, " of the table that the script returned");
        }
    }
}

// Goes from holder to holder, until it comes to a variable that a script has a name for.
static void trace(lua_State *lua, const gr_script_graph *graph, uint32_t number, whereabouts *found) {
    for (int base = lua_gettop(lua);; number = graph->holders.items[number], lua_settop(lua, base)) {
        lua_rawgeti(lua, GR_OBJECTS, number);
        int type = lua_rawgeti(lua, GR_OBJECTS, graph->holders.items[number]);
        if (type == LUA_TTABLE) {
            add_key(lua, base + 2, base + 1, found);
            continue;
        }
        if (type == LUA_TFUNCTION) {
            add_upvalue(lua, base + 2, base + 1, found);
        } else if (type == LUA_TUSERDATA) {
            add_entity(lua, base + 2, found);
        } else {
            add_root(lua, base + 1, found);
        }
        return;
    }
}

static const char *script_of_thread(lua_State *thread) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "S", &frame);
        if (frame.source[0] == '@') {
            return frame.source + 1;
        }
    }
    bool is_new = lua_status(thread) == LUA_OK && lua_isfunction(thread, 1);
    return is_new ? script_of_function(thread, 1) : NULL;
}

void gr_refuse_object(lua_State *lua, const gr_script_graph *graph, uint32_t number) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_rawgeti(lua, GR_OBJECTS, number);
    lua_State *thread = lua_isthread(lua, -1) ? lua_tothread(lua, -1) : gr_wrapped_thread(lua, -1);
    whereabouts found = {.script = thread ? script_of_thread(thread) : NULL, .kind = ""};
    trace(lua, graph, number, &found);
    const gr_scripts *scripts = gr_host(lua);
    const char *only_script = scripts->programs_run == 1 ? scripts->programs.items->source->name : "a script";
    lua_pushfstring(lua, "%s: %s'%s'%s cannot be saved: it is %s; keep its progress in plain data instead",
                    found.script ? found.script : only_script, found.kind,
                    found.path + (found.path[0] == '.'), found.owner,
                    thread ? "a coroutine that has not ended" : "an iterator, such as pairs makes");
    lua_error(lua);
}
