wind: [3, 0, 1]
models: {bush: {source: crate.obj, plant: {flex: 2, billboard: 9}}}
entities:
  - terrain: {heightmap: ramp.png, size: [20, 2, 20], blend: ramp.png, textures: [ramp.png, null, {texture: ramp.png, tile: 2}]}
    rotation: [5, 30, 0]
    scale: 2
    foliage:
      - {model: bush, density: 2, map: ramp.png, channel: red, slope: [0, 50], height: [-1, 9], distance: 12, thin_from: 4}
      - {model: bush, density: 0.1, size: [1, 2], clearance: 0.5, tilt: 0.5, color: "#406020", variation: 1, shadows: true, seed: 7}
  - {model: bush, position: [2, 1, 0], scale: [-1, 2, 1]}
  - {box: [6, 1, 6], position: [0, 5, 0]}
