grouser-scene(5)

# NAME

grouser-scene - the scene file

# DESCRIPTION

A scene file is YAML, in UTF-8 or in UTF-16 with a byte order mark. Anchors and merge
keys work. A path is relative to the file that it is written in, and may use
backslashes. A name is kept as it is written, so an entity may be called no or 007.
One run reports every error, with its line and column. A key that can have no effect
where it stands is a warning.

Units are metres, kilograms, seconds and degrees. A colour is three linear numbers, or
sRGB in quotes as "#rrggbb". scene.schema.json describes the file for editors.

```
gravity: [0, -9.81, 0]
models:
  crate: {source: crate.obj, collider: hull}
entities:
  - {name: ground, box: [200, 2, 200], position: [0, -1, 0]}
  - {name: ball, sphere: 0.5, position: [0, 3, 0], restitution: 0.5, body: {mass: 2}}
  - {name: crate, model: crate, position: [3, 2, 0], rotation: [0, 45, 0], body: {}}
```

# THE SCENE

*gravity*
	Default [0, -9.81, 0].

*sleep*
	Whether bodies at rest fall asleep. Default true.

*seed*
	Of the scripts' random numbers. Default 0.

*data*
	The scene's store: a map of anything. Only true and false are truth values; yes, no,
	on, off and numbers with a leading zero stay text, with a warning unless quoted. A
	whole number of 2^53 or more must be quoted.

*ambient*
	A number or a colour that scales the light from the sky. Default 1.

*skybox*
	An equirectangular image, whose middle lies along -Z. It also lights the scene.

*models*
	A map from names to what a model file holds (see *grouser-model*(5)), or to just a
	source's path. A pack keeps every listed model, since a script may spawn it.

*entities*
	A list of entities.

*constraints*
	A list of constraints, each of which names its *entity*.

*prefabs*
	A map from names to entities, to be used by *prefab* or spawned.

*include*
	A scene file or a list of them. Their models, prefabs, entities and constraints come
	first, and their settings lie under this file's. A file that is reached twice counts once.

*layout*
	A level from a modeller, or a list of them. See *A LAYOUT*.

*overrides*
	A map from the names of entities that come from an include, a layout or a prefab to keys
	that lie over theirs, or to null, which removes the entity and all beneath it. A name that
	no entity has is a warning.

*scenes*
	A map from names to scenes, each written in place or as a file's path. They share all
	models and prefabs, and start from this file's settings. The file's own entities are
	the scene main.

*start*
	The scene that a run starts with. By default it is the first.

# AN ENTITY

*name*
	Unique in its scene. An entity with none is called #1, #2 and so on, by its place.

*prefab*
	A prefab to start from. The entity's keys lie over it: maps merge, lists replace, and
	null takes back a shape or a component. A prefab's children are called
	_instance_/_child_. A prefab can refer only to its own entities.

*parent*, *children*
	Another entity's name; a list of entities. A child's position and rotation count from
	its parent's. It inherits nothing else, not even *scale* or *visible*, and a dynamic
	child goes its own way.

*position*, *rotation*, *look_at*
	*rotation* turns about the fixed X, then Y, then Z axis. *look_at* instead points -Z at
	a place.

*scale*
	One number or three. A negative one mirrors, though not a terrain. Instances share their
	model's meshes and collider at any scale. A sphere or capsule takes only one number, and a
	vehicle none: scale its model.

*model*, *box*, *sphere*, *capsule*, *terrain*
	At most one: a model's name; a box's full size; a radius; {*radius*, *height*}, upright,
	with the caps in the height; or {*heightmap*, *size*, *texture*, *tile*}. A heightmap is an 8- or
	16-bit image, centred on the entity with its top edge toward -Z. *size* is its width, the
	height of white, and its depth. The texture repeats every *tile* metres (default 8).
	For more textures, and *foliage*, see A LANDSCAPE.

*collider*
	none, for a model that is only to be seen.

*states*, *state*
	A switch, in place of the keys above: a map from each state's name to a model's name, to
	a map of those keys, or to null for nothing. *state* is the one to start in, by default
	the first.

