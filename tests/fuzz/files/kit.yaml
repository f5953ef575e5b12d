prefabs:
  post: {capsule: {radius: 0.2, height: 2}}
