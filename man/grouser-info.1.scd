grouser-info(1)

# NAME

grouser-info - say what is inside a model, scene or pack

# SYNOPSIS

*grouser info* _INPUT_ [*--json*]

# DESCRIPTION

Compiles _INPUT_ unless it is a pack, verifies every byte of the pack, and
describes it: where its bytes go; each model's bounds, collider, nodes, bones, clips,
materials, textures, levels of detail and tracks; and each scene's entities and foliage.

A bare model is taken for a prop unless *--vehicle* is given. *grouser*(1)
describes that and the other options for compiling.

# OPTIONS

*--json*
	Print one JSON object, as _info.schema.json_ describes it. The text shows
	the first few names of a long list; the JSON has them all.

# WHAT THE FIGURES MEAN

Lengths are metres and positions are in model space, at rest. A vehicle's
triangles and bounds include every link.

*bytes*
	As stored, so after compression. *geometry* is the vertices and indices of
	the nearest level of detail and *lods* those of the others. *collision* is
	hulls, colliders, mesh trees and heightfields. What models share counts
	once in the pack's figures, and in full in each model's.

*clips*
	Each has its length, its *bytes* in memory, and its *error*: the most that
	storing it moves any vertex.

*sphere*
	The smallest that holds the model.

*obb*
	A tight box at any angle, never larger than the *aabb*.

*hull*
	A convex hull that holds every vertex, within the model's budget of
	vertices. A flat model's is given a little thickness.

*collider*
	The shape of a moving entity, with its mass, centre of mass and inertia.
	*static_shape* is what a static entity uses.

*vehicle*
	Tracks run from the driver's left to right. *points* are the closed chain,
	each with the index of the wheel that it follows, or null if it hangs free.
	A wheel that is not *modelled* is a support that the rigger added. One that
	*travels* is sprung, and has a *pivot* if it swings on an arm. *tyres* are
	wheels that run on the ground with no track, as a half-track's do.
	*ballast* is how far the compiler moved the centre of mass to steady the
	vehicle; see *center_of_mass* in *grouser-model*(5).

*entities*
	Those of the first scene.

# EXAMPLES

```
grouser info level.gpack
grouser info tank.fbx --vehicle --json | jq '.models[0].vehicle.tracks[].links'
```

# SEE ALSO

*grouser*(1), *grouser-build*(1), *grouser-pack*(5)
