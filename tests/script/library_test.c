// The library functions that the sandbox rewrites give the answers that Lua's own do.
#include "tests/support/test.h"

#include <grouser/script.h>

#include "asset/defaults.h"
#include "base/text.h"
#include "tests/support/world_stage.h"

#include <lauxlib.h>
#include <lualib.h>

// Its own generator, since math.random is one of the things that differ.
static const char preamble[] =
    "local state = 1\n"
    "local function below(n) state = (state * 1103515245 + 12345) % 2147483648 return (state >> 8) % n end\n"
    "local function draw(parts, most)\n"
    "  local text = '' for i = 1, below(most + 1) do text = text .. parts[below(#parts) + 1] end return "
    "text\n"
    "end\n"
    "local function show(...)\n"
    "  local words = table.pack(...) for i = 1, words.n do words[i] = tostring(words[i]) end\n"
    "  print(table.concat(words, '|'))\n"
    "end\n";

static void collect(void *user, const char *line) { gr_text_format(user, "%s\n", line); }

static int collect_from_lua(lua_State *lua) {
    collect(lua_touserdata(lua, lua_upvalueindex(1)), lua_tostring(lua, 1));
    return 0;
}

static void run_in_plain_lua(const char *source, gr_text *printed) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    lua_pushlightuserdata(lua, printed);
    lua_pushcclosure(lua, collect_from_lua, 1);
    lua_setglobal(lua, "print");
    if (luaL_dostring(lua, source) != LUA_OK) {
        fail_msg("%s", lua_tostring(lua, -1));
    }
    lua_close(lua);
}

static void run_in_sandbox(const char *source, gr_text *printed) {
    gr_scene_entity entity = gr_blank_entity("tester");
    entity.script = 0;
    gr_scene scene = gr_blank_scene("main");
    scene.entities = &entity;
    scene.scripts = &(gr_script_source){.name = "test.lua", .text = source};
    scene.entity_count = scene.script_count = 1;
    gr_assets assets = {.scenes = &scene, .scene_count = 1};
    gr_scripts_def def = gr_default_scripts_def();
    def.instructions = UINT32_MAX;
    def.print = collect;
    def.user = printed;
    gr_world *world;
    gr_error error;
    assert_ok(gr_world_create(NULL, &world, NULL));
    assert_int_equal(gr_world_start(world, &assets, &scene, NULL), GR_ERROR_UNSUPPORTED);
    gr_scripts *scripts = (gr_scripts *)world;
    assert_int_equal(gr_scripts_attach(world, &(gr_scripts_def){0}, &scripts, NULL), GR_ERROR_ARGUMENT);
    assert_null(scripts);
    assert_ok(gr_scripts_attach(world, &def, NULL, NULL));
    assert_ok(gr_world_start(world, &assets, &scene, NULL));
    if (gr_world_step(world, 0.1f, &error) != GR_OK) {
        fail_msg("%s", error.message);
    }
    gr_world_destroy(world);
}

static void assert_same_output(gr_arena *arena, const char *body) {
    const char *source = gr_arena_format(arena, "%s%s\nreturn {}", preamble, body);
    gr_text ours = {.arena = arena};
    gr_text theirs = {.arena = arena};
    run_in_sandbox(source, &ours);
    run_in_plain_lua(source, &theirs);
    assert_true(theirs.size > 1000);
    const char *a = gr_text_string(&ours);
    for (const char *b = gr_text_string(&theirs); *b; b = strchr(b, '\n') + 1, a = strchr(a, '\n') + 1) {
        if (strncmp(a, b, strcspn(b, "\n") + 1) != 0) {
            fail_msg("the sandbox says %.*s\nLua says %.*s", (int)strcspn(a, "\n"), a, (int)strcspn(b, "\n"),
                     b);
        }
    }
    assert_string_equal(a, "");
}

