-- Once the alert is raised, follows the patrol with its turret.
local range = 100
local middle = vec(0, 1.2, 0) -- of a tank's hull

return {
    update = function(self)
        if not scene.data.alert then
            return
        end
        local patrol = scene.find("patrol")
        local target = patrol:to_world(middle)
        self:aim("turret", target)
        self:aim("gun", target)

        local muzzle, direction = self:node("muzzle")
        local hit = scene.ray(muzzle, muzzle + direction * range, self)
        self.data.locked = hit ~= nil and hit.entity == patrol
    end,
}
