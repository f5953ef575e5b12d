wind: [4, 0, 1]
models: {shrub: {source: tent.obj, plant: {billboard: none}}}
entities:
  - name: land
    terrain: {heightmap: heights.png, size: [30, 2, 30], blend: cloth.png, textures: [cloth.png]}
    foliage: {model: shrub, density: 0.5, map: heights.png, size: 0.3, distance: 20}
  - {name: shrub, model: shrub, position: [3, 1, 0]}
  - {name: roof, box: [8, 1, 8], position: [0, 5, 0]}
