-- Drives a tank by its player's inputs, such as "red throttle". It has no part in the networking: its locals
-- and fields are rolled back with the rest of the world.
local reload = 1 -- seconds
local shots = 0

return {
    start = function(self)
        self.loaded_at = 0
    end,

    update = function(self)
        local throttle, steer = scene.input(self.name .. " throttle"), scene.input(self.name .. " steer")
        self:drive(throttle + steer, throttle - steer)
        if scene.input(self.name .. " fire") > 0 and scene.time() >= self.loaded_at then
            local muzzle, direction = self:node("muzzle")
            local scatter = vec(math.random() - 0.5, math.random() - 0.5, 0)
            scene.spawn("shell", {position = muzzle + direction}):set_velocity(direction * 40 + scatter)
            self.loaded_at = scene.time() + reload
            shots = shots + 1
            scene.data.shots = shots
        end
    end,
}
