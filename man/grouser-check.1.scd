grouser-check(1)

# NAME

grouser-check - prove models, rigs and scenes

# SYNOPSIS

*grouser check* _INPUT_... [*--report* _FILE_] [*--junit* _FILE_] [*--json*] [*--strict*]

# DESCRIPTION

Measures each model, drives each vehicle over a course that is scaled to it, and
runs each scene. A bare model is taken for a vehicle if it has tracks; with
*--vehicle*, having none is a failure. A pack gets the same verdict as its source.

Each check gives its value and its limit, and if it is past that, the part at fault
and what to change. A wheel is named by its place, as *at* takes it in a rig file.
A flaw that the source model has at rest is a warning, and
passes unless *--strict* is given. A model file can set the limit of any check of
a model or a rig, and a value past such a limit always fails:

```
limits: {max_size: 300, missing_textures: 0}
```

# OPTIONS

*--report* _FILE_
	Writes one page that fits a phone and needs no network: the verdict, then each vehicle's run
	with plots of wheel travel and chain stretch, then its source beside its rig
	from all six sides, with parts coloured by role and each fault marked. A pack
	holds no source, so it shows the rig alone. Clicking a check plays the span
	around its worst moment, and stops; the arrow keys step by a frame.
	For many inputs it opens on a table, worst first, and holds the
	runs and pictures of the worst 32.

*--junit* _FILE_
	Writes JUnit XML, with a suite for each input.

*--json*
	Prints the results as JSON; see check.schema.json.

*--all*
	Lists the checks that pass too. That is the default for a single model.

*--strict*
	A warning fails.

The options that compile an _INPUT_ are in *grouser*(1).

# CHECKS

The default limit follows each name. L and H are a track's length and height. A
check marked (w) is a warning when it fails, and one marked (i) is a warning
unless the fault is gross.

*source_distance*, *seams*, *texture_seams*, *likeness*, *leftovers*, *wheel_fit*,
*gear_sweep*, *front* and *joint_sweep* look only at the source
and the finished model, and take nothing on trust from the rigger or a rig file, except
that a *link* model is meant to differ from the tread that it replaces.
They are measured as the model is compiled, and stored in its pack. A pack from
before they existed skips them.

## Any input

*compiles* (0 errors)
	Listed only if the input was refused, or a script failed: once for each error.

## A model

*min_size* (0.1 m; 5 mm for a prop), *max_size* (50 m)
	Its longest side. A prop of up to 1 km is a warning, and so is a vehicle
	whose tracks are within the limit.

*degenerate_triangles*, *inside_out*, *missing_textures* (0 each) (w)
	Triangles with no area, closed pieces that face inward, and images that were
	not found.

*joint_sweep* (0 places) (i)
	Each joint, found or given, is turned through its range. It must not tear
	from the surface round it, leave its bearing because of a wrong pivot or axis,
	leave a piece in the air that stood on it, or carry off one that did not.
	A gun or a hatch must not go through the hull, nor a gun roll about its bore
	or bare a hole in its turret.
	A vehicle's turret must not plough through the hull, swing a hidden piece out of
	it, take the deck along, bare a hole in that, or leave its mantlet or a hatch behind.
	A gun or a turret for which no joint was found is a warning too, and so is a turret
	that can hardly turn.

*collider_fit* (5% of its size)
	How far the mesh sticks out of the collider. A plant's leaves do not count.

*comes_to_rest* (20 s)
	A prop is dropped from half its size on a floor with some rolling resistance.

## A rig at rest

*closed_chain* (25% of a link), *even_links* (25%)
	The links close a loop that does not cross itself, and bends do not shorten
	them.

*source_distance* (1% of L)
	Between the rebuilt track and the source's: 99% of what any view shows of each
	lies within this of the other, at some phase of the links. The tip of a sharp
	corner, a run that the source lacks, and 0.7 of a voxel where a voxel belt
	bends, do not count. It is a warning where
	links only fill a gap, for a solid track, and if *likeness* passes.

*seams* (0.5% of L), *texture_seams* (0.05 tiles) (w)
	The crack, and the texture's jump, between two links, along a tenth or more of
	their section. A jump does not count if the source's UVs break as often.

*wheels_inside* (10% of H)
	How far a wheel sticks out. It is a warning while its centre is inside.
	It may stand out of a solid track, and through the top run if *likeness* passes.

*likeness* (1% of L x H) (i)
	The rig beside its source, from the sides, the ends, above, below and the
	eight corners: the area in one view that is lost, added or see-through, or where
	links run over the hull's surface, which counts half. Where links only make
	the belt thicker, thinner or wider, a quarter of the area counts. The tread's paint is
	compared along each run too, at any phase, in colour and in every UV set, so
	it needs no image. Paint that repeats must keep its pattern, direction and
	scale; other paint, its colour and scale. Paint in plain sight that no link has, such as
	a flush fender's, is lost. For paint, the value is the share
	of the loop that differs. Links or cleats must be about as many as the source's;
	where its cleats are uneven, at least four fifths as many.

