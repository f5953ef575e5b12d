# A patrol tows a trailer over rough ground, mud and a ford, breaks through a fence, pushes a gate open
# and trips the alarm. Two guards then turn their turrets on it, and the run ends.
# Try it from the build folder:
#
#   ./grouser sim samples/level/level.yaml --steps 3600
#   ./grouser sim samples/level/level.yaml --input samples/level/retreat.yaml
include: kit.yaml
skybox: sky.png
ambient: 0.9
data: {alert: false}

entities:
  - name: ground
    terrain: {heightmap: hills.png, size: [256, 20, 256], texture: grass.png, tile: 12}
    position: [0, -4, 0]
    friction: 0.8
  - {name: mud, box: [14, 0.5, 7], position: [0, -0.21, 16], sensor: true, surface: mud, color: [0.1, 0.06, 0.03]}
  - {name: ford, box: [84, 1, 11], position: [0, -0.6, 6], sensor: true, surface: water, color: [0.08, 0.16, 0.2]}

  - name: patrol
    model: tank
    position: [2, 0.1, 54]
    script: patrol.lua
    data:
      route: [[0, 0, 20], [0, 0, -10], [4, 0, -26]]
    children:
      - {name: chase, camera: {fov: 50}, position: [6, 6, 14], look_at: [0, 1, -4]}
  - name: trailer
    prefab: trailer
    position: [2, 0.6, 60.4]
    # The limits keep it from rolling over and from folding into the tank.
    constraints:
      - {name: hitch, type: ball, to: patrol, anchor: [0, 0.3, -3], axis: z, min: -25, max: 25, swing: 70}

  - {name: fence 1, prefab: fence, position: [-12, 0, -6]}
  - {name: fence 2, prefab: fence, position: [-6, 0, -6]}
  - {name: gate, prefab: fence, position: [0, 0, -6]}
  - {name: fence 3, prefab: fence, position: [6, 0, -6]}
  - {name: fence 4, prefab: fence, position: [12, 0, -6]}
  - {name: barrier, prefab: swinging gate, position: [-2.6, 0, -13]}

  - name: tripwire
    box: [40, 3, 1]
    position: [0, 1.5, -18]
    sensor: true
    actions:
      - {on: enter, with: patrol, once: true, target: scene, set: {alert: true}}

  - {name: guard west, prefab: guard, position: [-20, 0.1, -36], rotation: [0, 150, 0]}
  - {name: guard east, prefab: guard, position: [22, 0.1, -38], rotation: [0, -120, 0]}
  - {name: crate 1, prefab: crate, position: [-14, 0.5, -30]}
  - {name: crate 2, prefab: crate, position: [-14, 1.5, -30], rotation: [0, 25, 0]}

  - {name: sun, light: {type: sun, color: [1, 0.95, 0.85]}, rotation: [-42, 40, 0]}
  - {name: lamp, light: {type: spot, intensity: 30, angle: 35}, position: [4, 6, -10], look_at: [0, 0, -6]}
  - {name: overview, camera: {fov: 45}, position: [34, 22, 12], look_at: [0, 0, -18]}
  - {name: director, script: director.lua}

scenes:
  depot:
    entities:
      - {name: yard, box: [60, 1, 60], position: [0, -0.5, 0], color: [0.3, 0.3, 0.3]}
      - {name: patrol, model: tank, drive: {brake: 1}}
