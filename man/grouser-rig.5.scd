grouser-rig(5)

# NAME

grouser-rig - what a model file can say about a tracked vehicle

# DESCRIPTION

A rig file is a model file (*grouser-model*(5)) with a *vehicle* key. That key is
*auto*, *none*, or a map of the keys below. Each key overrules one thing, and the
rest is found afresh from the model. _vehicle.schema.json_ describes the map.

```
source: tank.fbx
extends: fleet.yaml
align: true
vehicle:
  forward: x
  places_from: x
  links: 84
  wheels:
    - {at: [2.7, 0.9], role: sprocket}
  spans:
    - {at: [0, 1.1], sag: 0.05}
  expect: {tracks: 2, wheels: 11}
```

Of the model file's own keys, *up* stops the rigger from correcting the up axis or a lean,
and *align: true* turns the vehicle to face -Z, with its origin on the ground
between the tracks. *joints* overrules the turret and the gun that are found.

## Places

A _PLACE_ is [_behind_, _above_]: metres behind the middle of the tracks, and
above the ground. *grouser rig* prints the wheels' places, its preview shows them,
and its JSON has those of the chain's points. A place that matches nothing is an
error that lists what is near.

Each wheel, point and span also takes *side*: *left*, *right* or *both*, the
default. Left and right are the driver's.

Places and sides depend on which end is the front, so *places_from* records that
end. They then mean the same wheels whichever way the vehicle is found or said
to face. *grouser rig* writes it into each rig file, and prints it.

Without *places_from*, they are measured from *forward*. With neither, they are
measured from a front that is fixed for ever, and may not be the one that is
found: the way that a long, slim piece or an overhang points; else the end that
parts named front or headlight are at; else -Z or +X. A note says when the two
differ. Such a file may also name supports and points that are no longer made:
a place on the chain gets a new point, and a line for a wheel just inside the
chain or a span on it, where there is none, is left out with a warning. In a file
that 0.1.0 wrote, so is such a line anywhere within the track.

## Selections

A _SELECTION_ is one selector or a list of them. A selector is a node's name, or
a map that picks the triangles that meet all of its keys:

*node* _NAME_
	The node and all beneath it. In a name, \* stands for any text.

*material* _NAME_
	Triangles of that material.

*region* [[_x_, _y_, _z_], [_x_, _y_, _z_]]
	Triangles wholly inside the box with those corners. It is in the model's
	space after *up* and *scale*, and before anything that the rigger turns.

A selector that picks nothing is an error.

# KEYS

*select* _SELECTION_
	Keep only this of the model.

*around* _SELECTION_
	Keep only this and what touches it, directly or through other pieces. Any
	part of a vehicle picks the whole of it out of a kit.

*omit* _SELECTION_
	Leave this out of the model. The floor that it was shown on, and shadow or
	collision meshes, are left out anyway, with a warning.

*tracks* _SELECTION_
	Seek tracks only here, and take them on trust. This also cuts them free of
	a hull that they are welded to. Wheels among what is picked stay wheels.

*body* _SELECTION_
	This is neither track nor wheel, whatever its shape, and is never left out.

*forward* *x*|*-x*|*z*|*-z*|[_x_, 0, _z_]
	The way that the vehicle faces, once up is Y.

*places_from* *x*|*-x*|*z*|*-z*|[_x_, 0, _z_]
	The front that this file's places and sides are measured from.

*links* _COUNT_
	The number of links on each track, from 3 to 2048.

*bends* *true*|*false*
	Whether a link follows the chain's curve, as a stretch of belt does, or
	stays straight, as a steel shoe does. Only links that bend can keep the
	places of a source whose links are unevenly spaced.

*link* _FILE_
	A model of one link, to use in place of the cut one. It may lie along any
	axes, and is scaled to the track's width. The track that it makes is not
	compared with the source.

*wheels* _LIST_
	Each item finds a wheel by *at* _PLACE_, anywhere within the wheel. Or it
	makes wheels of the geometry that *node*, *material* or *region* picks: one
	for each group of pieces that overlap from the side. Then:

	*role*: *road*, *roller*, *sprocket* or *idler*.++
*radius*: in metres.++
*travels*: whether it carries the hull on a spring.++
*travel_up*, *travel_down*: how far, in metres from rest.++
*pivot* _PLACE_: it travels on a circle about that place, with its arm.++
*remove: true*: it is no wheel, and its geometry stays on the hull.++
*add: true*: put an unmodelled wheel of that *radius* at that place.

*tyres* _LIST_
	Wheels that run on the ground with no track, as at the front of a half-track.
	Each item finds a tyre by *at* _PLACE_, or makes tyres of the geometry that
	*node*, *material* or *region* picks. It takes *side*, *radius*, *travel_up*,
	*travel_down* and *remove* as a wheel does, and:

	*steers*: by default, true of a tyre that is ahead of the tracks.

*arms* *auto*|*none*|_SELECTION_
	The suspension arms. Each piece that is picked swings with the wheel whose
	axle is nearest, and nothing else does. With *none*, wheels travel straight
	up and down, and their arms stay on the hull.

*rigid* *true*|*false*
	Whether the undercarriage has no springs, as an excavator's has none. A wheel
	with *travels: true* has one even so. Left out, it is found from the model,
	unless the file gives any wheel's travel, arms, *frequency* or *damping*.

*points* _LIST_
	Each item finds the chain point near *at* _PLACE_. Then:

	*move_to* _PLACE_: move it.++
*attach* _PLACE_: make it follow the wheel there.++
*free: true*: make it follow no wheel.++
*add: true*: put a new point at that place, in place of finding one.

*spans* _LIST_
	Each item finds the run of free points that passes *at* _PLACE_. Then:

	*sag*: how far it hangs when slack, as a share of its length, up to 0.5.++
*drape*: whether it may come to lie on the wheels beneath it.++
*strength*: how much of the way to taut or slack it goes, from 0 to 1.++
*speed*: how quickly it goes there, per second.

*expect* {*tracks*, *wheels*, *links*}
	Counts that the rig must have, so that a bad re-export fails the build.
	Modelled wheels and links are counted on each track. In a file that 0.1.0
	wrote, a wrong count of those is a warning until *places_from* is added.

*drive* _MAP_
	How the vehicle drives. The defaults follow from its size.

	*top_speed*: of a track, in m/s.++
*acceleration*, *braking*: on the flat, in m/s².++
*pull*: the most that the engine pulls with, over the weight.++
*power*: the engine's, in watts for each kilogram.++
*frequency*: of the hull on its springs, in Hz.++
*damping*: as a ratio to critical damping.++
*grip_along*, *grip_across*: the tracks' friction.++
*travel_up*, *travel_down*: of each wheel that gives none, in metres.

# SEE ALSO

*grouser-rig*(1), *grouser-check*(1), *grouser-model*(5)
