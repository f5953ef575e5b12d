return { update = function(self, dt) self.data.steps = self.data.steps + 1 end }
