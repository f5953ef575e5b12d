grouser-pack(5)

# NAME

grouser-pack - the .gpack file format, version 1

# DESCRIPTION

A pack holds compiled models and scenes, ready to use. It is a header, a table
of sections, and the sections. This page is enough to write a reader.

Numbers are little-endian. *u8*, *u16*, *u32* and *u64* are unsigned, *i8*,
*i16* and *i32* are two's complement, and *f32* and *f64* are IEEE 754 and must
be finite. A checksum is XXH64 with seed 0. Units are metres, kilograms, seconds
and radians. Space is right-handed with Y up. Triangles wind counter-clockwise
from outside. UV (0, 0) is an image's top left corner. Colours are linear.

# HEADER AND TABLE

```
offset  type   header
0       u8[8]  "GPACK", 13, 10, 26
8       u64    checksum of the bytes from offset 16 to the end of the table
16      u64    size of the file
24      u16    version: 1
26      u16    flags: 1 if no section is compressed or coded
28      u32    number of sections, at least 1
32             the table: 40 bytes for each section

offset  type   a row of the table
0       u8[4]  tag
4       u32    flags: 1 required, 2 compressed
8       u64    offset in the file
16      u64    size as stored
24      u64    size unpacked
32      u64    checksum
```

Sections are numbered from 0, lie in the table's order and do not overlap. The
last ends the file. A section's checksum covers the bytes from the end of the
one before it (or of the table) to its own end, and so its padding too.

A compressed section is a zstd frame, at an offset that is a multiple of 8. Any
other is at a multiple of 64, so that it can be used in place from a mapped file.

```
DIRS  a Directory; always section 0
MODL  a Model
SCEN  a Scene
COLL  a model's ModelColliders, or a scene's SceneColliders
TREE  a MeshTree
HFLD  a Heightfield
VERT  a PlainMesh
MESH  a coded mesh; see CODED MESHES
DERV  a mesh that takes its vertices from another; see DERIVED MESHES
TEXR  a texture's mipmaps; see TEXTURES
BLKS  the same, with its BC blocks split into streams; see SPLIT BLOCKS
SMPL  a sound: a u8 of channels, then the low byte of each sample's
      code, then the high bytes. Samples are i16, frame by frame, left
      first. A code is the zigzag form, in 16 bits, of s - 2a + b, where
      a and b are the channel's last two samples, or 0
```

## Later versions

A reader refuses a greater version. It refuses a required section whose tag or
flags it does not know, and skips an optional one. It skips any bytes of a
record that follow the fields that it knows. So a later writer adds fields and
optional sections without changing the version. A reader that knows such a
field takes it as zero where a record ends before it. A reader refuses a
value that it does not know, such as a new role for a part.

# RECORDS

A record is a *u32* that counts the bytes after it, and then its fields, in
order and without padding. A field is one of these:

```
f32[3]          that many numbers
bool            a u8, 0 or 1
quat            f32[4]: x, y, z, w, of unit length to within 0.05%
text            UTF-8, ended by a zero byte
Name            a record of that name
list:Name       a u32 count, then that many records
count*type      a block: an earlier field's count of items, after zero bytes
                up to a multiple of 4 from the start of the section, or of
                64 for an item of 64 bytes; + joins the parts of an item
?field          a bool, then the field if that is 1
n=field         present only if the record's first field is n
~field          zero if the record ends before it
```

An index counts from 0, and an *i32* index of -1 refers to nothing. Where words
follow a *u32*, it is the number of one of them, from 0.

## The directory

Only the directory holds the names of models and scenes and the numbers of
sections. Equal sections are stored once, so several entries may share one.

