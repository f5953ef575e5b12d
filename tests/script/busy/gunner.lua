-- Drives and fires at random, with its state in locals, closures, fields and a class.
local Gun = {}
Gun.__index = Gun

function Gun:tick(dt)
    self.wait = self.wait - dt
    return self.wait <= 0
end

local shells = {} -- shared by every gunner, and holds entities that are gone

local function counter()
    local count = 0
    return function() count = count + 1 end, function() return count end
end

return {
    start = function(self)
        self.gun = setmetatable({wait = math.random(), owner = self}, Gun)
        self.hit, self.hits = counter()
    end,

    contact = function(self, other, hit)
        self.hit()
        self.data.last = {other.name, hit.speed, hit.part, self.hits()}
    end,

    constraint_broken = function(self, other, name)
        self.data.snapped = name .. tostring(other)
    end,

    update = function(self, dt)
        if self.gun:tick(dt) then
            self.gun.wait = 0.3 + math.random()
            pcall(self.drive, self, math.random(), math.random())
            self:set_joint("turret", math.random(-90, 90))
            local muzzle, direction = self:node("muzzle")
            local shell = scene.spawn("shell", {position = muzzle + direction})
            shell:set_velocity(direction * 25)
            shell:add_constraint("distance", {to = self, name = "wire " .. self.data.shots, max = 9,
                                              break_force = 1000})
            shell.fired_from = muzzle
            table.insert(shells, shell)
            self.data.shots = self.data.shots + 1
            if #shells > 6 then
                local oldest = table.remove(shells, 1)
                self.data.oldest = oldest.name .. oldest.fired_from .. tostring(oldest:exists())
            end
        end
    end,
}
