// Loading scripts and calling them.
#include "script/host.h"

#include "base/text.h"

#include <stdio.h>

#define KEPT_HANDOVER "grouser.kept_handover"

static const char *const callback_names[] = {"start", "update", "contact", "separate",
                                             "enter", "leave",  "switch",  "constraint_broken"};

static const char *const event_callbacks[] = {
    [GR_EVENT_CONTACT] = "contact", [GR_EVENT_SEPARATE] = "separate", [GR_EVENT_ENTER] = "enter",
    [GR_EVENT_LEAVE] = "leave",     [GR_EVENT_SWITCH] = "switch",     [GR_EVENT_BREAK] = "constraint_broken"};

// Loading

// A table may hold helpers too, but a callback with a slip in its name would silently never run.
static void check_callback_names(lua_State *lua, int table) {
    gr_push_sorted_keys(lua, table);
    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
        const char *name = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
        bool prefixed = strncmp(name, "on_", 3) == 0;
        gr_nearest nearest = {.wanted = prefixed ? name + 3 : name};
        for (size_t j = 0; j < GR_COUNT(callback_names); j++) {
            gr_nearest_offer(&nearest, callback_names[j]);
        }
        bool is_function = lua_rawget(lua, table) == LUA_TFUNCTION;
        if (is_function && nearest.edits <= 1 && strcmp(name, nearest.best) != 0) {
            luaL_error(lua, "there is no callback '%s'; did you mean '%s'?", name, nearest.best);
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 2);
}

// A script's globals are its own, over those that all scripts share.
static void push_environment(lua_State *lua) {
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "_G");
    lua_newtable(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_GLOBALS);
    lua_setfield(lua, -2, "__index");
    gr_set_metatable(lua, -2);
}

void gr_push_compiled(lua_State *lua, const gr_script_source *source) {
    const char *chunk_name = lua_pushfstring(lua, "@%s", source->name);
    if (gr_compile_script(lua, source->text, chunk_name) != LUA_OK) {
        lua_error(lua);
    }
    lua_remove(lua, -2);
}

bool gr_note_program(lua_State *lua, gr_origin origin, const gr_script_source *source) {
    gr_scripts *scripts = gr_host(lua);
    uint32_t at = 0;
    while (at < scripts->programs.count && scripts->programs.items[at].source != source) {
        at++;
    }
    if (at == scripts->programs.count && !gr_array_push(&scripts->def.allocator, &scripts->programs,
                                                        (gr_program){.origin = origin, .source = source})) {
        gr_check_status(lua, GR_ERROR_MEMORY, NULL);
    }
    if (at < scripts->programs_run) {
        return false;
    }
    GR_SWAP(gr_program, scripts->programs.items[at], scripts->programs.items[scripts->programs_run]);
    scripts->programs_run++;
    return true;
}

static void push_loaded_script(lua_State *lua, const gr_script_source *source) {
    gr_note_program(lua, gr_host(lua)->origin, source);
    gr_push_compiled(lua, source);
    push_environment(lua);
    lua_setupvalue(lua, -2, 1);
    gr_renew_budget(lua);
    lua_call(lua, 0, 1);
    if (!lua_istable(lua, -1)) {
        luaL_error(lua,
                   "the script returns no table; end it with return {update = function(self, dt) ... end}");
    }
    check_callback_names(lua, lua_gettop(lua));
}

// A script is run once, however many entities use it.
static void push_script(lua_State *lua, const gr_script_source *source) {
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_CALLBACKS);
    if (lua_rawgetp(lua, -1, source) == LUA_TNIL) {
        lua_pop(lua, 1);
        push_loaded_script(lua, source);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, -3, source);
    }
    lua_remove(lua, -2);
}

// Calling

// Pushes the callback and the entity and returns true, if the entity exists and has that callback.
static bool begin_call(lua_State *lua, gr_entity entity, const char *name) {
    gr_scripts *scripts = gr_host(lua);
    gr_entity_view view;
    if (!gr_entity_inspect(scripts->world, entity, &view) || view.source->script == GR_NONE) {
        return false;
    }
    scripts->source = &view.scene->scripts[view.source->script];
    scripts->origin = (gr_origin){view.assets, view.scene};
    size_t length = GR_MIN(strlen(view.name), sizeof scripts->entity_name - 1);
    memcpy(scripts->entity_name, view.name, length);
    scripts->entity_name[length] = '\0';

    push_script(lua, scripts->source);
    gr_renew_budget(lua);
    int type = lua_getfield(lua, -1, name);
    if (type != LUA_TNIL && type != LUA_TFUNCTION) {
        luaL_error(lua, "the script's '%s' is a %s; make it a function", name, luaL_typename(lua, -1));
    }
    lua_remove(lua, -2);
    gr_push_entity(lua, entity);
    if (type == LUA_TNIL || lua_isnil(lua, -1)) {
        lua_pop(lua, 2);
        return false;
    }
    return true;
}

static void call(lua_State *lua, int arguments) {
    lua_call(lua, 1 + arguments, 0);
    gr_charge(lua, 0.0);
}