```
Directory
  models       list:Entry
  scenes       list:Entry     a run starts in the first
Entry
  name         text
  record       u32            its MODL or SCEN section
  colliders    u32            its COLL section
  meshes       list:Use       MESH, DERV or VERT, for each mesh of the record
  textures     list:Use       TEXR or BLKS, for each texture of the record
  surfaces     list:Use       TREE or HFLD, for each such Shape in COLL
  twins        ~list:Use      none, or one for each texture: its twin's, or -1
  sounds       ~list:Use      SMPL, for each Sound of a scene
Use
  section      i32            -1 for a dropped surface: the Shape is then none
  attributes   u32            of a mesh: 1 normals, 2 tangents, 4 colours,
                              8, 16, 32 and 64 the four UV sets, 128 and
                              256 the two sets of weights, 512 sway
  base         ~u32           of a DERV mesh: an earlier mesh of the entry,
                              counted from 1, that is not DERV; or else 0
```

## Models

```
Model
  triangles    u32            drawn at the nearest level, with every link
  aabb         f32[6]         least and greatest corners
  sphere       f32[4]         centre and radius
  obb          f32[6]         centre and half extents
  obb_rotation quat
  nodes        list:Node      at least one
  joints       list:Joint
  textures     list:Texture
  materials    list:Material
  meshes       list:Mesh
  lods         list:Lod       nearest first; at least one
  rig          ?Rig
  flaws        list:Flaw      that the compiler saw in the source or its rig
  limits       list:Number    of checks
  inspected    ~bool          whether the flaws cover its rig and joints
  armour       ~list:Part     of the body role; exact rays meet it, undrawn
  skeleton     ~?Skeleton
  flex         ~f32           of a plant: radians of lean for each m/s of wind
Node
  name         text
  parent       i32            an earlier node
  position     f32[3]         in model space, at rest
  rotation     quat
Joint
  name         text
  node         u32            which turns, with all beneath it
  pivot        f32[3]         in model space, at rest
  axis         f32[3]
  range        f32[2]         a whole turn or more means no limit
  speed        f32            0 is at once
Texture
  name         text
  format       u32            1 RGBA8, 2 BC1, 3 BC3, 4 BC5; 5, 6, 7 and 8
                              ASTC in blocks of 4, 5, 6 and 8 pixels a side
  srgb         bool
  width        u32
  height       u32
  mipmaps      u32            at least 1, and none after 1 by 1
  twin         ~?Twin         the same image as ASTC, where this is BC
Twin
  name         text           the fields are those of a Texture
  format       u32
  srgb         bool
  width        u32
  height       u32
  mipmaps      u32
Material
  name         text           the values are as in glTF 2.0
  base_color   f32[4]
  emission     f32[3]
  metallic     f32
  roughness    f32
  alpha_mode   u32            opaque, mask, blend
  alpha_cutoff f32
  double_sided bool
  textures     i32[5]         base colour, normal, metal and roughness,
                              occlusion, emission
  uv_sets      u8[5]          0 to 3, for each of those
  samplers     ~u8[15]        for each of those, its wrapping in U and in V
                              (0 repeat, 1 clamp, 2 mirror), and 1 if it is
                              magnified with no blending, or else 0
Mesh
  vertices     u32            at most 3 for each triangle
  triangles    u32
  material     u32
  bindings     ~u32           its weights use none past so many, and the
                              skeleton has no fewer
Lod
  parts        list:Part
  distance     f32            from which it is drawn
Part
  mesh         u32
  node         u32
  position     f32[3]         from the mesh to model space, at rest
  rotation     quat
  role         u32            body, wheel, link, rigid track, arm, tyre
  track        i32            for all but a body or a tyre
  wheel        i32            within that track, for a wheel or its arm; within
                              the rig's tyres, for a tyre
Flaw
  check        text
  where        text
  value        f32
  message      ~text          empty unless it is of a rig or a joint
  position     ~f32[3]        in model space
  radius       ~f32
  grave        ~bool          past its limit, it fails and does not just warn
Number
  name         text
  value        f32
PlainMesh
  vertices     u32
  triangles    u32
  indices      triangles*u32[3]
  positions    vertices*f32[3]
  normals      ?vertices*f32[3]
  tangents     ?vertices*f32[4]  bitangent = cross(normal, xyz) * w
  colors       ?vertices*u8[4]
  uv0          ?vertices*f32[2]
  uv1          ?vertices*f32[2]
  uv2          ?vertices*f32[2]
  uv3          ?vertices*f32[2]
  weights0     ~?vertices*u8[16]  four u16 bindings, then their four u16 shares
  weights1     ~?vertices*u8[16]  a vertex's shares add up to 65535
  sway         ~?vertices*u8[4]   trunk, branch, leaf and phase
```

