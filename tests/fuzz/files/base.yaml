collider: hull
limits: {max_size: 9}
