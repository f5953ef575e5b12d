-- Ends the run when every guard has held the patrol in its sights for a while.
local hold = 2 -- seconds

local function all_locked(guards)
    for _, guard in ipairs(guards) do
        if not guard.data.locked then
            return false
        end
    end
    return true
end

return {
    start = function(self)
        self.guards = scene.entities("guard")
        self.held = 0
    end,

    update = function(self, dt)
        if scene.input("retreat") > 0 then
            scene.change("depot", {retreated_at = scene.step()})
        end
        self.held = all_locked(self.guards) and self.held + dt or 0
        if self.held >= hold then
            assert(scene.find("gate"):state() == "destroyed", "the patrol got in without breaking the gate")
            scene.finish(true, "the guards have the patrol in their sights")
        end
    end,
}
