# Occlusion, with open ground and a wall that has a hole, and sounds.
occlusion: true
models: {ridge: ridge.obj, shed: shed.obj}
sounds:
  beep: {file: beep.wav, volume: 2, pitch: 0.5, ambient: true}
  hum: {file: beep.wav, loop: true, near: 2, far: 60, variety: 0.2}
entities:
  - {name: ground, model: ridge}
  - {name: shed, model: shed, position: [0, 0, -5], sound: [beep, {name: hum, at: [0, 1, 0]}]}
  - name: wall
    box: [5, 3, 0.5]
    position: [-7, 1, -4]
    actions: [{on: timer, every: 0.03, sound: beep}]