## Skeletons

A pose is a rotation (x, y, z, w), a position, a scale _s_ and a shear _h_. Before
the rotation, the bone's axes are (_s_.x, _h_.x, _h_.y), (0, _s_.y, _h_.z) and
(0, 0, _s_.z). A binding's skinning matrix is its own and then its bone's, up to
model space. Meshes are stored at rest: a vertex's bind pose is the point that
the blend of its matrices at rest takes to it.

```
Skeleton
  bones        list:Bone      1 to 4096
  count        u32            at most 8192
  bindings     count*u32+f32[12]+f32[6]  a bone; three columns and an origin,
                              from the bind pose to the bone; and the bounds
                              of its vertices in the bind pose
  clips        list:Clip      at least one
Bone
  name         text
  parent       i32            an earlier bone
  node         i32            whose joints turn it after any clip
  rest         f32[13]        a pose within its parent
Clip
  name         text
  error        f32            in metres at the skin
  frames       u32            1 to 65536
  curves       u32
  keys         u32
  size         u32
  times        frames*f32     rising from 0
  headers      curves*u16+u8[2]+u32[3]+f32[5]
  key_frames   keys*u16
  values       size*u8        four can be read from where any curve ends
```

A curve's header has its bone; its kind (rotation, position, scale, shear); its
bits, at most 24; its first key, its count of keys and its first bit of the
values, which start from the low bit of the first byte; then four _lows_ and a
_step_. A key is four integers of so many bits for a rotation, and else three.
Each stands for its low plus the step times itself. A curve is linear between the
times of its keys' frames, and a rotation is then scaled to unit length.

## Rigs

Rig space has +X to the driver's right and -Z forward, with its origin on the
ground between the tracks. Its side view is (Z, Y), and a chain runs
counter-clockwise there. A link's mesh is in link space: the chain enters it at
the origin and leaves it at (0, 0, pitch), and +Y points into the loop.

```
Rig
  position     f32[3]         from rig space to model space
  rotation     quat
  tracks       list:Track     left to right; at least one
  confidence   f32            0 to 1
  drive        f32[9]         top speed, acceleration, braking, spring
                              frequency, damping ratio, grip along and across,
                              travel up and down; 0 takes a default
  tyres        ~list:Tyre     left to right, then front to back
  pull         ~f32           the engine's, over the weight; 0 takes a default
  power        ~f32           in watts for each kilogram; likewise
  ballast      ~f32[3]        how far the compiler moved the centre of mass
Tyre
  center       f32[3]
  radius       f32            above 0
  width        f32
  steers       bool
  travel       f32[2]         up and down; 0 takes the rig's
Track
  kind         u32            belt, ribbon, links, solid
  x            f32            of its middle
  size         f32[3]         length, height, width
  thickness    f32[2]         inside and outside the chain
  wheels       list:Wheel     front to back
  points       list:Point     the closed chain; at least 3
  spans        list:Span
  links        u32            at least 3
  pitch        f32            above 0
  phase        f32            along the chain from point 0 to link 0
  pitch_source u32            pieces, relief, UVs, default, given
  bends        bool           whether a link follows the chain or is rigid
  segments     u32            steps of chain that place one link; 1 if rigid
  errors       f32[5]         distance to and from the source, worst slip of
                              a link, widest seam, largest UV jump
  leftovers    u32            pieces left in the track's path
  leftover_at  f32[3]
  lengths      list:Length    one for each link if they bend and differ, or none
Length
  pitches      f32            0.5 to 2; the links share the chain in proportion
Wheel
  role         u32            road, roller, sprocket, idler
  modelled     bool
  travels      bool           whether it is sprung
  center       f32[3]
  radius       f32            above 0
  width        f32
  chain_radius f32
  travel       f32[2]         up and down; 0 takes the rig's
  swings       ~bool          whether it travels on an arm
  pivot        ~f32[2]        of that arm, in the side view
Point
  position     f32[2]         in the side view
  wheel        i32            that it follows; -1 if it is free
Span
  first        u32            a run of free points between two that are not;
  count        u32            it may wrap past the last point
  sag          f32            as a share of its length; negative is default
  drape        bool
  strength     f32            0 to 1
  speed        f32
```