*body*
	Makes it move. Without one an entity is static, unless it is a vehicle. Its keys are
	*motion* (dynamic, the default, kinematic or static), *mass* (by default the model's, or from
	1,000 kg/m^3), *velocity*, *angular_velocity* (degrees a second), *linear_damping*,
	*angular_damping*, *rolling_resistance* (all 0) and *gravity_scale* (1). Velocities are along the
	world's axes, also in a child or a spawned prefab. A *mass* may be from 1 mg to 10^9 kg;
	one that follows from a size is held to between 1 mg and 10^12 kg. A mesh collider cannot be dynamic.

*friction*, *restitution*
	Defaults 0.6 and 0. A contact takes the geometric mean of the two frictions, and the
	larger restitution.

*strength*
	For an entity that breaks, which is one that an action of its own switches or removes on
	contact, with no delay. It gives way in the very step of that contact, so a tank keeps its
	speed through a fence. With a *strength*, in newton seconds, it holds against any smaller
	blow, and takes that much momentum from a greater one: 40000 slows 40 tonnes by 1 m/s.
	A blast breaks it too, by its push, unless its body is dynamic and has no *strength*.
	To have things bounce off it before it goes, give the action a *delay*.

*layers*, *mask*
	Sets of 32 bits, written as 6 or 0x6. Two bodies meet if each one's layers have a bit in the
	other's mask. The defaults are 1 and all bits.

*sensor*
	It reports what enters and leaves it, and stops nothing. A plain shape that is a sensor
	is not drawn unless it is mud or water, or *visible* says so.

*surface*
	plain, mud or water. A vehicle gathers dirt in mud, is washed in water, and dries.

*color*, *visible*
	The colour of a shape, or a tint on a model; whether it is drawn.

*drive*
	A vehicle's controls: throttles *left* and *right* from -1 to 1, and *brake*, or
	*left_brake* and *right_brake*, which overrule it, from 0 to 1.

*pose*
	A map from the model's joints to their angles.

*animation*
	A clip of its model to play: a name, or a map with the *clip*, *loop* (true),
	*speed* (1), the *time* to start from and the seconds to *fade* in (both 0).

*bone*
	A bone or node of its parent's model, which it rides on. Its position and
	rotation are then relative to that. It cannot be dynamic.

*camera*
	Looks along -Z. Its keys are *fov* (vertical, 50), *near* (0.1) and *far* (2000).

*light*
	Shines along -Z. Its keys are *type* (sun, the default, point or spot), *color*,
	*intensity* (1 is daylight; for a point or spot, at 1 m), their *range* (30), and a spot's *angle*
	from its axis (30).

*script*, *data*
	A Lua file, as in *grouser-script*(5); the entity's store.

*components*
	A map from the names of an engine's own components to their data.

*actions*
	A list of actions.

*constraints*
	A list of its constraints.

# A LAYOUT

*layout* names a glTF, FBX or Collada file, and makes an entity of each object in it, with its
name, parent, transform, light and camera. Objects whose names repeat are called
_parent_/_name_, with a number after it if need be. An orthographic camera becomes a perspective one
with the default *fov*.

```
layout: {source: map.gltf, textures: {max_size: 1024}}
models:
  map/Rock: {collider: decompose}
prefabs:
  barrel: {body: {mass: 40}}
overrides:
  Gate: {position: [4, 0, 12]}
  Scaffold: null
```

In a map, *source* is the file. *up* and *scale* turn and scale the whole level, and
*collider*, *density*, *precision*, *textures*, *lods* and *accept* hold for each of its models, as in
*grouser-model*(5).

*Models*
	Objects with equal meshes and materials share a model at any scale. It is called
	_stem_/_object_ after the file and any of them. Under *models*, keys with no
	*source* lie over that model's, and a *source* replaces it. If it is listed under several of its names,
	each holds for that object, and the first for the rest too. A sheared object has a model of
	its own. Meshes named as colliders or levels, such as UCX_Rock and Rock_LOD1, join their
	owner's model. A collider with no owner is an unseen entity. Clips are dropped, and a skin keeps its saved pose.

