// Data stores and vectors, to Lua and back.
#include "script/host.h"

#include <stdio.h>

static const double EXACT_INTEGERS = 0x1p53;

// Whole numbers become integers, so that `health: 100` prints as 100.
static void push_number(lua_State *lua, double number) {
    if (fabs(number) <= EXACT_INTEGERS && number == floor(number)) {
        lua_pushinteger(lua, (lua_Integer)number);
    } else {
        lua_pushnumber(lua, number);
    }
}

bool gr_was_list(lua_State *lua, int table) {
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_LISTS);
    lua_pushvalue(lua, table);
    bool was_list = lua_rawget(lua, -2) != LUA_TNIL;
    lua_pop(lua, 2);
    return was_list;
}

void gr_set_was_list(lua_State *lua, int table, bool was_list) {
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_LISTS);
    lua_pushvalue(lua, table);
    was_list ? lua_pushboolean(lua, true) : lua_pushnil(lua);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

void gr_push_value(lua_State *lua, const gr_value *value) {
    luaL_checkstack(lua, 4, NULL);
    switch (value->type) {
    case GR_VALUE_BOOL:
        lua_pushboolean(lua, value->boolean);
        break;
    case GR_VALUE_NUMBER:
        push_number(lua, value->number);
        break;
    case GR_VALUE_STRING:
        lua_pushstring(lua, value->string);
        break;
    case GR_VALUE_LIST:
        lua_createtable(lua, (int)value->count, 0);
        gr_set_was_list(lua, lua_gettop(lua), true);
        for (uint32_t i = 0; i < value->count; i++) {
            gr_push_value(lua, &value->items[i]);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
        break;
    case GR_VALUE_MAP:
        lua_createtable(lua, 0, (int)value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            gr_push_value(lua, &value->items[i]);
            lua_setfield(lua, -2, value->items[i].key);
        }
        break;
    default:
        lua_pushnil(lua);
    }
}

// From Lua. The arrays are userdata, which a table of anchors keeps from the collector.

typedef struct conversion {
    lua_State *lua;
    const char *what;
    int anchors;
    size_t bytes; // that a copy will take; one table may be in the store many times over
    const char *path[GR_MAX_VALUE_DEPTH + 2];
} conversion;

static void refuse(const conversion *c, int depth, const char *problem) {
    enum { KEYS_SHOWN = 4 };
    char path[256] = "data";
    for (int i = 0; i < GR_MIN(depth, KEYS_SHOWN); i++) {
        snprintf(path + strlen(path), sizeof path - strlen(path), ".%.40s", c->path[i]);
    }
    luaL_error(c->lua, "%s%s of %s %s", path, depth > KEYS_SHOWN ? "..." : "", c->what, problem);
}

static void anchor(const conversion *c) {
    lua_rawseti(c->lua, c->anchors, (lua_Integer)lua_rawlen(c->lua, c->anchors) + 1);
}

static void spend(conversion *c, int depth, size_t bytes) {
    c->bytes += bytes;
    if (c->bytes > gr_host(c->lua)->def.bytes) {
        refuse(c, depth, "makes the store larger than the scripts' memory budget; keep less");
    }
}

// Pops a string, a number or an entity.
static const char *take_text(conversion *c, int depth) {
    if (luaL_testudata(c->lua, -1, GR_ENTITY)) {
        lua_getfield(c->lua, -1, "name");
        lua_remove(c->lua, -2);
    }
    size_t length;
    const char *text = lua_tolstring(c->lua, -1, &length);
    if (!text || strlen(text) != length) {
        refuse(c, depth, "has a key or a string that is not text; a store holds what JSON can");
    }
    spend(c, depth, length + 1);
    anchor(c);
    return text;
}

// The length of the list that the table is, or -1 if it is a map. Lists from the scene file may have holes.
static lua_Integer list_length(lua_State *lua, int table, int keys) {
    lua_Integer count = (lua_Integer)lua_rawlen(lua, keys);
    lua_Integer last = 0;
    for (lua_Integer i = 1; i <= count && last >= 0; i++) {
        lua_rawgeti(lua, keys, i);
        last = lua_isinteger(lua, -1) && lua_tointeger(lua, -1) > 0 ? lua_tointeger(lua, -1) : -1;
        lua_pop(lua, 1);
    }
    return (gr_was_list(lua, table) ? last / 16 <= count : count > 0 && last == count) ? last : -1;
}

static gr_value take_value(conversion *c, int depth);

static gr_value read_table(conversion *c, int depth) {
    lua_State *lua = c->lua;
    if (depth > GR_MAX_VALUE_DEPTH) {
        refuse(c, depth, "nests too deeply, or holds itself; keep such tables outside data");
    }
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    int table = lua_gettop(lua);
    int keys = table + 1;
    gr_push_sorted_keys(lua, table);
    lua_Integer length = depth == 0 ? -1 : list_length(lua, table, keys);
    bool is_list = length >= 0;
    gr_value value = {.type = is_list ? GR_VALUE_LIST : GR_VALUE_MAP,
                      .count = (uint32_t)(is_list ? length : (lua_Integer)lua_rawlen(lua, keys))};
    spend(c, depth, (value.count + 1) * sizeof(gr_value));
    value.items = lua_newuserdatauv(lua, value.count * sizeof(gr_value), 0);
    anchor(c);
    for (uint32_t i = 0; i < value.count; i++) {
        char position[16];
        if (is_list) {
            snprintf(position, sizeof position, "%u", i + 1);
            c->path[depth] = position;
            lua_pushinteger(lua, (lua_Integer)i + 1);
        } else {
            lua_rawgeti(lua, keys, (lua_Integer)i + 1);
            lua_pushvalue(lua, -1);
            c->path[depth] = take_text(c, depth);
        }
        lua_rawget(lua, table);
        value.items[i] = take_value(c, depth + 1);
        value.items[i].key = is_list ? NULL : c->path[depth];
        c->path[depth] = NULL;
    }
    lua_settop(lua, table);
    return value;
}

// Pops a value. An entity is stored as its name.
static gr_value take_value(conversion *c, int depth) {
    gr_value value = {0};
    switch (lua_type(c->lua, -1)) {
    case LUA_TNIL:
        break;
    case LUA_TSTRING:
    case LUA_TUSERDATA:
        return (gr_value){.type = GR_VALUE_STRING, .string = take_text(c, depth)};
    case LUA_TBOOLEAN:
        value = (gr_value){.type = GR_VALUE_BOOL, .boolean = lua_toboolean(c->lua, -1)};
        break;
    case LUA_TNUMBER:
        value = (gr_value){.type = GR_VALUE_NUMBER, .number = lua_tonumber(c->lua, -1)};
        if (!(fabs(value.number) <= DBL_MAX)) {
            refuse(c, depth, "is not a finite number; look for a division by zero");
        }
        break;
    case LUA_TTABLE:
        value = read_table(c, depth);
        break;
    default:
        refuse(c, depth, "is a function or a coroutine; keep it in a field of the entity, outside data");
    }
    lua_pop(c->lua, 1);
    return value;
}

const gr_value *gr_keep_value(lua_State *lua, const char *what, const char *registry_key) {
    lua_newtable(lua);
    lua_insert(lua, -2);
    conversion c = {.lua = lua, .what = what, .anchors = lua_gettop(lua) - 1};
    if (!lua_istable(lua, -1)) {
        refuse(&c, 0, "is not a table; set its fields, and leave it in place");
    }
    gr_value *value = lua_newuserdatauv(lua, sizeof *value, 0);
    anchor(&c);
    *value = take_value(&c, 0);
    lua_setfield(lua, LUA_REGISTRYINDEX, registry_key);
    return value;
}

// Vectors

void gr_push_vector(lua_State *lua, gr_vec3 vector) {
    lua_createtable(lua, 3, 0);
    for (int axis = 0; axis < 3; axis++) {
        lua_pushnumber(lua, (double)gr_component(vector, axis));
        lua_rawseti(lua, -2, axis + 1);
    }
    luaL_setmetatable(lua, GR_VECTOR);
}

gr_vec3 gr_check_vector(lua_State *lua, int index) {
    static const char *const names[] = {"x", "y", "z"};
    index = lua_absindex(lua, index);
    float parts[3] = {NAN, NAN, NAN};
    for (int axis = 0; axis < 3 && lua_istable(lua, index); axis++) {
        if (lua_rawgeti(lua, index, axis + 1) == LUA_TNIL) {
            lua_pop(lua, 1);
            lua_pushstring(lua, names[axis]);
            lua_rawget(lua, index);
        }
        if (lua_type(lua, -1) == LUA_TNUMBER && fabs(lua_tonumber(lua, -1)) <= (double)FLT_MAX) {
            parts[axis] = (float)lua_tonumber(lua, -1);
        }
        lua_pop(lua, 1);
    }
    gr_vec3 vector = gr_v3(parts[0], parts[1], parts[2]);
    // A fourth number is a quaternion's, or comes of a decimal comma.
    if (!gr_finite3(vector) || lua_rawgeti(lua, index, 4) != LUA_TNIL) {
        luaL_error(lua, "a vector is three finite numbers; write vec(x, y, z) or {x, y, z}");
    }
    lua_pop(lua, 1);
    return vector;
}

gr_motion gr_check_motion(lua_State *lua, int index) {
    static const char *const motions[] = {"static", "kinematic", "dynamic", NULL};
    return (gr_motion)luaL_checkoption(lua, index, NULL, motions);
}
