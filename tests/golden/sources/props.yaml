models:
  crate: {source: crate.obj}
entities:
  - {name: floor, model: crate, scale: [12, 1, 12], position: [0, -0.4, 0]}
  - {name: crate, model: crate, position: [0, 2, 0], rotation: [20, 45, 0], body: {}}
