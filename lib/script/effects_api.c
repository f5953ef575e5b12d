// Blasts, and the cues that start and stop effects. Keys are those of an action.
#include <grouser/blast.h>
#include <grouser/cues.h>

#include "effects/cue_names.h"
#include "script/host.h"
#include "world/hash.h"

#include <stdio.h>

// In instructions.
static const double CUE_COST = 50.0, BLAST_COST = 500.0;

// Takes the value on top of the stack.
typedef void option_reader(lua_State *lua, const char *key, void *options);

// In the order of their names, so that the same mistake is always the one reported.
static void read_options(lua_State *lua, int table, option_reader *read, void *options) {
    if (lua_isnoneornil(lua, table)) {
        return;
    }
    luaL_checktype(lua, table, LUA_TTABLE);
    gr_push_sorted_keys(lua, table);
    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 2)) {
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table);
        read(lua, lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "", options);
    }
}

static void read_cue_option(lua_State *lua, const char *key, void *options) {
    gr_cue *cue = options;
    if (strcmp(key, "at") == 0) {
        cue->at = gr_check_vector(lua, lua_gettop(lua));
    } else if (strcmp(key, "direction") == 0) {
        cue->direction = gr_check_vector(lua, lua_gettop(lua));
    } else if (strcmp(key, "node") == 0 && lua_type(lua, -1) == LUA_TSTRING && cue->entity.generation != 0) {
        cue->node = lua_tostring(lua, -1);
    } else {
        luaL_error(lua, "the options are a table such as {at = {0, 1, 0}}, whose keys may be at, direction, "
                        "and on an entity the string node");
    }
}

// A server knows no names, so the script itself must not be able to tell. Each name is told of once.
static void warn_if_unknown(lua_State *lua, const gr_cue *cue) {
    gr_scripts *scripts = gr_host(lua);
    uint64_t hash = gr_checksum(cue->name, strlen(cue->name));
    bool quiet = !scripts->def.print || scripts->warned_count == GR_COUNT(scripts->warned);
    for (uint32_t i = 0; i < scripts->warned_count; i++) {
        quiet |= scripts->warned[i] == hash;
    }
    gr_error error;
    if (quiet || gr_check_cue_name(scripts->world, cue, &error) == GR_OK) {
        return;
    }
    scripts->warned[scripts->warned_count++] = hash;
    lua_Debug frame;
    bool found = gr_find_users_frame(lua, &frame);
    char line[sizeof scripts->script + sizeof error.message + 32];
    snprintf(line, sizeof line, "%.255s:%d: warning: %s", found ? frame.source + 1 : scripts->source->name,
             found ? frame.currentline : 1, error.message);
    scripts->def.print(scripts->def.user, line);
}

// The name is the first argument after any entity, and the options follow it.
static int give_cue(lua_State *lua, gr_cue_type type, gr_entity entity) {
    const gr_scripts *scripts = gr_host(lua);
    int name = entity.generation != 0 ? 2 : 1;
    bool stops = type == GR_CUE_STOP_PARTICLES || type == GR_CUE_STOP_SOUND;
    gr_cue cue = {.type = type,
                  .name = stops ? luaL_optstring(lua, name, "") : luaL_checkstring(lua, name),
                  .entity = entity,
                  .scene = scripts->origin.scene};
    read_options(lua, name + 1, read_cue_option, &cue);
    gr_charge(lua, CUE_COST + (double)strlen(cue.name));
    gr_error error;
    gr_check_status(lua, gr_world_cue(scripts->world, &cue, &error), &error);
    warn_if_unknown(lua, &cue);
    return 0;
}

int gr_script_start_particles(lua_State *lua) {
    return give_cue(lua, GR_CUE_PARTICLES, gr_check_entity(lua, 1));
}
int gr_script_stop_particles(lua_State *lua) {
    return give_cue(lua, GR_CUE_STOP_PARTICLES, gr_check_entity(lua, 1));
}
int gr_scene_start_particles(lua_State *lua) { return give_cue(lua, GR_CUE_PARTICLES, gr_no_entity()); }
int gr_scene_stop_particles(lua_State *lua) { return give_cue(lua, GR_CUE_STOP_PARTICLES, gr_no_entity()); }

int gr_script_start_sound(lua_State *lua) { return give_cue(lua, GR_CUE_SOUND, gr_check_entity(lua, 1)); }
int gr_script_stop_sound(lua_State *lua) { return give_cue(lua, GR_CUE_STOP_SOUND, gr_check_entity(lua, 1)); }
int gr_scene_start_sound(lua_State *lua) { return give_cue(lua, GR_CUE_SOUND, gr_no_entity()); }
int gr_scene_stop_sound(lua_State *lua) { return give_cue(lua, GR_CUE_STOP_SOUND, gr_no_entity()); }

static void read_blast_option(lua_State *lua, const char *key, void *options) {
    gr_blast *blast = options;
    float *number = !strcmp(key, "radius")    ? &blast->def.radius
                    : !strcmp(key, "impulse") ? &blast->def.impulse
                    : !strcmp(key, "speed")   ? &blast->def.speed
                    : !strcmp(key, "lift")    ? &blast->def.lift
                                              : NULL;
    if (number && lua_type(lua, -1) == LUA_TNUMBER) {
        *number = (float)fmax(fmin(lua_tonumber(lua, -1), (double)FLT_MAX), -(double)FLT_MAX);
    } else if (strcmp(key, "ignore") == 0) {
        blast->source = gr_check_entity(lua, lua_gettop(lua));
    } else {
        luaL_error(lua, "a blast takes a table such as {radius = 10}, whose keys may be the numbers radius, "
                        "impulse, speed and lift, and the entity to ignore");
    }
}

int gr_scene_blast(lua_State *lua) {
    gr_blast blast = {.def = gr_default_blast_def(), .center = gr_check_vector(lua, 1)};
    read_options(lua, 2, read_blast_option, &blast);
    gr_charge(lua, BLAST_COST);
    gr_error error;
    gr_check_status(lua, gr_world_blast(gr_host(lua)->world, blast.center, &blast.def, blast.source, &error),
                    &error);
    return 0;
}
