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

# OPTIONS

*-o*, *--output* _FILE_
	The file to write. It may not be one of the files that were read.

*--colliders*
	Adds the colliders as translucent meshes, named *UCX\_*, *UBX\_*, *USP\_*,
	*UCP\_* or *-colonly*. grouser takes meshes of those names for colliders when
	it reads the file again.

*--scene* _NAME_
	The scene to export, if not the first.

*--model* _NAME_
	Exports just this model of a scene or pack.

The options that compile an input, such as *--vehicle*, are in *grouser*(1).

# EXAMPLES

See the rebuilt tracks beside the original ones:

	grouser export tank.fbx --vehicle -o rigged.glb

See what a level collides with:

	grouser export level.yaml --colliders -o level.glb

# SEE ALSO

*grouser*(1), *grouser-build*(1), *grouser-info*(1)
