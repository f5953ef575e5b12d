# The models and prefabs that the level's scenes share.
models:
  tank:
    source: ../tank.obj
    vehicle: auto
    nodes:
      gun: {parent: turret}
      muzzle: {parent: gun, position: [0, 2.02, -4.85]}
    joints:
      turret: {pivot: [0, 1.62, 0], axis: y, speed: 40}
      gun: {pivot: [0, 2.02, -1.05], axis: x, min: -8, max: 20, speed: 10}
  trailer: {source: ../tank-trailer.obj, collider: hull}
  trailer wheel: {source: ../tank-trailer-wheel.obj, collider: sphere}
  gate: {source: ../tank-gate.obj, collider: box}
  fence: {source: fence.obj, collider: box}
  broken fence: {source: fence-broken.obj, collider: none}

prefabs:
  fence:
    states: {whole: fence, destroyed: broken fence}
    actions:
      - {on: contact, min_speed: 1.5, switch: destroyed}
      - {on: switch, state: destroyed, spawn: splinter, at: [2.4, 1.4, -1]}
  splinter:
    box: [1.2, 0.2, 0.05]
    color: [0.36, 0.23, 0.12]
    body: {mass: 4, velocity: [2, 3, -4], angular_velocity: [90, 200, 0]}
    actions:
      - {on: timer, every: 4, remove: true}
  guard:
    model: tank
    color: [1.0, 0.8, 0.6]
    drive: {brake: 1}
    script: guard.lua
    data: {locked: false}
  # Its eye is at [0, 0.3, -3], for a ball to whatever tows it.
  trailer:
    model: trailer
    body: {mass: 900}
    children:
      - &wheel
        name: left wheel
        model: trailer wheel
        position: [-1.1, 0, 0]
        body: {mass: 50}
        constraints: [{type: hinge, to: parent, axis: x}]
      - {<<: *wheel, name: right wheel, position: [1.1, 0, 0]}
  # It opens either way, and a spring closes it.
  swinging gate:
    box: [0.3, 4, 0.3]
    color: [0.36, 0.23, 0.12]
    children:
      - name: leaf
        model: gate
        position: [0.25, 0, 0]
        body: {mass: 120}
        friction: 0.1
        constraints:
          - {type: hinge, to: parent, anchor: [0, 1.2, 0], min: -120, max: 120,
             spring: {stiffness: 1500, damping: 1500}}
      - {name: far post, box: [0.3, 4, 0.3], color: [0.36, 0.23, 0.12], position: [6.6, 0, 0]}
  crate: {box: 1, color: [0.45, 0.3, 0.15], body: {mass: 40}}
