grouser-model(5)

# NAME

grouser-model - the model file

# DESCRIPTION

A model file is YAML that says how to compile one model. Each of a scene's *models* holds
the same keys. One that describes a vehicle is also called a rig file. Paths, units and
colours are as in *grouser-scene*(5). model.schema.json describes the file for editors.

```
source: crate.obj
scale: 2
collider: box
mass: 40
lods: [{distance: 30, ratio: 0.5}]
limits: {max_size: 5}
```

# KEYS

*source*
	A model, another model file, or a pack. A pack is compiled already, and takes no settings.

*extends*
	A model file or a list of them, which need no source. This file's keys lie over theirs:
	maps merge, and anything else replaces.

*up*
	The source's true up axis: x, y, z, -x, -y or -z.

*scale*
	Multiplies its size.

*omit*
	Leaves out a node and all beneath it, such as a floor, with its colliders and levels. It
	takes any selection of *grouser-rig*(5): names with \*, materials, regions, or a list.

*vehicle*
	auto finds the running gear, and fails if there are no tracks. *grouser-rig*(5) describes
	the map that overrules what is found.

*align*
	true turns a vehicle to face -Z, with its origin on the ground between the tracks.
	Otherwise a model keeps its own origin and heading.

*collider*
	box, sphere, capsule, hull, parts (a hull for each part), decompose (a few hulls that keep
	holes and hollows), mesh or none. The default, auto,
	takes the colliders that the artist made, or else gives moving entities a hull and static
	ones the mesh. A vehicle or a model with joints gets a compound.

*hull_vertices*
	The most that a hull may have, from 8 to 255. Default 64; with decompose, as many as the
	tolerance needs.

*hull_tolerance*, *max_hulls*
	For decompose: how many metres the hulls may stand off the model, by default 2.5% of its
	longest side; and the most hulls for each rigid part, from 1 to 256, by default 64. If they
	cannot both be met, a warning says how far off the best result is.

*armour*
	A model that is not drawn, and that exact rays meet in place of the body. Its nodes move with
	those of the same names. Nodes of the source whose names end in -hitonly are armour too.

*density*, *mass*
	In kg/m^3, default 1,000; or the whole mass in kg, which wins. An entity's scale changes
	that mass as it changes the volume.

*center_of_mass*
	A point in metres, after *up* and *scale*, as *grouser-info*(1) shows it. By default it is
	the centre of the collider's volume. A real vehicle is heavy at the bottom, so a vehicle's
	default is then ballasted: it moves in to the middle half of the wheels that it stands on,
	and down to at most 0.8 of half their width or length. A given one is not moved.

*precision*
	The largest error of a stored position, in metres. By default it is 1/16384 of the part's
	size, and at most 1 mm. It is also the most that storing a clip may move the skin,
	by default 1 mm, kept between 1/16384 and 1/4096 of the model's size.

*textures*
	*max_size* in pixels (2048), *quality* from 0 to 100 (that of *--texture-quality*, or 75),
	*compress* (true), and *search*, more folders to look in.

*materials*
	A map from a material's name to the values that overrule it: *base_color* (with alpha as a
	fourth number), *emission*, *metallic*, *roughness*, *alpha* (opaque, mask or blend),
	*alpha_cutoff* (which implies mask), *double_sided*, *wrap* (repeat, clamp or mirror) and *filter* (linear or
	nearest) for all its textures, and *base_color_texture*, *normal_texture*,
	*metal_roughness_texture*, *occlusion_texture* and *emission_texture*, each a path or none.
	*uv_set* lays all its textures on one of the source's sets of UVs, by its number from 0 or
	its name in an FBX file. *base_color_uv_set*, *normal_uv_set*, *metal_roughness_uv_set*,
	*occlusion_uv_set* and *emission_uv_set* do so for one.

*lods*
	auto generates levels of detail, and is a vehicle's default; none does not. A list gives the
	levels after the nearest, each with a *distance*, and a *source* or the *ratio* of triangles
	to keep; in a level that the artist made, *ratio* thins only the tracks. A distance that is left out follows from the model's size. Meshes named as
	\_LOD1 and so on are levels too.

*plant*
	true, or a map of *flex* and *billboard*, makes a tree, a bush or a tuft of grass sway.
	Put its origin at its foot. Materials that are cut out, or lie mostly on open sheets, are
	leaves: they become two-sided cut-outs, and the default collider leaves them out. Its parts are
	merged, and it cannot have joints, clips or armour.

	*flex*, from 0 to 100, scales how far it bends (default 1, which is by its height).
	*billboard* is the distance at which a last level of 14 triangles starts, or none. With
	auto, the default, a plant gets one if its last level has 56 triangles or more.

*nodes*
	A map from a node's name to its *parent*, and its *position* and *rotation* in the model's
	space. A name that the model lacks makes an empty node, such as a muzzle, if it has a
	*position*. Meshes stay where they are. A hidden node is kept if the file names it, here
	or anywhere else.

*joints*
	A map from names to parts that turn, each with its *node* (by default the same name), *pivot*
	(the node's origin), *axis* (y; a name or a direction), *min* and *max* (a whole turn), and
	*speed* in degrees a second (at once). *pivot* and *axis* are in the finished model's space.

	In place of *node*, *select* takes a selection as in *grouser-rig*(5), and the joint gets a node of
	its own. *pivot* is then the middle of the selection unless given. It and *axis* are in the space
	of a rig file's *forward*, so *align* moves them with the model.

	A vehicle's *turret* and *gun* are found. A joint with that name, or one that turns much the same,
	replaces the found one. With *select: auto*, or if the model has no node of that name, it keeps the
	found geometry and every value that it does not give. *joints: none* finds neither, and *turret: none*
	or *gun: none* leaves out that one.

*limits*
	A map from the names of checks to their limits. See *grouser-check*(1).

*accept*
	The name of a warning, or a list of them, that is not to be reported for this model, so
	that it passes *--strict*.

# WARNINGS

Each says how the model differs from what its artist saw, and ends with its name in brackets.

*animation*
	Part of its animation is dropped or changed: that of blend shapes, of FBX layers over
	the first, dual quaternions, weights past eight, or a clip that is past the limits.

*curved_surfaces*
	NURBS, patches or another surface that is not polygons is left out.

*damaged_data*
	A line, a layer of a mesh, a joint or a reference to another file is ignored.

*hidden_meshes*
	A mesh is drawn though its display layer is hidden, or all are because every one is hidden.

*lights_and_cameras*
	The source's lights and cameras are dropped. A scene's *layout* keeps them.

*missing_materials*
	A material or its library is missing.

*missing_textures*
	An image is missing or of a kind that is not read, or two paths led to one file.

*missing_uvs*
	A texture lies on a mesh with no UVs.

*shading*
	A material has what a metallic-roughness one cannot hold, such as a clear coat.

*texture_options*
	A texture's further layers, or a part of its placement, is dropped.

*unused_maps*
	A map of specular colour, heights or another kind with no place is left out.

# LIMITS

FBX files before version 7 (FBX 2011) are refused.

A model may have 20 million triangles, counting instances; a million nodes, 1,000 deep; 65,535
corners in a face; 8 levels of detail; and 4,096 shapes in its collider. It must lie within
10,000 km of its origin, and within 1,000 km to be simulated. A file may have 2 GB, and so may
all that a .zae archive unpacks to, or one compressed array.

# SEE ALSO

*grouser*(1), *grouser-scene*(5), *grouser-rig*(5)
