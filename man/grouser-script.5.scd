grouser-script(5)

# NAME

grouser-script - the Lua scripts of a scene

# DESCRIPTION

An entity's *script* key names a Lua 5.4 file, which returns a table of
callbacks. A pack stores its source. A first line that starts with # is skipped.
A syntax error stops the build. An error at
run time names the script, the line and the entity, and ends *grouser sim* with
status 1, so a scene with *assert* in it is a test.

Lengths are metres, angles are degrees and Y is up, as in the scene file. Each
example on this page is a whole _example.lua_ for this scene, whose _tank.obj_ is
the sample tank, and whose _arm.dae_ has a bone "hand" and a clip "bend":

```
data: {alert: false}
models:
  tank:
    source: tank.obj
    vehicle: auto
    joints: {turret: {pivot: [0, 1.62, 0], speed: 90}}
  arm: {source: arm.dae}
sounds: {beep: beep.wav}
prefabs:
  shell: {sphere: 0.1, body: {mass: 5}}
entities:
  - {name: ground, box: [200, 2, 200], position: [0, -1, 0]}
  - {name: t1, model: tank, script: example.lua, data: {health: 100}}
  - {name: crate, box: 1, position: [10, 0.5, 0], body: {mass: 10}}
  - {name: zone, box: [8, 4, 2], position: [0, 2, -8], sensor: true}
  - name: wall
    position: [0, 2, -16]
    states: {whole: {box: [6, 4, 0.5]}, destroyed: {}}
scenes:
  ending: {entities: [{name: flag}]}
```

# CALLBACKS

A step runs scripts first, then physics. Among scripts, it calls *start* for new
entities, then reports the last step's events, then calls *update*. An entity
that a script spawns starts in the next step.

*start*(_self_)
	Once, before its other callbacks.

*update*(_self_, _dt_)
	In every step. _dt_ is in seconds. Without it, an entity costs nothing while
	nothing happens to it.

*contact*(_self_, _other_, _hit_), *separate*(_self_, _other_)
	Two bodies begin or cease to touch. _hit_ has *point*, *normal* (toward
	_self_) and *speed* (of approach). Where a collider has parts, *part* and
	*other_part* name those that met. A vehicle's wheels make no contacts.

*enter*(_self_, _other_), *leave*(_self_, _other_)
	A moving body enters or leaves a sensor. Both are told. In *separate* and
	*leave*, _other_ is nil if it has been removed.

*switch*(_self_, _state_)
	Its switch has changed state.

*constraint_broken*(_self_, _other_, _name_)
	A constraint has broken under its load. Both sides are told. _other_ is nil for
	the world, or if it has been removed.

```
return {
    start = function(self) self:drive(0.5, 0.5) end,
    enter = function(self, sensor) scene.data.alert = sensor.name == "zone" end,
    contact = function(self, other, hit)
        if other.name == "wall" then
            assert(scene.data.alert and hit.speed > 1 and hit.normal.z > 0.5)
            other:set_state("destroyed")
            scene.finish(other:state() == "destroyed")
        end
    end,
}
```

# STORES

_entity_*.data* and *scene.data* are tables that start from the scene file,
outlive each call, and appear in *sim --json*. Any script may read and change any
of them, and so may actions. They hold what JSON can: booleans, finite numbers,
text, and tables nested up to 32 deep. A vector is written as a list and an
entity as its name. Anything else is an error when the host reads the store.

Other fields of an entity, such as *self.target*, may hold anything and are not
reported. A file is run once, so entities that use the same script share its
local and global variables. Different scripts do not.

```
return {
    update = function(self, dt)
        self.data.health = self.data.health - 60 * dt
        scene.find("crate").data.seen_by = self
        if self.data.health < 50 then
            scene.data.alert = true
            scene.finish(true, "ran low after " .. scene.step() .. " steps")
        end
    end,
}
```

# THE SCENE

*scene.name*
	Its name; "main" for a file's own entities.

*scene.time*(), *scene.step*()
	The seconds at the end of this step, and its number, from 1.

*scene.input*(_name_)
	A number that the host has set, or 0. See *grouser-sim*(1).

*scene.find*(_name_)
	The entity, or nil.

*scene.entities*([_prefix_])
	A list of those whose names begin so. It costs in proportion to how many do.

*scene.spawn*(_what_ [, _options_])
	Makes a prefab or a model, or an empty entity for nil, and returns it. The
	options are *position*, *rotation*, *parent*, *name*, and for a model,
	*motion*: "dynamic" unless "static" or "kinematic". With no name it gets
	one such as "shell#1". A prefab's children are named "shell#1/child".
	If the engine has added several packs, the script's own is searched first;
	*pack* chooses one by the name that the engine gave it.

