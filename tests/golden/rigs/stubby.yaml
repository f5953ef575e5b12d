# What grouser found is commented out. Uncomment a line to overrule it; see grouser-rig(5).
source: stubby.obj
# up: y  # the body stands out on that side of the tracks
# align: false  # true turns it to face -z, on the ground at the origin
vehicle:
  # forward: -z  # assumed, since nothing shows which end is the front
  # links: 54  # pitch 0.202, a default for the track's size
  # bends: true  # true for a rubber belt, false for steel shoes
  wheels:  # at: metres behind the middle of the tracks, and above the ground
    - {at: [-2, 0.5], role: idler, travels: true}  # radius 0.44
    - {at: [-0.9, 0.36], role: road, travels: true}  # radius 0.3
    - {at: [0.2, 0.36], role: road, travels: true}  # radius 0.3
    - {at: [1, 0.36], role: road, travels: true}  # radius 0.3
    - {at: [2, 0.5], role: sprocket, travels: true}  # radius 0.44
    - {at: [-0.9, 0.36], side: left, travels: false}
  points:
    - {at: [1.2, 0.98], side: right, add: true}
    - {at: [0.3, 0.97], add: true, attach: [2, 0.5]}
  spans:  # the free runs along the top; each also takes sag, strength and speed
    - {at: [0, 0.97], drape: true}
    - {at: [-1, 0.97], sag: 0.07}
  expect:  # fails the build if a re-export changes a count
    # tracks: 2
    # wheels: 5
    # links: 54
# grouser rig replaces this file only while it is unedited: d4011563
