// An order for a table's keys. Lua's own depends on addresses and on the time of day.
#include "script/host.h"

#include "physics/sort.h"

gr_sort_key gr_read_key(lua_State *lua, int index) {
    gr_sort_key key = {.text = ""};
    const gr_entity *entity = NULL;
    if (lua_type(lua, index) == LUA_TNUMBER) {
        key.number = lua_tonumber(lua, index);
        key.integer = lua_isinteger(lua, index) ? lua_tointeger(lua, index) : LUA_MAXINTEGER;
    } else if (lua_type(lua, index) == LUA_TSTRING) {
        key.rank = GR_STRING_KEY;
        key.text = lua_tolstring(lua, index, &key.length);
    } else if (lua_isboolean(lua, index)) {
        key.rank = GR_BOOLEAN_KEY;
        key.integer = lua_toboolean(lua, index);
    } else if ((entity = luaL_testudata(lua, index, GR_ENTITY)) != NULL) {
        key = (gr_sort_key){GR_ENTITY_KEY, entity->index, entity->generation, .text = ""};
    } else {
        key.rank = GR_UNORDERED_KEY;
    }
    return key;
}

// Which of several unordered keys is met first differs from run to run, so the message does not name its
// type.
static gr_sort_key read_key(lua_State *lua, int index) {
    gr_sort_key key = gr_read_key(lua, index);
    if (key.rank == GR_UNORDERED_KEY) {
        luaL_error(lua,
                   "a key that is a table, a function or a coroutine has no repeatable order; use numbers, "
                   "strings or entities as keys");
    }
    return key;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const gr_sort_key *a, const gr_sort_key *b) {
    int order = COMPARE(a->rank, b->rank);
    order = order ? order : COMPARE(a->number, b->number);
    order = order ? order : COMPARE(a->integer, b->integer);
    order = order ? order : memcmp(a->text, b->text, GR_MIN(a->length, b->length));
    return order ? order : COMPARE(a->length, b->length);
}

static bool precedes(const gr_sort_key *a, const gr_sort_key *b) { return compare_keys(a, b) < 0; }

GR_DEFINE_SORT(sort_keys, gr_sort_key, precedes)

void gr_sort_keys(gr_sort_key *keys, uint32_t count) { sort_keys(keys, count); }

// Of comparing it, in instructions.
static double cost_of(const gr_sort_key *key) { return 2.0 + (double)key->length / 256.0; }

// A walk passes a table's empty slots too. Lua does not tell how many there are, so this assumes the worst.
static void charge_for_walk(lua_State *lua) { gr_host(lua)->overhead += gr_host(lua)->largest_block / 8192; }

void gr_push_sorted_keys(lua_State *lua, int table) {
    table = lua_absindex(lua, table);
    lua_newtable(lua);
    int found = lua_gettop(lua);
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, found, ++count);
    }
    gr_sort_key *keys = lua_newuserdatauv(lua, (size_t)count * sizeof *keys, 0);
    charge_for_walk(lua);
    double cost = 0.0;
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, found, i + 1);
        keys[i] = read_key(lua, -1);
        keys[i].slot = i + 1;
        cost += cost_of(&keys[i]);
        lua_pop(lua, 1);
    }
    // The host's own reading, on the main thread, is on no script's account.
    if (lua != gr_host(lua)->main) {
        gr_charge(lua, cost);
    }
    sort_keys(keys, (uint32_t)count);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, found, keys[i].slot);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_replace(lua, found);
    lua_settop(lua, found);
}

int gr_ordered_next(lua_State *lua) {
    enum { TABLE = 1, AFTER, LEAST };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, AFTER);
    lua_pushnil(lua);
    bool from_start = lua_isnil(lua, AFTER);
    gr_sort_key after = from_start ? (gr_sort_key){.text = ""} : read_key(lua, AFTER);
    gr_sort_key least = after;
    charge_for_walk(lua);
    double cost = 0.0;
    for (lua_pushnil(lua); lua_next(lua, TABLE); lua_pop(lua, 1)) {
        gr_sort_key key = read_key(lua, -2);
        cost += cost_of(&key);
        if ((from_start || compare_keys(&after, &key) < 0) &&
            (lua_isnil(lua, LEAST) || compare_keys(&key, &least) < 0)) {
            least = key;
            lua_copy(lua, -2, LEAST);
        }
    }
    gr_charge(lua, cost);
    if (lua_isnil(lua, LEAST)) {
        return 1;
    }
    lua_pushvalue(lua, LEAST);
    lua_rawget(lua, TABLE);
    return 2;
}
