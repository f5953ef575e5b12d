// The global `scene`.
#include "base/text.h"
#include "script/host.h"

#include <stdio.h>

// In instructions.
static const double SPAWN_COST = 100.0, SEARCH_COST = 20.0;

static uint32_t count_entities(const gr_world *world) {
    uint32_t count;
    gr_world_components(world, GR_COMPONENT_TRANSFORM, NULL, &count);
    return count;
}

static int elapsed(lua_State *lua) {
    lua_pushnumber(lua, gr_world_time(gr_host(lua)->world));
    return 1;
}

static int step(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)gr_world_steps(gr_host(lua)->world));
    return 1;
}

static int input(lua_State *lua) {
    lua_pushnumber(lua, (double)gr_world_input(gr_host(lua)->world, luaL_checkstring(lua, 1)));
    return 1;
}

static int find(lua_State *lua) {
    gr_push_entity(lua, gr_world_find(gr_host(lua)->world, luaL_checkstring(lua, 1)));
    return 1;
}

static int entities(lua_State *lua) {
    gr_scripts *scripts = gr_host(lua);
    size_t length;
    const char *prefix = luaL_optlstring(lua, 1, "", &length);
    gr_check_status(lua, gr_find_by_prefix(scripts, prefix, length) ? GR_OK : GR_ERROR_MEMORY, NULL);
    uint32_t count = scripts->names.found.count;
    gr_charge(lua, SEARCH_COST + count);
    lua_createtable(lua, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        gr_push_entity(lua, gr_world_entity_at(scripts->world, scripts->names.found.items[i]));
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static void read_spawn_option(lua_State *lua, const char *key, gr_spawn_def *def) {
    int value = lua_gettop(lua);
    if (strcmp(key, "position") == 0) {
        def->transform.position = gr_check_vector(lua, value);
    } else if (strcmp(key, "rotation") == 0) {
        def->transform.rotation = gr_quat_from_euler(gr_scale(gr_check_vector(lua, value), GR_DEGREE));
    } else if (strcmp(key, "parent") == 0) {
        def->parent = gr_check_entity(lua, value);
    } else if (strcmp(key, "motion") == 0) {
        def->motion = gr_check_motion(lua, value);
    } else if (strcmp(key, "name") == 0 && lua_type(lua, value) == LUA_TSTRING) {
        def->name = lua_tostring(lua, value);
    } else if (strcmp(key, "pack") == 0 && lua_type(lua, value) == LUA_TSTRING) {
        def->assets = gr_world_pack(gr_host(lua)->world, lua_tostring(lua, value));
        if (!def->assets) {
            luaL_error(lua, "the engine has added no pack named '%s'", lua_tostring(lua, value));
        }
    } else {
        luaL_error(lua, "spawn takes a table such as {position = {0, 1, 0}}, whose keys may be position, "
                        "rotation, parent, motion, and the strings name and pack");
    }
}

// With no pack named, the script's own comes first: a tank fires its own pack's shells.
static gr_status spawn_nearest(const gr_scripts *scripts, gr_spawn_def def, gr_entity *spawned,
                               gr_error *error) {
    if (!def.assets && scripts->origin.assets != gr_world_assets(scripts->world)) {
        gr_spawn_def own = def;
        own.assets = scripts->origin.assets;
        gr_status status = gr_world_spawn(scripts->world, &own, spawned, error);
        if (status != GR_ERROR_NOT_FOUND) {
            return status;
        }
    }
    return gr_world_spawn(scripts->world, &def, spawned, error);
}

static int spawn(lua_State *lua) {
    gr_world *world = gr_host(lua)->world;
    gr_spawn_def def = gr_default_spawn_def();
    def.what = luaL_optstring(lua, 1, NULL);
    if (!lua_isnoneornil(lua, 2)) {
        luaL_checktype(lua, 2, LUA_TTABLE);
        // In order, so that of two faults it is always the same one that is reported.
        gr_push_sorted_keys(lua, 2);
        for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 2)) {
            lua_pushvalue(lua, -1);
            lua_rawget(lua, 2);
            read_spawn_option(lua, lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "", &def);
        }
    }
    uint32_t before = count_entities(world);
    gr_entity spawned;
    gr_error error;
    gr_check_status(lua, spawn_nearest(gr_host(lua), def, &spawned, &error), &error);
    gr_charge(lua, SPAWN_COST * (count_entities(world) - before));
    gr_push_entity(lua, spawned);
    return 1;
}

// Of several in one step, the first failure counts, or else the last success.
static int finish(lua_State *lua) {
    gr_scripts *scripts = gr_host(lua);
    // To Lua 1 is true, and to a shell it is a failure, so neither reading is guessed at.
    luaL_argexpected(lua, lua_isnone(lua, 1) || lua_isnil(lua, 1) || lua_isboolean(lua, 1), 1,
                     "true or false");
    bool failed = !lua_isnone(lua, 1) && !lua_toboolean(lua, 1);
    const char *message = luaL_optstring(lua, 2, failed ? "the script finished the run as a failure" : "");
    if (!scripts->requests.failed) {
        snprintf(scripts->message, sizeof scripts->message, failed ? "%.400s (entity '%s')" : "%s", message,
                 scripts->entity_name);
        gr_locate(lua);
        scripts->located = false;
        scripts->requests.finish = true;
        scripts->requests.failed = failed;
    }
    return 0;
}

static int change(lua_State *lua) {
    gr_scripts *scripts = gr_host(lua);
    const gr_assets *assets = gr_world_assets(scripts->world);
    gr_nearest nearest = {.wanted = luaL_checkstring(lua, 1)};
    luaL_argexpected(lua, lua_isnoneornil(lua, 2) || lua_istable(lua, 2), 2, "table");
    for (uint32_t i = 0; i < assets->scene_count; i++) {
        if (strcmp(assets->scenes[i].name, nearest.wanted) == 0) {
            lua_settop(lua, 2);
            lua_setfield(lua, LUA_REGISTRYINDEX, GR_HANDOVER);
            scripts->requests.scene = &assets->scenes[i];
            return 0;
        }
        gr_nearest_offer(&nearest, assets->scenes[i].name);
    }
    return luaL_error(lua, "there is no scene '%s'; did you mean '%s'?", nearest.wanted,
                      nearest.best ? nearest.best : "main");
}

void gr_open_scene(lua_State *lua) {
    static const luaL_Reg functions[] = {{"time", elapsed},
                                         {"step", step},
                                         {"input", input},
                                         {"find", find},
                                         {"entities", entities},
                                         {"spawn", spawn},
                                         {"ray", gr_scene_ray},
                                         {"hits", gr_scene_hits},
                                         {"finish", finish},
                                         {"change", change},
                                         {"blast", gr_scene_blast},
                                         {"start_particles", gr_scene_start_particles},
                                         {"stop_particles", gr_scene_stop_particles},
                                         {"start_sound", gr_scene_start_sound},
                                         {"stop_sound", gr_scene_stop_sound},
                                         {NULL, NULL}};
    gr_world *world = gr_host(lua)->world;
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    lua_pushstring(lua, gr_world_scene(world)->name);
    lua_setfield(lua, -2, "name");
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, GR_SCENE);
    lua_setfield(lua, -2, "scene");
}
