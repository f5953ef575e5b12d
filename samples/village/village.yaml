# Two tanks cross a meadow and shell a depot at the edge of a village. Try it from the build folder:
#
#   ./grouser play samples/village/village.yaml
#   ./grouser sim samples/village/village.yaml --steps 600 --sound battle.wav
include: [kit.yaml, streets.yaml]
skybox: sky.png
ambient: 0.8
occlusion: true
wind: {velocity: [3, 0, 1], gusts: 0.6}

entities:
  - name: land
    terrain:
      heightmap: heights.pgm
      size: [640, 60, 640]
      texture: meadow.png
      tile: 9
      blend: ground.png
      textures: [{texture: earth.png, tile: 7}, {texture: stubble.png, tile: 16}]
    position: [0, -2, 0]
    friction: 0.9
    sound: breeze
    foliage:
      - {model: grass, density: 5, map: ground.png, channel: rest, size: [0.7, 1.3], distance: 90}
      - {model: flowers, density: 1.5, map: growth.png, channel: green, distance: 40}
      - {model: bush, density: 0.03, map: growth.png, channel: blue, size: [0.7, 1.4], distance: 220, shadows: true}
      - {model: oak, density: 0.014, map: growth.png, channel: red, size: [0.9, 1.5], distance: 900, shadows: true}
  - {name: sun, light: {type: sun, color: [1, 0.92, 0.78], intensity: 1.3}, rotation: [-30, -52, 0]}
  - {name: camera, camera: {fov: 29}, position: [9, 4.6, 83], look_at: [-1, 3.4, 20]}

  - name: leader
    prefab: attacker
    position: [25, 0.4, 68]
    rotation: [0, 66, 0]
    data: {throttle: 0.5, target: defender, fire_at: 4.9}
  - name: wingman
    prefab: attacker
    position: [31, 0.4, 37]
    rotation: [0, 84, 0]
    data: {throttle: 0.45, target: depot, fire_at: 4.3}
  - name: defender
    model: tank
    color: [1, 0.8, 0.6]
    position: [-21, 0.2, 39]
    rotation: [0, -150, 0]
    drive: {brake: 1}
    actions:
      - {on: contact, min_speed: 100, once: true, particles: fire, at: [0, 1.8, 1.6]}
      - {on: contact, min_speed: 100, once: true, sound: fire}

  - name: depot
    position: [-12, 0, 31]
    children:
      - {prefab: crate, position: [0, 0, 0]}
      - {prefab: crate, position: [1.1, 0, -0.3], rotation: [0, 12, 0]}
      - {prefab: crate, position: [-1.1, 0, 0.2]}
      - {prefab: crate, position: [0.5, 1, -0.1], rotation: [0, 25, 0]}
      - {prefab: crate, position: [-0.7, 1, 0.1]}
      - {prefab: crate, position: [-0.1, 2, 0], rotation: [0, 40, 0]}
      - {prefab: crate, position: [2.8, 0, -2]}
      - {prefab: crate, position: [-2.6, 0, 2.2], rotation: [0, 30, 0]}
      - {prefab: barrel, position: [-1, 0, 2.6]}
      - {prefab: barrel, position: [3, 0, -0.6]}
  - {name: oak, prefab: oak, position: [-22, 0, 29], scale: 1.15}
  - {name: poplar, prefab: poplar, position: [18, 0, 14]}