## Shapes

```
ModelColliders
  hull         Hull           of the whole model
  collider     Collider
  static       Shape          for static entities, unless it is none
  part_maps    ~list:PartMap  none, or one for each convex shape of the collider
PartMap
  names        list:PartName  at most 256; the first covers most of the shape
  side         u32            0 if there are no cells
  cells        u32            6 times the square of the side
  parts        cells*u8       each counts a name
PartName
  name         text
SceneColliders
  colliders    list:Collider
Collider
  shape        Shape
  mass         f32
  center       f32[3]         of mass
  inertia      f32[9]         about that centre
Shape
  type         u32            none, sphere, capsule, box, hull, compound,
                              mesh, heightfield; the last two are surfaces
  sphere       1=f32[4]       centre and radius
  capsule      2=f32[7]       two ends and radius
  box          3=f32[6]       centre and half extents
  rotation     3=quat
  hull         4=Hull
  compound     5=Compound
Compound
  children     list:Child     at least one
  tree         ~?BoxTree      each leaf has a count of 1, and names a child
BoxTree
  nodes        u32
  boxes        nodes*u16[24]+u32[4]  these three are as in a MeshTree
  bounds       f32[6]
  cell         f32[3]
Child
  shape        Shape          a sphere, capsule, box or hull
  position     f32[3]
  rotation     quat
  node         i32            of the model, that carries it
  track        i32            whose volume it fills
Hull
  vertices     u32            at least 4
  edges        u32            half-edges; the twin of edge i is i xor 1
  faces        u32
  positions    vertices*f32[3]
  links        edges*u16[3]   the next edge counter-clockwise, the vertex
                              that it leaves, and its face
  planes       faces*f32[4]   outward normal, and offset along it
  face_edges   faces*u16      one edge of each face
  centroid     f32[3]
  volume       f32
  bounds       f32[6]
  axis         ~f32[3]        zero, or the unit axis through the centroid
                              of the solid of revolution that it rolls as
MeshTree
  vertices     u32
  triangles    u32
  nodes        u32
  positions    vertices*f32[3]
  corners      triangles*u32+i16[2]  a vertex, and two counted from it
  bends        triangles*u16
  tags         ?triangles*u32        the model's node that it came from
  boxes        nodes*u16[24]+u32[4]
  bounds       f32[6]
  cell         f32[3]
  only_tag     u32                   every triangle's node, if no tags
Heightfield
  columns      u32            at least 2
  rows         u32            at least 2
  heights      columns*rows*u16      row by row
  scale        f32[3]
  bounds       f32[6]
```

The nodes and tracks that a Child or a tag names are those of the model that uses
the collider, which must have them. With no model, they mean nothing.

A part map is a cube map about the middle of its shape's bounds, which are
squeezed to a cube. Its faces are in the order -X, +X, -Y, +Y, -Z and +Z. On
each, rows ascend along the next axis and columns along the one after it, where X
follows Z.

A mesh tree's nodes are in depth-first order from the root, at most 40 deep, and
its leaves list the triangles in order. A node holds its four children's least
X, Y and Z, then their greatest, where _q_ stands for the least bound plus
_q_ times the cell. A child is 0 if unused, 16 times a node's index, or 16 times
a leaf's first triangle plus its count of 1 to 8.

Bits 5i to 5i + 4 of a bend are for the edge from corner i to the next. The low
four are a level: the sine of half the fold is at most the square of level / 15.
The fifth is set for a valley. A valley of level 0 is an edge with no neighbour.