*Custom properties*
	One that is named as a key of an entity acts as that key, and the rest go to *data*. A
	name may be a path, such as body.mass, and text may be YAML, such as {mass: 40} or [1, 2, 1].
	0 and 1 serve for false and true. *body* may also be true or a motion, and *collider* any
	kind that a model takes. A path counts from the layout, and must lie where a model may
	read: see *--root* in *grouser*(1).

*Stand-ins*
	An object's mesh gives way to a model or a shape from its prefab, its properties or the scene
	file. Its scale still counts, except for a vehicle. A mesh that is a sensor is unseen, like a
	plain shape. A hidden object is unseen, and collides only if it has a *collider*, *body* or *sensor*.

*Lights*
	An intensity of 1 is 2,146 lux, or as many candela, which is a sun of strength 3.14 or a lamp of
	39.5 W in Blender. A sun is held to 3. A lamp with no range reaches to where it gives 0.005.

*Overruling*
	From the bottom, an entity is its prefab, the object, its properties, an item of *entities*
	that has the object's name, and *overrides*.

A layout may have as many nodes and triangles as a model, counting instances.

# A CONSTRAINT

A constraint joins an entity to another as they stand at the start. It lasts until it
breaks or either one is removed. List it on the entity, as a prefab must, or in the
scene with an *entity* key. A child with no body of its own is held by the body that
carries it. An entity may have 256.

*type*
	ball (turns freely about the anchor), hinge (turns about the axis), slider (moves
	along the axis), fixed, or distance (keeps two anchors apart).

*to*
	The other entity's name, or parent. By default it is the world.

*name*
	For scripts and actions, in at most 63 bytes. By default it is the type. Several may
	share one.

*anchor*, *axis*
	A point and a direction in the entity's own space, in metres whatever its scale. The
	defaults are its origin and y. An axis is x, y, z, -x, -y, -z or three numbers.

*to_anchor*
	A distance's other end, in the other entity's space. By default it is that origin.

*min*, *max*
	Limit the _position_: a hinge's angle or a ball's twist about the axis, in degrees from
	the start; a slider's travel along the axis; or a distance's length. A distance with
	only *max* is a rope, and one with no limit, motor or spring is a rod.

*swing*
	The widest angle by which a ball's axis may tilt.

*motor*
	Drives the position at *speed*, in degrees or metres a second, with at most
	*max_force*, in N m or N. With no speed it is friction.

*spring*
	Pulls the position toward *target*, by default where it starts. Give *frequency* (Hz)
	and *damping_ratio* (1 is critical), or *stiffness* and *damping*, per metre or radian.

*break_force*, *break_torque*
	It breaks under more than so many N or N m. By default it never does.

*collide*
	Whether the two still collide with each other. Default false.

```
entities:
  - {name: post, box: [0.2, 2, 0.2], position: [0, 1, 0]}
  - name: door
    box: [1, 2, 0.1]
    position: [0.6, 1, 0]
    body: {mass: 30}
    constraints:
      - {type: hinge, to: post, anchor: [-0.5, 0, 0], min: 0, max: 110,
         spring: {frequency: 1, damping_ratio: 1}, break_force: 20000}
    actions: [{on: break, target: scene, set: {forced: true}}]
  - {name: lamp, sphere: 0.2, position: [1, 4, 0], body: {mass: 2}}
constraints:
  - {type: distance, entity: lamp, to_anchor: [0, 5, 0], max: 2}
```

# WIND

Wind moves particles, grass and trees, and no body. Speeds are at most 1000 m/s.

*wind*, of the scene
	A velocity, or a map of *velocity*, *gusts* (the share of its speed by which it
	varies, 0.5) and *gust_size* (metres from a gust to a lull, 12). Gusts drift downwind.

