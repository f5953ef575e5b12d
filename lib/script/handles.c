// Entities as scripts see them, and the stores that scripts keep.
//
// An entity is a userdata that holds its id, its name and a table of fields. The field `data` is made from
// the world's store when a script first asks for it. From then on that plain table is the store, and the
// world reads it back through a gr_data_keeper.
#include "script/host.h"

#include <stdio.h>

#define KEPT_DATA "grouser.kept_data"

static lua_Integer key_of(gr_entity entity) {
    return (lua_Integer)((uint64_t)entity.generation << 32 | entity.index);
}

// Pushes the entity's userdata and returns true, if it has one.
static bool push_known_handle(lua_State *lua, gr_entity entity) {
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_HANDLES);
    bool known = lua_rawgeti(lua, -1, key_of(entity)) != LUA_TNIL;
    lua_remove(lua, -2);
    if (!known) {
        lua_pop(lua, 1);
    }
    return known;
}

void gr_push_new_handle(lua_State *lua, gr_entity entity, const char *name) {
    *(gr_entity *)lua_newuserdatauv(lua, sizeof entity, GR_HANDLE_FIELDS) = entity;
    luaL_setmetatable(lua, GR_ENTITY);
    lua_pushstring(lua, name);
    lua_setiuservalue(lua, -2, GR_HANDLE_NAME);
}

void gr_push_entity(lua_State *lua, gr_entity entity) {
    const char *name = gr_entity_name(gr_host(lua)->world, entity);
    if (!name) {
        lua_pushnil(lua);
    } else if (!push_known_handle(lua, entity)) {
        gr_push_new_handle(lua, entity, name);
        lua_getfield(lua, LUA_REGISTRYINDEX, GR_HANDLES);
        lua_pushvalue(lua, -2);
        lua_rawseti(lua, -2, key_of(entity));
        lua_pop(lua, 1);
    }
}

void gr_set_fields(lua_State *lua, int handle) {
    if (!lua_isnil(lua, -1) &&
        gr_entity_exists(gr_host(lua)->world, *(gr_entity *)lua_touserdata(lua, handle))) {
        lua_getfield(lua, LUA_REGISTRYINDEX, GR_WITH_FIELDS);
        lua_pushvalue(lua, handle);
        lua_pushboolean(lua, true);
        lua_rawset(lua, -3);
        lua_pop(lua, 1);
    }
    lua_setiuservalue(lua, handle, GR_HANDLE_FIELDS);
}

// It allocates nothing, and so needs no protected call.
void gr_forget_handle(const gr_scripts *scripts, gr_entity entity) {
    lua_State *lua = scripts->main;
    if (push_known_handle(lua, entity)) {
        lua_getfield(lua, LUA_REGISTRYINDEX, GR_WITH_FIELDS);
        lua_insert(lua, -2);
        lua_pushnil(lua);
        lua_rawset(lua, -3);
        lua_getfield(lua, LUA_REGISTRYINDEX, GR_HANDLES);
        lua_pushnil(lua);
        lua_rawseti(lua, -2, key_of(entity));
        lua_pop(lua, 2);
    }
}

gr_entity gr_check_entity(lua_State *lua, int index) {
    const gr_entity *entity = luaL_testudata(lua, index, GR_ENTITY);
    if (!entity) {
        luaL_error(lua, "expected an entity, not %s; call methods with a colon, as in self:position()",
                   luaL_typename(lua, index));
        return gr_no_entity();
    }
    if (!gr_entity_exists(gr_host(lua)->world, *entity)) {
        lua_getfield(lua, index, "name");
        luaL_error(lua, "'%s' has been removed; ask its exists() first", lua_tostring(lua, -1));
    }
    return *entity;
}

gr_entity gr_optional_entity(lua_State *lua, int index) {
    return lua_isnoneornil(lua, index) ? gr_no_entity() : gr_check_entity(lua, index);
}

void gr_check_status(lua_State *lua, gr_status status, const gr_error *error) {
    if (status == GR_ERROR_MEMORY) {
        gr_host(lua)->overrun = GR_OUT_OF_MEMORY;
        gr_charge(lua, 0.0);
    }
    if (status != GR_OK) {
        luaL_error(lua, "%s", error ? error->message : "the value is too large for this body");
    }
}

// Fields

static bool key_is(lua_State *lua, const char *name) {
    return lua_type(lua, 2) == LUA_TSTRING && strcmp(lua_tostring(lua, 2), name) == 0;
}

