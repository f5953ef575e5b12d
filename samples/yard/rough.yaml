# The README's picture: the sample tank crosses rough ground.
models:
  tank: {source: ../tank.obj, vehicle: auto}

entities:
  - name: ground
    terrain: {heightmap: rough.png, size: [64, 3, 64], texture: earth.png, tile: 7}
    position: [0, -1.5, 0]
    friction: 0.9
  - {name: hills, terrain: {heightmap: ../level/hills.png, size: [900, 90, 900], texture: ../level/grass.png, tile: 30}, position: [0, -21, 0], color: [0.6, 0.55, 0.6]}
  - {name: mud, box: [8, 3, 3], position: [0, 0, 12], sensor: true, surface: mud, visible: false}
  - {name: tank, model: tank, position: [0, 0.5, 14], drive: {left: 0.3, right: 0.3}}
  - {name: camera, camera: {fov: 24}, position: [10.5, 1.5, -5], look_at: [0, 1, 0.4]}
  - {name: sun, light: {type: sun, color: [1, 0.92, 0.8], intensity: 1.3}, position: [10, 7, 1], look_at: [0, 0, 0]}
