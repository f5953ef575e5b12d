-- Vectors: lists of three numbers, as in the scene file, with arithmetic and the names x, y and z.
-- Takes the scripts' tostring, which shows no address. Returns the constructor, the metatable and the methods.
local tostring = ...
local metatable, methods = {}, {}
local axes = {x = 1, y = 2, z = 3}

local function new(x, y, z)
    return setmetatable({x, y, z}, metatable)
end

local function vec(x, y, z)
    if type(x) == "table" then
        x, y, z = x[1] or x.x, x[2] or x.y, x[3] or x.z
    end
    if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
        error("vec takes three numbers, or a list of them", 2)
    end
    return new(x, y, z)
end

function metatable.__index(v, key)
    return methods[key] or rawget(v, axes[key] or 0)
end

function metatable.__newindex(v, key, value)
    rawset(v, axes[key] or error("a vector has only x, y and z", 2), value)
end

function metatable.__add(a, b)
    return new(a[1] + b[1], a[2] + b[2], a[3] + b[3])
end

function metatable.__sub(a, b)
    return new(a[1] - b[1], a[2] - b[2], a[3] - b[3])
end

function metatable.__mul(a, b)
    if type(a) == "number" then
        a, b = b, a
    elseif type(b) ~= "number" then
        error("a vector is multiplied by a number; for two vectors, use dot or cross", 2)
    end
    return new(a[1] * b, a[2] * b, a[3] * b)
end

function metatable.__div(a, b)
    return new(a[1] / b, a[2] / b, a[3] / b)
end

function metatable.__unm(a)
    return new(-a[1], -a[2], -a[3])
end

function metatable.__eq(a, b)
    return a[1] == b[1] and a[2] == b[2] and a[3] == b[3]
end

function metatable.__tostring(a)
    return string.format("(%g, %g, %g)", a[1], a[2], a[3])
end

function metatable.__concat(a, b)
    return tostring(a) .. tostring(b)
end

-- A script could otherwise give it a __gc.
metatable.__metatable = "vector"

function methods.dot(a, b)
    return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

function methods.cross(a, b)
    return new(a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1])
end

function methods.length(a)
    return math.sqrt(methods.dot(a, a))
end

function methods.distance(a, b)
    return methods.length(a - b)
end

function methods.unit(a)
    local length = methods.length(a)
    return length > 0 and a / length or new(0, 0, 0)
end

return vec, metatable, methods
