grouser-play(1)

# NAME

grouser-play - drive and edit a scene in a window

# SYNOPSIS

*grouser play* _INPUT_ [_OPTIONS_]

# DESCRIPTION

Runs the scene and its scripts at 60 steps a second. A lone vehicle starts on the
proving ground. The keys drive the first vehicle that has no script, and scripts can
read them as the inputs throttle, steer, brake and fire (Enter).

When any file that the input was built from changes, it is loaded again. If that
fails, the error is shown and the last good scene stays. Each thing that happens is
also printed as a line.

Sounds are heard from the view, through OpenAL Soft, except while it is paused, rewinds
or edits. With no sound card it runs in silence.

# OPTIONS

*--size* _WxH_
	The window's size. The default is 1280x720.

*--scene* _NAME_
	The scene to start with.

*--quality* _PRESET_
	low, medium (the default) or high, as in *grouser-render*(1).

*--edit*
	Start in edit mode.

*--mute*
	Play no sound.

*grouser*(1) describes the options for compiling.

# KEYS

[[ Arrows or W A S D, Space
:[ Drive, brake
|  Tab, F
:  Take the next vehicle; follow it or not
|  Drag, middle drag, wheel
:  Orbit, pan, zoom
|  P, N, R
:  Pause, take one step, reset
|  Backspace
:  Rewind, for as long as it is held
|  1 to 8
:  Overlays: boxes, spheres, hulls, contacts, islands, rays, chain, constraints
|  C
:  Change to the next scene
|  E
:  Edit, or play again
|  H, Esc
:  Hide the keys, quit

Rewinding goes back up to 30 s, or less in a very large scene, and not past a reset,
a reload or a change of scene. It works after a script has failed, too.

# EDITING

Edit mode shows the scene as its file has it, before any step. Edits are those of
*grouser-scene*(1), so the file keeps its comments and layout, and one that would
not compile is refused. Those of an entity from an include or a layout go under *overrides*.

[[ Click, drag
:[ Select; move in the plane through the entity's origin
|  G
:  Choose the plane: XZ, XY or YZ
|  [ and ]
:  Turn 15 degrees in that plane
|  - and =
:  Scale
|  End
:  Drop it onto the ground
|  Tab, Shift+Tab
:  Choose what to add: a box, or any prefab or model of the scene
|  A, D, Delete
:  Add that, duplicate (without children), delete
|  L, F
:  Lock the selection; focus the camera on it
|  Right drag
:  Orbit
|  Ctrl+Z, Ctrl+S, Ctrl+R
:  Undo, save, go back to the file

A file that changed on disk is never overwritten. Quitting the window or going back
to the file asks first if there are unsaved edits.

# SEE ALSO

*grouser*(1), *grouser-scene*(1), *grouser-render*(1)
