# Uses every kind of record that a pack can hold.
seed: 7
data: {alert: false, waves: [1, 2.5, null], teams: {red: "north"}}
models:
  crate: {source: crate.obj, limits: {straight: 0.5}}
  tank:
    extends: tank.yaml
    materials: {tread: {normal_texture: heights.png}}
    joints: {turret: {axis: y, speed: 90}}
prefabs:
  shell: {sphere: 0.1, body: {velocity: [0, 3, 4]}}
entities:
  - {name: ground, terrain: {heightmap: heights.png, size: [60, 0.4, 60]}, position: [0, -0.4, 0]}
  - name: tank
    model: tank
    position: [0, 0.1, 8]
    drive: {left: 1, right: 0.8}
    pose: {turret: 30}
    script: count.lua
    data: {steps: 0}
    children:
      - {name: eye, camera: {fov: 50}, light: {type: spot}, position: [0, 4, 6]}
  - {name: wall, model: crate, scale: 2, position: [9, 0.5, 0]}
  - {name: log, capsule: {radius: 0.2, height: 2}, position: [-8, 2, 0], body: {}}
  - name: crate
    states: {whole: {model: crate}, broken: {box: [1, 0.2, 0.6]}}
    position: [9, 3, 0]
    body: {}
    actions:
      - {on: contact, switch: broken, once: true}
      - {on: switch, set: {alert: true}, target: scene}
      - {on: timer, every: 1, spawn: shell, at: [0, 1, 0]}