A heightfield is centred on the origin in X and Z. Columns run along X, and the
scale is that of a column, a unit of height and a row. Each cell is split from
(column + 1, row) to (column, row + 1).

## Scenes

*grouser-scene*(5) says what these values do.

```
Scene
  gravity      f32[3]
  sleep        bool
  seed         u32
  data         Value          a map or null
  ambient      f32[3]
  textures     list:Texture
  skybox       i32            an equirectangular texture
  scripts      list:Script
  prefabs      list:Prefab
  entities     list:Entity
  effects      ~?SceneEffects
Script
  name         text
  source       text           Lua
Prefab
  name         text
  entities     list:Entity    the first is its root; indices count from it
Entity
  name         text
  parent       i32            an earlier entity
  position     f32[3]         relative to the parent
  rotation     quat
  scale        f32[3]         of its own model
  forms        list:Form      several for a switch
  first_form   u32
  color        f32[3]
  visible      bool
  sensor       bool
  surface      u32            plain, mud, water
  friction     f32
  restitution  f32
  layers       u32
  mask         u32
  body         ?Body
  drive        ?Drive
  camera       ?Camera
  light        ?Light
  terrain      ?Terrain
  pose         list:Number    joint angles
  actions      list:Action
  script       i32
  data         Value          a map or null
  components   Value          a map or null
  strength     ~f32           the impulse that breaks it; 0 for none
  constraints  ~list:Constraint
  animation    ~?Animation
  bone         ~text          of its parent's model, that it rides on; or empty
  effects      ~?EntityEffects
SceneEffects
  wind         ?Wind
  particles    list:ParticleEffect
  occlusion    ?Occlusion
  sounds       list:Sound     at most 4096
EntityEffects
  wind         ?WindVolume
  emitters     list:Emitter
  foliage      list:Foliage   at most 16
  speakers     list:Speaker   at most 64
Wind
  velocity     f32[3]
  gusts        f32            0 to 1
  gust_size    f32            1 to 10000
WindVolume
  radius       f32
  velocity     f32[3]
  outward      f32
  swirl        f32
  shelter      f32            0 to 1
ParticleEffect
  name         text
  layers       list:ParticleLayer
ParticleLayer
  rate         f32
  burst        u32
  every        f32            0 for one burst
  delay        f32
  duration     f32            0 for endless
  life         f32[2]         low and high, as are the next three
  speed        f32[2]
  spin         f32[2]
  spread       f32[2]
  direction    f32[3]
  radius       f32
  inherit      f32
  gravity      f32
  drag         f32
  wind         f32
  turbulence   f32
  lands        bool
  bounce       f32
  size         LifeCurve
  variety      f32
  red          LifeCurve
  green        LifeCurve
  blue         LifeCurve
  opacity      LifeCurve
  glow         LifeCurve
  additive     bool
  stretch      f32
  shape        u32            puff, soft, lump
  texture      i32
  columns      u32
  rows         u32
  frame_rate   f32
LifeCurve
  count        u32            of the points that are used
  ages         f32[8]         rising, from 0 to 1
  values       f32[8]
Emitter
  effect       text           one of the scene's, a built-in one, or "tracks"
  node         text
  at           f32[3]
  direction    f32[3]
  tracks       i32            the surface that they raise it on, or -1
Sound
  name         text
  rate         u32            frames a second, 1000 to 384000
  channels     u32            1, or 2 if it is ambient
  frames       u32
  levels       f32[16]        for each sixteenth, the greatest RMS from there on
  volume       f32            0 to 10
  pitch        f32            0.125 to 4
  variety      f32            0 to 0.5
  near         f32
  far          f32            more than near
  loops        bool
  ambient      bool
  engine       bool           only if it loops
  revs         f32            1 to 4
  idle         f32            0 to 1
Speaker
  sound        text           one of the scene's
  node         text
  at           f32[3]
Foliage
  model        u32
  seed         u32
  density      f32            plants a square metre, 1e-6 to 1000
  columns      u32            at most 2048
  rows         u32            at most 2048
  map          ?columns*rows*u8  0 to 15, which is the full density
  slope        f32[2]         each pair is the least and the most
  height       f32[2]
  size         f32[2]
  clearance    f32
  tilt         f32            0 to 1
  color        f32[3]
  variation    f32            0 to 1
  thin_from    f32            at most the distance
  distance     f32            within which there are at most 4,000,000 plants
  shadows      bool
Animation
  clip         text
  time         f32
  speed        f32
  fade         f32
  layer        u32            0 to 3
  loop         bool
Constraint
  name         text           empty takes the type's
  type         u32            ball, hinge, slider, fixed, distance
  to           i32            the other entity; -1 for the world
  anchor       f32[3]         in the entity's space
  axis         f32[3]
  to_anchor    f32[3]         a distance's other end, in the other's space
  limits       f32[2]         radians or metres; -1e9 and 1e9 are none
  swing        f32            of a ball; 1e9 is no limit
  motor        f32[2]         speed and greatest force
  spring       f32[5]         target (1e9 is where it starts), stiffness,
                              damping, frequency, damping ratio
  breaks       f32[2]         force and torque; 0 is never
  collide      bool
Form
  name         text
  model        i32            among the directory's models
  collider     i32            among the scene's; -1 takes the model's
Body
  motion       u32            static, kinematic, dynamic
  mass         f32            0 takes the collider's
  velocity     f32[3]
  spin         f32[3]
  damping      f32[3]         linear, angular, rolling resistance
  gravity      f32            its scale
Drive
  throttles    f32[2]         left and right, -1 to 1
  brakes       f32[2]         0 to 1
Camera
  fov          f32            vertical
  planes       f32[2]         near and far
Light
  type         u32            sun, point, spot
  color        f32[3]
  intensity    f32
  range        f32
  angle        f32            from a spot's axis to its edge
Terrain
  texture      i32
  tile         f32            metres for each repeat; above 0
  blend        ~?Blend
Blend
  map          i32            a texture whose four channels are weights
  textures     i32[4]
  tiles        f32[4]
Action
  trigger      u32            contact, enter, leave, timer, switch, break
  with         i32            only this entity sets it off
  min_speed    f32
  period       f32
  state        text           that the owner enters, or the constraint that
                              breaks; empty for any
  delay        f32
  once         bool
  effect       u32            switch, set, impulse, spawn, remove, blast,
                              particles, stop particles, sound, stop sound
  target       i32            an entity, or -1 self, -2 other, -3 the scene
  to_state     text
  values       Value          a map or null
  vector       f32[3]         an impulse, or a place in the target's space
  prefab       i32
  blast        ~f32[4]        radius, impulse, speed, lift
  cue          ~text          the name of the particles or the sound
  node         ~text          of the target's model; empty for none
  direction    ~f32[3]        of particles; zero for their own
Value
  type         u32            null, boolean, number, string, list, map
  boolean      1=bool
  number       2=f64
  string       3=text
  items        4=list:Value
  entries      5=list:Member
Member
  type         u32            as in a Value
  boolean      1=bool
  number       2=f64
  string       3=text
  items        4=list:Value
  entries      5=list:Member
  key          text
```

