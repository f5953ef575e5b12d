// The functions of Lua's math library that would otherwise come from the host's C library or its clock.
// These give the same bits on every machine.
#include "base/dvec3.h"
#include "script/host.h"

// ln 2 in two parts, so that its product with an exponent is exact in the first.
static const double LN2_HIGH = 0x1.62e42fee00000p-1, LN2_LOW = 0x1.a39ef35793c76p-33;

// 2^k e^r, with a Taylor series for the small remainder r.
static double exponential(double x) {
    enum { TERMS = 14 };
    const double overflow = 750.0;
    if (!(fabs(x) < overflow)) {
        return x < 0.0 ? 0.0 : x * HUGE_VAL;
    }
    double k = floor(x / (LN2_HIGH + LN2_LOW) + 0.5);
    double r = x - k * LN2_HIGH - k * LN2_LOW;
    double sum = 1.0;
    for (int n = TERMS; n > 0; n--) {
        sum = 1.0 + sum * r / n;
    }
    return ldexp(sum, (int)k);
}

// k ln 2 + ln m, with m near 1 and ln m = 2 atanh((m - 1) / (m + 1)) as a series.
static double logarithm(double x) {
    enum { LAST_POWER = 23 };
    if (!(x > 0.0 && x <= DBL_MAX)) {
        return x == 0.0 ? -HUGE_VAL : x > 0.0 ? x : (double)NAN;
    }
    int k;
    double m = frexp(x, &k);
    if (m * m < 0.5) {
        m *= 2.0;
        k--;
    }
    double s = (m - 1.0) / (m + 1.0);
    double sum = 0.0;
    for (int power = LAST_POWER; power > 0; power -= 2) {
        sum = 1.0 / power + sum * s * s;
    }
    return k * LN2_HIGH + (k * LN2_LOW + 2.0 * s * sum);
}

static int give(lua_State *lua, double number) {
    lua_pushnumber(lua, number);
    return 1;
}

static double argument(lua_State *lua) { return luaL_checknumber(lua, 1); }
static double other_leg(double x) { return sqrt((1.0 - x) * (1.0 + x)); }

static int math_sin(lua_State *lua) { return give(lua, gr_sin_double(argument(lua))); }
static int math_cos(lua_State *lua) { return give(lua, gr_cos_double(argument(lua))); }
static int math_exp(lua_State *lua) { return give(lua, exponential(argument(lua))); }

static int math_tan(lua_State *lua) {
    return give(lua, gr_sin_double(argument(lua)) / gr_cos_double(argument(lua)));
}

static int math_asin(lua_State *lua) {
    return give(lua, gr_atan2_double(argument(lua), other_leg(argument(lua))));
}
static int math_acos(lua_State *lua) {
    return give(lua, gr_atan2_double(other_leg(argument(lua)), argument(lua)));
}

static int math_atan(lua_State *lua) {
    double y = argument(lua);
    return give(lua, gr_atan2_double(y, luaL_optnumber(lua, 2, 1.0)));
}

static int math_log(lua_State *lua) {
    double result = logarithm(argument(lua));
    if (lua_isnoneornil(lua, 2)) {
        return give(lua, result);
    }
    // So that log(1000, 10) is 3, and not a hair under.
    result /= logarithm(luaL_checknumber(lua, 2));
    double whole = floor(result + 0.5);
    return give(lua, fabs(result - whole) <= 2.0 * DBL_EPSILON * fabs(whole) ? whole : result);
}

static int math_random(lua_State *lua) {
    uint64_t bits = gr_random_bits(&gr_host(lua)->random);
    int count = lua_gettop(lua);
    if (count == 0) {
        return give(lua, (double)(bits >> 11) * 0x1p-53);
    }
    lua_Integer low = count > 1 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, count > 1 ? 2 : 1);
    luaL_argcheck(lua, low <= high, count, "interval is empty");
    uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    uint64_t drawn = (uint64_t)low + (span == 0 ? bits : bits % span);
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

static int math_randomseed(lua_State *lua) {
    gr_host(lua)->random.state = (uint64_t)luaL_checkinteger(lua, 1);
    return 0;
}

void gr_open_math(lua_State *lua) {
    static const luaL_Reg functions[] = {{"sin", math_sin},
                                         {"cos", math_cos},
                                         {"tan", math_tan},
                                         {"asin", math_asin},
                                         {"acos", math_acos},
                                         {"atan", math_atan},
                                         {"exp", math_exp},
                                         {"log", math_log},
                                         {"random", math_random},
                                         {"randomseed", math_randomseed},
                                         {NULL, NULL}};
    lua_getfield(lua, -1, "math");
    luaL_setfuncs(lua, functions, 0);
    lua_pop(lua, 1);
}
