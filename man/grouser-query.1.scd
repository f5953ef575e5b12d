grouser-query(1)

# NAME

grouser-query - cast rays, sweep a shape or find what one overlaps

# SYNOPSIS

*grouser query* _INPUT_ *ray* _FROM_ _TO_ [_FROM_ _TO_]... [*--any*] [*--exact* [*--all*]]

*grouser query* _INPUT_ *sweep* _FROM_ _TO_ [_FROM_ _TO_]... _SHAPE_

*grouser query* _INPUT_ *overlap* _POINT_ _SHAPE_

# DESCRIPTION

Asks the colliders of a scene what an engine would ask them. A lone model stands
at the origin, with the collider that a static entity would use. Points are
written as _X_,_Y_,_Z_ in metres, within 1,000 km of the origin.

*ray*
	Gives one line for each pair of points: the entity that is met first on the
	way from _FROM_ to _TO_, the part in brackets if its model has several,
	the distance, the point and the surface's normal; or
	"no hit". A ray hits triangles from both sides, and misses a solid that it
	starts inside.

*sweep*
	The same for a shape whose centre goes from _FROM_ to _TO_. The distance is
	how far it travels, and the point is where it touches. If it overlaps
	something from the start, the distance is 0.

*overlap*
	Lists the entities that the shape touches when its centre is at _POINT_. A
	mesh or a terrain is a surface, so a shape wholly inside one overlaps nothing.

# OPTIONS

_SHAPE_ is one of the first three.

*--sphere* _RADIUS_
	A sphere.

*--box* _X_,_Y_,_Z_
	A box of this full size.

*--capsule* _RADIUS_ *--height* _H_
	An upright capsule. The height includes its caps.

*--rotation* _X_,_Y_,_Z_
	Turn the shape by these degrees about the fixed X, then Y, then Z axis.

*--any*
	Say only "blocked" or "clear" for each ray, as a line of sight needs.

*--exact*
	Meet each model's drawn triangles as they are posed, or its armour mesh, and
	not its collider. A hit also has its material, its UV, and whether the ray is
	entering or leaving there. Tracks and wheels have names such as *track0* and
	*track1_wheel3*.

*--all*
	With *--exact*, list every hit along each ray, nearest first. A blank line
	parts the rays; in JSON, each ray has a list.

*--mask* _BITS_
	Look only at entities whose *layers* share a bit with this number, such as 6
	or 0x6.

*--sensors*
	Look at sensors too.

*--steps* _N_
	Run the scene for _N_ steps at 60 Hz first.

*--scene* _NAME_
	Which of a pack's scenes to ask. The default is its first.

*--json*
	Print one object, as _query.schema.json_ describes it.

The options for compiling an input are in *grouser*(1).

# EXIT STATUS

0 if the query was answered, whether or not it hit anything; 1 if the input was
refused; 2 for wrong usage.

# EXAMPLES

The ground beneath two points:

	grouser query level.yaml ray 0,50,0 0,-50,0 10,50,0 10,-50,0

Every plate that a shell would cross:

	grouser query battle.yaml ray 50,1.5,0 -50,1.5,0 --exact --all

Whether a crate fits through a gate:

	grouser query level.yaml sweep 0,1,5 0,1,-5 --box 1,1,1

# SEE ALSO

*grouser*(1), *grouser-sim*(1), *grouser-pick*(1)