# OCCLUSION

```
Occlusion
  corner       f32[2]         the least X and Z of its cells
  columns      u32            of cells 16 m wide; at most 250,000 in all
  rows         u32
  ground       i32            the entity that an eye must be above, or -1
  sheet        i32            its occluder, if it is an open mesh; or -1
  use_count    u32
  crest_count  u32
  prism_count  u32
  hole_count   u32
  occluder_count u32
  span_count   u32
  cells        rows*columns*u32[2]+u16[2]
  uses         use_count*u32
  crests       crest_count*u16[2]+f32[2]
  prisms       prism_count*f32[10]+u32[3]
  holes        hole_count*f32[8]
  occluders    occluder_count*u32+f32[12]+u32[3]
  spans        span_count*u8[2]
```

Pairs of numbers are X and Z, and distances are level. A _cell_ is its first use and its
first crest, and then their counts. A _use_ is the index of a prism.

A _crest_ is its first and last sector, a distance and a height. A ray from the cell in those
sectors is stopped if it is below that height at that distance. The 512 sectors run from
+X toward +Z, in equal steps along |x| + |z| = 1.

A _prism_ is an upright box within a solid: its centre, its unit axis, half its size along and
across that, its bottom and its top; the distance within which no ray passes under it; the
height that a more distant eye must be above; the index of its occluder; and its first hole and
the count of those, at most 128. A _hole_ is a box, given as a prism's is. The prism does not stop a
ray that has passed through it. Crests and that distance hold only for an eye over the ground.