*leftovers* (0) (w)
	What stays frozen though an eye expects it to move: a round piece, rim or disc in a
	track's lane, bolts on a wheel, teeth or links along the belt, suspension arms, a tyre, and
	any other track, runner or floor that lies on the ground. So is what fills the bend of a
	belt whose other wheels turn, a track of which only a strip is seen to move,
	and a solid whose tread runs on up its end beyond the links.

*wheel_fit* (20% of its radius) (i)
	How far what turns with a wheel or tyre is from being round, balanced and
	square to its axle. A hexagon has 13%. A track that is a circle is a tyre,
	and fails.

*gear_sweep* (0 places) (w)
	The rig is posed with its wheels turned, and at 80% of their travel each way.
	A wheel must not tear open, the track must not come up through a fender or
	sink into the body, a solid track's side must stay closed, a cover on a
	frame must not swing as an arm, and wheels must not slide off their bogies.

*front* (0) (w)
	The heading is a guess, because no gun, blade, arm, tyres, names or plain
	glacis show the front; or they show that it drives backwards; or a turret's
	gun points one way, and the hull's shape or names the other. *forward* in a rig
	file settles it, unless the tyres say otherwise, or a gun that the hull does not
	speak against.

*symmetry* (5%) (w)
	Left against right: size, wheels and links.

*ride_height* (50% of travel_up), *level_stance* (2 degrees)
	How it stands on flat ground. They are warnings if its tracks are not
	modelled level.

## A rig in motion

The stages are rest, flat, braking, reverse and pivot turn; then, at cruising speed,
bumps, one-sided bumps, step, trench, a slope of 20 degrees, and drop. A vehicle
that gets stuck, overturns or does not stop is carried to the next stage as good as
new, and the report marks where. A lone track skips these checks, those at full
throttle, and the last three above.

*course* (0 stages missed), *upright* (50 degrees), *straight* (2 degrees)
	It gets through, does not tip, and does not veer with equal throttles. *course*
	counts the stages at full throttle too, and says why the first was missed.

*acceleration* (6 s), *pivot* (at least 20 degrees), *braking* (3 L)
	The time from rest to 2 L, the turn in 2 s, and the distance to stop from the
	speed reached at 2 L. Past 5 L, that distance is estimated. A vehicle of more
	than 20 m is slow by nature: the first two are warnings if a copy of 20 m would pass.

*slope_hold* (1% of L)
	How far it slides in a second, braked on the slope.

*wheel_contact* (at least 80%), *bottoming* (10%)
	From the flat to the one-sided bumps: how much of the time road wheels touch,
	and how much of it the worst one is at the top of its travel.

*chain_stretch* (6%)
	The most that a chain's length changes.

*links_in_wheels* (5% of H), *links_in_hull* (20%), *links_in_ground* (10%)
	How deep the track cuts into each. For the hull, the top run is measured.

*jitter* (0.05% of L)
	How far the hull or a chain moves in a second at rest, with sleep off. A hull
	with a long boom pitches slowly, and is first given up to three times as long to settle.

## A rig at full throttle

Each of these stages begins at top speed, and the throttle stays open. The checks
of wheels and links above are not made here, since a bump stop that is hit at speed
gives way for an instant.

*kerb_lift* (50% of H), *kerb_tilt* (30 degrees)
	How far the hull rises above a kerb that is 0.35 H high, and how far it tilts.

*bumps_lift* (50% of H), *bumps_tilt* (30 degrees)
	The same over three logs that are 0.3 H high.

*ram_lift* (90% of H), *ram_tilt* (40 degrees)
	The most that either rises or tilts when it rams a twin: head on with both at
	top speed, and then from the side and from behind with the twin braked.

*side_slope* (30 degrees)
	How far it tilts off a side slope of 20 degrees, on which the uphill track
	meets a kerb of 0.2 H.

## A scene

Each of its models gets the checks above. Scripts run.

*start_overlap* (5% of the smaller body)
	How deep a dynamic body starts inside another body.

*falls_out* (0 bodies)
	Bodies that fall 5 m below everything that was there at the start. One that
	a throttle or a script drives, or that was spawned, is a warning.

*settles* (0 bodies)
	Undriven bodies that still move after 30 s. It is a warning if something else
	in the scene is driven.

# EXIT STATUS

0 if every input passes, 1 if one fails or a file cannot be written, 2 for wrong
usage.

# SEE ALSO

*grouser*(1), *grouser-rig*(1), *grouser-sim*(1)
