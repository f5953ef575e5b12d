// The script system: its place in a world, and what it says when a script fails.
#include "script/save/save.h"

#include <stdio.h>
#include <stdlib.h>

static const size_t MIN_BYTES = (size_t)1 << 19, MAX_BYTES = SIZE_MAX / 4;

// Messages

// If the message begins "chunk:12: ", gives that line and returns the rest. Lua cuts a long name from the
// front.
static const char *skip_position(const char *message, const char *chunk, uint32_t *line) {
    size_t length = strlen(chunk);
    size_t shown = length < LUA_IDSIZE ? length : LUA_IDSIZE - sizeof "...";
    const char *name = shown < length && strncmp(message, "...", 3) == 0 ? message + 3 : message;
    if (strncmp(name, chunk + length - shown, shown) != 0 || name[shown] != ':') {
        return message;
    }
    char *end;
    unsigned long number = strtoul(name + shown + 1, &end, 10);
    if (end == name + shown + 1 || strncmp(end, ": ", 2) != 0) {
        return message;
    }
    *line = (uint32_t)number;
    return end + 2;
}

static gr_status report_failure(gr_scripts *scripts, gr_error *error) {
    lua_State *lua = scripts->worker;
    gr_locate(lua);
    if (!scripts->located) {
        snprintf(scripts->script, sizeof scripts->script, "%s", scripts->source ? scripts->source->name : "");
        scripts->requests.line = 1;
    }
    char text[256];
    const char *message = "the script raised an error that is not a string";
    if (scripts->overrun) {
        message = gr_describe_overrun(scripts, text, sizeof text);
    } else if (lua_type(lua, -1) == LUA_TSTRING) {
        message = skip_position(lua_tostring(lua, -1), GR_LIBRARY_CHUNK, &(uint32_t){0});
        message = skip_position(message, scripts->script, &scripts->requests.line);
    }
    snprintf(scripts->message, sizeof scripts->message, "%.400s (entity '%s')", message,
             scripts->entity_name);
    scripts->requests.finish = scripts->requests.failed = true;
    gr_status status = scripts->overrun == GR_OUT_OF_MEMORY ? GR_ERROR_MEMORY : GR_ERROR_SCRIPT;
    return gr_fail(error, status, "%s:%u: %s", scripts->script, scripts->requests.line, scripts->message);
}

gr_status gr_script_check(const char *text, uint32_t *line, gr_error *error) {
    gr_scripts scripts = {.def = gr_default_scripts_def()};
    *line = 1;
    lua_State *lua = gr_new_interpreter(&scripts);
    if (!lua) {
        return gr_fail_memory(error);
    }
    gr_status status = GR_OK;
    // As it was written, so that a message quotes the author's own text.
    if (luaL_loadbufferx(lua, text, strlen(text), "=script", "t") != LUA_OK) {
        char overrun[256];
        status = scripts.overrun == GR_OUT_OF_MEMORY ? GR_ERROR_MEMORY : GR_ERROR_SCRIPT;
        gr_set_error(error, status, "%s",
                     scripts.overrun ? gr_describe_overrun(&scripts, overrun, sizeof overrun)
                                     : skip_position(lua_tostring(lua, -1), "script", line));
    }
    gr_close_interpreter(lua);
    return status;
}

gr_status gr_call_on_main(const gr_scripts *scripts, lua_CFunction function, void *argument,
                          gr_error *error) {
    lua_State *lua = scripts->main;
    gr_overrun before = scripts->overrun;
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, argument);
    int result = lua_pcall(lua, 1, 0, 0);
    gr_status status = GR_OK;
    if (result == LUA_ERRMEM || scripts->overrun != before) {
        char text[256];
        status = scripts->overrun == GR_OUT_OF_MEMORY ? GR_ERROR_MEMORY : GR_ERROR_SCRIPT;
        gr_set_error(error, status, "%s", gr_describe_overrun(scripts, text, sizeof text));
    } else if (result != LUA_OK) {
        status = gr_fail(error, GR_ERROR_SCRIPT, "%s", lua_tostring(lua, -1));
    }
    lua_pop(lua, result != LUA_OK);
    return status;
}

// The system

static gr_status gained(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    (void)world;
    gr_scripts *scripts = user;
    return gr_array_push(&scripts->def.allocator, &scripts->starting, entity) ? GR_OK : gr_fail_memory(error);
}

static gr_status entity_made(void *user, gr_world *world, gr_entity entity, gr_error *error) {
    (void)world;
    return gr_index_name(user, entity) ? GR_OK : gr_fail_memory(error);
}

static void entity_gone(void *user, gr_world *world, gr_entity entity) {
    (void)world;
    gr_unindex_name(user, entity);
    gr_forget_handle(user, entity);
}

