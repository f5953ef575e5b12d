grouser-export(1)

# NAME

grouser-export - write a model or a scene as OBJ or GLB

# SYNOPSIS

*grouser export* _INPUT_ *-o* _FILE_ [_OPTIONS_]

# DESCRIPTION

Writes what the pack holds: the nearest level of detail, with every link in place and
each joint as the scene's *pose* has it. _INPUT_ is a model, a model file, a scene or a pack, and is
compiled as needed. The output is in metres with Y up. It shows the pack's
rounded vertices and compressed textures, and not the source's.

The extension of _FILE_ chooses the format.

*.glb*
	Binary glTF 2.0, with the hierarchy, materials and textures. Instances share
	their meshes at any scale, which is on a node beneath the entity's.

*.obj*
	One object for each node that draws something. _NAME_.mtl and a PNG file for
	each texture, _NAME_-\*.png, go beside _NAME_.obj; if one of them cannot be
	written, none changes. Each ends with a digest of itself, and replaces only a file
	that an export wrote and nobody has edited. OBJ holds one UV set, and
	no occlusion map, mirror wrapping or nearest filtering: each loss is a warning.
	It is limited to 20 million triangles.

A vehicle gains the nodes *track0*, *track1* and so on, from left to right.
Beneath each are its wheels, such as *track0_wheel2*, which turn about their own
X axis, and its rigid links, such as *track0_link17*. A belt that bends is one
mesh on the track's node. A wheel's arm, such as *track0_arm2*, has its node at
its pivot. A half-track's tyres are *tyre0*, *tyre1* and so on.

A scene has a node for each entity, as it starts. Visible entities are drawn
with their model, shape or terrain. Cameras and lights are empty nodes.

# ARMATURES

With *--skinned* or *--steps*, a vehicle or a model with joints or clips is one skinned
mesh on one armature. The root bone is *hull*, or *root* if there are no tracks.
Beneath it are the joints, such as *turret* and *gun*, at their pivots; empty
nodes that they carry, such as *muzzle*; and the wheels, arms, tyres and rigid
links, named as above. A belt that bends has bones spaced along it, such as
*track0_belt12*, as many as fit in 256. Rigid links cannot share bones: past 256
there is a warning. An upright joint turns about its bone's Y axis, and any other
about its X.

A model's own bones hang beneath the joints that carry them, with its weights. One
whose name is taken gains a number. *--skinned* writes its clips after *drive*, and
*--steps* what it played. glTF has no shear, so a bone's shear within its parent is lost.

The clip *drive* runs the tracks and turns the wheels, and ends exactly as it
begins. It leaves the hull, the joints and the wheels' positions alone. So that
each wheel makes whole turns, it may turn a few percent too fast or too slowly.
The clip's extras, which the mesh's node has too, are:

*distance*
	The metres that the vehicle covers in one loop. Play the clip at a rate of
	speed \* duration / distance.

*wheels*
	For each wheel's bone: its *radius* to the chain, its *turns* in one loop,
	and its *travel_up* and *travel_down* in metres.

In the clip *run*, each entity is a root node. One that is spawned, removed or
switched is shrunk to a speck while it is not there. If a script changes the
scene, the clip ends there, with a warning.

# OPTIONS

*-o*, *--output* _FILE_
	The file to write. It may not be one of the files that were read.

*--colliders*
	Adds the colliders as translucent meshes, named *UCX\_*, *UBX\_*, *USP\_*,
	*UCP\_* or *-colonly*, each for a drawn mesh that it moves with, as in
	*UCX_turret_57*. grouser takes meshes of those names for colliders when it reads
	the file again.

*--skinned*
	Puts one model on an armature, with the clip *drive* if it has tracks. A bare
	model is rigged if it has tracks. GLB only.

*--steps* _N_
	Runs the scene and its scripts for _N_ steps of 1/60 s, at most 216,000, and
	writes the motion as the clip *run*, with suspension and sag. A lone vehicle
	crosses the proving ground at cruising speed. GLB only, and at most 42 million
	keys.

*--lods*
	Adds one model's distant levels. The levels are the nodes _NAME_\_LOD0,
	_NAME_\_LOD1 and so on, which grouser reads back as levels. With *--skinned*
	they share the armature. GLB only.

*--scene* _NAME_
	The scene to export, if not the first.

*--model* _NAME_
	Exports just this model of a scene or pack.

The options that compile an input, such as *--vehicle*, are in *grouser*(1).

# EXAMPLES

See the rebuilt tracks beside the original ones:

	grouser export tank.fbx --vehicle -o rigged.glb

Take a rig to another engine:

	grouser export tank.fbx --skinned -o tank.glb

See what a level collides with:

	grouser export level.yaml --colliders -o level.glb

# SEE ALSO

*grouser*(1), *grouser-build*(1), *grouser-info*(1)