static void patterns_match_as_luas_do(void **state) {
    assert_same_output(
        *state,
        "local parts = {'a', 'b', '.', '%a', '%d+', '%s*', 'a-', 'b?', '.-', '.*', '[ab]', '[^a]+', '[%d(]', "
        "'[]a]',\n"
        "  '[a-c]*', '()', '(a*)', '(%w+)', '(.)%1', '((a)b?)', '%b()', '%f[%w]', '%f[%W]', '%.', '^', '$', "
        "'-', '*'}\n"
        "for i = 1, 3000 do\n"
        "  local text, pattern = draw({'a', 'a', 'b', '1', ' ', '(', ')', '.', '$', '^', '-'}, 9), "
        "draw(parts, 3)\n"
        "  local init, all = below(16) - 5, {}\n"
        "  show(text, pattern, init, text:find(pattern, init))\n"
        "  show(text:match(pattern))\n"
        "  show(text:gsub(pattern, '<%0%1%%>'))\n"
        "  show(text:gsub(pattern, {a = 'A', b = false, [1] = 7}, 2))\n"
        "  show(text:gsub(pattern, function(...) return select('#', ...) end))\n"
        "  for first, second in text:gmatch(pattern, init) do all[#all + 1] = first .. (second or '') end\n"
        "  show(table.concat(all, ','), text:find(pattern, 1, true))\n"
        "end\n"
        "for _, bad in ipairs {'%', '[a', '(a', 'a.)', '%b', '%fa', '%2', '(%1)'} do\n"
        "  show(bad, (pcall(string.match, 'aa', bad)))\n"
        "end");
}

static void tables_change_as_luas_do(void **state) {
    assert_same_output(*state,
                       "local list = {}\n"
                       "for i = 1, 600 do\n"
                       "  show((pcall(table.insert, list, below(#list + 3), below(100))))\n"
                       "  table.insert(list, below(100))\n"
                       "  local ok, removed = pcall(table.remove, list, below(#list + 3))\n"
                       "  show(ok, ok and removed, i % 3 == 0 and table.remove(list))\n"
                       "  if i % 20 == 0 then\n"
                       "    table.sort(list, i % 40 == 0 and function(a, b) return a > b end or nil)\n"
                       "    show(table.concat(list, ','), table.unpack(list, 2, 5))\n"
                       "  end\n"
                       "end\n"
                       "show(table.remove({}), table.remove({}, 0), ('ab'):rep(3, '-'), ('x'):rep(-1))");
}

static void mathematics_agrees_to_eight_digits(void **state) {
    assert_same_output(
        *state,
        "local function digits(x) return x ~= x and 'nan' or ('%.7e'):format(x) end\n"
        "for i = -200, 200 do\n"
        "  for _, name in ipairs {'sin', 'cos', 'tan', 'atan', 'exp', 'log'} do\n"
        "    show(name, i, digits(math[name](i * 0.37)), digits(math[name](i * 4.1)))\n"
        "  end\n"
        "  show(i, digits(math.asin(i / 190)), digits(math.acos(i / 190)), digits(math.atan(i, -3)))\n"
        "end\n"
        "show(math.log(1000, 10) == 3, math.log(1024, 2) == 10, math.exp(0) == 1)");
}

static void a_script_spawns_from_its_own_pack_or_the_one_that_it_names(void **state) {
    gr_assets *home = stage_assets(*state);
    gr_assets *guest = stage_assets(*state);
    guest->scenes->scripts =
        &(gr_script_source){.name = "guest.lua",
                            .text = "return {start = function()\n"
                                    "  scene.spawn('tank', {name = 'own'})\n"
                                    "  scene.spawn('tank', {name = 'other', pack = 'home'})\n"
                                    "  assert(not pcall(scene.spawn, 'tank', {pack = 'x'}))\n"
                                    "end}"};
    guest->scenes->script_count = 1;
    guest->scenes->prefabs->entities->script = 0;
    gr_world *world = stage_world(*state, NULL);
    assert_ok(gr_scripts_attach(world, NULL, NULL, NULL));
    assert_ok(gr_world_start(world, home, home->scenes, NULL));
    assert_ok(gr_world_add_pack(world, "home", home, NULL));
    assert_ok(gr_world_add_assets(world, guest, NULL));
    gr_spawn_def def = gr_default_spawn_def();
    def.what = "spark";
    def.assets = guest;
    assert_ok(gr_world_spawn(world, &def, NULL, NULL));
    run_world(world, 1);
    assert_ptr_equal(view_of(world, gr_world_find(world, "own")).assets, guest);
    assert_ptr_equal(view_of(world, gr_world_find(world, "other")).assets, home);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(patterns_match_as_luas_do),
        arena_test(tables_change_as_luas_do),
        arena_test(a_script_spawns_from_its_own_pack_or_the_one_that_it_names),
        arena_test(mathematics_agrees_to_eight_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
