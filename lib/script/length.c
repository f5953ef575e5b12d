// A length for lists that depends only on what they hold.
//
// Lua's `#` may give any border of a list with holes, and which one follows from how the table lies in
// memory: so from the string seed, from addresses, and from whether it has been restored. The operator cannot
// be replaced for plain tables, so the source is rewritten as it is loaded. `#list` becomes `"#list"^list`,
// which groups just as `#` does, and the strings' `__pow` finds the length. The string is for the error
// message.
#include "script/host.h"

#include <stdio.h>

// A list goes on past this many nils in a row, so that `{1, nil, 3}` has the length that it seems to.
enum { LONGEST_HOLE = 4 };

enum { LONGEST_LABEL = 38 };

static bool holds(lua_State *lua, int table, lua_Integer key) {
    bool held = lua_rawgeti(lua, table, key) != LUA_TNIL;
    lua_pop(lua, 1);
    return held;
}

// A border at or past `low`, which is held or 0: by doubling strides, and then by halving.
static lua_Integer find_border(lua_State *lua, int table, lua_Integer low) {
    lua_Integer stride = 1;
    for (; stride < LUA_MAXINTEGER / 8 && holds(lua, table, low + stride); stride *= 2) {
        low += stride;
    }
    for (stride /= 2; stride > 0; stride /= 2) {
        low += holds(lua, table, low + stride) ? stride : 0;
    }
    return low;
}

static lua_Integer list_length(lua_State *lua, int table) {
    lua_Integer border = find_border(lua, table, 0);
    for (lua_Integer hole = 1; hole <= LONGEST_HOLE && border < LUA_MAXINTEGER / 2; hole++) {
        if (holds(lua, table, border + hole + 1)) {
            gr_charge(lua, LONGEST_HOLE);
            border = find_border(lua, table, border + hole + 1);
            hole = 0;
        }
    }
    return border;
}

int gr_raw_length(lua_State *lua) {
    luaL_argexpected(lua, lua_istable(lua, 1) || lua_type(lua, 1) == LUA_TSTRING, 1, "table or string");
    lua_pushinteger(lua, lua_istable(lua, 1) ? list_length(lua, 1) : (lua_Integer)lua_rawlen(lua, 1));
    return 1;
}

// The strings' `__pow`. Lua's own, which reads a string as a number, is the upvalue.
static int power_or_length(lua_State *lua) {
    const char *label = lua_type(lua, 1) == LUA_TSTRING ? lua_tostring(lua, 1) : "";
    if (label[0] != '#') {
        return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
    }
    if (lua_type(lua, 2) == LUA_TSTRING || luaL_getmetafield(lua, 2, "__len") != LUA_TNIL) {
        lua_len(lua, 2);
    } else if (lua_istable(lua, 2)) {
        lua_pushinteger(lua, list_length(lua, 2));
    } else {
        const char *format =
            label[1] ? "attempt to get length of a %s value ('%s')" : "attempt to get length of a %s value";
        return luaL_error(lua, format, luaL_typename(lua, 2), label + 1);
    }
    return 1;
}

void gr_open_length(lua_State *lua) {
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_getfield(lua, -1, "__pow");
    lua_pushcclosure(lua, power_or_length, 1);
    lua_setfield(lua, -2, "__pow");
    lua_pop(lua, 2);
}

// Rewriting. The scanner knows just enough of Lua to pass over strings and comments.

// Past a long bracket such as [==[ ... ]==], or `at` itself if none opens there.
static const char *skip_long_bracket(const char *at) {
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[') {
        return at;
    }
    const char *end = at + level + 2;
    while (*end && !(*end == ']' && strspn(end + 1, "=") == level && end[level + 1] == ']')) {
        end++;
    }
    return *end ? end + level + 2 : end;
}

static const char *skip_quoted(const char *at) {
    const char *end = at + 1;
    while (*end && *end != *at) {
        end += *end == '\\' && end[1] ? 2 : 1;
    }
    return *end ? end + 1 : end;
}

// Past the string, comment or single character at `at`.
static const char *skip_token(const char *at) {
    if (*at == '"' || *at == '\'') {
        return skip_quoted(at);
    }
    bool is_comment = at[0] == '-' && at[1] == '-';
    const char *start = is_comment ? at + 2 : at;
    const char *end = skip_long_bracket(start);
    return end != start ? end : is_comment ? at + strcspn(at, "\r\n") : at + 1;
}

// How much of the operand names it: all of `self.route`, and none of `routes[i]`.
static int label_size(const char *operand) {
    int size = 0;
    while (size < LONGEST_LABEL && operand[size] && !(operand[size] == '.' && operand[size + 1] == '.') &&
           strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.", operand[size])) {
        size++;
    }
    return size == LONGEST_LABEL || (operand[size] && strchr("([:", operand[size])) ? 0 : size;
}

typedef struct rewriter {
    const char *next;
    char replacement[LONGEST_LABEL + sizeof "\"#\"^"];
} rewriter;

static const char *read_piece(lua_State *lua, void *user, size_t *size) {
    (void)lua;
    rewriter *source = user;
    const char *start = source->next;
    if (*start == '#') {
        source->next++;
        *size = (size_t)snprintf(source->replacement, sizeof source->replacement, "\"#%.*s\"^",
                                 label_size(source->next), source->next);
        return source->replacement;
    }
    while (*source->next && *source->next != '#') {
        source->next = skip_token(source->next);
    }
    *size = (size_t)(source->next - start);
    return start;
}

int gr_compile_script(lua_State *lua, const char *text, const char *chunk_name) {
    return lua_load(lua, read_piece, &(rewriter){.next = text}, chunk_name, "t");
}
