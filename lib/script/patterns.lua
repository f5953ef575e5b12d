-- string.find, match, gmatch and gsub, as the Lua 5.4 manual describes them. Lua's own matcher can backtrack
-- for ages where no hook fires; this one is Lua code, so its work counts against the budget.
-- A pattern is parsed into a list of items, which a backtracking search then walks.
local strings, charge = ...
local byte, char, sub, native_find = string.byte, string.char, string.sub, string.find

local function malformed(why)
    error("malformed pattern (" .. why .. ")", 0)
end

-- The index just past the class that starts at `at`: a character, an escape or a set.
local function class_end(pattern, at)
    local first = sub(pattern, at, at)
    if first == "%" then
        return at < #pattern and at + 2 or malformed("ends with '%'")
    elseif first ~= "[" then
        return at + 1
    end
    at = at + (sub(pattern, at + 1, at + 1) == "^" and 2 or 1)
    repeat
        if at > #pattern then
            malformed("missing ']'")
        end
        at = at + (sub(pattern, at, at) == "%" and 2 or 1)
    until sub(pattern, at, at) == "]"
    return at + 1
end

-- Which bytes a class admits. Lua's own matcher is asked about one byte at a time, which cannot run away.
local class_metatable = {
    __index = function(class, code)
        charge(#class.pattern)
        class[code] = native_find(char(code), class.pattern) ~= nil
        return class[code]
    end,
}

local function new_class(text)
    return setmetatable({pattern = "^" .. (text == "$" and "%$" or text)}, class_metatable)
end

local is_repeat = {["*"] = true, ["+"] = true, ["-"] = true, ["?"] = true}

-- Returns the item that starts at `at`, and the index past it. `open` lists the captures not yet closed.
local function parse_item(pattern, at, parsed, open)
    local first, second = sub(pattern, at, at), sub(pattern, at + 1, at + 1)
    if first == "(" then
        parsed.captures = parsed.captures + 1
        if second == ")" then
            return {kind = "position", capture = parsed.captures}, at + 2
        end
        open[#open + 1] = parsed.captures
        return {kind = "open", capture = parsed.captures}, at + 1
    elseif first == ")" then
        return {kind = "close", capture = table.remove(open) or error("invalid pattern capture", 0)}, at + 1
    elseif first == "$" and at == #pattern then
        return {kind = "end"}, at + 1
    elseif first == "%" and second == "b" then
        local opener, closer = byte(pattern, at + 2, at + 3)
        return {kind = "balance", opener = opener, closer = closer or malformed("missing arguments to '%b'")}, at + 4
    elseif first == "%" and second == "f" then
        local past = sub(pattern, at + 2, at + 2) == "[" and class_end(pattern, at + 2) or malformed("missing '['")
        return {kind = "frontier", class = new_class(sub(pattern, at + 2, past - 1))}, past
    elseif first == "%" and native_find(second, "%d") then
        local capture = tonumber(second)
        local valid = capture >= 1 and capture <= parsed.captures
        for _, unclosed in ipairs(open) do
            valid = valid and unclosed ~= capture
        end
        return {kind = "again", capture = valid and capture or malformed("invalid capture index")}, at + 2
    end
    local past = class_end(pattern, at)
    local suffix = sub(pattern, past, past)
    local item = {kind = is_repeat[suffix] and suffix or "one", class = new_class(sub(pattern, at, past - 1))}
    return item, is_repeat[suffix] and past + 1 or past
end

local function parse(pattern, may_anchor)
    local parsed, open = {captures = 0, anchored = may_anchor and sub(pattern, 1, 1) == "^"}, {}
    local at = parsed.anchored and 2 or 1
    while at <= #pattern do
        parsed[#parsed + 1], at = parse_item(pattern, at, parsed, open)
    end
    return #open == 0 and parsed or error("unfinished capture", 0)
end

-- Matching. A search holds the text, the parsed pattern and where each capture starts and stops.
-- A matcher takes the search, its item, the next item's number and a position. It returns the position past
-- the whole match, or nil.

local matchers = {}

local function continue(search, number, at)
    local item = search.items[number]
    if not item then
        return at
    end
    return matchers[item.kind](search, item, number + 1, at)
end

local function admits(search, item, at)
    local code = byte(search.text, at)
    return code and item.class[code]
end

local function longest_first(search, item, rest, at, least)
    local past = at
    while admits(search, item, past) do
        past = past + 1
    end
    for from = past, at + least, -1 do
        local found = continue(search, rest, from)
        if found then
            return found
        end
    end
end

matchers["*"] = function(search, item, rest, at)
    return longest_first(search, item, rest, at, 0)
end

matchers["+"] = function(search, item, rest, at)
    return longest_first(search, item, rest, at, 1)
end

matchers["-"] = function(search, item, rest, at)
    local found = continue(search, rest, at)
    while not found and admits(search, item, at) do
        at = at + 1
        found = continue(search, rest, at)
    end
    return found
end

matchers["?"] = function(search, item, rest, at)
    return admits(search, item, at) and continue(search, rest, at + 1) or continue(search, rest, at)
end

matchers["end"] = function(search, _, _, at)
    return at > #search.text and at or nil
end

function matchers.one(search, item, rest, at)
    if admits(search, item, at) then
        return continue(search, rest, at + 1)
    end
end

function matchers.open(search, item, rest, at)
    search.starts[item.capture] = at
    return continue(search, rest, at)
end

matchers.position = matchers.open

function matchers.close(search, item, rest, at)
    search.stops[item.capture] = at - 1
    return continue(search, rest, at)
end

function matchers.again(search, item, rest, at)
    local stop = search.stops[item.capture]
    local earlier = stop and sub(search.text, search.starts[item.capture], stop)
    if earlier and sub(search.text, at, at + #earlier - 1) == earlier then
        return continue(search, rest, at + #earlier)
    end
end

function matchers.frontier(search, item, rest, at)
    if not item.class[at > 1 and byte(search.text, at - 1) or 0] and item.class[byte(search.text, at) or 0] then
        return continue(search, rest, at)
    end
end

function matchers.balance(search, item, rest, at)
    local depth = byte(search.text, at) == item.opener and 1 or 0
    for next_at = at + 1, depth * #search.text do
        local code = byte(search.text, next_at)
        depth = depth + (code == item.closer and -1 or code == item.opener and 1 or 0)
        if depth == 0 then
            return continue(search, rest, next_at + 1)
        end
    end
end

-- The library's functions

local function as_text(value)
    if type(value) ~= "string" and type(value) ~= "number" then
        error("bad argument (string expected, got " .. type(value) .. ")", 0)
    end
    return tostring(value)
end

local function new_search(text, pattern, may_anchor)
    return {text = as_text(text), items = parse(as_text(pattern), may_anchor), starts = {}, stops = {}}
end

local function start_of(search, init)
    init = init or 1
    return init > 0 and init or init == 0 and 1 or math.max(#search.text + init + 1, 1)
end

-- The first match from `at` on that does not end at `last_end`: where it starts, and the position past it.
local function first_match(search, at, last_end)
    local limit = #search.text + 1
    for from = at, search.items.anchored and math.min(at, limit) or limit do
        local past = continue(search, 1, from)
        if past and past ~= last_end then
            return from, past
        end
    end
end

-- The captures, or the whole match if there are none.
local function captures_of(search, from, past)
    local found = {sub(search.text, from, past - 1)}
    for i = 1, search.items.captures do
        found[i] = search.stops[i] and sub(search.text, search.starts[i], search.stops[i]) or search.starts[i]
    end
    return found
end

function strings.find(text, pattern, init, plain)
    if plain or not native_find(as_text(pattern), "[%^$*+?.(%[%%-]") then
        charge(#as_text(text) * (#as_text(pattern) + 16) / 256)
        return native_find(text, pattern, init, true)
    end
    local search = new_search(text, pattern, true)
    local from, past = first_match(search, start_of(search, init))
    if not from then
        return nil
    end
    return from, past - 1, table.unpack(captures_of(search, from, past), 1, search.items.captures)
end

function strings.match(text, pattern, init)
    local search = new_search(text, pattern, true)
    local from, past = first_match(search, start_of(search, init))
    if not from then
        return nil
    end
    return table.unpack(captures_of(search, from, past))
end

function strings.gmatch(text, pattern, init)
    local search = new_search(text, pattern, false)
    local at, last_end = start_of(search, init), nil
    return function()
        local from, past = first_match(search, at, last_end)
        if from then
            at, last_end = past, past
            return table.unpack(captures_of(search, from, past))
        end
    end
end

local function replace(replacement, whole, captures)
    if type(replacement) == "table" then
        return replacement[captures[1]] or whole
    elseif type(replacement) == "function" then
        return replacement(table.unpack(captures)) or whole
    end
    charge(#as_text(replacement))
    return (string.gsub(replacement, "%%(.?)", function(escape)
        return escape == "%" and "%" or escape == "0" and whole or captures[tonumber(escape) or 0]
                   or error("invalid use of '%' in replacement string", 0)
    end))
end

function strings.gsub(text, pattern, replacement, limit)
    local search = new_search(text, pattern, true)
    local pieces, count, at, last_end = {}, 0, 1, nil
    limit = math.min(limit or math.huge, search.items.anchored and 1 or math.huge)
    while count < limit do
        local from, past = first_match(search, at, last_end)
        if not from then
            break
        end
        local whole = sub(search.text, from, past - 1)
        pieces[#pieces + 1] = sub(search.text, at, from - 1)
        pieces[#pieces + 1] = as_text(replace(replacement, whole, captures_of(search, from, past)))
        count, at, last_end = count + 1, past, past
    end
    return table.concat(pieces) .. sub(search.text, at), count
end
