// Stops runaway scripts.
//
// A hook counts instructions, and library calls charge for work that the hook cannot see. A spent budget is
// recorded here, outside Lua, so a script that catches the error gains nothing: from then on the hook fires
// at every instruction, and pcall raises the error again.
#include "script/host.h"

#include <stdio.h>

enum {
    HOOK_INTERVAL = 100,
    BYTES_PER_INSTRUCTION = 256, // of allocation
    LONG_STRING = 1024,          // bytes that take as long to compare or scan as an instruction does
    MANY_ARGUMENTS = 256,
    STRING_HEADER = 64,
    SLAB_BYTES = 512 << 10, // for small objects: as much as the library and a few scripts need, with garbage
    HEADROOM = 8 << 20,     // more than can be allocated between two hooks, but for one table
};

// Memory

static gr_overrun judge_growth(const gr_scripts *scripts, bool is_string, size_t size) {
    if (is_string && size > GR_MAX_STRING_BYTES + STRING_HEADER) {
        return GR_OVER_STRING;
    }
    // Garbage counts here, so this is only a backstop. The hook holds scripts to the budget itself.
    size_t ceiling = 2 * scripts->def.bytes + HEADROOM;
    return size > ceiling - GR_MIN(scripts->bytes, ceiling) ? GR_OVER_BYTES : GR_WITHIN_BUDGET;
}

// For a new block, Lua passes the type of the object in place of an old size.
static void *reallocate(void *user, void *old, size_t old_size, size_t size) {
    gr_scripts *scripts = user;
    size_t held = old ? old_size : 0;
    bool is_string = !old && old_size == LUA_TSTRING;
    void *fresh = NULL;
    if (size > 0) {
        gr_overrun overrun = size > held ? judge_growth(scripts, is_string, size) : GR_WITHIN_BUDGET;
        fresh = overrun ? NULL : gr_take_block(&scripts->def.allocator, &scripts->recycler, size);
        if (!fresh) {
            scripts->overrun = scripts->overrun ? scripts->overrun : overrun ? overrun : GR_OUT_OF_MEMORY;
            return NULL;
        }
        if (old) {
            memcpy(fresh, old, GR_MIN(held, size));
        }
        scripts->largest_block = GR_MAX(scripts->largest_block, size);
        *(is_string ? &scripts->work : &scripts->overhead) += size / BYTES_PER_INSTRUCTION;
    }
    gr_return_block(&scripts->def.allocator, &scripts->recycler, old, held);
    scripts->bytes = scripts->bytes - held + size;
    return fresh;
}

lua_State *gr_new_interpreter(gr_scripts *scripts) {
    scripts->recycler.slab_size = SLAB_BYTES;
    lua_State *lua = lua_newstate(reallocate, scripts);
    if (lua) {
        memcpy(lua_getextraspace(lua), &scripts, sizeof(gr_scripts *));
        lua_gc(lua, LUA_GCSTOP);
    } else {
        gr_empty_recycler(&scripts->def.allocator, &scripts->recycler);
    }
    return lua;
}

void gr_close_interpreter(lua_State *lua) {
    gr_scripts *scripts = gr_host(lua);
    lua_close(lua);
    gr_empty_recycler(&scripts->def.allocator, &scripts->recycler);
}

// Collecting only a quarter past the budget keeps a script that lives near it from collecting all the time.
static bool holds_too_much(lua_State *lua, const gr_scripts *scripts) {
    size_t budget = scripts->def.bytes + scripts->bytes_for_saving;
    bool suspect = scripts->bytes > budget + budget / 4;
    gr_collect(lua, suspect);
    return suspect && scripts->bytes > budget;
}

// Instructions

static bool is_users(lua_State *lua, lua_Debug *frame) {
    lua_getinfo(lua, "Sl", frame);
    return frame->source[0] == '@' && frame->currentline > 0;
}

bool gr_find_users_frame(lua_State *lua, lua_Debug *frame) {
    for (int level = 0; lua_getstack(lua, level, frame); level++) {
        if (is_users(lua, frame)) {
            return true;
        }
    }
    return false;
}

void gr_locate(lua_State *lua) {
    gr_scripts *scripts = gr_host(lua);
    lua_Debug frame;
    if (!scripts->located && gr_find_users_frame(lua, &frame)) {
        snprintf(scripts->script, sizeof scripts->script, "%s", frame.source + 1);
        scripts->requests.line = (uint32_t)frame.currentline;
        scripts->located = true;
    }
}

// One instruction may compare two long strings or pass on a long list of arguments. So while either is at
// hand, instructions count for more. A dead register may hold such a string, so the excess is overhead.
static size_t weigh_instruction(lua_State *lua, lua_Debug *frame) {
    size_t longest = 0;
    for (int i = lua_gettop(lua); i > 0; i--) {
        size_t length = lua_type(lua, i) == LUA_TSTRING ? lua_rawlen(lua, i) : 0;
        longest = GR_MAX(longest, length);
    }
    size_t weight = 1 + (longest >= LONG_STRING && is_users(lua, frame) ? longest / LONG_STRING : 0);
    for (int count = MANY_ARGUMENTS; lua_getlocal(lua, frame, -count); count *= 2) {
        lua_pop(lua, 1);
        weight *= 2;
    }
    return weight;
}

static void hook(lua_State *lua, lua_Debug *frame) {
    gr_host(lua)->overhead += HOOK_INTERVAL * (weigh_instruction(lua, frame) - 1);
    gr_charge(lua, HOOK_INTERVAL);
}

void gr_renew_budget(lua_State *lua) {
    gr_host(lua)->work = gr_host(lua)->overhead = 0;
    lua_sethook(lua, hook, LUA_MASKCOUNT, HOOK_INTERVAL);
}

void gr_charge(lua_State *lua, double instructions) {
    gr_scripts *scripts = gr_host(lua);
    if (!scripts->overrun && holds_too_much(lua, scripts)) {
        scripts->overrun = GR_OVER_BYTES;
    }
    bool affordable = (double)scripts->work + instructions <= (double)scripts->def.instructions &&
                      scripts->overhead <= scripts->def.instructions;
    if (!scripts->overrun && !affordable) {
        scripts->overrun = GR_OVER_INSTRUCTIONS;
    }
    if (scripts->overrun) {
        gr_locate(lua);
        lua_sethook(lua, hook, LUA_MASKCOUNT, 1);
        lua_pushnil(lua);
        lua_error(lua);
    }
    scripts->work += instructions > 0.0 ? (uint64_t)instructions : 0;
}

const char *gr_describe_overrun(const gr_scripts *scripts, char *text, size_t size) {
    switch (scripts->overrun) {
    case GR_OVER_INSTRUCTIONS:
        snprintf(text, size,
                 "the script spent its budget of %.0f instructions in one call; look for an endless loop, or "
                 "spread the work over several steps",
                 (double)scripts->def.instructions);
        return text;
    case GR_OVER_BYTES:
        snprintf(text, size, "the scripts spent their memory budget of %.0f bytes; keep less",
                 (double)scripts->def.bytes);
        return text;
    case GR_OVER_STRING:
        snprintf(text, size, "a string is over its memory budget of %d bytes; keep shorter ones in a table",
                 GR_MAX_STRING_BYTES);
        return text;
    default:
        return "out of memory";
    }
}
