// An entity's methods for its constraints. Keys and units are those of the scene file.
#include "asset/constraints.h"
#include "base/text.h"
#include "script/host.h"

#include <stddef.h>

// In instructions.
static const double MAKING_COST = 100.0, CHANGING_COST = 20.0;

typedef struct request {
    gr_scene_constraint constraint;
    gr_entity to;
} request;

typedef enum option_kind { NUMBER, FLAG, NAME, VECTOR, AXIS, ENTITY, TABLE } option_kind;

typedef struct option {
    const char *key;
    option_kind kind;
    size_t offset;                // in a request
    const struct option *options; // of a table
} option;

#define OPTION(key, kind, field) \
    { key, kind, offsetof(request, constraint.field), NULL }

static const option motor_options[] = {
    OPTION("speed", NUMBER, motor.speed),
    OPTION("max_force", NUMBER, motor.max_force),
    {0},
};

static const option spring_options[] = {
    OPTION("target", NUMBER, spring.target),
    OPTION("stiffness", NUMBER, spring.stiffness),
    OPTION("damping", NUMBER, spring.damping),
    OPTION("frequency", NUMBER, spring.frequency),
    OPTION("damping_ratio", NUMBER, spring.damping_ratio),
    {0},
};

static const option constraint_options[] = {
    {"to", ENTITY, offsetof(request, to), NULL},
    OPTION("name", NAME, name),
    OPTION("anchor", VECTOR, anchor),
    OPTION("axis", AXIS, axis),
    OPTION("to_anchor", VECTOR, to_anchor),
    OPTION("min", NUMBER, lower),
    OPTION("max", NUMBER, upper),
    OPTION("swing", NUMBER, swing),
    {"motor", TABLE, 0, motor_options},
    {"spring", TABLE, 0, spring_options},
    OPTION("break_force", NUMBER, break_force),
    OPTION("break_torque", NUMBER, break_torque),
    OPTION("collide", FLAG, collide),
    {0},
};

static gr_vec3 check_axis(lua_State *lua, int index) {
    static const char *const names[] = {"x", "y", "z", "-x", "-y", "-z"};
    static const gr_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    for (size_t i = 0; lua_type(lua, index) == LUA_TSTRING && i < GR_COUNT(names); i++) {
        if (strcmp(lua_tostring(lua, index), names[i]) == 0) {
            return axes[i];
        }
    }
    return gr_check_vector(lua, index);
}

static float to_float(lua_Number number) {
    return fabs(number) > (double)FLT_MAX ? (number < 0.0 ? -FLT_MAX : FLT_MAX) : (float)number;
}

static void read_options(lua_State *lua, int table, const option *options, request *wanted);

// The value is on top of the stack. A name stays alive in its table.
static void read_option(lua_State *lua, const option *found, request *wanted) {
    static const int types[] = {
        [NUMBER] = LUA_TNUMBER, [FLAG] = LUA_TBOOLEAN, [NAME] = LUA_TSTRING, [VECTOR] = LUA_TTABLE,
        [AXIS] = LUA_TNONE,     [ENTITY] = LUA_TNONE,  [TABLE] = LUA_TTABLE};
    int value = lua_gettop(lua);
    if (types[found->kind] != LUA_TNONE && lua_type(lua, value) != types[found->kind]) {
        luaL_error(lua, "a constraint's %s is a %s; make it a %s", found->key, luaL_typename(lua, value),
                   lua_typename(lua, types[found->kind]));
    }
    void *field = (char *)wanted + found->offset;
    switch (found->kind) {
    case NUMBER:
        *(float *)field = to_float(lua_tonumber(lua, value));
        break;
    case FLAG:
        *(bool *)field = lua_toboolean(lua, value);
        break;
    case NAME:
        *(const char **)field = lua_tostring(lua, value);
        break;
    case VECTOR:
        *(gr_vec3 *)field = gr_check_vector(lua, value);
        break;
    case AXIS:
        *(gr_vec3 *)field = check_axis(lua, value);
        break;
    case ENTITY:
        if (!luaL_testudata(lua, value, GR_ENTITY)) {
            luaL_error(lua, "a constraint's to is a %s; give an entity, as from scene.find",
                       luaL_typename(lua, value));
        }
        *(gr_entity *)field = gr_check_entity(lua, value);
        break;
    case TABLE:
        read_options(lua, value, found->options, wanted);
    }
}

