# Uses split BC1, BC3 and BC5 textures, their ASTC twins, and a level that refers to the nearest one's vertices.
skybox: cloth.png
models:
  tent:
    source: tent.obj
    lods: [{ratio: 0.3}]
    materials: {cloth: {alpha: blend, normal_texture: cloth.png, emission_texture: cloth.png}}
entities:
  - {name: ground, terrain: {heightmap: heights.png, size: [20, 0.4, 20], texture: cloth.png}, position: [0, -1, 0]}
  - {name: tent, model: tent}