An _occluder_ is an entity, which must be where the scene starts it; its bounds; and a grid that
holds its solids: a corner, two vectors whose dot products with an offset from that corner
are a column and a row, the counts of those (at most 255), and the first span. A _span_ is the
lowest and highest solid of a square, in 255ths of the bounds, or is inverted if there is
none. It hides nothing from an eye in a span.

# TEXTURES

A TEXR section is the mipmaps, largest first, each top row first, with no
padding. Each side halves, rounding down, to at least 1. RGBA8 has 4 bytes a
pixel. The others have square blocks, rounding up: 8 bytes for BC1 and 16 for the
rest. BC's are 4 pixels a side. BC5 holds a normal's X and Y. ASTC is LDR.

# SPLIT BLOCKS

A BLKS section decodes to the bytes of a TEXR section. It starts with the
texture's format, width, height and mipmaps, each a *u32*.

A BC1 block is one _half_ of 8 bytes, and a BC3 or BC5 block two. A _colour_ half,
which is BC1's and the second of BC3's, has two *u16* endpoints and 32 bits of
selectors. A _channel_ half has two *u8* endpoints and 48 bits of selectors. A
colour is 5 bits of red, which are the highest, 6 of green and 5 of blue.

For each half of a block in turn, the section has eight *u32* sizes and then eight
streams of bytes: the _codebook_, _modes_, _first steps_, _second steps_, _tints_,
_indices_, _first rows_ and _later rows_. They give that half of every block, in
the order of a TEXR section. All but the codebook are read once from start to end.

A half is described by those to its _left_ and _above_ it in its mipmap. At an edge
the one stands for both, and for the first they are zero. It takes a byte _m_ of
modes. Its selectors are, by _m_ / 6:

```
0, 1   those of left, or of above
2      four rows, the first in the lowest bits. A colour's row is one byte, and a
       channel's is the low 6 bits of each of two, low first. The first row is
       from first rows. Each other is from later rows, XOR the row before it
3 + p  entry 256 p + (a byte of indices) of the codebook, of 4 or 6 bytes each
```

Its endpoints are those of left if _m_ % 6 is 0, and of above if it is 1.
Otherwise the first takes a byte _s_ of first steps, and then the second one of
second steps. A channel's is (left's + above's + 1) / 2 + _s_, modulo 256. A colour
starts from a reference (R, G, B), which _s_ / 64 chooses:

```
first   left's first, above's first, left's second, above's second
second  left's second, above's second, its own first, left's first

green = (G + s) % 64
red   = ((R + 2) (green + 4) + (G + 4) / 2) / (G + 4) - 2, held within 0 to 31
blue  = the same with B
```

Division rounds down. If bit 0 of _m_ % 6 - 2 is set, the first colour takes a
byte _t_ of tints, and if bit 1 is, the second does. If _t_ is 255, red and blue are
the next two bytes of tints. Otherwise red gains _t_ / 16 - 7 and blue _t_ % 16 - 7.
Both are then taken modulo 32.

# CODED MESHES

The mesh's record gives its counts, and the directory its attributes. A MESH
section is a *u32* size and that many bytes of triangles; then the positions;
then each attribute that the mesh has, in the order of their bits. Nothing
follows.

## Attributes

```
i8     the exponent, for positions and UVs only
u8[v]  a repeat for each of the v vertices
       then for each of an item's integers:
u8     a number of planes p, from 0 to 4
u8[f]  p times: a byte for each of the f fresh items, the least significant first
```

