-- Drives at data.throttle with its gun on the entity data.target, fires at data.fire_at seconds, and halts.
local muzzle_speed = 300 -- m/s
local run_on = 2 -- seconds

local function fire(self)
    local muzzle, direction = self:node("muzzle")
    scene.spawn("shell", {position = muzzle + direction * 0.5}):set_velocity(direction * muzzle_speed)
    self:add_impulse(direction * -20000, muzzle)
    self:start_particles("muzzle_flash", {node = "muzzle"})
    self:start_sound("shot", {node = "muzzle"})
    self.data.fired = true
end

return {
    start = function(self)
        self.aim_point = scene.find(self.data.target):to_world({0, 0.8, 0})
        self:drive(self.data.throttle, self.data.throttle)
    end,

    update = function(self)
        self:aim("turret", self.aim_point)
        self:aim("gun", self.aim_point)
        if not self.data.fired and scene.time() >= self.data.fire_at then
            fire(self)
        elseif scene.time() > self.data.fire_at + run_on then
            self:drive(0, 0, 1)
        end
    end,
}