*scene.ray*(_from_, _to_ [, _options_])
	The first solid thing on the way, or nil: a table of *entity*, *point*,
	*normal*, *distance* and *part*, the model's node or running gear there.
	_options_ is an entity to ignore, or a table of *ignore*, *mask* (of layers),
	*sensors* and *exact*. An exact ray meets the drawn triangles as they are posed,
	or the model's armour. Its hit also has *material*, *u*, *v* and *entering*,
	which is false on the way out of a solid.

*scene.hits*(_from_, _to_ [, _options_])
	A list of every exact hit on the way, nearest first.

*scene.finish*([_passed_ [, _message_]])
	Ends the run after this step; with status 1 if _passed_ is false or nil.

*scene.change*(_name_ [, _data_])
	Moves to a scene of the pack after this step, or restarts this one. Nothing
	is kept but _data_, which is laid over that scene's store.

```
return {
    start = function(self)
        local shell = scene.spawn("shell", {position = {5, 2, 0}})
        assert(#scene.entities("shell") == 1 and scene.input("fire") == 0)
        local hit = scene.ray({5, 10, 0}, {5, -10, 0})
        assert(hit.entity == shell and math.abs(hit.distance - 7.9) < 0.001)
        assert(#scene.hits({5, 10, 0}, {5, 1, 0}) == 2) -- in and out
        shell:remove()
        assert(not shell:exists() and scene.find(shell.name) == nil)
        scene.change("ending", {came_from = scene.name, after = scene.time()})
    end,
}
```

# ENTITIES

An entity has a *name*, and always compares equal to itself. A _point_ is a
vector or an entity. Calling a method of a removed entity is an error.

*:exists*(), *:remove*()
	Its children are removed with it.

*:parent*(), *:set_parent*(_entity_)
	It stays where it is. Nil sets it free.

*:state*(), *:set_state*(_name_)
	Of its switch. It keeps its velocity. A state whose model is not a vehicle
	is a wreck, which ignores *drive*.

## Place

Heading space has X to the right, Y up and -Z forward. For a vehicle those are
its driver's, however it was modelled.

*:position*(), *:set_position*(_point_)
	Of its origin, in the world.

*:rotation*(), *:set_rotation*(_degrees_), *:look_at*(_point_)
	About the world's X, then Y, then Z.

*:move*(_vector_), *:turn*(_degrees_)
	In heading space. One number turns it to the left; a vector, about each axis.

*:forward*(), *:right*(), *:up*()
	Unit vectors in the world.

*:to_world*(_vector_), *:to_local*(_point_)
	From heading space, and to it.

*:bearing*(_point_)
	Degrees to the left of forward, from -180 to 180.

*:size*(), *:set_size*(_factor_)
	Scales its model, collider and mass from how it was built, by 0.001 to 1000.

*:bounds*()
	The least and the greatest corner of a box around it, in the world.

```
local function near(a, b) return vec(a):distance(b) < 0.001 end
return {
    start = function(self)
        local crate = scene.find("crate")
        crate:set_position({0, 5, 20})
        crate:turn(90)
        crate:move({0, 0, -2})
        assert(near(crate:position(), {-2, 5, 20}))
        assert(near(crate:forward(), {-1, 0, 0}) and near(crate:up(), {0, 1, 0}))
        assert(near(crate:to_world({1, 0, 0}), crate:position() + crate:right()))
        crate:look_at(self)
        assert(math.abs(crate:bearing(self)) < 0.01 and crate:to_local(self).z < 0)
        crate:set_rotation({0, 0, 0})
        crate:set_size(2)
        local low, high = crate:bounds()
        assert(crate:size() == 2 and near(high - low, {2, 2, 2}))
        crate:set_parent(self)
        assert(crate:parent() == self and near(crate:rotation(), {0, 0, 0}))
        scene.finish()
    end,
}
```

## Motion

Vectors are in the world. Forces last for one step, and do nothing to an entity
that is not dynamic.

*:velocity*(), *:set_velocity*(_vector_)
	Metres a second.

*:angular_velocity*(), *:set_angular_velocity*(_vector_)
	Degrees a second.

*:add_force*(_newtons_ [, _at_]), *:add_impulse*(_vector_ [, _at_]), *:add_torque*(_vector_)
	At the centre of mass, unless a place is given.

*:set_motion*(_name_)
	Makes its body "static", "kinematic" or "dynamic". A kinematic vehicle goes
	where it is put, and its wheels and tracks follow the ground.

