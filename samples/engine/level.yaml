models:
  crate: {source: crate.obj}
entities:
  - {name: ground, box: [40, 2, 40], position: [0, -1, 0]}
  - {name: crate, model: crate, position: [0, 3, 0], rotation: [20, 45, 0], body: {}}
  - {name: ball, sphere: 0.25, position: [2, 2, 0], restitution: 0.5, body: {}}