// Those that a callback spawns wait for the next step, so that a chain of them cannot hang this one.
static void start_newcomers(lua_State *lua) {
    gr_scripts *scripts = gr_host(lua);
    uint32_t count = scripts->starting.count;
    for (uint32_t i = 0; i < count; i++) {
        gr_entity entity = scripts->starting.items[i];
        if (begin_call(lua, entity, "start")) {
            call(lua, 0);
        }
        if (!gr_array_push(&scripts->def.allocator, &scripts->updating, entity)) {
            gr_check_status(lua, GR_ERROR_MEMORY, NULL);
        }
    }
    scripts->starting.count -= count;
    for (uint32_t i = 0; i < scripts->starting.count; i++) {
        scripts->starting.items[i] = scripts->starting.items[count + i];
    }
}

static void set_part(lua_State *lua, const char *key, const char *part) {
    lua_pushstring(lua, *part ? part : NULL);
    lua_setfield(lua, -2, key);
}

static void push_contact(lua_State *lua, const gr_event *event, bool is_first) {
    lua_createtable(lua, 0, 5);
    gr_push_vector(lua, event->point);
    lua_setfield(lua, -2, "point");
    gr_push_vector(lua, is_first ? gr_neg(event->normal) : event->normal);
    lua_setfield(lua, -2, "normal");
    lua_pushnumber(lua, (double)event->speed);
    lua_setfield(lua, -2, "speed");
    set_part(lua, "part", is_first ? event->part_a : event->part_b);
    set_part(lua, "other_part", is_first ? event->part_b : event->part_a);
}

// If one party's callback removes it, the other party is still told who it was.
static void tell_of(lua_State *lua, const gr_event *event) {
    const gr_entity parties[2] = {event->a, event->b};
    int base = lua_gettop(lua);
    gr_push_entity(lua, event->b);
    gr_push_entity(lua, event->a);
    for (int i = 0; i < 2; i++) {
        bool is_arrival = event->type == GR_EVENT_CONTACT || event->type == GR_EVENT_ENTER;
        if ((is_arrival && lua_isnil(lua, base + 1 + i)) ||
            !begin_call(lua, parties[i], event_callbacks[event->type])) {
            continue;
        }
        if (event->type == GR_EVENT_SWITCH) {
            lua_pushstring(lua, event->state);
        } else {
            lua_pushvalue(lua, base + 1 + i);
        }
        if (event->type == GR_EVENT_CONTACT) {
            push_contact(lua, event, i == 0);
        } else if (event->type == GR_EVENT_BREAK) {
            lua_pushstring(lua, event->state);
        }
        call(lua, event->type == GR_EVENT_CONTACT || event->type == GR_EVENT_BREAK ? 2 : 1);
    }
    lua_settop(lua, base);
}

static bool has_script(const gr_world *world, gr_entity entity) {
    gr_entity_view view;
    return gr_entity_inspect(world, entity, &view) && view.source->script != GR_NONE;
}

static void tell_of_events(lua_State *lua) {
    const gr_world *world = gr_host(lua)->world;
    uint32_t count;
    const gr_event *events = gr_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (has_script(world, events[i].a) || has_script(world, events[i].b)) {
            tell_of(lua, &events[i]);
        }
    }
}

// One that is gone, or has no update, drops out of the list and costs nothing more.
static void update_all(lua_State *lua) {
    gr_scripts *scripts = gr_host(lua);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scripts->updating.count; i++) {
        gr_entity entity = scripts->updating.items[i];
        if (begin_call(lua, entity, "update")) {
            scripts->updating.items[kept++] = entity;
            lua_pushnumber(lua, (double)scripts->dt);
            call(lua, 1);
        }
    }
    scripts->updating.count = kept;
}

void gr_open_library(lua_State *lua) {
    if (gr_host(lua)->library_objects == 0) {
        lua_newtable(lua);
        gr_open_handles(lua, gr_entity_methods);
        gr_open_sandbox(lua);
        gr_open_math(lua);
        gr_open_scene(lua);
        lua_setfield(lua, LUA_REGISTRYINDEX, GR_GLOBALS);
        gr_number_library(lua);
    }
}

static int open_library(lua_State *lua) {
    gr_open_library(lua);
    return 0;
}

static void begin(lua_State *lua) {
    gr_scripts *scripts = gr_host(lua);
    // The library is opened on no script's account.
    gr_error error;
    gr_check_status(lua, gr_call_on_main(scripts, open_library, NULL, &error), &error);
    const gr_value *data;
    gr_check_status(lua, gr_world_data(scripts->world, gr_no_entity(), &data, &error), &error);
    lua_getfield(lua, LUA_REGISTRYINDEX, GR_SCENE);
    gr_push_value(lua, data);
    lua_setfield(lua, -2, "data");
    lua_pop(lua, 1);
    scripts->random.state = gr_world_scene(scripts->world)->seed + scripts->def.seed;
    scripts->begun = true;
}

void gr_read_handover(lua_State *lua) {
    gr_scripts *scripts = gr_host(lua);
    scripts->requests.data = (gr_value){0};
    if (lua_getfield(lua, LUA_REGISTRYINDEX, GR_HANDOVER) != LUA_TNIL) {
        scripts->requests.data = *gr_keep_value(lua, "the next scene", KEPT_HANDOVER);
    }
}

int gr_run_callbacks(lua_State *lua) {
    if (!gr_host(lua)->begun) {
        begin(lua);
    }
    start_newcomers(lua);
    tell_of_events(lua);
    update_all(lua);
    gr_renew_budget(lua);
    gr_read_handover(lua);
    // Lua tries a refused allocation again, so one may have passed unnoticed.
    gr_charge(lua, 0.0);
    return 0;
}
