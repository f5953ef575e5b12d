grouser-render(1)

# NAME

grouser-render - draw a model or a scene to a PNG

# SYNOPSIS

*grouser render* _INPUT_ *-o* _FILE_.png [_OPTIONS_]

# DESCRIPTION

Draws the input, framed on everything, with no display and no GPU: it uses Mesa
through EGL. The scene's first sun casts shadows, and its eight nearest other
lights shine. A scene with no lights gets a sun, and one with no skybox a sky.

# OPTIONS

*-o*, *--output* _FILE_
	The PNG to write.

*--size* _WxH_
	In pixels. The default is 1280x720.

*--steps* _N_
	Run _N_ steps first. A lone model then stands on the ground.

*--scene* _NAME_
	One of the input's scenes, in place of its first.

*--camera* _NAME_
	Look through that camera of the scene.

*--view* _VIEW_
	Look from the corner (the default), front, back, left, right, top or bottom.
	For a lone or focused vehicle, these are its own sides.

*--focus* _ENTITY_
	Frame one entity.

*--state* [_ENTITY_=]_STATE_
	Set an entity's switch, or every switch that has the state. May be repeated.

*--lod* _N_
	Draw every model at this level of detail, or its last. 0 is the nearest.

*--drive* _LEFT_,_RIGHT_
	Give every vehicle these throttles, for *--steps* or *--frames* to show. A bare
	model is then a vehicle.

*--course*
	Put a lone vehicle at the start of the proving ground.

*--overlay* _LIST_
	Any of these, with commas between: boxes (yellow in the world, blue fitted to the
	model), spheres, hulls (the colliders), contacts, islands (dark if asleep), rays (of
	the suspension), chain (attached points red, free ones white) and constraints
	(anchors orange, axes blue, and a red line where one has parted).

*--quality* _PRESET_
	low has no shadows, medium has coarse ones, and high (the default) has fine ones
	and antialiasing.

*--frames* _N_, *--every* _STEPS_
	Write _N_ pictures, _FILE_-0001.png and so on, _STEPS_ apart (default 2). The view
	stays with a focused entity or a camera.

*--json*
	List the pictures, with their draw calls and triangles, and the draws that were outside
	the view or hidden by the scene's occlusion.

*grouser*(1) describes the options for compiling.

# EXAMPLES

```
grouser render tank.fbx --vehicle --view left --overlay chain -o side.png
grouser render tank.fbx --course --drive 0.5,0.5 --frames 20 --size 320x180 --quality low -o run.png
```

# SEE ALSO

*grouser*(1), *grouser-pick*(1), *grouser-play*(1)
