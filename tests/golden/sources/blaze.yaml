# Particles, wind and a blast that throws one thing and breaks another.
wind: {velocity: [3, 0, 1], gusts: 0.4, gust_size: 9}
particles:
  flare: [sparks, {like: fire, scale: 2, burst: 3, every: 0.02, life: [1, 2], size: {0: 1, 0.5: 2}}]
  rag: {rate: 90, texture: cloth.png, frames: [2, 2], frame_rate: 8, bounce: 0.5, drag: 1, spread: [10, 20]}
models: {crate: {source: crate.obj, collider: box}}
entities:
  - {name: ground, box: [90, 2, 90], position: [0, -1, 0]}
  - {name: crate, model: crate, position: [3, 0.5, 0], body: {mass: 60}, particles: smoke}
  - name: whirl
    wind: {radius: 4, velocity: [0, 2, 0], swirl: 3, outward: 1, shelter: 0.5}
    particles: [flare, {effect: rag, at: [0, 1, 0], direction: [1, 1, 0]}]
    actions:
      - {on: timer, every: 0.02, once: true, blast: {radius: 9, impulse: 300, speed: 200, lift: 1}}
      - {on: timer, every: 0.05, stop_particles: rag}
  - name: fence
    box: [2, 1, 0.1]
    position: [0, 0.5, 3]
    strength: 40
    actions: [{on: contact, particles: dust_cloud}, {on: contact, remove: true}]
