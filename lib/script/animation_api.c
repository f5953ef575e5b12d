// An entity's methods for its clips and bones. Keys are those of the scene file.
#include <grouser/animation.h>

#include "script/host.h"

// In instructions.
static const double PLAYING_COST = 20.0, POSING_COST = 200.0;

static float check_option(lua_State *lua, const char *key) {
    if (lua_type(lua, -1) != LUA_TNUMBER) {
        luaL_error(lua, "a clip's %s is a %s; make it a number", key, luaL_typename(lua, -1));
    }
    return (float)fmax(fmin(lua_tonumber(lua, -1), (double)FLT_MAX), -(double)FLT_MAX);
}

static uint32_t to_layer(float number) {
    return number >= 0.0f && number < GR_ANIMATION_LAYERS && number == floorf(number) ? (uint32_t)number
                                                                                      : GR_ANIMATION_LAYERS;
}

// In the order of their names, so that the same mistake is always the one reported.
static void read_options(lua_State *lua, int table, gr_animation *animation) {
    luaL_checktype(lua, table, LUA_TTABLE);
    gr_push_sorted_keys(lua, table);
    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
        const char *key = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "?";
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table);
        float *number = !strcmp(key, "time")    ? &animation->time
                        : !strcmp(key, "speed") ? &animation->speed
                        : !strcmp(key, "fade")  ? &animation->fade
                                                : NULL;
        if (number) {
            *number = check_option(lua, key);
        } else if (!strcmp(key, "layer")) {
            animation->layer = to_layer(check_option(lua, key));
        } else if (!strcmp(key, "loop") && lua_isboolean(lua, -1)) {
            animation->loop = lua_toboolean(lua, -1);
        } else {
            luaL_error(
                lua,
                "a clip cannot take this '%s'; give loop as true or false, or speed, time, fade or layer",
                key);
        }
        lua_pop(lua, 2);
    }
}

int gr_script_play(lua_State *lua) {
    gr_entity entity = gr_check_entity(lua, 1);
    gr_animation animation = gr_default_animation();
    animation.clip = luaL_optstring(lua, 2, NULL);
    if (!lua_isnoneornil(lua, 3)) {
        read_options(lua, 3, &animation);
    }
    gr_error error;
    gr_check_status(lua, gr_entity_play(gr_host(lua)->world, entity, &animation, &error), &error);
    gr_charge(lua, PLAYING_COST);
    return 0;
}

int gr_script_playing(lua_State *lua) {
    gr_entity entity = gr_check_entity(lua, 1);
    lua_Integer layer = luaL_optinteger(lua, 2, 0);
    luaL_argcheck(lua, layer >= 0 && layer < GR_ANIMATION_LAYERS, 2, "not a layer");
    gr_playing playing;
    if (!gr_entity_playing(gr_host(lua)->world, entity, (uint32_t)layer, &playing)) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushstring(lua, playing.clip->name);
    lua_pushnumber(lua, (double)playing.time);
    lua_pushboolean(lua, playing.finished);
    return 3;
}

int gr_script_bone(lua_State *lua) {
    gr_entity entity = gr_check_entity(lua, 1);
    gr_transform place;
    gr_error error;
    gr_check_status(
        lua, gr_entity_bone(gr_host(lua)->world, entity, luaL_checkstring(lua, 2), &place, &error), &error);
    gr_charge(lua, POSING_COST);
    gr_push_vector(lua, place.position);
    gr_push_vector(lua, gr_rotate(place.rotation, gr_v3(0.0f, 0.0f, -1.0f)));
    return 2;
}

int gr_script_ride(lua_State *lua) {
    gr_entity entity = gr_check_entity(lua, 1);
    gr_entity carrier = gr_optional_entity(lua, 2);
    const char *bone = carrier.generation != 0 ? luaL_checkstring(lua, 3) : NULL;
    gr_transform offset = gr_transform_identity();
    offset.position = lua_isnoneornil(lua, 4) ? offset.position : gr_check_vector(lua, 4);
    if (!lua_isnoneornil(lua, 5)) {
        offset.rotation = gr_quat_from_euler(gr_scale(gr_check_vector(lua, 5), GR_DEGREE));
    }
    gr_error error;
    gr_check_status(lua, gr_entity_ride(gr_host(lua)->world, entity, carrier, bone, offset, &error), &error);
    gr_charge(lua, POSING_COST);
    return 0;
}
