-- Keeps globals, changes the library, and makes and drops closures that share their upvalues.
local jobs, total = {}, 0.5
local even, odd = function(n) return n end, function(n) return -n end

function math.twice(x)
    return 2 * x
end

return {
    update = function(self)
        local step = scene.step()
        rounds = (rounds or 0) + 1
        math.pi = step % 50 < 25 and 3 or nil
        string.tally = (string.tally or 0) + #scene.entities("shell") + scene.input("wind")
        if step % 7 == 0 then
            local left, sign = math.random(20), step % 2 == 0 and even or odd
            jobs[#jobs + 1] = {spend = function() left = left - 1 end, left = function() return sign(left) end}
        end
        for i = #jobs, 1, -1 do
            jobs[i].spend()
            total = total + math.twice(jobs[i].left()) + (math.pi or 0)
            if jobs[i].left() == 0 then
                table.remove(jobs, i)
            end
        end
        scene.data.log = {rounds, total, string.tally, #scene.data.gaps}
        if step % 90 == 0 then
            scene.spawn("gunner", {position = {math.random(-40, 40), 0.1, 30}})
        end
    end,
}
