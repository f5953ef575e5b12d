# Seven tanks a side drive at each other through fences and crates, aim, and fire.
prefabs:
  shell:
    sphere: 0.1
    body: {mass: 8}
    actions:
      - {on: contact, remove: true}
      - {on: timer, every: 2, remove: true}
  fighter: {model: tank, script: world_battle.lua, data: {health: 100}}

entities:
  - {name: field, box: [400, 2, 400], position: [0, -1, 0]}
  - {name: red 1, prefab: fighter, position: [-36, 0.1, 40]}
  - {name: blue 1, prefab: fighter, position: [-30, 0.1, -40], rotation: [0, 180, 0]}
  - {name: fence 1, prefab: fence, position: [-36, 0, 17]}
  - {name: crate 1, prefab: crate, position: [-30, 0.5, -17]}
  - {name: red 2, prefab: fighter, position: [-24, 0.1, 40]}
  - {name: blue 2, prefab: fighter, position: [-18, 0.1, -40], rotation: [0, 180, 0]}
  - {name: fence 2, prefab: fence, position: [-24, 0, 14]}
  - {name: crate 2, prefab: crate, position: [-18, 0.5, -14]}
  - {name: red 3, prefab: fighter, position: [-12, 0.1, 40]}
  - {name: blue 3, prefab: fighter, position: [-6, 0.1, -40], rotation: [0, 180, 0]}
  - {name: fence 3, prefab: fence, position: [-12, 0, 11]}
  - {name: crate 3, prefab: crate, position: [-6, 0.5, -11]}
  - {name: red 4, prefab: fighter, position: [0, 0.1, 40]}
  - {name: blue 4, prefab: fighter, position: [6, 0.1, -40], rotation: [0, 180, 0]}
  - {name: fence 4, prefab: fence, position: [0, 0, 8]}
  - {name: crate 4, prefab: crate, position: [6, 0.5, -8]}
  - {name: red 5, prefab: fighter, position: [12, 0.1, 40]}
  - {name: blue 5, prefab: fighter, position: [18, 0.1, -40], rotation: [0, 180, 0]}
  - {name: fence 5, prefab: fence, position: [12, 0, 5]}
  - {name: crate 5, prefab: crate, position: [18, 0.5, -5]}
  - {name: red 6, prefab: fighter, position: [24, 0.1, 40]}
  - {name: blue 6, prefab: fighter, position: [30, 0.1, -40], rotation: [0, 180, 0]}
  - {name: fence 6, prefab: fence, position: [24, 0, 2]}
  - {name: crate 6, prefab: crate, position: [30, 0.5, -2]}
  - {name: red 7, prefab: fighter, position: [36, 0.1, 40]}
  - {name: blue 7, prefab: fighter, position: [42, 0.1, -40], rotation: [0, 180, 0]}
  - {name: fence 7, prefab: fence, position: [36, 0, -1]}
  - {name: crate 7, prefab: crate, position: [42, 0.5, 1]}
