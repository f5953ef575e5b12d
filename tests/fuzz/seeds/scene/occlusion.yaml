occlusion: true
models: {crate: crate.obj}
sounds:
  beep: {file: beep.wav, volume: 2, pitch: 0.5, ambient: true}
  motor: {file: beep.wav, engine: true, revs: 3, idle: 0.2, far: 40}
entities:
  - {terrain: {heightmap: ramp.png, size: [40, 3, 30]}, position: [0, -3, 0], rotation: [0, 20, 0]}
  - {box: [9, 6, 1], position: [0, 1, -4], sound: beep, children: [{sound: {name: motor, at: [0, 1, 0]}}]}
  - {model: crate, scale: [-3, 4, 2], position: [5, 0, 0], rotation: [9, 30, 0]}
  - actions: [{on: timer, every: 0.02, sound: beep}, {on: timer, every: 0.04, remove: true}]
