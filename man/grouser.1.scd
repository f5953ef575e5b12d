grouser(1)

# NAME

grouser - compile models and scenes into packs, and rig and prove tracked vehicles

# SYNOPSIS

*grouser* _COMMAND_ [_ARGUMENTS_]

*grouser* [_COMMAND_] *--help*

*grouser --version*

# COMMANDS

*build*
	Compiles inputs into packs. See *grouser-build*(1).

*info*
	Says what is inside an input. See *grouser-info*(1).

*rig*
	Finds a vehicle's running gear, and writes a rig file. See *grouser-rig*(1).

*check*
	Validates models, rigs and scenes. See *grouser-check*(1).

*sim*
	Runs a scene at 60 Hz. See *grouser-sim*(1).

*query*
	Casts rays and shapes. See *grouser-query*(1).

*export*
	Writes OBJ or GLB. See *grouser-export*(1).

*render*, *pick*
	Draw a picture, and name the entity at a pixel of it. See *grouser-render*(1)
	and *grouser-pick*(1).

*play*
	Drives and edits a scene in a window. See *grouser-play*(1).

*scene*
	Edits a scene file. See *grouser-scene*(1).

# INPUTS

An _INPUT_ is known by its extension, in any letter case: a model (.obj, .fbx,
.dae, .zae, .gltf, .glb), a model file or a scene (.yaml, .yml), or a pack (.gpack).
Every command compiles its input as needed. The same input gives the same bytes
in any folder, at any time and with any number of jobs.

Units are metres, kilograms and seconds, and angles are degrees. Space is
right-handed with Y up and -Z forward. A vehicle has its own forward, and its left
and right are its driver's.

# OPTIONS

A value follows its option after a space or an =. If an option is given twice, the
last counts, but *--state* and *--overlay* add up.

Every command has these. The first three are for a bare model: a model file has
keys of the same names.

*--vehicle*
	Rig a bare model, and fail if it has no tracks. Without it a bare model is a
	prop, except to *rig*, *check* and *play*.

*--up* _AXIS_
	A bare model's true up axis: x, y, z, -x, -y or -z.

*--scale* _S_
	Multiply a bare model's size by _S_.

*--textures* _KINDS_
	*bc* for desktops and consoles (the default), *astc* for phones, *bc,astc* for
	both in one pack, or *none* for a server's pack with no textures at all. Of a
	pack with both, *astc* reads the ASTC. A pack that lacks a kind is refused.

*--texture-quality* _Q_
	From 0, the smallest pack, to 100, the best picture, for every texture whose model
	file does not say. The default is 75.

*-j*, *--jobs* _N_
	Work on _N_ cores. The default is all that the process may run on.

*--cache* _DIR_, *--cache-size* _MB_, *--no-cache*
	Where compiled models and textures are kept, and how much of them. The defaults are
	$XDG_CACHE_HOME/grouser or ~/.cache/grouser, and 2048 MB.

*--root* _DIR_
	Read no file outside _DIR_, even through a link. Without it, your own YAML may
	name any file, but a model or a material only those under the working folder, the
	model's own folder, a folder of *textures.search*, or a sibling of the model's
	folder called textures, texture, tex, maps, images, sourceimages, materials or
	material.

*--time-limit* _SECONDS_
	Give up on a model that takes longer to compile. The default is 300.

*--strict*
	Fail on a warning.

# OUTPUT

Results go to stdout. Diagnostics go to stderr, as

	_file_:_line_:_column_: error: _what is wrong_; _what to do_

Colour and progress appear only on a terminal, and colour not if NO_COLOR is set.
Control characters in names are printed as \\x escapes.

With *--json*, stdout is one JSON object, described by the command's schema in
share/grouser/schemas. A command that refuses its input and has no result prints an
object with just *diagnostics*. Vectors are [x, y, z] and rotations [x, y, z, w].

A file appears whole or not at all. An output never replaces an input, nor a file of
another kind: what is there must be empty, have the extension of what is written
(such as .gpack, .html, .xml, .jsonl or .d), or start as such an output does.

# EXIT STATUS

0 if it is done, 1 if an input was refused or a check failed, 2 for wrong usage.

# LIMITS

Input past a limit is refused with a message that names it.

[[ A file
:[ 2 GiB
|  A YAML file
:  256 MiB, 50 million nodes, 64 levels deep
|  Nodes that YAML aliases add
:  10 million
|  Entities in a scene file, with prefabs expanded
:  2 million
|  Parents above an entity
:  255
|  Included files
:  4,096, nested 32 deep
|  Nesting of prefabs, of extends and of data
:  32
|  Scenes in a pack
:  1,024
|  A script
:  4 MiB
|  An image
:  16,384 pixels a side
|  A picture
:  8,192 pixels a side

*grouser-model*(5) gives the limits of a model, and *grouser-pack*(5) of a pack.

# SEE ALSO

*grouser-scene*(5), *grouser-model*(5), *grouser-rig*(5), *grouser-script*(5),
*grouser-pack*(5)
