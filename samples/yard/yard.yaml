# The demo: some props fall and settle, while a tank stands by with its brakes on.
models:
  crate: {source: crate.obj, collider: hull, mass: 40}
  tank: {source: ../tank.obj, vehicle: auto}

prefabs:
  crate: {model: crate, color: "#c8965a", body: {}}

entities:
  - {name: ground, box: [200, 2, 200], position: [0, -1, 0]}
  - {name: tank, model: tank, drive: {brake: 1}}
  - {name: crate 1, prefab: crate, position: [3.5, 0.5, 2]}
  - {name: crate 2, prefab: crate, position: [3.5, 3, 2.1], rotation: [0, 30, 0]}
  - {name: crate 3, prefab: crate, position: [-3.5, 4, -3], rotation: [20, 45, 10]}
  - name: ball
    sphere: 0.4
    position: [3, 3, -3]
    color: "#c03020"
    restitution: 0.5
    body: {mass: 2, rolling_resistance: 0.05}
