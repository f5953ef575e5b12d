# The village's models and prefabs. make-village writes their files.
models:
  tank: {source: ../tank.obj, vehicle: auto}
  cottage: cottage.obj
  house: house.obj
  inn: inn.obj
  barn: barn.obj
  church: church.obj
  wall: {source: wall.obj, collider: box}
  fence: {source: fence.obj, collider: box}
  crate: {source: crate.obj, collider: box}
  barrel: {source: barrel.obj, collider: hull}
  oak: {source: oak.obj, plant: {flex: 2.5}}
  poplar: {source: poplar.obj, plant: true}
  bush: {source: bush.obj, plant: true, collider: none}
  grass: {source: grass.obj, plant: true, collider: none}
  flowers: {source: flowers.obj, plant: true, collider: none}

particles:
  hearth: {like: smoke, scale: 0.6}
  shell_burst: {like: explosion, scale: 0.75}

sounds:
  engine: {file: engine.wav, engine: true, volume: 0.5}
  shot: {file: shot.wav, near: 25, variety: 0.05}
  explosion: {file: explosion.wav, near: 35, variety: 0.05}
  fire: {file: fire.wav, loop: true, near: 5}
  breeze: {file: breeze.wav, loop: true, ambient: true, volume: 0.05}

prefabs:
  cottage: {model: cottage}
  house: {model: house}
  inn: {model: inn, particles: {effect: hearth, at: [0, 10.8, 3.6]}}
  barn: {model: barn}
  church: {model: church}
  wall: {model: wall}
  oak: {model: oak}
  poplar: {model: poplar}
  crate: {model: crate, body: {mass: 35}}
  barrel: {model: barrel, body: {mass: 30}}
  fence:
    states: {whole: fence, broken: null}
    actions:
      - {on: contact, min_speed: 1.5, switch: broken}
      - {on: switch, state: broken, particles: dust_cloud}

  attacker:
    model: tank
    script: attacker.lua
    particles: tracks
    sound: engine
  shell:
    sphere: 0.08
    color: [1, 0.6, 0.2]
    body: {mass: 7}
    actions:
      - {on: contact, once: true, spawn: burst}
      - {on: contact, remove: true}
  burst:
    particles: shell_burst
    sound: explosion
    actions:
      - {on: timer, every: 0.01, once: true, blast: {radius: 26, impulse: 430, lift: 1}}
      - {on: timer, every: 6, remove: true}
