source: crate.obj
extends: [base.yaml]
up: z
scale: 2
align: false
collider: parts
hull_vertices: 16
density: 500
precision: 0.01
textures: {max_size: 8, compress: false, search: [.]}
materials: {default: {base_color: [1, 0, 0, 0.5], alpha: mask, emission: "#102030", normal_texture: ramp.png}}
lods: [{distance: 9, ratio: 0.5}, {source: crate.obj}]
nodes: {lid: {parent: crate, position: [0, 1, 0], rotation: [0, 9, 0]}}
joints: {crate: {pivot: [0, 0, 0], axis: x, min: -9, max: 9, speed: 5}}
vehicle:
  select: {node: crate}
  forward: -z
  links: 40
  wheels: [{at: [0, 1], role: road, radius: 0.3}]
  points: [{at: [0, 1], free: true}]
  spans: [{at: [1, 1], sag: 0.1}]
  expect: {tracks: 2}
  drive: {top_speed: 5}
