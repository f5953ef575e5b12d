wind: [3, 0, 1]
particles:
  a: {rate: 9, burst: 2, every: 0.01, delay: 0.01, duration: 1, life: [0.01, 2], speed: [-1, 9], spin: 30, spread: 180}
  b: {like: a, direction: [1, 0, 0], radius: 1, inherit: 1, gravity: -1, drag: 3, wind: 0.5, turbulence: 2, bounce: null}
  c: [b, {like: explosion, scale: 0.1, variety: 1, opacity: [0, 1], glow: {0.2: 3}, stretch: 1, shape: lump}]
  dust: {burst: 1, texture: ramp.png, frames: [2, 1], frame_rate: 5, color: {0: "#102030", 1: [1, 1, 1]}}
prefabs:
  barrel:
    box: 1
    strength: 5
    particles: {effect: c, at: [0, 1, 0], direction: [0, 0, 1]}
    actions:
      - {on: contact, min_speed: 1, blast: {radius: 9, impulse: 900, speed: 999, lift: 2}, at: [0, 1, 0]}
      - {on: contact, particles: dust, direction: [0, 1, 0]}
      - {on: contact, remove: true}
entities:
  - {prefab: barrel, position: [2, 0, 0]}
  - {prefab: barrel, position: [0, 0, 3], body: {mass: 9}, wind: {radius: 3, velocity: [0, 1, 0], outward: 2, shelter: 1}}
  - particles: a
    actions: [{on: timer, every: 0.01, blast: {}, target: scene}, {on: timer, every: 0.03, stop_particles: true}]
