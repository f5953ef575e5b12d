include: kit.yaml
gravity: [0, -9.81, 0]
sleep: true
seed: 3
wind: {velocity: [3, 0, 1], gusts: 0.4}
particles:
  flare: [sparks, {like: fire, scale: 2, burst: 3, every: 0.1, life: [1, 2], size: {0: 1, 0.5: 2}, color: ["#ff0000", [0, 0, 1]]}]
  leaf: {rate: 5, texture: ramp.png, frames: [2, 2], bounce: 0.5, blend: add, spread: [10, 20]}
sounds: {beep: beep.wav, hum: {file: beep.wav, loop: true, near: 2, far: 9, variety: 0.2}}
ambient: "#808080"
data: {alert: false, list: [1, two, {three: null}]}
models: {crate: {source: crate.obj, collider: box}}
prefabs:
  debris: {box: 0.2, body: {mass: 1}, children: [{name: spark, light: {type: point, range: 3}}]}
layout: map.gltf
overrides: {Post: {friction: 1}, Lamp: null}
entities:
  - {name: ground, terrain: {heightmap: ramp.png, size: [20, 1, 20], texture: ramp.png, tile: 2}}
  - &ball {name: ball, sphere: 0.5, position: [0, 2, 0], restitution: 0.5, body: {velocity: [1, 0, 0]}}
  - {<<: *ball, name: twin, parent: pole, layers: 0x2, mask: 3, script: idle.lua}
  - {name: pole, prefab: post, rotation: [0, 45, 0], color: [1, 0, 0], surface: mud}
  - {name: eye, camera: {fov: 40, near: 1, far: 9}, look_at: [1, 1, 1], components: {hum: 1}}
  - name: crate
    scale: [1, 2, 1]
    states: {whole: crate, broken: {box: [1, 0.2, 1]}, gone: null}
    state: whole
    actions:
      - {on: contact, with: ball, min_speed: 0, switch: broken, once: true}
      - {on: switch, state: broken, spawn: debris, at: [0, 1, 0], delay: 0.01}
      - {on: timer, every: 0.02, target: ball, impulse: [0, 1, 0]}
  - {name: wire, box: 4, sensor: true, actions: [{on: enter, target: other, remove: true}, {on: leave, set: {a: 1}}]}
  - {particles: [flare, {effect: leaf, at: [0, 1, 0]}], wind: {radius: 2, swirl: 3}}
  - {sound: [hum, {name: beep, at: [0, 1, 0]}], actions: [{on: timer, every: 0.02, stop_sound: hum}]}
  - actions: [{on: timer, every: 0.02, blast: {radius: 5}}, {on: timer, every: 0.03, particles: flare}]
  - name: door
    box: [1, 2, 0.1]
    body: {mass: 30}
    constraints:
      - {type: hinge, to: crate, anchor: [-0.5, 0, 0], axis: -y, min: -5, max: 90, motor: {speed: 9, max_force: 5}}
      - {type: ball, name: pin, swing: 20, spring: {frequency: 2, damping_ratio: 1}, break_force: 1, collide: true}
    actions: [{on: break, constraint: pin, spawn: debris}]
constraints: [{entity: twin, type: distance, to: parent, to_anchor: [0, 1, 0], spring: {stiffness: 9, target: 1}}]
scenes: {second: {entities: [{prefab: debris}]}, third: kit.yaml}
start: main
