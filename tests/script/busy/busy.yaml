# A scene in which every system has something to do all the time, for the tests of saving.
# It follows the sample level's kit. Give each new kind of simulated thing a place here.
seed: 5
data: {log: [], gaps: [1, null, 3]}
prefabs:
  shell:
    sphere: 0.15
    body: {mass: 6}
    actions:
      - {on: contact, once: true, delay: 0.1, spawn: splinter}
      - {on: timer, every: 1.5, remove: true}
  cart:
    box: [2, 0.4, 3]
    body: {mass: 80}
    components: {fuel: 9}
    children:
      - {name: mast, box: [0.2, 2, 0.2], position: [0, 1.2, 0], children: [{name: flag, position: [0, 1, 0]}]}
      - {name: load, prefab: crate, position: [0, 0.8, 1]}
  lantern:
    sphere: 0.3
    body: {mass: 5}
    constraints: [{name: rope, type: distance, to_anchor: [3, 5, 3], max: 3, break_force: 200}]
    actions: [{on: break, delay: 0.4, remove: true}, {on: break, spawn: lantern, at: [0, 1, 0]}]
  gunner: {model: tank, script: gunner.lua, data: {shots: 0}, components: {fuel: 40}}

entities:
  - {name: ground, box: [400, 2, 400], position: [0, -1, 0]}
  - {name: bog, box: [60, 0.5, 6], position: [0, 0, 4], sensor: true, surface: mud}
  - {name: pond, box: [60, 0.5, 4], position: [0, 0, -3], sensor: true, surface: water}
  - {name: umpire, script: umpire.lua}
  - {name: red, prefab: gunner, position: [-5, 0.1, 9]}
  - {name: blue, prefab: gunner, position: [6, 0.1, -12], rotation: [0, 170, 0]}
  - {name: parked, model: tank, position: [20, 0.1, 0], drive: {brake: 1}}
  - {name: remote, model: tank, position: [-18, 0, 8], body: {motion: kinematic, velocity: [0, 0, -3]}}
  - name: victim
    position: [12, 0.1, 9]
    states: {whole: tank, wreck: fence}
    drive: {left: 1, right: 0.7}
    actions:
      - {on: timer, every: 2, switch: wreck}
      - {on: switch, state: wreck, delay: 0.7, switch: whole}
  - {name: fence 1, prefab: fence, position: [-5, 0, 0]}
  - {name: fence 2, prefab: fence, position: [12, 0, 1]}
  - {name: crate 1, prefab: crate, position: [-18, 0.5, -2]}
  - {name: crate 2, prefab: crate, position: [-18, 1.5, -2]}
  - {name: crate 3, prefab: crate, position: [30, 0.5, 30]}
  - {name: crate 4, prefab: crate, position: [30, 1.5, 30]}
  - {name: wagon, prefab: cart, position: [0, 1, -20]}
  - {name: barrier, prefab: swinging gate, position: [-21, 0, 2]}
  - name: towed
    prefab: trailer
    position: [12, 0.6, 15.4]
    constraints: [{type: ball, to: victim, anchor: [0, 0.3, -3]}]
  - {name: hung, prefab: lantern, position: [3, 4, 3]}
  - name: fountain
    position: [0, 6, 16]
    actions:
      - {on: timer, every: 0.4, spawn: shell}
      - {on: timer, every: 1.3, blast: {radius: 25, impulse: 30, speed: 40}}
      - {on: timer, every: 1.3, particles: sparks}
      - {on: timer, every: 0.9, target: scene, set: {rung: [true, {by: fountain}]}}