*:mass*(), *:asleep*()
	The mass is 0 unless it is dynamic.

```
return {
    start = function(self)
        local crate = scene.find("crate")
        crate:set_velocity({0, 1, 0})
        crate:add_impulse(vec(0, 4, 0) * crate:mass())
        assert(math.abs(crate:velocity().y - 5) < 0.001)
        crate:set_angular_velocity({0, 90, 0})
        assert(crate:angular_velocity().y > 89)
        self:set_motion("kinematic")
        assert(self:mass() == 0)
        crate:add_force({100, 0, 0})
        crate:add_torque({0, 5, 0})
    end,
    update = function(self)
        if scene.find("crate"):asleep() then scene.finish() end
    end,
}
```

## Vehicles and joints

*:drive*(_left_, _right_ [, _brake_ [, _right_brake_]])
	Throttles from -1 to 1 and brakes from 0 to 1. They hold until changed.

*:dirt*()
	Its dirt and its wetness, each from 0 to 1.

*:joint*(_name_), *:set_joint*(_name_, _degrees_ [, _at_once_])
	A joint turns toward its angle at its own speed, within its limits. With
	_at_once_ true, it is there at once.

*:aim*(_joint_, _point_)
	Sets the angle at which what faced forward at rest faces the point.

*:node*(_name_)
	The place of one of the model's nodes, such as a muzzle, and the direction
	that was forward at rest, both as now posed.

```
return {
    start = function(self)
        self:drive(0, 0, 1)
        self:set_joint("turret", 10, true)
        assert(self:joint("turret") > 9.9)
        assert(self:dirt() == 0)
    end,
    update = function(self)
        self:aim("turret", scene.find("crate"))
        if math.abs(self:joint("turret") + 90) < 1 then
            local _, direction = self:node("turret")
            scene.finish(direction.x > 0.99)
        end
    end,
}
```

## Clips and bones

*:play*(_clip_ [, _options_])
	Starts one of its model's clips, or with nil stops one. The options are *loop*
	(true), *speed* (1), the *time* to start from, the seconds of the *fade* from
	what was playing, and a *layer* from 0 to 3 (all 0). A higher layer overrules
	a lower for the bones that its clip moves.

*:playing*([_layer_])
	The clip's name, its time and whether it has finished; or nil.

*:bone*(_name_)
	The place of a bone or node as it is now animated, and its -Z direction.

*:ride*(_carrier_, _bone_ [, _position_ [, _rotation_]])
	Becomes the carrier's child, and stays on that bone or node. With no carrier,
	or once it is dynamic or has another parent, it gets off.

```
return {
    start = function(self)
        local arm = scene.spawn("arm", {position = {20, 0, 0}, motion = "static"})
        scene.find("crate"):ride(arm, "hand", {0, 0.5, 0})
        arm:play("bend", {loop = false, fade = 0.2})
        self.arm = arm
    end,
    update = function(self)
        local _, _, finished = self.arm:playing()
        if finished then
            scene.finish(self.arm:bone("hand").x < 19.01)
        end
    end,
}
```

## Blasts, particles and sound

These do what the actions of *grouser-scene*(5) do, and run the same on a server, which
has no particles or sound. So an unknown name is no error: it prints a warning once, for
the first 16 such names.

*scene.blast*(_position_ [, _options_])
	The options are *radius*, *impulse*, *speed*, *lift*, and an entity to *ignore*.

*:start_particles*(_name_ [, _options_]), *scene.start_particles*(_name_ [, _options_])
	The options are *at* and *direction*, and on an entity the *node* in whose space
	they are. Endless particles that run there already just go on.

*:stop_particles*([_name_ [, _options_]]), *scene.stop_particles*([_name_])
	Those that have the name, or all; with a *node*, only there. Particles that are
	in the air live out their time.

*:start_sound*(_name_ [, _options_]), *scene.start_sound*(_name_ [, _options_])
	The options are *at*, and on an entity the *node* in whose space it is. Without
	them, a sound that the entity has from the start plays where it did. A loop that
	plays there already just goes on.

*:stop_sound*([_name_ [, _options_]]), *scene.stop_sound*([_name_])
	Fades out those that have the name, or all; with a *node*, only there.

```
return {
    start = function(self)
        self:start_particles("smoke", {node = "turret", at = {0, 1, 0}})
        scene.start_particles("fire", {at = {8, 0, 0}})
        scene.blast({8, 0, 0}, {radius = 6, impulse = 200, ignore = self})
        self:start_sound("beep", {node = "turret"})
        scene.start_sound("beep", {at = {8, 0, 0}})
    end,
    update = function(self)
        if scene.find("crate"):position().x > 12 then
            self:stop_particles("smoke")
            scene.stop_particles()
            self:stop_sound("beep")
            scene.stop_sound()
            scene.finish()
        end
    end,
}
```

