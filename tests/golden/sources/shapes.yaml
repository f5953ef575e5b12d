# Nothing here goes through an importer, so building it gives the same simulation with any library.
gravity: [0, -10, 0]
entities:
  - {name: ground, box: [40, 2, 40], position: [0, -1, 0], friction: 0.6}
  - {name: base, box: [1, 1, 1], position: [0, 0.5, 0], body: {}}
  - {name: top, box: [0.8, 0.8, 0.8], position: [0.1, 1.6, 0], rotation: [0, 30, 0], body: {mass: 50}}
  - {name: ball, sphere: 0.4, position: [-4, 1, 0], restitution: 0.5, body: {velocity: [6, 2, 0]}}
  - {name: log, capsule: {radius: 0.2, height: 2}, position: [2, 2, 0], rotation: [70, 0, 20], body: {}}
