source: crate.obj
plant: {flex: 2, billboard: none}
lods: auto
