"""What scripts can do, what they cannot, and what their authors are told."""
import harness

SCENE = """\
data: {alert: false, list: [1, null, 3], empty: []}
prefabs:
  pair: {box: 1, children: [{name: tip, position: [0, 1, 0]}]}
entities:
  - {name: hero, script: hero.lua, data: {health: 100}}
  - {name: friend, data: {health: 5}, actions: [{on: timer, every: 0.05, set: {rung: true}}]}
"""


class Scripts(harness.Case):
    def script(self, body):
        """Writes a script whose start callback has that body, on line 2."""
        self.write("scene.yaml", SCENE)
        self.write("hero.lua", f"return {{start = function(self)\n{body}\nend}}\n")

    def run_body(self, body, *options):
        self.script(body)
        return self.json("sim", "scene.yaml", "--steps", 10, *options)

    def fails(self, body, message):
        self.script(body)
        said = self.grouser("sim", "scene.yaml", "--steps", 10, status=1, timeout=120).stderr
        self.assertRegex(said, r"hero\.lua:2:1: error: .*\(entity 'hero'\)", body)
        self.assertIn(message, said, body)

    def test_a_file_is_read_as_the_lua_program_reads_it(self):
        self.write("scene.yaml", SCENE)
        for mark, ending in [("", "\n"), ("\ufeff", "\r\n")]:
            lines = [f"{mark}#!/usr/bin/env lua", "return {start = function()",
                     "error(#[[a", "b]] .. ' long') end}"]
            self.write("hero.lua", ending.join(lines))
            self.assertRegex(self.refused("sim", "scene.yaml", "--steps", 1), r"hero\.lua:3:1: error: 3 long")

    def test_stores_are_plain_tables_that_actions_share(self):
        result = self.run_body("""
            local friend = scene.find("friend")
            friend.data.health = friend.data.health + self.data.health
            local log = {}
            self.data = {log = log, at = vec(1, 2, 3), who = friend, [7] = 0.5}
            table.insert(log, "health " .. friend.data.health)
            scene.data.alert = nil""")
        self.assertEqual(result["data"], {"list": [1, None, 3], "empty": []})
        hero, friend = (entity["data"] for entity in result["entities"])
        self.assertEqual(hero, {"log": ["health 105"], "at": [1, 2, 3], "who": "friend", "7": 0.5})
        self.assertEqual(friend, {"health": 105, "rung": True})

    def test_a_contact_names_the_parts_that_met(self):
        foot = "o foot\nv 0 -2 0\nv 1 -2 0\nv 0 -2 1\nv 0 -1 0\nf 9 10 11\nf 9 10 12\n"
        self.write("post.obj", "o head\n" + harness.box_obj() + foot)
        self.write("hit.lua", "return {contact = function(self, _, hit)\n"
                              "  self.data = {own = hit.part, other = hit.other_part,\n"
                              "               at = 'at ' .. vec(1, 2, 3)} end}")
        self.write("scene.yaml", """models: {post: {source: post.obj, collider: parts}}
entities: [{model: post, script: hit.lua}, {sphere: 0.2, position: [0, 2, 0], body: {}, script: hit.lua}]""")
        post, ball = (entity["data"] for entity in self.json("sim", "scene.yaml", "--steps", 60)["entities"])
        self.assertEqual(post, {"own": "head", "at": "at (1, 2, 3)"})
        self.assertEqual(ball, {"other": "head", "at": "at (1, 2, 3)"})

    def test_a_script_is_one_by_whatever_path(self):
        self.write("count.lua", "n = 0 return {start = function() n = n + 1; assert(n < 2, 'shared') end}")
        self.write("kit/kit.yaml", "entities: [{script: ../count.lua}]")
        self.write("scene.yaml", "include: kit/kit.yaml\nentities: [{script: count.lua}]")
        self.assertRegex(self.refused("sim", "scene.yaml"), "(?m)^count.lua:1:1: error: shared")

    def test_a_store_refuses_what_json_cannot_hold(self):
        for value, message in [("print", "data.x of entity 'hero' is a function"),
                               ("0 / 0", "not a finite"),
                               ("self.data", "holds itself"), ("{[{}] = 1}", "no repeatable order"),
                               ("{} for i = 1, 30 do self.data.x = {self.data.x, self.data.x} end",
                                "budget")]:
            self.script(f"self.data.x = {value}")
            self.assertIn(message, self.refused("sim", "scene.yaml", "--steps", 1, "--script-memory", 1))

    def test_syntax_errors_stop_the_build(self):
        self.script("local x = = 1")
        self.assertIn("hero.lua:2:1: error: unexpected symbol",
                      self.refused("build", "scene.yaml", "-o", "a.gpack"))
        self.write("hero.lua", b"\x1bLua")
        self.assertIn("binary chunk", self.refused("build", "scene.yaml", "-o", "a.gpack"))

    def test_errors_name_the_script_line_and_entity(self):
        for body, message in [
                ("assert(false, 'too few')", "too few"), ("error({})", "not a string"),
                ("local x = nil + 1", "arithmetic on a nil"), ("scene.finish(false, 'lost')", "lost"),
                ("scene.finish(1)", "true or false"), ("self.position()", "colon"),
                ("self:move({1, 2})", "three finite numbers"), ("self:turn(0, 90, 0)", "vec(x, y, z)"),
                ("self:move({0,5, 1, 2})", "three finite numbers"),
                ("self:set_position({1e9, 0, 0})", "1000000 m"),
                ("self:drive(1, 1)", "not a vehicle"), ("self:set_velocity({1, 0, 0})", "static"),
                ("self.position = 1", "cannot be assigned"), ("self:remove() self:position()", "removed"),
                ("scene.spawn('pear')", "'pear'"), ("scene.spawn('pair', {name = 'hero'})", "already"),
                ("scene.spawn('pair', {0, 1, 0})", "position"),
                ("scene.change('mian')", "did you mean 'main'"),
                ("self:set_parent(self)", "own ancestor"), ("table.sort({1, 'a'})", "compare"),
                ("coroutine.wrap(function() error('inner') end)()", "error: inner"),
                ("coroutine.yield()", "yield")]:
            self.fails(body, message)

    def test_a_script_that_could_never_run_is_refused(self):
        self.script("")
        for text, message in [("local x = 1", "returns no table"),
                              ("return {update = 1}", "make it a function"),
                              ("return {Update = print}", "'update'"),
                              ("return {on_contact = print}", "'contact'")]:
            self.write("hero.lua", text)
            self.assertIn(message, self.refused("sim", "scene.yaml"))

    def test_a_failed_run_still_shows_its_state(self):
        self.script("self.data.health = 1 error('no')")
        result = self.json("sim", "scene.yaml", status=1)
        self.assertEqual((result["steps"], result["entities"][0]["data"]), (1, {"health": 1}))
        self.assertFalse(self.json("sim", "scene.yaml", "--no-scripts")["finished"])

    def test_runaways_spend_a_budget(self):
        spin = "function() while true do end end"
        closer = f"setmetatable({{}}, {{__close = {spin}}})"
        for body in [
                "while true do end", f"while true do pcall({spin}) end",
                f"while true do xpcall({spin}, {spin}) end",
                f"while true do coroutine.resume(coroutine.create({spin})) end",
                f"coroutine.wrap(function() local x <close> = {closer} while true do end end)()",
                "local function f(...) return f(1, ...) end f()", "('a'):rep(50):find(('a?'):rep(50) .. 'b')",
                "('a'):rep(9000):gsub('.-.-.-b', '')", "string.rep('', 1e18)", "table.move({}, 1, 1e18, 2)",
                "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 0)",
                "local s = 'x' while true do pcall(function() s = s .. s end) end",
                "pcall(string.rep, 'x', 1e6)",
                "local a = ('a'):rep(60000) local b = a .. 'b' while a < b do end",
                "while true do scene.spawn('pair') end"]:
            self.fails(body, "budget")

    def test_memory_budget(self):
        self.script("local t = {} for i = 1, 40000 do t[i] = {i} end")
        self.grouser("sim", "scene.yaml")
        self.assertIn("hero.lua:2:1: error: the scripts spent their memory budget",
                      self.refused("sim", "scene.yaml", "--script-memory", 1))
        self.script("for i = 1, 40000 do local garbage = {i} end")
        self.grouser("sim", "scene.yaml", "--script-memory", 1)
        self.assertIn("1000 instructions", self.refused("sim", "scene.yaml", "--script-instructions", 1000))

    def test_nothing_outside_is_in_reach(self):
        self.run_body("""
            for _, name in ipairs {"io", "os", "debug", "package", "require", "load", "dofile", "loadfile",
                                   "collectgarbage"} do
                assert(_G[name] == nil, name)
            end
            assert(("").dump == nil and getmetatable("") == "string" and getmetatable(self) == "entity")
            assert(not pcall(setmetatable, {}, {__gc = print}) and not pcall(string.format, "%p", {}))
            assert(tostring({}) == "table" and ("%s"):format(print) == "function")""")

    def test_the_seed_alone_decides_the_result(self):
        body = """
            local keys, order = {[true] = 0, [self] = 0, [2.5] = 0, 0}, {}
            for i = 1, 50 do keys["key" .. math.random(1000)] = i end
            for key in pairs(keys) do order[#order + 1] = tostring(key) end
            assert(order[1] == "1" and order[2] == "2.5" and order[#order] == "hero")
            assert(tostring(next(keys, 2.5)) == order[3])
            self.data.order = order"""
        first, again, other = (self.run_body(body, "--seed", seed) for seed in (1, 1, 2))
        self.assertEqual((first["hash"], first["entities"]), (again["hash"], again["entities"]))
        self.assertNotEqual(first["hash"], other["hash"])
        names = first["entities"][0]["data"]["order"][2:-2]
        self.assertEqual(names, sorted(names))

    def test_no_run_shows_its_seed_or_addresses(self):
        body = """
            local seen = {}
            for n = 1, 40 do
                local t = {}
                for i = 1, n do
                    t["k" .. i], t["k" .. i - 2], t[{}], t[i] = true, nil, true, i
                    if i % 3 == 0 then t[i - 1] = nil end
                    if i % 11 == 0 then for j = i - 6, i do t[j] = nil end end
                end
                table.insert(t, 0)
                table.remove(t, 1)
                local unpacked, is_vector = select("#", table.unpack(t)), pcall(self.to_world, self, t)
                seen[n] = table.concat({#t, rawlen(t), unpacked, tostring(is_vector)}, " ")
            end
            local function complaint(...) return (select(2, pcall(...))) end
            self.data = {seen = seen, joined = vec(1, 2, 3) .. {},
                         order = complaint(pairs, {[{}] = 1, [print] = 1, [coroutine.create(print)] = 1}),
                         option = complaint(scene.spawn, "pair", {position = 1, motion = "up", parent = 2})}

            local late = {}
            local weak = setmetatable({{}}, late)
            late.__mode = "v"
            for i = 1, 50000 do local garbage = {i} end
            assert(weak[1] and late.__mode == "v")"""
        runs = [self.run_body(body)["entities"][0]["data"] for _ in range(6)]
        self.assertEqual(runs, runs[:1] * 6)
        self.assertEqual(runs[0]["joined"], "(1, 2, 3)table")

    def test_the_length_operator_reads_as_luas_does(self):
        self.run_body("""
            local t, s = {1, 2, 3}, "#t" -- #nil
            assert(#t + 1 == 4 and -#t == -3 and 2 ^ #t == 8 and #t .. "" == "3" and #t * #t == 9) --[=[
            ]] #nil ]=] assert(#s == 2 and #'\\'#' == 2 and #[==[]]#]==] == 3 and #{t, t} == 2)
            assert(#setmetatable({}, {__len = function() return "own" end}) == "own" and "2" ^ 3 == 8)
            assert(#{1, nil, 3} == 3 and #scene.data.list == 3 and #{} == 0 and rawlen("abc") == 3)
            for n = 1, 300 do t[n] = n assert(#t == math.max(n, 3)) end""")
        self.fails("local n = #self.data.route", "length of a nil value ('self.data.route')")
        self.fails("local n = 'x' ^ 2", "attempt to")

    def test_entities_by_prefix_follow_spawns_and_removals(self):
        self.run_body("""
            local function named(letters)
                local name = ""
                for i = 1, letters do name = name .. string.char(96 + math.random(3)) end
                return name
            end
            for round = 1, 300 do
                local name, prefix = named(math.random(5)), named(math.random(0, 3))
                if scene.find(name) then scene.find(name):remove() else scene.spawn(nil, {name = name}) end
                local found, at = scene.entities(prefix), 0
                for _, entity in ipairs(scene.entities()) do
                    if entity.name:sub(1, #prefix) == prefix then
                        at = at + 1
                        assert(found[at] == entity)
                    end
                end
                assert(#found == at)
            end""")

    def test_a_search_by_prefix_is_charged_for_what_it_finds(self):
        self.script("for i = 0, 499 do assert(#scene.entities('e' .. i .. '/') == 1) end")
        self.write("scene.yaml", SCENE + "".join(f"  - {{name: e{i}/x}}\n" for i in range(5000)))
        self.grouser("sim", "scene.yaml", "--steps", 1, "--script-instructions", 30000)

    def test_a_spawned_prefab_brings_its_children(self):
        result = self.run_body("scene.spawn('pair', {position = {5, 0, 0}, rotation = {0, 0, 90}})")
        self.assertEqual([entity["name"] for entity in result["entities"][2:]], ["pair#1", "pair#1/tip"])
        self.assertNear(result["entities"][3]["position"], [4, 0, 0], 1e-5)

    def test_both_parties_hear_of_each_event_in_order(self):
        self.write("log.lua", """
            local function logger(event)
                return function(self, other)
                    table.insert(scene.data.log, self.name .. " " .. event .. " " .. tostring(other))
                    if event == "contact" and self.name == "ball" then other:set_state("gone") end
                end
            end
            local callbacks = {}
            for _, event in ipairs {"contact", "separate", "enter", "leave", "switch"} do
                callbacks[event] = logger(event)
            end
            return callbacks""")
        self.write("scene.yaml", """
            data: {log: []}
            entities:
              - {name: ball, sphere: 0.2, position: [0, 3, 0], body: {}, script: log.lua}
              - {name: ring, box: 0.5, position: [0, 2, 0], sensor: true, script: log.lua}
              - {name: floor, states: {there: {box: 1}, gone: {}}, script: log.lua}""")
        log = self.json("sim", "scene.yaml", "--steps", 90)["data"]["log"]
        self.assertEqual([line for line in log if line.startswith("ball")],
                         ["ball enter ring", "ball leave ring", "ball contact floor", "ball separate floor"])
        self.assertEqual([line for line in log if not line.startswith("ball")],
                         ["ring enter ball", "ring leave ball", "floor contact ball", "floor switch gone",
                          "floor separate ball"])

    def test_input_from_a_file(self):
        self.write("scene.yaml", SCENE)
        self.write("hero.lua",
                   "return {update = function(self) self.data[scene.step()] = scene.input('x') end}")
        self.write("input.yaml", "2: {x: 0.5}\n4: {x: true, y: 3}\n")
        result = self.json("sim", "scene.yaml", "--steps", 4, "--input", "input.yaml")
        self.assertEqual(result["entities"][0]["data"], {"1": 0, "2": 0.5, "3": 0.5, "4": 1, "health": 100})
        self.write("input.yaml", "4: {x: 1}\n2: {x: fast}\n")
        said = self.refused("sim", "scene.yaml", "--input", "input.yaml")
        self.assertIn("input.yaml:2:1: error: step 2 comes after step 4", said)
        self.assertIn("input.yaml:2:8:", said)


if __name__ == "__main__":
    harness.main()
