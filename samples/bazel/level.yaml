models:
  crate: models/crate.gpack
  plank: models/plank.gpack
  wall: models/wall.gpack
entities:
  - {name: ground, box: [20, 2, 20], position: [0, -1, 0]}
  - {name: wall, model: wall, position: [0, 1, -3]}
  - {name: crate, model: crate, position: [0, 0.5, 0], body: {}}
  - {name: plank, model: plank, position: [0, 2, 0], body: {}}
