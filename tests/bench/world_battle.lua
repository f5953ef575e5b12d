-- Drives toward an enemy's side, keeps its gun on it, and fires every few seconds.
return {
    start = function(self)
        self.enemies = scene.entities(self.name:find("red") and "blue" or "red")
        self.target, self.loaded_at = self.enemies[math.random(#self.enemies)], 3 * math.random()
    end,

    contact = function(self, other, hit)
        self.data.health = self.data.health - (hit.speed > 20 and 10 or 0)
    end,

    update = function(self)
        local turn = math.max(-0.3, math.min(0.3, self:bearing(self.target:to_world({12, 0, 0})) / 90))
        self:drive(0.5 - turn, 0.5 + turn)
        self:aim("turret", self.target)
        if scene.time() > self.loaded_at then
            local muzzle, direction = self:node("muzzle")
            scene.spawn("shell", {position = muzzle + direction}):set_velocity(direction * 120)
            self.loaded_at = scene.time() + 3
        end
    end,
}
