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
  crate: {box: 1, color: [0.45, 0.3, 0.15], body: {mass: 40}}