// Pushes the fields of the first argument, which it is given if it has none.
static void push_fields(lua_State *lua) {
    if (lua_getiuservalue(lua, 1, GR_HANDLE_FIELDS) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        gr_set_fields(lua, 1);
    }
}

static int get_field(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
        return 1;
    }
    if (lua_getiuservalue(lua, 1, GR_HANDLE_FIELDS) != LUA_TNIL) {
        lua_pushvalue(lua, 2);
        if (lua_rawget(lua, -2) != LUA_TNIL) {
            return 1;
        }
    }
    if (key_is(lua, "name")) {
        lua_getiuservalue(lua, 1, GR_HANDLE_NAME);
        return 1;
    }
    if (!key_is(lua, "data")) {
        return 1;
    }
    const gr_value *data;
    gr_error error;
    gr_check_status(lua, gr_world_data(gr_host(lua)->world, gr_check_entity(lua, 1), &data, &error), &error);
    push_fields(lua);
    lua_pushliteral(lua, "data");
    gr_push_value(lua, data);
    lua_copy(lua, -1, 2);
    lua_rawset(lua, -3);
    lua_settop(lua, 2);
    return 1;
}

static int set_field(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (key_is(lua, "name") || lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
        return luaL_error(lua, "an entity's '%s' cannot be assigned to; call a method, or use another field",
                          lua_tostring(lua, 2));
    }
    if (key_is(lua, "data") && !lua_istable(lua, 3)) {
        return luaL_error(lua, "an entity's data must be a table");
    }
    lua_settop(lua, 3);
    push_fields(lua);
    lua_insert(lua, 2);
    lua_rawset(lua, 2);
    return 0;
}

static int name_entity(lua_State *lua) {
    lua_getfield(lua, 1, "name");
    return 1;
}

void gr_open_handles(lua_State *lua, const luaL_Reg *methods) {
    static const luaL_Reg metamethods[] = {
        {"__index", get_field}, {"__newindex", set_field}, {"__tostring", name_entity}, {NULL, NULL}};
    luaL_newmetatable(lua, GR_ENTITY);
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, GR_ENTITY_METHODS);
    luaL_setfuncs(lua, metamethods, 1);
    lua_pushliteral(lua, "entity");
    lua_setfield(lua, -2, "__metatable");
    lua_pushliteral(lua, "entity");
    lua_setfield(lua, -2, "__name");
    lua_pop(lua, 1);
}

// The world's questions

typedef struct store_call {
    gr_entity owner;
    const char *key;       // NULL to read
    const gr_value *value; // to write, or what was read
} store_call;

// Pushes the owner's store and returns true, if scripts keep it.
static bool push_store(lua_State *lua, gr_entity owner) {
    if (owner.generation == 0) {
        if (!gr_host(lua)->begun) {
            return false;
        }
        lua_getfield(lua, LUA_REGISTRYINDEX, GR_SCENE);
    } else if (!push_known_handle(lua, owner) || lua_getiuservalue(lua, -1, GR_HANDLE_FIELDS) == LUA_TNIL) {
        return false;
    }
    lua_pushliteral(lua, "data");
    return lua_rawget(lua, -2) != LUA_TNIL || owner.generation == 0;
}

static int answer_store_call(lua_State *lua) {
    store_call *call = lua_touserdata(lua, 1);
    gr_collect(lua, false);
    if (!push_store(lua, call->owner)) {
        return 0;
    }
    if (!call->key) {
        char what[300] = "the scene";
        if (call->owner.generation != 0) {
            snprintf(what, sizeof what, "entity '%s'", gr_entity_name(gr_host(lua)->world, call->owner));
        }
        call->value = gr_keep_value(lua, what, KEPT_DATA);
    } else if (lua_istable(lua, -1)) {
        lua_pushstring(lua, call->key);
        gr_push_value(lua, call->value);
        lua_rawset(lua, -3);
    }
    return 0;
}

static gr_status read_store(void *user, gr_entity owner, const gr_value **data, gr_error *error) {
    store_call call = {owner, NULL, NULL};
    GR_TRY(gr_call_on_main(user, answer_store_call, &call, error));
    *data = call.value;
    return GR_OK;
}

static gr_status write_store(void *user, gr_entity owner, const char *key, const gr_value *value,
                             gr_error *error) {
    return gr_call_on_main(user, answer_store_call, &(store_call){owner, key, value}, error);
}

gr_data_keeper gr_script_data_keeper(gr_scripts *scripts) {
    return (gr_data_keeper){read_store, write_store, scripts};
}
