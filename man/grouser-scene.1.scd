grouser-scene(1)

# NAME

grouser-scene - edit a scene file

# SYNOPSIS

*grouser scene new* _FILE_

*grouser scene add* _FILE_ _NAME_ [_KEY_=_VALUE_]...

*grouser scene set* _FILE_ [_NAME_] _KEY_=_VALUE_...

*grouser scene move* _FILE_ _NAME_ _X_,_Y_,_Z_ [*--relative*]

*grouser scene drop* _FILE_ _NAME_...

*grouser scene remove* _FILE_ _NAME_...

*grouser scene rename* _FILE_ _OLD_ _NEW_

*grouser scene focus* _FILE_ _NAME_ [*--camera* _NAME_]

# DESCRIPTION

An edit changes only the bytes that it must, so comments, order, spacing, line
ends and encoding stay. The result is compiled before it replaces the file. An edit is refused,
with the reason, if it would not compile, or if an alias shares what it would change.

An entity that comes from an include, a layout or a prefab is changed or removed under
the file's *overrides*, so its own file stays as it is. It needs a name, and cannot be renamed.

Edits that run at the same time take turns, by a lock on the file's folder, so all of
them land. One that waits longer than *--time-limit* fails.

*new*
	Writes an empty scene. It does not overwrite a file.

*add*, *set*
	Add an entity, or change one. With no _NAME_, *set* changes the scene's own keys.
	The keys are those of *grouser-scene*(5), and a _KEY_ may be a path such as
	body.mass. A _VALUE_ is YAML, or _X_,_Y_,_Z_; an empty one removes the key.
	model=_FILE_ also adds that file to the scene's models, with *--vehicle* as a
	vehicle. That path counts from the working folder; any other is written as it is
	given, and so counts from the scene file.

*move*
	Sets an entity's position.

*drop*
	Moves entities straight down until they, or their children, touch what is beneath.
	One that is sunk in the ground comes up.

*remove*
	Removes entities and their listed children. It is refused while anything refers to one.

*rename*
	Renames an entity, or else a model or a prefab. References in the file follow.
	A script that mentions the old name gets a warning.

*focus*
	Aims a camera at an entity, from where the entity fills its picture. It adds a
	camera if the scene has none.

# OPTIONS

*-r*, *--relative*
	For *move*: add to the position instead of setting it.

*--camera* _NAME_
	For *focus*: the camera to aim, in place of the first.

*--scene* _NAME_
	Edit one of the file's named scenes.

*grouser*(1) describes the options for compiling.

# EXAMPLES

```
grouser scene new yard.yaml
grouser scene add yard.yaml ground box=200,2,200 position=0,-1,0
grouser scene add yard.yaml ball sphere=0.5 position=0,3,0 body.mass=2
grouser scene move yard.yaml ball 1,0,0 --relative
grouser scene drop yard.yaml ball
grouser scene rename yard.yaml ball football
grouser scene focus yard.yaml football
```

# SEE ALSO

*grouser*(1), *grouser-scene*(5), *grouser-play*(1)
