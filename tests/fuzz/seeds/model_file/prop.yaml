source: crate.obj
scale: 2
collider: capsule
mass: 3
lods: auto
nodes: {lid: {parent: crate, position: [0, 1, 0]}}
joints: {lid: {axis: [1, 1, 0]}}