*wind*, of an entity
	A ball that goes with it: a map of *radius*, *velocity* (in the entity's space),
	*outward* and *swirl* (speeds from its centre and about its Y axis) and *shelter* (the
	share of the scene's wind that it keeps out). These hold within half the radius, and
	fade to the edge. A world has at most 256; any more that are spawned do not blow.

```
wind: {velocity: [4, 0, 1], gusts: 0.6, gust_size: 15}
entities:
  - {name: barn, position: [10, 0, 0], wind: {radius: 8, shelter: 1}}
  - {name: devil, wind: {radius: 3, velocity: [0, 4, 0], swirl: 9, outward: -2}}
```

# PARTICLES

Every scene has the effects smoke and fire, which are endless; sparks, muzzle_flash
(along -Z), explosion and dust_cloud, which are bursts; and dust, mud and spray, for
tracks. One of its own that has such a name replaces it.

*particles*, of the scene
	A map from names to at most 1024 effects. Each is a layer, or a list of up to 16.

*particles*, of an entity
	An emitter or a list of up to 64, which run from the start. Each is an effect's name,
	or a map of *effect*, *at* and *direction*, and the *node* of the model in whose
	space those are. With *tracks* (plain, mud or water), a vehicle's tracks and tyres
	raise the effect on that surface: at its rate at 5 m/s, and in proportion to their
	speed. The name tracks stands for dust, mud and spray, each on its surface.

A layer has these keys. A _range_ is a number, or [low, high] for each particle to
draw from. A _curve_ is a value, a list of up to 8 spaced evenly over a particle's life,
or a map to them from shares of the life. Angles are degrees.

*like*, *scale*
	Starts from each layer of a built-in or earlier effect, and takes its values as the
	defaults; a name alone will do for the layer. A factor on sizes and speeds.

*rate*, *burst*, *every*
	Particles a second; particles at once; seconds between bursts, if there are several.
	Giving a rate or a burst drops both of those that *like* brought.

*delay*, *duration*
	Seconds until it begins, and for which it goes on. By default it is endless.

*life*, *speed*, *spin*
	Ranges: seconds (1; at most 600), m/s (1), and degrees a second. A particle
	that spins starts at any angle; others stand upright.

*direction*, *spread*, *radius*, *inherit*
	Where they head ([0, 1, 0]); the angle of a cone about that, or a range for a hollow
	one; the ball that they are born in; their share of the emitter's velocity.

*gravity*, *drag*, *wind*, *turbulence*
	A factor on the scene's gravity (0; negative rises); how quickly they take the air's
	velocity, per second (0); the share of the wind that they feel (1); m/s of eddies.

*bounce*
	They land at the level of the ground below the emitter, and keep this share of their
	speed. Without it, or with null, they meet nothing.

*size*, *color*, *opacity*, *glow*, *variety*
	Curves: width in metres (0.5), colour (white), opacity ([1, 0]), and light of their
	own in multiples of their colour (0). The share by which sizes differ either way.

*blend*
	alpha, the default, is lit and hides what is behind. add is unlit, and adds its light.

*shape*, *stretch*
	puff (the default), soft or lump; seconds of its motion that each is drawn along.

*texture*, *frames*, *frame_rate*
	An image in place of the shape, and its [columns, rows] of frames, up to 64 each. They
	play once over a life, row by row; with a rate they loop, each from a frame at random.

```
wind: [3, 0, 0]
particles:
  steam: {like: smoke, scale: 0.5, color: "#f0f0f0"}
  flare:
    - {burst: 1, life: 0.2, size: [1, 4], shape: soft, blend: add, glow: 4}
    - burst: 80
      life: [1, 2]
      speed: [4, 9]
      spread: 40
      gravity: 1
      drag: 0.5
      bounce: 0.3
      size: 0.08
      stretch: 0.04
      color: ["#ffe0a0", "#ff3000"]
      glow: {0: 8, 0.3: 3, 1: 0}
    - dust_cloud
entities:
  - {name: ground, box: [50, 2, 50], position: [0, -1, 0]}
  - name: boiler
    box: 2
    particles: {effect: steam, at: [0, 1, 0]}
    actions:
      - {on: timer, every: 1.5, once: true, particles: flare, at: [0, 1, 0]}
      - {on: timer, every: 1.5, once: true, stop_particles: steam}
      - {on: timer, every: 1.5, once: true, blast: {radius: 8, impulse: 200}}
  - {name: crate, box: 1, position: [3, 0.5, 0], body: {mass: 20}}
```

# SOUND

*sounds*, of the scene
	A map from names to at most 4096 sounds, which may take 1000 MB as 16-bit samples.
	Each is the path of its file, or a map of the keys below.

*sound*, of an entity
	A sound or a list of up to 64, which play from the start and follow it. Each is a
	name, or a map of *name*, *at*, and the *node* of the model in whose space that is.

*file*
	WAV (8 to 32 bits, float, ADPCM, A-law or mu-law) or Ogg (Vorbis or Opus), at 1 to
	384 kHz, with up to 16 channels. It may last 600 seconds, and have 67 million
	samples. Channels are mixed to one, and a file that peaks past full scale is
	turned down to it.

*loop*
	It repeats until it is stopped, and starts at some point within itself. If its
	ends would click, the last 20 ms are faded over the first.

*volume*, *pitch*, *variety*
	Factors on its amplitude (1; at most 10) and its speed (1; from 0.125 to 4). The
	share by which the pitch differs either way from one start to another (0; at most 0.5).

*near*, *far*
	Metres. Within near (10, or a quarter of far if that is less) it has its full volume.
	Beyond, it loses 6 dB as the distance doubles. It fades to nothing over the last
	quarter of the way to far (100 times near).

*ambient*
	It is the same everywhere, as rain or music is. It starts at its beginning, and a
	stereo file stays stereo.

*engine*, *revs*, *idle*
	A loop that follows the vehicle that it is on, or the nearest above its entity. Its
	pitch rises with the throttle and the tracks' speed, up to revs times (2; at most 4).
	Its volume rises from the share idle (0.5) with the pull or power that the tracks take, so
	it is loudest on a climb or against a wall.

```
sounds:
  bell: bell.wav
  fire: {file: fire.wav, loop: true, near: 2, far: 60, variety: 0.1}
  rain: {file: rain.wav, loop: true, ambient: true, volume: 0.3}
entities:
  - {name: eye, camera: {}, position: [0, 2, 12], sound: rain}
  - name: forge
    box: 2
    sound: {name: fire, at: [0, 1, 0]}
    actions:
      - {on: timer, every: 1, sound: bell, at: [0, 3, 0]}
      - {on: timer, every: 1.5, once: true, stop_sound: fire}
```

# A LANDSCAPE

Maps lie over a terrain as its heightmap does. One with a side of over 2048 pixels is shrunk.

*blend*, *textures*, of a terrain
	An image, and a list of up to four textures that its red, green, blue and alpha weigh.
	Each is a path, a map of *texture* and *tile*, or null for none. The terrain's own
	*texture*, if it has one, shows where the weights add up to less than 1.

*foliage*, of an entity with a terrain
	A layer, or a list of up to 16. Its plants collide with nothing, and sway if their model
	is a *plant*: see *grouser-model*(5). A layer has these keys, and needs the first two:

*model*, *density*
	A model's name, and how many stand on a square metre, from 0.000001 to 1000.

*map*, *channel*
	An image that scales the density, in 16 steps, and which of it to read: grey (default),
	red, green, blue, alpha, or rest, which is what red, green and blue leave. It is averaged over
	wider cells if it has over 2048 pixels a side, or would take over 90 kB of the pack for each
	square kilometre. A smaller terrain has 90 kB too.

*slope*, *height*
	The least and the most at which it grows: in degrees (default [0, 45]; one number is the
	most), and in metres above the terrain's origin.

*clearance*
	Metres from a plant's middle, up to its height, that are free of colliders. The default is
	0.35 of its width. What counts is static when the scene starts, or is a pool of mud or water.
	Nothing grows under a roof that has walls all round but for doors, within 50 m.

*size*, *tilt*
	Its scale, as one number or the least and the most (default [0.8, 1.2]); and how far it
	turns from upright (0) to square with the ground (1, the default below 1.2 m high).

*color*, *variation*
	A tint, and the share by which plants differ in brightness (default 0.25).

*distance*, *thin_from*
	Metres from the viewer at which the last plant is left out, up to 10,000 (default 160 times
	its height), and the first (default 0.3 of that). Within *distance*, *density* may make at most
	4,000,000 plants. Medium quality takes 0.7 of each, and low 0.5.

*shadows*, *seed*
	Whether it casts them (default true from 1.2 m high); and a number for other places.

```
models:
  grass: {source: tuft.obj, plant: true}
  oak: {source: tree.obj, plant: {flex: 1.5, billboard: 80}}
entities:
  - name: land
    terrain:
      heightmap: flat.png
      size: [400, 30, 400]
      texture: turf.png
      blend: ground.png
      textures: [dirt.png, {texture: rock.png, tile: 3}]
    foliage:
      - {model: grass, density: 4, map: ground.png, channel: rest, color: "#e0f0c0",
         variation: 0.3, distance: 80, thin_from: 20, tilt: 1, shadows: false}
      - {model: oak, density: 0.01, slope: 25, height: [0, 20], size: [0.7, 1.4],
         clearance: 3, seed: 2}
```

# OCCLUSION

*occlusion*
	true bakes what the terrain and static, opaque models and boxes hide, so that
	a renderer can leave it out. The picture stays the same. It covers the terrain, or with none,
	the occluders, 96 m around them and a mesh that is the ground;
	the limit is 64 square kilometres. Default false.

```
occlusion: true
entities:
  - {name: ground, box: [200, 2, 200], position: [0, -1, 0]}
  - {name: barn, box: [12, 6, 8], position: [0, 3, 0]}
  - {name: crate, box: [1, 1, 1], position: [0, 0.5, -12], body: {}}
  - {name: eye, camera: {}, position: [0, 2, 20]}
```

# AN ACTION

*on*
	contact; enter or leave, for a sensor; timer; switch, when the owner changes state;
	or break, when a constraint breaks that has the owner on either side.
	A vehicle's tracks make a contact too, when they begin to run over the owner.

*with*, *min_speed*, *every*, *state*, *constraint*
	Narrow the trigger: to one other entity; to contacts at that speed or more; a timer's
	period in seconds; the state that the owner enters; the name of the constraint.

*delay*, *once*
	Seconds until the effect; whether it happens only the first time.

*target*
	self (the default), other (what set it off), scene, or an entity's name. To
	name an entity that is called by one of those words, put it in quotes.

An action has one of these effects.

*switch*
	Puts the target in that state.

*set*
	Lays a map over the target's store.

*impulse*
	Pushes the target, in newton seconds along the world's axes.

*spawn*, *at*
	Makes a prefab, at a place in the target's space.

*remove*
	true: removes the target.

*blast*, *at*, *node*
	Sends a front outward from a place in the space of the target, or of a node of
	its model. As it arrives it pushes each dynamic body but the target's, by the area
	that the body shows and that nothing static hides. A map of *radius* (10; at most
	1000), *impulse* (400 N s a square metre at the centre, a quarter of that at half
	the radius), *speed* (340) and *lift* (0.5 upward for each 1 outward).
	What it breaks (see *strength*) has a contact with no entity, at 1 m/s for each
	50 N s a square metre.

*particles*, *sound*, *at*, *node*
	Starts the particles or the sound of that name, which then follow the target.
	A *direction* replaces the particles' own.

*stop_particles*, *stop_sound*
	Stops the target's that have that name, or with true all of them.

```
data: {alert: false}
models: {crate: crate.obj}
prefabs:
  debris: {box: 0.2, body: {}}
  fragile:
    states: {whole: crate, broken: {box: [1, 0.2, 1]}}
    actions:
      - {on: contact, min_speed: 2, switch: broken, once: true}
      - {on: switch, state: broken, spawn: debris, at: [0, 1, 0]}
entities:
  - {name: ground, box: [50, 2, 50], position: [0, -1, 0]}
  - {name: crate, prefab: fragile, position: [0, 0.5, 0]}
  - {name: rock, sphere: 0.3, position: [0, 4, 0], body: {}}
  - name: tripwire
    box: [4, 0.1, 4]
    position: [0, 2, 0]
    sensor: true
    actions: [{on: enter, with: rock, target: scene, set: {alert: true}}]
```

# SEE ALSO

*grouser*(1), *grouser-scene*(1), *grouser-model*(5), *grouser-script*(5)