static gr_status update(void *user, gr_world *world, float dt, gr_error *error) {
    gr_scripts *scripts = user;
    uint32_t count;
    gr_world_components(world, GR_COMPONENT_SCRIPT, NULL, &count);
    if (count == 0) {
        return GR_OK;
    }
    scripts->dt = dt;
    int results;
    lua_pushcfunction(scripts->worker, gr_run_callbacks);
    return lua_resume(scripts->worker, NULL, 0, &results) == LUA_OK ? GR_OK : report_failure(scripts, error);
}

void gr_destroy_scripts(void *user) {
    gr_scripts *scripts = user;
    if (scripts->main) {
        gr_close_interpreter(scripts->main);
    }
    gr_allocator allocator = scripts->def.allocator;
    gr_array_release(&allocator, &scripts->starting);
    gr_array_release(&allocator, &scripts->updating);
    gr_array_release(&allocator, &scripts->names.nodes);
    gr_array_release(&allocator, &scripts->names.found);
    for (uint32_t i = 0; i < scripts->programs.count; i++) {
        gr_release_stream(&scripts->programs.items[i].bytecode);
        gr_array_release(&allocator, &scripts->programs.items[i].prototypes);
    }
    gr_array_release(&allocator, &scripts->programs);
    gr_destroy_graph(&allocator, scripts->graph);
    gr_release(&allocator, scripts, 1, sizeof *scripts);
}

void gr_make_weak(lua_State *lua, const char *mode) {
    lua_newtable(lua);
    lua_pushstring(lua, mode);
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
}

void gr_replace_worker(lua_State *lua) {
    lua_State *worker = lua_newthread(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, "grouser.worker");
    gr_host(lua)->worker = worker;
}

// The libraries wait for the first script, so a scene with none pays next to nothing.
static int prepare(lua_State *lua) {
    gr_replace_worker(lua);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, GR_HANDLES);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, GR_WITH_FIELDS);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, GR_CALLBACKS);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, GR_LISTS);
    gr_make_weak(lua, "k");
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, GR_METATABLES);
    gr_make_weak(lua, "k");
    return 0;
}

gr_status gr_create_scripts(gr_world *world, gr_scripts_def def, gr_scripts **created, gr_error *error) {
    gr_scripts *scripts = gr_allocate(&def.allocator, 1, sizeof *scripts);
    if (!scripts) {
        return gr_fail_memory(error);
    }
    scripts->def = def;
    scripts->world = world;
    scripts->requests.message = scripts->message;
    scripts->requests.script = scripts->script;
    scripts->main = gr_new_interpreter(scripts);
    if (!scripts->main || gr_call_on_main(scripts, prepare, NULL, NULL) != GR_OK || scripts->overrun) {
        gr_destroy_scripts(scripts);
        return gr_fail_memory(error);
    }
    *created = scripts;
    return GR_OK;
}

gr_status gr_scripts_attach(gr_world *world, const gr_scripts_def *def, gr_scripts **attached,
                            gr_error *error) {
    if (attached) {
        *attached = NULL;
    }
    gr_scripts_def full = def ? *def : gr_default_scripts_def();
    if (full.bytes < MIN_BYTES || full.bytes > MAX_BYTES) {
        return gr_fail(error, GR_ERROR_ARGUMENT,
                       "the scripts' memory budget is absurd; give at least %.0f bytes", (double)MIN_BYTES);
    }
    gr_scripts *scripts;
    GR_TRY(gr_create_scripts(world, full, &scripts, error));

    // Scripts may hold any entity, so one system hears of them all. It also owns the interpreter.
    const gr_system_def handles = {.name = "script handles",
                                   .phase = GR_PHASE_SCRIPTS,
                                   .needs = GR_SET(GR_COMPONENT_TRANSFORM),
                                   .gained = entity_made,
                                   .lost = entity_gone,
                                   .destroy = gr_destroy_scripts,
                                   .user = scripts};
    const gr_system_def runner = {.name = "script",
                                  .phase = GR_PHASE_SCRIPTS,
                                  .needs = GR_SET(GR_COMPONENT_SCRIPT),
                                  .exclusive = true,
                                  .gained = gained,
                                  .update = update,
                                  .save = gr_save_scripts,
                                  .restore = gr_restore_scripts,
                                  .check = gr_check_scripts,
                                  .user = scripts};
    gr_status status = gr_world_add_system(world, &handles, error);
    if (status != GR_OK) {
        gr_destroy_scripts(scripts);
        return status;
    }
    GR_TRY(gr_world_add_system(world, &runner, error));
    gr_world_set_data_keeper(world, gr_script_data_keeper(scripts));
    if (attached) {
        *attached = scripts;
    }
    return GR_OK;
}

const gr_script_requests *gr_scripts_requests(const gr_scripts *scripts) { return &scripts->requests; }