// In order, so that of two faults it is always the same one that is reported.
static void read_options(lua_State *lua, int table, const option *options, request *wanted) {
    gr_push_sorted_keys(lua, table);
    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 2)) {
        gr_nearest nearest = {.wanted = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : ""};
        const option *found = options;
        while (found->key && strcmp(found->key, nearest.wanted) != 0) {
            gr_nearest_offer(&nearest, found++->key);
        }
        if (!found->key) {
            luaL_error(lua, "a constraint has no key '%s'; did you mean '%s'?", nearest.wanted,
                       nearest.best ? nearest.best : options->key);
        }
        lua_pushvalue(lua, -1);
        lua_rawget(lua, table);
        read_option(lua, found, wanted);
    }
    lua_pop(lua, 2);
}

int gr_script_add_constraint(lua_State *lua) {
    gr_entity entity = gr_check_entity(lua, 1);
    request wanted = {.constraint = gr_default_scene_constraint()};
    wanted.constraint.type = (gr_constraint_type)luaL_checkoption(lua, 2, NULL, gr_constraint_type_names);
    if (!lua_isnoneornil(lua, 3)) {
        luaL_checktype(lua, 3, LUA_TTABLE);
        read_options(lua, 3, constraint_options, &wanted);
    }
    gr_constraint_from_degrees(&wanted.constraint);
    gr_charge(lua, MAKING_COST);
    gr_error error;
    gr_check_status(
        lua, gr_entity_constrain(gr_host(lua)->world, entity, wanted.to, &wanted.constraint, NULL, &error),
        &error);
    return 0;
}

// Moves on to the entity's next constraint that has the name in the second argument; nil is any name.
static bool next_named(lua_State *lua, gr_constraint_view *view, gr_constraint_def *def) {
    gr_world *world = gr_host(lua)->world;
    gr_entity entity = gr_check_entity(lua, 1);
    const char *name = luaL_optstring(lua, 2, NULL);
    while (gr_entity_next_constraint(world, entity, view)) {
        bool fits = !name || strcmp(view->name, name) == 0;
        gr_charge(lua, fits ? CHANGING_COST : 1.0);
        if (fits) {
            gr_constraint_definition(gr_world_physics(world), view->id, def);
            return true;
        }
    }
    return false;
}

int gr_script_remove_constraint(lua_State *lua) {
    gr_constraint_def def;
    bool found = false;
    for (gr_constraint_view view = {0}; next_named(lua, &view, &def); found = true) {
        gr_constraint_destroy(gr_world_physics(gr_host(lua)->world), view.id);
    }
    lua_pushboolean(lua, found);
    return 1;
}

int gr_script_set_motor(lua_State *lua) {
    float speed = to_float(luaL_checknumber(lua, 3));
    gr_constraint_def def;
    bool found = false;
    for (gr_constraint_view view = {0}; next_named(lua, &view, &def); found = true) {
        gr_constraint_motor motor = {speed * gr_constraint_unit(def.type),
                                     to_float(luaL_optnumber(lua, 4, (double)def.motor.max_force))};
        if (lua_isnoneornil(lua, 4) && motor.max_force == 0.0f) {
            luaL_error(lua, "the constraint '%s' has no motor yet; give a greatest force too", view.name);
        }
        if (gr_constraint_set_motor(gr_world_physics(gr_host(lua)->world), view.id, motor) != GR_OK) {
            luaL_error(lua, "the constraint '%s' is fixed, or that speed or force is absurd", view.name);
        }
    }
    lua_pushboolean(lua, found);
    return 1;
}

static void set_number(lua_State *lua, const char *key, float number) {
    lua_pushnumber(lua, (double)number);
    lua_setfield(lua, -2, key);
}

int gr_script_constraint_state(lua_State *lua) {
    gr_constraint_view view = {0};
    gr_constraint_def def;
    if (!next_named(lua, &view, &def)) {
        lua_pushnil(lua);
        return 1;
    }
    gr_constraint_state state = {0};
    gr_constraint_measure(gr_world_physics(gr_host(lua)->world), view.id, &state);
    lua_createtable(lua, 0, 6);
    gr_push_entity(lua, view.to);
    lua_setfield(lua, -2, "to");
    set_number(lua, "position", state.position / gr_constraint_unit(def.type));
    set_number(lua, "speed", state.speed / gr_constraint_unit(def.type));
    set_number(lua, "separation", state.separation);
    set_number(lua, "force", state.force);
    set_number(lua, "torque", state.torque);
    return 1;
}
