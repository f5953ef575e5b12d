grouser-sim(1)

# NAME

grouser-sim - run a scene with no display, and say how it ended

# SYNOPSIS

*grouser sim* _INPUT_ [*--steps* _N_] [*-j* _N_] [*--json*] [_OPTIONS_]

# DESCRIPTION

Compiles _INPUT_ unless it is a pack, and runs its scene and scripts at 60 steps
a second. A lone model is stood on the ground. The result has the same bits on
every run, with any *-j*.

The summary lists what can move or has changed its state, and the scene's data.
What scripts print goes to standard error.

# OPTIONS

*--steps* _N_
	Run _N_ steps, unless a script finishes the run sooner. The default is 600.

*--json*
	Print the final state as one JSON object, as _sim.schema.json_ describes
	it. It is printed after a script fails, too.

*--scene* _NAME_
	Start in that scene, not the pack's first.

*--input* _FILE_
	Feed *scene.input* from a file. Only scripts read it, so it is refused if none
	will run. See *INPUT FILE*.

*--trace* _FILE_
	Write each step's state. See *TRACE*.

*--sound* _FILE_
	Write what the camera hears as a WAV file: 16-bit stereo at 48 kHz, 800 frames for
	each of at most 108000 steps. It needs no sound card. The bytes are the same on
	every run, given the same OpenAL Soft with the same settings.

*--camera* _NAME_
	The camera that hears. The default is the scene's first; with none, the listener
	is at the origin and faces -Z.

*--save* _FILE_
	Write the world's state after the last step, unless the run failed. See
	*SAVED STATES*.

*--restore* _FILE_
	Start from a saved state, in its scene. *--steps* counts from there.

*--profile*
	Also print the mean wall time that each system took in a step, and each stage
	of the physics. In JSON it is under *profile*.

*--seed* _N_
	Add _N_ to the scene's seed for *math.random*.

*--no-scripts*
	Run the scene without its scripts.

*--script-instructions* _N_, *--script-memory* _MB_
	Set the budgets of *grouser-script*(5). The defaults are 1000000 and 64.

*-j* _N_
	Compile, and then step, on _N_ cores. *grouser*(1) describes the other
	options for compiling.

# OUTPUT

*hash*
	Covers bodies, vehicles, transforms, poses, switches, dirt, waiting actions
	and data stores. It leaves out the visual chain, levels of detail, and what
	scripts keep outside their stores.

*step_ms*
	The mean wall time of a step, without loading or tracing.

*awake*
	The dynamic bodies that are not asleep.

*entities*
	Each has its *position* (of its origin) and *rotation* in the world, its
	*velocity*, *angular_velocity* in degrees a second, *asleep* and *data*.
	Where it has them, it also has its switch's *state*, the clips of its *animation*, its joints' *pose* in
	degrees, and its *vehicle*: dirt, wetness, each track's speed, each
	wheel's and tyre's offset and load, and how far each tyre is steered.

# INPUT FILE

A YAML map from steps, in order, to the inputs that change at them. The first
step is 1. A value is a number, or *true* or *false* for 1 or 0, and holds until
it is changed.

```
1: {throttle: 1}
120: {throttle: 0.5, steer: -1, fire: true}
121: {fire: false}
```

# TRACE

One JSON object a line, for each step: *step*, *time*, the scene's *data*, and
the *entities* that can move or have a script, without their stores. A trace may
take up to 1000 MB. This gives a table of one entity's height over time:

```
grouser sim level.yaml --trace run.jsonl
jq -r '[.time, (.entities[] | select(.name == "t1") | .position[1])] | @csv' run.jsonl
```

# SAVED STATES

A state holds all that is simulated, with the scripts' variables and the inputs,
so the first and the last of these runs end with the same hash:

```
grouser sim level.gpack --steps 900
grouser sim level.gpack --steps 500 --save half.gstate
grouser sim level.gpack --restore half.gstate --steps 400
```

Steps keep their numbers from the start of the first run: in the output, in a
trace and in an input file. One file may be both restored and saved.

A state is good on any machine, with the same version of grouser and the very same
pack; for a scene file, that means unchanged sources and options. Anything else is
refused, and so is a damaged state. It is for resuming, replaying and reporting a
fault, not for a saved game that must outlive an update. *grouser-script*(5) says
what of a script cannot be saved.

# EXIT STATUS

0 if the steps were run or a script finished with success. 1 if the input was
refused, or a script failed an assertion, raised an error, spent a budget or
finished with failure. 2 for wrong usage.

# SEE ALSO

*grouser*(1), *grouser-check*(1), *grouser-scene*(5), *grouser-script*(5)