A repeat of _r_ above 0 copies the item of the vertex _r_ places before. A repeat
of 0 takes the next fresh item.

An item's bytes in the planes make a number _n_, which stands for _n_ / 2 if it is
even and for -(_n_ + 1) / 2 if it is odd. Adding that to the same integer of the
fresh item before (or to 0), modulo 2^32, gives the integer.

*Positions* (3 integers) and *UVs* (2)
	Each is an *i32*, rounded to an *f32* and multiplied by 2 to the exponent,
	which is from -126 to 64. If the exponent is 127, it is the bits of an *f32*.

*Normals* (2 integers)
	Their low bytes, as *i8*, are _x_ and _y_. Let _z_ = 127 - |_x_| - |_y_|. If
	_z_ is negative, move _x_ and _y_ each by -_z_ toward zero, counting zero as
	positive. The normal is (_x_, _y_, _z_), scaled to unit length.

*Weights* (4 integers)
	Their sixteen bytes, as in a PlainMesh.

*Sway* (1 integer)
	Its four bytes, as in a PlainMesh.

*Tangents* (3 integers)
	The first two are as for a normal. _w_ is -1 if the third is odd, else 1.

*Colours* (1 integer)
	Its bytes, from the lowest, are red, green, blue and alpha.

## Triangles

These are in version 1 of meshoptimizer's index codec, as in glTF's
EXT\_meshopt\_compression: the byte 0xe1, a code byte for each triangle, extra
bytes that are read as they are needed, and a table of 16 bytes.

The decoder keeps a list of edges and a list of vertices, where 0 is the latest
added, and two numbers, _next_ and _last_, which start at 0. To take a _new_
vertex is to take _next_ and then add 1 to it. To take a _free_ vertex is to read
an unsigned LEB128 number from the extra bytes, make it signed as _n_ is above, add
it to _last_, and take that. Let _h_ and _l_ be the code's high and low four bits.

If _h_ is below 15, corners _a_ and _b_ are edge _h_. Corner _c_ is new if _l_ is 0,
vertex _l_ if that is 1 to 12, _last_ after subtracting 1 from it if 13, _last_
after adding 1 if 14, and free if 15. Add _c_ to the vertices unless it came from
them. Add the edges (_c_, _b_) and (_a_, _c_).

Otherwise a second byte is entry _l_ of the table if _l_ is below 14, or else the
next extra byte; an extra byte of 0 resets _next_ to 0. Corner _a_ is free if _l_
is 15, and else new. The second byte's high four bits give _b_ and its low four
_c_: 0 is new, 15 is free, and any other _k_ is vertex _k_ - 1. Then add to the
vertices, in order, each corner that did not come from them. Add the edges
(_b_, _a_), (_c_, _b_) and (_a_, _c_).

# DERIVED MESHES

A distant level's mesh may take its vertices from its _base_, which the directory
names, and which has all of its attributes. A DERV section is:

```
extras     a u32 count
triangles  as in a MESH section
sources    for each vertex, an integer, coded as a colour is
places     the same
positions  of the extras, coded as positions are
tangents   if it has them, as in a MESH section
```

A vertex has the normal, colour and UVs of the base's vertex that its source counts.
With a place of 0, it has that one's position too. Any other place counts from 1
through the base's positions and then the extras.

# LIMITS

grouser refuses a pack that is past any of these, and names the limit.

```
sections                                 4,194,304
items in a list                          16,777,216
nesting of lists and maps in a Value     32
triangles in a mesh or mesh tree         134,217,728
side of a texture; of a heightfield      16,384; 16,385
vertices of a hull                       255
children of a compound                   4,096
levels of detail                         255
tracks of a rig                          64
wheels; points; links of a track         256; 4,096; 2,048
segments of a link                       64
reach of a shape from its origin         10,000 km
other positions, sizes and speeds        1e9
memory held by an open pack              4 GiB
all sections unpacked                    16 GiB
```

An engine sets the last two in its *gr_pack_def*.

# SEE ALSO

*grouser-build*(1), *grouser-info*(1), *grouser-scene*(5)
