# Uses constraints, a strength, decomposed hulls, mirrored instances, and a vehicle's part maps and ballast.
models:
  tank: {extends: tank.yaml, joints: {turret: {axis: y, speed: 90}}}
  tent: {source: tent.obj, collider: decompose, max_hulls: 3, hull_tolerance: 0.5}
  crate: crate.obj
entities:
  - {name: ground, box: [80, 2, 80], position: [0, -1, 0]}
  - {name: tank, model: tank, drive: {left: 0.4, right: 0.4}}
  - name: sledge
    box: 0.5
    position: [0, 0.25, 5]
    body: {}
    constraints: [{type: distance, to: tank}]
  - name: door
    box: [1, 2, 0.1]
    position: [9, 1.2, 0]
    body: {velocity: [0, 0, 1]}
    constraints: [{type: hinge, anchor: [-0.5, 0, 0], min: -60, max: 60, spring: {stiffness: 50, damping: 50}}]
  - {name: fence, model: crate, scale: [-3, 1, 0.2], position: [0, 0.5, -30], strength: 1000,
     actions: [{on: contact, remove: true}]}
  - {name: tent, model: tent, position: [-12, 0, 0]}