## Constraints

A constraint belongs to the entity that it was made for, and not to the one that it
goes *to*. A _name_ of nil means any.

*:add_constraint*(_type_ [, _options_])
	The type and the options are those of *grouser-scene*(5), but *to* is an entity.

*:remove_constraint*([_name_])
	Removes all that have the name. Returns whether there were any.

*:set_motor*(_name_, _speed_ [, _max_force_])
	Of all that have the name. Returns whether there were any.

*:constraint_state*([_name_])
	Of the first that has the name, or nil: a table of *to*, *position*, *speed*,
	*force*, *torque* and *separation*, the metres by which it has parted.

```
return {
    start = function(self)
        local crate = scene.find("crate")
        crate:set_position({10, 3, 0})
        crate:add_constraint("hinge", {name = "spit", axis = "z", max = 90})
        crate:set_motor("spit", 180, 500)
    end,
    update = function(self)
        local crate = scene.find("crate")
        local spit = crate:constraint_state("spit")
        if spit and spit.position > 89 then
            crate:remove_constraint("spit")
            crate:add_constraint("fixed", {to = self, break_force = 50})
        end
    end,
    constraint_broken = function(self, other, name)
        scene.finish(other.name == "crate" and name == "fixed")
    end,
}
```

# VECTORS

*vec*(_x_, _y_, _z_) or *vec*(_list_) makes a vector, with fields *x*, *y* and
*z*. Vectors add, subtract, negate and compare, multiply or divide by a
number, and join text with *..*. They have *:dot*(_v_), *:cross*(_v_), *:length*(), *:distance*(_v_) and
*:unit*(). Wherever one is taken, a list of three numbers will do.

```
local v = vec(3, 0, 4)
assert(v:length() == 5 and v:unit() == v / 5 and v:dot({1, 0, 0}) == v.x)
assert(vec(1, 0, 0):cross({0, 1, 0}) == -vec(0, 0, -1))
return {start = function() scene.finish() end}
```

# SAVING

A saved world has all that its scripts hold: stores, entities' fields, local and
global variables, metatables, what was added to the library's tables, and the
state of *math.random*. Shared tables stay shared, and functions keep their
upvalues. Restoring runs no script, so *start* is not called again.

Two things cannot be saved: a coroutine that has not ended, and an iterator from
*pairs*, *gmatch* or the like that is kept from one step to the next. Saving is then
refused, with the script and the variable:

	guard.lua: the field 'job' of entity 't1' cannot be saved: it is a coroutine...

Each save and restore visits all that scripts hold, so a game that rolls back in
every frame should keep that to a few hundred tables. An entity counts only once a
script has read its *data* or set a field on it.

# THE SANDBOX

A pack may come from a stranger, so scripts have no files, processes or clock.
They have Lua's basic functions and its *coroutine*, *math*, *string*, *table*
and *utf8* libraries, without *collectgarbage*, *dofile*, *load*, *loadfile*,
*require*, *warn*, *coroutine.close*, *string.dump*, *string.pack* and its kin,
or the metamethods *\_\_gc* and *\_\_mode*. A *\_\_mode* that is added to a
metatable later has no effect. *print* writes to the host's log.

With the same seed, a run gives the same result:

- *pairs* and *next* visit numbers, then strings, booleans and entities, each in
  ascending order. They refuse other keys. *pairs* is the quicker.
- *table.sort* is stable, and *tostring* shows no address.
- The length of a list with holes depends only on what it holds. It passes over
  up to four nils in a row; whether it passes a longer hole is best not relied on.
- *math.random* starts from the scene's *seed*.
- The *math* functions give the same bits on every machine. Two operators are
  the host's own: *^* with a power other than 2, and *<* on strings, which
  follows the engine's locale.

# LIMITS

A callback may run 1,000,000 instructions. Work inside a library call counts
too, and so do allocation, spawning, and handling long strings. All of a scene's
scripts may hold 64 MiB together, and a string may have 64 KiB. *pcall* cannot
catch a spent budget. The host can change the first two; see *grouser-sim*(1).

Instructions are counted alike in every run. Memory is not, since Lua lays out
its tables differently each time: scripts that hold nearly their budget may fail
at another step, and so may a callback that does little but rebuild huge tables.

# SEE ALSO

*grouser-scene*(5), *grouser-sim*(1)
