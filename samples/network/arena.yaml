# Two players' tanks, and things to knock over. network.c plays it; from the build folder:
#
#   ./grouser build samples/network/arena.yaml -o arena.gpack
#   samples/sample-network arena.gpack
include: ../level/kit.yaml

prefabs:
  shell:
    sphere: 0.15
    body: {mass: 8}
    actions:
      - {on: timer, every: 2, remove: true}

entities:
  - {name: ground, box: [200, 2, 200], position: [0, -1, 0]}
  - {name: red, model: tank, position: [0, 0.1, 14], script: player.lua}
  - {name: blue, model: tank, position: [2, 0.1, -14], rotation: [0, 180, 0], script: player.lua}
  - {name: fence 1, prefab: fence, position: [0, 0, 4]}
  - {name: fence 2, prefab: fence, position: [2, 0, -4]}
  - {name: crate 1, prefab: crate, position: [1, 0.5, 0]}
  - {name: crate 2, prefab: crate, position: [1, 1.5, 0]}
