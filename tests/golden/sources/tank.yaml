# What grouser found is commented out. Uncomment a line to overrule it; see grouser-rig(5).
source: "tank.obj"
# up: y  # the body stands out on that side of the tracks
# align: false  # true turns it to face -z, on the ground at the origin
vehicle:
  forward: -z  # a gun or an arm points that way
  # links: 30  # pitch 0.2973, from UVs that tile
  # bends: true  # true for a rubber belt, false for steel shoes
  wheels:  # at: metres behind the middle of the tracks, and above the ground
    # - {at: [-1.5, 0.5], role: idler, travels: true}  # radius 0.44
    # - {at: [-0.5, 0.5], role: road, travels: true}  # radius 0.44
    # - {at: [0.5, 0.5], role: road, travels: true}  # radius 0.44
    # - {at: [1.5, 0.5], role: sprocket, travels: true}  # radius 0.44
  spans:  # the free runs along the top; each also takes sag, strength and speed
    # - {at: [0, 0.97], drape: true}
  expect:  # fails the build if a re-export changes a count
    tracks: 2
    # wheels: 4
    # links: 30
# grouser rig replaces this file only while it is unedited: 732fc0cb
