// scene.ray and scene.hits.
#include "script/host.h"
#include "world/view.h"

// In instructions.
static const double RAY_COST = 50.0, EXACT_COST = 100.0, HIT_COST = 10.0;

typedef struct ray_options {
    gr_hit_filter filter;
    bool exact;
} ray_options;

static void read_option(lua_State *lua, const char *key, ray_options *options) {
    int value = lua_gettop(lua);
    lua_Integer mask = lua_type(lua, value) == LUA_TNUMBER ? lua_tointeger(lua, value) : 0;
    if (strcmp(key, "ignore") == 0) {
        options->filter.ignored = gr_optional_entity(lua, value);
    } else if (strcmp(key, "mask") == 0 && mask > 0 && mask <= UINT32_MAX) {
        options->filter.mask = (uint32_t)mask;
    } else if (strcmp(key, "exact") == 0 && lua_isboolean(lua, value)) {
        options->exact = lua_toboolean(lua, value);
    } else if (strcmp(key, "sensors") == 0 && lua_isboolean(lua, value)) {
        options->filter.sensors = lua_toboolean(lua, value);
    } else {
        luaL_error(lua,
                   "a ray's options are ignore, an entity; mask, a whole number from 1 to 0xffffffff; and "
                   "exact and sensors, each true or false");
    }
}

// An entity to ignore, or a table of options.
static ray_options read_options(lua_State *lua, int index) {
    ray_options options = {0};
    if (!lua_istable(lua, index)) {
        options.filter.ignored = gr_optional_entity(lua, index);
        return options;
    }
    // In order, so that of two faults it is always the same one that is reported.
    gr_push_sorted_keys(lua, index);
    for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 2)) {
        lua_pushvalue(lua, -1);
        lua_rawget(lua, index);
        read_option(lua, lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "", &options);
    }
    return options;
}

static void set_name(lua_State *lua, const char *key, const char *name) {
    lua_pushstring(lua, name[0] ? name : NULL);
    lua_setfield(lua, -2, key);
}

static void set_number(lua_State *lua, const char *key, float number) {
    lua_pushnumber(lua, (double)number);
    lua_setfield(lua, -2, key);
}

static void push_hit(lua_State *lua, const gr_exact_hit *hit, bool exact) {
    lua_createtable(lua, 0, exact ? 9 : 5);
    gr_push_entity(lua, hit->entity);
    lua_setfield(lua, -2, "entity");
    set_name(lua, "part", hit->part);
    gr_push_vector(lua, hit->point);
    lua_setfield(lua, -2, "point");
    gr_push_vector(lua, hit->normal);
    lua_setfield(lua, -2, "normal");
    set_number(lua, "distance", hit->distance);
    if (exact) {
        set_name(lua, "material", hit->material);
        set_number(lua, "u", hit->uv.x);
        set_number(lua, "v", hit->uv.y);
        lua_pushboolean(lua, hit->entering);
        lua_setfield(lua, -2, "entering");
    }
}

static uint32_t cast_exact(lua_State *lua, const gr_hit_filter *filter, gr_exact_hit *hits,
                           uint32_t capacity) {
    uint32_t count;
    gr_error error;
    gr_status status = gr_world_cast_exact(gr_host(lua)->world, gr_check_vector(lua, 1),
                                           gr_check_vector(lua, 2), filter, hits, capacity, &count, &error);
    gr_check_status(lua, status, &error);
    gr_charge(lua, EXACT_COST + HIT_COST * count);
    return count;
}

static bool cast_at_colliders(lua_State *lua, const gr_hit_filter *filter, gr_exact_hit *hit) {
    gr_vec3 from = gr_check_vector(lua, 1);
    gr_vec3 to = gr_check_vector(lua, 2);
    gr_charge(lua, RAY_COST);
    gr_entity_hit found;
    if (!gr_cast_at_colliders(gr_host(lua)->world, from, to, filter, &found)) {
        return false;
    }
    *hit = (gr_exact_hit){found.entity, found.part, .point = found.point, .normal = found.normal,
                          .distance = found.distance};
    return true;
}

int gr_scene_ray(lua_State *lua) {
    ray_options options = read_options(lua, 3);
    gr_exact_hit hit;
    if (options.exact ? cast_exact(lua, &options.filter, &hit, 1) > 0
                      : cast_at_colliders(lua, &options.filter, &hit)) {
        push_hit(lua, &hit, options.exact);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

int gr_scene_hits(lua_State *lua) {
    lua_settop(lua, 3);
    ray_options options = read_options(lua, 3);
    gr_exact_hit few[64];
    gr_exact_hit *hits = few;
    uint32_t capacity = GR_COUNT(few);
    uint32_t count;
    // The budgets of instructions and memory end this.
    while ((count = cast_exact(lua, &options.filter, hits, capacity)) == capacity) {
        capacity *= 4;
        hits = lua_newuserdatauv(lua, capacity * sizeof *hits, 0);
    }
    lua_createtable(lua, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        push_hit(lua, &hits[i], true);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}
