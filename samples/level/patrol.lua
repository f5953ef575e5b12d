-- Drives along the points of data.route, and stops at the last.
local reach = 3 -- metres from a point at which it counts as passed

local function steer_toward(self, point)
    local turn = math.max(-1, math.min(1, self:bearing(point) / 30))
    self:drive(0.6 - turn, 0.6 + turn)
end

return {
    start = function(self)
        self.data.leg = 1
    end,

    update = function(self)
        local point = self.data.route[self.data.leg]
        if not point then
            self:drive(0, 0, 1)
        elseif self:position():distance(point) < reach then
            self.data.leg = self.data.leg + 1
        else
            steer_toward(self, point)
        end
    end,
}
