grouser-rig(1)

# NAME

grouser-rig - find a vehicle's tracks and wheels, and write a rig file

# SYNOPSIS

*grouser rig* _MODEL_... [*-o* _FILE.yaml_] [*--preview* _FILE.svg_] [*--explain*] [*--force*] [*--json*]

# DESCRIPTION

Finds the running gear of each model from its shape, and prints a row for each:
how sure the rigger is, the number of tracks, and a track's kind, size (length,
height, width), modelled wheels, links and the source of its pitch. Two counts,
as in 6/7, mean that the sides differ. For a single model it adds why that up
and forward were chosen, each doubt that lowered the confidence, and every wheel and
tyre.

A _MODEL_ may be a rig file, to see what its edits do. A model in which no tracks
can be told is refused, with what was seen and what a rig file could say. If it
stands on parts that would serve, the refusal has the whole line, but only if the
model then passes *grouser-check*(1).

# OPTIONS

*-o*, *--output* _FILE.yaml_
	Write a rig file, in which all that was found is commented out; see
	*grouser-rig*(5). If _MODEL_ is a rig file itself, the new one extends it.
	For several models, name a folder. A file that has been edited is not
	replaced.

*--explain*
	Show the reasoning, also of a refusal: the mirror plane and the axles, the
	best few hypotheses with each one's evidence, score and outcome, and the
	evidence for the front and for a rigid undercarriage. A hypothesis must
	score 0 or more, and 4 leaves little doubt.

*-f*, *--force*
	Replace the rig file even if it has been edited.

*--preview* _FILE.svg_
	Draw the source beside its rig from all six sides, with parts coloured by role
	and each fault marked and listed. Below that comes each track from the side:
	the source's outline, the contour, the wheels, attached points in red, free
	points in white, and the cut link. For several models, name a folder.

*--json*
	Print one object, as _rig.schema.json_ describes it. It has the place of
	every wheel and chain point.

The options for compiling an input, such as *--up*, *--scale* and *-j*, are in
*grouser*(1). *--up* and *--scale* are written into the rig file.

# EXIT STATUS

0 if every model was rigged; 1 if any was refused or a file could not be
written; 2 for wrong usage.

# EXAMPLES

Look over a fleet:

	grouser rig tanks/\*.fbx --preview previews

Write a rig file, edit it, and build from it:

	grouser rig tank.fbx -o tank.yaml++
grouser build tank.yaml -o tank.gpack

# SEE ALSO

*grouser*(1), *grouser-check*(1), *grouser-rig*(5)
