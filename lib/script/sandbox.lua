-- Fills in the scripts' globals from Lua's own libraries, which scripts never see themselves.
-- A function is handed on as it is only if it reaches nothing outside, gives the same result in every run,
-- and does work in proportion to what it is given or allocates. The others are wrapped or rewritten.
local globals, native, load_patterns = ...
local charge, pass_on, metafield = native.charge, native.pass_on, native.metafield

local function pick(library, names)
    local chosen = {}
    for _, name in ipairs(names) do
        chosen[name] = library[name]
    end
    return chosen
end

for _, name in ipairs {"assert", "error", "getmetatable", "ipairs", "rawequal", "rawget", "rawset", "select",
                       "tonumber", "type", "_VERSION"} do
    globals[name] = _G[name]
end
globals.math = pick(math, {"abs", "ceil", "deg", "floor", "fmod", "huge", "max", "maxinteger", "min",
                           "mininteger", "modf", "pi", "rad", "sqrt", "tointeger", "type", "ult"})
globals.utf8 = pick(utf8, {"char", "charpattern", "codepoint", "codes", "len", "offset"})

-- Catching errors. A spent budget cannot be caught.

function globals.pcall(...)
    return pass_on(pcall(...))
end

function globals.xpcall(body, handler, ...)
    -- The handler of an error that the hook raised runs with the hook off.
    return pass_on(xpcall(body, function(problem)
        if not native.is_spent() then
            return handler(problem)
        end
    end, ...))
end

-- There is no coroutine.close, which Lua's own wrap uses too: it may run __close with the hook off.
globals.coroutine = pick(coroutine, {"isyieldable", "running", "status", "yield"})

local function create(body)
    charge(100) -- one that ends early may never reach its first hook
    return coroutine.create(body)
end

local function resume(...)
    return pass_on(coroutine.resume(...))
end

local function unwrap(ok, ...)
    if not ok then
        error((...), 0)
    end
    return ...
end

globals.coroutine.create, globals.coroutine.resume = create, resume

local function wrapper_of(thread)
    return function(...)
        return unwrap(resume(thread, ...))
    end
end

function globals.coroutine.wrap(body)
    return wrapper_of(create(body))
end

-- Tables

globals.next, globals.rawlen, globals.setmetatable = native.next, native.rawlen, native.setmetatable

function globals.pairs(object)
    local custom = metafield(object, "__pairs")
    if custom then
        return custom(object)
    end
    if type(object) ~= "table" then
        error("bad argument #1 to 'pairs' (table expected, got " .. type(object) .. ")", 2)
    end
    local keys, at = native.sorted_keys(object), 0
    return function()
        while at < #keys do
            at = at + 1
            local value = rawget(object, keys[at])
            if value ~= nil then
                return keys[at], value
            end
        end
    end, object, nil
end

local tables = {pack = table.pack}
globals.table = tables

local function charge_range(first, last)
    charge(math.max(last + 1.0 - first, 0))
end

-- Each function asks a list's length once, so that __len cannot answer differently when the work is done.
-- `"#" ^ list` is the scripts' own `#list`: see length.c.
function tables.concat(list, separator, first, last)
    first, last = first or 1, last or "#" ^ list
    charge_range(first, last)
    return table.concat(list, separator, first, last)
end

function tables.unpack(list, first, last)
    first, last = first or 1, last or "#" ^ list
    charge_range(first, last)
    return table.unpack(list, first, last)
end

function tables.move(from, first, last, at, to)
    charge_range(first, last)
    return table.move(from, first, last, at, to)
end

function tables.insert(list, ...)
    local last, count = "#" ^ list, select("#", ...)
    if count == 1 then
        list[last + 1] = ...
        return
    end
    local at, value = ...
    if count ~= 2 or not math.tointeger(at) or at < 1 or at > last + 1 then
        error("table.insert takes a value, or a position within the list and a value", 2)
    end
    tables.move(list, at, last, at + 1)
    list[at] = value
end

function tables.remove(list, at)
    local last = "#" ^ list
    at = at or last
    if at ~= last and (at < 1 or at > last + 1) then
        error("bad argument #2 to 'remove' (position out of bounds)", 2)
    end
    local removed = list[at]
    tables.move(list, at + 1, last, at)
    list[math.max(at, last)] = nil
    return removed
end

local function ascending(a, b)
    return a < b
end

-- A stable merge sort. Lua's own may choose its pivots by the clock.
function tables.sort(list, precedes)
    precedes = precedes or ascending
    local count = "#" ^ list
    local from, to, width = tables.move(list, 1, count, 1, {}), {}, 1
    while width < count do
        for start = 1, count, 2 * width do
            local middle, stop = math.min(start + width, count + 1), math.min(start + 2 * width, count + 1)
            local left, right = start, middle
            for at = start, stop - 1 do
                if right < stop and (left == middle or precedes(from[right], from[left])) then
                    to[at], right = from[right], right + 1
                else
                    to[at], left = from[left], left + 1
                end
            end
        end
        from, to, width = to, from, 2 * width
    end
    tables.move(from, 1, count, 1, list)
end

-- Text. Nothing may show an address.

local has_address = {table = true, ["function"] = true, thread = true}

local function without_address(value)
    if has_address[type(value)] and not metafield(value, "__tostring") then
        return type(value)
    end
    return value
end

function globals.tostring(value)
    return tostring(without_address(value))
end

function globals.print(...)
    local words = table.pack(...)
    for i = 1, words.n do
        words[i] = tostring(without_address(words[i]))
    end
    native.print_line(table.concat(words, " "))
end

local strings = pick(string, {"byte", "char", "len", "lower", "reverse", "sub", "upper"})
globals.string = strings
getmetatable("").__index = strings
getmetatable("").__metatable = "string"
load_patterns(strings, charge)

function strings.rep(text, count, separator)
    charge(math.max(count + 0.0, 0) / 16)
    return string.rep(text, count, separator)
end

function strings.format(format, ...)
    for conversion in string.gmatch(format, "%%[-+ #%d.]*(.?)") do
        if conversion == "p" then
            error("%p would show an address, which differs from run to run", 2)
        end
    end
    charge(#tostring(format) / 4)
    local values = table.pack(...)
    for i = 1, values.n do
        values[i] = without_address(values[i])
    end
    return string.format(format, table.unpack(values, 1, values.n))
end

return wrapper_of -- for restoring one whose coroutine has ended
